//! Relocatable ELF objects.

mod index;
mod info;

pub use info::{Claims, ElfInfo, Protection};

use super::builder::{Builder, Definition, commons, homeless, rejected};
use super::unwind::Unwinding;
use super::{
    Binding, BuildAttributes, CallFrame, Data, Fragment, MachineCode, Placement, Relocation, Section, SectionKind,
    SymbolKind, Unit, Writer,
};
use crate::prelude::*;
use crate::support::{Align, Symbol, Visibility};
use object::elf;
use object::write::{self, SectionId, SymbolId, SymbolSection};

pub(super) struct Pending {
    pub section: SectionId,
    pub offset: u64,
    pub kind: elf::RelocationType,
    pub symbol: Symbol,
    pub addend: i64,
    /// Whether a local symbol may be replaced by its section and an offset.
    pub may_use_section: bool,
}

pub struct ElfWriter {
    info: &'static ElfInfo,
    file: Builder,
    sections: HashMap<Section, SectionId>,
    groups: Vec<(Symbol, SectionId)>,
    relocations: Vec<Pending>,
    unwinding: Unwinding,
    /// Each section of the unwinding index, with the code that it describes.
    links: Vec<(SectionId, SectionId)>,
}

/// A kind of section as an ELF header says it, and as assembly does.
pub(super) struct SectionRow {
    sh_type: elf::SectionType,
    sh_flags: elf::SectionFlags,
    pub type_name: &'static str,
    pub flag_letters: &'static str,
}

impl SectionKind {
    pub(super) fn row(self) -> SectionRow {
        use elf::{SHF_ALLOC, SHF_EXECINSTR, SHF_LINK_ORDER, SHF_TLS, SHF_WRITE};
        let writable = SHF_ALLOC | SHF_WRITE;
        let (sh_type, type_name, sh_flags, flag_letters) = match self {
            Self::Text => (elf::SHT_PROGBITS, "progbits", SHF_ALLOC | SHF_EXECINSTR, "ax"),
            Self::ReadOnly => (elf::SHT_PROGBITS, "progbits", SHF_ALLOC, "a"),
            Self::Data => (elf::SHT_PROGBITS, "progbits", writable, "aw"),
            Self::Zero => (elf::SHT_NOBITS, "nobits", writable, "aw"),
            Self::ThreadData => (elf::SHT_PROGBITS, "progbits", writable | SHF_TLS, "awT"),
            Self::ThreadZero => (elf::SHT_NOBITS, "nobits", writable | SHF_TLS, "awT"),
            Self::InitArray => (elf::SHT_INIT_ARRAY, "init_array", writable, "aw"),
            Self::FiniArray => (elf::SHT_FINI_ARRAY, "fini_array", writable, "aw"),
            Self::Note => (elf::SHT_NOTE, "note", SHF_ALLOC, "a"),
            Self::UnwindIndex => (elf::SHT_ARM_EXIDX, "exidx", SHF_ALLOC | SHF_LINK_ORDER, "ao"),
            Self::ToolData => (elf::SHT_PROGBITS, "progbits", elf::SectionFlags(0), ""),
            Self::ToolNote => (elf::SHT_NOTE, "note", elf::SectionFlags(0), ""),
        };
        SectionRow { sh_type, sh_flags, type_name, flag_letters }
    }
}

impl ElfWriter {
    pub fn new(info: &'static ElfInfo, frame: &CallFrame) -> Self {
        let mut file = Builder::new(object::BinaryFormat::Elf, info.code.architecture, info.code.padding);
        file.object.flags =
            object::FileFlags::Elf { os_abi: elf::ELFOSABI_NONE, abi_version: 0, e_flags: elf::FileFlags(0) };
        let unwinding = Unwinding::new(frame, info.code.address_bytes());
        Self {
            info,
            file,
            sections: HashMap::default(),
            groups: Vec::new(),
            relocations: Vec::new(),
            unwinding,
            links: Vec::new(),
        }
    }

    fn section(&mut self, section: &Section) -> SectionId {
        if let Some(&id) = self.sections.get(section) {
            return id;
        }
        let SectionRow { sh_type, mut sh_flags, .. } = section.kind.row();
        if section.group.is_some() {
            sh_flags |= elf::SHF_GROUP;
        }
        if section.retained {
            sh_flags |= elf::SHF_GNU_RETAIN;
        }
        let kind =
            if sh_type == elf::SHT_NOBITS { object::SectionKind::UninitializedData } else { object::SectionKind::Data };
        let id = self.file.object.add_section(Vec::new(), section.name.to_vec(), kind);
        self.file.object.section_mut(id).flags = object::SectionFlags::Elf { sh_type, sh_flags };
        if section.retained
            && let object::FileFlags::Elf { os_abi, .. } = &mut self.file.object.flags
        {
            // The flag is GNU's own, and GNU ld ignores it in an object that does not say so.
            *os_abi = elf::ELFOSABI_GNU;
        }
        self.sections.insert(section.clone(), id);
        self.groups.extend(section.group.map(|group| (group, id)));
        id
    }

