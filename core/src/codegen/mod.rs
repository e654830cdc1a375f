//! The stages from IR to bytes, in a folder or a file each. They know no one target, and not their own order.
//!
//! Each takes the [`crate::machine::Context`] with a function in one [`crate::mir::Form`], and leaves it in the next.
//! A stage keeps its own buffers from function to function. [`calls`] is no stage, but serves several.

pub mod calls;
pub mod dag;
pub mod debug;
pub mod emit;
pub mod flags;
pub mod frame;
pub mod legalize;
pub mod lower;
pub mod placement;
pub mod regalloc;
pub mod regbank;
pub mod select;
pub mod sink;
pub mod verify;
