//! What each instruction does, by the Arm Architecture Reference Manual for ARMv7-A. The flags that record a saturation
//! are not kept, as no row reads them.

mod opcodes;
mod scalars;
mod vectors;

use super::decode::{PC_AHEAD, SIGNED, decode, relocate};
use super::registers::NAMES;
use crate::machine::fields::decoding::Reading;
use crate::machine::semantics::{
    Bank, Cell, Decoded, Describer, GENERAL, Lanes, PRIVATE, Processor, VECTOR, Value, ZERO,
};
use crate::mir::{Features, Operand, Reg};
use crate::prelude::*;
use crate::target::arm_family::semantics::{FLAG_NAMES, condition};

const SP: Cell = GENERAL + 13;
const LR: Cell = GENERAL + 14;
const PC: Cell = GENERAL + 15;
const FPSCR: Cell = PRIVATE;

pub static PROCESSOR: Processor = Processor {
    decode: |bytes, m| {
        need(m.address.is_multiple_of(4))?;
        let reading = decode(u32::from_le_bytes(*bytes.first_chunk()?))?;
        let decoded = Decoded { opcode: reading.opcode, length: 4 };
        let mut instruction = Instruction { reading, m: m.at(32) };
        instruction.m.is_signed = instruction.keyword("sign") == Some(SIGNED);
        if let Some(code) = instruction.keyword("predicate") {
            m.require(condition(code));
        }
        instruction.describe().then_some(decoded)
    },
    relocate,
    banks: &[
        // Without `pc`, which is no cell.
        Bank { names: NAMES[0].split_at(15).0, first: GENERAL, stride: 1, bits: 32, needs: Features::NONE },
        Bank { names: NAMES[1], first: VECTOR, stride: 1, bits: 64, needs: Features::NONE },
        Bank { names: NAMES[2], first: VECTOR, stride: 2, bits: 128, needs: super::NEON },
    ],
    part_name: |cell, bits| {
        (bits == 32 && (VECTOR..VECTOR + 16).contains(&cell)).then(|| format!("s{}", 2 * (cell - VECTOR)))
    },
    flags: FLAG_NAMES,
    initial: &[],
    result_stack: None,
};

fn cell_of(reg: Reg) -> Cell {
    reg.physical().map_or(ZERO, |register| PROCESSOR.cell(register))
}

struct Instruction<'m> {
    reading: Reading,
    /// At the width of a word, with the sign that the instruction names.
    m: Describer<'m>,
}

impl<'m> Instruction<'m> {
    fn kind(&self, index: usize) -> &'static str {
        self.reading.kinds.get(index).copied().unwrap_or_default()
    }

    fn keyword(&self, kind: &str) -> Option<u8> {
        let index = self.reading.kinds.iter().position(|&own| own == kind)?;
        if let Operand::Condition(code) = self.reading.operands[index] { Some(code) } else { None }
    }

    fn immediate(&self, index: usize) -> u64 {
        if let Operand::Imm(number) = self.reading.operands[index] { number.cast_unsigned() } else { 0 }
    }

    /// The first cell of a register operand.
    fn cell(&self, index: usize) -> Cell {
        self.reading.operands[index].reg().map_or(ZERO, cell_of) + Cell::from(self.kind(index) == "high")
    }

    fn bits(&self, index: usize) -> u32 {
        match self.kind(index) {
            "quad" | "halves" => 128,
            "double" | "low" | "high" => 64,
            "float" => self.reading.ty.bits(),
            _ => 32,
        }
    }

    fn register(&self, cell: Cell) -> Value {
        if cell == PC { (self.m.address + PC_AHEAD).into() } else { Value::of(cell) }
    }

    fn read(&self, index: usize) -> Value {
        match self.cell(index) {
            ZERO => self.immediate(index).into(),
            cell if self.kind(index) == "upper_single" => self.m.lane(&[Value::of(cell)], 1),
            cell => self.register(cell),
        }
    }

    fn cells(&self, index: usize) -> Lanes {
        if self.bits(index) == 128 { self.m.cells(self.cell(index), 2) } else { vec![self.read(index)] }
    }

    fn write(&self, value: Value) {
        self.write_cells(0, &[value]);
    }

    /// An S register leaves the other half of its cell alone.
    fn write_cells(&self, index: usize, cells: &[Value]) {
        let m = self.m;
        let cell = self.cell(index);
        match self.bits(index) {
            32 if cell < VECTOR => m.set(cell, cells[0]),
            32 if self.kind(index) == "upper_single" => m.at(64).set(cell, m.insert(Value::of(cell), cells[0], 32)),
            32 => m.set_low(cell, cells[0]),
            bits => m.set_cells(cell, &cells[..bits as usize / 64]),
        }
    }
}
