//! Every instruction, with the forms that it has. See [`crate::machine::fields`] for the notation.

use super::formats::{
    ACCUMULATE, BARRIER, BINARY_IMMEDIATE, BINARY_REGISTER, BINARY_SHIFTED, BINARY_SHIFTED_BY, BRANCH, BRANCH_IF,
    BRANCH_NEARBY, BRANCH_NEARBY_IF, BRANCH_OUT, BYTE_IMMEDIATE, BYTES_FROM, CALL, CLEAR_EXCLUSIVE, COMPARE_IMMEDIATE,
    COMPARE_REGISTER, COMPARE_SHIFTED, COPY_CORE, COPY_LANE, COPY_LANE_DOUBLE, DOUBLE_MEMORY, EXCEPTION, EXCHANGE,
    EXTEND_AND_ADD, EXTRACT, FLOAT_BINARY, FLOAT_COMPARE_ZERO, FLOAT_FLAGS, FLOAT_IMMEDIATE, FLOAT_MEMORY, FLOAT_STACK,
    FLOAT_UNARY, FROM_CORE, FROM_CORE_PAIR, FROM_LANE, FROM_SIGNED, FROM_UNSIGNED, FROM_UPPER, HALF_INDEXED,
    HALF_OFFSET, HALF_STEPPED, HINT, LANES_LEFT, LANES_RIGHT, LANES_TO_FLOAT, LANES_TO_INTEGER, LENGTHEN,
    LOAD_EXCLUSIVE, LOAD_PAIR_EXCLUSIVE, LONG_DOUBLING, LONG_HIGH, LONG_LOW, LONG_POLYNOMIAL, LOOK_UP_HIGH,
    LOOK_UP_LOW, LOW_TO_HIGH, MOVE_IMMEDIATE, MOVE_REGISTER, MULTIPLY, MULTIPLY_LONG, NARROW_HIGH, NARROW_LOW,
    NARROW_SATURATING, NARROW_TO_UNSIGNED, ONE, ONE_BITS, ONE_BYTES, ONE_FLOAT, ONE_SIGNED, ONE_UNSIGNED, PAIRS_LONG,
    PAIRWISE, PAIRWISE_FLOAT, PAIRWISE_SIGNED, PERMUTE, POLYNOMIAL, PRELOAD, QUAD_MEMORY, READ_STATUS, SAME, SAME_BITS,
    SAME_DOUBLING, SAME_FLOAT, SAME_SHIFT, SAME_SIGNED, SAME_SIGNED_TO_64, SAME_TO_64, SATURATE_SIGNED,
    SATURATE_UNSIGNED, SATURATING, SHIFT_IMMEDIATE, SHIFT_REGISTER, SHORTEN, STACK_MANY, STACK_ONE, STORE_EXCLUSIVE,
    STORE_PAIR_EXCLUSIVE, THREAD_POINTER, TO_CORE, TO_CORE_PAIR, TO_LANE, TO_SIGNED, TO_UNSIGNED, TO_UPPER, TWO_WORDS,
    UNARY, WIDE, WIDE_LOWER, WIDE_UPPER, WIDEN_HIGH, WIDEN_LOW, WORD_INDEXED, WORD_OFFSET, WORD_STEPPED, WRITE_STATUS,
};
use crate::machine::fields::rows;
use crate::prelude::*;

