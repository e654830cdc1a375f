//! Intrinsics that take more than one pattern, and what lives behind the `fs` segment.

use super::encode::{FS, GENERAL_DYNAMIC, THREAD_OFFSET};
use super::extensions::{in_slices, ternary_logic, update_and_test};
use crate::codegen::lower::masked;
use crate::ir::{FloatPredicate, Intrinsic, RmwOp};
use crate::machine::Lowering::{self, Assembly, Custom};
use crate::machine::formulas::{Formula, compute, evaluate, formula};
use crate::machine::{Build, Builder, Leaves};
use crate::mir::{Address, Base, FramePointer, G, Inst, InstFlags, Operand, Reg, Slot, Ty};
use crate::prelude::*;
use crate::support::{Align, Symbol, TlsModel};
use crate::trace::{Rule, rules};

rules! {
    required MMX = "x86.mmx", "An MMX shift runs in the low half of an SSE register.";
    required LANES = "x86.lanes", "The retired inserts and extracts of 128 bits are shuffles.";
}

macro_rules! sliced {
    ($narrow:literal) => {
        Custom(|b, args, results| in_slices(b, args, results, $narrow))
    };
}

pub static INTRINSICS: &[(&str, Lowering)] = &[
    ("clear_cache", Custom(|_, _, _| Some(Leaves::new()))),
    ("thread.pointer", Custom(|b, _, _| Some(smallvec![thread_word(b, 0)]))),
    ("init.trampoline", Custom(trampoline)),
    ("get.rounding", Custom(get_rounding)),
    ("set.rounding", Custom(set_rounding)),
    ("eh.return", Custom(return_to_handler)),
    ("eh.sjlj.setjmp", Custom(set_jump)),
    ("x86.rdtsc", Custom(|b, _, _| Some(smallvec![own(b, "readcyclecounter", Ty::I64, &[])]))),
    (
        "x86.sse41.pblendvb x86.avx2.pblendvb x86.sse41.blendvps x86.sse41.blendvpd x86.avx.blendv.ps.256 \
         x86.avx.blendv.pd.256",
        Custom(blend),
    ),
    (
        "x86.addcarry.32 x86.addcarry.64",
        Custom(|b, args, _| {
            with_carry(
                b,
                args,
                formula!("x = add(b, c); y = add(x, zext.R(ne(a, 0))); zext.T(or(ult(x, b), ult(y, x))), y"),
            )
        }),
    ),
    (
        "x86.subborrow.32 x86.subborrow.64",
        Custom(|b, args, _| {
            with_carry(
                b,
                args,
                formula!("x = sub(b, c); y = sub(x, zext.R(ne(a, 0))); zext.T(or(ult(b, c), ugt(y, x))), y"),
            )
        }),
    ),
    (
        "x86.sse.comieq.ss x86.sse.ucomieq.ss x86.sse2.comieq.sd x86.sse2.ucomieq.sd",
        Custom(|b, args, _| compare_first(b, args, FloatPredicate::Oeq)),
    ),
    (
        "x86.sse.comineq.ss x86.sse.ucomineq.ss x86.sse2.comineq.sd x86.sse2.ucomineq.sd",
        Custom(|b, args, _| compare_first(b, args, FloatPredicate::Une)),
    ),
    (
        "x86.sse.comilt.ss x86.sse.ucomilt.ss x86.sse2.comilt.sd x86.sse2.ucomilt.sd",
        Custom(|b, args, _| compare_first(b, args, FloatPredicate::Olt)),
    ),
    (
        "x86.sse.comile.ss x86.sse.ucomile.ss x86.sse2.comile.sd x86.sse2.ucomile.sd",
        Custom(|b, args, _| compare_first(b, args, FloatPredicate::Ole)),
    ),
    (
        "x86.sse.comigt.ss x86.sse.ucomigt.ss x86.sse2.comigt.sd x86.sse2.ucomigt.sd",
        Custom(|b, args, _| compare_first(b, args, FloatPredicate::Ogt)),
    ),
    (
        "x86.sse.comige.ss x86.sse.ucomige.ss x86.sse2.comige.sd x86.sse2.ucomige.sd",
        Custom(|b, args, _| compare_first(b, args, FloatPredicate::Oge)),
    ),
    ("x86.sse4a.extrqi", Custom(|b, args, _| bit_field(b, args, formula!("and(lshr(a, d), c)")))),
    (
        "x86.sse4a.insertqi",
        Custom(|b, args, _| bit_field(b, args, formula!("or(and(a, not(shl(c, d))), shl(and(b, c), d))"))),
    ),
    (GATHERS, Custom(gather)),
    ("x86.sha1msg1", Assembly("sha1msg1 $2, $0", "=x,0,x")),
    ("x86.sha1msg2", Assembly("sha1msg2 $2, $0", "=x,0,x")),
    ("x86.sha1nexte", Assembly("sha1nexte $2, $0", "=x,0,x")),
    ("x86.sha256msg1", Assembly("sha256msg1 $2, $0", "=x,0,x")),
    ("x86.sha256msg2", Assembly("sha256msg2 $2, $0", "=x,0,x")),
    ("x86.sha1rnds4", Assembly("sha1rnds4 $3, $2, $0", "=x,0,x,i")),
    ("x86.sha256rnds2", Assembly("sha256rnds2 $2, $0", "=x,0,x,{xmm0}")),
    ("x86.xgetbv", Assembly("xgetbv; shlq $$32, %rdx; orq %rdx, %rax", "={rax},{rcx},~{rdx}")),
    ("x86.rdtscp", Assembly("rdtscp; shlq $$32, %rdx; orq %rdx, %rax", "={rax},={rcx},~{rdx}")),
    ("x86.rdrand.16 x86.rdrand.32 x86.rdrand.64", Assembly("rdrand $0", "=r,={@ccc}")),
    ("x86.rdseed.16 x86.rdseed.32 x86.rdseed.64", Assembly("rdseed $0", "=r,={@ccc}")),
    ("x86.rdpid", Assembly("rdpid ${0:q}", "=r")),
    ("x86.serialize", Assembly("serialize", "")),
    ("x86.clflushopt", Assembly("clflushopt ($0)", "r")),
    ("x86.clwb", Assembly("clwb ($0)", "r")),
    ("x86.atomic.add.cc", Custom(|b, args, _| update_and_test(b, args, RmwOp::Add, G::Add))),
    ("x86.atomic.sub.cc", Custom(|b, args, _| update_and_test(b, args, RmwOp::Sub, G::Sub))),
    ("x86.atomic.and.cc", Custom(|b, args, _| update_and_test(b, args, RmwOp::And, G::And))),
    ("x86.atomic.or.cc", Custom(|b, args, _| update_and_test(b, args, RmwOp::Or, G::Or))),
    ("x86.atomic.xor.cc", Custom(|b, args, _| update_and_test(b, args, RmwOp::Xor, G::Xor))),
    ("x86.pclmulqdq.256 x86.pclmulqdq.512", sliced!("x86.pclmulqdq")),
    ("x86.aesni.aesenc.256 x86.aesni.aesenc.512", sliced!("x86.aesni.aesenc")),
    ("x86.aesni.aesenclast.256 x86.aesni.aesenclast.512", sliced!("x86.aesni.aesenclast")),
    ("x86.aesni.aesdec.256 x86.aesni.aesdec.512", sliced!("x86.aesni.aesdec")),
    ("x86.aesni.aesdeclast.256 x86.aesni.aesdeclast.512", sliced!("x86.aesni.aesdeclast")),
    ("x86.avx512.pshuf.b.512", sliced!("x86.ssse3.pshuf.b.128")),
    ("x86.avx512.pmaddubs.w.512", sliced!("x86.ssse3.pmadd.ub.sw.128")),
    ("x86.avx512.pmaddw.d.512", sliced!("x86.sse2.pmadd.wd")),
    ("x86.avx512.psad.bw.512", sliced!("x86.sse2.psad.bw")),
    (
        "x86.avx512.pternlog.d.128 x86.avx512.pternlog.d.256 x86.avx512.pternlog.d.512 x86.avx512.pternlog.q.128 \
         x86.avx512.pternlog.q.256 x86.avx512.pternlog.q.512",
        Custom(ternary_logic),
    ),
    ("x86.mmx.pslli.w", Custom(|b, args, _| mmx_shift(b, args, "x86.sse2.pslli.w", Ty::I16))),
    ("x86.mmx.pslli.d", Custom(|b, args, _| mmx_shift(b, args, "x86.sse2.pslli.d", Ty::I32))),
    ("x86.mmx.pslli.q", Custom(|b, args, _| mmx_shift(b, args, "x86.sse2.pslli.q", Ty::I64))),
    ("x86.mmx.psrli.w", Custom(|b, args, _| mmx_shift(b, args, "x86.sse2.psrli.w", Ty::I16))),
    ("x86.mmx.psrli.d", Custom(|b, args, _| mmx_shift(b, args, "x86.sse2.psrli.d", Ty::I32))),
    ("x86.mmx.psrli.q", Custom(|b, args, _| mmx_shift(b, args, "x86.sse2.psrli.q", Ty::I64))),
    ("x86.mmx.psrai.w", Custom(|b, args, _| mmx_shift(b, args, "x86.sse2.psrai.w", Ty::I16))),
    ("x86.mmx.psrai.d", Custom(|b, args, _| mmx_shift(b, args, "x86.sse2.psrai.d", Ty::I32))),
    (
        "x86.avx.vextractf128.ps.256 x86.avx.vextractf128.pd.256 x86.avx.vextractf128.si.256 x86.avx2.vextracti128",
        Custom(move_half),
    ),
    (
        "x86.avx.vinsertf128.ps.256 x86.avx.vinsertf128.pd.256 x86.avx.vinsertf128.si.256 x86.avx2.vinserti128",
        Custom(move_half),
    ),
];

