//! The layouts of instructions, from "A64 instruction set encoding" in the Arm Architecture Reference Manual.
//! The notation is described in [`crate::machine::fields`]. An alias, such as `cmp`, has a layout of its own.

use super::kinds::KINDS;
use crate::machine::fields::{Format, formats};

formats! { KINDS;
    // Integer arithmetic.
    ARITH_IMM = "{op} {Rd}, {Rn}, {imm}", "sf:sf Rd:sp Rn:sp imm:arithmetic",
        "sf:1 op:1 S=0 class=100010 sh=imm[12] imm12=imm[11:0] Rn:5 Rd:5";
    ADD_LOW = "{op} {Rd}, {Rn}, {imm12}", "ty:i64 Rd:sp Rn:sp imm12:low12",
        "sf=1 op=0 S=0 class=100010 sh=0 imm12:12 Rn:5 Rd:5";
    ARITH = "{op} {Rd}, {Rn}, {Rm}", "sf:sf Rd:gpr Rn:gpr Rm:gpr",
        "sf:1 op:1 S:1 class=01011 shift=000 Rm:5 imm6=000000 Rn:5 Rd:5";
    ARITH_SHIFTED = "{op} {Rd}, {Rn}, {Rm}, {shift} {imm6}", "sf:sf Rd:gpr Rn:gpr Rm:gpr shift:shift imm6:count",
        "sf:1 op:1 S=0 class=01011 shift:2 class=0 Rm:5 imm6:6 Rn:5 Rd:5";
    ARITH_EXTENDED = "{op} {Rd}, {Rn}, {Rm}, {option} {imm3}", "sf:sf Rd:sp Rn:sp Rm:w option:extension imm3:count4",
        "sf:1 op:1 S=0 class=01011001 Rm:5 option:3 imm3:3 Rn:5 Rd:5";
    ARITH_SP = "{op} {Rd}, {Rn}, {Rm}", "ty:i64 Rd:sp Rn:sp Rm:x",
        "sf=1 op:1 S=0 class=01011001 Rm:5 option=011 imm3=000 Rn:5 Rd:5";
    FLAGS_IMM = "{op} {Rd}, {Rn}, {imm}", "sf:sf Rd:gpr Rn:sp imm:arithmetic",
        "sf:1 op:1 S=1 class=100010 sh=imm[12] imm12=imm[11:0] Rn:5 Rd:5";
    COMPARE_IMM = "{op} {Rn}, {imm}", "sf:sf Rn:sp imm:arithmetic",
        "sf:1 op:1 S=1 class=100010 sh=imm[12] imm12=imm[11:0] Rn:5 Rd=11111";
    COMPARE = "{op} {Rn}, {Rm}", "sf:sf Rn:gpr Rm:gpr", "sf:1 opc:2 class:5 shift=000 Rm:5 imm6=000000 Rn:5 Rd=11111";
    COMPARE_SHIFTED = "{op} {Rn}, {Rm}, {shift} {imm6}", "sf:sf Rn:gpr Rm:gpr shift:shift imm6:count",
        "sf:1 op=1 S=1 class=01011 shift:2 class=0 Rm:5 imm6:6 Rn:5 Rd=11111";
    COMPARE_EXTENDED = "{op} {Rn}, {Rm}, {option}", "sf:sf Rn:sp Rm:w option:extension",
        "sf:1 op=1 S=1 class=01011001 Rm:5 option:3 imm3=000 Rn:5 Rd=11111";
    COMPARE_IF_IMM = "{op} {Rn}, {imm5}, {nzcv}, {cond}", "sf:sf Rn:gpr imm5:u nzcv:u cond:condition",
        "sf:1 op=1 S=1 class=11010010 imm5:5 cond:4 form=10 Rn:5 o3=0 nzcv:4";
    COMPARE_IF = "{op} {Rn}, {Rm}, {nzcv}, {cond}", "sf:sf Rn:gpr Rm:gpr nzcv:u cond:condition",
        "sf:1 op=1 S=1 class=11010010 Rm:5 cond:4 form=00 Rn:5 o3=0 nzcv:4";
    WITH_CARRY = "{op} {Rd}, {Rn}, {Rm}", "sf:sf Rd:gpr Rn:gpr Rm:gpr",
        "sf:1 op:1 S=0 class=11010000 Rm:5 class=000000 Rn:5 Rd:5";
    FROM_ZERO = "{op} {Rd}, {Rm}", "sf:sf Rd:gpr Rm:gpr",
        "sf:1 opc:2 class:5 shift=00 N:1 Rm:5 imm6=000000 Rn=11111 Rd:5";
    MULTIPLY = "{op} {Rd}, {Rn}, {Rm}", "sf:sf Rd:gpr Rn:gpr Rm:gpr",
        "sf:1 class=0011011 op31=000 Rm:5 o0=0 Ra=11111 Rn:5 Rd:5";
    MULTIPLY_ADD = "{op} {Rd}, {Rn}, {Rm}, {Ra}", "sf:sf Rd:gpr Rn:gpr Rm:gpr Ra:gpr",
        "sf:1 class=0011011 op31=000 Rm:5 o0:1 Ra:5 Rn:5 Rd:5";
    MULTIPLY_HIGH = "{op} {Rd}, {Rn}, {Rm}", "ty:i64 Rd:x Rn:x Rm:x",
        "sf=1 class=0011011 U:1 op31=10 Rm:5 o0=0 Ra=11111 Rn:5 Rd:5";
    MULTIPLY_LONG = "{op} {Rd}, {Rn}, {Rm}", "ty:i64 Rd:x Rn:w Rm:w",
        "sf=1 class=0011011 U:1 op31=01 Rm:5 o0=0 Ra=11111 Rn:5 Rd:5";
    MULTIPLY_ADD_LONG = "{op} {Rd}, {Rn}, {Rm}, {Ra}", "ty:i64 Rd:x Rn:w Rm:w Ra:x",
        "sf=1 class=0011011 U:1 op31=01 Rm:5 o0=0 Ra:5 Rn:5 Rd:5";
    ONE_SOURCE = "{op} {Rd}, {Rn}", "sf:sf Rd:gpr Rn:gpr", "sf:1 class=1011010110 opcode2=00000 opcode:6 Rn:5 Rd:5";
    REVERSE = "{op} {Rd}, {Rn}", "sf:sf Rd:gpr Rn:gpr",
        "sf:1 class=1011010110 opcode2=00000 opcode=00001 size=sf[0] Rn:5 Rd:5";
    TWO_SOURCE = "{op} {Rd}, {Rn}, {Rm}", "sf:sf Rd:gpr Rn:gpr Rm:gpr", "sf:1 class=0011010110 Rm:5 opcode:6 Rn:5 Rd:5";
    CHECKSUM = "{op}{sz} {Rd}, {Rn}, {Rm}", "sz:below64 Rd:w Rn:w Rm:w",
        "sf=0 class=0011010110 Rm:5 opcode=010 C:1 sz:2 Rn:5 Rd:5";
    CHECKSUM_X = "{op}x {Rd}, {Rn}, {Rm}", "ty:i64 Rd:w Rn:w Rm:x",
        "sf=1 class=0011010110 Rm:5 opcode=010 C:1 sz=11 Rn:5 Rd:5";
    SELECT = "{op} {Rd}, {Rn}, {Rm}, {cond}", "sf:sf Rd:gpr Rn:gpr Rm:gpr cond:condition",
        "sf:1 op:1 S=0 class=11010100 Rm:5 cond:4 op2:2 Rn:5 Rd:5";
    SET = "{op} {Rd}, {cond}", "sf:sf Rd:gpr cond:inverted",
        "sf:1 op:1 S=0 class=11010100 Rm=11111 cond:4 op2:2 Rn=11111 Rd:5";

    // Bits.
    LOGIC_IMM = "{op} {Rd}, {Rn}, {imm}", "sf:sf Rd:sp Rn:gpr imm:logical",
        "sf:1 opc:2 class=100100 N=imm[12] immr=imm[11:6] imms=imm[5:0] Rn:5 Rd:5";
    TEST_IMM = "{op} {Rn}, {imm}", "sf:sf Rn:gpr imm:logical",
        "sf:1 opc=11 class=100100 N=imm[12] immr=imm[11:6] imms=imm[5:0] Rn:5 Rd=11111";
    LOGIC = "{op} {Rd}, {Rn}, {Rm}", "sf:sf Rd:gpr Rn:gpr Rm:gpr",
        "sf:1 opc:2 class=01010 shift=00 N:1 Rm:5 imm6=000000 Rn:5 Rd:5";
    LOGIC_SHIFTED = "{op} {Rd}, {Rn}, {Rm}, {shift} {imm6}",
        "sf:sf Rd:gpr Rn:gpr Rm:gpr shift:shift_or_rotate imm6:count",
        "sf:1 opc:2 class=01010 shift:2 N=0 Rm:5 imm6:6 Rn:5 Rd:5";
    SHIFT_LEFT = "{op} {Rd}, {Rn}, {imm}", "sf:sf Rd:gpr Rn:gpr imm:left",
        "sf:1 opc=10 class=100110 N=sf[0] immr=imm[11:6] imms=imm[5:0] Rn:5 Rd:5";
    SHIFT_RIGHT = "{op} {Rd}, {Rn}, {imm}", "sf:sf Rd:gpr Rn:gpr imm:right",
        "sf:1 opc:2 class=100110 N=sf[0] immr=imm[11:6] imms=imm[5:0] Rn:5 Rd:5";
    FIELD_OUT = "{op} {Rd}, {Rn}, {immr}, {imms}", "sf:sf Rd:gpr Rn:gpr immr:count imms:top",
        "sf:1 opc:2 class=100110 N=sf[0] immr:6 imms:6 Rn:5 Rd:5";
    FIELD_IN = "{op} {Rd}, {Rn}, {immr}, {imms}", "sf:sf Rd:gpr Rn:gpr immr:negated imms:width",
        "sf:1 opc:2 class=100110 N=sf[0] immr:6 imms:6 Rn:5 Rd:5";
    SIGN_EXTEND = "{op} {Rd}, {Rn}", "sf:sf Rd:gpr Rn:w",
        "sf:1 opc=00 class=100110 N=sf[0] immr=000000 imms:6 Rn:5 Rd:5";
    SIGN_EXTEND_WORD = "{op} {Rd}, {Rn}", "ty:i64 Rd:x Rn:w",
        "sf=1 opc=00 class=100110 N=1 immr=000000 imms=011111 Rn:5 Rd:5";
    EXTRACT = "{op} {Rd}, {Rn}, {Rm}, {imms}", "sf:sf Rd:gpr Rn:gpr Rm:gpr imms:count",
        "sf:1 op21=00 class=100111 N=sf[0] o0=0 Rm:5 imms:6 Rn:5 Rd:5";
    ROTATE = "{op} {Rd}, {Rn}, {imms}", "sf:sf Rd:gpr Rn:gpr imms:count",
        "sf:1 op21=00 class=100111 N=sf[0] o0=0 Rm=Rn[4:0] imms:6 Rn:5 Rd:5";

    // Moves.
    MOVE_WIDE = "{op} {Rd}, {imm}", "sf:sf Rd:gpr imm:wide",
        "sf:1 opc=10 class=100101 hw=imm[17:16] imm16=imm[15:0] Rd:5";
    MOVE_NOT = "{op} {Rd}, {imm}", "sf:sf Rd:gpr imm:wide_not",
        "sf:1 opc=00 class=100101 hw=imm[17:16] imm16=imm[15:0] Rd:5";
    MOVE_LOGICAL = "{op} {Rd}, {imm}", "sf:sf Rd:sp imm:logical",
        "sf:1 opc=01 class=100100 N=imm[12] immr=imm[11:6] imms=imm[5:0] Rn=11111 Rd:5";
    MOVE_KEEP = "{op} {Rd}, {imm16}, lsl {hw}", "sf:sf Rd:gpr imm16:u hw:halfword",
        "sf:1 opc=11 class=100101 hw:2 imm16:16 Rd:5";
    MOVE_SP = "{op} {Rd}, {Rn}", "sf:sf Rd:sp Rn:sp", "sf:1 op=0 S=0 class=100010 sh=0 imm12=000000000000 Rn:5 Rd:5";
    PAGE = "{op} {Rd}, {page}", "Rd:x page:page", "op=1 immlo=page[1:0] class=10000 immhi=page[20:2] Rd:5";

    // Branches and the system.
    JUMP = "{op} {imm26}", "imm26:jump", "op=0 class=00101 imm26:26";
    CALL = "{op} {imm26}", "imm26:call", "op=1 class=00101 imm26:26";
    JUMP_IF = "{op}.{cond} {imm19}", "cond:condition imm19:to19", "class=01010100 imm19:19 o0=0 cond:4";
    JUMP_IF_ZERO = "{op} {Rt}, {imm19}", "sf:sf Rt:gpr imm19:to19", "sf:1 class=011010 op:1 imm19:19 Rt:5";
    JUMP_IF_BIT = "{op} {Rt}, {bit}, {imm14}", "ty:is_word Rt:gpr bit:count imm14:to14",
        "b5=bit[5] class=011011 op:1 b40=bit[4:0] imm14:14 Rt:5";
    JUMP_REGISTER = "{op} {Rn}", "Rn:x", "class=1101011 opc:4 op2=11111 op3=000000 Rn:5 op4=00000";
    CALL_DESCRIPTOR = ".tlsdesccall {of}\n\t{op}\t{Rn}", "Rn:x of:descriptor",
        "class=1101011 opc=0001 op2=11111 op3=000000 Rn:5 op4=00000";
    RETURN = "{op}", "", "class=1101011 opc=0010 op2=11111 op3=000000 Rn=11110 op4=00000";
    BREAK = "{op} {imm16}", "imm16:u", "class=11010100 opc=001 imm16:16 op2=00000";
    HINT = "{op} {imm}", "imm:u", "class=11010101000000110010 CRm=imm[6:3] op2=imm[2:0] Rt=11111";
    NAMED_HINT = "{op}", "", "class=11010101000000110010 CRm:4 op2:3 Rt=11111";
    CALL_TARGET = "{op} c", "", "class=11010101000000110010 CRm=0100 op2=010 Rt=11111";
    JUMP_TARGET = "{op} j", "", "class=11010101000000110010 CRm=0100 op2=100 Rt=11111";
    BARRIER = "{op} {CRm}", "CRm:u", "class=11010101000000110011 CRm:4 op2:3 Rt=11111";
    READ_SYSTEM = "{op} {Rt}, {sysreg}", "Rt:x sysreg:system", "class=1101010100 L=1 op0=1 sysreg:15 Rt:5";
    WRITE_SYSTEM = "{op} {sysreg}, {Rt}", "sysreg:fpcr Rt:x", "class=1101010100 L=0 op0=1 sysreg:15 Rt:5";

    // Memory.
    SCALED = "{op}{ty} {Rt}, {at}", "ty:access Rt:data at:at_scaled",
        "size=ty[3:2] class=111 V=ty[1] form=01 opc=ty[0] L:1 imm12=at[16:5] Rn=at[4:0] Rt:5";
    UNSCALED = "{op}{ty} {Rt}, {at}", "ty:access Rt:data at:at_unscaled",
        "size=ty[3:2] class=111 V=ty[1] form=00 opc=ty[0] L:1 form=0 imm9=at[13:5] mode=at[15:14] Rn=at[4:0] Rt:5";
    INDEXED = "{op}{ty} {Rt}, {at}", "ty:access Rt:data at:at_indexed",
        "size=ty[3:2] class=111 V=ty[1] form=00 opc=ty[0] L:1 form=1 Rm=at[13:9] option=at[8:6] S=at[5] form=10 \
         Rn=at[4:0] Rt:5";
    SCALED_TO_X = "{op}{size} {Rt}, {at}", "size:below64 Rt:x at:at_scaled",
        "size:2 class=111 V=0 form=01 opc=10 imm12=at[16:5] Rn=at[4:0] Rt:5";
    UNSCALED_TO_X = "{op}{size} {Rt}, {at}", "size:below64 Rt:x at:at_unscaled",
        "size:2 class=111 V=0 form=00 opc=10 form=0 imm9=at[13:5] mode=at[15:14] Rn=at[4:0] Rt:5";
    INDEXED_TO_X = "{op}{size} {Rt}, {at}", "size:below64 Rt:x at:at_indexed",
        "size:2 class=111 V=0 form=00 opc=10 form=1 Rm=at[13:9] option=at[8:6] S=at[5] form=10 Rn=at[4:0] Rt:5";
    SCALED_TO_W = "{op}{size} {Rt}, {at}", "size:below32 Rt:w at:at_scaled",
        "size:2 class=111 V=0 form=01 opc=11 imm12=at[16:5] Rn=at[4:0] Rt:5";
    UNSCALED_TO_W = "{op}{size} {Rt}, {at}", "size:below32 Rt:w at:at_unscaled",
        "size:2 class=111 V=0 form=00 opc=11 form=0 imm9=at[13:5] mode=at[15:14] Rn=at[4:0] Rt:5";
    INDEXED_TO_W = "{op}{size} {Rt}, {at}", "size:below32 Rt:w at:at_indexed",
        "size:2 class=111 V=0 form=00 opc=11 form=1 Rm=at[13:9] option=at[8:6] S=at[5] form=10 Rn=at[4:0] Rt:5";
    PREFETCH = "{op} {Rt}, {Rn}", "Rt:u Rn:at", "size=11 class=111 V=0 form=01 opc=10 imm12=000000000000 Rn:5 Rt:5";
    PAIR = "{op} {Rt}, {Rt2}, {at}", "ty:pair Rt:data Rt2:data at:at_pair",
        "opc=ty[2:1] class=101 V=ty[0] class=0 mode=at[13:12] L:1 imm7=at[11:5] Rt2:5 Rn=at[4:0] Rt:5";
    ORDERED = "{op}{size} {Rt}, {Rn}", "size:integer Rt:gpr Rn:at",
        "size:2 class=001000 o2:1 L:1 o1=0 Rs=11111 o0=1 Rt2=11111 Rn:5 Rt:5";
    LOAD_EXCLUSIVE_PAIR = "{op} {Rt}, {Rt2}, {Rn}", "sf:sf Rt:gpr Rt2:gpr Rn:at",
        "class=1 sf:1 class=001000 o2=0 L=1 o1=1 Rs=11111 o0=1 Rt2:5 Rn:5 Rt:5";
    STORE_EXCLUSIVE_PAIR = "{op} {Rs}, {Rt}, {Rt2}, {Rn}", "sf:sf Rs:w Rt:gpr Rt2:gpr Rn:at",
        "class=1 sf:1 class=001000 o2=0 L=0 o1=1 Rs:5 o0=1 Rt2:5 Rn:5 Rt:5";
    STORE_EXCLUSIVE = "{op}{size} {Rs}, {Rt}, {Rn}", "size:integer Rs:w Rt:gpr Rn:at",
        "size:2 class=001000 o2=0 L=0 o1=0 Rs:5 o0=1 Rt2=11111 Rn:5 Rt:5";

    // Scalar floats.
    FLOAT_1 = "{op} {Rd}, {Rn}", "ftype:ftype Rd:fpr Rn:fpr",
        "class=00011110 ftype:2 class=1 opcode:6 class=10000 Rn:5 Rd:5";
    FLOAT_2 = "{op} {Rd}, {Rn}, {Rm}", "ftype:ftype Rd:fpr Rn:fpr Rm:fpr",
        "class=00011110 ftype:2 class=1 Rm:5 opcode:4 class=10 Rn:5 Rd:5";
    FLOAT_3 = "{op} {Rd}, {Rn}, {Rm}, {Ra}", "ftype:ftype Rd:fpr Rn:fpr Rm:fpr Ra:fpr",
        "class=00011111 ftype:2 o1:1 Rm:5 o0:1 Ra:5 Rn:5 Rd:5";
    FLOAT_IMM = "{op} {Rd}, {imm8}", "ftype:ftype Rd:fpr imm8:small_float",
        "class=00011110 ftype:2 class=1 imm8:8 class=100 imm5=00000 Rd:5";
    FLOAT_COMPARE = "{op} {Rn}, {Rm}", "ftype:ftype Rn:fpr Rm:fpr",
        "class=00011110 ftype:2 class=1 Rm:5 class=001000 Rn:5 opc=00000";
    FLOAT_COMPARE_ZERO = "{op} {Rn}, {zero}.0", "ftype:ftype Rn:fpr zero:zero",
        "class=00011110 ftype:2 class=1 Rm=00000 class=001000 Rn:5 opc=01000";
    FLOAT_COMPARE_IF = "{op} {Rn}, {Rm}, {nzcv}, {cond}", "ftype:ftype Rn:fpr Rm:fpr nzcv:u cond:condition",
        "class=00011110 ftype:2 class=1 Rm:5 cond:4 class=01 Rn:5 op=0 nzcv:4";
    FLOAT_SELECT = "{op} {Rd}, {Rn}, {Rm}, {cond}", "ftype:ftype Rd:fpr Rn:fpr Rm:fpr cond:condition",
        "class=00011110 ftype:2 class=1 Rm:5 cond:4 class=11 Rn:5 Rd:5";
    RESIZE = "{op} {Rd}, {Rn}", "ftype:ftype opc:other_ftype Rd:fpr_other Rn:fpr",
        "class=00011110 ftype:2 class=1 opcode=0001 opc:2 class=10000 Rn:5 Rd:5";
    TO_HALF = "{op} {Rd}, {Rn}", "ftype:ftype Rd:h Rn:fpr",
        "class=00011110 ftype:2 class=1 opcode=0001 opc=11 class=10000 Rn:5 Rd:5";
    FROM_HALF = "{op} {Rd}, {Rn}", "opc:ftype Rd:fpr Rn:h",
        "class=00011110 ftype=11 class=1 opcode=0001 opc:2 class=10000 Rn:5 Rd:5";
    TO_W = "{op} {Rd}, {Rn}", "ftype:ftype Rd:w Rn:fpr",
        "sf=0 class=0011110 ftype:2 class=1 rmode:2 opcode:3 class=000000 Rn:5 Rd:5";
    TO_X = "{op} {Rd}, {Rn}", "ftype:ftype Rd:x Rn:fpr",
        "sf=1 class=0011110 ftype:2 class=1 rmode:2 opcode:3 class=000000 Rn:5 Rd:5";
    FROM_W = "{op} {Rd}, {Rn}", "ftype:ftype Rd:fpr Rn:w",
        "sf=0 class=0011110 ftype:2 class=1 rmode=00 opcode:3 class=000000 Rn:5 Rd:5";
    FROM_X = "{op} {Rd}, {Rn}", "ftype:ftype Rd:fpr Rn:x",
        "sf=1 class=0011110 ftype:2 class=1 rmode=00 opcode:3 class=000000 Rn:5 Rd:5";
    BITS_TO_GENERAL = "{op} {Rd}, {Rn}", "sf:sf Rd:gpr Rn:fpr",
        "sf:1 class=0011110 ftype=sf[1:0] class=1 rmode=00 opcode=110 class=000000 Rn:5 Rd:5";
    BITS_TO_FLOAT = "{op} {Rd}, {Rn}", "sf:sf Rd:fpr Rn:gpr",
        "sf:1 class=0011110 ftype=sf[1:0] class=1 rmode=00 opcode=111 class=000000 Rn:5 Rd:5";

    // Vectors: lane by lane.
    V_LOGIC = "{op} {Rd}, {Rn}, {Rm}", "Q:q Rd:v_bytes Rn:v_bytes Rm:v_bytes",
        "class=0 Q:1 U:1 class=01110 opc2:2 class=1 Rm:5 opcode=000111 Rn:5 Rd:5";
    V_MOVE = "{op} {Rd}, {Rn}", "Q:q Rd:v_bytes Rn:v_bytes",
        "class=0 Q:1 U=0 class=01110 opc2=10 class=1 Rm=Rn[4:0] opcode=000111 Rn:5 Rd:5";
    V_BYTES = "{op} {Rd}, {Rn}", "Q:q Rd:v_bytes Rn:v_bytes",
        "class=0 Q:1 U:1 class=01110 size:2 class=10000 opcode:5 class=10 Rn:5 Rd:5";
    V_IMM = "{op} {Rd}, {imm}", "Q:q Rd:v imm:v_byte",
        "class=0 Q:1 op=0 class=0111100000 abc=imm[7:5] cmode=imm[11:8] class=01 defgh=imm[4:0] Rd:5";
    V_FLOAT_2 = "{op} {Rd}, {Rn}, {Rm}", "ty:sd Rd:v Rn:v Rm:v",
        "class=0 Q=ty[2] U:1 class=01110 a:1 sz=ty[0] class=1 Rm:5 opcode:5 class=1 Rn:5 Rd:5";
    V_FLOAT_1 = "{op} {Rd}, {Rn}", "ty:sd Rd:v Rn:v",
        "class=0 Q=ty[2] U:1 class=01110 a:1 sz=ty[0] class=10000 opcode:5 class=10 Rn:5 Rd:5";
    V_WORDS = "{op} {Rd}, {Rn}", "ty:is_s Q:q Rd:v Rn:v",
        "class=0 Q:1 U:1 class=01110 size=10 class=10000 opcode=11100 class=10 Rn:5 Rd:5";
    V_LEFT = "{op} {Rd}, {Rn}, {imm}", "Q:q Rd:v Rn:v imm:v_left",
        "class=0 Q:1 U:1 class=011110 immh=imm[6:3] immb=imm[2:0] opcode:5 class=1 Rn:5 Rd:5";
    V_RIGHT = "{op} {Rd}, {Rn}, {imm}", "Q:q Rd:v Rn:v imm:v_right",
        "class=0 Q:1 U:1 class=011110 immh=imm[6:3] immb=imm[2:0] opcode:5 class=1 Rn:5 Rd:5";

    // Vectors whose lanes change in size.
    V_EXTEND = "{op} {Rd}, {Rn}", "immh:lane_bit ty:is_bhs Rd:v_wide Rn:v_low",
        "class=0 Q=0 U:1 class=011110 immh:4 immb=000 opcode=101001 Rn:5 Rd:5";
    V_EXTEND_HIGH = "{op} {Rd}, {Rn}", "immh:lane_bit ty:is_bhs Rd:v_wide Rn:v_full",
        "class=0 Q=1 U:1 class=011110 immh:4 immb=000 opcode=101001 Rn:5 Rd:5";
    V_LONG = "{op} {Rd}, {Rn}, {Rm}", "size:widens Rd:v_wide Rn:v_low Rm:v_low",
        "class=0 Q=0 U:1 class=01110 size:2 class=1 Rm:5 opcode:4 class=00 Rn:5 Rd:5";
    V_LONG_HIGH = "{op} {Rd}, {Rn}, {Rm}", "size:widens Rd:v_wide Rn:v_full Rm:v_full",
        "class=0 Q=1 U:1 class=01110 size:2 class=1 Rm:5 opcode:4 class=00 Rn:5 Rd:5";
    V_WIDE = "{op} {Rd}, {Rn}, {Rm}", "size:widens Rd:v_wide Rn:v_wide Rm:v_low",
        "class=0 Q=0 U:1 class=01110 size:2 class=1 Rm:5 opcode=0001 class=00 Rn:5 Rd:5";
    V_WIDE_HIGH = "{op} {Rd}, {Rn}, {Rm}", "size:widens Rd:v_wide Rn:v_wide Rm:v_full",
        "class=0 Q=1 U:1 class=01110 size:2 class=1 Rm:5 opcode=0001 class=00 Rn:5 Rd:5";
    V_LONG_BYTES = "{op} {Rd}, {Rn}, {Rm}", "ty:is_b Rd:v_wide Rn:v_low Rm:v_low",
        "class=0 Q=0 U=0 class=01110 size=00 class=1 Rm:5 opcode=1110 class=00 Rn:5 Rd:5";
    V_NARROW = "{op} {Rd}, {Rn}", "size:narrows Rd:v_narrow Rn:v_full",
        "class=0 Q=0 U:1 class=01110 size:2 class=10000 opcode:5 class=10 Rn:5 Rd:5";
    V_NARROW_2 = "{op} {Rd}, {Rn}, {Rm}", "size:narrows Rd:v_narrow Rn:v_full Rm:v_full",
        "class=0 Q=0 U:1 class=01110 size:2 class=1 Rm:5 opcode:4 class=00 Rn:5 Rd:5";
    V_NARROW_SHIFT = "{op} {Rd}, {Rn}, {imm}", "ty:is_hsd Rd:v_narrow Rn:v_full imm:v_right_narrow",
        "class=0 Q=0 U:1 class=011110 immh=imm[6:3] immb=imm[2:0] opcode:5 class=1 Rn:5 Rd:5";
    V_TO_DOUBLE = "{op} {Rd}, {Rn}", "ty:4s Rd:v_wide Rn:v_low",
        "class=0 Q=0 class=0011100 sz=1 class=10000 opcode=10111 class=10 Rn:5 Rd:5";
    V_TO_DOUBLE_HIGH = "{op} {Rd}, {Rn}", "ty:4s Rd:v_wide Rn:v_full",
        "class=0 Q=1 class=0011100 sz=1 class=10000 opcode=10111 class=10 Rn:5 Rd:5";
    V_TO_SINGLE = "{op} {Rd}, {Rn}", "ty:2d Rd:v_narrow Rn:v",
        "class=0 Q=0 class=0011100 sz=1 class=10000 opcode=10110 class=10 Rn:5 Rd:5";
    V_TO_SINGLE_HIGH = "{op} {Rd}, {Rn}", "ty:2d Rd:v_narrow_full Rn:v",
        "class=0 Q=1 class=0011100 sz=1 class=10000 opcode=10110 class=10 Rn:5 Rd:5";

    // Vectors: across lanes.
    V_ACROSS = "{op} {Rd}, {Rn}", "ty:four_lanes Rd:fpr Rn:v",
        "class=0 Q=ty[2] U:1 class=01110 size=ty[1:0] class=11000 opcode:5 class=10 Rn:5 Rd:5";
    V_ACROSS_LONG = "{op} {Rd}, {Rn}", "ty:four_lanes Rd:fpr_wide Rn:v",
        "class=0 Q=ty[2] U:1 class=01110 size=ty[1:0] class=11000 opcode=00011 class=10 Rn:5 Rd:5";
    V_PERMUTE = "{op} {Rd}, {Rn}, {Rm}", "ty:bhsd Rd:v Rn:v Rm:v",
        "class=0 Q=ty[2] class=001110 size=ty[1:0] class=0 Rm:5 class=0 opcode:3 class=10 Rn:5 Rd:5";
    V_WINDOW = "{op} {Rd}, {Rn}, {Rm}, {imm4}", "Q:q Rd:v_bytes Rn:v_bytes Rm:v_bytes imm4:byte",
        "class=0 Q:1 class=101110000 Rm:5 class=0 imm4:4 class=0 Rn:5 Rd:5";
    V_TABLE = "{op} {Rd}, { {Rn} }, {Rm}", "Q:q Rd:v_bytes Rn:v_table Rm:v_bytes",
        "class=0 Q:1 class=001110000 Rm:5 class=0 len=00 op:1 class=00 Rn:5 Rd:5";
    V_SPLAT = "{op} {Rd}, {Rn}", "Q:q imm5:lane_bit Rd:v Rn:gpr",
        "class=0 Q:1 op=0 class=01110000 imm5:5 class=0 imm4=0001 class=1 Rn:5 Rd:5";
    V_SPLAT_LANE = "{op} {Rd}, {Rn}{imm5}", "Q:q Rd:v Rn:v_lane imm5:lane",
        "class=0 Q:1 op=0 class=01110000 imm5:5 class=0 imm4=0000 class=1 Rn:5 Rd:5";
    V_LANE_TO_FLOAT = "{op} {Rd}, {Rn}{imm5}", "ty:is_vector Rd:fpr Rn:v_lane imm5:lane",
        "class=01011110000 imm5:5 class=0 imm4=0000 class=1 Rn:5 Rd:5";
    V_LANE_TO_W = "{op} {Rd}, {Rn}{imm5}", "ty:is_bhs Rd:w Rn:v_lane imm5:lane",
        "class=0 Q=0 op=0 class=01110000 imm5:5 class=0 imm4=0111 class=1 Rn:5 Rd:5";
    V_LANE_TO_X = "{op} {Rd}, {Rn}{imm5}", "ty:2d Rd:x Rn:v_lane imm5:lane",
        "class=0 Q=1 op=0 class=01110000 imm5:5 class=0 imm4=0111 class=1 Rn:5 Rd:5";
    V_LANE_SIGNED = "{op} {Rd}, {Rn}{imm5}", "ty:is_bh Rd:w Rn:v_lane imm5:lane",
        "class=0 Q=0 op=0 class=01110000 imm5:5 class=0 imm4=0101 class=1 Rn:5 Rd:5";
    V_INSERT = "{op} {Rd}{imm5}, {Rn}", "ty:is_vector Rd:v_lane imm5:lane Rn:gpr",
        "class=0 Q=1 op=0 class=01110000 imm5:5 class=0 imm4=0011 class=1 Rn:5 Rd:5";
    V_INSERT_LANE = "{op} {Rd}{imm5}, {Rn}{imm4}", "ty:is_vector Rd:v_lane imm5:lane Rn:v_lane imm4:source_lane",
        "class=0 Q=1 op=1 class=01110000 imm5:5 class=0 imm4:4 class=1 Rn:5 Rd:5";
}

