//! WebAssembly's binary format, and relocatable objects in it.

pub mod binary;
pub mod relocatable;
pub mod relocation;
pub mod types;

use super::{Binding, Data, Derived, Placement, Relocation, Section, SectionKind, SymbolKind, Unit};
use crate::prelude::*;
use crate::support::Symbol;
use alloc::collections::BTreeMap;
use relocation::{GLOBAL_INDEX, TYPE_INDEX};

pub const STACK_POINTER: &str = "__stack_pointer";
pub const TABLE: &str = "__indirect_function_table";
const DEFAULT_PRIORITY: u32 = 65535;

pub struct Function {
    pub symbol: Symbol,
    pub ty: Symbol,
    pub body: Vec<u8>,
    pub relocations: Vec<Relocation>,
    pub section: Section,
    /// Where code from each position in the input starts. Without a source map, only what can trap or call counts.
    pub sites: Vec<(u32, u32)>,
    pub local_names: Vec<(u32, String)>,
}

impl Function {
    pub fn new(symbol: Symbol, ty: Symbol, body: Vec<u8>, relocations: Vec<Relocation>) -> Self {
        let section = Section::new(".text", SectionKind::Text);
        Self { symbol, ty, body, relocations, section, sites: Vec::new(), local_names: Vec::new() }
    }
}

/// All the definitions of a module or an object. They are numbered only once all are known.
#[derive(Default)]
pub struct Contents {
    pub functions: Vec<Function>,
    pub data: Vec<Data>,
    /// Constructors and destructors, each with its priority, in the order in which they run or are registered.
    pub structors: [Vec<(u32, Symbol)>; 2],
    /// The definition that each alias stands for, and the offset and size in it.
    pub aliases: HashMap<Symbol, (Symbol, i64, u64)>,
    /// The type of each function that is defined or mentioned.
    pub types: HashMap<Symbol, Symbol>,
    /// The undefined symbols that are mentioned, in order.
    pub externals: Vec<Symbol>,
    /// What `wasm-import-module`, `wasm-import-name` and `wasm-export-name` say.
    pub renamed: HashMap<Symbol, [Option<String>; 3]>,
    /// The contents of each custom section that the input asks for.
    pub custom_sections: BTreeMap<String, Vec<u8>>,
    /// Each is a custom section too.
    pub debug_sections: Vec<Data>,
    /// The features that any function may use.
    pub features: Vec<&'static str>,
}

impl Contents {
    pub fn add_data(&mut self, unit: &Unit, data: &Data) -> Result {
        let Section { name, kind, .. } = &data.placement.section;
        if *kind == SectionKind::ToolData {
            self.debug_sections.push(data.clone());
            return Ok(());
        }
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

    /// The definition behind a symbol, and the offset in it.
    pub fn resolve(&self, symbol: Symbol) -> (Symbol, i64) {
        self.aliases.get(&symbol).map_or((symbol, 0), |alias| (alias.0, alias.1))
    }

    /// The module and the name that a symbol is imported by.
    pub fn import_name<'a>(&'a self, unit: &'a Unit, symbol: Symbol) -> (&'a str, alloc::borrow::Cow<'a, str>) {
        let renamed = |which: usize| self.renamed.get(&symbol).and_then(|names| names[which].as_deref());
        (renamed(0).unwrap_or("env"), renamed(1).map_or_else(|| unit.symbols[symbol].display_name(), Into::into))
    }

    pub fn export_name(&self, symbol: Symbol) -> Option<&str> {
        self.renamed.get(&symbol)?[2].as_deref()
    }

    /// The name that a stand-alone module exports a symbol by.
    pub fn exported_name(&self, unit: &Unit, symbol: Symbol) -> Option<String> {
        let data = &unit.symbols[symbol];
        match self.export_name(symbol) {
            _ if !data.is_defined => None,
            Some(name) => Some(name.to_owned()),
            None => matches!(data.binding, Binding::Global | Binding::Weak).then(|| data.display_name().into_owned()),
        }
    }

    pub fn follow_aliases(&mut self, unit: &Unit) -> Result {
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
            let at = unit.symbols[symbol].position;
            let mut chain = vec![symbol];
            while let Some(alias) = self.aliases.get(&chain[chain.len() - 1]) {
                ensure!(chain.len() <= self.aliases.len(), Invalid, at, "this alias leads back to itself");
                chain.push(alias.0);
            }
            for pair in chain.windows(2).rev() {
                let (of, offset) = self.resolve(pair[1]);
                self.aliases.entry(pair[0]).and_modify(|alias| (alias.0, alias.1) = (of, alias.1.wrapping_add(offset)));
            }
            let (of, offset) = self.resolve(symbol);
            let kind = unit.symbols[symbol].kind;
            let is_function = unit.symbols[of].kind == SymbolKind::Function;
            ensure!(kind != SymbolKind::IFunc, Unsupported, at, "`ifunc` is not supported on wasm32");
            let is_plain = is_function == (kind == SymbolKind::Function) && !(is_function && offset != 0);
            ensure!(is_plain, Unsupported, at, "on wasm32, an alias cannot mix functions and data or point into code");
            ensure!(unit.symbols[of].is_defined, Unsupported, at, "on wasm32, an alias must name a definition");
        }
        Ok(())
    }

    pub fn list_externals(&mut self, unit: &Unit) {
        let in_code = self.functions.iter().flat_map(|function| &function.relocations);
        let in_code =
            in_code.filter(|entry| !matches!(entry.kind, TYPE_INDEX | GLOBAL_INDEX)).map(|entry| entry.symbol);
        let in_data = self.data.iter().flat_map(|data| &data.fixups).map(|fixup| fixup.symbol);
        let all = in_code.chain(in_data).chain(self.structors.iter().flatten().map(|entry| entry.1));
        self.externals = all.filter(|&symbol| !unit.symbols[symbol].is_defined).collect();
        self.externals.order_by(|&item| item);
        self.externals.dedup();
    }
}
