//! Intrinsics that take more than one pattern, and thread-local addresses.

use super::legality::resized;
use crate::codegen::calls::{call_library, call_routine};
use crate::machine::Lowering::{self, Custom, Formula};
use crate::machine::formulas::{compute, formula};
use crate::machine::{Build, Builder, Convention, Leaves};
use crate::mir::{FramePointer, G, InstFlags, Operand, Reg, Ty};
use crate::prelude::*;
use crate::support::{Align, Symbol, TlsModel};
use crate::target::arm_family::fixed_point;
use crate::target::arm_family::structured::{load, load_and_splat, load_lane, store, store_lane};

#[rustfmt::skip]
pub static INTRINSICS: &[(&str, Lowering)] = &[
    ("clear_cache", Custom(clear_cache)),
    // The cycle counter is closed to user code.
    ("readcyclecounter", Custom(|b, _, _| Some(smallvec![b.func.int(Ty::I64, 0)]))),
    ("thread.pointer", Custom(|b, _, _| Some(smallvec![thread_pointer(b)]))),
    ("get.rounding", Custom(get_rounding)),
    ("set.rounding", Custom(set_rounding)),
    ("eh.sjlj.setjmp", Custom(set_jump)),
    ("arm.neon.vld1 arm.neon.vld2 arm.neon.vld3 arm.neon.vld4", Custom(|b, args, results| {
        load(b, args.get(..1)?, results, true)
    })),
    ("arm.neon.vld1x2 arm.neon.vld1x3 arm.neon.vld1x4", Custom(|b, args, results| load(b, args, results, false))),
    ("arm.neon.vld2dup arm.neon.vld3dup arm.neon.vld4dup", Custom(|b, args, results| {
        load_and_splat(b, args.get(..1)?, results)
    })),
    ("arm.neon.vld2lane arm.neon.vld3lane arm.neon.vld4lane", Custom(|b, args, results| {
        load_lane(b, &address_last(args, 1)?, results)
    })),
    ("arm.neon.vst1 arm.neon.vst2 arm.neon.vst3 arm.neon.vst4", Custom(|b, args, _| {
        store(b, &address_last(args, 1)?, true)
    })),
    ("arm.neon.vst1x2 arm.neon.vst1x3 arm.neon.vst1x4", Custom(|b, args, _| store(b, &address_last(args, 0)?, false))),
    ("arm.neon.vst2lane arm.neon.vst3lane arm.neon.vst4lane", Custom(|b, args, results| {
        store_lane(b, &address_last(args, 1)?, results)
    })),
    ("arm.neon.vtbl1 arm.neon.vtbl2 arm.neon.vtbl3 arm.neon.vtbl4", Custom(|b, args, _| look_up(b, None, args))),
    ("arm.neon.vtbx1 arm.neon.vtbx2 arm.neon.vtbx3 arm.neon.vtbx4", Custom(|b, args, _| {
        look_up(b, args.first().copied(), args.get(1..)?)
    })),
    ("arm.neon.vcvtfxs2fp", Custom(|b, args, results| fixed_point::convert(b, G::SiToFp, args, results))),
    ("arm.neon.vcvtfxu2fp", Custom(|b, args, results| fixed_point::convert(b, G::UiToFp, args, results))),
    ("arm.neon.vcvtfp2fxs", Custom(|b, args, results| fixed_point::convert(b, G::FpToSiSat, args, results))),
    ("arm.neon.vcvtfp2fxu", Custom(|b, args, results| fixed_point::convert(b, G::FpToUiSat, args, results))),
    ("arm.neon.vraddhn", Formula(formula!("half = lshr(W, 1); trunc.R(lshr(add(add(a, b), lshr(SIGN, half)), half))"))),
    ("arm.neon.vrsubhn", Formula(formula!("half = lshr(W, 1); trunc.R(lshr(add(sub(a, b), lshr(SIGN, half)), half))"))),
];

pub static SIGNATURES: &[(&str, &str)] = &[
    ("*.clrex", "<-"),
    ("*.get.fpscr", "i32 <-"),
    ("*.set.fpscr *.hint *.dmb *.dsb *.isb", "<- T"),
    ("*mull*", "wide <- T T"),
    ("*shiftn* *.vraddhn *.vrsubhn", "narrow <- v8i16|v4i32|v2i64 T"),
    ("*.vqmovn*", "narrow <- T"),
    ("*.vacge *.vacgt", "ints <- T T"),
    ("*.vpaddl*", "pairs <- T"),
    ("*.vpadal*", "T <- T ints"),
];

