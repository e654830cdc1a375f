//! Relocatable ELF objects.

mod index;

use super::unwind::Unwinding;
use super::*;
use crate::mir::PReg;
use crate::requests::ModuleRequests;
use object::elf;
use object::write::{self, Object, SectionId, SymbolId, SymbolSection};

/// What ELF, DWARF and GNU assembly need to know of a target.
pub struct ElfInfo {
    pub architecture: object::Architecture,
    pub flags: u32,
    /// The relocations for 4 and 8 bytes of data.
    pub absolute: [u32; 2],
    pub relative: [u32; 2],
    pub names: &'static object::ConstantNames<object::elf::RelocationType>,
    pub function_align: Align,
    /// The byte that fills the gaps between functions, where zeroes would not trap.
    pub code_padding: Option<u8>,
    pub dwarf_register: fn(PReg) -> u16,
    pub return_address_register: u16,
    /// How many bytes a call pushes.
    pub return_address_bytes: i32,
    /// What starts a comment in assembly.
    pub comment: &'static str,
    /// Set where objects follow the Arm EABI, which has unwinding tables of its own.
    pub eabi: Option<Eabi>,
    pub protection: Option<Protection>,
}

/// The property by which an object says which control-flow protections all its code has. A linker keeps the bits that
/// all its inputs agree on.
pub struct Protection {
    pub property: u32,
    pub branch_targets: u32,
    pub signing: u32,
    pub shadow_stack: u32,
}

