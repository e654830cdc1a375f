//! The passes on IR, and the analyses that they share. They know nothing of machine IR.
//!
//! Each takes a verified body with its control flow, and leaves both so. Every rewrite refines its input under LLVM
//! 22's semantics. Every search has a fixed budget, so a pass takes time in step with the function.
//!
//! | To | See |
//! |---|---|
//! | Replace a value, or add an instruction | [`Editor`] |
//! | Move edges and copy blocks | [`surgery`] |
//! | Ask what may alias, or what a call may do | [`memory`] |
//! | Know the other functions | [`Program`] |

pub mod adce;
mod branches;
mod build;
pub mod checks;
mod combiner;
mod constants;
mod copy;
mod demand;
pub mod dse;
mod editor;
mod evaluate;
mod floats;
pub mod gvn;
pub mod inline;
mod inspect;
pub mod jumps;
mod known;
pub mod loops;
mod maturity;
pub mod mem2reg;
pub mod memory;
mod names;
mod pointers;
mod program;
mod rules;
pub mod sccp;
pub mod simplifycfg;
mod site;
mod ssa;
mod surgery;
pub mod tail;
mod tried;

pub use combiner::{Combiner, Fold, RENAME, RULE_GROUPS, folds};
pub use copy::compacted;
pub use editor::{Counts, Editor};
pub use maturity::raw_functions;
pub use names::Namer;
pub use program::Program;

/// How much is done to a function. Each includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Only what the IR insists on.
    #[default]
    Least,
    /// What is cheap, and worth doing even to IR that LLVM has optimised.
    Light,
    Full,
}

/// What the options ask of the passes, for one function.
#[derive(Clone, Copy, Default)]
pub struct Wishes {
    pub effort: Effort,
    /// Whether the result is for making code of, rather than for another optimiser to read.
    pub is_compiling: bool,
    /// Whether the target moves a pointer on more cheaply than it counts and indexes.
    pub prefers_pointers: bool,
    /// Whether `setjmp` must be built from exceptions.
    pub rewrites_setjmp: bool,
    pub explains_declined: bool,
    /// Whether the pass has had a turn on this function already.
    pub is_repeat: bool,
}
