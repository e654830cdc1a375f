//! What a target is: tables in [`Info`], and the few hooks that tables cannot express.
//!
//! Shared code knows these traits and no target. Adding one means a folder here and a row in [`TARGETS`].

mod aarch64;
mod arm;
mod features;
mod fields;
mod fixed_point;
mod machine;
pub mod peephole;
#[cfg(test)]
pub mod reference;
mod structured;
#[cfg(test)]
mod support_page;
mod triple;
mod wasm32;
mod x86_64;

pub use features::{FeatureTable, Features};
pub use machine::*;
pub use triple::Triple;

use crate::emit::Relocation;
use crate::legalize::Expansion;
use crate::lower::Lowering;
use crate::lower::abi::{Assignment, Param, Passing, Piece, Signature};
use crate::mir::*;
use crate::object::{FileType, Writer};
use crate::pipeline::Pass;
use crate::prelude::*;
use crate::regbank::Banks;
use crate::requests::{Guard, Row};
use crate::select::NamedMatcher;
use crate::trace::Rule;
use object::elf::RelocationType;

pub static TARGETS: &[&dyn Target] = &[&x86_64::X86_64, &aarch64::AArch64, &arm::Arm, &wasm32::WASM32];

pub struct Info {
    /// The architecture names that mean this target. The first is the one that messages use.
    pub names: &'static [&'static str],
    /// The triple to offer in place of one that is refused.
    pub usual_triple: &'static str,
    /// If there are any, a triple must have one of these parts, or it means a soft-float ABI.
    pub environments: &'static [&'static str],
    /// Whether the output meets code from other compilers. If not, no ABI but its own matters.
    pub is_linked: bool,
    /// The rows for what can be asked of this target alone.
    pub requests: &'static [Row],
    pub data_layout: &'static str,
    /// The widest integer that a register holds.
    pub word: Ty,
    pub stack_align: Align,
    /// C's `long double`, which decides the names of maths routines.
    pub long_double: Ty,
    pub features: FeatureTable,
    /// The feature under which every access must be aligned, if there is one.
    pub strict_alignment: Features,
    /// What a function gains if its attributes allow subnormal floats to be taken for zero.
    pub may_flush_subnormals: Features,

    pub va_list_bytes: u64,
    /// Whether a function with an `sret` parameter also returns that pointer.
    pub returns_sret_pointer: bool,
    /// The fewest clusters of a switch that make a jump table.
    pub min_jump_table: u32,
    /// The most bytes that each is done inline for: usually, and when optimising for size.
    pub inline_memcpy: [u64; 2],
    pub inline_memmove: [u64; 2],
    pub inline_memset: [u64; 2],
    /// The widest atomic access that needs no library call.
    pub atomic_bits: fn(Features) -> u32,

    /// Where a landing pad finds the exception and its selector. Without them, nothing unwinds.
    pub exception_registers: Option<[PReg; 2]>,

    /// Intrinsics by their names after `llvm.`, separated by spaces. Those that are one pattern need no row.
    pub intrinsics: &'static [(&'static str, Lowering)],
    /// Their types, in the notation of [`crate::lower::signatures`].
    pub signatures: &'static [(&'static str, &'static str)],
    /// Tried before the patterns, and so before the shared expansions.
    pub expansions: &'static [Expansion],
    pub banks: Option<Banks>,
    /// Selection patterns; see [`crate::select`]. An operation is legal if one of them covers it.
    pub patterns: &'static [&'static str],
    pub matchers: &'static [NamedMatcher],
    /// The names of [`Operand::Condition`]'s numbers.
    pub conditions: &'static [&'static str],
    /// The stages after instruction selection.
    pub late_passes: &'static [Pass],
    /// The rules that only this target's expansions report.
    pub rules: &'static [&'static Rule],
}

pub trait Target: Sync {
    fn info(&self) -> &'static Info;

    /// The hooks for register allocation, frames and encoding, if the target has registers.
    fn machine(&self) -> Option<&'static dyn Machine>;

    /// By default, ELF or GNU assembly.
    fn writer(&self, cx: &Context, file_type: FileType) -> Result<Box<dyn Writer>> {
        let machine = self.machine().ok_or_else(|| Diagnostic::internal("a target without registers has no writer"))?;
        crate::object::native_writer(cx, machine, file_type)
    }

    /// Whether one register holds a value of this type.
    fn is_register_type(&self, features: Features, ty: Ty) -> bool;

    /// The features that all functions get if one of them asks.
    fn module_wide_features(&self) -> Features {
        Features::NONE
    }

    /// What a function needs in order to have this float type, in registers or in software; `None` if none can.
    fn features_for_float(&self, ty: Ty) -> Option<Features>;

