//! `!tbaa`: access tags, and the graph of types that they walk.

use irscore_ir::raw::{Entry, NodeId, NodeValue, deeper};

use crate::checker::{Checker, Memo, follow};
use crate::fault::Check;
use crate::nodes::Tuple;

/// Which nodes are scalar types.
pub(crate) type TypeGraph = Memo<NodeId, bool>;

/// How types are written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    /// A name, and then the type and offset of each field.
    Plain,
    /// A parent, a size and a name, and then the type, offset and size of each field.
    Sized,
}

impl Format {
    /// The position of the first field, and the number of members that each has.
    fn fields(self) -> (usize, usize) {
        if self == Self::Plain { (1, 2) } else { (3, 3) }
    }
}

impl Checker<'_> {
    /// Checks a tag on an instruction, where LLVM's reader also takes a bare scalar type.
    pub fn check_written_access_tag(&self, id: NodeId) -> Check {
        self.check_node(id, "tbaa", |tag| {
            if tag.get(0).node().is_some() && tag.len() >= 3 {
                return self.check_access_tag(id);
            }
            let is_scalar = matches!(tag.len(), 2 | 3) && self.has_scalar_parent(tag, 0);
            require!(is_scalar, "'!tbaa' must be an access tag or a scalar type");
            self.check_immutability(tag, 2)
        })
    }

    pub fn check_access_tag(&self, id: NodeId) -> Check {
        let tag = self.tuple(id);
        let (Some(base), Some(access), Some(offset)) =
            (tag.get(0).node(), tag.get(1).node(), self.integer_in(tag.get(2)))
        else {
            refuse!("an access tag must start with two types and an offset")
        };
        let accessed = self.tuple(access);
        let format = if accessed.len() >= 3 && accessed.get(0).node().is_some() {
            require!(
                self.integer_in(tag.get(3)).is_some(),
                "an access tag needs a size after its offset"
            );
            self.check_immutability(tag, 4)?;
            Format::Sized
        } else {
            require!(self.is_scalar_type(access, 0), "an access tag must access a scalar type");
            self.check_immutability(tag, 3)?;
            Format::Plain
        };
        self.check_access_path(base, access, (offset.unsigned, offset.width), format)
    }

    /// A tag may end with a flag at `position`.
    fn check_immutability(&self, tag: Tuple<'_>, position: usize) -> Check {
        let is_flag = || self.integer_in(tag.get(position)).is_some_and(|it| it.unsigned <= 1);
        require!(
            tag.len() <= position || tag.len() == position + 1 && is_flag(),
            "an access tag can end only with a 0 or a 1"
        );
        Ok(())
    }

    /// Walks from the base type down through the field at the offset, and then up to the root.
    fn check_access_path(
        &self,
        base: NodeId,
        access: NodeId,
        (mut offset, width): (u64, u32),
        format: Format,
    ) -> Check {
        let mut is_reached = false;
        let end = follow(base, |id| {
            let ty = self.tuple(id);
            if ty.len() < 2 {
                return Ok(None);
            }
            let is_scalar = self.is_scalar_type(id, 0);
            if ty.len() == 2 && !is_scalar {
                // LLVM gives up here without a complaint.
                is_reached = true;
                return Ok(None);
            }
            let (first, step) = format.fields();
            if ty.len() > 2 {
                let role = if format == Format::Plain { "struct" } else { "sized struct" };
                self.check_node(id, role, |ty| self.check_struct_type(ty, format))?;
                require!(
                    self.integer_in(ty.get(first + 1)).is_none_or(|it| it.width == width),
                    "the offsets of an access tag and of its types differ in width"
                );
            }
            let is_access = self.is_same(NodeValue::Node(id), NodeValue::Node(access));
            require!(
                offset == 0 || !(is_scalar || is_access),
                "an access tag points into a scalar"
            );
            is_reached |= is_access;
            if ty.len() == 2 || is_reached && format == Format::Sized {
                return Ok(ty.get(1).node().filter(|_| !(is_reached && format == Format::Sized)));
            }
            let fields = ty.entries_from(first);
            let field = match step {
                2 => self.field_at::<2>(fields, offset),
                _ if fields.is_empty() => self.field_at::<3>(ty.entries_from(0), u64::MAX),
                _ => self.field_at::<3>(fields, offset),
            };
            let Some((next, start)) = field else {
                refuse!("an access tag points before the first field")
            };
            offset = offset.wrapping_sub(start);
            Ok(Some(next))
        })?;
        require!(end.is_some(), "the types of an access tag hold each other");
        require!(is_reached, "the base type of an access tag has no such type at its offset");
        Ok(())
    }

    /// The type and start of the last field that starts no later than `offset`.
    fn field_at<const LEN: usize>(&self, fields: &[Entry], offset: u64) -> Option<(NodeId, u64)> {
        let fields = fields.as_chunks::<LEN>().0;
        let start =
            |field: &[Entry; LEN]| self.integer_in(field[1].value()).map_or(0, |it| it.unsigned);
        let field = fields[..fields.partition_point(|it| start(it) <= offset)].last()?;
        Some((field[0].node()?, start(field)))
    }

    fn check_struct_type(&self, ty: Tuple<'_>, format: Format) -> Check {
        let (first, step) = format.fields();
        let has_head = match format {
            Format::Plain => self.string_in(ty.get(0)).is_some(),
            Format::Sized => self.integer_in(ty.get(1)).is_some(),
        };
        require!(
            has_head && (ty.len() - first).is_multiple_of(step),
            "a type in '!tbaa' is malformed"
        );
        let mut last = None;
        for field in ty.entries_from(first).chunks(step) {
            let is_whole =
                field[0].node().is_some() && self.integer_in(field[step - 1].value()).is_some();
            let Some(offset) = self.integer_in(field[1].value()).filter(|_| is_whole) else {
                refuse!("a field of a type in '!tbaa' is malformed")
            };
            require!(
                last.replace(offset)
                    .is_none_or(|it| it.width == offset.width && it.unsigned <= offset.unsigned),
                "the offsets of a type in '!tbaa' must be in order and of one width"
            );
        }
        Ok(())
    }

    fn is_scalar_type(&self, id: NodeId, depth: u32) -> bool {
        self.memos.type_graph.get_cyclic(id, false, || {
            let ty = self.tuple(id);
            let is_at_zero = || self.integer_in(ty.get(2)).is_some_and(|it| it.unsigned == 0);
            (ty.len() == 2 || ty.len() == 3 && is_at_zero())
                && deeper(depth, || self.has_scalar_parent(ty, depth + 1))
        })
    }

    /// Whether a type starts with a name, and then a root or a scalar type.
    fn has_scalar_parent(&self, ty: Tuple<'_>, depth: u32) -> bool {
        let is_parent = |id| self.tuple(id).len() < 2 || self.is_scalar_type(id, depth);
        self.string_in(ty.get(0)).is_some() && ty.get(1).node().is_some_and(is_parent)
    }
}
