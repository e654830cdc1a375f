//! Ordinary algebra on integers. [`super::equations`] has the notation, and a test tries each on every small number.

use super::equations::{Equation, Numbers, Term, equations, term, words};
use crate::optimize::Effort;
use crate::optimize::constants::{limits, ones, signed};

fn is_power(n: Numbers) -> bool {
    n.k.is_power_of_two()
}

fn is_shift(n: Numbers) -> bool {
    n.k < n.width.into()
}

fn is_boolean(n: Numbers) -> bool {
    n.width == 1
}

fn shifts_fit(n: Numbers) -> bool {
    n.k.saturating_add(n.l) < n.width.into()
}

fn sum_fits(n: Numbers) -> bool {
    let (least, most) = limits(n.width, true);
    signed(n.k, n.width).checked_add(signed(n.l, n.width)).is_some_and(|sum| (least..=most).contains(&sum))
}

fn is_word(n: Numbers) -> bool {
    n.outer_width == n.address_width
}

equations! {
    IDENTITIES, Effort::Light;
    "algebra.add-zero": add(x, 0) => x, "Adding zero changes nothing.";
    "algebra.sub-zero": sub(x, 0) => x, "Taking zero away changes nothing.";
    "algebra.sub-self": sub(x, x) => 0, "Anything less itself is zero.";
    "algebra.mul-zero": mul(x, 0) => 0, "Anything times zero is zero.";
    "algebra.mul-one": mul(x, 1) => x, "Multiplying by one changes nothing.";
    "algebra.div-one": div(x, 1) => x, "Dividing by one changes nothing.";
    "algebra.rem-one": rem(x, 1) => 0, "Dividing by one leaves nothing over.";
    "algebra.shift-none": shift(x, 0) => x, "A shift by no places moves no bit.";
    "algebra.shift-zero": shift(0, x) => 0, "Zero has no bits to move.";
    "algebra.and-self": and(x, x) => x, "A value has all its bits in common with itself.";
    "algebra.or-self": or(x, x) => x, "A value adds no bit to itself.";
    "algebra.or-zero": or(x, 0) => x, "Zero adds no bit.";
    "algebra.or-ones": or(x, ONES) => ONES, "Every bit is set already.";
    "algebra.xor-self": xor(x, x) => 0, "A value differs from itself in no bit.";
    "algebra.xor-zero": xor(x, 0) => x, "Zero flips no bit.";

    "algebra.add-add-exact": add_nsw(only(add_nsw(x, K)), L) => add_nsw(x, add(K, L))
        if sum_fits, "K + L does not overflow",
        "Two constants can be added at once, and the sum still does not overflow.";
    "algebra.add-add": add(only(add(x, K)), L) => add(x, add(K, L)), "Two constants can be added at once.";
    "algebra.and-and": and(only(and(x, K)), L) => and(x, and(K, L)), "Two masks keep the bits that both have.";
    "algebra.or-or": or(only(or(x, K)), L) => or(x, or(K, L)), "Two sets of bits can be set at once.";
    "algebra.xor-xor": xor(only(xor(x, K)), L) => xor(x, xor(K, L)), "Two sets of bits can be flipped at once.";

    "algebra.compare-self": inclusive(x, x) => ONES, "Anything is equal to itself.";
    "algebra.differ-self": strict(x, x) => 0, "Nothing differs from itself.";
    "algebra.not-compare": xor(only(compare(x, y)), ONES) => opposite(x, y),
        "The opposite comparison needs no negation.";
    "algebra.test-extended": equality(zext(x), 0) => same(x, 0),
        "Extending with zeroes does not change whether a value is zero.";
    "algebra.is-true": ne(x, 0) => x if is_boolean, "x is a boolean", "A boolean is its own test.";
    "algebra.is-false": eq(x, 0) => xor(x, ONES) if is_boolean, "x is a boolean", "To be false is to be not true.";
}

