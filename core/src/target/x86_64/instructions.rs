//! Every instruction, described once: its name, its encodings (see [`super::forms`]) and what it does.
//! Opcodes are from the Intel Software Developer's Manual, volume 2.

use super::forms::{self, Form, Wide};
use crate::machine::Effects;
use crate::mir::{Inst, Ty};
use crate::prelude::*;

/// In the order of their encodings, so that flipping the low bit reverses one.
pub const CONDITIONS: [&str; 16] =
    ["o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g"];

/// How an instruction's type shows in its name and its encoding.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Style {
    /// It is the operand size: a prefix or REX.W, the opcode less one for bytes, and a suffix in AT&T syntax.
    Sized,
    /// The name ends in ss, sd, ps or pd.
    Float,
    /// The name ends in b, w, d or q.
    Lanes,
    Plain,
}

pub struct Row {
    pub opcode: X,
    pub style: Style,
    pub forms: &'static [Form],
    pub effects: Effects,
    pub help: &'static str,
    /// `att/intel`, where either differs from the name that patterns use.
    pub spelling: &'static str,
}

impl Row {
    pub fn name(&self, is_intel: bool) -> &'static str {
        let (att, intel) = self.spelling.split_once('/').unwrap_or((self.spelling, self.spelling));
        let name = if is_intel { intel } else { att };
        if name.is_empty() { self.opcode.word() } else { name }
    }

    /// The types that one of its forms can have, with a VEX prefix or without.
    pub fn types(&self, form: &Form, has_vex: bool) -> impl Iterator<Item = Ty> {
        use X::*;
        const FLOATS: [Ty; 4] = [Ty::F32, Ty::F64, Ty::F32.vector(4), Ty::F64.vector(2)];
        const LANES: [Ty; 4] = [Ty::I8.vector(16), Ty::I16.vector(8), Ty::I32.vector(4), Ty::I64.vector(2)];
        let has_byte_form = matches!(form.opcode(), [_] | [0x0F, 0xB1 | 0xC1]) && self.opcode != Imul;
        let narrow: &[Ty] = match (self.style, self.opcode) {
            (Style::Sized, _) => &[Ty::I8, Ty::I16, Ty::I32, Ty::I64][usize::from(!has_byte_form)..],
            (_, Ucomi | RoundScalar | FmaScalar) => &FLOATS[..2],
            (_, RoundPacked | FmaPacked | Hadd | Hsub | Addsub | Dp | Vtest | Vpermil | Vmaskmov | Fmaddsub) => {
                &FLOATS[2..]
            }
            (Style::Float, _) => &FLOATS,
            _ if form.lane_bits != 0 => &LANES,
            _ if form.wide == Wide::ByType => &[Ty::I32, Ty::I64],
            _ => &[Ty::I64],
        };
        let widens = move |ty: &&Ty| has_vex && form.widths[1] && (self.style != Style::Float || ty.is_vector());
        let wide = narrow.iter().filter(widens).map(|ty| ty.vector(256 / ty.lane_bits()));
        let all = narrow.iter().copied().filter(|_| form.widths[0]).chain(wide);
        all.filter(|ty| form.lane_bits == 0 || u32::from(form.lane_bits) == ty.lane_bits())
    }

    /// Whether the form is written with `rm` or `xm` only because its register goes in ModRM.rm.
    pub fn takes_no_memory(&self, form: &Form) -> bool {
        match self.opcode {
            X::Pmovmskb | X::Movmskps | X::Movmskpd | X::Maskmovdqu | X::Extrq | X::Insertq => true,
            X::Psll | X::Psrl | X::Psra | X::Psrldq | X::Pslldq => form.extension.is_some(),
            X::Pextr => form.lane_bits == 16,
            _ => false,
        }
    }
}

pub fn row(opcode: u16) -> &'static Row {
    &ROWS[usize::from(opcode)]
}

impl X {
    pub fn sized(self, ty: Ty) -> Inst {
        Inst::machine(self as u16, ty)
    }
}

macro_rules! instructions {
    ($($style:ident {
        $($variant:ident $name:literal $(as $spelling:literal)?, $forms:literal $($effect:ident)|*, $help:literal;)*
    })*) => {
        spellings! { X { $($($variant = $name,)*)* } }

        pub static ROWS: &[Row] = &[$($(Row {
            opcode: X::$variant,
            style: Style::$style,
            forms: &forms::parse::<{ forms::count($forms) }>($forms),
            effects: crate::machine::effects!($($effect)|*),
            help: $help,
            spelling: concat!("" $(, $spelling)?),
        },)*)*];
    };
}

