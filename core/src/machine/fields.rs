//! Instructions of one word, described once. The encoder, the printer and the field view read the same rows.
//!
//! A [`Format`] is three strings, which are read while this crate compiles:
//!
//! ```text
//! syntax     {op} {Rd}, {Rn}, {imm}
//! arguments  Rd:gpr Rn:gpr imm:arith sf:size
//! fields     sf:1 op:1 S:1 class=100010 sh=imm[12] imm12=imm[11:0] Rn:5 Rd:5
//! ```
//!
//! **Arguments** are `name:kind`. Each takes the next explicit operand, unless its [`Kind`] reads only the type, and
//! turns it into a number. **Fields** run from bit 31 down: `name=0101` is fixed, `name=argument[high:low]` is part
//! of a number, and `name:5` is the low bits of the argument with that name or, if there is none, is left for the
//! row to fill. In the **syntax**, `{op}` is the row's mnemonic.
//!
//! A [`Row`] lists its [`Form`]s, and an instruction takes the first that fits. A number with a bit that no field
//! holds does not fit, so nothing is ever truncated. A format of 16 bits is a *short* way to encode what a longer form
//! of the same row prints, and is used only where the target asks for it.

#[cfg(feature = "simulate")]
pub mod decoding;

use super::{Context, Effects, Encoder};
use crate::mir::{Address, Operand, Ty};
use crate::object::Reference;
use crate::prelude::*;
use crate::support::Symbol;
use crate::support::words::{cut, same};
use crate::trace::span;

const MAX_ARGUMENTS: usize = 8;
const MAX_FIELDS: usize = 18;

/// Stands for no operand. No instruction has such a table.
pub const ABSENT: Operand = Operand::Table(u32::MAX);

/// What a [`Kind`] is asked about.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub ty: Ty,
    /// [`ABSENT`] for a kind that reads only the type.
    pub operand: Operand,
    /// All the explicit operands, for a kind whose range depends on a neighbour.
    pub operands: &'a [Operand],
    /// From this word to the block that `operand` names, in bytes.
    pub distance: i64,
}

impl Argument<'_> {
    /// The number of a physical register of this class.
    pub fn register(self, class: u8) -> Option<u32> {
        self.operand.reg()?.physical().filter(|register| register.class() == class).map(|found| found.number().into())
    }

    pub fn immediate(self) -> Option<i64> {
        if let Operand::Imm(value) = self.operand { Some(value) } else { None }
    }

    /// Which of so many ways to spell a mnemonic it is.
    pub fn choice(self, count: u32) -> Option<u32> {
        if let Operand::Table(choice) = self.operand { Some(choice).filter(|&choice| choice < count) } else { None }
    }

    pub fn address(self) -> Option<Address> {
        if let Operand::Memory(address) = self.operand { Some(address) } else { None }
    }
}

/// `value / scale` in two's complement, if that is exact and fits in `bits`.
pub fn signed(value: i64, scale: i64, bits: u32) -> Option<u32> {
    let steps = value / scale;
    (value % scale == 0 && sign_extend(steps, bits) == steps).then_some((steps as u64 & low_mask(bits)) as u32)
}

/// `value / scale`, if that is exact and not negative.
pub fn unsigned(value: i64, scale: i64) -> Option<u32> {
    u32::try_from(value / scale).ok().filter(|_| value % scale == 0)
}

/// A relocation's kind, its symbol and its addend.
pub type Fixup = (Reference, Symbol, i64);

/// One sort of operand: how it becomes a number, and how it is written.
pub struct Kind {
    pub name: &'static str,
    takes_operand: bool,
    is_optional: bool,
    /// `None` if the operand is of another sort, or out of range.
    encode: fn(Argument) -> Option<u32>,
    /// Only asked about what `encode` accepts.
    print: fn(&Context, Argument) -> String,
    fixup: Option<fn(Argument) -> Option<Fixup>>,
}

impl Kind {
    pub const fn new(
        name: &'static str,
        encode: fn(Argument) -> Option<u32>,
        print: fn(&Context, Argument) -> String,
    ) -> Self {
        Self { name, takes_operand: true, is_optional: false, encode, print, fixup: None }
    }

    /// Makes it read the instruction's type, and take no operand.
    pub const fn of_type(self) -> Self {
        Self { takes_operand: false, ..self }
    }

