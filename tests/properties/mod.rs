//! Random functions, run against values computed here. `TEST_SEED=N` picks other cases than the usual ones.

mod allocation;
mod arithmetic;
mod equations;
mod folds;
mod generated;
mod operations;
mod promotion;
mod rewrites;
mod signatures;
mod switches;
mod variadics;
mod vector_cases;
mod vectors;

use crate::support::calls::{Call, Module, wrap};
use crate::support::targets::TARGETS;
use num_bigint::BigInt;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

struct Random(TestRng);

impl Random {
    fn seeded() -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &crate::support::seed().to_le_bytes().repeat(4)))
    }

    fn below(&mut self, limit: u32) -> u32 {
        self.0.next_u32() % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    /// An unsigned number, often one at which a carry or a sign changes.
    fn integer(&mut self, bits: u32) -> BigInt {
        let noise = (0..bits.div_ceil(64)).fold(BigInt::ZERO, |high, _| (high << 64) + self.0.next_u64());
        let nudge = i64::from(self.below(3)) - 1;
        let value = match self.below(8) {
            0 => nudge.into(),
            1 => (BigInt::from(1) << (bits - 1)) + nudge,
            2 => (BigInt::from(1) << self.below(bits)) + nudge,
            3 => wrap(&noise, 1 + self.below(bits)),
            4 => -wrap(&noise, 1 + self.below(bits)),
            _ => noise,
        };
        wrap(&value, bits)
    }
}

/// A module for every target, whose failures show the whole function.
fn module(source: String, calls: Vec<Call>) -> Module {
    Module { name: source.clone(), source, flags: Vec::new(), targets: TARGETS.iter().collect(), calls }
}
