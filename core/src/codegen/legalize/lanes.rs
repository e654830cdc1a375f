//! The last resort for vectors, one lane at a time; and the operations that move lanes, in terms of each other.

use super::obstacle;
use super::{Legalizer, SCALARIZE};
use crate::ir::IntPredicate;
use crate::machine::formulas::{compute, formula};
use crate::machine::{Build, Builder, Holding, Parts, chunk_of};
use crate::mir::{Def, Fact, G, Inst, InstRef, Operand, Reg, Ty};
use crate::prelude::*;
use crate::trace::explain;

impl Legalizer<'_> {
    pub(super) fn scalarize(&mut self, inst: InstRef) -> bool {
        let result = inst.results().next().map_or(Ty::NONE, |result| self.ty(result));
        let is_apart = |ty: Ty| self.holding(ty) == Holding::Lanes;
        match inst.op {
            G::ExtractLane | G::InsertLane => self.access_lane(inst),
            G::Reduce => {
                let Operand::Opcode(op) = inst.inputs()[1] else { return false };
                explain!(self, SCALARIZE, "A {} has no halves to fold, so its lanes are combined one by one.", inst.ty);
                let lanes = self.lanes(inst.arg(0));
                let total = lanes[1..].iter().fold(lanes[0], |total, &lane| self.apply(op, &[total, lane]));
                self.bind(inst.def(0), total);
            }
            G::BuildVector | G::Splat if is_apart(result) => {
                self.set_parts(inst.def(0), &inst.args().cycle().take(result.lanes() as usize).collect::<Parts>());
            }
            G::Shuffle => {
                explain!(
                    self,
                    SCALARIZE,
                    "lowerdeck knows no instruction for this shuffle of {}, so its lanes are moved one by one.",
                    inst.ty
                );
                let lanes = self.func.mask(inst.arg(2)).into_iter().map(|entry| match u32::try_from(entry) {
                    Ok(entry) => {
                        self.extract_lane(inst.arg((entry / inst.ty.lanes()) as usize), entry % inst.ty.lanes())
                    }
                    Err(_) => self.func.value(result.scalar(), Def::Undef),
                });
                let lanes: Vec<Reg> = lanes.collect();
                self.set_lanes(inst.def(0), &lanes);
            }
            op if op.has(Fact::LANEWISE) => self.each_lane(inst),
            _ => return false,
        }
        true
    }

    fn lanes(&mut self, vector: Reg) -> Parts {
        let ty = self.ty(vector);
        if self.is_chunked(ty) {
            (0..ty.lanes()).map(|lane| self.extract_lane(vector, lane)).collect()
        } else {
            self.parts(vector)
        }
    }

    fn set_lanes(&mut self, result: Reg, lanes: &[Reg]) {
        let ty = self.ty(result);
        if !self.is_chunked(ty) {
            return self.set_parts(result, lanes);
        }
        // By insertion, since a splat would be a shuffle, which may be what is being taken apart.
        let lanes: Vec<Operand> = lanes.iter().map(|&lane| lane.into()).collect();
        let vector = self.define(Inst::new(G::BuildVector, ty), ty, &lanes);
        self.bind(result, vector);
    }

    fn each_lane(&mut self, inst: InstRef) {
        explain!(self, SCALARIZE, "{}, so its {} lanes go one by one.", obstacle(self, inst), inst.ty.lanes());
        let count = inst.ty.lanes() as usize;
        let inputs: SmallVec<[Parts; 3]> = inst
            .args()
            .map(|arg| if self.ty(arg).is_vector() { self.lanes(arg) } else { smallvec![arg; count] })
            .collect();
        let is_comparison = matches!(inst.op, G::ICmp | G::FCmp);
        let mut outputs: SmallVec<[Vec<Reg>; 2]> = smallvec![Vec::new(); inst.defs.into()];
        for lane in 0..count {
            let results: Parts = inst
                .results()
                .map(|result| self.cx.func.fresh(if is_comparison { Ty::I1 } else { self.cx.func.ty(result).scalar() }))
                .collect();
            let mut args: Parts = inputs.iter().map(|lanes| lanes[lane]).collect();
            if inst.op == G::Select {
                args[0] = self.convert(G::Trunc, Ty::I1, args[0]);
            }
            let rest = inst.inputs().iter().copied().filter(|operand| operand.reg().is_none());
            let operands = results
                .iter()
                .map(|&result| Operand::def(result))
                .chain(args.iter().map(|&arg| arg.into()))
                .chain(rest);
            self.emit(inst.with_ty(inst.ty.scalar()), &operands.collect::<SmallVec<[Operand; 6]>>());
            for ((output, result), whole) in outputs.iter_mut().zip(results).zip(inst.results()) {
                let value = self.func.resolve(result);
                let wanted = self.ty(whole).scalar();
                output.push(self.convert(G::SExt, wanted, value));
            }
        }
        inst.results().zip(outputs).for_each(|(result, lanes)| self.set_lanes(result, &lanes));
    }

    fn access_lane(&mut self, inst: InstRef) {
        let ty = inst.ty;
        let vector = inst.arg(0);
        let result = inst.def(0);
        let index = inst.arg(if inst.op == G::InsertLane { 2 } else { 1 });
        if self.is_chunked(ty) && ty.scalar() != Ty::I1 {
            return self.access_lane_in_memory(inst, index);
        }
        let known = self.func.unsigned(index).map(|lane| lane as usize);
        if let (Some(lane), G::ExtractLane, Some(range)) = (known, inst.op, self.tables.ranges.get(vector.index()))
            && !range.is_empty()
        {
            return self.bind(result, self.tables.pool[range.start as usize + lane]);
        }
        let mut lanes = self.lanes(vector);
        for lane in known.map_or(0..lanes.len(), |lane| lane..lane + 1) {
            let is_chosen = self.icmp(IntPredicate::Eq, index, lane as i64);
            match inst.op {
                G::InsertLane => lanes[lane] = self.select(is_chosen, inst.arg(1), lanes[lane]),
                _ => lanes[0] = self.select(is_chosen, lanes[lane], lanes[0]),
            }
        }
        if inst.op == G::InsertLane { self.set_lanes(result, &lanes) } else { self.bind(result, lanes[0]) }
    }

    fn access_lane_in_memory(&mut self, inst: InstRef, index: Reg) {
        let ty = inst.ty;
        let lane = inst.ty.scalar();
        let pointer = self.pointer;
        explain!(
            self,
            SCALARIZE,
            "lowerdeck knows no instruction that reaches this lane of a {ty}, so it goes through a stack slot."
        );
        // The slot has room for any index that the mask lets through.
        let room = ty.lanes().next_power_of_two();
        let (slot, align) = self.temporary(lane.vector(room));
        self.store(inst.arg(0), slot, align);
        let clamped = self.binary(G::And, index, i64::from(room - 1));
        let clamped = self.resize(G::ZExt, pointer, clamped);
        let offset = self.binary(G::Mul, clamped, i64::from(lane.bytes()));
        let address = self.binary(G::Add, slot, offset);
        let lane_align = align.offset_by(lane.bytes().into());
        let result = if inst.op == G::InsertLane {
            let value = self.convert(G::Trunc, lane, inst.arg(1));
            self.store(value, address, lane_align);
            self.load(ty, slot, align)
        } else {
            self.load(lane, address, lane_align)
        };
        self.bind(inst.def(0), result);
    }
}

