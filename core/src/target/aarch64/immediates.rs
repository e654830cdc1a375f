//! The numbers that instructions can hold, each as the bits that stand for it.

use crate::prelude::*;

/// 12 bits, perhaps shifted up by 12: `sh:imm12`.
pub fn arithmetic(value: i64) -> Option<u32> {
    match value {
        0..0x1000 => Some(value as u32),
        0x1000..0x100_0000 if value & 0xFFF == 0 => Some(1 << 12 | (value >> 12) as u32),
        _ => None,
    }
}

/// A rotated run of ones, repeated in elements of 2 to 64 bits: `N:immr:imms`.
pub fn logical(value: i64, bits: u32) -> Option<u32> {
    let low = value as u64 & low_mask(bits);
    let value = if bits == 32 { low << 32 | low } else { low };
    need(value != 0 && value != !0)?;
    let size = [2, 4, 8, 16, 32, 64].into_iter().find(|&size| value.rotate_left(size) == value)?;
    let start = (value & !value.rotate_left(1)).trailing_zeros();
    let ones = (value & low_mask(size)).count_ones();
    let is_one_run = value.rotate_right(start) & low_mask(size) == low_mask(ones);
    is_one_run.then(|| u32::from(size == 64) << 12 | ((size - start) % size) << 6 | !(2 * size - 1) & 63 | (ones - 1))
}

/// One halfword, in any of its places: `hw:imm16`.
pub fn wide(value: i64, bits: u32) -> Option<u32> {
    let value = value as u64 & low_mask(bits);
    let place = value.trailing_zeros() / 16 % 4;
    u16::try_from(value >> (16 * place)).ok().map(|half| place << 16 | u32::from(half))
}

/// A float of `bits` bits with a 3-bit exponent and a 4-bit fraction.
pub fn small_float(value: i64, bits: u32) -> Option<u32> {
    let short = ((value >> (bits - 1) & 1) << 7 | value >> if bits == 32 { 19 } else { 48 } & 0x7F) as u32;
    let number = small_float_value(short);
    let expanded = if bits == 32 { (number as f32).to_bits().into() } else { number.to_bits() };
    (expanded == value as u64 & low_mask(bits)).then_some(short)
}

pub fn small_float_value(short: u32) -> f64 {
    let exponent = if short & 0x40 == 0 { 0x4000 } else { 0x3FC0 };
    f64::from_bits(u64::from((short & 0x80) << 8 | exponent | short & 0x3F) << 48)
}
