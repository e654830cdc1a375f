//! The allocated function as a plain list: its instructions, and between them moves that happen one at a time.

use super::plan::{Move, Place, Plan, Transfer};
use super::problem::{Problem, Value};
use super::registers::{Mask, Register, bit, lowest, prefer};
use super::slots::Slots;
use crate::prelude::*;
use core::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Location {
    Register(Register),
    Slot(u32),
}

impl Location {
    fn index(self) -> usize {
        match self {
            Location::Register(register) => register.into(),
            Location::Slot(slot) => 64 + slot as usize,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Step {
    Inst(usize),
    /// At least one end is a register. The value is `None` for a register that is only borrowed.
    Move(Option<Value>, Location, Location),
}

/// A block, or a new one for the moves on one of its edges. Those follow the block itself.
pub struct Stretch {
    pub block: usize,
    pub edge_to: Option<usize>,
    pub steps: Range<usize>,
}

#[derive(Default)]
pub struct Listing {
    pub stretches: Vec<Stretch>,
    pub steps: Vec<Step>,
    /// For each location, while a transfer is put in order: how many moves still read it, and the one that writes it.
    traffic: Vec<(u32, Option<usize>)>,
    /// For each class: a slot that breaks cycles, and one that keeps a borrowed register.
    scratch: [[Option<u32>; 2]; 3],
}

struct Lister<'l> {
    listing: &'l mut Listing,
    problem: &'l Problem,
    plan: &'l Plan,
    slots: &'l mut Slots,
}

impl Listing {
    pub fn make(&mut self, problem: &Problem, plan: &Plan, slots: &mut Slots) {
        self.stretches.clear();
        self.steps.clear();
        self.steps.reserve(problem.insts.len() + plan.moves.len());
        self.scratch = Default::default();
        refill(&mut self.traffic, 64 + slots.classes.len(), (0, None));
        let mut in_blocks = plan.in_blocks.iter().peekable();
        let mut on_edges = plan.on_edges.iter().peekable();
        let mut lister = Lister { listing: self, problem, plan, slots };
        for (block, data) in problem.blocks.iter().enumerate() {
            let start = lister.listing.steps.len();
            lister.store_results(data.phis.clone());
            for index in data.insts.clone() {
                while let Some((_, transfer)) = in_blocks.next_if(|entry| entry.0 == index) {
                    lister.transfer(transfer);
                }
                if data.jumps && index + 1 == data.insts.end {
                    on_edges.next_if(|entry| entry.0.0 as usize == block).inspect(|entry| lister.transfer(&entry.1));
                }
                lister.listing.steps.push(Step::Inst(index));
                lister.store_results(problem.insts[index].operands());
            }
            lister.listing.stretches.push(Stretch { block, edge_to: None, steps: start..lister.listing.steps.len() });
            while let Some(((_, to), transfer)) = on_edges.next_if(|entry| entry.0.0 as usize == block) {
                let start = lister.listing.steps.len();
                lister.transfer(transfer);
                let edge = Stretch { block, edge_to: Some(*to as usize), steps: start..lister.listing.steps.len() };
                lister.listing.stretches.extend((!edge.steps.is_empty()).then_some(edge));
            }
        }
    }
}

impl Lister<'_> {
    #[inline]
    fn store_results(&mut self, operands: Range<usize>) {
        for result in self.problem.operands[operands].iter().take_while(|operand| operand.is_def()) {
            if let Some(register) = result.register.filter(|_| self.slots.is_stored_once[result.value.index()]) {
                let slot = self.locate(Place::Memory(result.value));
                self.listing.steps.push(Step::Move(Some(result.value), Location::Register(register), slot));
            }
        }
    }

    fn locate(&self, place: Place) -> Location {
        match place {
            Place::Register(register) => Location::Register(register),
            Place::Memory(value) => Location::Slot(self.slots.of(value).expect("whatever is in memory has a slot")),
        }
    }

    /// Orders moves so that none overwrites what another has yet to read.
    fn transfer(&mut self, transfer: &Transfer) {
        let is_needed = |step: &&Move| !(step.is_spill() && self.slots.is_stored_once[step.value.index()]);
        let moves = self.plan.moves[transfer.moves.clone()].iter().filter(is_needed);
        let moves = moves.map(|step| (step.value, self.locate(step.from), self.locate(step.to)));
        let mut moves: SmallVec<[_; 8]> = moves.filter(|(_, from, to)| from != to).collect();
        for (index, &(_, from, to)) in moves.iter().enumerate() {
            self.listing.traffic[from.index()].0 += 1;
            self.listing.traffic[to.index()].1 = Some(index);
        }
        for first in 0..moves.len() {
            self.unwind(&moves, moves[first].2, transfer.spare);
        }
        // What is left goes round in cycles. Setting one value aside opens each.
        for first in 0..moves.len() {
            let (value, from, to) = moves[first];
            if self.listing.traffic[to.index()].1.is_some() {
                let register = lowest(transfer.spare & self.problem.choices(value));
                let aside = register.map_or_else(|| self.scratch(value, 0), Location::Register);
                self.emit(value, from, aside, transfer.spare);
                moves[first].1 = aside;
                self.listing.traffic[from.index()].0 = 0;
                self.listing.traffic[aside.index()].0 = 1;
                self.unwind(&moves, from, transfer.spare & !register.map_or(0, bit));
            }
        }
    }

    /// Makes the move into a location if nothing reads that any more, and then any move that this frees.
    fn unwind(&mut self, moves: &[(Value, Location, Location)], mut location: Location, spare: Mask) {
        while let (0, Some(index)) = self.listing.traffic[location.index()] {
            let (value, from, to) = moves[index];
            self.emit(value, from, to, spare);
            self.listing.traffic[to.index()].1 = None;
            self.listing.traffic[from.index()].0 -= 1;
            location = from;
        }
    }

    fn emit(&mut self, value: Value, from: Location, to: Location, spare: Mask) {
        let (Location::Slot(_), Location::Slot(_)) = (from, to) else {
            return self.listing.steps.push(Step::Move(Some(value), from, to));
        };
        let choices = self.problem.choices(value);
        let through = Location::Register(
            lowest(prefer(prefer(choices, spare), spare | !self.problem.file.callee_saved)).unwrap_or_default(),
        );
        let kept = (choices & spare == 0).then(|| self.scratch(value, 1));
        let steps = &mut self.listing.steps;
        steps.extend(kept.map(|kept| Step::Move(None, through, kept)));
        steps.extend([Step::Move(Some(value), from, through), Step::Move(Some(value), through, to)]);
        steps.extend(kept.map(|kept| Step::Move(None, kept, through)));
    }

    fn scratch(&mut self, value: Value, which: usize) -> Location {
        let class = self.problem.values[value].class;
        let slot = *self.listing.scratch[usize::from(class)][which].get_or_insert_with(|| self.slots.add(class));
        self.listing.traffic.resize(64 + self.slots.classes.len(), (0, None));
        Location::Slot(slot)
    }
}
