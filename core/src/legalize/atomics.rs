//! Atomic updates that have no instruction.

use super::*;
use crate::ir::RmwOp;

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
        let found = b.define(access.with_op(G::CmpXchg), bits, &[expected.into(), new.into(), address.into()]);
        ([found], b.icmp(IntPredicate::Ne, found, expected))
    });
    b.convert(G::Bitcast, ty, old)
}

pub fn update_by_loop(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let Operand::Rmw(operation) = inst.inputs()[2] else { return None };
    let value = b.convert(G::Trunc, inst.ty, inst.arg(0));
    Some(smallvec![retry_loop(b, inst.inst, operation, value, inst.arg(1))])
}
