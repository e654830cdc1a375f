//! Places a program in memory and fills in its references, as a static linker and a loader would.
//!
//! From address 0 up: nothing; the C library's variables and the thread's block; an address for each imported
//! function; the code; constants; variables; the heap. An unmapped page follows each.

use super::machine::Limits;
use super::memory::{Memory, PAGE, READ, STACK_BOTTOM, WRITE};
use super::program::{Program, TEXT};
use crate::object::{Binding, Data, Derived, Part, Referent, Relocation, SectionKind, SymbolKind};
use crate::prelude::*;
use crate::support::{Align, Symbol};
use core::ops::Range;

const LIBRARY_DATA: Range<u64> = 0x1_0000..0x2_0000;
/// Its first word points at itself.
pub const THREAD_BLOCK: u64 = LIBRARY_DATA.end - 0x800;
/// Where glibc keeps the stack protector's guard in that block, and the guard. The C library's variable has the same.
const GUARD_OFFSET: u64 = 0x28;
pub const GUARD: u64 = 0x5C0F_FE71_D3C4_A900;

/// Where a function that the library called returns to. The imports follow it. Nothing is mapped there.
pub const RESUME: u64 = 0x3_0000;
const IMPORT_BYTES: u64 = 16;
/// The resolver of every thread-local descriptor is the first import.
const RESOLVER: u64 = RESUME + IMPORT_BYTES;

pub fn import_address(index: usize) -> u64 {
    RESOLVER + IMPORT_BYTES * index as u64
}

pub fn import_at(program: &Program, address: u64) -> Option<usize> {
    let offset = address.checked_sub(RESOLVER).filter(|offset| offset.is_multiple_of(IMPORT_BYTES))?;
    (offset / IMPORT_BYTES < program.imports.len() as u64).then_some((offset / IMPORT_BYTES) as usize)
}

#[derive(Default)]
pub struct Layout {
    /// By symbol.
    pub addresses: Vec<u64>,
    /// The variables that nobody defines, a page for each.
    pub missing: Vec<(u64, Symbol)>,
    pub heap: u64,
    /// In the order in which they are to be called.
    pub constructors: Vec<u64>,
    pub destructors: Vec<u64>,
}

struct Loader<'p> {
    program: &'p Program,
    memory: Memory,
    layout: Layout,
    /// The next free address.
    top: u64,
    /// The global offset table.
    entries: HashMap<(Symbol, u8), u64>,
    next_entry: u64,
}

fn too_large(limit: u64) -> Box<Diagnostic> {
    Diagnostic::new(Code::Limit, format_args!("the variables are over the memory limit of {limit} bytes"))
}

fn is_constant(data: &Data) -> bool {
    let section = &data.placement.section;
    section.kind == SectionKind::ReadOnly || section.name.starts_with(b".data.rel.ro")
}

/// `variables` has the library's address for each of the interface's variables, or 0.
pub fn load(program: &Program, variables: &[u64], limits: Limits) -> Result<(Memory, Layout)> {
    let layout = Layout { addresses: vec![0; program.unit.symbols.len()], ..Layout::default() };
    let mut loader =
        Loader { program, memory: Memory::default(), layout, top: TEXT, entries: HashMap::default(), next_entry: 0 };
    if import_address(program.imports.len()) > TEXT {
        return Err(Diagnostic::new(Code::Limit, "the simulator is limited to 50,000 undefined functions"));
    }
    let places = loader.place(variables, limits.memory_bytes).ok_or_else(|| too_large(limits.memory_bytes))?;
    loader.fill(&places)?;
    Ok((loader.memory, loader.layout))
}

