//! The instructions and forms that only people write. The simulator has no meaning for them, and stops there.

use super::super::formats::{
    BINARY_IMMEDIATE, BINARY_REGISTER, BINARY_SHIFTED, COMPARE_IMMEDIATE, COMPARE_REGISTER, EXTRACT, FLOAT_UNARY,
    MULTIPLY, MULTIPLY_LONG, UNARY,
};
use super::super::operands::KINDS;
use crate::machine::assembler::fields::by_hand;
use crate::machine::fields::{Row, formats};

formats! { KINDS;
    SUPERVISOR = "{op}{cond} {imm24}", "imm24:number cond:predicate", "cond:4 class=1111 imm24:24";
    READ_FLAGS = "{op} {Rd}, apsr", "Rd:core", "cond=1110 class=000100001111 Rd:4 rest=000000000000";
    WRITE_FLAGS = "{op} apsr_nzcvq, {Rn}", "Rn:core", "cond=1110 class=00010010 mask=1000 rest=111100000000 Rn:4";
    COPROCESSOR = "{op} p{coproc}, {opc1}, {Rt}, c{CRn}, c{CRm}, {opc2}",
        "coproc:number opc1:number Rt:core CRn:number CRm:number opc2:number",
        "cond=1110 class=1110 opc1:3 L:1 CRn:4 Rt:4 coproc:4 opc2:3 one=1 CRm:4";
    COPROCESSOR_PAIR = "{op} p{coproc}, {opc1}, {Rt}, {Rt2}, c{CRm}", "coproc:number opc1:number Rt:core Rt2:core CRm:number",
        "cond=1110 class=1100010 L:1 Rt2:4 Rt:4 coproc:4 opc1:4 CRm:4";
    BRANCH_OUT_IF = "{op}{cond} {imm24}", "cond:condition imm24:tail_callee", "cond:4 class=101 L:1 imm24:24";

    MOVE_IMMEDIATE = "{op}{cond} {Rd}, {imm}", "Rd:core imm:modified cond:predicate",
        "cond:4 class=001 opcode:4 S=1 Rn=0000 Rd:4 rotate=imm[11:8] imm8=imm[7:0]";
    MOVE_REGISTER = "{op}{cond} {Rd}, {Rm}", "Rd:core_or_pc Rm:core_or_pc cond:predicate",
        "cond:4 class=000 opcode:4 S:1 Rn=0000 Rd:4 shift:8 Rm:4";
    SHIFT = "{op}{cond} {Rd}, {Rm}, {imm5}", "Rd:core Rm:core imm5:positive cond:predicate",
        "cond:4 class=000 opcode=1101 S=1 Rn=0000 Rd:4 imm5:5 type:2 by_register=0 Rm:4";

    WORD_AHEAD = "{op}{cond} {Rt}, {at}", "Rt:core at:ahead cond:predicate",
        "cond:4 class=010 P=1 U=at[16] B:1 W=1 L:1 Rn=at[15:12] Rt:4 imm12=at[11:0]";
    MANY = "{op}{cond} {Rn}, {{list}}", "Rn:core list:any_registers cond:predicate",
        "cond:4 class=100 PU:2 S=0 W=0 L:1 Rn:4 list:16";
    MANY_STEPPED = "{op}{cond} {Rn}!, {{list}}", "Rn:core list:any_registers cond:predicate",
        "cond:4 class=100 PU:2 S=0 W=1 L:1 Rn:4 list:16";
    LOAD_PAIR = "{op} {Rt}, {Rt2}, {Rn}", "Rt:core Rt2:partner Rn:base",
        "cond=1110 class=00011 size=01 L=1 Rn:4 Rt:4 op2=111110011111";
    STORE_PAIR = "{op} {Rd}, {Rt}, {Rt2}, {Rn}", "Rt:core Rt2:partner Rd:core Rn:base",
        "cond=1110 class=00011 size=01 L=0 Rn:4 Rd:4 op2=11111001 Rt:4";

    // NEON on D registers.
    HALF = "{op}.i{size} {d}, {n}, {m}", "d:double n:double m:double size:any_size",
        "class=1111001 U:1 group=0 D=d[4] size:2 Vn=n[3:0] Vd=d[3:0] opc:4 N=n[4] Q=0 M=m[4] o:1 Vm=m[3:0]";
    HALF_FLOAT = "{op}.f32 {d}, {n}, {m}", "d:double n:double m:double",
        "class=1111001 U:1 group=0 D=d[4] op:1 sz=0 Vn=n[3:0] Vd=d[3:0] opc=1101 N=n[4] Q=0 M=m[4] o:1 Vm=m[3:0]";
    HALF_BITS = "{op} {d}, {n}, {m}", "d:double n:double m:double",
        "class=1111001 U:1 group=0 D=d[4] size:2 Vn=n[3:0] Vd=d[3:0] opc=0001 N=n[4] Q=0 M=m[4] o=1 Vm=m[3:0]";
    HALF_BYTES = "{op}.i8 {d}, {imm}", "d:double imm:number",
        "class=1111001 a=imm[7] group=1 D=d[4] zero=000 bcd=imm[6:4] Vd=d[3:0] cmode=1110 rest=0001 efgh=imm[3:0]";
    WORDS = "{op}.i32 {d}, {imm}", "d:quad imm:number",
        "class=1111001 a=imm[7] group=1 D=d[4] zero=000 bcd=imm[6:4] Vd=d[3:0] cmode=0000 rest=0101 efgh=imm[3:0]";
    QUAD_MEMORY = "{op}.{size} {{d}}, {Rn}", "d:halves Rn:base size:any_size",
        "class=111101000 D=d[4] L:1 zero=0 Rn:4 Vd=d[3:0] type=1010 size:2 align=00 Rm=1111";
    QUAD_STEPPED = "{op}.{size} {{d}}, {Rn}!", "d:halves Rn:base size:any_size",
        "class=111101000 D=d[4] L:1 zero=0 Rn:4 Vd=d[3:0] type=1010 size:2 align=00 Rm=1101";
}

