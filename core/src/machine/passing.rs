//! The terms in which an [`super::Abi`] says where values go.
//!
//! A [`Signature`] lists scalars and vectors. Each is cut into register-sized [`Piece`]s, and each piece gets a
//! [`Location`]. The ABI documents cover only vectors that fill one register; for all others the rule is what LLVM
//! does, since clang's code is on the other side.

use crate::mir::{G, PReg, Ty};
use crate::prelude::*;
use crate::support::Align;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    /// The platform's, as C uses it.
    #[default]
    C,
    /// Floats travel as integers, where the target has such a variant.
    SoftFloat,
    /// `tailcc`: C's places, but the callee pops its stack arguments, so that a tail call can pass any number.
    Tail,
    /// `swiftcc`: C's, but for where a large result goes.
    Swift,
    /// `win64cc`: that of Windows, on any system.
    Win64,
}

/// A scalar or vector that is passed or returned.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub ty: Ty,
    /// How a narrow integer fills its register.
    pub extension: G,
    /// For a pointer: the size and alignment of the object that is passed in its place.
    pub by_value: Option<(u64, Align)>,
    pub is_sret: bool,
    pub is_nest: bool,
    /// A register that it has whatever the other arguments are.
    pub register: Option<PReg>,
    /// Whether it also comes back in that register.
    pub is_error: bool,
    /// Whether it stands for the `...` of a variadic callee.
    pub is_unnamed: bool,
    /// Its place, and the number of leaves, in an argument of array type; `(0, 1)` otherwise.
    pub in_array: (u32, u32),
    pub is_in_array: bool,
    /// Where it is in the whole value, when that is in memory.
    pub offset: u64,
    /// What the whole argument must be aligned to on the stack, if that is stated.
    pub stack_align: Option<Align>,
}

impl Param {
    pub fn new(ty: Ty) -> Self {
        Self {
            ty,
            extension: G::AnyExt,
            by_value: None,
            is_sret: false,
            is_nest: false,
            register: None,
            is_error: false,
            is_unnamed: false,
            in_array: (0, 1),
            is_in_array: false,
            offset: 0,
            stack_align: None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub params: SmallVec<[Param; 4]>,
    pub results: SmallVec<[Param; 1]>,
    pub is_variadic: bool,
    pub convention: Convention,
    /// The least alignment of the stack arguments' start, if there are any.
    pub area_align: Align,
}

impl Signature {
    /// Which parameter is Swift's error, if any is.
    pub fn error_place(&self) -> Option<usize> {
        self.params.iter().position(|param| param.is_error)
    }

    pub fn error_register(&self) -> Option<PReg> {
        self.params[self.error_place()?].register
    }
}

/// One register's worth of a [`Param`], low part first.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub ty: Ty,
    /// Its place among the `count` pieces of its unit.
    pub index: u32,
    pub count: u32,
    /// Its unit's place among those of the parameter.
    pub unit: u32,
    pub passing: Passing,
    /// Its `ty` is the one that the target passes a unit as.
    pub param: Param,
    /// The parameter's own type.
    pub declared: Ty,
    /// What it is on the stack: a 16-bit float that travels in a wider register takes only its own bytes there.
    pub stored: Ty,
    /// Whether it is the address of a `byval` copy in the caller's frame, and not the copy itself.
    pub points_at_copy: bool,
}

impl Piece {
    /// How many pieces its whole parameter has.
    pub fn total(&self) -> u32 {
        self.count * self.passing.count()
    }

