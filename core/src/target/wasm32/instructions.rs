//! The instructions (WebAssembly Core Specification, section 5.4). The encoder, the field view, the printer and the
//! decoder behind the text format all read these rows.

use crate::mir::*;

/// The value types, in the order of each row's opcodes. Their codes count down from `0x7F`.
pub const TYPES: [Ty; 4] = [Ty::I32, Ty::I64, Ty::F32, Ty::F64];

pub fn column(ty: Ty) -> usize {
    TYPES.iter().position(|&known| known == ty).unwrap_or(0)
}

pub fn type_code(ty: Ty) -> u8 {
    0x7F - column(ty) as u8
}

/// What follows the opcode, which also says how the instruction is ordered with others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Pure,
    /// No immediate, but it must keep its place.
    Effect,
    Constant,
    /// Of this many bytes; 0 for the whole type.
    Load(u32),
    Store(u32),
    /// This many indices of the only memory.
    Memory(usize),
    Local,
    /// The only global that code names is the stack pointer.
    Global,
    Scope,
    Branch,
    Table,
    Call,
    IndirectCall,
    /// Not an instruction, but the declaration of the locals.
    Header,
}

pub struct Row {
    pub opcode: W,
    pub name: &'static str,
    /// One code, or one for each of [`TYPES`], which then goes before the name. `0xFC..` has a prefix.
    pub codes: &'static [u16],
    pub kind: Kind,
    pub help: &'static str,
}

/// In a row's codes: the type has no such instruction.
const NO: u16 = u16::MAX;

