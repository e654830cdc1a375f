//! Intrinsics that take more than one pattern, and what lives behind the `fs` segment.

use super::encode::{FS, GENERAL_DYNAMIC, THREAD_OFFSET};
use crate::ir::TlsModel;
use crate::lower::Leaves;
use crate::lower::Lowering::{self, Custom};
use crate::mir::*;
use crate::prelude::*;

pub static INTRINSICS: &[(&str, Lowering)] = &[
    ("clear_cache", Custom(|_, _, _| Some(Leaves::new()))),
    ("thread.pointer", Custom(|b, _, _| Some(smallvec![thread_word(b, 0)]))),
    ("init.trampoline", Custom(trampoline)),
    ("get.rounding", Custom(get_rounding)),
    ("set.rounding", Custom(set_rounding)),
    ("eh.return", Custom(return_to_handler)),
    ("eh.sjlj.setjmp", Custom(set_jump)),
];

fn load_special(b: &mut dyn Builder, address: Address) -> Reg {
    let value = b.func.fresh(Ty::I64);
    b.intrinsic("x86.load", &[Operand::def(value), Operand::Memory(address)]);
    value
}

/// A word of the thread's control block. The first points at the block itself.
pub fn thread_word(b: &mut dyn Builder, offset: i32) -> Reg {
    load_special(b, Address::new(Base::None, offset).with_mode(FS))
}

/// The two local models use the code of their general ones, which the linker shortens where it can.
pub fn thread_local_address(b: &mut dyn Builder, symbol: Symbol, model: TlsModel) -> Reg {
    let address = Address::new(Base::Symbol(symbol), 0);
    if model >= TlsModel::InitialExec {
        let (offset, thread) = (load_special(b, address.with_mode(THREAD_OFFSET)), thread_word(b, 0));
        return b.binary(G::PtrAdd, thread, offset);
    }
    let result = b.func.fresh(Ty::I64);
    b.intrinsic_with(
        InstFlags::CALL,
        "x86.tls",
        &[Operand::def(result), Operand::Memory(address.with_mode(GENERAL_DYNAMIC))],
    );
    result
}

/// Writes `movabs $function, %r11; movabs $chain, %r10; jmp *%r11`.
fn trampoline(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let [to_r11, to_r10, jump] =
        [(Ty::I16, 0xBB49), (Ty::I16, 0xBA49), (Ty::int(24), 0xE3_FF41)].map(|(ty, bytes)| b.func.int(ty, bytes));
    for (offset, value) in [(0, to_r11), (2, args[1]), (10, to_r10), (12, args[2]), (20, jump)] {
        b.store_at(Inst::new(G::Store, Ty::NONE), value, args[0], offset);
    }
    Some(Leaves::new())
}

/// The processor numbers the modes nearest, down, up, zero; LLVM numbers them zero, nearest, up, down.
fn get_rounding(b: &mut dyn Builder, _: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let control = b.func.fresh(Ty::I32);
    b.intrinsic("x87.control", &[Operand::def(control)]);
    Some(smallvec![formula(b, "and(lshr(0x2D, and(lshr(a, 9), 6)), 3)", &[control])])
}

fn set_rounding(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let mode = formula(b, "and(lshr(0x63, shl(and(a, 3), 1)), 3)", args);
    for (read, write, position) in [("x87.control", "x87.set_control", 10), ("sse.control", "sse.set_control", 13)] {
        let (control, position) = (b.func.fresh(Ty::I32), b.func.int(Ty::I32, position));
        b.intrinsic(read, &[Operand::def(control)]);
        let control = formula(b, "or(and(a, not(shl(3, c))), shl(b, c))", &[control, mode, position]);
        b.intrinsic(write, &[control.into()]);
    }
    Some(Leaves::new())
}

/// Puts the handler where the moved stack pointer's return address would be, and returns through it.
fn return_to_handler(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let return_slot = b.slot_address(Slot::INCOMING, -8);
    let moved = formula(b, "add(a, sext.T(b))", &[return_slot, args[0]]);
    b.store(args[1], moved, Align::of(8));
    b.intrinsic_with(InstFlags::EFFECTS | InstFlags::RETURN, "x86.return_via", &[moved.into()]);
    let after = b.new_block();
    b.start_block(after);
    Some(Leaves::new())
}

fn set_jump(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    // The jump restores only the stack and frame pointers.
    (b.func.frame.saves_all, b.func.frame.wants_frame_pointer) = (true, true);
    let (result, flags) = (
        b.func.fresh(Ty::I32),
        InstFlags::EFFECTS | InstFlags::CALL | InstFlags::CLOBBERS_ALL | InstFlags::RETURNS_TWICE,
    );
    b.intrinsic_with(flags, "x86.set_jump", &[Operand::def(result), args[0].into()]);
    Some(smallvec![result])
}
