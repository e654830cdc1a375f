//! `va_arg`, written out as clang does: LLVM's own instruction knows neither aggregates nor every target.

use super::Lowerer;
use super::places::Place;
use crate::c::passing::{Call, Passing, Piece, Scalar};
use crate::c::platform::ListShape;
use crate::c::types::Ty;
use crate::ir::{FloatKind, IntPredicate, Op, Type, Value};
use crate::prelude::*;
use crate::support::Align;

/// How an unnamed argument lies where it is passed.
struct Argument {
    ty: Ty,
    size: u64,
    align: Align,
    /// What goes in registers, if there are enough. Empty if it is always on the stack.
    pieces: SmallVec<[Piece; 2]>,
}

fn is_float(piece: &Piece) -> bool {
    matches!(piece.scalar, Scalar::Float(_))
}

impl Lowerer<'_, '_> {
    pub(super) fn next_argument(&mut self, list: Value, ty: Ty) -> Value {
        let types = &self.unit.types;
        let platform = self.config.platform;
        let word = platform.pointer_bytes;
        let passing = Call::unnamed().argument(types, ty);
        // WebAssembly's copies are not among the arguments: their addresses are.
        let copies_aside = platform.list == ListShape::Cursor { max_align: u64::MAX };
        let size = self.size(ty);
        let is_indirect = match (&passing, platform.list) {
            (Passing::Direct, ListShape::Cursor { max_align }) => size > max_align,
            (Passing::OnStack(_), _) => copies_aside,
            _ => passing == Passing::Reference,
        };
        let whole = |align, pieces| Argument { ty, size, align, pieces };
        let one = |scalar| smallvec![Piece { offset: 0, scalar, count: None, stack_align: None }];
        let argument = match passing {
            _ if is_indirect => Argument { ty, size: word, align: Align::of(word), pieces: one(Scalar::Pointer) },
            Passing::Pieces(pieces) if pieces.is_empty() => return self.temporary(ty, Align::ONE).address,
            Passing::Pieces(pieces) if platform.list == ListShape::SystemV || copies_aside => {
                whole(types.align(ty), pieces)
            }
            Passing::Pieces(pieces) => {
                let first = self.piece_type(pieces[0]);
                whole(pieces[0].stack_align.unwrap_or(self.module.types.layout(first).align), pieces)
            }
            Passing::OnStack(align) => whole(align, SmallVec::new()),
            _ => whole(types.align(ty), one(Scalar::of(types, ty))),
        };
        let mut address = match platform.list {
            ListShape::Cursor { max_align } => {
                self.next_on_stack(list, argument.size, Align::of(argument.align.bytes().min(max_align)))
            }
            ListShape::SystemV => self.next_system_v(list, &argument),
            ListShape::Aapcs64 => self.next_aapcs64(list, &argument),
        };
        if is_indirect {
            address = self.load_raw(Type::PTR, address, Align::of(word));
        }
        let place = Place::new(address, ty, types.align(ty).min(Align::of(word)));
        if types.is_aggregate(ty) {
            return self.copied(place, Align::ONE).address;
        }
        let value_type = self.value_type(ty);
        self.load_raw(value_type, address, place.align)
    }

    /// `cursor` is the address of the pointer that walks the stack.
    fn next_on_stack(&mut self, cursor: Value, size: u64, align: Align) -> Value {
        let word = Align::of(self.config.platform.pointer_bytes);
        let mut address = self.load_raw(Type::PTR, cursor, word);
        if align > word {
            let past = self.bytes_past(address, align.bytes() - 1);
            let mask = self.module.int(self.word, -(align.bytes() as i64));
            address = self.intrinsic(crate::ir::Intrinsic::PtrMask, Type::PTR, &[past, mask]);
        }
        let next = self.bytes_past(address, word.round_up(size));
        self.store_raw(next, cursor, word);
        address
    }

    fn list_field(&mut self, list: Value, offset: u64, ty: Type) -> Value {
        let address = self.bytes_past(list, offset);
        self.load_raw(ty, address, Align::of(4))
    }

    fn set_list_field(&mut self, list: Value, offset: u64, value: Value) {
        let address = self.bytes_past(list, offset);
        self.store_raw(value, address, Align::of(4));
    }

    fn saved_register(&mut self, area: Value, offset: Value) -> Value {
        let offset = self.resize(offset, self.word, true);
        self.element(Type::I8, &[area, offset])
    }

