//! What conventions ask about an aggregate. Each record's answers come from its members', so nothing is walked twice.

use super::Scalar;
use crate::c::layout::Field;
use crate::c::types::{Length, Ty, TypeKind, Types};
use crate::ir::FloatKind;
use crate::prelude::*;
use crate::support::Align;

/// No larger aggregate is passed by the kinds of its bytes.
const MAX_CLASSIFIED_BYTES: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Scalar(Scalar),
    /// A byte of a bit-field.
    Byte,
    /// The start of a member whose type has this alignment.
    Start(Align),
}

type Flat = SmallVec<[(u64, Scalar); 2]>;

#[derive(Clone, Default)]
pub struct Shape {
    /// Whether it holds no data.
    pub is_empty: bool,
    /// The one scalar that fills it.
    pub only: Option<Scalar>,
    /// The format and the count of the floats that fill it, if nothing else does.
    pub floats: Option<(FloatKind, u64)>,
    /// With their offsets. None if it is too large, or has a flexible array.
    pub parts: Option<Vec<(u64, Part)>>,
    /// Its numbers with their offsets, if it holds at most two, and neither a pointer nor a union.
    pub flat: Option<Flat>,
}

impl Shape {
    pub fn of(types: &Types, ty: Ty) -> Self {
        match types.kind(ty) {
            TypeKind::Record(_) => types.layout(ty).map(|layout| layout.shape.clone()).unwrap_or_default(),
            TypeKind::Array(element, Length::Fixed(length)) => Self::of_array(types, element, length),
            TypeKind::Array(..) => Self::default(),
            _ => {
                let scalar = Scalar::of(types, ty);
                let floats = types.float_format(ty).map(|format| (format, 1));
                let parts = Some(vec![(0, Part::Scalar(scalar))]);
                let flat = (scalar != Scalar::Pointer).then(|| smallvec![(0, scalar)]);
                Self { is_empty: false, only: Some(scalar), floats, parts, flat }
            }
        }
    }

    fn of_array(types: &Types, element: Ty, length: u64) -> Self {
        let each = Self::of(types, element);
        let stride = types.size(element).unwrap_or(0);
        let repeat = |parts: Vec<(u64, Part)>| {
            let starts = (0..if stride == 0 { 0 } else { length }).map(|index| index * stride);
            starts.flat_map(|start| parts.iter().map(move |&(offset, part)| (start + offset, part))).collect()
        };
        let elements = (0..length.min(3)).map(|index| (index * stride, each.flat.clone()));
        Self {
            flat: Self::flatten(elements),
            is_empty: length == 0 || each.is_empty,
            only: each.only.filter(|_| length == 1),
            floats: each.floats.filter(|_| length > 0).map(|(format, count)| (format, count.saturating_mul(length))),
            parts: each.parts.filter(|_| stride.saturating_mul(length) <= MAX_CLASSIFIED_BYTES).map(repeat),
        }
    }

    /// Each bit-field must still have the least storage that holds it.
    pub fn of_record(types: &Types, fields: &[Field], size: u64, is_union: bool) -> Self {
        let members: Vec<(&Field, Self)> =
            fields.iter().filter(|field| !field.is_padding()).map(|field| (field, Self::of(types, field.ty))).collect();
        let filled: Vec<_> = members.iter().filter(|member| !member.1.is_empty).collect();
        let only = match filled[..] {
            [(field, shape)] if types.size(field.ty) == Some(size) => shape.only,
            _ => None,
        };
        let spoils_floats = |field: &Field| match field.bits {
            Some(bits) => bits.width > 0,
            None => matches!(types.kind(field.ty), TypeKind::Array(_, Length::Fixed(0))),
        };
        let floats = || {
            need(!fields.iter().any(spoils_floats))?;
            let (format, _) = filled.first()?.1.floats?;
            let mut count = 0u64;
            for (_, shape) in &filled {
                let (_, own) = shape.floats.filter(|floats| floats.0 == format)?;
                count = if is_union { count.max(own) } else { count.saturating_add(own) };
            }
            (count.saturating_mul((format.bits() / 8).into()) == size).then_some((format, count))
        };
        let parts = if size <= MAX_CLASSIFIED_BYTES { Self::parts_of(types, &members) } else { None };
        let flat = Self::flatten(fields.iter().map(|field| match field.bits {
            Some(bits) if bits.width == 0 => (field.offset, Some(Flat::new())),
            Some(bits) => {
                let holder = if bits.width > 32 { 64 } else { types.bits(field.ty).clamp(8, 32) };
                (field.offset, Some(smallvec![(0, Scalar::Int(holder))]))
            }
            None => (field.offset, Self::of(types, field.ty).flat),
        }));
        let is_empty = filled.is_empty();
        Self { is_empty, only, floats: floats(), parts, flat: flat.filter(|_| !is_union || is_empty) }
    }

    fn flatten(members: impl Iterator<Item = (u64, Option<Flat>)>) -> Option<Flat> {
        let mut all = Flat::new();
        for (start, own) in members {
            all.extend(own?.into_iter().map(|(offset, scalar)| (start + offset, scalar)));
            need(all.len() <= 2)?;
        }
        Some(all)
    }

    fn parts_of(types: &Types, members: &[(&Field, Self)]) -> Option<Vec<(u64, Part)>> {
        let mut parts = Vec::new();
        for (field, shape) in members {
            let own: Vec<(u64, Part)> = match field.bits {
                Some(bits) => (0..bits.storage).map(|byte| (byte.into(), Part::Byte)).collect(),
                None => {
                    let start = (0, Part::Start(types.align(types.innermost(field.ty).bare())));
                    shape.parts.as_ref()?.iter().copied().chain([start]).collect()
                }
            };
            for (offset, part) in own {
                if !parts.contains(&(field.offset + offset, part)) {
                    parts.push((field.offset + offset, part));
                }
            }
        }
        Some(parts)
    }
}
