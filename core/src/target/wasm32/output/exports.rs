//! Narrow integers at a stand-alone module's edge.
//!
//! Inside, the upper bits of an `i8` in an `i32` are anything, unless `signext` or `zeroext` promises otherwise. A host
//! sees the whole `i32` and keeps no such promise, so it calls such a function through an adapter that extends both
//! ways.

use super::Program;
use super::adapters::Body;
use super::interface::{Entry, Value};
use crate::ir::Attr;
use crate::mir::Ty;
use crate::object::wasm::relocation::FUNCTION_INDEX;
use crate::object::wasm::types;
use crate::object::{Binding, Unit};
use crate::prelude::*;
use crate::target::wasm32::instructions::W;
use crate::target::wasm32::signature;

#[derive(Clone, Copy)]
struct Extension {
    register: Ty,
    spare_bits: u32,
    is_signed: bool,
}

impl Extension {
    /// Without an attribute an integer is signed, as wasm's own are in JavaScript, but `i1` is 0 or 1.
    fn of(value: &Value, letter: u8) -> Option<Self> {
        let register = signature::type_of(letter);
        let bits = value.bits?;
        let is_signed = value.passing.map_or(bits > 1, |passing| passing == Attr::SignExt);
        (bits < register.bits()).then(|| Self { register, spare_bits: register.bits() - bits, is_signed })
    }

    fn apply(self, body: &mut Body) {
        for shift in [W::Shl, if self.is_signed { W::ShrS } else { W::ShrU }] {
            body.constant(self.register, self.spare_bits.into()).put(shift, self.register, &[]);
        }
    }
}

impl Program {
    /// Gives each entry that needs one its adapter.
    pub(super) fn adapt_exports(&mut self, unit: &mut Unit) {
        let entries = core::mem::take(&mut self.interface.entries);
        for entry in &entries {
            if let Some(body) = self.extending_call(unit, entry) {
                let name = [&*unit.symbols[entry.function].name, b".export.adapter"].concat();
                let adapter =
                    self.add_function(unit, &name, Binding::Local, self.contents.types[&entry.function], body);
                self.exported_as.insert(entry.function, adapter);
            }
        }
        self.interface.entries = entries;
    }

    fn extending_call(&self, unit: &Unit, entry: &Entry) -> Option<Body> {
        let [letters, result_letters] = types::sides(unit, self.contents.types[&entry.function]);
        // Where a parameter is split over registers or a hidden one is added, places no longer match.
        let is_one_to_one = letters.strip_suffix(&[types::BUFFER]).unwrap_or(letters).len() == entry.params.len();
        let promised = |(index, &letter): (usize, &u8)| match entry.params.get(index) {
            Some(param) if is_one_to_one && param.passing.is_some() => Extension::of(param, letter),
            _ => None,
        };
        let params: Vec<Option<Extension>> = letters.iter().enumerate().map(promised).collect();
        let result = match result_letters {
            &[letter] if entry.result.passing.is_none() => Extension::of(&entry.result, letter),
            _ => None,
        };
        if result.is_none() && params.iter().all(Option::is_none) {
            return None;
        }
        let mut body = Body::new();
        for (index, param) in (0..).zip(params) {
            body.put(W::LocalGet, Ty::NONE, &[index]);
            if let Some(extension) = param {
                extension.apply(&mut body);
            }
        }
        body.refer(W::Call, FUNCTION_INDEX, entry.function);
        if let Some(extension) = result {
            extension.apply(&mut body);
        }
        Some(body)
    }
}
