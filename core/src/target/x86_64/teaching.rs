//! What the trace says of a final instruction: its effect on its operands, and why it has this encoding.

use super::encode::{Chosen, choose};
use super::forms::Kind;
use super::instructions::X;
use super::print;
use super::registers::name;
use crate::machine::Context;
use crate::machine::templates::{Templates, fill};
use crate::mir::{Address, Base, InstRef, Operand, Ty};
use crate::prelude::*;

/// What each of the conditions says of the last comparison.
#[rustfmt::skip]
const CONDITION_MEANINGS: [&str; 16] = [
    "it overflowed", "it did not overflow", "below, unsigned", "above or equal, unsigned", "equal", "not equal",
    "below or equal, unsigned", "above, unsigned", "negative", "not negative", "unordered", "ordered",
    "less, signed", "greater or equal, signed", "less or equal, signed", "greater, signed",
];

#[rustfmt::skip]
static TEMPLATES: Templates = &[
    ("add addf padd", "{d} = {a} + {b}"),
    ("sub subf psub", "{d} = {a} - {b}"),
    ("imul mulf pmull", "{d} = {a} * {b}"),
    ("divf", "{d} = {a} / {b}"),
    ("adc", "{d} = {a} + {b} + carry"),
    ("sbb", "{d} = {a} - {b} - borrow"),
    ("and andps", "{d} = {a} & {b}"),
    ("or orps", "{d} = {a} | {b}"),
    ("xor xorps", "{d} = {a} ^ {b}"),
    ("andn andnps", "{d} = ~{a} & {b}"),
    ("shl shlx", "{d} = {a} << {b}"),
    ("shr shrx", "{d} = {a} >> {b}, filled with zeroes"),
    ("sar sarx", "{d} = {a} >> {b}, filled with its sign"),
    ("rol", "{d} = {a} rotated left by {b}"),
    ("ror", "{d} = {a} rotated right by {b}"),
    ("inc", "{d} = {d} + 1"),
    ("dec", "{d} = {d} - 1"),
    ("neg", "{d} = -{d}"),
    ("not", "{d} = ~{d}"),
    ("cmp ucomi", "the flags say how {a} compares with {b}"),
    ("test", "the flags say whether {a} & {b} is zero or negative"),
    ("mov movabs movaps movups movd movq", "{d} = {b}"),
    ("movss movsd", "the low float of {d} = that of {b}"),
    ("movzb movzw", "{d} = {b}, extended with zeroes"),
    ("movsb movsw movsl", "{d} = {b}, extended with its sign"),
    ("lea", "{d} = {b}"),
    ("cmov", "if {c}: {d} = {b}"),
    ("set", "{d} = 1 if {c}, else 0"),
    ("j", "if {c}: go to {b}"),
    ("jmp", "go to {b}"),
    ("call", "push the return address, then go to {b}"),
    ("ret", "pop the return address, and go there"),
    ("push", "rsp = rsp - 8, then qword[rsp] = {d}"),
    ("pop", "{d} = qword[rsp], then rsp = rsp + 8"),
    ("cdq", "edx = -1 if eax is negative, else 0"),
    ("cqo", "rdx = -1 if rax is negative, else 0"),
    ("mul imul_wide", "{2}:{1} = {1} * {d}"),
    ("div idiv", "{1} = {2}:{1} / {d}, and {2} = the remainder"),
];

