//! Calls, entries and returns. Values are cut into register-sized [`Piece`]s, the target assigns each a
//! [`Location`], and the code here moves them there.

use super::memory;
use crate::legalize::register_parts;
use crate::mir::*;
use crate::object::SymbolKind;
use crate::prelude::*;
use crate::trace::{explain, rules};

rules! {
    required ARGUMENTS = "call.arguments", "The calling convention gives each argument a register or a place on the stack.";
    required AGGREGATE = "call.aggregate", "A result too big for the return registers goes through a hidden pointer.";
    required MEMORY = "call.memory", "A byval argument is a copy that the callee owns.";
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    /// The platform's, as C uses it.
    #[default]
    C,
    /// Floats travel as integers, where the target has such a variant.
    SoftFloat,
}

/// A scalar or vector that is passed or returned.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub ty: Ty,
    /// How a narrow integer fills its register.
    pub extension: G,
    /// For a pointer: the size and alignment of the object that is passed in its place.
    pub by_value: Option<(u64, Align)>,
    pub is_sret: bool,
    pub is_nest: bool,
    /// Whether it stands for the `...` of a variadic callee.
    pub is_unnamed: bool,
    /// Its place, and the number of leaves, in an argument of array type; `(0, 1)` otherwise.
    pub in_array: (u32, u32),
    /// Where it is in the whole value, when that is in memory.
    pub offset: u64,
    /// What the whole argument must be aligned to on the stack, if that is stated.
    pub stack_align: Option<Align>,
}

