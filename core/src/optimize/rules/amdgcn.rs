//! AMDGCN.

use super::folds;
use crate::ir::{
    Attr, AttrSet, Attribute, Constant, Detail, Flags, FloatKind, FloatPredicate, IntPredicate, Intrinsic, Metadata,
    Op, Type, TypeKind, Value,
};
use crate::optimize::constants::ones;
use crate::optimize::floats;
use crate::optimize::site::{Change, Site, because, require, to};
use crate::prelude::*;
use rustc_apfloat::Round;

const CLASS: &str = "@amdgcn.class.*";
const FIELDS: &str = "@amdgcn.ubfe.* @amdgcn.sbfe.*";
const COMPARES: &str = "@amdgcn.icmp.* @amdgcn.fcmp.*";
const ALL_CLASSES: u128 = 0x3FF;
const NANS: u128 = 0b11;
const ZEROS: u128 = 0b110_0000;

folds! {
    "amdgcn.rcp.undef": "@amdgcn.rcp.f* @amdgcn.rcp.bf16 @amdgcn.rsq.f* @amdgcn.rsq.bf16", "rcp(undef) => NaN",
        "the operand is undef",
        "The operand may be a NaN." => |s| undefined(s, 0).and_then(|()| to(s.float(s.ty, f64::NAN)?));
    "amdgcn.rcp.const": "@amdgcn.rcp.f*", "rcp(K) => 1 / K",
        "`a` is constant",
        "The reciprocal is rounded to nearest." => rcp_const;
    "amdgcn.frexp.const": "@amdgcn.frexp.*", "frexp(K) => K",
        "`a` is constant",
        "The number splits into a fraction and a power of two." => frexp_const;
    "amdgcn.frexp.undef": "@amdgcn.frexp.*", "frexp(undef) => 0",
        "the operand is undef",
        "The operand may be zero." => |s| undefined(s, 0).and_then(|()| s.becomes_zero());
    "amdgcn.class.trivial": CLASS, "class(a, all | none) => true | false",
        "the mask `b` has every class or none",
        "Every number is in exactly one class." => class_trivial;
    "amdgcn.class.undef": CLASS, "class(undef, m) => m != 0",
        "the operand is undef",
        "The operand may be of any class in the mask." => class_undef;
    "amdgcn.class.const": CLASS, "class(K, K) => K",
        "both `a` and `b` are constant",
        "The number's class is known." => class_const;
    "amdgcn.class.trim": CLASS, "class(a, K) => class(a, fewer bits)",
        "the mask `b` has bits that cannot matter for `a`",
        "No number is in the classes that are dropped." => class_trim;
    "amdgcn.class.compare": CLASS, "class(a, NaNs | zeros) => fcmp",
        "the mask `b` is just the NaNs, or just the zeros while subnormals are kept",
        "One comparison tests just these classes." => class_compare;
    "amdgcn.pack.undef": "@amdgcn.cvt.pk*", "pk(undef, undef) => undef",
        "both operands are undef",
        "Any halves may come out." => |s| s.undef_of_undefs();
    "amdgcn.pkrtz.const": "@amdgcn.cvt.pkrtz", "pkrtz(K, K) => K",
        "both `a` and `b` are constant",
        "Each float is rounded towards zero, to a half." => pkrtz_const;
    "amdgcn.bfe.zero": FIELDS, "bfe(a, o, 0) => 0",
        "the width `c` is 0 modulo `W`, or the source `a` is undef",
        "The field is empty, or may be zero." => bfe_zero;
    "amdgcn.bfe.wrap": FIELDS, "bfe(a, K, K) => bfe(a, K mod W, K mod W)",
        "the offset `b` or the width `c` is a constant of at least `W`",
        "Only the low bits of the offset and width count." => bfe_wrap;
    "amdgcn.bfe.shifts": FIELDS, "bfe(a, K, K) => (a << K) >> K",
        "the offset `b` and the width `c` are constant",
        "Two shifts move the field to the top and then to the bottom." => extract_field;
    "amdgcn.exp.disabled": "@amdgcn.exp.f* @amdgcn.exp.i* @amdgcn.exp.compr.*",
        "exp(t, K, a...) => exp(t, K, poison...)",
        "the enable bits `b` leave out a source that is not yet undefined",
        "A source that is not enabled is not read." => exp_disabled;
    "amdgcn.fmed3.nan": "@amdgcn.fmed3.*", "fmed3(a, b, NaN) => minnum(a, b)",
        "one of `a`, `b` and `c` is undef or a quiet NaN, and none is a signalling NaN",
        "With a NaN among them, the median is an extreme of the other two." => median_with_nan;
    "amdgcn.fmed3.const": "@amdgcn.fmed3.*", "fmed3(K, K, K) => K",
        "`a`, `b` and `c` are constant numbers",
        "The middle one is known." => fmed3_const;
    "amdgcn.fmed3.order": "@amdgcn.fmed3.*", "fmed3(K, a, b) => fmed3(a, b, K)",
        "a constant precedes a variable in `a`, `b`, `c`, in IEEE mode or without NaNs",
        "Constants go last, where the other rules look for them." => fmed3_order;
    "amdgcn.cmp.const": COMPARES, "icmp(K, K, p) => 0 | exec",
        "both `a` and `b` are constant",
        "The comparison gives the same in every active lane." => compare_constants;
    "amdgcn.cmp.order": COMPARES, "icmp(K, a, p) => icmp(a, K, swapped p)",
        "`a` is constant and `b` is not",
        "The constant goes second, where the other rules look for it." => cmp_order;
    "amdgcn.cmp.bool": "@amdgcn.icmp.*", "icmp(zext c, 1, eq) => icmp(zext c, 0, ne)",
        "`a` extends a boolean, and is tested for being equal to true (`b`)",
        "A boolean that is not false is true." => cmp_bool;
    "amdgcn.cmp.merge": "@amdgcn.icmp.*", "icmp(zext(cmp x, y), 0, ne) => cmp(x, y)",
        "`a` extends a comparison of plain numbers, and is tested against 0",
        "The wave can make the inner comparison itself." => merge_comparison;
    "amdgcn.wqm-vote.const": "@amdgcn.wqm.vote", "wqm.vote(K) => K",
        "`a` is constant",
        "Every lane of a quad votes alike." => wqm_vote_const;
    "amdgcn.kill.true": "@amdgcn.kill", "kill(true) => nothing",
        "`a` is true",
        "No lane is killed." => |s| need(s.literal(0)? == 1).and_then(|()| s.deleted());
    "amdgcn.dpp.old": "@amdgcn.update.dpp.*", "update.dpp(a, ..., 15, 15, true) => update.dpp(poison, ...)",
        "bound control is set, both masks are 15, and the old value `a` is not yet undefined",
        "Every lane is written, so the old value is not read." => dpp_old;
}

