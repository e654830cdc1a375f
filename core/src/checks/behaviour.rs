//! Each instruction does in the simulator what it does on the real processor, or on qemu's.
//!
//! The instructions are those that the encoding tests make, which cover every form. Each must decode. Some of each
//! sort are then run on random and edge values, by [`crate::simulate`] and by `processor.c`.

use super::Random;
use super::assembler::tools;
use crate::machine::Context;
use crate::machine::semantics::flags::{CARRY, NEGATIVE, OVERFLOW, PARITY, ZERO};
use crate::machine::semantics::{
    Action, Cell, FLAGS, GENERAL, Meaning, Operation, PRIVATE, Processor, TEMPORARY, VECTOR,
};
use crate::mir::InstRef;
use crate::prelude::*;
use crate::simulate::execute::{Cells, Control, describe, perform_once, preview};
use crate::simulate::memory::Memory;
use crate::support::wildcard::matches_any;
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

/// For each opcode, type and sort of operands: so many instructions, each on so many states.
const INSTRUCTIONS: usize = 4;
const STATES: usize = 6;

const CODE: u64 = 0x7FFE_0000;
const ARENA: u64 = 0x7FFF_0000;
const ARENA_BYTES: usize = 256;
const CODE_BYTES: usize = 16;
const X87_STACK: Cell = PRIVATE + 4;

/// What whole programs test instead, as one instruction alone cannot be compared: it leaves, or traps; it uses state
/// that is not the same on the two; its estimate differs between makers; only AMD has it.
const NOT_ALONE: &str = "j jmp call ret b b_* bl* br bx cb*z tb*z ud* int3 brk bkpt data16 rex64 literal clflush adrp \
    rdtsc *mxcsr f*cw mrs msr mrc vmsr hint paciasp autiasp xpaclri strex* stlx* ldax* ldrex* rcp rsqrt extrq insertq \
    jr jalr* tail unimp ebreak auipc lla lga la.tls.* frrm fsrm sc";

/// The flags that x86 leaves undefined. A shift's overflow is defined for a count of one alone.
const UNDEFINED: &[(&str, u64)] = &[
    ("div idiv", !0),
    ("mul imul imul_wide", ZERO | NEGATIVE | PARITY),
    ("bt", !CARRY & !ZERO),
    ("bsf bsr", !ZERO),
    ("tzcnt lzcnt", OVERFLOW | NEGATIVE | PARITY),
    ("andn bzhi", PARITY),
    ("bextr", NEGATIVE | PARITY),
    ("rol ror sar shl shr shld shrd", OVERFLOW),
];

#[rustfmt::skip]
const FLOATS: &[f64] = &[
    0.0, 0.5, 1.0, 1.5, 2.5, 3.0, 0.1, 255.75, 65504.0, 1e-7, 2147483647.5, 2147483648.0, 4294967296.0, 9.3e18, 1.9e19,
    1.2e-38, 1e-40, 3e38, 1e300, 2.3e-308, 1e-310, f64::INFINITY, f64::NAN,
];

impl Random {
    fn word(&mut self) -> u64 {
        (0..4).fold(0, |word, _| word << 16 | self.below(1 << 16) as u64)
    }

    /// Lanes of one width, each on some edge or not.
    pub(super) fn lanes(&mut self, style: usize) -> u64 {
        let bits = [8, 16, 32, 64, 32, 64, 64][style];
        let mut lane = || {
            let float = self.pick(FLOATS) * self.pick(&[1.0, -1.0]);
            let top = 1 << (bits - 1);
            match (style, self.below(8)) {
                (4 | 5, 0) => low_mask(bits - 1) & !low_mask(bits / 2) & !(1 << if bits == 32 { 22 } else { 51 }),
                (4, _) => (float as f32).to_bits().into(),
                (5, _) => float.to_bits(),
                (6, _) | (_, 0) => self.word(),
                (_, 1..4) => (self.below(140) as u64).wrapping_sub(70),
                _ => self.pick(&[0, 1, !0, top, top - 1, top + 1, top >> 1]),
            }
        };
        (0..64 / bits).fold(0, |word, index| word | (lane() & low_mask(bits)) << (index * bits))
    }
}

