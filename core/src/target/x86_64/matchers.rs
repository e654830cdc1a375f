//! The operand tests that the patterns name.

use super::encode::VIA_GOT;
use super::instructions::CONDITIONS;
use crate::ir::{FloatPredicate, IntPredicate};
use crate::machine::Context;
use crate::machine::patterns::Matcher::{Make, Partial, Total};
use crate::machine::patterns::{Match, NamedMatcher, byte_indices, byte_mask};
use crate::mir::{Address, Base, Def, G, Operand, Reg, Ty};
use crate::prelude::*;

pub static MATCHERS: &[NamedMatcher] = &[
    ("simm32", Partial(simm32)),
    ("uimm32", Partial(|m, operand| ranged(m, operand, 0..=u32::MAX.into()))),
    ("uimm7", Partial(|m, operand| ranged(m, operand, 0..=0x7F))),
    ("uimm8", Partial(|m, operand| ranged(m, operand, 0..=0xFF))),
    ("byte", Partial(|m, operand| m.constant(operand).map(|value| Operand::Imm(value & 0xFF)))),
    (
        "compare_code",
        Partial(|m, operand| ranged(m, operand, 0..=if m.cx.func.features.contains(super::AVX) { 31 } else { 7 })),
    ),
    ("simm8", Partial(|m, operand| ranged(m, operand, -128..=127))),
    ("byte_sized", Partial(|m, operand| (m.unsigned_bits(operand)? <= 8).then_some(operand))),
    ("low_halves", Partial(|m, operand| has_only_low_halves(m, operand).then_some(operand))),
    ("stored", Total(stored)),
    (
        "negated",
        Partial(|m, operand| {
            i32::try_from(m.constant(operand)?.wrapping_neg()).ok().map(|value| Operand::Imm(value.into()))
        }),
    ),
    (
        "count",
        Partial(|m, operand| m.constant(operand).map(|count| Operand::Imm(count & i64::from(m.ty.lane_bits() - 1)))),
    ),
    // Debuggers read the code from the displacement.
    (
        "trap_code",
        Make(|_, _, code| {
            let code = if let Operand::Imm(code) = code { code as u8 } else { 0 };
            Operand::Memory(Address::new(Base::Reg(super::registers::RAX.reg()), code.into()))
        }),
    ),
    ("top_bit", Make(|_, ty, _| Operand::Imm((ty.bits() - 1).into()))),
    ("ri", Total(|m, operand| simm32(m, operand).or(Some(operand)))),
    ("rm", Total(|m, operand| loaded(m, operand).or(Some(operand)))),
    ("rmi", Total(|m, operand| simm32(m, operand).or_else(|| loaded(m, operand)).or(Some(operand)))),
    ("xm", Total(vector_or_memory)),
    ("mem", Partial(loaded)),
    ("addr", Total(|m, operand| m.address(operand, |address| address.shift <= 3))),
    ("near", Partial(near)),
    ("got", Partial(got)),
    ("early_entry", Partial(|m, operand| got(m, operand).filter(|_| m.is_bound_early(operand)))),
    ("callee", Total(|m, operand| Some(m.symbol(operand).map_or(operand, |symbol| Operand::Symbol(symbol, 0, 0))))),
    ("cond", Total(|_, operand| integer_condition(operand, |_| true))),
    ("unsigned", Partial(|_, operand| integer_condition(operand, |predicate| !predicate.is_signed()))),
    ("equality", Partial(|_, operand| integer_condition(operand, IntPredicate::is_equality))),
    ("float_cond", Partial(|_, operand| float_condition(float_predicate(operand)?))),
    ("float_cond_swapped", Partial(|_, operand| float_condition(float_predicate(operand)?.swapped()))),
    ("sse_cond", Partial(|_, operand| sse_predicate(float_predicate(operand)?))),
    ("sse_cond_swapped", Partial(|_, operand| sse_predicate(float_predicate(operand)?.swapped()))),
    ("sign_mask", Make(|cx, ty, _| lane_mask(cx, ty, false))),
    ("magnitude_mask", Make(|cx, ty, _| lane_mask(cx, ty, true))),
    ("low_bytes", Make(|cx, _, _| pooled(cx.func.int(Ty::I16.vector(8), 0xFF)))),
    ("half_signs", Make(|cx, _, _| pooled(cx.func.int(Ty::I64.vector(2), 1 << 31)))),
    (
        "lane_byte",
        Partial(|m, operand| m.constant(operand)?.checked_mul(m.ty.scalar().bytes().into()).map(Operand::Imm)),
    ),
    (
        "swap_with_first",
        Partial(|m, operand| Some(Operand::Imm(*[0xE4, 0xE1, 0xC6, 0x27].get(m.constant(operand)? as usize)?))),
    ),
    ("dwords", Partial(|m, operand| four_lanes(&regrouped(m, operand, 4)?, [0, 0]))),
    ("dwords_of_both", Partial(|m, operand| four_lanes(&regrouped(m, operand, 4)?, [0, 4]))),
    (
        "words_in_halves",
        Partial(|m, operand| half_words(m, operand, 0).and(half_words(m, operand, 4)).and(Some(operand))),
    ),
    ("low_words", Total(|m, operand| half_words(m, operand, 0))),
    ("high_words", Total(|m, operand| half_words(m, operand, 4))),
    ("byte_shift", Partial(byte_shift)),
    ("bytes_of_first", Make(|cx, ty, operand| pooled(byte_indices(&mut cx.func, ty, operand, 0)))),
    ("bytes_of_second", Make(|cx, ty, operand| pooled(byte_indices(&mut cx.func, ty, operand, 16)))),
];

