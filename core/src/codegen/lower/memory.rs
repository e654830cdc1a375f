//! Loads, stores and fences.

use super::{Translator, ordering_flags};
use crate::ir::{self, Flags, Op};
use crate::machine::{Build, Leaves};
use crate::mir::{G, Inst, InstFlags, Ty};
use crate::prelude::*;
use crate::support::Align;

impl Translator<'_, '_> {
    pub(super) fn memory_access(&mut self, inst: ir::Inst) -> Result<Leaves> {
        let data = &self.body[inst];
        let operands = self.body.operands(inst);
        let access = self.body[inst].access();
        let mut flags =
            [access.ordering, access.failure].into_iter().flatten().map(ordering_flags).collect::<InstFlags>();
        // Where the combiner has run, it has marked the unused loads that must stay for the sake of their trap.
        let must_stay = self.module.traps_on_null && !self.b.optimizes();
        flags.set(InstFlags::VOLATILE, data.flags.contains(Flags::VOLATILE) || must_stay);
        if data.op == Op::Fence {
            let is_local = access.scope.expand().is_some_and(|scope| self.module.names[scope] == *b"singlethread");
            self.b.emit(Inst::new(if is_local { G::Barrier } else { G::Fence }, Ty::NONE).with_flags(flags), &[]);
            return Ok(Leaves::new());
        }
        let (ty, pointer) = match data.op {
            Op::Load => (data.ty, operands[0]),
            Op::Store => (self.type_of(operands[0]), operands[1]),
            _ => (self.type_of(operands[1]), operands[0]),
        };
        let layout = self.module.types.layout(ty);
        let natural = if flags.contains(InstFlags::ATOMIC) { Align::of(layout.bits / 8) } else { layout.align };
        let head = Inst::new(G::Load, Ty::NONE).with_flags(flags).with_align(access.align.unwrap_or(natural));
        let address = self.reg(pointer)?;
        let leaves = self.flatten(ty)?;
        if flags.contains(InstFlags::ATOMIC) {
            return self.atomic(inst, head.with_ty(self.ty(ty)?), address);
        }
        if data.op == Op::Load {
            return Ok(leaves.iter().map(|leaf| self.b.load_at(head, leaf.ty, address, leaf.offset)).collect());
        }
        for (value, leaf) in self.leaves(operands[0])?.into_iter().zip(leaves) {
            self.b.store_at(head, value, address, leaf.offset);
        }
        Ok(Leaves::new())
    }
}