/// The general registers that a cell is computed from.
fn sources(meaning: &Meaning, cell: Cell) -> Vec<Cell> {
    match meaning.source(cell) {
        Some(source) => [source.b, source.a].into_iter().flat_map(|input| sources(meaning, input)).collect(),
        None => Vec::from_iter((GENERAL..VECTOR).contains(&cell).then_some(cell)),
    }
}

struct Case {
    mnemonic: &'static str,
    text: String,
    before: Vec<u8>,
    after: Vec<u8>,
}

struct Bench {
    processor: &'static Processor,
    architecture: &'static str,
    random: Random,
    memory: Memory,
    cells: Cells,
}

impl Bench {
    /// The simulator computes some that a processor lacks.
    fn real_flags(&self) -> u64 {
        self.processor.flags.iter().map(|flag| flag.1).sum()
    }

    fn shuffle(&mut self) {
        let style = self.random.below(7);
        let word_bits = self.processor.banks[0].bits;
        for cell in GENERAL..PRIVATE {
            // Equal operands matter, and seldom come by chance.
            let value = if self.random.below(6) == 0 { self.cells[cell - 4] } else { self.random.lanes(style) };
            self.cells[cell] = if cell < VECTOR { value & low_mask(word_bits) } else { value };
        }
        let arena: Vec<u8> = (0..8).flat_map(|_| self.random.lanes(style).to_le_bytes()).collect();
        self.memory.fill(ARENA, &arena.repeat(ARENA_BYTES / 64));
        self.cells[FLAGS] = self.random.word() & self.real_flags();
        self.cells[PRIVATE] = if self.architecture == "armv7" { self.random.word() & 0xF000_0000 } else { 0 };
        for cell in (X87_STACK..X87_STACK + 8).step_by(2).filter(|_| self.architecture == "x86_64") {
            self.cells[cell] = self.random.word() << self.random.pick(&[0, 60]) | 1 << 63;
            self.cells[cell + 1] =
                self.random.pick(&[0x3FFF, 0x4010, 0x403E, 0x3F70, 0x7FFE, 1]) | self.random.pick(&[0, 0x8000]);
        }
    }

    /// Changes the registers of an access so that it lands in the arena.
    fn aim(&mut self, meaning: &Meaning, place: usize) -> Option<()> {
        let access = meaning.operations[place];
        let mut arithmetic = Meaning { operations: meaning.operations[..place].to_vec(), writes: Vec::new() };
        arithmetic.operations.retain(|operation| !matches!(operation.action, Action::Trap(..) | Action::Require(_)));
        let registers = sources(meaning, access.b);
        registers.iter().for_each(|&cell| self.cells[cell] = self.random.below(3) as u64);
        // Arm traps some accesses that are not aligned, which the simulator lets pass.
        let wanted = ARENA + 96 + if self.architecture == "x86_64" { self.random.pick(&[0, 0, 0, 3]) } else { 0 };
        let mut address = |cells: &mut Cells| {
            preview(&arithmetic, cells, &mut self.memory).ok().map(|_| cells[access.b].wrapping_add(access.plus))
        };
        for cell in registers {
            let old = self.cells[cell];
            self.cells[cell] = old.wrapping_add(wanted.wrapping_sub(address(&mut self.cells)?))
                & low_mask(self.processor.banks[0].bits);
            if address(&mut self.cells)? == wanted {
                return Some(());
            }
            self.cells[cell] = old;
        }
        None
    }

    fn record(&self, code: &[u8]) -> Vec<u8> {
        let nop: &[u8] = match self.architecture {
            "x86_64" => &[0x90],
            "aarch64" => &[0x1F, 0x20, 0x03, 0xD5],
            "riscv64" => &[0x01, 0x00],
            _ => &[0x00, 0xF0, 0x20, 0xE3],
        };
        let mut record = [code, &nop.repeat(CODE_BYTES)].concat();
        record.truncate(CODE_BYTES);
        (0..TEMPORARY).for_each(|cell| record.extend_from_slice(&self.cells[cell].to_le_bytes()));
        record.extend_from_slice(self.memory.read(ARENA, ARENA_BYTES as u64).unwrap());
        record
    }

