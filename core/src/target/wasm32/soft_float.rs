//! IEEE 754 arithmetic and conversions on integers, for a module that cannot call compiler-rt.
//!
//! Operands are taken apart into a [`Number`], worked on exactly or with a sticky last bit, and rounded once.

use crate::ir::{FloatPredicate, IntPredicate};
use crate::machine::formulas::{Formula, compute, evaluate, formula};
use crate::machine::{Build, Builder, Parts, noun};
use crate::mir::{G, InstRef, Operand, Reg, Ty};
use crate::prelude::*;
use crate::trace::{explain, rules};

rules! {
    required SOFT = "fp.soft",
        "A stand-alone module has no run-time library, so integer instructions do this float operation.";
}

/// `digits * 2^exponent`. Its digits mean nothing if it is infinite or a NaN.
#[derive(Clone, Copy)]
struct Number {
    is_negative: Reg,
    digits: Reg,
    exponent: Reg,
    is_infinite: Reg,
    is_nan: Reg,
}

/// How many bits the fraction has, and the exponent field of an infinity.
fn format(ty: Ty) -> (i64, i64) {
    match ty {
        Ty::F16 => (10, 0x1F),
        Ty::F32 => (23, 0xFF),
        Ty::F64 => (52, 0x7FF),
        _ => (112, 0x7FFF),
    }
}

fn int(b: &mut dyn Builder, number: i64) -> Reg {
    b.func.int(Ty::I32, number)
}

/// The digits have type `room`, which is at least as wide as the float.
fn unpack(b: &mut dyn Builder, value: Reg, room: Ty) -> Number {
    let ty = b.func.ty(value);
    let (fraction, top) = format(ty);
    let inputs = [
        b.convert(G::Bitcast, ty.as_int(), value),
        b.func.int(ty.as_int(), fraction),
        int(b, top),
        int(b, top / 2 + fraction),
    ];
    const TEXT: &Formula = formula!(
        "field = and(zext.i32(lshr(a, b)), c); one = shl(1, b); low = and(a, sub(one, 1));
        slt(a, 0), zext.R(select(eq(field, 0), low, or(low, one))), sub(umax(field, 1), d),
        and(eq(field, c), eq(low, 0)), and(eq(field, c), ne(low, 0))"
    );
    let parts = evaluate(b, TEXT, &inputs, room);
    Number { is_negative: parts[0], digits: parts[1], exponent: parts[2], is_infinite: parts[3], is_nan: parts[4] }
}

/// Shifts the digits up until only `spare` zeroes lead them.
fn normalize(b: &mut dyn Builder, number: Number, spare: i64) -> Number {
    let inputs = [number.digits, number.exponent, int(b, spare)];
    let parts = evaluate(
        b,
        formula!("n = umin(sub(zext.i32(ctlz(a)), c), sub(W, 1)); shl(a, zext.T(n)), sub(b, n)"),
        &inputs,
        Ty::NONE,
    );
    Number { digits: parts[0], exponent: parts[1], ..number }
}

/// Shifts right by any amount, and sets the last bit if any that were set are lost.
fn shift_sticky(b: &mut dyn Builder, digits: Reg, amount: Reg) -> Reg {
    const TEXT: &Formula =
        formula!("n = zext.T(umin(b, sub(W, 1))); kept = lshr(a, n); or(kept, zext.T(ne(shl(kept, n), a)))");
    compute(b, TEXT, &[digits, amount])
}

