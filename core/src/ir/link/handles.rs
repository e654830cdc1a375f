//! What each handle of an added module becomes. A type or constant is interned after its parts, so one walk in the
//! order of the handles meets the parts first.

use crate::ir::module::BodySource;
use crate::ir::{
    Attachment, AttrSet, Attribute, Body, CallAttrs, Constant, Detail, Global, GlobalId, GlobalKind, LocalName,
    Metadata, MetadataId, Module, Name, NodeRef, Type, TypeKind, Value,
};
use crate::prelude::*;
use crate::trace::Origin;

pub struct Handles {
    /// What is added to a position.
    pub base: u32,
    names: Vec<Name>,
    types: Vec<Type>,
    pub globals: Vec<GlobalId>,
    constants: Vec<Value>,
    sets: Vec<AttrSet>,
    /// What is added to the index of metadata that is written in place.
    first_metadata: usize,
    pub nodes: HashMap<u32, u32>,
}

impl Handles {
    pub fn new(from: &Module, into: &mut Module, base: u32) -> Self {
        Self {
            base,
            names: from.names.all().map(|name| into.names.intern(name)).collect(),
            types: Vec::new(),
            globals: Vec::new(),
            constants: Vec::new(),
            sets: Vec::new(),
            first_metadata: into.metadata.len(),
            nodes: HashMap::default(),
        }
    }

    pub fn name(&self, name: Name) -> Name {
        self.names[name.index()]
    }

    pub fn ty(&self, ty: Type) -> Type {
        self.types[ty.index()]
    }

    pub fn value(&self, value: Value) -> Value {
        value.constant().map_or(value, |constant| self.constants[constant.index()])
    }

    fn inline(&self, id: MetadataId) -> MetadataId {
        MetadataId::new(self.first_metadata + id.index())
    }

    /// A node that was cut away stays so.
    fn node(&self, number: u32) -> u32 {
        self.nodes.get(&number).copied().unwrap_or(u32::MAX)
    }

    pub fn map_types(&mut self, from: &Module, into: &mut Module, renamed: &mut u32) {
        for ty in (0..from.types.count()).map(Type::new) {
            let new = if let TypeKind::Named(name) = from.types[ty] {
                let position = from.type_names.get(&name).map_or(0, |entry| entry.1) + self.base;
                let name = into.vary_name(&from.names.text(name), renamed, Module::has_type);
                into.define_struct(name, None, position)
            } else {
                into.types.intern(self.kind(&from.types[ty]))
            };
            self.types.push(new);
        }
        for ty in (0..from.types.count()).map(Type::new) {
            if let (TypeKind::Named(_), body @ TypeKind::Struct { .. }) = (&from.types[ty], from.types.shape(ty)) {
                let body = into.types.intern(self.kind(body));
                into.types.set_body(self.ty(ty), body);
            }
        }
    }

    fn kind(&self, kind: &TypeKind) -> TypeKind {
        let map_all = |types: &mut [Type]| types.iter_mut().for_each(|ty| *ty = self.ty(*ty));
        let mut kind = kind.clone();
        match &mut kind {
            TypeKind::Vector { element, .. } | TypeKind::Array { element, .. } => *element = self.ty(*element),
            TypeKind::Struct { fields, .. } => map_all(fields),
            TypeKind::Function { result, params, .. } => {
                *result = self.ty(*result);
                map_all(params);
            }
            TypeKind::Target { name, types, .. } => {
                *name = self.name(*name);
                map_all(types);
            }
            _ => {}
        }
        kind
    }

    /// And the sets of attributes, which may hold constants.
    pub fn map_constants(&mut self, from: &Module, into: &mut Module) {
        for (ty, constant) in from.constants.values() {
            let new = into.constant(self.ty(*ty), self.constant(constant.clone()));
            self.constants.push(new);
        }
        for set in (0..from.attr_sets.count()).map(AttrSet::new) {
            let members: Vec<Attribute> = from.attributes(set).map(|attribute| self.attribute(attribute)).collect();
            self.sets.push(into.attr_sets.intern_slice(&members));
        }
    }

    fn values(&self, values: &mut [Value]) {
        values.iter_mut().for_each(|value| *value = self.value(*value));
    }

    fn constant(&self, mut constant: Constant) -> Constant {
        match &mut constant {
            Constant::Global(global) => *global = self.globals[global.index()],
            Constant::Aggregate(parts) | Constant::Wrapped(_, parts) => self.values(parts),
            Constant::Splat(lane) => *lane = self.value(*lane),
            Constant::Expression(expression) => {
                self.values(&mut expression.operands);
                expression.detail = self.detail(expression.detail);
            }
            Constant::BlockAddress { function, label } => {
                *function = self.globals[function.index()];
                *label = self.name(*label);
            }
            Constant::InlineAsm(asm) => {
                asm.template = self.name(asm.template);
                asm.constraints = self.name(asm.constraints);
            }
            Constant::Metadata(id) => *id = self.inline(*id),
            _ => {}
        }
        constant
    }

