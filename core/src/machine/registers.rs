//! The registers of an instruction set that has them, and its hooks for allocation, frames and encoding.

use super::fields::Shown;
use super::{Context, Effects, Encoder};
use crate::mir::{Address, Block, Features, Frame, Inst, InstRef, Layout, Operand, PReg, RegSet, Ty};
use crate::prelude::*;
use crate::support::{Align, Symbol};
use crate::trace::Rule;
use core::ops::RangeInclusive;

pub struct Registers {
    /// What the allocator may use. It prefers those that a call overwrites, as they need no saving.
    pub allocatable: RegSet,
    /// Those that a feature takes away from the allocator.
    pub reservable: &'static [(Features, PReg)],
    pub stack_pointer: PReg,
    /// Not allocated in functions that use it as such.
    pub frame_pointer: PReg,
    /// An integer register that holds neither an argument nor a result at a call.
    pub call_scratch: PReg,
    /// Where unwinding tables find the return address, and how many bytes a call pushes for it.
    pub return_address: PReg,
    pub return_address_bytes: u8,
    pub dwarf_number: fn(PReg) -> u16,
}

impl Registers {
    /// The allocator keeps any set of registers in one word.
    pub const fn checked(self) -> Self {
        assert!(self.allocatable.count() <= u64::BITS, "the allocator is limited to 64 registers");
        self
    }

    pub fn reserved_by(&self, features: Features) -> RegSet {
        let mut reserved = RegSet::default();
        self.reservable.iter().filter(|row| features.contains(row.0)).for_each(|row| reserved.insert(row.1));
        reserved
    }
}

/// How an indirect branch comes to a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    Call,
    Jump,
}

/// All hooks that take a context append to its code, with physical registers.
pub trait RegisterIsa: Sync {
    fn registers(&self) -> &'static Registers;

    /// How its assembly is read.
    fn dialect(&self) -> &'static super::assembler::Dialect;

    /// How its code is run.
    #[cfg(feature = "simulate")]
    fn processor(&self) -> &'static super::semantics::Processor;

    /// Those of one of its own instructions.
    fn effects(&self, inst: InstRef) -> Effects;

    /// The class of the registers that hold this type.
    fn class(&self, ty: Ty) -> u8;

    /// Whether this instruction's tied input has a field of its own under these features, and so need not be tied.
    fn has_own_field(&self, _features: Features, _opcode: u16) -> bool {
        false
    }

    // None of these three may change the flags.
    fn copy(&self, cx: &mut Context, ty: Ty, to: PReg, from: PReg);
    fn spill(&self, cx: &mut Context, ty: Ty, to: Address, from: PReg);
    fn reload(&self, cx: &mut Context, ty: Ty, to: PReg, from: Address);

    fn jump(&self, cx: &mut Context, to: Block);

    /// Reverses the condition of a branch whose last two operands are blocks. The caller exchanges those.
    fn invert_branch(&self, inst: &mut Inst, operands: &mut [Operand]);

    /// Says that an indirect branch may come here. Only a target whose rows honour such a request is asked.
    fn mark_branch_target(&self, _cx: &mut Context, _arrival: Arrival) {}

    /// How much a callee keeps of a register that is not a general one.
    fn saved_float_bytes(&self) -> u64 {
        8
    }

    /// Fills in `saved_bytes` and `frame_pointer_offset`, and adds to `saved` what the prologue must also keep.
    fn plan_saves(&self, frame: &Frame, layout: &mut Layout);
    fn prologue(&self, cx: &mut Context, layout: &Layout);
    /// Leaves the stack pointer just below the frame's [`Frame::home_bytes`].
    fn epilogue(&self, cx: &mut Context, layout: &Layout);

    /// After the prologue: rounds the stack pointer down.
    fn realign(&self, cx: &mut Context, align: Align);

    /// Between the epilogue and `exit`: gives back the home area and `popped` bytes of arguments, which is negative for
    /// a tail call that passes more than the function got. Returns an operand for `exit`, if that does the rest itself.
    fn pop_arguments(&self, cx: &mut Context, exit: &Inst, popped: i32) -> Option<Operand>;

    /// Appends the real instructions for one whose stack slots have become offsets, which may be out of its reach.
    fn finish(&self, cx: &mut Context, inst: Inst, operands: &[Operand]);

    /// When optimising, improves the function once all its instructions are final.
    fn polish(&self, _cx: &mut Context) {}

    /// The rules that only these hooks report.
    fn rules(&self) -> &'static [&'static [&'static Rule]] {
        &[]
    }

    /// How far from its own start a branch without [`InstFlags::FAR`] can go, if it has a longer form.
    fn reach(&self, inst: InstRef) -> Option<RangeInclusive<i64>>;

    /// Follows the setting of that flag on a branch that does not reach. True if there is a longer form still.
    fn lengthen(&self, _inst: &mut Inst) -> bool {
        false
    }

    /// The length may depend on the flags of `inst`, but not on distances.
    fn encode(&self, inst: InstRef, out: &mut Encoder) -> Result;

    /// On a target whose encodings are [`super::fields`]: what a field says, and any reason for the encoding that it
    /// shows.
    fn read_field(&self, field: &Shown) -> (String, Option<String>) {
        (field.text.to_owned(), None)
    }

    /// Appends the assembly of one instruction. If that takes several lines, `\n\t` separates them.
    fn print(&self, cx: &Context, inst: InstRef, out: &mut String);

    /// What an assembly file starts with.
    fn assembly_header(&self, _cx: &Context) -> String {
        String::new()
    }

    /// On a target with several syntaxes, the directive for the one in which a line that names `symbols` is written.
    fn syntax_directive(&self, _cx: &Context, _symbols: &mut dyn Iterator<Item = Symbol>) -> &'static str {
        ""
    }
}
