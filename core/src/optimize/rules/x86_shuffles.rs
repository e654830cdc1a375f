//! x86: the intrinsics that move lanes or bit fields about.

use super::folds;
use super::x86::{self, booleans, extended_booleans};
use crate::ir::{Op, Type};
use crate::optimize::constants::ones;
use crate::optimize::site::{Change, Site, because, require, to};
use crate::prelude::*;

const FIELDS: &str = "@x86.sse4a.extrq* @x86.sse4a.insertq*";
const BLENDS: &str = "@x86.*.pblendvb @x86.sse41.blendvp* @x86.avx.blendv.p*";

folds! {
    "x86.insertps.zero": "@x86.sse41.insertps", "insertps(a, b, 0x?F) => 0",
        "the control `c` zeroes all four lanes",
        "The low four bits of the control clear every lane."
        => |s| need(s.literal(2)? & 15 == 15).and_then(|()| s.becomes_zero());
    "x86.insertps.shuffle": "@x86.sse41.insertps", "insertps(a, b, K) => shufflevector",
        "the control `c` takes lanes from at most two of `a`, `b` and zero",
        "The control names where each lane comes from." => insert_float;
    "x86.sse4a.out-of-range": FIELDS, "extrq(a, field past bit 64) => undef",
        "the field is known, and ends past bit 64",
        "The result of a field that does not fit is undefined." => sse4a_out_of_range;
    "x86.sse4a.bytes": FIELDS, "extrq(a, whole bytes) => shufflevector",
        "the field is known, and is whole bytes",
        "A field of whole bytes is a shuffle of bytes." => move_bytes;
    "x86.sse4a.const": FIELDS, "extrq(K, K) => K",
        "the field and the low lanes are constant",
        "The low lane is known, and the other is undefined." => fold_field;
    "x86.sse4a.immediate": "@x86.sse4a.extrq @x86.sse4a.insertq", "extrq(a, K) => extrqi(a, length, index)",
        "the field is known",
        "The form with immediates needs no register for the field." => sse4a_immediate;
    "x86.sse4a.zero": "@x86.sse4a.extrq*", "extrq(0, b) => <0, undef>",
        "lane 0 of `a` is 0",
        "Every field of zero is zero." => sse4a_zero;
    "x86.pshufb.const-mask": "@x86.ssse3.pshuf.b.128 @x86.avx#.pshuf.b*", "pshufb(a, K) => shufflevector a, 0",
        "the mask `b` is constant",
        "A mask byte picks zero if its top bit is set, and else a byte of its own 128-bit block." => shuffle_bytes;
    "x86.vpermil.const-mask": "@x86.avx#.vpermilvar.*", "vpermilvar(a, K) => shufflevector",
        "the mask `b` is constant",
        "Each index picks a lane of its own 128-bit block." => vpermil_const_mask;
    "x86.vperm.const-mask": "@x86.avx2.permd @x86.avx2.permps @x86.avx512.permvar.*", "permd(a, K) => shufflevector",
        "the mask `b` is constant",
        "Each index, modulo the lane count, picks a lane." => vperm_const_mask;
    "x86.blendv.same": BLENDS, "blendv(a, a, m) | blendv(a, b, 0) => a",
        "`a` and `b` are the same, or the mask `c` is zero",
        "Every lane comes out as the first source's." => blendv_same;
    "x86.blendv.const-mask": BLENDS, "blendv(a, b, K) => shufflevector",
        "the mask `c` is constant",
        "The mask's sign bits say which source each lane comes from." => blendv_const_mask;
    "x86.blendv.bool": BLENDS, "blendv(a, b, sext c) => select c, b, a",
        "the mask `c` extends booleans, no more of them than there are lanes",
        "The mask's sign bits are the booleans themselves." => blend_by_booleans;
}

fn sse4a_out_of_range(s: &mut Site) -> Option<Change> {
    let (length, index) = field(s)?;
    require!(s, length + index > 64, "the field ends past bit 64");
    because!(s, "A field of {length} bits from bit {index} ends past bit 64, which leaves the result undefined.");
    s.becomes_undef()
}