    fn attribute(&self, attribute: Attribute) -> Attribute {
        match attribute {
            Attribute::Type(kind, ty) => Attribute::Type(kind, self.ty(ty)),
            Attribute::Range(least, limit) => Attribute::Range(self.value(least), self.value(limit)),
            Attribute::Text(kind, text) => Attribute::Text(kind, self.name(text)),
            Attribute::String(key, value) => Attribute::String(self.name(key), self.name(value)),
            other => other,
        }
    }

    fn detail(&self, detail: Detail) -> Detail {
        match detail {
            Detail::Element(ty) => Detail::Element(self.ty(ty)),
            Detail::Alloca(ty, align) => Detail::Alloca(self.ty(ty), align),
            Detail::Record(name) => Detail::Record(self.name(name)),
            Detail::Access(mut access) => {
                access.scope = access.scope.map(|scope| self.name(scope)).into();
                Detail::Access(access)
            }
            other => other,
        }
    }

    pub fn metadata(&self, metadata: &Metadata) -> Metadata {
        let map_all = |members: &[(Option<Name>, Metadata)]| {
            members.iter().map(|(name, member)| (name.map(|name| self.name(name)), self.metadata(member))).collect()
        };
        match metadata {
            Metadata::Numbered(number) => Metadata::Numbered(self.node(*number)),
            Metadata::String(text) => Metadata::String(self.name(*text)),
            Metadata::Verbatim(text) => Metadata::Verbatim(self.name(*text)),
            Metadata::Value(value) => Metadata::Value(self.value(*value)),
            Metadata::List(members) => Metadata::List(map_all(members)),
            Metadata::Node { distinct, kind, members } => Metadata::Node {
                distinct: *distinct,
                kind: kind.map(|kind| self.name(kind)),
                members: map_all(members),
            },
        }
    }

    fn attachments(&self, attachments: &mut [Attachment]) {
        for attachment in attachments {
            attachment.kind = self.name(attachment.kind);
            attachment.node = match attachment.node {
                NodeRef::Numbered(number) => NodeRef::Numbered(self.node(number)),
                NodeRef::Inline(id) => NodeRef::Inline(self.inline(id)),
            };
        }
    }

    fn call_attrs(&self, attrs: &mut CallAttrs) {
        attrs.convention = attrs.convention.map(|name| self.name(name));
        for set in attrs.params.iter_mut().chain([&mut attrs.function, &mut attrs.result]) {
            *set = self.sets[set.index()];
        }
    }

    fn local_name(&self, name: &mut Option<LocalName>) {
        if let Some(LocalName::Named(name)) = name {
            *name = self.name(*name);
        }
    }

    /// Takes the global's contents, and leaves its name and address for the caller to set.
    pub fn global(&self, global: &mut Global) -> Global {
        let mut kind = core::mem::take(&mut global.kind);
        match &mut kind {
            GlobalKind::Variable { initializer: Some(value), .. }
            | GlobalKind::Alias(value)
            | GlobalKind::IFunc(value) => {
                *value = self.value(*value);
            }
            GlobalKind::Function(function) => {
                self.call_attrs(&mut function.attrs);
                for (name, position) in &mut function.params {
                    self.local_name(name);
                    *position += self.base;
                }
                for (label, position) in &mut function.address_taken {
                    *label = self.name(*label);
                    *position += self.base;
                }
                if let Some(BodySource::Kept(body)) = &mut function.body {
                    self.body(body);
                }
            }
            _ => {}
        }
        let mut properties = core::mem::take(&mut global.properties);
        properties.comdat = properties.comdat.map(|name| self.name(name));
        properties.strings.iter_mut().for_each(|(_, text)| *text = self.name(*text));
        properties.constants.iter_mut().for_each(|(_, value)| *value = self.value(*value));
        properties.attrs = self.sets[properties.attrs.index()];
        self.attachments(&mut properties.attachments);
        Global {
            kind,
            properties,
            position: global.position + self.base,
            value_type: self.ty(global.value_type),
            ..*global
        }
    }

    fn body(&self, body: &mut Body) {
        for data in body.insts.values_mut() {
            data.ty = self.ty(data.ty);
            data.detail = self.detail(data.detail);
            data.origin = Origin::at(u32::from(data.origin) + self.base);
            self.local_name(&mut data.name);
        }
        for block in body.blocks.values_mut() {
            block.position += self.base;
            self.local_name(&mut block.name);
        }
        for call in &mut body.calls {
            call.function_type = self.ty(call.function_type);
            self.call_attrs(&mut call.attrs);
            call.bundles.iter_mut().for_each(|(tag, _)| *tag = self.name(*tag));
        }
        body.address_taken.iter_mut().for_each(|(label, _)| *label = self.name(*label));
        self.values(&mut body.operand_pool);
        self.attachments(&mut body.attachment_pool);
    }
}
