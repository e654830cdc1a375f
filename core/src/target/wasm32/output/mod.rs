//! The three outputs: an object for `wasm-ld`, a module that runs as it is, and that module's text.
//!
//! A [`Program`] gathers the definitions. Once all are known, [`adapters`] makes every call agree with its callee's
//! type, and [`object`] or [`module`] numbers everything and fills in or lists the relocations.

mod adapters;
mod binary;
mod custom;
mod exports;
mod interface;
mod module;
mod object;
mod text;

use super::abi::Dialect;
use super::emit::relocation::*;
use super::instructions::{Kind, W, row};
use crate::emit::{Encoded, Relocation};
use crate::ir::{GlobalId, Module};
use crate::mir::*;
use crate::object::{Binding, Data, Derived, FileType, Placement, Section, SectionKind, SymbolKind, Unit, Writer};
use crate::prelude::*;
use crate::target::{Features, Triple};
use interface::{Entry, Interface};

struct Function {
    symbol: Symbol,
    ty: Symbol,
    body: Vec<u8>,
    relocations: Vec<Relocation>,
    section: Section,
    /// The offset of each instruction that can trap or call, with its position in the input and later its line.
    sites: Vec<(u32, u32)>,
}

pub struct Program {
    file_type: FileType,
    dialect: Dialect,
    functions: Vec<Function>,
    data: Vec<Data>,
    /// Constructors and destructors, each with its priority, in the order in which they run or are registered.
    structors: [Vec<(u32, Symbol)>; 2],
    /// The definition that each alias stands for, and the offset and size in it.
    aliases: HashMap<Symbol, (Symbol, i64, u64)>,
    /// The type of each function that is defined or mentioned.
    types: HashMap<Symbol, Symbol>,
    /// The undefined symbols that are mentioned, in order.
    externals: Vec<Symbol>,
    /// What `wasm-import-module`, `wasm-import-name` and `wasm-export-name` say.
    renamed: HashMap<Symbol, [Option<String>; 3]>,
    interface: Interface,
    /// The adapter that a stand-alone module exports in a function's place.
    exported_as: HashMap<Symbol, Symbol>,
    custom_sections: custom::Sections,
    /// All that any function may use.
    features: Features,
}

const DEFAULT_PRIORITY: u32 = 65535;
const TABLE: &str = "__indirect_function_table";

impl Program {
    pub fn new(file_type: FileType, dialect: Dialect) -> Self {
        let (functions, data, structors, aliases, types, externals, renamed) = Default::default();
        Self {
            file_type,
            dialect,
            functions,
            data,
            structors,
            aliases,
            types,
            externals,
            renamed,
            interface: Interface::default(),
            exported_as: HashMap::default(),
            custom_sections: custom::Sections::default(),
            features: Features::NONE,
        }
    }

    fn is_object(&self) -> bool {
        matches!(self.file_type, FileType::Object | FileType::Null)
    }

    /// The definition behind a symbol, and the offset in it.
    fn resolve(&self, symbol: Symbol) -> (Symbol, i64) {
        self.aliases.get(&symbol).map_or((symbol, 0), |alias| (alias.0, alias.1))
    }

