//! The registers and their roles in AAPCS64.

use crate::machine::Registers;
use crate::mir::{PReg, RegSet};

pub const fn x(number: u8) -> PReg {
    PReg::new(0, number)
}

pub const fn v(number: u8) -> PReg {
    PReg::new(1, number)
}

/// Never allocated: it holds what an instruction cannot, such as a long offset.
pub const SCRATCH: PReg = x(16);
pub const SECOND_SCRATCH: PReg = x(17);
pub const FP: PReg = x(29);
pub const LR: PReg = x(30);
/// Number 31 also means the zero register, which operands write as the immediate 0.
pub const SP: PReg = x(31);

macro_rules! reservable {
    ($($number:literal)*) => { &[$((super::FEATURES.named(concat!("reserve-x", $number)), x($number))),*] };
}

pub static REGISTERS: Registers = Registers {
    allocatable: RegSet([0x3FFC_FFFF, 0xFFFF_FFFF, 0]),
    reservable: reservable!(1 2 3 4 5 6 7 9 10 11 12 13 14 15 18 20 21 22 23 24 25 26 27 28),
    stack_pointer: SP,
    frame_pointer: FP,
    call_scratch: SECOND_SCRATCH,
    return_address: LR,
    return_address_bytes: 0,
    dwarf_number,
}
.checked();

macro_rules! names {
    ($($number:literal)*) => { [[$(concat!("x", $number),)* "sp"], [$(concat!("v", $number),)* "v31"]] };
}

pub const NAMES: [[&str; 32]; 2] =
    names!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30);

pub fn name(register: PReg) -> &'static str {
    NAMES[usize::from(register.class())][usize::from(register.number())]
}

fn dwarf_number(register: PReg) -> u16 {
    64 * u16::from(register.class()) + u16::from(register.number())
}
