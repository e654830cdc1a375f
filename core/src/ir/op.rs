//! The vocabulary of instructions: opcodes, flags, predicates and atomic orderings.

use crate::prelude::*;
use crate::support::keywords::opcodes;

bitflags::bitflags! {
    /// The columns of [`Op`].
    #[derive(Clone, Copy)]
    pub struct OpFact: u16 {
        const TERMINATOR = 1;
        const CALL = 1 << 1;
        /// A block that starts with it is entered by unwinding.
        const PAD = 1 << 2;
        /// It only gives its result.
        const PURE = 1 << 3;
        /// It takes two integers, or two floats, and gives a third.
        const INTEGER = 1 << 4;
        const FLOAT = 1 << 5;
        /// It is undefined for a zero divisor.
        const DIVIDES = 1 << 6;
        const CAST = 1 << 7;
        /// LLVM 22 has it as a constant expression; or only an earlier version had.
        const CONSTANT = 1 << 8;
        const WAS_CONSTANT = 1 << 9;
    }
}

opcodes! {
    Op: OpFact {
        // Terminators.
        Ret "ret" TERMINATOR;
        Br "br" TERMINATOR;
        Switch "switch" TERMINATOR;
        IndirectBr "indirectbr" TERMINATOR;
        Invoke "invoke" TERMINATOR | CALL;
        CallBr "callbr" TERMINATOR | CALL;
        Resume "resume" TERMINATOR;
        CatchSwitch "catchswitch" TERMINATOR | PAD;
        CatchRet "catchret" TERMINATOR;
        CleanupRet "cleanupret" TERMINATOR;
        Unreachable "unreachable" TERMINATOR;
        // Integer, then float operators.
        Add "add" PURE | INTEGER | CONSTANT;
        Sub "sub" PURE | INTEGER | CONSTANT;
        Mul "mul" PURE | INTEGER | WAS_CONSTANT;
        UDiv "udiv" PURE | INTEGER | DIVIDES | WAS_CONSTANT;
        SDiv "sdiv" PURE | INTEGER | DIVIDES | WAS_CONSTANT;
        URem "urem" PURE | INTEGER | DIVIDES | WAS_CONSTANT;
        SRem "srem" PURE | INTEGER | DIVIDES | WAS_CONSTANT;
        Shl "shl" PURE | INTEGER | WAS_CONSTANT;
        LShr "lshr" PURE | INTEGER | WAS_CONSTANT;
        AShr "ashr" PURE | INTEGER | WAS_CONSTANT;
        And "and" PURE | INTEGER | WAS_CONSTANT;
        Or "or" PURE | INTEGER | WAS_CONSTANT;
        Xor "xor" PURE | INTEGER | CONSTANT;
        FAdd "fadd" PURE | FLOAT | WAS_CONSTANT;
        FSub "fsub" PURE | FLOAT | WAS_CONSTANT;
        FMul "fmul" PURE | FLOAT | WAS_CONSTANT;
        FDiv "fdiv" PURE | FLOAT | WAS_CONSTANT;
        FRem "frem" PURE | FLOAT | WAS_CONSTANT;
        // Casts.
        Trunc "trunc" PURE | CAST | CONSTANT;
        ZExt "zext" PURE | CAST | WAS_CONSTANT;
        SExt "sext" PURE | CAST | WAS_CONSTANT;
        FpTrunc "fptrunc" PURE | CAST | WAS_CONSTANT;
        FpExt "fpext" PURE | CAST | WAS_CONSTANT;
        FpToUi "fptoui" PURE | CAST | WAS_CONSTANT;
        FpToSi "fptosi" PURE | CAST | WAS_CONSTANT;
        UiToFp "uitofp" PURE | CAST | WAS_CONSTANT;
        SiToFp "sitofp" PURE | CAST | WAS_CONSTANT;
        PtrToInt "ptrtoint" PURE | CAST | CONSTANT;
        PtrToAddr "ptrtoaddr" PURE | CAST | CONSTANT;
        IntToPtr "inttoptr" PURE | CAST | CONSTANT;
        BitCast "bitcast" PURE | CAST | CONSTANT;
        AddrSpaceCast "addrspacecast" PURE | CAST | CONSTANT;
        // The rest.
        FNeg "fneg" PURE | WAS_CONSTANT;
        Freeze "freeze" PURE;
        ICmp "icmp" PURE | WAS_CONSTANT;
        FCmp "fcmp" PURE | WAS_CONSTANT;
        Select "select" PURE | WAS_CONSTANT;
        Phi "phi" PURE;
        ExtractElement "extractelement" PURE | CONSTANT;
        InsertElement "insertelement" PURE | CONSTANT;
        ShuffleVector "shufflevector" PURE | CONSTANT;
        ExtractValue "extractvalue" PURE | WAS_CONSTANT;
        InsertValue "insertvalue" PURE | WAS_CONSTANT;
        GetElementPtr "getelementptr" PURE | CONSTANT;
        Alloca "alloca";
        Load "load";
        Store "store";
        Fence "fence";
        CmpXchg "cmpxchg";
        AtomicRmw "atomicrmw";
        Call "call" CALL;
        VaArg "va_arg";
        LandingPad "landingpad" PAD;
        CatchPad "catchpad" PAD;
        CleanupPad "cleanuppad" PAD;
        // Not written as opcodes, so their spellings match no word.
        /// A `#dbg_` record.
        DebugRecord "<debug record>";
        /// A parameter of the function; it is in no block.
        Parameter "<parameter>";
        /// Used but not yet defined, while the body is being read.
        Pending "<pending>";
    }
}

