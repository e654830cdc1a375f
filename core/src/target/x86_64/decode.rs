//! The rows, read backwards: finds the form and the type that the encoder would have written as these bytes.

use super::encode::Chosen;
use super::forms::{Form, Kind, Part};
use super::instructions::{ROWS, Row, Style, X};
use crate::mir::Ty;
use crate::prelude::*;

const OPERAND_SIZE: u8 = 0x66;
// The bits of a REX prefix.
const WIDE: u8 = 8;
const HIGH_REG: u8 = 4;
const HIGH_INDEX: u8 = 2;
const HIGH_BASE: u8 = 1;

#[derive(Clone, Copy)]
pub struct Memory {
    pub base: Option<u8>,
    /// With how far it is shifted.
    pub index: Option<(u8, u8)>,
    pub offset: i64,
    /// Whether the offset counts from the next instruction.
    pub is_relative: bool,
    pub in_segment: bool,
}

#[derive(Clone, Copy)]
pub enum Place {
    General(u8),
    Vector(u8),
    Memory(Memory),
    Immediate(i64),
    /// From the next instruction.
    Distance(i64),
}

pub struct Reading {
    pub opcode: X,
    pub ty: Ty,
    pub is_vex: bool,
    /// In Intel's order, each with its size in bytes.
    pub operands: Vec<(Place, u32)>,
    pub condition: u8,
    pub length: u8,
}

/// What comes before the opcode.
#[derive(Default)]
struct Prefixes {
    has_size: bool,
    /// F0, F2 or F3.
    other: Option<u8>,
    in_segment: bool,
    has_rex: bool,
    /// As REX has them.
    extensions: u8,
    /// VEX's register, and whether it asks for 256 bits.
    vex: Option<(u8, bool)>,
    /// The opcode bytes that VEX stands for.
    escape: &'static [u8],
}

#[derive(Clone, Copy)]
struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn signed(&mut self, count: u32) -> Option<i64> {
        let bytes = self.0.split_off(..count as usize)?;
        let number = bytes.iter().rfold(0, |number, &byte| number << 8 | i64::from(byte));
        Some(if count == 0 { 0 } else { sign_extend(number, 8 * count) })
    }

    fn prefixes(&mut self) -> Option<Prefixes> {
        let mut found = Prefixes::default();
        loop {
            match *self.0.first()? {
                OPERAND_SIZE if !found.has_size => found.has_size = true,
                byte @ (0xF0 | 0xF2 | 0xF3) if found.other.is_none() => found.other = Some(byte),
                0x64 | 0x65 if !found.in_segment => found.in_segment = true,
                0x40..=0x4F => return Some(Prefixes { has_rex: true, extensions: self.byte()? & 15, ..found }),
                0xC4 | 0xC5 => return self.vex(),
                _ => return Some(found),
            }
            self.byte();
        }
    }

    fn vex(&mut self) -> Option<Prefixes> {
        let is_long = self.byte()? == 0xC4;
        let first = self.byte()?;
        let tail = if is_long { self.byte()? } else { first };
        let extensions = if is_long { !first >> 5 | tail >> 4 & WIDE } else { !first >> 5 & HIGH_REG };
        let escape: &[u8] = match if is_long { first & 31 } else { 1 } {
            1 => &[0x0F],
            2 => &[0x0F, 0x38],
            3 => &[0x0F, 0x3A],
            _ => return None,
        };
        Some(Prefixes {
            has_size: tail & 3 == 1,
            other: [None, None, Some(0xF3), Some(0xF2)][usize::from(tail & 3)],
            vex: Some((!tail >> 3 & 15, tail & 4 != 0)),
            extensions,
            escape,
            ..Prefixes::default()
        })
    }

    /// What follows a ModRM byte that names no register.
    fn memory(&mut self, mod_rm: u8, prefixes: &Prefixes) -> Option<Memory> {
        const WITH_SIB: u8 = 4;
        const NO_BASE: u8 = 5;
        let mode = mod_rm >> 6;
        let sib = if mod_rm & 7 == WITH_SIB { Some(self.byte()?) } else { None };
        let index = sib.map(|sib| (prefixes.register(sib >> 3, HIGH_INDEX), sib >> 6));
        let base = sib.unwrap_or(mod_rm);
        let has_base = mode != 0 || base & 7 != NO_BASE;
        Some(Memory {
            base: has_base.then(|| prefixes.register(base, HIGH_BASE)),
            index: index.filter(|index| index.0 != WITH_SIB),
            offset: self.signed(if has_base { [0, 1, 4][usize::from(mode)] } else { 4 })?,
            is_relative: !has_base && sib.is_none(),
            in_segment: prefixes.in_segment,
        })
    }
}

