//! Prologues and epilogues. Below the return address come the general registers that are saved, and then the vector ones.
//!
//! Windows undoes a prologue step by step from the frame pointer up, so there that is set below all that is saved. It
//! recognises an epilogue by its instructions, and needs no directives for one.

use super::instructions::X;
use super::pseudo::{self, memory};
use super::registers::{RBP, RIP, RSP};
use crate::machine::Context;
use crate::mir::{Frame, G, Inst, InstFlags, Layout, Operand, PReg, Ty};
use crate::support::{Align, Cfi};

const VECTOR_BYTES: i32 = 16;

/// The registers that are pushed, in order: the frame pointer first, if there is one.
fn pushed(layout: &Layout) -> impl DoubleEndedIterator<Item = PReg> {
    let others = layout.saved.iter().filter(|&register| register != RBP && register.class() == 0);
    layout.saved.contains(RBP).then_some(RBP).into_iter().chain(others)
}

/// How far below the CFA the last push ends.
fn pushed_bytes(frame: &Frame, layout: &Layout) -> i32 {
    8 + frame.home_bytes as i32 + 8 * pushed(layout).count() as i32
}

/// Each vector register that is saved, with its depth below the CFA.
fn vectors(layout: &Layout) -> impl Iterator<Item = (PReg, i32)> {
    let depths = (0..).map(|place| layout.saved_bytes as i32 - VECTOR_BYTES * place);
    layout.saved.iter().filter(|register| register.class() == 1).zip(depths)
}

/// The register that the saves are reached from, and its depth below the CFA.
fn base(layout: &Layout) -> (PReg, i32) {
    layout.frame_pointer_offset.map_or((RSP, layout.size as i32), |depth| (RBP, depth as i32))
}

fn raise_stack(cx: &mut Context, bytes: i32) {
    let opcode = if bytes < 0 { X::Sub } else { X::Add };
    if bytes != 0 {
        cx.push(opcode.sized(Ty::I64), &[RSP.defined(), Operand::Imm(bytes.abs().into())]);
    }
}

fn copy(cx: &mut Context, to: PReg, from: PReg) {
    cx.push(X::Mov.sized(Ty::I64), &[to.defined(), from.used()]);
}

fn vector_move() -> Inst {
    X::Movups.sized(Ty::I64.vector(2))
}

pub fn plan_saves(frame: &Frame, layout: &mut Layout) {
    if frame.has_frame_pointer() {
        layout.saved.insert(RBP);
    }
    layout.saved_bytes = pushed_bytes(frame, layout) as u64;
    if let count @ 1.. = vectors(layout).count() as u64 {
        layout.saved_bytes = layout.saved_bytes.next_multiple_of(16) + count * VECTOR_BYTES as u64;
    }
    let depth = if frame.is_undone_in_steps { layout.saved_bytes } else { 16 + frame.home_bytes };
    layout.frame_pointer_offset = frame.has_frame_pointer().then_some(depth);
}

/// Makes room for the arguments of a tail call. Those will overwrite the return address, so it is copied below them.
fn open_home(cx: &mut Context, home: i32) {
    raise_stack(cx, 8 - home);
    cx.cfi(Cfi::Cfa(RSP, home));
    cx.push(X::Push.sized(Ty::NONE), &[memory(RSP, home - 8)]);
    cx.cfi(Cfi::Cfa(RSP, home + 8));
    cx.cfi(Cfi::Saved(RIP, -home - 8));
}

pub fn prologue(cx: &mut Context, layout: &Layout) {
    if cx.func.frame.is_undone_in_steps {
        return windows_prologue(cx, layout);
    }
    let has_frame_pointer = layout.frame_pointer_offset.is_some();
    let home = cx.func.frame.home_bytes as i32;
    if home > 0 {
        open_home(cx, home);
    }
    for (depth, register) in (home + 16..).step_by(8).zip(pushed(layout)) {
        cx.push(X::Push.sized(Ty::NONE), &[register.used()]);
        if !has_frame_pointer || register == RBP {
            cx.cfi(Cfi::Cfa(RSP, depth));
        }
        cx.cfi(Cfi::Saved(register, -depth));
        if has_frame_pointer && register == RBP {
            copy(cx, RBP, RSP);
            cx.cfi(Cfi::Cfa(RBP, depth));
        }
    }

    let pushed = pushed_bytes(&cx.func.frame, layout);
    let room = layout.size as i32 - pushed;
    if let Some(page) = cx.func.frame.probe_bytes.filter(|&page| room as u64 >= page) {
        pseudo::probe_stack(cx, page, room as u64, (!has_frame_pointer).then_some(pushed));
    }
    raise_stack(cx, -room);
    if room > 0 && !has_frame_pointer {
        cx.cfi(Cfi::Cfa(RSP, layout.size as i32));
    }
    let (base, below) = base(layout);
    for (register, depth) in vectors(layout) {
        cx.push(vector_move(), &[memory(base, below - depth), register.used()]);
        cx.cfi(Cfi::Saved(register, -depth));
    }
}

