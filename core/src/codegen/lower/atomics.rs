//! Atomic accesses. They work on integers; a float or a vector goes through one of its size.

use super::Translator;
use crate::codegen::calls::atomics::{compare_and_swap, needs_library, retry_loop, through_library};
use crate::ir::{self, IntPredicate, Op, Ordering};
use crate::machine::{Build, Leaves};
use crate::mir::{G, Inst, InstFlags, Operand, Reg, Ty};
use crate::prelude::*;
use crate::trace::{explain, rules};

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
        let data = &self.body[inst];
        let operands = self.body.operands(inst);
        let values = self.regs(if data.op == Op::Store { &operands[..1] } else { &operands[1..] })?;
        let b = &mut *self.b;
        let ty = head.ty;
        let bits = Ty::int(head.ty.bits().min(Ty::LIMIT));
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
            (Op::Load, _) if needs_library(b, head) => through_library(b, "__atomic_load", head, address, &[None]),
            (Op::Load, _) => b.define(head, bits, &[address.into()]),
            (Op::Store, _) => {
                let value = b.convert(G::Bitcast, bits, values[0]);
                if needs_library(b, head) {
                    through_library(b, "__atomic_store", head, address, &[Some(value)]);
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
