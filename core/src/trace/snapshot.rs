//! Turns a stage's output and its logged steps into a [`Stage`].
//!
//! A step's *subject* is the line that it is about: one of the previous snapshot, or an interim one.

use super::recorder::{Entry, Note, Sketch};
use super::{Facts, Field, Line, Origin, Recorder, Rule, Stage, Step, rules, whole};
use crate::diagnostic::Place;
use crate::prelude::*;
use alloc::sync::Arc;

rules! {
    required DEAD = "dead-code", "An instruction whose result nothing uses is dropped.";
}

/// An instruction that is made from very many would otherwise list them all, and so would each that is made from it.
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
    parents: Vec<usize>,
    /// The first of them that it is not merely caused by.
    about: Option<usize>,
    /// The subjects whose place it takes, the main one first.
    replaced: Vec<usize>,
    source_lines: Vec<u32>,
    locations: Vec<Place>,
    /// The latest step on the way to the subject.
    step: Option<usize>,
    cause: Option<&'static str>,
}

/// How an origin bears on the one that leads to it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Bearing {
    Replaced,
    Served,
    Causing,
}

impl Recorder {
    fn ancestry(&self, origin: Origin) -> Ancestry {
        let mut found = Ancestry::default();
        let mut stack = vec![(origin, Bearing::Replaced)];
        while let Some((origin, bearing)) = stack.pop() {
            match origin.entry().map(|entry| self.entries[entry].entry) {
                None if bearing == Bearing::Causing => {}
                None => {
                    found.source_lines.push(self.source_line(origin));
                    found.locations.extend(self.place(origin.into()));
                }
                Some(Entry::Line(index)) => found.add_line(index, &self.last_lines()[index], bearing),
                Some(Entry::Step(step, from)) => {
                    if bearing == Bearing::Replaced {
                        found.step.get_or_insert(step);
                    }
                    stack.push((from, bearing));
                }
                Some(Entry::Interim(interim, from)) if self.shown[interim.0] && bearing == Bearing::Replaced => {
                    found.replaced.push(self.last_lines().len() + interim.0);
                    stack.push((from, Bearing::Served));
                }
                Some(Entry::Interim(_, from)) => stack.push((from, bearing)),
                Some(Entry::Join(main, other)) => stack.extend([(other, bearing), (main, bearing)]),
                Some(Entry::Cause(cause)) => found.cause = Some(cause),
                Some(Entry::Beside(cause, served)) => {
                    found.cause = found.cause.or(cause);
                    let is_causing = cause.is_some() || bearing == Bearing::Causing;
                    stack.push((served, if is_causing { Bearing::Causing } else { Bearing::Served }));
                }
            }
        }
        let mut seen = HashSet::default();
        found
            .locations
            .retain(|place| seen.len() < MAX_SOURCE_LINES && seen.insert((place.line, place.column, place.length)));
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
        self.lines.input_line(self.position(origin.into()))
    }

    fn place(&self, position: u32) -> Option<Place> {
        if self.lines.is_in_c(position) {
            Some(self.lines.place(position))
        } else {
            self.debug_places.get(&position).cloned()
        }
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
        let positions: Vec<u32> = drafts.iter().map(|draft| self.site(draft.origin.into())).collect();
        let notes = core::mem::take(&mut self.notes);
        let mut sketches = core::mem::take(&mut self.sketches);
        sketches.order_by(|sketch| (sketch.place, sketch.interim.is_some()));

        let mut diff = Diff::new(self.last_lines(), self.shown.len(), routine, self.next_line);
        diff.open_all(notes.into_iter().map(|note| (self.ancestry(note.at), note)).collect());
        let mut sketches = sketches.into_iter().peekable();
        let mut lines = Vec::with_capacity(drafts.len());
        for draft in drafts.into_iter().map(Some).chain([None]) {
            while let Some(sketch) = sketches.next_if(|sketch| sketch.place <= lines.len() || draft.is_none()) {
                diff.sketch(self.ancestry(sketch.draft.origin), sketch);
            }
            lines.extend(draft.map(|draft| diff.line(self.ancestry(draft.origin), draft)));
        }
        let next_line = diff.next_id;
        let steps = diff.finish(self.changes_notation);

        self.next_line = next_line;
        // A node has only known the place of its line until now.
        self.pending.dag.iter_mut().flatten().for_each(|node| node.line = lines[node.line as usize].id);
        self.stages.push(Stage { id, title, lines, steps, ..core::mem::take(&mut self.pending) });
        self.entries.clear();
        self.shown.clear();
        self.changes_notation = false;
        positions.into_iter().enumerate().map(|(index, position)| self.add(Entry::Line(index), position)).collect()
    }
}

