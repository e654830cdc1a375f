//! Results that are fixed: constant folding, and the identities of the generic intrinsics.

use super::folds;
use crate::ir::{Attr, Detail, Flags, FloatKind, Intrinsic, Op, Value};
use crate::optimize::constants::{
    checked_operator, compare, integer_intrinsic, integer_operation, ones, passed_limit, signed,
};
use crate::optimize::floats;
use crate::optimize::site::{Change, Site, because, require, to};
use crate::prelude::*;

const OPERATORS: &str = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem fneg \
    icmp fcmp trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp bitcast intrinsic";

const ROUNDINGS: &str = "@floor @ceil @trunc @round @roundeven @rint @nearbyint";

folds! {
    "const.fold": OPERATORS, "op(K, K) => K",
        "every operand is constant",
        "Every operand is constant, so the result is too." => fold_const;
    "const.is-constant" when_optimising: "@is.constant", "is.constant(K) => true",
        "`a` is a number",
        "It has turned out to be known now." => |s| s.lanes(s.args::<1>()?[0]).and_then(|_| s.becomes_number(1));
    "hint.expect.const": "@expect", "expect(K, b) => K",
        "`a` is constant",
        "What is known need not be guessed." => |s| s.args().filter(|[a]| a.constant().is_some()).and_then(|[a]| to(a));
    "int.swap.twice": "@bswap @bitreverse", "bswap(bswap x) => x",
        "`a` is the same operation",
        "Reversing twice restores the order." => |s| to(s.called_alike::<1>(s.args::<1>()?[0])?[0]);
    "int.count.one-bit": "@ctpop", "ctpop(x & 1) => x & 1",
        "`a` can only be 0 or 1",
        "Such a value is its own count." => count_one_bit;
    "int.funnel.still": "@fshl @fshr", "fshl(a, b, 0) => a",
        "the amount `c` is a multiple of `W`, or all the bits are alike",
        "The shift changes nothing." => funnel_still;
    "int.checked.fixed": "@*add.sat @*sub.sat @*.with.overflow", "sub.sat(a, a) => 0; add.sat(a, 0) => a",
        "`a` and `b` are equal, undefined or at a limit",
        "The result is fixed, or is the other operand." => checked_fixed;
    "int.overflow.unasked" when_optimising: "extractvalue", "add.with.overflow(x, y).0 => x + y",
        "`a` is checked arithmetic whose flag nothing reads",
        "Plain arithmetic gives the same bits." => overflow_unasked;
    "fp.fabs.positive": "@fabs", "|a| => a",
        "the sign of `a` is known to be clear",
        "There is no sign to take off." => |s| s.args().filter(|&[a]| s.has_clear_sign(a)).and_then(|[a]| to(a));
    "fp.round.whole": ROUNDINGS, "floor(ceil x) => ceil x",
        "`a` is a whole number",
        "There is no fraction to round." => round_whole;
    "fp.minmax.decided": "@minnum @maxnum @minimum @maximum", "min(a, a) => a; min(a, inf) => a",
        "`a` and `b` are the same, or one is undefined, infinite or a NaN",
        "It is known which of the two wins." => extreme;
    "fp.powi.trivial": "@powi", "powi(a, 0) => 1.0; powi(a, 1) => a",
        "the exponent `b` is 0 or 1",
        "There is nothing to multiply." => trivial_power;
    "marker.invariant-group.null": "@*.invariant.group", "launder(null) => null",
        "`a` is undef, or null where null is not valid",
        "It points at nothing that could have changed." => group_of_nothing;
}

fn fold_const(s: &mut Site) -> Option<Change> {
    need((0..).map_while(|index| s.input(s.root, index)).all(|input| input.constant().is_some()))?;
    let inputs = s.inputs(s.root);
    need(!inputs.is_empty())?;
    let result = if s.op() == Op::Call { fold_call(s, &inputs) } else { fold_operator(s, &inputs) };
    let result = require!(s, result, "these constants give one defined result, the same in every environment");
    because!(s, "`{}` of {} can be worked out now.", s.name, list(inputs.iter().map(|&input| s.show(input))));
    to(result)
}

