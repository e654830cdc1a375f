//! A function as the allocator sees it: blocks in order with each loop in one piece, and densely numbered values.

use super::registers::{Mask, Register, RegisterFile, bit};
use crate::machine::{Context, RegisterIsa};
use crate::mir::{self, Constraint, G, InstFlags, InstRef, Reg, Shape, Ty};
use crate::prelude::*;
use core::ops::Range;

// Time says how soon a value is needed. It counts instructions from the start of a block, and these on top.
pub const CALL: u32 = 1 << 10;
pub const COLD: u32 = 1 << 14;
pub const LOOP_EXIT: u32 = 1 << 20;
pub const FARTHEST: u32 = 1 << 30;
pub const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value);

pub struct ValueData {
    pub name: Reg,
    pub class: u8,
    pub block: u32,
    /// The instruction that defines it; for a phi, its block's first.
    pub inst: u32,
    pub is_phi: bool,
    /// Whether any bits will do, so that it is never moved.
    pub is_undefined: bool,
    /// Whether it lives in memory between blocks, because the function was too large to follow it there.
    pub is_resident: bool,
    /// The register that its first use asks for, and the one that it had last or else that one.
    pub wanted: Option<Register>,
    pub hint: Option<Register>,
    /// The callee-saved register that is kept for it at every call.
    pub home: Option<Register>,
    /// The phi or tied result that takes over its register.
    pub heir: Option<Value>,
    /// How often it is defined and read, and how often it is live across a call.
    pub weight: f32,
    pub crossing: f32,
    pub crosses_warm_call: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    Def,
    /// Written before the inputs are all read.
    EarlyDef,
    Use,
    /// Read after the results are written.
    LateUse,
    /// Shares the register of the first result.
    Tied,
    /// Goes to a phi, from wherever it is.
    Argument,
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub value: Value,
    pub role: Role,
    pub fixed: Option<Register>,
    /// What it was given. A phi may get none, and start in memory.
    pub register: Option<Register>,
    /// When its value is read next.
    pub next: u32,
}

impl Operand {
    pub fn is_def(&self) -> bool {
        matches!(self.role, Role::Def | Role::EarlyDef)
    }
}

pub struct Inst {
    /// Its index in the function's code.
    pub source: u32,
    operands: [u32; 2],
    pub time: u32,
    pub flags: InstFlags,
    /// The registers that its operands must be in, and those of the next instruction in the block that has any.
    pub fixed: Mask,
    pub upcoming: Mask,
}

impl Inst {
    #[inline]
    pub fn operands(&self) -> Range<usize> {
        self.operands[0] as usize..self.operands[1] as usize
    }

    pub fn is_call(&self) -> bool {
        self.flags.contains(InstFlags::CALL)
    }
}

pub struct Block {
    pub name: mir::Block,
    pub insts: Range<usize>,
    /// As operands that define them.
    pub phis: Range<usize>,
    successors: Range<usize>,
    predecessors: Range<usize>,
    /// The time at its end.
    pub length: u32,
    pub frequency: f32,
    pub is_cold: bool,
    pub has_calls: bool,
    /// The blocks of the innermost loop that it is in, header first; empty if there is none.
    pub own_loop: Range<u32>,
    /// The header of that loop or, if it is that header, of the loop around.
    pub outer_header: Option<u32>,
    /// Whether it ends in a plain jump, before which the moves for its edge can go.
    pub jumps: bool,
}

#[derive(Default)]
pub struct Problem {
    pub file: RegisterFile,
    /// The widest type in each register class, which is what a spill must move.
    pub widest: [Ty; 3],
    pub values: PrimaryMap<Value, ValueData>,
    pub blocks: Vec<Block>,
    pub insts: Vec<Inst>,
    pub operands: Vec<Operand>,
    /// The registers that instructions other than calls and returns insist on.
    pub contested: Mask,
    /// The block where the work starts, if the entry only tests whether to return at once. Values go home only there.
    pub after_test: Option<usize>,
    edges: Vec<u32>,
    /// For each of the function's values, and for each of its blocks: its number here.
    numbers: Vec<Value>,
    places: Vec<u32>,
}

