//! Integer and float literals.

use super::Reader;
use crate::ir::{Constant, FloatKind, Type, Value};
use crate::prelude::*;
use crate::support::Align;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

const MAX_DIGITS: usize = 50_000;

impl Reader<'_, '_> {
    /// A count, size or index.
    #[inline]
    pub fn unsigned<T: TryFrom<u64>>(&mut self) -> Result<T> {
        let position = self.position();
        let number = self.plain_number().map_or_else(|| self.long_unsigned(), |number| Ok(Some(number.into())))?;
        let too_large = || Diagnostic::new(Code::Limit, "this number is too large").at(position);
        number.and_then(|number| T::try_from(number).ok()).ok_or_else(too_large)
    }

    /// `None` if it does not fit.
    fn long_unsigned(&mut self) -> Result<Option<u64>> {
        let (digits, radix) = match self.word() {
            [b'u', b'0', b'x', digits @ ..] if !digits.is_empty() => (digits, 16),
            _ => (&self.rest()[..self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count()], 10),
        };
        if digits.is_empty() {
            return Err(self.expected("a number"));
        }
        self.advance(digits.len() + if radix == 16 { 3 } else { 0 });
        Ok(parse_digits(digits, radix).and_then(|number| u64::try_from(number).ok()))
    }

    pub fn signed(&mut self) -> Result<i64> {
        let literal = self.integer(Type::I64, 64)?;
        Ok(self.module.as_int(literal).unwrap_or_default())
    }

    pub fn alignment(&mut self) -> Result<Align> {
        let position = self.position();
        let bytes: u64 = self.unsigned()?;
        ensure!(bytes.is_power_of_two(), Invalid, position, "the alignment {bytes} is not a power of two");
        ensure!(bytes <= 1 << 32, Limit, position, "the alignment is over the limit of 4294967296");
        Ok(Align::of(bytes))
    }

    /// An integer literal, cut to `bits` bits as LLVM does.
    pub fn integer(&mut self, ty: Type, bits: u32) -> Result<Value> {
        if let Some(number) = self.plain_number() {
            return Ok(self.module.scalar_int(ty, sign_extend(number.into(), bits)));
        }
        let position = self.position();
        let negative = self.peek() == b'-';
        self.at += usize::from(negative);
        let word = self.word();
        let (digits, radix) = match word {
            [b'u' | b's', b'0', b'x', digits @ ..] => (digits, 16),
            _ => (word, 10),
        };
        let is_digit = |byte: &u8| char::from(*byte).is_digit(radix);
        if digits.is_empty() || !digits.iter().all(is_digit) || self.byte(self.at + word.len()) == b'.' {
            self.at = position as usize;
            return Err(self.expected(format_args!("a value of type {}", self.module.show(ty))));
        }
        self.advance(word.len());
        if radix == 10 && digits.len() <= 18 {
            let magnitude = digits.iter().fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));
            let number = sign_extend(if negative { -magnitude } else { magnitude }, bits);
            return Ok(self.module.scalar_int(ty, number));
        }
        ensure!(digits.len() <= MAX_DIGITS, Limit, position, "this number is over the limit of {MAX_DIGITS} digits");
        let mut words = magnitude_words(digits, radix);
        if negative {
            let mut carry = true;
            words.iter_mut().for_each(|word| (*word, carry) = (!*word).overflowing_add(carry.into()));
        } else if let (b's', Some(top)) = (word[0], words.iter().rposition(|&word| word != 0)) {
            // In `s0x`, the highest set bit is the sign.
            words[top] |= u64::MAX << words[top].ilog2();
            words.truncate(top + 1);
        }
        Ok(self.module.wide_int(ty, words))
    }

    pub fn float(&mut self, ty: Type, kind: FloatKind) -> Result<Value> {
        let length =
            self.rest().iter().take_while(|&byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        let Some(bits) = float_bits(&self.rest()[..length], kind) else {
            let help = "write a decimal with a point that the type holds exactly, or the bits in hexadecimal";
            return Err(self.expected(format_args!("a value of type {kind}")).help(help));
        };
        self.advance(length);
        Ok(self.module.constant(ty, Constant::Float(bits)))
    }
}

fn parse_digits(digits: &[u8], radix: u32) -> Option<u128> {
    digits.iter().try_fold(0u128, |sum, &digit| {
        sum.checked_mul(radix.into())?.checked_add(char::from(digit).to_digit(radix)?.into())
    })
}

/// The number as words, low first, with a zero word on top.
fn magnitude_words(digits: &[u8], radix: u32) -> Vec<u64> {
    let mut words = vec![0u64];
    for chunk in digits.chunks(15) {
        let scale = u128::from(radix).pow(chunk.len() as u32);
        let mut carry = parse_digits(chunk, radix).unwrap_or(0);
        for word in &mut words {
            carry += u128::from(*word) * scale;
            *word = carry as u64;
            carry >>= 64;
        }
        if words.last() != Some(&0) {
            words.push(0);
        }
    }
    words
}

fn float_bits(literal: &[u8], kind: FloatKind) -> Option<u128> {
    let hex = |digits: &[u8], bits: u32| parse_digits(digits, 16).filter(|value| bits == 128 || value >> bits == 0);
    let double = match (literal, kind) {
        ([b'0', b'x', b'H', digits @ ..], FloatKind::Half) | ([b'0', b'x', b'R', digits @ ..], FloatKind::BFloat) => {
            return hex(digits, 16);
        }
        ([b'0', b'x', b'K', digits @ ..], FloatKind::X87) => {
            let (exponent, fraction) = digits.split_at(digits.len().min(4));
            return Some(hex(exponent, 16)? << 64 | hex(fraction, 64)?);
        }
        ([b'0', b'x', b'L', digits @ ..], FloatKind::Quad)
        | ([b'0', b'x', b'M', digits @ ..], FloatKind::DoubleDouble) => {
            // The low word is written first.
            let (low, high) = digits.split_at(if digits.len() < 16 { 0 } else { 16 });
            return Some(hex(high, 64)? << 64 | hex(low, 64)?);
        }
        ([b'0', b'x', digits @ ..], _) if !digits.is_empty() => hex(digits, 64)? as u64,
        _ if literal.contains(&b'.')
            && !literal.iter().any(|byte| b"xX".contains(byte))
            && literal.len() <= MAX_DIGITS =>
        {
            parse_double(core::str::from_utf8(literal).ok()?)?
        }
        _ => return None,
    };
    match kind {
        FloatKind::Double => Some(double.into()),
        FloatKind::Single => narrowed::<Single>(double),
        FloatKind::Half => narrowed::<Half>(double),
        FloatKind::BFloat => narrowed::<BFloat>(double),
        _ => None,
    }
}

/// The bits of a double in a narrower format, if nothing is lost.
fn narrowed<F: Float>(bits: u64) -> Option<u128>
where
    Double: FloatConvert<F>,
{
    let double = Double::from_bits(bits.into());
    let mut lossy = false;
    let narrow: F = double.convert(&mut lossy).value;
    // Converting quiets a signalling NaN, but a literal keeps its bits.
    let quiet_bit = if double.is_signaling() { 1 << (F::PRECISION - 2) } else { 0 };
    (!lossy).then_some(narrow.to_bits() & !quiet_bit)
}
