//! The `prologepilog` stage: lays out the frame, saves and restores registers, and turns slots into offsets.
//!
//! From the caller's stack pointer (the CFA) downwards: what the call and the prologue save, locals, spill slots, and
//! outgoing arguments. Dynamic allocations, and the gap that realigning the stack pointer leaves, go between the last
//! two. A return or tail call that pops arguments says how many bytes in an immediate, its last operand.

mod map;
mod reasons;

pub use map::record;

use crate::machine::{Arrival, Context, RegisterIsa};
use crate::mir::{
    Base, Block, FrameBase, Function, G, InstFlags, InstRef, Layout, MAX_FRAME_BYTES, Operand, RegSet, Sequence,
    Signing, Slot, SlotData, UNPROBED_BYTES,
};
use crate::prelude::*;
use crate::support::Cfi;
use crate::trace::{Origin, explain, routine, rules};

rules! {
    required PROLOGUE = "frame.prologue",
        "The prologue saves the registers that the caller expects back, and makes room for the slots.";
    required EPILOGUE = "frame.epilogue", "Before each return, the epilogue undoes the prologue.";
    required SHARE = "frame.shared-return", "An epilogue just before a bare return needs no return of its own.";
    required REALIGN = "frame.realign",
        "The prologue rounds the stack pointer down when it needs more alignment than the caller promises.";
    required POP = "frame.pop", "A tailcc function removes its own stack arguments, or resizes them for its tail call.";
    required MARK = "frame.branch-target",
        "With branch protection, each place that an indirect branch may reach starts with a mark.";
    required RESOLVE = "frame.resolve",
        "The instruction takes its final form, as assembly writes it, with an offset in place of any slot.";
}

pub fn run(cx: &mut Context) -> Result {
    let machine = cx.register_isa()?;
    let layout = lay_out(cx, machine)?;
    if cx.recorder.is_on() {
        record(cx, layout.size, map::saves(cx, machine, &layout));
    }
    let slot_uses = if cx.recorder.is_on() { reasons::slot_uses(&cx.func) } else { Vec::new() };
    resolve_slots(&mut cx.func, machine, &layout);
    let input = cx.func.take_code();
    let start = cx.origin;
    let early_exit = cx.func.frame.early_exit;
    let is_bare =
        layout.size <= machine.registers().return_address_bytes.into() && cx.func.frame.signing == Signing::Never;
    let marked = if cx.func.marks_branch_targets { indirect_targets(&input) } else { HashSet::default() };
    for (place, (block, range)) in input.blocks().enumerate() {
        if Some(block) == early_exit {
            share_return(cx, input.get(range.start), block);
        }
        cx.func.code.start_block(block);
        if marked.contains(&block) {
            let origin = input.insts.get(range.start).map_or(start, |first| first.origin);
            mark(cx, machine, origin, Arrival::Jump, "A jump through a register may land here");
        }
        if place == 0 && cx.func.marks_entry {
            mark(cx, machine, start, Arrival::Call, "The function may be called through a pointer");
        }
        if place == 0 && early_exit.is_none() && !cx.func.frame.is_naked {
            prologue(cx, machine, &layout, start)?;
        }
        let is_framed = Some(block) != early_exit && !cx.func.frame.is_naked;
        if Some(block) == early_exit {
            cx.origin = cx.recorder.cause("epilogue", input.insts[range.start].origin);
            routine!(cx, EPILOGUE, "This way out has no frame, and unwinders are told so.");
            cx.cfi(Cfi::Restore);
        }
        for index in range {
            let mut inst = input.get(index);
            let exit_operands: SmallVec<[Operand; 8]>;
            // Code that follows an epilogue still runs in the whole frame.
            let is_undoing = !is_bare || matches!(inst.operands.last(), Some(Operand::Imm(popped)) if *popped != 0);
            let is_early_return = inst.flags.contains(InstFlags::RETURN) && index + 1 < input.insts.len() && is_undoing;
            let epilogue = (is_framed && inst.flags.contains(InstFlags::RETURN)).then(|| {
                cx.origin = cx.recorder.cause("epilogue", inst.origin);
                if cx.recorder.is_on() {
                    reasons::explain_epilogue(cx, machine, &layout);
                }
                is_early_return.then(|| cx.cfi(Cfi::Remember));
                machine.epilogue(cx, &layout);
                cx.origin
            });
            if epilogue.is_some() {
                exit_operands = pop_arguments(cx, machine, inst);
                inst.operands = &exit_operands;
            }
            cx.origin = inst.origin;
            if let Some(Some((operand, slot))) = slot_uses.get(index) {
                reasons::explain_slot(cx, slot, input.get(index).operands[*operand]);
            }
            match inst.op {
                G::Assembly => cx.push(inst.inst, inst.operands),
                _ => machine.finish(cx, inst.inst, inst.operands),
            }
            if place == 0 && early_exit.is_some_and(|exit| inst.blocks().any(|target| target == exit)) {
                prologue(cx, machine, &layout, start)?;
            }
            if cx.func.marks_branch_targets && inst.flags.contains(InstFlags::RETURNS_TWICE) {
                mark(cx, machine, inst.origin, Arrival::Jump, "`longjmp` comes back here by a jump");
            }
            if let Some(epilogue) = epilogue.filter(|_| is_early_return) {
                cx.origin = epilogue;
                cx.cfi(Cfi::Restore);
            }
        }
    }
    cx.func.recycle(input);
    if cx.optimizes() {
        machine.polish(cx);
    }
    Ok(())
}

