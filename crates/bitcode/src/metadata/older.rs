//! Layouts of debug info that LLVM's writer has left behind. Its reader still takes them, and other
//! writers, such as Zig's, use them.

use irscore_ir::NodeKind;

/// Puts `row`, which starts with a record of `len` numbers, in today's order.
#[inline(always)]
pub(super) fn rearrange(kind: NodeKind, row: &mut [u64], len: usize) {
    let flags = row[0];
    match kind {
        NodeKind::Subprogram if flags & 4 == 0 => separate_flags(row),
        // A tag came first, and there was no alignment.
        NodeKind::LocalVariable if flags & 2 == 0 => {
            if len > 8 {
                row.copy_within(2..9, 1);
            }
            row[8..10].fill(0);
        }
        // An unused number stood before the declaration.
        NodeKind::GlobalVariable if flags >> 1 == 1 => {
            row[9] = std::mem::take(&mut row[10]);
            row[12] = 0;
        }
        // A file and a line stood around the name.
        NodeKind::Namespace if len == 5 => row[2] = row[3],
        // The rest lack a field in the middle.
        NodeKind::TemplateValueParameter if len == 5 => row[4..6].rotate_right(1),
        NodeKind::StringType if len == 8 => row[5..9].rotate_right(1),
        NodeKind::Module if len < 8 => {
            row[1..8].rotate_right(1);
            (row[1], row[7]) = (0, 0);
        }
        // Without its file, an import has no line.
        NodeKind::ImportedEntity if len == 6 => row[4] = 0,
        // The field `splitDebugInlining`, which is true by default.
        NodeKind::CompileUnit if len <= 16 => row[16] = 1,
        _ => {}
    }
}

/// A subprogram once had a number of its own for each of its `spFlags`.
#[cold]
fn separate_flags(row: &mut [u64]) {
    let [is_local, is_definition, is_optimized] = [7, 8, 14].map(|at| u64::from(row[at] != 0));
    let flags = (row[11] & 3) | is_local << 2 | is_definition << 3 | is_optimized << 4;
    row.copy_within(9..14, 7);
    row[9] = flags;
    row.copy_within(15..21, 12);
    row[18..21].fill(0);
}

/// A plain signed number, stored so that 0, 1, 2 and 3 stand for 0, -1, 1 and -2.
pub(super) fn zigzag(stored: u64) -> i64 {
    (stored >> 1).cast_signed() ^ -(stored & 1).cast_signed()
}
