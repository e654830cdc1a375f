//! `loop-rotate`: a loop that starts with its test gets a copy of the test before it, and then ends with it instead.
//!
//! A turn then takes one branch and not two. And the body is sure to run once the loop is entered, so that a load can
//! be hoisted out of it.

use super::{Loop, Nest};
use crate::ir::Block;
use crate::optimize::Editor;
use crate::optimize::evaluate::size;
use crate::optimize::surgery::{self, Surgery};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::rules;

rules! {
    optional ROTATE = "loop.rotate",
        "A loop's first test is copied to before it, so that the loop can end with the test.";
}

const MAX_SIZE: u32 = 12;
const MAX_INSTRUCTIONS: usize = 48;

pub fn run(editor: &mut Editor, flow: &mut ControlFlow) {
    if editor.prefers_size() || !editor.recorder.allows(&ROTATE) || !surgery::prepare(editor, flow) {
        return;
    }
    let nest = Nest::find(flow);
    let chosen: Vec<_> = nest.all.iter().filter_map(|own| Some((own, plan(editor, &nest, own)?))).collect();
    let mut surgery = Surgery::default();
    // Copying a header adds edges to its successors, and a loop that starts at one of them must wait.
    let mut is_changed = vec![false; editor.body.blocks.len()];
    for (own, (entry, inside, cost)) in chosen.into_iter().rev() {
        if is_changed[own.header.index()] {
            continue;
        }
        let step = editor.explain(&ROTATE, editor.body.terminator(own.header), |editor| {
            let header = editor.show(own.header.into());
            format!(
                "A copy of {header} (size {cost}, of at most {MAX_SIZE}) makes the first test. The loop can then \
                 end with its test, and take one branch a turn, not two."
            )
        });
        // The two loops would otherwise come to share a header.
        if nest.loops.is_header(inside.as_u32()) {
            surgery.gather(editor, &[own.header], inside, ".entry", step);
        }
        flow.graph.successors(own.header.as_u32()).iter().for_each(|&to| is_changed[to as usize] = true);
        surgery.duplicate(editor, [entry, own.header], None, step);
    }
    surgery.finish(editor, flow);
}

/// The block that enters the loop, the header's successor within it, and the size of the header.
fn plan(editor: &Editor, nest: &Nest, own: &Loop) -> Option<(Block, Block, u32)> {
    // A failed check that ends the program is not the loop's test.
    let leaves = |to: Block| !nest.contains(own, to) && !editor.is_dead_end(to);
    let (_, targets) = editor.two_way(own.header)?;
    let inside = targets.into_iter().find(|&to| nest.contains(own, to))?;
    need(!targets.iter().all(|&to| nest.contains(own, to)) && inside != own.header)?;
    need(!own.latches.iter().any(|&latch| editor.body.successors(latch).any(leaves)))?;
    let mut insts = editor.body.insts_of(own.header);
    need(editor.body.insts_of(own.header).nth(MAX_INSTRUCTIONS).is_none() && !editor.is_pinned(own.header))?;
    let cost = insts
        .try_fold(0, |cost, inst| editor.can_duplicate(inst).then(|| cost + size(editor.module, editor.body, inst)))?;
    need(
        cost <= MAX_SIZE
            && (targets.into_iter().any(leaves)
                || own.latches.iter().all(|&latch| editor.jump_target(latch).is_some())),
    )?;
    Some((own.entry(editor)?, inside, cost))
}
