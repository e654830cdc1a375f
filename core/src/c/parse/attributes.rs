//! GNU's `__attribute__((...))` and C23's `[[...]]`. Each name is honoured, known to be harmless, or refused.

use super::Parser;
use crate::c::token::{Keyword, Kind, Punct};
use crate::c::tree::{Attributes, Format, Setting, Traits};
use crate::c::types::{Float, Int, Qualifiers, Ty, TypeKind};
use crate::ir::Name;
use crate::prelude::*;
use crate::support::{Align, Visibility};

#[derive(Clone, Copy)]
enum Action {
    Trait(Traits),
    /// Takes a string.
    Text(fn(Name) -> Setting),
    Priority(fn(u16) -> Setting),
    Aligned,
    Visibility,
    Format,
    Cleanup,
    Mode,
    /// About warnings or speed alone.
    Harmless,
    Refused,
}

#[rustfmt::skip]
const ATTRIBUTES: &[(&str, Action)] = &[
    ("always_inline", Action::Trait(Traits::ALWAYS_INLINE)),
    ("noinline noipa", Action::Trait(Traits::NO_INLINE)),
    ("naked", Action::Trait(Traits::NAKED.union(Traits::NO_INLINE))),
    ("no_stack_protector", Action::Trait(Traits::UNGUARDED)),
    ("dllimport", Action::Trait(Traits::IMPORTED)),
    ("dllexport", Action::Trait(Traits::EXPORTED)),
    ("gnu_inline", Action::Trait(Traits::GNU_INLINE)),
    ("noreturn _Noreturn", Action::Trait(Traits::NO_RETURN)),
    ("returns_twice", Action::Trait(Traits::RETURNS_TWICE)),
    ("weak selectany", Action::Trait(Traits::WEAK)),
    ("used retain", Action::Trait(Traits::USED)),
    ("cold", Action::Trait(Traits::COLD)),
    ("pure", Action::Trait(Traits::PURE)),
    ("const", Action::Trait(Traits::CONST)),
    ("malloc", Action::Trait(Traits::MALLOC)),
    ("common", Action::Trait(Traits::COMMON)),
    ("packed", Action::Trait(Traits::PACKED)),
    ("transparent_union", Action::Trait(Traits::TRANSPARENT)),
    ("may_alias", Action::Trait(Traits::MAY_ALIAS)),
    ("vector_size ext_vector_type neon_vector_type", Action::Trait(Traits::VECTOR)),
    ("alias", Action::Text(Setting::Alias)),
    ("section", Action::Text(Setting::Section)),
    ("import_module", Action::Text(|text| Setting::Passed("wasm-import-module", text))),
    ("import_name", Action::Text(|text| Setting::Passed("wasm-import-name", text))),
    ("export_name", Action::Text(|text| Setting::Passed("wasm-export-name", text))),
    ("constructor", Action::Priority(Setting::Constructor)),
    ("destructor", Action::Priority(Setting::Destructor)),
    ("aligned", Action::Aligned),
    ("visibility", Action::Visibility),
    ("format", Action::Format),
    ("cleanup", Action::Cleanup),
    ("mode", Action::Mode),
    ("access alloc_align alloc_size artificial assume_aligned cdecl counted_by deprecated designated_init error \
      externally_visible fallthrough flatten format_arg gcc_struct hot leaf maybe_unused no_icf no_instrument_function \
      no_sanitize no_sanitize_address no_sanitize_thread noclone nocommon nodebug nodiscard nonnull \
      nonstring \
      nothrow optimize optnone reproducible returns_nonnull sentinel tls_model unavailable unsequenced unused \
      warn_unused_result warning", Action::Harmless),
    ("address_space ifunc interrupt ms_abi ms_struct musttail noinit overloadable pcs preserve_all preserve_most \
      regparm scalar_storage_order stack_protect target target_clones weakref", Action::Refused),
];

/// `__name__` means the same as `name`.
fn plain(name: &str) -> &str {
    name.strip_prefix("__").and_then(|name| name.strip_suffix("__")).unwrap_or(name)
}

