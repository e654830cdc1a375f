//! Calls, entries and returns. Values are cut into register-sized [`Piece`]s, the target assigns each a
//! [`Location`], and the code here moves them there.

pub mod atomics;
pub mod objects;
mod pieces;
mod places;
mod reasons;
mod tail;
pub mod transfer;
mod vectors;

pub use pieces::{carriers, cut, va_arg};
pub use places::store_below_arguments;
pub use tail::{is_sibling, returns_alike, tail_call};

use crate::machine::{Abi, Assignment, Build, Builder, Context, Convention, Location, Param, Piece, Signature};
use crate::mir::{
    Block, Constraint, G, Inst, InstFlags, MAX_FRAME_BYTES, Operand, PReg, Reg, RegSet, SlotKind, Ty, VarArgs,
};
use crate::object::SymbolKind;
use crate::prelude::*;
use crate::support::Align;
use crate::trace::{explain, rules};
use objects::stack_object;
use pieces::{add_pieces, join, split};
use places::{Area, collect, deliver, expect};

rules! {
    required ARGUMENTS = "call.arguments",
        "The calling convention gives each argument a register or a place on the stack.";
    required RESULT = "call.result", "The calling convention says where a function leaves its result.";
    required AGGREGATE = "call.aggregate", "A result too big for the return registers goes through a hidden pointer.";
    required MEMORY = "call.memory", "A byval argument is a copy that the callee owns.";
    required VECTOR = "call.vector",
        "A vector that no argument register fits is stretched, padded or cut up, as clang's code expects.";
}

/// No callee's store of a result demands more alignment than this: AVX's `vmovaps`.
const WIDEST_STORE: Align = Align::of(32);

/// Where everything in a signature goes.
#[derive(Default)]
struct Plan {
    /// With the hidden pointer first, if there is one.
    pieces: SmallVec<[Piece; 8]>,
    arguments: Assignment,
    result_pieces: SmallVec<[Piece; 8]>,
    results: Assignment,
    has_hidden_pointer: bool,
    /// How much of the stack the callee removes as it returns.
    popped_bytes: u64,
}

fn assign_arguments(cx: &Context, signature: &Signature, pieces: &[Piece]) -> Assignment {
    let own_register = |(place, piece): (usize, &Piece)| Some((place, piece.param.register?));
    let Some((place, register)) = pieces.iter().enumerate().find_map(own_register) else {
        return cx.abi_of(signature).assign_arguments(signature, pieces);
    };
    let mut others = assign_arguments(cx, signature, &[&pieces[..place], &pieces[place + 1..]].concat());
    others.locations.insert(place, Location::Reg(register));
    others
}

/// `returns_pointer` asks for the `sret` pointer as the result, where the target has that rule.
fn plan(cx: &mut Context, signature: &Signature, returns_pointer: bool) -> Plan {
    // It is built in place, as it is too large to move about cheaply.
    let mut plan = Plan::default();
    let Plan { pieces, arguments, result_pieces, .. } = &mut plan;
    add_pieces(cx, signature, &signature.results, result_pieces);
    let mut results = cx.abi_of(signature).assign_results(signature, result_pieces);
    let hidden = results.is_none().then(|| Param { is_sret: true, ..Param::new(cx.pointer) });
    add_pieces(cx, signature, hidden.iter().chain(&signature.params), pieces);
    if hidden.is_some() || result_pieces.is_empty() && returns_pointer {
        let is_returned =
            returns_pointer && signature.convention != Convention::Swift && cx.abi.info().returns_sret_pointer;
        result_pieces.clear();
        result_pieces.extend(pieces.iter().copied().find(|piece| piece.param.is_sret && is_returned));
        results = cx.abi_of(signature).assign_results(signature, result_pieces);
    }
    *arguments = assign_arguments(cx, signature, pieces);
    if arguments.stack_bytes > 0 {
        arguments.align = arguments.align.max(signature.area_align);
    }
    if arguments.stack_bytes > MAX_FRAME_BYTES {
        cx.fail(Diagnostic::new(Code::Limit, "the arguments on the stack are limited to 1 GiB"));
    }
    if signature.convention == Convention::Tail {
        plan.popped_bytes = cx.abi.popped_bytes(cx, arguments.stack_bytes);
    }
    plan.results = results.unwrap_or_default();
    plan.has_hidden_pointer = hidden.is_some();
    plan
}

