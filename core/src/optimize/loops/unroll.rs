//! `loop-unroll`: a loop of one block with a few known turns is written out, and one that does nothing is dropped.

use super::counters::Counter;
use super::{Loop, Nest};
use crate::ir::{Attr, Block, Flags, Inst, IntPredicate, Op, OpFact, Value};
use crate::optimize::Editor;
use crate::optimize::evaluate::{destination, outcome, size};
use crate::optimize::surgery::{self, Copies, Surgery, copied};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::rules;

rules! {
    optional UNROLL = "loop.unroll", "A short loop with a known number of turns becomes that many copies of its body.";
    optional EMPTY = "loop.empty", "A loop that must end, and has no effect and no result, is dropped.";
}

const MAX_TURNS: u32 = 16;
/// Of all the copies together, not counting what becomes constant.
const MAX_SIZE: u32 = 128;
const MAX_INSTRUCTIONS: usize = 128;

pub fn run(editor: &mut Editor, flow: &mut ControlFlow) {
    if !surgery::prepare(editor, flow) {
        return;
    }
    let nest = Nest::find(flow);
    let mut surgery = Surgery::default();
    // The block after a loop that has been written out has a predecessor that the analysis lacks.
    let mut is_changed = HashSet::<Block>::default();
    for own in nest.all.iter().filter(|own| own.is_innermost && own.own.len() == 1) {
        if is_changed.contains(&own.header) || editor.is_pinned(own.header) {
            continue;
        }
        let exit = editor.two_way(own.header).and_then(|(_, targets)| targets.into_iter().find(|&to| to != own.header));
        let Some((entry, exit)) = own.entry(editor).zip(exit) else { continue };
        let done = drop_empty(editor, &mut surgery, &nest, own, exit)
            .or_else(|| unroll(editor, &mut surgery, entry, own.header, exit));
        if done.is_some() {
            is_changed.extend([entry, exit]);
        }
    }
    surgery.finish(editor, flow);
}

fn drop_empty(editor: &mut Editor, surgery: &mut Surgery, nest: &Nest, own: &Loop, exit: Block) -> Option<()> {
    let last = editor.body.terminator(own.header);
    let insts = || own.insts(editor).filter(|&inst| inst != last);
    need(editor.recorder.allows(&EMPTY) && insts().all(|inst| editor.body[inst].op.has(OpFact::PURE)))?;
    let own_uses = own
        .insts(editor)
        .flat_map(|inst| editor.body.operands(inst))
        .filter(|&&input| editor.home(input) == Some(own.header));
    need(insts().map(|inst| editor.use_count(inst.into()) as usize).sum::<usize>() == own_uses.count())?;
    let is_counted = is_counted(editor, nest, own);
    need(is_counted || editor.module.has_attr(editor.own_attributes(), Attr::MustProgress))?;
    let step = editor.explain(&EMPTY, last, |editor| {
        let ends = if is_counted { "its counter must reach its limit" } else { "the function is `mustprogress`" };
        format!(
            "The loop at {} has no effect and no result, and it ends because {ends}.",
            editor.show(own.header.into())
        )
    });
    surgery.make_jump(editor, last, exit, step);
    Some(())
}

/// Whether a loop of one block goes on only while a counter that goes up by one has not reached some limit.
fn is_counted(editor: &Editor, nest: &Nest, own: &Loop) -> bool {
    let counts = || {
        let (condition, [taken, _]) = editor.two_way(own.header)?;
        let (predicate, tested, limit) = editor.comparison(condition)?;
        let goes_on = if taken == own.header { predicate } else { predicate.inverse() };
        let is_tested = |counter: &Counter| [counter.phi, counter.next].iter().any(|&inst| tested == inst.into());
        let counter = Counter::all(editor, nest, own).into_iter().find(is_tested)?;
        let stops = matches!(goes_on.unsigned(), IntPredicate::Ne | IntPredicate::Ult)
            && editor.module.as_int(counter.step) == Some(1);
        let cannot_wrap = editor.body[counter.next].flags.intersects(Flags::NSW | Flags::NUW);
        need(
            nest.is_invariant(editor, own, limit) && (stops || cannot_wrap && editor.module.as_int(counter.step)? != 0),
        )
    };
    counts().is_some()
}

/// Gives each phi its value for the turn that is entered from `from`.
fn start_turn(editor: &Editor, block: Block, from: Block, values: &Copies) -> Option<Copies> {
    editor.body.phis(block).map(|phi| Some((phi.into(), copied(values, editor.input_from(phi, from)?)))).collect()
}

/// The number of turns, and their size together.
fn simulate(editor: &mut Editor, entry: Block, block: Block, insts: &[Inst]) -> Option<(u32, u32)> {
    let last = editor.body.terminator(block);
    let mut values = start_turn(editor, block, entry, &Copies::default())?;
    let mut total = 0;
    for turns in 1..=MAX_TURNS {
        for &inst in insts {
            let known = |input: Value| copied(&values, input);
            let is_fixed_address = editor.body[inst].op == Op::GetElementPtr
                && editor.body.operands(inst)[1..].iter().all(|&index| known(index).constant().is_some());
            match outcome(editor.module, editor.body, inst, &known) {
                Some(constant) => _ = values.insert(inst.into(), constant),
                None if is_fixed_address => {}
                None => total += size(editor.module, editor.body, inst),
            }
        }
        if destination(editor.module, editor.body, last, copied(&values, editor.body.operands(last)[0]))? != block {
            return Some((turns, total));
        }
        need(total <= MAX_SIZE)?;
        values = start_turn(editor, block, block, &values)?;
    }
    None
}

fn unroll(editor: &mut Editor, surgery: &mut Surgery, entry: Block, block: Block, exit: Block) -> Option<()> {
    let last = editor.body.terminator(block);
    let insts: Vec<Inst> =
        editor.body.insts_of(block).filter(|&inst| editor.body[inst].op != Op::Phi && inst != last).collect();
    need(
        insts.len() <= MAX_INSTRUCTIONS
            && insts.iter().all(|&inst| editor.can_duplicate(inst))
            && editor.recorder.allows(&UNROLL),
    )?;
    let (turns, total) = simulate(editor, entry, block, &insts)?;
    need(turns == 1 || total <= MAX_SIZE && !editor.prefers_size())?;
    let step = editor.explain(&UNROLL, last, |editor| {
        let header = editor.show(block.into());
        format!(
            "The loop at {header} has a turn count of {turns}. Written out, with its counter known, that is size \
             {total}, of at most {MAX_SIZE}."
        )
    });
    let whole = editor.new_block(block, ".unrolled");
    let mut values = Copies::default();
    for turn in 0..turns {
        values = start_turn(editor, block, if turn == 0 { entry } else { block }, &values)?;
        insts.iter().for_each(|&inst| editor.append_copy(whole, inst, &mut values, step));
    }
    editor.append_jump(whole, exit, step);
    surgery.inherit(editor, exit, whole, block);
    surgery.redirect(editor, entry, [block, whole], step);
    for inst in editor.body.insts_of(block).collect::<Vec<_>>() {
        values.get(&Value::from(inst)).inspect(|&&value| editor.forward(inst, value));
        editor.remove_by(step, inst);
    }
    Some(())
}