    /// The state before and after, unless the instruction faults on it.
    fn example(
        &mut self,
        code: &[u8],
        meaning: &Meaning,
        packed: &[Operation],
        [mnemonic, text]: [&str; 2],
    ) -> Option<[Vec<u8>; 2]> {
        self.shuffle();
        // RISC-V takes a single that is not boxed for a NaN. No code makes one, so the simulator does not look.
        if self.architecture == "riscv64" && text.split('\t').next().is_some_and(|name| name.ends_with(".s")) {
            (VECTOR..PRIVATE).for_each(|cell| self.cells[cell] |= !0 << 32);
        }
        let is_access = |own: &Operation| own.is_store() || matches!(own.action, Action::Load | Action::LoadIf(_));
        if let Some(place) = meaning.operations.iter().position(is_access) {
            self.aim(meaning, place)?;
        }
        if self.architecture == "x86_64" && matches_any("div idiv", mnemonic) {
            self.cells[GENERAL + 2] &= self.random.pick(&[0, 0, !0]);
        }
        let before = self.record(code);
        perform_once(packed, &mut self.cells, &mut self.memory, &mut Control::default(), 0).ok()?;
        self.cells[FLAGS] &= self.real_flags();
        // A shift of a narrow operand by its width or more leaves the carry, or all, undefined.
        let shifts_far = |own: &Operation| own.bits < 32 && matches!(own.action, Action::Formula(_));
        let is_shift = self.architecture == "x86_64" && matches_any("shl shr shld shrd", mnemonic);
        let count = code.last().unwrap() & 31 | before[CODE_BYTES + 8 * usize::from(GENERAL + 1)] & 31;
        need(!(is_shift && count >= 8 && meaning.operations.iter().any(shifts_far)))?;
        // Makers differ on what a scan of zero leaves in its result.
        let is_scan = self.architecture == "x86_64" && matches_any("bsf bsr", mnemonic);
        need(!(is_scan && self.cells[FLAGS] & ZERO != 0))?;
        Some([before, self.record(code)])
    }
}

/// What `processor.c` makes of these records; `None` if a tool is missing.
fn run_on_processor(architecture: &str, records: &[u8]) -> Option<Vec<u8>> {
    let (triple, emulator) = match architecture {
        "x86_64" => ("x86_64-linux-gnu", "qemu-x86_64"),
        "aarch64" => ("aarch64-linux-gnu", "qemu-aarch64"),
        "riscv64" => ("riscv64-linux-gnu", "qemu-riscv64"),
        _ => ("armv7-linux-gnueabihf", "qemu-arm"),
    };
    let scratch = tools::Scratch::create();
    let source = scratch.write("processor.c", include_str!("processor.c"));
    let program = scratch.path("processor");
    let flags = ["-O1", "-static", "-fno-pic", "-fuse-ld=lld", "-target", triple];
    tools::must(Command::new(tools::find("clang")?).args(flags).arg(source).arg("-o").arg(&program));
    let is_native = architecture == std::env::consts::ARCH;
    let mut command = Command::new(if is_native { program.clone() } else { tools::find(emulator)? });
    tools::must(
        command.args((!is_native).then_some(&program)).arg(scratch.write("in", records)).arg(scratch.path("out")),
    );
    Some(std::fs::read(scratch.path("out")).unwrap())
}

fn difference(architecture: &str, case: &Case, real: &[u8]) -> Option<String> {
    let words = |record: &[u8]| -> Vec<u64> {
        record[CODE_BYTES..].as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect()
    };
    need(case.after != real)?;
    let [before, ours, real] = [&case.before[..], &case.after, real].map(words);
    let undefined = UNDEFINED.iter().find(|row| architecture == "x86_64" && matches_any(row.0, case.mnemonic));
    let compared = |index: usize| match index as Cell {
        FLAGS => !undefined.map_or(0, |row| row.1),
        GENERAL..=PRIVATE | TEMPORARY.. => !0,
        cell if (X87_STACK..X87_STACK + 4).contains(&cell) => !0,
        _ => 0,
    };
    let index = (0..ours.len()).find(|&index| (ours[index] ^ real[index]) & compared(index) != 0)?;
    Some(format!(
        "{}: word {index} was {:#x}, and became {:#x}, not {:#x}",
        case.text, before[index], ours[index], real[index]
    ))
}

