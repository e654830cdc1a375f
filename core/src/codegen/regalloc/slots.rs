//! Gives each spilled value a stack slot, and decides where it is stored.
//!
//! A family shares one slot as far as its members are never live together, so that a phi in memory costs no move.
//! Unrelated values share one if the whole of one's life comes before the other's.

use super::homes::Homes;
use super::liveness::Liveness;
use super::plan::{Place, Plan};
use super::problem::{NEVER, Problem, Value};
use super::setjmp::{Care, Setjmps};
use crate::prelude::*;
use alloc::collections::{BTreeMap, BinaryHeap};
use core::cmp::Reverse;
use core::ops::Range;

#[derive(Default)]
pub struct Slots {
    /// For each value; [`NEVER`] if it has none.
    numbers: Vec<u32>,
    /// For each value: whether one store right after its definition takes the place of all its spills.
    pub is_stored_once: Vec<bool>,
    /// The register class of each slot.
    pub classes: Vec<u8>,
    /// How many slots, from the first, are copied around each call that returns twice.
    pub copied: usize,
    /// How many such calls there are, if anything is spilled.
    pub setjmp_count: usize,
}

/// Values that will share a slot. Instruction `n` reads at `2n` and writes at `2n + 1`.
struct Tenancy {
    members: SmallVec<[Value; 2]>,
    span: Range<usize>,
}

impl Slots {
    pub fn assign(&mut self, problem: &Problem, liveness: &Liveness, homes: &Homes, plan: &Plan) {
        refill(&mut self.numbers, problem.values.len(), NEVER);
        refill(&mut self.is_stored_once, problem.values.len(), false);
        self.classes.clear();
        self.copied = 0;
        let mut spilled = Vec::new();
        for place in plan.moves.iter().flat_map(|step| [step.from, step.to]) {
            if let Place::Memory(value) = place
                && core::mem::replace(&mut self.numbers[value.index()], 0) == NEVER
            {
                spilled.push((homes.family(value), value));
            }
        }
        if spilled.is_empty() {
            return;
        }
        for &(_, value) in &spilled {
            let data = &problem.values[value];
            let cost = plan.spill_costs[value.index()];
            let block = &problem.blocks[data.block as usize];
            let can_be_stored = data.is_phi || data.inst as usize + 1 < block.insts.end;
            // One store is smaller than several, so it wins even if it runs somewhat more often.
            self.is_stored_once[value.index()] = can_be_stored && (data.is_resident || cost * 3.0 >= block.frequency);
        }
        // The busiest of a family get its slot. Positive floats order as their bits do.
        spilled.order_by_pair(|&(family, value)| {
            (family.as_u32(), !problem.blocks[problem.values[value].block as usize].frequency.to_bits())
        });
        let deaths = self.deaths(problem);
        let life = |value| life(problem, liveness, &deaths, value);
        let setjmps = Setjmps::find(problem);
        self.setjmp_count = setjmps.count();
        let mut copied = Vec::new();
        let mut ordinary = Vec::new();
        let mut alone = Vec::new();
        for (family, value) in spilled {
            match setjmps.care(problem, value, || life(value)) {
                Care::None => ordinary.push((family, value)),
                Care::Copied => copied.push((family, value)),
                Care::OwnSlot => alone.push(value),
            }
        }
        let tenancies = |values: &[(Value, Value)]| {
            let mut tenancies = Vec::new();
            for family in values.chunk_by(|a, b| a.0 == b.0) {
                house(family.iter().map(|member| member.1), life, &mut tenancies);
            }
            tenancies
        };
        self.share_out(problem, tenancies(&copied));
        self.copied = self.classes.len();
        self.share_out(problem, tenancies(&ordinary));
        for value in alone {
            self.numbers[value.index()] = self.add(problem.values[value].class);
        }
    }

    /// For each spilled value and each block in which it is read for the last time: that instruction.
    fn deaths(&self, problem: &Problem) -> HashMap<(Value, u32), usize> {
        let mut deaths = HashMap::default();
        for (block, data) in (0..).zip(&problem.blocks) {
            for index in data.insts.clone() {
                let last = problem.operands[problem.insts[index].operands()]
                    .iter()
                    .filter(|operand| operand.next == NEVER && !operand.is_def());
                deaths.extend(
                    last.filter(|operand| self.of(operand.value).is_some())
                        .map(|operand| ((operand.value, block), index)),
                );
            }
        }
        deaths
    }

    fn share_out(&mut self, problem: &Problem, mut tenancies: Vec<Tenancy>) {
        tenancies.order_by_pair(|tenancy| (0, tenancy.span.start as u32));
        let mut leases: [BinaryHeap<Reverse<(usize, u32)>>; 3] = Default::default();
        for Tenancy { members, span } in tenancies {
            let class = problem.values[members[0]].class;
            let leases = &mut leases[usize::from(class)];
            let has_ended = leases.peek().is_some_and(|lease| lease.0.0 <= span.start);
            let slot = has_ended.then(|| leases.pop()).flatten().map_or_else(|| self.add(class), |lease| lease.0.1);
            leases.push(Reverse((span.end, slot)));
            members.iter().for_each(|member| self.numbers[member.index()] = slot);
        }
    }

    pub fn add(&mut self, class: u8) -> u32 {
        self.classes.push(class);
        self.classes.len() as u32 - 1
    }

    pub fn of(&self, value: Value) -> Option<u32> {
        let slot = self.numbers[value.index()];
        (slot != NEVER).then_some(slot)
    }
}

/// Where a value is live, block by block.
fn life(
    problem: &Problem,
    liveness: &Liveness,
    deaths: &HashMap<(Value, u32), usize>,
    value: Value,
) -> Vec<Range<usize>> {
    let data = &problem.values[value];
    if data.is_resident {
        return core::iter::once(0..2 * problem.insts.len()).collect();
    }
    let end = |block: u32| {
        deaths.get(&(value, block)).map_or(2 * problem.blocks[block as usize].insts.end, |last| 2 * last + 1)
    };
    let through = liveness
        .of_value(value)
        .iter()
        .map(|live| 2 * problem.blocks[live.block as usize].insts.start..end(live.block));
    through.chain(core::iter::once(2 * data.inst as usize + usize::from(!data.is_phi)..end(data.block))).collect()
}

/// Puts as much of a family as can be in one tenancy, and each of the others in its own.
fn house(family: impl Iterator<Item = Value>, life: impl Fn(Value) -> Vec<Range<usize>>, tenancies: &mut Vec<Tenancy>) {
    let shared = tenancies.len();
    let mut taken = BTreeMap::new();
    let mut family = family.peekable();
    while let Some(value) = family.next() {
        let life = life(value);
        let span = life.iter().cloned().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
        let fits =
            life.iter().all(|part| taken.range(..part.end).next_back().is_none_or(|(_, &end)| end <= part.start));
        if fits && family.peek().is_some() {
            taken.extend(life.into_iter().map(|part| (part.start, part.end)));
        }
        match tenancies.get_mut(shared).filter(|_| fits) {
            Some(tenancy) => {
                tenancy.members.push(value);
                tenancy.span = tenancy.span.start.min(span.start)..tenancy.span.end.max(span.end);
            }
            None => tenancies.push(Tenancy { members: smallvec![value], span }),
        }
    }
}