impl Op {
    pub fn is_terminator(self) -> bool {
        self.has(OpFact::TERMINATOR)
    }

    pub fn is_binary(self) -> bool {
        self.has(OpFact::INTEGER | OpFact::FLOAT)
    }

    pub fn is_cast(self) -> bool {
        self.has(OpFact::CAST)
    }

    pub fn is_call(self) -> bool {
        self.has(OpFact::CALL)
    }

    pub fn is_pad(self) -> bool {
        self.has(OpFact::PAD)
    }

    /// The flags that may follow the opcode.
    pub fn allowed_flags(self) -> Flags {
        use Op::*;
        match self {
            Add | Sub | Mul | Shl | Trunc => Flags::NUW | Flags::NSW,
            UDiv | SDiv | LShr | AShr => Flags::EXACT,
            Or => Flags::DISJOINT,
            ZExt | UiToFp => Flags::NNEG,
            ICmp => Flags::SAMESIGN,
            GetElementPtr => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
            FAdd | FSub | FMul | FDiv | FRem | FNeg | FCmp | FpTrunc | FpExt | Select | Phi | Call => Flags::FAST,
            Load | Store => Flags::ATOMIC | Flags::VOLATILE,
            CmpXchg => Flags::WEAK | Flags::VOLATILE,
            AtomicRmw => Flags::VOLATILE,
            Alloca => Flags::INALLOCA | Flags::SWIFTERROR,
            _ => Flags::empty(),
        }
    }
}

macro_rules! flags {
    ($($name:ident = $bits:expr, $word:literal;)*) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct Flags: u32 { $(const $name = $bits;)* }
        }

        impl Flags {
            /// In printing order.
            pub const WORDS: &[(Flags, &str)] = &[$((Flags::$name, $word)),*];

            pub fn from_word(word: &[u8]) -> Option<Flags> {
                $(const $name: &[u8] = $word.as_bytes();)*
                match word { $($name => Some(Flags::$name),)* _ => None }
            }
        }
    };
}

