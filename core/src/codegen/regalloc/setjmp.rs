//! What a spilled value needs to outlive a call that returns twice. `longjmp` restores registers but not memory, so
//! the value's slot must hold at the second return what it held at the first.

use super::problem::{Problem, Value};
use crate::mir::InstFlags;
use crate::prelude::*;
use core::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Care {
    /// It outlives no such call.
    None,
    /// It is defined once, so a slot that nothing else ever uses is enough.
    OwnSlot,
    /// A loop may define it again, so its slot is copied before each such call and restored after.
    Copied,
}

pub struct Setjmps {
    /// The instructions that return twice, in order.
    calls: Vec<usize>,
    /// For each block, whether it may lie on a cycle. Empty if there are no calls.
    may_repeat: Vec<bool>,
}

impl Setjmps {
    pub fn find(problem: &Problem) -> Self {
        let returns_twice = |&index: &usize| problem.insts[index].flags.contains(InstFlags::RETURNS_TWICE);
        let calls: Vec<usize> = (0..problem.insts.len()).filter(returns_twice).collect();
        let mut may_repeat = Vec::new();
        if !calls.is_empty() {
            // Every block of a cycle, reducible or not, lies between the ends of an edge that goes backwards.
            may_repeat.resize(problem.blocks.len(), false);
            let mut earliest = usize::MAX;
            for block in (0..problem.blocks.len()).rev() {
                earliest = problem.successors(block).iter().map(|&to| to as usize).fold(earliest, usize::min);
                may_repeat[block] = earliest <= block;
            }
        }
        Self { calls, may_repeat }
    }

    /// `life` gives where the value is live. Instruction `n` reads at `2n` and writes at `2n + 1`.
    pub fn care(&self, problem: &Problem, value: Value, life: impl FnOnce() -> Vec<Range<usize>>) -> Care {
        let spans_call = |part: &Range<usize>| {
            let next = self.calls.partition_point(|&call| 2 * call < part.start);
            self.calls.get(next).is_some_and(|&call| 2 * call + 1 < part.end)
        };
        if self.calls.is_empty() || !life().iter().any(spans_call) {
            Care::None
        } else if self.may_repeat[problem.values[value].block as usize] {
            Care::Copied
        } else {
            Care::OwnSlot
        }
    }

    pub fn count(&self) -> usize {
        self.calls.len()
    }
}