equations! {
    SIMPLIFICATIONS, Effort::Full;
    "algebra.sub-constant-exact": sub_nsw(x, K) => add_nsw(x, sub(0, K))
        if |n: Numbers| n.k != ones(n.width) / 2 + 1, "K is not the least number",
        "As an addition, it can join other additions.";
    "algebra.sub-constant": sub(x, K) => add(x, sub(0, K)), "As an addition, it can join other additions.";
    "algebra.add-sub": sub(add(x, y), y) => x, "What was added is taken away again.";
    "algebra.sub-add": add(sub(x, y), y) => x, "What was taken away is added again.";
    "algebra.sub-sub": sub(x, sub(x, y)) => y, "The whole less the rest is the part.";
    "algebra.sub-sum": sub(x, only(add(x, y))) => sub(0, y), "Only what was added is left, negated.";
    "algebra.add-negated": add(x, sub(0, y)) => sub(x, y), "Adding a negation is subtracting.";
    "algebra.sub-negated": sub(x, sub(0, y)) => add(x, y), "Subtracting a negation is adding.";
    "algebra.xor-back": xor(xor(x, y), y) => x, "Flipping the same bits twice changes nothing.";
    "algebra.and-absorb": and(x, or(x, y)) => x, "The other operand has every bit that this one has.";
    "algebra.or-absorb": or(x, and(x, y)) => x, "The other operand has no bit that this one lacks.";

    "algebra.mul-minus-one": mul(x, ONES) => sub(0, x), "Multiplying by -1 is negating.";
    "algebra.mul-mul": mul(only(mul(x, K)), L) => mul(x, mul(K, L)), "Two constant factors are one.";
    "algebra.mul-power": mul(x, K) => shl(x, log2(K))
        if is_power, "K is a power of two",
        "Each place to the left doubles.";
    "algebra.div-power-exact": udiv_exact(x, K) => lshr_exact(x, log2(K))
        if is_power, "K is a power of two", "Each place to the right halves, and no bit is lost.";
    "algebra.div-power": udiv(x, K) => lshr(x, log2(K))
        if is_power, "K is a power of two",
        "Each place to the right halves.";
    "algebra.signed-div-exact": sdiv_exact(x, K) => ashr_exact(x, log2(K))
        if |n: Numbers| is_power(n) && signed(n.k, n.width) > 0, "K is a positive power of two",
        "With nothing left over, there is nothing to round.";
    "algebra.rem-power": urem(x, K) => and(x, add(K, ONES))
        if is_power, "K is a power of two",
        "What is left over is the low bits.";

    "algebra.shl-shl": shl(shl(x, K), L) => shl(x, add(K, L))
        if shifts_fit, "K + L is less than the width",
        "Two shifts the same way are one.";
    "algebra.lshr-lshr": lshr(lshr(x, K), L) => lshr(x, add(K, L))
        if shifts_fit, "K + L is less than the width",
        "Two shifts the same way are one.";
    "algebra.shift-back": shl(shift_exact(x, K), K) => x, "The first shift lost no bit, and the second undoes it.";
    "algebra.shift-back-unsigned": lshr(shl_nuw(x, K), K) => x,
        "The first shift lost no bit, and the second undoes it.";
    "algebra.shift-back-signed": ashr(shl_nsw(x, K), K) => x,
        "The first shift kept the sign, and the second undoes it.";
    "algebra.clear-high": lshr(only(shl(x, K)), K) => and(x, lshr(ONES, K))
        if is_shift, "K is less than the width",
        "Up and down again only clears the high bits.";
    "algebra.clear-low": shl(only(lshr(x, K)), K) => and(x, shl(ONES, K))
        if is_shift, "K is less than the width",
        "Down and up again only clears the low bits.";
    "algebra.rotate": or(only(shl(x, K)), only(lshr(x, L))) => rotate_left(x, K)
        if |n: Numbers| is_shift(n) && n.l == u128::from(n.width) - n.k, "K + L is the width",
        "The bits that leave at the top come in at the bottom.";
    "algebra.rotate-by": or(only(shl(x, y)), only(lshr(x, sub(K, y)))) => rotate_left(x, y)
        if |n: Numbers| n.k == n.width.into(), "K is the width",
        "The bits that leave at the top come in at the bottom.";
    "algebra.rotate-back-by": or(only(lshr(x, y)), only(shl(x, sub(K, y)))) => rotate_left(x, sub(K, y))
        if |n: Numbers| n.k == n.width.into(), "K is the width",
        "The bits that leave at the bottom come in at the top.";
    "algebra.extend-after": bitwise(only(zext(x)), only(zext(y))) => zext(same(x, y)),
        "The new bits are zero either way, so one extension does.";

    "algebra.above-zero": ugt(x, 0) => ne(x, 0), "No unsigned number is below zero.";
    "algebra.below-one": ult(x, 1) => eq(x, 0), "Only zero is below one.";
    "algebra.compare-narrow": unsigned(zext(x), K) => same(x, narrow(K))
        if |n: Numbers| n.k <= ones(n.width), "K fits the type of x", "The new bits are zero on both sides.";
    "algebra.compare-both-narrow": unsigned(zext(x), zext(y)) => same(x, y), "The new bits are zero on both sides.";
    "algebra.compare-both-signed": compare(sext(x), sext(y)) => same(x, y), "Extending by the sign keeps the order.";
    "algebra.compare-offset": equality(only(add(x, K)), L) => same(x, sub(L, K)),
        "The constant can move to the other side.";
    "algebra.compare-difference": equality(only(sub(x, y)), 0) => same(x, y),
        "A difference is zero just when the two are equal.";
    "algebra.compare-flipped": equality(only(xor(x, y)), 0) => same(x, y),
        "No bit differs just when the two are equal.";
    "algebra.compare-shifted": equality(lshr_exact(x, K), 0) => same(x, 0), "The shift loses no bit.";
    "algebra.compare-shifted-signed": equality(ashr_exact(x, K), 0) => same(x, 0), "The shift loses no bit.";
    "algebra.compare-addresses": compare(ptrtoint(x), ptrtoint(y)) => same(x, y)
        if is_word, "the integers are as wide as an address", "Pointers compare as their addresses do.";
    "algebra.compare-null": equality(ptrtoint(x), 0) => same(x, 0)
        if is_word, "the integer is as wide as an address",
        "Only null has the address zero.";
    "algebra.compare-choice": compare(select(x, K, L), M) => select(x, same(K, M), same(L, M)),
        "The comparison is known for each choice.";
    "algebra.equals-true": eq(x, ONES) => x if is_boolean, "x is a boolean", "A boolean is its own test.";

    "algebra.select-not": select(xor(x, ONES), y, z) => select(x, z, y),
        "Exchanging the choices negates the condition for nothing.";
    "algebra.select-one": select(x, 1, 0) => zext(x), "As a number, a boolean is 1 or 0 already.";
    "algebra.select-zero": select(x, 0, 1) => zext(xor(x, ONES)), "As a number, its negation is 0 or 1 already.";
    "algebra.select-again": select(x, select(x, y, z), w) => select(x, y, w),
        "The inner choice is made by the same condition.";
    "algebra.select-otherwise": select(x, y, select(x, z, w)) => select(x, y, w),
        "The inner choice is made by the same condition.";
}
