//! Matches pattern trees against instructions, and decides which instructions a pattern may absorb.

use super::Uses;
use super::table::{
    CONSTANT_INPUT, Candidates, InputKinds, MAX_VARIABLES, Node, Pattern, Patterns, SELF, TypeRule, input_kind,
};
use crate::mir::*;
use crate::prelude::*;

type Run = fn(&mut Match, Operand) -> Option<Operand>;

/// A target's function on operands, which patterns call by name.
#[derive(Clone, Copy)]
pub enum Matcher {
    /// Accepts some operands, and gives what the instruction takes in their place.
    Partial(Run),
    /// The same, but accepts all.
    Total(Run),
    /// Makes an operand for a pattern that has been chosen. It gets the instruction's type.
    Make(fn(&mut Context, Ty, Operand) -> Operand),
}

pub type NamedMatcher = (&'static str, Matcher);

pub static SHARED_MATCHERS: &[NamedMatcher] = &[
    ("imm", Matcher::Partial(|m, operand| m.constant(operand).map(Operand::Imm))),
    ("undef", Matcher::Partial(|m, operand| (m.def(operand)? == Def::Undef).then_some(operand))),
    ("pool", Matcher::Partial(|m, operand| m.pooled(operand))),
    ("seq_cst", Matcher::Partial(|m, operand| m.root.flags.contains(InstFlags::SEQ_CST).then_some(operand))),
    ("tail", Matcher::Partial(|m, operand| m.root.flags.contains(InstFlags::RETURN).then_some(operand))),
    ("atomic", Matcher::Partial(|m, operand| m.root.flags.contains(InstFlags::ATOMIC).then_some(operand))),
    ("unused", Matcher::Partial(|m, operand| m.is_unused(operand).then_some(operand))),
    ("boolean", Matcher::Partial(|m, operand| m.is_boolean(operand).then_some(operand))),
    ("compared", Matcher::Partial(|m, operand| m.is_own_comparison(operand).then_some(operand))),
    ("clean32", Matcher::Partial(|m, operand| m.is_clean_32(operand).then_some(operand))),
    ("symbol", Matcher::Partial(|m, operand| m.symbol(operand).map(|symbol| Operand::Symbol(symbol, 0, 0)))),
    ("bound_early", Matcher::Partial(|m, operand| m.is_bound_early(operand).then_some(operand))),
    ("vectors_allowed", Matcher::Partial(|m, operand| (!m.cx.func.avoids_vectors).then_some(operand))),
    ("dynamic", Matcher::Make(|_, _, _| Operand::Memory(Address::new(Base::Slot(Slot::DYNAMIC), 0)))),
    ("table", Matcher::Make(table_address)),
];

fn table_address(cx: &mut Context, _: Ty, operand: Operand) -> Operand {
    let Operand::Table(table) = operand else { return operand };
    Operand::Memory(Address::new(Base::Symbol(cx.func.tables[table as usize].symbol), 0))
}

#[derive(Clone, Copy)]
pub enum Test {
    Any,
    Type(Ty),
    Run(Run),
    Flags,
}

/// The function around the instruction being selected.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub code: &'a Sequence,
    pub(super) uses: &'a [Uses],
    pub epochs: &'a [u32],
    pub block_start: usize,
    pub index: usize,
}

/// What the variables of a pattern stand for. It is too large to pass by value.
pub type Bindings = [Operand; MAX_VARIABLES];
pub const UNBOUND: Bindings = [Operand::Imm(0); MAX_VARIABLES];

pub struct Found<'p> {
    pub pattern: &'p Pattern,
    pub ty: Ty,
    pub bindings: Bindings,
}

/// The state of an attempt to match, and what a [`Matcher`] can ask.
pub struct Match<'a, 'p> {
    pub cx: &'a Context,
    pub root: InstRef<'a>,
    /// The type of the instruction whose operand is being looked at.
    pub ty: Ty,
    /// Absent when the legalizer asks, so that nothing can be absorbed.
    pub(super) around: Option<Surroundings<'a>>,
    /// Whether what is being looked at will be computed nowhere but in the root.
    is_exclusive: bool,
    patterns: Option<&'p Patterns>,
    /// The pattern that sets the flags for the root's.
    pub(super) condition: Option<Found<'p>>,
    /// The type of the instruction at the root of the pattern being tried.
    pattern_type: Ty,
    /// The origins of the absorbed instructions, while tracing.
    pub(super) covered: Vec<Origin>,
}

