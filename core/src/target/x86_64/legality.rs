//! Operations that x86-64 does by a detour of its own.

use super::FEATURES;
use crate::codegen::calls::atomics::by_swapping_pair;
use crate::codegen::legalize::{WIDTH, constant_lanes};
use crate::machine::Action::{Custom, Formula};
use crate::machine::formulas::{compute, evaluate, formula};
use crate::machine::patterns::covers;
use crate::machine::{Build, Builder, Expansion, Parts, expand};
use crate::mir::G::*;
use crate::mir::{Def, InstFlags, InstRef, Operand, Ty};
use crate::prelude::*;
use crate::trace::explain;

const V4I32: Ty = Ty::I32.vector(4);
const V8I16: Ty = Ty::I16.vector(8);
const V16I8: Ty = Ty::I8.vector(16);

fn is_sse_scalar(ty: Ty) -> bool {
    ty == Ty::F32 || ty == Ty::F64
}

fn is_vector_of(ty: Ty, lane: Ty) -> bool {
    ty.scalar() == lane && matches!(ty.bits(), 128 | 256)
}

#[rustfmt::skip]
pub static EXPANSIONS: &[Expansion] = &[
    // There are only signed conversions.
    expand(&[UiToFp], Formula(formula!("sitofp.R(zext.i64(a))"))).on(|ty, to| ty == Ty::I32 && to.bits() <= 80),
    expand(&[FpToUi], Formula(formula!("trunc.R(fptosi.i64(a))"))).on(|ty, to| to == Ty::I32 && ty.bits() <= 80),
    expand(&[UiToFp], Formula(formula!("fadd(sitofp.R(a), fmul(sitofp.R(lshr(a, 63)), 18446744073709551616.0))")))
        .on(|ty, to| ty == Ty::I64 && to == Ty::F80),
    // Halving keeps the lost bit as a sticky one, so the result is rounded once.
    expand(&[UiToFp],
        Formula(formula!("big = slt(a, 0); x = sitofp.R(select(big, or(lshr(a, 1), and(a, 1)), a));
        select(big, fadd(x, x), x)")))
        .on(|ty, to| ty == Ty::I64 && is_sse_scalar(to)),
    expand(&[FpToUi], Formula(formula!("big = zext.R(foge(a, 9223372036854775808.0));
        xor(fptosi.R(fsub(a, fmul(sitofp.T(big), 9223372036854775808.0))), shl(big, 63))")))
        .on(|ty, to| to == Ty::I64 && (is_sse_scalar(ty) || ty == Ty::F80)).strict(),
    // Out of range, the conversion gives the sign bit alone.
    expand(&[FpToUi],
        Formula(formula!("low = fptosi.R(a); or(low, and(fptosi.R(fsub(a, 9223372036854775808.0)), ashr(low, 63)))")))
        .on(|ty, to| to == Ty::I64 && (is_sse_scalar(ty) || ty == Ty::F80)),
    expand(&[UiToFp], Formula(formula!("fadd(fmul(sitofp.R(lshr(a, 16)), 65536), sitofp.R(and(a, 0xFFFF)))")))
        .on(|ty, to| ty == V4I32 && to == Ty::F32.vector(4)),
    expand(&[FpToUi],
        Formula(formula!("low = fptosi.R(a); or(low, and(fptosi.R(fsub(a, 2147483648.0)), ashr(low, 31)))")))
        .on(|ty, to| is_vector_of(ty, Ty::F32) && to == ty.as_int()),
    expand(&[FpToUiLow],
        Formula(formula!("low = fptosi_low.R(a); or(low, and(fptosi_low.R(fsub(a, 2147483648.0)), ashr(low, 31)))"))),

    expand(&[RotL, RotR], Custom(rotate_narrow)).on(|ty, _| ty == Ty::I8 || ty == Ty::I16),
    expand(&[Load, Store, CmpXchg], Custom(atomic_pair)).on(|ty, _| ty == Ty::I128),
    expand(&[Select], Custom(select_float)).on(|ty, _| is_sse_scalar(ty)),

    expand(&[Shl, LShr], Custom(shift_bytes)).on(|ty, _| is_vector_of(ty, Ty::I8)),
    expand(&[AShr], Formula(formula!("sign = lshr(SIGN, b); sub(xor(lshr(a, b), sign), sign)")))
        .on(|ty, _| is_vector_of(ty, Ty::I8) || is_vector_of(ty, Ty::I64)),
    expand(&[InsertLane], Custom(insert_byte)).on(|ty, _| ty == V16I8).lacking(FEATURES.named("sse4.1")),
    expand(&[Shuffle], Custom(shuffle_dwords)).on(|ty, to| ty.as_int() == Ty::I32.vector(4) && to == ty)
        .lacking(FEATURES.named("ssse3")),
    expand(&[Shuffle], Custom(shuffle_words)).on(|ty, to| ty == V8I16 && to == ty).lacking(FEATURES.named("ssse3")),
    expand(&[Shuffle], Custom(shuffle_bytes)).on(|ty, to| ty == V16I8 && to == ty).lacking(FEATURES.named("ssse3")),
];

fn rotate_narrow(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    explain!(
        b,
        WIDTH,
        "x86 can rotate just the low {} bits of a register, so the rest may hold anything.",
        inst.ty.bits()
    );
    let name = if inst.op == RotL { "x86.rotate_left" } else { "x86.rotate_right" };
    Some(smallvec![b.intrinsic_value(InstFlags::empty(), name, inst.ty, inst.inputs())])
}

/// With AVX an aligned 16-byte move is atomic (Intel SDM volume 3, 9.1.1). Unlike a swap, it can read constant data.
fn atomic_pair(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    if inst.op == Load && inst.flags.contains(InstFlags::ATOMIC) && b.func.features.contains(FEATURES.named("avx")) {
        let words = b.func.fresh(Ty::I64.vector(2));
        b.intrinsic("x86.load_pair", &[Operand::def(words), inst.arg(0).into()]);
        let words = b.func.resolve(words);
        return Some(smallvec![b.convert(Bitcast, Ty::I128, words)]);
    }
    by_swapping_pair(b, inst, "x86.cmpxchg_pair")
}

/// `cmov` works on general registers only. Bank selection keeps the copies to and from them few.
fn select_float(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let inputs: Parts = inst.args().collect();
    Some(Parts::from_slice(&evaluate(
        b,
        formula!("bitcast.R(select(a, bitcast.int(b), bitcast.int(c)))"),
        &inputs,
        inst.ty,
    )))
}

/// Nothing shifts bytes, so pairs of them are shifted, and the bits that cross over are cleared.
fn shift_bytes(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let amount = b.func.constant(inst.arg(1))? & 7;
    let pairs = b.convert(Bitcast, Ty::I16.vector(inst.ty.lanes() / 2), inst.arg(0));
    let moved = b.binary(inst.op, pairs, amount);
    let bytes = b.convert(Bitcast, inst.ty, moved);
    Some(smallvec![b.binary(And, bytes, if inst.op == Shl { 0xFF << amount } else { 0xFF >> amount })])
}

/// SSE2 inserts only 16-bit lanes.
fn insert_byte(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let lane = b.func.unsigned(inst.arg(2)).filter(|&lane| lane < 16)? as u32;
    if lane == 0 && b.func.def(inst.arg(0)) == Def::Undef {
        return None;
    }
    let words = b.convert(Bitcast, V8I16, inst.arg(0));
    let byte = b.convert(Trunc, Ty::I8, inst.arg(1));
    let text = [formula!("or(and(a, 0xFF00), zext.T(b))"), formula!("or(and(a, 0xFF), shl(anyext.T(b), 8))")]
        [lane as usize % 2];
    let old = b.extract_lane(words, lane / 2);
    let new = compute(b, text, &[old, byte]);
    let words = b.insert_lane(words, new, lane / 2);
    Some(smallvec![b.convert(Bitcast, V16I8, words)])
}

/// The mask of a shuffle that no pattern covers, if it draws on the first vector alone.
fn awkward_mask(b: &dyn Builder, inst: InstRef) -> Option<SmallVec<[i32; 32]>> {
    let mask = b.func.mask(inst.arg(2));
    (mask.iter().all(|&entry| entry < inst.ty.lanes() as i32) && !covers(b, inst)).then_some(mask)
}

/// `shufps` fills each half from one vector, so a half that draws on both is gathered first.
fn shuffle_dwords(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let mask = (!covers(b, inst)).then(|| b.func.mask(inst.arg(2)))?;
    let [(low, lanes), (high, others)] = [[mask[0], mask[1]], [mask[2], mask[3]]].map(|half| {
        let [first, second] = half.map(|entry| if entry < 0 { half[0].max(half[1]).max(0) } else { entry });
        let [x, y] = [first, second].map(|entry| inst.arg(entry as usize / 4));
        match x == y {
            true => (x, [first % 4, second % 4]),
            false => (b.shuffle(x, y, &[first % 4, first % 4, 4 + second % 4, 4 + second % 4]), [0, 2]),
        }
    });
    Some(smallvec![b.shuffle(low, high, &[lanes[0], lanes[1], 4 + others[0], 4 + others[1]])])
}

/// SSE2 moves 16-bit lanes only within their half, so those that cross come from a copy with the halves swapped.
fn shuffle_words(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let mask = awkward_mask(b, inst)?;
    let value = inst.arg(0);
    let swapped = b.shuffle(value, value, &[4, 5, 6, 7, 0, 1, 2, 3]);
    let pick = |(lane, entry): (i32, i32)| if entry < 0 || entry / 4 == lane / 4 { entry } else { 8 + (entry ^ 4) };
    Some(smallvec![b.shuffle(value, swapped, &(0..).zip(mask).map(pick).collect::<Vec<_>>())])
}

/// One shuffle of 16-bit lanes fetches the even bytes of the result, and another the odd ones.
fn shuffle_bytes(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let mask = awkward_mask(b, inst)?;
    let words = b.convert(Bitcast, V8I16, inst.arg(0));
    let halves =
        [(0, formula!("and(select(b, lshr(a, 8), a), 0xFF)")), (1, formula!("and(select(b, a, shl(a, 8)), 0xFF00)"))];
    let halves = halves.map(|(parity, text)| {
        let entry = |lane: usize| mask[2 * lane + parity];
        let fetched = b.shuffle(words, words, &(0..8).map(|lane| entry(lane) >> 1).collect::<Vec<_>>());
        let is_upper = constant_lanes(b, V8I16, |lane| -i64::from(entry(lane) & 1));
        compute(b, text, &[fetched, is_upper])
    });
    Some(Parts::from_slice(&evaluate(b, formula!("bitcast.R(or(a, b))"), &halves, V16I8)))
}
