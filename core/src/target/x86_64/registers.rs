//! The registers: class 0 is general, class 1 is SSE. Their numbers are their encodings.

use crate::machine::Registers;
use crate::mir::{PReg, RegSet};

pub const RAX: PReg = PReg::new(0, 0);
pub const RCX: PReg = PReg::new(0, 1);
pub const RDX: PReg = PReg::new(0, 2);
pub const RBX: PReg = PReg::new(0, 3);
pub const RSP: PReg = PReg::new(0, 4);
pub const RBP: PReg = PReg::new(0, 5);
pub const RSI: PReg = PReg::new(0, 6);
pub const RDI: PReg = PReg::new(0, 7);
/// Not a register of the encoding: unwind tables call the return address so.
pub const RIP: PReg = PReg::new(0, 16);

/// `r8` to `r15`.
pub const fn r(number: u8) -> PReg {
    PReg::new(0, number)
}

pub const fn xmm(number: u8) -> PReg {
    PReg::new(1, number)
}

pub static REGISTERS: Registers = Registers {
    allocatable: RegSet([0xFFFF & !(1 << RSP.number()), 0xFFFF, 0]),
    reservable: &[],
    stack_pointer: RSP,
    frame_pointer: RBP,
    call_scratch: r(11),
    return_address: RIP,
    return_address_bytes: 8,
    dwarf_number,
}
.checked();

#[rustfmt::skip]
pub const NAMES: [[&str; 16]; 6] = [
    ["al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil", "r8b", "r9b", "r10b", "r11b", "r12b", "r13b", "r14b", "r15b"],
    ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di", "r8w", "r9w", "r10w", "r11w", "r12w", "r13w", "r14w", "r15w"],
    ["eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "r8d", "r9d", "r10d", "r11d", "r12d", "r13d", "r14d",
        "r15d"],
    ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"],
    ["xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12",
        "xmm13", "xmm14", "xmm15"],
    ["ymm0", "ymm1", "ymm2", "ymm3", "ymm4", "ymm5", "ymm6", "ymm7", "ymm8", "ymm9", "ymm10", "ymm11", "ymm12",
        "ymm13", "ymm14", "ymm15"],
];

pub const HIGH_BYTES: [&str; 4] = ["ah", "ch", "dh", "bh"];

/// To an assembler, a general register of this size is the x87 register of that number.
pub const STACK_BYTES: u32 = 10;
const STACK_NAMES: [&str; 8] = ["st(0)", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)"];

/// The name of a register's low `bytes` bytes.
pub fn name(register: PReg, bytes: u32) -> &'static str {
    if register == RIP {
        return "rip";
    } else if bytes == STACK_BYTES && register.class() == 0 {
        return STACK_NAMES[usize::from(register.number()) % 8];
    }
    NAMES[if register.class() == 1 { 4 + usize::from(bytes == 32) } else { bytes.clamp(1, 8).ilog2() as usize }]
        [usize::from(register.number())]
}

/// System V AMD64 ABI, figure 3.36.
fn dwarf_number(register: PReg) -> u16 {
    const FIRST_EIGHT: [u16; 8] = [0, 2, 1, 3, 7, 6, 4, 5];
    let number = u16::from(register.number());
    if register.class() == 1 { 17 + number } else { FIRST_EIGHT.get(usize::from(number)).copied().unwrap_or(number) }
}
