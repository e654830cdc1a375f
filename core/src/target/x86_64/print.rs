//! Instructions in AT&T or Intel syntax.

use super::encode::{Chosen, SYMBOL_MODES, THREAD_OFFSET, choose, segment};
use super::forms::Kind;
use super::instructions::{CONDITIONS, Row, Style, X};
use super::registers::name;
use super::syntax;
use crate::machine::Context;
use crate::mir::{Address, Base, InstRef, Operand, Reg, Ty};
use crate::prelude::*;
use crate::support::Symbol;
use crate::trace::{Field, span};

pub fn print(cx: &Context, inst: InstRef, mut out: &mut String) {
    let Some(chosen) = choose(cx.func.features, inst) else { return out.push_str(&cx.show_inst(inst, false)) };
    let is_intel = syntax::is_intel(cx, inst.symbols());
    mnemonic(&chosen, is_intel, out);
    let shown = (0..chosen.operands().len()).filter(|&index| chosen.form.operands()[index].0 != Kind::Condition);
    let mut texts: Vec<String> = shown.map(|index| operand(cx, &chosen, index, is_intel)).collect();
    if !is_intel {
        texts.reverse();
    }
    if !texts.is_empty() {
        put!(out, "\t{}", texts.join(", "));
    }
}

/// Points each field at the part of the text that it encodes.
#[cold]
pub fn link_fields(cx: &Context, chosen: &Chosen, fields: &mut [Field]) {
    use Kind::*;
    let is_intel = syntax::is_intel(cx, chosen.operands().iter().filter_map(|operand| operand.symbol()));
    let kinds = chosen.form.operands();
    let mut text = String::new();
    mnemonic(chosen, is_intel, &mut text);
    let name = span("", &text);
    let mut spans = Vec::new();
    let mut order: Vec<usize> = (0..chosen.operands().len()).filter(|&index| kinds[index].0 != Condition).collect();
    if !is_intel {
        order.reverse();
    }
    for index in order {
        text.push_str(if spans.is_empty() { " " } else { ", " });
        let operand = operand(cx, chosen, index, is_intel);
        spans.push((kinds[index].0, span(&text, &operand)));
        text.push_str(&operand);
    }
    let of = |wanted: &[Kind]| spans.iter().find(|span| wanted.contains(&span.0)).map(|span| span.1);
    for field in fields {
        field.span = match field.name {
            "ModRM.reg" if chosen.form.extension.is_none() => of(&[Reg, Xmm]),
            "ModRM.reg" | "opcode" => Some(name),
            "VEX" => of(&[Vex, VexXmm]),
            "immediate" => of(&[Signed8, Byte, Unsigned16, Imm, Imm64]),
            "prefix" | "REX" => None,
            _ => of(&[RegMem, XmmMem, Mem, Rel8, Rel32]),
        };
    }
}

fn mnemonic(chosen: &Chosen, is_intel: bool, out: &mut String) {
    out.push_str(if chosen.form.is_vex && !chosen.listed.is_vex { "v" } else { "" });
    out.push_str(chosen.row.name(is_intel));
    for operand in chosen.operands() {
        if let Operand::Condition(code) = *operand {
            out.push_str(CONDITIONS[usize::from(code)]);
        }
    }
    out.push_str(suffix(chosen.row, chosen.ty, is_intel));
}

/// What a mnemonic says of its type.
pub fn suffix(row: &Row, ty: Ty, is_intel: bool) -> &'static str {
    let size = ty.scalar().bytes().clamp(1, 8).ilog2() as usize;
    match row.style {
        Style::Sized if !is_intel => ["b", "w", "l", "q"][size],
        Style::Lanes => ["b", "w", "d", "q"][size],
        Style::Float => [["ss", "sd"], ["ps", "pd"]][usize::from(ty.is_vector())][usize::from(size == 3)],
        _ if matches!(row.opcode, X::Punpckl | X::Punpckh) => ["bw", "wd", "dq", "qdq"][size],
        _ => "",
    }
}

pub fn operand(cx: &Context, chosen: &Chosen, index: usize, is_intel: bool) -> String {
    let size = chosen.size(index);
    let indirect = if !is_intel && matches!(chosen.row.opcode, X::Jmp | X::Call) { "*" } else { "" };
    match chosen.operands()[index] {
        Operand::Imm(value) => format!("{}{value}", if is_intel { "" } else { "$" }),
        Operand::Block(block) => cx.block_label(block).to_string(),
        Operand::Symbol(symbol, offset, _) => {
            format!(
                "{}{}{}",
                cx.unit.spell(symbol),
                if cx.unit.symbols[symbol].is_direct || cx.format.is_mach_o() { "" } else { "@PLT" },
                signed(offset)
            )
        }
        Operand::Memory(address) if is_intel => {
            const SIZES: [(u32, &str); 7] =
                [(1, "byte"), (2, "word"), (4, "dword"), (8, "qword"), (10, "tbyte"), (16, "xmmword"), (32, "ymmword")];
            let width = SIZES.iter().find(|row| row.0 == size && chosen.row.opcode != X::Lea);
            format!("{}{}", width.map_or(String::new(), |row| format!("{} ptr ", row.1)), intel_address(cx, address))
        }
        Operand::Memory(address) => format!("{indirect}{}", att_address(cx, address)),
        other => format!("{indirect}{}{}", if is_intel { "" } else { "%" }, register(other.reg(), size)),
    }
}

fn register(reg: Option<Reg>, bytes: u32) -> &'static str {
    reg.and_then(Reg::physical).map_or("", |register| name(register, bytes))
}

fn signed(offset: i32) -> String {
    if offset == 0 { String::new() } else { format!("{offset:+}") }
}

fn symbolic(cx: &Context, symbol: Symbol, address: Address) -> String {
    let is_descriptor = address.mode == THREAD_OFFSET && cx.format.is_mach_o();
    let suffix = if is_descriptor { "@TLVP" } else { SYMBOL_MODES[usize::from(address.mode)].1 };
    format!("{}{suffix}{}", cx.unit.spell(symbol), signed(address.offset))
}

fn att_address(cx: &Context, address: Address) -> String {
    let index =
        address.index().map_or(String::new(), |index| format!(",%{},{}", register(Some(index), 8), 1 << address.shift));
    let offset = if address.offset == 0 { String::new() } else { address.offset.to_string() };
    match address.base() {
        Base::Symbol(symbol) => format!("{}(%rip)", symbolic(cx, symbol, address)),
        Base::Reg(base) => format!("{offset}(%{}{index})", register(Some(base), 8)),
        _ if let Some((segment, _)) = segment(address) => format!("%{segment}:{}", address.offset),
        _ if index.is_empty() => address.offset.to_string(),
        _ => format!("{offset}({index})"),
    }
}

fn intel_address(cx: &Context, address: Address) -> String {
    let base = match address.base() {
        Base::Symbol(symbol) => return format!("[rip + {}]", symbolic(cx, symbol, address)),
        Base::Reg(base) => Some(register(Some(base), 8).to_owned()),
        _ => None,
    };
    let index = address.index().map(|index| format!("{}*{}", 1 << address.shift, register(Some(index), 8)));
    let mut terms: Vec<String> = base.into_iter().chain(index).collect();
    if address.offset != 0 || terms.is_empty() {
        terms.push(address.offset.to_string());
    }
    let segment = segment(address).map(|(name, _)| format!("{name}:")).unwrap_or_default();
    format!("{segment}[{}]", terms.join(" + ").replace("+ -", "- "))
}
