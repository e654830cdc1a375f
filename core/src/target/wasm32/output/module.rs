//! A module that runs as it is. docs/running.md describes its imports, exports and memory.
//!
//! The stack comes first in memory, after any guard against null, and grows downwards, so overflowing it traps instead
//! of overwriting data.

use super::adapters::Body;
use super::{Program, source_map};
use crate::mir::Ty;
use crate::object::wasm::binary::{
    Bytes, Extern, FUNCREF, Numbering, PAGE_BYTES, code_section, custom_sections, patch, section, type_section,
};
use crate::object::wasm::relocation::{ADDRESS_OFFSET, FUNCTION_INDEX, GLOBAL_INDEX, TYPE_INDEX};
use crate::object::wasm::{Function, STACK_POINTER, TABLE, types};
use crate::object::{Binding, Data, SymbolKind, Unit};
use crate::prelude::*;
use crate::support::{Align, Symbol};
use crate::target::wasm32::instructions::W;

const STACK_BYTES: u64 = 8 << 20;
const MAX_STATIC_BYTES: u64 = 1 << 31;
/// The export of the tag that landing pads catch.
const TAG: &str = "__unwinding";

pub struct Linked<'a> {
    pub(super) program: Program,
    pub unit: &'a Unit,
    pub functions: Numbering,
    pub types: Numbering,
    /// How many of the functions are imported.
    pub imported: usize,
    /// The undefined variables, each an imported global that holds its address.
    pub variables: Numbering,
    /// The functions whose address is taken, from index 1.
    pub table: Numbering,
    /// The values of the globals after the imported ones. The first is the stack pointer.
    pub globals: Vec<u64>,
    pub exports: Vec<(String, Extern, u32)>,
    pub segments: Vec<(u64, Vec<u8>)>,
    pub pages: u64,
    /// The function that stores imported addresses in data, if any data holds one.
    pub start: Option<u32>,
    /// The type of the tag, if anything is caught.
    pub tag: Option<u32>,
    addresses: HashMap<Symbol, u64>,
}

impl<'a> Linked<'a> {
    pub fn new(program: Program, unit: &'a Unit) -> Result<Self> {
        // A weak symbol that the module does not define is null.
        let wanted =
            program.contents.externals.iter().copied().filter(|&symbol| unit.symbols[symbol].binding != Binding::Weak);
        let (imports, variables): (Vec<Symbol>, Vec<Symbol>) =
            wanted.partition(|symbol| program.contents.types.contains_key(symbol));
        let (functions, mut types) = program.contents.number(&imports);
        let tag = types::find(unit, b":").filter(|_| program.catches).map(|nothing| types.add(nothing));
        let variables = variables.into_iter().collect();
        let imported = imports.len();
        let globals = vec![u64::from(program.interface.guard_bytes) + STACK_BYTES];
        let mut linked = Self {
            program,
            unit,
            functions,
            types,
            imported,
            variables,
            table: Default::default(),
            globals,
            exports: Default::default(),
            segments: Default::default(),
            pages: 0,
            start: None,
            tag,
            addresses: Default::default(),
        };
        // A handler at index 1 would be taken for `SIG_IGN`.
        if let Some(&signal) = imports.iter().find(|&&import| unit.symbols[import].name.ends_with(b"signal")) {
            linked.table.add(signal);
        }
        let end = linked.place_data()?;
        linked.relocate_code();
        linked.relocate_data();
        linked.export(end);
        Ok(linked)
    }

    pub fn stack_pointer(&self) -> u32 {
        self.variables.order.len() as u32
    }

    /// Returns the first free address. Zeroed variables go last, so that the others make one segment.
    fn place_data(&mut self) -> Result<u64> {
        let mut end = self.globals[0];
        self.program.contents.data.order_by(|data| data.bytes.is_empty());
        for (data, symbol) in self.program.contents.data.iter().filter_map(|data| Some((data, data.symbol?))) {
            let address = data.placement.align.round_up(end);
            end = address + data.size;
            let at = self.unit.symbols[symbol].position;
            ensure!(end < MAX_STATIC_BYTES, Limit, at, "the variables of a wasm module are limited to 2 GiB");
            self.addresses.insert(symbol, address);
        }
        self.pages = end.div_ceil(PAGE_BYTES);
        Ok(Align::of(16).round_up(end))
    }

