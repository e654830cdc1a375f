//! The instructions (WebAssembly Core Specification, section 5.4). The encoder, the field view, the printer and the
//! decoder behind the text format all read these rows.

use crate::mir::{G, Inst, Ty};
use crate::object::wasm::binary::unsigned;
use crate::object::wasm::types::{LETTERS, value_code, value_name};
use crate::prelude::*;

/// The value types, in the order of each row's opcodes.
pub const TYPES: [Ty; 5] = [Ty::I32, Ty::I64, Ty::F32, Ty::F64, V128];

/// The ways to see a `v128`, in the order of each row's vector opcodes.
pub const SHAPES: [Ty; 6] =
    [V128, Ty::I16.vector(8), Ty::I32.vector(4), Ty::I64.vector(2), Ty::F32.vector(4), Ty::F64.vector(2)];

/// Stands for the one value type of all vectors.
pub const V128: Ty = Ty::I8.vector(16);

const VECTOR_PREFIX: u16 = 0xFD00;

pub fn column(ty: Ty) -> usize {
    TYPES.iter().position(|&known| known == ty || known.is_vector() && ty.is_vector()).unwrap_or(0)
}

pub fn type_name(ty: Ty) -> &'static str {
    value_name(LETTERS[column(ty)])
}

pub fn type_code(ty: Ty) -> u8 {
    value_code(LETTERS[column(ty)])
}

/// What follows the opcode, which also says how the instruction is ordered with others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Pure,
    /// No immediate, but it must keep its place.
    Effect,
    Constant,
    /// The index of a lane.
    Lane,
    /// The indices of sixteen bytes.
    Shuffle,
    /// Of this many bytes; 0 for the whole type.
    Load(u32),
    Store(u32),
    /// This many indices of the only memory.
    Memory(usize),
    Local,
    /// The only global that code names is the stack pointer.
    Global,
    Scope,
    /// A scope that has a function's type.
    Try,
    /// The only tag.
    Catch,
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
    /// One code, or one for each scalar of [`TYPES`], which then goes before the name. `0xFC..` has a prefix.
    pub codes: &'static [u16],
    /// What follows the vector prefix: one code for any `v128`, or one for each of [`SHAPES`].
    vector_codes: &'static [u16],
    pub kind: Kind,
    pub help: &'static str,
}

/// In a row's codes: the type has no such instruction.
const NO: u16 = u16::MAX;

