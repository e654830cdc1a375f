//! Floating constants. Each is held as a binary128, which has every value of the other formats.

use super::operator::Operator;
use crate::ir::FloatKind;
use core::cmp::Ordering;
use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, packed(4))]
pub struct Real(u128);

/// Evaluates `$body` with `$format` standing for the type of that kind.
macro_rules! in_format {
    ($kind:expr, $format:ident => $body:expr) => {
        match $kind {
            FloatKind::Single => in_format!(@ Single, $format, $body),
            FloatKind::Double => in_format!(@ Double, $format, $body),
            FloatKind::X87 => in_format!(@ X87DoubleExtended, $format, $body),
            _ => in_format!(@ Quad, $format, $body),
        }
    };
    (@ $concrete:ident, $format:ident, $body:expr) => {{
        type $format = $concrete;
        $body
    }};
}

fn arithmetic<F: Float>(operator: Operator, a: F, b: F) -> F {
    let result = match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        _ => a / b,
    };
    result.value
}

impl Real {
    pub const INFINITY: Self = Self(0x7FFF << 112);
    pub const NAN: Self = Self(0xFFFF << 111);

    fn of<F: FloatConvert<Quad>>(value: F) -> Self {
        Self(value.convert(&mut false).value.to_bits())
    }

    fn quad(self) -> Quad {
        Quad::from_bits(self.0)
    }

    fn to<F: Float>(self) -> F
    where
        Quad: FloatConvert<F>,
    {
        self.quad().convert(&mut false).value
    }

    pub fn parse(text: &str, kind: FloatKind) -> Option<Self> {
        in_format!(kind, F => text.parse::<F>().ok().map(Self::of))
    }

    pub fn from_integer(value: i128, is_signed: bool, kind: FloatKind) -> Self {
        in_format!(kind, F => Self::of(if is_signed { F::from_i128(value) } else { F::from_u128(value as u128) }.value))
    }

    /// Rounds towards zero, and stops at the ends of the type.
    pub fn to_integer(self, bits: u32, is_signed: bool) -> i128 {
        let bits = bits as usize;
        if is_signed { self.quad().to_i128(bits).value } else { self.quad().to_u128(bits).value as i128 }
    }

    pub fn rounded(self, kind: FloatKind) -> Self {
        in_format!(kind, F => Self::of(self.to::<F>()))
    }

    pub fn bits(self, kind: FloatKind) -> u128 {
        in_format!(kind, F => self.to::<F>().to_bits())
    }

    pub fn is_zero(self) -> bool {
        self.quad().is_zero()
    }

    pub fn negated(self) -> Self {
        Self(self.0 ^ 1 << 127)
    }

    pub fn compare(self, other: Self) -> Option<Ordering> {
        self.quad().partial_cmp(&other.quad())
    }

    /// Rounding twice does no harm where the first format has over twice the digits, which leaves out only x87's.
    pub fn apply(self, operator: Operator, other: Self, kind: FloatKind) -> Self {
        if kind == FloatKind::X87 {
            return Self::of(arithmetic::<X87DoubleExtended>(operator, self.to(), other.to()));
        }
        Self::of(arithmetic(operator, self.quad(), other.quad())).rounded(kind)
    }
}
