//! Floats of 16 to 128 bits, in any [`float_mode`].
//!
//! The usual cases use the host's own arithmetic. The rest is computed in 128 bits, cut short with the last bit set if
//! anything was lost, and then rounded to its own width. Two spare bits make that the same as rounding once.

use super::execute::Cells;
use crate::machine::semantics::float_mode::{self, DEFAULT_NAN, FLUSHES_INPUTS, FLUSHES_RESULTS, INTEL, ROUNDING};
use crate::machine::semantics::{Action, FloatOp, Operation, Order};
use crate::prelude::*;
use core::cmp::Ordering;
use rustc_apfloat::ieee::{Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};

const QUAD_FRACTION: u32 = 112;
const QUIET: u128 = 1 << (QUAD_FRACTION - 1);

/// One operation on floats.
#[derive(Clone, Copy)]
pub struct Task {
    pub op: FloatOp,
    /// The widths of the inputs and of the result.
    pub from: u32,
    pub to: u32,
    /// Of the integer in a conversion.
    pub is_signed: bool,
    pub mode: u64,
}

/// A result of more than 64 bits fills two cells.
#[inline(never)]
pub fn perform(operation: &Operation, cells: &mut Cells) {
    let Action::Float { op, from, mode } = operation.action else { return };
    let task =
        Task { op, from: from.into(), to: operation.bits.into(), is_signed: operation.is_signed, mode: cells[mode] };
    let b = cells[operation.b].wrapping_add(operation.plus);
    if let Some(result) = task.on_host(cells[operation.a], b) {
        cells[operation.result] = result & low_mask(task.to);
        return;
    }
    let b = if from > 64 { cells.pair(operation.b) } else { b.into() };
    let result = task.compute([cells.pair(operation.a), b, cells.pair(operation.c)]);
    if task.to > 64 {
        cells[operation.result + 1] = (result >> 64) as u64;
    }
    cells[operation.result] = result as u64 & low_mask(task.to);
}

fn low(number: u128, bits: u32) -> u128 {
    number & u128::MAX >> (128 - bits)
}

/// Without any leading one.
fn fraction_bits(bits: u32) -> u32 {
    match bits {
        16 => 10,
        32 => 23,
        64 => 52,
        80 => 63,
        _ => QUAD_FRACTION,
    }
}

/// Exact. A signalling NaN stays one.
pub fn widen(raw: u128, bits: u32) -> Quad {
    fn convert<F: FloatConvert<Quad>>(raw: u128) -> Quad {
        F::from_bits(raw).convert(&mut false).value
    }
    let raw = low(raw, bits);
    let wide = match bits {
        16 => convert::<Half>(raw),
        32 => convert::<Single>(raw),
        64 => convert::<Double>(raw),
        80 => convert::<X87DoubleExtended>(raw),
        _ => Quad::from_bits(raw),
    };
    let payload = low(raw, fraction_bits(bits)) << (QUAD_FRACTION - fraction_bits(bits));
    if wide.is_nan() && payload != 0 {
        Quad::from_bits(wide.to_bits() >> QUAD_FRACTION << QUAD_FRACTION | payload)
    } else {
        wide
    }
}

pub fn narrow(wide: Quad, bits: u32, round: Round) -> u128 {
    fn convert<F: Float>(wide: Quad, round: Round) -> u128
    where
        Quad: FloatConvert<F>,
    {
        wide.convert_r(round, &mut false).value.to_bits()
    }
    match bits {
        16 => convert::<Half>(wide, round),
        32 => convert::<Single>(wide, round),
        64 => convert::<Double>(wide, round),
        80 => convert::<X87DoubleExtended>(wide, round),
        _ => wide.to_bits(),
    }
}

pub fn rounding(mode: u64) -> Round {
    match mode & ROUNDING {
        float_mode::NEAREST => Round::NearestTiesToEven,
        float_mode::UP => Round::TowardPositive,
        float_mode::DOWN => Round::TowardNegative,
        float_mode::TOWARD_ZERO => Round::TowardZero,
        _ => Round::NearestTiesToAway,
    }
}

#[inline(always)]
fn order(ordering: Option<Ordering>) -> u64 {
    (match ordering {
        Some(Ordering::Less) => Order::Less,
        Some(Ordering::Equal) => Order::Equal,
        Some(Ordering::Greater) => Order::Greater,
        None => Order::Unordered,
    }) as u64
}

