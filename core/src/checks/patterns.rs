//! Every selection pattern wins on some input. The build refuses those that are plainly shadowed; this also finds one
//! whose matchers can never all agree, or that loses to a pattern with other matchers.
//!
//! For each pattern, its tree is built with random leaves until the selector chooses it.

use super::Random;
use crate::ir::{FloatPredicate, IntPredicate, RmwOp};
use crate::machine::Context;
use crate::machine::patterns::table::{ANY_VALUE, Candidate, Literal, Node, Pattern, Test, TypeRule};
use crate::machine::patterns::{Match, Surroundings, UNBOUND, Uses};
use crate::mir::{Block, Def, Fact, Features, G, Inst, InstFlags, Operand, Reg, SlotKind, Ty};
use crate::object::SymbolKind;
use crate::prelude::*;
use crate::support::{Align, Symbol};
use crate::target::TARGETS;

const TRIES: usize = 20_000;

/// Between them they pass each target's tests for immediates. The last two are 1.0 as a float and as a double.
#[rustfmt::skip]
const NUMBERS: &[i64] = &[
    0, 1, 2, 3, 4, 7, 8, 9, 17, 31, 32, 0xFF, 0x1FF, 0xFF00, 0xFFFF, 0x1234, 0x1234_5678, 0x7FFF_FFFF, 0xFFFF_FFF0,
    0x1234_5678_9ABC, 0x0101_0101_0101_0101, -1, -2, -8, -256, -0x1234, -0x1234_5678, 0x3F80_0000, 0x3FF << 52,
];

/// Where lane `lane` of a shuffle of `count` lanes comes from.
const SHUFFLES: &[fn(i64, i64) -> i64] = &[
    |_, _| 0,
    |_, _| 1,
    |lane, _| lane + 1,
    |lane, _| lane ^ 1,
    |lane, _| 2 * lane,
    |lane, _| 2 * lane + 1,
    |lane, count| (lane + 1) % count,
    |lane, count| if lane + 1 < count { lane + 1 } else { -1 },
    |lane, count| count - 1 - lane,
    |lane, count| lane ^ (count / 2 - 1).max(0),
    |lane, count| lane ^ (count / 4 - 1).max(0),
    |lane, count| lane / 2 + lane % 2 * count,
    |lane, count| (count + lane) / 2 + lane % 2 * count,
    |lane, count| (lane & !1) + lane % 2 * count,
    |lane, count| (lane | 1) + lane % 2 * count,
    |lane, count| if lane < count / 2 { lane } else { lane + count / 2 },
    |lane, count| if lane < count / 2 { lane ^ 1 } else { count + (lane ^ 1) },
    |lane, count| if lane == 1 { count } else { lane },
    |lane, count| if lane % 3 == 1 { count + lane / 2 } else { lane },
    |lane, count| (5 * lane + 3) % count,
    |lane, count| (5 * lane + 3) % (2 * count),
];

struct Sample<'s> {
    cx: &'s mut Context,
    random: &'s mut Random,
    symbols: [Symbol; 3],
    /// The type of the pattern's root.
    ty: Ty,
    variables: HashMap<u8, Operand>,
}

