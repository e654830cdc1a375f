//! Every instruction, described once: its name, its [`super::formats`] with their open fields, and what it does.

use super::formats::{
    ADD_LOW, ARITH, ARITH_EXTENDED, ARITH_IMM, ARITH_SHIFTED, ARITH_SP, BARRIER, BITS_TO_FLOAT, BITS_TO_GENERAL, BREAK,
    CALL, CALL_DESCRIPTOR, CALL_TARGET, CHECKSUM, CHECKSUM_X, COMPARE, COMPARE_EXTENDED, COMPARE_IF, COMPARE_IF_IMM,
    COMPARE_IMM, COMPARE_SHIFTED, EXTRACT, FIELD_IN, FIELD_OUT, FLAGS_IMM, FLOAT_1, FLOAT_2, FLOAT_3, FLOAT_COMPARE,
    FLOAT_COMPARE_IF, FLOAT_COMPARE_ZERO, FLOAT_IMM, FLOAT_SELECT, FROM_HALF, FROM_W, FROM_X, FROM_ZERO, HINT, INDEXED,
    INDEXED_TO_W, INDEXED_TO_X, JUMP, JUMP_IF, JUMP_IF_BIT, JUMP_IF_ZERO, JUMP_REGISTER, JUMP_TARGET,
    LOAD_EXCLUSIVE_PAIR, LOGIC, LOGIC_IMM, LOGIC_SHIFTED, MOVE_KEEP, MOVE_LOGICAL, MOVE_NOT, MOVE_SP, MOVE_WIDE,
    MULTIPLY, MULTIPLY_ADD, MULTIPLY_ADD_LONG, MULTIPLY_HIGH, MULTIPLY_LONG, NAMED_HINT, ONE_SOURCE, ORDERED, PAGE,
    PAIR, PREFETCH, READ_SYSTEM, RESIZE, RETURN, REVERSE, ROTATE, SCALED, SCALED_TO_W, SCALED_TO_X, SELECT, SET,
    SHIFT_LEFT, SHIFT_RIGHT, SIGN_EXTEND, SIGN_EXTEND_WORD, STORE_EXCLUSIVE, STORE_EXCLUSIVE_PAIR, TEST_IMM, TO_HALF,
    TO_W, TO_X, TWO_SOURCE, UNSCALED, UNSCALED_TO_W, UNSCALED_TO_X, V_1, V_1_BH, V_1_BHS, V_2, V_2_B, V_2_BHS, V_2_HS,
    V_ACROSS, V_ACROSS_LONG, V_BYTES, V_EXTEND, V_EXTEND_HIGH, V_FLOAT_1, V_FLOAT_2, V_IMM, V_INSERT, V_INSERT_LANE,
    V_LANE_SIGNED, V_LANE_TO_FLOAT, V_LANE_TO_W, V_LANE_TO_X, V_LEFT, V_LOGIC, V_LONG, V_LONG_BYTES, V_LONG_HIGH,
    V_MOVE, V_NARROW, V_NARROW_2, V_NARROW_SHIFT, V_PAIRS_LONG, V_PERMUTE, V_RIGHT, V_SPLAT, V_SPLAT_LANE, V_TABLE,
    V_TO_DOUBLE, V_TO_DOUBLE_HIGH, V_TO_SINGLE, V_TO_SINGLE_HIGH, V_WIDE, V_WIDE_HIGH, V_WINDOW, V_WITH_ZERO, V_WORDS,
    WITH_CARRY, WRITE_SYSTEM,
};
use crate::machine::fields::rows;
use crate::prelude::*;

