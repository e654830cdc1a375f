//! Every form of every instruction against `llvm-mc`, over seeded choices of registers, addresses and immediates.

use super::immediates;
use super::instructions::A;
use super::kinds::{MODIFIERS, POST_INDEX, SYSTEM_REGISTERS, condition};
use super::registers::{v, x};
use crate::checks::assembler::Listing;
use crate::machine::fields::{Argument, Form};
use crate::mir::{Address, Base, InstFlags, InstRef, Operand, Ty};
use crate::prelude::*;
use crate::support::Symbol;
use std::collections::BTreeSet;

const TYPES: &str = "i8 i16 i32 i64 f32 f64 f128 v8i8 v16i8 v4i16 v8i16 v2i32 v4i32 v2i64 v2f32 v4f32 v2f64";
/// For each form and type.
const SAMPLES: usize = 24;
const TRIES: usize = 400;
const FLAGS: [&str; 1] = ["-triple=aarch64-linux-gnu"];

struct Random(u64);

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) % limit
    }

    /// Up to 16 bits, often on the edge of a range, and often shifted.
    fn number(&mut self) -> i64 {
        let power = 1 << self.below(17);
        let value = [power - 1, power, self.below(power)][self.below(3) as usize] as i64;
        let value = value << [0, 0, 0, 0, 2, 4, 12, 16, 32, 48][self.below(10) as usize];
        [value, value, value.wrapping_neg(), !value][self.below(4) as usize]
    }

    fn address(&mut self, symbol: Symbol) -> Address {
        let base = if self.below(4) == 0 { Base::Symbol(symbol) } else { Base::Reg(x(self.below(32) as u8).reg()) };
        let offset = if self.below(2) == 0 { 0 } else { self.number() as i32 % (1 << 20) };
        let address = Address::new(base, offset).with_mode((self.below(2) * self.below(1 + POST_INDEX as u64)) as u8);
        if self.below(2) == 0 {
            address
        } else {
            address.with_index(x(self.below(31) as u8).reg(), self.below(5) as u8)
        }
    }

    fn operand(&mut self, listing: &Listing) -> Operand {
        match self.below(12) {
            0 => x(self.below(32) as u8).used(),
            1 => v(self.below(32) as u8).used(),
            2 => Operand::Condition(self.below(MODIFIERS.len() as u64) as u8),
            3 => [Operand::Block(listing.next_block()), Operand::Symbol(listing.symbol, 0, 0)][self.below(2) as usize],
            4 => {
                let float = immediates::small_float_value(self.below(256) as u32);
                let system = SYSTEM_REGISTERS[self.below(7) as usize].0;
                Operand::Imm([float.to_bits() as i64, (float as f32).to_bits().into(), system][self.below(3) as usize])
            }
            5..8 => Operand::Imm(self.number()),
            _ => Operand::Memory(self.address(listing.symbol)),
        }
    }
}

/// Operands that each fit their kind.
fn sample(random: &mut Random, listing: &Listing, form: &Form, ty: Ty) -> Option<Vec<Operand>> {
    let mut operands = Vec::new();
    for kind in form.format.operand_kinds() {
        let mut candidates = (0..4000).map(|_| random.operand(listing));
        let operand =
            candidates.find(|&operand| kind.accepts(Argument { ty, operand, operands: &operands, distance: 0 }))?;
        operands.push(operand);
    }
    Some(operands)
}

/// The manual forbids that in some accesses.
fn repeats_register(operands: &[Operand]) -> bool {
    let mut registers = Vec::new();
    for &operand in operands {
        operand.for_each_use(|reg| registers.push(reg));
        registers.extend((operand == Operand::Imm(0)).then_some(x(31).reg()));
    }
    registers.iter().collect::<BTreeSet<_>>().len() < registers.len()
}

#[test]
fn every_form_assembles_to_our_bytes() {
    let mut listing = Listing::new("aarch64", &[]);
    let mut random = Random(1);
    for &opcode in A::ALL {
        for (place, form) in opcode.row().forms.iter().enumerate() {
            let mut added = 0;
            for ty in TYPES.split(' ').map(|name| Ty::parse(name).unwrap()) {
                let enough = added + SAMPLES;
                for _ in 0..TRIES {
                    let Some(operands) = sample(&mut random, &listing, form, ty) else { break };
                    if added == enough {
                        break;
                    }
                    let is_chosen = opcode.row().form(ty, &operands).is_some_and(|chosen| core::ptr::eq(chosen, form));
                    if is_chosen && !repeats_register(&operands) {
                        listing.push(InstRef::new(opcode.sized(ty), &operands), "");
                        added += 1;
                    }
                }
            }
            assert!(added > 0, "nothing takes form {place} of {opcode}");
        }
    }
    listing.check(&FLAGS);
}

#[test]
fn every_logical_immediate_assembles_to_our_bytes() {
    let mut listing = Listing::new("aarch64", &[]);
    for size in [2, 4, 8, 16, 32, 64] {
        for (ones, rotation) in (1..size).flat_map(|ones| (0..size).map(move |rotation| (ones, rotation))) {
            let value = (u64::MAX / low_mask(size) * low_mask(ones)).rotate_left(rotation) as i64;
            let operands = [x(1).defined(), x(2).used(), Operand::Imm(value)];
            listing.push(InstRef::new(A::Eor.sized(Ty::I64), &operands), "");
        }
    }
    listing.check(&FLAGS);
}

#[test]
fn far_branches_assemble_to_our_bytes() {
    let mut listing = Listing::new("aarch64", &[]);
    let tests =
        [(A::BIf, &[condition("lt")][..]), (A::Cbz, &[x(3).used()]), (A::Tbnz, &[x(4).used(), Operand::Imm(40)])];
    for (opcode, test) in tests {
        let operands = [test, &[Operand::Block(listing.next_block())]].concat();
        listing.push(InstRef::new(opcode.sized(Ty::I64).with_flags(InstFlags::FAR), &operands), "");
    }
    listing.check(&FLAGS);
}

#[test]
fn an_operand_that_does_not_fit_has_no_form() {
    let at = |offset| Operand::Memory(super::pseudo::memory(x(1), offset));
    let result = x(0).defined();
    let input = x(1).used();
    for (opcode, operands) in [
        (A::Add, &[result, input, Operand::Imm(0x1001)][..]),
        (A::And, &[result, input, Operand::Imm(5)]),
        (A::Lsl, &[result, input, Operand::Imm(64)]),
        (A::Ldr, &[result, at(8 << 12)]),
        (A::Ldr, &[result, at(-257)]),
        (A::Ldp, &[result, input, at(512)]),
        (A::Tbz, &[input, Operand::Imm(0), Operand::Imm(1 << 15)]),
        (A::Brk, &[Operand::Imm(1 << 16)]),
    ] {
        assert!(opcode.row().form(Ty::I64, operands).is_none(), "{opcode} takes {operands:?}");
    }
}
