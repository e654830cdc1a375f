//! What a front end or the linker needs to fill a module that has no text.

use super::{GlobalId, GlobalKind, Metadata, Module, Name, Type, TypeKind};
use crate::prelude::*;

impl Module<'_> {
    pub fn empty() -> Self {
        let mut module = Self::default();
        module.attr_sets.intern_slice(&[]);
        module
    }

    /// The variable called `name`, declared with type `ty` unless the module has a global of that name already.
    pub fn declare_variable(&mut self, name: &str, ty: Type, position: u32) -> GlobalId {
        let interned = self.names.intern(name.as_bytes());
        let id = self.mention_global(interned, Type::PTR, position);
        let global = &mut self.globals[id];
        if matches!(global.kind, GlobalKind::Pending) {
            global.kind = GlobalKind::Variable { constant: false, externally_initialized: false, initializer: None };
            global.value_type = ty;
            self.order.push(id);
        }
        id
    }

    /// `stem`, with a number after it if `is_taken` says so. `next` is the number to try first, and counts on.
    pub fn vary_name(&mut self, stem: &str, next: &mut u32, is_taken: impl Fn(&Self, Name) -> bool) -> Name {
        let mut name = self.names.intern(stem.as_bytes());
        while is_taken(self, name) {
            *next += 1;
            name = self.names.intern(format!("{stem}.{next}").as_bytes());
        }
        name
    }

    pub fn has_global(&self, name: Name) -> bool {
        self.global_names.contains_key(&name)
    }

    pub fn has_type(&self, name: Name) -> bool {
        self.type_names.contains_key(&name)
    }

    /// A struct under a name that no type has yet. Without a body it is opaque.
    pub fn define_struct(&mut self, name: Name, body: Option<Type>, position: u32) -> Type {
        let named = self.types.intern(TypeKind::Named(name));
        self.type_names.insert(name, (named, position, true));
        if let Some(body) = body {
            self.types.set_body(named, body);
            if named.index() < self.types.layouts.len() {
                self.types.layouts[named.index()] = self.types.compute_layout(named);
            }
        }
        named
    }

    /// Gives a node the next free number.
    pub fn add_node(&mut self, node: Metadata, position: u32) -> u32 {
        let number = self.metadata_nodes.last_key_value().map_or(0, |(last, _)| last + 1);
        self.metadata_nodes.insert(number, position);
        self.built_nodes.insert(number, node);
        number
    }

    /// Gives its contents to a node that was added so that others could mention it.
    pub fn replace_node(&mut self, number: u32, node: Metadata) {
        self.built_nodes.insert(number, node);
    }

    /// `!{...}`
    pub fn add_tuple(&mut self, members: impl IntoIterator<Item = Metadata>) -> u32 {
        let members = members.into_iter().map(|member| (None, member)).collect();
        self.add_node(Metadata::Node { distinct: false, kind: None, members }, 0)
    }

    /// Adds a numbered node to a list such as `!llvm.module.flags`.
    pub fn add_to_list(&mut self, list: Name, number: u32) {
        let member = (None, Metadata::Numbered(number));
        match self.named_metadata.iter_mut().find(|entry| entry.0 == list) {
            Some((_, Metadata::Node { members, .. })) => members.push(member),
            _ => {
                self.named_metadata.push((list, Metadata::Node { distinct: false, kind: None, members: vec![member] }))
            }
        }
    }

    /// `behaviour` says how LLVM's linker merges two flags of this name.
    pub fn add_flag(&mut self, behaviour: i64, name: &str, value: i64) {
        let name = Metadata::String(self.names.intern(name.as_bytes()));
        let [behaviour, value] = [behaviour, value].map(|number| Metadata::Value(self.int(Type::I32, number)));
        let flag = self.add_tuple([behaviour, name, value]);
        let list = self.names.intern(b"llvm.module.flags");
        self.add_to_list(list, flag);
    }
}
