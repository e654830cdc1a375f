//! LLVM IR: its data structures, reader, verifier, linker and printer. Knows nothing of machines.
//!
//! A [`Module`] leaves each function's [`Body`] as text until it is asked for. A caller can read one after another into
//! the same buffer, so that memory follows the largest function rather than the file, or have the module keep them.

mod attributes;
mod body;
mod constant;
pub mod debug;
mod define;
pub mod destructors;
mod effects;
mod interner;
mod intrinsic;
mod layout;
mod link;
pub mod locations;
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

pub use attributes::{Attr, AttrSet, AttrSets, Attribute, CallAttrs};
pub use body::{Access, Block, BlockData, Body, Call, Detail, Inst, InstData, LocalName, Value, ValueKind};
pub use constant::{AsmOption, Constant, ConstantId, Expression, InlineAsm, Wrapper};
pub use effects::{FloatClasses, MemoryAccess, MemoryEffects, MemoryKind};
pub use interner::{HashIndex, Interner, hash};
pub use intrinsic::{Effect, Intrinsic};
pub use layout::{DataLayout, Layout};
pub use link::Linker;
pub use metadata::{Attachment, Metadata, MetadataId, NodeRef};
pub use module::{
    BodySource, ComdatKind, ConstantProperty, DllStorage, Function, Global, GlobalId, GlobalKind, Linkage, Module,
    Properties, Sanitizer, StringProperty, UnnamedAddr,
};
pub use names::{NUMBERED, Name, Names};
pub use op::{Flags, FloatPredicate, IntPredicate, Op, OpFact, Ordering, RmwOp, TailKind};
pub use types::{FloatKind, Type, TypeKind, Types};

/// How deep types, constants and metadata may nest. It bounds every recursion over them.
pub const MAX_DEPTH: u32 = 256;
