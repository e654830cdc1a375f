//! The notation for an instruction's encodings, read at compile time. Forms are separated by `|`, and the first whose
//! operands fit is used: `rm i8: 83 /0 | rm i: 81 /0`.
//!
//! Operands are in Intel's order, and a number after one gives its size in bits where that is not the instruction's.
//!
//! | Operand | Is | Operand | Is |
//! |---|---|---|---|
//! | `r`, `x` | A general or SSE register, in ModRM.reg | `i8`, `ib`, `iw` | A signed or a plain byte; 16 plain bits |
//! | `rm`, `xm`, `m` | A register or memory, in ModRM.rm | `i`, `iq` | An immediate of at most 32, or of 64 bits |
//! | `o`, `v`, `xv` | A register in the opcode, or in VEX.vvvv | `a`, `cl`, `1` | Implied by the opcode |
//! | `cc` | A condition, added to the opcode | `rel8`, `rel` | A block or a symbol |
//!
//! The encoding is bytes in hexadecimal, with: `/n` for an opcode extension; `P` for the prefix that selects ss, sd,
//! ps or pd; `D` for 66 on doubles only; `W` for REX.W on 64-bit types; `W1` for it always; `V` for a VEX prefix; and
//! `.8` to `.64` to limit the form to one scalar or lane width. With AVX, an SSE form gets a VEX prefix and a separate
//! first source, unless it is marked `U` for unary (`UP`: on vectors). `Y` allows 256 bits, and `Y1` demands them.
//! `L` marks an SSE form that AVX has left as it is.

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    Reg,
    RegMem,
    Mem,
    Xmm,
    XmmMem,
    InOpcode,
    Vex,
    VexXmm,
    Accumulator,
    Cl,
    One,
    Signed8,
    Byte,
    Unsigned16,
    Imm,
    Imm64,
    Condition,
    Rel8,
    Rel32,
}

/// The part of the encoding that holds an operand.
#[derive(Clone, Copy)]
pub enum Part {
    Reg,
    Rm,
    Opcode,
    Vex,
    Immediate,
    Condition,
    Target,
    Nowhere,
}

impl Kind {
    pub const fn bit(self) -> u32 {
        1 << self as u8
    }

    const fn part(self) -> Part {
        use Kind::*;
        match self {
            Reg | Xmm => Part::Reg,
            RegMem | XmmMem | Mem => Part::Rm,
            InOpcode => Part::Opcode,
            Vex | VexXmm => Part::Vex,
            Signed8 | Byte | Unsigned16 | Imm | Imm64 => Part::Immediate,
            Condition => Part::Condition,
            Rel8 | Rel32 => Part::Target,
            Accumulator | Cl | One => Part::Nowhere,
        }
    }
}

