//! The `regbankselect` stage: decides whether each value lives in a general or a float register.
//!
//! Most instructions leave no choice. Loads, phis, selects and bitcasts can give their result in either bank, and
//! stores can take theirs from either. The choice is recorded by *retyping*: a float in the general bank becomes the
//! integer of its width, and the reverse, so later stages need only types. A `COPY` repairs each disagreement.

use crate::machine::{Appender, Banks, Build, Context, noun};
use crate::mir::{Def, Fact, G, Inst, InstFlags, InstRef, Operand, Reg, Sequence, Shape, Ty};
use crate::prelude::*;
use crate::trace::{explain, routine, rules};

rules! {
    required MAP = "bank.map", "The instruction has one mapping, so its values go in the banks of their types.";
    required DEFAULT = "bank.default", "Fast mode takes the target's default mapping, whatever the neighbours need.";
    required GREEDY = "bank.greedy", "Both sides of a bitcast go in the one bank that needs the fewest copies.";
    required LOAD = "bank.load", "A load goes in the bank that its users need, through any phis and selects.";
    required STORE = "bank.store", "A store takes its value from the bank that the value is in.";
    required PHI = "bank.phi", "A phi goes in the bank in which its inputs and users need the fewest copies.";
    required SELECT = "bank.select", "A select goes in the bank in which its inputs and users need the fewest copies.";
    required REPAIR = "bank.copy", "A value that is not in the bank that an instruction needs is copied across.";
}

/// Whether the instruction works equally in both banks.
fn works_in_both(cx: &Context, banks: &Banks, inst: InstRef) -> bool {
    let Some(other) = banks.counterpart(inst.ty) else { return false };
    match inst.op {
        G::Load | G::Store => !inst.flags.contains(InstFlags::ATOMIC) && cx.func.ty(inst.def(0)) == inst.ty,
        G::Select => cx.patterns.is_native(cx.func.features, G::Select, other),
        G::Bitcast => cx.func.ty(inst.def(0)) == other,
        op => op == G::Phi,
    }
}

/// Values whose instructions are flexible and feed each other, and so are best kept in one bank.
struct Webs {
    parents: Vec<u32>,
    /// For each web's root: the weight of the neighbours in the general bank, and of those in the float bank.
    pulls: Vec<[u64; 2]>,
}

impl Webs {
    fn root(&mut self, value: Reg) -> usize {
        let mut node = value.index();
        while self.parents[node] as usize != node {
            self.parents[node] = self.parents[self.parents[node] as usize];
            node = self.parents[node] as usize;
        }
        node
    }

    fn pull(&mut self, value: Reg, towards: Ty, weight: u64) {
        let root = self.root(value);
        self.pulls[root][usize::from(towards.is_float())] += weight;
    }

    fn unite(&mut self, a: Reg, b: Reg) {
        let a = self.root(a);
        let b = self.root(b);
        if a != b {
            self.parents[a] = b as u32;
            self.pulls[b] = [0, 1].map(|bank| self.pulls[a][bank] + self.pulls[b][bank]);
        }
    }
}

/// For each input of `inst`, the result that it flows into unchanged, if any.
fn flows(code: &Sequence, shape: &Shape, inst: InstRef, is_flexible: bool) -> SmallVec<[Option<Reg>; 4]> {
    match (inst.op, inst.blocks().next()) {
        (G::Br, Some(target)) => {
            code.range(shape.range(target)).take_while(|phi| phi.op == G::Phi).map(|phi| Some(phi.def(0))).collect()
        }
        (G::Select, _) if is_flexible => smallvec![None, Some(inst.def(0)), Some(inst.def(0))],
        (G::Bitcast, _) if is_flexible => smallvec![Some(inst.def(0))],
        _ => smallvec![None; inst.args().count()],
    }
}

