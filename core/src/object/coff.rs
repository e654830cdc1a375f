//! COFF objects for x86-64 (Microsoft's "PE Format").

use super::builder::{Builder, Definition, commons, homeless, rejected};
use super::{
    Binding, CodeInfo, Data, Fixup, MachineCode, Part, Placement, Reference, Referent, Relocation, Section,
    SectionKind, SymbolKind, Unit, Writer, seh,
};
use crate::prelude::*;
use crate::support::{Align, Symbol};
use object::pe::{self, RelocationType};
use object::write::{self, SectionId, SymbolId, SymbolSection};

pub struct CoffInfo {
    pub code: CodeInfo,
    /// Whether the linker and the C library are Microsoft's, and not MinGW's.
    pub is_msvc: bool,
}

macro_rules! rows {
    ($($part:expr => $kind:ident,)*) => { &[$(($part, (pe::$kind, stringify!($kind)))),*] };
}

const RELOCATIONS: &[(Part, (RelocationType, &str))] = rows! {
    Part::Absolute(8) => IMAGE_REL_AMD64_ADDR64,
    Part::Absolute(4) => IMAGE_REL_AMD64_ADDR32,
    Part::Distance(4) => IMAGE_REL_AMD64_REL32,
    Part::Call => IMAGE_REL_AMD64_REL32,
    Part::InSection => IMAGE_REL_AMD64_SECREL,
    Part::InImage => IMAGE_REL_AMD64_ADDR32NB,
};

pub fn relocation(reference: Reference) -> Result<(RelocationType, &'static str)> {
    let row = RELOCATIONS.iter().find(|row| Referent::Symbol.by(row.0) == reference);
    row.map(|row| row.1).ok_or_else(|| Diagnostic::new(Code::Unsupported, "COFF has no relocation for this address"))
}

/// Four bytes that name a thread-local variable, or a place in debug info, hold an offset in its section.
pub(super) fn reference(unit: &Unit, data: &Data, fixup: &Fixup) -> Reference {
    let is_thread_local = matches!(unit.symbols[fixup.symbol].kind, SymbolKind::ThreadLocal(_));
    let is_offset = fixup.bytes == 4 && (is_thread_local || data.placement.section.kind == SectionKind::ToolData);
    if is_offset { Referent::Symbol.by(Part::InSection) } else { fixup.reference() }
}

const SECTIONS: &[(&str, &str)] = &[
    (".text", ".text"),
    (".rodata", ".rdata"),
    (".data.rel.ro", ".rdata"),
    (".data", ".data"),
    (".bss", ".bss"),
    (".tdata", ".tls$"),
];

const DEFAULT_PRIORITY: u32 = 65535;

/// Its name, its flags as assembly writes them, and its kind.
pub(super) fn describe(info: &CoffInfo, section: &Section) -> (Vec<u8>, &'static str, object::SectionKind) {
    let digits = section.name.rsplit(|&byte| byte == b'.').next().and_then(|last| str::from_utf8(last).ok());
    let priority = digits.and_then(|digits| digits.parse().ok()).filter(|&priority| priority < DEFAULT_PRIORITY);
    // A linker sorts these by name. MinGW runs its constructors from last to first.
    let list = match (section.kind, info.is_msvc, priority) {
        (SectionKind::InitArray, true, None) => Some(".CRT$XCU".to_owned()),
        (SectionKind::InitArray, true, Some(priority)) => Some(format!(".CRT$XCT{priority:05}")),
        (SectionKind::FiniArray, true, _) => {
            Some(format!(".CRT$XTX{:05}", DEFAULT_PRIORITY - priority.unwrap_or(DEFAULT_PRIORITY)))
        }
        (kind @ (SectionKind::InitArray | SectionKind::FiniArray), false, _) => {
            let stem = if kind == SectionKind::InitArray { ".ctors" } else { ".dtors" };
            Some(priority.map_or(stem.to_owned(), |priority| format!("{stem}.{:05}", DEFAULT_PRIORITY - priority)))
        }
        _ => None,
    };
    let usual = section.counterpart(SECTIONS);
    let (letters, kind) = match section.kind {
        SectionKind::Text => ("xr", object::SectionKind::Text),
        SectionKind::Zero => ("bw", object::SectionKind::UninitializedData),
        SectionKind::ToolData | SectionKind::ToolNote => ("drD", object::SectionKind::Debug),
        SectionKind::ReadOnly | SectionKind::Note => ("dr", object::SectionKind::ReadOnlyData),
        _ if usual == Some(".rdata") || list.is_some() && info.is_msvc => ("dr", object::SectionKind::ReadOnlyData),
        _ => ("dw", object::SectionKind::Data),
    };
    (list.map(String::into_bytes).or(usual.map(Into::into)).unwrap_or_else(|| section.name.to_vec()), letters, kind)
}

