//! The vocabulary itself.

use super::{Cell, Formula, ZERO};

/// What a cell holds, plus a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub cell: Cell,
    pub plus: u64,
    /// The bits above these are known to be zero.
    pub bits: u32,
}

impl Value {
    pub const fn of(cell: Cell) -> Self {
        Self { cell, plus: 0, bits: 64 }
    }

    pub fn constant(self) -> Option<u64> {
        (self.cell == ZERO).then_some(self.plus)
    }

    /// The sum at 64 bits, which costs no operation where it is an address.
    pub fn offset(self, bytes: i64) -> Self {
        Self { plus: self.plus.wrapping_add_signed(bytes), bits: 64, ..self }
    }
}

impl From<u64> for Value {
    fn from(number: u64) -> Self {
        Self { cell: ZERO, plus: number, bits: u64::BITS - number.leading_zeros() }
    }
}

/// A test of a number below 32, such as the flags: bit `n` of the table says whether it holds for `n`.
#[derive(Clone, Copy)]
pub struct Condition {
    pub of: Value,
    pub table: u32,
}

impl Condition {
    pub const ALWAYS: Self = Self { of: Value::of(ZERO), table: !0 };

    /// For a value that is 0 or 1.
    pub fn is_set(of: Value) -> Self {
        Self { of, table: 0b10 }
    }

    /// For the result of a comparison.
    pub fn is_among(of: Value, orders: &[Order]) -> Self {
        Self { of, table: orders.iter().fold(0, |table, &order| table | 1 << order as u8) }
    }

    pub fn negated(self) -> Self {
        Self { table: !self.table, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Less,
    Equal,
    Greater,
    Unordered,
}

/// The bits of a cell that says how floats are computed. The exception flags are not kept.
pub mod float_mode {
    pub const NEAREST: u64 = 0;
    pub const UP: u64 = 1;
    pub const DOWN: u64 = 2;
    pub const TOWARD_ZERO: u64 = 3;
    /// To the nearest, with ties away from zero.
    pub const AWAY: u64 = 4;
    pub const ROUNDING: u64 = 7;
    /// Subnormal inputs count as zero, and results that would be subnormal become zero.
    pub const FLUSHES_INPUTS: u64 = 1 << 3;
    pub const FLUSHES_RESULTS: u64 = 1 << 4;
    /// No NaN passes its payload on.
    pub const DEFAULT_NAN: u64 = 1 << 5;
    /// The first NaN wins even over a signalling one, a new NaN is negative, and a conversion that does not fit gives
    /// the least integer. Without this, it gives the nearest.
    pub const INTEL: u64 = 1 << 6;
    /// A NaN converts to the greatest integer, and not to 0.
    pub const NAN_IS_GREATEST: u64 = 1 << 7;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// `a * b + c`, rounded once.
    MultiplyAdd,
    SquareRoot,
    RoundToWhole,
    /// These two give a NaN if either input is one, and the next two only if both are.
    Minimum,
    Maximum,
    MinimumNumber,
    MaximumNumber,
    /// Gives an [`Order`].
    Compare,
    Convert,
    FromInteger,
    ToInteger,
}

/// Why an instruction refuses to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trap {
    /// It is there to stop the program.
    Deliberate,
    Misaligned,
    Privileged,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Division {
    Quotient,
    Remainder,
    /// The dividend is twice as wide, with its upper half in `c`. A quotient that does not fit is a fault.
    LongQuotient,
    LongRemainder,
}

/// What an operation does with its inputs `a`, `b` and `c`. Unless noted it sees only their low `bits`, and its result
/// has no more. A `u32` is the table of a [`Condition`] on `c`.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Action {
    /// Gives `b`.
    Move,
    Add,
    Subtract,
    Multiply,
    Divide(Division),
    And,
    Or,
    Xor,
    /// The whole of `b` is the count.
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    RotateLeft,
    RotateRight,
    /// Extends the sign of so many bits of `b`.
    SignExtend(u8),
    /// All 64 bits of `a`, but with `b` in place of those from this position up.
    Insert(u8),
    Equal,
    /// The [`Order`] of two integers.
    Compare,
    /// `a` if the condition holds, and else `b`.
    Select(u32),
    Holds(u32),
    /// The flags of `a + b + c`; of `a - b - c`, where the carry is a borrow unless it is inverted; and of `a` itself.
    FlagsOfSum,
    FlagsOfDifference {
        inverts_carry: bool,
    },
    FlagsOfResult,
    Formula(Formula),
    /// Its inputs have `from` bits. A float of more than 64 takes the next cell too.
    Float {
        op: FloatOp,
        from: u8,
        mode: Cell,
    },
    /// At the address `b`.
    Load,
    Store,
    LoadIf(u32),
    StoreIf(u32),
    /// Ends the instruction, with no effect, unless the condition holds.
    Require(u32),
    Trap(Trap, u32),
    /// To the address `b`. For a call, `a` is the stack pointer before it; for a return, the one after it.
    Jump(u32),
    Call,
    Return,
}

#[derive(Clone, Copy)]
pub struct Operation {
    pub action: Action,
    pub bits: u8,
    pub is_signed: bool,
    pub result: Cell,
    pub a: Cell,
    pub b: Cell,
    pub c: Cell,
    /// Added to `b`.
    pub plus: u64,
}

impl Operation {
    pub fn reads(&self, cell: Cell) -> bool {
        let has_mode = matches!(self.action, Action::Float { mode, .. } if mode == cell);
        has_mode || [self.a, self.b, self.c].contains(&cell)
    }

    pub fn may_fault(&self) -> bool {
        self.is_store()
            || matches!(self.action, Action::Load | Action::LoadIf(_) | Action::Divide(_) | Action::Trap(..))
    }

    pub fn is_store(&self) -> bool {
        matches!(self.action, Action::Store | Action::StoreIf(_))
    }
}
