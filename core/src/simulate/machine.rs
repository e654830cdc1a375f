//! A loaded program and all its state, and the loop that takes it from one moment to another.

use super::execute::{self, Call, Cells, Code, Control, Pause, Running};
use super::faults::Fault;
use super::history::History;
use super::library::Suspended;
use super::loader::{self, Layout, RESUME, THREAD_BLOCK, import_at};
use super::memory::{Memory, READ, STACK_BOTTOM, TOP, WRITE};
use super::program::{Program, TEXT};
use super::routines::{self, Routine};
use super::stepping::Goal;
use crate::diagnostic::Message;
use crate::machine::semantics::{CLOCK, Cell, THREAD};
use crate::prelude::*;

/// Room above the first frame, where a real process has its arguments. An overrun can reach it without a fault.
const STACK_MARGIN: u64 = 0x100;

#[derive(Clone, Copy)]
pub struct Limits {
    /// For variables and the heap.
    pub memory_bytes: u64,
    pub history_bytes: u64,
}

/// Why [`Machine::run`] came back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// It has run as many instructions as it may.
    Limit,
    Breakpoint,
    /// It has taken the stride that it was aimed at.
    Arrived,
    /// It waits for an answer to [`Machine::request`].
    Library,
    /// The program has exited, or has had a fault.
    Ended,
}

#[derive(Clone)]
pub enum End {
    Exit(u8),
    Fault(Message),
}

/// What a checkpoint keeps, besides registers and memory.
#[derive(Clone, Default)]
pub struct State {
    pub control: Control,
    /// How often each decoded instruction has run.
    pub counts: Vec<u64>,
    /// The library's functions that have called the program, outermost first. The first is what starts it.
    pub suspended: Vec<Suspended>,
    /// Whether the library is due to go on from such a call. That takes no step.
    pub is_resuming: bool,
    /// The function that has then returned.
    pub last_callee: u64,
    pub answers_used: usize,
    /// Those of the last answer.
    pub marks: [u32; 3],
    pub end: Option<End>,
}

impl State {
    pub fn bytes(&self) -> usize {
        size_of_val::<[Call]>(&self.control.calls) + size_of_val::<[u64]>(&self.counts)
    }
}

pub struct Machine {
    pub(super) program: Program,
    pub(super) layout: Layout,
    pub(super) memory: Memory,
    pub(super) cells: Cells,
    pub(super) state: State,
    pub(super) code: Code,
    pub(super) history: History,
    pub(super) goal: Goal,
    /// For each import, the simulator's own, if it has one.
    pub(super) routines: Vec<Option<Routine>>,
    pub(super) stack_pointer: Cell,
    /// The latest moment that has been reached.
    pub(super) furthest: u64,
    heap_end: u64,
}

impl Machine {
    /// The library has the first word: its [`Machine::answer`] calls the entry. `variables` has its address for each
    /// of the interface's, or 0.
    pub fn new(program: Program, variables: &[u64], limits: Limits) -> Result<Self, Box<Message>> {
        let (memory, layout) =
            loader::load(&program, variables, limits).map_err(|error| Message::new(error.code.word(), error.text))?;
        let stack_pointer = program.processor.cell(program.registers.stack_pointer);
        let mut cells = Cells::default();
        program.processor.initial.iter().for_each(|&(cell, value)| cells[cell] = value);
        cells[THREAD] = THREAD_BLOCK;
        cells[stack_pointer] = TOP - STACK_MARGIN;
        let control = Control { pc: RESUME, ..Control::default() };
        Ok(Self {
            code: Code::new(TEXT, program.contents.text.len()),
            routines: program.imports.iter().map(|import| routines::find(&program, import)).collect(),
            state: State { control, is_resuming: true, ..State::default() },
            history: History::new(limits.history_bytes),
            goal: Goal::default(),
            furthest: 0,
            heap_end: layout.heap,
            program,
            layout,
            memory,
            cells,
            stack_pointer,
        })
    }

