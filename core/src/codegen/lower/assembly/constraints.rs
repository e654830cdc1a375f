//! Reads the constraints of inline assembly (LangRef, "Inline Asm Constraint String"), and settles what each asks for.

use super::{Input, Statement};
use crate::machine::Context;
use crate::machine::assembler::{Dialect, Letter};
use crate::mir::{Block, Def, PReg, RegSet, Ty};
use crate::prelude::*;

/// The letters that mean the same on every target.
const SHARED: &[(&str, Letter)] = &[
    ("r p", Letter::General),
    ("m o V < >", Letter::Memory),
    ("n", Letter::Number(|_, _| true)),
    ("i s", Letter::Immediate),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Bank {
    General,
    Float,
}

#[derive(Clone)]
pub enum Want {
    /// Any of these, or any at all of its bank.
    Register(Bank, Option<RegSet>),
    Exactly(PReg),
    /// The place of the output with this number.
    Tied(usize),
    /// So far down the x87 stack, or anywhere on it.
    Stacked(Option<usize>),
    Memory,
    /// A constant or a symbol, as assembly spells it.
    Immediate(String),
    /// Whether this condition holds afterwards.
    Flag(String),
    Label(Block),
}

pub struct Item {
    pub is_output: bool,
    /// Whether it is written before the inputs have all been read.
    pub is_early: bool,
    pub is_indirect: bool,
    /// An input, or the address of an indirect output.
    pub input: Option<Input>,
    /// That of the operand itself, unless it is only ever in memory.
    pub ty: Ty,
    pub want: Want,
}

pub struct Constraints<'s> {
    pub items: Vec<Item>,
    /// The names of what it overwrites.
    pub clobbers: Vec<&'s str>,
}

/// How far down the x87 stack a register is.
pub fn stack_depth(name: &str) -> Option<usize> {
    if name == "st" {
        Some(0)
    } else {
        name.strip_prefix("st(")?.strip_suffix(')')?.parse().ok().filter(|&depth| depth < 8)
    }
}

/// The codes of one alternative.
fn codes(mut text: &str) -> impl Iterator<Item = &str> {
    core::iter::from_fn(move || {
        let (skipped, length) = match text.as_bytes() {
            [] => return None,
            [b'{', ..] => (0, text.find('}')? + 1),
            [b'0'..=b'9', ..] => (0, text.bytes().take_while(u8::is_ascii_digit).count()),
            [b'^', ..] => (1, 2),
            [b'@', length @ b'1'..=b'9', ..] => (2, usize::from(length - b'0')),
            _ => (0, 1),
        };
        let code;
        (code, text) = text.get(skipped..)?.split_at_checked(length)?;
        Some(code)
    })
}

/// The symbol or the number that a value is.
pub fn spelt(cx: &Context, input: Input) -> Option<String> {
    match cx.func.def(cx.func.resolve(input.value)) {
        Def::Const(number) if cx.func.ty(input.value) == Ty::I1 => Some((number & 1).to_string()),
        Def::Const(number) if !cx.func.ty(input.value).is_vector() => Some(number.to_string()),
        Def::Symbol(symbol, 0) => Some(cx.unit.spell(symbol).to_string()),
        Def::Symbol(symbol, offset) => Some(format!("{}{offset:+}", cx.unit.spell(symbol))),
        _ => None,
    }
}

struct Reader<'r> {
    cx: &'r Context,
    dialect: &'static Dialect,
}