    /// The module and the name that a symbol is imported by.
    fn import_name<'a>(&'a self, unit: &'a Unit, symbol: Symbol) -> (&'a str, alloc::borrow::Cow<'a, str>) {
        let renamed = |which: usize| self.renamed.get(&symbol).and_then(|names| names[which].as_deref());
        (renamed(0).unwrap_or("env"), renamed(1).map_or_else(|| unit.symbols[symbol].display_name(), Into::into))
    }

    fn export_name(&self, symbol: Symbol) -> Option<&str> {
        self.renamed.get(&symbol)?[2].as_deref()
    }

    fn follow_aliases(&mut self, unit: &Unit) -> Result {
        for &(symbol, derived) in &unit.derived {
            match derived {
                Derived::Alias { of, offset, size } => _ = self.aliases.insert(symbol, (of, offset, size)),
                Derived::Common { size, align } => {
                    let placement = Placement { section: Section::new(".bss", SectionKind::Zero), align };
                    self.data.push(Data { size, ..Data::new(Some(symbol), placement, Vec::new(), Vec::new()) });
                }
            }
        }
        for &(symbol, _) in &unit.derived {
            let (at, mut chain) = (unit.symbols[symbol].position, vec![symbol]);
            while let Some(alias) = self.aliases.get(&chain[chain.len() - 1]) {
                ensure!(chain.len() <= self.aliases.len(), Invalid, at, "this alias leads back to itself");
                chain.push(alias.0);
            }
            for pair in chain.windows(2).rev() {
                let (of, offset) = self.resolve(pair[1]);
                self.aliases.entry(pair[0]).and_modify(|alias| (alias.0, alias.1) = (of, alias.1.wrapping_add(offset)));
            }
            let ((of, offset), kind) = (self.resolve(symbol), unit.symbols[symbol].kind);
            let is_function = unit.symbols[of].kind == SymbolKind::Function;
            ensure!(kind != SymbolKind::IFunc, Unsupported, at, "`ifunc` is not supported on wasm32");
            let is_plain = is_function == (kind == SymbolKind::Function) && !(is_function && offset != 0);
            ensure!(is_plain, Unsupported, at, "on wasm32, an alias cannot mix functions and data or point into code");
            ensure!(unit.symbols[of].is_defined, Unsupported, at, "on wasm32, an alias must name a definition");
        }
        Ok(())
    }

    fn list_externals(&mut self, unit: &Unit) {
        let in_code = self.functions.iter().flat_map(|function| &function.relocations);
        let in_code =
            in_code.filter(|entry| !matches!(entry.kind, TYPE_INDEX | GLOBAL_INDEX)).map(|entry| entry.symbol);
        let in_data = self.data.iter().flat_map(|data| &data.fixups).map(|fixup| fixup.symbol);
        let all = in_code.chain(in_data).chain(self.structors.iter().flatten().map(|entry| entry.1));
        self.externals = all.filter(|&symbol| !unit.symbols[symbol].is_defined).collect();
        self.externals.order_by(|&item| item);
        self.externals.dedup();
    }

    /// The definitions that are exported, under their own name or an alias's.
    fn entries(&self, module: &Module, unit: &Unit) -> Vec<Entry> {
        let exported = unit.symbols.keys().filter(|&symbol| self.exported_name(unit, symbol).is_some());
        let definitions: HashSet<Symbol> = exported.map(|symbol| self.resolve(symbol).0).collect();
        let functions = self.functions.iter().filter(|function| definitions.contains(&function.symbol));
        functions.filter_map(|function| Entry::new(module, global_of(module, unit, function.symbol)?)).collect()
    }

    /// The name that a stand-alone module exports a symbol by.
    fn exported_name(&self, unit: &Unit, symbol: Symbol) -> Option<String> {
        let data = &unit.symbols[symbol];
        match self.export_name(symbol) {
            _ if !data.is_defined => None,
            Some(name) => Some(name.to_owned()),
            None => matches!(data.binding, Binding::Global | Binding::Weak).then(|| data.display_name().into_owned()),
        }
    }

    fn count_lines(&mut self, text: &[u8]) {
        let breaks: Vec<usize> = memchr::memchr_iter(b'\n', text).collect();
        for site in self.functions.iter_mut().flat_map(|function| &mut function.sites) {
            site.1 = breaks.partition_point(|&place| place < site.1 as usize) as u32 + 1;
        }
    }
}

/// Reading a body can declare an intrinsic, whose number may be that of a run-time routine's symbol.
fn global_of(module: &Module, unit: &Unit, symbol: Symbol) -> Option<GlobalId> {
    let id = GlobalId::new(symbol.index());
    (module.globals.get(id)?.position == unit.symbols[symbol].position).then_some(id)
}

