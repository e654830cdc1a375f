//! What the chain says about memory: which store a load sees.

use super::{Dag, Kind, NodeId};
use crate::mir::{Def, Function, G, Reg, Slot};
use crate::prelude::*;
use crate::support::Symbol;
use core::ops::Range;

/// How far up the chain to look, which keeps a huge block linear.
const MAX_STEPS: usize = 32;
/// Offsets below this cannot wrap around and meet, even with 32-bit pointers.
const MAX_OFFSET: u64 = 1 << 30;

#[derive(Clone, Copy, PartialEq)]
enum Object {
    Slot(Slot),
    Symbol(Symbol),
    /// Whatever this pointer points into.
    Behind(Reg),
}

/// The bytes that an access touches.
#[derive(PartialEq)]
struct Extent {
    object: Object,
    bytes: Range<i64>,
}

impl Extent {
    fn is_apart_from(&self, other: &Extent) -> bool {
        // The fixed slots overlap, and two symbols may be aliases.
        let is_own = |slot: Slot| slot.index() >= Slot::FIXED_COUNT;
        match (self.object, other.object) {
            (a, b) if a == b => self.bytes.end <= other.bytes.start || other.bytes.end <= self.bytes.start,
            (Object::Slot(a), Object::Slot(b)) => is_own(a) && is_own(b),
            (Object::Slot(_), Object::Symbol(_)) | (Object::Symbol(_), Object::Slot(_)) => true,
            _ => false,
        }
    }
}

impl Dag {
    fn extent(&self, func: &Function, access: NodeId) -> Option<Extent> {
        let inst = self.inst(access);
        let address = inst.args().last()?;
        let sum = self.definition(func, address).filter(|sum| matches!(sum.op, G::Add | G::PtrAdd));
        let (object, offset) =
            match (func.def(address), sum.and_then(|sum| Some((sum.arg(0), func.constant(sum.arg(1))?)))) {
                (Def::Slot(slot, offset), _) => (Object::Slot(slot), offset.into()),
                (Def::Symbol(symbol, offset), _) => (Object::Symbol(symbol), offset.into()),
                (_, Some((base, offset))) => (Object::Behind(base), offset),
                _ => (Object::Behind(address), 0),
            };
        (offset.unsigned_abs() < MAX_OFFSET)
            .then(|| Extent { object, bytes: offset..offset + i64::from(inst.ty.bytes()) })
    }

    /// The store of exactly a load's bytes, if nothing that could change them lies on the chain between the two.
    pub(super) fn last_store(&self, func: &Function, load: NodeId) -> Option<NodeId> {
        let mut id = load;
        let mut wanted = None;
        for _ in 0..MAX_STEPS {
            // The loads under a token factor all have the same chain.
            id = *self.chains(id).first()?;
            let node = &self.nodes[id];
            if node.is_plain_load() || node.kind == Kind::TokenFactor {
                continue;
            }
            let written = node.is_plain_store().then(|| self.extent(func, id))??;
            let wanted = wanted.get_or_insert_with(|| self.extent(func, load)).as_ref()?;
            if !written.is_apart_from(wanted) {
                return (written == *wanted).then_some(id);
            }
        }
        None
    }
}
