//! The registers, in the order in which the allocator should take them: arguments first, since compressed instructions
//! reach most of those. Class 0 is the integers, and class 1 the floats.
//!
//! `t6` is never allocated. It reaches the slots, symbols and blocks that are too far for one instruction.

use super::FEATURES;
use crate::machine::Registers;
use crate::mir::{PReg, RegSet};

pub const fn x(index: u8) -> PReg {
    PReg::new(0, index)
}

pub const fn f(index: u8) -> PReg {
    PReg::new(1, index)
}

pub const T1: PReg = x(9);
pub const T2: PReg = x(10);
pub const FP: PReg = x(14);
pub const SCRATCH: PReg = x(26);
pub const RA: PReg = x(27);
pub const SP: PReg = x(28);

/// `s0` to `s11`, and `fs0` to `fs11`.
pub const SAVED: [u64; 2] = [0xFFF << 14, 0xFFF << 20];

pub static REGISTERS: Registers = Registers {
    allocatable: RegSet([(1 << 26) - 1, (1 << 32) - 1, 0]),
    reservable: &[
        (FEATURES.named("reserve-x9"), x(15)),
        (FEATURES.named("reserve-x18"), x(16)),
        (FEATURES.named("reserve-x19"), x(17)),
        (FEATURES.named("reserve-x20"), x(18)),
        (FEATURES.named("reserve-x21"), x(19)),
        (FEATURES.named("reserve-x22"), x(20)),
        (FEATURES.named("reserve-x23"), x(21)),
        (FEATURES.named("reserve-x24"), x(22)),
        (FEATURES.named("reserve-x25"), x(23)),
        (FEATURES.named("reserve-x26"), x(24)),
        (FEATURES.named("reserve-x27"), x(25)),
    ],
    stack_pointer: SP,
    frame_pointer: FP,
    call_scratch: T1,
    return_address: RA,
    return_address_bytes: 0,
    dwarf_number: |register| u16::from(32 * register.class() + number(register)),
}
.checked();

#[rustfmt::skip]
pub const NAMES: [&[&str]; 2] = [
    &["a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "t0", "t1", "t2", "t3", "t4", "t5", "s0", "s1",
      "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t6", "ra", "sp", "gp", "tp", "zero"],
    &["fa0", "fa1", "fa2", "fa3", "fa4", "fa5", "fa6", "fa7", "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7",
      "ft8", "ft9", "ft10", "ft11", "fs0", "fs1", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10",
      "fs11"],
];

/// What encodings call each of those.
#[rustfmt::skip]
pub const NUMBERS: [[u8; 32]; 2] = [
    [10, 11, 12, 13, 14, 15, 16, 17, 5, 6, 7, 28, 29, 30, 8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 31, 1, 2, 3, 4, 0],
    [10, 11, 12, 13, 14, 15, 16, 17, 0, 1, 2, 3, 4, 5, 6, 7, 28, 29, 30, 31, 8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27],
];

pub fn name(register: PReg) -> &'static str {
    NAMES[usize::from(register.class())][usize::from(register.number())]
}

pub fn number(register: PReg) -> u8 {
    NUMBERS[usize::from(register.class())][usize::from(register.number())]
}