impl Sample<'_> {
    fn push(&mut self, mut inst: Inst, result: Ty, inputs: &[Operand]) -> Reg {
        let results = [result, Ty::I32].map(|ty| self.cx.func.fresh(ty));
        let count = if inst.op.has(Fact::CHECKED) { 2 } else { 1 };
        let defs = results[..count].iter().map(|&reg| Operand::def(reg));
        inst.align = Align::of(self.random.pick(&[1, 16, 16]));
        self.cx.push(inst, &defs.chain(inputs.iter().copied()).collect::<Vec<_>>());
        results[count - 1]
    }

    fn plain(&mut self, ty: Ty) -> Operand {
        self.push(Inst::new(G::ImplicitDef, ty), ty, &[]).into()
    }

    fn number(&mut self, ty: Ty, number: i64) -> Operand {
        self.cx.func.int(ty, number).into()
    }

    /// A value of any of the kinds that matchers tell apart.
    fn value(&mut self, ty: Ty) -> Operand {
        let pointer = self.cx.pointer;
        let plain = self.plain(ty);
        let number = self.random.pick(NUMBERS);
        let number = self.number(ty, number);
        let made = match self.random.below(20) {
            0 => self.cx.func.value(ty, Def::Undef),
            1 => self.cx.symbol_address(self.random.pick(&self.symbols)),
            2 => {
                let slot = self.cx.func.frame.add(SlotKind::Temporary, 16, Align::of(16));
                self.cx.slot_address(slot, 0)
            }
            3 | 4 => {
                let address = self.plain(pointer);
                self.push(Inst::new(G::Load, ty), ty, &[address])
            }
            5 => {
                let op = self.random.pick(&[G::Shl, G::LShr, G::And]);
                self.push(Inst::new(op, ty), ty, &[plain, number])
            }
            6 => {
                let predicate = Operand::IntPredicate(self.random.pick(&[IntPredicate::Slt, IntPredicate::Ne]));
                self.push(Inst::new(G::ICmp, Ty::I32), Ty::I32, &[plain, number, predicate])
            }
            7 if ty.is_vector() => self.mask(ty, ty.lanes().into()),
            7 => {
                let top_bit = self.number(ty, i64::from(ty.bits()) - 1);
                self.push(Inst::new(G::AShr, ty), ty, &[plain, top_bit])
            }
            8..=13 => return number,
            _ => return plain,
        };
        made.into()
    }

    fn mask(&mut self, ty: Ty, count: i64) -> Reg {
        let source = self.random.pick(SHUFFLES);
        let lanes: Vec<Reg> = (0..count).map(|lane| self.cx.func.int(ty.scalar(), source(lane, count))).collect();
        self.cx.func.composite(ty, &lanes)
    }

    /// Anything that can be the input of `op` in this place.
    fn leaf(&mut self, op: G, ty: Ty, place: usize) -> Operand {
        match (op, place) {
            (G::ICmp, 2) | (G::ICmpPair, 4) => Operand::IntPredicate(self.random.pick(IntPredicate::ALL)),
            (G::FCmp, 2) => Operand::FloatPredicate(self.random.pick(FloatPredicate::ALL)),
            (G::AtomicRmw, 2) => Operand::Rmw(self.random.pick(RmwOp::ALL)),
            (G::Shuffle, 2) => self.mask(Ty::I32.vector(ty.lanes()), ty.lanes().into()).into(),
            (G::Load, 0) | (G::Store, 1) => self.value(self.cx.pointer),
            (G::BrCond, 1 | 2) => Operand::Block(Block::new(0)),
            _ => self.value(ty),
        }
    }

    fn literal(op: G, literal: Literal) -> Option<Operand> {
        match op {
            G::ICmp | G::ICmpPair => literal.int.map(Operand::IntPredicate),
            G::FCmp => literal.float.map(Operand::FloatPredicate),
            G::AtomicRmw => literal.operation.map(Operand::Rmw),
            _ => literal.opcode.map(Operand::Opcode),
        }
    }

    fn inputs(&mut self, op: G, ty: Ty, nodes: &[Node]) -> Vec<Operand> {
        let input = |(place, node): (usize, &Node)| match *node {
            Node::Number(number) => self.number(ty, number),
            Node::Literal(literal) => Self::literal(op, literal).expect("the word suits its opcode"),
            Node::Same(variable, _) => self.variables[&variable],
            Node::Bind(variable, test) => {
                let operand = if let Test::Type(own) = test { self.plain(own) } else { self.leaf(op, ty, place) };
                self.variables.insert(variable, operand);
                operand
            }
            Node::Inst(inner, rule, nodes) => {
                let own = if let TypeRule::Any = rule { self.random.pick(&[ty, Ty::I8, Ty::I32]) } else { self.ty };
                let own = rule.resolve(own, ty);
                let inputs = self.inputs(inner, own, nodes);
                self.push(Inst::new(inner, own), ty, &inputs).into()
            }
        };
        nodes.iter().enumerate().map(input).collect()
    }

    /// The inputs of an `or` that puts a number together from neighbouring bytes.
    fn joined_bytes(&mut self, ty: Ty) -> Vec<Operand> {
        let count = self.random.pick(&[2, 4]);
        let is_little = self.random.pick(&[false, true]);
        let base = self.plain(self.cx.pointer);
        let mut terms = Vec::new();
        for index in 0..count {
            let offset = self.number(self.cx.pointer, index);
            let address = self.push(Inst::new(G::Add, self.cx.pointer), self.cx.pointer, &[base, offset]);
            let byte = self.push(Inst::new(G::Load, Ty::I8), ty, &[address.into()]);
            let shift = self.number(ty, 8 * if is_little { index } else { count - 1 - index });
            terms.push(self.push(Inst::new(G::Shl, ty), ty, &[byte.into(), shift]).into());
            if terms.len() == 2 && index + 1 < count {
                terms = vec![self.push(Inst::new(G::Or, ty), ty, &terms).into()];
            }
        }
        terms
    }

    /// Appends the pattern's tree. A condition also gets a user.
    fn build(&mut self, mut root: Inst, candidate: &Candidate, is_condition: bool) {
        let ty = self.ty;
        let is_joined = root.op == G::Or && ty.is_int() && self.random.below(4) == 0;
        let inputs = if is_joined { self.joined_bytes(ty) } else { self.inputs(root.op, ty, candidate.pattern.inputs) };
        let flags = [InstFlags::SEQ_CST | InstFlags::ATOMIC, InstFlags::ATOMIC, InstFlags::RETURN, InstFlags::empty()];
        root.flags = if is_condition { InstFlags::empty() } else { self.random.pick(&flags) };
        root.ty = ty;
        let result =
            if candidate.result == Ty::NONE { self.random.pick(&[ty, Ty::I32, Ty::I64]) } else { candidate.result };
        let sides = is_condition.then(|| [self.plain(Ty::I32), self.plain(Ty::I32)]);
        let value = if root.op == ANY_VALUE { inputs[0] } else { self.push(root, result, &inputs).into() };
        if let Some([first, second]) = sides {
            if self.random.below(2) == 0 {
                self.plain(Ty::I32);
            }
            self.push(Inst::new(G::Select, Ty::I32), Ty::I32, &[value, first, second]);
        }
    }
}

