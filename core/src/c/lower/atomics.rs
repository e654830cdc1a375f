//! Atomic accesses. Whatever the object's type, they work on an integer or a pointer of its size.

use super::Lowerer;
use super::places::Place;
use crate::c::tree::{Builtin, ExprId};
use crate::c::types::Ty;
use crate::ir::{Access, Detail, Flags, Op, Ordering, RmwOp, Type, Value};
use crate::support::Align;

impl Lowerer<'_, '_> {
    fn atomic_type(&mut self, ty: Ty) -> Type {
        let size = self.size(ty);
        if !matches!(size, 1 | 2 | 4 | 8 | 16) {
            self.refuse("an atomic object must have 1, 2, 4, 8 or 16 bytes");
            return Type::I8;
        }
        if self.unit.types.is_pointer(ty) { Type::PTR } else { self.module.types.int(8 * size as u32) }
    }

    fn pack(&mut self, value: Value, ty: Ty) -> Value {
        let types = &self.unit.types;
        let bits = self.atomic_type(ty);
        let value = match types.float_format(ty) {
            Some(format) => {
                let same_width = self.module.types.int(format.bits());
                self.plain(Op::BitCast, same_width, &[value])
            }
            None if types.is_aggregate(ty) => self.load_raw(bits, value, types.align(ty.bare())),
            None => value,
        };
        self.resize(value, bits, false)
    }

    fn unpack(&mut self, bits: Value, ty: Ty) -> Value {
        let own = self.value_type(ty);
        if let Some(format) = self.unit.types.float_format(ty) {
            let same_width = self.module.types.int(format.bits());
            let bits = self.resize(bits, same_width, false);
            return self.plain(Op::BitCast, own, &[bits]);
        }
        if self.unit.types.is_aggregate(ty) {
            let room = self.temporary(ty, Align::ONE);
            self.store_raw(bits, room.address, room.align);
            return room.address;
        }
        self.resize(bits, own, false)
    }

    fn atomic(&mut self, op: Op, ty: Type, place: Place, access: Access, operands: &[Value]) -> Value {
        let flags = if matches!(op, Op::Load | Op::Store) { Flags::ATOMIC } else { Flags::empty() };
        let access = Access { align: Some(Align::of(self.size(place.ty).max(1))), ..access };
        self.emit(op, ty, flags | place.volatility(), Detail::Access(access), operands)
    }

    fn load_bits(&mut self, place: Place, ordering: Ordering) -> Value {
        let ty = self.atomic_type(place.ty);
        self.atomic(Op::Load, ty, place, ordered(ordering), &[place.address])
    }

    pub(super) fn atomic_load(&mut self, place: Place, ordering: Ordering) -> Value {
        let bits = self.load_bits(place, ordering);
        self.unpack(bits, place.ty)
    }

    pub(super) fn atomic_store(&mut self, place: Place, value: Value, ordering: Ordering) {
        let bits = self.pack(value, place.ty);
        self.atomic(Op::Store, Type::VOID, place, ordered(ordering), &[bits, place.address]);
    }

    /// Gives the bits that were there, and whether they were the expected ones.
    fn exchange_if(&mut self, place: Place, expected: Value, new: Value, orderings: [Ordering; 2]) -> [Value; 2] {
        let new = self.pack(new, place.ty);
        let ty = self.module.types.structure(&[self.type_of(new), Type::I1]);
        let access = Access { failure: Some(orderings[1]), ..ordered(orderings[0]) };
        let outcome = self.atomic(Op::CmpXchg, ty, place, access, &[place.address, expected, new]);
        [0, 1].map(|index| self.extract(outcome, index))
    }

    /// `+=` and its kin: computes `value` and tries to store it, until no other thread has come between.
    pub(super) fn atomic_update(&mut self, place: Place, value: ExprId) -> [Value; 2] {
        let [again, end] = ["atomic.try", "atomic.end"].map(|stem| self.target(stem));
        self.enter(again);
        let bits = self.load_bits(place, Ordering::Monotonic);
        let old = self.unpack(bits, place.ty);
        self.f.frame.held = Some(old);
        let new = self.value(value);
        let [_, is_stored] = self.exchange_if(place, bits, new, [Ordering::SeqCst; 2]);
        self.branch(is_stored, end, again);
        self.enter(end);
        [old, new]
    }

    /// `ty` is that of the object, whose address is the first value.
    pub(super) fn atomic_builtin(&mut self, builtin: Builtin, ty: Ty, values: &[Value]) -> Value {
        let place = self.pointed_at(values[0], ty);
        match (builtin, &values[1..]) {
            (Builtin::AtomicLoad(ordering), _) => self.atomic_load(place, ordering),
            (Builtin::AtomicStore(ordering), &[value]) => {
                self.atomic_store(place, value, ordering);
                self.poison(Type::VOID)
            }
            (Builtin::AtomicUpdate { operation, ordering, gives_new }, &[value]) => {
                let moves_pointer = operation != RmwOp::Xchg && self.unit.types.is_pointer(ty);
                let operand = if moves_pointer { value } else { self.pack(value, ty) };
                let access = Access { operation: Some(operation), ..ordered(ordering) };
                let old = self.atomic(Op::AtomicRmw, self.type_of(operand), place, access, &[place.address, operand]);
                let bits = if gives_new { self.redo(operation, old, operand) } else { old };
                if moves_pointer { self.plain(Op::IntToPtr, Type::PTR, &[bits]) } else { self.unpack(bits, ty) }
            }
            (Builtin::CompareExchange { success, failure }, &[expected_at, new]) => {
                let bits = self.atomic_type(ty);
                let align = self.unit.types.align(ty.bare());
                let expected = self.load_raw(bits, expected_at, align);
                let [found, is_stored] = self.exchange_if(place, expected, new, [success, failure]);
                let [failed, end] = ["exchange.failed", "exchange.end"].map(|stem| self.target(stem));
                self.branch(is_stored, end, failed);
                self.enter(failed);
                self.store_raw(found, expected_at, align);
                self.enter(end);
                is_stored
            }
            (Builtin::CompareAndSwap { gives_old }, &[expected, new]) => {
                let expected = self.pack(expected, ty);
                let [found, is_stored] = self.exchange_if(place, expected, new, [Ordering::SeqCst; 2]);
                if gives_old { self.unpack(found, ty) } else { is_stored }
            }
            _ => self.poison(Type::VOID),
        }
    }

    /// What an `atomicrmw` stored.
    fn redo(&mut self, operation: RmwOp, old: Value, operand: Value) -> Value {
        let op = Op::from_word(operation.word().as_bytes()).unwrap_or(Op::And);
        let new = self.binary(op, old, operand);
        if operation == RmwOp::Nand { self.binary_with(Op::Xor, new, -1) } else { new }
    }

    pub(super) fn fence(&mut self, ordering: Ordering, is_for_signals: bool) -> Value {
        if ordering == Ordering::Monotonic {
            return self.poison(Type::VOID);
        }
        let scope = is_for_signals.then(|| self.module.names.intern(b"singlethread")).into();
        self.emit(Op::Fence, Type::VOID, Flags::empty(), Detail::Access(Access { scope, ..ordered(ordering) }), &[])
    }
}

fn ordered(ordering: Ordering) -> Access {
    Access { ordering: Some(ordering), ..Access::default() }
}