instructions! {
    Sized {
        Add "add", "rm r: 01 | r m: 03 | rm i8: 83 /0 | a i: 05 | rm i: 81 /0" TESTS_RESULT,
        "Adds the source into the destination, and sets the flags. It serves signed and unsigned numbers alike.";
        Or "or", "rm r: 09 | r m: 0B | rm i8: 83 /1 | a i: 0D | rm i: 81 /1" TESTS_RESULT,
            "Sets the bits that either operand has.";
        Adc "adc", "rm r: 11 | r m: 13 | rm i8: 83 /2 | a i: 15 | rm i: 81 /2" READS_FLAGS | WRITES_FLAGS,
            "Adds, plus the carry of the addition before, which joins the words of a wide sum.";
        Sbb "sbb", "rm r: 19 | r m: 1B | rm i8: 83 /3 | a i: 1D | rm i: 81 /3" READS_FLAGS | WRITES_FLAGS,
            "Subtracts, with the carry flag.";
        And "and", "rm r: 21 | r m: 23 | rm i8: 83 /4 | a i: 25 | rm i: 81 /4" TESTS_RESULT,
            "Keeps the bits that both operands have.";
        Sub "sub", "rm r: 29 | r m: 2B | rm i8: 83 /5 | a i: 2D | rm i: 81 /5" TESTS_RESULT,
        "Subtracts the source from the destination, and sets the flags as `cmp` would.";
        Xor "xor", "rm r: 31 | r m: 33 | rm i8: 83 /6 | a i: 35 | rm i: 81 /6" TESTS_RESULT,
            "Sets the bits in which the operands differ.";
        Cmp "cmp", "rm r: 39 | r m: 3B | rm i8: 83 /7 | a i: 3D | rm i: 81 /7" COMPARES,
            "Sets the flags as a subtraction would.";
        Test "test", "rm r: 85 | a i: A9 | rm i: F7 /0" COMPARES, "Sets the flags as an and would.";
        Mov "mov", "rm r: 89 | r m: 8B | o i: .8 B1 | o i: .16 B8 | o i: .32 B8 | rm i: C7 /0" ACCESS,
        "Copies between registers, or loads or stores. Writing 32 bits of a register clears its upper 32.";
        MovAbs "movabs", "o iq: .64 B8",
        "Sets a register to a 64-bit constant. Other instructions have room for only 32 bits.";
        Movzb "movzb" as "/movzx", "r rm8: .32 0F B6" ACCESS,
        "Copies a byte into a register, with zeroes above it, so nothing of the old value stays.";
        Movzw "movzw" as "/movzx", "r rm16: .32 0F B7", "Copies 16 bits into a register, with zeroes above them.";
        Movsb "movsb" as "/movsx", "r rm8: .32 0F BE | r rm8: .64 0F BE",
        "Copies a byte into a register, with its sign bit repeated above, so a negative stays negative.";
        Movsw "movsw" as "/movsx", "r rm16: .32 0F BF | r rm16: .64 0F BF",
        "Copies 16 bits into a register, with their sign bit repeated above.";
        Movsl "movsl" as "/movsxd", "r rm32: .64 63",
        "Widens a signed 32-bit number to 64 bits, as an `int` must be before it indexes memory.";
        Lea "lea", "r m: .32 8D | r m: .64 8D" PURE, "Computes an address without touching memory.";
        Inc "inc", "rm: FF /0" TESTS_RESULT, "Adds one, keeping the carry flag.";
        Dec "dec", "rm: FF /1" TESTS_RESULT, "Subtracts one, keeping the carry flag.";
        Not "not", "rm: F7 /2", "Flips every bit, and leaves the flags alone.";
        Neg "neg", "rm: F7 /3" TESTS_RESULT, "Replaces a number with 0 minus that number, and sets the flags.";
        Mul "mul", "rm: F7 /4" WRITES_FLAGS, "Multiplies rax, unsigned, into rdx and rax.";
        ImulWide "imul_wide" as "imul", "rm: F7 /5" WRITES_FLAGS, "Multiplies rax, signed, into rdx and rax.";
        Div "div", "rm: F7 /6" WRITES_FLAGS, "Divides rdx and rax, unsigned: quotient in rax, remainder in rdx.";
        Idiv "idiv", "rm: F7 /7" WRITES_FLAGS, "Divides rdx and rax, signed: quotient in rax, remainder in rdx.";
        Imul "imul", "r rm: 0F AF | r rm i8: 6B | r rm i: 69" WRITES_FLAGS, "Multiplies, keeping the low half.";
        Rol "rol", "rm 1: D1 /0 | rm ib: C1 /0 | rm cl: D3 /0" WRITES_FLAGS,
        "Moves the bits left. Those that fall off the top come back in at the bottom.";
        Ror "ror", "rm 1: D1 /1 | rm ib: C1 /1 | rm cl: D3 /1" WRITES_FLAGS,
        "Moves the bits right. Those that fall off the bottom come back in at the top.";
        Shl "shl", "rm 1: D1 /4 | rm ib: C1 /4 | rm cl: D3 /4" WRITES_FLAGS,
        "Moves the bits left and fills with zeroes, which doubles the number for each place.";
        Shr "shr", "rm 1: D1 /5 | rm ib: C1 /5 | rm cl: D3 /5" WRITES_FLAGS, "Shifts right, bringing in zeroes.";
        Sar "sar", "rm 1: D1 /7 | rm ib: C1 /7 | rm cl: D3 /7" WRITES_FLAGS, "Shifts right, keeping the sign.";
        Shld "shld", "rm r ib: 0F A4 | rm r cl: 0F A5" WRITES_FLAGS,
            "Shifts left, bringing in another register's bits.";
        Shrd "shrd", "rm r ib: 0F AC | rm r cl: 0F AD" WRITES_FLAGS,
            "Shifts right, bringing in another register's bits.";
        Bt "bt", "rm r: 0F A3 | rm ib: 0F BA /4" WRITES_FLAGS, "Copies one bit to the carry flag.";
        Bsf "bsf", "r rm: 0F BC" WRITES_FLAGS,
        "Gives the position of the lowest set bit. For an input of 0 it only sets the zero flag.";
        Bsr "bsr", "r rm: 0F BD" WRITES_FLAGS,
        "Gives the position of the highest set bit. For an input of 0 it only sets the zero flag.";
        Tzcnt "tzcnt", "r rm: F3 0F BC" WRITES_FLAGS,
        "Counts the zeroes below the lowest set bit, which for 0 is the whole width.";
        Lzcnt "lzcnt", "r rm: F3 0F BD" WRITES_FLAGS,
        "Counts the zeroes above the highest set bit, which for 0 is the whole width.";
        Popcnt "popcnt", "r rm: F3 0F B8" WRITES_FLAGS, "Counts how many of the source's bits are 1.";
        Bswap "bswap", "o: .32 0F C8 | o: .64 0F C8",
        "Reverses the order of the bytes, which swaps little-endian and big-endian.";
        Cmov "cmov", "r rm cc: 0F 40" ACCESS | READS_FLAGS, "Copies if the condition holds.";
        Xchg "xchg", "r m: 87", "Exchanges a register with memory, atomically.";
        Xadd "lock_xadd" as "lock xadd", "m r: F0 0F C1" WRITES_FLAGS,
            "Adds to memory atomically, and gets the old value.";
        Cmpxchg "lock_cmpxchg" as "lock cmpxchg", "m r: F0 0F B1" WRITES_FLAGS,
            "Stores if memory equals rax, atomically; rax gets the old value.";
        Andn "andn", "r v rm: .32 V 0F 38 F2 | r v rm: .64 V 0F 38 F2" WRITES_FLAGS,
            "Ands with the complement of the first source.";
        Shlx "shlx", "r rm v: .32 V 66 0F 38 F7 | r rm v: .64 V 66 0F 38 F7", "Shifts left by any register.";
        Shrx "shrx", "r rm v: .32 V F2 0F 38 F7 | r rm v: .64 V F2 0F 38 F7",
            "Shifts right by any register, bringing in zeroes.";
        Sarx "sarx", "r rm v: .32 V F3 0F 38 F7 | r rm v: .64 V F3 0F 38 F7",
            "Shifts right by any register, keeping the sign.";
        Bextr "bextr", "r rm v: .32 V 0F 38 F7 | r rm v: .64 V 0F 38 F7" WRITES_FLAGS, "Extracts a field of bits.";
        Bzhi "bzhi", "r rm v: .32 V 0F 38 F5 | r rm v: .64 V 0F 38 F5" WRITES_FLAGS,
            "Clears the bits from an index upwards.";
        Pdep "pdep", "r v rm: .32 V F2 0F 38 F5 | r v rm: .64 V F2 0F 38 F5",
            "Spreads low bits out to where a mask has ones.";
        Pext "pext", "r v rm: .32 V F3 0F 38 F5 | r v rm: .64 V F3 0F 38 F5", "Gathers the bits where a mask has ones.";
        Ud1 "ud1", "r m: .32 0F B9", "Raises an invalid-opcode exception; its operands only carry a code.";
        Crc32 "crc32", "r rm: .32 F2 0F 38 F1 | r rm: .64 F2 0F 38 F1", "Adds a word to a CRC-32C.";
        Cvtsi2ss "cvtsi2ss", "x rm: .32 F3 0F 2A | x rm: .64 F3 0F 2A", "Converts an integer to a float.";
        Cvtsi2sd "cvtsi2sd", "x rm: .32 F2 0F 2A | x rm: .64 F2 0F 2A", "Converts an integer to a double.";
    }
    Plain {
        Setcc "set", "rm8 cc: 0F 90 /0" ACCESS | READS_FLAGS, "Sets a byte to 1 if the condition holds, and else to 0.";
        Jcc "j", "cc rel8: 70 | cc rel: 0F 80" READS_FLAGS,
        "Jumps if the flags, which an earlier instruction set, meet the condition. Otherwise it goes on.";
        Jmp "jmp", "rel8: EB | rel: E9 | rm64: FF /4",
        "Goes on at a label, or at an address from a register or memory. Unlike `call`, it saves no way back.";
        Call "call" as "callq/", "rel: E8 | rm64: FF /2", "Pushes the return address and jumps.";
        Ret "ret" as "retq/", ": C3 | iw: C2",
            "Pops the return address, and any further bytes that it names, and jumps to it.";
        Push "push" as "pushq/", "o64: 50 | m64: FF /6", "Lowers the stack pointer and stores a word there.";
        Pop "pop" as "popq/", "o64: 58 | m64: 8F /0", "Takes a word from the stack and raises the stack pointer.";
        Cdq "cdq" as "cltd/", ": 99", "Fills edx with the sign of eax.";
        Cqo "cqo" as "cqto/", ": W1 99", "Fills rdx with the sign of rax.";
        Ud2 "ud2", ": 0F 0B", "Raises an invalid-opcode exception.";
        Endbr64 "endbr64", ": F3 0F 1E FA",
            "Marks a place that an indirect call or jump may reach, and does nothing else.";
        Int3 "int3", ": CC", "Raises the breakpoint trap, which a debugger catches.";
        Cmpxchg16b "lock_cmpxchg16b" as "lock cmpxchg16b", "m128: F0 W1 0F C7 /1" WRITES_FLAGS,
            "Stores rcx and rbx if memory equals rdx and rax, atomically; those get the old value.";
        Rdtsc "rdtsc", ": 0F 31", "Reads the cycle counter into edx and eax.";
        Data16 "data16", ": 66", "Is a prefix, used as padding.";
        Rex64 "rex64", ": 48", "Is a prefix, used as padding.";
        Stmxcsr "stmxcsr", "m32: 0F AE /3", "Stores the SSE control register.";
        Ldmxcsr "ldmxcsr", "m32: 0F AE /2", "Loads the SSE control register.";
        Crc32b "crc32b" as "/crc32", "r32 rm8: F2 0F 38 F0", "Adds a byte to a CRC-32C.";
        Crc32w "crc32w" as "/crc32", "r32 rm16: F2 0F 38 F1", "Adds 16 bits to a CRC-32C.";
        Pause "pause", ": F3 90", "Hints that this is a wait loop.";
        Clflush "clflush", "m8: 0F AE /7", "Writes a cache line back and drops it.";
        Lfence "lfence", ": 0F AE E8",
        "Lets no later instruction start until all earlier ones, loads included, are done.";
        Sfence "sfence", ": 0F AE F8", "Makes all earlier stores visible before any later one.";
        Mfence "mfence", ": 0F AE F0", "Orders all loads and stores.";

        Movaps "movaps", "x xm: U Y 0F 28 | m x: U Y 0F 29", "Copies a whole vector register.";
        Movups "movups", "x m: U Y 0F 10 | m x: U Y 0F 11", "Loads or stores a vector at any alignment.";
        Movss "movss", "x m32: U F3 0F 10 | x xm32: F3 0F 10 | m32 x: F3 0F 11",
        "Loads, stores or copies one 32-bit float, in the lowest lane of a vector register.";
        Movsd "movsd", "x m64: U F2 0F 10 | x xm64: F2 0F 10 | m64 x: F2 0F 11",
        "Loads, stores or copies one 64-bit float, in the lowest lane of a vector register.";
        Movd "movd", "x rm32: U 66 0F 6E | rm32 x: U 66 0F 7E", "Moves 32 bits to or from a vector register.";
        Movq "movq", "x m64: U F3 0F 7E | m64 x: U 66 0F D6 | x rm64: U 66 W1 0F 6E | rm64 x: U 66 W1 0F 7E",
            "Moves 64 bits to or from a vector register.";
        Andps "andps", "x xm: Y 0F 54", "Keeps the bits that are set in both. With a mask, that clears a float's sign.";
        Andnps "andnps", "x xm: Y 0F 55", "Ands with the complement of the destination.";
        Orps "orps", "x xm: Y 0F 56", "Keeps the bits that are set in either of two vector registers.";
        Xorps "xorps", "x xm: Y 0F 57",
        "Keeps the bits that differ. That flips a float's sign with a mask, and clears a register with itself.";
        Cvttss2si "cvttss2si", "r xm32: F3 W 0F 2C", "Converts a float to an integer, towards zero.";
        Cvttsd2si "cvttsd2si", "r xm64: F2 W 0F 2C", "Converts a double to an integer, towards zero.";
        Cvtss2sd "cvtss2sd", "x xm32: F3 0F 5A", "Converts a float to a double.";
        Cvtsd2ss "cvtsd2ss", "x xm64: F2 0F 5A", "Rounds a double to a float.";
        Cvtps2pd "cvtps2pd", "x xm64: U 0F 5A", "Converts the low two floats to doubles.";
        Cvtpd2ps "cvtpd2ps", "x128 xm: U Y 66 0F 5A", "Rounds two doubles to floats.";
        Cvtdq2pd "cvtdq2pd", "x xm64: U F3 0F E6", "Converts the low two integers to doubles.";
        Pmovzxbw "pmovzxbw", "x xm64: U 66 0F 38 30 | x xm128: U Y1 66 0F 38 30", "Widens the lower lanes with zeroes.";
        Pmovzxwd "pmovzxwd", "x xm64: U 66 0F 38 33 | x xm128: U Y1 66 0F 38 33", "Widens the lower lanes with zeroes.";
        Pmovzxdq "pmovzxdq", "x xm64: U 66 0F 38 35 | x xm128: U Y1 66 0F 38 35", "Widens the lower lanes with zeroes.";
        Pmovsxbw "pmovsxbw", "x xm64: U 66 0F 38 20 | x xm128: U Y1 66 0F 38 20",
            "Widens the lower lanes with their signs.";
        Pmovsxwd "pmovsxwd", "x xm64: U 66 0F 38 23 | x xm128: U Y1 66 0F 38 23",
            "Widens the lower lanes with their signs.";
        Pmovsxdq "pmovsxdq", "x xm64: U 66 0F 38 25 | x xm128: U Y1 66 0F 38 25",
            "Widens the lower lanes with their signs.";
        Cvtdq2ps "cvtdq2ps", "x xm: U Y 0F 5B", "Converts four integers to floats.";
        Cvttps2dq "cvttps2dq", "x xm: U Y F3 0F 5B", "Converts four floats to integers, towards zero.";
        Shufps "shufps", "x xm ib: Y 0F C6", "Picks two 32-bit lanes from each operand.";
        Pshufd "pshufd", "x xm ib: U Y 66 0F 70", "Rearranges 32-bit lanes.";
        Pshuflw "pshuflw", "x xm ib: U Y F2 0F 70", "Rearranges the low four 16-bit lanes.";
        Pshufhw "pshufhw", "x xm ib: U Y F3 0F 70", "Rearranges the high four 16-bit lanes.";
        Pshufb "pshufb", "x xm: Y 66 0F 38 00", "Rearranges bytes by a vector of indices.";
        Psrldq "psrldq", "xm ib: Y 66 0F 73 /3", "Shifts a whole vector right by bytes.";
        Pslldq "pslldq", "xm ib: Y 66 0F 73 /7", "Shifts a whole vector left by bytes.";
        Punpckl "punpckl", "x xm: Y .8 66 0F 60 | x xm: Y .16 66 0F 61 | x xm: Y .32 66 0F 62 | x xm: Y .64 66 0F 6C",
            "Interleaves the low halves.";
        Punpckh "punpckh", "x xm: Y .8 66 0F 68 | x xm: Y .16 66 0F 69 | x xm: Y .32 66 0F 6A | x xm: Y .64 66 0F 6D",
            "Interleaves the high halves.";
        Packsswb "packsswb", "x xm: Y 66 0F 63", "Narrows 16-bit lanes with signed saturation.";
        Packssdw "packssdw", "x xm: Y 66 0F 6B", "Narrows 32-bit lanes with signed saturation.";
        Packuswb "packuswb", "x xm: Y 66 0F 67", "Narrows 16-bit lanes with unsigned saturation.";
        Pmuludq "pmuludq", "x xm: Y 66 0F F4", "Multiplies the low halves of 64-bit lanes, unsigned.";
        Pmovmskb "pmovmskb", "r32 xm: Y 66 0F D7", "Gathers the top bit of each byte.";
        Movmskps "movmskps", "r32 xm: Y 0F 50", "Gathers the top bit of each 32-bit lane.";
        Movmskpd "movmskpd", "r32 xm: Y 66 0F 50", "Gathers the top bit of each 64-bit lane.";
        Pmaddwd "pmaddwd", "x xm: Y 66 0F F5", "Multiplies 16-bit lanes, and adds neighbouring products.";
        Pmaddubsw "pmaddubsw", "x xm: Y 66 0F 38 04",
            "Multiplies bytes, and adds neighbouring products with saturation.";
        Pmulhrsw "pmulhrsw", "x xm: Y 66 0F 38 0B", "Multiplies 16-bit fractions, with rounding.";
        Psadbw "psadbw", "x xm: Y 66 0F F6", "Sums the absolute differences of each eight bytes.";
        Mpsadbw "mpsadbw", "x xm ib: Y 66 0F 3A 42", "Sums absolute differences at eight offsets.";
        Packusdw "packusdw", "x xm: Y 66 0F 38 2B", "Narrows 32-bit lanes with unsigned saturation.";
        Phaddsw "phaddsw", "x xm: Y 66 0F 38 03", "Adds neighbouring 16-bit lanes with saturation.";
        Phsubsw "phsubsw", "x xm: Y 66 0F 38 07", "Subtracts neighbouring 16-bit lanes with saturation.";
        Phminposuw "phminposuw", "x xm: U 66 0F 38 41", "Finds the least 16-bit lane and its place.";
        Ptest "ptest", "x xm: U Y 66 0F 38 17" WRITES_FLAGS, "Sets the flags as an and, and an and-not, would.";
        Insertps "insertps", "x xm32 ib: 66 0F 3A 21", "Replaces one float, and clears others.";
        Maskmovdqu "maskmovdqu", "x xm: U 66 0F F7", "Stores the marked bytes at rdi.";
        Cvtps2dq "cvtps2dq", "x xm: U Y 66 0F 5B", "Rounds floats to integers.";
        Cvtpd2dq "cvtpd2dq", "x128 xm: U Y F2 0F E6", "Rounds doubles to integers.";
        Cvttpd2dq "cvttpd2dq", "x128 xm: U Y 66 0F E6", "Converts doubles to integers, towards zero.";
        Cvtss2si "cvtss2si", "r xm32: F3 W 0F 2D", "Rounds a float to an integer.";
        Cvtsd2si "cvtsd2si", "r xm64: F2 W 0F 2D", "Rounds a double to an integer.";
        Pcmpestrm "pcmpestrm", "x xm ib: U 66 0F 3A 60" WRITES_FLAGS,
            "Compares strings of given lengths, giving a mask.";
        Pcmpestri "pcmpestri", "x xm ib: U 66 0F 3A 61" WRITES_FLAGS,
            "Compares strings of given lengths, giving an index.";
        Pcmpistrm "pcmpistrm", "x xm ib: U 66 0F 3A 62" WRITES_FLAGS,
            "Compares strings that end in zero, giving a mask.";
        Pcmpistri "pcmpistri", "x xm ib: U 66 0F 3A 63" WRITES_FLAGS,
            "Compares strings that end in zero, giving an index.";
        Extrq "extrq", "x xm: L 66 0F 79", "Extracts a field of bits from the low lane.";
        Insertq "insertq", "x xm: L F2 0F 79", "Inserts a field of bits in the low lane.";
        Aesimc "aesimc", "x xm: U 66 0F 38 DB", "Applies the inverse column mixing of AES.";
        Aesenc "aesenc", "x xm: 66 0F 38 DC", "Does one round of AES encryption.";
        Aesenclast "aesenclast", "x xm: 66 0F 38 DD", "Does the last round of AES encryption.";
        Aesdec "aesdec", "x xm: 66 0F 38 DE", "Does one round of AES decryption.";
        Aesdeclast "aesdeclast", "x xm: 66 0F 38 DF", "Does the last round of AES decryption.";
        Aeskeygenassist "aeskeygenassist", "x xm ib: U 66 0F 3A DF", "Helps to expand an AES key.";
        Pclmulqdq "pclmulqdq", "x xm ib: 66 0F 3A 44", "Multiplies two 64-bit lanes without carries.";
        Vzeroupper "vzeroupper", ": V 0F 77", "Clears the upper half of every vector register.";
        Vinsertf128 "vinsertf128", "x xv xm128 ib: Y1 V 66 0F 3A 18", "Replaces one half of a vector.";
        Vextractf128 "vextractf128", "xm128 x ib: Y1 V 66 0F 3A 19", "Copies one half of a vector.";
        Vpermd "vpermd", "x xv xm: Y1 V 66 0F 38 36", "Rearranges 32-bit lanes by a vector of indices.";
        Vcvtps2ph "vcvtps2ph", "xm64 x ib: V 66 0F 3A 1D | xm128 x ib: Y1 V 66 0F 3A 1D", "Rounds floats to 16 bits.";

        Flds "flds" as "/fld", "m32: D9 /0", "Pushes a float on the x87 stack.";
        Fldl "fldl" as "/fld", "m64: DD /0", "Pushes a double on the x87 stack.";
        Fldt "fldt" as "/fld", "m80: DB /5", "Pushes an 80-bit float on the x87 stack.";
        Fstps "fstps" as "/fstp", "m32: D9 /3", "Pops the x87 stack, rounding to a float.";
        Fstpl "fstpl" as "/fstp", "m64: DD /3", "Pops the x87 stack, rounding to a double.";
        Fstpt "fstpt" as "/fstp", "m80: DB /7", "Pops an 80-bit float from the x87 stack.";
        Fildl "fildl" as "/fild", "m32: DB /0", "Pushes a 32-bit integer on the x87 stack.";
        Fildll "fildll" as "/fild", "m64: DF /5", "Pushes a 64-bit integer on the x87 stack.";
        Fistpll "fistpll" as "/fistp", "m64: DF /7", "Pops the x87 stack, rounding to a 64-bit integer.";
        Fnstcw "fnstcw", "m16: D9 /7", "Stores the x87 control word.";
        Fldcw "fldcw", "m16: D9 /5", "Loads the x87 control word.";
        Faddp "faddp", ": DE C1", "Adds the top two x87 values.";
        Fmulp "fmulp", ": DE C9", "Multiplies the top two x87 values.";
        // AT&T syntax has these two the other way round.
        Fsubp "fsubp" as "fsubrp/", ": DE E9", "Subtracts the top x87 value from the one below.";
        Fdivp "fdivp" as "fdivrp/", ": DE F9", "Divides the second x87 value by the top one.";
        Fchs "fchs", ": D9 E0", "Negates the top x87 value.";
        Fabs "fabs", ": D9 E1", "Clears the sign of the top x87 value.";
        Fsqrt "fsqrt", ": D9 FA", "Takes the square root of the top x87 value.";
        Fucomip "fucomip" as "fucomip\t%st(1), %st/fucomip\tst, st(1)", ": DF E9" WRITES_FLAGS,
            "Compares the top two x87 values, and pops one.";
        Fdrop "fdrop" as "fstp\t%st(0)/fstp\tst(0)", ": DD D8", "Discards the top value of the x87 register stack.";

        // Pseudo-instructions, which `pseudo.rs` replaces.
        Zero "zero", ":" WRITES_FLAGS, "Sets a register to 0. It becomes an `xor` of the register with itself.";
        Ones "ones", ":", "Sets every bit of a vector register.";
        TlsAddress "tls_address", ":", "Asks the dynamic linker where a thread-local variable is.";
        SetJump "set_jump", ":", "Records a place to come back to.";
        LongJump "long_jump", ":", "Goes back to a recorded place.";
        ByHand "by_hand", ":", "Stands for the rows that only an assembler reads.";
        ReturnVia "return_via", ":", "Returns with another stack pointer.";
        PushX87 "push_x87", ":", "Moves an 80-bit float from a vector register to the x87 stack.";
        PopX87 "pop_x87", ":", "Moves an 80-bit float from the x87 stack to a vector register.";
    }
    Float {
        FAdd "addf" as "add", "x xm: Y P 0F 58",
        "Adds floats and rounds. The suffix says which: `ss` or `sd` for one, `ps` or `pd` for every lane.";
        FMul "mulf" as "mul", "x xm: Y P 0F 59",
        "Multiplies floats and rounds. The suffix says which: `ss` or `sd` for one, `ps` or `pd` for every lane.";
        FSub "subf" as "sub", "x xm: Y P 0F 5C",
        "Subtracts the source from the destination as floats, in one lane (`ss`, `sd`) or all (`ps`, `pd`).";
        FDiv "divf" as "div", "x xm: Y P 0F 5E",
        "Divides the destination by the source as floats. A divisor of 0 gives an infinity or NaN, and no trap.";
        FMin "minf" as "min", "x xm: Y P 0F 5D", "Keeps the destination if it is less, and else the source.";
        FMax "maxf" as "max", "x xm: Y P 0F 5F", "Keeps the destination if it is greater, and else the source.";
        Sqrt "sqrt", "x xm: UP Y P 0F 51",
        "Takes the square root of one float, or of every lane. That of a negative number is NaN.";
        FCmp "cmpf" as "cmp", "x xm ib: Y P 0F C2", "Compares floats, giving all ones or zero.";
        Ucomi "ucomi", "x xm: U D 0F 2E" WRITES_FLAGS, "Compares two floats, and sets the flags.";
        RoundScalar "round_scalar" as "round", "x xm ib: .32 66 0F 3A 0A | x xm ib: .64 66 0F 3A 0B",
            "Rounds a float to an integer value.";
        RoundPacked "round_packed" as "round", "x xm ib: U Y .32 66 0F 3A 08 | x xm ib: U Y .64 66 0F 3A 09",
            "Rounds floats to integer values.";
        Rcp "rcp", "x xm: .32 UP Y P 0F 53", "Estimates 1 / x to about 12 bits, much faster than dividing.";
        Rsqrt "rsqrt", "x xm: .32 UP Y P 0F 52", "Estimates reciprocal square roots.";
        Hadd "hadd", "x xm: .32 Y F2 0F 7C | x xm: .64 Y 66 0F 7C", "Adds neighbouring floats.";
        Hsub "hsub", "x xm: .32 Y F2 0F 7D | x xm: .64 Y 66 0F 7D", "Subtracts neighbouring floats.";
        Addsub "addsub", "x xm: .32 Y F2 0F D0 | x xm: .64 Y 66 0F D0", "Subtracts in even lanes and adds in odd ones.";
        Dp "dp", "x xm ib: .32 Y 66 0F 3A 40 | x xm ib: .64 66 0F 3A 41",
        "Multiplies the lanes that the constant picks, and adds up the products.";
        Vtest "vtest", "x xm: .32 Y V 66 0F 38 0E | x xm: .64 Y V 66 0F 38 0F" WRITES_FLAGS,
            "Sets the flags from the sign bits.";
        Vpermil "vpermil", "x xv xm: .32 Y V 66 0F 38 0C | x xv xm: .64 Y V 66 0F 38 0D",
            "Rearranges floats within each half.";
        Vmaskmov "vmaskmov",
            "x xv m: .32 Y V 66 0F 38 2C | x xv m: .64 Y V 66 0F 38 2D | m xv x: .32 Y V 66 0F 38 2E | \
             m xv x: .64 Y V 66 0F 38 2F",
            "Loads or stores the marked lanes.";
        Fmaddsub "fmaddsub" as "vfmaddsub213", "x xv xm: Y V 66 W 0F 38 A6",
            "Multiplies, then subtracts in even lanes and adds in odd ones.";
        FmaScalar "fma_scalar" as "vfmadd213", "x xv xm: V 66 W 0F 38 A9", "Multiplies and adds with one rounding.";
        FmaPacked "fma_packed" as "vfmadd213", "x xv xm: Y V 66 W 0F 38 A8",
            "Multiplies and adds lanes with one rounding.";
    }
    Lanes {
        Padd "padd", "x xm: Y .8 66 0F FC | x xm: Y .16 66 0F FD | x xm: Y .32 66 0F FE | x xm: Y .64 66 0F D4",
            "Adds each integer lane to its partner. No carry crosses from one lane to the next.";
        Psub "psub", "x xm: Y .8 66 0F F8 | x xm: Y .16 66 0F F9 | x xm: Y .32 66 0F FA | x xm: Y .64 66 0F FB",
            "Subtracts each integer lane from its partner. No borrow crosses from one lane to the next.";
        Padds "padds", "x xm: Y .8 66 0F EC | x xm: Y .16 66 0F ED", "Adds lanes with signed saturation.";
        Paddus "paddus", "x xm: Y .8 66 0F DC | x xm: Y .16 66 0F DD", "Adds lanes with unsigned saturation.";
        Psubs "psubs", "x xm: Y .8 66 0F E8 | x xm: Y .16 66 0F E9", "Subtracts lanes with signed saturation.";
        Psubus "psubus", "x xm: Y .8 66 0F D8 | x xm: Y .16 66 0F D9", "Subtracts lanes with unsigned saturation.";
        Pmull "pmull", "x xm: Y .16 66 0F D5 | x xm: Y .32 66 0F 38 40", "Multiplies lanes, keeping the low halves.";
        Pmulh "pmulh", "x xm: Y .16 66 0F E5", "Multiplies signed lanes, keeping the high halves.";
        Pmulhu "pmulhu", "x xm: Y .16 66 0F E4", "Multiplies unsigned lanes, keeping the high halves.";
        Pmins "pmins", "x xm: Y .8 66 0F 38 38 | x xm: Y .16 66 0F EA | x xm: Y .32 66 0F 38 39",
            "Keeps the lesser of each two lanes, read as signed.";
        Pmaxs "pmaxs", "x xm: Y .8 66 0F 38 3C | x xm: Y .16 66 0F EE | x xm: Y .32 66 0F 38 3D",
            "Keeps the greater of each two lanes, read as signed.";
        Pminu "pminu", "x xm: Y .8 66 0F DA | x xm: Y .16 66 0F 38 3A | x xm: Y .32 66 0F 38 3B",
            "Keeps the lesser of each two lanes, read as unsigned.";
        Pmaxu "pmaxu", "x xm: Y .8 66 0F DE | x xm: Y .16 66 0F 38 3E | x xm: Y .32 66 0F 38 3F",
            "Keeps the greater of each two lanes, read as unsigned.";
        Pabs "pabs", "x xm: U Y .8 66 0F 38 1C | x xm: U Y .16 66 0F 38 1D | x xm: U Y .32 66 0F 38 1E",
            "Negates the lanes that are negative, and keeps the rest.";
        Pcmpeq "pcmpeq", "x xm: Y .8 66 0F 74 | x xm: Y .16 66 0F 75 | x xm: Y .32 66 0F 76 | x xm: Y .64 66 0F 38 29",
            "Marks the lanes that are equal.";
        Pcmpgt "pcmpgt", "x xm: Y .8 66 0F 64 | x xm: Y .16 66 0F 65 | x xm: Y .32 66 0F 66 | x xm: Y .64 66 0F 38 37",
            "Marks the lanes that are greater, signed.";
        Psll "psll",
            "xm ib: Y .16 66 0F 71 /6 | xm ib: Y .32 66 0F 72 /6 | xm ib: Y .64 66 0F 73 /6 | \
             x xm128: Y .16 66 0F F1 | x xm128: Y .32 66 0F F2 | x xm128: Y .64 66 0F F3",
            "Shifts every lane left by the same count, and fills with zeroes.";
        Psrl "psrl",
            "xm ib: Y .16 66 0F 71 /2 | xm ib: Y .32 66 0F 72 /2 | xm ib: Y .64 66 0F 73 /2 | \
             x xm128: Y .16 66 0F D1 | x xm128: Y .32 66 0F D2 | x xm128: Y .64 66 0F D3",
            "Shifts lanes right, bringing in zeroes.";
        Psra "psra",
            "xm ib: Y .16 66 0F 71 /4 | xm ib: Y .32 66 0F 72 /4 | x xm128: Y .16 66 0F E1 | x xm128: Y .32 66 0F E2",
            "Shifts lanes right, keeping their signs.";
        Pavg "pavg", "x xm: .8 Y 66 0F E0 | x xm: .16 Y 66 0F E3", "Averages unsigned lanes, rounding up.";
        Psign "psign", "x xm: .8 Y 66 0F 38 08 | x xm: .16 Y 66 0F 38 09 | x xm: .32 Y 66 0F 38 0A",
            "Multiplies lanes by the signs of others.";
        Phadd "phadd", "x xm: .16 Y 66 0F 38 01 | x xm: .32 Y 66 0F 38 02", "Adds neighbouring lanes.";
        Phsub "phsub", "x xm: .16 Y 66 0F 38 05 | x xm: .32 Y 66 0F 38 06", "Subtracts neighbouring lanes.";
        Vpsllv "vpsllv", "x xv xm: .32 Y V 66 0F 38 47 | x xv xm: .64 Y V 66 W1 0F 38 47",
            "Shifts each lane left by its own count.";
        Vpsrlv "vpsrlv", "x xv xm: .32 Y V 66 0F 38 45 | x xv xm: .64 Y V 66 W1 0F 38 45",
            "Shifts each lane right by its own count.";
        Vpsrav "vpsrav", "x xv xm: .32 Y V 66 0F 38 46", "Shifts each lane right by its own count, keeping its sign.";
        Vpbroadcast "vpbroadcast",
            "x xm8: .8 Y V 66 0F 38 78 | x xm16: .16 Y V 66 0F 38 79 | x xm32: .32 Y V 66 0F 38 58 | \
             x xm64: .64 Y V 66 0F 38 59",
            "Copies lane 0 to every lane.";
        Pextr "pextr",
            "r32 xm ib: .16 66 0F C5 | rm32 x ib: .8 66 0F 3A 14 | rm32 x ib: .32 66 0F 3A 16 | \
             rm64 x ib: .64 66 W1 0F 3A 16",
            "Copies one lane to a general register.";
        Pinsr "pinsr",
            "x rm32 ib: .8 66 0F 3A 20 | x rm32 ib: .16 66 0F C4 | x rm32 ib: .32 66 0F 3A 22 | \
             x rm64 ib: .64 66 W1 0F 3A 22",
            "Replaces one lane from a general register.";
    }
}
