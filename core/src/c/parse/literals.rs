//! Numbers, character constants and strings, with the types that C gives them.

use super::Parser;
use crate::c::literal::{self, Encoding};
use crate::c::operator::wrap;
use crate::c::real::Real;
use crate::c::token::{Kind, Token};
use crate::c::tree::{ExprId, ExprKind};
use crate::c::types::{Float, Int, Length, Ty, TypeKind};
use crate::ir::Name;
use crate::prelude::*;

/// Reading a decimal takes time by the square of its length.
const MAX_DIGITS: usize = 20_000;

impl Parser<'_> {
    pub(super) fn number(&mut self, token: Token) -> Result<ExprId> {
        let text = &self.unit.names[token.name];
        if literal::is_floating(text) {
            return self.floating(token);
        }
        let integer = literal::integer(text).map_err(|error| error.at(token.position))?;
        let platform = self.config.platform;
        let least = [Int::Int, Int::Long, Int::LongLong][integer.longs];
        let fits = |int: &Int| {
            let is_signed = int.is_signed(platform);
            let is_allowed = if is_signed {
                !integer.is_unsigned
            } else {
                integer.is_unsigned || !integer.is_decimal || (self.is_old() && *int != Int::UnsignedInt)
            };
            is_allowed && integer.value <= low_mask(int.bits(platform) - u32::from(is_signed))
        };
        let int =
            Int::ALL[least as usize..Int::Int128 as usize].iter().copied().find(fits).unwrap_or(Int::UnsignedLongLong);
        Ok(self.integer(integer.value.into(), Ty::int(int), token.position))
    }

    fn floating(&mut self, token: Token) -> Result<ExprId> {
        let position = token.position;
        let text = self.name(token.name).replace('\'', "");
        ensure!(text.len() <= MAX_DIGITS, Limit, position, "this number has over {MAX_DIGITS} digits");
        let digits = text.trim_end_matches(|letter: char| letter.is_alphabetic());
        let ty = Ty::float(match &text[digits.len()..] {
            "" => Float::Double,
            "f" | "F" => Float::Float,
            "l" | "L" => Float::LongDouble,
            "q" | "Q" => Float::Float128,
            suffix => return Err(literal::bad_suffix(suffix.as_bytes()).at(position)),
        });
        let value = self.types().float_format(ty).and_then(|format| Real::parse(digits, format));
        let Some(value) = value else { bail!(Syntax, position, "`{text}` is not a number") };
        Ok(self.node(ExprKind::Float(value), ty, position))
    }

    fn unit_type(&self, encoding: Encoding) -> Int {
        match encoding {
            Encoding::Utf8 if self.config.dialect.year >= 2023 => Int::UnsignedChar,
            Encoding::Plain | Encoding::Utf8 => Int::Char,
            Encoding::Utf16 => Int::UnsignedShort,
            Encoding::Utf32 => Int::UnsignedInt,
            Encoding::Wide => self.config.platform.wchar,
        }
    }

    pub(super) fn character(&mut self, token: Token) -> Result<ExprId> {
        let position = token.position;
        let (encoding, text) = literal::unquote(&self.unit.names[token.name]);
        let ty = Ty::int(self.unit_type(encoding));
        let bits = self.types().bits(ty);
        let mut units = Vec::new();
        literal::decode(text, bits as usize / 8, &mut units).map_err(|error| error.at(position))?;
        ensure!(!units.is_empty(), Syntax, position, "there is no character between these quotes");
        if units.len() > 1 {
            let warning = Diagnostic::new(Code::Suspect, "this constant takes more than one character").at(position);
            self.warn(warning.help("a string goes between double quotes"));
        }
        let is_signed = self.types().is_signed(ty);
        Ok(match encoding {
            Encoding::Plain => self.integer(literal::plain_character(&units, is_signed).into(), Ty::INT, position),
            _ => self.integer(wrap(units[0].into(), bits, is_signed), ty, position),
        })
    }

    /// The bytes of the strings that come next, joined, and the type of their units.
    fn joined_strings(&mut self) -> Result<(Vec<u8>, Ty)> {
        let first = self.at;
        while self.peek().kind == Kind::String {
            self.advance();
        }
        if self.at == first {
            return Err(self.expected("a string"));
        }
        let parts = || {
            self.unit.tokens[first..self.at]
                .iter()
                .map(|token| (literal::unquote(&self.unit.names[token.name]), token.position))
        };
        let encoding = parts().map(|((encoding, _), _)| encoding).find(|&encoding| encoding != Encoding::Plain);
        let ty = Ty::int(self.unit_type(encoding.unwrap_or(Encoding::Plain)));
        let width = self.types().bits(ty) as usize / 8;
        let mut units = Vec::new();
        for ((_, text), position) in parts() {
            literal::decode(text, width, &mut units).map_err(|error| error.at(position))?;
        }
        Ok((units.iter().flat_map(|unit| unit.to_le_bytes().into_iter().take(width)).collect(), ty))
    }

    pub(super) fn string_bytes(&mut self) -> Result<Vec<u8>> {
        Ok(self.joined_strings()?.0)
    }

    pub(super) fn string_name(&mut self) -> Result<Name> {
        let position = self.position();
        let bytes = self.string_bytes()?;
        ensure!(
            !bytes.is_empty() && !bytes.contains(&0),
            Invalid,
            position,
            "a name cannot be empty, or hold a zero byte"
        );
        Ok(self.unit.names.intern(&bytes))
    }

    pub(super) fn string(&mut self) -> Result<ExprId> {
        let position = self.position();
        let (bytes, unit) = self.joined_strings()?;
        Ok(self.string_of(bytes, unit, position))
    }

    pub(super) fn string_of(&mut self, mut bytes: Vec<u8>, unit: Ty, position: u32) -> ExprId {
        let width = self.types().bits(unit) as usize / 8;
        bytes.resize(bytes.len() + width, 0);
        let ty = self.unit.types.intern(TypeKind::Array(unit, Length::Fixed((bytes.len() / width) as u64)));
        let id = self.unit.strings.push(bytes.into());
        self.node(ExprKind::String(id), ty, position)
    }
}
