//! A translation unit after parsing: typed trees in which every conversion is written out and constants are folded.

use super::layout::{Bits, Field};
use super::operator::Operator;
use super::real::Real;
use super::token::Token;
use super::types::{Ty, Types, handles};
use crate::ir::{Intrinsic, Name, Names, Ordering, RmwOp};
use crate::prelude::*;
use crate::support::{Align, Visibility};
use core::ops::Range;

handles!(ExprId, StmtId, LocalId, SymbolId, LabelId, StringId, InitializerId, GuardId);

/// An integer, extended as its type says. Packing keeps an expression small.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub struct Wide(pub i128);

/// A run of [`Unit::lists`].
#[derive(Clone, Copy, Debug)]
pub struct List {
    pub start: u32,
    pub end: u32,
}

/// Why a value changes its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    Cast,
    Promotion,
    /// The usual arithmetic conversions.
    Balance,
    Assignment,
    Argument,
    /// An argument for which there is no parameter.
    Unnamed,
    Return,
    Index,
    /// To fit a builtin, or the other arm of a `?:`.
    Fit,
}

#[derive(Clone, Copy, Debug)]
pub enum Builtin {
    Intrinsic(Intrinsic),
    /// `memcpy` and its kin, which give their first argument.
    Memory(Intrinsic),
    Alloca,
    Unreachable,
    SignBit,
    /// On two integers and a pointer to the result.
    Overflow(Operator),
    VaArg,
    AtomicLoad(Ordering),
    AtomicStore(Ordering),
    AtomicUpdate {
        operation: RmwOp,
        ordering: Ordering,
        gives_new: bool,
    },
    /// On the object's address, the address of the expected value, and the new one.
    CompareExchange {
        success: Ordering,
        failure: Ordering,
    },
    /// The same, but on the expected value itself. It gives the old value, or whether that was the expected one.
    CompareAndSwap {
        gives_old: bool,
    },
    Fence {
        ordering: Ordering,
        is_for_signals: bool,
    },
    /// Headers may use it in functions that are never called.
    Refused(Name),
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// Of an integer or pointer type.
    Int(Wide),
    Float(Real),

    // These designate an object or a function.
    String(StringId),
    Local(LocalId),
    Global(SymbolId),
    Deref(ExprId),
    Member(ExprId, u32),
    Literal(LocalId, InitializerId),