rows! { A;
    // Moves.
    Mov "mov" [MOVE_WIDE "", FROM_ZERO "01 01010 0", MOVE_SP "", MOVE_NOT "", MOVE_LOGICAL "", V_MOVE ""] PURE
        "Copies a register or a constant.";
    Movk "movk" [MOVE_KEEP ""] PURE "Replaces 16 bits of a register, and keeps the rest.";
    Adrp "adrp" [PAGE ""] PURE "Gives the address of the 4 KiB page that a symbol is in.";

    // Integer arithmetic.
    Add "add" [ARITH_IMM "0", ARITH "0 0", ADD_LOW "", ARITH_SHIFTED "0", ARITH_EXTENDED "0", ARITH_SP "0",
        V_2 "0 10000"] PURE
        "Adds two inputs into a third register, and leaves the flags alone. It serves signed and unsigned alike.";
    Sub "sub" [ARITH_IMM "1", ARITH "1 0", ARITH_SHIFTED "1", ARITH_EXTENDED "1", ARITH_SP "1", V_2 "1 10000"] PURE
        "Subtracts the second input from the first into a third register, and leaves the flags alone.";
    Adds "adds" [FLAGS_IMM "0", ARITH "0 1"] PURE | TESTS_RESULT
        "Adds, and records in the flags whether the sum is zero, is negative, carried or overflowed.";
    Subs "subs" [FLAGS_IMM "1", ARITH "1 1"] PURE | TESTS_RESULT "Subtracts, and sets the flags.";
    Adc "adc" [WITH_CARRY "0"] PURE | READS_FLAGS
        "Adds, plus the carry of the addition before, which joins the words of a wide sum.";
    Sbc "sbc" [WITH_CARRY "1"] PURE | READS_FLAGS
        "Subtracts, less the borrow of the subtraction before, which joins the words of a wide difference.";
    Neg "neg" [FROM_ZERO "10 01011 0", V_1 "1 01011"] PURE
        "Gives 0 minus a number. For one register, it is `sub` from the zero register.";
    Mul "mul" [MULTIPLY "", V_2_BHS "0 10011"] PURE
        "Multiplies, and keeps the low half of the product, which is the same for signed and unsigned.";
    Madd "madd" [MULTIPLY_ADD "0"] PURE "Adds a product to the last operand.";
    Msub "msub" [MULTIPLY_ADD "1"] PURE "Subtracts a product from the last operand.";
    Smulh "smulh" [MULTIPLY_HIGH "0"] PURE "Gives the upper half of a product, signed.";
    Smull "smull" [MULTIPLY_LONG "0", V_LONG "0 1100"] PURE "Multiplies into twice the width, signed.";
    Smaddl "smaddl" [MULTIPLY_ADD_LONG "0"] PURE "Adds a product of twice the width, signed.";
    Umulh "umulh" [MULTIPLY_HIGH "1"] PURE "Gives the upper half of a product, unsigned.";
    Umull "umull" [MULTIPLY_LONG "1", V_LONG "1 1100"] PURE "Multiplies into twice the width, unsigned.";
    Umaddl "umaddl" [MULTIPLY_ADD_LONG "1"] PURE "Adds a product of twice the width, unsigned.";
    Sdiv "sdiv" [TWO_SOURCE "000011"] PURE "Divides signed numbers, rounding towards zero. It gives no remainder.";
    Udiv "udiv" [TWO_SOURCE "000010"] PURE "Divides unsigned numbers, rounding down. It gives no remainder.";

    // Bits.
    And "and" [LOGIC_IMM "00", LOGIC "00 0", LOGIC_SHIFTED "00", V_LOGIC "0 00"] PURE
        "Keeps the bits that are set in both.";
    Orr "orr" [LOGIC_IMM "01", LOGIC "01 0", LOGIC_SHIFTED "01", V_LOGIC "0 10"] PURE
        "Keeps the bits that are set in either.";
    Eor "eor" [LOGIC_IMM "10", LOGIC "10 0", LOGIC_SHIFTED "10", V_LOGIC "1 00"] PURE "Keeps the bits that differ.";
    Bic "bic" [LOGIC "00 1", V_LOGIC "0 01"] PURE "Clears the bits that are set in the last operand.";
    Orn "orn" [LOGIC "01 1", V_LOGIC "0 11"] PURE "Sets the bits that are clear in the last operand.";
    Mvn "mvn" [FROM_ZERO "01 01010 1", V_BYTES "1 00 00101"] PURE
        "Copies a value with every bit flipped, as C's `~` does.";
    Lsl "lsl" [SHIFT_LEFT "", TWO_SOURCE "001000"] PURE
        "Moves the bits left and fills with zeroes, which doubles the number for each place.";
    Lsr "lsr" [SHIFT_RIGHT "10", TWO_SOURCE "001001"] PURE "Shifts right, filling with zeroes.";
    Asr "asr" [SHIFT_RIGHT "00", TWO_SOURCE "001010"] PURE "Shifts right, filling with the sign.";
    Ror "ror" [ROTATE "", TWO_SOURCE "001011"] PURE
        "Moves the bits right. Those that fall off the bottom come back in at the top.";
    Extr "extr" [EXTRACT ""] PURE "Takes a register from the middle of two.";
    Ubfx "ubfx" [FIELD_OUT "10"] PURE "Extracts a bit field, filling with zeroes.";
    Sbfx "sbfx" [FIELD_OUT "00"] PURE "Extracts a bit field, filling with its sign.";
    Ubfiz "ubfiz" [FIELD_IN "10"] PURE "Shifts the low bits left, among zeroes.";
    Sbfiz "sbfiz" [FIELD_IN "00"] PURE "Shifts the low bits left, and extends their sign.";
    Sxtb "sxtb" [SIGN_EXTEND "000111"] PURE "Repeats the sign of the low byte in all bits above it.";
    Sxth "sxth" [SIGN_EXTEND "001111"] PURE "Repeats the sign of the low 16 bits in all bits above them.";
    Sxtw "sxtw" [SIGN_EXTEND_WORD ""] PURE
        "Widens a signed 32-bit number to 64 bits, as an `int` must be before it indexes memory.";
    Clz "clz" [ONE_SOURCE "000100", V_1_BHS "1 00100"] PURE
        "Counts the zeroes above the highest set bit, which for 0 is the whole width.";
    Cls "cls" [ONE_SOURCE "000101", V_1_BHS "0 00100"] PURE "Counts the copies of the sign bit.";
    Rbit "rbit" [ONE_SOURCE "000000", V_BYTES "1 01 00101"] PURE
        "Reverses the order of the bits. With `clz` after it, that counts trailing zeroes.";
    Rev "rev" [REVERSE ""] PURE "Reverses the order of the bytes, which swaps little-endian and big-endian.";
    Rev16 "rev16" [ONE_SOURCE "000001"] PURE "Reverses the bytes of each halfword.";
    Crc32 "crc32" [CHECKSUM "0", CHECKSUM_X "0"] PURE "Updates a CRC-32 checksum.";
    Crc32c "crc32c" [CHECKSUM "1", CHECKSUM_X "1"] PURE "Updates a CRC-32C checksum.";

    // Conditions.
    Cmp "cmp" [COMPARE_IMM "1", COMPARE "11 01011", COMPARE_SHIFTED "", COMPARE_EXTENDED ""] COMPARES
        "Sets the flags from a difference.";
    Cmn "cmn" [COMPARE_IMM "0", COMPARE "01 01011"] COMPARES "Sets the flags from a sum.";
    Tst "tst" [TEST_IMM "", COMPARE "11 01010"] COMPARES "Sets the flags from the bits that are set in both.";
    Ccmp "ccmp" [COMPARE_IF_IMM "", COMPARE_IF ""] PURE | READS_FLAGS | WRITES_FLAGS
        "Compares if the condition holds, and else sets the given flags.";
    Csel "csel" [SELECT "0 00"] PURE | READS_FLAGS "Takes the first input if the condition holds, and else the second.";
    Csinc "csinc" [SELECT "0 01"] PURE | READS_FLAGS
        "Takes the first input if the condition holds, and else the second plus one.";
    Csinv "csinv" [SELECT "1 00"] PURE | READS_FLAGS
        "Takes the first input if the condition holds, and else the second, flipped.";
    Csneg "csneg" [SELECT "1 01"] PURE | READS_FLAGS
        "Takes the first input if the condition holds, and else the second, negated.";
    Cset "cset" [SET "0 01"] PURE | READS_FLAGS "Gives 1 if the condition holds, and else 0.";
    Csetm "csetm" [SET "1 00"] PURE | READS_FLAGS "Gives all ones if the condition holds, and else 0.";

    // Branches and the system.
    B "b_always" [JUMP ""] "Goes on at a label. Unlike `bl`, it saves no way back.";
    BIf "b_if" [JUMP_IF ""] READS_FLAGS
        "Jumps if the flags, which an earlier instruction set, meet the condition. Otherwise it goes on.";
    Cbz "cbz" [JUMP_IF_ZERO "0"] "Jumps if a register is zero, without needing a comparison or changing the flags.";
    Cbnz "cbnz" [JUMP_IF_ZERO "1"] "Jumps unless a register is zero.";
    Tbz "tbz" [JUMP_IF_BIT "0"] "Jumps if one bit of a register is 0, without needing a comparison.";
    Tbnz "tbnz" [JUMP_IF_BIT "1"] "Jumps if one bit of a register is 1, without needing a comparison.";
    Br "br" [JUMP_REGISTER "0000"] "Jumps to the address in a register.";
    Bl "bl" [CALL ""] "Calls, leaving the return address in x30.";
    Blr "blr" [JUMP_REGISTER "0001"] "Calls the address in a register.";
    BlrDescriptor "blr_descriptor" [CALL_DESCRIPTOR ""] WRITES_FLAGS "Calls the resolver of a thread-local variable.";
    Ret "ret" [RETURN ""] "Returns to the address in x30.";
    Brk "brk" [BREAK ""] "Stops with a breakpoint trap.";
    Hint "hint" [HINT ""] "Gives the processor a hint, which it may ignore.";
    BtiCall "bti_call" [CALL_TARGET ""] "Marks a place that an indirect call may reach, and does nothing else.";
    BtiJump "bti_jump" [JUMP_TARGET ""] "Marks a place that an indirect jump may reach, and does nothing else.";
    Paciasp "paciasp" [NAMED_HINT "0011 001"]
        "Signs the return address in x30 with the stack pointer. It also marks a call's target.";
    Autiasp "autiasp" [NAMED_HINT "0011 101"]
        "Checks the signature in x30 and takes it off. A wrong one makes the return fault.";
    Xpaclri "xpaclri" [NAMED_HINT "0000 111"] "Takes any signature off the address in x30, without checking it.";
    Dsb "dsb" [BARRIER "100"] "Waits for memory accesses to complete.";
    Dmb "dmb" [BARRIER "101"] "Keeps memory accesses in order.";
    Isb "isb" [BARRIER "110"] "Fetches the following instructions afresh.";
    Mrs "mrs" [READ_SYSTEM ""] "Reads a system register.";
    Msr "msr" [WRITE_SYSTEM ""] "Writes a system register.";

    // Memory. The type is the one in memory.
    Ldr "ldr" [SCALED "1", UNSCALED "1", INDEXED "1"] ACCESS
        "Loads a register from the address in brackets. Arithmetic cannot read memory, so this comes first.";
    Str "str" [SCALED "0", UNSCALED "0", INDEXED "0"] ACCESS
        "Stores a register at the address in brackets. The source comes first here, unlike in most instructions.";
    Ldrs "ldrs" [SCALED_TO_X "", UNSCALED_TO_X "", INDEXED_TO_X ""] ACCESS "Loads, and extends the sign to 64 bits.";
    LdrsW "ldrs_w" [SCALED_TO_W "", UNSCALED_TO_W "", INDEXED_TO_W ""] ACCESS "Loads, and extends the sign to 32 bits.";
    Ldp "ldp" [PAIR "1"] ACCESS
        "Loads two registers from neighbouring places in memory, the first from the lower address.";
    Stp "stp" [PAIR "0"] ACCESS
        "Stores two registers in neighbouring places in memory, the first at the lower address.";
    Prfm "prfm" [PREFETCH ""] "Asks for an address to be brought into a cache.";
    Ldar "ldar" [ORDERED "1 1"] "Loads before any later access.";
    Stlr "stlr" [ORDERED "1 0"] "Stores after all earlier accesses.";
    Ldaxr "ldaxr" [ORDERED "0 1"] "Loads, and starts to watch the address.";
    Ldaxp "ldaxp" [LOAD_EXCLUSIVE_PAIR ""] "Loads two registers, and starts to watch the address.";
    Stlxp "stlxp" [STORE_EXCLUSIVE_PAIR ""] "Stores two registers if nothing else wrote the watched address.";
    Stlxr "stlxr" [STORE_EXCLUSIVE ""] "Stores if nothing else wrote the watched address, and gives 0 if so.";

    // Floats.
    Fmov "fmov" [FLOAT_1 "000000", FLOAT_IMM "", BITS_TO_GENERAL "", BITS_TO_FLOAT ""] PURE
        "Copies the bits of a float.";
    Fmul "fmul" [FLOAT_2 "0000", V_FLOAT_2 "1 0 11011"] PURE
        "Multiplies two floats, or each two lanes, and rounds the product.";
    Fdiv "fdiv" [FLOAT_2 "0001", V_FLOAT_2 "1 0 11111"] PURE
        "Divides the first float by the second. A divisor of 0 gives an infinity or NaN.";
    Fadd "fadd" [FLOAT_2 "0010", V_FLOAT_2 "0 0 11010"] PURE "Adds two floats, or each two lanes, and rounds the sum.";
    Fsub "fsub" [FLOAT_2 "0011", V_FLOAT_2 "0 1 11010"] PURE
        "Subtracts the second float from the first, or lane by lane, and rounds.";
    Fmax "fmax" [FLOAT_2 "0100", V_FLOAT_2 "0 0 11110"] PURE "Takes the greater float, or NaN.";
    Fmin "fmin" [FLOAT_2 "0101", V_FLOAT_2 "0 1 11110"] PURE "Takes the lesser float, or NaN.";
    Fmaxnm "fmaxnm" [FLOAT_2 "0110", V_FLOAT_2 "0 0 11000"] PURE "Takes the greater float, ignoring a quiet NaN.";
    Fminnm "fminnm" [FLOAT_2 "0111", V_FLOAT_2 "0 1 11000"] PURE "Takes the lesser float, ignoring a quiet NaN.";
    Fnmul "fnmul" [FLOAT_2 "1000"] PURE "Multiplies floats, and flips the sign.";
    Fabs "fabs" [FLOAT_1 "000001", V_FLOAT_1 "0 1 01111"] PURE
        "Clears a float's sign bit, which gives its absolute value.";
    Fneg "fneg" [FLOAT_1 "000010", V_FLOAT_1 "1 1 01111"] PURE
        "Flips a float's sign bit, which negates it, even if it is 0 or NaN.";
    Fsqrt "fsqrt" [FLOAT_1 "000011", V_FLOAT_1 "1 1 11111"] PURE
        "Takes a float's square root. That of a negative number is NaN.";
    Frintn "frintn" [FLOAT_1 "001000", V_FLOAT_1 "0 0 11000"] PURE "Rounds to the nearest, ties to even.";
    Frintp "frintp" [FLOAT_1 "001001", V_FLOAT_1 "0 1 11000"] PURE
        "Rounds a float up to a whole number, which stays a float.";
    Frintm "frintm" [FLOAT_1 "001010", V_FLOAT_1 "0 0 11001"] PURE
        "Rounds a float down to a whole number, which stays a float.";
    Frintz "frintz" [FLOAT_1 "001011", V_FLOAT_1 "0 1 11001"] PURE
        "Drops a float's fraction. The result stays a float.";
    Frinta "frinta" [FLOAT_1 "001100", V_FLOAT_1 "1 0 11000"] PURE "Rounds to the nearest, ties away from zero.";
    Frintx "frintx" [FLOAT_1 "001110", V_FLOAT_1 "1 0 11001"] PURE
        "Rounds in the current mode, and reports if that is inexact.";
    Frinti "frinti" [FLOAT_1 "001111", V_FLOAT_1 "1 1 11001"] PURE "Rounds in the current mode.";
    Fmadd "fmadd" [FLOAT_3 "0 0"] PURE "Adds a product to the last operand, rounding once.";
    Fmsub "fmsub" [FLOAT_3 "0 1"] PURE "Subtracts a product from the last operand, rounding once.";
    Fnmsub "fnmsub" [FLOAT_3 "1 1"] PURE "Subtracts the last operand from a product, rounding once.";
    Fcmp "fcmp" [FLOAT_COMPARE "", FLOAT_COMPARE_ZERO ""] COMPARES "Sets the flags from a comparison of floats.";
    Fccmp "fccmp" [FLOAT_COMPARE_IF ""] PURE | READS_FLAGS | WRITES_FLAGS
        "Compares floats if the condition holds, and else sets the given flags.";
    Fcsel "fcsel" [FLOAT_SELECT ""] PURE | READS_FLAGS
        "Takes the first float if the condition holds, and else the second.";
    Fcvt "fcvt" [RESIZE ""] PURE "Converts between float and double.";
    FcvtToHalf "fcvt_to_half" [TO_HALF ""] PURE "Rounds to half precision.";
    FcvtFromHalf "fcvt_from_half" [FROM_HALF ""] PURE "Converts from half precision.";
    FcvtzsW "fcvtzs_w" [TO_W "11 000"] PURE "Truncates to a signed 32-bit integer, saturating.";
    FcvtzuW "fcvtzu_w" [TO_W "11 001"] PURE "Truncates to an unsigned 32-bit integer, saturating.";
    FcvtasW "fcvtas_w" [TO_W "00 100"] PURE "Rounds to a signed 32-bit integer, ties away from zero.";
    ScvtfW "scvtf_w" [FROM_W "010"] PURE "Converts a signed 32-bit integer to a float.";
    UcvtfW "ucvtf_w" [FROM_W "011"] PURE "Converts an unsigned 32-bit integer to a float.";
    FcvtzsX "fcvtzs_x" [TO_X "11 000"] PURE "Truncates to a signed 64-bit integer, saturating.";
    FcvtzuX "fcvtzu_x" [TO_X "11 001"] PURE "Truncates to an unsigned 64-bit integer, saturating.";
    FcvtasX "fcvtas_x" [TO_X "00 100"] PURE "Rounds to a signed 64-bit integer, ties away from zero.";
    ScvtfX "scvtf_x" [FROM_X "010"] PURE "Converts a signed 64-bit integer to a float.";
    UcvtfX "ucvtf_x" [FROM_X "011"] PURE "Converts an unsigned 64-bit integer to a float.";
    FcvtauW "fcvtau_w" [TO_W "00 101"] PURE "Rounds to an unsigned 32-bit integer, ties away from zero.";
    FcvtauX "fcvtau_x" [TO_X "00 101"] PURE "Rounds to an unsigned 64-bit integer, ties away from zero.";
    FcvtnsW "fcvtns_w" [TO_W "00 000"] PURE "Rounds to a signed 32-bit integer, ties to even.";
    FcvtnsX "fcvtns_x" [TO_X "00 000"] PURE "Rounds to a signed 64-bit integer, ties to even.";
    FcvtnuW "fcvtnu_w" [TO_W "00 001"] PURE "Rounds to an unsigned 32-bit integer, ties to even.";
    FcvtnuX "fcvtnu_x" [TO_X "00 001"] PURE "Rounds to an unsigned 64-bit integer, ties to even.";
    FcvtpsW "fcvtps_w" [TO_W "01 000"] PURE "Rounds to a signed 32-bit integer, upwards.";
    FcvtpsX "fcvtps_x" [TO_X "01 000"] PURE "Rounds to a signed 64-bit integer, upwards.";
    FcvtpuW "fcvtpu_w" [TO_W "01 001"] PURE "Rounds to an unsigned 32-bit integer, upwards.";
    FcvtpuX "fcvtpu_x" [TO_X "01 001"] PURE "Rounds to an unsigned 64-bit integer, upwards.";
    FcvtmsW "fcvtms_w" [TO_W "10 000"] PURE "Rounds to a signed 32-bit integer, downwards.";
    FcvtmsX "fcvtms_x" [TO_X "10 000"] PURE "Rounds to a signed 64-bit integer, downwards.";
    FcvtmuW "fcvtmu_w" [TO_W "10 001"] PURE "Rounds to an unsigned 32-bit integer, downwards.";
    FcvtmuX "fcvtmu_x" [TO_X "10 001"] PURE "Rounds to an unsigned 64-bit integer, downwards.";

    // Vectors of floats.
    Fmla "fmla" [V_FLOAT_2 "0 0 11001"] PURE "Adds products, rounding once.";
    Fmulx "fmulx" [V_FLOAT_2 "0 0 11011"] PURE "Multiplies, with 0 times infinity as 2.";
    Fabd "fabd" [V_FLOAT_2 "1 1 11010"] PURE "Gives absolute differences.";
    Faddp "faddp" [V_FLOAT_2 "1 0 11010"] PURE "Adds neighbouring lanes.";
    Fmaxp "fmaxp" [V_FLOAT_2 "1 0 11110"] PURE "Takes the greater of neighbouring lanes, or NaN.";
    Fminp "fminp" [V_FLOAT_2 "1 1 11110"] PURE "Takes the lesser of neighbouring lanes, or NaN.";
    Fmaxnmp "fmaxnmp" [V_FLOAT_2 "1 0 11000"] PURE "Takes the greater of neighbouring lanes.";
    Fminnmp "fminnmp" [V_FLOAT_2 "1 1 11000"] PURE "Takes the lesser of neighbouring lanes.";
    Frecps "frecps" [V_FLOAT_2 "0 0 11111"] PURE "Refines a reciprocal.";
    Frsqrts "frsqrts" [V_FLOAT_2 "0 1 11111"] PURE "Refines a reciprocal square root.";
    Fcmeq "fcmeq" [V_FLOAT_2 "0 0 11100"] PURE "Sets the lanes that are equal.";
    Fcmge "fcmge" [V_FLOAT_2 "1 0 11100"] PURE "Sets the lanes that are greater or equal.";
    Fcmgt "fcmgt" [V_FLOAT_2 "1 1 11100"] PURE "Sets the lanes that are greater.";
    Facge "facge" [V_FLOAT_2 "1 0 11101"] PURE "Sets the lanes that are greater or equal in size.";
    Facgt "facgt" [V_FLOAT_2 "1 1 11101"] PURE "Sets the lanes that are greater in size.";
    Frecpe "frecpe" [V_FLOAT_1 "0 1 11101"] PURE
        "Estimates 1 / x in each lane to about 8 bits, much faster than dividing.";
    Frsqrte "frsqrte" [V_FLOAT_1 "1 1 11101"] PURE "Estimates reciprocal square roots.";
    Scvtf "scvtf" [V_FLOAT_1 "0 0 11101"] PURE "Converts integers to floats, signed.";
    Ucvtf "ucvtf" [V_FLOAT_1 "1 0 11101"] PURE "Converts integers to floats, unsigned.";
    Fcvtzs "fcvtzs" [V_FLOAT_1 "0 1 11011"] PURE "Rounds to integers, towards zero, signed.";
    Fcvtzu "fcvtzu" [V_FLOAT_1 "1 1 11011"] PURE "Rounds to integers, towards zero, unsigned.";
    Fcvtns "fcvtns" [V_FLOAT_1 "0 0 11010"] PURE "Rounds to integers, ties to even, signed.";
    Fcvtnu "fcvtnu" [V_FLOAT_1 "1 0 11010"] PURE "Rounds to integers, ties to even, unsigned.";
    Fcvtas "fcvtas" [V_FLOAT_1 "0 0 11100"] PURE "Rounds to integers, ties away from zero, signed.";
    Fcvtau "fcvtau" [V_FLOAT_1 "1 0 11100"] PURE "Rounds to integers, ties away from zero, unsigned.";
    Fcvtps "fcvtps" [V_FLOAT_1 "0 1 11010"] PURE "Rounds to integers, upwards, signed.";
    Fcvtpu "fcvtpu" [V_FLOAT_1 "1 1 11010"] PURE "Rounds to integers, upwards, unsigned.";
    Fcvtms "fcvtms" [V_FLOAT_1 "0 0 11011"] PURE "Rounds to integers, downwards, signed.";
    Fcvtmu "fcvtmu" [V_FLOAT_1 "1 0 11011"] PURE "Rounds to integers, downwards, unsigned.";
    Fcvtl "fcvtl" [V_TO_DOUBLE ""] PURE "Converts the low floats to doubles.";
    Fcvtl2 "fcvtl2" [V_TO_DOUBLE_HIGH ""] PURE "Converts the high floats to doubles.";
    Fcvtn "fcvtn" [V_TO_SINGLE ""] PURE "Rounds doubles into the low half.";
    Fcvtn2 "fcvtn2" [V_TO_SINGLE_HIGH ""] PURE "Rounds doubles into the high half.";

    // Vectors of integers.
    Movi "movi" [V_IMM ""] PURE "Fills each lane with a small constant.";
    Shadd "shadd" [V_2_BHS "0 00000"] PURE "Gives (a + b) / 2 in each signed lane, rounded down, without overflow.";
    Uhadd "uhadd" [V_2_BHS "1 00000"] PURE "Gives (a + b) / 2 in each unsigned lane, rounded down, without overflow.";
    Srhadd "srhadd" [V_2_BHS "0 00010"] PURE "Halves sums, rounding up, signed.";
    Urhadd "urhadd" [V_2_BHS "1 00010"] PURE "Halves sums, rounding up, unsigned.";
    Shsub "shsub" [V_2_BHS "0 00100"] PURE "Halves differences, signed.";
    Uhsub "uhsub" [V_2_BHS "1 00100"] PURE "Halves differences, unsigned.";
    Sqadd "sqadd" [V_2 "0 00001"] PURE "Adds, saturating, signed.";
    Uqadd "uqadd" [V_2 "1 00001"] PURE "Adds, saturating, unsigned.";
    Sqsub "sqsub" [V_2 "0 00101"] PURE "Subtracts, saturating, signed.";
    Uqsub "uqsub" [V_2 "1 00101"] PURE "Subtracts, saturating, unsigned.";
    Sshl "sshl" [V_2 "0 01000"] PURE "Shifts left, or right by a negative count, signed.";
    Ushl "ushl" [V_2 "1 01000"] PURE "Shifts left, or right by a negative count, unsigned.";
    Sqshl "sqshl" [V_2 "0 01001"] PURE "Shifts, saturating, signed.";
    Uqshl "uqshl" [V_2 "1 01001"] PURE "Shifts, saturating, unsigned.";
    Srshl "srshl" [V_2 "0 01010"] PURE "Shifts, rounding, signed.";
    Urshl "urshl" [V_2 "1 01010"] PURE "Shifts, rounding, unsigned.";
    Sqrshl "sqrshl" [V_2 "0 01011"] PURE "Shifts, rounding and saturating, signed.";
    Uqrshl "uqrshl" [V_2 "1 01011"] PURE "Shifts, rounding and saturating, unsigned.";
    Smax "smax" [V_2_BHS "0 01100"] PURE "Takes the greater lanes, signed.";
    Umax "umax" [V_2_BHS "1 01100"] PURE "Takes the greater lanes, unsigned.";
    Smin "smin" [V_2_BHS "0 01101"] PURE "Takes the lesser lanes, signed.";
    Umin "umin" [V_2_BHS "1 01101"] PURE "Takes the lesser lanes, unsigned.";
    Sabd "sabd" [V_2_BHS "0 01110"] PURE "Gives absolute differences, signed.";
    Uabd "uabd" [V_2_BHS "1 01110"] PURE "Gives absolute differences, unsigned.";
    Smaxp "smaxp" [V_2_BHS "0 10100"] PURE "Takes the greater of neighbouring lanes, signed.";
    Umaxp "umaxp" [V_2_BHS "1 10100"] PURE "Takes the greater of neighbouring lanes, unsigned.";
    Sminp "sminp" [V_2_BHS "0 10101"] PURE "Takes the lesser of neighbouring lanes, signed.";
    Uminp "uminp" [V_2_BHS "1 10101"] PURE "Takes the lesser of neighbouring lanes, unsigned.";
    Saddlp "saddlp" [V_PAIRS_LONG "0 00010"] PURE "Adds neighbouring lanes into twice the width, signed.";
    Uaddlp "uaddlp" [V_PAIRS_LONG "1 00010"] PURE "Adds neighbouring lanes into twice the width, unsigned.";
    Sshr "sshr" [V_RIGHT "0 00000"] PURE "Shifts every lane right by a constant, and fills with its sign.";
    Ushr "ushr" [V_RIGHT "1 00000"] PURE "Shifts every lane right by a constant, and fills with zeroes.";
    Smaxv "smaxv" [V_ACROSS "0 01010"] PURE "Takes the greatest lane, signed.";
    Umaxv "umaxv" [V_ACROSS "1 01010"] PURE "Takes the greatest lane, unsigned.";
    Sminv "sminv" [V_ACROSS "0 11010"] PURE "Takes the least lane, signed.";
    Uminv "uminv" [V_ACROSS "1 11010"] PURE "Takes the least lane, unsigned.";
    Saddl "saddl" [V_LONG "0 0000"] PURE "Adds the low lanes into twice the width, signed.";
    Uaddl "uaddl" [V_LONG "1 0000"] PURE "Adds the low lanes into twice the width, unsigned.";
    Saddl2 "saddl2" [V_LONG_HIGH "0 0000"] PURE "Adds the high lanes into twice the width, signed.";
    Uaddl2 "uaddl2" [V_LONG_HIGH "1 0000"] PURE "Adds the high lanes into twice the width, unsigned.";
    Smull2 "smull2" [V_LONG_HIGH "0 1100"] PURE "Multiplies the high lanes into twice the width, signed.";
    Umull2 "umull2" [V_LONG_HIGH "1 1100"] PURE "Multiplies the high lanes into twice the width, unsigned.";
    Smlal "smlal" [V_LONG "0 1000"] PURE "Adds products of twice the width, signed.";
    Umlal "umlal" [V_LONG "1 1000"] PURE "Adds products of twice the width, unsigned.";
    Umlal2 "umlal2" [V_LONG_HIGH "1 1000"] PURE "Adds the products of the high lanes to lanes twice as wide, unsigned.";
    Saddw "saddw" [V_WIDE "0"] PURE "Adds the low lanes to lanes twice as wide, signed.";
    Uaddw "uaddw" [V_WIDE "1"] PURE "Adds the low lanes to lanes twice as wide, unsigned.";
    Saddw2 "saddw2" [V_WIDE_HIGH "0"] PURE "Adds the high lanes to lanes twice as wide, signed.";
    Uaddw2 "uaddw2" [V_WIDE_HIGH "1"] PURE "Adds the high lanes to lanes twice as wide, unsigned.";
    Sqxtn "sqxtn" [V_NARROW "0 10100"] PURE "Narrows, saturating, signed.";
    Uqxtn "uqxtn" [V_NARROW "1 10100"] PURE "Narrows, saturating, unsigned.";
    Sqshrn "sqshrn" [V_NARROW_SHIFT "0 10010"] PURE "Shifts right and narrows, saturating, signed.";
    Uqshrn "uqshrn" [V_NARROW_SHIFT "1 10010"] PURE "Shifts right and narrows, saturating, unsigned.";
    Sqrshrn "sqrshrn" [V_NARROW_SHIFT "0 10011"] PURE "Shifts right and narrows, rounding and saturating, signed.";
    Uqrshrn "uqrshrn" [V_NARROW_SHIFT "1 10011"] PURE "Shifts right and narrows, rounding and saturating, unsigned.";
    Sxtl "sxtl" [V_EXTEND "0"] PURE "Widens the low lanes, signed.";
    Uxtl "uxtl" [V_EXTEND "1"] PURE "Widens the low lanes, unsigned.";
    Sxtl2 "sxtl2" [V_EXTEND_HIGH "0"] PURE "Widens the high lanes, signed.";
    Uxtl2 "uxtl2" [V_EXTEND_HIGH "1"] PURE "Widens the high lanes, unsigned.";
    Saddlv "saddlv" [V_ACROSS_LONG "0"] PURE "Adds all lanes into twice the width, signed.";
    Uaddlv "uaddlv" [V_ACROSS_LONG "1"] PURE "Adds all lanes into twice the width, unsigned.";
    Cmgt "cmgt" [V_2 "0 00110"] PURE "Sets the lanes that are greater, signed.";
    Cmhi "cmhi" [V_2 "1 00110"] PURE "Sets the lanes that are greater, unsigned.";
    Cmge "cmge" [V_2 "0 00111"] PURE "Sets the lanes that are greater or equal, signed.";
    Cmhs "cmhs" [V_2 "1 00111"] PURE "Sets the lanes that are greater or equal, unsigned.";
    Cmeq "cmeq" [V_2 "1 10001", V_WITH_ZERO "0 01001"] PURE "Sets the lanes that are equal.";
    Cmlt "cmlt" [V_WITH_ZERO "0 01010"] PURE "Sets the lanes that are negative.";
    Cmtst "cmtst" [V_2 "0 10001"] PURE "Sets the lanes that have a bit in common.";
    Mla "mla" [V_2_BHS "0 10010"] PURE "Multiplies each two lanes, and adds the product to the destination's lane.";
    Mls "mls" [V_2_BHS "1 10010"] PURE "Multiplies each two lanes, and takes the product from the destination's lane.";
    Pmul "pmul" [V_2_B "1 10011"] PURE "Multiplies without carries.";
    Pmull "pmull" [V_LONG_BYTES ""] PURE "Multiplies bytes into twice the width, without carries.";
    Urecpe "urecpe" [V_WORDS "0"] PURE "Estimates the reciprocals of fractions.";
    Ursqrte "ursqrte" [V_WORDS "1"] PURE "Estimates the reciprocal square roots of fractions.";
    Sqdmulh "sqdmulh" [V_2_HS "0 10110"] PURE "Gives the upper halves of doubled products.";
    Sqrdmulh "sqrdmulh" [V_2_HS "1 10110"] PURE "Gives the upper halves of doubled products, rounded.";
    Addp "addp" [V_2 "0 10111"] PURE "Adds neighbouring lanes.";
    Addv "addv" [V_ACROSS "0 11011"] PURE "Adds all the lanes of one vector into a single number.";
    Abs "abs" [V_1 "0 01011"] PURE "Negates the lanes that are negative, and keeps the rest.";
    Sqabs "sqabs" [V_1 "0 00111"] PURE "Gives absolute values, saturating.";
    Sqneg "sqneg" [V_1 "1 00111"] PURE "Negates each lane. The most negative number becomes the most positive.";
    Suqadd "suqadd" [V_1 "0 00011"] PURE "Adds unsigned lanes to signed ones, saturating.";
    Usqadd "usqadd" [V_1 "1 00011"] PURE "Adds signed lanes to unsigned ones, saturating.";
    Cnt "cnt" [V_BYTES "0 00 00101"] PURE "Counts the set bits of each byte.";
    Bsl "bsl" [V_LOGIC "1 01"] PURE "Takes each bit from the first input or the second, as the result register says.";
    Shl "shl" [V_LEFT "0 01010"] PURE
        "Moves the bits left and fills with zeroes, which doubles the number for each place.";
    Sli "sli" [V_LEFT "1 01010"] PURE "Shifts left, and keeps the bits below.";
    Sri "sri" [V_RIGHT "1 01000"] PURE "Shifts right, and keeps the bits above.";
    Sqshlu "sqshlu" [V_LEFT "1 01100"] PURE "Shifts signed lanes left into unsigned ones, saturating.";
    Xtn "xtn" [V_NARROW "0 10010"] PURE "Keeps the low half of each lane, which makes a vector of half the size.";
    Sqxtun "sqxtun" [V_NARROW "1 10010"] PURE "Narrows signed lanes into unsigned ones, saturating.";
    Rshrn "rshrn" [V_NARROW_SHIFT "0 10001"] PURE "Shifts right and narrows, rounding.";
    Sqshrun "sqshrun" [V_NARROW_SHIFT "1 10000"] PURE "Shifts signed lanes right into narrow unsigned ones.";
    Sqrshrun "sqrshrun" [V_NARROW_SHIFT "1 10001"] PURE
        "Shifts signed lanes right into narrow unsigned ones, rounding.";
    Raddhn "raddhn" [V_NARROW_2 "1 0100"] PURE "Gives the upper halves of sums, rounded.";
    Rsubhn "rsubhn" [V_NARROW_2 "1 0110"] PURE "Gives the upper halves of differences, rounded.";

    // Moving lanes.
    Dup "dup" [V_SPLAT "", V_SPLAT_LANE ""] PURE "Fills every lane with one value.";
    MovLane "mov_lane" [V_LANE_TO_FLOAT ""] PURE "Copies a lane to a float register.";
    Umov "umov" [V_LANE_TO_W "", V_LANE_TO_X ""] PURE "Copies a lane to a general register.";
    Smov "smov" [V_LANE_SIGNED ""] PURE "Copies a lane to a general register, with its sign.";
    Ins "ins" [V_INSERT "", V_INSERT_LANE ""] PURE "Replaces one lane of a vector, and keeps the others.";
    Uzp1 "uzp1" [V_PERMUTE "001"] PURE "Takes the even lanes of two vectors.";
    Uzp2 "uzp2" [V_PERMUTE "101"] PURE "Takes the odd lanes of two vectors.";
    Trn1 "trn1" [V_PERMUTE "010"] PURE "Interleaves the even lanes.";
    Trn2 "trn2" [V_PERMUTE "110"] PURE "Interleaves the odd lanes.";
    Zip1 "zip1" [V_PERMUTE "011"] PURE "Interleaves the low halves.";
    Zip2 "zip2" [V_PERMUTE "111"] PURE "Interleaves the high halves.";
    Rev64 "rev64" [V_1_BHS "0 00000"] PURE "Reverses the lanes within each 64 bits.";
    Rev32 "rev32" [V_1_BH "1 00000"] PURE "Reverses the lanes within each 32 bits.";
    Ext "ext" [V_WINDOW ""] PURE "Takes a vector from the middle of two.";
    Tbl "tbl" [V_TABLE "0"] PURE "Looks bytes up in a table; an index past it gives 0.";
    Tbx "tbx" [V_TABLE "1"] PURE "Looks bytes up in a table; an index past it changes nothing.";

    // Pseudo-instructions.
    Address "address" [] "Gives the address of a slot or a symbol.";
    AtomicUpdate "atomic_update" [] "Changes memory in a loop of exclusive accesses.";
    AtomicSwapPairIf "atomic_swap_pair_if" [] WRITES_FLAGS
        "Compares and swaps two words in a loop of exclusive accesses.";
    Strip "strip" [] "Takes any signature off a return address, by way of x30.";
    AtomicSwapIf "atomic_swap_if" [] WRITES_FLAGS "Compares and swaps in a loop of exclusive accesses.";
    ThreadOffset "thread_offset" [] WRITES_FLAGS "Asks a descriptor how far a variable is from the thread pointer.";
}
