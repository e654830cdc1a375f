//! What instructions of both sets do alike: flags, the control of floats, and NEON's arithmetic on one lane.

use crate::machine::semantics::Order::{Equal, Greater, Unordered};
use crate::machine::semantics::flags::{self, CARRY, NEGATIVE, OVERFLOW, ZERO, when};
use crate::machine::semantics::formulas::clamp;
use crate::machine::semantics::{
    Action, Condition, Describer, FLOAT_MODE, FloatOp, Formula, Inputs, Order, Value, float_mode,
};
use crate::prelude::*;

/// In the order in which status registers have them, from the top.
pub const FLAG_NAMES: &[(&str, u64)] = &[("N", NEGATIVE), ("Z", ZERO), ("C", CARRY), ("V", OVERFLOW)];

pub const SUBTRACTING: Action = Action::FlagsOfDifference { inverts_carry: true };

pub fn condition(code: u8) -> Condition {
    flags::condition(&|is_set| {
        let is_at_least = is_set(NEGATIVE) == is_set(OVERFLOW);
        let holds = match code >> 1 {
            0 => is_set(ZERO),
            1 => is_set(CARRY),
            2 => is_set(NEGATIVE),
            3 => is_set(OVERFLOW),
            4 => is_set(CARRY) && !is_set(ZERO),
            5 => is_at_least,
            _ => is_at_least && !is_set(ZERO),
        };
        holds != (code & 1 != 0)
    })
}

/// 1 if the carry is clear.
pub fn borrow(m: Describer) -> Value {
    m.holds(flags::condition(&|is_set| !is_set(CARRY)))
}

/// The flags that the four bits N, Z, C and V stand for.
pub fn flags_of(nzcv: u64) -> u64 {
    (0..).zip(FLAG_NAMES).map(|(place, flag)| when(nzcv << place & 8 != 0, flag.1)).sum()
}

/// N, Z, C and V for each [`Order`].
pub const NZCV_OF_ORDER: [u64; 4] = [0b1000, 0b0110, 0b0010, 0b0011];

/// Follows a write to FPCR or FPSCR, which have these bits in the same places.
pub fn set_float_mode(m: Describer, control: Value) {
    let mode: Formula = |x| {
        let rounding = [float_mode::NEAREST, float_mode::UP, float_mode::DOWN, float_mode::TOWARD_ZERO];
        rounding[x.a as usize >> 22 & 3]
            | when(x.a >> 24 & 1 != 0, float_mode::FLUSHES_INPUTS | float_mode::FLUSHES_RESULTS)
            | when(x.a >> 25 & 1 != 0, float_mode::DEFAULT_NAN)
    };
    m.at(32).set(FLOAT_MODE, m.at(32).formula(mode, &[control]));
}

/// The bits of a number as a float of this width.
pub fn float_constant(bits: u32, number: f64) -> u64 {
    if bits == 32 { (number as f32).to_bits().into() } else { number.to_bits() }
}

/// The float that eight bits of an instruction stand for: a sign, three of exponent and four of fraction.
pub fn small_float(bits: u32, short: u32) -> i64 {
    let exponent = (short >> 4 & 7 ^ 4).cast_signed() - 7;
    let size = libm::scalbn((16 + (short & 15)).into(), exponent);
    float_constant(bits, if short & 0x80 == 0 { size } else { -size }).cast_signed()
}

/// All ones if the floats are in one of these orders.
pub fn float_mask(m: Describer, orders: &[Order], a: Value, b: Value) -> Value {
    m.mask(Condition::is_among(m.compare_floats(a, b), orders))
}

pub const ABOVE: &[Order] = &[Greater];
pub const NOT_BELOW: &[Order] = &[Greater, Equal];

pub fn is_unordered(m: Describer, a: Value, b: Value) -> Condition {
    Condition::is_among(m.compare_floats(a, b), &[Unordered])
}

/// `special` if one float is zero and the other infinite, and else `usual`.
pub fn unless_zero_times_infinity(m: Describer, [a, b]: [Value; 2], usual: Value, special: Value) -> Value {
    let product = m.float(FloatOp::Multiply, &[a, b]);
    m.select(is_unordered(m, a, b), usual, m.select(is_unordered(m, product, product), special, usual))
}

/// The bits of `a` where `mask` has ones, and else those of `b`.
pub fn blend(m: Describer, mask: Value, a: Value, b: Value) -> Value {
    m.xor(m.and(m.xor(a, b), mask), b)
}

/// The byte of a table of 16 at an index, or `otherwise` if that is past the end.
pub fn table_byte(m: Describer, table: &[Value], index: Value, otherwise: Value) -> Value {
    m.select(m.is_equal(m.and(index, 0xF0.into()), 0.into()), m.look_up(table, index), otherwise)
}

// Where lane `lane` of a permutation comes from, in two vectors of `count` lanes. `part` is 0 or 1.
pub type Permutation = fn(lane: u32, count: u32, part: u32) -> u32;
pub const UNZIP: Permutation = |lane, _, part| 2 * lane + part;
pub const TRANSPOSE: Permutation = |lane, count, part| (lane & !1) + part + lane % 2 * count;
pub const ZIP: Permutation = |lane, count, part| (lane + part * count) / 2 + lane % 2 * count;

