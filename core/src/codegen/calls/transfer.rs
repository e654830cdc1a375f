//! Copying and filling memory: inline, or by a call.

use super::call_library;
use crate::ir::IntPredicate;
use crate::machine::{Build, Builder};
use crate::mir::{G, Inst, InstFlags, Reg, Ty};
use crate::prelude::*;
use crate::support::Align;
use crate::trace::{explain, rules};

rules! {
    required COPY = "mem.copy", "A small copy of constant size becomes loads and stores; any other calls memcpy.";
    required MOVE = "mem.move",
        "A small move of constant size loads everything before it stores; any other calls memmove.";
    required SET = "mem.set", "A small fill of constant size stores the repeated byte; any other calls memset.";
    required VOLATILE = "mem.volatile", "A volatile transfer is never dropped, and touches each byte once.";
    required INLINE = "mem.inline", "memcpy.inline and memset.inline never call, whatever the size.";
}

/// A `memcpy`, `memmove` or `memset`.
pub struct Transfer {
    pub op: G,
    pub destination: Reg,
    /// An address, or for `memset` an `i8`.
    pub source: Reg,
    pub length: Reg,
    /// Of both addresses.
    pub align: Align,
    pub is_volatile: bool,
    pub never_calls: bool,
}

/// Above this many bytes, a transfer that may not call is a loop.
const MAX_UNROLLED: u64 = 1024;

/// A copy of a constant size between distinct objects.
pub fn copy(b: &mut dyn Builder, destination: Reg, source: Reg, bytes: u64, align: Align) {
    let pointer = b.pointer;
    let length = b.func.int(pointer, bytes as i64);
    transfer(
        b,
        &Transfer { op: G::MemCpy, destination, source, length, align, is_volatile: false, never_calls: false },
    );
}

pub fn transfer(b: &mut dyn Builder, transfer: &Transfer) {
    let info = b.isa.info();
    let (rule, limits) = match transfer.op {
        G::MemCpy => (&COPY, info.inline_memcpy),
        G::MemMove => (&MOVE, info.inline_memmove),
        _ => (&SET, info.inline_memset),
    };
    let usual = b.settings.inline_copy_limit.unwrap_or(limits[usize::from(b.func.optimize_for_size)]);
    // Narrower pieces mean more of them.
    let usual = if b.needs_alignment() { usual.min(8 * transfer.align.bytes()) } else { usual };
    let limit = if transfer.never_calls { MAX_UNROLLED } else { usual };
    let name = transfer.op.word();
    let size = b.func.unsigned(transfer.length);
    let pointer = b.pointer;
    let length = b.resize(G::ZExt, pointer, transfer.length);
    if transfer.is_volatile {
        explain!(b, VOLATILE, "This {name} is volatile, so its pieces stay in order and do not overlap.");
    }
    if transfer.never_calls {
        explain!(b, INLINE, "This {name} may not become a call, so up to {limit} bytes are unrolled.");
    }
    if let Some(size) = size.filter(|&size| size <= limit) {
        let pieces = pieces(b, size, transfer);
        explain!(
            b,
            *rule,
            "{size} bytes is within the inline limit of {limit}, so they go as: {}.",
            list(pieces.iter().map(|piece| piece.0))
        );
        return unrolled(b, transfer, &pieces);
    }
    let source = if transfer.op == G::MemSet { b.convert(G::ZExt, Ty::I32, transfer.source) } else { transfer.source };
    let reason = |size: Option<u64>| {
        size.map_or("The length is not constant".to_owned(), |size| {
            format!("{size} bytes is over the inline limit of {limit}")
        })
    };
    if b.patterns.is_native(b.func.features, transfer.op, Ty::I32) {
        explain!(b, *rule, "{}, so the target's own {name} instruction does the work.", reason(size));
        b.emit(Inst::new(transfer.op, pointer), &[transfer.destination.into(), source.into(), length.into()]);
    } else if transfer.never_calls {
        explain!(b, *rule, "{} and no call is allowed, so a loop goes byte by byte.", reason(size));
        byte_loop(b, transfer, length);
    } else {
        explain!(b, *rule, "{}, so the C library's {name} is called.", reason(size));
        call_library(b, name, &[transfer.destination, source, length], Some(pointer));
    }
}

