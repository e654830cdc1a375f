//! Folds branches on constants. On the way to machine code the combiner does it too, between its sweeps.

use super::Editor;
use super::evaluate::destination;
use super::surgery::{self, Surgery};
use crate::ir::Block;
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::rules;

rules! {
    optional FOLD = "cfg.constant-branch", "A branch or switch on a constant always goes the same way.";
}

/// Returns whether anything changed, in which case `flow` has been brought up to date.
pub fn simplify(editor: &mut Editor, flow: &mut ControlFlow) -> bool {
    let mut surgery = Surgery::default();
    let mut is_needed = false;
    for &node in &flow.order {
        is_needed |= fold(editor, &mut surgery, Block::from_u32(node)).is_some();
    }
    if is_needed {
        return surgery.finish(editor, flow);
    }
    let count = editor.body.order.len();
    flow.order.len() < count && surgery::prepare(editor, flow) && editor.body.order.len() < count
}

pub fn fold(editor: &mut Editor, surgery: &mut Surgery, block: Block) -> Option<()> {
    let branch = editor.body.terminator(block);
    let selector = editor.resolve(*editor.body.operands(branch).first()?);
    let target = destination(editor.module, editor.body, branch, selector)?;
    need(editor.recorder.allows(&FOLD))?;
    let step = editor.explain(&FOLD, branch, |editor| {
        format!(
            "The condition is always {}, so the way is always to {}.",
            editor.show(selector),
            editor.show(target.into())
        )
    });
    surgery.make_jump(editor, branch, target, step);
    Some(())
}
