//! Why a program cannot go on, and how to tell its author.

use super::loader::import_at;
use super::machine::Machine;
use super::memory::{PAGE, READ, STACK_BOTTOM, STACK_BYTES, TOP};
use crate::diagnostic::Message;
use crate::machine::semantics::Trap;
use crate::prelude::*;

/// An address below this is taken for a null pointer, perhaps with an offset.
const NULL_BYTES: u64 = 0x1_0000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Read(u64),
    Write(u64),
    DivisionByZero,
    DivisionOverflow,
    Trap(Trap),
    /// Control has left the program's code, or has come to bytes in it that no row encodes.
    NoCode,
    NoInstruction,
}

impl Machine {
    #[cold]
    pub(super) fn explain_fault(&self, fault: Fault) -> Message {
        let mut notes = Vec::new();
        let text = match fault {
            Fault::Read(address) | Fault::Write(address) if self.is_below_stack(address) => {
                let calls = self.state.control.calls.len();
                notes.push(format!("the stack has {} MiB, and {calls} calls had not returned", STACK_BYTES >> 20));
                "stack overflow".to_owned()
            }
            Fault::Read(address) => format!("a read of {}", self.bad_address(address)),
            Fault::Write(address) => format!("a write to {}", self.bad_address(address)),
            Fault::DivisionByZero => "division by zero".to_owned(),
            Fault::DivisionOverflow => "division overflow: the quotient does not fit".to_owned(),
            Fault::Trap(Trap::Deliberate) => {
                notes.push("on a real system that raises a signal; the simulator calls no handler for it".to_owned());
                "the program reached an instruction that is there to stop it".to_owned()
            }
            Fault::Trap(Trap::Misaligned) => "the address is not aligned as this instruction needs".to_owned(),
            Fault::Trap(Trap::Privileged) => "only an operating system may run this instruction".to_owned(),
            Fault::NoCode if self.pc() < NULL_BYTES => format!("a jump to the null address {:#x}", self.pc()),
            Fault::NoCode | Fault::NoInstruction => {
                notes.push("a return address or a function pointer may have been overwritten".to_owned());
                format!("a jump to {:#x}, where there is no instruction", self.pc())
            }
        };
        self.blame("trap", format!("trap: {text}"), notes)
    }

    fn is_below_stack(&self, address: u64) -> bool {
        let stack_pointer = self.cells[self.stack_pointer];
        let is_near = address >= stack_pointer.saturating_sub(PAGE as u64);
        address < STACK_BOTTOM && is_near && stack_pointer < STACK_BOTTOM + PAGE as u64
    }

    fn bad_address(&self, address: u64) -> String {
        let missing = self.layout.missing.iter().find(|missing| address.wrapping_sub(missing.0) < PAGE as u64);
        match missing {
            Some(&(_, symbol)) => {
                format!("`{}`, which the module does not define", self.program.unit.symbols[symbol].display_name())
            }
            None if address < NULL_BYTES => format!("address {address:#x}, through a null pointer"),
            None if address < TOP && self.memory.first_without(address, 8, READ).is_none() => {
                format!("address {address:#x}, which is read-only")
            }
            None => format!("address {address:#x}, where nothing is mapped"),
        }
    }

    /// The instruction that is at fault: the one at hand or, outside the program's code, the one that led there.
    fn culprit(&self) -> u64 {
        let control = &self.state.control;
        // A site may be several instructions, as RISC-V's `call` is. A wild jump may land inside one of them.
        let is_site = |address| {
            let site = self.program.site_at(address).map(|site| u64::from(self.program.contents.sites[site].address));
            site.is_some_and(|start| self.code.leads_to(start, address))
        };
        let callers = control.calls.iter().rev().map(|call| call.site);
        let is_in_library = import_at(&self.program, control.pc).is_some();
        let jump = (!is_in_library).then_some(control.last_jump);
        [control.pc]
            .into_iter()
            .chain(jump)
            .chain(callers)
            .chain([control.last_jump])
            .find(|&own| is_site(own))
            .unwrap_or(0)
    }

    pub(super) fn blame(&self, id: &'static str, mut text: String, mut notes: Vec<String>) -> Message {
        let address = self.culprit();
        let program = &self.program;
        let place = program.place_at(address);
        if let Some(((function, site), place)) = program.function_at(address).zip(program.site_at(address)).zip(place) {
            put!(text, ", in `{}` on line {}", function.name, place.line);
            notes.insert(
                0,
                format!("the instruction is `{}`, at {address:#x}", program.text_of(site).replace('\n', "; ")),
            );
        }
        let mut message = Message::new(id, text);
        message.location = place.map(|place| program.locate(place));
        message.notes = notes;
        message
    }
}
