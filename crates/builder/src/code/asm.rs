//! Calls of inline asm.

use irscore_ir::Span;
use irscore_ir::raw::{Id, InlineAsm, Role, TypeId, constraint_roles};

use crate::{Builder, Result};

impl Builder<'_> {
    /// Refuses to call `asm` as a function of type `ty` unless its constraints describe one.
    #[inline(never)]
    pub(super) fn check_asm(&mut self, asm: Id<InlineAsm>, ty: TypeId, span: Span) -> Result<()> {
        let interned = &self.arena.interned;
        if !self.checked_asm.insert((asm, ty)) {
            return Ok(());
        }
        let Some(roles) = constraint_roles(&interned.strings[interned.asm[asm].constraints]) else {
            return malformed!(span, "the constraints of this asm cannot be read");
        };
        let stage = |role: &Role| match role {
            Role::Output | Role::IndirectOutput => 0,
            Role::Input | Role::Label => 1,
            Role::Clobber => 2,
        };
        ensure!(
            roles.is_sorted_by_key(stage),
            span,
            "constraints go from outputs to inputs to clobbers"
        );
        let outputs = roles.iter().filter(|&&role| role == Role::Output).count();
        let inputs = roles.iter().filter(|role| role.has_argument()).count();
        ensure!(
            interned.types.suits_asm(&roles, ty),
            span,
            "an asm with {outputs} outputs and {inputs} inputs cannot have the type {}",
            self.quote_type(ty)
        );
        Ok(())
    }
}
