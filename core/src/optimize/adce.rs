//! `adce`: starts from the instructions that have effects, and removes all that they do not depend on. Unlike counting
//! uses, that also finds a counter which only keeps itself alive.

use super::memory::{Knowledge, Memory, Reach};
use super::{Editor, surgery};
use crate::ir::{Inst, Intrinsic, Op, OpFact, TailKind};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::rules;

rules! {
    optional UNNEEDED = "adce.unneeded",
        "An instruction is dropped if no effect of the function depends on its result.";
    optional HINT = "adce.hint", "After the last pass that could learn from it, an assumption is dropped.";
}

pub fn run(editor: &mut Editor, flow: &mut ControlFlow, knowledge: &mut Knowledge) {
    if !(editor.recorder.allows(&UNNEEDED) && surgery::prepare(editor, flow)) {
        return;
    }
    let memory = Memory::analyse(editor, flow, knowledge);
    let insts = editor.body.insts_in(&flow.order);
    let mut is_needed = vec![false; editor.body.insts.len()];
    let mut work: Vec<Inst> = insts.iter().copied().filter(|&inst| has_effect(editor, &memory, inst)).collect();
    while let Some(inst) = work.pop() {
        if !core::mem::replace(&mut is_needed[inst.index()], true) {
            work.extend(editor.body.operands(inst).iter().filter_map(|operand| operand.inst()));
        }
    }
    for inst in insts.into_iter().rev().filter(|inst| !is_needed[inst.index()]) {
        let step = editor.explain(&UNNEEDED, inst, |editor| match editor.use_count(inst.into()) {
            _ if editor.body[inst].op == Op::Call => {
                format!(
                    "Nothing needs the result of {}, which always returns and writes nothing.",
                    editor.describe(inst)
                )
            }
            0 => format!("Nothing reads {}.", editor.show(inst.into())),
            _ => format!("{} is read, but only on the way to results that nothing needs.", editor.show(inst.into())),
        });
        editor.remove_by(step, inst);
    }
    editor.finish();
}

/// Keeping an assumption to the end would keep what it reads.
pub fn run_last(editor: &mut Editor, flow: &mut ControlFlow, knowledge: &mut Knowledge) {
    editor.begin();
    let insts = editor.body.order.iter().flat_map(|&block| editor.body.insts_of(block));
    let is_hint = |&inst: &Inst| editor.body[inst].op == Op::Call && editor.intrinsic(inst) == Some(Intrinsic::Assume);
    for hint in insts.filter(|inst| is_hint(inst) && editor.recorder.allows(&HINT)).collect::<Vec<_>>() {
        let step = editor.explain(&HINT, hint, |editor| {
            format!("No later pass asks whether {} holds.", editor.show(editor.body.arguments(hint)[0]))
        });
        editor.remove_by(step, hint);
    }
    editor.finish();
    run(editor, flow, knowledge);
}

fn has_effect(editor: &Editor, memory: &Memory, inst: Inst) -> bool {
    let touch = memory.touch(inst);
    let behaviour = touch.behaviour;
    match editor.body[inst].op {
        Op::Load if editor.is_plain_access(inst) => {
            let is_known_object = |object| editor.object_size(object).is_some();
            editor.module.traps_on_null && !touch.read.is_some_and(|read| is_known_object(read.object))
        }
        Op::Call if editor.body.call(inst).is_some_and(|call| call.tail != Some(TailKind::MustTail)) => {
            let writes = touch.written.is_some() || behaviour.writes != Reach::Nothing;
            let may_trap = editor.module.traps_on_null && (touch.read.is_some() || behaviour.reads != Reach::Nothing);
            writes || may_trap || behaviour.has_state || !behaviour.goes_on()
        }
        op => !op.has(OpFact::PURE) && op != Op::Alloca,
    }
}