/// Whether some pattern selects this instruction by itself.
#[inline]
pub fn covers(cx: &Context, inst: InstRef) -> bool {
    let result = inst.results().next().map_or(Ty::NONE, |result| cx.func.ty(result));
    let applies = |pattern: &Pattern| {
        pattern.is_total || pattern.is_flat && Match::new(cx, inst, None).attempt(pattern, inst, &mut { UNBOUND })
    };
    inst.op.is_pseudo()
        || eligible(cx, &cx.patterns, cx.patterns.for_root(&inst), result, CONSTANT_INPUT).rev().any(applies)
}

fn eligible<'p>(
    cx: &Context,
    patterns: &'p Patterns,
    candidates: &'p Candidates,
    result: Ty,
    inputs: InputKinds,
) -> impl DoubleEndedIterator<Item = &'p Pattern> + use<'p> {
    let features = cx.func.features;
    candidates
        .iter()
        .filter(move |entry| entry.suits(features, result, inputs))
        .map(|entry| &patterns.all[entry.pattern])
}

impl<'a, 'p> Match<'a, 'p> {
    pub(super) fn new(cx: &'a Context, root: InstRef<'a>, around: Option<Surroundings<'a>>) -> Self {
        Self {
            cx,
            root,
            ty: root.ty,
            around,
            is_exclusive: true,
            patterns: None,
            condition: None,
            pattern_type: root.ty,
            covered: Vec::new(),
        }
    }