/// Rounds to nearest, ties to even. The digits' type must be at least as wide as `ty`.
fn pack(b: &mut dyn Builder, number: Number, ty: Ty) -> Reg {
    let (fraction, top) = format(ty);
    let bits = ty.as_int();
    let Number { digits, exponent, .. } = normalize(b, number, 0);
    let width = i64::from(b.func.ty(digits).bits());
    let field = b.binary(G::Add, exponent, width - 1 + top / 2);
    // Two bits are kept below the last place. A subnormal number loses more.
    let usual = int(b, width - fraction - 3);
    let amount = compute(b, formula!("add(b, smax(sub(1, a), 0))"), &[field, usual]);
    let kept = shift_sticky(b, digits, amount);
    let inputs = [b.convert(G::Trunc, bits, kept), field, b.func.int(bits, fraction), int(b, top)];
    // The leading digit adds 1 to the field, as does a carry out of the fraction.
    const ROUND: &Formula = formula!(
        "rounded = lshr(add(add(a, 1), and(lshr(a, 2), 1)), 2); infinity = shl(zext.T(d), c);
        finite = add(shl(zext.T(sub(smin(smax(b, 1), d), 1)), c), rounded);
        select(eq(a, 0), a, umin(finite, infinity)), infinity, or(infinity, shl(1, sub(c, 1)))"
    );
    let sizes = evaluate(b, ROUND, &inputs, bits);
    let size = b.select(number.is_infinite, sizes[1], sizes[0]);
    let size = b.select(number.is_nan, sizes[2], size);
    evaluate(b, formula!("bitcast.R(select(b, or(a, SIGN), a))"), &[size, number.is_negative], ty)[0]
}

pub fn convert(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let from = inst.ty;
    let to = b.func.ty(inst.def(0));
    let value = inst.arg(0);
    if from.is_vector() {
        return None;
    }
    explain!(b, SOFT, "The {from} is taken apart, and put together again as {to}.");
    let room = Ty::int(from.bits().max(to.bits()).next_multiple_of(32));
    let number = if from.is_float() {
        unpack(b, value, room)
    } else {
        let no = b.func.int(Ty::I1, 0);
        let exponent = int(b, 0);
        let parts = match inst.op {
            G::SiToFp => evaluate(b, formula!("slt(a, 0), zext.R(abs(a))"), &[value], room),
            _ => smallvec![no, b.convert(G::ZExt, room, value)],
        };
        Number { is_negative: parts[0], digits: parts[1], exponent, is_infinite: no, is_nan: no }
    };
    if to.is_float() {
        return Some(smallvec![pack(b, number, to)]);
    }
    const WHOLE: &Formula = formula!(
        "n = zext.T(umin(abs(b), sub(W, 1))); size = select(slt(b, 0), lshr(a, n), shl(a, n));
        trunc.R(select(c, sub(0, size), size))"
    );
    Some(smallvec![evaluate(b, WHOLE, &[number.digits, number.exponent, number.is_negative], to)[0]])
}

/// Arithmetic and comparisons on `fp128`.
pub fn operate(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    explain!(
        b,
        SOFT,
        "WebAssembly has no {}, so the {} works on the signs, exponents and digits apart.",
        inst.ty,
        noun(inst.op)
    );
    if let Some(&Operand::FloatPredicate(predicate)) = inst.inputs().get(2) {
        return Some(smallvec![compare(b, predicate, inst.arg(0), inst.arg(1))]);
    }
    let second = if inst.op == G::FSub { b.apply(G::FNeg, &[inst.arg(1)]) } else { inst.arg(1) };
    let result = match inst.op {
        G::FMul | G::FDiv => scale(b, inst.op, inst.arg(0), second),
        _ => add(b, inst.arg(0), second),
    };
    Some(smallvec![pack(b, result, inst.ty)])
}

fn add(b: &mut dyn Builder, x: Reg, y: Reg) -> Number {
    const BY_SIZE: &Formula =
        formula!("swaps = ult(bitcast.int(fabs(a)), bitcast.int(fabs(b))); select(swaps, b, a), select(swaps, a, b)");
    let sorted = evaluate(b, BY_SIZE, &[x, y], Ty::NONE);
    let [large, small] = [0, 1].map(|index| unpack(b, sorted[index], Ty::I128));
    let [upper, lower] = [large, small].map(|number| b.binary(G::Shl, number.digits, 3));
    let gap = b.binary(G::Sub, large.exponent, small.exponent);
    let subtracts = b.binary(G::Xor, large.is_negative, small.is_negative);
    let lower = shift_sticky(b, lower, gap);
    let digits = compute(b, formula!("select(c, sub(a, b), add(a, b))"), &[upper, lower, subtracts]);
    Number {
        is_negative: compute(b, formula!("and(a, not(and(b, eq(c, 0))))"), &[large.is_negative, subtracts, digits]),
        digits,
        exponent: b.binary(G::Sub, large.exponent, 3),
        is_infinite: large.is_infinite,
        is_nan: compute(b, formula!("or(a, and(b, c))"), &[large.is_nan, small.is_infinite, subtracts]),
    }
}

