//! Checks a function type against an intrinsic's signature.

use super::{Intrinsic, decimal};
use crate::FloatKind;
use crate::raw::{TypeData, TypeId, Types};

impl Intrinsic {
    /// The types that fill its overloaded slots, if the function type `ty` suits its signature.
    pub fn overloads(self, types: &Types<'_>, ty: TypeId) -> Option<Vec<TypeId>> {
        let mut matcher = Matcher { types, pattern: b"", slots: Vec::new() };
        // A slot can be referred to before it is filled, so the first pass cannot check everything.
        for _ in 0..2 {
            matcher.pattern = self.signature;
            matcher.function(ty)?;
        }
        matcher.slots.into_iter().collect()
    }
}

struct Matcher<'t> {
    types: &'t Types<'t>,
    pattern: &'static [u8],
    slots: Vec<Option<TypeId>>,
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

impl Matcher<'_> {
    fn eat(&mut self, text: &str) -> bool {
        self.pattern.strip_prefix(text.as_bytes()).map(|rest| self.pattern = rest).is_some()
    }

    fn number(&mut self) -> Option<u32> {
        let len = self.pattern.iter().take_while(|byte| byte.is_ascii_digit()).count();
        decimal(self.pattern.split_off(..len)?)
    }

    fn function(&mut self, ty: TypeId) -> Option<()> {
        let (result, parameters, variadic) = self.types.signature(ty)?;
        self.one(result)?;
        require(self.eat("("))?;
        self.each(parameters)?;
        require(self.eat("...") == variadic && self.eat(")"))
    }

    fn each(&mut self, types: &[TypeId]) -> Option<()> {
        types.iter().try_for_each(|&ty| self.one(ty).map(|()| _ = self.eat(",")))
    }

    fn one(&mut self, ty: TypeId) -> Option<()> {
        let (types, data) = (self.types, self.types[ty]);
        let float = |kind| require(data == TypeData::Float(kind));
        match *self.pattern.split_off_first()? {
            b'v' => require(ty == TypeId::VOID),
            b'm' => require(ty == TypeId::METADATA),
            b't' => require(ty == TypeId::TOKEN),
            b'i' => require(data == TypeData::Integer(self.number()?)),
            b'h' => float(FloatKind::Half),
            b'b' => float(FloatKind::BFloat),
            b'f' => float(FloatKind::Float),
            b'd' => float(FloatKind::Double),
            b'q' => float(FloatKind::Fp128),
            b'Q' => float(FloatKind::PpcFp128),
            b'p' if self.eat("?") => require(types.is_pointer(ty)),
            b'p' => require(data == TypeData::Pointer(self.number()?)),
            b'A' => require(data == TypeData::X86Amx),
            b'S' => require(matches!(data, TypeData::Target { .. })),
            b'M' => require(data == TypeData::X86Mmx || types.shape(ty) == Some((1, false))),
            b'<' => {
                let scalable = self.eat("n");
                require(types.shape(ty)? == (self.number()?, scalable) && self.eat("x"))?;
                self.one(types.scalar(ty))?;
                require(self.eat(">"))
            }
            b'{' => {
                require(matches!(data, TypeData::Struct { packed: false, .. }))?;
                self.each(types.fields(ty)?)?;
                require(self.eat("}"))
            }
            b'T' => self.fill(ty, true),
            b'I' => self.fill(ty, types.is_integral(ty)),
            b'F' => self.fill(ty, types.is_floating(ty)),
            b'V' => self.fill(ty, types.shape(ty).is_some()),
            b'P' if self.is_vector_slot() => self.fill(ty, types.address_space(ty).is_some()),
            b'P' | b'U' => self.fill(ty, types.is_pointer(ty)),
            b'O' => {
                self.fill(ty, types.address_space(ty).is_some() && self.pattern.contains(&b'/'))?;
                self.eat("/");
                let model = self.slot()?;
                require(model.is_none_or(|model| types.shape(model) == types.shape(ty)))
            }
            relation @ (b'=' | b'E' | b'R' | b'L' | b'W' | b'D' | b'G' | b'B' | b'H') => {
                self.derived(relation, ty)
            }
            _ => None,
        }
    }

    fn fill(&mut self, ty: TypeId, suits: bool) -> Option<()> {
        let slot = self.number()? as usize;
        self.slots.resize(self.slots.len().max(slot + 1), None);
        self.slots[slot] = Some(ty);
        let is_vector = self.types.shape(ty).is_some();
        require(suits && (!self.eat("^") || is_vector) && !(self.eat("_") && is_vector))
    }

    /// Whether the slot whose number is next takes only vectors.
    fn is_vector_slot(&self) -> bool {
        self.pattern.iter().find(|byte| !byte.is_ascii_digit()) == Some(&b'^')
    }

    /// The type in the slot whose number is next, unless it is not yet filled.
    fn slot(&mut self) -> Option<Option<TypeId>> {
        let slot = self.number()? as usize;
        Some(self.slots.get(slot).copied().flatten())
    }

    /// Checks that `ty` stands in `relation` to the type in a slot.
    fn derived(&mut self, relation: u8, ty: TypeId) -> Option<()> {
        let (types, model) = (self.types, self.slot()?);
        let divisor = if self.eat("/") { self.number()? } else { 1 };
        if self.eat("[") {
            self.one(types.scalar(ty))?;
            self.eat("]");
        }
        let Some(model) = model else { return Some(()) };
        // The lane count and lane width of `ty`, as fractions of the model's.
        let scaled = |lanes: (u64, u64), width: (u64, u64)| {
            let len = |ty| types.shape(ty).map_or(1, |(len, _)| u64::from(len));
            let bits = |ty| types.width(types.scalar(ty)).map_or(0, u64::from);
            len(ty) * lanes.1 == len(model) * lanes.0 && bits(ty) * width.1 == bits(model) * width.0
        };
        require(match relation {
            b'=' => ty == model,
            b'L' => ty != model && ty == types.scalar(model),
            b'W' => types.shape(ty) == types.shape(model),
            b'E' => scaled((1, 1), (2, 1)),
            b'R' => scaled((1, 1), (1, 2)),
            b'D' => scaled((2, 1), (1, 2)),
            b'G' => scaled((4, 1), (1, 4)),
            b'B' => scaled((1, 1), (1, 1)) && types.is_integral(ty),
            _ => {
                let part = types.shape(model).map(|(len, scalable)| (len / divisor, scalable));
                types.shape(ty) == part && types.scalar(ty) == types.scalar(model)
            }
        })
    }
}
