//! Finds the allocas that can share a stack slot, as their lifetime markers never have both alive at once.

use super::{Translator, call_sites};
use crate::ir::{self, Attr, Intrinsic, Op};
use crate::mir::{Base, Slot, SlotKind};
use crate::prelude::*;
use crate::support::Align;
use crate::support::analysis::ControlFlow;
use crate::trace::{explain, rules};
use core::ops::Range;

rules! {
    optional SHARE = "stack.share", "Locals whose lifetimes never overlap share one stack slot.";
}

/// How many blocks may be visited for each instruction, and how many slots are tried for each alloca.
const BUDGET: usize = 8;
const MAX_TRIES: usize = 24;

/// A `lifetime.start` or `lifetime.end`, with its place among the instructions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Marker {
    alloca: ir::Inst,
    place: u32,
    block: u32,
    starts: bool,
}

#[derive(Default)]
pub struct Lifetimes {
    /// For each alloca with markers, the places where it may be alive.
    lives: HashMap<ir::Inst, Vec<Range<u32>>>,
    /// Each slot that can be shared, with the places where it is taken, in order.
    slots: Vec<(Slot, Vec<Range<u32>>)>,
}

impl Lifetimes {
    /// Whether a slot may be larger than the alloca that it was made for.
    pub fn may_share(&self, slot: Slot) -> bool {
        self.slots.binary_search_by_key(&slot, |entry| entry.0).is_ok()
    }
}

impl Translator<'_, '_> {
    pub(super) fn find_lifetimes(&mut self, flow: &ControlFlow) {
        let body = self.body;
        let has_several = || body.insts_of(body.order[0]).filter(|&inst| body[inst].op == Op::Alloca).nth(1).is_some();
        if !self.b.optimizes() || !self.b.recorder.allows(&SHARE) || !has_several() {
            return;
        }
        let mut spans = vec![0..0; body.blocks.len()];
        let Some(markers) = self.markers(&mut spans) else { return };
        let mut visitor = vec![None; body.blocks.len()];
        let mut budget = BUDGET * body.insts.len();
        for own in markers.chunk_by(|a, b| a.alloca == b.alloca) {
            let starts = own.iter().filter(|marker| marker.starts);
            let mut work: Vec<_> = starts.map(|start| (start.block, start.place + 1)).collect();
            let mut life: Vec<_> = Vec::new();
            while let Some((block, from)) = work.pop().filter(|_| budget > 0) {
                // From a later start, the life is followed anyway.
                let stop =
                    own.get(own.partition_point(|marker| marker.place < from)).filter(|marker| marker.block == block);
                life.push(from..stop.map_or(spans[block as usize].end, |marker| marker.place + 1));
                let onward = flow.graph.successors(block).iter().filter(|_| stop.is_none());
                let unseen = onward.filter(|&&to| visitor[to as usize].replace(own[0].alloca) != Some(own[0].alloca));
                work.extend(unseen.map(|&to| (to, spans[to as usize].start)));
                budget -= 1;
            }
            self.lifetimes.lives.extend((budget > 0 && !life.is_empty()).then_some((own[0].alloca, life)));
        }
    }

    /// The markers by alloca and place, and each block's places. `None` if some local's life cannot be told.
    fn markers(&self, spans: &mut [Range<u32>]) -> Option<Vec<Marker>> {
        let body = self.body;
        let mut markers = Vec::new();
        let mut place = 0;
        for &block in &self.tables.loops.order {
            let start = place;
            for inst in body.insts_of(ir::Block::from_u32(block)) {
                place += 1;
                let Some(call) = body.call(inst) else { continue };
                match self.module.as_function(body.operands(inst)[0]).and_then(|callee| callee.intrinsic) {
                    Some(kind @ (Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)) => {
                        let alloca = body.arguments(inst)[0].inst()?;
                        markers.push(Marker {
                            alloca,
                            place: place - 1,
                            block,
                            starts: kind == Intrinsic::LifetimeStart,
                        });
                    }
                    Some(Intrinsic::SjLjSetJmp | Intrinsic::StackProtector) => return None,
                    None if call_sites::has_attr(self.module, body, inst, call, Attr::ReturnsTwice) => return None,
                    _ => {}
                }
            }
            spans[block as usize] = start..place;
        }
        markers.order_by(|&item| item);
        Some(markers)
    }

    /// The slot for a fixed-size alloca.
    pub(super) fn slot_for(&mut self, alloca: ir::Inst, kind: SlotKind, size: u64, align: Align) -> Slot {
        let Some(life) = self.lifetimes.lives.remove(&alloca).filter(|_| kind == SlotKind::Local) else {
            return self.b.func.frame.add(kind, size, align);
        };
        let is_free = |taken: &[Range<u32>]| {
            life.iter().all(|part| {
                taken
                    .get(taken.partition_point(|other| other.end <= part.start))
                    .is_none_or(|other| part.end <= other.start)
            })
        };
        let slots = &mut self.lifetimes.slots;
        let frame = &mut self.b.func.frame;
        let free = (0..slots.len())
            .rev()
            .take(MAX_TRIES)
            .filter(|&index| slots[index].1.len() < BUDGET * MAX_TRIES && is_free(&slots[index].1));
        let nearest = free.min_by_key(|&index| frame.slots[slots[index].0].size.abs_diff(size));
        let index = nearest.unwrap_or_else(|| {
            slots.push((frame.add(kind, size, align), Vec::new()));
            slots.len() - 1
        });
        let (slot, taken) = &mut slots[index];
        taken.extend(life);
        taken.order_by(|part| (part.start, part.end));
        let data = &mut frame.slots[*slot];
        let slot = *slot;
        data.size = data.size.max(size);
        data.align = data.align.max(align);
        if nearest.is_some() {
            explain!(
                self.b,
                SHARE,
                "Nothing else in {} is alive while this local is, so it goes there too.",
                self.b.show_base(Base::Slot(slot))
            );
        }
        slot
    }
}