    /// Lets its operand be left out, and then read as [`ABSENT`]. It must be the last.
    pub const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub fn accepts(&self, argument: Argument) -> bool {
        (self.encode)(argument).is_some()
    }

    /// How an argument is written, if it is of this kind.
    pub fn text(&self, cx: &Context, argument: Argument) -> Option<String> {
        self.accepts(argument).then(|| (self.print)(cx, argument))
    }

    pub fn is_relocated(&self) -> bool {
        self.fixup.is_some()
    }

    pub const fn relocated(self, fixup: fn(Argument) -> Option<Fixup>) -> Self {
        Self { fixup: Some(fixup), ..self }
    }
}

#[derive(Clone, Copy)]
enum Source {
    Fixed,
    Row,
    /// An argument's index, and the lowest of its bits that the field holds.
    Argument(u8, u8),
}

#[derive(Clone, Copy)]
struct Field {
    name: &'static str,
    low: u8,
    bits: u8,
    source: Source,
}

#[derive(Clone, Copy)]
struct Parameter {
    name: &'static str,
    kind: &'static Kind,
    /// The bits of its number that some field holds.
    held: u32,
}

pub struct Format {
    pub syntax: &'static str,
    parameters: [Option<Parameter>; MAX_ARGUMENTS],
    pub operand_count: usize,
    optional_count: usize,
    fields: [Field; MAX_FIELDS],
    field_count: usize,
    fixed: u32,
    pub is_short: bool,
}

const fn number(digits: &str, radix: u32) -> u32 {
    match u32::from_str_radix(digits, radix) {
        Ok(value) => value,
        Err(_) => panic!("a format has something else where a number belongs"),
    }
}

impl Format {
    /// Fails to compile unless the widths add up to 32 or 16, and every name is known.
    pub const fn new(
        kinds: &'static [Kind],
        syntax: &'static str,
        mut arguments: &'static str,
        mut fields: &'static str,
    ) -> Self {
        let blank = Field { name: "", low: 0, bits: 0, source: Source::Fixed };
        let parameters = [None; MAX_ARGUMENTS];
        let mut format = Format {
            syntax,
            parameters,
            operand_count: 0,
            optional_count: 0,
            fields: [blank; MAX_FIELDS],
            field_count: 0,
            fixed: 0,
            is_short: false,
        };
        let mut count = 0;
        while !arguments.is_empty() {
            let (word, rest) = cut(arguments, b' ');
            let (name, kind) = cut(word, b':');
            let mut index = 0;
            while !same(kinds[index].name, kind) {
                index += 1;
                assert!(index < kinds.len(), "a format names an unknown kind");
            }
            format.parameters[count] = Some(Parameter { name, kind: &kinds[index], held: 0 });
            format.operand_count += kinds[index].takes_operand as usize;
            format.optional_count += kinds[index].is_optional as usize;
            arguments = rest;
            count += 1;
        }
        let mut top = 32;
        while !fields.is_empty() {
            let (word, rest) = cut(fields, b' ');
            top = format.add_field(word, top);
            fields = rest;
        }
        assert!(top == 0 || top == 16, "the fields of a format make neither 32 bits nor 16");
        format.is_short = top == 16;
        format.fixed >>= top;
        let mut index = 0;
        while index < format.field_count {
            format.fields[index].low -= top as u8;
            index += 1;
        }
        format
    }

    /// Places a field just below bit `top`, and returns its lowest bit.
    const fn add_field(&mut self, word: &'static str, top: u32) -> u32 {
        let (name, value) = cut(word, b'=');
        let (argument, range) = cut(value, b'[');
        let (name, bits, source) = if value.is_empty() {
            let (name, width) = cut(name, b':');
            (name, number(width, 10), self.hold(name, 0, number(width, 10)))
        } else if range.is_empty() {
            self.fixed |= number(value, 2) << (top - value.len() as u32);
            (name, value.len() as u32, Source::Fixed)
        } else {
            let (high, low) = cut(cut(range, b']').0, b':');
            let low = number(if low.is_empty() { high } else { low }, 10);
            let high = number(high, 10);
            let source = self.hold(argument, low, high - low + 1);
            assert!(!matches!(source, Source::Row), "a field takes bits from an unknown argument");
            (name, high - low + 1, source)
        };
        assert!(bits <= top, "the fields of a format make more than 32 bits");
        self.fields[self.field_count] = Field { name, low: (top - bits) as u8, bits: bits as u8, source };
        self.field_count += 1;
        top - bits
    }

