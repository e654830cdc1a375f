//! Rules for a function's body: the shape of its blocks, phis, dominance, and each instruction's own.

use super::{calls, check_addresses};
use crate::ir::{
    Access, Block, Body, Constant, ConstantProperty, Detail, Flags, GlobalId, Inst, InstData, Module, Op, Ordering,
    Type, Value,
};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;

#[derive(Default)]
pub struct BodyVerifier {
    /// The control flow of the last body that was checked, for whoever needs it next.
    pub flow: ControlFlow,
    /// Whether the walk has passed each instruction.
    seen: Vec<bool>,
    /// For each block: its edges to the current phi's block that the phi has yet to mention, and the value it gave.
    inputs: Vec<(u32, Option<Value>)>,
}

impl BodyVerifier {
    pub fn check(&mut self, module: &Module, function: GlobalId, body: &Body) -> Result {
        body.control_flow(&mut self.flow.graph);
        self.flow.analyse();
        refill(&mut self.seen, body.insts.len(), false);
        refill(&mut self.inputs, body.blocks.len(), (0, None));
        let has_personality = module.globals[function].properties.constant(ConstantProperty::Personality).is_some();
        for &block in &body.order {
            let mut past_phis = false;
            for inst in body.insts_of(block) {
                let op = body[inst].op;
                let at = body[inst].origin;
                let is_direct_call = body.call(inst).is_some() && module.as_global(body.operands(inst)[0]).is_some();
                for &operand in &body.operands(inst)[usize::from(is_direct_call)..] {
                    if operand.constant().is_some() {
                        check_addresses(module, operand, at.into())?;
                    }
                }
                if op == Op::Phi {
                    ensure!(!past_phis, Invalid, at, "phis must come first in their block");
                    self.check_phi(body, block, inst)?;
                } else {
                    for &operand in body.operands(inst) {
                        self.check_available(body, operand, block, inst)?;
                    }
                    check_instruction(module, body, inst)?;
                }
                ensure!(!op.is_pad() || !past_phis, Invalid, at, "`{op}` must come first in its block");
                ensure!(
                    has_personality || !(op.is_pad() || op == Op::Resume),
                    Invalid,
                    at,
                    "`{op}` needs a function with a `personality`"
                );
                past_phis |= op != Op::Phi && op != Op::DebugRecord;
                self.seen[inst.index()] = true;
            }
            check_edges(body, block)?;
        }
        for &(label, block) in &body.address_taken {
            let at = body.blocks[block].position;
            ensure!(
                block.index() != 0,
                Invalid,
                at,
                "the entry block `{}` cannot have its address taken",
                module.names.text(label)
            );
        }
        Ok(())
    }

    /// Checks that `value` is defined on every path to the current point of `block`.
    #[inline]
    fn check_available(&self, body: &Body, value: Value, block: Block, user: Inst) -> Result {
        let Some((definition, home)) = value.inst().and_then(|inst| Some((inst, body[inst].block.expand()?))) else {
            return Ok(());
        };
        let is_phi = body[user].op == Op::Phi;
        let available = if matches!(body[definition].op, Op::Invoke | Op::CallBr) {
            // The result exists only on the edge to the normal destination.
            let normal = body.successors(home).next().unwrap_or(home);
            let on_edge = is_phi && home == block && body[user].block.expand() == Some(normal);
            on_edge || self.edge_dominates(home, normal, block) || body[definition].op == Op::CallBr
        } else if home == block {
            is_phi || self.seen[definition.index()]
        } else {
            self.flow.dominates(home.as_u32(), block.as_u32())
        };
        if available || !self.flow.is_reachable(block.as_u32()) {
            return Ok(());
        }
        Err(Diagnostic::new(Code::Invalid, "an operand is not defined on every path to this instruction")
            .at(body[user].origin)
            .also(body[definition].origin, "it is defined")
            .help("move the definition up, or join its alternatives with a `phi`"))
    }

    fn edge_dominates(&self, from: Block, to: Block, block: Block) -> bool {
        let flow = &self.flow;
        let to = to.as_u32();
        let entries = flow
            .graph
            .predecessors(to)
            .iter()
            .filter(|&&source| flow.is_reachable(source) && !flow.dominates(to, source));
        flow.dominates(to, block.as_u32()) && entries.eq([&from.as_u32()])
    }

