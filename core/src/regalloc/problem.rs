//! A function as regalloc2 wants to see it: dense numbers, phis as block parameters, and operand constraints.

use crate::mir::{self, Constraint, Context, Frame, G, InstFlags, InstRef, Reg, RegSet, Shape, Ty};
use crate::prelude::*;
use crate::target::Machine;
use core::ops::Range;
use regalloc2::{
    Block, Inst, InstRange, MachineEnv, Operand, OperandConstraint, OperandKind, OperandPos, PReg, PRegSet, RegClass,
    VReg,
};

const CLASSES: [RegClass; 3] = [RegClass::Int, RegClass::Float, RegClass::Vector];

fn to_allocator(register: mir::PReg) -> PReg {
    PReg::new(register.number().into(), CLASSES[usize::from(register.class())])
}

pub fn from_allocator(register: PReg) -> mir::PReg {
    mir::PReg::new(register.class() as u8, register.hw_enc() as u8)
}

fn to_set(registers: RegSet) -> PRegSet {
    registers.iter().map(to_allocator).collect()
}

fn usable(machine: &dyn Machine, frame: &Frame) -> RegSet {
    let registers = machine.registers();
    registers.allocatable.without(RegSet::of(frame.has_frame_pointer().then_some(registers.frame_pointer).as_slice()))
}

/// What the allocator may choose from. Operands that need one particular register get it all the same.
pub fn choices(machine: &dyn Machine, cx: &Context) -> RegSet {
    let all = usable(machine, &cx.func.frame);
    let Some(limit) = cx.settings.usable_registers else { return all };
    let (free, mut counts, mut kept) = (all.without(machine.registers().callee_saved), [0; 3], RegSet::default());
    for register in free.iter().chain(all.without(free).iter()) {
        let count = &mut counts[usize::from(register.class())];
        *count += 1;
        (*count <= limit).then(|| kept.insert(register));
    }
    kept
}

pub fn environment(machine: &dyn Machine, usable: RegSet) -> MachineEnv {
    let registers = machine.registers();
    let by_class = |set: RegSet| {
        [0, 1, 2]
            .map(|class| to_set(RegSet(core::array::from_fn(|index| if index == class { set.0[index] } else { 0 }))))
    };
    let free = usable.without(registers.callee_saved);
    MachineEnv {
        preferred_regs_by_class: by_class(free),
        non_preferred_regs_by_class: by_class(usable.without(free)),
        scratch_by_class: [None; 3],
        fixed_stack_slots: Vec::new(),
    }
}

struct BlockInfo {
    insts: Range<usize>,
    params: Range<usize>,
    args: Range<usize>,
    successors: Range<usize>,
    predecessors: Range<usize>,
    is_cold: bool,
}

struct InstInfo {
    /// Its index in the function's code.
    source: u32,
    operands: Range<u32>,
    flags: InstFlags,
    is_branch: bool,
    is_exit: bool,
}

#[derive(Default)]
pub struct Problem {
    /// The widest type in each register class, which is what a spill or a copy must move.
    pub widest: [Ty; 3],
    word_bytes: u32,
    blocks: Vec<BlockInfo>,
    insts: Vec<InstInfo>,
    operands: Vec<Operand>,
    values: Vec<VReg>,
    edges: Vec<Block>,
    call_clobbers: PRegSet,
    usable: PRegSet,
    /// For each of the function's values, and for each of its blocks: its number here.
    numbers: Vec<VReg>,
    places: Vec<Block>,
    value_count: usize,
    /// While tracing: a request for the places of each value, labelled with its own number.
    labels: Vec<(VReg, Inst, Inst, u32)>,
}

impl Problem {
    pub fn describe(&mut self, cx: &Context, machine: &dyn Machine, shape: &Shape) {
        let (func, word) = (&cx.func, cx.target.info().word);
        (self.widest, self.word_bytes, self.value_count) = ([word, Ty::F64, Ty::F64], word.bytes(), 0);
        self.blocks.clear();
        self.insts.clear();
        self.operands.clear();
        self.values.clear();
        self.edges.clear();
        refill(&mut self.numbers, func.values.len(), VReg::invalid());
        refill(&mut self.places, func.blocks.len(), Block::invalid());
        for (place, &node) in shape.loops.order.iter().enumerate() {
            self.places[node as usize] = Block::new(place);
        }
        for &node in &shape.loops.order {
            let (block, graph) = (mir::Block::from_u32(node), &shape.flow.graph);
            let (range, first_inst, first_value) = (shape.range(block), self.insts.len(), self.values.len());
            let mut first_arg = first_value;
            for index in range.clone() {
                let inst = func.code.get(index);
                if matches!(inst.op, G::Phi | G::Br) {
                    for value in inst.results().chain(inst.args()) {
                        let number = self.number(cx, machine, value);
                        self.values.push(number);
                    }
                }
                match inst.op {
                    G::Phi => first_arg = self.values.len(),
                    _ => self.add(cx, machine, inst, index, index + 1 == range.end),
                }
            }
            let [successors, predecessors] = [graph.successors(node), graph.predecessors(node)].map(|nodes| {
                let start = self.edges.len();
                self.edges
                    .extend(nodes.iter().map(|&node| self.places[node as usize]).filter(|place| place.is_valid()));
                start..self.edges.len()
            });
            let (insts, params, args) =
                (first_inst..self.insts.len(), first_value..first_arg, first_arg..self.values.len());
            self.blocks.push(BlockInfo {
                insts,
                params,
                args,
                successors,
                predecessors,
                is_cold: func.blocks[block].cold,
            });
        }
        self.usable = to_set(usable(machine, &func.frame));
        self.call_clobbers = to_set(machine.call_clobbers(self.widest));
        self.labels.clear();
        if cx.recorder.is_on() {
            let numbered = (0..).zip(&self.numbers).filter(|value| *value.1 != VReg::invalid());
            self.labels
                .extend(numbered.map(|(label, &number)| (number, Inst::new(0), Inst::new(self.insts.len()), label)));
            self.labels.sort_unstable_by_key(|label| label.0.vreg());
        }
    }

