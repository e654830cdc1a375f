//! Prints IR in LLVM 22 syntax. Names, named structs, flags and no-op casts are kept; numbered values are renumbered.

mod instructions;
mod module;
mod values;

pub use instructions::BodyPrinter;
pub use module::{function_header, module_epilogue, whole_module};

use super::{Attr, AttrSet, Attribute, CallAttrs, Flags, Module, NUMBERED, Name, Type, TypeKind, Value};
use crate::prelude::*;
use core::fmt::{self, Display, Formatter, from_fn};

pub fn constant(module: &Module, value: Value) -> String {
    values::Values { module, locals: None }.plain(value).to_string()
}

/// Items separated by commas.
fn commas<I: IntoIterator<Item: Display> + Clone>(items: I) -> impl Display {
    from_fn(move |f| {
        let mut items = items.clone().into_iter().enumerate();
        items.try_for_each(|(index, item)| write!(f, "{}{item}", if index == 0 { "" } else { ", " }))
    })
}

/// The item between `before` and `after`, if there is one.
fn optional(before: &'static str, item: Option<impl Display>, after: &'static str) -> impl Display {
    from_fn(move |f| item.as_ref().map_or(Ok(()), |item| write!(f, "{before}{item}{after}")))
}

pub fn quoted(bytes: &[u8]) -> impl Display {
    from_fn(move |f| {
        f.write_str("\"")?;
        for &byte in bytes {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => write!(f, "{}", char::from(byte))?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_str("\"")
    })
}

fn is_name_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-$._".contains(byte)
}

fn address_space(space: u32, usual: u32) -> impl Display {
    optional(" addrspace(", (space != usual).then_some(space), ")")
}

impl Module<'_> {
    /// A name as it follows its sigil.
    pub fn spell(&self, name: Name) -> impl Display {
        from_fn(move |f| match &self.names[name] {
            [NUMBERED, ..] => f.write_str(&self.names.text(name)),
            bytes @ [first, ..] if !first.is_ascii_digit() && bytes.iter().all(is_name_byte) => {
                f.write_str(&self.names.text(name))
            }
            bytes => quoted(bytes).fmt(f),
        })
    }

    fn string(&self, name: Name) -> impl Display {
        quoted(&self.names[name])
    }

    pub fn show(&self, ty: Type) -> impl Display {
        from_fn(move |f| self.write_type(f, &self.types[ty]))
    }

    fn write_type(&self, f: &mut Formatter, kind: &TypeKind) -> fmt::Result {
        let each = |types: &[Type]| list(types.iter().map(|&ty| self.show(ty)));
        match kind {
            TypeKind::Void => f.write_str("void"),
            TypeKind::Label => f.write_str("label"),
            TypeKind::Metadata => f.write_str("metadata"),
            TypeKind::Token => f.write_str("token"),
            TypeKind::Amx => f.write_str("x86_amx"),
            TypeKind::Int(bits) => write!(f, "i{bits}"),
            TypeKind::Float(kind) => kind.fmt(f),
            TypeKind::Pointer(space) => write!(f, "ptr{}", address_space(*space, 0)),
            TypeKind::Vector { element, lanes, scalable } => {
                write!(f, "<{}{lanes} x {}>", if *scalable { "vscale x " } else { "" }, self.show(*element))
            }
            TypeKind::Array { element, len } => write!(f, "[{len} x {}]", self.show(*element)),
            TypeKind::Struct { fields, packed } => write_struct(f, &each(fields), *packed),
            TypeKind::Named(name) => write!(f, "%{}", self.spell(*name)),
            TypeKind::Function { result, params, variadic } => {
                write!(f, "{} ({}{})", self.show(*result), each(params), ellipsis(*variadic, params.len()))
            }
            TypeKind::Target { name, types, numbers } => {
                write!(f, "target({}", self.string(*name))?;
                types.iter().try_for_each(|&ty| write!(f, ", {}", self.show(ty)))?;
                numbers.iter().try_for_each(|number| write!(f, ", {number}"))?;
                f.write_str(")")
            }
        }
    }

    /// Each attribute, after a space. A group writes numbers as `key=value`.
    fn show_attributes(&self, set: AttrSet, in_group: bool) -> impl Display {
        from_fn(move |f| {
            self.attr_sets[set].iter().try_for_each(|attribute| match *attribute {
                Attribute::Bare(kind) => write!(f, " {kind}"),
                Attribute::Type(kind, ty) => write!(f, " {kind}({})", self.show(ty)),
                Attribute::Number(kind @ (Attr::Align | Attr::AlignStack), bytes) if in_group => {
                    write!(f, " {kind}={bytes}")
                }
                Attribute::Number(Attr::Align, bytes) => write!(f, " align {bytes}"),
                Attribute::Number(kind, number) => write!(f, " {kind}({number})"),
                Attribute::Memory(effects) => write!(f, " memory({effects})"),
                Attribute::Range(least, limit) => {
                    // Even an `i1` is a number here.
                    let bound =
                        |value| self.as_int(value).map_or_else(|| constant(self, value), |number| number.to_string());
                    write!(f, " range({} {}, {})", self.show(self.constant_type(least)), bound(least), bound(limit))
                }
                Attribute::AllocSize(size, count) => write!(f, " allocsize({size}{})", optional(",", count, "")),
                Attribute::NoFpClass(classes) => write!(f, " nofpclass({classes})"),
                Attribute::Text(kind, text) => write!(f, " {kind}({})", self.names.text(text)),
                Attribute::String(key, value) if self.names[value].is_empty() => write!(f, " {}", self.string(key)),
                Attribute::String(key, value) => write!(f, " {}={}", self.string(key), self.string(value)),
                Attribute::Group(number)
                    if self.attr_groups.get(&number).is_some_and(|&set| set != AttrSet::default()) =>
                {
                    write!(f, " #{number}")
                }
                Attribute::Group(_) => Ok(()),
            })
        })
    }

    /// The calling convention and the result's attributes, each after a space.
    fn show_call_prefix(&self, attrs: &CallAttrs) -> impl Display {
        let convention = optional(" ", attrs.convention.map(|name| self.names.text(name)), "");
        let result = self.show_attributes(attrs.result, false);
        from_fn(move |f| write!(f, "{convention}{result}"))
    }
}

fn write_struct(f: &mut Formatter, members: &str, packed: bool) -> fmt::Result {
    let (open, close) = if packed { ("<{", "}>") } else { ("{", "}") };
    let space = if members.is_empty() { "" } else { " " };
    write!(f, "{open}{space}{members}{space}{close}")
}

fn ellipsis(variadic: bool, count: usize) -> &'static str {
    match (variadic, count) {
        (false, _) => "",
        (true, 0) => "...",
        (true, _) => ", ...",
    }
}

impl Display for Flags {
    /// Each flag, after a space.
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut left = self.difference(Flags::CLEANUP);
        for &(flag, word) in Flags::WORDS {
            if left.contains(flag) {
                left.remove(flag);
                write!(f, " {word}")?;
            }
        }
        Ok(())
    }
}
