//! The core registers, memory, calls and the status of floats.

use super::{FPSCR, Instruction, LR, PC, SP, cell_of};
use crate::machine::semantics::flags::{self, CARRY, OVERFLOW, when};
use crate::machine::semantics::{Action, Cell, FLAGS, Formula, GENERAL, Inputs, VECTOR, Value};
use crate::mir::{Base, Operand};
use crate::prelude::*;
use crate::target::arm::decode::FIRST_SHIFT;
use crate::target::arm::operands::POST_INDEX;
use crate::target::arm_family::semantics::{NZCV_OF_ORDER, flags_of, set_float_mode};

/// The flags `c`, with this for their carry, unless the count `b` is zero.
fn carried_out(x: &Inputs, bit: u64) -> u64 {
    if x.b == 0 { x.c } else { x.c & !CARRY | when(bit & 1 != 0, CARRY) }
}

/// In the order of their keywords, each with what it does to the flags of a logical instruction.
const SHIFTS: [(Action, Formula); 4] = [
    (Action::ShiftLeft, |x| carried_out(x, x.a.unbounded_shl(x.b as u32) >> 32)),
    (Action::ShiftRight, |x| carried_out(x, (x.a << 1).unbounded_shr(x.b as u32))),
    (Action::ShiftRightSigned, |x| carried_out(x, (x.signed(x.a) << 1 >> x.b.min(32)) as u64)),
    (Action::RotateRight, |x| carried_out(x, x.a >> ((x.b + 31) % 32))),
];

const FLAGS_IN_FPSCR: u32 = 28;

