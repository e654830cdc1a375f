//! Expansions: what an operation becomes when no pattern covers it. The formulas are read by [`evaluate`].

use super::{
    COUNT, DIVIDE, EXPAND, FLOAT_CONVERT, FLOAT_MIN_MAX, FLOAT_MUL_ADD, FLOAT_SATURATE, FLOAT_SIGN, FUNNEL, HALF,
    MIN_MAX, OVERFLOW, ROUTINE, SATURATE, SWAP, WIDTH, detours, division, integers, lanes, obstacle, routines,
};
use crate::codegen::calls::atomics::retry_loop;
use crate::codegen::calls::call_routine;
use crate::machine::formulas::{Formula, compute, evaluate, formula};
use crate::machine::{Action, Build, Builder, Context, Expansion, Parts, expand, register_parts};
use crate::mir::G::*;
use crate::mir::{G, InstFlags, InstRef, Operand, Ty};
use crate::prelude::*;
use crate::trace::{Rule, explain};

/// Builds the results of `inst`, if the row applies to it.
pub(super) fn apply(row: &Expansion, b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let cx: &Context = b;
    let ty: Ty = inst.ty;
    let result = inst.results().next().map_or(Ty::NONE, |result| cx.func.ty(result));
    let is_native = |op| cx.patterns.is_native(cx.func.features, op, ty);
    let suits_features = cx.func.features.contains(row.needing) && !cx.func.features.intersects(row.lacking);
    if !suits_features || !(row.types)(ty, result) || !row.native.is_none_or(is_native) {
        return None;
    }
    if row.is_strict && !inst.flags.contains(InstFlags::EFFECTS) {
        return None;
    }
    let args = || inst.args().collect::<Parts>();
    let (text, inputs, result) = match row.action {
        Action::Custom(build) => return build(b, inst),
        Action::Routine(routine, convention) => {
            explain!(b, ROUTINE, "{}, so the library's `{routine}` is called.", obstacle(b, inst));
            return Some(call_routine(b, routine, convention, &args(), &[result]));
        }
        Action::Formula(text) => (text, args(), result),
        Action::Padded(text) => {
            let (word, count) = register_parts(cx, ty);
            let padded = Ty::int(word.bits() * count);
            need(ty.is_int() && padded != ty)?;
            (text, args().into_iter().chain([b.func.int(padded, (padded.bits() - ty.bits()).into())]).collect(), padded)
        }
    };
    explain!(b, *row.rule.unwrap_or(&EXPAND), "{}, so {}.", obstacle(b, inst), row.method);
    Some(Parts::from_slice(&evaluate(b, text, &inputs, result)))
}

const fn rewrite(ops: &'static [G], rule: &'static Rule, formula: &'static Formula) -> Expansion {
    expand(ops, Action::Formula(formula)).because(rule)
}

const fn pad(ops: &'static [G], formula: &'static Formula) -> Expansion {
    expand(ops, Action::Padded(formula))
        .because(&WIDTH)
        .by("it is done at the next width that registers have, in a way that the added bits cannot upset")
}

const fn custom(ops: &'static [G], build: fn(&mut dyn Builder, InstRef) -> Option<Parts>) -> Expansion {
    expand(ops, Action::Custom(build))
}

fn is_half(ty: Ty) -> bool {
    ty == Ty::F16 || ty == Ty::BF16
}

/// Converts a float that a double can hold to 64 bits or more, without any float arithmetic.
pub const TO_INTEGER_BY_BITS: &Formula = formula!(
    "x = bitcast.int(fpext.f64(a)); scale = sub(and(lshr(x, 52), 0x7FF), 1075);
    digits = zext.R(or(and(x, 0xFFFFFFFFFFFFF), 0x10000000000000));
    size = select(slt(scale, 0), lshr(digits, zext.R(umin(sub(0, scale), 63))), shl(digits, zext.R(scale)));
    select(slt(x, 0), sub(0, size), size)"
);