macro_rules! instructions {
    ($($opcode:ident = $name:literal, [$($code:expr),*] $(+ [$($vector:expr),*])?, $kind:expr, $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum W { $($opcode),* }

        pub const NAMES: &[&str] = &[$($name),*];

        pub static ROWS: &[Row] = {
            use Kind::*;
            &[$(Row {
                opcode: W::$opcode,
                name: $name,
                codes: &[$($code),*],
                vector_codes: &[$($($vector),*)?],
                kind: $kind,
                help: $help,
            }),*]
        };
    };
}

instructions! {
    Func = "func", [NO], Header, "Declares the function's locals.";
    Unreachable = "unreachable", [0x00], Effect,
        "Stops the program with a trap. It also marks a place that control never reaches.";
    Block = "block", [0x02], Scope, "Opens a scope; a branch to it goes to its end.";
    Loop = "loop", [0x03], Scope, "Opens a scope; a branch to it goes to its start.";
    Try = "try", [0x06], Try, "Opens a scope that takes values from the stack, and in which an exception is caught.";
    Catch = "catch", [0x07], Catch, "Starts what the `try` does in place of its rest, if an exception is thrown in it.";
    End = "end", [0x0B], Effect, "Closes the innermost scope, or the function.";
    Br = "br", [0x0C], Branch, "Branches to an enclosing scope.";
    BrIf = "br_if", [0x0D], Branch, "Branches to an enclosing scope unless the operand is zero.";
    BrTable = "br_table", [0x0E], Table, "Branches to the scope that the operand picks from a list.";
    Return = "return", [0x0F], Effect, "Leaves the function with the value on the stack.";
    Call = "call", [0x10], Call, "Calls a function with the operands on the stack.";
    CallIndirect = "call_indirect", [0x11], IndirectCall,
        "Calls the function at an index in the table, checking its type.";
    ReturnCall = "return_call", [0x12], Call, "Leaves the function by a call.";
    ReturnCallIndirect = "return_call_indirect", [0x13], IndirectCall,
        "Leaves the function by a call through the table.";
    Drop = "drop", [0x1A], Effect, "Pops a value that nothing needs, as the stack must balance.";
    Select = "select", [0x1B], Pure, "Gives the first operand unless the third is zero, and then the second.";
    LocalGet = "local.get", [0x20], Local,
        "Pushes a copy of a local onto the operand stack. Parameters are the first locals.";
    LocalSet = "local.set", [0x21], Local, "Pops a value into a local, where it can be read any number of times.";
    LocalTee = "local.tee", [0x22], Local, "Copies a value into a local, and leaves it on the stack.";
    GlobalGet = "global.get", [0x23], Global, "Pushes a copy of a global, such as the pointer to the stack in memory.";
    GlobalSet = "global.set", [0x24], Global, "Pops a value into a global, which every function of the module shares.";

    Load = "load", [0x28, 0x29, 0x2A, 0x2B] + [0x00], Load(0),
        "Pops an address, adds the constant offset, and pushes what memory holds there.";
    Load8S = "load8_s", [0x2C, 0x30], Load(1), "Loads a byte and extends its sign.";
    Load8U = "load8_u", [0x2D, 0x31], Load(1), "Loads a byte and extends it with zeroes.";
    Load16S = "load16_s", [0x2E, 0x32], Load(2), "Loads two bytes and extends their sign.";
    Load16U = "load16_u", [0x2F, 0x33], Load(2), "Loads two bytes and extends them with zeroes.";
    Load32S = "load32_s", [NO, 0x34], Load(4), "Loads four bytes and extends their sign.";
    Load32U = "load32_u", [NO, 0x35], Load(4), "Loads four bytes and extends them with zeroes.";
    Store = "store", [0x36, 0x37, 0x38, 0x39] + [0x0B], Store(0),
        "Pops a value and then an address, and stores the value at that address plus the constant offset.";
    Store8 = "store8", [0x3A, 0x3C], Store(1), "Pops a value and then an address, and stores only the low byte there.";
    Store16 = "store16", [0x3B, 0x3D], Store(2),
        "Pops a value and then an address, and stores only the low two bytes there.";
    Store32 = "store32", [NO, 0x3E], Store(4),
        "Pops a value and then an address, and stores only the low four bytes there.";
    MemorySize = "memory.size", [0x3F], Memory(1), "Gives the memory's size in pages of 64 KiB.";
    MemoryGrow = "memory.grow", [0x40], Memory(1), "Adds pages to the memory, and gives its old size or -1.";
    MemoryCopy = "memory.copy", [0xFC0A], Memory(2), "Copies bytes, which may overlap.";
    MemoryFill = "memory.fill", [0xFC0B], Memory(1), "Fills memory with a byte.";

    Const = "const", [0x41, 0x42, 0x43, 0x44] + [0x0C], Constant,
        "Pushes a constant. Arithmetic has no constant operands, so each one is pushed first.";
    Eqz = "eqz", [0x45, 0x50], Pure,
        "Pops a number, and pushes 1 if it is zero and 0 if not, which also negates a condition.";
    Eq = "eq", [0x46, 0x51, 0x5B, 0x61] + [0x23, 0x2D, 0x37, 0xD6, 0x41, 0x47], Pure,
        "Pops two values, and pushes whether they are equal.";
    Ne = "ne", [0x47, 0x52, 0x5C, 0x62] + [0x24, 0x2E, 0x38, 0xD7, 0x42, 0x48], Pure,
        "Pops two values, and pushes whether they differ.";
    LtS = "lt_s", [0x48, 0x53] + [0x25, 0x2F, 0x39, 0xD8], Pure,
        "Pops two signed numbers, and pushes whether the first is less than the second.";
    LtU = "lt_u", [0x49, 0x54] + [0x26, 0x30, 0x3A], Pure,
        "Pops two unsigned numbers, and pushes whether the first is less than the second.";
    GtS = "gt_s", [0x4A, 0x55] + [0x27, 0x31, 0x3B, 0xD9], Pure,
        "Pops two signed numbers, and pushes whether the first is greater than the second.";
    GtU = "gt_u", [0x4B, 0x56] + [0x28, 0x32, 0x3C], Pure,
        "Pops two unsigned numbers, and pushes whether the first is greater than the second.";
    LeS = "le_s", [0x4C, 0x57] + [0x29, 0x33, 0x3D, 0xDA], Pure, "Tests for less or equal, signed.";
    LeU = "le_u", [0x4D, 0x58] + [0x2A, 0x34, 0x3E], Pure, "Tests for less or equal, unsigned.";
    GeS = "ge_s", [0x4E, 0x59] + [0x2B, 0x35, 0x3F, 0xDB], Pure, "Tests for greater or equal, signed.";
    GeU = "ge_u", [0x4F, 0x5A] + [0x2C, 0x36, 0x40], Pure, "Tests for greater or equal, unsigned.";
    Lt = "lt", [NO, NO, 0x5D, 0x63] + [NO, NO, NO, NO, 0x43, 0x49], Pure, "Tests for less; false for a NaN.";
    Gt = "gt", [NO, NO, 0x5E, 0x64] + [NO, NO, NO, NO, 0x44, 0x4A], Pure, "Tests for greater; false for a NaN.";
    Le = "le", [NO, NO, 0x5F, 0x65] + [NO, NO, NO, NO, 0x45, 0x4B], Pure, "Tests for less or equal; false for a NaN.";
    Ge = "ge", [NO, NO, 0x60, 0x66] + [NO, NO, NO, NO, 0x46, 0x4C], Pure,
        "Tests for greater or equal; false for a NaN.";

    Clz = "clz", [0x67, 0x79], Pure, "Counts the zeroes above the highest set bit, which for 0 is the whole width.";
    Ctz = "ctz", [0x68, 0x7A], Pure, "Counts the zeroes below the lowest set bit, which for 0 is the whole width.";
    Popcnt = "popcnt", [0x69, 0x7B] + [0x62, NO], Pure, "Pops a value, and pushes how many of its bits are 1.";
    Add = "add", [0x6A, 0x7C, 0x92, 0xA0] + [0x6E, 0x8E, 0xAE, 0xCE, 0xE4, 0xF0], Pure,
        "Pops two values and pushes their sum. Integers wrap around, so there is no signed form.";
    Sub = "sub", [0x6B, 0x7D, 0x93, 0xA1] + [0x71, 0x91, 0xB1, 0xD1, 0xE5, 0xF1], Pure,
        "Pops two values, and pushes the one that was pushed first minus the other.";
    Mul = "mul", [0x6C, 0x7E, 0x94, 0xA2] + [NO, 0x95, 0xB5, 0xD5, 0xE6, 0xF2], Pure,
        "Pops two values and pushes their product, of which integers keep the low half.";
    DivS = "div_s", [0x6D, 0x7F], Effect, "Divides, signed; traps on zero or overflow.";
    DivU = "div_u", [0x6E, 0x80], Effect, "Divides, unsigned; traps on zero.";
    RemS = "rem_s", [0x6F, 0x81], Effect, "Gives the signed remainder; traps on zero.";
    RemU = "rem_u", [0x70, 0x82], Effect, "Gives the unsigned remainder; traps on zero.";
    And = "and", [0x71, 0x83] + [0x4E], Pure, "Keeps the bits set in both.";
    Or = "or", [0x72, 0x84] + [0x50], Pure, "Keeps the bits set in either.";
    Xor = "xor", [0x73, 0x85] + [0x51], Pure, "Keeps the bits that differ.";
    Shl = "shl", [0x74, 0x86] + [0x6B, 0x8B, 0xAB, 0xCB], Pure, "Shifts left, modulo the width.";
    ShrS = "shr_s", [0x75, 0x87] + [0x6C, 0x8C, 0xAC, 0xCC], Pure, "Shifts right, copying the sign.";
    ShrU = "shr_u", [0x76, 0x88] + [0x6D, 0x8D, 0xAD, 0xCD], Pure, "Shifts right, bringing in zeroes.";
    Rotl = "rotl", [0x77, 0x89], Pure, "Moves the bits left. Those that fall off the top come back in at the bottom.";
    Rotr = "rotr", [0x78, 0x8A], Pure, "Moves the bits right. Those that fall off the bottom come back in at the top.";

    Abs = "abs", [NO, NO, 0x8B, 0x99] + [0x60, 0x80, 0xA0, 0xC0, 0xE0, 0xEC], Pure,
        "Pops a value, and pushes it without its sign.";
    Neg = "neg", [NO, NO, 0x8C, 0x9A] + [0x61, 0x81, 0xA1, 0xC1, 0xE1, 0xED], Pure,
        "Pops a value, and pushes it with the opposite sign.";
    Ceil = "ceil", [NO, NO, 0x8D, 0x9B] + [NO, NO, NO, NO, 0x67, 0x74], Pure,
        "Rounds a float up to a whole number, which stays a float.";
    Floor = "floor", [NO, NO, 0x8E, 0x9C] + [NO, NO, NO, NO, 0x68, 0x75], Pure,
        "Rounds a float down to a whole number, which stays a float.";
    Trunc = "trunc", [NO, NO, 0x8F, 0x9D] + [NO, NO, NO, NO, 0x69, 0x7A], Pure,
        "Drops a float's fraction. The result stays a float.";
    Nearest = "nearest", [NO, NO, 0x90, 0x9E] + [NO, NO, NO, NO, 0x6A, 0x94], Pure,
        "Rounds to the nearest integer, ties to even.";
    Sqrt = "sqrt", [NO, NO, 0x91, 0x9F] + [NO, NO, NO, NO, 0xE3, 0xEF], Pure,
        "Takes a float's square root. That of a negative number is NaN.";
    Div = "div", [NO, NO, 0x95, 0xA3] + [NO, NO, NO, NO, 0xE7, 0xF3], Pure,
        "Pops two floats, and pushes the first over the second. A divisor of 0 gives an infinity or NaN.";
    Min = "min", [NO, NO, 0x96, 0xA4] + [NO, NO, NO, NO, 0xE8, 0xF4], Pure,
        "Gives the lesser, or a NaN if either is one.";
    Max = "max", [NO, NO, 0x97, 0xA5] + [NO, NO, NO, NO, 0xE9, 0xF5], Pure,
        "Gives the greater, or a NaN if either is one.";
    CopySign = "copysign", [NO, NO, 0x98, 0xA6], Pure, "Gives the first operand with the sign of the second.";

    Wrap = "wrap_i64", [0xA7, NO], Pure, "Turns an i64 into an i32, by keeping its low 32 bits.";
    ExtendS = "extend_i32_s", [NO, 0xAC], Pure, "Turns an i32 into an i64, with its sign bit repeated above.";
    ExtendU = "extend_i32_u", [NO, 0xAD], Pure, "Turns an i32 into an i64, with zeroes above it.";
    Extend8 = "extend8_s", [0xC0, 0xC2], Pure, "Extends the sign of the low byte.";
    Extend16 = "extend16_s", [0xC1, 0xC3], Pure, "Extends the sign of the low two bytes.";
    Extend32 = "extend32_s", [NO, 0xC4], Pure, "Extends the sign of the low four bytes.";
    ConvertI32S = "convert_i32_s", [NO, NO, 0xB2, 0xB7], Pure, "Converts a signed integer.";
    ConvertI32U = "convert_i32_u", [NO, NO, 0xB3, 0xB8], Pure, "Converts an unsigned integer.";
    ConvertI64S = "convert_i64_s", [NO, NO, 0xB4, 0xB9], Pure, "Converts a signed integer.";
    ConvertI64U = "convert_i64_u", [NO, NO, 0xB5, 0xBA], Pure, "Converts an unsigned integer.";
    Demote = "demote_f64", [NO, NO, 0xB6], Pure, "Rounds to single precision.";
    Promote = "promote_f32", [NO, NO, NO, 0xBB], Pure, "Widens to double precision.";
    ReinterpretF32 = "reinterpret_f32", [0xBC, NO], Pure, "Gives the bits of a float.";
    ReinterpretF64 = "reinterpret_f64", [NO, 0xBD], Pure, "Gives the bits of a float.";
    ReinterpretI32 = "reinterpret_i32", [NO, NO, 0xBE], Pure, "Gives the float with these bits.";
    ReinterpretI64 = "reinterpret_i64", [NO, NO, NO, 0xBF], Pure, "Gives the float with these bits.";
    TruncF32S = "trunc_sat_f32_s", [0xFC00, 0xFC04], Pure, "Converts to a signed integer, clamping.";
    TruncF32U = "trunc_sat_f32_u", [0xFC01, 0xFC05], Pure, "Converts to an unsigned integer, clamping.";
    TruncF64S = "trunc_sat_f64_s", [0xFC02, 0xFC06], Pure, "Converts to a signed integer, clamping.";
    TruncF64U = "trunc_sat_f64_u", [0xFC03, 0xFC07], Pure, "Converts to an unsigned integer, clamping.";

    Load8Splat = "load8_splat", [] + [0x07], Load(1), "Loads a byte into every lane.";
    Load16Splat = "load16_splat", [] + [0x08], Load(2), "Loads two bytes into every lane.";
    Load32Splat = "load32_splat", [] + [0x09], Load(4), "Loads four bytes into every lane.";
    Load64Splat = "load64_splat", [] + [0x0A], Load(8), "Loads eight bytes into every lane.";
    Load32Zero = "load32_zero", [] + [0x5C], Load(4), "Loads four bytes, and clears the rest.";
    Load64Zero = "load64_zero", [] + [0x5D], Load(8), "Loads eight bytes, and clears the rest.";
    Shuffle = "shuffle", [] + [0x0D, NO], Shuffle, "Picks bytes from two vectors by constant indices.";
    Swizzle = "swizzle", [] + [0x0E, NO], Pure, "Picks bytes by a vector of indices; one out of range gives zero.";
    Splat = "splat", [] + [0x0F, 0x10, 0x11, 0x12, 0x13, 0x14], Pure, "Copies a value into every lane.";
    ExtractLaneU = "extract_lane_u", [] + [0x16, 0x19], Lane, "Gives a lane, extended with zeroes.";
    ExtractLane = "extract_lane", [] + [NO, NO, 0x1B, 0x1D, 0x1F, 0x21], Lane,
        "Pops a vector, and pushes the lane that the constant picks.";
    ReplaceLane = "replace_lane", [] + [0x17, 0x1A, 0x1C, 0x1E, 0x20, 0x22], Lane,
        "Gives the vector with one lane replaced.";
    Not = "not", [] + [0x4D], Pure, "Pops a vector, and pushes it with every bit flipped.";
    AndNot = "andnot", [] + [0x4F], Pure, "Keeps the bits set in the first operand only.";
    BitSelect = "bitselect", [] + [0x52], Pure,
        "Takes each bit from the first operand where the third has it set, else from the second.";
    AnyTrue = "any_true", [] + [0x53], Pure, "Tests whether any bit is set.";
    AllTrue = "all_true", [] + [0x63, 0x83, 0xA3, 0xC3], Pure, "Tests whether no lane is zero.";
    BitMask = "bitmask", [] + [0x64, 0x84, 0xA4, 0xC4], Pure, "Gathers the top bit of each lane.";
    AddSatS = "add_sat_s", [] + [0x6F, 0x8F], Pure, "Adds and clamps, signed.";
    AddSatU = "add_sat_u", [] + [0x70, 0x90], Pure, "Adds and clamps, unsigned.";
    SubSatS = "sub_sat_s", [] + [0x72, 0x92], Pure, "Subtracts and clamps, signed.";
    SubSatU = "sub_sat_u", [] + [0x73, 0x93], Pure, "Subtracts and clamps, unsigned.";
    MinS = "min_s", [] + [0x76, 0x96, 0xB6], Pure, "Gives the lesser, signed.";
    MinU = "min_u", [] + [0x77, 0x97, 0xB7], Pure, "Gives the lesser, unsigned.";
    MaxS = "max_s", [] + [0x78, 0x98, 0xB8], Pure, "Gives the greater, signed.";
    MaxU = "max_u", [] + [0x79, 0x99, 0xB9], Pure, "Gives the greater, unsigned.";
    PseudoMin = "pmin", [] + [NO, NO, NO, NO, 0xEA, 0xF6], Pure,
        "Gives the second operand if it is less, else the first.";
    PseudoMax = "pmax", [] + [NO, NO, NO, NO, 0xEB, 0xF7], Pure,
        "Gives the second operand if it is greater, else the first.";
    Average = "avgr_u", [] + [0x7B, 0x9B], Pure, "Averages, unsigned, rounding up.";
    MulQ15 = "q15mulr_sat_s", [] + [NO, 0x82], Pure, "Multiplies fractions of 15 bits, rounding and clamping.";
    Dot = "dot_i16x8_s", [] + [NO, NO, 0xBA], Pure, "Multiplies lanes, and adds neighbouring products.";

    // The text format also names the shape of these rows' operands; see `Row::source`.
    NarrowS = "narrow_s", [] + [0x65, 0x85], Pure, "Clamps the lanes of two vectors to signed ones of half the width.";
    NarrowU = "narrow_u", [] + [0x66, 0x86], Pure,
        "Clamps the lanes of two vectors to unsigned ones of half the width.";
    ExtendLowS = "extend_low_s", [] + [NO, 0x87, 0xA7, 0xC7], Pure, "Widens the lower lanes, copying their signs.";
    ExtendHighS = "extend_high_s", [] + [NO, 0x88, 0xA8, 0xC8], Pure, "Widens the upper lanes, copying their signs.";
    ExtendLowU = "extend_low_u", [] + [NO, 0x89, 0xA9, 0xC9], Pure, "Widens the lower lanes with zeroes.";
    ExtendHighU = "extend_high_u", [] + [NO, 0x8A, 0xAA, 0xCA], Pure, "Widens the upper lanes with zeroes.";
    ExtMulLowS = "extmul_low_s", [] + [NO, 0x9C, 0xBC, 0xDC], Pure,
        "Multiplies the lower lanes into wider ones, signed.";
    ExtMulHighS = "extmul_high_s", [] + [NO, 0x9D, 0xBD, 0xDD], Pure,
        "Multiplies the upper lanes into wider ones, signed.";
    ExtMulLowU = "extmul_low_u", [] + [NO, 0x9E, 0xBE, 0xDE], Pure,
        "Multiplies the lower lanes into wider ones, unsigned.";
    ExtMulHighU = "extmul_high_u", [] + [NO, 0x9F, 0xBF, 0xDF], Pure,
        "Multiplies the upper lanes into wider ones, unsigned.";
    ExtAddS = "extadd_pairwise_s", [] + [NO, 0x7C, 0x7E], Pure, "Adds neighbouring lanes into wider ones, signed.";
    ExtAddU = "extadd_pairwise_u", [] + [NO, 0x7D, 0x7F], Pure, "Adds neighbouring lanes into wider ones, unsigned.";

    DemoteLanes = "demote_f64x2_zero", [] + [NO, NO, NO, NO, 0x5E], Pure,
        "Rounds to single precision, into the lower lanes.";
    PromoteLanes = "promote_low_f32x4", [] + [NO, NO, NO, NO, NO, 0x5F], Pure,
        "Widens the lower lanes to double precision.";
    ConvertLanesS = "convert_i32x4_s", [] + [NO, NO, NO, NO, 0xFA], Pure, "Converts signed integers.";
    ConvertLanesU = "convert_i32x4_u", [] + [NO, NO, NO, NO, 0xFB], Pure, "Converts unsigned integers.";
    ConvertLowS = "convert_low_i32x4_s", [] + [NO, NO, NO, NO, NO, 0xFE], Pure, "Converts the lower lanes, signed.";
    ConvertLowU = "convert_low_i32x4_u", [] + [NO, NO, NO, NO, NO, 0xFF], Pure, "Converts the lower lanes, unsigned.";
    TruncSinglesS = "trunc_sat_f32x4_s", [] + [NO, NO, 0xF8], Pure, "Converts to signed integers, clamping.";
    TruncSinglesU = "trunc_sat_f32x4_u", [] + [NO, NO, 0xF9], Pure, "Converts to unsigned integers, clamping.";
    TruncDoublesS = "trunc_sat_f64x2_s_zero", [] + [NO, NO, 0xFC], Pure,
        "Converts to signed integers in the lower lanes, clamping.";
    TruncDoublesU = "trunc_sat_f64x2_u_zero", [] + [NO, NO, 0xFD], Pure,
        "Converts to unsigned integers in the lower lanes, clamping.";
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
        let (codes, place, prefix) = match SHAPES.iter().position(|&shape| shape == ty) {
            Some(shape) if self.codes.len() != 1 => (self.vector_codes, shape, VECTOR_PREFIX),
            _ => (self.codes, column(ty), 0),
        };
        codes.get(if codes.len() == 1 { 0 } else { place }).filter(|&&code| code != NO).map(|code| prefix | code)
    }

    /// The code as it is written: any prefix, and then a number in LEB128.
    pub fn write_code(&self, ty: Ty, out: &mut Vec<u8>) {
        match self.code(ty).map(u16::to_be_bytes) {
            Some([0, code]) => out.push(code),
            Some([prefix, code]) => {
                out.push(prefix);
                unsigned(out, code.into());
            }
            None => {}
        }
    }

    /// The shape of the operands, where the name must say it.
    fn source(&self, ty: Ty) -> Option<Ty> {
        let bits = match self.opcode {
            W::NarrowS | W::NarrowU => ty.lane_bits() * 2,
            W::ExtendLowS | W::ExtendHighS | W::ExtendLowU | W::ExtendHighU | W::ExtAddS | W::ExtAddU => {
                ty.lane_bits() / 2
            }
            W::ExtMulLowS | W::ExtMulHighS | W::ExtMulLowU | W::ExtMulHighU => ty.lane_bits() / 2,
            _ => return None,
        };
        Some(Ty::int(bits).vector(128 / bits))
    }

    pub fn mnemonic(&self, ty: Ty) -> impl core::fmt::Display {
        let shape = |ty: Ty| core::fmt::from_fn(move |f| write!(f, "{}x{}", ty.scalar(), ty.lanes()));
        core::fmt::from_fn(move |f| match self.source(ty).zip(self.name.rsplit_once('_')) {
            Some((source, (stem, sign))) => write!(f, "{}.{stem}_{}_{sign}", shape(ty), shape(source)),
            _ if self.codes.len() == 1 => f.write_str(self.name),
            _ if ty.is_vector() && self.vector_codes.len() > 1 => write!(f, "{}.{}", shape(ty), self.name),
            _ => write!(f, "{}.{}", type_name(ty), self.name),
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
