//! A function's machine code, and what an instruction set writes it through.

use super::Context;
use crate::mir::Block;
use crate::object::{Data, Handlers, Reference, Relocation};
use crate::prelude::*;
use crate::support::{Align, Cfi, Symbol};
use crate::trace::Field;
use core::ops::Range;

/// A function's machine code.
#[derive(Default)]
pub struct Encoded {
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
    /// Where each instruction starts, and where the last ends.
    pub starts: Vec<u32>,
    /// Where each block starts.
    pub blocks: Vec<u32>,
    /// The symbols that stand for places, each with the index of the instruction there, in order.
    pub labels: Vec<(usize, Symbol)>,
    /// What inline assembly has added: labels and unwinding rules at their offsets, and the alignment that it needs.
    pub inner_labels: Vec<(u32, Symbol)>,
    pub inner_rules: Vec<(u32, Cfi<u16>)>,
    pub align: Align,
    /// What lies directly before it.
    pub prefix: Option<Data>,
    /// For assembly: directives that say where instructions come from, each before the instruction at its index.
    pub locations: Vec<(usize, String)>,
    /// Set if the function has landing pads.
    pub handlers: Option<Handlers>,
    /// For a source map: what each local of a stack machine holds.
    pub local_names: Vec<(u32, String)>,
    /// The fields of each instruction, while tracing.
    pub fields: Vec<Vec<Field>>,
    /// While tracing: why instructions are encoded as they are, each sentence after its instruction's index.
    pub remarks: Vec<(usize, String)>,
}

impl Encoded {
    /// While tracing: says something of the encoding of the latest instruction.
    #[inline]
    pub fn remark(&mut self, sentence: impl FnOnce() -> String) {
        if let Some(index) = self.fields.len().checked_sub(1) {
            self.remarks.push((index, sentence()));
        }
    }

    /// Every label, with its offset.
    pub fn placed_labels(&self) -> impl Iterator<Item = (u32, Symbol)> {
        self.labels.iter().map(|&(index, symbol)| (self.starts[index], symbol)).chain(self.inner_labels.iter().copied())
    }

    /// The bytes of one instruction.
    pub fn span(&self, index: usize) -> Range<usize> {
        self.starts[index] as usize..self.starts[index + 1] as usize
    }
}

/// Receives the encoding of one instruction.
pub struct Encoder<'a> {
    pub cx: &'a Context,
    out: &'a mut Encoded,
    start: usize,
    /// Whether blocks have their final offsets yet.
    knows_blocks: bool,
    /// What [`Self::distance`] gives if not.
    aim: i64,
    /// While tracing: where the text of the next word starts, in an instruction that is printed as several.
    pub text_start: u32,
}

impl<'a> Encoder<'a> {
    pub fn new(cx: &'a Context, out: &'a mut Encoded, knows_blocks: bool) -> Self {
        Self { cx, start: out.bytes.len(), out, knows_blocks, aim: 0, text_start: 0 }
    }

    /// For an instruction whose block stands for a label that is so far from its start.
    pub fn aimed(cx: &'a Context, out: &'a mut Encoded, aim: i64) -> Self {
        Self { aim, ..Self::new(cx, out, false) }
    }

    /// How many bytes of this instruction there are so far.
    pub fn length(&self) -> usize {
        self.out.bytes.len() - self.start
    }

    /// Appends the low `count` bytes of a number.
    #[inline]
    pub fn put(&mut self, value: u64, count: usize) {
        let length = self.out.bytes.len();
        self.out.bytes.extend_from_slice(&value.to_le_bytes());
        self.out.bytes.truncate(length + count);
    }

    /// Describes `bits` bits, from bit `low` of what is appended next.
    #[inline]
    pub fn describe(&mut self, name: &'static str, low: u32, bits: u32, meaning: impl FnOnce(&Context) -> String) {
        if !self.out.fields.is_empty() {
            let offset = 8 * self.length() as u32 + low;
            self.add_field(Field { name, offset, bits, meaning: meaning(self.cx), span: None });
        }
    }

    #[cold]
    fn add_field(&mut self, field: Field) {
        if let Some(fields) = self.out.fields.last_mut() {
            fields.push(field);
        }
    }

    /// While tracing: says why the instruction has the form that it has.
    #[inline]
    pub fn remark(&mut self, sentence: impl FnOnce() -> String) {
        self.out.remark(sentence);
    }

    /// While tracing: the fields of this instruction so far.
    pub fn fields(&mut self) -> Option<&mut Vec<Field>> {
        self.out.fields.last_mut()
    }

    /// Asks the linker to fill in what is appended next.
    pub fn relocate(&mut self, kind: Reference, symbol: Symbol, addend: i64) {
        self.out.relocations.push(Relocation { offset: self.out.bytes.len() as u32, kind, symbol, addend });
    }

    /// From the start of this instruction to a block.
    pub fn distance(&self, to: Block) -> i64 {
        if self.knows_blocks { i64::from(self.out.blocks[to.index()]) - self.start as i64 } else { self.aim }
    }
}
