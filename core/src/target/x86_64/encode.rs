//! Picks an instruction's form, and writes its prefixes, opcode, ModRM, SIB, displacement and immediate.

use super::forms::{Form, Kind, Part, Prefix, Wide};
use super::instructions::{CONDITIONS, Row, Style, X, row};
use super::registers::{HIGH_BYTES, RAX, RIP, name};
use super::teaching;
use crate::machine::Encoder;
use crate::mir::{Address, Base, Constraint, Features, Inst, InstFlags, InstRef, Operand, PReg, Ty};
use crate::object::Part::{Call, Distance};
use crate::object::{Reference, Referent};
use crate::prelude::*;
use crate::support::Symbol;

// Values of `Address::mode`.
pub const VIA_GOT: u8 = 1;
pub const THREAD_OFFSET: u8 = 2;
pub const GENERAL_DYNAMIC: u8 = 3;
/// Relative to the thread's segment.
pub const FS: u8 = 4;
/// Relative to the other segment, which kernels use for each processor's data.
pub const GS: u8 = 5;

/// The name and the prefix of the segment that an address is in, unless that is the ordinary one.
pub fn segment(address: Address) -> Option<(&'static str, u8)> {
    match address.mode {
        FS => Some(("fs", 0x64)),
        GS => Some(("gs", 0x65)),
        _ => None,
    }
}

/// For each mode of a symbol's address: what it is the distance to, and how assembly asks for that.
pub const SYMBOL_MODES: [(Referent, &str); 4] = [
    (Referent::Symbol, ""),
    (Referent::TableEntry, "@GOTPCREL"),
    (Referent::ThreadOffsetEntry, "@GOTTPOFF"),
    (Referent::ThreadModuleEntry, "@TLSGD"),
];

/// An instruction with the form that fits it.
pub struct Chosen {
    pub row: &'static Row,
    /// The form in the table, and that form as it is encoded, which may be its VEX twin.
    pub listed: &'static Form,
    pub form: Form,
    /// One for each of the form's operands; `cl` stands for itself.
    pub operands: [Operand; 4],
    pub ty: Ty,
    /// Whether byte registers 4 to 7 are `ah`, `ch`, `dh` and `bh`.
    pub has_high_byte: bool,
}

fn register(operand: Operand) -> Option<PReg> {
    operand.reg()?.physical()
}

#[inline]
pub fn choose(features: Features, inst: InstRef) -> Option<Chosen> {
    let row = row(inst.machine);
    // After its target, a jump or a call only lists where it may lead.
    let shown = if matches!(row.opcode, X::Jmp | X::Call) { 1 } else { 4 };
    let mut operands = [super::registers::RCX.used(); 4];
    let mut kinds = [Kind::Cl.bit(); 4];
    let mut count = 0;
    for operand in inst.operands {
        if operand.is_explicit() && count < shown {
            operands[count] = *operand;
            kinds[count] = kinds_of(operand, &inst);
            count += 1;
        }
    }
    let listed = row.forms.iter().find(|form| {
        form.operands().len() >= count
            && form.operands().iter().zip(kinds).all(|(wanted, kinds)| kinds & wanted.0.bit() != 0)
            && (form.lane_bits == 0 || u32::from(form.lane_bits) == inst.ty.lane_bits())
            && (form.widths[usize::from(inst.ty.bits() == 256)] || !form.takes_vectors())
    })?;
    let mut form = *listed;
    if features.contains(super::AVX) && listed.has_vex_twin() && form.add_vex(inst.ty.is_vector()) {
        let tied = inst.operands.iter().find(|operand| matches!(operand, Operand::Use(_, Constraint::Tied)));
        operands = [operands[0], *tied.unwrap_or(&operands[0]), operands[1], operands[2]];
    }
    Some(Chosen { row, listed, form, operands, ty: inst.ty, has_high_byte: false })
}

