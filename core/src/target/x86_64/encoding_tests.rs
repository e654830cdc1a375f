//! Every form of every instruction against `llvm-mc`, over registers, addressing modes and immediates.

use super::encode::{VIA_GOT, choose};
use super::forms::{Form, Kind};
use super::instructions::{ROWS, Row, X};
use super::registers::{RAX, RSP, r, xmm};
use crate::checks::assembler::Listing;
use crate::mir::{Address, Base, Block, Features, InstFlags, InstRef, Operand, Ty};
use crate::prelude::*;
use crate::support::Symbol;

/// Both sides of each boundary between sizes.
const IMMEDIATES: [i64; 16] =
    [0, 1, 2, -1, 127, 128, -128, -129, 255, 256, 0x7FFF, -0x8000, 0xFFFF, 0x7FFF_FFFF, -0x8000_0000, 0xFFFF_FFFF];

/// With memory, these would need a suffix or another size than their register's.
fn is_awkward_in_memory(row: &Row, form: &Form) -> bool {
    matches!(row.opcode, X::Cvtpd2ps | X::Cvtpd2dq | X::Cvttpd2dq)
        || matches!(row.opcode, X::Pextr | X::Pinsr) && form.lane_bits < 32
}

fn addresses(symbol: Symbol) -> Vec<Operand> {
    let mut all = Vec::new();
    for (number, base) in (0..16).map(|number| Base::Reg(r(number).reg())).chain([Base::None]).enumerate() {
        let offset = [127, -128, 128, -129, i32::MAX, i32::MIN][number % 6];
        let index = Some(r((number as u8 * 7 + 3) % 16)).filter(|&index| index != RSP).unwrap_or(r(12));
        for (shift, address) in [0, 8, offset].map(|offset| Address::new(base, offset)).into_iter().enumerate() {
            // With no base and no scale, Intel syntax cannot tell an index from a base.
            let shift = ((number + shift) as u8 % 4).max(u8::from(base == Base::None));
            all.extend([address, address.with_index(index.reg(), shift)]);
        }
    }
    let at_symbol = |offset| Address::new(Base::Symbol(symbol), offset);
    all.extend([at_symbol(0), at_symbol(40), at_symbol(-8), at_symbol(0).with_mode(VIA_GOT)]);
    all.into_iter().map(Operand::Memory).collect()
}

/// What to try for one operand. A block stands for the instruction's own.
fn candidates(kind: Kind, memory: &[Operand], symbol: Symbol) -> Vec<Operand> {
    let general = (0..16).map(|number| r(number).used());
    let sse = (0..16).map(|number| xmm(number).used());
    let immediates = |values: &[i64]| values.iter().copied().map(Operand::Imm).collect();
    match kind {
        Kind::Reg | Kind::InOpcode | Kind::Vex => general.collect(),
        Kind::Xmm | Kind::VexXmm => sse.collect(),
        Kind::RegMem => general.chain(memory.iter().copied()).collect(),
        Kind::XmmMem => sse.chain(memory.iter().copied()).collect(),
        Kind::Mem => memory.to_vec(),
        Kind::Accumulator => vec![RAX.used()],
        Kind::Cl => Vec::new(),
        Kind::One => immediates(&[1]),
        Kind::Signed8 => immediates(&[0, 1, -1, 127, -128]),
        Kind::Unsigned16 => immediates(&[8, 0xFFF8]),
        Kind::Byte => immediates(&[0, 2, 7, 31, 128, 255]),
        Kind::Imm => immediates(&IMMEDIATES),
        Kind::Imm64 => immediates(&[0, -1, 1 << 32, i64::MIN, i64::MAX]),
        Kind::Condition => (0..16).map(Operand::Condition).collect(),
        Kind::Rel8 => vec![Operand::Block(Block::new(0))],
        Kind::Rel32 => vec![Operand::Block(Block::new(0)), Operand::Symbol(symbol, 0, 0)],
    }
}

/// Adds instructions that take this form, and returns how many.
fn add_form(listing: &mut Listing, row: &Row, form: &Form, ty: Ty, has_avx: bool) -> usize {
    let memory = if row.takes_no_memory(form) || is_awkward_in_memory(row, form) {
        Vec::new()
    } else {
        addresses(listing.symbol)
    };
    let lists = form.operands().iter().map(|&(kind, _)| candidates(kind, &memory, listing.symbol));
    let lists: Vec<_> = lists.filter(|list| !list.is_empty()).collect();
    let is_far = form.operands().iter().any(|&(kind, _)| kind == Kind::Rel32);
    let inst = row.opcode.sized(ty).with_flags(if is_far { InstFlags::FAR } else { InstFlags::empty() });
    let mut added = 0;
    for turn in 0..lists.iter().map(|list| 2 * list.len()).max().unwrap_or(1) {
        // Each list is walked at its own pace, so that its entries meet different neighbours on each lap.
        let pick = |(place, list): (usize, &Vec<Operand>)| match list[(turn + place * (turn / list.len())) % list.len()]
        {
            Operand::Block(_) => Operand::Block(listing.next_block()),
            other => other,
        };
        let operands: Vec<Operand> = lists.iter().enumerate().map(pick).collect();
        let inst = InstRef::new(inst, &operands);
        if choose(Features::NONE, inst).is_some_and(|chosen| core::ptr::eq(chosen.listed, form)) {
            // Left to itself, the assembler exchanges operands to shorten a VEX prefix.
            let is_rm = |kind: &(Kind, u8)| matches!(kind.0, Kind::XmmMem);
            let rm = form.operands().iter().position(is_rm).and_then(|place| operands[place].reg()?.physical());
            let is_long_vex = has_avx && rm.is_some_and(|register| register.number() >= 8);
            let distance = if is_far && row.opcode != X::Call { "{disp32} " } else { "" };
            listing.push(inst, if is_long_vex { "{vex3} " } else { distance });
            added += 1;
        }
    }
    added
}

fn check(syntax: &str, has_avx: bool) {
    let mut listing =
        Listing::new("x86_64", &["-x86-asm-syntax", syntax, if has_avx { "-mattr=+avx" } else { "-mattr=+sse2" }]);
    for row in ROWS {
        for form in row.forms.iter().filter(|form| {
            !form.opcode().is_empty()
                && if has_avx { form.is_vex || form.has_vex_twin() } else { !form.is_vex && form.widths[0] }
        }) {
            let added: usize = row.types(form, has_avx).map(|ty| add_form(&mut listing, row, form, ty, has_avx)).sum();
            assert!(added > 0, "nothing takes this form of {:?}: {form:?}", row.opcode);
        }
    }
    listing.check(&["-triple=x86_64-linux-gnu", "-x86-relax-relocations=false"]);
}

#[test]
fn att_syntax_assembles_to_our_bytes() {
    check("att", false);
    check("att", true);
}

#[test]
fn intel_syntax_assembles_to_our_bytes() {
    check("intel", false);
    check("intel", true);
}
