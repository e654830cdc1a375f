//! Decodes each instruction once, and runs its operations. This is the only hot code.

use super::faults::Fault;
use super::floats;
use super::memory::Memory;
use crate::machine::semantics::flags::{self, CARRY, OVERFLOW};
use crate::machine::semantics::{
    Action, CELL_COUNT, CLOCK, Cell, Decoded, Describer, Division, Inputs, Meaning, Operation, Processor,
};
use crate::prelude::*;
use core::cell::RefCell;

/// No instruction set here has a longer instruction.
const MAX_LENGTH: u64 = 15;

#[derive(Clone)]
pub struct Cells(pub Box<[u64; CELL_COUNT]>);

impl Default for Cells {
    fn default() -> Self {
        Self(Box::new([0; CELL_COUNT]))
    }
}

impl core::ops::Index<Cell> for Cells {
    type Output = u64;

    #[inline(always)]
    fn index(&self, cell: Cell) -> &u64 {
        &self.0[usize::from(cell) % CELL_COUNT]
    }
}

impl core::ops::IndexMut<Cell> for Cells {
    #[inline(always)]
    fn index_mut(&mut self, cell: Cell) -> &mut u64 {
        &mut self.0[usize::from(cell) % CELL_COUNT]
    }
}

impl Cells {
    /// A cell and the next.
    pub fn pair(&self, cell: Cell) -> u128 {
        u128::from(self[cell + 1]) << 64 | u128::from(self[cell])
    }

    pub fn set_pair(&mut self, cell: Cell, value: u128) {
        self[cell] = value as u64;
        self[cell + 1] = (value >> 64) as u64;
    }
}

/// A call that has not returned. These are kept apart from the stack, which a program can overwrite.
#[derive(Clone, Copy)]
pub struct Call {
    /// The stack pointer before the call.
    pub base: u64,
    /// Where the calling instruction is, and where the call should come back to.
    pub site: u64,
    pub return_address: u64,
}

/// Where control is, and how it came there.
#[derive(Clone, Default)]
pub struct Control {
    pub pc: u64,
    pub calls: Vec<Call>,
    /// The address of the last instruction that jumped.
    pub last_jump: u64,
}

impl Control {
    #[inline(never)]
    pub fn enter(&mut self, base: u64, return_address: u64) {
        self.unwind(base);
        self.calls.push(Call { base, site: self.pc, return_address });
        self.last_jump = self.pc;
    }

    #[inline(never)]
    pub fn leave(&mut self, stack_pointer: u64) {
        self.calls.pop();
        self.unwind(stack_pointer);
        self.last_jump = self.pc;
    }

    /// Forgets the calls that a `longjmp` has left.
    fn unwind(&mut self, stack_pointer: u64) {
        while self.calls.last().is_some_and(|call| call.base <= stack_pointer) {
            self.calls.pop();
        }
    }
}

/// The instruction at an address, and what it does.
pub fn describe(processor: &Processor, memory: &Memory, address: u64) -> Option<(Decoded, Meaning)> {
    let bytes = (1..=MAX_LENGTH).rev().find_map(|length| memory.read(address, length))?;
    let meaning = RefCell::default();
    let decoded = (processor.decode)(bytes, Describer::new(&meaning, address))?;
    Some((decoded, meaning.into_inner()))
}

#[inline(always)]
fn holds(table: u32, of: u64) -> bool {
    table.wrapping_shr(of as u32) & 1 != 0
}

