//! `licm`: what is the same on every turn of a loop is computed once, before it.

use super::{Loop, Nest, promote};
use crate::ir::{Block, Inst, Op, OpFact, Type, Value};
use crate::optimize::memory::{Knowledge, Location, Memory, Reach, is_dereferenceable};
use crate::optimize::surgery::{self, Surgery};
use crate::optimize::{Editor, Wishes};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::rules;

rules! {
    optional PREHEADER = "loop.preheader", "A loop that has something to hoist gets a block before it to take that.";
    optional HOIST = "licm.hoist", "An instruction whose operands a loop does not change moves to before the loop.";
    optional LOAD = "licm.load", "A load of bytes that a loop does not write moves to before the loop.";
    required DECLINED = "licm.declined", "On request, a load from a fixed address that stays in its loop says why.";
}

/// A loop with more writes is taken to write everywhere.
const MAX_WRITES: usize = 200;
/// What is hoisted lives throughout the loop, and no machine has registers or locals without end.
const MAX_HOISTED: usize = 1000;
/// In a larger loop, only what runs on every turn is worth a register for the whole of it.
const SMALL_LOOP_BLOCKS: u32 = 12;

pub fn run(editor: &mut Editor, flow: &mut ControlFlow, knowledge: &mut Knowledge, wishes: Wishes) {
    if !surgery::prepare(editor, flow) {
        return;
    }
    let mut nest = Nest::find(flow);
    if nest.all.is_empty() {
        return;
    }
    if add_preheaders(editor, flow, &nest) {
        nest = Nest::find(flow);
    }
    let memory = Memory::analyse(editor, flow, knowledge);
    // For each header, the writes of its loop so far. An inner loop hands its own on.
    let mut writes = HashMap::<u32, Vec<Inst>>::default();
    for own in &nest.all {
        let mut all = writes.remove(&own.header.as_u32()).unwrap_or_default();
        all.extend(own.insts(editor).filter(|&inst| memory.writes(inst)));
        all.truncate(MAX_WRITES + 1);
        if let Some(preheader) = own.preheader(editor) {
            let explains_declined = wishes.explains_declined && editor.recorder.is_on();
            Hoister { editor, flow, nest: &nest, memory: &memory, own, writes: &all, preheader, explains_declined }
                .run();
        }
        if let Some(outer) = nest.loops.around(own.header.as_u32()) {
            writes.entry(outer).or_default().extend(all);
        }
    }
    let mut surgery = Surgery::default();
    promote::run(editor, flow, &nest, &memory, &mut surgery);
    surgery.finish(editor, flow);
}

fn add_preheaders(editor: &mut Editor, flow: &mut ControlFlow, nest: &Nest) -> bool {
    let mut surgery = Surgery::default();
    for own in &nest.all {
        let is_candidate = |inst: Inst| {
            let inputs = editor.body.operands(inst);
            let inputs = if editor.body[inst].op == Op::Store { &inputs[1..] } else { inputs };
            let op = editor.body[inst].op;
            op != Op::Phi && !op.is_terminator() && inputs.iter().all(|&input| nest.is_invariant(editor, own, input))
        };
        let can_gather = own.entries.iter().all(|&entry| editor.can_redirect(entry)) && !editor.is_pinned(own.header);
        let is_wanted = || own.entries.len() > 1 || !own.is_innermost || own.insts(editor).any(is_candidate);
        if own.preheader(editor).is_none() && can_gather && is_wanted() && editor.recorder.allows(&PREHEADER) {
            let step = editor.explain(&PREHEADER, editor.body.terminator(own.entries[0]), |editor| {
                let header = editor.show(own.header.into());
                format!(
                    "No block runs just when the loop at {header} is entered, so one is made for what may be hoisted."
                )
            });
            surgery.gather(editor, &own.entries, own.header, ".entry", step);
        }
    }
    surgery.finish(editor, flow)
}

struct Hoister<'h, 'e, 'm> {
    editor: &'h mut Editor<'e, 'm>,
    flow: &'h ControlFlow,
    nest: &'h Nest,
    memory: &'h Memory<'h>,
    own: &'h Loop,
    writes: &'h [Inst],
    preheader: Block,
    explains_declined: bool,
}

/// Why something that reads memory stays.
enum Obstacle {
    Written(Inst),
    ManyWrites,
    MayFault,
}