const KINDS: &[(&str, Kind)] = {
    use Kind::*;
    // A spelling comes before those that are prefixes of it.
    &[
        ("rel8", Rel8),
        ("rel", Rel32),
        ("rm", RegMem),
        ("r", Reg),
        ("m", Mem),
        ("xm", XmmMem),
        ("xv", VexXmm),
        ("x", Xmm),
        ("o", InOpcode),
        ("v", Vex),
        ("a", Accumulator),
        ("cl", Cl),
        ("cc", Condition),
        ("1", One),
        ("i8", Signed8),
        ("ib", Byte),
        ("iw", Unsigned16),
        ("iq", Imm64),
        ("i", Imm),
    ]
};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Prefix {
    None,
    Byte(u8),
    ByFloatType,
    IfDouble,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Wide {
    Never,
    ByType,
    Always,
}

#[derive(Clone, Copy, Debug)]
pub struct Form {
    /// Each with its size in bytes, or 0 for the instruction's.
    operands: [(Kind, u8); 4],
    operand_count: u8,
    /// For each [`Part`], its first operand.
    places: [Option<u8>; 8],
    pub prefix: Prefix,
    pub wide: Wide,
    pub is_vex: bool,
    is_legacy: bool,
    /// Whether it ignores the old value of its destination: on scalars, and on vectors.
    is_unary: [bool; 2],
    /// Whether it takes 128-bit registers, and whether 256-bit ones.
    pub widths: [bool; 2],
    /// The lane width that it is limited to, or 0.
    pub lane_bits: u8,
    opcode: [u8; 3],
    opcode_length: u8,
    pub extension: Option<u8>,
}

impl Form {
    pub fn operands(&self) -> &[(Kind, u8)] {
        &self.operands[..usize::from(self.operand_count)]
    }

    /// Which operand a part holds.
    #[inline]
    pub fn place(&self, part: Part) -> Option<usize> {
        self.places[part as usize].map(usize::from)
    }

    const fn find_places(&mut self) {
        let mut index = self.operand_count;
        self.places = [None; 8];
        while index > 0 {
            index -= 1;
            self.places[self.operands[index as usize].0.part() as usize] = Some(index);
        }
    }

    pub fn opcode(&self) -> &[u8] {
        &self.opcode[..usize::from(self.opcode_length)]
    }

    /// Whether it has an encoding, as that of a pseudo-instruction has not.
    pub fn is_real(&self) -> bool {
        self.opcode_length > 0 || self.prefix != Prefix::None
    }

    /// Whether AVX encodes it anew, with a VEX prefix.
    pub fn has_vex_twin(&self) -> bool {
        !self.is_vex && !self.is_legacy && self.takes_vectors()
    }

    pub fn takes_vectors(&self) -> bool {
        self.operands().iter().any(|operand| matches!(operand.0, Kind::Xmm | Kind::XmmMem))
    }

    /// Becomes its VEX twin, and says whether that has an operand more, for the old value of the destination.
    pub fn add_vex(&mut self, is_vector: bool) -> bool {
        self.is_vex = true;
        let extra = match self.operands[0].0 {
            // A shift by a constant has its source in ModRM.rm, so the new operand is the destination.
            Kind::XmmMem if self.extension.is_some() => 0,
            Kind::Xmm if !self.is_unary[usize::from(is_vector)] => 1,
            _ => return false,
        };
        self.operands.copy_within(extra..3, extra + 1);
        self.operands[extra] = (Kind::VexXmm, 0);
        self.operand_count += 1;
        self.find_places();
        true
    }

    const EMPTY: Form = Form {
        operands: [(Kind::Reg, 0); 4],
        operand_count: 0,
        places: [None; 8],
        prefix: Prefix::None,
        wide: Wide::Never,
        is_vex: false,
        is_legacy: false,
        is_unary: [false; 2],
        widths: [true, false],
        lane_bits: 0,
        opcode: [0; 3],
        opcode_length: 0,
        extension: None,
    };

    const fn add_operand(&mut self, word: &[u8]) {
        let mut index = 0;
        while KINDS[index].0.len() > word.len()
            || !word.split_at(KINDS[index].0.len()).0.eq_ignore_ascii_case(KINDS[index].0.as_bytes())
        {
            index += 1;
        }
        self.operands[self.operand_count as usize] =
            (KINDS[index].1, (number(word.split_at(KINDS[index].0.len()).1, 10) / 8) as u8);
        self.operand_count += 1;
        self.find_places();
    }

    const fn add_encoding(&mut self, word: &[u8]) {
        match word {
            b"P" => self.prefix = Prefix::ByFloatType,
            b"D" => self.prefix = Prefix::IfDouble,
            b"W" => self.wide = Wide::ByType,
            b"W1" => self.wide = Wide::Always,
            b"U" => self.is_unary = [true; 2],
            b"UP" => self.is_unary = [false, true],
            b"Y" => self.widths = [true, true],
            b"Y1" => self.widths = [false, true],
            b"V" => self.is_vex = true,
            b"L" => self.is_legacy = true,
            [b'/', digit] => self.extension = Some(*digit - b'0'),
            [b'.', bits @ ..] => self.lane_bits = number(bits, 10) as u8,
            b"66" | b"F0" | b"F2" | b"F3" if self.opcode_length == 0 => {
                self.prefix = Prefix::Byte(number(word, 16) as u8)
            }
            _ => {
                self.opcode[self.opcode_length as usize] = number(word, 16) as u8;
                self.opcode_length += 1;
            }
        }
    }
}

const fn number(digits: &[u8], radix: u32) -> u32 {
    match digits {
        [] => 0,
        [rest @ .., last] => number(rest, radix) * radix + (*last as char).to_digit(radix).expect("a digit"),
    }
}

pub const fn count(text: &str) -> usize {
    let mut count = 1;
    let mut rest = text.as_bytes();
    while let [first, tail @ ..] = rest {
        count = count + (*first == b'|') as usize;
        rest = tail;
    }
    count
}

pub const fn parse<const N: usize>(text: &str) -> [Form; N] {
    let mut forms = [Form::EMPTY; N];
    let mut index = 0;
    let mut rest = text.as_bytes();
    let mut in_encoding = false;
    while let [first, tail @ ..] = rest {
        let mut length = 0;
        while length < rest.len() && !matches!(rest[length], b' ' | b':' | b'|') {
            length += 1;
        }
        let (word, after) = rest.split_at(length);
        match *first {
            b'|' => (index, in_encoding) = (index + 1, false),
            b':' => in_encoding = true,
            b' ' => {}
            _ if in_encoding => forms[index].add_encoding(word),
            _ => forms[index].add_operand(word),
        }
        rest = if length == 0 { tail } else { after };
    }
    forms
}
