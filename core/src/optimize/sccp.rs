//! `sccp`: finds the values that are constant on every path that can be taken (Wegman and Zadeck, 1991).
//!
//! It starts by hoping that no edge is taken and that every value is constant, and gives up only what it must. So it
//! sees through a loop that changes a variable only under a condition that is never true.

use super::evaluate::{destination, outcome};
use super::surgery::{self, Surgery};
use super::{Editor, branches};
use crate::ir::{Block, Inst, Op, OpFact, Value};
use crate::prelude::*;
use crate::support::analysis::{ControlFlow, Graph};
use crate::trace::rules;

rules! {
    optional CONSTANT = "sccp.constant",
        "A value that is one constant on every path that can be taken is that constant.";
}

/// A phi is looked at again for each of its inputs, so a wider one is taken to vary.
const MAX_INPUTS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    Always(Value),
    Varies,
}

struct Solver {
    states: Vec<State>,
    users: Graph,
    is_reached: Vec<bool>,
    edges: HashSet<(Block, Block)>,
    work: Vec<Inst>,
}

pub fn run(editor: &mut Editor, flow: &mut ControlFlow) {
    if !(editor.recorder.allows(&CONSTANT) && surgery::prepare(editor, flow)) {
        return;
    }
    let solver = Solver::solve(editor);
    let mut surgery = Surgery::default();
    for block in flow.order.iter().map(|&node| Block::from_u32(node)).filter(|block| solver.is_reached[block.index()]) {
        for inst in editor.body.insts_of(block).collect::<Vec<_>>() {
            if let State::Always(constant) = solver.states[inst.index()] {
                editor.explain(&CONSTANT, inst, |editor| solver.reason(editor, inst, constant));
                editor.replace(inst, constant);
            }
        }
        branches::fold(editor, &mut surgery, block);
    }
    surgery.finish(editor, flow);
}

impl Solver {
    fn solve(editor: &mut Editor) -> Self {
        let body = &*editor.body;
        let mut solver = Self {
            states: vec![State::Unseen; body.insts.len()],
            users: editor.use_graph(),
            is_reached: vec![false; body.blocks.len()],
            edges: HashSet::default(),
            work: Vec::new(),
        };
        body.params.iter().for_each(|param| solver.states[param.index()] = State::Varies);
        solver.reach(editor, body.order[0]);
        while let Some(inst) = solver.work.pop() {
            if solver.is_reached[editor.block_of(inst).index()] && solver.states[inst.index()] != State::Varies {
                solver.visit(editor, inst);
            }
        }
        solver
    }

    fn state(&self, value: Value) -> State {
        value.inst().map_or(State::Always(value), |inst| self.states[inst.index()])
    }

    fn reach(&mut self, editor: &Editor, block: Block) {
        let start = self.work.len();
        match core::mem::replace(&mut self.is_reached[block.index()], true) {
            true => self.work.extend(editor.body.phis(block)),
            false => self.work.extend(editor.body.insts_of(block)),
        }
        self.work[start..].reverse();
    }

    fn visit(&mut self, editor: &mut Editor, inst: Inst) {
        let block = editor.block_of(inst);
        let op = editor.body[inst].op;
        let operands = editor.body.operands(inst);
        let state = match op {
            Op::Phi if operands.len() <= 2 * MAX_INPUTS => {
                let taken = editor.body.incoming(inst).filter(|entry| self.edges.contains(&(entry.1, block)));
                taken.map(|entry| self.state(entry.0)).fold(State::Unseen, meet)
            }
            _ if op.is_terminator() => self.follow(editor, inst),
            _ if op == Op::Phi || !op.has(OpFact::PURE) => State::Varies,
            _ if operands.iter().any(|&operand| self.state(operand) == State::Unseen) => State::Unseen,
            _ => {
                let known = |input| if let State::Always(constant) = self.state(input) { constant } else { input };
                outcome(editor.module, editor.body, inst, &known).map_or(State::Varies, State::Always)
            }
        };
        let state = meet(self.states[inst.index()], state);
        if core::mem::replace(&mut self.states[inst.index()], state) != state {
            self.work.extend(self.users.predecessors(inst.as_u32()).iter().map(|&user| Inst::from_u32(user)));
        }
    }

    /// Marks the edges that a terminator can take. Once that is all of them, it varies.
    fn follow(&mut self, editor: &Editor, terminator: Inst) -> State {
        let block = editor.block_of(terminator);
        let only = match editor.body.operands(terminator).first().map(|&selector| self.state(selector)) {
            Some(State::Unseen) if editor.can_redirect(block) => return State::Unseen,
            Some(State::Always(selector)) => destination(editor.module, editor.body, terminator, selector),
            _ => None,
        };
        for target in editor.body.successors(block).filter(|&target| only.is_none_or(|only| only == target)) {
            if self.edges.insert((block, target)) {
                self.reach(editor, target);
            }
        }
        if only.is_some() { State::Unseen } else { State::Varies }
    }

    fn reason(&self, editor: &Editor, inst: Inst, constant: Value) -> String {
        let [own, constant] = [inst.into(), constant].map(|value| editor.show(value));
        if editor.body[inst].op != Op::Phi {
            let inputs = list(editor.inputs(inst).iter().map(|&input| editor.show(input)));
            return format!("On every path that can be taken its operands are {inputs}, so {own} is {constant}.");
        }
        let block = editor.block_of(inst);
        match editor.body.incoming(inst).find(|entry| !self.edges.contains(&(entry.1, block))) {
            Some((_, from)) => {
                format!(
                    "The edge from {} is never taken, and the rest give {own} the value {constant}.",
                    editor.show(from.into())
                )
            }
            None => format!("If {own} is {constant} once, every edge gives it {constant} again, so it never changes."),
        }
    }
}

fn meet(a: State, b: State) -> State {
    match (a, b) {
        (State::Unseen, other) | (other, State::Unseen) => other,
        _ if a == b => a,
        _ => State::Varies,
    }
}
