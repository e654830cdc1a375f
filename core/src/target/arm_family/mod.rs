//! What AArch64 and ARMv7 share: their conditions, the lowerings of some NEON intrinsics, and what the trace says
//! of their instructions.

pub mod conditions;
pub mod field_meanings;
pub mod fixed_point;
pub mod guesses;
#[cfg(feature = "simulate")]
pub mod semantics;
pub mod structured;
pub mod templates;
