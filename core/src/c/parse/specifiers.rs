//! The words that start a declaration: its base type, qualifiers, storage class and attributes.

use super::Parser;
use crate::c::token::{Keyword, Kind, Punct, Token};
use crate::c::tree::{Attributes, ExprKind, Traits};
use crate::c::types::{Float, Int, Qualifiers, Ty, TypeKind};
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Automatic,
    Typedef,
    Extern,
    Static,
}

pub struct Specifiers {
    pub ty: Ty,
    pub storage: Storage,
    pub attributes: Attributes,
    /// Whether the initializer gives the type, of which `ty` then has only the qualifiers.
    pub is_inferred: bool,
    pub is_constexpr: bool,
    pub is_register: bool,
    pub has_type: bool,
}

/// The words of a base type, which may come in any order.
#[derive(Default)]
struct Words {
    /// A typedef, a struct or a word such as `char`.
    base: Option<Ty>,
    shorts: u32,
    longs: u32,
    sign: Option<Keyword>,
    is_complex: bool,
}

impl Words {
    fn is_empty(&self) -> bool {
        self.base.is_none() && self.shorts + self.longs == 0 && self.sign.is_none() && !self.is_complex
    }

    fn ty(&self) -> Option<Ty> {
        const INT128: Ty = Ty::int(Int::Int128);
        let signed = match (self.base.unwrap_or(Ty::INT), self.shorts, self.longs) {
            (other, 0, 0) if self.sign.is_none() => return Some(other),
            (Ty::DOUBLE, 0, 1) if self.sign.is_none() => return Some(Ty::float(Float::LongDouble)),
            (Ty::CHAR, 0, 0) => Int::SignedChar,
            (Ty::INT, 1, 0) => Int::Short,
            (Ty::INT, 0, 0) => Int::Int,
            (Ty::INT, 0, 1) => Int::Long,
            (Ty::INT, 0, 2) => Int::LongLong,
            (INT128, 0, 0) => Int::Int128,
            _ => return None,
        };
        Some(Ty::int(if self.sign == Some(Keyword::Unsigned) { signed.unsigned() } else { signed }))
    }
}

pub fn qualifier(token: Token) -> Option<Qualifiers> {
    Some(match token.kind {
        Kind::Keyword(Keyword::Const) => Qualifiers::CONST,
        Kind::Keyword(Keyword::Volatile) => Qualifiers::VOLATILE,
        Kind::Keyword(Keyword::Restrict) => Qualifiers::RESTRICT,
        Kind::Keyword(Keyword::Atomic) => Qualifiers::ATOMIC,
        _ => return None,
    })
}