fn rcp_const(s: &mut Site) -> Option<Change> {
    let kind = s.format_of(s.root.into())?;
    s.becomes_number(floats::operation(Op::FDiv, kind, floats::from_f64(kind, 1.0)?, s.literal(0)?)?)
}

fn frexp_const(s: &mut Site) -> Option<Change> {
    let kind = s.format_of(s.args::<1>()?[0])?;
    let number = floats::to_f64(kind, s.literal(0)?)?;
    let (fraction, exponent) = if number.is_finite() { libm::frexp(number) } else { (number, 0) };
    s.becomes_number(if s.is_one_of("amdgcn.frexp.exp.*") {
        exponent as u128
    } else {
        floats::from_f64(kind, fraction)?
    })
}

fn class_trivial(s: &mut Site) -> Option<Change> {
    let mask = if undefined(s, 1).is_some() { 0 } else { s.literal(1)? & ALL_CLASSES };
    need(mask == 0 || mask == ALL_CLASSES).and_then(|()| s.becomes_number(mask & 1))
}

fn class_undef(s: &mut Site) -> Option<Change> {
    let mask = undefined(s, 0).and_then(|()| s.make_with(Op::And, s.args::<2>()?[1], ALL_CLASSES))?;
    let zero = s.zero(s.type_of(mask))?;
    to(s.icmp(IntPredicate::Ne, mask, zero)?)
}

