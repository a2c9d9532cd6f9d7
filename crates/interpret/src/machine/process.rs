//! What the system does around `main`: constructors, arguments, destructors and the exit status.

use irscore_ir::tables::convention::Convention;
use irscore_ir::{Function, Global, Module, TypeKind};

use super::calls::{Arguments, Frame};
use super::{Machine, one};
use crate::code::promise::alignment;
use crate::memory::shape::encode;
use crate::memory::{Byte, Kind, Memory};
use crate::program::Program;
use crate::stop::{Reason, Result, Stop};
use crate::value::doubt::{Cause, Site};
use crate::value::{Lane, Lanes};
use crate::{Ending, Limits};

impl<'m> Machine<'m> {
    pub fn new(module: &'m Module<'m>, limits: Limits) -> Result<Self> {
        let globals = module.functions().len() + module.globals().len();
        let mut memory =
            Memory::new(globals as u32, limits.memory, module.data_layout().is_big_endian());
        Ok(Self {
            program: Program::load(module, &mut memory)?,
            memory,
            output: Vec::new(),
            exit_handlers: Vec::new(),
            stack: Vec::new(),
            recorder: None,
            limits,
            steps: 0,
            callees: vec![(None, 0); module.functions().len()],
            frames: Vec::new(),
            registers: Vec::new(),
            base: 0,
            site: None,
            pending: Vec::new(),
        })
    }

    /// Runs the whole program, and says why it stopped.
    pub fn run(&mut self) -> Reason {
        let reason = *self.run_main().map_or_else(|stop| stop, Stop::end).0;
        match reason {
            Reason::End(Ending::Exit(_)) => {
                self.run_handlers().map_or_else(|stop| *stop.0, |()| reason)
            }
            _ => reason,
        }
    }

    /// The instruction that is being run, and then each call that led to it.
    pub fn backtrace(&self) -> Vec<Site> {
        let mut calls = self.frames.iter().rev().filter_map(Frame::call_site).peekable();
        // A builtin has no instructions of its own.
        calls.next_if(|_| self.frames.last().is_some_and(|it| it.callee.function.is_declaration()));
        self.site.into_iter().chain(calls).collect()
    }

    /// Writes to standard output.
    pub fn print(&mut self, text: &[u8]) -> Result<()> {
        self.memory.effects.check_output()?;
        self.memory.reserve(text.len() as u64)?;
        self.memory.spend(self.frames.len() as u64);
        self.output.extend(text);
        if let Some(recorder) = &mut self.recorder {
            self.frames.iter().filter_map(Frame::call_site).for_each(|call| recorder.print(call));
        }
        Ok(())
    }

    /// What a variable holds now.
    pub fn content(&self, variable: Global<'m>) -> Option<Lanes> {
        let object = self.memory.object(self.program.address(variable).object)?;
        let shape = self.program.types.shape(variable.value_type()).ok()?;
        matches!(object.kind, Kind::Variable)
            .then(|| shape.decode(&object.bytes, self.memory.is_big_endian))
    }

    fn run_main(&mut self) -> Result<Ending> {
        let main = self.program.module.functions().find(|it| it.name().text() == Some(b"main"));
        let main = main.filter(|it| !it.is_declaration() && !it.as_global().linkage().is_local());
        let main = main
            .ok_or_else(|| Stop::unsupported("a module that does not define and export 'main'"))?;
        let arguments = self.arguments_of(main)?;
        self.exit_handlers = self.by_priority(b"llvm.global_dtors")?;
        for constructor in self.by_priority(b"llvm.global_ctors")? {
            self.run_handler(&constructor)?;
        }
        let status = self.run_function(main, arguments)?;
        Ending::with_status(&status[0])
    }

    fn arguments_of(&mut self, main: Function<'m>) -> Result<Arguments> {
        let ty = main.as_global().value_type();
        let kinds: Vec<_> =
            ty.result().into_iter().chain(ty.members()).map(|it| it.kind()).collect();
        let [int, pointer] = [TypeKind::Integer(32), TypeKind::Pointer(0)];
        if ![int, int, pointer, pointer].starts_with(&kinds) || main.convention() != Convention::C {
            return Err(Stop::unsupported(format_args!(
                "a 'main' of type {ty}, which is not as in C"
            )));
        } else if kinds.len() == 1 {
            return Ok(Arguments::new());
        }
        // It has no arguments and no environment, and its own name is not known.
        let width = self.program.types.layout.pointer_bits(0).0;
        let (size, is_big_endian) = (u64::from(width.div_ceil(8)), self.memory.is_big_endian);
        let name = Kind::Unavailable(Stop::unsupported("code that reads the program's name"));
        let name = self.memory.allocate(name, 0, alignment(1), Byte::unknown(Cause::Library))?;
        let list =
            self.memory.allocate(Kind::Variable, 2 * size, alignment(size), Byte::Known(0))?;
        encode(&Lane::Address(name), width, self.memory.write(list, size, 1)?, is_big_endian);
        let all = [Lane::Number(1), Lane::Address(list), Lane::Address(list.plus(size))];
        Ok(all.into_iter().take(kinds.len() - 1).map(one).collect())
    }

    /// The functions in the list of constructors or destructors with this name.
    fn by_priority(&mut self, name: &[u8]) -> Result<Vec<Lane>> {
        let list = self.program.module.globals().find(|it| it.name().text() == Some(name));
        let Some(list) = list.and_then(|it| it.operands().next()) else { return Ok(Vec::new()) };
        let mut entries = Vec::new();
        for [priority, function, _] in self.program.evaluate(list, &mut self.memory)?.as_chunks().0
        {
            entries.push((priority.require("a constructor's priority")?, function.clone()));
        }
        entries.sort_by_key(|entry| entry.0);
        Ok(entries.into_iter().map(|entry| entry.1).filter(|it| *it != Lane::ZERO).collect())
    }

    fn run_handlers(&mut self) -> Result<()> {
        if self.frames.iter().rev().skip(1).flat_map(Frame::contracts).any(|it| it.always_returns) {
            return Err(Stop::undefined("the program exits within a 'willreturn' function"));
        }
        self.memory.effects.scopes.clear();
        self.frames.clear();
        while let Some(handler) = self.exit_handlers.pop() {
            self.run_handler(&handler)?;
        }
        Ok(())
    }

    fn run_handler(&mut self, handler: &Lane) -> Result<()> {
        match self.program.function_at(handler.pointer()?) {
            Some(function) if function.parameters().len() == 0 => {
                self.run_function(function, Arguments::new()).map(drop)
            }
            _ => Err(Stop::undefined(
                "a constructor or an exit handler is no function without parameters",
            )),
        }
    }
}

impl Ending {
    /// The ending of `exit(status)`. The system keeps only its low byte.
    pub(crate) fn with_status(status: &Lane) -> Result<Self> {
        Ok(Self::Exit(status.require("the exit status")? as u8))
    }
}
