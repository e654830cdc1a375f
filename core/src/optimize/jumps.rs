//! Writes out `setjmp` for a machine whose stack a program cannot rewind, as edges that the rest of the compiler sees.
//!
//! `setjmp` stores which frame and which call it is. `longjmp` throws. Each call that can follow a `setjmp` becomes an
//! `invoke`, whose landing pad asks the host for those two numbers and goes back to the place that they name.

use super::Editor;
use super::surgery::Surgery;
use crate::ir::{
    Access, AttrSet, Block, Call, CallAttrs, Constant, ConstantProperty, Detail, Flags, GlobalId, Inst, InstData,
    IntPredicate, Intrinsic, Module, Op, TailKind, Type, Value,
};
use crate::prelude::*;
use crate::support::Align;
use crate::support::analysis::ControlFlow;
use crate::trace::{Origin, rules};

rules! {
    required MARK = "setjmp.mark", "A `setjmp` notes its frame and its number, and has a second way in.";
    required WATCH = "setjmp.watch", "A call that may end in `longjmp` gets a landing pad that leads back.";
}

const SETJMP: [&str; 7] =
    ["setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "_setjmp3", "__intrinsic_setjmp", "__intrinsic_setjmpex"];

/// The type of what `longjmp` throws, which only a clause that names it catches.
const JUMP_TYPE: &str = "__longjmp_type";
/// Given a frame: the number of the `setjmp` to go back to, or 0 if something else was thrown. If the jump is for
/// another frame, it throws again.
const JUMP_SITE: &str = "__longjmp_site";
const JUMP_VALUE: &str = "__longjmp_value";

fn is_setjmp(module: &Module, global: GlobalId) -> bool {
    module.globals[global].is_declaration() && SETJMP.contains(&&*module.global_name(global))
}

pub fn is_needed(module: &Module) -> bool {
    SETJMP.iter().filter_map(|name| module.find_global(name)).any(|global| is_setjmp(module, global))
}

/// The host's routines. They must be declared before the module's symbols are numbered.
pub struct Routines {
    jump_type: GlobalId,
    site: GlobalId,
    value: GlobalId,
}

pub fn declare(module: &mut Module) -> Routines {
    let of_frame = module.types.function(Type::I32, &[Type::PTR], false);
    let of_nothing = module.types.function(Type::I32, &[], false);
    Routines {
        jump_type: module.declare_variable(JUMP_TYPE, Type::I8, 0),
        site: module.declare_function(JUMP_SITE, of_frame, 0),
        value: module.declare_function(JUMP_VALUE, of_nothing, 0),
    }
}

struct Rewrite<'r, 'e, 'm> {
    editor: &'r mut Editor<'e, 'm>,
    surgery: Surgery,
    routines: Routines,
    /// A byte of the frame, whose address tells this call of the function from any other.
    frame: Value,
    /// The landing pad of calls that had none.
    common_pad: Block,
    /// Where the second return of each `setjmp` starts.
    returns: Vec<Block>,
    /// What a second return may read, although the way to it need not pass the definition.
    variables: Vec<Inst>,
}

pub fn run(editor: &mut Editor, flow: &mut ControlFlow) {
    editor.begin();
    let insts = editor.body.insts_in(&flow.order);
    let marks: Vec<Inst> = insts.iter().copied().filter(|&inst| is_mark(editor, inst)).collect();
    let Some(&first) = marks.first() else { return };
    let watched = calls_after(editor, &marks);
    let variables = values_above(editor, flow, &marks);
    let step = editor.explain(&MARK, first, |_| {
        "WebAssembly cannot rewind its stack, so `longjmp` throws, and this function catches that and looks up where \
         to go on. The address of one more local tells its frame from others."
            .to_owned()
    });
    let frame = pin_locals(editor, &insts, step);
    let common_pad = editor.new_block(editor.block_of(first), ".jumped");
    let routines = declare(editor.module);
    let mut rewrite =
        Rewrite { editor, surgery: Surgery::default(), routines, frame, common_pad, returns: Vec::new(), variables };
    let dispatch = rewrite.editor.new_block(common_pad, ".back");
    let pads: HashSet<Block> = watched.iter().filter_map(|&call| unwind_target(rewrite.editor, call)).collect();
    // Backwards, so that each instruction moves to a new block only once.
    for &inst in insts.iter().rev() {
        if is_mark(rewrite.editor, inst) {
            rewrite.mark(inst);
        } else if watched.contains(&inst) {
            rewrite.watch(inst);
        } else if rewrite.editor.body[inst].op == Op::LandingPad && pads.contains(&rewrite.editor.block_of(inst)) {
            rewrite.extend_pad(inst, dispatch, step);
        }
    }
    rewrite.add_dispatch(dispatch, step);
    rewrite.finish(flow);
}

fn is_mark(editor: &Editor, inst: Inst) -> bool {
    let takes_buffer = || editor.input(inst, 0).is_some_and(|buffer| editor.type_of(buffer) == Type::PTR);
    editor.callee(inst).is_some_and(|callee| is_setjmp(editor.module, callee))
        && editor.body[inst].ty == Type::I32
        && takes_buffer()
}

