//! The targets: a folder for each instruction set, with its ABIs and what its object formats need to know.
//!
//! Adding one means a folder here, a Cargo feature, and a row in [`TARGETS`].

#[cfg(feature = "aarch64")]
mod aarch64;
#[cfg(feature = "armv7")]
mod arm;
#[cfg(any(feature = "aarch64", feature = "armv7"))]
mod arm_family;
#[cfg(feature = "riscv")]
mod riscv;
#[cfg(feature = "wasm32")]
pub mod wasm32;
#[cfg(feature = "x86_64")]
mod x86_64;

use crate::codegen::emit::output::Output;
use crate::ir::Module;
use crate::machine::{Abi, Context, Isa, Triple};
use crate::mir::Features;
use crate::object::{FileType, Format};
use crate::prelude::*;

/// The usual target of each instruction set. The first is the default.
pub static TARGETS: &[&Target] = &[
    #[cfg(feature = "x86_64")]
    &x86_64::LINUX,
    #[cfg(feature = "aarch64")]
    &aarch64::LINUX,
    #[cfg(feature = "armv7")]
    &arm::LINUX,
    #[cfg(feature = "wasm32")]
    &wasm32::LINKED,
    #[cfg(feature = "riscv")]
    &riscv::LP64D,
    #[cfg(feature = "riscv")]
    &riscv::ILP32,
];

#[derive(Clone, Copy)]
pub struct Target {
    pub isa: &'static dyn Isa,
    pub abi: &'static dyn Abi,
    pub format: Format,
    pub output: fn(&mut Context, FileType) -> Result<Box<dyn Output>>,
    /// Another target with the same instructions that suits the module, the triple that the options name and the kind
    /// of file better.
    pub variant: fn(&Module, Option<Triple>, FileType) -> Option<&'static Target>,
    /// The same instructions on the system that a triple names, if that has an ABI or an object format of its own.
    pub for_system: fn(Triple) -> Option<&'static Target>,
    /// The choices of `-target-abi`, best first, if the instruction set has several.
    pub abis: &'static [NamedAbi],
}

pub struct NamedAbi {
    pub name: &'static str,
    /// The feature whose registers it passes values in.
    pub needs: Features,
    pub target: &'static Target,
}

impl Target {
    /// The usual target for a triple's architecture.
    pub fn of(triple: Triple) -> Option<&'static Target> {
        TARGETS.iter().copied().find(|target| target.isa.info().names.contains(&triple.architecture()))
    }

    pub fn on(&'static self, system: Triple) -> &'static Target {
        (self.for_system)(system).unwrap_or(self)
    }

    pub fn name(&self) -> &'static str {
        self.isa.name()
    }
}
