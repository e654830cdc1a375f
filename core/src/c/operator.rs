//! The binary operators, and what they make of integers. `#if` and the parser share them.

use super::token::Punct;
use crate::prelude::*;

spellings! {
    Operator {
        Multiply = "*", Divide = "/", Remainder = "%", Add = "+", Subtract = "-", ShiftLeft = "<<", ShiftRight = ">>",
        Less = "<", Greater = ">", LessEqual = "<=", GreaterEqual = ">=", Equal = "==", NotEqual = "!=",
        BitAnd = "&", BitXor = "^", BitOr = "|", And = "&&", Or = "||",
    }
}

impl Operator {
    /// With its precedence. A higher one binds tighter.
    #[inline]
    pub fn of(punct: Punct) -> Option<(Self, u8)> {
        Some(match punct {
            Punct::Star => (Self::Multiply, 10),
            Punct::Slash => (Self::Divide, 10),
            Punct::Percent => (Self::Remainder, 10),
            Punct::Plus => (Self::Add, 9),
            Punct::Minus => (Self::Subtract, 9),
            Punct::ShiftLeft => (Self::ShiftLeft, 8),
            Punct::ShiftRight => (Self::ShiftRight, 8),
            Punct::Less => (Self::Less, 7),
            Punct::Greater => (Self::Greater, 7),
            Punct::LessEqual => (Self::LessEqual, 7),
            Punct::GreaterEqual => (Self::GreaterEqual, 7),
            Punct::EqualEqual => (Self::Equal, 6),
            Punct::BangEqual => (Self::NotEqual, 6),
            Punct::Ampersand => (Self::BitAnd, 5),
            Punct::Caret => (Self::BitXor, 4),
            Punct::Bar => (Self::BitOr, 3),
            Punct::AndAnd => (Self::And, 2),
            Punct::BarBar => (Self::Or, 1),
            _ => return None,
        })
    }

    /// The operator in an assignment such as `+=`.
    pub fn of_assignment(punct: Punct) -> Option<Self> {
        Some(match punct {
            Punct::StarEqual => Self::Multiply,
            Punct::SlashEqual => Self::Divide,
            Punct::PercentEqual => Self::Remainder,
            Punct::PlusEqual => Self::Add,
            Punct::MinusEqual => Self::Subtract,
            Punct::ShiftLeftEqual => Self::ShiftLeft,
            Punct::ShiftRightEqual => Self::ShiftRight,
            Punct::AmpersandEqual => Self::BitAnd,
            Punct::CaretEqual => Self::BitXor,
            Punct::BarEqual => Self::BitOr,
            _ => return None,
        })
    }

    pub fn compares(self) -> bool {
        use Operator::*;
        matches!(self, Less | Greater | LessEqual | GreaterEqual | Equal | NotEqual)
    }

    pub fn shifts(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    pub fn is_logical(self) -> bool {
        matches!(self, Self::And | Self::Or)
    }

    pub fn takes_floats(self) -> bool {
        self.compares() || matches!(self, Self::Multiply | Self::Divide | Self::Add | Self::Subtract)
    }

    /// The answer of a comparison. Without an order, an operand is a NaN.
    pub fn holds(self, order: Option<core::cmp::Ordering>) -> bool {
        let Some(order) = order else { return self == Self::NotEqual };
        match self {
            Self::Less => order.is_lt(),
            Self::Greater => order.is_gt(),
            Self::LessEqual => order.is_le(),
            Self::GreaterEqual => order.is_ge(),
            Self::Equal => order.is_eq(),
            _ => order.is_ne(),
        }
    }

    /// On two integers of `bits` bits, each extended as its type says. `None` where C gives no meaning.
    pub fn apply(self, a: i128, b: i128, bits: u32, is_signed: bool) -> Option<i128> {
        let (unsigned_a, unsigned_b) = (a as u128, b as u128);
        need(!self.shifts() || unsigned_b < bits.into())?;
        need(!matches!(self, Self::Divide | Self::Remainder) || b != 0)?;
        let result = match self {
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide if is_signed => a.wrapping_div(b),
            Self::Divide => (unsigned_a / unsigned_b) as i128,
            Self::Remainder if is_signed => a.wrapping_rem(b),
            Self::Remainder => (unsigned_a % unsigned_b) as i128,
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::ShiftLeft => a << b,
            Self::ShiftRight if is_signed => a >> b,
            Self::ShiftRight => (unsigned_a >> b) as i128,
            Self::BitAnd => a & b,
            Self::BitXor => a ^ b,
            Self::BitOr => a | b,
            Self::And => (a != 0 && b != 0).into(),
            Self::Or => (a != 0 || b != 0).into(),
            _ => self.holds(Some(if is_signed { a.cmp(&b) } else { unsigned_a.cmp(&unsigned_b) })).into(),
        };
        Some(wrap(result, bits, is_signed))
    }
}

/// The low `bits` bits of a number, extended again.
pub fn wrap(value: i128, bits: u32, is_signed: bool) -> i128 {
    let spare = 128 - bits;
    if is_signed { value << spare >> spare } else { ((value as u128) << spare >> spare) as i128 }
}
