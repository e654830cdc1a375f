//! Takes an address apart into base, index and offset, as far as a target's addressing modes allow.

use super::Match;
use crate::mir::{Address, Base, Def, G, InstRef, Operand, Reg};
use crate::prelude::*;

/// How many additions of constants are followed.
const MAX_STEPS: usize = 4;

/// The ways to take an address apart, fullest first: how many additions of constants to follow, and whether to look
/// for an index. In the last, an offset that is too large becomes the index.
const ATTEMPTS: [(usize, bool); 4] = [(MAX_STEPS, true), (MAX_STEPS, false), (1, false), (0, true)];

impl<'a> Match<'a> {
    /// The fullest form of an address that `fits` accepts. A plain register is taken to fit always.
    pub fn address(&mut self, operand: Operand, fits: impl Fn(Address) -> bool) -> Option<Operand> {
        let value = operand.reg()?;
        let fullest = ATTEMPTS.into_iter().find_map(|(steps, with_index)| {
            let covered = self.covered.len();
            let address = self.take_apart(value, steps, with_index).filter(|&address| fits(address));
            if address.is_none() {
                self.covered.truncate(covered);
            }
            address
        });
        // The root's own result is no register yet, so at least its two inputs are taken.
        let plain = match self.term(value, G::Add).filter(|_| self.root.results().next() == Some(value)) {
            Some(sum) => Address::new(Base::Reg(sum.arg(0)), 0).with_index(sum.arg(1), 0),
            None => Address::new(Base::Reg(value), 0),
        };
        Some(Operand::Memory(fullest.filter(|address| address.base() != Base::Reg(value)).unwrap_or(plain)))
    }

    /// The `op` that defines a value, if absorbing it saves an instruction: it is the root, or nothing but addresses,
    /// or nothing but the root, use it.
    fn term(&self, value: Reg, op: G) -> Option<InstRef<'a>> {
        if self.root.results().next() == Some(value) {
            return (self.root.op == op).then_some(self.root);
        }
        let inst = self.definition(value).filter(|inst| inst.op == op)?;
        let uses = self.around?.uses[value.index()];
        // A sum of two registers from another block would keep both alive in place of one.
        let is_cheap = self.is_nearby(value) || op == G::Add && self.cx.func.constant(inst.arg(1)).is_some();
        (is_cheap && (uses.is_only_address() || uses.all == 1 && self.is_nearby(value))).then_some(inst)
    }

    fn without_constants(&mut self, mut value: Reg, steps: usize, offset: &mut i64, shift: u8) -> Reg {
        for _ in 0..steps {
            let Some(sum) = self.term(value, G::Add) else { break };
            let Some(constant) = self.cx.func.constant(sum.arg(1)).and_then(|constant| i32::try_from(constant).ok())
            else {
                break;
            };
            self.cover(sum);
            value = sum.arg(0);
            *offset += i64::from(constant) << shift;
        }
        value
    }

    fn scaled(&self, value: Reg) -> Option<(InstRef<'a>, u8)> {
        let shift = self.term(value, G::Shl)?;
        Some((shift, self.cx.func.unsigned(shift.arg(1)).filter(|&amount| amount <= 4)? as u8))
    }

    fn take_apart(&mut self, value: Reg, steps: usize, with_index: bool) -> Option<Address> {
        // Several users would each make the constant.
        need(steps > 0 || self.is_used_once_nearby(value))?;
        let func = &self.cx.func;
        let mut offset = 0;
        let mut index = None;
        let mut base = self.without_constants(value, steps, &mut offset, 0);
        if let Some(sum) = self.term(base, G::Add).filter(|_| with_index) {
            self.cover(sum);
            let is_reversed =
                func.is_floating(sum.arg(1)) || self.scaled(sum.arg(0)).is_some() && self.scaled(sum.arg(1)).is_none();
            let (first, second) = if is_reversed { (sum.arg(1), sum.arg(0)) } else { (sum.arg(0), sum.arg(1)) };
            let (second, shift) = self.scaled(second).map_or((second, 0), |(inst, shift)| {
                self.cover(inst);
                (inst.arg(0), shift)
            });
            index = Some((self.without_constants(second, steps, &mut offset, shift), shift));
            base = self.without_constants(first, steps, &mut offset, 0);
        }
        let (base, own_offset) = match func.def(base) {
            Def::Slot(slot, offset) => (Base::Slot(slot), offset),
            Def::Symbol(symbol, offset) if index.is_none() && self.cx.unit.symbols[symbol].is_direct => {
                (Base::Symbol(symbol), offset)
            }
            _ => (Base::Reg(base), 0),
        };
        // Room is left for a slot's own offset, or a symbol's distance, to be added.
        let limit = if matches!(base, Base::Reg(_)) { 1 << 31 } else { 1 << 24 };
        let offset = offset + i64::from(own_offset);
        need((-limit..limit).contains(&offset))?;
        let address = Address::new(base, offset as i32);
        Some(index.map_or(address, |(index, shift)| address.with_index(index, shift)))
    }
}
