//! Writing down what an instruction does, and packing that for running.

use super::{
    Action, Cell, Condition, Division, FLAGS, FLOAT_MODE, FloatOp, Formula, Operation, TEMPORARY, Trap, Value, ZERO,
    flags, float_mode,
};
use crate::prelude::*;
use core::cell::RefCell;

const NOTHING: Value = Value::of(ZERO);

/// A register's cell, what it becomes, and the width at which the instruction sees it.
#[derive(Clone, Copy)]
pub struct Write {
    pub cell: Cell,
    pub value: Value,
    pub bits: u32,
}

#[derive(Default)]
pub struct Meaning {
    /// Each has the next temporary cell for its result.
    pub operations: Vec<Operation>,
    pub writes: Vec<Write>,
}

impl Meaning {
    /// The operation whose result is in a cell, unless that is a register.
    pub fn source(&self, cell: Cell) -> Option<&Operation> {
        self.operations.iter().find(|operation| operation.result == cell)
    }

    fn push(&mut self, operation: Operation) -> Cell {
        let after = |last: &Operation| last.result + Cell::from(last.bits.div_ceil(64));
        let result = self.operations.last().map_or(TEMPORARY, after);
        self.operations.push(Operation { result, ..operation });
        result
    }

    /// Operations alone that do the same, to be run in order.
    pub fn pack(mut self) -> Vec<Operation> {
        let mut writes = core::mem::take(&mut self.writes);
        for index in 0..writes.len() {
            let Write { cell, value, .. } = writes[index];
            if value.cell != cell && writes.iter().any(|other| other.cell == value.cell) {
                writes[index].value = Value::of(self.push(copy(ZERO, value)));
            }
        }
        let mut moves = Vec::new();
        for write in &writes {
            let is_shared = writes.iter().any(|other| other.value.cell == write.value.cell && other.cell != write.cell);
            if is_shared || !self.write_early(write) {
                moves.push(copy(write.cell, write.value));
            }
        }
        self.operations.extend(moves);
        self.operations
    }

    /// Makes the operation that computes a value put it straight in its register, if nothing can tell.
    fn write_early(&mut self, &Write { cell, value, .. }: &Write) -> bool {
        let Some(place) = self.operations.iter().position(|operation| operation.result == value.cell) else {
            return false;
        };
        let (source, later) = self.operations[place..].split_at_mut(1);
        let would_notice = |operation: &Operation| operation.reads(cell) || operation.may_fault();
        if value.plus != 0 || source[0].bits > 64 || later.iter().any(would_notice) {
            return false;
        }
        source[0].result = cell;
        for operation in later {
            for input in [&mut operation.a, &mut operation.b, &mut operation.c] {
                if *input == value.cell {
                    *input = cell;
                }
            }
        }
        true
    }
}

fn copy(result: Cell, Value { cell, plus, .. }: Value) -> Operation {
    Operation { action: Action::Move, bits: 64, is_signed: false, result, a: ZERO, b: cell, c: ZERO, plus }
}

/// Adds to a [`Meaning`], at some width and sign. Changing those gives another describer: `m.at(32).add(a, b)`.
#[derive(Clone, Copy)]
pub struct Describer<'m> {
    meaning: &'m RefCell<Meaning>,
    /// Where the instruction is.
    pub address: u64,
    pub bits: u32,
    pub is_signed: bool,
    mode: Cell,
}

impl<'m> Describer<'m> {
    pub fn new(meaning: &'m RefCell<Meaning>, address: u64) -> Self {
        Self { meaning, address, bits: 64, is_signed: false, mode: FLOAT_MODE }
    }

    pub fn at(self, bits: u32) -> Self {
        Self { bits, ..self }
    }

    pub fn signed(self) -> Self {
        self.signed_if(true)
    }

    pub fn signed_if(self, is_signed: bool) -> Self {
        Self { is_signed, ..self }
    }

    /// For floats, in place of [`FLOAT_MODE`].
    pub fn in_mode(self, mode: Value) -> Self {
        Self { mode: self.cell_of(mode), ..self }
    }

