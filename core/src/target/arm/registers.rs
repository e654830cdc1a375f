//! The registers. The allocator knows nothing of overlap, so the extension registers are divided between two classes:
//! class 1 is D0 to D15, where an `f32` takes the lower half, and class 2 is Q8 to Q15. Class 0 is the core.
//!
//! `lr` is never allocated. Once saved, it is the scratch register for slots that an instruction cannot reach.

use crate::machine::Registers;
use crate::mir::{PReg, RegSet};

pub const FP: PReg = r(11);
pub const SP: PReg = r(13);
pub const LR: PReg = r(14);
pub const PC: PReg = r(15);

pub const fn r(number: u8) -> PReg {
    PReg::new(0, number)
}

pub const fn d(number: u8) -> PReg {
    PReg::new(1, number)
}

/// The lower (0) or upper (1) D register of a Q register.
pub fn half(quad: PReg, which: u8) -> PReg {
    d(2 * quad.number() + which)
}

pub static REGISTERS: Registers = Registers {
    allocatable: RegSet([0x1FFF, 0xFFFF, 0xFF00]),
    reservable: &[(super::FEATURES.named("reserve-r9"), r(9))],
    stack_pointer: SP,
    frame_pointer: FP,
    call_scratch: r(12),
    return_address: LR,
    return_address_bytes: 0,
    dwarf_number,
}
.checked();

#[rustfmt::skip]
pub const NAMES: [&[&str]; 3] = [
    &["r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "sp", "lr", "pc"],
    &["d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15",
      "d16", "d17", "d18", "d19", "d20", "d21", "d22", "d23", "d24", "d25", "d26", "d27", "d28", "d29", "d30", "d31"],
    &["q0", "q1", "q2", "q3", "q4", "q5", "q6", "q7", "q8", "q9", "q10", "q11", "q12", "q13", "q14", "q15"],
];

pub fn name(register: PReg) -> &'static str {
    NAMES[usize::from(register.class())][usize::from(register.number())]
}

/// DWARF for the Arm Architecture, section 4.1. Q registers are never saved.
fn dwarf_number(register: PReg) -> u16 {
    u16::from(register.number()) + if register.class() == 0 { 0 } else { 256 }
}
