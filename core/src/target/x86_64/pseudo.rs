//! Pseudo-instructions, which become real ones once their registers and offsets are known.

use super::encode::{VIA_GOT, encode};
use super::instructions::{CONDITIONS, X, row};
use super::registers::{RAX, RBP, RCX, RDI, RSP, r};
use crate::machine::{Comparisons, Context, Encoded, Encoder};
use crate::mir::{Address, Base, Inst, InstFlags, InstRef, Operand, PReg, Ty};
use crate::object::SymbolKind;
use crate::prelude::*;
use crate::support::{Cfi, Symbol};
use crate::trace::wording::counted;
use crate::trace::{explain, rules};

rules! {
    required ZERO = "x86.zero", "A register is cleared by an xor with itself.";
    required SHORTEN_LEA = "x86.shorten-lea",
        "A lea whose result got the register of an input becomes an add, inc, dec or mov.";
    required CLEAR_UPPER = "x86.vzeroupper",
        "The upper halves of the vector registers are cleared before other code runs.";
}

fn plain(cx: &mut Context, opcode: X, operands: &[Operand]) {
    cx.push(opcode.sized(Ty::NONE), operands);
}

pub fn memory(base: PReg, offset: i32) -> Operand {
    Operand::Memory(Address::new(Base::Reg(base.reg()), offset))
}

static COMPARISONS: Comparisons = Comparisons {
    machine: &super::X86_64,
    window: 6,
    tested: |inst| match *inst.operands {
        [a, b] if row(inst.machine).opcode == X::Test && a.reg() == b.reg() => a.reg(),
        _ => None,
    },
    result_conditions: &["e", "ne", "s", "ns"],
    testing_form: |_| None,
};

pub fn finish(cx: &mut Context, inst: Inst, operands: &[Operand]) {
    if inst.flags.intersects(InstFlags::CALL | InstFlags::RETURN)
        && cx.func.widest[1].bits() == 256
        && inst.ty.bits() < 256
    {
        let exit = cx.origin;
        cx.origin = cx.recorder.beside(exit);
        explain!(
            cx,
            CLEAR_UPPER,
            "Code that is not AVX runs slowly while any upper half is in use, and such code may come next."
        );
        plain(cx, X::Vzeroupper, &[]);
        cx.origin = exit;
    }
    COMPARISONS.drop_needless(cx, operands);
    let result = operands.first().and_then(|operand| operand.reg()?.physical());
    match (row(inst.machine).opcode, operands, result) {
        (X::Zero, _, Some(register)) => {
            let clear = if register.class() == 0 { X::Xor } else { X::Xorps };
            let gain = match register.class() {
                0 if inst.ty == Ty::I64 => {
                    "That is 3 bytes shorter than moving 0, and writing 32 bits clears the upper half too"
                }
                0 => "That is 3 bytes shorter than moving 0",
                _ => "That needs no constant from memory",
            };
            explain!(cx, ZERO, "Any value xor itself is 0. {gain}.");
            cx.push(clear.sized(Ty::I32), &[register.defined(), register.used()]);
        }
        (X::Ones, _, Some(register)) => {
            cx.push(X::Pcmpeq.sized(Ty::I32.vector(inst.ty.bits() / 32)), &[register.defined(), register.used()])
        }
        (X::PushX87, &[value, scratch], _) => {
            plain(cx, X::Movups, &[scratch, value]);
            plain(cx, X::Fldt, &[scratch]);
        }
        (X::PopX87, &[result, scratch], _) => {
            plain(cx, X::Fstpt, &[scratch]);
            plain(cx, X::Movups, &[result, scratch]);
        }
        (X::TlsAddress, &[_, descriptor], _) => tls_call(cx, descriptor),
        (X::SetJump, ..) => set_jump(cx),
        (X::LongJump, ..) => {
            for (register, offset) in [(RBP, 0), (RAX, 8), (RSP, 16)] {
                cx.push(X::Mov.sized(Ty::I64), &[register.defined(), memory(RDI, offset)]);
            }
            plain(cx, X::Jmp, &[RAX.used()]);
        }
        (X::ReturnVia, ..) => {
            cx.push(X::Mov.sized(Ty::I64), &[RSP.defined(), RCX.used()]);
            plain(cx, X::Ret, &[]);
        }
        // Its register is a result, but comes second.
        (X::Xadd, &[_, memory, _], Some(register)) => cx.push(inst, &[memory, register.used()]),
        (X::Lea, &[_, Operand::Memory(address)], Some(register)) => shorten_lea(cx, inst.ty, register, address),
        _ => cx.push(inst, operands),
    }
}

