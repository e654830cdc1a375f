//! Machine IR: the one form that every stage from translation to encoding works on, for every target.
//!
//! It is in SSA form until registers are allocated. Blocks come after their dominators. A phi has no inputs of
//! its own: each `G_BR` to its block carries them. Constants and addresses are values without an instruction, and
//! are put in a register where one is needed. A stage takes the [`Sequence`], sweeps it once and builds the next.

mod builder;
mod context;
mod equation;
mod frame;
mod function;
mod opcode;
mod operand;
pub mod print;
mod sequence;
mod shape;
mod ty;
pub mod verify;

pub use crate::ir::{Align, FloatKind, FloatPredicate, IntPredicate};
pub use crate::object::Symbol;
pub use crate::trace::Origin;
pub use builder::*;
pub use context::*;
pub use equation::*;
pub use frame::*;
pub use function::*;
pub use opcode::*;
pub use operand::*;
pub use sequence::*;
pub use shape::*;
pub use ty::*;
