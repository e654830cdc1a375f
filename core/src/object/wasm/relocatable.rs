//! A relocatable object, by the WebAssembly tool conventions (Linking.md, version 2).

use super::binary::{
    Bytes, Extern, FUNCREF, Numbering, PAGE_BYTES, code_section, custom_sections, patch, section, type_section,
};
use super::relocation::{
    self, ADDRESS_I32, ADDRESS_RELATIVE_I32, FUNCTION_INDEX, FUNCTION_OFFSET, GLOBAL_INDEX, SECTION_OFFSET,
    TABLE_INDEX_I32, TYPE_INDEX,
};
use super::{Contents, STACK_POINTER, TABLE};
use crate::object::{Binding, Fixup, Placement, Referent, Relocation, Section, SectionKind, SymbolKind, Unit};
use crate::prelude::*;
use crate::support::{Symbol, Visibility};

const SEGMENT_INFO: u8 = 5;
const INIT_FUNCTIONS: u8 = 6;
const COMDATS: u8 = 7;
const SYMBOL_TABLE: u8 = 8;

// A symbol's flags.
const WEAK: u32 = 1;
const LOCAL: u32 = 2;
const HIDDEN: u32 = 4;
const UNDEFINED: u32 = 0x10;
const EXPORTED: u32 = 0x20;
const EXPLICIT_NAME: u32 = 0x40;
const NO_STRIP: u32 = 0x80;

/// A segment's flag: the linker keeps it even if nothing uses it.
const RETAIN: u32 = 4;

/// It follows the types, imports, functions, exports, code and data.
const FIRST_DEBUG_SECTION: usize = 6;
/// The format stores even zeroes.
const MAX_DATA_BYTES: u64 = 1 << 30;

struct Object<'a> {
    contents: &'a Contents,
    unit: &'a Unit,
    functions: Numbering,
    segments: Numbering,
    /// The stack pointer, and then the debug sections, follow these in the symbol table.
    symbols: Numbering,
}

