//! The ways in which instructions go over lanes. A scalar float counts as a vector of one lane.

use super::Instruction;
use crate::machine::semantics::{Describer, FloatOp, Formula, Lanes, Order, Value, float_mode};
use crate::prelude::*;
use crate::target::arm_family::semantics::{
    Permutation, float_constant, float_mask, table_byte, unless_zero_times_infinity,
};

/// How NEON computes with floats, whatever FPSCR says.
pub const STANDARD_MODE: u64 = float_mode::FLUSHES_INPUTS | float_mode::FLUSHES_RESULTS | float_mode::DEFAULT_NAN;

type Combine<'a> = &'a dyn Fn(Value, Value) -> Value;

impl<'m> Instruction<'m> {
    pub(super) fn integers(&self) -> Describer<'m> {
        self.m.at(self.reading.ty.lane_bits())
    }

    pub(super) fn floats(&self) -> Describer<'m> {
        if matches!(self.kind(0), "quad" | "low") { self.m.in_mode(STANDARD_MODE.into()) } else { self.integers() }
    }

    /// Where a row has both, only the form for integers names a sign.
    pub(super) fn has_floats(&self) -> bool {
        self.keyword("sign").is_none()
    }

    /// An immediate has as many lanes as any vector.
    fn lanes(&self, m: Describer, index: usize) -> Lanes {
        match self.reading.operands[index].reg() {
            Some(_) => m.split(&self.cells(index), self.bits(index) / m.bits),
            None => vec![self.read(index); 16],
        }
    }

    fn write_lanes(&self, m: Describer, lanes: &[Value]) {
        self.write_cells(0, &m.join(lanes));
    }

    pub(super) fn each(&self, m: Describer, change: &dyn Fn(Value) -> Value) {
        self.write_lanes(m, &m.map(&self.lanes(m, 1), change));
    }

    pub(super) fn each_by(&self, m: Describer, formula: Formula) {
        self.each(m, &|a| m.formula(formula, &[a]));
    }

    pub(super) fn each_pair(&self, m: Describer, combine: Combine) {
        self.write_lanes(m, &m.zip(&self.lanes(m, 1), &self.lanes(m, 2), combine));
    }

    pub(super) fn lanewise(&self, m: Describer, formula: Formula) {
        self.each_pair(m, &|a, b| m.formula(formula, &[a, b]));
    }

    pub(super) fn each_float_pair(&self, combine: &dyn Fn(Describer, Value, Value) -> Value) {
        let m = self.floats();
        self.each_pair(m, &|a, b| combine(m, a, b));
    }

    pub(super) fn arithmetic(&self, op: FloatOp) {
        self.each_float_pair(&|m, a, b| m.float(op, &[a, b]));
    }

    /// `combine` gets the result's old lane first.
    pub(super) fn accumulate(&self, m: Describer, combine: &dyn Fn(Describer, Value, Value, Value) -> Value) {
        let [old, left, right] = [0, 1, 2].map(|index| self.lanes(m, index));
        let lane = |index: u32| combine(m, old[index as usize], left[index as usize], right[index as usize]);
        self.write_lanes(m, &m.make(old.len() as u32, &lane));
    }

    pub(super) fn pairwise(&self, m: Describer, combine: &dyn Fn(Describer, Value, Value) -> Value) {
        self.write_lanes(m, &m.pairs(&self.both(m, 1), &|a, b| combine(m, a, b)));
    }

    fn both(&self, m: Describer, first: usize) -> Lanes {
        [self.lanes(m, first), self.lanes(m, first + 1)].concat()
    }

    /// `m` is at the width of the inputs' lanes, and `combine` gets a describer at twice that.
    pub(super) fn lengthen(&self, m: Describer, combine: &dyn Fn(Describer, Value, Value) -> Value) {
        let wide = m.at(2 * m.bits);
        let [left, right] = [1, 2].map(|index| wide.widen(&self.lanes(m, index)));
        self.write_lanes(wide, &wide.zip(&left, &right, &|a, b| combine(wide, a, b)));
    }

    pub(super) fn widen(&self) {
        let m = self.integers();
        let wide = m.at(2 * m.bits);
        self.write_lanes(wide, &wide.widen(&self.lanes(m, 1)));
    }

    pub(super) fn narrow(&self, formula: Formula) {
        let m = self.integers();
        self.write_lanes(m.at(m.bits / 2), &m.map(&self.lanes(m, 1), &|a| m.formula(formula, &[a])));
    }

    pub(super) fn add_neighbours(&self, accumulates: bool) {
        let m = self.integers();
        let wide = m.at(2 * m.bits);
        let add = |a, b| wide.add(a, b);
        let sums = wide.pairs(&wide.widen(&self.lanes(m, 1)), &add);
        self.write_lanes(wide, &if accumulates { wide.zip(&self.lanes(wide, 0), &sums, &add) } else { sums });
    }

    pub(super) fn compare_lanes(&self, orders: &[Order], by_size: bool) {
        self.each_float_pair(&|m, a, b| {
            let side = |float| if by_size { m.clear_sign(float) } else { float };
            float_mask(m, orders, side(a), side(b))
        });
    }

    /// `(start - a * b) * scale`, where the product is rounded by itself.
    pub(super) fn newton_step(&self, start: f64, scale: f64) {
        let [start, scale] = [start, scale].map(|number| Value::from(float_constant(32, number)));
        self.each_float_pair(&|m, a, b| {
            let product = unless_zero_times_infinity(m, [a, b], m.float(FloatOp::Multiply, &[a, b]), 0.into());
            m.float(FloatOp::Multiply, &[m.float(FloatOp::Subtract, &[start, product]), scale])
        });
    }

    /// A scalar, from the width of the input to that of the result.
    pub(super) fn convert(&self, m: Describer, op: FloatOp) {
        self.write(m.at(self.bits(0)).convert(op, self.bits(1), &[self.read(1)]));
    }

    pub(super) fn convert_lanes(&self, m: Describer, op: FloatOp) {
        self.each(m, &|a| m.float(op, &[a]));
    }

    pub(super) fn fill(&self, m: Describer, lane: Value) {
        let cell = m.join(&vec![lane; 64 / m.bits as usize])[0];
        self.write_cells(0, &[cell, cell]);
    }

    /// The lane of the second operand that the third names.
    pub(super) fn lane(&self) -> Value {
        self.integers().lane(&self.cells(1), self.immediate(2) as u32)
    }

    pub(super) fn move_lane(&self) {
        let m = self.integers();
        match self.kind(0) {
            "core" => self.write(m.low(self.lane())),
            _ => self.write_cells(0, &m.with_lane(self.cells(0), self.immediate(2) as u32, self.read(1))),
        }
    }

    /// Both operands get a half of the outcome.
    pub(super) fn permute(&self, source: Permutation) {
        let m = self.integers();
        let lanes = self.both(m, 0);
        let count = 128 / m.bits;
        for part in 0..2 {
            self.write_cells(part as usize, &m.join(&m.pick(&lanes, count, &|lane| source(lane, count, part))));
        }
    }

    pub(super) fn reverse_within(&self, m: Describer, bits: u32) {
        self.write_lanes(m, &m.pick(&self.lanes(m, 1), 128 / m.bits, &|lane| lane ^ (bits / m.bits - 1)));
    }

    pub(super) fn window(&self) {
        let m = self.m.at(8);
        self.write_lanes(m, &self.both(m, 1)[self.immediate(3) as usize..][..16]);
    }

    pub(super) fn look_up(&self, keeps: bool) {
        let m = self.m.at(8);
        let old = if keeps { self.lanes(m, 0) } else { vec![0.into(); 8] };
        self.write_lanes(m, &m.zip(&self.lanes(m, 2), &old, &|index, old| table_byte(m, &self.cells(1), index, old)));
    }
}
