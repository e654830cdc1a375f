//! Loads and stores of illegal types. They touch exactly the bytes of the value, in pieces.

use super::{ALIGNED, Legalizer, VECTOR, WIDTH};
use crate::machine::{Action, Build, Builder, Expansion, Holding, Parts, chunk_of, expand};
use crate::mir::{Def, G, Inst, InstFlags, InstRef, Operand, Reg, Ty};
use crate::prelude::*;
use crate::trace::explain;
use crate::trace::wording::counted;

/// The powers of two that add up to `bytes`, largest first and none above `most`, each with its offset.
fn pieces(bytes: u32, most: u32) -> impl Iterator<Item = (Ty, u32)> {
    let mut done = 0;
    core::iter::from_fn(move || {
        let size = 1 << (bytes - done).min(most).checked_ilog2()?;
        done += size;
        Some((Ty::int(8 * size), done - size))
    })
}

/// The whole bytes that hold one lane of a packed vector.
struct Window {
    ty: Ty,
    offset: u64,
    /// The bit at which the lane starts in them.
    shift: u32,
}

impl Window {
    fn onto(vector: Ty, lane: u32) -> Self {
        let start = lane * vector.lane_bits();
        let shift = start % 8;
        Self { ty: Ty::int((shift + vector.lane_bits()).next_multiple_of(8)), offset: (start / 8).into(), shift }
    }
}

/// For a target on which an access that is not aligned may fault.
pub const ALIGNED_ACCESS: Expansion = expand(&[G::Load, G::Store], Action::Custom(in_aligned_pieces));

fn in_aligned_pieces(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let step = inst.align.bytes().min(b.isa.info().word.bytes().into());
    // Other sizes are split by their types first, and come here as pieces.
    let is_one_access = matches!(inst.ty.bits(), 16 | 32 | 64 | 128);
    let is_aligned = inst.align.bytes() >= inst.ty.bytes().into() || inst.flags.contains(InstFlags::ATOMIC);
    if !b.needs_alignment() || !is_one_access || is_aligned {
        return None;
    }
    let whole = Ty::int(inst.ty.bits());
    let piece = Ty::int(8 * step as u32);
    let offsets = (0..u64::from(whole.bytes())).step_by(step as usize);
    explain!(
        b,
        ALIGNED,
        "The address is only known to be a multiple of {step}, so the access goes as pieces of {piece}."
    );
    if inst.op == G::Store {
        let bits = b.reinterpret(whole, inst.arg(0));
        for offset in offsets {
            let moved = b.binary(G::LShr, bits, 8 * offset as i64);
            let part = b.convert(G::Trunc, piece, moved);
            b.store_at(inst.inst, part, inst.arg(1), offset);
        }
        return Some(Parts::new());
    }
    let mut bits = b.func.int(whole, 0);
    for offset in offsets {
        let part = b.load_at(inst.inst, piece, inst.arg(0), offset);
        let widened = b.convert(G::ZExt, whole, part);
        let placed = b.binary(G::Shl, widened, 8 * offset as i64);
        bits = b.binary(G::Or, placed, bits);
    }
    let result = b.func.ty(inst.def(0));
    let value = if result.is_int() { b.convert(G::ZExt, result, bits) } else { b.convert(G::Bitcast, result, bits) };
    Some(smallvec![value])
}