    fn check_phi(&mut self, body: &Body, block: Block, phi: Inst) -> Result {
        let at = body[phi].origin;
        let predecessors = self.flow.graph.predecessors(block.as_u32());
        for &predecessor in predecessors {
            self.inputs[predecessor as usize] = (self.inputs[predecessor as usize].0 + 1, None);
        }
        for (value, from) in body.incoming(phi) {
            let (edges, earlier) = &mut self.inputs[from.index()];
            ensure!(*edges > 0, Invalid, at, "this phi has an entry with no branch to match it");
            ensure!(
                earlier.is_none_or(|earlier| earlier == value),
                Invalid,
                at,
                "this phi has two values for one block"
            );
            *edges -= 1;
            *earlier = Some(value);
            self.check_available(body, value, from, phi)?;
        }
        match predecessors.iter().find(|&&predecessor| self.inputs[predecessor as usize].0 > 0) {
            Some(&missing) => Err(Diagnostic::new(Code::Invalid, "this phi lacks an entry for a branch to its block")
                .at(at)
                .also(body[body.terminator(Block::from_u32(missing))].origin, "the branch is")),
            None => Ok(()),
        }
    }
}

fn check_edges(body: &Body, block: Block) -> Result {
    let InstData { op, origin: at, .. } = body[body.terminator(block)];
    for (index, successor) in body.successors(block).enumerate() {
        ensure!(successor.index() != 0, Invalid, at, "nothing can branch to the entry block");
        let start = body[body.first_action(successor)].op;
        if op == Op::Invoke && index == 1 {
            ensure!(start.is_pad(), Invalid, at, "the unwind destination must start with a `landingpad`");
        } else {
            ensure!(start != Op::LandingPad, Invalid, at, "only unwinding can lead to a `landingpad`");
        }
    }
    Ok(())
}

fn check_instruction(module: &Module, body: &Body, inst: Inst) -> Result {
    let data = &body[inst];
    let operands = body.operands(inst);
    let op = data.op;
    let at = data.origin;
    let sized = |ty: Type| {
        ensure!(
            module.types.layout(ty).sized,
            Invalid,
            at,
            "`{op}` needs a type with a size, which {} is not",
            module.show(ty)
        );
        Ok(())
    };
    if data.flags.intersects(Flags::FAST) && op != Op::FCmp {
        let mut ty = data.ty;
        while let Some(member) = module.types.member(ty, 0) {
            ty = member;
        }
        ensure!(module.types.float_kind(ty).is_some(), Invalid, at, "fast-math flags need a floating-point result");
    }
    match data.detail {
        Detail::Element(ty) | Detail::Alloca(ty, _) => sized(ty),
        Detail::Call(index) => calls::check_call(module, body, inst, &body.calls[index as usize]),
        Detail::Access(access) => {
            let ty = match op {
                Op::Fence => Type::I8,
                Op::Load => data.ty,
                _ => module.type_of(body, operands[usize::from(op != Op::Store)]),
            };
            sized(ty)?;
            check_atomic(module, op, access, ty, at.into())
        }
        _ if op == Op::Switch => {
            let mut seen = HashSet::default();
            for &case in operands[2..].iter().step_by(2) {
                let literal = matches!(module.as_constant(case), Some(Constant::Int(_) | Constant::WideInt(_)));
                ensure!(literal, Invalid, at, "a case must be an integer literal");
                ensure!(seen.insert(case), Invalid, at, "this switch has two cases for the same value");
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

fn check_atomic(module: &Module, op: Op, access: Access, ty: Type, at: u32) -> Result {
    use Ordering::*;
    let Some(ordering) = access.ordering else { return Ok(()) };
    let allowed = match op {
        Op::Load => !matches!(ordering, Release | AcqRel),
        Op::Store => !matches!(ordering, Acquire | AcqRel),
        Op::Fence => ordering.acquires() || ordering.releases(),
        _ => ordering != Unordered,
    };
    ensure!(allowed, Invalid, at, "`{op}` cannot be `{ordering}`");
    if let Some(failure @ (Unordered | Release | AcqRel)) = access.failure {
        bail!(Invalid, at, "a `cmpxchg` that fails cannot be `{failure}`");
    }
    ensure!(
        access.align.is_some() || !matches!(op, Op::Load | Op::Store),
        Invalid,
        at,
        "an atomic `{op}` needs an `align`"
    );
    let bits = module.types.layout(ty).bits;
    ensure!(bits >= 8 && bits.is_power_of_two(), Invalid, at, "an atomic access must be a power of two bytes wide");
    Ok(())
}