    /// How many instructions have run. A call of the library counts as one.
    pub fn executed(&self) -> u64 {
        self.cells[CLOCK]
    }

    /// The marks of the last answer that has taken effect.
    pub fn marks(&self) -> [u32; 3] {
        self.state.marks
    }

    pub fn read(&self, address: u64, length: u64) -> Option<&[u8]> {
        self.memory.read(address, length)
    }

    /// False if the host has no room. Going back does not unmap.
    pub fn grow_heap(&mut self, end: u64) -> bool {
        let has_grown = end <= self.heap_end || self.memory.map(self.heap_end, end, READ | WRITE).is_some();
        if has_grown {
            self.heap_end = self.heap_end.max(end);
        }
        has_grown
    }

    pub(super) fn pc(&self) -> u64 {
        self.state.control.pc
    }

    /// Runs until `until` instructions have. Breakpoints count once more than `heeds_after` have.
    pub(super) fn advance(&mut self, until: u64, heeds_after: u64) -> Event {
        let event = loop {
            match self.proceed(until, heeds_after) {
                Ok(None) => {}
                Ok(Some(event)) => break event,
                Err(fault) => self.state.end = Some(End::Fault(self.explain_fault(fault))),
            }
        };
        self.furthest = self.furthest.max(self.executed());
        event
    }

    /// Does the next thing that there is to do.
    fn proceed(&mut self, until: u64, heeds_after: u64) -> Result<Option<Event>, Fault> {
        if self.state.end.is_some() {
            return Ok(Some(Event::Ended));
        }
        if self.pc() == RESUME && !self.state.is_resuming {
            self.resume()?;
        }
        if self.state.is_resuming {
            return self.replay_answer();
        }
        if self.executed() >= self.history.due(&self.state) {
            self.history.mark(&self.cells, &self.state, &mut self.memory);
        }
        if self.executed() > heeds_after && self.code.is_breakpoint(self.pc()) {
            return Ok(Some(Event::Breakpoint));
        }
        if self.executed() >= until {
            return Ok(Some(Event::Limit));
        }
        if let Some(index) = import_at(&self.program, self.pc()) {
            let Some(routine) = self.routines[index] else { return self.replay_answer() };
            return self.call_routine(index, routine).map(|()| None);
        }
        let before = self.executed();
        let until = until.min(self.history.due(&self.state));
        let State { control, counts, .. } = &mut self.state;
        let running = Running { cells: &mut self.cells, memory: &mut self.memory, control, counts };
        match self.code.run(running, until, heeds_after) {
            Pause::Fault(fault) => return Err(fault),
            Pause::Unknown if self.executed() == before => self.decode()?,
            Pause::Unknown | Pause::Arrived | Pause::Breakpoint => {}
        }
        Ok(None)
    }

    /// Code on the stack can change, so it is run at once and not kept.
    fn decode(&mut self) -> Result<(), Fault> {
        let pc = self.pc();
        let is_trampoline = self.program.has_trampolines && (STACK_BOTTOM..TOP).contains(&pc);
        if !self.code.contains(pc) && !is_trampoline {
            return Err(Fault::NoCode);
        }
        let (decoded, meaning) =
            execute::describe(self.program.processor, &self.memory, pc).ok_or(Fault::NoInstruction)?;
        if is_trampoline {
            let control = &mut self.state.control;
            let next = pc + u64::from(decoded.length);
            control.pc = execute::perform_once(&meaning.pack(), &mut self.cells, &mut self.memory, control, next)?;
            self.cells[CLOCK] += 1;
        } else {
            self.code.add(pc, decoded, meaning);
        }
        Ok(())
    }

    /// Goes to a moment that has been reached before, or to the earliest that is remembered.
    pub(super) fn revisit(&mut self, time: u64) {
        if time < self.executed() || self.state.end.is_some() {
            self.history.restore(time, &mut self.cells, &mut self.state, &mut self.memory);
        }
        self.advance(time, u64::MAX);
    }
}
