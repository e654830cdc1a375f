//! Intrinsics that take more than one pattern, thread-local addresses, and conversions of `half`.

use super::kinds::THREAD_OFFSET;
use crate::codegen::calls::atomics::by_swapping_pair;
use crate::codegen::calls::call_library;
use crate::codegen::legalize::ALIGNED_ACCESS;
use crate::machine::Lowering::{self, Custom};
use crate::machine::formulas::{compute, formula};
use crate::machine::{Action, Build, Builder, Expansion, Leaves, Parts, expand};
use crate::mir::{Address, Base, G, Inst, InstFlags, InstRef, Operand, Reg, Ty};
use crate::prelude::*;
use crate::support::wildcard::matches_any;
use crate::support::{Symbol, TlsModel};
use crate::target::arm_family::fixed_point;
use crate::target::arm_family::structured::{load, load_and_splat, load_lane, store, store_lane};

pub static INTRINSICS: &[(&str, Lowering)] = &[
    ("clear_cache", Custom(|b, args, _| clear_cache(b, args))),
    ("init.trampoline", Custom(trampoline)),
    ("get.rounding", Custom(get_rounding)),
    ("set.rounding", Custom(set_rounding)),
    ("aarch64.neon.ld2 aarch64.neon.ld3 aarch64.neon.ld4", Custom(|b, args, results| load(b, args, results, true))),
    (
        "aarch64.neon.ld1x2 aarch64.neon.ld1x3 aarch64.neon.ld1x4",
        Custom(|b, args, results| load(b, args, results, false)),
    ),
    ("aarch64.neon.ld2r aarch64.neon.ld3r aarch64.neon.ld4r", Custom(load_and_splat)),
    ("aarch64.neon.ld2lane aarch64.neon.ld3lane aarch64.neon.ld4lane", Custom(load_lane)),
    ("aarch64.neon.st2 aarch64.neon.st3 aarch64.neon.st4", Custom(|b, args, _| store(b, args, true))),
    ("aarch64.neon.st1x2 aarch64.neon.st1x3 aarch64.neon.st1x4", Custom(|b, args, _| store(b, args, false))),
    ("aarch64.neon.st2lane aarch64.neon.st3lane aarch64.neon.st4lane", Custom(store_lane)),
    ("aarch64.neon.vcvtfxs2fp", Custom(|b, args, results| fixed_point::convert(b, G::SiToFp, args, results))),
    ("aarch64.neon.vcvtfxu2fp", Custom(|b, args, results| fixed_point::convert(b, G::UiToFp, args, results))),
    ("aarch64.neon.vcvtfp2fxs", Custom(|b, args, results| fixed_point::convert(b, G::FpToSiSat, args, results))),
    ("aarch64.neon.vcvtfp2fxu", Custom(|b, args, results| fixed_point::convert(b, G::FpToUiSat, args, results))),
    ("aarch64.neon.tbl2 aarch64.neon.tbl3 aarch64.neon.tbl4", Custom(|b, args, _| look_up(b, None, args))),
    (
        "aarch64.neon.tbx2 aarch64.neon.tbx3 aarch64.neon.tbx4",
        Custom(|b, args, _| args.split_first().and_then(|(&start, rest)| look_up(b, Some(start), rest))),
    ),
];

pub static SIGNATURES: &[(&str, &str)] = &[
    ("*.get.fpcr", "i64 <-"),
    ("*.set.fpcr *.hint *.dmb *.dsb *.isb", "<- T"),
    ("*.cls64", "i32 <- T"),
    ("*.crc32*", "T <- T int"),
    ("*mull *.sqdmulls.scalar", "wide <- T T"),
    ("*.raddhn *.rsubhn", "narrow <- T T"),
    ("*xtn *xtun", "narrow <- T"),
    ("*shrn *shrun", "narrow <- T i32"),
    ("*.vsli *.vsri", "T <- T T i32"),
    ("*.facge *.facgt", "ints <- T T"),
    ("*addlp", "pairs <- T"),
    ("*.fcvt*", "ints <- T"),
    ("*.faddv *.fm*v", "lane <- vector"),
    ("*addv *addlv *maxv *minv", "int <- vector"),
    ("*.tbl1", "v8i8|v16i8 <- T v8i8|v16i8"),
    ("*.tbx1", "T <- T v16i8 T"),
];

