//! The least and the greatest that an integer of up to 64 bits can be, read both as signed and as unsigned.

use crate::ir::{IntPredicate, Op};
use crate::optimize::constants::{exact, limits};

/// Both ends are included.
pub type Span = (i128, i128);

#[derive(Clone, Copy)]
pub struct Bounds {
    bits: u32,
    /// Unsigned, and then signed.
    spans: [Span; 2],
}

impl Bounds {
    pub fn any(bits: u32) -> Self {
        Self { bits, spans: [limits(bits, false), limits(bits, true)] }
    }

    /// `number` is sign-extended.
    pub fn only(bits: u32, number: i64) -> Self {
        Self::any(bits).within(true, (number.into(), number.into()))
    }

    pub fn span(self, is_signed: bool) -> Span {
        self.spans[usize::from(is_signed)]
    }

    pub fn is_natural(self) -> bool {
        self.span(true).0 >= 0
    }

    /// With one more thing known. Bounds that leave nothing are of code that never runs, and stay as they are.
    pub fn within(mut self, is_signed: bool, span: Span) -> Self {
        let narrowed = |old: Span, new: Span| {
            let both = (old.0.max(new.0), old.1.min(new.1));
            if both.0 <= both.1 { both } else { old }
        };
        let (least, most) = narrowed(self.span(is_signed), span);
        self.spans[usize::from(is_signed)] = (least, most);
        // A span that lies within one half of the numbers means the same in the other reading.
        let half = 1 << (self.bits - 1);
        let shift = match (least, most) {
            _ if least >= 0 && most < half => 0,
            _ if most < 0 => 2 * half,
            _ if least >= half => -2 * half,
            _ => return self,
        };
        self.spans[usize::from(!is_signed)] = narrowed(self.span(!is_signed), (least + shift, most + shift));
        self
    }

    pub fn either(self, other: Self) -> Self {
        let hull =
            |side: usize| (self.spans[side].0.min(other.spans[side].0), self.spans[side].1.max(other.spans[side].1));
        Self { spans: [hull(0), hull(1)], ..self }
    }

    /// Given that it stands in this relation to something with the `other` bounds.
    pub fn compared(self, predicate: IntPredicate, other: Self) -> Self {
        use IntPredicate::*;
        let is_signed = predicate.is_signed();
        let (least, most) = other.span(is_signed);
        match predicate.unsigned() {
            Eq => self.within(false, other.span(false)).within(true, other.span(true)),
            Ne if least == most => [false, true].into_iter().fold(self, |bounds, is_signed| {
                let own = bounds.span(is_signed);
                let (number, _) = other.span(is_signed);
                bounds.within(is_signed, (own.0 + i128::from(own.0 == number), own.1 - i128::from(own.1 == number)))
            }),
            Ult => self.within(is_signed, (i128::MIN, most - 1)),
            Ule => self.within(is_signed, (i128::MIN, most)),
            Ugt => self.within(is_signed, (least + 1, i128::MAX)),
            Uge => self.within(is_signed, (least, i128::MAX)),
            _ => self,
        }
    }

    /// What a sum, a difference or a product can be before it is wrapped.
    pub fn unwrapped(self, op: Op, other: Self, is_signed: bool) -> Span {
        let (a, b) = self.span(is_signed);
        let (x, y) = other.span(is_signed);
        let corners = [(a, x), (a, y), (b, x), (b, y)].map(|(left, right)| exact(op, left, right));
        corners.into_iter().fold((i128::MAX, i128::MIN), |(least, most), corner| (least.min(corner), most.max(corner)))
    }

    pub fn cannot_wrap(self, op: Op, other: Self, is_signed: bool) -> bool {
        let (least, most) = self.unwrapped(op, other, is_signed);
        let (floor, ceiling) = limits(self.bits, is_signed);
        floor <= least && most <= ceiling
    }
}
