//! A line for each opcode. The other files here hold what takes more than a line.

use super::{Instruction, LR, SP};
use crate::machine::semantics::float_mode::{AWAY, DOWN, NEAREST, TOWARD_ZERO, UP};
use crate::machine::semantics::formulas::{
    AVERAGE_ROUNDED_UP, CARRYLESS_PRODUCT, COUNT_ONES, CRC32, CRC32C, DISTANCE, HIGH_PRODUCT, IS_AT_LEAST, IS_EQUAL,
    IS_GREATER, LEADING_ZEROS, MAGNITUDE, MAXIMUM, MINIMUM, NARROW_SATURATING, NARROW_TO_UNSIGNED, REVERSE_BYTES,
    SATURATING_DIFFERENCE, SATURATING_SUM, all_ones_if, clamp,
};
use crate::machine::semantics::{Action, FLOAT_MODE, FloatOp, Inputs, Order, Trap, Value};
use crate::prelude::*;
use crate::target::aarch64::instructions::A::{self, *};
use crate::target::arm_family::semantics::{
    ABOVE, DOUBLED_HIGH_PRODUCT, HALF_DIFFERENCE, HALF_SUM, LEADING_SIGNS, NOT_BELOW, RECIPROCAL, RECIPROCAL_ROOT,
    REVERSE_BITS, ROUNDED_DOUBLED_HIGH_PRODUCT, ROUNDING_SHIFT, SATURATING_MAGNITUDE, SATURATING_NEGATION,
    SATURATING_ROUNDING_SHIFT, SATURATING_SHIFT, SHIFT, SUBTRACTING, SWAP_NEIGHBOURING_BYTES, TRANSPOSE,
    UNSIGNED_RECIPROCAL, UNSIGNED_ROOT, UNZIP, ZIP, blend, borrow, shifted,
};

/// `a` shifted right by `b`, and clamped to half the bits.
fn narrowed(x: &Inputs, rounds: bool, is_signed: bool) -> u64 {
    clamp(shifted(x.numbers().0, -(x.b as i32), rounds), x.bits / 2, is_signed)
}

fn rounded_upper_half(x: &Inputs, number: i128) -> u64 {
    shifted(number, -(x.bits / 2).cast_signed(), true) as u64
}

