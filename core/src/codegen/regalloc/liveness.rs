//! Which values are live into each block, and how soon each is read.
//!
//! Each value is followed backwards from its uses to its definition, so the cost is the size of the answer.

use super::problem::{FARTHEST, NEVER, Operand, Problem, Value};
use crate::prelude::*;
use core::ops::Range;

/// The answer may have this many entries for each instruction, and a few more. Further values live in memory.
const BUDGET: usize = 32;
const ALWAYS_ALLOWED: usize = 1 << 16;

#[derive(Clone, Copy)]
pub struct Live {
    pub value: Value,
    pub block: u32,
    /// The time until its next use.
    pub distance: u32,
}

#[derive(Default)]
pub struct Liveness {
    by_value: Vec<Live>,
    by_block: Vec<Live>,
    block_ends: Vec<u32>,
    /// The uses outside the block of the definition: as they come, and by value.
    found: Vec<Live>,
    uses: Vec<Live>,
    /// For each block, its latest entry in `by_value`.
    latest: Vec<u32>,
    queue: Vec<u32>,
}

impl Liveness {
    pub fn analyse(&mut self, problem: &mut Problem) {
        self.find_uses(problem);
        self.by_value.clear();
        refill(&mut self.latest, problem.blocks.len(), NEVER);
        let uses = core::mem::take(&mut self.uses);
        for uses in uses.chunk_by(|a, b| a.value == b.value) {
            let data = &mut problem.values[uses[0].value];
            // The result of a terminator cannot be stored right after it.
            let can_be_stored = data.is_phi || data.inst as usize + 1 < problem.blocks[data.block as usize].insts.end;
            data.is_resident = can_be_stored && self.by_value.len() > BUDGET * problem.insts.len() + ALWAYS_ALLOWED;
            if !data.is_resident {
                self.follow(problem, uses);
            }
        }
        self.uses = uses;
        group(
            &self.by_value,
            problem.blocks.len(),
            |live| live.block as usize,
            &mut self.by_block,
            &mut self.block_ends,
        );
    }

    fn find_uses(&mut self, problem: &Problem) {
        self.found.clear();
        for (block, data) in (0..).zip(&problem.blocks) {
            for inst in &problem.insts[data.insts.clone()] {
                for &Operand { value, .. } in &problem.operands[inst.operands()] {
                    if problem.values[value].block != block {
                        self.found.push(Live { value, block, distance: inst.time });
                    }
                }
            }
        }
        group(&self.found, problem.values.len(), |live| live.value.index(), &mut self.uses, &mut self.block_ends);
    }

    fn follow(&mut self, problem: &Problem, uses: &[Live]) {
        let value = uses[0].value;
        let first = self.by_value.len();
        let home = problem.values[value].block;
        self.queue.clear();
        uses.iter().for_each(|&live| self.reach(first, live));
        let mut done = 0;
        while let Some(&entry) = self.queue.get(done) {
            let Live { block: to, distance, .. } = self.by_value[entry as usize];
            for &block in problem.predecessors(to as usize).iter().filter(|&&block| block != home) {
                let more = problem.edge_time(block as usize, to as usize) + problem.blocks[block as usize].length;
                self.reach(first, Live { value, block, distance: FARTHEST.min(distance + more) });
            }
            done += 1;
        }
    }

    #[inline]
    fn reach(&mut self, first: usize, live: Live) {
        let entry = &mut self.latest[live.block as usize];
        match self.by_value.get_mut(*entry as usize).filter(|_| *entry as usize >= first) {
            None => {
                *entry = self.by_value.len() as u32;
                self.by_value.push(live);
                self.queue.push(*entry);
            }
            // Distances only guide choices, so only a large gain is passed on.
            Some(known) => {
                self.queue.extend((live.distance < known.distance / 4).then_some(*entry));
                known.distance = known.distance.min(live.distance);
            }
        }
    }

    fn span(&self, block: usize) -> Range<usize> {
        block.checked_sub(1).map_or(0, |before| self.block_ends[before] as usize)..self.block_ends[block] as usize
    }

    /// The values that are live at the start of a block, without its phis.
    pub fn live_in(&self, block: usize) -> &[Live] {
        &self.by_block[self.span(block)]
    }

    /// The blocks that a value is live into.
    pub fn of_value(&self, value: Value) -> &[Live] {
        let rest = &self.by_value[self.by_value.partition_point(|live| live.value < value)..];
        &rest[..rest.partition_point(|live| live.value == value)]
    }
}

/// A counting sort by a key below `keys`. `ends` gets the end of each key's run.
#[inline]
fn group(items: &[Live], keys: usize, key: impl Fn(&Live) -> usize, sorted: &mut Vec<Live>, ends: &mut Vec<u32>) {
    refill(ends, keys, 0);
    items.iter().for_each(|live| ends[key(live)] += 1);
    let mut start = 0;
    for count in ends.iter_mut() {
        start += core::mem::replace(count, start);
    }
    items.clone_into(sorted);
    for live in items {
        let end = &mut ends[key(live)];
        sorted[*end as usize] = *live;
        *end += 1;
    }
}