impl Problem {
    pub fn describe(&mut self, cx: &Context, machine: &dyn RegisterIsa, shape: &Shape) {
        self.widest = [cx.isa.info().word, Ty::F64, Ty::F64];
        self.contested = 0;
        self.file.start(cx, machine);
        self.values.clear();
        self.blocks.clear();
        self.insts.clear();
        self.operands.clear();
        self.edges.clear();
        self.blocks.reserve(shape.loops.order.len());
        self.insts.reserve(cx.func.code.insts.len());
        self.values.reserve(cx.func.code.insts.len());
        self.operands.reserve(3 * cx.func.code.insts.len());
        // Definitions come before uses, so an old entry is never read.
        self.numbers.resize(self.numbers.len().max(cx.func.values.len()), Value(0));
        refill(&mut self.places, cx.func.blocks.len(), NEVER);
        (0..).zip(&shape.loops.order).for_each(|(place, &node)| self.places[node as usize] = place);
        shape.loops.order.iter().for_each(|&node| self.add_block(cx, machine, shape, node));
        self.file.set_widest(cx.abi, self.widest);
        self.after_test = self.find_work_after_test().filter(|_| cx.optimizes());
    }

    fn find_work_after_test(&self) -> Option<usize> {
        let returns_soon = |first: u32| {
            let onward = |&block: &u32| self.blocks[block as usize].jumps.then(|| self.successors(block as usize)[0]);
            let way = core::iter::successors(Some(first), onward).take(3).map(|block| &self.blocks[block as usize]);
            let mut quiet = way.take_while(|block| !block.has_calls && block.insts.len() <= 3);
            quiet.any(|block| self.insts[block.insts.end - 1].flags.contains(InstFlags::RETURN))
        };
        let &[a, b] = self.successors(0) else { return None };
        let (_, work) = [(a, b), (b, a)].into_iter().find(|sides| returns_soon(sides.0))?;
        (!self.blocks[0].has_calls && self.predecessors(work as usize).len() == 1).then_some(work as usize)
    }

    fn add_block(&mut self, cx: &Context, machine: &dyn RegisterIsa, shape: &Shape, node: u32) {
        let name = mir::Block::from_u32(node);
        let first_inst = self.insts.len();
        let mut phis = self.operands.len()..self.operands.len();
        let mut time = 0;
        let mut jumps = false;
        for index in shape.range(name) {
            let inst = cx.func.code.get(index);
            let start = self.operands.len();
            let fixed = self.add_operands(cx, machine, inst);
            if inst.op == G::Phi {
                phis.end = self.operands.len();
                continue;
            }
            let operands = [start as u32, self.operands.len() as u32];
            let flags = inst.flags;
            if inst.op != G::Arguments && !flags.intersects(InstFlags::CALL | InstFlags::RETURN) {
                self.contested |= fixed;
            }
            self.insts.push(Inst { source: index as u32, operands, time, flags, fixed, upcoming: 0 });
            time = FARTHEST.min(time + if flags.contains(InstFlags::CALL) { CALL } else { 1 });
            jumps = inst.op == G::Br;
        }
        let graph = &shape.flow.graph;
        let [successors, predecessors] = [graph.successors(node), graph.predecessors(node)].map(|nodes| {
            let start = self.edges.len();
            let distinct = nodes.chunk_by(u32::eq).map(|run| self.places[run[0] as usize]);
            self.edges.extend(distinct.filter(|&place| place != NEVER));
            start..self.edges.len()
        });
        let span = |header: u32| self.places[header as usize]..self.places[header as usize] + shape.loops.size(header);
        self.blocks.push(Block {
            name,
            insts: first_inst..self.insts.len(),
            phis,
            successors,
            predecessors,
            length: time,
            frequency: shape.frequency(name),
            is_cold: cx.func.blocks[name].cold,
            has_calls: self.insts[first_inst..].iter().any(Inst::is_call),
            own_loop: shape.loops.innermost(node).map_or(0..0, span),
            outer_header: shape.loops.around(node).map(|header| self.places[header as usize]),
            jumps,
        });
    }

