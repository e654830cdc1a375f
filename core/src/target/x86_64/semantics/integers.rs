//! The general registers, the flags and the stack.

use super::{Instruction, RAX, RBX, RCX, RDX, RSP, set_general};
use crate::machine::semantics::flags::{self, CARRY, OVERFLOW, ZERO, when};
use crate::machine::semantics::formulas::HIGH_PRODUCT;
use crate::machine::semantics::{Action, Condition, Describer, Division, FLAGS, Formula, Inputs, Value};
use crate::prelude::*;

pub const BORROWING: Action = Action::FlagsOfDifference { inverts_carry: false };

/// The flags after `a` is shifted by `b`. With no shift they stay as they were, which is `c`.
fn after_shift(x: &Inputs, result: u64, carry: bool) -> u64 {
    let changes_sign = x.top_bit(result) != x.top_bit(x.a);
    if x.b == 0 { x.c } else { flags::of_result(result, x.bits) | when(carry, CARRY) | when(changes_sign, OVERFLOW) }
}

fn last_out_on_the_left(x: &Inputs) -> bool {
    u128::from(x.a) << x.b >> x.bits & 1 != 0
}

fn last_out_on_the_right(number: u64, count: u64) -> bool {
    number >> count.saturating_sub(1) & 1 != 0
}

/// A rotation changes only the carry and the overflow.
fn after_rotation(x: &Inputs, carried_bit: u64, top_bit: u64) -> u64 {
    let bit = |index: u64| x.a >> (index % u64::from(x.bits)) & 1 != 0;
    let changed = when(bit(carried_bit), CARRY) | when(bit(top_bit) != x.top_bit(x.a), OVERFLOW);
    if x.b == 0 { x.c } else { x.c & !(CARRY | OVERFLOW) | changed }
}

pub const FLAGS_OF_SHL: Formula = |x| after_shift(x, x.a << x.b, last_out_on_the_left(x));
pub const FLAGS_OF_SHR: Formula = |x| after_shift(x, x.a >> x.b, last_out_on_the_right(x.a, x.b));
pub const FLAGS_OF_SAR: Formula = |x| {
    let extended = sign_extend(x.a.cast_signed(), x.bits);
    after_shift(x, (extended >> x.b).cast_unsigned(), last_out_on_the_right(extended.cast_unsigned(), x.b))
};
pub const FLAGS_OF_ROL: Formula = |x| after_rotation(x, 64 - x.b, 63 - x.b);
pub const FLAGS_OF_ROR: Formula = |x| after_rotation(x, 63 + x.b, 63 + x.b);

// These get the two inputs, and then the result.
pub const ZERO_ALONE: Formula = |x| when(x.c == 0, ZERO);
pub const FLAGS_OF_BZHI: Formula = |x| flags::of_result(x.c, x.bits) | when(x.b & 0xFF >= x.bits.into(), CARRY);

pub const LOW_BITS: Formula = |x| x.a & low_mask(x.b as u32 & 0xFF);
pub const BIT_FIELD: Formula = |x| x.a.unbounded_shr(x.b as u32 & 0xFF) & low_mask(x.b as u32 >> 8 & 0xFF);
pub const DEPOSIT: Formula = |x| ones(x.b).map(|(rank, place)| (x.a >> rank & 1) << place).sum();
pub const GATHER: Formula = |x| ones(x.b).map(|(rank, place)| (x.a >> place & 1) << rank).sum();

/// The place of each set bit, after how many come before it.
fn ones(mask: u64) -> impl Iterator<Item = (usize, u32)> {
    (0..64).filter(move |place| mask >> place & 1 != 0).enumerate()
}

/// Whether the product of `a` and `b` needs more bits.
const FLAGS_OF_PRODUCT: Formula = |x| {
    let low = x.product() as u64 & low_mask(x.bits);
    let kept = if x.is_signed { x.signed(low) } else { low.into() };
    when(kept != x.product(), CARRY | OVERFLOW)
};

