//! The frames on the stack, what their parts are for, and what the thing at an address is called.

use super::execute::{self, Call, Cells};
use super::loader::{RESUME, import_at};
use super::machine::Machine;
use super::memory::{STACK_BOTTOM, TOP};
use super::program::{Area, Function, Variable};
use crate::machine::semantics::Action;
use crate::prelude::*;

/// No prologue takes longer to save its registers.
const MAX_PROLOGUE: usize = 48;

#[derive(Clone, Copy)]
pub struct Frame {
    /// Where it is: at its next instruction or, unless it is the innermost, at the call that it waits for.
    pub address: u64,
    pub call: Call,
    /// Its lowest address.
    pub bottom: u64,
}

/// What holds the byte at some address.
pub struct Holder {
    pub kind: &'static str,
    pub variable: Variable,
    pub start: u64,
    /// For a part of a frame: its function, unless that is the one that is running.
    pub owner: Option<String>,
}

impl Machine {
    /// Innermost first.
    pub(super) fn frames(&self) -> impl Iterator<Item = Frame> {
        let mut address = self.pc();
        let mut bottom = self.cells[self.stack_pointer];
        self.state.control.calls.iter().rev().map(move |&call| {
            let frame = Frame { address, call, bottom };
            address = call.site;
            bottom = call.base;
            frame
        })
    }

    /// Empty outside the program and the library.
    pub(super) fn function_name(&self, address: u64) -> &str {
        let own = self.program.function_at(address).map(|function| &*function.name);
        let imported = import_at(&self.program, address).map(|index| &*self.program.interface.functions[index].name);
        own.or(imported).unwrap_or_default()
    }

    /// Where a prologue has saved registers by the time that it comes to `until`. This is found by running it on
    /// registers that each hold a mark of their own.
    fn saves(&mut self, function_start: u64, until: u64) -> Vec<Area> {
        const MARK: u64 = 0xA5A5_0000;
        const BASE: u64 = TOP - 0x1000;
        let program = &self.program;
        let pushed = u64::from(program.registers.return_address_bytes);
        let link = (pushed == 0).then_some(program.registers.return_address);
        let kept: Vec<_> = link.into_iter().chain(program.abi.info().callee_saved.iter()).collect();
        let mut cells = Cells::default();
        (MARK..).zip(&kept).for_each(|(mark, &register)| cells[program.processor.cell(register)] = mark);
        cells[self.stack_pointer] = BASE - pushed;
        let mut areas = Vec::new();
        let mut address = function_start;
        for _ in 0..MAX_PROLOGUE {
            let next = execute::describe(program.processor, &self.memory, address).filter(|_| address < until);
            let Some((decoded, meaning)) = next else { break };
            address += u64::from(decoded.length);
            let has = |test: fn(Action) -> bool| meaning.operations.iter().any(|operation| test(operation.action));
            let is_plain = !has(|action| matches!(action, Action::Load | Action::Jump(_) | Action::Return));
            if has(|action| matches!(action, Action::Call)) {
                break;
            }
            if !is_plain || execute::preview(&meaning, &mut cells, &mut self.memory) != Ok(true) {
                // The test for an early exit comes before the prologue.
                if areas.is_empty() { continue } else { break }
            }
            for store in meaning.operations.iter().filter(|operation| operation.is_store()) {
                let Some(&register) = kept.get(cells[store.a].wrapping_sub(MARK).min(MARK) as usize) else { continue };
                let kind = if Some(register) == link { "return-address" } else { "saved" };
                let offset = cells[store.b].wrapping_add(store.plus).wrapping_sub(BASE).cast_signed();
                let variable =
                    Variable::plain(program.isa.register_name(register), u64::from(store.bits / 8), "pointer");
                areas.push(Area { kind, offset, variable });
            }
            let values: Vec<u64> =
                meaning.writes.iter().map(|write| cells[write.value.cell].wrapping_add(write.value.plus)).collect();
            meaning.writes.iter().zip(values).for_each(|(write, value)| cells[write.cell] = value);
        }
        areas
    }

    /// The parts that a frame has by now, from the top down. With `is_ahead`, also those that it is about to get.
    pub(super) fn areas(&mut self, frame: Frame, is_ahead: bool) -> Vec<Holder> {
        let start = self.program.function_at(frame.address).map(|function| function.start);
        let mut areas = start.map(|start| self.saves(start, frame.address + u64::from(is_ahead))).unwrap_or_default();
        let pushed = self.program.registers.return_address_bytes;
        if pushed > 0 {
            let variable = Variable::plain("", pushed.into(), "pointer");
            areas.push(Area { kind: "return-address", offset: -i64::from(pushed), variable });
        }
        let own = self.program.function_at(frame.address).map_or(&[][..], |function: &Function| &function.areas);
        let holder = |area: &Area| Holder {
            kind: area.kind,
            variable: area.variable.clone(),
            start: frame.call.base.wrapping_add_signed(area.offset),
            owner: None,
        };
        let mut holders: Vec<Holder> = areas.iter().chain(own).map(holder).collect();
        holders.retain(|holder| is_ahead || holder.start >= frame.bottom);
        holders.order_by(|holder| !holder.start);
        holders
    }

    pub(super) fn holder_of(&mut self, address: u64) -> Option<Holder> {
        let holds = |start: u64, size: u64| address.wrapping_sub(start) < size;
        if !(STACK_BOTTOM..TOP).contains(&address) {
            let mut globals = self.program.contents.globals.iter();
            let (symbol, variable) =
                globals.find(|(symbol, own)| holds(self.layout.addresses[symbol.index()], own.size))?;
            let start = self.layout.addresses[symbol.index()];
            return Some(Holder { kind: "global", variable: variable.clone(), start, owner: None });
        }
        let (depth, frame) = self.frames().enumerate().find(|(_, frame)| address < frame.call.base)?;
        let holder = self.areas(frame, depth == 0).into_iter().find(|own| holds(own.start, own.variable.size))?;
        Some(Holder { owner: (depth > 0).then(|| self.function_name(frame.address).to_owned()), ..holder })
    }

    /// What a sentence calls the code at an address.
    pub(super) fn name_of_code(&self, address: u64) -> String {
        match (self.function_name(address), self.program.place_at(address)) {
            _ if address == RESUME => "the C library".to_owned(),
            ("", _) => format!("{address:#x}, which is not in the program"),
            (name, Some(place)) if self.program.function_at(address).is_some_and(|own| own.start != address) => {
                format!("line {} of `{name}`", place.line)
            }
            (name, _) => format!("`{name}`"),
        }
    }
}
