//! What follows from the bits that are known of a value, and from those that are read of it.

use super::folds;
use crate::ir::{Flags, IntPredicate, Intrinsic, Op, Value};
use crate::optimize::constants::{compare, ones};
use crate::optimize::site::{Change, Site, because, require, to};
use crate::prelude::*;

folds! {
    "demand.bits": "and lshr trunc", "trunc(bswap a) reads the high bits of a",
        "the bits of `a` that are read have a simpler source",
        "Bits that nothing reads need not be computed." => demand_bits;
    "demand.part" when_optimising: "and lshr trunc", "trunc(x | y << 32) => trunc x",
        "`a` is an `or`, and one side of it can set none of the bits that are read",
        "Only one of the parts that were put together is wanted." => demand_part;
    "known.nonnull": "icmp", "icmp ne p, null => true",
        "`a` is a pointer that cannot be null, and `b` is null",
        "An object is never at address zero." => compare_with_null;
    "known.compare": "icmp", "icmp(a, K) => true | false",
        "what is known of `a` decides its comparison with the constant `b`",
        "Every value that it can have gives the same answer." => decide;
    "known.mask": "and", "a & K => a | 0",
        "the constant `b` keeps all of the bits that `a` can have, or none",
        "The mask has nothing to decide." => needless_mask;
    "known.three-way" when_optimising: "icmp", "icmp slt (ucmp x, y), 0 => icmp ult x, y",
        "`a` is the order of two values, and `b` is constant",
        "The two values can be compared themselves." => three_way;
}

/// The bits of its first operand that a mask, a right shift or a truncation reads.
fn bits_read(s: &Site) -> Option<u128> {
    let all = ones(s.bits(s.ty));
    match s.op() {
        Op::And => s.literal(1),
        Op::LShr => Some(all.checked_shl(s.literal(1)?.try_into().ok()?)? & all),
        _ => Some(all),
    }
}

fn with_simpler_source(s: &mut Site, simpler: Value) -> Option<Change> {
    // `exact`, `nuw` and `nsw` spoke of the bits that are not read.
    let root = s.root;
    s.body.insts[root].flags = Flags::empty();
    s.with_inputs(&[(0, simpler)])
}

fn demand_bits(s: &mut Site) -> Option<Change> {
    let [first] = s.args()?;
    // Only the intrinsics that move bits are worth looking through.
    need(matches!(s.intrinsic(first.inst()?)?, Intrinsic::Bswap | Intrinsic::Fshl | Intrinsic::Fshr))?;
    let bits = bits_read(s)?;
    let simpler = require!(s, s.demand_bits(first, bits), "the bits of `a` that are read have a simpler source");
    with_simpler_source(s, simpler)
}

fn demand_part(s: &mut Site) -> Option<Change> {
    let [first] = s.args()?;
    need(s.bits_of(first) <= 128)?;
    // A field in the middle is shifted down and then cut.
    let (whole, shift) = match s.defined_by(first, Op::LShr).filter(|_| s.op() != Op::LShr && s.is_single_use(first)) {
        Some([whole, amount]) => (whole, u32::try_from(s.splat(amount)?).ok()?),
        None => (first, 0),
    };
    let [a, b] = s.defined_by(whole, Op::Or)?;
    let bits = bits_read(s)?.checked_shl(shift)? & ones(s.bits_of(whole));
    let sides = [(a, b), (b, a)].into_iter().find(|pair| !s.known(pair.1).zeros & bits == 0);
    let (kept, _) = require!(s, sides, "one side of the `or` can set none of the bits that are read");
    because!(s, "Only the bits {bits:#x} of {} are read, and those all come from {}.", s.show(whole), s.show(kept));
    let simpler = if whole == first { kept } else { s.make_with(Op::LShr, kept, shift.into())? };
    with_simpler_source(s, simpler)
}

fn compare_with_null(s: &mut Site) -> Option<Change> {
    let (predicate, a, b) = s.comparison(s.root.into())?;
    need(s.module.types.is_pointer(s.type_of(a)) && predicate.is_equality() && s.is_zero(b))?;
    require!(s, s.is_nonnull(a), "`a` cannot be null");
    because!(s, "{} is known not to be null.", s.show(a));
    s.becomes_number((predicate == IntPredicate::Ne).into())
}

fn needless_mask(s: &mut Site) -> Option<Change> {
    let [a, b] = s.args()?;
    let mask = s.splat(b)?;
    let possible = !s.known(a).zeros & ones(s.bits(s.ty));
    need(possible != ones(s.bits(s.ty)) || mask == 0 || mask == possible)?;
    require!(s, possible & !mask == 0 || possible & mask == 0, "`b` keeps all of the bits that `a` can have, or none");
    let kept = if possible & !mask == 0 { "all" } else { "none" };
    because!(s, "{} can only have the bits {possible:#x}, and the mask {mask:#x} keeps {kept} of them.", s.show(a));
    if possible & !mask == 0 { to(a) } else { s.becomes_zero() }
}

fn decide(s: &mut Site) -> Option<Change> {
    let (predicate, a, b) = s.comparison(s.root.into())?;
    let constant = s.splat(b)?;
    let known = s.known(a);
    let bits = s.bits_of(a);
    need(known.zeros | known.ones != 0 || constant == 0 && !predicate.is_equality() || constant == ones(bits))?;
    let (least, most) = s.range(a, predicate.is_signed())?;
    let [low, high] = [least, most].map(|end| compare(predicate, end as u128 & ones(bits), constant, bits));
    let holds = match predicate.is_equality() {
        true => {
            need(constant & known.zeros != 0 || !constant & known.ones != 0).map(|()| predicate == IntPredicate::Ne)?
        }
        false => require!(s, (low == high).then_some(low), "all that `a` can be is on one side of `b`"),
    };
    because!(
        s,
        "{} is within {least}..={most}, with the bits {:#x} set and {:#x} clear.",
        s.show(a),
        known.ones,
        known.zeros
    );
    s.becomes_number(holds.into())
}

fn three_way(s: &mut Site) -> Option<Change> {
    use IntPredicate::*;
    let (predicate, order, bound) = s.comparison(s.root.into())?;
    let signed = s.called(order, Intrinsic::SCmp);
    let [x, y] = signed.or(s.called(order, Intrinsic::UCmp))?;
    let bound = s.module.as_int(bound)?;
    let answers = [-1, 0, 1].map(|order| predicate.holds(order, bound));
    let agrees = |direct: &IntPredicate| [-1, 0, 1].map(|order| direct.holds(order, 0)) == answers;
    let direct = require!(s, [Slt, Sle, Sgt, Sge, Eq, Ne].into_iter().find(agrees), "the answer depends on the order");
    to(s.icmp(if signed.is_some() { direct } else { direct.unsigned() }, x, y)?)
}
