//! Turns a stage's output and its logged steps into a [`Stage`].

use super::recorder::{Entry, Note};
use super::{Facts, Field, Line, Origin, Recorder, Rule, Stage, Step, rules};
use crate::prelude::*;
use alloc::sync::Arc;

rules! {
    required DEAD = "dead-code", "An instruction whose result nothing uses is dropped.";
}

/// A jump comes from every phi that it feeds, and the code for each of them from that jump: the square of their number.
const MAX_SOURCE_LINES: usize = 32;

/// A line as a stage prints it.
#[derive(Default)]
pub struct Draft {
    pub origin: Origin,
    pub block: String,
    pub text: String,
    pub facts: Facts,
    pub encoding: Option<(Vec<u8>, Vec<Field>)>,
}

/// What an origin leads back to.
#[derive(Default)]
struct Ancestry {
    /// Indices into the previous snapshot.
    lines: Vec<usize>,
    source_lines: Vec<u32>,
    /// The latest step on the way.
    step: Option<usize>,
    cause: Option<&'static str>,
}

impl Recorder {
    fn ancestry(&self, origin: Origin) -> Ancestry {
        let mut found = Ancestry::default();
        let mut stack = vec![origin];
        while let Some(origin) = stack.pop() {
            match origin.entry().map(|entry| self.entries[entry].entry) {
                None => found.source_lines.push(self.source_line(origin)),
                Some(Entry::Line(index)) => {
                    let line = &self.last_lines()[index];
                    found.lines.push(index);
                    found.source_lines.extend(&line.source_lines);
                    found.cause = found.cause.or(line.cause);
                }
                Some(Entry::Step(step, from)) => {
                    found.step.get_or_insert(step);
                    stack.push(from);
                }
                Some(Entry::Join(main, other)) => stack.extend([other, main]),
                Some(Entry::Cause(cause)) => found.cause = Some(cause),
            }
        }
        found.source_lines.order_by(|&item| item);
        found.source_lines.dedup();
        if found.source_lines.len() > MAX_SOURCE_LINES {
            let main = found.source_lines.partition_point(|&line| line < self.source_line(origin));
            let first = (main + 1).min(found.source_lines.len()).saturating_sub(MAX_SOURCE_LINES);
            found.source_lines = found.source_lines[first..][..MAX_SOURCE_LINES].to_vec();
        }
        found
    }

    fn source_line(&self, origin: Origin) -> u32 {
        let position = self.position(origin.into());
        self.line_starts.partition_point(|&start| start <= position) as u32
    }

    /// Ends a stage, and returns the origin that each line must carry from here on.
    /// A change that the stage did not explain is put down to its `routine` rule.
    pub fn snapshot(
        &mut self,
        id: &'static str,
        title: &'static str,
        routine: &'static Rule,
        drafts: Vec<Draft>,
    ) -> Vec<Origin> {
        let positions: Vec<u32> = drafts.iter().map(|draft| self.position(draft.origin.into())).collect();
        let notes = core::mem::take(&mut self.notes);
        let mut diff = Diff {
            previous: self.last_lines(),
            steps: Vec::new(),
            fates: vec![Fate::Gone(None); self.last_lines().len()],
            places: HashMap::default(),
            progress: 0,
        };
        for Note { rule, at, sentence, clusters } in notes {
            let step = diff.open(rule, sentence, &self.ancestry(at).lines);
            diff.steps[step].1.clusters = clusters;
        }
        let mut next_line = self.next_line;
        let lines: Vec<Arc<Line>> = drafts
            .into_iter()
            .map(|draft| diff.line(self.ancestry(draft.origin), draft, routine, &mut next_line))
            .collect();
        let steps = diff.finish();
        self.next_line = next_line;
        // A node has only known the place of its line until now.
        self.pending.dag.iter_mut().flatten().for_each(|node| node.line = lines[node.line as usize].id);
        self.stages.push(Stage { id, title, lines, steps, ..core::mem::take(&mut self.pending) });
        self.entries.clear();
        positions.into_iter().enumerate().map(|(index, position)| self.add(Entry::Line(index), position)).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Kept,
    /// With the first step that touched it.
    Gone(Option<usize>),
}

struct Diff<'a> {
    previous: &'a [Arc<Line>],
    /// Each with the index of the line that it is about.
    steps: Vec<(Option<usize>, Step)>,
    fates: Vec<Fate>,
    /// For each step that is about no line: how far the lines before its own had got in the previous snapshot.
    places: HashMap<usize, usize>,
    progress: usize,
}