pub static SIGNATURES: &[(&str, &str)] = &[
    ("*fence *.pause *.vzero* *.emms", "<-"),
    ("*.rdtsc", "i64 <-"),
    ("*.xgetbv", "i64 <- i32"),
    ("*.sha1rnds4", "v4i32 <- v4i32 T int"),
    ("*.sha256rnds2", "v4i32 <- v4i32 T T"),
    ("x86.sha*", "v4i32 <- v4i32 T"),
    ("*.clflush *.clflushopt *.clwb *mxcsr", "<- ptr"),
    ("*.ldu.*", "vector <- ptr"),
    ("*.maskmov.dqu", "<- T T ptr"),
    ("*.maskload.*", "vector <- ptr vector"),
    ("*.maskstore.*", "<- ptr vector vector"),
    ("*.pmadd.* *.psad.* *.pack*", "ints <- T T"),
    ("*.mpsadbw", "ints <- T T int"),
    ("*.pmovmskb* *.movmsk.*", "i32 <- T"),
    ("*.ptest* *.vtest*", "i32 <- T T"),
    ("*.permps *.vpermilvar.* *.extrq", "T <- T ints"),
    ("*.cvtsd2ss", "T <- T v2f64"),
    ("*.psll.* *.psrl.* *.psra.*", "T <- T v8i16|v4i32|v2i64"),
    ("*.pslli.* *.psrli.* *.psrai.* *.round.p* *.aeskeygenassist *.crc32.*", "T <- T int"),
    ("*.cmp.* *.round.s* *.dpp* *.dp.* *.insertps *.pclmulqdq", "T <- T T int"),
    ("*.cvt*2si*", "int <- T"),
    ("*.cvt*", "vector <- T"),
    ("*.vcvtps2ph.*", "v8i16 <- T int"),
    ("*.pcmpistrm128", "T <- T T int"),
    ("*.pcmpistri*", "i32 <- T T int"),
    ("*.pcmpestrm128", "T <- T i32 T i32 int"),
    ("*.pcmpestri*", "i32 <- T i32 T i32 int"),
];

