//! Checks a target's encoder against `llvm-mc`: what our printer writes must assemble to our bytes and relocations.

#[path = "../../../tests/support/tools.rs"]
pub mod tools;

use crate::codegen::emit::Emitter;
use crate::machine::{Context, Encoded};
use crate::mir::{Block, InstRef};
use crate::object::{Format, SymbolKind};
use crate::prelude::*;
use crate::support::Symbol;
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
    pub fn new(architecture: &str, flags: &[&str]) -> Self {
        let mut cx = super::context(architecture, flags);
        let symbol = cx.unit.external("elsewhere", SymbolKind::Function);
        cx.func.symbol = symbol;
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
        let machine = self.cx.register_isa().unwrap();
        let Format::Elf(elf) = self.cx.format else { panic!("only ELF's relocations are compared") };
        Emitter::default().run(&mut self.cx).unwrap();
        let ours = &self.cx.encoded;
        let print = |(inst, hint): (InstRef, &&str)| {
            let mut text = (*hint).to_owned();
            machine.print(&self.cx, inst, &mut text);
            text
        };
        let texts: Vec<String> = self.cx.func.code.all().zip(&self.hints).map(print).collect();
        #[cfg(feature = "simulate")]
        if !self.cx.settings.is_intel_syntax {
            super::behaviour::check(&self.cx, &texts);
        }
        let mut assembly = machine.assembly_header(&self.cx) + machine.syntax_directive(&self.cx, &mut [].into_iter());
        for (index, text) in texts.iter().enumerate() {
            put!(assembly, "\n{}: {text}\n.balign {SLOT}, {PADDING}\n", self.cx.block_label(Block::new(index)));
        }
        let Some((bytes, mut relocations)) = assemble(&assembly, flags, ours) else { return };
        assert_eq!(bytes.len(), texts.len() * SLOT);

        let mut wrong = Vec::new();
        let mut pending = ours.relocations.iter().peekable();
        for (index, (text, slot)) in texts.iter().zip(bytes.chunks(SLOT)).enumerate() {
            let start = ours.starts[index] as usize;
            let end = ours.starts[index + 1] as usize;
            let own: Relocations = std::iter::from_fn(|| pending.next_if(|next| (next.offset as usize) < end))
                .map(|relocation| {
                    (relocation.offset as usize - start, elf.relocation(relocation.kind).unwrap().0, relocation.addend)
                })
                .collect();
            let code = &ours.bytes[start..end];
            let theirs = relocations.remove(&index).unwrap_or_default();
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
    let source = scratch.write("all.s", assembly);
    let object = scratch.path("all.o");
    let code = scratch.path("all.bin");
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
        let offset = hex(columns[0]) as usize;
        let kind = hex(columns[1]) as u32 & if is_32_bit { 0xFF } else { !0 };
        relocations.entry(offset / SLOT).or_default().push((offset % SLOT, kind, addend));
    }
    Some((std::fs::read(code).unwrap(), relocations))
}
