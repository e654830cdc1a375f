//! Mach-O objects.
//!
//! A linker cuts each section at its symbols, into *atoms* that it keeps or drops one by one. So every definition gets
//! a symbol, and a place inside one is that symbol and an offset.

use super::builder::{Builder, Definition, commons, homeless, rejected};
use super::unwind::Unwinding;
use super::{
    Binding, CallFrame, CodeInfo, Data, Fragment, MachineCode, Part, Placement, Reference, Referent, Relocation,
    Section, SectionKind, SymbolKind, Unit, Writer,
};
use crate::prelude::*;
use crate::support::{Symbol, Visibility};
use alloc::borrow::Cow;
use object::macho::{self, SectionFlags};
use object::write::{self, SectionId, SymbolId, SymbolSection};

pub struct MachOInfo {
    pub code: CodeInfo,
    pub relocations: &'static [RelocationRow],
}

pub struct RelocationRow {
    pub reference: Reference,
    pub kind: macho::RelocationType,
    pub name: &'static str,
    pub is_relative: bool,
}

/// Each row is a reference, its type, and whether that counts from its own place.
macro_rules! macho_relocations {
    ($($reference:expr => $kind:ident $is_relative:literal,)*) => {
        &[$($crate::object::RelocationRow {
            reference: $reference,
            kind: object::macho::$kind,
            name: stringify!($kind),
            is_relative: $is_relative,
        }),*]
    };
}
pub(crate) use macho_relocations;

impl MachOInfo {
    pub fn relocation(&self, reference: Reference) -> Result<&'static RelocationRow> {
        let row = self.relocations.iter().find(|row| row.reference == reference);
        row.ok_or_else(|| Diagnostic::new(Code::Unsupported, "Mach-O cannot put an address in a field of this size"))
    }
}

/// Each of the usual sections, as assembly writes it.
const SECTIONS: &[(&str, &str)] = &[
    (".text", "__TEXT,__text,regular,pure_instructions"),
    (".rodata", "__TEXT,__const"),
    (".gcc_except_table", "__TEXT,__gcc_except_tab"),
    (".eh_frame", "__TEXT,__eh_frame,coalesced,no_toc+strip_static_syms+live_support"),
    (".data.rel.ro", "__DATA,__const"),
    (".data", "__DATA,__data"),
    (".bss", "__DATA,__bss,zerofill"),
    (".tdata", "__DATA,__thread_data,thread_local_regular"),
    (".tbss", "__DATA,__thread_bss,thread_local_zerofill"),
    (".tvars", "__DATA,__thread_vars,thread_local_variables"),
    (".init_array", "__DATA,__mod_init_func,mod_init_funcs"),
];

/// The words for a section's type and attributes, with their bits (`mach-o/loader.h`).
const SECTION_WORDS: &[(&str, u32)] = &[
    ("regular", 0),
    ("zerofill", 1),
    ("cstring_literals", 2),
    ("literal_pointers", 5),
    ("mod_init_funcs", 9),
    ("mod_term_funcs", 0xA),
    ("coalesced", 0xB),
    ("thread_local_regular", 0x11),
    ("thread_local_zerofill", 0x12),
    ("thread_local_variables", 0x13),
    ("debug", 0x0200_0000),
    ("live_support", 0x0800_0000),
    ("no_dead_strip", 0x1000_0000),
    ("strip_static_syms", 0x2000_0000),
    ("no_toc", 0x4000_0000),
    ("pure_instructions", 0x8000_0400),
];

/// A section as `segment,name,type,attributes`, and the bits of the last two.
pub(super) fn specifier(section: &Section) -> Result<(Cow<'_, str>, u32)> {
    let own = String::from_utf8_lossy(&section.name);
    let text = match section.counterpart(SECTIONS) {
        Some(usual) => usual.into(),
        None if section.kind == SectionKind::ToolData => format!("__DWARF,__{},regular,debug", &own[1..]).into(),
        None if section.kind == SectionKind::Text && own.matches(',').count() == 1 => {
            format!("{own},regular,pure_instructions").into()
        }
        None => own,
    };
    let is_name = |part: &str| {
        (1..=16).contains(&part.len()) && part.bytes().all(|own| own.is_ascii_alphanumeric() || b"_.".contains(&own))
    };
    let words = text.split(',').skip(2).flat_map(|part| part.split('+'));
    let bits = words.map(|word| Some(SECTION_WORDS.iter().find(|row| row.0 == word.trim())?.1));
    let bits = bits.collect::<Option<Vec<u32>>>().map(|bits| bits.into_iter().fold(0, |all, own| all | own));
    let has_names = text.split(',').take(2).filter(|part| is_name(part.trim())).count() == 2;
    let Some(bits) = bits.filter(|&bits| has_names && section.kind.is_zero() == matches!(bits & 0xFF, 1 | 0x12)) else {
        let error = Diagnostic::new(Code::Unsupported, format_args!("`{text}` is not a section of Mach-O"));
        return Err(error.help("name a segment and a section, as in `__DATA,__mine`"));
    };
    Ok((text, bits))
}

