//! DWARF 5, from a module's debug metadata. All its compile units become one.
//!
//! Each finished function adds its rows to the line table, and leaves a tree of [`scopes`]. At the end those become
//! [`entries`], along with whatever they mention. Nothing here runs before a function's code is final.

mod attributes;
mod entries;
mod lines;
mod places;
mod scopes;

use crate::ir::debug::Node;
use crate::ir::{GlobalId, Module};
use crate::machine::Context;
use crate::object::{self, Format};
use crate::prelude::*;
use crate::support::Symbol;
use entries::Entries;
use gimli::write::Address;
use lines::LineTable;
use scopes::Scopes;

/// How deep scopes and inlined calls are followed, which also ends a cycle of them.
const MAX_DEPTH: u32 = 256;

pub struct Debug {
    units: Vec<Node>,
    lines: LineTable,
    functions: Vec<Scopes>,
    is_assembly: bool,
}

fn address(symbol: Symbol, addend: i64) -> Address {
    Address::Symbol { symbol: symbol.index(), addend }
}

/// Names places in the function at hand.
struct Marker<'m> {
    cx: &'m mut Context,
    /// What they are counted from, unless an assembler will lay the code out, and so each needs a label.
    start: Option<Symbol>,
    labels: HashMap<usize, Symbol>,
}

impl Marker<'_> {
    /// The address of the instruction at an index.
    fn at(&mut self, index: usize) -> Address {
        if let Some(start) = self.start {
            return address(start, self.cx.encoded.starts[index].into());
        }
        address(self.label(index), 0)
    }

    fn label(&mut self, index: usize) -> Symbol {
        *self.labels.entry(index).or_insert_with(|| {
            let label = self.cx.unit.label("debug");
            self.cx.encoded.labels.push((index, label));
            label
        })
    }
}

impl Debug {
    /// `None` if the module has no debug info.
    pub fn new(module: &mut Module, cx: &Context, is_assembly: bool) -> Option<Self> {
        let units = module.compile_units();
        let address_size = cx.pointer.bytes() as u8;
        let encoding = gimli::Encoding { address_size, format: gimli::Format::Dwarf32, version: 5 };
        let file = module.link(*units.first()?, "file");
        Some(Self { lines: LineTable::new(module, file, encoding), units, functions: Vec::new(), is_assembly })
    }

    /// Describes the function that has just been encoded.
    pub fn function(&mut self, module: &mut Module, function: GlobalId, cx: &mut Context) {
        // A debugger must get past every frame.
        cx.func.needs_unwind_table = true;
        cx.encoded.locations.clear();
        let attached = module.attached(&module.globals[function].properties.attachments, b"dbg").pop();
        let subprogram = attached.and_then(|own| module.node(own));
        let Some(subprogram) = subprogram.filter(|_| !cx.encoded.bytes.is_empty()) else { return };

        let mut marker = Marker { cx, start: None, labels: HashMap::default() };
        marker.start = match marker.cx.format {
            _ if self.is_assembly => None,
            Format::Wasm => Some(marker.cx.func.symbol),
            _ => Some(marker.label(0)),
        };
        let (scopes, rows) = scopes::find(module, subprogram, &mut marker);
        self.lines.add(module, &rows, &mut marker);
        self.functions.push(scopes);
        cx.encoded.labels.order_by(|&label| label);
    }

    /// Adds the sections to the unit's data.
    pub fn finish(mut self, module: &mut Module, cx: &mut Context) -> Result {
        let mut dwarf = Entries::build(module, &cx.unit, &mut self.lines, &self.units, &self.functions);
        module.debug.error.take().map_or(Ok(()), Err)?;
        cx.unit.file_directives = self.lines.take_directives();
        dwarf.unit.line_program = self.lines.program;
        object::dwarf::add_sections(&mut dwarf, &mut cx.unit, self.is_assembly)
    }
}
