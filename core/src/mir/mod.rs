//! Machine IR: the one form that every stage from translation to encoding works on, for every target.
//!
//! This layer is only the data: it knows no target and no stage.
//!
//! It is in SSA form until registers are allocated. Blocks come after their dominators. A phi has no inputs of
//! its own: each `G_BR` to its block carries them. Constants and addresses are values without an instruction, and
//! are put in a register where one is needed. A stage takes the [`Sequence`], sweeps it once and builds the next.

mod assembly;
mod features;
mod floats;
mod form;
mod frame;
mod function;
mod names;
mod opcode;
mod operand;
mod sequence;
mod shape;
mod ty;

pub use assembly::{Assembly, Binding};
pub use features::Features;
pub use form::Form;
pub use frame::{
    Frame, FrameBase, FramePointer, Home, Layout, MAX_FRAME_BYTES, Signing, Slot, SlotData, SlotKind, UNPROBED_BYTES,
    VarArgs,
};
pub use function::{BlockData, Clause, Def, Exceptions, Function, HUGE_FUNCTION, JumpTable, LandingPad};
pub use names::{Names, TEMPORARY};
pub use opcode::{Fact, G, InstFlags};
pub use operand::{Address, Base, Block, Constraint, Operand, PReg, Reg, RegSet};
pub use sequence::{Inst, InstRef, Sequence};
pub use shape::Shape;
pub use ty::Ty;
