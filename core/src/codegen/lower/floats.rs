//! Float intrinsics that are more than one generic instruction.

use crate::ir::IntPredicate;
use crate::machine::formulas::{Formula, compute, evaluate, formula};
use crate::machine::{Build, Builder};
use crate::mir::{G, Reg, Ty};
use crate::prelude::*;
use crate::trace::{explain, rules};

rules! {
    required CLASS = "fp.class", "A float's class is read off its bits.";
    optional POWI = "fp.powi", "A constant integer power is squarings and multiplications.";
    required LIMITED = "fp.limited",
        "With -limit-float-precision, exponentials and logarithms of floats are short polynomials.";
}

/// `llvm.is.fpclass`. Within one sign the classes are neighbouring ranges of the bits, from zero up to the NaNs.
pub fn classify(b: &mut dyn Builder, value: Reg, classes: i64) -> Reg {
    // Each range with its bit among the positive classes and among the negative ones.
    const RANGES: [(u32, u32); 6] = [(6, 5), (7, 4), (8, 3), (9, 2), (0, 0), (1, 1)];
    explain!(b, CLASS, "The classes {classes:#x} are ranges of the bits without the sign.");
    let ty = b.func.ty(value);
    let mut bits = b.convert(G::Bitcast, ty.as_int(), value);
    let fraction: u32 = [10, 7, 23, 52, 63, 112][ty.float_kind().map_or(0, |kind| kind as usize)];
    if ty.scalar() == Ty::F80 {
        // Without its explicit leading bit, it is laid out like the others.
        bits = compute(b, formula!("or(shl(lshr(a, 64), 63), and(a, 0x7FFFFFFFFFFFFFFF))"), &[bits]);
        bits = b.convert(G::Trunc, ty.with_scalar(Ty::int(79)), bits);
    }
    let magnitude = compute(b, formula!("and(a, not(SIGN))"), &[bits]);
    let is_negative = b.icmp(IntPredicate::Slt, bits, 0);
    let int = b.func.ty(bits);
    let top = b.func.ty(bits).lane_bits() - 1;
    let infinity = (1u128 << top) - (1 << fraction);
    let bounds = [0, 1, 1 << fraction, infinity, infinity + 1, infinity + (1 << (fraction - 1)), 1 << top];
    let mut test = |wanted: [bool; 6]| {
        let mut result = b.func.int(ty.with_scalar(Ty::I1), 0);
        let mut start = 0;
        for run in wanted.chunk_by(|a, b| a == b) {
            if run[0] {
                let [low, size] = [bounds[start], bounds[start + run.len()] - bounds[start]]
                    .map(|bound| b.func.wide(int, |word| (bound >> (64 * word)) as u64));
                result = compute(b, formula!("or(a, ult(sub(b, c), d))"), &[result, magnitude, low, size]);
            }
            start += run.len();
        }
        result
    };
    let positive = RANGES.map(|range| classes >> range.0 & 1 != 0);
    let negative = RANGES.map(|range| classes >> range.1 & 1 != 0);
    let if_positive = test(positive);
    let if_negative = if negative == positive { if_positive } else { test(negative) };
    b.select(is_negative, if_negative, if_positive)
}

/// `llvm.powi` with a constant exponent, unless a call would be better.
pub fn constant_power(b: &mut dyn Builder, base: Reg, exponent: Reg) -> Option<Reg> {
    let exponent = b.func.constant(exponent).filter(|_| b.recorder.allows(&POWI))?;
    let size = exponent.unsigned_abs();
    let ty = b.func.ty(base);
    if b.func.optimize_for_size && size.count_ones() + size.max(1).ilog2() >= 7 {
        return None;
    }
    explain!(
        b,
        POWI,
        "The exponent is {exponent}, so the base is squared repeatedly, and multiplied in for each set bit."
    );
    let mut square = base;
    let mut product = None;
    for bit in 0..u64::BITS - size.leading_zeros() {
        square = if bit == 0 { base } else { b.apply(G::FMul, &[square, square]) };
        if size >> bit & 1 != 0 {
            product = Some(product.map_or(square, |product| b.apply(G::FMul, &[product, square])));
        }
    }
    let one = b.func.float(ty, 1.0);
    Some(product.map_or(one, |product| if exponent < 0 { b.apply(G::FDiv, &[one, product]) } else { product }))
}