fn class_const(s: &mut Site) -> Option<Change> {
    s.require_constants(&[0, 1])?;
    let class = s.class_of(s.args::<1>()?[0])?;
    let mask = s.literal(1)?;
    because!(s, "The number is in class {class}, and the mask is {mask:#b}.");
    s.becomes_number(mask >> class & 1)
}

fn class_trim(s: &mut Site) -> Option<Change> {
    let [value, old] = s.args()?;
    let mask = s.literal(1)?;
    let mask = s.number(s.type_of(old), mask & ALL_CLASSES & if s.is_never_nan(value) { !NANS } else { u128::MAX })?;
    s.with_inputs(&[(1, mask)])
}

fn class_compare(s: &mut Site) -> Option<Change> {
    let [value] = s.args()?;
    let mask = s.literal(1)?;
    require!(s, mask == NANS || mask == ZEROS, "the mask `b` is just the NaNs or just the zeros");
    require!(s, mask == NANS || !s.flushes(s.format_of(value)?), "subnormals are kept, or they would equal zero");
    let zero = s.zero(s.type_of(value))?;
    to(s.fcmp(if mask == NANS { FloatPredicate::Uno } else { FloatPredicate::Oeq }, value, zero)?)
}

fn pkrtz_const(s: &mut Site) -> Option<Change> {
    s.require_constants(&[0, 1])?;
    let half = |index| {
        floats::narrow(FloatKind::Half, floats::widen(FloatKind::Single, s.literal(index)?)?, Round::TowardZero)
    };
    to(s.with_lanes(s.ty, &[Some(half(0)?), Some(half(1)?)])?)
}

fn bfe_zero(s: &mut Site) -> Option<Change> {
    undefined(s, 0)
        .or_else(|| need(s.literal(2)?.checked_rem(s.bits(s.ty).into())? == 0))
        .and_then(|()| s.becomes_zero())
}

fn bfe_wrap(s: &mut Site) -> Option<Change> {
    let bits = u128::from(s.bits(s.ty));
    let index = (1..3).find(|&index| s.literal(index).is_some_and(|number| number >= bits))?;
    let reduced = s.number(Type::I32, s.literal(index)?.checked_rem(bits)?)?;
    s.with_inputs(&[(index, reduced)])
}

fn exp_disabled(s: &mut Site) -> Option<Change> {
    let enabled = s.literal(1)?;
    let width = if s.is_one_of("amdgcn.exp.compr.*") { 2 } else { 1 };
    let unread: Vec<(usize, Value)> = (0..4 / width)
        .filter(|source| enabled >> (source * width) & ones(width as u32) == 0)
        .filter_map(|source| Some((2 + source, s.input(s.root, 2 + source)?)))
        .collect();
    let changes: Vec<(usize, Value)> = unread
        .into_iter()
        .map(|(index, old)| (index, if s.is_undef(old) { old } else { s.poison(s.type_of(old)) }))
        .collect();
    s.with_inputs(&changes)
}

fn fmed3_const(s: &mut Site) -> Option<Change> {
    let kind = s.format_of(s.root.into())?;
    s.require_constants(&[0, 1, 2])?;
    let mut numbers = (0..3)
        .map(|index| floats::to_f64(kind, s.literal(index)?).filter(|number| !number.is_nan()))
        .collect::<Option<Vec<f64>>>()?;
    numbers.order_by(|number| {
        // Of negative numbers, the one with more bits set is the lesser.
        let bits = number.to_bits() as i64;
        if bits < 0 { bits ^ i64::MAX } else { bits }
    });
    s.becomes_number(floats::from_f64(kind, numbers[1])?)
}

fn fmed3_order(s: &mut Site) -> Option<Change> {
    let mut args: [Value; 3] = s.args()?;
    require!(
        s,
        !args.is_sorted_by_key(|arg| arg.constant().is_some()),
        "a constant precedes a variable in `a`, `b`, `c`"
    );
    let has_no_nan = s.flags_of(s.root.into()).contains(Flags::NNAN) || args.iter().all(|&arg| s.is_never_nan(arg));
    require!(s, is_ieee_mode(s) || has_no_nan, "IEEE mode is on, or no operand can be a NaN");
    args.order_by(|arg| arg.constant().is_some());
    s.with_inputs(&[0, 1, 2].map(|index| (index, args[index])))
}

