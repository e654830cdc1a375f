//! Machine types: an integer or float, or a fixed vector of either. A pointer is an integer.

use crate::ir::FloatKind;
use crate::support::words::{decimal, leading_digits, same};
use core::fmt;

/// From the low end: 14 bits of width, 3 of kind (0 for an integer) and 15 of lane count (0 for a scalar).
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ty(u32);

const FLOATS: [(FloatKind, &str); 6] = {
    use FloatKind::*;
    [(Half, "f16"), (BFloat, "bf16"), (Single, "f32"), (Double, "f64"), (X87, "f80"), (Quad, "f128")]
};

impl Ty {
    /// The type of an instruction that has none.
    pub const NONE: Ty = Ty(0);
    pub const I1: Ty = Ty::int(1);
    pub const I8: Ty = Ty::int(8);
    pub const I16: Ty = Ty::int(16);
    pub const I32: Ty = Ty::int(32);
    pub const I64: Ty = Ty::int(64);
    pub const I128: Ty = Ty::int(128);
    pub const F16: Ty = Ty::float(FloatKind::Half);
    pub const BF16: Ty = Ty::float(FloatKind::BFloat);
    pub const F32: Ty = Ty::float(FloatKind::Single);
    pub const F64: Ty = Ty::float(FloatKind::Double);
    pub const F80: Ty = Ty::float(FloatKind::X87);
    pub const F128: Ty = Ty::float(FloatKind::Quad);

    /// The widest integer and the longest vector that input may have. Expansions can use twice as much.
    pub const LIMIT: u32 = 4096;

    pub const fn int(bits: u32) -> Ty {
        debug_assert!(bits < 1 << 14);
        Ty(bits)
    }

    pub const fn float(kind: FloatKind) -> Ty {
        Ty(kind.bits() | (kind as u32 + 1) << 14)
    }

    /// A vector of this type's scalar; with 0 lanes, the scalar.
    pub const fn vector(self, lanes: u32) -> Ty {
        Ty(self.scalar().0 | lanes << 17)
    }

    pub const fn scalar(self) -> Ty {
        Ty(self.0 & 0x1_FFFF)
    }

    /// This shape with another scalar.
    pub const fn with_scalar(self, scalar: Ty) -> Ty {
        scalar.vector(self.0 >> 17)
    }

    /// The integer type of the same shape and width.
    pub const fn as_int(self) -> Ty {
        self.with_scalar(Ty::int(self.lane_bits()))
    }

    pub const fn is_vector(self) -> bool {
        self.0 >> 17 != 0
    }

    /// 1 for a scalar.
    pub const fn lanes(self) -> u32 {
        if self.is_vector() { self.0 >> 17 } else { 1 }
    }

    pub const fn lane_bits(self) -> u32 {
        self.0 & 0x3FFF
    }

    pub const fn bits(self) -> u32 {
        self.lane_bits() * self.lanes()
    }

    /// How many bytes a store writes.
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// Whether it, or each of its lanes, is a float.
    pub const fn is_float(self) -> bool {
        self.0 >> 14 & 7 != 0
    }

    /// Whether it is a scalar integer.
    pub const fn is_int(self) -> bool {
        self.0 >> 14 == 0
    }

    pub fn float_kind(self) -> Option<FloatKind> {
        FLOATS.get((self.0 >> 14 & 7).wrapping_sub(1) as usize).map(|entry| entry.0)
    }

    /// Reads what `Display` writes: `i32`, `f64`, `v4i32`.
    pub const fn parse(text: &str) -> Option<Ty> {
        let Some((letter, rest)) = text.split_at_checked(1) else { return None };
        let (digits, rest) = leading_digits(rest);
        match (letter.as_bytes(), decimal(digits)) {
            (b"i", Some(bits @ ..0x4000)) if rest.is_empty() => Some(Ty::int(bits)),
            (b"v", Some(lanes)) => {
                let Some(scalar) = Ty::parse(rest) else { return None };
                Some(scalar.vector(lanes))
            }
            _ => Ty::parse_float(text),
        }
    }

    const fn parse_float(text: &str) -> Option<Ty> {
        let mut index = 0;
        while index < FLOATS.len() {
            if same(FLOATS[index].1, text) {
                return Some(Ty::float(FLOATS[index].0));
            }
            index += 1;
        }
        None
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_vector() {
            write!(f, "v{}", self.lanes())?;
        }
        match self.float_kind() {
            Some(kind) => f.write_str(FLOATS[kind as usize].1),
            None => write!(f, "i{}", self.lane_bits()),
        }
    }
}

impl fmt::Debug for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