    /// The same mode, but for its rounding.
    pub fn rounding(self, rounding: u64) -> Self {
        let word = self.at(64);
        self.in_mode(word.or(word.and(Value::of(self.mode), (!float_mode::ROUNDING).into()), rounding.into()))
    }

    fn cell_of(self, value: Value) -> Cell {
        if value.plus == 0 { value.cell } else { self.meaning.borrow_mut().push(copy(ZERO, value)) }
    }

    /// Missing inputs are zero.
    #[inline(never)]
    pub fn apply(self, action: Action, inputs: &[Value]) -> Value {
        let input = |index: usize| inputs.get(index).copied().unwrap_or(NOTHING);
        let Value { cell: b, plus, .. } = input(1);
        let a = self.cell_of(input(0));
        let c = self.cell_of(input(2));
        let Self { bits, is_signed, .. } = self;
        let operation = Operation { action, bits: bits as u8, is_signed, result: ZERO, a, b, c, plus };
        Value { cell: self.meaning.borrow_mut().push(operation), plus: 0, bits }
    }

    pub fn formula(self, formula: Formula, inputs: &[Value]) -> Value {
        self.apply(Action::Formula(formula), inputs)
    }

    /// Makes a register's cell the low bits of a value, with zeroes above them.
    #[inline(never)]
    pub fn set(self, cell: Cell, value: Value) {
        self.set_whole(cell, self.low(value));
    }

    /// Changes only the low bits of a cell.
    pub fn set_low(self, cell: Cell, value: Value) {
        self.set_whole(cell, self.insert(Value::of(cell), value, 0));
    }

    fn set_whole(self, cell: Cell, value: Value) {
        let writes = &mut self.meaning.borrow_mut().writes;
        writes.retain(|write| write.cell != cell);
        if cell != ZERO && value != Value::of(cell) {
            writes.push(Write { cell, value, bits: self.bits });
        }
    }

    pub fn set_flags(self, flags: Value) {
        self.at(64).set(FLAGS, flags);
    }

    /// Adds or subtracts, perhaps with a carry, and sets the flags as `flags` computes them.
    pub fn with_flags(self, action: Action, flags: Action, [a, b]: [Value; 2], carry: Option<Value>) -> Value {
        self.set_flags(self.apply(flags, &[a, b, carry.unwrap_or(NOTHING)]));
        let result = self.apply(action, &[a, b]);
        carry.map_or(result, |carry| self.apply(action, &[result, carry]))
    }

    /// The carry flag, as 0 or 1.
    pub fn carry(self) -> Value {
        self.holds(flags::condition(&|is_set| is_set(flags::CARRY)))
    }

    #[inline(never)]
    pub fn low(self, value: Value) -> Value {
        match value.constant() {
            Some(number) => (number & low_mask(self.bits)).into(),
            None if value.bits <= self.bits => value,
            None => self.apply(Action::Move, &[NOTHING, value]),
        }
    }

    /// Widens the low `from` bits of a value, by this describer's sign.
    #[inline(never)]
    pub fn extend(self, value: Value, from: u32) -> Value {
        if self.is_signed && from < self.bits {
            self.apply(Action::SignExtend(from as u8), &[NOTHING, value])
        } else {
            self.at(from).low(value)
        }
    }

    pub fn insert(self, whole: Value, part: Value, position: u32) -> Value {
        Value { bits: 64, ..self.apply(Action::Insert(position as u8), &[whole, part]) }
    }

    pub fn add(self, a: Value, b: Value) -> Value {
        self.apply(Action::Add, &[a, b])
    }

    pub fn subtract(self, a: Value, b: Value) -> Value {
        self.apply(Action::Subtract, &[a, b])
    }

    pub fn negate(self, a: Value) -> Value {
        self.subtract(NOTHING, a)
    }

    pub fn multiply(self, a: Value, b: Value) -> Value {
        self.apply(Action::Multiply, &[a, b])
    }

    pub fn divide(self, a: Value, b: Value) -> Value {
        self.apply(Action::Divide(Division::Quotient), &[a, b])
    }

    pub fn and(self, a: Value, b: Value) -> Value {
        match a.constant().zip(b.constant()) {
            Some((a, b)) => self.low((a & b).into()),
            None => self.apply(Action::And, &[a, b]),
        }
    }

