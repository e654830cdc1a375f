//! Reads a formula into the steps of a stack machine, while the crate compiles.

use crate::ir::{FloatPredicate, IntPredicate};
use crate::mir::{G, Ty};
use crate::support::words::{cut, position, same};

pub const INPUTS: [&str; 4] = ["a", "b", "c", "d"];
const MAX_NAMES: usize = 24;
const MAX_STEPS: usize = 256;

#[derive(Clone, Copy)]
pub enum Step {
    /// An input or, after those, an earlier term that has a name.
    Name(u8),
    Int(i64),
    Float(f64),
    Width,
    Sign,
    /// Replaces so many terms with one.
    Call(Operation, u8),
    /// Takes a term as the next result.
    Give,
}

#[derive(Clone, Copy)]
pub enum Operation {
    Generic(G),
    Convert(G, Conversion),
    CompareInts(IntPredicate),
    CompareFloats(FloatPredicate),
    Not,
    Bytes,
}

#[derive(Clone, Copy)]
pub enum Conversion {
    Input,
    Result,
    Int,
    Wide,
    To(Ty),
}

struct Reader<'t> {
    rest: &'t str,
    steps: [Step; MAX_STEPS],
    step_count: usize,
    /// The names that the formula gives its terms, and whether each has been read.
    names: [(&'t str, bool); MAX_NAMES],
    name_count: usize,
}

pub const fn count(text: &str) -> usize {
    read(text).step_count
}

pub const fn compile<const COUNT: usize>(text: &str) -> [Step; COUNT] {
    *read(text).steps.first_chunk().expect("`count` gave the length")
}

const fn read(text: &str) -> Reader<'_> {
    let mut reader = Reader {
        rest: text,
        steps: [Step::Give; MAX_STEPS],
        step_count: 0,
        names: [("", false); MAX_NAMES],
        name_count: 0,
    };
    while reader.named_term() {}
    loop {
        reader.term();
        reader.push(Step::Give);
        if !reader.eat(b',') {
            break;
        }
    }
    assert!(reader.rest.trim_ascii().is_empty(), "a formula goes on after its last result");
    let mut index = 0;
    while index < reader.name_count {
        assert!(reader.names[index].1, "a formula names a term that it never uses");
        index += 1;
    }
    reader
}

impl<'t> Reader<'t> {
    const fn push(&mut self, step: Step) {
        self.steps[self.step_count] = step;
        self.step_count += 1;
    }

    const fn eat(&mut self, mark: u8) -> bool {
        self.rest = self.rest.trim_ascii_start();
        let is_there = matches!(self.rest.as_bytes(), [first, ..] if *first == mark);
        if is_there {
            self.rest = self.rest.split_at(1).1;
        }
        is_there
    }

    const fn word(&mut self) -> &'t str {
        let text = self.rest.trim_ascii_start();
        let mut length = 0;
        while length < text.len()
            && matches!(text.as_bytes()[length], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'-')
        {
            length += 1;
        }
        let (word, rest) = text.split_at(length);
        self.rest = rest;
        word
    }

    /// Reads `name = term;`, if that comes next.
    const fn named_term(&mut self) -> bool {
        let start = self.rest;
        let name = self.word();
        if !self.eat(b'=') {
            self.rest = start;
            return false;
        }
        self.term();
        assert!(self.eat(b';'), "a named term ends in `;`");
        self.names[self.name_count] = (name, false);
        self.name_count += 1;
        true
    }

    const fn term(&mut self) {
        let word = self.word();
        if !self.eat(b'(') {
            let atom = self.atom(word);
            return self.push(atom);
        }
        let mut count = 1;
        self.term();
        while self.eat(b',') {
            self.term();
            count += 1;
        }
        assert!(self.eat(b')'), "a formula lacks a `)`");
        self.push(Step::Call(operation(word), count));
    }

    const fn atom(&mut self, word: &str) -> Step {
        // A later term may take an earlier one's name.
        let mut index = self.name_count;
        while index > 0 {
            index -= 1;
            if same(self.names[index].0, word) {
                self.names[index].1 = true;
                return Step::Name((INPUTS.len() + index) as u8);
            }
        }
        match (position(&INPUTS, word), word.as_bytes()) {
            (Some(input), _) => Step::Name(input as u8),
            (_, b"W") => Step::Width,
            (_, b"SIGN") => Step::Sign,
            _ => number(word),
        }
    }
}

/// An integer in decimal or hexadecimal, or a whole number written as a float.
const fn number(word: &str) -> Step {
    let (whole, fraction) = cut(word, b'.');
    let number = match whole.as_bytes() {
        [b'0', b'x', ..] => i128::from_str_radix(whole.split_at(2).1, 16),
        _ => i128::from_str_radix(whole, 10),
    };
    match (number, fraction.as_bytes()) {
        (Ok(number), b"") => Step::Int(number as i64),
        (Ok(number), b"0") => Step::Float(number as f64),
        _ => panic!("a formula has a word that is no name and no number"),
    }
}

const fn operation(word: &str) -> Operation {
    let (name, suffix) = cut(word, b'.');
    match (G::from_word(name.as_bytes()), name.as_bytes()) {
        (Some(op), _) if suffix.is_empty() => Operation::Generic(op),
        (Some(op), _) => Operation::Convert(op, conversion(suffix)),
        (_, b"not") => Operation::Not,
        (_, b"bytes") => Operation::Bytes,
        (_, [b'f', predicate @ ..]) => {
            Operation::CompareFloats(FloatPredicate::from_word(predicate).expect("a formula has an unknown operation"))
        }
        (_, predicate) => {
            Operation::CompareInts(IntPredicate::from_word(predicate).expect("a formula has an unknown operation"))
        }
    }
}

const fn conversion(suffix: &str) -> Conversion {
    match suffix.as_bytes() {
        b"T" => Conversion::Input,
        b"R" => Conversion::Result,
        b"int" => Conversion::Int,
        b"wide" => Conversion::Wide,
        _ => Conversion::To(Ty::parse(suffix).expect("a formula converts to an unknown type")),
    }
}

#[cfg(test)]
#[test]
fn faulty_formulas_are_refused() {
    assert_eq!(count("x = add(a, 1); ult(x, b)"), 7);
    for faulty in ["adb(a, b)", "add(a, e)", "zext.i3x(a)", "x = add(a, b); a", "add(a, b", "a b", "fadd(a, 0.5)"] {
        assert!(std::panic::catch_unwind(|| count(faulty)).is_err(), "{faulty}");
    }
}
