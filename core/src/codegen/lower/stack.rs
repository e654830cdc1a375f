//! `alloca`, `va_arg` and the alignment of the stack.

use super::Translator;
use crate::codegen::calls;
use crate::codegen::calls::objects::{align_up, slack};
use crate::ir::{self, Attr, Attribute, Detail, IntPredicate};
use crate::machine::{Build, Builder, Triple};
use crate::mir::{Def, G, Home, Inst, InstFlags, MAX_FRAME_BYTES, Reg, Slot, Ty};
use crate::prelude::*;
use crate::support::Align;
use crate::trace::{explain, rules};

rules! {
    required ALLOCA = "stack.alloca",
        "A fixed-size alloca in the entry block is a frame slot; any other moves the stack pointer.";
    required VA_ARG = "va.arg", "The next variadic argument is fetched as the calling convention lays them out.";
}

impl Translator<'_, '_> {
    /// Obeys `alignstack`, `"stackrealign"` and the module's `override-stack-alignment`.
    pub(super) fn settle_stack_align(&mut self) {
        let attributes = self.attributes();
        let usual = self.b.abi.info().stack_align;
        let agreed = self.b.requests.module.stack_align.unwrap_or(usual);
        let demanded = match self.module.attr(attributes, Attr::AlignStack) {
            Some(Attribute::Number(_, bytes)) if bytes > 0 => Some(Align::of(bytes).max(agreed)),
            _ => self.module.attr_string(attributes, "stackrealign").map(|_| agreed),
        };
        // Both attributes are for callers that break the ABI, which still push whole words.
        let promised = if demanded.is_some() { agreed.min(Align::of(self.b.pointer.bytes().into())) } else { agreed };
        self.b.func.frame.entry_align = Some(promised.min(usual));
        self.b.require_stack_align(demanded.unwrap_or(agreed));
    }

    /// What a dynamic allocation is rounded up to, so that the stack stays aligned for every call of the function.
    fn dynamic_align(&mut self) -> Align {
        if let Some(align) = self.dynamic_align {
            return align;
        }
        let body = self.body;
        let mut align = self.b.func.frame.realigned_to.unwrap_or_default().max(self.b.abi.info().stack_align);
        for inst in body.order.iter().flat_map(|&block| body.insts_of(block)) {
            let Some(call) = body.call(inst) else { continue };
            let callee = self.module.as_function(body.operands(inst)[0]);
            // A call that has no signature is refused when its turn comes.
            if callee.is_none_or(|callee| callee.intrinsic.is_none())
                && let Ok(signature) = self.signature_of_call(inst, call)
            {
                align = align.max(calls::argument_align(self.b, &signature));
            }
        }
        *self.dynamic_align.insert(align)
    }

    pub(super) fn alloca(&mut self, inst: ir::Inst) -> Result<Reg> {
        let Detail::Alloca(ty, align) = self.body[inst].detail else {
            return Err(Diagnostic::internal("an alloca has no type"));
        };
        if let Some(&root) = self.shadow_stack.roots.get(&inst) {
            return Ok(root);
        }
        let kind = self.slot_kind(inst);
        let pointer = self.ty(self.body[inst].ty)?;
        let count = self.reg(self.body.operands(inst)[0])?;
        let layout = self.module.types.layout(ty).clone();
        if layout.scalable {
            return Err(self.b.unsupported(format_args!("the type `{}`", self.module.show(ty))));
        }
        let b = &mut *self.b;
        let align = align.unwrap_or(layout.align);
        let slack = slack(b, align);
        let start = match b.func.unsigned(count).filter(|_| self.block.index() == 0) {
            Some(count) => {
                let size = layout.size.saturating_mul(count).max(1).saturating_add(slack);
                ensure!(size <= MAX_FRAME_BYTES, Limit, b.origin, "a stack frame is limited to 1 GiB");
                explain!(
                    b,
                    ALLOCA,
                    "The size is known and the alloca runs once, so it is a slot of {size} bytes in the frame."
                );
                let slot = self.slot_for(inst, kind, size, align.min(self.b.slot_align()));
                self.source_name(inst).inspect(|name| self.b.func.names.house(slot, name));
                self.b.func.frame.variables.push((slot, inst));
                self.b.slot_address(slot, 0)
            }
            None => {
                explain!(
                    b,
                    ALLOCA,
                    "This alloca is outside the entry block or has no constant size, so it moves the stack pointer."
                );
                let stack_align = self.dynamic_align();
                let b = &mut *self.b;
                b.func.frame.is_dynamic = true;
                let count = b.resize(G::ZExt, pointer, count);
                let size = b.binary(G::Mul, count, layout.size as i64);
                let size = b.binary(G::Add, size, slack as i64);
                let size = align_up(b, size, stack_align);
                match b.func.frame.probe_bytes {
                    Some(page) => probed_allocation(b, size, page),
                    None => b.apply(G::DynStackAlloc, &[size]),
                }
            }
        };
        Ok(if slack == 0 { start } else { align_up(self.b, start, align) })
    }

