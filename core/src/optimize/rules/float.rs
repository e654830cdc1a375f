//! Float intrinsics.

use super::folds;
use crate::ir::{Flags, FloatKind, Intrinsic, Op, Value};
use crate::optimize::constants::signed;
use crate::optimize::floats;
use crate::optimize::site::{Change, Site, because, require, to};
use crate::prelude::*;

const EXTREMES: &str = "@minnum @maxnum @minimum @maximum";
const FUSED: &str = "@fma @fmuladd";

folds! {
    "fp.commute": "@minnum @maxnum @minimum @maximum @fma @fmuladd", "op(K, a) => op(a, K)",
        "`a` is constant and `b` is not",
        "The constant goes second, where the other rules look for it." => |s| start(s).and_then(|()| s.constant_last());
    "fp.minmax.negated": EXTREMES, "min(-a, -b) => -max(a, b)",
        "both `a` and `b` are negations, and one is used only here",
        "Negation reverses the order, and one is cheaper than two." => minmax_negated;
    "fp.minmax.nested": EXTREMES, "min(min(x, K1), K2) => min(x, min(K1, K2))",
        "`a` is the same operation, and its constant and `b` are no signalling NaNs",
        "The two constants can be compared now." => minmax_nested;
    "fp.fmuladd.fast" for_optimisers: "@fmuladd", "fmuladd(a, b, c) => a * b + c",
        "the call on `a`, `b` and `c` is `fast`",
        "With every fast-math flag, the two operations may be fused again later." => fmuladd_fast;
    "fp.fma.negated": FUSED, "fma(-a, -b, c) => fma(a, b, c)",
        "both `a` and `b` are negations",
        "The two signs cancel." => fma_negated;
    "fp.fma.square": FUSED, "fma(|a|, |a|, c) => fma(a, a, c)",
        "`a` and `b` are the magnitude of one value",
        "A square does not depend on the sign." => fma_square;
    "fp.fma.one": FUSED, "fma(a, 1.0, c) => a + c",
        "the factor `b` is 1.0",
        "The product is exact, so only the sum rounds." => fma_one;
    "fp.powi.small": "@powi", "powi(a, -1) => 1.0 / a; powi(a, 2) => a * a",
        "the exponent (`b`) is -1 or 2",
        "One operation gives this power." => powi_small;
    "fp.fabs.select": "@fabs", "|c ? K1 : K2| => c ? |K1| : |K2|",
        "`a` selects between constants",
        "The magnitudes of the constants are known." => fabs_select;
    "fp.narrow": "@fabs @ceil @floor @round @roundeven @nearbyint @rint @trunc", "floor(fpext x) => fpext(floor x)",
        "`a` is a single-use fpext",
        "The result fits the narrow type exactly." => fold_narrow;
    "fp.cos.sign": "@cos @amdgcn.cos.* @fabs", "cos(-a) | cos(|a|) => cos(a)",
        "`a` is a negation or a magnitude",
        "The result does not depend on the operand's sign." => cos_sign;
    "fp.sin.negated": "@sin", "sin(-a) => -sin(a)",
        "`a` is a single-use negation",
        "The sine is odd, and a negated result often folds into its user." => sin_negated;
}

const OPPOSITES: &[(&str, Intrinsic)] = &[
    ("minnum", Intrinsic::MaxNum),
    ("maxnum", Intrinsic::MinNum),
    ("minimum", Intrinsic::Maximum),
    ("maximum", Intrinsic::Minimum),
];

fn minmax_negated(s: &mut Site) -> Option<Change> {
    let [a, b] = start(s).and(s.args())?;
    let inner = [require!(s, s.negated(a), "`a` is a negation"), require!(s, s.negated(b), "`b` is a negation")];
    require!(s, s.is_single_use(a) || s.is_single_use(b), "`a` or `b` is used only here");
    let opposite = s.row(OPPOSITES)?;
    let extreme = s.apply(opposite, &inner)?;
    to(s.make(Op::FNeg, &[extreme])?)
}

