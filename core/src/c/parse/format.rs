//! Warnings for the formats of `printf` and `scanf`.

use super::Parser;
use crate::c::count_of;
use crate::c::tree::{ExprId, ExprKind, Format, Setting, SymbolId};
use crate::c::types::{Float, Int, Ty, TypeKind};
use crate::prelude::*;

const fn prints(index: usize) -> Format {
    Format { is_scan: false, index }
}

const fn scans(index: usize) -> Format {
    Format { is_scan: true, index }
}

const KNOWN: [(&str, Format); 8] = [
    ("printf", prints(0)),
    ("fprintf", prints(1)),
    ("dprintf", prints(1)),
    ("sprintf", prints(1)),
    ("snprintf", prints(2)),
    ("scanf", scans(0)),
    ("fscanf", scans(1)),
    ("sscanf", scans(1)),
];

/// One `%` and what belongs to it.
struct Conversion<'f> {
    text: &'f [u8],
    stars: usize,
    length: &'f [u8],
    letter: u8,
}

/// Takes the next conversion off the front. Its letter is 0 if the format ends first.
fn next_conversion<'f>(format: &mut &'f [u8]) -> Option<Conversion<'f>> {
    let rest = &format[memchr::memchr(b'%', format)?..];
    let span = |from: usize, set: &[u8]| from + rest[from..].iter().take_while(|byte| set.contains(byte)).count();
    let after_flags = span(1, b"-+ #'0123456789.*$");
    let after_length = span(after_flags, b"hlLqjzt");
    let letter = rest.get(after_length).copied().unwrap_or(0);
    let set = rest.get(after_length + 2..).filter(|_| letter == b'[').and_then(|set| memchr::memchr(b']', set));
    let (text, later) = rest.split_at((after_length + 1 + set.map_or(0, |end| end + 2)).min(rest.len()));
    *format = later;
    let stars = rest[..after_flags].iter().filter(|&&byte| byte == b'*').count();
    Some(Conversion { text, stars, length: &rest[after_flags..after_length], letter })
}

impl Parser<'_> {
    pub(super) fn check_format(&mut self, symbol: SymbolId, arguments: &[ExprId]) {
        if let Some(warning) = self.format_fault(symbol, arguments) {
            self.warn(warning);
        }
    }

    fn format_fault(&self, symbol: SymbolId, arguments: &[ExprId]) -> Option<Box<Diagnostic>> {
        let symbol = &self.unit.symbols[symbol];
        let signature = self.types().signature(symbol.ty).filter(|signature| signature.is_variadic)?;
        let stated = symbol
            .attributes
            .settings
            .iter()
            .find_map(|setting| if let Setting::Format(format) = setting { Some(*format) } else { None });
        let format = stated.or_else(|| Some(KNOWN.iter().find(|known| known.0 == self.name(symbol.name))?.1))?;
        let ExprKind::Decay(string) = self.unit[*arguments.get(format.index)?].kind else { return None };
        let ExprKind::String(bytes) = self.unit[string].kind else { return None };
        let mut text = self.unit.strings[bytes].split(|&byte| byte == 0).next()?;
        let fault = |at: ExprId, text: String| Some(Diagnostic::new(Code::Suspect, text).at(self.unit[at].position));
        let mut rest = arguments.get(signature.params.len()..)?.iter().copied();
        while let Some(conversion) = next_conversion(&mut text) {
            let shown = String::from_utf8_lossy(conversion.text);
            let is_posix = shown.contains('$') || (format.is_scan && conversion.letter == b'm');
            need(!is_posix)?;
            if b"%m".contains(&conversion.letter) || (format.is_scan && conversion.stars > 0) {
                continue;
            }
            let Some(wanted) = self.converted_type(&conversion, format.is_scan) else {
                return fault(string, format!("`{shown}` is not a conversion"));
            };
            let Some(argument) = rest.nth(conversion.stars) else {
                return fault(string, format!("there is no argument for `{shown}`"));
            };
            let is_pointer = format.is_scan || b"spn".contains(&conversion.letter);
            let given = self.ty(argument);
            if !self.suits(argument, wanted, is_pointer) {
                let wanted = self.types().declare(wanted, if is_pointer { "*" } else { "" }, &self.unit.names);
                let warning =
                    fault(argument, format!("`{shown}` needs `{wanted}`, but this is `{}`", self.show(given)))?;
                return Some(match self.conversion_for(given, format.is_scan) {
                    _ if format.is_scan && !self.types().is_pointer(given) => {
                        warning.help("put `&` before it, to pass a pointer")
                    }
                    Some(right) => warning.help(format_args!("the conversion for this type is `%{right}`")),
                    None => warning,
                });
            }
        }
        let extra = rest.next()?;
        fault(extra, format!("the format has no conversion for {}", count_of(1 + rest.count(), "argument")))
    }

    /// The type that a conversion takes, or that its pointer points to.
    fn converted_type(&self, conversion: &Conversion, is_scan: bool) -> Option<Ty> {
        let platform = self.config.platform;
        Some(match (conversion.letter, conversion.length) {
            (b'd' | b'i' | b'u' | b'x' | b'X' | b'o' | b'b' | b'n', length) => {
                let int = match length {
                    b"hh" => Int::SignedChar,
                    b"h" => Int::Short,
                    b"" => Int::Int,
                    b"l" => Int::Long,
                    b"j" => platform.int64,
                    b"z" | b"t" => platform.ptrdiff,
                    _ => Int::LongLong,
                };
                Ty::int(if b"din".contains(&conversion.letter) { int } else { int.unsigned() })
            }
            (b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G', length) => Ty::float(match length {
                b"L" => Float::LongDouble,
                b"" if is_scan => Float::Float,
                _ => Float::Double,
            }),
            (b'c' | b's' | b'[', b"l") => Ty::int(platform.wchar),
            (b'c' | b's' | b'[', _) => Ty::CHAR,
            (b'p', _) => Ty::VOID,
            _ => return None,
        })
    }

    /// Integers of one size pass for each other.
    fn suits(&self, argument: ExprId, wanted: Ty, is_pointer: bool) -> bool {
        let types = self.types();
        let agree =
            |a: Ty, b: Ty| a.is(b) || (types.is_integer(a) && types.is_integer(b) && types.size(a) == types.size(b));
        if is_pointer {
            let pointee = types.pointee(self.ty(argument));
            return pointee
                .is_some_and(|pointee| wanted.is(Ty::VOID) || pointee.is(Ty::VOID) || agree(pointee, wanted));
        }
        agree(types.passed_unnamed(self.promoted_type(argument)), types.promoted(wanted))
    }

    fn conversion_for(&self, given: Ty, is_scan: bool) -> Option<&'static str> {
        let types = self.types();
        let ty = if is_scan { types.pointee(given)? } else { types.promoted(given) };
        Some(match types.kind(ty) {
            TypeKind::Pointer(pointee) if pointee.is(Ty::CHAR) && !is_scan => "s",
            TypeKind::Pointer(_) => "p",
            TypeKind::Float(Float::Double) if is_scan => "lf",
            TypeKind::Float(Float::Float | Float::Double) => "f",
            TypeKind::Float(Float::LongDouble) => "Lf",
            TypeKind::Int(Int::Short) => "hd",
            TypeKind::Int(Int::Int) => "d",
            TypeKind::Int(Int::UnsignedInt) => "u",
            TypeKind::Int(Int::Long) => "ld",
            TypeKind::Int(Int::UnsignedLong) => "lu",
            TypeKind::Int(Int::LongLong) => "lld",
            TypeKind::Int(Int::UnsignedLongLong) => "llu",
            _ => return None,
        })
    }
}
