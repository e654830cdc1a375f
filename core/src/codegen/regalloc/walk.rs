//! Gives the operands of one instruction their registers, with the moves, spills and reloads that this takes.

use super::plan::{Place, Shortage};
use super::problem::{NEVER, Operand, Role, Value};
use super::registers::{Mask, Register, bit, each, lowest, prefer};
use super::state::Walker;
use crate::prelude::*;
use core::ops::Range;

impl Walker<'_> {
    /// `None` if the instruction needs more registers at once than there are.
    pub fn instruction(&mut self, index: usize) -> Option<()> {
        let inst = &self.problem.insts[index];
        let operands = inst.operands();
        let is_constrained = inst.fixed != 0 || inst.is_call();
        self.time = inst.time;
        self.upcoming = inst.upcoming;
        // What a jump gives to phis stays where it is, for the edge to take.
        if self.problem.operands[operands.clone()].first().is_some_and(|operand| operand.role == Role::Argument) {
            return Some(());
        }
        let count = self.problem.operands[operands.clone()].iter().take_while(|operand| operand.is_def()).count();
        let results = operands.start..operands.start + count;
        let inputs = operands.start + count..operands.end;
        let overwritten = if is_constrained { self.problem.overwritten(inst) } else { 0 };
        let read = if is_constrained {
            self.arrange(index, inputs.clone(), overwritten)?
        } else {
            self.load(index, inputs.clone())?
        };

        // Registers that no result may have.
        let mut reserved = overwritten & self.problem.insts[index].fixed;
        let mut dying = 0;
        for input in inputs.clone() {
            let Operand { value, role, register, next, .. } = self.problem.operands[input];
            self.values[value.index()].next = next;
            dying |= if next == NEVER { self.at(value).registers } else { 0 };
            reserved |= register.filter(|_| role == Role::LateUse).map_or(0, bit);
        }
        for result in results.clone() {
            let Operand { value, role, next, .. } = self.problem.operands[result];
            self.values[value.index()].next = next;
            let tied = inputs
                .clone()
                .find(|&input| result == results.start && self.problem.operands[input].role == Role::Tied);
            let register = match tied {
                Some(input) => self.tie(index, value, input, read, reserved)?,
                None if role == Role::EarlyDef => self.obtain(index, value, !read & !reserved, 0)?,
                None => continue,
            };
            reserved |= bit(register);
            self.problem.operands[result].register = Some(register);
        }
        self.release(dying | overwritten);
        for result in results.clone() {
            let Operand { value, fixed, register, .. } = self.problem.operands[result];
            let register = register.or(fixed).or_else(|| {
                self.make_way(index, value, read | reserved | dying | overwritten);
                self.obtain(index, value, !reserved, dying & read)
            })?;
            reserved |= bit(register);
            self.problem.operands[result].register = Some(register);
            self.put(value, register);
            self.values[value.index()].is_saved = self.problem.values[value].is_resident;
            self.remember(value, register);
        }
        results.for_each(|result| self.settle(index, result));
        Some(())
    }

    /// Puts the moves so far before an instruction.
    fn commit(&mut self, index: usize, busy: Mask) {
        let transfer = self.take_transfer(busy);
        self.plan.in_blocks.extend(transfer.map(|transfer| (index, transfer)));
    }

    /// Copies a value to an empty register, before an instruction.
    fn fetch(&mut self, index: usize, value: Value, register: Register) {
        self.values[value.index()].is_saved |= self.at(value).registers == 0;
        self.add_move(value, self.place_of(value), Place::Register(register));
        self.commit(index, Mask::MAX);
        self.put(value, register);
    }

    /// Empties one of the `allowed` registers for a value, before an instruction.
    fn obtain(&mut self, index: usize, value: Value, allowed: Mask, liked: Mask) -> Option<Register> {
        self.take_free(value, allowed, liked).or_else(|| {
            let register =
                self.victim(allowed & self.problem.choices(value)).or_else(|| self.borrow(value, allowed))?;
            if self.occupied & bit(register) == 0 {
                return Some(register);
            }
            let victim = self.holder(register);
            if self.at(victim).registers == bit(register) {
                self.spill(
                    victim,
                    register,
                    self.problem.blocks[self.block].frequency,
                    Shortage::Pressure(index, value),
                );
                self.commit(index, Mask::MAX);
            }
            self.release(bit(register));
            Some(register)
        })
    }

    /// If a result is wanted in a register whose value must soon move to another anyway, moves that now.
    fn make_way(&mut self, index: usize, result: Value, busy: Mask) {
        let is_soon = |register: &Register| self.upcoming & !busy & bit(*register) != 0;
        let data = &self.problem.values[result];
        let Some(wanted) =
            data.wanted.filter(|own| data.home.is_none() && is_soon(own) && self.occupied & bit(*own) != 0)
        else {
            return;
        };
        let holder = self.holder(wanted);
        let is_free = |register: &Register| self.problem.choices(holder) & !self.occupied & bit(*register) != 0;
        if let Some(onward) = self.problem.values[holder].wanted.filter(is_soon).filter(is_free) {
            self.fetch(index, holder, onward);
            self.release(bit(wanted));
        }
    }

    /// Brings inputs that may be in any register into one. Returns those registers.
    fn load(&mut self, index: usize, inputs: Range<usize>) -> Option<Mask> {
        let mut read = 0;
        let mut is_complete = true;
        for operand in &mut self.problem.operands[inputs.clone()] {
            operand.register = lowest(self.values[operand.value.index()].registers);
            read |= operand.register.map_or(0, bit);
            is_complete = is_complete && operand.register.is_some();
        }
        for input in inputs.filter(|_| !is_complete) {
            let value = self.problem.operands[input].value;
            if self.at(value).registers == 0 {
                let register = self.obtain(index, value, !read, 0)?;
                self.fetch(index, value, register);
                read |= bit(register);
            }
            self.problem.operands[input].register = lowest(self.at(value).registers & read);
        }
        Some(read)
    }

    /// Finds a register that has a tied input, and that its result may overwrite. Leaves it empty.
    fn tie(&mut self, index: usize, result: Value, input: usize, read: Mask, reserved: Mask) -> Option<Register> {
        let Operand { value, next, .. } = self.problem.operands[input];
        let copies = self.at(value).registers & !reserved;
        let wish = self.preference(result).map_or(0, bit);
        let own = each(copies).filter(|&copy| next == NEVER || self.is_spare_copy(copy)).map(bit).sum();
        let register = lowest(prefer(own, wish)).or_else(|| {
            let register = self.obtain(index, result, !read & !reserved, 0)?;
            self.fetch(index, value, register);
            Some(register)
        })?;
        self.problem.operands[input].register = Some(register);
        self.release(bit(register));
        Some(register)
    }

    /// After an instruction: drops a result that nothing reads, or copies one to the home that it will need.
    fn settle(&mut self, index: usize, result: usize) {
        let Operand { value, next, .. } = self.problem.operands[result];
        if next == NEVER {
            self.release(self.at(value).registers);
        } else if index + 1 < self.problem.blocks[self.block].insts.end && !self.is_before_frame() {
            self.send_home(index + 1, value);
        }
    }

    /// Whether the code so far may yet run without a prologue, and so had best leave the homes alone.
    fn is_before_frame(&self) -> bool {
        self.block == 0 && self.problem.after_test.is_some()
    }

    pub fn send_home(&mut self, index: usize, value: Value) {
        let data = &self.problem.values[value];
        if let Some(home) = data.home.filter(|&home| data.crosses_warm_call && self.occupied & bit(home) == 0) {
            self.fetch(index, value, home);
        }
    }

    /// For a call, or an instruction with fixed registers: puts the inputs in place, and what must survive out of the
    /// way, all in one transfer. Returns the registers that it reads.
    fn arrange(&mut self, index: usize, inputs: Range<usize>, overwritten: Mask) -> Option<Mask> {
        let before = (self.holders, self.occupied);
        let mut read = 0;
        let mut displaced: SmallVec<[Value; 16]> =
            each(self.occupied & overwritten).map(|own| self.holder(own)).collect();
        for input in inputs.clone() {
            let Operand { value, fixed, next, .. } = self.problem.operands[input];
            self.values[value.index()].next = next;
            if let Some(register) = fixed {
                self.displace(value, register, &mut displaced);
                self.problem.operands[input].register = fixed;
                read |= bit(register);
            }
        }
        while let Some(value) = displaced.pop() {
            if self.at(value).next == NEVER || self.at(value).registers & !overwritten != 0 {
                continue;
            }
            let refuge = match self.problem.insts[index].is_call() {
                true => self.problem.values[value].home.filter(|&home| (overwritten | read) & bit(home) == 0),
                false => self.take_free(value, !overwritten & !read, 0),
            };
            refuge.inspect(|&register| self.displace(value, register, &mut displaced));
        }
        for input in
            inputs.filter(|&input| self.problem.operands[input].fixed.is_none()).collect::<SmallVec<[usize; 4]>>()
        {
            let Operand { value, role, .. } = self.problem.operands[input];
            let allowed = if role == Role::Use { Mask::MAX } else { !overwritten };
            let register = lowest(self.at(value).registers & allowed).or_else(|| {
                let allowed = allowed & !read;
                let register = self
                    .take_free(value, allowed, 0)
                    .or_else(|| self.victim(allowed & self.problem.choices(value)))
                    .or_else(|| self.borrow(value, allowed))?;
                self.displace(value, register, &mut displaced);
                Some(register)
            })?;
            self.problem.operands[input].register = Some(register);
            read |= bit(register);
        }
        self.catch_up(index, before, overwritten);
        Some(read)
    }

    fn displace(&mut self, value: Value, register: Register, displaced: &mut SmallVec<[Value; 16]>) {
        if self.at(value).registers & bit(register) == 0 {
            displaced.extend((self.occupied & bit(register) != 0).then(|| self.holder(register)));
            self.release(bit(register));
            self.put(value, register);
        }
    }

    /// Makes the moves that take the registers from what they held `before` to what they are said to hold now.
    fn catch_up(&mut self, index: usize, (holders, occupied): ([Value; 64], Mask), overwritten: Mask) {
        let held = |register: Register| holders[usize::from(register)];
        for (register, value) in each(occupied).map(|register| (register, held(register))) {
            if self.at(value).next != NEVER && self.at(value).registers & !overwritten == 0 {
                self.spill(value, register, self.problem.blocks[self.block].frequency, Shortage::Overwritten(index));
            }
        }
        for register in each(self.occupied) {
            let value = self.holder(register);
            if occupied & bit(register) == 0 || held(register) != value {
                let from =
                    each(occupied).find(|&source| held(source) == value).map_or(Place::Memory(value), Place::Register);
                self.values[value.index()].is_saved |= from == Place::Memory(value);
                self.add_move(value, from, Place::Register(register));
            }
        }
        self.commit(index, occupied | self.occupied);
    }
}
