//! While tracing, hands the input's names on to the machine values that stand for them.

use super::{PHI, TRANSLATE, Translator};
use crate::ir::print::BodyPrinter;
use crate::ir::{self, Type};
use crate::machine::MAX_BRIDGED;
use crate::mir::{Names, Reg, TEMPORARY};
use crate::prelude::*;
use crate::trace::wording::{quoted, series};
use crate::trace::{Origin, explain};

/// Each parameter and result as the last listing spelt it.
pub type SourceNames = HashMap<ir::Inst, String>;

/// How far the translation had got.
#[derive(Clone, Copy)]
pub struct Progress {
    values: usize,
    steps: usize,
}

impl Translator<'_, '_> {
    #[cold]
    pub(super) fn read_names(&mut self) {
        let body = self.body;
        let printer = BodyPrinter::new(self.module, self.function, body);
        let results = body.order.iter().flat_map(|&block| body.insts_of(block));
        let values = body.params.iter().copied().chain(results).filter(|&inst| body[inst].ty != Type::VOID);
        let names: SourceNames = values.map(|inst| (inst, printer.value(inst.into()))).collect();
        let labels = body.order.iter().map(|&block| printer.value(block.into()));
        self.b.func.names = Names::new(names.values().cloned().chain(labels));
        self.names = Some(names);
    }

    /// For a debugger, which shows what each local holds.
    #[cold]
    pub(super) fn name_variable(&self, inst: ir::Inst, leaves: &[Reg]) {
        let func = &self.b.func;
        if let (Some(ir::LocalName::Named(name)), &[leaf]) = (self.body[inst].name, leaves)
            && !func.is_floating(func.resolve(leaf))
        {
            func.names.give(func.resolve(leaf), &format!("%{}", self.module.names.text(name)));
        }
    }

    pub(super) fn source_name(&self, inst: ir::Inst) -> Option<&str> {
        self.names.as_ref()?.get(&inst).map(String::as_str)
    }

    /// `None` unless tracing.
    #[inline]
    pub(super) fn progress(&self) -> Option<Progress> {
        self.names.as_ref().map(|_| Progress { values: self.b.func.values.len(), steps: self.b.recorder.step_count() })
    }

    /// While tracing: a name for each leaf of each parameter.
    pub(super) fn parameter_names(&self) -> Vec<String> {
        let mut all = Vec::new();
        for &param in &self.body.params {
            let Some(name) = self.source_name(param) else { break };
            let count = self.module.types.layout(self.body[param].ty).leaves;
            all.extend((0..count).map(|leaf| if count == 1 { name.to_owned() } else { Names::of_field(name, leaf) }));
        }
        all
    }

    /// Names the leaves of a result. Where no one of them bears its name, offers a bridge and returns them.
    #[cold]
    pub(super) fn name_leaves(&mut self, inst: ir::Inst, origin: Origin) -> Option<Vec<Reg>> {
        let name = self.source_name(inst)?.to_owned();
        let func = &self.b.func;
        let range = &self.tables.results[inst.index()];
        let leaves = self.tables.leaves[range.start as usize..range.end as usize].iter().take(MAX_BRIDGED + 1);
        let leaves: Vec<Reg> = leaves.map(|&leaf| func.resolve(leaf)).collect();
        for (index, &leaf) in leaves.iter().enumerate().filter(|(_, leaf)| !func.is_floating(**leaf)) {
            match leaves.len() {
                1 => func.names.give(leaf, &name),
                _ => func.names.derive_as(leaf, &name, &format!("field{index}")),
            }
        }
        need(!leaves.is_empty() && self.b.show(leaves[0]).to_string() != name)?;
        let end = self.b.func.code.end();
        self.b.offer_bridge(name, &leaves, origin, end);
        Some(leaves)
    }

    /// Names all that an instruction has become, and says so if that is nothing.
    #[cold]
    pub(super) fn name_results(&mut self, inst: ir::Inst, before: Progress) {
        let origin = self.body[inst].origin;
        let stand_ins = self.name_leaves(inst, origin);
        let name = self.source_name(inst).unwrap_or(TEMPORARY);
        let func = &self.b.func;
        func.name_new_values(before.values, name);
        let has_code = (before.values..func.values.len()).any(|value| !func.is_floating(Reg::new(value)));
        if let Some(leaves) = stand_ins.filter(|_| !has_code && self.b.recorder.step_count() == before.steps) {
            let leaves = series(leaves.iter().map(|&leaf| self.b.mention(leaf)));
            let sentence = format!("To a machine, `{name}` is just {leaves}, so it needs no instruction.");
            self.b.recorder.routine_step(&TRANSLATE, origin, sentence);
        }
    }

    /// `inputs` has each phi with the first leaf that it gets.
    #[cold]
    pub(super) fn explain_edge(&mut self, inputs: &[(ir::Inst, Reg)], has_own_block: bool) {
        let setting = |&(phi, value): &(ir::Inst, Reg)| {
            let phi_name = quoted(self.source_name(phi)?);
            Some(match self.module.types.is_aggregate(self.body[phi].ty) {
                true => phi_name,
                false => format!("{phi_name} to {}", self.b.mention(value)),
            })
        };
        let settings = series(inputs.iter().filter_map(setting));
        let together = if inputs.len() > 1 { ", all at once" } else { "" };
        if has_own_block {
            let branch = self.b.origin;
            self.b.origin = self.b.recorder.beside(branch);
            explain!(
                self.b,
                PHI,
                "Only this way out of the branch sets {settings}{together}, so the edge gets a block of its own to do \
                 that in."
            );
        } else {
            explain!(
                self.b,
                PHI,
                "A phi takes its value from the way in, so it is this jump that sets {settings}{together}."
            );
        }
    }
}
