//! The `emit` stage, and the text of final instructions. What a symbol decides is left as five bytes to patch.

use super::instructions::{Kind, TYPES, W, row, type_code, type_name};
use super::signature;
use crate::emit::{Encoded, Relocation};
use crate::mir::*;
use crate::object::SymbolKind;
use crate::prelude::*;
use crate::trace::{Field, span};
use gimli::leb128::write::Leb128;

/// Relocation types (WebAssembly tool conventions, Linking.md).
pub mod relocation {
    /// Until the output is put together, its addend is the type that the call expects.
    pub const FUNCTION_INDEX: u32 = 0;
    pub const TABLE_INDEX: u32 = 1;
    pub const TABLE_INDEX_I32: u32 = 2;
    pub const ADDRESS_OFFSET: u32 = 3;
    pub const ADDRESS: u32 = 4;
    pub const ADDRESS_I32: u32 = 5;
    pub const TYPE_INDEX: u32 = 6;
    pub const GLOBAL_INDEX: u32 = 7;
    pub const ADDRESS_RELATIVE_I32: u32 = 23;
}

pub const STACK_POINTER: &str = "__stack_pointer";

pub fn unsigned(out: &mut Vec<u8>, number: u64) {
    match u8::try_from(number) {
        Ok(byte @ ..0x80) => out.push(byte),
        _ => out.extend_from_slice(Leb128::unsigned(number).bytes()),
    }
}

pub fn signed(out: &mut Vec<u8>, number: i64) {
    out.extend_from_slice(Leb128::signed(number).bytes());
}

/// A number in LEB128, stretched to five bytes.
pub fn padded(number: i64) -> [u8; 5] {
    [0, 7, 14, 21, 28].map(|shift| (number >> shift & 0x7F) as u8 | if shift < 28 { 0x80 } else { 0 })
}

/// Encodes one function's instructions, in order.
pub struct Encoder<'a> {
    cx: &'a Context,
    out: &'a mut Encoded,
    /// How many scopes are open, and for each block how many were when its own opened.
    depth: u32,
    depths: Vec<u32>,
}

