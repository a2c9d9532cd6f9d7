//! Objects, their bytes and their lifetimes.

pub mod address;
pub mod effects;
pub mod shape;

use std::cell::Cell;
use std::ops::Range;

use foldhash::HashMap;
use irscore_ir::raw::Align;

pub use self::effects::Access;
use self::effects::Effects;
use crate::stop::{Result, Stop};
use crate::value::doubt::{Cause, Doubt};
use crate::value::{Lane, Pointer};

/// Handling this many bytes at once counts as one step.
const BYTES_PER_STEP: u64 = 16;

/// What an object costs against the limit on memory, besides its bytes.
const OBJECT_COST: u64 = 16;

/// An object's number. They count up from the globals, and none is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Byte {
    Known(u8),
    /// The `part`th byte of a pointer, with that byte of its offset.
    Address {
        object: ObjectId,
        align: Align,
        part: u8,
        offset: u8,
    },
    Partial {
        value: u8,
        unknown: u8,
        doubt: Doubt,
    },
}

impl Byte {
    pub fn unknown(doubt: impl Into<Doubt>) -> Self {
        Self::Partial { value: 0, unknown: u8::MAX, doubt: doubt.into() }
    }

    /// The number that it must be, for `what` to be defined.
    pub fn require(self, what: &str) -> Result<u8> {
        match self {
            Self::Known(byte) => Ok(byte),
            Self::Address { .. } => Err(Stop::doubtful(what, Cause::Address.into())),
            Self::Partial { doubt, .. } => Err(Stop::doubtful(what, doubt)),
        }
    }
}

#[derive(Debug)]
pub enum Kind {
    Variable,
    Constant,
    Function,
    Stack,
    /// On the stack, but outside its lifetime.
    Dormant,
    Heap,
    /// A global whose content cannot be known, and why.
    Unavailable(Stop),
}

pub struct Object {
    pub kind: Kind,
    pub bytes: Vec<Byte>,
    /// Whether LLVM or the linker may give it the address of another such object.
    pub may_merge: bool,
}

pub struct Memory {
    objects: HashMap<ObjectId, Object>,
    next: ObjectId,
    /// The objects below this are globals.
    globals_end: ObjectId,
    used: u64,
    limit: u64,
    /// The most that was in use at once.
    pub peak: u64,
    /// The steps that were spent on many bytes at once.
    pub work: Cell<u64>,
    pub effects: Effects,
    pub is_big_endian: bool,
}

impl Memory {
    pub fn new(globals: u32, limit: u64, is_big_endian: bool) -> Self {
        Self {
            objects: HashMap::default(),
            next: ObjectId(0),
            globals_end: ObjectId(globals),
            used: 0,
            limit,
            peak: 0,
            work: Cell::new(0),
            effects: Effects::default(),
            is_big_endian,
        }
    }

    /// The id that the next object will have.
    pub fn next_id(&self) -> ObjectId {
        self.next
    }

    /// Counts `bytes` against the limit.
    pub fn reserve(&mut self, bytes: u64) -> Result<()> {
        self.check_room(bytes)?;
        self.used += bytes;
        self.peak = self.peak.max(self.used);
        Ok(())
    }

    /// Stops unless `bytes` more are within the limit.
    pub fn check_room(&self, bytes: u64) -> Result<()> {
        if bytes > self.limit - self.used {
            return Err(Stop::limit(format!("it needs more than {} bytes of memory", self.limit)));
        }
        Ok(())
    }

    /// Counts the steps of handling `bytes`.
    pub fn spend(&self, bytes: u64) {
        self.work.update(|work| work + bytes / BYTES_PER_STEP);
    }

    pub fn allocate(&mut self, kind: Kind, size: u64, align: Align, fill: Byte) -> Result<Pointer> {
        self.reserve(size.saturating_add(OBJECT_COST))?;
        self.spend(size);
        let object = self.next;
        let next = object.0.checked_add(1).ok_or_else(|| Stop::limit("it makes too many objects"));
        self.next = ObjectId(next?);
        let bytes = vec![fill; size as usize];
        self.objects.insert(object, Object { kind, bytes, may_merge: false });
        Ok(Pointer { object, offset: 0, align, allowed: Access::Both })
    }

