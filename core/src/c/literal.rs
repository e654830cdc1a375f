//! What the text of a number, a character constant or a string means. Errors have no position; the caller adds it.

use crate::prelude::*;

pub struct Integer {
    pub value: u64,
    pub is_decimal: bool,
    pub is_unsigned: bool,
    /// How many `l`s its suffix has.
    pub longs: usize,
}

fn malformed(text: impl core::fmt::Display) -> Box<Diagnostic> {
    Diagnostic::new(Code::Syntax, text)
}

pub fn is_floating(text: &[u8]) -> bool {
    let marks: &[u8] = if matches!(text, [b'0', b'x' | b'X', ..]) { b".pP" } else { b".eE" };
    text.iter().any(|byte| marks.contains(byte))
}

pub fn integer(text: &[u8]) -> Result<Integer> {
    let (radix, rest) = match text {
        [b'0', b'x' | b'X', rest @ ..] if !rest.is_empty() => (16, rest),
        [b'0', b'b' | b'B', rest @ ..] if !rest.is_empty() => (2, rest),
        [b'0', ..] => (8, text),
        _ => (10, text),
    };
    let is_digit = |byte: &&u8| byte.is_ascii_digit() || **byte == b'\'' || (radix == 16 && byte.is_ascii_hexdigit());
    let (digits, suffix) = rest.split_at(rest.iter().take_while(is_digit).count());
    let mut value: u64 = 0;
    for &byte in digits.iter().filter(|&&byte| byte != b'\'') {
        let Some(digit) = char::from(byte).to_digit(radix) else {
            let error = malformed(format_args!("`{}` is not a digit in base {radix}", char::from(byte)));
            return Err(if radix == 8 { error.help("a number that starts with 0 is octal") } else { error });
        };
        let next = value.checked_mul(radix.into()).and_then(|value| value.checked_add(digit.into()));
        value = next.ok_or_else(|| malformed("this number is too large for any integer type"))?;
    }
    let (is_unsigned, longs) = match suffix {
        [b'u' | b'U', longs @ ..] | [longs @ .., b'u' | b'U'] => (true, longs),
        longs => (false, longs),
    };
    if digits.is_empty() || !matches!(longs, b"" | b"l" | b"L" | b"ll" | b"LL") {
        return Err(bad_suffix(suffix));
    }
    Ok(Integer { value, is_decimal: radix == 10, is_unsigned, longs: longs.len() })
}

pub fn bad_suffix(suffix: &[u8]) -> Box<Diagnostic> {
    if suffix.len() <= 2 && suffix.iter().any(|byte| b"ijIJ".contains(byte)) {
        return Diagnostic::new(Code::Unsupported, "imaginary numbers, like `_Complex`, are not supported");
    }
    malformed(format_args!("a number cannot end in `{}`", String::from_utf8_lossy(suffix)))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Plain,
    Utf8,
    Utf16,
    Utf32,
    Wide,
}

/// The encoding of a quoted literal, and the text between its quotes.
pub fn unquote(text: &[u8]) -> (Encoding, &[u8]) {
    let (encoding, quoted) = match text {
        [b'u', b'8', rest @ ..] => (Encoding::Utf8, rest),
        [b'u', rest @ ..] => (Encoding::Utf16, rest),
        [b'U', rest @ ..] => (Encoding::Utf32, rest),
        [b'L', rest @ ..] => (Encoding::Wide, rest),
        _ => (Encoding::Plain, text),
    };
    (encoding, &quoted[1..quoted.len() - 1])
}

fn push_character(character: char, width: usize, units: &mut Vec<u32>) {
    match width {
        1 => units.extend(character.encode_utf8(&mut [0; 4]).bytes().map(u32::from)),
        2 => units.extend(character.encode_utf16(&mut [0; 2]).iter().map(|&unit| u32::from(unit))),
        _ => units.push(character.into()),
    }
}

/// Takes up to `most` digits off the front. Gives their value and their count.
fn take_digits(text: &mut &[u8], radix: u32, most: usize) -> (u64, usize) {
    let digits = text.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    let add = |(value, count): (u64, usize), digit| (value.saturating_mul(radix.into()) | u64::from(digit), count + 1);
    let (value, count) = digits.fold((0, 0), add);
    *text = &text[count..];
    (value, count)
}

/// Appends the code units, each of `width` bytes, that the text between quotes stands for.
pub fn decode(mut text: &[u8], width: usize, units: &mut Vec<u32>) -> Result {
    loop {
        let (plain, escaped) = text.split_at(memchr::memchr(b'\\', text).unwrap_or(text.len()));
        if width == 1 {
            units.extend(plain.iter().map(|&byte| u32::from(byte)));
        } else {
            String::from_utf8_lossy(plain).chars().for_each(|character| push_character(character, width, units));
        }
        let [_, letter, rest @ ..] = escaped else { return Ok(()) };
        text = rest;
        let unit = match letter {
            b'0'..=b'7' => {
                text = &escaped[1..];
                take_digits(&mut text, 8, 3).0
            }
            b'x' => match take_digits(&mut text, 16, usize::MAX) {
                (_, 0) => return Err(malformed("`\\x` needs hexadecimal digits after it")),
                (value, _) => value,
            },
            b'u' | b'U' => {
                let wanted = if *letter == b'u' { 4 } else { 8 };
                let (value, count) = take_digits(&mut text, 16, wanted);
                let Some(character) = char::from_u32(value as u32).filter(|_| count == wanted) else {
                    let error =
                        malformed(format_args!("`\\{}` needs the {wanted} digits of a character", char::from(*letter)));
                    return Err(error.help("write `\\\\` for a backslash"));
                };
                push_character(character, width, units);
                continue;
            }
            b'a' => 7,
            b'b' => 8,
            b't' => 9,
            b'n' => 10,
            b'v' => 11,
            b'f' => 12,
            b'r' => 13,
            b'e' | b'E' => 27,
            &other => other.into(),
        };
        if unit > low_mask(8 * width as u32) {
            return Err(malformed("this escape is too large for a character"));
        }
        units.push(unit as u32);
    }
}

/// The value of a plain character constant. One of several characters packs them, the first highest.
pub fn plain_character(units: &[u32], is_char_signed: bool) -> i32 {
    match *units {
        [unit] if is_char_signed => (unit as i8).into(),
        _ => units.iter().fold(0, |packed, &unit| packed << 8 | unit as i32),
    }
}

/// A string literal for this text.
pub fn quote(text: &[u8]) -> Vec<u8> {
    let mut quoted = vec![b'"'];
    escape(text, &mut quoted);
    quoted.push(b'"');
    quoted
}

pub fn escape(text: &[u8], out: &mut Vec<u8>) {
    for &byte in text {
        if byte == b'"' || byte == b'\\' {
            out.push(b'\\');
        }
        out.push(byte);
    }
}
