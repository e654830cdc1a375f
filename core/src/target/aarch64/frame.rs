//! Prologues and epilogues. The saved registers are at the top of the frame, with the frame record lowest.

use super::instructions::A;
use super::kinds::{POST_INDEX, PRE_INDEX};
use super::pseudo::{add_offset, add_offset_in_steps, constant, memory, push};
use super::registers::{FP, LR, SCRATCH, SECOND_SCRATCH, SP};
use crate::machine::Context;
use crate::mir::{Address, Frame, Layout, Operand, PReg, Signing, Ty};
use crate::prelude::*;
use crate::support::{Align, Cfi};

/// The saved registers in ones and twos, each group with its offset in the save area.
fn groups(layout: &Layout) -> SmallVec<[(i32, SmallVec<[PReg; 2]>); 12]> {
    let mut order: SmallVec<[PReg; 24]> = layout.saved.iter().collect();
    order.order_by(|&register| register != FP && register != LR);
    let pairs = order.chunk_by(|a, b| a.class() == b.class()).flat_map(|class| class.chunks(2));
    (0..).step_by(16).zip(pairs.map(SmallVec::from_slice)).collect()
}

pub fn plan_saves(frame: &Frame, layout: &mut Layout) {
    if frame.has_frame_pointer() {
        layout.saved.insert(FP);
    }
    if frame.has_frame_pointer() || frame.has_calls {
        layout.saved.insert(LR);
    }
    layout.saved_bytes = frame.home_bytes + 16 * groups(layout).len() as u64;
    layout.frame_pointer_offset = frame.has_frame_pointer().then_some(layout.saved_bytes);
}

/// Moves a group by the first opcode, or by the second if it is a pair.
fn transfer(cx: &mut Context, opcodes: [A; 2], group: &[PReg], operand: fn(PReg) -> Operand, at: Address) {
    let operands: SmallVec<[Operand; 3]> = group.iter().copied().map(operand).chain([Operand::Memory(at)]).collect();
    cx.push(opcodes[group.len() - 1].sized(if group[0].class() == 0 { Ty::I64 } else { Ty::F64 }), &operands);
}

fn is_signed(frame: &Frame, layout: &Layout) -> bool {
    frame.signing == Signing::Always || frame.signing == Signing::WhenSaved && layout.saved.contains(LR)
}

/// Takes the stack pointer from one depth below the CFA to another. A signal may come after any instruction, so the
/// unwinder is told of each.
fn move_in_steps(cx: &mut Context, mut depth: i32, to: i32) {
    add_offset_in_steps(cx, SP, SP, (depth - to).into(), |cx, step| {
        depth -= step as i32;
        cx.cfi(Cfi::Cfa(SP, depth));
    });
}

/// The same for the room of the locals, of which the unwinder need not know if there is a frame pointer.
fn move_stack_pointer(cx: &mut Context, layout: &Layout, from: u64, to: u64) {
    match layout.frame_pointer_offset {
        Some(_) => add_offset(cx, SP, SP, from as i64 - to as i64),
        None => move_in_steps(cx, from as i32, to as i32),
    }
}

