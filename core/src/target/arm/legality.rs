//! Operations that ARMv7 does by a detour of its own.

use super::intrinsics::effect;
use super::{FEATURES, NEON};
use crate::codegen::calls::atomics::{ORDERED, between_fences, retry_loop};
use crate::codegen::calls::call_routine;
use crate::codegen::legalize::{ALIGNED_ACCESS, TO_INTEGER_BY_BITS, WIDTH};
use crate::ir::{IntPredicate, RmwOp};
use crate::machine::Action::{self, Custom, Formula};
use crate::machine::formulas::{compute, formula};
use crate::machine::{Build, Builder, Convention, Expansion, Parts, expand};
use crate::mir::G::*;
use crate::mir::{Features, Inst, InstFlags, InstRef, Operand, Reg, Ty};
use crate::prelude::*;
use crate::trace::{explain, rules};

rules! {
    required SOFT = "bank.arm.soft",
        "What has no instruction calls a run-time routine, which takes even floats in core registers.";
    required BARRIERS = "mem.atomic.barriers", "An ordered access is a relaxed one between memory barriers.";
}

const DIVIDES: Features = FEATURES.named("hwdiv-arm");
const ONE_LONG: Ty = Ty::I64.vector(1);

/// The run-time ABI's routines ignore the hard-float convention (RTABI32, section 5.1.2).
const fn helper(name: &'static str) -> Action {
    Action::Routine(name, Convention::SoftFloat)
}

/// Whether it is a D or a Q register's worth of lanes that NEON has.
fn is_neon(ty: Ty) -> bool {
    ty.lanes() > 1
        && matches!(ty.bits(), 64 | 128)
        && matches!(ty.scalar(), Ty::I8 | Ty::I16 | Ty::I32 | Ty::I64 | Ty::F32)
}

#[rustfmt::skip]
pub static EXPANSIONS: &[Expansion] = &[
    ALIGNED_ACCESS,
    expand(&[SDiv], helper("__aeabi_idiv")).on(|ty, _| ty == Ty::I32).lacking(DIVIDES),
    expand(&[UDiv], helper("__aeabi_uidiv")).on(|ty, _| ty == Ty::I32).lacking(DIVIDES),
    expand(&[SRem, URem], Custom(divide)).on(|ty, _| ty == Ty::I32).lacking(DIVIDES),
    expand(&[SDiv, UDiv, SRem, URem], Custom(divide)).on(|ty, _| ty == Ty::I64),

    expand(&[SiToFp], helper("__aeabi_l2f")).on(|ty, to| ty == Ty::I64 && to == Ty::F32),
    expand(&[SiToFp], helper("__aeabi_l2d")).on(|ty, to| ty == Ty::I64 && to == Ty::F64),
    expand(&[UiToFp], helper("__aeabi_ul2f")).on(|ty, to| ty == Ty::I64 && to == Ty::F32),
    expand(&[UiToFp], helper("__aeabi_ul2d")).on(|ty, to| ty == Ty::I64 && to == Ty::F64),
    // libgcc's routines raise "inexact" even for whole numbers.
    expand(&[FpToSi, FpToUi], Formula(TO_INTEGER_BY_BITS)).on(|ty, to| !ty.is_vector() && to == Ty::I64).strict(),
    expand(&[FpToSi], helper("__aeabi_f2lz")).on(|ty, to| ty == Ty::F32 && to == Ty::I64),
    expand(&[FpToSi], helper("__aeabi_d2lz")).on(|ty, to| ty == Ty::F64 && to == Ty::I64),
    expand(&[FpToUi], helper("__aeabi_f2ulz")).on(|ty, to| ty == Ty::F32 && to == Ty::I64),
    expand(&[FpToUi], helper("__aeabi_d2ulz")).on(|ty, to| ty == Ty::F64 && to == Ty::I64),
    expand(&[FpTrunc], helper("__gnu_f2h_ieee")).on(|ty, to| ty == Ty::F32 && to == Ty::F16),
    expand(&[FpTrunc], helper("__gnu_d2h_ieee")).on(|ty, to| ty == Ty::F64 && to == Ty::F16),
    expand(&[FpExt], Custom(extend_half)).on(|ty, to| ty == Ty::F16 && to == Ty::F32),

    expand(&[ICmp], Custom(compare_pairs)).on(|ty, _| ty == Ty::I64),
    expand(&[Load, Store, CmpXchg], Custom(atomic)),

    expand(&[Bitcast], Custom(to_doubles)).on(|ty, to| is_neon(ty) && to.scalar() == Ty::F64).needing(NEON),
    expand(&[Bitcast], Custom(from_doubles)).on(|ty, to| ty.scalar() == Ty::F64 && is_neon(to)).needing(NEON),
    expand(&[ICmp], Custom(compare_long_lanes)).on(|ty, to| ty == Ty::I64.vector(2) && to == ty).needing(NEON),
    expand(&[Intrinsic], Custom(in_first_lane)).on(|ty, to| ty == ONE_LONG || to == ONE_LONG),
    expand(&[Cttz, CttzNonZero], Formula(formula!("ctpop(and(not(a), sub(a, 1)))"))).on(|ty, _| is_neon(ty))
        .needing(NEON),
];

