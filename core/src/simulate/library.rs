//! Calls between the program and the C library, which is outside: it gets a [`Request`] and gives an [`Answer`].

use super::execute::Cells;
use super::faults::Fault;
use super::loader::{RESUME, import_at};
use super::machine::{End, Event, Machine, State};
use super::memory::{Memory, WRITE};
use super::program::{Calling, Carried, Program};
use crate::machine::Location;
use crate::machine::semantics::CLOCK;
use crate::prelude::*;

pub struct Request {
    /// Which of the interface's functions is called. `None` if a function that the library called has returned.
    pub function: Option<usize>,
    /// How many of the library's functions wait for the program, around this one.
    pub depth: usize,
    /// The result, or the named arguments. For a variadic function there follow the address of its further stack
    /// arguments, and the registers that may hold others.
    pub values: Vec<u128>,
}

pub struct Answer {
    pub writes: Vec<(u64, Vec<u8>)>,
    pub reply: Reply,
    /// Whatever the library wants to be told again when the machine comes back to this moment.
    pub marks: [u32; 3],
}

#[derive(Clone)]
pub enum Reply {
    Return(u128),
    /// The library goes on when the program's function at this address has returned.
    Call(u64, Vec<u128>),
    Exit(u8),
    Fail {
        id: &'static str,
        text: String,
    },
}

impl Answer {
    pub(super) fn bytes(&self) -> u64 {
        let written: usize = self.writes.iter().map(|write| size_of_val(write) + write.1.len()).sum();
        (size_of::<Self>() + written) as u64
    }
}

/// One of the library's functions, while a function that it called runs.
#[derive(Clone, Copy)]
pub struct Suspended {
    address: u64,
    pub stack_pointer: u64,
    link: u64,
    callee: u64,
}

/// A machine at the start of a function, or at its end.
pub(super) struct Boundary<'m> {
    pub program: &'m Program,
    pub cells: &'m mut Cells,
    pub memory: &'m mut Memory,
    pub state: &'m mut State,
}