fn ranged(m: &Match, operand: Operand, range: core::ops::RangeInclusive<i64>) -> Option<Operand> {
    m.constant(operand).filter(|value| range.contains(value)).map(Operand::Imm)
}

fn simm32(m: &mut Match, operand: Operand) -> Option<Operand> {
    ranged(m, operand, i32::MIN.into()..=i32::MAX.into())
}

/// What the root stores: a constant is cut to the width in memory.
fn stored(m: &mut Match, operand: Operand) -> Option<Operand> {
    let narrowed = m.constant(operand).and_then(|value| i32::try_from(sign_extend(value, m.root.ty.bits())).ok());
    Some(narrowed.map_or(operand, |value| Operand::Imm(value.into())))
}

/// The address of a load that the instruction can do itself. SSE demands that a whole vector is aligned.
fn loaded(m: &mut Match, operand: Operand) -> Option<Operand> {
    let load = m.absorbable(operand, G::Load).filter(|load| {
        load.ty == m.ty && (m.ty.bytes() <= 8 || load.align.bytes() >= 16 || m.cx.func.features.contains(super::AVX))
    })?;
    m.cover(load);
    m.address(load.inputs()[0], |address| address.shift <= 3)
}

/// An address that needs no register.
fn near(m: &mut Match, operand: Operand) -> Option<Operand> {
    Some(Operand::Memory(match m.def(operand)? {
        Def::Slot(slot, offset) => Address::new(Base::Slot(slot), offset),
        Def::Symbol(symbol, offset) if m.cx.unit.symbols[symbol].is_direct => {
            Address::new(Base::Symbol(symbol), offset)
        }
        _ => return None,
    }))
}

fn got(m: &mut Match, operand: Operand) -> Option<Operand> {
    Some(Operand::Memory(Address::new(Base::Symbol(m.symbol(operand)?), 0).with_mode(VIA_GOT)))
}

fn condition(name: &str) -> Option<Operand> {
    CONDITIONS.iter().position(|&known| known == name).map(|code| Operand::Condition(code as u8))
}

fn integer_condition(operand: Operand, accepts: fn(IntPredicate) -> bool) -> Option<Operand> {
    use IntPredicate::*;
    let Operand::IntPredicate(predicate) = operand else { return None };
    let name = match predicate {
        Eq => "e",
        Ne => "ne",
        Ugt => "a",
        Uge => "ae",
        Ult => "b",
        Ule => "be",
        Sgt => "g",
        Sge => "ge",
        Slt => "l",
        Sle => "le",
    };
    if accepts(predicate) { condition(name) } else { None }
}

fn float_predicate(operand: Operand) -> Option<FloatPredicate> {
    if let Operand::FloatPredicate(predicate) = operand { Some(predicate) } else { None }
}

