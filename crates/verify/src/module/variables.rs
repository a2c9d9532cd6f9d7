//! Variables, and those whose names mean something to LLVM.

use irscore_ir::Version::*;
use irscore_ir::raw::{ConstantData, ConstantId, Global, TypeData, TypeId};
use irscore_ir::tables::features;
use irscore_ir::{DataLayout, GlobalKind, Linkage, Property};

use crate::checker::Checker;
use crate::constants::Through;
use crate::fault::Check;

impl Checker<'_> {
    pub(super) fn check_variable(&self, variable: &Global) -> Check {
        let initializer = variable.operands.first().copied();
        if variable.linkage == Linkage::Common {
            require!(
                initializer.is_none_or(|it| self.is_null(it)),
                "a 'common' variable must be zero"
            );
            let is_constant = variable.properties.contains(Property::Constant);
            require!(!is_constant, "a 'common' variable cannot be constant");
            require!(variable.comdat.is_none(), "a 'common' variable cannot be in a comdat");
        }
        match self.name(variable) {
            b"llvm.global_ctors" | b"llvm.global_dtors" => self.check_constructors(variable)?,
            b"llvm.used" | b"llvm.compiler.used" => self.check_used(variable)?,
            _ => {}
        }
        self.check_held_type(variable.value_type, initializer.is_some())?;
        self.check_size(variable)?;
        self.check_global(variable, initializer.is_none())
    }

    fn check_size(&self, variable: &Global) -> Check {
        if self.version < V23 {
            return Ok(());
        }
        let address = self.arena.interned.symbols[variable.symbol.index()].address;
        let bits = self.index_bits(self.constants[address].ty);
        let size = self
            .memos
            .layout
            .get_or_init(|| DataLayout::new(self.arena))
            .size_of(variable.value_type);
        require!(
            size.and_then(|it| it.checked_shr(bits)).unwrap_or(0) == 0,
            "a variable is too large for offsets of {bits} bits"
        );
        Ok(())
    }

    fn check_held_type(&self, ty: TypeId, is_defined: bool) -> Check {
        let (facts, data) = (self.facts(ty), self.types[ty]);
        let is_target = matches!(data, TypeData::Target { .. });
        require!(
            !facts.is_scalable && !(facts.bars_globals && (self.version >= V20 || is_target)),
            "a variable cannot hold {}",
            self.quote_type(ty)
        );
        require!(
            self.version < V21 || !is_defined || facts.is_sized,
            "a variable is defined as {}, which has no size",
            self.quote_type(ty)
        );
        Ok(())
    }

    /// The type of the elements of a list that the linker puts together, if it is an array.
    fn appended_type(&self, list: &Global) -> Check<Option<TypeId>> {
        require!(
            list.operands.is_empty() || list.linkage == Linkage::Appending,
            "{} must be 'appending'",
            self.quote_global(list)
        );
        Ok(match self.types[list.value_type] {
            TypeData::Array { element, .. } => Some(element),
            _ => None,
        })
    }

    fn check_constructors(&self, list: &Global) -> Check {
        let Some(element) = self.appended_type(list)? else { return Ok(()) };
        let code = TypeData::Pointer(self.arena.header.layout.program_space);
        require!(
            matches!(self.types.fields(element), Some(&[priority, function, data])
                if priority == TypeId::I32
                    && self.types[function] == code
                    && self.types.is_pointer(data)),
            "each element of {} must be an 'i32', a pointer to code and a pointer to data",
            self.quote_global(list)
        );
        let mut entries = list.operands.iter().flat_map(|&it| self.constants.operands(it));
        let is_signed = |&entry: &ConstantId| {
            let function = self.constants.operands(entry).get(1);
            function.is_some_and(|&it| matches!(self.constants[it].data, ConstantData::PtrAuth(_)))
        };
        require!(
            !self.version.has(features::SIGNED_CONSTRUCTOR_FLAGS) || !entries.any(is_signed),
            "{} cannot hold 'ptrauth'; the module flag 'ptrauth-init-fini' asks for that",
            self.quote_global(list)
        );
        Ok(())
    }

    fn check_used(&self, list: &Global) -> Check {
        let Some(element) = self.appended_type(list)? else { return Ok(()) };
        require!(self.types.is_pointer(element), "{} must hold pointers", self.quote_global(list));
        let Some(&members) = list.operands.first() else { return Ok(()) };
        let is_listed = matches!(self.constants[members].data, ConstantData::Aggregate(_));
        require!(is_listed, "{} must list at least one global", self.quote_global(list));
        self.constants.operands(members).iter().try_for_each(|&member: &ConstantId| {
            let global = self.global_at(self.strip_constant(member, Through::Casts)?);
            require!(
                global.is_some_and(|it| it.kind != GlobalKind::IFunc && !self.name(it).is_empty()),
                "{} can list only variables, functions and aliases that have names",
                self.quote_global(list)
            );
            Ok(())
        })
    }
}
