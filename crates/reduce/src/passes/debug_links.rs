//! A node gives way to the one that it wraps.

use foldhash::HashSet;
use irscore_ir::NodeKind;
use irscore_ir::raw::Entry;
use irscore_ir::tables::debug_fields::Field;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "debug-links",
    summary: "Replace a scope with its parent, a type with its base, a location with its call",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.3, needs: 1.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Nothing,
    plan,
};

/// The tags of pointers, references, typedefs and qualifiers, which may stand wherever their base may.
const WRAPPERS: [i64; 8] = [0x0f, 0x10, 0x16, 0x26, 0x35, 0x37, 0x42, 0x47];

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let arena = survey.module().arena();
    // The location of a variable must stay within that variable's function.
    let of_variables: HashSet<_> = arena
        .functions
        .iter()
        .flat_map(|it| &it.body.metadata)
        .filter_map(|it| it.node())
        .collect();
    let links = arena.metadata.iter().filter_map(|(id, node, entries)| {
        let field = match node.kind {
            NodeKind::Location if !of_variables.contains(&id) => Field::InlinedAt,
            NodeKind::LexicalBlock | NodeKind::LexicalBlockFile | NodeKind::Namespace => {
                Field::Scope
            }
            NodeKind::DerivedType
                if WRAPPERS.contains(&Entry::of(entries, Field::Tag)?.number()?) =>
            {
                Field::BaseType
            }
            _ => return None,
        };
        Some((id, Entry::find(entries, field).node()?))
    });
    Plan::of(links, |editor, links| editor.replace_nodes(links))
}
