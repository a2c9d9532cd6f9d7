//! Holds each `uselistorder` against the uses that its value has.
//!
//! LLVM counts them when it reads the directive, so only what is written before it counts. A
//! constant uses its operands once, however often it is written. Metadata uses nothing.

use foldhash::HashMap;
use irscore_ir::raw::{
    Arena, Body, Constant, ConstantData, ConstantId, Function, Global, PackedSlot, Slot, TypeId,
    UseOrder,
};
use irscore_ir::tables::features;
use irscore_ir::{Form, GlobalKind, Version};

use crate::{Builder, Result};

/// Refuses an order that has the wrong number of indices.
pub(crate) fn check(builder: &mut Builder<'_>) -> Result<()> {
    let arena = &builder.arena;
    if arena.form == Form::Bitcode || !arena.has_use_orders() {
        return Ok(());
    }
    let mut entities: Vec<_> = entities(arena).collect();
    entities.sort_by_key(|entity| match *entity {
        Entity::Data(global) | Entity::Function(_, Function { global, .. }) => global.span.start(),
        Entity::Order(order) => order.span.start(),
    });
    let (mut uses, mut doubts) = (Uses::new(arena), Vec::new());
    let most = most_uses_by_constants(arena);
    for (order, count) in entities.into_iter().flat_map(|entity| uses.add(entity)) {
        let Some(count) = count.filter(|&count| count != order.indices.len()) else { continue };
        // LLVM also counts constants that only metadata holds, or that folding made on its way.
        let hidden = match order.value.constant().filter(|_| !order.is_of_block) {
            Some(id) if is_plain_data(arena, id) => usize::MAX,
            Some(id) => most[id.index()],
            None => 0,
        };
        let len = order.indices.len();
        ensure!(
            len > count && len - count <= hidden,
            order.span,
            "this orders {len} uses, but its value has {count} so far"
        );
        doubts.push(order.span);
    }
    for span in doubts {
        builder.note(span, "LLVM may count the uses of this value otherwise, and refuse it".into());
    }
    Ok(())
}

/// For each `uselistorder`, those of functions first, whether it holds where it is printed.
pub fn use_orders_that_fit(arena: &Arena<'_>) -> Vec<bool> {
    if !arena.has_use_orders() {
        return Vec::new();
    }
    let mut uses = Uses::new(arena);
    let counted = entities(arena).flat_map(|entity| uses.add(entity));
    counted.map(|(order, count)| count == Some(order.indices.len())).collect()
}

/// Drops the orders that would be refused where they are printed, as after an upgrade.
pub(crate) fn drop_stale(arena: &mut Arena<'_>) {
    let mut fits = use_orders_that_fit(arena).into_iter();
    let rarities = arena.functions.iter_mut().filter_map(|it| it.body.rarities.as_mut());
    for orders in rarities.map(|it| &mut it.use_orders).chain([&mut arena.use_orders]) {
        orders.retain(|_| fits.next() == Some(true));
    }
}

enum Entity<'m> {
    Data(&'m Global),
    Function(usize, &'m Function),
    Order(&'m UseOrder),
}

/// In the order in which they are printed.
fn entities<'m>(arena: &'m Arena<'_>) -> impl Iterator<Item = Entity<'m>> {
    let functions = arena.functions.iter().enumerate().map(|(at, it)| Entity::Function(at, it));
    let orders = arena.use_orders.iter().map(Entity::Order);
    arena.data.iter().map(Entity::Data).chain(functions).chain(orders)
}

fn is_plain_data(arena: &Arena<'_>, id: ConstantId) -> bool {
    use ConstantData::*;
    let interned = &arena.interned;
    match interned.constants[id].data {
        Null | Undef | Poison | Bits(_) | WideBits(_) | Text(_) | Packed(_) => true,
        Splat(element) => {
            let is_whole = arena.release.version().has(features::WHOLE_SPLATS);
            interned.is_packable(element) || is_whole && interned.is_float_or_byte(element)
        }
        _ => false,
    }
}

/// Each operand that a constant uses, and how often.
fn uses_by<'m>(
    arena: &'m Arena<'_>,
    id: ConstantId,
) -> impl Iterator<Item = (ConstantId, usize)> + 'm {
    let constants = &arena.interned.constants;
    let times = match (constants[id].data, arena.interned.types.shape(constants[id].ty)) {
        _ if is_plain_data(arena, id) => 0,
        (ConstantData::Splat(_), Some((len, false))) => len as usize,
        (ConstantData::BlockAddress(..), _)
            if arena.release.version().has(features::DATA_WITHOUT_USES) =>
        {
            0
        }
        _ => 1,
    };
    let operands = if times == 0 { &[] } else { constants.operands(id) };
    operands.iter().map(move |&operand| (operand, times))
}