impl ElfInfo {
    /// The contents of `.note.gnu.property`, if there is any protection to claim.
    pub fn property_note(&self, requests: &ModuleRequests) -> Option<Data> {
        let protection = self.protection.as_ref()?;
        let claims = [
            (requests.marks_branch_targets, protection.branch_targets),
            (requests.claims_signing, protection.signing),
            (requests.has_shadow_stack, protection.shadow_stack),
        ];
        let bits: u32 = claims.iter().filter(|(is_claimed, _)| *is_claimed).map(|(_, bit)| bit).sum();
        if bits == 0 {
            return None;
        }
        let header = [4, 16, elf::NT_GNU_PROPERTY_TYPE_0.0, u32::from_le_bytes(*b"GNU\0")];
        let entry = [protection.property, 4, bits, 0];
        let bytes = header.into_iter().chain(entry).flat_map(u32::to_le_bytes).collect();
        let section = Section::new(".note.gnu.property", SectionKind::Note);
        Some(Data::new(None, Placement { section, align: Align::of(8) }, bytes, Vec::new()))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Definition {
    pub section: SectionId,
    pub offset: u64,
    pub size: u64,
}

pub(super) struct Pending {
    pub section: SectionId,
    pub offset: u64,
    pub kind: u32,
    pub symbol: Symbol,
    pub addend: i64,
    /// Whether a local symbol may be replaced by its section and an offset.
    pub may_use_section: bool,
}

pub struct ElfWriter {
    info: &'static ElfInfo,
    object: Object<'static>,
    sections: HashMap<Section, SectionId>,
    groups: Vec<(Symbol, SectionId)>,
    definitions: Vec<Option<Definition>>,
    relocations: Vec<Pending>,
    unwinding: Unwinding,
    /// Each section of the unwinding index, with the code that it describes.
    links: Vec<(SectionId, SectionId)>,
}

impl SectionKind {
    /// Its flags and type as assembly spells them.
    pub(super) fn spelling(self) -> (&'static str, &'static str) {
        match self {
            SectionKind::Text => ("ax", "progbits"),
            SectionKind::ReadOnly => ("a", "progbits"),
            SectionKind::Data => ("aw", "progbits"),
            SectionKind::Zero => ("aw", "nobits"),
            SectionKind::ThreadData => ("awT", "progbits"),
            SectionKind::ThreadZero => ("awT", "nobits"),
            SectionKind::InitArray => ("aw", "init_array"),
            SectionKind::FiniArray => ("aw", "fini_array"),
            SectionKind::Note => ("a", "note"),
            SectionKind::UnwindIndex => ("ao", "exidx"),
        }
    }
}

impl Section {
    pub(super) fn flag_letters(&self) -> String {
        [self.kind.spelling().0, if self.group.is_some() { "G" } else { "" }, if self.retained { "R" } else { "" }]
            .concat()
    }
}

impl ElfWriter {
    pub fn new(cx: &Context, info: &'static ElfInfo, stack_pointer: PReg) -> Self {
        let mut object = Object::new(object::BinaryFormat::Elf, info.architecture, object::Endianness::Little);
        object.flags =
            object::FileFlags::Elf { os_abi: elf::ELFOSABI_NONE, abi_version: 0, e_flags: elf::FileFlags(info.flags) };
        let unwinding = Unwinding::new(info, cx.pointer.bytes() as u8, stack_pointer);
        Self {
            info,
            object,
            sections: HashMap::default(),
            groups: Vec::new(),
            definitions: Vec::new(),
            relocations: Vec::new(),
            unwinding,
            links: Vec::new(),
        }
    }

    fn section(&mut self, section: &Section) -> SectionId {
        if let Some(&id) = self.sections.get(section) {
            return id;
        }
        let sh_type = match section.kind.spelling().1 {
            "nobits" => elf::SHT_NOBITS,
            "init_array" => elf::SHT_INIT_ARRAY,
            "fini_array" => elf::SHT_FINI_ARRAY,
            "note" => elf::SHT_NOTE,
            "exidx" => elf::SHT_ARM_EXIDX,
            _ => elf::SHT_PROGBITS,
        };
        let letters = [
            ('a', elf::SHF_ALLOC),
            ('w', elf::SHF_WRITE),
            ('x', elf::SHF_EXECINSTR),
            ('T', elf::SHF_TLS),
            ('o', elf::SHF_LINK_ORDER),
            ('G', elf::SHF_GROUP),
            ('R', elf::SHF_GNU_RETAIN),
        ];
        let sh_flags = letters
            .iter()
            .filter(|row| section.flag_letters().contains(row.0))
            .fold(elf::SectionFlags(0), |flags, row| flags | row.1);
        let kind =
            if sh_type == elf::SHT_NOBITS { object::SectionKind::UninitializedData } else { object::SectionKind::Data };
        let id = self.object.add_section(Vec::new(), section.name.to_vec(), kind);
        self.object.section_mut(id).flags = object::SectionFlags::Elf { sh_type, sh_flags };
        if section.retained
            && let object::FileFlags::Elf { os_abi, .. } = &mut self.object.flags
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
        let contents = self.object.section_mut(section);
        if contents.is_bss() {
            return Definition { section, offset: contents.append_bss(size, placement.align.bytes()), size };
        }
        if let (SectionKind::Text, Some(trap)) = (placement.section.kind, self.info.code_padding) {
            let end = contents.data().len() as u64;
            contents.append_data(&vec![trap; (placement.align.round_up(end) - end) as usize], 1);
        }
        let offset = contents.append_data(bytes, placement.align.bytes());
        contents.append_data(&vec![0; size as usize - bytes.len()], 1);
        Definition { section, offset, size }
    }

    fn define(&mut self, symbol: Symbol, definition: Definition) {
        self.definitions.resize(self.definitions.len().max(symbol.index() + 1), None);
        self.definitions[symbol.index()] = Some(definition);
    }

    fn definition(&self, symbol: Symbol) -> Option<Definition> {
        *self.definitions.get(symbol.index())?
    }

    fn define_aliases(&mut self, unit: &Unit) -> Result {
        let mut aliases: HashMap<Symbol, Derived> = unit.derived.iter().copied().collect();
        for &(first, _) in &unit.derived {
            let (mut chain, mut symbol) = (Vec::new(), first);
            while let Some(Derived::Alias { of, offset, size }) = aliases.remove(&symbol) {
                chain.push((symbol, offset, size));
                symbol = of;
            }
            for (alias, offset, size) in chain.into_iter().rev() {
                let text =
                    || format!("the alias `{}` names no definition in this object", unit.symbols[alias].display_name());
                let target = self
                    .definition(symbol)
                    .ok_or_else(|| Diagnostic::new(Code::Unsupported, text()).at(unit.symbols[alias].position))?;
                let size = if size == 0 && offset == 0 { target.size } else { size };
                self.define(alias, Definition { offset: target.offset.wrapping_add(offset as u64), size, ..target });
                symbol = alias;
            }
        }
        Ok(())
    }

    fn add_symbol(&mut self, unit: &Unit, symbol: Symbol, common: Option<(u64, Align)>) -> SymbolId {
        let (data, definition) = (&unit.symbols[symbol], self.definition(symbol));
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
        let visibility = [elf::STV_DEFAULT, elf::STV_HIDDEN, elf::STV_PROTECTED][data.visibility as usize];
        let (section, value, size) = match (definition, common) {
            (Some(Definition { section, offset, size }), _) => (SymbolSection::Section(section), offset, size),
            (None, Some((size, align))) => (SymbolSection::Common, align.bytes(), size),
            (None, None) => (SymbolSection::Undefined, 0, 0),
        };
        let flags = object::SymbolFlags::Elf { st_info: binding | kind, st_other: visibility.into() };
        self.object.add_symbol(write::Symbol {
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
                self.define(group, Definition { section, offset: 0, size: 0 });
            }
        }
        let commons = unit.derived.iter().filter_map(|&(symbol, derived)| {
            if let Derived::Common { size, align } = derived { Some((symbol, (size, align))) } else { None }
        });
        let commons: HashMap<Symbol, (u64, Align)> = commons.collect();
        let ids = unit.symbols.iter().map(|(symbol, data)| {
            let common = commons.get(&symbol).copied();
            let exists = !data.is_defined || common.is_some() || self.definition(symbol).is_some();
            (is_needed[symbol.index()] && exists).then(|| self.add_symbol(unit, symbol, common))
        });
        ids.collect()
    }
}

fn rejected(error: write::Error) -> Box<Diagnostic> {
    Diagnostic::new(Code::Unsupported, format_args!("the object file cannot be written: {error}")).at(0u32)
}

impl Writer for ElfWriter {
    fn function(&mut self, cx: &mut Context, encoded: &Encoded, placement: &Placement) -> Result {
        let placement =
            Placement { align: placement.align.max(self.info.function_align), section: placement.section.clone() };
        let home = self.append(&placement, &encoded.bytes, encoded.bytes.len() as u64);
        self.define(cx.func.symbol, home);
        for &(index, symbol) in &encoded.labels {
            self.define(symbol, Definition { offset: home.offset + u64::from(encoded.starts[index]), size: 0, ..home });
        }
        // Where addends are stored in the instruction, there may be no room for a section's offset.
        let may_use_section = cx.pointer.bits() == 64;
        self.relocations.extend(encoded.relocations.iter().map(|relocation| {
            let (offset, crate::emit::Relocation { kind, symbol, addend, .. }) =
                (home.offset + u64::from(relocation.offset), *relocation);
            let is_plain = may_use_section && !matches!(cx.unit.symbols[symbol].kind, SymbolKind::ThreadLocal(_));
            Pending { section: home.section, offset, kind, symbol, addend, may_use_section: is_plain }
        }));
        if let Some(eabi) = &self.info.eabi {
            self.index(cx, eabi, encoded, &placement.section, home)?;
        } else if cx.func.needs_unwind_table {
            let start = cx.unit.label("begin");
            self.define(start, home);
            self.unwinding.add(cx, encoded, start);
        }
        Ok(())
    }

    fn data(&mut self, _: &Unit, data: &Data) -> Result {
        let home = self.append(&data.placement, &data.bytes, data.size);
        data.symbol.inspect(|&symbol| self.define(symbol, home));
        self.relocations.extend(data.fixups.iter().map(|&Fixup { offset, bytes, symbol, addend, is_relative }| {
            let kind = if is_relative { self.info.relative } else { self.info.absolute }[usize::from(bytes / 8)];
            Pending { section: home.section, offset: home.offset + offset, kind, symbol, addend, may_use_section: true }
        }));
        Ok(())
    }

    fn finish(mut self: Box<Self>, unit: &Unit) -> Result<Vec<u8>> {
        if let Some(frames) = self.unwinding.finish()? {
            self.data(unit, &frames)?;
        }
        if let Some(eabi) = &self.info.eabi {
            self.add_attributes(eabi, unit.features);
        }
        self.object.add_section(Vec::new(), b".note.GNU-stack".to_vec(), object::SectionKind::Other);
        if let Some(name) = unit.source_name.as_ref().filter(|name| !name.contains(&0)) {
            self.object.add_file_symbol(name.to_vec());
        }
        self.define_aliases(unit)?;
        let ids = self.add_symbols(unit);
        for Pending { section, offset, kind, symbol, addend, .. } in core::mem::take(&mut self.relocations) {
            let (symbol, addend) = match (ids[symbol.index()], self.definition(symbol)) {
                (Some(id), _) => (id, addend),
                (None, Some(home)) => {
                    (self.object.section_symbol(home.section), addend.wrapping_add(home.offset as i64))
                }
                (None, None) => bail!(
                    Unsupported,
                    unit.symbols[symbol].position,
                    "`{}` has no place in the object file",
                    unit.symbols[symbol].display_name()
                ),
            };
            let flags = object::RelocationFlags::Elf { r_type: elf::RelocationType(kind) };
            self.object
                .add_relocation(section, write::Relocation { offset, symbol, addend, flags })
                .map_err(rejected)?;
        }
        self.groups.order_by(|group| group.0);
        for members in self.groups.chunk_by(|a, b| a.0 == b.0) {
            let symbol = ids[members[0].0.index()].ok_or_else(|| Diagnostic::internal("a comdat has no symbol"))?;
            self.object.add_comdat(write::Comdat {
                kind: object::ComdatKind::Any,
                symbol,
                sections: members.iter().map(|member| member.1).collect(),
            });
        }
        let mut file = self.object.write().map_err(rejected)?;
        self.link_sections(&mut file);
        Ok(file)
    }
}
