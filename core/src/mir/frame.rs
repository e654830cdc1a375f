//! What a function keeps on the stack, and how to unwind past it.

use super::{Block, Operand, PReg, RegSet};
use crate::prelude::*;
use crate::support::{Align, Cfi};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(u32);
entity_impl!(Slot, "stack.");

impl Slot {
    /// The first argument that the caller passed on the stack.
    pub const INCOMING: Slot = Slot(0);
    /// The first argument that a callee gets on the stack.
    pub const OUTGOING: Slot = Slot(1);
    /// Just above the outgoing arguments, where the latest dynamic allocation starts.
    pub const DYNAMIC: Slot = Slot(2);
    pub const FIXED_COUNT: usize = 3;
}

/// Slots are laid out in this order, from the saved registers downwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SlotKind {
    /// The stack protector's, and then the locals that it protects.
    Guard,
    LargeArray,
    SmallArray,
    Escaping,
    Local,
    /// For the compiler's own use within a few instructions.
    Temporary,
    Spill,
}

#[derive(Clone, Copy, Debug)]
pub struct SlotData {
    pub kind: SlotKind,
    pub size: u64,
    /// It holds up to the alignment of the caller's stack pointer; the translator aligns stricter objects inside a
    /// larger slot.
    pub align: Align,
    /// From the stack pointer after the prologue, once the frame is laid out.
    pub offset: i64,
}

/// What the named parameters of a variadic function have used up.
#[derive(Clone, Copy, Debug, Default)]
pub struct VarArgs {
    /// Registers, by class.
    pub registers: [u8; 2],
    pub stack_bytes: u32,
    /// Where the entry block put the argument registers that were left.
    pub save_area: Option<Slot>,
}

/// When a function keeps a frame record, besides when its stack pointer moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FramePointer {
    #[default]
    IfNeeded,
    /// The same, but the register is never used for anything else, so that it always leads to some record.
    Reserved,
    UnlessLeaf {
        is_reserved: bool,
    },
    Always,
}

/// When a function signs its return address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Signing {
    #[default]
    Never,
    /// Only if it goes to memory, where it could be overwritten.
    WhenSaved,
    Always,
}

/// Where a variable of the source lives, for debug info.
pub struct Home {
    pub slot: Slot,
    pub offset: i32,
    /// What that address is rounded up to.
    pub align: Align,
    /// See [`crate::ir::debug::DECLARED`].
    pub declaration: crate::ir::NodeRef,
    /// That of the instruction which gives the address.
    pub site: u32,
}

/// What the offsets of slots count from, once they are laid out.
#[derive(Clone, Copy)]
pub enum FrameBase {
    /// So far above a register.
    Register(PReg, i64),
    /// On a stack machine: a value, and later the local that holds it throughout.
    Value(super::Reg),
    Local(u32),
}

#[derive(Default)]
pub struct Frame {
    pub homes: Vec<Home>,
    pub base: Option<FrameBase>,
    pub slots: PrimaryMap<Slot, SlotData>,
    /// Each `alloca` that has a slot.
    pub variables: Vec<(Slot, crate::ir::Inst)>,
    pub outgoing_bytes: u64,
    pub incoming_bytes: u64,
    /// Room just below the incoming arguments: for those in registers to lie next to them, or for the longer list of
    /// a tail call.
    pub home_bytes: u64,
    /// The alignment of the caller's stack pointer, where that may be less than the ABI's.
    pub entry_align: Option<Align>,
    /// What the prologue rounds the stack pointer down to. Slots are then reached from the frame pointer.
    pub realigned_to: Option<Align>,
    pub has_calls: bool,
    /// Whether the function's assembly does all, so that it gets no prologue and no epilogue.
    pub is_naked: bool,
    /// Whether the stack pointer moves after the prologue.
    pub is_dynamic: bool,
    pub frame_pointer: FramePointer,
    pub signing: Signing,
    /// The registers that its caller expects back, which depend on its own convention.
    pub preserved: RegSet,
    /// Whether the unwinder is Windows's, which knows only one prologue, at the start.
    pub is_undone_in_steps: bool,
    /// Whether to save every callee-saved register, used or not.
    pub saves_all: bool,
    /// If set, the stack is touched each time it grows by so much, so that its guard page is not skipped.
    pub probe_bytes: Option<u64>,
    /// A block, placed last, that returns without a frame. The prologue then follows the entry's branch to it.
    pub early_exit: Option<Block>,
    pub varargs: VarArgs,
    scratch: Option<Slot>,
}

