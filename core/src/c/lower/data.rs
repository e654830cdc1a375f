//! Constant objects. The entries of an initializer are written into an image of bytes and addresses, which is read back
//! as a constant of the object's own IR type or, where that cannot hold it, as a packed struct of its parts.

use super::Lowerer;
use crate::c::address::{Address, Base};
use crate::c::tree::{Entry, ExprId, ExprKind, LabelId, StringId, SymbolId};
use crate::c::types::Ty;
use crate::ir::{Constant, Detail, Expression, Flags, Name, Op, Type, TypeKind, Value};
use crate::prelude::*;
use crate::support::Align;

/// Up to so many zeroes between two values are stored rather than skipped.
const MAX_GAP: u64 = 256;

#[derive(Default)]
struct Image {
    /// By rising offset. All else is zero.
    runs: Vec<(u64, Vec<u8>)>,
    /// What a linker must fill in, by rising offset. The runs have zeroes there.
    addresses: Vec<(u64, Value)>,
}

impl Image {
    fn bytes_mut(&mut self, offset: u64, length: usize) -> &mut [u8] {
        if self.runs.last().is_none_or(|(start, bytes)| offset > start + bytes.len() as u64 + MAX_GAP) {
            self.runs.push((offset, Vec::new()));
        }
        let last = self.runs.len() - 1;
        let (start, bytes) = &mut self.runs[last];
        // The storage of a bit-field may start before that of the one before it.
        if offset < *start {
            bytes.splice(..0, vec![0; (*start - offset) as usize]);
            *start = offset;
        }
        let from = (offset - *start) as usize;
        bytes.resize(bytes.len().max(from + length), 0);
        &mut bytes[from..from + length]
    }

    /// The stored parts of a range, each with its offset.
    fn stored(&self, start: u64, end: u64) -> impl Iterator<Item = (u64, &[u8])> {
        let first = self.runs.partition_point(|(from, bytes)| from + bytes.len() as u64 <= start);
        self.runs[first..].iter().take_while(move |run| run.0 < end).map(move |(from, bytes)| {
            let skipped = start.saturating_sub(*from);
            (from + skipped, &bytes[skipped as usize..(end - from).min(bytes.len() as u64) as usize])
        })
    }

    fn read(&self, start: u64, length: u64) -> Vec<u8> {
        let mut all = vec![0; length as usize];
        for (offset, bytes) in self.stored(start, start + length) {
            all[(offset - start) as usize..][..bytes.len()].copy_from_slice(bytes);
        }
        all
    }

    fn addresses_in(&self, start: u64, end: u64) -> &[(u64, Value)] {
        let place = |offset| self.addresses.partition_point(|address| address.0 < offset);
        &self.addresses[place(start)..place(end)]
    }

    fn is_zero(&self, start: u64, end: u64) -> bool {
        self.addresses_in(start, end).is_empty()
            && self.stored(start, end).all(|(_, bytes)| bytes.iter().all(|&byte| byte == 0))
    }
}

impl Lowerer<'_, '_> {
    /// `owner` is the function whose labels it may name.
    pub(super) fn constant_object(&mut self, ty: Ty, entries: &[Entry], owner: Option<SymbolId>) -> Value {
        let mut image = Image::default();
        let mut size = self.size(ty);
        for entry in entries {
            self.write_entry(entry, &mut image, owner);
            // A flexible array makes its struct longer.
            size = size.max(entry.offset + entry.bits.map_or(self.size(entry.ty), |bits| bits.storage.into()));
        }
        let own_type = self.memory_type(ty);
        let typed = if size == self.size(ty) { self.read_typed(&image, own_type, 0) } else { None };
        typed.unwrap_or_else(|| self.read_parts(&image, size))
    }

    fn write_entry(&mut self, entry: &Entry, image: &mut Image, owner: Option<SymbolId>) {
        let size = self.size(entry.ty) as usize;
        let number = match self.unit[entry.value].kind {
            ExprKind::String(string) => {
                let text = self.string_bytes(string);
                let length = text.len().min(size);
                return image.bytes_mut(entry.offset, length).copy_from_slice(&text[..length]);
            }
            ExprKind::Float(value) => self.unit.types.float_format(entry.ty).map_or(0, |format| value.bits(format)),
            ExprKind::Int(value) => value.0 as u128,
            _ => {
                image.bytes_mut(entry.offset, size).fill(0);
                let value = self.linked_constant(entry.value, owner);
                return image.addresses.push((entry.offset, value));
            }
        };
        let Some(bits) = entry.bits else {
            return image.bytes_mut(entry.offset, size).copy_from_slice(&number.to_le_bytes()[..size]);
        };
        let storage = image.bytes_mut(entry.offset, bits.storage.into());
        for bit in 0..usize::from(bits.width) {
            let place = usize::from(bits.shift) + bit;
            storage[place / 8] |= ((number >> bit) as u8 & 1) << (place % 8);
        }
    }

    pub(super) fn constant_operation(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let detail = if op == Op::GetElementPtr { Detail::Element(Type::I8) } else { Detail::None };
        let expression = Expression { op, flags: Flags::empty(), detail, operands: operands.into(), in_range: None };
        self.module.constant(ty, Constant::Expression(Box::new(expression)))
    }

    pub(super) fn pointer_constant(&mut self, number: i64) -> Value {
        if number == 0 {
            return self.module.zero(Type::PTR);
        }
        let number = self.module.int(self.word, number);
        self.constant_operation(Op::IntToPtr, Type::PTR, &[number])
    }

