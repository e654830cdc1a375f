//! An interpreter's handlers all jump back to one indirect jump. With a copy each, the processor predicts each apart.

use super::exits::Exits;
use crate::machine::Context;
use crate::mir::{Block, G, InstFlags, InstRef, Operand};
use crate::prelude::*;
use crate::trace::{explain, rules};

rules! {
    optional DISPATCH = "layout.dispatch", "A jump to a short way to an indirect jump becomes a copy of that way.";
}

const MAX_INSTRUCTIONS: usize = 10;
const MAX_BLOCKS: usize = 3;
/// Each copy lists all the places that it may lead to.
const MAX_TARGETS: usize = 512;

pub type Way = SmallVec<[usize; MAX_INSTRUCTIONS]>;

/// A jump through a table is left out, since the table belongs to that one instruction.
fn is_indirect_jump(inst: InstRef) -> bool {
    let [Operand::Use(..), targets @ ..] = inst.operands else { return false };
    let is_plain = inst.op == G::Machine && !inst.flags.intersects(InstFlags::TWO_WAY | InstFlags::CALL);
    let is_target = |operand: &Operand| matches!(operand, Operand::Block(_) | Operand::Symbol(..));
    is_plain && (2..=MAX_TARGETS).contains(&inst.blocks().count()) && targets.iter().all(is_target)
}

impl Exits<'_> {
    /// For each block that is a few instructions before an indirect jump: those, and the jump.
    pub fn dispatches(&self, cx: &Context) -> HashMap<Block, Way> {
        let is_wanted = cx.recorder.allows(&DISPATCH) && !cx.func.optimize_for_size;
        if !is_wanted || !self.code.blocks().any(|(_, range)| is_indirect_jump(self.code.get(range.end - 1))) {
            return HashMap::default();
        }
        self.code.blocks().filter_map(|(block, _)| Some((block, self.way_to_dispatch(block)?))).collect()
    }

    fn way_to_dispatch(&self, mut block: Block) -> Option<Way> {
        let can_copy = |inst: InstRef| inst.op == G::Machine && !inst.flags.contains(InstFlags::CALL);
        let mut way = Way::new();
        for _ in 0..MAX_BLOCKS {
            let range = self.ranges[block.index()].clone();
            let last = range.end - 1;
            need(way.len() + range.len() <= MAX_INSTRUCTIONS && self.code.range(range.start..last).all(can_copy))?;
            way.extend(range.start..last);
            if is_indirect_jump(self.code.get(last)) {
                way.push(last);
                return Some(way);
            }
            need(self.code.insts[last].op == G::Br)?;
            block = self.destinations[self.code.get(last).blocks().next()?.index()];
        }
        None
    }

    pub fn copy_dispatch(&self, cx: &mut Context, first: Block, way: &Way) {
        explain!(
            cx,
            DISPATCH,
            "{first} leads straight to an indirect jump. A copy here saves a jump, and the processor can learn where \
             this one goes apart from the others."
        );
        let Some((&last, before)) = way.split_last() else { return };
        let step = cx.origin;
        self.copy(cx, before.iter().copied());
        // The symbols among its operands are labels, which only the original may define.
        let jump = self.code.insts[last];
        let mut operands = cx.func.code.operands(&jump).to_vec();
        operands.retain(|operand| !matches!(operand, Operand::Symbol(..)));
        self.redirect(&mut operands);
        cx.origin = cx.recorder.within(step, jump.origin);
        cx.push(jump, &operands);
    }
}
