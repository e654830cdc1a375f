//! x86: shifts, packs, rounding, masks, bit fields and arithmetic.

use super::folds;
use crate::ir::{Flags, FloatKind, IntPredicate, Intrinsic, Op, Type, TypeKind, Value};
use crate::optimize::constants::{Lane, limits, ones, signed};
use crate::optimize::site::{Change, Site, because, require, to};
use crate::prelude::*;

const SHIFTS: &str =
    "@x86.sse2.psll.* @x86.sse2.psrl.* @x86.sse2.psra.* @x86.avx#.psll.* @x86.avx#.psrl.* @x86.avx#.psra.*";
const ANY_SHIFTS: &str = "@x86.sse2.psll* @x86.sse2.psr* @x86.avx#.psll.* @x86.avx#.psrl.* @x86.avx#.psra.* \
    @x86.avx#.pslli.* @x86.avx#.psrli.* @x86.avx#.psrai.*";
const VARIABLE_SHIFTS: &str = "@x86.avx#.psllv.* @x86.avx#.psrlv.* @x86.avx#.psrav.*";
pub const PACKS: &str = "@x86.sse*.pack* @x86.avx2.pack* @x86.avx512.pack*";
const SIGNED_PACKS: &str = "x86.*.packss*";
/// By their codes. Before LLVM 4 each was part of an intrinsic's name, as in `vpcomltub`.
const XOP_PREDICATES: [&str; 8] = ["lt", "le", "gt", "ge", "eq", "ne", "false", "true"];
const SIGN_MASKS: &str = "@x86.*movmsk*";
const MASK_LOADS: &str = "@x86.avx*.maskload.*";
const SCALAR_ARITHMETIC: &str = "@x86.avx512.mask.add.s*.round @x86.avx512.mask.sub.s*.round \
    @x86.avx512.mask.mul.s*.round @x86.avx512.mask.div.s*.round";

