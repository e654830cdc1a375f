//! `getelementptr`: offsets and scaled indices added to a base.

use super::Translator;
use crate::ir::{self, Flags, Type, TypeKind};
use crate::machine::Build;
use crate::mir::{G, Inst, InstFlags, Reg, Ty};
use crate::prelude::*;
use crate::trace::wording::{counted, series};
use crate::trace::{explain, routine, rules};

rules! {
    required CONSTANT = "gep.const", "Field offsets and constant indices add up to one offset.";
    required INDEX = "gep.index", "A variable index is resized to pointer width, scaled by the element size and added.";
    required VECTOR = "gep.vector", "If any operand of a getelementptr is a vector, the scalar ones are splat.";
}

impl Translator<'_, '_> {
    pub(super) fn element_pointer(
        &mut self,
        element: Type,
        flags: Flags,
        ty: Ty,
        operands: &[ir::Value],
    ) -> Result<Reg> {
        let layout = self.module.types.layout(element);
        if !layout.sized || layout.scalable {
            return Err(self.b.unsupported(format_args!("stepping over `{}`", self.module.show(element))));
        }
        if ty.is_vector() {
            explain!(
                self.b,
                VECTOR,
                "The result is {} pointers, so each is computed in a lane of its own.",
                ty.lanes()
            );
        }
        let base = self.reg(operands[0])?;
        let mut address = self.in_shape(ty, base);
        let mut current = element;
        let mut offset = 0i64;
        let mut terms = Vec::new();
        let is_traced = self.names.is_some();
        for (step, &index) in operands[1..].iter().enumerate() {
            let types = &self.module.types;
            if step > 0 && matches!(types.shape(current), TypeKind::Struct { .. }) {
                let field = self.module.as_uniform_int(index).and_then(|field| types.member_at(current, field as u64));
                let (member, start) = field.ok_or_else(|| Diagnostic::internal("a field index was not checked"))?;
                if is_traced && start > 0 {
                    terms.push(format!(
                        "the field starts {} into a `{}`",
                        counted(start, "byte"),
                        self.module.show(current)
                    ));
                }
                current = member;
                offset = offset.wrapping_add(start as i64);
                continue;
            }
            current = if step == 0 { element } else { types.member(current, 0).unwrap_or(current) };
            let size = types.size(current) as i64;
            if let Some(index) = self.module.as_uniform_int(index) {
                if is_traced && index != 0 {
                    terms.push(format!(
                        "it steps over {index} of `{}`, at {} each",
                        self.module.show(current),
                        counted(size, "byte")
                    ));
                }
                offset = offset.wrapping_add(index.wrapping_mul(size));
                continue;
            }
            let index = self.reg(index)?;
            explain!(
                self.b,
                INDEX,
                "A machine counts addresses in bytes, and {} counts elements of type `{}`, which take {} each.",
                self.b.mention(index),
                self.module.show(current),
                counted(size, "byte")
            );
            let index_type = self.b.func.ty(index).with_scalar(ty);
            let index = self.b.resize(G::SExt, index_type, index);
            let index = self.in_shape(ty, index);
            let scaled = self.b.binary(G::Mul, index, size);
            address = self.b.binary(G::PtrAdd, address, scaled);
        }
        if offset == 0 {
            return Ok(address);
        }
        if let [_] = terms[..]
            && self.module.types.size(element) == 1
        {
            routine!(self.b, CONSTANT, "The index counts bytes already, so it is the offset.");
        } else {
            explain!(self.b, CONSTANT, "The offset is {}, known now: {}.", counted(offset, "byte"), series(terms));
        }
        // Without a variable part, a promise about the whole sum holds for this addition alone.
        let never_wraps = address == base && offset > 0 && flags.intersects(Flags::NUW | Flags::NUSW);
        if !never_wraps || self.b.func.is_floating(address) {
            return Ok(self.b.offset(address, offset));
        }
        let offset = self.b.func.int(ty, offset);
        Ok(self.b.define(Inst::new(G::PtrAdd, ty).with_flags(InstFlags::NUW), ty, &[address.into(), offset.into()]))
    }

    fn in_shape(&mut self, ty: Ty, value: Reg) -> Reg {
        if ty.is_vector() && !self.b.func.ty(value).is_vector() { self.b.splat(ty, value) } else { value }
    }
}