/// Folds the upper half of the lanes onto the lower until one is left.
pub fn reduce(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let ty = inst.ty;
    let mut vector = inst.arg(0);
    let Operand::Opcode(op) = inst.inputs()[1] else { return None };
    if ty.scalar() == Ty::I1 {
        let bits = b.convert(G::Bitcast, Ty::int(ty.lanes()), vector);
        let test = match op {
            G::And | G::Mul | G::UMin | G::SMax => formula!("eq(a, -1)"),
            G::Or | G::UMax | G::SMin => formula!("ne(a, 0)"),
            _ => formula!("trunc.i1(ctpop(a))"),
        };
        return Some(smallvec![compute(b, test, &[bits])]);
    }
    if !ty.lanes().is_power_of_two() {
        return None;
    }
    for half in (0..ty.lanes().ilog2()).rev().map(|power| 1 << power) {
        let width = half.max(chunk_of(ty).lanes().min(ty.lanes()) as i32);
        let [low, high] = [0, half].map(|start| {
            b.shuffle(
                vector,
                vector,
                &(0..width).map(|lane| if lane < half { start + lane } else { -1 }).collect::<Vec<_>>(),
            )
        });
        vector = b.apply(op, &[low, high]);
    }
    Some(smallvec![b.extract_lane(vector, 0)])
}

