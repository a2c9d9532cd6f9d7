//! The formats of `printf`.

use irscore_ir::{FloatKind, Type, TypeKind};
use num_bigint::BigInt;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::Quad;

use super::Call;
use crate::machine::Machine;
use crate::stop::{Result, Stop};
use crate::value::doubt::Cause;
use crate::value::{Lane, float, sign_extend, truncate};

/// The largest width or precision. C promises no more for one conversion.
const MAX_FIELD: usize = 4095;

/// One conversion, such as `%-8.3lx`.
#[derive(Default)]
struct Conversion<'f> {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    length: &'f [u8],
    letter: u8,
}

/// A converted value. Zeros that pad it go between its two parts.
struct Field {
    prefix: &'static str,
    body: Vec<u8>,
    may_pad_with_zeros: bool,
}

struct Formatter<'f, 'm> {
    machine: &'f Machine<'m>,
    call: &'f Call<'f, 'm>,
    /// What is left of the format.
    rest: &'f [u8],
    /// The last argument that was taken.
    taken: usize,
}

/// The text that the format in the argument at `index` makes of the arguments after it.
pub fn format<'m>(machine: &Machine<'m>, call: &Call<'_, 'm>, index: usize) -> Result<Vec<u8>> {
    let format = machine.memory.string(call.get(index), u64::MAX)?;
    let mut formatter = Formatter { machine, call, rest: &format, taken: index };
    let mut text = Vec::new();
    loop {
        text.extend(formatter.take_while(|byte| byte != b'%'));
        if !formatter.skip(b'%') {
            return Ok(text);
        }
        let conversion = formatter.conversion()?;
        conversion.pad(formatter.field(&conversion)?, &mut text);
        machine.memory.check_room(text.len() as u64)?;
    }
}

impl<'f, 'm> Formatter<'f, 'm> {
    fn take_while(&mut self, belongs: impl Fn(u8) -> bool) -> &'f [u8] {
        let len = self.rest.iter().take_while(|&&byte| belongs(byte)).count();
        self.rest.split_off(..len).unwrap_or_default()
    }

    fn skip(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }

    /// The next argument, whose type must be one that `fits`.
    fn argument(&mut self, fits: impl Fn(TypeKind) -> bool) -> Result<(&'f Lane, Type<'m>)> {
        self.taken += 1;
        let ty = self.call.ty(self.taken);
        match self.call.arguments.get(self.taken) {
            Some(lanes) if fits(ty.kind()) => Ok((&lanes[0], ty)),
            Some(_) => Err(Stop::undefined(format!(
                "the format does not take an argument of type {ty} there"
            ))),
            None => Err(Stop::undefined("the format needs more arguments than the call has")),
        }
    }

    fn integer(&mut self, width: u32) -> Result<u64> {
        self.argument(|kind| kind == TypeKind::Integer(width))?.0.require("the output")
    }

    /// A width or a precision.
    fn count(&mut self) -> Result<i64> {
        let count = match self.skip(b'*') {
            true => sign_extend(self.integer(32)?, 32),
            false => {
                self.take_while(|byte| byte.is_ascii_digit()).iter().fold(0_i64, |count, digit| {
                    count.saturating_mul(10).saturating_add((digit - b'0').into())
                })
            }
        };
        if count.unsigned_abs() > MAX_FIELD as u64 {
            return Err(Stop::unsupported(format_args!(
                "a format with a field wider than {MAX_FIELD}"
            )));
        }
        Ok(count)
    }

    fn conversion(&mut self) -> Result<Conversion<'f>> {
        let mut flags = self.take_while(|byte| b"-+ #0".contains(&byte)).to_vec();
        let width = self.count()?;
        flags.extend((width < 0).then_some(b'-'));
        let precision = if self.skip(b'.') { self.count()?.try_into().ok() } else { None };
        let length = self.take_while(|byte| b"hljztL".contains(&byte));
        let letter = *self
            .rest
            .split_off_first()
            .ok_or_else(|| Stop::undefined("the format ends within a conversion"))?;
        Ok(Conversion { flags, width: width.unsigned_abs() as usize, precision, length, letter })
    }

    fn field(&mut self, conversion: &Conversion<'_>) -> Result<Field> {
        let text = |body| Ok(Field { prefix: "", body, may_pad_with_zeros: false });
        let word = self.machine.program.types.layout.pointer_bits(0).0;
        let is_windows =
            || memchr::memmem::find(self.machine.program.module.triple(), b"windows").is_some();
        let is_pointer = |kind| kind == TypeKind::Pointer(0);
        match (conversion.letter, conversion.length) {
            (b'%', b"") => text(vec![b'%']),
            (b'c', b"") => text(vec![self.integer(32)? as u8]),
            (b's', b"") => {
                let most = conversion.precision.map_or(u64::MAX, |it| it as u64);
                text(self.machine.memory.string(self.argument(is_pointer)?.0, most)?)
            }
            (b'p', b"") => {
                let doubt = self.argument(is_pointer)?.0.doubt();
                Err(Stop::doubtful("the output", doubt.unwrap_or(Cause::Library.into())))
            }
            (b'd' | b'i' | b'u' | b'o' | b'x' | b'X', length) => {
                let width = match length {
                    b"hh" => 8,
                    b"h" => 16,
                    b"" => 32,
                    b"l" if is_windows() => 32,
                    b"l" | b"z" | b"t" => word.min(64),
                    _ => 64,
                };
                Ok(conversion.integer(truncate(self.integer(width.max(32))?, width), width))
            }
            (b'f' | b'F' | b'e' | b'E' | b'g' | b'G', length) => {
                let (lane, ty) = self.argument(|kind| match kind {
                    TypeKind::Float(FloatKind::Double) => length != b"L" || word < 64,
                    TypeKind::Float(kind) => length == b"L" && kind.bits() > 64,
                    _ => false,
                })?;
                let bits = lane.known().map_err(|doubt| Stop::doubtful("the output", doubt))?;
                Ok(conversion.float(float::widen(crate::memory::shape::float_kind(ty)?, &bits)))
            }
            (letter, _) => {
                Err(Stop::unsupported(format_args!("the conversion '%{}'", letter.escape_ascii())))
            }
        }
    }
}