pub fn effect(cx: &Context, inst: InstRef) -> Option<String> {
    let chosen = choose(cx.func.features, inst)?;
    let opcode = chosen.row.opcode;
    let mut operands = Vec::new();
    let mut condition = "";
    for (index, operand) in chosen.operands().iter().enumerate() {
        let text = || print::operand(cx, &chosen, index, true);
        match *operand {
            Operand::Condition(code) => condition = CONDITION_MEANINGS[usize::from(code)],
            Operand::Memory(_) if opcode == X::Lea => operands.push(text().replace(['[', ']'], "")),
            _ => operands.push(text().replace(" ptr ", "")),
        }
    }
    if matches!(opcode, X::Mul | X::ImulWide | X::Div | X::Idiv) {
        operands
            .extend([super::registers::RAX, super::registers::RDX].map(|own| name(own, inst.ty.bytes()).to_owned()));
    }
    let effect = fill(TEMPLATES, opcode.word(), &operands, condition)?;
    let clears_upper = inst.ty == Ty::I32 && inst.defs > 0 && matches!(opcode, X::Mov) && operands[0] == operands[1];
    Some(match inst.ty {
        _ if clears_upper => format!("{effect}, which clears the upper half of its 64-bit register"),
        ty if ty.is_vector() && effect.contains(['+', '*', '/']) && !opcode.word().starts_with("mov") => {
            format!("{effect}, in each of {} lanes", ty.lanes())
        }
        _ => effect,
    })
}

/// Why a form was chosen over the row's others, for the operand at `index`.
pub fn form_reason(chosen: &Chosen, index: usize) -> Option<String> {
    let has_form = |kind: Kind| chosen.row.forms.iter().flat_map(|form| form.operands()).any(|own| own.0 == kind);
    let full = chosen.ty.bytes().min(4);
    Some(match (chosen.form.operands()[index].0, chosen.operands()[index]) {
        (Kind::Signed8, Operand::Imm(value)) => {
            format!("{value} fits a signed byte, so it takes 1 in place of {full}.")
        }
        (Kind::Imm, Operand::Imm(value)) if full > 1 && has_form(Kind::Signed8) => {
            format!("{value} is outside the range of a signed byte, so it takes {full}.")
        }
        (Kind::Imm, Operand::Imm(value)) if full > 1 => {
            format!("It has no form with a short constant, so {value} takes {full}.")
        }
        (Kind::Accumulator, _) => "There is a form just for the accumulator, which saves the ModRM byte.".to_owned(),
        (Kind::One, _) => "A count of 1 has an opcode of its own, which saves the byte for the count.".to_owned(),
        (Kind::InOpcode, _) => "The register's number is added to the opcode, so there is no ModRM byte.".to_owned(),
        _ => return None,
    })
}

/// `bits` are its W, R, X and B.
pub fn rex_reason(bits: u8) -> String {
    let reason = match (bits & 8 != 0, bits & 7 != 0) {
        (true, true) => "asks for 64 bits, and holds the fourth bit that registers from 8 up need",
        (true, false) => "asks for 64 bits, as the opcode alone means 32",
        (false, true) => "holds the fourth bit that registers from 8 up need",
        (false, false) => "has no bit set, but without it this byte register would be `ah`, `ch`, `dh` or `bh`",
    };
    format!("The REX prefix {reason}.")
}

/// Why an address at a register takes the bytes that it does.
pub fn address_reasons(address: Address, has_sib: bool, displacement_bytes: usize) -> impl Iterator<Item = String> {
    let offset = address.offset;
    let sib = match address.index() {
        _ if !has_sib || !matches!(address.base(), Base::Reg(_)) => None,
        Some(_) => {
            Some("ModRM has room for one register of an address, so a SIB byte holds the two and the scale.".to_owned())
        }
        None => Some("In ModRM, this base's number means that a SIB byte follows, so it needs one.".to_owned()),
    };
    let displacement = match displacement_bytes {
        _ if !matches!(address.base(), Base::Reg(_)) => None,
        1 if offset == 0 => Some("This base has no form without a displacement, so it gets one of 0.".to_owned()),
        1 => Some(format!("The displacement {offset} fits a signed byte, so it takes 1 in place of 4.")),
        4 => Some(format!("The displacement {offset} is too large for a signed byte, so it takes 4.")),
        _ => None,
    };
    sib.into_iter().chain(displacement)
}