/// Returns the address of the instruction to run next, which is `next` unless one of them jumps.
#[inline(always)]
fn perform(
    operations: &[Operation],
    cells: &mut Cells,
    memory: &mut Memory,
    control: &mut Control,
    mut next: u64,
) -> Result<u64, Fault> {
    for operation in operations {
        let a = cells[operation.a];
        let b = cells[operation.b].wrapping_add(operation.plus);
        let bits = u32::from(operation.bits);
        // Shifting left by this puts a number's top bit at the top of a word.
        let spare = bits.wrapping_neg() % 64;
        let mask = u64::MAX >> spare;
        let result = match operation.action {
            Action::Move => b,
            Action::Add => a.wrapping_add(b),
            Action::Subtract => a.wrapping_sub(b),
            Action::Multiply => a.wrapping_mul(b),
            Action::Divide(division) => divide(division, &inputs(operation, cells))?,
            Action::And => a & b,
            Action::Or => a | b,
            Action::Xor => a ^ b,
            Action::ShiftLeft | Action::ShiftRight if b >= 64 => 0,
            Action::ShiftLeft => a << b,
            Action::ShiftRight => (a & mask) >> b,
            Action::ShiftRightSigned => (((a << spare) as i64 >> spare) >> if b < 64 { b } else { 63 }) as u64,
            Action::RotateLeft => rotate_right(a & mask, b.wrapping_neg(), bits),
            Action::RotateRight => rotate_right(a & mask, b, bits),
            Action::SignExtend(from) => ((b << (64 - from)) as i64 >> (64 - from)) as u64,
            Action::Insert(position) => {
                cells[operation.result] = a & !(mask << position) | (b & mask) << position;
                continue;
            }
            Action::Equal => u64::from((a ^ b) & mask == 0),
            Action::Compare => (inputs(operation, cells).difference().signum() + 1) as u64,
            Action::Select(table) => core::hint::select_unpredictable(holds(table, cells[operation.c]), a, b),
            Action::Holds(table) => u64::from(holds(table, cells[operation.c])),
            Action::FlagsOfSum => flags_of_sum(a & mask, b & mask, cells[operation.c], bits),
            Action::FlagsOfDifference { inverts_carry } => {
                flags_of_sum(a & mask, !b & mask, cells[operation.c] ^ 1, bits) ^ flags::when(!inverts_carry, CARRY)
            }
            Action::FlagsOfResult => flags::of_result(a, bits),
            Action::Formula(formula) => formula(&inputs(operation, cells)),
            Action::Float { .. } => {
                floats::perform(operation, cells);
                continue;
            }
            Action::LoadIf(table) | Action::StoreIf(table) if !holds(table, cells[operation.c]) => 0,
            Action::Load | Action::LoadIf(_) => match memory.load(b, bits) {
                Some(value) => value,
                None => return Err(Fault::Read(b)),
            },
            Action::Store | Action::StoreIf(_) => match memory.store(b, bits, a) {
                Some(()) => continue,
                None => return Err(Fault::Write(b)),
            },
            Action::Require(table) if !holds(table, cells[operation.c]) => break,
            Action::Trap(trap, table) if holds(table, cells[operation.c]) => return Err(Fault::Trap(trap)),
            Action::Jump(table) if holds(table, cells[operation.c]) => {
                control.last_jump = control.pc;
                next = b;
                continue;
            }
            Action::Require(_) | Action::Trap(..) | Action::Jump(_) => continue,
            Action::Call => {
                control.enter(a, next);
                next = b;
                continue;
            }
            Action::Return => {
                control.leave(a);
                next = b;
                continue;
            }
        };
        cells[operation.result] = result & mask;
    }
    Ok(next)
}

/// [`perform`], for all but the hot loop.
#[inline(never)]
pub fn perform_once(
    operations: &[Operation],
    cells: &mut Cells,
    memory: &mut Memory,
    control: &mut Control,
    next: u64,
) -> Result<u64, Fault> {
    perform(operations, cells, memory, control, next)
}

/// Fills the temporary cells as an instruction would, and changes nothing else. False if its condition fails.
pub fn preview(meaning: &Meaning, cells: &mut Cells, memory: &mut Memory) -> Result<bool, Fault> {
    for operation in &meaning.operations {
        match operation.action {
            Action::Require(table) if !holds(table, cells[operation.c]) => return Ok(false),
            Action::Store | Action::StoreIf(_) | Action::Call | Action::Return => {}
            _ => _ = perform_once(&[*operation], cells, memory, &mut Control::default(), 0)?,
        }
    }
    Ok(true)
}

#[inline(always)]
fn inputs(operation: &Operation, cells: &Cells) -> Inputs {
    let bits = u32::from(operation.bits);
    let mask = u64::MAX >> (64 - bits);
    Inputs {
        a: cells[operation.a] & mask,
        b: cells[operation.b].wrapping_add(operation.plus) & mask,
        c: cells[operation.c] & mask,
        bits,
        is_signed: operation.is_signed,
    }
}

#[inline(always)]
fn rotate_right(number: u64, count: u64, bits: u32) -> u64 {
    let count = count as u32 & (bits - 1);
    number >> count | number.wrapping_shl(bits - count)
}

/// Subtracting is adding the complement and one.
#[inline(always)]
fn flags_of_sum(a: u64, b: u64, carry: u64, bits: u32) -> u64 {
    let sum = a.wrapping_add(b).wrapping_add(carry);
    let carries = a & b | (a | b) & !sum;
    let overflows = (a ^ sum) & (b ^ sum);
    flags::of_result(sum, bits) | ((carries >> (bits - 1) & 1) * CARRY) | ((overflows >> (bits - 1) & 1) * OVERFLOW)
}