pub const HALF_SUM: Formula = |x| (x.sum() >> 1) as u64;
pub const HALF_DIFFERENCE: Formula = |x| (x.difference() >> 1) as u64;
pub const SATURATING_MAGNITUDE: Formula = |x| clamp(x.signed(x.a).abs(), x.bits, true);
pub const SATURATING_NEGATION: Formula = |x| clamp(-x.signed(x.a), x.bits, true);
pub const DOUBLED_HIGH_PRODUCT: Formula = |x| x.clamp(x.product() >> (x.bits - 1));
pub const ROUNDED_DOUBLED_HIGH_PRODUCT: Formula = |x| x.clamp(shifted(x.product(), 1 - x.bits.cast_signed(), true));
pub const LEADING_SIGNS: Formula = |x| {
    let number = x.signed(x.a);
    (number.max(!number).leading_zeros() - (129 - x.bits)).into()
};
pub const REVERSE_BITS: Formula = |x| x.a.reverse_bits() >> (64 - x.bits);
pub const SWAP_NEIGHBOURING_BYTES: Formula = |x| {
    const EVEN: u64 = 0x00FF_00FF_00FF_00FF;
    (x.a & EVEN) << 8 | x.a >> 8 & EVEN
};

/// Left, or right by a negative count. Past 64 bits to the left, only the sign and the size of the result are right.
pub fn shifted(number: i128, count: i32, rounds: bool) -> i128 {
    if count >= 0 {
        return if count < 64 { number << count } else { number.signum() << 64 };
    }
    let count = count.unsigned_abs().min(100);
    (number + (i128::from(rounds) << (count - 1))) >> count
}

/// By the low byte of `b`.
fn shifted_by_lane(x: &Inputs, rounds: bool) -> i128 {
    shifted(x.numbers().0, (x.b as i8).into(), rounds)
}

pub const SHIFT: Formula = |x| shifted_by_lane(x, false) as u64;
pub const ROUNDING_SHIFT: Formula = |x| shifted_by_lane(x, true) as u64;
pub const SATURATING_SHIFT: Formula = |x| x.clamp(shifted_by_lane(x, false));
pub const SATURATING_ROUNDING_SHIFT: Formula = |x| x.clamp(shifted_by_lane(x, true));

// The estimates, as the manual's pseudocode defines them. They take and give nine bits of a fraction.

fn reciprocal_digits(scaled: u64) -> u64 {
    ((1 << 19) / (2 * scaled + 1)).div_ceil(2)
}

fn root_digits(scaled: u64) -> u64 {
    let middle = if scaled < 256 { 2 * scaled + 1 } else { 2 * (scaled | 1) };
    (((1 << 28) - 1) / middle).isqrt().div_ceil(2)
}

pub const UNSIGNED_RECIPROCAL: Formula = |x| if x.a >> 31 == 0 { u64::MAX } else { reciprocal_digits(x.a >> 23) << 23 };
pub const UNSIGNED_ROOT: Formula = |x| if x.a >> 30 == 0 { u64::MAX } else { root_digits(x.a >> 23) << 23 };

/// These two take the float's mode as `b`.
pub const RECIPROCAL: Formula = |x| {
    estimate(x, |number| {
        let (fraction, exponent) = libm::frexp(number.abs());
        libm::scalbn(reciprocal_digits((fraction * 512.0) as u64) as f64, -exponent - 8).copysign(number)
    })
};

pub const RECIPROCAL_ROOT: Formula = |x| {
    estimate(x, |number| {
        let (fraction, exponent) = libm::frexp(number);
        let scaled = (fraction * 512.0) as u64 >> (exponent & 1);
        if number < 0.0 { f64::NAN } else { libm::scalbn(root_digits(scaled) as f64, -((exponent + 1) >> 1) - 8) }
    })
};

/// `ordinary` sees no zero, no NaN and no positive infinity.
fn estimate(x: &Inputs, ordinary: fn(f64) -> f64) -> u64 {
    let is_single = x.bits == 32;
    let number = if is_single { f32::from_bits(x.a as u32).into() } else { f64::from_bits(x.a) };
    let least_normal = if is_single { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
    let flushes = x.b & float_mode::FLUSHES_INPUTS != 0;
    let flush = |number: f64| if flushes && number.abs() < least_normal { 0f64.copysign(number) } else { number };
    let default_nan = low_mask(x.bits - 1) & !low_mask(if is_single { 22 } else { 51 });
    let result = match flush(number) {
        number if number.is_nan() && x.b & float_mode::DEFAULT_NAN == 0 => return x.a | default_nan,
        number if number.is_nan() => number,
        number if number == 0.0 || number == f64::INFINITY => 1.0 / number,
        f64::NEG_INFINITY => ordinary(-1.0) * 0.0,
        number => flush(ordinary(number)),
    };
    if result.is_nan() { default_nan } else { float_constant(x.bits, result) }
}
