//! Checkpoints and the library's answers: all that is needed to come back to any moment since the first checkpoint.

use super::execute::Cells;
use super::library::Answer;
use super::machine::State;
use super::memory::{Memory, OldPage, PAGE};
use crate::machine::semantics::{CLOCK, TEMPORARY};
use crate::prelude::*;
use alloc::collections::VecDeque;

/// How many instructions there are between checkpoints, and so at most to run again for a short step back.
pub const INTERVAL: u64 = 1 << 19;
const MAX_CHECKPOINTS: usize = 64;

struct Checkpoint {
    registers: Box<[u64]>,
    state: State,
    /// What the pages that changed before the next checkpoint held at this one. Memory has those of the last.
    pages: Vec<OldPage>,
}

impl Checkpoint {
    fn time(&self) -> u64 {
        self.registers[usize::from(CLOCK)]
    }

    fn bytes(&self) -> u64 {
        (self.pages.len() * PAGE + size_of_val(&*self.registers) + self.state.bytes()) as u64
    }
}

#[derive(Default)]
pub struct History {
    limit: u64,
    checkpoints: Vec<Checkpoint>,
    answers: VecDeque<Answer>,
    /// How many answers came before those, and how much room those take.
    forgotten: usize,
    answer_bytes: u64,
}

impl History {
    pub fn new(limit: u64) -> Self {
        Self { limit, ..Self::default() }
    }

    /// The first moment that can be reached.
    pub fn earliest(&self) -> u64 {
        self.checkpoints.first().map_or(0, Checkpoint::time)
    }

    /// That of the last checkpoint before a moment.
    pub fn checkpoint_before(&self, time: u64) -> Option<u64> {
        self.checkpoints.iter().map(Checkpoint::time).rfind(|&own| own < time)
    }

    /// When the next checkpoint is due. Answers that fill the history make that at once, so that they can be dropped.
    pub fn due(&self, state: &State) -> u64 {
        let Some(last) = self.checkpoints.last() else { return 0 };
        let can_drop = self.answer_bytes > self.limit && state.answers_used > last.state.answers_used;
        last.time() + if can_drop { 1 } else { INTERVAL }
    }

    pub fn answer(&self, index: usize) -> Option<&Answer> {
        self.answers.get(index - self.forgotten)
    }

    pub fn log(&mut self, answer: Answer) {
        self.answer_bytes += answer.bytes();
        self.answers.push_back(answer);
    }

    pub fn mark(&mut self, cells: &Cells, state: &State, memory: &mut Memory) {
        let pages = memory.take_old_pages();
        if let Some(last) = self.checkpoints.last_mut() {
            last.pages = pages;
        }
        let registers = cells.0[..TEMPORARY.into()].into();
        self.checkpoints.push(Checkpoint { registers, state: state.clone(), pages: Vec::new() });
        if self.checkpoints.len() > MAX_CHECKPOINTS {
            self.thin();
        }
        while self.checkpoints.len() > 1 && self.bytes() > self.limit {
            let has_room_for_fewer = self.answer_bytes + self.checkpoints[0].bytes() < self.limit;
            if self.checkpoints.len() > 3 && has_room_for_fewer { self.thin() } else { self.forget_oldest() }
        }
    }

    fn bytes(&self) -> u64 {
        self.answer_bytes + self.checkpoints.iter().map(Checkpoint::bytes).sum::<u64>()
    }

    /// Drops the checkpoint that leaves the smallest gap for its age, so that the recent past stays quick to reach.
    fn thin(&mut self) {
        let time = |index: usize| self.checkpoints[index].time();
        let last = self.checkpoints.len() - 1;
        let loss = |&index: &usize| (time(index + 1) - time(index - 1)) * 1024 / (time(last) - time(index - 1));
        let Some(index) = (1..last).min_by_key(loss) else { return };
        let later = self.checkpoints.remove(index).pages;
        let pages = &mut self.checkpoints[index - 1].pages;
        let known: HashSet<u64> = pages.iter().map(|page| page.0 as u64).collect();
        pages.extend(later.into_iter().filter(|page| !known.contains(&(page.0 as u64))));
    }

    fn forget_oldest(&mut self) {
        self.checkpoints.remove(0);
        while self.forgotten < self.checkpoints[0].state.answers_used {
            self.answer_bytes -= self.answers.pop_front().map_or(0, |answer| answer.bytes());
            self.forgotten += 1;
        }
    }

    /// Goes back to the last checkpoint that is no later than `time`, or else to the first.
    pub fn restore(&mut self, time: u64, cells: &mut Cells, state: &mut State, memory: &mut Memory) {
        let recent = memory.take_old_pages();
        memory.restore(recent);
        while let [.., before, last] = &mut self.checkpoints[..]
            && last.time() > time
        {
            memory.restore(core::mem::take(&mut before.pages));
            self.checkpoints.pop();
        }
        if let Some(checkpoint) = self.checkpoints.last() {
            cells.0[..TEMPORARY.into()].copy_from_slice(&checkpoint.registers);
            state.clone_from(&checkpoint.state);
        }
    }
}
