//! The instructions and forms that only people write. The simulator has no meaning for them, and stops there.

use super::super::formats::{JUMP_REGISTER, LOGIC, V_LOGIC};
use super::super::kinds::KINDS;
use crate::machine::assembler::fields::by_hand;
use crate::machine::fields::{Row, formats};

formats! { KINDS;
    EXCEPTION = "{op} {imm16}", "imm16:u", "class=11010100 opc:3 imm16:16 op2:5";
    UNDEFINED = "{op} {imm16}", "imm16:u", "class=0000000000000000 imm16:16";
    CLEAR = "{op}", "", "class=11010101000000110011 CRm=1111 op2=010 Rt=11111";
    READ = "{op} {Rt}, {sysreg}", "Rt:x sysreg:u", "class=1101010100 L=1 op0=1 sysreg:15 Rt:5";
    WRITE = "{op} {sysreg}, {Rt}", "sysreg:u Rt:x", "class=1101010100 L=0 op0=1 sysreg:15 Rt:5";
    CACHE = "{op} {operation}, {Rt}", "operation:u Rt:x", "class=1101010100001 operation:14 Rt:5";
    PREFETCH_AT = "{op} {Rt}, {at}", "ty:i64 Rt:u at:at_scaled",
        "size=11 class=111 V=0 form=01 opc=10 imm12=at[16:5] Rn=at[4:0] Rt:5";
    NEARBY = "{op} {Rd}, {imm}", "Rd:x imm:to21", "op=0 immlo=imm[1:0] class=10000 immhi=imm[20:2] Rd:5";
    LITERAL = "{op} {Rt}, {imm19}", "sf:sf Rt:gpr imm19:to19", "class=0 sf:1 class=011000 imm19:19 Rt:5";

    FLAGS_SHIFTED = "{op} {Rd}, {Rn}, {Rm}, {shift} {imm6}", "sf:sf Rd:gpr Rn:gpr Rm:gpr shift:shift imm6:count",
        "sf:1 opc:2 class:5 shift:2 N:1 Rm:5 imm6:6 Rn:5 Rd:5";
    FLAGS_WITH_CARRY = "{op} {Rd}, {Rn}, {Rm}", "sf:sf Rd:gpr Rn:gpr Rm:gpr",
        "sf:1 op:1 S=1 class=11010000 Rm:5 class=000000 Rn:5 Rd:5";
    FLAGS_MASK = "{op} {Rd}, {Rn}, {imm}", "sf:sf Rd:gpr Rn:gpr imm:logical",
        "sf:1 opc=11 class=100100 N=imm[12] immr=imm[11:6] imms=imm[5:0] Rn:5 Rd:5";
    CHANGE_IF = "{op} {Rd}, {Rn}, {cond}", "sf:sf Rd:gpr Rn:gpr cond:inverted",
        "sf:1 op:1 S=0 class=11010100 Rm=Rn[4:0] cond:4 op2:2 Rn:5 Rd:5";
    INSERT = "{op} {Rd}, {Rn}, {immr}, {imms}", "sf:sf Rd:gpr Rn:gpr immr:negated imms:width",
        "sf:1 opc=01 class=100110 N=sf[0] immr:6 imms:6 Rn:5 Rd:5";
    INSERT_LOW = "{op} {Rd}, {Rn}, {immr}, {imms}", "sf:sf Rd:gpr Rn:gpr immr:count imms:top",
        "sf:1 opc=01 class=100110 N=sf[0] immr:6 imms:6 Rn:5 Rd:5";

    LOAD_EXCLUSIVE = "{op}{size} {Rt}, {Rn}", "size:integer Rt:gpr Rn:at",
        "size:2 class=001000 o2=0 L=1 o1=0 Rs=11111 o0=0 Rt2=11111 Rn:5 Rt:5";
    STORE_EXCLUSIVE = "{op}{size} {Rs}, {Rt}, {Rn}", "size:integer Rs:w Rt:gpr Rn:at",
        "size:2 class=001000 o2=0 L=0 o1=0 Rs:5 o0=0 Rt2=11111 Rn:5 Rt:5";
    LOAD_PAIR = "{op} {Rt}, {Rt2}, {Rn}", "sf:sf Rt:gpr Rt2:gpr Rn:at",
        "class=1 sf:1 class=001000 o2=0 L=1 o1=1 Rs=11111 o0=0 Rt2:5 Rn:5 Rt:5";
    STORE_PAIR = "{op} {Rs}, {Rt}, {Rt2}, {Rn}", "sf:sf Rs:w Rt:gpr Rt2:gpr Rn:at",
        "class=1 sf:1 class=001000 o2=0 L=0 o1=1 Rs:5 o0=0 Rt2:5 Rn:5 Rt:5";
    SWAP_IF = "{op}{order}{size} {Rs}, {Rt}, {Rn}", "size:integer order:order Rs:gpr Rt:gpr Rn:at",
        "size:2 class=0010001 L=order[1] class=1 Rs:5 o0=order[0] Rt2=11111 Rn:5 Rt:5";
    UPDATE = "{op}{order}{size} {Rs}, {Rt}, {Rn}", "size:integer order:order Rs:gpr Rt:gpr Rn:at",
        "size:2 class=111000 order:2 class=1 Rs:5 opc:4 class=00 Rn:5 Rt:5";

    V_MEMORY = "{op} { {Rt} }, {Rn}", "ty:bhsd Rt:v Rn:at",
        "class=0 Q=ty[2] class=0011000 L:1 class=000000 opcode=0111 size=ty[1:0] Rn:5 Rt:5";
    V_BY_WORD = "{op} {Rd}, {Rn}, {Rm}{lane}", "ty:is_s Q:q Rd:v Rn:v Rm:v_lane lane:source_lane",
        "class=0 Q:1 U:1 class=01111 size=10 L=lane[2] Rm:5 opcode:4 H=lane[3] class=0 Rn:5 Rd:5";
    V_CIPHER = "{op} {Rd}, {Rn}", "ty:is_b Rd:v_table Rn:v_table", "class=010011100010100 opcode:5 class=10 Rn:5 Rd:5";
}