fn lower_stack_on_windows(cx: &mut Context, bytes: i32) {
    if let Some(page) = cx.func.frame.probe_bytes.filter(|&page| bytes as u64 >= page) {
        pseudo::probe_below(cx, page as i32, bytes);
    }
    raise_stack(cx, -bytes);
}

fn windows_prologue(cx: &mut Context, layout: &Layout) {
    for (depth, register) in (16..).step_by(8).zip(pushed(layout)) {
        cx.push(X::Push.sized(Ty::NONE), &[register.used()]);
        cx.cfi(Cfi::Saved(register, -depth));
    }
    let (base, below) = base(layout);
    if let room @ 1.. = below - pushed_bytes(&cx.func.frame, layout) {
        lower_stack_on_windows(cx, room);
        cx.cfi(Cfi::Grown(room));
    }
    if base == RBP {
        copy(cx, RBP, RSP);
        cx.cfi(Cfi::Cfa(RBP, below));
    }
    for (register, depth) in vectors(layout) {
        cx.push(vector_move(), &[memory(base, below - depth), register.used()]);
        cx.cfi(Cfi::Stored(register, below - depth));
    }
    cx.cfi(Cfi::Ready);
    lower_stack_on_windows(cx, layout.size as i32 - below);
}

pub fn epilogue(cx: &mut Context, layout: &Layout) {
    let is_windows = cx.func.frame.is_undone_in_steps;
    let (base, below) = base(layout);
    for (register, depth) in vectors(layout) {
        cx.push(vector_move(), &[register.defined(), memory(base, below - depth)]);
    }
    // Windows asks no handler of a function that seems to be in its epilogue already.
    let last = cx.func.code.insts.iter().rfind(|inst| inst.op != G::Cfi);
    if is_windows
        && cx.func.exceptions.personality.is_some()
        && last.is_some_and(|inst| inst.flags.contains(InstFlags::CALL))
    {
        copy(cx, RSP, RSP);
    }

    let mut depth = pushed_bytes(&cx.func.frame, layout);
    let home = cx.func.frame.home_bytes as i32;
    let moved = |cx: &mut Context, depth: i32| {
        if !is_windows && (base == RSP || depth == home + 8) {
            cx.cfi(Cfi::Cfa(RSP, depth));
        }
    };
    if cx.func.frame.is_dynamic || is_windows && base == RBP {
        cx.push(X::Lea.sized(Ty::I64), &[RSP.defined(), memory(RBP, below - depth)]);
    } else if layout.size as i32 > depth {
        raise_stack(cx, layout.size as i32 - depth);
        moved(cx, depth);
    }
    for register in pushed(layout).rev() {
        cx.push(X::Pop.sized(Ty::NONE), &[register.defined()]);
        depth -= 8;
        moved(cx, depth);
    }
}

pub fn realign(cx: &mut Context, align: Align) {
    if cx.func.frame.probe_bytes.is_some() {
        cx.push(X::Test.sized(Ty::I64), &[memory(RSP, 0), RSP.used()]);
    }
    cx.push(X::And.sized(Ty::I64), &[RSP.defined(), Operand::Imm(-(align.bytes() as i64))]);
}

pub fn pop_arguments(cx: &mut Context, exit: &Inst, popped: i32) -> Option<Operand> {
    let home = cx.func.frame.home_bytes as i32;
    if exit.machine == X::Ret as u16 && popped <= u16::MAX.into() {
        if home > 0 {
            raise_stack(cx, home);
            cx.cfi(Cfi::Cfa(RSP, 8));
            cx.cfi(Cfi::Saved(RIP, -8));
        }
        return (popped > 0).then_some(Operand::Imm(popped.into()));
    }
    // The return address moves up to just below what is left. `pop` works out its address after raising rsp.
    let rise = home + popped;
    if rise > 0 {
        cx.push(X::Pop.sized(Ty::NONE), &[memory(RSP, rise - 8)]);
        cx.cfi(Cfi::Cfa(RSP, home));
        cx.cfi(Cfi::Saved(RIP, popped - 8));
        raise_stack(cx, rise - 8);
        cx.cfi(Cfi::Cfa(RSP, 8 - popped));
    }
    None
}
