//! Which variable each register holds. That is found by running the last instructions again, and watching values
//! arrive as parameters, be loaded from variables, be stored to them and be copied.

use super::execute;
use super::machine::Machine;
use crate::machine::semantics::{Action, Cell, Meaning, TEMPORARY, Value};
use crate::prelude::*;
use core::ops::Range;

/// How many instructions are watched.
const WINDOW: u64 = 200;

#[derive(Clone)]
struct Label {
    name: String,
    /// How many calls had not returned where it was named. It means nothing in another function.
    depth: usize,
    /// The variable's bytes in memory, if it has any.
    bytes: Range<u64>,
}

type Labels = Vec<Option<Label>>;

impl Machine {
    /// By cell. The machine ends where it began.
    pub(super) fn labels(&mut self) -> Vec<(Cell, String)> {
        let now = self.executed();
        let mut labels: Labels = vec![None; TEMPORARY.into()];
        if self.state.end.is_some() {
            return Vec::new();
        }
        self.revisit(now.saturating_sub(WINDOW));
        loop {
            self.name_parameters(&mut labels);
            let time = self.executed();
            if time >= now {
                break;
            }
            self.watch(&mut labels);
            self.revisit(time + 1);
        }
        let depth = self.state.control.calls.len();
        let own = |(cell, label): (Cell, Option<Label>)| Some((cell, label.filter(|label| label.depth == depth)?.name));
        (0..).zip(labels).filter_map(own).collect()
    }

    fn name_parameters(&self, labels: &mut Labels) {
        let Some(function) = self.program.function_at(self.pc()).filter(|own| own.start == self.pc()) else { return };
        let depth = self.state.control.calls.len();
        for (register, name) in &function.params {
            labels[usize::from(self.program.processor.cell(*register))] =
                Some(Label { name: name.clone(), depth, bytes: 0..0 });
        }
    }

    /// Changes the labels as the next instruction will.
    fn watch(&mut self, labels: &mut Labels) {
        let Some((_, meaning)) = execute::describe(self.program.processor, &self.memory, self.pc()) else {
            // The library may change any variable.
            return labels.fill(None);
        };
        if execute::preview(&meaning, &mut self.cells, &mut self.memory) != Ok(true) {
            return;
        }
        let written: Vec<Option<Label>> =
            meaning.writes.iter().map(|write| self.label_of(&meaning, write.value, labels)).collect();
        for store in meaning.operations.iter().filter(|operation| operation.is_store()) {
            let address = self.cells[store.b].wrapping_add(store.plus);
            let is_stale = |label: &mut Label| {
                address < label.bytes.end && address + u64::from(store.bits / 8) > label.bytes.start
            };
            labels.iter_mut().for_each(|label| _ = label.take_if(is_stale));
            if let Some(label) = self.variable_at(address, store.bits).filter(|_| (1..TEMPORARY).contains(&store.a)) {
                labels[usize::from(store.a)].get_or_insert(label);
            }
        }
        for (write, label) in meaning.writes.iter().zip(written) {
            labels[usize::from(write.cell)] = label;
        }
        if meaning.operations.iter().any(|operation| matches!(operation.action, Action::Return)) {
            let depth = self.state.control.calls.len();
            labels.iter_mut().for_each(|label| _ = label.take_if(|label| label.depth >= depth));
        }
    }

    fn label_of(&mut self, meaning: &Meaning, value: Value, labels: &Labels) -> Option<Label> {
        let Some(source) = meaning.source(value.cell) else {
            return labels.get(usize::from(value.cell))?.clone().filter(|_| value.plus == 0);
        };
        let input = Value { plus: source.plus, ..Value::of(source.b) };
        match source.action {
            Action::Load => self.variable_at(self.cells[source.b].wrapping_add(source.plus), source.bits),
            Action::Move | Action::SignExtend(32) if source.bits >= 32 => self.label_of(meaning, input, labels),
            _ => None,
        }
    }

    fn variable_at(&mut self, address: u64, bits: u8) -> Option<Label> {
        let holder = self.holder_of(address).filter(|holder| matches!(holder.kind, "local" | "global"))?;
        let name =
            holder.variable.part(address - holder.start, u64::from(bits / 8)).filter(|_| holder.owner.is_none())?;
        Some(Label { name, depth: self.state.control.calls.len(), bytes: address..address + u64::from(bits / 8) })
    }
}