impl Instruction<'_> {
    /// False for a pseudo-instruction, which has no encoding.
    pub(super) fn describe(&self) -> bool {
        let m = self.m;
        let signed = m.signed();
        let bits = || self.bitwise();
        let long = || self.like(0);
        match A::ALL[usize::from(self.reading.opcode)] {
            // Moves.
            Mov => self.each(bits(), &|a| a),
            Fmov => self.write(self.read(1)),
            Movk => self.keep_and_insert(),
            Adrp => self.write((m.address & !0xFFF).wrapping_add(self.immediate(1)).into()),

            // Integer arithmetic.
            Add => self.each_pair(m, &|a, b| m.add(a, b)),
            Sub => self.each_pair(m, &|a, b| m.subtract(a, b)),
            Adds => self.with_flags(Action::Add, Action::FlagsOfSum),
            Subs => self.with_flags(Action::Subtract, SUBTRACTING),
            Adc => self.each_pair(m, &|a, b| m.add(m.add(a, b), m.carry())),
            Sbc => self.each_pair(m, &|a, b| m.subtract(m.subtract(a, b), borrow(m))),
            Neg => self.each(m, &|a| m.negate(a)),
            Mul => self.each_pair(m, &|a, b| m.multiply(a, b)),
            Madd => self.write(m.add(self.read(3), self.product())),
            Msub => self.write(m.subtract(self.read(3), self.product())),
            Smulh => self.lanewise(signed, HIGH_PRODUCT),
            Umulh => self.lanewise(m, HIGH_PRODUCT),
            Smull if !self.is_vector(0) => self.write(self.long_product(signed)),
            Umull if !self.is_vector(0) => self.write(self.long_product(m)),
            Smaddl => self.write(m.add(self.read(3), self.long_product(signed))),
            Umaddl => self.write(m.add(self.read(3), self.long_product(m))),
            Sdiv => self.each_pair(m, &|a, b| signed.divide(a, b)),
            Udiv => self.each_pair(m, &|a, b| m.divide(a, b)),

            // Bits.
            And => self.each_pair(bits(), &|a, b| bits().and(a, b)),
            Orr => self.each_pair(bits(), &|a, b| bits().or(a, b)),
            Eor => self.each_pair(bits(), &|a, b| bits().xor(a, b)),
            Bic => self.each_pair(bits(), &|a, b| bits().and(a, bits().not(b))),
            Orn => self.each_pair(bits(), &|a, b| bits().or(a, bits().not(b))),
            Mvn => self.each(bits(), &|a| bits().not(a)),
            Bsl => self.accumulate(bits(), &|mask, a, b| blend(bits(), mask, a, b)),
            Lsl => self.shift(Action::ShiftLeft),
            Lsr => self.shift(Action::ShiftRight),
            Asr => self.shift(Action::ShiftRightSigned),
            Ror => self.shift(Action::RotateRight),
            Extr => {
                let inputs = [self.read(1), self.read(2), self.read(3)];
                self.write(m.formula(|x| ((u128::from(x.a) << x.bits | u128::from(x.b)) >> x.c) as u64, &inputs));
            }
            Ubfx => self.field_out(m),
            Sbfx => self.field_out(signed),
            Ubfiz => self.field_in(m),
            Sbfiz => self.field_in(signed),
            Sxtb => self.write(signed.extend(self.read(1), 8)),
            Sxth => self.write(signed.extend(self.read(1), 16)),
            Sxtw => self.write(signed.extend(self.read(1), 32)),
            Clz => self.each_by(m, LEADING_ZEROS),
            Cls => self.each_by(m, LEADING_SIGNS),
            Cnt => self.each_by(long(), COUNT_ONES),
            Rbit => self.each_by(long(), REVERSE_BITS),
            Rev => self.each_by(m, REVERSE_BYTES),
            Rev16 => self.each_by(m, SWAP_NEIGHBOURING_BYTES),
            Crc32 => self.checksum(CRC32),
            Crc32c => self.checksum(CRC32C),

            // Conditions.
            Cmp => m.set_flags(self.flags(SUBTRACTING)),
            Cmn => m.set_flags(self.flags(Action::FlagsOfSum)),
            Tst => m.set_flags(m.apply(Action::FlagsOfResult, &[m.and(self.read(0), self.read(1))])),
            Fcmp => m.set_flags(self.float_flags()),
            Ccmp => self.set_flags_if(self.flags(SUBTRACTING)),
            Fccmp => self.set_flags_if(self.float_flags()),
            Csel | Fcsel => self.select(&|b| b),
            Csinc => self.select(&|b| m.add(b, 1.into())),
            Csinv => self.select(&|b| m.not(b)),
            Csneg => self.select(&|b| m.negate(b)),
            Cset => self.write(m.holds(self.condition(1))),
            Csetm => self.write(m.mask(self.condition(1))),

            // Branches and the system. One thread sees every access in order.
            B => m.jump(self.target()),
            BIf => m.jump_if(self.condition(0), self.target()),
            Cbz => m.jump_if(m.is_equal(self.read(0), 0.into()), self.target()),
            Cbnz => m.jump_if(m.is_equal(self.read(0), 0.into()).negated(), self.target()),
            Tbz => m.jump_if(m.is_equal(self.test_bit(), 0.into()), self.target()),
            Tbnz => m.jump_if(m.is_equal(self.test_bit(), 0.into()).negated(), self.target()),
            Br => m.jump(self.read(0)),
            Bl => self.call(self.target()),
            Blr | BlrDescriptor => self.call(self.read(0)),
            Ret => _ = m.apply(Action::Return, &[Value::of(SP), Value::of(LR)]),
            Brk => m.trap(Trap::Deliberate),
            Hint | BtiCall | BtiJump | Paciasp | Autiasp | Xpaclri | Dsb | Dmb | Isb | Prfm => {}
            Mrs => self.read_system_register(),
            Msr => self.write_float_control(),

            // Memory.
            Ldr | Ldp | Ldar | Ldaxr | Ldaxp => self.load(),
            Ldrs | LdrsW => self.load_signed(),
            Str | Stp | Stlr => self.store(0),
            Stlxr | Stlxp => self.store_exclusive(),

            // Floats.
            Fadd => self.floats(FloatOp::Add),
            Fsub => self.floats(FloatOp::Subtract),
            Fmul => self.floats(FloatOp::Multiply),
            Fdiv => self.floats(FloatOp::Divide),
            Fmax => self.floats(FloatOp::Maximum),
            Fmin => self.floats(FloatOp::Minimum),
            Fmaxnm => self.floats(FloatOp::MaximumNumber),
            Fminnm => self.floats(FloatOp::MinimumNumber),
            Fnmul => self.each_pair(m, &|a, b| m.flip_sign(m.float(FloatOp::Multiply, &[a, b]))),
            Fabd => self.each_pair(m, &|a, b| m.clear_sign(m.float(FloatOp::Subtract, &[a, b]))),
            Fabs => self.each(m, &|a| m.clear_sign(a)),
            Fneg => self.each(m, &|a| m.flip_sign(a)),
            Fsqrt => self.each(m, &|a| m.float(FloatOp::SquareRoot, &[a])),
            Frintn => self.round(m.rounding(NEAREST)),
            Frintp => self.round(m.rounding(UP)),
            Frintm => self.round(m.rounding(DOWN)),
            Frintz => self.round(m.rounding(TOWARD_ZERO)),
            Frinta => self.round(m.rounding(AWAY)),
            Frintx | Frinti => self.round(m),
            Fmadd => self.fused(self.read(1), self.read(3)),
            Fmsub => self.fused(m.flip_sign(self.read(1)), self.read(3)),
            Fnmsub => self.fused(self.read(1), m.flip_sign(self.read(3))),
            Fmla => self.accumulate(m, &|old, a, b| m.float(FloatOp::MultiplyAdd, &[a, b, old])),
            Fmulx => self.each_pair(m, &|a, b| self.extended_product(a, b)),
            Frecps => self.each_pair(m, &|a, b| self.reciprocal_step(a, b)),
            Frsqrts => self.each_pair(m, &|a, b| self.root_step(a, b)),
            Frecpe => self.each(m, &|a| m.formula(RECIPROCAL, &[a, Value::of(FLOAT_MODE)])),
            Frsqrte => self.each(m, &|a| m.formula(RECIPROCAL_ROOT, &[a, Value::of(FLOAT_MODE)])),
            Faddp => self.pairwise(&self.float_op(FloatOp::Add)),
            Fmaxp => self.pairwise(&self.float_op(FloatOp::Maximum)),
            Fminp => self.pairwise(&self.float_op(FloatOp::Minimum)),
            Fmaxnmp => self.pairwise(&self.float_op(FloatOp::MaximumNumber)),
            Fminnmp => self.pairwise(&self.float_op(FloatOp::MinimumNumber)),
            Fcmeq => self.compare_floats(&[Order::Equal], false),
            Fcmge => self.compare_floats(NOT_BELOW, false),
            Fcmgt => self.compare_floats(ABOVE, false),
            Facge => self.compare_floats(NOT_BELOW, true),
            Facgt => self.compare_floats(ABOVE, true),

            // Conversions.
            Fcvt | FcvtToHalf | FcvtFromHalf | Fcvtl | Fcvtl2 | Fcvtn | Fcvtn2 => self.convert(m, FloatOp::Convert),
            ScvtfW | ScvtfX | Scvtf => self.convert(signed, FloatOp::FromInteger),
            UcvtfW | UcvtfX | Ucvtf => self.convert(m, FloatOp::FromInteger),
            FcvtzsW | FcvtzsX | Fcvtzs => self.to_integers(true, TOWARD_ZERO),
            FcvtzuW | FcvtzuX | Fcvtzu => self.to_integers(false, TOWARD_ZERO),
            FcvtasW | FcvtasX | Fcvtas => self.to_integers(true, AWAY),
            FcvtauW | FcvtauX | Fcvtau => self.to_integers(false, AWAY),
            FcvtnsW | FcvtnsX | Fcvtns => self.to_integers(true, NEAREST),
            FcvtnuW | FcvtnuX | Fcvtnu => self.to_integers(false, NEAREST),
            FcvtpsW | FcvtpsX | Fcvtps => self.to_integers(true, UP),
            FcvtpuW | FcvtpuX | Fcvtpu => self.to_integers(false, UP),
            FcvtmsW | FcvtmsX | Fcvtms => self.to_integers(true, DOWN),
            FcvtmuW | FcvtmuX | Fcvtmu => self.to_integers(false, DOWN),

            // Integer lanes.
            Shadd => self.lanewise(signed, HALF_SUM),
            Uhadd => self.lanewise(m, HALF_SUM),
            Srhadd => self.lanewise(signed, AVERAGE_ROUNDED_UP),
            Urhadd => self.lanewise(m, AVERAGE_ROUNDED_UP),
            Shsub => self.lanewise(signed, HALF_DIFFERENCE),
            Uhsub => self.lanewise(m, HALF_DIFFERENCE),
            Sqadd => self.lanewise(signed, SATURATING_SUM),
            Uqadd => self.lanewise(m, SATURATING_SUM),
            Sqsub => self.lanewise(signed, SATURATING_DIFFERENCE),
            Uqsub => self.lanewise(m, SATURATING_DIFFERENCE),
            Suqadd => self.update(&|a, b| signed.formula(|x| x.clamp(x.signed(x.a) + i128::from(x.b)), &[a, b])),
            Usqadd => self.update(&|a, b| m.formula(|x| x.clamp(i128::from(x.a) + x.signed(x.b)), &[a, b])),
            Smax => self.lanewise(signed, MAXIMUM),
            Umax => self.lanewise(m, MAXIMUM),
            Smin => self.lanewise(signed, MINIMUM),
            Umin => self.lanewise(m, MINIMUM),
            Sabd => self.lanewise(signed, DISTANCE),
            Uabd => self.lanewise(m, DISTANCE),
            Abs => self.each_by(m, MAGNITUDE),
            Sqabs => self.each_by(m, SATURATING_MAGNITUDE),
            Sqneg => self.each_by(m, SATURATING_NEGATION),
            Mla => self.accumulate(m, &|old, a, b| m.add(old, m.multiply(a, b))),
            Mls => self.accumulate(m, &|old, a, b| m.subtract(old, m.multiply(a, b))),
            Pmul => self.lanewise(m, CARRYLESS_PRODUCT),
            Sqdmulh => self.lanewise(signed, DOUBLED_HIGH_PRODUCT),
            Sqrdmulh => self.lanewise(signed, ROUNDED_DOUBLED_HIGH_PRODUCT),
            Urecpe => self.each_by(m, UNSIGNED_RECIPROCAL),
            Ursqrte => self.each_by(m, UNSIGNED_ROOT),
            Cmeq => self.lanewise(m, IS_EQUAL),
            Cmgt => self.lanewise(signed, IS_GREATER),
            Cmhi => self.lanewise(m, IS_GREATER),
            Cmge => self.lanewise(signed, IS_AT_LEAST),
            Cmhs => self.lanewise(m, IS_AT_LEAST),
            Cmlt => self.lanewise(signed, |x| all_ones_if(x.difference() < 0)),
            Cmtst => self.lanewise(m, |x| all_ones_if(x.a & x.b != 0)),

            // Shifting lanes.
            Shl => self.each_pair(m, &|a, count| m.shift_left(a, count)),
            Sshr => self.each_pair(m, &|a, count| signed.shift_right(a, count)),
            Ushr => self.each_pair(m, &|a, count| m.shift_right(a, count)),
            Sshl => self.lanewise(signed, SHIFT),
            Ushl => self.lanewise(m, SHIFT),
            Srshl => self.lanewise(signed, ROUNDING_SHIFT),
            Urshl => self.lanewise(m, ROUNDING_SHIFT),
            Sqshl => self.lanewise(signed, SATURATING_SHIFT),
            Uqshl => self.lanewise(m, SATURATING_SHIFT),
            Sqrshl => self.lanewise(signed, SATURATING_ROUNDING_SHIFT),
            Uqrshl => self.lanewise(m, SATURATING_ROUNDING_SHIFT),
            Sqshlu => self.lanewise(m, |x| x.clamp(x.signed(x.a) << x.b)),
            Sli => self.accumulate(m, &|old, a, count| {
                m.formula(|x| x.a & low_mask(x.c as u32) | x.b << x.c, &[old, a, count])
            }),
            Sri => self.accumulate(m, &|old, a, count| {
                m.formula(|x| x.a & !low_mask(x.bits - x.c as u32) | x.b.unbounded_shr(x.c as u32), &[old, a, count])
            }),

            // Lanes that change in size.
            Sxtl | Sxtl2 => self.widen(true),
            Uxtl | Uxtl2 => self.widen(false),
            Saddl | Saddl2 | Saddw | Saddw2 => self.lengthen(true, &|m, a, b| m.add(a, b)),
            Uaddl | Uaddl2 | Uaddw | Uaddw2 => self.lengthen(false, &|m, a, b| m.add(a, b)),
            Smull | Smull2 => self.lengthen(true, &|m, a, b| m.multiply(a, b)),
            Umull | Umull2 => self.lengthen(false, &|m, a, b| m.multiply(a, b)),
            Pmull => self.lengthen(false, &|m, a, b| m.formula(CARRYLESS_PRODUCT, &[a, b])),
            Smlal => self.accumulate(long().signed(), &|old, a, b| long().add(old, long().multiply(a, b))),
            Umlal | Umlal2 => self.accumulate(long(), &|old, a, b| long().add(old, long().multiply(a, b))),
            Xtn => self.each(m, &|a| a),
            Sqxtn => self.each_by(signed, NARROW_SATURATING),
            Uqxtn => self.each_by(m, NARROW_SATURATING),
            Sqxtun => self.each_by(m, NARROW_TO_UNSIGNED),
            Rshrn => self.lanewise(m, |x| shifted(x.a.into(), -(x.b as i32), true) as u64),
            Sqshrn => self.lanewise(signed, |x| narrowed(x, false, true)),
            Uqshrn => self.lanewise(m, |x| narrowed(x, false, false)),
            Sqrshrn => self.lanewise(signed, |x| narrowed(x, true, true)),
            Uqrshrn => self.lanewise(m, |x| narrowed(x, true, false)),
            Sqshrun => self.lanewise(signed, |x| narrowed(x, false, false)),
            Sqrshrun => self.lanewise(signed, |x| narrowed(x, true, false)),
            Raddhn => self.lanewise(m, |x| rounded_upper_half(x, x.sum())),
            Rsubhn => self.lanewise(m, |x| rounded_upper_half(x, x.difference())),

            // Across lanes.
            Addp => self.pairwise(&|a, b| m.add(a, b)),
            Smaxp => self.pairwise(&self.greater(signed)),
            Umaxp => self.pairwise(&self.greater(m)),
            Sminp => self.pairwise(&self.lesser(signed)),
            Uminp => self.pairwise(&self.lesser(m)),
            Saddlp | Saddlv => self.add_long(true),
            Uaddlp | Uaddlv => self.add_long(false),
            Addv => self.across(&|a, b| m.add(a, b)),
            Smaxv => self.across(&self.greater(signed)),
            Umaxv => self.across(&self.greater(m)),
            Sminv => self.across(&self.lesser(signed)),
            Uminv => self.across(&self.lesser(m)),

            // Moving lanes.
            Movi | Dup => self.fill(self.lane(1)),
            MovLane | Umov => self.write(m.low(self.lane(1))),
            Smov => self.write(long().signed().extend(self.lane(1), m.bits)),
            Ins => self.insert(),
            Uzp1 => self.permute(UNZIP, 0),
            Uzp2 => self.permute(UNZIP, 1),
            Trn1 => self.permute(TRANSPOSE, 0),
            Trn2 => self.permute(TRANSPOSE, 1),
            Zip1 => self.permute(ZIP, 0),
            Zip2 => self.permute(ZIP, 1),
            Rev64 => self.reverse_within(64),
            Rev32 => self.reverse_within(32),
            Ext => self.window(),
            Tbl => self.look_up(false),
            Tbx => self.look_up(true),

            Address | AtomicUpdate | AtomicSwapPairIf | Strip | AtomicSwapIf | ThreadOffset => return false,
        }
        true
    }
}
