//! `!llvm.module.flags`.

use foldhash::{HashMap, HashSet};
use irscore_ir::Quoted;
use irscore_ir::Version::*;
use irscore_ir::raw::{NodeId, NodeValue};
use irscore_ir::tables::features;

use crate::checker::Checker;
use crate::constants::Through;
use crate::fault::{Check, Fault};

const NAME: &str = "llvm.module.flags";

// How a flag is merged with another module's.
const ERROR: u64 = 1;
const REQUIRE: u64 = 3;
const APPEND: u64 = 5;
const APPEND_UNIQUE: u64 = 6;
const MAX: u64 = 7;
const MIN: u64 = 8;

/// The first flag with each name, other than requirements.
pub(crate) type Flags<'m> = HashMap<&'m [u8], NodeId>;

impl<'m> Checker<'m> {
    fn flags(&self) -> &Flags<'m> {
        self.memos.flags.get_or_init(|| {
            let mut seen = HashSet::default();
            let flags =
                self.arena.metadata.named_nodes(NAME).iter().rev().filter(|&&id| seen.insert(id));
            let named = flags.filter_map(|&id| {
                let flag = self.tuple(id);
                self.integer_in(flag.get(0)).filter(|it| it.unsigned != REQUIRE)?;
                Some((self.string_in(flag.get(1))?, id))
            });
            named.collect()
        })
    }

    fn flag(&self, name: &[u8]) -> Option<NodeValue> {
        self.flags().get(name).map(|&id| self.tuple(id).get(2))
    }

    pub(super) fn has_semantic_interposition(&self) -> bool {
        self.is_on(b"SemanticInterposition")
    }

    pub fn requires_logical_pointers(&self) -> bool {
        *self.memos.requires_logical_pointers.get_or_init(|| self.is_on(b"require-logical-pointer"))
    }

    fn is_on(&self, name: &[u8]) -> bool {
        self.flag(name).and_then(|it| self.integer_in(it)).is_some_and(|it| it.unsigned != 0)
    }

    /// Whether LLVM's reader goes over the module to strip debug info, even if there is none.
    pub fn is_stripped_on_reading(&self) -> bool {
        const CURRENT: u32 = 3;
        let version = self.flag(b"Debug Info Version").and_then(|it| self.integer_in(it));
        version.is_none_or(|it| it.unsigned as u32 != CURRENT)
            || self.arena.broken_debug_info.is_some()
    }

    pub(super) fn check_module_flags(&self) {
        let mut seen = HashSet::default();
        self.check_each_of(NAME, |id| {
            if seen.insert(id) {
                return self.check_flag(id);
            }
            let behaviour = self.integer_in(self.tuple(id).get(0));
            require!(
                behaviour.is_some_and(|it| it.unsigned == REQUIRE),
                "a module flag is listed twice"
            );
            Ok(())
        });
    }

    fn check_flag(&self, id: NodeId) -> Check {
        let flag = self.tuple(id);
        require!(flag.len() == 3, "a module flag must hold a behaviour, a name and a value");
        let behaviour = self.integer_in(flag.get(0)).map_or(0, |it| it.unsigned);
        require!(
            (ERROR..=MIN).contains(&behaviour),
            "the behaviour of a module flag must be an integer from {ERROR} to {MIN}"
        );
        let Some(name) = self.string_in(flag.get(1)) else {
            refuse!("the name of a module flag must be a string")
        };
        if behaviour == REQUIRE {
            self.check_requirement(flag.get(2))?;
        } else if let Some(&first) = self.flags().get(name).filter(|&&it| it != id) {
            let fault = Fault::new(format_args!("the module flag {} is set twice", Quoted(name)));
            return Err(fault.see(self.node_site(first), "it is first set here"));
        }
        self.check_flag_value(behaviour, name, flag.get(2))
    }

    fn check_flag_value(&self, behaviour: u64, name: &[u8], value: NodeValue) -> Check {
        let (integer, quoted) = (self.integer_in(value), Quoted(name));
        if matches!(behaviour, MIN | MAX)
            || matches!(name, b"wchar_size" | b"SemanticInterposition")
        {
            require!(integer.is_some(), "the module flag {quoted} must be an integer");
        }
        match behaviour {
            MIN => require!(
                integer.and_then(|it| it.signed).is_none_or(|it| it >= 0),
                "the module flag {quoted} cannot be negative"
            ),
            APPEND | APPEND_UNIQUE => {
                require!(value.node().is_some(), "the module flag {quoted} must be a node")
            }
            _ => {}
        }
        const PLATFORM: &[u8] = b"aarch64-elf-pauthabi-platform";
        const VERSION: &[u8] = b"aarch64-elf-pauthabi-version";
        const SIGNS: &[u8] = b"ptrauth-init-fini";
        const USES_ADDRESS: &[u8] = b"ptrauth-init-fini-address-discrimination";
        match (name, value) {
            (b"Linker Options", _) => require!(
                self.arena.metadata.named.iter().any(|it| *it.name == *b"llvm.linker.options"),
                "the module flag {quoted} has given way to '!llvm.linker.options'"
            ),
            (b"CG Profile", NodeValue::Node(edges)) => self.check_node(edges, "edges", |it| {
                it.iter().try_for_each(|it| self.check_call_edge(it))
            })?,
            (SIGNS | USES_ADDRESS, _) if self.version.has(features::SIGNED_CONSTRUCTOR_FLAGS) => {
                require!(
                    integer.is_some_and(|it| it.unsigned <= 1),
                    "the module flag {quoted} must be 0 or 1"
                );
                require!(
                    !self.is_on(name) || self.is_on(SIGNS),
                    "the module flag {quoted} needs {}",
                    Quoted(SIGNS)
                );
            }
            (PLATFORM | VERSION, _) if self.version >= V19 && integer.is_some() => {
                let other = if name == PLATFORM { VERSION } else { PLATFORM };
                let is_set = self.flag(other).and_then(|it| self.integer_in(it)).is_some();
                require!(is_set, "the module flag {quoted} needs {}", Quoted(other));
            }
            _ => {}
        }
        Ok(())
    }

    fn check_requirement(&self, value: NodeValue) -> Check {
        let pair = self.tuple_in(value).filter(|it| it.len() == 2);
        let Some((name, wanted)) =
            pair.and_then(|it| Some((self.string_in(it.get(0))?, it.get(1))))
        else {
            refuse!("a module flag that requires another must hold its name and its value")
        };
        require!(
            self.flag(name).is_some_and(|it| self.is_same(it, wanted)),
            "the module flag {} is missing, or lacks the value that is required",
            Quoted(name)
        );
        Ok(())
    }

    fn check_call_edge(&self, edge: NodeValue) -> Check {
        const RULE: &str = "an edge of 'CG Profile' must hold two functions or nulls, and a count";
        let Some(edge) = self.tuple_in(edge).filter(|it| it.len() == 3) else { refuse!("{RULE}") };
        for end in edge.iter().take(2).filter(|&it| it != NodeValue::Null) {
            let Some(end) = self.constant_in(end) else { refuse!("{RULE}") };
            require!(
                self.function_at(self.strip_constant(end, Through::Casts)?).is_some(),
                "{RULE}"
            );
        }
        let count = self.constant_in(edge.get(2));
        require!(count.is_some_and(|it| self.types.is_integer(self.constants[it].ty)), "{RULE}");
        Ok(())
    }
}
