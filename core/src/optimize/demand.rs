//! Simplifies a value, knowing that only some of its lanes or bits are read.
//!
//! Each function returns a replacement for the one use that asks, or the value itself if that was edited in place,
//! which is done only where nothing else uses it.

use super::constants::ones;
use super::rules;
use super::site::{Change, Site};
use crate::ir::{Inst, Intrinsic, Op, OpFact, Value};
use crate::prelude::*;

const MAX_DEPTH: u32 = 10;

/// One bit for each lane.
pub type LaneSet = u128;

pub fn has(set: LaneSet, lane: u32) -> bool {
    lane < 128 && set >> lane & 1 != 0
}

impl Site<'_, '_, '_> {
    /// Simplifies some of an instruction's inputs, each for the lanes given.
    pub fn demand_inputs(&mut self, inst: Inst, demands: &[(usize, LaneSet)]) -> Option<Change> {
        self.demand_inputs_within(inst, demands, MAX_DEPTH).then_some(Change::InPlace)
    }

    fn demand_inputs_within(&mut self, inst: Inst, demands: &[(usize, LaneSet)], depth: u32) -> bool {
        demands.iter().fold(false, |has_changed, &(index, lanes)| {
            // A shuffle with zeros throughout is easier to select than one with some.
            let input = self
                .input(inst, index)
                .filter(|&input| lanes == 0 || self.body[inst].op.is_call() || !self.is_zero(input));
            let simpler = input.and_then(|input| self.demand_lanes(input, lanes, depth));
            simpler.inspect(|&simpler| self.set_input(inst, index, simpler)).is_some() || has_changed
        })
    }

    fn demand_lanes(&mut self, value: Value, lanes: LaneSet, depth: u32) -> Option<Value> {
        let ty = self.type_of(value);
        let all = ones(self.count_of(value)?);
        need(lanes & all != all && depth > 0 && !self.is_undef(value))?;
        if lanes & all == 0 {
            return Some(self.poison(ty));
        }
        let Some(inst) = value.inst() else {
            let mut members = self.members(value)?;
            let scalar = self.module.types.scalar(ty);
            need((0..).zip(&members).any(|(lane, &member)| !has(lanes, lane) && !self.is_undef(member)))?;
            (0..)
                .zip(&mut members)
                .filter(|entry| !has(lanes, entry.0))
                .for_each(|(_, member)| *member = self.poison(scalar));
            return self.aggregate(ty, members);
        };
        let inputs = self.inputs(inst);
        let op = self.body[inst].op;
        let inserted = inputs
            .get(2)
            .and_then(|&index| u32::try_from(self.splat(index)?).ok())
            .filter(|&lane| op == Op::InsertElement && has(all, lane));
        if inserted.is_some_and(|lane| !has(lanes, lane)) {
            return Some(inputs[0]);
        }
        let transfer = self
            .callee(inst)
            .filter(|_| !self.is_strict(inst))
            .and_then(|_| rules::x86_lanes::transfer(self, inst, lanes & all));
        if let Some(rules::x86_lanes::Transfer::Is(other)) = transfer {
            return (self.type_of(other) == ty).then_some(other);
        }
        if op == Op::ShuffleVector
            && let Some(source) = self.unshuffled(inst, lanes)
        {
            return Some(source);
        }
        need(self.is_single_use(value))?;
        let is_lanewise =
            op.is_binary() && !op.has(OpFact::DIVIDES) || op.is_cast() || matches!(op, Op::FNeg | Op::Select);
        let demands: SmallVec<[(usize, LaneSet); 3]> = match (transfer, inserted) {
            (Some(rules::x86_lanes::Transfer::Reads(demands)), _) => demands,
            (_, Some(lane)) => smallvec![(0, lanes & !(1 << lane))],
            _ if op == Op::ShuffleVector => return self.demand_shuffle(inst, lanes, depth - 1).then_some(value),
            _ if op == Op::BitCast => smallvec![(0, rescale(lanes, all.count_ones(), self.count_of(inputs[0])?)?)],
            _ if is_lanewise => (0..inputs.len()).map(|index| (index, lanes)).collect(),
            _ => return None,
        };
        self.demand_inputs_within(inst, &demands, depth - 1).then_some(value)
    }

    /// The operand that a shuffle leaves in place, as far as these lanes go.
    pub fn unshuffled(&self, shuffle: Inst, lanes: LaneSet) -> Option<Value> {
        let [a, b, mask] = self.inputs_of(shuffle)?;
        let mask = self.mask(mask)?;
        let count = self.count_of(a)?;
        let keeps = |first: u32| {
            (0..).zip(&mask).all(|(lane, entry)| !has(lanes, lane) || entry.is_none_or(|entry| entry == first + lane))
        };
        need(mask.len() == count as usize)?;
        if keeps(0) { Some(a) } else { keeps(count).then_some(b) }
    }

    pub fn demand_shuffle(&mut self, shuffle: Inst, lanes: LaneSet, depth: u32) -> bool {
        let Some((old, count)) = self.inputs_of(shuffle).and_then(|[a, _, mask]| self.mask(mask).zip(self.count_of(a)))
        else {
            return false;
        };
        let mask: Vec<Option<u32>> = (0..).zip(&old).map(|(lane, entry)| entry.filter(|_| has(lanes, lane))).collect();
        let read = |side: u32| {
            mask.iter()
                .flatten()
                .filter(|&entry| entry / count == side)
                .fold(0, |set, entry| set | 1 << (entry % count))
        };
        let is_trimmed =
            mask != old && self.mask_constant(&mask).inspect(|&mask| self.set_input(shuffle, 2, mask)).is_some();
        self.demand_inputs_within(shuffle, &[(0, read(0)), (1, read(1))], depth.min(MAX_DEPTH)) || is_trimmed
    }

    /// Something simpler that agrees with `value` in these bits.
    pub fn demand_bits(&mut self, value: Value, bits: u128) -> Option<Value> {
        self.demand_bits_within(value, bits, 4)
    }

    fn demand_bits_within(&mut self, value: Value, bits: u128, depth: u32) -> Option<Value> {
        let ty = self.type_of(value);
        let width = self.module.types.int_bits(self.type_of(value)).filter(|&width| width <= 128 && depth > 0)?;
        if let Some(lanes) = self.lanes(value) {
            need(lanes.iter().flatten().any(|lane| lane & !bits != 0))?;
            return self.with_lanes(ty, &lanes.iter().map(|lane| lane.map(|lane| lane & bits)).collect::<Vec<_>>());
        }
        let inst = value.inst()?;
        let known = self.known(value);
        if bits & ones(width) & !(known.zeros | known.ones) == 0 {
            return self.number(ty, known.ones & bits);
        }
        let inputs = self.inputs(inst);
        let amount = inputs
            .get(2)
            .and_then(|&amount| self.splat(amount))
            .map(|amount| (amount % u128::from(width)) as u32)
            .filter(|&amount| amount > 0);
        match (self.body[inst].op, self.intrinsic(inst), amount) {
            (Op::And, ..) => (bits & ones(width) & !self.known(inputs[1]).ones == 0).then(|| inputs[0]),
            (Op::Or | Op::Xor, ..) => (bits & ones(width) & !self.known(inputs[1]).zeros == 0).then(|| inputs[0]),
            (_, Some(Intrinsic::Bswap), _) if self.is_single_use(value) && bits != 0 => {
                // One byte is read, so a shift can bring it there.
                let to = bits.trailing_zeros() / 8 * 8;
                let top = (bits & ones(width)).checked_ilog2()?;
                need(top < to + 8)?;
                let from = width - 8 - to;
                self.make_with(if from > to { Op::LShr } else { Op::Shl }, inputs[0], from.abs_diff(to).into())
            }
            (_, Some(funnel @ (Intrinsic::Fshl | Intrinsic::Fshr)), Some(amount)) if self.is_single_use(value) => {
                let left = if funnel == Intrinsic::Fshl { amount } else { width - amount };
                let read = [(bits & ones(width)) >> left, (bits & ones(left)) << (width - left)];
                let (index, simpler) = (0..2).find_map(|index| {
                    Some((index, self.demand_bits_within(inputs[index], read[index], depth - 1)?))
                        .filter(|_| inputs[0] != inputs[1] || read[index] == 0)
                })?;
                let mut inputs = inputs;
                inputs[index] = simpler;
                self.apply(funnel, &inputs)
            }
            _ => None,
        }
    }
}

/// The lanes of a vector of `to` lanes that overlap these of `from` lanes.
fn rescale(lanes: LaneSet, from: u32, to: u32) -> Option<LaneSet> {
    need(from.is_multiple_of(to) || to.is_multiple_of(from))?;
    Some(
        (0..from.max(to))
            .filter(|piece| has(lanes, piece * from / from.max(to)))
            .fold(0, |set, piece| set | 1 << (piece * to / from.max(to))),
    )
}
