//! Branches, switches and invokes that can do less than they say.

use crate::ir::{
    Attachment, Attr, Block, Constant, Detail, Flags, Inst, InstData, IntPredicate, Intrinsic, Metadata, NodeRef, Op,
    Type, Value,
};
use crate::optimize::evaluate::{destination, outcome};
use crate::optimize::surgery::Surgery;
use crate::optimize::{Editor, branches};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::{Origin, rules};

rules! {
    optional ONE_WAY = "cfg.one-way", "A branch or switch with only one place to go is a jump.";
    optional NEGATED = "cfg.negated", "A branch on a negation is a branch on its operand, with the targets exchanged.";
    optional TWO_WAY = "cfg.two-way", "A switch that has only two outcomes is a branch.";
    optional NO_RETURN = "cfg.no-return", "Nothing runs after a call that never returns.";
    optional NO_CLEANUP = "cfg.no-cleanup", "An invoke whose landing pad only passes the exception on is a call.";
    optional EXPECTED = "cfg.expected", "What `llvm.expect` says of a condition becomes the weights of its branch.";
}

/// How much likelier `llvm.expect` makes one side of a branch.
const EXPECTED_ODDS: i64 = 2000;

pub fn run(editor: &mut Editor, flow: &ControlFlow, surgery: &mut Surgery) {
    for block in flow.order.iter().map(|&node| Block::from_u32(node)) {
        let last = editor.body.terminator(block);
        cut_after_no_return(editor, surgery, block)
            .or_else(|| branches::fold(editor, surgery, block))
            .or_else(|| one_way(editor, surgery, last))
            .or_else(|| weigh(editor, last))
            .or_else(|| negated(editor, surgery, last))
            .or_else(|| two_way(editor, surgery, last))
            .or_else(|| no_cleanup(editor, surgery, last));
    }
}

fn cut_after_no_return(editor: &mut Editor, surgery: &mut Surgery, block: Block) -> Option<()> {
    let ends = |&inst: &Inst| editor.body[inst].op == Op::Call && editor.has_attr(inst, Attr::NoReturn);
    let call = editor.body.insts_of(block).find(ends)?;
    let next = editor.body.following(call).next().filter(|&next| editor.body[next].op != Op::Unreachable)?;
    need(editor.body.call(call)?.tail.is_none() && editor.recorder.allows(&NO_RETURN))?;
    let step = editor.explain(&NO_RETURN, next, |editor| {
        format!("Control never comes back from {}, so the block ends there.", editor.describe(call))
    });
    while let Some(inst) = { editor.body.following(call).next() } {
        let nothing = editor.module.constant(editor.body[inst].ty, Constant::Poison);
        editor.forward(inst, nothing);
        editor.remove_by(step, inst);
    }
    editor.append(block, InstData::new(Op::Unreachable, Type::VOID, step), &[]);
    surgery.touch();
    Some(())
}

/// Whether to enter this block is undefined behaviour. A module that is run to find faults keeps those as traps.
fn is_undefined(editor: &Editor, block: Block) -> bool {
    editor.body[editor.body.first_action(block)].op == Op::Unreachable && !editor.module.traps_on_null
}

fn one_way(editor: &mut Editor, surgery: &mut Surgery, last: Inst) -> Option<()> {
    let block = editor.block_of(last);
    need(editor.can_redirect(block) && editor.jump_target(block).is_none())?;
    let mut possible = editor.body.successors(block).filter(|&to| !is_undefined(editor, to));
    let target = possible.next().or(editor.body.successors(block).next())?;
    need(possible.all(|other| other == target) && editor.recorder.allows(&ONE_WAY))?;
    drop(possible);
    let step = editor.explain(&ONE_WAY, last, |editor| {
        let shown = editor.show(target.into());
        match editor.body.successors(block).find(|&other| other != target) {
            Some(other) => format!("{} is `unreachable`, so only {shown} can come next.", editor.show(other.into())),
            None => format!("Every way leads to {shown}, so the condition makes no difference."),
        }
    });
    surgery.make_jump(editor, last, target, step);
    Some(())
}

/// The `llvm.expect` that a value is made from by a few steps with constants, and what it expects of the value.
fn expectation(editor: &mut Editor, value: Value, depth: u32) -> Option<(Inst, Value)> {
    let inst = value.inst()?;
    if let Some([_, expected]) = editor.called(value, Intrinsic::Expect) {
        return Some((inst, expected));
    }
    need(depth > 0 && matches!(editor.body[inst].op, Op::ICmp | Op::Trunc | Op::ZExt | Op::SExt | Op::Xor))?;
    let (hint, expected) = expectation(editor, editor.input(inst, 0)?, depth - 1)?;
    let first = editor.body.operands(inst)[0];
    Some((hint, outcome(editor.module, editor.body, inst, &|input| if input == first { expected } else { input })?))
}