    pub(super) fn first(&mut self, patterns: &'p Patterns, bindings: &mut Bindings) -> Option<&'p Pattern> {
        self.patterns = Some(patterns);
        let root = self.root;
        let result = root.results().next().map_or(Ty::NONE, |result| self.cx.func.ty(result));
        eligible(self.cx, patterns, patterns.for_root(&root), result, self.input_kinds(root))
            .find(|pattern| self.attempt(pattern, root, bindings))
    }

    fn first_condition(&mut self, candidates: &'p Candidates, inst: InstRef, inputs: InputKinds) -> Option<Found<'p>> {
        let (mut bindings, outer) = (UNBOUND, self.pattern_type);
        let pattern = eligible(self.cx, self.patterns?, candidates, Ty::NONE, inputs)
            .find(|pattern| self.attempt(pattern, inst, &mut bindings));
        self.pattern_type = outer;
        Some(Found { pattern: pattern?, ty: inst.ty, bindings })
    }

    fn input_kinds(&self, inst: InstRef) -> InputKinds {
        let kind = |value: Reg| match (self.cx.func.def(value), self.around) {
            (Def::Inst(index), Some(around)) => {
                around.code.insts.get(index as usize).map_or(0, |own| input_kind(own.op))
            }
            (Def::Const(_), _) => CONSTANT_INPUT,
            _ => 0,
        };
        inst.args().fold(0, |kinds, value| kinds | kind(value))
    }

    fn attempt(&mut self, pattern: &'p Pattern, inst: InstRef, bindings: &mut Bindings) -> bool {
        bindings[SELF] = inst.results().next().map_or(Operand::Imm(0), Operand::from);
        self.pattern_type = inst.ty;
        let covered = self.covered.len();
        let matches = self.inputs(&pattern.inputs, &inst, bindings)
            && pattern.derived.iter().all(|&(variable, source, test)| {
                self.test(test, bindings[source]).map(|operand| bindings[variable] = operand).is_some()
            });
        if !matches {
            self.covered.truncate(covered);
        }
        if !matches || pattern.flags.is_none() {
            self.condition = None;
        }
        matches
    }

    fn inputs(&mut self, nodes: &[Node], inst: &InstRef, bindings: &mut Bindings) -> bool {
        match *inst.inputs() {
            [a, b] if inst.op.is_commutative() && !b.reg().is_some_and(|b| self.cx.func.is_floating(b)) => {
                // Machines take memory as their second operand.
                // They may overwrite their first, which had best be the one that nothing else reads.
                let is_spare = |operand: Operand| operand.reg().is_some_and(|value| self.is_used_once_nearby(value));
                let is_reversed = self.absorbable(a, G::Load).is_some()
                    || is_spare(b) && self.is_shared(a) && self.absorbable(b, G::Load).is_none();
                let (orders, covered) =
                    (if is_reversed { [[b, a], [a, b]] } else { [[a, b], [b, a]] }, self.covered.len());
                orders.iter().any(|order| {
                    self.covered.truncate(covered);
                    self.in_order(nodes, order, inst.ty, bindings)
                })
            }
            ref inputs => inputs.len() >= nodes.len() && self.in_order(nodes, inputs, inst.ty, bindings),
        }
    }

    fn in_order(&mut self, nodes: &[Node], inputs: &[Operand], ty: Ty, bindings: &mut Bindings) -> bool {
        for (node, &operand) in nodes.iter().zip(inputs) {
            self.ty = ty;
            if let Node::Bind(variable, Test::Any) = *node {
                bindings[variable] = operand;
            } else if !self.node(node, operand, bindings) {
                return false;
            }
        }
        true
    }

    fn node(&mut self, node: &Node, operand: Operand, bindings: &mut Bindings) -> bool {
        match *node {
            Node::Bind(variable, test) => {
                self.test(test, operand).map(|operand| bindings[variable] = operand).is_some()
            }
            Node::Same(variable, test) => self.test(test, operand) == Some(bindings[variable]),
            Node::Number(number) => self.constant(operand) == Some(number),
            Node::Word(word) => match operand {
                Operand::IntPredicate(predicate) => predicate.word() == word,
                Operand::FloatPredicate(predicate) => predicate.word() == word,
                Operand::Rmw(operation) => operation.word() == word,
                Operand::Opcode(op) => op.word() == word,
                _ => false,
            },
            Node::Inst(op, ty, ref nodes) => {
                let fits =
                    |inst: &InstRef| matches!(ty, TypeRule::Any) || inst.ty == ty.resolve(self.pattern_type, Ty::NONE);
                let own = self.absorbable(operand, op);
                // A branch repeats a comparison that has other users, as it does for the flags.
                let is_repeated = own.is_none() && op == G::ICmp && self.root.op == G::BrCond;
                let repeated = || self.definition(operand.reg()?).filter(|inst| is_repeated && inst.op == op);
                let Some(inst) = own.or_else(repeated).filter(fits) else { return false };
                self.cover(inst);
                let outer = self.is_exclusive;
                self.is_exclusive &= !is_repeated;
                let matches = self.inputs(nodes, &inst, bindings);
                self.is_exclusive = outer;
                matches
            }
        }
    }

    #[inline]
    fn test(&mut self, test: Test, operand: Operand) -> Option<Operand> {
        match test {
            Test::Any => Some(operand),
            Test::Type(ty) => operand.reg().filter(|&reg| self.cx.func.ty(reg) == ty).map(|_| operand),
            Test::Run(run) => run(self, operand),
            Test::Flags => self.flags(operand),
        }
    }

    /// Finds how to set the flags from a boolean. A comparison is repeated at each user rather than kept in a register.
    fn flags(&mut self, operand: Operand) -> Option<Operand> {
        let (Some(patterns), Some(value)) = (self.patterns, operand.reg()) else { return Some(operand) };
        let is_root = self.root.results().next() == Some(value);
        let producer = if is_root { Some(self.root) } else { self.definition(value) };
        let outer = self.is_exclusive;
        self.is_exclusive &= is_root || self.is_used_once_nearby(value);
        let mut found = producer.filter(|inst| inst.results().last() == Some(value)).and_then(|inst| {
            let found = self.first_condition(patterns.for_condition(Some(&inst)), inst, self.input_kinds(inst));
            found.inspect(|_| self.cover(inst))
        });
        self.is_exclusive = outer;
        if found.is_none() && !is_root {
            let operands = [operand];
            let test = InstRef::new(Inst::new(G::Machine, Ty::I32), &operands);
            found = self.first_condition(patterns.for_condition(None), test, InputKinds::MAX);
        }
        self.condition = Some(found?);
        Some(Operand::Condition(0))
    }

    /// The instruction that defines a value, wherever it is and however often it is used.
    pub fn definition(&self, value: Reg) -> Option<InstRef<'a>> {
        self.cx.func.definition(self.around?.code, value)
    }

    pub(super) fn is_nearby(&self, value: Reg) -> bool {
        matches!((self.around, self.cx.func.def(value)), (Some(around), Def::Inst(index)) if index as usize >= around.block_start)
    }

    pub(super) fn is_used_once_nearby(&self, value: Reg) -> bool {
        self.is_nearby(value) && self.around.is_some_and(|around| around.uses[value.index()].all == 1)
    }

    /// Whether something besides the root reads a value, on a target with registers. A phi is its loop's to overwrite.
    fn is_shared(&self, operand: Operand) -> bool {
        let Some((around, value)) = self.around.zip(operand.reg()) else { return false };
        self.cx.target.machine().is_some()
            && around.uses[value.index()].all > 1
            && self.definition(value).is_some_and(|inst| inst.op != G::Phi)
    }

    /// The instruction that defines an operand, if it is an `op` that the root can do in its place.
    pub fn absorbable(&self, operand: Operand, op: G) -> Option<InstRef<'a>> {
        let (value, around) = (operand.reg()?, self.around?);
        let inst =
            self.definition(value).filter(|inst| inst.op == op && inst.def(0) == value && !inst.has_effects())?;
        let stays_in_order =
            |index: u32| self.is_exclusive && around.epochs[index as usize] == around.epochs[around.index];
        let may_move = op != G::Load || matches!(self.cx.func.def(value), Def::Inst(index) if stays_in_order(index));
        (may_move && self.is_used_once_nearby(value)).then_some(inst)
    }

