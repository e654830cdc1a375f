//! The DAG combiner's rules. Each looks at one node and its inputs, and gives a verdict with its reason.

use super::{Dag, Kind, NodeId, producer};
use crate::machine::{Build, Builder, Context, deref_to_context};
use crate::mir::G::*;
use crate::mir::{Def, Fact, G, Inst, InstRef, Operand, Reg};
use crate::prelude::*;
use crate::support::casts::Cast;
use crate::trace::{Rule, rules};

rules! {
    optional CONSTANTS = "dag.constants", "A node whose result is known from its constant inputs is that result.";
    optional IDENTITY = "dag.identity",
        "An operation that undoes or repeats itself is one of its inputs, or a constant.";
    optional REASSOCIATE = "dag.reassociate", "Constant offsets that are added one after the other are added at once.";
    optional FORWARD = "dag.forward-store", "A load of what the chain has just stored is the stored value.";
}

pub struct Site<'s> {
    pub cx: &'s mut Context,
    pub dag: &'s Dag,
    pub id: NodeId,
    pub inst: InstRef<'s>,
    /// Whether an input has been replaced since the node was built.
    pub has_new_inputs: bool,
}

pub enum Verdict {
    Is(Reg),
    Becomes(Inst, SmallVec<[Reg; 2]>),
}

/// With a reason that follows the word "as".
type Outcome = Option<(Verdict, &'static str)>;

pub struct Fold {
    pub rule: &'static Rule,
    /// Whether it looks at an opcode.
    pub is_root: fn(G) -> bool,
    pub apply: fn(&mut Site) -> Outcome,
}

#[rustfmt::skip]
pub static FOLDS: &[Fold] = &[
    Fold { rule: &CONSTANTS, is_root: |op| op == Copy, apply: constant_from_another_block },
    Fold { rule: &CONSTANTS, is_root: is_folded_when_built, apply: known_result },
    Fold { rule: &IDENTITY, is_root: is_settled_by_equal_inputs, apply: same_inputs },
    Fold { rule: &IDENTITY, is_root: |op| matches!(op, Trunc | ZExt | SExt | Bitcast), apply: converted_twice },
    Fold { rule: &REASSOCIATE, is_root: |op| matches!(op, Add | PtrAdd), apply: two_offsets },
    Fold { rule: &FORWARD, is_root: |op| op == Load, apply: stored_value },
];

fn is_folded_when_built(op: G) -> bool {
    op.has(Fact::FOLDS | Fact::CONVERTS) || matches!(op, ICmp | Select | BuildVector | Splat)
}

fn is_settled_by_equal_inputs(op: G) -> bool {
    matches!(op, Sub | And | Or | Xor | SMin | SMax | UMin | UMax | ICmp)
}

fn constant_from_another_block(site: &mut Site) -> Outcome {
    let source = producer(&site.cx.func, site.inst.arg(0)).filter(|&id| site.dag.nodes[id].kind == Kind::CopyToReg)?;
    let value = site.dag.inst(source).arg(0);
    site.cx.func.is_floating(value).then_some((Verdict::Is(value), "a constant needs no register to reach this block"))
}

/// A builder that builds nothing, so that whatever [`Build`] does not fold stays pending.
struct Probe<'p>(&'p mut Context);
deref_to_context!(Probe<'_>, 0);

impl Builder for Probe<'_> {
    fn emit(&mut self, _: Inst, _: &[Operand]) {}
}

/// Builds the node again, to get the folding that it had when its inputs were not yet known.
fn known_result(site: &mut Site) -> Outcome {
    need(site.has_new_inputs)?;
    let inst = site.inst;
    let probe = &mut Probe(site.cx);
    let args: SmallVec<[Reg; 4]> = inst.args().collect();
    let ty = probe.func.ty(inst.def(0));
    let value = match (inst.op, inst.inputs()) {
        (_, &[.., Operand::IntPredicate(predicate)]) => probe.icmp(predicate, args[0], args[1]),
        (Select, _) => probe.select(args[0], args[1], args[2]),
        (BuildVector, _) => probe.build_vector(ty, &args),
        (Splat, _) => probe.splat(ty, args[0]),
        (op, _) if op.has(Fact::CONVERTS) => probe.convert(op, ty, args[0]),
        (op, _) => probe.apply(op, &args),
    };
    (probe.func.def(value) != Def::Pending).then_some((Verdict::Is(value), "its inputs now settle its result"))
}

fn same_inputs(site: &mut Site) -> Outcome {
    let inst = site.inst;
    let func = &mut site.cx.func;
    let value = inst.arg(0);
    need(value == inst.arg(1))?;
    let ty = func.ty(inst.def(0));
    let result = match (inst.op, inst.inputs()) {
        (Sub | Xor, _) => func.int(ty, 0),
        (_, &[.., Operand::IntPredicate(predicate)]) => func.int(ty, predicate.holds(0, 0).into()),
        _ => value,
    };
    Some((Verdict::Is(result), "both inputs are the same node"))
}

const CASTS: &[(G, Cast)] =
    &[(Trunc, Cast::Trunc), (ZExt, Cast::ZExt), (SExt, Cast::SExt), (AnyExt, Cast::AnyExt), (Bitcast, Cast::Bitcast)];

fn converted_twice(site: &mut Site) -> Outcome {
    let outer = site.inst;
    let func = &site.cx.func;
    let inner =
        site.dag.definition(func, outer.arg(0)).filter(|inner| inner.op.has(Fact::CONVERTS) && !inner.has_effects())?;
    let source = inner.arg(0);
    let from = func.ty(inner.arg(0));
    let to = func.ty(outer.def(0));
    let op = Cast::merge(CASTS, [inner.op, outer.op], from.lane_bits(), to.lane_bits())?;
    if from == to {
        return Some((Verdict::Is(source), "the second conversion undoes the first"));
    }
    need(op != Bitcast)?;
    Some((Verdict::Becomes(Inst::new(op, from), smallvec![source]), "one conversion does the work of both"))
}

fn two_offsets(site: &mut Site) -> Outcome {
    let outer = site.inst;
    let func = &mut site.cx.func;
    let second = func.constant(outer.arg(1))?;
    let inner = site.dag.definition(func, outer.arg(0)).filter(|inner| matches!(inner.op, Add | PtrAdd))?;
    let sum = func.constant(inner.arg(1))?.checked_add(second)?;
    if sum == 0 {
        return Some((Verdict::Is(inner.arg(0)), "the two offsets cancel"));
    }
    // A larger constant would need a register of its own.
    let sum = func.int(outer.ty, i32::try_from(sum).ok()?.into());
    let inst = Inst::new(outer.op, outer.ty).with_flags(outer.flags & inner.flags);
    Some((Verdict::Becomes(inst, smallvec![inner.arg(0), sum]), "the two offsets add up to one"))
}

fn stored_value(site: &mut Site) -> Outcome {
    let store = site.dag.last_store(&site.cx.func, site.id)?;
    let value = site.dag.inst(store).arg(0);
    let ty = site.inst.ty;
    let reason = "the last store on its chain to touch those bytes wrote exactly that";
    (site.cx.func.ty(value) == ty).then_some((Verdict::Is(value), reason))
}
