//! Intrinsics that every target does alike, and that the reader need not know. Nothing has checked their types, so each
//! lowering gives `None` for any that it does not take.

use super::masked::{extract_part, insert_part};
use crate::ir::IntPredicate;
use crate::machine::Lowering::{self, Custom};
use crate::machine::formulas::{compute, formula};
use crate::machine::{Build, Builder, Leaves};
use crate::mir::{G, Inst, Operand, Reg, Ty};
use crate::prelude::*;

/// The rows for `vp.<name>`, and for `vp.reduce.<name>` with the number that changes nothing, given a lane's bits.
macro_rules! with_predicated {
    ($($row:expr,)* ; $($name:literal $op:ident),* ; $($reduction:literal $combine:ident $neutral:expr),*) => {
        &[
            $($row,)*
            $((concat!("vp.", $name), Custom(|b, args, _| on_enabled_lanes(b, G::$op, args))),)*
            $((concat!("vp.reduce.", $reduction), Custom(|b, args, _| reduce_enabled(b, G::$combine, $neutral, args))),)*
        ]
    };
}

pub static PORTABLE: &[(&str, Lowering)] = with_predicated! {
    ("experimental.cttz.elts", Custom(leading_zero_lanes)),
    ("stepvector experimental.stepvector", Custom(|b, _, results| Some(smallvec![steps(b, only_ints(results)?)]))),
    ("get.active.lane.mask", Custom(active_lanes)),
    ("vector.interleave2 vector.interleave3 vector.interleave4 experimental.vector.interleave2", Custom(interleave)),
    (
        "vector.deinterleave2 vector.deinterleave3 vector.deinterleave4 experimental.vector.deinterleave2",
        Custom(deinterleave)
    ),
    ("vector.splice experimental.vector.splice", Custom(splice)),
    ("experimental.vector.compress", Custom(compress)),
    ("smul.fix", Custom(|b, args, _| fixed_product(b, args, G::SExt, false))),
    ("umul.fix", Custom(|b, args, _| fixed_product(b, args, G::ZExt, false))),
    ("smul.fix.sat", Custom(|b, args, _| fixed_product(b, args, G::SExt, true))),
    ("umul.fix.sat", Custom(|b, args, _| fixed_product(b, args, G::ZExt, true))),
    ("vp.select vp.merge", Custom(merge)),
    ;
    "add" Add, "sub" Sub, "mul" Mul, "and" And, "or" Or, "xor" Xor, "shl" Shl, "lshr" LShr, "ashr" AShr,
    "sdiv" SDiv, "udiv" UDiv, "srem" SRem, "urem" URem, "smin" SMin, "smax" SMax, "umin" UMin, "umax" UMax,
    "fadd" FAdd, "fsub" FSub, "fmul" FMul, "fdiv" FDiv
    ;
    "add" Add |_| 0, "mul" Mul |_| 1, "and" And |_| -1, "or" Or |_| 0, "xor" Xor |_| 0, "umax" UMax |_| 0,
    "umin" UMin |_| -1, "smax" SMax |bits| -1 << (bits - 1), "smin" SMin |bits| !(-1 << (bits - 1))
};

fn is_int_vector(ty: Ty) -> bool {
    ty.is_vector() && !ty.is_float()
}

fn only_ints(results: &[Ty]) -> Option<Ty> {
    results.first().copied().filter(|&ty| is_int_vector(ty))
}

fn is_mask_for(b: &dyn Builder, mask: Reg, ty: Ty) -> bool {
    ty.is_vector() && b.func.ty(mask) == ty.with_scalar(Ty::I1)
}

/// 0, 1, 2 and so on.
fn steps(b: &mut dyn Builder, ty: Ty) -> Reg {
    let lanes: Vec<Reg> = (0..ty.lanes()).map(|lane| b.func.int(ty.scalar(), lane.into())).collect();
    b.build_vector(ty, &lanes)
}

fn leading_zero_lanes(b: &mut dyn Builder, args: &[Reg], results: &[Ty]) -> Option<Leaves> {
    let &vector = args.first()?;
    let &result = results.first().filter(|result| result.is_int())?;
    let ty = b.func.ty(vector);
    need(is_int_vector(ty))?;
    let set = if ty.scalar() == Ty::I1 { vector } else { b.icmp(IntPredicate::Ne, vector, 0) };
    let bits = b.convert(G::Bitcast, Ty::int(ty.lanes()), set);
    let count = b.apply(G::Cttz, &[bits]);
    Some(smallvec![b.resize(G::ZExt, result, count)])
}

