//! The register banks, and the rules under which their fixed and default mappings are reported.

use crate::machine::Banks;
use crate::mir::G::*;
use crate::mir::Ty;
use crate::trace::rules;

rules! {
    required INTEGER = "bank.arm.int", "Integer operations work on core registers.";
    required WIDE = "bank.arm.wide",
        "An addition or subtraction works on core registers; a 64-bit one was split into words.";
    required MEMORY = "bank.arm.memory",
        "By default a load or store of 32 bits uses a core register, even for a float; a double uses a D register.";
    required FLOAT = "bank.arm.fp", "Float arithmetic works on S or D registers.";
    required RESIZE = "bank.arm.resize", "A change of precision goes between an S and a D register.";
    required CONVERT = "bank.arm.convert",
        "A conversion has its integer in a core register, and its float in an S or D register.";
    required COMPARE = "bank.arm.fcmp",
        "A float comparison reads S or D registers, and gives its answer in a core register.";
    required SELECT = "bank.arm.select", "By default a select of 32 bits uses core registers, even for floats.";
    required MERGE = "bank.arm.merge", "Two words become a double by one move into a D register.";
    required UNMERGE = "bank.arm.unmerge", "A double becomes two words by one move out of a D register.";
}

#[rustfmt::skip]
pub const BANKS: Banks = Banks {
    name: |ty| if ty.is_int() { "gpr" } else { "fpr" },
    pairs: &[(Ty::I32, Ty::F32)],
    general_by_default: &[Load, Store, Select, Phi],
    copy_cost: 5,
    rules: RULES,
    mappings: &[
        (&INTEGER,
            &[Mul, UMulH, SMulH, UDiv, SDiv, And, Or, Xor, Shl, LShr, AShr, RotR, ZExt, SExt, Ctlz, ICmp, ICmpPair,
            BrCond]),
        (&WIDE, &[Add, Sub, AddPair, SubPair]),
        (&MEMORY, &[Load, Store]),
        (&FLOAT, &[FAdd, FSub, FMul, FDiv, FNeg, FAbs, FSqrt]),
        (&RESIZE, &[FpExt, FpTrunc]),
        (&CONVERT, &[FpToSi, FpToUi, FpToSiSat, FpToUiSat, SiToFp, UiToFp]),
        (&COMPARE, &[FCmp]),
        (&SELECT, &[Select, SelectPair]),
        (&MERGE, &[Merge]),
        (&UNMERGE, &[Unmerge]),
    ],
};
