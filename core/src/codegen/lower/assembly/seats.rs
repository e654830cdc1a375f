//! The registers of one statement. The allocator chooses them where it can. It knows only one tie, and no part of a
//! class, so otherwise they are all chosen here, and it moves values to them as it does for a call.

use crate::machine::{Context, RegisterIsa};
use crate::mir::{Constraint, Operand, PReg, Reg, RegSet};
use crate::prelude::*;

/// The most seats that the allocator is sure to find room for, beside what it must keep.
const MAX_FREE_SEATS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Allowed {
    Any,
    Among(RegSet),
    Exactly(PReg),
    /// An even register, and the one after it.
    Low,
    High,
}

/// One register, with the value that it starts with and the one that it ends with.
#[derive(Clone, Copy)]
pub struct Seat {
    pub class: u8,
    pub allowed: Allowed,
    pub input: Option<Reg>,
    pub output: Option<Reg>,
    pub is_early: bool,
}

impl Seat {
    fn is_tied(&self) -> bool {
        self.input.is_some() && self.output.is_some()
    }
}

/// Chooses a register for each seat. `None` if they run out, or if two need the same.
fn choose(cx: &Context, machine: &dyn RegisterIsa, seats: &[Seat], clobbered: RegSet) -> Option<Vec<PReg>> {
    let registers = machine.registers();
    let kept = registers.reserved_by(cx.func.features).with(RegSet::of(&[registers.frame_pointer]));
    let usable = registers.allocatable.without(kept).without(clobbered);
    let callee_saved = cx.abi.info().callee_saved;
    let mut order: Vec<usize> = (0..seats.len()).collect();
    order.order_by(|&index| match seats[index].allowed {
        Allowed::Exactly(_) => (0, index),
        Allowed::Among(_) => (1, index),
        Allowed::Low | Allowed::High => (2, index),
        Allowed::Any => (3, index),
    });
    let mut chosen = vec![registers.stack_pointer; seats.len()];
    // The registers that hold something when the statement starts, and when it ends.
    let [mut at_start, mut at_end] = [RegSet::default(); 2];
    for index in order {
        let seat = &seats[index];
        let lasts_from_start = seat.input.is_some() || seat.is_early;
        let when = |holds: bool, set: RegSet| if holds { set } else { RegSet::default() };
        let busy = when(lasts_from_start, at_start).with(when(seat.output.is_some(), at_end));
        let free = usable.without(busy);
        let next = |register: PReg| PReg::new(0, register.number() + 1);
        let suits = |&register: &PReg| match seat.allowed {
            Allowed::Among(set) => set.contains(register),
            Allowed::Low => register.number() % 2 == 0 && free.contains(next(register)),
            _ => true,
        };
        let candidates = free.iter().filter(|register| register.class() == seat.class).filter(suits);
        let register = match seat.allowed {
            // Clang marks an output as early even where an input names the same register.
            Allowed::Exactly(register) if seat.output.is_some() => {
                Some(register).filter(|&own| !at_end.contains(own))?
            }
            Allowed::Exactly(register) => {
                let holds_other = |(other, &own): (&Seat, &PReg)| {
                    own == register && other.input.is_some() && other.input != seat.input
                };
                Some(register).filter(|_| !seats.iter().zip(&chosen).any(holds_other))?
            }
            Allowed::High => next(chosen[index - 1]),
            _ => candidates.min_by_key(|&own| (at_start.with(at_end).contains(own), callee_saved.contains(own)))?,
        };
        chosen[index] = register;
        at_start = at_start.with(when(lasts_from_start, RegSet::of(&[register])));
        at_end = at_end.with(when(seat.output.is_some(), RegSet::of(&[register])));
    }
    Some(chosen)
}

/// The results and the inputs of the instruction, and where each seat is among them.
pub struct Seating {
    pub results: Vec<Operand>,
    pub inputs: Vec<Operand>,
    /// An index into `results`, or else into `inputs`.
    pub places: Vec<core::result::Result<usize, usize>>,
    /// Those of the clobbered registers that no output has.
    pub overwritten: RegSet,
}

pub fn arrange(cx: &Context, machine: &dyn RegisterIsa, seats: &[Seat], clobbered: RegSet) -> Result<Seating> {
    let first_output = seats.iter().position(|seat| seat.output.is_some());
    let is_plain = |(index, seat): (usize, &Seat)| {
        seat.allowed == Allowed::Any && (!seat.is_tied() || Some(index) == first_output && !seat.is_early)
    };
    let is_free = clobbered.count() == 0 && seats.len() <= MAX_FREE_SEATS && seats.iter().enumerate().all(is_plain);
    let too_many =
        || Diagnostic::new(Code::Invalid, "this assembly asks for more registers than there are, or for one twice");
    let chosen = if is_free { Vec::new() } else { choose(cx, machine, seats, clobbered).ok_or_else(too_many)? };
    let mut seating = Seating { results: Vec::new(), inputs: Vec::new(), places: Vec::new(), overwritten: clobbered };
    for (index, seat) in seats.iter().enumerate() {
        let fixed = chosen.get(index).map(|&register| Constraint::Fixed(register));
        seating.places.push(if seat.output.is_some() { Ok(seating.results.len()) } else { Err(seating.inputs.len()) });
        let of_output = fixed.unwrap_or(if seat.is_early { Constraint::Distinct } else { Constraint::Any });
        let of_input = fixed.unwrap_or(if seat.is_tied() { Constraint::Tied } else { Constraint::Any });
        seating.results.extend(seat.output.map(|output| Operand::Def(output, of_output)));
        seating.inputs.extend(seat.input.map(|input| Operand::Use(input, of_input)));
        if let Some(&register) = chosen.get(index).filter(|_| seat.output.is_some()) {
            seating.overwritten = seating.overwritten.without(RegSet::of(&[register]));
        }
    }
    Ok(seating)
}
