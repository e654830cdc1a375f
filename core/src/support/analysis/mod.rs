//! Control-flow analyses on a plain graph of numbered nodes, shared by IR and machine IR. Node 0 is the entry.
//!
//! They are rebuilt rather than patched, reuse their buffers, use no recursion, and take near-linear time.

mod dominators;
mod graph;
mod loops;

pub use dominators::ControlFlow;
pub use graph::Graph;
pub use loops::Loops;

/// In a table of nodes: none.
pub const NO_NODE: u32 = u32::MAX;
