//! The instructions and forms that only people write. The simulator has no meaning for them, and stops there.

use super::super::formats::{BARE, FLOAT_CHOICE, FUSED, REGISTERS, WITH_NUMBER};
use super::super::operands::KINDS;
use crate::machine::assembler::fields::by_hand;
use crate::machine::fields::{Row, formats};

formats! { KINDS;
    JUMP_OUT = "{op} {to}", "to:linked", "imm=to[19:0] rd=00000 opcode=1101111";
    LINK = "{op} {rd}, {to}", "rd:x to:jump",
        "imm[20]=to[20] imm[10:1]=to[10:1] imm[11]=to[11] imm[19:12]=to[19:12] rd:5 opcode=1101111";
    LINK_OUT = "{op} {rd}, {to}", "rd:x to:linked", "imm=to[19:0] rd:5 opcode=1101111";
    FENCE = "{op} {pred}, {succ}", "pred:count succ:count",
        "fm=0000 pred:4 succ:4 rs1=00000 funct3=000 rd=00000 opcode=0001111";
    CONTROL = "{op} {rd}, {csr}, {rs1}", "rd:x csr:count rs1:x", "csr:12 rs1:5 funct3:3 rd:5 opcode=1110011";
    CONTROL_NUMBER = "{op} {rd}, {csr}, {imm}", "rd:x csr:count imm:count", "csr:12 imm:5 funct3:3 rd:5 opcode=1110011";
    RESERVE = "{op}.{funct3}{order} {rd}, {rs1}", "rd:x rs1:base order:order funct3:width",
        "funct5=00010 order:2 rs2=00000 rs1:5 funct3:3 rd:5 opcode=0101111";
    ATOMIC = "{op}.{funct3}{order} {rd}, {rs2}, {rs1}", "rd:x rs2:x rs1:base order:order funct3:width",
        "funct5:5 order:2 rs2:5 rs1:5 funct3:3 rd:5 opcode=0101111";
    TO_INTEGER = "{op}.{fmt} {rd}, {rs1}{rm}", "rd:x rs1:f rm:rounding fmt:precision",
        "funct5=11000 fmt:2 type:5 rs1:5 rm:3 rd:5 opcode=1010011";
    CLASSIFY = "{op}.{fmt} {rd}, {rs1}", "rd:x rs1:f fmt:precision",
        "funct5=11100 fmt:2 rs2=00000 rs1:5 funct3=001 rd:5 opcode=1010011";
}

#[rustfmt::skip]
pub static BY_HAND: &[Row] = by_hand! {
    "ecall" [BARE "000000000000 00000 000 00000 1110011"];
    "sret" [BARE "000100000010 00000 000 00000 1110011"];
    "mret" [BARE "001100000010 00000 000 00000 1110011"];
    "wfi" [BARE "000100000101 00000 000 00000 1110011"];
    "pause" [BARE "000000010000 00000 000 00000 0001111"];
    "fence.tso" [BARE "100000110011 00000 000 00000 0001111"];
    "fence" [FENCE ""];
    "j" [JUMP_OUT ""];
    "jal" [LINK "", LINK_OUT ""];
    "csrrw" [CONTROL "001"];
    "csrrs" [CONTROL "010"];
    "csrrc" [CONTROL "011"];
    "csrrwi" [CONTROL_NUMBER "101"];
    "csrrsi" [CONTROL_NUMBER "110"];
    "csrrci" [CONTROL_NUMBER "111"];
    "mulhsu" [REGISTERS "0000001 010 0110011"];
    "lr" [RESERVE ""];
    "sc" [ATOMIC "00011"];
    "amoswap" [ATOMIC "00001"];
    "amoadd" [ATOMIC "00000"];
    "amoxor" [ATOMIC "00100"];
    "amoand" [ATOMIC "01100"];
    "amoor" [ATOMIC "01000"];
    "amomin" [ATOMIC "10000"];
    "amomax" [ATOMIC "10100"];
    "amominu" [ATOMIC "11000"];
    "amomaxu" [ATOMIC "11100"];
    "fcvt.w" [TO_INTEGER "00000"];
    "fcvt.wu" [TO_INTEGER "00001"];
    "fcvt.l" [TO_INTEGER "00010"];
    "fcvt.lu" [TO_INTEGER "00011"];
    "fclass" [CLASSIFY ""];
    "fsgnjn" [FLOAT_CHOICE "00100 001"];
    "fsgnjx" [FLOAT_CHOICE "00100 010"];
    "fnmadd" [FUSED "1001111"];
    "andn" [REGISTERS "0100000 111 0110011"];
    "rol" [REGISTERS "0110000 001 0110011"];
    "ror" [REGISTERS "0110000 101 0110011"];
    "clz" [WITH_NUMBER "011000000000 001 0010011"];
    "ctz" [WITH_NUMBER "011000000001 001 0010011"];
    "cpop" [WITH_NUMBER "011000000010 001 0010011"];
};