/// What tells a linker of the symbols that a DLL exports.
pub(super) fn export_directives(info: &CoffInfo, unit: &Unit) -> Result<Vec<u8>> {
    let (flag, variable) = if info.is_msvc { ("/EXPORT", ",DATA") } else { ("-export", ",data") };
    let mut text = String::new();
    for data in unit.symbols.values().filter(|data| data.is_dll_export && data.is_defined) {
        let name = data.display_name();
        ensure!(!name.contains('"'), Unsupported, data.position, "an exported name cannot have a quotation mark");
        put!(text, " {flag}:\"{name}\"{}", if data.kind == SymbolKind::Function { "" } else { variable });
    }
    Ok(text.into_bytes())
}

/// A symbol's number of its section has 16 bits, of which the highest values mean other things.
const MAX_SECTIONS: usize = 0xFEFF;

pub struct CoffWriter {
    info: &'static CoffInfo,
    file: Builder,
    sections: HashMap<Section, SectionId>,
    groups: Vec<(Symbol, SectionId)>,
    relocations: Vec<(Definition, Reference, Symbol, i64)>,
}

impl CoffWriter {
    pub fn new(info: &'static CoffInfo) -> Self {
        let file = Builder::new(object::BinaryFormat::Coff, info.code.architecture, info.code.padding);
        Self { info, file, sections: HashMap::default(), groups: Vec::new(), relocations: Vec::new() }
    }

    fn append(&mut self, placement: &Placement, bytes: &[u8], size: u64) -> Definition {
        let section = &placement.section;
        let id = self.sections.get(section).copied().unwrap_or_else(|| {
            let (name, _, kind) = describe(self.info, section);
            let id = self.file.object.add_section(Vec::new(), name, kind);
            // This must come before the symbol of its comdat.
            self.file.object.section_symbol(id);
            self.groups.extend(section.group.map(|group| (group, id)));
            self.sections.insert(section.clone(), id);
            id
        });
        self.file.append(id, placement, bytes, size)
    }

    fn code(
        &mut self,
        placement: &Placement,
        bytes: &[u8],
        labels: &[(u32, Symbol)],
        relocations: &[Relocation],
    ) -> Definition {
        let home = self.append(placement, bytes, bytes.len() as u64);
        self.file.define_labels(home, labels);
        self.relocations.extend(relocations.iter().map(|own| (home.at(own.offset), own.kind, own.symbol, own.addend)));
        home
    }

    /// Adds a function's record to `.xdata`, and to `.pdata` its start, its end and that record.
    fn unwinding(&mut self, unit: &mut Unit, code: &MachineCode, home: Definition, group: Option<Symbol>) -> Result {
        let handlers = code.take_table(unit);
        let Some(record) = seh::record(code)? else { return Ok(()) };
        let [xdata, pdata] = [".xdata", ".pdata"].map(|name| Placement {
            section: Section { group, ..Section::new(name, SectionKind::ReadOnly) },
            align: Align::of(4),
        });
        let in_image = Referent::Symbol.by(Part::InImage);
        let own = self.append(&xdata, &record, record.len() as u64);
        if let Some((personality, table)) = handlers {
            let field = self.append(&xdata, &[0; 4], 4);
            self.relocations.push((field, in_image, personality, 0));
            self.data(unit, &Data { placement: xdata, ..table })?;
        }
        let entry = self.append(&pdata, &[0; 12], 12);
        for (offset, target) in [(0u32, home), (4, home.at(home.size)), (8, own)] {
            let label = unit.label("unwind");
            self.file.define(label, target);
            self.relocations.push((entry.at(offset), in_image, label, 0));
        }
        Ok(())
    }

    fn add_symbol(
        &mut self,
        unit: &Unit,
        symbol: Symbol,
        common: Option<(u64, Align)>,
        grouped: &HashSet<SectionId>,
    ) -> SymbolId {
        let data = &unit.symbols[symbol];
        let definition = self.file.definition(symbol);
        let (section, value, size) = match (definition, common) {
            (Some(home), _) => (SymbolSection::Section(home.section), home.offset, 0),
            // A linker aligns it by its size.
            (None, Some((size, align))) => (SymbolSection::Common, 0, align.round_up(size)),
            (None, None) => (SymbolSection::Undefined, 0, 0),
        };
        let is_local = matches!(data.binding, Binding::Temporary | Binding::Local);
        self.file.object.add_symbol(write::Symbol {
            name: data.name.to_vec(),
            value,
            size,
            kind: if data.kind == SymbolKind::Function { object::SymbolKind::Text } else { object::SymbolKind::Data },
            scope: if is_local { object::SymbolScope::Compilation } else { object::SymbolScope::Linkage },
            weak: data.binding == Binding::Weak && !definition.is_some_and(|home| grouped.contains(&home.section)),
            section,
            flags: object::SymbolFlags::None,
        })
    }