impl Prefixes {
    fn register(&self, low_bits: u8, extension: u8) -> u8 {
        low_bits & 7 | u8::from(self.extensions & extension != 0) << 3
    }

    fn suit(&self, chosen: &Chosen) -> bool {
        let Chosen { row, form, ty, .. } = chosen;
        let mandatory = chosen.mandatory_prefix();
        let is_short = row.style == Style::Sized && *ty == Ty::I16 || row.opcode == X::Crc32w;
        let is_256 = ty.bits() == 256;
        self.has_size == (is_short || mandatory == Some(OPERAND_SIZE))
            && self.other == mandatory.filter(|&prefix| prefix != OPERAND_SIZE)
            && self.extensions & WIDE == chosen.extension_bits() & WIDE
            && self.vex.is_some_and(|vex| vex.1) == is_256
            && form.widths[usize::from(is_256)]
            && (form.lane_bits == 0 || u32::from(form.lane_bits) == ty.lane_bits())
    }
}

/// The types that a row's instructions can have, apart from bytes.
fn types(row: &Row) -> &'static [Ty] {
    const FLOATS: &[Ty] =
        &[Ty::F32.vector(4), Ty::F64.vector(2), Ty::F32.vector(8), Ty::F64.vector(4), Ty::F32, Ty::F64];
    #[rustfmt::skip]
    const OTHERS: &[Ty] = &[
        Ty::I32, Ty::I64, Ty::I8.vector(16), Ty::I16.vector(8),
        Ty::I8.vector(32), Ty::I16.vector(16), Ty::I32.vector(8), Ty::I64.vector(4),
    ];
    match (row.style, row.opcode) {
        (Style::Sized, _) => &[Ty::I32, Ty::I64, Ty::I16],
        (_, X::Ucomi | X::RoundScalar | X::FmaScalar) => &[Ty::F32, Ty::F64],
        (Style::Float, _) => FLOATS,
        _ => OTHERS,
    }
}

/// What the last byte of the opcode has added to it, if the bytes start with this form's.
fn opcode_rest(form: &Form, prefixes: &Prefixes, cursor: &mut Cursor, is_byte: bool) -> Option<u8> {
    let (&last, escape) = form.opcode().split_last()?;
    if prefixes.vex.is_some() {
        need(escape == prefixes.escape && (form.is_vex || form.has_vex_twin()))?;
    } else {
        need(!form.is_vex && escape.iter().all(|&byte| cursor.byte() == Some(byte)))?;
    }
    let room = match (form.place(Part::Condition), form.place(Part::Opcode)) {
        (Some(_), _) => 16,
        (_, Some(_)) => 8,
        _ => 1,
    };
    let rest = cursor.byte()?.wrapping_sub(last - u8::from(is_byte));
    (rest < room).then_some(rest)
}