impl Param {
    pub fn new(ty: Ty) -> Self {
        let (by_value, is_sret, is_nest, is_unnamed, stack_align) = Default::default();
        Self {
            ty,
            extension: G::AnyExt,
            by_value,
            is_sret,
            is_nest,
            is_unnamed,
            in_array: (0, 1),
            offset: 0,
            stack_align,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub params: SmallVec<[Param; 4]>,
    pub results: SmallVec<[Param; 1]>,
    pub is_variadic: bool,
    pub convention: Convention,
}

/// One register's worth of a [`Param`], low part first.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub ty: Ty,
    pub index: u32,
    pub count: u32,
    /// Its `ty` is the one that the target passes it as.
    pub param: Param,
    /// What it is on the stack: a 16-bit float that travels in a wider register takes only its own bytes there.
    pub stored: Ty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Reg(PReg),
    /// The upper half of an `f64` register, whose lower half an earlier piece has.
    Upper(PReg),
    /// A `byval` object whose first words are in these registers, and the rest at the start of the stack arguments.
    /// The callee stores the registers this many bytes below those.
    Split(&'static [PReg], u64),
    /// An offset into the stack arguments.
    Stack(u64),
    /// A result on a register stack, which these two target intrinsics push and pop.
    Pushed(&'static str, &'static str),
    /// A plain operand of the call or return, on a target without registers.
    Operand,
}

#[derive(Clone, Debug, Default)]
pub struct Assignment {
    /// One for each piece.
    pub locations: SmallVec<[Location; 8]>,
    pub stack_bytes: u64,
    /// How many integer and float registers are used up.
    pub registers: [u8; 2],
}

impl Assignment {
    /// Takes the next register of a class, 0 or 1, from `available`.
    pub fn next_register(&mut self, class: usize, available: &[PReg]) -> Option<Location> {
        let register = *available.get(usize::from(self.registers[class]))?;
        self.registers[class] += 1;
        Some(Location::Reg(register))
    }

    pub fn next_stack(&mut self, size: u64, align: Align) -> Location {
        let offset = align.round_up(self.stack_bytes);
        self.stack_bytes = offset.saturating_add(size);
        Location::Stack(offset)
    }
}

/// Where everything in a signature goes.
#[derive(Default)]
struct Plan {
    /// With the hidden pointer first, if there is one.
    pieces: SmallVec<[Piece; 8]>,
    arguments: Assignment,
    result_pieces: SmallVec<[Piece; 8]>,
    results: Assignment,
    has_hidden_pointer: bool,
}

fn cut<'p>(cx: &Context, signature: &Signature, params: impl IntoIterator<Item = &'p Param>) -> SmallVec<[Piece; 8]> {
    let mut pieces = SmallVec::new();
    for param in params {
        let half = Some(param.ty).filter(|&ty| ty == Ty::F16 || ty == Ty::BF16);
        let param = Param { ty: cx.target.passed_as(signature, param.ty), ..*param };
        let (ty, count) = register_parts(cx, param.ty);
        pieces.extend((0..count).map(|index| Piece { ty, index, count, param, stored: half.unwrap_or(ty) }));
    }
    pieces
}

/// `returns_pointer` asks for the `sret` pointer as the result, where the target has that rule.
fn plan(cx: &mut Context, signature: &Signature, returns_pointer: bool) -> Plan {
    let mut result_pieces = cut(cx, signature, &signature.results);
    let mut results = cx.target.assign_results(signature, &result_pieces);
    let hidden = results.is_none().then(|| Param { is_sret: true, ..Param::new(cx.pointer) });
    let pieces = cut(cx, signature, hidden.iter().chain(&signature.params));
    if hidden.is_some() || result_pieces.is_empty() {
        let is_returned = returns_pointer && cx.target.info().returns_sret_pointer;
        result_pieces = pieces.iter().copied().filter(|piece| piece.param.is_sret && is_returned).take(1).collect();
        results = cx.target.assign_results(signature, &result_pieces);
    }
    let arguments = cx.target.assign_arguments(signature, &pieces);
    if arguments.stack_bytes > crate::frame::MAX_BYTES {
        cx.fail(Diagnostic::new(Code::Limit, "the arguments on the stack are limited to 1 GiB"));
    }
    Plan {
        pieces,
        arguments,
        result_pieces,
        results: results.unwrap_or_default(),
        has_hidden_pointer: hidden.is_some(),
    }
}

/// The value of each piece of `values`.
fn split(b: &mut dyn Builder, pieces: &[Piece], values: impl IntoIterator<Item = Reg>) -> SmallVec<[Reg; 8]> {
    let mut parts: SmallVec<[Reg; 8]> = SmallVec::new();
    for value in values {
        let Some(&Piece { ty, count, param, .. }) = pieces.get(parts.len()) else { break };
        let mut value = b.reinterpret(param.ty, value);
        if param.ty.is_int() {
            value = b.convert(param.extension, Ty::int(ty.bits() * count), value);
        }
        let whole = b.func.ty(value);
        if whole == ty {
            parts.push(value);
            continue;
        }
        let first = parts.len();
        parts.extend((0..count).map(|_| b.func.fresh(ty)));
        let operands: Vec<Operand> =
            parts[first..].iter().map(|&part| Operand::def(part)).chain([value.into()]).collect();
        b.emit(Inst::new(G::Unmerge, whole), &operands);
    }
    parts.into_iter().map(|part| b.func.resolve(part)).collect()
}

/// The reverse of [`split`].
fn join(
    b: &mut dyn Builder,
    pieces: &[Piece],
    parts: &[Reg],
    types: impl IntoIterator<Item = Ty>,
) -> SmallVec<[Reg; 4]> {
    let mut next = 0;
    let values = types.into_iter().map(|wanted| {
        let Piece { ty, count, param, .. } = pieces[next];
        let parts = &parts[next..next + count as usize];
        next += parts.len();
        let value = match parts {
            &[part] if param.ty.is_int() || param.ty == ty => b.convert(G::Trunc, param.ty, part),
            _ => b.define(
                Inst::new(G::Merge, param.ty),
                param.ty,
                &parts.iter().map(|&part| part.into()).collect::<Vec<_>>(),
            ),
        };
        b.reinterpret(wanted, value)
    });
    values.collect()
}

fn describe(cx: &Context, assignment: &Assignment) -> String {
    let places = assignment.locations.iter().map(|location| match *location {
        Location::Reg(register) => cx.target.register_name(register).to_owned(),
        Location::Upper(register) => format!("the upper half of {}", cx.target.register_name(register)),
        Location::Split(registers, _) => format!("an object from {} on", cx.target.register_name(registers[0])),
        Location::Stack(offset) => format!("stack+{offset}"),
        Location::Pushed(..) => "the register stack".to_owned(),
        Location::Operand => "an operand".to_owned(),
    });
    if assignment.locations.is_empty() { "nothing".to_owned() } else { list(places) }
}

fn stack_address(b: &mut dyn Builder, slot: Slot, offset: u64) -> (Reg, Align) {
    (b.slot_address(slot, offset as i32), b.target.info().stack_align.offset_by(offset))
}

/// Copies an object into the frame. The stack is never realigned, so a stricter one is aligned within extra room.
fn local_copy(b: &mut dyn Builder, source: Reg, size: u64, wanted: Align, source_align: Align) -> Reg {
    let align = wanted.min(b.target.info().stack_align);
    let slack = if wanted > align { wanted.bytes() } else { 0 };
    let room = b.func.frame.add(SlotKind::Local, size.saturating_add(slack).min(crate::frame::MAX_BYTES + 1), align);
    let room = b.slot_address(room, 0);
    let copy = if slack > 0 { super::align_up(b, room, wanted) } else { room };
    memory::copy(b, copy, source, size, source_align.min(align));
    copy
}

/// Puts each part where a callee or caller will look for it, and adds the inputs that say so to `operands`.
fn deliver(
    b: &mut dyn Builder,
    area: Slot,
    pieces: &[Piece],
    assignment: &Assignment,
    parts: &[Reg],
    operands: &mut SmallVec<[Operand; 12]>,
) {
    for ((piece, &location), &part) in pieces.iter().zip(&assignment.locations).zip(parts) {
        let (part, by_value) = match piece.param.by_value {
            Some((size, align)) if b.target.points_at_copy(&piece.param) => {
                explain!(b, MEMORY, "The callee gets a pointer to its own copy of these {size} bytes.");
                (local_copy(b, part, size, align, Align::ONE), None)
            }
            by_value => (part, by_value),
        };
        match location {
            Location::Operand => operands.push(part.into()),
            Location::Reg(register) => operands.push(Operand::Use(part, Constraint::Fixed(register))),
            Location::Upper(register) => {
                for operand in operands.iter_mut() {
                    if let Operand::Use(lower, Constraint::Fixed(own)) = operand
                        && *own == register
                    {
                        *lower = b.define(Inst::new(G::Merge, Ty::F64), Ty::F64, &[(*lower).into(), part.into()]);
                    }
                }
            }
            Location::Split(registers, _) => {
                let (size, word) = (piece.param.by_value.map_or(0, |object| object.0), b.pointer);
                let (step, load) = (u64::from(word.bytes()), Inst::new(G::Load, word));
                explain!(b, MEMORY, "The callee's copy of these {size} bytes starts in registers.");
                for (offset, &register) in (0..).step_by(step as usize).zip(registers) {
                    let bits = b.load_at(load, Ty::int(8 * step.min(size - offset) as u32), part, offset);
                    operands.push(Operand::Use(b.convert(G::AnyExt, word, bits), Constraint::Fixed(register)));
                }
                let done = size.min(step * registers.len() as u64);
                let (address, rest) = (b.slot_address(area, 0), b.offset(part, done as i64));
                memory::copy(b, address, rest, size - done, Align::ONE);
            }
            Location::Stack(offset) => {
                let (address, align) = stack_address(b, area, offset);
                let Some((size, wanted)) = by_value else {
                    let part = b.reinterpret(piece.stored, part);
                    b.store(part, address, align);
                    continue;
                };
                explain!(b, MEMORY, "The callee gets its own copy of these {size} bytes, at stack+{offset}.");
                memory::copy(b, address, part, size, align.min(wanted));
            }
            Location::Pushed(..) => {}
        }
    }
    for (&location, &part) in assignment.locations.iter().zip(parts).rev() {
        if let Location::Pushed(push, _) = location {
            b.intrinsic(push, &[part.into()]);
        }
    }
}

/// A value for each piece, and the results that define those that arrive in registers. After the pieces' values come
/// those of the registers that hold more or less than one piece.
fn expect(
    b: &mut dyn Builder,
    pieces: &[Piece],
    assignment: &Assignment,
) -> (SmallVec<[Reg; 8]>, SmallVec<[Operand; 12]>) {
    let mut parts: SmallVec<[Reg; 8]> = pieces.iter().map(|piece| b.func.fresh(piece.ty)).collect();
    let mut defs: SmallVec<[Operand; 12]> = SmallVec::new();
    for (index, location) in assignment.locations.iter().enumerate() {
        let (registers, ty) = match location {
            &Location::Reg(register) => {
                defs.push(Operand::Def(parts[index], Constraint::Fixed(register)));
                continue;
            }
            Location::Operand => {
                defs.push(Operand::def(parts[index]));
                continue;
            }
            Location::Upper(register) => {
                defs.retain(|def| !matches!(def, Operand::Def(_, Constraint::Fixed(own)) if own == register));
                (core::slice::from_ref(register), Ty::F64)
            }
            &Location::Split(registers, _) => (registers, b.pointer),
            _ => continue,
        };
        for &register in registers {
            let value = b.func.fresh(ty);
            parts.push(value);
            defs.push(Operand::Def(value, Constraint::Fixed(register)));
        }
    }
    (parts, defs)
}

/// Fetches the parts that did not arrive in registers of their own.
fn collect(b: &mut dyn Builder, pieces: &[Piece], assignment: &Assignment, parts: &mut [Reg]) {
    let (parts, others) = parts.split_at_mut(pieces.len());
    let mut others = others.iter().copied();
    for (index, (piece, &location)) in pieces.iter().zip(&assignment.locations).enumerate() {
        let offset = match location {
            Location::Reg(_) | Location::Operand => continue,
            Location::Pushed(_, pop) => {
                b.intrinsic(pop, &[Operand::def(parts[index])]);
                continue;
            }
            Location::Upper(register) => {
                let lower = assignment.locations.iter().position(|&other| other == Location::Reg(register));
                let halves = lower.into_iter().chain([index]).map(|half| Operand::def(parts[half]));
                let operands: Vec<Operand> = halves.chain(others.next().map(Operand::from)).collect();
                b.emit(Inst::new(G::Unmerge, Ty::F64), &operands);
                continue;
            }
            Location::Split(registers, below) => {
                store_below_arguments(b, below, others.by_ref().take(registers.len()));
                below.wrapping_neg()
            }
            Location::Stack(offset) => offset,
        };
        let (address, align) = stack_address(b, Slot::INCOMING, offset);
        parts[index] = match piece.param.by_value {
            Some((size, wanted)) if wanted > align => local_copy(b, address, size, wanted, align),
            Some(_) => address,
            None => {
                let stored = b.load(piece.stored, address, align);
                b.reinterpret(piece.ty, stored)
            }
        };
    }
    parts.iter_mut().for_each(|part| *part = b.func.resolve(*part));
}

/// Stores words that arrived in registers, from `below` bytes under the incoming stack arguments upwards.
pub fn store_below_arguments(b: &mut dyn Builder, below: u64, words: impl Iterator<Item = Reg>) {
    b.func.frame.home_bytes = b.func.frame.home_bytes.max(below);
    for (offset, word) in (-(below as i64)..).step_by(b.pointer.bytes() as usize).zip(words) {
        let (address, align) = stack_address(b, Slot::INCOMING, offset as u64);
        b.store(word, address, align);
    }
}

/// How control leaves a call.
#[derive(Clone, Copy)]
pub enum Exit {
    Returns,
    ReturnsTwice,
    /// Building carries on in `returned`. The unwinder enters `stub`, with the `caught` values in their registers.
    Unwinds {
        returned: Block,
        stub: Block,
        pad: u32,
        caught: [(Reg, PReg); 2],
    },
}

/// Whether a call can become a jump without touching the stack arguments or the result.
pub fn is_sibling(cx: &mut Context, entry: &Entry, signature: &Signature) -> bool {
    let (own, plan) = (&entry.signature, plan(cx, signature, true));
    let is_alike = |(own, other): (&Param, &Param)| {
        own.ty == other.ty && (own.extension == other.extension || own.extension == G::AnyExt)
    };
    let returns_alike =
        own.results.len() <= signature.results.len() && own.results.iter().zip(&signature.results).all(is_alike);
    let is_in_registers = |assignment: &Assignment| {
        assignment.locations.iter().all(|location| matches!(location, Location::Reg(_) | Location::Upper(_)))
    };
    let passes_memory = entry.result_address.is_some()
        || plan.pieces.iter().any(|piece| piece.param.is_sret || piece.param.by_value.is_some());
    returns_alike
        && own.convention == signature.convention
        && !passes_memory
        && is_in_registers(&plan.arguments)
        && is_in_registers(&plan.results)
}

/// Leaves the function for `callee`, whose stack arguments take the place of the function's own.
/// `forwards_unnamed` also hands on the function's own `...`, which is still where its caller put it.
pub fn tail_call(
    b: &mut dyn Builder,
    entry: &Entry,
    signature: &Signature,
    callee: Reg,
    arguments: &[Reg],
    forwards_unnamed: bool,
) -> Result {
    let mut plan = plan(b, signature, false);
    let needs_frame = plan.arguments.stack_bytes > entry.plan.arguments.stack_bytes
        || forwards_unnamed && b.target.machine().is_none()
        || signature.params.iter().any(|param| param.by_value.is_some() && b.target.points_at_copy(param));
    if needs_frame || !b.target.has_tail_calls(b.func.features) {
        return Err(b.unsupported("this `musttail` call"));
    }
    let hidden = entry.result_address.filter(|_| plan.has_hidden_pointer);
    let mut parts = split(b, &plan.pieces, hidden.into_iter().chain(arguments.iter().copied()));
    for (part, piece) in parts.iter_mut().zip(&plan.pieces) {
        // The object may lie in the arguments that are about to be overwritten.
        if let Some((size, align)) = piece.param.by_value {
            let align = align.min(b.target.info().stack_align);
            let slot = b.func.frame.add(SlotKind::Temporary, size, align);
            let copy = b.slot_address(slot, 0);
            memory::copy(b, copy, core::mem::replace(part, copy), size, Align::ONE);
        }
    }
    let mut operands = smallvec![callee.into()];
    deliver(b, Slot::INCOMING, &plan.pieces, &plan.arguments, &parts, &mut operands);
    for &(value, register) in entry.unnamed.iter().filter(|_| forwards_unnamed) {
        operands.push(Operand::Use(value, Constraint::Fixed(register)));
        plan.arguments.registers[usize::from(register.class())] += 1;
    }
    operands.extend({ b.target }.hidden_argument(b, signature, &plan.arguments));
    b.emit(Inst::new(G::Call, passed_width(&plan.pieces)).with_flags(InstFlags::RETURN), &operands);
    Ok(())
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
        let align = b.target.info().stack_align;
        let slot = b.func.frame.add(SlotKind::Temporary, align.round_up(size), align);
        b.slot_address(slot, 0)
    });
    explain!(
        b,
        ARGUMENTS,
        "The call passes {} and gets back {}.",
        describe(b, &plan.arguments),
        describe(b, &plan.results)
    );
    let frame = &mut b.func.frame;
    (frame.has_calls, frame.outgoing_bytes) = (true, frame.outgoing_bytes.max(plan.arguments.stack_bytes));

    let parts = split(b, &plan.pieces, hidden.into_iter().chain(arguments.iter().copied()));
    let (mut results, mut operands) = expect(b, &plan.result_pieces, &plan.results);
    operands.push(callee.into());
    deliver(b, Slot::OUTGOING, &plan.pieces, &plan.arguments, &parts, &mut operands);
    operands.extend({ b.target }.hidden_argument(b, signature, &plan.arguments));
    let call = Inst::new(G::Call, passed_width(&plan.pieces)).with_flags(InstFlags::CALL);
    match exit {
        Exit::Unwinds { returned, stub, pad, caught } => {
            invoke(b, call, operands, caught, [Operand::Table(pad), Operand::Block(stub), Operand::Block(returned)])
        }
        Exit::ReturnsTwice => b.emit(call.with_flags(InstFlags::RETURNS_TWICE), &operands),
        Exit::Returns => b.emit(call, &operands),
    }
    collect(b, &plan.result_pieces, &plan.results, &mut results);
    match hidden {
        Some(address) => signature
            .results
            .iter()
            .map(|leaf| b.load_at(Inst::new(G::Load, leaf.ty), leaf.ty, address, leaf.offset))
            .collect(),
        None => join(b, &plan.result_pieces, &results, signature.results.iter().map(|leaf| leaf.ty)),
    }
}

