//! Moving as a person asks: by instructions, by lines, over and out of calls, to breakpoints, and back.

use super::loader::import_address;
use super::machine::{Event, Machine};
use super::program::Place;
use crate::prelude::*;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Stride {
    /// As far as the limit or a breakpoint.
    #[default]
    Onwards,
    /// To another line of source, in whichever function.
    Line,
    /// The same, but not in a function that this one calls.
    Over,
    /// To the caller.
    Out,
}

pub enum Breakpoint<'a> {
    Address(u64),
    Function(&'a str),
    /// In any file, if the name is empty.
    Line(&'a str, u32),
}

/// Where a stride began.
#[derive(Clone, Copy, Default)]
pub struct Goal {
    stride: Stride,
    start: u64,
    line: Option<(u32, u32)>,
    depth: usize,
}

fn line_of(place: Place) -> (u32, u32) {
    (place.file, place.line)
}

impl Machine {
    fn line(&self) -> Option<(u32, u32)> {
        self.program.place_at(self.pc()).map(line_of)
    }

    fn depth(&self) -> usize {
        self.state.control.calls.len()
    }

    fn goal_from_here(&self, stride: Stride) -> Goal {
        Goal { stride, start: self.executed(), line: self.line(), depth: self.depth() }
    }

    /// Says what the calls of [`Machine::run`] that follow are for. A breakpoint right here does not stop them.
    pub fn aim(&mut self, stride: Stride) {
        self.goal = self.goal_from_here(stride);
    }

    /// The library has no lines, so no stride ends there.
    fn has_reached(&self, goal: Goal) -> bool {
        let depth = self.depth();
        let is_new_line = || self.line().is_some_and(|line| depth != goal.depth || Some(line) != goal.line);
        match goal.stride {
            Stride::Onwards => false,
            Stride::Line => is_new_line(),
            Stride::Over => depth <= goal.depth && is_new_line(),
            Stride::Out => depth < goal.depth && is_new_line(),
        }
    }

    /// Goes on until the goal, or until `until` instructions have run in all.
    pub fn run(&mut self, until: u64) -> Event {
        let goal = self.goal;
        if goal.stride == Stride::Onwards {
            return self.advance(until, goal.start);
        }
        // An answer that has just come must take effect before the place is judged.
        let mut next = self.executed();
        loop {
            match self.advance(next, goal.start) {
                Event::Limit if self.has_reached(goal) => return Event::Arrived,
                Event::Limit if next < until => next += 1,
                event => return event,
            }
        }
    }

    /// Goes back to when so many instructions had run, or as far as the history reaches.
    pub fn go_back_to(&mut self, executed: u64) {
        self.revisit(executed.min(self.executed()));
    }

    /// Goes back to the last breakpoint or, for a stride, to the last place where one would have ended. It looks no
    /// further back than `earliest`.
    pub fn run_back(&mut self, stride: Stride, earliest: u64) -> Event {
        let from = self.goal_from_here(stride);
        let mut end = from.start;
        while end > earliest
            && let Some(start) = self.history.checkpoint_before(end)
        {
            // Whether a line starts at some moment shows only from the one before.
            self.revisit(start.saturating_sub(1));
            if let Some((time, event)) = self.last_stop(from, end).filter(|stop| stop.0 >= earliest) {
                self.revisit(time);
                return event;
            }
            end = start;
        }
        self.go_back_to(earliest);
        Event::Limit
    }

    /// Runs to just before `end`, and finds the last moment on the way to stop at.
    fn last_stop(&mut self, from: Goal, end: u64) -> Option<(u64, Event)> {
        let mut found = None;
        let mut before = None;
        loop {
            let depth = self.depth();
            let is_near = match from.stride {
                Stride::Onwards => false,
                Stride::Line => true,
                Stride::Over => depth <= from.depth,
                Stride::Out => depth < from.depth,
            };
            let here = is_near.then(|| self.line()).flatten().map(|line| (line, depth));
            if self.code.is_breakpoint(self.pc()) {
                found = Some((self.executed(), Event::Breakpoint));
            } else if here.is_some() && (from.stride == Stride::Out || before.is_some_and(|before| before != here)) {
                found = Some((self.executed(), Event::Arrived));
            }
            if here.is_some() || before.is_none() {
                before = Some(here);
            }
            let now = self.executed();
            self.advance(if from.stride == Stride::Onwards { end - 1 } else { (now + 1).min(end - 1) }, now);
            if self.executed() == now {
                return found;
            }
        }
    }

    /// Replaces the breakpoints. Returns the index of the first that names nothing, if one does.
    pub fn set_breakpoints(&mut self, breakpoints: &[Breakpoint]) -> Option<usize> {
        let each: Vec<Vec<u64>> = breakpoints.iter().map(|breakpoint| self.addresses_of(breakpoint)).collect();
        self.code.set_breakpoints(each.iter().flatten().copied().collect());
        each.iter().position(Vec::is_empty)
    }

    fn addresses_of(&self, breakpoint: &Breakpoint) -> Vec<u64> {
        let program = &self.program;
        match *breakpoint {
            Breakpoint::Address(address) => vec![address],
            Breakpoint::Function(name) => {
                let own = program.contents.functions.iter().find(|function| function.name == name);
                let imported = program.interface.functions.iter().position(|function| function.name == name);
                own.map(|function| function.start).or(imported.map(import_address)).into_iter().collect()
            }
            // Each run of instructions that a line became has one at its start.
            Breakpoint::Line(file, line) => {
                let is_wanted = |place: Place| {
                    place.line == line && (file.is_empty() || program.files[place.file as usize].0 == file)
                };
                let runs = program.contents.sites.chunk_by(|a, b| line_of(a.place) == line_of(b.place));
                runs.filter(|run| is_wanted(run[0].place)).map(|run| run[0].address.into()).collect()
            }
        }
    }
}
