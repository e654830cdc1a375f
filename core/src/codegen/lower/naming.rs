//! The rules for constructs that translate directly: they decide nothing, but say in the trace what each one is.

use crate::ir::Intrinsic;
use crate::machine::Builder;
use crate::machine::Isa;
use crate::mir::{Fact, G, Ty};
use crate::support::wildcard::matches_any;
use crate::trace::{Rule, routine, rules};

rules! {
required ARITHMETIC = "fp.arith", "Float arithmetic and comparisons are one generic instruction each.";
required SQRT = "fp.sqrt", "A square root is an instruction on every target.";
required ROUND = "fp.round",
    "Rounding to a whole number is an instruction where there is one, and else a libm call.";
required TRANSCENDENTAL = "fp.trans",
    "Sines, exponentials, logarithms and powers call libm, lane by lane for vectors.";
required MATHS = "fp.math", "The other maths intrinsics call libm, unless there is an instruction.";
required FMA = "fp.fma", "A fused multiply-add rounds once, so without an instruction it calls libm.";
required HALF_CONVERT = "fp.half.convert",
    "A conversion to or from half rounds once, so a double never goes through float.";
required WIDE = "fp.wide", "x86_fp80 uses the x87 unit, and fp128 calls the run-time library.";
required EXTRA = "fp.extra", "bfloat runs in float; exp10, canonicalize, lrint and llround are like other maths.";
required MODE = "fp.mode",
    "The rounding mode is a field of a control register, which numbers the modes its own way.";
required STACK_SAVE = "stack.save", "stacksave and stackrestore copy the stack pointer.";
required TRAP = "trap.plain", "A trap is the target's own undefined or breakpoint instruction.";
required UBSAN = "trap.ubsan",
    "ubsantrap is a trap that carries its code; clear_cache is a call where caches need it.";
required PREFETCH = "hint.prefetch", "A prefetch is an instruction that never faults, or nothing.";
required CYCLES = "hint.cycles",
    "The cycle counter is read from the processor, or is 0 where a program cannot read it.";
required RETURN_ADDRESS = "frame.return", "A return address lies just above the frame pointer in its frame record.";
required CFA = "eh.cfa", "The canonical frame address is the stack pointer before the call.";
required UNWIND_INIT = "eh.unwindinit", "eh.unwind.init makes the prologue save every callee-saved register.";
required EH_RETURN = "eh.return", "eh.return runs the epilogue, moves the stack pointer and jumps to the handler.";
required SJLJ = "eh.sjlj",
    "The built-in setjmp keeps the frame pointer, a resume address and the stack pointer; no register survives.";
required TRAMPOLINE = "tramp.init", "A trampoline is code that loads the nest register and jumps.";
}

fn of_operation(op: G, types: [Ty; 2]) -> Option<&'static Rule> {
    let involves = |scalars: &[Ty]| types.iter().any(|ty| scalars.contains(&ty.scalar()));
    Some(match op {
        G::StackSave | G::StackRestore => &STACK_SAVE,
        G::Trap | G::DebugTrap => &TRAP,
        G::Bitcast => return None,
        G::FpExt | G::FpTrunc if involves(&[Ty::F16]) => &HALF_CONVERT,
        _ if involves(&[Ty::F80, Ty::F128]) => &WIDE,
        _ if involves(&[Ty::BF16]) => &EXTRA,
        G::FExp10 | G::FCanonicalize | G::LRint => &EXTRA,
        G::FAdd | G::FSub | G::FMul | G::FDiv | G::FRem | G::FNeg | G::FCmp => &ARITHMETIC,
        G::FSqrt => &SQRT,
        G::Fma => &FMA,
        G::FSin | G::FCos | G::FExp | G::FExp2 | G::FLog | G::FLog2 | G::FLog10 | G::FPow => &TRANSCENDENTAL,
        _ if op.has(Fact::ROUNDS) => &ROUND,
        G::FMinimumNum | G::FMaximumNum | G::FLdexp | G::FFrexp | G::FModf | G::LRound => &MATHS,
        _ if op.has(Fact::LIBM) => &MATHS,
        _ => return None,
    })
}

/// Explains a generic instruction that is about to be built, on an input of type `ty`.
#[inline]
pub fn operation(b: &mut dyn Builder, op: G, ty: Ty, result: Ty) {
    if b.recorder.is_on()
        && let Some(rule) = of_operation(op, [ty, result])
    {
        routine!(b, *rule, "{}", rule.summary);
    }
}

/// The rule for an intrinsic whose meaning lies with the target.
pub fn of_intrinsic(isa: &dyn Isa, intrinsic: Intrinsic, name: &str) -> Option<&'static Rule> {
    use Intrinsic::*;
    Some(match intrinsic {
        GetRounding | SetRounding => &MODE,
        UbsanTrap | ClearCache => &UBSAN,
        Prefetch => &PREFETCH,
        ReadCycleCounter | ReadSteadyCounter => &CYCLES,
        EhReturn => &EH_RETURN,
        SjLjSetJmp | SjLjLongJmp => &SJLJ,
        InitTrampoline => &TRAMPOLINE,
        _ => isa.intrinsic_rules().iter().find(|row| matches_any(row.0, name))?.1,
    })
}
