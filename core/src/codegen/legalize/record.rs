//! While tracing: gives each instruction that an expansion builds, and that is rewritten in turn, a line of its own.
//!
//! What a value is called is only known once the input's instruction is done, as its last replacement takes its name.
//! So the attempts are collected until then.

use super::{Legalizer, reasons};
use crate::mir::{Block, Form, G, Inst, InstRef, Operand, Reg, TEMPORARY};
use crate::prelude::*;
use crate::trace::{Draft, Interim, Origin};

/// One instruction that the legalizer was given, by the input or by an expansion.
pub struct Attempt {
    inst: Inst,
    operands: Vec<Operand>,
    /// What it was made from, and the origin of the steps about it.
    from: Origin,
    subject: Origin,
    /// `None` for the input's own.
    interim: Option<Interim>,
    /// Where the code for it starts and ends.
    start: (Block, usize),
    end: (Block, usize),
    outcome: Outcome,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Kept,
    Explained,
    /// Rewritten by code that logs no step.
    Silent,
}

impl Attempt {
    fn inst(&self) -> InstRef<'_> {
        InstRef { inst: self.inst, operands: &self.operands }
    }

    fn has_code(&self) -> bool {
        self.start != self.end
    }
}

impl Legalizer<'_> {
    /// Returns the attempt's number.
    #[cold]
    pub(super) fn begin_attempt(&mut self, inst: InstRef) -> usize {
        if self.depth == 0 {
            self.func.names.work_towards(inst.results().next());
        }
        let from = self.origin;
        let interim = (self.depth > 0).then(|| self.cx.recorder.interim(from));
        self.origin = interim.map_or(from, |own| own.1);
        let start = self.func.code.end();
        self.attempts.push(Attempt {
            inst: inst.inst,
            operands: inst.operands.to_vec(),
            from,
            subject: self.cx.origin,
            interim: interim.map(|own| own.0),
            start,
            end: start,
            outcome: Outcome::Silent,
        });
        self.attempts.len() - 1
    }

    #[cold]
    pub(super) fn end_attempt(&mut self, number: usize) {
        let is_last = number + 1 == self.attempts.len();
        let attempt = &mut self.attempts[number];
        attempt.end = self.cx.func.code.end();
        if self.cx.origin != attempt.subject {
            attempt.outcome = Outcome::Explained;
        } else if is_last && attempt.has_code() {
            attempt.outcome = Outcome::Kept;
        }
    }

    /// The value that stands for another, or the one that has its parts.
    fn stand_in(&self, mut value: Reg) -> Reg {
        loop {
            value = self.func.resolve(value);
            match self.recorded_parts(value) {
                &[only] if only != value => value = only,
                _ => return value,
            }
        }
    }

    /// Lets a result and its stand-in go by one name, and names the parts after it.
    fn pass_name_on(&self, result: Reg, base: &str) {
        let names = &self.func.names;
        let own = self.stand_in(result);
        if self.func.is_floating(own) {
            return names.derive(result, base);
        }
        names.share(result, own);
        names.derive(own, base);
        names.share(result, own);
        names.share(own, self.func.resolve(result));
        let parts = self.recorded_parts(own);
        let whole = names.of(own);
        for (index, &part) in parts.iter().enumerate() {
            if !self.func.is_floating(self.stand_in(part)) {
                names.derive_part(self.stand_in(part), &whole, index, parts.len());
            }
        }
    }

    /// Whether readers can go on calling a result what they did.
    fn keeps_name(&self, result: Reg) -> bool {
        let own = self.stand_in(result);
        let names = &self.func.names;
        !self.func.is_floating(own) && self.recorded_parts(own).is_empty() && names.of(own) == names.of(result)
    }

    /// Ends the record of one of the input's instructions, before which there were `first_value` values.
    #[cold]
    pub(super) fn record_attempts(&mut self, input: InstRef, first_value: usize) {
        let attempts = core::mem::take(&mut self.attempts);
        let base = input.results().next().map_or(TEMPORARY.to_owned(), |result| self.func.names.of(result));
        let is_constant = |result: Reg| self.func.is_floating(self.stand_in(result));
        let nested = attempts.iter().flat_map(|attempt| attempt.inst().results()).filter(|&own| !is_constant(own));
        let inputs = attempts.iter().flat_map(|attempt| attempt.inst().args()).filter(|&own| !is_constant(own));
        // A sentence may have named an input already, and then its stand-in must go by that name.
        let named = inputs.clone().filter(|&own| own.index() >= first_value && self.func.names.known(own).is_some());
        let named: Vec<Reg> = named.collect();
        input.results().chain(named).chain(nested).chain(inputs).for_each(|own| self.pass_name_on(own, &base));
        self.func.name_new_values(first_value, &base);
        self.func.names.work_towards(None);
        let mut bridged = HashSet::default();
        for attempt in attempts.iter().filter(|attempt| attempt.outcome != Outcome::Kept) {
            if let Some(interim) = attempt.interim {
                let is_plain = |own: Reg| self.keeps_name_or_is_constant(own);
                if attempt.outcome == Outcome::Silent && attempt.inst().results().all(is_plain) {
                    continue;
                }
                let draft = self.draft(attempt);
                self.cx.recorder.show_interim(interim, attempt.start.1, draft);
            }
            if attempt.outcome == Outcome::Silent {
                self.origin = attempt.subject;
                let parts: Vec<Reg> = attempt.inst().results().take(1).flat_map(|own| self.stand_ins(own)).collect();
                reasons::explain_rewrite(self.cx, attempt.inst(), &parts, attempt.has_code());
            }
            self.offer_bridges(attempt, first_value, &mut bridged);
        }
    }

    fn keeps_name_or_is_constant(&self, result: Reg) -> bool {
        self.func.is_floating(self.stand_in(result)) || self.keeps_name(result)
    }

    /// What the code has in a value's place.
    fn stand_ins(&self, value: Reg) -> Vec<Reg> {
        match self.recorded_parts(self.stand_in(value)) {
            [] => vec![self.stand_in(value)],
            parts => parts.iter().map(|&part| self.stand_in(part)).collect(),
        }
    }

    /// An instruction that makes no code needs none: it stays until its readers have gone.
    fn offer_bridges(&mut self, attempt: &Attempt, first_value: usize, bridged: &mut HashSet<String>) {
        let inst = attempt.inst();
        let is_split = |value: &Reg| !self.recorded_parts(self.stand_in(*value)).is_empty();
        let inputs = inst.args().filter(|input| input.index() >= first_value).filter(is_split);
        let needs_bridge = |result: &Reg| match is_split(result) {
            true => inst.op != G::Merge,
            false => attempt.has_code() && !self.keeps_name(*result),
        };
        let results = inst.results().filter(needs_bridge).map(|result| (result, attempt.end));
        let values: Vec<_> = inputs.map(|input| (input, attempt.start)).chain(results).collect();
        for (value, place) in values {
            let name = self.func.names.of(value);
            if bridged.insert(name.clone()) {
                let parts = self.stand_ins(value);
                self.cx.offer_bridge(name, &parts, attempt.subject, place);
            }
        }
    }

    fn draft(&self, attempt: &Attempt) -> Draft {
        let mut operands = attempt.operands.clone();
        for operand in &mut operands {
            operand.map_uses(|input| match self.stand_in(input) {
                constant if self.func.is_floating(constant) => constant,
                _ => input,
            });
        }
        let inst = InstRef { inst: attempt.inst, operands: &operands };
        Draft {
            origin: attempt.from,
            block: attempt.start.0.to_string(),
            text: self.show_inst(inst, false),
            facts: self.facts(inst, Form::Generic),
            encoding: None,
        }
    }
}
