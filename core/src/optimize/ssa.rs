//! Restores SSA form after an instruction has been copied, so that each use has more than one definition to choose
//! from.
//!
//! The original and its copies are taken for assignments to one variable. Phis may be needed on their iterated
//! dominance frontier, and one walk of the dominator tree finds those that are (Cytron and others, 1991).

use super::Editor;
use crate::ir::{Block, Constant, Inst, Op, Value};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;

/// From the end of `block` on, `value` stands for `original`. It may itself be an original, and is then read as it was
/// before any redefinition of that block.
#[derive(Clone, Copy)]
pub struct Redefinition {
    pub original: Inst,
    pub block: Block,
    pub value: Value,
}

#[derive(Clone, Copy)]
enum Current {
    Is(Value),
    Merge(usize),
}

/// A phi that may be needed.
struct Merge {
    variable: usize,
    block: Block,
    inputs: Vec<(Current, Block)>,
    phi: Option<Inst>,
}

/// An operand: its instruction, and its place there.
type Use = (Inst, usize);

/// What happens at a block besides its own instructions.
#[derive(Clone, Default)]
struct Events {
    merges: Vec<usize>,
    redefined: Vec<(usize, Value)>,
    /// The inputs that it gives to the phis of its successors.
    phi_inputs: Vec<Use>,
}

struct Repair<'r, 'e, 'm> {
    editor: &'r mut Editor<'e, 'm>,
    flow: &'r ControlFlow,
    /// Each variable's original, and the blocks that assign it.
    variables: Vec<(Inst, Vec<u32>)>,
    variable_of: Vec<Option<u32>>,
    events: HashMap<u32, Events>,
    merges: Vec<Merge>,
    answers: Vec<(Use, Current)>,
}

pub fn repair(editor: &mut Editor, flow: &ControlFlow, redefinitions: &[Redefinition]) {
    let variable_of = vec![None; editor.body.insts.len()];
    let mut repair = Repair {
        editor,
        flow,
        variable_of,
        variables: Vec::new(),
        events: HashMap::default(),
        merges: Vec::new(),
        answers: Vec::new(),
    };
    redefinitions.iter().for_each(|redefinition| repair.declare(redefinition));
    repair.place_merges();
    repair.find_phi_inputs();
    repair.walk();
    repair.rewrite();
}

