//! What each instruction does, by the Arm Architecture Reference Manual for A-profile. The processor has no pointer
//! authentication and no branch marks, so those instructions do nothing, as on an ARMv8.0 one.
//!
//! A general register counts as a vector of one lane, so that most opcodes take one line for all their forms.

mod opcodes;
mod scalars;
mod vectors;

use super::decode::{FIRST_EXTENSION, FIRST_SHIFT, decode, relocate};
use super::instructions::A;
use super::registers::NAMES;
use crate::machine::fields::decoding::Reading;
use crate::machine::semantics::{
    Action, Bank, Cell, Condition, Decoded, Describer, GENERAL, Lanes, PRIVATE, Processor, VECTOR, Value, ZERO,
};
use crate::mir::{Features, Operand, Reg};
use crate::prelude::*;
use crate::target::arm_family::semantics::{FLAG_NAMES, condition};

const LR: Cell = GENERAL + 30;
const SP: Cell = GENERAL + 31;
const FPCR: Cell = PRIVATE;

pub static PROCESSOR: Processor = Processor {
    decode: |bytes, m| {
        need(m.address.is_multiple_of(4))?;
        let word = u32::from_le_bytes(*bytes.first_chunk()?);
        let Some(reading) = decode(word) else { return load_literal(word, m) };
        let decoded = Decoded { opcode: reading.opcode, length: 4 };
        Instruction { m: m.at(reading.ty.lane_bits()), reading }.describe().then_some(decoded)
    },
    relocate,
    banks: &[
        Bank { names: &NAMES[0], first: GENERAL, stride: 1, bits: 64, needs: Features::NONE },
        Bank { names: &NAMES[1], first: VECTOR, stride: 2, bits: 128, needs: Features::NONE },
    ],
    part_name: |cell, bits| (bits == 32 && (GENERAL..SP).contains(&cell)).then(|| format!("w{}", cell - GENERAL)),
    flags: FLAG_NAMES,
    initial: &[],
    result_stack: None,
};

/// `ldr` from beside the instruction has no row: only a trampoline has it, and that is written as data.
fn load_literal(word: u32, m: Describer) -> Option<Decoded> {
    need(word >> 24 == 0x58 && word & 31 != 31)?;
    let address = m.address.wrapping_add_signed(4 * sign_extend((word >> 5).into(), 19));
    m.set(GENERAL + (word & 31) as Cell, m.load(address.into()));
    Some(Decoded { opcode: A::Ldr as u16, length: 4 })
}

fn cell_of(reg: Reg) -> Cell {
    reg.physical().map_or(ZERO, |register| PROCESSOR.cell(register))
}

struct Instruction<'m> {
    reading: Reading,
    /// At the width of the type, or of its lanes.
    m: Describer<'m>,
}

impl<'m> Instruction<'m> {
    fn last(&self) -> usize {
        self.reading.operands.len() - 1
    }

    /// For the zero register, the cell that is always zero.
    fn cell(&self, index: usize) -> Cell {
        self.reading.operands[index].reg().map_or(ZERO, cell_of)
    }

    fn is_vector(&self, index: usize) -> bool {
        self.cell(index) >= VECTOR
    }

    fn immediate(&self, index: usize) -> u64 {
        if let Operand::Imm(number) = self.reading.operands[index] { number.cast_unsigned() } else { 0 }
    }

    fn modifier(&self, index: usize) -> Option<u8> {
        if let Operand::Condition(code) = *self.reading.operands.get(index)? { Some(code) } else { None }
    }

    fn condition(&self, index: usize) -> Condition {
        condition(self.modifier(index).unwrap_or(0))
    }

    /// The bits of each lane of a register operand, and of all of them.
    fn shape(&self, index: usize) -> (u32, u32) {
        let lane = self.reading.ty.lane_bits();
        let whole = self.reading.ty.bits();
        match self.reading.kinds[index] {
            "w" => (32, 32),
            "x" => (64, 64),
            "gpr" | "sp" => (lane.max(32), lane.max(32)),
            "fpr" => (lane, lane),
            "fpr_wide" => (2 * lane, 2 * lane),
            "fpr_other" => (96 - lane, 96 - lane),
            "h" => (16, 16),
            "v_bytes" => (8, whole),
            "v_low" => (lane, 64),
            "v_full" | "v_lane" | "v_table" => (lane, 128),
            "v_wide" => (2 * lane, 128),
            "v_pairs" => (2 * lane, whole),
            "v_narrow" => (lane / 2, 64),
            "v_narrow_full" => (lane / 2, 128),
            _ => (lane, whole),
        }
    }

    /// At the width of an operand's lanes.
    fn like(&self, index: usize) -> Describer<'m> {
        self.m.at(self.shape(index).0)
    }

    /// A register's first cell or an immediate, with any shift or extension that follows it.
    fn read(&self, index: usize) -> Value {
        let m = self.m;
        let value = if self.cell(index) == ZERO { self.immediate(index).into() } else { Value::of(self.cell(index)) };
        let count = || Value::from(if index + 2 <= self.last() { self.immediate(index + 2) } else { 0 });
        match self.modifier(index + 1) {
            Some(code @ FIRST_EXTENSION..) => {
                let option = code - FIRST_EXTENSION;
                m.shift_left(m.signed_if(option >= 4).extend(value, 8 << (option & 3)), count())
            }
            Some(code @ FIRST_SHIFT..) => {
                let shifts = [Action::ShiftLeft, Action::ShiftRight, Action::ShiftRightSigned, Action::RotateRight];
                m.apply(shifts[usize::from(code - FIRST_SHIFT)], &[value, count()])
            }
            _ => value,
        }
    }

    fn cells(&self, index: usize) -> Lanes {
        if self.is_vector(index) { self.m.cells(self.cell(index), 2) } else { vec![self.read(index)] }
    }

    /// An immediate has as many lanes as any vector.
    fn lanes(&self, m: Describer, index: usize) -> Lanes {
        if self.is_vector(index) {
            return m.split(&self.cells(index), self.shape(index).1 / m.bits);
        }
        vec![self.read(index); if self.is_vector(0) { 16 } else { 1 }]
    }

    /// The rest of the register becomes zero.
    fn write_cells(&self, index: usize, cells: &[Value]) {
        if self.is_vector(index) {
            self.m.set_cells(self.cell(index), &self.m.pick(cells, 2, &|cell| cell));
        } else {
            self.m.at(self.shape(index).1.max(32)).set(self.cell(index), cells[0]);
        }
    }

    fn write_lanes(&self, m: Describer, lanes: &[Value]) {
        let count = lanes.len().min((self.shape(0).1 / m.bits) as usize);
        self.write_cells(0, &m.join(&lanes[..count]));
    }

    fn write(&self, value: Value) {
        self.write_lanes(self.like(0), &[value]);
    }
}
