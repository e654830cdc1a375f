//! What AArch64 and ARMv7 share: their conditions, and the lowerings of some NEON intrinsics.

pub mod conditions;
pub mod fixed_point;
pub mod structured;
