//! Calling and returning.

use std::rc::Rc;

use irscore_ir::Function;
use smallvec::SmallVec;

use super::{Machine, Resume};
use crate::builtins::{self, Builtin};
use crate::code::lower::lower;
use crate::code::promise::Contract;
use crate::code::{Action, Body, Call, Callee, Code, Step};
use crate::memory::effects::Scope;
use crate::memory::{Access, Byte, Kind, ObjectId};
use crate::program::LANE_COST;
use crate::stop::{Result, Stop};
use crate::value::doubt::{Cause, Site};
use crate::value::{Lane, Lanes};

/// The most calls in progress. A real stack of 8 MB holds this many of any small function.
const MAX_DEPTH: usize = 50_000;

pub type Arguments = SmallVec<[Lanes; 4]>;

/// A call in progress.
pub struct Frame<'m> {
    pub callee: Rc<Callee<'m>>,
    /// The code and the step that made the call, unless the system did.
    pub caller: Option<Resume<'m>>,
    pub arguments: Arguments,
    /// Its registers.
    base: usize,
    end: usize,
    /// The objects from this one on were made during the call.
    first_object: ObjectId,
    /// The lengths of the stack and of the scopes before the call.
    stack: usize,
    scopes: usize,
    /// Whether it, or a call around it, is `nofree`. Then the objects below this must stay.
    first_freeable: ObjectId,
}

impl<'m> Frame<'m> {
    pub fn call(&self) -> Option<&Call<'m>> {
        let (code, step) = self.caller.as_ref()?;
        if let Action::Call(call) = &code.steps[*step].action { Some(call) } else { None }
    }

    pub fn call_site(&self) -> Option<Site> {
        self.caller.as_ref().map(|(code, step)| code.steps[*step].site)
    }

    /// What the function promises, and what the call does.
    pub fn contracts(&self) -> impl Iterator<Item = &Contract<'m>> {
        self.call().map(|call| &call.contract).into_iter().chain([&self.callee.contract])
    }
}

/// How the machine leaves a function's code.
pub enum Exit<'m> {
    To(Resume<'m>),
    /// The function that the system called has returned this.
    Out(Lanes),
}

impl<'m> Machine<'m> {
    /// Calls `function` as the system does, and runs until it returns.
    pub(super) fn run_function(
        &mut self,
        function: Function<'m>,
        arguments: Arguments,
    ) -> Result<Lanes> {
        let callee = self.callee(function)?;
        let Body::Code(code) = &callee.body else {
            return Err(Stop::unsupported(format_args!(
                "'@{}' from outside the module",
                function.name()
            )));
        };
        self.enter(&callee, None, arguments)?;
        let mut resume = (code.clone(), 0);
        loop {
            match self.run_code(&resume.0, resume.1)? {
                Exit::To(next) => resume = next,
                Exit::Out(result) => return Ok(result),
            }
        }
    }

    fn callee(&mut self, function: Function<'m>) -> Result<Rc<Callee<'m>>> {
        if let Some(callee) = &self.callees[function.index()].0 {
            return Ok(callee.clone());
        }
        let (global, types) = (function.as_global(), &self.program.types);
        let parameters = function.parameters().map(|it| it.ty());
        let contract = Contract::new(
            function,
            global.value_type(),
            function.convention(),
            global.attributes(),
            parameters,
            types,
        )?;
        let body = match function.is_declaration() {
            true => Body::Builtin(builtins::find(function, types)?),
            false => Body::Code(lower(function, &mut self.program, &mut self.memory)?),
        };
        let callee = Rc::new(Callee { function, contract, body });
        Ok(self.callees[function.index()].0.insert(callee).clone())
    }

    /// Makes the call at the step `index` of `code`. Gives the code to go on with, unless the call
    /// is already over.
    pub(super) fn call(
        &mut self,
        code: &Rc<Code<'m>>,
        index: usize,
        call: &Call<'m>,
    ) -> Result<Option<Resume<'m>>> {
        let step = &code.steps[index];
        let target = step.operands[step.operands.len() - 1];
        let function = self.program.function_at(self.lane(target, 0).pointer()?);
        let callee =
            self.callee(function.ok_or_else(|| Stop::undefined("what is called is no function"))?)?;
        call.contract.check_call_of(&callee.contract, target.is_constant)?;

        let places = &step.operands[..call.contract.parameters.len()];
        let mut arguments: Arguments = places.iter().map(|&place| self.value(place)).collect();
        if call.is_tail {
            self.hide_own_stack(&mut arguments, &call.contract);
        }
        let time = self.steps();
        if let Some(recorder) = &mut self.recorder {
            recorder.reach(step.site, time);
        }
        self.enter(&callee, Some((code.clone(), index)), arguments)?;
        match &callee.body {
            Body::Code(code) => Ok(Some((code.clone(), 0))),
            Body::Builtin(builtin) => self.call_builtin(*builtin, call).map(|()| None),
        }
    }