struct Pending {
    place: Definition,
    /// The start of the atom that the place is in.
    atom: Symbol,
    reference: Reference,
    symbol: Symbol,
    addend: i64,
}

pub struct MachOWriter {
    info: &'static MachOInfo,
    file: Builder,
    sections: HashMap<String, SectionId>,
    /// For each label inside an atom: the atom's symbol.
    atoms: HashMap<Symbol, Symbol>,
    retained: HashSet<Symbol>,
    /// The definitions without a symbol, which get one at the end.
    nameless: Vec<Definition>,
    relocations: Vec<Pending>,
    debug_sections: Vec<(Definition, Data)>,
    unwinding: Unwinding,
}

/// Stands for the symbol of one of [`MachOWriter::nameless`].
const FIRST_NAMELESS: usize = 1 << 31;

impl MachOWriter {
    pub fn new(info: &'static MachOInfo, frame: &CallFrame) -> Self {
        let mut file = Builder::new(object::BinaryFormat::MachO, info.code.architecture, info.code.padding);
        file.object.set_subsections_via_symbols();
        Self {
            info,
            file,
            sections: HashMap::default(),
            atoms: HashMap::default(),
            retained: HashSet::default(),
            nameless: Vec::new(),
            relocations: Vec::new(),
            debug_sections: Vec::new(),
            unwinding: Unwinding::new(frame, 8),
        }
    }

    fn append(&mut self, placement: &Placement, bytes: &[u8], size: u64) -> Result<Definition> {
        let (text, bits) = specifier(&placement.section)?;
        let names: Vec<&str> = text.split(',').take(2).map(str::trim).collect();
        let id = *self.sections.entry(names.join(",")).or_insert_with(|| {
            let is_zero = placement.section.kind.is_zero();
            let kind = if is_zero { object::SectionKind::UninitializedData } else { object::SectionKind::Data };
            let id = self.file.object.add_section(names[0].into(), names[1].into(), kind);
            self.file.object.section_mut(id).flags =
                object::SectionFlags::MachO { flags: SectionFlags(bits), reserved2: 0 };
            id
        });
        Ok(self.file.append(id, placement, bytes, size))
    }

    /// Starts an atom, and returns its symbol.
    fn start_atom(&mut self, symbol: Option<Symbol>, home: Definition, section: &Section) -> Symbol {
        let atom = symbol.unwrap_or(Symbol::new(FIRST_NAMELESS + self.nameless.len()));
        match symbol {
            Some(symbol) => self.file.define(symbol, home),
            None => self.nameless.push(home),
        }
        self.retained.extend(section.retained.then_some(atom));
        atom
    }

    fn definition(&self, symbol: Symbol) -> Option<Definition> {
        symbol.index().checked_sub(FIRST_NAMELESS).map(|index| self.nameless[index]).or(self.file.definition(symbol))
    }

    fn fill_in(&mut self, atom: Symbol, home: Definition, labels: &[(u32, Symbol)], relocations: &[Relocation]) {
        self.file.define_labels(home, labels);
        self.atoms.extend(labels.iter().map(|label| (label.1, atom)));
        for &Relocation { offset, kind, symbol, addend } in relocations {
            self.relocations.push(Pending { place: home.at(offset), atom, reference: kind, symbol, addend });
        }
    }

    fn fragment(&mut self, unit: &mut Unit, fragment: &Fragment) -> Result {
        let placement = fragment.placed(&self.info.code);
        let home = self.append(&placement, &fragment.bytes, fragment.bytes.len() as u64)?;
        let atom = self.start_atom(None, home, &placement.section);
        self.fill_in(atom, home, &fragment.labels, &fragment.relocations);
        for procedure in &fragment.procedures {
            let named = fragment.labels.iter().find(|label| label.0 == procedure.start && !unit.is_temporary(label.1));
            let Some(&(_, start)) = named.filter(|_| procedure.personality.is_none()) else {
                bail!(Unsupported, 0u32, "on macOS, a procedure in assembly needs a name, and can have no personality");
            };
            self.unwinding.add(start, procedure);
        }
        Ok(())
    }