/// The set of the kinds that an operand can be.
#[inline]
pub fn kinds_of(operand: &Operand, inst: &Inst) -> u32 {
    use Kind::*;
    let when = |holds: bool, kind: Kind| if holds { kind.bit() } else { 0 };
    match *operand {
        Operand::Memory(_) => RegMem.bit() | XmmMem.bit() | Mem.bit(),
        Operand::Condition(_) => Condition.bit(),
        Operand::Symbol(..) => Rel32.bit(),
        Operand::Block(_) => Rel32.bit() | when(!inst.flags.contains(InstFlags::FAR), Rel8),
        Operand::Imm(value) => {
            let signed = sign_extend(value, inst.ty.bits().max(8));
            let fits = match inst.ty {
                Ty::I64 => i32::try_from(value).is_ok(),
                ty => signed == value || value as u64 <= low_mask(ty.bits()),
            };
            when(value == 1, One)
                | when(inst.ty != Ty::I8 && i8::try_from(signed).is_ok(), Signed8)
                | when((-128..256).contains(&value), Byte)
                | when(u16::try_from(value).is_ok(), Unsigned16)
                | when(fits, Imm)
                | Imm64.bit()
        }
        other => match register(other) {
            Some(register) if register.class() == 0 => {
                Reg.bit() | RegMem.bit() | InOpcode.bit() | Vex.bit() | when(register == RAX, Accumulator)
            }
            Some(_) => Xmm.bit() | XmmMem.bit() | VexXmm.bit(),
            None => 0,
        },
    }
}

impl Chosen {
    /// To ask what prefixes and sizes a form has at a type.
    pub fn without_operands(row: &'static Row, listed: &'static Form, ty: Ty, has_vex: bool) -> Self {
        let mut form = *listed;
        if has_vex && listed.has_vex_twin() {
            form.add_vex(ty.is_vector());
        }
        Self { row, listed, form, operands: [Operand::Imm(0); 4], ty, has_high_byte: false }
    }

    pub fn operands(&self) -> &[Operand] {
        &self.operands[..self.form.operands().len()]
    }

    /// The size of an operand, in bytes.
    pub fn size(&self, index: usize) -> u32 {
        match self.form.operands()[index] {
            (Kind::Cl, _) => 1,
            (Kind::XmmMem | Kind::Mem, 0) if self.row.style == Style::Float => self.ty.bytes(),
            (Kind::Mem, 0) if self.row.style == Style::Sized => self.ty.bytes(),
            (Kind::Xmm | Kind::VexXmm | Kind::XmmMem | Kind::Mem, 0) => self.ty.bytes().max(16),
            (_, 0) => self.ty.bytes(),
            (_, bytes) => bytes.into(),
        }
    }

    #[inline(always)]
    fn find(&self, part: Part) -> Option<(usize, Operand)> {
        self.form.place(part).map(|index| (index, self.operands[index]))
    }

    #[inline]
    fn number(&self, part: Part) -> Option<u8> {
        register(self.operands[self.form.place(part)?]).map(PReg::number)
    }

    fn shown(&self, part: Part) -> String {
        let named = self.find(part).and_then(|(index, operand)| Some(name(register(operand)?, self.size(index))));
        let high = self.number(part).filter(|_| self.has_high_byte && named.is_some_and(|name| name.len() == 3));
        high.and_then(|number| HIGH_BYTES.get(usize::from(number).wrapping_sub(4)))
            .copied()
            .or(named)
            .unwrap_or("none")
            .to_owned()
    }

    pub fn mandatory_prefix(&self) -> Option<u8> {
        match (self.form.prefix, self.ty.is_vector(), self.ty.lane_bits() == 64) {
            (Prefix::Byte(byte), ..) => Some(byte),
            (Prefix::ByFloatType, false, is_double) => Some(if is_double { 0xF2 } else { 0xF3 }),
            (Prefix::ByFloatType | Prefix::IfDouble, _, true) => Some(0x66),
            _ => None,
        }
    }