impl Instruction<'_> {
    pub(super) fn sum(&self, a: Value, b: Value, carry: Option<Value>) -> Value {
        self.m.with_flags(Action::Add, Action::FlagsOfSum, [a, b], carry)
    }

    pub(super) fn difference(&self, a: Value, b: Value, borrow: Option<Value>) -> Value {
        self.m.with_flags(Action::Subtract, BORROWING, [a, b], borrow)
    }

    pub(super) fn compare(&self, a: Value, b: Value) {
        self.m.set_flags(self.m.apply(BORROWING, &[a, b]));
    }

    /// Adds or subtracts one, and keeps the carry.
    pub(super) fn count(&self, action: Action, flags: Action) {
        let m = self.m;
        let inputs = [self.read(0), 1.into()];
        m.set_flags(m.at(1).insert(m.apply(flags, &inputs), Value::of(FLAGS), 0));
        self.write(0, m.apply(action, &inputs));
    }

    pub(super) fn tested(&self, result: Value) -> Value {
        self.m.set_flags(self.m.apply(Action::FlagsOfResult, &[result]));
        result
    }

    /// The operands after the first are the inputs.
    pub(super) fn with_flags(&self, result: Formula, flags: Formula) {
        let a = self.read(1);
        let b = if self.source() == 2 { self.read(2) } else { 0.into() };
        let result = self.m.formula(result, &[a, b]);
        self.m.set_flags(self.m.formula(flags, &[a, b, result]));
        self.write(0, result);
    }

    pub(super) fn count_zeros(&self, count: Formula) {
        self.with_flags(count, |x| when(x.a == 0, CARRY) | when(x.c == 0, ZERO));
    }

    /// With no bit to find, the destination stays as it is.
    pub(super) fn scan(&self, find: Formula) {
        let m = self.m;
        let source = self.tested(self.read(1));
        self.write(0, m.select(m.is_equal(source, 0.into()), self.read(0), m.formula(find, &[source])));
    }

    pub(super) fn multiply(&self) {
        let m = self.m.signed();
        let last = self.reading.operands.len() - 1;
        let factors = [self.read(last - 1), self.read(last)];
        m.set_flags(m.formula(FLAGS_OF_PRODUCT, &factors));
        self.write(0, m.apply(Action::Multiply, &factors));
    }

    pub(super) fn multiply_wide(&self, m: Describer) {
        let factors = [Value::of(RAX), self.read(0)];
        m.set_flags(m.formula(FLAGS_OF_PRODUCT, &factors));
        set_halves(m, m.apply(Action::Multiply, &factors), m.formula(HIGH_PRODUCT, &factors));
    }

    pub(super) fn divide(&self, m: Describer) {
        let high = if m.bits == 8 { m.lane(&[Value::of(RAX)], 1) } else { Value::of(RDX) };
        let inputs = [Value::of(RAX), self.read(0), high];
        let part = |division| m.apply(Action::Divide(division), &inputs);
        set_halves(m, part(Division::LongQuotient), part(Division::LongRemainder));
    }

    pub(super) fn shift_count(&self, index: usize) -> Value {
        self.m.at(8).and(self.read(index), u64::from(self.m.bits.max(32) - 1).into())
    }

    pub(super) fn shift(&self, action: Action, flags: Formula) {
        let m = self.m;
        let value = self.read(0);
        let count = self.shift_count(1);
        m.set_flags(m.formula(flags, &[value, count, Value::of(FLAGS)]));
        self.write(0, m.apply(action, &[value, count]));
    }

    pub(super) fn shift_double(&self, shift: Formula, is_left: bool) {
        let m = self.m;
        let value = self.read(0);
        let count = self.shift_count(2);
        let result = m.formula(shift, &[value, self.read(1), count]);
        let carried = m.formula(if is_left { FLAGS_OF_SHL } else { FLAGS_OF_SHR }, &[value, count]);
        let flags: Formula =
            |x| flags::of_result(x.a, x.bits) | x.c & CARRY | when(x.top_bit(x.a) != x.top_bit(x.b), OVERFLOW);
        let flags = m.formula(flags, &[result, value, carried]);
        m.set_flags(m.select(m.is_equal(count, 0.into()), Value::of(FLAGS), flags));
        self.write(0, result);
    }

    /// A register can name a bit outside the word in memory.
    pub(super) fn test_bit(&self) {
        let m = self.m;
        let index = self.read(1);
        let word = if self.is_in_memory(0) && index.constant().is_none() {
            let long = m.at(64).signed();
            let bytes = long.shift_right(long.extend(index, m.bits), 3.into());
            m.load(long.add(long.and(bytes, (!u64::from(m.bits / 8 - 1)).into()), self.address))
        } else {
            self.read(0)
        };
        let bit = m.shift_right(word, m.and(index, u64::from(m.bits - 1).into()));
        m.set_flags(m.at(1).insert(Value::of(FLAGS), bit, 0));
    }

    /// The register gets what memory had, and memory what `stored` makes of the two.
    pub(super) fn exchange(&self, memory: usize, stored: impl Fn(Value, Value) -> Value) {
        let old = self.read(memory);
        self.write(memory, stored(old, self.read(1 - memory)));
        self.write(1 - memory, old);
    }

    pub(super) fn compare_and_exchange(&self) {
        let m = self.m;
        let old = self.read(0);
        let expected = Value::of(RAX);
        let is_same = m.is_equal(expected, old);
        self.compare(expected, old);
        self.write(0, m.select(is_same, self.read(1), old));
        let loaded = if m.bits < 32 { m.insert(expected, old, 0) } else { old };
        m.at(64).set(RAX, m.at(64).select(is_same, expected, loaded));
    }

    pub(super) fn compare_and_exchange_pair(&self) {
        let m = self.m.at(64);
        let old = self.read_cells(0);
        let differences = m.or(m.xor(old[0], Value::of(RAX)), m.xor(old[1], Value::of(RDX)));
        let is_same: Condition = m.is_equal(differences, 0.into());
        let new = m.zip(&[Value::of(RBX), Value::of(RCX)], &old, &|new, old| m.select(is_same, new, old));
        self.write_cells(0, &new);
        m.set_flags(m.at(1).insert(Value::of(FLAGS), is_same.of, ZERO.ilog2()));
        set_halves(m, old[0], old[1]);
    }

    pub(super) fn push(&self, value: Value) {
        let m = self.m.at(64);
        let top = Value::of(RSP).offset(-8);
        m.store(top, value);
        m.set(RSP, top);
    }

    pub(super) fn pop(&self) {
        let m = self.m.at(64);
        m.set(RSP, Value::of(RSP).offset(8));
        let value = m.load(Value::of(RSP));
        if self.is_in_memory(0) {
            // The address is computed after the stack pointer has risen.
            m.store(self.address.offset(if self.is_based_on_stack() { 8 } else { 0 }), value);
        } else {
            self.write(0, value);
        }
    }

    fn is_based_on_stack(&self) -> bool {
        matches!(self.reading.operands[0].0, super::Place::Memory(memory) if memory.base == Some((RSP - RAX) as u8))
    }

    pub(super) fn call(&self) {
        let target = self.read(0);
        self.push(self.next.into());
        self.m.apply(Action::Call, &[Value::of(RSP), target]);
    }

    pub(super) fn leave(&self, popped_bytes: u32) {
        let m = self.m.at(64);
        let target = m.load(Value::of(RSP));
        let after = m.add(Value::of(RSP), (8 + u64::from(popped_bytes)).into());
        m.apply(Action::Return, &[after, target]);
        m.set(RSP, after);
    }
}

/// A wide product or a quotient and its remainder: in `rax` and `rdx` or, for bytes, in the halves of `ax`.
fn set_halves(m: Describer, low: Value, high: Value) {
    if m.bits == 8 {
        return m.at(16).set_low(RAX, m.insert(low, high, 8));
    }
    set_general(m, RAX, low);
    set_general(m, RDX, high);
}
