//! Inline assembly without instructions, which only hides values from the optimiser. Its operands need no registers.

use super::{BARRIER, Translator};
use crate::ir;
use crate::machine::{Build, Leaves};
use crate::mir::{G, Inst, Ty};
use crate::prelude::*;
use crate::support::Align;
use crate::trace::explain;

impl Translator<'_, '_> {
    /// An output is whatever input is tied to it, and else anything.
    pub(super) fn blank_assembly(&mut self, inst: ir::Inst, constraints: &str) -> Result<Leaves> {
        explain!(self.b, BARRIER, "The template is empty, so nothing is emitted; but no memory access moves past it.");
        let items = || constraints.split(',').filter(|item| !item.starts_with('~'));
        let is_result = |item: &str| item.starts_with('=') && !item.starts_with("=*");
        let passed: Vec<(&str, ir::Value)> =
            items().filter(|item| !is_result(item)).zip(self.body.arguments(inst).iter().copied()).collect();
        let types = self.flatten(self.body[inst].ty)?;
        let mut results = Leaves::new();
        let mut addresses = passed.iter().filter(|own| own.0.starts_with("=*"));
        for (number, output) in items().enumerate().filter(|item| item.1.starts_with('=')) {
            let tied = passed
                .iter()
                .find(|(input, _)| input.split('|').next().and_then(|first| first.parse().ok()) == Some(number));
            let tied = tied.map(|&(_, argument)| self.reg(argument)).transpose()?;
            if !is_result(output) {
                if let Some((&(_, address), value)) = addresses.next().zip(tied) {
                    let address = self.reg(address)?;
                    self.b.store(value, address, Align::ONE);
                }
            } else if let Some(leaf) = types.get(results.len()) {
                results.push(match tied {
                    Some(value) => self.b.reinterpret(leaf.ty, value),
                    None => self.b.func.int(leaf.ty, 0),
                });
            }
        }
        if results.len() != types.len() {
            return Err(self.b.unsupported("inline assembly with an aggregate output"));
        }
        self.b.emit(Inst::new(G::Barrier, Ty::NONE), &[]);
        Ok(results)
    }
}
