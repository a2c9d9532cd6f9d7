//! A small test-case reducer: `reduce INPUT OUTPUT TEST [ARGUMENT]...`
//!
//! It runs `TEST ARGUMENT... CANDIDATE`, which exits 0 while a candidate is still interesting, and
//! keeps the simplest such candidate in `OUTPUT`. Every candidate is a valid module.

use std::{env, error::Error, fs, path::Path, process::Command};

use irscore::edit::{EditError, Editor, Ending, Replacement};
use irscore::{Level, Options, ir::Function};

type Result<T, E = Box<dyn Error>> = std::result::Result<T, E>;
type Edit = Box<dyn Fn(&mut Editor<'_>) -> Result<(), EditError>>;

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [input, output, test, rest @ ..] = &arguments[..] else {
        return Err("usage: reduce INPUT OUTPUT TEST [ARGUMENT]...".into());
    };
    let candidate = Path::new(output).with_added_extension("candidate.ll");
    reduce(&fs::read(input)?, |text| {
        fs::write(&candidate, text)?;
        let passes = Command::new(test).args(rest).arg(&candidate).output()?.status.success();
        if passes { fs::rename(&candidate, output) } else { fs::remove_file(&candidate) }?;
        Ok(passes)
    })
}

/// Tries every edit, over and over, until none gives a simpler module that is still interesting.
pub fn reduce(source: &[u8], mut is_interesting: impl FnMut(&[u8]) -> Result<bool>) -> Result<()> {
    let mut editor = Editor::new(irscore::parse(source, &Options::new().level(Level::Full))?)?;
    if !is_interesting(&editor.text()?)? {
        return Err("the input is not interesting".into());
    }
    let size = |editor: &Editor<'_>| (editor.report().score(), editor.report().residual());
    loop {
        let at_start = size(&editor);
        for edit in edits(&editor) {
            let (best, checkpoint) = (size(&editor), editor.checkpoint());
            // An edit fails if it would break the module, or if its target has gone meanwhile.
            match edit(&mut editor).is_ok() && size(&editor) < best {
                true if is_interesting(&editor.text()?)? => editor.commit(),
                _ => editor.roll_back(checkpoint)?,
            }
        }
        if size(&editor) == at_start {
            return Ok(());
        }
    }
}

/// The edits worth trying, boldest first. Each holds ids, which outlive the edits before it.
fn edits(editor: &Editor<'_>) -> Vec<Edit> {
    let (module, functions) = (editor.module(), || editor.module().functions());
    let mut edits: Vec<Edit> = vec![Box::new(|it| it.strip_debug_info())];
    let globals = functions().map(Function::as_global).chain(module.globals());
    for id in globals.map(|global| editor.id(global)) {
        edits.push(Box::new(move |it| it.remove_globals(&[id])));
        edits.push(Box::new(move |it| it.make_declarations(&[id])));
        edits.push(Box::new(move |it| it.remove_extras(&it.extras(id.into())?)));
    }
    for id in functions().flat_map(Function::blocks).map(|block| editor.id(block)) {
        edits.push(Box::new(move |it| it.remove_blocks(&[id], Ending::Return)));
        edits.push(Box::new(move |it| it.merge_blocks(&[id])));
    }
    for instruction in functions().flat_map(Function::instructions).rev() {
        let id = editor.id(instruction);
        edits.push(Box::new(move |it| it.remove_instructions(&[id])));
        for id in instruction.operands().map(|operand| editor.id(operand)) {
            edits.push(Box::new(move |it| it.replace_uses(&[(id.into(), Replacement::Zero)])));
        }
    }
    edits.push(Box::new(|it| it.sweep()));
    edits
}