impl Diff<'_> {
    fn open(&mut self, rule: &'static Rule, explanation: String, about: &[usize]) -> usize {
        let at = about.first().map_or(0, |&line| self.previous[line].id);
        self.steps.push((about.first().copied(), Step { rule: rule.id, explanation, at, ..Step::default() }));
        self.claim(about, self.steps.len() - 1);
        self.steps.len() - 1
    }

    fn claim(&mut self, lines: &[usize], step: usize) {
        for &line in lines {
            if self.fates[line] == Fate::Gone(None) {
                self.fates[line] = Fate::Gone(Some(step));
            }
        }
    }

    fn line(&mut self, ancestry: Ancestry, draft: Draft, routine: &'static Rule, next_id: &mut u32) -> Arc<Line> {
        let Ancestry { lines, source_lines, step, cause } = ancestry;
        match (lines.first(), step) {
            (Some(index), _) => self.progress = index + 1,
            (None, Some(step)) => _ = self.places.try_insert(step, self.progress),
            (None, None) => {}
        }
        if let [index] = lines[..]
            && let old = &self.previous[index]
            && (&old.text, &old.block) == (&draft.text, &draft.block)
            && draft.encoding.is_none()
            && self.fates[index] != Fate::Kept
        {
            self.fates[index] = Fate::Kept;
            if old.facts == draft.facts {
                return old.clone();
            }
            return Arc::new(Line { facts: draft.facts, ..Line::clone(old) });
        }
        let mut parents: Vec<u32> = lines.iter().map(|&index| self.previous[index].id).collect();
        parents.order_by(|&item| item);
        parents.dedup();
        let (bytes, fields) = draft.encoding.unzip();
        let cause = cause.filter(|_| source_lines.is_empty());
        let Draft { block, mut text, mut facts, .. } = draft;
        // A trace keeps a great many of these, and most hold a quarter of what they have room for.
        text.shrink_to_fit();
        facts.defs.shrink_to_fit();
        facts.uses.shrink_to_fit();
        let line = Arc::new(Line { id: *next_id, block, text, parents, source_lines, cause, bytes, fields, facts });
        *next_id += 1;
        // The first stage is where replaying starts, so it has no steps.
        if !self.previous.is_empty() {
            let on_parent =
                lines.first().and_then(|&index| if let Fate::Gone(step) = self.fates[index] { step } else { None });
            let step = step.or(on_parent).unwrap_or_else(|| self.open(routine, routine.summary.to_owned(), &lines));
            self.claim(&lines, step);
            self.steps[step].1.added.push(line.clone());
        }
        line
    }

    fn finish(mut self) -> Vec<Step> {
        for (index, line) in self.previous.iter().enumerate() {
            if let Fate::Gone(step) = self.fates[index] {
                let step = step
                    .unwrap_or_else(|| self.open(&DEAD, format!("Nothing needs `{}` any more.", line.text), &[index]));
                self.steps[step].1.removed.push(line.clone());
            }
        }
        for (about, step) in &mut self.steps {
            if let (None, Some(first)) = (about, step.added.first()) {
                step.at = first.id;
            }
        }
        // In reading order, whichever way the stage walked.
        let mut steps: Vec<_> = self.steps.into_iter().enumerate().collect();
        steps.order_by(|(index, (about, _))| {
            (about.or(self.places.get(index).copied()).unwrap_or(usize::MAX), about.is_some())
        });
        steps.into_iter().map(|(_, (_, step))| step).collect()
    }
}
