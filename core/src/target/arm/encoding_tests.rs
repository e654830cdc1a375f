//! Every form of every instruction, on seeded random operands, against `llvm-mc`.

use super::instructions::A;
use super::operands::{POST_INDEX, float_immediate, keyword, modified_immediate};
use super::registers::{d, r};
use crate::checks::assembler::Listing;
use crate::machine::fields::Form;
use crate::mir::Operand::{self, Imm};
use crate::mir::{Address, Base, InstRef, PReg, Ty};
use crate::prelude::*;

const SAMPLES: usize = 40;

/// Xorshift, so that every run draws the same operands.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: i64) -> i64 {
        for shift in [13, -7, 17] {
            self.0 ^= if shift > 0 { self.0 << shift } else { self.0 >> -shift };
        }
        (self.0 >> 1) as i64 % limit
    }

    fn register(&mut self, count: i64) -> u8 {
        self.below(count) as u8
    }

    /// A number of any length up to `bits`, often the largest of its length.
    fn number(&mut self, bits: i64) -> i64 {
        let limit = 1 << self.below(bits + 1);
        if self.below(4) == 0 { limit - 1 } else { self.below(limit) }
    }

    /// An operand of a kind's sort. It may be out of range, and must then be refused.
    fn operand(&mut self, kind: &str, ty: Ty, listing: &Listing) -> Operand {
        let base = Address::new(Base::Reg(r(self.register(15)).reg()), 0);
        match kind {
            "core" | "core_or_pc" | "partner" => r(self.register(16)).used(),
            "single" | "upper_single" | "double" | "float" => d(self.register(32)).used(),
            "quad" | "low" | "high" | "halves" => PReg::new(2, self.register(16)).used(),
            "condition" | "predicate" | "shift" | "sign" => Operand::Condition(self.register(20)),
            "modified" => Imm((self.number(9) as u32).rotate_right(self.below(32) as u32).into()),
            "float8" if ty == Ty::F32 => Imm(self.below(1 << 14) << 18),
            "float8" => Imm(self.below(1 << 17) << 47),
            "one_register" => Imm(1 << self.below(13)),
            "registers" => Imm(self.below(1 << 15) & !(1 << 13)),
            "offset12" | "offset_words" | "base" => {
                Operand::Memory(Address::new(base.base(), (self.number(13) * (2 * self.below(2) - 1)) as i32))
            }
            "stepped" => Operand::Memory(Address::new(base.base(), self.below(600) as i32 - 300).with_mode(POST_INDEX)),
            "indexed" => Operand::Memory(base.with_index(r(self.register(15)).reg(), self.number(6) as u8)),
            "block" => Operand::Block(listing.next_block()),
            "nearby" => Imm(self.below(24) - 12),
            "callee" | "tail_callee" => Operand::Symbol(listing.symbol, 0, 0),
            "lower16" | "upper16" => Operand::Symbol(listing.symbol, self.below(80_000) as i32 - 40_000, 0),
            _ => Imm(self.number(17)),
        }
    }
}

/// Whether an assembler refuses these registers together, or reads the line as another instruction.
fn is_excluded(opcode: A, operands: &[Operand]) -> bool {
    let mut others = Vec::new();
    operands.iter().skip(1).for_each(|operand| operand.for_each_use(|reg| others.push(reg)));
    let steps = operands.iter().any(|operand| matches!(operand, Operand::Memory(at) if at.mode == POST_INDEX));
    match opcode {
        _ if steps => others.iter().any(|&reg| operands[0].reg() == Some(reg)),
        A::Strex | A::Strexb | A::Strexh | A::Umull => others.iter().any(|&reg| operands[0].reg() == Some(reg)),
        // Of all that may name `pc`, only the addition of a register is used.
        _ => others.contains(&r(15).reg()) && (opcode != A::Add || operands.len() > 3 || operands[2].reg().is_none()),
    }
}

fn add_samples(listing: &mut Listing, random: &mut Random, opcode: A, form: &Form) {
    let types = [Ty::I8.vector(16), Ty::I16.vector(8), Ty::I32.vector(4), Ty::I64.vector(2), Ty::F32, Ty::F64];
    let mut found = 0;
    for _ in 0..SAMPLES * 500 {
        let ty = types[random.below(6) as usize];
        let always = random.below(2) == 0;
        let kinds = form.format.operand_kinds().filter(|kind| !always || kind.name != "predicate");
        let operands: Vec<_> = kinds.map(|kind| random.operand(kind.name, ty, listing)).collect();
        let is_chosen = opcode.row().form(ty, &operands).is_some_and(|chosen| core::ptr::eq(chosen, form));
        if is_chosen && !is_excluded(opcode, &operands) {
            listing.push(InstRef::new(opcode.sized(ty), &operands), "");
            found += 1;
        }
        if found == SAMPLES {
            return;
        }
    }
    assert!(found > 0, "no operands were found for a form of `{opcode}`");
}

#[test]
fn every_form_matches_llvm_mc() {
    let mut listing = Listing::new("armv7", &[]);
    let mut random = Random(0x9E37_79B9_7F4A_7C15);
    for &opcode in A::ALL {
        opcode.row().forms.iter().for_each(|form| add_samples(&mut listing, &mut random, opcode, form));
    }
    for mode in 0..2 {
        listing.push(InstRef::new(A::Literal.sized(Ty::I32), &[Operand::Symbol(listing.symbol, 0, mode)]), "");
    }
    listing.check(&["-triple=armv7-linux-gnueabihf"]);
}

#[test]
fn every_short_immediate_is_found() {
    for (byte, half) in (0..256u32).flat_map(|byte| (0..16).map(move |half| (byte, half))) {
        let value = byte.rotate_right(2 * half);
        let encoded = modified_immediate(value.into()).unwrap();
        assert_eq!((encoded & 0xFF).rotate_right(2 * (encoded >> 8)), value);
    }
    assert_eq!((0..1 << 17).filter(|top| float_immediate(Ty::F64, top << 47).is_some()).count(), 256);
}

#[test]
fn what_does_not_fit_is_refused() {
    let at = |offset| Operand::Memory(Address::new(Base::Reg(r(1).reg()), offset));
    let core = r(0).used();
    let double = d(16).used();
    let refused: [(A, Ty, &[Operand]); 8] = [
        (A::Add, Ty::I32, &[core, core, Imm(0x101)]),
        (A::Add, Ty::I32, &[core, core, core, keyword("lsl"), Imm(32)]),
        (A::Movw, Ty::I32, &[core, Imm(0x1_0000)]),
        (A::Ldr, Ty::I32, &[core, at(4096)]),
        (A::Ldrh, Ty::I16, &[core, at(-256)]),
        (A::Vldr, Ty::F64, &[double, at(2)]),
        (A::Vldr, Ty::F32, &[double, at(0)]),
        (A::Ubfx, Ty::I32, &[core, core, Imm(20), Imm(13)]),
    ];
    for (opcode, ty, operands) in refused {
        assert!(opcode.row().form(ty, operands).is_none(), "{opcode} takes {operands:?}");
    }
}
