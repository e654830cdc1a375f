//! A line for each opcode. The other files here hold what takes more than a line.

use super::vectors::STANDARD_MODE;
use super::{Instruction, LR, SP};
use crate::machine::semantics::float_mode::TOWARD_ZERO;
use crate::machine::semantics::formulas::{
    AVERAGE_ROUNDED_UP, CARRYLESS_PRODUCT, COUNT_ONES, DISTANCE, HIGH_PRODUCT, IS_AT_LEAST, IS_EQUAL, IS_GREATER,
    LEADING_ZEROS, MAGNITUDE, MAXIMUM, MINIMUM, NARROW_SATURATING, NARROW_TO_UNSIGNED, REVERSE_BYTES,
    SATURATING_DIFFERENCE, SATURATING_SUM, clamp,
};
use crate::machine::semantics::{Action, FloatOp, GENERAL, Order, THREAD, Trap, Value};
use crate::target::arm::instructions::A::{self, *};
use crate::target::arm_family::semantics::{
    ABOVE, DOUBLED_HIGH_PRODUCT, HALF_DIFFERENCE, HALF_SUM, LEADING_SIGNS, NOT_BELOW, RECIPROCAL, RECIPROCAL_ROOT,
    REVERSE_BITS, ROUNDED_DOUBLED_HIGH_PRODUCT, ROUNDING_SHIFT, SATURATING_MAGNITUDE, SATURATING_NEGATION,
    SATURATING_ROUNDING_SHIFT, SATURATING_SHIFT, SHIFT, SUBTRACTING, SWAP_NEIGHBOURING_BYTES, TRANSPOSE,
    UNSIGNED_RECIPROCAL, UNSIGNED_ROOT, UNZIP, ZIP, blend, borrow, condition,
};

