//! What each instruction does, by the Intel Software Developer's Manual, volume 2. The auxiliary carry is not kept, as
//! no row reads it. A flag that the manual leaves undefined gets whatever is simplest.

mod cryptography;
mod floats;
mod integers;
mod opcodes;
mod strings;
mod vectors;
mod x87;

use super::decode::{Memory, Place, Reading, decode};
use super::instructions::X;
use super::registers::NAMES;
use crate::machine::semantics::flags::{self, CARRY, NEGATIVE, OVERFLOW, PARITY, ZERO};
use crate::machine::semantics::{
    Bank, Cell, Condition, Decoded, Describer, FLOAT_MODE, GENERAL, Lanes, PRIVATE, Processor, THREAD, VECTOR, Value,
    float_mode,
};
use crate::mir::Features;
use crate::prelude::*;

const RAX: Cell = GENERAL;
const RCX: Cell = GENERAL + 1;
const RDX: Cell = GENERAL + 2;
const RBX: Cell = GENERAL + 3;
const RSP: Cell = GENERAL + 4;
const RDI: Cell = GENERAL + 7;
const MXCSR: Cell = PRIVATE;
const X87_CONTROL: Cell = PRIVATE + 1;
const X87_MODE: Cell = PRIVATE + 2;
/// Eight registers of two cells each, the top one first.
const X87_STACK: Cell = PRIVATE + 4;
const VECTOR_CELLS: Cell = 4;

pub static PROCESSOR: Processor = Processor {
    decode: |bytes, m| {
        let reading = decode(bytes)?;
        let decoded = Decoded { opcode: reading.opcode as u16, length: reading.length };
        Instruction::new(reading, m).describe().then_some(decoded)
    },
    // Every reference is a plain distance.
    relocate: |_, _, place, target| Some(target.wrapping_sub(place) as u32),
    banks: &[
        Bank { names: &NAMES[3], first: GENERAL, stride: 1, bits: 64, needs: Features::NONE },
        Bank { names: &NAMES[4], first: VECTOR, stride: VECTOR_CELLS, bits: 128, needs: Features::NONE },
        Bank { names: &NAMES[5], first: VECTOR, stride: VECTOR_CELLS, bits: 256, needs: super::AVX },
    ],
    part_name: |cell, bits| {
        let names = NAMES[..4].get(bits.max(8).ilog2() as usize - 3)?;
        Some((*names.get(usize::from(cell.checked_sub(GENERAL)?))?).to_owned())
    },
    flags: &[("CF", CARRY), ("PF", PARITY), ("ZF", ZERO), ("SF", NEGATIVE), ("OF", OVERFLOW)],
    // System V AMD64 ABI, section 3.4.1.
    initial: &[(FLOAT_MODE, float_mode::INTEL), (X87_MODE, float_mode::INTEL), (MXCSR, 0x1F80), (X87_CONTROL, 0x37F)],
    result_stack: Some(X87_STACK),
};

/// The rounding that two bits of a control register or of an immediate ask for.
fn rounding(bits: u64) -> u64 {
    [float_mode::NEAREST, float_mode::DOWN, float_mode::UP, float_mode::TOWARD_ZERO][bits as usize & 3]
}

struct Instruction<'m> {
    reading: Reading,
    /// At the width of the type, or of its lanes.
    m: Describer<'m>,
    /// That of the operand in memory, if there is one.
    address: Value,
    /// Where the next instruction is.
    next: u64,
}

impl<'m> Instruction<'m> {
    fn new(reading: Reading, m: Describer<'m>) -> Self {
        let next = m.address + u64::from(reading.length);
        let mut address = 0.into();
        for &(place, _) in &reading.operands {
            if let Place::Memory(memory) = place {
                address = address_of(m, memory, next);
            }
        }
        Self { m: m.at(reading.ty.lane_bits()), reading, address, next }
    }

    fn size(&self, index: usize) -> u32 {
        self.reading.operands[index].1
    }

    fn is_in_memory(&self, index: usize) -> bool {
        matches!(self.reading.operands[index].0, Place::Memory(_))
    }

