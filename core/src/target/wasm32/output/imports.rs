//! What a host is told of each import: whether the program can do without it, and what people call it.

use crate::ir::{Attr, Module};
use crate::object::wasm::Contents;
use crate::object::wasm::relocation::{FUNCTION_INDEX, GLOBAL_INDEX, TYPE_INDEX};
use crate::object::{Binding, SymbolKind, Unit};
use crate::prelude::*;
use crate::support::Symbol;

/// The constructors and destructors run whatever the entry is.
const ALWAYS_CALLED: [&str; 2] = ["__wasm_call_ctors", "__wasm_call_dtors"];

/// The imports that the entries reach; without entries, those that the strong exports do. Left out are functions that
/// never return, such as a panic's, and those of which only the address is taken: few runs call either.
pub fn needed(contents: &Contents, module: &Module, unit: &Unit, entries: &[String]) -> HashSet<Symbol> {
    let is_root = |&symbol: &Symbol| {
        contents.exported_name(unit, symbol).is_some_and(|name| match entries {
            _ if ALWAYS_CALLED.contains(&name.as_str()) => true,
            [] => unit.symbols[symbol].binding != Binding::Weak,
            _ => entries.contains(&name),
        })
    };
    let never_returns = |symbol| {
        let function = super::global_of(module, unit, symbol).and_then(|global| module.globals[global].function());
        function.is_some_and(|function| module.has_attr(function.attrs.function, Attr::NoReturn))
    };
    let mut mentions = mentions(contents);
    let mut work: Vec<(Symbol, bool)> = unit.symbols.keys().filter(is_root).map(|root| (root, true)).collect();
    let mut needed = HashSet::default();
    while let Some((symbol, is_call)) = work.pop() {
        let symbol = contents.resolve(symbol).0;
        let data = &unit.symbols[symbol];
        if !data.is_defined && (data.kind != SymbolKind::Function || is_call && !never_returns(symbol)) {
            needed.insert(symbol);
        }
        work.extend(mentions.remove(&symbol).unwrap_or_default());
    }
    needed
}

/// For each definition, the symbols that it names, and whether it calls them.
fn mentions(contents: &Contents) -> HashMap<Symbol, Vec<(Symbol, bool)>> {
    let mut all = HashMap::default();
    for function in &contents.functions {
        let named = function.relocations.iter().filter(|entry| !matches!(entry.kind, TYPE_INDEX | GLOBAL_INDEX));
        all.insert(function.symbol, named.map(|entry| (entry.symbol, entry.kind == FUNCTION_INDEX)).collect());
    }
    for data in &contents.data {
        all.extend(data.symbol.map(|symbol| (symbol, data.fixups.iter().map(|fixup| (fixup.symbol, false)).collect())));
    }
    all
}

/// A name as its Rust or C++ source has it; empty if it is not mangled.
pub fn demangled(name: &str) -> String {
    /// A short name can stand for a very long one.
    const MAX_BYTES: usize = 1000;
    struct Bounded(String);
    impl core::fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> core::fmt::Result {
            self.0.push_str(text);
            if self.0.len() > MAX_BYTES { Err(core::fmt::Error) } else { Ok(()) }
        }
    }
    let mut out = Bounded(String::new());
    if let Ok(rust) = rustc_demangle::try_demangle(name) {
        put!(out, "{rust:#}");
    } else if let Some(Ok(cpp)) = name.starts_with("_Z").then(|| cpp_demangle::Symbol::new(name)) {
        _ = cpp.structured_demangle(&mut out, &Default::default());
    }
    out.0
}