impl Instruction<'_> {
    /// False for a pseudo-instruction, which has no encoding.
    pub(super) fn describe(&self) -> bool {
        let m = self.m;
        let signed = m.signed();
        let lanes = self.integers();
        let bytes = m.at(8);
        let bits = m.at(64);
        let binary = |action| self.write(m.apply(action, &self.inputs(1)));
        let shift = |action| self.write(m.apply(action, &[self.read(1), self.count(2)]));
        let product = || m.multiply(self.read(1), self.read(2));
        match A::ALL[usize::from(self.reading.opcode)] {
            // Integers.
            And => binary(Action::And),
            Eor => binary(Action::Xor),
            Orr => binary(Action::Or),
            Add => binary(Action::Add),
            Sub => binary(Action::Subtract),
            Bic => self.write(m.and(self.read(1), m.not(self.second(2)))),
            Rsb => self.write(m.subtract(self.second(2), self.read(1))),
            Adds => self.write(m.with_flags(Action::Add, Action::FlagsOfSum, self.inputs(1), None)),
            Subs => self.write(m.with_flags(Action::Subtract, SUBTRACTING, self.inputs(1), None)),
            Ands => self.write(self.tested(Action::And, 1)),
            Orrs => self.write(self.tested(Action::Or, 1)),
            Eors => self.write(self.tested(Action::Xor, 1)),
            Adc => self.write(m.add(m.apply(Action::Add, &self.inputs(1)), m.carry())),
            Sbc => self.write(m.subtract(m.apply(Action::Subtract, &self.inputs(1)), borrow(m))),
            Sbcs => self.write(m.with_flags(Action::Subtract, SUBTRACTING, self.inputs(1), Some(borrow(m)))),
            Cmp => m.set_flags(m.apply(SUBTRACTING, &self.inputs(0))),
            Cmn => m.set_flags(m.apply(Action::FlagsOfSum, &self.inputs(0))),
            Tst => _ = self.tested(Action::And, 0),
            Mov | Movw => self.write(self.read(1)),
            Mvn => self.write(m.not(self.read(1))),
            Movt => self.write(m.at(16).insert(self.read(0), self.read(1), 16)),
            Lsl => shift(Action::ShiftLeft),
            Lsr => shift(Action::ShiftRight),
            Asr => shift(Action::ShiftRightSigned),
            Ror => shift(Action::RotateRight),
            Mul => self.write(product()),
            Mla => self.write(m.add(self.read(3), product())),
            Mls => self.write(m.subtract(self.read(3), product())),
            Smmul => self.lanewise(signed, HIGH_PRODUCT),
            Umull => self.multiply_long(),
            Sdiv => self.write(signed.divide(self.read(1), self.read(2))),
            Udiv => self.write(m.divide(self.read(1), self.read(2))),
            Clz => self.each_by(m, LEADING_ZEROS),
            Rbit => self.each_by(m, REVERSE_BITS),
            Rev => self.each_by(m, REVERSE_BYTES),
            Rev16 => self.each_by(m, SWAP_NEIGHBOURING_BYTES),
            Sxtb => self.write(signed.extend(self.read(1), 8)),
            Sxth => self.write(signed.extend(self.read(1), 16)),
            Uxtb => self.write(m.extend(self.read(1), 8)),
            Uxth => self.write(m.extend(self.read(1), 16)),
            Sxtab => self.write(m.add(self.read(1), signed.extend(self.read(2), 8))),
            Sxtah => self.write(m.add(self.read(1), signed.extend(self.read(2), 16))),
            Uxtab => self.write(m.add(self.read(1), m.extend(self.read(2), 8))),
            Uxtah => self.write(m.add(self.read(1), m.extend(self.read(2), 16))),
            Ubfx => self.write(m.extend(m.shift_right(self.read(1), self.read(2)), self.immediate(3) as u32)),
            Ssat => self.write(m.formula(|x| clamp(x.signed(x.b), x.a as u32, true), &self.inputs(1))),
            Usat => self.write(m.formula(|x| clamp(x.signed(x.b), x.a as u32, false), &self.inputs(1))),
            Qadd => self.lanewise(signed, SATURATING_SUM),
            Qsub => self.lanewise(signed, SATURATING_DIFFERENCE),

            // Memory. One thread sees every access in order.
            Ldr | Ldrex => self.load(32, false),
            Ldrb | Ldrexb => self.load(8, false),
            Ldrh | Ldrexh => self.load(16, false),
            Ldrsb => self.load(8, true),
            Ldrsh => self.load(16, true),
            Str => self.store(32),
            Strb => self.store(8),
            Strh => self.store(16),
            Ldrd => self.load_pair(self.cell(0), self.aligned_address(2)),
            Strd => self.store_pair(self.cell(0), self.aligned_address(2)),
            Strex => self.store_exclusive(32),
            Strexb => self.store_exclusive(8),
            Strexh => self.store_exclusive(16),
            // The layouts of these two fix their registers.
            Ldrexd => self.load_pair(GENERAL, self.aligned_address(0)),
            Strexd => {
                self.store_pair(GENERAL + 4, Value::of(GENERAL + 6));
                m.set(GENERAL + 12, 0.into());
            }
            Push | Vpush => self.push(),
            Pop | Vpop => self.pop(),
            Vldr => self.write(m.at(self.bits(0)).load(self.aligned_address(1))),
            Vstr => m.at(self.bits(0)).store(self.aligned_address(1), self.read(0)),
            Vld1 => self.write_cells(0, &m.load_cells(self.address(1), self.bits(0) / 8)),
            Vst1 => m.store_cells(self.address(1), self.bits(0) / 8, &self.cells(0)),
            Clrex | Pld | Dmb | Dsb | Isb | Hint => {}

            // Control.
            B => m.jump(self.target(0)),
            BIf => m.jump_if(condition(self.keyword("condition").unwrap_or(0)), self.target(1)),
            Bl => self.call(self.target(0)),
            Blx => self.call(self.read(0)),
            Bx if self.cell(0) == LR => _ = m.apply(Action::Return, &[Value::of(SP), Value::of(LR)]),
            Bx => m.jump(self.read(0)),
            Udf | Bkpt => m.trap(Trap::Deliberate),
            Mrc => self.write(Value::of(THREAD)),

            // Floats.
            Vadd => self.arithmetic(FloatOp::Add),
            Vsub => self.arithmetic(FloatOp::Subtract),
            Vmul => self.arithmetic(FloatOp::Multiply),
            Vdiv => self.arithmetic(FloatOp::Divide),
            Vnmul => self.each_float_pair(&|m, a, b| m.flip_sign(m.float(FloatOp::Multiply, &[a, b]))),
            VmlaF => self.accumulate(self.floats(), &|m, old, a, b| {
                m.float(FloatOp::Add, &[old, m.float(FloatOp::Multiply, &[a, b])])
            }),
            VmlsF => self.accumulate(self.floats(), &|m, old, a, b| {
                m.float(FloatOp::Add, &[old, m.flip_sign(m.float(FloatOp::Multiply, &[a, b]))])
            }),
            Vabs => self.each(lanes, &|a| lanes.clear_sign(a)),
            Vneg => self.each(lanes, &|a| lanes.flip_sign(a)),
            Vsqrt => self.convert(m, FloatOp::SquareRoot),
            Vcmp => self.compare_floats(),
            Vmov | VmovToUpper | VmovFromUpper | VmovHigh => self.copy_floats(),
            Vmrs => self.read_status(),
            Vmsr => self.write_status(),
            VcvtLengthen | VcvtShorten => self.convert(m, FloatOp::Convert),
            VcvtFromSigned => self.convert(signed, FloatOp::FromInteger),
            VcvtFromUnsigned => self.convert(m, FloatOp::FromInteger),
            VcvtToSigned => self.convert(signed.rounding(TOWARD_ZERO), FloatOp::ToInteger),
            VcvtToUnsigned => self.convert(m.rounding(TOWARD_ZERO), FloatOp::ToInteger),
            VcvtToFloats => self.convert_lanes(self.floats(), FloatOp::FromInteger),
            VcvtToIntegers => self.convert_lanes(self.floats().rounding(TOWARD_ZERO), FloatOp::ToInteger),
            Vmax if self.has_floats() => self.arithmetic(FloatOp::Maximum),
            Vmin if self.has_floats() => self.arithmetic(FloatOp::Minimum),
            Vabd if self.has_floats() => {
                self.each_float_pair(&|m, a, b| m.clear_sign(m.float(FloatOp::Subtract, &[a, b])));
            }
            Vcgt if self.has_floats() => self.compare_lanes(ABOVE, false),
            Vcge if self.has_floats() => self.compare_lanes(NOT_BELOW, false),
            VceqF => self.compare_lanes(&[Order::Equal], false),
            Vacgt => self.compare_lanes(ABOVE, true),
            Vacge => self.compare_lanes(NOT_BELOW, true),
            VpaddF => self.pairwise(self.floats(), &|m, a, b| m.float(FloatOp::Add, &[a, b])),
            Vpmax if self.has_floats() => self.pairwise(self.floats(), &|m, a, b| m.float(FloatOp::Maximum, &[a, b])),
            Vpmin if self.has_floats() => self.pairwise(self.floats(), &|m, a, b| m.float(FloatOp::Minimum, &[a, b])),
            Vrecps => self.newton_step(2.0, 1.0),
            Vrsqrts => self.newton_step(3.0, 0.5),
            Vrecpe => self.each(m, &|a| m.formula(RECIPROCAL, &[a, STANDARD_MODE.into()])),
            Vrsqrte => self.each(m, &|a| m.formula(RECIPROCAL_ROOT, &[a, STANDARD_MODE.into()])),

            // Bits of vectors.
            Vand => self.each_pair(bits, &|a, b| bits.and(a, b)),
            Vbic => self.each_pair(bits, &|a, b| bits.and(a, bits.not(b))),
            Vorr => self.each_pair(bits, &|a, b| bits.or(a, b)),
            Vorn => self.each_pair(bits, &|a, b| bits.or(a, bits.not(b))),
            Veor => self.each_pair(bits, &|a, b| bits.xor(a, b)),
            Vbsl => self.accumulate(bits, &blend),
            Vmvn => self.each(bits, &|a| bits.not(a)),

            // Integer lanes.
            VaddI => self.each_pair(lanes, &|a, b| lanes.add(a, b)),
            VsubI => self.each_pair(lanes, &|a, b| lanes.subtract(a, b)),
            VmulI => self.each_pair(lanes, &|a, b| lanes.multiply(a, b)),
            Vmla => self.accumulate(lanes, &|m, old, a, b| m.add(old, m.multiply(a, b))),
            Vmls => self.accumulate(lanes, &|m, old, a, b| m.subtract(old, m.multiply(a, b))),
            Vqadd => self.lanewise(lanes, SATURATING_SUM),
            Vqsub => self.lanewise(lanes, SATURATING_DIFFERENCE),
            Vhadd => self.lanewise(lanes, HALF_SUM),
            Vrhadd => self.lanewise(lanes, AVERAGE_ROUNDED_UP),
            Vhsub => self.lanewise(lanes, HALF_DIFFERENCE),
            Vqdmulh => self.lanewise(lanes.signed(), DOUBLED_HIGH_PRODUCT),
            Vqrdmulh => self.lanewise(lanes.signed(), ROUNDED_DOUBLED_HIGH_PRODUCT),
            VmulP => self.lanewise(bytes, CARRYLESS_PRODUCT),
            Vmax => self.lanewise(lanes, MAXIMUM),
            Vmin => self.lanewise(lanes, MINIMUM),
            Vabd => self.lanewise(lanes, DISTANCE),
            Vceq => self.lanewise(lanes, IS_EQUAL),
            Vcgt => self.lanewise(lanes, IS_GREATER),
            Vcge => self.lanewise(lanes, IS_AT_LEAST),
            VrecpeU => self.each_by(m, UNSIGNED_RECIPROCAL),
            VrsqrteU => self.each_by(m, UNSIGNED_ROOT),
            Vshl => self.lanewise(lanes, SHIFT),
            Vrshl => self.lanewise(lanes, ROUNDING_SHIFT),
            Vqshl => self.lanewise(lanes, SATURATING_SHIFT),
            Vqrshl => self.lanewise(lanes, SATURATING_ROUNDING_SHIFT),
            Vshr => self.each_pair(lanes, &|a, count| lanes.shift_right(a, count)),
            VabsS => self.each_by(lanes, MAGNITUDE),
            VnegS => self.each(lanes, &|a| lanes.negate(a)),
            Vqabs => self.each_by(lanes, SATURATING_MAGNITUDE),
            Vqneg => self.each_by(lanes, SATURATING_NEGATION),
            Vcls => self.each_by(lanes, LEADING_SIGNS),
            Vclz => self.each_by(lanes, LEADING_ZEROS),
            Vcnt => self.each_by(bytes, COUNT_ONES),
            Vpadd => self.pairwise(lanes, &|m, a, b| m.add(a, b)),
            Vpmax => self.pairwise(lanes, &|m, a, b| m.formula(MAXIMUM, &[a, b])),
            Vpmin => self.pairwise(lanes, &|m, a, b| m.formula(MINIMUM, &[a, b])),

            // Lanes that change in size.
            Vmull | VmullHigh => self.lengthen(lanes, &|m, a, b| m.multiply(a, b)),
            VmullP => self.lengthen(bytes, &|m, a, b| m.formula(CARRYLESS_PRODUCT, &[a, b])),
            Vqdmull => self.lengthen(lanes.signed(), &|m, a, b| m.formula(|x| x.clamp(2 * x.product()), &[a, b])),
            Vpaddl => self.add_neighbours(false),
            Vpadal => self.add_neighbours(true),
            Vmovl | VmovlHigh => self.widen(),
            Vmovn | VmovnHigh => self.narrow(|x| x.a),
            Vqmovn => self.narrow(NARROW_SATURATING),
            Vqmovun => self.narrow(NARROW_TO_UNSIGNED),

            // Moving lanes.
            VmovBytes => self.fill(bytes, self.read(1)),
            Vdup => self.fill(lanes, self.read(1)),
            VdupLane => self.fill(lanes, self.lane()),
            VmovLane => self.move_lane(),
            Vrev16 => self.reverse_within(bytes, 16),
            Vrev32 => self.reverse_within(bytes, 32),
            Vrev64 => self.reverse_within(lanes, 64),
            Vtrn => self.permute(TRANSPOSE),
            Vuzp => self.permute(UNZIP),
            Vzip => self.permute(ZIP),
            Vext => self.window(),
            Vtbl | VtblHigh => self.look_up(false),
            Vtbx | VtbxHigh => self.look_up(true),

            Mov32 | Lea | LoadNear | TlsEntry | Literal | Set | Cmpxchg | CmpxchgPair | GetHalf | JoinHalves
            | FirstOf | SecondOf | SetJump | LongJump => return false,
        }
        true
    }
}