    const fn hold(&mut self, argument: &str, low: u32, bits: u32) -> Source {
        let mut index = 0;
        while index < MAX_ARGUMENTS {
            if let Some(parameter) = &mut self.parameters[index]
                && same(parameter.name, argument)
            {
                parameter.held |= (u32::MAX >> (32 - bits)) << low;
                return Source::Argument(index as u8, low as u8);
            }
            index += 1;
        }
        Source::Row
    }

    /// The kind of the argument with this name, and the index of its operand if it takes one.
    pub fn parameter(&self, name: &str) -> Option<(&'static Kind, Option<usize>)> {
        let parameters = self.parameters.iter().flatten();
        let before = parameters.clone().take_while(|own| own.name != name).filter(|own| own.kind.takes_operand).count();
        parameters.clone().find(|own| own.name == name).map(|own| (own.kind, own.kind.takes_operand.then_some(before)))
    }

    pub fn takes_type(&self, ty: Ty) -> bool {
        self.arguments(ty, &[], 0).all(|(own, argument)| own.kind.takes_operand || own.kind.accepts(argument))
    }

    pub fn is_relocated(&self) -> bool {
        self.parameters.iter().flatten().any(|own| own.kind.is_relocated())
    }

    /// The kinds of the explicit operands, in order.
    #[cfg(test)]
    pub fn operand_kinds(&self) -> impl Iterator<Item = &'static Kind> {
        self.parameters.into_iter().flatten().map(|parameter| parameter.kind).filter(|kind| kind.takes_operand)
    }

    fn arguments<'a>(
        &'a self,
        ty: Ty,
        operands: &'a [Operand],
        distance: i64,
    ) -> impl Iterator<Item = (&'a Parameter, Argument<'a>)> {
        let mut rest = operands.iter().copied();
        self.parameters.iter().map_while(Option::as_ref).map(move |parameter| {
            let operand = if parameter.kind.takes_operand { rest.next() } else { None };
            (parameter, Argument { ty, operand: operand.unwrap_or(ABSENT), operands, distance })
        })
    }
}

/// A format whose open fields are filled.
pub struct Form {
    pub format: &'static Format,
    fixed: u32,
}

impl Form {
    /// `values` gives the bits of the open fields in their order, separated by spaces: `"01 0"`.
    pub const fn new(format: &'static Format, mut values: &'static str) -> Self {
        let mut fixed = format.fixed;
        let mut index = 0;
        while index < format.field_count {
            if let Field { source: Source::Row, low, bits, .. } = format.fields[index] {
                let (digits, rest) = cut(values, b' ');
                assert!(digits.len() == bits as usize, "a row's value is not as wide as its field");
                fixed = fixed | number(digits, 2) << low;
                values = rest;
            }
            index += 1;
        }
        assert!(values.is_empty(), "a row has more values than its format has open fields");
        Self { format, fixed }
    }

    pub fn word(&self, ty: Ty, operands: &[Operand], distance: i64) -> Option<u32> {
        if self.format.operand_count.wrapping_sub(operands.len()) > self.format.optional_count {
            return None;
        }
        let mut numbers = [0; MAX_ARGUMENTS];
        for (number, (parameter, argument)) in numbers.iter_mut().zip(self.format.arguments(ty, operands, distance)) {
            *number = (parameter.kind.encode)(argument).filter(|number| number & !parameter.held == 0)?;
        }
        Some(self.assemble(&numbers))
    }

    fn assemble(&self, numbers: &[u32; MAX_ARGUMENTS]) -> u32 {
        self.format.fields[..self.format.field_count].iter().fold(self.fixed, |word, field| match field.source {
            Source::Argument(index, from) => {
                word | (numbers[usize::from(index)] >> from & u32::MAX >> (32 - field.bits)) << field.low
            }
            _ => word,
        })
    }
}

/// One field of an encoded instruction, for its target to say what it means.
pub struct Shown<'a> {
    pub name: &'static str,
    /// Whether the instruction is in a short form.
    pub is_short: bool,
    pub value: u32,
    /// The name of the kind of the argument that it holds; empty if the row or the format fixes it.
    pub kind: &'static str,
    /// Whether no other field has part of that argument.
    pub is_whole: bool,
    /// That argument's operand or [`ABSENT`], and its text.
    pub operand: Operand,
    pub text: &'a str,
    pub mnemonic: &'static str,
    pub ty: Ty,
    pub operands: &'a [Operand],
    pub distance: i64,
}

