//! What a final instruction does with its own operands, and what each of its fields says.
//! A meaning that has a comma ends in the part that a caption shows.

use super::encode::{shown, spell};
use super::instructions::R;
use super::operands::{CONDITIONS, LINKED};
use super::registers;
use crate::machine::Context;
use crate::machine::fields::Shown;
use crate::machine::templates::{Templates, fill};
use crate::mir::{Base, InstRef, Operand, Reg};
use crate::prelude::*;

#[rustfmt::skip]
static TEMPLATES: Templates = &[
    ("add addi addw addiw fadd", "{d} = {a} + {b}"),
    ("sub subw fsub", "{d} = {a} - {b}"),
    ("mul mulw fmul", "{d} = {a} * {b}"),
    ("mulh mulhu", "{d} = the high half of {a} * {b}"),
    ("div divu divw divuw fdiv", "{d} = {a} / {b}"),
    ("rem remu remw remuw", "{d} = {a} % {b}"),
    ("and andi", "{d} = {a} & {b}"),
    ("or ori", "{d} = {a} | {b}"),
    ("xor xori", "{d} = {a} ^ {b}"),
    ("sll slli sllw slliw", "{d} = {a} << {b}"),
    ("srl srli srlw srliw", "{d} = unsigned {a} >> {b}"),
    ("sra srai sraw sraiw", "{d} = signed {a} >> {b}"),
    ("slt slti flt", "{d} = 1 if {a} < {b}, else 0"),
    ("sltu sltiu", "{d} = 1 if {a} < {b} as unsigned, else 0"),
    ("fle", "{d} = 1 if {a} <= {b}, else 0"),
    ("feq", "{d} = 1 if {a} == {b}, else 0"),
    ("seqz", "{d} = 1 if {b} == 0, else 0"),
    ("snez", "{d} = 1 if {b} != 0, else 0"),
    ("li mv fmv lw ld flw fld", "{d} = {b}"),
    ("lui", "{d} = {b} << 12"),
    ("not", "{d} = ~{b}"),
    ("neg negw fneg", "{d} = -{b}"),
    ("fabs", "{d} = |{b}|"),
    ("fsqrt", "{d} = the square root of {b}"),
    ("fmadd", "{d} = {1} * {2} + {3}"),
    ("fmsub", "{d} = {1} * {2} - {3}"),
    ("fnmsub", "{d} = {3} - {1} * {2}"),
    ("sext.w", "{d} = the low 32 bits of {b}, sign-extended"),
    ("lb", "{d} = the byte at {b}, sign-extended"),
    ("lh", "{d} = the 16 bits at {b}, sign-extended"),
    ("lbu", "{d} = the byte at {b}"),
    ("lhu", "{d} = the 16 bits at {b}"),
    ("lwu", "{d} = the 32 bits at {b}"),
    ("sb", "{b} = the low byte of {d}"),
    ("sh", "{b} = the low 16 bits of {d}"),
    ("sw sd fsw fsd", "{b} = {d}"),
    ("lla lga", "{d} = the address of {b}"),
    ("b", "if {d} {c} {a}: go to {b}"),
    ("j jr tail", "go to {b}"),
    ("call jalr", "keep the return address in ra, and go to {b}"),
    ("ret", "go to the address in ra"),
];

/// For each of [`CONDITIONS`].
const RELATIONS: [&str; 10] =
    ["==", "!=", "<", ">=", "< unsigned", ">= unsigned", ">", "<=", "> unsigned", "<= unsigned"];

fn name(reg: Reg) -> &'static str {
    reg.physical().map_or("", registers::name)
}

pub fn effect(cx: &Context, inst: InstRef) -> Option<String> {
    let mut relation = "";
    let mut texts = Vec::new();
    for operand in shown(inst) {
        texts.push(match operand {
            Operand::Condition(code) => {
                relation = RELATIONS[usize::from(code)];
                continue;
            }
            Operand::Memory(_) if R::of(&inst) == R::Lla => spell(cx, operand)?,
            Operand::Memory(at) => match (at.base(), at.offset) {
                (Base::Reg(base), 0) => format!("memory[{}]", name(base)),
                (Base::Reg(base), offset) => format!("memory[{} + {offset}]", name(base)),
                _ => format!("memory[{}]", spell(cx, operand)?),
            },
            Operand::Imm(number) => number.to_string(),
            Operand::Block(block) => cx.block_label(block).to_string(),
            _ => spell(cx, operand).or(operand.reg().map(|reg| name(reg).to_owned()))?,
        });
    }
    Some(fill(TEMPLATES, R::of(&inst).row().name, &texts, relation)?.replace("+ -", "- "))
}

