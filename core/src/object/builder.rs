//! What the writers of ELF, Mach-O and COFF objects share: filling sections, and knowing where each symbol is.

use super::{Derived, Placement, SectionKind, Unit};
use crate::prelude::*;
use crate::support::{Align, Symbol};
use object::write::{self, Object, SectionId};

#[derive(Clone, Copy)]
pub struct Definition {
    pub section: SectionId,
    pub offset: u64,
    pub size: u64,
}

impl Definition {
    /// A place so far into it.
    pub fn at(self, offset: impl Into<u64>) -> Self {
        Self { offset: self.offset + offset.into(), size: 0, ..self }
    }
}

pub struct Builder {
    pub object: Object<'static>,
    code_padding: Option<u8>,
    definitions: Vec<Option<Definition>>,
    /// Each section's size and alignment.
    extents: HashMap<SectionId, (u64, Align)>,
}

pub fn rejected(error: write::Error) -> Box<Diagnostic> {
    Diagnostic::new(Code::Unsupported, format_args!("the object file cannot be written: {error}")).at(0u32)
}

pub fn homeless(unit: &Unit, symbol: Symbol) -> Box<Diagnostic> {
    let data = &unit.symbols[symbol];
    let text = format!("`{}` has no place in the object file", data.display_name());
    Diagnostic::new(Code::Unsupported, text).at(data.position)
}

/// The size and the alignment of each common symbol.
pub fn commons(unit: &Unit) -> HashMap<Symbol, (u64, Align)> {
    let common = |&(symbol, derived): &(Symbol, Derived)| match derived {
        Derived::Common { size, align } => Some((symbol, (size, align))),
        Derived::Alias { .. } => None,
    };
    unit.derived.iter().filter_map(common).collect()
}

impl Builder {
    pub fn new(format: object::BinaryFormat, architecture: object::Architecture, code_padding: Option<u8>) -> Self {
        let mut object = Object::new(format, architecture, object::Endianness::Little);
        object.set_mangling(write::Mangling::None);
        Self { object, code_padding, definitions: Vec::new(), extents: HashMap::default() }
    }

    /// Appends `bytes`, then zeroes up to `size`.
    pub fn append(&mut self, section: SectionId, placement: &Placement, bytes: &[u8], size: u64) -> Definition {
        let (end, align) = self.extents.entry(section).or_default();
        *end = placement.align.round_up(*end) + size;
        *align = placement.align.max(*align);

        let contents = self.object.section_mut(section);
        if contents.is_bss() {
            return Definition { section, offset: contents.append_bss(size, placement.align.bytes()), size };
        }
        if let (SectionKind::Text, Some(trap)) = (placement.section.kind, self.code_padding) {
            let end = contents.data().len() as u64;
            contents.append_data(&vec![trap; (placement.align.round_up(end) - end) as usize], 1);
        }
        let offset = contents.append_data(bytes, placement.align.bytes());
        contents.append_data(&vec![0; size as usize - bytes.len()], 1);
        Definition { section, offset, size }
    }

    pub fn extent(&self, section: SectionId) -> (u64, Align) {
        self.extents[&section]
    }

    pub fn define(&mut self, symbol: Symbol, definition: Definition) {
        self.definitions.resize(self.definitions.len().max(symbol.index() + 1), None);
        self.definitions[symbol.index()] = Some(definition);
    }

    pub fn definition(&self, symbol: Symbol) -> Option<Definition> {
        *self.definitions.get(symbol.index())?
    }

    pub fn define_labels(&mut self, home: Definition, labels: &[(u32, Symbol)]) {
        labels.iter().for_each(|&(offset, symbol)| self.define(symbol, home.at(offset)));
    }

    pub fn define_aliases(&mut self, unit: &Unit) -> Result {
        let mut aliases: HashMap<Symbol, Derived> = unit.derived.iter().copied().collect();
        for &(first, _) in &unit.derived {
            let mut chain = Vec::new();
            let mut symbol = first;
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
}