    /// The W, R, X and B bits, as REX has them.
    pub fn extension_bits(&self) -> u8 {
        let is_wide = match self.form.wide {
            Wide::Always => true,
            wide => (wide == Wide::ByType || self.row.style == Style::Sized) && self.ty.lane_bits() == 64,
        };
        let (base, index) = match self.find(Part::Rm).map(|found| found.1) {
            Some(Operand::Memory(address)) => (base_number(address), index_number(address)),
            _ => (self.number(Part::Rm).or(self.number(Part::Opcode)), None),
        };
        let high = |number: Option<u8>| number.unwrap_or(0) >> 3 & 1;
        u8::from(is_wide) << 3 | high(self.number(Part::Reg)) << 2 | high(index) << 1 | high(base)
    }

    /// Without a REX prefix, the numbers of spl, bpl, sil and dil mean ah, ch, dh and bh.
    fn has_new_byte_register(&self) -> bool {
        let is_new =
            |operand| register(operand).is_some_and(|register| register.class() == 0 && register.number() >= 4);
        self.operands().iter().enumerate().any(|(index, &operand)| is_new(operand) && self.size(index) == 1)
    }

    fn immediate(&self) -> Option<(i64, usize)> {
        let (index, Operand::Imm(value)) = self.find(Part::Immediate)? else {
            return None;
        };
        Some(match self.form.operands()[index].0 {
            Kind::Imm => (value, self.ty.bytes().min(4) as usize),
            Kind::Unsigned16 => (value, 2),
            kind => (value, if kind == Kind::Imm64 { 8 } else { 1 }),
        })
    }
}

fn base_number(address: Address) -> Option<u8> {
    if let Base::Reg(base) = address.base() { base.physical().map(PReg::number) } else { None }
}

fn index_number(address: Address) -> Option<u8> {
    address.index()?.physical().map(PReg::number)
}

#[inline]
fn field(out: &mut Encoder, name: &'static str, value: i64, bytes: usize, meaning: impl FnOnce() -> String) {
    out.describe(name, 0, 8 * bytes as u32, |_| meaning());
    out.put(value as u64, bytes);
}

pub fn encode(inst: InstRef, out: &mut Encoder) -> Result {
    let chosen = choose(out.cx.func.features, inst);
    let Some(chosen) = chosen.as_ref().filter(|chosen| chosen.form.is_real()) else {
        return Err(Diagnostic::internal(format_args!("`{}` has no encoding", out.cx.show_inst(inst, false))));
    };
    encode_chosen(chosen, out);
    Ok(())
}

pub fn encode_chosen(chosen: &Chosen, out: &mut Encoder) {
    let opcode = prefixes(chosen, out);
    let Some((&last, escape)) = opcode.split_last() else { return };
    escape
        .iter()
        .for_each(|&byte| field(out, "opcode", byte.into(), 1, || "The opcode continues in the next byte.".to_owned()));
    let condition = chosen
        .find(Part::Condition)
        .and_then(|found| if let Operand::Condition(code) = found.1 { Some(code) } else { None });
    let last = last - u8::from(chosen.row.style == Style::Sized && chosen.ty == Ty::I8)
        + condition.unwrap_or(0)
        + (chosen.number(Part::Opcode).unwrap_or(0) & 7);
    field(out, "opcode", last.into(), 1, || {
        let condition = condition.map_or(String::new(), |code| {
            format!(" The low four bits are the condition `{}`.", CONDITIONS[usize::from(code)])
        });
        let register = chosen
            .find(Part::Opcode)
            .map_or(String::new(), |_| format!(" The low three bits name {}.", chosen.shown(Part::Opcode)));
        format!("{}{condition}{register}", chosen.row.help)
    });
    let immediate = chosen.immediate();
    if let Some((_, operand)) = chosen.find(Part::Rm) {
        mod_rm(chosen, operand, immediate.map_or(0, |immediate| immediate.1), out);
    }
    if let Some((value, bytes)) = immediate {
        field(out, "immediate", value, bytes, || value.to_string());
    }
    match chosen.find(Part::Target) {
        Some((index, Operand::Block(block))) => {
            let bytes = if chosen.form.operands()[index].0 == Kind::Rel8 { 1 } else { 4 };
            let distance = out.distance(block) - (out.length() + bytes) as i64;
            let label = out.cx.block_label(block);
            out.remark(|| {
                format!(
                    "Its target is {distance} bytes from its end, which fits a signed byte. The long \
                                   form needs 4 for that."
                )
            });
            field(out, "displacement", distance, bytes, || {
                format!("{label} is {distance} bytes from the end of this instruction.")
            });
        }
        Some((_, Operand::Symbol(symbol, offset, _))) => {
            linked(out, Referent::Symbol.by(Call), symbol, i64::from(offset) - 4)
        }
        _ => {}
    }
    let cx = out.cx;
    if let Some(fields) = out.fields() {
        super::print::link_fields(cx, chosen, fields);
        let reasons = (0..chosen.operands().len()).filter_map(|index| teaching::form_reason(chosen, index));
        reasons.for_each(|reason| out.remark(|| reason));
    }
}