/// Additions are selected as `lea`, which can write any register. Where it wrote one of its own, `add` will do.
fn shorten_lea(cx: &mut Context, ty: Ty, result: PReg, address: Address) {
    let own = result.reg();
    let lea = [result.defined(), Operand::Memory(address)];
    let (opcode, input) = match (address.base(), address.index(), address.shift, address.offset) {
        (Base::Reg(base), None, _, 0) => (X::Mov, Some(base.into())),
        (Base::Reg(base), None, _, 1) if base == own => (X::Inc, None),
        (Base::Reg(base), None, _, -1) if base == own => (X::Dec, None),
        (Base::Reg(base), None, _, offset) if base == own => (X::Add, Some(Operand::Imm(offset.into()))),
        (Base::Reg(base), Some(index), 0, 0) if base == own => (X::Add, Some(index.into())),
        (Base::Reg(base), Some(index), 0, 0) if index == own => (X::Add, Some(base.into())),
        _ => return cx.push(X::Lea.sized(ty), &lea),
    };
    let operands = [result.defined(), input.unwrap_or(result.used())];
    let operands = &operands[..1 + usize::from(input.is_some())];
    if cx.recorder.is_on() {
        let saved = length(cx, X::Lea.sized(ty), &lea).saturating_sub(length(cx, opcode.sized(ty), operands));
        let cause =
            if opcode == X::Mov { "Nothing is added to the base" } else { "The sum got the register of an input" };
        let gain =
            if saved == 0 { "in no more bytes".to_owned() } else { format!("in {} less", counted(saved, "byte")) };
        explain!(cx, SHORTEN_LEA, "{cause}, so a plain `{}` does the work of the `lea`, {gain}.", opcode.word());
    }
    cx.push(opcode.sized(ty), operands);
}

#[cold]
fn length(cx: &Context, inst: Inst, operands: &[Operand]) -> usize {
    let mut scratch = Encoded::default();
    let mut encoder = Encoder::new(cx, &mut scratch, false);
    encode(InstRef::new(inst, operands), &mut encoder).map_or(0, |()| encoder.length())
}

/// The prefixes pad the sequence to the 16 bytes that a linker needs to rewrite it (ELF Handling for TLS, 4.1.6).
fn tls_call(cx: &mut Context, descriptor: Operand) {
    plain(cx, X::Data16, &[]);
    cx.push(X::Lea.sized(Ty::I64), &[RDI.defined(), descriptor]);
    let routine = cx.unit.external("__tls_get_addr", SymbolKind::Function);
    let (padding, callee): (&[X], _) = match cx.unit.symbols[routine].is_bound_early {
        true => (&[X::Data16, X::Rex64], Operand::Memory(Address::new(Base::Symbol(routine), 0).with_mode(VIA_GOT))),
        false => (&[X::Data16, X::Data16, X::Rex64], Operand::Symbol(routine, 0, 0)),
    };
    padding.iter().for_each(|&prefix| plain(cx, prefix, &[]));
    plain(cx, X::Call, &[callee]);
}

/// With the buffer in rdi: records where a jump comes back to, and gives 0 now and 1 then.
fn set_jump(cx: &mut Context) {
    let resume = cx.unit.label("resume");
    let done = cx.unit.label("done");
    cx.push(X::Lea.sized(Ty::I64), &[RAX.defined(), Operand::Memory(Address::new(Base::Symbol(resume), 0))]);
    cx.push(X::Mov.sized(Ty::I64), &[memory(RDI, 8), RAX.used()]);
    cx.push(X::Xor.sized(Ty::I32), &[RAX.defined(), RAX.used()]);
    plain(cx, X::Jmp, &[Operand::Symbol(done, 0, 0)]);
    cx.label(resume);
    if cx.func.marks_branch_targets {
        plain(cx, X::Endbr64, &[]);
    }
    cx.push(X::Mov.sized(Ty::I32), &[RAX.defined(), Operand::Imm(1)]);
    cx.label(done);
}

/// Touches each page of the `bytes` below the stack pointer, from the top, before the prologue claims them.
/// The stack pointer moves with the probes, as a kernel may refuse accesses far below it, and is then put back.
pub fn probe_stack(cx: &mut Context, page: u64, bytes: u64, cfa_offset: Option<i32>) {
    let pages = (bytes / page * page) as i32;
    let top = r(11);
    let again = cx.unit.label("probe");
    cx.push(X::Lea.sized(Ty::I64), &[top.defined(), memory(RSP, -pages)]);
    cfa_offset.inspect(|&offset| cx.cfi(Cfi::Cfa(top, offset + pages)));
    cx.label(again);
    cx.push(X::Sub.sized(Ty::I64), &[RSP.defined(), Operand::Imm(page as i64)]);
    cx.push(X::Test.sized(Ty::I64), &[memory(RSP, 0), RSP.used()]);
    cx.push(X::Cmp.sized(Ty::I64), &[RSP.used(), top.used()]);
    jump_if(cx, "ne", again);
    cx.push(X::Lea.sized(Ty::I64), &[RSP.defined(), memory(top, pages)]);
    cfa_offset.inspect(|&offset| cx.cfi(Cfi::Cfa(RSP, offset)));
}

/// The same without moving the stack pointer, which Windows allows, and whose unwinder could not follow it.
pub fn probe_below(cx: &mut Context, page: i32, bytes: i32) {
    let distance = r(11);
    let again = cx.unit.label("probe");
    let touched = Address::new(Base::Reg(RSP.reg()), 0).with_index(distance.reg(), 0);
    cx.push(X::Xor.sized(Ty::I32), &[distance.defined(), distance.used()]);
    cx.label(again);
    cx.push(X::Sub.sized(Ty::I64), &[distance.defined(), Operand::Imm(page.into())]);
    cx.push(X::Test.sized(Ty::I64), &[Operand::Memory(touched), RSP.used()]);
    cx.push(X::Cmp.sized(Ty::I64), &[distance.used(), Operand::Imm((-bytes / page * page).into())]);
    jump_if(cx, "ne", again);
}

fn jump_if(cx: &mut Context, condition: &str, label: Symbol) {
    let code = CONDITIONS.iter().take_while(|&&name| name != condition).count() as u8;
    plain(cx, X::Jcc, &[Operand::Condition(code), Operand::Symbol(label, 0, 0)]);
}
