//! The operand tests that the patterns name.

use super::immediates;
use super::kinds::{SIGNED_INDEX, UNSIGNED_INDEX, VIA_GOT, condition, size};
use crate::ir::IntPredicate;
use crate::machine::Context;
use crate::machine::fields::{signed, unsigned};
use crate::machine::patterns::ByteOrder::{Big, Little};
use crate::machine::patterns::Matcher::{Make, Partial, Total};
use crate::machine::patterns::{Match, NamedMatcher};
use crate::mir::{Address, Base, Def, G, InstFlags, InstRef, Operand, Reg, Ty};
use crate::prelude::*;
use crate::support::Symbol;
use crate::target::arm_family::conditions;
use core::ops::Range;

#[rustfmt::skip]
pub static MATCHERS: &[NamedMatcher] = &[
    ("arithmetic", Partial(arithmetic)),
    ("or_arithmetic", Total(|m, operand| arithmetic(m, operand).or(Some(operand)))),
    ("or_zero", Total(|m, operand| ranged(m, operand, 0..1).or(Some(operand)))),
    ("or_five_bits", Total(|m, operand| ranged(m, operand, 0..32).or(Some(operand)))),
    ("negated", Partial(|m, operand| {
        number(m, operand, |k| k.checked_neg().filter(|&k| k > 0 && immediates::arithmetic(k).is_some()))
    })),
    ("logical", Partial(|m, operand| number(m, operand, |k| immediates::logical(k, m.ty.bits()).map(|_| k)))),
    ("small_float", Partial(|m, operand| number(m, operand, |k| immediates::small_float(k, m.ty.bits()).map(|_| k)))),
    ("imm32", Partial(|m, operand| ranged(m, operand, 0..1 << 31).map(|_| operand))),
    ("below8", Partial(|m, operand| ranged(m, operand, 0..8))),
    ("rest_of_byte", Make(|_, _, low| if let Operand::Imm(low) = low { Operand::Imm(8 - low) } else { low })),
    ("below16", Partial(|m, operand| ranged(m, operand, 0..16))),
    ("below128", Partial(|m, operand| ranged(m, operand, 0..128))),
    ("below256", Partial(|m, operand| ranged(m, operand, 0..256))),
    ("bit", Partial(|m, operand| exponent(m.cx.func.unsigned(operand.reg()?)?))),
    ("one_past_power", Partial(|m, operand| exponent(m.cx.func.unsigned(operand.reg()?)?.checked_sub(1)?))),
    ("shifted_field_width", Partial(shifted_field_width)),
    ("field_width", Partial(field_width)),

    ("count", Partial(count)),
    ("count4", Partial(|m, operand| ranged(m, operand, 0..5))),
    ("count32", Partial(|m, operand| ranged(m, operand, 0..32))),
    ("left_count", Partial(|m, operand| ranged(m, operand, 0..width(m)))),
    ("right_count", Partial(|m, operand| ranged(m, operand, 1..width(m) + 1))),
    ("narrow_count", Partial(|m, operand| ranged(m, operand, 1..width(m) / 2 + 1))),
    ("rest_of_width", Partial(|m, operand| {
        number(m, operand, |k| (k % width(m) != 0).then_some(k.wrapping_neg() & (width(m) - 1)))
    })),
    ("amount", Total(amount)),

    ("addr", Total(address)),
    ("pair_addr", Partial(pair_address)),
    ("little16", Partial(|m, _| m.joined_bytes(Ty::I16, Little).and_then(|at| address(m, at)))),
    ("big16", Partial(|m, _| m.joined_bytes(Ty::I16, Big).and_then(|at| address(m, at)))),
    ("little32", Partial(|m, _| m.joined_bytes(Ty::I32, Little).and_then(|at| address(m, at)))),
    ("big32", Partial(|m, _| m.joined_bytes(Ty::I32, Big).and_then(|at| address(m, at)))),
    ("global", Partial(global)),
    ("slot", Partial(|m, operand| {
        if let Def::Slot(slot, offset) = m.def(operand)? { memory(Base::Slot(slot), offset, 0) } else { None }
    })),
    ("near", Partial(|m, operand| {
        direct(m, operand).and_then(|(symbol, offset)| memory(Base::Symbol(symbol), offset, 0))
    })),
    ("got", Partial(|m, operand| memory(Base::Symbol(m.symbol(operand)?), 0, VIA_GOT))),
    ("ordered", Partial(|m, operand| {
        m.root.flags.intersects(InstFlags::ACQUIRE | InstFlags::RELEASE | InstFlags::SEQ_CST).then_some(operand)
    })),
    ("prefetch_kind", Total(prefetch_kind)),
    ("sanitizer_code", Partial(|m, operand| number(m, operand, |code| Some(0x5500 | code & 0xFF)))),
    ("simple_update", Partial(|_, operand| super::pseudo::update_opcode(operand).map(|_| operand))),

    ("cond", Total(|_, operand| integer_condition(operand, Some))),
    ("inverse", Total(|_, operand| integer_condition(operand, |predicate| Some(predicate.inverse())))),
    ("equality", Partial(|_, operand| {
        integer_condition(operand, |predicate| predicate.is_equality().then_some(predicate))
    })),
    ("float_cond", Partial(float_condition)),
    ("passing", Make(|_, _, operand| flags_for(operand, 0))),
    ("failing", Make(|_, _, operand| flags_for(operand, 1))),
    ("held", Partial(held)),

    ("half_width", Partial(|m, operand| ranged(m, operand, 0..1 << (width(m) / 2)).map(|_| operand))),
    ("halved", Make(halved)),
    ("lane_weights", Make(|cx, ty, _| constant_vector(cx, ty, |lane| 1 << (lane % 8)))),
    ("rev32", Partial(|m, operand| m.picks(operand, |lane, count| lane ^ (count / 4 - 1)))),
];