macro_rules! instructions {
    ($($opcode:ident = $name:literal, $codes:expr, $kind:expr, $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum W { $($opcode),* }

        pub static ROWS: &[Row] = {
            use Kind::*;
            &[$(Row { opcode: W::$opcode, name: $name, codes: &$codes, kind: $kind, help: $help }),*]
        };
    };
}

instructions! {
    Func = "func", [NO], Header, "Declares the function's locals";
    Unreachable = "unreachable", [0x00], Effect, "Traps";
    Block = "block", [0x02], Scope, "Opens a scope; a branch to it goes to its end";
    Loop = "loop", [0x03], Scope, "Opens a scope; a branch to it goes to its start";
    End = "end", [0x0B], Effect, "Closes the innermost scope, or the function";
    Br = "br", [0x0C], Branch, "Branches to an enclosing scope";
    BrIf = "br_if", [0x0D], Branch, "Branches to an enclosing scope unless the operand is zero";
    BrTable = "br_table", [0x0E], Table, "Branches to the scope that the operand picks from a list";
    Return = "return", [0x0F], Effect, "Leaves the function with the value on the stack";
    Call = "call", [0x10], Call, "Calls a function with the operands on the stack";
    CallIndirect = "call_indirect", [0x11], IndirectCall, "Calls the function at an index in the table, checking its type";
    ReturnCall = "return_call", [0x12], Call, "Leaves the function by a call";
    ReturnCallIndirect = "return_call_indirect", [0x13], IndirectCall, "Leaves the function by a call through the table";
    Drop = "drop", [0x1A], Effect, "Discards a value";
    Select = "select", [0x1B], Pure, "Gives the first operand unless the third is zero, and then the second";
    LocalGet = "local.get", [0x20], Local, "Pushes a local";
    LocalSet = "local.set", [0x21], Local, "Pops a value into a local";
    LocalTee = "local.tee", [0x22], Local, "Copies a value into a local, and leaves it on the stack";
    GlobalGet = "global.get", [0x23], Global, "Pushes a global";
    GlobalSet = "global.set", [0x24], Global, "Pops a value into a global";

    Load = "load", [0x28, 0x29, 0x2A, 0x2B], Load(0), "Loads a value";
    Load8S = "load8_s", [0x2C, 0x30], Load(1), "Loads a byte and extends its sign";
    Load8U = "load8_u", [0x2D, 0x31], Load(1), "Loads a byte and extends it with zeroes";
    Load16S = "load16_s", [0x2E, 0x32], Load(2), "Loads two bytes and extends their sign";
    Load16U = "load16_u", [0x2F, 0x33], Load(2), "Loads two bytes and extends them with zeroes";
    Load32S = "load32_s", [NO, 0x34], Load(4), "Loads four bytes and extends their sign";
    Load32U = "load32_u", [NO, 0x35], Load(4), "Loads four bytes and extends them with zeroes";
    Store = "store", [0x36, 0x37, 0x38, 0x39], Store(0), "Stores a value";
    Store8 = "store8", [0x3A, 0x3C], Store(1), "Stores the low byte";
    Store16 = "store16", [0x3B, 0x3D], Store(2), "Stores the low two bytes";
    Store32 = "store32", [NO, 0x3E], Store(4), "Stores the low four bytes";
    MemorySize = "memory.size", [0x3F], Memory(1), "Gives the memory's size in pages of 64 KiB";
    MemoryGrow = "memory.grow", [0x40], Memory(1), "Adds pages to the memory, and gives its old size or -1";
    MemoryCopy = "memory.copy", [0xFC0A], Memory(2), "Copies bytes, which may overlap";
    MemoryFill = "memory.fill", [0xFC0B], Memory(1), "Fills memory with a byte";

    Const = "const", [0x41, 0x42, 0x43, 0x44], Constant, "Pushes a constant";
    Eqz = "eqz", [0x45, 0x50], Pure, "Tests for zero";
    Eq = "eq", [0x46, 0x51, 0x5B, 0x61], Pure, "Tests for equality";
    Ne = "ne", [0x47, 0x52, 0x5C, 0x62], Pure, "Tests for inequality";
    LtS = "lt_s", [0x48, 0x53], Pure, "Tests for less, signed";
    LtU = "lt_u", [0x49, 0x54], Pure, "Tests for less, unsigned";
    GtS = "gt_s", [0x4A, 0x55], Pure, "Tests for greater, signed";
    GtU = "gt_u", [0x4B, 0x56], Pure, "Tests for greater, unsigned";
    LeS = "le_s", [0x4C, 0x57], Pure, "Tests for less or equal, signed";
    LeU = "le_u", [0x4D, 0x58], Pure, "Tests for less or equal, unsigned";
    GeS = "ge_s", [0x4E, 0x59], Pure, "Tests for greater or equal, signed";
    GeU = "ge_u", [0x4F, 0x5A], Pure, "Tests for greater or equal, unsigned";
    Lt = "lt", [NO, NO, 0x5D, 0x63], Pure, "Tests for less; false for a NaN";
    Gt = "gt", [NO, NO, 0x5E, 0x64], Pure, "Tests for greater; false for a NaN";
    Le = "le", [NO, NO, 0x5F, 0x65], Pure, "Tests for less or equal; false for a NaN";
    Ge = "ge", [NO, NO, 0x60, 0x66], Pure, "Tests for greater or equal; false for a NaN";

    Clz = "clz", [0x67, 0x79], Pure, "Counts leading zeroes";
    Ctz = "ctz", [0x68, 0x7A], Pure, "Counts trailing zeroes";
    Popcnt = "popcnt", [0x69, 0x7B], Pure, "Counts set bits";
    Add = "add", [0x6A, 0x7C, 0x92, 0xA0], Pure, "Adds";
    Sub = "sub", [0x6B, 0x7D, 0x93, 0xA1], Pure, "Subtracts";
    Mul = "mul", [0x6C, 0x7E, 0x94, 0xA2], Pure, "Multiplies";
    DivS = "div_s", [0x6D, 0x7F], Effect, "Divides, signed; traps on zero or overflow";
    DivU = "div_u", [0x6E, 0x80], Effect, "Divides, unsigned; traps on zero";
    RemS = "rem_s", [0x6F, 0x81], Effect, "Gives the signed remainder; traps on zero";
    RemU = "rem_u", [0x70, 0x82], Effect, "Gives the unsigned remainder; traps on zero";
    And = "and", [0x71, 0x83], Pure, "Keeps the bits set in both";
    Or = "or", [0x72, 0x84], Pure, "Keeps the bits set in either";
    Xor = "xor", [0x73, 0x85], Pure, "Keeps the bits that differ";
    Shl = "shl", [0x74, 0x86], Pure, "Shifts left, modulo the width";
    ShrS = "shr_s", [0x75, 0x87], Pure, "Shifts right, copying the sign";
    ShrU = "shr_u", [0x76, 0x88], Pure, "Shifts right, bringing in zeroes";
    Rotl = "rotl", [0x77, 0x89], Pure, "Rotates left";
    Rotr = "rotr", [0x78, 0x8A], Pure, "Rotates right";

    Abs = "abs", [NO, NO, 0x8B, 0x99], Pure, "Clears the sign";
    Neg = "neg", [NO, NO, 0x8C, 0x9A], Pure, "Flips the sign";
    Ceil = "ceil", [NO, NO, 0x8D, 0x9B], Pure, "Rounds up";
    Floor = "floor", [NO, NO, 0x8E, 0x9C], Pure, "Rounds down";
    Trunc = "trunc", [NO, NO, 0x8F, 0x9D], Pure, "Rounds towards zero";
    Nearest = "nearest", [NO, NO, 0x90, 0x9E], Pure, "Rounds to the nearest integer, ties to even";
    Sqrt = "sqrt", [NO, NO, 0x91, 0x9F], Pure, "Takes the square root";
    Div = "div", [NO, NO, 0x95, 0xA3], Pure, "Divides";
    Min = "min", [NO, NO, 0x96, 0xA4], Pure, "Gives the lesser, or a NaN if either is one";
    Max = "max", [NO, NO, 0x97, 0xA5], Pure, "Gives the greater, or a NaN if either is one";
    CopySign = "copysign", [NO, NO, 0x98, 0xA6], Pure, "Gives the first operand with the sign of the second";

    Wrap = "wrap_i64", [0xA7, NO], Pure, "Keeps the low 32 bits";
    ExtendS = "extend_i32_s", [NO, 0xAC], Pure, "Widens, copying the sign";
    ExtendU = "extend_i32_u", [NO, 0xAD], Pure, "Widens with zeroes";
    Extend8 = "extend8_s", [0xC0, 0xC2], Pure, "Extends the sign of the low byte";
    Extend16 = "extend16_s", [0xC1, 0xC3], Pure, "Extends the sign of the low two bytes";
    Extend32 = "extend32_s", [NO, 0xC4], Pure, "Extends the sign of the low four bytes";
    ConvertI32S = "convert_i32_s", [NO, NO, 0xB2, 0xB7], Pure, "Converts a signed integer";
    ConvertI32U = "convert_i32_u", [NO, NO, 0xB3, 0xB8], Pure, "Converts an unsigned integer";
    ConvertI64S = "convert_i64_s", [NO, NO, 0xB4, 0xB9], Pure, "Converts a signed integer";
    ConvertI64U = "convert_i64_u", [NO, NO, 0xB5, 0xBA], Pure, "Converts an unsigned integer";
    Demote = "demote_f64", [NO, NO, 0xB6], Pure, "Rounds to single precision";
    Promote = "promote_f32", [NO, NO, NO, 0xBB], Pure, "Widens to double precision";
    ReinterpretF32 = "reinterpret_f32", [0xBC, NO], Pure, "Gives the bits of a float";
    ReinterpretF64 = "reinterpret_f64", [NO, 0xBD], Pure, "Gives the bits of a float";
    ReinterpretI32 = "reinterpret_i32", [NO, NO, 0xBE], Pure, "Gives the float with these bits";
    ReinterpretI64 = "reinterpret_i64", [NO, NO, NO, 0xBF], Pure, "Gives the float with these bits";
    TruncF32S = "trunc_sat_f32_s", [0xFC00, 0xFC04], Pure, "Converts to a signed integer, clamping";
    TruncF32U = "trunc_sat_f32_u", [0xFC01, 0xFC05], Pure, "Converts to an unsigned integer, clamping";
    TruncF64S = "trunc_sat_f64_s", [0xFC02, 0xFC06], Pure, "Converts to a signed integer, clamping";
    TruncF64U = "trunc_sat_f64_u", [0xFC03, 0xFC07], Pure, "Converts to an unsigned integer, clamping";
}

/// Patterns write `_` for the dot in a name, since a dot gives the type there.
pub fn named(name: &str) -> Option<u16> {
    let spelled = |row: &Row| row.name.bytes().map(|byte| if byte == b'.' { b'_' } else { byte }).eq(name.bytes());
    ROWS.iter().position(spelled).map(|index| index as u16)
}

pub fn row(inst: &Inst) -> &'static Row {
    &ROWS[usize::from(inst.machine)]
}

impl W {
    pub fn on(self, ty: Ty) -> Inst {
        Inst::machine(self as u16, ty)
    }

    pub fn plain(self) -> Inst {
        self.on(Ty::NONE)
    }

    pub fn is(self, inst: &Inst) -> bool {
        inst.op == G::Machine && inst.machine == self as u16
    }
}

impl Row {
    pub fn code(&self, ty: Ty) -> Option<u16> {
        let place = if self.codes.len() == 1 { 0 } else { column(ty) };
        self.codes.get(place).copied().filter(|&code| code != NO)
    }

    pub fn mnemonic(&self, ty: Ty) -> impl core::fmt::Display {
        core::fmt::from_fn(move |f| match self.codes.len() {
            1 => f.write_str(self.name),
            _ => write!(f, "{ty}.{}", self.name),
        })
    }

    /// The logarithm of a memory access's size, which is also the alignment that it promises.
    pub fn size_log2(&self, ty: Ty) -> u32 {
        match self.kind {
            Kind::Load(bytes @ 1..) | Kind::Store(bytes @ 1..) => bytes.ilog2(),
            _ => ty.bytes().max(1).ilog2(),
        }
    }
}
