//! The `structure` stage: turns any control flow into nested `block` and `loop` scopes, in near-linear time.
//!
//! Blocks are ordered so that each loop is in one piece and every other edge goes forwards. A `loop` then spans each
//! loop, and a `block` ends just before each target of a forward branch. The result is no longer in SSA form: a phi
//! is a variable, set by a parallel copy at the end of each predecessor unless [`coalesce`] removes that.

use super::frame::{self, ShadowFrame};
use super::instructions::{Kind, W};
use super::{coalesce, irreducible, row, signature};
use crate::machine::{Appender, Build, Context};
use crate::mir::{Block, Form, G, Inst, InstRef, Operand, Reg, Sequence, Shape, Ty};
use crate::prelude::*;
use crate::trace::{Origin, Rule, explain, routine, rules};

rules! {
    required BRANCH = "wasm.branch", "A jump is a branch to an enclosing scope, or nothing if its target comes next.";
    required OPERANDS = "wasm.operands",
        "The instruction lists its variables in the order in which they are pushed, and then its immediates.";
    required PHI = "wasm.phi", "A phi becomes a variable, which each way into its block sets.";
    required BLOCK = "wasm.block", "A block scope ends where a forward branch wants to go.";
    required LOOP = "wasm.loop", "A loop scope starts where a backward branch wants to go.";
}

pub static RULE_GROUPS: &[&[&Rule]] = &[RULES, irreducible::RULES, coalesce::RULES, frame::RULES];

#[derive(Clone, Copy)]
struct Scope {
    opcode: W,
    target: Block,
    /// The places of the first block in it, and of the first after it.
    start: usize,
    end: usize,
}

pub fn run(shape: &mut Shape, cx: &mut Context) -> Result {
    let header = cx.origin;
    let result = cx.func.returned.map(signature::letter);
    let phis = leave_ssa(cx, shape, result)?;
    cx.origin = header;
    shape.analyse(&cx.func.code, cx.func.blocks.len());
    irreducible::repair(cx, shape, &phis);
    if cx.optimizes() && shape.loops.order.len() > 1 {
        coalesce::run(cx, shape);
    }
    let input = cx.func.take_code();
    let order = &shape.loops.order;
    let mut scopes = scopes(&input, shape);
    let mut open = Vec::<(Scope, Origin)>::new();
    for (place, &node) in order.iter().enumerate() {
        let block = Block::from_u32(node);
        let next = order.get(place + 1).map(|&next| Block::from_u32(next));
        let mut range = shape.range(block);
        cx.func.code.start_block(block);
        if place == 0 {
            cx.func.push(input.get(range.start));
            range.start += 1;
        }
        while let Some(scope) = scopes.pop_if(|scope| scope.start == place) {
            cx.origin = cx.recorder.cause("structure", header);
            match scope.opcode {
                W::Loop => explain!(
                    cx,
                    LOOP,
                    "WebAssembly can only go back to the start of a `loop`, so one encloses all that leads back to {}.",
                    scope.target
                ),
                _ => explain!(
                    cx,
                    BLOCK,
                    "WebAssembly can only go forwards by leaving a `block`, so one ends just before {}, for the \
                     branch to it.",
                    scope.target
                ),
            }
            cx.push(scope.opcode.plain(), &[Operand::Block(scope.target)]);
            open.push((scope, cx.origin));
        }
        input.range(range.start..range.end - 1).for_each(|inst| cx.func.push(inst));
        end_block(cx, input.get(range.end - 1), next);
        while let Some((_, origin)) = open.pop_if(|(scope, _)| scope.end == place + 1) {
            cx.origin = origin;
            cx.push(W::End.plain(), &[]);
        }
    }
    if cx.func.code.insts.last().is_some_and(|last| W::End.is(last)) {
        cx.origin = cx.recorder.cause("structure", header);
        explain!(
            cx,
            LOOP,
            "Control never leaves this loop at its end, but validation does not know that until it is told."
        );
        cx.push(W::Unreachable.plain(), &[]);
    }
    cx.origin = cx.recorder.cause("structure", header);
    routine!(cx, BLOCK, "The function's body is a scope too, and is closed like one.");
    cx.push(W::End.plain(), &[]);
    cx.func.recycle(input);
    Ok(())
}

/// Replaces phis and the other pseudo-instructions, and adds the frame. Returns each phi with its block.
fn leave_ssa(cx: &mut Context, shape: &mut Shape, result: Option<u8>) -> Result<Vec<(Block, Reg)>> {
    shape.connect(&cx.func.code, cx.func.blocks.len());
    let input = cx.func.take_code();
    let mut frame = ShadowFrame::default();
    let mut phis = Vec::new();
    for (block, range) in input.blocks() {
        cx.func.code.start_block(block);
        for inst in input.range(range) {
            cx.origin = inst.origin;
            match (inst.op, inst.operands) {
                (G::Machine, _) => frame.finish(cx, inst),
                (G::Arguments, params) => {
                    let ty = Operand::Symbol(signature::of_operands(cx, params, result), 0, 0);
                    cx.push(W::Func.plain(), &[params, &[ty]].concat());
                    frame = ShadowFrame::open(cx, inst, result)?;
                }
                (G::Phi, _) => {
                    explain!(
                        cx,
                        PHI,
                        "WebAssembly has no phi, so {} becomes a variable that each way into {block} sets.",
                        cx.mention(inst.def(0))
                    );
                    phis.push((block, inst.def(0)));
                }
                (G::ImplicitDef, &[value]) => cx.push(W::Const.on(cx.func.ty(inst.def(0))), &[value, Operand::Imm(0)]),
                (G::Br, [target @ Operand::Block(to), args @ ..]) => {
                    if !args.is_empty() {
                        let results = input.range(shape.range(*to)).take(args.len()).map(|phi| phi.operands[0]);
                        let copy: SmallVec<[Operand; 8]> = results.chain(args.iter().copied()).collect();
                        cx.push(Inst::new(G::Copy, Ty::NONE), &copy);
                    }
                    cx.push(inst.inst, &[*target]);
                }
                (G::Unreachable, _) => cx.push(W::Unreachable.plain(), &[]),
                _ => {}
            }
        }
    }
    cx.func.recycle(input);
    cx.func.resolve_all();
    Ok(phis)
}