    pub fn class(&self, value: Reg) -> usize {
        self.numbers[value.index()].class() as usize
    }

    #[inline]
    fn number(&mut self, cx: &Context, machine: &dyn Machine, value: Reg) -> VReg {
        if self.numbers[value.index()] == VReg::invalid() {
            let ty = cx.func.ty(value);
            let class = usize::from(machine.class(ty));
            if ty.bits() > self.widest[class].bits() {
                self.widest[class] = Ty::I8.vector(ty.bytes().next_power_of_two());
            }
            self.numbers[value.index()] = VReg::new(self.value_count, CLASSES[class]);
            self.value_count += 1;
        }
        self.numbers[value.index()]
    }

    fn add(&mut self, cx: &Context, machine: &dyn Machine, inst: InstRef, index: usize, is_last: bool) {
        use {OperandKind::*, OperandPos::*};
        let start = self.operands.len();
        for &operand in inst.operands.iter().filter(|_| inst.op != G::Br) {
            let (kind, mut constraint) = match operand {
                mir::Operand::Def(_, constraint) => (Def, constraint),
                mir::Operand::Use(_, constraint) => (Use, constraint),
                _ => (Use, Constraint::Any),
            };
            if constraint == Constraint::Any && kind == Use && inst.flags.contains(InstFlags::RETURNS_TWICE) {
                // That keeps the callee out of the register that saves the spill slots.
                constraint = Constraint::Distinct;
            }
            let position = if (kind == Def) != (constraint == Constraint::Distinct) { Late } else { Early };
            let mut push = |value: Reg| {
                if value.physical().is_some() {
                    return;
                }
                let place = match constraint {
                    Constraint::Fixed(register) => OperandConstraint::FixedReg(to_allocator(register)),
                    _ => OperandConstraint::Reg,
                };
                if constraint == Constraint::Tied && !machine.has_own_field(cx.func.features, inst.machine) {
                    self.operands[start] =
                        Operand::reg_reuse_def(self.operands[start].vreg(), self.operands.len() - start);
                }
                let number = self.number(cx, machine, value);
                self.operands.push(Operand::new(number, place, kind, position));
            };
            match operand {
                mir::Operand::Def(value, _) => push(value),
                _ => operand.for_each_use(push),
            }
        }
        let is_branch = is_last && inst.blocks().next().is_some();
        let (operands, flags) = (start as u32..self.operands.len() as u32, inst.flags);
        self.insts.push(InstInfo { source: index as u32, operands, flags, is_branch, is_exit: is_last && !is_branch });
    }

    pub fn source(&self, inst: Inst) -> usize {
        self.insts[inst.index()].source as usize
    }

    pub fn widest_bytes(&self) -> u64 {
        self.widest.iter().map(|ty| ty.bytes().into()).max().unwrap_or(1)
    }
}

impl regalloc2::Function for Problem {
    fn num_insts(&self) -> usize {
        self.insts.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, block: Block) -> InstRange {
        let insts = &self.blocks[block.index()].insts;
        InstRange::new(Inst::new(insts.start), Inst::new(insts.end))
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.edges[self.blocks[block.index()].successors.clone()]
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.edges[self.blocks[block.index()].predecessors.clone()]
    }

    fn block_params(&self, block: Block) -> &[VReg] {
        &self.values[self.blocks[block.index()].params.clone()]
    }

    fn is_ret(&self, inst: Inst) -> bool {
        self.insts[inst.index()].is_exit
    }

    fn is_branch(&self, inst: Inst) -> bool {
        self.insts[inst.index()].is_branch
    }

    fn branch_blockparams(&self, block: Block, _: Inst, _: usize) -> &[VReg] {
        &self.values[self.blocks[block.index()].args.clone()]
    }

    fn inst_operands(&self, inst: Inst) -> &[Operand] {
        let range = &self.insts[inst.index()].operands;
        &self.operands[range.start as usize..range.end as usize]
    }

    fn inst_clobbers(&self, inst: Inst) -> PRegSet {
        let flags = self.insts[inst.index()].flags;
        if !flags.contains(InstFlags::CALL) {
            return PRegSet::empty();
        }
        let mut clobbers = if flags.contains(InstFlags::CLOBBERS_ALL) { self.usable } else { self.call_clobbers };
        for operand in self.inst_operands(inst) {
            if let (OperandKind::Def, OperandConstraint::FixedReg(register)) = (operand.kind(), operand.constraint()) {
                clobbers.remove(register);
            }
        }
        clobbers
    }

    fn num_vregs(&self) -> usize {
        self.value_count
    }

    fn debug_value_labels(&self) -> &[(VReg, Inst, Inst, u32)] {
        &self.labels
    }

    fn spillslot_size(&self, class: RegClass) -> usize {
        self.widest[class as usize].bytes().div_ceil(self.word_bytes) as usize
    }

    fn is_block_cold(&self, block: Block) -> bool {
        self.blocks[block.index()].is_cold
    }
}
