//! The atomic operations that no one instruction does: loops that retry, and calls to libatomic.

use super::{call_library, call_routine};
use crate::ir::{IntPredicate, RmwOp};
use crate::machine::formulas::{Formula, compute, evaluate, formula};
use crate::machine::{Build, Builder, Convention, Parts};
use crate::mir::{G, Inst, InstFlags, InstRef, Operand, Reg, Ty};
use crate::prelude::*;
use crate::support::Align;

pub const ORDERED: InstFlags = InstFlags::ACQUIRE.union(InstFlags::RELEASE).union(InstFlags::SEQ_CST);

pub fn needs_library(b: &dyn Builder, access: Inst) -> bool {
    access.align.bytes() < access.ty.bytes().into() || access.ty.bits() > (b.isa.info().atomic_bits)(b.func.features)
}

const SEQ_CST: i64 = 5;

/// Calls one of libatomic's routines, and returns its first value, or what it found at the address.
pub fn through_library(b: &mut dyn Builder, routine: &str, access: Inst, address: Reg, values: &[Option<Reg>]) -> Reg {
    let ty = access.ty;
    let size = ty.bytes();
    if size <= 8 && access.align.bytes() >= size.into() {
        return by_sized_routine(b, &format!("{routine}_{size}"), ty, address, values);
    }
    // Those for any size take each value by pointer.
    let pointer = b.pointer;
    let mut args = vec![b.func.int(pointer, size.into()), address];
    for value in values {
        let (slot, align) = b.temporary(ty);
        value.inspect(|&value| b.store(value, slot, align));
        args.push(slot);
    }
    args.resize(args.len() + values.len(), b.func.int(Ty::I32, SEQ_CST));
    call_library(b, routine, &args, (values.len() == 2).then_some(Ty::I32));
    b.load(ty, args[2], Align::ONE)
}

/// Only an expected value goes by pointer.
fn by_sized_routine(b: &mut dyn Builder, routine: &str, ty: Ty, address: Reg, values: &[Option<Reg>]) -> Reg {
    let order = b.func.int(Ty::I32, SEQ_CST);
    let mut passed = |value: Reg| b.convert(G::ZExt, ty.max(Ty::I32), value);
    match *values {
        [Some(expected), Some(new)] => {
            let new = passed(new);
            let (slot, align) = b.temporary(ty);
            b.store(expected, slot, align);
            call_library(b, routine, &[address, slot, new, order, order], Some(Ty::I32));
            b.load(ty, slot, align)
        }
        [Some(value)] => {
            let stored = passed(value);
            call_library(b, routine, &[address, stored, order], None);
            value
        }
        _ => call_routine(b, routine, Convention::C, &[address, order], &[ty])[0],
    }
}

/// An ordered access as a relaxed one, with a fence on each side that other accesses may not cross.
pub fn between_fences(b: &mut dyn Builder, inst: InstRef, is_fenced_before: bool) -> Parts {
    let fence = Inst::new(G::Fence, Ty::NONE);
    let mut relaxed = inst.inst;
    relaxed.flags -= ORDERED;
    if is_fenced_before {
        b.emit(fence, &[]);
    }
    let mut results = Parts::new();
    match inst.results().next().map(|result| b.func.ty(result)) {
        Some(ty) => results.push(b.define(relaxed, ty, inst.inputs())),
        None => b.emit(relaxed, inst.operands),
    }
    if inst.flags.intersects(InstFlags::ACQUIRE | InstFlags::SEQ_CST) {
        b.emit(fence, &[]);
    }
    results
}

/// Returns the old value.
pub fn compare_and_swap(b: &mut dyn Builder, access: Inst, expected: Reg, new: Reg, address: Reg) -> Reg {
    if needs_library(b, access) {
        return through_library(b, "__atomic_compare_exchange", access, address, &[Some(expected), Some(new)]);
    }
    b.define(access.with_op(G::CmpXchg), access.ty, &[expected.into(), new.into(), address.into()])
}

/// What an `atomicrmw` stores, where `a` is the old value and `b` its operand.
fn update(operation: RmwOp) -> &'static Formula {
    use RmwOp::*;
    match operation {
        Xchg => formula!("b"),
        Add => formula!("add(a, b)"),
        Sub => formula!("sub(a, b)"),
        And => formula!("and(a, b)"),
        Nand => formula!("not(and(a, b))"),
        Or => formula!("or(a, b)"),
        Xor => formula!("xor(a, b)"),
        Max => formula!("smax(a, b)"),
        Min => formula!("smin(a, b)"),
        UMax => formula!("umax(a, b)"),
        UMin => formula!("umin(a, b)"),
        UIncWrap => formula!("select(uge(a, b), 0, add(a, 1))"),
        UDecWrap => formula!("select(or(eq(a, 0), ugt(a, b)), b, sub(a, 1))"),
        USubCond => formula!("select(uge(a, b), sub(a, b), a)"),
        USubSat => formula!("usubsat(a, b)"),
        FAdd => formula!("fadd(a, b)"),
        FSub => formula!("fsub(a, b)"),
        FMax => formula!("fmaxnum(a, b)"),
        FMin => formula!("fminnum(a, b)"),
        FMaximum => formula!("fmaximum(a, b)"),
        FMinimum => formula!("fminimum(a, b)"),
    }
}

/// Computes the new value and tries to swap it in, until no other thread has got in between. Returns the old value.
/// `access` has the integer type of the location.
pub fn retry_loop(b: &mut dyn Builder, access: Inst, operation: RmwOp, value: Reg, address: Reg) -> Reg {
    let bits = access.ty;
    let ty = b.func.ty(value);
    // Only a guess, which the swap checks; so it need not be atomic.
    let guess = b.load(bits, address, access.align);
    let [old] = b.repeat([guess], |b, [expected]| {
        let old = b.convert(G::Bitcast, ty, expected);
        let new = compute(b, update(operation), &[old, value]);
        let new = b.convert(G::Bitcast, bits, new);
        let found = compare_and_swap(b, access, expected, new, address);
        ([found], b.icmp(IntPredicate::Ne, found, expected))
    });
    b.convert(G::Bitcast, ty, old)
}

/// An atomic access to an `i128`, by the target's `swap` of two words. Swapping zero for zero is a load.
pub fn by_swapping_pair(b: &mut dyn Builder, inst: InstRef, swap: &str) -> Option<SmallVec<[Reg; 4]>> {
    const WORDS: &Formula = formula!("trunc.i64(a), trunc.i64(lshr(a, 64)), trunc.i64(b), trunc.i64(lshr(b, 64))");
    if !inst.flags.contains(InstFlags::ATOMIC) {
        return None;
    }
    let zero = b.func.int(Ty::I128, 0);
    let [expected, new, address] = match inst.op {
        G::Store => {
            retry_loop(b, inst.inst, RmwOp::Xchg, inst.arg(0), inst.arg(1));
            return Some(SmallVec::new());
        }
        G::Load => [zero, zero, inst.arg(0)],
        _ => [0, 1, 2].map(|index| inst.arg(index)),
    };
    let inputs = evaluate(b, WORDS, &[expected, new], Ty::I64).into_iter().chain([address]).map(Operand::from);
    let old = [(); 2].map(|()| b.func.fresh(Ty::I64));
    b.intrinsic(swap, &old.into_iter().map(Operand::def).chain(inputs).collect::<Vec<_>>());
    Some(smallvec![compute(b, formula!("or(zext.i128(a), shl(zext.i128(b), 64))"), &old)])
}
