//! How many numbers a record of debug info may have. LLVM refuses any other length.

use irscore_ir::NodeKind;
use irscore_ir::Version::{self, *};

/// The first release that reads a record of `len` numbers, or none if it is too short for all.
#[inline(always)]
pub(super) fn first_reader(kind: NodeKind, len: usize) -> Option<Version> {
    use NodeKind::*;
    const ANY: usize = usize::MAX;
    // The fewest, the most in the oldest release, and the most from each later one.
    let (fewest, most, later): (usize, usize, &[(usize, Version)]) = match kind {
        Location => (5, 6, &[(8, V21)]),
        BasicType => (6, 7, &[(8, V20), (9, V22), (12, V23)]),
        DerivedType => (12, 14, &[(15, V19)]),
        CompositeType => (16, 22, &[(24, V20), (26, V21)]),
        CompileUnit => (14, 22, &[(23, V22), (24, V23)]),
        Subprogram => (18, 21, &[(22, V21)]),
        Label => (5, 5, &[(7, V21)]),
        AssignId => (1, 1, &[]),
        GlobalVariableExpression => (3, 3, &[]),
        SubroutineType | TemplateTypeParameter => (3, 4, &[]),
        Namespace => (3, 5, &[]),
        File => (3, 6, &[]),
        LexicalBlockFile => (4, 4, &[]),
        LexicalBlock | Macro | MacroFile => (5, 5, &[]),
        TemplateValueParameter => (5, 6, &[]),
        Module => (5, 9, &[]),
        ImportedEntity => (6, 8, &[]),
        ObjCProperty => (8, 8, &[]),
        StringType => (8, 9, &[]),
        LocalVariable => (8, 10, &[]),
        GlobalVariable => (11, 13, &[]),
        SubrangeType => (13, 13, &[]),
        Subrange | Enumerator => (3, ANY, &[]),
        Generic => (4, ANY, &[]),
        GenericSubrange => (5, ANY, &[]),
        CommonBlock => (6, ANY, &[]),
        _ => (1, ANY, &[]),
    };
    match (kind, len) {
        _ if len < fewest => None,
        // These fields came in pairs.
        (File | Namespace, 4) | (Location, 7) => None,
        _ if len <= most => Some(Version::OLDEST),
        _ => Some(later.iter().find(|it| len <= it.0).map_or(Later, |it| it.1)),
    }
}
