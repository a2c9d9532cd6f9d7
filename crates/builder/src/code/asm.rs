//! The constraints of inline asm, which must agree with the type that it is called with.

use irscore_ir::Span;
use irscore_ir::raw::{Id, InlineAsm, TypeId};

use crate::{Builder, Result};

/// What a constraint stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Output,
    /// An output through a pointer that is passed in.
    IndirectOutput,
    Input,
    Label,
    Clobber,
}

impl Builder<'_> {
    /// Refuses to call `asm` as a function of type `ty` unless its constraints describe one.
    #[inline(never)]
    pub(super) fn check_asm(&mut self, asm: Id<InlineAsm>, ty: TypeId, span: Span) -> Result<()> {
        let interned = &self.arena.interned;
        let Some((result, parameters, variadic)) = interned.types.signature(ty) else {
            return Ok(());
        };
        if !self.checked_asm.insert((asm, ty)) {
            return Ok(());
        }
        let Some(roles) = roles(&interned.strings[interned.asm[asm].constraints]) else {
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
        let count = |role| roles.iter().filter(|&&it| it == role).count();
        let (outputs, inputs) =
            (count(Role::Output), count(Role::Input) + count(Role::IndirectOutput));
        let fields = interned.types.fields(result);
        let returns_them = match outputs {
            0 => result == TypeId::VOID,
            1 => fields.is_none(),
            _ => fields.is_some_and(|it| it.len() == outputs),
        };
        ensure!(
            returns_them && !variadic && parameters.len() == inputs,
            span,
            "an asm with {outputs} outputs and {inputs} inputs cannot have the type {}",
            self.quote_type(ty)
        );
        Ok(())
    }
}

/// The role of each constraint in a list, if all are well formed.
fn roles(list: &[u8]) -> Option<Vec<Role>> {
    let mut roles = Vec::new();
    for constraint in list.split(|&byte| byte == b',').filter(|_| !list.is_empty()) {
        let (role, rest) = match constraint {
            [b'~', rest @ ..] => rest.starts_with(b"{").then_some((Role::Clobber, rest))?,
            [b'=', b'*', rest @ ..] => (Role::IndirectOutput, rest),
            [b'=', rest @ ..] => (Role::Output, rest),
            [b'!', b'*', rest @ ..] | [b'!', rest @ ..] => (Role::Label, rest),
            [b'*', rest @ ..] | rest => (Role::Input, rest),
        };
        let is_output = |role: &Role| matches!(role, Role::Output | Role::IndirectOutput);
        let (modifiers, mut codes) =
            rest.split_at(rest.iter().position(|it| !b"&%#*".contains(it))?);
        match modifiers {
            b"" | b"%" => {}
            b"&" | b"&%" | b"%&" if is_output(&role) => {}
            _ => return None,
        }
        while let [first, rest @ ..] = codes {
            let len = match first {
                b'{' => memchr::memchr(b'}', codes)? + 1,
                b'^' => 3,
                b'@' => 2 + char::from(*rest.first()?).to_digit(10)? as usize,
                // An input can share the register of the output with this number.
                b'0'..=b'9' => {
                    let len = codes.iter().take_while(|it| it.is_ascii_digit()).count();
                    let output: usize = str::from_utf8(&codes[..len]).ok()?.parse().ok()?;
                    (role == Role::Input && roles.get(output).is_some_and(is_output))
                        .then_some(len)?
                }
                _ => 1,
            };
            codes = codes.get(len..)?;
        }
        roles.push(role);
    }
    Some(roles)
}
