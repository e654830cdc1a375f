//! What a sentence calls each generic operation.

use crate::mir::G::{self, *};
use crate::prelude::*;
use crate::trace::wording::quoted;

#[rustfmt::skip]
static NOUNS: &[(&[G], &str)] = &[
    (&[Add, PtrAdd, FAdd, AddPair], "addition"),
    (&[Sub, FSub, SubPair], "subtraction"),
    (&[Mul, FMul], "multiplication"),
    (&[UMulH, SMulH], "upper half of a product"),
    (&[UDiv, SDiv, FDiv], "division"),
    (&[URem, SRem, FRem], "remainder"),
    (&[Shl, LShr, AShr, ShlAll, LShrAll, AShrAll], "shift"),
    (&[RotL], "left rotation"),
    (&[RotR], "right rotation"),
    (&[Fshl, Fshr], "shift across two values"),
    (&[Ctpop], "count of set bits"),
    (&[Ctlz, CtlzNonZero], "count of leading zeroes"),
    (&[Cttz, CttzNonZero], "count of trailing zeroes"),
    (&[Bswap], "reversal of bytes"),
    (&[BitReverse], "reversal of bits"),
    (&[Abs, FAbs], "absolute value"),
    (&[SMin, UMin, FMinNum, FMinimum, FMinimumNum], "minimum"),
    (&[SMax, UMax, FMaxNum, FMaximum, FMaximumNum], "maximum"),
    (&[SCmp, UCmp], "three-way comparison"),
    (&[UAddSat, SAddSat, USubSat, SSubSat, UShlSat, SShlSat], "saturating operation"),
    (&[UAddO, SAddO, USubO, SSubO, UMulO, SMulO], "check for overflow"),
    (&[FNeg], "negation"),
    (&[FSqrt], "square root"),
    (&[Fma, FMulAdd], "multiply-add"),
    (&[ICmp, FCmp, ICmpPair], "comparison"),
    (&[Select, SelectPair], "choice"),
    (&[Trunc], "truncation"),
    (&[ZExt, SExt, AnyExt], "extension"),
    (&[FpTrunc, FpExt, FpToSi, FpToUi, FpToSiSat, FpToUiSat, SiToFp, UiToFp], "conversion"),
    (&[Shuffle], "shuffle"),
    (&[Load], "load"),
    (&[Store], "store"),
    (&[Call], "call"),
    (&[BrCond, BrTable, BrIndirect], "branch"),
    (&[Br], "jump"),
    (&[Ret], "return"),
    (&[Phi], "phi"),
];

/// It follows "the" or "this". An operation that has no everyday name goes by its own.
pub fn noun(op: G) -> String {
    NOUNS.iter().find(|row| row.0.contains(&op)).map_or_else(|| quoted(op), |row| row.1.to_owned())
}
