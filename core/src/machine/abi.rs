//! A platform's conventions: how data is laid out, where arguments go, and what a callee must preserve.

use super::requests::Guard;
use super::{Assignment, Build, Builder, Context, Convention, Param, Passing, Piece, Signature, Triple};
use crate::mir::{Features, FramePointer, Operand, PReg, Reg, RegSet, Ty};
use crate::object::BuildAttributes;
use crate::prelude::*;
use crate::support::{Align, Symbol, TlsModel};

/// A convention's rules as explanations quote them. Each clause follows the name.
pub struct AbiWording {
    pub name: &'static str,
    /// For integers, and for floats and vectors.
    pub arguments: [&'static str; 2],
    pub results: [&'static str; 2],
    pub large_results: &'static str,
    pub variadic: &'static str,
}

pub struct AbiInfo {
    pub wording: AbiWording,
    /// The triple to offer in place of one that is refused.
    pub usual_triple: &'static str,
    /// If there are any, a triple must have one of these parts, or it means a soft-float ABI.
    pub environments: &'static [&'static str],
    /// Whether the output meets code from other compilers. If not, no ABI but its own matters.
    pub is_linked: bool,
    pub data_layout: &'static str,
    /// C's `long double`, which decides the names of maths routines.
    pub long_double: Ty,

    pub stack_align: Align,
    pub callee_saved: RegSet,
    /// Whether a function with an `sret` parameter also returns that pointer.
    pub returns_sret_pointer: bool,
    pub va_list_bytes: u64,
    /// Where a landing pad finds the exception and its selector. Without them, only an engine can unwind.
    pub exception_registers: Option<[PReg; 2]>,
    /// How many words from the frame pointer its frame record is, which holds the caller's frame pointer and then the
    /// return address. Without records, a program cannot follow frames.
    pub frame_record: Option<i64>,
    /// Whether a caller's stack arguments outlive its frame, so that a tail call can hand them on or resize them.
    pub hands_on_stack_arguments: bool,
}

pub trait Abi: Sync {
    fn info(&self) -> &AbiInfo;

    /// The one that a convention stands for, if that is another.
    fn for_convention(&self, _convention: Convention) -> Option<&'static dyn Abi> {
        None
    }

    /// Whether it cannot give a convention that its instruction set has on other systems.
    fn lacks_convention(&self, _name: &str) -> bool {
        false
    }

    /// What every function gets.
    fn required_features(&self) -> Features {
        Features::NONE
    }

    /// For a function that asks for none.
    fn least_frame_pointer(&self) -> FramePointer {
        FramePointer::IfNeeded
    }

    /// The type as which the run-time library takes and gives a value.
    fn routine_type(&self, ty: Ty) -> Ty {
        ty
    }

    /// Whether a narrow integer takes only its own bytes on the stack.
    fn packs_stack(&self, _param: &Param) -> bool {
        false
    }

    /// Another register that gets a copy of the argument in this one.
    fn second_register(&self, _signature: &Signature, _register: PReg) -> Option<PReg> {
        None
    }

    /// The registers that keep their whole values across a call, in a function whose widest in each class is `widest`.
    fn preserved(&self, _widest: [Ty; 3]) -> RegSet {
        self.info().callee_saved
    }

    /// Refuses a parameter or result that belongs in a register which the target's code never uses.
    fn check_passable(&self, _cx: &Context, _ty: Ty) -> Result {
        Ok(())
    }

    /// The units that a parameter or result of a vector type travels in.
    fn vector_passing(&self, cx: &Context, param: &Param) -> Passing;

    fn scalar_passing(&self, param: &Param) -> Passing {
        Passing::Bits(param.ty)
    }

    /// The type that carries the bits of a scalar, or of one unit of a vector.
    fn passed_as(&self, _signature: &Signature, _param: &Param, ty: Ty) -> Ty {
        ty
    }

    /// Puts the bits of a unit in the float type that carries them.
    fn carry(&self, b: &mut dyn Builder, carrier: Ty, unit: Reg) -> Reg {
        b.reinterpret(carrier, unit)
    }

    /// What a piece of this type is on the stack.
    fn stored_as(&self, ty: Ty) -> Ty {
        ty
    }

    /// Those of `swiftself` and `swifterror`.
    fn swift_registers(&self) -> Option<[PReg; 2]> {
        None
    }

    fn assign_arguments(&self, signature: &Signature, pieces: &[Piece]) -> Assignment;

    /// `None` if they do not fit, and so go through a hidden pointer.
    fn assign_results(&self, signature: &Signature, pieces: &[Piece]) -> Option<Assignment>;

    /// An input that a call needs besides its arguments.
    fn hidden_argument(
        &self,
        _b: &mut dyn Builder,
        _signature: &Signature,
        _arguments: &Assignment,
    ) -> Option<Operand> {
        None
    }

    /// What a `tailcc` function pops, given so many bytes of arguments. Any two differ by a whole stack alignment.
    fn popped_bytes(&self, _cx: &Context, stack_bytes: u64) -> u64 {
        self.info().stack_align.round_up(stack_bytes)
    }

    /// Whether a `byval` argument is a pointer to a copy in the caller's frame, rather than the copy itself.
    fn points_at_copy(&self, _param: &Param) -> bool {
        false
    }

    /// The registers that a variadic function must keep, besides its named parameters.
    fn variadic_registers(&self, named: &Assignment) -> Vec<(PReg, Ty)>;

    /// Keeps the values of [`Self::variadic_registers`] where `va_start` will find them.
    fn save_variadic_registers(&self, b: &mut dyn Builder, values: &[Reg]);

    fn va_start(&self, b: &mut dyn Builder, list: Reg);

    /// Steps `list` past pieces that lie together, and returns the address of the first.
    fn va_arg(&self, b: &mut dyn Builder, list: Reg, pieces: &[Piece]) -> Reg;

    /// What a message calls the `va_list` that IR made for `triple` expects, unless [`Self::va_start`] fills just that.
    fn foreign_list(&self, triple: Triple) -> Option<String> {
        let own = Triple(self.info().usual_triple).system_with_own_list();
        let stated = triple.system_with_own_list();
        (stated != own && !triple.is_unknown()).then(|| format!("{}'s `va_list`", stated.unwrap_or("Linux")))
    }

    /// Loads the stack protector's guard, unless that is in the usual global variable.
    fn stack_guard(&self, _b: &mut dyn Builder, _place: &Guard) -> Option<Reg> {
        None
    }

    fn thread_local_address(&self, b: &mut dyn Builder, symbol: Symbol, model: TlsModel) -> Reg;

    /// What an object says of code that has these features.
    fn build_attributes(&self, _features: Features) -> BuildAttributes {
        BuildAttributes::default()
    }
}
