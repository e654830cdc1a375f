//! The condition flags, which have the same bits on every target.

use super::{Condition, FLAGS, Value};
use crate::prelude::*;

pub const CARRY: u64 = 1;
pub const ZERO: u64 = 1 << 1;
pub const NEGATIVE: u64 = 1 << 2;
pub const OVERFLOW: u64 = 1 << 3;
/// The low byte has an even number of ones.
pub const PARITY: u64 = 1 << 4;

/// The flags that a result of `bits` bits decides alone.
#[inline(always)]
pub fn of_result(result: u64, bits: u32) -> u64 {
    let top = result << (64 - bits);
    let is_even = (result as u8).count_ones().is_multiple_of(2);
    when(top == 0, ZERO) | when(top.cast_signed() < 0, NEGATIVE) | when(is_even, PARITY)
}

#[inline(always)]
pub fn when(is_set: bool, flag: u64) -> u64 {
    u64::from(is_set) * flag
}

/// Tells whether a flag is set.
pub type IsSet<'a> = &'a dyn Fn(u64) -> bool;

/// The condition on the flags that `holds` computes.
pub fn condition(holds: &dyn Fn(IsSet) -> bool) -> Condition {
    let row = |flags: u32| u32::from(holds(&|flag| u64::from(flags) & flag != 0)) << flags;
    Condition { of: Value::of(FLAGS), table: (0..u32::BITS).map(row).sum() }
}

/// The flags that the table of a condition looks at.
pub fn read_by(table: u32) -> u64 {
    let matters = |flag: &u64| (0..32).any(|flags| (table >> flags ^ table >> (flags ^ flag)) & 1 != 0);
    vec![CARRY, ZERO, NEGATIVE, OVERFLOW, PARITY].into_iter().filter(matters).sum()
}
