//! Puts a copy of a callee's body in the place of a call.

use super::callee::{Callee, static_count};
use crate::ir::{
    Attachment, Attr, Block, Body, Call, Constant, Detail, Flags, GlobalId, Inst, InstData, Intrinsic, LocalName, Op,
    TailKind, Type, Value,
};
use crate::optimize::Editor;
use crate::optimize::copy::Mapping;
use crate::optimize::surgery::Surgery;
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::Origin;

/// For each landing pad that an inlined `resume` has come to: the block with what followed its `landingpad`.
pub type Handlers = HashMap<Block, Block>;

pub struct Splice<'s, 'e, 'm> {
    pub editor: &'s mut Editor<'e, 'm>,
    pub flow: &'s ControlFlow,
    pub surgery: &'s mut Surgery,
    pub handlers: &'s mut Handlers,
    pub call: Inst,
    pub function: GlobalId,
    pub callee: &'s Callee,
    pub step: Origin,
}

impl Splice<'_, '_, '_> {
    pub fn run(mut self) {
        let source = &*self.callee.body;
        let call = self.call;
        let call_origin = core::mem::replace(&mut self.editor.body.insts[call].origin, self.step);
        let mut mapping = Mapping::new(source);
        let mut locals = Vec::new();
        for (index, &param) in source.params.iter().enumerate() {
            mapping.insts[param.index()] = Some(self.argument(index, &mut locals));
        }
        let stack = self
            .callee
            .has_dynamic_stack
            .then(|| self.call_before(call, Intrinsic::StackSave, Type::PTR, &[]))
            .flatten();
        let is_straight = source.order.len() == 1
            && source[source.terminator(source.order[0])].op == Op::Ret
            && self.editor.body[call].op == Op::Call;
        let copies = self.copy_body(&mut mapping, &mut locals, is_straight, call_origin);
        let returns: Vec<Inst> = copies.iter().copied().filter(|&copy| self.editor.body[copy].op == Op::Ret).collect();
        for &ret in &returns {
            locals.iter().for_each(|&local| _ = self.call_before(ret, Intrinsic::LifetimeEnd, Type::VOID, &[local]));
            stack.and_then(|stack| self.call_before(ret, Intrinsic::StackRestore, Type::VOID, &[stack]));
        }
        let result = if is_straight {
            self.editor.body.remove(returns[0]);
            self.editor.input(returns[0], 0)
        } else {
            self.connect(mapping.blocks[source.order[0].index()], &copies, &returns)
        };
        let result = result.unwrap_or_else(|| self.editor.module.constant(self.editor.body[call].ty, Constant::Poison));
        self.editor.replace(call, result);
        self.callee.pass_on_needs(self.editor.module, self.function, self.editor.function);
    }

    fn call_before(&mut self, anchor: Inst, intrinsic: Intrinsic, result: Type, arguments: &[Value]) -> Option<Value> {
        self.editor.before(anchor, self.flow).call_to(intrinsic, result, arguments)
    }

    fn add_local(&mut self, data: InstData, count: Value) -> Inst {
        let first = self.editor.body.first_action(self.editor.body.order[0]);
        self.editor.insert(first, data, &[count])
    }

    /// Its life is the call's, so that its slot can be shared.
    fn start_life(&mut self, local: Value, locals: &mut Vec<Value>) {
        locals.extend(self.call_before(self.call, Intrinsic::LifetimeStart, Type::VOID, &[local]).map(|_| local));
    }

    /// What a parameter is. One that is passed by value gets a copy of its own.
    fn argument(&mut self, index: usize, locals: &mut Vec<Value>) -> Value {
        let argument = self.editor.resolve(self.editor.body.arguments(self.call)[index]);
        let module = &mut *self.editor.module;
        let set = module.globals[self.function].function().map(|own| own.attrs.param(index)).unwrap_or_default();
        let Some(ty) = module.attr_type(set, Attr::ByVal) else { return argument };
        let mut data = InstData::new(Op::Alloca, module.type_of(self.editor.body, argument), self.step);
        data.detail = Detail::Alloca(ty, module.attr_align(set).max(Some(module.types.layout(ty).align)));
        let rest = [module.int(Type::I64, module.types.size(ty) as i64), module.int(Type::I1, 0)];
        let one = module.int(Type::I32, 1);
        data.name =
            self.editor.namer.like(&mut module.names, self.callee.body[self.callee.body.params[index]].name, "");
        let local = self.add_local(data, one).into();
        self.start_life(local, locals);
        self.call_before(self.call, Intrinsic::MemCpy, Type::VOID, &[local, argument, rest[0], rest[1]]);
        local
    }

    fn copy_body(
        &mut self,
        mapping: &mut Mapping,
        locals: &mut Vec<Value>,
        is_straight: bool,
        call_origin: Origin,
    ) -> Vec<Inst> {
        let source = &*self.callee.body;
        let marked = marked_locals(self.editor, source);
        let title = self.editor.module.globals[self.function].name;
        let mut pairs = Vec::new();
        for (place, &block) in source.order.iter().enumerate() {
            let name = if place == 0 { Some(LocalName::Named(title)) } else { source.blocks[block].name };
            let own = (!is_straight).then(|| self.editor.block_like(name, ""));
            mapping.blocks[block.index()] = own.unwrap_or(block);
            for inst in source.insts_of(block) {
                let mut data = source[inst].clone();
                // It is on the callee's line, and there by way of the call's.
                let in_callee = self.editor.recorder.inlined(data.origin, call_origin);
                let both = self.editor.recorder.join(in_callee, call_origin);
                data.origin = self.editor.recorder.within(self.step, both);
                data.name = if data.ty == Type::VOID {
                    None
                } else {
                    self.editor.namer.like(&mut self.editor.module.names, data.name, "")
                };
                let is_local = data.op == Op::Alloca && static_count(self.editor.module, source, inst).is_some();
                let copy = match own {
                    _ if is_local => self.add_local(data, source.operands(inst)[0]),
                    Some(own) => self.editor.append(own, data, &[]),
                    None => self.editor.add(data, &[]),
                };
                if is_local && !marked.contains(&Value::from(inst)) {
                    self.start_life(copy.into(), locals);
                }
                mapping.insts[inst.index()] = Some(copy.into());
                pairs.push((inst, copy));
            }
        }
        for &(original, copy) in &pairs {
            if self.editor.body[copy].block.is_none() {
                self.editor.body.insert_before(self.call, copy);
            }
            mapping.complete(source, original, self.editor.body, copy);
            self.adapt(copy);
        }
        pairs.into_iter().map(|pair| pair.1).collect()
    }

    /// Drops what only held in the callee's own frame.
    fn adapt(&mut self, copy: Inst) {
        // Scopes would be confused by a second copy, and a location must be one of the caller's.
        self.editor.keep_attachments(copy, |kind| {
            !matches!(kind, b"dbg" | b"alias.scope" | b"noalias" | b"llvm.loop" | b"DIAssignID")
        });
        let is_location = |attachment: &&Attachment| self.editor.module.names[attachment.kind] == *b"dbg";
        if let Some(&location) = self.editor.body.attachments(self.call).iter().find(is_location) {
            self.editor.body.attach(copy, location);
        }
        let Detail::Call(index) = self.editor.body[copy].detail else { return };
        let by_value = |call: &Call| call.attrs.params.iter().any(|&set| self.editor.module.has_attr(set, Attr::ByVal));
        let stays_tail =
            self.editor.body.call(self.call).is_some_and(|call| call.tail == Some(TailKind::Tail) && !by_value(call));
        self.editor.body.calls[index as usize].tail.take_if(|tail| *tail == TailKind::Tail && !stays_tail);
    }

    /// Leads into the copy and out of it again. Returns the result.
    fn connect(&mut self, entry: Block, copies: &[Inst], returns: &[Inst]) -> Option<Value> {
        let block = self.editor.block_of(self.call);
        let after = match *self.editor.body.operands(self.call) {
            [.., normal, pad] if self.editor.body[self.call].op == Op::Invoke => {
                let [normal, pad] = [normal.block()?, pad.block()?];
                let after = self.editor.new_block(block, ".after");
                self.editor.append_jump(after, normal, self.step);
                self.surgery.inherit(self.editor, normal, after, block);
                self.unwind_to(pad, block, copies);
                after
            }
            _ => self.surgery.split_after(self.editor, self.call, ".after", self.step),
        };
        self.editor.append_jump(block, entry, self.step);
        let mut inputs = Vec::new();
        for &ret in returns {
            inputs.extend(self.editor.input(ret, 0).map(|value| [value, self.editor.block_of(ret).into()]));
            let origin = self.editor.body[ret].origin;
            self.surgery.make_jump(self.editor, ret, after, origin);
        }
        if let [] | [_] = inputs[..] {
            return inputs.first().map(|input| input[0]);
        }
        let phi = self.editor.insert_phi(after, self.editor.body[self.call].ty, self.call, self.step);
        self.editor.body.set_operands(phi, inputs.as_flattened());
        Some(phi.into())
    }

    /// Sends the exceptions that would have left the callee to the invoke's landing pad.
    fn unwind_to(&mut self, pad: Block, invoking: Block, copies: &[Inst]) {
        let outer = self.editor.body.first_action(pad);
        for &copy in copies.iter().rev() {
            match self.editor.body[copy].op {
                Op::Call if self.may_unwind(copy) => {
                    let block = self.editor.block_of(copy);
                    let rest = self.surgery.split_after(self.editor, copy, ".next", self.step);
                    let operands = [self.editor.body.operands(copy), &[rest.into(), pad.into()]].concat();
                    self.editor.body.set_operands(copy, &operands);
                    self.editor.body.insts[copy].op = Op::Invoke;
                    self.editor.body.insts[copy].flags = Flags::empty();
                    if let Detail::Call(index) = self.editor.body[copy].detail {
                        self.editor.body.calls[index as usize].tail = None;
                    }
                    self.surgery.inherit(self.editor, pad, block, invoking);
                }
                Op::LandingPad => {
                    let clauses = [self.editor.body.operands(copy), self.editor.body.operands(outer)].concat();
                    let cleanup = self.editor.body[outer].flags & Flags::CLEANUP;
                    self.editor.body.set_operands(copy, &clauses);
                    self.editor.body.insts[copy].flags |= cleanup;
                }
                _ => {}
            }
        }
        for resume in copies.iter().copied().filter(|&copy| self.editor.body[copy].op == Op::Resume).collect::<Vec<_>>()
        {
            self.resume_at(pad, invoking, resume);
        }
    }

    fn may_unwind(&self, call: Inst) -> bool {
        let target = self.editor.resolve(self.editor.body.operands(call)[0]);
        let is_assembly = matches!(self.editor.module.as_constant(target), Some(Constant::InlineAsm(_)));
        self.editor.intrinsic(call).is_none() && !is_assembly && !self.editor.has_attr(call, Attr::NoUnwind)
    }

    /// Only unwinding may enter a landing pad, so a `resume` jumps to what follows the `landingpad`.
    fn resume_at(&mut self, pad: Block, invoking: Block, resume: Inst) {
        let landing = self.editor.body.first_action(pad);
        let handler = *self.handlers.entry(pad).or_insert_with(|| {
            let handler = self.surgery.split_after(self.editor, landing, ".handler", self.step);
            self.editor.append_jump(pad, handler, self.step);
            handler
        });
        let block = self.editor.block_of(resume);
        self.surgery.redefine(landing, block, self.editor.body.operands(resume)[0]);
        let listed = self.surgery.listed_as(pad, invoking);
        for phi in self.editor.body.phis(pad) {
            self.editor.input_from(phi, listed).inspect(|&input| self.surgery.redefine(phi, block, input));
        }
        self.surgery.make_jump(self.editor, resume, handler, self.step);
    }
}

/// The locals whose lives a body marks itself.
fn marked_locals(editor: &Editor, body: &Body) -> HashSet<Value> {
    let starts = |&inst: &Inst| {
        let callee = body.call(inst).and_then(|_| editor.module.as_function(body.operands(inst)[0]));
        callee.is_some_and(|callee| callee.intrinsic == Some(Intrinsic::LifetimeStart))
    };
    body.insts.keys().filter(starts).map(|inst| body.arguments(inst)[0]).collect()
}