    fn add_symbols(&mut self, unit: &Unit) -> Result<HashMap<Symbol, SymbolId>> {
        let commons = commons(unit);
        let grouped = self.groups.iter().map(|group| group.1).collect();
        let mut ids = HashMap::default();
        self.groups.order_by(|group| group.0);
        for members in self.groups.clone().chunk_by(|a, b| a.0 == b.0) {
            let (group, _) = members[0];
            let sections: Vec<SectionId> = members.iter().map(|member| member.1).collect();
            let is_member = self.file.definition(group).is_some_and(|home| sections.contains(&home.section));
            ensure!(
                is_member,
                Unsupported,
                unit.symbols[group].position,
                "in COFF, a comdat must be named after one of its members"
            );
            let symbol = self.add_symbol(unit, group, None, &grouped);
            ids.insert(group, symbol);
            self.file.object.add_comdat(write::Comdat { kind: object::ComdatKind::Any, symbol, sections });
        }
        let mentioned: HashSet<Symbol> = self.relocations.iter().map(|relocation| relocation.2).collect();
        for symbol in unit.symbols.keys().filter(|&symbol| !unit.is_temporary(symbol)) {
            let common = commons.get(&symbol).copied();
            let is_needed = self.file.definition(symbol).is_some() || common.is_some() || mentioned.contains(&symbol);
            if is_needed && !ids.contains_key(&symbol) {
                ids.insert(symbol, self.add_symbol(unit, symbol, common, &grouped));
            }
        }
        Ok(ids)
    }
}

impl Writer for CoffWriter {
    fn function(&mut self, unit: &mut Unit, code: &MachineCode, placement: &Placement) -> Result {
        let bytes = [code.bytes, self.info.code.padding.filter(|_| code.ends_in_call).as_slice()].concat();
        let home =
            self.code(&placement.at_least(self.info.code.function_align), &bytes, &code.labels, code.relocations);
        self.file.define(code.symbol, home);
        self.unwinding(unit, code, home, placement.section.group)
    }

    fn data(&mut self, unit: &Unit, data: &Data) -> Result {
        let home = self.append(&data.placement, &data.bytes, data.size);
        data.symbol.inspect(|&symbol| self.file.define(symbol, home));
        let pending = |fixup: &Fixup| (home.at(fixup.offset), reference(unit, data, fixup), fixup.symbol, fixup.addend);
        self.relocations.extend(data.fixups.iter().map(pending));
        Ok(())
    }

    fn finish(mut self: Box<Self>, unit: &mut Unit) -> Result<Vec<u8>> {
        for fragment in &unit.fragments {
            self.code(&fragment.placed(&self.info.code), &fragment.bytes, &fragment.labels, &fragment.relocations);
        }
        ensure!(self.sections.len() < MAX_SECTIONS, Limit, 0u32, "a COFF object is limited to {MAX_SECTIONS} sections");
        self.file.define_aliases(unit)?;
        let ids = self.add_symbols(unit)?;
        for (place, reference, symbol, addend) in core::mem::take(&mut self.relocations) {
            let (typ, _) = relocation(reference).map_err(|error| error.at(unit.symbols[symbol].position))?;
            let (symbol, addend) = match (ids.get(&symbol), self.file.definition(symbol)) {
                (Some(&id), _) => (id, addend),
                (None, Some(home)) => {
                    (self.file.object.section_symbol(home.section), addend.wrapping_add(home.offset as i64))
                }
                (None, None) => return Err(homeless(unit, symbol)),
            };
            let relocation = write::Relocation {
                offset: place.offset,
                symbol,
                addend,
                flags: object::RelocationFlags::Coff { typ },
            };
            self.file.object.add_relocation(place.section, relocation).map_err(rejected)?;
        }
        let exports = export_directives(self.info, unit)?;
        if !exports.is_empty() {
            let id = self.file.object.add_section(Vec::new(), b".drectve".into(), object::SectionKind::Linker);
            self.file.object.section_mut(id).set_data(exports, 1);
        }
        self.file.object.write().map_err(rejected)
    }
}
