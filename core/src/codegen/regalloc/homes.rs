//! Shares out the callee-saved registers before the walk, as they are too few to go to whoever comes first.
//!
//! Values that phis and tied operands join are one *family*. The busiest families choose first, and a value's *home* is
//! then kept for it at every call that it is live across. A value without one is spilled around calls.

use super::problem::{Problem, Value};
use super::registers::{Mask, Register, bit, lowest, prefer};
use super::survey::Survey;
use crate::mir::InstFlags;
use crate::prelude::*;

/// How many calls may be looked at for each instruction.
const BUDGET: usize = 64;

#[derive(Clone, Copy, Default)]
struct Totals {
    weight: f32,
    crossing: f32,
}

#[derive(Default)]
pub struct Homes {
    /// For each value, the first of its family.
    families: Vec<Value>,
    totals: Vec<Totals>,
    candidates: Vec<(u32, Value, Value)>,
    /// For each call, the homes that are taken there.
    taken: Vec<Mask>,
    /// All the homes.
    pub used: Mask,
    /// The family that ends in the function's result through a phi, and the result's register.
    pub result: Option<(Value, Register)>,
    budget: usize,
}

impl Homes {
    pub fn choose(&mut self, problem: &mut Problem, survey: &Survey) {
        self.find_families(problem, survey);
        self.result = Self::returned_phi(problem).map(|(phi, register)| (self.family(phi), register));
        refill(&mut self.taken, survey.call_count as usize, 0);
        self.used = 0;
        self.budget = BUDGET * problem.insts.len();
        let mut candidates = core::mem::take(&mut self.candidates);
        candidates.clear();
        for (value, _) in problem.values.iter().filter(|(_, data)| data.crossing > 0.0 && !data.is_resident) {
            let Totals { weight, crossing } = self.totals[self.family(value).index()];
            // Spilling costs a reload for each use, but no more than one for each call. Positive floats order as their
            // bits do.
            let benefit = weight.min(2.0 * crossing) + weight / 4.0;
            candidates.push((!benefit.to_bits(), self.family(value), value));
        }
        candidates.order_by_pair(|candidate| (candidate.0, candidate.1.as_u32()));
        for family in candidates.chunk_by(|a, b| a.1 == b.1) {
            let all = problem.choices(family[0].2) & problem.file.preserved;
            let mut liked = family.iter().fold(all, |free, member| self.free_for(survey, member.2, free));
            for &(.., value) in family {
                let data = &mut problem.values[value];
                // A cold call is not worth saving one more register on every path.
                let allowed = if data.crosses_warm_call { all } else { all & self.used };
                let free = if liked & allowed != 0 { self.free_for(survey, value, liked & allowed) } else { 0 };
                let free = if free == 0 { self.free_for(survey, value, allowed) } else { free };
                data.home = lowest(prefer(free, self.used));
                let Some(home) = data.home.map(bit) else { continue };
                survey
                    .crossings(value)
                    .flat_map(|run| run.calls.clone())
                    .for_each(|call| self.taken[call as usize] |= home);
                self.used |= home;
                liked = home;
            }
        }
        self.candidates = candidates;
    }

    /// The part of `free` that is not taken at any call that the value is live across.
    fn free_for(&mut self, survey: &Survey, value: Value, mut free: Mask) -> Mask {
        for call in survey.crossings(value).flat_map(|run| run.calls.clone()) {
            if free == 0 || self.budget == 0 {
                return 0;
            }
            free &= !self.taken[call as usize];
            self.budget -= 1;
        }
        free
    }

    fn find_families(&mut self, problem: &Problem, survey: &Survey) {
        self.families.clear();
        self.families.extend(problem.values.keys());
        for &(a, b) in &survey.kin {
            let [a, b] = [a, b].map(|mut value| {
                while self.family(value) != value {
                    self.families[value.index()] = self.family(self.family(value));
                    value = self.family(value);
                }
                value
            });
            self.families[a.max(b).index()] = a.min(b);
        }
        refill(&mut self.totals, problem.values.len(), Totals::default());
        for (value, data) in &problem.values {
            let family = self.family(self.family(value));
            self.families[value.index()] = family;
            self.totals[family.index()].weight += data.weight;
            self.totals[family.index()].crossing += data.crossing;
        }
    }

    fn returned_phi(problem: &Problem) -> Option<(Value, Register)> {
        let lasts = problem.blocks.iter().map(|block| &problem.insts[block.insts.end - 1]);
        let mut returns = lasts.filter(|last| last.flags.contains(InstFlags::RETURN));
        let result = returns.find_map(|last| problem.operands[last.operands()].first())?;
        Some((result.value, result.fixed?)).filter(|_| problem.values[result.value].is_phi)
    }

    /// The register that a value had best be in, as it may become the result.
    pub fn returned_in(&self, value: Value) -> Option<Register> {
        self.result.filter(|result| result.0 == self.family(value)).map(|result| result.1)
    }

    pub fn family(&self, value: Value) -> Value {
        self.families[value.index()]
    }

    /// Whether reloading it after each call would cost more than reloading it for each use.
    pub fn is_better_in_memory(&self, problem: &Problem, value: Value) -> bool {
        let Totals { weight, crossing } = self.totals[self.family(value).index()];
        problem.values[value].home.is_none() && crossing > weight
    }
}
