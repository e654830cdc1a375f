//! A local array with an initialiser is a copy of a constant. If it is never changed, it need not be made.

use super::memory::plain;
use crate::ir::{Constant, GlobalKind, Inst, Op, Value};
use crate::optimize::memory::{bulk_length, is_lifetime_marker};
use crate::optimize::site::{Change, Site, because, require};
use crate::prelude::*;

const MAX_ADDRESSES: usize = 64;

/// The object that a pointer is into, also if it is seen from another address space.
pub fn object_in_any_space(s: &Site, pointer: Value) -> Value {
    let (object, _) = s.underlying(pointer);
    s.underlying(uncast(s, object)).0
}

fn uncast(s: &Site, pointer: Value) -> Value {
    match s.module.as_constant(pointer) {
        Some(Constant::Expression(cast)) if cast.op == Op::AddrSpaceCast => cast.operands[0],
        _ => s.defined_by(pointer, Op::AddrSpaceCast).map_or(pointer, |[source]| source),
    }
}

/// What is done with a local besides filling it.
#[derive(Default)]
struct Readers {
    addresses: Vec<Inst>,
    markers: Vec<Inst>,
}

fn readers(s: &mut Site, local: Inst, is_same_space: bool) -> Option<Readers> {
    let mut found = Readers::default();
    let mut work = vec![local];
    while let Some(pointer) = work.pop() {
        for user in s.users(pointer)?.into_iter().filter(|&user| user != s.root) {
            let is_input = |place: usize| s.input(user, place) == Some(pointer.into());
            match s.body[user].op {
                Op::GetElementPtr | Op::BitCast if s.body[user].ty == s.body[local].ty => {
                    found.addresses.push(user);
                    work.push(user);
                }
                Op::Load if s.is_plain_access(user) => {}
                _ if is_lifetime_marker(s, user) => found.markers.push(user),
                // Its name has the address spaces in it.
                _ if is_same_space && bulk_length(s, user).is_some() && !is_input(0) => {}
                _ => return None,
            }
        }
        need(found.addresses.len() <= MAX_ADDRESSES)?;
    }
    Some(found)
}

pub fn read_constant_in_place(s: &mut Site) -> Option<Change> {
    let [copy, constant] = plain(s)?.map(|pointer| s.stripped(pointer));
    let local = copy.inst().filter(|&local| s.body[local].op == Op::Alloca)?;
    let (object, offset) = s.base_and_offset(uncast(s, constant));
    let global = &s.module.globals[s.module.as_global(object).filter(|_| constant.constant().is_some())?];
    need(matches!(global.kind, GlobalKind::Variable { constant: true, .. }))?;
    // Any byte of the local could be loaded without a fault.
    let end = u64::try_from(offset).ok()?.checked_add(s.object_size(copy)?)?;
    need(end <= s.module.types.size(global.value_type))?;
    let ty = s.type_of(constant);
    let readers = require!(s, readers(s, local, ty == s.type_of(copy)), "nothing else can write to `a`");
    let align = s.alignment(copy);
    let source = uncast(s, constant);
    require!(s, s.make_aligned(source, align), "`b` is as well aligned as `a`");
    because!(s, "{} is only ever a copy of {}, which can be read in its place.", s.show(copy), s.show(object));
    readers.markers.into_iter().for_each(|marker| s.discard(marker));
    readers.addresses.into_iter().for_each(|address| s.body.insts[address].ty = ty);
    s.replace(local, constant);
    s.deleted()
}
