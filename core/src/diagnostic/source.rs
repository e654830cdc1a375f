//! The input text, decoded from what editors and shells save.

use crate::prelude::*;
use alloc::borrow::Cow;

pub const MAX_BYTES: usize = 256 << 20;

/// Bytes rather than `str`, since strings and comments may hold any encoding.
pub struct Source<'a> {
    pub text: Cow<'a, [u8]>,
    pub filename: &'a str,
}

impl<'a> Source<'a> {
    pub fn decode(bytes: &'a [u8], filename: &'a str) -> Self {
        let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
            // A cut character becomes U+FFFD, which the reader reports where it stands.
            let units: Vec<u16> = rest.chunks(2).map(|pair| pair.try_into().map_or(0xFFFD, unit)).collect();
            Cow::Owned(String::from_utf16_lossy(&units).into_bytes())
        };
        let text = match bytes {
            _ if bytes.len() > MAX_BYTES => Cow::Borrowed(bytes),
            [0xEF, 0xBB, 0xBF, rest @ ..] => Cow::Borrowed(rest),
            [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
            [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
            _ => Cow::Borrowed(bytes),
        };
        Self { text, filename }
    }

    /// Refuses input that cannot be text of a program at all.
    pub fn check(&self) -> Result {
        if self.text.len() > MAX_BYTES {
            return Err(Diagnostic::new(Code::Limit, "the input is over the limit of 256 MiB")
                .help("split the module, or strip its debug info with `opt -strip-debug`"));
        }
        if let [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] = *self.text {
            return Err(Diagnostic::new(Code::NotIr, "the input is LLVM bitcode, not IR text")
                .help("convert it with `llvm-dis`, or add `-S` to clang's `-emit-llvm`"));
        }
        Ok(())
    }
}
