//! The vocabulary of instructions: opcodes, flags, predicates and atomic orderings.

use crate::prelude::*;

keywords! {
    Op {
        // Terminators.
        Ret = "ret", Br = "br", Switch = "switch", IndirectBr = "indirectbr", Invoke = "invoke", CallBr = "callbr",
        Resume = "resume", CatchSwitch = "catchswitch", CatchRet = "catchret", CleanupRet = "cleanupret",
        Unreachable = "unreachable",
        // Integer, then float operators.
        Add = "add", Sub = "sub", Mul = "mul", UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
        Shl = "shl", LShr = "lshr", AShr = "ashr", And = "and", Or = "or", Xor = "xor",
        FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem",
        // Casts.
        Trunc = "trunc", ZExt = "zext", SExt = "sext", FpTrunc = "fptrunc", FpExt = "fpext",
        FpToUi = "fptoui", FpToSi = "fptosi", UiToFp = "uitofp", SiToFp = "sitofp", PtrToInt = "ptrtoint",
        PtrToAddr = "ptrtoaddr", IntToPtr = "inttoptr", BitCast = "bitcast", AddrSpaceCast = "addrspacecast",
        // The rest.
        FNeg = "fneg", Freeze = "freeze", ICmp = "icmp", FCmp = "fcmp", Select = "select", Phi = "phi",
        ExtractElement = "extractelement", InsertElement = "insertelement", ShuffleVector = "shufflevector",
        ExtractValue = "extractvalue", InsertValue = "insertvalue", GetElementPtr = "getelementptr",
        Alloca = "alloca", Load = "load", Store = "store", Fence = "fence", CmpXchg = "cmpxchg",
        AtomicRmw = "atomicrmw", Call = "call", VaArg = "va_arg",
        LandingPad = "landingpad", CatchPad = "catchpad", CleanupPad = "cleanuppad",
        // Not written as opcodes, so their spellings match no word.
        /// A `#dbg_` record.
        DebugRecord = "<debug record>",
        /// A parameter of the function; it is in no block.
        Parameter = "<parameter>",
        /// Used but not yet defined, while the body is being read.
        Pending = "<pending>",
    }
}

impl Op {
    pub fn is_terminator(self) -> bool {
        self <= Op::Unreachable
    }

    pub fn is_binary(self) -> bool {
        (Op::Add..=Op::FRem).contains(&self)
    }

    pub fn is_cast(self) -> bool {
        (Op::Trunc..=Op::AddrSpaceCast).contains(&self)
    }

    pub fn is_call(self) -> bool {
        matches!(self, Op::Call | Op::Invoke | Op::CallBr)
    }

    /// Whether a block that starts with this is entered by unwinding.
    pub fn is_pad(self) -> bool {
        matches!(self, Op::LandingPad | Op::CatchPad | Op::CleanupPad | Op::CatchSwitch)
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
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The predicate that gives the same answer with the operands exchanged.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    pub fn unsigned(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Ugt, Uge, Ult, Ule, Ugt, Uge, Ult, Ule][self as usize]
    }

    pub fn is_signed(self) -> bool {
        self >= Self::Sgt
    }

    pub fn is_equality(self) -> bool {
        self <= Self::Ne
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

    pub fn releases(self) -> bool {
        self >= Self::Release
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
        self >= Self::FAdd
    }
}

keywords! { TailKind { Tail = "tail", MustTail = "musttail", NoTail = "notail" } }