pub struct Row {
    /// What patterns call it. The mnemonic is the part before any `_`.
    pub name: &'static str,
    pub forms: &'static [Form],
    pub effects: Effects,
    pub help: &'static str,
}

impl Row {
    pub fn mnemonic(&self) -> &'static str {
        cut(self.name, b'_').0
    }

    fn fit(&self, is_short: bool, ty: Ty, operands: &[Operand], distance: i64) -> Option<(&'static Form, u32)> {
        let mut forms = self.forms.iter().filter(|form| form.format.is_short == is_short);
        forms.find_map(|form| Some((form, form.word(ty, operands, distance)?)))
    }

    /// The form that takes these explicit operands, if any does.
    pub fn form(&self, ty: Ty, operands: &[Operand]) -> Option<&'static Form> {
        self.fit(false, ty, operands, 0).map(|(form, _)| form)
    }

    pub fn short_form(&self, ty: Ty, operands: &[Operand]) -> Option<&'static Form> {
        self.fit(true, ty, operands, 0).map(|(form, _)| form)
    }

    /// Appends one word. An instruction that stands for several may call this for each.
    pub fn encode(&self, ty: Ty, operands: &[Operand], out: &mut Encoder) -> Result {
        self.encode_shortest(false, ty, operands, out)
    }

    /// The same, but in a short form if one fits and `may_be_short`.
    pub fn encode_shortest(&self, may_be_short: bool, ty: Ty, operands: &[Operand], out: &mut Encoder) -> Result {
        let block = operands.iter().find_map(|operand| operand.block());
        let distance = block.map_or(0, |block| out.distance(block) - out.length() as i64);
        let short = if may_be_short { self.fit(true, ty, operands, distance) } else { None };
        let Some((form, word)) = short.or_else(|| self.fit(false, ty, operands, distance)) else {
            return Err(Diagnostic::internal(format_args!("no form of `{}.{ty}` holds {operands:?}", self.name)));
        };
        self.put((form, word), ty, operands, distance, out);
        Ok(())
    }

    /// Appends the word that a form has made of these operands.
    #[inline]
    pub fn put(&self, (form, word): (&Form, u32), ty: Ty, operands: &[Operand], distance: i64, out: &mut Encoder) {
        let arguments = || form.format.arguments(ty, operands, distance);
        for (kind, symbol, addend) in arguments().filter_map(|(parameter, argument)| parameter.kind.fixup?(argument)) {
            out.relocate(kind, symbol, addend);
        }
        if out.cx.recorder.is_on() {
            self.describe((form, word), ty, operands, distance, out);
        }
        out.put(word.into(), if form.format.is_short { 2 } else { 4 });
    }

    #[cold]
    fn describe(&self, (form, word): (&Form, u32), ty: Ty, operands: &[Operand], distance: i64, out: &mut Encoder) {
        let mut text = String::new();
        let mut spans = Vec::new();
        self.write(out.cx, ty, operands, &mut text, |name, before, part| {
            let padded = part;
            let part = part.trim_start_matches([',', ' ']);
            let start = out.text_start + (padded.len() - part.len()) as u32;
            spans.extend((!part.is_empty()).then(|| (name, span(before, part).map(|end| start + end))));
        });
        for field in form.format.fields[..form.format.field_count].iter().rev() {
            let argument = match field.source {
                Source::Argument(index, _) => form.format.arguments(ty, operands, distance).nth(index.into()),
                _ => None,
            };
            let printed = argument.map(|(of, argument)| (of.kind.print)(out.cx, argument)).unwrap_or_default();
            let shown = Shown {
                name: field.name,
                is_short: form.format.is_short,
                value: word >> field.low & u32::MAX >> (32 - field.bits),
                kind: argument.map_or("", |(of, _)| of.kind.name),
                is_whole: argument.is_some_and(|(of, _)| of.held.count_ones() == u32::from(field.bits)),
                operand: argument.map_or(ABSENT, |(_, argument)| argument.operand),
                text: printed.trim_matches([',', ' ']),
                mnemonic: self.mnemonic(),
                ty,
                operands,
                distance,
            };
            let (meaning, remark) = out.cx.register_isa().map(|machine| machine.read_field(&shown)).unwrap_or_default();
            out.describe(field.name, field.low.into(), field.bits.into(), |_| meaning);
            remark.into_iter().for_each(|remark| out.remark(|| remark));
            let name = argument.map_or("op", |(of, _)| of.name);
            if let Some(described) = out.fields().and_then(|fields| fields.last_mut()) {
                described.span = spans.iter().find(|span| span.0 == name).map(|span| span.1);
            }
        }
        out.text_start += span(&text, "\n")[1];
    }

    /// Each explicit operand with its text.
    pub fn operand_texts(&self, cx: &Context, ty: Ty, operands: &[Operand]) -> Vec<(Operand, String)> {
        let arguments = self.form(ty, operands).into_iter().flat_map(|form| form.format.arguments(ty, operands, 0));
        let given = arguments.filter(|(_, argument)| argument.operand != ABSENT);
        given.map(|(of, argument)| (argument.operand, (of.kind.print)(cx, argument))).collect()
    }

    /// Appends one line of assembly. What no form takes is written so that an assembler refuses it.
    pub fn print(&self, cx: &Context, ty: Ty, operands: &[Operand], out: &mut String) {
        self.write(cx, ty, operands, out, |_, _, _| {});
    }

    /// Tells `visit` of each part of the syntax that is filled in: its name, the text before it, and its own.
    fn write(
        &self,
        cx: &Context,
        ty: Ty,
        operands: &[Operand],
        mut out: &mut String,
        mut visit: impl FnMut(&'static str, &str, &str),
    ) {
        let Some(form) = self.form(ty, operands) else { return put!(out, "{}.{ty}\t{operands:?}", self.name) };
        let syntax = form.format.syntax;
        let mut rest = syntax;
        let gap = syntax.find(' ');
        while let Some(next) = rest.chars().next() {
            let name = rest.strip_prefix('{').map(|inside| cut(inside, b'}').0);
            let argument = || form.format.arguments(ty, operands, 0).find(|(of, _)| Some(of.name) == name);
            let filled = match name {
                Some("op") => Some(self.mnemonic().to_owned()),
                Some(_) => argument().map(|(of, argument)| (of.kind.print)(cx, argument)),
                None => None,
            };
            // Other braces are the assembler's own, as around a list of registers.
            rest = if let Some(text) = filled {
                visit(name.unwrap_or_default(), out, &text);
                out.push_str(&text);
                cut(rest, b'}').1
            } else {
                out.push(if gap == Some(syntax.len() - rest.len()) { '\t' } else { next });
                &rest[next.len_utf8()..]
            };
        }
    }
}