/// The first row that applies wins.
#[rustfmt::skip]
pub static SHARED: &[Expansion] = &[
    custom(&[ZExt, SExt], integers::extend_in_register).on(|ty, _| ty.is_int()),
    custom(&[Select], select_by_bits).on(|ty, _| ty.is_vector()),
    custom(&[Select], select_by_branch).on(|ty, _| !ty.is_vector()),

    // Counting and reversing.
    pad(&[Ctpop], formula!("trunc.T(ctpop(zext.R(a)))")),
    pad(&[Ctlz], formula!("trunc.T(sub(ctlz(zext.R(a)), b))")),
    pad(&[CtlzNonZero], formula!("trunc.T(ctlz_zero_undef(shl(anyext.R(a), b)))")),
    pad(&[Cttz, CttzNonZero], formula!("trunc.T(cttz_zero_undef(or(anyext.R(a), not(lshr(-1, b)))))")),
    pad(&[Bswap], formula!("trunc.T(lshr(bswap(anyext.R(a)), b))")),
    pad(&[BitReverse], formula!("trunc.T(lshr(bitreverse(anyext.R(a)), b))")),
    rewrite(&[Ctlz], &COUNT, formula!("select(eq(a, 0), W, ctlz_zero_undef(a))"))
        .by("zero is tested for apart, and the form that need not handle it does the rest").given(CtlzNonZero),
    rewrite(&[Cttz], &COUNT, formula!("select(eq(a, 0), W, cttz_zero_undef(a))"))
        .by("zero is tested for apart, and the form that need not handle it does the rest").given(CttzNonZero),
    rewrite(&[CtlzNonZero], &COUNT, formula!("ctlz(a)"))
        .by("the form that handles zero as well is used"),
    rewrite(&[CttzNonZero], &COUNT, formula!("cttz(a)"))
        .by("the form that handles zero as well is used"),
    rewrite(&[Cttz], &COUNT, formula!("ctlz(bitreverse(a))"))
        .by("the bits are reversed, and counted from the other end").given(BitReverse),
    rewrite(&[Cttz], &COUNT, formula!("ctpop(and(not(a), sub(a, 1)))"))
        .by("the trailing zeroes are turned into the only set bits, and those are counted"),
    rewrite(&[Ctpop], &COUNT, formula!("pairs = sub(a, and(lshr(a, 1), bytes(0x55)));
        nibbles = add(and(pairs, bytes(0x33)), and(lshr(pairs, 2), bytes(0x33)));
        lshr(mul(and(add(nibbles, lshr(nibbles, 4)), bytes(0x0F)), bytes(1)), sub(W, 8))"))
        .by("bits are added in pairs, fours and bytes, and one multiplication sums the bytes"),
    custom(&[Bswap], swap_bytes),
    rewrite(&[BitReverse], &SWAP, formula!("x = bswap(a);
        x = or(and(lshr(x, 4), bytes(0x0F)), shl(and(x, bytes(0x0F)), 4));
        x = or(and(lshr(x, 2), bytes(0x33)), shl(and(x, bytes(0x33)), 2));
        or(and(lshr(x, 1), bytes(0x55)), shl(and(x, bytes(0x55)), 1))"))
        .by("the bytes are reversed, and then the halves, pairs and bits within each"),

    // Shifting by 1 first keeps every amount below the width.
    rewrite(&[RotL, RotR], &FUNNEL, formula!("a")).on(|ty, _| ty.lane_bits() == 1),
    rewrite(&[Fshl], &FUNNEL, formula!("a")).on(|ty, _| ty.lane_bits() == 1),
    rewrite(&[Fshr], &FUNNEL, formula!("b")).on(|ty, _| ty.lane_bits() == 1),
    rewrite(&[RotL], &FUNNEL, formula!("rotr(a, sub(0, b))"))
        .by("it rotates right by the rest of the width").given(RotR),
    rewrite(&[RotL], &FUNNEL, formula!("fshl(a, a, b)"))
        .by("it is treated as a shift across two copies of the value"),
    rewrite(&[RotR], &FUNNEL, formula!("fshr(a, a, b)"))
        .by("it is treated as a shift across two copies of the value"),
    custom(&[Fshl, Fshr], funnel_by_constant),
    rewrite(&[Fshl], &FUNNEL, formula!("n = urem(c, W); or(shl(a, n), lshr(lshr(b, 1), sub(sub(W, 1), n)))"))
        .by("each input is shifted alone, by less than the width, and the two are joined"),
    rewrite(&[Fshr], &FUNNEL, formula!("n = urem(c, W); or(lshr(b, n), shl(shl(a, 1), sub(sub(W, 1), n)))"))
        .by("each input is shifted alone, by less than the width, and the two are joined"),

    rewrite(&[Abs], &MIN_MAX, formula!("sign = ashr(a, sub(W, 1)); sub(xor(a, sign), sign)"))
        .by("the sign becomes a mask of all ones or none, with which flipping and subtracting negate only a negative \
             number"),
    rewrite(&[SMin], &MIN_MAX, formula!("select(slt(a, b), a, b)"))
        .by("a comparison picks the lesser"),
    rewrite(&[SMax], &MIN_MAX, formula!("select(sgt(a, b), a, b)"))
        .by("a comparison picks the greater"),
    rewrite(&[UMin], &MIN_MAX, formula!("select(ult(a, b), a, b)"))
        .by("a comparison picks the lesser"),
    rewrite(&[UMax], &MIN_MAX, formula!("select(ugt(a, b), a, b)"))
        .by("a comparison picks the greater"),
    rewrite(&[SCmp], &MIN_MAX, formula!("sub(zext.R(sgt(a, b)), zext.R(slt(a, b)))"))
        .by("the answer to \"less\" is subtracted from the answer to \"greater\""),
    rewrite(&[UCmp], &MIN_MAX, formula!("sub(zext.R(ugt(a, b)), zext.R(ult(a, b)))"))
        .by("the answer to \"less\" is subtracted from the answer to \"greater\""),

    rewrite(&[UAddO], &OVERFLOW, formula!("sum = add(a, b); sum, ult(sum, a)"))
        .by("the sum is compared with an input, which it is below only if it wrapped"),
    rewrite(&[USubO], &OVERFLOW, formula!("sub(a, b), ult(a, b)"))
        .by("the inputs are compared: it wraps if the first is the smaller"),
    rewrite(&[SAddO], &OVERFLOW, formula!("sum = add(a, b); sum, slt(and(xor(sum, a), xor(sum, b)), 0)"))
        .by("the signs tell: a sum has overflowed if its sign differs from both inputs'"),
    rewrite(&[SSubO], &OVERFLOW, formula!("rest = sub(a, b); rest, slt(and(xor(a, b), xor(a, rest)), 0)"))
        .by("the signs tell: inputs of unlike sign overflow if the result lacks the first one's"),
    rewrite(&[UMulO], &OVERFLOW, formula!("mul(a, b), ne(umulh(a, b), 0)"))
        .by("the upper half of the product is tested for zero"),
    rewrite(&[SMulO], &OVERFLOW, formula!("low = mul(a, b); low, ne(smulh(a, b), ashr(low, sub(W, 1)))"))
        .by("the upper half of the product must repeat the sign of the lower"),
    custom(&[UMulH, SMulH], high_product),

    rewrite(&[UAddSat], &SATURATE, formula!("add(umin(a, not(b)), b)"))
        .by("the first input is limited to the room that the second leaves"),
    rewrite(&[USubSat], &SATURATE, formula!("sub(umax(a, b), b)"))
        .by("the first input is raised to at least the second"),
    rewrite(&[SAddSat], &SATURATE, formula!("sum = add(a, b);
        select(slt(and(xor(sum, a), xor(sum, b)), 0), xor(ashr(a, sub(W, 1)), not(SIGN)), sum)")),
    rewrite(&[SSubSat], &SATURATE, formula!("rest = sub(a, b);
        select(slt(and(xor(a, b), xor(a, rest)), 0), xor(ashr(a, sub(W, 1)), not(SIGN)), rest)")),
    rewrite(&[UShlSat], &SATURATE, formula!("moved = shl(a, b); select(eq(lshr(moved, b), a), moved, -1)")),
    rewrite(&[SShlSat], &SATURATE,
        formula!("moved = shl(a, b); select(eq(ashr(moved, b), a), moved, xor(ashr(a, sub(W, 1)), not(SIGN)))")),

    rewrite(&[URem], &DIVIDE, formula!("sub(a, mul(udiv(a, b), b))"))
        .by("the quotient is multiplied back and subtracted").given(UDiv),
    rewrite(&[SRem], &DIVIDE, formula!("sub(a, mul(sdiv(a, b), b))"))
        .by("the quotient is multiplied back and subtracted").given(SDiv),
    pad(&[UDiv], formula!("trunc.T(udiv(zext.R(a), zext.R(b)))")),
    pad(&[URem], formula!("trunc.T(urem(zext.R(a), zext.R(b)))")),
    pad(&[SDiv], formula!("trunc.T(sdiv(sext.R(a), sext.R(b)))")),
    pad(&[SRem], formula!("trunc.T(srem(sext.R(a), sext.R(b)))")),
    custom(&[UDiv, URem, SDiv, SRem], routines::run_time),
    custom(&[UDiv, URem], division::by_loop).on(|ty, _| ty.is_int()),
    rewrite(&[SDiv], &DIVIDE, formula!("size = udiv(abs(a), abs(b)); select(slt(xor(a, b), 0), sub(0, size), size)"))
        .by("the magnitudes are divided, and the sign is put back")
        .on(|ty, _| ty.is_int()),
    rewrite(&[SRem], &DIVIDE, formula!("size = urem(abs(a), abs(b)); select(slt(a, 0), sub(0, size), size)"))
        .by("the magnitudes are divided, and the remainder takes the dividend's sign")
        .on(|ty, _| ty.is_int()),

    rewrite(&[FNeg], &FLOAT_SIGN, formula!("bitcast.T(xor(bitcast.int(a), SIGN))"))
        .by("the sign bit is flipped as an integer"),
    rewrite(&[FAbs], &FLOAT_SIGN, formula!("bitcast.T(and(bitcast.int(a), not(SIGN)))"))
        .by("the sign bit is cleared as an integer"),
    rewrite(&[FCopySign], &FLOAT_SIGN,
        formula!("bitcast.T(or(and(bitcast.int(a), not(SIGN)), and(bitcast.int(b), SIGN)))"))
        .by("the sign bit is copied as an integer"),
    rewrite(&[FMulAdd], &FLOAT_MUL_ADD, formula!("fma(a, b, c)"))
        .by("the fused form is used, which rounds once, as `fmuladd` allows").given(Fma),
    rewrite(&[FMulAdd], &FLOAT_MUL_ADD, formula!("fadd(fmul(a, b), c)"))
        .by("it multiplies and then adds, rounding twice, as `fmuladd` allows"),
    rewrite(&[FCanonicalize], &EXPAND, formula!("fmul(a, 1)")),
    rewrite(&[FMinNum], &FLOAT_MIN_MAX, formula!("select(funo(b, b), a, select(folt(a, b), a, b))"))
        .by("comparisons pick the lesser, and pass over a NaN"),
    rewrite(&[FMaxNum], &FLOAT_MIN_MAX, formula!("select(funo(b, b), a, select(fogt(a, b), a, b))"))
        .by("comparisons pick the greater, and pass over a NaN"),
    // Equal operands differ at most in the sign of a zero, which their bits settle.
    rewrite(&[FMinimumNum], &FLOAT_MIN_MAX,
        formula!("select(foeq(a, b), bitcast.T(or(bitcast.int(a), bitcast.int(b))), fminnum(a, b))")),
    rewrite(&[FMaximumNum], &FLOAT_MIN_MAX,
        formula!("select(foeq(a, b), bitcast.T(and(bitcast.int(a), bitcast.int(b))), fmaxnum(a, b))")),
    rewrite(&[FMinimum], &FLOAT_MIN_MAX, formula!("nan = funo(a, b);
        select(nan, fadd(select(nan, a, 0), b), fminimumnum(a, b))")).strict(),
    rewrite(&[FMaximum], &FLOAT_MIN_MAX, formula!("nan = funo(a, b);
        select(nan, fadd(select(nan, a, 0), b), fmaximumnum(a, b))")).strict(),
    rewrite(&[FMinimum], &FLOAT_MIN_MAX, formula!("select(funo(a, b), fadd(a, b), fminimumnum(a, b))")),
    rewrite(&[FMaximum], &FLOAT_MIN_MAX, formula!("select(funo(a, b), fadd(a, b), fmaximumnum(a, b))")),

    // Conversions.
    custom(&[FpToSiSat, FpToUiSat], saturating_conversion).on(|ty, _| !ty.is_vector()),
    rewrite(&[FpExt], &HALF, formula!("fpext.R(bitcast.f32(shl(zext.i32(bitcast.int(a)), 16)))"))
        .on(|ty, _| ty == Ty::BF16),
    rewrite(&[FpTrunc], &HALF, formula!("x = bitcast.int(a); rounded = add(x, add(and(lshr(x, 16), 1), 0x7FFF));
        bitcast.R(trunc.i16(lshr(select(funo(a, a), or(x, 0x400000), rounded), 16)))"))
        .on(|ty, to| ty == Ty::F32 && to == Ty::BF16),
    // Rounding to odd first keeps the second rounding from being a double one.
    rewrite(&[FpTrunc], &HALF, formula!("near = fptrunc.f32(a); back = fpext.T(near);
        down = sub(bitcast.int(near), zext.i32(fogt(fabs(back), fabs(a))));
        fptrunc.R(bitcast.f32(or(down, zext.i32(fone(back, a)))))")).on(|_, to| to == Ty::BF16),
    rewrite(&[FpExt], &HALF, formula!("fpext.R(fpext.f32(a))")).on(|ty, to| ty == Ty::F16 && to != Ty::F32),
    // A double holds 53 bits. With a sticky bit for any below them, it rounds as the whole number does.
    rewrite(&[UiToFp], &HALF, formula!("extra = usubsat(sub(W, ctlz(a)), 53); top = lshr(a, extra);
        fptrunc.R(uitofp.f64(shl(or(top, zext.T(ne(shl(top, extra), a))), extra)))"))
        .on(|ty, to| ty.bits() > 53 && to == Ty::BF16),
    rewrite(&[SiToFp], &HALF, formula!("size = uitofp.R(abs(a)); select(slt(a, 0), fneg(size), size)"))
        .on(|ty, to| ty.bits() > 53 && to == Ty::BF16),
    rewrite(&[SiToFp], &HALF, formula!("fptrunc.R(sitofp.f64(a))")).on(|_, to| to == Ty::BF16),
    rewrite(&[UiToFp], &HALF, formula!("fptrunc.R(uitofp.f64(a))")).on(|_, to| to == Ty::BF16),
    rewrite(&[SiToFp], &HALF, formula!("fptrunc.R(sitofp.f32(a))")).on(|_, to| to == Ty::F16),
    rewrite(&[UiToFp], &HALF, formula!("fptrunc.R(uitofp.f32(a))")).on(|_, to| to == Ty::F16),
    // The product is exact in a double. What the sum loses (Knuth's TwoSum) says how to round it to odd.
    rewrite(&[Fma], &HALF, formula!("product = fmul(fpext.f64(a), fpext.f64(b)); addend = fpext.f64(c);
        sum = fadd(product, addend); taken = fsub(sum, product);
        lost = fadd(fsub(product, fsub(sum, taken)), fsub(addend, taken));
        bits = bitcast.int(sum); odd = zext.i64(fone(lost, 0));
        down = sub(bits, and(odd, lshr(xor(bits, bitcast.int(lost)), 63)));
        fptrunc.R(bitcast.f64(or(down, odd)))")).on(|ty, _| ty == Ty::BF16),
    custom(HALF_OPERATIONS, in_single).on(|ty, _| is_half(ty)),
    custom(&[SiToFp, UiToFp, FpToSi, FpToUi], through_standard_width).on(|ty, _| !ty.is_vector()),
    custom(&[FAdd, FSub, FMul, FDiv, FPowi, FpExt, FpTrunc, SiToFp, UiToFp, FpToSi, FpToUi], routines::run_time),
    rewrite(&[SiToFp], &FLOAT_CONVERT, formula!("size = uitofp.R(abs(a)); select(slt(a, 0), fneg(size), size)"))
        .on(|ty, _| ty.is_int() && ty > Ty::I64),
    // The top 64 bits, with a sticky bit for any below them, round as the whole number does.
    rewrite(&[UiToFp], &FLOAT_CONVERT, formula!("extra = usubsat(sub(W, ctlz(a)), 64); top = lshr(a, extra);
        fldexp(uitofp.R(or(trunc.i64(top), zext.i64(ne(shl(top, extra), a)))), trunc.i32(extra))"))
        .on(|ty, to| ty.is_int() && ty > Ty::I64 && to.bits() <= 64),
    rewrite(&[FpToSi, FpToUi], &FLOAT_CONVERT, TO_INTEGER_BY_BITS)
        .on(|ty, to| to.is_int() && to > Ty::I64 && ty.bits() <= 64),
    custom(&[FCmp], routines::compare).on(|ty, _| matches!(ty, Ty::F32 | Ty::F64 | Ty::F128)),
    custom(MATHS, routines::maths),

    custom(&[AtomicRmw], update_by_loop),
    custom(&[Reduce], lanes::reduce),
    custom(&[BuildVector], lanes::build_by_insertion),
    custom(&[Splat], lanes::splat_by_shuffle),
    custom(&[WidenLowS, WidenHighS, WidenLowU, WidenHighU], lanes::widen_by_shuffle),
    custom(&[Narrow], lanes::narrow_by_shuffle),
    custom(&[SignBits], detours::gather_signs),
    custom(&[Shl, LShr, AShr], detours::shift_lanes),
    custom(&[Shuffle], detours::shuffle_apart),
    custom(&[ICmp, FCmp], detours::compare),
    custom(&[Ctlz], detours::leading_zeroes),
    rewrite(&[Mul], &EXPAND, formula!("trunc.T(mul(anyext.wide(a), anyext.wide(b)))"))
        .on(|ty, _| ty == Ty::I8.vector(16)).given(Add),
    rewrite(&[UiToFpLow], &FLOAT_CONVERT, formula!("fadd(sitofp_low.R(xor(a, SIGN)), 2147483648.0)")),
];

const MATHS: &[G] = &[
    FRem, FSqrt, Fma, FFloor, FCeil, FTrunc, FRint, FNearbyInt, FRound, FRoundEven, FSin, FCos, FTan, FAsin, FAcos,
    FAtan, FAtan2, FSinh, FCosh, FTanh, FExp, FExp2, FExp10, FLog, FLog2, FLog10, FPow, FLdexp, FFrexp, FModf, LRound,
    LRint,
];

const HALF_OPERATIONS: &[G] = &{
    let others = [FAdd, FSub, FMul, FDiv, FPowi, FCmp, FpToSi, FpToUi];
    let mut all = [FAdd; MATHS.len() + 8];
    let mut index = 0;
    while index < all.len() {
        all[index] = if index < MATHS.len() { MATHS[index] } else { others[index - MATHS.len()] };
        index += 1;
    }
    all
};

fn in_single(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    // `fma` needs room for the exact product and then some, or it would round twice.
    let wide = if inst.op == Fma { Ty::F64 } else { Ty::F32 };
    explain!(b, HALF, "{}, so it runs in {wide} and is rounded back.", obstacle(b, inst));
    let results: Parts = inst
        .results()
        .map(|result| if b.func.ty(result) == inst.ty { wide } else { b.func.ty(result) })
        .collect::<Vec<_>>()
        .into_iter()
        .map(|ty| b.func.fresh(ty))
        .collect();
    let mut operands: Vec<Operand> = results.iter().map(|&result| Operand::def(result)).collect();
    for &input in inst.inputs() {
        operands.push(
            input
                .reg()
                .filter(|&reg| b.func.ty(reg) == inst.ty)
                .map_or(input, |half| b.convert(FpExt, wide, half).into()),
        );
    }
    b.emit(inst.with_ty(wide), &operands);
    let rounded = results.into_iter().map(|result| {
        let result = b.func.resolve(result);
        if b.func.ty(result) == wide { b.convert(FpTrunc, inst.ty, result) } else { result }
    });
    Some(rounded.collect())
}

/// Converts through the next of `i32`, `i64` and `i128`, as a signed number since that one has a bit to spare.
fn through_standard_width(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let to = b.func.ty(inst.def(0));
    let integer = if to.is_int() { to } else { inst.ty };
    let standard = [Ty::I32, Ty::I64, Ty::I128]
        .into_iter()
        .find(|&standard| standard >= integer)
        .filter(|&standard| standard != integer)?;
    explain!(
        b,
        FLOAT_CONVERT,
        "Conversions come only in the standard widths, which {integer} is not, so it goes through {standard}."
    );
    let steps = match inst.op {
        SiToFp => [SExt, SiToFp],
        UiToFp => [ZExt, SiToFp],
        _ => [FpToSi, Trunc],
    };
    let middle = b.convert(steps[0], standard, inst.arg(0));
    Some(smallvec![b.convert(steps[1], to, middle)])
}

fn saturating_conversion(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let to = b.func.ty(inst.def(0));
    let is_signed = inst.op == FpToSiSat;
    explain!(b, FLOAT_SATURATE, "Values outside the range of {to} are replaced by its limits, and NaN by 0.");
    let power = to.bits() - u32::from(is_signed);
    if power > 1023 && inst.ty.bits() > 64 {
        return None;
    }
    // The first value that is too large. It is infinite if the float type cannot reach it.
    let limit = b.func.float(inst.ty, f64::from_bits(u64::from(1023 + power.min(1024)) << 52));
    let text = match is_signed {
        true => {
            formula!(
                "most = lshr(c, 1); select(funo(a, a), 0, select(foge(a, b), most, select(fole(a, fneg(b)), \
                 not(most), fptosi.R(a))))"
            )
        }
        false => formula!("select(foge(a, b), c, select(fogt(a, 0), fptoui.R(a), 0))"),
    };
    let ones = b.func.int(to, if is_signed && to == Ty::I1 { 0 } else { -1 });
    Some(Parts::from_slice(&evaluate(b, text, &[inst.arg(0), limit, ones], to)))
}

fn select_by_bits(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    const BLEND: &Formula = formula!("x = bitcast.int(b); y = bitcast.int(c); bitcast.R(xor(y, and(a, xor(x, y))))");
    let mask = match b.func.ty(inst.arg(0)) {
        ty if ty.is_vector() => b.convert(SExt, inst.ty.as_int(), inst.arg(0)),
        _ => {
            let boolean = b.convert(Trunc, Ty::I1, inst.arg(0));
            let lane = b.convert(SExt, inst.ty.as_int().scalar(), boolean);
            b.splat(inst.ty.as_int(), lane)
        }
    };
    Some(Parts::from_slice(&evaluate(b, BLEND, &[mask, inst.arg(1), inst.arg(2)], inst.ty)))
}

fn select_by_branch(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    explain!(b, EXPAND, "{}, so a branch picks the value.", obstacle(b, inst));
    let [taken, not_taken, join] = [(); 3].map(|()| b.new_block());
    b.br_if(inst.arg(0), taken, not_taken);
    for (block, value) in [(taken, inst.arg(1)), (not_taken, inst.arg(2))] {
        b.start_block(block);
        b.br(join, &[value]);
    }
    b.start_block(join);
    Some(smallvec![b.phi(inst.ty)])
}

fn funnel_by_constant(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let bits = u64::from(inst.ty.lane_bits());
    let amount = b.func.unsigned(inst.arg(2))? % bits;
    explain!(
        b,
        FUNNEL,
        "{}. The amount is the constant {amount}, so each input's share is one plain shift.",
        obstacle(b, inst)
    );
    if amount == 0 {
        return Some(smallvec![inst.arg(usize::from(inst.op == Fshr))]);
    }
    let left = b.func.int(inst.ty, if inst.op == Fshl { amount } else { bits - amount } as i64);
    Some(smallvec![compute(b, formula!("or(shl(a, c), lshr(b, sub(W, c)))"), &[inst.arg(0), inst.arg(1), left])])
}

fn swap_bytes(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let ty = inst.ty;
    let size = inst.ty.scalar().bytes() as i32;
    if !ty.is_vector() {
        explain!(b, SWAP, "{}, so neighbouring bytes are exchanged, then pairs of them, and so on.", obstacle(b, inst));
        return Some(smallvec![(3..ty.bits().ilog2()).fold(inst.arg(0), |value, power| {
            let distance = 1 << power;
            let lower_groups = b.func.int(ty, (u64::MAX / ((1 << distance) + 1)).cast_signed());
            let text = match 2 * distance == ty.bits() {
                true => formula!("or(lshr(a, b), shl(a, b))"),
                false => formula!("or(and(lshr(a, b), c), shl(and(a, c), b))"),
            };
            let distance = b.func.int(ty, distance.into());
            compute(b, text, &[value, distance, lower_groups])
        })]);
    }
    explain!(b, SWAP, "Reversing the bytes of each lane is a shuffle of bytes.");
    let bytes = b.convert(Bitcast, Ty::I8.vector(ty.bytes()), inst.arg(0));
    let swapped = b.shuffle(bytes, bytes, &(0..ty.bytes() as i32).map(|byte| byte ^ (size - 1)).collect::<Vec<_>>());
    Some(smallvec![b.convert(Bitcast, ty, swapped)])
}

/// The upper half of a product: from a wider multiplication, or for a full word from four of half the width.
fn high_product(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let is_word = inst.ty.lane_bits() == b.isa.info().word.bits() || inst.ty.is_vector() && inst.ty.lane_bits() == 64;
    let text = match (inst.op, is_word) {
        (UMulH, false) => formula!("trunc.T(lshr(mul(zext.wide(a), zext.wide(b)), W))"),
        (_, false) => formula!("trunc.T(lshr(mul(sext.wide(a), sext.wide(b)), W))"),
        (UMulH, true) => {
            formula!(
                "h = lshr(W, 1); m = sub(shl(1, h), 1); al = and(a, m); ah = lshr(a, h);
                bl = and(b, m); bh = lshr(b, h);
            mid = add(mul(ah, bl), lshr(mul(al, bl), h));
            add(add(mul(ah, bh), lshr(mid, h)), lshr(add(mul(al, bh), and(mid, m)), h))"
            )
        }
        (_, true) => formula!("sub(sub(umulh(a, b), and(ashr(a, sub(W, 1)), b)), and(ashr(b, sub(W, 1)), a))"),
    };
    let method = match (inst.op, is_word) {
        (_, false) => "The whole product fits twice the width, so the inputs are extended, multiplied and shifted down",
        (UMulH, true) => "It is put together from four products of half the width, as on paper",
        (_, true) => "The unsigned one is too large by each input whose partner is negative, so those are subtracted",
    };
    explain!(b, EXPAND, "This wants the upper half of a product of {}. {method}.", inst.ty);
    Some(smallvec![compute(b, text, &[inst.arg(0), inst.arg(1)])])
}

fn update_by_loop(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let Operand::Rmw(operation) = inst.inputs()[2] else { return None };
    let value = b.convert(Trunc, inst.ty, inst.arg(0));
    Some(smallvec![retry_loop(b, inst.inst, operation, value, inst.arg(1))])
}