pub static EXPANSIONS: &[Expansion] = &[
    expand(&[G::Load, G::Store, G::CmpXchg], Action::Custom(atomic_pair)).on(|ty, _| ty == Ty::I128),
    ALIGNED_ACCESS,
    expand(&[G::FpExt], Action::Custom(from_half)).on(|ty, to| ty == Ty::F16 && matches!(to, Ty::F32 | Ty::F64)),
    expand(&[G::FpTrunc], Action::Custom(to_half)).on(|ty, to| to == Ty::F16 && matches!(ty, Ty::F32 | Ty::F64)),
    expand(&[G::Intrinsic], Action::Custom(in_first_lane)).on(|ty, to| ty.lanes() == 1 || to == to.vector(1)),
];

/// Runs a NEON intrinsic on scalars, or on vectors of one lane, as the one on whole vectors.
fn in_first_lane(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let is_named = |names| b.patterns.intrinsic_names(inst.machine).iter().any(|name| matches_any(names, name));
    let has_scalar_form = is_named("aarch64.neon.fcvt*") && !inst.ty.is_vector();
    let is_neon = is_named("aarch64.neon.* aarch64.sisd.*");
    let to = b.func.ty(inst.results().next().filter(|_| is_neon && !has_scalar_form && inst.defs == 1)?);
    let is_lane = |ty: Ty| matches!(ty.scalar(), Ty::I32 | Ty::I64 | Ty::F32 | Ty::F64);
    need(is_lane(inst.ty) && is_lane(to) && to.lanes() == 1)?;
    let whole = |ty: Ty| if ty.lanes() == 1 { ty.vector(128 / ty.bits()) } else { ty };
    let mut inputs = Vec::new();
    for arg in inst.args() {
        let is_widened = b.func.ty(arg) == inst.ty && inst.ty.lanes() == 1;
        let lane = is_widened.then(|| b.convert(G::Bitcast, inst.ty.scalar(), arg));
        inputs.push(lane.map_or(arg, |lane| b.splat(whole(inst.ty), lane)).into());
    }
    let result = b.define(inst.with_ty(whole(inst.ty)), whole(to), &inputs);
    let lane = b.extract_lane(result, 0);
    Some(smallvec![b.convert(G::Bitcast, to, lane)])
}

fn from_half(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let to = b.func.ty(inst.def(0));
    let held = b.reinterpret(Ty::F32, inst.arg(0));
    Some(smallvec![b.intrinsic_value(InstFlags::empty(), "a64.from_half", to, &[held.into()])])
}

fn to_half(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let held = b.intrinsic_value(InstFlags::empty(), "a64.to_half", Ty::F32, inst.inputs());
    Some(smallvec![b.reinterpret(Ty::F16, held)])
}

fn entry(symbol: Symbol) -> [Operand; 1] {
    [Operand::Memory(Address::new(Base::Symbol(symbol), 0).with_mode(THREAD_OFFSET))]
}

/// What the linker's table holds for a thread-local variable.
pub fn thread_entry(b: &mut dyn Builder, symbol: Symbol) -> Reg {
    b.intrinsic_value(InstFlags::empty(), "a64.table_entry", Ty::I64, &entry(symbol))
}

/// The two local models use the code of their general ones, which the linker shortens where it can.
pub fn thread_local_address(b: &mut dyn Builder, symbol: Symbol, model: TlsModel) -> Reg {
    let offset = match model.is_static() {
        true => thread_entry(b, symbol),
        false => b.intrinsic_value(InstFlags::CALL, "a64.descriptor", Ty::I64, &entry(symbol)),
    };
    let thread = b.intrinsic_value(InstFlags::empty(), "thread.pointer", Ty::I64, &[]);
    b.binary(G::PtrAdd, thread, offset)
}