    /// The last operand, if it is an immediate; else 0.
    fn immediate(&self) -> u32 {
        if let Some(&(Place::Immediate(number), _)) = self.reading.operands.last() { number as u32 } else { 0 }
    }

    /// The index of the last operand that is not an immediate. With the one before it, it makes the two inputs of a
    /// vector instruction, whether or not a VEX prefix names the destination apart.
    fn source(&self) -> usize {
        self.reading.operands.iter().rposition(|operand| !matches!(operand.0, Place::Immediate(_))).unwrap_or(0)
    }

    fn read(&self, index: usize) -> Value {
        self.read_cells(index)[0]
    }

    fn read_cells(&self, index: usize) -> Lanes {
        let (place, bytes) = self.reading.operands[index];
        match place {
            Place::General(number) => vec![Value::of(GENERAL + Cell::from(number))],
            Place::Vector(number) => self.m.cells(VECTOR + VECTOR_CELLS * Cell::from(number), bytes.div_ceil(8)),
            Place::Memory(_) => self.m.load_cells(self.checked_address(bytes), bytes),
            Place::Immediate(number) => vec![number.cast_unsigned().into()],
            Place::Distance(distance) => vec![self.next.wrapping_add_signed(distance).into()],
        }
    }

    fn write(&self, index: usize, value: Value) {
        self.write_cells(index, &[value]);
    }

    /// A vector register gets zeroes up to 128 bits, and with a VEX prefix up to 256.
    fn write_cells(&self, index: usize, cells: &[Value]) {
        let (place, bytes) = self.reading.operands[index];
        match place {
            Place::General(number) => set_general(self.m.at(8 * bytes), GENERAL + Cell::from(number), cells[0]),
            Place::Vector(number) => {
                let padded = self.m.pick(cells, if self.reading.is_vex { 4 } else { 2 }, &|index| index);
                self.m.set_cells(VECTOR + VECTOR_CELLS * Cell::from(number), &padded);
            }
            _ => self.m.store_cells(self.checked_address(bytes), bytes, cells),
        }
    }

    /// Without a VEX prefix, nearly every access to a whole vector must be aligned.
    fn checked_address(&self, bytes: u32) -> Value {
        let needs_alignment = match self.reading.opcode {
            X::Movaps => true,
            X::Movups | X::Pcmpestri | X::Pcmpestrm | X::Pcmpistri | X::Pcmpistrm => false,
            _ => bytes == 16 && !self.reading.is_vex,
        };
        if needs_alignment {
            self.m.require_alignment(self.address, bytes.into());
        }
        self.address
    }

    fn condition(&self) -> Condition {
        let code = self.reading.condition;
        flags::condition(&|is_set| {
            let is_less = is_set(NEGATIVE) != is_set(OVERFLOW);
            let holds = match code >> 1 {
                0 => is_set(OVERFLOW),
                1 => is_set(CARRY),
                2 => is_set(ZERO),
                3 => is_set(CARRY) || is_set(ZERO),
                4 => is_set(NEGATIVE),
                5 => is_set(PARITY),
                6 => is_less,
                _ => is_less || is_set(ZERO),
            };
            holds != (code & 1 != 0)
        })
    }
}

/// A result of 32 bits clears the rest of its register, and a narrower one does not.
fn set_general(m: Describer, cell: Cell, value: Value) {
    if m.bits < 32 { m.set_low(cell, value) } else { m.set(cell, value) }
}

fn address_of(m: Describer, memory: Memory, next: u64) -> Value {
    let register = |number: u8| Value::of(GENERAL + Cell::from(number));
    let index = memory.index.map(|(number, shift)| match shift {
        0 => register(number),
        _ => m.multiply(register(number), (1 << shift).into()),
    });
    let terms = [memory.in_segment.then_some(Value::of(THREAD)), memory.base.map(register), index];
    let origin = if memory.is_relative { next } else { 0 };
    terms.into_iter().flatten().reduce(|sum, term| m.add(sum, term)).unwrap_or(origin.into()).offset(memory.offset)
}
