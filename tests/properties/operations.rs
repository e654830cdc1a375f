//! What the integer operations of LLVM IR mean, in unbounded arithmetic.

use crate::support::calls::wrap;
use num_bigint::BigInt;

/// One lane's operands, unsigned.
pub struct Lane {
    pub bits: u32,
    pub a: BigInt,
    pub b: BigInt,
    pub c: BigInt,
}

impl Lane {
    fn signed(&self, value: &BigInt) -> BigInt {
        if value.bit(u64::from(self.bits - 1)) { value - (BigInt::from(1) << self.bits) } else { value.clone() }
    }

    fn sa(&self) -> BigInt {
        self.signed(&self.a)
    }

    fn sb(&self) -> BigInt {
        self.signed(&self.b)
    }

    fn clamp_signed(&self, value: BigInt) -> BigInt {
        let limit = BigInt::from(1) << (self.bits - 1);
        value.clamp(-&limit, limit - 1)
    }

    fn clamp_unsigned(&self, value: BigInt) -> BigInt {
        value.clamp(BigInt::ZERO, wrap(&(-1).into(), self.bits))
    }

    fn overflows_signed(&self, value: BigInt) -> Option<BigInt> {
        Some((self.clamp_signed(value.clone()) != value).into())
    }

    fn overflows_unsigned(&self, value: BigInt) -> Option<BigInt> {
        Some((self.clamp_unsigned(value.clone()) != value).into())
    }

    fn shift(&self) -> Option<u32> {
        u32::try_from(&self.b).ok().filter(|&amount| amount < self.bits)
    }

    fn divisor(&self) -> Option<&BigInt> {
        (self.b != BigInt::ZERO).then_some(&self.b)
    }

    fn signed_divisor(&self) -> Option<BigInt> {
        let quotient = self.sa() / self.signed(self.divisor()?);
        (self.clamp_signed(quotient.clone()) == quotient).then(|| self.sb())
    }

    fn funnel(&self) -> (BigInt, u32) {
        ((&self.a << self.bits) | &self.b, u32::try_from(&self.c % self.bits).unwrap())
    }

    fn reversed(&self, unit: u32) -> BigInt {
        (0..self.bits / unit)
            .fold(BigInt::ZERO, |done, index| (done << unit) | wrap(&(&self.a >> (index * unit)), unit))
    }
}

/// How an operation is written. Each gives a result of its operands' type.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Binary,
    /// Binary, with a second operand below the width.
    Shift,
    /// An `icmp`, sign-extended.
    Compare,
    /// An intrinsic with this many operands.
    Intrinsic(usize),
    /// An intrinsic with one operand and a poison flag, which is off.
    Flagged,
    /// The overflow bit of `llvm.*.with.overflow`, zero-extended.
    Overflow,
}

/// The name, the shape, and the result where it is defined.
pub type Operation = (&'static str, Shape, fn(&Lane) -> Option<BigInt>);

fn mask(holds: bool) -> Option<BigInt> {
    Some(-BigInt::from(holds))
}

pub static OPERATIONS: &[Operation] = {
    use Shape::*;
    &[
        ("add", Binary, |x| Some(&x.a + &x.b)),
        ("sub", Binary, |x| Some(&x.a - &x.b)),
        ("mul", Binary, |x| Some(&x.a * &x.b)),
        ("and", Binary, |x| Some(&x.a & &x.b)),
        ("or", Binary, |x| Some(&x.a | &x.b)),
        ("xor", Binary, |x| Some(&x.a ^ &x.b)),
        ("udiv", Binary, |x| Some(&x.a / x.divisor()?)),
        ("urem", Binary, |x| Some(&x.a % x.divisor()?)),
        ("sdiv", Binary, |x| Some(x.sa() / x.signed_divisor()?)),
        ("srem", Binary, |x| Some(x.sa() % x.signed_divisor()?)),
        ("shl", Shift, |x| Some(&x.a << x.shift()?)),
        ("lshr", Shift, |x| Some(&x.a >> x.shift()?)),
        ("ashr", Shift, |x| Some(x.sa() >> x.shift()?)),
        ("eq", Compare, |x| mask(x.a == x.b)),
        ("ne", Compare, |x| mask(x.a != x.b)),
        ("ult", Compare, |x| mask(x.a < x.b)),
        ("ule", Compare, |x| mask(x.a <= x.b)),
        ("ugt", Compare, |x| mask(x.a > x.b)),
        ("uge", Compare, |x| mask(x.a >= x.b)),
        ("slt", Compare, |x| mask(x.sa() < x.sb())),
        ("sle", Compare, |x| mask(x.sa() <= x.sb())),
        ("sgt", Compare, |x| mask(x.sa() > x.sb())),
        ("sge", Compare, |x| mask(x.sa() >= x.sb())),
        ("ctpop", Intrinsic(1), |x| Some(x.a.magnitude().count_ones().into())),
        ("bitreverse", Intrinsic(1), |x| Some(x.reversed(1))),
        ("bswap", Intrinsic(1), |x| x.bits.is_multiple_of(16).then(|| x.reversed(8))),
        ("ctlz", Flagged, |x| Some((u64::from(x.bits) - x.a.bits()).into())),
        ("cttz", Flagged, |x| Some(x.a.trailing_zeros().unwrap_or(x.bits.into()).into())),
        ("abs", Flagged, |x| Some(x.sa().max(-x.sa()))),
        ("umin", Intrinsic(2), |x| Some((&x.a).min(&x.b).clone())),
        ("umax", Intrinsic(2), |x| Some((&x.a).max(&x.b).clone())),
        ("smin", Intrinsic(2), |x| Some(x.sa().min(x.sb()))),
        ("smax", Intrinsic(2), |x| Some(x.sa().max(x.sb()))),
        ("uadd.sat", Intrinsic(2), |x| Some(x.clamp_unsigned(&x.a + &x.b))),
        ("usub.sat", Intrinsic(2), |x| Some(x.clamp_unsigned(&x.a - &x.b))),
        ("sadd.sat", Intrinsic(2), |x| Some(x.clamp_signed(x.sa() + x.sb()))),
        ("ssub.sat", Intrinsic(2), |x| Some(x.clamp_signed(x.sa() - x.sb()))),
        ("fshl", Intrinsic(3), |x| Some(x.funnel().0 >> (x.bits - x.funnel().1))),
        ("fshr", Intrinsic(3), |x| Some(x.funnel().0 >> x.funnel().1)),
        ("uadd", Overflow, |x| x.overflows_unsigned(&x.a + &x.b)),
        ("usub", Overflow, |x| x.overflows_unsigned(&x.a - &x.b)),
        ("umul", Overflow, |x| x.overflows_unsigned(&x.a * &x.b)),
        ("sadd", Overflow, |x| x.overflows_signed(x.sa() + x.sb())),
        ("ssub", Overflow, |x| x.overflows_signed(x.sa() - x.sb())),
        ("smul", Overflow, |x| x.overflows_signed(x.sa() * x.sb())),
    ]
};
