//! Expressions, with GNU's precedence. One that is no number must be a symbol or two, plus a number.

use super::{Assembler, Cursor};
use crate::object::Referent;
use crate::prelude::*;
use crate::support::Symbol;

const MAX_NESTING: u32 = 64;

/// `plus - minus + number`
#[derive(Clone, Copy, PartialEq)]
pub struct Value {
    pub plus: Option<Symbol>,
    pub minus: Option<Symbol>,
    pub number: i64,
    /// What a suffix on `plus` has asked for.
    pub referent: Referent,
}

impl Value {
    pub const fn of(number: i64) -> Self {
        Self { plus: None, minus: None, number, referent: Referent::Symbol }
    }

    fn at(symbol: Symbol) -> Self {
        Self { plus: Some(symbol), ..Self::of(0) }
    }

    fn negated(self) -> Self {
        Self { plus: self.minus, minus: self.plus, number: self.number.wrapping_neg(), ..self }
    }

    /// The symbol and the offset from it, if that is all that it is.
    pub fn address(self) -> Option<(Symbol, i32)> {
        need(self.minus.is_none())?;
        Some((self.plus?, self.number.try_into().ok()?))
    }
}

/// Written `name@suffix`, or on Arm `name(suffix)`.
const SUFFIXES: [(&str, Referent); 4] = [
    ("plt", Referent::Symbol),
    ("gotpcrel", Referent::TableEntry),
    ("gottpoff", Referent::ThreadOffsetEntry),
    ("tlsgd", Referent::ThreadModuleEntry),
];

const SUM: u8 = 4;

type Operation = fn(i64, i64) -> Option<i64>;

/// Each with its precedence, and before any that is a prefix of it. A comparison that holds gives -1.
#[rustfmt::skip]
const OPERATORS: [(&str, u8, Operation); 19] = [
    ("||", 1, |a, b| Some((a != 0 || b != 0).into())),
    ("&&", 2, |a, b| Some((a != 0 && b != 0).into())),
    ("<<", 6, |a, b| a.checked_shl(b.try_into().ok()?)),
    (">>", 6, |a, b| a.cast_unsigned().checked_shr(b.try_into().ok()?).map(u64::cast_signed)),
    ("==", 3, |a, b| Some(-i64::from(a == b))),
    ("!=", 3, |a, b| Some(-i64::from(a != b))),
    ("<>", 3, |a, b| Some(-i64::from(a != b))),
    ("<=", 3, |a, b| Some(-i64::from(a <= b))),
    (">=", 3, |a, b| Some(-i64::from(a >= b))),
    ("<", 3, |a, b| Some(-i64::from(a < b))),
    (">", 3, |a, b| Some(-i64::from(a > b))),
    ("+", SUM, |a, b| Some(a.wrapping_add(b))),
    ("-", SUM, |a, b| Some(a.wrapping_sub(b))),
    ("|", 5, |a, b| Some(a | b)),
    ("&", 5, |a, b| Some(a & b)),
    ("^", 5, |a, b| Some(a ^ b)),
    ("*", 6, |a, b| Some(a.wrapping_mul(b))),
    ("/", 6, i64::checked_div),
    ("%", 6, i64::checked_rem),
];

fn literal(word: &str) -> Option<i64> {
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'0', b'b' | b'B', ..] => (&word[2..], 2),
        [b'0', _, ..] => (word, 8),
        _ => (word, 10),
    };
    u64::from_str_radix(digits, radix).ok().map(u64::cast_signed)
}

/// How an expression is being read.
#[derive(Clone, Copy)]
struct Reading {
    /// Whether a name that nothing has defined stands for a symbol of another file.
    imports: bool,
    depth: u32,
}