folds! {
    "x86.shift.const": ANY_SHIFTS, "psll(a, K) => shl a, K",
        "the count `b` is constant",
        "A known count needs no intrinsic; past the lane width it clears the lanes or spreads their signs."
        => shift_by_constant;
    "x86.shift.count-lanes": SHIFTS, "psll(a, b) reads the low 64 bits of b",
        "the upper half of the count `b` can be simplified",
        "Only the low 64 bits of the count are read." => shift_count_lanes;
    "x86.varshift.all-out": VARIABLE_SHIFTS, "psllv(a, K) => 0",
        "it is a logical shift, and every count in `b` is at least `W` or undef",
        "Every lane is shifted out." => varshift_all_out;
    "x86.varshift.const": VARIABLE_SHIFTS, "psllv(a, K) => shl a, K",
        "the counts `b` are constant, and below `W` unless the shift is arithmetic",
        "Counts within the lane width mean what a generic shift's do." => shift_by_lanes;
    "x86.pack.undef": PACKS, "pack(undef, undef) => undef",
        "both operands are undef",
        "Packing any values gives any value." => |s| s.undef_of_undefs();
    "x86.pack.const": PACKS, "pack(K, K) => K",
        "both `a` and `b` are constant",
        "Each lane is saturated to the narrow range." => pack_constants;
    "x86.round.packed": "@x86.sse41.round.p* @x86.avx.round.p* @x86.avx512.mask.rndscale.p*", "round(a, 1) => floor(a)",
        "the control is 1 or 2, and any exception operand is 4",
        "Control 1 rounds down and control 2 rounds up." => round_packed;
    "x86.round.scalar": "@x86.sse41.round.s* @x86.avx512.mask.rndscale.s*", "round.ss(a, b, 1) => a with floor(b[0])",
        "the control is 1 or 2, and any exception operand is 4",
        "Control 1 rounds lane 0 down and control 2 rounds it up." => round_scalar;
    "x86.movmsk.undef": SIGN_MASKS, "movmsk(undef) => 0",
        "the operand is undef",
        "The high bits are always clear, and the others may be." => movmsk_undef;
    "x86.movmsk.const": SIGN_MASKS, "movmsk(K) => K",
        "`a` is a constant vector",
        "The sign bits of the lanes are known." => movmsk_const;
    "x86.movmsk.bool": SIGN_MASKS, "movmsk(a) => zext(bitcast(a < 0))",
        "`a` is a vector of several lanes",
        "The sign bits are one boolean for each lane." => gather_signs;
    "x86.maskload.zero": MASK_LOADS, "maskload(p, 0) => 0",
        "the mask `b` has no sign bit set",
        "No lane is loaded." => maskload_zero;
    "x86.maskload.const-mask": MASK_LOADS, "maskload(p, K) => masked.load(p, K < 0, 0)",
        "the mask `b` is constant or extends booleans",
        "The mask's sign bits say which lanes are loaded." => maskload_const_mask;
    "x86.maskstore.zero": "@x86.avx*.maskstore.* @x86.sse2.maskmov.dqu", "maskstore(p, 0, v) => nothing",
        "the mask `b` has no sign bit set",
        "No lane is stored." => maskstore_zero;
    "x86.maskstore.const-mask": "@x86.avx*.maskstore.*", "maskstore(p, K, a) => masked.store(a, p, K < 0)",
        "the mask `b` is constant or extends booleans",
        "The mask's sign bits say which lanes are stored." => maskstore_const_mask;
    "x86.bextr.empty": "@x86.bmi.bextr.* @x86.tbm.bextri.*", "bextr(a, K) => 0",
        "the field that `b` describes is empty or starts past the end",
        "The field has no bits." => bextr_empty;
    "x86.bextr.const": "@x86.bmi.bextr.* @x86.tbm.bextri.*", "bextr(K, K) => K",
        "both `a` and `b` are constant",
        "The field is known." => bextr_const;
    "x86.bzhi.const": "@x86.bmi.bzhi.*", "bzhi(a, K) => a | 0 | K",
        "the index `b` is constant, and is 0 or at least `W` unless `a` is constant too",
        "The bits that are kept are known." => bzhi_const;
    "x86.cvtph2ps.const": "@x86.vcvtph2ps.128 @x86.vcvtph2ps.256", "vcvtph2ps(K) => K",
        "`a` is constant",
        "Each of the low halves is extended." => |s| s.lanes(s.args::<1>()?[0]).and_then(|_| extend_halves(s));
    "x86.cvtph2ps.lanes": "@x86.vcvtph2ps.128 @x86.vcvtph2ps.256", "vcvtph2ps(a) => fpext(bitcast(low lanes of a))",
        "`a` has 16-bit lanes",
        "Only the lanes that are converted are read." => extend_halves;
    "x86.cmp.difference": "@x86.avx512.cmp.p* @x86.avx512.mask.cmp.p*", "cmp(x - y, 0) => cmp(x, y)",
        "one of `a` and `b` is a single-use `fsub ninf`, the other is +0, and subnormals are kept",
        "Without infinities, a difference compares with zero as its operands do with each other." => compare_difference;
    "x86.arith.packed": "@x86.avx512.add.p* @x86.avx512.sub.p* @x86.avx512.mul.p* @x86.avx512.div.p*",
        "add.ps(a, b, 4) => fadd a, b",
        "the rounding operand (`c`) asks for the current mode, 4",
        "With the current rounding mode it is the plain operator." => arith_packed;
    "x86.arith.scalar": SCALAR_ARITHMETIC, "mask.add.ss(a, b, c, m, 4) => a with (m ? a[0] + b[0] : c[0])",
        "the rounding operand (`e`) asks for the current mode, 4",
        "With the current rounding mode it is the plain operator on lane 0." => arith_scalar;
    "x86.vpcom.const": "@x86.xop.vpcom*", "vpcom(a, b, K) => sext(icmp a, b)",
        "the predicate `c` is constant",
        "The low three bits name a comparison." => compare_lanes;
}

fn shift_count_lanes(s: &mut Site) -> Option<Change> {
    s.demand_inputs(s.root, &[(1, ones(s.count_of(s.args::<2>()?[1])? / 2))])
}

fn varshift_all_out(s: &mut Site) -> Option<Change> {
    require!(s, s.row(SHIFT_OPERATORS)?? != Op::AShr, "the shift is a logical one");
    let counts = require!(s, s.literal_lanes(1), "the counts `b` are constant");
    let bits = u128::from(s.bits(s.ty));
    require!(s, counts.iter().flatten().all(|&count| count >= bits), "every count in `b` is at least `W`");
    because!(s, "The counts {} are all {bits} or more, so every lane is shifted out.", list(counts.iter().flatten()));
    s.becomes_zero()
}

fn movmsk_undef(s: &mut Site) -> Option<Change> {
    s.args().filter(|&[a]| s.is_undef(a)).and_then(|_| s.becomes_zero())
}