    /// Appends `bytes`, then zeroes up to `size`.
    fn append(&mut self, placement: &Placement, bytes: &[u8], size: u64) -> Definition {
        let section = self.section(&placement.section);
        self.file.append(section, placement, bytes, size)
    }

    /// Defines the labels of what has just been appended, and notes its relocations.
    fn fill_in(
        &mut self,
        unit: &mut Unit,
        home: Definition,
        labels: &[(u32, Symbol)],
        relocations: &[Relocation],
    ) -> Result {
        self.file.define_labels(home, labels);
        // Where addends are stored in the instruction, there may be no room for a section's offset.
        let has_addends = self.info.code.address_bytes() == 8;
        for &Relocation { offset, kind, mut symbol, mut addend } in relocations {
            let offset = home.offset + u64::from(offset);
            let mut may_use_section = has_addends && !matches!(unit.symbols[symbol].kind, SymbolKind::ThreadLocal(_));
            // A linker is shown where the upper part is, and takes the target from there.
            if kind.part.is_lower() {
                (symbol, addend, may_use_section) = (unit.label("pcrel_hi"), 0, false);
                self.file.define(symbol, Definition { offset: offset - 4, size: 0, ..home });
            }
            let kind = self.info.relocation(kind)?;
            self.relocations.push(Pending { section: home.section, offset, kind, symbol, addend, may_use_section });
        }
        Ok(())
    }

    fn fragment(&mut self, unit: &mut Unit, fragment: &Fragment) -> Result {
        let Fragment { placement, bytes, relocations, labels, procedures } = fragment;
        let is_code = placement.section.kind == SectionKind::Text;
        let home = self.append(&fragment.placed(&self.info.code), bytes, bytes.len() as u64);
        self.fill_in(unit, home, labels, relocations)?;
        if is_code && self.info.follows_eabi {
            self.map("$a", home.section, home.offset);
        }
        for procedure in procedures {
            let own = Definition { offset: home.offset + u64::from(procedure.start), size: 0, ..home };
            let symbol = unit.label("begin");
            self.file.define(symbol, own);
            if self.info.follows_eabi {
                let unwinding = procedure.can_unwind.then(|| procedure.rules.clone());
                self.index(
                    unit,
                    &MachineCode { symbol, unwinding, ..MachineCode::default() },
                    &placement.section,
                    own,
                )?;
            } else {
                self.unwinding.add(symbol, procedure);
            }
        }
        Ok(())
    }

    fn add_attributes(&mut self, attributes: &BuildAttributes) {
        if let object::FileFlags::Elf { e_flags, .. } = &mut self.file.object.flags {
            e_flags.0 = attributes.flags;
        }
        let Some(place) = &self.info.attributes else { return };
        let id = self.file.object.add_section(Vec::new(), place.name.into(), object::SectionKind::Other);
        let section = self.file.object.section_mut(id);
        section.flags = object::SectionFlags::Elf { sh_type: place.kind, sh_flags: elf::SectionFlags(0) };
        section.set_data(attributes.bytes(place.vendor), 1);
    }

    fn add_symbol(&mut self, unit: &Unit, symbol: Symbol, common: Option<(u64, Align)>) -> SymbolId {
        let data = &unit.symbols[symbol];
        let definition = self.file.definition(symbol);
        let (binding, scope) = match data.binding {
            Binding::Temporary | Binding::Local => (elf::STB_LOCAL, object::SymbolScope::Compilation),
            Binding::Global => (elf::STB_GLOBAL, object::SymbolScope::Dynamic),
            Binding::Weak => (elf::STB_WEAK, object::SymbolScope::Dynamic),
        };
        let kind = match data.kind {
            SymbolKind::ThreadLocal(_) => elf::STT_TLS,
            SymbolKind::Function if data.is_defined => elf::STT_FUNC,
            SymbolKind::Data if data.is_defined => elf::STT_OBJECT,
            SymbolKind::IFunc => elf::STT_GNU_IFUNC,
            _ => elf::STT_NOTYPE,
        };
        let visibility = match data.visibility {
            Visibility::Default => elf::STV_DEFAULT,
            Visibility::Hidden => elf::STV_HIDDEN,
            Visibility::Protected => elf::STV_PROTECTED,
        };
        let (section, value, size) = match (definition, common) {
            (Some(Definition { section, offset, size }), _) => {
                (SymbolSection::Section(section), offset, data.by_hand.unwrap_or(size))
            }
            (None, Some((size, align))) => (SymbolSection::Common, align.bytes(), size),
            (None, None) => (SymbolSection::Undefined, 0, 0),
        };
        let flags = object::SymbolFlags::Elf { st_info: binding | kind, st_other: visibility.into() };
        self.file.object.add_symbol(write::Symbol {
            name: data.name.to_vec(),
            value,
            size,
            kind: object::SymbolKind::Data,
            scope,
            weak: false,
            section,
            flags,
        })
    }

