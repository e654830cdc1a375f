//! The words that a target's patterns may use. They are looked up while the crate compiles.

use super::table::{Literal, Test};
use super::{Matcher, NamedMatcher, matchers, shuffles};
use crate::ir::{FloatPredicate, IntPredicate, RmwOp};
use crate::machine::FeatureTable;
use crate::mir::{Fact, Features, G, Inst, Operand, PReg, Ty};
use crate::support::words::{cut, position, same};

pub struct Vocabulary {
    /// The name of each machine opcode.
    pub instructions: &'static [&'static str],
    /// The name of each register, by class and number.
    pub registers: &'static [&'static [&'static str]],
    pub conditions: &'static [&'static str],
    pub features: &'static FeatureTable,
    /// They come before the shared ones.
    pub matchers: &'static [NamedMatcher],
}

impl Vocabulary {
    pub const fn ty(&self, word: &str) -> Option<Ty> {
        Ty::parse(word)
    }

    pub const fn opcode(&self, word: &str) -> Option<G> {
        G::from_word(word.as_bytes())
    }

    /// One of the target's own, or a generic one that survives selection.
    pub const fn instruction(&self, word: &str) -> Option<Inst> {
        match (self.instruction_number(word), G::from_word(word.as_bytes())) {
            (Some(opcode), _) => Some(Inst::machine(opcode as u16, Ty::NONE)),
            (None, Some(op)) if op.has(Fact::PSEUDO) => Some(Inst::new(op, Ty::NONE)),
            _ => None,
        }
    }

    /// Patterns write `_` for a dot in a name, since a dot gives the type there.
    const fn instruction_number(&self, word: &str) -> Option<usize> {
        let mut index = 0;
        while index < self.instructions.len() {
            let name = self.instructions[index];
            if name.len() == word.len() && (same(name, word) || is_dotted_form(name, word)) {
                return Some(index);
            }
            index += 1;
        }
        None
    }

    pub const fn feature(&self, word: &str) -> Option<Features> {
        self.features.find(word)
    }

    pub const fn register(&self, word: &str) -> Option<PReg> {
        let mut class = 0;
        while class < self.registers.len() {
            if let Some(number) = position(self.registers[class], word) {
                return Some(PReg::new(class as u8, number as u8));
            }
            class += 1;
        }
        None
    }

    pub const fn condition(&self, word: &str) -> Option<Operand> {
        let Some(code) = position(self.conditions, word) else { return None };
        Some(Operand::Condition(code as u8))
    }

    pub const fn literal(&self, word: &str) -> Option<Literal> {
        let literal = Literal {
            int: IntPredicate::from_word(word.as_bytes()),
            float: FloatPredicate::from_word(word.as_bytes()),
            operation: RmwOp::from_word(word.as_bytes()),
            opcode: G::from_word(word.as_bytes()),
        };
        if let Literal { int: None, float: None, operation: None, opcode: None } = literal {
            None
        } else {
            Some(literal)
        }
    }

    pub const fn matcher(&self, word: &str) -> Option<Test> {
        let mut tables: &[&[NamedMatcher]] = &[self.matchers, matchers::SHARED, shuffles::MATCHERS];
        while let [table, later @ ..] = tables {
            let mut index = 0;
            while index < table.len() {
                if same(table[index].0, word) {
                    return Some(Test::Matcher(table[index].1));
                }
                index += 1;
            }
            tables = later;
        }
        None
    }

    /// A matcher that can stand in a tree or a guard.
    pub const fn tester(&self, word: &str) -> Option<Test> {
        match self.matcher(word) {
            Some(Test::Matcher(Matcher::Make(_))) => None,
            found => found,
        }
    }
}

const fn is_dotted_form(name: &str, word: &str) -> bool {
    let (name_start, name_end) = cut(name, b'.');
    let (word_start, word_end) = cut(word, b'_');
    same(name_start, word_start)
        && (same(name_end, word_end) || !name_end.is_empty() && is_dotted_form(name_end, word_end))
}
