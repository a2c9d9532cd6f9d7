//! `!nvvm.annotations`, whose nodes hold a global and then pairs of a key and a value. Most of
//! those have become attributes.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use irscore_ir::Version::*;
use irscore_ir::raw::{
    Arena, AttributeKey, AttributeSetId, AttributeValue, Definition, Entry, NodeId, NodeValue,
    Traits,
};
use irscore_ir::tables::attribute::AttributeKind;
use irscore_ir::tables::convention::Convention;

use super::sets::{self, SetChanger, Setting};
use super::{integer, string};
use crate::Result;

const PTX_KERNEL: Convention = Convention(71);

/// Each key that gives a function a number, and the attribute that holds it.
const NUMBERS: [(&str, &str); 4] = [
    ("maxclusterrank", "nvvm.maxclusterrank"),
    ("cluster_max_blocks", "nvvm.maxclusterrank"),
    ("minctasm", "nvvm.minctasm"),
    ("maxnreg", "nvvm.maxnreg"),
];

/// The same for keys that end in `x`, `y` or `z`.
const DIMENSIONS: [(&str, &str); 3] = [
    ("maxntid", "nvvm.maxntid"),
    ("reqntid", "nvvm.reqntid"),
    ("cluster_dim_", "nvvm.cluster_dim"),
];

/// What the annotations say of one function.
#[derive(Default)]
struct Annotations {
    is_kernel: bool,
    /// For each attribute, its numbers.
    numbers: BTreeMap<&'static str, [Option<u64>; 3]>,
    /// By position, in which the result is 0.
    alignments: BTreeMap<u64, u64>,
    /// Lists of positions.
    grid_constants: Vec<NodeId>,
}

pub(super) fn apply_annotations(arena: &mut Arena<'_>) -> Result<()> {
    let list = arena.metadata.named.iter().position(|it| *it.name == *b"nvvm.annotations");
    let Some(list) = list.filter(|_| arena.release.version() >= V21) else { return Ok(()) };
    let mut functions = BTreeMap::<usize, Annotations>::new();
    let mut nodes = std::mem::take(&mut arena.metadata.named[list].nodes);
    let mut seen = HashSet::default();
    nodes.retain(|&id| seen.insert(id) && take_pairs(arena, id, &mut functions));
    arena.metadata.named[list].nodes = nodes;

    let (mut changer, mut lists) = (SetChanger::new(arena), HashMap::default());
    for (position, annotations) in functions {
        annotations.apply_to_function(arena, position, &mut changer)?;
        annotations.apply_to_parameters(arena, position, &mut changer, &mut lists)?;
    }
    Ok(())
}

/// Moves the pairs that are understood from a node to `functions`. Gives whether it stays listed.
fn take_pairs(
    arena: &mut Arena<'_>,
    id: NodeId,
    functions: &mut BTreeMap<usize, Annotations>,
) -> bool {
    let Some((&first, pairs)) = arena.metadata.get(id).1.split_first() else { return false };
    let NodeValue::Constant(global) = first.value() else { return false };
    let mut unused = Annotations::default();
    let annotations = match arena.definition(global) {
        Some(Definition::Function(position)) => functions.entry(position as usize).or_default(),
        Some(Definition::Data(_)) => &mut unused,
        None => return false,
    };
    let others = pairs.as_chunks().0.iter().filter(|&&pair| annotations.add(arena, pair).is_none());
    let others: Vec<_> = others.flatten().copied().collect();
    if !others.is_empty() {
        let (node, entries) = arena.metadata.get_mut(id);
        entries[node.first_entry as usize + 1..][..others.len()].copy_from_slice(&others);
        node.entry_count = others.len() as u32 + 1;
    }
    !others.is_empty()
}

