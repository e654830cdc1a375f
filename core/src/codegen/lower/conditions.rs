//! Branches on compound conditions, which become several simple ones.

use super::Translator;
use crate::ir::{self, IntPredicate, Intrinsic, Op};
use crate::machine::Build;
use crate::mir::Block;
use crate::prelude::*;
use crate::trace::{explain, rules};

rules! {
    optional SPLIT = "branch.split", "A branch on an and or an or of comparisons is a branch on each in turn.";
    optional THREE_WAY = "switch.three-way", "A switch on the order of two values compares the values themselves.";
}

/// A condition becomes at most two to this power of branches.
const MAX_DEPTH: u32 = 2;

impl Translator<'_, '_> {
    pub(super) fn branch(&mut self, condition: ir::Value, taken: Block, not_taken: Block) -> Result {
        let depth = if self.b.optimizes() && !self.b.func.optimize_for_size { MAX_DEPTH } else { 0 };
        self.branch_within(depth, condition, [taken, not_taken])
    }

    fn branch_within(&mut self, depth: u32, condition: ir::Value, [taken, not_taken]: [Block; 2]) -> Result {
        let Some((is_and, [first, second])) =
            self.parts(condition).filter(|_| depth > 0 && self.b.recorder.allows(&SPLIT))
        else {
            let condition = self.reg(condition)?;
            self.b.br_if(condition, taken, not_taken);
            return Ok(());
        };
        let (word, outcome) = if is_and { ("and", "fails") } else { ("or", "holds") };
        explain!(self.b, SPLIT, "The condition is an `{word}`, so the second part is skipped if the first {outcome}.");
        let rest = self.b.new_block();
        self.branch_within(depth - 1, first, if is_and { [rest, not_taken] } else { [taken, rest] })?;
        self.b.start_block(rest);
        self.branch_within(depth - 1, second, [taken, not_taken])
    }

    /// For an `and` or an `or` that this block computes from a comparison: whether it is the former, and its parts.
    fn parts(&self, condition: ir::Value) -> Option<(bool, [ir::Value; 2])> {
        let inst = condition.inst().filter(|&inst| self.body[inst].block.expand() == Some(self.block))?;
        let (is_and, parts) = match (self.body[inst].op, self.body.operands(inst)) {
            (op @ (Op::And | Op::Or), &[a, b]) => (op == Op::And, [a, b]),
            (Op::Select, &[a, b, never]) if self.module.as_int(never) == Some(0) => (true, [a, b]),
            (Op::Select, &[a, always, b]) if self.module.as_int(always).is_some_and(|bit| bit != 0) => (false, [a, b]),
            _ => return None,
        };
        let is_test =
            |part: &ir::Value| part.inst().is_some_and(|inst| matches!(self.body[inst].op, Op::ICmp | Op::FCmp));
        parts.iter().any(is_test).then_some((is_and, parts))
    }

    /// Does a switch on `ucmp` or `scmp`. Returns false for any other.
    pub(super) fn switch_on_order(
        &mut self,
        selector: ir::Value,
        cases: &[(i64, ir::Block, u64)],
        default: Option<ir::Block>,
    ) -> Result<bool> {
        let Some(call) = selector.inst().filter(|&inst| self.body[inst].op == Op::Call) else { return Ok(false) };
        let below = match self.module.as_function(self.body.operands(call)[0]).and_then(|callee| callee.intrinsic) {
            Some(Intrinsic::UCmp) => IntPredicate::Ult,
            Some(Intrinsic::SCmp) => IntPredicate::Slt,
            _ => return Ok(false),
        };
        let target = |order: i64| cases.iter().find(|case| case.0 == order).map(|case| case.1).or(default);
        let [Some(less), Some(equal), Some(greater)] = [-1, 0, 1].map(target) else { return Ok(false) };
        // Every successor has been promised an edge.
        let is_reached = |block: ir::Block| [less, equal, greater].contains(&block);
        if !self.b.optimizes()
            || !self.b.recorder.allows(&THREE_WAY)
            || !cases.iter().map(|case| case.1).chain(default).all(is_reached)
        {
            return Ok(false);
        }
        let args = self.regs(self.body.arguments(call))?;
        let [less, equal, greater] = [less, equal, greater].map(|to| self.edge(to));
        let rest = self.b.new_block();
        let b = &mut *self.b;
        explain!(
            b,
            THREE_WAY,
            "The selector only says how {} and {} compare, so they are compared here.",
            b.show(args[0]),
            b.show(args[1])
        );
        let is_equal = b.icmp(IntPredicate::Eq, args[0], args[1]);
        b.br_if(is_equal, equal, rest);
        b.start_block(rest);
        let is_less = b.icmp(below, args[0], args[1]);
        b.br_if(is_less, less, greater);
        Ok(true)
    }
}