impl Loader<'_> {
    fn take(&mut self, size: u64, align: Align) -> u64 {
        let start = align.round_up(self.top);
        self.top = (start + size).min(STACK_BOTTOM);
        start
    }

    fn start_region(&mut self) -> u64 {
        self.top = self.top.next_multiple_of(PAGE as u64) + PAGE as u64;
        self.top
    }

    fn define(&mut self, symbol: Symbol, address: u64) {
        self.layout.addresses[symbol.index()] = address;
    }

    fn place_data(&mut self, places: &mut [u64], constants: bool) {
        for (data, place) in self.program.contents.data.iter().zip(places) {
            if is_constant(data) == constants {
                *place = self.take(data.size, data.placement.align);
                data.symbol.inspect(|&symbol| self.define(symbol, *place));
            }
        }
    }

    /// Gives every symbol an address, and returns that of each piece of data.
    fn place(&mut self, variables: &[u64], limit: u64) -> Option<Vec<u64>> {
        let Program { contents, unit, .. } = self.program;
        let mut places = vec![0; contents.data.len()];
        self.take(contents.text.len() as u64, Align::ONE);
        contents.labels.iter().for_each(|&(symbol, address)| self.define(symbol, address));
        let text_end = self.top;

        let constants = self.start_region();
        let indirect = contents.relocations.iter().filter(|relocation| relocation.kind.to != Referent::Symbol);
        self.next_entry = self.take(16 * indirect.count().min(4 * unit.symbols.len()) as u64, Align::ONE);
        self.place_data(&mut places, true);
        let constants = constants..self.top;

        let writable = self.start_region();
        self.place_data(&mut places, false);
        for &(symbol, derived) in &unit.derived {
            if let Derived::Common { size, align } = derived {
                let address = self.take(size, align);
                self.define(symbol, address);
            }
        }
        let writable = writable..self.top;
        need(self.top - constants.start <= limit.saturating_add(4 * PAGE as u64))?;

        self.start_region();
        self.place_undefined(variables);
        self.resolve_aliases();
        self.layout.heap = self.start_region();
        let regions =
            [(writable, READ | WRITE), (LIBRARY_DATA, READ | WRITE), (TEXT..text_end, READ), (constants, READ)];
        for (region, rights) in regions {
            self.memory.map(region.start, region.end, rights)?;
        }
        Some(places)
    }

    /// What is weak and undefined is null. Using any other variable that nobody has is a fault that names it.
    fn place_undefined(&mut self, variables: &[u64]) {
        let Program { unit, imports, interface, .. } = self.program;
        let is_weak = |symbol: Symbol| unit.symbols[symbol].binding == Binding::Weak;
        for (index, import) in imports.iter().enumerate().filter(|(_, import)| !is_weak(import.symbol)) {
            self.define(import.symbol, import_address(index));
        }
        for (name, &address) in interface.variables.iter().zip(variables) {
            let Some(symbol) = unit.find(name.as_bytes()) else { continue };
            if address != 0 || is_weak(symbol) {
                self.define(symbol, address);
            } else {
                let address = self.take(PAGE as u64, Align::ONE);
                self.define(symbol, address);
                self.layout.missing.push((address, symbol));
            }
        }
    }

    /// An alias may name another, defined later.
    fn resolve_aliases(&mut self) {
        let derived = &self.program.unit.derived;
        let aliases: HashMap<Symbol, Derived> = derived.iter().copied().collect();
        for &(symbol, _) in derived {
            let mut target = symbol;
            let mut distance = 0;
            for _ in 0..derived.len() {
                let Some(&Derived::Alias { of, offset, .. }) = aliases.get(&target) else { break };
                target = of;
                distance = offset.wrapping_add(distance);
            }
            self.define(symbol, self.layout.addresses[target.index()].wrapping_add_signed(distance));
        }
    }

    fn put_word(&mut self, address: u64, word: u64) {
        self.memory.fill(address, &word.to_le_bytes()[..self.program.word_bytes() as usize]);
    }

    fn fill(&mut self, places: &[u64]) -> Result {
        let Program { contents, unit, .. } = self.program;
        if let Some(indirect) = unit.symbols.values().find(|symbol| symbol.kind == SymbolKind::IFunc) {
            bail!(Unsupported, indirect.position, "the simulator does not run the resolver of an `ifunc`");
        }
        self.put_word(THREAD_BLOCK, THREAD_BLOCK);
        self.put_word(THREAD_BLOCK + GUARD_OFFSET, GUARD);
        self.memory.fill(TEXT, &contents.text);
        for relocation in &contents.relocations {
            self.relocate(relocation).ok_or_else(|| Diagnostic::internal("the loader cannot fill in a reference"))?;
        }
        for (data, &place) in contents.data.iter().zip(places).filter(|(data, _)| data.size > 0) {
            self.memory.fill(place, &data.bytes);
            for fixup in &data.fixups {
                let origin = if fixup.is_relative { place + fixup.offset } else { 0 };
                let value = self.address(fixup.symbol, fixup.addend).wrapping_sub(origin);
                self.memory.fill(place + fixup.offset, &value.to_le_bytes()[..fixup.bytes.into()]);
            }
        }
        self.layout.constructors = self.listed(SectionKind::InitArray);
        self.layout.destructors = self.listed(SectionKind::FiniArray);
        self.layout.destructors.reverse();
        Ok(())
    }

    fn address(&self, symbol: Symbol, addend: i64) -> u64 {
        self.layout.addresses[symbol.index()].wrapping_add_signed(addend)
    }

    /// The functions in the sections of a kind, by the priorities that their names end in.
    fn listed(&self, kind: SectionKind) -> Vec<u64> {
        let mut functions = Vec::new();
        for data in self.program.contents.data.iter().filter(|data| data.placement.section.kind == kind) {
            let name = String::from_utf8_lossy(&data.placement.section.name);
            let priority = name.rsplit('.').next().and_then(|digits| digits.parse().ok()).unwrap_or(u32::MAX);
            functions.extend(data.fixups.iter().map(|fixup| (priority, self.address(fixup.symbol, fixup.addend))));
        }
        functions.order_by(|function| function.0);
        functions.into_iter().map(|function| function.1).collect()
    }

    /// There is one thread, so a thread-local variable lies among the others.
    fn entry(&mut self, symbol: Symbol, referent: Referent) -> u64 {
        if let Some(&entry) = self.entries.get(&(symbol, referent as u8)) {
            return entry;
        }
        let address = self.address(symbol, 0);
        let offset = address.wrapping_sub(THREAD_BLOCK);
        let [first, second] = match referent {
            Referent::ThreadOffsetEntry => [offset, 0],
            Referent::ThreadModuleEntry => [0, address],
            Referent::ThreadDescriptor => [RESOLVER, offset],
            _ => [address, 0],
        };
        let entry = self.next_entry;
        self.next_entry += 16;
        self.put_word(entry, first);
        self.put_word(entry + u64::from(self.program.word_bytes()), second);
        self.entries.insert((symbol, referent as u8), entry);
        entry
    }

    fn relocate(&mut self, &Relocation { offset, kind, symbol, addend }: &Relocation) -> Option<()> {
        let target = match (kind.to, kind.part) {
            // This only marks the call for a linker.
            (Referent::ThreadDescriptor, Part::Call) => return Some(()),
            (Referent::Symbol, _) => self.address(symbol, addend),
            (referent, _) => self.entry(symbol, referent).wrapping_add_signed(addend),
        };
        let place = TEXT + u64::from(offset);
        if kind.part == Part::LongCall {
            self.fill_in(Part::Upper, place, target)?;
            return self.fill_in(Part::Lower, place + 4, target);
        }
        self.fill_in(kind.part, place, target)
    }

    fn fill_in(&mut self, part: Part, place: u64, target: u64) -> Option<()> {
        let word = (self.program.processor.relocate)(self.memory.number(place, 4)? as u32, part, place, target)?;
        self.memory.fill(place, &word.to_le_bytes());
        Some(())
    }
}