// Minimax polynomials for 6, 12 and 18 bits, constant term first: 2^x by relative error, and log2(1 + x), on [0, 1].
const EXP2: [&[f64]; 3] = [
    &[1.00172476, 0.657636276, 0.337189434],
    &[0.999925219, 0.69583354, 0.226067155, 0.0780245227],
    &[0.999999925, 0.693153073, 0.240153617, 0.0558263181, 0.00898934002, 0.0018775767],
];
const LOG2: [&[f64]; 3] = [
    &[0.00493975981, 1.33496891, -0.344848434],
    &[8.7591865e-05, 1.43770439, -0.674942896, 0.318679137, -0.0816158124],
    &[1.84568252e-06, 1.44249532, -0.717791072, 0.456521641, -0.276540704, 0.121002207, -0.025691079],
];

fn polynomial(b: &mut dyn Builder, x: Reg, coefficients: &[f64], scale: f64) -> Reg {
    let terms: Vec<Reg> =
        coefficients.iter().rev().map(|coefficient| b.func.float(Ty::F32, coefficient * scale)).collect();
    terms[1..].iter().fold(terms[0], |sum, &term| compute(b, formula!("fadd(fmul(a, b), c)"), &[sum, x, term]))
}

/// An exponential or logarithm to the precision that `-limit-float-precision` asks for, if that applies.
pub fn limited(b: &mut dyn Builder, op: G, args: &[Reg]) -> Option<Reg> {
    use core::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};
    let bits = b
        .settings
        .float_precision
        .filter(|bits| (1..=18).contains(bits) && args.first().is_some_and(|&arg| b.func.ty(arg) == Ty::F32))?;
    let tier = (bits as usize - 1) / 6;
    let x = args[args.len() - 1];
    let (is_exponential, scale) = match op {
        G::FExp2 => (true, 1.0),
        G::FExp => (true, LOG2_E),
        G::FPow if b.func.constant(args[0]) == Some(10f32.to_bits().into()) => (true, LOG2_10),
        G::FLog2 => (false, 1.0),
        G::FLog => (false, LN_2),
        G::FLog10 => (false, LOG10_2),
        _ => return None,
    };
    explain!(
        b,
        LIMITED,
        "{bits} bits are enough, so the exponent field is handled apart and a polynomial does the rest."
    );
    if is_exponential {
        // In double, or the fraction of a large power would lose its low bits.
        const SPLIT: &Formula = formula!(
            "x = fmul(fpext.f64(a), b); near = fptosi.i32(x);
            whole = sub(near, zext.i32(fogt(sitofp.f64(near), x))); whole, fptrunc.T(fsub(x, sitofp.f64(whole)))"
        );
        let factor = b.func.float(Ty::F64, scale);
        let parts = evaluate(b, SPLIT, &[x, factor], Ty::F32);
        let fraction = polynomial(b, parts[1], EXP2[tier], 1.0);
        return Some(compute(b, formula!("bitcast.T(add(bitcast.int(a), shl(b, 23)))"), &[fraction, parts[0]]));
    }
    let fraction = compute(b, formula!("fsub(bitcast.T(or(and(bitcast.int(a), 0x7FFFFF), 0x3F800000)), 1)"), &[x]);
    let rest = polynomial(b, fraction, LOG2[tier], scale);
    let factor = b.func.float(Ty::F32, scale);
    Some(compute(b, formula!("fadd(fmul(sitofp.T(sub(lshr(bitcast.int(a), 23), 127)), b), c)"), &[x, factor, rest]))
}