    pub fn starts_param(&self) -> bool {
        self.unit == 0 && self.index == 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// An integer register holds the bits of a float.
    Reg(PReg),
    /// The upper half of an `f64` register, whose lower half an earlier piece has.
    Upper(PReg),
    /// A `byval` object whose first words are in these registers, and the rest at the start of the stack arguments.
    /// The callee stores the registers this many bytes below those.
    Split(&'static [PReg], u64),
    /// An offset into the stack arguments.
    Stack(u64),
    /// A double whose low word is in this integer register, and whose high word follows.
    Words(PReg, Word),
    /// At this offset in a copy that the caller makes, and passes the address of.
    Copied(u32, Word),
    /// A result on a register stack, which these two target intrinsics push and pop as an `x86_fp80`.
    Pushed(&'static str, &'static str),
    /// A plain operand of the call or return, on a target without registers.
    Operand,
}

/// The place of one integer word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Reg(PReg),
    Stack(u32),
}

impl From<Word> for Location {
    fn from(word: Word) -> Self {
        match word {
            Word::Reg(register) => Location::Reg(register),
            Word::Stack(offset) => Location::Stack(offset.into()),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Assignment {
    /// One for each piece.
    pub locations: SmallVec<[Location; 8]>,
    pub stack_bytes: u64,
    /// That of the strictest stack argument, which the start of them all must have too.
    pub align: Align,
    /// How many integer and float registers are used up.
    pub registers: [u8; 2],
}

impl Assignment {
    /// Takes the next register of a class, 0 or 1, from `available`.
    pub fn next_register(&mut self, class: usize, available: &[PReg]) -> Option<Location> {
        let register = *available.get(usize::from(self.registers[class]))?;
        self.registers[class] += 1;
        Some(Location::Reg(register))
    }

    pub fn next_stack(&mut self, size: u64, align: Align) -> Location {
        let offset = align.round_up(self.stack_bytes);
        self.align = self.align.max(align);
        self.stack_bytes = offset.saturating_add(size);
        Location::Stack(offset)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// Its bits as they lie in memory are the low ones of this type.
    Bits(Ty),
    /// It is a float, and is converted to this wider one.
    Promoted(Ty),
    /// Its lanes, extended to those of `unit`, fill so many vectors or scalars. Lanes left over hold junk.
    Lanes { unit: Ty, count: u32 },
}

impl Passing {
    pub fn unit(self) -> Ty {
        let (Passing::Bits(unit) | Passing::Promoted(unit) | Passing::Lanes { unit, .. }) = self;
        unit
    }

    pub fn count(self) -> u32 {
        if let Passing::Lanes { count, .. } = self { count } else { 1 }
    }

    /// As C's `va_arg` reads a vector from the stack. `None` if no integer is that wide.
    pub fn as_in_memory(ty: Ty) -> Option<Passing> {
        let bits = ty.bits().next_power_of_two().max(8);
        (bits <= Ty::LIMIT).then(|| Passing::Bits(Ty::int(bits)))
    }
}

/// The vectors that a convention passes in one register.
pub struct VectorRegisters {
    /// In bits, narrowest first.
    pub widths: &'static [u32],
    pub lanes: &'static [Ty],
    /// Whether a short vector of integers gets wider lanes, rather than more of them.
    pub stretches_lanes: bool,
}

impl VectorRegisters {
    fn fits(&self, ty: Ty) -> bool {
        self.widths.contains(&ty.bits()) && self.lanes.contains(&ty.scalar())
    }

    /// The narrowest register with as many lanes as `ty`, but wider ones.
    fn stretched(&self, ty: Ty) -> Option<Ty> {
        let prefers_more_lanes = !self.stretches_lanes && self.lanes.contains(&ty.scalar());
        if ty.is_float() || prefers_more_lanes {
            return None;
        }
        let wider = [Ty::I8, Ty::I16, Ty::I32, Ty::I64].into_iter().filter(|lane| lane.bits() > ty.lane_bits());
        wider.map(|lane| ty.with_scalar(lane)).find(|&unit| self.fits(unit))
    }

    /// The narrowest register with the lanes of `ty`, and at least as many.
    fn padded(&self, ty: Ty) -> Option<Ty> {
        let width = self.widths.iter().find(|&&width| width >= ty.bits())?;
        self.lanes.contains(&ty.scalar()).then(|| ty.vector(width / ty.lane_bits()))
    }

    /// The widest register that a run of the lanes of `ty` fills.
    fn widest_part(&self, ty: Ty) -> Option<Ty> {
        let width = self.widths.iter().rfind(|&&width| width <= ty.bits())?;
        self.lanes.contains(&ty.scalar()).then(|| ty.vector(width / ty.lane_bits()))
    }

    pub fn passing(&self, ty: Ty) -> Passing {
        let lanes = ty.lanes();
        let rounded = ty.vector(lanes.next_power_of_two());
        let unit = if self.fits(rounded) {
            Some(rounded)
        } else if lanes > 1 && lanes.is_power_of_two() {
            self.stretched(ty).or_else(|| self.padded(ty)).or_else(|| self.widest_part(ty))
        } else {
            None
        };
        let one_lane = if self.fits(ty.vector(1)) { ty.vector(1) } else { ty.scalar() };
        match unit.unwrap_or(one_lane) {
            unit if unit == ty => Passing::Bits(ty),
            unit => Passing::Lanes { unit, count: lanes.div_ceil(unit.lanes()) },
        }
    }
}
