//! What the walk decides, besides the register of each operand: the moves, and what each block starts and ends with.

use super::problem::Value;
use super::registers::{Mask, Register};
use crate::prelude::*;
use core::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Register(Register),
    /// The stack slot of this value, whichever that will be.
    Memory(Value),
}

#[derive(Clone, Copy)]
pub struct Move {
    pub value: Value,
    pub from: Place,
    pub to: Place,
}

impl Move {
    /// Whether it puts a value in its own slot, which a store right after the definition would make needless.
    pub fn is_spill(&self) -> bool {
        self.to == Place::Memory(self.value) && self.from != self.to
    }
}

/// Why a value had to leave its register.
#[derive(Clone, Copy)]
pub enum Shortage {
    /// The instruction with this index needed a register for this value, and none was free.
    Pressure(usize, Value),
    /// The instruction with this index overwrites the register, or needs it for an operand.
    Overwritten(usize),
    /// The block with this index starts without it.
    Edge(usize),
}

/// Moves that happen at once.
pub struct Transfer {
    pub moves: Range<usize>,
    /// Registers that hold nothing before or after.
    pub spare: Mask,
}

/// A value in a register, at the start or the end of a block.
#[derive(Clone, Copy)]
pub struct Holding {
    pub value: Value,
    pub register: Register,
    /// Whether its stack slot has it too.
    pub is_saved: bool,
}

#[derive(Default)]
pub struct Plan {
    pub moves: Vec<Move>,
    /// Each before the instruction with this index, in order.
    pub in_blocks: Vec<(usize, Transfer)>,
    /// Each on the edge between two blocks, in order.
    pub on_edges: Vec<((u32, u32), Transfer)>,
    /// For each value, how often its spills would run.
    pub spill_costs: Vec<f32>,
    /// The reason for each spill, in the order of the walk.
    pub shortages: Vec<(Value, Shortage)>,
    pub holdings: Vec<Holding>,
    /// For each block, its parts of `holdings`. A live value that is not listed is in memory. Phis are not listed at
    /// entry.
    pub entries: Vec<Range<usize>>,
    pub exits: Vec<Range<usize>>,
}

impl Plan {
    pub fn start(&mut self, values: usize) {
        self.moves.clear();
        self.shortages.clear();
        self.in_blocks.clear();
        self.on_edges.clear();
        self.holdings.clear();
        self.entries.clear();
        self.exits.clear();
        refill(&mut self.spill_costs, values, 0.0);
    }

    pub fn entry(&self, block: usize) -> &[Holding] {
        &self.holdings[self.entries[block].clone()]
    }

    pub fn exit(&self, block: usize) -> &[Holding] {
        &self.holdings[self.exits[block].clone()]
    }
}