fn unwind_target(editor: &Editor, call: Inst) -> Option<Block> {
    editor.body.operands(call).last()?.block().filter(|_| editor.body[call].op == Op::Invoke)
}

/// The calls of real functions that can run after one of the marks.
fn calls_after(editor: &Editor, marks: &[Inst]) -> HashSet<Inst> {
    let body = &*editor.body;
    let mut later = HashSet::default();
    let mut work: Vec<Inst> = marks.to_vec();
    while let Some(inst) = work.pop() {
        if later.insert(inst) {
            match body.following(inst).next() {
                Some(next) => work.push(next),
                None => work.extend(body.successors(editor.block_of(inst)).flat_map(|to| body.insts_of(to).next())),
            }
        }
    }
    later.retain(|&inst| {
        body.call(inst).is_some_and(|call| call.tail != Some(TailKind::MustTail))
            && editor.intrinsic(inst).is_none()
            && !matches!(editor.module.as_constant(body.operands(inst)[0]), Some(Constant::InlineAsm(_)))
            && !is_mark(editor, inst)
    });
    later
}

/// The values of the blocks that dominate a mark. No other can be alive there.
fn values_above(editor: &Editor, flow: &ControlFlow, marks: &[Inst]) -> Vec<Inst> {
    let mut seen = HashSet::default();
    let mut values = Vec::new();
    for &mark in marks {
        let mut node = editor.block_of(mark).as_u32();
        while seen.insert(node) {
            values.extend(editor.body.insts_of(Block::from_u32(node)).filter(|&own| editor.body[own].ty != Type::VOID));
            node = if node == 0 { node } else { flow.dominator(node) };
        }
    }
    values
}

/// Keeps each local in the entry block and alive throughout, and adds one that stands for the frame.
fn pin_locals(editor: &mut Editor, insts: &[Inst], step: Origin) -> Value {
    let entry = editor.body.order[0];
    let byte = InstData::new(Op::Alloca, Type::PTR, step).with_detail(Detail::Alloca(Type::I8, Some(Align::ONE)));
    let one = editor.module.int(Type::I32, 1);
    let frame = editor.insert(insts[0], byte, &[one]);
    for &inst in insts {
        let is_fixed = || editor.block_of(inst) == entry && editor.body.operands(inst)[0].constant().is_some();
        if editor.body[inst].op == Op::Alloca && is_fixed() {
            editor.body.remove(inst);
            editor.body.insert_before(frame, inst);
        } else if matches!(editor.intrinsic(inst), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)) {
            editor.remove_by(step, inst);
        }
    }
    frame.into()
}

