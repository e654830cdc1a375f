//! Operations that RISC-V does by a detour of its own.

use super::{DOUBLES, MULTIPLIES, RV64, SINGLES};
use crate::codegen::calls::atomics::{ORDERED, between_fences};
use crate::codegen::legalize::ALIGNED_ACCESS;
use crate::ir::{FloatPredicate, IntPredicate};
use crate::machine::Action::{Custom, Formula, Routine};
use crate::machine::formulas::{compute, evaluate, formula};
use crate::machine::{Build, Builder, Convention, Expansion, Parts, expand};
use crate::mir::G::*;
use crate::mir::{InstFlags, InstRef, Operand, Ty};
use crate::prelude::*;
use crate::support::Align;
use crate::trace::{explain, rules};

rules! {
    required FENCES = "riscv.fences", "An ordered load or store is a plain one between fences.";
    required IN_WORD = "riscv.narrow-atomic", "A compare-and-swap of 8 or 16 bits is one of the word around them.";
    required COMPARE = "riscv.float-compare",
        "Floats are only tested for equal, less, and less or equal; any other comparison is made of those.";
}

#[rustfmt::skip]
pub static EXPANSIONS: &[Expansion] = &[
    ALIGNED_ACCESS,
    expand(&[Mul], Routine("__muldi3", Convention::C)).on(|ty, _| ty == Ty::I64).lacking(MULTIPLIES),
    expand(&[Mul], Formula(formula!("trunc.T(mul(anyext.wide(a), anyext.wide(b)))"))).on(|ty, _| ty == Ty::I32)
        .needing(RV64).lacking(MULTIPLIES).by("it is done on whole registers, for which the library has a routine"),
    expand(&[Mul], Routine("__mulsi3", Convention::C)).on(|ty, _| ty == Ty::I32).lacking(MULTIPLIES),
    expand(&[Ctpop], Formula(formula!("x = anyext.i32(a); pairs = sub(x, and(lshr(x, 1), 0x5555));
        upper = and(lshr(pairs, 2), 0x3333); fours = sub(pairs, add(upper, shl(upper, 1)));
        both = add(fours, lshr(fours, 4)); trunc.T(add(and(both, 15), and(lshr(both, 8), 15)))")))
        .on(|ty, _| ty == Ty::I16).by("bits are added in pairs, fours and bytes, and then the two bytes are added"),
    expand(&[FCmp], Custom(compare_floats)).on(|ty, _| ty == Ty::F32).needing(SINGLES),
    expand(&[FCmp], Custom(compare_floats)).on(|ty, _| ty == Ty::F64).needing(DOUBLES),
    expand(&[Load, Store], Custom(fence_access)),
    expand(&[CmpXchg], Custom(swap_within_word)).on(|ty, _| ty < Ty::I32),
];

fn compare_floats(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    use FloatPredicate::*;
    let Operand::FloatPredicate(predicate) = inst.inputs()[2] else { return None };
    let (text, method) = match predicate {
        Ogt | Oge | Olt | Ole if inst.flags.contains(InstFlags::EFFECTS) => return order_quietly(b, inst, predicate),
        Une => (formula!("not(foeq(a, b))"), "the opposite of `oeq`"),
        Ugt => (formula!("not(fole(a, b))"), "the opposite of `ole`"),
        Uge => (formula!("not(folt(a, b))"), "the opposite of `olt`"),
        Ult => (formula!("not(foge(a, b))"), "the opposite of `oge`"),
        Ule => (formula!("not(fogt(a, b))"), "the opposite of `ogt`"),
        Ueq => (formula!("not(fone(a, b))"), "the opposite of `one`"),
        Uno => (formula!("not(ford(a, b))"), "the opposite of `ord`"),
        One => (formula!("or(folt(a, b), fogt(a, b))"), "that one side is less than the other"),
        Ord => (formula!("and(foeq(a, a), foeq(b, b))"), "that each side equals itself, which a NaN does not"),
        _ => return None,
    };
    explain!(b, COMPARE, "RISC-V has only `feq`, `flt` and `fle`, which all fail on a NaN. `{predicate}` is {method}.");
    Some(smallvec![compute(b, text, &[inst.arg(0), inst.arg(1)])])
}

/// `flt` and `fle` raise "invalid" for a quiet NaN, so a constrained comparison shows them none.
fn order_quietly(b: &mut dyn Builder, inst: InstRef, predicate: FloatPredicate) -> Option<Parts> {
    use FloatPredicate::*;
    explain!(b, COMPARE, "`flt` and `fle` would raise an exception for any NaN, so they get 1 and 0 in its place.");
    let sides = if matches!(predicate, Olt | Ole) { [0, 1] } else { [1, 0] }.map(|place| inst.arg(place));
    let sides =
        evaluate(b, formula!("ordered = ford(a, b); select(ordered, a, 1), select(ordered, b, 0)"), &sides, inst.ty);
    let name = if matches!(predicate, Olt | Ogt) { "riscv.is_less" } else { "riscv.is_at_most" };
    let holds = b.intrinsic_value(InstFlags::EFFECTS, name, Ty::I32, &[sides[0].into(), sides[1].into()]);
    Some(smallvec![b.convert(Trunc, Ty::I1, holds)])
}

/// A sequentially consistent load is fenced on both sides, as other compilers' stores count on that (psABI, 3.2).
fn fence_access(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    need(inst.flags.intersects(ORDERED))?;
    explain!(b, FENCES, "A plain load or store is not ordered, so `fence` keeps other accesses on their side of it.");
    Some(between_fences(b, inst, inst.op == Store || inst.flags.contains(InstFlags::SEQ_CST)))
}

fn swap_within_word(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    explain!(
        b,
        IN_WORD,
        "Atomic instructions work on whole words, so the word around this {} is swapped, and again whenever its other \
         bytes have changed.",
        inst.ty
    );
    let address = b.binary(And, inst.arg(2), -4);
    let shift = compute(b, formula!("shl(and(trunc.i32(a), 3), 3)"), &[inst.arg(2)]);
    let ones = b.func.int(inst.ty, -1);
    let [expected, new, own] =
        [inst.arg(0), inst.arg(1), ones].map(|value| compute(b, formula!("shl(zext.i32(a), b)"), &[value, shift]));
    let swap = inst.with_ty(Ty::I32).with_align(Align::of(4));
    let guess = b.load(Ty::I32, address, swap.align);
    let [found] = b.repeat([guess], |b, [word]| {
        let others = |b: &mut dyn Builder, word| compute(b, formula!("and(a, not(b))"), &[word, own]);
        let guessed = others(b, word);
        let [expected, new] = [expected, new].map(|value| b.binary(Or, guessed, value));
        let found = b.define(swap, Ty::I32, &[expected.into(), new.into(), address.into()]);
        let actual = others(b, found);
        ([found], b.icmp(IntPredicate::Ne, actual, guessed))
    });
    Some(Parts::from_slice(&evaluate(b, formula!("trunc.R(lshr(a, b))"), &[found, shift], inst.ty)))
}
