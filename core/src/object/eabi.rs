//! The 32-bit Arm EABI's index of unwinding instructions, in place of `.eh_frame` (EHABI, sections 6, 7 and 10.3).

use super::MachineCode;
use crate::prelude::*;
use crate::support::Cfi;

const STACK_POINTER: u8 = 13;
/// DWARF numbers the core registers from 0, and the D registers from here.
const FIRST_DOUBLE: u16 = 256;
const LINK_REGISTER: u8 = 14;
const FINISH: u8 = 0xB0;
/// The index entry of a function that nothing may unwind through.
pub const CANNOT_UNWIND: u32 = 1;

/// One thing that an unwinder does to leave a frame.
#[derive(Clone, Copy)]
enum Step {
    /// Takes the stack pointer from a register that is this far above the last save.
    From(u8, i32),
    Skip(i32),
    /// Pops a set of core registers.
    Pop(u16),
    /// Pops so many doubles, from this one up.
    PopDoubles(u8, u8),
}

/// Reads the steps off the prologue's directives.
fn steps(code: &MachineCode) -> Vec<Step> {
    let mut base = (STACK_POINTER, 0);
    let mut saves = Vec::new();
    for &(_, directive) in code.unwinding.iter().flatten() {
        match directive {
            Cfi::Cfa(register, offset) => base = (register as u8, offset),
            Cfi::Saved(register, offset) => saves.push((offset, register)),
            _ => {}
        }
    }
    saves.order_by(|&item| item);
    let mut steps = Vec::new();
    let mut at = -base.1;
    if base.0 != STACK_POINTER {
        at = saves.first().map_or(at, |save| save.0);
        steps.push(Step::From(base.0, -base.1 - at));
    }
    for (offset, register) in saves {
        steps.extend((offset > at).then_some(Step::Skip(offset - at)));
        let is_core = register < FIRST_DOUBLE;
        let number = (register % FIRST_DOUBLE) as u8;
        match steps.last_mut() {
            Some(Step::Pop(set)) if is_core && *set >> number == 0 => *set |= 1 << number,
            Some(Step::PopDoubles(first, count)) if !is_core && *first + *count == number => *count += 1,
            _ => steps.push(if is_core { Step::Pop(1 << number) } else { Step::PopDoubles(number, 1) }),
        }
        at = offset + if is_core { 4 } else { 8 };
    }
    steps.extend((at < 0).then_some(Step::Skip(-at)));
    steps
}

fn move_stack(bytes: i32, out: &mut Vec<u8>) {
    if bytes > 0x200 {
        out.push(0xB2);
        return out.extend_from_slice(gimli::leb128::write::Leb128::unsigned((bytes as u64 - 0x204) / 4).bytes());
    }
    for left in (1..=bytes.abs()).rev().step_by(0x100) {
        out.push((left.min(0x100) / 4 - 1) as u8 | if bytes < 0 { 0x40 } else { 0 });
    }
}

/// A function's unwinding instructions.
pub fn instructions(code: &MachineCode) -> Vec<u8> {
    let mut out = Vec::new();
    for step in steps(code) {
        match step {
            Step::From(register, above) => {
                out.push(0x90 | register);
                move_stack(-above, &mut out);
            }
            Step::Skip(bytes) => move_stack(bytes, &mut out),
            Step::Pop(set) => out.extend((0x8000 | set >> 4).to_be_bytes()),
            Step::PopDoubles(first, count) => out.extend([0xC9, first << 4 | (count - 1)]),
        }
    }
    out
}

/// Packs a header and instructions into words, top byte first. If `is_counted`, the number of further words follows
/// the header.
pub fn pack(header: &[u8], is_counted: bool, instructions: &[u8]) -> Vec<u8> {
    let further = (header.len() + instructions.len()) as u8 / 4;
    let mut bytes = [header, is_counted.then_some(further).as_slice(), instructions].concat();
    bytes.resize(bytes.len().next_multiple_of(4), FINISH);
    bytes.chunks_mut(4).for_each(<[u8]>::reverse);
    bytes
}

/// The same instructions as an assembler wants them: in the order of the prologue.
pub fn directives(code: &MachineCode, mut out: &mut String) {
    let core = |number: u8| if number == LINK_REGISTER { "lr".to_owned() } else { format!("r{number}") };
    for step in steps(code).into_iter().rev() {
        match step {
            Step::From(register, above) => put!(out, "\t.setfp\t{}, sp, #{above}\n", core(register)),
            Step::Skip(bytes) => put!(out, "\t.pad\t#{bytes}\n"),
            Step::Pop(set) => {
                put!(out, "\t.save\t{{{}}}\n", list((0..16).filter(|bit| set >> bit & 1 != 0).map(core)))
            }
            Step::PopDoubles(first, count) => {
                put!(out, "\t.vsave\t{{{}}}\n", list((first..first + count).map(|number| format!("d{number}"))))
            }
        }
    }
}