/// The families of 32-bit instructions, by their `opcode`.
#[rustfmt::skip]
const FAMILIES: &[(u32, &str)] = &[
    (0b011_0011, "arithmetic on two registers"), (0b011_1011, "32-bit arithmetic on two registers"),
    (0b001_0011, "arithmetic with a constant"), (0b001_1011, "32-bit arithmetic with a constant"),
    (0b000_0011, "a load"), (0b010_0011, "a store"), (0b000_0111, "a float load"), (0b010_0111, "a float store"),
    (0b110_0011, "a branch"), (0b110_1111, "a jump"), (0b110_0111, "a jump through a register"),
    (0b101_0011, "float arithmetic"), (0b010_1111, "an atomic access"), (0b111_0011, "a system instruction"),
];

pub fn read_field(field: &Shown) -> (String, Option<String>) {
    let picks = || format!("with the other fixed bits, says that this is `{}`", field.mnemonic);
    let meaning = match (field.name, field.operand) {
        ("opcode", _) => FAMILIES.iter().find(|row| row.0 == field.value).map(|row| format!("the family, {}", row.1)),
        ("op", _) => Some("anything but 11 here means 16 bits, compressed".to_owned()),
        (_, Operand::Condition(code)) => Some(format!("the condition, {}", CONDITIONS[usize::from(code)])),
        ("fmt", _) => Some(format!("the precision, {}", if field.value == 0 { "single" } else { "double" })),
        ("rm", _) if field.value == 7 => Some("the rounding, the current mode".to_owned()),
        ("rm", _) if field.value == 1 => Some("the rounding, towards zero".to_owned()),
        ("aq", _) => Some("later accesses stay after it, acquire".to_owned()),
        ("rl", _) => Some("earlier accesses stay before it, release".to_owned()),
        ("rd" | "rs1" | "rs2" | "rs3", _) => register(field),
        (name, _) if name.starts_with("imm[") || name == "shamt" => number(field),
        _ => None,
    };
    (meaning.unwrap_or_else(picks), remark(field))
}

fn register(field: &Shown) -> Option<String> {
    let (role, name) = match field.operand {
        Operand::Memory(_) => ("the base", field.text.split(['(', ')']).nth(1)?),
        _ if field.kind.is_empty() => return (field.value == 0).then(|| "not needed here, zero".to_owned()),
        _ if field.name == "rd" => ("the result", field.text),
        _ => ("an input", field.text),
    };
    let letter = if field.kind.ends_with('f') { 'f' } else { 'x' };
    Some(match field.kind.starts_with("compact") {
        true => format!("{role} is {letter}{}, which three bits count from {letter}8, {name}", field.value + 8),
        false => format!("{role} is {letter}{}, {name}", field.value),
    })
}

/// What the number that a field has some bits of stands for.
fn number(field: &Shown) -> Option<String> {
    let (what, value) = match field.operand {
        Operand::Memory(at) if at.mode != LINKED => ("the offset", at.offset.into()),
        Operand::Memory(_) | Operand::Symbol(..) => return Some("left for the linker to fill in".to_owned()),
        Operand::Block(_) => ("the distance to the target", field.distance),
        Operand::Imm(value) if matches!(field.mnemonic, "b") => ("the distance past the jump", value),
        Operand::Imm(value) => ("the constant", value),
        _ => return None,
    };
    let bits = field.name.strip_prefix("imm[").and_then(|rest| rest.strip_suffix(']')).unwrap_or_default();
    Some(match bits.split_once(':') {
        _ if field.is_whole || bits == "11:0" => format!("{what}, {value}"),
        Some((high, low)) => format!("bits {high} to {low} of {what}, {value}"),
        None => format!("bit {bits} of {what}, {value}"),
    })
}

fn remark(field: &Shown) -> Option<String> {
    let sentence = match (field.name, field.is_short) {
        ("op", true) => "Its operands are among those that the C extension has a 16-bit form for.",
        ("imm[11:5]", false) => {
            "A store's offset is cut in two, so that its registers lie where every format has them."
        }
        ("imm[12]", false) => {
            "The distance is even, so bit 0 is left out. The rest is shuffled to keep the sign at the top, and most \
             bits where a store has them."
        }
        ("imm[20]", false) => {
            "The distance is even, so bit 0 is left out. The rest is shuffled so that most bits lie where `addi` and \
             `lui` have them."
        }
        _ => return None,
    };
    Some(sentence.to_owned())
}