fn movmsk_const(s: &mut Site) -> Option<Change> {
    let signs = sign_bits(s, s.args::<1>()?[0]).filter(|signs| signs.len() > 1)?;
    because!(s, "From lane 0 up, the sign bits are {}.", list(signs.iter().map(|&sign| u8::from(sign))));
    s.becomes_number(signs.iter().rev().fold(0, |bits, &sign| bits << 1 | u128::from(sign)))
}

fn maskload_zero(s: &mut Site) -> Option<Change> {
    need(!sign_bits(s, s.args::<2>()?[1])?.contains(&true)).and_then(|()| s.becomes_zero())
}

fn maskload_const_mask(s: &mut Site) -> Option<Change> {
    let [pointer, mask] = s.args()?;
    let zero = s.zero(s.ty)?;
    let mask = booleans(s, mask)?;
    to(s.call_to(Intrinsic::MaskedLoad, s.ty, &[pointer, mask, zero])?)
}

fn maskstore_zero(s: &mut Site) -> Option<Change> {
    // `maskmov.dqu` has its mask second too, but the data first and the address last.
    need(!sign_bits(s, s.args::<2>()?[1])?.contains(&true)).and_then(|()| s.deleted())
}

fn maskstore_const_mask(s: &mut Site) -> Option<Change> {
    let [pointer, mask, value] = s.args()?;
    let mask = booleans(s, mask)?;
    s.call_to(Intrinsic::MaskedStore, Type::VOID, &[value, pointer, mask]).and_then(|_| s.deleted())
}

fn bextr_empty(s: &mut Site) -> Option<Change> {
    let [start, length, ..] = require!(s, s.literal(1), "the control `b` is constant").to_le_bytes();
    require!(
        s,
        length == 0 || u32::from(start) >= s.bits(s.ty),
        "the control `b` has length 0, or starts at bit `W` or later"
    );
    because!(s, "A field of {length} bits from bit {start} has none of the source's.");
    s.becomes_zero()
}

fn bextr_const(s: &mut Site) -> Option<Change> {
    s.require_constants(&[0, 1])?;
    let source = s.literal(0)?;
    let start = s.literal(1)? as u8;
    let length = (s.literal(1)? >> 8) as u8;
    because!(s, "The field is {length} bits of {source:#x}, from bit {start}.");
    s.becomes_number(source.checked_shr(start.into())? & ones(length.into()))
}

fn bzhi_const(s: &mut Site) -> Option<Change> {
    let index = u32::from(require!(s, s.literal(1), "the index `b` is constant") as u8);
    because!(s, "It clears the bits from {index} up, and the source has {}.", s.bits(s.ty));
    match index {
        _ if index >= s.bits(s.ty) => to(s.args::<1>()?[0]),
        0 => s.becomes_zero(),
        _ => s.becomes_number(
            require!(s, s.literal(0), "`a` is constant, as the index `b` keeps some of its bits") & ones(index),
        ),
    }
}

fn arith_packed(s: &mut Site) -> Option<Change> {
    let [a, b] = s.args().filter(|_| s.literal(2) == Some(CURRENT_MODE))?;
    to(s.make(float_operator(s.name)?, &[a, b])?)
}

fn arith_scalar(s: &mut Site) -> Option<Change> {
    let [a, b, kept, mask] = s.args().filter(|_| s.literal(4) == Some(CURRENT_MODE))?;
    let lanes = [s.extract(a, 0)?, s.extract(b, 0)?];
    let result = s.make(float_operator(s.name)?, &lanes)?;
    into_first_lane(s, a, result, Some((kept, mask)))
}

/// The rounding operand that means "as the control register says".
const CURRENT_MODE: u128 = 4;

/// What each family of shifts does to a lane. The `.dq` forms move whole bytes across lanes instead.
const SHIFT_OPERATORS: &[(&str, Option<Op>)] = &[
    ("x86.*.dq*", None),
    ("x86.*.psll*", Some(Op::Shl)),
    ("x86.*.psrl*", Some(Op::LShr)),
    ("x86.*.psra*", Some(Op::AShr)),
];

fn float_operator(name: &str) -> Option<Op> {
    name.split('.').find_map(|part| Op::from_word(format!("f{part}").as_bytes()))
}

