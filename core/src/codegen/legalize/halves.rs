//! Registers that hold two chunks, such as AVX's. What has no instruction at that width is done on the halves.

use super::Legalizer;
use crate::machine::{Build, Parts, VECTOR_BITS, chunk_of};
use crate::mir::{Fact, G, Inst, InstRef, Reg, Ty};

impl Legalizer<'_> {
    /// Whether one register holds this vector, though it is wider than a chunk.
    pub(super) fn is_double(&self, ty: Ty) -> bool {
        ty.is_vector() && ty.bits() > VECTOR_BITS && self.is_legal(ty)
    }

    /// The parts of a vector, with any double register cut in two.
    pub(super) fn split(&mut self, vector: Reg) -> Parts {
        let parts = self.parts(vector);
        let [whole] = *parts else { return parts };
        let ty = self.ty(whole);
        if !self.is_double(ty) {
            return parts;
        }
        if self.func.is_floating(whole) {
            return self.constant_chunks(whole, chunk_of(ty));
        }
        match self.func.definition(&self.func.code, whole) {
            Some(joined) if joined.op == G::Concat => joined.args().collect(),
            _ => [G::LowHalf, G::HighHalf]
                .map(|half| self.define(Inst::new(half, ty), chunk_of(ty), &[whole.into()]))
                .into_iter()
                .collect(),
        }
    }

    /// One register of type `ty` from its two halves.
    pub(super) fn concat(&mut self, ty: Ty, halves: &[Reg]) -> Reg {
        let source = |half: Reg, op: G| {
            self.func.definition(&self.func.code, half).filter(|inst| inst.op == op).map(|inst| inst.arg(0))
        };
        match (source(halves[0], G::LowHalf), source(halves[1], G::HighHalf)) {
            (Some(low), Some(high)) if low == high => low,
            _ => self.define(Inst::new(G::Concat, ty), ty, &[halves[0].into(), halves[1].into()]),
        }
    }

    /// Like `set_parts`, for parts that may be the halves of a double register.
    pub(super) fn set_chunks(&mut self, result: Reg, chunks: &[Reg]) {
        let ty = self.ty(result);
        if self.is_double(ty) && chunks.len() == 2 {
            let whole = self.concat(ty, chunks);
            return self.func.alias(result, whole);
        }
        self.set_parts(result, chunks);
    }

    /// Does an instruction on double registers that no pattern covers. Returns false if it is left to the expansions.
    pub(super) fn on_halves(&mut self, inst: InstRef) -> bool {
        let widens = inst.op.has(Fact::CONVERTS) && self.is_double(self.ty(inst.def(0)));
        if !(widens || self.is_double(inst.ty))
            || matches!(inst.op, G::Select | G::Intrinsic | G::Concat | G::LowHalf | G::HighHalf)
        {
            return false;
        }
        if inst.op == G::Bitcast {
            self.bitcast(inst);
            return true;
        }
        self.vector_operation(inst)
    }
}