impl Writer for Program {
    fn function(&mut self, cx: &mut Context, encoded: &Encoded, placement: &Placement) -> Result {
        let Some(&Operand::Symbol(ty, ..)) = cx.func.code.get(0).operands.first() else {
            return Err(Diagnostic::internal("a function has no header"));
        };
        let is_site = |inst: &Inst| match row(inst).kind {
            Kind::Pure | Kind::Constant | Kind::Local | Kind::Global | Kind::Scope | Kind::Branch | Kind::Table => {
                false
            }
            Kind::Lane | Kind::Shuffle => false,
            _ => !W::End.is(inst) && !W::Drop.is(inst),
        };
        let sites = cx.func.code.insts.iter().zip(&encoded.starts).take_while(|_| !self.is_object());
        let sites = sites
            .filter(|site| is_site(site.0))
            .map(|(inst, &start)| (start, cx.recorder.position(inst.origin.into())));
        let sites = sites.collect();
        self.features.0 |= cx.func.features.0;
        self.functions.push(Function {
            symbol: cx.func.symbol,
            ty,
            body: encoded.bytes.clone(),
            relocations: encoded.relocations.clone(),
            section: placement.section.clone(),
            sites,
        });
        Ok(())
    }

    fn data(&mut self, unit: &Unit, data: &Data) -> Result {
        let Section { name, kind, .. } = &data.placement.section;
        if matches!(kind, SectionKind::InitArray | SectionKind::FiniArray) {
            let suffix = name.rsplit(|&byte| byte == b'.').next().and_then(|digits| core::str::from_utf8(digits).ok());
            let priority = suffix.and_then(|digits| digits.parse().ok()).unwrap_or(DEFAULT_PRIORITY);
            let functions = data.fixups.iter().filter(|fixup| unit.symbols[fixup.symbol].kind == SymbolKind::Function);
            self.structors[usize::from(*kind == SectionKind::FiniArray)]
                .extend(functions.map(|fixup| (priority, fixup.symbol)));
        }
        if data.fixups.iter().any(|fixup| {
            unit.symbols[fixup.symbol].kind == SymbolKind::Function && (fixup.is_relative || fixup.addend != 0)
        }) {
            return Err(Diagnostic::new(Code::Unsupported, "on wasm32, data cannot hold an offset from a function"));
        }
        self.data.extend(data.symbol.map(|_| data.clone()));
        Ok(())
    }

    fn complete(&mut self, module: &mut Module, cx: &mut Context) -> Result {
        self.custom_sections = custom::Sections::read(module)?;
        for (id, global) in module.globals.iter() {
            let symbol = Symbol::new(id.index());
            let attributes = global.function().map(|function| function.attrs.function).unwrap_or_default();
            let keys = ["wasm-import-module", "wasm-import-name", "wasm-export-name"];
            let names = keys.map(|key| module.attr_string(attributes, key).map(str::to_owned));
            self.renamed.extend(names.iter().any(Option::is_some).then_some((symbol, names)));
            // The format has no common symbols, and weak ones merge in the same way.
            if global.properties.linkage == crate::ir::Linkage::Common {
                cx.unit.symbols[symbol].binding = Binding::Weak;
            }
        }
        self.follow_aliases(&cx.unit)?;
        self.structors.iter_mut().for_each(|list| list.order_by(|entry| entry.0));
        let triple = module.triple.map(|header| module.names.text(header.0).into_owned()).unwrap_or_default();
        self.interface = Interface {
            long_bytes: interface::long_bytes(Triple(&triple), self.dialect),
            guard_bytes: super::null::guard_bytes(cx),
            entries: if self.is_object() { Vec::new() } else { self.entries(module, &cx.unit) },
            triple,
        };
        self.adapt(cx, |cx, symbol| super::signature::declared(module, cx, global_of(module, &cx.unit, symbol)?));
        self.adapt_exports(&mut cx.unit);
        self.list_externals(&cx.unit);
        if !self.is_object() {
            self.count_lines(module.text);
        }
        for data in cx.unit.symbols.values().filter(|data| matches!(data.binding, Binding::Global | Binding::Weak)) {
            ensure!(
                core::str::from_utf8(&data.name).is_ok(),
                Unsupported,
                data.position,
                "on wasm32, a name must be UTF-8"
            );
        }
        Ok(())
    }

    fn finish(self: Box<Self>, unit: &Unit) -> Result<Vec<u8>> {
        match self.file_type {
            FileType::Object | FileType::Null => object::write(&self, unit),
            FileType::Wasm => Ok(module::Linked::new(*self, unit)?.binary()),
            FileType::Assembly => Ok(text::write(&module::Linked::new(*self, unit)?).into_bytes()),
        }
    }
}
