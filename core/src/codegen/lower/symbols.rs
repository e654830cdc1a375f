//! The symbol and the section of each global.

use crate::ir::{self, Attr, Constant, Global, GlobalId, GlobalKind, Linkage, Module, Name, Op, StringProperty};
use crate::machine::{Context, Settings};
use crate::object::{Binding, Placement, Section, SectionKind, SymbolData, SymbolKind, Unit};
use crate::prelude::*;
use crate::support::{Align, Symbol, Visibility};

/// Globals keep their numbers as symbols.
#[derive(Default)]
pub struct Symbols {
    blocks: HashMap<(GlobalId, Name), Symbol>,
    /// The functions whose block addresses an initializer subtracts.
    pub subtracted: HashSet<GlobalId>,
    /// The marker array and the offset in it, of each block address that is not a label.
    pub markers: HashMap<Symbol, (Symbol, i64)>,
    /// What `llvm.used` lists.
    retained: HashSet<GlobalId>,
    /// In Mach-O, weak symbols do the work of comdats.
    lacks_groups: bool,
    has_function_sections: bool,
    has_data_sections: bool,
}

/// Sections whose names decide their kind.
const SECTION_KINDS: &[(&str, SectionKind)] = &[
    (".init_array", SectionKind::InitArray),
    (".preinit_array", SectionKind::InitArray),
    (".fini_array", SectionKind::FiniArray),
    (".bss", SectionKind::Zero),
    (".tbss", SectionKind::ThreadZero),
    (".data", SectionKind::Data),
    (".text", SectionKind::Text),
    (".note", SectionKind::Note),
];

/// The attribute that `#pragma clang section` sets in place of each usual section.
const SECTION_ATTRIBUTES: &[(&str, &str)] = &[
    (".text", "implicit-section-name"),
    (".data", "data-section"),
    (".bss", "bss-section"),
    (".rodata", "rodata-section"),
    (".data.rel.ro", "relro-section"),
];

/// The most padding that alignments may ask of one file.
const MAX_PADDING_BYTES: u64 = 256 << 20;

/// The section that the source names for a definition, whose contents would go in `usual`.
pub fn chosen_section<'m>(module: &'m Module, id: GlobalId, usual: &Section) -> Option<&'m [u8]> {
    let global = &module.globals[id];
    if let Some(name) = global.properties.string(StringProperty::Section) {
        return Some(&module.names[name]);
    }
    let (_, key) = SECTION_ATTRIBUTES.iter().find(|row| *row.0.as_bytes() == *usual.name)?;
    let attributes = global.function().map_or(global.properties.attrs, |function| function.attrs.function);
    module.attr_string(attributes, key).map(str::as_bytes).filter(|name| !name.is_empty())
}

/// Only the usual `.bss` aligns its members without taking room in the file.
fn check_padding(module: &Module, retained: &HashSet<GlobalId>) -> Result {
    let mut padding = 0;
    for (id, global) in module.globals.iter().filter(|(_, global)| !global.is_declaration()) {
        let Some(align) = global.properties.align else { continue };
        let initializer = global.initializer().and_then(|initializer| module.as_constant(initializer));
        let is_in_bss = matches!(initializer, Some(Constant::Zero | Constant::Int(0) | Constant::Undef))
            && matches!(global.kind, GlobalKind::Variable { constant: false, .. })
            && chosen_section(module, id, &Section::new(".bss", SectionKind::Zero)).is_none()
            && global.properties.comdat.is_none()
            && !retained.contains(&id);
        if !is_in_bss {
            padding += align.bytes() - 1;
            ensure!(padding <= MAX_PADDING_BYTES, Limit, global.position, "alignments are limited to 256 MiB in all");
        }
    }
    Ok(())
}