#[rustfmt::skip]
pub static BY_HAND: &[Row] = by_hand! {
    "svc" [EXCEPTION "000 00001"];
    "hvc" [EXCEPTION "000 00010"];
    "smc" [EXCEPTION "000 00011"];
    "hlt" [EXCEPTION "010 00000"];
    "udf" [UNDEFINED ""];
    "clrex" [CLEAR ""];
    "ret" [JUMP_REGISTER "0010"];
    "mrs" [READ ""];
    "msr" [WRITE ""];
    "dc" [CACHE ""];
    "ic" [CACHE ""];
    "prfm" [PREFETCH_AT ""];
    "adr" [NEARBY ""];
    "ldr" [LITERAL ""];
    "adds" [FLAGS_SHIFTED "01 01011 0"];
    "subs" [FLAGS_SHIFTED "11 01011 0"];
    "adcs" [FLAGS_WITH_CARRY "0"];
    "sbcs" [FLAGS_WITH_CARRY "1"];
    "ands" [FLAGS_MASK "", LOGIC "11 0", FLAGS_SHIFTED "11 01010 0"];
    "bics" [LOGIC "11 1"];
    "bic" [FLAGS_SHIFTED "00 01010 1"];
    "eon" [LOGIC "10 1"];
    "cinc" [CHANGE_IF "0 01"];
    "cinv" [CHANGE_IF "1 00"];
    "cneg" [CHANGE_IF "1 01"];
    "bfi" [INSERT ""];
    "bfxil" [INSERT_LOW ""];
    "ldxr" [LOAD_EXCLUSIVE ""];
    "stxr" [STORE_EXCLUSIVE ""];
    "ldxp" [LOAD_PAIR ""];
    "stxp" [STORE_PAIR ""];
    "cas" [SWAP_IF ""];
    "swp" [UPDATE "1000"];
    "ldadd" [UPDATE "0000"];
    "ldclr" [UPDATE "0001"];
    "ldeor" [UPDATE "0010"];
    "ldset" [UPDATE "0011"];
    "ld1" [V_MEMORY "1"];
    "st1" [V_MEMORY "0"];
    "bit" [V_LOGIC "1 10"];
    "bif" [V_LOGIC "1 11"];
    "mul" [V_BY_WORD "0 1000"];
    "mla" [V_BY_WORD "1 0000"];
    "mls" [V_BY_WORD "1 0100"];
    "fmul" [V_BY_WORD "0 1001"];
    "fmla" [V_BY_WORD "0 0001"];
    "aese" [V_CIPHER "00100"];
    "aesd" [V_CIPHER "00101"];
    "aesmc" [V_CIPHER "00110"];
    "aesimc" [V_CIPHER "00111"];
};

