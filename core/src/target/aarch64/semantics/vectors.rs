//! The ways in which instructions go over lanes.

use super::Instruction;
use crate::machine::semantics::formulas::{MAXIMUM, MINIMUM};
use crate::machine::semantics::{Describer, FloatOp, Formula, Lanes, Order, Value};
use crate::prelude::*;
use crate::target::arm_family::semantics::{
    Permutation, float_constant, float_mask, is_unordered, table_byte, unless_zero_times_infinity,
};

type Combine<'a> = &'a dyn Fn(Value, Value) -> Value;

impl<'m> Instruction<'m> {
    /// For what treats every bit alike.
    pub(super) fn bitwise(&self) -> Describer<'m> {
        if self.is_vector(0) { self.m.at(64) } else { self.m }
    }

    /// `m` is at the width of the input's lanes.
    pub(super) fn each(&self, m: Describer, change: &dyn Fn(Value) -> Value) {
        let result = if self.shape(0).0 == self.shape(1).0 { m } else { self.like(0) };
        self.write_lanes(result, &m.map(&self.lanes(m, 1), change));
    }

    pub(super) fn each_by(&self, m: Describer, formula: Formula) {
        self.each(m, &|a| m.formula(formula, &[a]));
    }

    pub(super) fn each_pair(&self, m: Describer, combine: Combine) {
        let result = if self.shape(0).0 < self.shape(1).0 { self.like(0) } else { m };
        self.write_lanes(result, &m.zip(&self.lanes(m, 1), &self.lanes(m, 2), combine));
    }

    pub(super) fn lanewise(&self, m: Describer, formula: Formula) {
        self.each_pair(m, &|a, b| m.formula(formula, &[a, b]));
    }

    /// Combines each lane of the result's register with the same lane of the first input.
    pub(super) fn update(&self, combine: Combine) {
        let m = self.m;
        self.write_lanes(m, &m.zip(&self.lanes(m, 0), &self.lanes(m, 1), combine));
    }

    /// `combine` gets the result's old lane first.
    pub(super) fn accumulate(&self, m: Describer, combine: &dyn Fn(Value, Value, Value) -> Value) {
        let [old, left, right] = [0, 1, 2].map(|index| self.long_lanes(m, index));
        let lane = |index: u32| combine(old[index as usize], left[index as usize], right[index as usize]);
        self.write_lanes(m, &m.make(old.len() as u32, &lane));
    }

    /// An operand's lanes at the describer's width. One with narrower lanes gives half of them, widened.
    fn long_lanes(&self, m: Describer, index: usize) -> Lanes {
        match self.reading.kinds[index] {
            "v_low" | "v_full" => m.widen(&self.half(index)),
            _ => self.lanes(m, index),
        }
    }

    /// The upper half of an operand that names the whole register, and else the lower.
    fn half(&self, index: usize) -> Lanes {
        let upper = usize::from(self.reading.kinds[index] == "v_full");
        self.m.split(&self.cells(index)[upper..], 64 / self.m.bits)
    }

    pub(super) fn lengthen(&self, is_signed: bool, combine: &dyn Fn(Describer, Value, Value) -> Value) {
        let m = self.like(0).signed_if(is_signed);
        self.write_lanes(m, &m.zip(&self.long_lanes(m, 1), &self.long_lanes(m, 2), &|a, b| combine(m, a, b)));
    }

    pub(super) fn widen(&self, is_signed: bool) {
        let m = self.like(0).signed_if(is_signed);
        self.write_lanes(m, &self.long_lanes(m, 1));
    }

    fn both(&self, m: Describer) -> Lanes {
        [self.lanes(m, 1), self.lanes(m, 2)].concat()
    }

    pub(super) fn pairwise(&self, combine: Combine) {
        self.write_lanes(self.m, &self.m.pairs(&self.both(self.m), combine));
    }

    /// Adds neighbours, or all lanes, at twice the width.
    pub(super) fn add_long(&self, is_signed: bool) {
        let m = self.like(0).signed_if(is_signed);
        let lanes = m.widen(&self.lanes(self.m, 1));
        let add = |a, b| m.add(a, b);
        let is_scalar = self.reading.kinds[0] == "fpr_wide";
        self.write_lanes(m, &if is_scalar { vec![m.reduce(lanes, &add)] } else { m.pairs(&lanes, &add) });
    }

    pub(super) fn across(&self, combine: Combine) {
        self.write(self.m.reduce(self.lanes(self.m, 1), combine));
    }

    pub(super) fn greater(&self, m: Describer<'m>) -> impl Fn(Value, Value) -> Value {
        move |a, b| m.formula(MAXIMUM, &[a, b])
    }

    pub(super) fn lesser(&self, m: Describer<'m>) -> impl Fn(Value, Value) -> Value {
        move |a, b| m.formula(MINIMUM, &[a, b])
    }

    pub(super) fn float_op(&self, op: FloatOp) -> impl Fn(Value, Value) -> Value {
        let m = self.m;
        move |a, b| m.float(op, &[a, b])
    }

    pub(super) fn floats(&self, op: FloatOp) {
        self.each_pair(self.m, &self.float_op(op));
    }

    pub(super) fn round(&self, m: Describer) {
        self.each(m, &|a| m.float(FloatOp::RoundToWhole, &[a]));
    }

    /// From the lanes of the input to those of the result, with the sign and the mode of `m`.
    pub(super) fn convert(&self, m: Describer, op: FloatOp) {
        let from = self.like(1);
        let to = m.at(self.shape(0).0);
        let lanes = if self.reading.kinds[0] == "v_wide" { self.half(1) } else { self.lanes(from, 1) };
        let converted = to.map(&lanes, &|lane| to.convert(op, from.bits, &[lane]));
        if self.reading.kinds[0] == "v_narrow_full" {
            self.write_cells(0, &[self.read(0), to.join(&converted)[0]]);
        } else {
            self.write_lanes(to, &converted);
        }
    }

    pub(super) fn to_integers(&self, is_signed: bool, rounding: u64) {
        self.convert(self.m.signed_if(is_signed).rounding(rounding), FloatOp::ToInteger);
    }

    pub(super) fn compare_floats(&self, orders: &[Order], by_size: bool) {
        let m = self.m;
        let side = |float| if by_size { m.clear_sign(float) } else { float };
        self.each_pair(m, &|a, b| float_mask(m, orders, side(a), side(b)));
    }

    fn constant(&self, number: f64) -> Value {
        float_constant(self.m.bits, number).into()
    }

    pub(super) fn extended_product(&self, a: Value, b: Value) -> Value {
        let m = self.m;
        let two = m.or(m.and(m.xor(a, b), self.constant(-0.0)), self.constant(2.0));
        unless_zero_times_infinity(m, [a, b], m.float(FloatOp::Multiply, &[a, b]), two)
    }

    /// `2 - a * b`
    pub(super) fn reciprocal_step(&self, a: Value, b: Value) -> Value {
        let m = self.m;
        let two = self.constant(2.0);
        unless_zero_times_infinity(m, [a, b], m.float(FloatOp::MultiplyAdd, &[m.flip_sign(a), b, two]), two)
    }

    /// `(3 - a * b) / 2`, rounded once. Halving the larger factor is exact wherever that matters.
    pub(super) fn root_step(&self, a: Value, b: Value) -> Value {
        let m = self.m;
        let negated = m.flip_sign(a);
        let is_larger = m.is_equal(m.formula(MAXIMUM, &[m.clear_sign(a), m.clear_sign(b)]), m.clear_sign(a));
        let halved = m.float(FloatOp::Multiply, &[m.select(is_larger, negated, b), self.constant(0.5)]);
        let step = m.float(FloatOp::MultiplyAdd, &[halved, m.select(is_larger, b, negated), self.constant(1.5)]);
        let usual = m.select(is_unordered(m, a, b), m.float(FloatOp::Add, &[negated, b]), step);
        unless_zero_times_infinity(m, [a, b], usual, self.constant(1.5))
    }

    /// The lane that a register and the index after it name.
    pub(super) fn lane(&self, index: usize) -> Value {
        if !self.is_vector(index) {
            return self.read(index);
        }
        self.m.lane(&self.cells(index), self.immediate(index + 1) as u32)
    }

    pub(super) fn fill(&self, lane: Value) {
        let m = self.m;
        let cell = m.join(&vec![lane; 64 / m.bits as usize])[0];
        self.write_lanes(m.at(64), &[cell, cell]);
    }

    pub(super) fn insert(&self) {
        self.write_cells(0, &self.m.with_lane(self.cells(0), self.immediate(1) as u32, self.lane(2)));
    }

    pub(super) fn permute(&self, source: Permutation, part: u32) {
        let count = self.reading.ty.lanes();
        self.write_lanes(self.m, &self.m.pick(&self.both(self.m), count, &|lane| source(lane, count, part)));
    }

    pub(super) fn reverse_within(&self, bits: u32) {
        let m = self.m;
        self.write_lanes(m, &m.pick(&self.lanes(m, 1), self.reading.ty.lanes(), &|lane| lane ^ (bits / m.bits - 1)));
    }

    pub(super) fn window(&self) {
        let m = self.m.at(8);
        self.write_lanes(m, &self.both(m)[self.immediate(3) as usize..]);
    }

    pub(super) fn look_up(&self, keeps: bool) {
        let m = self.m.at(8);
        let old = if keeps { self.lanes(m, 0) } else { vec![0.into(); 16] };
        self.write_lanes(m, &m.zip(&self.lanes(m, 2), &old, &|index, old| table_byte(m, &self.cells(1), index, old)));
    }
}
