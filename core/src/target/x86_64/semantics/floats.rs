//! SSE's floats. A scalar instruction takes the other lanes of its result from its first input.

use super::{Instruction, MXCSR, rounding};
use crate::machine::semantics::Order::{Equal, Less, Unordered};
use crate::machine::semantics::flags::{CARRY, PARITY, ZERO, when};
use crate::machine::semantics::{Condition, Describer, FLOAT_MODE, FloatOp, Formula, Order, Value, float_mode};

/// Each maker has estimates of its own. These take the middle of the input's interval, and round to 12 bits.
pub const RECIPROCAL: Formula = |x| estimate(x.a, 12, |middle| 1.0 / middle);
pub const RECIPROCAL_ROOT: Formula = |x| estimate(x.a, 13, |middle| 1.0 / libm::sqrt(middle));

fn estimate(input: u64, ignored_bits: u32, exact: fn(f64) -> f64) -> u64 {
    const SIGN: u32 = 1 << 31;
    const QUIET: u32 = 1 << 22;
    const INVALID: u32 = 0xFFC0_0000;
    let bits = input as u32;
    let number = f32::from_bits(bits);
    let middle = match number {
        _ if number.is_nan() => return (bits | QUIET).into(),
        _ if number.is_normal() => bits >> ignored_bits << ignored_bits | 1 << (ignored_bits - 1),
        _ if number.is_infinite() => bits,
        _ => bits & SIGN,
    };
    let result = exact(f32::from_bits(middle).into()) as f32;
    let rounded = match result {
        _ if result.is_nan() => INVALID,
        _ if result.is_subnormal() => result.to_bits() & SIGN,
        _ => (result.to_bits() + (1 << 10)) >> 11 << 11,
    };
    rounded.into()
}

impl<'m> Instruction<'m> {
    fn is_scalar(&self) -> bool {
        !self.reading.ty.is_vector()
    }

    pub(super) fn each_float(&self, change: &dyn Fn(Value) -> Value) {
        if self.is_scalar() {
            self.insert(self.m, 0, change(self.read(self.source())));
        } else {
            self.each(self.m, self.m, change);
        }
    }

    fn each_float_pair(&self, combine: &dyn Fn(Value, Value) -> Value) {
        if self.is_scalar() {
            self.insert(self.m, 0, combine(self.read(self.source() - 1), self.read(self.source())));
        } else {
            self.each_pair(self.m, combine);
        }
    }

    pub(super) fn arithmetic(&self, op: FloatOp) {
        self.each_float_pair(&|a, b| self.m.float(op, &[a, b]));
    }

    /// Keeps the first input if it stands in this order to the second.
    pub(super) fn keep_if(&self, order: Order) {
        let m = self.m;
        self.each_float_pair(&|a, b| m.select(Condition::is_among(m.compare_floats(a, b), &[order]), a, b));
    }

    pub(super) fn compare_lanes(&self) {
        const PREDICATES: [&[Order]; 4] = [&[Equal], &[Less], &[Less, Equal], &[Unordered]];
        let m = self.m;
        let predicate = self.immediate();
        // Bit 2 reverses the answer. With AVX, bit 3 reverses it for NaNs alone.
        let for_nan = u32::from(self.reading.is_vex && predicate & 8 != 0) << Unordered as u8;
        self.each_float_pair(&|a, b| {
            let mut holds = Condition::is_among(m.compare_floats(a, b), PREDICATES[predicate as usize & 3]);
            holds.table ^= for_nan;
            m.mask(if predicate & 4 != 0 { holds.negated() } else { holds })
        });
    }

    pub(super) fn compare_floats(&self, m: Describer, a: Value, b: Value) {
        let flags: Formula = |x| [CARRY, ZERO, 0, ZERO | PARITY | CARRY][x.a as usize];
        m.set_flags(m.at(8).formula(flags, &[m.compare_floats(a, b)]));
    }

    /// With the rounding of the immediate, unless its bit 2 asks for the control register's.
    pub(super) fn as_asked(&self, m: Describer<'m>) -> Describer<'m> {
        if self.immediate() & 4 != 0 { m } else { m.rounding(rounding(self.immediate().into())) }
    }

    pub(super) fn round(&self) {
        let m = self.as_asked(self.m);
        self.each_float(&|a| m.float(FloatOp::RoundToWhole, &[a]));
    }

    pub(super) fn subtract_and_add(&self) {
        let m = self.m;
        let (left, right) = self.inputs(m);
        let lane = |index: u32| {
            let op = if index.is_multiple_of(2) { FloatOp::Subtract } else { FloatOp::Add };
            m.float(op, &[left[index as usize], right[index as usize]])
        };
        self.write_lanes(m, &m.make(left.len() as u32, &lane));
    }

    pub(super) fn dot_product(&self) {
        let m = self.m;
        let count = 128 / m.bits;
        let is_chosen = |bit: u32| self.immediate() >> bit & 1 != 0;
        self.by_halves(m, m, &|_, lanes| {
            let product =
                |lane: u32| m.float(FloatOp::Multiply, &[lanes[lane as usize], lanes[(count + lane) as usize]]);
            let products = m.make(count, &|lane| if is_chosen(4 + lane) { product(lane) } else { 0.into() });
            let sum = m.reduce(products, &|a, b| m.float(FloatOp::Add, &[a, b]));
            m.make(count, &|lane| if is_chosen(lane) { sum } else { 0.into() })
        });
    }

    /// The second operand times the first, plus the third. A NaN keeps its sign when it is subtracted.
    pub(super) fn fused(&self, subtracts_even_lanes: bool) {
        let m = self.m;
        let [first, second, third] = [0, 1, 2].map(|index| self.lanes(m, index));
        let lane = |index: u32| {
            let mut addend = third[index as usize];
            if subtracts_even_lanes && index.is_multiple_of(2) {
                let is_nan = Condition::is_among(m.compare_floats(addend, addend), &[Unordered]);
                addend = m.select(is_nan, addend, m.flip_sign(addend));
            }
            m.float(FloatOp::MultiplyAdd, &[second[index as usize], first[index as usize], addend])
        };
        if self.is_scalar() {
            self.write_cells(0, &m.with_lane(self.read_cells(0), 0, lane(0)));
        } else {
            self.write_lanes(m, &m.make(third.len() as u32, &lane));
        }
    }

    pub(super) fn convert_scalar(&self, to: Describer, op: FloatOp) {
        let source = self.source();
        self.insert(to, 0, to.convert(op, 8 * self.size(source), &[self.read(source)]));
    }

    pub(super) fn convert_to_general(&self, to: Describer) {
        self.write(0, to.signed().convert(FloatOp::ToInteger, 8 * self.size(1), &[self.read(1)]));
    }

    pub(super) fn convert_lanes(&self, from: u32, to: Describer, op: FloatOp) {
        self.each(to.at(from), to, &|lane| to.signed().convert(op, from, &[lane]));
    }

    pub(super) fn load_control(&self) {
        let mode: Formula = |x| {
            let flushes = when(x.a >> 6 & 1 != 0, float_mode::FLUSHES_INPUTS)
                | when(x.a >> 15 & 1 != 0, float_mode::FLUSHES_RESULTS);
            float_mode::INTEL | rounding(x.a >> 13) | flushes
        };
        let m = self.m.at(32);
        let control = self.read(0);
        m.set(FLOAT_MODE, m.formula(mode, &[control]));
        m.set(MXCSR, control);
    }
}
