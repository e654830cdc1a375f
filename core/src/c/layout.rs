//! Where the members of a struct or a union lie: the System V rules or Microsoft's, with GNU's attributes and `#pragma pack`.

use super::passing::Shape;
use super::types::{Qualifiers, Ty, Types};
use crate::ir::Name;
use crate::prelude::*;
use crate::support::Align;

/// Which bits of a bit-field's storage are its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    /// How many bytes are read and written for it.
    pub storage: u8,
    pub shift: u8,
    pub width: u8,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub name: Option<Name>,
    pub ty: Ty,
    pub position: u32,
    /// In bytes; for a bit-field, that of its storage.
    pub offset: u64,
    pub bits: Option<Bits>,
    /// What its offset had to be a multiple of.
    pub align: Align,
}

impl Field {
    /// Whether it is a bit-field without a name, which no initializer counts.
    pub fn is_padding(&self) -> bool {
        self.name.is_none() && self.bits.is_some()
    }
}

pub struct Layout {
    pub fields: Vec<Field>,
    /// The field that has each name, or that holds the member with it in an anonymous struct or union.
    pub names: HashMap<Name, u32>,
    pub size: u64,
    pub align: Align,
    /// Its alignment without its own attribute, which is what Arm's conventions go by.
    pub member_align: Align,
    pub has_const_member: bool,
    /// How deep records nest in it.
    pub depth: u32,
    pub shape: Shape,
}

/// What a declaration asks for besides its type.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub is_packed: bool,
    pub align: Option<Align>,
}

pub struct Member {
    pub name: Option<Name>,
    pub ty: Ty,
    pub position: u32,
    pub width: Option<u8>,
    pub placement: Placement,
}

/// Under Microsoft's rules, the storage that bit-fields are being put in. All are in bits.
#[derive(Clone, Copy)]
struct Storage {
    size: u128,
    next: u128,
    end: u128,
}

fn round_bits(bits: u128, align: Align) -> u128 {
    bits.next_multiple_of(8 * u128::from(align.bytes()))
}

impl Types {
    /// `packing` is what `#pragma pack` allows at most.
    pub fn lay_out(&self, members: &[Member], is_union: bool, own: Placement, packing: Option<Align>) -> Layout {
        let mut fields = Vec::with_capacity(members.len());
        let mut end = 0;
        let mut member_align = Align::ONE;
        let mut unit = None;
        for member in members {
            let placement = Placement { is_packed: own.is_packed || member.placement.is_packed, ..member.placement };
            let free = if is_union { 0 } else { end };
            let (start, bits, align) = match member.width {
                Some(width) if self.platform.has_microsoft_bits => {
                    let most =
                        if placement.is_packed && !self.platform.never_packs_bits { Some(Align::ONE) } else { packing };
                    let (start, align) = self.place_microsoft_bits(member, width, free, most, is_union, &mut unit);
                    (start, unit.map_or(0, |unit| unit.end - start), align)
                }
                Some(width) => self.place_bits(member.ty, width, free, placement, packing),
                None => {
                    unit = None;
                    let natural = if placement.is_packed { Align::ONE } else { self.align(member.ty) };
                    let align = natural.max(placement.align.unwrap_or(Align::ONE));
                    let align = align.min(packing.unwrap_or(align));
                    (round_bits(free, align), 8 * u128::from(self.size(member.ty).unwrap_or(0)), align)
                }
            };
            end = end.max(start + bits);
            if member.name.is_some() || member.width.is_none() || self.platform.aligns_unnamed_bits {
                member_align = member_align.max(align);
            }
            let shift = (start % 8) as u8;
            let bits = member.width.map(|width| Bits { storage: (shift + width).div_ceil(8), shift, width });
            let offset = u64::try_from(start / 8).unwrap_or(u64::MAX);
            fields.push(Field { name: member.name, ty: member.ty, position: member.position, offset, bits, align });
        }
        let align = member_align.max(own.align.unwrap_or(Align::ONE));
        let size = u64::try_from(round_bits(end, align) / 8).unwrap_or(u64::MAX);
        let shape = Shape::of_record(self, &fields, size, is_union);
        self.widen_storage(&mut fields, size, is_union);
        let inner = || fields.iter().filter_map(|field| self.layout(self.innermost(field.ty)));
        let has_const_member = inner().any(|layout| layout.has_const_member)
            || fields.iter().any(|field| self.innermost(field.ty).has(Qualifiers::CONST));
        let depth = inner().map(|layout| layout.depth).max().unwrap_or(0)
            + fields
                .iter()
                .filter(|field| self.is_array(field.ty))
                .map(|field| self.extent(field.ty).0)
                .max()
                .unwrap_or(1);
        Layout { fields, names: HashMap::default(), size, align, member_align, has_const_member, depth, shape }
    }