pub fn write(contents: &Contents, unit: &Unit) -> Result<Vec<u8>> {
    let imports: Vec<Symbol> =
        contents.externals.iter().copied().filter(|symbol| contents.types.contains_key(symbol)).collect();
    let (functions, types) = contents.number(&imports);
    let segments: Numbering = contents.data.iter().filter_map(|data| data.symbol).collect();
    let defined =
        functions.order.iter().chain(&segments.order).copied().chain(unit.derived.iter().map(|entry| entry.0));
    let symbols = defined.chain(contents.externals.iter().copied()).collect();
    let object = Object { contents, unit, functions, segments, symbols };
    let mut addresses = Vec::new();
    let mut end = 0;
    for data in &contents.data {
        addresses.push(data.placement.align.round_up(end));
        end = data.placement.align.round_up(end) + data.size;
        let at = data.symbol.map_or(0, |symbol| unit.symbols[symbol].position);
        ensure!(end <= MAX_DATA_BYTES, Limit, at, "the data of a wasm object is limited to 1 GiB");
    }

    let mut out = Bytes::module();
    type_section(&mut out, unit, &types);
    out.section(section::IMPORT, |out| {
        out.number(imports.len() + 3).sized("env").sized("__linear_memory").raw(&[Extern::Memory as u8, 0]);
        out.number(end.div_ceil(PAGE_BYTES)).sized("env").sized(STACK_POINTER).raw(&[Extern::Global as u8, 0x7F, 1]);
        for &import in &imports {
            let (module, name) = contents.import_name(unit, import);
            out.sized(module).sized(&*name).raw(&[Extern::Function as u8]).number(types.of(contents.types[&import]));
        }
        out.sized("env").sized(TABLE).raw(&[Extern::Table as u8, FUNCREF, 0, 0])
    });
    out.section(section::FUNCTION, |out| out.list(&contents.functions, |out, own| _ = out.number(types.of(own.ty))));
    out.section(section::EXPORT, |out| {
        let named = contents.functions.iter().filter_map(|own| Some((contents.export_name(own.symbol)?, own.symbol)));
        out.list(named, |out, (name, symbol)| {
            out.sized(name).raw(&[Extern::Function as u8]).number(object.functions.of(symbol));
        })
    });
    let (code, bodies) = code_section(&mut out, &contents.functions);
    // The linker rewrites these numbers, but with them the object is a valid module by itself.
    for (function, start) in contents.functions.iter().zip(&bodies) {
        for entry in &function.relocations {
            let number = match entry.kind {
                FUNCTION_INDEX => object.functions.of(contents.resolve(entry.symbol).0),
                TYPE_INDEX => types.of(entry.symbol),
                _ => continue,
            };
            patch(&mut out.0[code + start..], entry, number.into());
        }
    }
    let mut data_starts = Vec::new();
    out.section(section::DATA, |out| {
        out.list(contents.data.iter().zip(&addresses), |out, (data, &address)| {
            let start = out.number(0).offset(address).number(data.size).0.len();
            out.raw(&data.bytes).0.resize(start + data.size as usize, 0);
            data_starts.push(start);
        })
    });
    for data in &contents.debug_sections {
        // Tools that read an object take these numbers as they are.
        let mut bytes = data.bytes.clone();
        for &Fixup { offset, symbol, addend, .. } in &data.fixups {
            let body = object.functions.get(symbol).map(|number| bodies[number as usize - imports.len()] as u64);
            let start = body.or(object.segments.get(symbol).map(|number| addresses[number as usize])).unwrap_or(0);
            bytes[offset as usize..][..4].copy_from_slice(&(start as u32 + addend as u32).to_le_bytes());
        }
        out.section(section::CUSTOM, |out| out.sized(&data.placement.section.name).raw(&bytes));
    }
    custom_sections(&mut out, contents);
    out.section(section::CUSTOM, |out| object.linking(out));

    let in_code = contents.functions.iter().zip(bodies).flat_map(|(function, start)| {
        function.relocations.iter().map(move |entry| Relocation { offset: entry.offset + start as u32, ..*entry })
    });
    let in_data = contents.data.iter().zip(data_starts).flat_map(|(data, start)| {
        data.fixups.iter().map(move |fixup| {
            let kind = match unit.symbols[fixup.symbol].kind {
                SymbolKind::Function => TABLE_INDEX_I32,
                _ if fixup.is_relative => ADDRESS_RELATIVE_I32,
                _ => ADDRESS_I32,
            };
            Relocation {
                offset: (fixup.offset + start as u64) as u32,
                kind,
                symbol: fixup.symbol,
                addend: fixup.addend,
            }
        })
    });
    // Each names its section by its place among those written above.
    out.section(section::CUSTOM, |out| object.relocations(out.sized("reloc.CODE").number(4), &types, in_code));
    out.section(section::CUSTOM, |out| object.relocations(out.sized("reloc.DATA").number(5), &types, in_data));
    for (number, data) in (FIRST_DEBUG_SECTION..).zip(&contents.debug_sections) {
        let name = [b"reloc.", &*data.placement.section.name].concat();
        let all = data.fixups.iter().map(|fixup| object.in_debug_info(fixup));
        out.section(section::CUSTOM, |out| object.relocations(out.sized(name).number(number), &types, all));
    }
    write_features(&mut out, unit, &contents.features);
    Ok(out.0)
}

/// In a usual section, each variable is named apart: the linker joins segments by these prefixes, and drops each by
/// itself if nothing uses it. With one thread, a thread-local variable is an ordinary one.
fn segment_name(section: &Section, variable: &str) -> String {
    let prefix = match (&*section.name, section.kind) {
        (b".rodata", _) => ".rodata",
        (b".data" | b".data.rel.ro", _) | (_, SectionKind::ThreadData) => ".data",
        (b".bss", _) | (_, SectionKind::ThreadZero) => ".bss",
        (chosen, _) => return String::from_utf8_lossy(chosen).into_owned(),
    };
    format!("{prefix}.{variable}")
}

