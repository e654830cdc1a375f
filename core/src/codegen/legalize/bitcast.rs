//! Bitcasts that involve an illegal type: the source is cut into integer fields, which are regrouped.

use super::Legalizer;
use crate::machine::{Build, Holding, Parts, chunk_of};
use crate::mir::{G, Inst, InstRef, Reg, Ty};
use crate::prelude::*;

impl Legalizer<'_> {
    pub(super) fn bitcast(&mut self, inst: InstRef) {
        let value = inst.arg(0);
        let result = inst.def(0);
        let from = self.ty(value);
        let to = self.ty(result);
        if self.is_chunked(from) && self.is_chunked(to) && from.lane_bits().min(to.lane_bits()) > 1 {
            let parts: Parts =
                self.split(value).into_iter().map(|chunk| self.convert(G::Bitcast, chunk_of(to), chunk)).collect();
            return self.set_chunks(result, &parts);
        }
        let fields = self.fields(value);
        let field = self.field_type(to);
        let fields = self.regroup(&fields, field, to.bits().div_ceil(field.bits()));
        let value = self.assemble(to, &fields);
        self.bind(result, value);
    }

    /// Whether the value is in vector registers.
    pub(super) fn is_chunked(&self, ty: Ty) -> bool {
        ty.is_vector() && self.holding(ty) != Holding::Lanes
    }

    /// The integer type that values of `ty` are most easily cut into and made from.
    fn field_type(&self, ty: Ty) -> Ty {
        if ty.is_vector() && (!self.is_chunked(ty) || ty.scalar() == Ty::I1) {
            Ty::int(ty.lane_bits())
        } else if ty.bits() <= 32 {
            Ty::I32
        } else {
            self.word
        }
    }

    /// The bits of a value as integers of one type, low first. Those past its end are junk.
    fn fields(&mut self, value: Reg) -> Parts {
        let ty = self.ty(value);
        let field = self.field_type(ty);
        let count = ty.bits().div_ceil(field.bits());
        if !ty.is_vector() {
            return if self.is_legal(ty) && ty.is_float() {
                self.float_words(value, field, count)
            } else {
                self.parts(value)
            };
        }
        let parts = self.split(value);
        if !self.is_chunked(ty) {
            return parts.into_iter().map(|lane| self.convert(G::Bitcast, field, lane)).collect();
        }
        let mut fields = Parts::new();
        for part in parts {
            let chunk = self.ty(part);
            if ty.scalar() == Ty::I1 {
                let bits = self.define(Inst::new(G::SignBits, chunk), Ty::I32, &[part.into()]);
                fields.push(self.convert(G::Trunc, Ty::int(chunk.lanes()), bits));
            } else {
                let words = self.convert(G::Bitcast, chunk_of(field), part);
                let left = count - fields.len() as u32;
                fields.extend((0..chunk_of(field).lanes().min(left)).map(|lane| self.extract_lane(words, lane)));
            }
        }
        fields
    }

    fn float_words(&mut self, value: Reg, word: Ty, count: u32) -> Parts {
        let ty = self.ty(value);
        if count == 1 {
            return smallvec![self.convert(G::Bitcast, word, value)];
        }
        if count == 2 && self.patterns.has_root(G::Unmerge) {
            return Parts::from_slice(&self.define_two(Inst::new(G::Unmerge, ty), [word; 2], &[value]));
        }
        let (slot, align) = self.temporary(ty);
        self.store(value, slot, align);
        (0..count)
            .map(|index| {
                self.load_at(Inst::new(G::Load, word).with_align(align), word, slot, (index * word.bytes()).into())
            })
            .collect()
    }

    fn regroup(&mut self, fields: &[Reg], to: Ty, count: u32) -> Parts {
        let from = self.ty(fields[0]).bits();
        let width = to.bits();
        let regrouped = (0..count).map(|index| {
            let start = index * width;
            let mut field = self.func.int(to, 0);
            for (place, &source) in
                (0..).zip(fields).take((start + width).div_ceil(from) as usize).skip((start / from) as usize)
            {
                let lowered = self.binary(G::LShr, source, i64::from(start.saturating_sub(place * from)));
                let resized = self.resize(G::ZExt, to, lowered);
                let placed = self.binary(G::Shl, resized, i64::from((place * from).saturating_sub(start)));
                field = self.binary(G::Or, placed, field);
            }
            field
        });
        regrouped.collect()
    }

    /// The reverse of [`Self::fields`].
    fn assemble(&mut self, ty: Ty, fields: &[Reg]) -> Reg {
        let field = self.ty(fields[0]);
        if ty.is_vector() && (!self.is_chunked(ty) || ty.scalar() == Ty::I1) {
            let lanes: Parts = fields.iter().map(|&field| self.convert(G::Bitcast, ty.scalar(), field)).collect();
            return self.build_vector(ty, &lanes);
        }
        if ty.is_vector() {
            let chunks = self.chunks_from_lanes(chunk_of(field), fields);
            let chunks: Parts = chunks.into_iter().map(|chunk| self.convert(G::Bitcast, chunk_of(ty), chunk)).collect();
            return self.whole(ty, &chunks);
        }
        match *fields {
            [only] if ty == Ty::I1 => self.convert(G::Trunc, ty, only),
            _ if !self.is_legal(ty) => self.whole(ty, fields),
            [only] => self.convert(G::Bitcast, ty, only),
            [low, high] if self.patterns.has_root(G::Merge) => {
                self.define(Inst::new(G::Merge, ty), ty, &[low.into(), high.into()])
            }
            _ => {
                let (slot, align) = self.temporary(ty);
                for (index, &word) in (0..).zip(fields) {
                    self.store_at(
                        Inst::new(G::Store, field).with_align(align),
                        word,
                        slot,
                        (index * field.bytes()).into(),
                    );
                }
                self.load(ty, slot, align)
            }
        }
    }
}
