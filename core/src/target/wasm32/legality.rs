//! Operations that wasm32 does by a detour of its own, its intrinsics, and the operand tests that its patterns name.

use super::instructions::V128;
use super::{null, soft_float};
use crate::codegen::legalize::by_loop as divide_by_loop;
use crate::ir::IntPredicate;
use crate::machine::Action::{Custom, Formula};
use crate::machine::formulas::{compute, evaluate, formula};
use crate::machine::patterns::ByteOrder::Little;
use crate::machine::patterns::Matcher::{Partial, Total};
use crate::machine::patterns::{Match, NamedMatcher, byte_mask};
use crate::machine::{Build, Builder, Expansion, Lowering, Parts, expand};
use crate::mir::G::*;
use crate::mir::{Address, Base, Def, InstFlags, InstRef, Operand, Reg, Ty};
use crate::object::SymbolKind;
use crate::prelude::*;

fn is_soft(ty: Ty) -> bool {
    ty == Ty::F128 || ty == Ty::F16
}

fn is_wide(ty: Ty) -> bool {
    ty.is_int() && ty > Ty::I64
}

/// The rows that objects have too come first.
#[rustfmt::skip]
pub static STAND_ALONE: &[Expansion] = &[
    expand(&[Bswap], Formula(formula!("or(and(rotl(a, 8), 0x00FF00FF), and(rotr(a, 8), 0xFF00FF00))")))
        .on(|ty, _| ty == Ty::I32),
    expand(&[Bswap], Formula(formula!("x = or(and(lshr(a, 8), 0x00FF00FF00FF00FF), shl(and(a, 0x00FF00FF00FF00FF), 8));
        or(and(rotl(x, 16), 0x0000FFFF0000FFFF), and(rotr(x, 16), 0xFFFF0000FFFF0000))"))).on(|ty, _| ty == Ty::I64),
    expand(&[CmpXchg], Custom(compare_and_swap)),
    expand(&[MemCpy, MemMove, MemSet], Custom(bulk_memory)),

    // What compiler-rt would do.
    expand(&[UDiv, URem], Custom(divide_by_loop)).on(|ty, _| is_wide(ty)),
    expand(&[SDiv], Formula(formula!("size = udiv(abs(a), abs(b)); select(slt(xor(a, b), 0), sub(0, size), size)")))
        .on(|ty, _| is_wide(ty)),
    expand(&[SRem], Formula(formula!("size = urem(abs(a), abs(b)); select(slt(a, 0), sub(0, size), size)")))
        .on(|ty, _| is_wide(ty)),
    expand(&[FPowi], Custom(power)).on(|ty, _| !ty.is_vector() && ty.bits() > 16),
    expand(&[FAdd, FSub, FMul, FDiv, FCmp], Custom(soft_float::operate)).on(|ty, _| ty == Ty::F128),
    expand(&[FpExt, FpTrunc], Custom(soft_float::convert))
        .on(|ty, to| (is_soft(ty) || is_soft(to)) && ty != Ty::BF16 && to != Ty::BF16),
    expand(&[SiToFp, UiToFp], Custom(soft_float::convert)).on(|ty, to| to == Ty::F128 || is_wide(ty) && to.bits() > 16),
    expand(&[FpToSi, FpToUi], Custom(soft_float::convert)).on(|ty, to| ty == Ty::F128 || is_wide(to) && ty.bits() > 16),
];

pub static LINKED: &[Expansion] = STAND_ALONE.split_at(4).0;

/// With one thread, nothing can get between the load and the store.
fn compare_and_swap(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let [expected, new] = [0, 1].map(|index| b.convert(Trunc, inst.ty, inst.arg(index)));
    let old = b.load_at(inst.inst, inst.ty, inst.arg(2), 0);
    let stored = compute(b, formula!("select(eq(a, b), c, a)"), &[old, expected, new]);
    b.store_at(inst.inst, stored, inst.arg(2), 0);
    Some(smallvec![old])
}

/// The instructions take 32-bit operands, and check their addresses even for no bytes, which the IR does not.
fn bulk_memory(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    if inst.flags.contains(InstFlags::EFFECTS) {
        return None;
    }
    let mut args = [0, 1, 2].map(|index| b.convert(Trunc, Ty::I32, inst.arg(index)));
    let has_bytes = b.icmp(IntPredicate::Ne, args[2], 0);
    for address in &mut args[..if inst.op == MemSet { 1 } else { 2 }] {
        if b.settings.traps_on_null {
            *address = null::out_of_bounds_if_null(b, *address);
        }
        if b.settings.traps_on_null || !b.func.is_floating(*address) {
            *address = b.select(has_bytes, *address, 0);
        }
    }
    b.emit(inst.with_ty(Ty::I32).with_flags(InstFlags::EFFECTS), &args.map(Operand::from));
    Some(Parts::new())
}

/// Square and multiply.
fn power(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let initial = [b.func.float(inst.ty, 1.0), inst.arg(0), b.apply(Abs, &[inst.arg(1)])];
    let [product, ..] = b.repeat(initial, |b, state| {
        let next =
            evaluate(b, formula!("select(ne(and(c, 1), 0), fmul(a, b), a), fmul(b, b), lshr(c, 1)"), &state, inst.ty);
        ([next[0], next[1], next[2]], b.icmp(IntPredicate::Ne, next[2], 0))
    });
    Some(smallvec![compute(b, formula!("select(slt(b, 0), fdiv(1, a), a)"), &[product, inst.arg(1)])])
}

pub static INTRINSICS: &[(&str, Lowering)] = &[
    ("get.rounding", Lowering::Custom(|b, _, results| Some(smallvec![b.func.int(*results.first()?, 1)]))),
    ("readcyclecounter", Lowering::Custom(|b, _, results| Some(smallvec![b.func.int(*results.first()?, 0)]))),
    ("clear_cache", Lowering::Custom(|_, _, _| Some(SmallVec::new()))),
    ("wasm.shuffle", Lowering::Custom(shuffle_bytes)),
    ("frameaddress", Lowering::Custom(frame_address)),
];

pub static SIGNATURES: &[(&str, &str)] = &[
    ("*.memory.size", "ordered T <- T"),
    ("*.memory.grow", "ordered T <- T T"),
    ("*true *.bitmask", "i32 <- T"),
    ("*.dot.*.add.*", "ints <- T T v4i32"),
    ("*.dot* *.narrow.*", "ints <- T T"),
    ("*.extadd.* *.trunc.*", "ints <- T"),
];

/// An index that is undefined or out of range picks any byte.
fn shuffle_bytes(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<SmallVec<[Reg; 2]>> {
    let (&[first, second], indices) = args.split_first_chunk()?;
    need([first, second].map(|vector| b.func.ty(vector)) == [V128; 2] && indices.len() == 16)?;
    let entry = |&index| b.func.constant_part(index, 0).map(|byte| (byte & 31) as i32);
    let mask: Vec<i32> = indices.iter().map(entry).collect::<Option<_>>()?;
    Some(smallvec![b.shuffle(first, second, &mask)])
}

/// The shadow stack has no frame records to follow.
fn frame_address(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<SmallVec<[Reg; 2]>> {
    let pointer = b.pointer;
    Some(smallvec![if b.func.constant(*args.first()?)? == 0 { b.temporary(pointer).0 } else { b.func.int(pointer, 0) }])
}

pub static MATCHERS: &[NamedMatcher] = &[
    ("place", Partial(|m, operand| place(m, operand.reg()?).map(Operand::Memory))),
    ("addr", Total(address)),
    ("little16", Partial(|m, _| m.joined_bytes(Ty::I16, Little).and_then(|at| address(m, at)))),
    ("little32", Partial(|m, _| m.joined_bytes(Ty::I32, Little).and_then(|at| address(m, at)))),
    ("function", Partial(function)),
    ("nonzero", Partial(nonzero)),
    ("low_word", Partial(|m, operand| word(&m.cx.func.constant_bytes(operand.reg()?)?, 0))),
    ("high_word", Partial(|m, operand| word(&m.cx.func.constant_bytes(operand.reg()?)?, 1))),
    ("low_picks", Total(|m, operand| word(&picks(m, operand), 0))),
    ("high_picks", Total(|m, operand| word(&picks(m, operand), 1))),
];

/// A vector immediate is two operands.
fn word(bytes: &[u8], index: usize) -> Option<Operand> {
    bytes.as_chunks().0.get(index).map(|&word| Operand::Imm(i64::from_le_bytes(word)))
}

/// A byte that may be anything keeps its place in its lane, so that engines still see a shuffle of whole lanes.
fn picks(m: &Match, mask: Operand) -> SmallVec<[u8; 16]> {
    let bytes = byte_mask(&m.cx.func, m.ty, mask);
    let size = m.ty.scalar().bytes() as u8;
    (0..).zip(bytes).map(|(place, byte)| u8::try_from(byte).unwrap_or(place % size)).collect()
}

fn place(m: &Match, value: Reg) -> Option<Address> {
    match m.cx.func.def(value) {
        Def::Slot(slot, offset) => Some(Address::new(Base::Slot(slot), offset)),
        Def::Symbol(symbol, offset) => Some(Address::new(Base::Symbol(symbol), offset)),
        _ => None,
    }
}

/// An access adds its offset without wrapping, so it takes over only an addition that does not wrap either.
fn address(m: &mut Match, operand: Operand) -> Option<Operand> {
    let value = operand.reg()?;
    let is_own_data = |symbol| {
        let data: &crate::object::SymbolData = &m.cx.unit.symbols[symbol];
        data.is_defined && data.kind != SymbolKind::Function
    };
    let fixed = place(m, value).filter(|address| {
        address.offset >= 0 && !matches!(address.base(), Base::Symbol(symbol) if !is_own_data(symbol))
    });
    let displaced = || {
        let sum = m.definition(value).filter(|sum| sum.op == Add && sum.flags.contains(InstFlags::NUW))?;
        let offset = i32::try_from(m.cx.func.constant(sum.arg(1))?).ok().filter(|&offset| offset >= 0)?;
        m.cover(sum);
        Some(Address::new(Base::Reg(sum.arg(0)), offset))
    };
    Some(Operand::Memory(fixed.or_else(displaced).unwrap_or(Address::new(Base::Reg(value), 0))))
}

/// What a comparison finds to be other than zero. Testing that is free, however many users the comparison has.
fn nonzero(m: &mut Match, operand: Operand) -> Option<Operand> {
    let test = m.definition(operand.reg()?).filter(|inst| inst.op == ICmp && inst.ty == Ty::I32)?;
    let &[value, zero, Operand::IntPredicate(IntPredicate::Ne)] = test.inputs() else { return None };
    (m.constant(zero)? == 0).then(|| m.cover(test)).map(|()| value)
}

fn function(m: &mut Match, operand: Operand) -> Option<Operand> {
    let symbol = m.symbol(operand)?;
    (m.cx.unit.symbols[symbol].kind == SymbolKind::Function).then_some(Operand::Symbol(symbol, 0, 0))
}
