//! Swift's two special parameters. `swiftself` has a register of its own. A `swifterror` looks like a pointer to a
//! variable, but it is the variable's value that travels, in one register both ways.

use super::Translator;
use crate::machine::{Build, Signature};
use crate::mir::{Reg, SlotKind};
use crate::support::Align;
use crate::trace::{explain, rules};

rules! {
    required ERROR = "call.swifterror", "Swift's error travels in one register, into the callee and out again.";
}

impl Translator<'_, '_> {
    fn word_align(&self) -> Align {
        Align::of(self.b.pointer.bytes().into())
    }

    /// On entry: gives the error that has arrived a slot, for the parameter to point at.
    pub(super) fn receive_error(&mut self, parameter: &mut Reg) {
        explain!(self.b, ERROR, "The error arrives as a value, and the IR wants its address, so it gets a slot.");
        let align = self.word_align();
        let slot = self.b.func.frame.add(SlotKind::Local, align.bytes(), align);
        let address = self.b.slot_address(slot, 0);
        self.b.store(core::mem::replace(parameter, address), address, align);
        self.error_address = Some(address);
    }

    pub(super) fn load_error(&mut self, address: Reg) -> Reg {
        explain!(self.b, ERROR, "The error's own value goes in its register, and not the address in the IR.");
        let (pointer, align) = (self.b.pointer, self.word_align());
        self.b.load(pointer, address, align)
    }

    /// Before a call: puts the error in the place of its address, and returns that address.
    pub(super) fn pass_error(&mut self, signature: &Signature, arguments: &mut [Reg]) -> Option<Reg> {
        let argument = &mut arguments[signature.error_place()?];
        let address = *argument;
        *argument = self.load_error(address);
        Some(address)
    }

    pub(super) fn store_error(&mut self, address: Reg, error: Reg) {
        let align = self.word_align();
        self.b.store(error, address, align);
    }
}