/// What the stack pointer must be aligned to at a call with this signature.
pub fn argument_align(cx: &mut Context, signature: &Signature) -> Align {
    plan(cx, signature, false).arguments.align
}

/// How control leaves a call.
#[derive(Clone, Copy)]
pub enum Exit {
    Returns,
    ReturnsTwice,
    /// It always comes back, and says whether that was by an exception.
    Guarded {
        has_thrown: Reg,
    },
    /// Building carries on in `returned`. The unwinder enters `stub`, with the `caught` values in their registers.
    Unwinds {
        returned: Block,
        stub: Block,
        pad: u32,
        caught: [(Reg, PReg); 2],
    },
}

/// What a convention passes besides the arguments themselves.
fn add_hidden_arguments(
    b: &mut dyn Builder,
    signature: &Signature,
    arguments: &Assignment,
    operands: &mut SmallVec<[Operand; 12]>,
) {
    let abi = b.abi_of(signature);
    for index in 0..if signature.is_variadic { operands.len() } else { 0 } {
        if let Operand::Use(value, Constraint::Fixed(register)) = operands[index]
            && let Some(second) = abi.second_register(signature, register)
        {
            let bits = b.func.ty(value).as_int();
            operands.push(Operand::Use(b.convert(G::Bitcast, bits, value), Constraint::Fixed(second)));
        }
    }
    operands.extend(abi.hidden_argument(b, signature, arguments));
}

/// Makes a call whose operands are ready the terminator of its block.
fn invoke(
    b: &mut dyn Builder,
    call: Inst,
    mut operands: SmallVec<[Operand; 12]>,
    caught: [(Reg, PReg); 2],
    tail: [Operand; 3],
) {
    let mut shared: SmallVec<[(Reg, Reg); 2]> = SmallVec::new();
    for (value, register) in caught {
        let own = Operand::Def(value, Constraint::Fixed(register));
        // A register has one definition, whichever way the call ends.
        match operands
            .iter_mut()
            .find(|operand| matches!(operand, Operand::Def(_, Constraint::Fixed(other)) if *other == register))
        {
            Some(result) => shared.extend(core::mem::replace(result, own).reg().map(|result| (result, value))),
            None => operands.insert(0, own),
        }
    }
    operands.extend(tail);
    b.emit(call.with_flags(InstFlags::INVOKE), &operands);
    tail[2].block().inspect(|&returned| b.start_block(returned));
    for (result, value) in shared {
        let ty = b.func.ty(result);
        let value = b.convert(G::Trunc, ty, value);
        b.func.alias(result, value);
    }
}

