//! What the calls in progress have promised not to do to memory.

use std::cell::Cell;

use smallvec::SmallVec;

use super::ObjectId;
use crate::stop::{Result, Stop};
use crate::value::Pointer;

/// A way to use memory, numbered as in the `memory` attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    None,
    Read,
    Write,
    Both,
}

impl Access {
    pub fn from_bits(bits: u8) -> Self {
        [Self::None, Self::Read, Self::Write, Self::Both][usize::from(bits & 3)]
    }

    /// What both allow.
    pub fn and(self, other: Self) -> Self {
        Self::from_bits(self as u8 & other as u8)
    }

    #[inline]
    pub fn allows(self, access: Self) -> bool {
        self as u8 & access as u8 == access as u8
    }
}

/// What a `memory` attribute allows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Allowed {
    pub arguments: Access,
    /// What the module cannot name, such as standard output.
    pub inaccessible: Access,
    pub other: Access,
}

/// The promise of one call.
pub struct Scope {
    pub allowed: Allowed,
    /// The objects that its arguments point to.
    pub arguments: SmallVec<[ObjectId; 4]>,
    /// The objects from this one on are its own.
    pub first_own: ObjectId,
}

/// The promises of the calls in progress, the outermost first.
#[derive(Default)]
pub struct Effects {
    pub scopes: Vec<Scope>,
}

impl Effects {
    #[inline]
    pub fn check(&self, pointer: Pointer, access: Access, work: &Cell<u64>) -> Result<()> {
        if !pointer.allowed.allows(access) {
            return Err(broken(
                access,
                "a pointer whose attributes, or a 'tail' call, rule that out",
            ));
        }
        // An object that is a call's own is also that of each call around it.
        let scopes = self.scopes.iter().rev().take_while(|it| pointer.object < it.first_own);
        for (depth, Scope { allowed, arguments, .. }) in scopes.enumerate() {
            let as_argument =
                allowed.arguments.allows(access) && arguments.contains(&pointer.object);
            if !as_argument && !allowed.other.allows(access) {
                return Err(broken(access, "a call whose 'memory' attribute rules that out"));
            }
            // Only a deep recursion makes this slow enough to count.
            work.update(|work| work + u64::from(depth % 16 == 15));
        }
        Ok(())
    }

    pub fn check_output(&self) -> Result<()> {
        let allows = |it: &Scope| {
            [it.allowed.inaccessible, it.allowed.other].map(|it| it.allows(Access::Write))
        };
        if self.scopes.iter().any(|scope| allows(scope) == [false; 2]) {
            return Err(Stop::undefined(
                "it prints in a call whose 'memory' attribute rules that out",
            ));
        }
        Ok(())
    }
}

#[cold]
fn broken(access: Access, by: &str) -> Stop {
    let verb = if access == Access::Read { "read" } else { "written" };
    Stop::undefined(format!("memory is {verb} through {by}"))
}
