//! `memcpy`, `memmove` and `memset` with their atomic forms, `objectsize`, and masked accesses.

use super::{copies, folds};
use crate::ir::{
    Access, Attachment, Attr, Attribute, Detail, Flags, GlobalKind, Intrinsic, Metadata, NodeRef, Op, Ordering, Type,
    Value, read,
};
use crate::optimize::constants::ones;
use crate::optimize::site::{Change, Site, because, require, to};
use crate::prelude::*;
use crate::support::Align;

const COPIES: &str =
    "@memcpy @memmove @memcpy.inline @memcpy.element.unordered.atomic @memmove.element.unordered.atomic";
const ALL: &str = "@mem*";
const KEPT_METADATA: &[&str] =
    &["tbaa", "alias.scope", "noalias", "llvm.mem.parallel_loop_access", "llvm.access.group", "nontemporal", "dbg"];

folds! {
    "mem.zero-length": ALL, "memcpy(a, b, 0) => nothing",
        "the length (`c`) is 0",
        "No byte is touched." => |s| need(s.literal(2)? == 0).and_then(|()| s.deleted());
    "mem.self-copy": COPIES, "memcpy(a, a, n) => nothing",
        "the source `b` is the destination `a`",
        "Every byte is copied onto itself." => self_copy;
    "mem.move-from-const": "@memmove*", "memmove(a, constant, n) => memcpy",
        "the source `b` is in a constant global",
        "What cannot be written cannot overlap the destination." => move_from_const;
    "mem.constant-local" when_optimising: "@memcpy @memmove", "memcpy(local, constant, n); load local => load constant",
        "`a` is a local that is only read after this fills it from the constant `b`",
        "The constant can be read where it is." => copies::read_constant_in_place;
    "mem.align": ALL, "memcpy(a, b, n) => memcpy(align K a, b, n)",
        "a pointer is known to be better aligned than stated",
        "A greater alignment allows wider accesses." => align;
    "mem.small-copy" when_optimising: COPIES, "memcpy(a, b, 4) => store (load b), a",
        "the length (`c`) is 1, 2, 4 or 8, and an atomic copy is aligned to it",
        "One load and one store do it." => copy_by_load;
    "mem.small-set" when_optimising: "@memset*", "memset(a, K, 4) => store",
        "the byte `b` is constant, the length (`c`) is 1, 2, 4 or 8, and an atomic fill is aligned to it",
        "One store of the repeated byte does it." => small_set;
    "mem.objectsize": "@objectsize", "objectsize(p) => K",
        "the object that `a` points into, and the offset, are known",
        "The bytes that are left in the object are known." => objectsize;
    "masked.load.none": "@masked.load @masked.gather", "masked.load(p, 0, v) => v",
        "the mask `b` is zero",
        "No lane is loaded." => load_none;
    "masked.load.all": "@masked.load", "masked.load(p, all, v) => load p",
        "every lane of the mask `b` is true or undef",
        "Every lane is loaded." => load_all;
    "masked.store.none": "@masked.store @masked.scatter", "masked.store(a, p, 0) => nothing",
        "the mask `c` is zero",
        "No lane is stored." => |s| need(s.literal(2)? == 0).and_then(|()| s.deleted());
    "masked.store.all": "@masked.store", "masked.store(a, p, all) => store a, p",
        "every lane of the mask `c` is true",
        "Every lane is stored." => store_all;
}

fn self_copy(s: &mut Site) -> Option<Change> {
    let [to, from] = plain(s)?;
    need(s.stripped(to) == s.stripped(from)).and_then(|()| s.deleted())
}

fn move_from_const(s: &mut Site) -> Option<Change> {
    let source = s.module.as_global(copies::object_in_any_space(s, plain(s)?[1]))?;
    need(matches!(s.module.globals[source].kind, GlobalKind::Variable { constant: true, .. }))?;
    let attrs = s.call()?.attrs.clone();
    let copy = if is_atomic(s) { Intrinsic::MemCpyAtomic } else { Intrinsic::MemCpy };
    let call = s.call_to(copy, Type::VOID, &s.inputs(s.root))?;
    s.body.calls.last_mut()?.attrs = attrs;
    s.keep_metadata(call, KEPT_METADATA);
    s.deleted()
}

fn align(s: &mut Site) -> Option<Change> {
    let pointers = plain(s)?;
    let count = if is_fill(s) { 1 } else { 2 };
    let (index, known) = (0..count).find_map(|index| {
        let known = s.alignment_here(pointers[index]);
        (known > stated_align(s, index)).then_some((index, known))
    })?;
    because!(s, "{} is known to be {}-aligned.", s.show(pointers[index]), known.bytes());
    s.annotate(Some(index), Attribute::Number(Attr::Align, known.bytes()))
}

fn small_set(s: &mut Site) -> Option<Change> {
    let [pointer, _] = plain(s)?;
    let ty = small_size(s, 1).map(|size| s.module.types.int(8 * size))?;
    let value = s.number(ty, require!(s, s.literal(1), "the byte `b` is constant") * (u128::MAX / 255))?;
    let store = s.store(value, pointer, stated_align(s, 0))?;
    finish_access(s, store);
    s.deleted()
}

fn objectsize(s: &mut Site) -> Option<Change> {
    let [pointer] = s.args()?;
    let size = bytes_left(s, pointer, 0, [s.literal(1)? != 0, s.literal(2)? != 0], 8)
        .filter(|&size| u128::from(size) <= ones(s.bits(s.ty)))?;
    because!(s, "{size} bytes of the object are left from {} on.", s.show(pointer));
    s.becomes_number(size.into())
}

fn load_none(s: &mut Site) -> Option<Change> {
    s.args().filter(|&[_, mask, _]| s.is_zero(mask)).and_then(|[.., kept]| to(kept))
}