fn shift_by_constant(s: &mut Site) -> Option<Change> {
    let [value, count] = s.args()?;
    let op = s.row(SHIFT_OPERATORS)??;
    let bits = u128::from(s.bits(s.ty));
    let lanes = s.lanes(count).filter(|_| bits > 0)?;
    let width = s.bits_of(count);
    let count = lanes
        .iter()
        .take((64 / width).max(1) as usize)
        .rev()
        .fold(0u128, |sum, lane| sum.checked_shl(width).unwrap_or(0) | lane.unwrap_or(0));
    because!(s, "The count is {count}, and the lanes are {bits} bits wide.");
    match count {
        0 => to(value),
        _ if count >= bits && op != Op::AShr => s.becomes_zero(),
        _ => to(s.make_with(op, value, count.min(bits - 1))?),
    }
}

fn shift_by_lanes(s: &mut Site) -> Option<Change> {
    let [value, counts] = s.args()?;
    let op = s.row(SHIFT_OPERATORS)??;
    let most = u128::from(s.bits(s.ty).checked_sub(1)?);
    let lanes = require!(s, s.lanes(counts), "the counts `b` are constant");
    require!(
        s,
        op == Op::AShr || lanes.iter().flatten().all(|&count| count <= most),
        "every count in `b` is below `W`"
    );
    let counts = s.fold_lanes(s.ty, &[counts], |count| Some(count[0].min(most)))?;
    to(s.make(op, &[value, counts])?)
}

/// For a lane of a pack's result: which operand it comes from, and which lane of that.
pub fn packed_from(lane: u32, source_bits: u32) -> (usize, u32) {
    let each = (128 / source_bits.max(1)).max(1);
    ((lane / each % 2) as usize, lane / (2 * each) * each + lane % each)
}

fn pack_constants(s: &mut Site) -> Option<Change> {
    let [a, b] = s.require_constants(&[0, 1]).and(s.args())?;
    let sources = [s.lanes(a)?, s.lanes(b)?];
    let wide = s.bits_of(a);
    let (least, most) = limits(s.bits(s.ty).max(1), s.is_one_of(SIGNED_PACKS));
    because!(s, "Each lane of {} and {} is read as signed, and clamped to {least}..={most}.", s.show(a), s.show(b));
    let lanes = (0..s.count(s.ty)?).map(|lane| packed_from(lane, wide)).map(|(side, lane)| {
        Some(sources[side].get(lane as usize)?.map(|lane| signed(lane, wide).clamp(least, most) as u128))
    });
    to(s.with_lanes(s.ty, &lanes.collect::<Option<Vec<Lane>>>()?)?)
}

/// The rounding that a control asks for, unless an exception operand after `last` changes it.
fn rounding(s: &mut Site, control: usize, last: usize) -> Option<Intrinsic> {
    let clause = match control {
        1 => "the control (`b`) is 1 or 2",
        2 => "the control (`c`) is 1 or 2",
        _ => "the control (`e`) is 1 or 2",
    };
    let control = require!(s, s.literal(control).filter(|control| matches!(control, 1 | 2)), clause);
    require!(s, s.input(s.root, last).is_none() || s.literal(last) == Some(CURRENT_MODE), "the exception operand is 4");
    because!(s, "Control {control} rounds {}.", if control == 1 { "down" } else { "up" });
    Some(if control == 1 { Intrinsic::Floor } else { Intrinsic::Ceil })
}

fn round_packed(s: &mut Site) -> Option<Change> {
    let rounding = rounding(s, 1, 4)?;
    let rounded = s.apply(rounding, &s.args::<1>()?)?;
    let Some([_, _, kept, mask]) = s.args() else { return to(rounded) };
    let lanes = s.count(s.ty)?;
    let low = s.module.types.int(lanes);
    let mask = s.cast(Op::Trunc, mask, low)?;
    let booleans = s.module.types.vector(Type::I1, lanes);
    let mask = s.cast(Op::BitCast, mask, booleans)?;
    to(s.make(Op::Select, &[mask, rounded, kept])?)
}

fn round_scalar(s: &mut Site) -> Option<Change> {
    let masked = s.args().map(|[_, _, kept, mask]| (kept, mask));
    let [upper, source] = s.args()?;
    let rounding = rounding(s, if masked.is_some() { 4 } else { 2 }, 5)?;
    let lane = s.extract(source, 0)?;
    let rounded = s.apply(rounding, &[lane])?;
    into_first_lane(s, upper, rounded, masked)
}