    Load(ExprId),
    /// Of an object, or of the first element if an array decays.
    Address(ExprId),
    Decay(ExprId),
    Convert(ExprId, Why),
    Negate(ExprId),
    Complement(ExprId),
    Not(ExprId),
    /// Both sides have one type, but for a shift, `&&` and `||`.
    Binary(Operator, ExprId, ExprId),
    /// A pointer, and how many elements to add or subtract.
    Offset(Operator, ExprId, ExprId),
    Distance(ExprId, ExprId),
    Choice {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// GNU's `a ?: b`. `then` has [`Self::Held`] for the condition's value.
    OrElse {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    Comma(ExprId, ExprId),
    Assign(ExprId, ExprId),
    /// `+=`, `++` and their kin. `value` computes what to store from [`Self::Held`] and [`Self::Operand`].
    Update {
        target: ExprId,
        operand: ExprId,
        value: ExprId,
        gives_old: bool,
    },
    Held,
    Operand,
    Call(ExprId, List),
    Builtin(Builtin, List),
    /// The size of a variable-length array.
    SizeOf(Ty),
    LabelAddress(LabelId),
    /// `({ ... })`: a block, and its last expression if that gives a value.
    Statements(StmtId, Option<ExprId>),
}

#[derive(Clone, Copy)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Ty,
    /// Of its operator, or else its first token.
    pub position: u32,
    /// The indices of its first token and of the one after its last.
    pub tokens: [u32; 2],
    /// How deep the code that walks it will recurse.
    pub depth: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopKind {
    While,
    Do,
    For,
}

pub struct Case {
    pub low: i128,
    pub high: i128,
    pub label: LabelId,
}

pub struct AsmOperand {
    pub constraint: String,
    pub value: ExprId,
    /// Whether it is passed by its address.
    pub is_in_memory: bool,
}

pub struct Asm {
    /// In IR's notation.
    pub template: Vec<u8>,
    pub outputs: Vec<AsmOperand>,
    pub inputs: Vec<AsmOperand>,
    pub clobbers: Vec<String>,
    pub labels: Vec<LabelId>,
    pub is_volatile: bool,
}

pub enum StmtKind {
    Expr(ExprId),
    Declare(LocalId, Option<InitializerId>),
    Block(Vec<StmtId>),
    /// With its chain of `else if`.
    If {
        arms: Vec<(ExprId, StmtId)>,
        otherwise: Option<StmtId>,
    },
    /// `has_entry` says whether a jump from outside may land in it.
    Loop {
        kind: LoopKind,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        has_entry: bool,
    },
    Switch {
        value: ExprId,
        body: StmtId,
        cases: Box<[Case]>,
        default: Option<LabelId>,
    },
    Label(LabelId),
    Goto(LabelId),
    ComputedGoto(ExprId),
    Break,
    Continue,
    Return(Option<ExprId>),
    Asm(Box<Asm>),
}

pub struct Stmt {
    pub kind: StmtKind,
    pub position: u32,
    pub tokens: [u32; 2],
}

/// One store of an initializer.
#[derive(Clone, Copy)]
pub struct Entry {
    pub offset: u64,
    pub ty: Ty,
    pub bits: Option<Bits>,
    /// Of that type, or a string for an array.
    pub value: ExprId,
}

pub struct Local {
    pub name: Option<Name>,
    pub ty: Ty,
    pub position: u32,
    pub align: Option<Align>,
    /// The register that it is in as an operand of `asm`.
    pub register: Option<Name>,
    /// The call to make when its scope ends.
    pub cleanup: Option<ExprId>,
    /// Whether it lives only from its declaration to the end of an inner block, and no jump passes that declaration.
    pub is_confined: bool,
    /// Its value, if it is `const` and that is a number.
    pub constant: Option<ExprId>,
}

pub struct Label {
    /// None for a `case`.
    pub name: Option<Name>,
    /// Where it is defined, or first named until then.
    pub position: u32,
    pub is_defined: bool,
    pub is_address_taken: bool,
    /// How many variables around it need something done when their scope ends.
    pub guards: usize,
}

bitflags::bitflags! {
    /// What declarations have said of a function or a variable.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Traits: u32 {
        const INTERNAL = 1;
        const THREAD_LOCAL = 1 << 1;
        /// It is defined without an initializer.
        const TENTATIVE = 1 << 2;
        const INLINE = 1 << 3;
        /// A declaration has made its definition the one that other files see.
        const EXPORTS_INLINE = 1 << 4;
        /// It was called before any declaration.
        const IMPLICIT = 1 << 5;
        /// A compound literal or `__func__`.
        const ANONYMOUS = 1 << 6;
        const GNU_INLINE = 1 << 7;
        const ALWAYS_INLINE = 1 << 8;
        const NO_INLINE = 1 << 9;
        const NO_RETURN = 1 << 10;
        const RETURNS_TWICE = 1 << 11;
        const WEAK = 1 << 12;
        const USED = 1 << 13;
        const COLD = 1 << 14;
        const PURE = 1 << 15;
        const CONST = 1 << 16;
        const MALLOC = 1 << 17;
        const COMMON = 1 << 18;
        const PACKED = 1 << 19;
        const TRANSPARENT = 1 << 20;
        const MAY_ALIAS = 1 << 21;
        const VECTOR = 1 << 22;
        const NAKED = 1 << 23;
        /// It never gets a stack guard.
        const UNGUARDED = 1 << 24;
        /// From a DLL, and by one.
        const IMPORTED = 1 << 25;
        const EXPORTED = 1 << 26;
    }
}

/// Which argument of a function is a format, counted from 0.
#[derive(Clone, Copy)]
pub struct Format {
    pub is_scan: bool,
    pub index: usize,
}

/// An attribute that carries a value.
#[derive(Clone, Copy)]
pub enum Setting {
    /// The name for the linker.
    Label(Name),
    Alias(Name),
    Section(Name),
    Visibility(Visibility),
    Constructor(u16),
    Destructor(u16),
    Format(Format),
    /// A string attribute of IR, with its value.
    Passed(&'static str, Name),
    Cleanup(Token),
    /// The size in bytes that `mode` gives a number.
    Mode(u64),
}

#[derive(Clone, Default)]
pub struct Attributes {
    pub traits: Traits,
    pub align: Option<Align>,
    pub settings: Vec<Setting>,
}

impl Attributes {
    pub fn merge(&mut self, other: &Self) {
        self.traits |= other.traits;
        self.align = self.align.max(other.align);
        self.settings.extend_from_slice(&other.settings);
    }
}

pub struct Function {
    /// Each with the type in which it arrives.
    pub params: Vec<(LocalId, Ty)>,
    pub body: StmtId,
    pub labels: Range<usize>,
    pub tokens: Range<usize>,
    pub is_in_system_header: bool,
}

/// A function, or a variable that lives as long as the program.
pub struct Symbol {
    pub name: Name,
    pub ty: Ty,
    /// Of its definition, or else of its first declaration.
    pub position: u32,
    /// The index of the token there.
    pub order: usize,
    pub attributes: Attributes,
    /// The function in which it is declared `static`.
    pub owner: Option<SymbolId>,
    pub initializer: Option<InitializerId>,
    pub function: Option<Box<Function>>,
}

impl Symbol {
    pub fn is(&self, traits: Traits) -> bool {
        self.attributes.traits.intersects(traits)
    }
}

pub struct Unit {
    pub names: Names,
    pub tokens: Vec<Token>,
    pub types: Types,
    pub exprs: PrimaryMap<ExprId, Expr>,
    pub lists: Vec<ExprId>,
    pub stmts: PrimaryMap<StmtId, Stmt>,
    pub locals: PrimaryMap<LocalId, Local>,
    pub labels: PrimaryMap<LabelId, Label>,
    pub symbols: PrimaryMap<SymbolId, Symbol>,
    /// The bytes of each, with its terminator.
    pub strings: PrimaryMap<StringId, Box<[u8]>>,
    /// The entries of each, by rising offset. What they leave out is zero.
    pub initializers: PrimaryMap<InitializerId, Box<[Entry]>>,
    /// Each `asm` outside a function, with its position.
    pub assembly: Vec<(Vec<u8>, u32)>,
    /// Whether a builtin looks at a caller's frame, which only works if every function keeps a frame pointer.
    pub walks_frames: bool,
}

impl core::ops::Index<ExprId> for Unit {
    type Output = Expr;

