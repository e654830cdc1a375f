//! The module's globals: which are emitted, under what names, and with what linkage.

use super::Lowerer;
use crate::c::tree::{Setting, Symbol, SymbolId, Traits};
use crate::c::types::{Qualifiers, Ty};
use crate::ir::{
    Constant, DllStorage, GlobalId, GlobalKind, Linkage, Module, StringProperty, Type, UnnamedAddr, Value,
};
use crate::prelude::*;
use crate::support::{Align, TlsModel};

/// How this unit defines a symbol, if it does.
fn linkage(symbol: &Symbol) -> Option<Linkage> {
    let is_alias = symbol.attributes.settings.iter().any(|setting| matches!(setting, Setting::Alias(_)));
    need(symbol.function.is_some() || symbol.initializer.is_some() || symbol.is(Traits::TENTATIVE) || is_alias)?;
    Some(match &symbol.function {
        _ if symbol.is(Traits::INTERNAL) => Linkage::Internal,
        _ if symbol.is(Traits::WEAK) => Linkage::Weak,
        None if symbol.is(Traits::COMMON) && symbol.initializer.is_none() => Linkage::Common,
        Some(function) if symbol.is(Traits::INLINE) && !symbol.is(Traits::EXPORTS_INLINE) => {
            // Some other file should have the true definition. A copy that gives way to it works either way.
            need(!function.is_in_system_header || symbol.is(Traits::ALWAYS_INLINE))?;
            if symbol.is(Traits::GNU_INLINE) { Linkage::Internal } else { Linkage::LinkOnceOdr }
        }
        _ => Linkage::External,
    })
}

fn is_kept_unused(symbol: &Symbol) -> bool {
    let is_called_for_us = |setting: &Setting| matches!(setting, Setting::Constructor(_) | Setting::Destructor(_));
    linkage(symbol).is_some_and(|linkage| {
        !matches!(linkage, Linkage::Internal | Linkage::LinkOnceOdr)
            || symbol.is(Traits::USED)
            || symbol.attributes.settings.iter().any(is_called_for_us)
    })
}

impl Lowerer<'_, '_> {
    pub(super) fn define_all(&mut self) {
        let unit = self.unit;
        let roots: Vec<SymbolId> =
            unit.symbols.iter().filter(|(_, symbol)| is_kept_unused(symbol)).map(|(id, _)| id).collect();
        roots.iter().for_each(|&root| _ = self.global(root, None));
        let mut done = 0;
        while let Some(&symbol) = self.wanted.get(done) {
            self.define(symbol);
            done += 1;
        }
        let order: HashMap<GlobalId, usize> =
            self.wanted.iter().map(|&id| (self.globals[&id], unit.symbols[id].order)).collect();
        self.module.order.order_by(|global| order.get(global).copied().unwrap_or(usize::MAX));
        self.define_lists(&roots);
    }

    pub(super) fn is_defined(&self, symbol: SymbolId) -> bool {
        linkage(&self.unit.symbols[symbol]).is_some()
    }

    /// `called_as` is the type of the call that names it, if one does.
    pub(super) fn global(&mut self, id: SymbolId, called_as: Option<Type>) -> GlobalId {
        if let Some(&global) = self.globals.get(&id) {
            return global;
        }
        let unit = self.unit;
        let symbol = &unit.symbols[id];
        let label = symbol
            .attributes
            .settings
            .iter()
            .find_map(|setting| if let Setting::Label(label) = setting { Some(*label) } else { None });
        let mut name = unit.names.text(label.unwrap_or(symbol.name)).into_owned();
        if let Some(owner) = symbol.owner {
            name = format!("{}.{name}", unit.names.text(unit.symbols[owner].name));
        }
        if symbol.owner.is_some() || symbol.is(Traits::ANONYMOUS) {
            let unique = self.module.vary_name(&name, &mut self.renamed, Module::has_global);
            name = self.module.names.text(unique).into_owned();
        }
        let is_new = self.module.find_global(&name).is_none();
        let global = if unit.types.signature(symbol.ty).is_some() {
            self.declare_function(symbol, &name, called_as, is_new)
        } else {
            let ty = self.memory_type(symbol.ty);
            self.module.declare_variable(&name, ty, symbol.position)
        };
        self.globals.insert(id, global);
        let linkage = linkage(symbol);
        if is_new || linkage.is_some() {
            self.set_properties(global, symbol, linkage);
        }
        if linkage.is_some() {
            self.wanted.push(id);
        }
        global
    }

    fn set_properties(&mut self, global: GlobalId, symbol: &Symbol, linkage: Option<Linkage>) {
        let is_variable = self.unit.types.signature(symbol.ty).is_none();
        let align = if is_variable && linkage.is_some() {
            Some(self.object_align(symbol.ty, symbol.attributes.align))
        } else {
            symbol.attributes.align
        };
        let module = &mut self.module;
        module.globals[global].position = symbol.position;
        let properties = &mut module.globals[global].properties;
        properties.linkage =
            linkage.unwrap_or(if symbol.is(Traits::WEAK) { Linkage::ExternWeak } else { Linkage::External });
        properties.dso_local = linkage.is_some_and(|linkage| !linkage.is_local()) && !self.config.is_for_library;
        properties.tls = symbol.is(Traits::THREAD_LOCAL).then_some(TlsModel::GeneralDynamic);
        properties.align = align;
        properties.dll = match linkage {
            None => symbol.is(Traits::IMPORTED).then_some(DllStorage::Import),
            Some(linkage) => (symbol.is(Traits::EXPORTED) && !linkage.is_local()).then_some(DllStorage::Export),
        };
        for setting in &symbol.attributes.settings {
            match *setting {
                Setting::Visibility(visibility) if !properties.linkage.is_local() => properties.visibility = visibility,
                Setting::Section(name) => {
                    properties.strings = vec![(StringProperty::Section, module.names.intern(&self.unit.names[name]))]
                }
                _ => {}
            }
        }
    }

