//! Makes a loop's constants once, before the loop, where they would otherwise be made on every turn.
//!
//! Only a constant that a pattern wants in a register comes here, so none is kept from being folded. A loop with a call
//! is left alone, as a register that survives the call costs more than the constant.

use crate::machine::Context;
use crate::mir::{Block, Def, Function, G, Inst, InstFlags, Reg, Sequence, Shape, Ty};
use crate::prelude::*;
use crate::trace::{Origin, explain, rules};

rules! {
    optional HOIST = "select.hoist", "A constant that a loop needs in a register is made once, before the loop.";
}

/// How many general registers are left for the loop's own values. Of the other classes, it keeps half.
const KEPT_GENERAL: u32 = 12;

pub struct Hoisted {
    pub constant: Reg,
    pub register: Reg,
    pub origin: Origin,
}

#[derive(Default)]
pub struct Invariants {
    /// For each block of a loop that takes part, the block that alone jumps into that loop.
    preheaders: Vec<Option<Block>>,
    waiting: HashMap<Block, Vec<Hoisted>>,
}

impl Invariants {
    pub fn find_loops(&mut self, cx: &Context, code: &Sequence, shape: &mut Shape) {
        self.preheaders.clear();
        self.waiting.clear();
        let is_wanted = cx.optimizes() && cx.isa.with_registers().is_some() && cx.recorder.allows(&HOIST);
        if !is_wanted || !may_have_quiet_loop(code, cx.func.blocks.len()) {
            return;
        }
        shape.analyse(code, cx.func.blocks.len());
        let loops = &shape.loops;
        let graph = &shape.flow.graph;
        let insts = |node: u32| &code.insts[shape.range(Block::from_u32(node))];
        self.preheaders.resize(cx.func.blocks.len(), None);
        let mut has_calls = vec![false; cx.func.blocks.len()];
        for &node in loops.order.iter().rev() {
            has_calls[node as usize] |= insts(node).iter().any(is_call);
            loops.around(node).inspect(|&header| has_calls[header as usize] |= has_calls[node as usize]);
        }
        for &node in &loops.order {
            let Some(header) = loops.innermost(node).filter(|&header| !has_calls[header as usize]) else { continue };
            self.preheaders[node as usize] = if node == header {
                let mut entries = graph.predecessors(node).iter().filter(|&&from| !loops.contains(header, from));
                // Anywhere but before a plain jump, it could come between a comparison and its branch.
                let only_jumps = |&from: &u32| insts(from).last().is_some_and(|last| last.op == G::Br);
                entries.next().copied().filter(only_jumps).filter(|_| entries.next().is_none()).map(Block::from_u32)
            } else {
                self.preheaders[header as usize]
            };
        }
    }

    pub fn serves(&self, block: Block) -> bool {
        self.preheaders.get(block.index()).is_some_and(Option::is_some)
    }

    /// The register that will hold a constant throughout the loop around `block`, if it is to have one.
    #[inline]
    pub fn register_for(&mut self, cx: &mut Context, block: Block, constant: Reg) -> Option<Reg> {
        let preheader = self.preheaders.get(block.index()).copied().flatten()?;
        self.hoist(cx, preheader, constant, cx.func.blocks[block].cold)
    }

    fn hoist(&mut self, cx: &mut Context, preheader: Block, constant: Reg, is_cold: bool) -> Option<Reg> {
        let func = &cx.func;
        let machine = cx.isa.with_registers()?;
        let ty = func.ty(constant);
        let class = machine.class(func.ty(constant));
        need(is_dear(ty, func.def(constant)))?;
        let waiting = self.waiting.entry(preheader).or_default();
        if let Some(known) = waiting.iter().find(|known| are_same(func, known.constant, constant)) {
            return Some(known.register);
        }
        let registers = machine.registers().allocatable.0[usize::from(class)].count_ones();
        let room = if ty.is_int() { registers.saturating_sub(KEPT_GENERAL) } else { registers / 2 };
        let taken = waiting.iter().filter(|known| machine.class(func.ty(known.constant)) == class).count();
        need(!is_cold && taken < room as usize)?;
        let register = cx.func.fresh(ty);
        let user = cx.origin;
        explain!(cx, HOIST, "Each turn of the loop needs {}, so {preheader} makes it once.", cx.mention(constant));
        waiting.push(Hoisted { constant, register, origin: core::mem::replace(&mut cx.origin, user) });
        Some(register)
    }

    /// The constants to make at the end of a block.
    pub fn take(&mut self, block: Block) -> Vec<Hoisted> {
        self.waiting.remove(&block).unwrap_or_default()
    }
}

fn is_call(inst: &Inst) -> bool {
    inst.op == G::Call || inst.flags.contains(InstFlags::CALL)
}

/// Whether some branch goes back over no call. Most functions have none, and so need no analysis.
fn may_have_quiet_loop(code: &Sequence, blocks: usize) -> bool {
    let mut calls_before = vec![usize::MAX; blocks];
    let mut calls = 0;
    code.blocks().any(|(block, range)| {
        calls_before[block.index()] = calls;
        calls += code.insts[range.clone()].iter().filter(|inst| is_call(inst)).count();
        code.get(range.end - 1).blocks().any(|to| calls_before[to.index()] == calls)
    })
}

/// A short integer or a slot's address is one cheap instruction everywhere.
fn is_dear(ty: Ty, def: Def) -> bool {
    match def {
        Def::Const(number) => !ty.is_int() || !(-1 << 16..1 << 16).contains(&number),
        _ => matches!(def, Def::Composite(..) | Def::Symbol(..)),
    }
}

fn are_same(func: &Function, a: Reg, b: Reg) -> bool {
    let have_same_bytes = || func.constant_bytes(a).is_some_and(|bytes| func.constant_bytes(b) == Some(bytes));
    func.ty(a) == func.ty(b) && (func.def(a) == func.def(b) || have_same_bytes())
}
