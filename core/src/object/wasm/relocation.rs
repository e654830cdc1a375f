//! The references that WebAssembly has, and their relocation types (tool conventions, Linking.md).

use super::{STACK_POINTER, types};
use crate::object::{Part, Reference, Referent, Relocation, Unit};
use crate::prelude::*;

/// Until the output is put together, its addend is the type that the call expects.
pub const FUNCTION_INDEX: Reference = Referent::Function.by(Part::Unsigned);
pub const TABLE_INDEX: Reference = Referent::FunctionSlot.by(Part::Signed);
pub const TABLE_INDEX_I32: Reference = Referent::FunctionSlot.by(Part::Absolute(4));
pub const ADDRESS_OFFSET: Reference = Referent::Symbol.by(Part::Unsigned);
pub const ADDRESS: Reference = Referent::Symbol.by(Part::Signed);
pub const ADDRESS_I32: Reference = Referent::Symbol.by(Part::Absolute(4));
pub const ADDRESS_RELATIVE_I32: Reference = Referent::Symbol.by(Part::Distance(4));
pub const TYPE_INDEX: Reference = Referent::FunctionType.by(Part::Unsigned);
pub const GLOBAL_INDEX: Reference = Referent::StackPointer.by(Part::Unsigned);

/// For debug info: a place in a function's body, and in another custom section.
pub const FUNCTION_OFFSET: Reference = Referent::Function.by(Part::Absolute(4));
pub const SECTION_OFFSET: Reference = Referent::Symbol.by(Part::InSection);

const ROWS: [(Reference, u8, &str); 11] = [
    (FUNCTION_OFFSET, 8, "R_WASM_FUNCTION_OFFSET_I32"),
    (SECTION_OFFSET, 9, "R_WASM_SECTION_OFFSET_I32"),
    (FUNCTION_INDEX, 0, "R_WASM_FUNCTION_INDEX_LEB"),
    (TABLE_INDEX, 1, "R_WASM_TABLE_INDEX_SLEB"),
    (TABLE_INDEX_I32, 2, "R_WASM_TABLE_INDEX_I32"),
    (ADDRESS_OFFSET, 3, "R_WASM_MEMORY_ADDR_LEB"),
    (ADDRESS, 4, "R_WASM_MEMORY_ADDR_SLEB"),
    (ADDRESS_I32, 5, "R_WASM_MEMORY_ADDR_I32"),
    (TYPE_INDEX, 6, "R_WASM_TYPE_INDEX_LEB"),
    (GLOBAL_INDEX, 7, "R_WASM_GLOBAL_INDEX_LEB"),
    (ADDRESS_RELATIVE_I32, 23, "R_WASM_MEMORY_ADDR_LOCREL_I32"),
];

/// The number and the name of a reference's relocation type.
pub fn type_of(reference: Reference) -> (u8, &'static str) {
    let (_, number, name) = ROWS.iter().find(|row| row.0 == reference).expect("wasm code makes only these");
    (*number, name)
}

/// The name of its type, and what it refers to.
pub fn describe(unit: &Unit, &Relocation { kind, symbol, .. }: &Relocation) -> (&'static str, String) {
    let target = match kind.to {
        Referent::FunctionType => format!("(func{})", types::show(unit, symbol)),
        Referent::StackPointer => STACK_POINTER.to_owned(),
        _ => unit.symbols[symbol].display_name().into_owned(),
    };
    (type_of(kind).1, target)
}
