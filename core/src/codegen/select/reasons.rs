//! Why a pattern won: the reason that its family has, what it takes in, and what the next best would cost.

use crate::machine::patterns::table::Pattern;
use crate::machine::patterns::{Match, Surroundings, UNBOUND};
use crate::machine::{Context, noun};
use crate::mir::{Fact, G, Inst, InstRef, Operand, Reg};
use crate::prelude::*;
use crate::trace::wording::{counted, paragraph, quoted, series};

/// A pattern that matches, with what it would leave to be done.
pub struct Candidate<'a> {
    pattern: &'static Pattern,
    condition: Option<&'static Pattern>,
    /// Besides the root, in their order.
    absorbed: Vec<InstRef<'a>>,
    /// How many constants it needs made by other instructions.
    constants: usize,
}

impl<'a> Candidate<'a> {
    pub fn new(search: &Match, around: Surroundings<'a>, pattern: &'static Pattern, bindings: &[Operand]) -> Self {
        let mut absorbed: Vec<Inst> = search.covered.clone();
        absorbed.retain(|inst| inst.origin != search.root.origin);
        absorbed.order_by(|inst| u32::from(inst.origin));
        absorbed.dedup_by_key(|inst| inst.origin);
        let read = pattern.read.iter().filter_map(|&variable| bindings[usize::from(variable)].reg());
        Self {
            pattern,
            condition: search.condition.as_ref().map(|found| found.pattern),
            absorbed: absorbed
                .into_iter()
                .map(|inst| InstRef { inst, operands: around.code.operands(&inst) })
                .collect(),
            constants: read.filter(|&reg| reg.physical().is_none() && search.cx.func.is_floating(reg)).count(),
        }
    }

    fn instructions(&self) -> impl Iterator<Item = Inst> {
        self.condition.into_iter().chain([self.pattern]).flat_map(|own| own.outputs).filter_map(|output| output.inst)
    }

    /// What becomes of a comparison whose answer goes by the flags, and the other instructions that are taken in.
    fn absorption(&self, cx: &Context, root: InstRef, around: Surroundings) -> [String; 2] {
        let result = |inst: &InstRef| inst.results().last();
        let is_private = |inst: &&InstRef| result(inst).is_some_and(|value| around.uses[value.index()].all == 1);
        let name = |inst: &InstRef| result(inst).map(|value| cx.mention(value)).unwrap_or_default();
        let is_condition =
            |inst: &&InstRef| self.condition.is_some() && root.args().any(|arg| Some(arg) == result(inst));
        let is_comparison =
            |inst: &&InstRef| matches!(inst.op, G::ICmp | G::FCmp | G::ICmpPair) || inst.op.has(Fact::CHECKED);
        let (flags, others): (Vec<&InstRef>, Vec<&InstRef>) =
            self.absorbed.iter().partition(|inst| is_condition(inst) && is_comparison(inst));
        let user = noun(root.op);
        let flags = flags.first().map_or(String::new(), |inst| match is_private(inst) {
            true => format!("Only this {user} reads {}, so that stays in the flags and takes no register.", name(inst)),
            false => format!(
                "The flags would not last from one reader of {} to the next, so each compares anew.",
                name(inst)
            ),
        });
        if others.is_empty() {
            return [flags, String::new()];
        }
        let work = series(others.iter().map(|inst| format!("the {} for {}", noun(inst.op), name(inst))));
        let privacy = if others.iter().all(is_private) { ", which nothing else reads" } else { "" };
        let instructions = counted(self.instructions().count(), "instruction");
        [
            flags,
            format!("The {user} takes in {work}{privacy}: {instructions} for {} operations.", self.absorbed.len() + 1),
        ]
    }

    /// How the next best pattern falls short, if in a way that can be counted.
    fn lead_over(&self, cx: &Context, rival: &Candidate) -> Option<String> {
        let cost = if rival.absorbed.len() < self.absorbed.len() {
            format!("leave {} to be done apart", counted(self.absorbed.len() - rival.absorbed.len(), "operation"))
        } else if rival.constants > self.constants {
            "need another instruction to put the constant operand in a register".to_owned()
        } else {
            let extra =
                rival.instructions().count().checked_sub(self.instructions().count()).filter(|&extra| extra > 0)?;
            format!("take {} more", counted(extra, "instruction"))
        };
        let last =
            |own: &Candidate| own.instructions().last().filter(|inst| inst.op == G::Machine).map(|inst| inst.machine);
        let other = last(rival).filter(|&opcode| Some(opcode) != last(self));
        let with = other.map_or(String::new(), |opcode| format!(", with {},", quoted(spelling(cx, opcode))));
        Some(format!("The next best pattern{with} would {cost}."))
    }

    /// `None` if the choice says nothing that the lines do not.
    pub fn reason(&self, cx: &Context, root: InstRef, around: Surroundings) -> Option<String> {
        let mut search = Match::new(cx, root, Some(around));
        let mut bindings = UNBOUND;
        let rival = search.first_after(self.pattern, &mut bindings);
        let rival = rival.map(|pattern| Candidate::new(&search, around, pattern, &bindings));
        let [flags, absorbed] = self.absorption(cx, root, around);
        let sentence = paragraph([
            self.pattern.reason.to_owned(),
            flags,
            self.condition.map_or("", |own| own.reason).to_owned(),
            absorbed,
            rival.and_then(|rival| self.lead_over(cx, &rival)).unwrap_or_default(),
        ]);
        (!sentence.is_empty()).then_some(sentence)
    }

    pub fn plain_sentence(&self, root: InstRef) -> String {
        match self.instructions().count() {
            1 => format!("The target has an instruction for just this {}.", noun(root.op)),
            count => format!("This {} takes {}.", noun(root.op), counted(count, "instruction")),
        }
    }

    /// Why a constant has an instruction of its own. `None` on a stack machine, where each has.
    pub fn constant_reason(&self, cx: &Context, constant: Reg, reader: Reader) -> Option<String> {
        cx.isa.with_registers()?;
        let constant = cx.mention(constant);
        let need = match reader {
            Reader::Phi(phi) => {
                format!("No instruction reads {constant} here, but {} must find it in a register.", cx.mention(phi))
            }
            Reader::Loop => format!("The loop that follows finds {constant} in this register on every turn."),
            Reader::Operation(op @ (G::Call | G::Ret)) => format!("The {} needs {constant} in a register.", noun(op)),
            Reader::Operation(op) => {
                format!("No pattern for this {} has room for {constant}, so it gets a register.", noun(op))
            }
        };
        Some(paragraph([need, self.pattern.reason.to_owned()]))
    }
}

/// What a constant is made for.
#[derive(Clone, Copy)]
pub enum Reader {
    Phi(Reg),
    Loop,
    Operation(G),
}

/// Patterns tell the forms of one mnemonic apart by what follows a `_`, except where a stack machine spells it so.
fn spelling(cx: &Context, opcode: u16) -> &'static str {
    let name = cx.isa.mnemonic(opcode);
    if cx.isa.with_registers().is_some() { name.split('_').next().unwrap_or(name) } else { name }
}