pub struct Actions(HashMap<&'static str, Action>);

impl Default for Actions {
    fn default() -> Self {
        Self(ATTRIBUTES.iter().flat_map(|row| row.0.split_whitespace().map(|name| (name, row.1))).collect())
    }
}

pub fn has_attribute(name: &str) -> bool {
    !matches!(Actions::default().0.get(plain(name)), None | Some(Action::Refused | Action::Trait(Traits::VECTOR)))
}

impl Parser<'_> {
    #[inline]
    pub(super) fn sees_attribute(&self) -> bool {
        self.peek().kind == Kind::Keyword(Keyword::Attribute)
            || (self.sees(Punct::OpenBracket) && self.ahead(1).is(Punct::OpenBracket))
    }

    #[inline]
    pub(super) fn attributes(&mut self, found: &mut Attributes) -> Result {
        while self.sees_attribute() {
            self.attribute_list(found)?;
        }
        Ok(())
    }

    fn attribute_list(&mut self, found: &mut Attributes) -> Result {
        let is_gnu = self.eat_keyword(Keyword::Attribute);
        let [open, close] =
            if is_gnu { [Punct::OpenParen, Punct::CloseParen] } else { [Punct::OpenBracket, Punct::CloseBracket] };
        self.expect(open)?;
        self.expect(open)?;
        while !self.eat(close) {
            if self.ahead(1).is(Punct::Colon) && self.ahead(2).is(Punct::Colon) {
                self.at += 3;
            }
            if !self.eat(Punct::Comma) {
                self.attribute(found)?;
            }
        }
        self.expect(close)
    }

    fn attribute(&mut self, found: &mut Attributes) -> Result {
        if !matches!(self.peek().kind, Kind::Word | Kind::Keyword(_)) {
            return Err(self.expected("the name of an attribute"));
        }
        let token = self.advance();
        let name = self.name(token.name);
        let has_arguments = self.sees(Punct::OpenParen);
        let end = if has_arguments { self.after_brackets(self.at) } else { self.at };
        match self.actions.0.get(plain(&name)).copied() {
            None => self.warn(
                Diagnostic::new(Code::Suspect, format_args!("the attribute `{name}` is unknown")).at(token.position),
            ),
            Some(Action::Refused) => {
                bail!(Unsupported, token.position, "the attribute `{}` is not supported", plain(&name))
            }
            Some(Action::Harmless) => {}
            Some(Action::Trait(traits)) => found.traits |= traits,
            Some(Action::Aligned) if !has_arguments => {
                found.align = found.align.max(Some(Align::of(self.config.platform.biggest_align)));
            }
            Some(Action::Aligned) => found.align = found.align.max(self.parenthesised(Self::alignment)?),
            Some(Action::Priority(setting)) if !has_arguments => found.settings.push(setting(u16::MAX)),
            Some(action) => {
                self.expect(Punct::OpenParen)?;
                found.settings.extend(self.nested(|parser| parser.setting(action))?);
            }
        }
        self.at = end;
        Ok(())
    }

    /// The index after the bracket that closes the one at `open`.
    pub(super) fn after_brackets(&self, open: usize) -> usize {
        use Punct::*;
        let mut depth = 0;
        let length = self.unit.tokens[open..].iter().position(|token| {
            depth += i32::from(matches!(token.kind, Kind::Punct(OpenParen | OpenBracket | OpenBrace)));
            depth -= i32::from(matches!(token.kind, Kind::Punct(CloseParen | CloseBracket | CloseBrace)));
            depth == 0
        });
        length.map_or(self.unit.tokens.len() - 1, |length| open + length + 1)
    }

    /// None for 0.
    pub(super) fn alignment(&mut self) -> Result<Option<Align>> {
        const MOST: i128 = 1 << 28;
        let position = self.position();
        let bytes = self.integer_constant()?.0;
        let is_valid = (0..=MOST).contains(&bytes) && bytes.count_ones() <= 1;
        ensure!(is_valid, Invalid, position, "an alignment must be a power of two, up to {MOST}");
        Ok((bytes > 0).then(|| Align::of(bytes as u64)))
    }

    fn setting(&mut self, action: Action) -> Result<Option<Setting>> {
        let first = self.peek();
        let word = plain(&first.show(&self.unit.names)).to_owned();
        Ok(Some(match action {
            Action::Text(setting) => setting(self.string_name()?),
            Action::Priority(setting) => setting(self.integer_constant()?.0.clamp(0, u16::MAX.into()) as u16),
            Action::Visibility => {
                Setting::Visibility(Visibility::from_word(&self.string_bytes()?).unwrap_or(Visibility::Hidden))
            }
            Action::Cleanup => Setting::Cleanup(self.word("the name of a function")?),
            Action::Format if word == "printf" || word == "scanf" => {
                self.advance();
                self.expect(Punct::Comma)?;
                let index = (self.integer_constant()?.0 as usize).saturating_sub(1);
                Setting::Format(Format { is_scan: word == "scanf", index })
            }
            Action::Mode => Setting::Mode(match &*word {
                "QI" | "byte" => 1,
                "HI" => 2,
                "SI" | "SF" => 4,
                "DI" | "DF" => 8,
                "TI" | "TF" | "TC" => 16,
                "word" | "pointer" | "unwind_word" => self.config.platform.pointer_bytes,
                _ => bail!(Unsupported, first.position, "the mode `{word}` is not supported"),
            }),
            _ => return Ok(None),
        }))
    }

    /// Applies the attributes that change a type.
    pub(super) fn attributed_type(&mut self, ty: Ty, attributes: &Attributes, position: u32) -> Result<Ty> {
        if attributes.traits.contains(Traits::VECTOR) {
            return Ok(self.unit.types.intern(TypeKind::Refused("__attribute__((vector_size))")));
        }
        let mode = attributes
            .settings
            .iter()
            .find_map(|setting| if let Setting::Mode(bytes) = setting { Some(*bytes) } else { None });
        let mut ty = ty;
        if let Some(bytes) = mode.filter(|_| self.types().is_arithmetic(ty)) {
            let types = self.types();
            let ints = Int::ALL[Int::SignedChar as usize..].iter().map(|&int| Ty::int(int));
            let floats = [Float::Float, Float::Double, Float::Float128].map(Ty::float);
            let class = |ty| (types.is_floating(ty), types.is_signed(ty));
            let sized = ints.chain(floats).find(|&other| class(other) == class(ty) && types.size(other) == Some(bytes));
            let Some(sized) = sized else { bail!(Invalid, position, "this mode does not suit `{}`", self.show(ty)) };
            ty = self.unit.types.qualified(sized, ty.qualifiers);
        }
        let aliasing =
            if attributes.traits.contains(Traits::MAY_ALIAS) { Qualifiers::MAY_ALIAS } else { Qualifiers::empty() };
        Ok(self.unit.types.qualified(ty, aliasing))
    }
}
