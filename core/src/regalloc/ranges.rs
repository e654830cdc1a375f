//! Where each value lives over the allocated code, for the trace.

use super::problem::{Problem, from_allocator};
use crate::mir::{Context, Reg, RegSet};
use crate::prelude::*;
use crate::trace::{self, LiveRange, Register};
use core::ops::Range;
use regalloc2::{Allocation, Inst, InstPosition, Output, ProgPoint};

const CLASS_NAMES: [&str; 3] = ["general", "float", "vector"];

/// A move of the allocator's, and the lines that it became.
struct Move {
    from: Allocation,
    to: Allocation,
    lines: Range<u32>,
}

/// Follows the rewriter, to learn which lines each of the allocator's instructions and moves became.
#[derive(Default)]
pub struct Tracker {
    /// For each place, the values that it holds in turn.
    holders: HashMap<Allocation, Vec<(Range<ProgPoint>, Reg)>>,
    /// For each instruction: its lines, and the moves just before it.
    insts: Vec<(Range<u32>, Vec<Move>)>,
    moves: Vec<Move>,
    /// What those moves have put where.
    moved: HashMap<Allocation, Option<Reg>>,
    /// The first instruction of each block.
    block_starts: HashSet<usize>,
}

impl Tracker {
    pub fn new(output: &Output) -> Self {
        let mut tracker = Self::default();
        for &(label, from, to, place) in &output.debug_locations {
            tracker.holders.entry(place).or_default().push((from..to, Reg::from_u32(label)));
        }
        tracker.holders.values_mut().for_each(|holders| holders.sort_by_key(|holder| holder.0.start));
        tracker
    }

    pub fn start_block(&mut self) {
        self.block_starts.insert(self.insts.len());
    }

    pub fn add_instruction(&mut self, lines: Range<u32>) {
        self.insts.push((lines, core::mem::take(&mut self.moves)));
        self.moved.clear();
    }

    pub fn add_move(&mut self, from: Allocation, to: Allocation, lines: Range<u32>) {
        self.moved.insert(to, self.carried(from, to));
        self.moves.push(Move { from, to, lines });
    }

    /// The value that the next move carries.
    pub fn carried(&self, from: Allocation, to: Allocation) -> Option<Reg> {
        let next = self.insts.len();
        // The line above a block's first need not be in its predecessor.
        if self.block_starts.contains(&next) {
            return self.holder(to, ProgPoint::before(Inst::new(next)));
        }
        self.moved.get(&from).copied().unwrap_or_else(|| self.holder(from, ProgPoint::after(Inst::new(next - 1))))
    }

    fn holder(&self, place: Allocation, point: ProgPoint) -> Option<Reg> {
        let holders = self.holders.get(&place)?;
        let last = holders[..holders.partition_point(|holder| holder.0.start <= point)].last()?;
        last.0.contains(&point).then_some(last.1)
    }

    /// Where the lines of an instruction write.
    fn late(&self, inst: usize) -> u32 {
        let lines = &self.insts[inst].0;
        2 * lines.end - u32::from(!lines.is_empty())
    }

    fn start(&self, point: ProgPoint, place: Allocation) -> u32 {
        let inst = point.inst().index();
        let (lines, moves) = &self.insts[inst];
        match moves.iter().rfind(|step| step.to == place) {
            _ if point.pos() == InstPosition::After => self.late(inst),
            Some(arrival) => 2 * arrival.lines.end - 1,
            None if self.block_starts.contains(&inst) => {
                2 * moves.first().map_or(lines.start, |first| first.lines.start)
            }
            None => 2 * lines.start,
        }
    }

    fn end(&self, point: ProgPoint, place: Allocation) -> u32 {
        let inst = point.inst().index();
        if point.pos() == InstPosition::After {
            return self.late(inst);
        }
        let moves = self.insts.get(inst).filter(|_| !self.block_starts.contains(&inst)).map_or(&[][..], |next| &next.1);
        let departure = moves.iter().find(|step| step.from == place);
        departure.map_or(2 * self.insts[inst - 1].0.end, |departure| 2 * departure.lines.start + 1)
    }

    pub fn finish(self, cx: &Context, problem: &Problem, output: &Output, usable: RegSet) -> trace::Allocation {
        let mut locations = output.debug_locations.clone();
        locations.sort_by_key(|location| (location.0, location.1));
        locations.dedup_by(|next, last| {
            let continues = (next.0, next.1, next.3) == (last.0, last.2, last.3);
            last.2 = if continues { next.2 } else { last.2 };
            continues
        });
        let range = |(label, from, to, place): (u32, ProgPoint, ProgPoint, Allocation)| LiveRange {
            value: Reg::from_u32(label).to_string(),
            class: CLASS_NAMES[problem.class(Reg::from_u32(label))].to_owned(),
            register: place.as_reg().map(|register| cx.target.register_name(from_allocator(register)).to_owned()),
            from: self.start(from, place),
            to: self.end(to, place),
        };
        let registers = usable.iter().map(|register| Register {
            name: cx.target.register_name(register).to_owned(),
            class: CLASS_NAMES[usize::from(register.class())].to_owned(),
        });
        trace::Allocation {
            registers: registers.collect(),
            ranges: locations.into_iter().map(range).filter(|range| range.from < range.to).collect(),
        }
    }
}