/// These routines return both the quotient and the remainder.
fn divide(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let routine = match (inst.ty, inst.op) {
        (Ty::I32, SRem) => "__aeabi_idivmod",
        (Ty::I32, _) => "__aeabi_uidivmod",
        (_, SDiv | SRem) => "__aeabi_ldivmod",
        _ => "__aeabi_uldivmod",
    };
    explain!(
        b,
        SOFT,
        "{}, so `{routine}` is called, which gives quotient and remainder.",
        if inst.ty == Ty::I32 {
            "Only the ARMv7 cores with the feature `hwdiv-arm` can divide"
        } else {
            "No ARMv7 instruction divides 64 bits"
        }
    );
    let results = call_routine(b, routine, Convention::SoftFloat, &[inst.arg(0), inst.arg(1)], &[inst.ty; 2]);
    Some(smallvec![results[usize::from(matches!(inst.op, SRem | URem))]])
}

fn extend_half(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    explain!(b, SOFT, "Not every ARMv7 core can convert from f16, so `__gnu_h2f_ieee` is called on its bits.");
    let bits = compute(b, formula!("zext.i32(bitcast.int(a))"), &[inst.arg(0)]);
    Some(call_routine(b, "__gnu_h2f_ieee", Convention::SoftFloat, &[bits], &[Ty::F32]))
}

fn words(b: &mut dyn Builder, pair: Reg) -> [Reg; 2] {
    [formula!("trunc.i32(a)"), formula!("trunc.i32(lshr(a, 32))")].map(|text| compute(b, text, &[pair]))
}

/// The borrow out of a two-word subtraction gives the order.
fn compare_pairs(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    use IntPredicate::*;
    let Operand::IntPredicate(predicate) = inst.inputs()[2] else { return None };
    let (predicate, left, right) = match (predicate, b.func.constant(inst.arg(1))) {
        (Eq | Ne, _) | (Slt, Some(0)) | (Sgt, Some(-1)) => return None,
        (Ult | Uge | Slt | Sge, _) => (predicate, inst.arg(0), inst.arg(1)),
        _ => (predicate.swapped(), inst.arg(1), inst.arg(0)),
    };
    explain!(
        b,
        WIDTH,
        "An i64 takes 2 registers. Subtracting them word by word, with the borrow, leaves their order in the flags."
    );
    let [left, right] = [left, right].map(|pair| words(b, pair));
    let inputs = [left[0].into(), left[1].into(), right[0].into(), right[1].into(), Operand::IntPredicate(predicate)];
    let holds = b.define(Inst::new(ICmpPair, Ty::I32), Ty::I32, &inputs);
    Some(smallvec![b.convert(Trunc, Ty::I1, holds)])
}