impl Legalizer<'_> {
    pub(super) fn split_access(&mut self, inst: InstRef) {
        let ty = inst.ty;
        let address = inst.arg(usize::from(inst.op == G::Store));
        if ty.is_vector() && !ty.lane_bits().is_multiple_of(8) {
            return self.packed_access(inst, address);
        }
        let (part, count) = match self.holding(ty) {
            Holding::Words(part, count) | Holding::Chunks(part, count) => (part, count),
            _ => (ty.scalar(), ty.lanes()),
        };
        let rule = if ty.is_vector() { &VECTOR } else { &WIDTH };
        let size = core::fmt::from_fn(|f| f.write_str(&counted(ty.bytes(), "byte")));
        match count {
            1 => explain!(
                self,
                *rule,
                "This {ty} is held in a {part} register, but the access must touch only its {size}."
            ),
            _ => explain!(
                self,
                *rule,
                "The {size} of this {ty} are held as {count} of {part}, each with an access of its own."
            ),
        }
        let spans =
            (0..count).map(|index| index * part.bytes()).map(|offset| (offset, part.bytes().min(ty.bytes() - offset)));
        if inst.op == G::Load {
            let parts: Parts =
                spans.map(|(offset, bytes)| self.load_part(inst.inst, part, address, offset, bytes)).collect();
            return self.set_integer(inst.def(0), &parts);
        }
        // The spare bits of the last byte are stored as zeroes.
        let parts = if ty.bits().is_multiple_of(8) {
            self.parts(inst.arg(0))
        } else {
            self.extended(G::ZExt, inst.arg(0), part, count)
        };
        for (value, (offset, bytes)) in parts.into_iter().zip(spans) {
            self.store_part(inst.inst, value, address, offset, bytes);
        }
    }

    /// Lanes that are not whole bytes lie end to end, like the bits of one integer.
    fn packed_access(&mut self, inst: InstRef, address: Reg) {
        if inst.ty.bits() > 2 * Ty::LIMIT {
            explain!(self, VECTOR, "The lanes of this {} are not whole bytes, so each is shifted into place.", inst.ty);
            return match inst.op {
                G::Load => self.load_packed_lanes(inst, address),
                _ => self.store_packed_lanes(inst, address),
            };
        }
        let packed = Ty::int(inst.ty.bits());
        if inst.op == G::Load {
            let bits = self.load_at(inst.inst, packed, address, 0);
            let value = self.convert(G::Bitcast, inst.ty, bits);
            self.bind(inst.def(0), value);
        } else {
            let bits = self.convert(G::Bitcast, packed, inst.arg(0));
            self.store_at(inst.inst, bits, address, 0);
        }
    }

    fn load_packed_lanes(&mut self, inst: InstRef, address: Reg) {
        let mut lanes = Parts::new();
        for lane in 0..inst.ty.lanes() {
            let window = Window::onto(inst.ty, lane);
            let bytes = self.load_at(inst.inst, window.ty, address, window.offset);
            let lowered = self.binary(G::LShr, bytes, i64::from(window.shift));
            lanes.push(self.convert(G::Trunc, inst.ty.scalar(), lowered));
        }
        let value = self.build_vector(inst.ty, &lanes);
        self.bind(inst.def(0), value);
    }

    /// A byte that two lanes share is stored again with the second.
    fn store_packed_lanes(&mut self, inst: InstRef, address: Reg) {
        let mut last_byte = self.func.int(Ty::I8, 0);
        for (lane, value) in (0..).zip(self.split(inst.arg(0))) {
            let window = Window::onto(inst.ty, lane);
            let widened = self.resize(G::ZExt, window.ty, value);
            let mut bytes = self.binary(G::Shl, widened, i64::from(window.shift));
            if window.shift > 0 {
                let shared = self.resize(G::ZExt, window.ty, last_byte);
                bytes = self.binary(G::Or, bytes, shared);
            }
            self.store_at(inst.inst, bytes, address, window.offset);
            let top = self.binary(G::LShr, bytes, i64::from(window.ty.bits() - 8));
            last_byte = self.convert(G::Trunc, Ty::I8, top);
        }
    }

    /// An access to a `memory` integer, and its address.
    fn narrow_access(&mut self, access: Inst, memory: Ty, base: Reg, offset: u32) -> (Inst, Operand) {
        (
            access.with_ty(memory).with_align(access.align.offset_by(offset.into())),
            self.offset(base, offset.into()).into(),
        )
    }

    /// Loads the first `bytes` bytes of a `ty`.
    fn load_part(&mut self, access: Inst, ty: Ty, base: Reg, offset: u32, bytes: u32) -> Reg {
        if bytes == ty.bytes() {
            return self.load_at(access, ty, base, offset.into());
        }
        let mut value = self.func.value(ty, if ty.is_vector() { Def::Undef } else { Def::Const(0) });
        for (piece, at) in pieces(bytes, self.word.bytes()) {
            if ty.is_vector() {
                let lane = self.load_at(access, piece, base, (offset + at).into());
                let lanes = self.convert(G::Bitcast, chunk_of(piece), value);
                value = self.insert_lane(lanes, lane, at / piece.bytes());
            } else {
                let (load, address) = self.narrow_access(access, piece, base, offset + at);
                let loaded = self.define(load, ty, &[address]);
                let placed = self.binary(G::Shl, loaded, i64::from(8 * at));
                value = self.binary(G::Or, placed, value);
            }
        }
        self.convert(G::Bitcast, ty, value)
    }

    fn store_part(&mut self, access: Inst, value: Reg, base: Reg, offset: u32, bytes: u32) {
        let ty = self.ty(value);
        if bytes == ty.bytes() {
            return self.store_at(access, value, base, offset.into());
        }
        for (piece, at) in pieces(bytes, self.word.bytes()) {
            if ty.is_vector() {
                let lanes = self.convert(G::Bitcast, chunk_of(piece), value);
                let lane = self.extract_lane(lanes, at / piece.bytes());
                self.store_at(access, lane, base, (offset + at).into());
            } else {
                let moved = self.binary(G::LShr, value, i64::from(8 * at));
                let (store, address) = self.narrow_access(access, piece, base, offset + at);
                self.emit(store, &[moved.into(), address]);
            }
        }
    }
}
