//! Arithmetic on one number or lane, for instructions that several targets have.

use crate::prelude::*;

/// Only the low `bits` of its result count.
pub type Formula = fn(&Inputs) -> u64;

/// Three numbers with nothing above their `bits`.
pub struct Inputs {
    pub a: u64,
    pub b: u64,
    pub c: u64,
    pub bits: u32,
    pub is_signed: bool,
}

impl Inputs {
    pub fn signed(&self, number: u64) -> i128 {
        sign_extend(number.cast_signed(), self.bits).into()
    }

    /// The numbers that `a` and `b` stand for.
    pub fn numbers(&self) -> (i128, i128) {
        if self.is_signed { (self.signed(self.a), self.signed(self.b)) } else { (self.a.into(), self.b.into()) }
    }

    pub fn sum(&self) -> i128 {
        let (a, b) = self.numbers();
        a + b
    }

    pub fn difference(&self) -> i128 {
        let (a, b) = self.numbers();
        a - b
    }

    /// That of two large unsigned words has all its bits, but the wrong sign.
    pub fn product(&self) -> i128 {
        let (a, b) = self.numbers();
        a.wrapping_mul(b)
    }

    pub fn clamp(&self, number: i128) -> u64 {
        clamp(number, self.bits, self.is_signed)
    }

    pub fn top_bit(&self, number: u64) -> bool {
        number >> (self.bits - 1) & 1 != 0
    }
}

/// The nearest number that fits in `bits` bits.
pub fn clamp(number: i128, bits: u32, is_signed: bool) -> u64 {
    let limit = 1 << (bits - u32::from(is_signed));
    number.max(if is_signed { -limit } else { 0 }).min(limit - 1) as u64
}

pub fn all_ones_if(holds: bool) -> u64 {
    u64::from(holds).wrapping_neg()
}

pub const SATURATING_SUM: Formula = |x| x.clamp(x.sum());
pub const SATURATING_DIFFERENCE: Formula = |x| x.clamp(x.difference());
pub const DISTANCE: Formula = |x| x.difference().unsigned_abs() as u64;
pub const AVERAGE_ROUNDED_UP: Formula = |x| ((x.sum() + 1) >> 1) as u64;
pub const HIGH_PRODUCT: Formula = |x| (x.product() >> x.bits) as u64;
pub const MINIMUM: Formula = |x| if x.difference() < 0 { x.a } else { x.b };
pub const MAXIMUM: Formula = |x| if x.difference() > 0 { x.a } else { x.b };
pub const MAGNITUDE: Formula = |x| x.signed(x.a).unsigned_abs() as u64;
pub const IS_EQUAL: Formula = |x| all_ones_if(x.a == x.b);
pub const IS_GREATER: Formula = |x| all_ones_if(x.difference() > 0);
pub const IS_AT_LEAST: Formula = |x| all_ones_if(x.difference() >= 0);

// Into half the bits.
pub const NARROW_SATURATING: Formula = |x| clamp(x.numbers().0, x.bits / 2, x.is_signed);
pub const NARROW_TO_UNSIGNED: Formula = |x| clamp(x.signed(x.a), x.bits / 2, false);

pub const COUNT_ONES: Formula = |x| x.a.count_ones().into();
pub const LEADING_ZEROS: Formula = |x| (x.a.leading_zeros() - (64 - x.bits)).into();
pub const REVERSE_BYTES: Formula = |x| x.a.swap_bytes() >> (64 - x.bits);

/// The low half of a product without carries, and its high half.
pub const CARRYLESS_PRODUCT: Formula = |x| carryless_product(x) as u64;
pub const CARRYLESS_HIGH_PRODUCT: Formula = |x| (carryless_product(x) >> x.bits) as u64;

fn carryless_product(x: &Inputs) -> u128 {
    (0..x.bits).filter(|bit| x.b >> bit & 1 != 0).fold(0, |product, bit| product ^ u128::from(x.a) << bit)
}

/// Adds the low `c` bits of `b` to the checksum `a`. The polynomials are written from their lowest term.
pub const CRC32: Formula = |x| checksum(x, 0xEDB8_8320);
pub const CRC32C: Formula = |x| checksum(x, 0x82F6_3B78);

fn checksum(x: &Inputs, polynomial: u64) -> u64 {
    let step = |sum: u64, bit| sum >> 1 ^ polynomial & all_ones_if((sum ^ x.b >> bit) & 1 != 0);
    (0..x.c).fold(x.a & low_mask(32), step)
}
