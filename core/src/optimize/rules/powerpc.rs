//! PowerPC: vector loads and stores, which ignore the low bits of an address, and `vperm`.

use super::folds;
use crate::ir::{Op, Type, Value};
use crate::optimize::site::{Change, Site, because, to};
use crate::prelude::*;
use crate::support::Align;
use crate::support::wildcard::matches_any;

const BIG_ENDIAN_LANES: &str = "ppc.vsx.*.be";
const FLOATS_IN_MEMORY: &str = "ppc.qpx.qvlfs ppc.qpx.qvstfs";

folds! {
    "ppc.altivec.load": "@ppc.altivec.lvx @ppc.altivec.lvxl", "lvx(p) => load p",
        "the address `a` is 16-aligned",
        "The address bits that it would ignore are zero." => |s| load(s, s.ty, 16);
    "ppc.altivec.store": "@ppc.altivec.stvx @ppc.altivec.stvxl", "stvx(a, p) => store a, p",
        "the address `b` is 16-aligned",
        "The address bits that it would ignore are zero." => |s| store(s, s.type_of(s.args::<1>()?[0]), 16);
    "ppc.vsx.load": "@ppc.vsx.lxvw4x* @ppc.vsx.lxvd2x*", "lxvw4x(p) => load p, align 1",
        "it keeps the target's order of lanes, unlike the `.be` form",
        "It is a load at any alignment." => |s| need(!s.is_one_of(BIG_ENDIAN_LANES)).and_then(|()| load(s, s.ty, 1));
    "ppc.vsx.store": "@ppc.vsx.stxvw4x* @ppc.vsx.stxvd2x*", "stxvw4x(a, p) => store a, p, align 1",
        "it keeps the target's order of lanes, unlike the `.be` form",
        "It is a store at any alignment." => vsx_store;
    "ppc.qpx.load": "@ppc.qpx.qvlfs @ppc.qpx.qvlfd", "qvlfs(p) => fpext(load p)",
        "the address `a` is aligned to the vector's size",
        "The address bits that it would ignore are zero." => |s| in_memory(s, s.ty, load);
    "ppc.qpx.store": "@ppc.qpx.qvstfs @ppc.qpx.qvstfd", "qvstfs(a, p) => store fptrunc(a), p",
        "the address `b` is aligned to the vector's size",
        "The address bits that it would ignore are zero." => |s| in_memory(s, s.type_of(s.args::<1>()?[0]), store);
    "ppc.vperm.const-mask": "@ppc.altivec.vperm", "vperm(a, b, K) => shufflevector of bytes",
        "the mask `c` is constant",
        "Each mask byte picks one of 32 bytes, counted from the big end." => permute;
}

fn vsx_store(s: &mut Site) -> Option<Change> {
    need(!s.is_one_of(BIG_ENDIAN_LANES)).and_then(|()| store(s, s.type_of(s.args::<1>()?[0]), 1))
}

fn in_memory(s: &mut Site, ty: Type, access: fn(&mut Site, Type, u64) -> Option<Change>) -> Option<Change> {
    let floats = s.module.types.shaped_like(ty, Type::FLOAT);
    if s.is_one_of(FLOATS_IN_MEMORY) { access(s, floats, 16) } else { access(s, ty, 32) }
}

fn aligned(s: &mut Site, index: usize, bytes: u64) -> Option<Value> {
    let pointer = s.input(s.root, index)?;
    because!(s, "The address {} is {bytes}-aligned, which is all that the instruction assumes.", s.show(pointer));
    (s.alignment_here(pointer) >= Align::of(bytes) || s.make_aligned(pointer, Align::of(bytes))).then_some(pointer)
}

fn load(s: &mut Site, ty: Type, bytes: u64) -> Option<Change> {
    let pointer = aligned(s, 0, bytes)?;
    let loaded = s.load(ty, pointer, Align::of(bytes))?;
    to(s.cast(Op::FpExt, loaded, s.ty)?)
}

fn store(s: &mut Site, ty: Type, bytes: u64) -> Option<Change> {
    let pointer = aligned(s, 1, bytes)?;
    let value = s.cast(Op::FpTrunc, s.args::<1>()?[0], ty)?;
    s.store(value, pointer, Align::of(bytes)).and_then(|_| s.deleted())
}

fn permute(s: &mut Site) -> Option<Change> {
    let [a, b, mask] = s.args()?;
    let triple = s.module.triple.map(|triple| s.module.names.text(triple.0)).unwrap_or_default();
    let is_big = if s.module.data_layout.is_some() {
        s.module.types.data_layout.big_endian
    } else {
        matches_any("powerpc-* powerpc64-* ppc64-* ppc32-*", &triple)
    };
    because!(
        s,
        "The target is {}-endian, so mask byte i picks byte {}.",
        if is_big { "big" } else { "little" },
        if is_big { "i of a, b" } else { "31 - i of b, a" }
    );
    let picks: Vec<u32> = s
        .lanes(mask)?
        .iter()
        .map(|byte| byte.unwrap_or(0) as u32 & 31)
        .map(|index| if is_big { index } else { 31 - index })
        .collect();
    let [first, second] = if is_big { [a, b] } else { [b, a] }.map(|side| s.cast(Op::BitCast, side, s.type_of(mask)));
    let shuffled = s.shuffle(first?, second?, picks)?;
    to(s.cast(Op::BitCast, shuffled, s.ty)?)
}
