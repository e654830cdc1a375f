//! The tests that need the crate's private tables, and span several of its layers.

pub mod assembler;
#[cfg(feature = "simulate")]
mod behaviour;
#[cfg(feature = "simulate")]
mod equivalence;
mod flags;
#[cfg(feature = "simulate")]
mod generic;
mod intrinsic_types;
mod patterns;
mod requests;
mod requests_page;
mod support_page;

use crate::machine::Context;
use crate::options::Options;
use crate::prelude::*;

/// A context for building machine code by hand, with the features that the flags give.
fn context(architecture: &str, flags: &[&str]) -> Context {
    let mut options = Options { target: Some(architecture.into()), ..Options::default() };
    options.apply_flags(flags).unwrap();
    let mut module = crate::ir::read::module(b"").unwrap();
    let (_, mut cx) = crate::pipeline::context(&mut module, &options, &mut Vec::new()).unwrap();
    let table = &cx.isa.info().features;
    cx.func.features = table.apply(table.baseline(), &options.features.join(","));
    cx
}

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