/// If the early exit is only a return, and the code so far ends in the same, that runs on into it instead.
fn share_return(cx: &mut Context, first: InstRef, exit: Block) -> Option<()> {
    let code = &cx.func.code;
    let index = code.current_range().rfind(|&index| code.insts[index].op != G::Cfi)?;
    let last = code.get(index);
    need(first.flags.contains(InstFlags::RETURN) && (last.machine, last.operands) == (first.machine, first.operands))?;
    cx.origin = cx.func.code.insts.remove(index).origin;
    explain!(cx, SHARE, "{exit} comes next and only returns, so the epilogue runs on into it.");
    cx.func.fall_through();
    Some(())
}

fn prologue(cx: &mut Context, machine: &dyn RegisterIsa, layout: &Layout, start: Origin) -> Result {
    cx.origin = cx.recorder.cause("prologue", start);
    if cx.recorder.is_on() {
        reasons::explain_prologue(cx, machine, layout);
    }
    if cx.func.frame.early_exit.is_some() {
        cx.cfi(Cfi::Remember);
    }
    machine.prologue(cx, layout);
    realign(cx, machine)
}

fn realign(cx: &mut Context, machine: &dyn RegisterIsa) -> Result {
    let Some(align) = cx.func.frame.realigned_to else { return Ok(()) };
    let wanted = align.bytes();
    let known = cx.slot_align().bytes();
    if cx.func.frame.probe_bytes.is_some() && wanted > UNPROBED_BYTES {
        return Err(cx.unsupported(format_args!("aligning a probed stack to {wanted} bytes")));
    }
    explain!(
        cx,
        REALIGN,
        "The stack pointer must be a multiple of {wanted}, and the caller only promises {known}, so it is rounded down."
    );
    machine.realign(cx, align);
    Ok(())
}

/// Follows the epilogue before `exit`, and returns the operands that `exit` ends up with.
fn pop_arguments(cx: &mut Context, machine: &dyn RegisterIsa, exit: InstRef) -> SmallVec<[Operand; 8]> {
    let (operands, popped) = match exit.operands {
        [others @ .., Operand::Imm(popped)] => (others, *popped as i32),
        all => (all, 0),
    };
    if popped > 0 {
        explain!(cx, POP, "Under `tailcc` the callee clears up, so {popped} bytes of its argument area go too.");
    } else if popped < 0 {
        explain!(cx, POP, "The next function takes {} more bytes of arguments, so the area grows by that.", -popped);
    }
    let mut operands = SmallVec::from_slice(operands);
    if popped != 0 || cx.func.frame.home_bytes > 0 {
        operands.extend(machine.pop_arguments(cx, &exit, popped));
    }
    operands
}

/// The blocks that a jump table, an `indirectbr` or the unwinder leads to.
fn indirect_targets(code: &Sequence) -> HashSet<Block> {
    let lists_targets = |inst: &InstRef| {
        inst.operands
            .windows(2)
            .any(|pair| matches!(pair, [Operand::Table(_) | Operand::Symbol(..), Operand::Block(_)]))
    };
    code.all().filter(lists_targets).flat_map(InstRef::blocks).collect()
}