/// The arguments of a structured access, which here start with the address and may end in so many alignments.
fn address_last(args: &[Reg], alignments: usize) -> Option<Vec<Reg>> {
    Some([args.get(1..args.len().checked_sub(alignments)?)?, &args[..1]].concat())
}

/// Each Q register's worth of the table replaces the bytes whose indices, less its start, fall within it.
fn look_up(b: &mut dyn Builder, start: Option<Reg>, args: &[Reg]) -> Option<Leaves> {
    let ty = Ty::I8.vector(8);
    let (&indices, tables) =
        args.split_last().filter(|_| args.iter().chain(&start).all(|&arg| b.func.ty(arg) == ty))?;
    let mut found = start.unwrap_or_else(|| b.func.int(ty, 0));
    for (first, halves) in (0..).step_by(16).zip(tables.chunks(2)) {
        let within = b.binary(G::Sub, indices, first);
        let (table, within) = match *halves {
            [low, high] => (b.shuffle(low, high, &(0..16).collect::<Vec<_>>()), within),
            _ => (resized(b, halves[0], 16), compute(b, formula!("select(ult(a, 8), a, -1)"), &[within])),
        };
        found = b.intrinsic_value(InstFlags::empty(), "arm.look_up", ty, &[found.into(), table.into(), within.into()]);
    }
    Some(smallvec![found])
}

/// One that has effects, and gives `N` words.
pub fn effect<const N: usize>(b: &mut dyn Builder, name: &str, inputs: &[Reg]) -> [Reg; N] {
    let results = [(); N].map(|()| b.func.fresh(Ty::I32));
    let operands = results.into_iter().map(Operand::def).chain(inputs.iter().map(|&input| input.into()));
    b.intrinsic(name, &operands.collect::<Vec<_>>());
    results
}

/// The two local models use the code of their general ones.
pub fn thread_local_address(b: &mut dyn Builder, symbol: Symbol, model: TlsModel) -> Reg {
    let is_static = model.is_static();
    let entry = b.intrinsic_value(
        InstFlags::empty(),
        "arm.tls_entry",
        Ty::I32,
        &[Operand::Symbol(symbol, 0, is_static.into())],
    );
    if !is_static {
        return call_library(b, "__tls_get_addr", &[entry], Some(Ty::I32)).unwrap_or(entry);
    }
    let offset = b.load(Ty::I32, entry, Align::of(4));
    let thread = thread_pointer(b);
    b.binary(G::PtrAdd, thread, offset)
}

/// Unless the features say that it is in its register, only the C library knows where it is.
pub fn thread_pointer(b: &mut dyn Builder) -> Reg {
    if b.func.features.contains(const { super::FEATURES.named("read-tp-tpidruro") }) {
        let [thread] = effect(b, "arm.thread_register", &[]);
        return thread;
    }
    call_routine(b, "__aeabi_read_tp", Convention::C, &[], &[Ty::I32])[0]
}

fn clear_cache(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    call_library(b, "__clear_cache", args, None);
    Some(Leaves::new())
}

/// Bits 22 and 23 of the status number the modes nearest, up, down, zero; LLVM's numbers start at zero.
fn get_rounding(b: &mut dyn Builder, _: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let status = effect::<1>(b, "arm.get.fpscr", &[]);
    Some(smallvec![compute(b, formula!("and(add(lshr(a, 22), 1), 3)"), &status)])
}

fn set_rounding(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let [status] = effect(b, "arm.get.fpscr", &[]);
    let status = compute(b, formula!("or(and(a, not(0xC00000)), shl(and(sub(b, 1), 3), 22))"), &[status, args[0]]);
    Some(Leaves::from_slice(&effect::<0>(b, "arm.set.fpscr", &[status])))
}

fn set_jump(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    // The jump restores only the stack and frame pointers.
    b.func.frame.saves_all = true;
    b.func.frame.frame_pointer = FramePointer::Always;
    let flags = InstFlags::EFFECTS | InstFlags::CALL | InstFlags::CLOBBERS_ALL | InstFlags::RETURNS_TWICE;
    let result = b.func.fresh(Ty::I32);
    b.intrinsic_with(flags, "arm.set_jump", &[Operand::def(result), args[0].into()]);
    Some(smallvec![result])
}
