//! Operations that call the C maths library, or the compiler's run-time library (libgcc or compiler-rt).

use super::{ROUTINE, obstacle};
use crate::codegen::calls::call_library;
use crate::ir::{FloatPredicate, IntPredicate};
use crate::machine::formulas::{compute, evaluate, formula};
use crate::machine::{Build, Builder, Parts};
use crate::mir::G::*;
use crate::mir::{Fact, G, InstFlags, InstRef, Operand, Reg, Ty};
use crate::prelude::*;
use crate::trace::explain;

/// GCC's name for a type in the names of run-time routines.
fn mode(ty: Ty) -> Option<&'static str> {
    const MODES: [(Ty, &str); 8] = [
        (Ty::I32, "si"),
        (Ty::I64, "di"),
        (Ty::I128, "ti"),
        (Ty::F16, "hf"),
        (Ty::F32, "sf"),
        (Ty::F64, "df"),
        (Ty::F80, "xf"),
        (Ty::F128, "tf"),
    ];
    MODES.iter().find(|row| row.0 == ty).map(|row| row.1)
}

fn maths_stem(op: G, result: Ty) -> Option<&'static str> {
    Some(match op {
        FRem => "fmod",
        Fma => "fma",
        FTrunc => "trunc",
        FRound => "round",
        FRoundEven => "roundeven",
        // `long long` is 64 bits everywhere, unlike `long`.
        LRound if result.bits() <= 64 => "llround",
        LRint if result.bits() <= 64 => "llrint",
        FSqrt | FFloor | FCeil | FRint | FNearbyInt | FLdexp | FFrexp | FModf => &op.word()[1..],
        _ if op.has(Fact::LIBM) => &op.word()[1..],
        _ => return None,
    })
}

fn call(b: &mut dyn Builder, inst: InstRef, routine: &str, args: &[Reg], result: Ty) -> Option<Reg> {
    explain!(b, ROUTINE, "{}, so the library's `{routine}` is called.", obstacle(b, inst));
    call_library(b, routine, args, Some(result))
}

pub fn maths(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let result = b.func.ty(inst.def(0));
    let suffix = match inst.ty {
        Ty::F32 => "f",
        Ty::F64 => "",
        ty if ty == b.abi.info().long_double => "l",
        Ty::F128 => "f128",
        _ => return None,
    };
    let prefix = if inst.op == FExp10 && b.format.is_mach_o() { "__" } else { "" };
    let routine = format!("{prefix}{}{suffix}", maths_stem(inst.op, result)?);
    let mut args: Parts = inst.args().collect();
    match inst.op {
        FLdexp => args[1] = clamped_to_int(b, args[1]),
        LRound | LRint => {
            return call(b, inst, &routine, &args, Ty::I64).map(|long| smallvec![b.convert(Trunc, result, long)]);
        }
        FFrexp | FModf => {
            // The second result comes back through a pointer.
            let second = if inst.op == FFrexp { Ty::I32 } else { inst.ty };
            let wanted = b.func.ty(inst.def(1));
            let (slot, align) = b.temporary(second);
            let first = call(b, inst, &routine, &[args[0], slot], result)?;
            let second = b.load(second, slot, align);
            return Some(smallvec![first, b.resize(SExt, wanted, second)]);
        }
        _ => {}
    }
    Some(smallvec![call(b, inst, &routine, &args, result)?])
}

fn clamped_to_int(b: &mut dyn Builder, value: Reg) -> Reg {
    let text = if b.func.ty(value).bits() > 32 {
        formula!("trunc.i32(smax(smin(a, 0x7FFFFFFF), -2147483648))")
    } else {
        formula!("sext.i32(a)")
    };
    compute(b, text, &[value])
}

pub fn run_time(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let result = b.func.ty(inst.def(0));
    let from = mode(inst.ty)?;
    let to = mode(result)?;
    // The libraries handle integers of up to two words.
    if [inst.ty, result].iter().any(|ty| ty.is_int() && ty.bits() > 2 * b.isa.info().word.bits()) {
        return None;
    }
    let mut args: Parts = inst.args().collect();
    let routine = match inst.op {
        FAdd | FSub | FMul | FDiv => format!("__{}{from}3", &inst.op.word()[1..]),
        SDiv => format!("__div{from}3"),
        UDiv => format!("__udiv{from}3"),
        SRem => format!("__mod{from}3"),
        URem => format!("__umod{from}3"),
        FpExt => format!("__extend{from}{to}2"),
        FpTrunc => format!("__trunc{from}{to}2"),
        FpToSi => format!("__fix{from}{to}"),
        FpToUi => format!("__fixuns{from}{to}"),
        SiToFp => format!("__float{from}{to}"),
        UiToFp => format!("__floatun{from}{to}"),
        FPowi => {
            args[1] = clamped_to_int(b, args[1]);
            format!("__powi{from}2")
        }
        _ => return None,
    };
    Some(smallvec![call(b, inst, &routine, &args, result)?])
}

/// Each routine returns a number that compares with zero as its operands do, and fails that test for a NaN.
pub fn compare(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    use FloatPredicate::*;
    let Operand::FloatPredicate(predicate) = inst.inputs()[2] else { return None };
    let args = [inst.arg(0), inst.arg(1)];
    let (stem, test) = match predicate {
        Oeq | Une => ("eq", IntPredicate::Eq),
        Ogt | Ule => ("gt", IntPredicate::Sgt),
        Oge | Ult => ("ge", IntPredicate::Sge),
        Olt | Uge => ("lt", IntPredicate::Slt),
        Ole | Ugt => ("le", IntPredicate::Sle),
        Ord | Uno => ("unord", IntPredicate::Eq),
        One => return Some(smallvec![compute(b, formula!("and(ford(a, b), fune(a, b))"), &args)]),
        _ => return Some(smallvec![compute(b, formula!("or(funo(a, b), foeq(a, b))"), &args)]),
    };
    // The routines for the orders raise "invalid" for a quiet NaN, so a constrained comparison shows them none. Each
    // gets in its place a pair that fails its test.
    let failing = match stem {
        "gt" | "ge" => Some(formula!("nan = funo(a, b); select(nan, 0, a), select(nan, 1, b)")),
        "lt" | "le" => Some(formula!("nan = funo(a, b); select(nan, 1, a), select(nan, 0, b)")),
        _ => None,
    };
    let args = match failing {
        Some(text) if inst.flags.contains(InstFlags::EFFECTS) => evaluate(b, text, &args, inst.ty),
        _ => SmallVec::from_buf(args),
    };
    let order = call(b, inst, &format!("__{stem}{}2", mode(inst.ty)?), &args, Ty::I32)?;
    let holds_for_nan = matches!(predicate, Uno | Une | Ugt | Uge | Ult | Ule);
    Some(smallvec![b.icmp(if holds_for_nan { test.inverse() } else { test }, order, 0)])
}
