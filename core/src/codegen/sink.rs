//! The `machine-sink` stage: moves an instruction down to the one block that uses it.
//!
//! The other paths then skip it, and the selector can fold it into its user. It only ever moves into a block that has
//! one way in, so it never runs more often. The sweep goes backwards, so that a chain of instructions moves together.

use crate::machine::Context;
use crate::mir::{Block, Function, G, Inst, InstFlags, InstRef, Reg, Sequence};
use crate::prelude::*;
use crate::trace::{explain, rules};

rules! {
    optional BLOCK = "sink.block", "An instruction that only one branch needs moves into that branch.";
    optional STEP = "sink.step",
        "An addition of a constant waits until it is needed, so that it can reuse its input's register.";
}

/// How many branches an instruction may pass.
const MAX_BRANCHES: usize = 6;
/// Beyond this many, it must not keep two inputs alive in place of its one result.
const MAX_BRANCHES_WITH_TWO: usize = 2;

const NOWHERE: u32 = u32::MAX;
const SEVERAL: u32 = u32::MAX - 1;

#[derive(Clone, Copy)]
struct Place {
    /// Its only predecessor, [`NOWHERE`] or [`SEVERAL`].
    way_in: u32,
    /// Its first instruction that is not a phi, and its last.
    start: u32,
    last: u32,
    /// The last instruction before the terminator that has an effect, plus one; 0 if there is none.
    effects_end: u32,
    /// Whether it only jumps, and so will vanish unless something moves into it; and whether that jump goes back.
    is_empty: bool,
    is_latch: bool,
}

/// The block that uses a value, [`NOWHERE`] or [`SEVERAL`]; and the first instruction that does.
#[derive(Clone, Copy)]
struct Users {
    block: u32,
    first: u32,
}

#[derive(Default)]
pub struct Sinker {
    places: Vec<Place>,
    users: Vec<Users>,
    /// Each instruction that moves, after the one that it goes before.
    moves: Vec<(u32, u32)>,
    /// For each instruction: whether it moves, or is dead.
    leaves: Vec<bool>,
}

impl Sinker {
    pub fn run(&mut self, cx: &mut Context) -> Result {
        let mut input = cx.func.take_code();
        self.survey(&input, cx.func.blocks.len());
        self.choose(cx, &mut input);
        self.moves.order_by_pair(|&item| item);
        input.swap_operands(&mut cx.func.code);
        let mut moves = self.moves.iter().peekable();
        for (block, range) in input.blocks() {
            cx.func.code.start_block(block);
            for index in range {
                while let Some(&(_, moved)) = moves.next_if(|entry| entry.0 as usize == index) {
                    cx.func.keep(input.insts[moved as usize]);
                }
                if !self.leaves[index] {
                    cx.func.keep(input.insts[index]);
                }
            }
        }
        cx.func.recycle(input);
        Ok(())
    }

    fn survey(&mut self, code: &Sequence, blocks: usize) {
        refill(
            &mut self.places,
            blocks,
            Place { way_in: NOWHERE, start: NOWHERE, last: 0, effects_end: 0, is_empty: false, is_latch: false },
        );
        for (block, range) in code.blocks() {
            let insts = &code.insts[range.clone()];
            let last = code.get(range.end - 1);
            let start = range.start + insts.iter().take_while(|inst| inst.op == G::Phi).count();
            let is_effect = |inst: &Inst| inst.has_effects() || inst.flags.contains(InstFlags::CALL);
            let effects_end = insts[..insts.len() - 1].iter().rposition(is_effect).map_or(0, |at| range.start + at + 1);
            let is_ahead = |to: Block| self.places[to.index()].start == NOWHERE;
            let is_empty = insts.len() == 1 && last.op == G::Br;
            let is_latch = !last.blocks().all(is_ahead);
            let own = &mut self.places[block.index()];
            *own = Place {
                start: start as u32,
                last: range.end as u32 - 1,
                effects_end: effects_end as u32,
                is_empty,
                is_latch,
                ..*own
            };
            for to in last.blocks() {
                // Nothing may come between an invoke and what takes its results.
                let way_in = &mut self.places[to.index()].way_in;
                *way_in = if *way_in == NOWHERE && !last.flags.contains(InstFlags::INVOKE) {
                    block.as_u32()
                } else {
                    SEVERAL
                };
            }
        }
    }