/// The function of each block address that a constant subtracts, as in C's `&&next - &&first`.
fn subtracted_blocks(module: &Module) -> impl Iterator<Item = GlobalId> {
    module.constants.values().filter_map(|(_, constant)| {
        let Constant::Expression(expression) = constant else { return None };
        let mut inner = (expression.op == Op::Sub).then(|| expression.operands[1])?;
        loop {
            match module.as_constant(inner)? {
                Constant::Expression(expression) => inner = expression.operands[0],
                &Constant::BlockAddress { function, .. } => return Some(function),
                _ => return None,
            }
        }
    })
}

impl Symbols {
    pub fn declare(module: &Module, cx: &mut Context) -> Result<Self> {
        cx.unit.source_name = module.source_filename.map(|name| module.names[name.0].into());
        for global in module.globals.values() {
            // An object file holds the padding.
            let is_modest = global.properties.align.is_none_or(|align| align.bytes() <= 16 << 20);
            ensure!(is_modest || global.is_declaration(), Limit, global.position, "alignment is limited to 16 MiB");
            if let Some(model) = global.properties.string(StringProperty::CodeModel) {
                let is_near = matches!(&module.names[model], b"tiny" | b"small" | b"kernel");
                ensure!(is_near, Unsupported, global.position, "only the small code model is supported");
            }
            let data = describe(module, global, cx);
            let lacks_kind = data.kind == SymbolKind::IFunc && (cx.format.is_mach_o() || cx.format.is_coff());
            ensure!(!lacks_kind, Unsupported, global.position, "`ifunc` is supported only in ELF");
            let is_taken =
                cx.unit.find(&data.name).is_some() && matches!(data.binding, Binding::Global | Binding::Weak);
            ensure!(
                !is_taken,
                Redefined,
                global.position,
                "two globals have the symbol name `{}`",
                data.display_name()
            );
            cx.unit.add(data);
        }
        let used =
            module.find_global("llvm.used").and_then(|used| module.as_constant(module.globals[used].initializer()?));
        let retained =
            used.map_or(&[][..], Constant::parts).iter().filter_map(|&entry| module.as_global(entry)).collect();
        check_padding(module, &retained)?;
        let Settings { has_function_sections, has_data_sections, .. } = cx.settings;
        Ok(Self {
            retained,
            lacks_groups: cx.format.is_mach_o(),
            has_function_sections,
            has_data_sections,
            subtracted: subtracted_blocks(module).collect(),
            ..Self::default()
        })
    }

    pub fn of(&self, global: GlobalId) -> Symbol {
        Symbol::new(global.index())
    }

    /// The symbol of a `blockaddress`. Translating its function defines it.
    pub fn block(&mut self, unit: &mut Unit, function: GlobalId, label: Name) -> Symbol {
        *self.blocks.entry((function, label)).or_insert_with(|| {
            let symbol = unit.label("block");
            unit.symbols[symbol].is_defined = false;
            symbol
        })
    }

    /// Checks, once every function is translated, that each `blockaddress` named a block.
    pub fn check_blocks(&self, module: &Module, unit: &Unit) -> Result {
        let undefined = self.blocks.iter().filter(|entry| !unit.symbols[*entry.1].is_defined).map(|entry| *entry.0);
        let Some((function, label)) = undefined.min() else { return Ok(()) };
        let mentions = module.globals[function].function().map_or(&[][..], |function| &function.address_taken);
        let position = mentions
            .iter()
            .find(|mention| mention.0 == label)
            .map_or(module.globals[function].position, |mention| mention.1);
        bail!(
            Undefined,
            position,
            "`@{}` has no block `%{}` to take the address of",
            module.global_name(function),
            module.names.text(label)
        )
    }

    /// The symbol of the comdat that a definition is in.
    pub fn group(&self, module: &Module, unit: &mut Unit, id: GlobalId) -> Option<Symbol> {
        need(!self.lacks_groups)?;
        let comdat = module.globals[id]
            .properties
            .comdat
            .filter(|name| module.comdats[name] != ir::ComdatKind::NoDeduplicate)?;
        let name = &module.names[comdat];
        unit.find(name).or_else(|| {
            Some(unit.add(SymbolData { name: name.into(), binding: Binding::Local, ..SymbolData::default() }))
        })
    }