/// Writes everything before the opcode, and returns the opcode bytes that are left to write.
fn prefixes<'c>(chosen: &'c Chosen, out: &mut Encoder) -> &'c [u8] {
    let opcode = chosen.form.opcode();
    let prefix = chosen.mandatory_prefix();
    let bits = chosen.extension_bits();
    let extensions = || {
        format!(
            "W={} R={} X={} B={}: a 64-bit size, and the fourth bits of reg, index and base.",
            bits >> 3,
            bits >> 2 & 1,
            bits >> 1 & 1,
            bits & 1
        )
    };
    if chosen.form.is_vex {
        let map = match opcode {
            [_, 0x38, _] => 2,
            [_, 0x3A, _] => 3,
            _ => 1,
        };
        let implied =
            [None, Some(0x66), Some(0xF3), Some(0xF2)].iter().position(|&byte| byte == prefix).unwrap_or(0) as u8;
        let tail = (!chosen.number(Part::Vex).unwrap_or(0) & 15) << 3
            | u8::from(chosen.ty.bits() == 256 && chosen.form.widths[1]) << 2
            | implied;
        let bytes = match (map, bits & !4) {
            (1, 0) => [0xC5, (!bits & 4) << 5 | tail, 0],
            _ => [0xC4, (!bits & 7) << 5 | map, (bits & 8) << 4 | tail],
        };
        let meaning = || format!("{} The extra operand is {}.", extensions(), chosen.shown(Part::Vex));
        field(
            out,
            "VEX",
            u32::from_le_bytes([bytes[0], bytes[1], bytes[2], 0]).into(),
            if bytes[0] == 0xC5 { 2 } else { 3 },
            meaning,
        );
        return &opcode[opcode.len() - 1..];
    }
    if let Some((_, Operand::Memory(address))) = chosen.find(Part::Rm)
        && let Some((name, prefix)) = segment(address)
    {
        field(out, "prefix", prefix.into(), 1, || format!("The address counts from the base of the segment {name}."));
    }
    if chosen.row.style == Style::Sized && chosen.ty == Ty::I16 {
        field(out, "prefix", 0x66, 1, || "The operands are 16 bits.".to_owned());
    }
    if chosen.row.opcode == X::Crc32w {
        field(out, "prefix", 0x66, 1, || "The source is 16 bits.".to_owned());
    }
    if let Some(prefix) = prefix {
        let meaning = if prefix == 0xF0 {
            "Locks the memory operand."
        } else {
            "Chooses among the instructions with this opcode."
        };
        field(out, "prefix", prefix.into(), 1, || meaning.to_owned());
    }
    if bits != 0 || chosen.has_new_byte_register() && !chosen.has_high_byte {
        field(out, "REX", (0x40 | bits).into(), 1, extensions);
        out.remark(|| teaching::rex_reason(bits));
    }
    opcode
}

