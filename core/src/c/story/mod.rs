//! The stages that a function goes through before it is IR: its text, its macros, its tree and its structs.
//!
//! Nothing is recorded while compiling. The unit is kept, each of its expressions and statements gets a position of its
//! own, and the stages are written from that once a function's trace is complete.

mod layouts;
mod macros;
mod nodes;
mod reasons;

use super::lower::Spans;
use super::tree::{Function, Unit};
use crate::diagnostic::{Lines, SourceMap, Span};
use crate::prelude::*;
use crate::trace::{Line, Rule, Stage, Step, rules};
use alloc::sync::Arc;

rules! {
    required EXPAND = "c.expand", "A macro is replaced by what it was defined as.";
    required SKIP = "c.skip", "Comments, directives and the groups that `#if` leaves out give no tokens.";
    required PARSE = "c.parse", "Tokens become a tree, in which each expression has a type.";
    required CONVERT = "c.convert", "C changes the type of a value without being asked.";
    required PLACE = "c.layout", "Each member of a struct gets the first offset that its alignment allows.";
    required LOWER = "c.lower", "A node of the tree becomes instructions.";
}

/// Each rule, after the id of its stage.
pub fn rules() -> impl Iterator<Item = (&'static str, &'static Rule)> {
    ["c-expand", "c-expand", "c-tree", "c-tree", "c-layout", "parse"].into_iter().zip(RULES.iter().copied())
}

pub struct Story {
    unit: Unit,
    spans: Spans,
}

pub fn add_spans(unit: &Unit, sources: &mut SourceMap) -> Result<Spans> {
    let span = |caret: u32, [first, after]: [u32; 2]| {
        let ends = unit.tokens.get(first as usize..after as usize).and_then(|tokens| tokens.first().zip(tokens.last()));
        let (first, last) = ends.map_or((caret, caret), |(first, last)| (first.position, last.position));
        Span { caret, start: sources.written(first).1, end: sources.end_of(last) }
    };
    let exprs: Vec<Span> = unit.exprs.values().map(|expr| span(expr.position, expr.tokens)).collect();
    let stmts: Vec<Span> = unit.stmts.values().map(|stmt| span(stmt.position, stmt.tokens)).collect();
    Ok(Spans { exprs: sources.add_spans(&exprs)?, stmts: sources.add_spans(&stmts)? })
}

struct Teller<'t> {
    unit: &'t Unit,
    spans: Spans,
    function: &'t Function,
    sources: &'t SourceMap<'t>,
    lines: &'t Lines,
    next_id: u32,
}

impl Story {
    pub fn new(unit: Unit, spans: Spans) -> Self {
        Self { unit, spans }
    }

    /// Puts the stages of C before those of a function's trace, if the function is in this unit.
    pub fn prepend(&self, stages: &mut Vec<Stage>, sources: &SourceMap, lines: &Lines) -> Option<()> {
        let header = stages.first()?.lines.first()?.locations.first()?.position;
        let symbol =
            self.unit.symbols.values().find(|symbol| symbol.position == header && symbol.function.is_some())?;
        let all_lines =
            stages.iter().flat_map(|stage| stage.lines.iter().chain(stage.steps.iter().flat_map(|step| &step.added)));
        let next_id = all_lines.map(|line| line.id).max()? + 1;
        let mut teller = Teller {
            unit: &self.unit,
            spans: self.spans,
            function: symbol.function.as_ref()?,
            sources,
            lines,
            next_id,
        };
        let source = teller.source();
        let expanded = teller.expanded(&source);
        let (tree, nodes) = teller.tree(symbol, &expanded);
        let layout = teller.layouts(&tree, &nodes);
        teller.link(&layout, &nodes, stages);
        stages.splice(..0, [source, expanded, tree, layout]);
        Some(())
    }
}

fn step(rule: &'static Rule, explanation: String, removed: Vec<Arc<Line>>, added: Vec<Arc<Line>>) -> Step {
    let at = removed.first().or(added.first()).map_or(0, |line| line.id);
    Step { rule: rule.id, explanation, at, removed, added, ..Step::default() }
}

/// At most so many characters of the reader's code are quoted.
const MAX_QUOTED: usize = 60;

fn clipped(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(&text[..text.len().min(4 * MAX_QUOTED)]);
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ").replace('`', "'");
    if words.chars().count() > MAX_QUOTED {
        words.chars().take(MAX_QUOTED).chain("...".chars()).collect()
    } else {
        words
    }
}

impl Teller<'_> {
    fn line(&mut self, text: String, position: u32, parent: Option<&Arc<Line>>) -> Line {
        self.next_id += 1;
        Line {
            id: self.next_id - 1,
            text,
            parents: parent.map(|parent| parent.id).into_iter().collect(),
            source_lines: vec![self.lines.input_line(position)],
            locations: vec![self.lines.place(position)],
            ..Line::default()
        }
    }

    /// Gives each line of the first stage of IR the node that it came from, and that stage its steps.
    fn link(&self, layout: &Stage, nodes: &[nodes::Node], stages: &mut [Stage]) {
        let by_position: HashMap<u32, usize> =
            nodes.iter().enumerate().map(|(index, node)| (node.position, index)).collect();
        let mut made = vec![Vec::new(); nodes.len()];
        let mut parents = HashMap::default();
        for line in &stages[0].lines {
            let node = line.locations.first().and_then(|place| by_position.get(&place.position)).copied().unwrap_or(0);
            parents.insert(line.id, nodes[node].line.id);
            made[node].push(line.id);
        }
        // Later stages share the lines that they leave alone, so one copy serves them all.
        let mut copies: HashMap<*const Line, (Arc<Line>, Arc<Line>)> = HashMap::default();
        for stage in stages.iter_mut() {
            let in_steps = stage.steps.iter_mut().flat_map(|step| step.removed.iter_mut().chain(&mut step.added));
            for line in stage.lines.iter_mut().chain(in_steps) {
                let Some(&parent) = parents.get(&line.id) else { continue };
                let copy = || (line.clone(), Arc::new(Line { parents: vec![parent], ..Line::clone(line) }));
                *line = copies.entry(Arc::as_ptr(line)).or_insert_with(copy).1.clone();
            }
        }
        let by_id: HashMap<u32, &Arc<Line>> = stages[0].lines.iter().map(|line| (line.id, line)).collect();
        let mut steps = Vec::new();
        let mut silent = layout.lines[nodes.len()..].to_vec();
        for (node, ids) in nodes.iter().zip(made) {
            let added: Vec<Arc<Line>> = ids.iter().map(|id| by_id[id].clone()).collect();
            if added.is_empty() {
                silent.push(node.line.clone());
            } else {
                steps.push(step(&LOWER, self.why_lowered(node.subject, &added), vec![node.line.clone()], added));
            }
        }
        // In the order of the instructions, in which operands come before what uses them.
        steps.order_by(|step| step.added.last().map(|line| line.id));
        if !silent.is_empty() {
            let text = "The rest needs no instruction of its own: names and constants become operands, and types are \
                written into the instructions that use them. Code that cannot be reached is left out.";
            steps.push(Step { routine: true, ..step(&LOWER, text.to_owned(), silent, Vec::new()) });
        }
        stages[0].steps = steps;
        stages[0].title = "IR";
    }
}
