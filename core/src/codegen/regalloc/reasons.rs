//! Why each value is where it is, for the trace.
//!
//! The walk notes only why it spills. The rest is read off the finished listing, so that a sentence which promises
//! that no copy is needed has looked for one.

use super::listing::{Step, Stretch};
use super::plan::Shortage;
use super::problem::{NEVER, Operand, Problem, Role, Value};
use super::registers::{Register, bit};
use super::{ASSIGN, Allocator, COPY, Location, PHI, RELOAD, SPILL};
use crate::machine::Context;
use crate::mir::{Def, G, InstFlags, InstRef, Sequence};
use crate::prelude::*;
use crate::trace::wording::{counted, paragraph, quoted, series};
use crate::trace::{Origin, Rule, explain, routine};

/// How many heirs are followed to find who wants a register.
const MAX_HEIRS: usize = 6;

/// What a move comes just before.
#[derive(Clone, Copy)]
pub enum Occasion {
    Inst(usize),
    /// From the first block to the second.
    Edge(usize, usize),
}

pub struct Reasons<'a> {
    allocator: &'a Allocator,
    problem: &'a Problem,
    /// Its operands are in the function's code.
    input: &'a Sequence,
    /// The registers that each value is copied or reloaded into, somewhere.
    moved_into: HashSet<(Value, Register)>,
    /// The first instruction that must have a value in a register.
    demands: HashMap<(Value, Register), usize>,
    /// The register that each value is made in.
    births: HashMap<Value, Register>,
    shortages: HashMap<Value, Vec<Shortage>>,
}

impl<'a> Reasons<'a> {
    pub fn new(allocator: &'a Allocator, input: &'a Sequence) -> Self {
        let problem = &allocator.problem;
        let target = |step: &Step| match *step {
            Step::Move(Some(value), _, Location::Register(to)) => Some((value, to)),
            _ => None,
        };
        let mut demands = HashMap::default();
        for (index, inst) in problem.insts.iter().enumerate() {
            for operand in problem.operands[inst.operands()].iter().filter(|operand| !operand.is_def()) {
                operand.fixed.inspect(|&fixed| _ = demands.try_insert((operand.value, fixed), index));
            }
        }
        let mut shortages = HashMap::<Value, Vec<Shortage>>::default();
        allocator.plan.shortages.iter().for_each(|&(value, why)| shortages.entry(value).or_default().push(why));
        let results = problem.operands.iter().filter(|operand| operand.is_def());
        Self {
            allocator,
            problem,
            input,
            moved_into: allocator.listing.steps.iter().filter_map(target).collect(),
            demands,
            births: results.filter_map(|result| Some((result.value, result.register?))).collect(),
            shortages,
        }
    }

    /// For each step of a stretch, what comes next besides moves.
    pub fn occasions(&self, stretch: &Stretch) -> Vec<Occasion> {
        let block = &self.problem.blocks[stretch.block];
        let onward = stretch.edge_to.or(self.problem.successors(stretch.block).first().map(|&to| to as usize));
        let edge = Occasion::Edge(stretch.block, onward.unwrap_or(stretch.block));
        let mut next = edge;
        let occasion = |step: &Step| {
            if let Step::Inst(index) = *step {
                next = if block.jumps && index + 1 == block.insts.end { edge } else { Occasion::Inst(index) };
            }
            next
        };
        let mut all: Vec<Occasion> =
            self.allocator.listing.steps[stretch.steps.clone()].iter().rev().map(occasion).collect();
        all.reverse();
        all
    }

    fn name(&self, cx: &Context, value: Value) -> String {
        cx.mention(self.problem.values[value].name)
    }

    fn register(&self, cx: &Context, register: Register) -> String {
        cx.mention(self.problem.file.physical(register).reg())
    }

