//! What the registers hold at the start of a block, and the moves on each edge that make it so.

use super::Holding;
use super::plan::{Place, Shortage};
use super::problem::{CALL, COLD, NEVER, Operand, Value};
use super::registers::{Mask, Register, bit, each};
use super::state::Walker;
use crate::prelude::*;

/// In a loop, a value stays in its register at a merge if it arrives in one at least this often.
const WORTH_RELOADING: f32 = 0.4;
/// Loading values ahead of a loop leaves this many registers for its own results.
const TEMPORARIES: u32 = 2;

impl Walker<'_> {
    pub fn enter(&mut self, block: usize) {
        self.block = block;
        self.time = 0;
        self.upcoming = 0;
        self.release(Mask::MAX);
        self.mark_live(block);
        let data = &self.problem.blocks[block];
        let phis = data.phis.clone();
        let own_loop = data.own_loop.clone();
        let is_header = own_loop.clone().next() == Some(block as u32);
        self.loop_registers = match own_loop.clone().next().filter(|_| !is_header) {
            Some(header) => self.registers_at_entry(header as usize),
            None => 0,
        };
        match *self.problem.predecessors(block) {
            [] => {}
            [only] if phis.is_empty() => self.inherit(only as usize),
            _ if is_header => self.enter_loop(),
            _ => self.merge(),
        }
        let phis = self.problem.operands[phis].iter().filter_map(|phi| phi.register).map(bit).sum::<Mask>();
        let entry = self.record(!phis);
        self.plan.entries.push(entry);
        self.loop_registers = if is_header { self.occupied } else { self.loop_registers };
        for register in each(if self.problem.after_test == Some(block) { self.occupied } else { 0 }) {
            self.send_home(self.problem.blocks[block].insts.start, self.holder(register));
        }
    }

    pub fn leave(&mut self) {
        let exit = self.record(Mask::MAX);
        self.plan.exits.push(exit);
    }

    fn mark_live(&mut self, block: usize) {
        for live in self.liveness.live_in(block) {
            let at = &mut self.values[live.value.index()];
            at.live_into = block as u32 + 1;
            at.next = live.distance;
            at.is_saved = true;
            at.arrivals = (0.0, 0);
        }
    }

    fn is_live(&self, value: Value) -> bool {
        self.at(value).live_into as usize == self.block + 1
    }

    fn registers_at_entry(&self, block: usize) -> Mask {
        let phis = self.problem.operands[self.problem.blocks[block].phis.clone()].iter().filter_map(|phi| phi.register);
        self.plan.entry(block).iter().map(|holding| holding.register).chain(phis).map(bit).sum()
    }

    fn inherit(&mut self, from: usize) {
        for index in self.plan.exits[from].clone() {
            let Holding { value, register, is_saved } = self.plan.holdings[index];
            if self.is_live(value) {
                self.put(value, register);
                self.values[value.index()].is_saved = is_saved;
            }
        }
    }

    /// The predecessors that have been walked, with how often each leads here.
    fn arrivals(&self) -> SmallVec<[(usize, f32); 4]> {
        let blocks = &self.problem.blocks;
        let earlier = self.problem.predecessors(self.block).iter().map(|&from| from as usize);
        let share = |from: usize| blocks[from].frequency / self.problem.successors(from).len() as f32;
        earlier
            .filter(|&from| from < self.block)
            .map(|from| (from, share(from).min(blocks[self.block].frequency)))
            .collect()
    }

    /// Starts from the registers of the likeliest predecessor, with one copy of each value. Returns that predecessor.
    fn follow_likeliest(&mut self, arrivals: &[(usize, f32)]) -> usize {
        // After a call, little is left in registers.
        let appeal =
            |&(from, share): &(usize, f32)| if self.problem.blocks[from].has_calls { share / 2.0 } else { share };
        let likeliest = arrivals.iter().max_by(|a, b| appeal(a).total_cmp(&appeal(b))).map_or(0, |arrival| arrival.0);
        self.inherit(likeliest);
        for register in each(self.occupied) {
            self.release(if self.is_spare_copy(register) { bit(register) } else { 0 });
        }
        for &(from, share) in arrivals {
            let mut seen = 0;
            for holding in &self.plan.holdings[self.plan.exits[from].clone()] {
                let at = &mut self.values[holding.value.index()];
                if at.registers & !seen != 0 {
                    at.arrivals = (at.arrivals.0 + share, at.arrivals.1 + 1);
                    seen |= at.registers;
                    at.is_saved &= holding.is_saved;
                }
            }
        }
        likeliest
    }

    /// The register in which a predecessor leaves the input of this block's phi.
    fn argument_register(&self, from: usize, phi: usize) -> Option<Register> {
        let argument = self.problem.arguments(from)[phi - self.problem.blocks[self.block].phis.start].value;
        self.plan.exit(from).iter().find(|holding| holding.value == argument).map(|holding| holding.register)
    }

    /// Whether a register would still have the value when it is next read.
    fn lasts(&self, value: Value) -> bool {
        let limit = if self.problem.values[value].home.is_some() { COLD } else { CALL };
        self.at(value).next < limit
    }

    fn merge(&mut self) {
        let arrivals = self.arrivals();
        let likeliest = self.follow_likeliest(&arrivals);
        let total = arrivals.iter().map(|arrival| arrival.1).sum::<f32>();
        // Outside loops, size matters more than a reload on the likely path.
        let needed = total
            * if self.problem.blocks[self.block].own_loop.is_empty() {
                1.0 - WORTH_RELOADING / 4.0
            } else {
                WORTH_RELOADING
            };
        let is_kept = |this: &Self, value: Value, (share, count): (f32, u32)| {
            count as usize == arrivals.len()
                || share >= needed && this.lasts(value) && !this.homes.is_better_in_memory(this.problem, value)
        };
        for register in each(self.occupied) {
            let value = self.holder(register);
            self.release(if is_kept(self, value, self.at(value).arrivals) { 0 } else { bit(register) });
        }
        for phi in self.live_phis() {
            let value = self.problem.operands[phi].value;
            let in_registers = arrivals.iter().filter(|arrival| self.argument_register(arrival.0, phi).is_some());
            let arriving = in_registers.fold((0.0, 0), |(share, count), arrival| (share + arrival.1, count + 1));
            let is_soon_read = self.lasts(value) && !self.homes.is_better_in_memory(self.problem, value);
            if is_kept(self, value, arriving) || is_soon_read && arriving.1 > 0 {
                self.place_phi(phi, self.argument_register(likeliest, phi));
            }
        }
    }

    fn enter_loop(&mut self) {
        let arrivals = self.arrivals();
        let demand = self.survey.demands[self.block];
        let likeliest = self.follow_likeliest(&arrivals);
        let is_wanted = |this: &Self, value: Value| match demand.has_warm_calls {
            true => this.lasts(value) && !this.homes.is_better_in_memory(this.problem, value),
            false => this.at(value).next < COLD,
        };
        // What only passes through may keep its register if the loop has no use for that.
        let mut room =
            [0, 1, 2].map(|class| self.problem.file.choices[class].count_ones().saturating_sub(demand.peak[class] + 1));
        for register in each(self.occupied) {
            let value = self.holder(register);
            let data = &self.problem.values[self.holder(register)];
            let is_safe = data.home == Some(register);
            let room = &mut room[usize::from(data.class)];
            let must_move_home = demand.has_warm_calls && data.home.is_some() && !is_safe;
            let stays = is_wanted(self, value)
                || (is_safe || !demand.has_calls) && room.checked_sub(1).map(|left| *room = left).is_some();
            self.release(if stays && !must_move_home { 0 } else { bit(register) });
        }
        for phi in self.live_phis() {
            if is_wanted(self, self.problem.operands[phi].value) {
                self.place_phi(phi, self.argument_register(likeliest, phi));
            }
        }
        let absent = self.liveness.live_in(self.block).iter().filter(|live| self.at(live.value).registers == 0);
        let mut absent: SmallVec<[_; 16]> =
            absent.filter(|live| is_wanted(self, live.value)).map(|live| (live.distance, live.value)).collect();
        absent.order_by_pair(|&(distance, value)| (distance, value.as_u32()));
        for (_, value) in absent {
            let has_room = (self.problem.choices(value) & !self.occupied).count_ones() > TEMPORARIES;
            if let Some(register) = has_room.then(|| self.take_free(value, Mask::MAX, 0)).flatten() {
                self.put(value, register);
            }
        }
    }

    /// The phis that something reads, those with a home first. All start in memory.
    fn live_phis(&mut self) -> SmallVec<[usize; 8]> {
        let mut phis = SmallVec::<[usize; 8]>::new();
        for phi in self.problem.blocks[self.block].phis.clone() {
            let Operand { value, next, .. } = self.problem.operands[phi];
            self.values[value.index()].next = next;
            self.values[value.index()].is_saved = true;
            phis.extend((next != NEVER && !self.problem.values[value].is_resident).then_some(phi));
        }
        phis.order_by(|&phi| self.problem.values[self.problem.operands[phi].value].home.is_none());
        phis
    }

    fn place_phi(&mut self, phi: usize, arriving_in: Option<Register>) {
        let Operand { value, next, .. } = self.problem.operands[phi];
        let free = self.problem.choices(value) & !self.occupied;
        let result = self.homes.returned_in(value).filter(|_| self.problem.blocks[self.block].own_loop.is_empty());
        let wishes = [self.problem.values[value].home, result, arriving_in].into_iter().flatten();
        let register = wishes
            .into_iter()
            .find(|&wish| free & bit(wish) != 0)
            .or_else(|| self.take_free(value, Mask::MAX, 0))
            .or_else(|| {
                let older = each(self.occupied).filter(|&own| self.is_live(self.holder(own))).map(bit).sum::<Mask>();
                self.victim(older & self.problem.choices(value)).filter(|&own| self.at(self.holder(own)).next > next)
            });
        let Some(register) = register else { return };
        self.release(bit(register));
        self.put(value, register);
        self.values[value.index()].is_saved = false;
        self.problem.operands[phi].register = Some(register);
        self.remember(value, register);
    }

    /// Once all blocks are walked: makes each edge deliver what its target starts with.
    pub fn connect(&mut self, block: usize) {
        if self.problem.predecessors(block).len() < 2 && self.problem.blocks[block].phis.is_empty() {
            return;
        }
        self.block = block;
        self.mark_live(block);
        let wanted = self.registers_at_entry(block);
        for place in 0..self.problem.predecessors(block).len() {
            let from = self.problem.predecessors(block)[place] as usize;
            self.release(Mask::MAX);
            for index in self.plan.exits[from].clone() {
                let Holding { value, register, is_saved } = self.plan.holdings[index];
                self.put(value, register);
                self.values[value.index()].is_saved = is_saved;
            }
            let busy = self.occupied | wanted;
            self.deliver(from);
            let transfer = self.take_transfer(busy);
            self.plan.on_edges.extend(transfer.map(|transfer| ((from as u32, block as u32), transfer)));
        }
    }

    fn deliver(&mut self, from: usize) {
        let frequency = self.problem.blocks[from].frequency.min(self.problem.blocks[self.block].frequency);
        let send = |this: &mut Self, value: Value, to: Place| {
            if !matches!(to, Place::Register(register) if this.at(value).registers & bit(register) != 0) {
                this.add_move(value, this.place_of(value), to);
            }
        };
        for (place, phi) in self.problem.blocks[self.block].phis.clone().enumerate() {
            let Operand { value, register, next, .. } = self.problem.operands[phi];
            if next != NEVER || self.problem.values[value].is_resident {
                send(
                    self,
                    self.problem.arguments(from)[place].value,
                    register.map_or(Place::Memory(value), Place::Register),
                );
            }
        }
        let mut may_stay_unsaved = 0;
        for index in self.plan.entries[self.block].clone() {
            let Holding { value, register, is_saved } = self.plan.holdings[index];
            send(self, value, Place::Register(register));
            may_stay_unsaved |= if is_saved { 0 } else { self.at(value).registers };
        }
        for register in each(self.occupied & !may_stay_unsaved) {
            if self.is_live(self.holder(register)) {
                self.spill(self.holder(register), register, frequency, Shortage::Edge(self.block));
            }
        }
    }
}