/// The mask of the first `count` lanes.
fn first_lanes(b: &mut dyn Builder, count: Reg, lanes: u32) -> Reg {
    let wide = b.func.ty(count).max(Ty::I32);
    let count = b.convert(G::ZExt, wide, count);
    let count = b.binary(G::UMin, count, i64::from(lanes));
    let count = b.convert(G::Trunc, Ty::I32, count);
    let counts = b.splat(Ty::I32.vector(lanes), count);
    let numbers = steps(b, Ty::I32.vector(lanes));
    b.icmp(IntPredicate::Ult, numbers, counts)
}

fn active_lanes(b: &mut dyn Builder, args: &[Reg], results: &[Ty]) -> Option<Leaves> {
    let [start, end] = *args else { return None };
    need(b.func.ty(start).is_int() && b.func.ty(start) == b.func.ty(end))?;
    let left = b.apply(G::USubSat, &[end, start]);
    Some(smallvec![first_lanes(b, left, only_ints(results)?.lanes())])
}

fn interleave(b: &mut dyn Builder, args: &[Reg], results: &[Ty]) -> Option<Leaves> {
    let part = b.func.ty(*args.first()?);
    let &whole = results.first()?;
    let [ways, length] = [args.len() as i32, part.lanes() as i32];
    need(part.is_vector() && whole.is_vector() && whole.scalar() == part.scalar())?;
    need(whole.lanes() as i32 == ways * length && args.iter().all(|&arg| b.func.ty(arg) == part))?;
    let zero = b.func.int(whole, 0);
    let joined = (0..).zip(args).fold(zero, |joined, (way, &arg)| insert_part(b, joined, arg, way * length));
    let picks: Vec<i32> = (0..ways * length).map(|lane| lane % ways * length + lane / ways).collect();
    Some(smallvec![b.shuffle(joined, joined, &picks)])
}

fn deinterleave(b: &mut dyn Builder, args: &[Reg], results: &[Ty]) -> Option<Leaves> {
    let [whole] = *args else { return None };
    let ty = b.func.ty(whole);
    let ways = results.len();
    need(ty.is_vector() && ways > 1 && (ty.lanes() as usize).is_multiple_of(ways))?;
    let picks = |way: usize| (way as i32..ty.lanes() as i32).step_by(ways).collect::<Vec<_>>();
    Some((0..ways).map(|way| b.shuffle(whole, whole, &picks(way))).collect())
}

fn splice(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let [first, second, start] = *args else { return None };
    let ty = b.func.ty(first);
    let lanes = i64::from(ty.lanes());
    need(ty.is_vector() && b.func.ty(second) == ty)?;
    let start = b.func.constant(start).filter(|start| (-lanes..lanes).contains(start))?.rem_euclid(lanes) as i32;
    Some(smallvec![b.shuffle(first, second, &(start..start + lanes as i32).collect::<Vec<_>>())])
}

/// Each chosen lane goes to the next free place.
fn compress(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let [vector, mask, mut packed] = *args else { return None };
    let ty = b.func.ty(vector);
    need(is_mask_for(b, mask, ty) && b.func.ty(packed) == ty)?;
    let mut next = b.func.int(Ty::I32, 0);
    for lane in 0..ty.lanes() {
        let [value, is_chosen] = [vector, mask].map(|own| b.extract_lane(own, lane));
        let extended = b.apply(G::InsertLane, &[packed, value, next]);
        packed = b.select(is_chosen, extended, packed);
        next = compute(b, formula!("add(a, zext.T(b))"), &[next, is_chosen]);
    }
    Some(smallvec![packed])
}