impl Assembler<'_> {
    pub fn expression(&mut self, cursor: &mut Cursor) -> Option<Value> {
        self.above(0, cursor, Reading { imports: true, depth: 0 })
    }

    pub fn number(&mut self, cursor: &mut Cursor) -> Option<i64> {
        let value = self.above(0, cursor, Reading { imports: false, depth: 0 })?;
        self.as_number(value)
    }

    pub fn as_number(&self, value: Value) -> Option<i64> {
        let Value { plus: None, minus: None, number, .. } = self.settled(value) else { return None };
        Some(number)
    }

    /// The distance between two places in one section is a number.
    pub fn settled(&self, value: Value) -> Value {
        let place = |symbol: Option<Symbol>| self.place_of(symbol?);
        match place(value.plus).zip(place(value.minus)) {
            Some((to, from)) if to.section == from.section => {
                Value::of(value.number.wrapping_add(i64::from(to.offset) - i64::from(from.offset)))
            }
            _ => value,
        }
    }

    fn sum(&self, a: Value, b: Value) -> Option<Value> {
        let clash = |a: Value, b: Value| a.plus.and(b.plus).or(a.minus.and(b.minus)).is_some();
        let (a, b) = if clash(a, b) { (self.settled(a), self.settled(b)) } else { (a, b) };
        need(!clash(a, b))?;
        Some(Value {
            plus: a.plus.or(b.plus),
            minus: a.minus.or(b.minus),
            number: a.number.wrapping_add(b.number),
            referent: if a.plus.is_some() { a.referent } else { b.referent },
        })
    }

    /// An expression whose operators all bind tighter than `precedence`.
    fn above(&mut self, precedence: u8, cursor: &mut Cursor, reading: Reading) -> Option<Value> {
        let mut left = self.term(cursor, reading)?;
        loop {
            let mut after = *cursor;
            let next = OPERATORS.iter().find(|operator| after.eat(operator.0));
            let Some(&(sign, own, apply)) = next.filter(|operator| operator.1 > precedence) else { return Some(left) };
            *cursor = after;
            let right = self.above(own, cursor, reading)?;
            left = match sign {
                "+" => self.sum(left, right)?,
                "-" => self.sum(left, right.negated())?,
                _ => Value::of(apply(self.as_number(left)?, self.as_number(right)?)?),
            };
        }
    }

    fn term(&mut self, cursor: &mut Cursor, reading: Reading) -> Option<Value> {
        need(reading.depth < MAX_NESTING)?;
        let inner = Reading { depth: reading.depth + 1, ..reading };
        let first = cursor.peek()?;
        if !"#+-~!('".contains(first) {
            return self.atom(cursor, reading);
        }
        cursor.0 = &cursor.0[1..];
        match first {
            '(' => self.above(0, cursor, inner).filter(|_| cursor.eat(")")),
            '\'' => Some(Value::of(cursor.character()?.into())),
            '#' | '+' => self.term(cursor, inner),
            '-' => self.term(cursor, inner).map(Value::negated),
            _ => {
                let value = self.term(cursor, inner)?;
                let number = self.as_number(value)?;
                Some(Value::of(if first == '~' { !number } else { (number == 0).into() }))
            }
        }
    }

    fn atom(&mut self, cursor: &mut Cursor, reading: Reading) -> Option<Value> {
        if cursor.peek()?.is_ascii_digit() {
            let word = cursor.word();
            let label = word.strip_suffix(['b', 'f']).and_then(|digits| digits.parse().ok());
            return match label {
                Some(number) => Some(Value::at(self.numbered(number, word.ends_with('f')))),
                None => literal(word).map(Value::of),
            };
        }
        if cursor.eat_word(".") {
            return Some(Value::at(self.dot()));
        }
        let name = cursor.name()?;
        if let Some(value) = self.constant(&name) {
            return Some(value);
        }
        let symbol =
            if reading.imports { self.symbol(&name) } else { self.cx.unit.find(&self.cx.unit.own_name(&name))? };
        let has_suffix =
            |row: &&(&str, Referent)| cursor.eat(&format!("@{}", row.0)) || cursor.eat(&format!("({})", row.0));
        let referent = SUFFIXES.iter().find(has_suffix).map_or(Referent::Symbol, |row| row.1);
        Some(Value { referent, ..Value::at(symbol) })
    }
}