fn cmp_order(s: &mut Site) -> Option<Change> {
    let [a, b] = s.args().filter(|[a, b]| a.constant().is_some() && b.constant().is_none())?;
    let swapped = match predicate(s)? {
        Detail::IntPredicate(predicate) => Detail::IntPredicate(predicate.swapped()),
        Detail::FloatPredicate(predicate) => Detail::FloatPredicate(predicate.swapped()),
        other => other,
    };
    let code = predicate_code(s, swapped)?;
    s.with_inputs(&[(0, b), (1, a), (2, code)])
}

fn cmp_bool(s: &mut Site) -> Option<Change> {
    let [a, b] = s.args().filter(|_| predicate(s) == Some(Detail::IntPredicate(IntPredicate::Eq)))?;
    let is_true =
        |op, value| s.defined_by(a, op).is_some_and(|[source]| s.bits_of(source) == 1) && s.splat(b) == Some(value);
    need(is_true(Op::ZExt, 1) || is_true(Op::SExt, ones(s.bits_of(b))))?;
    let changes = [(1, s.zero(s.type_of(b))?), (2, predicate_code(s, Detail::IntPredicate(IntPredicate::Ne))?)];
    s.with_inputs(&changes)
}

fn wqm_vote_const(s: &mut Site) -> Option<Change> {
    s.args().filter(|[a]| a.constant().is_some()).and_then(|[a]| to(a))
}

fn dpp_old(s: &mut Site) -> Option<Change> {
    require!(s, s.literal(5)? == 1, "bound control (`f`) is set");
    require!(s, [s.literal(3)?, s.literal(4)?] == [15, 15], "the row mask (`d`) and the bank mask (`e`) are 15");
    require!(s, undefined(s, 0).is_none(), "the old value (`a`) is not yet undefined");
    let unread = s.poison(s.ty);
    s.with_inputs(&[(0, unread)])
}

fn undefined(s: &Site, index: usize) -> Option<()> {
    need(s.is_undef(s.input(s.root, index)?))
}

fn extract_field(s: &mut Site) -> Option<Change> {
    s.require_constants(&[1, 2])?;
    let [source] = s.args()?;
    let offset = s.literal(1)?;
    let width = s.literal(2)?;
    let bits = u128::from(s.bits(s.ty));
    need(offset < bits && (1..bits).contains(&width))?;
    because!(s, "The field is {width} bits from bit {offset}.");
    let above = bits.saturating_sub(offset + width);
    let raised = if above == 0 { source } else { s.make_with(Op::Shl, source, above)? };
    to(s.make_with(if s.is_one_of("amdgcn.sbfe.*") { Op::AShr } else { Op::LShr }, raised, above + offset)?)
}

fn is_ieee_mode(s: &Site) -> bool {
    let convention = s.module.globals[s.function]
        .function()
        .and_then(|function| function.attrs.convention)
        .map(|name| s.module.names.text(name));
    let is_graphics = convention.is_some_and(|name| name.starts_with("amdgpu_") && name != "amdgpu_kernel");
    s.module.attr_string(s.own_attributes(), "amdgpu-ieee").map_or(!is_graphics, |mode| mode == "true")
}

fn median_with_nan(s: &mut Site) -> Option<Change> {
    let mut args: SmallVec<[Value; 4]> = s.args::<3>()?.into_iter().collect();
    require!(
        s,
        !args.iter().any(|&arg| s.class_of(arg) == Some(floats::SIGNALLING_NAN)),
        "no operand is a signalling NaN"
    );
    let place = args.iter().position(|&arg| s.is_undef(arg) || s.class_of(arg) == Some(floats::QUIET_NAN));
    let place = require!(s, place, "one of `a`, `b` and `c` is undef or a quiet NaN");
    let nan = args.remove(place);
    because!(
        s,
        "With {} among them, the median is an extreme of {} and {}.",
        s.show(nan),
        s.show(args[0]),
        s.show(args[1])
    );
    s.keep_flags();
    to(s.apply(if place == 2 && !is_ieee_mode(s) { Intrinsic::MaxNum } else { Intrinsic::MinNum }, &args)?)
}