impl Hoister<'_, '_, '_> {
    fn run(&mut self) {
        let sure: HashSet<Block> =
            self.nest.sure_blocks(self.editor, self.flow, self.memory, self.own).into_iter().collect();
        let is_small = self.nest.loops.size(self.own.header.as_u32()) <= SMALL_LOOP_BLOCKS;
        let mut latches = self.own.latches.iter().map(|latch| latch.as_u32());
        let first = latches.next().unwrap_or_default();
        let every_turn = latches.fold(first, |mut common, latch| {
            while !self.flow.dominates(common, latch) {
                common = self.flow.dominator(common);
            }
            common
        });
        let mut hoisted = 0;
        for &block in &self.own.own {
            if !is_small && !self.flow.dominates(block.as_u32(), every_turn) {
                continue;
            }
            let mut is_sure = block == self.own.header || sure.contains(&block);
            for inst in self.editor.body.insts_of(block).collect::<Vec<_>>() {
                hoisted += usize::from(self.hoist(inst, is_sure).is_some());
                if hoisted == MAX_HOISTED {
                    return;
                }
                is_sure &= self.memory.touch(inst).behaviour.goes_on();
            }
        }
    }

    fn hoist(&mut self, inst: Inst, is_sure: bool) -> Option<()> {
        let editor = &*self.editor;
        let op = editor.body[inst].op;
        let behaviour = self.memory.touch(inst).behaviour;
        let is_reading_call =
            op == Op::Call && behaviour.is_repeatable() && behaviour.goes_on() && !self.memory.writes(inst);
        let is_load = op == Op::Load && editor.is_plain_access(inst);
        need(
            op != Op::Phi && editor.body[inst].ty != Type::VOID && (op.has(OpFact::PURE) || is_load || is_reading_call),
        )?;
        need(editor.body.operands(inst).iter().all(|&input| self.nest.is_invariant(editor, self.own, input)))?;
        let reads = self.memory.reads(inst);
        let rule = if reads { &LOAD } else { &HOIST };
        need(editor.recorder.allows(rule))?;
        let is_safe = is_sure
            || editor.can_speculate(inst)
            || is_load && is_dereferenceable(editor, inst, editor.input(inst, 0)?);
        if let Some(obstacle) = self.obstacle(inst).or((!is_safe).then_some(Obstacle::MayFault)) {
            if self.explains_declined && is_load {
                self.explain_declined(inst, obstacle);
            }
            return None;
        }
        self.editor.body.insts[inst].origin = self.editor.explain(rule, inst, |editor| {
            let [own, header] = [inst.into(), self.own.header.into()].map(|value: Value| editor.show(value));
            let inputs = list(editor.inputs(inst).iter().map(|&input| editor.show(input)));
            match reads {
                true => format!(
                    "Nothing in the loop at {header} can write what {} reads, so {own} is read once, before it.",
                    editor.describe(inst)
                ),
                false => {
                    format!("The loop at {header} changes none of {inputs}, so {own} is computed once, before it.")
                }
            }
        });
        if !is_sure {
            self.editor.forget_attached_promises(inst);
        }
        self.editor.body.remove(inst);
        self.editor.body.insert_before(self.editor.body.terminator(self.preheader), inst);
        self.editor.touch();
        Some(())
    }

    fn obstacle(&self, reader: Inst) -> Option<Obstacle> {
        let touch = self.memory.touch(reader);
        need(self.memory.reads(reader))?;
        let locations: SmallVec<[Location; 2]> = match touch.read {
            Some(location) => smallvec![location],
            None if touch.behaviour.reads == Reach::Arguments => {
                self.memory.argument_objects(self.editor, reader).map(Location::anywhere_in).collect()
            }
            None => return self.writes.first().map(|&write| Obstacle::Written(write)),
        };
        if self.writes.len() > MAX_WRITES {
            return Some(Obstacle::ManyWrites);
        }
        let hits =
            |&&write: &&Inst| locations.iter().any(|location| self.memory.may_write(self.editor, write, location));
        self.writes.iter().find(hits).map(|&write| Obstacle::Written(write))
    }

    fn explain_declined(&mut self, load: Inst, obstacle: Obstacle) {
        self.editor.explain(&DECLINED, load, |editor| {
            let reason = match obstacle {
                Obstacle::Written(write) => format!("{} may change these bytes", editor.describe(write)),
                Obstacle::ManyWrites => {
                    format!("the loop has over {MAX_WRITES} writes, which are too many to rule out")
                }
                Obstacle::MayFault => "it may never be reached, and then its address need not be valid".to_owned(),
            };
            format!("{} stays in the loop, as {reason}.", editor.show(load.into()))
        });
    }
}
