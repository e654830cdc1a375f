//! Operands: constants, metadata and local names.

use super::{BodyPrinter, commas, is_name_byte, optional, quoted, write_struct};
use crate::ir::{
    Attachment, Constant, Detail, Expression, FloatKind, Metadata, Module, Name, NodeRef, Type, TypeKind, Value,
    Wrapper,
};
use crate::prelude::*;
use core::fmt::{self, Display, Formatter, from_fn};

/// Spells operands, at the top level or inside one body.
#[derive(Clone, Copy)]
pub struct Values<'p> {
    pub module: &'p Module<'p>,
    pub locals: Option<&'p BodyPrinter<'p>>,
}

impl<'p> Values<'p> {
    pub fn typed(self, value: Value) -> impl Display + 'p {
        from_fn(move |f| write!(f, "{} {}", self.module.show(self.type_of(value)), self.plain(value)))
    }

    pub fn typed_list(self, values: &'p [Value]) -> impl Display + 'p {
        commas(values.iter().map(move |&value| self.typed(value)))
    }

    pub fn type_of(self, value: Value) -> Type {
        self.locals.map_or(self.module.constant_type(value), |locals| self.module.type_of(locals.body, value))
    }

    pub fn plain(self, value: Value) -> impl Display + 'p {
        from_fn(move |f| match (value.constant(), self.locals) {
            (Some(id), _) => self.write_constant(f, self.module.constants[id].0, &self.module.constants[id].1),
            (None, Some(locals)) => locals.write_local(f, value),
            (None, None) => f.write_str("poison"),
        })
    }

    fn write_constant(self, f: &mut Formatter, ty: Type, constant: &'p Constant) -> fmt::Result {
        let module = self.module;
        match (constant, module.types.shape(ty)) {
            (Constant::Int(number), TypeKind::Int(1)) => (*number != 0).fmt(f),
            (Constant::Int(number), _) => number.fmt(f),
            (Constant::WideInt(words), _) => write_wide(f, words),
            (Constant::Float(bits), _) => {
                write_float(f, module.types.float_kind(ty).unwrap_or(FloatKind::Double), *bits)
            }
            (Constant::Zero, TypeKind::Pointer(_)) => f.write_str("null"),
            (Constant::Zero, TypeKind::Token) => f.write_str("none"),
            (Constant::Zero, _) => f.write_str("zeroinitializer"),
            (Constant::Undef, _) => f.write_str("undef"),
            (Constant::Poison, _) => f.write_str("poison"),
            (Constant::Global(global), _) => write!(f, "@{}", module.spell(module.globals[*global].name)),
            (Constant::Aggregate(members), TypeKind::Struct { packed, .. }) => {
                write_struct(f, &self.typed_list(members).to_string(), *packed)
            }
            (Constant::Aggregate(lanes), TypeKind::Vector { .. }) => write!(f, "<{}>", self.typed_list(lanes)),
            (Constant::Aggregate(elements), _) => write!(f, "[{}]", self.typed_list(elements)),
            (Constant::Bytes(bytes), _) => write!(f, "c{}", quoted(bytes)),
            (Constant::Splat(lane), _) => write!(f, "splat ({})", self.typed(*lane)),
            (Constant::Expression(expression), _) => self.write_expression(f, ty, expression),
            (Constant::BlockAddress { function, label }, _) => {
                write!(f, "blockaddress(@{}, %{})", module.spell(module.globals[*function].name), module.spell(*label))
            }
            (Constant::Wrapped(Wrapper::PtrAuth, parts), _) => write!(f, "ptrauth ({})", self.typed_list(parts)),
            (Constant::Wrapped(wrapper, parts), _) => write!(f, "{wrapper} {}", self.plain(parts[0])),
            (Constant::InlineAsm(asm), _) => {
                f.write_str("asm")?;
                asm.options.iter().try_for_each(|option| write!(f, " {option}"))?;
                write!(f, " {}, {}", module.string(asm.template), module.string(asm.constraints))
            }
            (Constant::Metadata(id), _) => self.write_metadata(f, &module.metadata[*id]),
        }
    }

    fn write_expression(self, f: &mut Formatter, ty: Type, expression: &'p Expression) -> fmt::Result {
        write!(f, "{}{}", expression.op, expression.flags)?;
        if let Some((start, end)) = expression.in_range {
            write!(f, " inrange({start}, {end})")?;
        }
        let element =
            if let Detail::Element(element) = expression.detail { Some(self.module.show(element)) } else { None };
        let result = optional(" to ", expression.op.is_cast().then(|| self.module.show(ty)), "");
        write!(f, " ({}{}{result})", optional("", element, ", "), self.typed_list(&expression.operands))
    }

    pub fn metadata(self, metadata: &'p Metadata) -> impl Display + 'p {
        from_fn(move |f| self.write_metadata(f, metadata))
    }

    /// Whether this names a node that was cut away.
    pub fn is_missing(self, metadata: &Metadata) -> bool {
        matches!(metadata, Metadata::Numbered(number) if !self.module.metadata_nodes.contains_key(number))
    }

    fn write_metadata(self, f: &mut Formatter, metadata: &'p Metadata) -> fmt::Result {
        let module = self.module;
        let members = |members: &'p [(Option<Name>, Metadata)]| {
            commas(members.iter().map(move |(name, member)| {
                let name = optional("", name.map(|name| module.names.text(name)), ": ");
                from_fn(move |f| write!(f, "{name}{}", self.metadata(member)))
            }))
        };
        match metadata {
            _ if self.is_missing(metadata) => f.write_str("!{}"),
            Metadata::Numbered(number) => write!(f, "!{number}"),
            Metadata::String(text) => write!(f, "!{}", module.string(*text)),
            Metadata::Value(value) => self.typed(*value).fmt(f),
            Metadata::Verbatim(text) => f.write_str(&module.names.text(*text)),
            Metadata::List(items) => write!(f, "{{{}}}", members(items)),
            Metadata::Node { distinct, kind, members: items } => {
                f.write_str(if *distinct { "distinct !" } else { "!" })?;
                match kind {
                    Some(kind) => write!(f, "{}({})", module.names.text(*kind), members(items)),
                    None => write!(f, "{{{}}}", members(items)),
                }
            }
        }
    }

    /// Each attachment whose node exists, after `separator`.
    pub fn attachments(self, attachments: &'p [Attachment], separator: &'static str) -> impl Display + 'p {
        from_fn(move |f| {
            attachments.iter().try_for_each(|attachment| {
                let kind = metadata_name(&self.module.names[attachment.kind]);
                match attachment.node {
                    NodeRef::Numbered(number) if self.is_missing(&Metadata::Numbered(number)) => Ok(()),
                    NodeRef::Numbered(number) => write!(f, "{separator}{kind} !{number}"),
                    NodeRef::Inline(id) => write!(f, "{separator}{kind} {}", self.metadata(&self.module.metadata[id])),
                }
            })
        })
    }
}

