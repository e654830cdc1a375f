//! What inlining a call would add to its caller, in instructions.
//!
//! The callee is walked from its entry with the call's constant arguments, so that what would fold away, and blocks
//! that would never be reached, count for nothing. So do accesses to the caller's locals, which may then leave memory.

use crate::ir::{Block, Body, Inst, Op, Value};
use crate::optimize::Editor;
use crate::optimize::evaluate::{destination, outcome, size};
use crate::optimize::surgery::{Copies, copied};
use crate::prelude::*;

/// How many instructions are looked at for each one that the limit allows, since many are free.
const STEPS_FOR_EACH: u32 = 8;

#[derive(Clone, Copy, Default)]
pub struct Estimate {
    pub size: u32,
    /// What it leaves out, as constant or as an access to a local.
    pub folded: u32,
    /// False if the walk stopped on passing the limit.
    pub is_whole: bool,
}

struct Walk<'w> {
    body: &'w Body,
    constants: Copies,
    /// The pointers at a fixed place in one of the caller's locals.
    in_locals: HashSet<Value>,
    estimate: Estimate,
}

pub fn estimate(editor: &mut Editor, call: Inst, body: &Body, limit: u32) -> Estimate {
    let mut walk =
        Walk { body, constants: Copies::default(), in_locals: HashSet::default(), estimate: Estimate::default() };
    for (&param, argument) in body.params.iter().zip(editor.inputs(call)) {
        if argument.constant().is_some() {
            walk.constants.insert(param.into(), argument);
        } else if editor.defined_by::<1>(editor.base_and_offset(argument).0, Op::Alloca).is_some() {
            walk.in_locals.insert(param.into());
        }
    }
    let mut work = vec![body.order[0]];
    let mut reached = HashSet::<Block>::default();
    let mut steps = STEPS_FOR_EACH * limit.max(16);
    while let Some(block) = work.pop() {
        // The way to a failure is out of the way, and often shared once it is in the caller.
        let is_cold = block != body.order[0] && body[body.terminator(block)].op == Op::Unreachable;
        let before = walk.estimate.size;
        for inst in body.insts_of(block) {
            walk.visit(editor, inst);
            steps -= 1;
            if steps == 0 {
                return walk.estimate;
            }
        }
        if is_cold {
            walk.estimate.size = before.midpoint(walk.estimate.size);
        }
        if walk.estimate.size > limit {
            return walk.estimate;
        }
        let only = walk.only_successor(editor, body.terminator(block));
        work.extend(body.successors(block).filter(|&to| only.is_none_or(|only| only == to) && reached.insert(to)));
    }
    Estimate { is_whole: true, ..walk.estimate }
}

impl Walk<'_> {
    fn only_successor(&self, editor: &Editor, last: Inst) -> Option<Block> {
        destination(editor.module, self.body, last, copied(&self.constants, *self.body.operands(last).first()?))
    }

    fn visit(&mut self, editor: &mut Editor, inst: Inst) {
        let operands = self.body.operands(inst);
        let known = |input: Value| copied(&self.constants, input);
        let is_local = |place: usize| self.in_locals.contains(&operands[place]);
        let is_free = match self.body[inst].op {
            Op::Load => is_local(0),
            Op::Store => is_local(1),
            Op::GetElementPtr => {
                let is_fixed = operands[1..].iter().all(|&index| known(index).constant().is_some());
                self.in_locals.extend((is_fixed && is_local(0)).then_some(Value::from(inst)));
                is_fixed
            }
            Op::Br | Op::Switch => self.only_successor(editor, inst).is_some(),
            _ if self.constants.is_empty() => false,
            _ => outcome(editor.module, self.body, inst, &known)
                .is_some_and(|constant| self.constants.insert(inst.into(), constant).is_none()),
        };
        *if is_free { &mut self.estimate.folded } else { &mut self.estimate.size } +=
            size(editor.module, self.body, inst);
    }
}
