//! Bit counts, funnel shifts, and overflowing and saturating arithmetic.

use super::folds;
use crate::ir::{Attr, Attribute, Flags, Intrinsic, Op, Type, Value};
use crate::optimize::constants::{checked_operator, exact, limits, ones, signed};
use crate::optimize::site::{Change, Site, because, require, to};
use crate::prelude::*;

const COUNTS: &str = "@ctlz @cttz";
const SATURATING: &str = "@uadd.sat @sadd.sat @usub.sat @ssub.sat";

folds! {
    "int.bswap.trunc": "@bswap", "bswap(trunc(bswap x)) => trunc(x >> K)",
        "`a` truncates another bswap",
        "The two reversals cancel, and leave the top bytes." => bswap_trunc;
    "int.count.known": "@ctlz @cttz @ctpop", "ctlz(a) => K",
        "the known bits of `a` fix the count",
        "The known bits leave only one count." => count_known;
    "int.count.permuted": "@ctpop @ctlz @cttz", "ctpop(bswap x) => ctpop(x); ctlz(bitreverse x) => cttz(x)",
        "`a` only moves the bits of another value about, in a way that the count can follow",
        "Moving bits does not change how many are set, and reversing them exchanges the ends." => count_permuted;
    "int.count.nonzero": COUNTS, "ctlz(a, false) => ctlz(a, true)",
        "`a` is known not to be zero, and the call does not say so yet",
        "The operand is never zero, so that case needs no answer." => count_nonzero;
    "int.count.range" for_optimisers: "@ctlz @cttz @ctpop", "ctlz(a) => range(K, K) ctlz(a)",
        "it is wider than i1 and has no range yet",
        "The known bits bound the count." => fold_count_range;
    "int.funnel.shift": "@fshl @fshr", "fshl(a, 0, K) => shl a, K",
        "the amount `c` is constant and no multiple of `W`, and `a` or `b` is zero or undef",
        "Only zeroes come in from the other half." => funnel_shift;
    "int.funnel.amount": "@fshl @fshr", "fshl(a, b, c) reads c mod W",
        "the amount `c` has bits that cannot matter modulo `W`",
        "The amount is taken modulo the width." => funnel_amount;
    "int.commute": "@*add.with.overflow @*mul.with.overflow @uadd.sat @sadd.sat @smin @smax @umin @umax",
        "op(K, a) => op(a, K)",
        "`a` is constant and `b` is not",
        "The constant goes second, where the other rules look for it." => |s| s.constant_last();
    "int.overflow.identity": "@*.with.overflow", "add.with.overflow(a, 0) => {a, false}",
        "`b` is 0, or it multiplies by +1",
        "The result is an operand, so nothing overflows." => overflow_identity;
    "int.overflow.known": "@*.with.overflow", "add.with.overflow(a, b) => {a + b, K}",
        "the ranges of `a` and `b` decide the overflow",
        "The operands' ranges decide whether it overflows." => overflow_known;
    "int.sat.known": SATURATING, "add.sat(a, b) => a + b | limit",
        "the ranges of `a` and `b` decide the saturation",
        "The operands' ranges decide whether it saturates." => sat_known;
    "int.sat.negate": "@ssub.sat", "ssub.sat(a, K) => sadd.sat(a, -K)",
        "`b` is constant, with no lane minimal or undef",
        "Subtracting is adding the negation, which has more rules." => sat_negate;
    "int.sat.nested": SATURATING, "add.sat(add.sat(x, K1), K2) => add.sat(x, K1 + K2)",
        "both add constants, of one sign and with a sum that fits if signed",
        "Two steps in one direction saturate as their sum does." => merge_saturating;
}

fn bswap_trunc(s: &mut Site) -> Option<Change> {
    let [source] = s.called_alike(s.defined_by::<1>(s.args::<1>()?[0], Op::Trunc)?[0])?;
    let top = s.make_with(Op::LShr, source, (s.bits_of(source) - s.bits(s.ty)).into())?;
    to(s.cast(Op::Trunc, top, s.ty)?)
}

fn count_known(s: &mut Site) -> Option<Change> {
    let (count, _) = count_range(s).filter(|(least, most)| least == most)?;
    s.becomes_number(count.into())
}

