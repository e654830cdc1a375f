//! `alloca`, `va_arg` and the alignment of the stack.

use super::*;
use crate::ir::{Attribute, Detail};

rules! {
    required ALLOCA = "stack.alloca", "A fixed-size alloca in the entry block is a frame slot; any other moves the stack pointer.";
    required VA_ARG = "va.arg", "The next variadic argument is fetched as the calling convention lays them out.";
}

impl Translator<'_, '_> {
    /// Obeys `alignstack`, `"stackrealign"` and the module's `override-stack-alignment`.
    pub(super) fn settle_stack_align(&mut self) {
        let attributes = self.attributes();
        let usual = self.b.target.info().stack_align;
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
        let mut align = self.b.func.frame.realigned_to.unwrap_or_default().max(self.b.target.info().stack_align);
        for inst in body.order.iter().flat_map(|&block| body.insts_of(block)) {
            let Some(call) = body.call(inst) else { continue };
            let callee = self.module.as_function(body.operands(inst)[0]);
            // A call that has no signature is refused when its turn comes.
            if callee.is_none_or(|callee| callee.intrinsic.is_none())
                && let Ok(signature) = self.signature_of_call(inst, call)
            {
                align = align.max(abi::argument_align(self.b, &signature));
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
        let (pointer, count) = (self.ty(self.body[inst].ty)?, self.reg(self.body.operands(inst)[0])?);
        let layout = self.module.types.layout(ty).clone();
        if layout.scalable {
            return Err(self.b.unsupported(format_args!("the type `{}`", self.module.show(ty))));
        }
        let (b, align) = (&mut *self.b, align.unwrap_or(layout.align));
        let slack = slack(b, align);
        let start = match b.func.unsigned(count).filter(|_| self.block.index() == 0) {
            Some(count) => {
                let size = layout.size.saturating_mul(count).max(1).saturating_add(slack);
                ensure!(size <= crate::frame::MAX_BYTES, Limit, b.origin, "a stack frame is limited to 1 GiB");
                explain!(
                    b,
                    ALLOCA,
                    "The size is known and the alloca runs once, so it is a slot of {size} bytes in the frame."
                );
                let slot = self.slot_for(inst, kind, size, align.min(self.b.slot_align()));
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

    pub(super) fn va_arg(&mut self, inst: ir::Inst) -> Result<Reg> {
        let (ty, list) = (self.ty(self.body[inst].ty)?, self.reg(self.body.operands(inst)[0])?);
        self.check_va_list()?;
        explain!(self.b, VA_ARG, "The list says where the next {ty} is, and moves past it.");
        self.b.target.check_passable(self.b, ty)?;
        Ok(abi::va_arg(self.b, list, ty))
    }

    /// Refuses input that expects another system's `va_list`.
    pub(super) fn check_va_list(&self) -> Result {
        let triple = self.module.triple.map(|triple| self.module.names.text(triple.0)).unwrap_or_default();
        let triple = crate::target::Triple(&triple);
        match (triple.foreign_system(), triple.architecture()) {
            _ if self.b.target.fills_list_of(triple) == Some(true) => Ok(()),
            _ if self.b.target.fills_list_of(triple) == Some(false) => {
                Err(self.b.unsupported(format_args!("the `va_list` of `{}`", triple.0)))
            }
            (Some(system @ "Windows"), _) | (Some(system), "arm64" | "aarch64") => {
                Err(self.b.unsupported(format_args!("{system}'s `va_list`")))
            }
            _ => Ok(()),
        }
    }
}

/// The extra room in which an object is aligned, if it is stricter than a slot can be.
fn slack(cx: &Context, align: Align) -> u64 {
    align.bytes().saturating_sub(cx.slot_align().bytes())
}

/// A slot with room for an object of any alignment, which [`aligned_in`] finds.
pub fn padded_slot(cx: &mut Context, kind: SlotKind, size: u64, align: Align) -> Slot {
    let size = size.saturating_add(slack(cx, align)).min(crate::frame::MAX_BYTES + 1);
    let align = align.min(cx.slot_align());
    cx.func.frame.add(kind, size, align)
}

pub fn aligned_in(b: &mut dyn Builder, slot: Slot, align: Align) -> Reg {
    let start = b.slot_address(slot, 0);
    if slack(b, align) == 0 { start } else { align_up(b, start, align) }
}

/// The address of a new object in the frame.
pub fn stack_object(b: &mut dyn Builder, kind: SlotKind, size: u64, align: Align) -> Reg {
    let slot = padded_slot(b, kind, size, align);
    aligned_in(b, slot, align)
}

pub fn align_up(b: &mut dyn Builder, value: Reg, align: Align) -> Reg {
    let padded = b.binary(G::Add, value, align.bytes() as i64 - 1);
    b.binary(G::And, padded, -(align.bytes() as i64))
}

/// Allocates a page at a time, touching each.
fn probed_allocation(b: &mut dyn Builder, size: Reg, page: u64) -> Reg {
    let touch = Inst::new(G::Load, Ty::I8).with_flags(InstFlags::VOLATILE);
    let [_, start] = b.repeat([size, size], |b, [left, _]| {
        let step = b.binary(G::UMin, left, page as i64);
        let (start, left) = (b.apply(G::DynStackAlloc, &[step]), b.binary(G::Sub, left, step));
        b.load_at(touch, Ty::I8, start, 0);
        ([left, start], b.icmp(IntPredicate::Ne, left, 0))
    });
    start
}