fn find_webs(cx: &Context, banks: &Banks, shape: &Shape) -> Webs {
    let func = &cx.func;
    let count = cx.func.values.len();
    let mut webs = Webs { parents: (0..count as u32).collect(), pulls: vec![[0; 2]; count] };
    let is_movable = |value: Reg| func.definition(&func.code, value).is_some_and(|inst| works_in_both(cx, banks, inst));
    for (block, range) in func.code.blocks() {
        let weight = banks.copy_cost * 8u64.pow(shape.loops.depth(block.as_u32()).min(8));
        for inst in func.code.range(range) {
            let is_flexible = works_in_both(cx, banks, inst);
            let inputs = inst
                .args()
                .zip(flows(&func.code, shape, inst, is_flexible))
                .skip(usize::from(is_flexible && inst.op == G::Store));
            for (input, into) in inputs.filter(|input| !func.is_floating(input.0)) {
                match (is_movable(input), into.filter(|&into| is_movable(into))) {
                    (true, Some(into)) => webs.unite(input, into),
                    (true, None) => webs.pull(input, func.ty(input), weight),
                    (false, Some(into)) => webs.pull(into, func.ty(input), weight),
                    (false, None) => {}
                }
            }
        }
    }
    webs
}

pub fn run(shape: &mut Shape, cx: &mut Context) -> Result {
    let Some(banks) = &cx.isa.info().banks else { return Ok(()) };
    let is_greedy = cx.settings.is_greedy;
    if cx.recorder.is_on() {
        explain_fixed(cx, banks);
    }
    // Without a bitcast, a stored constant or an unusual default, every value is in the bank of its type and nothing
    // needs a copy. Only a trace needs to hear that.
    let leaves_its_bank = |inst: InstRef| match is_greedy {
        true => inst.op == G::Store && cx.func.is_floating(inst.arg(0)),
        false => banks.general_by_default.contains(&inst.op),
    };
    let offers_choice = |inst: InstRef| {
        let is_candidate =
            inst.op == G::Bitcast || inst.ty.is_float() && (cx.recorder.is_on() || leaves_its_bank(inst));
        is_candidate && works_in_both(cx, banks, inst)
    };
    if !cx.func.code.all().any(offers_choice) {
        return Ok(());
    }
    shape.analyse(&cx.func.code, cx.func.blocks.len());
    let mut webs = is_greedy.then(|| find_webs(cx, banks, shape));
    let natural: Vec<Ty> = cx.func.values.values().map(|value| value.ty).collect();
    let flexible: Vec<bool> = cx.func.code.all().map(|inst| works_in_both(cx, banks, inst)).collect();
    let mut input = cx.func.take_code();
    for index in (0..flexible.len()).filter(|&index| flexible[index]) {
        cx.origin = input.insts[index].origin;
        let chosen = choose(cx, banks, webs.as_mut(), input.get(index));
        input.insts[index].ty = chosen;
        input.insts[index].origin = cx.origin;
        input.get(index).results().for_each(|result| cx.func.values[result].ty = chosen);
    }
    for (block, range) in input.blocks() {
        cx.func.code.start_block(block);
        for index in range {
            let inst = input.get(index);
            let mut wanted: SmallVec<[Ty; 4]> = inst
                .args()
                .zip(flows(&input, shape, inst, flexible[index]))
                .map(|(arg, into)| into.map_or(natural[arg.index()], |into| cx.func.ty(into)))
                .collect();
            if flexible[index] && inst.op == G::Store {
                wanted[0] = inst.ty;
            }
            rebuild(cx, banks, inst, &wanted, flexible[index]);
        }
    }
    cx.func.recycle(input);
    Ok(())
}

/// Reports the scalar instructions that have only one mapping.
fn explain_fixed(cx: &mut Context, banks: &Banks) {
    for index in 0..cx.func.code.insts.len() {
        let inst = cx.func.code.get(index);
        let Some(rule) = banks.rule(inst.op).filter(|_| !inst.ty.is_vector() && !works_in_both(cx, banks, inst)) else {
            continue;
        };
        let is_in = |float: bool| inst.results().chain(inst.args()).any(|value| cx.func.ty(value).is_float() == float);
        let crosses = is_in(false) && is_in(true) && !inst.op.has(Fact::ACCESS);
        cx.origin = inst.origin;
        match crosses {
            true => explain!(cx, *rule, "{} So it crosses between the banks by itself.", rule.summary),
            false => routine!(cx, *rule, "{}", rule.summary),
        }
        cx.func.code.insts[index].origin = cx.origin;
    }
}

