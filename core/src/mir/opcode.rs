//! Generic opcodes. Patterns and equations use these spellings; dumps print `add` as `G_ADD`.
//!
//! Results come first among the operands. An instruction's own type is that of its first input, unless noted.
//! Operations work lane by lane on vectors.

use crate::support::keywords::opcodes;

bitflags::bitflags! {
    /// The columns of [`G`].
    #[derive(Clone, Copy)]
    pub struct Fact: u16 {
        /// It survives selection, to be handled by shared code.
        const PSEUDO = 1;
        /// It is kept even if its results are unused. An instruction's flags can say so too.
        const EFFECTS = 1 << 1;
        const TERMINATOR = 1 << 2;
        /// It reads or writes a value of the instruction's type in memory.
        const ACCESS = 1 << 3;
        /// Each lane of the result depends only on the same lane of the inputs.
        const LANEWISE = 1 << 4;
        /// Its inputs and results all have the instruction's type.
        const UNIFORM = 1 << 5;
        const COMMUTES = 1 << 6;
        /// The builder works it out, or drops it, given the right constants.
        const FOLDS = 1 << 7;
        /// Plain integer arithmetic, which machines do on a whole register.
        const INTEGER = 1 << 8;
        /// It counts or reorders the bits of one integer.
        const BITS = 1 << 9;
        /// Its second result says whether the first overflowed.
        const CHECKED = 1 << 10;
        const CONVERTS = 1 << 11;
        /// It can set a float exception flag, or depends on the rounding mode.
        const FLOAT_STATE = 1 << 12;
        /// It rounds a float to a whole number.
        const ROUNDS = 1 << 13;
        /// The C library has it, under its name without the `f`.
        const LIBM = 1 << 14;
        /// It clamps its integer result to a range.
        const SATURATES = 1 << 15;
    }
}