const INT_PREDICATES: [IntPredicate; 10] = {
    use IntPredicate::*;
    [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle]
};
/// The number of `eq`; those of the float predicates start at 0.
const FIRST_INT_PREDICATE: u128 = 32;

fn predicate(s: &Site) -> Option<Detail> {
    let found = match (s.is_one_of("amdgcn.icmp.*"), s.literal(2)?) {
        (true, code) => INT_PREDICATES
            .get(usize::try_from(code.wrapping_sub(FIRST_INT_PREDICATE)).unwrap_or(usize::MAX))
            .map(|&predicate| Detail::IntPredicate(predicate)),
        (false, code) => (code < 16).then(|| Detail::FloatPredicate(FloatPredicate::from_outcomes(code as u8))),
    };
    found.or_else(|| s.decline("`c` is the number of a predicate"))
}

fn predicate_code(s: &mut Site, predicate: Detail) -> Option<Value> {
    match predicate {
        Detail::IntPredicate(predicate) => s.number(Type::I32, FIRST_INT_PREDICATE + predicate as u128),
        Detail::FloatPredicate(predicate) => s.number(Type::I32, predicate as u128),
        _ => None,
    }
}

fn compare_constants(s: &mut Site) -> Option<Change> {
    s.require_constants(&[0, 1])?;
    let [first] = s.args()?;
    let a = s.literal(0)?;
    let b = s.literal(1)?;
    let holds = match predicate(s)? {
        Detail::IntPredicate(predicate) => crate::optimize::constants::compare(predicate, a, b, s.bits_of(first)),
        Detail::FloatPredicate(predicate) => floats::compare(predicate, s.format_of(first)?, a, b)?,
        _ => return None,
    };
    because!(
        s,
        "The comparison of {} with {} is {holds} in every active lane.",
        s.show(first),
        s.show(s.input(s.root, 1)?)
    );
    if !holds {
        return s.becomes_zero();
    }
    let name = Metadata::String(s.module.names.intern(b"exec"));
    let register = s.module.metadata.push(Metadata::Node { distinct: false, kind: None, members: vec![(None, name)] });
    let register = s.module.constant(Type::METADATA, Constant::Metadata(register));
    let active = s.call_named(&format!("llvm.read_register.i{}", s.bits(s.ty)), s.ty, &[register])?;
    s.body.calls.last_mut()?.attrs.function = s.module.with_attr(AttrSet::default(), Attribute::Bare(Attr::Convergent));
    to(active)
}

fn merge_comparison(s: &mut Site) -> Option<Change> {
    let [extended, zero] = s.args()?;
    let Detail::IntPredicate(test) = predicate(s)? else { return None };
    let [inner] = s
        .defined_by(extended, Op::ZExt)
        .or(s.defined_by(extended, Op::SExt))
        .filter(|_| test.is_equality() && s.is_zero(zero))?;
    let operands: [Value; 2] = s.inputs_of(inner.inst()?)?;
    let inverts: bool = test == IntPredicate::Eq;
    let (kind, predicate, [x, y]) = match (s.body[inner.inst()?].detail, &s.module.types[s.type_of(operands[0])]) {
        (Detail::IntPredicate(predicate), &TypeKind::Int(bits @ 2..=64)) => {
            let wide = s.module.types.int(bits.next_power_of_two().max(16));
            let extension = if predicate.is_signed() { Op::SExt } else { Op::ZExt };
            (
                'i',
                Detail::IntPredicate(if inverts { predicate.inverse() } else { predicate }),
                [s.cast(extension, operands[0], wide)?, s.cast(extension, operands[1], wide)?],
            )
        }
        (
            Detail::FloatPredicate(predicate),
            TypeKind::Float(FloatKind::Half | FloatKind::Single | FloatKind::Double),
        ) => ('f', Detail::FloatPredicate(if inverts { predicate.inverse() } else { predicate }), operands),
        _ => return s.decline("`a` extends a comparison of integers of 2 to 64 bits, or of half, float or double"),
    };
    let name = format!("llvm.amdgcn.{kind}cmp.i{}.{kind}{}", s.bits(s.ty), s.bits_of(x));
    let code = predicate_code(s, predicate)?;
    to(s.call_named(&name, s.ty, &[x, y, code])?)
}