/// The patterns that the last instruction gets: its own, and that of its condition.
fn winners(cx: &Context, is_used: bool) -> Vec<&'static Pattern> {
    let code = &cx.func.code;
    let index = code.insts.len() - 1;
    let mut uses = vec![Uses::default(); cx.func.values.len()];
    code.all().flat_map(|inst| inst.args()).for_each(|input| uses[input.index()].all += 1);
    code.get(index).results().for_each(|result| uses[result.index()].all = is_used.into());
    let epochs = &vec![0; code.insts.len()];
    let around = Surroundings { code, uses: &uses, epochs, block_start: 0, index, hoists_constants: false };
    let mut search = Match::new(cx, code.get(index), Some(around));
    let own = search.first(&mut { UNBOUND });
    own.into_iter().chain(search.condition.map(|found| found.pattern)).collect()
}

/// Gives up to `tries` trees for each pattern, and shows `accept` those on which it wins. Returns the patterns that it
/// accepted none for, and how many there are in all.
fn search(
    architecture: &str,
    tries: usize,
    accept: &mut dyn FnMut(&mut Context, &mut Random, &Pattern) -> bool,
) -> (Vec<String>, usize) {
    let mut cx = super::context(architecture, &[]);
    let mut random = Random(1);
    let symbols = ["near", "far", "early"].map(|name| cx.unit.external(name, SymbolKind::Function));
    for (symbol, is_direct) in symbols.into_iter().zip([true, false, false]) {
        cx.unit.symbols[symbol].is_direct = is_direct;
        cx.unit.symbols[symbol].align = Some(Align::of(16));
    }
    cx.unit.symbols[symbols[2]].is_bound_early = true;

    let baseline = cx.func.features;
    let table = &cx.isa.info().features;
    let fixed = table.apply(Features::NONE, "");
    let removed = table.fixed.split(',').filter_map(|change| table.find(change.strip_prefix('-')?));
    let impossible = removed.fold(Features::NONE, |all, feature| all | feature);
    let mut fired = HashSet::default();
    let mut all = Vec::new();
    for (root, by_type, is_condition) in cx.patterns.each_root() {
        let candidates = by_type.iter().flat_map(|&(ty, candidates)| candidates.iter().map(move |one| (ty, one)));
        for (ty, candidate) in candidates.filter(|(_, one)| !one.features.intersects(impossible)) {
            let pattern = core::ptr::from_ref(candidate.pattern);
            all.push(candidate.pattern);
            for _ in 0..tries {
                if fired.contains(&pattern) {
                    break;
                }
                cx.func.reset(symbols[0], candidate.features | random.pick(&[baseline, fixed]));
                cx.func.avoids_vectors = random.below(4) == 0;
                cx.func.code.start_block(Block::new(0));
                let ty = if ty == Ty::NONE { random.pick(&[Ty::I32, cx.pointer, Ty::F64]) } else { ty };
                let mut sample =
                    Sample { cx: &mut cx, random: &mut random, symbols, ty, variables: HashMap::default() };
                sample.build(root, candidate, is_condition);
                for winner in winners(&cx, random.pick(&[false, true])) {
                    if !fired.contains(&core::ptr::from_ref(winner)) && accept(&mut cx, &mut random, winner) {
                        fired.insert(core::ptr::from_ref(winner));
                    }
                }
            }
        }
    }
    all.retain(|&pattern| fired.insert(core::ptr::from_ref(pattern)));
    (all.iter().map(|pattern| format!("{architecture}: {}", pattern.text)).collect(), fired.len())
}

#[test]
fn every_pattern_fires() {
    let idle: Vec<String> =
        TARGETS.iter().flat_map(|target| search(target.name(), TRIES, &mut |_, _, _| true).0).collect();
    assert!(idle.is_empty(), "no input was found for:\n{}", idle.join("\n"));
}

#[test]
#[cfg(feature = "simulate")]
fn patterns_compute_what_they_replace() {
    let mut memory = crate::simulate::memory::Memory::default();
    let mut wrong = Vec::new();
    for name in TARGETS.iter().map(|target| target.name()).filter(|&name| name != "wasm32") {
        let (left, all) = search(name, TRIES / 50, &mut |cx, random, pattern| {
            let Some(outcome) = super::equivalence::compare(cx, &mut memory, random) else { return false };
            wrong.extend(outcome.err().map(|how| format!("{name}: {} {how}", pattern.text)));
            true
        });
        let compared = all - left.len();
        let generic = compared + left.iter().filter(|text| !text.contains(": @")).count();
        println!("{name}: {compared} of {generic} patterns for generic operations were compared");
        assert!(2 * compared > generic, "most patterns can be compared");
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