// These come in several versions, which differ in the lanes that they allow.
const fn same_2(arguments: &'static str) -> Format {
    let fields = "class=0 Q=ty[2] U:1 class=01110 size=ty[1:0] class=1 Rm:5 opcode:5 class=1 Rn:5 Rd:5";
    Format::new(KINDS, "{op} {Rd}, {Rn}, {Rm}", arguments, fields)
}

const fn same_1(syntax: &'static str, arguments: &'static str) -> Format {
    let fields = "class=0 Q=ty[2] U:1 class=01110 size=ty[1:0] class=10000 opcode:5 class=10 Rn:5 Rd:5";
    Format::new(KINDS, syntax, arguments, fields)
}

pub static V_2: Format = same_2("ty:bhsd Rd:v Rn:v Rm:v");
pub static V_2_BHS: Format = same_2("ty:bhs Rd:v Rn:v Rm:v");
pub static V_2_HS: Format = same_2("ty:hs Rd:v Rn:v Rm:v");
pub static V_2_B: Format = same_2("ty:b Rd:v Rn:v Rm:v");
pub static V_1: Format = same_1("{op} {Rd}, {Rn}", "ty:bhsd Rd:v Rn:v");
pub static V_1_BHS: Format = same_1("{op} {Rd}, {Rn}", "ty:bhs Rd:v Rn:v");
pub static V_1_BH: Format = same_1("{op} {Rd}, {Rn}", "ty:bh Rd:v Rn:v");
pub static V_PAIRS_LONG: Format = same_1("{op} {Rd}, {Rn}", "ty:bhs Rd:v_pairs Rn:v");
pub static V_WITH_ZERO: Format = same_1("{op} {Rd}, {Rn}, {zero}", "ty:bhsd Rd:v Rn:v zero:zero");