    pub(super) fn object_align(&self, ty: Ty, asked: Option<Align>) -> Align {
        let large = self.config.platform.large_array_align;
        let is_large = large > 0 && self.unit.types.is_array(ty) && self.size(ty) >= large;
        let natural = self.unit.types.align(ty);
        natural.max(asked.unwrap_or(if is_large { Align::of(large) } else { natural }))
    }

    fn define(&mut self, id: SymbolId) {
        let unit = self.unit;
        let symbol = &unit.symbols[id];
        let global = self.globals[&id];
        self.f.position = symbol.position;
        let alias = symbol
            .attributes
            .settings
            .iter()
            .find_map(|setting| if let Setting::Alias(name) = setting { Some(*name) } else { None });
        let is_function = unit.types.signature(symbol.ty).is_some();
        if !self.module.globals[global].is_declaration()
            || self.module.globals[global].function().is_some() != is_function
        {
            let text = format!("two things have the name `{}` for the linker", self.module.global_name(global));
            self.errors.push(*Diagnostic::new(Code::Redefined, text).at(symbol.position));
        } else if let Some(function) = &symbol.function {
            self.define_function(id, function);
        } else if let Some(name) = alias {
            let target = unit
                .symbols
                .iter()
                .find(|(_, other)| other.name == name && other.owner.is_none() && linkage(other).is_some());
            let Some((target, _)) = target else {
                return self.refuse("an alias must name something that this file defines");
            };
            let target = self.global(target, None);
            self.module.globals[global].kind = GlobalKind::Alias(self.module.globals[target].address);
            self.module.globals[global].properties.align = None;
        } else {
            let entries = symbol.initializer.map_or(&[][..], |initializer| &unit.initializers[initializer]);
            let value = self.constant_object(symbol.ty, entries, symbol.owner);
            let qualifiers = unit.types.innermost(symbol.ty).qualifiers;
            self.initialize_global(global, value, qualifiers == Qualifiers::CONST);
            if self.config.has_debug_info && !symbol.is(Traits::ANONYMOUS) {
                self.describe_global(id, global);
            }
        }
    }

    fn initialize_global(&mut self, global: GlobalId, value: Value, constant: bool) {
        self.module.globals[global].value_type = self.module.constant_type(value);
        self.module.globals[global].kind =
            GlobalKind::Variable { constant, externally_initialized: false, initializer: Some(value) };
    }

    /// Read-only data that has no name in the source.
    pub(super) fn private_constant(&mut self, stem: &str, value: Value, align: Align) -> GlobalId {
        let name = self.module.vary_name(stem, &mut self.renamed, Module::has_global);
        let name = self.module.names.text(name).into_owned();
        let global = self.module.declare_variable(&name, Type::I8, self.f.position);
        self.initialize_global(global, value, true);
        let properties = &mut self.module.globals[global].properties;
        properties.linkage = Linkage::Private;
        properties.unnamed_addr = Some(UnnamedAddr::Global);
        properties.align = Some(align);
        global
    }

    /// `@llvm.global_ctors` and its kin.
    fn define_lists(&mut self, roots: &[SymbolId]) {
        let entry_type = self.module.types.structure(&[Type::I32, Type::PTR, Type::PTR]);
        let [mut constructors, mut destructors, mut used] = [const { Vec::new() }; 3];
        for root in roots {
            let symbol = &self.unit.symbols[*root];
            let address = self.module.globals[self.globals[root]].address;
            used.extend(symbol.is(Traits::USED).then_some(address));
            for setting in &symbol.attributes.settings {
                let (list, priority) = match *setting {
                    Setting::Constructor(priority) => (&mut constructors, priority),
                    Setting::Destructor(priority) => (&mut destructors, priority),
                    _ => continue,
                };
                let fields = [self.module.int(Type::I32, priority.into()), address, self.module.zero(Type::PTR)];
                let entry = self.module.constant(entry_type, Constant::Aggregate(fields.into()));
                if list.last() != Some(&entry) {
                    list.push(entry);
                }
            }
        }
        for (name, entries) in
            [("llvm.global_ctors", constructors), ("llvm.global_dtors", destructors), ("llvm.used", used)]
        {
            let Some(&first) = entries.first() else { continue };
            let ty = self.array_type(self.module.constant_type(first), entries.len() as u64);
            let value = self.module.constant(ty, Constant::Aggregate(entries.into()));
            let global = self.module.declare_variable(name, ty, self.f.position);
            self.initialize_global(global, value, false);
            let section =
                (name == "llvm.used").then(|| (StringProperty::Section, self.module.names.intern(b"llvm.metadata")));
            self.module.globals[global].properties.linkage = Linkage::Appending;
            self.module.globals[global].properties.strings.extend(section);
        }
    }
}
