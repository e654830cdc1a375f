//! The operand tests that the patterns name.

use super::instructions::A;
use super::operands::{float_immediate, keyword, modified_immediate};
use super::registers::r;
use crate::ir::IntPredicate;
use crate::machine::Context;
use crate::machine::patterns::ByteOrder::{Big, Little};
use crate::machine::patterns::Matcher::{Make, Partial, Total};
use crate::machine::patterns::{Match, NamedMatcher};
use crate::mir::Operand::{self, Imm};
use crate::mir::{Address, Base, Def, G, PReg, Ty};
use crate::target::arm_family::conditions;
use crate::target::need;

#[rustfmt::skip]
pub static MATCHERS: &[NamedMatcher] = &[
    ("modified", Partial(|m, operand| modified(m.constant(operand)?))),
    ("negated", Partial(|m, operand| modified(-m.constant(operand)?))),
    ("inverted", Partial(|m, operand| modified(!m.constant(operand)?))),
    ("operand", Total(|m, operand| m.constant(operand).and_then(modified).or(Some(operand)))),
    ("negated_halfword", Partial(|m, operand| {
        within(m, operand, -0xFFFF..0).and(m.constant(operand).map(|value| Imm(-value)))
    })),
    ("lane_bits", Partial(|m, operand| Some(Imm(m.cx.func.unsigned(operand.reg()?)? as i64)))),
    ("count", Partial(count)),
    ("distance", Total(distance)),
    ("below_16", Partial(|m, operand| within(m, operand, 0..16))),
    ("below_32", Partial(|m, operand| within(m, operand, 0..32))),
    ("one_to_32", Partial(|m, operand| within(m, operand, 1..33))),
    ("above_power", Partial(|m, operand| exponent(m.constant(operand)? - 1))),
    ("below_power", Partial(|m, operand| exponent(m.constant(operand)? + 1))),
    ("low_bits", Partial(|m, operand| exponent(m.constant(operand)? + 1))),
    ("within_word", Partial(within_word)),

    // A shift by a constant that the instruction can do itself, and its three parts.
    ("shifted", Partial(|m, operand| shifted(m, operand, false))),
    ("source", Total(|m, operand| Some(m.definition(operand.reg()?)?.inputs()[0]))),
    ("amount", Total(|m, operand| distance(m, m.definition(operand.reg()?)?.inputs()[1]))),
    // The same by a constant or a register, which a comparison's forms lack.
    ("any_shifted", Partial(|m, operand| shifted(m, operand, true))),
    ("shift", Total(shift)),

    ("address", Total(|m, operand| address(m, operand, A::Ldr, r(0)))),
    ("short_address", Total(|m, operand| address(m, operand, A::Ldrh, r(0)))),
    ("float_address", Total(|m, operand| address(m, operand, A::Vldr, PReg::new(1, 0)))),
    ("base", Total(|m, operand| address(m, operand, A::Vld1, PReg::new(1, 0)))),
    ("little16", Partial(|m, _| m.joined_bytes(Ty::I16, Little).and_then(|at| address(m, at, A::Ldrh, r(0))))),
    ("big16", Partial(|m, _| m.joined_bytes(Ty::I16, Big).and_then(|at| address(m, at, A::Ldrh, r(0))))),
    ("little32", Partial(|m, _| m.joined_bytes(Ty::I32, Little).and_then(|at| address(m, at, A::Ldr, r(0))))),
    ("big32", Partial(|m, _| m.joined_bytes(Ty::I32, Big).and_then(|at| address(m, at, A::Ldr, r(0))))),
    ("aligned", Partial(|m, operand| (m.root.align.bytes() >= 4).then_some(operand))),
    ("near", Partial(near)),
    ("near_symbol", Partial(|m, operand| {
        let symbol = m.symbol(operand)?;
        m.cx.unit.symbols[symbol].is_direct.then_some(Operand::Symbol(symbol, 0, 0))
    })),
    ("pointer", Make(pointer)),

    ("condition", Total(|_, operand| integer_condition(operand, |_| true))),
    ("equality", Partial(|_, operand| integer_condition(operand, IntPredicate::is_equality))),
    ("float_condition", Partial(|_, operand| float_condition(operand))),
    ("float8", Partial(|m, operand| {
        m.constant(operand).filter(|&bits| float_immediate(m.ty, bits).is_some()).map(Imm)
    })),
    ("low_word", Total(|m, operand| Some(Imm(m.cx.func.constant_part(operand.reg()?, 0)? & 0xFFFF_FFFF)))),
    ("high_word", Total(|m, operand| Some(Imm(m.cx.func.constant_part(operand.reg()?, 0)? >> 32)))),
];

