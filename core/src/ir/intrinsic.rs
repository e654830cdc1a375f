//! The one table of intrinsics: name, effect and signature. See [`super::signature`] for the notation.

use crate::prelude::*;

/// What a call does besides giving its result.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Effect {
    Pure,
    Reads,
    Acts,
}

macro_rules! intrinsics {
    ($($effect:ident $signature:literal { $($variant:ident = $name:literal),* $(,)? })*) => {
        keywords! { Intrinsic { $($($variant = $name,)*)* } }

        impl Intrinsic {
            pub fn effect(self) -> Effect {
                match self { $($(Self::$variant)|* => Effect::$effect,)* }
            }

            pub fn signature(self) -> &'static str {
                match self { $($(Self::$variant)|* => $signature,)* }
            }
        }
    };
}

intrinsics! {
    // Integers.
    Pure "int <- #0" { Ctpop = "ctpop", Bswap = "bswap", BitReverse = "bitreverse" }
    Pure "int <- #0 !i1" { Ctlz = "ctlz", Cttz = "cttz", Abs = "abs" }
    Pure "int <- #0 #0" {
        SMin = "smin", SMax = "smax", UMin = "umin", UMax = "umax", Expect = "expect",
        SAddSat = "sadd.sat", UAddSat = "uadd.sat", SSubSat = "ssub.sat", USubSat = "usub.sat",
        SShlSat = "sshl.sat", UShlSat = "ushl.sat",
    }
    Pure "int <- #0 #0 #0" { Fshl = "fshl", Fshr = "fshr" }
    Pure "int <- int #1" { SCmp = "scmp", UCmp = "ucmp" }
    Pure "{int,mask#0} <- #0 #0" {
        SAddOverflow = "sadd.with.overflow", UAddOverflow = "uadd.with.overflow",
        SSubOverflow = "ssub.with.overflow", USubOverflow = "usub.with.overflow",
        SMulOverflow = "smul.with.overflow", UMulOverflow = "umul.with.overflow",
    }
    Pure "pointers <- #0 int" { PtrMask = "ptrmask" }

    // Floats.
    Pure "fp <- #0" {
        Fabs = "fabs", Sqrt = "sqrt", Canonicalize = "canonicalize", Floor = "floor", Ceil = "ceil", Trunc = "trunc",
        Rint = "rint", NearbyInt = "nearbyint", Round = "round", RoundEven = "roundeven",
        Sin = "sin", Cos = "cos", Tan = "tan", Asin = "asin", Acos = "acos", Atan = "atan",
        Sinh = "sinh", Cosh = "cosh", Tanh = "tanh", Exp = "exp", Exp2 = "exp2", Exp10 = "exp10",
        Log = "log", Log2 = "log2", Log10 = "log10", ArithmeticFence = "arithmetic.fence",
    }
    Pure "fp <- #0 #0" {
        CopySign = "copysign", Pow = "pow", Atan2 = "atan2", MinNum = "minnum", MaxNum = "maxnum",
        Minimum = "minimum", Maximum = "maximum", MinimumNum = "minimumnum", MaximumNum = "maximumnum",
    }
    Pure "fp <- #0 #0 #0" { Fma = "fma", FMulAdd = "fmuladd" }
    Pure "fp <- #0 int" { Powi = "powi", Ldexp = "ldexp" }
    Pure "{fp,int} <- #0" { Frexp = "frexp" }
    Pure "{fp,#0} <- #0" { Modf = "modf", SinCos = "sincos" }
    Pure "int <- fp" {
        LRound = "lround", LLRound = "llround", LRint = "lrint", LLRint = "llrint",
        FpToSiSat = "fptosi.sat", FpToUiSat = "fptoui.sat",
    }
    Pure "mask#0 <- fp !i32" { IsFpClass = "is.fpclass" }
    Pure "i16 <- fp" { ConvertToFp16 = "convert.to.fp16" }
    Pure "fp <- i16" { ConvertFromFp16 = "convert.from.fp16" }
    Reads "i32 <-" { GetRounding = "get.rounding" }
    Acts "void <- i32" { SetRounding = "set.rounding" }

    // Vectors.
    Pure "lane#0 <- intvector" {
        ReduceAdd = "vector.reduce.add", ReduceMul = "vector.reduce.mul", ReduceAnd = "vector.reduce.and",
        ReduceOr = "vector.reduce.or", ReduceXor = "vector.reduce.xor", ReduceSMin = "vector.reduce.smin",
        ReduceSMax = "vector.reduce.smax", ReduceUMin = "vector.reduce.umin", ReduceUMax = "vector.reduce.umax",
    }
    Pure "lane#0 <- fpvector" {
        ReduceFMin = "vector.reduce.fmin", ReduceFMax = "vector.reduce.fmax",
        ReduceFMinimum = "vector.reduce.fminimum", ReduceFMaximum = "vector.reduce.fmaximum",
    }
    Pure "lane#0 <- lane#0 fpvector" { ReduceFAdd = "vector.reduce.fadd", ReduceFMul = "vector.reduce.fmul" }
    Pure "intvector <- #0 vector~0" { PartialReduceAdd = "vector.partial.reduce.add" }
    Pure "fpvector <- #0 vector~0" { PartialReduceFAdd = "vector.partial.reduce.fadd" }
    Pure "vector <- #0" { VectorReverse = "vector.reverse" }
    Pure "vector <- vector~0 !i64" { VectorExtract = "vector.extract" }
    Pure "vector <- #0 vector~0 !i64" { VectorInsert = "vector.insert" }
    Reads "vector <- pointer mask#0 #0" { MaskedLoad = "masked.load" }
    Reads "vector <- pointers mask#0 #0" { MaskedGather = "masked.gather" }
    Reads "vector <- ptr mask#0 #0" { MaskedExpandLoad = "masked.expandload" }
    Acts "void <- vector pointer mask#0" { MaskedStore = "masked.store" }
    Acts "void <- vector pointers mask#0" { MaskedScatter = "masked.scatter" }
    Acts "void <- vector ptr mask#0" { MaskedCompressStore = "masked.compressstore" }

    // Memory.
    Acts "void <- pointer pointer int !i1" { MemCpy = "memcpy", MemMove = "memmove", MemCpyInline = "memcpy.inline" }
    Acts "void <- pointer i8 int !i1" { MemSet = "memset", MemSetInline = "memset.inline" }
    Acts "void <- pointer any int !i1" { MemSetPattern = "experimental.memset.pattern" }
    Acts "void <- pointer pointer int !i32" {
        MemCpyAtomic = "memcpy.element.unordered.atomic", MemMoveAtomic = "memmove.element.unordered.atomic",
    }
    Acts "void <- pointer i8 int !i32" { MemSetAtomic = "memset.element.unordered.atomic" }
    Reads "ptr <- ptr int" { LoadRelative = "load.relative" }
    Pure "pointer <- #0" {
        ThreadLocalAddress = "threadlocal.address", StripInvariantGroup = "strip.invariant.group",
    }
    Reads "pointer <- #0" { LaunderInvariantGroup = "launder.invariant.group" }
    Pure "pointer <-" { ThreadPointer = "thread.pointer" }
    Acts "void <- pointer !i32 !i32 !i32" { Prefetch = "prefetch" }
    Acts "void <- ptr ptr" { ClearCache = "clear_cache" }

    // The stack, frames and exceptions.
    Acts "void <- pointer" {
        VaStart = "va_start", VaEnd = "va_end", StackRestore = "stackrestore",
        LifetimeStart = "lifetime.start", LifetimeEnd = "lifetime.end",
    }
    Acts "void <- pointer #0" { VaCopy = "va_copy" }
    Acts "pointer <-" { StackSave = "stacksave" }
    Acts "ptr <-" { StackGuard = "stackguard" }
    Acts "void <- ptr ptr" { StackProtector = "stackprotector", GcRoot = "gcroot" }
    Pure "int <-" { DynamicAreaOffset = "get.dynamic.area.offset" }
    Pure "ptr <- !i32" { ReturnAddress = "returnaddress" }
    Pure "pointer <- !i32" { FrameAddress = "frameaddress" }
    Pure "pointer <-" { AddressOfReturnAddress = "addressofreturnaddress" }
    Pure "i32 <- pointer" { EhTypeId = "eh.typeid.for" }
    Acts "ptr <- i32" { EhDwarfCfa = "eh.dwarf.cfa" }
    Acts "void <- int ptr" { EhReturn = "eh.return" }
    Acts "i32 <- ptr" { SjLjSetJmp = "eh.sjlj.setjmp" }
    Acts "void <- ptr" { SjLjLongJmp = "eh.sjlj.longjmp" }
    Acts "void <- ptr ptr ptr" { InitTrampoline = "init.trampoline", GcWrite = "gcwrite" }
    Reads "ptr <- ptr" { AdjustTrampoline = "adjust.trampoline" }
    Reads "ptr <- ptr ptr" { GcRead = "gcread" }
    Acts "void <-" {
        Trap = "trap", DebugTrap = "debugtrap", SideEffect = "sideeffect", EhUnwindInit = "eh.unwind.init",
    }
    Acts "void <- !i8" { UbsanTrap = "ubsantrap" }
    Acts "i64 <-" { ReadCycleCounter = "readcyclecounter", ReadSteadyCounter = "readsteadycounter" }

    // Hints.
    Pure "void <-" { DoNothing = "donothing" }
    Acts "void <- i1" { Assume = "assume" }
    Acts "void <- i1 ..." { Guard = "experimental.guard" }
    Acts "void <- ..." { FakeUse = "fake.use" }
    Acts "void <- i32" { PcMarker = "pcmarker" }
    Acts "void <- !i64 !i32 ..." { StackMap = "experimental.stackmap" }
    Pure "int <- #0 #0 !double" { ExpectWithProbability = "expect.with.probability" }
    Pure "int <- pointer !i1 !i1 !i1" { ObjectSize = "objectsize" }
    Pure "i1 <- any" { IsConstant = "is.constant" }
    Pure "any <- #0" { SsaCopy = "ssa.copy" }
    Acts "int <- #0 pointer #1 i32" { Annotation = "annotation" }
    Acts "pointer <- #0 pointer #1 i32 #1" { PtrAnnotation = "ptr.annotation" }
    Acts "void <- pointer pointer #1 i32 #1" { VarAnnotation = "var.annotation" }
    Acts "ptr <- !i64 pointer" { InvariantStart = "invariant.start" }
    Acts "void <- ptr !i64 pointer" { InvariantEnd = "invariant.end" }
    Acts "void <- metadata" { NoAliasScopeDecl = "experimental.noalias.scope.decl" }

    // Known by name only: calls are taken as written.
    Acts "" {
        Debug = "dbg",
        Constrained = "experimental.constrained",
        // Any other name that starts with `llvm.`, target intrinsics among them.
        Other = "",
    }
}

impl Intrinsic {
    /// The intrinsic that a function name means: the longest row that it starts with, at a dot.
    pub fn from_name(name: &[u8]) -> Option<Intrinsic> {
        let name = name.strip_prefix(b"llvm.")?;
        let renamed = super::upgrade::renamed(name);
        let mut stem = renamed.as_deref().unwrap_or(name);
        let mut suffix: &[u8] = &[];
        loop {
            if let Some(found) = Intrinsic::from_word(stem) {
                let is_family = found.signature().is_empty();
                return Some(if is_family || is_type_suffix(suffix) { found } else { Intrinsic::Other });
            }
            let dot = memchr::memrchr(b'.', stem).unwrap_or(0);
            suffix = stem.get(dot + 1..).unwrap_or_default();
            stem = &stem[..dot];
        }
    }
}

/// Whether the part of a name after the stem can be a mangled type, so that `llvm.sin.pi` is not taken for `sin`.
fn is_type_suffix(part: &[u8]) -> bool {
    part.is_empty() || part.iter().any(u8::is_ascii_digit) || part.starts_with(b"s_") || part.starts_with(b"sl_")
}