/// One binary digit at a time, with three more than a result needs.
fn square_root(number: Quad, round: Round) -> StatusAnd<Quad> {
    const DIGITS: u32 = QUAD_FRACTION + 1;
    if number.is_zero() || number.is_pos_infinity() {
        return Status::OK.and(number);
    }
    if number.is_negative() {
        return Status::INVALID_OP.and(Quad::NAN);
    }
    let mut exponent = 0;
    let fraction = number.frexp(&mut exponent);
    // The radicand lies at the top of a word, with an even exponent.
    let mut radicand = fraction.to_bits() << (128 - DIGITS) | 1 << 127;
    radicand >>= exponent & 1;
    let mut root = 0u128;
    let mut rest = 0;
    for _ in 0..DIGITS + 3 {
        rest = rest << 2 | radicand >> 126;
        radicand <<= 2;
        let trial = root << 2 | 1;
        root <<= 1;
        if rest >= trial {
            rest -= trial;
            root |= 1;
        }
    }
    let scale = ((exponent + 1) >> 1) - (DIGITS + 3).cast_signed();
    Quad::from_u128_r(root | u128::from(rest != 0), round).map(|root| root.scalbn(scale))
}

impl Task {
    /// A double is wide enough to compute a float in it and round again.
    #[inline(always)]
    fn on_host(self, a: u64, b: u64) -> Option<u64> {
        let is_usual = |bits| bits == 32 || bits == 64;
        if !is_usual(self.from) || self.mode & (FLUSHES_INPUTS | FLUSHES_RESULTS) != 0 && self.may_flush(a, b) {
            return None;
        }
        let read = |raw: u64| if self.from == 32 { f32::from_bits(raw as u32).into() } else { f64::from_bits(raw) };
        let x: f64 = read(a);
        let y: f64 = read(b);
        let result = match self.op {
            FloatOp::Compare => return Some(order(x.partial_cmp(&y))),
            FloatOp::ToInteger if self.mode & ROUNDING == float_mode::TOWARD_ZERO => {
                return (x >= 0.0 && x < i32::MAX.into()).then_some(x as u64);
            }
            _ if self.mode & ROUNDING != float_mode::NEAREST || !is_usual(self.to) => return None,
            FloatOp::Add => x + y,
            FloatOp::Subtract => x - y,
            FloatOp::Multiply => x * y,
            FloatOp::Divide => x / y,
            FloatOp::SquareRoot => libm::sqrt(x),
            FloatOp::Convert => x,
            FloatOp::FromInteger if self.from == 32 && self.is_signed => (a as i32).into(),
            FloatOp::FromInteger if self.from == 32 || a <= u32::MAX.into() => (a as u32).into(),
            _ => return None,
        };
        (!result.is_nan()).then(|| if self.to == 32 { (result as f32).to_bits().into() } else { result.to_bits() })
    }

    /// Floats between 2^-31 and 2^33, and zeroes, give no subnormal in one operation.
    fn may_flush(self, a: u64, b: u64) -> bool {
        let is_moderate = |raw: u64| (raw as u32) << 1 == 0 || (96..160).contains(&(raw >> 23 & 0xFF));
        self.from != 32 || !is_moderate(a) || !is_moderate(b)
    }

    fn flush(self, number: Quad, bits: u32, when: u64) -> Quad {
        let least_normal = || widen(1 << fraction_bits(bits), bits);
        let flushes = self.mode & when != 0 && matches!(bits, 32 | 64) && number.abs() < least_normal();
        if flushes { Quad::ZERO.copy_sign(number) } else { number }
    }

    fn default_nan(self) -> Quad {
        if self.mode & INTEL != 0 { -Quad::NAN } else { Quad::NAN }
    }

    /// The NaN that comes out, if any goes in.
    fn passed_nan(self, inputs: &[Quad]) -> Option<Quad> {
        let first = inputs.iter().find(|input| input.is_nan())?;
        let signalling = inputs.iter().find(|input| input.is_signaling() && self.mode & INTEL == 0);
        let chosen = Quad::from_bits(signalling.unwrap_or(first).to_bits() | QUIET);
        Some(if self.mode & DEFAULT_NAN != 0 { self.default_nan() } else { chosen })
    }