    /// The number of the machine instruction that patterns call `name`.
    fn opcode(&self, name: &str) -> Option<u16>;
    fn mnemonic(&self, opcode: u16) -> &'static str;
    /// What the instruction does, in a sentence.
    fn help(&self, opcode: u16) -> &'static str;
    fn register_name(&self, register: PReg) -> &'static str;

    /// The name of a relocation's type, and what it refers to.
    fn show_relocation(&self, cx: &Context, relocation: &Relocation) -> (&'static str, String) {
        let kind = self.machine().and_then(|machine| machine.elf().names.name(RelocationType(relocation.kind)));
        let addend = if relocation.addend == 0 { String::new() } else { format!("{:+}", relocation.addend) };
        (kind.unwrap_or_default(), format!("{}{addend}", cx.unit.symbols[relocation.symbol].display_name()))
    }

    /// With structured control flow: 1 if the instruction opens a scope, and -1 if it closes one.
    fn nesting(&self, _inst: &Inst) -> i32 {
        0
    }

    /// Refuses a parameter or result that belongs in a register which the target's code never uses.
    fn check_passable(&self, _cx: &Context, _ty: Ty) -> Result {
        Ok(())
    }

    /// The units that a parameter or result of a vector type travels in.
    fn vector_passing(&self, cx: &Context, param: &Param) -> Passing;

    /// The type that carries the bits of a scalar, or of one unit of a vector.
    fn passed_as(&self, _signature: &Signature, ty: Ty) -> Ty {
        ty
    }

    fn assign_arguments(&self, signature: &Signature, pieces: &[Piece]) -> Assignment;

    /// `None` if they do not fit, and so go through a hidden pointer.
    fn assign_results(&self, signature: &Signature, pieces: &[Piece]) -> Option<Assignment>;

    /// What a `tailcc` function pops, given so many bytes of arguments. Any two differ by a whole stack alignment.
    fn popped_bytes(&self, _cx: &Context, stack_bytes: u64) -> u64 {
        self.info().stack_align.round_up(stack_bytes)
    }

    /// Whether a `byval` argument is a pointer to a copy in the caller's frame, rather than the copy itself.
    fn points_at_copy(&self, _param: &Param) -> bool {
        false
    }

    /// A form of this target that suits the module and the kind of output better.
    fn variant(&self, _module: &crate::ir::Module, _options: &crate::Options) -> Option<&'static dyn Target> {
        None
    }

    /// Whether `va_start` fills the list that IR made for `triple` expects, if the target can tell.
    fn fills_list_of(&self, _triple: Triple) -> Option<bool> {
        None
    }

    /// On a target without registers: checks the code after a late pass.
    fn check_late(&self, _cx: &Context, _form: verify::Form) -> Result {
        Ok(())
    }

    /// On a target without registers: the text of a final instruction.
    fn show_final(&self, cx: &Context, inst: InstRef) -> String {
        cx.show_inst(inst, false)
    }

    /// The registers that a variadic function must keep, besides its named parameters.
    fn variadic_registers(&self, named: &Assignment) -> Vec<(PReg, Ty)>;

    /// Keeps the values of [`Self::variadic_registers`] where `va_start` will find them.
    fn save_variadic_registers(&self, b: &mut dyn Builder, values: &[Reg]);

    /// An input that a call needs besides its arguments.
    fn hidden_argument(
        &self,
        _b: &mut dyn Builder,
        _signature: &Signature,
        _arguments: &Assignment,
    ) -> Option<Operand> {
        None
    }

    /// Loads the stack protector's guard, unless that is in the usual global variable.
    fn stack_guard(&self, _b: &mut dyn Builder, _place: &Guard) -> Option<Reg> {
        None
    }

    /// A return address as a plain pointer, on a target where it may have been signed.
    fn without_signature(&self, _b: &mut dyn Builder, address: Reg) -> Reg {
        address
    }

    fn thread_local_address(&self, b: &mut dyn Builder, symbol: Symbol, model: crate::ir::TlsModel) -> Reg;

    /// Whether a call can leave the function by a jump.
    fn has_tail_calls(&self, _features: Features) -> bool {
        true
    }

    fn va_start(&self, b: &mut dyn Builder, list: Reg);

    /// Steps `list` past pieces that lie together, and returns the address of the first.
    fn va_arg(&self, b: &mut dyn Builder, list: Reg, pieces: &[Piece]) -> Reg;
}

impl dyn Target {
    pub fn name(&self) -> &'static str {
        self.info().names[0]
    }

    /// Whether exceptions unwind by the Arm EABI's tables.
    pub fn follows_eabi(&self) -> bool {
        self.machine().is_some_and(|machine| machine.elf().eabi.is_some())
    }

    pub fn bank_name(&self, ty: Ty) -> Option<&'static str> {
        self.info().banks.as_ref().map(|banks| (banks.name)(ty))
    }
}
