//! Atomic accesses. They work on integers; a float or a vector goes through one of its size.

use super::*;
use crate::ir::{Ordering, RmwOp};

rules! {
    required ATOMIC = "mem.atomic", "An atomic access is one instruction or a retry loop, or else a call to libatomic.";
}

pub fn ordering_flags(ordering: Ordering) -> InstFlags {
    let mut flags = InstFlags::ATOMIC;
    flags.set(InstFlags::ACQUIRE, ordering.acquires());
    flags.set(InstFlags::RELEASE, ordering.releases());
    flags.set(InstFlags::SEQ_CST, ordering == Ordering::SeqCst);
    flags
}

impl Translator<'_, '_> {
    pub(super) fn atomic(&mut self, inst: ir::Inst, head: Inst, address: Reg) -> Result<Leaves> {
        let (data, operands) = (&self.body[inst], self.body.operands(inst));
        let values = self.regs(if data.op == Op::Store { &operands[..1] } else { &operands[1..] })?;
        let (b, ty, bits) = (&mut *self.b, head.ty, Ty::int(head.ty.bits().min(Ty::LIMIT)));
        ensure!(ty.bits() <= Ty::LIMIT, Limit, b.origin, "an atomic access is limited to {} bits", Ty::LIMIT);
        b.unit.has_atomics = true;
        let head = head.with_ty(bits);
        let verdict = if needs_library(b, head) {
            "is not one that the processor has, so libatomic does it"
        } else {
            "is one that the processor has"
        };
        explain!(b, ATOMIC, "An atomic access to {} bytes at alignment {} {verdict}.", ty.bytes(), head.align.bytes());
        let old = match (data.op, data.access().operation) {
            (_, Some(operation)) if operation.is_float() || needs_library(b, head) => {
                return Ok(smallvec![retry_loop(b, head, operation, values[0], address)]);
            }
            (_, Some(operation)) => {
                let value = b.convert(G::Bitcast, bits, values[0]);
                b.define(head.with_op(G::AtomicRmw), bits, &[value.into(), address.into(), Operand::Rmw(operation)])
            }
            (Op::Load, _) if needs_library(b, head) => through_library(b, "__atomic_load", bits, address, &[None]),
            (Op::Load, _) => b.define(head, bits, &[address.into()]),
            (Op::Store, _) => {
                let value = b.convert(G::Bitcast, bits, values[0]);
                if needs_library(b, head) {
                    through_library(b, "__atomic_store", bits, address, &[Some(value)]);
                } else {
                    b.emit(head.with_op(G::Store), &[value.into(), address.into()]);
                }
                return Ok(Leaves::new());
            }
            _ => {
                let old = compare_and_swap(b, head, values[0], values[1], address);
                return Ok(smallvec![old, b.icmp(IntPredicate::Eq, old, values[0])]);
            }
        };
        Ok(smallvec![b.convert(G::Bitcast, ty, old)])
    }
}

fn needs_library(b: &dyn Builder, access: Inst) -> bool {
    access.align.bytes() < access.ty.bytes().into() || access.ty.bits() > (b.target.info().atomic_bits)(b.func.features)
}

/// Calls one of libatomic's routines for any size. They take each value by pointer, and leave a result in the first.
fn through_library(b: &mut dyn Builder, routine: &str, ty: Ty, address: Reg, values: &[Option<Reg>]) -> Reg {
    const SEQ_CST: i64 = 5;
    let pointer = b.pointer;
    let mut args = vec![b.func.int(pointer, ty.bytes().into()), address];
    for value in values {
        let (slot, align) = b.temporary(ty);
        value.inspect(|&value| b.store(value, slot, align));
        args.push(slot);
    }
    args.resize(args.len() + values.len(), b.func.int(Ty::I32, SEQ_CST));
    abi::call_library(b, routine, &args, (values.len() == 2).then_some(Ty::I32));
    b.load(ty, args[2], Align::ONE)
}

/// Returns the old value.
fn compare_and_swap(b: &mut dyn Builder, access: Inst, expected: Reg, new: Reg, address: Reg) -> Reg {
    if needs_library(b, access) {
        return through_library(b, "__atomic_compare_exchange", access.ty, address, &[Some(expected), Some(new)]);
    }
    b.define(access.with_op(G::CmpXchg), access.ty, &[expected.into(), new.into(), address.into()])
}

/// What an `atomicrmw` stores, where `a` is the old value and `b` its operand.
fn update(operation: RmwOp) -> &'static str {
    use RmwOp::*;
    match operation {
        Xchg => "b",
        Add => "add(a, b)",
        Sub => "sub(a, b)",
        And => "and(a, b)",
        Nand => "not(and(a, b))",
        Or => "or(a, b)",
        Xor => "xor(a, b)",
        Max => "smax(a, b)",
        Min => "smin(a, b)",
        UMax => "umax(a, b)",
        UMin => "umin(a, b)",
        UIncWrap => "select(uge(a, b), 0, add(a, 1))",
        UDecWrap => "select(or(eq(a, 0), ugt(a, b)), b, sub(a, 1))",
        USubCond => "select(uge(a, b), sub(a, b), a)",
        USubSat => "usubsat(a, b)",
        FAdd => "fadd(a, b)",
        FSub => "fsub(a, b)",
        FMax => "fmaxnum(a, b)",
        FMin => "fminnum(a, b)",
        FMaximum => "fmaximum(a, b)",
        FMinimum => "fminimum(a, b)",
    }
}

/// Computes the new value and tries to swap it in, until no other thread has got in between. Returns the old value.
/// `access` has the integer type of the location.
pub fn retry_loop(b: &mut dyn Builder, access: Inst, operation: RmwOp, value: Reg, address: Reg) -> Reg {
    let (bits, ty) = (access.ty, b.func.ty(value));
    // Only a guess, which the swap checks; so it need not be atomic.
    let guess = b.load(bits, address, access.align);
    let [old] = b.repeat([guess], |b, [expected]| {
        let old = b.convert(G::Bitcast, ty, expected);
        let new = formula(b, update(operation), &[old, value]);
        let new = b.convert(G::Bitcast, bits, new);
        let found = compare_and_swap(b, access, expected, new, address);
        ([found], b.icmp(IntPredicate::Ne, found, expected))
    });
    b.convert(G::Bitcast, ty, old)
}

/// An atomic access to an `i128`, by the target's `swap` of two words. Swapping zero for zero is a load.
pub fn by_swapping_pair(b: &mut dyn Builder, inst: InstRef, swap: &str) -> Option<SmallVec<[Reg; 4]>> {
    const WORDS: &str = "trunc.i64(a), trunc.i64(lshr(a, 64)), trunc.i64(b), trunc.i64(lshr(b, 64))";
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
    Some(smallvec![formula(b, "or(zext.i128(a), shl(zext.i128(b), 64))", &old)])
}