fn operands(chosen: &Chosen, prefixes: &Prefixes, rest: u8, cursor: &mut Cursor) -> Option<Vec<(Place, u32)>> {
    let form = &chosen.form;
    let mod_rm = if form.place(Part::Rm).is_some() { cursor.byte()? } else { 0xC0 };
    need(form.extension.is_none_or(|extension| extension == mod_rm >> 3 & 7))?;
    let memory = if mod_rm >> 6 == 3 { None } else { Some(Place::Memory(cursor.memory(mod_rm, prefixes)?)) };
    let reg = prefixes.register(mod_rm >> 3, HIGH_REG);
    let rm = prefixes.register(mod_rm, HIGH_BASE);
    let extra = prefixes.vex.map_or(0, |vex| vex.0);
    let mut operands = Vec::new();
    for (index, &(kind, _)) in form.operands().iter().enumerate() {
        let size = chosen.size(index);
        let place = match kind {
            Kind::Reg => Place::General(reg),
            Kind::Xmm => Place::Vector(reg),
            Kind::RegMem => memory.unwrap_or(Place::General(rm)),
            Kind::XmmMem => memory.unwrap_or(Place::Vector(rm)),
            Kind::Mem => memory?,
            Kind::InOpcode => Place::General(prefixes.register(rest, HIGH_BASE)),
            Kind::Vex => Place::General(extra),
            Kind::VexXmm => Place::Vector(extra),
            Kind::Accumulator => Place::General(0),
            Kind::Cl => Place::General(1),
            Kind::One => Place::Immediate(1),
            Kind::Signed8 => Place::Immediate(cursor.signed(1)?),
            Kind::Byte => Place::Immediate(cursor.signed(1)? & 0xFF),
            Kind::Unsigned16 => Place::Immediate(cursor.signed(2)? & 0xFFFF),
            Kind::Imm => Place::Immediate(cursor.signed(size.min(4))?),
            Kind::Imm64 => Place::Immediate(cursor.signed(8)?),
            Kind::Rel8 => Place::Distance(cursor.signed(1)?),
            Kind::Rel32 => Place::Distance(cursor.signed(4)?),
            Kind::Condition => continue,
        };
        // No row encodes ah, ch, dh or bh.
        need(!matches!(place, Place::General(4..)) || size > 1 || prefixes.has_rex)?;
        operands.push((place, size));
    }
    Some(operands)
}

fn read_form(
    bytes: &[u8],
    prefixes: &Prefixes,
    mut cursor: Cursor,
    row: &'static Row,
    listed: &'static Form,
    is_byte: bool,
) -> Option<Reading> {
    let rest = opcode_rest(listed, prefixes, &mut cursor, is_byte)?;
    let is_vex = prefixes.vex.is_some();
    let types = if is_byte { &[Ty::I8] } else { types(row) };
    let mut candidates = types.iter().map(|&ty| Chosen::without_operands(row, listed, ty, is_vex));
    let chosen = candidates.find(|chosen| prefixes.suit(chosen))?;
    let operands = operands(&chosen, prefixes, rest, &mut cursor)?;
    let length = (bytes.len() - cursor.0.len()) as u8;
    Some(Reading { opcode: row.opcode, ty: chosen.ty, is_vex, operands, condition: rest, length })
}

pub fn decode(bytes: &[u8]) -> Option<Reading> {
    let mut cursor = Cursor(bytes);
    let prefixes = cursor.prefixes()?;
    // The opcode for bytes is one less, where there is one. Where there is not, that number is another row's.
    for is_byte in [false, true] {
        for row in ROWS.iter().filter(|row| !is_byte || row.style == Style::Sized) {
            let reading = row.forms.iter().find_map(|form| read_form(bytes, &prefixes, cursor, row, form, is_byte));
            if reading.is_some() {
                return reading;
            }
        }
    }
    // A prefix that changes nothing is padding, which has rows of its own.
    let opcode = match bytes[0] {
        OPERAND_SIZE => X::Data16,
        0x48 => X::Rex64,
        _ => return None,
    };
    Some(Reading { opcode, ty: Ty::NONE, is_vex: false, operands: Vec::new(), condition: 0, length: 1 })
}
