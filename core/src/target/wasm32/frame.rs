//! The shadow stack: locals whose address is taken live in memory, below the global `__stack_pointer`.
//! Also makes every address a 32-bit value, whatever the size of the input's pointers.

use super::instructions::{Kind, W};
use super::{guard, null, row, signature};
use crate::machine::{Appender, Build, Context};
use crate::mir::{Address, Base, FrameBase, InstFlags, InstRef, MAX_FRAME_BYTES, Operand, Reg, Slot, SlotKind, Ty};
use crate::prelude::*;
use crate::support::Align;
use crate::trace::{explain, rules};

rules! {
    required SHADOW_STACK = "wasm.frame",
        "Slots live on a stack in memory, whose pointer is a global that the function moves and restores.";
}

#[derive(Default)]
pub struct ShadowFrame {
    /// The frame's lowest address, if there is a frame.
    base: Option<Reg>,
    /// The stack pointer on entry, if the base was rounded down and so no longer tells.
    caller_pointer: Option<Reg>,
    /// The parameter that points at the unnamed arguments.
    buffer: Option<Reg>,
    /// The letter of the function's result, which a tail call's is too.
    result: Option<u8>,
    size: i64,
    /// Whether anything else could use the stack while the function runs.
    moves_pointer: bool,
}

fn define(cx: &mut Context, opcode: W, ty: Ty, inputs: &[Operand]) -> Reg {
    Appender(cx).define(opcode.on(ty), ty, inputs)
}

fn displaced(cx: &mut Context, base: Reg, offset: i64) -> Reg {
    if offset == 0 {
        return base;
    }
    let offset = define(cx, W::Const, Ty::I32, &[Operand::Imm(offset)]);
    define(cx, W::Add, Ty::I32, &[base.into(), offset.into()])
}

fn narrowed(cx: &mut Context, value: Reg) -> Reg {
    if cx.func.ty(value) == Ty::I64 { define(cx, W::Wrap, Ty::I32, &[value.into()]) } else { value }
}

impl ShadowFrame {
    /// Lays out the slots and appends the prologue.
    pub fn open(cx: &mut Context, arguments: InstRef, result: Option<u8>) -> Result<Self> {
        let frame = &mut cx.func.frame;
        let mut top = frame.outgoing_bytes;
        for slot in frame.slots.values_mut().skip(Slot::FIXED_COUNT).rev().filter(|slot| slot.kind != SlotKind::Guard) {
            slot.offset = slot.align.round_up(top) as i64;
            top = slot.offset as u64 + slot.size.max(1);
        }
        for guard in frame.slots.values_mut().filter(|slot| slot.kind == SlotKind::Guard) {
            guard.offset = guard.align.round_up(top) as i64;
            top = guard.offset as u64 + guard.size;
        }
        let size = Align::of(16).round_up(top);
        let moves_pointer = frame.has_calls || frame.is_dynamic;
        let has_frame = size > 0 || frame.is_dynamic;
        ensure!(size <= MAX_FRAME_BYTES, Limit, cx.origin, "this function's stack frame is over the limit of 1 GiB");
        if cx.recorder.is_on() {
            crate::codegen::frame::record(cx, size, Vec::new());
        }
        let mut caller_pointer = None;
        let base = has_frame.then(|| {
            cx.origin = cx.recorder.cause("prologue", cx.origin);
            explain!(
                cx,
                SHADOW_STACK,
                "A local has no address, so slots go on a second stack, in memory. They take \
                                        {size} bytes, kept a multiple of 16.{}",
                if moves_pointer { "" } else { " Nothing is called, so the global stack pointer need not move." }
            );
            let pointer = define(cx, W::GlobalGet, Ty::I32, &[]);
            let mut base = displaced(cx, pointer, -(size as i64));
            if let Some(align) = cx.func.frame.realigned_to {
                explain!(
                    cx,
                    SHADOW_STACK,
                    "The frame must start at a multiple of {}, so it is lowered.",
                    align.bytes()
                );
                let mask = define(cx, W::Const, Ty::I32, &[Operand::Imm(-(align.bytes() as i64))]);
                base = define(cx, W::And, Ty::I32, &[base.into(), mask.into()]);
                caller_pointer = Some(pointer);
            }
            moves_pointer.then(|| cx.push(W::GlobalSet.plain(), &[base.into()]));
            base
        });
        cx.func.frame.base = base.filter(|_| !cx.optimizes()).map(FrameBase::Value);
        let buffer = arguments.operands.last().filter(|last| !last.is_explicit()).and_then(|last| last.reg());
        Ok(Self { base, caller_pointer, buffer, result, size: size as i64, moves_pointer })
    }