fn fold_operator(s: &mut Site, inputs: &[Value]) -> Option<Value> {
    let op = s.op();
    let ty = s.ty;
    let from = s.bits_of(inputs[0]);
    let to = s.bits(s.ty);
    let source = s.module.types.float_kind(s.type_of(inputs[0]));
    let result = s.module.types.float_kind(ty);
    if op == Op::BitCast {
        let lanes = s.regroup(&s.lanes(inputs[0])?, from, to)?;
        return s.with_lanes(ty, &lanes);
    }
    // In another environment, or with subnormals flushed, floats may come out otherwise.
    need(
        source.or(result).is_none_or(|kind| !s.flushes(kind) && !s.module.has_attr(s.own_attributes(), Attr::StrictFp)),
    )?;
    let detail = s.body[s.root].detail;
    s.fold_lanes(ty, inputs, |x| match (op, detail) {
        (_, Detail::IntPredicate(predicate)) => Some(compare(predicate, x[0], x[1], from).into()),
        (_, Detail::FloatPredicate(predicate)) => floats::compare(predicate, source?, x[0], x[1]).map(u128::from),
        (Op::Trunc | Op::ZExt, _) => Some(x[0]),
        (Op::SExt, _) => Some(signed(x[0], from) as u128),
        (Op::FNeg, _) if source == Some(FloatKind::DoubleDouble) => None,
        (Op::FNeg, _) => Some(x[0] ^ 1 << (from - 1)),
        (Op::FpTrunc | Op::FpExt, _) => floats::nearest(result?, floats::widen(source?, x[0])?),
        (Op::FpToSi | Op::FpToUi, _) => {
            floats::to_integer(source?, x[0], (to <= 128).then_some(to)?, op == Op::FpToSi, false)
        }
        (Op::SiToFp, _) => floats::from_integer(result?, signed(x[0], from)),
        (Op::UiToFp, _) => floats::from_integer(result?, x[0].try_into().ok()?),
        _ => source
            .map_or_else(|| integer_operation(op, x[0], x[1], from), |kind| floats::operation(op, kind, x[0], x[1])),
    })
}

fn fold_call(s: &mut Site, inputs: &[Value]) -> Option<Value> {
    let intrinsic = s.intrinsic(s.root).filter(|intrinsic| intrinsic.is_checked())?;
    let ty = s.ty;
    let bits = s.bits_of(inputs[0]);
    if let Some(operator) = checked_operator(intrinsic).filter(|_| s.module.types.is_aggregate(ty)) {
        let value = s.fold_lanes(s.type_of(inputs[0]), inputs, |x| integer_operation(operator.0, x[0], x[1], bits))?;
        let overflows = s.fold_lanes(s.module.types.member(ty, 1)?, inputs, |x| {
            Some(passed_limit(operator, x[0], x[1], bits).is_some().into())
        })?;
        return s.aggregate(ty, vec![value, overflows]);
    }
    let Some(kind) = s.module.types.float_kind(s.type_of(inputs[0])) else {
        need(s.type_of(inputs[0]) == ty)?;
        return s.fold_lanes(ty, inputs, |x| integer_intrinsic(intrinsic, x, bits));
    };
    need(!s.flushes(kind))?;
    let width = s.bits(ty);
    let last_bits = s.bits_of(*inputs.last()?);
    s.fold_lanes(ty, inputs, |x| match intrinsic {
        Intrinsic::FpToSiSat | Intrinsic::FpToUiSat if width <= 128 => {
            floats::to_integer(kind, x[0], width, intrinsic == Intrinsic::FpToSiSat, true)
        }
        Intrinsic::Powi => {
            floats::from_f64(kind, libm::pow(floats::to_f64(kind, x[0])?, signed(x[1], last_bits) as f64))
        }
        _ => floats::intrinsic(intrinsic, kind, x),
    })
}

fn count_one_bit(s: &mut Site) -> Option<Change> {
    let [a] = s.args()?;
    need(s.known(a).zeros | 1 == ones(s.bits(s.ty)) && s.bits(s.ty) <= 128)?;
    to(a)
}