/// The exact product takes twice the bits, and is then scaled back.
fn fixed_product(b: &mut dyn Builder, args: &[Reg], extension: G, saturates: bool) -> Option<Leaves> {
    let [x, y, scale] = *args else { return None };
    let ty = b.func.ty(x);
    let bits = ty.lane_bits();
    need(!ty.is_float() && b.func.ty(y) == ty && 2 * bits <= Ty::LIMIT)?;
    let scale = b.func.unsigned(scale).filter(|&scale| scale <= bits.into())?;
    let is_signed = extension == G::SExt;
    let [x, y] = [x, y].map(|factor| b.convert(extension, ty.with_scalar(Ty::int(2 * bits)), factor));
    let product = b.binary(G::Mul, x, y);
    let mut exact = b.binary(if is_signed { G::AShr } else { G::LShr }, product, scale as i64);
    if saturates {
        let ones = b.typed_like(exact, -1);
        let most = b.binary(G::LShr, ones, i64::from(bits + u32::from(is_signed)));
        let clamp = if is_signed { formula!("smax(smin(a, b), not(b))") } else { formula!("umin(a, b)") };
        exact = compute(b, clamp, &[exact, most]);
    }
    Some(smallvec![b.convert(G::Trunc, ty, exact)])
}

/// A predicated operation works on the lanes that are in its mask and below its length.
fn enabled(b: &mut dyn Builder, ty: Ty, mask: Reg, length: Reg) -> Option<Reg> {
    need(is_mask_for(b, mask, ty) && b.func.ty(length) == Ty::I32)?;
    let first = first_lanes(b, length, ty.lanes());
    Some(b.binary(G::And, mask, first))
}

/// The other lanes of the result may be anything, but they must not divide by zero.
fn on_enabled_lanes(b: &mut dyn Builder, op: G, args: &[Reg]) -> Option<Leaves> {
    let [x, mut y, mask, length] = *args else { return None };
    let ty = b.func.ty(x);
    need(b.func.ty(y) == ty && ty.is_float() == matches!(op, G::FAdd | G::FSub | G::FMul | G::FDiv))?;
    if matches!(op, G::SDiv | G::UDiv | G::SRem | G::URem) {
        let is_enabled = enabled(b, ty, mask, length)?;
        y = b.select(is_enabled, y, 1);
    }
    Some(smallvec![b.apply(op, &[x, y])])
}

fn merge(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let [mask, chosen, other, length] = *args else { return None };
    let ty = b.func.ty(chosen);
    need(b.func.ty(other) == ty)?;
    let is_enabled = enabled(b, ty, mask, length)?;
    Some(smallvec![b.select(is_enabled, chosen, other)])
}

fn reduce_enabled(b: &mut dyn Builder, op: G, neutral: fn(u32) -> i64, args: &[Reg]) -> Option<Leaves> {
    let [start, vector, mask, length] = *args else { return None };
    let ty = b.func.ty(vector);
    need(is_int_vector(ty) && ty.lane_bits() <= 64 && b.func.ty(start) == ty.scalar())?;
    let is_enabled = enabled(b, ty, mask, length)?;
    let terms = b.select(is_enabled, vector, neutral(ty.lane_bits()));
    let reduced = b.define(Inst::new(G::Reduce, ty), ty.scalar(), &[terms.into(), Operand::Opcode(op)]);
    Some(smallvec![b.apply(op, &[start, reduced])])
}

/// Does an operation on each slice of `bits` bits of its vector operands, and joins the results.
pub fn by_slices(
    b: &mut dyn Builder,
    args: &[Reg],
    result: Ty,
    bits: u32,
    mut operation: impl FnMut(&mut dyn Builder, &[Reg], Ty) -> Option<Reg>,
) -> Option<Reg> {
    let slice_of = |ty: Ty| ty.vector(bits / ty.lane_bits());
    let is_whole = |ty: Ty| ty.is_vector() && ty.bits() == result.bits() && bits.is_multiple_of(ty.lane_bits());
    need(is_whole(result) && result.bits().is_multiple_of(bits))?;
    need(args.iter().all(|&arg| is_whole(b.func.ty(arg)) || b.func.ty(arg).is_int()))?;
    let mut joined = b.func.int(result, 0);
    for place in 0..result.bits() / bits {
        let start = |ty: Ty| (place * slice_of(ty).lanes()) as i32;
        let slice = |&arg: &Reg| match b.func.ty(arg) {
            ty if ty.is_vector() => extract_part(b, arg, slice_of(ty), start(ty)),
            _ => arg,
        };
        let slices: Vec<Reg> = args.iter().map(slice).collect();
        let part = operation(b, &slices, slice_of(result))?;
        joined = insert_part(b, joined, part, start(result));
    }
    Some(joined)
}
