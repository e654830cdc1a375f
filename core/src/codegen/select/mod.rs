//! The `instruction-select` stage: replaces legal generic instructions with a target's, by its pattern table.
//!
//! It goes backwards, so an instruction that its users have all absorbed is dead by the time it is reached. The
//! first pattern that matches wins, so tables list the more specific ones first. `machine/patterns` has the notation.

mod invariants;
mod reasons;

use crate::codegen::flags;
use crate::machine::Context;
use crate::machine::patterns::table::{Derived, Output, OutputOperand, Pattern, Test};
use crate::machine::patterns::{Bindings, Found, Match, Matcher, Surroundings, UNBOUND, Uses};
use crate::mir::{
    Address, Base, Block, Def, Fact, G, Inst, InstFlags, InstRef, Operand, Reg, Sequence, Shape, TEMPORARY, Ty,
};
use crate::prelude::*;
use crate::trace::{Rule, rules};
use core::ops::Range;
use invariants::{Hoisted, Invariants};
use reasons::{Candidate, Reader};

rules! {
    required PATTERN = "select.pattern",
        "The first pattern that covers an instruction, and any that feed it, replaces them.";
    required KEEP = "select.keep", "A phi or a jump stays as it is, with its inputs in registers.";
}

pub static RULE_GROUPS: &[&[&Rule]] = &[RULES, invariants::RULES];

#[derive(Default)]
pub struct Buffers {
    uses: Vec<Uses>,
    /// For each instruction, how many before it have effects. Loads can only move within a run of equal counts.
    epochs: Vec<u32>,
    /// The output of each generic instruction, last first; a block's start is marked by an empty range.
    groups: Vec<(Range<u32>, Block)>,
    /// Those of the instruction being built.
    operands: Vec<Operand>,
    invariants: Invariants,
    shape: Shape,
}

struct Selector<'a> {
    cx: &'a mut Context,
    input: &'a Sequence,
    tables: &'a mut Buffers,
    block: Block,
    block_start: usize,
    index: usize,
    /// While tracing: where each block starts, and what the constants that are made now are for.
    starts: HashMap<Block, usize>,
    reader: Reader,
}

pub fn run(tables: &mut Buffers, cx: &mut Context) -> Result {
    let input = cx.func.take_code();
    count_uses(&input, cx.func.values.len(), tables);
    tables.groups.clear();
    tables.invariants.find_loops(cx, &input, &mut tables.shape);
    let starts = match cx.recorder.is_on() {
        true => input.blocks().map(|(block, range)| (block, range.start)).collect(),
        false => HashMap::default(),
    };
    let reader = Reader::Operation(G::Br);
    let mut selector =
        Selector { cx, input: &input, tables, block: Block::new(0), block_start: 0, index: 0, starts, reader };
    for (block, range) in input.blocks().rev() {
        selector.block_start = range.start;
        selector.block = block;
        for index in range.rev() {
            let inst = input.get(index);
            let start = selector.cx.func.code.insts.len();
            if inst.has_effects() || inst.op == G::Phi || inst.results().any(|result| selector.is_needed(result)) {
                selector.index = index;
                selector.cx.origin = inst.origin;
                if selector.cx.recorder.is_on() {
                    selector.select_and_name(inst);
                } else {
                    selector.select(inst);
                }
                let made = start as u32..selector.cx.func.code.insts.len() as u32;
                if !made.is_empty() {
                    selector.tables.groups.push((made, block));
                }
            }
        }
        selector.tables.groups.push((0..0, block));
    }
    cx.func.recycle(input);

    let backwards = cx.func.take_order();
    for (range, block) in tables.groups.iter().rev() {
        if range.is_empty() {
            cx.func.code.start_block(*block);
        }
        backwards.insts[range.start as usize..range.end as usize].iter().for_each(|&inst| cx.func.keep(inst));
    }
    cx.func.resolve_all();
    cx.func.recycle(backwards);
    Ok(())
}

