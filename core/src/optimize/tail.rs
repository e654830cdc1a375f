//! Calls that only a return follows. `tailcallelim` turns those of the function itself into a loop, and `tail-calls`
//! marks the others, so that they can become jumps.

use super::Editor;
use super::surgery::{self, Surgery};
use crate::ir::{Attr, Block, Detail, Inst, InstData, Intrinsic, Op, TailKind, Type, Value};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::rules;

rules! {
    optional LOOP = "tail.loop", "A function that ends by calling itself goes back to its start instead.";
    optional MARK = "tail.mark",
        "A call that only a return follows is marked `tail`, if the callee cannot need this frame.";
}

/// A return that more blocks share is not searched for what each gives it.
const MAX_WAYS_IN: usize = 256;

/// Whether no callee can be handed an address in this function's frame, or come back to it twice.
fn has_no_frame(editor: &Editor) -> bool {
    let is_by_value = |&param: &Inst| editor.module.has_attr(editor.attributes_of(param.into())[0], Attr::ByVal);
    let needs_frame = |inst: Inst| match editor.body[inst].op {
        Op::Alloca => true,
        op if op.is_call() => {
            use Intrinsic::*;
            editor.returns_twice(inst)
                || matches!(
                    editor.intrinsic(inst),
                    Some(VaStart | FrameAddress | ReturnAddress | AddressOfReturnAddress | EhDwarfCfa)
                )
        }
        _ => false,
    };
    editor.module.attr_string(editor.own_attributes(), "disable-tail-calls") != Some("true")
        && !editor.body.params.iter().any(is_by_value)
        && !editor.body.order.iter().flat_map(|&block| editor.body.insts_of(block)).any(needs_frame)
}

/// The call at the end of a block, if all that follows is to return its result.
fn final_call(editor: &Editor, flow: &ControlFlow, block: Block) -> Option<Inst> {
    let last = editor.body.terminator(block);
    let call = editor.body.previous(last).filter(|&call| editor.body[call].op == Op::Call)?;
    let data = editor.body.call(call)?;
    let is_usual = data.attrs.convention.is_none_or(|name| editor.module.names[name] == *b"fastcc");
    need(is_usual && matches!(data.tail, None | Some(TailKind::Tail)) && data.bundles.is_empty())?;
    need(editor.intrinsic(call).is_none())?;
    let shared = editor.jump_target(block);
    let ret = shared.map_or(last, |shared| editor.body.first_action(shared));
    need(
        editor.body[ret].op == Op::Ret
            && shared.is_none_or(|shared| flow.graph.predecessors(shared.as_u32()).len() <= MAX_WAYS_IN),
    )?;
    let Some(returned) = editor.input(ret, 0) else { return Some(call) };
    let is_merged = shared.is_some() && editor.home(returned) == shared;
    let returned = if is_merged { editor.input_from(returned.inst()?, block)? } else { returned };
    (returned == call.into()).then_some(call)
}

fn final_calls(editor: &mut Editor, flow: &mut ControlFlow, is_wanted: impl Fn(&Editor, Inst) -> bool) -> Vec<Inst> {
    if !surgery::prepare(editor, flow) {
        return Vec::new();
    }
    let calls = flow.order.iter().filter_map(|&node| final_call(editor, flow, Block::from_u32(node)));
    let calls: Vec<Inst> = calls.filter(|&call| is_wanted(editor, call)).collect();
    if !calls.is_empty() && has_no_frame(editor) { calls } else { Vec::new() }
}

pub fn make_loops(editor: &mut Editor, flow: &mut ControlFlow, is_replaceable: bool) {
    let is_recursive = |editor: &Editor, call: Inst| {
        let own = editor.module.globals[editor.function].value_type;
        editor.callee(call) == Some(editor.function)
            && editor.body.call(call).is_some_and(|call| call.function_type == own)
            && !editor.module.types.signature(own).2
    };
    let calls = if editor.recorder.allows(&LOOP) && !is_replaceable {
        final_calls(editor, flow, is_recursive)
    } else {
        Vec::new()
    };
    let explain = |&call: &Inst| {
        editor.explain(&LOOP, call, |editor| {
            let arguments = list(editor.inputs(call).iter().map(|&input| editor.show(input)));
            format!(
                "Nothing is left to do after this call of the function itself, so it jumps to the start with \
                 ({arguments}) and needs no new frame."
            )
        })
    };
    let steps: Vec<_> = calls.iter().map(explain).collect();
    let Some(&first) = steps.first() else { return };

    let mut surgery = Surgery::default();
    let entry = editor.body.order[0];
    let jump = editor.add(InstData::new(Op::Br, Type::VOID, first), &[]);
    editor.body.insert_before(editor.body.first_action(entry), jump);
    let start = surgery.split_after(editor, jump, ".again", first);
    editor.body.set_operands(jump, &[start.into()]);
    let params = editor.body.params.clone();
    let phis: Vec<Inst> =
        params.iter().rev().map(|&param| editor.insert_phi(start, editor.body[param].ty, param, first)).collect();
    let phi_of = |param: Inst| Value::from(phis[params.len() - 1 - param.index()]);
    for inst in editor.body.insts.keys() {
        let operands = editor.body.operands_mut(inst).iter_mut();
        for operand in operands.filter(|operand| operand.inst().is_some_and(|own| own.index() < params.len())) {
            *operand = operand.inst().map_or(*operand, phi_of);
        }
    }
    for (&param, &phi) in params.iter().zip(phis.iter().rev()) {
        let again =
            calls.iter().flat_map(|&call| [editor.body.arguments(call)[param.index()], editor.block_of(call).into()]);
        let operands: Vec<Value> = [param.into(), entry.into()].into_iter().chain(again).collect();
        editor.body.set_operands(phi, &operands);
    }
    for (call, step) in calls.into_iter().zip(steps) {
        surgery.make_jump(editor, editor.body.terminator(editor.block_of(call)), start, step);
        editor.remove_by(step, call);
    }
    surgery.finish(editor, flow);
}

pub fn mark(editor: &mut Editor, flow: &mut ControlFlow) {
    if !editor.recorder.allows(&MARK) {
        return;
    }
    // With more, some go on the stack on some target, and the call would stay one.
    let has_few_arguments = |editor: &Editor, call: Inst| editor.body.arguments(call).len() <= 6;
    let mut surgery = Surgery::default();
    for call in final_calls(editor, flow, has_few_arguments) {
        let block = editor.block_of(call);
        let Detail::Call(index) = editor.body[call].detail else { continue };
        if editor.body.calls[index as usize].tail.replace(TailKind::Tail).is_some()
            && editor.jump_target(block).is_none()
        {
            continue;
        }
        let step = editor.explain(&MARK, call, |editor| {
            format!(
                "Only a return follows {}, and the function has no local that the callee could point at.",
                editor.describe(call)
            )
        });
        editor.body.insts[call].origin = step;
        editor.touch();
        if editor.jump_target(block).is_some() {
            let last = editor.body.terminator(block);
            let returns_value =
                editor.module.types.signature(editor.module.globals[editor.function].value_type).0 != Type::VOID;
            editor.body.insts[last].op = Op::Ret;
            editor.body.insts[last].origin = step;
            editor.body.set_operands(last, returns_value.then_some(call.into()).as_slice());
            editor.body.detach_all(last);
            surgery.touch();
        }
    }
    surgery.finish(editor, flow);
}