const GATHERS: &str = "x86.avx2.gather.d.d x86.avx2.gather.d.d.256 x86.avx2.gather.d.q x86.avx2.gather.d.q.256 \
    x86.avx2.gather.d.ps x86.avx2.gather.d.ps.256 x86.avx2.gather.d.pd x86.avx2.gather.d.pd.256 \
    x86.avx2.gather.q.d x86.avx2.gather.q.d.256 x86.avx2.gather.q.q x86.avx2.gather.q.q.256 \
    x86.avx2.gather.q.ps x86.avx2.gather.q.ps.256 x86.avx2.gather.q.pd x86.avx2.gather.q.pd.256";

/// An intrinsic that is a pattern, with one result.
fn own(b: &mut dyn Builder, name: &str, ty: Ty, args: &[Reg]) -> Reg {
    let result = b.func.fresh(ty);
    b.intrinsic(
        name,
        &[Operand::def(result)].into_iter().chain(args.iter().map(|&arg| arg.into())).collect::<Vec<_>>(),
    );
    result
}

/// The type that `count` arguments all have.
fn common_type(b: &dyn Builder, args: &[Reg], count: usize) -> Option<Ty> {
    let ty = b.func.ty(*args.first()?);
    (args.len() == count && args.iter().all(|&arg| b.func.ty(arg) == ty)).then_some(ty)
}

