//! The passes. Each is one file, and beside it lie snapshots of modules before and after it.

mod aggregates;
mod arguments;
mod asm;
mod blocks;
mod call_tree;
mod cases;
mod chains;
mod debug_info;
mod debug_links;
mod debug_lists;
mod debug_values;
mod declarations;
mod definitions;
mod each_extra;
mod edges;
mod exit;
mod expressions;
mod extras;
mod features;
mod fields;
mod fold;
mod forward;
mod function;
mod hot;
mod initializers;
mod inline;
mod lanes;
mod layout;
mod locals;
mod merge;
mod musttail;
mod names;
mod never_ran;
mod numbers;
mod ones;
mod opaque;
mod opcodes;
mod operands;
mod pads;
mod parameters;
mod pointers;
mod poison;
mod promises;
mod promote;
mod readable;
mod results;
mod silent;
mod sink;
mod start;
mod statements;
mod steady;
mod tuples;
mod twins;
mod unused;
mod users;
mod values;
mod widths;

pub(crate) use numbers::is_plain_number;
pub(crate) use opcodes::plainer_opcode;

/// The bold steps come first, and those that seldom fail come before those that mostly do: after
/// any gain, all that failed is tried again.
pub(crate) const ALL: &[crate::Pass] = &[
    debug_info::PASS,
    unused::PASS,
    debug_lists::PASS,
    promises::PASS,
    hot::PASS,
    never_ran::PASS,
    promote::PASS,
    silent::PASS,
    exit::PASS,
    function::PASS,
    call_tree::PASS,
    definitions::PASS,
    blocks::PASS,
    statements::PASS,
    start::PASS,
    steady::PASS,
    opaque::PASS,
    values::PASS,
    edges::PASS,
    merge::PASS,
    pads::PASS,
    inline::PASS,
    initializers::PASS,
    extras::PASS,
    names::PASS,
    asm::PASS,
    features::PASS,
    layout::PASS,
    debug_links::PASS,
    debug_values::PASS,
    tuples::PASS,
    fold::PASS,
    results::PASS,
    forward::PASS,
    users::PASS,
    locals::PASS,
    arguments::PASS,
    declarations::PASS,
    pointers::PASS,
    musttail::PASS,
    parameters::PASS,
    fields::PASS,
    aggregates::PASS,
    lanes::PASS,
    widths::PASS,
    expressions::PASS,
    operands::PASS,
    ones::PASS,
    numbers::PASS,
    cases::PASS,
    each_extra::PASS,
    twins::PASS,
    chains::PASS,
    sink::PASS,
    poison::PASS,
    opcodes::PASS,
    readable::PASS,
];

/// What every pass is written with.
mod prelude {
    pub(crate) use irscore_edit::Editor;
    pub(crate) use irscore_search::{Goal, Policy, When};

    pub(crate) use crate::Pass;
    pub(crate) use crate::plan::{Edit, Item, Plan, by_weight, sharing};
    pub(crate) use crate::survey::{Survey, globals, is_declaration, is_uncalled, is_unused};
    pub(crate) use crate::tidy::Tidy;
}
