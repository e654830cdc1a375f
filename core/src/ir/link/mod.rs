//! Joins modules into one, as a linker joins objects, in time linear in their size.
//!
//! Every handle of an added module is looked up in a table and replaced. A name with local linkage is changed if
//! another module has it too; any other name stands for one global, whose strongest definition is kept.

mod handles;
mod nodes;

use super::{Constant, Global, GlobalId, GlobalKind, Linkage, Module, NUMBERED, Name, TypeKind, read};
use crate::prelude::*;
use handles::Handles;

pub struct Linker<'a> {
    module: Module<'a>,
    /// Counts the names that were changed.
    renamed: u32,
    tuples: nodes::Tuples,
}

impl<'a> Linker<'a> {
    pub fn new() -> Self {
        Self { module: Module::empty(), renamed: 0, tuples: nodes::Tuples::default() }
    }

    /// Adds a module whose bodies have all been kept. `base` is added to each of its positions.
    pub fn add(&mut self, mut from: Module, base: u32) -> Result {
        let mut nodes = Vec::new();
        for (number, position) in from.metadata_nodes.clone() {
            let node = read::metadata_node(&mut from, number).map_err(|error| error.shifted(base))?;
            nodes.extend(node.map(|node| (number, position + base, node)));
        }
        let mut handles = Handles::new(&from, &mut self.module, base);
        self.adopt_headers(&from, &handles)?;
        handles.map_types(&from, &mut self.module, &mut self.renamed);
        for global in from.globals.values() {
            let id = self.resolve(global, &from, &handles);
            handles.globals.push(id);
        }
        handles.map_constants(&from, &mut self.module);
        self.add_nodes(&from, nodes, &mut handles);
        for (name, kind) in &from.comdats {
            self.module.comdats.entry(handles.name(*name)).or_insert(*kind);
        }
        for id in core::mem::take(&mut from.order) {
            let global = handles.global(&mut from.globals[id]);
            self.merge(handles.globals[id.index()], global)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Module<'a>> {
        self.module.lay_out(self.module.types.data_layout.clone())?;
        Ok(self.module)
    }

    fn adopt_headers(&mut self, from: &Module, handles: &Handles) -> Result {
        let header = |(name, position): (Name, u32)| (handles.name(name), position + handles.base);
        let module = &mut self.module;
        if let Some((_, position)) = from.data_layout.map(header) {
            let (ours, theirs) = (&module.types.data_layout, &from.types.data_layout);
            if module.data_layout.is_none() {
                module.types.data_layout = theirs.clone();
            } else if (ours.pointer_bits, ours.big_endian) != (theirs.pointer_bits, theirs.big_endian) {
                let text = "this input has another pointer size or byte order than the one before";
                let error = Diagnostic::new(Code::TargetMismatch, text).at(position);
                return Err(error.help("make all the inputs for one target"));
            }
        }
        module.source_filename = module.source_filename.or(from.source_filename.map(header));
        module.triple = module.triple.or(from.triple.map(header));
        module.data_layout = module.data_layout.or(from.data_layout.map(header));
        module.inline_asm.extend(from.inline_asm.iter().copied().map(header));
        Ok(())
    }

    /// The global that stands for one of `from`.
    fn resolve(&mut self, global: &Global, from: &Module, handles: &Handles) -> GlobalId {
        let module = &mut self.module;
        let is_local = global.properties.linkage.is_local();
        let text = from.names.text(global.name);
        let mut name = handles.name(global.name);
        if from.names[global.name].starts_with(&[NUMBERED]) {
            name = module.vary_name("anonymous", &mut self.renamed, Module::has_global);
        } else if is_local {
            name = module.vary_name(&text, &mut self.renamed, Module::has_global);
        } else if let Some(&other) = module.global_names.get(&name)
            && module.globals[other].properties.linkage.is_local()
        {
            let new_name = module.vary_name(&text, &mut self.renamed, Module::has_global);
            module.globals[other].name = new_name;
            module.global_names.remove(&name);
            module.global_names.insert(new_name, other);
        }
        let id = module.mention_global(name, handles.ty(from.constant_type(global.address)), 0);
        if is_local {
            module.globals[id].properties.linkage = global.properties.linkage;
        }
        id
    }

    fn merge(&mut self, id: GlobalId, mut new: Global) -> Result {
        let module = &mut self.module;
        let old = &module.globals[id];
        new.name = old.name;
        new.address = old.address;
        let conflict = |what: &str| {
            let error = Diagnostic::new(Code::Redefined, format_args!("`{}` {what}", module.global_name(id)));
            error.at(new.position).also(old.position, "the other is")
        };
        let is_variable = |global: &Global| matches!(global.kind, GlobalKind::Variable { .. });
        if matches!(old.kind, GlobalKind::Pending) {
            module.order.push(id);
        } else if (is_variable(old) && new.function().is_some()) || (is_variable(&new) && old.function().is_some()) {
            return Err(conflict("is a function in one input and a variable in another"));
        } else if [old, &new].iter().all(|global| global.properties.linkage == Linkage::Appending) {
            let mismatch = conflict("has elements of two types");
            return self.append(id, &new).ok_or(mismatch);
        } else if Strength::of(old) == Strength::Strong && Strength::of(&new) == Strength::Strong {
            let help = "keep one definition, or make them local: `static` in C, `internal` in IR";
            return Err(conflict("is defined in two inputs").help(help));
        } else if Strength::of(&new) <= Strength::of(old) {
            return Ok(());
        }
        module.globals[id] = new;
        Ok(())
    }

    /// Joins two arrays such as `@llvm.global_ctors`.
    fn append(&mut self, id: GlobalId, new: &Global) -> Option<()> {
        let module = &mut self.module;
        let element = module.types.member(new.value_type, 0)?;
        need(module.types.member(module.globals[id].value_type, 0) == Some(element))?;
        let mut elements = Vec::new();
        for array in [module.globals[id].initializer()?, new.initializer()?] {
            elements.extend_from_slice(module.as_constant(array)?.parts());
        }
        let ty = module.types.intern(TypeKind::Array { element, len: elements.len() as u64 });
        let joined = module.constant(ty, Constant::Aggregate(elements.into()));
        module.globals[id].value_type = ty;
        if let GlobalKind::Variable { initializer, .. } = &mut module.globals[id].kind {
            *initializer = Some(joined);
        }
        Some(())
    }
}

/// Of two globals with one name, the later in this list wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    WeakDeclaration,
    Declaration,
    Copy,
    Discardable,
    Weak,
    Common,
    Strong,
}

impl Strength {
    fn of(global: &Global) -> Self {
        match global.properties.linkage {
            Linkage::ExternWeak => Self::WeakDeclaration,
            _ if global.is_declaration() => Self::Declaration,
            Linkage::AvailableExternally => Self::Copy,
            Linkage::LinkOnce | Linkage::LinkOnceOdr => Self::Discardable,
            Linkage::Weak | Linkage::WeakOdr => Self::Weak,
            Linkage::Common => Self::Common,
            _ => Self::Strong,
        }
    }
}
