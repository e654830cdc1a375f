//! NVVM. A `float` form is the generic operation only if it treats subnormals as the function does.

use super::folds;
use crate::ir::{FloatKind, Intrinsic, Op};
use crate::optimize::site::{Change, Site, because, require, to};
use crate::prelude::*;

const INTRINSICS: &[(&str, Intrinsic)] = &[
    ("nvvm.ceil.*", Intrinsic::Ceil),
    ("nvvm.floor.*", Intrinsic::Floor),
    ("nvvm.trunc.*", Intrinsic::Trunc),
    ("nvvm.fmin.*", Intrinsic::MinNum),
    ("nvvm.fmax.*", Intrinsic::MaxNum),
    ("nvvm.*2ui.rz nvvm.*2ull.rz", Intrinsic::FpToUiSat),
    ("nvvm.*2i.rz nvvm.*2ll.rz", Intrinsic::FpToSiSat),
];

const OPERATORS: &[(&str, Op)] = &[
    ("nvvm.add.*", Op::FAdd),
    ("nvvm.mul.*", Op::FMul),
    ("nvvm.div.*", Op::FDiv),
    ("nvvm.ui2* nvvm.ull2*", Op::UiToFp),
    ("nvvm.i2* nvvm.ll2*", Op::SiToFp),
];

const NAN_GIVES_ZERO: &str = "nvvm.f2i.* nvvm.f2ui.*";
const NEAREST_OR_EXACT: &str = "nvvm.*.rn nvvm.i2d.* nvvm.ui2d.*";

folds! {
    "nvvm.rounding": "@nvvm.ceil.* @nvvm.floor.* @nvvm.trunc.*", "nvvm.ceil(a) => ceil(a)",
        "its flushing of subnormals is the function's",
        "It rounds as the generic intrinsic does." => rounding;
    "nvvm.round": "@nvvm.round.*", "nvvm.round(a) => roundeven(a)",
        "its flushing of subnormals is the function's",
        "It rounds ties to even." => |s| generic(s, Intrinsic::RoundEven);
    "nvvm.fabs": "@nvvm.fabs.*", "nvvm.fabs(a) => fabs(a)",
        "its flushing of subnormals is the function's",
        "It clears the sign." => |s| generic(s, Intrinsic::Fabs);
    "nvvm.fma": "@nvvm.fma.rn.*", "nvvm.fma.rn(a, b, c) => fma(a, b, c)",
        "its flushing of subnormals is the function's",
        "It rounds once, to nearest." => |s| generic(s, Intrinsic::Fma);
    "nvvm.minmax": "@nvvm.fmin.* @nvvm.fmax.*", "nvvm.fmin(a, b) => minnum(a, b)",
        "its flushing of subnormals is the function's",
        "It ignores a NaN, as the generic intrinsic does." => minmax;
    "nvvm.sqrt": "@nvvm.sqrt.rn.* @nvvm.sqrt.f", "nvvm.sqrt.rn(a) => sqrt(a)",
        "its flushing of subnormals is the function's",
        "It is the correctly rounded square root." => |s| generic(s, Intrinsic::Sqrt);
    "nvvm.arith": "@nvvm.add.rn.* @nvvm.mul.rn.* @nvvm.div.rn.*", "nvvm.add.rn(a, b) => fadd a, b",
        "its flushing of subnormals is the function's",
        "It rounds to nearest; without flags, the operator is never fused." => arith;
    "nvvm.rcp": "@nvvm.rcp.rn.*", "nvvm.rcp.rn(a) => fdiv 1.0, a",
        "its flushing of subnormals is the function's",
        "It is the correctly rounded reciprocal." => rcp;
    "nvvm.to-int": "@nvvm.f2i.rz @nvvm.f2ui.rz @nvvm.f2ll.rz @nvvm.f2ull.rz @nvvm.d2i.rz @nvvm.d2ui.rz @nvvm.d2ll.rz \
         @nvvm.d2ull.rz",
        "nvvm.f2i.rz(a) => fptosi.sat(a)",
        "it turns NaN into 0, or `a` is never NaN",
        "It rounds towards zero and saturates." => to_int;
    "nvvm.from-int": "@nvvm.*i2f.r* @nvvm.*i2d.r* @nvvm.*ll2f.r* @nvvm.*ll2d.r*", "nvvm.i2f.rn(a) => sitofp a",
        "it rounds `a` to nearest, or is exact",
        "It rounds as the cast does." => from_int;
}

fn rounding(s: &mut Site) -> Option<Change> {
    generic(s, s.row(INTRINSICS)?)
}

fn minmax(s: &mut Site) -> Option<Change> {
    generic(s, s.row(INTRINSICS)?)
}

fn arith(s: &mut Site) -> Option<Change> {
    let op = s.row(OPERATORS)?;
    mode_matches(s).and_then(|()| to(s.make(op, &s.inputs(s.root))?))
}

fn rcp(s: &mut Site) -> Option<Change> {
    let [value] = s.args()?;
    let one = s.float(s.ty, 1.0)?;
    mode_matches(s).and_then(|()| to(s.make(Op::FDiv, &[one, value])?))
}

fn to_int(s: &mut Site) -> Option<Change> {
    let [value] = s.args().filter(|&[value]| s.is_one_of(NAN_GIVES_ZERO) || s.is_never_nan(value))?;
    to(s.call_to(s.row(INTRINSICS)?, s.ty, &[value])?)
}

fn from_int(s: &mut Site) -> Option<Change> {
    need(s.is_one_of(NEAREST_OR_EXACT))?;
    to(s.cast(s.row(OPERATORS)?, s.args::<1>()?[0], s.ty)?)
}

fn mode_matches(s: &mut Site) -> Option<()> {
    // What is left must be the operation and its rounding alone: other words, such as `nan`, change the meaning.
    let words = s.name.split('.').skip(2).filter(|&word| word != "rn").collect::<Vec<_>>();
    let kind = s.format_of(s.root.into())?;
    let flushes = s.flushes(FloatKind::Single);
    match words[..] {
        _ if s.name == "nvvm.sqrt.f" => {}
        ["d" | "f64"] => need(kind == FloatKind::Double)?,
        ["f" | "f32"] => require!(s, !flushes, "the function keeps float subnormals, as this form does"),
        ["ftz", "f" | "f32"] => {
            require!(s, always_flushes(s), "the function flushes float subnormals, as this form does")
        }
        _ => return s.decline("it is the plain form for `float` or `double`"),
    }
    let mode = if flushes && kind == FloatKind::Single { "flushes" } else { "keeps" };
    because!(
        s,
        "`{}` of {} {mode} subnormals, as the generic operation does here.",
        s.name,
        list(s.inputs(s.root).iter().map(|&input| s.show(input)))
    );
    Some(())
}

/// Unlike [`Site::flushes`], false if the mode is only known at run time.
fn always_flushes(s: &Site) -> bool {
    let read = |key| s.module.attr_string(s.own_attributes(), key);
    read("denormal-fp-math-f32").or(read("denormal-fp-math")).is_some_and(|mode| mode.starts_with("preserve-sign"))
        || read("nvptx-f32ftz") == Some("true")
}

fn generic(s: &mut Site, intrinsic: Intrinsic) -> Option<Change> {
    mode_matches(s)?;
    to(s.apply(intrinsic, &s.inputs(s.root))?)
}
