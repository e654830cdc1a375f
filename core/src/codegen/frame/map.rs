//! The trace's map of a frame.

use crate::machine::{Context, RegisterIsa};
use crate::mir::{Layout, Slot, SlotData, SlotKind};
use crate::prelude::*;
use crate::trace::Area;

fn area(kind: &'static str, name: String, offset: u64, size: u64) -> Area {
    Area { kind, name, offset: offset as u32, size: size as u32, ..Area::default() }
}

/// What the call and the prologue put at the top of the frame.
pub fn saves(cx: &Context, machine: &dyn RegisterIsa, layout: &Layout) -> Vec<Area> {
    let pushed = u64::from(machine.registers().return_address_bytes);
    let home = cx.func.frame.home_bytes;
    let registers = list(layout.saved.iter().map(|register| cx.isa.register_name(register)));
    vec![
        area("return-address", String::new(), layout.size - pushed, pushed),
        area("incoming", String::new(), layout.size - pushed - home, home),
        area("saved", registers, layout.size - layout.saved_bytes, layout.saved_bytes.saturating_sub(pushed + home)),
    ]
}

/// The spill area is drawn slot by slot.
fn areas_of(cx: &Context, slot: Slot, data: &SlotData) -> Vec<Area> {
    let names = &cx.func.names;
    let start = data.offset as u64;
    let kind = match data.kind {
        SlotKind::Guard => "canary",
        SlotKind::Temporary => "temporary",
        SlotKind::Spill => {
            let parts = names.spill_slots(slot).into_iter();
            return parts
                .map(|part| Area {
                    values: part.values,
                    ..area("spill", part.name, start + part.offset as u64, part.size)
                })
                .collect();
        }
        _ => "local",
    };
    vec![Area { values: names.variables_in(slot), ..area(kind, names.of_slot(slot), start, data.size) }]
}

/// Gives the trace a map of a frame of `size` bytes: these areas, the slots, and the padding between them.
#[cold]
pub fn record(cx: &mut Context, size: u64, mut areas: Vec<Area>) {
    let frame = &cx.func.frame;
    let names = &cx.func.names;
    areas.push(area("outgoing", names.of_slot(Slot::OUTGOING), 0, frame.outgoing_bytes));
    let mut alignments = HashMap::default();
    for (slot, data) in frame.slots.iter().skip(Slot::FIXED_COUNT).filter(|(_, data)| data.size > 0) {
        alignments.insert(data.offset as u64, data.align.bytes());
        areas.extend(areas_of(cx, slot, data));
    }
    areas.retain(|area| area.size > 0);
    areas.order_by(|area| !area.offset);
    let mut map = vec![area("incoming", names.of_slot(Slot::INCOMING), size, frame.incoming_bytes)];
    let mut top = size;
    for next in areas.into_iter().chain([Area::default()]) {
        let end = u64::from(next.offset + next.size);
        let reason = match alignments.get(&top) {
            Some(align) => format!("The slot above must start at a multiple of {align}."),
            None => format!("The stack pointer must stay a multiple of {}.", cx.abi.info().stack_align.bytes()),
        };
        map.push(Area { reason, ..area("padding", String::new(), end, top.saturating_sub(end)) });
        top = next.offset.into();
        map.push(next);
    }
    map.retain(|area| area.size > 0);
    cx.recorder.pending.frame = Some(map);
}