    pub fn or(self, a: Value, b: Value) -> Value {
        self.apply(Action::Or, &[a, b])
    }

    pub fn xor(self, a: Value, b: Value) -> Value {
        self.apply(Action::Xor, &[a, b])
    }

    pub fn not(self, a: Value) -> Value {
        match a.constant() {
            Some(number) => self.low((!number).into()),
            None => self.xor(a, u64::MAX.into()),
        }
    }

    pub fn shift_left(self, a: Value, count: Value) -> Value {
        if count.constant() == Some(0) { a } else { self.apply(Action::ShiftLeft, &[a, count]) }
    }

    pub fn shift_right(self, a: Value, count: Value) -> Value {
        let action = if self.is_signed { Action::ShiftRightSigned } else { Action::ShiftRight };
        if count.constant() == Some(0) { a } else { self.apply(action, &[a, count]) }
    }

    pub fn is_equal(self, a: Value, b: Value) -> Condition {
        Condition::is_set(self.apply(Action::Equal, &[a, b]))
    }

    /// 1 or 0.
    pub fn holds(self, condition: Condition) -> Value {
        Value { bits: 1, ..self.apply(Action::Holds(condition.table), &[NOTHING, NOTHING, condition.of]) }
    }

    pub fn select(self, condition: Condition, chosen: Value, otherwise: Value) -> Value {
        self.apply(Action::Select(condition.table), &[chosen, otherwise, condition.of])
    }

    /// All ones or 0.
    pub fn mask(self, condition: Condition) -> Value {
        self.select(condition.negated(), NOTHING, u64::MAX.into())
    }

    pub fn float(self, op: FloatOp, inputs: &[Value]) -> Value {
        self.convert(op, self.bits, inputs)
    }

    /// For an operation on floats whose inputs have another width than its result.
    pub fn convert(self, op: FloatOp, from: u32, inputs: &[Value]) -> Value {
        self.apply(Action::Float { op, from: from as u8, mode: self.mode }, inputs)
    }

    pub fn compare_floats(self, a: Value, b: Value) -> Value {
        self.at(8).convert(FloatOp::Compare, self.bits, &[a, b])
    }

    pub fn flip_sign(self, float: Value) -> Value {
        self.xor(float, (1 << (self.bits - 1)).into())
    }

    pub fn clear_sign(self, float: Value) -> Value {
        self.and(float, low_mask(self.bits - 1).into())
    }

    pub fn load(self, address: Value) -> Value {
        self.apply(Action::Load, &[NOTHING, address])
    }

    pub fn store(self, address: Value, value: Value) {
        self.apply(Action::Store, &[value, address]);
    }

    /// Gives 0, and cannot fault, unless the condition holds.
    pub fn load_if(self, condition: Condition, address: Value) -> Value {
        self.apply(Action::LoadIf(condition.table), &[NOTHING, address, condition.of])
    }

    pub fn store_if(self, condition: Condition, address: Value, value: Value) {
        self.apply(Action::StoreIf(condition.table), &[value, address, condition.of]);
    }

    pub fn require_alignment(self, address: Value, bytes: u64) {
        let byte = self.at(8);
        let is_aligned = byte.is_equal(byte.and((bytes - 1).into(), address), NOTHING);
        self.when(is_aligned.negated(), |table| Action::Trap(Trap::Misaligned, table), NOTHING);
    }

    pub fn trap(self, trap: Trap) {
        self.apply(Action::Trap(trap, Condition::ALWAYS.table), &[]);
    }

    /// Makes the rest of the instruction depend on a condition.
    pub fn require(self, condition: Condition) {
        self.when(condition, Action::Require, NOTHING);
    }

    pub fn jump(self, target: Value) {
        self.jump_if(Condition::ALWAYS, target);
    }

    pub fn jump_if(self, condition: Condition, target: Value) {
        self.when(condition, Action::Jump, target);
    }

    fn when(self, condition: Condition, action: fn(u32) -> Action, b: Value) {
        self.apply(action(condition.table), &[NOTHING, b, condition.of]);
    }
}