#[rustfmt::skip]
pub static BY_HAND: &[Row] = by_hand! {
    "svc" [SUPERVISOR ""];
    "mrs" [READ_FLAGS ""];
    "msr" [WRITE_FLAGS ""];
    "mrc" [COPROCESSOR "1"];
    "mcr" [COPROCESSOR "0"];
    "mrrc" [COPROCESSOR_PAIR "1"];
    "mcrr" [COPROCESSOR_PAIR "0"];
    "b" [BRANCH_OUT_IF "0"];
    "bl" [BRANCH_OUT_IF "1"];
    "mov" [MOVE_REGISTER "1101 0 00000000"];
    "movs" [MOVE_REGISTER "1101 1 00000000", MOVE_IMMEDIATE "1101"];
    "mvns" [MOVE_REGISTER "1111 1 00000000", MOVE_IMMEDIATE "1111"];
    "rrx" [MOVE_REGISTER "1101 0 00000110"];
    "lsls" [SHIFT "00"];
    "lsrs" [SHIFT "01"];
    "asrs" [SHIFT "10"];
    "rsbs" [BINARY_REGISTER "0011 1", BINARY_IMMEDIATE "0011 1", BINARY_SHIFTED "0011 1"];
    "adcs" [BINARY_REGISTER "0101 1", BINARY_IMMEDIATE "0101 1", BINARY_SHIFTED "0101 1"];
    "bics" [BINARY_REGISTER "1110 1", BINARY_IMMEDIATE "1110 1", BINARY_SHIFTED "1110 1"];
    "rsc" [BINARY_REGISTER "0111 0", BINARY_IMMEDIATE "0111 0", BINARY_SHIFTED "0111 0"];
    "teq" [COMPARE_REGISTER "1001", COMPARE_IMMEDIATE "1001"];
    "muls" [MULTIPLY "00000001 0000 1001"];
    "umaal" [MULTIPLY_LONG "010"];
    "umlal" [MULTIPLY_LONG "101"];
    "smull" [MULTIPLY_LONG "110"];
    "smlal" [MULTIPLY_LONG "111"];
    "sbfx" [EXTRACT "0"];
    "revsh" [UNARY "01101111 11111011"];
    "ldr" [WORD_AHEAD "0 1"];
    "ldrb" [WORD_AHEAD "1 1"];
    "str" [WORD_AHEAD "0 0"];
    "strb" [WORD_AHEAD "1 0"];
    "ldm" [MANY "01 1", MANY_STEPPED "01 1"];
    "stm" [MANY "01 0", MANY_STEPPED "01 0"];
    "ldmdb" [MANY "10 1", MANY_STEPPED "10 1"];
    "stmdb" [MANY "10 0", MANY_STEPPED "10 0"];
    "ldrexd" [LOAD_PAIR ""];
    "strexd" [STORE_PAIR ""];
    "vcmpe" [FLOAT_UNARY "0100 11"];
    "vadd" [HALF "0 1000 0", HALF_FLOAT "0 0 0"];
    "vsub" [HALF "1 1000 0", HALF_FLOAT "0 1 0"];
    "vmul" [HALF_FLOAT "1 0 1"];
    "vand" [HALF_BITS "0 00"];
    "vbic" [HALF_BITS "0 01"];
    "vorr" [HALF_BITS "0 10"];
    "veor" [HALF_BITS "1 00"];
    "vmov" [HALF_BYTES "", WORDS ""];
    "vld1" [QUAD_MEMORY "1", QUAD_STEPPED "1"];
    "vst1" [QUAD_MEMORY "0", QUAD_STEPPED "0"];
};

