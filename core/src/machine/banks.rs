//! The banks of registers that a value can live in.

use crate::mir::{G, Ty};
use crate::trace::Rule;

pub struct Banks {
    /// The name of the bank that holds a type.
    pub name: fn(Ty) -> &'static str,
    /// An integer and a float type whose bits can be in either bank.
    pub pairs: &'static [(Ty, Ty)],
    /// The opcodes that fast mode puts in the general bank even when they move a float.
    pub general_by_default: &'static [G],
    pub copy_cost: u64,
    /// The target's own rules, and the opcodes whose fixed or default mapping each reports.
    pub rules: &'static [&'static Rule],
    pub mappings: &'static [(&'static Rule, &'static [G])],
}

impl Banks {
    pub fn counterpart(&self, ty: Ty) -> Option<Ty> {
        self.pairs.iter().find_map(|&(int, float)| if ty == int { Some(float) } else { (ty == float).then_some(int) })
    }

    pub fn rule(&self, op: G) -> Option<&'static Rule> {
        self.mappings.iter().find(|row| row.1.contains(&op)).map(|row| row.0)
    }
}