impl Object<'_> {
    fn debug_section(&self, start: Symbol) -> Option<usize> {
        self.contents.debug_sections.iter().position(|data| data.symbol == Some(start))
    }

    fn in_debug_info(&self, &Fixup { offset, symbol, addend, .. }: &Fixup) -> Relocation {
        let kind = match self.unit.symbols[symbol].kind {
            SymbolKind::Function => FUNCTION_OFFSET,
            _ if self.debug_section(symbol).is_some() => SECTION_OFFSET,
            _ => ADDRESS_I32,
        };
        Relocation { offset: offset as u32, kind, symbol, addend }
    }

    fn relocations<'b>(
        &self,
        out: &'b mut Bytes,
        types: &Numbering,
        all: impl Iterator<Item = Relocation>,
    ) -> &'b mut Bytes {
        out.list(all, |out, Relocation { offset, kind, symbol, addend }| {
            out.number(relocation::type_of(kind).0).number(offset).number(match kind {
                TYPE_INDEX => types.of(symbol),
                GLOBAL_INDEX => self.symbols.order.len() as u32,
                SECTION_OFFSET => (self.symbols.order.len() + 1 + self.debug_section(symbol).unwrap_or(0)) as u32,
                _ => self.symbols.of(symbol),
            });
            if kind.to == Referent::Symbol || kind == FUNCTION_OFFSET {
                out.signed((addend as i32).into());
            }
        })
    }

    fn linking<'b>(&self, out: &'b mut Bytes) -> &'b mut Bytes {
        let contents = self.contents;
        let unit = self.unit;
        out.sized("linking").number(2).section(SYMBOL_TABLE, |out| {
            out.number(self.symbols.order.len() + 1 + contents.debug_sections.len());
            self.symbols.order.iter().for_each(|&symbol| self.symbol(out, symbol));
            out.raw(&[2]).number(UNDEFINED).number(0);
            for place in 0..contents.debug_sections.len() {
                out.raw(&[3]).number(LOCAL).number(FIRST_DEBUG_SECTION + place);
            }
            out
        });
        out.section(SEGMENT_INFO, |out| {
            out.list(contents.data.iter().zip(&self.segments.order), |out, (data, &symbol)| {
                let Placement { section, align } = &data.placement;
                let flags = if section.retained { RETAIN } else { 0 };
                out.sized(segment_name(section, &unit.symbols[symbol].display_name()))
                    .number(align.log2())
                    .number(flags);
            })
        });
        out.section(INIT_FUNCTIONS, |out| {
            out.list(&contents.structors[0], |out, &(priority, symbol)| {
                _ = out.number(priority).number(self.symbols.of(symbol))
            })
        });
        let mut groups = alloc::collections::BTreeMap::<Symbol, Vec<(u8, u32)>>::new();
        let segments = (0..).zip(&contents.data).map(|(index, data)| (data.placement.section.group, (0, index)));
        let functions = contents.functions.iter().map(|own| (own.section.group, (1, self.functions.of(own.symbol))));
        for (group, member) in segments.chain(functions) {
            group.inspect(|&group| groups.entry(group).or_default().push(member));
        }
        out.section(COMDATS, |out| {
            out.list(groups, |out, (group, members)| {
                out.sized(&*unit.symbols[group].display_name()).number(0);
                out.list(members, |out, (kind, index)| _ = out.raw(&[kind]).number(index));
            })
        });
        out
    }

    fn symbol(&self, out: &mut Bytes, symbol: Symbol) {
        let contents = self.contents;
        let data = &self.unit.symbols[symbol];
        let (definition, offset) = contents.resolve(symbol);
        let function = self.functions.get(definition);
        let segment = self.segments.get(definition);
        let imports = self.functions.order.len() - contents.functions.len();
        let section = match (function, segment) {
            (Some(index), _) => (index as usize).checked_sub(imports).map(|index| &contents.functions[index].section),
            (_, segment) => segment.map(|index| &contents.data[index as usize].placement.section),
        };
        let flags = [
            (data.binding == Binding::Weak, WEAK),
            (matches!(data.binding, Binding::Local | Binding::Temporary), LOCAL),
            (data.visibility == Visibility::Hidden, HIDDEN),
            (!data.is_defined, UNDEFINED),
            (data.is_defined && contents.export_name(symbol).is_some(), EXPORTED | NO_STRIP),
            (!data.is_defined && contents.renamed.get(&symbol).is_some_and(|names| names[1].is_some()), EXPLICIT_NAME),
            (section.is_some_and(|section| section.retained), NO_STRIP),
        ];
        let flags = flags.iter().filter(|row| row.0).fold(0, |flags, row| flags | row.1);
        out.raw(&[function.is_none().into()]).number(flags);
        function.inspect(|&index| _ = out.number(index));
        if function.is_none() || flags & (UNDEFINED | EXPLICIT_NAME) != UNDEFINED {
            out.sized(&*data.display_name());
        }
        if let Some(index) = segment {
            let room = contents.data[index as usize].size.saturating_sub(offset as u64);
            out.number(index)
                .number(offset)
                .number(contents.aliases.get(&symbol).map_or(room, |alias| alias.2.min(room)));
        }
    }
}

/// Linking.md, "Target Features Section". Atomics and thread-local variables were compiled for a single thread, so an
/// object that had any forbids shared memory.
fn write_features(out: &mut Bytes, unit: &Unit, features: &[&str]) {
    let has_thread_locals = unit.symbols.values().any(|data| matches!(data.kind, SymbolKind::ThreadLocal(_)));
    let used = features.iter().map(|&name| (b'+', name));
    let forbidden = (unit.has_atomics || has_thread_locals).then_some((b'-', "shared-mem"));
    out.section(section::CUSTOM, |out| {
        out.sized("target_features").list(used.chain(forbidden), |out, (prefix, name)| {
            out.raw(&[prefix]).sized(name);
        })
    });
}