fn can_run_alone(architecture: &str, mnemonic: &str, text: &str) -> bool {
    let reads_own_place =
        text.contains("rip") || text.contains("elsewhere") || architecture == "armv7" && text.contains("pc");
    let has_two_accesses = matches_any("push pop", mnemonic) && text.contains('(');
    let is_repeat = |(first, second): (&str, &str)| first.ends_with(second);
    // The manual leaves the outcome unknown.
    let permutes_itself = matches_any("vtrn vuzp vzip", mnemonic) && text.split_once(", ").is_some_and(is_repeat);
    !(matches_any(NOT_ALONE, mnemonic) || reads_own_place || has_two_accesses || permutes_itself)
}

/// Checks the instructions of the encoded function, whose assembly is `texts`.
pub fn check(cx: &Context, texts: &[String]) {
    let architecture = cx.isa.name();
    // It has no C library for `processor.c`. Its instructions are RV64's, described by the same lines.
    if architecture == "riscv32" {
        return;
    }
    let processor = cx.register_isa().unwrap().processor();
    let mut bench =
        Bench { processor, architecture, random: Random(1), memory: Memory::default(), cells: Cells::default() };
    processor.initial.iter().for_each(|&(cell, value)| bench.cells[cell] = value);
    let mut sorts = BTreeMap::<String, Vec<usize>>::new();
    for (index, InstRef { inst, operands }) in cx.func.code.all().enumerate() {
        let shapes: Vec<_> = operands.iter().map(core::mem::discriminant).collect();
        sorts.entry(format!("{} {} {shapes:?}", inst.machine, inst.ty)).or_default().push(index);
    }
    let mut cases = Vec::new();
    let mut untried = BTreeSet::new();
    for indices in sorts.values() {
        let mnemonic = cx.isa.mnemonic(cx.func.code.insts[indices[0]].machine);
        let mut tried = 0;
        for _ in 0..6 * INSTRUCTIONS {
            let index = bench.random.pick(indices);
            let code = &cx.encoded.bytes[cx.encoded.span(index)];
            let text = &texts[index];
            bench.memory.fill(CODE, &[code, &[0; CODE_BYTES]].concat());
            if mnemonic == "literal" || tried >= INSTRUCTIONS * STATES {
                break;
            }
            let read =
                || describe(processor, &bench.memory, CODE).unwrap_or_else(|| panic!("`{text}` does not decode"));
            let (decoded, meaning) = read();
            let is_several = text.contains('\n') || architecture == "riscv64" && text.contains("elsewhere");
            assert!(usize::from(decoded.length) == code.len() || is_several, "`{text}` has another length");
            if !can_run_alone(architecture, mnemonic, text) {
                continue;
            }
            untried.insert(mnemonic);
            let packed = read().1.pack();
            for [before, after] in (0..STATES).filter_map(|_| bench.example(code, &meaning, &packed, [mnemonic, text]))
            {
                cases.push(Case { mnemonic, text: text.clone(), before, after });
                tried += 1;
            }
        }
    }
    cases.iter().for_each(|case| _ = untried.remove(case.mnemonic));
    assert!(untried.is_empty(), "these faulted on every state: {untried:?}");
    let records: Vec<&[u8]> = cases.iter().map(|case| &case.before[..]).collect();
    let Some(real) = cases.first().and_then(|_| run_on_processor(architecture, &records.concat())) else { return };
    assert_eq!(real.len(), records.concat().len());
    let mut wrong = BTreeMap::new();
    for (case, real) in cases.iter().zip(real.chunks(records[0].len())) {
        wrong.extend(difference(architecture, case, real).map(|text| (case.mnemonic, text)));
    }
    assert!(wrong.is_empty(), "of {} cases:\n{}", cases.len(), wrong.into_values().collect::<Vec<_>>().join("\n"));
}
