//! `alloca` and `va_arg`.

use super::*;
use crate::ir::Detail;

rules! {
    required ALLOCA = "stack.alloca", "A fixed-size alloca in the entry block is a frame slot; any other moves the stack pointer.";
    required VA_ARG = "va.arg", "The next variadic argument is fetched as the calling convention lays them out.";
}

impl Translator<'_, '_> {
    pub(super) fn alloca(&mut self, inst: ir::Inst) -> Result<Reg> {
        let Detail::Alloca(ty, align) = self.body[inst].detail else {
            return Err(Diagnostic::internal("an alloca has no type"));
        };
        if let Some(&root) = self.shadow_stack.roots.get(&inst) {
            return Ok(root);
        }
        let kind = self.slot_kind(inst);
        let (pointer, count) = (self.ty(self.body[inst].ty)?, self.reg(self.body.operands(inst)[0])?);
        let layout = self.module.types.layout(ty);
        if layout.scalable {
            return Err(self.b.unsupported(format_args!("the type `{}`", self.module.show(ty))));
        }
        let (b, align) = (&mut *self.b, align.unwrap_or(layout.align));
        // The stack is never realigned: a stricter object gets extra room, and is aligned within it.
        let stack_align = b.target.info().stack_align;
        let slack = align.bytes().saturating_sub(stack_align.bytes());
        let start = match b.func.unsigned(count).filter(|_| self.block.index() == 0) {
            Some(count) => {
                let size = layout.size.saturating_mul(count).max(1).saturating_add(slack);
                ensure!(size <= crate::frame::MAX_BYTES, Limit, b.origin, "a stack frame is limited to 1 GiB");
                explain!(
                    b,
                    ALLOCA,
                    "The size is known and the alloca runs once, so it is a slot of {size} bytes in the frame."
                );
                let slot = self.slot_for(inst, kind, size, align.min(stack_align));
                self.b.slot_address(slot, 0)
            }
            None => {
                explain!(
                    b,
                    ALLOCA,
                    "This alloca is outside the entry block or has no constant size, so it moves the stack pointer."
                );
                b.func.frame.is_dynamic = true;
                let count = b.resize(G::ZExt, pointer, count);
                let size = b.binary(G::Mul, count, layout.size as i64);
                let size = b.binary(G::Add, size, slack as i64);
                let size = align_up(b, size, stack_align);
                if b.func.frame.is_probed { probed_allocation(b, size) } else { b.apply(G::DynStackAlloc, &[size]) }
            }
        };
        Ok(if slack == 0 { start } else { align_up(self.b, start, align) })
    }

    pub(super) fn va_arg(&mut self, inst: ir::Inst) -> Result<Reg> {
        let (ty, list) = (self.ty(self.body[inst].ty)?, self.reg(self.body.operands(inst)[0])?);
        self.check_va_list()?;
        explain!(self.b, VA_ARG, "The list says where the next {ty} is, and moves past it.");
        let address = { self.b.target }.va_arg(self.b, list, ty)?;
        Ok(self.b.load(ty, address, Align::of(4)))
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

pub fn align_up(b: &mut dyn Builder, value: Reg, align: Align) -> Reg {
    let padded = b.binary(G::Add, value, align.bytes() as i64 - 1);
    b.binary(G::And, padded, -(align.bytes() as i64))
}

/// Allocates a page at a time, touching each.
fn probed_allocation(b: &mut dyn Builder, size: Reg) -> Reg {
    let touch = Inst::new(G::Load, Ty::I8).with_flags(InstFlags::VOLATILE);
    let [_, start] = b.repeat([size, size], |b, [left, _]| {
        let step = b.binary(G::UMin, left, crate::frame::PAGE_BYTES as i64);
        let (start, left) = (b.apply(G::DynStackAlloc, &[step]), b.binary(G::Sub, left, step));
        b.load_at(touch, Ty::I8, start, 0);
        ([left, start], b.icmp(IntPredicate::Ne, left, 0))
    });
    start
}
