//! Dispatch on the opcode, and the instructions that map directly to generic ones.

use super::{Translator, naming};
use crate::codegen::calls;
use crate::ir::{self, Detail, Flags, Op, Type};
use crate::machine::{Build, Leaves};
use crate::mir::{Def, G, Inst, Reg, Ty};
use crate::prelude::*;
use crate::trace::explain;

/// The generic opcode that does just what an IR opcode does.
pub fn counterpart(op: Op) -> Option<G> {
    macro_rules! alike {
        ($($name:ident)*) => {
            match op { $(Op::$name => Some(G::$name),)* Op::BitCast => Some(G::Bitcast), _ => None }
        };
    }
    alike!(Add Sub Mul UDiv SDiv URem SRem Shl LShr AShr And Or Xor FAdd FSub FMul FDiv FRem FNeg
        Trunc ZExt SExt FpTrunc FpExt FpToUi FpToSi UiToFp SiToFp)
}

impl Translator<'_, '_> {
    pub(super) fn instruction(&mut self, inst: ir::Inst) -> Result {
        let data = &self.body[inst];
        let operands = self.body.operands(inst);
        let results: Leaves = match data.op {
            Op::DebugRecord => return Ok(()),
            Op::Call => self.call(inst, calls::Exit::Returns)?,
            op if op.is_terminator() => return self.terminator(inst),
            Op::LandingPad if self.b.requests.engine_unwinds => self.ask_host(inst)?,
            Op::Phi if !self.module.types.is_aggregate(data.ty) => {
                let ty = self.ty(data.ty)?;
                smallvec![self.b.phi(ty)]
            }
            Op::Phi | Op::LandingPad => self.flatten(data.ty)?.iter().map(|leaf| self.b.phi(leaf.ty)).collect(),
            Op::Alloca => smallvec![self.alloca(inst)?],
            Op::Load | Op::Store | Op::Fence | Op::CmpXchg | Op::AtomicRmw => self.memory_access(inst)?,
            Op::VaArg => smallvec![self.va_arg(inst)?],
            Op::ExtractValue => self.extract_value(operands)?,
            Op::InsertValue => return self.insert_value(inst),
            Op::Select => {
                let condition = self.reg(operands[0])?;
                let a = self.leaves(operands[1])?;
                let b = self.leaves(operands[2])?;
                a.into_iter().zip(b).map(|(a, b)| self.b.select(condition, a, b)).collect()
            }
            // A register holds one value, whatever the IR allows it to be. Only `undef` could differ between uses.
            Op::Freeze => self.leaves(operands[0])?.into_iter().map(|leaf| self.defined(leaf)).collect(),
            op => smallvec![self.operation(op, data.flags, data.detail, data.ty, operands)?],
        };
        self.set_results(inst, &results);
        Ok(())
    }

    fn defined(&mut self, value: Reg) -> Reg {
        let func = &mut self.b.func;
        let ty = func.ty(value);
        match func.def(value) {
            Def::Undef => func.int(ty, 0),
            Def::Composite(..) if ty.is_vector() => {
                let lanes: Vec<Reg> = func.parts(value).to_vec().into_iter().map(|lane| self.defined(lane)).collect();
                self.b.func.composite(ty, &lanes)
            }
            _ => value,
        }
    }

    /// An instruction or constant expression that has one scalar or vector result and no effect.
    pub(super) fn operation(
        &mut self,
        op: Op,
        flags: Flags,
        detail: Detail,
        ty: Type,
        operands: &[ir::Value],
    ) -> Result<Reg> {
        if op.is_pad() {
            return Err(self.b.unsupported(format_args!("`{op}`")));
        }
        let ty = self.ty(ty)?;
        if let Detail::Element(element) = detail {
            return self.element_pointer(element, flags, ty, operands);
        }
        let args = self.regs(operands)?;
        let b = &mut *self.b;
        if let Some(generic) = counterpart(op).or((op == Op::FCmp).then_some(G::FCmp)) {
            let input = b.func.ty(args[0]);
            naming::operation(b, generic, input, ty);
        }
        Ok(match (counterpart(op), detail) {
            (Some(G::ZExt), _) if flags.contains(Flags::NNEG) && b.isa.extends_sign_freely(b.func.ty(args[0])) => {
                explain!(
                    b,
                    super::TRANSLATE,
                    "`nneg` says that the sign is 0, so extending that gives the same, and costs this machine nothing."
                );
                b.convert(G::SExt, ty, args[0])
            }
            (Some(generic), _) if op.is_cast() => b.convert(generic, ty, args[0]),
            (Some(G::Or), _) if flags.contains(Flags::DISJOINT) && b.func.constant(args[1]).is_some() => {
                b.apply(G::Add, &args)
            }
            (Some(generic), _) => b.apply(generic, &args),
            (_, Detail::IntPredicate(predicate)) => b.icmp(predicate, args[0], args[1]),
            (_, Detail::FloatPredicate(predicate)) => b.fcmp(predicate, args[0], args[1]),
            _ if op.is_cast() => b.resize(G::ZExt, ty, args[0]),
            _ if op == Op::ShuffleVector => {
                let lanes = 0..ty.lanes();
                let mask: Vec<i32> = lanes
                    .map(|lane| b.extract_lane(args[2], lane))
                    .collect::<Vec<_>>()
                    .into_iter()
                    .map(|entry| b.func.constant(entry).unwrap_or(-1) as i32)
                    .collect();
                b.shuffle(args[0], args[1], &mask)
            }
            _ if op == Op::ExtractElement || op == Op::InsertElement => self.lane_access(ty, &args),
            _ => return Err(b.unsupported(format_args!("`{op}`"))),
        })
    }

    fn lane_access(&mut self, result: Ty, args: &[Reg]) -> Reg {
        let b = &mut *self.b;
        let vector = args[0];
        let index = args[args.len() - 1];
        let ty = b.func.ty(vector);
        match (b.func.unsigned(index), args) {
            (Some(lane), _) if lane >= ty.lanes().into() => b.func.value(result, Def::Undef),
            (Some(lane), &[_, _]) => b.extract_lane(vector, lane as u32),
            (Some(lane), _) => b.insert_lane(vector, args[1], lane as u32),
            (None, _) if b.func.is_floating(index) && b.func.constant_part(index, 0).is_some() => {
                b.func.value(result, Def::Undef)
            }
            (None, _) => {
                let index = b.resize(G::ZExt, Ty::I32, index);
                match args {
                    [_, _] => b.define(Inst::new(G::ExtractLane, ty), result, &[vector.into(), index.into()]),
                    _ => b.apply(G::InsertLane, &[vector, args[1], index]),
                }
            }
        }
    }
}
