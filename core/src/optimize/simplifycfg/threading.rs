//! Jump threading: where the way into a block settles the way out of it, that edge gets a copy without the test.

use super::is_loop_header;
use crate::ir::{Block, Inst, Op, Type, Value};
use crate::optimize::Editor;
use crate::optimize::evaluate::{destination, outcome, size};
use crate::optimize::surgery::{Copies, Surgery, copied};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::rules;

rules! {
    optional THREAD = "cfg.thread", "An edge on which a block's branch is already decided skips the branch.";
}

/// A block is copied if it has no more instructions than the first, of which no more than the second need code.
const MAX_INSTRUCTIONS: usize = 32;
const MAX_SIZE: u32 = 6;
pub const MAX_WAYS_IN: usize = 128;
/// How many blocks back a test of the same condition is looked for.
const MAX_STEPS: usize = 4;

pub fn run(editor: &mut Editor, flow: &ControlFlow, surgery: &mut Surgery) {
    if !editor.recorder.allows(&THREAD) {
        return;
    }
    // A block that has gained or lost an edge in this batch is not as the analysis has it.
    let mut is_changed = vec![false; editor.body.blocks.len()];
    for block in flow.order.iter().map(|&node| Block::from_u32(node)) {
        if is_changed[block.index()] || !is_candidate(editor, flow, block) {
            continue;
        }
        for run in flow.graph.predecessors(block.as_u32()).chunk_by(u32::eq) {
            let from = Block::from_u32(run[0]);
            let Some((target, selector)) = decide(editor, flow, from, block) else { continue };
            let last = editor.body.terminator(block);
            let step = editor.explain(&THREAD, editor.body.terminator(from), |editor| {
                let tested = editor.body.operands(last)[0];
                let [from, block, target] = [from, block, target].map(|own| editor.show(own.into()));
                let [tested, selector] = [tested, selector].map(|value| editor.show(value));
                format!(
                    "Coming from {from}, {tested} is {selector} in {block}, so this edge can go on to {target} \
                     untested."
                )
            });
            surgery.duplicate(editor, [from, block], Some(target), step);
            is_changed[target.index()] = true;
        }
    }
}

/// Threading into a loop would give it a second entry.
fn is_candidate(editor: &Editor, flow: &ControlFlow, block: Block) -> bool {
    (2..=MAX_WAYS_IN).contains(&flow.graph.predecessors(block.as_u32()).len())
        && editor.can_redirect(block)
        && editor.jump_target(block).is_none()
        && editor.body.insts_of(block).nth(MAX_INSTRUCTIONS).is_none()
        && !editor.is_pinned(block)
        && !is_loop_header(flow, block)
        && editor.body.insts_of(block).all(|inst| editor.can_duplicate(inst))
}

/// Where the block leads when it is entered from `from`, and the value of its condition then.
fn decide(editor: &mut Editor, flow: &ControlFlow, from: Block, block: Block) -> Option<(Block, Value)> {
    need(editor.can_redirect(from))?;
    let last = editor.body.terminator(block);
    let tested = editor.body.operands(last)[0];
    let mut known = Copies::default();
    learn_from_branches(editor, flow, [from, block], &mut known);
    let phis: SmallVec<[Inst; 4]> = editor.body.phis(block).collect();
    for phi in phis {
        known.insert(phi.into(), copied(&known, editor.input_from(phi, from)?));
    }
    need(known.values().any(|value| value.constant().is_some()))?;
    let mut cost = 0;
    let mut next = Some(editor.body.first_action(block));
    while let Some(inst) = next.filter(|&inst| inst != last) {
        match outcome(editor.module, editor.body, inst, &|input| copied(&known, input)) {
            Some(constant) => _ = known.insert(inst.into(), constant),
            None => cost += size(editor.module, editor.body, inst),
        }
        next = editor.body.following(inst).next();
    }
    need(cost <= if editor.prefers_size() { 0 } else { MAX_SIZE })?;
    let selector = copied(&known, tested);
    Some((destination(editor.module, editor.body, last, selector)?, selector))
}

/// The conditions of the branches on the only way to an edge.
fn learn_from_branches(editor: &mut Editor, flow: &ControlFlow, [mut from, mut to]: [Block; 2], known: &mut Copies) {
    for _ in 0..MAX_STEPS {
        // The analysis has the targets as they were before this batch.
        if editor.body[editor.body.terminator(from)].op == Op::Br
            && let &[taken, other] = flow.graph.successors(from.as_u32())
            && let Some((condition, _)) = editor.two_way(from).filter(|_| taken != other)
            && condition.inst().is_some()
        {
            let truth = editor.module.int(Type::I1, (taken == to.as_u32()).into());
            known.entry(condition).or_insert(truth);
        }
        let &[earlier] = flow.graph.predecessors(from.as_u32()) else { return };
        to = core::mem::replace(&mut from, Block::from_u32(earlier));
    }
}
