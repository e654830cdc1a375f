//! One backward sweep that learns what the walk must know ahead: next uses, hints, weights, calls and pressure.

use super::liveness::Liveness;
use super::problem::{Block, COLD, NEVER, Operand, Problem, Role, Value};
use crate::prelude::*;
use core::ops::Range;

/// A run of calls, numbered in order, that a value is live across.
pub struct Crossing {
    pub calls: Range<u32>,
    next: u32,
}

/// What is asked of the registers in a block or, for a header, anywhere in its loop.
#[derive(Clone, Copy, Default)]
pub struct Demand {
    /// For each class, the most values at once that are live and soon to be read.
    pub peak: [u32; 3],
    pub has_calls: bool,
    pub has_warm_calls: bool,
}

#[derive(Clone, Copy)]
struct Track {
    /// The block in which `next` and `calls` hold.
    block: u32,
    next: u32,
    /// How many calls come before the end of its life in this block.
    calls: u32,
    /// The first of its list of crossings.
    crossings: u32,
}

#[derive(Default)]
pub struct Survey {
    pub demands: Vec<Demand>,
    pub call_count: u32,
    /// Pairs of values that had best share their register, or their stack slot.
    pub kin: Vec<(Value, Value)>,
    crossings: Vec<Crossing>,
    tracks: Vec<Track>,
}

/// The sweep within one block.
struct Sweep<'s> {
    survey: &'s mut Survey,
    problem: &'s mut Problem,
    block: usize,
    /// How many calls come before this place.
    calls: u32,
    /// A use after this time does not count towards the pressure.
    horizon: u32,
    pressure: [u32; 3],
    peak: [u32; 3],
}

impl Survey {
    pub fn run(&mut self, problem: &mut Problem, liveness: &Liveness) {
        refill(&mut self.tracks, problem.values.len(), Track { block: NEVER, next: NEVER, calls: 0, crossings: NEVER });
        refill(&mut self.demands, problem.blocks.len(), Demand::default());
        self.crossings.clear();
        self.kin.clear();
        self.call_count = problem.insts.iter().filter(|inst| inst.is_call()).count() as u32;
        let mut calls = self.call_count;
        for block in (0..problem.blocks.len()).rev() {
            let Block { length, has_calls, is_cold, .. } = problem.blocks[block];
            let mut sweep =
                Sweep { survey: self, problem, block, calls, horizon: length + COLD, pressure: [0; 3], peak: [0; 3] };
            sweep.run(liveness);
            let own = Demand { peak: sweep.peak, has_calls, has_warm_calls: has_calls && !is_cold };
            calls = sweep.calls;
            self.demands[block].add(own);
            if let Some(header) = problem.blocks[block].outer_header {
                let whole = self.demands[block];
                self.demands[header as usize].add(whole);
            }
        }
    }

    pub fn crossings(&self, value: Value) -> impl Iterator<Item = &Crossing> {
        let first = self.crossings.get(self.tracks[value.index()].crossings as usize);
        core::iter::successors(first, |crossing| self.crossings.get(crossing.next as usize))
    }
}

impl Demand {
    fn add(&mut self, other: Demand) {
        self.peak = [0, 1, 2].map(|class| self.peak[class].max(other.peak[class]));
        self.has_calls |= other.has_calls;
        self.has_warm_calls |= other.has_warm_calls;
    }
}

