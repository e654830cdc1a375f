//! Runs the bytes that the compiler made, forwards and back. It knows no target: only a [`Processor`]'s description.
//!
//! The [`loader`] places a [`Program`] in [`memory`]. Each instruction is decoded when it is first reached, into the
//! operations that [`execute`] runs. A call to a function that the program lacks is done by [`routines`] or, failing
//! that, handed to the caller of [`Machine::run`], whose [`Answer`] is logged. Going back is restoring a checkpoint of
//! the [`history`] and running forwards again with the logged answers, so the library never has to undo anything.
//!
//! This is the engine of the package's `simulate`, and no part of the crate's stable API.
//!
//! [`Processor`]: crate::machine::semantics::Processor

#![allow(missing_docs)]

pub(crate) mod execute;
mod faults;
mod floats;
mod history;
mod labels;
mod library;
mod loader;
mod machine;
pub(crate) mod memory;
pub(crate) mod program;
mod routines;
mod sentence;
mod stack;
mod stepping;
mod view;

pub use library::{Answer, Reply, Request};
pub use machine::{Event, Limits, Machine};
pub use program::Program;
pub use stepping::{Breakpoint, Stride};