impl Reader<'_> {
    fn named(&self, name: &str) -> Option<Want> {
        let name = name.to_ascii_lowercase();
        if let Some(condition) = name.strip_prefix("@cc").filter(|_| !self.dialect.read_flag.is_empty()) {
            return Some(Want::Flag(condition.to_owned()));
        }
        let has_stack = self.dialect.letters.iter().any(|row| matches!(row.1, Letter::Stacked));
        let stacked = stack_depth(&name).filter(|_| has_stack).map(|depth| Want::Stacked(Some(depth)));
        stacked.or_else(|| (self.dialect.register)(&name).map(Want::Exactly))
    }

    /// What one code gives this operand, if it can take it, and how well that suits: the lower, the better.
    fn offer(&self, code: &str, item: &Item, is_tied_to: bool) -> Option<(u8, Want)> {
        let value = item.input.filter(|_| !item.is_indirect);
        let is_scalar = item.ty.is_int();
        if let Some(name) = code.strip_prefix('{') {
            return self.named(name.trim_end_matches('}')).map(|want| (1, want));
        }
        if let Ok(number) = code.parse() {
            return value.map(|_| (1, Want::Tied(number)));
        }
        if matches!(code, "X" | "g") {
            let own = if is_scalar { ["i", "r", "m"] } else { ["r", "m", ""] };
            return own.into_iter().find_map(|code| self.offer(code, item, is_tied_to));
        }
        let mut rows = self.dialect.letters.iter().chain(SHARED);
        let register = |want| (item.ty != Ty::NONE).then_some((if item.is_indirect { 3 } else { 1 }, want));
        match rows.find(|row| row.0.split(' ').any(|own| own == code))?.1 {
            Letter::General => {
                register(Want::Register(Bank::General, None)).map(|(rank, want)| (rank + u8::from(!is_scalar), want))
            }
            Letter::Float => register(Want::Register(Bank::Float, None)),
            Letter::Among(set) => {
                register(Want::Register(if set.0[0] == 0 { Bank::Float } else { Bank::General }, Some(set)))
            }
            Letter::Stacked => register(Want::Stacked(None)),
            Letter::Memory if is_tied_to || item.input.is_none() => None,
            Letter::Memory => Some((if item.is_indirect { 2 } else { 4 }, Want::Memory)),
            Letter::Immediate => Some((0, Want::Immediate(spelt(self.cx, value?)?))),
            Letter::Number(fits) => {
                let number = self.cx.func.constant(self.cx.func.resolve(value?.value)).filter(|_| is_scalar)?;
                need(fits(number, item.ty.bits())).and(spelt(self.cx, value?)).map(|text| (0, Want::Immediate(text)))
            }
        }
    }

    /// Takes the alternative at this place from each constraint. On failure, gives the one that cannot be met.
    fn read<'s>(
        &self,
        statement: &Statement<'s>,
        alternative: usize,
    ) -> core::result::Result<Constraints<'s>, &'s str> {
        let all = || statement.constraints.split(',').filter(|text| !text.is_empty());
        let chosen =
            |text: &'s str| text.split('|').nth(alternative).unwrap_or(text).trim_start_matches(['=', '&', '*', '%']);
        let mut inputs = statement.inputs.iter().copied();
        let mut results = statement.results.iter().copied();
        let mut exits = statement.exits.iter().copied();
        let mut items = Vec::new();
        for (number, text) in all().filter(|text| !text.starts_with('~')).enumerate() {
            let marks = &text[..text.len() - text.trim_start_matches(['=', '&', '*', '%']).len()];
            let [is_output, is_early, is_indirect] = ['=', '&', '*'].map(|mark| marks.contains(mark));
            let mut item = Item { is_output, is_early, is_indirect, input: None, ty: Ty::NONE, want: Want::Memory };
            if text.starts_with('!') {
                items.push(Item { want: Want::Label(exits.next().ok_or(text)?), ..item });
                continue;
            }
            item.input = if is_indirect || !is_output { Some(inputs.next().ok_or(text)?) } else { None };
            item.ty = match item.input {
                Some(input) if is_indirect => input.element.unwrap_or_default(),
                Some(input) => self.cx.func.ty(input.value),
                None => results.next().ok_or(text)?,
            };
            let is_tied_to = all().any(|other| chosen(other).parse() == Ok(number));
            let offers = codes(chosen(text)).filter_map(|code| self.offer(code, &item, is_tied_to));
            let label = item.input.and_then(|input| input.label).map(Want::Label);
            item.want = label.or(offers.min_by_key(|offer| offer.0).map(|offer| offer.1)).ok_or(text)?;
            items.push(item);
        }
        need(inputs.next().is_none() && results.next().is_none()).ok_or(statement.constraints)?;
        let clobbers = all().filter_map(|text| text.strip_prefix("~{")?.strip_suffix('}')).collect();
        Ok(Constraints { items, clobbers })
    }
}

/// Settles on the first alternative that suits every operand.
pub fn read<'s>(cx: &Context, dialect: &'static Dialect, statement: &Statement<'s>) -> Result<Constraints<'s>> {
    let reader = Reader { cx, dialect };
    let count = statement.constraints.split(',').map(|text| text.split('|').count()).max().unwrap_or(1);
    let outcome = (1..count).fold(reader.read(statement, 0), |best, place| {
        best.or_else(|text| reader.read(statement, place).or(Err(text)))
    });
    outcome.map_err(|text| {
        let error = Diagnostic::new(
            Code::Invalid,
            format_args!("the constraint `{text}` cannot take its operand on {}", cx.isa.name()),
        );
        error.help(
            "a letter such as `i` needs a constant in its range; `r` takes any integer, and `m` anything in memory",
        )
    })
}
