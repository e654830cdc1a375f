//! Float intrinsics.

use super::*;

const EXTREMES: &str = "@minnum @maxnum @minimum @maximum";
const FUSED: &str = "@fma @fmuladd";

folds! {
    "fp.commute": "@minnum @maxnum @minimum @maximum @fma @fmuladd", "op(K, a) => op(a, K)", "only the first operand is constant",
        "The constant goes second, where the other rules look for it." => |s| start(s).and_then(|()| s.constant_last());
    "fp.minmax.negated": EXTREMES, "min(-a, -b) => -max(a, b)", "both operands are negated, and one is used only here", "Negation reverses the order, and one is cheaper than two." => |s| {
        let [a, b] = start(s).and(s.args()).filter(|&[a, b]| s.is_single_use(a) || s.is_single_use(b))?;
        let (opposite, inner) = (if s.name.starts_with("min") { s.name.replace("min", "max") } else { s.name.replace("max", "min") }, [s.negated(a)?, s.negated(b)?]);
        let extreme = s.apply(Intrinsic::from_word(opposite.as_bytes())?, &inner)?;
        to(s.make(Op::FNeg, &[extreme])?)
    };
    "fp.minmax.nested": EXTREMES, "min(min(x, K1), K2) => min(x, min(K1, K2))", "the operand is the same operation, and both have a constant that is no signalling NaN", "The two constants can be compared now." => |s| {
        let [inner, outer] = start(s).and(s.args())?;
        let ([source, first], kind, intrinsic) = (s.called_alike(inner)?, s.format_of(outer)?, s.intrinsic(s.root)?);
        let both = s.fold_lanes(s.ty, &[first, outer], |lanes| floats::intrinsic(intrinsic, kind, lanes))?;
        s.flags &= s.flags_of(inner);
        to(s.apply(intrinsic, &[source, both])?)
    };
    "fp.fmuladd.fast" for_optimisers: "@fmuladd", "fmuladd(a, b, c) => a * b + c", "the call is `fast`", "With every fast-math flag, the two operations may be fused again later." => |s| {
        let [a, b, c] = start(s).and(s.args()).filter(|_| s.flags == Flags::FAST)?;
        let product = s.make(Op::FMul, &[a, b])?;
        to(s.make(Op::FAdd, &[product, c])?)
    };
    "fp.fma.negated": FUSED, "fma(-a, -b, c) => fma(a, b, c)", "both factors are negated", "The two signs cancel." => |s| {
        let [a, b] = start(s).and(s.args())?;
        let inner = [(0, s.negated(a)?), (1, s.negated(b)?)];
        s.with_inputs(&inner)
    };
    "fp.fma.square": FUSED, "fma(|a|, |a|, c) => fma(a, a, c)", "both factors are the magnitude of one value", "A square does not depend on the sign." => |s| {
        let [a, b] = start(s).and(s.args())?.map(|factor| s.called::<1>(factor, Intrinsic::Fabs));
        a.filter(|_| a == b).and_then(|[source]| s.with_inputs(&[(0, source), (1, source)]))
    };
    "fp.fma.one": FUSED, "fma(a, 1.0, c) => a + c", "the second factor is 1.0", "The product is exact, so only the sum rounds." => |s| {
        let [a, one, c] = start(s).and(s.args())?;
        need(s.splat(one)? == floats::from_f64(s.format_of(one)?, 1.0)?).and_then(|()| to(s.make(Op::FAdd, &[a, c])?))
    };
    "fp.powi.small": "@powi", "powi(a, -1) => 1.0 / a; powi(a, 2) => a * a", "the exponent is -1 or 2", "One operation gives this power." => |s| {
        let ([base, exponent], one) = (start(s).and(s.args())?, s.float(s.ty, 1.0)?);
        match signed(s.splat(exponent)?, s.bits_of(exponent)) {
            -1 => to(s.make(Op::FDiv, &[one, base])?),
            2 => to(s.make(Op::FMul, &[base, base])?),
            _ => None,
        }
    };
    "fp.fabs.select": "@fabs", "|c ? K1 : K2| => c ? |K1| : |K2|", "the operand selects between constants", "The magnitudes of the constants are known." => |s| {
        let [choice] = start(s).and(s.args())?;
 let ([condition, a, b], sign) = (s.defined_by(choice, Op::Select)?, 1 << (s.bits(s.ty) - 1));
        let [a, b] = [a, b].map(|side| s.fold_lanes(s.ty, &[side], |lane| Some(lane[0] & !sign)));
        to(s.make(Op::Select, &[condition, a?, b?])?)
    };
    "fp.narrow": "@fabs @ceil @floor @round @roundeven @nearbyint @rint @trunc", "floor(fpext x) => fpext(floor x)", "the operand is a single-use fpext", "The result fits the narrow type exactly." => |s| {
        let [wide] = start(s).and(s.args()).filter(|&[wide]| s.is_single_use(wide))?;
        let narrow = s.apply(s.intrinsic(s.root)?, &s.defined_by::<1>(wide, Op::FpExt)?)?;
        to(s.cast(Op::FpExt, narrow, s.ty)?)
    };
    "fp.cos.sign": "@cos @amdgcn.cos.* @fabs", "cos(-a) | cos(|a|) => cos(a)", "the operand is negated or is a magnitude", "The result does not depend on the operand's sign." => |s| {
        let [angle] = start(s).and(s.args())?;
        // A subtraction may change a NaN, which `fabs` would show.
        let negated = if s.name == "fabs" { s.defined_by(angle, Op::FNeg).map(|[inner]| inner) } else { s.negated(angle) };
        s.with_inputs(&[(0, negated.or(s.called(angle, Intrinsic::Fabs).map(|[inner]| inner))?)])
    };
    "fp.sin.negated": "@sin", "sin(-a) => -sin(a)", "the operand is a single-use negation", "The sine is odd, and a negated result often folds into its user." => |s| {
        let [angle] = start(s).and(s.args()).filter(|&[angle]| s.is_single_use(angle))?;
        let sine = s.negated(angle).and_then(|angle| s.apply(Intrinsic::Sin, &[angle]))?;
        to(s.make(Op::FNeg, &[sine])?)
    };
}

/// Checks that the call uses the default environment, and has new instructions keep its flags.
fn start(s: &mut Site) -> Option<()> {
    s.keep_flags();
    s.format_of(s.root.into()).filter(|&kind| kind != FloatKind::DoubleDouble).map(drop)
}