    /// The address of a variable or the table index of a function; `None` if it is imported as a global.
    fn address(&mut self, symbol: Symbol) -> Option<i64> {
        let (symbol, offset) = self.program.contents.resolve(symbol);
        match self.addresses.get(&symbol) {
            Some(&address) => Some(offset.wrapping_add(address as i64)),
            None if self.functions.get(symbol).is_some() => Some(i64::from(self.table.add(symbol)) + 1),
            None => self.variables.get(symbol).is_none().then_some(0),
        }
    }

    fn relocate_code(&mut self) {
        let mut functions = core::mem::take(&mut self.program.contents.functions);
        for Function { body, relocations, .. } in &mut functions {
            for entry in &*relocations {
                let opcode = entry.offset as usize - 1;
                let number = match entry.kind {
                    TYPE_INDEX => self.types.of(entry.symbol).into(),
                    GLOBAL_INDEX => self.stack_pointer().into(),
                    FUNCTION_INDEX => match self.functions.get(self.program.contents.resolve(entry.symbol).0) {
                        Some(index) => index.into(),
                        None => {
                            // Zero is `unreachable`, which is what calling a missing weak function comes to.
                            body[opcode..][..6].fill(0);
                            continue;
                        }
                    },
                    kind => match self.address(entry.symbol).map(|address| address.wrapping_add(entry.addend)) {
                        Some(address) if kind == ADDRESS_OFFSET => (address as u32).into(),
                        Some(address) => (address as i32).into(),
                        None => {
                            body[opcode] = Body::default().put(W::GlobalGet, Ty::NONE, &[]).bytes[0];
                            self.variables.of(entry.symbol).into()
                        }
                    },
                };
                patch(body, entry, number);
            }
        }
        self.program.contents.functions = functions;
    }

    fn relocate_data(&mut self) {
        /// A longer run of zeroes is cheaper as the gap between two segments.
        const MAX_GAP: u64 = 64;
        let mut start = Body::new();
        for Data { symbol, mut bytes, fixups, .. } in core::mem::take(&mut self.program.contents.data) {
            let Some(base) = symbol.map(|symbol| self.addresses[&symbol]).filter(|_| !bytes.is_empty()) else {
                continue;
            };
            for fixup in fixups {
                let place = (base + fixup.offset) as i64;
                let addend = fixup.addend.wrapping_sub(if fixup.is_relative { place } else { 0 });
                let Some(address) = self.address(fixup.symbol) else {
                    start.constant(Ty::I32, place).put(
                        W::GlobalGet,
                        Ty::NONE,
                        &[self.variables.of(fixup.symbol).into()],
                    );
                    start.put(W::ExtendU, Ty::I64, &[]).constant(Ty::I64, addend).put(W::Add, Ty::I64, &[]);
                    start.put(if fixup.bytes == 8 { W::Store } else { W::Store32 }, Ty::I64, &[0, 0]);
                    continue;
                };
                let size = usize::from(fixup.bytes);
                bytes[fixup.offset as usize..][..size]
                    .copy_from_slice(&address.wrapping_add(addend).to_le_bytes()[..size]);
            }
            match self.segments.last_mut().filter(|last| base - last.0 <= last.1.len() as u64 + MAX_GAP) {
                Some((first, contents)) => {
                    contents.resize((base - *first) as usize, 0);
                    contents.extend(bytes);
                }
                None => self.segments.push((base, bytes)),
            }
        }
        // The start function has no symbol of its own, so its type stands for it.
        if let Some(ty) = types::find(self.unit, b":").filter(|_| start.bytes.len() > 1) {
            start.put(W::End, Ty::NONE, &[]);
            self.types.add(ty);
            self.start = Some(self.functions.add(ty));
            self.program.contents.functions.push(Function::new(ty, ty, start.bytes, Vec::new()));
        }
    }