pub fn prologue(cx: &mut Context, layout: &Layout) {
    if is_signed(&cx.func.frame, layout) {
        // The signature covers the stack pointer at entry, which such a function never gets back to.
        if cx.func.frame.home_bytes > 0 {
            cx.fail(cx.unsupported("signing the return address around a tail call that needs more stack"));
        }
        push(cx, A::Paciasp, &[]);
        cx.cfi(Cfi::ToggleSigning);
    }
    let saved = layout.saved_bytes as i32;
    let locals = layout.size - layout.saved_bytes;
    let home = cx.func.frame.home_bytes as i32;
    move_in_steps(cx, 0, home);
    for (offset, group) in groups(layout) {
        let at = if offset == 0 { memory(SP, home - saved).with_mode(PRE_INDEX) } else { memory(SP, offset) };
        transfer(cx, [A::Str, A::Stp], &group, PReg::used, at);
        if offset == 0 {
            cx.cfi(Cfi::Cfa(SP, saved));
        }
        (offset - saved..).step_by(8).zip(group).for_each(|(offset, register)| cx.cfi(Cfi::Saved(register, offset)));
    }
    let has_frame_pointer = layout.frame_pointer_offset.is_some();
    if has_frame_pointer {
        add_offset(cx, FP, SP, 0);
        cx.cfi(Cfi::Cfa(FP, saved));
    }
    let mut probed = 0;
    if let Some(page) = cx.func.frame.probe_bytes.filter(|&page| locals >= page) {
        probed = locals / page * page;
        probe(cx, page, locals / page, (!has_frame_pointer).then_some(saved));
    }
    let rest = (locals - probed) as i64;
    move_stack_pointer(cx, layout, layout.saved_bytes + probed, layout.size);
    if probed > 0 && rest == 0 && !has_frame_pointer {
        cx.cfi(Cfi::Cfa(SP, layout.size as i32));
    }
    // A call stores nothing by itself, so a callee may count on all but the last 1 KiB having been touched.
    if cx.func.frame.probe_bytes.is_some() && rest > 1024 {
        push(cx, A::Str, &[Operand::Imm(0), Operand::Memory(memory(SP, 0))]);
    }
}

/// Lowers the stack pointer a page at a time, and touches each.
fn probe(cx: &mut Context, page: u64, pages: u64, cfa_offset: Option<i32>) {
    if let Some(offset) = cfa_offset {
        add_offset(cx, SECOND_SCRATCH, SP, 0);
        cx.cfi(Cfi::Cfa(SECOND_SCRATCH, offset));
    }
    constant(cx, Ty::I64, SCRATCH, pages as i64);
    add_offset(cx, SP, SP, -(page as i64));
    push(cx, A::Str, &[Operand::Imm(0), Operand::Memory(memory(SP, 0))]);
    add_offset(cx, SCRATCH, SCRATCH, -1);
    push(cx, A::Cbnz, &[SCRATCH.used(), Operand::Imm(-12)]);
}

pub fn epilogue(cx: &mut Context, layout: &Layout) {
    let saved = layout.saved_bytes as i32;
    match cx.func.frame.is_dynamic {
        true => add_offset(cx, SP, FP, 0),
        false => move_stack_pointer(cx, layout, layout.size, layout.saved_bytes),
    }
    let home = cx.func.frame.home_bytes as i32;
    for (offset, group) in groups(layout).into_iter().rev() {
        let at = if offset == 0 { memory(SP, saved - home).with_mode(POST_INDEX) } else { memory(SP, offset) };
        transfer(cx, [A::Ldr, A::Ldp], &group, PReg::defined, at);
    }
    if saved > home {
        cx.cfi(Cfi::Cfa(SP, home));
        // The slots are now below the stack pointer, where a signal's frame would overwrite them.
        layout.saved.iter().for_each(|register| cx.cfi(Cfi::Reloaded(register)));
    }
    if is_signed(&cx.func.frame, layout) {
        push(cx, A::Autiasp, &[]);
        cx.cfi(Cfi::ToggleSigning);
    }
}

pub fn pop_arguments(cx: &mut Context, popped: i32) {
    move_in_steps(cx, cx.func.frame.home_bytes as i32, -popped);
}

/// `and` can write the stack pointer, but not read it.
pub fn realign(cx: &mut Context, align: Align) {
    if cx.func.frame.probe_bytes.is_some() {
        push(cx, A::Ldr, &[SCRATCH.defined(), Operand::Memory(memory(SP, 0))]);
    }
    add_offset(cx, SCRATCH, SP, 0);
    push(cx, A::And, &[SP.defined(), SCRATCH.used(), Operand::Imm(-(align.bytes() as i64))]);
}