fn load_all(s: &mut Site) -> Option<Change> {
    let [pointer, _] = s
        .args()
        .filter(|&[_, mask]| s.is_all_ones(mask) || s.lanes(mask).is_some_and(|lanes| !lanes.contains(&Some(0))))?;
    let load = s.load(s.ty, pointer, stated_align(s, 0))?;
    s.keep_metadata(load, KEPT_METADATA);
    to(load)
}

fn store_all(s: &mut Site) -> Option<Change> {
    let [value, pointer] = s.args().filter(|_| s.literal(2) == Some(1))?;
    let store = s.store(value, pointer, stated_align(s, 1))?;
    s.keep_metadata(store, KEPT_METADATA);
    s.deleted()
}

fn is_atomic(s: &Site) -> bool {
    matches!(s.intrinsic(s.root), Some(Intrinsic::MemCpyAtomic | Intrinsic::MemMoveAtomic | Intrinsic::MemSetAtomic))
}

fn is_fill(s: &Site) -> bool {
    matches!(s.intrinsic(s.root), Some(Intrinsic::MemSet | Intrinsic::MemSetInline | Intrinsic::MemSetAtomic))
}

/// The first two arguments, unless the call is volatile.
pub fn plain(s: &Site) -> Option<[Value; 2]> {
    need(s.intrinsic(s.root)?.is_checked())?;
    require!(s, is_atomic(s) || s.literal(3) == Some(0), "it is not volatile");
    s.args()
}

fn stated_align(s: &Site, index: usize) -> Align {
    s.call().and_then(|call| s.module.attr_align(call.attrs.param(index))).unwrap_or(Align::ONE)
}

/// The length, if one access through each of the first `pointers` arguments can cover it.
fn small_size(s: &Site, pointers: usize) -> Option<u32> {
    let size =
        require!(s, s.literal(2).filter(|size| matches!(size, 1 | 2 | 4 | 8)), "the length (`c`) is 1, 2, 4 or 8")
            as u32;
    let is_aligned = (0..pointers).all(|index| stated_align(s, index).bytes() >= size.into());
    require!(s, is_aligned || !is_atomic(s), "an atomic access is aligned to its length, `c`");
    Some(size)
}

fn finish_access(s: &mut Site, access: Value) {
    s.keep_metadata(access, KEPT_METADATA);
    let Some(inst) = access.inst() else { return };
    let is_atomic = is_atomic(s);
    if let Some(tag) = whole_member_tag(s) {
        let kind = s.module.names.intern(b"tbaa");
        s.body.attach(inst, Attachment { kind, node: NodeRef::Numbered(tag) });
    }
    if is_atomic {
        let data = &mut s.body.insts[inst];
        data.flags = Flags::ATOMIC;
        data.detail = Detail::Access(Access { ordering: Some(Ordering::Unordered), ..data.access() });
    }
}

/// The type tag in a `!tbaa.struct` that has one member, as long as the whole copy.
fn whole_member_tag(s: &mut Site) -> Option<u32> {
    let attachment =
        *s.body.attachments(s.root).iter().find(|attachment| s.module.names[attachment.kind] == *b"tbaa.struct")?;
    let NodeRef::Numbered(number) = attachment.node else { return None };
    let Metadata::Node { members, .. } = read::metadata_node(s.module, number).ok()?? else { return None };
    let [(_, Metadata::Value(offset)), (_, Metadata::Value(size)), (_, Metadata::Numbered(tag))] = members[..] else {
        return None;
    };
    (s.is_zero(offset) && s.splat(size) == s.literal(2)).then_some(tag)
}

fn copy_by_load(s: &mut Site) -> Option<Change> {
    let [to, from] = plain(s)?;
    let size = small_size(s, 2)?;
    // Only another optimiser would let one poison byte spread.
    let is_whole = size == 1 || is_atomic(s) || s.is_compiling;
    let ty = if is_whole { s.module.types.int(8 * size) } else { s.module.types.vector(Type::I8, size) };
    let load = s.load(ty, from, stated_align(s, 1))?;
    let store = s.store(load, to, stated_align(s, 0))?;
    [load, store].into_iter().for_each(|access| finish_access(s, access));
    s.deleted()
}

/// The bytes from `offset` past `pointer` to its object's end. The flags ask for the least, and for null to be unknown.
pub fn bytes_left(
    s: &Site,
    pointer: Value,
    offset: i64,
    flags @ [wants_least, is_null_unknown]: [bool; 2],
    depth: u32,
) -> Option<u64> {
    let (base, step) = s.base_and_offset(pointer);
    let offset = offset.checked_add(step)?;
    let depth = depth.checked_sub(1)?;
    if let Some([_, a, b]) = s.defined_by(base, Op::Select) {
        let a = bytes_left(s, a, offset, flags, depth)?;
        let b = bytes_left(s, b, offset, flags, depth)?;
        return Some(if wants_least { a.min(b) } else { a.max(b) });
    }
    if let Some(GlobalKind::Alias(target)) =
        s.module.as_global(base).filter(|&alias| s.is_final(alias)).map(|alias| &s.module.globals[alias].kind)
    {
        return bytes_left(s, *target, offset, flags, depth);
    }
    if let Some([source]) = s.defined_by(base, Op::AddrSpaceCast).filter(|&[source]| !s.is_zero(source)) {
        return bytes_left(s, source, offset, flags, depth);
    }
    let is_empty = s.is_undef(base) || s.is_zero(base) && !is_null_unknown && s.type_of(base) == Type::PTR;
    let size = if is_empty { 0 } else { s.object_size(base)? };
    Some(u64::try_from(offset).map_or(0, |offset| size.saturating_sub(offset)))
}