pub fn metadata_name(bytes: &[u8]) -> impl Display {
    from_fn(move |f| {
        f.write_str("!")?;
        bytes.iter().enumerate().try_for_each(|(index, byte)| {
            match is_name_byte(byte) && !(index == 0 && byte.is_ascii_digit()) {
                true => write!(f, "{}", char::from(*byte)),
                false => write!(f, "\\{byte:02X}"),
            }
        })
    })
}

fn write_wide(f: &mut Formatter, words: &[u64]) -> fmt::Result {
    const CHUNK: u128 = 10u128.pow(19);
    let mut words = words.to_vec();
    if words.last().is_some_and(|top| top >> 63 == 1) {
        f.write_str("-")?;
        let mut carry = true;
        words.iter_mut().for_each(|word| (*word, carry) = (!*word).overflowing_add(carry.into()));
    }
    let mut chunks = Vec::new();
    while words.iter().any(|&word| word != 0) {
        let mut remainder = 0;
        for word in words.iter_mut().rev() {
            let dividend = remainder << 64 | u128::from(*word);
            *word = (dividend / CHUNK) as u64;
            remainder = dividend % CHUNK;
        }
        chunks.push(remainder as u64);
    }
    write!(f, "{}", chunks.pop().unwrap_or(0))?;
    chunks.iter().rev().try_for_each(|chunk| write!(f, "{chunk:019}"))
}

fn write_float(f: &mut Formatter, kind: FloatKind, bits: u128) -> fmt::Result {
    let low = bits as u64;
    let high = (bits >> 64) as u64;
    let double = match kind {
        FloatKind::Half => return write!(f, "0xH{low:04X}"),
        FloatKind::BFloat => return write!(f, "0xR{low:04X}"),
        FloatKind::X87 => return write!(f, "0xK{high:04X}{low:016X}"),
        FloatKind::Quad => return write!(f, "0xL{low:016X}{high:016X}"),
        FloatKind::DoubleDouble => return write!(f, "0xM{low:016X}{high:016X}"),
        FloatKind::Double => low,
        // By hand for a NaN, whose payload a conversion need not keep.
        FloatKind::Single if f32::from_bits(low as u32).is_nan() => {
            (low >> 31) << 63 | 0x7FF << 52 | (low & 0x7F_FFFF) << 29
        }
        FloatKind::Single => f64::from(f32::from_bits(low as u32)).to_bits(),
    };
    // Six decimals if they give the same bits back, as LLVM prints them.
    let decimal = format!("{:.6e}", f64::from_bits(double));
    match decimal.split_once('e').filter(|_| parse_double(&decimal) == Some(double)) {
        Some((mantissa, exponent)) => write!(f, "{mantissa}e{:+03}", exponent.parse::<i32>().unwrap_or(0)),
        None => write!(f, "0x{double:016X}"),
    }
}
