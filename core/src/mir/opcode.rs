//! Generic opcodes. Patterns and equations use these spellings; dumps print `add` as `G_ADD`.
//!
//! Results come first among the operands. An instruction's own type is that of its first input, unless noted.
//! Operations work lane by lane on vectors.

use crate::prelude::*;

keywords! {
    G {
        /// One of the target's own; `Inst::machine` says which.
        Machine = "machine",
        /// Defines the incoming arguments, at the start of the entry block.
        Arguments = "arguments",
        Phi = "phi",
        /// Defines its result as whatever the register holds.
        ImplicitDef = "implicit_def",
        /// Emits nothing, but uses and defines its operands and keeps its place.
        Barrier = "barrier",
        /// Defines its symbol as this place in the code.
        Label = "label",
        /// An unwinding directive; see [`super::Cfi`].
        Cfi = "cfi",
        /// Puts a constant or an address in a register. Only the selector makes it.
        Constant = "constant",
        Copy = "copy",

        // Integers. A shift amount has the type of the value, and gives any result if it is not below the width.
        Add = "add", PtrAdd = "ptr_add", Sub = "sub", Mul = "mul", UMulH = "umulh", SMulH = "smulh",
        UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
        And = "and", Or = "or", Xor = "xor", Shl = "shl", LShr = "lshr", AShr = "ashr",
        RotL = "rotl", RotR = "rotr", Fshl = "fshl", Fshr = "fshr",
        Ctpop = "ctpop", Ctlz = "ctlz", Cttz = "cttz", CtlzNonZero = "ctlz_zero_undef", CttzNonZero = "cttz_zero_undef",
        Bswap = "bswap", BitReverse = "bitreverse",
        Abs = "abs", SMin = "smin", SMax = "smax", UMin = "umin", UMax = "umax", SCmp = "scmp", UCmp = "ucmp",
        UAddSat = "uaddsat", SAddSat = "saddsat", USubSat = "usubsat", SSubSat = "ssubsat",
        UShlSat = "ushlsat", SShlSat = "sshlsat",
        // The second result says whether the first overflowed.
        UAddO = "uaddo", SAddO = "saddo", USubO = "usubo", SSubO = "ssubo", UMulO = "umulo", SMulO = "smulo",
        // Two-word arithmetic, low word first: `low, high = a_low, a_high, b_low, b_high`.
        AddPair = "add_pair", SubPair = "sub_pair",
        /// `a_low, a_high, b_low, b_high, predicate`, where the predicate is an order that the borrow decides.
        ICmpPair = "icmp_pair",

        // Floats.
        FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem",
        FNeg = "fneg", FAbs = "fabs", FCopySign = "fcopysign", FSqrt = "fsqrt", Fma = "fma", FMulAdd = "fmuladd",
        FFloor = "ffloor", FCeil = "fceil", FTrunc = "intrinsic_trunc", FRint = "frint", FNearbyInt = "fnearbyint",
        FRound = "intrinsic_round", FRoundEven = "intrinsic_roundeven", FCanonicalize = "fcanonicalize",
        FMinNum = "fminnum", FMaxNum = "fmaxnum", FMinimum = "fminimum", FMaximum = "fmaximum",
        FMinimumNum = "fminimumnum", FMaximumNum = "fmaximumnum",
        FSin = "fsin", FCos = "fcos", FTan = "ftan", FAsin = "fasin", FAcos = "facos", FAtan = "fatan",
        FAtan2 = "fatan2", FSinh = "fsinh", FCosh = "fcosh", FTanh = "ftanh",
        FExp = "fexp", FExp2 = "fexp2", FExp10 = "fexp10", FLog = "flog", FLog2 = "flog2", FLog10 = "flog10",
        FPow = "fpow", FPowi = "fpowi", FLdexp = "fldexp", FFrexp = "ffrexp", FModf = "fmodf",
        LRound = "lround", LRint = "lrint",

        // The predicate is the last operand. Once legal, a scalar boolean is an `i32` that is 0 or 1, and a vector
        // of them has integer lanes that are 0 or all ones.
        ICmp = "icmp", FCmp = "fcmp",
        /// `condition, a, b`. Its type is the result's.
        Select = "select",

        // Conversions. Once legal, the input of an extension may be wider than the instruction's type, whose
        // width says how many of its bits count.
        Trunc = "trunc", ZExt = "zext", SExt = "sext", AnyExt = "anyext", FpTrunc = "fptrunc", FpExt = "fpext",
        FpToSi = "fptosi", FpToUi = "fptoui", FpToSiSat = "fptosi_sat", FpToUiSat = "fptoui_sat",
        SiToFp = "sitofp", UiToFp = "uitofp",
        Bitcast = "bitcast",
        // Between a value, whose type the instruction has, and the registers that hold it.
        Merge = "merge_values", Unmerge = "unmerge_values",

        // Vectors. The instruction has the vector's type.
        BuildVector = "build_vector", Splat = "splat_vector",
        ExtractLane = "extract_vector_elt", InsertLane = "insert_vector_elt",
        /// `a, b, mask`. The mask is a constant vector of `i32`, in which -1 means any value.
        Shuffle = "shuffle_vector",
        /// Combines all lanes, in any order, with the opcode in its last operand.
        Reduce = "vecreduce",
        // One half of the lanes, made twice as wide. For floats the `s` forms convert.
        WidenLowS = "widen_low_s", WidenHighS = "widen_high_s", WidenLowU = "widen_low_u", WidenHighU = "widen_high_u",
        /// The lanes of two vectors, truncated or rounded to half their width.
        Narrow = "narrow",
        // Between the low half of a vector of `i32` and a vector of doubles.
        SiToFpLow = "sitofp_low", UiToFpLow = "uitofp_low", FpToSiLow = "fptosi_low", FpToUiLow = "fptoui_low",
        // Shifts of every lane by one `i32`.
        ShlAll = "shl_all", LShrAll = "lshr_all", AShrAll = "ashr_all",
        // Between a register of two 128-bit chunks, whose type the instruction has, and those chunks.
        Concat = "concat_vectors", LowHalf = "low_half", HighHalf = "high_half",
        /// An `i32` with the top bit of each lane, lane 0 lowest.
        SignBits = "sign_bits",

        // Memory. The instruction has the type in memory; a wider register is zero-extended or truncated.
        /// `address`
        Load = "load",
        /// `value, address`
        Store = "store",
        /// `value, address, operation`; gives the old value.
        AtomicRmw = "atomicrmw",
        /// `expected, new, address`; gives the old value.
        CmpXchg = "atomic_cmpxchg",
        Fence = "fence",
        // `destination, source or byte, length`, on targets that have an instruction for them.
        MemCpy = "memcpy", MemMove = "memmove", MemSet = "memset",
        /// Lowers the stack pointer by a multiple of the stack alignment, and gives the space's address.
        DynStackAlloc = "dyn_stackalloc",
        FrameAddress = "frameaddress",
        StackSave = "stacksave", StackRestore = "stackrestore",
        /// An operation that only the target knows. `Inst::machine` is its number in the pattern table.
        Intrinsic = "intrinsic",
        /// `callee, arguments`. Its flags say whether it is a tail call or an invoke.
        Call = "call",
        Trap = "trap", DebugTrap = "debugtrap",

        // Terminators.
        /// `block, inputs of its phis`
        Br = "br",
        /// `condition, taken, not taken`
        BrCond = "brcond",
        /// `index, table, blocks`
        BrTable = "brjt",
        /// `address`, then a symbol and a block for each destination.
        BrIndirect = "brindirect",
        Ret = "ret",
        Unreachable = "unreachable",
    }
}