fn count_uses(code: &Sequence, values: usize, tables: &mut Buffers) {
    let Buffers { uses, epochs, .. } = tables;
    refill(uses, values, Uses::default());
    for inst in code.all().rev() {
        if !inst.has_effects() && inst.results().all(|result| uses[result.index()].all == 0) {
            continue;
        }
        let is_address_part = matches!(inst.op, G::Add | G::Shl) && { uses[inst.def(0).index()] }.is_only_address();
        for (place, arg) in inst.args().enumerate() {
            uses[arg.index()].all += 1;
            uses[arg.index()].as_address +=
                u32::from(is_address_part || matches!((inst.op, place), (G::Load, 0) | (G::Store, 1)));
        }
    }
    let mut effects = 0;
    epochs.clear();
    epochs.extend(code.insts.iter().map(|inst| {
        let before = effects;
        effects += u32::from(inst.has_effects());
        before
    }));
}

impl Selector<'_> {
    fn is_needed(&self, value: Reg) -> bool {
        self.tables.uses.get(value.index()).is_none_or(|uses| uses.is_needed)
    }

    #[cold]
    fn select_and_name(&mut self, inst: InstRef) {
        let first_value = self.cx.func.values.len();
        self.reader = Reader::Operation(inst.op);
        self.select(inst);
        let func = &self.cx.func;
        inst.results().for_each(|result| func.names.share(result, func.resolve(result)));
        let base = inst.results().next().map_or(TEMPORARY.to_owned(), |result| func.names.of(result));
        func.name_new_values(first_value, &base);
    }

    /// Makes a jump's constants, each as part of the history of the phi that it is for.
    #[cold]
    fn feed_phis(&mut self, operands: &mut [Operand]) {
        let [Operand::Block(target), inputs @ ..] = operands else { return };
        let jump = self.cx.origin;
        for (place, input) in (self.starts[target]..).zip(inputs) {
            let phi = self.input.get(place);
            self.reader = Reader::Phi(phi.def(0));
            self.cx.origin = self.cx.recorder.join(jump, phi.origin);
            self.put_in_registers(input, false);
        }
        self.cx.origin = jump;
    }

    /// The sentence for the pattern that `search` has found, and whether that is routine.
    #[cold]
    fn reason(
        &self,
        search: &Match,
        around: Surroundings,
        pattern: &'static Pattern,
        bindings: &Bindings,
    ) -> (String, bool) {
        let root = search.root;
        let chosen = Candidate::new(search, around, pattern, bindings);
        let reason = match root.op {
            G::Constant => chosen.constant_reason(self.cx, root.arg(0), self.reader),
            _ => chosen.reason(self.cx, root, around),
        };
        let is_routine = reason.is_none();
        (reason.unwrap_or_else(|| chosen.plain_sentence(root)), is_routine)
    }

    fn select(&mut self, inst: InstRef) {
        if inst.op.has(Fact::PSEUDO) {
            let mut operands: SmallVec<[Operand; 8]> = SmallVec::from_slice(inst.operands);
            if inst.op == G::Br {
                self.make_hoisted();
                if self.cx.recorder.is_on() {
                    self.feed_phis(&mut operands);
                }
            }
            // A phi's input would only be copied from a hoisted constant.
            operands.iter_mut().for_each(|operand| self.put_in_registers(operand, false));
            return self.cx.push(inst.inst, &operands);
        }
        let Buffers { uses, epochs, invariants, .. } = &*self.tables;
        let Self { input: code, block, block_start, index, .. } = *self;
        let hoists_constants = invariants.serves(block) && !self.cx.func.blocks[block].cold;
        let surroundings = Surroundings { code, uses, epochs, block_start, index, hoists_constants };
        let mut search = Match::new(self.cx, inst, Some(surroundings));
        let mut bindings = UNBOUND;
        let Some(pattern) = search.first(&mut bindings) else {
            let text = self.cx.show_inst(inst, false);
            return self.cx.fail(Diagnostic::internal(format_args!("no pattern selects `{text}`")));
        };
        let reason = self.cx.recorder.is_on().then(|| self.reason(&search, surroundings, pattern, &bindings));
        let Match { mut condition, covered, .. } = search;
        let outer = self.cx.origin;
        if let Some((sentence, is_routine)) = reason {
            let recorder = &mut self.cx.recorder;
            let absorbed = covered.iter().filter(|other| other.origin != inst.origin);
            let at = absorbed.fold(outer, |all, other| recorder.join(all, other.origin));
            self.cx.origin = recorder.tell(&PATTERN, at, sentence, is_routine);
        }
        let start = self.cx.func.code.insts.len();
        self.build(&inst, pattern, inst.ty, &mut bindings, condition.as_mut());
        if self.cx.settings.verifies {
            flags::mark(self.cx, start..self.cx.func.code.insts.len());
        }
        self.cx.origin = outer;
    }

    /// Marks the registers that an operand reads as needed, and first puts any constants among them in one.
    fn put_in_registers(&mut self, operand: &mut Operand, may_hoist: bool) {
        if let Operand::Memory(address) = operand
            && let (Address::POOLED, Base::Reg(constant)) = (address.mode, address.base())
        {
            let bytes = self.cx.func.constant_bytes(constant).unwrap_or_default();
            *address = Address::new(Base::Symbol(self.cx.unit.constant(&bytes)), 0);
        }
        operand.map_uses(|reg| {
            if reg.physical().is_none() && self.cx.func.is_floating(reg) {
                let hoisted = may_hoist.then(|| self.tables.invariants.register_for(self.cx, self.block, reg));
                return hoisted.flatten().unwrap_or_else(|| self.materialize(reg));
            }
            if let Some(uses) = self.tables.uses.get_mut(reg.index()) {
                uses.is_needed = true;
            }
            reg
        });
    }

    fn make_hoisted(&mut self) {
        let jump = self.cx.origin;
        for Hoisted { constant, register, origin } in self.tables.invariants.take(self.block) {
            self.cx.origin = origin;
            self.reader = Reader::Loop;
            let made = self.materialize(constant);
            self.cx.func.alias(register, made);
        }
        self.cx.origin = jump;
    }

    fn materialize(&mut self, value: Reg) -> Reg {
        let func = &mut self.cx.func;
        let ty = func.ty(value);
        let result = func.fresh(ty);
        let (op, operands): (G, &[Operand]) = match func.def(value) {
            Def::Undef => (G::ImplicitDef, &[Operand::def(result)]),
            // The global offset table has the symbol's own address only.
            Def::Symbol(symbol, offset) if offset != 0 && !self.cx.unit.symbols[symbol].is_direct => {
                let base = func.value(ty, Def::Symbol(symbol, 0));
                let offset = func.int(ty, offset.into());
                (G::Add, &[Operand::def(result), base.into(), offset.into()])
            }
            _ => (G::Constant, &[Operand::def(result), value.into()]),
        };
        let reader = self.cx.origin;
        if self.cx.recorder.is_on() {
            self.name_constant(result, value);
            self.cx.origin = self.cx.recorder.beside(reader);
        }
        self.select(InstRef::new(Inst::new(op, ty), operands));
        self.cx.origin = reader;
        self.cx.func.resolve(result)
    }

    #[cold]
    fn name_constant(&self, register: Reg, constant: Reg) {
        let func = &self.cx.func;
        match func.def(constant) {
            Def::Const(number) if func.ty(constant).is_int() => {
                func.names.derive_as(register, "%const", &number.to_string())
            }
            Def::Symbol(..) | Def::Slot(..) => func.names.derive(register, "%address"),
            _ => func.names.derive(register, "%constant"),
        }
    }

    /// Emits a matched pattern. Constants come first, so that nothing gets between a comparison and its user.
    fn build(
        &mut self,
        root: &InstRef,
        pattern: &Pattern,
        ty: Ty,
        bindings: &mut Bindings,
        condition: Option<&mut Found>,
    ) -> Option<Operand> {
        for &Derived { variable, source, test } in pattern.derived {
            if let Test::Matcher(Matcher::Make(make)) = test {
                bindings[usize::from(variable)] = make(self.cx, ty, bindings[usize::from(source)]);
            }
        }
        for &variable in pattern.read {
            self.put_in_registers(&mut bindings[usize::from(variable)], root.op != G::Constant);
        }
        let mut rest: SmallVec<[Operand; 8]> = SmallVec::new();
        if let Some(start) = pattern.rest {
            rest = SmallVec::from_slice(&root.inputs()[usize::from(start)..]);
            rest.iter_mut().for_each(|operand| self.put_in_registers(operand, false));
        }
        if let (Some(flags), Some(variable)) = (condition, pattern.flags) {
            bindings[usize::from(variable)] = self.set_flags(root, flags)?;
        }
        let result_type = root.results().next().map_or(Ty::NONE, |result| self.cx.func.ty(result));
        for (place, output) in pattern.outputs.iter().enumerate() {
            let ty = output.ty.resolve(ty, result_type);
            self.fill_in(root, output, ty, bindings, &rest);
            match (output.inst, &*self.tables.operands) {
                (Some(_), _) if output.only_gives_second_result() && !self.is_needed(root.def(1)) => {}
                (Some(mut inst), operands) => {
                    inst.ty = ty;
                    if pattern.flagged == Some(place as u8) {
                        inst.align = root.align;
                        inst.flags = root.flags;
                        inst.flags |= if root.op == G::BrCond { InstFlags::TWO_WAY } else { InstFlags::empty() };
                    }
                    inst.flags.set(InstFlags::CONSTANT, root.op == G::Constant && pattern.outputs.len() == 1);
                    self.cx.push(inst, operands);
                }
                (None, &[Operand::Def(result, _), Operand::Use(value, _)]) => self.cx.func.alias(result, value),
                (None, &[condition]) => return Some(condition),
                (None, _) => {}
            }
        }
        None
    }

    /// Emits a condition's pattern. If that gives a result too, it is all that the instruction before the root needs.
    fn set_flags(&mut self, root: &InstRef, flags: &mut Found) -> Option<Operand> {
        let mut operands = flags.pattern.outputs.iter().flat_map(|output| output.operands);
        if !operands.any(|operand| matches!(operand, OutputOperand::Result(..))) {
            return self.build(root, flags.pattern, flags.ty, &mut flags.bindings, None);
        }
        let arithmetic = self.input.get(self.index - 1);
        self.tables.uses[arithmetic.def(0).index()].is_needed = false;
        self.build(&arithmetic, flags.pattern, flags.ty, &mut flags.bindings, None)
    }

    /// Works out the operands for one line of a pattern's right side.
    fn fill_in(&mut self, root: &InstRef, output: &Output, ty: Ty, bindings: &mut Bindings, rest: &[Operand]) {
        let operands = &mut self.tables.operands;
        operands.clear();
        for operand in output.operands {
            let operand = match *operand {
                OutputOperand::Result(index, constraint) => Operand::Def(root.def(index.into()), constraint),
                OutputOperand::Temporary(variable, own_type, constraint) => {
                    let usual = if ty.is_int() { self.cx.isa.info().word } else { ty };
                    let ty = if own_type == Ty::NONE { usual } else { own_type };
                    let temporary = self.cx.func.fresh(ty);
                    bindings[usize::from(variable)] = temporary.into();
                    Operand::Def(temporary, constraint)
                }
                OutputOperand::Variable(variable, constraint) => bindings[usize::from(variable)]
                    .reg()
                    .map_or(bindings[usize::from(variable)], |reg| Operand::Use(reg, constraint)),
                OutputOperand::Opposite(variable) => match bindings[usize::from(variable)] {
                    Operand::Condition(code) => Operand::Condition(code ^ 1),
                    other => other,
                },
                OutputOperand::Literal(literal) => literal,
                OutputOperand::Address { base, index, offset } => {
                    let mut address = match bindings[usize::from(base)] {
                        Operand::Memory(address) => address,
                        other => Address::new(other.reg().map_or(Base::None, Base::Reg), 0),
                    };
                    address.offset += offset;
                    let index = index.and_then(|(index, shift)| Some((bindings[usize::from(index)].reg()?, shift)));
                    Operand::Memory(index.map_or(address, |(index, shift)| address.with_index(index, shift)))
                }
                OutputOperand::Rest => {
                    append(operands, &root.operands[..usize::from(root.defs)]);
                    operands.rotate_right(root.defs.into());
                    append(operands, rest);
                    continue;
                }
            };
            operands.push(operand);
        }
    }
}
