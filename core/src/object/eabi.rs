//! What the 32-bit Arm EABI wants in an object: build attributes, and an index of unwinding instructions in place of
//! `.eh_frame` (EHABI, sections 6, 7 and 10.3).

use super::*;
use crate::mir::{Cfi, G, PReg};

pub struct Eabi {
    /// The build attributes of code that has these features.
    pub attributes: fn(Features) -> Vec<BuildAttribute>,
    /// The relocations of the words of data that lie among instructions.
    pub literals: &'static [u32],
}

pub struct BuildAttribute {
    pub tag: u8,
    pub value: u8,
    pub name: &'static str,
}

impl Eabi {
    /// The contents of `.ARM.attributes`: one vendor's section, with one subsection for the whole file.
    pub(super) fn attribute_bytes(&self, features: Features) -> Vec<u8> {
        let attributes = (self.attributes)(features);
        let length = |header: u32| (header + 2 * attributes.len() as u32).to_le_bytes();
        let mut bytes = [&b"A"[..], &length(15), b"aeabi\0\x01", &length(5)].concat();
        bytes.extend(attributes.iter().flat_map(|attribute| [attribute.tag, attribute.value]));
        bytes
    }
}

const STACK_POINTER: u8 = 13;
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
fn steps(cx: &Context) -> Vec<Step> {
    let (mut base, mut saves) = ((STACK_POINTER, 0), Vec::<(i32, PReg)>::new());
    for inst in cx.func.code.all().filter(|inst| inst.op == G::Cfi) {
        match Cfi::from_operands(inst.operands) {
            Some(Cfi::Cfa(register, offset)) => base = (register.number(), offset),
            Some(Cfi::Saved(register, offset)) => saves.push((offset, register)),
            _ => {}
        }
    }
    saves.order_by(|&item| item);
    let (mut steps, mut at) = (Vec::new(), -base.1);
    if base.0 != STACK_POINTER {
        at = saves.first().map_or(at, |save| save.0);
        steps.push(Step::From(base.0, -base.1 - at));
    }
    for (offset, register) in saves {
        steps.extend((offset > at).then_some(Step::Skip(offset - at)));
        let (is_core, number) = (register.class() == 0, register.number());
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

/// The current function's unwinding instructions.
pub fn instructions(cx: &Context) -> Vec<u8> {
    let mut out = Vec::new();
    for step in steps(cx) {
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
pub fn directives(cx: &Context, mut out: &mut String) {
    let name = |class, number| cx.target.register_name(PReg::new(class, number));
    for step in steps(cx).into_iter().rev() {
        match step {
            Step::From(register, above) => put!(out, "\t.setfp\t{}, sp, #{above}\n", name(0, register)),
            Step::Skip(bytes) => put!(out, "\t.pad\t#{bytes}\n"),
            Step::Pop(set) => {
                put!(out, "\t.save\t{{{}}}\n", list((0..16).filter(|bit| set >> bit & 1 != 0).map(|bit| name(0, bit))))
            }
            Step::PopDoubles(first, count) => {
                put!(out, "\t.vsave\t{{{}}}\n", list((first..first + count).map(|number| name(1, number))))
            }
        }
    }
}

/// The personality routine and the exception table, which belongs right after the unwinding instructions.
pub fn take_table(cx: &mut Context, encoded: &Encoded) -> Option<(Symbol, Data)> {
    let (personality, table) = encoded.exceptions?;
    let place = cx.unit.data.iter().rposition(|data| data.symbol == Some(table))?;
    Some((personality, cx.unit.data.remove(place)))
}