    /// The first bit of a bit-field, its width, and the alignment that it gives the record.
    fn place_bits(
        &self,
        ty: Ty,
        width: u8,
        free: u128,
        placement: Placement,
        packing: Option<Align>,
    ) -> (u128, u128, Align) {
        let width = u128::from(width);
        let asked = placement.align.unwrap_or(Align::ONE);
        let unpacked = self.align(ty).max(asked);
        if width == 0 {
            return (round_bits(free, unpacked), 0, unpacked);
        }
        let align = match packing {
            Some(most) => unpacked.min(most),
            None if placement.is_packed => asked,
            None => unpacked,
        };
        let is_aligned_to_bits = placement.is_packed && placement.align.is_none();
        let straddles = free % (8 * u128::from(align.bytes())) + width > self.bits(ty).into();
        let start = match placement.align {
            _ if straddles && packing.is_none() && !is_aligned_to_bits => round_bits(free, align),
            Some(asked) if packing.is_none_or(|most| asked <= most) => round_bits(free, asked),
            _ => free,
        };
        (start, width, align)
    }

    /// A bit-field takes a whole object of its type, which those after it share if their types are as large and they fit.
    /// Gives its first bit, and the alignment that it gives the record.
    fn place_microsoft_bits(
        &self,
        member: &Member,
        width: u8,
        free: u128,
        most: Option<Align>,
        is_union: bool,
        storage: &mut Option<Storage>,
    ) -> (u128, Align) {
        let [width, size] = [u128::from(width), self.bits(member.ty).into()];
        let natural = Align::of(size as u64 / 8).max(member.placement.align.unwrap_or(Align::ONE));
        let align = if is_union { Align::ONE } else { natural.min(most.unwrap_or(natural)) };
        let before = storage.take().filter(|_| !is_union);
        if width == 0 {
            // It only ends the storage of a bit-field before it.
            return before.map_or((free, Align::ONE), |_| (round_bits(free, align), align));
        }
        let shared = before.filter(|own| own.size == size && own.next + width <= own.end);
        let start = shared.map_or(round_bits(free, align), |own| own.next);
        *storage = Some(Storage { size, next: start + width, end: shared.map_or(start + size, |own| own.end) });
        (start, align)
    }

    /// Lets each bit-field be reached through an aligned word, where that touches no member that is not one.
    fn widen_storage(&self, fields: &mut [Field], size: u64, is_union: bool) {
        let is_packed_with_others = |field: &Field| field.bits.is_some_and(|bits| bits.width > 0);
        let mut first = 0;
        while first < fields.len() {
            let after = first + fields[first..].iter().take_while(|field| is_packed_with_others(field)).count();
            let start = fields[first].offset;
            let end = fields.get(after).filter(|_| !is_union).map_or(size, |next| next.offset);
            for field in &mut fields[first..after] {
                let Some(bits) = &mut field.bits else { continue };
                let needed_end = field.offset.saturating_add(bits.storage.into());
                let fits = |&bytes: &u64| {
                    let offset = field.offset / bytes * bytes;
                    offset >= start && (needed_end..=end).contains(&offset.saturating_add(bytes))
                };
                if let Some(bytes) = [u64::from(self.bits(field.ty) / 8), 1, 2, 4, 8].into_iter().find(fits) {
                    bits.shift += 8 * (field.offset % bytes) as u8;
                    bits.storage = bytes as u8;
                    field.offset -= field.offset % bytes;
                }
            }
            first = after + 1;
        }
    }
}