/// Calls a routine of the C library or the compiler's run-time library.
pub fn call_routine(
    b: &mut dyn Builder,
    name: &str,
    convention: Convention,
    arguments: &[Reg],
    results: &[Ty],
) -> SmallVec<[Reg; 4]> {
    let params = arguments.iter().map(|&argument| Param::new(b.func.ty(argument))).collect();
    let signature = Signature {
        params,
        results: results.iter().map(|&ty| Param::new(ty)).collect(),
        is_variadic: false,
        convention,
    };
    let symbol = b.unit.external(name, SymbolKind::Function);
    let callee = b.symbol_address(symbol);
    call(b, &signature, callee, arguments, Exit::Returns)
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

/// Starts the entry block, and returns the value of each parameter.
pub fn enter(b: &mut dyn Builder, signature: Signature) -> (Entry, SmallVec<[Reg; 4]>) {
    let (plan, target) = (plan(b, &signature, true), b.target);
    explain!(b, ARGUMENTS, "The function receives {}.", describe(b, &plan.arguments));
    let (mut parts, mut defs) = expect(b, &plan.pieces, &plan.arguments);
    let unnamed = if signature.is_variadic { target.variadic_registers(&plan.arguments) } else { Vec::new() };
    let unnamed: Vec<(Reg, PReg)> = unnamed.into_iter().map(|(register, ty)| (b.func.fresh(ty), register)).collect();
    defs.extend(unnamed.iter().map(|&(value, register)| Operand::Def(value, Constraint::Fixed(register))));
    b.emit(Inst::new(G::Arguments, Ty::NONE), &defs);
    b.func.frame.incoming_bytes = plan.arguments.stack_bytes;
    if signature.is_variadic {
        let Assignment { registers, stack_bytes, .. } = plan.arguments;
        b.func.frame.varargs = VarArgs { registers, stack_bytes: stack_bytes as u32, save_area: None };
        target.save_variadic_registers(b, &unnamed.iter().map(|saved| saved.0).collect::<Vec<_>>());
    }
    collect(b, &plan.pieces, &plan.arguments, &mut parts);
    let hidden = plan.has_hidden_pointer.then_some(b.pointer);
    let mut values =
        join(b, &plan.pieces, &parts, hidden.into_iter().chain(signature.params.iter().map(|param| param.ty)));
    let sret = signature.params.iter().position(|param| param.is_sret).filter(|_| signature.results.is_empty());
    let result_address = if hidden.is_some() { Some(values.remove(0)) } else { sret.map(|index| values[index]) };
    (Entry { signature, plan, result_address, unnamed }, values)
}

pub fn leave(b: &mut dyn Builder, entry: &Entry, values: &[Reg]) {
    let Entry { signature, plan, result_address, .. } = entry;
    if let Some(address) = *result_address {
        for (&value, leaf) in values.iter().zip(&signature.results) {
            b.store_at(Inst::new(G::Store, leaf.ty), value, address, leaf.offset);
        }
    }
    let returned = if result_address.is_some() { result_address.as_slice() } else { values };
    let (parts, mut operands) = (split(b, &plan.result_pieces, returned.iter().copied()), SmallVec::new());
    deliver(b, Slot::OUTGOING, &plan.result_pieces, &plan.results, &parts, &mut operands);
    b.emit(Inst::new(G::Ret, passed_width(&plan.result_pieces)).with_flags(InstFlags::RETURN), &operands);
}

/// The type of a call or return: that of a double vector register if it passes one, whose upper half then matters.
fn passed_width(pieces: &[Piece]) -> Ty {
    pieces.iter().map(|piece| piece.ty).find(|ty| ty.bits() > 128).unwrap_or(Ty::NONE)
}