impl Parser<'_> {
    #[inline]
    pub(super) fn starts_specifiers(&self, token: Token) -> bool {
        use Keyword::*;
        let Kind::Keyword(keyword) = token.kind else { return self.typedef_of(token).is_some() };
        !matches!(
            keyword,
            Alignof
                | Asm
                | Break
                | Case
                | Continue
                | Default
                | Do
                | Else
                | Extension
                | False
                | For
                | Generic
                | Goto
                | If
                | Label
                | Nullptr
                | RealPart
                | Return
                | Sizeof
                | StaticAssert
                | Switch
                | True
                | While
        )
    }

    pub(super) fn specifiers(&mut self) -> Result<Specifiers> {
        let position = self.position();
        let mut found = Specifiers {
            ty: Ty::INT,
            storage: Storage::Automatic,
            attributes: Attributes::default(),
            is_inferred: false,
            is_constexpr: false,
            is_register: false,
            has_type: false,
        };
        let mut words = Words::default();
        let mut qualifiers = Qualifiers::empty();
        loop {
            self.attributes(&mut found.attributes)?;
            let token = self.peek();
            let base = match token.kind {
                Kind::Word
                    if words.is_empty()
                        && let Some(ty) = self.typedef_of(token) =>
                {
                    self.advance();
                    ty
                }
                Kind::Keyword(Keyword::Atomic) if self.ahead(1).is(Punct::OpenParen) => {
                    self.advance();
                    qualifiers |= Qualifiers::ATOMIC;
                    self.parenthesised(Self::type_name)?
                }
                Kind::Keyword(keyword) if keyword == Keyword::Extension || self.starts_specifiers(token) => {
                    self.advance();
                    qualifiers |= qualifier(token).unwrap_or_default();
                    self.modifier(keyword, &mut found, &mut words)?;
                    let Some(ty) = self.base_type(keyword, token.position)? else { continue };
                    ty
                }
                _ => break,
            };
            if words.base.replace(base).is_some() {
                let error = Diagnostic::new(Code::Syntax, "this declaration has a second type").at(token.position);
                return Err(error.help("a `;` may be missing before it"));
            }
        }
        let Some(mut ty) = words.ty() else { bail!(Syntax, position, "these words do not make a type") };
        if words.is_complex {
            ty = self.unit.types.intern(TypeKind::Refused("_Complex"));
        }
        found.has_type = !words.is_empty();
        found.is_inferred &= !found.has_type;
        if found.is_constexpr {
            qualifiers |= Qualifiers::CONST;
        }
        if !found.has_type && !found.is_inferred {
            self.check_implicit_int()?;
        }
        found.ty = self.unit.types.qualified(ty, qualifiers);
        Ok(found)
    }

    fn check_implicit_int(&mut self) -> Result {
        let token = self.peek();
        let next = self.ahead(1);
        if token.kind == Kind::Word && self.name(token.name).starts_with("_Decimal") {
            bail!(Unsupported, token.position, "decimal floating types are not supported");
        }
        if token.kind == Kind::Word && (next.kind == Kind::Word || next.is(Punct::Star)) {
            return Err(self.unknown(token, "is not the name of a type"));
        }
        if self.is_old() {
            return Ok(());
        }
        if token.kind != Kind::Word {
            return Err(self.expected("a type"));
        }
        let text = format!("`{}` is declared without a type", self.name(token.name));
        Err(Diagnostic::new(Code::Syntax, text).at(token.position).help(
            "put one before it, such as `int`; statements belong inside a function, and old programs need `-std=gnu89`",
        ))
    }

    fn modifier(&mut self, keyword: Keyword, found: &mut Specifiers, words: &mut Words) -> Result {
        let traits = &mut found.attributes.traits;
        match keyword {
            Keyword::Typedef | Keyword::Extern | Keyword::Static => {
                let position = self.unit.tokens[self.at - 1].position;
                ensure!(found.storage == Storage::Automatic, Syntax, position, "`{keyword}` is a second storage class");
                found.storage = match keyword {
                    Keyword::Typedef => Storage::Typedef,
                    Keyword::Extern => Storage::Extern,
                    _ => Storage::Static,
                };
            }
            Keyword::ThreadLocal => *traits |= Traits::THREAD_LOCAL,
            Keyword::Inline => *traits |= Traits::INLINE,
            Keyword::Noreturn => *traits |= Traits::NO_RETURN,
            Keyword::Register => found.is_register = true,
            Keyword::Constexpr => found.is_constexpr = true,
            Keyword::Auto => found.is_inferred = self.config.dialect.year >= 2023,
            Keyword::AutoType => found.is_inferred = true,
            Keyword::Short => words.shorts += 1,
            Keyword::Long => words.longs += 1,
            Keyword::Signed | Keyword::Unsigned => words.sign = Some(keyword),
            Keyword::Complex => words.is_complex = true,
            Keyword::Alignas => {
                let align = self.parenthesised(|parser| {
                    if !parser.starts_specifiers(parser.peek()) {
                        return parser.alignment();
                    }
                    parser.type_name().map(|ty| Some(parser.types().align(ty)))
                })?;
                found.attributes.align = found.attributes.align.max(align);
            }
            _ => {}
        }
        Ok(())
    }

    /// The type that starts with a keyword, which has been read.
    fn base_type(&mut self, keyword: Keyword, position: u32) -> Result<Option<Ty>> {
        let platform = self.config.platform;
        Ok(Some(match keyword {
            Keyword::Void => Ty::VOID,
            Keyword::Bool => Ty::BOOL,
            Keyword::Char => Ty::CHAR,
            Keyword::Int => Ty::INT,
            Keyword::Float => Ty::float(Float::Float),
            Keyword::Double => Ty::DOUBLE,
            Keyword::Int128 if platform.has_int128 => Ty::int(Int::Int128),
            Keyword::Float128 if platform.has_float128 => Ty::float(Float::Float128),
            Keyword::Float16 => self.unit.types.intern(TypeKind::Refused("_Float16")),
            Keyword::Int128 | Keyword::Float128 => {
                bail!(Unsupported, position, "{} has no `{keyword}`", platform.key.0)
            }
            Keyword::BitInt => bail!(Unsupported, position, "`_BitInt` is not supported"),
            Keyword::Struct | Keyword::Union => self.nested(|parser| parser.record(keyword == Keyword::Union))?,
            Keyword::Enum => self.nested(Self::enumeration)?,
            Keyword::Typeof => self.parenthesised(Self::type_of)?,
            Keyword::TypeofUnqual => self.parenthesised(Self::type_of)?.bare(),
            _ => return Ok(None),
        }))
    }

    fn type_of(&mut self) -> Result<Ty> {
        if self.starts_specifiers(self.peek()) {
            return self.type_name();
        }
        let operand = self.expression()?;
        // The lengths in a cast or a call are only known by evaluating it.
        let ty = self.ty(operand);
        let is_variable = self.types().is_variable(self.types().pointee(ty).unwrap_or(ty));
        if is_variable && !matches!(self.unit[operand].kind, ExprKind::Local(_)) {
            let evaluated = self.value_of(operand)?;
            self.lengths.push(evaluated);
        }
        Ok(ty)
    }
}
