//! NEON, on ARM and AArch64.

use super::folds;
use crate::ir::{Op, Type, Value};
use crate::optimize::site::{Change, Site, because, require, to};
use crate::prelude::*;
use crate::support::Align;
use crate::support::wildcard::matches_any;

const WIDENING: &str = "@arm.neon.vmulls.* @arm.neon.vmullu.* @aarch64.neon.smull.* @aarch64.neon.umull.*";

folds! {
    "neon.vld1.load": "@arm.neon.vld1.*", "vld1(p, K) => load p",
        "the greater of the stated alignment (`b`) and the known one is a power of two",
        "It is a plain load of one vector." => vld1_load;
    "neon.memory.align": "@arm.neon.vld2* @arm.neon.vld3* @arm.neon.vld4* @arm.neon.vst1.* @arm.neon.vst2* \
         @arm.neon.vst3* @arm.neon.vst4*",
        "vld2(p, K) => vld2(p, known alignment)",
        "the address `a` is known to be better aligned than stated",
        "A greater alignment allows a faster access." => memory_align;
    "neon.tbl1.const-mask": "@arm.neon.vtbl1 @aarch64.neon.tbl1.*", "tbl1(a, K) => shufflevector a, 0",
        "the indices `b` are constant bytes",
        "An index within the table picks its byte, and any other gives zero." => tbl1_const_mask;
    "neon.mull.zero": WIDENING, "mull(a, 0) => 0",
        "`a` or `b` is zero",
        "Anything times zero is zero." => mull_zero;
    "neon.mull.const": WIDENING, "mull(K, K) => K",
        "both `a` and `b` are constant",
        "The lanes are extended and multiplied." => mull_const;
    "neon.mull.one": WIDENING, "mull(a, 1) => ext a",
        "`a` or `b` is 1 in every lane",
        "Multiplying by one only extends the lanes." => mull_one;
    "neon.aes.xor": "@arm.neon.aese @arm.neon.aesd @aarch64.crypto.aese @aarch64.crypto.aesd",
        "aese(x ^ y, 0) => aese(x, y)",
        "one of `a` and `b` is zero and the other is an xor",
        "The instruction starts by xoring its operands." => aes_xor;
}

fn vld1_load(s: &mut Site) -> Option<Change> {
    let [pointer] = s.args()?;
    let bytes = u64::try_from(s.literal(1)?).ok()?.max(s.alignment_here(pointer).bytes());
    need(bytes.is_power_of_two())?;
    because!(s, "It is a plain load, at alignment {bytes}.");
    to(s.load(s.ty, pointer, Align::of(bytes))?)
}

fn memory_align(s: &mut Site) -> Option<Change> {
    let last = s.inputs(s.root).len().checked_sub(1)?;
    let known = s.alignment_here(s.args::<1>()?[0]).bytes().min(1 << 30);
    need(s.literal(last)? < known.into())?;
    because!(s, "The address is known to be {known}-aligned.");
    let known = s.module.int(Type::I32, known as i64);
    s.with_inputs(&[(last, known)])
}

fn tbl1_const_mask(s: &mut Site) -> Option<Change> {
    let [table, indices] = s.args().filter(|_| s.bits(s.ty) == 8)?;
    let count = s.count_of(table)?;
    let zero = s.zero(s.type_of(table))?;
    to(s.shuffle(table, zero, s.lanes(indices)?.into_iter().map(|index| index.unwrap_or(0).min(count.into()) as u32))?)
}

fn mull_zero(s: &mut Site) -> Option<Change> {
    s.args().filter(|&[a, b]| s.is_zero(a) || s.is_zero(b)).and_then(|_| s.becomes_zero())
}

fn mull_const(s: &mut Site) -> Option<Change> {
    let [a, b] = s.require_constants(&[0, 1]).and(s.args())?;
    let wide = [extended(s, a)?, extended(s, b)?];
    to(s.make(Op::Mul, &wide)?)
}

fn mull_one(s: &mut Site) -> Option<Change> {
    let other = (0..2).find(|&side| s.literal(1 - side) == Some(1))?;
    to(extended(s, s.input(s.root, other)?)?)
}

fn aes_xor(s: &mut Site) -> Option<Change> {
    let [a, b] = s.args()?;
    let other = require!(s, s.is_zero(b).then_some(a).or(s.is_zero(a).then_some(b)), "`a` or `b` is zero");
    let [x, y] = require!(s, s.defined_by(other, Op::Xor), "the operand that is not zero is an xor");
    because!(
        s,
        "The instruction starts by xoring its operands, so it can take {} and {} themselves.",
        s.show(x),
        s.show(y)
    );
    s.with_inputs(&[(0, x), (1, y)])
}

fn extended(s: &mut Site, value: Value) -> Option<Value> {
    s.cast(if matches_any("*.vmulls.* *.smull.*", s.name) { Op::SExt } else { Op::ZExt }, value, s.ty)
}
