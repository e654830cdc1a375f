//! LLVM IR: its data structures, reader, verifier and printer. Knows nothing of machines.
//!
//! A [`Module`] holds everything but function bodies. Each [`Body`] is read on demand into a buffer that the
//! caller reuses, so memory follows the largest function rather than the file.

mod attributes;
mod body;
mod constant;
mod interner;
mod intrinsic;
mod layout;
mod metadata;
mod module;
mod names;
mod op;
pub mod print;
pub mod read;
mod signature;
mod types;
mod upgrade;
pub mod verify;

pub use attributes::*;
pub use body::*;
pub use constant::*;
pub use interner::*;
pub use intrinsic::*;
pub use layout::*;
pub use metadata::*;
pub use module::*;
pub use names::*;
pub use op::*;
pub use types::*;

/// How deep types, constants and metadata may nest. It bounds every recursion over them.
pub const MAX_DEPTH: u32 = 256;