pub static NAMES: &[(&str, &[(&str, i64)])] = &[(
    "dmb dsb isb",
    &[("oshst", 2), ("osh", 3), ("nshst", 6), ("nsh", 7), ("ishst", 10), ("ish", 11), ("st", 14), ("sy", 15)],
)];

pub static ALIASES: &[(&str, &str)] = &[
    ("nop", "hint #0"),
    ("yield", "hint #1"),
    ("wfe", "hint #2"),
    ("wfi", "hint #3"),
    ("sev", "hint #4"),
    ("dmb|dsb|isb", "$m sy"),
    ("bkpt", "bkpt #0"),
    ("swi $1", "svc $1"),
    // In A32 each instruction has its own condition.
    ("it|itt|ite|ittt|itte|itet|itee $1", ""),
    ("mrs $1, cpsr", "mrs $1, apsr"),
    ("mrc|mcr $1, $2, $3, cr$4", "$m $1, $2, $3, c$4"),
    ("ldmia*|ldmfd* $1", "ldm$s $1"),
    ("stmia* $1", "stm$s $1"),
    ("stmfd* $1", "stmdb$s $1"),
    ("ldr $1, =$2", "movw $1, #($2) & 0xffff; movt $1, #($2) >> 16 & 0xffff"),
    ("neg $1", "rsb $1, #0"),
    ("mov $1, $2, lsl $3", "lsl $1, $2, $3"),
    ("mov $1, $2, lsr $3", "lsr $1, $2, $3"),
    ("mov $1, $2, asr $3", "asr $1, $2, $3"),
    ("mov $1, $2, ror $3", "ror $1, $2, $3"),
    ("mov* $1, $2", "mvn$s $1, #~($2) & 0xffffffff"),
    ("mov* $1", "movw$s $1"),
    ("add* $1, $2, $3", "sub$s $1, $2, #-($3)"),
    ("sub* $1, $2, $3", "add$s $1, $2, #-($3)"),
    ("and $1, $2, $3", "bic $1, $2, #~($3)"),
    ("bic $1, $2, $3", "and $1, $2, #~($3)"),
    ("cmp* $1, $2", "cmn$s $1, #-($2)"),
    ("add*|sub*|adc*|sbc*|and*|orr*|eor*|bic*|lsl*|lsr*|asr*|ror*|mul* $1, $2", "$m $1, $1, $2"),
    ("vmov $1, $2", "vorr $1, $2, $2"),
];
