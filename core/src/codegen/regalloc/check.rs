//! Follows every value through the allocated code, to check that each instruction reads what it should.
//!
//! Each block is run from what it claims to start with, and each edge must then deliver its target's claims. So one
//! pass is a proof, and it trusts none of the analyses. What it sees on the way is the trace's chart of live ranges.

use super::listing::{Step, Stretch};
use super::problem::{Inst, NEVER, Operand, Role, Value};
use super::registers::{bit, each};
use super::{Allocator, Location};
use crate::prelude::*;

/// A value's time in one location. Step `n` reads at `2n` and writes at `2n + 1`.
#[derive(Clone, Copy)]
pub struct Stay {
    pub value: Value,
    pub location: Location,
    pub from: usize,
    pub to: usize,
}

type Checked = core::result::Result<(), &'static str>;

struct Checker<'c> {
    allocator: &'c Allocator,
    /// For each location, its entry in `stays`.
    contents: HashMap<Location, usize>,
    stays: Vec<Stay>,
}

/// On failure, gives the step and what is wrong there.
pub fn run(allocator: &Allocator) -> core::result::Result<Vec<Stay>, (usize, &'static str)> {
    let mut checker = Checker { allocator, contents: HashMap::default(), stays: Vec::new() };
    for stretches in allocator.listing.stretches.chunk_by(|a, b| a.block == b.block) {
        let own = &stretches[0];
        let edges = &stretches[1..];
        checker.contents = HashMap::default();
        checker.claims(own.block).for_each(|(location, value, _)| checker.write(location, value, 2 * own.steps.start));
        checker.follow(own)?;
        let at_end = checker.contents.clone();
        let fault_at = |step: usize| move |fault| (step - 1, fault);
        for &to in allocator.problem.successors(own.block) {
            match edges.binary_search_by_key(&Some(to as usize), |edge| edge.edge_to) {
                Err(_) => checker.arrive(own, to as usize).map_err(fault_at(own.steps.end))?,
                Ok(edge) => {
                    let edge = &edges[edge];
                    checker.resume(&at_end, own, edge);
                    checker.follow(edge)?;
                    checker.arrive(edge, to as usize).map_err(fault_at(edge.steps.end))?;
                    checker.contents.clone_from(&at_end);
                }
            }
        }
    }
    Ok(checker.stays)
}

