//! A machine as plain data. `wasm/js/simulation/types.ts` describes each field. Numbers that may not fit a double are
//! hexadecimal text.

use super::loader::GUARD;
use super::machine::{End, Machine};
use super::program::{Place, Variable};
use super::stack::{Frame, Holder};
use crate::diagnostic::Message;
use crate::machine::semantics::{Cell, FLAGS};
use crate::prelude::*;
use serde::Serialize;

/// An inspection has only the innermost frames, and the first instructions from some way before the next one.
const MAX_FRAMES: usize = 40;
const MAX_INSTRUCTIONS: usize = 400;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct View<'m> {
    executed: u64,
    pc: String,
    stack_pointer: String,
    function: &'m str,
    text: &'m str,
    location: Option<Spot<'m>>,
    registers: Vec<(&'static str, String)>,
    flags: Vec<(&'static str, bool)>,
    frames: Vec<FrameView<'m>>,
}

#[derive(Serialize)]
struct Spot<'m> {
    file: &'m str,
    line: u32,
    column: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FrameView<'m> {
    function: &'m str,
    location: Option<Spot<'m>>,
    base: u64,
    return_address: u64,
}

#[derive(Serialize)]
pub struct Inspection<'m> {
    state: View<'m>,
    sentence: String,
    depth: usize,
    earliest: u64,
    furthest: u64,
    /// The name and the width of each register, with the variable that it holds.
    registers: Vec<(&'static str, u32, Option<String>)>,
    /// For each of the state's frames.
    areas: Vec<Vec<Part>>,
    globals: Vec<Part>,
    /// The address, the text, the place and the count of each instruction.
    code: Vec<(u32, &'m str, Spot<'m>, u64)>,
    /// The file, the line and the count.
    lines: Vec<(&'m str, u32, u64)>,
}

#[derive(Serialize)]
struct Part {
    kind: &'static str,
    address: u64,
    variable: Variable,
    /// For a canary or a return address: whether it no longer holds what it was given.
    overwritten: bool,
    /// For a return address: where it leads.
    leads: Option<String>,
}

#[derive(Serialize)]
pub struct Start {
    heap: u64,
    entry: Option<u64>,
    constructors: Vec<u64>,
    destructors: Vec<u64>,
}

impl Machine {
    /// What the library needs in order to start the program.
    pub fn start(&self) -> Start {
        let layout = &self.layout;
        Start {
            heap: layout.heap,
            entry: self.program.entry.as_ref().map(|entry| layout.addresses[entry.0.index()]),
            constructors: layout.constructors.clone(),
            destructors: layout.destructors.clone(),
        }
    }

    /// The exit code or the fault, once the program has ended.
    pub fn end(&self) -> Option<Result<u8, &Message>> {
        self.state.end.as_ref().map(|end| match end {
            End::Exit(code) => Ok(*code),
            End::Fault(message) => Err(message),
        })
    }

    fn spot(&self, Place { file, line, column }: Place) -> Spot<'_> {
        Spot { file: &self.program.files[file as usize].0, line, column }
    }

    fn spot_at(&self, address: u64) -> Option<Spot<'_>> {
        self.program.place_at(address).map(|place| self.spot(place))
    }

    /// The name, the first cell and the width of each register.
    fn registers(&self) -> Vec<(&'static str, Cell, u32)> {
        let mut all = Vec::new();
        for bank in self.program.processor.banks.iter().filter(|bank| self.program.features.contains(bank.needs)) {
            all.extend((0..).zip(bank.names).map(|(index, &name)| (name, bank.first + index * bank.stride, bank.bits)));
        }
        all
    }

    pub fn view(&self, max_frames: usize) -> View<'_> {
        let contents = |(name, first, bits): (_, Cell, u32)| {
            let mut text = "0x".to_owned();
            (first..first + bits.div_ceil(64) as Cell).rev().for_each(|cell| put!(text, "{:016x}", self.cells[cell]));
            (name, text)
        };
        let frame = |Frame { address, call, .. }| FrameView {
            function: self.function_name(address),
            location: self.spot_at(address),
            base: call.base,
            return_address: call.return_address,
        };
        let pc = self.pc();
        View {
            executed: self.executed(),
            pc: format!("{pc:#x}"),
            stack_pointer: format!("{:#x}", self.cells[self.stack_pointer]),
            function: self.function_name(pc),
            text: self.program.site_at(pc).map_or("", |site| self.program.text_of(site)),
            location: self.spot_at(pc),
            registers: self.registers().into_iter().map(contents).collect(),
            flags: self.program.processor.flags.iter().map(|flag| (flag.0, self.cells[FLAGS] & flag.1 != 0)).collect(),
            frames: self.frames().take(max_frames).map(frame).collect(),
        }
    }

    pub fn inspect(&mut self) -> Inspection<'_> {
        let labels = self.labels();
        let sentence = if self.state.end.is_some() { String::new() } else { self.sentence() };
        let frames: Vec<Frame> = self.frames().take(MAX_FRAMES).collect();
        let areas = frames.iter().enumerate().map(|(depth, &frame)| self.parts(frame, depth == 0)).collect();
        let label = |cell| labels.iter().find(|label| label.0 == cell).map(|label| label.1.clone());
        let global = |(symbol, variable): &(crate::support::Symbol, Variable)| Part {
            kind: "global",
            address: self.layout.addresses[symbol.index()],
            variable: variable.clone(),
            overwritten: false,
            leads: None,
        };
        let counts = self.counts();
        Inspection {
            state: self.view(MAX_FRAMES),
            sentence,
            depth: self.state.control.calls.len(),
            earliest: self.history.earliest(),
            furthest: self.furthest,
            registers: self.registers().into_iter().map(|(name, cell, bits)| (name, bits, label(cell))).collect(),
            areas,
            globals: self.program.contents.globals.iter().map(global).collect(),
            code: self.listing(&counts),
            lines: self.line_counts(&counts),
        }
    }

    fn parts(&mut self, frame: Frame, is_innermost: bool) -> Vec<Part> {
        let holders = self.areas(frame, false);
        let bytes = self.program.word_bytes();
        let part = |Holder { kind, variable, start, .. }| {
            let word = self.memory.number(start, bytes).unwrap_or(0);
            let overwritten = match kind {
                "return-address" => word != frame.call.return_address,
                "canary" => word != GUARD & low_mask(8 * bytes) && (!is_innermost || self.has_set_canary(frame)),
                _ => false,
            };
            Part {
                kind,
                address: start,
                variable,
                overwritten,
                leads: (kind == "return-address").then(|| self.name_of_code(word)),
            }
        };
        holders.into_iter().map(part).collect()
    }

    /// The canary is set by the instructions that belong to the function's own first line.
    fn has_set_canary(&self, frame: Frame) -> bool {
        let start = self.program.function_at(frame.address).and_then(|function| self.program.place_at(function.start));
        self.program.place_at(frame.address) != start
    }

    /// How often each site has run.
    fn counts(&self) -> Vec<u64> {
        let mut counts = vec![0; self.program.contents.sites.len()];
        for (&address, &count) in self.code.addresses.iter().zip(&self.state.counts) {
            if let Some(site) = self.program.site_at(address) {
                counts[site] += count;
            }
        }
        counts
    }

    /// The innermost function that has any code, or the part of it around where it is.
    fn listing(&self, counts: &[u64]) -> Vec<(u32, &str, Spot<'_>, u64)> {
        let program = &self.program;
        let addresses = self.frames().map(|frame| frame.address).chain([self.state.control.last_jump]);
        let found = addresses.filter_map(|address| program.function_at(address).zip(program.site_at(address))).next();
        let Some((function, here)) = found else { return Vec::new() };
        let first = program.site_at(function.start).unwrap_or(0).max(here.saturating_sub(MAX_INSTRUCTIONS / 2));
        let sites = program.contents.sites.iter().enumerate().skip(first).take(MAX_INSTRUCTIONS);
        let own = sites.take_while(|(_, site)| u64::from(site.address) < function.end);
        own.map(|(index, site)| (site.address, program.text_of(index), self.spot(site.place), counts[index])).collect()
    }

    /// Every line that has code.
    fn line_counts(&self, counts: &[u64]) -> Vec<(&str, u32, u64)> {
        let mut lines: Vec<(Place, u64)> =
            self.program.contents.sites.iter().map(|site| site.place).zip(counts.iter().copied()).collect();
        lines.order_by_pair(|line| (line.0.file, line.0.line));
        let total = |same: &[(Place, u64)]| {
            let Spot { file, line, .. } = self.spot(same[0].0);
            (file, line, same.iter().map(|site| site.1).sum())
        };
        lines.chunk_by(|a, b| (a.0.file, a.0.line) == (b.0.file, b.0.line)).map(total).collect()
    }
}