    #[inline(never)]
    pub fn compute(self, raw: [u128; 3]) -> u128 {
        use FloatOp::*;
        let read = |index: usize| self.flush(widen(raw[index], self.from), self.from, FLUSHES_INPUTS);
        let round = rounding(self.mode);
        let result = match self.op {
            Compare => return order(read(0).partial_cmp(&read(1))).into(),
            ToInteger => return self.to_integer(read(0)),
            FromInteger => self.rounded(&|round| self.of_integer(raw[0], round)),
            Convert | SquareRoot | RoundToWhole => self.on_floats(&[read(0)]),
            MultiplyAdd => self.on_floats(&[read(0), read(1), read(2)]),
            _ => self.on_floats(&[read(0), read(1)]),
        };
        narrow(self.flush(result, self.to, FLUSHES_RESULTS), self.to, round)
    }

    fn of_integer(self, raw: u128, round: Round) -> StatusAnd<Quad> {
        let spare = 128 - self.from;
        if self.is_signed {
            Quad::from_i128_r((raw << spare).cast_signed() >> spare, round)
        } else {
            Quad::from_u128_r(low(raw, self.from), round)
        }
    }

    fn to_integer(self, number: Quad) -> u128 {
        let round = rounding(self.mode);
        let width = self.to as usize;
        let whole = match self.is_signed {
            true => number.to_i128_r(width, round, &mut false).map(i128::cast_unsigned),
            false => number.to_u128_r(width, round, &mut false),
        };
        if whole.status.contains(Status::INVALID_OP) && self.mode & INTEL != 0 {
            1 << (self.to - 1)
        } else if number.is_nan() && self.mode & float_mode::NAN_IS_GREATEST != 0 {
            u128::MAX >> (128 - self.to + u32::from(self.is_signed))
        } else {
            whole.value
        }
    }

    fn on_floats(self, inputs: &[Quad]) -> Quad {
        use FloatOp::*;
        let a = inputs[0];
        let b = inputs[inputs.len().min(2) - 1];
        let c = inputs[inputs.len() - 1];
        let is_quiet = |number: Quad| number.is_nan() && !number.is_signaling();
        let passed = match self.op {
            MinimumNumber | MaximumNumber if is_quiet(a) && !b.is_nan() => Some(b),
            MinimumNumber | MaximumNumber if is_quiet(b) && !a.is_nan() => Some(a),
            // Arm looks at the addend first, but a quiet one loses to an invalid product.
            MultiplyAdd if self.mode & INTEL == 0 => {
                let is_invalid = !a.is_nan() && !b.is_nan() && (a * b).value.is_nan();
                if is_invalid && is_quiet(c) { Some(self.default_nan()) } else { self.passed_nan(&[c, a, b]) }
            }
            _ => self.passed_nan(inputs),
        };
        let is_first_less = a < b || a == b && a.is_negative();
        passed.unwrap_or_else(|| match self.op {
            Add => self.rounded(&|round| a.add_r(b, round)),
            Subtract => self.rounded(&|round| a.sub_r(b, round)),
            Multiply => self.rounded(&|round| a.mul_r(b, round)),
            Divide => self.rounded(&|round| a.div_r(b, round)),
            MultiplyAdd => self.rounded(&|round| a.mul_add_r(b, c, round)),
            SquareRoot => self.rounded(&|round| square_root(a, round)),
            RoundToWhole => a.round_to_integral(rounding(self.mode)).value,
            Minimum | MinimumNumber if !is_first_less => b,
            Maximum | MaximumNumber if is_first_less => b,
            _ => a,
        })
    }

    /// A result that [`narrow`] will round as if it were the exact one.
    fn rounded(self, compute: &dyn Fn(Round) -> StatusAnd<Quad>) -> Quad {
        let round = rounding(self.mode);
        let cut = compute(if self.to == 128 { round } else { Round::TowardZero });
        match cut.value {
            number if number.is_nan() => self.default_nan(),
            number if self.to == 128 => number,
            number if cut.status.contains(Status::INEXACT) => Quad::from_bits(number.to_bits() | 1),
            // The sign of an exact zero depends on the rounding.
            number if number.is_zero() => compute(round).value,
            number => number,
        }
    }
}
