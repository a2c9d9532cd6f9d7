//! Tests of the editor through its public API. They are one program, which is linked once.

mod code;
#[path = "../../../irscore/examples/reduce.rs"]
#[expect(dead_code, reason = "its `main` is not run")]
mod example;
mod ids;
mod module;
mod properties;
mod random;

use irscore::edit::{BlockId, Editor, FunctionId, GlobalId, InstructionId, OperandId};
use irscore::ir::Function;
use irscore::{Level, Options, Release};

fn options(release: Release) -> Options {
    Options::new().release(release).level(Level::Full)
}

fn editor(source: &str) -> Editor<'_> {
    Editor::new(irscore::parse(source.as_bytes(), &options(Release::Llvm22)).unwrap()).unwrap()
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Asserts that the module is `expected`, but for white space, and has the score of its text.
#[track_caller]
fn assert_text(editor: &Editor<'_>, expected: &str) {
    let text = String::from_utf8(editor.text().unwrap()).unwrap();
    assert_eq!(words(&text), words(expected));
    assert_eq!(*editor.report(), irscore::score(text.as_bytes(), &Options::new()).unwrap());
}

/// Finds things by the names of globals and by positions.
trait Lookup {
    fn global(&self, name: &str) -> GlobalId;
    fn function(&self, name: &str) -> FunctionId;
    fn block(&self, function: &str, index: usize) -> BlockId;
    fn instruction(&self, function: &str, index: usize) -> InstructionId;
    fn operand(&self, function: &str, instruction: usize, index: usize) -> OperandId;
}

impl Lookup for Editor<'_> {
    fn global(&self, name: &str) -> GlobalId {
        let mut all =
            self.module().globals().chain(self.module().functions().map(Function::as_global));
        self.id(all.find(|it| it.name().to_string() == name).unwrap())
    }

    fn function(&self, name: &str) -> FunctionId {
        self.id(self.get(self.global(name)).unwrap().as_function().unwrap())
    }

    fn block(&self, function: &str, index: usize) -> BlockId {
        self.id(self.get(self.function(function)).unwrap().block(index).unwrap())
    }

    fn instruction(&self, function: &str, index: usize) -> InstructionId {
        self.id(self.get(self.function(function)).unwrap().instruction(index).unwrap())
    }

    fn operand(&self, function: &str, instruction: usize, index: usize) -> OperandId {
        let instruction = self.get(self.instruction(function, instruction)).unwrap();
        self.id(instruction.operands().nth(index).unwrap())
    }
}

#[test]
fn the_example_leaves_only_what_its_test_needs() {
    let source = "@unused = global i32 7
        declare i32 @log(i32)
        define i32 @caller(i32 %x) { %y = call i32 @culprit(i32 %x)  ret i32 %y }
        define internal i32 @culprit(i32 %a) nounwind {
        entry: br label %loop
        loop:
          %same = phi i32 [ %a, %entry ], [ %same, %loop ]
          %logged = call i32 @log(i32 %same)
          %quotient = sdiv i32 %logged, 5
          %done = icmp eq i32 %quotient, 1
          br i1 %done, label %exit, label %loop
        exit: ret i32 %quotient
        }";
    let mut best = String::new();
    let keep_sdiv = |text: &[u8]| {
        let text = str::from_utf8(text)?;
        editor(text);
        Ok(text.contains("sdiv").then(|| best = words(text)).is_some())
    };
    example::reduce(source.as_bytes(), keep_sdiv).unwrap();
    assert_eq!(best, "define i32 @f0(i32 %0) { br label %2 2: %3 = sdiv i32 0, 0 br label %2 }");
    assert!(example::reduce(source.as_bytes(), |_| Ok(false)).is_err());
}