opcodes! {
    G: Fact {
        /// One of the target's own; `Inst::machine` says which.
        Machine "machine";
        /// Defines the incoming arguments, at the start of the entry block.
        Arguments "arguments" PSEUDO | EFFECTS;
        Phi "phi" PSEUDO;
        /// Defines its result as whatever the register holds.
        ImplicitDef "implicit_def" PSEUDO;
        /// Emits nothing, but uses and defines its operands and keeps its place.
        Barrier "barrier" PSEUDO | EFFECTS;
        /// Inline assembly. Its first input is its number in the function's list. With `INVOKE`, blocks come last.
        Assembly "inline_asm" PSEUDO | EFFECTS;
        /// Defines its symbol as this place in the code.
        Label "label" PSEUDO | EFFECTS;
        /// An unwinding directive; see [`super::Cfi`].
        Cfi "cfi" PSEUDO | EFFECTS;
        /// Puts a constant or an address in a register. Only the selector makes it.
        Constant "constant";
        Copy "copy" LANEWISE;

        // Integers. A shift amount has the type of the value, and gives any result if it is not below the width.
        Add "add" LANEWISE | UNIFORM | COMMUTES | FOLDS | INTEGER;
        PtrAdd "ptr_add" LANEWISE | UNIFORM | FOLDS | INTEGER;
        Sub "sub" LANEWISE | UNIFORM | FOLDS | INTEGER;
        Mul "mul" LANEWISE | UNIFORM | COMMUTES | FOLDS | INTEGER;
        UMulH "umulh" LANEWISE | UNIFORM | COMMUTES | FOLDS | INTEGER;
        SMulH "smulh" LANEWISE | UNIFORM | COMMUTES | FOLDS | INTEGER;
        UDiv "udiv" LANEWISE | UNIFORM | FOLDS | INTEGER;
        SDiv "sdiv" LANEWISE | UNIFORM | FOLDS | INTEGER;
        URem "urem" LANEWISE | UNIFORM | FOLDS | INTEGER;
        SRem "srem" LANEWISE | UNIFORM | FOLDS | INTEGER;
        And "and" LANEWISE | UNIFORM | COMMUTES | FOLDS | INTEGER;
        Or "or" LANEWISE | UNIFORM | COMMUTES | FOLDS | INTEGER;
        Xor "xor" LANEWISE | UNIFORM | COMMUTES | FOLDS | INTEGER;
        Shl "shl" LANEWISE | UNIFORM | FOLDS | INTEGER;
        LShr "lshr" LANEWISE | UNIFORM | FOLDS | INTEGER;
        AShr "ashr" LANEWISE | UNIFORM | FOLDS | INTEGER;
        RotL "rotl" LANEWISE | UNIFORM | INTEGER;
        RotR "rotr" LANEWISE | UNIFORM | INTEGER;
        Fshl "fshl" LANEWISE | UNIFORM | INTEGER;
        Fshr "fshr" LANEWISE | UNIFORM | INTEGER;
        Ctpop "ctpop" LANEWISE | UNIFORM | INTEGER | BITS;
        Ctlz "ctlz" LANEWISE | UNIFORM | INTEGER | BITS;
        Cttz "cttz" LANEWISE | UNIFORM | INTEGER | BITS;
        CtlzNonZero "ctlz_zero_undef" LANEWISE | UNIFORM | INTEGER | BITS;
        CttzNonZero "cttz_zero_undef" LANEWISE | UNIFORM | INTEGER | BITS;
        Bswap "bswap" LANEWISE | UNIFORM | INTEGER | BITS;
        BitReverse "bitreverse" LANEWISE | UNIFORM | INTEGER | BITS;
        Abs "abs" LANEWISE | UNIFORM | INTEGER;
        SMin "smin" LANEWISE | UNIFORM | COMMUTES | INTEGER;
        SMax "smax" LANEWISE | UNIFORM | COMMUTES | INTEGER;
        UMin "umin" LANEWISE | UNIFORM | COMMUTES | INTEGER;
        UMax "umax" LANEWISE | UNIFORM | COMMUTES | INTEGER;
        SCmp "scmp" LANEWISE | SATURATES;
        UCmp "ucmp" LANEWISE | SATURATES;
        UAddSat "uaddsat" LANEWISE | UNIFORM | COMMUTES | SATURATES;
        SAddSat "saddsat" LANEWISE | UNIFORM | COMMUTES | SATURATES;
        USubSat "usubsat" LANEWISE | UNIFORM | SATURATES;
        SSubSat "ssubsat" LANEWISE | UNIFORM | SATURATES;
        UShlSat "ushlsat" LANEWISE | UNIFORM | SATURATES;
        SShlSat "sshlsat" LANEWISE | UNIFORM | SATURATES;
        UAddO "uaddo" LANEWISE | COMMUTES | CHECKED;
        SAddO "saddo" LANEWISE | COMMUTES | CHECKED;
        USubO "usubo" LANEWISE | CHECKED;
        SSubO "ssubo" LANEWISE | CHECKED;
        UMulO "umulo" LANEWISE | COMMUTES | CHECKED;
        SMulO "smulo" LANEWISE | COMMUTES | CHECKED;
        // Two-word arithmetic, low word first: `low, high = a_low, a_high, b_low, b_high`.
        AddPair "add_pair" LANEWISE | UNIFORM;
        SubPair "sub_pair" LANEWISE | UNIFORM;
        /// `a_low, a_high, b_low, b_high, predicate`, where the predicate is an order that the borrow decides.
        ICmpPair "icmp_pair" LANEWISE | UNIFORM;
        /// `low, high = condition, a_low, a_high, b_low, b_high`
        SelectPair "select_pair" LANEWISE | UNIFORM;

        // Floats.
        FAdd "fadd" LANEWISE | UNIFORM | COMMUTES | FLOAT_STATE;
        FSub "fsub" LANEWISE | UNIFORM | FLOAT_STATE;
        FMul "fmul" LANEWISE | UNIFORM | COMMUTES | FLOAT_STATE;
        FDiv "fdiv" LANEWISE | UNIFORM | FLOAT_STATE;
        FRem "frem" LANEWISE | UNIFORM;
        FNeg "fneg" LANEWISE | UNIFORM;
        FAbs "fabs" LANEWISE | UNIFORM;
        FCopySign "fcopysign" LANEWISE | UNIFORM;
        FSqrt "fsqrt" LANEWISE | UNIFORM | FLOAT_STATE;
        Fma "fma" LANEWISE | UNIFORM | FLOAT_STATE;
        FMulAdd "fmuladd" LANEWISE | UNIFORM | FLOAT_STATE;
        FFloor "ffloor" LANEWISE | UNIFORM | FLOAT_STATE | ROUNDS;
        FCeil "fceil" LANEWISE | UNIFORM | FLOAT_STATE | ROUNDS;
        FTrunc "intrinsic_trunc" LANEWISE | UNIFORM | FLOAT_STATE | ROUNDS;
        FRint "frint" LANEWISE | UNIFORM | FLOAT_STATE | ROUNDS;
        FNearbyInt "fnearbyint" LANEWISE | UNIFORM | FLOAT_STATE | ROUNDS;
        FRound "intrinsic_round" LANEWISE | UNIFORM | FLOAT_STATE | ROUNDS;
        FRoundEven "intrinsic_roundeven" LANEWISE | UNIFORM | FLOAT_STATE | ROUNDS;
        FCanonicalize "fcanonicalize" LANEWISE | UNIFORM;
        FMinNum "fminnum" LANEWISE | UNIFORM | FLOAT_STATE;
        FMaxNum "fmaxnum" LANEWISE | UNIFORM | FLOAT_STATE;
        FMinimum "fminimum" LANEWISE | UNIFORM | FLOAT_STATE;
        FMaximum "fmaximum" LANEWISE | UNIFORM | FLOAT_STATE;
        FMinimumNum "fminimumnum" LANEWISE | UNIFORM;
        FMaximumNum "fmaximumnum" LANEWISE | UNIFORM;
        FSin "fsin" LANEWISE | UNIFORM | LIBM;
        FCos "fcos" LANEWISE | UNIFORM | LIBM;
        FTan "ftan" LANEWISE | UNIFORM | LIBM;
        FAsin "fasin" LANEWISE | UNIFORM | LIBM;
        FAcos "facos" LANEWISE | UNIFORM | LIBM;
        FAtan "fatan" LANEWISE | UNIFORM | LIBM;
        FAtan2 "fatan2" LANEWISE | UNIFORM | LIBM;
        FSinh "fsinh" LANEWISE | UNIFORM | LIBM;
        FCosh "fcosh" LANEWISE | UNIFORM | LIBM;
        FTanh "ftanh" LANEWISE | UNIFORM | LIBM;
        FExp "fexp" LANEWISE | UNIFORM | LIBM;
        FExp2 "fexp2" LANEWISE | UNIFORM | LIBM;
        FExp10 "fexp10" LANEWISE | UNIFORM | LIBM;
        FLog "flog" LANEWISE | UNIFORM | LIBM;
        FLog2 "flog2" LANEWISE | UNIFORM | LIBM;
        FLog10 "flog10" LANEWISE | UNIFORM | LIBM;
        FPow "fpow" LANEWISE | UNIFORM | LIBM;
        FPowi "fpowi" LANEWISE;
        FLdexp "fldexp" LANEWISE;
        FFrexp "ffrexp" LANEWISE;
        FModf "fmodf" LANEWISE;
        LRound "lround" LANEWISE | FLOAT_STATE;
        LRint "lrint" LANEWISE | FLOAT_STATE;

        // The predicate is the last operand. Once legal, a scalar boolean is an `i32` that is 0 or 1, and a vector
        // of them has integer lanes that are 0 or all ones.
        ICmp "icmp" LANEWISE;
        FCmp "fcmp" LANEWISE | FLOAT_STATE;
        /// `condition, a, b`. Its type is the result's.
        Select "select" LANEWISE;

        // Conversions. Once legal, the input of an extension may be wider than the instruction's type, whose
        // width says how many of its bits count.
        Trunc "trunc" LANEWISE | CONVERTS;
        ZExt "zext" LANEWISE | CONVERTS;
        SExt "sext" LANEWISE | CONVERTS;
        AnyExt "anyext" LANEWISE | CONVERTS;
        FpTrunc "fptrunc" LANEWISE | CONVERTS | FLOAT_STATE;
        FpExt "fpext" LANEWISE | CONVERTS | FLOAT_STATE;
        FpToSi "fptosi" LANEWISE | CONVERTS | FLOAT_STATE;
        FpToUi "fptoui" LANEWISE | CONVERTS | FLOAT_STATE;
        FpToSiSat "fptosi_sat" LANEWISE | CONVERTS;
        FpToUiSat "fptoui_sat" LANEWISE | CONVERTS;
        SiToFp "sitofp" LANEWISE | CONVERTS | FLOAT_STATE;
        UiToFp "uitofp" LANEWISE | CONVERTS | FLOAT_STATE;
        Bitcast "bitcast" CONVERTS;
        // Between a value, whose type the instruction has, and the registers that hold it.
        Merge "merge_values";
        Unmerge "unmerge_values";

        // Vectors. The instruction has the vector's type.
        BuildVector "build_vector";
        Splat "splat_vector";
        ExtractLane "extract_vector_elt";
        InsertLane "insert_vector_elt";
        /// `a, b, mask`. The mask is a constant vector of `i32`, in which -1 means any value.
        Shuffle "shuffle_vector";
        /// Combines all lanes, in any order, with the opcode in its last operand.
        Reduce "vecreduce";
        // One half of the lanes, made twice as wide. For floats the `s` forms convert.
        WidenLowS "widen_low_s";
        WidenHighS "widen_high_s";
        WidenLowU "widen_low_u";
        WidenHighU "widen_high_u";
        /// The lanes of two vectors, truncated or rounded to half their width.
        Narrow "narrow";
        // Between the low half of a vector of `i32` and a vector of doubles.
        SiToFpLow "sitofp_low";
        UiToFpLow "uitofp_low";
        FpToSiLow "fptosi_low";
        FpToUiLow "fptoui_low";
        // Shifts of every lane by one `i32`.
        ShlAll "shl_all";
        LShrAll "lshr_all";
        AShrAll "ashr_all";
        // Between a register of two 128-bit chunks, whose type the instruction has, and those chunks.
        Concat "concat_vectors";
        LowHalf "low_half";
        HighHalf "high_half";
        /// An `i32` with the top bit of each lane, lane 0 lowest.
        SignBits "sign_bits";

        // Memory. The instruction has the type in memory; a wider register is zero-extended or truncated.
        /// `address`
        Load "load" ACCESS;
        /// `value, address`
        Store "store" EFFECTS | ACCESS;
        /// `value, address, operation`; gives the old value.
        AtomicRmw "atomicrmw" EFFECTS | ACCESS;
        /// `expected, new, address`; gives the old value.
        CmpXchg "atomic_cmpxchg" EFFECTS | ACCESS;
        Fence "fence" EFFECTS;
        // `destination, source or byte, length`, on targets that have an instruction for them.
        MemCpy "memcpy" EFFECTS;
        MemMove "memmove" EFFECTS;
        MemSet "memset" EFFECTS;
        /// Lowers the stack pointer by a multiple of the stack alignment, and gives the space's address.
        DynStackAlloc "dyn_stackalloc" EFFECTS;
        FrameAddress "frameaddress";
        StackSave "stacksave" EFFECTS;
        StackRestore "stackrestore" EFFECTS;
        /// An operation that only the target knows. `Inst::machine` is its number in the pattern table.
        Intrinsic "intrinsic";
        /// `callee, arguments`. Its flags say whether it is a tail call or an invoke.
        Call "call" EFFECTS;
        Trap "trap" EFFECTS;
        DebugTrap "debugtrap" EFFECTS;

        // Terminators.
        /// `block, inputs of its phis`
        Br "br" PSEUDO | EFFECTS | TERMINATOR;
        /// `condition, taken, not taken`
        BrCond "brcond" EFFECTS | TERMINATOR;
        /// `index, table, blocks`
        BrTable "brjt" EFFECTS | TERMINATOR;
        /// `address`, then a symbol and a block for each destination.
        BrIndirect "brindirect" EFFECTS | TERMINATOR;
        Ret "ret" EFFECTS | TERMINATOR;
        Unreachable "unreachable" PSEUDO | EFFECTS | TERMINATOR;
    }
}

impl G {
    pub const COUNT: usize = G::ALL.len();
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
        /// A call that ends in its landing pad's number and block and, until blocks are placed, the block it returns
        /// to.
        const INVOKE = 1 << 12;
        /// With `CALL`: overwrites the callee-saved registers as well.
        const CLOBBERS_ALL = 1 << 13;
        /// The same bit, where there are no registers: the call's last result says whether it threw.
        const GUARDED = 1 << 13;
        /// Puts a constant or an address in a register by itself, and so gives the same result wherever it is.
        const CONSTANT = 1 << 14;
        /// While verifying: a later instruction reads the condition flags that it sets, or it reads those of such a
        /// one.
        const SHARES_FLAGS = 1 << 15;
    }
}

impl InstFlags {
    /// The flags that limit how a memory access may be reordered.
    pub const ORDERING: Self =
        Self::VOLATILE.union(Self::ATOMIC).union(Self::ACQUIRE).union(Self::RELEASE).union(Self::SEQ_CST);
}