/// After `ucomis`, an unordered result looks both equal and below, and sets parity.
fn float_condition(predicate: FloatPredicate) -> Option<Operand> {
    use FloatPredicate::*;
    let rows = [(Ogt, "a"), (Oge, "ae"), (One, "ne"), (Ord, "np"), (Uno, "p"), (Ueq, "e"), (Ult, "b"), (Ule, "be")];
    condition(rows.iter().find(|row| row.0 == predicate)?.1)
}

fn sse_predicate(predicate: FloatPredicate) -> Option<Operand> {
    use FloatPredicate::*;
    [Oeq, Olt, Ole, Uno, Une, Uge, Ugt, Ord]
        .iter()
        .position(|&known| known == predicate)
        .map(|code| Operand::Imm(code as i64))
}

fn pooled(constant: Reg) -> Operand {
    Operand::Memory(Address::new(Base::Reg(constant), 0).with_mode(Address::POOLED))
}

/// A whole vector with each lane's sign bit set, or all its other bits.
fn lane_mask(cx: &mut Context, ty: Ty, is_inverted: bool) -> Operand {
    let sign = 1 << (ty.lane_bits() - 1);
    pooled(cx.func.int(ty.as_int().vector(ty.bits().max(128) / ty.lane_bits()), if is_inverted { !sign } else { sign }))
}

/// The same shuffle on lanes of `size` bytes, if it moves only whole ones.
fn regrouped(m: &Match, operand: Operand, size: i32) -> Option<SmallVec<[i32; 8]>> {
    let bytes = byte_mask(&m.cx.func, m.ty, operand);
    let lane_of = |group: &[i32]| {
        let lane = group.iter().find(|&&byte| byte >= 0).map_or(-1, |byte| byte / size);
        (0..).zip(group).all(|(place, &byte)| byte < 0 || byte == lane * size + place).then_some(lane)
    };
    bytes.chunks(size as usize).map(lane_of).collect()
}

/// Two bits for each of four lanes, whose low and high halves must draw on the four lanes from `firsts`.
fn four_lanes(mask: &[i32], firsts: [i32; 2]) -> Option<Operand> {
    let picks = mask.iter().enumerate().map(|(lane, &entry)| {
        Some(if entry < 0 { 0 } else { entry - firsts[lane / 2] })
            .filter(|pick| (0..4).contains(pick))
            .map(|pick| pick << (2 * lane))
    });
    picks.sum::<Option<i32>>().map(|control| Operand::Imm(control.into()))
}

/// The control for the four 16-bit lanes from `first`, if they draw only on each other.
fn half_words(m: &Match, operand: Operand, first: usize) -> Option<Operand> {
    four_lanes(regrouped(m, operand, 2)?.get(first..first + 4)?, [first as i32; 2])
}

/// A shuffle that moves the first vector down by some bytes.
fn byte_shift(m: &mut Match, operand: Operand) -> Option<Operand> {
    let bytes = byte_mask(&m.cx.func, m.ty, operand);
    let distance = (0..)
        .zip(&bytes)
        .find(|entry| *entry.1 >= 0)
        .map(|(place, byte)| byte - place)
        .filter(|&distance| distance > 0)?;
    (0..)
        .zip(&bytes)
        .all(|(place, &byte)| byte < 0 || byte == place + distance && byte < 16)
        .then_some(Operand::Imm(distance.into()))
}

/// Whether the upper 32 bits of each 64-bit lane are zero.
fn has_only_low_halves(m: &Match, operand: Operand) -> bool {
    let is_short = |number: i64| u32::try_from(number).is_ok();
    let Some(inst) = operand.reg().and_then(|value| m.definition(value)) else {
        return m.constant(operand).is_some_and(is_short);
    };
    match inst.op {
        G::And => m.cx.func.constant(inst.arg(1)).is_some_and(is_short),
        G::LShr => m.cx.func.constant(inst.arg(1)).is_some_and(|amount| (32..64).contains(&amount)),
        op => matches!(op, G::WidenLowU | G::WidenHighU),
    }
}

fn vector_or_memory(m: &mut Match, operand: Operand) -> Option<Operand> {
    let pooled = m.pooled(operand).filter(|_| !m.is_kept_constant(operand));
    pooled.or_else(|| loaded(m, operand)).or(Some(operand))
}
