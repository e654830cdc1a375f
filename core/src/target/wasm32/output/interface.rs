//! What a module's host needs to know of the input, which wasm's own types lose: its system, and its IR types.

use crate::ir::{Attr, AttrSet, GlobalId, Module, Type};
use crate::machine::Triple;
use crate::prelude::*;
use crate::support::Symbol;
use crate::target::wasm32::abi::Dialect;

#[derive(Default)]
pub struct Interface {
    pub triple: String,
    /// The size of C's `long`.
    pub long_bytes: u8,
    /// How many bytes from address 0 trap.
    pub guard_bytes: u32,
    /// Each function that a host can call.
    pub entries: Vec<Entry>,
    /// The imports that the program cannot do without.
    pub needed: HashSet<Symbol>,
}

pub struct Entry {
    pub function: Symbol,
    pub result: Value,
    pub params: Vec<Value>,
}

/// A parameter or a result.
pub struct Value {
    /// As the IR spells it.
    pub ty: String,
    /// The width of a scalar integer.
    pub bits: Option<u32>,
    /// The attribute that changes how it is passed.
    pub passing: Option<Attr>,
}

impl Value {
    fn new(module: &Module, ty: Type, attributes: AttrSet) -> Self {
        let bits = if module.types.is_int(ty) { module.types.int_bits(ty) } else { None };
        Self { ty: module.show(ty).to_string(), bits, passing: module.passing(attributes) }
    }
}

impl Entry {
    pub fn new(module: &Module, id: GlobalId) -> Option<Self> {
        let global = &module.globals[id];
        let attrs = &global.function()?.attrs;
        let (result, params, _) = module.types.signature(global.value_type);
        Some(Self {
            function: Symbol::new(id.index()),
            result: Value::new(module, result, attrs.result),
            params: params.iter().enumerate().map(|(index, &ty)| Value::new(module, ty, attrs.param(index))).collect(),
        })
    }
}

/// Windows keeps `long` at 32 bits whatever the size of a pointer, except under Cygwin.
pub fn long_bytes(triple: Triple, dialect: Dialect) -> u8 {
    let is_cygwin = triple.0.split('-').any(|part| matches!(part, "cygnus" | "cygwin"));
    let is_windows = triple.foreign_system() == Some("Windows") && !is_cygwin;
    if dialect == Dialect::Wasm || is_windows { 4 } else { 8 }
}
