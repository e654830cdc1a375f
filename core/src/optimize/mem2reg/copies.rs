//! Short `memcpy` and `memmove` calls on allocas. Both ends are cut at the same places, and each piece is then loaded
//! and stored by itself. Bytes that nothing else accesses become integers, as a later copy may carry them on.

use super::{COPY, Promoter, Variable, conversion};
use crate::ir::{Access, Detail, Inst, InstData, Intrinsic, Op, Type, Value};
use crate::prelude::*;
use crate::support::Align;

/// The longest copy that is taken apart, in bytes.
const MAX_LENGTH: i64 = 96;
/// Each round carries the cuts along a chain of copies in both directions, so few are ever needed.
const MAX_ROUNDS: usize = 4;

pub struct Transfer {
    pub call: Inst,
    /// The destination, then the source.
    ends: [Value; 2],
    length: i64,
}

/// An offset within a copy, and the type of what starts there.
type Piece = (i64, Type);

impl Promoter<'_, '_, '_> {
    pub(super) fn copy(&self, call: Inst) -> Option<Transfer> {
        let copying = [Intrinsic::MemCpy, Intrinsic::MemCpyInline, Intrinsic::MemMove];
        let (to, from, length) = self.bulk_access(call, &copying)?;
        (length <= MAX_LENGTH && self.editor.recorder.allows(&COPY)).then_some(Transfer {
            call,
            ends: [to, from],
            length,
        })
    }

    /// Whether a load and a store of this type carry every bit of the bytes that it takes up.
    pub(super) fn is_dense(&self, ty: Type) -> bool {
        let types = &self.editor.module.types;
        // A target may keep narrower floats widened, which changes some NaNs.
        let is_float = types.float_kind(ty).is_some_and(|kind| kind.bits() >= 32);
        let is_plain = ty == Type::PTR || types.int_bits(ty).is_some() || is_float;
        is_plain && u128::from(types.layout(ty).bits) == u128::from(types.size(ty)) * 8
    }

    /// The variables at one end of a copy, in order. `None` if that end stays in memory, or has to.
    fn pieces(&self, end: Value, length: i64) -> Option<Vec<Piece>> {
        let (alloca, start) = self.place_of(end)?;
        let mut pieces = Vec::new();
        for &variable in &self.slices[&alloca] {
            if let Some(is_inside) = self.overlap(variable, start, length) {
                let Variable { offset, ty, .. } = self.variables[variable];
                need(is_inside && self.is_dense(ty))?;
                pieces.push((offset - start, ty));
            }
        }
        pieces.order_by(|piece| piece.0);
        Some(pieces)
    }

    fn leave_in_memory(&mut self, end: Value) {
        self.place_of(end).map(|(alloca, _)| self.slices.remove(&alloca));
    }

    /// Gives one end of a copy a variable for each piece, or else leaves it in memory.
    fn cut(&mut self, end: Value, pieces: &[Piece]) {
        let Some((alloca, start)) = self.place_of(end) else { return };
        if !pieces.iter().all(|&(offset, ty)| self.add_slice(alloca, start.saturating_add(offset), ty).is_some()) {
            self.leave_in_memory(end);
        }
    }

    fn share_cuts(&mut self, copies: &[Transfer]) {
        for _ in 0..MAX_ROUNDS {
            let known = self.variables.len();
            for &Transfer { ends: [to, from], length, .. } in copies.iter().chain(copies.iter().rev()) {
                for (model, other) in [(from, to), (to, from)] {
                    self.cut(other, &self.pieces(model, length).unwrap_or_default());
                }
            }
            if self.variables.len() == known {
                break;
            }
        }
    }

    /// Aligned integers for the bytes that these pieces leave out.
    fn gaps(&self, pieces: &[Piece], length: i64) -> Vec<Piece> {
        const INTEGERS: [(i64, Type); 4] = [(8, Type::I64), (4, Type::I32), (2, Type::I16), (1, Type::I8)];
        let mut gaps = Vec::new();
        let mut next = 0;
        for (start, ty) in pieces.iter().copied().chain([(length, Type::I8)]) {
            while let Some((size, integer)) =
                INTEGERS.into_iter().find(|(size, _)| next % size == 0 && next + size <= start)
            {
                gaps.push((next, integer));
                next += size;
            }
            next = start + self.editor.module.types.size(ty) as i64;
        }
        gaps
    }

    /// Afterwards, each end that is still promotable is covered by variables, and two such ends are cut alike.
    pub(super) fn slice_for_copies(&mut self, copies: &[Transfer]) {
        self.share_cuts(copies);
        for (end, length) in copies.iter().flat_map(|copy| copy.ends.map(|end| (end, copy.length))) {
            if let Some(pieces) = self.pieces(end, length) {
                let gaps = self.gaps(&pieces, length);
                self.cut(end, &gaps);
            }
        }
        for copy in copies {
            let [to, from] = copy.ends.map(|end| self.pieces(end, copy.length));
            let is_alike = |(a, b): (&Piece, &Piece)| {
                a.0 == b.0 && (a.1 == b.1 || conversion(&self.editor.module.types, a.1, b.1).is_some())
            };
            let agree = |to: &Vec<Piece>| {
                from.as_ref().is_none_or(|from| from.len() == to.len() && to.iter().zip(from).all(is_alike))
            };
            let stays = [!to.as_ref().is_some_and(agree), from.is_none()];
            copy.ends.into_iter().zip(stays).filter(|entry| entry.1).for_each(|(end, _)| self.leave_in_memory(end));
        }
    }

    /// Replaces a copy with accesses, if one end is promotable. All loads come first, as the ends may overlap.
    pub(super) fn expand(&mut self, copy: &Transfer) {
        let Some(pieces) = copy.ends.iter().find_map(|&end| self.pieces(end, copy.length)) else { return };
        self.editor.body.insts[copy.call].origin = self.editor.explain(&COPY, copy.call, |editor| {
            let [to, from] = copy.ends.map(|end| editor.show(end));
            let types = pieces.iter().map(|piece| piece.1);
            let types = list(types.map(|ty| editor.module.show(ty)));
            format!("The {} bytes go from {from} to {to} in parts: {types}.", copy.length)
        });
        let loaded: Vec<Value> = pieces.iter().map(|&piece| self.access_piece(copy, piece, None)).collect();
        pieces.iter().zip(loaded).for_each(|(&piece, value)| _ = self.access_piece(copy, piece, Some(value)));
        self.editor.body.remove(copy.call);
        self.editor.touch();
    }

    /// Loads a piece from the source, or with a value stores it to the destination.
    fn access_piece(&mut self, copy: &Transfer, (offset, ty): Piece, stored: Option<Value>) -> Value {
        let side = usize::from(stored.is_none());
        let origin = self.editor.body[copy.call].origin;
        let mut pointer = copy.ends[side];
        if offset > 0 {
            let mut data = InstData::new(Op::GetElementPtr, self.editor.type_of(pointer), origin);
            data.detail = Detail::Element(Type::I8);
            let operands = [pointer, self.editor.module.int(Type::I32, offset)];
            let step = self.editor.insert(copy.call, data, &operands);
            self.places.resize(step.index(), None);
            self.places.push(self.place_of(pointer).map(|(alloca, start)| (alloca, start + offset)));
            pointer = step.into();
        }
        let stated =
            self.editor.body.call(copy.call).and_then(|call| self.editor.module.attr_align(call.attrs.param(side)));
        let (op, ty) = if stored.is_some() { (Op::Store, Type::VOID) } else { (Op::Load, ty) };
        let mut data = InstData::new(op, ty, origin);
        let align = stated.unwrap_or(Align::ONE).offset_by(offset as u64);
        data.detail = Detail::Access(Access { align: Some(align), ..Access::default() });
        self.editor.insert(copy.call, data, &stored.into_iter().chain([pointer]).collect::<Vec<_>>()).into()
    }
}
