//! All that lies outside the bodies of functions.

mod aliases;
mod flags;
mod functions;
mod globals;
mod variables;

use irscore_debug_info::{DebugFault, Effect, check_debug_info};
use irscore_ir::Version::*;
use irscore_ir::raw::{Function, NodeId};
use irscore_ir::{GlobalKind, NodeKind};

pub(crate) use self::flags::Flags;
use crate::checker::Checker;
use crate::fault::{Check, Fault, Site, Subject};

impl Checker<'_> {
    pub fn check_module_level(&self) {
        for global in &self.arena.data {
            let check = match global.kind {
                GlobalKind::Alias => self.check_alias(global),
                GlobalKind::IFunc => self.check_ifunc(global),
                _ => self.check_variable(global),
            };
            self.report(check, || Site::global(global, global.span));
        }
        self.check_comdats();
        self.check_deoptimize_declarations();
        self.check_module_flags();
        for name in ["llvm.ident", "llvm.commandline"] {
            self.check_each_of(name, |id| {
                let tuple = self.tuple(id);
                let is_string = tuple.len() == 1 && self.string_in(tuple.get(0)).is_some();
                require!(is_string, "each node of '!{name}' must hold one string");
                Ok(())
            });
        }
        if self.version >= V22 {
            self.check_errno_types();
        }
    }

    /// The reader has stripped broken debug info, so a fault that is left outlasts that.
    pub fn check_debug_info(&self) {
        if !self.has_debug_info() {
            return;
        }
        let Some(DebugFault { span, message, effect }) = check_debug_info(self.arena) else {
            return;
        };
        let fault = Fault::new(format_args!("{message}"));
        let fault = if effect == Effect::Unknown { fault.into_doubt() } else { fault };
        self.report(Err(fault), || Site { subject: Subject::DebugInfo, span });
    }

    fn has_debug_info(&self) -> bool {
        let describes = |it: &Function| {
            !it.body.records.is_empty() || self.name(&it.global).starts_with(b"llvm.dbg.")
        };
        self.arena.metadata.iter().any(|(_, node, _)| node.kind != NodeKind::Tuple)
            || self.arena.functions.iter().any(describes)
    }

    fn check_errno_types(&self) {
        const NAME: &str = "llvm.errno.tbaa";
        let Some(named) = self.arena.metadata.named.iter().find(|it| it.name == NAME.as_bytes())
        else {
            return;
        };
        let is_filled = || {
            require!(!named.nodes.is_empty(), "'!{NAME}' needs a node");
            Ok(())
        };
        self.report(is_filled(), || Site {
            subject: Subject::NamedMetadata(NAME),
            span: named.span,
        });
        self.check_each_of(NAME, |id| self.check_access_tag(id));
    }

    /// Checks each node of the named metadata `name`.
    fn check_each_of(&self, name: &str, mut check: impl FnMut(NodeId) -> Check) {
        for &id in self.arena.metadata.named_nodes(name) {
            self.report(check(id), || self.node_site(id));
        }
    }
}
