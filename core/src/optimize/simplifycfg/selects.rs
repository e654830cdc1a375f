//! A branch around a few cheap instructions becomes a `select`, which the processor cannot mispredict.

use crate::ir::{Attachment, Block, Inst, InstData, Intrinsic, Op, OpFact, Type, Value};
use crate::optimize::Editor;
use crate::optimize::evaluate::size;
use crate::optimize::surgery::Surgery;
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::rules;

rules! {
    optional SELECT = "cfg.select", "Both sides of a short branch are computed, and a select takes the right one.";
    optional SINK = "cfg.sink",
        "A load or a store that both sides of a short branch end with is done once, after them.";
}

/// For both sides together.
const MAX_SIZE: u32 = 2;
const MAX_SELECTS: usize = 3;
const MAX_INSTRUCTIONS: usize = 8;
const MAX_WAYS_IN: usize = 8;

pub fn run(editor: &mut Editor, flow: &ControlFlow, surgery: &mut Surgery) {
    if !editor.recorder.allows(&SELECT) {
        return;
    }
    let mut is_changed = vec![false; editor.body.blocks.len()];
    for &node in &flow.order {
        let head = Block::from_u32(node);
        sink(editor, flow, head, &is_changed);
        convert(editor, flow, surgery, head, &mut is_changed);
    }
}

/// A hint that only costs later passes some knowledge if it is dropped.
fn is_hint(editor: &Editor, inst: Inst) -> bool {
    matches!(editor.intrinsic(inst), Some(Intrinsic::Assume | Intrinsic::LifetimeEnd))
}

/// The block that a side of a branch leads on to, and its size, if all of it but `except` can run on both sides.
fn short_side(editor: &Editor, flow: &ControlFlow, side: Block, except: Option<Inst>) -> Option<(Block, u32)> {
    let join = editor.jump_target(side)?;
    need(flow.graph.predecessors(side.as_u32()).len() == 1 && !editor.is_pinned(side))?;
    need(editor.body.insts_of(side).nth(MAX_INSTRUCTIONS).is_none())?;
    let is_cheap = |inst: Inst| {
        let op = editor.body[inst].op;
        editor.can_speculate(inst) && !op.has(OpFact::DIVIDES | OpFact::FLOAT) && op != Op::Call
    };
    let counts = |&inst: &Inst| editor.body[inst].op != Op::Br && !is_hint(editor, inst) && Some(inst) != except;
    let mut insts = editor.body.insts_of(side).filter(counts);
    let total =
        insts.try_fold(0, |total, inst| is_cheap(inst).then(|| total + size(editor.module, editor.body, inst)))?;
    Some((join, total))
}

/// Moves the one access of each side to the join, if that is all that keeps the branch from being a select.
fn sink(editor: &mut Editor, flow: &ControlFlow, head: Block, is_changed: &[bool]) -> Option<()> {
    need(!is_changed[head.index()] && editor.recorder.allows(&SINK))?;
    let (_, sides) = editor.two_way(head)?;
    need(sides[0] != sides[1] && sides.iter().all(|side| !is_changed[side.index()]))?;
    let [first, second] = sides.map(|side| {
        let access = editor.body.insts_of(side).take(MAX_INSTRUCTIONS).find(|&inst| editor.is_plain_access(inst))?;
        need(!editor.body.following(access).any(|later| is_hint(editor, later)))?;
        Some((access, short_side(editor, flow, side, Some(access))?))
    });
    let ((a, (join, a_size)), (b, (other_join, b_size))) = first.zip(second)?;
    need(join == other_join && a_size + b_size <= MAX_SIZE && !is_changed[join.index()])?;
    need(flow.graph.predecessors(join.as_u32()).len() == 2)?;
    let shape = |inst: Inst| {
        let types: SmallVec<[_; 2]> = editor.inputs(inst).iter().map(|&input| editor.type_of(input)).collect();
        (editor.body[inst].op, editor.body[inst].ty, editor.body[inst].detail, types)
    };
    need(shape(a) == shape(b))?;
    let merges = |&phi: &Inst| sides.map(|side| editor.input_from(phi, side)) == [a, b].map(|own| Some(own.into()));
    let result = editor.body.phis(join).find(merges);
    need([a, b].iter().all(|&own| editor.use_count(own.into()) == u32::from(result.is_some())))?;
    let mut differing = editor.inputs(a).into_iter().zip(editor.inputs(b)).enumerate().filter(|(_, (x, y))| x != y);
    let difference = differing.next();
    // A choice of locals would keep both in memory.
    let is_local = |value: Value| editor.defined_by::<1>(editor.base_and_offset(value).0, Op::Alloca).is_some();
    need(differing.next().is_none() && difference.is_none_or(|(_, (x, y))| !is_local(x) && !is_local(y)))?;
    need(difference.is_none_or(|(_, (x, _))| can_select(editor, editor.type_of(x))))?;

    let step = editor.explain(&SINK, a, |editor| {
        let [first, second, join] = [sides[0], sides[1], join].map(|block| editor.show(block.into()));
        format!("{first} and {second} each have one `{}`, which {join} can do for both.", editor.body[a].op)
    });
    let mut operands = editor.inputs(a);
    if let Some((place, (x, y))) = difference {
        let phi = editor.insert_phi(join, editor.type_of(x), a, step);
        editor.set_operands(phi, &[x, sides[0].into(), y, sides[1].into()]);
        operands[place] = phi.into();
    }
    let mut data = InstData::new(editor.body[a].op, editor.body[a].ty, step);
    data.detail = editor.body[a].detail;
    let shared = editor.insert(editor.body.first_action(join), data, &operands);
    let is_shared = |own: &&Attachment| editor.body.attachments(b).contains(own);
    let attachments: SmallVec<[Attachment; 2]> = editor.body.attachments(a).iter().filter(is_shared).copied().collect();
    attachments.into_iter().for_each(|attachment| editor.body.attach(shared, attachment));
    result.inspect(|&phi| editor.forward(phi, shared.into()));
    result.into_iter().chain([a, b]).for_each(|inst| editor.remove_by(step, inst));
    Some(())
}