flags! {
    FAST = 0x7F, "fast";
    REASSOC = 1, "reassoc"; NNAN = 1 << 1, "nnan"; NINF = 1 << 2, "ninf"; NSZ = 1 << 3, "nsz";
    ARCP = 1 << 4, "arcp"; CONTRACT = 1 << 5, "contract"; AFN = 1 << 6, "afn";
    INBOUNDS = 3 << 7, "inbounds"; NUSW = 1 << 8, "nusw"; NUW = 1 << 9, "nuw"; NSW = 1 << 10, "nsw";
    EXACT = 1 << 11, "exact"; DISJOINT = 1 << 12, "disjoint"; NNEG = 1 << 13, "nneg"; SAMESIGN = 1 << 14, "samesign";
    ATOMIC = 1 << 15, "atomic"; WEAK = 1 << 16, "weak"; VOLATILE = 1 << 17, "volatile";
    INALLOCA = 1 << 18, "inalloca"; SWIFTERROR = 1 << 19, "swifterror"; CLEANUP = 1 << 20, "cleanup";
}

keywords! {
    IntPredicate {
        Eq = "eq", Ne = "ne", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
        Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
    }
}

impl IntPredicate {
    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        match self {
            Eq => Ne,
            Ne => Eq,
            Ugt => Ule,
            Uge => Ult,
            Ult => Uge,
            Ule => Ugt,
            Sgt => Sle,
            Sge => Slt,
            Slt => Sge,
            Sle => Sgt,
        }
    }

    /// The predicate that gives the same answer with the operands exchanged.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        match self {
            Ugt => Ult,
            Uge => Ule,
            Ult => Ugt,
            Ule => Uge,
            Sgt => Slt,
            Sge => Sle,
            Slt => Sgt,
            Sle => Sge,
            same => same,
        }
    }

    pub fn unsigned(self) -> Self {
        use IntPredicate::*;
        match self {
            Sgt => Ugt,
            Sge => Uge,
            Slt => Ult,
            Sle => Ule,
            same => same,
        }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Sgt | Self::Sge | Self::Slt | Self::Sle)
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    /// Compares two numbers that are sign-extended from the same width.
    pub fn holds(self, a: i64, b: i64) -> bool {
        let order = if self.is_signed() { a.cmp(&b) } else { (a as u64).cmp(&(b as u64)) };
        match self.unsigned() {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Ugt => order.is_gt(),
            Self::Uge => order.is_ge(),
            Self::Ult => order.is_lt(),
            _ => order.is_le(),
        }
    }
}

keywords! {
    /// The discriminant is the set of outcomes that make it true: 1 equal, 2 greater, 4 less, 8 unordered.
    FloatPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
        Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une", True = "true",
    }
}

impl FloatPredicate {
    pub fn from_outcomes(outcomes: u8) -> Self {
        use FloatPredicate::*;
        [False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une, True][usize::from(outcomes & 15)]
    }

    pub fn inverse(self) -> Self {
        Self::from_outcomes(!(self as u8))
    }

    pub fn swapped(self) -> Self {
        let outcomes = self as u8;
        Self::from_outcomes(outcomes & 9 | (outcomes & 2) << 1 | (outcomes & 4) >> 1)
    }
}

keywords! {
    Ordering {
        Unordered = "unordered", Monotonic = "monotonic", Acquire = "acquire", Release = "release",
        AcqRel = "acq_rel", SeqCst = "seq_cst",
    }
}

impl Ordering {
    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcqRel | Self::SeqCst)
    }

    /// Whether a fence of this ordering does all that one of the other does.
    pub fn implies(self, other: Self) -> bool {
        self == other || self == Self::SeqCst || self == Self::AcqRel && other != Self::SeqCst
    }

    pub fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcqRel | Self::SeqCst)
    }
}

keywords! {
    RmwOp {
        Xchg = "xchg", Add = "add", Sub = "sub", And = "and", Nand = "nand", Or = "or", Xor = "xor",
        Max = "max", Min = "min", UMax = "umax", UMin = "umin", UIncWrap = "uinc_wrap", UDecWrap = "udec_wrap",
        USubCond = "usub_cond", USubSat = "usub_sat",
        FAdd = "fadd", FSub = "fsub", FMax = "fmax", FMin = "fmin", FMaximum = "fmaximum", FMinimum = "fminimum",
    }
}

impl RmwOp {
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMax | Self::FMin | Self::FMaximum | Self::FMinimum)
    }
}

keywords! { TailKind { Tail = "tail", MustTail = "musttail", NoTail = "notail" } }