    fn operands(&self, index: usize) -> &'a [Operand] {
        &self.problem.operands[self.problem.insts[index].operands()]
    }

    fn definition(&self, cx: &Context, value: Value) -> Origin {
        match cx.func.def(self.problem.values[value].name) {
            Def::Inst(index) => self.input.insts[index as usize].origin,
            _ => cx.origin,
        }
    }

    /// An instruction as the subject or object of a clause.
    fn instruction(&self, cx: &Context, index: usize) -> String {
        let inst = self.input.insts[self.problem.insts[index].source as usize];
        match inst.op {
            _ if inst.flags.contains(InstFlags::CALL) => "the call".to_owned(),
            _ if inst.flags.contains(InstFlags::RETURN) => "the return".to_owned(),
            G::Machine => {
                format!("the {}", quoted(cx.mnemonic(InstRef { inst, operands: cx.func.code.operands(&inst) })))
            }
            _ => "the next instruction".to_owned(),
        }
    }

    /// Who finds a value, or one that takes its register over in place, just where they need it.
    fn beneficiary(&self, cx: &Context, value: Value, register: Register) -> Option<String> {
        let heirs = core::iter::successors(Some(value), |&own| self.problem.values[own].heir).take(MAX_HEIRS);
        let stays =
            |own: &Value| self.births.get(own) == Some(&register) && !self.moved_into.contains(&(*own, register));
        heirs.take_while(stays).find_map(|own| match self.demands.get(&(own, register)) {
            _ if own != value && self.problem.values[own].is_phi => {
                Some(format!("the phi {} has it", self.name(cx, own)))
            }
            Some(&index) if own == value => Some(format!("{} needs it", self.instruction(cx, index))),
            Some(&index) => Some(format!(
                "{} needs {}, which is made from it in place",
                self.instruction(cx, index),
                self.name(cx, own)
            )),
            None => None,
        })
    }

    /// `None` if there was nothing to choose.
    fn choice(&self, cx: &Context, index: usize, result: &Operand) -> Option<String> {
        let register = result.register?;
        let name = self.name(cx, result.value);
        let place = self.register(cx, register);
        let maker = self.instruction(cx, index);
        let predecessor = self.operands(index).iter().find(|input| !input.is_def() && input.register == Some(register));
        let data = &self.problem.values[result.value];
        if result.fixed.is_some() {
            need(result.next != NEVER && !self.problem.insts[index].is_call())?;
            return Some(format!("There is no choice for {name}: {maker} always writes it to {place}."));
        }
        Some(match (predecessor, self.beneficiary(cx, result.value, register)) {
            (Some(input), _) if input.role == Role::Tied => {
                let what = if input.next == NEVER { "whose last use this is" } else { "which lives on elsewhere" };
                format!(
                    "{name} must take {place} from {}, {what}, as {maker} overwrites that input.",
                    self.name(cx, input.value)
                )
            }
            _ if data.home == Some(register) => {
                format!("{name} is still needed after a call, so it is made in {place}, which calls preserve.")
            }
            (_, Some(who)) => format!("{name} is made in {place} because that is where {who}, which saves a copy."),
            (Some(input), None) if input.next == NEVER => {
                format!(
                    "{name} can have {place}, as this is the last use of {}, which was there.",
                    self.name(cx, input.value)
                )
            }
            _ if self.problem.file.callee_saved & bit(register) != 0 => {
                format!("{name} takes {place}, which is free here. Callers expect it back, so the prologue saves it.")
            }
            _ => format!(
                "{name} takes {place}: it is free here, and callers do not expect it back, so it costs no save."
            ),
        })
    }

    #[cold]
    #[inline(never)]
    pub fn explain_instruction(&self, cx: &mut Context, index: usize, op: G) {
        let results = || self.operands(index).iter().take_while(|operand| operand.is_def());
        let plain = |result: &Operand| {
            Some(format!("{} is in {}", self.name(cx, result.value), self.register(cx, result.register?)))
        };
        let places = series(results().filter_map(plain));
        match (op, paragraph(results().filter_map(|result| self.choice(cx, index, result)))) {
            (G::Arguments, _) => {
                routine!(cx, ASSIGN, "The caller has put any arguments in place, so this needs no instruction.")
            }
            (G::ImplicitDef, _) => {
                routine!(cx, ASSIGN, "Whatever the register holds will do, so this needs no instruction.")
            }
            (G::Barrier, _) => {
                routine!(cx, ASSIGN, "The barrier has kept the compiler in order, and needs no instruction.")
            }
            _ if places.is_empty() => {}
            (_, reasons) if reasons.is_empty() => routine!(cx, ASSIGN, "From here, {places}."),
            (_, reasons) => explain!(cx, ASSIGN, "{reasons}"),
        }
    }

    pub fn explain_phis(&self, cx: &mut Context, block: usize) {
        let problem = self.problem;
        for (place, phi) in problem.operands[problem.blocks[block].phis.clone()].iter().enumerate() {
            cx.origin = self.definition(cx, phi.value);
            let name = self.name(cx, phi.value);
            let Some(register) = phi.register else {
                match phi.next {
                    NEVER => routine!(cx, PHI, "Nothing reads {name}, so it needs no place."),
                    _ => explain!(
                        cx,
                        PHI,
                        "Machines have no phi. {name} is not read soon enough to be worth a register here, so each \
                         way in leaves it in its spill slot."
                    ),
                }
                continue;
            };
            let needs_move = |&from: &usize| {
                let input = problem.arguments(from)[place].value;
                let is_there =
                    self.allocator.plan.exit(from).iter().any(|own| (own.value, own.register) == (input, register));
                !is_there && !problem.values[input].is_undefined
            };
            let sources = problem.predecessors(block).iter().map(|&from| from as usize).filter(needs_move);
            let outcome = match series(sources.map(|from| problem.blocks[from].name.to_string())) {
                sources if sources.is_empty() => {
                    "every way in has its input there already, so it costs nothing".to_owned()
                }
                sources => format!("its input is moved there on the way from {sources}"),
            };
            explain!(cx, PHI, "Machines have no phi. {name} lives in {}, and {outcome}.", self.register(cx, register));
        }
    }

    /// The phi that gets a value, in this place, on an edge.
    fn phi_fed(&self, occasion: Occasion, value: Value, to: Location) -> Option<Value> {
        let Occasion::Edge(from, block) = occasion else { return None };
        let phis = self.problem.operands[self.problem.blocks[block].phis.clone()].iter();
        let place = |phi: &Operand| {
            phi.register.map(Location::Register).or(self.allocator.slots.of(phi.value).map(Location::Slot))
        };
        let mut pairs = phis.zip(self.problem.arguments(from));
        pairs.find(|(phi, input)| input.value == value && place(phi) == Some(to)).map(|(phi, _)| phi.value)
    }

    /// Why a value must get to a register, as a clause.
    fn purpose(&self, cx: &Context, occasion: Occasion, value: Value, to: Register) -> Option<String> {
        let place = self.register(cx, to);
        let index = match occasion {
            Occasion::Inst(index) => index,
            Occasion::Edge(_, block) => {
                if let Some(phi) = self.phi_fed(occasion, value, Location::Register(to)) {
                    return Some(format!(
                        "On this edge it becomes the phi {}, which lives in {place}",
                        self.name(cx, phi)
                    ));
                }
                need(self.allocator.plan.entry(block).iter().any(|own| (own.value, own.register) == (value, to)))?;
                return Some(format!(
                    "All ways into {} must agree, and that starts with it in {place}",
                    self.problem.blocks[block].name
                ));
            }
        };
        let input =
            self.operands(index).iter().find(|own| !own.is_def() && (own.value, own.register) == (value, Some(to)))?;
        let reader = self.instruction(cx, index);
        Some(match input.role {
            _ if input.fixed.is_some() => format!("It must be in {place} for {reader}"),
            Role::Tied if input.next != NEVER => {
                format!("It is read again later, and {reader} will overwrite its input")
            }
            _ if self.problem.values[value].home == Some(to) => {
                format!("It is an input of {reader}, and still needed after a call, which preserves {place}")
            }
            _ => format!("It is an input of {reader}"),
        })
    }

    fn copy(&self, cx: &Context, occasion: Occasion, value: Value, from: Register, to: Register) -> String {
        let name = self.name(cx, value);
        let old = self.register(cx, from);
        let new = self.register(cx, to);
        let data = &self.problem.values[value];
        let reason = self.purpose(cx, occasion, value, to).unwrap_or_else(|| match occasion {
            _ if data.home == Some(to) => format!("It is still needed after a call, and calls preserve {new}"),
            Occasion::Inst(index) if self.claims(index, from) => {
                format!("It is read again later, and {} takes {old}", self.instruction(cx, index))
            }
            _ if let Some(&index) = self.demands.get(&(value, to)) => {
                format!("It must be there for {} anyway, and going now frees {old}", self.instruction(cx, index))
            }
            _ => format!("That sets it aside, as {old} is about to be written"),
        });
        format!("{name} is copied from {old} to {new}. {reason}.")
    }

    fn claims(&self, index: usize, register: Register) -> bool {
        let inst = &self.problem.insts[index];
        (inst.fixed | self.problem.overwritten(inst)) & bit(register) != 0
    }

    fn shortage(&self, cx: &Context, value: Value, shortage: Shortage) -> String {
        let choices = self.problem.choices(value);
        match shortage {
            Shortage::Pressure(index, rival) => format!(
                "All {} are taken when {} needs one for {}, and this value can best wait for its next use",
                counted(choices.count_ones(), "register"),
                self.instruction(cx, index),
                self.name(cx, rival)
            ),
            Shortage::Overwritten(index) if !self.problem.insts[index].is_call() => {
                format!("Its register is needed for {}, and no other is free", self.instruction(cx, index))
            }
            Shortage::Overwritten(_) => match (choices & self.problem.file.preserved).count_ones() {
                0 => "It is needed after a call, which may overwrite every register that it could be in".to_owned(),
                _ if !self.problem.values[value].crosses_warm_call => {
                    "It is needed after a call that is too rare to be worth a register which calls preserve".to_owned()
                }
                count => format!(
                    "It is needed after a call, and other values have the {} that calls preserve",
                    counted(count, "register")
                ),
            },
            Shortage::Edge(block) => {
                format!("It is not read soon enough in {} to keep a register there", self.problem.blocks[block].name)
            }
        }
    }

    fn spill(&self, cx: &Context, occasion: Occasion, value: Value, to: Location) -> String {
        if let Some(phi) = self.phi_fed(occasion, value, to) {
            return format!("On this edge it becomes the phi {}, which starts in memory.", self.name(cx, phi));
        }
        let is_now = |shortage: &&Shortage| match (**shortage, occasion) {
            (Shortage::Pressure(index, _) | Shortage::Overwritten(index), Occasion::Inst(next)) => index == next,
            (Shortage::Edge(block), Occasion::Edge(_, next)) => block == next,
            _ => false,
        };
        let all = self.shortages.get(&value).map_or(&[][..], Vec::as_slice);
        let is_own_slot = self.allocator.slots.of(value).map(Location::Slot) == Some(to);
        match (all.iter().find(is_now), all.first()) {
            _ if !is_own_slot => {
                "That sets it aside, as no register is free while the others change places.".to_owned()
            }
            _ if self.problem.values[value].is_resident => {
                "The function is too large to follow it in registers between blocks.".to_owned()
            }
            (Some(&shortage), _) => format!("{}.", self.shortage(cx, value, shortage)),
            (None, Some(&shortage)) => format!(
                "{}. That is further on, but one store where it is made serves every path.",
                self.shortage(cx, value, shortage)
            ),
            (None, None) => "A later block looks for it there.".to_owned(),
        }
    }

    /// `slot` names a spill slot.
    pub fn explain_move(
        &self,
        cx: &mut Context,
        occasion: Occasion,
        step: Step,
        slot: impl Fn(&Context, u32) -> String,
    ) {
        let Step::Move(value, from, to) = step else { return };
        let (cause, rule): (_, &'static Rule) = match (from, to) {
            (Location::Slot(_), _) => ("reload", &RELOAD),
            (_, Location::Slot(_)) => ("spill", &SPILL),
            _ => ("copy", &COPY),
        };
        let Some(value) = value else {
            cx.origin = cx.recorder.cause(cause, cx.origin);
            return explain!(cx, *rule, "A move between two slots needs a register, so one is borrowed and put back.");
        };
        let name = self.name(cx, value);
        let sentence = match (from, to) {
            (Location::Register(from), Location::Register(to)) => self.copy(cx, occasion, value, from, to),
            (Location::Register(from), Location::Slot(number)) => {
                let reason = self.spill(cx, occasion, value, to);
                format!("{name} is spilled from {} to `{}`. {reason}", self.register(cx, from), slot(cx, number))
            }
            (Location::Slot(number), Location::Register(to)) => {
                let reason =
                    self.purpose(cx, occasion, value, to).map_or(String::new(), |clause| format!(" {clause}."));
                format!("{name} comes back from `{}` to {}.{reason}", slot(cx, number), self.register(cx, to))
            }
            _ => return,
        };
        let mut served = self.definition(cx, value);
        if let Some(phi) = self.phi_fed(occasion, value, to) {
            let phi = self.definition(cx, phi);
            served = cx.recorder.join(served, phi);
        }
        cx.origin = cx.recorder.cause_for(cause, served);
        explain!(cx, *rule, "{sentence}");
    }

    /// The names of the values that each spill slot holds in turn.
    pub fn tenants(&self, cx: &Context) -> Vec<Vec<String>> {
        let mut tenants = vec![Vec::new(); self.allocator.slots.classes.len()];
        for (value, data) in &self.problem.values {
            self.allocator.slots.of(value).inspect(|&slot| tenants[slot as usize].push(cx.func.names.of(data.name)));
        }
        tenants
    }
}
