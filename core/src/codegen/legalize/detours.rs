//! Vector operations that have no instruction, done by others on whole vectors so that no lane leaves its register.

use super::{COUNT, EXPAND};
use crate::ir::{FloatPredicate, IntPredicate};
use crate::machine::formulas::{compute, formula};
use crate::machine::{Action, Build, Builder, Expansion, Parts, expand};
use crate::mir::G::*;
use crate::mir::{Def, Function, Inst, InstRef, Operand, Reg, Ty};
use crate::prelude::*;
use crate::trace::explain;

/// Tried before the patterns: the forms for a vector whose lanes are all one scalar.
pub static UNIFORM: &[Expansion] = &[
    expand(&[Shuffle], Action::Custom(as_splat)).given(Splat),
    expand(&[Shl, LShr, AShr], Action::Custom(shift_by_scalar)).on(|ty, _| ty.is_vector()),
];

/// The instruction, already made legal, that defines a value.
fn producer(func: &Function, value: Reg) -> Option<InstRef<'_>> {
    let Def::Inst(index) = func.def(value) else { return None };
    let inst = ((index as usize) < func.code.insts.len()).then(|| func.code.get(index as usize))?;
    (inst.results().next() == Some(value)).then_some(inst)
}

/// The scalar that an instruction puts in every lane.
fn repeated(func: &Function, inst: InstRef) -> Option<Reg> {
    match inst.op {
        Splat => Some(inst.arg(0)),
        Shuffle if func.mask(inst.arg(2)).iter().all(|&entry| entry <= 0) => {
            let source = producer(func, inst.arg(0))?;
            let source = if source.op == Concat { producer(func, source.arg(0))? } else { source };
            (source.op == InsertLane && func.constant(source.arg(2)) == Some(0)).then(|| source.arg(1))
        }
        _ => None,
    }
}

fn as_splat(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let scalar = repeated(&b.func, inst).filter(|_| b.func.ty(inst.def(0)) == inst.ty)?;
    explain!(b, EXPAND, "The shuffle repeats one scalar, so it is a splat.");
    Some(smallvec![b.splat(inst.ty, scalar)])
}

/// Shifts every lane by the scalar in `amount`, if the target can.
fn shift_all(b: &mut dyn Builder, inst: InstRef, amount: impl FnOnce(&mut dyn Builder) -> Reg) -> Option<Reg> {
    let op = [ShlAll, LShrAll, AShrAll][inst.op as usize - Shl as usize];
    need(b.patterns.is_native(b.func.features, op, inst.ty))?;
    let amount = amount(b);
    let amount = b.resize(ZExt, Ty::I32, amount);
    // The scalar of a narrow lane has junk above it.
    let amount =
        if inst.ty.lane_bits() < 32 { b.binary(And, amount, i64::from(inst.ty.lane_bits() - 1)) } else { amount };
    Some(b.apply(op, &[inst.arg(0), amount]))
}

fn shift_by_scalar(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let scalar = repeated(&b.func, producer(&b.func, inst.arg(1))?)?;
    let shifted = shift_all(b, inst, |b| {
        explain!(b, EXPAND, "Every lane is shifted by the same amount, so that stays a scalar.");
        scalar
    });
    Some(smallvec![shifted?])
}

fn is_register(b: &dyn Builder, ty: Ty) -> bool {
    ty.is_vector() && b.isa.is_register_type(b.func.features, ty)
}

/// A constant of integer lanes in the shape of `ty`.
pub fn constant_lanes(b: &mut dyn Builder, ty: Ty, lane: impl Fn(usize) -> i64) -> Reg {
    let lanes: Parts = (0..ty.lanes() as usize).map(|index| b.func.int(ty.as_int().scalar(), lane(index))).collect();
    b.build_vector(ty.as_int(), &lanes)
}

/// A shift with an amount for each lane, from shifts that move all lanes alike.
pub fn shift_lanes(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let ty = inst.ty;
    let value = inst.arg(0);
    let amounts = inst.arg(1);
    if !is_register(b, ty) || b.func.constant(amounts).is_some() {
        return None;
    }
    let known: Option<Vec<i64>> = (0..ty.lanes() as usize).map(|lane| b.func.constant_part(amounts, lane)).collect();
    if let Some(known) = known.filter(|_| inst.op == Shl) {
        explain!(b, EXPAND, "The lanes are shifted by different constants, which is a multiplication.");
        let factors = constant_lanes(b, ty, |lane| 1i64.wrapping_shl(known[lane] as u32));
        return Some(smallvec![b.binary(Mul, value, factors)]);
    }
    if ty.lanes() <= 4 {
        explain!(b, EXPAND, "The vector is shifted by each of its {} amounts, and keeps a lane of each.", ty.lanes());
        let mut result = shift_all(b, inst, |b| b.extract_lane(amounts, 0))?;
        for lane in 1..ty.lanes() {
            let shifted = shift_all(b, inst, |b| b.extract_lane(amounts, lane))?;
            let picks = (0..ty.lanes()).map(|place| (place + u32::from(place == lane) * ty.lanes()) as i32);
            result = b.shuffle(result, shifted, &picks.collect::<Vec<_>>());
        }
        return Some(smallvec![result]);
    }
    explain!(b, EXPAND, "Each bit of the amounts says which lanes are shifted by its weight.");
    Some(smallvec![(0..ty.lane_bits().ilog2()).fold(value, |value, bit| {
        let weight = b.func.int(ty, 1 << bit);
        let moved = b.binary(inst.op, value, weight);
        compute(b, formula!("select(eq(and(c, d), d), b, a)"), &[value, moved, amounts, weight])
    })])
}