fn sse4a_immediate(s: &mut Site) -> Option<Change> {
    let (length, index) = field(s)?;
    let mut args = s.inputs(s.root);
    because!(s, "The field is {length} bits from bit {index}, which fit in immediates.");
    args.truncate(if is_insert(s) { 2 } else { 1 });
    args.extend([length & 63, index].map(|number| s.module.int(Type::I8, number.into())));
    to(s.call_named(&format!("llvm.{}i", s.name), s.ty, &args)?)
}

fn sse4a_zero(s: &mut Site) -> Option<Change> {
    need(*s.lanes(s.args::<1>()?[0])?.first()? == Some(0)).and_then(|()| to(s.with_lanes(s.ty, &[Some(0), None])?))
}

fn vpermil_const_mask(s: &mut Site) -> Option<Change> {
    let each = 128 / s.bits(s.ty).max(1);
    need(each == 2 || each == 4)?;
    permute(s, |lane, index| lane / each * each + if each == 2 { index >> 1 & 1 } else { index & 3 })
}

fn vperm_const_mask(s: &mut Site) -> Option<Change> {
    s.count(s.ty).and_then(|count| permute(s, |_, index| index % count))
}

fn blendv_same(s: &mut Site) -> Option<Change> {
    s.args().filter(|&[a, b, mask]| a == b || s.is_zero(mask)).and_then(|[a, ..]| to(a))
}

fn blendv_const_mask(s: &mut Site) -> Option<Change> {
    let [a, b, mask] = s.args()?;
    let count = s.count(s.ty)?;
    let picks = (0..).zip(x86::sign_bits(s, mask)?).map(|(lane, sign)| lane + u32::from(sign) * count);
    to(s.shuffle(a, b, picks)?)
}

fn insert_float(s: &mut Site) -> Option<Change> {
    let [a, b] = s.args()?;
    let control = s.literal(2)? as u32;
    let source = control >> 6 & 3;
    let destination = control >> 4 & 3;
    let zeroed = control & 15;
    need(zeroed == 0 || a == b || zeroed >> destination & 1 != 0)?;
    because!(s, "Lane {source} of the source goes to lane {destination}, and the lanes {zeroed:#06b} are zeroed.");
    let (second, moved) = if zeroed == 0 { (b, 4 + source) } else { (s.zero(s.ty)?, source) };
    to(s.shuffle(
        a,
        second,
        (0..4).map(|lane| {
            if zeroed >> lane & 1 != 0 {
                4 + lane
            } else if lane == destination {
                moved
            } else {
                lane
            }
        }),
    )?)
}

fn is_insert(s: &Site) -> bool {
    s.is_one_of("x86.sse4a.insertq x86.sse4a.insertqi")
}

/// The length and the index of an SSE4a bit field.
fn field(s: &Site) -> Option<(u32, u32)> {
    let control = |lane: usize| *s.literal_lanes(1)?.get(lane)?;
    let described = match (s.name.ends_with('i'), is_insert(s)) {
        (true, is_insert) => s.literal(1 + usize::from(is_insert)).zip(s.literal(2 + usize::from(is_insert))),
        (false, true) => control(1).map(|lane| (lane, lane >> 8)),
        (false, false) => control(0).zip(control(1)),
    };
    let (length, index) = require!(s, described, "the field's length and index are constant");
    Some(((length as u32).wrapping_sub(1) % 64 + 1, index as u32 & 63))
}

