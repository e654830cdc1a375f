//! Which calls become jumps, and what the callers of a `tailcc` function must do.

use super::Translator;
use super::call_sites::has_attr;
use crate::codegen::calls;
use crate::ir::{self, Attr, Intrinsic, Op, TailKind};
use crate::machine::{Build, Convention, Signature};
use crate::mir::{G, Inst, Reg};
use crate::support::analysis::ControlFlow;
use crate::trace::{explain, rules};

rules! {
    required MUST_TAIL = "call.musttail", "A musttail call is always a jump, even with arguments on the stack.";
    required GUARANTEED = "call.tailcc", "A tail call from one tailcc function to another is always a jump.";
    required TAKE_BACK = "call.tailcc.return",
        "A tailcc function pops its arguments, so its caller puts the stack pointer back.";
    optional SIBLING = "call.sibling", "A tail call whose arguments are all in registers is a jump.";
}

impl Translator<'_, '_> {
    /// Whether an instruction can be left out once the function is sure to return.
    fn is_marker(&self, inst: ir::Inst) -> bool {
        let body = self.body;
        let callee = body.call(inst).and_then(|_| self.module.as_function(body.operands(inst)[0]));
        let intrinsic = callee.and_then(|callee| callee.intrinsic);
        body[inst].op == Op::DebugRecord
            || matches!(intrinsic, Some(Intrinsic::LifetimeEnd | Intrinsic::Assume | Intrinsic::Debug))
    }

    /// Whether an instruction is a `ret` of nothing, or of a value that `is_result`.
    fn returns(&self, inst: ir::Inst, is_result: impl Fn(ir::Value) -> bool) -> bool {
        self.body[inst].op == Op::Ret && self.body.operands(inst).iter().copied().all(is_result)
    }

    /// The block that `jump` leads to, if all it does is return the result of `call`. Optimisers merge returns so.
    fn shared_return(&self, call: ir::Inst, jump: ir::Inst) -> Option<ir::Block> {
        let body = self.body;
        let (Op::Br, [target]) = (body[jump].op, body.operands(jump)) else { return None };
        let block = target.block()?;
        let action = body.insts_of(block).find(|&inst| body[inst].op != Op::Phi && !self.is_marker(inst))?;
        let edge = (self.block, block);
        let first = self.tables.inputs.partition_point(|&(from, to, ..)| (from, to) < edge);
        let inputs = self.tables.inputs[first..].iter().take_while(|&&(from, to, ..)| (from, to) == edge);
        let is_result = |value| {
            value == call.into()
                || inputs.clone().any(|&(_, _, phi, input)| value == phi.into() && input == call.into())
        };
        self.returns(action, is_result).then_some(block)
    }

    /// Decides whether a call leaves the function, and says why if so.
    pub(super) fn becomes_jump(&mut self, inst: ir::Inst, call: &ir::Call, signature: &Signature) -> bool {
        if call.tail == Some(TailKind::MustTail) {
            explain!(self.b, MUST_TAIL, "The call must not grow the stack, so the function leaves by a jump.");
            return true;
        }
        let is_guaranteed = signature.convention == Convention::Tail && self.entry.convention() == Convention::Tail;
        if call.tail != Some(TailKind::Tail) || !(is_guaranteed || self.allows_sibling_calls) {
            return false;
        }
        let Some(next) = self.body.following(inst).find(|&inst| !self.is_marker(inst)) else { return false };
        let returns_next = self.returns(next, |value| value == inst.into());
        if is_guaranteed {
            let shared = self.shared_return(inst, next);
            if !(returns_next || shared.is_some()) || !calls::returns_alike(&self.entry, signature) {
                return false;
            }
            explain!(self.b, GUARANTEED, "Both functions are `tailcc` and only a return follows, so this is a jump.");
            if let Some(block) = shared {
                *self.bypassed.entry(block).or_default() += 1;
            }
            return true;
        }
        let is_sibling = returns_next && calls::is_sibling(self.b, &self.entry, signature);
        if is_sibling {
            explain!(
                self.b,
                SIBLING,
                "Only a return follows and every argument is in a register, so the call is a jump."
            );
        }
        is_sibling
    }

    /// Whether every way into the current block has become a tail call.
    pub(super) fn is_bypassed(&self, flow: &ControlFlow) -> bool {
        let ways_in = || flow.graph.predecessors(self.block.as_u32()).iter().filter(|&&from| flow.is_reachable(from));
        self.bypassed.get(&self.block).is_some_and(|&count| count == ways_in().count())
    }

    /// Before a call of a `tailcc` function: the stack pointer to go back to. An exception may come from any function
    /// that the callee jumped to, so the amount is unknown, and the unwinder needs a frame pointer to get past here.
    pub(super) fn keep_stack_pointer(&mut self, inst: ir::Inst) -> Option<Reg> {
        let convention = self.body.call(inst)?.attrs.convention?;
        if self.module.names[convention] != *b"tailcc" || !self.b.abi.info().hands_on_stack_arguments {
            return None;
        }
        explain!(self.b, TAKE_BACK, "A `tailcc` function may move the stack pointer, so its value is kept.");
        self.b.func.frame.is_dynamic = true;
        let pointer = self.b.pointer;
        Some(self.b.define(Inst::new(G::StackSave, pointer), pointer, &[]))
    }

    pub(super) fn restore_stack_pointer(&mut self, kept: Option<Reg>) {
        let Some(kept) = kept else { return };
        explain!(self.b, TAKE_BACK, "The stack pointer goes back to where it was before the `tailcc` call.");
        let pointer = self.b.pointer;
        self.b.emit(Inst::new(G::StackRestore, pointer), &[kept.into()]);
    }

    /// Decides, before any call is translated, whether calls may become jumps.
    pub(super) fn consider_sibling_calls(&mut self) {
        let module = &*self.module;
        let body = self.body;
        let b = &*self.b;
        let returns_twice =
            |inst| body.call(inst).is_some_and(|call| has_attr(module, body, inst, call, Attr::ReturnsTwice));
        let has_candidate = || {
            body.order.iter().any(|&block| {
                body.previous(body.terminator(block))
                    .and_then(|inst| body.call(inst))
                    .is_some_and(|call| call.tail.is_some())
            })
        };
        self.allows_sibling_calls = b.optimizes()
            && b.recorder.allows(&SIBLING)
            && b.isa.has_tail_calls(b.func.features)
            && has_candidate()
            // A jump would hand on the stack as it came, without the alignment that was asked for.
            && b.func.frame.realigned_to.is_none()
            && module.attr_string(self.attributes(), "disable-tail-calls") != Some("true")
            && !self.has_roots()
            && !body.insts.keys().any(returns_twice);
    }
}
