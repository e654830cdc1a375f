//! What a target is, and the engines that read its tables. It knows no one target, and no stage.
//!
//! A target is an instruction set ([`Isa`]), a calling convention ([`Abi`]) and an object format. Each is tables first,
//! and hooks only for what a table cannot say. A [`Context`] holds the three, with the function being compiled.

mod abi;
pub mod assembler;
mod banks;
mod builder;
mod comparisons;
mod context;
mod encoder;
mod expansion;
mod features;
pub mod fields;
pub mod formulas;
mod holdings;
mod isa;
mod lines;
mod nouns;
mod passing;
pub mod patterns;
pub mod peephole;
pub mod print;
mod registers;
pub mod requests;
mod row_effects;
#[cfg(feature = "simulate")]
pub mod semantics;
mod settings;
pub mod templates;
mod triple;

pub use abi::{Abi, AbiInfo, AbiWording};
pub use banks::Banks;
pub(crate) use builder::deref_to_context;
pub use builder::{Appender, Build, Builder};
pub use comparisons::Comparisons;
pub use context::Context;
pub use encoder::{Encoded, Encoder};
pub use expansion::{Action, Expansion, Parts, expand};
pub use features::FeatureTable;
pub use holdings::{Holding, VECTOR_BITS, chunk_of, holding, register_parts};
pub use isa::{Isa, IsaInfo, Leaves, Lowering};
pub use lines::MAX_BRIDGED;
pub use nouns::noun;
pub use passing::{Assignment, Convention, Location, Param, Passing, Piece, Signature, VectorRegisters, Word};
pub use registers::{Arrival, RegisterIsa, Registers};
pub use row_effects::Effects;
pub(crate) use row_effects::effects;
pub use settings::{Selector, Settings};
pub use triple::Triple;