fn can_select(editor: &Editor, ty: Type) -> bool {
    let types = &editor.module.types;
    types.is_pointer(ty) || types.is_int(ty) && types.layout(ty).bits <= 64
}

fn convert(
    editor: &mut Editor,
    flow: &ControlFlow,
    surgery: &mut Surgery,
    head: Block,
    is_changed: &mut [bool],
) -> Option<()> {
    need(!is_changed[head.index()])?;
    let (condition, [taken, other]) = editor.two_way(head)?;
    let branch = editor.body.terminator(head);
    need(!is_changed[taken.index()] && !is_changed[other.index()])?;
    need(taken != other && !editor.has_attachment(branch, "prof"))?;
    // The block from which each side reaches the join.
    let (join, sources, cost) = match [taken, other].map(|side| short_side(editor, flow, side, None)) {
        [Some(first), Some(second)] if first.0 == second.0 => (first.0, [taken, other], first.1 + second.1),
        [Some((join, cost)), _] if join == other => (join, [taken, head], cost),
        [_, Some((join, cost))] if join == taken => (join, [head, other], cost),
        _ => return None,
    };
    need(cost <= MAX_SIZE && !is_changed[join.index()] && flow.graph.predecessors(join.as_u32()).len() <= MAX_WAYS_IN)?;
    let mut choices = Vec::new();
    for phi in editor.body.phis(join) {
        let [a, b] = sources.map(|source| editor.input_from(phi, source));
        if a != b {
            need(can_select(editor, editor.body[phi].ty))?;
            choices.push((phi, [condition, a?, b?]));
        }
    }
    need(choices.len() <= MAX_SELECTS)?;

    let step = editor.explain(&SELECT, branch, |editor| match cost {
        _ if choices.is_empty() => {
            format!("Both sides give {} the same, so the branch is needless.", editor.show(join.into()))
        }
        0 => format!(
            "The branch only chooses between values that are at hand, which a select on {} does without a jump.",
            editor.show(condition)
        ),
        _ => format!(
            "The two sides take {cost} of the {MAX_SIZE} instructions that are cheaper than a mispredicted branch, so \
             both run and {} selects.",
            editor.show(condition)
        ),
    });
    for side in sources.into_iter().filter(|&side| side != head) {
        is_changed[side.index()] = true;
        while let Some(inst) = { editor.body.insts_of(side).next() } {
            if editor.body[inst].op == Op::Br || is_hint(editor, inst) {
                editor.remove_by(step, inst);
            } else {
                editor.body.remove(inst);
                editor.body.insert_before(branch, inst);
                editor.credit(step, inst);
            }
        }
    }
    for (phi, operands) in choices {
        let mut data = InstData::new(Op::Select, editor.body[phi].ty, step);
        data.name = editor.name_like(phi, "");
        let select = editor.insert(branch, data, &operands);
        let entries = editor.body.operands_mut(phi).chunks_mut(2).filter(|entry| entry[1] == sources[0].into());
        entries.for_each(|entry| entry[0] = select.into());
        editor.credit(step, phi);
    }
    surgery.make_jump(editor, branch, join, step);
    surgery.inherit(editor, join, head, sources[0]);
    is_changed[head.index()] = true;
    is_changed[join.index()] = true;
    Some(())
}
