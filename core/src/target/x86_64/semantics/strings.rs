//! SSE4.2's comparisons of strings (Intel SDM, volume 2, section 4.1). A set of characters is a bit for each place.

use super::{Instruction, RAX, RCX, RDX};
use crate::machine::semantics::flags::{CARRY, NEGATIVE, OVERFLOW, ZERO, when};
use crate::machine::semantics::formulas::all_ones_if;
use crate::machine::semantics::{Describer, Formula, Inputs, VECTOR, Value};
use crate::prelude::*;

// The bits of the immediate.
const HAS_WORDS: u32 = 1;
const IS_SIGNED: u32 = 1 << 1;
const NEGATES: u32 = 1 << 4;
const NEGATES_ONLY_VALID: u32 = 1 << 5;
/// For an index, the last match and not the first. For a mask, a lane for each character and not a bit.
const OTHER_OUTPUT: u32 = 1 << 6;

/// The places in the cells `a` and `b` whose characters pass a test against the one in `c`, above which is their width.
fn places(x: &Inputs, passes: fn(i64, i64) -> bool) -> u64 {
    let bits = (x.c >> 32) as u32;
    let read = |raw: u64| {
        if x.is_signed { sign_extend(raw.cast_signed(), bits) } else { (raw & low_mask(bits)).cast_signed() }
    };
    let text = u128::from(x.b) << 64 | u128::from(x.a);
    (0..128 / bits).map(|place| u64::from(passes(read((text >> (place * bits)) as u64), read(x.c))) << place).sum()
}

const EQUAL: Formula = |x| places(x, |own, other| own == other);
const AT_LEAST: Formula = |x| places(x, |own, other| own >= other);
const AT_MOST: Formula = |x| places(x, |own, other| own <= other);

impl<'m> Instruction<'m> {
    fn characters(&self) -> Describer<'m> {
        self.m.at(if self.immediate() & HAS_WORDS != 0 { 16 } else { 8 })
    }

    fn all_places(&self) -> Value {
        low_mask(128 / self.characters().bits).into()
    }

    fn find(&self, test: Formula, text: &[Value], character: Value) -> Value {
        let characters = self.characters();
        let wanted = characters.insert((u64::from(characters.bits) << 32).into(), character, 0);
        self.m.at(64).signed_if(self.immediate() & IS_SIGNED != 0).formula(test, &[text[0], text[1], wanted])
    }

    /// The valid places of each operand, by the lengths in `eax` and `edx`.
    pub(super) fn given_lengths(&self) -> [Value; 2] {
        let valid: Formula = |x| low_mask(x.signed(x.a).unsigned_abs() as u32) & x.b;
        [RAX, RDX].map(|length| self.m.at(32).formula(valid, &[Value::of(length), self.all_places()]))
    }

    /// The same, up to the first zero.
    pub(super) fn found_lengths(&self) -> [Value; 2] {
        let valid: Formula = |x| low_mask(x.a.trailing_zeros()) & x.b;
        [0, 1].map(|index| {
            let zeroes = self.find(EQUAL, &self.read_cells(index), 0.into());
            self.m.at(32).formula(valid, &[zeroes, self.all_places()])
        })
    }

    /// The places of the second operand that match, before any negation.
    fn aggregate(&self, [pattern_valid, text_valid]: [Value; 2]) -> Value {
        let m = self.m.at(32);
        let all = self.all_places();
        let pattern = self.lanes(self.characters(), 0);
        let text = self.read_cells(1);
        let count = pattern.len() as u32;
        let found = |test, place: u32| m.and(self.find(test, &text, pattern[place as usize]), text_valid);
        let if_valid =
            |place: u32| m.formula(|x| all_ones_if(x.a >> x.b & 1 != 0), &[pattern_valid, u64::from(place).into()]);
        let any = |sets| m.reduce(sets, &|a, b| m.or(a, b));
        match self.immediate() >> 2 & 3 {
            0 => any(m.make(count, &|place| m.and(found(EQUAL, place), if_valid(place)))),
            1 => any(m.make(count / 2, &|pair| {
                m.and(m.and(found(AT_LEAST, 2 * pair), found(AT_MOST, 2 * pair + 1)), if_valid(2 * pair + 1))
            })),
            2 => {
                let same = any(m.make(count, &|place| m.and(found(EQUAL, place), (1 << place).into())));
                m.or(m.and(same, pattern_valid), m.xor(m.or(pattern_valid, text_valid), all))
            }
            // A match may run off the end of the register.
            _ => {
                let misses = |place| m.shift_right(m.xor(found(EQUAL, place), all), u64::from(place).into());
                m.xor(any(m.make(count, &|place| m.and(misses(place), if_valid(place)))), all)
            }
        }
    }

    /// Sets the flags too.
    fn matches(&self, valid: [Value; 2]) -> Value {
        let m = self.m.at(32);
        let all = self.all_places();
        let mut matches = self.aggregate(valid);
        if self.immediate() & NEGATES != 0 {
            matches = m.xor(matches, if self.immediate() & NEGATES_ONLY_VALID != 0 { valid[1] } else { all });
        }
        let flags: Formula =
            |x| when(x.a != 0, CARRY) | when(x.a & 1 != 0, OVERFLOW) | when(x.b != 0, NEGATIVE) | when(x.c != 0, ZERO);
        m.set_flags(m.formula(flags, &[matches, m.xor(valid[0], all), m.xor(valid[1], all)]));
        matches
    }

    pub(super) fn string_index(&self, valid: [Value; 2]) {
        let first: Formula = |x| u64::from(x.a.trailing_zeros()).min(x.b);
        let last: Formula = |x| x.a.checked_ilog2().map_or(x.b, u64::from);
        let m = self.m.at(32);
        let count = u64::from(128 / self.characters().bits);
        let index = if self.immediate() & OTHER_OUTPUT != 0 { last } else { first };
        m.set(RCX, m.formula(index, &[self.matches(valid), count.into()]));
    }

    pub(super) fn string_mask(&self, valid: [Value; 2]) {
        let m = self.characters();
        let matches = self.matches(valid);
        let lane =
            |place: u32| m.at(32).formula(|x| all_ones_if(x.a >> x.b & 1 != 0), &[matches, u64::from(place).into()]);
        let cells =
            if self.immediate() & OTHER_OUTPUT != 0 { m.join(&m.make(128 / m.bits, &lane)) } else { vec![matches] };
        m.set_cells(VECTOR, &m.pick(&cells, if self.reading.is_vex { 4 } else { 2 }, &|index| index));
    }
}
