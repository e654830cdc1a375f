//! The three outputs: an object for `wasm-ld`, a module that runs as it is, and that module's text.
//!
//! A [`Program`] gathers the definitions. Once all are known, [`adapters`] makes every call agree with its callee's
//! type, and [`relocatable`] or [`module`] numbers everything and fills in or lists the relocations.

mod adapters;
mod custom;
mod exports;
mod imports;
mod interface;
mod module;
mod sections;
mod source_map;
mod text;

use super::abi::Dialect;
use super::instructions::{Kind, W};
use super::row;
use crate::codegen::emit::output::Output;
use crate::diagnostic::{Lines, Place};
use crate::ir::{GlobalId, Module};
use crate::machine::{Context, Triple};
use crate::mir::{Inst, Operand};
use crate::object::wasm::{Contents, Function, relocatable};
use crate::object::{Binding, Data, FileType, Placement, Unit};
use crate::prelude::*;
use crate::support::Symbol;
use interface::{Entry, Interface};

pub struct Program {
    contents: Contents,
    file_type: FileType,
    dialect: Dialect,
    interface: Interface,
    /// The adapter that a stand-alone module exports in a function's place.
    exported_as: HashMap<Symbol, Symbol>,
    /// Whether any function has a `try`.
    catches: bool,
    lines: Lines,
    debug_places: HashMap<u32, Place>,
}

impl Program {
    pub fn new(file_type: FileType, dialect: Dialect) -> Self {
        Self {
            contents: Contents::default(),
            file_type,
            dialect,
            interface: Interface::default(),
            exported_as: HashMap::default(),
            catches: false,
            lines: Lines::default(),
            debug_places: HashMap::default(),
        }
    }

    fn is_object(&self) -> bool {
        matches!(self.file_type, FileType::Object | FileType::Null)
    }

    /// The definitions that are exported, under their own name or an alias's.
    fn entries(&self, module: &Module, unit: &Unit) -> Vec<Entry> {
        let exported = unit.symbols.keys().filter(|&symbol| self.contents.exported_name(unit, symbol).is_some());
        let definitions: HashSet<Symbol> = exported.map(|symbol| self.contents.resolve(symbol).0).collect();
        let functions = self.contents.functions.iter().filter(|function| definitions.contains(&function.symbol));
        functions.filter_map(|function| Entry::new(module, global_of(module, unit, function.symbol)?)).collect()
    }

    /// Takes from the input what its symbols do not say, and adds the adapters.
    fn complete(&mut self, module: &mut Module, cx: &mut Context) -> Result {
        self.contents.custom_sections = custom::read_sections(module)?;
        self.contents.features = cx.isa.info().features.names(cx.used_features).collect();
        for (id, global) in module.globals.iter() {
            let symbol = Symbol::new(id.index());
            let attributes = global.function().map(|function| function.attrs.function).unwrap_or_default();
            let keys = ["wasm-import-module", "wasm-import-name", "wasm-export-name"];
            let names = keys.map(|key| module.attr_string(attributes, key).map(str::to_owned));
            self.contents.renamed.extend(names.iter().any(Option::is_some).then_some((symbol, names)));
            // The format has no common symbols, and weak ones merge in the same way.
            if global.properties.linkage == crate::ir::Linkage::Common {
                cx.unit.symbols[symbol].binding = Binding::Weak;
            }
        }
        self.contents.follow_aliases(&cx.unit)?;
        self.contents.structors.iter_mut().for_each(|list| list.order_by(|entry| entry.0));
        let triple = module.triple.map(|header| module.names.text(header.0).into_owned()).unwrap_or_default();
        self.interface = Interface {
            long_bytes: interface::long_bytes(Triple(&triple), self.dialect),
            guard_bytes: super::null::guard_bytes(cx),
            entries: if self.is_object() { Vec::new() } else { self.entries(module, &cx.unit) },
            triple,
            needed: HashSet::default(),
        };
        self.adapt(cx, |cx, symbol| super::signature::declared(module, cx, global_of(module, &cx.unit, symbol)?));
        self.adapt_exports(&mut cx.unit);
        self.contents.list_externals(&cx.unit);
        if !self.is_object() {
            self.interface.needed = imports::needed(&self.contents, module, &cx.unit, &cx.requests.entries);
            self.lines = Lines::new(&module.sources);
            self.debug_places = core::mem::take(&mut module.debug_places);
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

    /// Where `!dbg` points if the module has any, and else the input itself.
    fn place_of(&self, position: u32) -> Option<Place> {
        match self.debug_places.is_empty() {
            true => Some(self.lines.place(position)),
            false => self.debug_places.get(&position).cloned(),
        }
    }
}

/// Reading a body can declare an intrinsic, whose number may be that of a run-time routine's symbol.
fn global_of(module: &Module, unit: &Unit, symbol: Symbol) -> Option<GlobalId> {
    let id = GlobalId::new(symbol.index());
    let global = module.globals.get(id)?;
    let is_intrinsic = global.function().is_some_and(|function| function.intrinsic.is_some());
    (!is_intrinsic && global.position == unit.symbols[symbol].position).then_some(id)
}

impl Output for Program {
    fn function(&mut self, cx: &mut Context, placement: &Placement) -> Result {
        let encoded = &cx.encoded;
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
        let sites = sites.filter(|site| cx.settings.maps_source || is_site(site.0));
        let mut sites: Vec<_> = sites.map(|(inst, &start)| (start, cx.recorder.position(inst.origin.into()))).collect();
        sites.dedup_by_key(|site| site.1);
        self.catches |= cx.requests.engine_unwinds && cx.func.code.insts.iter().any(|inst| W::Try.is(inst));
        let plain = Function::new(cx.func.symbol, ty, encoded.bytes.clone(), encoded.relocations.clone());
        let local_names = core::mem::take(&mut cx.encoded.local_names);
        self.contents.functions.push(Function { section: placement.section.clone(), sites, local_names, ..plain });
        Ok(())
    }

    fn data(&mut self, unit: &Unit, data: &Data) -> Result {
        self.contents.add_data(unit, data)
    }

    fn finish(mut self: Box<Self>, module: &mut Module, cx: &mut Context) -> Result<Vec<u8>> {
        self.complete(module, cx)?;
        let unit = &cx.unit;
        match self.file_type {
            FileType::Object | FileType::Null => relocatable::write(&self.contents, unit),
            FileType::Wasm => {
                let bytes;
                (bytes, cx.source_map) =
                    module::Linked::new(*self, unit)?.binary(cx.requests.source_map_url.as_deref());
                Ok(bytes)
            }
            FileType::Assembly => Ok(text::write(&module::Linked::new(*self, unit)?).into_bytes()),
        }
    }
}
