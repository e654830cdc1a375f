//! Intrinsics that take more than one pattern, and thread-local addresses.

use crate::ir::TlsModel;
use crate::lower::Leaves;
use crate::lower::Lowering::{self, Custom};
use crate::lower::abi::call_library;
use crate::mir::*;
use crate::prelude::*;

pub static INTRINSICS: &[(&str, Lowering)] = &[
    ("clear_cache", Custom(clear_cache)),
    // The cycle counter is closed to user code.
    ("readcyclecounter", Custom(|b, _, _| Some(smallvec![b.func.int(Ty::I64, 0)]))),
    ("get.rounding", Custom(get_rounding)),
    ("set.rounding", Custom(set_rounding)),
    ("eh.sjlj.setjmp", Custom(set_jump)),
];

/// One of the operations in the pattern table, with one result and no effects.
pub fn pure(b: &mut dyn Builder, name: &str, ty: Ty, inputs: &[Operand]) -> Reg {
    let result = b.func.fresh(ty);
    b.intrinsic_with(InstFlags::empty(), name, &[&[Operand::def(result)], inputs].concat());
    b.func.resolve(result)
}

/// One that has effects, and gives `N` words.
pub fn effect<const N: usize>(b: &mut dyn Builder, name: &str, inputs: &[Reg]) -> [Reg; N] {
    let results = [(); N].map(|()| b.func.fresh(Ty::I32));
    let operands = results.into_iter().map(Operand::def).chain(inputs.iter().map(|&input| input.into()));
    b.intrinsic(name, &operands.collect::<Vec<_>>());
    results
}

/// The two local models use the code of their general ones.
pub fn thread_local_address(b: &mut dyn Builder, symbol: Symbol, model: TlsModel) -> Reg {
    let is_static = model >= TlsModel::InitialExec;
    let entry = pure(b, "arm.tls_entry", Ty::I32, &[Operand::Symbol(symbol, 0, is_static.into())]);
    if !is_static {
        return call_library(b, "__tls_get_addr", &[entry], Some(Ty::I32)).unwrap_or(entry);
    }
    let (offset, [thread]) = (b.load(Ty::I32, entry, Align::of(4)), effect(b, "thread.pointer", &[]));
    b.binary(G::PtrAdd, thread, offset)
}

fn clear_cache(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    call_library(b, "__clear_cache", args, None);
    Some(Leaves::new())
}

/// Bits 22 and 23 of the status number the modes nearest, up, down, zero; LLVM's numbers start at zero.
fn get_rounding(b: &mut dyn Builder, _: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let status = effect::<1>(b, "arm.get.fpscr", &[]);
    Some(smallvec![formula(b, "and(add(lshr(a, 22), 1), 3)", &status)])
}

fn set_rounding(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let [status] = effect(b, "arm.get.fpscr", &[]);
    let status = formula(b, "or(and(a, not(0xC00000)), shl(and(sub(b, 1), 3), 22))", &[status, args[0]]);
    Some(Leaves::from_slice(&effect::<0>(b, "arm.set.fpscr", &[status])))
}

fn set_jump(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    // The jump restores only the stack and frame pointers.
    (b.func.frame.saves_all, b.func.frame.wants_frame_pointer) = (true, true);
    let flags = InstFlags::EFFECTS | InstFlags::CALL | InstFlags::CLOBBERS_ALL | InstFlags::RETURNS_TWICE;
    let result = b.func.fresh(Ty::I32);
    b.intrinsic_with(flags, "arm.set_jump", &[Operand::def(result), args[0].into()]);
    Some(smallvec![result])
}