impl Annotations {
    /// Takes in a pair, if it has become an attribute.
    fn add(&mut self, arena: &Arena<'_>, [key, value]: [Entry; 2]) -> Option<()> {
        let (key, number) = (string(arena, key)?, integer(arena, value));
        let find = |table: &[(&str, &'static str)], key: &[u8]| {
            table.iter().find(|row| row.0.as_bytes() == key).map(|row| row.1)
        };
        match key {
            b"kernel" => self.is_kernel |= number? != 0,
            b"align" => _ = self.alignments.insert(number? >> 16, number? & 0xFFFF),
            b"grid_constant" if arena.release.version() >= V22 => {
                self.grid_constants.push(value.node()?);
            }
            [stem @ .., axis @ b'x'..=b'z'] => {
                let (name, number) = (find(&DIMENSIONS, stem)?, number?);
                self.numbers.entry(name).or_default()[usize::from(axis - b'x')] = Some(number);
            }
            _ => _ = self.numbers.insert(find(&NUMBERS, key)?, [Some(number?), None, None]),
        }
        Some(())
    }

    fn apply_to_function(
        &self,
        arena: &mut Arena<'_>,
        position: usize,
        changer: &mut SetChanger,
    ) -> Result<()> {
        let (global, interned) = (&mut arena.functions[position].global, &mut arena.interned);
        if self.is_kernel {
            global.set_traits(Traits { convention: Some(PTX_KERNEL), ..global.traits() });
        }
        let (set, mut settings) = (interned.attributes[global.attributes].function, Vec::new());
        for (&name, numbers) in &self.numbers {
            let key = sets::key(interned, name);
            let has_axes = DIMENSIONS.iter().any(|row| row.1 == name);
            let written = sets::text(interned, set, key).filter(|_| has_axes).unwrap_or_default();
            changer.spend(written.len())?;
            let text = with_numbers(&String::from_utf8_lossy(written), numbers);
            settings.push((key, Some(sets::value(interned, text))));
        }
        changer.change_function(arena, position, settings)
    }

    /// `lists` holds the positions in each list that has been read, in order.
    fn apply_to_parameters(
        &self,
        arena: &mut Arena<'_>,
        position: usize,
        changer: &mut SetChanger,
        lists: &mut HashMap<NodeId, Vec<u64>>,
    ) -> Result<()> {
        // The verifier refuses any position past the last parameter, so one stands for them all.
        let past_last = arena.functions[position].parameters.len() + 1;
        let clamp = |at: u64| at.min(past_last as u64) as usize;
        let mut settings = BTreeMap::<usize, Vec<Setting>>::new();
        for (&at, &bytes) in self.alignments.iter().filter(|(_, bytes)| bytes.is_power_of_two()) {
            let key = AttributeKey::Keyword(AttributeKind::StackAlignment);
            settings.entry(clamp(at)).or_default().push((key, Some(AttributeValue::Number(bytes))));
        }
        let key = sets::key(&mut arena.interned, "nvvm.grid_constant");
        for &list in &self.grid_constants {
            let positions = lists.entry(list).or_insert_with(|| {
                let entries = arena.metadata.get(list).1.iter();
                let mut positions: Vec<_> = entries.filter_map(|&it| integer(arena, it)).collect();
                positions.sort_unstable();
                positions.dedup();
                positions
            });
            for &at in positions.iter().take(past_last + 1) {
                changer.spend(1)?;
                settings.entry(clamp(at)).or_default().push((key, Some(AttributeValue::None)));
            }
        }
        let (id, interned) =
            (&mut arena.functions[position].global.attributes, &mut arena.interned);
        let mut sets = interned.attributes.positions_of(*id).to_vec();
        sets.resize(sets.len().max(past_last + 1), AttributeSetId::EMPTY);
        for (at, settings) in settings {
            sets[at] = changer.changed(interned, sets[at], settings)?;
        }
        *id = interned.attributes.list(interned.attributes[*id].function, &sets);
        Ok(())
    }
}

/// A list such as `8,4` with some of its numbers replaced. One that is missing is 1.
fn with_numbers(written: &str, numbers: &[Option<u64>; 3]) -> String {
    let mut parts: Vec<_> = written.split_terminator(',').take(3).map(str::to_owned).collect();
    for (axis, number) in numbers.iter().enumerate() {
        if let Some(number) = number {
            parts.resize(parts.len().max(axis + 1), "1".into());
            parts[axis] = number.to_string();
        }
    }
    parts.iter().map(|part| part.trim()).collect::<Vec<_>>().join(",")
}