impl Encoder<'_> {
    fn field(
        &mut self,
        name: &'static str,
        write: impl FnOnce(&mut Vec<u8>),
        meaning: impl FnOnce(&Context) -> String,
    ) {
        let before = self.out.bytes.len() as u32;
        write(&mut self.out.bytes);
        if let (Some(fields), Some(start)) = (self.out.fields.last_mut(), self.out.starts.last()) {
            let (offset, bits) = (8 * (before - start), 8 * (self.out.bytes.len() as u32 - before));
            fields.push(Field { name, offset, bits, meaning: meaning(self.cx), span: None });
        }
    }

    fn number(&mut self, name: &'static str, number: u64) {
        self.field(name, |out| unsigned(out, number), |_| number.to_string());
    }

    fn symbol(&mut self, name: &'static str, kind: u32, symbol: Symbol, addend: i64) {
        let relocation = Relocation { offset: self.out.bytes.len() as u32, kind, symbol, addend };
        self.out.relocations.push(relocation);
        let meaning = |cx: &Context| format!("filled in for {}", show_relocation(cx, &relocation).1);
        self.field(name, |out| out.extend(padded(0)), meaning);
    }

    fn label(&mut self, target: Block) {
        let depth = self.depth - self.depths[target.index()];
        self.field("label", |out| unsigned(out, depth.into()), |_| format!("{depth} scopes out: {target}"));
    }

    fn header(&mut self, counts: &[Operand]) {
        let groups = local_groups(counts);
        self.number("groups", groups.clone().count() as u64);
        for (ty, count) in groups {
            self.number("count", count as u64);
            self.field("type", |out| out.push(type_code(ty)), |_| type_name(ty).to_owned());
        }
    }

    fn instruction(&mut self, inst: InstRef) -> Option<()> {
        use Operand::{Block, Imm, Symbol, Table};
        let (row, ty) = (row(&inst), inst.ty);
        if row.kind == Kind::Header {
            self.header(inst.operands.get(1..)?);
            return Some(());
        }
        row.code(ty)?;
        self.field("opcode", |out| row.write_code(ty, out), |_| row.help.to_owned());
        match (row.kind, inst.operands) {
            (Kind::Pure | Kind::Effect, []) => self.depth = self.depth.saturating_sub(W::End.is(&inst).into()),
            (Kind::Constant | Kind::Shuffle, words) if ty.is_vector() => {
                let bytes = vector_bytes(words);
                self.field("bytes", |out| out.extend(bytes), |_| vector_immediate(row.kind, bytes));
            }
            (Kind::Lane, &[Imm(lane)]) => self.number("lane", lane as u64),
            (Kind::Constant, &[Imm(bits)]) => {
                let write = |out: &mut Vec<u8>| match ty.is_float() {
                    true => out.extend_from_slice(&bits.to_le_bytes()[..ty.bytes() as usize]),
                    false => signed(out, sign_extend(bits, ty.bits())),
                };
                self.field("value", write, |_| constant(ty, bits));
            }
            (Kind::Constant, &[Symbol(symbol, offset, _)]) => match self.cx.unit.symbols[symbol].kind {
                SymbolKind::Function => self.symbol("value", relocation::TABLE_INDEX, symbol, 0),
                _ => self.symbol("value", relocation::ADDRESS, symbol, offset.into()),
            },
            (Kind::Load(_) | Kind::Store(_), &[offset]) => {
                self.number("align", row.size_log2(ty).into());
                match offset {
                    Symbol(symbol, offset, _) => {
                        self.symbol("offset", relocation::ADDRESS_OFFSET, symbol, offset.into())
                    }
                    Imm(offset) => self.number("offset", offset as u64),
                    _ => return None,
                }
            }
            (Kind::Memory(count), []) => (0..count).for_each(|_| self.number("memory", 0)),
            (Kind::Local, &[Imm(local)]) => self.number("local", local as u64),
            (Kind::Global, []) => self.symbol("global", relocation::GLOBAL_INDEX, self.cx.func.symbol, 0),
            (Kind::Scope, &[Block(target)]) => {
                self.field("type", |out| out.push(0x40), |_| "takes and gives no values".to_owned());
                self.depth += 1;
                self.depths[target.index()] = self.depth;
            }
            (Kind::Branch, &[Block(target)]) => self.label(target),
            (Kind::Table, &[Table(table), ref targets @ ..]) => {
                // The index is known to be in range, so the last entry serves as the default.
                let entries = &self.cx.func.tables[table as usize].entries;
                self.number("count", entries.len() as u64 - 1);
                entries
                    .iter()
                    .try_for_each(|&entry| targets[entry as usize].block().map(|target| self.label(target)))?;
            }
            (Kind::Call, &[Symbol(callee, ..), Symbol(ty, ..)]) => {
                self.symbol("function", relocation::FUNCTION_INDEX, callee, ty.index() as i64);
            }
            (Kind::IndirectCall, &[Symbol(ty, ..)]) => {
                self.symbol("type", relocation::TYPE_INDEX, ty, 0);
                self.number("table", 0);
            }
            _ => return None,
        }
        Some(())
    }
}

pub fn run(cx: &mut Context, out: &mut Encoded) -> Result {
    out.bytes.clear();
    out.relocations.clear();
    out.starts.clear();
    out.fields.clear();
    let mut encoder = Encoder { cx, out, depth: 0, depths: vec![0; cx.func.blocks.len()] };
    for inst in cx.func.code.all() {
        encoder.out.starts.push(encoder.out.bytes.len() as u32);
        encoder.out.fields.extend(cx.recorder.is_on().then(Vec::new));
        if encoder.instruction(inst).is_none() {
            return Err(Diagnostic::internal(format_args!("`{}` has no encoding", show(cx, inst))).at(inst.origin));
        }
    }
    out.starts.push(out.bytes.len() as u32);
    if cx.recorder.is_on() {
        cx.func.code.all().zip(&mut out.fields).for_each(|(inst, fields)| link_fields(&show(cx, inst), fields));
        crate::emit::explain_encodings(cx, out);
    }
    Ok(())
}

