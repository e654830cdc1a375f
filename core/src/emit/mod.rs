//! The `emit` stage: encodes instructions, and lengthens the branches that do not reach.

mod tables;

use crate::mir::*;
use crate::prelude::*;
use crate::target::Machine;
use crate::trace::{Field, explain, rules};
use core::ops::Range;

rules! {
    required ENCODE = "emit.encode", "The instruction's row in the target's table gives its bytes.";
    required RELAX = "emit.relax", "A branch whose target is out of reach takes its longer form.";
}

/// Each round can push other branches out of reach. After this many, all take the long form.
const MAX_ROUNDS: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Relocation {
    pub offset: u32,
    /// The object format's number for it.
    pub kind: u32,
    pub symbol: Symbol,
    pub addend: i64,
}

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
    /// The personality routine and the exception table, if the function has landing pads.
    pub exceptions: Option<(Symbol, Symbol)>,
    /// The fields of each instruction, while tracing.
    pub fields: Vec<Vec<Field>>,
    draft: Vec<u8>,
}

/// Receives the encoding of one instruction.
pub struct Encoder<'a> {
    pub cx: &'a Context,
    out: &'a mut Encoded,
    start: usize,
    /// Whether blocks have their final offsets yet.
    knows_blocks: bool,
    /// While tracing: where the text of the next word starts, in an instruction that is printed as several.
    pub text_start: u32,
}

impl Encoder<'_> {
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

    /// While tracing: the fields of this instruction so far.
    pub fn fields(&mut self) -> Option<&mut Vec<Field>> {
        self.out.fields.last_mut()
    }

    /// Asks the linker to fill in what is appended next.
    pub fn relocate(&mut self, kind: u32, symbol: Symbol, addend: i64) {
        self.out.relocations.push(Relocation { offset: self.out.bytes.len() as u32, kind, symbol, addend });
    }

    /// From the start of this instruction to a block.
    pub fn distance(&self, to: Block) -> i64 {
        if self.knows_blocks { i64::from(self.out.blocks[to.index()]) - self.start as i64 } else { 0 }
    }
}

fn encode(cx: &Context, machine: &dyn Machine, inst: InstRef, out: &mut Encoded, knows_blocks: bool) -> Result<u32> {
    if cx.recorder.is_on() {
        out.fields.push(Vec::new());
    }
    let mut encoder = Encoder { cx, start: out.bytes.len(), out, knows_blocks, text_start: 0 };
    if inst.op == G::Machine {
        machine.encode(inst, &mut encoder).map_err(|error| error.at(inst.origin))?;
    }
    Ok(encoder.length() as u32)
}

fn depends_on_place(operand: &Operand) -> bool {
    match operand {
        Operand::Memory(address) => matches!(address.base(), Base::Symbol(_)) || address.mode != 0,
        _ => matches!(operand, Operand::Block(_) | Operand::Symbol(..)),
    }
}

pub fn run(machine: &dyn Machine, cx: &mut Context, out: &mut Encoded) -> Result {
    // A first pass gives every length. Only what mentions a block or a symbol needs encoding again.
    out.bytes.clear();
    let (mut lengths, mut open) = (Vec::with_capacity(cx.func.code.insts.len()), Vec::new());
    for (index, inst) in cx.func.code.all().enumerate() {
        let start = out.bytes.len();
        lengths.push(encode(cx, machine, inst, out, false)?);
        if inst.operands.iter().any(depends_on_place) || cx.recorder.is_on() {
            open.push((index, start..out.bytes.len()));
        }
    }
    core::mem::swap(&mut out.bytes, &mut out.draft);
    relax(cx, machine, out, &mut lengths, open.iter().map(|entry| entry.0))?;

    out.bytes.clear();
    out.relocations.clear();
    out.fields.clear();
    let mut read = 0;
    for (index, span) in open {
        out.bytes.extend_from_slice(&out.draft[read..span.start]);
        encode(cx, machine, cx.func.code.get(index), out, true)?;
        read = span.end;
    }
    out.bytes.extend_from_slice(&out.draft[read..]);
    tables::add_tables(cx, out);
    if cx.recorder.is_on() {
        explain_encodings(cx, out);
    }
    Ok(())
}

/// Gives each instruction a step that names its fields.
#[cold]
pub fn explain_encodings(cx: &mut Context, out: &Encoded) {
    for (index, fields) in out.fields.iter().enumerate() {
        let inst = cx.func.code.insts[index];
        if inst.op != G::Machine || inst.flags.contains(InstFlags::FAR) {
            continue;
        }
        let mut names: Vec<&str> = fields.iter().filter_map(|field| field.name.split('.').next()).collect();
        names.dedup();
        let (mnemonic, length) = (cx.target.mnemonic(inst.machine), out.span(index).len());
        let (plural, names) = (if length == 1 { "" } else { "s" }, list(names));
        cx.origin = inst.origin;
        explain!(cx, ENCODE, "This `{mnemonic}` takes {length} byte{plural} at offset {}: {names}.", out.starts[index]);
        cx.func.code.insts[index].origin = cx.origin;
    }
}

/// The branches are among the `candidates`.
fn relax(
    cx: &mut Context,
    machine: &dyn Machine,
    out: &mut Encoded,
    lengths: &mut [u32],
    candidates: impl Iterator<Item = usize>,
) -> Result {
    let code = &cx.func.code;
    let reach = |index: usize| Some((index, code.get(index).blocks().next()?, machine.reach(code.get(index))?));
    let mut short: Vec<_> =
        candidates.filter(|&index| !code.insts[index].flags.contains(InstFlags::INVOKE)).filter_map(reach).collect();
    refill(&mut out.blocks, cx.func.blocks.len(), 0);
    for round in 0.. {
        refill(&mut out.starts, 1, 0);
        out.starts.extend(lengths.iter().scan(0, |end, length| {
            *end += length;
            Some(*end)
        }));
        cx.func.code.blocks().for_each(|(block, range)| out.blocks[block.index()] = out.starts[range.start]);
        let distance =
            |index: usize, target: Block| i64::from(out.blocks[target.index()]) - i64::from(out.starts[index]);
        let too_far = short.extract_if(.., |(index, target, reach)| {
            round >= MAX_ROUNDS || !reach.contains(&distance(*index, *target))
        });
        let too_far: Vec<_> = too_far.map(|(index, target, _)| (index, distance(index, target))).collect();
        if too_far.is_empty() {
            break;
        }
        for (index, distance) in too_far {
            cx.origin = cx.func.code.insts[index].origin;
            explain!(cx, RELAX, "The target is {distance} bytes away, which the short form cannot reach.");
            let inst = &mut cx.func.code.insts[index];
            (inst.flags, inst.origin) = (inst.flags | InstFlags::FAR, cx.origin);
            lengths[index] = encode(cx, machine, cx.func.code.get(index), out, false)?;
        }
    }
    Ok(())
}

impl Encoded {
    /// The bytes of one instruction.
    pub fn span(&self, index: usize) -> Range<usize> {
        self.starts[index] as usize..self.starts[index + 1] as usize
    }
}