    /// A definition of the input keeps its name even if one of ours has it; ours then gains underscores.
    fn export(&mut self, heap_base: u64) {
        for symbol in self.unit.symbols.keys() {
            let Some(name) = self.program.contents.exported_name(self.unit, symbol) else { continue };
            let (definition, offset) = self.program.contents.resolve(symbol);
            if let Some(index) = self.exported_index(definition) {
                self.exports.push((name, Extern::Function, index));
            } else if let Some(&address) = self.addresses.get(&definition) {
                let index = self.constant(address.wrapping_add_signed(offset));
                self.exports.push((name, Extern::Global, index));
            }
        }
        let mut taken = HashSet::default();
        self.exports.retain(|export| taken.insert(export.0.clone()));
        let ours = [
            ("memory", Extern::Memory, 0),
            (TABLE, Extern::Table, 0),
            (STACK_POINTER, Extern::Global, self.stack_pointer()),
            ("__heap_base", Extern::Global, self.constant(heap_base)),
        ];
        for (name, kind, index) in ours.into_iter().chain(self.tag.map(|_| (TAG, Extern::Tag, 0))) {
            let mut name = name.to_owned();
            while taken.contains(&name) {
                name.insert(0, '_');
            }
            self.exports.push((name, kind, index));
        }
    }

    pub(super) fn exported_index(&self, function: Symbol) -> Option<u32> {
        self.functions.get(self.program.exported_as.get(&function).copied().unwrap_or(function))
    }

    fn constant(&mut self, value: u64) -> u32 {
        self.globals.push(value);
        self.stack_pointer() + self.globals.len() as u32 - 1
    }

    pub fn name(&self, function: Symbol) -> alloc::borrow::Cow<'_, str> {
        let data = &self.unit.symbols[function];
        if data.kind == SymbolKind::Function { data.display_name() } else { "__wasm_start".into() }
    }

    /// The functions, and then the variables.
    pub fn imports(&self) -> impl Iterator<Item = Symbol> {
        self.functions.order[..self.imported].iter().chain(&self.variables.order).copied()
    }

    /// The module, and its source map if that has a URL.
    pub fn binary(&self, source_map_url: Option<&str>) -> (Vec<u8>, Option<String>) {
        let Self { program, unit, functions, types, .. } = self;
        let mut out = Bytes::module();
        type_section(&mut out, unit, types);
        out.section(section::IMPORT, |out| {
            out.list(self.imports(), |out, import| {
                let (module, name) = program.contents.import_name(unit, import);
                match (out.sized(module).sized(&*name), program.contents.types.get(&import)) {
                    (out, Some(&ty)) => out.raw(&[Extern::Function as u8]).number(types.of(ty)),
                    (out, None) => out.raw(&[Extern::Global as u8, 0x7F, 0]),
                };
            })
        });
        out.section(section::FUNCTION, |out| {
            out.list(&program.contents.functions, |out, own| _ = out.number(types.of(own.ty)))
        });
        out.section(section::TABLE, |out| out.raw(&[1, FUNCREF, 0]).number(self.table.order.len() + 1));
        out.section(section::MEMORY, |out| out.raw(&[1, 0]).number(self.pages));
        self.tag.map(|tag| out.section(section::TAG, |out| out.raw(&[1, 0]).number(tag)));
        out.section(section::GLOBAL, |out| {
            out.list(self.globals.iter().enumerate(), |out, (index, &value)| {
                _ = out.raw(&[0x7F, (index == 0).into()]).offset(value)
            })
        });
        out.section(section::EXPORT, |out| {
            out.list(&self.exports, |out, (name, kind, index)| _ = out.sized(name).raw(&[*kind as u8]).number(*index))
        });
        self.start.map(|start| out.section(section::START, |out| out.number(start)));
        out.section(section::ELEMENT, |out| {
            out.raw(&[1, 0]).offset(1).list(&self.table.order, |out, &function| _ = out.number(functions.of(function)))
        });
        let (code, bodies) = code_section(&mut out, &program.contents.functions);
        out.section(section::DATA, |out| {
            out.list(&self.segments, |out, (address, bytes)| _ = out.number(0).offset(*address).sized(bytes))
        });
        custom_sections(&mut out, &program.contents);
        self.name_section(&mut out);
        let mut sites = Vec::new();
        let mut stretches = Vec::new();
        for (function, body) in program.contents.functions.iter().zip(bodies) {
            let own = function.sites.iter().map(|&(offset, position)| (code + body + offset as usize, position));
            sites.extend(own.clone());
            if source_map_url.is_some() {
                stretches.extend(own.map(|(offset, position)| (offset, program.place_of(position))));
                stretches.extend(function.sites.is_empty().then_some((code + body, None)));
            }
        }
        out.section(section::CUSTOM, |out| self.describe(out, &sites));
        source_map_url.map(|url| out.section(section::CUSTOM, |out| out.sized("sourceMappingURL").sized(url)));
        (out.0, source_map_url.map(|_| source_map::write(stretches.into_iter())))
    }
}
