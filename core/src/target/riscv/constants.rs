//! The instructions that make a constant, 20 or 12 bits at a time.

use super::instructions::R;
use crate::prelude::*;

/// Each step after the first works on the result so far.
pub type Steps = SmallVec<[(R, i64); 8]>;

pub fn is_small(value: i64) -> bool {
    sign_extend(value, 12) == value
}

/// The upper 20 bits and the lower 12. As the lower are signed, the upper are rounded to the nearest.
pub fn split(value: i64) -> (i64, i64) {
    let lower = sign_extend(value, 12);
    (value.wrapping_sub(lower) >> 12 & 0xF_FFFF, lower)
}

pub fn steps(value: i64, is_64_bit: bool) -> Steps {
    let plain = from_the_top(value, is_64_bit);
    let zeroes = value.leading_zeros();
    if plain.len() <= 2 || zeroes == 0 {
        return plain;
    }
    // A last shift right brings in the leading zeroes, and drops whichever filling is the cheaper.
    let shifted = [0, low_mask(zeroes).cast_signed()].map(|filling| {
        let mut steps = from_the_top(value << zeroes | filling, is_64_bit);
        steps.push((R::Srli, zeroes.into()));
        steps
    });
    shifted.into_iter().fold(plain, |best, other| if other.len() < best.len() { other } else { best })
}

fn from_the_top(value: i64, is_64_bit: bool) -> Steps {
    if is_small(value) {
        return smallvec![(R::Li, value)];
    }
    let (upper, lower) = split(value);
    let is_word = sign_extend(value, 32) == value;
    let mut steps = if is_word {
        smallvec![(R::Lui, upper)]
    } else {
        let rest = value.wrapping_sub(lower);
        let zeroes = rest.trailing_zeros();
        // `lui` has twelve zeroes of its own.
        let suits_lui = !is_small(rest >> zeroes) && i32::try_from(rest >> (zeroes - 12)).is_ok();
        let shift = if suits_lui { zeroes - 12 } else { zeroes };
        let mut steps = from_the_top(rest >> shift, is_64_bit);
        steps.extend((shift > 0).then_some((R::Slli, shift.into())));
        steps
    };
    steps.extend((lower != 0).then_some((if is_word && is_64_bit { R::Addiw } else { R::Addi }, lower)));
    steps
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_steps_make_the_constant(bits: i64, left in 0..64u32, right in 0..64u32, near in -2049..2049i64) {
            let value = i64::wrapping_add(bits << left >> right, near);
            let made = steps(value, true).into_iter().fold(0i64, |so_far, (opcode, number)| match opcode {
                R::Li => number,
                R::Lui => sign_extend(number << 12, 32),
                R::Addi => so_far.wrapping_add(number),
                R::Addiw => sign_extend(so_far + number, 32),
                R::Slli => so_far << number,
                _ => (so_far.cast_unsigned() >> number).cast_signed(),
            });
            prop_assert_eq!(made, value);
        }
    }
}