    /// Like [`Self::absorbable`], and notes that the root does its work.
    pub fn take(&mut self, operand: Operand, op: G) -> Option<InstRef<'a>> {
        self.absorbable(operand, op).inspect(|&inst| self.cover(inst))
    }

    /// Notes that the root does the work of `inst`.
    pub fn cover(&mut self, inst: InstRef) {
        if self.cx.recorder.is_on() {
            self.covered.push(inst.origin);
        }
    }

    /// The number that a scalar is, or that every lane is.
    pub fn constant(&self, operand: Operand) -> Option<i64> {
        self.cx.func.constant(operand.reg()?)
    }

    /// How many low bits of an integer in a register can be set.
    pub fn unsigned_bits(&self, operand: Operand) -> Option<u32> {
        let value = operand.reg().filter(|&value| !self.cx.func.is_floating(value))?;
        Some(self.cx.func.unsigned_bits(self.around?.code, value))
    }

    pub fn def(&self, operand: Operand) -> Option<Def> {
        operand.reg().map(|reg| self.cx.func.def(reg))
    }

    /// The symbol whose own address an operand is.
    pub fn symbol(&self, operand: Operand) -> Option<Symbol> {
        if let Def::Symbol(symbol, 0) = self.def(operand)? { Some(symbol) } else { None }
    }

    /// A constant, as the address of its bytes.
    pub fn pooled(&self, operand: Operand) -> Option<Operand> {
        let value =
            operand.reg().filter(|&value| matches!(self.cx.func.def(value), Def::Const(_) | Def::Composite(..)))?;
        Some(Operand::Memory(Address::new(Base::Reg(value), 0).with_mode(Address::POOLED)))
    }

    /// Whether a callee's address must be read from the global offset table.
    pub fn is_bound_early(&self, callee: Operand) -> bool {
        let data = self.symbol(callee).map(|symbol| &self.cx.unit.symbols[symbol]);
        data.is_some_and(|data| data.is_bound_early && !data.is_direct)
    }

    fn is_boolean(&self, operand: Operand) -> bool {
        self.around
            .zip(operand.reg())
            .is_some_and(|(around, value)| self.cx.func.unsigned_bits(around.code, value) <= 1)
    }

    fn is_own_comparison(&self, operand: Operand) -> bool {
        [G::ICmp, G::ICmpPair, G::FCmp].into_iter().any(|op| self.absorbable(operand, op).is_some())
    }

    fn is_unused(&self, operand: Operand) -> bool {
        self.around.zip(operand.reg()).is_some_and(|(around, value)| around.uses[value.index()].all == 0)
    }

    /// Whether a 32-bit operation made this value. On 64-bit machines those clear the upper half of the register.
    fn is_clean_32(&self, operand: Operand) -> bool {
        let producer =
            operand.reg().filter(|&value| self.cx.func.ty(value) == Ty::I32).and_then(|value| self.definition(value));
        producer.is_some_and(|inst| {
            (G::Add..=G::UMax).contains(&inst.op)
                || matches!(inst.op, G::ICmp | G::FCmp | G::Select | G::ZExt | G::SExt | G::Load)
        })
    }
}
