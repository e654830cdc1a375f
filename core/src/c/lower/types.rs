//! The IR types of C's types, and the tags that say which accesses cannot alias.

use super::Lowerer;
use crate::c::passing::{Piece, Scalar};
use crate::c::types::{Int, Length, Qualifiers, RecordId, Ty, TypeKind};
use crate::ir::{self, Attachment, FloatKind, Metadata, Module, NodeRef, Type};
use crate::prelude::*;

pub struct Record {
    ty: Type,
    /// For each member, its field in the IR type. Bit-fields have none, nor have the members of a union.
    pub fields: Box<[Option<u32>]>,
}

#[derive(Default)]
pub struct AliasTags {
    /// The node for `char`, which may alias anything.
    root: Option<u32>,
    tags: HashMap<&'static str, Attachment>,
}

impl Lowerer<'_, '_> {
    #[inline]
    pub(super) fn scalar_type(&mut self, scalar: Scalar) -> Type {
        match scalar {
            Scalar::Pointer => Type::PTR,
            Scalar::Int(1) => Type::I1,
            Scalar::Int(8) => Type::I8,
            Scalar::Int(32) => Type::I32,
            Scalar::Int(64) => Type::I64,
            Scalar::Int(bits) => self.module.types.int(bits),
            Scalar::Float(FloatKind::Double) => Type::DOUBLE,
            Scalar::Float(kind) => self.module.types.intern(ir::TypeKind::Float(kind)),
        }
    }

    pub(super) fn piece_type(&mut self, piece: Piece) -> Type {
        let element = self.scalar_type(piece.scalar);
        piece.count.map_or(element, |len| self.array_type(element, len))
    }

    pub(super) fn array_type(&mut self, element: Type, len: u64) -> Type {
        self.module.types.intern(ir::TypeKind::Array { element, len })
    }

    /// Of an expression's value. That of an aggregate is its address.
    #[inline]
    pub(super) fn value_type(&mut self, ty: Ty) -> Type {
        match self.unit.types.kind(ty) {
            TypeKind::Void => Type::VOID,
            TypeKind::Int(_) | TypeKind::Enum(_) | TypeKind::Float(_) => {
                self.scalar_type(Scalar::of(&self.unit.types, ty))
            }
            _ => Type::PTR,
        }
    }

    /// Of an object. What has no size is made of bytes.
    pub(super) fn memory_type(&mut self, ty: Ty) -> Type {
        match self.unit.types.kind(ty) {
            TypeKind::Int(Int::Bool) | TypeKind::Void | TypeKind::Function(_) | TypeKind::Refused(_) => Type::I8,
            TypeKind::Array(element, _) if self.unit.types.is_variable(ty) => self.memory_type(element),
            TypeKind::Array(element, length) => {
                let element = self.memory_type(element);
                self.array_type(element, if let Length::Fixed(length) = length { length } else { 0 })
            }
            TypeKind::Record(id) if self.unit.types.layout(ty).is_some() => self.record(id, ty).ty,
            TypeKind::Record(_) => Type::I8,
            _ => self.value_type(ty),
        }
    }

    pub(super) fn record(&mut self, id: RecordId, ty: Ty) -> &Record {
        if !self.records.contains_key(&id) {
            let record = self.define_record(id, ty);
            self.records.insert(id, record);
        }
        &self.records[&id]
    }

    /// Padding is written out only where IR's own rules would not leave it, or where bit-fields lie in it.
    fn define_record(&mut self, id: RecordId, ty: Ty) -> Record {
        let unit = self.unit;
        let record = &unit.types.records[id];
        let members = unit.types.fields(ty);
        let size = self.size(ty);
        let mut held: Vec<(usize, Type)> = Vec::new();
        for (index, member) in members.iter().enumerate().filter(|(_, member)| member.bits.is_none()) {
            held.push((index, self.memory_type(member.ty)));
        }
        let types = &self.module.types;
        if record.is_union {
            held = held
                .into_iter()
                .rev()
                .max_by_key(|&(_, ty)| (types.layout(ty).align, types.size(ty)))
                .into_iter()
                .collect();
        }
        let is_misaligned = |&(index, ty): &(usize, Type)| {
            !(members[index].offset | size).is_multiple_of(types.layout(ty).align.bytes())
        };
        let packed = held.iter().any(is_misaligned);
        let spells_padding = packed || members.iter().any(|member| member.bits.is_some());
        let mut indices = vec![None; members.len()];
        let mut fields = Vec::new();
        let mut end = 0;
        let mut widest = crate::support::Align::ONE;
        for (index, ty) in held {
            let offset = members[index].offset;
            let align = self.module.types.layout(ty).align;
            if offset > end && (spells_padding || align.round_up(end) != offset) {
                fields.push(self.array_type(Type::I8, offset - end));
            }
            indices[index] = (!record.is_union).then_some(fields.len() as u32);
            fields.push(ty);
            end = offset + self.module.types.size(ty);
            widest = widest.max(align);
        }
        if size > end && (spells_padding || record.is_union || widest.round_up(end) != size) {
            fields.push(self.array_type(Type::I8, size - end));
        }
        let body = self.module.types.intern(ir::TypeKind::Struct { fields: fields.into(), packed });
        let tag = record.tag.or(record.alias).map_or("anon".into(), |tag| unit.names.text(tag));
        let stem = format!("{}.{tag}", if record.is_union { "union" } else { "struct" });
        let name = self.module.vary_name(&stem, &mut self.renamed, Module::has_type);
        Record { ty: self.module.define_struct(name, Some(body), record.position), fields: indices.into() }
    }

    /// The `!tbaa` of an access of this type (C17 6.5, paragraph 7).
    pub(super) fn alias_tag(&mut self, ty: Ty) -> Option<Attachment> {
        let types = &self.unit.types;
        need(self.config.tags_aliases && !ty.has(Qualifiers::MAY_ALIAS))?;
        let name = match (types.kind(ty), types.as_int(ty).map(Int::unsigned)) {
            (_, Some(Int::UnsignedChar)) => return None,
            (_, Some(int)) => int.word().trim_start_matches("unsigned "),
            (TypeKind::Float(float), _) => float.word(),
            _ => "any pointer",
        };
        let module = &mut self.module;
        let AliasTags { root, tags } = &mut self.alias_tags;
        Some(*tags.entry(name).or_insert_with(|| {
            let zero = Metadata::Value(module.int(Type::I64, 0));
            let add_type = |module: &mut Module, name: &str, parent: Option<u32>| {
                let name = Metadata::String(module.names.intern(name.as_bytes()));
                module.add_tuple(
                    [name]
                        .into_iter()
                        .chain(parent.into_iter().flat_map(|parent| [Metadata::Numbered(parent), zero.clone()])),
                )
            };
            let parent = *root.get_or_insert_with(|| {
                let root = add_type(module, "Simple C/C++ TBAA", None);
                add_type(module, "omnipotent char", Some(root))
            });
            let own = Metadata::Numbered(add_type(module, name, Some(parent)));
            let tag = module.add_tuple([own.clone(), own, zero.clone()]);
            Attachment { kind: module.names.intern(b"tbaa"), node: NodeRef::Numbered(tag) }
        }))
    }
}