    fn add_symbol(&mut self, unit: &Unit, symbol: Symbol, common: Option<(u64, crate::support::Align)>) -> SymbolId {
        let data = unit.symbols.get(symbol);
        let definition = self.definition(symbol);
        let binding = data.map_or(Binding::Temporary, |data| data.binding);
        let scope = match binding {
            Binding::Temporary | Binding::Local => object::SymbolScope::Compilation,
            _ if data.is_some_and(|data| data.is_defined && data.visibility == Visibility::Hidden) => {
                object::SymbolScope::Linkage
            }
            _ => object::SymbolScope::Dynamic,
        };
        let (section, value, size) = match (definition, common) {
            (Some(home), _) => (SymbolSection::Section(home.section), home.offset, home.size),
            (None, Some((size, align))) => (SymbolSection::Common, align.bytes(), size),
            (None, None) => (SymbolSection::Undefined, 0, 0),
        };
        // A linker drops the names that start with `l`.
        let name = if binding == Binding::Temporary {
            format!("l{}", symbol.index()).into()
        } else {
            unit.written_name(symbol).into()
        };
        let (kind, weak, flags) = (object::SymbolKind::Data, binding == Binding::Weak, object::SymbolFlags::None);
        let id = self.file.object.add_symbol(write::Symbol { name, value, size, kind, scope, weak, section, flags });

        let is_inside = |atom| self.definition(atom).is_some_and(|start| start.offset != value);
        let is_inside = self
            .atoms
            .get(&symbol)
            .is_some_and(|&atom| is_inside(atom) && data.is_some_and(|data| data.by_hand.is_none()));
        let marks = [(self.retained.contains(&symbol), macho::N_NO_DEAD_STRIP), (is_inside, macho::N_ALT_ENTRY)];
        if let object::SymbolFlags::MachO { n_desc, .. } = self.file.object.symbol_flags_mut(id) {
            marks.into_iter().filter(|mark| mark.0).for_each(|mark| *n_desc |= mark.1);
        }
        id
    }

    /// The symbol that the file has for a place, and the offset from that.
    fn nearest(&self, unit: &Unit, symbol: Symbol) -> (Symbol, i64) {
        let atom = self.atoms.get(&symbol).copied().filter(|_| unit.is_temporary(symbol));
        let places = atom.and_then(|atom| Some((atom, self.definition(symbol)?, self.definition(atom)?)));
        places.map_or((symbol, 0), |(atom, own, start)| (atom, own.offset.wrapping_sub(start.offset) as i64))
    }

    fn relocate(&mut self, unit: &Unit) -> Result {
        let commons = commons(unit);
        let mut ids: HashMap<Symbol, SymbolId> = HashMap::default();
        let mut id_of = |writer: &mut Self, symbol: Symbol| {
            *ids.entry(symbol).or_insert_with(|| writer.add_symbol(unit, symbol, commons.get(&symbol).copied()))
        };
        let is_named = |writer: &Self, symbol: Symbol| {
            let starts_atom = !writer.atoms.contains_key(&symbol) || !unit.is_temporary(symbol);
            writer.definition(symbol).is_some() && starts_atom || commons.contains_key(&symbol)
        };
        let nameless = (0..self.nameless.len()).map(|index| Symbol::new(FIRST_NAMELESS + index));
        for symbol in unit.symbols.keys().chain(nameless) {
            if is_named(self, symbol) {
                id_of(self, symbol);
            }
        }
        for Pending { place, atom, reference, symbol, addend } in core::mem::take(&mut self.relocations) {
            let (symbol, inside) = self.nearest(unit, symbol);
            if unit.is_temporary(symbol) && self.definition(symbol).is_none() {
                return Err(homeless(unit, symbol));
            }
            let mut addend = addend.wrapping_add(inside);
            let mut row = self.info.relocation(reference);
            let mut subtractor = None;
            let is_in_code = unit.symbols.get(atom).is_some_and(|data| data.kind == SymbolKind::Function);
            if let (Referent::Symbol, Part::Distance(_), false) =
                (reference.to, reference.part, is_in_code && row.is_ok())
            {
                // In data, a distance is an address less that of the atom which holds it.
                addend =
                    addend.wrapping_sub(self.definition(atom).map_or(0, |start| place.offset - start.offset) as i64);
                subtractor = Some(id_of(self, atom));
                row = self.info.relocation(Referent::Symbol.by(Part::Absolute(8)));
            }
            let r_length = if matches!(reference.part, Part::Absolute(8) | Part::Distance(8)) { 3 } else { 2 };
            let row = row.map_err(|error| error.at(unit.symbols[symbol].position))?;
            let flags = object::RelocationFlags::MachO { r_type: row.kind, r_pcrel: row.is_relative, r_length };
            let relocation = write::Relocation { offset: place.offset, symbol: id_of(self, symbol), addend, flags };
            self.file.object.add_relocation_with_subtractor(place.section, relocation, subtractor).map_err(rejected)?;
        }
        Ok(())
    }

