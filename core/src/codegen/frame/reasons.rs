//! Why a prologue saves and reserves what it does.

use super::{EPILOGUE, PROLOGUE};
use crate::machine::{Context, RegisterIsa};
use crate::mir::{Base, Function, Layout, Operand, PReg};
use crate::prelude::*;
use crate::trace::wording::{counted, paragraph, series};
use crate::trace::{explain, routine};

fn saves(cx: &Context, machine: &dyn RegisterIsa, layout: &Layout) -> [String; 3] {
    let registers = machine.registers();
    let frame = &cx.func.frame;
    let has_frame_pointer = layout.frame_pointer_offset.is_some();
    let is_plain =
        |&own: &PReg| own != registers.return_address && !(has_frame_pointer && own == registers.frame_pointer);
    let kept = series(layout.saved.iter().filter(is_plain).map(|register| cx.mention(register.reg())));
    let link = cx.mention(registers.return_address.reg());
    let base = cx.mention(registers.frame_pointer.reg());
    [
        match &*kept {
            "" => kept,
            _ => format!(
                "The caller counts on getting {kept} back unchanged, so what this function may overwrite is saved."
            ),
        },
        match layout.saved.contains(registers.return_address) {
            true if frame.has_calls => {
                format!("The return address is in {link}, which a call overwrites, so it is saved.")
            }
            true if has_frame_pointer => String::new(),
            true if frame.uses_stack() => format!("Saving {link} frees it for reaching any slot that is far away."),
            true => format!("With {link} saved too, the instruction that restores them can also return."),
            false => String::new(),
        },
        match has_frame_pointer {
            true if frame.is_dynamic => {
                format!("The stack pointer will move, so {base} marks a fixed place in the frame.")
            }
            true => {
                format!("The function is asked to keep a frame pointer, so {base} is saved and then marks this frame.")
            }
            false => String::new(),
        },
    ]
}

fn room(cx: &Context, machine: &dyn RegisterIsa, layout: &Layout) -> [String; 2] {
    let frame = &cx.func.frame;
    let word = u64::from(cx.isa.info().word.bytes());
    let pushed = u64::from(machine.registers().return_address_bytes);
    let slots = frame.slots.values().map(|slot| slot.size).sum::<u64>();
    let saved =
        layout.saved.iter().map(|own| if own.class() == 0 { word } else { machine.saved_float_bytes() }).sum::<u64>();
    let parts = [
        (pushed, "the return address"),
        (saved, "saved registers"),
        (slots, "slots"),
        (frame.outgoing_bytes + frame.home_bytes, "arguments"),
    ];
    let used: u64 = parts.iter().map(|part| part.0).sum();
    let contents = series(parts.iter().filter(|part| part.0 > 0).map(|(bytes, what)| format!("{bytes} for {what}")));
    let align = cx.abi.info().stack_align.bytes();
    let who = if frame.has_calls { "A call needs the stack pointer at" } else { "The stack pointer is kept at" };
    match layout.size.saturating_sub(used) {
        0 if used == pushed + saved => Default::default(),
        0 => [format!("Of the frame's {}, there are {contents}.", counted(layout.size, "byte")), String::new()],
        padding => [
            format!("The frame needs {}: {contents}.", counted(used, "byte")),
            format!("{who} a multiple of {align}, so padding adds {padding}."),
        ],
    }
}

#[cold]
pub fn explain_prologue(cx: &mut Context, machine: &dyn RegisterIsa, layout: &Layout) {
    match paragraph(saves(cx, machine, layout).into_iter().chain(room(cx, machine, layout))) {
        sentence if sentence.is_empty() => routine!(cx, PROLOGUE, "The function needs no frame of its own."),
        sentence => explain!(cx, PROLOGUE, "{sentence}"),
    }
}

#[cold]
pub fn explain_epilogue(cx: &mut Context, machine: &dyn RegisterIsa, layout: &Layout) {
    let is_pushed = machine.registers().return_address_bytes > 0;
    let room = layout.size - layout.saved_bytes;
    let registers = series(layout.saved.iter().map(|register| cx.mention(register.reg())));
    let undone = [
        (room > 0 || cx.func.frame.is_dynamic).then(|| "gives back the room that the function took".to_owned()),
        (!registers.is_empty()).then(|| format!("restores {registers}")),
    ];
    let aim = if is_pushed {
        "The return address must be on top of the stack again"
    } else {
        "The caller must find the stack as it left it"
    };
    match series(undone.into_iter().flatten()) {
        undone if undone.is_empty() => {
            routine!(cx, EPILOGUE, "There is no frame to take down. Any directives here are only for unwinders.")
        }
        undone => explain!(cx, EPILOGUE, "{aim}, so the epilogue {undone}."),
    }
}

/// For each instruction, the operand that is in a slot, and that slot's name.
#[cold]
pub fn slot_uses(func: &Function) -> Vec<Option<(usize, String)>> {
    let slot = |(index, operand): (usize, &Operand)| match operand {
        Operand::Memory(at) if let Base::Slot(slot) = at.base() => {
            Some((index, func.names.of_place(slot, at.offset).0))
        }
        _ => None,
    };
    (0..func.code.insts.len()).map(|index| func.code.get(index).operands.iter().enumerate().find_map(slot)).collect()
}

#[cold]
pub fn explain_slot(cx: &mut Context, slot: &str, resolved: Operand) {
    let Operand::Memory(at) = resolved else { return };
    let Base::Reg(base) = at.base() else { return };
    let side = if at.offset < 0 { "below" } else { "above" };
    let distance = counted(at.offset.unsigned_abs() as usize, "byte");
    let base = cx.mention(base);
    explain!(
        cx,
        super::RESOLVE,
        "The frame is laid out now, and this place in `{slot}` lies {distance} {side} {base}."
    );
}