pub fn build_by_insertion(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let constants: Vec<Reg> = inst
        .args()
        .map(|lane| match b.func.constant(lane) {
            Some(value) => b.func.int(inst.ty.scalar(), value),
            None => b.func.value(inst.ty.scalar(), Def::Undef),
        })
        .collect();
    let mut vector = b.build_vector(inst.ty, &constants);
    for (lane, value) in (0..).zip(inst.args()) {
        if b.func.constant_part(value, 0).is_none() {
            vector = b.insert_lane(vector, value, lane);
        }
    }
    Some(smallvec![vector])
}

pub fn splat_by_shuffle(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let empty = b.func.value(inst.ty, Def::Undef);
    let first = b.insert_lane(empty, inst.arg(0), 0);
    Some(smallvec![b.shuffle(first, first, &vec![0; inst.ty.lanes() as usize])])
}

/// Interleaves half the lanes with zeroes, or with their signs.
pub fn widen_by_shuffle(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let value = inst.arg(0);
    let to = b.func.ty(inst.def(0));
    let lanes = inst.ty.lanes() as i32;
    let start = if matches!(inst.op, G::WidenLowS | G::WidenLowU) { 0 } else { lanes / 2 };
    if inst.ty.is_float() {
        let half = b.shuffle(value, value, &(start..start + lanes / 2).collect::<Vec<_>>());
        return Some(smallvec![convert_lanes(b, G::FpExt, to, &[half])]);
    }
    let upper = if matches!(inst.op, G::WidenLowS | G::WidenHighS) {
        compute(b, formula!("sext.T(slt(a, 0))"), &[value])
    } else {
        b.func.int(inst.ty, 0)
    };
    let pairs =
        b.shuffle(value, upper, &(0..lanes).map(|lane| start + lane / 2 + lane % 2 * lanes).collect::<Vec<_>>());
    Some(smallvec![b.convert(G::Bitcast, to, pairs)])
}

/// Takes the low half of every lane.
pub fn narrow_by_shuffle(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let to = b.func.ty(inst.def(0));
    if to.is_float() {
        return Some(smallvec![convert_lanes(b, G::FpTrunc, to, &[inst.arg(0), inst.arg(1)])]);
    }
    let [first, second] = [0, 1].map(|index| b.convert(G::Bitcast, to, inst.arg(index)));
    Some(smallvec![b.shuffle(first, second, &(0..to.lanes() as i32).map(|lane| 2 * lane).collect::<Vec<_>>())])
}

fn convert_lanes(b: &mut dyn Builder, op: G, to: Ty, vectors: &[Reg]) -> Reg {
    explain!(
        b,
        SCALARIZE,
        "lowerdeck knows no instruction that converts these vectors to {to}, so the lanes go one by one."
    );
    let each = to.lanes() / vectors.len() as u32;
    let lanes = (0..to.lanes()).map(|lane| {
        let lane = b.extract_lane(vectors[(lane / each) as usize], lane % each);
        b.convert(op, to.scalar(), lane)
    });
    let lanes: Parts = lanes.collect();
    b.build_vector(to, &lanes)
}
