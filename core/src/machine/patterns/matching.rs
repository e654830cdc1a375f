//! Matches pattern trees against instructions, and decides which instructions a pattern may absorb.

use super::Matcher;
use super::table::{
    ANY_VALUE, CONSTANT_INPUT, Candidate, Derived, InputKinds, MAX_VARIABLES, Node, Pattern, Reach, SELF, Test,
    TypeRule, Variable, input_kind,
};
use crate::machine::Context;
use crate::mir::{Address, Base, Def, Fact, G, Inst, InstRef, Operand, Reg, Sequence, Ty};
use crate::prelude::*;
use crate::support::Symbol;

/// What is known of the uses of one value.
#[derive(Clone, Copy, Default)]
pub struct Uses {
    /// By generic instructions that are not dead.
    pub all: u32,
    /// Those of them that only make an address of it.
    pub as_address: u32,
    /// Whether a selected instruction reads it.
    pub is_needed: bool,
}

impl Uses {
    pub fn is_only_address(self) -> bool {
        self.all == self.as_address
    }
}

/// The function around the instruction being selected.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub code: &'a Sequence,
    pub uses: &'a [Uses],
    pub epochs: &'a [u32],
    pub block_start: usize,
    pub index: usize,
    /// Whether a constant that needs a register here can be made once, before the loop.
    pub hoists_constants: bool,
}

/// What the variables of a pattern stand for. It is too large to pass by value.
pub type Bindings = [Operand; MAX_VARIABLES];
pub const UNBOUND: Bindings = [Operand::Imm(0); MAX_VARIABLES];

pub struct Found {
    pub pattern: &'static Pattern,
    pub ty: Ty,
    pub bindings: Bindings,
}

/// The state of an attempt to match, and what a [`Matcher`] can ask.
pub struct Match<'a> {
    pub cx: &'a Context,
    pub root: InstRef<'a>,
    /// The type of the instruction whose operand is being looked at.
    pub ty: Ty,
    /// Absent when the legalizer asks, so that nothing can be absorbed.
    pub(super) around: Option<Surroundings<'a>>,
    /// Whether what is being looked at will be computed nowhere but in the root.
    is_exclusive: bool,
    /// The pattern that sets the flags for the root's.
    pub condition: Option<Found>,
    /// The type of the instruction at the root of the pattern being tried.
    pattern_type: Ty,
    /// The absorbed instructions, while tracing.
    pub covered: Vec<Inst>,
}

/// Whether some pattern selects this instruction by itself.
#[inline]
pub fn covers(cx: &Context, inst: InstRef) -> bool {
    let result = inst.results().next().map_or(Ty::NONE, |result| cx.func.ty(result));
    let applies = |pattern: &Pattern| match pattern.reach {
        Reach::Total => true,
        Reach::Flat => Match::new(cx, inst, None).attempt(pattern, inst, &mut { UNBOUND }),
        Reach::Nested => false,
    };
    inst.op.has(Fact::PSEUDO) || eligible(cx, cx.patterns.for_root(&inst), result, CONSTANT_INPUT).rev().any(applies)
}

fn eligible(
    cx: &Context,
    candidates: &'static [Candidate],
    result: Ty,
    inputs: InputKinds,
) -> impl DoubleEndedIterator<Item = &'static Pattern> + use<> {
    let features = cx.func.features;
    candidates.iter().filter(move |entry| entry.suits(features, result, inputs)).map(|entry| entry.pattern)
}

impl<'a> Match<'a> {
    pub fn new(cx: &'a Context, root: InstRef<'a>, around: Option<Surroundings<'a>>) -> Self {
        Self {
            cx,
            root,
            ty: root.ty,
            around,
            is_exclusive: true,
            condition: None,
            pattern_type: root.ty,
            covered: Vec::new(),
        }
    }