/// Returns the leaves of the result, and then Swift's error if the call has one.
pub fn call(
    b: &mut dyn Builder,
    signature: &Signature,
    callee: Reg,
    arguments: &[Reg],
    exit: Exit,
) -> SmallVec<[Reg; 4]> {
    let plan = plan(b, signature, false);
    let hidden = plan.has_hidden_pointer.then(|| {
        let size = signature.results.iter().map(|leaf| leaf.offset + u64::from(leaf.ty.bytes())).max().unwrap_or(0);
        explain!(
            b,
            AGGREGATE,
            "The {size} bytes of the result do not fit the return registers, so the callee gets a place to put them."
        );
        let widest = signature.results.iter().map(|leaf| leaf.ty.bytes()).max().unwrap_or(1);
        let align = Align::of(widest.next_power_of_two().into()).min(WIDEST_STORE).max(b.slot_align());
        stack_object(b, SlotKind::Temporary, align.round_up(size), align)
    });
    if b.recorder.is_on() {
        reasons::explain_call(b, signature, &plan, arguments);
    }
    b.require_stack_align(plan.arguments.align);
    let frame = &mut b.func.frame;
    frame.has_calls = true;
    frame.outgoing_bytes = frame.outgoing_bytes.max(plan.arguments.stack_bytes).max(plan.popped_bytes);

    let parts = split(b, &plan.pieces, hidden.into_iter().chain(arguments.iter().copied()));
    let (mut results, mut operands) = expect(b, &plan.result_pieces, &plan.results);
    if let Exit::Guarded { has_thrown } = exit {
        operands.push(Operand::def(has_thrown));
    }
    let error = signature.error_register().map(|register| {
        let error = b.func.fresh(Ty::I64);
        operands.push(Operand::Def(error, Constraint::Fixed(register)));
        error
    });
    operands.push(callee.into());
    deliver(b, Area::OUTGOING, &plan.pieces, &plan.arguments, &parts, &mut operands);
    add_hidden_arguments(b, signature, &plan.arguments, &mut operands);
    let call = Inst::new(G::Call, passed_width(&plan.pieces)).with_flags(InstFlags::CALL);
    match exit {
        Exit::Unwinds { returned, stub, pad, caught } => {
            invoke(b, call, operands, caught, [Operand::Table(pad), Operand::Block(stub), Operand::Block(returned)])
        }
        Exit::ReturnsTwice => b.emit(call.with_flags(InstFlags::RETURNS_TWICE), &operands),
        Exit::Guarded { .. } => b.emit(call.with_flags(InstFlags::GUARDED), &operands),
        Exit::Returns => b.emit(call, &operands),
    }
    collect(b, &plan.result_pieces, &plan.results, &mut results);
    let mut leaves = match hidden {
        Some(address) => {
            let load = Inst::new(G::Load, Ty::NONE).with_align(b.slot_align());
            signature.results.iter().map(|leaf| b.load_at(load, leaf.ty, address, leaf.offset)).collect()
        }
        None => join(b, &plan.result_pieces, &results),
    };
    leaves.extend(error);
    leaves
}

/// Calls a routine of the C library or the compiler's run-time library.
pub fn call_routine(
    b: &mut dyn Builder,
    name: &str,
    convention: Convention,
    arguments: &[Reg],
    results: &[Ty],
) -> SmallVec<[Reg; 4]> {
    let abi = b.abi;
    let as_passed = |&argument: &Reg| {
        let ty = abi.routine_type(b.func.ty(argument));
        b.convert(G::Bitcast, ty, argument)
    };
    let arguments: SmallVec<[Reg; 4]> = arguments.iter().map(as_passed).collect();
    let params = arguments.iter().map(|&argument| Param::new(b.func.ty(argument))).collect();
    let signature = Signature {
        params,
        results: results.iter().map(|&ty| Param::new(abi.routine_type(ty))).collect(),
        convention,
        ..Signature::default()
    };
    let symbol = b.unit.external(name, SymbolKind::Function);
    b.routines.entry(symbol).or_insert_with(|| signature.clone());
    let callee = b.symbol_address(symbol);
    let values = call(b, &signature, callee, &arguments, Exit::Returns);
    values.into_iter().zip(results).map(|(value, &ty)| b.convert(G::Bitcast, ty, value)).collect()
}

/// On macOS, a thread-local variable is a descriptor, whose first word is the function that finds this thread's copy.
pub fn thread_variable(b: &mut dyn Builder, descriptor: Reg) -> Reg {
    let word = Param::new(b.pointer);
    let finder = b.load(word.ty, descriptor, Align::of(8));
    let signature = Signature { params: smallvec![word], results: smallvec![word], ..Signature::default() };
    call(b, &signature, finder, &[descriptor], Exit::Returns)[0]
}

/// [`call_routine`] by the C convention.
pub fn call_library(b: &mut dyn Builder, name: &str, arguments: &[Reg], result: Option<Ty>) -> Option<Reg> {
    call_routine(b, name, Convention::C, arguments, result.as_slice()).first().copied()
}

/// What the returns of a function need to know from its entry.
#[derive(Default)]
pub struct Entry {
    signature: Signature,
    plan: Plan,
    /// The hidden pointer, or the `sret` parameter.
    result_address: Option<Reg>,
    /// The argument registers that a variadic function's named parameters left over.
    unnamed: Vec<(Reg, PReg)>,
}