    pub fn release(&mut self, id: ObjectId) -> Option<Object> {
        let object = self.objects.remove(&id)?;
        self.used -= object.bytes.len() as u64 + OBJECT_COST;
        Some(object)
    }

    /// The object, unless it has been released.
    #[inline]
    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        self.objects.get(&id)
    }

    pub fn object_mut(&mut self, id: ObjectId) -> Option<&mut Object> {
        self.objects.get_mut(&id)
    }

    /// The `size` bytes at `pointer`, which is promised to have this alignment.
    #[inline]
    pub fn read(&self, pointer: Pointer, size: u64, align: u64) -> Result<&[Byte]> {
        let object = self.object(pointer.object).ok_or_else(released)?;
        let range = object.range(pointer, size, align)?;
        if !matches!(object.kind, Kind::Constant) {
            self.effects.check(pointer, Access::Read, &self.work)?;
        }
        self.spend(size);
        Ok(&object.bytes[range])
    }

    /// The same, to be written.
    #[inline]
    pub fn write(&mut self, pointer: Pointer, size: u64, align: u64) -> Result<&mut [Byte]> {
        self.spend(size.min(self.limit));
        let object = self.objects.get_mut(&pointer.object).ok_or_else(released)?;
        let range = object.range(pointer, size, align)?;
        match object.kind {
            Kind::Constant => return Err(Stop::undefined("a constant is written to")),
            Kind::Dormant => {
                return Err(Stop::undefined("a variable is written outside its lifetime"));
            }
            _ => self.effects.check(pointer, Access::Write, &self.work)?,
        }
        Ok(&mut object.bytes[range])
    }

    /// The known byte at `index` from `pointer`.
    pub fn byte(&self, pointer: Pointer, index: u64) -> Result<u8> {
        self.spend(BYTES_PER_STEP);
        self.read(pointer.plus(index), 1, 1)?[0].require("a byte that the C library reads")
    }

    /// The string at `lane` without its NUL, or the first `most` bytes of it.
    pub fn string(&self, lane: &Lane, most: u64) -> Result<Vec<u8>> {
        let pointer = lane.pointer()?;
        let bytes = (0..most).map(|index| self.byte(pointer, index));
        bytes.take_while(|byte| !matches!(byte, Ok(0))).collect()
    }

    /// Writes `text` and a NUL.
    pub fn write_string(&mut self, pointer: Pointer, text: &[u8]) -> Result<()> {
        let bytes = self.write(pointer, text.len() as u64 + 1, 1)?;
        bytes
            .iter_mut()
            .zip(text.iter().chain(&[0]))
            .for_each(|(to, &from)| *to = Byte::Known(from));
        Ok(())
    }
}

fn released() -> Stop {
    Stop::undefined("the memory has been freed, or its function has returned")
}

impl Object {
    #[inline]
    fn range(&self, pointer: Pointer, size: u64, align: u64) -> Result<Range<usize>> {
        match pointer.offset.checked_add(size) {
            Some(end) if end <= self.bytes.len() as u64 && pointer.alignment() >= align => {
                Ok(pointer.offset as usize..end as usize)
            }
            end => Err(self.bad_access(pointer, size, align, end)),
        }
    }

    #[cold]
    fn bad_access(&self, pointer: Pointer, size: u64, align: u64, end: Option<u64>) -> Stop {
        let (len, offset) = (self.bytes.len() as u64, pointer.offset.cast_signed());
        Stop::undefined(match &self.kind {
            Kind::Unavailable(stop) => return stop.clone(),
            Kind::Function => "a function is accessed as data".into(),
            _ if end.is_some_and(|end| end <= len) => {
                let known = pointer.alignment();
                format!("the access needs an alignment of {align}, and the address has {known}")
            }
            _ => format!(
                "an access of size {size} at offset {offset} is outside an object of size {len}"
            ),
        })
    }
}