/// The scopes, the last to open first. Going backwards, each starts as late as its branches and nesting allow.
fn scopes(code: &Sequence, shape: &Shape) -> Vec<Scope> {
    let order = &shape.loops.order;
    let loops = &shape.loops;
    let mut first_branches = vec![usize::MAX; shape.flow.graph.node_count()];
    let mut spans = Vec::new();
    let mut headers = Vec::new();
    for (place, &node) in order.iter().enumerate() {
        let outer_depth = (loops.depth(node) - u32::from(loops.is_header(node))) as usize;
        spans.extend(headers.drain(outer_depth..).rev().map(|start| (start, place)));
        headers.extend(loops.is_header(node).then_some(place));
        let last = code.get(shape.range(Block::from_u32(node)).end - 1);
        let falls_to = order.get(place + 1).filter(|_| !W::BrTable.is(&last));
        for target in last.blocks().filter(|target| Some(&target.as_u32()) != falls_to) {
            first_branches[target.index()] = first_branches[target.index()].min(place);
        }
    }
    spans.extend(headers.into_iter().rev().map(|start| (start, order.len())));

    let mut scopes = Vec::new();
    let mut pending = Vec::<Scope>::new();
    for place in (0..order.len()).rev() {
        while let Some((start, end)) = spans.pop_if(|span| span.1 == place + 1) {
            pending.push(Scope { opcode: W::Loop, target: Block::from_u32(order[start]), start, end });
        }
        while let Some(scope) = pending.pop_if(|scope| scope.start >= place) {
            scopes.push(Scope { start: place, ..scope });
        }
        let target = Block::from_u32(order[place]);
        if first_branches[target.index()] < place {
            pending.push(Scope { opcode: W::Block, target, start: first_branches[target.index()], end: place });
        }
    }
    scopes
}

fn end_block(cx: &mut Context, last: InstRef, next: Option<Block>) {
    cx.origin = last.origin;
    let onward = match *last.operands {
        [Operand::Block(target)] => {
            routine!(cx, BRANCH, "{}", BRANCH.summary);
            target
        }
        [Operand::Use(..), Operand::Block(taken), Operand::Block(other)] if taken == other => taken,
        [Operand::Use(mut condition, _), Operand::Block(taken), Operand::Block(other)] => {
            let (taken, other) = if Some(taken) == next {
                explain!(
                    cx,
                    BRANCH,
                    "{taken} comes next and needs no branch, so the condition is negated to reach {other}."
                );
                let negated = Appender(cx).define(W::Eqz.on(Ty::I32), Ty::I32, &[condition.into()]);
                if cx.recorder.is_on() {
                    cx.func.names.derive_as(negated, &cx.func.names.of(condition), "not");
                }
                condition = negated;
                (other, taken)
            } else {
                routine!(cx, BRANCH, "`br_if` has one target, so {other} is reached by what follows it.");
                (taken, other)
            };
            cx.push(last.inst, &[condition.into(), Operand::Block(taken)]);
            other
        }
        _ => return cx.func.push(last),
    };
    if Some(onward) == next {
        cx.func.fall_through();
    } else {
        cx.push(W::Br.plain(), &[Operand::Block(onward)]);
    }
}

/// Checks that scopes nest, that each branch names an open one, and that no value outlives `stackify`.
pub fn check(cx: &Context, form: Form) -> Result {
    let mut open = vec![None];
    let mut is_open = vec![false; cx.func.blocks.len()];
    for inst in cx.func.code.all() {
        let has_value = inst.operands.iter().any(|operand| operand.reg().is_some());
        let fault = match row(&inst).kind {
            _ if open.is_empty() => Some("follows the function's end"),
            _ if form >= Form::Final && has_value => Some("still names a value"),
            _ if inst.op == G::Copy => None,
            _ if inst.op != G::Machine => Some("was not selected"),
            Kind::Scope => {
                open.push(inst.blocks().next().inspect(|block| is_open[block.index()] = true));
                None
            }
            Kind::Try => {
                open.push(None);
                None
            }
            _ if W::End.is(&inst) => {
                open.pop().flatten().inspect(|block| is_open[block.index()] = false);
                None
            }
            _ => inst.blocks().any(|block| !is_open[block.index()]).then_some("branches to a scope that is not open"),
        };
        if let Some(fault) = fault {
            return Err(Diagnostic::internal(format_args!("`{}` {fault}", cx.show_inst(inst, false))).at(inst.origin));
        }
    }
    if open.is_empty() { Ok(()) } else { Err(Diagnostic::internal("a scope is never closed")) }
}
