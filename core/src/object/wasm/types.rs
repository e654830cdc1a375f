//! Function types. Each is a symbol named after its spelling, so that an operand or a relocation can hold one.
//!
//! A spelling is a letter for each parameter, a colon, and a letter for the result: `iI:F`. The letters are those
//! of [`LETTERS`], and [`BUFFER`].

use crate::object::{Binding, SymbolData, Unit};
use crate::prelude::*;
use crate::support::Symbol;

/// The value types, whose codes count down from `0x7F`.
pub const LETTERS: [u8; 5] = *b"iIfFv";
const NAMES: [&str; 5] = ["i32", "i64", "f32", "f64", "v128"];
/// The address of a variadic function's buffer, which is an `i32`.
pub const BUFFER: u8 = b'.';
/// Starts the symbol's name. No name in the input can hold it.
const MARK: u8 = 0;

pub type Spelling = SmallVec<[u8; 16]>;

/// The place of a value type in [`LETTERS`].
pub fn place(letter: u8) -> usize {
    LETTERS.iter().position(|&known| known == letter).unwrap_or(0)
}

pub fn value_code(letter: u8) -> u8 {
    0x7F - place(letter) as u8
}

pub fn value_name(letter: u8) -> &'static str {
    NAMES[place(letter)]
}

fn name(spelling: &[u8]) -> Spelling {
    [MARK].into_iter().chain(spelling.iter().copied()).collect()
}

pub fn find(unit: &Unit, spelling: &[u8]) -> Option<Symbol> {
    unit.find(&name(spelling))
}

pub fn intern(unit: &mut Unit, spelling: &[u8]) -> Symbol {
    let new = || SymbolData { name: name(spelling)[..].into(), binding: Binding::Temporary, ..SymbolData::default() };
    find(unit, spelling).unwrap_or_else(|| unit.add(new()))
}

pub fn spelling(unit: &Unit, ty: Symbol) -> &[u8] {
    &unit.symbols[ty].name[1..]
}

/// The letters of the parameters, and of the results.
pub fn sides(unit: &Unit, ty: Symbol) -> [&[u8]; 2] {
    let mut sides = spelling(unit, ty).split(|&letter| letter == b':');
    [(); 2].map(|()| sides.next().unwrap_or_default())
}

/// As the text format writes it, with a space before each part.
pub fn show(unit: &Unit, ty: Symbol) -> String {
    let mut text = String::new();
    for (word, letters) in ["param", "result"].into_iter().zip(sides(unit, ty)).filter(|side| !side.1.is_empty()) {
        put!(text, " ({word}");
        letters.iter().for_each(|&letter| put!(text, " {}", value_name(letter)));
        text.push(')');
    }
    text
}