#[inline(never)]
fn divide(division: Division, x: &Inputs) -> Result<u64, Fault> {
    let (low, divisor) = x.numbers();
    if divisor == 0 {
        return Err(Fault::DivisionByZero);
    }
    let high = if x.is_signed { x.signed(x.c) } else { x.c.into() };
    let dividend = if matches!(division, Division::Quotient | Division::Remainder) {
        low
    } else {
        high << x.bits | i128::from(x.a)
    };
    let quotient = match (i64::try_from(dividend), i64::try_from(divisor)) {
        (Ok(dividend @ 0..), Ok(divisor)) => (dividend / divisor).into(),
        _ if x.is_signed => dividend.wrapping_div(divisor),
        _ => (dividend.cast_unsigned() / divisor.cast_unsigned()).cast_signed(),
    };
    let limit = 1 << (x.bits - u32::from(x.is_signed));
    match division {
        Division::Quotient => Ok(quotient as u64),
        Division::Remainder => Ok(x.a.wrapping_sub((quotient as u64).wrapping_mul(divisor as u64))),
        _ if quotient >= limit || quotient < if x.is_signed { -limit } else { 0 } => Err(Fault::DivisionOverflow),
        Division::LongQuotient => Ok(quotient as u64),
        Division::LongRemainder => Ok(x.a.wrapping_sub((quotient as u64).wrapping_mul(divisor as u64))),
    }
}

struct Instruction {
    operations: Box<[Operation]>,
    length: u8,
    is_breakpoint: bool,
}

/// The program's instructions, as far as they have been reached.
#[derive(Default)]
pub struct Code {
    start: u64,
    /// For each byte, the index of the instruction that starts there, or one that is past the end.
    indices: Vec<u32>,
    instructions: Vec<Instruction>,
    /// Where each instruction is.
    pub addresses: Vec<u64>,
    breakpoints: HashSet<u64>,
}

/// Why [`Code::run`] came back.
pub enum Pause {
    Arrived,
    Breakpoint,
    /// The next instruction is not one of those that have been decoded.
    Unknown,
    Fault(Fault),
}

impl Code {
    pub fn new(start: u64, length: usize) -> Self {
        Self { start, indices: vec![u32::MAX; length], ..Self::default() }
    }

    pub fn contains(&self, address: u64) -> bool {
        address.wrapping_sub(self.start) < self.indices.len() as u64
    }

    /// Whether `address` is `start`, or follows on from it by whole instructions that have been reached.
    pub fn leads_to(&self, mut start: u64, address: u64) -> bool {
        while start < address
            && let Some(own) = self.instructions.get(self.indices[(start - self.start) as usize] as usize)
        {
            start += u64::from(own.length);
        }
        start == address
    }

    pub fn add(&mut self, address: u64, decoded: Decoded, meaning: Meaning) {
        self.indices[(address - self.start) as usize] = self.instructions.len() as u32;
        let is_breakpoint = self.is_breakpoint(address);
        self.instructions.push(Instruction {
            operations: meaning.pack().into(),
            length: decoded.length,
            is_breakpoint,
        });
        self.addresses.push(address);
    }

    pub fn is_breakpoint(&self, address: u64) -> bool {
        self.breakpoints.contains(&address)
    }

    pub fn set_breakpoints(&mut self, addresses: HashSet<u64>) {
        if addresses == self.breakpoints {
            return;
        }
        for (instruction, address) in self.instructions.iter_mut().zip(&self.addresses) {
            instruction.is_breakpoint = addresses.contains(address);
        }
        self.breakpoints = addresses;
    }

    /// Runs until the clock reads `until`. Breakpoints count once it is past `heeds_after`. Each instruction that runs
    /// adds to its entry of `counts`.
    #[inline(never)]
    pub fn run(&self, state: Running, until: u64, heeds_after: u64) -> Pause {
        let Running { cells, memory, control, counts } = state;
        counts.resize(self.instructions.len(), 0);
        let instructions = &self.instructions[..];
        let counts = &mut counts[..instructions.len()];
        let indices = &self.indices[..];
        let start = self.start;
        let mut pc = control.pc;
        let mut clock = cells[CLOCK];
        while clock < until {
            let offset = pc.wrapping_sub(start);
            let index = if offset < indices.len() as u64 { indices[offset as usize] as usize } else { usize::MAX };
            if index >= instructions.len() {
                return Pause::Unknown;
            }
            let instruction = &instructions[index];
            if instruction.is_breakpoint && clock > heeds_after {
                return Pause::Breakpoint;
            }
            pc = match perform(&instruction.operations, cells, memory, control, pc + u64::from(instruction.length)) {
                Ok(next) => next,
                Err(fault) => return Pause::Fault(fault),
            };
            control.pc = pc;
            counts[index] += 1;
            clock += 1;
            cells[CLOCK] = clock;
        }
        Pause::Arrived
    }
}

/// What running changes.
pub struct Running<'a> {
    pub cells: &'a mut Cells,
    pub memory: &'a mut Memory,
    pub control: &'a mut Control,
    pub counts: &'a mut Vec<u64>,
}
