//! x86: which lanes each intrinsic reads.

use super::folds;
use super::x86::{PACKS, packed_from};
use crate::ir::{Inst, Value};
use crate::optimize::constants::ones;
use crate::optimize::demand::{LaneSet, has};
use crate::optimize::site::{Change, Site};
use crate::prelude::*;
use crate::support::wildcard::matches_any;

/// Lane 0 is computed from the lanes 0; the others are those of the first operand.
const SCALARS: &str = "@x86.avx512.mask.add.s*.round @x86.avx512.mask.sub.s*.round @x86.avx512.mask.mul.s*.round \
    @x86.avx512.mask.div.s*.round @x86.avx512.mask.min.s*.round @x86.avx512.mask.max.s*.round @x86.sse*.cmp.s* \
    @x86.sse*.min.s* @x86.sse*.max.s* @x86.sse41.round.s* @x86.xop.vfrcz.s*";

folds! {
    "x86.sse4a.lanes": "@x86.sse4a.extrq* @x86.sse4a.insertq*", "extrq(a, b) reads a[0] and the field",
        "an unread lane of `a` or `b` can be simplified",
        "Only the low lanes and the field's description are read." => demand_all;
    "x86.cvt.low-lane": "@x86.sse*.cvt*2si* @x86.avx512.*cvt*s*2si* @x86.avx512.*cvt*s*2usi*", "cvtss2si(a) reads a[0]",
        "an upper lane of `a` can be simplified",
        "Only lane 0 is converted." => |s| s.demand_inputs(s.root, &[(0, 1)]);
    "x86.comi.low-lane": "@x86.sse*comi* @x86.avx512.vcomi.* @x86.avx512.mask.cmp.s*", "comi(a, b) reads a[0] and b[0]",
        "an upper lane of `a` or `b` can be simplified",
        "Only the lanes 0 are compared." => |s| s.demand_inputs(s.root, &[(0, 1), (1, 1)]);
    "x86.scalar.lanes": SCALARS, "min.ss(a, b) reads a and b[0]",
        "an unread lane of `a` or a later operand can be simplified",
        "Of the later operands only lane 0 is read." => demand_all;
    "x86.pclmul.undef": "@x86.pclmulqdq*", "pclmulqdq(undef, b, K) => 0",
        "the lanes that the selector `c` chooses, of `a` or of `b`, are all undef",
        "An undefined factor may be zero." => pclmul_undef;
    "x86.pclmul.lanes": "@x86.pclmulqdq*", "pclmulqdq(a, b, K) reads one lane of each block",
        "a lane of `a` or `b` that the selector `c` does not choose can be simplified",
        "Bits 0 and 4 of the selector choose the lanes that are multiplied." => demand_all;
}

fn pclmul_undef(s: &mut Site) -> Option<Change> {
    let is_undefined = |&(side, chosen): &(usize, LaneSet)| {
        s.input(s.root, side)
            .and_then(|input| s.lanes(input))
            .is_some_and(|lanes| (0..).zip(lanes).all(|(lane, value)| !has(chosen, lane) || value.is_none()))
    };
    need(factors(s, s.root)?.iter().any(is_undefined)).and_then(|()| s.becomes_zero())
}

pub enum Transfer {
    /// In those lanes, the call is this value.
    Is(Value),
    /// The lanes that it reads of each operand.
    Reads(SmallVec<[(usize, LaneSet); 3]>),
}

fn demand_all(s: &mut Site) -> Option<Change> {
    let Transfer::Reads(demands) = transfer(s, s.root, ones(s.count(s.ty)?))? else { return None };
    s.demand_inputs(s.root, &demands)
}

fn factors(s: &Site, call: Inst) -> Option<[(usize, LaneSet); 2]> {
    let selector = s.splat(s.input(call, 2)?)?;
    Some([(0, selector & 1), (1, selector >> 4 & 1)].map(|(side, high)| (side, (u128::MAX / 3) << high)))
}

/// What it takes to give these lanes of a call's result.
pub fn transfer(s: &mut Site, call: Inst, lanes: LaneSet) -> Option<Transfer> {
    let name = s.callee_name(call)?.strip_prefix("llvm.").filter(|name| name.starts_with("x86."))?.to_owned();
    let is = |patterns: &str| matches_any(patterns, &name);
    let first = s.input(call, 0)?;
    let ty = s.body[call].ty;
    let low = lanes & 1;
    Some(Transfer::Reads(match () {
        () if is("x86.xop.vfrcz.s*") && low == 0 => return s.zero(ty).map(Transfer::Is),
        () if is("x86.xop.vfrcz.s*") => smallvec![(0, 1)],
        () if is("x86.sse4a.*") && low == 0 => return Some(Transfer::Is(s.undef(ty))),
        () if is("x86.sse4a.extrq") => smallvec![(0, 1), (1, 3)],
        () if is("x86.sse4a.insertqi") => smallvec![(0, 1), (1, 1)],
        () if is("x86.sse4a.*") => smallvec![(0, 1)],
        () if (is(SCALARS) || is("x86.sse.rcp.ss x86.sse.rsqrt.ss")) && low == 0 => return Some(Transfer::Is(first)),
        () if is("x86.sse.rcp.ss x86.sse.rsqrt.ss") => smallvec![(0, lanes)],
        () if is("x86.sse41.round.s*") => smallvec![(0, lanes & !1), (1, 1)],
        () if is(SCALARS) => smallvec![(0, lanes), (1, 1), (2, 1)],
        () if is("x86.pclmulqdq*") => factors(s, call)?.into_iter().collect(),
        () if is("x86.*.pshuf.b* x86.*.vpermilvar.* x86.avx2.permd x86.avx2.permps") => smallvec![(1, lanes)],
        () if is(PACKS) => {
            let sources = (0..128).filter(|&lane| has(lanes, lane)).map(|lane| packed_from(lane, s.bits_of(first)));
            (0..2)
                .map(|side| {
                    (side, sources.clone().filter(|source| source.0 == side).fold(0, |set, source| set | 1 << source.1))
                })
                .collect()
        }
        () => return None,
    }))
}