#[rustfmt::skip]
pub static NAMES: &[(&str, &[(&str, i64)])] = &[
    ("fence", &[
        ("w", 1), ("r", 2), ("rw", 3), ("o", 4), ("ow", 5), ("or", 6), ("orw", 7),
        ("i", 8), ("iw", 9), ("ir", 10), ("irw", 11), ("io", 12), ("iow", 13), ("ior", 14), ("iorw", 15),
    ]),
    ("csrrw csrrs csrrc csrrwi csrrsi csrrci", &[
        ("fflags", 1), ("frm", 2), ("fcsr", 3), ("cycle", 0xC00), ("time", 0xC01), ("instret", 0xC02), ("vlenb", 0xC22),
        ("cycleh", 0xC80), ("timeh", 0xC81), ("instreth", 0xC82), ("sstatus", 0x100), ("sie", 0x104), ("stvec", 0x105),
        ("sscratch", 0x140), ("sepc", 0x141), ("scause", 0x142), ("stval", 0x143), ("sip", 0x144), ("satp", 0x180),
        ("mstatus", 0x300), ("misa", 0x301), ("mie", 0x304), ("mtvec", 0x305), ("mscratch", 0x340), ("mepc", 0x341),
        ("mcause", 0x342), ("mtval", 0x343), ("mip", 0x344), ("mcycle", 0xB00), ("mhartid", 0xF14),
    ]),
];

pub static ALIASES: &[(&str, &str)] = &[
    ("nop", "addi zero, zero, 0"),
    ("fence", "fence iorw, iorw"),
    ("la $1", "lga $1"),
    ("jal $1", "jal ra, $1"),
    ("jump $1, t1", "tail $1"),
    ("jalr $1, $2, $3", "jalr $1, $3($2)"),
    ("jalr $1, $2", "jalr $1, 0($2)"),
    ("add|and|or|xor|slt|sll|srl|sra $1", "$mi $1"),
    ("addw $1", "addiw $1"),
    ("sltu $1", "sltiu $1"),
    ("sgt $1, $2, $3", "slt $1, $3, $2"),
    ("sgtu $1, $2, $3", "sltu $1, $3, $2"),
    ("sltz $1", "slt $1, zero"),
    ("sgtz $1, $2", "slt $1, zero, $2"),
    ("zext.b $1", "andi $1, 255"),
    ("fgt* $1, $2, $3", "flt$s $1, $3, $2"),
    ("fge* $1, $2, $3", "fle$s $1, $3, $2"),
    ("csrr $1", "csrrs $1, zero"),
    ("csrw* $1", "csrrw$s zero, $1"),
    ("csrs* $1", "csrrs$s zero, $1"),
    ("csrc* $1", "csrrc$s zero, $1"),
    ("csrrw|csrrs|csrrc $1", "$mi $1"),
    ("rd* $1", "csrr $1, $s"),
    ("frcsr $1", "csrr $1, fcsr"),
    ("frflags $1", "csrr $1, fflags"),
    ("fscsr $1, $2", "csrrw $1, fcsr, $2"),
    ("fscsr $1", "csrw fcsr, $1"),
    ("fsflags $1, $2", "csrrw $1, fflags, $2"),
    ("fsflags $1", "csrw fflags, $1"),
    ("fsrm $1, $2", "csrrw $1, frm, $2"),
    ("fsrmi $1", "csrwi frm, $1"),
];