    #[inline]
    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id]
    }
}

impl Unit {
    pub fn list(&self, list: List) -> &[ExprId] {
        &self.lists[list.start as usize..list.end as usize]
    }

    pub fn show(&self, ty: Ty) -> String {
        self.types.declare(ty, "", &self.names)
    }

    pub fn as_integer(&self, id: ExprId) -> Option<i128> {
        if let ExprKind::Int(value) = self[id].kind { Some(value.0) } else { None }
    }

    pub fn is_string_address(&self, id: ExprId) -> bool {
        matches!(self[id].kind, ExprKind::Decay(array) if matches!(self[array].kind, ExprKind::String(_)))
    }

    /// Whether a constant counts as true.
    pub fn truth(&self, id: ExprId) -> Option<bool> {
        match self[id].kind {
            ExprKind::Float(value) => Some(!value.is_zero()),
            _ => self.as_integer(id).map(|value| value != 0),
        }
    }

    pub fn field(&self, id: ExprId) -> Option<&Field> {
        let ExprKind::Member(record, index) = self[id].kind else { return None };
        self.types.fields(self[record].ty).get(index as usize)
    }

    /// The operands of an expression, in the order of the source.
    #[inline]
    pub fn each_operand(&self, kind: ExprKind, mut visit: impl FnMut(ExprId)) {
        use ExprKind::*;
        match kind {
            Deref(a)
            | Member(a, _)
            | Load(a)
            | Address(a)
            | Decay(a)
            | Convert(a, _)
            | Negate(a)
            | Complement(a)
            | Not(a) => {
                visit(a);
            }
            Binary(_, a, b) | Offset(_, a, b) | Distance(a, b) | Comma(a, b) | Assign(a, b) => {
                [a, b].into_iter().for_each(visit)
            }
            Choice { condition, then, otherwise } | OrElse { condition, then, otherwise } => {
                [condition, then, otherwise].into_iter().for_each(visit);
            }
            Update { target, operand, value, .. } => [target, operand, value].into_iter().for_each(visit),
            Call(callee, arguments) => [callee].iter().chain(self.list(arguments)).copied().for_each(visit),
            Builtin(_, arguments) => self.list(arguments).iter().copied().for_each(visit),
            Literal(_, initializer) => self.initializers[initializer].iter().for_each(|entry| visit(entry.value)),
            Statements(_, result) => result.into_iter().for_each(visit),
            Int(_) | Float(_) | String(_) | Local(_) | Global(_) | Held | Operand | SizeOf(_) | LabelAddress(_) => {}
        }
    }

    /// The left operand, if it is of the same family. Such a chain is walked by a loop, and so may be of any length.
    #[inline]
    pub fn chained_operand(&self, kind: ExprKind) -> Option<ExprId> {
        use ExprKind::{Binary, Comma};
        let (Binary(_, left, _) | Comma(left, _)) = kind else { return None };
        let is_chained = match (kind, self[left].kind) {
            (Comma(..), Comma(..)) => true,
            (Binary(outer, ..), Binary(inner, ..)) if outer.is_logical() || inner.is_logical() => outer == inner,
            (Binary(outer, ..), Binary(inner, ..)) => !outer.compares() && !inner.compares(),
            _ => false,
        };
        is_chained.then_some(left)
    }
}
