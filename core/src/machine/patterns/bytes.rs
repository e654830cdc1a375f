//! Recognises a number that is put together from neighbouring bytes of memory, so that one load can replace them.

use super::Match;
use crate::mir::{Def, G, Operand, Ty};
use crate::prelude::*;

/// One load of a byte, and the place of that byte in the number.
struct Byte {
    place: i64,
    address: Operand,
    base: Def,
    offset: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ByteOrder {
    Little,
    Big,
}

impl Match<'_> {
    /// The address of the `ty` that the root, an `or`, makes of single bytes. Later matchers see an access of `ty`.
    pub fn joined_bytes(&mut self, ty: Ty, order: ByteOrder) -> Option<Operand> {
        if self.cx.needs_alignment() {
            return None;
        }
        let count = ty.bytes() as usize;
        let mut terms = SmallVec::<[Operand; 8]>::from_slice(self.root.inputs());
        let mut bytes = SmallVec::<[Byte; 8]>::new();
        while let Some(term) = terms.pop() {
            match self.take(term, G::Or) {
                Some(or) => terms.extend_from_slice(or.inputs()),
                None => bytes.push(self.byte(term)?),
            }
            need(terms.len() + bytes.len() <= count)?;
        }
        bytes.order_by(|byte| byte.offset);
        let is_in_place = |(step, byte): (i64, &Byte)| {
            let place = if order == ByteOrder::Little { step } else { count as i64 - 1 - step };
            (byte.base, byte.offset.wrapping_sub(bytes[0].offset), byte.place) == (bytes[0].base, step, place)
        };
        (bytes.len() == count && (0..).zip(&bytes).all(is_in_place)).then(|| {
            self.ty = ty;
            bytes[0].address
        })
    }

    fn byte(&mut self, mut term: Operand) -> Option<Byte> {
        let mut place = 0;
        if let Some(shift) = self.take(term, G::Shl) {
            term = shift.inputs()[0];
            place = self.constant(shift.inputs()[1]).filter(|bits| bits % 8 == 0)? / 8;
        }
        if let Some(extension) = self.take(term, G::ZExt) {
            term = extension.inputs().first().copied().filter(|_| extension.ty >= Ty::I8)?;
        }
        let address = self.take(term, G::Load).filter(|load| load.ty == Ty::I8)?.inputs()[0];
        let mut base = address.reg()?;
        let mut offset = 0i64;
        // Two steps reach the base of `(p + 8) + 1`.
        for _ in 0..2 {
            let sum = self.definition(base).filter(|sum| sum.op == G::Add);
            if let Some((rest, step)) = sum.and_then(|sum| Some((sum.arg(0), self.constant(sum.inputs()[1])?))) {
                base = rest;
                offset = offset.wrapping_add(step);
            }
        }
        let (base, own) = match self.cx.func.def(base) {
            Def::Slot(slot, own) => (Def::Slot(slot, 0), own),
            Def::Symbol(symbol, own) => (Def::Symbol(symbol, 0), own),
            _ => (Def::Alias(base), 0),
        };
        Some(Byte { place, address, base, offset: offset.wrapping_add(own.into()) })
    }
}
