//! What an AArch64 or ARMv7 instruction does with its own operands. See [`crate::machine::templates`].

use super::conditions;
use crate::machine::Context;
use crate::machine::fields::Row;
use crate::machine::templates::{Templates, fill};
use crate::mir::{Operand, Ty};
use crate::prelude::*;

#[rustfmt::skip]
static TEMPLATES: Templates = &[
    ("add fadd vadd vadd_i", "{d} = {a} + {b}"),
    ("sub fsub vsub vsub_i", "{d} = {a} - {b}"),
    ("mul fmul vmul vmul_i", "{d} = {a} * {b}"),
    ("fdiv vdiv", "{d} = {a} / {b}"),
    ("sdiv", "{d} = {a} / {b}, signed"),
    ("udiv", "{d} = {a} / {b}, unsigned"),
    ("adds", "{d} = {a} + {b}, which sets the flags"),
    ("subs", "{d} = {a} - {b}, which sets the flags"),
    ("rsb", "{d} = {b} - {a}"),
    ("adc", "{d} = {a} + {b} + carry"),
    ("sbc", "{d} = {a} - {b} - borrow"),
    ("sbcs", "{d} = {a} - {b} - borrow, which sets the flags"),
    ("madd mla fmadd", "{d} = {3} + {1} * {2}"),
    ("msub mls fmsub", "{d} = {3} - {1} * {2}"),
    ("smulh smmul", "{d} = the upper half of {a} * {b}, signed"),
    ("umulh", "{d} = the upper half of {a} * {b}, unsigned"),
    ("neg fneg vneg", "{d} = -{b}"),
    ("and vand", "{d} = {a} & {b}"),
    ("orr vorr", "{d} = {a} | {b}"),
    ("eor veor", "{d} = {a} ^ {b}"),
    ("bic vbic", "{d} = {a} & ~{b}"),
    ("orn vorn", "{d} = {a} | ~{b}"),
    ("mvn vmvn", "{d} = ~{b}"),
    ("lsl", "{d} = {a} << {b}"),
    ("lsr", "{d} = {a} >> {b}, filled with zeroes"),
    ("asr", "{d} = {a} >> {b}, filled with its sign"),
    ("ror", "{d} = {a} rotated right by {b}"),
    ("ubfx", "{d} = the {3} bits of {1} from bit {2} up"),
    ("uxtb", "{d} = the low 8 bits of {b}"),
    ("uxth", "{d} = the low 16 bits of {b}"),
    ("sxtb sxth sxtw", "{d} = the low part of {b}, extended with its sign"),
    ("mov movw fmov", "{d} = {b}"),
    ("movk", "the 16 bits of {d} from bit {b} up = {a}"),
    ("movt", "the upper 16 bits of {d} = {b}"),
    ("adrp", "{d} = the page that {b} is in"),
    ("cmp fcmp", "the flags say how {a} compares with {b}"),
    ("cmn", "the flags say how {a} compares with -{b}"),
    ("tst", "the flags say whether {a} & {b} is zero or negative"),
    ("csel fcsel", "{d} = {a} if {c}, else {b}"),
    ("csinc", "{d} = {a} if {c}, else {b} + 1"),
    ("csinv", "{d} = {a} if {c}, else ~{b}"),
    ("csneg", "{d} = {a} if {c}, else -{b}"),
    ("cset", "{d} = 1 if {c}, else 0"),
    ("csetm", "{d} = -1 if {c}, else 0"),
    ("ldr vldr", "{d} = {b}"),
    ("ldrb", "{d} = the byte of {b}"),
    ("ldrh", "{d} = the 16 bits of {b}"),
    ("ldrs ldrs_w ldrsb ldrsh", "{d} = {b}, extended with its sign"),
    ("str vstr", "{b} = {d}"),
    ("strb", "{b} = the low byte of {d}"),
    ("strh", "{b} = the low 16 bits of {d}"),
    ("ldp ldrd", "{d} and {1} = two neighbours from {b} up"),
    ("stp strd", "two neighbours from {b} up = {d} and {1}"),
    ("push vpush", "lower sp, and store {b} there"),
    ("pop vpop", "load {b} from sp, and raise it"),
    ("b b_always br bx", "go to {b}"),
    ("b_if", "if {c}: go to {b}"),
    ("cbz", "if {a} is 0: go to {b}"),
    ("cbnz", "unless {a} is 0: go to {b}"),
    ("tbz", "if bit {a} of {d} is 0: go to {b}"),
    ("tbnz", "if bit {a} of {d} is 1: go to {b}"),
    ("bl blr blx", "keep the return address in the link register, and go to {b}"),
    ("ret", "go to the address in x30"),
];

/// The address in words, and what happens to its base.
fn place(text: &str) -> (String, String) {
    let Some((inside, after)) = text.trim_start_matches('[').split_once(']') else {
        return (text.to_owned(), String::new());
    };
    let parts: Vec<&str> = inside.split(", ").collect();
    let base = parts[0];
    let sum = match parts[1..] {
        [] => base.to_owned(),
        [index, modifier] => format!("{base} + {}", modified(index, modifier)),
        ref rest => format!("{base} + {}", rest.concat()).replace("+ -", "- "),
    };
    let update = match after.strip_prefix(", ") {
        Some(step) => format!(", then {base} = {base} + {step}").replace("+ -", "- "),
        None if after == "!" => format!(", and {base} = that address"),
        None => String::new(),
    };
    (format!("memory[{sum}]"), update)
}

/// An operand with a shift or an extension, such as `lsl 2`.
fn modified(operand: &str, modifier: &str) -> String {
    match modifier.split_once(' ').unwrap_or((modifier, "0")) {
        ("lsl", amount) => format!("({operand} << {amount})"),
        ("lsr", amount) => format!("(unsigned {operand} >> {amount})"),
        ("asr", amount) => format!("(signed {operand} >> {amount})"),
        ("ror", amount) => format!("({operand} rotated right by {amount})"),
        (extension, "0") => format!("{extension}({operand})"),
        (extension, amount) => format!("({extension}({operand}) << {amount})"),
    }
}

pub fn effect(cx: &Context, row: &Row, ty: Ty, operands: &[Operand]) -> Option<String> {
    let mut texts = Vec::<String>::new();
    let mut condition = None;
    let mut update = String::new();
    let mut parts = row.operand_texts(cx, ty, operands).into_iter().map(|(own, text)| (own, text.replace('#', "")));
    while let Some((operand, text)) = parts.next() {
        match operand {
            Operand::Condition(_) if let Some(meaning) = conditions::meaning(&text) => condition = Some(meaning),
            Operand::Condition(_) => {
                let amount = parts.next().map_or("0".to_owned(), |part| part.1);
                let last = texts.pop()?;
                texts.push(modified(&last, &format!("{text} {amount}")));
            }
            Operand::Memory(_) => {
                let address;
                (address, update) = place(&text);
                texts.push(address);
            }
            _ => texts.push(text),
        }
    }
    // A vector's `mla` adds to its result, and so has no fourth operand, and no template.
    let effect = fill(TEMPLATES, row.name, &texts, condition.unwrap_or_default())? + &update;
    let is_lanewise =
        ty.is_vector() && !operands.iter().any(|own| matches!(own, Operand::Memory(_))) && texts.len() > 2;
    Some(match condition {
        Some(condition) if !effect.contains(condition) => format!("if {condition}: {effect}"),
        _ if is_lanewise => format!("{effect}, lane by lane"),
        _ => effect,
    })
}