impl Ancestry {
    fn add_line(&mut self, index: usize, line: &Line, bearing: Bearing) {
        self.parents.push(index);
        if bearing == Bearing::Replaced {
            self.replaced.push(index);
        }
        if bearing != Bearing::Causing {
            self.about.get_or_insert(index);
            self.source_lines.extend(&line.source_lines);
            self.locations.extend_from_slice(&line.locations);
            self.cause = self.cause.or(line.cause);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Kept,
    /// With the step that takes it away.
    Gone(Option<usize>),
}

struct Subject {
    /// `None` for an interim instruction that is not shown.
    line: Option<Arc<Line>>,
    fate: Fate,
}

struct OpenStep {
    step: Step,
    /// The line of the previous snapshot that it is about.
    about: Option<usize>,
    subject: Option<usize>,
    /// If it is about no line: how far the lines before its own had got in the previous snapshot.
    place: Option<usize>,
}

struct Diff<'a> {
    previous: &'a [Arc<Line>],
    routine: &'static Rule,
    subjects: Vec<Subject>,
    steps: Vec<OpenStep>,
    bridges: Vec<Arc<Line>>,
    progress: usize,
    next_id: u32,
}

/// The step for lines that go because nothing reads them.
pub(super) fn unread(lines: &[Arc<Line>]) -> Step {
    let names = lines.iter().flat_map(|line| &line.facts.defs).map(|value| super::wording::quoted(&value.name));
    let explanation = match (super::wording::series(names), lines) {
        (names, [line, ..]) if names.is_empty() => format!("Nothing needs `{}` any more.", line.text),
        (names, _) => format!("Nothing reads {names} any more."),
    };
    let at = lines.first().map_or(0, |line| line.id);
    Step { rule: DEAD.id, explanation, routine: true, at, ..Step::default() }
}

impl<'a> Diff<'a> {
    fn new(previous: &'a [Arc<Line>], interims: usize, routine: &'static Rule, next_id: u32) -> Self {
        let lines = previous.iter().cloned().map(Some).chain(core::iter::repeat_n(None, interims));
        let subjects = lines.map(|line| Subject { line, fate: Fate::Gone(None) }).collect();
        Self { previous, routine, subjects, steps: Vec::new(), bridges: Vec::new(), progress: 0, next_id }
    }

    /// A line goes with a step that is about it, before one that only absorbs it.
    fn open_all(&mut self, notes: Vec<(Ancestry, Note)>) {
        let mut absorbed = Vec::new();
        for (ancestry, Note { rule, sentence, is_routine, clusters, .. }) in notes {
            let step = Step { rule: rule.id, explanation: sentence, routine: is_routine, clusters, ..Step::default() };
            self.open(step, ancestry.about, ancestry.replaced.first().copied());
            absorbed.push(ancestry.replaced);
        }
        for (step, subjects) in absorbed.iter().enumerate() {
            self.claim(subjects, step);
        }
    }

    fn open(&mut self, step: Step, about: Option<usize>, subject: Option<usize>) -> usize {
        self.steps.push(OpenStep { step, about, subject, place: None });
        self.claim(subject.as_slice(), self.steps.len() - 1);
        self.steps.len() - 1
    }

    fn claim(&mut self, subjects: &[usize], step: usize) {
        for &subject in subjects {
            if self.subjects[subject].fate == Fate::Gone(None) {
                self.subjects[subject].fate = Fate::Gone(Some(step));
            }
        }
    }