    /// Each section's address in the object. Those that take room in the file come first.
    fn addresses(&mut self) -> HashMap<SectionId, u64> {
        let mut ids: Vec<SectionId> = self.sections.values().copied().collect();
        ids.order_by(|&id| (self.file.object.section(id).is_bss(), id));
        let mut end = 0u64;
        let place = |id| {
            let (size, align) = self.file.extent(id);
            let start = align.round_up(end);
            end = start + size;
            (id, start)
        };
        ids.into_iter().map(place).collect()
    }

    /// A debugger reads the object itself, so these fields hold the addresses that it has there.
    fn relocate_debug_info(&mut self) -> Result {
        let addresses = self.addresses();
        let r_type = self.info.relocation(Referent::Symbol.by(Part::Absolute(8)))?.kind;
        for (home, data) in core::mem::take(&mut self.debug_sections) {
            for fixup in &data.fixups {
                let offset = home.offset + fixup.offset;
                let Some(target) = self.definition(fixup.symbol).filter(|_| fixup.bytes == 8) else {
                    let field = &mut self.file.object.section_mut(home.section).data_mut()[offset as usize..][..4];
                    field.copy_from_slice(&(fixup.addend as u32).to_le_bytes());
                    continue;
                };
                let symbol = self.file.object.section_symbol(target.section);
                let addend = (addresses[&target.section] + target.offset) as i64 + fixup.addend;
                let flags = object::RelocationFlags::MachO { r_type, r_pcrel: false, r_length: 3 };
                let relocation = write::Relocation { offset, symbol, addend, flags };
                self.file.object.add_relocation(home.section, relocation).map_err(rejected)?;
            }
        }
        Ok(())
    }

    fn add_frames(&mut self, unit: &Unit) -> Result {
        let Some(frames) = self.unwinding.finish()? else { return Ok(()) };
        let first = self.relocations.len();
        self.data(unit, &frames)?;
        let personalities = &self.unwinding.personalities;
        for own in self.relocations[first..].iter_mut().filter(|own| personalities.contains(&own.symbol)) {
            own.reference.to = Referent::TableEntry;
        }
        Ok(())
    }
}

impl Writer for MachOWriter {
    fn function(&mut self, _: &mut Unit, code: &MachineCode, placement: &Placement) -> Result {
        let placement = placement.at_least(self.info.code.function_align);
        let home = self.append(&placement, code.bytes, code.bytes.len() as u64)?;
        let atom = self.start_atom(Some(code.symbol), home, &placement.section);
        self.fill_in(atom, home, &code.labels, code.relocations);
        if let Some(procedure) = code.procedure(code.handlers.map(|own| own.personality)) {
            self.unwinding.add(atom, &procedure);
        }
        Ok(())
    }

    fn data(&mut self, _: &Unit, data: &Data) -> Result {
        let home = self.append(&data.placement, &data.bytes, data.size)?;
        if data.placement.section.kind == SectionKind::ToolData {
            self.debug_sections.push((home, data.clone()));
            return Ok(());
        }
        let atom = self.start_atom(data.symbol, home, &data.placement.section);
        for fixup in &data.fixups {
            let (place, reference) = (home.at(fixup.offset), fixup.reference());
            self.relocations.push(Pending { place, atom, reference, symbol: fixup.symbol, addend: fixup.addend });
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, unit: &mut Unit) -> Result<Vec<u8>> {
        for fragment in core::mem::take(&mut unit.fragments) {
            self.fragment(unit, &fragment)?;
        }
        self.add_frames(unit)?;
        self.file.define_aliases(unit)?;
        for &(alias, derived) in &unit.derived {
            if let super::Derived::Alias { of, .. } = derived {
                self.atoms.insert(alias, self.atoms.get(&of).copied().unwrap_or(of));
            }
        }
        self.relocate(unit)?;
        self.relocate_debug_info()?;
        let [major, minor, patch] = unit.system_version.map(u32::from);
        let mut version = write::MachOBuildVersion::default();
        version.platform = macho::PLATFORM_MACOS;
        version.minos = macho::Version(major << 16 | minor << 8 | patch);
        self.file.object.set_macho_build_version(version);
        self.file.object.write().map_err(rejected)
    }
}
