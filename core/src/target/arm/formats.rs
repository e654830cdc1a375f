//! The layouts of A32 instructions. The sections are those of the Arm Architecture Reference Manual for ARMv7-A.
//! An instruction with a `predicate` runs only on that condition, if it is given one.

use super::operands::KINDS;
use crate::machine::fields::formats;

formats! {
    KINDS;

    // Data processing (A5.2). The second operand is a modified immediate, a register, or a shifted register.
    BINARY_IMMEDIATE = "{op}{cond} {Rd}, {Rn}, {imm}", "Rd:core Rn:core_or_pc imm:modified cond:predicate",
        "cond:4 class=00 I=1 opcode:4 S:1 Rn:4 Rd:4 rotate=imm[11:8] imm8=imm[7:0]";
    BINARY_REGISTER = "{op}{cond} {Rd}, {Rn}, {Rm}", "Rd:core Rn:core_or_pc Rm:core cond:predicate",
        "cond:4 class=00 I=0 opcode:4 S:1 Rn:4 Rd:4 shift=00000000 Rm:4";
    BINARY_SHIFTED = "{op}{cond} {Rd}, {Rn}, {Rm}, {type} {imm5}",
        "Rd:core Rn:core_or_pc Rm:core type:shift imm5:positive cond:predicate",
        "cond:4 class=00 I=0 opcode:4 S:1 Rn:4 Rd:4 imm5:5 type:2 by_register=0 Rm:4";
    BINARY_SHIFTED_BY = "{op}{cond} {Rd}, {Rn}, {Rm}, {type} {Rs}",
        "Rd:core Rn:core Rm:core type:shift Rs:core cond:predicate",
        "cond:4 class=00 I=0 opcode:4 S:1 Rn:4 Rd:4 Rs:4 zero=0 type:2 by_register=1 Rm:4";
    COMPARE_IMMEDIATE = "{op}{cond} {Rn}, {imm}", "Rn:core imm:modified cond:predicate",
        "cond:4 class=00 I=1 opcode:4 S=1 Rn:4 Rd=0000 rotate=imm[11:8] imm8=imm[7:0]";
    COMPARE_REGISTER = "{op}{cond} {Rn}, {Rm}", "Rn:core Rm:core cond:predicate",
        "cond:4 class=00 I=0 opcode:4 S=1 Rn:4 Rd=0000 shift=00000000 Rm:4";
    COMPARE_SHIFTED = "{op}{cond} {Rn}, {Rm}, {type} {imm5}", "Rn:core Rm:core type:shift imm5:positive cond:predicate",
        "cond:4 class=00 I=0 opcode:4 S=1 Rn:4 Rd=0000 imm5:5 type:2 by_register=0 Rm:4";
    MOVE_IMMEDIATE = "{op}{cond} {Rd}, {imm}", "Rd:core imm:modified cond:predicate",
        "cond:4 class=00 I=1 opcode:4 S=0 Rn=0000 Rd:4 rotate=imm[11:8] imm8=imm[7:0]";
    MOVE_REGISTER = "{op}{cond} {Rd}, {Rm}", "Rd:core Rm:core cond:predicate",
        "cond:4 class=00 I=0 opcode:4 S=0 Rn=0000 Rd:4 shift=00000000 Rm:4";
    SHIFT_IMMEDIATE = "{op}{cond} {Rd}, {Rm}, {imm5}", "Rd:core Rm:core imm5:positive cond:predicate",
        "cond:4 class=000 opcode=1101 S=0 Rn=0000 Rd:4 imm5:5 type:2 by_register=0 Rm:4";
    SHIFT_REGISTER = "{op}{cond} {Rd}, {Rm}, {Rs}", "Rd:core Rm:core Rs:core cond:predicate",
        "cond:4 class=000 opcode=1101 S=0 Rn=0000 Rd:4 Rs:4 zero=0 type:2 by_register=1 Rm:4";
    WIDE = "{op}{cond} {Rd}, {imm}", "Rd:core imm:number cond:predicate",
        "cond:4 class=00110 top:1 op=00 imm4=imm[15:12] Rd:4 imm12=imm[11:0]";
    WIDE_LOWER = "{op}{cond} {Rd}, {imm}", "Rd:core imm:lower16 cond:predicate",
        "cond:4 class=00110 top:1 op=00 imm4=imm[15:12] Rd:4 imm12=imm[11:0]";
    WIDE_UPPER = "{op}{cond} {Rd}, {imm}", "Rd:core imm:upper16 cond:predicate",
        "cond:4 class=00110 top:1 op=00 imm4=imm[15:12] Rd:4 imm12=imm[11:0]";
    MULTIPLY = "{op}{cond} {Rd}, {Rn}, {Rm}", "Rd:core Rn:core Rm:core cond:predicate",
        "cond:4 opcode:8 Rd:4 Ra:4 Rm:4 op2:4 Rn:4";
    ACCUMULATE = "{op}{cond} {Rd}, {Rn}, {Rm}, {Ra}", "Rd:core Rn:core Rm:core Ra:core cond:predicate",
        "cond:4 class=0000 opcode:3 S=0 Rd:4 Ra:4 Rm:4 op2=1001 Rn:4";
    MULTIPLY_LONG = "{op} {RdLo}, {RdHi}, {Rn}, {Rm}", "RdLo:core RdHi:core Rn:core Rm:core",
        "cond=1110 class=0000 opcode:3 S=0 RdHi:4 RdLo:4 Rm:4 op2=1001 Rn:4";
    UNARY = "{op}{cond} {Rd}, {Rm}", "Rd:core Rm:core cond:predicate",
        "cond:4 opcode:8 Rn=1111 Rd:4 op2:8 Rm:4";
    EXTEND_AND_ADD = "{op}{cond} {Rd}, {Rn}, {Rm}", "Rd:core Rn:core Rm:core cond:predicate",
        "cond:4 class=01101 U:1 opcode:2 Rn:4 Rd:4 op2=00000111 Rm:4";
    EXTRACT = "{op}{cond} {Rd}, {Rn}, {lsb}, {width}", "Rd:core Rn:core lsb:number width:width cond:predicate",
        "cond:4 class=01111 U:1 op=1 width:5 Rd:4 lsb:5 op2=101 Rn:4";
    SATURATE_SIGNED = "{op} {Rd}, {bits}, {Rn}", "Rd:core bits:from_one Rn:core",
        "cond=1110 class=01101 U=0 op=1 bits:5 Rd:4 shift=000000 op2=01 Rn:4";
    SATURATE_UNSIGNED = "{op} {Rd}, {bits}, {Rn}", "Rd:core bits:number Rn:core",
        "cond=1110 class=01101 U=1 op=1 bits:5 Rd:4 shift=000000 op2=01 Rn:4";
    SATURATING = "{op} {Rd}, {Rm}, {Rn}", "Rd:core Rm:core Rn:core",
        "cond=1110 class=00010 opcode:2 S=0 Rn:4 Rd:4 op2=00000101 Rm:4";

    // Loads and stores (A5.3, A5.2.8, A5.2.10).
    WORD_OFFSET = "{op}{cond} {Rt}, {at}", "Rt:core at:offset12 cond:predicate",
        "cond:4 class=010 P=1 U=at[16] B:1 W=0 L:1 Rn=at[15:12] Rt:4 imm12=at[11:0]";
    WORD_INDEXED = "{op}{cond} {Rt}, {at}", "Rt:core at:indexed cond:predicate",
        "cond:4 class=011 P=1 U=1 B:1 W=0 L:1 Rn=at[15:12] Rt:4 imm5=at[8:4] type=000 Rm=at[3:0]";
    WORD_STEPPED = "{op}{cond} {Rt}, {at}", "Rt:core at:stepped cond:predicate",
        "cond:4 class=010 P=0 U=at[16] B:1 W=0 L:1 Rn=at[15:12] Rt:4 imm12=at[11:0]";
    HALF_STEPPED = "{op}{cond} {Rt}, {at}", "Rt:core at:stepped cond:predicate",
        "cond:4 class=000 P=0 U=at[16] I=1 W=0 L:1 Rn=at[15:12] Rt:4 imm4H=at[7:4] op2:4 imm4L=at[3:0]";
    TWO_WORDS = "{op}{cond} {Rt}, {Rt2}, {at}", "Rt:core Rt2:partner at:offset12 cond:predicate",
        "cond:4 class=000 P=1 U=at[16] I=1 W=0 L=0 Rn=at[15:12] Rt:4 imm4H=at[7:4] op2:4 imm4L=at[3:0]";
    HALF_OFFSET = "{op}{cond} {Rt}, {at}", "Rt:core at:offset12 cond:predicate",
        "cond:4 class=000 P=1 U=at[16] I=1 W=0 L:1 Rn=at[15:12] Rt:4 imm4H=at[7:4] op2:4 imm4L=at[3:0]";
    HALF_INDEXED = "{op}{cond} {Rt}, {at}", "Rt:core at:indexed cond:predicate",
        "cond:4 class=000 P=1 U=1 I=0 W=0 L:1 Rn=at[15:12] Rt:4 zero=0000 op2:4 Rm=at[3:0]";
    LOAD_EXCLUSIVE = "{op} {Rt}, {Rn}", "Rt:core Rn:base",
        "cond=1110 class=00011 size:2 L=1 Rn:4 Rt:4 op2=111110011111";
    STORE_EXCLUSIVE = "{op} {Rd}, {Rt}, {Rn}", "Rd:core Rt:core Rn:base",
        "cond=1110 class=00011 size:2 L=0 Rn:4 Rd:4 op2=11111001 Rt:4";
    LOAD_PAIR_EXCLUSIVE = "{op} r0, r1, {Rn}", "Rn:base",
        "cond=1110 class=00011 size=01 L=1 Rn:4 Rt=0000 op2=111110011111";
    STORE_PAIR_EXCLUSIVE = "{op} r12, r4, r5, [r6]", "",
        "cond=1110 class=00011 size=01 L=0 Rn=0110 Rd=1100 op2=11111001 Rt=0100";
    PRELOAD = "{op} {at}", "at:offset12",
        "class=11110101 U=at[16] R=1 op=01 Rn=at[15:12] Rt=1111 imm12=at[11:0]";
    STACK_ONE = "{op}{cond} {{Rt}}", "Rt:one_register cond:predicate",
        "cond:4 class=010 PUBWL:5 Rn=1101 Rt:4 imm12=000000000100";
    STACK_MANY = "{op}{cond} {{list}}", "list:registers cond:predicate",
        "cond:4 class=100 PUSWL:5 Rn=1101 list:16";

    // Branches and the system (A5.5, A5.6, A5.7).
    BRANCH = "{op} {imm24}", "imm24:block",
        "cond=1110 class=101 L=0 imm24:24";
    BRANCH_NEARBY = "{op} {imm24}", "imm24:nearby",
        "cond=1110 class=101 L=0 imm24:24";
    BRANCH_OUT = "{op} {imm24}", "imm24:tail_callee",
        "cond=1110 class=101 L=0 imm24:24";
    BRANCH_IF = "{op}{cond} {imm24}", "cond:condition imm24:block",
        "cond:4 class=101 L=0 imm24:24";
    BRANCH_NEARBY_IF = "{op}{cond} {imm24}", "cond:condition imm24:nearby",
        "cond:4 class=101 L=0 imm24:24";
    CALL = "{op} {imm24}", "imm24:callee",
        "cond=1110 class=101 L=1 imm24:24";
    EXCHANGE = "{op}{cond} {Rm}", "Rm:core cond:predicate",
        "cond:4 class=00010010 ones=111111111111 op2:4 Rm:4";
    EXCEPTION = "{op} {imm}", "imm:number",
        "cond=1110 opcode:8 imm12=imm[15:4] op2:4 imm4=imm[3:0]";
    HINT = "{op} {imm}", "imm:number",
        "cond=1110 class=00110010000011110000 high=000 imm:5";
    BARRIER = "{op} {option}", "option:number",
        "class=111101010111111111110000 opcode:4 option:4";
    CLEAR_EXCLUSIVE = "{op}", "",
        "class=111101010111111111110000 opcode=0001 option=1111";
    THREAD_POINTER = "{op} p15, #0, {Rt}, c13, c0, #3", "Rt:core",
        "cond=1110 class=1110 opc1=000 L=1 CRn=1101 Rt:4 coproc=1111 opc2=011 one=1 CRm=0000";

    // Floating point (A7.5, A7.6, A7.8, A7.9).
    FLOAT_BINARY = "{op}.f{sz} {d}, {n}, {m}", "d:float n:float m:float sz:precision",
        "cond=1110 class=1110 opc1:1 D=d[4] opc2:2 Vn=n[3:0] Vd=d[3:0] coproc=101 sz:1 N=n[4] op:1 M=m[4] zero=0 \
         Vm=m[3:0]";
    FLOAT_UNARY = "{op}{cond}.f{sz} {d}, {m}", "d:float m:float sz:precision cond:predicate",
        "cond:4 class=11101 D=d[4] opc1=11 opc2:4 Vd=d[3:0] coproc=101 sz:1 opc3:2 M=m[4] zero=0 Vm=m[3:0]";
    TO_UPPER = "{op}.f32 {d}, {m}", "d:upper_single m:single",
        "cond=1110 class=11101 D=d[4] opc1=11 opc2=0000 Vd=d[3:0] coproc=101 sz=0 opc3=01 M=m[4] zero=0 Vm=m[3:0]";
    FROM_UPPER = "{op}.f32 {d}, {m}", "d:single m:upper_single",
        "cond=1110 class=11101 D=d[4] opc1=11 opc2=0000 Vd=d[3:0] coproc=101 sz=0 opc3=01 M=m[4] zero=0 Vm=m[3:0]";
    LENGTHEN = "{op}.f64.f32 {d}, {m}", "d:double m:single",
        "cond=1110 class=11101 D=d[4] opc1=11 opc2=0111 Vd=d[3:0] coproc=101 sz=0 opc3=11 M=m[4] zero=0 Vm=m[3:0]";
    SHORTEN = "{op}.f32.f64 {d}, {m}", "d:single m:double",
        "cond=1110 class=11101 D=d[4] opc1=11 opc2=0111 Vd=d[3:0] coproc=101 sz=1 opc3=11 M=m[4] zero=0 Vm=m[3:0]";
    FROM_SIGNED = "{op}.f{sz}.s32 {d}, {m}", "d:float m:single sz:precision",
        "cond=1110 class=11101 D=d[4] opc1=11 opc2=1000 Vd=d[3:0] coproc=101 sz:1 opc3=11 M=m[4] zero=0 Vm=m[3:0]";
    FROM_UNSIGNED = "{op}.f{sz}.u32 {d}, {m}", "d:float m:single sz:precision",
        "cond=1110 class=11101 D=d[4] opc1=11 opc2=1000 Vd=d[3:0] coproc=101 sz:1 opc3=01 M=m[4] zero=0 Vm=m[3:0]";
    TO_SIGNED = "{op}.s32.f{sz} {d}, {m}", "d:single m:float sz:precision",
        "cond=1110 class=11101 D=d[4] opc1=11 opc2=1101 Vd=d[3:0] coproc=101 sz:1 opc3=11 M=m[4] zero=0 Vm=m[3:0]";
    TO_UNSIGNED = "{op}.u32.f{sz} {d}, {m}", "d:single m:float sz:precision",
        "cond=1110 class=11101 D=d[4] opc1=11 opc2=1100 Vd=d[3:0] coproc=101 sz:1 opc3=11 M=m[4] zero=0 Vm=m[3:0]";
    FLOAT_COMPARE_ZERO = "{op}.f{sz} {d}, {zero}", "d:float zero:zero sz:precision",
        "cond=1110 class=11101 D=d[4] opc1=11 opc2=0101 Vd=d[3:0] coproc=101 sz:1 opc3=01 rest=000000";
    FLOAT_IMMEDIATE = "{op}.f{sz} {d}, {imm}", "d:float imm:float8 sz:precision",
        "cond=1110 class=11101 D=d[4] opc1=11 imm4H=imm[7:4] Vd=d[3:0] coproc=101 sz:1 zero=0000 imm4L=imm[3:0]";
    FROM_CORE = "{op} {n}, {Rt}", "n:single Rt:core",
        "cond=1110 class=1110000 L=0 Vn=n[3:0] Rt:4 coproc=1010 N=n[4] rest=0010000";
    TO_CORE = "{op} {Rt}, {n}", "Rt:core n:single",
        "cond=1110 class=1110000 L=1 Vn=n[3:0] Rt:4 coproc=1010 N=n[4] rest=0010000";
    FROM_CORE_PAIR = "{op} {m}, {Rt}, {Rt2}", "m:double Rt:core Rt2:core",
        "cond=1110 class=1100010 L=0 Rt2:4 Rt:4 coproc=1011 op=00 M=m[4] one=1 Vm=m[3:0]";
    TO_CORE_PAIR = "{op} {Rt}, {Rt2}, {m}", "Rt:core Rt2:core m:double",
        "cond=1110 class=1100010 L=1 Rt2:4 Rt:4 coproc=1011 op=00 M=m[4] one=1 Vm=m[3:0]";
    FLOAT_FLAGS = "{op} APSR_nzcv, fpscr", "",
        "cond=1110 class=1110111 L=1 register=0001 Rt=1111 coproc=1010 rest=00010000";
    READ_STATUS = "{op} {Rt}, fpscr", "Rt:core",
        "cond=1110 class=1110111 L=1 register=0001 Rt:4 coproc=1010 rest=00010000";
    WRITE_STATUS = "{op} fpscr, {Rt}", "Rt:core",
        "cond=1110 class=1110111 L=0 register=0001 Rt:4 coproc=1010 rest=00010000";
    FLOAT_MEMORY = "{op}{cond} {d}, {at}", "d:float at:offset_words sz:precision cond:predicate",
        "cond:4 class=1101 U=at[16] D=d[4] W=0 L:1 Rn=at[15:12] Vd=d[3:0] coproc=101 sz:1 imm8=at[7:0]";
    FLOAT_STACK = "{op} {{count}}", "count:from_d8",
        "cond=1110 class=110 PU:2 D=0 W=1 L:1 Rn=1101 Vd=1000 coproc=1011 count:7 zero=0";

    // NEON (A7.4, A7.7).
    SAME = "{op}.i{size} {d}, {n}, {m}", "d:quad n:quad m:quad size:size",
        "class=1111001 U:1 group=0 D=d[4] size:2 Vn=n[3:0] Vd=d[3:0] opc:4 N=n[4] Q=1 M=m[4] o:1 Vm=m[3:0]";
    SAME_TO_64 = "{op}.i{size} {d}, {n}, {m}", "d:quad n:quad m:quad size:any_size",
        "class=1111001 U:1 group=0 D=d[4] size:2 Vn=n[3:0] Vd=d[3:0] opc:4 N=n[4] Q=1 M=m[4] o:1 Vm=m[3:0]";
    SAME_SIGNED = "{op}.{U}{size} {d}, {n}, {m}", "d:quad n:quad m:quad U:sign size:size",
        "class=1111001 U:1 group=0 D=d[4] size:2 Vn=n[3:0] Vd=d[3:0] opc:4 N=n[4] Q=1 M=m[4] o:1 Vm=m[3:0]";
    SAME_SIGNED_TO_64 = "{op}.{U}{size} {d}, {n}, {m}", "d:quad n:quad m:quad U:sign size:any_size",
        "class=1111001 U:1 group=0 D=d[4] size:2 Vn=n[3:0] Vd=d[3:0] opc:4 N=n[4] Q=1 M=m[4] o:1 Vm=m[3:0]";
    SAME_SHIFT = "{op}.{U}{size} {d}, {m}, {n}", "d:quad m:quad n:quad U:sign size:any_size",
        "class=1111001 U:1 group=0 D=d[4] size:2 Vn=n[3:0] Vd=d[3:0] opc:4 N=n[4] Q=1 M=m[4] o:1 Vm=m[3:0]";
    SAME_DOUBLING = "{op}.s{size} {d}, {n}, {m}", "d:quad n:quad m:quad size:middle_size",
        "class=1111001 U:1 group=0 D=d[4] size:2 Vn=n[3:0] Vd=d[3:0] opc:4 N=n[4] Q=1 M=m[4] o:1 Vm=m[3:0]";
    SAME_BITS = "{op} {d}, {n}, {m}", "d:quad n:quad m:quad",
        "class=1111001 U:1 group=0 D=d[4] size:2 Vn=n[3:0] Vd=d[3:0] opc=0001 N=n[4] Q=1 M=m[4] o=1 Vm=m[3:0]";
    LOW_TO_HIGH = "{op} {d}, {m}", "d:high m:low",
        "class=1111001 U=0 group=0 D=d[4] size=10 Vn=m[3:0] Vd=d[3:0] opc=0001 N=m[4] Q=0 M=m[4] o=1 Vm=m[3:0]";
    POLYNOMIAL = "{op}.p8 {d}, {n}, {m}", "d:quad n:quad m:quad",
        "class=1111001 U=1 group=0 D=d[4] size=00 Vn=n[3:0] Vd=d[3:0] opc=1001 N=n[4] Q=1 M=m[4] o=1 Vm=m[3:0]";
    SAME_FLOAT = "{op}.f32 {d}, {n}, {m}", "d:quad n:quad m:quad",
        "class=1111001 U:1 group=0 D=d[4] op:1 sz=0 Vn=n[3:0] Vd=d[3:0] opc:4 N=n[4] Q=1 M=m[4] o:1 Vm=m[3:0]";
    PAIRWISE = "{op}.i{size} {d}, {n}, {m}", "d:low n:low m:low size:size",
        "class=1111001 U:1 group=0 D=d[4] size:2 Vn=n[3:0] Vd=d[3:0] opc:4 N=n[4] Q=0 M=m[4] o:1 Vm=m[3:0]";
    PAIRWISE_SIGNED = "{op}.{U}{size} {d}, {n}, {m}", "d:low n:low m:low U:sign size:size",
        "class=1111001 U:1 group=0 D=d[4] size:2 Vn=n[3:0] Vd=d[3:0] opc:4 N=n[4] Q=0 M=m[4] o:1 Vm=m[3:0]";
    PAIRWISE_FLOAT = "{op}.f32 {d}, {n}, {m}", "d:low n:low m:low",
        "class=1111001 U:1 group=0 D=d[4] op:1 sz=0 Vn=n[3:0] Vd=d[3:0] opc:4 N=n[4] Q=0 M=m[4] o:1 Vm=m[3:0]";
    LONG_LOW = "{op}.{U}{size} {d}, {n}, {m}", "d:quad n:low m:low U:sign size:size",
        "class=1111001 U:1 group=1 D=d[4] size:2 Vn=n[3:0] Vd=d[3:0] opc:4 N=n[4] Q=0 M=m[4] o=0 Vm=m[3:0]";
    LONG_POLYNOMIAL = "{op}.p8 {d}, {n}, {m}", "d:quad n:low m:low",
        "class=1111001 U=0 group=1 D=d[4] size=00 Vn=n[3:0] Vd=d[3:0] opc=1110 N=n[4] Q=0 M=m[4] o=0 Vm=m[3:0]";
    LONG_HIGH = "{op}.{U}{size} {d}, {n}, {m}", "d:quad n:high m:high U:sign size:size",
        "class=1111001 U:1 group=1 D=d[4] size:2 Vn=n[3:0] Vd=d[3:0] opc:4 N=n[4] Q=0 M=m[4] o=0 Vm=m[3:0]";
    LONG_DOUBLING = "{op}.s{size} {d}, {n}, {m}", "d:quad n:low m:low size:middle_size",
        "class=1111001 U=0 group=1 D=d[4] size:2 Vn=n[3:0] Vd=d[3:0] opc:4 N=n[4] Q=0 M=m[4] o=0 Vm=m[3:0]";
    ONE = "{op}.i{size} {d}, {m}", "d:quad m:quad size:size",
        "class=111100111 D=d[4] group=11 size:2 A:2 Vd=d[3:0] B:5 Q=1 M=m[4] o=0 Vm=m[3:0]";
    PERMUTE = "{op}.{size} {d}, {m}", "d:quad m:quad size:size",
        "class=111100111 D=d[4] group=11 size:2 A=10 Vd=d[3:0] B:5 Q=1 M=m[4] o=0 Vm=m[3:0]";
    ONE_SIGNED = "{op}.s{size} {d}, {m}", "d:quad m:quad size:size",
        "class=111100111 D=d[4] group=11 size:2 A:2 Vd=d[3:0] B:5 Q=1 M=m[4] o=0 Vm=m[3:0]";
    ONE_BYTES = "{op}.8 {d}, {m}", "d:quad m:quad",
        "class=111100111 D=d[4] group=11 size=00 A:2 Vd=d[3:0] B:5 Q=1 M=m[4] o=0 Vm=m[3:0]";
    ONE_BITS = "{op} {d}, {m}", "d:quad m:quad",
        "class=111100111 D=d[4] group=11 size=00 A:2 Vd=d[3:0] B:5 Q=1 M=m[4] o=0 Vm=m[3:0]";
    ONE_FLOAT = "{op}.f32 {d}, {m}", "d:quad m:quad",
        "class=111100111 D=d[4] group=11 size=10 A:2 Vd=d[3:0] B:5 Q=1 M=m[4] o=0 Vm=m[3:0]";
    ONE_UNSIGNED = "{op}.u32 {d}, {m}", "d:quad m:quad",
        "class=111100111 D=d[4] group=11 size=10 A:2 Vd=d[3:0] B:5 Q=1 M=m[4] o=0 Vm=m[3:0]";
    PAIRS_LONG = "{op}.{U}{size} {d}, {m}", "d:quad m:quad U:sign size:size",
        "class=111100111 D=d[4] group=11 size:2 A=00 Vd=d[3:0] B:4 U:1 Q=1 M=m[4] o=0 Vm=m[3:0]";
    LANES_TO_FLOAT = "{op}.f32.{U}32 {d}, {m}", "d:quad m:quad U:sign",
        "class=111100111 D=d[4] group=11 size=10 A=11 Vd=d[3:0] B=0110 U:1 Q=1 M=m[4] o=0 Vm=m[3:0]";
    LANES_TO_INTEGER = "{op}.{U}32.f32 {d}, {m}", "d:quad m:quad U:sign",
        "class=111100111 D=d[4] group=11 size=10 A=11 Vd=d[3:0] B=0111 U:1 Q=1 M=m[4] o=0 Vm=m[3:0]";
    NARROW_LOW = "{op}.i{size} {d}, {m}", "d:low m:quad size:wide_size",
        "class=111100111 D=d[4] group=11 size:2 A=10 Vd=d[3:0] B=001000 M=m[4] o=0 Vm=m[3:0]";
    NARROW_HIGH = "{op}.i{size} {d}, {m}", "d:high m:quad size:wide_size",
        "class=111100111 D=d[4] group=11 size:2 A=10 Vd=d[3:0] B=001000 M=m[4] o=0 Vm=m[3:0]";
    NARROW_SATURATING = "{op}.{U}{size} {d}, {m}", "d:low m:quad U:sign size:wide_size",
        "class=111100111 D=d[4] group=11 size:2 A=10 Vd=d[3:0] B=00101 U:1 M=m[4] o=0 Vm=m[3:0]";
    NARROW_TO_UNSIGNED = "{op}.s{size} {d}, {m}", "d:low m:quad size:wide_size",
        "class=111100111 D=d[4] group=11 size:2 A=10 Vd=d[3:0] B=001001 M=m[4] o=0 Vm=m[3:0]";
    WIDEN_LOW = "{op}.{U}{imm3} {d}, {m}", "d:quad m:low U:sign imm3:lane_bytes",
        "class=1111001 U:1 group=1 D=d[4] imm3:3 shift=000 Vd=d[3:0] opc=101000 M=m[4] o=1 Vm=m[3:0]";
    WIDEN_HIGH = "{op}.{U}{imm3} {d}, {m}", "d:quad m:high U:sign imm3:lane_bytes",
        "class=1111001 U:1 group=1 D=d[4] imm3:3 shift=000 Vd=d[3:0] opc=101000 M=m[4] o=1 Vm=m[3:0]";
    LANES_LEFT = "{op}.i{bits} {d}, {m}, {imm}", "d:quad m:quad imm:left bits:any_bits",
        "class=1111001 U=0 group=1 D=d[4] imm6=imm[5:0] Vd=d[3:0] opc=0101 L=imm[6] Q=1 M=m[4] o=1 Vm=m[3:0]";
    LANES_RIGHT = "{op}.{U}{bits} {d}, {m}, {imm}", "d:quad m:quad imm:right U:sign bits:any_bits",
        "class=1111001 U:1 group=1 D=d[4] imm6=imm[5:0] Vd=d[3:0] opc=0000 L=imm[6] Q=1 M=m[4] o=1 Vm=m[3:0]";
    BYTE_IMMEDIATE = "{op}.i8 {d}, {imm}", "d:quad imm:number",
        "class=1111001 a=imm[7] group=1 D=d[4] zero=000 bcd=imm[6:4] Vd=d[3:0] cmode=1110 rest=0101 efgh=imm[3:0]";
    COPY_CORE = "{op}.{size} {d}, {Rt}", "d:quad Rt:core size:lanes_per_word",
        "cond=1110 class=11101 B=size[1] Q=1 L=0 Vd=d[3:0] Rt:4 coproc=1011 D=d[4] zero=0 E=size[0] rest=10000";
    COPY_LANE = "{op}.{bits} {d}, {m}{imm4}", "d:quad m:double imm4:copied_lane bits:bits",
        "class=111100111 D=d[4] group=11 imm4:4 Vd=d[3:0] opc=11000 Q=1 M=m[4] o=0 Vm=m[3:0]";
    COPY_LANE_DOUBLE = "{op}.{bits} {d}, {m}{imm4}", "d:double m:double imm4:copied_lane bits:bits",
        "class=111100111 D=d[4] group=11 imm4:4 Vd=d[3:0] opc=11000 Q=0 M=m[4] o=0 Vm=m[3:0]";
    TO_LANE = "{op}.{bits} {d}{lane}, {Rt}", "d:double Rt:core lane:moved_lane bits:bits",
        "cond=1110 class=11100 opc1=lane[3:2] L=0 Vd=d[3:0] Rt:4 coproc=1011 D=d[4] opc2=lane[1:0] rest=10000";
    FROM_LANE = "{op}.{U} {Rt}, {n}{lane}", "Rt:core n:double lane:moved_lane U:extended",
        "cond=1110 class=1110 U:1 opc1=lane[3:2] L=1 Vn=n[3:0] Rt:4 coproc=1011 N=n[4] opc2=lane[1:0] rest=10000";
    BYTES_FROM = "{op}.8 {d}, {n}, {m}, {imm4}", "d:quad n:quad m:quad imm4:number",
        "class=111100101 D=d[4] group=11 Vn=n[3:0] Vd=d[3:0] imm4:4 N=n[4] Q=1 M=m[4] o=0 Vm=m[3:0]";
    LOOK_UP_LOW = "{op}.8 {d}, {{n}}, {m}", "d:low n:halves m:low",
        "class=111100111 D=d[4] group=11 Vn=n[3:0] Vd=d[3:0] opc=10 len=01 N=n[4] op:1 M=m[4] o=0 Vm=m[3:0]";
    LOOK_UP_HIGH = "{op}.8 {d}, {{n}}, {m}", "d:high n:halves m:high",
        "class=111100111 D=d[4] group=11 Vn=n[3:0] Vd=d[3:0] opc=10 len=01 N=n[4] op:1 M=m[4] o=0 Vm=m[3:0]";
    QUAD_MEMORY = "{op}.8 {{d}}, {Rn}", "d:halves Rn:base",
        "class=111101000 D=d[4] L:1 zero=0 Rn:4 Vd=d[3:0] type=1010 size=00 align=00 Rm=1111";
    DOUBLE_MEMORY = "{op}.8 {{d}}, {Rn}", "d:double Rn:base",
        "class=111101000 D=d[4] L:1 zero=0 Rn:4 Vd=d[3:0] type=0111 size=00 align=00 Rm=1111";
}
