//! The x87 stack. Its registers move when one is pushed or popped, so the top is always in the same cells. Every result
//! has 64 bits of precision, as the System V ABI sets it.

use super::{Instruction, X87_CONTROL, X87_MODE, X87_STACK, rounding};
use crate::machine::semantics::{Cell, Describer, FloatOp, Value, float_mode};

const BITS: u32 = 80;
const DEPTH: u32 = 8;

fn stacked(depth: Cell) -> Value {
    Value::of(X87_STACK + 2 * depth)
}

impl<'m> Instruction<'m> {
    fn extended(&self) -> Describer<'m> {
        self.m.at(BITS).signed().in_mode(Value::of(X87_MODE))
    }

    /// Pops so many registers, and then pushes these cells.
    pub(super) fn restack(&self, popped: u32, pushed: &[Value]) {
        let m = self.m;
        let cells = [pushed, &m.cells(X87_STACK, 2 * DEPTH)[2 * popped as usize..]].concat();
        m.set_cells(X87_STACK, &cells[..cells.len().min(2 * DEPTH as usize)]);
    }

    fn replace(&self, popped: u32, result: Value) {
        self.restack(popped, &self.m.cells(result.cell, 2));
    }

    pub(super) fn push_converted(&self, op: FloatOp) {
        self.replace(0, self.extended().convert(op, 8 * self.size(0), &[self.read(0)]));
    }

    pub(super) fn pop_converted(&self, op: FloatOp) {
        self.write(0, self.extended().at(8 * self.size(0)).convert(op, BITS, &[stacked(0)]));
        self.restack(1, &[]);
    }

    pub(super) fn pop_whole(&self) {
        self.write_cells(0, &self.m.cells(X87_STACK, 2));
        self.restack(1, &[]);
    }

    /// The deepest input is the first.
    pub(super) fn on_stack(&self, op: FloatOp, count: Cell) {
        self.replace(count.into(), self.extended().float(op, &[stacked(count - 1), stacked(0)]));
    }

    /// `change` gets the cell with the sign and the exponent.
    pub(super) fn change_sign(&self, change: &dyn Fn(Value) -> Value) {
        self.m.at(16).set(X87_STACK + 1, change(Value::of(X87_STACK + 1)));
    }

    pub(super) fn compare_and_pop(&self) {
        self.compare_floats(self.extended(), stacked(0), stacked(1));
        self.restack(1, &[]);
    }

    pub(super) fn load_x87_control(&self) {
        let m = self.m.at(16);
        let control = self.read(0);
        m.set(X87_MODE, m.formula(|x| float_mode::INTEL | rounding(x.a >> 10), &[control]));
        m.set(X87_CONTROL, control);
    }
}