    /// Returns the registers that they insist on.
    fn add_operands(&mut self, cx: &Context, machine: &dyn RegisterIsa, inst: InstRef) -> Mask {
        let mut all_fixed = 0;
        for &operand in inst.operands {
            let (role, constraint) = match operand {
                mir::Operand::Def(_, Constraint::Distinct) => (Role::EarlyDef, Constraint::Any),
                mir::Operand::Def(_, constraint) => (Role::Def, constraint),
                mir::Operand::Use(_, constraint) => (use_role(cx, machine, &inst, constraint), constraint),
                mir::Operand::Memory(_) => (use_role(cx, machine, &inst, Constraint::Any), Constraint::Any),
                _ => continue,
            };
            let fixed = if let Constraint::Fixed(own) = constraint { Some(self.file.number(own)) } else { None };
            let mut add = |name: Reg| {
                if name.physical().is_some() {
                    return;
                }
                if matches!(role, Role::Def | Role::EarlyDef) {
                    self.numbers[name.index()] = self.define(cx, machine, name, inst.op);
                }
                all_fixed |= fixed.map_or(0, bit);
                self.operands.push(Operand {
                    value: self.numbers[name.index()],
                    role,
                    fixed,
                    register: None,
                    next: NEVER,
                });
            };
            match operand {
                mir::Operand::Def(name, _) => add(name),
                _ => operand.for_each_use(add),
            }
        }
        all_fixed
    }

    fn define(&mut self, cx: &Context, machine: &dyn RegisterIsa, name: Reg, op: G) -> Value {
        let ty = cx.func.ty(name);
        let class = machine.class(ty);
        if ty.bits() > self.widest[usize::from(class)].bits() {
            self.widest[usize::from(class)] = Ty::I8.vector(ty.bytes().next_power_of_two());
        }
        self.values.push(ValueData {
            name,
            class,
            block: self.blocks.len() as u32,
            inst: self.insts.len() as u32,
            is_phi: op == G::Phi,
            is_undefined: op == G::ImplicitDef,
            is_resident: false,
            wanted: None,
            hint: None,
            home: None,
            heir: None,
            weight: 0.0,
            crossing: 0.0,
            crosses_warm_call: false,
        })
    }

    pub fn release_numbers(&mut self) {
        self.numbers = Vec::new();
    }

    pub fn successors(&self, block: usize) -> &[u32] {
        &self.edges[self.blocks[block].successors.clone()]
    }

    pub fn predecessors(&self, block: usize) -> &[u32] {
        &self.edges[self.blocks[block].predecessors.clone()]
    }

    /// What a block's jump gives to the phis of its target.
    pub fn arguments(&self, block: usize) -> &[Operand] {
        let Block { insts, jumps, .. } = &self.blocks[block];
        if *jumps { &self.operands[self.insts[insts.end - 1].operands()] } else { &[] }
    }

    pub fn choices(&self, value: Value) -> Mask {
        self.file.choices[usize::from(self.values[value].class)]
    }

    /// The time that going along an edge counts for.
    pub fn edge_time(&self, from: usize, to: usize) -> u32 {
        let source = &self.blocks[from];
        let target = &self.blocks[to];
        let leaves_loop = !source.own_loop.is_empty() && !source.own_loop.contains(&(to as u32));
        u32::from(leaves_loop) * LOOP_EXIT + u32::from(target.is_cold && !source.is_cold) * COLD
    }

    /// The registers whose contents do not survive an instruction.
    pub fn overwritten(&self, inst: &Inst) -> Mask {
        let results = self.operands[inst.operands()].iter().take_while(|operand| operand.is_def());
        let fixed = results.filter_map(|operand| operand.fixed).map(bit).fold(0, |all, own| all | own);
        match inst.flags {
            flags if flags.contains(InstFlags::CALL | InstFlags::CLOBBERS_ALL) => Mask::MAX,
            flags if flags.contains(InstFlags::CALL) => fixed | !self.file.preserved,
            _ => fixed,
        }
    }
}

fn use_role(cx: &Context, machine: &dyn RegisterIsa, inst: &mir::Inst, constraint: Constraint) -> Role {
    match constraint {
        _ if inst.op == G::Br => Role::Argument,
        Constraint::Tied if !machine.has_own_field(cx.func.features, inst.machine) => Role::Tied,
        Constraint::Distinct => Role::LateUse,
        // That keeps the callee out of the register that saves the spill slots.
        Constraint::Any if inst.flags.contains(InstFlags::RETURNS_TWICE) => Role::LateUse,
        _ => Role::Use,
    }
}