impl Entry {
    pub fn convention(&self) -> Convention {
        self.signature.convention
    }

    pub fn abi(&self, cx: &Context) -> &'static dyn Abi {
        cx.abi_of(&self.signature)
    }
}

/// Starts the entry block, and returns the value of each parameter. While tracing, `names` has what each is called.
pub fn enter(b: &mut dyn Builder, signature: Signature, names: &[String]) -> (Entry, SmallVec<[Reg; 4]>) {
    let plan = plan(b, &signature, true);
    let abi = b.abi_of(&signature);
    let (mut parts, mut defs) = expect(b, &plan.pieces, &plan.arguments);
    if b.recorder.is_on() {
        reasons::explain_entry(b, &signature, &plan, names);
        reasons::name_parts(b, &plan, names, &parts);
    }
    let mut unnamed = if signature.is_variadic { abi.variadic_registers(&plan.arguments) } else { Vec::new() };
    unnamed.retain(|&(_, ty)| ty.is_int() || !b.func.avoids_vectors && b.isa.is_register_type(b.func.features, ty));
    let unnamed: Vec<(Reg, PReg)> = unnamed.into_iter().map(|(register, ty)| (b.func.fresh(ty), register)).collect();
    defs.extend(unnamed.iter().map(|&(value, register)| Operand::Def(value, Constraint::Fixed(register))));
    b.emit(Inst::new(G::Arguments, Ty::NONE), &defs);
    b.func.returned = if let [only] = plan.result_pieces[..] { Some(only.ty) } else { None };
    b.func.frame.preserved = abi.info().callee_saved.without(RegSet::of(signature.error_register().as_slice()));
    b.func.frame.incoming_bytes = plan.arguments.stack_bytes;
    if signature.is_variadic {
        let Assignment { registers, stack_bytes, .. } = plan.arguments;
        b.func.frame.varargs = VarArgs { registers, stack_bytes: stack_bytes as u32, save_area: None };
        abi.save_variadic_registers(b, &unnamed.iter().map(|saved| saved.0).collect::<Vec<_>>());
    }
    collect(b, &plan.pieces, &plan.arguments, &mut parts);
    let mut values = join(b, &plan.pieces, &parts);
    let sret = signature.params.iter().position(|param| param.is_sret).filter(|_| signature.results.is_empty());
    let result_address = if plan.has_hidden_pointer { Some(values.remove(0)) } else { sret.map(|index| values[index]) };
    (Entry { signature, plan, result_address, unnamed }, values)
}

pub fn leave(b: &mut dyn Builder, entry: &Entry, values: &[Reg], error: Option<Reg>) {
    let Entry { signature, plan, result_address, .. } = entry;
    if let Some(address) = *result_address {
        for (&value, leaf) in values.iter().zip(&signature.results) {
            b.store_at(Inst::new(G::Store, leaf.ty), value, address, leaf.offset);
        }
    }
    let returned = if result_address.is_some() { result_address.as_slice() } else { values };
    if b.recorder.is_on() {
        reasons::explain_return(b, signature, plan, returned, result_address.is_some());
    }
    let parts = split(b, &plan.result_pieces, returned.iter().copied());
    let mut operands = SmallVec::new();
    deliver(b, Area::OUTGOING, &plan.result_pieces, &plan.results, &parts, &mut operands);
    let error = error.zip(signature.error_register());
    operands.extend(error.map(|(error, register)| Operand::Use(error, Constraint::Fixed(register))));
    if plan.popped_bytes > 0 {
        operands.push(Operand::Imm(plan.popped_bytes as i64));
    }
    b.emit(Inst::new(G::Ret, passed_width(&plan.result_pieces)).with_flags(InstFlags::RETURN), &operands);
}

/// The type of a call or return: that of a double vector register if it passes one, whose upper half then matters.
fn passed_width(pieces: &[Piece]) -> Ty {
    pieces.iter().map(|piece| piece.ty).find(|ty| ty.bits() > 128).unwrap_or(Ty::NONE)
}
