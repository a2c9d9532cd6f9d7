//! What a run shows of each instruction, for the reducer.

use irscore_ir::raw::ConstantId;
use irscore_ir::{Block, Function, Instruction, Module, Value};
use num_bigint::BigInt;

use crate::sites::Sites;
use crate::value::doubt::Site;
use crate::value::{Lane, Lanes};

/// What one instruction or parameter has done so far.
#[derive(Clone, Default)]
struct Record {
    is_reached: bool,
    /// How many values it has given.
    count: u64,
    last: Lanes,
    has_varied: bool,
    has_printed: bool,
    /// The steps of the whole run when it gave the last.
    time: u64,
    /// For a call, how many of it are in progress, the time at which the outermost began, and the
    /// steps of those that are over.
    depth: u32,
    began: u64,
    cost: u64,
}

pub(crate) struct Recorder {
    records: Vec<Record>,
    /// The sites in the order in which they gave their first value.
    order: Vec<Site>,
}

impl Recorder {
    pub fn new(sites: &Sites) -> Self {
        Self { records: vec![Record::default(); sites.end as usize], order: Vec::new() }
    }

    /// Notes that a call has begun. It may never give a value.
    pub fn reach(&mut self, site: Site, time: u64) {
        let record = &mut self.records[site.get() as usize];
        if record.depth == 0 {
            record.began = time;
        }
        (record.is_reached, record.depth) = (true, record.depth + 1);
    }

    /// Notes that the program printed during a call.
    pub fn print(&mut self, call: Site) {
        self.records[call.get() as usize].has_printed = true;
    }

    pub fn record(&mut self, site: Site, lanes: &[Lane], time: u64) {
        let record = &mut self.records[site.get() as usize];
        if record.count == 0 {
            self.order.push(site);
            (record.is_reached, record.last) = (true, lanes.iter().cloned().collect());
        } else if *record.last != *lanes {
            record.has_varied = true;
            record.last.clone_from_slice(lanes);
        }
        if record.depth == 1 {
            record.cost += time - record.began;
        }
        record.depth = record.depth.saturating_sub(1);
        (record.count, record.time) = (record.count + 1, time);
    }
}

/// One lane of a value that a run has seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Seen {
    /// The bits of an integer or a float, or a pointer to no object.
    Number(BigInt),
    /// An address this many bytes past that of a global.
    Address(ConstantId, i64),
    /// An address on the stack or the heap.
    Local,
    /// Poison, or bits that are not all known.
    Unknown,
}

/// Which code of a module ran, and what values it gave.
pub struct Trace {
    pub(crate) sites: Sites,
    /// The address of each global, by its object.
    pub(crate) globals: Vec<ConstantId>,
    pub(crate) recorder: Recorder,
}

impl Trace {
    fn record(&self, value: Value<'_>) -> Option<&Record> {
        let site = match value {
            Value::Instruction(instruction) => self.sites.of_instruction(instruction),
            Value::Parameter(parameter) => self.sites.of_parameter(parameter),
            _ => return None,
        };
        self.recorder.records.get(site.get() as usize)
    }

    /// Whether `block` was entered.
    pub fn has_run(&self, block: Block<'_>) -> bool {
        let first = block.instructions().next().and_then(|it| self.record(Value::Instruction(it)));
        first.is_some_and(|record| record.is_reached)
    }

    /// How often an instruction was completed, or a parameter was passed.
    pub fn count(&self, value: Value<'_>) -> u64 {
        self.record(value).map_or(0, |record| record.count)
    }

    /// The steps that were run within a call, all the times that it was made.
    pub fn cost(&self, call: Instruction<'_>) -> u64 {
        self.record(Value::Instruction(call)).map_or(0, |record| record.cost)
    }

    /// Whether the program printed anything during this call.
    pub fn has_printed(&self, call: Instruction<'_>) -> bool {
        self.record(Value::Instruction(call)).is_some_and(|record| record.has_printed)
    }

    /// The steps that had been run when `instruction` was last completed.
    pub fn time(&self, instruction: Instruction<'_>) -> u64 {
        self.record(Value::Instruction(instruction)).map_or(0, |record| record.time)
    }

    /// The instructions, in the order in which each was first completed.
    pub fn instructions<'m>(
        &self,
        module: &'m Module<'_>,
    ) -> impl Iterator<Item = Instruction<'m>> {
        self.recorder.order.iter().filter_map(|&site| self.sites.instruction(module, site))
    }

    /// The lanes that an instruction or a parameter had the last time.
    pub fn last(&self, value: Value<'_>) -> Option<Vec<Seen>> {
        let record = self.record(value).filter(|record| record.count > 0)?;
        Some(record.last.iter().map(|lane| seen(lane, &self.globals)).collect())
    }

    /// The same, if it never had others.
    pub fn constant(&self, value: Value<'_>) -> Option<Vec<Seen>> {
        self.record(value).filter(|record| !record.has_varied).and_then(|_| self.last(value))
    }
}

pub(crate) fn addresses(module: &Module<'_>) -> Vec<ConstantId> {
    let globals = module.functions().map(Function::as_global).chain(module.globals());
    globals.map(|global| global.address().id()).collect()
}

pub(crate) fn seen(lane: &Lane, globals: &[ConstantId]) -> Seen {
    match lane {
        Lane::Address(pointer) => (globals.get(pointer.object.0 as usize))
            .map_or(Seen::Local, |&global| Seen::Address(global, pointer.offset.cast_signed())),
        _ => lane.known().map_or(Seen::Unknown, Seen::Number),
    }
}