/// ARMv7 has no ordered accesses, and only the exclusive ones are sure to move two words at once.
fn atomic(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    if !inst.flags.contains(InstFlags::ATOMIC) {
        return None;
    }
    if inst.flags.intersects(ORDERED) {
        explain!(b, BARRIERS, "No instruction is ordered by itself, so `dmb` keeps other accesses on their side.");
        let releases = inst.op != Load && inst.flags.intersects(InstFlags::RELEASE | InstFlags::SEQ_CST);
        return Some(between_fences(b, inst, releases));
    }
    let [low, high] = match (inst.ty, inst.op) {
        (Ty::I64, Store) => {
            retry_loop(b, inst.inst, RmwOp::Xchg, inst.arg(0), inst.arg(1));
            return Some(Parts::new());
        }
        (Ty::I64, Load) => effect(b, "arm.load_pair", &[inst.arg(0)]),
        (Ty::I64, _) => {
            let expected = words(b, inst.arg(0));
            let new = words(b, inst.arg(1));
            effect(b, "arm.cmpxchg_pair", &[expected[0], expected[1], new[0], new[1], inst.arg(2)])
        }
        _ => return None,
    };
    Some(smallvec![compute(b, formula!("or(zext.i64(a), shl(zext.i64(b), 32))"), &[low, high])])
}

/// The first `lanes` lanes of a vector; any further ones are undefined.
pub fn resized(b: &mut dyn Builder, vector: Reg, lanes: u32) -> Reg {
    let own = b.func.ty(vector).lanes() as i32;
    b.shuffle(vector, vector, &(0..lanes as i32).map(|lane| if lane < own { lane } else { -1 }).collect::<Vec<_>>())
}

/// Vectors cross calls as doubles, so this must not go through core registers.
fn to_doubles(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let to = b.func.ty(inst.def(0));
    let quad = resized(b, inst.arg(0), 128 / inst.ty.lane_bits());
    let halves = (0..to.lanes()).map(|which| {
        b.intrinsic_value(InstFlags::empty(), "arm.get_half", Ty::F64, &[quad.into(), Operand::Imm(which.into())])
    });
    let halves: Parts = halves.collect();
    Some(if to.is_vector() { smallvec![b.build_vector(to, &halves)] } else { halves })
}

fn from_doubles(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let to = b.func.ty(inst.def(0));
    let value = inst.arg(0);
    let halves =
        [0, inst.ty.lanes() - 1].map(|lane| if inst.ty.is_vector() { b.extract_lane(value, lane) } else { value });
    let quad = b.intrinsic_value(
        InstFlags::empty(),
        "arm.join_halves",
        to.vector(128 / to.lane_bits()),
        &halves.map(Operand::from),
    );
    Some(smallvec![resized(b, quad, to.lanes())])
}

/// There are patterns for `eq` and `slt`.
fn compare_long_lanes(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    use IntPredicate::*;
    let Operand::IntPredicate(predicate) = inst.inputs()[2] else { return None };
    let left = inst.arg(0);
    let right = inst.arg(1);
    Some(smallvec![match predicate {
        Eq | Slt => return None,
        Ult => compute(b, formula!("ne(usubsat(b, a), 0)"), &[left, right]),
        Sgt | Ugt => b.icmp(predicate.swapped(), right, left),
        _ => {
            let opposite = b.icmp(predicate.inverse(), left, right);
            compute(b, formula!("not(a)"), &[opposite])
        }
    }])
}

/// Runs an intrinsic on `<1 x i64>` as the one on a whole Q register.
fn in_first_lane(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let whole = |ty: Ty| if ty == ONE_LONG { ty.vector(2) } else { ty };
    let to = b.func.ty(inst.results().next().filter(|_| inst.defs == 1)?);
    let widened = |arg| if b.func.ty(arg) == ONE_LONG { resized(b, arg, 2) } else { arg };
    let inputs: Vec<Operand> = inst.args().map(widened).map(Operand::from).collect();
    let result = b.define(inst.with_ty(whole(inst.ty)), whole(to), &inputs);
    Some(smallvec![if to == ONE_LONG { resized(b, result, 1) } else { result }])
}