/// The widest accesses that cover `size` bytes, with their offsets. The last may overlap the one before.
fn pieces(b: &dyn Builder, size: u64, transfer: &Transfer) -> SmallVec<[(Ty, u64); 8]> {
    let word = b.isa.info().word;
    let widths = [Ty::I8.vector(32), Ty::I8.vector(16), Ty::I64, Ty::I32, Ty::I16, Ty::I8];
    let has_register = |ty: Ty| match ty.is_vector() {
        true => !b.func.avoids_vectors && b.isa.is_register_type(b.func.features, ty),
        false => ty <= word,
    };
    let widest = if b.needs_alignment() { transfer.align.bytes() } else { u64::MAX };
    let widths = widths.into_iter().filter(|&ty| has_register(ty) && u64::from(ty.bytes()) <= widest);
    let mut pieces = SmallVec::new();
    let mut done = 0;
    while let Some(fitting) = widths.clone().find(|ty| u64::from(ty.bytes()) <= size - done) {
        let left = size - done;
        let covering = widths
            .clone()
            .rfind(|ty| (left..=size).contains(&ty.bytes().into()))
            .filter(|_| done > 0 && !transfer.is_volatile && !b.needs_alignment());
        let ty = covering.unwrap_or(fitting);
        let offset = done.min(size - u64::from(ty.bytes()));
        pieces.push((ty, offset));
        done = offset + u64::from(ty.bytes());
    }
    pieces
}

fn access(transfer: &Transfer) -> Inst {
    let flags = if transfer.is_volatile { InstFlags::VOLATILE } else { InstFlags::empty() };
    Inst::new(G::Load, Ty::NONE).with_align(transfer.align).with_flags(flags)
}

fn unrolled(b: &mut dyn Builder, transfer: &Transfer, pieces: &[(Ty, u64)]) {
    let batch = if transfer.op == G::MemCpy { 2 } else { pieces.len().max(1) };
    for pieces in pieces.chunks(batch) {
        let mut values: SmallVec<[Reg; 8]> = SmallVec::new();
        for &(ty, offset) in pieces {
            let value = match values.last() {
                _ if transfer.op != G::MemSet => b.load_at(access(transfer), ty, transfer.source, offset),
                Some(&last) if b.func.ty(last) == ty => last,
                _ if ty.is_vector() => b.splat(ty, transfer.source),
                _ => {
                    let byte = b.convert(G::ZExt, ty, transfer.source);
                    b.binary(G::Mul, byte, 0x0101_0101_0101_0101)
                }
            };
            values.push(value);
        }
        for (value, piece) in values.into_iter().zip(pieces) {
            b.store_at(access(transfer), value, transfer.destination, piece.1);
        }
    }
}

fn byte_loop(b: &mut dyn Builder, transfer: &Transfer, length: Reg) {
    let start = b.new_block();
    let done = b.new_block();
    let head = access(transfer).with_align(Align::ONE);
    let is_empty = b.icmp(IntPredicate::Eq, length, 0);
    b.br_if(is_empty, done, start);
    b.start_block(start);
    b.repeat([length], |b, [left]| {
        let index = b.binary(G::Sub, left, 1);
        let byte = if transfer.op == G::MemSet {
            transfer.source
        } else {
            let from = b.binary(G::PtrAdd, transfer.source, index);
            b.load_at(head, Ty::I8, from, 0)
        };
        let to = b.binary(G::PtrAdd, transfer.destination, index);
        b.store_at(head, byte, to, 0);
        ([index], b.icmp(IntPredicate::Ne, index, 0))
    });
    b.br(done, &[]);
    b.start_block(done);
}