fn number(m: &Match, operand: Operand, convert: impl Fn(i64) -> Option<i64>) -> Option<Operand> {
    convert(m.constant(operand)?).map(Operand::Imm)
}

fn ranged(m: &Match, operand: Operand, range: Range<i64>) -> Option<Operand> {
    number(m, operand, |value| range.contains(&value).then_some(value))
}

fn width(m: &Match) -> i64 {
    m.ty.lane_bits().into()
}

fn arithmetic(m: &mut Match, operand: Operand) -> Option<Operand> {
    number(m, operand, |value| immediates::arithmetic(value).map(|_| value))
}

fn count(m: &mut Match, operand: Operand) -> Option<Operand> {
    number(m, operand, |count| Some(count & (width(m) - 1)))
}

fn exponent(power: u64) -> Option<Operand> {
    power.is_power_of_two().then(|| Operand::Imm(power.ilog2().into()))
}

/// How many bits a mask keeps of the right shift that the root applies it to.
fn field_width(m: &mut Match, operand: Operand) -> Option<Operand> {
    let mask = m.cx.func.unsigned(operand.reg()?).filter(|&mask| mask != 0 && mask & mask.wrapping_add(1) == 0)?;
    let shift = m.definition(m.root.arg(0)).filter(|inst| inst.op == G::LShr)?;
    let low = m.cx.func.constant(shift.arg(1))? & (width(m) - 1);
    Some(Operand::Imm(i64::from(mask.count_ones()).min(width(m) - low)))
}

/// How many bits a mask keeps of the left shift that the root applies it to, if they are the lowest.
fn shifted_field_width(m: &mut Match, operand: Operand) -> Option<Operand> {
    let shift = m.definition(m.root.arg(0)).filter(|inst| inst.op == G::Shl)?;
    let field = m.cx.func.unsigned(operand.reg()?)? >> (m.cx.func.constant(shift.arg(1))? & (width(m) - 1));
    (field != 0 && field & field.wrapping_add(1) == 0).then(|| Operand::Imm(field.count_ones().into()))
}

/// A shift reads only the low bits of its amount, so what leaves those alone is skipped.
fn amount(m: &mut Match, mut operand: Operand) -> Option<Operand> {
    let read = width(m) - 1;
    for op in [G::ZExt, G::And] {
        let keeps = |inst: &InstRef| match op {
            G::ZExt => inst.ty >= Ty::I8,
            _ => m.cx.func.constant(inst.arg(1)).is_some_and(|mask| mask & read == read),
        };
        if let Some(inst) = m.absorbable(operand, op).filter(keeps) {
            m.cover(inst);
            operand = inst.inputs()[0];
        }
    }
    count(m, operand).or(Some(operand))
}

fn memory(base: Base, offset: i32, mode: u8) -> Option<Operand> {
    Some(Operand::Memory(Address::new(base, offset).with_mode(mode)))
}

fn direct(m: &Match, operand: Operand) -> Option<(Symbol, i32)> {
    let Def::Symbol(symbol, offset) = m.def(operand)? else { return None };
    m.cx.unit.symbols[symbol].is_direct.then_some((symbol, offset))
}