    /// Where a definition goes. `usual` is the section for its kind of contents.
    pub fn place(&self, module: &Module, unit: &mut Unit, id: GlobalId, usual: Section, align: Align) -> Placement {
        let group = self.group(module, unit, id);
        let chosen = chosen_section(module, id, &usual);
        let is_apart =
            if usual.kind == SectionKind::Text { self.has_function_sections } else { self.has_data_sections };
        let mut section = Section { group, retained: self.retained.contains(&id), ..usual };
        if let Some(name) = chosen {
            let is_named =
                |prefix: &str| name.strip_prefix(prefix.as_bytes()).is_some_and(|rest| matches!(rest, [] | [b'.', ..]));
            let with_contents = match section.kind {
                // A `section` may hold data of any kind, but a `"bss-section"` only zeroes.
                kind if module.globals[id].properties.string(StringProperty::Section).is_none() => kind,
                SectionKind::Zero => SectionKind::Data,
                SectionKind::ThreadZero => SectionKind::ThreadData,
                kind => kind,
            };
            let named = SECTION_KINDS.iter().find(|row| is_named(row.0)).map(|row| row.1);
            section.kind = named
                .filter(|&kind| kind == section.kind || !matches!(kind, SectionKind::Zero | SectionKind::ThreadZero))
                .unwrap_or(with_contents);
            section.name = name.to_vec().into();
        } else if group.is_some() || section.retained || is_apart {
            section.name = [&section.name, &b"."[..], &unit.symbols[self.of(id)].name].concat().into();
        }
        Placement { section, align }
    }
}

fn describe(module: &Module, global: &Global, cx: &Context) -> SymbolData {
    let properties = &global.properties;
    let written = &module.names[global.name];
    let linkage = properties.linkage;
    let name = match written {
        [ir::NUMBERED, number @ ..] => [b"__unnamed_", number].concat(),
        // A leading 1 asks for the name to be left as it is.
        [1, rest @ ..] => cx.unit.own_name(rest),
        _ => written.to_vec(),
    };
    let (binding, prefix) = match linkage {
        Linkage::Private if name.starts_with(&[1]) => (Binding::Local, ""),
        // The extra dot keeps it apart from the labels of blocks.
        Linkage::Private => (Binding::Temporary, if name.starts_with(b".") { ".L" } else { ".L." }),
        Linkage::Internal => (Binding::Local, ""),
        _ => (if linkage.is_weak() { Binding::Weak } else { Binding::Global }, ""),
    };
    let kind = match (&global.kind, properties.tls) {
        (GlobalKind::IFunc(_), _) => SymbolKind::IFunc,
        _ if matches!(module.types[global.value_type], ir::TypeKind::Function { .. }) => SymbolKind::Function,
        (_, Some(model)) => SymbolKind::ThreadLocal(model),
        _ => SymbolKind::Data,
    };
    let is_own = properties.dso_local || linkage.is_local() || properties.visibility != Visibility::Default;
    let is_strong_definition = !global.is_declaration() && linkage == Linkage::External;
    // Nothing takes the place of a strong definition in Mach-O.
    let is_settled = if cx.format.is_mach_o() { is_strong_definition } else { !cx.settings.is_position_independent };
    let is_near = is_own || is_settled;
    SymbolData {
        name: [prefix.as_bytes(), &name].concat().into(),
        position: global.position,
        align: properties.align,
        binding,
        visibility: properties.visibility,
        kind,
        // A missing weak symbol is at address 0, which may be out of reach.
        is_direct: is_near && linkage != Linkage::ExternWeak && kind != SymbolKind::IFunc,
        is_bound_early: global.function().is_some_and(|own| module.has_attr(own.attrs.function, Attr::NonLazyBind)),
        is_dll_export: properties.dll == Some(ir::DllStorage::Export),
        is_defined: !global.is_declaration() && linkage != Linkage::AvailableExternally,
        ..SymbolData::default()
    }
}