    fn line(&mut self, ancestry: Ancestry, draft: Draft) -> Arc<Line> {
        if let Some(index) = ancestry.about {
            self.progress = index + 1;
        }
        if let [index] = ancestry.replaced[..]
            && let Some(old) = self.previous.get(index)
            && (&old.text, &old.block) == (&draft.text, &draft.block)
            && draft.encoding.is_none()
            && self.subjects[index].fate != Fate::Kept
        {
            self.subjects[index].fate = Fate::Kept;
            if old.facts == draft.facts {
                return old.clone();
            }
            return Arc::new(Line { facts: draft.facts, ..Line::clone(old) });
        }
        let line = self.new_line(&ancestry, draft);
        // The first stage is where replaying starts, so it has no steps.
        if !self.previous.is_empty() {
            self.add_to_step(&ancestry, &line);
        }
        line
    }

    fn sketch(&mut self, ancestry: Ancestry, sketch: Sketch) {
        let line = self.new_line(&ancestry, sketch.draft);
        let Some(interim) = sketch.interim else { return self.bridges.push(line) };
        self.add_to_step(&ancestry, &line);
        self.subjects[self.previous.len() + interim.0].line = Some(line);
    }

    fn new_line(&mut self, ancestry: &Ancestry, draft: Draft) -> Arc<Line> {
        let mut parents: Vec<u32> = ancestry.parents.iter().map(|&index| self.previous[index].id).collect();
        parents.order_by(|&item| item);
        parents.dedup();
        let source_lines = ancestry.source_lines.clone();
        let cause = ancestry.cause.filter(|_| source_lines.is_empty());
        let (bytes, fields) = draft.encoding.unzip();
        let Draft { block, mut text, mut facts, .. } = draft;
        // A trace keeps a great many of these, and most hold a quarter of what they have room for.
        text.shrink_to_fit();
        facts.defs.shrink_to_fit();
        facts.uses.shrink_to_fit();
        let id = self.next_id;
        self.next_id += 1;
        let locations = ancestry.locations.clone();
        Arc::new(Line { id, block, text, parents, source_lines, locations, cause, bytes, fields, facts })
    }

    fn add_to_step(&mut self, ancestry: &Ancestry, line: &Arc<Line>) {
        let subject = ancestry.replaced.first().copied();
        let step = match (ancestry.step, subject.map(|subject| self.subjects[subject].fate)) {
            (Some(step), _) | (None, Some(Fate::Gone(Some(step)))) => step,
            _ => {
                let explanation = self.routine.summary.to_owned();
                let step = Step { rule: self.routine.id, explanation, routine: true, ..Step::default() };
                self.open(step, ancestry.about, subject)
            }
        };
        self.claim(&ancestry.replaced, step);
        self.steps[step].place.get_or_insert(self.progress);
        self.steps[step].step.added.push(line.clone());
    }

    /// Of several steps about one line, the last that makes anything takes it away.
    fn remove_subjects(&mut self) {
        for (index, open) in self.steps.iter().enumerate().filter(|(_, open)| !open.step.added.is_empty()) {
            if let Some(Subject { fate: Fate::Gone(step), .. }) = open.subject.map(|own| &mut self.subjects[own]) {
                *step = Some(index);
            }
        }
        for index in 0..self.subjects.len() {
            let Subject { line: Some(line), fate: Fate::Gone(step) } = &self.subjects[index] else { continue };
            let line = line.clone();
            let step =
                (*step).unwrap_or_else(|| self.open(unread(core::slice::from_ref(&line)), Some(index), Some(index)));
            self.steps[step].step.removed.push(line);
        }
    }

    fn finish(mut self, changes_notation: bool) -> Vec<Step> {
        self.remove_subjects();
        for OpenStep { step, about, subject, .. } in &mut self.steps {
            let line = subject.or(*about).and_then(|subject| self.subjects[subject].line.as_ref());
            step.at = line.or(step.added.first()).map_or(0, |line| line.id);
        }
        // A step that changes no line is worth keeping only if it says something about one.
        let changes = |step: &Step| !step.added.is_empty() || !step.removed.is_empty();
        self.steps.retain(|open| changes(&open.step) || !open.step.routine && open.about.is_some());
        // In reading order, whichever way the stage walked.
        self.steps.order_by(|open| {
            let line = open.about.or(open.place).unwrap_or(usize::MAX);
            (line, open.about.map_or(0, |_| open.subject.map_or(usize::MAX, |subject| subject + 1)))
        });
        let steps = self.steps.into_iter().map(|open| open.step).collect();
        if changes_notation { steps } else { whole::arrange(self.previous, steps, self.bridges) }
    }
}