rows! {
    A;

    // Integers.
    And "and" [BINARY_REGISTER "0000 0", BINARY_IMMEDIATE "0000 0", BINARY_SHIFTED "0000 0",
        BINARY_SHIFTED_BY "0000 0"] PURE
        "Keeps the bits that are set in both inputs, which is how a mask clears the rest.";
    Eor "eor" [BINARY_REGISTER "0001 0", BINARY_IMMEDIATE "0001 0", BINARY_SHIFTED "0001 0",
        BINARY_SHIFTED_BY "0001 0"] PURE "Keeps the bits in which the two inputs differ.";
    Orr "orr" [BINARY_REGISTER "1100 0", BINARY_IMMEDIATE "1100 0", BINARY_SHIFTED "1100 0",
        BINARY_SHIFTED_BY "1100 0"] PURE "Keeps the bits that are set in either input.";
    Bic "bic" [BINARY_REGISTER "1110 0", BINARY_IMMEDIATE "1110 0", BINARY_SHIFTED "1110 0",
        BINARY_SHIFTED_BY "1110 0"] PURE "Clears the bits that the second operand has.";
    Add "add" [BINARY_REGISTER "0100 0", BINARY_IMMEDIATE "0100 0", BINARY_SHIFTED "0100 0",
        BINARY_SHIFTED_BY "0100 0"] PURE
        "Adds two inputs into a third register, and leaves the flags alone. It serves signed and unsigned alike.";
    Sub "sub" [BINARY_REGISTER "0010 0", BINARY_IMMEDIATE "0010 0", BINARY_SHIFTED "0010 0",
        BINARY_SHIFTED_BY "0010 0"] PURE
        "Subtracts the second input from the first into a third register, and leaves the flags alone.";
    Rsb "rsb" [BINARY_REGISTER "0011 0", BINARY_IMMEDIATE "0011 0", BINARY_SHIFTED "0011 0",
        BINARY_SHIFTED_BY "0011 0"] PURE "Subtracts the first operand from the second.";
    Adds "adds" [BINARY_REGISTER "0100 1", BINARY_IMMEDIATE "0100 1", BINARY_SHIFTED "0100 1",
        BINARY_SHIFTED_BY "0100 1"] PURE | TESTS_RESULT
        "Adds, and records in the flags whether the sum is zero, is negative, carried or overflowed.";
    Subs "subs" [BINARY_REGISTER "0010 1", BINARY_IMMEDIATE "0010 1", BINARY_SHIFTED "0010 1",
        BINARY_SHIFTED_BY "0010 1"] PURE | TESTS_RESULT "Subtracts, and sets the flags.";
    Ands "ands" [BINARY_REGISTER "0000 1", BINARY_IMMEDIATE "0000 1", BINARY_SHIFTED "0000 1",
        BINARY_SHIFTED_BY "0000 1"] PURE | TESTS_RESULT "Bitwise and, and sets the flags.";
    Orrs "orrs" [BINARY_REGISTER "1100 1", BINARY_IMMEDIATE "1100 1", BINARY_SHIFTED "1100 1",
        BINARY_SHIFTED_BY "1100 1"] PURE | TESTS_RESULT "Bitwise or, and sets the flags.";
    Eors "eors" [BINARY_REGISTER "0001 1", BINARY_IMMEDIATE "0001 1", BINARY_SHIFTED "0001 1",
        BINARY_SHIFTED_BY "0001 1"] PURE | TESTS_RESULT "Bitwise exclusive or, and sets the flags.";
    Adc "adc" [BINARY_REGISTER "0101 0", BINARY_IMMEDIATE "0101 0", BINARY_SHIFTED "0101 0"] PURE | READS_FLAGS
        "Adds, plus the carry of the addition before, which joins the words of a wide sum.";
    Sbc "sbc" [BINARY_REGISTER "0110 0", BINARY_IMMEDIATE "0110 0", BINARY_SHIFTED "0110 0"] PURE | READS_FLAGS
        "Subtracts, less the borrow of the subtraction before, which joins the words of a wide difference.";
    Sbcs "sbcs" [BINARY_REGISTER "0110 1", BINARY_IMMEDIATE "0110 1"] PURE | READS_FLAGS | WRITES_FLAGS
        "Subtracts with the borrow, and sets the flags.";
    Cmp "cmp" [COMPARE_REGISTER "1010", COMPARE_IMMEDIATE "1010", COMPARE_SHIFTED "1010"] COMPARES
        "Sets the flags by a subtraction.";
    Cmn "cmn" [COMPARE_REGISTER "1011", COMPARE_IMMEDIATE "1011", COMPARE_SHIFTED "1011"] COMPARES
        "Sets the flags by an addition.";
    Tst "tst" [COMPARE_REGISTER "1000", COMPARE_IMMEDIATE "1000", COMPARE_SHIFTED "1000"] COMPARES
        "Sets the flags by a bitwise and.";
    Mov "mov" [MOVE_REGISTER "1101", MOVE_IMMEDIATE "1101"] PURE
        "Copies a register, or sets one to a constant that is a byte rotated by an even amount.";
    Mvn "mvn" [MOVE_REGISTER "1111", MOVE_IMMEDIATE "1111"] PURE
        "Copies a value with every bit flipped, which also makes small negative constants.";
    Movw "movw" [WIDE "0", WIDE_LOWER "0"] PURE "Sets the lower 16 bits, and clears the rest.";
    Movt "movt" [WIDE "1", WIDE_UPPER "1"] PURE "Sets the upper 16 bits, and keeps the rest.";
    Lsl "lsl" [SHIFT_IMMEDIATE "00", SHIFT_REGISTER "00"] PURE
        "Moves the bits left and fills with zeroes, which doubles the number for each place.";
    Lsr "lsr" [SHIFT_IMMEDIATE "01", SHIFT_REGISTER "01"] PURE "Shifts right, bringing in zeroes.";
    Asr "asr" [SHIFT_IMMEDIATE "10", SHIFT_REGISTER "10"] PURE "Shifts right, repeating the sign.";
    Ror "ror" [SHIFT_IMMEDIATE "11", SHIFT_REGISTER "11"] PURE
        "Moves the bits right. Those that fall off the bottom come back in at the top.";
    Mul "mul" [MULTIPLY "00000000 0000 1001"] PURE
        "Multiplies, and keeps the low half of the product, which is the same for signed and unsigned.";
    Smmul "smmul" [MULTIPLY "01110101 1111 0001"] PURE "Gives the upper word of a signed product.";
    Sdiv "sdiv" [MULTIPLY "01110001 1111 0001"] PURE
        "Divides signed numbers, rounding towards zero. It gives no remainder.";
    Udiv "udiv" [MULTIPLY "01110011 1111 0001"] PURE "Divides unsigned numbers, rounding down. It gives no remainder.";
    Mla "mla" [ACCUMULATE "001"] PURE "Adds a product to the last operand.";
    Mls "mls" [ACCUMULATE "011"] PURE "Subtracts a product from the last operand.";
    Umull "umull" [MULTIPLY_LONG "100"] PURE "Gives both words of an unsigned product.";
    Clz "clz" [UNARY "00010110 11110001"] PURE
        "Counts the zeroes above the highest set bit, which for 0 is the whole width.";
    Rbit "rbit" [UNARY "01101111 11110011"] PURE
        "Reverses the order of the bits. With `clz` after it, that counts trailing zeroes.";
    Rev "rev" [UNARY "01101011 11110011"] PURE
        "Reverses the order of the bytes, which swaps little-endian and big-endian.";
    Rev16 "rev16" [UNARY "01101011 11111011"] PURE "Reverses the bytes of each halfword.";
    Sxtb "sxtb" [UNARY "01101010 00000111"] PURE "Repeats the sign of the low byte in all bits above it.";
    Sxth "sxth" [UNARY "01101011 00000111"] PURE "Repeats the sign of the low 16 bits in all bits above them.";
    Uxtb "uxtb" [UNARY "01101110 00000111"] PURE "Keeps the low byte, and clears all bits above it.";
    Uxth "uxth" [UNARY "01101111 00000111"] PURE "Keeps the low 16 bits, and clears all bits above them.";
    Sxtab "sxtab" [EXTEND_AND_ADD "0 10"] PURE "Sign-extends a byte, and adds it.";
    Sxtah "sxtah" [EXTEND_AND_ADD "0 11"] PURE "Sign-extends a halfword, and adds it.";
    Uxtab "uxtab" [EXTEND_AND_ADD "1 10"] PURE "Zero-extends a byte, and adds it.";
    Uxtah "uxtah" [EXTEND_AND_ADD "1 11"] PURE "Zero-extends a halfword, and adds it.";
    Ubfx "ubfx" [EXTRACT "1"] PURE
        "Moves a run of bits, given by its start and width, to the bottom, and clears the rest.";
    Ssat "ssat" [SATURATE_SIGNED ""] PURE "Clamps to the range of so many signed bits.";
    Usat "usat" [SATURATE_UNSIGNED ""] PURE "Clamps to the range of so many unsigned bits.";
    Qadd "qadd" [SATURATING "00"] PURE "Adds, and clamps to the signed range.";
    Qsub "qsub" [SATURATING "01"] PURE "Subtracts, and clamps to the signed range.";

    // Memory.
    Ldr "ldr" [WORD_OFFSET "0 1", WORD_INDEXED "0 1", WORD_STEPPED "0 1"] ACCESS
        "Loads 32 bits from the address in brackets. Arithmetic cannot read memory, so this comes first.";
    Ldrb "ldrb" [WORD_OFFSET "1 1", WORD_INDEXED "1 1", WORD_STEPPED "1 1"] ACCESS
        "Loads one byte from the address in brackets, with zeroes above it.";
    Ldrh "ldrh" [HALF_OFFSET "1 1011", HALF_INDEXED "1 1011", HALF_STEPPED "1 1011"] ACCESS
        "Loads 16 bits from the address in brackets, with zeroes above them.";
    Ldrsb "ldrsb" [HALF_OFFSET "1 1101", HALF_INDEXED "1 1101", HALF_STEPPED "1 1101"] ACCESS
        "Loads and sign-extends a byte.";
    Ldrsh "ldrsh" [HALF_OFFSET "1 1111", HALF_INDEXED "1 1111", HALF_STEPPED "1 1111"] ACCESS
        "Loads and sign-extends a halfword.";
    Str "str" [WORD_OFFSET "0 0", WORD_INDEXED "0 0", WORD_STEPPED "0 0"] ACCESS
        "Stores a register at the address in brackets. The source comes first here, unlike in most instructions.";
    Strb "strb" [WORD_OFFSET "1 0", WORD_INDEXED "1 0", WORD_STEPPED "1 0"] ACCESS
        "Stores a register's low byte at the address in brackets.";
    Strh "strh" [HALF_OFFSET "0 1011", HALF_INDEXED "0 1011", HALF_STEPPED "0 1011"] ACCESS
        "Stores a register's low 16 bits at the address in brackets.";
    Ldrd "ldrd" [TWO_WORDS "1101"] ACCESS "Loads two words, into an even register and the next.";
    Strd "strd" [TWO_WORDS "1111"] ACCESS "Stores an even register and the next.";
    Ldrex "ldrex" [LOAD_EXCLUSIVE "00"] "Loads a word, and watches its address.";
    Ldrexb "ldrexb" [LOAD_EXCLUSIVE "10"] "Loads a byte, and watches its address.";
    Ldrexh "ldrexh" [LOAD_EXCLUSIVE "11"] "Loads a halfword, and watches its address.";
    Ldrexd "ldrexd" [LOAD_PAIR_EXCLUSIVE ""] "Loads two words at once, and watches their address.";
    Strex "strex" [STORE_EXCLUSIVE "00"] "Stores a word if nothing else has, and gives 0 then.";
    Strexb "strexb" [STORE_EXCLUSIVE "10"] "Stores a byte if nothing else has, and gives 0 then.";
    Strexh "strexh" [STORE_EXCLUSIVE "11"] "Stores a halfword if nothing else has, and gives 0 then.";
    Strexd "strexd" [STORE_PAIR_EXCLUSIVE ""] "Stores two words if nothing else has, and gives 0 then.";
    Clrex "clrex" [CLEAR_EXCLUSIVE ""] "Stops watching an address.";
    Pld "pld" [PRELOAD ""] "Starts to fetch data into the cache.";
    Push "push" [STACK_ONE "10010", STACK_MANY "10010"]
        "Moves `sp` down 4 bytes for each register, and stores them there, the lowest-numbered lowest.";
    Pop "pop" [STACK_ONE "01001", STACK_MANY "01011"] "Restores registers from the stack.";
    Dmb "dmb" [BARRIER "0101"] "Orders the memory accesses before and after it.";
    Dsb "dsb" [BARRIER "0100"] "Waits for earlier memory accesses to finish.";
    Isb "isb" [BARRIER "0110"] "Fetches the following instructions again.";

    // Control.
    B "b" [BRANCH "", BRANCH_OUT "", BRANCH_NEARBY ""] "Goes on at a label. Unlike `bl`, it saves no way back.";
    BIf "b_if" [BRANCH_IF "", BRANCH_NEARBY_IF ""] READS_FLAGS
        "Jumps if the flags, which an earlier instruction set, meet the condition. Otherwise it goes on.";
    Bl "bl" [CALL ""] "Calls; the linker changes to Thumb where the callee needs it.";
    Bx "bx" [EXCHANGE "0001"] "Jumps to a register, whose lowest bit chooses Thumb.";
    Blx "blx" [EXCHANGE "0011"] "Calls a register, whose lowest bit chooses Thumb.";
    Udf "udf" [EXCEPTION "01111111 1111"] "Is undefined for good, and so traps.";
    Bkpt "bkpt" [EXCEPTION "00010010 0111"] "Raises the breakpoint trap, which a debugger catches.";
    Hint "hint" [HINT ""] "Tells the processor something, and changes no register.";
    Mrc "mrc" [THREAD_POINTER ""] "Reads the thread pointer.";

    // Floats.
    Vadd "vadd" [FLOAT_BINARY "0 11 0", SAME_FLOAT "0 0 1101 0"]
        "Adds two floats, or each two lanes, and rounds the sum.";
    Vsub "vsub" [FLOAT_BINARY "0 11 1", SAME_FLOAT "0 1 1101 0"]
        "Subtracts the second float from the first, or lane by lane, and rounds.";
    Vmul "vmul" [FLOAT_BINARY "0 10 0", SAME_FLOAT "1 0 1101 1"]
        "Multiplies two floats, or each two lanes, and rounds the product.";
    VmlaF "vmla_f" [FLOAT_BINARY "0 00 0", SAME_FLOAT "0 0 1101 1"] "Adds a rounded product to the result.";
    VmlsF "vmls_f" [FLOAT_BINARY "0 00 1", SAME_FLOAT "0 1 1101 1"] "Subtracts a rounded product from the result.";
    Vnmul "vnmul" [FLOAT_BINARY "0 10 1"] "Multiplies floats, and flips the sign.";
    Vdiv "vdiv" [FLOAT_BINARY "1 00 0"]
        "Divides the first float by the second. A divisor of 0 gives an infinity or NaN.";
    Vabs "vabs" [FLOAT_UNARY "0000 11", ONE_FLOAT "01 01110"]
        "Clears a float's sign bit, which gives its absolute value.";
    Vneg "vneg" [FLOAT_UNARY "0001 01", ONE_FLOAT "01 01111"]
        "Flips a float's sign bit, which negates it, even if it is 0 or NaN.";
    Vsqrt "vsqrt" [FLOAT_UNARY "0001 11"] "Takes a float's square root. That of a negative number is NaN.";
    Vcmp "vcmp" [FLOAT_UNARY "0100 01", FLOAT_COMPARE_ZERO ""] "Compares floats, into the flags of their own unit.";
    Vmov "vmov" [FLOAT_UNARY "0000 01", FLOAT_IMMEDIATE "", FROM_CORE "", TO_CORE "", FROM_CORE_PAIR "",
        TO_CORE_PAIR ""]
        "Copies bits unconverted, among floating-point registers or between them and the general ones.";
    VmovToUpper "vmov_to_upper" [TO_UPPER ""] "Copies into the upper half of a D register.";
    VmovFromUpper "vmov_from_upper" [FROM_UPPER ""] "Copies from the upper half of a D register.";
    VcvtLengthen "vcvt_lengthen" [LENGTHEN ""] "Converts a float to a double.";
    VcvtShorten "vcvt_shorten" [SHORTEN ""] "Rounds a double to a float.";
    VcvtFromSigned "vcvt_from_signed" [FROM_SIGNED ""] "Converts from a signed integer.";
    VcvtFromUnsigned "vcvt_from_unsigned" [FROM_UNSIGNED ""] "Converts from an unsigned integer.";
    VcvtToSigned "vcvt_to_signed" [TO_SIGNED ""] "Truncates to a signed integer, and clamps.";
    VcvtToUnsigned "vcvt_to_unsigned" [TO_UNSIGNED ""] "Truncates to an unsigned integer, and clamps.";
    Vmrs "vmrs" [FLOAT_FLAGS "", READ_STATUS ""] WRITES_FLAGS "Reads the floating-point flags or status.";
    Vmsr "vmsr" [WRITE_STATUS ""] "Writes the floating-point status.";
    Vldr "vldr" [FLOAT_MEMORY "1"] "Loads a float from an address that is a multiple of 4.";
    Vstr "vstr" [FLOAT_MEMORY "0"] "Stores a float to an address that is a multiple of 4.";
    Vpush "vpush" [FLOAT_STACK "10 0"] "Saves D registers on the stack.";
    Vpop "vpop" [FLOAT_STACK "01 1"] "Restores D registers from the stack.";

    // Vectors.
    Vld1 "vld1" [QUAD_MEMORY "1", DOUBLE_MEMORY "1"] "Loads from any address.";
    Vst1 "vst1" [QUAD_MEMORY "0", DOUBLE_MEMORY "0"] "Stores to any address.";
    VmovBytes "vmov_bytes" [BYTE_IMMEDIATE ""] "Sets every byte of a vector register to one constant.";
    Vand "vand" [SAME_BITS "0 00"] "Keeps the bits that are set in both inputs, which is how a mask clears the rest.";
    Vbic "vbic" [SAME_BITS "0 01"] "Clears the bits that the second operand has.";
    Vorr "vorr" [SAME_BITS "0 10"] "Keeps the bits that are set in either input.";
    Vorn "vorn" [SAME_BITS "0 11"] "Bitwise or with a complement.";
    Veor "veor" [SAME_BITS "1 00"] "Keeps the bits in which the two inputs differ.";
    Vbsl "vbsl" [SAME_BITS "1 01"] "Picks each bit from one operand or the other, by the result's old bit.";
    Vmvn "vmvn" [ONE_BITS "00 01011"] "Copies a value with every bit flipped, as C's `~` does.";
    VaddI "vadd_i" [SAME_TO_64 "0 1000 0"]
        "Adds each integer lane to its partner. No carry crosses from one lane to the next.";
    VsubI "vsub_i" [SAME_TO_64 "1 1000 0"]
        "Subtracts each integer lane from its partner. No borrow crosses from one lane to the next.";
    VmulI "vmul_i" [SAME "0 1001 1"] "Multiplies each two integer lanes, and keeps the low half of each product.";
    Vmla "vmla" [SAME "0 1001 0"] "Adds products to the result.";
    Vmls "vmls" [SAME "1 1001 0"] "Subtracts products from the result.";
    Vqadd "vqadd" [SAME_SIGNED_TO_64 "0000 1"] "Adds lanes, and clamps.";
    Vqsub "vqsub" [SAME_SIGNED_TO_64 "0010 1"] "Subtracts lanes, and clamps.";
    Vhadd "vhadd" [SAME_SIGNED "0000 0"] "Gives (a + b) / 2 in each lane, rounded down, without overflow.";
    Vrhadd "vrhadd" [SAME_SIGNED "0001 0"] "Halves each sum, rounding up.";
    Vhsub "vhsub" [SAME_SIGNED "0010 0"] "Halves each difference.";
    Vqdmulh "vqdmulh" [SAME_DOUBLING "0 1011 0"] "Gives the upper half of each doubled product, clamped.";
    Vqrdmulh "vqrdmulh" [SAME_DOUBLING "1 1011 0"] "Gives the rounded upper half of each doubled product, clamped.";
    Vmull "vmull" [LONG_LOW "1100"] "Multiplies the lower lanes into lanes twice as wide.";
    VmulP "vmul_p" [POLYNOMIAL ""] "Multiplies bytes without carries.";
    VmullP "vmull_p" [LONG_POLYNOMIAL ""] "Multiplies the lower bytes into twice the width, without carries.";
    VmullHigh "vmull_high" [LONG_HIGH "1100"] "Multiplies the upper lanes into lanes twice as wide.";
    Vqdmull "vqdmull" [LONG_DOUBLING "1101"] "Doubles the wide products of the lower lanes, and clamps.";
    Vmax "vmax" [SAME_SIGNED "0110 0", SAME_FLOAT "0 0 1111 0"] "Takes the larger of each pair of lanes.";
    Vmin "vmin" [SAME_SIGNED "0110 1", SAME_FLOAT "0 1 1111 0"] "Takes the smaller of each pair of lanes.";
    Vabd "vabd" [SAME_SIGNED "0111 0", SAME_FLOAT "1 1 1101 0"] "Gives the distance between lanes.";
    Vceq "vceq" [SAME "1 1000 1"] "Sets the lanes that are equal.";
    VceqF "vceq_f" [SAME_FLOAT "0 0 1110 0"] "Sets the lanes whose floats are equal.";
    Vcgt "vcgt" [SAME_SIGNED "0011 0", SAME_FLOAT "1 1 1110 0"] "Sets the lanes that are greater.";
    Vcge "vcge" [SAME_SIGNED "0011 1", SAME_FLOAT "1 0 1110 0"] "Sets the lanes that are greater or equal.";
    Vacgt "vacgt" [SAME_FLOAT "1 1 1110 1"] "Sets the lanes whose magnitude is greater.";
    Vacge "vacge" [SAME_FLOAT "1 0 1110 1"] "Sets the lanes whose magnitude is greater or equal.";
    Vrecps "vrecps" [SAME_FLOAT "0 0 1111 1"] "Does a Newton step towards a reciprocal.";
    Vrsqrts "vrsqrts" [SAME_FLOAT "0 1 1111 1"] "Does a Newton step towards a reciprocal square root.";
    Vrecpe "vrecpe" [ONE_FLOAT "11 01010"] "Estimates 1 / x in each lane to about 8 bits, much faster than dividing.";
    Vrsqrte "vrsqrte" [ONE_FLOAT "11 01011"] "Estimates reciprocal square roots.";
    VrecpeU "vrecpe_u" [ONE_UNSIGNED "11 01000"] "Estimates fixed-point reciprocals.";
    VrsqrteU "vrsqrte_u" [ONE_UNSIGNED "11 01001"] "Estimates fixed-point reciprocal square roots.";
    Vpadd "vpadd" [PAIRWISE "0 1011 1"] "Adds neighbouring lanes.";
    VpaddF "vpadd_f" [PAIRWISE_FLOAT "1 0 1101 0"] "Adds neighbouring floats.";
    Vpmax "vpmax" [PAIRWISE_SIGNED "1010 0", PAIRWISE_FLOAT "1 0 1111 0"] "Takes the larger of neighbouring lanes.";
    Vpmin "vpmin" [PAIRWISE_SIGNED "1010 1", PAIRWISE_FLOAT "1 1 1111 0"] "Takes the smaller of neighbouring lanes.";
    Vpaddl "vpaddl" [PAIRS_LONG "0010"] "Adds neighbouring lanes into lanes twice as wide.";
    Vpadal "vpadal" [PAIRS_LONG "0110"] "Adds neighbouring lanes to the result's wider lanes.";
    Vshl "vshl" [SAME_SHIFT "0100 0", LANES_LEFT ""] "Shifts lanes left, or right by a negative amount.";
    Vrshl "vrshl" [SAME_SHIFT "0101 0"] "Shifts lanes, and rounds.";
    Vqshl "vqshl" [SAME_SHIFT "0100 1"] "Shifts lanes, and clamps.";
    Vqrshl "vqrshl" [SAME_SHIFT "0101 1"] "Shifts lanes, rounds and clamps.";
    Vshr "vshr" [LANES_RIGHT ""] "Shifts every lane right by a constant, and fills with its sign or with zeroes.";
    VabsS "vabs_s" [ONE_SIGNED "01 00110"] "Takes the magnitude of each lane.";
    VnegS "vneg_s" [ONE_SIGNED "01 00111"] "Replaces each integer lane with 0 minus that lane.";
    Vqabs "vqabs" [ONE_SIGNED "00 01110"] "Takes the magnitude of each lane, clamped.";
    Vqneg "vqneg" [ONE_SIGNED "00 01111"] "Negates each lane, clamped.";
    Vcls "vcls" [ONE_SIGNED "00 01000"] "Counts the bits that repeat the sign.";
    Vclz "vclz" [ONE "00 01001"] "Counts the zeroes above the highest set bit, which for 0 is the whole width.";
    Vcnt "vcnt" [ONE_BYTES "00 01010"] "Counts the set bits of each byte.";
    Vrev16 "vrev16" [ONE_BYTES "00 00010"] "Reverses the bytes of each halfword.";
    Vrev32 "vrev32" [ONE_BYTES "00 00001"] "Reverses the bytes of each word.";
    Vrev64 "vrev64" [ONE "00 00000"] "Reverses the lanes of each doubleword.";
    VcvtToFloats "vcvt_to_floats" [LANES_TO_FLOAT ""] "Converts lanes to floats.";
    VcvtToIntegers "vcvt_to_integers" [LANES_TO_INTEGER ""] "Truncates lanes to integers.";
    Vmovl "vmovl" [WIDEN_LOW ""] "Extends the lower lanes.";
    VmovlHigh "vmovl_high" [WIDEN_HIGH ""] "Extends the upper lanes.";
    Vmovn "vmovn" [NARROW_LOW ""] "Truncates lanes into the lower half.";
    VmovnHigh "vmovn_high" [NARROW_HIGH ""] "Truncates lanes into the upper half.";
    Vqmovn "vqmovn" [NARROW_SATURATING ""] "Clamps lanes to half their width.";
    Vqmovun "vqmovun" [NARROW_TO_UNSIGNED ""] "Clamps signed lanes to unsigned ones of half the width.";
    Vdup "vdup" [COPY_CORE ""] "Copies a core register to every lane.";
    VdupLane "vdup_lane" [COPY_LANE "", COPY_LANE_DOUBLE ""] "Copies one lane to every lane.";
    VmovLane "vmov_lane" [TO_LANE "", FROM_LANE ""] "Copies between a lane and a core register.";
    VmovHigh "vmov_high" [LOW_TO_HIGH ""] "Copies the lower half of a vector to the upper half of the result.";
    Vtrn "vtrn" [PERMUTE "00001"] "Exchanges the odd lanes of one vector with the even lanes of the other.";
    Vuzp "vuzp" [PERMUTE "00010"] "Leaves the even lanes of two vectors in the first, and the odd ones in the second.";
    Vzip "vzip" [PERMUTE "00011"] "Interleaves two vectors, and leaves the halves of that in them.";
    Vext "vext" [BYTES_FROM ""] "Takes 16 bytes from two vectors laid end to end.";
    Vtbl "vtbl" [LOOK_UP_LOW "0"] "Looks up the lower bytes in a table; those out of range give 0.";
    VtblHigh "vtbl_high" [LOOK_UP_HIGH "0"] "Looks up the upper bytes in a table; those out of range give 0.";
    Vtbx "vtbx" [LOOK_UP_LOW "1"] "Looks up the lower bytes in a table; those out of range stay.";
    VtbxHigh "vtbx_high" [LOOK_UP_HIGH "1"] "Looks up the upper bytes in a table; those out of range stay.";

    // Pseudo-instructions.
    Mov32 "mov32" [] "Makes any constant, in one or two instructions.";
    Lea "lea" [] "Computes the address of a slot or a symbol.";
    LoadNear "load_near" [] "Loads the word at a symbol.";
    TlsEntry "tls_entry" [] "Computes the address of a thread-local variable's entry in the global offset table.";
    Literal "literal" [] "A word of data that the linker fills in.";
    Set "set" [] READS_FLAGS "Gives 1 if the condition holds, and else 0.";
    Cmpxchg "cmpxchg" [] WRITES_FLAGS
        "Retries an exclusive load and store until the swap succeeds or the values differ.";
    CmpxchgPair "cmpxchg_pair" [] WRITES_FLAGS "The same on two words, in fixed registers.";
    GetHalf "get_half" [] "Copies one half of a Q register to a D register.";
    JoinHalves "join_halves" [] "Copies two D registers to a Q register.";
    FirstOf "first_of" [] "Permutes a vector and a copy of another, and gives the first half of the outcome.";
    SecondOf "second_of" [] "Permutes a copy of a vector and another, and gives the second half of the outcome.";
    SetJump "set_jump" [] "Records where a long jump comes back to; gives 0 now and 1 then.";
    LongJump "long_jump" [] "Restores the frame and stack pointers from a buffer, and jumps.";
}
