//! Checks a target's encoder against `llvm-mc`: what our printer writes must assemble to our bytes and relocations.

#[path = "../../../tests/support/tools.rs"]
pub mod tools;

use super::Target;
use crate::emit::{self, Encoded};
use crate::mir::*;
use crate::object::{Label, SymbolKind};
use crate::options::{Options, Settings};
use crate::prelude::*;
use crate::select::Patterns;
use crate::trace::Recorder;
use std::collections::BTreeMap;
use std::process::Command;

/// Each instruction is assembled into a padded slot of its own, so that one wrong length does not shift the rest.
const SLOT: usize = 32;
const PADDING: u8 = 0xA5;

/// An offset within an instruction, a kind and an addend.
type Relocations = Vec<(usize, u32, i64)>;

/// A list of instructions to check. Each is a block of its own, and may branch to itself.
pub struct Listing {
    cx: Context,
    hints: Vec<&'static str>,
    /// An undefined symbol for operands to mention.
    pub symbol: Symbol,
}

impl Listing {
    pub fn new(target: &'static dyn Target, flags: &[&str]) -> Self {
        let mut options = Options::default();
        options.apply_flags(flags).unwrap();
        let mut cx = Context {
            func: Default::default(),
            unit: Default::default(),
            recorder: Recorder::new(&[]),
            target,
            patterns: Patterns::new(target).unwrap().into(),
            settings: Settings::new(&options),
            requests: Default::default(),
            pointer: target.info().word,
            origin: Default::default(),
            error: None,
        };
        let symbol = cx.unit.external("elsewhere", SymbolKind::Function);
        cx.func.symbol = symbol;
        cx.func.features = target.info().features.apply(target.info().features.baseline(), &options.features.join(","));
        Self { cx, hints: Vec::new(), symbol }
    }

    /// The block that the next instruction will be.
    pub fn next_block(&self) -> Block {
        Block::new(self.hints.len())
    }

    /// `hint` goes before the instruction's text, to make the assembler pick a form that it otherwise would not.
    pub fn push(&mut self, inst: InstRef, hint: &'static str) {
        let block = self.cx.func.blocks.push(Default::default());
        self.cx.func.code.start_block(block);
        self.cx.push(inst.inst, inst.operands);
        self.hints.push(hint);
    }

    /// Fails with the instructions for which `llvm-mc`, given these flags, disagrees.
    pub fn check(mut self, flags: &[&str]) {
        let (machine, mut ours) = (self.cx.target.machine().unwrap(), Encoded::default());
        emit::run(machine, &mut self.cx, &mut ours).unwrap();
        let print = |(inst, hint): (InstRef, &&str)| {
            let mut text = (*hint).to_owned();
            machine.print(&self.cx, inst, &mut text);
            text
        };
        let texts: Vec<String> = self.cx.func.code.all().zip(&self.hints).map(print).collect();
        let mut assembly = machine.assembly_header(&self.cx);
        for (index, text) in texts.iter().enumerate() {
            put!(assembly, "\n{}: {text}\n.balign {SLOT}, {PADDING}\n", Label::Block(&self.cx, Block::new(index)));
        }
        let Some((bytes, mut relocations)) = assemble(&assembly, flags, &ours) else { return };
        assert_eq!(bytes.len(), texts.len() * SLOT);

        let (mut wrong, mut pending) = (Vec::new(), ours.relocations.iter().peekable());
        for (index, (text, slot)) in texts.iter().zip(bytes.chunks(SLOT)).enumerate() {
            let (start, end) = (ours.starts[index] as usize, ours.starts[index + 1] as usize);
            let own: Relocations = std::iter::from_fn(|| pending.next_if(|next| (next.offset as usize) < end))
                .map(|relocation| (relocation.offset as usize - start, relocation.kind, relocation.addend))
                .collect();
            let (code, theirs) = (&ours.bytes[start..end], relocations.remove(&index).unwrap_or_default());
            let is_same = slot.strip_prefix(code).is_some_and(|rest| rest.iter().all(|&byte| byte == PADDING));
            if !is_same || own != theirs {
                wrong.push(format!("{text}: ours {code:02X?} {own:?}, llvm-mc {:02X?} {theirs:?}", &slot[..16]));
            }
        }
        let shown: Vec<_> = wrong.iter().step_by(wrong.len() / 20 + 1).cloned().collect();
        assert!(wrong.is_empty(), "{} of {} differ, among them:\n{}", wrong.len(), texts.len(), shown.join("\n"));
    }
}

/// The code, and the relocations of each slot; `None` if a tool is missing. Where the format keeps addends in the
/// code, they are compared there, and ours stand in for them here.
fn assemble(assembly: &str, flags: &[&str], ours: &Encoded) -> Option<(Vec<u8>, BTreeMap<usize, Relocations>)> {
    let tool = |name| tools::find(name).map(Command::new);
    let scratch = tools::Scratch::create();
    let (source, object, code) = (scratch.write("all.s", assembly), scratch.path("all.o"), scratch.path("all.bin"));
    tools::must(tool("llvm-mc")?.args(flags).arg("-filetype=obj").arg(source).arg("-o").arg(&object));
    tools::must(tool("llvm-objcopy")?.args(["-O", "binary", "--only-section=.text"]).arg(&object).arg(&code));
    let table = tools::must(tool("llvm-readelf")?.arg("-r").arg(&object));
    let hex = |digits: &str| i64::from_str_radix(digits, 16).unwrap();
    let mut relocations = BTreeMap::<usize, Relocations>::new();
    for (index, row) in table.lines().filter(|line| line.contains(" R_")).enumerate() {
        let columns: Vec<&str> = row.split_whitespace().collect();
        let addend = match columns[5..] {
            [sign, digits] => hex(&format!("{sign}{digits}")),
            _ => ours.relocations.get(index).map_or(0, |relocation| relocation.addend),
        };
        let is_32_bit = columns[1].len() == 8;
        let (offset, kind) = (hex(columns[0]) as usize, hex(columns[1]) as u32 & if is_32_bit { 0xFF } else { !0 });
        relocations.entry(offset / SLOT).or_default().push((offset % SLOT, kind, addend));
    }
    Some((std::fs::read(code).unwrap(), relocations))
}