impl Instruction<'_> {
    fn shift_of(&self) -> Option<(Action, Formula)> {
        self.keyword("shift").map(|code| SHIFTS[usize::from(code - FIRST_SHIFT)])
    }

    /// Only the low byte of a register counts.
    pub(super) fn count(&self, index: usize) -> Value {
        self.m.at(8).low(self.read(index))
    }

    /// The operand that may be shifted.
    pub(super) fn second(&self, index: usize) -> Value {
        match self.shift_of() {
            Some((shift, _)) => self.m.apply(shift, &[self.read(index), self.count(index + 2)]),
            None => self.read(index),
        }
    }

    pub(super) fn inputs(&self, first: usize) -> [Value; 2] {
        [self.read(first), self.second(first + 1)]
    }

    /// Sets the flags by the result of a logical operation. The carry is what its shift or its immediate leaves.
    pub(super) fn tested(&self, action: Action, first: usize) -> Value {
        let m = self.m;
        let second = first + 1;
        let old = Value::of(FLAGS);
        let carried = match self.shift_of() {
            Some((_, carry)) => m.formula(carry, &[self.read(second), self.count(second + 2), old]),
            None if self.immediate(second) > 0xFF => m.at(1).insert(old, (self.immediate(second) >> 31).into(), 0),
            None => old,
        };
        let result = m.apply(action, &self.inputs(first));
        m.set_flags(m.formula(|x| flags::of_result(x.a, 32) | x.b & (CARRY | OVERFLOW), &[result, carried]));
        result
    }

    pub(super) fn multiply_long(&self) {
        let long = self.m.at(64);
        let product = long.multiply(self.read(2), self.read(3));
        self.write(product);
        self.write_cells(1, &[self.m.lane(&[product], 1)]);
    }

    /// That of an operand. Also steps the base, where the mode asks for that.
    pub(super) fn address(&self, index: usize) -> Value {
        let m = self.m;
        let Operand::Memory(address) = self.reading.operands[index] else { return 0.into() };
        let Base::Reg(base) = address.base() else { return 0.into() };
        let base = self.register(cell_of(base));
        if let Some(index) = address.index() {
            return m.add(base, m.shift_left(self.register(cell_of(index)), u64::from(address.shift).into()));
        }
        let moved = base.offset(address.offset.into());
        if address.mode != POST_INDEX {
            return moved;
        }
        m.set(base.cell, moved);
        base
    }

    pub(super) fn aligned_address(&self, index: usize) -> Value {
        let address = self.address(index);
        self.m.require_alignment(address, 4);
        address
    }

    pub(super) fn load(&self, bits: u32, is_signed: bool) {
        self.write(self.m.signed_if(is_signed).extend(self.m.at(bits).load(self.address(1)), bits));
    }

    pub(super) fn store(&self, bits: u32) {
        self.m.at(bits).store(self.address(1), self.read(0));
    }

    /// No other thread can come between.
    pub(super) fn store_exclusive(&self, bits: u32) {
        self.m.at(bits).store(self.address(2), self.read(1));
        self.write(0.into());
    }

    pub(super) fn load_pair(&self, first: Cell, address: Value) {
        for (cell, offset) in [(first, 0), (first + 1, 4)] {
            self.m.set(cell, self.m.load(address.offset(offset)));
        }
    }

    pub(super) fn store_pair(&self, first: Cell, address: Value) {
        for (cell, offset) in [(first, 0), (first + 1, 4)] {
            self.m.store(address.offset(offset), Value::of(cell));
        }
    }

    /// The registers of a push or a pop, from the lowest address up, and the size of each.
    fn listed(&self) -> (Vec<Cell>, u32) {
        let operand = self.immediate(0);
        match self.kind(0) {
            "from_d8" => ((VECTOR + 8..).take(operand as usize).collect(), 8),
            _ => ((0..16).filter(|number| operand >> number & 1 != 0).map(|number| GENERAL + number).collect(), 4),
        }
    }

    pub(super) fn push(&self) {
        let (cells, bytes) = self.listed();
        let top = Value::of(SP).offset(-i64::from(bytes) * cells.len() as i64);
        for (offset, cell) in (0..).step_by(bytes as usize).zip(cells) {
            self.m.at(8 * bytes).store(top.offset(offset), self.register(cell));
        }
        self.m.set(SP, top);
    }

    pub(super) fn pop(&self) {
        let (cells, bytes) = self.listed();
        let m = self.m.at(8 * bytes);
        let after = Value::of(SP).offset(i64::from(bytes) * cells.len() as i64);
        for (offset, cell) in (0..).step_by(bytes as usize).zip(cells) {
            match m.load(Value::of(SP).offset(offset)) {
                target if cell == PC => _ = m.apply(Action::Return, &[after, target]),
                value => m.set(cell, value),
            }
        }
        self.m.set(SP, after);
    }

    pub(super) fn target(&self, index: usize) -> Value {
        self.m.address.wrapping_add(self.immediate(index)).into()
    }

    pub(super) fn call(&self, target: Value) {
        self.m.apply(Action::Call, &[Value::of(SP), target]);
        self.m.set(LR, (self.m.address + 4).into());
    }

    pub(super) fn copy_floats(&self) {
        let m = self.m;
        match self.reading.kinds[..] {
            ["double", "core", "core"] => self.write_cells(0, &m.join(&[self.read(1), self.read(2)])),
            ["core", "core", "double"] => {
                (0..2).for_each(|half| self.write_cells(half, &[m.lane(&self.cells(2), half as u32)]));
            }
            _ => self.write(self.read(1)),
        }
    }

    pub(super) fn compare_floats(&self) {
        let m = self.m;
        let order = self.floats().compare_floats(self.read(0), self.read(1));
        let status: Formula = |x| x.b & low_mask(FLAGS_IN_FPSCR) | NZCV_OF_ORDER[x.a as usize] << FLAGS_IN_FPSCR;
        m.set(FPSCR, m.formula(status, &[order, Value::of(FPSCR)]));
    }

    pub(super) fn read_status(&self) {
        let status = Value::of(FPSCR);
        if self.reading.operands.is_empty() {
            self.m.set_flags(self.m.formula(|x| flags_of(x.a >> FLAGS_IN_FPSCR), &[status]));
        } else {
            self.write(status);
        }
    }

    pub(super) fn write_status(&self) {
        set_float_mode(self.m, self.read(0));
        self.m.set(FPSCR, self.read(0));
    }
}