impl G {
    pub const COUNT: usize = G::Unreachable as usize + 1;

    pub fn is_commutative(self) -> bool {
        use G::*;
        matches!(self, Add | Mul | UMulH | SMulH | And | Or | Xor | SMin | SMax | UMin | UMax | FAdd | FMul)
            || matches!(self, UAddSat | SAddSat | UAddO | SAddO | UMulO | SMulO)
    }

    /// Whether it must be kept even if its results are unused. An instruction's flags can add to this.
    pub fn has_effects(self) -> bool {
        self >= G::Store && !matches!(self, G::Intrinsic | G::FrameAddress)
            || matches!(self, G::Arguments | G::Barrier | G::Label | G::Cfi)
    }

    /// Whether each lane of the result depends only on the same lane of the inputs.
    pub fn is_lanewise(self) -> bool {
        (G::Copy..=G::UiToFp).contains(&self)
    }

    /// Whether it can set a float exception flag, or depends on the rounding mode.
    pub fn uses_float_environment(self) -> bool {
        use G::*;
        matches!(self, FAdd | FSub | FMul | FDiv | FSqrt | Fma | FMulAdd | FCmp | FRint | FNearbyInt | LRint | LRound)
            || matches!(self, FFloor | FCeil | FTrunc | FRound | FRoundEven | FMinNum | FMaxNum | FMinimum | FMaximum)
            || matches!(self, FpTrunc | FpExt | FpToSi | FpToUi | SiToFp | UiToFp)
    }

    pub fn is_conversion(self) -> bool {
        (G::Trunc..=G::Bitcast).contains(&self)
    }

    /// Whether it survives selection, to be handled by shared code.
    pub fn is_pseudo(self) -> bool {
        (G::Arguments..=G::Cfi).contains(&self) || matches!(self, G::Br | G::Unreachable)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct InstFlags: u16 {
        const VOLATILE = 1;
        const ATOMIC = 1 << 1;
        const ACQUIRE = 1 << 2;
        const RELEASE = 1 << 3;
        const SEQ_CST = 1 << 4;
        /// Never dropped, moved or merged, whatever its opcode.
        const EFFECTS = 1 << 5;
        /// An addition that does not wrap as an unsigned number.
        const NUW = 1 << 6;
        /// Overwrites the registers that a callee need not preserve.
        const CALL = 1 << 7;
        const RETURNS_TWICE = 1 << 8;
        /// Leaves the function, so the epilogue goes before it.
        const RETURN = 1 << 9;
        /// A branch whose short form does not reach.
        const FAR = 1 << 10;
        /// A conditional branch. Until blocks are placed, its last two operands are where it goes if taken, and if not.
        const TWO_WAY = 1 << 11;
        /// A call that ends in its landing pad's number and block and, until blocks are placed, the block it returns to.
        const INVOKE = 1 << 12;
        /// With `CALL`: overwrites the callee-saved registers as well.
        const CLOBBERS_ALL = 1 << 13;
        /// Puts a constant or an address in a register by itself, and so gives the same result wherever it is.
        const CONSTANT = 1 << 14;
    }
}

impl InstFlags {
    /// The flags that limit how a memory access may be reordered.
    pub const ORDERING: Self =
        Self::VOLATILE.union(Self::ATOMIC).union(Self::ACQUIRE).union(Self::RELEASE).union(Self::SEQ_CST);
}
