//! Scalars of illegal type. A narrow integer runs in a register, and its upper bits are cleaned where they could show.

use super::{Legalizer, WIDTH};
use crate::machine::formulas::{compute, formula};
use crate::machine::{Build, Builder, Parts, noun, register_parts};
use crate::mir::{Fact, G, Inst, InstRef, Operand, Reg, Ty};
use crate::prelude::*;
use crate::trace::explain;

/// How each input must be extended for the wider operation to give the right low bits.
fn extensions(op: G) -> Option<[G; 2]> {
    use G::*;
    Some(match op {
        Add | Sub | Mul | And | Or | Xor | CttzNonZero => [AnyExt, AnyExt],
        Shl => [AnyExt, ZExt],
        AShr => [SExt, ZExt],
        LShr | UDiv | URem | UMin | UMax | USubSat | Ctpop => [ZExt, ZExt],
        SDiv | SRem | SMin | SMax | Abs => [SExt, SExt],
        _ => return None,
    })
}

impl Legalizer<'_> {
    /// Returns false if the instruction is left to the expansions.
    pub(super) fn scalar_operation(&mut self, inst: InstRef) -> bool {
        match inst.op {
            G::BrCond => {
                let mut operands: SmallVec<[Operand; 3]> = SmallVec::from_slice(inst.operands);
                operands[0] = self.part(inst.arg(0)).into();
                self.emit(inst.inst, &operands);
            }
            G::Select => {
                let condition = self.part(inst.arg(0));
                let a = self.parts(inst.arg(1));
                let b = self.parts(inst.arg(2));
                let parts = self.select_pair(condition, &a, &b).unwrap_or_else(|| {
                    a.into_iter().zip(b).map(|(a, b)| self.select_part(inst.ty, condition, a, b)).collect()
                });
                self.set_parts(inst.def(0), &parts);
            }
            G::Trunc => {
                let parts = self.parts(inst.arg(0));
                let to = self.ty(inst.def(0));
                let (word, count) = register_parts(self, to);
                let parts: Parts =
                    parts[..count as usize].iter().map(|&part| self.convert(G::Trunc, word, part)).collect();
                self.set_integer(inst.def(0), &parts);
            }
            G::ZExt | G::SExt | G::AnyExt => {
                let (word, count) = register_parts(self, self.ty(inst.def(0)));
                let parts = self.extended(inst.op, inst.arg(0), word, count);
                self.set_parts(inst.def(0), &parts);
            }
            G::FCmp if self.is_legal(inst.ty) => self.in_register(inst, inst.ty, &[inst.arg(0), inst.arg(1)]),
            G::AtomicRmw | G::CmpXchg if inst.ty < self.word => {
                let args: Parts = inst
                    .args()
                    .map(|arg| if self.ty(arg) == inst.ty { self.extended(G::ZExt, arg, Ty::I32, 1)[0] } else { arg })
                    .collect();
                self.in_register(inst, inst.ty, &args);
            }
            op if op.has(Fact::CHECKED) && self.is_legal(inst.ty) => {
                let [value, overflows] = self.define_two(inst.inst, [inst.ty, Ty::I32], &[inst.arg(0), inst.arg(1)]);
                self.set_parts(inst.def(0), &[value]);
                self.set_parts(inst.def(1), &[overflows]);
            }
            _ if !inst.ty.is_int() || inst.ty == Ty::NONE => return false,
            _ if inst.ty > self.word => return self.split_operation(inst),
            G::ICmp => self.compare(inst),
            _ => return self.widen(inst),
        }
        true
    }

    /// Emits the instruction with type `ty` and new inputs, and keeps its result in one register.
    fn in_register(&mut self, inst: InstRef, ty: Ty, args: &[Reg]) {
        let (register, _) = register_parts(self, self.ty(inst.def(0)));
        let result = self.redo(inst.with_ty(ty), inst, register, args);
        self.set_parts(inst.def(0), &[result]);
    }

    /// Both words under one test of the condition. A constant is better chosen alone, without a register of its own.
    fn select_pair(&mut self, condition: Reg, a: &[Reg], b: &[Reg]) -> Option<Parts> {
        let (&[a_low, a_high], &[b_low, b_high]) = (a, b) else { return None };
        let inputs = [condition, a_low, a_high, b_low, b_high];
        let word = self.word;
        need(self.patterns.has_root(G::SelectPair) && a_low != b_low && a_high != b_high)?;
        need(inputs.iter().all(|&input| self.ty(input) == word && !self.func.is_floating(input)))?;
        Some(Parts::from_slice(&self.define_two(Inst::new(G::SelectPair, word), [word; 2], &inputs)))
    }

    fn select_part(&mut self, ty: Ty, condition: Reg, a: Reg, b: Reg) -> Reg {
        match (ty, self.func.constant(a), self.func.constant(b)) {
            (Ty::I1, _, Some(0)) => self.binary(G::And, condition, a),
            (Ty::I1, Some(1), _) => self.binary(G::Or, condition, b),
            _ => self.select(condition, a, b),
        }
    }

    /// Like `set_parts`, but keeps a boolean 0 or 1.
    pub(super) fn set_integer(&mut self, result: Reg, parts: &[Reg]) {
        if self.ty(result) != Ty::I1 {
            return self.set_parts(result, parts);
        }
        let clean = self.extend_part(G::ZExt, parts[0], 1, Ty::I32);
        self.set_parts(result, &[clean]);
    }

    fn widen(&mut self, inst: InstRef) -> bool {
        let Some(extensions) = extensions(inst.op) else { return false };
        let (register, _) = register_parts(self, inst.ty);
        let care = match extensions[0] {
            G::ZExt => "would reach the result, so they must be zero first",
            G::SExt => "would reach the result, so they must repeat the sign first",
            _ => "cannot reach the low bits of the result, so they may hold anything",
        };
        explain!(self, WIDTH, "The {} on {} runs on {register}. The spare upper bits {care}.", noun(inst.op), inst.ty);
        let args: Parts =
            inst.args().zip(extensions).map(|(arg, extension)| self.extended(extension, arg, register, 1)[0]).collect();
        let result = self.apply(inst.op, &args);
        if matches!(inst.op, G::And | G::Or | G::Xor) {
            self.set_parts(inst.def(0), &[result])
        } else {
            self.set_integer(inst.def(0), &[result])
        }
        true
    }

    fn compare(&mut self, inst: InstRef) {
        let (register, _) = register_parts(self, inst.ty);
        if register != inst.ty {
            explain!(
                self,
                WIDTH,
                "Both sides are extended from {} to {register}, so that their upper bits agree.",
                inst.ty
            );
        }
        let is_signed = matches!(inst.inputs()[2], Operand::IntPredicate(predicate) if predicate.is_signed());
        let args: Parts = inst
            .args()
            .map(|arg| self.extended(if is_signed { G::SExt } else { G::ZExt }, arg, register, 1)[0])
            .collect();
        self.in_register(inst, register, &args);
    }

    /// An integer extended to fill `count` words.
    pub(super) fn extended(&mut self, extension: G, value: Reg, word: Ty, count: u32) -> Parts {
        let mut parts = self.parts(value);
        let bits = self.ty(value).bits();
        let last = parts.len() - 1;
        parts[last] = match (extension, bits) {
            (G::ZExt, 1) => self.extend_part(G::ZExt, parts[0], 32, word),
            (G::SExt, 1) => {
                let zero = self.func.int(word, 0);
                let boolean = self.extend_part(G::ZExt, parts[0], 32, word);
                self.binary(G::Sub, zero, boolean)
            }
            _ => self.extend_part(extension, parts[last], bits - last as u32 * word.bits(), word),
        };
        if parts.len() < count as usize {
            let fill = if extension == G::SExt {
                self.binary(G::AShr, parts[last], i64::from(word.bits()) - 1)
            } else {
                self.func.int(word, 0)
            };
            parts.resize(count as usize, fill);
        }
        parts
    }

    /// The low `bits` bits of a register, extended to `to`. It costs nothing if they are known to be so already.
    fn extend_part(&mut self, extension: G, part: Reg, bits: u32, to: Ty) -> Reg {
        let from = self.ty(part);
        let func = &self.func;
        let is_clean = match extension {
            _ if bits >= from.bits() => true,
            G::ZExt => func.unsigned_bits(&func.code, part) <= bits,
            G::SExt => func.signed_bits(&func.code, part) <= bits,
            _ => true,
        };
        match func.constant_part(part, 0) {
            Some(value) if extension == G::SExt => self.func.int(to, sign_extend(value, bits)),
            Some(value) if extension == G::ZExt => self.func.int(to, value & low_mask(bits) as i64),
            _ if is_clean => self.convert(extension, to, part),
            _ => self.define(Inst::new(extension, Ty::int(bits)), to, &[part.into()]),
        }
    }
}

/// An extension from within a register, for widths that have no instruction.
pub fn extend_in_register(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let to = b.func.ty(inst.def(0));
    let bits = inst.ty.bits();
    if b.func.ty(inst.arg(0)) == inst.ty {
        return None;
    }
    let value = b.convert(G::AnyExt, to, inst.arg(0));
    if inst.op == G::ZExt {
        return Some(smallvec![b.binary(G::And, value, low_mask(bits) as i64)]);
    }
    let spare = b.func.int(to, (to.bits() - bits).into());
    Some(smallvec![compute(b, formula!("ashr(shl(a, b), b)"), &[value, spare])])
}
