//! Copies one function's blocks into another body: to inline them, or to keep them without the buffer's garbage.

use crate::ir::{Block, BlockData, Body, Detail, Inst, InstData, Intrinsic, Module, Op, Value, ValueKind};
use crate::prelude::*;

/// What stands for each instruction and block of the source.
pub struct Mapping {
    pub insts: Vec<Option<Value>>,
    pub blocks: Vec<Block>,
}

impl Mapping {
    pub fn new(source: &Body) -> Self {
        Self { insts: vec![None; source.insts.len()], blocks: vec![Block::new(0); source.blocks.len()] }
    }

    pub fn of(&self, value: Value) -> Value {
        match value.kind() {
            ValueKind::Inst(inst) => self.insts[inst.index()].unwrap_or(value),
            ValueKind::Block(block) => self.blocks[block.index()].into(),
            ValueKind::Constant(_) => value,
        }
    }

    /// Gives a copy its operands and attachments, once all that it can name has been copied.
    pub fn complete(&self, source: &Body, original: Inst, body: &mut Body, copy: Inst) {
        body.set_operands(copy, source.operands(original));
        body.operands_mut(copy).iter_mut().for_each(|operand| *operand = self.of(*operand));
        body.detach_all(copy);
        source.attachments(original).iter().for_each(|&attachment| body.attach(copy, attachment));
        if let Some(call) = source.call(original) {
            body.insts[copy].detail = Detail::Call(body.calls.len() as u32);
            body.calls.push(call.clone());
        }
    }
}

/// Debug info names values through the module's metadata, which cannot follow them into a copy.
fn is_debug_info(module: &Module, body: &Body, inst: Inst) -> bool {
    let callee = || body.call(inst).and_then(|_| module.as_function(body.operands(inst)[0]));
    body[inst].op == Op::DebugRecord || callee().is_some_and(|callee| callee.intrinsic == Some(Intrinsic::Debug))
}

/// The same function, with only what is still in it.
pub fn compacted(module: &Module, source: &Body) -> Body {
    let mut body = Body::default();
    let mut mapping = Mapping::new(source);
    let mut add = |body: &mut Body, inst: Inst| {
        let copy = body.insts.push(InstData::clone(&source[inst]));
        mapping.insts[inst.index()] = Some(copy.into());
        copy
    };
    body.params = source.params.iter().map(|&param| add(&mut body, param)).collect();
    let mut pairs = Vec::new();
    for &block in &source.order {
        let mut data = BlockData::default();
        data.name = source.blocks[block].name;
        data.position = source.blocks[block].position;
        let own = body.blocks.push(data);
        body.order.push(own);
        for inst in source.insts_of(block).filter(|&inst| !is_debug_info(module, source, inst)) {
            let copy = add(&mut body, inst);
            body.append(own, copy);
            pairs.push((inst, copy));
        }
    }
    source.order.iter().zip(&body.order).for_each(|(block, &own)| mapping.blocks[block.index()] = own);
    for (original, copy) in source.params.iter().copied().zip(body.params.clone()).chain(pairs) {
        mapping.complete(source, original, &mut body, copy);
    }
    body.address_taken =
        source.address_taken.iter().map(|&(name, block)| (name, mapping.blocks[block.index()])).collect();
    body
}