    fn call_builtin(&mut self, builtin: Builtin, call: &Call<'m>) -> Result<()> {
        let arguments = self.frames.last().map(|it| it.arguments.clone()).unwrap_or_default();
        // `llvm.stacksave` and its kin work on the caller's stack, so this call has none of its own.
        let result = builtin(
            self,
            &builtins::Call { instruction: call.instruction, arguments: &arguments },
        )?;
        if let Some(frame) = self.frames.last_mut() {
            frame.stack = self.stack.len();
        }
        self.return_value(result).map(drop)
    }

    /// A `tail` call promises not to touch the caller's allocas.
    fn hide_own_stack(&self, arguments: &mut Arguments, contract: &Contract<'m>) {
        let own = &self.stack[self.frames.last().map_or(0, |frame| frame.stack)..];
        let uncopied =
            arguments.iter_mut().zip(&contract.parameters).filter(|it| it.1.copy.is_none());
        for lane in uncopied.flat_map(|it| it.0) {
            if let Lane::Address(pointer) = lane
                && own.binary_search(&pointer.object).is_ok()
            {
                pointer.allowed = Access::None;
            }
        }
    }

    fn enter(
        &mut self,
        callee: &Rc<Callee<'m>>,
        caller: Option<Resume<'m>>,
        mut arguments: Arguments,
    ) -> Result<()> {
        let calls = self.callees[callee.function.index()].1;
        if self.frames.len() == MAX_DEPTH {
            return Err(Stop::limit(format!("its calls nest more than {MAX_DEPTH} deep")));
        } else if calls > 0 && callee.contract.never_recurses {
            return Err(Stop::undefined("a 'norecurse' function is called from within itself"));
        }
        let (outer, first_object) = (self.frames.last(), self.memory.next_id());
        let base = outer.map_or(0, |frame| frame.end);
        let mut frame = Frame {
            callee: callee.clone(),
            caller,
            arguments: Arguments::new(),
            base,
            end: base,
            first_object,
            stack: self.stack.len(),
            scopes: self.memory.effects.scopes.len(),
            first_freeable: outer.map_or(ObjectId(0), |frame| frame.first_freeable),
        };
        if frame.contracts().any(|contract| contract.never_frees) {
            frame.first_freeable = first_object;
        }
        self.pass(&frame, &mut arguments)?;
        if let Body::Code(code) = &callee.body {
            frame.end += code.registers;
            // No register is read before it is set, so old ones need no clearing.
            if let Some(more) = frame.end.checked_sub(self.registers.len()) {
                self.memory.reserve(more as u64 * LANE_COST)?;
                self.registers.resize(frame.end, Lane::ZERO);
            }
            self.base = base;
            for (&(place, site), argument) in code.parameters.iter().zip(&arguments) {
                self.set_all(place, argument.iter().cloned());
                self.record_at(site, place);
            }
        }
        self.callees[callee.function.index()].1 += 1;
        frame.arguments = arguments;
        self.frames.push(frame);
        Ok(())
    }

