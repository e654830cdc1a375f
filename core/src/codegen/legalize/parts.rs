//! The table of the parts that hold each illegal value.

use super::{Legalizer, Tables, WIDTH};
use crate::machine::{Build, Holding, Parts, holding, register_parts};
use crate::mir::{Def, G, Inst, InstRef, Reg, Ty};
use crate::prelude::*;
use crate::trace::explain;

impl Legalizer<'_> {
    pub(super) fn holding(&self, ty: Ty) -> Holding {
        holding(self, ty)
    }

    /// Empty for a legal value or a constant.
    #[inline]
    pub(super) fn recorded_parts(&self, value: Reg) -> &[Reg] {
        self.tables
            .ranges
            .get(value.index())
            .map_or(&[], |range| &self.tables.pool[range.start as usize..range.end as usize])
    }

    /// The parts of a value; a legal one is its own.
    pub(super) fn parts(&mut self, value: Reg) -> Parts {
        if let parts @ [_, ..] = self.recorded_parts(value) {
            return Parts::from_slice(parts);
        }
        let ty = self.ty(value);
        match self.holding(ty) {
            Holding::Register => smallvec![value],
            Holding::Lanes => (0..ty.lanes()).map(|lane| self.extract_lane(value, lane)).collect(),
            Holding::Chunks(chunk, _) => self.constant_chunks(value, chunk),
            Holding::Words(word, count) if ty != Ty::I1 && self.func.def(value) == Def::Undef => {
                smallvec![self.func.value(word, Def::Undef); count as usize]
            }
            Holding::Words(word, count) => (0..count)
                .map(|index| {
                    let bits = self.func.constant_part(value, (index * word.bits() / 64) as usize).unwrap_or(0)
                        >> (index * word.bits() % 64);
                    self.func.int(word, if ty == Ty::I1 { bits & 1 } else { bits })
                })
                .collect(),
        }
    }

    /// The one part of a value that has only one.
    pub(super) fn part(&mut self, value: Reg) -> Reg {
        self.parts(value)[0]
    }

    pub(super) fn constant_chunks(&mut self, value: Reg, chunk: Ty) -> Parts {
        let ty = self.ty(value);
        let def = self.func.def(value);
        let count = ty.lanes().div_ceil(chunk.lanes());
        if !matches!(def, Def::Composite(..)) {
            return smallvec![self.func.value(chunk, def); count as usize];
        }
        let defs: Vec<Def> = self.func.parts(value).iter().map(|&lane| self.func.def(lane)).collect();
        let mut lanes: Vec<Reg> = defs.into_iter().map(|def| self.func.value(chunk.scalar(), def)).collect();
        lanes.resize((count * chunk.lanes()) as usize, self.func.value(chunk.scalar(), Def::Undef));
        lanes.chunks(chunk.lanes() as usize).map(|lanes| self.build_vector(chunk, lanes)).collect()
    }

    pub(super) fn set_parts(&mut self, result: Reg, parts: &[Reg]) {
        if self.is_legal(self.ty(result)) {
            return self.func.alias(result, parts[0]);
        }
        let Tables { ranges, pool, .. } = &mut *self.tables;
        if ranges.len() <= result.index() {
            ranges.resize(self.cx.func.values.len() + 256, 0..0);
        }
        ranges[result.index()] = pool.len() as u32..(pool.len() + parts.len()) as u32;
        pool.extend_from_slice(parts);
    }

    /// A new value that is made of these parts.
    pub(super) fn whole(&mut self, ty: Ty, parts: &[Reg]) -> Reg {
        let value = self.func.fresh(ty);
        self.set_chunks(value, parts);
        if self.recorder.is_on()
            && let &[only] = parts
        {
            self.func.names.share(value, self.func.resolve(only));
        }
        self.func.resolve(value)
    }

    /// Makes `value` the result. Where the result is already in legal form, `value` may be of the original type.
    pub(super) fn bind(&mut self, result: Reg, value: Reg) {
        let wanted = self.ty(result);
        let found = self.ty(value);
        let value = match found.scalar() {
            _ if wanted == found => value,
            Ty::I1 if found.is_vector() => self.mask_register(value, wanted),
            _ => self.part(value),
        };
        self.func.alias(result, value);
    }

    /// The parts as [`register_parts`] describes them.
    pub(super) fn registers_of(&mut self, value: Reg) -> Parts {
        match self.holding(self.ty(value)) {
            Holding::Lanes => self.parts(value).into_iter().flat_map(|lane| self.parts(lane)).collect(),
            Holding::Chunks(chunk, _) if self.ty(value).scalar() == Ty::I1 => self.mask(value, chunk.lane_bits()),
            _ => self.parts(value),
        }
    }

    pub(super) fn set_registers(&mut self, result: Reg, registers: &[Reg]) {
        let ty = self.ty(result);
        if self.holding(ty) != Holding::Lanes {
            return self.set_parts(result, registers);
        }
        let lanes: Parts = registers
            .chunks(registers.len() / ty.lanes() as usize)
            .map(|parts| self.whole(ty.scalar(), parts))
            .collect();
        self.set_parts(result, &lanes);
    }

    /// The instructions that only move a value, and so just move its parts.
    pub(super) fn move_parts(&mut self, inst: InstRef) {
        match inst.op {
            G::Phi => {
                let (part, count) = register_parts(self, inst.ty);
                if count > 1 {
                    explain!(
                        self,
                        WIDTH,
                        "The {} takes {count} registers of {part}, and each needs a phi of its own.",
                        inst.ty
                    );
                }
                // A boolean's phi keeps its type, which says that it is 0 or 1.
                let phi = Inst::new(G::Phi, if inst.ty == Ty::I1 { Ty::I1 } else { part });
                let phis: Parts = (0..count).map(|_| self.define(phi, part, &[])).collect();
                self.set_registers(inst.def(0), &phis);
            }
            G::Br => {
                let args: SmallVec<[Reg; 16]> = inst.args().flat_map(|arg| self.registers_of(arg)).collect();
                inst.blocks().for_each(|target| self.br(target, &args));
            }
            G::Merge => self.set_registers(inst.def(0), &inst.args().collect::<Parts>()),
            G::Unmerge => inst
                .results()
                .zip(self.registers_of(inst.arg(0)))
                .for_each(|(result, part)| self.func.alias(result, part)),
            _ => self.func.alias(inst.def(0), inst.arg(0)),
        }
    }
}
