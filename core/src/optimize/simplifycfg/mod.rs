//! `simplifycfg`: fewer blocks and fewer branches.
//!
//! Each round tries every kind of change on the whole function, one kind to a batch, until none applies.

mod selects;
mod terminators;
mod threading;

use super::Editor;
use super::surgery::{self, Surgery};
use crate::ir::{Block, Inst, Op};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::{Rule, rules};

rules! {
    optional MERGE = "cfg.merge", "A block that only one jump leads to joins the block before it.";
    optional BYPASS = "cfg.bypass", "A branch to a block that only jumps on goes straight to where that leads.";
}

pub static RULE_GROUPS: &[&[&Rule]] = &[RULES, terminators::RULES, threading::RULES, selects::RULES];

const MAX_ROUNDS: usize = 8;

type Batch = fn(&mut Editor, &ControlFlow, &mut Surgery);

/// Keeps every choice a branch, so that later passes can learn from it.
pub fn run_early(editor: &mut Editor, flow: &mut ControlFlow) {
    repeat(editor, flow, &[terminators::run, merge_chains, bypass_empty_blocks, threading::run]);
}

pub fn run(editor: &mut Editor, flow: &mut ControlFlow) {
    repeat(editor, flow, &[terminators::run, merge_chains, bypass_empty_blocks, threading::run, selects::run]);
}

fn repeat(editor: &mut Editor, flow: &mut ControlFlow, batches: &[Batch]) {
    if !surgery::prepare(editor, flow) {
        return;
    }
    let mut idle = 0;
    for batch in batches.iter().cycle().take(MAX_ROUNDS * batches.len()) {
        let mut surgery = Surgery::default();
        batch(editor, flow, &mut surgery);
        idle = if surgery.finish(editor, flow) { 0 } else { idle + 1 };
        if idle == batches.len() {
            break;
        }
    }
}

/// Whether a loop comes back to this block.
pub fn is_loop_header(flow: &ControlFlow, block: Block) -> bool {
    flow.graph.predecessors(block.as_u32()).iter().any(|&from| flow.dominates(block.as_u32(), from))
}

fn merge_chains(editor: &mut Editor, flow: &ControlFlow, surgery: &mut Surgery) {
    if !editor.recorder.allows(&MERGE) {
        return;
    }
    for block in flow.order.iter().map(|&node| Block::from_u32(node)) {
        let mut last = block;
        while editor.body.insts_of(block).next().is_some()
            && let Some(next) = editor.jump_target(block)
            && flow.graph.predecessors(next.as_u32()).len() == 1
            && !editor.is_pinned(next)
        {
            absorb(editor, block, next);
            last = next;
        }
        if last != block {
            surgery.inherit_all(editor, block, last);
        }
    }
}

fn absorb(editor: &mut Editor, block: Block, next: Block) {
    let jump = editor.body.terminator(block);
    let step = editor.explain(&MERGE, jump, |editor| {
        let [block, next] = [block, next].map(|own| editor.show(own.into()));
        format!("Only this jump leads to {next}, so its instructions can follow on in {block}.")
    });
    editor.body.remove(jump);
    while let Some(inst) = { editor.body.insts_of(next).next() } {
        if editor.body[inst].op == Op::Phi {
            editor.forward(inst, editor.body.operands(inst)[0]);
            editor.remove_by(step, inst);
        } else {
            editor.body.remove(inst);
            editor.body.append(block, inst);
            editor.credit(step, inst);
        }
    }
}

/// Where a block that only jumps leads, and the last such block on the way there.
#[derive(Clone, Copy)]
struct Onward {
    target: Block,
    last: Block,
}

/// The target of a block that has nothing but a jump, and phis that only the target's phis read.
fn only_jump(editor: &Editor, flow: &ControlFlow, block: Block) -> Option<Block> {
    let target = editor.jump_target(block)?;
    need(editor.body.first_action(block) == editor.body.terminator(block))?;
    need(!editor.is_pinned(block) && !is_loop_header(flow, block))?;
    let ways_in = flow.graph.predecessors(block.as_u32()).len();
    // A loop is best entered, and gone round, by one edge.
    need(ways_in == 1 || !is_loop_header(flow, target))?;
    let uses: u32 = editor.body.phis(block).map(|phi| editor.use_count(phi.into())).sum();
    if editor.body.phis(block).next().is_some() {
        need(ways_in.max(flow.graph.predecessors(target.as_u32()).len()) <= threading::MAX_WAYS_IN)?;
        let is_passed_on =
            |&phi: &Inst| editor.input_from(phi, block).and_then(|input| editor.home(input)) == Some(block);
        need(editor.body.phis(target).filter(is_passed_on).count() == uses as usize)?;
    }
    Some(target)
}

fn bypass_empty_blocks(editor: &mut Editor, flow: &ControlFlow, surgery: &mut Surgery) {
    if !editor.recorder.allows(&BYPASS) {
        return;
    }
    let has_phis = |editor: &Editor, block: Block| editor.body.phis(block).next().is_some();
    let mut onward = vec![None; editor.body.blocks.len()];
    for block in flow.order[1..].iter().rev().map(|&node| Block::from_u32(node)) {
        onward[block.index()] = only_jump(editor, flow, block).map(|target| {
            let further = onward[target.index()].filter(|_| !has_phis(editor, target) && !has_phis(editor, block));
            further.unwrap_or(Onward { target, last: block })
        });
    }
    // For each block: the latest source with an edge to it, and the block that this edge first went to.
    let mut entered = vec![None; editor.body.blocks.len()];
    for from in flow.order.iter().map(|&node| Block::from_u32(node)) {
        if onward[from.index()].is_some() || !editor.can_redirect(from) {
            continue;
        }
        editor.body.successors(from).for_each(|to| entered[to.index()] = Some((from, to)));
        let terminator = editor.body.terminator(from);
        for place in 0..editor.body.operands(terminator).len() {
            let Some(skipped) = editor.body.operands(terminator)[place].block() else { continue };
            let Some(Onward { target, last }) = onward[skipped.index()] else { continue };
            let earlier = entered[target.index()].filter(|edge| edge.0 == from).map(|edge| edge.1);
            // A phi cannot tell two edges from one block apart.
            if has_phis(editor, target) && earlier.is_some_and(|earlier| earlier != skipped) {
                continue;
            }
            editor.body.operands_mut(terminator)[place] = target.into();
            if earlier != Some(skipped) {
                entered[target.index()] = Some((from, skipped));
                editor.body.insts[terminator].origin = editor.explain(&BYPASS, terminator, |editor| {
                    let [skipped, target] = [skipped, target].map(|own| editor.show(own.into()));
                    format!("{skipped} does nothing on the way to {target}, so the branch goes straight there.")
                });
                surgery.inherit(editor, target, from, last);
                for phi in editor.body.phis(skipped) {
                    editor.input_from(phi, from).inspect(|&input| surgery.redefine(phi, from, input));
                }
            }
        }
    }
}
