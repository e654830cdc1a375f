//! Reads one operand, in either syntax.

use super::super::encode::{FS, GS, SYMBOL_MODES};
use super::super::registers::{HIGH_BYTES, NAMES, RIP, RSP, STACK_BYTES, r};
use crate::machine::assembler::{Assembler, Cursor, Value};
use crate::mir::{Address, Base, PReg};
use crate::prelude::*;

const SIZES: [(&str, u32); 8] = [
    ("byte", 1),
    ("word", 2),
    ("dword", 4),
    ("qword", 8),
    ("tbyte", 10),
    ("xword", 10),
    ("xmmword", 16),
    ("ymmword", 32),
];

#[derive(Clone, Copy)]
pub struct Register {
    pub register: PReg,
    pub bytes: u32,
    /// Whether it is the second byte of its register.
    pub is_high: bool,
}

#[derive(Clone, Copy)]
pub struct Memory {
    pub address: Address,
    /// The size that Intel's syntax states.
    pub bytes: Option<u32>,
    /// Whether its registers have 32 bits.
    pub is_narrow: bool,
}

#[derive(Clone, Copy)]
pub enum Written {
    Register(Register),
    Memory(Memory),
    Number(i64),
    /// Where a jump or a call goes.
    Target(Value),
}

/// By its name in lower case.
pub fn register(name: &str) -> Option<Register> {
    let high = HIGH_BYTES.iter().position(|&own| own == name);
    let high = high.map(|number| Register { register: r(number as u8), bytes: 1, is_high: true });
    let in_row = |(row, names): (u32, &[&str; 16])| {
        let number = names.iter().position(|&own| own == name)? as u8;
        Some(Register { register: PReg::new(u8::from(row >= 4), number), bytes: 1 << row, is_high: false })
    };
    let counter = (name == "rip").then_some(Register { register: RIP, bytes: 8, is_high: false });
    high.or(counter).or_else(|| (0..).zip(&NAMES).find_map(in_row))
}

/// The parts of an address, as they are met.
#[derive(Default)]
struct Parts {
    mode: u8,
    base: Option<Register>,
    index: Option<(Register, i64)>,
}

impl Parts {
    fn add(&mut self, register: Register, scale: Option<i64>) -> Option<()> {
        match scale {
            None if self.base.is_none() => self.base = Some(register),
            _ => need(self.index.replace((register, scale.unwrap_or(1))).is_none())?,
        }
        Some(())
    }

    fn finish(self, assembler: &Assembler, offset: Value, bytes: Option<u32>) -> Option<Written> {
        let registers = || self.base.into_iter().chain(self.index.map(|index| index.0));
        let is_narrow = registers().any(|own| own.bytes == 4);
        need(registers().all(|own| own.register.class() == 0 && own.bytes == if is_narrow { 4 } else { 8 }))?;
        let is_relative = self.base.is_some_and(|base| base.register == RIP);
        need(!is_relative || self.index.is_none() && self.mode == 0)?;
        if is_relative && assembler.as_number(offset).is_none() {
            let (symbol, number) = offset.address()?;
            let mode = SYMBOL_MODES.iter().position(|row| row.0 == offset.referent)? as u8;
            let address = Address::new(Base::Symbol(symbol), number).with_mode(mode);
            return Some(Written::Memory(Memory { address, bytes, is_narrow }));
        }
        let base = self.base.map_or(Base::None, |base| Base::Reg(base.register.reg()));
        let mut address = Address::new(base, assembler.as_number(offset)?.try_into().ok()?).with_mode(self.mode);
        if let Some((index, scale)) = self.index {
            need(matches!(scale, 1 | 2 | 4 | 8) && ![RSP, RIP].contains(&index.register))?;
            address = address.with_index(index.register.reg(), scale.ilog2() as u8);
        }
        Some(Written::Memory(Memory { address, bytes, is_narrow }))
    }
}

struct Reader<'r, 'c> {
    assembler: &'r mut Assembler<'c>,
    is_intel: bool,
}

impl Reader<'_, '_> {
    fn register(&mut self, cursor: &mut Cursor) -> Option<Register> {
        let mut after = *cursor;
        need(after.eat("%") || self.is_intel)?;
        let name = after.word().to_ascii_lowercase();
        let found = if name == "st" {
            let depth = if after.eat("(") { self.assembler.number(&mut after).filter(|_| after.eat(")"))? } else { 0 };
            need((0..8).contains(&depth))?;
            Register { register: r(depth as u8), bytes: STACK_BYTES, is_high: false }
        } else {
            register(&name)?
        };
        *cursor = after;
        Some(found)
    }

