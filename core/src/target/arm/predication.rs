//! Conditional execution: a short block that a branch only skips joins the block before it, with a condition on each
//! instruction in place of the branch. One sweep over the final code.

use super::instructions::A;
use super::operands::predicate;
use super::registers::LR;
use crate::machine::{Context, Effects};
use crate::mir::{Block, G, Inst, InstRef, Operand, Sequence};
use crate::prelude::*;
use crate::trace::{explain, rules};
use core::ops::Range;

rules! {
    optional PREDICATE = "arm.predicate", "A few instructions that a branch would skip run on a condition instead.";
    optional RETURN_IF = "arm.return-if", "A branch to a block that only returns becomes a conditional return.";
}

/// Instructions that are skipped still take a cycle, so more than this cost more than a branch.
const MAX_LENGTH: usize = 4;

/// The condition and the target of a conditional branch to a block.
fn conditional_branch(inst: InstRef) -> Option<(u8, Block)> {
    let &[Operand::Condition(code), Operand::Block(target)] = inst.operands else { return None };
    Some((code, target))
}

/// `inst`, to be run only if `code` holds.
fn conditional(inst: InstRef, code: u8) -> Option<(Inst, SmallVec<[Operand; 8]>)> {
    let condition = Operand::Condition(code);
    let opcode = A::of(&inst);
    match (inst.op, inst.operands) {
        (G::Cfi, _) => Some((inst.inst, inst.operands.into())),
        (G::Machine, &[target @ Operand::Block(_)]) => Some((A::BIf.sized(inst.ty), smallvec![condition, target])),
        (G::Machine, _) if predicate(inst).is_none() => {
            let mut shown = super::machine::shown(inst);
            shown.push(condition);
            let has_notes = inst.explicit().count() >= shown.len();
            let fits = !has_notes && opcode != A::Blx && opcode.row().form(inst.ty, &shown).is_some();
            fits.then(|| (inst.inst, inst.operands.iter().copied().chain([condition]).collect()))
        }
        _ => None,
    }
}

/// How many instructions of `block` get a condition, if it can do without the branch that skips it for `target`.
fn conditional_length(
    code: &Sequence,
    block: Range<usize>,
    (skips, target): (u8, Block),
    next: Option<Block>,
) -> Option<usize> {
    // A branch of its own can stay if it goes to `target` under the flags that skipped the block.
    let own = code.range(block.clone()).next_back().and_then(conditional_branch);
    let arrives = match own {
        Some((code, to)) => code == skips && to == target || code == skips ^ 1 && next == Some(target),
        None => next == Some(target),
    };
    let body = block.start..block.end - usize::from(own.is_some());
    let count = code.range(body.clone()).take(2 * MAX_LENGTH).filter(|inst| inst.op != G::Cfi).count();
    let suits = |index: usize| {
        let inst = code.get(index);
        let keeps_flags = inst.op != G::Machine || !A::of(&inst).row().effects.contains(Effects::WRITES_FLAGS);
        (keeps_flags || own.is_some() && index + 1 == body.end) && conditional(inst, skips ^ 1).is_some()
    };
    (arrives && count <= MAX_LENGTH && body.clone().all(suits)).then_some(body.len())
}

/// Lets the entry's branch to its early exit return by itself, if that is all that the exit does.
fn return_early(cx: &mut Context) -> Option<()> {
    let exit = cx.func.frame.early_exit.filter(|_| cx.recorder.allows(&RETURN_IF))?;
    let code = &cx.func.code;
    let (_, range) = code.blocks().next_back().filter(|last| last.0 == exit)?;
    let leaves = code.range(range).find(|inst| inst.op != G::Cfi)?;
    need(A::of(&leaves) == A::Bx && leaves.operands[0] == LR.used())?;
    let leaves = leaves.inst;
    let input = cx.func.take_code();
    for (block, range) in input.blocks().filter(|entry| entry.0 != exit) {
        cx.func.code.start_block(block);
        for inst in input.range(range) {
            let Some((code, _)) = conditional_branch(inst).filter(|branch| branch.1 == exit) else {
                cx.func.code.push(inst);
                continue;
            };
            cx.origin = cx.recorder.join(inst.origin, leaves.origin);
            explain!(cx, RETURN_IF, "{exit} only returns, and a return can have a condition as well as a branch can.");
            cx.push(A::Bx.sized(leaves.ty), &[LR.used(), Operand::Condition(code)]);
        }
    }
    cx.func.recycle(input);
    Some(())
}

pub fn run(cx: &mut Context) {
    return_early(cx);
    if !cx.recorder.allows(&PREDICATE) {
        return;
    }
    let input = cx.func.take_code();
    let mut branches_to = vec![0u32; cx.func.blocks.len()];
    input.all().flat_map(InstRef::blocks).for_each(|block| branches_to[block.index()] += 1);
    let mut blocks = input.blocks().peekable();
    while let Some((block, mut range)) = blocks.next() {
        let code = &cx.func.code;
        let next = blocks.peek().map(|next| next.0);
        let last = code.blocks().next_back().and_then(|(_, range)| code.range(range).next_back());
        let skip = last.and_then(conditional_branch).filter(|_| branches_to[block.index()] == 0);
        match skip.and_then(|skip| Some((skip, conditional_length(&input, range.clone(), skip, next)?))) {
            Some(((skips, target), length)) => {
                let branch = cx.func.code.insts.pop().map_or(cx.origin, |branch| branch.origin);
                branches_to[target.index()] -= 1;
                cx.origin = branch;
                explain!(
                    cx,
                    PREDICATE,
                    "{block} is short and entered only from here, so its instructions run on the opposite condition. \
                     Skipping them one by one costs less than a branch around them."
                );
                let step = cx.origin;
                for inst in input.range(range.start..range.start + length) {
                    cx.origin = cx.recorder.join(inst.origin, step);
                    if let Some((inst, operands)) = conditional(inst, skips ^ 1) {
                        cx.push(inst, &operands);
                    }
                }
                range.start += length;
            }
            None => cx.func.code.start_block(block),
        }
        input.range(range).for_each(|inst| cx.func.code.push(inst));
    }
    drop(blocks);
    cx.func.recycle(input);
}