    /// Copies what is passed by value, and holds the arguments and the call to what is promised.
    fn pass(&mut self, frame: &Frame<'m>, arguments: &mut Arguments) -> Result<()> {
        let parameters = frame.call().map_or(&[][..], |call| &call.contract.parameters);
        for (argument, parameter) in arguments.iter_mut().zip(parameters) {
            if let (Some((size, align)), [lane]) = (parameter.copy, &mut argument[..]) {
                let bytes = self.memory.read(lane.pointer()?, size, 1)?.to_vec();
                let copy = self.memory.allocate(
                    Kind::Stack,
                    size,
                    align,
                    Byte::unknown(Cause::Unwritten),
                )?;
                self.stack.push(copy.object);
                self.memory.write(copy, size, 1)?.copy_from_slice(&bytes);
                *lane = Lane::Address(copy);
            }
        }
        for contract in frame.contracts() {
            for (argument, parameter) in arguments.iter_mut().zip(&contract.parameters) {
                if let Some(promise) = &parameter.promise {
                    promise.enforce(argument, &self.memory, "an argument")?;
                }
            }
            if let Some(allowed) = contract.memory {
                let object = |lane: &Lane| lane.address().map(|pointer| pointer.object);
                let arguments = arguments.iter().flatten().filter_map(object).collect();
                self.memory.effects.scopes.push(Scope {
                    allowed,
                    arguments,
                    first_own: frame.first_object,
                });
            }
        }
        Ok(())
    }

    /// Runs a `ret`.
    pub(super) fn leave(&mut self, step: &Step<'m>) -> Result<Exit<'m>> {
        self.record(step);
        let result = step.operands.first().map(|&place| self.value(place)).unwrap_or_default();
        Ok(match self.return_value(result)? {
            Exit::To((code, index)) => {
                let next = match &code.steps[index].action {
                    Action::Call(call) if let Some(edge) = &call.next => {
                        self.follow(&code, edge)?
                    }
                    _ => index + 1,
                };
                Exit::To((code, next))
            }
            out => out,
        })
    }

    /// Ends the innermost call, and gives the step that made it.
    fn return_value(&mut self, mut result: Lanes) -> Result<Exit<'m>> {
        let Some(frame) = self.frames.last() else { return Ok(Exit::Out(result)) };
        // What a parameter's attributes rule out, they do only during the call.
        result.iter_mut().for_each(Lane::allow_all);
        for contract in frame.contracts() {
            if contract.never_returns {
                return Err(Stop::undefined("a 'noreturn' function returns"));
            }
            if let Some(mut argument) =
                contract.returned.map(|index| frame.arguments[index].clone())
            {
                argument.iter_mut().for_each(Lane::allow_all);
                let differ = |(a, b): (&Lane, &Lane)| {
                    a != b && !matches!((a, b), (Lane::Other(_), Lane::Other(_)))
                };
                if argument.iter().zip(&result).any(differ) {
                    return Err(Stop::undefined("the result is not the 'returned' argument"));
                }
            }
            if let Some(promise) = &contract.result {
                promise.enforce(&mut result, &self.memory, "the result")?;
            }
        }
        let Some(frame) = self.frames.pop() else { return Ok(Exit::Out(result)) };
        self.callees[frame.callee.function.index()].1 -= 1;
        self.release_stack(frame.stack);
        self.memory.effects.scopes.truncate(frame.scopes);
        self.base = self.frames.last().map_or(0, |frame| frame.base);
        let Some((code, index)) = frame.caller else { return Ok(Exit::Out(result)) };
        let step = &code.steps[index];
        self.site = Some(step.site);
        self.set_all(step.result, result);
        self.finish(step)?;
        Ok(Exit::To((code, index)))
    }

    /// Frees all but the first `len` objects of the stack.
    pub fn release_stack(&mut self, len: usize) {
        for object in self.stack.drain(len.min(self.stack.len())..) {
            self.memory.release(object);
        }
    }

    /// Whether no call in progress has promised to leave `object` alone.
    pub fn may_free(&self, object: ObjectId) -> bool {
        self.frames.last().is_none_or(|frame| object >= frame.first_freeable)
    }

    /// The call of the function that called the builtin that is running, and its arguments.
    pub fn outer_call(&self) -> Option<(&Call<'m>, &[Lanes])> {
        let frame = self.frames.iter().nth_back(1)?;
        Some((frame.call()?, &frame.arguments))
    }
}