/// A shuffle of two vectors, as a shuffle of each and a blend.
pub fn shuffle_apart(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let mask = b.func.mask(inst.arg(2));
    let lanes = inst.ty.lanes() as i32;
    if !is_register(b, inst.ty) || mask.len() != lanes as usize || mask.iter().all(|&entry| entry < lanes) {
        return None;
    }
    explain!(b, EXPAND, "lowerdeck knows no instruction for this shuffle of two vectors, so each is shuffled alone.");
    let first = inst.arg(0);
    let second = inst.arg(1);
    if first == second || mask.iter().all(|&entry| !(0..lanes).contains(&entry)) {
        return Some(smallvec![b.shuffle(second, second, &mask.iter().map(|entry| entry % lanes).collect::<Vec<_>>())]);
    }
    let [first, second] = [(first, 0), (second, lanes)].map(|(source, start)| {
        let own = |entry: &i32| if (start..start + lanes).contains(entry) { entry - start } else { -1 };
        b.shuffle(source, source, &mask.iter().map(own).collect::<Vec<_>>())
    });
    let is_second = constant_lanes(b, inst.ty, |lane| -i64::from(mask[lane] >= lanes));
    Some(smallvec![b.select(is_second, second, first)])
}

/// A comparison that has no instruction, from the others. A target needs `eq` and a signed order, or `oeq` and the
/// ordered orders.
pub fn compare(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    use {FloatPredicate as F, IntPredicate as I};
    need(is_register(b, inst.ty))?;
    let text = match inst.inputs()[2] {
        Operand::IntPredicate(I::Slt) => formula!("sgt(b, a)"),
        Operand::IntPredicate(I::Ne) => formula!("not(eq(a, b))"),
        Operand::IntPredicate(I::Sge) => formula!("not(sgt(b, a))"),
        Operand::IntPredicate(I::Sle) => formula!("not(sgt(a, b))"),
        Operand::IntPredicate(I::Ugt) => formula!("sgt(xor(a, SIGN), xor(b, SIGN))"),
        Operand::IntPredicate(I::Ult) => formula!("ugt(b, a)"),
        Operand::IntPredicate(I::Uge) => formula!("not(ugt(b, a))"),
        Operand::IntPredicate(I::Ule) => formula!("not(ugt(a, b))"),
        Operand::FloatPredicate(F::One) => formula!("or(fogt(a, b), folt(a, b))"),
        Operand::FloatPredicate(F::Ord) => formula!("and(foeq(a, a), foeq(b, b))"),
        Operand::FloatPredicate(F::Uno) => formula!("not(ford(a, b))"),
        Operand::FloatPredicate(F::Ueq) => formula!("not(fone(a, b))"),
        Operand::FloatPredicate(F::Ugt) => formula!("not(fole(a, b))"),
        Operand::FloatPredicate(F::Uge) => formula!("not(folt(a, b))"),
        Operand::FloatPredicate(F::Ult) => formula!("not(foge(a, b))"),
        Operand::FloatPredicate(F::Ule) => formula!("not(fogt(a, b))"),
        Operand::FloatPredicate(F::Une) => formula!("not(foeq(a, b))"),
        _ => return None,
    };
    explain!(
        b,
        EXPAND,
        "Vectors of {} can only be compared in a few ways, so this comparison is put in terms of those.",
        inst.ty
    );
    Some(smallvec![compute(b, text, &[inst.arg(0), inst.arg(1)])])
}

/// Copies the highest set bit into all below it, and counts those that are left clear.
pub fn leading_zeroes(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    need(b.isa.is_register_type(b.func.features, inst.ty))?;
    explain!(
        b,
        COUNT,
        "The highest set bit is copied into all below it, and the bits that are left clear are counted."
    );
    let smeared = (0..inst.ty.lane_bits().ilog2()).fold(inst.arg(0), |value, step| {
        let moved = b.binary(LShr, value, 1 << step);
        b.binary(Or, value, moved)
    });
    Some(smallvec![compute(b, formula!("ctpop(not(a))"), &[smeared])])
}

/// Gives each negative lane the bit of its place, and combines them.
pub fn gather_signs(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let weights = constant_lanes(b, inst.ty, |lane| 1 << (lane % 8));
    let mut bits = compute(b, formula!("and(ashr(a, sub(W, 1)), b)"), &[inst.arg(0), weights]);
    if inst.ty.lanes() == 16 {
        let pairs = b.shuffle(bits, bits, &(0..16).map(|lane| lane / 2 + lane % 2 * 8).collect::<Vec<_>>());
        bits = b.convert(Bitcast, Ty::I16.vector(8), pairs);
    }
    let ty = b.func.ty(bits);
    let all = b.define(Inst::new(Reduce, ty), ty.scalar(), &[bits.into(), Operand::Opcode(Or)]);
    Some(smallvec![b.resize(ZExt, Ty::I32, all)])
}
