//! What every stage works with: the function, the module around it, the target and the recorder.

use super::patterns::table::Patterns;
use super::requests::Requests;
use super::{Abi, Encoded, Isa, RegisterIsa, Settings};
use crate::mir::{Block, Def, Features, Function, G, Inst, MAX_FRAME_BYTES, Operand, PReg, Reg, Slot, SlotKind, Ty};
use crate::object::{Format, Unit};
use crate::prelude::*;
use crate::support::{Align, Cfi, Symbol};
use crate::trace::{Origin, Recorder};

pub struct Context {
    pub func: Function,
    /// Its machine code, after the last stage.
    pub encoded: Encoded,
    pub unit: Unit,
    /// What assembly has defined so far.
    pub assembler: super::assembler::Memory,
    /// The routines that the compiler itself has called, which the module need not declare.
    pub routines: HashMap<Symbol, super::Signature>,
    /// What the module's functions may use, taken together.
    pub used_features: Features,
    /// What the output leaves beside its file, if asked.
    pub source_map: Option<String>,
    pub recorder: Recorder,
    pub isa: &'static dyn Isa,
    pub abi: &'static dyn Abi,
    pub format: Format,
    /// The instruction set's, kept at hand.
    pub patterns: &'static Patterns,
    pub settings: Settings,
    pub requests: Requests,
    /// The integer type of a pointer.
    pub pointer: Ty,
    /// What new instructions are made from.
    pub origin: Origin,
    /// The first failure. Building carries on with undefined values, and the driver stops after the stage.
    pub error: Option<Box<Diagnostic>>,
}

impl Context {
    /// For the stages that only a machine with registers has.
    pub fn register_isa(&self) -> Result<&'static dyn RegisterIsa> {
        self.isa.with_registers().ok_or_else(|| Diagnostic::internal("this stage needs a target with registers"))
    }

    pub fn fail(&mut self, error: Box<Diagnostic>) {
        self.error.get_or_insert(error.at(self.origin));
    }

    /// The error for a construct that this target cannot compile, at the current origin.
    #[cold]
    pub fn unsupported(&self, construct: impl core::fmt::Display) -> Box<Diagnostic> {
        let function = self.unit.symbols[self.func.symbol].display_name();
        let target = self.isa.name();
        Diagnostic::new(Code::Unsupported, format_args!("{construct} in `@{function}` is not supported on {target}"))
            .at(self.origin)
    }

    /// Whether an address space is the usual memory under another number, as Julia's are. Those from 256 up are x86's
    /// segments, and in WebAssembly any may be a table.
    pub fn is_plain_memory(&self, space: u32) -> bool {
        space == 0 || space < 256 && self.isa.with_registers().is_some()
    }

    /// The one that a call or a function with this signature follows.
    pub fn abi_of(&self, signature: &super::Signature) -> &'static dyn Abi {
        self.abi.for_convention(signature.convention).unwrap_or(self.abi)
    }

    pub fn optimizes(&self) -> bool {
        self.settings.opt_level > 0
    }

    /// Whether an access that is not aligned to its size would fault.
    pub fn needs_alignment(&self) -> bool {
        self.func.features.intersects(self.isa.info().strict_alignment)
    }

    /// Appends an instruction as it is, at the current origin.
    #[inline]
    pub fn push(&mut self, mut inst: Inst, operands: &[Operand]) {
        inst.origin = self.origin;
        self.func.define(inst, operands);
    }

    pub fn cfi(&mut self, directive: Cfi<PReg>) {
        if self.func.frame.is_undone_in_steps && matches!(directive, Cfi::Remember | Cfi::Restore) {
            return;
        }
        self.push(Inst::new(G::Cfi, Ty::NONE), &directive.operands());
    }

    /// Defines `symbol` as this place in the code.
    pub fn label(&mut self, symbol: Symbol) {
        self.push(Inst::new(G::Label, Ty::NONE), &[Operand::Symbol(symbol, 0, 0)]);
    }

    /// A block that is cold if the current one is.
    pub fn new_block(&mut self) -> Block {
        let current = self.func.blocks[self.func.code.current_block()];
        self.func.blocks.push(current)
    }

    pub fn symbol_address(&mut self, symbol: Symbol) -> Reg {
        self.func.value(self.pointer, Def::Symbol(symbol, 0))
    }

    pub fn slot_address(&mut self, slot: Slot, offset: i32) -> Reg {
        self.func.value(self.pointer, Def::Slot(slot, offset))
    }

    /// The most that a slot is sure to be aligned to: that of the caller's stack pointer.
    pub fn slot_align(&self) -> Align {
        self.func.frame.entry_align.unwrap_or(self.abi.info().stack_align)
    }

    /// Makes sure that the stack pointer has this alignment from the prologue on.
    pub fn require_stack_align(&mut self, align: Align) {
        if align.bytes() > MAX_FRAME_BYTES {
            self.fail(Diagnostic::new(Code::Limit, "the stack's alignment is limited to 1 GiB"));
        } else if align > self.slot_align() {
            let frame = &mut self.func.frame;
            frame.realigned_to = frame.realigned_to.max(Some(align));
            frame.is_dynamic = true;
        }
    }

    /// The address of a new slot for a value of this type, and its alignment.
    pub fn temporary(&mut self, ty: Ty) -> (Reg, Align) {
        let size = u64::from(ty.bytes());
        let align = Align::of(size.next_power_of_two()).min(self.slot_align());
        let slot = self.func.frame.add(SlotKind::Temporary, align.round_up(size), align);
        (self.slot_address(slot, 0), align)
    }
}