impl Rewrite<'_, '_, '_> {
    fn append(&mut self, block: Block, data: InstData, operands: &[Value]) -> Value {
        self.editor.append(block, data, operands).into()
    }

    fn number(&mut self, number: usize) -> Value {
        self.editor.module.int(Type::I32, number as i64)
    }

    fn call(&mut self, block: Block, callee: GlobalId, arguments: &[Value], step: Origin) -> Value {
        let Editor { module, body, .. } = &mut *self.editor;
        let function_type = module.globals[callee].value_type;
        let attrs = CallAttrs { params: smallvec![AttrSet::default(); arguments.len()], ..CallAttrs::default() };
        let argument_count = arguments.len() as u32;
        let detail = Detail::Call(body.calls.len() as u32);
        body.calls.push(Call { function_type, attrs, tail: None, argument_count, bundles: Vec::new() });
        let data = InstData::new(Op::Call, module.types.signature(function_type).0, step).with_detail(detail);
        let operands = [&[module.globals[callee].address], arguments].concat();
        self.append(block, data, &operands)
    }

    fn intrinsic(&mut self, name: &str, result: Type, params: &[Type]) -> GlobalId {
        let module = &mut *self.editor.module;
        let ty = module.types.function(result, params, false);
        module.declare_function(name, ty, 0)
    }

    /// Takes a call out of its block, which ends there. Gives that block and the one with all that followed.
    fn cut(&mut self, call: Inst, suffix: &str, step: Origin) -> [Block; 2] {
        if self.editor.body[call].op == Op::Invoke {
            self.surgery.make_call(self.editor, call, step);
        }
        let block = self.editor.block_of(call);
        let rest = self.surgery.split_after(self.editor, call, suffix, step);
        self.editor.remove_by(step, call);
        [block, rest]
    }

    /// Puts a call that was cut out back as a phi, so that its users need not change.
    fn restore_as_phi(&mut self, call: Inst, block: Block, inputs: &[Value], step: Origin) {
        let body = &mut *self.editor.body;
        let data = &mut body.insts[call];
        data.op = Op::Phi;
        data.detail = Detail::None;
        data.flags = Flags::empty();
        data.origin = step;
        body.detach_all(call);
        body.set_operands(call, inputs);
        let first = body.insts_of(block).next().expect("a block has a terminator");
        body.insert_before(first, call);
    }

    fn mark(&mut self, call: Inst) {
        let site = self.returns.len() + 1;
        let buffer = self.editor.body.arguments(call)[0];
        let step = self.editor.explain(&MARK, call, |editor| {
            let buffer = editor.show(buffer);
            format!(
                "The frame and the number {site} go into {buffer}. The result is 0 on the way through, and the value \
                 of `longjmp` on the way back."
            )
        });
        let [block, rest] = self.cut(call, ".returned", step);
        let access = Detail::Access(Access { align: Some(Align::of(4)), ..Access::default() });
        let store = InstData::new(Op::Store, Type::VOID, step).with_detail(access);
        let frame = self.append(block, InstData::new(Op::PtrToInt, Type::I32, step), &[self.frame]);
        self.append(block, store.clone(), &[frame, buffer]);
        let [zero, one, site] = [0, 1, site].map(|number| self.number(number));
        let next_word = InstData::new(Op::GetElementPtr, Type::PTR, step).with_detail(Detail::Element(Type::I32));
        let second = self.append(block, next_word, &[buffer, one]);
        self.append(block, store, &[site, second]);
        let save = self.intrinsic("llvm.stacksave.p0", Type::PTR, &[]);
        let stack_pointer = self.call(block, save, &[], step);
        self.variables.extend(stack_pointer.inst());
        self.editor.append_jump(block, rest, step);

        let again = self.editor.new_block(block, ".again");
        let restore = self.intrinsic("llvm.stackrestore.p0", Type::VOID, &[Type::PTR]);
        self.call(again, restore, &[stack_pointer], step);
        let value = self.call(again, self.routines.value, &[], step);
        self.editor.append_jump(again, rest, step);
        self.restore_as_phi(call, rest, &[zero, block.into(), value, again.into()], step);
        self.returns.push(again);
    }

    fn watch(&mut self, call: Inst) {
        let pad = unwind_target(self.editor, call).unwrap_or(self.common_pad);
        let step = self.editor.explain(&WATCH, call, |editor| {
            format!("A `setjmp` may have run before {}, so a `longjmp` can come out of it.", editor.describe(call))
        });
        let [block, rest] = self.cut(call, ".next", step);
        let old = self.editor.body[call].clone();
        if let Detail::Call(index) = old.detail {
            self.editor.body.calls[index as usize].tail = None;
        }
        let operands = [self.editor.body.operands(call), &[rest.into(), pad.into()]].concat();
        let invoke = self.append(block, InstData::new(Op::Invoke, old.ty, step).with_detail(old.detail), &operands);
        // The result exists only on the normal edge, which the repair of SSA form would not know.
        if old.ty != Type::VOID {
            self.restore_as_phi(call, rest, &[invoke, block.into()], step);
        }
    }

    fn jump_type(&self) -> Value {
        self.editor.module.globals[self.routines.jump_type].address
    }

    /// Lets a landing pad of the input catch jumps too, and sends those past it.
    fn extend_pad(&mut self, pad: Inst, dispatch: Block, step: Origin) {
        let clauses = [&[self.jump_type()], self.editor.body.operands(pad)].concat();
        self.editor.body.set_operands(pad, &clauses);
        self.editor.credit(step, pad);
        let block = self.editor.block_of(pad);
        let rest = self.surgery.split_after(self.editor, pad, ".thrown", step);
        let site = self.call(block, self.routines.site, &[self.frame], step);
        let test = InstData::new(Op::ICmp, Type::I1, step).with_detail(Detail::IntPredicate(IntPredicate::Ne));
        let zero = self.number(0);
        let is_jump = self.append(block, test, &[site, zero]);
        self.append(block, InstData::new(Op::Br, Type::VOID, step), &[is_jump, dispatch.into(), rest.into()]);
    }

    fn add_dispatch(&mut self, dispatch: Block, step: Origin) {
        let caught = self.editor.module.types.structure(&[Type::PTR, Type::I32]);
        self.append(self.common_pad, InstData::new(Op::LandingPad, caught, step), &[self.jump_type()]);
        self.editor.append_jump(self.common_pad, dispatch, step);
        let site = self.call(dispatch, self.routines.site, &[self.frame], step);
        let mut operands = vec![site, self.returns[0].into()];
        for index in 1..self.returns.len() {
            operands.extend([self.number(index + 1), self.returns[index].into()]);
        }
        self.append(dispatch, InstData::new(Op::Switch, Type::VOID, step), &operands);
    }

    fn finish(mut self, flow: &mut ControlFlow) {
        let editor = self.editor;
        let stand_in = editor.module.globals[self.routines.site].address;
        let properties = &mut editor.module.globals[editor.function].properties;
        if properties.constant(ConstantProperty::Personality).is_none() {
            properties.constants.push((ConstantProperty::Personality, stand_in));
        }
        let entry = editor.body.order[0];
        for variable in self.variables {
            if editor.body[variable].block.expand().is_some_and(|block| block != entry) {
                let unset = editor.module.constant(editor.body[variable].ty, Constant::Poison);
                self.surgery.redefine(variable, entry, unset);
            }
        }
        self.surgery.finish(editor, flow);
    }
}