impl Boundary<'_> {
    pub fn stack_pointer(&mut self) -> &mut u64 {
        &mut self.cells[self.program.processor.cell(self.program.registers.stack_pointer)]
    }

    fn pushed_bytes(&self) -> u32 {
        self.program.registers.return_address_bytes.into()
    }

    /// Where the stack arguments start.
    fn base(&mut self) -> u64 {
        u64::from(self.pushed_bytes()).wrapping_add(*self.stack_pointer())
    }

    pub fn load(&self, address: u64, bytes: u32) -> Result<u128, Fault> {
        let read = self.memory.read(address, bytes.into()).ok_or(Fault::Read(address))?;
        Ok(read.iter().rfold(0, |number, &byte| number << 8 | u128::from(byte)))
    }

    pub fn store(&mut self, address: u64, bytes: u32, value: u128) -> Result<(), Fault> {
        self.memory.write(address, &value.to_le_bytes()[..bytes.min(16) as usize]).ok_or(Fault::Write(address))
    }

    pub fn return_address(&mut self) -> Result<u64, Fault> {
        let top = *self.stack_pointer();
        match self.pushed_bytes() {
            0 => Ok(self.cells[self.program.processor.cell(self.program.registers.return_address)]),
            bytes => Ok(self.load(top, bytes)? as u64),
        }
    }

    pub fn set_return_address(&mut self, address: u64) -> Result<(), Fault> {
        let top = *self.stack_pointer();
        match self.pushed_bytes() {
            0 => self.cells[self.program.processor.cell(self.program.registers.return_address)] = address,
            bytes => self.store(top, bytes, address.into())?,
        }
        Ok(())
    }

    pub fn get(&mut self, carried: &Carried) -> Result<u128, Fault> {
        let mut value = 0u128;
        for &(location, bytes) in carried.pieces.iter().rev() {
            value = value.unbounded_shl(8 * bytes) | self.get_piece(location, bytes)?;
        }
        Ok(value & mask(carried.ty.bits()))
    }

    fn get_piece(&mut self, location: Location, bytes: u32) -> Result<u128, Fault> {
        let processor = self.program.processor;
        let piece = match location {
            Location::Reg(register) => self.cells.pair(processor.cell(register)),
            Location::Upper(register) => (self.cells[processor.cell(register)] >> 32).into(),
            Location::Words(low, high) => {
                self.get_piece(high.into(), 4)? << 32 | self.get_piece(Location::Reg(low), 4)?
            }
            _ => self.address_of(location)?.map_or(Ok(0), |address| self.load(address, bytes))?,
        };
        Ok(piece & mask(8 * bytes))
    }

    /// That of a piece which is in memory.
    fn address_of(&mut self, location: Location) -> Result<Option<u64>, Fault> {
        Ok(match location {
            Location::Stack(offset) => Some(self.base().wrapping_add(offset)),
            Location::Copied(offset, place) => {
                let copy = self.get_piece(place.into(), self.program.word_bytes())? as u64;
                Some(copy.wrapping_add(offset.into()))
            }
            _ => None,
        })
    }

    pub fn put(&mut self, carried: &Carried, value: u128) -> Result<(), Fault> {
        let is_extended = self.program.abi.stored_as(carried.ty) != carried.ty;
        let mut value = if is_extended { i128::from(value as i32).cast_unsigned() } else { value };
        for &(location, bytes) in &carried.pieces {
            self.put_piece(location, if is_extended { 8 } else { bytes }, value)?;
            value = value.unbounded_shr(8 * bytes);
        }
        Ok(())
    }

    fn put_piece(&mut self, location: Location, bytes: u32, value: u128) -> Result<(), Fault> {
        let processor = self.program.processor;
        let piece = value & mask(8 * bytes);
        match (location, processor.result_stack) {
            (Location::Reg(register), _) if bytes > 8 => self.cells.set_pair(processor.cell(register), piece),
            (Location::Reg(register), _) => self.cells[processor.cell(register)] = piece as u64,
            (Location::Upper(register), _) => self.cells[processor.cell(register)] |= (piece as u64) << 32,
            (Location::Pushed(..), Some(top)) => self.cells.set_pair(top, piece),
            (Location::Words(low, high), _) => {
                self.put_piece(Location::Reg(low), 4, piece)?;
                self.put_piece(high.into(), 4, piece >> 32)?;
            }
            _ => self.address_of(location)?.map_or(Ok(()), |address| self.store(address, bytes, piece))?,
        }
        Ok(())
    }

    pub fn arguments(&mut self, calling: &Calling) -> Result<Vec<u128>, Fault> {
        let mut values = Vec::new();
        for param in &calling.params {
            values.push(self.get(param)?);
        }
        if let Some(unnamed) = &calling.unnamed {
            values.push(self.base().wrapping_add(calling.stack_bytes).into());
            values.extend(unnamed.iter().map(|&register| self.cells.pair(self.program.processor.cell(register))));
        }
        Ok(values)
    }

    /// Several results lie side by side in `value`.
    pub fn give_back(&mut self, results: &[Carried], mut value: u128) -> Result<(), Fault> {
        let target = self.return_address()?;
        for result in results {
            self.put(result, value)?;
            value = value.unbounded_shr(result.ty.bits());
        }
        let base = self.base();
        *self.stack_pointer() = base;
        self.state.control.leave(base);
        self.state.control.pc = target;
        Ok(())
    }

    fn call(&mut self, calling: &Calling, callee: u64, arguments: &[u128]) -> Result<(), Fault> {
        let stack_pointer = *self.stack_pointer();
        let link = self.return_address()?;
        let align = self.program.abi.info().stack_align.bytes();
        let base = stack_pointer.wrapping_sub(calling.stack_bytes + 1) / align * align;
        *self.stack_pointer() = base.wrapping_sub(self.pushed_bytes().into());
        self.set_return_address(RESUME)?;
        for (param, &argument) in calling.params.iter().zip(arguments) {
            self.put(param, argument)?;
        }
        let control = &mut self.state.control;
        self.state.suspended.push(Suspended { address: control.pc, stack_pointer, link, callee });
        control.enter(base, RESUME);
        control.pc = callee;
        Ok(())
    }
}

