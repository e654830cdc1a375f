//! Multiplication and division: cheaper forms for constants, and a loop for widths that nothing else handles.

use super::{CONSTANT_DIVISOR, DIVIDE, POWER_OF_TWO};
use crate::ir::IntPredicate;
use crate::machine::formulas::{Formula, compute, evaluate, formula};
use crate::machine::{Action, Build, Builder, Expansion, Parts, expand};
use crate::mir::G::*;
use crate::mir::{InstRef, Ty};
use crate::prelude::*;
use crate::trace::explain;

pub static CHEAPER: &[Expansion] = &[
    expand(&[Mul, UDiv, URem, SDiv, SRem], Action::Custom(by_power_of_two)).because(&POWER_OF_TWO),
    expand(&[UDiv, URem, SDiv, SRem], Action::Custom(by_reciprocal)).because(&CONSTANT_DIVISOR),
];

fn by_power_of_two(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let factor = b.func.constant(inst.arg(1)).filter(|&factor| factor > 1 && factor.count_ones() == 1)?;
    let text = match inst.op {
        Mul => formula!("shl(a, c)"),
        UDiv => formula!("lshr(a, c)"),
        URem => formula!("and(a, sub(b, 1))"),
        // Adding `b - 1` to a negative number makes the shift round towards zero.
        SDiv => formula!("ashr(add(a, lshr(ashr(a, sub(W, 1)), sub(W, c))), c)"),
        _ => formula!("sub(a, and(add(a, lshr(ashr(a, sub(W, 1)), sub(W, c))), sub(0, b)))"),
    };
    let method = match inst.op {
        Mul => "a shift left does the multiplication, which is quicker",
        UDiv => "a shift right does the division, which is far quicker",
        URem => "the remainder is just the bits below that",
        SDiv => "a shift right divides. That rounds down, so a negative number is first raised to round towards zero",
        _ => "a mask finds the nearest multiple towards zero, and the remainder is the distance to that",
    };
    explain!(b, POWER_OF_TWO, "{factor} is 2 to the power {}, so {method}.", factor.ilog2());
    let power = b.func.int(inst.ty, factor.ilog2().into());
    Some(smallvec![compute(b, text, &[inst.arg(0), inst.arg(1), power])])
}

/// The least `shift`, and `2^(bits + shift) / divisor` rounded up, for which multiplying and shifting divides every
/// number below `2^precision` exactly (Granlund and Montgomery, 1994).
fn reciprocal(divisor: u64, bits: u32, precision: u32) -> (u128, u32) {
    let divisor = u128::from(divisor);
    let candidates = (0..bits).map(|shift| ((1u128 << (bits + shift)).div_ceil(divisor), shift));
    let is_exact =
        |&(factor, shift): &(u128, u32)| factor * divisor - (1 << (bits + shift)) <= 1 << (bits + shift - precision);
    candidates.into_iter().find(is_exact).expect("a shift of log2(divisor), rounded up, is always exact")
}