fn blend(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    common_type(b, args, 3).map(|ty| evaluate(b, formula!("select(slt(bitcast.int(c), 0), b, a)"), args, ty))
}

fn with_carry(b: &mut dyn Builder, args: &[Reg], text: &Formula) -> Option<Leaves> {
    common_type(b, args.get(1..)?, 2)
        .filter(|ty| ty.is_int() && b.func.ty(args[0]) == Ty::I8)
        .map(|ty| evaluate(b, text, args, ty))
}

fn compare_first(b: &mut dyn Builder, args: &[Reg], predicate: FloatPredicate) -> Option<Leaves> {
    common_type(b, args, 2).filter(|ty| ty.is_vector() && ty.is_float())?;
    let [x, y] = [0, 1].map(|index| b.extract_lane(args[index], 0));
    let holds = b.fcmp(predicate, x, y);
    Some(smallvec![b.convert(G::ZExt, Ty::I32, holds)])
}

/// `text` gets the low lanes, then a mask as long as the field, and the field's place.
fn bit_field(b: &mut dyn Builder, args: &[Reg], text: &Formula) -> Option<Leaves> {
    let [ref vectors @ .., length, place] = *args else { return None };
    common_type(b, vectors, vectors.len()).filter(|&ty| ty == Ty::I64.vector(2))?;
    let length = b.func.constant(length)? as u32 & 63;
    let place = b.func.constant(place)? & 63;
    let [mask, place] =
        [low_mask(if length == 0 { 64 } else { length }) as i64, place].map(|number| b.func.int(Ty::I64, number));
    let [x, y] = [vectors[0], vectors[vectors.len() - 1]].map(|vector| b.extract_lane(vector, 0));
    let field = compute(b, text, &[x, y, mask, place]);
    Some(smallvec![b.insert_lane(vectors[0], field, 0)])
}

/// Loads the lanes that have both an index and a place in the result, and clears any others.
fn gather(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let [old, base, indices, mask, scale] = *args else { return None };
    let ty = common_type(b, &[old, mask], 2)?;
    let index_type = b.func.ty(indices);
    let scale = b.func.constant(scale)?;
    need(ty.is_vector() && index_type.is_vector() && !index_type.is_float() && b.func.ty(base) == Ty::I64)?;
    let lanes = ty.lanes().min(index_type.lanes());
    let [old, indices, mask] = [old, indices, mask].map(|vector| masked::extract_part(b, vector, ty.vector(lanes), 0));
    let bases = b.splat(Ty::I64.vector(lanes), base);
    let scale = b.func.int(Ty::I64.vector(lanes), scale);
    let addresses = compute(b, formula!("add(a, mul(sext.T(b), c))"), &[bases, indices, scale]);
    let mask = compute(b, formula!("slt(bitcast.int(a), 0)"), &[mask]);
    let loaded = masked::masked_access(b, Intrinsic::MaskedGather, &[addresses, mask, old], Align::ONE).ok()??;
    let zero = b.func.int(ty, 0);
    Some(smallvec![masked::insert_part(b, zero, loaded, 0)])
}

/// Runs in the low half of an SSE register.
fn mmx_shift(b: &mut dyn Builder, args: &[Reg], name: &str, lane: Ty) -> Option<Leaves> {
    let [value, count] = *args else { return None };
    let ty = b.func.ty(value);
    need(ty == Ty::I64.vector(1) && b.func.ty(count) == Ty::I32)?;
    let doubled = b.shuffle(value, value, &[0, -1]);
    let lanes = lane.vector(128 / lane.bits());
    let doubled = b.convert(G::Bitcast, lanes, doubled);
    let shifted = own(b, name, lanes, &[doubled, count]);
    let shifted = b.convert(G::Bitcast, ty.vector(2), shifted);
    Some(smallvec![b.shuffle(shifted, shifted, &[0])])
}

/// The retired intrinsics that take or replace the half that bit 0 of their last operand picks.
fn move_half(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let [whole, ref part @ .., selector] = *args else { return None };
    let half = Some(b.func.ty(whole))
        .filter(|ty| ty.is_vector() && ty.bits() == 256 && ty.lanes() > 1)
        .map(|ty| ty.vector(ty.lanes() / 2))?;
    let start = (b.func.constant(selector)? & 1) as i32 * half.lanes() as i32;
    Some(smallvec![match *part {
        [] => masked::extract_part(b, whole, half, start),
        [part] if b.func.ty(part) == half => masked::insert_part(b, whole, part, start),
        _ => return None,
    }])
}