fn minmax_nested(s: &mut Site) -> Option<Change> {
    let [inner, outer] = start(s).and(s.args())?;
    let intrinsic = s.intrinsic(s.root)?;
    let [source, first] = require!(s, s.called_alike(inner), "`a` is the same operation");
    let kind = s.format_of(outer)?;
    let both = s.fold_lanes(s.ty, &[first, outer], |lanes| floats::intrinsic(intrinsic, kind, lanes));
    let both = require!(s, both, "`b` and the second operand of `a` are constants, and no signalling NaNs");
    because!(s, "Of {} and {}, the bound that counts is {}.", s.show(first), s.show(outer), s.show(both));
    s.flags &= s.flags_of(inner);
    to(s.apply(intrinsic, &[source, both])?)
}

fn fmuladd_fast(s: &mut Site) -> Option<Change> {
    let [a, b, c] = start(s).and(s.args()).filter(|_| s.flags == Flags::FAST)?;
    let product = s.make(Op::FMul, &[a, b])?;
    to(s.make(Op::FAdd, &[product, c])?)
}

fn fma_negated(s: &mut Site) -> Option<Change> {
    let [a, b] = start(s).and(s.args())?;
    let inner =
        [(0, require!(s, s.negated(a), "`a` is a negation")), (1, require!(s, s.negated(b), "`b` is a negation"))];
    s.with_inputs(&inner)
}

fn fma_square(s: &mut Site) -> Option<Change> {
    let [a, b] = start(s).and(s.args())?.map(|factor| s.called::<1>(factor, Intrinsic::Fabs));
    a.filter(|_| a == b).and_then(|[source]| s.with_inputs(&[(0, source), (1, source)]))
}

fn fma_one(s: &mut Site) -> Option<Change> {
    let [a, one, c] = start(s).and(s.args())?;
    need(s.splat(one)? == floats::from_f64(s.format_of(one)?, 1.0)?).and_then(|()| to(s.make(Op::FAdd, &[a, c])?))
}

fn powi_small(s: &mut Site) -> Option<Change> {
    let [base, exponent] = start(s).and(s.args())?;
    let one = s.float(s.ty, 1.0)?;
    match signed(s.splat(exponent)?, s.bits_of(exponent)) {
        -1 => to(s.make(Op::FDiv, &[one, base])?),
        2 => to(s.make(Op::FMul, &[base, base])?),
        _ => None,
    }
}

fn fabs_select(s: &mut Site) -> Option<Change> {
    let [choice] = start(s).and(s.args())?;
    let [condition, a, b] = s.defined_by(choice, Op::Select)?;
    let sign = 1 << (s.bits(s.ty) - 1);
    let [a, b] = [a, b].map(|side| s.fold_lanes(s.ty, &[side], |lane| Some(lane[0] & !sign)));
    to(s.make(Op::Select, &[condition, a?, b?])?)
}

fn fold_narrow(s: &mut Site) -> Option<Change> {
    let [wide] = start(s).and(s.args())?;
    let source: [Value; 1] = require!(s, s.defined_by(wide, Op::FpExt), "`a` is an fpext");
    require!(s, s.is_single_use(wide), "`a` is used only here");
    let narrow = s.apply(s.intrinsic(s.root)?, &source)?;
    to(s.cast(Op::FpExt, narrow, s.ty)?)
}

fn cos_sign(s: &mut Site) -> Option<Change> {
    let [angle] = start(s).and(s.args())?;
    // A subtraction may change a NaN, which `fabs` would show.
    let negated = if s.name == "fabs" { s.defined_by(angle, Op::FNeg).map(|[inner]| inner) } else { s.negated(angle) };
    s.with_inputs(&[(0, negated.or(s.called(angle, Intrinsic::Fabs).map(|[inner]| inner))?)])
}

fn sin_negated(s: &mut Site) -> Option<Change> {
    let [angle] = start(s).and(s.args())?;
    let inner = require!(s, s.negated(angle), "`a` is a negation");
    require!(s, s.is_single_use(angle), "`a` is used only here");
    let sine = s.apply(Intrinsic::Sin, &[inner])?;
    to(s.make(Op::FNeg, &[sine])?)
}

/// Checks that the format has one sign bit, and has new instructions keep its flags.
fn start(s: &mut Site) -> Option<()> {
    s.keep_flags();
    s.format_of(s.root.into()).filter(|&kind| kind != FloatKind::DoubleDouble).map(drop)
}
