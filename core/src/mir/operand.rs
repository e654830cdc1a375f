//! Registers and the other things that an instruction can mention.

use super::{G, Slot};
use crate::ir::{FloatPredicate, IntPredicate, RmwOp};
use crate::prelude::*;
use crate::support::Symbol;

/// A value of the function or, after allocation, a physical register.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg(u32);
entity_impl!(Reg, "%");

/// A physical register: a class, from 0 to 2, and a number below 64 within it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct PReg(u8);

impl PReg {
    pub const fn new(class: u8, number: u8) -> Self {
        debug_assert!(class < 3 && number < 64);
        Self(class << 6 | number)
    }

    pub const fn class(self) -> u8 {
        self.0 >> 6
    }

    pub const fn number(self) -> u8 {
        self.0 & 63
    }

    pub const fn reg(self) -> Reg {
        Reg(PHYSICAL | self.0 as u32)
    }

    /// This register as an input.
    pub const fn used(self) -> Operand {
        Operand::Use(self.reg(), Constraint::Any)
    }

    /// This register as a result.
    pub const fn defined(self) -> Operand {
        Operand::Def(self.reg(), Constraint::Any)
    }
}

const PHYSICAL: u32 = 1 << 31;

impl Reg {
    /// In an [`Address`]: no register.
    const NONE: Reg = Reg(u32::MAX);

    pub fn physical(self) -> Option<PReg> {
        (self.0 & PHYSICAL != 0).then_some(PReg(self.0 as u8))
    }
}

/// A set of physical registers.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct RegSet(pub [u64; 3]);

impl RegSet {
    pub const fn of(registers: &[PReg]) -> Self {
        let mut set = RegSet([0; 3]);
        let mut index = 0;
        while index < registers.len() {
            set.insert(registers[index]);
            index += 1;
        }
        set
    }

    pub const fn insert(&mut self, register: PReg) {
        self.0[register.class() as usize] |= 1 << register.number();
    }

    pub fn contains(self, register: PReg) -> bool {
        self.0[usize::from(register.class())] >> register.number() & 1 != 0
    }

    pub const fn count(self) -> u32 {
        self.0[0].count_ones() + self.0[1].count_ones() + self.0[2].count_ones()
    }

    pub fn with(self, other: RegSet) -> Self {
        RegSet([0, 1, 2].map(|class| self.0[class] | other.0[class]))
    }

    pub fn without(self, other: RegSet) -> Self {
        RegSet([0, 1, 2].map(|class| self.0[class] & !other.0[class]))
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = PReg> {
        let of_class = move |class: u8| {
            (0..64 - self.0[usize::from(class)].leading_zeros() as u8).map(move |number| PReg::new(class, number))
        };
        (0..3).flat_map(of_class).filter(move |&register| self.contains(register))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "bb.");

impl Block {
    /// Stands for a label of assembly that was written by hand.
    pub const LABEL: Block = Block(u32::MAX - 1);
}

/// What the allocator must respect for one register operand.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Constraint {
    Any,
    /// The instruction or the calling convention implies this register, so it is not encoded.
    Fixed(PReg),
    /// An input that shares the first result's register, and is not encoded apart from it.
    Tied,
    /// A result written before the inputs are all read, or an input read after the results are written.
    Distinct,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Base {
    Reg(Reg),
    Slot(Slot),
    Symbol(Symbol),
    /// The offset and the index are the whole address.
    None,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
enum BaseKind {
    Reg,
    Slot,
    Symbol,
    None,
}

/// `base + (index << shift) + offset`, packed so that an operand takes 16 bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Address {
    base: u32,
    index: Reg,
    pub offset: i32,
    pub shift: u8,
    /// The target's own: a relocation, an extension of the index, a segment. 0 is plain.
    pub mode: u8,
    kind: BaseKind,
}

impl Address {
    /// A mode for pattern matching only: the base is a constant, and stands for a copy of it in read-only data.
    pub const POOLED: u8 = u8::MAX;

    pub fn new(base: Base, offset: i32) -> Self {
        Self { base: 0, index: Reg::NONE, offset, shift: 0, mode: 0, kind: BaseKind::None }.with_base(base)
    }

    pub fn with_base(self, base: Base) -> Self {
        let (kind, base) = match base {
            Base::Reg(reg) => (BaseKind::Reg, reg.0),
            Base::Slot(slot) => (BaseKind::Slot, slot.as_u32()),
            Base::Symbol(symbol) => (BaseKind::Symbol, symbol.as_u32()),
            Base::None => (BaseKind::None, 0),
        };
        Self { kind, base, ..self }
    }

    pub fn with_index(self, index: Reg, shift: u8) -> Self {
        Self { index, shift, ..self }
    }

    pub fn with_mode(self, mode: u8) -> Self {
        Self { mode, ..self }
    }

    pub fn base(self) -> Base {
        match self.kind {
            BaseKind::Reg => Base::Reg(Reg(self.base)),
            BaseKind::Slot => Base::Slot(Slot::from_u32(self.base)),
            BaseKind::Symbol => Base::Symbol(Symbol::from_u32(self.base)),
            BaseKind::None => Base::None,
        }
    }

    pub fn index(self) -> Option<Reg> {
        (self.index != Reg::NONE).then_some(self.index)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Operand {
    Def(Reg, Constraint),
    Use(Reg, Constraint),
    Imm(i64),
    Block(Block),
    Memory(Address),
    /// A symbol, an offset from it, and the target's number for how it is relocated.
    Symbol(Symbol, i32, u8),
    IntPredicate(IntPredicate),
    FloatPredicate(FloatPredicate),
    /// The target's number for a condition on its flags.
    Condition(u8),
    Rmw(RmwOp),
    Opcode(G),
    /// An index into the function's jump tables or, on an invoke, its landing pads.
    Table(u32),
}

const _: () = assert!(size_of::<Operand>() == 16);

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Self {
        Operand::Use(reg, Constraint::Any)
    }
}

impl Operand {
    /// The symbol that it names, alone or as the base of an address.
    pub fn symbol(self) -> Option<Symbol> {
        match self {
            Operand::Symbol(symbol, ..) => Some(symbol),
            Operand::Memory(address) if let Base::Symbol(symbol) = address.base() => Some(symbol),
            _ => None,
        }
    }

    pub fn def(reg: Reg) -> Self {
        Operand::Def(reg, Constraint::Any)
    }

    pub fn reg(self) -> Option<Reg> {
        if let Operand::Def(reg, _) | Operand::Use(reg, _) = self { Some(reg) } else { None }
    }

    pub fn block(self) -> Option<Block> {
        if let Operand::Block(block) = self { Some(block) } else { None }
    }

    /// Whether an encoding and its assembly show this operand.
    pub fn is_explicit(self) -> bool {
        !matches!(
            self,
            Operand::Def(_, Constraint::Fixed(_)) | Operand::Use(_, Constraint::Fixed(_) | Constraint::Tied)
        )
    }

    /// Replaces each register that the operand reads.
    #[inline]
    pub fn map_uses(&mut self, mut replace: impl FnMut(Reg) -> Reg) {
        match self {
            Operand::Use(reg, _) => *reg = replace(*reg),
            Operand::Memory(address) => {
                if address.kind == BaseKind::Reg {
                    address.base = replace(Reg(address.base)).0;
                }
                if address.index != Reg::NONE {
                    address.index = replace(address.index);
                }
            }
            _ => {}
        }
    }

    #[inline]
    pub fn for_each_use(mut self, mut visit: impl FnMut(Reg)) {
        self.map_uses(|reg| {
            visit(reg);
            reg
        });
    }
}