pub fn mask(bits: u32) -> u128 {
    !u128::MAX.unbounded_shl(bits)
}

/// How the library calls the function at an address.
fn calling_of<'p>(program: &'p Program, addresses: &[u64], callee: u64) -> &'p Calling {
    match &program.entry {
        Some((symbol, calling)) if addresses[symbol.index()] == callee => calling,
        _ => &program.callback,
    }
}

impl Machine {
    pub(super) fn boundary(&mut self) -> Boundary<'_> {
        Boundary { program: &self.program, cells: &mut self.cells, memory: &mut self.memory, state: &mut self.state }
    }

    /// Goes back into the library's function whose callee has just returned.
    pub(super) fn resume(&mut self) -> Result<(), Fault> {
        let Suspended { address, stack_pointer, link, callee } = self.state.suspended.pop().ok_or(Fault::NoCode)?;
        self.state.control.pc = address;
        self.state.is_resuming = true;
        self.state.last_callee = callee;
        self.cells[self.stack_pointer] = stack_pointer;
        if self.program.registers.return_address_bytes == 0 {
            self.boundary().set_return_address(link)?;
        }
        Ok(())
    }

    /// What [`Event::Library`] asks. An argument that cannot be read is left out, and the return will fault.
    pub fn request(&mut self) -> Request {
        let depth = self.state.suspended.len();
        let function = import_at(&self.program, self.pc()).filter(|_| !self.state.is_resuming);
        let Self { program, cells, memory, state, layout, .. } = self;
        let returned = calling_of(program, &layout.addresses, state.last_callee);
        let mut boundary = Boundary { program, cells, memory, state };
        let values = match function {
            Some(index) => boundary.arguments(&program.imports[index].calling).unwrap_or_default(),
            None => returned.results.iter().filter_map(|result| boundary.get(result).ok()).collect(),
        };
        Request { function, depth, values }
    }

    /// It takes effect when the machine is next run.
    pub fn answer(&mut self, answer: Answer) {
        self.history.log(answer);
    }

    pub(super) fn replay_answer(&mut self) -> Result<Option<Event>, Fault> {
        let Self { program, cells, memory, state, history, layout, .. } = self;
        let Some(answer) = history.answer(state.answers_used) else { return Ok(Some(Event::Library)) };
        state.answers_used += 1;
        state.marks = answer.marks;
        for (address, bytes) in &answer.writes {
            let refused = memory.first_without(*address, bytes.len() as u64, WRITE);
            refused.map_or(Ok(()), |address| Err(Fault::Write(address)))?;
            memory.write(*address, bytes);
        }
        let steps = u64::from(!core::mem::take(&mut state.is_resuming));
        let import = import_at(program, state.control.pc);
        let mut boundary = Boundary { program, cells, memory, state };
        match &answer.reply {
            Reply::Return(value) => {
                boundary.give_back(&program.imports[import.ok_or(Fault::NoCode)?].calling.results, *value)?;
            }
            Reply::Call(callee, arguments) => {
                boundary.call(calling_of(program, &layout.addresses, *callee), *callee, arguments)?;
            }
            Reply::Exit(code) => state.end = Some(End::Exit(*code)),
            Reply::Fail { id, text } => {
                let (id, text) = (*id, text.clone());
                self.state.end = Some(End::Fault(self.blame(id, text, Vec::new())));
                return Ok(None);
            }
        }
        self.cells[CLOCK] += steps;
        Ok(None)
    }
}