impl Frame {
    pub fn reset(&mut self) {
        let mut slots = core::mem::take(&mut self.slots);
        slots.clear();
        *self = Frame { slots, ..Frame::default() };
        for _ in 0..Slot::FIXED_COUNT {
            self.add(SlotKind::Local, 0, Align::ONE);
        }
    }

    pub fn add(&mut self, kind: SlotKind, size: u64, align: Align) -> Slot {
        self.slots.push(SlotData { kind, size, align, offset: 0 })
    }

    /// 32 bytes that the instructions of any one pattern may use.
    pub fn scratch(&mut self) -> Slot {
        let slot = self.scratch.unwrap_or_else(|| self.add(SlotKind::Temporary, 32, Align::of(8)));
        *self.scratch.insert(slot)
    }

    /// Whether it has any slot, or any argument on the stack.
    pub fn uses_stack(&self) -> bool {
        self.incoming_bytes + self.home_bytes > 0 || self.slots.values().any(|slot| slot.size > 0)
    }

    pub fn has_frame_pointer(&self) -> bool {
        let is_asked_for = match self.frame_pointer {
            FramePointer::Always => true,
            FramePointer::UnlessLeaf { .. } => self.has_calls,
            FramePointer::IfNeeded | FramePointer::Reserved => false,
        };
        self.is_dynamic || is_asked_for
    }

    /// Whether the allocator must leave the frame pointer's register alone.
    pub fn reserves_frame_pointer(&self) -> bool {
        self.has_frame_pointer()
            || matches!(self.frame_pointer, FramePointer::Reserved | FramePointer::UnlessLeaf { is_reserved: true })
    }
}

/// A directive travels as the operands of a `G_CFI`.
impl Cfi<PReg> {
    pub fn operands(self) -> SmallVec<[Operand; 3]> {
        match self {
            Cfi::Cfa(register, offset) => smallvec![Operand::Imm(0), register.used(), Operand::Imm(offset.into())],
            Cfi::Saved(register, offset) => smallvec![Operand::Imm(1), register.used(), Operand::Imm(offset.into())],
            Cfi::Reloaded(register) => smallvec![Operand::Imm(4), register.used()],
            Cfi::Lost(register) => smallvec![Operand::Imm(6), register.used()],
            Cfi::ToggleSigning => smallvec![Operand::Imm(5)],
            Cfi::Grown(bytes) => smallvec![Operand::Imm(7), Operand::Imm(bytes.into())],
            Cfi::Stored(register, offset) => smallvec![Operand::Imm(8), register.used(), Operand::Imm(offset.into())],
            Cfi::Ready => smallvec![Operand::Imm(9)],
            Cfi::Remember => smallvec![Operand::Imm(2)],
            Cfi::Restore => smallvec![Operand::Imm(3)],
        }
    }

    pub fn from_operands(operands: &[Operand]) -> Option<Self> {
        Some(match *operands {
            [Operand::Imm(0), register, Operand::Imm(offset)] => Cfi::Cfa(register.reg()?.physical()?, offset as i32),
            [Operand::Imm(1), register, Operand::Imm(offset)] => Cfi::Saved(register.reg()?.physical()?, offset as i32),
            [Operand::Imm(7), Operand::Imm(bytes)] => Cfi::Grown(bytes as i32),
            [Operand::Imm(8), register, Operand::Imm(offset)] => {
                Cfi::Stored(register.reg()?.physical()?, offset as i32)
            }
            [Operand::Imm(9)] => Cfi::Ready,
            [Operand::Imm(2)] => Cfi::Remember,
            [Operand::Imm(3)] => Cfi::Restore,
            [Operand::Imm(4), register] => Cfi::Reloaded(register.reg()?.physical()?),
            [Operand::Imm(5)] => Cfi::ToggleSigning,
            [Operand::Imm(6), register] => Cfi::Lost(register.reg()?.physical()?),
            _ => return None,
        })
    }
}

pub const MAX_FRAME_BYTES: u64 = 1 << 30;
/// The most that a probed function may lower the stack pointer by without touching the stack.
pub const UNPROBED_BYTES: u64 = 1024;

#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    /// The callee-saved registers that the function must preserve.
    pub saved: RegSet,
    /// How much of the frame they take, with the return address and any padding.
    pub saved_bytes: u64,
    /// How far below the CFA the frame pointer is, if there is one.
    pub frame_pointer_offset: Option<u64>,
    /// How far below the CFA the stack pointer is after the prologue.
    pub size: u64,
}
