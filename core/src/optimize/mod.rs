//! The passes on IR: `mem2reg` and `instcombine`, and the analyses that they share. They know nothing of machine IR.
//!
//! Each takes a verified body and leaves one. Every rewrite refines its input under LLVM 22's semantics.

mod branches;
mod build;
mod combiner;
mod constants;
mod demand;
mod editor;
mod floats;
mod known;
pub mod mem2reg;
mod pointers;
mod rules;
mod site;

pub use combiner::{Combiner, Fold, RENAME, RULE_GROUPS, folds};
pub use editor::Editor;
