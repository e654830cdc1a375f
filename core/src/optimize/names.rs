//! Names for the values and blocks that passes make. Only a function that somebody will read pays for them.

use crate::ir::{Body, LocalName, NUMBERED, Name, Names, Type};
use crate::prelude::*;

#[derive(Default)]
pub struct Namer {
    is_on: bool,
    /// The input's own numbers are below this.
    first_made: u32,
    next_number: u32,
    taken: HashSet<Name>,
    /// The last count that was appended to each stem.
    counts: HashMap<Name, u32>,
}

/// Visits the name of each parameter, block and result, in the order of the text.
fn each_name(body: &mut Body, mut visit: impl FnMut(&mut Option<LocalName>)) {
    body.params.iter().for_each(|&param| visit(&mut body.insts[param].name));
    for block in body.order.clone() {
        visit(&mut body.blocks[block].name);
        let results: Vec<_> = body.insts_of(block).filter(|&inst| body[inst].ty != Type::VOID).collect();
        results.into_iter().for_each(|inst| visit(&mut body.insts[inst].name));
    }
}

impl Namer {
    /// Numbers whatever has no name, so that every value is called the same from stage to stage.
    pub fn of(body: &mut Body) -> Self {
        let mut namer = Self { is_on: true, ..Self::default() };
        each_name(body, |name| match *name {
            Some(LocalName::Named(own)) => _ = namer.taken.insert(own),
            Some(LocalName::Number(own)) => namer.next_number = namer.next_number.max(own.saturating_add(1)),
            None => *name = namer.number(),
        });
        Self { first_made: namer.next_number, ..namer }
    }

    pub fn number(&mut self) -> Option<LocalName> {
        need(self.is_on)?;
        let number = self.next_number;
        self.next_number = number.saturating_add(1);
        Some(LocalName::Number(number))
    }

    /// A free name that starts with that of `model` and then `suffix`, or a number if the model has no name.
    pub fn like(&mut self, names: &mut Names, model: Option<LocalName>, suffix: &str) -> Option<LocalName> {
        need(self.is_on)?;
        let Some(LocalName::Named(model)) = model else { return self.number() };
        if names[model].first() == Some(&NUMBERED) {
            return self.number();
        }
        let text = [&names[model], suffix.as_bytes()].concat();
        let stem = names.intern(&text);
        let mut name = stem;
        while !self.taken.insert(name) {
            let count = self.counts.entry(stem).or_default();
            *count += 1;
            name = names.intern(&[&text, format!(".{count}").as_bytes()].concat());
        }
        Some(LocalName::Named(name))
    }

    /// Takes back the numbers that were made, as a module's text must have its numbers in order.
    pub fn release_numbers(&self, body: &mut Body) {
        each_name(body, |name| {
            name.take_if(|name| matches!(*name, LocalName::Number(own) if own >= self.first_made));
        });
    }
}
