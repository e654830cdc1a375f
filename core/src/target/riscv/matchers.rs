//! The operand tests that the patterns name.

use super::constants::{is_small, split, steps};
use super::operands::condition;
use crate::ir::IntPredicate;
use crate::machine::patterns::Matcher::{Partial, Total};
use crate::machine::patterns::{Match, NamedMatcher};
use crate::mir::Operand::{self, Imm};
use crate::mir::{Address, Base, Def, G, InstRef, Ty};

/// A constant that takes more instructions is loaded from memory, which takes two.
const MAX_STEPS: usize = 4;

#[rustfmt::skip]
pub static MATCHERS: &[NamedMatcher] = &[
    ("small", Partial(|m, operand| small(m.constant(operand)?))),
    ("negated", Partial(|m, operand| small(m.constant(operand)?.checked_neg()?))),
    ("next", Partial(|m, operand| small(m.constant(operand).filter(|&value| value != -1)?.checked_add(1)?))),
    ("cheap", Partial(|m, operand| m.constant(operand).filter(|&value| steps(value, true).len() <= MAX_STEPS).map(Imm))),
    ("upper", Partial(|m, operand| {
        m.constant(operand).map(split).and_then(|(upper, lower)| (lower == 0).then_some(Imm(upper)))
    })),
    ("count", Partial(|m, operand| m.constant(operand).filter(|count| (0..m.ty.bits().into()).contains(count)).map(Imm))),
    ("above_power", Partial(|m, operand| exponent(m.constant(operand)?.checked_sub(1)?))),
    ("below_power", Partial(|m, operand| exponent(m.constant(operand)?.checked_add(1)?))),

    // How far to shift left and back, in order to keep a mask's low bits or those of the instruction's type.
    ("above_mask", Partial(|m, operand| {
        let Imm(bits) = exponent(m.constant(operand)?.checked_add(1)?)? else { return None };
        Some(Imm(word_bits(m) - bits))
    })),
    ("spare", Total(|m, _| Some(Imm(word_bits(m) - i64::from(m.root.ty.bits()))))),
    ("rest_of_word", Partial(|m, operand| m.constant(operand).filter(|count| (0..32).contains(count)).map(|count| Imm(32 - count)))),

    ("value", Total(|m, operand| Some(or_zero(m, operand)))),
    ("low", Total(|m, operand| Some(low_bits(m, operand)))),
    ("stored", Total(|m, operand| { let low = low_bits(m, operand); Some(or_zero(m, low)) })),
    ("positive", Partial(|m, operand| (m.unsigned_bits(operand)? < 32).then_some(operand))),
    ("extended", Partial(is_extended)),

    ("address", Total(|m, operand| m.address(operand, |at| {
        at.index().is_none() && (!matches!(at.base(), Base::Reg(_)) || is_small(at.offset.into()))
    }))),
    ("slot", Partial(|m, operand| match m.def(operand)? {
        Def::Slot(slot, offset) => Some(Operand::Memory(Address::new(Base::Slot(slot), offset))),
        _ => None,
    })),
    ("near", Partial(|m, operand| match m.def(operand)? {
        Def::Symbol(symbol, offset) if m.cx.unit.symbols[symbol].is_direct => Some(Operand::Symbol(symbol, offset, 0)),
        _ => None,
    })),

    // The three parts of the comparison that a boolean stands for.
    ("test", Total(|m, operand| {
        comparison_behind(m, operand).into_iter().for_each(|inst| m.cover(inst));
        Some(comparison(m, operand)[0])
    })),
    ("left", Total(|m, operand| Some(comparison(m, operand)[1]))),
    ("right", Total(|m, operand| Some(comparison(m, operand)[2]))),
];

fn word_bits(m: &Match) -> i64 {
    m.cx.pointer.bits().into()
}

fn small(value: i64) -> Option<Operand> {
    is_small(value).then_some(Imm(value))
}

fn exponent(power: i64) -> Option<Operand> {
    (power > 1 && power.count_ones() == 1).then(|| Imm(power.ilog2().into()))
}

fn or_zero(m: &Match, operand: Operand) -> Operand {
    if m.constant(operand) == Some(0) { Imm(0) } else { operand }
}

/// For an instruction that reads at most 32 bits: a register that has them, even if they are not extended there.
fn low_bits(m: &mut Match, operand: Operand) -> Operand {
    match m.take(operand, G::Trunc) {
        Some(truncation) => truncation.inputs()[0],
        None => operand,
    }
}

/// Whether the upper half of a register only repeats bit 31.
fn is_extended(m: &mut Match, operand: Operand) -> Option<Operand> {
    let is_shifted_down = |inst: InstRef| inst.op == G::AShr && m.constant(inst.inputs()[1]) >= Some(32);
    let is_widened = |inst: InstRef| matches!(inst.op, G::SExt | G::AnyExt) || is_shifted_down(inst);
    let value = operand.reg()?;
    let holds = m.cx.func.ty(value) == Ty::I32 || m.definition(value).is_some_and(is_widened);
    (holds || m.unsigned_bits(operand)? < 32).then_some(operand)
}

/// The instruction whose work a branch on this boolean can do: a comparison of integers, or a negation.
fn comparison_behind<'a>(m: &Match<'a>, operand: Operand) -> Option<InstRef<'a>> {
    let value = operand.reg().filter(|&value| m.is_nearby(value))?;
    let is_negation = |inst: &InstRef| {
        inst.op == G::Xor && m.constant(inst.inputs()[1]) == Some(1) && m.unsigned_bits(inst.inputs()[0]) == Some(1)
    };
    m.definition(value).filter(|inst| inst.op == G::ICmp || is_negation(inst))
}

fn comparison(m: &Match, operand: Operand) -> [Operand; 3] {
    use IntPredicate::*;
    let (predicate, left, right) = match comparison_behind(m, operand).map(InstRef::inputs) {
        Some(&[left, right, Operand::IntPredicate(predicate)]) => (predicate, left, right),
        Some(&[negated, _]) => (Eq, negated, Imm(0)),
        _ => (Ne, operand, Imm(0)),
    };
    // Zero is the one constant that needs no instruction.
    let (predicate, right) = match (predicate, m.constant(right)) {
        (Sgt, Some(-1)) => (Sge, Imm(0)),
        (Slt, Some(1)) => (Sle, Imm(0)),
        (Ult, Some(1)) => (Eq, Imm(0)),
        (Ugt, Some(0)) => (Ne, Imm(0)),
        _ => (predicate, or_zero(m, right)),
    };
    let name = match predicate {
        Eq => "eq",
        Ne => "ne",
        Slt => "lt",
        Sge => "ge",
        Sgt => "gt",
        Sle => "le",
        Ult => "ltu",
        Uge => "geu",
        Ugt => "gtu",
        Ule => "leu",
    };
    [condition(name), or_zero(m, left), right]
}