    fn close(&self, cx: &mut Context) {
        if let Some(base) = self.base.filter(|_| self.moves_pointer) {
            let own = cx.origin;
            cx.origin = cx.recorder.cause("epilogue", own);
            explain!(
                cx,
                SHADOW_STACK,
                "The stack pointer is a global, which no return restores, so the function puts it back itself."
            );
            let top = self.caller_pointer.unwrap_or_else(|| displaced(cx, base, self.size));
            cx.push(W::GlobalSet.plain(), &[top.into()]);
            cx.origin = own;
        }
    }

    /// A value and a distance from it, unless the base is a symbol.
    fn locate(&self, cx: &mut Context, address: Address) -> Option<(Reg, i64)> {
        let offset = i64::from(address.offset);
        match address.base() {
            Base::Reg(base) => Some((narrowed(cx, base), offset)),
            Base::Slot(Slot::INCOMING) => Some((self.buffer?, offset)),
            Base::Slot(slot) => Some((self.base?, cx.func.frame.slots[slot].offset + offset)),
            Base::Symbol(_) | Base::None => None,
        }
    }

    /// Appends a machine instruction in the form that it is encoded in: values in the order in which they are
    /// pushed, and then its immediates.
    pub fn finish(&self, cx: &mut Context, inst: InstRef) {
        let kind = row(&inst).kind;
        let defs = usize::from(inst.defs);
        if inst.flags.contains(InstFlags::RETURN) {
            self.close(cx);
        }
        let mut operands: SmallVec<[Operand; 8]> = SmallVec::from_slice(inst.operands);
        match (kind, inst.inputs().first().copied()) {
            (Kind::Constant, Some(Operand::Memory(address))) => return self.address(cx, inst, address),
            (Kind::Load(_) | Kind::Store(_), Some(Operand::Memory(address))) => {
                let (base, offset) = match (self.locate(cx, address), address.base()) {
                    (Some((base, offset)), _) => {
                        let guard = i64::from(null::guard_bytes(cx));
                        (displaced(cx, base, -guard), Operand::Imm(offset + guard))
                    }
                    (None, base) => {
                        let symbol = if let Base::Symbol(symbol) = base { symbol } else { cx.func.symbol };
                        (define(cx, W::Const, Ty::I32, &[Operand::Imm(0)]), Operand::Symbol(symbol, address.offset, 0))
                    }
                };
                operands[defs] = base.into();
                operands.push(offset);
            }
            (Kind::Table, Some(Operand::Use(index, _))) => operands[0] = narrowed(cx, index).into(),
            (Kind::Call | Kind::IndirectCall, Some(callee)) => {
                operands.remove(defs);
                let result = match inst.results().next() {
                    _ if inst.flags.contains(InstFlags::RETURN) => self.result,
                    _ if guard::is_guarded(&inst) && defs == 1 => None,
                    result => result.map(|result| signature::letter(cx.func.ty(result))),
                };
                let ty = signature::of_operands(cx, &operands[defs..], result);
                operands.push(callee.reg().map_or(callee, |index| narrowed(cx, index).into()));
                operands.push(Operand::Symbol(ty, 0, 0));
            }
            _ => {}
        }
        cx.push(inst.inst, &operands);
    }

    fn address(&self, cx: &mut Context, inst: InstRef, address: Address) {
        let (base, offset) = self.locate(cx, address).unwrap_or_else(|| {
            let Base::Symbol(symbol) = address.base() else {
                return (define(cx, W::Const, Ty::I32, &[Operand::Imm(0)]), 0);
            };
            // A table index or an imported address takes no addend.
            let data = &cx.unit.symbols[symbol];
            let is_own_data = data.is_defined && data.kind != crate::object::SymbolKind::Function;
            let folded = if is_own_data { address.offset } else { 0 };
            (define(cx, W::Const, Ty::I32, &[Operand::Symbol(symbol, folded, 0)]), (address.offset - folded).into())
        });
        let mut value = displaced(cx, base, offset);
        if inst.ty == Ty::I64 {
            value = define(cx, W::ExtendU, Ty::I64, &[value.into()]);
        }
        cx.func.alias(inst.def(0), value);
    }
}