fn modified(value: i64) -> Option<Operand> {
    modified_immediate(value).map(|_| Imm(value))
}

fn within(m: &Match, operand: Operand, range: core::ops::Range<i64>) -> Option<Operand> {
    m.constant(operand).filter(|value| range.contains(value)).map(Imm)
}

fn count(m: &mut Match, operand: Operand) -> Option<Operand> {
    within(m, operand, 1..m.root.ty.lane_bits().into())
}

fn distance(m: &mut Match, operand: Operand) -> Option<Operand> {
    count(m, operand).or(Some(operand))
}

fn exponent(power: i64) -> Option<Operand> {
    (power > 1 && power.count_ones() == 1).then(|| Imm(power.ilog2().into()))
}

/// Whether the mask of `and(lshr(a, k), mask)` keeps only bits that came from `a`.
fn within_word(m: &mut Match, operand: Operand) -> Option<Operand> {
    let amount = m.constant(m.definition(m.root.arg(0))?.inputs()[1])?;
    (m.constant(m.root.inputs()[1])? << amount >> 32 == 0).then_some(operand)
}

const SHIFTS: [(G, &str); 4] = [(G::Shl, "lsl"), (G::LShr, "lsr"), (G::AShr, "asr"), (G::RotR, "ror")];

fn shifted(m: &mut Match, operand: Operand, by_register: bool) -> Option<Operand> {
    let op = m.definition(operand.reg()?).map(|inst| inst.op).filter(|&op| SHIFTS.iter().any(|row| row.0 == op))?;
    // Each user can spread a sign over a word for nothing, and then nothing needs a register for that.
    let sign = m.definition(operand.reg()?).filter(|inst| op == G::AShr && m.constant(inst.inputs()[1]) == Some(31));
    let inst = m.absorbable(operand, op).or(sign.filter(|inst| m.is_nearby(inst.def(0))))?;
    need(by_register || count(m, inst.inputs()[1]).is_some())?;
    m.cover(inst);
    Some(operand)
}

fn shift(m: &mut Match, operand: Operand) -> Option<Operand> {
    let op = m.definition(operand.reg()?)?.op;
    SHIFTS.iter().find(|row| row.0 == op).map(|row| keyword(row.1))
}

/// An address that `opcode` can hold, which its row is asked with stand-in registers. A slot's offset is not known
/// yet, and is dealt with when it is.
fn address(m: &mut Match, operand: Operand, opcode: A, value: PReg) -> Option<Operand> {
    let ty = m.root.ty;
    m.address(operand, |address| match address.base() {
        Base::Slot(_) => address.index().is_none(),
        Base::Reg(_) => {
            let based = address.with_base(Base::Reg(r(0).reg()));
            let sample = address.index().map_or(based, |_| based.with_index(r(0).reg(), address.shift));
            opcode.row().form(ty, &[value.used(), Operand::Memory(sample)]).is_some()
        }
        _ => false,
    })
}

/// An address that needs no load.
fn near(m: &mut Match, operand: Operand) -> Option<Operand> {
    let (base, offset) = match m.def(operand)? {
        Def::Slot(slot, offset) => (Base::Slot(slot), offset),
        Def::Symbol(symbol, offset) if m.cx.unit.symbols[symbol].is_direct => (Base::Symbol(symbol), offset),
        _ => return None,
    };
    Some(Operand::Memory(Address::new(base, offset)))
}

/// No relocation takes `movw` and `movt` to the global offset table, so the module has such entries of its own.
fn pointer(cx: &mut Context, _: Ty, operand: Operand) -> Operand {
    let Operand::Symbol(symbol, ..) = operand else { return operand };
    Operand::Symbol(cx.unit.pointer_to(symbol, 4), 0, 0)
}

fn integer_condition(operand: Operand, accepts: fn(IntPredicate) -> bool) -> Option<Operand> {
    let Operand::IntPredicate(predicate) = operand else { return None };
    accepts(predicate).then(|| keyword(conditions::of_integers(predicate)))
}

fn float_condition(operand: Operand) -> Option<Operand> {
    let Operand::FloatPredicate(predicate) = operand else { return None };
    conditions::of_floats(predicate).map(keyword)
}