    /// Tells debug info of the variables whose addresses have turned out to lie in the frame.
    pub(super) fn note_homes(&mut self) {
        let body = self.body;
        if self.b.recorder.inlinings.is_none() || self.b.optimizes() {
            return;
        }
        let slots: HashMap<ir::Inst, Slot> =
            self.b.func.frame.variables.iter().map(|&(slot, inst)| (inst, slot)).collect();
        for inst in body.insts.keys().filter(|inst| !self.tables.results[inst.index()].is_empty()) {
            let address = self.tables.leaves[self.tables.results[inst.index()].start as usize];
            let (slot, offset, align) = match (self.b.func.def(self.b.func.resolve(address)), body[inst].detail) {
                (Def::Slot(slot, offset), _) => (slot, offset, Align::ONE),
                (_, Detail::Alloca(_, Some(align))) if let Some(&slot) = slots.get(&inst) => (slot, 0, align),
                _ => continue,
            };
            let site = self.b.recorder.site(body[inst].origin.into());
            for declaration in self.module.attached(body.attachments(inst), ir::debug::DECLARED) {
                self.b.func.frame.homes.push(Home { slot, offset, align, declaration, site });
            }
        }
    }

    pub(super) fn va_arg(&mut self, inst: ir::Inst) -> Result<Reg> {
        let ty = self.ty(self.body[inst].ty)?;
        let list = self.reg(self.body.operands(inst)[0])?;
        self.check_va_list()?;
        explain!(self.b, VA_ARG, "The list says where the next {ty} is, and moves past it.");
        self.b.abi.check_passable(self.b, ty)?;
        Ok(calls::va_arg(self.b, self.entry.convention(), list, ty))
    }

    /// Refuses input that expects another system's `va_list`.
    pub(super) fn check_va_list(&self) -> Result {
        let triple = self.module.triple.map(|triple| self.module.names.text(triple.0)).unwrap_or_default();
        match self.b.abi.foreign_list(Triple(&triple)) {
            Some(list) => Err(self.b.unsupported(list)),
            None => Ok(()),
        }
    }
}

/// Allocates a page at a time, touching each.
fn probed_allocation(b: &mut dyn Builder, size: Reg, page: u64) -> Reg {
    let touch = Inst::new(G::Load, Ty::I8).with_flags(InstFlags::VOLATILE);
    let [_, start] = b.repeat([size, size], |b, [left, _]| {
        let step = b.binary(G::UMin, left, page as i64);
        let start = b.apply(G::DynStackAlloc, &[step]);
        let left = b.binary(G::Sub, left, step);
        b.load_at(touch, Ty::I8, start, 0);
        ([left, start], b.icmp(IntPredicate::Ne, left, 0))
    });
    start
}