/// Declares formats: `formats! { KINDS; NAME = "syntax", "arguments", "fields"; ... }`.
macro_rules! formats {
    ($kinds:expr; $($(#[$note:meta])* $name:ident = $syntax:literal, $arguments:literal, $fields:literal;)*) => {
        $($(#[$note])* pub static $name: $crate::machine::fields::Format =
            $crate::machine::fields::Format::new($kinds, $syntax, $arguments, $fields);)*
    };
}
pub(crate) use formats;

/// Declares an enum of opcodes and their `ROWS`: `rows! { A; Add "add" [FORMAT "0 1", ...] PURE "Adds."; ... }`.
/// A row with no forms is a pseudo-instruction, which the target replaces or encodes itself.
macro_rules! rows {
    ($opcodes:ident; $(
        $variant:ident $name:literal [$($format:ident $values:literal),*] $($effect:ident)|* $help:literal;
    )*) => {
        spellings! { $opcodes { $($variant = $name,)* } }

        pub static ROWS: &[$crate::machine::fields::Row] = &[$($crate::machine::fields::Row {
            name: $name,
            forms: &[$($crate::machine::fields::Form::new(&$format, $values)),*],
            effects: $crate::machine::effects!($($effect)|*),
            help: $help,
        },)*];

        impl $opcodes {
            pub fn of(inst: &$crate::mir::Inst) -> Self {
                Self::ALL[usize::from(inst.machine)]
            }

            pub fn row(self) -> &'static $crate::machine::fields::Row {
                &ROWS[self as usize]
            }

            pub fn sized(self, ty: $crate::mir::Ty) -> $crate::mir::Inst {
                $crate::mir::Inst::machine(self as u16, ty)
            }
        }
    };
}
pub(crate) use rows;
