//! Which syntax a line is in. Intel's reads `rax` as a register and `offset` as an operator, even in quotes, so a line
//! that names such a symbol is written in AT&T's.

use crate::machine::Context;
use crate::support::Symbol;

/// What GNU as or LLVM's assembler reserves, in any case, without the number that a register may end in.
const RESERVED: &str = "al ah ax eax rax bl bh bx ebx rbx cl ch cx ecx rcx dl dh dx edx rdx axl bxl cxl dxl \
    sil sih si esi rsi dil dih di edi rdi bpl bph bp ebp rbp spl sph sp esp rsp ip eip rip eiz riz \
    hax hbx hcx hdx hsi hdi hbp hsp hip cs ds es fs gs ss st flat fs_base gs_base \
    flags eflags rflags dirflag fpsr fpcr fpsw fpcw mxcsr ssp \
    and or xor not shl shr mod eq ne lt le gt ge offset ptr bcst short near far \
    byte word dword fword qword mmword tbyte oword xword xmmword ymmword zmmword float long double";
const NUMBERED: [&str; 14] = ["r", "k", "mm", "xmm", "ymm", "zmm", "tmm", "cr", "dr", "db", "tr", "bnd", "fp", "st"];
const LONGEST: usize = 7;

fn is_reserved(name: &[u8]) -> bool {
    if name.len() > LONGEST {
        return false;
    }
    let Some(first_digit) = name.iter().position(u8::is_ascii_digit) else {
        return RESERVED.split(' ').any(|word| name.eq_ignore_ascii_case(word.as_bytes()));
    };
    let (stem, number) = name.split_at(first_digit);
    // `r8` has parts such as `r8d` and `r8wh`.
    let is_number = number.iter().all(|byte| byte.is_ascii_digit() || b"bwdlh".contains(&byte.to_ascii_lowercase()));
    is_number && NUMBERED.iter().any(|word| stem.eq_ignore_ascii_case(word.as_bytes()))
}

pub fn is_intel(cx: &Context, mut symbols: impl Iterator<Item = Symbol>) -> bool {
    cx.settings.is_intel_syntax && !symbols.any(|symbol| is_reserved(&cx.unit.symbols[symbol].name))
}

pub fn directive(cx: &Context, symbols: impl Iterator<Item = Symbol>) -> &'static str {
    if is_intel(cx, symbols) {
        "\t.intel_syntax noprefix\n"
    } else if cx.settings.is_intel_syntax {
        "\t.att_syntax\n"
    } else {
        ""
    }
}