    fn segment(&self, cursor: &mut Cursor) -> u8 {
        let is_next = |(name, _): &(&str, u8)| {
            let mut after = *cursor;
            let is_there = (after.eat("%") || self.is_intel) && after.eat_word(name) && after.eat(":");
            is_there.then(|| *cursor = after).is_some()
        };
        [("fs", FS), ("gs", GS)].into_iter().find(is_next).map_or(0, |row| row.1)
    }

    fn whole(&mut self, text: &str) -> Option<Value> {
        let mut cursor = Cursor(text);
        if cursor.is_done() {
            Some(Value::of(0))
        } else {
            self.assembler.expression(&mut cursor).filter(|_| cursor.is_done())
        }
    }

    /// `offset(base, index, scale)`
    fn att(&mut self, mut cursor: Cursor, is_branch: bool) -> Option<Written> {
        if cursor.eat("$") {
            return self.assembler.number(&mut cursor).filter(|_| cursor.is_done()).map(Written::Number);
        }
        let mut parts = Parts { mode: self.segment(&mut cursor), ..Parts::default() };
        let is_list = |(_, inside): &(&str, &str)| inside.trim_ascii_start().starts_with(['%', ',']);
        let Some((offset, inside)) = cursor.0.rsplit_once('(').filter(is_list) else {
            let value = self.whole(cursor.0)?;
            return if is_branch { Some(Written::Target(value)) } else { parts.finish(self.assembler, value, None) };
        };
        let mut inside = Cursor(inside);
        parts.base = self.register(&mut inside);
        if inside.eat(",") {
            let index = self.register(&mut inside)?;
            parts.index = Some((index, if inside.eat(",") { self.assembler.number(&mut inside)? } else { 1 }));
        }
        need(inside.eat(")") && inside.is_done())?;
        let offset = self.whole(offset)?;
        parts.finish(self.assembler, offset, None)
    }

    /// A register, with any scale on either side of it.
    fn scaled(&mut self, term: &str) -> Option<(Register, Option<i64>)> {
        let (left, right) = term.split_once('*').map_or((term, None), |(left, right)| (left, Some(right)));
        [(Some(left), right), (right, Some(left))].into_iter().find_map(|(name, scale)| {
            let mut name = Cursor(name?);
            let register = self.register(&mut name).filter(|_| name.is_done())?;
            let Some(scale) = scale else { return Some((register, None)) };
            let scale = self.whole(scale)?;
            Some((register, Some(self.assembler.as_number(scale)?)))
        })
    }

    /// `size ptr [base + scale*index + offset]`
    fn intel(&mut self, mut cursor: Cursor, is_branch: bool) -> Option<Written> {
        let bytes = SIZES.iter().find(|row| cursor.eat_word(row.0)).map(|row| row.1);
        need(bytes.is_none() || cursor.eat_word("ptr"))?;
        let mut parts = Parts { mode: self.segment(&mut cursor), ..Parts::default() };
        if !cursor.0.contains('[') && bytes.is_none() && parts.mode == 0 {
            let value = self.whole(cursor.0)?;
            return if is_branch {
                Some(Written::Target(value))
            } else {
                self.assembler.as_number(value).map(Written::Number)
            };
        }
        let mut offset = "0".to_owned();
        let text = cursor.0.replace('-', "+-");
        for term in text.split(['[', ']', '+']).filter(|term| !term.trim_ascii().is_empty()) {
            match self.scaled(term) {
                Some((register, scale)) => parts.add(register, scale)?,
                None => offset.extend(["+", term]),
            }
        }
        let offset = self.whole(&offset)?;
        parts.finish(self.assembler, offset, bytes)
    }
}

pub fn read(assembler: &mut Assembler, text: &str, is_branch: bool) -> Option<Written> {
    let mut reader = Reader { is_intel: assembler.mode.is_intel, assembler };
    let mut cursor = Cursor(text);
    let is_branch = is_branch && !cursor.eat("*");
    let mut after = cursor;
    if let Some(register) = reader.register(&mut after).filter(|own| after.is_done() && own.register != RIP) {
        return Some(Written::Register(register));
    }
    if reader.is_intel { reader.intel(cursor, is_branch) } else { reader.att(cursor, is_branch) }
}
