//! Objects in the frame, at any alignment.

use crate::machine::{Build, Builder, Context};
use crate::mir::{G, MAX_FRAME_BYTES, Reg, Slot, SlotKind};
use crate::support::Align;

/// The extra room in which an object is aligned, if it is stricter than a slot can be.
pub fn slack(cx: &Context, align: Align) -> u64 {
    align.bytes().saturating_sub(cx.slot_align().bytes())
}

/// A slot with room for an object of any alignment, which [`aligned_in`] finds.
pub fn padded_slot(cx: &mut Context, kind: SlotKind, size: u64, align: Align) -> Slot {
    let size = size.saturating_add(slack(cx, align)).min(MAX_FRAME_BYTES + 1);
    let align = align.min(cx.slot_align());
    cx.func.frame.add(kind, size, align)
}

pub fn aligned_in(b: &mut dyn Builder, slot: Slot, align: Align) -> Reg {
    let start = b.slot_address(slot, 0);
    if slack(b, align) == 0 { start } else { align_up(b, start, align) }
}

/// The address of a new object in the frame.
pub fn stack_object(b: &mut dyn Builder, kind: SlotKind, size: u64, align: Align) -> Reg {
    let slot = padded_slot(b, kind, size, align);
    aligned_in(b, slot, align)
}

pub fn align_up(b: &mut dyn Builder, value: Reg, align: Align) -> Reg {
    let padded = b.binary(G::Add, value, align.bytes() as i64 - 1);
    b.binary(G::And, padded, -(align.bytes() as i64))
}
