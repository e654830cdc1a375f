//! Every form of every instruction, on seeded random operands, against `llvm-mc`.

use super::instructions::R;
use super::pseudo::memory;
use super::registers::{SP, f, x};
use crate::checks::Random;
use crate::checks::assembler::Listing;
use crate::machine::fields::Form;
use crate::mir::Operand::{self, Imm};
use crate::mir::{Address, Base, InstRef, Ty};
use crate::prelude::*;
use crate::support::wildcard::matches_any;

const SAMPLES: usize = 30;
const ONLY_64: &str =
    "addw subw s*lw sraw *iw sext.w negw mulw div*w rem*w ld lwu sd fcvt.l* fcvt.*.l* fmv.x.d fmv.d.x";

/// An operand of a kind's sort. It may be out of range, and must then be refused.
fn operand(random: &mut Random, kind: &str, earlier: &[Operand], listing: &Listing) -> Operand {
    let limit = 1 << random.below(21);
    let size = (random.below(limit) << random.pick(&[0, 0, 3, 4])) as i64;
    let number = size * random.pick(&[1, -1]);
    let any = x(random.below(29) as u8);
    match kind {
        "x" if random.below(12) == 0 => Imm(0),
        "x" | "nonzero" | "not_sp" | "compact" => any.used(),
        "f" | "compact_f" => f(random.below(32) as u8).used(),
        "same" => earlier[0],
        "zero" => Imm(0),
        "sp" => SP.used(),
        "offset" | "compact_offset" => memory(any, number as i32),
        "base" => memory(any, 0),
        "stack_offset" => memory(SP, size as i32),
        "direct" | "swapped" | "equality" | "signed_direct" | "signed_swapped" => {
            Operand::Condition(random.below(10) as u8)
        }
        "near" | "short_jump" | "branch" | "jump" => Operand::Block(listing.next_block()),
        "tiny_upper" => Imm(number & 0xF_FFFF),
        _ => Imm(number),
    }
}

/// Whether an assembler makes another instruction of it, which our patterns would have chosen themselves.
fn is_excluded(opcode: R, ty: Ty, operands: &[Operand], word: Ty) -> bool {
    let has_zero = operands.contains(&Imm(0));
    match opcode {
        R::Add | R::Addi | R::Addiw | R::Mv | R::SextW | R::Li | R::Lui => has_zero,
        R::Slli | R::Srli | R::Srai => has_zero || matches!(operands[2], Imm(count) if count >= word.bits().into()),
        R::B => operands[1] == Imm(0),
        R::JalrOffset => matches!(operands[1], Operand::Memory(at) if at.offset == 0),
        _ => ty == Ty::I64 && word == Ty::I32,
    }
}

fn add_samples(listing: &mut Listing, random: &mut Random, opcode: R, form: &Form, word: Ty) {
    let row = opcode.row();
    let mut found = 0;
    for _ in 0..SAMPLES * 3000 {
        let mut ty = random.pick(&[Ty::I32, Ty::I64, Ty::F32, Ty::F64]);
        let mut operands = Vec::new();
        for kind in form.format.operand_kinds() {
            operands.push(operand(random, kind.name, &operands, listing));
        }
        let short = row.short_form(ty, &operands);
        let chosen = if form.format.is_short { short } else { row.form(ty, &operands) };
        if matches!(opcode, R::B | R::J) {
            ty = if short.is_some() && word == Ty::I64 { Ty::I16 } else { Ty::I32 };
        }
        let is_chosen = chosen.is_some_and(|chosen| core::ptr::eq(chosen, form)) && row.form(ty, &operands).is_some();
        if is_chosen && !is_excluded(opcode, ty, &operands, word) {
            listing.push(InstRef::new(opcode.sized(ty), &operands), "");
            found += 1;
        }
        if found == SAMPLES {
            return;
        }
    }
    assert!(found > 0, "no operands were found for a form of `{opcode}`");
}

/// RV64 is compressed, and RV32 is not.
fn check(architecture: &str, word: Ty) {
    let mut listing = Listing::new(architecture, &["-mattr=+a,+d"]);
    let mut random = Random(1);
    for &opcode in R::ALL.iter().filter(|opcode| word == Ty::I64 || !matches_any(ONLY_64, opcode.word())) {
        for form in opcode.row().forms.iter().filter(|form| word == Ty::I64 || !form.format.is_short) {
            add_samples(&mut listing, &mut random, opcode, form, word);
        }
    }
    let symbol = Operand::Symbol(listing.symbol, 0, 0);
    let at = Operand::Memory(Address::new(Base::Symbol(listing.symbol), 0));
    let pairs: [(R, &[Operand]); 10] = [
        (R::Call, &[symbol]),
        (R::Tail, &[symbol]),
        (R::Lla, &[x(3).defined(), symbol]),
        (R::Lga, &[x(4).defined(), symbol]),
        (R::LaTlsIe, &[x(5).defined(), symbol]),
        (R::LaTlsGd, &[x(6).defined(), symbol]),
        (R::Lbu, &[x(7).defined(), at]),
        (R::Sw, &[x(8).used(), at]),
        (R::Fld, &[f(1).defined(), at]),
        (R::Fsw, &[f(2).used(), at]),
    ];
    pairs.into_iter().for_each(|(opcode, operands)| listing.push(InstRef::new(opcode.sized(word), operands), ""));
    listing.check(&[&format!("-triple={architecture}")]);
}

#[test]
fn every_form_of_rv64gc_matches_llvm_mc() {
    check("riscv64", Ty::I64);
}

#[test]
fn every_form_of_rv32g_matches_llvm_mc() {
    check("riscv32", Ty::I32);
}
