//! Assembly that is written by hand, in AT&T's syntax or Intel's.

mod matching;
mod operands;
mod rows;

use super::registers::{HIGH_BYTES, RAX, RBX, RCX, RDI, RDX, RSI, name, xmm};
use crate::machine::assembler::{Bound, Dialect, Letter};
use crate::mir::{PReg, RegSet};
use crate::prelude::*;

const fn only(register: PReg) -> Letter {
    Letter::Among(RegSet::of(&[register]))
}

pub static DIALECT: Dialect = Dialect {
    comments: &["#", "//"],
    word_bytes: 2,
    aligns_by_power: false,
    // Intel's manual, volume 2, "NOP".
    nops: &[&[0x0F, 0x1F, 0x84, 0, 0, 0, 0, 0], &[0x0F, 0x1F, 0x40, 0], &[0x66, 0x90], &[0x90]],
    register: |name| operands::register(name).map(|own| own.register),
    instruction: matching::assemble,
    aliases: ALIASES,
    letters: &[
        ("q l", Letter::General),
        ("x v Yi Y2 Yt", Letter::Float),
        ("Q", Letter::Among(RegSet::of(&[RAX, RBX, RCX, RDX]))),
        ("R", Letter::Among(RegSet([0xFF, 0, 0]))),
        ("a", only(RAX)),
        ("b", only(RBX)),
        ("c", only(RCX)),
        ("d", only(RDX)),
        ("S", only(RSI)),
        ("D", only(RDI)),
        ("Yz", only(xmm(0))),
        ("f", Letter::Stacked),
        ("I", Letter::Number(|number, _| (0..32).contains(&number))),
        ("J", Letter::Number(|number, _| (0..64).contains(&number))),
        ("K", Letter::Number(|number, _| i8::try_from(number).is_ok())),
        ("L", Letter::Number(|number, bits| matches!(number as u64 & low_mask(bits), 0xFF | 0xFFFF | 0xFFFF_FFFF))),
        ("M", Letter::Number(|number, _| (0..4).contains(&number))),
        ("N", Letter::Number(|number, bits| number as u64 & low_mask(bits) < 256)),
        ("O", Letter::Number(|number, _| (0..128).contains(&number))),
        ("e", Letter::Number(|number, _| i32::try_from(number).is_ok())),
        ("Z", Letter::Number(|number, bits| u32::try_from(number as u64 & low_mask(bits)).is_ok())),
        ("Ws", Letter::Immediate),
    ],
    overlapped: |_| RegSet::default(),
    spell,
    addresses_symbols: true,
    copy: "movq ${from}, ${to}",
    read_flag: "set$c ${0:b}\nmovzbl ${0:b}, ${0:k}",
    syntaxes: ["\t.att_syntax\n", "\t.intel_syntax noprefix\n"],
};

static ALIASES: &[(&str, &str)] = &[
    ("mov|movq $1", "movabs $1"),
    ("sal* $1", "shl$s $1"),
    ("ud2a", "ud2"),
    ("wait", "fwait"),
    ("jmpq $1", "jmp $1"),
    ("cvttsd2sil|cvttsd2siq $1", "cvttsd2si $1"),
    ("cvttss2sil|cvttss2siq $1", "cvttss2si $1"),
    ("cvtsd2sil|cvtsd2siq $1", "cvtsd2si $1"),
    ("cvtss2sil|cvtss2siq $1", "cvtss2si $1"),
    ("fildq $1", "fildll $1"),
    ("fistpq $1", "fistpll $1"),
    ("fstcw $1", "fwait; fnstcw $1"),
    ("fstsw $1", "fwait; fnstsw $1"),
    ("imul* $1, $2", "$m $1, $2, $2"),
    ("sha256rnds2 %xmm0, $1", "$m $1"),
    ("sha256rnds2 $1, $2, xmm0", "$m $1, $2"),
];

fn spell(operand: Bound, modifier: Option<char>, is_intel: bool) -> Option<String> {
    let mark = if is_intel || modifier == Some('V') { "" } else { "%" };
    let above = if modifier == Some('H') { "+8" } else { "" };
    Some(match (operand, modifier) {
        (Bound::Register(register, _), Some('h')) => {
            format!("{mark}{}", HIGH_BYTES.get(usize::from(register.number()))?)
        }
        (Bound::Register(_, ty), Some('z')) => ["b", "w", "l", "q"].get(ty.bytes().ilog2() as usize)?.to_string(),
        (Bound::Register(register, ty), _) => {
            let sizes =
                [('b', 1), ('w', 2), ('k', 4), ('q', 8), ('x', 16), ('t', 32), ('V', ty.bytes()), ('P', ty.bytes())];
            let bytes =
                modifier.map_or(Some(ty.bytes()), |own| sizes.iter().find(|row| row.0 == own).map(|row| row.1))?;
            format!("{mark}{}", name(register, if register.class() == 0 { bytes.next_power_of_two() } else { bytes }))
        }
        (Bound::Memory(base), _) if is_intel => format!("[{}{above}]", name(base, 8)),
        (Bound::Memory(base), _) => format!("{}(%{})", above.trim_start_matches('+'), name(base, 8)),
        (Bound::Near(symbol) | Bound::Immediate(symbol), Some('P' | 'p')) => symbol.to_owned(),
        (Bound::Immediate(number), Some('a')) if number.parse::<i64>().is_ok() => number.to_owned(),
        (Bound::Near(symbol), _) | (Bound::Immediate(symbol), Some('a')) if is_intel => {
            format!("[rip + {symbol}{above}]")
        }
        (Bound::Near(symbol), _) | (Bound::Immediate(symbol), Some('a')) => format!("{symbol}{above}(%rip)"),
        (Bound::Immediate(text), _) => format!("{}{text}", if is_intel { "" } else { "$" }),
        (Bound::Pair(..), _) => return None,
    })
}
