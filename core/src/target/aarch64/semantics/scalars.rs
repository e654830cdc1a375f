//! Flags, bit fields, memory, calls and the system.

use super::{FPCR, Instruction, LR, SP, cell_of};
use crate::machine::semantics::{Action, CLOCK, Describer, FloatOp, Formula, THREAD, Trap, Value};
use crate::mir::{Base, Operand};
use crate::target::aarch64::kinds::{POST_INDEX, PRE_INDEX, SIGNED_INDEX, SYSTEM_REGISTERS, UNSIGNED_INDEX};
use crate::target::arm_family::semantics::{NZCV_OF_ORDER, flags_of, set_float_mode};

impl Instruction<'_> {
    pub(super) fn flags(&self, action: Action) -> Value {
        self.m.apply(action, &[self.read(0), self.read(1)])
    }

    pub(super) fn float_flags(&self) -> Value {
        let flags: Formula = |x| flags_of(NZCV_OF_ORDER[x.a as usize]);
        self.m.at(8).formula(flags, &[self.m.compare_floats(self.read(0), self.read(1))])
    }

    /// If the condition fails, the flags are the instruction's own.
    pub(super) fn set_flags_if(&self, flags: Value) {
        self.m.set_flags(self.m.select(self.condition(3), flags, flags_of(self.immediate(2)).into()));
    }

    pub(super) fn select(&self, change: &dyn Fn(Value) -> Value) {
        self.write(self.m.select(self.condition(3), self.read(1), change(self.read(2))));
    }

    pub(super) fn product(&self) -> Value {
        self.m.multiply(self.read(1), self.read(2))
    }

    /// Of two 32-bit registers.
    pub(super) fn long_product(&self, m: Describer) -> Value {
        m.multiply(m.extend(self.read(1), 32), m.extend(self.read(2), 32))
    }

    /// A register's count wraps around.
    pub(super) fn shift(&self, action: Action) {
        let m = self.m;
        self.write(m.apply(action, &[self.read(1), m.and(self.read(2), u64::from(m.bits - 1).into())]));
    }

    pub(super) fn field_out(&self, m: Describer) {
        self.write(m.extend(m.shift_right(self.read(1), self.read(2)), self.immediate(3) as u32));
    }

    pub(super) fn field_in(&self, m: Describer) {
        self.write(m.shift_left(m.extend(self.read(1), self.immediate(3) as u32), self.read(2)));
    }

    pub(super) fn checksum(&self, formula: Formula) {
        self.write(self.m.at(64).formula(formula, &[self.read(1), self.read(2), u64::from(self.m.bits).into()]));
    }

    pub(super) fn target(&self) -> Value {
        self.m.address.wrapping_add(self.immediate(self.last())).into()
    }

    pub(super) fn call(&self, target: Value) {
        self.m.apply(Action::Call, &[Value::of(SP), target]);
        self.m.at(64).set(LR, (self.m.address + 4).into());
    }

    /// That of the last operand. Also steps the base, where the mode asks for that.
    fn address(&self) -> Value {
        let m = self.m.at(64);
        let Operand::Memory(address) = self.reading.operands[self.last()] else { return 0.into() };
        let Base::Reg(base) = address.base() else { return 0.into() };
        let base = Value::of(cell_of(base));
        if let Some(index) = address.index() {
            let bits = if matches!(address.mode, SIGNED_INDEX | UNSIGNED_INDEX) { 32 } else { 64 };
            let index = m.signed_if(address.mode == SIGNED_INDEX).extend(Value::of(cell_of(index)), bits);
            return m.add(base, m.shift_left(index, u64::from(address.shift).into()));
        }
        let moved = base.offset(address.offset.into());
        if matches!(address.mode, PRE_INDEX | POST_INDEX) {
            m.set(base.cell, moved);
        }
        if address.mode == POST_INDEX { base } else { moved }
    }

    /// Into each register before the address.
    pub(super) fn load(&self) {
        let bytes = self.reading.ty.bytes();
        let address = self.address();
        for index in 0..self.last() {
            self.write_cells(index, &self.m.load_cells(address.offset(index as i64 * i64::from(bytes)), bytes));
        }
    }

    pub(super) fn load_signed(&self) {
        self.write(self.like(0).signed().extend(self.m.load(self.address()), self.m.bits));
    }

    /// From each register from `first` up to the address.
    pub(super) fn store(&self, first: usize) {
        let bytes = self.reading.ty.bytes();
        let address = self.address();
        for (offset, index) in (0..).step_by(bytes as usize).zip(first..self.last()) {
            self.m.store_cells(address.offset(offset), bytes, &self.cells(index));
        }
    }

    /// No other thread can come between.
    pub(super) fn store_exclusive(&self) {
        self.store(1);
        self.write(0.into());
    }

    pub(super) fn read_system_register(&self) {
        let row = SYSTEM_REGISTERS.iter().find(|row| row.0.cast_unsigned() == self.immediate(1));
        match row.map_or("", |row| row.1) {
            "tpidr_el0" => self.write(Value::of(THREAD)),
            "fpcr" => self.write(Value::of(FPCR)),
            "cntvct_el0" => self.write(Value::of(CLOCK)),
            "tpidrro_el0" => self.write(0.into()),
            _ => self.m.trap(Trap::Privileged),
        }
    }

    pub(super) fn write_float_control(&self) {
        set_float_mode(self.m, self.read(1));
        self.m.at(32).set(FPCR, self.read(1));
    }

    pub(super) fn test_bit(&self) -> Value {
        self.m.and(self.read(0), (1 << self.immediate(1)).into())
    }

    pub(super) fn with_flags(&self, action: Action, flags: Action) {
        self.write(self.m.with_flags(action, flags, [self.read(1), self.read(2)], None));
    }

    pub(super) fn fused(&self, a: Value, addend: Value) {
        self.write(self.m.float(FloatOp::MultiplyAdd, &[a, self.read(2), addend]));
    }

    pub(super) fn keep_and_insert(&self) {
        self.write(self.m.at(16).insert(self.read(0), self.read(1), self.immediate(2) as u32));
    }
}