    fn choose(&mut self, cx: &mut Context, code: &mut Sequence) {
        refill(&mut self.users, cx.func.values.len(), Users { block: NOWHERE, first: NOWHERE });
        refill(&mut self.leaves, code.insts.len(), false);
        self.moves.clear();
        let sinks = cx.recorder.allows(&BLOCK);
        let delays = cx.recorder.allows(&STEP);
        let mut explained = Vec::new();
        for (block, range) in code.blocks().rev() {
            for index in range.rev() {
                let inst = code.get(index);
                let mut at = Users { block: block.as_u32(), first: index as u32 };
                let is_pure =
                    inst.defs == 1 && inst.op != G::Phi && !inst.has_effects() && !inst.flags.contains(InstFlags::CALL);
                if let Some(users) = is_pure.then(|| self.users[inst.def(0).index()]) {
                    if users.block == NOWHERE {
                        self.leaves[index] = true;
                        continue;
                    }
                    cx.origin = inst.origin;
                    let end = users.first.min(self.places[block.index()].last);
                    if sinks && self.can_reach(&cx.func, inst, at, users.block) {
                        at = Users { block: users.block, first: self.places[users.block as usize].start };
                        explain!(
                            cx,
                            BLOCK,
                            "Only {} reads {}, so it moves there, and the other paths no longer compute it.",
                            Block::from_u32(at.block),
                            cx.mention(inst.def(0))
                        );
                    } else if delays
                        && inst.op == G::Add
                        && cx.func.constant(inst.arg(1)).is_some()
                        && self.is_read(inst.arg(0), at, end)
                    {
                        at.first = end;
                        explain!(
                            cx,
                            STEP,
                            "{} is still read after this. {} waits until that is over, so that the two can share a \
                             register.",
                            cx.mention(inst.arg(0)),
                            cx.mention(inst.def(0))
                        );
                    }
                    if at.first as usize != index {
                        self.moves.push((at.first, index as u32));
                        self.leaves[index] = true;
                        explained.extend(cx.recorder.is_on().then_some((index, cx.origin)));
                    }
                }
                for value in inst.args() {
                    let users = &mut self.users[value.index()];
                    users.block = if users.block == NOWHERE || users.block == at.block { at.block } else { SEVERAL };
                    users.first = users.first.min(at.first);
                }
            }
        }
        explained.into_iter().for_each(|(index, origin)| code.insts[index].origin = origin);
    }

    /// Whether a value that only this block uses is read again before `end`.
    fn is_read(&self, value: Reg, at: Users, end: u32) -> bool {
        let users = self.users[value.index()];
        users.block == at.block && users.first < end
    }

    /// Whether `to` hangs from the instruction's block by single edges, past nothing that a load must precede.
    fn can_reach(&self, func: &Function, inst: InstRef, from: Users, to: u32) -> bool {
        let Some(target) = self.places.get(to as usize).filter(|_| to != from.block) else { return false };
        // A step whose input outlives it would leave a copy on the way back anyway.
        let outlives = |value: Reg| ![NOWHERE, from.block].contains(&self.users[value.index()].block);
        if target.is_empty && !(target.is_latch && inst.args().take(1).all(outlives)) {
            return false;
        }
        let inputs = inst.args().filter(|&value| !func.is_floating(value)).count();
        let mut block = to;
        for _ in 0..if inputs > 1 { MAX_BRANCHES_WITH_TWO } else { MAX_BRANCHES } {
            block = self.places[block as usize].way_in;
            let Some(place) = self.places.get(block as usize) else { return false };
            let passes_effect = place.effects_end > if block == from.block { from.first } else { 0 };
            if passes_effect && (inst.op == G::Load || inputs > 1) {
                return false;
            } else if block == from.block {
                return true;
            }
        }
        false
    }
}