#[rustfmt::skip]
pub static NAMES: &[(&str, &[(&str, i64)])] = &[
    ("dmb dsb isb", &[
        ("oshld", 1), ("oshst", 2), ("osh", 3), ("nshld", 5), ("nshst", 6), ("nsh", 7),
        ("ishld", 9), ("ishst", 10), ("ish", 11), ("ld", 13), ("st", 14), ("sy", 15),
    ]),
    ("prfm", &[
        ("pldl1keep", 0), ("pldl1strm", 1), ("pldl2keep", 2), ("pldl2strm", 3), ("pldl3keep", 4), ("pldl3strm", 5),
        ("pstl1keep", 16), ("pstl1strm", 17), ("pstl2keep", 18), ("pstl2strm", 19), ("pstl3keep", 20), ("pstl3strm", 21),
    ]),
    // `o0:op1:CRn:CRm:op2`
    ("mrs msr", &[
        ("midr_el1", 0x4000), ("mpidr_el1", 0x4005), ("id_aa64pfr0_el1", 0x4020), ("id_aa64pfr1_el1", 0x4021),
        ("id_aa64isar0_el1", 0x4030), ("id_aa64isar1_el1", 0x4031), ("id_aa64mmfr0_el1", 0x4038),
        ("ctr_el0", 0x5801), ("dczid_el0", 0x5807), ("rndr", 0x5920), ("nzcv", 0x5A10), ("daif", 0x5A11),
        ("dit", 0x5A15), ("fpsr", 0x5A21), ("pmccntr_el0", 0x5CE8), ("tpidr_el0", 0x5E82), ("cntfrq_el0", 0x5F00),
        ("cntpct_el0", 0x5F01),
    ]),
    // `op1:CRn:CRm:op2`
    ("dc", &[("zva", 0x1BA1), ("cvac", 0x1BD1), ("cvau", 0x1BD9), ("civac", 0x1BF1)]),
    ("ic", &[("ivau", 0x1BA9)]),
];

pub static ALIASES: &[(&str, &str)] = &[
    ("nop", "hint #0"),
    ("yield", "hint #1"),
    ("wfe", "hint #2"),
    ("wfi", "hint #3"),
    ("sev", "hint #4"),
    ("sevl", "hint #5"),
    ("csdb", "hint #20"),
    ("bti", "hint #32"),
    ("bti jc", "hint #38"),
    ("isb", "isb sy"),
    ("ldur* $1", "ldr$s $1"),
    ("stur* $1", "str$s $1"),
    ("b* $1", "b.$s $1"),
    ("movz $1, $2, lsl $3", "mov $1, ($2) << ($3)"),
    ("movz $1", "mov $1"),
    ("movn $1, $2", "mov $1, ~($2)"),
    ("movk $1", "movk $1, lsl #0"),
    ("uxtb $1", "and $1, #0xff"),
    ("uxth $1", "and $1, #0xffff"),
    ("negs x$1, $2", "subs x$1, xzr, $2"),
    ("negs w$1, $2", "subs w$1, wzr, $2"),
    ("add|adds|sub|subs $1, $2, $3, lsl $4", "$m $1, $2, ($3) << ($4)"),
    ("add|sub $1", "$m $1 #0"),
    ("add* $1, $2, $3", "sub$s $1, $2, -($3)"),
    ("sub* $1, $2, $3", "add$s $1, $2, -($3)"),
    ("cmp $1, $2", "cmn $1, -($2)"),
    ("cmn $1, $2", "cmp $1, -($2)"),
    ("bic $1, $2, $3", "and $1, $2, ~($3)"),
    ("mov $1", "ins $1"),
    ("mov $1", "umov $1"),
];