fn move_bytes(s: &mut Site) -> Option<Change> {
    let (length, index) = field(s)?;
    require!(s, (length | index) % 8 == 0 && length + index <= 64, "the field is whole bytes of the low lane");
    let length = length / 8;
    let index = index / 8;
    because!(s, "The field is {length} whole bytes, from byte {index}.");
    let [a, b] = s.args()?;
    let bytes = s.module.types.vector(Type::I8, 16);
    let inserts = is_insert(s);
    let first = s.cast(Op::BitCast, a, bytes)?;
    let second = if inserts { s.cast(Op::BitCast, b, bytes)? } else { s.zero(bytes)? };
    // The undefined upper half repeats the lower: a poison lane would be too strong.
    let pick = |byte: u32| match inserts {
        true if (index..index + length).contains(&byte) => 16 + byte - index,
        true => byte,
        false => {
            if byte < length {
                byte + index
            } else {
                16
            }
        }
    };
    let shuffled = s.shuffle(first, second, (0..16).map(|byte| pick(byte % 8)))?;
    to(s.cast(Op::BitCast, shuffled, s.ty)?)
}

fn fold_field(s: &mut Site) -> Option<Change> {
    let (length, index) = field(s)?;
    let low = |index: usize| *s.literal_lanes(index)?.first()?;
    let source = require!(s, low(0), "lane 0 of `a` is constant");
    let value = if is_insert(s) {
        source & !(ones(length) << index) | (require!(s, low(1), "lane 0 of `b` is constant") & ones(length)) << index
    } else {
        source >> index & ones(length)
    };
    because!(s, "The field is {length} bits from bit {index} of {source:#x}, and lane 1 is undefined.");
    to(s.with_lanes(s.ty, &[Some(value), None])?)
}

fn shuffle_bytes(s: &mut Site) -> Option<Change> {
    let [source, mask] = s.args()?;
    let count = s.count(s.ty)?;
    let zero = s.zero(s.ty)?;
    let picks: Vec<u32> = (0..)
        .zip(s.lanes(mask)?)
        .map(|(lane, byte)| {
            byte.map_or(lane, |byte| if byte & 0x80 != 0 { count + lane } else { lane / 16 * 16 + (byte as u32 & 15) })
        })
        .collect();
    let zeroed: Vec<u32> = (0..count).filter(|&lane| picks[lane as usize] >= count).collect();
    match zeroed.is_empty() {
        false => because!(
            s,
            "A mask byte with its top bit set makes its lane zero, which holds for {}; any others pick bytes by their \
             low four bits.",
            list(&zeroed)
        ),
        true => because!(s, "No mask byte has its top bit set, so the lanes are bytes {} of the source.", list(&picks)),
    }
    to(s.shuffle(source, zero, picks)?)
}

/// `pick` gets a lane and its index. An undefined index leaves the lane where it is.
fn permute(s: &mut Site, pick: impl Fn(u32, u32) -> u32) -> Option<Change> {
    let [source, mask] = s.args()?;
    let unused = s.poison(s.ty);
    let picks: Vec<u32> =
        (0..).zip(s.lanes(mask)?).map(|(lane, index)| index.map_or(lane, |index| pick(lane, index as u32))).collect();
    because!(s, "The indices pick lanes {}.", list(&picks));
    to(s.shuffle(source, unused, picks)?)
}

fn blend_by_booleans(s: &mut Site) -> Option<Change> {
    let [a, b, mask] = s.args()?;
    if let Some(condition) = booleans(s, mask) {
        return to(s.make(Op::Select, &[condition, b, a])?);
    }
    let condition = require!(s, extended_booleans(s, mask), "the mask `c` extends booleans");
    let lanes = s.count(s.ty)?;
    let count = s.count_of(condition)?;
    require!(s, lanes.is_multiple_of(count), "each boolean in the mask `c` covers whole lanes");
    // Casting narrow lanes to wide ones would spread poison, unless they were wide to begin with.
    let wide = [a, b].map(|side| {
        s.defined_by(side, Op::BitCast).map(|[source]| source).filter(|&source| s.count_of(source) == Some(count))
    });
    if let [Some(a), Some(b)] = wide
        && s.type_of(a) == s.type_of(b)
    {
        let chosen = s.make(Op::Select, &[condition, b, a])?;
        return to(s.cast(Op::BitCast, chosen, s.ty)?);
    }
    let repeated = s.shuffle(condition, condition, (0..lanes).map(|lane| lane * count / lanes))?;
    to(s.make(Op::Select, &[repeated, b, a])?)
}