fn count_nonzero(s: &mut Site) -> Option<Change> {
    let [value] = s.args()?;
    require!(s, s.literal(1) == Some(0), "the call does not yet say that `a` is never zero");
    require!(s, s.is_nonzero(value), "`a` is known not to be zero");
    let yes = s.module.int(Type::I1, 1);
    s.with_inputs(&[(1, yes)])
}

fn fold_count_range(s: &mut Site) -> Option<Change> {
    let has_metadata = s.body.attachments(s.root).iter().any(|attachment| s.module.names[attachment.kind] == *b"range");
    require!(
        s,
        !has_metadata && !s.module.has_attr(s.attributes_of(s.root.into())[0], Attr::Range),
        "it has no range yet"
    );
    let bits = s.bits(s.ty);
    require!(s, bits > 1, "it is wider than i1");
    let (least, most) = count_range(s)?;
    because!(s, "The count is from {least} to {most}.");
    let ty = s.module.types.int(bits);
    let [least, limit] = [least, most + 1].map(|bound| s.module.int(ty, bound.into()));
    s.annotate(None, Attribute::Range(least, limit))
}

fn funnel_shift(s: &mut Site) -> Option<Change> {
    let [high, low] = s.args()?;
    let bits = u128::from(s.bits(s.ty));
    let amount = require!(s, s.literal(2), "the amount `c` is one constant") % bits;
    require!(s, amount > 0, "the amount `c` is no multiple of `W`");
    let left = if s.name == "fshl" { amount } else { bits - amount };
    let is_empty = [high, low].map(|half| s.is_zero(half) || s.is_undef(half));
    require!(s, is_empty.contains(&true), "`a` or `b` is zero or undef");
    because!(
        s,
        "It shifts left by {left} of {bits} bits, and the {} half brings only zeroes.",
        if is_empty[1] { "low" } else { "high" }
    );
    to(if is_empty[1] { s.make_with(Op::Shl, high, left) } else { s.make_with(Op::LShr, low, bits - left) }?)
}

fn funnel_amount(s: &mut Site) -> Option<Change> {
    let [.., amount] = s.args::<3>()?;
    let bits = u128::from(s.bits(s.ty));
    let reduced = if bits.is_power_of_two() {
        s.demand_bits(amount, bits - 1)
    } else {
        s.fold_lanes(s.ty, &[amount], |amount| Some(amount[0] % bits))
            .filter(|&reduced| s.lanes(reduced) != s.lanes(amount))
    }?;
    s.with_inputs(&[(2, reduced)])
}

fn overflow_identity(s: &mut Site) -> Option<Change> {
    let [a, b] = s.args()?;
    let (op, is_signed) = operator(s)?;
    let is_one = s.splat(b) == Some(1) && !(is_signed && s.bits_of(b) == 1);
    let result = if op != Op::Mul {
        need(s.is_zero(b)).map(|()| a)?
    } else if is_one {
        a
    } else {
        s.zero(s.type_of(b)).filter(|_| s.is_zero(b))?
    };
    to(s.pair(result, false)?)
}

fn overflow_known(s: &mut Site) -> Option<Change> {
    let overflows = verdict(s)? != core::cmp::Ordering::Equal;
    let value = plain_operation(s, !overflows)?;
    to(s.pair(value, overflows)?)
}

fn sat_known(s: &mut Site) -> Option<Change> {
    let (least, most) = limits(s.bits(s.ty), operator(s)?.1);
    match verdict(s)? {
        core::cmp::Ordering::Equal => to(plain_operation(s, true)?),
        side => s.becomes_number(if side.is_lt() { least } else { most } as u128),
    }
}

fn sat_negate(s: &mut Site) -> Option<Change> {
    let [a, b] = s.args()?;
    let bits = s.bits(s.ty);
    let lanes = require!(s, s.lanes(b), "`b` is constant");
    require!(s, !lanes.contains(&None) && !lanes.contains(&Some(1 << (bits - 1))), "every lane of `b` has a negation");
    let negated = s.fold_lanes(s.ty, &[b], |b| Some(b[0].wrapping_neg()))?;
    to(s.apply(Intrinsic::SAddSat, &[a, negated])?)
}

