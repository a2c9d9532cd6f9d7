//! Aliases and ifuncs.

use irscore_ir::Version::*;
use irscore_ir::raw::{ConstantData, ConstantId, Global, deeper};
use irscore_ir::{GlobalKind, Linkage};

use crate::checker::{Checker, Shared};
use crate::constants::Through;
use crate::fault::{Check, Fault, Site};

impl Checker<'_> {
    pub(super) fn check_alias(&self, alias: &Global) -> Check {
        check_linkage(alias)?;
        let Some(&aliasee) = alias.operands.first() else { return Ok(()) };
        require!(
            matches!(
                self.constants[aliasee].data,
                ConstantData::Global(_) | ConstantData::Expression(_)
            ),
            "an alias must stand for a global, or for an expression"
        );
        let target = self.global_at(aliasee);
        require!(
            !target.is_some_and(|it| it.kind == GlobalKind::Alias && self.is_interposable(it)),
            "an alias cannot stand for another that the linker may replace"
        );
        let is_copy = alias.linkage == Linkage::AvailableExternally;
        require!(
            !is_copy || target.is_some_and(|it| it.linkage == alias.linkage),
            "an 'available_externally' alias must stand for a global with that linkage"
        );
        match self.check_aliasee(aliasee, 0) {
            Err(fault) if !is_copy || fault.related().is_none() => Err(fault),
            _ => self.check_global(alias, false),
        }
    }

    /// Checks that every path from an alias ends at a definition. Only a cycle has no second place.
    fn check_aliasee(&self, id: ConstantId, depth: u32) -> Check {
        let operands = match self.arena.definition(id).map(|at| (at, self.arena.global(at))) {
            None => self.constants.operands(id),
            Some((_, alias)) if alias.kind == GlobalKind::Alias => &alias.operands,
            Some((at, global)) if self.is_defined_elsewhere(at) => {
                let name = self.quote_global(global);
                let fault = Fault::new(format_args!("an alias needs the definition of {name}"));
                return Err(
                    fault.see(Site::global(global, global.span), "it is only declared here")
                );
            }
            Some(_) => return Ok(()),
        };
        let cycle = Err(Fault::new(format_args!("aliases stand for each other in a circle")));
        self.memos.checks.get_cyclic(Shared::Aliasee(id), cycle, || {
            deeper(depth, || operands.iter().try_for_each(|&it| self.check_aliasee(it, depth + 1)))
        })
    }

    pub(super) fn check_ifunc(&self, ifunc: &Global) -> Check {
        check_linkage(ifunc)?;
        let Some(&operand) = ifunc.operands.first() else { return Ok(()) };
        let address = self.strip_constant(operand, Through::Aliases)?;
        let Some(resolver) = self.function_at(address) else {
            refuse!("the resolver of an ifunc must be a function")
        };
        let is_defined =
            self.arena.definition(address).is_some_and(|it| !self.is_defined_elsewhere(it));
        require!(is_defined, "the resolver of an ifunc must be defined");
        let result = self.types.signature(resolver.global.value_type).map(|it| it.0);
        require!(
            result.is_some_and(|it| self.types.is_pointer(it)),
            "the resolver of an ifunc must return a pointer"
        );
        if self.version < V22 {
            return Ok(());
        }
        require!(self.attached(ifunc, "prof").next().is_none(), "an ifunc cannot have '!prof'");
        self.check_global(ifunc, false)
    }
}

fn check_linkage(&Global { kind, linkage, .. }: &Global) -> Check {
    let is_refused = match linkage {
        Linkage::ExternWeak | Linkage::Common | Linkage::Appending => true,
        Linkage::AvailableExternally => kind == GlobalKind::IFunc,
        _ => false,
    };
    require!(!is_refused, "an {kind} cannot be '{linkage}'");
    Ok(())
}