/// `masked` is a vector and a mask: unless bit 0 of that is set, the vector's lane 0 is taken instead.
fn into_first_lane(s: &mut Site, vector: Value, mut value: Value, masked: Option<(Value, Value)>) -> Option<Change> {
    if let Some((kept, mask)) = masked.filter(|masked| s.known(masked.1).ones & 1 == 0) {
        let choice = [s.cast(Op::Trunc, mask, Type::I1)?, value, s.extract(kept, 0)?];
        value = s.make(Op::Select, &choice)?;
    }
    to(s.insert_lane(vector, value, 0)?)
}

/// An undefined lane's is clear.
pub fn sign_bits(s: &Site, value: Value) -> Option<Vec<bool>> {
    Some(s.lanes(value)?.iter().map(|lane| lane.unwrap_or(0) >> (s.bits_of(value) - 1) != 0).collect())
}

/// The vector of booleans that a mask extends, perhaps through a bitcast.
pub fn extended_booleans(s: &Site, mask: Value) -> Option<Value> {
    let [booleans] = s.defined_by(s.defined_by(mask, Op::BitCast).map_or(mask, |[source]| source), Op::SExt)?;
    (s.bits_of(booleans) == 1 && s.count_of(booleans).is_some()).then_some(booleans)
}

/// A mask's sign bits as a vector of `i1`, if that takes no instruction.
pub fn booleans(s: &mut Site, mask: Value) -> Option<Value> {
    let Some(signs) = sign_bits(s, mask) else {
        return extended_booleans(s, mask).filter(|&booleans| s.count_of(booleans) == s.count_of(mask));
    };
    let ty = s.int_type(s.type_of(mask), 1);
    s.with_lanes(ty, &signs.into_iter().map(|sign| Some(sign.into())).collect::<Vec<_>>())
}

fn gather_signs(s: &mut Site) -> Option<Change> {
    let [value] = s.args()?;
    let lanes = s.count_of(value).filter(|&lanes| lanes > 1)?;
    let signs = booleans(s, value).or_else(|| {
        let ty = s.int_type(s.type_of(value), s.bits_of(value));
        let integers = s.cast(Op::BitCast, value, ty)?;
        let zero = s.zero(ty)?;
        s.icmp(IntPredicate::Slt, integers, zero)
    })?;
    let packed = s.module.types.int(lanes);
    let packed = s.cast(Op::BitCast, signs, packed)?;
    to(s.cast(Op::ZExt, packed, s.ty)?)
}

fn extend_halves(s: &mut Site) -> Option<Change> {
    let [source] = s.args()?;
    let half = s.module.types.intern(TypeKind::Float(FloatKind::Half));
    let ty = s.ty;
    let low = s.shuffle(source, source, 0..s.count(ty)?)?;
    let halves = s.module.types.shaped_like(ty, half);
    let halves = s.cast(Op::BitCast, low, halves)?;
    to(s.cast(Op::FpExt, halves, s.ty)?)
}

fn compare_difference(s: &mut Site) -> Option<Change> {
    let sides: [Value; 2] = s.args()?;
    let side = require!(s, (0..2).find(|&side| s.is_zero(sides[1 - side])), "`a` or `b` is +0");
    let [x, y] = require!(s, s.defined_by(sides[side], Op::FSub), "what is compared with zero is an `fsub`");
    require!(s, s.flags_of(sides[side]).contains(Flags::NINF), "the subtraction is `ninf`");
    require!(s, s.is_single_use(sides[side]), "the difference is used only here");
    require!(s, !s.flushes(s.format_of(x)?), "a subnormal difference is not flushed to zero");
    because!(s, "Without infinities, {0} - {1} compares with zero as {0} does with {1}.", s.show(x), s.show(y));
    s.with_inputs(&[(side, x), (1 - side, y)])
}

fn compare_lanes(s: &mut Site) -> Option<Change> {
    use IntPredicate::*;
    let [a, b] = s.args()?;
    let form = s.name.strip_prefix("x86.xop.vpcom")?;
    let named = (0..).zip(XOP_PREDICATES).find_map(|(code, name)| Some((code, form.strip_prefix(name)?)));
    let (code, lanes) = named.or_else(|| Some((s.literal(2)? as usize & 7, form)))?;
    let Some(&predicate) = [Slt, Sle, Sgt, Sge, Eq, Ne].get(code) else {
        return s.becomes_number(if code == 7 { u128::MAX } else { 0 });
    };
    let predicate = if lanes.starts_with('u') { predicate.unsigned() } else { predicate };
    because!(s, "Code {code} is the comparison `{predicate}`.");
    let holds = s.icmp(predicate, a, b)?;
    to(s.cast(Op::SExt, holds, s.ty)?)
}
