//! The DAG combiner's rules. Each looks at one node and its inputs, and gives a verdict with its reason.

use super::*;
use G::*;
use core::ops::RangeInclusive;

rules! {
    optional CONSTANTS = "dag.constants", "A node whose result is known from its constant inputs is that result.";
    optional IDENTITY = "dag.identity", "An operation that undoes or repeats itself is one of its inputs, or a constant.";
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
    roots: &'static [RangeInclusive<G>],
    pub apply: fn(&mut Site) -> Outcome,
}

impl Fold {
    /// The numbers of the opcodes that it looks at.
    pub fn roots(&self) -> impl Iterator<Item = usize> {
        self.roots.iter().flat_map(|range| *range.start() as usize..=*range.end() as usize)
    }
}

#[rustfmt::skip]
pub static FOLDS: &[Fold] = &[
    Fold { rule: &CONSTANTS, roots: &[Copy..=Copy], apply: constant_from_another_block },
    Fold { rule: &CONSTANTS, roots: &[Add..=AShr, ICmp..=ICmp, Select..=Bitcast, BuildVector..=Splat], apply: known_result },
    Fold { rule: &IDENTITY, roots: &[Sub..=Sub, And..=Xor, SMin..=UMax, ICmp..=ICmp], apply: same_inputs },
    Fold { rule: &IDENTITY, roots: &[Trunc..=SExt, Bitcast..=Bitcast], apply: converted_twice },
    Fold { rule: &REASSOCIATE, roots: &[Add..=PtrAdd], apply: two_offsets },
    Fold { rule: &FORWARD, roots: &[Load..=Load], apply: stored_value },
];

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
    let (inst, probe) = (Some(site.inst).filter(|_| site.has_new_inputs)?, &mut Probe(site.cx));
    let (args, ty): (SmallVec<[Reg; 4]>, _) = (inst.args().collect(), probe.func.ty(inst.def(0)));
    let value = match (inst.op, inst.inputs()) {
        (_, &[.., Operand::IntPredicate(predicate)]) => probe.icmp(predicate, args[0], args[1]),
        (Select, _) => probe.select(args[0], args[1], args[2]),
        (BuildVector, _) => probe.build_vector(ty, &args),
        (Splat, _) => probe.splat(ty, args[0]),
        (op, _) if op.is_conversion() => probe.convert(op, ty, args[0]),
        (op, _) => probe.apply(op, &args),
    };
    (probe.func.def(value) != Def::Pending).then_some((Verdict::Is(value), "its inputs now settle its result"))
}

fn same_inputs(site: &mut Site) -> Outcome {
    let (inst, func) = (site.inst, &mut site.cx.func);
    let (value, ty) = (Some(inst.arg(0)).filter(|&value| value == inst.arg(1))?, func.ty(inst.def(0)));
    let result = match (inst.op, inst.inputs()) {
        (Sub | Xor, _) => func.int(ty, 0),
        (_, &[.., Operand::IntPredicate(predicate)]) => func.int(ty, predicate.holds(0, 0).into()),
        _ => value,
    };
    Some((Verdict::Is(result), "both inputs are the same node"))
}

fn converted_twice(site: &mut Site) -> Outcome {
    let (outer, func) = (site.inst, &site.cx.func);
    let inner =
        site.dag.definition(func, outer.arg(0)).filter(|inner| inner.op.is_conversion() && !inner.has_effects())?;
    let (source, from, to) = (inner.arg(0), func.ty(inner.arg(0)), func.ty(outer.def(0)));
    let op = match (inner.op, outer.op) {
        (ZExt | SExt | AnyExt, Trunc) | (Bitcast, Bitcast) if from == to => {
            return Some((Verdict::Is(source), "the second conversion undoes the first"));
        }
        (ZExt | SExt | AnyExt, Trunc) if from.lane_bits() > to.lane_bits() => Trunc,
        (ZExt | SExt | AnyExt, Trunc) | (ZExt, ZExt | SExt) | (SExt, SExt) | (Trunc, Trunc) => inner.op,
        _ => return None,
    };
    Some((Verdict::Becomes(Inst::new(op, from), smallvec![source]), "one conversion does the work of both"))
}

fn two_offsets(site: &mut Site) -> Outcome {
    let (outer, func) = (site.inst, &mut site.cx.func);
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
    let (value, ty) = (site.dag.inst(store).arg(0), site.inst.ty);
    let reason = "the last store on its chain to touch those bytes wrote exactly that";
    (site.cx.func.ty(value) == ty).then_some((Verdict::Is(value), reason))
}
