//! The `emit` stage, and the text of final instructions. What a symbol decides is left as five bytes to patch.

use super::instructions::{Kind, TYPES, W, type_name};
use super::{row, type_code};
use crate::codegen::emit::explain_encodings;
use crate::machine::{Context, Encoded};
use crate::mir::{Block, InstRef, Operand, Ty};
use crate::object::wasm::binary::{padded, signed, unsigned};
use crate::object::wasm::{STACK_POINTER, relocation, types};
use crate::object::{Reference, Relocation, SymbolKind};
use crate::prelude::*;
use crate::support::Symbol;
use crate::trace::{Field, span};

/// Encodes one function's instructions, in order.
struct Encoder<'a> {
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
            let offset = 8 * (before - start);
            let bits = 8 * (self.out.bytes.len() as u32 - before);
            fields.push(Field { name, offset, bits, meaning: meaning(self.cx), span: None });
        }
    }

    fn number(&mut self, name: &'static str, number: u64) {
        let meaning = |_: &Context| match name {
            "align" => format!("the address is expected to be a multiple of {}", 1 << number),
            "groups" => format!("how many runs of locals of one type follow, {number}"),
            "memory" | "table" | "tag" => format!("the module's only {name}"),
            "offset" => format!("added to the address, {number}"),
            _ => number.to_string(),
        };
        self.field(name, |out| unsigned(out, number), meaning);
    }

    fn symbol(&mut self, name: &'static str, kind: Reference, symbol: Symbol, addend: i64) {
        let relocation = Relocation { offset: self.out.bytes.len() as u32, kind, symbol, addend };
        self.out.relocations.push(relocation);
        let meaning = |cx: &Context| format!("filled in for {}", relocation::describe(&cx.unit, &relocation).1);
        self.field(name, |out| out.extend(padded(0)), meaning);
        self.out.remark(|| {
            format!(
                "The {name} is only known once the module is linked, so it is padded to the 5 \
                                    bytes that any number fits."
            )
        });
    }

    fn label(&mut self, target: Block) {
        let depth = self.depth - self.depths[target.index()];
        self.field("label", |out| unsigned(out, depth.into()), |_| format!("{depth} scopes out: {target}"));
        self.out.remark(|| {
            format!(
                "A branch holds no distance, but counts open scopes from the innermost, which \
                                    makes {target} number {depth}."
            )
        });
    }

    fn header(&mut self, counts: &[Operand]) {
        let groups = local_groups(counts);
        self.number("groups", groups.clone().count() as u64);
        self.out.remark(|| {
            "The signature is in another section, so only the locals beyond the parameters are listed here.".to_owned()
        });
        for (ty, count) in groups {
            self.number("count", count as u64);
            self.field("type", |out| out.push(type_code(ty)), |_| type_name(ty).to_owned());
        }
    }

    fn instruction(&mut self, inst: InstRef) -> Option<()> {
        use Operand::{Block, Imm, Symbol, Table};
        let row = row(&inst);
        let ty = inst.ty;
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
                if !ty.is_float() && !(-64..64).contains(&sign_extend(bits, ty.bits())) {
                    self.out.remark(|| {
                        "Each byte of a number holds 7 of its bits, the sign among them, so only -64 to 63 fit one."
                            .to_owned()
                    });
                }
            }
            (Kind::Constant, &[Symbol(symbol, offset, _)]) => match self.cx.unit.symbols[symbol].kind {
                SymbolKind::Function => self.symbol("value", relocation::TABLE_INDEX, symbol, 0),
                _ => self.symbol("value", relocation::ADDRESS, symbol, offset.into()),
            },
            (Kind::Load(_) | Kind::Store(_), &[offset]) => {
                self.number("align", row.size_log2(ty).into());
                self.out.remark(|| {
                    format!(
                        "Every access states an offset, and its alignment as a power of two: {} here.",
                        row.size_log2(ty)
                    )
                });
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
            (Kind::Try, &[Symbol(ty, ..)]) => {
                self.symbol("type", relocation::TYPE_INDEX, ty, 0);
                self.depth += 1;
            }
            (Kind::Catch, []) => self.number("tag", 0),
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

pub fn run(cx: &mut Context) -> Result {
    let mut out = core::mem::take(&mut cx.encoded);
    let outcome = encode_function(cx, &mut out);
    cx.encoded = out;
    outcome
}

fn encode_function(cx: &mut Context, out: &mut Encoded) -> Result {
    out.bytes.clear();
    out.relocations.clear();
    out.starts.clear();
    out.fields.clear();
    out.remarks.clear();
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
        explain_encodings(cx, out);
    }
    Ok(())
}

/// The opcode is the first word of the text, and the immediates are the rest.
fn link_fields(text: &str, fields: &mut [Field]) {
    let (mnemonic, rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
    for field in fields {
        field.span = match field.name {
            "opcode" => Some(span("", mnemonic)),
            "align" | "memory" | "table" | "tag" => None,
            _ => rest.strip_prefix(' ').map(|immediates| span(&text[..=mnemonic.len()], immediates)),
        };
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
    let single = f32::from_bits(bits as u32);
    let double = f64::from_bits(bits as u64);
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
    let row = row(&inst);
    let mut text = String::new();
    put!(text, "{}", row.mnemonic(inst.ty));
    match (row.kind, inst.operands) {
        (Kind::Header, [Operand::Symbol(ty, ..), counts @ ..]) => {
            text.push_str(&types::show(&cx.unit, *ty));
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
        (Kind::IndirectCall | Kind::Try, &[Operand::Symbol(ty, ..)]) => text.push_str(&types::show(&cx.unit, ty)),
        (_, [first, ..]) => put!(text, " {}", cx.show_operand(*first, false)),
        _ => {}
    }
    text
}
