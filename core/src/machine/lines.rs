//! Instructions as lines of the trace.

use super::Context;
use super::print::name;
use crate::mir::{Base, Block, Def, Form, G, InstFlags, InstRef, Operand, Reg};
use crate::prelude::*;
use crate::trace::{Definition, Draft, Facts, Origin, Shuffle};

/// A bridge lists this many parts of a value.
pub const MAX_BRIDGED: usize = 16;

impl Context {
    /// What a generic or machine instruction defines and uses.
    pub fn facts(&self, inst: InstRef, form: Form) -> Facts {
        let names = &self.func.names;
        let define = |value: Reg| Definition {
            name: names.of(value),
            r#type: self.func.ty(value).to_string(),
            bank: self.isa.bank_name(self.func.ty(value)).filter(|_| form >= Form::Banked),
        };
        let mut uses = Vec::new();
        for &operand in inst.inputs() {
            if let Operand::Memory(address) = operand
                && let Base::Slot(slot) = address.base()
            {
                uses.push(names.of_place(slot, address.offset).0);
            }
            operand.for_each_use(|reg| uses.extend(self.read_name(reg)));
        }
        let shuffle = (inst.op == G::Shuffle).then(|| Shuffle {
            inputs: [0, 1].map(|input| self.show(inst.arg(input)).to_string()),
            lanes: self.func.ty(inst.arg(0)).lanes(),
            picks: self.func.mask(inst.arg(2)).into_iter().map(|entry| u32::try_from(entry).ok()).collect(),
        });
        let help = (inst.op == G::Machine).then(|| self.isa.help(inst.machine));
        let defs = inst.results().filter(|reg| reg.physical().is_none()).map(define).collect();
        let is_call = inst.flags.contains(InstFlags::CALL);
        Facts { defs, uses, shuffle, help, is_call, ..Facts::default() }
    }

    /// The value or slot that an input names, unless it is a constant or a physical register.
    fn read_name(&self, reg: Reg) -> Option<String> {
        need(reg.physical().is_none())?;
        match self.func.def(reg) {
            Def::Slot(slot, _) => Some(self.func.names.of_slot(slot)),
            _ if self.func.is_floating(reg) => None,
            _ => Some(self.func.names.of(reg)),
        }
    }

    /// Offers the trace a line that makes `name` out of what has replaced it, at a place in the code.
    #[cold]
    pub fn offer_bridge(&mut self, name: String, parts: &[Reg], origin: Origin, (block, place): (Block, usize)) {
        let shown = &parts[..parts.len().min(MAX_BRIDGED)];
        let operation = self::name(if parts.len() == 1 { G::Copy } else { G::Merge });
        let more = if shown.len() < parts.len() { ", ..." } else { "" };
        let text = format!("{name} = {operation} {}{more}", list(shown.iter().map(|&part| self.show(part))));
        let uses = shown.iter().filter_map(|&part| self.read_name(part)).collect();
        let r#type = list(shown.iter().map(|&part| self.func.ty(part)));
        let facts = Facts { defs: vec![Definition { name, r#type, bank: None }], uses, ..Facts::default() };
        let block = block.to_string();
        self.recorder.bridge(place, Draft { origin, block, text, facts, encoding: None });
    }
}