/// For each constant, its uses by all the constants that were ever made.
fn most_uses_by_constants(arena: &Arena<'_>) -> Vec<usize> {
    let mut counts = vec![0usize; arena.interned.constants.table.items().len()];
    for (operand, times) in (0..counts.len()).flat_map(|at| uses_by(arena, ConstantId::new(at))) {
        counts[operand.index()] = counts[operand.index()].saturating_add(times);
    }
    counts
}

/// The uses in the entities so far.
struct Uses<'m, 'a> {
    arena: &'m Arena<'a>,
    of_constants: Vec<usize>,
    /// By the position of their function. A function that no order can name is left out.
    of_locals: HashMap<(usize, PackedSlot), usize>,
}

impl<'m, 'a> Uses<'m, 'a> {
    fn new(arena: &'m Arena<'a>) -> Self {
        let of_constants = vec![0; arena.interned.constants.table.items().len()];
        Self { arena, of_constants, of_locals: HashMap::default() }
    }

    /// Takes in an entity. Gives each of its orders, with the uses of its value if it has a list.
    fn add(&mut self, entity: Entity<'m>) -> Vec<(&'m UseOrder, Option<usize>)> {
        let (position, orders) = match entity {
            Entity::Order(order) => (0, std::slice::from_ref(order)),
            Entity::Data(global) => {
                self.add_global(global);
                (0, &[][..])
            }
            Entity::Function(position, function) => {
                self.add_global(&function.global);
                self.add_body(position, &function.body);
                (position, function.body.use_orders())
            }
        };
        orders.iter().map(|order| (order, self.count(position, order))).collect()
    }

    fn add_global(&mut self, global: &Global) {
        global.operands.iter().for_each(|&operand| self.add_constant(operand));
        // A function with a prefix, a prologue or a personality has nulls for those it lacks.
        if global.kind == GlobalKind::Function && !global.operands.is_empty() {
            let null = Constant { ty: TypeId::PTR, data: ConstantData::Null };
            if let Some(null) = self.arena.interned.constants.table.find(&null) {
                (global.operands.len()..3).for_each(|_| self.add_constant(null));
            }
        }
    }

    fn add_body(&mut self, position: usize, body: &Body) {
        let has_orders = body.rarities.is_some();
        for &operand in (0..body.instructions.len()).flat_map(|index| body.operands_of(index)) {
            match operand.constant() {
                Some(constant) => self.add_constant(constant),
                None if has_orders => *self.of_locals.entry((position, operand)).or_default() += 1,
                None => {}
            }
        }
    }

    fn add_constant(&mut self, constant: ConstantId) {
        let addresses_use_blocks = self.arena.release.version() < Version::V23;
        let mut pending = vec![(constant, 1)];
        while let Some((id, times)) = pending.pop() {
            let count = &mut self.of_constants[id.index()];
            if std::mem::replace(count, count.saturating_add(times)) == 0 {
                pending.extend(uses_by(self.arena, id));
                if let Some(block) = self.addressed_block(id).filter(|_| addresses_use_blocks) {
                    *self.of_locals.entry(block).or_default() += 1;
                }
            }
        }
    }

    fn addressed_block(&self, address: ConstantId) -> Option<(usize, PackedSlot)> {
        let arena = self.arena;
        let ConstantData::BlockAddress(function, key) = arena.interned.constants[address].data
        else {
            return None;
        };
        let position = arena.function_at(function)?;
        Some((position, Slot::Block(arena.functions[position].body.addressed_block(key)?).pack()))
    }

    fn count(&self, function: usize, order: &UseOrder) -> Option<usize> {
        let ignores_data = self.arena.release.version().has(features::DATA_WITHOUT_USES);
        let local = match order.value.constant() {
            Some(address) if order.is_of_block => self.addressed_block(address)?,
            Some(id) if ignores_data && is_plain_data(self.arena, id) => return None,
            Some(id) => return Some(self.of_constants[id.index()]),
            None => (function, order.value),
        };
        Some(self.of_locals.get(&local).copied().unwrap_or(0))
    }
}