/// The linker scales the low bits of the address by the size of the access, so they must be a multiple of it.
fn global(m: &mut Match, operand: Operand) -> Option<Operand> {
    let (symbol, offset) = direct(m, operand)?;
    let known = m.cx.unit.symbols[symbol].align?.offset_by(offset as u64);
    memory(Base::Symbol(symbol), offset, 0).filter(|_| known.bytes() >= m.ty.bytes().into())
}

fn address(m: &mut Match, operand: Operand) -> Option<Operand> {
    let ty = m.ty;
    let fits = |at: Address| match (at.base(), at.index()) {
        (Base::Symbol(_), _) => false,
        (base, Some(_)) => {
            (at.shift == 0 || u32::from(at.shift) == size(ty)) && (at.offset == 0 || matches!(base, Base::Slot(_)))
        }
        (Base::Slot(_), None) => true,
        _ => {
            unsigned(at.offset.into(), ty.bytes().into()).is_some_and(|steps| steps < 1 << 12)
                || signed(at.offset.into(), 1, 9).is_some()
        }
    };
    let Operand::Memory(address) = m.address(operand, fits)? else { return None };
    let extended = [(G::SExt, SIGNED_INDEX), (G::ZExt, UNSIGNED_INDEX)].into_iter().find_map(|(op, mode)| {
        let extension = m.absorbable(address.index()?.into(), op).filter(|inst| inst.ty == Ty::I32)?;
        m.cover(extension);
        Some(address.with_index(extension.arg(0), address.shift).with_mode(mode))
    });
    Some(Operand::Memory(extended.unwrap_or(address)))
}

/// An address at which two words can be stored by one instruction.
fn pair_address(m: &mut Match, operand: Operand) -> Option<Operand> {
    let fits = |at: Address| at.index().is_none() && signed(at.offset.into(), 8, 7).is_some();
    let may_split = !m.root.flags.intersects(InstFlags::VOLATILE | InstFlags::ATOMIC) && m.cx.optimizes();
    m.address(operand, |at| !matches!(at.base(), Base::Symbol(_)) && fits(at)).filter(|_| may_split)
}

/// `type:level:streaming`, from the root's operands. Locality 3 is the nearest cache, and 0 means a single use.
fn prefetch_kind(m: &mut Match, _: Operand) -> Option<Operand> {
    let [writes, locality, is_data] = [1, 2, 3].map(|place| m.cx.func.constant(m.root.arg(place)).unwrap_or(0) & 3);
    let purpose = if is_data == 0 { 1 } else { 2 * (writes & 1) };
    Some(Operand::Imm(purpose << 3 | if locality == 0 { 1 } else { (3 - locality) << 1 }))
}

fn integer_condition(operand: Operand, adjust: fn(IntPredicate) -> Option<IntPredicate>) -> Option<Operand> {
    let Operand::IntPredicate(predicate) = operand else { return None };
    Some(condition(conditions::of_integers(adjust(predicate)?)))
}

fn float_condition(_: &mut Match, operand: Operand) -> Option<Operand> {
    let Operand::FloatPredicate(predicate) = operand else { return None };
    conditions::of_floats(predicate).map(condition)
}

/// Flags (NZCV) that make a condition hold or, with `flip` 1, fail.
fn flags_for(condition: Operand, flip: u8) -> Operand {
    let Operand::Condition(code) = condition else { return condition };
    Operand::Imm([4, 0, 2, 0, 8, 0, 1, 0, 2, 0, 0, 8, 0, 4][usize::from(code ^ flip)])
}

/// A boolean that is best tested in the register that holds it.
fn held(m: &mut Match, operand: Operand) -> Option<Operand> {
    let compares = |input: &Operand| m.absorbable(*input, G::ICmp).is_some();
    let sets_flags = m.definition(operand.reg()?).is_some_and(|inst| match inst.op {
        G::And | G::Or => inst.inputs().iter().all(compares),
        op => matches!(op, G::ICmp | G::FCmp | G::UAddO | G::SAddO | G::USubO | G::SSubO),
    });
    (!sets_flags).then_some(operand)
}

/// A constant that is alike in all lanes, in twice as many lanes of half the width.
fn halved(cx: &mut Context, ty: Ty, operand: Operand) -> Operand {
    let value = operand.reg().and_then(|value| cx.func.constant(value)).unwrap_or(0);
    cx.func.int(Ty::int(ty.lane_bits() / 2).vector(2 * ty.lanes()), value).into()
}

fn constant_vector(cx: &mut Context, ty: Ty, value: impl Fn(i32) -> i32) -> Operand {
    let lanes: Vec<Reg> = (0..ty.lanes() as i32).map(|lane| cx.func.int(ty.scalar(), value(lane).into())).collect();
    cx.func.composite(ty, &lanes).into()
}
