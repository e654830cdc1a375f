//! Other ways to write an instruction. A row of [`super::Dialect::aliases`] is a pattern and what it stands for:
//!
//! ```text
//! ("add*|sub* $1, $2", "$m $1, $1, $2")
//! ```
//!
//! A pattern has mnemonics, of which one that ends in `*` takes any suffix, and then operands. Each operand is text that
//! may end in `$1` to `$4`; the last takes all that is left. In the result, `$m` is the mnemonic, `$s` its suffix, and
//! `;` separates instructions.

use super::{Assembler, Cursor, Outcome, split_operands};
use crate::prelude::*;

/// How many aliases may lead to one instruction.
const MAX_STEPS: u32 = 3;

/// The suffix, if one of the pattern's mnemonics matches.
fn suffix<'m>(mnemonics: &str, mnemonic: &'m str) -> Option<&'m str> {
    mnemonics.split('|').find_map(|own| match own.strip_suffix('*') {
        Some(stem) => mnemonic.strip_prefix(stem),
        None => (own == mnemonic).then_some(""),
    })
}

fn rewrite(patterns: &str, operands: &[&str], mut result: String) -> Option<String> {
    let patterns = split_operands(patterns);
    need(operands.len() >= patterns.len() && (operands.is_empty() || !patterns.is_empty()))?;
    for (place, pattern) in patterns.iter().enumerate() {
        let operand =
            if place + 1 == patterns.len() { operands[place..].join(", ") } else { operands[place].to_owned() };
        let (text, variable) = pattern.split_at(pattern.find('$').unwrap_or(pattern.len()));
        let mut cursor = Cursor(&operand);
        need(cursor.eat(text.trim_ascii()) && cursor.is_done() == variable.is_empty())?;
        if !variable.is_empty() {
            // The operand may itself have a `$`, which must not be replaced in its turn.
            result = result.replace(variable, &cursor.0.replace('$', "\0"));
        }
    }
    Some(result.replace('\0', "$"))
}

impl Assembler<'_> {
    /// Assembles an instruction as it is written, or else as any alias that suits it.
    pub fn instruction(&mut self, text: &str, steps: u32) -> Result<Outcome> {
        let mut cursor = Cursor(text);
        let mnemonic = cursor.word().to_ascii_lowercase();
        let mut outcome = (self.dialect.instruction)(self, &mnemonic, cursor.0.trim_ascii())?;
        for (pattern, meaning) in self.dialect.aliases.iter().filter(|_| steps < MAX_STEPS) {
            if outcome == Outcome::Done {
                break;
            }
            let (mnemonics, patterns) = pattern.split_once(' ').unwrap_or((pattern, ""));
            let Some(suffix) = suffix(mnemonics, &mnemonic) else { continue };
            if suffix.is_empty() {
                outcome = Outcome::Misfit;
            }
            let meaning = meaning.replace("$m", &mnemonic).replace("$s", suffix);
            if let Some(rewritten) = rewrite(patterns, &split_operands(cursor.0), meaning) {
                outcome = outcome.max(self.instructions(&rewritten, steps + 1)?);
            }
        }
        Ok(outcome)
    }

    fn instructions(&mut self, text: &str, steps: u32) -> Result<Outcome> {
        for part in text.split(';').filter(|part| !part.is_empty()) {
            let outcome = self.instruction(part, steps)?;
            if outcome != Outcome::Done {
                return Ok(outcome);
            }
        }
        Ok(Outcome::Done)
    }
}
