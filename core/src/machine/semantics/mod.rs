//! What instructions do, in one small vocabulary that belongs to no target.
//!
//! A processor's state is a row of 64-bit **cells**. A general register is one cell, and a vector register several.
//! The **meaning** of an instruction is a list of **operations**, each of which reads cells and fills a temporary
//! one, and then a list of **writes** to registers. So every operation sees the registers as they were before the
//! instruction, and one that faults leaves them so.
//!
//! ```text
//! addl 4(%rdi), %ecx      t0 = Load.32 rdi + 4
//!                         t1 = FlagsOfSum.32 rcx, t0
//!                         t2 = Add.32 rcx, t0
//!                         flags <- t1, rcx <- t2
//! ```
//!
//! A vector instruction is written lane by lane with the same operations. Arithmetic that only a few instructions
//! share is a [`Formula`]: a plain function of three numbers.
//!
//! A target gives a [`Processor`], which reads its rows backwards and describes each opcode to a [`Describer`].

mod describer;
pub mod flags;
pub mod formulas;
mod operations;
mod vectors;

pub use describer::{Describer, Meaning, Write};
pub use formulas::{Formula, Inputs};
pub use operations::{Action, Condition, Division, FloatOp, Operation, Order, Trap, Value, float_mode};
pub use vectors::Lanes;

use crate::mir::{Features, PReg};
use crate::object::Part;
use crate::prelude::*;

pub type Cell = u16;

/// Never written.
pub const ZERO: Cell = 0;
/// See [`flags`].
pub const FLAGS: Cell = 1;
/// See [`float_mode`].
pub const FLOAT_MODE: Cell = 2;
/// The thread pointer.
pub const THREAD: Cell = 3;
/// How many instructions have run, which is what a cycle counter reads.
pub const CLOCK: Cell = 4;
/// The first of 32 general registers, of 64 cells of vector registers, and of the cells that a target uses as it likes.
pub const GENERAL: Cell = 8;
pub const VECTOR: Cell = GENERAL + 32;
pub const PRIVATE: Cell = VECTOR + 64;
/// The cells from here on hold nothing between instructions.
pub const TEMPORARY: Cell = 128;
pub const CELL_COUNT: usize = 4096;

/// A row of like registers.
pub struct Bank {
    pub names: &'static [&'static str],
    pub first: Cell,
    /// How many cells there are from one register to the next.
    pub stride: Cell,
    pub bits: u32,
    /// What code must use for these registers to be worth showing.
    pub needs: Features,
}

/// What a decoder found.
#[derive(Clone, Copy)]
pub struct Decoded {
    pub opcode: u16,
    pub length: u8,
}

/// All that is needed to run one instruction set's code.
pub struct Processor {
    /// Describes the instruction that the bytes start with, if it is one that a row encodes.
    pub decode: fn(&[u8], Describer) -> Option<Decoded>,
    /// Fills in a reference at `place` to `target`, given the four bytes that are there.
    pub relocate: fn(word: u32, part: Part, place: u64, target: u64) -> Option<u32>,
    /// One for each class of [`PReg`], in order, and then any other views of the same cells.
    pub banks: &'static [Bank],
    /// What assembly calls the low `bits` of a register, if they have a name of their own.
    pub part_name: fn(Cell, u32) -> Option<String>,
    pub flags: &'static [(&'static str, u64)],
    /// The cells that are not zero when a program starts.
    pub initial: &'static [(Cell, u64)],
    /// The top of the register stack, where a convention leaves results on one.
    pub result_stack: Option<Cell>,
}

impl Processor {
    /// The first cell of a register.
    pub fn cell(&self, register: PReg) -> Cell {
        let bank = &self.banks[usize::from(register.class())];
        bank.first + bank.stride * Cell::from(register.number())
    }
}
