//! On the way to machine code only: folds branches on constants, and removes the blocks that nothing reaches.

use super::Editor;
use crate::ir::{Block, Body, Detail, Op, Type, Value};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::rules;

rules! {
    optional FOLD = "cfg.constant-branch", "A branch or switch on a constant always goes the same way.";
    optional DEAD = "cfg.dead-block", "A block that nothing reaches is removed.";
}

/// Returns whether anything changed, in which case `flow` has been brought up to date.
pub fn simplify(editor: &mut Editor, flow: &mut ControlFlow) -> bool {
    let has_folded = editor.recorder.allows(&FOLD)
        && flow.order.iter().filter_map(|&node| fold_branch(editor, Block::from_u32(node))).count() > 0;
    if has_folded {
        editor.body.control_flow(&mut flow.graph);
        flow.analyse();
    }
    let has_removed =
        editor.recorder.allows(&DEAD) && flow.order.len() < editor.body.order.len() && remove_dead_blocks(editor, flow);
    if has_folded || has_removed {
        editor.body.control_flow(&mut flow.graph);
        flow.analyse();
        trim_phis(editor.body, flow);
    }
    has_folded || has_removed
}

fn fold_branch(editor: &mut Editor, block: Block) -> Option<()> {
    let branch = editor.body.terminator(block);
    let operands = editor.body.operands(branch);
    let constant = editor.module.as_int(*operands.first()?)?;
    let target = match editor.body[branch].op {
        Op::Br => operands[if constant != 0 { 1 } else { 2 }],
        Op::Switch => operands[2..].chunks(2).find(|case| case[0] == operands[0]).map_or(operands[1], |case| case[1]),
        _ => return None,
    };
    let origin = editor
        .explain(&FOLD, branch, |_| format!("The condition is always {constant}, so only one way is ever taken."));
    let data = &mut editor.body.insts[branch];
    data.op = Op::Br;
    data.origin = origin;
    editor.body.set_operands(branch, &[target]);
    editor.body.detach_all(branch);
    Some(())
}

/// A dead block keeps one `unreachable`, as its address may have been taken.
fn remove_dead_blocks(editor: &mut Editor, flow: &ControlFlow) -> bool {
    let dead: Vec<Block> =
        editor.body.order.iter().copied().filter(|block| !flow.is_reachable(block.as_u32())).collect();
    for block in dead {
        let terminator = editor.body.terminator(block);
        editor.explain(&DEAD, terminator, |_| "No path from the entry leads to this block.".to_owned());
        while let Some(inst) = editor.body.previous(terminator) {
            editor.body.remove(inst);
        }
        let data = &mut editor.body.insts[terminator];
        data.op = Op::Unreachable;
        data.ty = Type::VOID;
        data.detail = Detail::None;
        editor.body.set_operands(terminator, &[]);
    }
    editor.body.order.retain(|block| flow.is_reachable(block.as_u32()));
    true
}

/// Leaves each phi one entry for each edge that is left.
fn trim_phis(body: &mut Body, flow: &ControlFlow) {
    let mut edges = vec![0; body.blocks.len()];
    for place in 0..body.order.len() {
        let block = body.order[place];
        for phi in body.phis(block).collect::<Vec<_>>() {
            flow.graph.predecessors(block.as_u32()).iter().for_each(|&from| edges[from as usize] += 1);
            let has_edge =
                |entry: &(Value, Block)| (edges[entry.1.index()] > 0).then(|| edges[entry.1.index()] -= 1).is_some();
            let kept: Vec<Value> =
                body.incoming(phi).filter(has_edge).flat_map(|(value, from)| [value, from.into()]).collect();
            if kept.len() < body.operands(phi).len() {
                body.set_operands(phi, &kept);
            }
        }
    }
}