fn linked(out: &mut Encoder, kind: Reference, symbol: Symbol, addend: i64) {
    out.relocate(kind, symbol, addend);
    let target = if kind.to == Referent::Symbol { "" } else { "a GOT entry for " };
    out.describe("displacement", 0, 32, |cx| {
        format!("The linker fills in the distance to {target}`{}`.", cx.unit.symbols[symbol].display_name())
    });
    out.remark(|| "The distance to the symbol is not known yet, so 4 bytes of zeroes wait for the linker.".to_owned());
    out.put(0, 4);
}

/// `trailing` is how many bytes of the instruction come after the displacement.
fn mod_rm(chosen: &Chosen, operand: Operand, trailing: usize, out: &mut Encoder) {
    const WITH_SIB: u8 = 4;
    const NO_BASE: u8 = 5;
    let reg = chosen.form.extension.or(chosen.number(Part::Reg)).unwrap_or(0) & 7;
    let mut write = |mode: u8, rm: u8, rm_meaning: &dyn Fn() -> String| {
        const MODES: [&str; 4] =
            ["Memory.", "Memory, with an 8-bit displacement.", "Memory, with a 32-bit displacement.", "A register."];
        out.describe("ModRM.mod", 6, 2, |_| MODES[usize::from(mode)].to_owned());
        out.describe("ModRM.reg", 3, 3, |_| {
            if chosen.form.extension.is_some() { "Part of the opcode.".to_owned() } else { chosen.shown(Part::Reg) }
        });
        out.describe("ModRM.rm", 0, 3, |_| rm_meaning());
        out.put((mode << 6 | reg << 3 | rm & 7).into(), 1);
    };
    let Operand::Memory(address) = operand else {
        return write(3, chosen.number(Part::Rm).unwrap_or(0), &|| chosen.shown(Part::Rm));
    };
    if let Base::Symbol(symbol) = address.base() {
        write(0, NO_BASE, &|| "Relative to the next instruction.".to_owned());
        let kind = SYMBOL_MODES[usize::from(address.mode)].0.by(Distance(4));
        return linked(out, kind, symbol, i64::from(address.offset) - 4 - trailing as i64);
    }
    let base = base_number(address);
    if base == Some(RIP.number()) {
        write(0, NO_BASE, &|| "Relative to the next instruction.".to_owned());
        return field(out, "displacement", address.offset.into(), 4, || address.offset.to_string());
    }
    let index = index_number(address);
    let (mode, displacement_bytes) = match base {
        None => (0, 4),
        Some(base) if address.offset == 0 && base & 7 != NO_BASE => (0, 0),
        Some(_) if i8::try_from(address.offset).is_ok() => (1, 1),
        Some(_) => (2, 4),
    };
    let shown = |number: Option<u8>| number.map_or("none", |number| name(PReg::new(0, number), 8)).to_owned();
    let lone_base = base.filter(|base| index.is_none() && base & 7 != WITH_SIB);
    match lone_base {
        Some(number) => write(mode, number, &|| shown(base)),
        None => {
            write(mode, WITH_SIB, &|| "A SIB byte follows.".to_owned());
            out.describe("SIB.scale", 6, 2, |_| format!("The index is multiplied by {}.", 1 << address.shift));
            out.describe("SIB.index", 3, 3, |_| index.map_or("There is no index.".to_owned(), |_| shown(index)));
            out.describe("SIB.base", 0, 3, |_| shown(base));
            out.put(
                (address.shift << 6 | (index.unwrap_or(WITH_SIB) & 7) << 3 | base.unwrap_or(NO_BASE) & 7).into(),
                1,
            );
        }
    }
    if out.fields().is_some() {
        teaching::address_reasons(address, lone_base.is_none(), displacement_bytes)
            .for_each(|reason| out.remark(|| reason));
    }
    if displacement_bytes > 0 {
        field(out, "displacement", address.offset.into(), displacement_bytes, || address.offset.to_string());
    }
}