pub fn system_register(b: &mut dyn Builder, name: &str) -> Option<Reg> {
    let &(number, _) = super::kinds::SYSTEM_REGISTERS.iter().find(|row| row.1 == name)?;
    Some(b.intrinsic_value(InstFlags::EFFECTS, "a64.system_register", Ty::I64, &[Operand::Imm(number)]))
}

pub fn without_signature(b: &mut dyn Builder, address: Reg) -> Reg {
    b.intrinsic_value(InstFlags::empty(), "a64.strip", Ty::I64, &[address.into()])
}

fn clear_cache(b: &mut dyn Builder, range: &[Reg]) -> Option<Leaves> {
    call_library(b, "__clear_cache", range, None);
    Some(Leaves::new())
}

fn any_store() -> Inst {
    Inst::new(G::Store, Ty::NONE)
}

/// Writes `ldr x15, .+16; ldr x17, .+20; br x17`, a word of padding, the chain and the function.
fn trampoline(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let [loads, jump] = [0x5800_00B1_5800_008F, 0xD61F_0220].map(|words| b.func.int(Ty::I64, words));
    for (offset, value) in [(0, loads), (8, jump), (16, args[2]), (24, args[1])] {
        b.store_at(any_store(), value, args[0], offset);
    }
    let end = b.offset(args[0], 12);
    clear_cache(b, &[args[0], end])
}

/// Bits 22 and 23 of FPCR number the modes nearest, up, down, zero; LLVM starts the same cycle at zero.
fn get_rounding(b: &mut dyn Builder, _: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let control = b.intrinsic_value(InstFlags::EFFECTS, "aarch64.get.fpcr", Ty::I64, &[]);
    Some(smallvec![compute(b, formula!("trunc.i32(and(add(lshr(a, 22), 1), 3))"), &[control])])
}

fn set_rounding(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let control = b.intrinsic_value(InstFlags::EFFECTS, "aarch64.get.fpcr", Ty::I64, &[]);
    let control =
        compute(b, formula!("or(and(a, not(0xC00000)), shl(zext.T(and(sub(b, 1), 3)), 22))"), &[control, args[0]]);
    b.intrinsic("aarch64.set.fpcr", &[control.into()]);
    Some(Leaves::new())
}

/// Each part of the table replaces the bytes whose indices, less its start, fall within it.
fn look_up(b: &mut dyn Builder, start: Option<Reg>, args: &[Reg]) -> Option<Leaves> {
    let (&indices, tables) = args.split_last()?;
    let ty = b.func.ty(indices);
    need(ty.scalar() == Ty::I8)?;
    let has_type = |values: &[Reg], ty| values.iter().all(|&value| b.func.ty(value) == ty);
    need(has_type(tables, Ty::I8.vector(16)) && has_type(start.as_slice(), ty))?;
    let mut found = start.unwrap_or_else(|| b.func.int(ty, 0));
    for (first, &table) in (0..).step_by(16).zip(tables) {
        let within = b.binary(G::Sub, indices, first as i64);
        found = b.intrinsic_value(
            InstFlags::empty(),
            "aarch64.neon.tbx1",
            ty,
            &[found.into(), table.into(), within.into()],
        );
    }
    Some(smallvec![found])
}

/// `ldaxp` alone may tear: only a store that succeeds after it shows that it did not. With LSE2 an aligned `ldp` is
/// atomic, and can read constant data (Arm ARM, B2.2.1).
fn atomic_pair(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let is_atomic_load = inst.op == G::Load && inst.flags.contains(InstFlags::ATOMIC);
    if is_atomic_load && b.func.features.contains(super::FEATURES.named("lse2")) {
        let [low, high] = [(); 2].map(|()| b.func.fresh(Ty::I64));
        b.intrinsic("aarch64.load_pair", &[Operand::def(low), Operand::def(high), inst.arg(0).into()]);
        return Some(smallvec![compute(b, formula!("or(zext.i128(a), shl(zext.i128(b), 64))"), &[low, high])]);
    }
    by_swapping_pair(b, inst, "aarch64.cmpxchg_pair")
}