fn load_special(b: &mut dyn Builder, address: Address) -> Reg {
    let value = b.func.fresh(Ty::I64);
    b.intrinsic("x86.load_special", &[Operand::def(value), Operand::Memory(address)]);
    value
}

/// A word of the thread's control block. The first points at the block itself.
fn thread_word(b: &mut dyn Builder, offset: i32) -> Reg {
    segment_word(b, FS, offset)
}

pub fn segment_word(b: &mut dyn Builder, segment: u8, offset: i32) -> Reg {
    load_special(b, Address::new(Base::None, offset).with_mode(segment))
}

/// What the linker's table holds for a thread-local variable.
pub fn thread_entry(b: &mut dyn Builder, symbol: Symbol) -> Reg {
    load_special(b, Address::new(Base::Symbol(symbol), 0).with_mode(THREAD_OFFSET))
}

/// The two local models use the code of their general ones, which the linker shortens where it can.
pub fn thread_local_address(b: &mut dyn Builder, symbol: Symbol, model: TlsModel) -> Reg {
    let address = Address::new(Base::Symbol(symbol), 0);
    if model.is_static() {
        let offset = thread_entry(b, symbol);
        let thread = thread_word(b, 0);
        return b.binary(G::PtrAdd, thread, offset);
    }
    let result = b.func.fresh(Ty::I64);
    b.intrinsic_with(
        InstFlags::CALL,
        "x86.tls_address",
        &[Operand::def(result), Operand::Memory(address.with_mode(GENERAL_DYNAMIC))],
    );
    result
}

/// Writes `movabs $function, %r11; movabs $chain, %r10; jmp *%r11`.
fn trampoline(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let [to_r11, to_r10, jump] =
        [(Ty::I16, 0xBB49), (Ty::I16, 0xBA49), (Ty::int(24), 0xE3_FF41)].map(|(ty, bytes)| b.func.int(ty, bytes));
    for (offset, value) in [(0, to_r11), (2, args[1]), (10, to_r10), (12, args[2]), (20, jump)] {
        b.store_at(Inst::new(G::Store, Ty::NONE), value, args[0], offset);
    }
    Some(Leaves::new())
}

/// The processor numbers the modes nearest, down, up, zero; LLVM numbers them zero, nearest, up, down.
fn get_rounding(b: &mut dyn Builder, _: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let control = own(b, "x87.control", Ty::I32, &[]);
    Some(smallvec![compute(b, formula!("and(lshr(0x2D, and(lshr(a, 9), 6)), 3)"), &[control])])
}

fn set_rounding(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let mode = compute(b, formula!("and(lshr(0x63, shl(and(a, 3), 1)), 3)"), args);
    for (read, write, position) in [("x87.control", "x87.set_control", 10), ("sse.control", "sse.set_control", 13)] {
        let control = own(b, read, Ty::I32, &[]);
        let position = b.func.int(Ty::I32, position);
        let control = compute(b, formula!("or(and(a, not(shl(3, c))), shl(b, c))"), &[control, mode, position]);
        b.intrinsic(write, &[control.into()]);
    }
    Some(Leaves::new())
}

/// Puts the handler where the moved stack pointer's return address would be, and returns through it.
fn return_to_handler(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let return_slot = b.slot_address(Slot::INCOMING, -8);
    let moved = compute(b, formula!("add(a, sext.T(b))"), &[return_slot, args[0]]);
    b.store(args[1], moved, Align::of(8));
    b.intrinsic_with(InstFlags::EFFECTS | InstFlags::RETURN, "x86.return_via", &[moved.into()]);
    let after = b.new_block();
    b.start_block(after);
    Some(Leaves::new())
}

fn set_jump(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    // The jump restores only the stack and frame pointers.
    b.func.frame.saves_all = true;
    b.func.frame.frame_pointer = FramePointer::Always;
    let result = b.func.fresh(Ty::I32);
    let flags = InstFlags::EFFECTS | InstFlags::CALL | InstFlags::CLOBBERS_ALL | InstFlags::RETURNS_TWICE;
    b.intrinsic_with(flags, "x86.set_jump", &[Operand::def(result), args[0].into()]);
    Some(smallvec![result])
}

pub static EXPLAINED: &[(&str, &Rule)] =
    &[("llvm.x86.mmx.*", &MMX), ("llvm.x86.*.vinsert* llvm.x86.*.vextract*", &LANES)];