fn by_reciprocal(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    let ty = inst.ty;
    let is_signed = matches!(inst.op, SDiv | SRem);
    let bits = ty.lane_bits();
    let divisor = b.func.constant(inst.arg(1))?;
    let magnitude = if is_signed { divisor.unsigned_abs() } else { divisor as u64 };
    let suits = b.optimizes() && !b.func.optimize_for_size && b.isa.is_register_type(b.func.features, ty) && bits <= 64;
    // What divides but has no high multiplication is a virtual machine, whose own compiler does this better.
    let has = |op, ty| b.patterns.is_native(b.func.features, op, ty);
    let word = b.isa.info().word;
    let is_left = has(inst.op, ty) && !has(UMulH, word) || !has(Mul, word);
    if !suits || is_left || magnitude < 3 || magnitude.is_power_of_two() || magnitude >> (bits - 1) != 0 {
        return None;
    }
    let (factor, shift) = reciprocal(magnitude, bits, bits - u32::from(is_signed));
    // In a register of twice the width, the whole product is at hand, and a signed factor has room.
    let is_doubled = ty == Ty::I32 && b.isa.info().word == Ty::I64 && factor >> bits == 0;
    // A factor with one bit too many is applied without it, and the dividend added back.
    let is_too_wide = factor >> (bits - u32::from(is_signed)) != 0 && !is_doubled;
    explain!(
        b,
        CONSTANT_DIVISOR,
        "Dividing is slow, so this multiplies by {factor:#x}, which is 2^{} / {magnitude} rounded up, and drops the \
         low \
         {0} bits of the product.{}{}{}",
        bits + shift,
        match (is_too_wide, is_signed) {
            (true, true) =>
                " As a signed number that factor reads as negative, which adding the dividend makes up for.",
            (true, false) => " The factor's top bit does not fit the type, which adding the dividend makes up for.",
            (false, _) => "",
        },
        if is_signed { " Adding the sign bit then rounds a negative quotient towards zero." } else { "" },
        match inst.op {
            URem | SRem => " The remainder is what the quotient times the divisor leaves.",
            _ if divisor < 0 => " The divisor is negative, so the quotient is negated.",
            _ => "",
        }
    );
    let text = match (is_signed, is_too_wide) {
        (false, _) if is_doubled => formula!("trunc.T(lshr(mul(zext.wide(a), zext.wide(b)), zext.wide(add(c, W))))"),
        (true, _) if is_doubled => {
            formula!("add(trunc.T(ashr(mul(sext.wide(a), zext.wide(b)), zext.wide(add(c, W)))), lshr(a, sub(W, 1)))")
        }
        (false, false) => formula!("lshr(umulh(a, b), c)"),
        (false, true) => formula!("high = umulh(a, b); lshr(add(lshr(sub(a, high), 1), high), sub(c, 1))"),
        (true, false) => formula!("add(ashr(smulh(a, b), c), lshr(a, sub(W, 1)))"),
        (true, true) => formula!("add(ashr(add(smulh(a, b), a), c), lshr(a, sub(W, 1)))"),
    };
    let inputs = [inst.arg(0), b.func.int(ty, factor as i64), b.func.int(ty, shift.into())];
    let quotient = compute(b, text, &inputs);
    let magnitude = b.func.int(ty, magnitude as i64);
    let finish = match inst.op {
        URem | SRem => formula!("sub(a, mul(b, c))"),
        _ if divisor < 0 => formula!("sub(0, b)"),
        _ => formula!("b"),
    };
    Some(smallvec![compute(b, finish, &[inst.arg(0), quotient, magnitude])])
}

/// Long division, one bit a turn. The quotient's bits move in as the dividend's move out.
pub fn by_loop(b: &mut dyn Builder, inst: InstRef) -> Option<Parts> {
    explain!(
        b,
        DIVIDE,
        "There is no library routine here to divide {}, so a loop finds one bit of the quotient at a time.",
        inst.ty
    );
    let initial = [inst.arg(0), b.func.int(inst.ty, 0), b.func.int(Ty::I32, inst.ty.bits().into())];
    let [quotient, remainder, _] = b.repeat(initial, |b, [bits, remainder, left]| {
        const STEP: &Formula = formula!(
            "trial = or(shl(b, 1), lshr(a, sub(W, 1))); fits = or(uge(trial, c), slt(b, 0));
            or(shl(a, 1), zext.T(fits)), select(fits, sub(trial, c), trial)"
        );
        let next = evaluate(b, STEP, &[bits, remainder, inst.arg(1)], inst.ty);
        let left = b.binary(Sub, left, 1);
        ([next[0], next[1], left], b.icmp(IntPredicate::Ne, left, 0))
    });
    Some(smallvec![if inst.op == UDiv { quotient } else { remainder }])
}

#[cfg(test)]
mod tests {
    use super::reciprocal;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn reciprocals_divide_exactly(divisor in 3..1u64 << 31, low_bits in 2..32u32, dividend: u32) {
            let divisor = (divisor % (1 << low_bits)).max(3);
            let (factor, shift) = reciprocal(divisor, 32, 32);
            for dividend in [dividend, u32::MAX, u32::MAX - u32::MAX % divisor as u32 - 1].map(u128::from) {
                prop_assert_eq!((dividend * factor) >> (32 + shift), dividend / u128::from(divisor));
            }
        }
    }
}