fn round_whole(s: &mut Site) -> Option<Change> {
    use Intrinsic::*;
    let [a] = s.args()?;
    let is_rounded =
        matches!(s.intrinsic(a.inst()?), Some(Floor | Ceil | Trunc | Round | RoundEven | Rint | NearbyInt));
    need(is_rounded || matches!(s.body[a.inst()?].op, Op::SiToFp | Op::UiToFp))?;
    to(a)
}

fn trivial_power(s: &mut Site) -> Option<Change> {
    let [a, exponent] = s.args()?;
    match s.literal(1)? {
        0 => to(s.float(s.ty, 1.0)?),
        1 if s.bits_of(exponent) > 1 => to(a),
        _ => None,
    }
}

fn funnel_still(s: &mut Site) -> Option<Change> {
    let [a, b, amount] = s.args()?;
    let width = u128::from(s.bits(s.ty));
    let is_still = s.lanes(amount).is_some_and(|lanes| lanes.iter().flatten().all(|amount| amount % width == 0));
    need(is_still || s.is_undef(a) && s.is_undef(b) || a == b && (s.is_zero(a) || s.is_all_ones(a)))?;
    to(if s.intrinsic(s.root)? == Intrinsic::Fshl { a } else { b })
}

fn group_of_nothing(s: &mut Site) -> Option<Change> {
    let [a] = s.args()?;
    need(s.is_undef(a) || s.is_zero(a) && !s.is_null_valid(a))?;
    to(a)
}

fn overflow_unasked(s: &mut Site) -> Option<Change> {
    let [pair, member] = s.args()?;
    let (op, _) = checked_operator(s.intrinsic(pair.inst()?)?).filter(|_| s.is_zero(member))?;
    require!(s, s.is_single_use(pair), "nothing else reads `a`");
    let inputs: [Value; 2] = s.inputs_of(pair.inst()?)?;
    to(s.make(op, &inputs)?)
}

fn checked_fixed(s: &mut Site) -> Option<Change> {
    let (op, is_signed) = checked_operator(s.intrinsic(s.root)?)?;
    let [a, b] = s.args()?;
    let saturates = !s.module.types.is_aggregate(s.ty);
    let ty = s.type_of(a);
    let has_undef = s.is_undef(a) || s.is_undef(b);
    let value = match op {
        // An undefined operand may be the complement of the other, or equal to it, or zero.
        Op::Add if has_undef || saturates && !is_signed && (s.is_all_ones(a) || s.is_all_ones(b)) => {
            s.number(ty, u128::MAX)?
        }
        Op::Mul | Op::Sub if has_undef || op == Op::Sub && a == b => s.zero(ty)?,
        Op::Sub if saturates && !is_signed && (s.is_zero(a) || s.is_all_ones(b)) => s.zero(ty)?,
        _ if saturates && s.is_zero(b) => a,
        _ => return None,
    };
    to(if saturates { value } else { s.pair(value, false)? })
}

fn extreme(s: &mut Site) -> Option<Change> {
    let intrinsic = s.intrinsic(s.root)?;
    let [a, b] = s.args()?;
    let ignores_nan = matches!(intrinsic, Intrinsic::MinNum | Intrinsic::MaxNum);
    // The classes of the infinity that always wins, and of the one that never does.
    let (wins, loses) = if matches!(intrinsic, Intrinsic::MinNum | Intrinsic::Minimum) { (2, 9) } else { (9, 2) };
    let has_no_nan = s.flags_of(s.root.into()).contains(Flags::NNAN);
    [(a, b), (b, a)].into_iter().find_map(|(one, other)| match s.class_of(other) {
        _ if one == other
            || s.is_undef(other)
            || s.called_alike::<2>(one).is_some_and(|inner| inner.contains(&other)) =>
        {
            to(one)
        }
        Some(floats::QUIET_NAN) if ignores_nan => to(one),
        Some(floats::QUIET_NAN) => to(other).filter(|_| s.lanes(other).is_some_and(|lanes| !lanes.contains(&None))),
        Some(class) if class == wins && (ignores_nan || has_no_nan) => to(other),
        Some(class) if class == loses && (!ignores_nan || has_no_nan) => to(one),
        _ => None,
    })
}
