//! `-trap-on-null`: makes the engine's own bounds check catch null pointers, for one subtraction an access.
//!
//! Nothing lives in the first [`GUARD_BYTES`] of memory. An access subtracts that much from its pointer, which wraps,
//! and adds it to its offset, which does not. Any other pointer ends up where it was, but one into the guard lands
//! past 4 GiB and traps.

use crate::ir::IntPredicate;
use crate::machine::{Build, Builder, Context};
use crate::mir::Reg;

/// Enough for null plus a large index. Pages that are never touched cost nothing.
const GUARD_BYTES: u32 = 16 << 20;

/// How many bytes from address 0 trap.
pub fn guard_bytes(cx: &Context) -> u32 {
    if cx.settings.traps_on_null { GUARD_BYTES } else { 0 }
}

/// For `memory.copy` and `memory.fill`, which have no offset: a 32-bit address, or one past all memory if it is null.
pub fn out_of_bounds_if_null(b: &mut dyn Builder, address: Reg) -> Reg {
    let is_valid = b.icmp(IntPredicate::Uge, address, i64::from(GUARD_BYTES));
    b.select(is_valid, address, -1)
}