fn mark(cx: &mut Context, machine: &dyn RegisterIsa, origin: Origin, arrival: Arrival, reason: &str) {
    cx.origin = cx.recorder.cause("branch protection", origin);
    explain!(cx, MARK, "{reason}, and the processor faults if such a branch finds no mark.");
    machine.mark_branch_target(cx, arrival);
}

/// Turns each slot into an offset from the stack pointer or, if that moves, from the frame pointer.
fn resolve_slots(Function { code, frame, .. }: &mut Function, machine: &dyn RegisterIsa, layout: &Layout) {
    let registers = machine.registers();
    frame.base = Some(match layout.frame_pointer_offset {
        Some(below_cfa) => FrameBase::Register(registers.frame_pointer, below_cfa as i64 - layout.size as i64),
        None => FrameBase::Register(registers.stack_pointer, 0),
    });
    for operand in code.all_operands_mut() {
        if let Operand::Memory(address) = operand
            && let Base::Slot(slot) = address.base()
        {
            let from_stack_pointer = frame.slots[slot].offset;
            let is_fixed = frame.is_dynamic && slot != Slot::OUTGOING && slot != Slot::DYNAMIC;
            let (base, offset) = match layout.frame_pointer_offset.filter(|_| is_fixed) {
                Some(below_cfa) => (registers.frame_pointer, from_stack_pointer - (layout.size - below_cfa) as i64),
                None => (registers.stack_pointer, from_stack_pointer),
            };
            *address = address.with_base(Base::Reg(base.reg()));
            address.offset += offset as i32;
        }
    }
}

fn lay_out(cx: &mut Context, machine: &dyn RegisterIsa) -> Result<Layout> {
    let mut written = RegSet::default();
    let stack_align = cx.abi.info().stack_align;
    for operand in cx.func.code.all_operands_mut() {
        if let Operand::Def(result, _) = *operand {
            result.physical().inspect(|&register| written.insert(register));
        }
    }
    let reserved = machine.registers().reserved_by(cx.func.features);
    if let Some(register) = reserved.iter().find(|&register| written.contains(register)) {
        let name = cx.isa.register_name(register);
        let error = cx.unsupported(format_args!("reserving `{name}`, which the calling convention needs,"));
        return Err(error.help("reserve a register that carries no argument"));
    }
    let preserved = cx.func.frame.preserved;
    if cx.func.frame.saves_all {
        written = preserved.without(reserved);
    } else if cx.func.frame.has_calls {
        // Its callees may keep less than it must.
        written = written.with(preserved.without(cx.abi.info().callee_saved));
    }
    if cx.func.frame.is_naked && (cx.func.frame.uses_stack() || cx.func.frame.is_dynamic) {
        return Err(cx.unsupported("code that needs a stack frame").help("a `naked` function can hold only assembly"));
    }
    let mut layout = Layout { saved: written.without(written.without(preserved)), ..Layout::default() };
    let frame = &mut cx.func.frame;
    machine.plan_saves(frame, &mut layout);

    // Small slots go nearest the stack pointer, where offsets are shortest.
    let mut slots: Vec<&mut SlotData> = frame.slots.values_mut().skip(Slot::FIXED_COUNT).collect();
    slots.order_by(|slot| (core::cmp::Reverse(slot.kind), slot.size));
    let outgoing = if frame.is_dynamic { stack_align.round_up(frame.outgoing_bytes) } else { frame.outgoing_bytes };
    let mut top = outgoing;
    for slot in slots {
        slot.offset = slot.align.round_up(top) as i64;
        top = slot.offset as u64 + slot.size;
    }
    let is_empty = top == 0 && !frame.has_calls && !frame.is_dynamic;
    layout.size = if is_empty { layout.saved_bytes } else { stack_align.round_up(top + layout.saved_bytes) };
    ensure!(layout.size <= MAX_FRAME_BYTES, Limit, cx.origin, "this function's stack frame is over the limit of 1 GiB");
    frame.slots[Slot::INCOMING].offset = layout.size as i64;
    frame.slots[Slot::DYNAMIC].offset = outgoing as i64;
    Ok(layout)
}
