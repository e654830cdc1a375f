//! Operations that x86-64 does by a detour of its own.

use crate::legalize::Action::{Custom, Formula};
use crate::legalize::{Expansion, Parts, expand};
use crate::mir::G::*;
use crate::mir::*;
use crate::prelude::*;

const V4I32: Ty = Ty::I32.vector(4);
const V16I8: Ty = Ty::I8.vector(16);

fn is_sse_scalar(ty: Ty) -> bool {
    ty == Ty::F32 || ty == Ty::F64
}

#[rustfmt::skip]
pub static EXPANSIONS: &[Expansion] = &[
    // There are only signed conversions.
    expand(&[UiToFp], Formula("sitofp.R(zext.i64(a))")).on(|ty, to| ty == Ty::I32 && to.bits() <= 80),
    expand(&[FpToUi], Formula("trunc.R(fptosi.i64(a))")).on(|ty, to| to == Ty::I32 && ty.bits() <= 80),
    expand(&[UiToFp], Formula("x = sitofp.R(a); select(slt(a, 0), fadd(x, 18446744073709551616.0), x)")).on(|ty, to| ty == Ty::I64 && to == Ty::F80),
    // Halving keeps the lost bit as a sticky one, so the result is rounded once.
    expand(&[UiToFp], Formula("big = slt(a, 0); x = sitofp.R(select(big, or(lshr(a, 1), and(a, 1)), a)); select(big, fadd(x, x), x)"))
        .on(|ty, to| ty == Ty::I64 && is_sse_scalar(to)),
    // Out of range, the conversion gives the sign bit alone.
    expand(&[FpToUi], Formula("low = fptosi.R(a); or(low, and(fptosi.R(fsub(a, 9223372036854775808.0)), ashr(low, 63)))"))
        .on(|ty, to| to == Ty::I64 && (is_sse_scalar(ty) || ty == Ty::F80)),
    expand(&[UiToFp], Formula("fadd(fmul(sitofp.R(lshr(a, 16)), 65536), sitofp.R(and(a, 0xFFFF)))"))
        .on(|ty, to| ty == V4I32 && to == Ty::F32.vector(4)),

    expand(&[Select], Custom(select_float)).on(|ty, _| is_sse_scalar(ty)),
    expand(&[ICmp], Custom(compare_vectors)).on(|ty, to| ty.is_vector() && ty == to),
    expand(&[FCmp], Custom(compare_float_vectors)).on(|ty, to| ty.is_vector() && ty.as_int() == to),

    // There are no shifts or multiplications of bytes, so these go through 16-bit lanes.
    expand(&[Mul], Formula("trunc.T(mul(anyext.wide(a), anyext.wide(b)))")).on(|ty, _| ty == V16I8),
    expand(&[Shl], Formula("trunc.T(shl(anyext.wide(a), zext.wide(b)))")).on(|ty, _| ty == V16I8),
    expand(&[LShr], Formula("trunc.T(lshr(zext.wide(a), zext.wide(b)))")).on(|ty, _| ty == V16I8),
    expand(&[AShr], Formula("trunc.T(ashr(sext.wide(a), zext.wide(b)))")).on(|ty, _| ty == V16I8),
    expand(&[AShr], Formula("sign = lshr(SIGN, b); sub(xor(lshr(a, b), sign), sign)")).on(|ty, _| ty == Ty::I64.vector(2)),
];

/// `cmov` works on general registers only. Bank selection keeps the copies to and from them few.
fn select_float(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let inputs: Parts = inst.args().collect();
    Some(Parts::from_slice(&evaluate(b, "bitcast.R(select(a, bitcast.int(b), bitcast.int(c)))", &inputs, inst.ty)))
}

/// Only `eq` and `sgt` exist. Flipping the sign bits turns an unsigned order into a signed one.
fn compare_vectors(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    use IntPredicate::*;
    let Operand::IntPredicate(predicate) = inst.inputs()[2] else { return None };
    let text = match predicate {
        Eq | Sgt => return None,
        Slt => "sgt(b, a)",
        Ne => "not(eq(a, b))",
        Sge => "not(sgt(b, a))",
        Sle => "not(sgt(a, b))",
        Ugt => "sgt(xor(a, SIGN), xor(b, SIGN))",
        Ult => "ugt(b, a)",
        Uge => "not(ugt(b, a))",
        Ule => "not(ugt(a, b))",
    };
    Some(smallvec![formula(b, text, &[inst.arg(0), inst.arg(1)])])
}

fn compare_float_vectors(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let text = match inst.inputs()[2] {
        Operand::FloatPredicate(FloatPredicate::One) => "and(ford(a, b), fune(a, b))",
        Operand::FloatPredicate(FloatPredicate::Ueq) => "or(funo(a, b), foeq(a, b))",
        _ => return None,
    };
    Some(smallvec![formula(b, text, &[inst.arg(0), inst.arg(1)])])
}
