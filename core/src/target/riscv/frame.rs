//! Prologues and epilogues.
//!
//! From the caller's stack pointer down, a frame has: the home of any argument registers; `ra` and `s0`, which make the
//! frame record; the other saved registers. The frame pointer points just above the record.

use super::abi::saved_float;
use super::constants::is_small;
use super::instructions::R;
use super::machine::access;
use super::operands::condition;
use super::pseudo::{add_constant, branch, constant, continue_in, memory, push};
use super::registers::{FP, RA, SCRATCH, SP};
use crate::machine::Context;
use crate::mir::Operand::Imm;
use crate::mir::{Frame, Layout, PReg, Ty, UNPROBED_BYTES};
use crate::support::{Align, Cfi};

const STACK_ALIGN: Align = Align::of(16);
/// The most that one `addi` can lower the stack pointer by.
const MAX_STEP: u64 = 2048;

/// Each saved register, and how far below the caller's stack pointer it lies. A float gets room for a double.
fn places(word: Ty, frame: &Frame, layout: &Layout) -> impl Iterator<Item = (PReg, u64)> + use<> {
    let saved = layout.saved;
    let order = [RA].into_iter().filter(move |&own| saved.contains(own)).chain(saved.iter().filter(|&own| own != RA));
    order.scan(frame.home_bytes, move |depth, register| {
        let size = if register.class() == 0 { word.bytes().into() } else { 8 };
        *depth = (*depth + size).next_multiple_of(size);
        Some((register, *depth))
    })
}

pub fn plan_saves(word: Ty, frame: &Frame, layout: &mut Layout) {
    if frame.has_frame_pointer() {
        layout.saved.insert(FP);
        layout.frame_pointer_offset = Some(frame.home_bytes);
    }
    if frame.has_frame_pointer() || frame.has_calls {
        layout.saved.insert(RA);
    }
    let bytes = places(word, frame, layout).last().map_or(frame.home_bytes, |place| place.1);
    // In a leaf these may be the whole frame.
    layout.saved_bytes = if frame.has_calls { bytes } else { STACK_ALIGN.round_up(bytes) };
}

/// How far the stack pointer is lowered before registers are saved: all the way, if offsets reach that far.
fn first_step(cx: &Context, layout: &Layout) -> u64 {
    let limit = cx.func.frame.probe_bytes.map_or(MAX_STEP, |page| page.min(UNPROBED_BYTES));
    if layout.size < limit { layout.size } else { STACK_ALIGN.round_up(layout.saved_bytes) }
}

fn transfer(cx: &mut Context, layout: &Layout, depth: u64, is_store: bool) {
    for (register, place) in places(cx.pointer, &cx.func.frame, layout) {
        let ty = if register.class() == 0 { cx.pointer } else { saved_float(cx) };
        let at = memory(SP, (depth - place) as i32);
        let value = if is_store { register.used() } else { register.defined() };
        super::pseudo::finish(cx, access(ty, is_store).sized(ty), &[value, at]);
    }
}

/// Takes the stack pointer from one depth below the caller's to another, and tells the unwinder.
fn move_stack_pointer(cx: &mut Context, from: i64, to: i64) {
    if from != to {
        add_constant(cx, SP, SP, from - to);
        cx.cfi(Cfi::Cfa(SP, to as i32));
    }
}

pub fn prologue(cx: &mut Context, layout: &Layout) {
    let first = first_step(cx, layout);
    move_stack_pointer(cx, 0, first as i64);
    transfer(cx, layout, first, true);
    for (register, place) in places(cx.pointer, &cx.func.frame, layout) {
        cx.cfi(Cfi::Saved(register, -(place as i32)));
    }
    if let Some(depth) = layout.frame_pointer_offset {
        add_constant(cx, FP, SP, (first - depth) as i64);
        cx.cfi(Cfi::Cfa(FP, depth as i32));
    }
    let probed = first + probe(cx, layout, first);
    add_constant(cx, SP, SP, probed as i64 - layout.size as i64);
    if layout.frame_pointer_offset.is_none() && first < layout.size {
        cx.cfi(Cfi::Cfa(SP, layout.size as i32));
    }
}

/// If the function asks for that, lowers the stack pointer in steps and touches each. Returns how far it went.
fn probe(cx: &mut Context, layout: &Layout, depth: u64) -> u64 {
    let Some(step) = cx.func.frame.probe_bytes.map(|page| page.min(UNPROBED_BYTES)) else { return 0 };
    let bytes = (layout.size - depth) / step * step;
    if bytes > 0 {
        add_constant(cx, SCRATCH, SP, -(bytes as i64));
        if layout.frame_pointer_offset.is_none() {
            cx.cfi(Cfi::Cfa(SCRATCH, (depth + bytes) as i32));
        }
        let again = cx.new_block();
        continue_in(cx, again);
        add_constant(cx, SP, SP, -(step as i64));
        push(cx, R::Sw, &[Imm(0), memory(SP, 0)]);
        branch(cx, condition("ne"), [SP.used(), SCRATCH.used()], again);
    }
    bytes
}

pub fn epilogue(cx: &mut Context, layout: &Layout) {
    let first = first_step(cx, layout);
    match layout.frame_pointer_offset {
        Some(depth) => {
            if cx.func.frame.is_dynamic || first < layout.size {
                add_constant(cx, SP, FP, depth as i64 - first as i64);
            }
            cx.cfi(Cfi::Cfa(SP, first as i32));
        }
        None => move_stack_pointer(cx, layout.size as i64, first as i64),
    }
    transfer(cx, layout, first, false);
    // The slots will be below the stack pointer, where a signal's frame would overwrite them.
    layout.saved.iter().for_each(|register| cx.cfi(Cfi::Reloaded(register)));
    move_stack_pointer(cx, first as i64, cx.func.frame.home_bytes as i64);
}

pub fn pop_arguments(cx: &mut Context, popped: i32) {
    move_stack_pointer(cx, cx.func.frame.home_bytes as i64, (-popped).into());
}

pub fn realign(cx: &mut Context, align: Align) {
    let mask = -(align.bytes() as i64);
    if is_small(mask) {
        return push(cx, R::Andi, &[SP.defined(), SP.used(), Imm(mask)]);
    }
    constant(cx, SCRATCH, mask);
    push(cx, R::And, &[SP.defined(), SP.used(), SCRATCH.used()]);
}
