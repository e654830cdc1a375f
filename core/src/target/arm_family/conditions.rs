//! The condition that holds after a comparison, which has the same name on AArch64 and ARMv7.

use crate::ir::{FloatPredicate, IntPredicate};

pub fn of_integers(predicate: IntPredicate) -> &'static str {
    use IntPredicate::*;
    match predicate {
        Eq => "eq",
        Ne => "ne",
        Ugt => "hi",
        Uge => "hs",
        Ult => "lo",
        Ule => "ls",
        Sgt => "gt",
        Sge => "ge",
        Slt => "lt",
        Sle => "le",
    }
}

/// Less sets N, equal sets Z and C, greater sets C, and unordered sets C and V. Some predicates take two conditions.
pub fn of_floats(predicate: FloatPredicate) -> Option<&'static str> {
    use FloatPredicate::*;
    Some(match predicate {
        Oeq => "eq",
        Ogt => "gt",
        Oge => "ge",
        Olt => "mi",
        Ole => "ls",
        Ord => "vc",
        Uno => "vs",
        Ugt => "hi",
        Uge => "pl",
        Ult => "lt",
        Ule => "le",
        Une => "ne",
        False | One | Ueq | True => return None,
    })
}

/// What a condition says of a comparison of integers, or `None` for a word that is no condition.
pub fn meaning(name: &str) -> Option<&'static str> {
    Some(match name {
        "eq" => "equal",
        "ne" => "not equal",
        "hs" => "higher or the same (unsigned)",
        "lo" => "lower (unsigned)",
        "mi" => "negative",
        "pl" => "not negative",
        "vs" => "it overflowed",
        "vc" => "it did not overflow",
        "hi" => "higher (unsigned)",
        "ls" => "lower or the same (unsigned)",
        "ge" => "greater or equal (signed)",
        "lt" => "less (signed)",
        "gt" => "greater (signed)",
        "le" => "less or equal (signed)",
        _ => return None,
    })
}
