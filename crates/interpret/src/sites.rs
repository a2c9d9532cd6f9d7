//! One numbering of all the parameters and instructions of a module.

use irscore_ir::{Function, Instruction, Module, Parameter};

use crate::value::doubt::Site;

#[derive(Clone, Debug, Default)]
pub struct Sites {
    /// The first site of each function. Its parameters come before its instructions.
    starts: Vec<u32>,
    /// All sites are below this.
    pub end: u32,
}

impl Sites {
    pub fn new(module: &Module<'_>) -> Self {
        let mut end = 1;
        let start = |function: Function<'_>| {
            let len = function.parameters().len() + function.instructions().len();
            end += len as u32;
            end - len as u32
        };
        Self { starts: module.functions().map(start).collect(), end }
    }

    fn at(&self, function: Function<'_>, index: usize) -> Site {
        Site::new(self.starts[function.index()] + index as u32).unwrap_or(Site::MIN)
    }

    pub fn of_parameter(&self, parameter: Parameter<'_>) -> Site {
        self.at(parameter.function(), parameter.index())
    }

    pub fn of_instruction(&self, instruction: Instruction<'_>) -> Site {
        let function = instruction.function();
        self.at(function, function.parameters().len() + instruction.index())
    }

    pub fn instruction<'m>(&self, module: &'m Module<'_>, site: Site) -> Option<Instruction<'m>> {
        let index = self.starts.partition_point(|&start| start <= site.get()).checked_sub(1)?;
        let function = module.function(index)?;
        let position = (site.get() - self.starts[index]) as usize;
        function.instruction(position.checked_sub(function.parameters().len())?)
    }
}