/// The least and the greatest count that the operand's known bits allow.
fn count_range(s: &mut Site) -> Option<(u32, u32)> {
    let [value] = s.args()?;
    let bits = s.bits(s.ty);
    need(bits <= 128)?;
    let mut known = s.known_here(value);
    if s.literal(1) == Some(1) && (!known.zeros & ones(bits)).is_power_of_two() {
        // Zero gives poison, so the only bit that can be set may as well be.
        known.ones = !known.zeros & ones(bits);
    }
    let count = |value: u128| {
        crate::optimize::constants::integer_intrinsic(s.intrinsic(s.root)?, &[value], bits).map(|count| count as u32)
    };
    let all_set = count(!known.zeros & ones(bits))?;
    let none_set = count(known.ones)?;
    Some((all_set.min(none_set), all_set.max(none_set)))
}

fn count_permuted(s: &mut Site) -> Option<Change> {
    let mut args = s.inputs(s.root);
    let reversed = s.called(args[0], Intrinsic::BitReverse).map(|[source]| source);
    if s.name != "ctpop" {
        args[0] = reversed?;
        return to(s.apply(if s.name == "ctlz" { Intrinsic::Cttz } else { Intrinsic::Ctlz }, &args)?);
    }
    let rotated = [Intrinsic::Fshl, Intrinsic::Fshr]
        .into_iter()
        .find_map(|funnel| s.called(args[0], funnel))
        .filter(|[a, b]| a == b)
        .map(|[a, _]| a);
    s.with_inputs(&[(0, reversed.or(rotated).or(s.called(args[0], Intrinsic::Bswap).map(|[source]| source))?)])
}

fn operator(s: &Site) -> Option<(Op, bool)> {
    checked_operator(s.intrinsic(s.root)?)
}

/// Whether the exact result is always below the type's range, always within it, or always above it.
fn verdict(s: &mut Site) -> Option<core::cmp::Ordering> {
    let [a, b] = s.args()?;
    let (op, is_signed) = operator(s)?;
    let x = s.range(a, is_signed)?;
    let y = s.range(b, is_signed)?;
    let (least, most) = limits(s.bits_of(a), is_signed);
    let corners = [exact(op, x.0, y.0), exact(op, x.0, y.1), exact(op, x.1, y.0), exact(op, x.1, y.1)];
    let sides = corners.map(|corner| corner.cmp(&corner.clamp(least, most)));
    because!(
        s,
        "The operands are within {}..={} and {}..={}, and the type holds {least}..={most}.",
        x.0,
        x.1,
        y.0,
        y.1
    );
    sides.iter().all(|&side| side == sides[0]).then_some(sides[0])
}

fn plain_operation(s: &mut Site, never_wraps: bool) -> Option<Value> {
    let (op, is_signed) = operator(s)?;
    if never_wraps {
        s.flags = if is_signed { Flags::NSW } else { Flags::NUW };
    }
    s.make(op, &s.args::<2>()?)
}

fn merge_saturating(s: &mut Site) -> Option<Change> {
    let [inner, outer] = s.args()?;
    let (_, is_signed) = operator(s)?;
    let bits = s.bits(s.ty);
    need(bits < 127)?;
    let [source, first] = require!(s, s.called_alike(inner), "`a` is the same operation");
    let [x, y] =
        <[u128; 2]>::from(require!(s, s.splat(first).zip(s.splat(outer)), "`b` and the step in `a` are constant"))
            .map(|constant| if is_signed { signed(constant, bits) } else { constant as i128 });
    let (least, most) = limits(bits, is_signed);
    require!(s, (x < 0) == (y < 0), "`b` has the sign of the step in `a`");
    require!(s, !is_signed || (least..=most).contains(&(x + y)), "the sum of `b` and the step in `a` fits `W` bits");
    because!(s, "Steps of {x} and {y} make one of {}.", (x + y).min(most));
    let sum = s.number(s.ty, (x + y).min(most) as u128)?;
    s.with_inputs(&[(0, source), (1, sum)])
}
