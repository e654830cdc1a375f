//! Objects in memory: finding them, reading and writing them, and giving them their first values.

use super::Lowerer;
use super::builder::Naming;
use crate::c::layout::Bits;
use crate::c::operator::Operator;
use crate::c::tree::{Entry, ExprId, ExprKind, InitializerId, LocalId, Traits};
use crate::c::types::{Length, Qualifiers, Ty, TypeKind};
use crate::ir::{Access, Attr, Attribute, Detail, Flags, Intrinsic, Op, Ordering, Type, Value};
use crate::prelude::*;
use crate::support::Align;

/// With more constant entries than this, an initializer is copied from read-only data.
const MAX_STORES: usize = 8;

#[derive(Clone, Copy)]
pub struct Place {
    pub address: Value,
    pub ty: Ty,
    pub align: Align,
    pub bits: Option<Bits>,
    /// Whether it was reached through a union, and so may hold a value of another type.
    is_punned: bool,
}

impl Place {
    pub fn new(address: Value, ty: Ty, align: Align) -> Self {
        Self { address, ty, align, bits: None, is_punned: false }
    }

    pub fn volatility(self) -> Flags {
        if self.ty.has(Qualifiers::VOLATILE) { Flags::VOLATILE } else { Flags::empty() }
    }
}

fn access(align: Align) -> Detail {
    Detail::Access(Access { align: Some(align), ..Access::default() })
}

impl Lowerer<'_, '_> {
    pub(super) fn pointed_at(&self, address: Value, ty: Ty) -> Place {
        Place::new(address, ty, self.unit.types.align(ty))
    }

    pub(super) fn temporary(&mut self, ty: Ty, least_align: Align) -> Place {
        let memory = self.memory_type(ty);
        let align = self.unit.types.align(ty).max(least_align);
        let name = self.local_name(Naming::Stem("tmp"), "");
        Place::new(self.alloca(memory, align, name), ty.bare(), align)
    }

    /// Makes the slot if there is none yet, as a jump may have passed the declaration.
    pub(super) fn slot(&mut self, id: LocalId) -> Place {
        self.f.frame.slots.get(&id).copied().unwrap_or_else(|| self.new_slot(id, ""))
    }

    pub(super) fn new_slot(&mut self, id: LocalId, suffix: &str) -> Place {
        let local = &self.unit.locals[id];
        let ty = self.memory_type(local.ty);
        let align = self.object_align(local.ty, local.align);
        let name = self.local_name(local.name.map_or(Naming::Stem("tmp"), Naming::Source), suffix);
        let place = Place::new(self.alloca(ty, align, name), local.ty, align);
        self.f.frame.slots.insert(id, place);
        place
    }

