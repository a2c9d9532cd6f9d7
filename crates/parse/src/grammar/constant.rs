//! Constants, other than numbers.

use irscore_builder::{Expression, Result};
use irscore_ir::Opcode;
use irscore_ir::Version::*;
use irscore_ir::raw::{ConstantData, ConstantId, InRange, TypeData, TypeId};
use irscore_ir::tables::features;

use super::combinators::introduced_by;
use super::{Parser, syntax};
use crate::lex::{Kind, Word};

impl Parser<'_> {
    /// A type, and a constant of that type.
    pub(super) fn typed_constant(&mut self) -> Result<ConstantId> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    /// A constant of type `ty`.
    #[inline(always)]
    pub(super) fn constant(&mut self, ty: TypeId) -> Result<ConstantId> {
        match self.peek() {
            b'0'..=b'9' if self.builder.types().is_integer(ty) => self.integer_literal(ty),
            b'@' => self.global_address(ty),
            _ => self.other_constant(ty),
        }
    }

    #[inline(never)]
    fn other_constant(&mut self, ty: TypeId) -> Result<ConstantId> {
        let start = self.offset();
        let (value, suits) = match self.peek() {
            b'-' if self.builder.types().is_integer(ty) => return self.integer_literal(ty),
            b'n' if self.eat("null") => (0, self.builder.types().is_pointer(ty)),
            b'f' if self.eat("false") => (0, ty == TypeId::I1),
            b't' if self.eat("true") => (1, ty == TypeId::I1),
            b'n' if self.eat("none") => (0, ty == TypeId::TOKEN),
            _ => {
                let constant = self.nested(|parser| parser.rare_constant(ty))?;
                self.builder.check_type(self.builder.type_of(constant), ty, self.since(start))?;
                return Ok(constant);
            }
        };
        if suits {
            Ok(self.builder.number(ty, value))
        } else {
            self.builder.not_a_value_of(ty, self.since(start))
        }
    }

    /// The caller checks that it has the type `ty`.
    #[inline(never)]
    fn rare_constant(&mut self, ty: TypeId) -> Result<ConstantId> {
        let start = self.offset();
        let data = match self.peek() {
            b'{' | b'[' | b'<' => return self.aggregate(ty),
            b'%' => return self.expected("a constant"),
            _ if self.eat("zeroinitializer") => ConstantData::Null,
            _ if self.eat("poison") => ConstantData::Poison,
            _ if self.eat("undef") => ConstantData::Undef,
            _ if self.eat("c") => return self.string().map(|it| self.builder.string(it, ty)),
            _ if let (Word::Opcode(opcode), _) = self.input.word() => {
                return self.expression(opcode);
            }
            _ if self.eat("splat") => return self.splat(ty, start),
            _ if self.eat("blockaddress") => return self.block_address(ty),
            _ if self.eat("no_cfi") => ConstantData::NoCfi(self.global_address(ty)?),
            _ if self.eat("dso_local_equivalent") => {
                ConstantData::DsoLocalEquivalent(self.global_address(ty)?)
            }
            _ if self.eat("ptrauth") => {
                self.expect("(")?;
                let base = self.push_constants(")")?;
                let operands = self.stacks.constants.split_off(base);
                return self.builder.signed_pointer(&operands, self.since(start));
            }
            _ => {
                return match self.input.token().0 {
                    Kind::Integer | Kind::HexInteger => self.integer_literal(ty),
                    Kind::DecimalFloat | Kind::HexFloat | Kind::NewFloat => self.float_literal(ty),
                    _ => self.expected("a value"),
                };
            }
        };
        self.builder.uniform(ty, data, self.since(start))
    }

    /// `@name`, as a value of type `ty`.
    #[inline(never)]
    pub(super) fn global_address(&mut self, ty: TypeId) -> Result<ConstantId> {
        let start = self.offset();
        let read = |parser: &mut Self| {
            let name = parser.name(b'@', "the name of a global")?;
            parser.builder.address_of(name, ty, parser.since(start))
        };
        if ty != TypeId::PTR {
            return read(self);
        }
        // Names are long, and most were used a moment ago.
        self.remembering(self.phrase(*b"(,", 0), |parser| &mut parser.known_globals, read)
    }

    /// Pushes typed constants up to `close`, and gives where they start on the stack.
    fn push_constants(&mut self, close: &'static str) -> Result<usize> {
        let base = self.stacks.constants.len();
        self.list(close, |parser| {
            parser.typed_constant().map(|it| parser.stacks.constants.push(it))
        })?;
        Ok(base)
    }

    fn aggregate(&mut self, ty: TypeId) -> Result<ConstantId> {
        let start = self.offset();
        let (angled, data) = (self.eat("<"), self.builder.types().unnamed(ty));
        let (base, suits) = if self.eat("{") {
            (
                self.push_constants("}")?,
                matches!(data, TypeData::Struct { packed, .. } if packed == angled),
            )
        } else if angled {
            (self.stacks.constants.len(), matches!(data, TypeData::Vector { .. }))
        } else {
            self.expect("[")?;
            (self.push_constants("]")?, matches!(data, TypeData::Array { .. }))
        };
        match data {
            TypeData::Struct { .. } if angled && suits => self.expect(">")?,
            _ if angled => drop(self.push_constants(">")?),
            _ => {}
        }
        if !suits {
            return self.builder.not_a_value_of(ty, self.since(start));
        }
        let constant =
            self.builder.aggregate(ty, &self.stacks.constants[base..], self.input.since(start));
        self.stacks.constants.truncate(base);
        constant
    }

    /// `(i32 1)`, after the `splat` at `start`.
    fn splat(&mut self, ty: TypeId, start: u32) -> Result<ConstantId> {
        self.introduced(V18, start);
        self.expect("(")?;
        let element = self.typed_constant()?;
        self.expect(")")?;
        self.builder.splat(ty, element, self.since(start))
    }

    /// `(@f, %block)`, after `blockaddress`.
    fn block_address(&mut self, ty: TypeId) -> Result<ConstantId> {
        self.expect("(")?;
        let address = self.addressed_block(ty)?;
        self.expect(")").map(|()| address)
    }

    /// The expression that starts with `opcode`, folded.
    pub(super) fn expression(&mut self, opcode: Opcode) -> Result<ConstantId> {
        let Some(last) = Expression::last_release(opcode) else { return self.expected("a value") };
        let keyword = self.take(opcode.name().len());
        let mut expression = Expression { flags: self.flags(opcode)?, ..Expression::new(opcode) };
        if matches!(opcode, Opcode::ICmp | Opcode::FCmp) {
            expression.predicate = Some(self.predicate(opcode)?);
        }
        let base = self.stacks.constants.len();
        if opcode == Opcode::GetElementPtr {
            self.address_operands(&mut expression)?;
        } else if opcode.is_cast() {
            self.expect("(")?;
            let value = self.typed_constant()?;
            self.stacks.constants.push(value);
            self.expect("to")?;
            expression.ty = self.ty()?;
            self.expect(")")?;
        } else {
            self.expect("(")?;
            self.push_constants(")")?;
        }
        self.builder.retired(last, keyword, format_args!("'{opcode}' as a constant expression"));
        let span = self.since(keyword.start());
        let constant = self.builder.expression(expression, &self.stacks.constants[base..], span);
        self.stacks.constants.truncate(base);
        constant
    }

    /// Reads what follows the flags of a `getelementptr`, and pushes its operands.
    fn address_operands(&mut self, expression: &mut Expression) -> Result<()> {
        let start = self.offset();
        if let Some(bounds) = self.run(introduced_by("inrange", syntax::bounds))? {
            self.builder.introduced(V19, self.since(start), "'inrange' with bounds");
            ensure!(bounds[0] < bounds[1], self.since(start), "a range must end after it starts");
            let bounds = bounds.map(|it| self.builder.number(TypeId::I64, it));
            expression.in_range =
                Some(InRange::Offsets(self.builder.interned().constants.lists.intern(&bounds)));
        }
        self.expect("(")?;
        expression.ty = self.ty()?;
        self.expect(",")?;
        for position in 0u32.. {
            let start = self.offset();
            if position > 0 && self.eat("inrange") {
                self.builder.only_in(
                    features::INRANGE_INDEX,
                    self.since(start),
                    "'inrange' on an index",
                );
                expression.in_range.get_or_insert(InRange::Index(position - 1));
            }
            let operand = self.typed_constant()?;
            self.stacks.constants.push(operand);
            if !self.eat(",") {
                break;
            }
        }
        self.expect(")")
    }
}
