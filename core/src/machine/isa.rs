//! An instruction set: what it can compute, in which registers, and how its instructions are written.

use super::formulas::Formula;
use super::patterns::table::Patterns;
use super::requests::Row;
use super::{Banks, Builder, Context, Expansion, FeatureTable, RegisterIsa};
use crate::mir::{Features, Form, Inst, InstRef, PReg, Reg, Ty};
use crate::prelude::*;
use crate::trace::Rule;

pub struct IsaInfo {
    /// The architecture names that mean this target. The first is the one that messages use.
    pub names: &'static [&'static str],
    /// The rows for what can be asked of this target alone.
    pub requests: &'static [Row],
    /// The widest integer that a register holds.
    pub word: Ty,
    pub features: FeatureTable,
    /// The feature under which every access must be aligned, if there is one.
    pub strict_alignment: Features,
    /// What a function gains if its attributes allow subnormal floats to be taken for zero.
    pub may_flush_subnormals: Features,
    /// Whether a result can take the place of an input that nothing else reads, so that the order of inputs matters.
    pub reuses_inputs: bool,
    /// Whether a loop over an array is shorter with a pointer that moves than with a counter and an index.
    pub prefers_pointers: bool,

    /// The fewest clusters of a switch that make a jump table.
    pub min_jump_table: u32,
    /// The most bytes that each is done inline for: usually, and when optimising for size.
    pub inline_memcpy: [u64; 2],
    pub inline_memmove: [u64; 2],
    pub inline_memset: [u64; 2],
    /// The widest atomic access that needs no library call.
    pub atomic_bits: fn(Features) -> u32,

    /// Intrinsics by their names after `llvm.`, separated by spaces. Those that are one pattern need no row.
    pub intrinsics: &'static [(&'static str, Lowering)],
    /// Their types, in the notation of `codegen/lower/signatures.rs`.
    pub signatures: &'static [(&'static str, &'static str)],
    /// Tried before the patterns, and so before the shared expansions.
    pub expansions: &'static [Expansion],
    pub banks: Option<Banks>,
    /// An operation is legal if one of these covers it.
    pub patterns: &'static Patterns,
    /// The names of [`Operand::Condition`]'s numbers.
    pub conditions: &'static [&'static str],
    /// The rules that only this target's expansions report.
    pub rules: &'static [&'static Rule],
}

/// How a target does an intrinsic that is not just a pattern.
#[derive(Clone, Copy)]
pub enum Lowering {
    Formula(&'static Formula),
    /// As inline assembly: a template and its constraints.
    Assembly(&'static str, &'static str),
    /// Gets the arguments and the result types. `None` means that they are not ones that it takes.
    Custom(fn(&mut dyn Builder, &[Reg], &[Ty]) -> Option<Leaves>),
}

/// The values that an IR value became: one, or one for each leaf of an aggregate.
pub type Leaves = SmallVec<[Reg; 2]>;

pub trait Isa: Sync {
    fn info(&self) -> &'static IsaInfo;

    /// The hooks for register allocation, frames and encoding. A stack machine has none, and stages of its own.
    fn with_registers(&self) -> Option<&'static dyn RegisterIsa>;

    /// Whether one register holds a value of this type.
    fn is_register_type(&self, features: Features, ty: Ty) -> bool;

    /// The features that all functions get if one of them asks.
    fn module_wide_features(&self) -> Features {
        Features::NONE
    }

    /// What a function needs in order to have this float type, in registers or in software; `None` if none can.
    fn features_for_float(&self, ty: Ty) -> Option<Features>;

    /// The rules that explain families of its own intrinsics, by their names with `*` for any text.
    fn intrinsic_rules(&self) -> &'static [(&'static str, &'static Rule)] {
        &[]
    }

    fn mnemonic(&self, opcode: u16) -> &'static str;

    /// Whether a register always holds a value of this type with its sign extended.
    fn extends_sign_freely(&self, _: Ty) -> bool {
        false
    }

    /// Whether assembly writes the condition as part of this mnemonic, as in `jle`.
    fn joins_condition(&self, _opcode: u16) -> bool {
        false
    }

    /// What a final instruction does with its own operands, where the target has a formula for that.
    fn effect(&self, cx: &Context, inst: InstRef) -> Option<String>;

    /// What the instruction does, in a sentence.
    fn help(&self, opcode: u16) -> &'static str;

    fn register_name(&self, register: PReg) -> &'static str;

    /// A return address as a plain pointer, on a target where it may have been signed.
    fn without_signature(&self, _b: &mut dyn Builder, address: Reg) -> Reg {
        address
    }

    /// Whether a call can leave the function by a jump.
    fn has_tail_calls(&self, _features: Features) -> bool {
        true
    }

    /// With structured control flow: 1 if the instruction opens a scope, and -1 if it closes one.
    fn nesting(&self, _inst: &Inst) -> i32 {
        0
    }

    /// On a target without registers: checks the code after a late pass.
    fn check_late(&self, _cx: &Context, _form: Form) -> Result {
        Ok(())
    }

    /// On a target without registers: the text of a final instruction.
    fn show_final(&self, cx: &Context, inst: InstRef) -> String {
        cx.show_inst(inst, false)
    }
}

impl dyn Isa {
    pub fn name(&self) -> &'static str {
        self.info().names[0]
    }

    pub fn bank_name(&self, ty: Ty) -> Option<&'static str> {
        self.info().banks.as_ref().map(|banks| (banks.name)(ty))
    }
}