    /// The best pattern for the root.
    pub fn first(&mut self, bindings: &mut Bindings) -> Option<&'static Pattern> {
        let root = self.root;
        let result = root.results().next().map_or(Ty::NONE, |result| self.cx.func.ty(result));
        eligible(self.cx, self.cx.patterns.for_root(&root), result, self.input_kinds(root))
            .find(|pattern| self.attempt(pattern, root, bindings))
    }

    /// The best pattern for the root among those that come after `better`.
    #[cold]
    pub fn first_after(&mut self, better: &Pattern, bindings: &mut Bindings) -> Option<&'static Pattern> {
        let root = self.root;
        let result = root.results().next().map_or(Ty::NONE, |result| self.cx.func.ty(result));
        let all = eligible(self.cx, self.cx.patterns.for_root(&root), result, self.input_kinds(root));
        let mut worse = all.skip_while(|&pattern| !core::ptr::eq(pattern, better)).skip(1);
        worse.find(|pattern| self.attempt(pattern, root, bindings))
    }

    fn first_condition(
        &mut self,
        candidates: &'static [Candidate],
        inst: InstRef,
        inputs: InputKinds,
    ) -> Option<Found> {
        let mut bindings = UNBOUND;
        let outer = self.pattern_type;
        let pattern =
            eligible(self.cx, candidates, Ty::NONE, inputs).find(|pattern| self.attempt(pattern, inst, &mut bindings));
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

    fn attempt(&mut self, pattern: &Pattern, inst: InstRef, bindings: &mut Bindings) -> bool {
        bindings[SELF] = inst.results().next().map_or(Operand::Imm(0), Operand::from);
        self.pattern_type = inst.ty;
        let covered = self.covered.len();
        let matches = self.inputs(pattern.inputs, &inst, bindings)
            && pattern.derived.iter().all(|derived| self.derive(derived, bindings));
        if !matches {
            self.covered.truncate(covered);
        }
        if !matches || pattern.flags.is_none() {
            self.condition = None;
        }
        matches
    }

    fn derive(&mut self, derived: &Derived, bindings: &mut Bindings) -> bool {
        self.bind(derived.variable, derived.test, bindings[usize::from(derived.source)], bindings)
    }

    /// Gives a variable what a test makes of an operand, if that passes.
    #[inline]
    fn bind(&mut self, variable: Variable, test: Test, operand: Operand, bindings: &mut Bindings) -> bool {
        let Some(made) = self.test(test, operand) else { return false };
        bindings[usize::from(variable)] = made;
        true
    }

    fn inputs(&mut self, nodes: &[Node], inst: &InstRef, bindings: &mut Bindings) -> bool {
        match *inst.inputs() {
            [a, b] if inst.op.has(Fact::COMMUTES) && !b.reg().is_some_and(|b| self.cx.func.is_floating(b)) => {
                // Machines take memory as their second operand.
                // They may overwrite their first, which had best be the one that nothing else reads.
                let is_spare = |operand: Operand| operand.reg().is_some_and(|value| self.is_used_once_nearby(value));
                let is_reversed = self.absorbable(a, G::Load).is_some()
                    || is_spare(b) && self.is_shared(a) && self.absorbable(b, G::Load).is_none();
                let orders = if is_reversed { [[b, a], [a, b]] } else { [[a, b], [b, a]] };
                let covered = self.covered.len();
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
                bindings[usize::from(variable)] = operand;
            } else if !self.node(node, operand, bindings) {
                return false;
            }
        }
        true
    }

    fn node(&mut self, node: &Node, operand: Operand, bindings: &mut Bindings) -> bool {
        match *node {
            Node::Bind(variable, test) => self.bind(variable, test, operand, bindings),
            Node::Same(variable, test) => self.test(test, operand) == Some(bindings[usize::from(variable)]),
            Node::Number(number) => self.constant(operand) == Some(number),
            Node::Literal(literal) => literal.is(operand),
            Node::Inst(op, ty, nodes) => {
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
            Test::Matcher(Matcher::Partial(run) | Matcher::Total(run)) => run(self, operand),
            // That waits until the pattern is chosen.
            Test::Matcher(Matcher::Make(_)) => Some(operand),
            Test::Flags => self.flags(operand),
        }
    }

    /// Finds how to set the flags from a boolean. A comparison is repeated at each user rather than kept in a register.
    fn flags(&mut self, operand: Operand) -> Option<Operand> {
        let Some(value) = operand.reg().filter(|_| self.around.is_some()) else { return Some(operand) };
        let patterns = self.cx.patterns;
        let is_root = self.root.results().next() == Some(value);
        let producer = if is_root { Some(self.root) } else { self.definition(value) };
        let outer = self.is_exclusive;
        self.is_exclusive &= is_root || self.is_used_once_nearby(value);
        let mut found = producer.filter(|inst| inst.results().last() == Some(value)).and_then(|inst| {
            let found = self.first_condition(patterns.for_condition(inst.op, inst.ty), inst, self.input_kinds(inst));
            found.inspect(|_| self.cover(inst))
        });
        self.is_exclusive = outer;
        if found.is_none() && !is_root {
            let operands = [operand];
            let test = InstRef::new(Inst::new(G::Machine, Ty::I32), &operands);
            found = self.first_condition(patterns.for_condition(ANY_VALUE, Ty::NONE), test, InputKinds::MAX);
        }
        self.condition = Some(found?);
        Some(Operand::Condition(0))
    }

    /// The instruction that defines a value, wherever it is and however often it is used.
    pub fn definition(&self, value: Reg) -> Option<InstRef<'a>> {
        self.cx.func.definition(self.around?.code, value)
    }

    /// Whether an instruction of the root's block defines it.
    pub fn is_nearby(&self, value: Reg) -> bool {
        let Def::Inst(index) = self.cx.func.def(value) else { return false };
        self.around.is_some_and(|around| index as usize >= around.block_start)
    }

    pub(super) fn is_used_once_nearby(&self, value: Reg) -> bool {
        self.is_nearby(value) && self.around.is_some_and(|around| around.uses[value.index()].all == 1)
    }

    /// Whether something besides the root reads a value, where that matters. A phi is its loop's to overwrite.
    fn is_shared(&self, operand: Operand) -> bool {
        let Some((around, value)) = self.around.zip(operand.reg()) else { return false };
        self.cx.isa.info().reuses_inputs
            && around.uses[value.index()].all > 1
            && self.definition(value).is_some_and(|inst| inst.op != G::Phi)
    }

    /// The instruction that defines an operand, if it is an `op` that the root can do in its place.
    pub fn absorbable(&self, operand: Operand, op: G) -> Option<InstRef<'a>> {
        let value = operand.reg()?;
        let around = self.around?;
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
            self.covered.push(inst.inst);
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

    /// Whether this is a float constant that a loop had better keep in a register than read on every turn.
    pub fn is_kept_constant(&self, operand: Operand) -> bool {
        let is_float = |value: Reg| self.cx.func.ty(value).is_float() && self.cx.func.constant(value).is_some();
        self.around.is_some_and(|around| around.hoists_constants) && operand.reg().is_some_and(is_float)
    }

    /// Whether a callee's address must be read from the global offset table.
    pub fn is_bound_early(&self, callee: Operand) -> bool {
        let data = self.symbol(callee).map(|symbol| &self.cx.unit.symbols[symbol]);
        data.is_some_and(|data| data.is_bound_early && !data.is_direct)
    }
}