    /// Adds the symbols that are defined or mentioned, and returns their ids.
    fn add_symbols(&mut self, unit: &Unit) -> Vec<Option<SymbolId>> {
        let mut is_needed: Vec<bool> =
            unit.symbols.values().map(|data| data.is_defined && data.binding != Binding::Temporary).collect();
        for relocation in &self.relocations {
            is_needed[relocation.symbol.index()] |=
                !relocation.may_use_section || unit.symbols[relocation.symbol].binding != Binding::Temporary;
        }
        for (group, section) in self.groups.clone() {
            is_needed[group.index()] = true;
            if !unit.symbols[group].is_defined && unit.symbols[group].binding == Binding::Local {
                self.file.define(group, Definition { section, offset: 0, size: 0 });
            }
        }
        let commons = commons(unit);
        let ids = unit.symbols.iter().map(|(symbol, data)| {
            let common = commons.get(&symbol).copied();
            let exists = !data.is_defined || common.is_some() || self.file.definition(symbol).is_some();
            (is_needed[symbol.index()] && exists).then(|| self.add_symbol(unit, symbol, common))
        });
        ids.collect()
    }
}

impl Writer for ElfWriter {
    fn function(&mut self, unit: &mut Unit, code: &MachineCode, placement: &Placement) -> Result {
        let least = self.info.code.function_align;
        let placement = code.begin(self, unit, placement, least)?;
        let home = self.append(&placement, code.bytes, code.bytes.len() as u64);
        self.file.define(code.symbol, home);
        self.fill_in(unit, home, &code.labels, code.relocations)?;
        if self.info.follows_eabi {
            self.index(unit, code, &placement.section, home)?;
        } else if code.unwinding.is_some() {
            let start = unit.label("begin");
            self.file.define(start, home);
            let personality = code.handlers.map(|own| unit.pointer_to(own.personality, self.info.code.address_bytes()));
            code.procedure(personality).inspect(|procedure| self.unwinding.add(start, procedure));
        }
        Ok(())
    }

    fn data(&mut self, _: &Unit, data: &Data) -> Result {
        let home = self.append(&data.placement, &data.bytes, data.size);
        if let Some(symbol) = data.symbol {
            self.file.define(symbol, home);
        }
        for fixup in &data.fixups {
            self.relocations.push(Pending {
                section: home.section,
                offset: home.offset + fixup.offset,
                kind: self.info.relocation(fixup.reference())?,
                symbol: fixup.symbol,
                addend: fixup.addend,
                may_use_section: true,
            });
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, unit: &mut Unit) -> Result<Vec<u8>> {
        for fragment in core::mem::take(&mut unit.fragments) {
            self.fragment(unit, &fragment)?;
        }
        if let Some(frames) = self.unwinding.finish()? {
            self.data(unit, &frames)?;
        }
        self.add_attributes(&unit.build_attributes);
        self.file.object.add_section(Vec::new(), b".note.GNU-stack".to_vec(), object::SectionKind::Other);
        if let Some(name) = unit.source_name.as_ref().filter(|name| !name.contains(&0)) {
            self.file.object.add_file_symbol(name.to_vec());
        }
        self.file.define_aliases(unit)?;
        let ids = self.add_symbols(unit);
        for Pending { section, offset, kind, symbol, addend, .. } in core::mem::take(&mut self.relocations) {
            let (symbol, addend) = match (ids[symbol.index()], self.file.definition(symbol)) {
                (Some(id), _) => (id, addend),
                (None, Some(home)) => {
                    (self.file.object.section_symbol(home.section), addend.wrapping_add(home.offset as i64))
                }
                (None, None) => return Err(homeless(unit, symbol)),
            };
            let flags = object::RelocationFlags::Elf { r_type: kind };
            self.file
                .object
                .add_relocation(section, write::Relocation { offset, symbol, addend, flags })
                .map_err(rejected)?;
        }
        self.groups.order_by(|group| group.0);
        for members in self.groups.chunk_by(|a, b| a.0 == b.0) {
            let symbol = ids[members[0].0.index()].ok_or_else(|| Diagnostic::internal("a comdat has no symbol"))?;
            self.file.object.add_comdat(write::Comdat {
                kind: object::ComdatKind::Any,
                symbol,
                sections: members.iter().map(|member| member.1).collect(),
            });
        }
        let mut file = self.file.object.write().map_err(rejected)?;
        self.link_sections(&mut file);
        Ok(file)
    }
}