fn weigh(editor: &mut Editor, last: Inst) -> Option<()> {
    let (condition, targets) = editor.two_way(editor.block_of(last))?;
    let (hint, expected) = expectation(editor, condition, 3)?;
    let likely = destination(editor.module, editor.body, last, expected)?;
    need(editor.recorder.allows(&EXPECTED) && !editor.has_attachment(last, "prof"))?;
    let step = editor.explain(&EXPECTED, last, |editor| {
        let [hint, likely] = [hint.into(), likely.into()].map(|value| editor.show(value));
        format!("{hint} says that the way is nearly always to {likely}, which the branch now says itself.")
    });
    let module = &mut *editor.module;
    let title = Metadata::String(module.names.intern(b"branch_weights"));
    let weights =
        targets.map(|to| Metadata::Value(module.int(Type::I32, if to == likely { EXPECTED_ODDS } else { 1 })));
    let members = [title].into_iter().chain(weights).map(|member| (None, member)).collect();
    let node = NodeRef::Inline(module.metadata.push(Metadata::Node { distinct: false, kind: None, members }));
    editor.body.attach(last, Attachment { kind: module.names.intern(b"prof"), node });
    editor.body.insts[last].origin = step;
    editor.forward(hint, editor.input(hint, 0)?);
    editor.remove_by(step, hint);
    Some(())
}

fn negated(editor: &mut Editor, surgery: &mut Surgery, last: Inst) -> Option<()> {
    let (condition, [taken, other]) = editor.two_way(editor.block_of(last))?;
    let [inner, always] = editor.defined_by(condition, Op::Xor)?;
    need(editor.module.as_int(always) == Some(-1) && !editor.has_attachment(last, "prof"))?;
    need(editor.recorder.allows(&NEGATED))?;
    editor.body.insts[last].origin = editor.explain(&NEGATED, last, |editor| {
        format!(
            "{} only negates {}, and exchanging the targets does that for nothing.",
            editor.show(condition),
            editor.show(inner)
        )
    });
    editor.set_operands(last, &[inner, other.into(), taken.into()]);
    surgery.touch();
    Some(())
}

fn two_way(editor: &mut Editor, surgery: &mut Surgery, last: Inst) -> Option<()> {
    need(
        editor.body[last].op == Op::Switch && editor.recorder.allows(&TWO_WAY) && !editor.has_attachment(last, "prof"),
    )?;
    let selector = editor.input(last, 0)?;
    if let Some([condition, a, b]) = editor.defined_by(selector, Op::Select) {
        let [taken, other] = [a, b].map(|choice| destination(editor.module, editor.body, last, choice));
        if let Some((taken, other)) = taken.zip(other) {
            let step = editor.explain(&TWO_WAY, last, |editor| {
                let [selector, a, b, condition] = [selector, a, b, condition].map(|value| editor.show(value));
                format!("{selector} is {a} or {b} as {condition} says, so {condition} picks the target itself.")
            });
            return make_branch(editor, surgery, last, [condition, taken.into(), other.into()], step);
        }
    }
    let (case, taken, other) = match *editor.body.operands(last) {
        [_, default, case, target] => (case, target, default),
        [_, default, case, target, _, other] if is_undefined(editor, default.block()?) => (case, target, other),
        _ => return None,
    };
    let step = editor.explain(&TWO_WAY, last, |editor| {
        format!(
            "All that matters is whether {} is {}, which one comparison tells.",
            editor.show(selector),
            editor.show(case)
        )
    });
    let mut test = InstData::new(Op::ICmp, Type::I1, step);
    test.detail = Detail::IntPredicate(IntPredicate::Eq);
    let test = editor.insert(last, test, &[selector, case]);
    make_branch(editor, surgery, last, [test.into(), taken, other], step)
}

fn make_branch(
    editor: &mut Editor,
    surgery: &mut Surgery,
    last: Inst,
    operands: [Value; 3],
    step: Origin,
) -> Option<()> {
    editor.body.insts[last].op = Op::Br;
    editor.body.insts[last].origin = step;
    editor.set_operands(last, &operands);
    surgery.touch();
    Some(())
}

/// Whether a landing pad catches nothing, and only ends lifetimes before it resumes.
fn only_resumes(editor: &Editor, pad: Block) -> bool {
    let landing = editor.body.first_action(pad);
    let is_cleanup = editor.body[landing].flags.contains(Flags::CLEANUP) && editor.body.operands(landing).is_empty();
    let next = editor.body.following(landing).find(|&inst| editor.intrinsic(inst) != Some(Intrinsic::LifetimeEnd));
    let Some(next) = next.filter(|_| is_cleanup) else { return false };
    let resumed = match editor.jump_target(pad).filter(|_| editor.body[next].op == Op::Br) {
        Some(shared) => {
            let phi = editor
                .defined_by::<1>(editor.body.first_action(shared).into(), Op::Resume)
                .and_then(|[phi]| phi.inst());
            let is_small = |&phi: &Inst| editor.body[phi].op == Op::Phi && editor.body.operands(phi).len() <= 256;
            phi.filter(|&phi| is_small(&phi) && editor.block_of(phi) == shared)
                .and_then(|phi| editor.input_from(phi, pad))
        }
        None => editor.defined_by(next.into(), Op::Resume).map(|[resumed]| resumed),
    };
    resumed == Some(landing.into())
}

fn no_cleanup(editor: &mut Editor, surgery: &mut Surgery, last: Inst) -> Option<()> {
    need(editor.body[last].op == Op::Invoke && editor.recorder.allows(&NO_CLEANUP))?;
    let pad = editor.body.operands(last).last()?.block().filter(|&pad| only_resumes(editor, pad))?;
    let step = editor.explain(&NO_CLEANUP, last, |editor| {
        format!("{} only passes an exception on, which a plain call does by itself.", editor.show(pad.into()))
    });
    surgery.make_call(editor, last, step);
    Some(())
}