    pub(super) fn string_address(&mut self, id: StringId) -> Value {
        let text = self.string_bytes(id);
        let global = self.strings.get(text).copied().unwrap_or_else(|| {
            let ty = self.array_type(Type::I8, text.len() as u64);
            let value = self.module.constant(ty, Constant::Bytes(text.into()));
            // A wide string ends in as many zeroes as a unit has bytes.
            let unit =
                [4, 2].into_iter().find(|&bytes| text.len().is_multiple_of(bytes) && text.ends_with(&[0; 4][..bytes]));
            self.private_constant(".str", value, Align::of(unit.unwrap_or(1) as u64))
        });
        self.strings.insert(text, global);
        self.module.globals[global].address
    }

    /// The name of a label whose address is taken.
    pub(super) fn label_name(&mut self, label: LabelId) -> Name {
        let stem = self.unit.labels[label].name.map(|name| self.unit.names.text(name)).unwrap_or_default();
        self.module.names.intern(format!("{stem}.label{}", label.index()).as_bytes())
    }

    pub(super) fn label_address(&mut self, label: LabelId, owner: Option<SymbolId>) -> Value {
        let Some(owner) = owner else { return self.module.zero(Type::PTR) };
        let constant = Constant::BlockAddress { function: self.global(owner, None), label: self.label_name(label) };
        self.module.constant(Type::PTR, constant)
    }

    /// An address as a pointer, or the distance between two labels as an integer.
    fn linked_constant(&mut self, id: ExprId, owner: Option<SymbolId>) -> Value {
        if let Some(labels) = self.unit.label_distance(id) {
            let ends = labels.map(|label| {
                let address = self.label_address(label, owner);
                self.constant_operation(Op::PtrToInt, self.word, &[address])
            });
            let distance = self.constant_operation(Op::Sub, self.word, &ends);
            let ty = self.value_type(self.ty(id));
            return if ty == self.word { distance } else { self.constant_operation(Op::Trunc, ty, &[distance]) };
        }
        let Address { base, offset } = self.unit.constant_address(id).unwrap_or(Address { base: None, offset: 0 });
        let base = match base {
            None => return self.pointer_constant(offset),
            Some(Base::String(string)) => self.string_address(string),
            Some(Base::Label(label)) => self.label_address(label, owner),
            Some(Base::Symbol(symbol)) => {
                let global = self.global(symbol, None);
                self.module.globals[global].address
            }
        };
        let bytes = self.module.int(self.word, offset);
        if offset == 0 { base } else { self.constant_operation(Op::GetElementPtr, Type::PTR, &[base, bytes]) }
    }

    fn read_typed(&mut self, image: &Image, ty: Type, start: u64) -> Option<Value> {
        let size = self.module.types.size(ty);
        let end = start + size;
        if image.is_zero(start, end) {
            return Some(self.module.zero(ty));
        }
        let addresses = image.addresses_in(start, end);
        let constant = match *self.module.types.shape(ty) {
            // A long array that is mostly zeroes is cheaper in parts.
            TypeKind::Array { .. }
                if size / 8 > MAX_GAP + image.stored(start, end).map(|part| part.1.len() as u64).sum::<u64>() =>
            {
                return None;
            }
            TypeKind::Array { element: Type::I8, .. } if addresses.is_empty() => {
                Constant::Bytes(image.read(start, size).into())
            }
            TypeKind::Array { .. } | TypeKind::Struct { .. } => {
                let mut members = Vec::new();
                let mut covered = start;
                for index in 0..self.module.types.member_count(ty) {
                    let (member, offset) = self.module.types.member_at(ty, index)?;
                    need(covered == start + offset || image.is_zero(covered, start + offset))?;
                    members.push(self.read_typed(image, member, start + offset)?);
                    covered = start + offset + self.module.types.size(member);
                }
                need(image.is_zero(covered, end))?;
                Constant::Aggregate(members.into())
            }
            _ if let &[(offset, value), ..] = addresses => {
                return (offset == start && self.module.constant_type(value) == ty).then_some(value);
            }
            ref scalar => {
                let number = image.read(start, size).iter().rfold(0, |number, &byte| number << 8 | u128::from(byte));
                match *scalar {
                    TypeKind::Float(kind) => {
                        need(number.checked_shr(kind.bits()).unwrap_or(0) == 0).map(|()| Constant::Float(number))?
                    }
                    TypeKind::Pointer(_) => return Some(self.pointer_constant(number as i64)),
                    _ => return Some(self.integer(ty, number as i128)),
                }
            }
        };
        Some(self.module.constant(ty, constant))
    }

    fn read_parts(&mut self, image: &Image, size: u64) -> Value {
        let mut parts = Vec::new();
        let mut covered = 0;
        for (offset, address) in
            image.addresses.iter().map(|&(offset, value)| (offset, Some(value))).chain([(size, None)])
        {
            let stored: Vec<(u64, &[u8])> = image.stored(covered, offset.max(covered)).collect();
            for (from, bytes) in stored.into_iter().chain([(offset, &[][..])]) {
                for (length, constant) in [
                    (from.saturating_sub(covered), Constant::Zero),
                    (bytes.len() as u64, Constant::Bytes(bytes.into())),
                ] {
                    let ty = self.array_type(Type::I8, length);
                    parts.extend((length > 0).then(|| self.module.constant(ty, constant)));
                    covered += length;
                }
            }
            parts.extend(address);
            covered += address.map_or(0, |address| self.module.types.size(self.module.constant_type(address)));
        }
        let fields = parts.iter().map(|&part| self.module.constant_type(part)).collect();
        let ty = self.module.types.intern(TypeKind::Struct { fields, packed: true });
        self.module.constant(ty, Constant::Aggregate(parts.into()))
    }
}