    /// Where an lvalue is, or where the value of an aggregate has been put.
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let unit = self.unit;
        let ty = unit[id].ty;
        match unit[id].kind {
            ExprKind::Local(local) => self.slot(local),
            ExprKind::Global(_) | ExprKind::String(_) if self.f.current.is_none() => {
                Place::new(self.poison(Type::PTR), ty, Align::ONE)
            }
            ExprKind::String(string) => {
                let address = self.string_address(string);
                self.pointed_at(address, ty)
            }
            ExprKind::Global(symbol) => {
                let global = self.global(symbol, None);
                let mut address = self.module.globals[global].address;
                if unit.symbols[symbol].is(Traits::THREAD_LOCAL) {
                    self.at(id);
                    address = self.intrinsic(Intrinsic::ThreadLocalAddress, Type::PTR, &[address]);
                }
                self.pointed_at(address, ty)
            }
            ExprKind::Deref(pointer) => self.target_of(pointer, ty),
            ExprKind::Member(whole, index) => {
                let whole = self.place(whole);
                self.at(id);
                self.member(whole, index as usize, ty)
            }
            ExprKind::Literal(local, initializer) => {
                let place = self.slot(local);
                self.at(id);
                self.initialize(place, initializer);
                place
            }
            ExprKind::Load(object) if !self.ty(object).has(Qualifiers::ATOMIC) => self.place(object),
            _ => {
                let address = self.value(id);
                self.pointed_at(address, ty)
            }
        }
    }

    /// An element of an array is aligned no better than the array, which may lie in a packed struct or in a union.
    fn target_of(&mut self, pointer: ExprId, ty: Ty) -> Place {
        let unit = self.unit;
        let (base, offset) = if let ExprKind::Offset(operator, base, index) = unit[pointer].kind {
            (base, Some((operator, index)))
        } else {
            (pointer, None)
        };
        let ExprKind::Decay(array) = unit[base].kind else {
            let address = self.value(pointer);
            return self.pointed_at(address, ty);
        };
        let whole = self.place(array);
        let mut address = whole.address;
        if let Some((operator, index)) = offset {
            let index = self.value(index);
            self.at(pointer);
            address = self.offset(operator, address, index, ty);
        }
        Place { address, ty, align: whole.align.min(unit.types.align(ty)), ..whole }
    }

    /// `index` counts objects of the type `element`.
    pub(super) fn offset(&mut self, operator: Operator, pointer: Value, mut index: Value, element: Ty) -> Value {
        if operator == Operator::Subtract {
            let zero = self.module.zero(self.word);
            index = match self.module.as_int(index) {
                Some(number) => self.module.int(self.word, number.wrapping_neg()),
                None => self.binary(Op::Sub, zero, index),
            };
        }
        let mut stride = self.memory_type(element);
        if self.unit.types.is_variable(element) {
            let size = self.variable_size(element);
            index = self.binary(Op::Mul, index, size);
            stride = Type::I8;
        }
        let address = self.element(stride, &[pointer, index]);
        self.named(address, "element")
    }

    /// In bytes.
    pub(super) fn variable_size(&mut self, ty: Ty) -> Value {
        let TypeKind::Array(element, length) = self.unit.types.kind(ty) else {
            return self.module.int(self.word, self.size(ty).max(1) as i64);
        };
        let length = match length {
            Length::Variable(holder) => {
                let holder = self.slot(holder);
                self.load(holder)
            }
            Length::Fixed(length) => self.module.int(self.word, length as i64),
            Length::Unknown => self.module.zero(self.word),
        };
        let each = self.variable_size(element);
        self.binary(Op::Mul, length, each)
    }

    fn member(&mut self, whole: Place, index: usize, ty: Ty) -> Place {
        let types = &self.unit.types;
        let TypeKind::Record(id) = types.kind(whole.ty) else { return whole };
        let field = types.fields(whole.ty)[index];
        let address = match self.record(id, whole.ty).fields[index] {
            Some(number) => {
                let record = self.memory_type(whole.ty);
                let [zero, number] = [0, number].map(|index| self.module.int(Type::I32, index.into()));
                self.element(record, &[whole.address, zero, number])
            }
            None => self.bytes_past(whole.address, field.offset),
        };
        if let Some(name) = field.name.filter(|_| address != whole.address) {
            self.name_result(address, Naming::Source(name), ".field");
        }
        let is_punned = whole.is_punned || types.records[id].is_union;
        Place { address, ty, align: whole.align.offset_by(field.offset), bits: field.bits, is_punned }
    }

    pub(super) fn load_raw(&mut self, ty: Type, address: Value, align: Align) -> Value {
        self.emit(Op::Load, ty, Flags::empty(), access(align), &[address])
    }

    pub(super) fn store_raw(&mut self, value: Value, address: Value, align: Align) {
        self.emit(Op::Store, Type::VOID, Flags::empty(), access(align), &[value, address]);
    }

    fn tag(&mut self, access: Value, place: Place) {
        if let Some(inst) = access.inst().filter(|_| !place.is_punned)
            && let Some(tag) = self.alias_tag(place.ty)
        {
            self.f.body.attach(inst, tag);
        }
    }

    /// The value of an aggregate is an address that is aligned as its type says.
    pub(super) fn load(&mut self, place: Place) -> Value {
        let types = &self.unit.types;
        if place.ty.has(Qualifiers::ATOMIC) && place.bits.is_none() {
            return self.atomic_load(place, Ordering::SeqCst);
        }
        if !types.is_scalar(place.ty) {
            let is_misaligned = types.record(place.ty).is_some() && place.align < types.align(place.ty.bare());
            return if is_misaligned { self.copied(place, Align::ONE).address } else { place.address };
        }
        let ty = self.value_type(place.ty);
        let Some(bits) = place.bits else {
            let memory = if ty == Type::I1 { Type::I8 } else { ty };
            let value = self.emit(Op::Load, memory, place.volatility(), access(place.align), &[place.address]);
            self.tag(value, place);
            return if ty == memory { value } else { self.resize(value, ty, false) };
        };
        let storage = self.module.types.int(8 * u32::from(bits.storage));
        let word = self.emit(Op::Load, storage, place.volatility(), access(place.align), &[place.address]);
        let field = self.isolate(word, bits.shift, bits.width, types.is_signed(place.ty));
        self.resize(field, ty, types.is_signed(place.ty))
    }

    /// `width` bits from `shift` up, moved down and extended.
    fn isolate(&mut self, mut word: Value, shift: u8, width: u8, is_signed: bool) -> Value {
        let ty = self.type_of(word);
        let spare = i64::from(self.module.types.int_bits(ty).unwrap_or(0)) - i64::from(width);
        let above = spare - i64::from(shift);
        let mut shifted = |op, amount| word = if amount > 0 { self.binary_with(op, word, amount) } else { word };
        if is_signed {
            shifted(Op::Shl, above);
            shifted(Op::AShr, spare);
            return word;
        }
        shifted(Op::LShr, shift.into());
        let mask = self.ones(ty, width);
        if above > 0 { self.binary(Op::And, word, mask) } else { word }
    }

    fn ones(&mut self, ty: Type, width: u8) -> Value {
        self.module.wide_int(ty, [0, 64, 128].map(|below| low_mask(u32::from(width).saturating_sub(below))).into())
    }

    /// What a bit-field holds once `value` is stored in it.
    pub(super) fn as_stored(&mut self, place: Place, value: Value) -> Value {
        place.bits.map_or(value, |bits| self.isolate(value, 0, bits.width, self.unit.types.is_signed(place.ty)))
    }

    pub(super) fn store(&mut self, place: Place, value: Value) {
        if place.ty.has(Qualifiers::ATOMIC) && place.bits.is_none() {
            return self.atomic_store(place, value, Ordering::SeqCst);
        }
        if !self.unit.types.is_scalar(place.ty) {
            return self.copy(place, self.pointed_at(value, place.ty.bare()), self.size(place.ty));
        }
        let Some(bits) = place.bits else {
            let value = if place.ty.is(Ty::BOOL) { self.resize(value, Type::I8, false) } else { value };
            let store =
                self.emit(Op::Store, Type::VOID, place.volatility(), access(place.align), &[value, place.address]);
            return self.tag(store, place);
        };
        let storage = self.module.types.int(8 * u32::from(bits.storage));
        let mut word = self.resize(value, storage, false);
        if bits.width < 8 * bits.storage {
            let old = self.emit(Op::Load, storage, place.volatility(), access(place.align), &[place.address]);
            let below = |bit: u32, end: u8| low_mask(u32::from(end).saturating_sub(bit));
            let others = [0, 64, 128].map(|bit| !(below(bit, bits.shift + bits.width) ^ below(bit, bits.shift)));
            let others = self.module.wide_int(storage, others.into());
            let kept = self.binary(Op::And, old, others);
            word = self.isolate(word, 0, bits.width, false);
            if bits.shift > 0 {
                word = self.binary_with(Op::Shl, word, bits.shift.into());
            }
            word = self.binary(Op::Or, kept, word);
        }
        self.emit(Op::Store, Type::VOID, place.volatility(), access(place.align), &[word, place.address]);
    }

    /// `memcpy` or `memset`. The size is the third operand.
    fn block_operation(&mut self, intrinsic: Intrinsic, operands: [Value; 3], places: &[Place]) {
        let is_volatile = places.iter().any(|place| self.unit.types.innermost(place.ty).has(Qualifiers::VOLATILE));
        let is_volatile = self.module.int(Type::I1, is_volatile.into());
        let aligned =
            |place: &Place| self.module.attr_sets.intern_slice(&[Attribute::Number(Attr::Align, place.align.bytes())]);
        let sets: SmallVec<[_; 2]> = places.iter().map(aligned).collect();
        let [to, from, size] = operands;
        if self.module.as_int(size) != Some(0) {
            self.intrinsic_with(intrinsic, Type::VOID, &[to, from, size, is_volatile], &sets);
        }
    }

    pub(super) fn copy(&mut self, to: Place, from: Place, bytes: u64) {
        let bytes = self.module.int(self.word, bytes as i64);
        self.block_operation(Intrinsic::MemCpy, [to.address, from.address, bytes], &[to, from]);
    }

    pub(super) fn copied(&mut self, from: Place, least_align: Align) -> Place {
        let copy = self.temporary(from.ty.bare(), least_align);
        self.copy(copy, from, self.size(from.ty));
        copy
    }

    /// Evaluates `value`, which has the place's type, and stores it there.
    pub(super) fn assign(&mut self, place: Place, value: ExprId) {
        let position = self.f.position;
        if self.unit.types.is_aggregate(place.ty) && !place.ty.has(Qualifiers::ATOMIC) {
            let from = self.place(value);
            self.f.position = position;
            self.copy(place, from, self.size(place.ty).min(self.size(from.ty)));
        } else {
            let value = self.value(value);
            self.f.position = position;
            self.store(place, value);
        }
    }

    pub(super) fn initialize(&mut self, place: Place, initializer: InitializerId) {
        let unit = self.unit;
        let entries = &unit.initializers[initializer];
        let size = self.size(place.ty);
        let is_number = |entry: &Entry| unit.truth(entry.value).is_some();
        if entries.len() > MAX_STORES && entries.iter().all(is_number) && self.f.current.is_some() {
            let value = self.constant_object(place.ty, entries, None);
            let global = self.private_constant(".initial", value, place.align);
            return self.copy(
                place,
                Place::new(self.module.globals[global].address, place.ty.bare(), place.align),
                size,
            );
        }
        let written = |entry: &Entry| {
            if entry.bits.is_some() { 0 } else { self.size(entry.ty).min(self.size(self.ty(entry.value))) }
        };
        let covered = entries.iter().try_fold(0, |end, entry| (entry.offset == end).then(|| end + written(entry)));
        if covered != Some(size) || unit.types.is_variable(place.ty) {
            let bytes = if unit.types.is_variable(place.ty) {
                self.variable_size(place.ty)
            } else {
                self.module.int(self.word, size as i64)
            };
            let zero = self.module.zero(Type::I8);
            self.block_operation(Intrinsic::MemSet, [place.address, zero, bytes], &[place]);
        }
        for entry in entries {
            if entry.offset + entry.bits.map_or(self.size(entry.ty), |bits| bits.storage.into()) > size {
                return self.refuse("only a global or `static` struct can have values for its flexible array");
            }
            let address = self.bytes_past(place.address, entry.offset);
            let mut ty = entry.ty;
            ty.qualifiers = (ty.qualifiers | place.ty.qualifiers) - Qualifiers::ATOMIC;
            let is_punned = unit.types.is_aggregate(place.ty);
            self.assign(
                Place { address, ty, align: place.align.offset_by(entry.offset), bits: entry.bits, is_punned },
                entry.value,
            );
        }
    }
}