fn scale(b: &mut dyn Builder, op: G, x: Reg, y: Reg) -> Number {
    let [x, y] = [x, y].map(|value| {
        let number = unpack(b, value, Ty::I128);
        normalize(b, number, 1)
    });
    // An infinity has digits too, so only a zero has none.
    let [x_is_zero, y_is_zero] = [x, y].map(|number| b.icmp(IntPredicate::Eq, number.digits, 0));
    let (digits, exponent, y_grows, y_shrinks) = if op == G::FMul {
        const PRODUCT: &Formula = formula!(
            "p = mul(zext.wide(a), zext.wide(b));
            or(trunc.T(lshr(p, W)), zext.T(ne(trunc.T(p), 0))), add(add(c, d), W)"
        );
        let parts = evaluate(b, PRODUCT, &[x.digits, y.digits, x.exponent, y.exponent], Ty::NONE);
        (parts[0], parts[1], y.is_infinite, y_is_zero)
    } else {
        let initial = [b.func.int(Ty::I128, 0), x.digits, int(b, 128)];
        let [quotient, rest, _] = b.repeat(initial, |b, [quotient, rest, left]| {
            const STEP: &Formula = formula!(
                "fits = uge(b, d); or(shl(a, 1), zext.T(fits)), shl(select(fits, sub(b, d), b), 1), sub(c, 1)"
            );
            let next = evaluate(b, STEP, &[quotient, rest, left, y.digits], Ty::NONE);
            ([next[0], next[1], next[2]], b.icmp(IntPredicate::Ne, next[2], 0))
        });
        const QUOTIENT: &Formula = formula!("select(c, 0, or(a, zext.T(ne(b, 0))))");
        let digits = compute(b, QUOTIENT, &[quotient, rest, y.is_infinite]);
        (digits, compute(b, formula!("sub(sub(a, b), 127)"), &[x.exponent, y.exponent]), y_is_zero, y.is_infinite)
    };
    let is_undefined =
        compute(b, formula!("or(and(a, b), and(c, d))"), &[x.is_infinite, y_shrinks, x_is_zero, y_grows]);
    Number {
        is_negative: b.binary(G::Xor, x.is_negative, y.is_negative),
        digits,
        exponent,
        is_infinite: b.binary(G::Or, x.is_infinite, y_grows),
        is_nan: compute(b, formula!("or(a, or(b, c))"), &[x.is_nan, y.is_nan, is_undefined]),
    }
}

/// Sizes with their signs applied compare as integers do, and both zeroes become 0.
fn compare(b: &mut dyn Builder, predicate: FloatPredicate, x: Reg, y: Reg) -> Reg {
    const KEY: &Formula = formula!(
        "bits = bitcast.int(a); size = and(bits, not(SIGN));
        select(slt(bits, 0), sub(0, size), size), ugt(size, shl(lshr(not(SIGN), 112), 112))"
    );
    let [x, y] = [x, y].map(|value| evaluate(b, KEY, &[value], Ty::NONE));
    let is_unordered = b.binary(G::Or, x[1], y[1]);
    let word = predicate.word();
    let relation = match &word[1..] {
        "rd" | "no" => None,
        equality @ ("eq" | "ne") => IntPredicate::from_word(equality.as_bytes()),
        order => IntPredicate::from_word(format!("s{order}").as_bytes()),
    };
    let if_ordered = match relation {
        Some(relation) => b.icmp(relation, x[0], y[0]),
        None => b.func.int(Ty::I1, matches!(word, "ord" | "true").into()),
    };
    let if_unordered = b.func.int(Ty::I1, word.starts_with(['u', 't']).into());
    b.select(is_unordered, if_unordered, if_ordered)
}