impl Repair<'_, '_, '_> {
    fn variable(&self, value: Value) -> Option<usize> {
        self.variable_of[value.inst()?.index()].map(|variable| variable as usize)
    }

    fn declare(&mut self, &Redefinition { original, block, value }: &Redefinition) {
        let variable = self.variable(original.into()).unwrap_or_else(|| {
            let home = self.editor.body[original].block.expand().map(Block::as_u32);
            self.variable_of[original.index()] = Some(self.variables.len() as u32);
            self.variables.push((original, home.into_iter().collect()));
            self.variables.len() - 1
        });
        if self.flow.is_reachable(block.as_u32()) {
            self.variables[variable].1.push(block.as_u32());
            self.events.entry(block.as_u32()).or_default().redefined.push((variable, self.editor.resolve(value)));
        }
    }

    fn place_merges(&mut self) {
        let flow = self.flow;
        let frontiers = flow.frontiers();
        let mut reached = vec![usize::MAX; frontiers.len()];
        for (variable, (_, assigning)) in self.variables.iter().enumerate() {
            // The variable cannot be live where some path has missed every assignment.
            let Some(&(mut above)) = assigning.first() else { continue };
            for &node in assigning {
                while !flow.dominates(above, node) {
                    above = flow.dominator(above);
                }
            }
            let mut work = assigning.clone();
            while let Some(node) = work.pop() {
                for &join in
                    frontiers[node as usize].iter().filter(|&&join| join != above && flow.dominates(above, join))
                {
                    if core::mem::replace(&mut reached[join as usize], variable) != variable {
                        self.events.entry(join).or_default().merges.push(self.merges.len());
                        self.merges.push(Merge {
                            variable,
                            block: Block::from_u32(join),
                            inputs: Vec::new(),
                            phi: None,
                        });
                        work.push(join);
                    }
                }
            }
        }
    }

    fn find_phi_inputs(&mut self) {
        let body = &*self.editor.body;
        for phi in body.order.iter().flat_map(|&block| body.phis(block)) {
            for (entry, (value, from)) in body.incoming(phi).enumerate() {
                if self.variable(value).is_some() {
                    self.events.entry(from.as_u32()).or_default().phi_inputs.push((phi, 2 * entry));
                }
            }
        }
    }

    fn walk(&mut self) {
        let unset = |&(original, _): &(Inst, _)| {
            Current::Is(self.editor.module.constant(self.editor.body[original].ty, Constant::Poison))
        };
        let mut current: Vec<Current> = self.variables.iter().map(unset).collect();
        let mut undo = Vec::<(usize, Current)>::new();
        let mut open = Vec::<(u32, usize)>::new();
        let body = &*self.editor.body;
        let nothing = Events::default();
        for node in self.flow.tree_order() {
            while let Some((_, mark)) = open.pop_if(|(above, _)| !self.flow.dominates(*above, node)) {
                undo.drain(mark..).rev().for_each(|(variable, earlier)| current[variable] = earlier);
            }
            open.push((node, undo.len()));
            let mut assign = |current: &mut [Current], variable: usize, new: Current| {
                undo.push((variable, core::mem::replace(&mut current[variable], new)));
            };
            let block = Block::from_u32(node);
            let events = self.events.get(&node).unwrap_or(&nothing);
            events
                .merges
                .iter()
                .for_each(|&merge| assign(&mut current, self.merges[merge].variable, Current::Merge(merge)));
            for inst in body.insts_of(block) {
                let operands = if body[inst].op == Op::Phi { &[] } else { body.operands(inst) };
                for (place, &operand) in operands.iter().enumerate() {
                    self.answers.extend(self.variable(operand).map(|variable| ((inst, place), current[variable])));
                }
                if let Some(variable) = self.variable(inst.into()) {
                    assign(&mut current, variable, Current::Is(inst.into()));
                }
            }
            let read = |value: Value| self.variable(value).map_or(Current::Is(value), |variable| current[variable]);
            let redefined: Vec<_> = events.redefined.iter().map(|&(variable, value)| (variable, read(value))).collect();
            redefined.into_iter().for_each(|(variable, new)| assign(&mut current, variable, new));
            for &(phi, place) in &events.phi_inputs {
                let variable = self.variable(body.operands(phi)[place]);
                self.answers.extend(variable.map(|variable| ((phi, place), current[variable])));
            }
            for successor in self.flow.graph.successors(node) {
                for &merge in &self.events.get(successor).unwrap_or(&nothing).merges {
                    let Merge { variable, inputs, .. } = &mut self.merges[merge];
                    inputs.push((current[*variable], block));
                }
            }
        }
    }

    fn rewrite(&mut self) {
        let mut unfilled = Vec::new();
        for ((inst, place), answer) in core::mem::take(&mut self.answers) {
            self.editor.body.operands_mut(inst)[place] = self.value_of(answer, &mut unfilled);
        }
        while let Some((merge, phi)) = unfilled.pop() {
            let inputs = core::mem::take(&mut self.merges[merge].inputs).into_iter();
            let operands: Vec<Value> =
                inputs.flat_map(|(input, from)| [self.value_of(input, &mut unfilled), from.into()]).collect();
            self.editor.body.set_operands(phi, &operands);
        }
    }

    /// Makes a merge's phi when it is first asked for.
    fn value_of(&mut self, current: Current, unfilled: &mut Vec<(usize, Inst)>) -> Value {
        let merge = match current {
            Current::Is(value) => return value,
            Current::Merge(merge) => merge,
        };
        let Merge { variable, block, phi, .. } = &mut self.merges[merge];
        let original = self.variables[*variable].0;
        let make = || {
            let model = &self.editor.body[original];
            let phi = self.editor.insert_phi(*block, model.ty, original, model.origin);
            unfilled.push((merge, phi));
            phi
        };
        (*phi.get_or_insert_with(make)).into()
    }
}
