//! A target's registers, numbered densely so that any set of them is one word.

use crate::machine::{Abi, Context, RegisterIsa};
use crate::mir::{PReg, RegSet, Ty};
use crate::prelude::*;

pub type Register = u8;
pub type Mask = u64;

pub const fn bit(register: Register) -> Mask {
    1 << register
}

pub fn lowest(mask: Mask) -> Option<Register> {
    (mask != 0).then_some(mask.trailing_zeros() as Register)
}

pub fn each(mut mask: Mask) -> impl Iterator<Item = Register> {
    core::iter::from_fn(move || lowest(mask).inspect(|&register| mask ^= bit(register)))
}

/// The part of `mask` that is in `liked`, or all of it if that part is empty.
pub fn prefer(mask: Mask, liked: Mask) -> Mask {
    if mask & liked != 0 { mask & liked } else { mask }
}

#[derive(Default)]
pub struct RegisterFile {
    physical: Vec<PReg>,
    /// By class and number.
    numbers: Vec<Register>,
    /// What the allocator may choose from, by class. An operand that needs one particular register gets it all the
    /// same.
    pub choices: [Mask; 3],
    /// What `-usable-registers` holds back, by class. An instruction that cannot do with the choices borrows these.
    pub withheld: [Mask; 3],
    /// Those that the prologue must save if they are written.
    pub callee_saved: Mask,
    /// The choices that keep a whole value across a call.
    pub preserved: Mask,
}

impl RegisterFile {
    pub fn start(&mut self, cx: &Context, machine: &dyn RegisterIsa) {
        let registers = machine.registers();
        if self.physical.is_empty() {
            self.physical.extend(registers.allocatable.iter());
            self.numbers = vec![0; 3 * 64];
            (0..).zip(&self.physical).for_each(|(number, &register)| self.numbers[key(register)] = number);
            self.callee_saved = self.mask(cx.abi.info().callee_saved);
        }
        let frame_pointer = cx.func.frame.reserves_frame_pointer().then_some(registers.frame_pointer);
        let free = registers.allocatable.without(registers.reserved_by(cx.func.features));
        let usable = self.mask(free.without(RegSet::of(frame_pointer.as_slice())));
        let mut first = 0;
        for (class, all) in registers.allocatable.0.into_iter().enumerate() {
            let own = usable & low_mask(first + all.count_ones()) & !low_mask(first);
            let ranked = each(own & !self.callee_saved).chain(each(own & self.callee_saved));
            self.choices[class] =
                cx.settings.usable_registers.map_or(own, |limit| ranked.take(limit as usize).map(bit).sum());
            self.withheld[class] = own & !self.choices[class];
            first += all.count_ones();
        }
    }

    /// What survives a call depends on the widest value in each class.
    pub fn set_widest(&mut self, abi: &dyn Abi, widest: [Ty; 3]) {
        self.preserved = self.all_choices() & self.mask(abi.preserved(widest));
    }

    pub fn all_choices(&self) -> Mask {
        self.choices.iter().sum()
    }

    fn mask(&self, set: RegSet) -> Mask {
        (0..).zip(&self.physical).filter(|entry| set.contains(*entry.1)).map(|entry| bit(entry.0)).sum()
    }

    pub fn number(&self, register: PReg) -> Register {
        self.numbers[key(register)]
    }

    pub fn physical(&self, register: Register) -> PReg {
        self.physical[usize::from(register)]
    }
}

fn key(register: PReg) -> usize {
    usize::from(register.class()) * 64 + usize::from(register.number())
}
