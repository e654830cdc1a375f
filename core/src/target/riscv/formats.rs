//! The instruction formats (unprivileged ISA, chapters 2 and 27). A field such as `imm[10:5]` holds just those bits of
//! its number. Those that start with `C_` are compressed: they have no syntax, as assembly shows the full instruction.

use super::operands::KINDS;
use crate::machine::fields::formats;

formats! { KINDS;
    REGISTERS = "{op} {rd}, {rs1}, {rs2}", "rd:x rs1:x rs2:x", "funct7:7 rs2:5 rs1:5 funct3:3 rd:5 opcode:7";
    IMMEDIATE = "{op} {rd}, {rs1}, {imm}", "rd:x rs1:x imm:small", "imm[11:0]=imm[11:0] rs1:5 funct3:3 rd:5 opcode:7";
    SHIFT = "{op} {rd}, {rs1}, {shamt}", "rd:x rs1:x shamt:count", "funct6:6 shamt:6 rs1:5 funct3:3 rd:5 opcode=0010011";
    SHIFT_WORD = "{op} {rd}, {rs1}, {shamt}", "rd:x rs1:x shamt:count",
        "funct7:7 shamt:5 rs1:5 funct3:3 rd:5 opcode=0011011";
    UPPER = "{op} {rd}, {imm}", "rd:x imm:upper", "imm[31:12]=imm[19:0] rd:5 opcode:7";

    // Other names for those, with one operand fixed.
    FROM_ZERO = "{op} {rd}, {imm}", "rd:x imm:small", "imm[11:0]=imm[11:0] rs1=00000 funct3=000 rd:5 opcode=0010011";
    WITH_NUMBER = "{op} {rd}, {rs1}", "rd:x rs1:x", "imm:12 rs1:5 funct3:3 rd:5 opcode:7";
    WITH_ZERO = "{op} {rd}, {rs2}", "rd:x rs2:x", "funct7:7 rs2:5 rs1=00000 funct3:3 rd:5 opcode:7";

    LOAD = "{op} {rd}, {at}", "rd:x at:offset", "imm[11:0]=at[11:0] rs1=at[16:12] funct3:3 rd:5 opcode:7";
    LOAD_FLOAT = "{op} {rd}, {at}", "rd:f at:offset", "imm[11:0]=at[11:0] rs1=at[16:12] funct3:3 rd:5 opcode=0000111";
    STORE = "{op} {rs2}, {at}", "rs2:x at:offset",
        "imm[11:5]=at[11:5] rs2:5 rs1=at[16:12] funct3:3 imm[4:0]=at[4:0] opcode=0100011";
    STORE_FLOAT = "{op} {rs2}, {at}", "rs2:f at:offset",
        "imm[11:5]=at[11:5] rs2:5 rs1=at[16:12] funct3:3 imm[4:0]=at[4:0] opcode=0100111";
    RESERVE = "{op}.{funct3}.aqrl {rd}, {rs1}", "rd:x rs1:base funct3:width",
        "funct5=00010 aq=1 rl=1 rs2=00000 rs1:5 funct3:3 rd:5 opcode=0101111";
    ATOMIC = "{op}.{funct3}.aqrl {rd}, {rs2}, {rs1}", "rd:x rs2:x rs1:base funct3:width",
        "funct5:5 aq=1 rl=1 rs2:5 rs1:5 funct3:3 rd:5 opcode=0101111";
    FENCE = "{op} rw, rw", "", "fm=0000 pred=0011 succ=0011 rs1=00000 funct3=000 rd=00000 opcode=0001111";

    BRANCH = "b{funct3} {rs1}, {rs2}, {to}", "funct3:direct rs1:x rs2:x to:branch",
        "imm[12]=to[12] imm[10:5]=to[10:5] rs2:5 rs1:5 funct3:3 imm[4:1]=to[4:1] imm[11]=to[11] opcode=1100011";
    BRANCH_SWAPPED = "b{funct3} {rs2}, {rs1}, {to}", "funct3:swapped rs2:x rs1:x to:branch",
        "imm[12]=to[12] imm[10:5]=to[10:5] rs2:5 rs1:5 funct3:3 imm[4:1]=to[4:1] imm[11]=to[11] opcode=1100011";
    BRANCH_ZERO = "b{funct3}z {rs1}, {to}", "funct3:signed_direct rs1:x rs2:zero to:branch",
        "imm[12]=to[12] imm[10:5]=to[10:5] rs2:5 rs1:5 funct3:3 imm[4:1]=to[4:1] imm[11]=to[11] opcode=1100011";
    BRANCH_ZERO_SWAPPED = "b{funct3}z {rs2}, {to}", "funct3:signed_swapped rs2:x rs1:zero to:branch",
        "imm[12]=to[12] imm[10:5]=to[10:5] rs2:5 rs1:5 funct3:3 imm[4:1]=to[4:1] imm[11]=to[11] opcode=1100011";
    JUMP = "{op} {to}", "to:jump",
        "imm[20]=to[20] imm[10:1]=to[10:1] imm[11]=to[11] imm[19:12]=to[19:12] rd=00000 opcode=1101111";
    JUMP_REGISTER = "{op} {rs1}", "rs1:nonzero", "imm=000000000000 rs1:5 funct3=000 rd:5 opcode=1100111";
    BARE = "{op}", "", "imm:12 rs1:5 funct3:3 rd:5 opcode:7";
    READ_CONTROL = "{op} {rd}", "rd:x", "csr:12 rs1=00000 funct3=010 rd:5 opcode=1110011";
    WRITE_CONTROL = "{op} {rs1}", "rs1:x", "csr:12 rs1:5 funct3=001 rd=00000 opcode=1110011";

    FLOATS = "{op}.{fmt} {rd}, {rs1}, {rs2}", "rd:f rs1:f rs2:f fmt:precision",
        "funct5:5 fmt:2 rs2:5 rs1:5 rm:3 rd:5 opcode=1010011";
    FLOAT_SIGN = "{op}.{fmt} {rd}, {rs1}", "rd:f rs1:f fmt:precision",
        "funct5=00100 fmt:2 rs2=rs1[4:0] rs1:5 funct3:3 rd:5 opcode=1010011";
    FLOAT_CHOICE = "{op}.{fmt} {rd}, {rs1}, {rs2}", "rd:f rs1:f rs2:f fmt:precision",
        "funct5:5 fmt:2 rs2:5 rs1:5 funct3:3 rd:5 opcode=1010011";
    FLOAT_ROOT = "{op}.{fmt} {rd}, {rs1}", "rd:f rs1:f fmt:precision",
        "funct5=01011 fmt:2 rs2=00000 rs1:5 rm=111 rd:5 opcode=1010011";
    FUSED = "{op}.{fmt} {rd}, {rs1}, {rs2}, {rs3}", "rd:f rs1:f rs2:f rs3:f fmt:precision",
        "rs3:5 fmt:2 rs2:5 rs1:5 rm=111 rd:5 opcode:7";
    FLOAT_COMPARE = "{op}.{fmt} {rd}, {rs1}, {rs2}", "rd:x rs1:f rs2:f fmt:precision",
        "funct5=10100 fmt:2 rs2:5 rs1:5 funct3:3 rd:5 opcode=1010011";
    RESIZE = "{op} {rd}, {rs1}", "rd:f rs1:f", "funct5=01000 fmt:2 type:5 rs1:5 rm:3 rd:5 opcode=1010011";
    TO_INTEGER = "{op}.{fmt} {rd}, {rs1}, rtz", "rd:x rs1:f fmt:precision",
        "funct5=11000 fmt:2 type:5 rs1:5 rm=001 rd:5 opcode=1010011";
    FROM_INTEGER = "{op} {rd}, {rs1}", "rd:f rs1:x", "funct5=11010 fmt:2 type:5 rs1:5 rm:3 rd:5 opcode=1010011";
    TO_BITS = "{op} {rd}, {rs1}", "rd:x rs1:f", "funct5=11100 fmt:2 rs2=00000 rs1:5 funct3=000 rd:5 opcode=1010011";
    FROM_BITS = "{op} {rd}, {rs1}", "rd:f rs1:x", "funct5=11110 fmt:2 rs2=00000 rs1:5 funct3=000 rd:5 opcode=1010011";

    C_STEP = "", "rd:nonzero rs1:same imm:tiny_step", "funct3=000 imm[5]=imm[5] rd:5 imm[4:0]=imm[4:0] op=01";
    C_STEP_WORD = "", "rd:nonzero rs1:same imm:tiny", "funct3=001 imm[5]=imm[5] rd:5 imm[4:0]=imm[4:0] op=01";
    C_EXTEND = "", "rd:nonzero rs1:same", "funct3=001 imm=0 rd:5 imm=00000 op=01";
    C_STEP_STACK = "", "rd:sp rs1:sp imm:stack_step",
        "funct3=011 imm[9]=imm[9] rd=00010 imm[4]=imm[4] imm[6]=imm[6] imm[8:7]=imm[8:7] imm[5]=imm[5] op=01";
    C_IN_STACK = "", "rd:compact rs1:sp imm:positive",
        "funct3=000 imm[5:4]=imm[5:4] imm[9:6]=imm[9:6] imm[2]=imm[2] imm[3]=imm[3] rd:3 op=00";
    C_NUMBER = "", "rd:nonzero imm:tiny", "funct3=010 imm[5]=imm[5] rd:5 imm[4:0]=imm[4:0] op=01";
    C_UPPER = "", "rd:not_sp imm:tiny_upper", "funct3=011 imm[17]=imm[5] rd:5 imm[16:12]=imm[4:0] op=01";
    C_LEFT = "", "rd:nonzero rs1:same shamt:positive", "funct3=000 imm[5]=shamt[5] rd:5 imm[4:0]=shamt[4:0] op=10";
    C_RIGHT = "", "rd:compact rs1:same shamt:positive",
        "funct3=100 imm[5]=shamt[5] funct2:2 rd:3 imm[4:0]=shamt[4:0] op=01";
    C_MASK = "", "rd:compact rs1:same imm:tiny", "funct3=100 imm[5]=imm[5] funct2=10 rd:3 imm[4:0]=imm[4:0] op=01";
    C_COPY = "", "rd:nonzero rs1:nonzero", "funct4=1000 rd:5 rs2=rs1[4:0] op=10";
    C_ADD = "", "rd:nonzero rs1:same rs2:nonzero", "funct4=1001 rd:5 rs2:5 op=10";
    C_ADD_SWAPPED = "", "rd:nonzero rs1:nonzero rs2:same", "funct4=1001 rd:5 rs2=rs1[4:0] op=10";
    C_REGISTERS = "", "rd:compact rs1:same rs2:compact", "funct6:6 rd:3 funct2:2 rs2:3 op=01";
    C_SWAPPED = "", "rd:compact rs1:compact rs2:same", "funct6:6 rd:3 funct2:2 rs2=rs1[2:0] op=01";

    C_LOAD_WORD = "", "rd:compact at:compact_offset",
        "funct3=010 imm[5:3]=at[5:3] rs1=at[14:12] imm[2]=at[2] imm[6]=at[6] rd:3 op=00";
    C_STORE_WORD = "", "rs2:compact at:compact_offset",
        "funct3=110 imm[5:3]=at[5:3] rs1=at[14:12] imm[2]=at[2] imm[6]=at[6] rs2:3 op=00";
    C_LOAD = "", "rd:compact at:compact_offset", "funct3=011 imm[5:3]=at[5:3] rs1=at[14:12] imm[7:6]=at[7:6] rd:3 op=00";
    C_STORE = "", "rs2:compact at:compact_offset",
        "funct3=111 imm[5:3]=at[5:3] rs1=at[14:12] imm[7:6]=at[7:6] rs2:3 op=00";
    C_LOAD_FLOAT = "", "rd:compact_f at:compact_offset",
        "funct3=001 imm[5:3]=at[5:3] rs1=at[14:12] imm[7:6]=at[7:6] rd:3 op=00";
    C_STORE_FLOAT = "", "rs2:compact_f at:compact_offset",
        "funct3=101 imm[5:3]=at[5:3] rs1=at[14:12] imm[7:6]=at[7:6] rs2:3 op=00";
    C_POP_WORD = "", "rd:nonzero at:stack_offset", "funct3=010 imm[5]=at[5] rd:5 imm[4:2]=at[4:2] imm[7:6]=at[7:6] op=10";
    C_POP = "", "rd:nonzero at:stack_offset", "funct3=011 imm[5]=at[5] rd:5 imm[4:3]=at[4:3] imm[8:6]=at[8:6] op=10";
    C_POP_FLOAT = "", "rd:f at:stack_offset", "funct3=001 imm[5]=at[5] rd:5 imm[4:3]=at[4:3] imm[8:6]=at[8:6] op=10";
    C_PUSH_WORD = "", "rs2:x at:stack_offset", "funct3=110 imm[5:2]=at[5:2] imm[7:6]=at[7:6] rs2:5 op=10";
    C_PUSH = "", "rs2:x at:stack_offset", "funct3=111 imm[5:3]=at[5:3] imm[8:6]=at[8:6] rs2:5 op=10";
    C_PUSH_FLOAT = "", "rs2:f at:stack_offset", "funct3=101 imm[5:3]=at[5:3] imm[8:6]=at[8:6] rs2:5 op=10";

    C_BRANCH = "", "funct3:equality rs1:compact rs2:zero to:near",
        "funct2=11 test=funct3[0] imm[8]=to[8] imm[4:3]=to[4:3] rs1:3 imm[7:6]=to[7:6] imm[2:1]=to[2:1] imm[5]=to[5] \
         op=01";
    C_JUMP = "", "to:short_jump",
        "funct3=101 imm[11]=to[11] imm[4]=to[4] imm[9:8]=to[9:8] imm[10]=to[10] imm[6]=to[6] imm[7]=to[7] \
         imm[3:1]=to[3:1] imm[5]=to[5] op=01";
    C_JUMP_REGISTER = "", "rs1:nonzero", "funct4:4 rs1:5 rs2=00000 op=10";
    C_BARE = "", "", "funct4:4 rs1:5 rs2=00000 op:2";
}
