//! Calls that leave the function by a jump.
//!
//! The callee's stack arguments take the place of the function's own. Under [`Convention::Tail`] the two lists end at
//! the same address and may differ in length: a longer one reaches down into the frame's home area.

use super::pieces::split;
use super::places::{Area, deliver};
use super::{Entry, Plan, passed_width, plan, transfer};
use crate::machine::{Assignment, Builder, Context, Convention, Location, Param, Signature};
use crate::mir::{Constraint, G, Inst, InstFlags, Operand, Reg, Slot, SlotKind, UNPROBED_BYTES};
use crate::prelude::*;
use crate::support::Align;

/// Whether the callee's result needs no work to be the function's own.
pub fn returns_alike(entry: &Entry, signature: &Signature) -> bool {
    let is_alike = |(own, other): (&Param, &Param)| {
        own.ty == other.ty && (own.extension == other.extension || own.extension == G::AnyExt)
    };
    let own = &entry.signature.results;
    own.len() <= signature.results.len() && own.iter().zip(&signature.results).all(is_alike)
}

/// Whether either side has an argument in a register that an epilogue would restore.
fn has_own_registers(entry: &Entry, signature: &Signature) -> bool {
    entry.signature.error_place().is_some() || signature.params.iter().any(|param| param.register.is_some())
}

/// Whether a call can become a jump without touching the stack arguments or the result.
pub fn is_sibling(cx: &mut Context, entry: &Entry, signature: &Signature) -> bool {
    let plan = plan(cx, signature, true);
    let is_in_registers = |assignment: &Assignment| {
        assignment.locations.iter().all(|location| matches!(location, Location::Reg(_) | Location::Upper(_)))
    };
    let passes_memory = entry.result_address.is_some()
        || plan.pieces.iter().any(|piece| piece.param.is_sret || piece.param.by_value.is_some());
    returns_alike(entry, signature)
        && entry.convention() == signature.convention
        && !passes_memory
        && !has_own_registers(entry, signature)
        && is_in_registers(&plan.arguments)
        && is_in_registers(&plan.results)
}

/// What keeps a call from being a jump, if anything does.
fn obstacle(cx: &Context, entry: &Entry, signature: &Signature, plan: &Plan) -> Option<&'static str> {
    let pops = signature.convention == Convention::Tail;
    let drops_result = entry.signature.results.is_empty() && !signature.results.is_empty();
    let must_be_taken = |location: &Location| matches!(location, Location::Pushed(..) | Location::Operand);
    if pops != (entry.convention() == Convention::Tail)
        || cx.abi_of(signature).info().callee_saved != cx.abi_of(&entry.signature).info().callee_saved
    {
        Some("to a function of another convention")
    } else if has_own_registers(entry, signature) {
        Some("with `swiftself` or `swifterror`")
    } else if !pops && plan.arguments.stack_bytes > entry.plan.arguments.stack_bytes {
        Some("with more stack arguments than its caller")
    } else if plan.pieces.iter().any(|piece| piece.points_at_copy) {
        Some("with a `byval` argument")
    } else if plan.arguments.locations.iter().any(|location| matches!(location, Location::Copied(..))) {
        Some("with an argument that is passed by reference")
    } else if drops_result && (plan.has_hidden_pointer || plan.results.locations.iter().any(must_be_taken)) {
        Some("whose result is dropped")
    } else if cx.func.frame.probe_bytes.is_some() && plan.popped_bytes > entry.plan.popped_bytes + UNPROBED_BYTES {
        Some("that grows a probed stack by over 1 KiB")
    } else {
        None
    }
}

/// Leaves the function for `callee`. A variadic one also gets the function's own `...` if `is_must_tail`, which is
/// still where its caller put it.
pub fn tail_call(
    b: &mut dyn Builder,
    entry: &Entry,
    signature: &Signature,
    callee: Reg,
    arguments: &[Reg],
    is_must_tail: bool,
) -> Result {
    let mut plan = plan(b, signature, false);
    let kind = if is_must_tail { "a `musttail` call" } else { "a `tailcc` tail call" };
    let forwards_unnamed = is_must_tail && signature.is_variadic;
    if !b.isa.has_tail_calls(b.func.features) {
        return Err(b.unsupported(kind).help("use `-mattr=+tail-call`"));
    }
    if forwards_unnamed && !b.abi.info().hands_on_stack_arguments {
        return Err(b.unsupported(format_args!("{kind} that hands on `...`")));
    }
    if let Some(obstacle) = obstacle(b, entry, signature, &plan) {
        return Err(b.unsupported(format_args!("{kind} {obstacle}")));
    }
    let hidden = entry.result_address.filter(|_| plan.has_hidden_pointer);
    let mut parts = split(b, &plan.pieces, hidden.into_iter().chain(arguments.iter().copied()));
    for (part, piece) in parts.iter_mut().zip(&plan.pieces) {
        // The object may lie in the arguments that are about to be overwritten.
        if let Some((size, align)) = piece.param.by_value {
            let align = align.min(b.slot_align());
            let slot = b.func.frame.add(SlotKind::Temporary, size, align);
            let copy = b.slot_address(slot, 0);
            transfer::copy(b, copy, core::mem::replace(part, copy), size, Align::ONE);
        }
    }
    let popped = entry.plan.popped_bytes as i64 - plan.popped_bytes as i64;
    b.func.frame.home_bytes = b.func.frame.home_bytes.max(plan.popped_bytes.saturating_sub(entry.plan.popped_bytes));
    let mut operands = smallvec![callee.into()];
    deliver(
        b,
        Area { slot: Slot::INCOMING, start: popped as i32 },
        &plan.pieces,
        &plan.arguments,
        &parts,
        &mut operands,
    );
    for &(value, register) in entry.unnamed.iter().filter(|_| forwards_unnamed) {
        operands.push(Operand::Use(value, Constraint::Fixed(register)));
        plan.arguments.registers[usize::from(register.class())] += 1;
    }
    super::add_hidden_arguments(b, signature, &plan.arguments, &mut operands);
    if popped != 0 {
        operands.push(Operand::Imm(popped));
    }
    b.emit(Inst::new(G::Call, passed_width(&plan.pieces)).with_flags(InstFlags::RETURN), &operands);
    Ok(())
}