    /// Takes the address from `in_registers` if `fits`, and else from the stack.
    fn either(
        &mut self,
        fits: Value,
        cursor: Value,
        argument: &Argument,
        in_registers: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let [registers, stack, end] = ["vaarg.registers", "vaarg.stack", "vaarg.end"].map(|stem| self.target(stem));
        let mut incoming = Vec::new();
        self.branch(fits, registers, stack);
        self.enter(registers);
        let address = in_registers(self);
        self.jump_with(end, address, &mut incoming);
        self.enter(stack);
        let address = self.next_on_stack(cursor, argument.size, argument.align);
        self.jump_with(end, address, &mut incoming);
        self.join(end, Type::PTR, &incoming)
    }

    /// The System V ABI for x86-64, section 3.5.7.
    fn next_system_v(&mut self, list: Value, argument: &Argument) -> Value {
        /// For integers and for floats: the offset of its counter, the size of a register, and the counter's limit.
        const BANKS: [(u64, i64, i64); 2] = [(0, 8, 48), (4, 16, 176)];
        let cursor = self.bytes_past(list, 8);
        let pieces = &argument.pieces;
        if pieces.first().is_none_or(|piece| piece.scalar == Scalar::Float(FloatKind::X87)) {
            return self.next_on_stack(cursor, argument.size, argument.align);
        }
        let bytes =
            |piece: &Piece| if piece.scalar == Scalar::Int(128) { 16 } else { BANKS[usize::from(is_float(piece))].1 };
        let mut fits = None;
        for (bank, (counter, _, limit)) in BANKS.into_iter().enumerate() {
            let needed: i64 = pieces.iter().filter(|piece| usize::from(is_float(piece)) == bank).map(bytes).sum();
            if needed > 0 {
                let used = self.list_field(list, counter, Type::I32);
                let has_room = self.compare_with(IntPredicate::Ule, used, limit - needed);
                fits = Some(fits.map_or(has_room, |fits| self.binary(Op::And, fits, has_room)));
            }
        }
        let fits = fits.unwrap_or_else(|| self.module.zero(Type::I1));
        self.either(fits, cursor, argument, |lowerer| {
            let area = lowerer.list_field(list, 16, Type::PTR);
            let mut addresses = Vec::new();
            for piece in pieces {
                let counter = BANKS[usize::from(is_float(piece))].0;
                let used = lowerer.list_field(list, counter, Type::I32);
                addresses.push(lowerer.saved_register(area, used));
                let used = lowerer.binary_with(Op::Add, used, bytes(piece));
                lowerer.set_list_field(list, counter, used);
            }
            if lowerer.unit.types.is_scalar(argument.ty) {
                addresses[0]
            } else {
                lowerer.assemble(argument.ty, pieces, &addresses)
            }
        })
    }

    /// Copies pieces that lie apart into one object.
    fn assemble(&mut self, ty: Ty, pieces: &[Piece], addresses: &[Value]) -> Value {
        let mut values = Vec::new();
        for (&piece, &address) in pieces.iter().zip(addresses) {
            let piece_type = self.piece_type(piece);
            values.push(self.load_raw(piece_type, address, Align::of(8)));
        }
        let room = self.temporary(ty, Align::of(8));
        self.scatter(room, pieces, &values);
        room.address
    }

    /// AAPCS64, appendix B. Each counter is negative until its registers are used up.
    fn next_aapcs64(&mut self, list: Value, argument: &Argument) -> Value {
        let piece = argument.pieces[0];
        let count = piece.count.unwrap_or(1);
        let (top, counter, bytes) =
            if is_float(&piece) { (16, 28, 16 * count) } else { (8, 24, Align::of(8).round_up(argument.size)) };
        let mut offset = self.list_field(list, counter, Type::I32);
        if !is_float(&piece) && argument.align.bytes() > 8 {
            let past = self.binary_with(Op::Add, offset, 15);
            offset = self.binary_with(Op::And, past, -16);
        }
        let next = self.binary_with(Op::Add, offset, bytes as i64);
        let fits = self.compare_with(IntPredicate::Sle, next, 0);
        let zero = self.module.zero(Type::I32);
        let next = self.plain(Op::Select, Type::I32, &[fits, next, zero]);
        self.set_list_field(list, counter, next);
        self.either(fits, list, argument, |lowerer| {
            let area = lowerer.list_field(list, top, Type::PTR);
            let first = lowerer.saved_register(area, offset);
            if !is_float(&piece) || count == 1 {
                return first;
            }
            let lane = |index| Piece { offset: index * argument.size / count, count: None, ..piece };
            let lanes: Vec<Piece> = (0..count).map(lane).collect();
            let addresses: Vec<Value> = (0..count).map(|index| lowerer.bytes_past(first, 16 * index)).collect();
            lowerer.assemble(argument.ty, &lanes, &addresses)
        })
    }
}