impl Conversion<'_> {
    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match () {
            () if is_negative => "-",
            () if self.has(b'+') => "+",
            () if self.has(b' ') => " ",
            () => "",
        }
    }

    fn integer(&self, bits: u64, width: u32) -> Field {
        let signed = sign_extend(bits, width);
        let is_marked = self.has(b'#') && bits != 0;
        let (prefix, digits) = match self.letter {
            b'u' => ("", bits.to_string()),
            b'o' => ("", format!("{bits:o}")),
            b'x' => (if is_marked { "0x" } else { "" }, format!("{bits:x}")),
            b'X' => (if is_marked { "0X" } else { "" }, format!("{bits:X}")),
            _ => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
        };
        let digits = digits.trim_start_matches('0');
        let least = if self.letter == b'o' && self.has(b'#') { digits.len() + 1 } else { 0 };
        let body = format!("{digits:0>0$}", self.precision.unwrap_or(1).max(least));
        Field { prefix, body: body.into(), may_pad_with_zeros: self.precision.is_none() }
    }

    fn float(&self, float: Quad) -> Field {
        let precision = self.precision.unwrap_or(6) as i32;
        let mut body = match self.letter.to_ascii_lowercase() {
            _ if float.is_nan() => "nan".into(),
            _ if float.is_infinite() => "inf".into(),
            b'f' => self.with_point(&scaled(float, precision), precision),
            b'e' => self.scientific(float, precision),
            _ => match (decimal_exponent(float, precision.max(1) - 1), precision.max(1) - 1) {
                (exponent, last) if (-4..=last).contains(&exponent) => {
                    self.with_point(&scaled(float, last - exponent), last - exponent)
                }
                (_, last) => self.scientific(float, last),
            },
        };
        if self.letter.is_ascii_uppercase() {
            body.make_ascii_uppercase();
        }
        Field {
            prefix: self.sign(float.is_negative()),
            body: body.into(),
            may_pad_with_zeros: float.is_finite(),
        }
    }

    fn scientific(&self, float: Quad, decimals: i32) -> String {
        let exponent = decimal_exponent(float, decimals);
        format!("{}e{exponent:+03}", self.with_point(&scaled(float, decimals - exponent), decimals))
    }

    /// Puts a point before the last `decimals` digits.
    fn with_point(&self, digits: &str, decimals: i32) -> String {
        let digits = format!("{digits:0>0$}", decimals as usize + 1);
        let (whole, mut fraction) = digits.split_at(digits.len() - decimals as usize);
        if self.letter.eq_ignore_ascii_case(&b'g') && !self.has(b'#') {
            fraction = fraction.trim_end_matches('0');
        }
        if fraction.is_empty() && !self.has(b'#') {
            whole.into()
        } else {
            format!("{whole}.{fraction}")
        }
    }

    fn pad(&self, Field { prefix, body, may_pad_with_zeros }: Field, text: &mut Vec<u8>) {
        let padding = |byte| vec![byte; self.width.saturating_sub(prefix.len() + body.len())];
        let (prefix, body) = (prefix.as_bytes(), &body[..]);
        text.extend(if self.has(b'-') {
            [prefix, body, &padding(b' ')].concat()
        } else if self.has(b'0') && may_pad_with_zeros {
            [prefix, &padding(b'0'), body].concat()
        } else {
            [&padding(b' '), prefix, body].concat()
        });
    }
}

/// The digits of the magnitude of `float` times ten to the `power`, rounded to the even integer.
fn scaled(float: Quad, power: i32) -> String {
    let (magnitude, exponent) = float::decompose(float);
    let scale = |tens: i32, twos: i32| BigInt::from(10).pow(tens.max(0) as u32) << twos.max(0);
    let (above, below) = (magnitude * scale(power, exponent), scale(-power, -exponent));
    let (whole, twice_rest) = (&above / &below, above % &below * 2);
    let rounds_up = twice_rest > below || twice_rest == below && whole.bit(0);
    (whole + u8::from(rounds_up)).to_string()
}

/// The power of ten of the first digit, once `float` is rounded to `decimals` more.
fn decimal_exponent(float: Quad, decimals: i32) -> i32 {
    if float.is_zero() {
        return 0;
    }
    let estimate = (f64::from(float.ilogb()) * std::f64::consts::LOG10_2).floor() as i32 - 1;
    let fits = |exponent: &i32| scaled(float, decimals - exponent).len() <= decimals as usize + 1;
    (estimate..).find(fits).unwrap_or(estimate)
}
