//! The intrinsics that libraries choose at run time, once they have asked the processor what it has. A wide one is done
//! 128 bits at a time, so the code needs no register that the others lack.

use crate::codegen::lower::{ordering_flags, portable, signatures};
use crate::ir::{IntPredicate, Ordering, RmwOp};
use crate::machine::{Build, Builder, Leaves};
use crate::mir::{G, Inst, InstFlags, Operand, Reg, Ty};
use crate::prelude::*;
use crate::support::Align;

/// As the intrinsic `narrow` on each 128 bits.
pub fn in_slices(b: &mut dyn Builder, args: &[Reg], results: &[Ty], narrow: &str) -> Option<Leaves> {
    let form = signatures::Form::of(b.isa, narrow)?;
    let operation = |b: &mut dyn Builder, slices: &[Reg], ty: Ty| {
        let types: Vec<Ty> = slices.iter().map(|&slice| b.func.ty(slice)).collect();
        let inputs: Vec<Operand> = slices.iter().map(|&slice| slice.into()).collect();
        form.admits(&[ty], &types).then(|| b.intrinsic_value(InstFlags::empty(), narrow, ty, &inputs))
    };
    Some(smallvec![portable::by_slices(b, args, *results.first()?, 128, operation)?])
}

/// Bit `4a + 2b + c` of the last operand is the result for those bits of the first three.
pub fn ternary_logic(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    fn choose(b: &mut dyn Builder, inputs: &[Reg], table: i64, model: Reg) -> Reg {
        let [first, rest @ ..] = inputs else { return b.typed_like(model, -(table & 1)) };
        let clear = choose(b, rest, table, model);
        let set = choose(b, rest, table >> (1 << rest.len()), model);
        let change = b.binary(G::Xor, clear, set);
        let change = b.binary(G::And, *first, change);
        b.binary(G::Xor, change, clear)
    }
    let [x, y, z, table] = *args else { return None };
    let ty = b.func.ty(x);
    need(!ty.is_float() && b.func.ty(y) == ty && b.func.ty(z) == ty)?;
    let table = b.func.constant(table)?;
    Some(smallvec![choose(b, &[x, y, z], table, x)])
}

/// An atomic update that gives a flag of its result, by the number of a condition.
pub fn update_and_test(b: &mut dyn Builder, args: &[Reg], operation: RmwOp, op: G) -> Option<Leaves> {
    let [address, operand, condition] = *args else { return None };
    let ty = b.func.ty(operand);
    need(b.func.ty(address) == Ty::I64 && [Ty::I8, Ty::I16, Ty::I32, Ty::I64].contains(&ty))?;
    let predicate = match *super::instructions::CONDITIONS.get(b.func.unsigned(condition)? as usize)? {
        "e" => IntPredicate::Eq,
        "ne" => IntPredicate::Ne,
        "s" => IntPredicate::Slt,
        "ns" => IntPredicate::Sge,
        _ => return None,
    };
    let access = Inst::new(G::AtomicRmw, ty).with_flags(ordering_flags(Ordering::SeqCst));
    let inputs = [operand.into(), address.into(), Operand::Rmw(operation)];
    let old = b.define(access.with_align(Align::of(ty.bytes().into())), ty, &inputs);
    let new = b.apply(op, &[old, operand]);
    let holds = b.icmp(predicate, new, 0);
    Some(smallvec![b.convert(G::ZExt, Ty::I8, holds)])
}