impl<'c> Checker<'c> {
    /// Where a block expects each value, and for a phi its number.
    fn claims(&self, block: usize) -> impl Iterator<Item = (Location, Value, Option<usize>)> + use<'c> {
        let Allocator { problem, plan, slots, liveness, .. } = self.allocator;
        let held = plan.entry(block);
        let is_saved = move |value: Value| {
            slots.is_stored_once[value.index()] || held.iter().all(|own| own.value != value || own.is_saved)
        };
        let saved = liveness.live_in(block).iter().map(|live| live.value).filter(move |&value| is_saved(value));
        let phis = problem.operands[problem.blocks[block].phis.clone()].iter().enumerate();
        let phis = phis.filter(|(_, phi)| phi.next != NEVER || problem.values[phi.value].is_resident).filter_map(
            |(number, phi)| {
                Some((
                    phi.register.map(Location::Register).or(slots.of(phi.value).map(Location::Slot))?,
                    phi.value,
                    Some(number),
                ))
            },
        );
        let in_registers = held.iter().map(|own| (Location::Register(own.register), own.value, None));
        in_registers.chain(saved.filter_map(|value| Some((Location::Slot(slots.of(value)?), value, None)))).chain(phis)
    }

    fn write(&mut self, location: Location, value: Value, at: usize) {
        self.contents.insert(location, self.stays.len());
        self.stays.push(Stay { value, location, from: at, to: at + at % 2 });
    }

    fn read(&mut self, location: Location, value: Value, until: usize) -> Checked {
        let data = &self.allocator.problem.values[value];
        let own_slot = self.allocator.slots.of(value).map(Location::Slot);
        match self.contents.get(&location).map(|&stay| &mut self.stays[stay]) {
            Some(stay) if stay.value == value => stay.to = until,
            // A resident value has a slot to itself.
            None if data.is_resident && own_slot == Some(location) => {}
            _ if data.is_undefined => {}
            _ => return Err("a value is not where it is read"),
        }
        Ok(())
    }

    /// Starts the block on an edge with what its source left.
    fn resume(&mut self, at_end: &HashMap<Location, usize>, source: &Stretch, edge: &Stretch) {
        let mut stays: Vec<usize> = at_end.values().copied().collect();
        stays.order_by_pair(|&stay| (0, stay as u32));
        let steps = &self.allocator.listing.steps[edge.steps.clone()];
        let source_of = |&step: &Step| if let Step::Move(_, from, _) = step { Some(from) } else { None };
        let read: HashSet<Location> = steps.iter().filter_map(source_of).collect();
        for stay in stays {
            let Stay { value, location, .. } = self.stays[stay];
            if read.contains(&location) {
                self.stays[stay].to = 2 * source.steps.end;
            }
            self.write(location, value, 2 * edge.steps.start);
        }
    }

    fn arrive(&mut self, from: &Stretch, to: usize) -> Checked {
        let arguments = self.allocator.problem.arguments(from.block);
        self.claims(to).try_for_each(|(location, value, phi)| {
            self.read(location, phi.map_or(value, |phi| arguments[phi].value), 2 * from.steps.end)
        })
    }

    fn follow(&mut self, stretch: &Stretch) -> core::result::Result<(), (usize, &'static str)> {
        stretch.steps.clone().try_for_each(|step| self.step(step).map_err(|fault| (step, fault)))
    }

    fn step(&mut self, step: usize) -> Checked {
        match self.allocator.listing.steps[step] {
            Step::Inst(index) => return self.instruction(step, &self.allocator.problem.insts[index]),
            Step::Move(Some(value), from, to) => {
                self.read(from, value, 2 * step + 1)?;
                self.write(to, value, 2 * step + 1);
            }
            Step::Move(None, from, to) => match self.contents.get(&from).map(|&stay| self.stays[stay].value) {
                Some(value) => self.write(to, value, 2 * step + 1),
                None => _ = self.contents.remove(&to),
            },
        }
        Ok(())
    }

    fn instruction(&mut self, step: usize, inst: &Inst) -> Checked {
        let problem = &self.allocator.problem;
        let operands = || problem.operands[inst.operands()].iter().filter(|operand| operand.role != Role::Argument);
        let with = |roles: &[Role]| {
            operands()
                .filter(|own| roles.contains(&own.role))
                .filter_map(|own| own.register)
                .fold(0, |all, own| all | bit(own))
        };
        let written = with(&[Role::Def, Role::EarlyDef]);
        let overwritten = problem.overwritten(inst);
        let is_placed = |own: &Operand| {
            let withheld = problem.file.withheld[usize::from(problem.values[own.value].class)];
            own.register.is_some_and(|register| {
                own.fixed
                    .map_or((problem.choices(own.value) | withheld) & bit(register) != 0, |fixed| fixed == register)
                    || !own.is_def() && own.fixed.is_none()
                    || with(&[Role::Tied]) == bit(register)
            })
        };
        let is_sound = operands().all(is_placed)
            && written.count_ones() as usize == operands().filter(|own| own.is_def()).count()
            && operands()
                .all(|own| own.role != Role::Tied || own.register == problem.operands[inst.operands().start].register)
            && with(&[Role::EarlyDef]) & with(&[Role::Use, Role::LateUse]) == 0
            && with(&[Role::LateUse]) & (written | overwritten) == 0;
        if !is_sound {
            return Err("the registers break a constraint");
        }
        let located = || operands().filter_map(|own| Some((own, Location::Register(own.register?))));
        located()
            .filter(|own| !own.0.is_def())
            .try_for_each(|(own, location)| self.read(location, own.value, 2 * step + 1))?;
        each(overwritten).for_each(|register| _ = self.contents.remove(&Location::Register(register)));
        located()
            .filter(|own| own.0.is_def())
            .for_each(|(own, location)| self.write(location, own.value, 2 * step + 1));
        Ok(())
    }
}
