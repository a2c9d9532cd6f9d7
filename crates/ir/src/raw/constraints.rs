//! The constraints of inline asm, which must agree with the type that it is called with.

use super::{TypeId, Types};

/// What a constraint stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A result.
    Output,
    /// An output through a pointer that is passed in.
    IndirectOutput,
    /// An argument.
    Input,
    /// A destination of a `callbr`.
    Label,
    /// Something that the asm overwrites.
    Clobber,
}

impl Role {
    /// Whether the call has an argument for it.
    pub fn has_argument(self) -> bool {
        matches!(self, Self::Input | Self::IndirectOutput)
    }
}

impl Types<'_> {
    /// Whether an asm whose constraints have these roles can be called as the function type `ty`.
    pub fn suits_asm(&self, roles: &[Role], ty: TypeId) -> bool {
        let Some((result, parameters, false)) = self.signature(ty) else { return false };
        let returns_them = match roles.iter().filter(|&&role| role == Role::Output).count() {
            0 => result == TypeId::VOID,
            1 => self.fields(result).is_none(),
            outputs => self.fields(result).is_some_and(|fields| fields.len() == outputs),
        };
        returns_them && parameters.len() == roles.iter().filter(|it| it.has_argument()).count()
    }
}

/// The role of each constraint in a list, if all are well formed.
pub fn constraint_roles(list: &[u8]) -> Option<Vec<Role>> {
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
