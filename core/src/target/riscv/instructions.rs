//! Every instruction: its forms, and what it does. The values fill its format's open fields, from the top.

use super::formats::*;
use crate::machine::fields::rows;
use crate::prelude::*;

rows! { R;
    Add "add" [REGISTERS "0000000 000 0110011", C_ADD "", C_ADD_SWAPPED ""] PURE "Adds two registers.";
    Sub "sub" [REGISTERS "0100000 000 0110011", C_REGISTERS "100011 00"] PURE "Subtracts one register from another.";
    Xor "xor" [REGISTERS "0000000 100 0110011", C_REGISTERS "100011 01", C_SWAPPED "100011 01"] PURE
        "Sets the bits in which two registers differ.";
    Or "or" [REGISTERS "0000000 110 0110011", C_REGISTERS "100011 10", C_SWAPPED "100011 10"] PURE
        "Sets the bits that either register has.";
    And "and" [REGISTERS "0000000 111 0110011", C_REGISTERS "100011 11", C_SWAPPED "100011 11"] PURE
        "Keeps the bits that both registers have.";
    Sll "sll" [REGISTERS "0000000 001 0110011"] PURE "Shifts left by the low bits of a register.";
    Srl "srl" [REGISTERS "0000000 101 0110011"] PURE "Shifts right by the low bits of a register, bringing in zeroes.";
    Sra "sra" [REGISTERS "0100000 101 0110011"] PURE "Shifts right by the low bits of a register, keeping the sign.";
    Slt "slt" [REGISTERS "0000000 010 0110011"] PURE "Gives 1 if the first is less, as signed numbers, and else 0.";
    Sltu "sltu" [REGISTERS "0000000 011 0110011"] PURE "Gives 1 if the first is less, as unsigned numbers, and else 0.";
    Addi "addi" [IMMEDIATE "000 0010011", C_STEP "", C_STEP_STACK "", C_IN_STACK ""] PURE
        "Adds a signed 12-bit constant.";
    Xori "xori" [IMMEDIATE "100 0010011"] PURE "Flips the bits that a signed 12-bit constant has.";
    Ori "ori" [IMMEDIATE "110 0010011"] PURE "Sets the bits that a signed 12-bit constant has.";
    Andi "andi" [IMMEDIATE "111 0010011", C_MASK ""] PURE "Keeps the bits that a signed 12-bit constant has.";
    Slti "slti" [IMMEDIATE "010 0010011"] PURE "Gives 1 if a register is less than a constant, as signed numbers.";
    Sltiu "sltiu" [IMMEDIATE "011 0010011"] PURE "Gives 1 if a register is less than a constant, as unsigned numbers.";
    Slli "slli" [SHIFT "000000 001", C_LEFT ""] PURE "Shifts left by a constant.";
    Srli "srli" [SHIFT "000000 101", C_RIGHT "00"] PURE "Shifts right by a constant, bringing in zeroes.";
    Srai "srai" [SHIFT "010000 101", C_RIGHT "01"] PURE "Shifts right by a constant, keeping the sign.";
    Lui "lui" [UPPER "0110111", C_UPPER ""] PURE "Puts a constant in bits 12 to 31, with zeroes below it.";
    Auipc "auipc" [UPPER "0010111"] PURE "Adds a constant times 4096 to the address of this instruction.";

    Addw "addw" [REGISTERS "0000000 000 0111011", C_REGISTERS "100111 01", C_SWAPPED "100111 01"] PURE
        "Adds 32 bits, and extends the sign of the sum.";
    Subw "subw" [REGISTERS "0100000 000 0111011", C_REGISTERS "100111 00"] PURE
        "Subtracts 32 bits, and extends the sign of the difference.";
    Sllw "sllw" [REGISTERS "0000000 001 0111011"] PURE "Shifts 32 bits left, and extends the sign of the result.";
    Srlw "srlw" [REGISTERS "0000000 101 0111011"] PURE "Shifts 32 bits right, bringing in zeroes.";
    Sraw "sraw" [REGISTERS "0100000 101 0111011"] PURE "Shifts 32 bits right, keeping their sign.";
    Addiw "addiw" [IMMEDIATE "000 0011011", C_STEP_WORD ""] PURE
        "Adds a constant to 32 bits, and extends the sign of the sum.";
    Slliw "slliw" [SHIFT_WORD "0000000 001"] PURE "Shifts 32 bits left by a constant, and extends the sign of the result.";
    Srliw "srliw" [SHIFT_WORD "0000000 101"] PURE "Shifts 32 bits right by a constant, bringing in zeroes.";
    Sraiw "sraiw" [SHIFT_WORD "0100000 101"] PURE "Shifts 32 bits right by a constant, keeping their sign.";

    Li "li" [FROM_ZERO "", C_NUMBER ""] PURE "Puts a constant in a register. It is `addi` from `zero`.";
    Mv "mv" [WITH_NUMBER "000000000000 000 0010011", C_COPY ""] PURE "Copies a register. It is `addi` of 0.";
    Not "not" [WITH_NUMBER "111111111111 100 0010011"] PURE "Flips every bit. It is `xori` with -1.";
    Seqz "seqz" [WITH_NUMBER "000000000001 011 0010011"] PURE "Gives 1 if a register is 0. It is `sltiu` with 1.";
    SextW "sext.w" [WITH_NUMBER "000000000000 000 0011011", C_EXTEND ""] PURE
        "Extends the sign of the low 32 bits. It is `addiw` of 0.";
    Neg "neg" [WITH_ZERO "0100000 000 0110011"] PURE "Negates a register. It is `sub` from `zero`.";
    Negw "negw" [WITH_ZERO "0100000 000 0111011"] PURE "Negates 32 bits. It is `subw` from `zero`.";
    Snez "snez" [WITH_ZERO "0000000 011 0110011"] PURE "Gives 1 unless a register is 0. It is `sltu` from `zero`.";

    Mul "mul" [REGISTERS "0000001 000 0110011"] PURE "Multiplies, and keeps the low half of the product.";
    Mulh "mulh" [REGISTERS "0000001 001 0110011"] PURE "Gives the high half of a signed product.";
    Mulhu "mulhu" [REGISTERS "0000001 011 0110011"] PURE "Gives the high half of an unsigned product.";
    Div "div" [REGISTERS "0000001 100 0110011"] PURE "Divides signed numbers, rounding towards zero.";
    Divu "divu" [REGISTERS "0000001 101 0110011"] PURE "Divides unsigned numbers.";
    Rem "rem" [REGISTERS "0000001 110 0110011"] PURE "Gives the remainder of a signed division.";
    Remu "remu" [REGISTERS "0000001 111 0110011"] PURE "Gives the remainder of an unsigned division.";
    Mulw "mulw" [REGISTERS "0000001 000 0111011"] PURE "Multiplies 32 bits, and extends the sign of the low half.";
    Divw "divw" [REGISTERS "0000001 100 0111011"] PURE "Divides signed 32-bit numbers, rounding towards zero.";
    Divuw "divuw" [REGISTERS "0000001 101 0111011"] PURE "Divides unsigned 32-bit numbers.";
    Remw "remw" [REGISTERS "0000001 110 0111011"] PURE "Gives the remainder of a signed 32-bit division.";
    Remuw "remuw" [REGISTERS "0000001 111 0111011"] PURE "Gives the remainder of an unsigned 32-bit division.";

    Lb "lb" [LOAD "000 0000011"] ACCESS "Loads a byte, and extends its sign.";
    Lh "lh" [LOAD "001 0000011"] ACCESS "Loads 16 bits, and extends their sign.";
    Lw "lw" [LOAD "010 0000011", C_LOAD_WORD "", C_POP_WORD ""] ACCESS "Loads 32 bits. RV64 extends their sign.";
    Ld "ld" [LOAD "011 0000011", C_LOAD "", C_POP ""] ACCESS "Loads 64 bits.";
    Lbu "lbu" [LOAD "100 0000011"] ACCESS "Loads a byte, with zeroes above it.";
    Lhu "lhu" [LOAD "101 0000011"] ACCESS "Loads 16 bits, with zeroes above them.";
    Lwu "lwu" [LOAD "110 0000011"] ACCESS "Loads 32 bits, with zeroes above them.";
    Sb "sb" [STORE "000"] ACCESS "Stores the low byte of a register.";
    Sh "sh" [STORE "001"] ACCESS "Stores the low 16 bits of a register.";
    Sw "sw" [STORE "010", C_STORE_WORD "", C_PUSH_WORD ""] ACCESS "Stores 32 bits.";
    Sd "sd" [STORE "011", C_STORE "", C_PUSH ""] ACCESS "Stores 64 bits.";
    Flw "flw" [LOAD_FLOAT "010"] ACCESS "Loads a float.";
    Fld "fld" [LOAD_FLOAT "011", C_LOAD_FLOAT "", C_POP_FLOAT ""] ACCESS "Loads a double.";
    Fsw "fsw" [STORE_FLOAT "010"] ACCESS "Stores a float.";
    Fsd "fsd" [STORE_FLOAT "011", C_STORE_FLOAT "", C_PUSH_FLOAT ""] ACCESS "Stores a double.";

    Lr "lr" [RESERVE ""] "Loads a value, and watches its address for other threads' stores.";
    Sc "sc" [ATOMIC "00011"] "Stores a value if no other thread has since `lr`, and gives 0 if it did so.";
    Amoswap "amoswap" [ATOMIC "00001"] "Exchanges a register with memory in one step.";
    Amoadd "amoadd" [ATOMIC "00000"] "Adds to memory in one step, and gives the old value.";
    Amoxor "amoxor" [ATOMIC "00100"] "Flips bits in memory in one step, and gives the old value.";
    Amoand "amoand" [ATOMIC "01100"] "Clears bits in memory in one step, and gives the old value.";
    Amoor "amoor" [ATOMIC "01000"] "Sets bits in memory in one step, and gives the old value.";
    Amomin "amomin" [ATOMIC "10000"] "Keeps the signed minimum in memory in one step, and gives the old value.";
    Amomax "amomax" [ATOMIC "10100"] "Keeps the signed maximum in memory in one step, and gives the old value.";
    Amominu "amominu" [ATOMIC "11000"] "Keeps the unsigned minimum in memory in one step, and gives the old value.";
    Amomaxu "amomaxu" [ATOMIC "11100"] "Keeps the unsigned maximum in memory in one step, and gives the old value.";
    Fence "fence" [FENCE ""] "Makes other threads see the accesses before it ahead of those after it.";
    FenceI "fence.i" [BARE "000000000000 00000 001 00000 0001111"] "Makes the processor fetch code that was just stored.";

    B "b" [BRANCH_ZERO "", BRANCH_ZERO_SWAPPED "", BRANCH "", BRANCH_SWAPPED "", C_BRANCH ""]
        "Compares two registers, and branches if the condition holds.";
    J "j" [JUMP "", C_JUMP ""] "Jumps. It is `jal`, with the return address thrown away in `zero`.";
    Jr "jr" [JUMP_REGISTER "00000", C_JUMP_REGISTER "1000"] "Jumps to the address in a register.";
    Jalr "jalr" [JUMP_REGISTER "00001", C_JUMP_REGISTER "1001"]
        "Calls the address in a register, and leaves the return address in `ra`.";
    JalrOffset "jalr_offset" [LOAD "000 1100111"]
        "Jumps to a register plus a constant, and leaves the return address in its first operand.";
    Ret "ret" [BARE "000000000000 00001 000 00000 1100111", C_BARE "1000 00001 10"]
        "Returns, by jumping to the address in `ra`.";
    Unimp "unimp" [BARE "110000000000 00000 001 00000 1110011", C_BARE "0000 00000 00"]
        "Stops the program, as it is never a valid instruction.";
    Ebreak "ebreak" [BARE "000000000001 00000 000 00000 1110011", C_BARE "1001 00000 10"] "Stops for a debugger.";
    Frrm "frrm" [READ_CONTROL "000000000010"] "Reads the rounding mode.";
    Fsrm "fsrm" [WRITE_CONTROL "000000000010"] "Sets the rounding mode.";

    Fadd "fadd" [FLOATS "00000 111"] PURE "Adds two floats.";
    Fsub "fsub" [FLOATS "00001 111"] PURE "Subtracts one float from another.";
    Fmul "fmul" [FLOATS "00010 111"] PURE "Multiplies two floats.";
    Fdiv "fdiv" [FLOATS "00011 111"] PURE "Divides one float by another.";
    Fsqrt "fsqrt" [FLOAT_ROOT ""] PURE "Gives the square root of a float.";
    Fmadd "fmadd" [FUSED "1000011"] PURE "Multiplies and adds, rounding once.";
    Fmsub "fmsub" [FUSED "1000111"] PURE "Multiplies and subtracts the third operand, rounding once.";
    Fnmsub "fnmsub" [FUSED "1001011"] PURE "Subtracts a product from the third operand, rounding once.";
    Fmin "fmin" [FLOAT_CHOICE "00101 000"] PURE "Gives the lesser float, passing over a NaN.";
    Fmax "fmax" [FLOAT_CHOICE "00101 001"] PURE "Gives the greater float, passing over a NaN.";
    Fsgnj "fsgnj" [FLOAT_CHOICE "00100 000"] PURE "Gives the first float with the sign of the second.";
    Fmv "fmv" [FLOAT_SIGN "000"] PURE "Copies a float. It is `fsgnj` with its own sign.";
    Fneg "fneg" [FLOAT_SIGN "001"] PURE "Flips the sign of a float.";
    Fabs "fabs" [FLOAT_SIGN "010"] PURE "Clears the sign of a float.";
    Feq "feq" [FLOAT_COMPARE "010"] PURE "Gives 1 if two floats are equal, and else 0.";
    Flt "flt" [FLOAT_COMPARE "001"] PURE "Gives 1 if the first float is less, and else 0.";
    Fle "fle" [FLOAT_COMPARE "000"] PURE "Gives 1 if the first float is less or equal, and else 0.";
    FcvtSD "fcvt.s.d" [RESIZE "00 00001 111"] PURE "Rounds a double to a float.";
    FcvtDS "fcvt.d.s" [RESIZE "01 00000 000"] PURE "Widens a float to a double.";
    FcvtW "fcvt.w" [TO_INTEGER "00000"] PURE "Converts a float to a signed 32-bit integer, towards zero.";
    FcvtWu "fcvt.wu" [TO_INTEGER "00001"] PURE "Converts a float to an unsigned 32-bit integer, towards zero.";
    FcvtL "fcvt.l" [TO_INTEGER "00010"] PURE "Converts a float to a signed 64-bit integer, towards zero.";
    FcvtLu "fcvt.lu" [TO_INTEGER "00011"] PURE "Converts a float to an unsigned 64-bit integer, towards zero.";
    FcvtSW "fcvt.s.w" [FROM_INTEGER "00 00000 111"] PURE "Converts a signed 32-bit integer to a float.";
    FcvtSWu "fcvt.s.wu" [FROM_INTEGER "00 00001 111"] PURE "Converts an unsigned 32-bit integer to a float.";
    FcvtSL "fcvt.s.l" [FROM_INTEGER "00 00010 111"] PURE "Converts a signed 64-bit integer to a float.";
    FcvtSLu "fcvt.s.lu" [FROM_INTEGER "00 00011 111"] PURE "Converts an unsigned 64-bit integer to a float.";
    FcvtDW "fcvt.d.w" [FROM_INTEGER "01 00000 000"] PURE "Converts a signed 32-bit integer to a double.";
    FcvtDWu "fcvt.d.wu" [FROM_INTEGER "01 00001 000"] PURE "Converts an unsigned 32-bit integer to a double.";
    FcvtDL "fcvt.d.l" [FROM_INTEGER "01 00010 111"] PURE "Converts a signed 64-bit integer to a double.";
    FcvtDLu "fcvt.d.lu" [FROM_INTEGER "01 00011 111"] PURE "Converts an unsigned 64-bit integer to a double.";
    FmvXW "fmv.x.w" [TO_BITS "00"] PURE "Copies the bits of a float to an integer register.";
    FmvXD "fmv.x.d" [TO_BITS "01"] PURE "Copies the bits of a double to an integer register.";
    FmvWX "fmv.w.x" [FROM_BITS "00"] PURE "Copies 32 bits to a float register.";
    FmvDX "fmv.d.x" [FROM_BITS "01"] PURE "Copies 64 bits to a float register.";

    // Assemblers make two instructions of each of these: `auipc`, and one with the rest of the distance.
    Lla "lla" [] PURE "Puts the address of a symbol in a register, by `auipc` and `addi`.";
    Lga "lga" [] "Loads the address of a symbol from the global offset table, by `auipc` and a load.";
    LaTlsIe "la.tls.ie" [] "Loads a thread-local variable's distance from `tp`, by `auipc` and a load.";
    LaTlsGd "la.tls.gd" [] "Finds the entry that `__tls_get_addr` takes for a variable, by `auipc` and `addi`.";
    Call "call" [] "Calls a function by `auipc` and `jalr`, and leaves the return address in `ra`.";
    Tail "tail" [] "Jumps to a function by `auipc` and `jalr`, through `t1`.";

    // These are gone once the frame is laid out.
    AddiSlot "addi_slot" [] PURE "Puts the address of a slot in a register.";
    Pick "pick" [] PURE "Replaces its first input by its second if the condition holds between the last two.";
    SwapIf "swap_if" [] "Stores a value if memory holds the expected one, and gives what it held.";
}
