//! How far a function has come.

/// What is true of a function between stages. Each implies those before it, as far as they still apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// Not machine IR yet.
    Ir,
    /// A graph for each block.
    Dag,
    Generic,
    /// Every value fits a register, and some pattern covers every instruction.
    Legal,
    /// Each value's type says which bank it is in.
    Banked,
    /// Only machine instructions and pseudo-instructions, and every input is in a register.
    Selected,
    /// Only physical registers, and no phis.
    Allocated,
    /// Blocks are in their final order and may fall through.
    Placed,
    /// No stack slots.
    Final,
    Encoded,
}