impl Sweep<'_> {
    fn run(&mut self, liveness: &Liveness) {
        let Block { insts, phis, length, has_calls, .. } = &self.problem.blocks[self.block];
        let insts = insts.clone();
        let phis = phis.clone();
        let length = *length;
        let has_calls = *has_calls;
        for exit in 0..self.problem.successors(self.block).len() {
            let to = self.problem.successors(self.block)[exit] as usize;
            let start = length + self.problem.edge_time(self.block, to);
            liveness.live_in(to).iter().for_each(|live| self.need(live.value, start + live.distance));
        }
        let mut upcoming = 0;
        for index in insts.rev() {
            let inst = &mut self.problem.insts[index];
            inst.upcoming = upcoming;
            upcoming = if inst.fixed == 0 { upcoming } else { inst.fixed };
            self.instruction(index);
        }
        phis.for_each(|phi| self.define(phi));
        if has_calls {
            liveness.live_in(self.block).iter().for_each(|live| self.note_crossing(live.value));
        }
    }

    fn instruction(&mut self, index: usize) {
        let inst = &self.problem.insts[index];
        let operands = inst.operands();
        let time = inst.time;
        let is_call = inst.is_call();
        let results = self.problem.operands[operands.clone()].iter().take_while(|operand| operand.is_def()).count();
        let inputs = operands.start + results..operands.end;
        (operands.start..inputs.start).for_each(|result| self.define(result));
        self.calls -= u32::from(is_call);
        for input in inputs.clone() {
            self.problem.operands[input].next = self.next(self.problem.operands[input].value);
        }
        for input in inputs {
            let Operand { value, role, fixed, .. } = self.problem.operands[input];
            let heir = match role {
                Role::Tied => Some(operands.start),
                Role::Argument => self
                    .problem
                    .successors(self.block)
                    .first()
                    .map(|&to| self.problem.blocks[to as usize].phis.start + input - operands.start),
                _ => None,
            };
            let heir = heir.filter(|_| self.next(value) == NEVER).map(|heir| self.problem.operands[heir].value);
            let data = &mut self.problem.values[value];
            let block = &self.problem.blocks[self.block];
            data.weight += if role == Role::Argument { 0.0 } else { block.frequency };
            data.wanted = fixed.filter(|_| !block.is_cold || data.block as usize == self.block).or(data.wanted);
            data.hint = data.wanted;
            // An heir that is defined earlier is a loop's phi, which matters most.
            data.heir = heir.filter(|&heir| heir < value || data.heir.is_none()).or(data.heir);
            self.survey.kin.extend(heir.map(|heir| (value, heir)));
            self.need(value, time);
        }
        self.peak = [0, 1, 2].map(|class| self.peak[class].max(self.pressure[class]));
    }

    #[inline]
    fn next(&self, value: Value) -> u32 {
        let track = &self.survey.tracks[value.index()];
        if track.block as usize == self.block { track.next } else { NEVER }
    }

    #[inline(always)]
    fn need(&mut self, value: Value, time: u32) {
        let before = self.next(value);
        let track = &mut self.survey.tracks[value.index()];
        if before == NEVER {
            track.block = self.block as u32;
            track.calls = self.calls;
        }
        track.next = before.min(time);
        if time < self.horizon && before >= self.horizon {
            self.pressure[usize::from(self.problem.values[value].class)] += 1;
        }
    }

    fn define(&mut self, operand: usize) {
        let value = self.problem.operands[operand].value;
        let next = self.next(value);
        let data = &mut self.problem.values[value];
        self.problem.operands[operand].next = next;
        data.weight += if data.is_phi { 0.0 } else { self.problem.blocks[self.block].frequency };
        self.pressure[usize::from(data.class)] -= u32::from(next < self.horizon);
        if next != NEVER {
            self.note_crossing(value);
        }
    }

    /// Records the calls between here and the end of the value's life in this block.
    fn note_crossing(&mut self, value: Value) {
        let track = &mut self.survey.tracks[value.index()];
        let crossings = &mut self.survey.crossings;
        if track.calls == self.calls {
            return;
        }
        let data = &mut self.problem.values[value];
        let block = &self.problem.blocks[self.block];
        data.crossing += block.frequency;
        data.crosses_warm_call |= !block.is_cold;
        match crossings.get_mut(track.crossings as usize).filter(|later| later.calls.start == track.calls) {
            Some(later) => later.calls.start = self.calls,
            None => {
                crossings.push(Crossing { calls: self.calls..track.calls, next: track.crossings });
                track.crossings = crossings.len() as u32 - 1;
            }
        }
    }
}
