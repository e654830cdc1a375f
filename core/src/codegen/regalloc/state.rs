//! The walk's view of the registers: what each holds, which to take next, and which to give up.

use super::Holding;
use super::homes::Homes;
use super::liveness::Liveness;
use super::plan::{Move, Place, Plan, Shortage, Transfer};
use super::problem::{Problem, Value};
use super::registers::{Mask, Register, bit, each, lowest, prefer};
use super::survey::Survey;
use crate::prelude::*;
use core::ops::Range;

/// How many heirs are asked for a hint.
const MAX_HEIRS: usize = 6;

#[derive(Clone, Copy, Default)]
pub struct Whereabouts {
    /// It may be in several at once.
    pub registers: Mask,
    /// Whether its stack slot has it too. It always does while no register has.
    pub is_saved: bool,
    pub next: u32,
    /// One more than the last block that it was found live into.
    pub live_into: u32,
    /// At a merge: how often, and from how many blocks, it arrives in a register.
    pub arrivals: (f32, u32),
}

pub struct Walker<'w> {
    pub problem: &'w mut Problem,
    pub liveness: &'w Liveness,
    pub survey: &'w Survey,
    pub homes: &'w Homes,
    pub plan: &'w mut Plan,
    pub values: &'w mut [Whereabouts],
    pub holders: [Value; 64],
    pub occupied: Mask,
    /// The callee-saved registers that nothing has used yet.
    pub unopened: Mask,
    /// The registers that something is about to need, and those that the loop starts each turn with.
    pub upcoming: Mask,
    pub loop_registers: Mask,
    pub block: usize,
    pub time: u32,
    /// Where the moves start that belong to no transfer yet.
    pub first_move: usize,
}

impl Walker<'_> {
    #[inline]
    pub fn at(&self, value: Value) -> &Whereabouts {
        &self.values[value.index()]
    }

    #[inline]
    pub fn holder(&self, register: Register) -> Value {
        self.holders[usize::from(register)]
    }

    #[inline]
    pub fn put(&mut self, value: Value, register: Register) {
        debug_assert!(self.occupied & bit(register) == 0);
        self.holders[usize::from(register)] = value;
        self.values[value.index()].registers |= bit(register);
        self.occupied |= bit(register);
        self.unopened &= !bit(register);
    }

    /// Forgets what these registers hold.
    #[inline]
    pub fn release(&mut self, registers: Mask) {
        for register in each(registers & self.occupied) {
            self.values[self.holder(register).index()].registers &= !bit(register);
        }
        self.occupied &= !registers;
    }

    pub fn place_of(&self, value: Value) -> Place {
        lowest(self.at(value).registers).map_or(Place::Memory(value), Place::Register)
    }

    pub fn add_move(&mut self, value: Value, from: Place, to: Place) {
        if from != to && !self.problem.values[value].is_undefined {
            self.plan.moves.push(Move { value, from, to });
        }
    }

    pub fn spill(&mut self, value: Value, from: Register, frequency: f32, shortage: Shortage) {
        if !core::mem::replace(&mut self.values[value.index()].is_saved, true) {
            self.plan.spill_costs[value.index()] += frequency;
            self.plan.shortages.push((value, shortage));
            self.add_move(value, Place::Register(from), Place::Memory(value));
        }
    }

    /// Ends a set of moves that happen at once, among registers that are all in `busy`.
    pub fn take_transfer(&mut self, busy: Mask) -> Option<Transfer> {
        let moves = core::mem::replace(&mut self.first_move, self.plan.moves.len())..self.plan.moves.len();
        (!moves.is_empty()).then(|| Transfer { moves, spare: self.problem.file.all_choices() & !busy & !self.unopened })
    }

    /// Writes down what the registers hold, if it is `wanted`.
    pub fn record(&mut self, wanted: Mask) -> Range<usize> {
        let start = self.plan.holdings.len();
        for register in each(self.occupied & wanted) {
            let value = self.holder(register);
            self.plan.holdings.push(Holding { value, register, is_saved: self.at(value).is_saved });
        }
        start..self.plan.holdings.len()
    }

    /// The register in which a value would need the fewest moves.
    pub fn preference(&self, value: Value) -> Option<Register> {
        let values = &self.problem.values;
        let data = &self.problem.values[value];
        let heirs = core::iter::successors(data.heir, |&heir| values[heir].heir).take(MAX_HEIRS);
        data.home.or_else(|| heirs.into_iter().find_map(|heir| values[heir].home.or(values[heir].hint))).or(data.hint)
    }

    /// Whether a register holds a copy that its value can do without.
    pub fn is_spare_copy(&self, register: Register) -> bool {
        let value = self.holder(register);
        self.at(value).registers != bit(register) && self.problem.values[value].home != Some(register)
    }

    /// The best of the `allowed` registers that hold nothing which is needed. `liked` settles what is left open.
    pub fn take_free(&mut self, value: Value, allowed: Mask, liked: Mask) -> Option<Register> {
        let allowed = allowed & self.problem.choices(value);
        let wishes = [self.preference(value).or(self.homes.returned_in(value)), self.problem.values[value].hint];
        let is_free = |&register: &Register| self.occupied & bit(register) == 0 || self.is_spare_copy(register);
        let wished = wishes
            .into_iter()
            .flatten()
            .filter(|&register| allowed & !self.unopened & bit(register) != 0)
            .find(is_free);
        let spare_copy = || each(allowed & self.occupied).find(|&register| self.is_spare_copy(register));
        let register = wished.or_else(|| {
            let leaves_block = self.at(value).next >= self.problem.blocks[self.block].length;
            let lives_on = leaves_block || self.problem.values[value].heir.is_some();
            let result = self.homes.result.filter(|_| lives_on).map_or(0, |result| bit(result.1));
            let contested = result | if leaves_block { self.problem.contested } else { 0 };
            let dislikes =
                [self.unopened, self.upcoming, self.problem.file.callee_saved, self.loop_registers, contested, !liked];
            let best = dislikes.into_iter().fold(allowed & !self.occupied, |free, disliked| prefer(free, !disliked));
            lowest(best & !self.unopened).or_else(spare_copy).or(lowest(best))
        })?;
        self.release(bit(register));
        Some(register)
    }

    /// The one of the `allowed` registers whose value is needed last (Belady, 1966). One that needs no store goes
    /// sooner.
    pub fn victim(&self, allowed: Mask) -> Option<Register> {
        each(allowed & self.occupied).max_by_key(|&register| {
            let Whereabouts { next, is_saved, registers, .. } = *self.at(self.holder(register));
            (registers != bit(register), u64::from(next.saturating_sub(self.time)) << u32::from(is_saved))
        })
    }

    /// One of the `allowed` registers that `-usable-registers` holds back: an empty one, or else a victim.
    pub fn borrow(&self, value: Value, allowed: Mask) -> Option<Register> {
        let withheld = allowed & self.problem.file.withheld[usize::from(self.problem.values[value].class)];
        lowest(prefer(withheld & !self.occupied, !self.problem.file.callee_saved)).or_else(|| self.victim(withheld))
    }

    /// Notes the register that a value got, so that its later reloads, and the other inputs of its phi, go there too.
    pub fn remember(&mut self, value: Value, register: Register) {
        self.problem.values[value].hint = Some(register);
        if let Some(heir) = self.problem.values[value].heir.filter(|&heir| self.problem.values[heir].is_phi) {
            self.problem.values[heir].hint.get_or_insert(register);
        }
    }
}