/// The type, and so the bank, for a flexible instruction's value.
fn choose(cx: &mut Context, banks: &Banks, webs: Option<&mut Webs>, inst: InstRef) -> Ty {
    let value = inst.def(0);
    let own = if inst.op == G::Store { inst.ty } else { cx.func.ty(value) };
    let int = own.as_int();
    let float = if own.is_float() { own } else { banks.counterpart(own).unwrap_or(own) };
    let Some(webs) = webs else {
        let chosen = if banks.general_by_default.contains(&inst.op) { int } else { own };
        if own.is_float() {
            explain!(
                cx,
                *banks.rule(inst.op).unwrap_or(&DEFAULT),
                "By default this {} on {own} goes in the {} bank; fast mode does not weigh the copies, at {} each.",
                noun(inst.op),
                (banks.name)(chosen),
                banks.copy_cost
            );
        }
        return chosen;
    };
    if inst.op == G::Store {
        // A constant is cheapest to make in a general register.
        let chosen = if cx.func.is_floating(value) { int } else { cx.func.ty(value) };
        if own.is_float() || chosen.is_float() {
            let name = (banks.name)(chosen);
            let cost = banks.copy_cost;
            explain!(cx, STORE, "{} is stored from {name}; the other bank would cost {cost}.", cx.mention(value));
        }
        return chosen;
    }
    let root = webs.root(value);
    let [cost_in_float, cost_in_general] = webs.pulls[root];
    let chosen = match cost_in_general.cmp(&cost_in_float) {
        core::cmp::Ordering::Less => int,
        core::cmp::Ordering::Equal if cost_in_general == 0 => own,
        _ => float,
    };
    if own.is_float() || cost_in_general > 0 {
        let general = (banks.name)(int);
        let floating = (banks.name)(float);
        let name = (banks.name)(chosen);
        let rule = match inst.op {
            G::Load => &LOAD,
            G::Phi => &PHI,
            G::Select => &SELECT,
            _ => &GREEDY,
        };
        explain!(
            cx,
            *rule,
            "Copies around `{}` would cost {cost_in_general} with it in {general} and {cost_in_float} in \
             {floating}, so it goes in {name}.",
            cx.show(value)
        );
    }
    chosen
}

/// Appends `inst`, with each input first brought to its `wanted` type.
fn rebuild(cx: &mut Context, banks: &Banks, inst: InstRef, wanted: &[Ty], is_flexible: bool) {
    let mut operands: SmallVec<[Operand; 8]> = SmallVec::from_slice(inst.operands);
    let mut wanted = wanted.iter().copied();
    let mut copies = SmallVec::<[(Reg, Reg); 2]>::new();
    for operand in &mut operands {
        operand.map_uses(|value| {
            let value = cx.func.resolve(value);
            let from = cx.func.ty(value);
            let to = wanted.next().unwrap_or(Ty::NONE);
            if from == to {
                return value;
            }
            if let def @ (Def::Const(_) | Def::Undef) = cx.func.def(value) {
                return cx.func.value(to, def);
            }
            if let Some(made) = copies.iter().find(|made| made.0 == value) {
                return made.1;
            }
            cx.origin = cx.recorder.beside(inst.origin);
            explain!(
                cx,
                REPAIR,
                "{} is in {} but is needed in {}, which costs {}.",
                cx.mention(value),
                (banks.name)(from),
                (banks.name)(to),
                banks.copy_cost
            );
            let copy = Appender(cx).define(Inst::new(G::Copy, from), to, &[value.into()]);
            if cx.recorder.is_on() {
                cx.func.names.derive_as(copy, &cx.func.names.of(value), (banks.name)(to));
            }
            copies.push((value, copy));
            copy
        });
    }
    cx.origin = inst.origin;
    match (inst.op, operands[operands.len().min(1)..].first().and_then(|operand| operand.reg())) {
        (G::Bitcast, Some(value)) if is_flexible => cx.func.alias(inst.def(0), value),
        _ => cx.push(inst.inst, &operands),
    }
}