/// The opcode is the first word of the text, and the immediates are the rest.
fn link_fields(text: &str, fields: &mut [Field]) {
    let (mnemonic, rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
    for field in fields {
        field.span = match field.name {
            "opcode" => Some(span("", mnemonic)),
            "align" | "memory" | "table" => None,
            _ => rest.strip_prefix(' ').map(|immediates| span(&text[..=mnemonic.len()], immediates)),
        };
    }
}

pub fn show_relocation(cx: &Context, &Relocation { kind, symbol, .. }: &Relocation) -> (&'static str, String) {
    let name = cx.unit.symbols[symbol].display_name().into_owned();
    match kind {
        relocation::TYPE_INDEX => ("R_WASM_TYPE_INDEX_LEB", format!("(func{})", signature::show(&cx.unit, symbol))),
        relocation::GLOBAL_INDEX => ("R_WASM_GLOBAL_INDEX_LEB", STACK_POINTER.to_owned()),
        relocation::FUNCTION_INDEX => ("R_WASM_FUNCTION_INDEX_LEB", name),
        relocation::TABLE_INDEX => ("R_WASM_TABLE_INDEX_SLEB", name),
        relocation::ADDRESS_OFFSET => ("R_WASM_MEMORY_ADDR_LEB", name),
        _ => ("R_WASM_MEMORY_ADDR_SLEB", name),
    }
}

fn local_groups(counts: &[Operand]) -> impl Iterator<Item = (Ty, i64)> + Clone {
    TYPES.into_iter().zip(counts).filter_map(|(ty, count)| match *count {
        Operand::Imm(count @ 1..) => Some((ty, count)),
        _ => None,
    })
}

/// A constant as the text format writes it.
pub fn constant(ty: Ty, bits: i64) -> String {
    let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits as u64));
    let sign = if sign_extend(bits, ty.bits()) < 0 { "-" } else { "" };
    match ty {
        Ty::F32 if single.is_nan() => format!("{sign}nan:{:#x}", bits as u64 & low_mask(23)),
        Ty::F64 if double.is_nan() => format!("{sign}nan:{:#x}", bits as u64 & low_mask(52)),
        Ty::F32 => format!("{single:?}"),
        Ty::F64 => format!("{double:?}"),
        _ => sign_extend(bits, ty.bits()).to_string(),
    }
}

/// Sixteen bytes from two words, low first. A missing word is zero.
fn vector_bytes(words: &[Operand]) -> [u8; 16] {
    let word = |index| if let Some(&Operand::Imm(word)) = words.get(index) { word as u64 } else { 0 };
    (u128::from(word(1)) << 64 | u128::from(word(0))).to_le_bytes()
}

/// The bytes of a vector constant or a shuffle, as the text format writes them.
pub fn vector_immediate(kind: Kind, bytes: [u8; 16]) -> String {
    if kind == Kind::Shuffle {
        return bytes.map(|byte| byte.to_string()).join(" ");
    }
    let words = [0, 32, 64, 96].map(|shift| format!("{:#010x}", (u128::from_le_bytes(bytes) >> shift) as u32));
    format!("i32x4 {}", words.join(" "))
}

pub fn show(cx: &Context, inst: InstRef) -> String {
    let (row, mut text) = (row(&inst), String::new());
    put!(text, "{}", row.mnemonic(inst.ty));
    match (row.kind, inst.operands) {
        (Kind::Header, [Operand::Symbol(ty, ..), counts @ ..]) => {
            text.push_str(&signature::show(&cx.unit, *ty));
            local_groups(counts)
                .for_each(|(ty, count)| put!(text, " (local{})", format!(" {}", type_name(ty)).repeat(count as usize)));
        }
        (Kind::Constant | Kind::Shuffle, words) if inst.ty.is_vector() => {
            put!(text, " {}", vector_immediate(row.kind, vector_bytes(words)));
        }
        (Kind::Constant, &[Operand::Imm(bits)]) => put!(text, " {}", constant(inst.ty, bits)),
        (Kind::Load(_) | Kind::Store(_), [Operand::Imm(0)]) => {}
        (Kind::Load(_) | Kind::Store(_), &[offset]) => put!(text, " offset={}", cx.show_operand(offset, false)),
        (Kind::Global, _) => put!(text, " ${STACK_POINTER}"),
        (Kind::Table, [Operand::Table(table), targets @ ..]) => {
            let entries = &cx.func.tables[*table as usize].entries;
            entries.iter().for_each(|&entry| put!(text, " {}", cx.show_operand(targets[entry as usize], false)));
        }
        (Kind::IndirectCall, &[Operand::Symbol(ty, ..)]) => text.push_str(&signature::show(&cx.unit, ty)),
        (_, [first, ..]) => put!(text, " {}", cx.show_operand(*first, false)),
        _ => {}
    }
    text
}
