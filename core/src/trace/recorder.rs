//! The provenance table and the log of steps.

use super::{Cluster, Draft, Line, Rule, Stage};
use crate::diagnostic::{Lines, Place, SourceMap};
use crate::prelude::*;
use alloc::sync::Arc;

/// Where an instruction came from: a byte position in the source or, while tracing, a provenance entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin(u32);

/// No position has this bit, as the input is limited to 256 MiB.
const ENTRY: u32 = 1 << 31;
/// Nor this one, which marks an index into [`Recorder::inlinings`].
const INLINED: u32 = 1 << 30;

impl Origin {
    pub const fn at(position: u32) -> Self {
        Self(position)
    }

    pub(super) fn entry(self) -> Option<usize> {
        (self.0 & ENTRY != 0).then_some((self.0 & !ENTRY) as usize)
    }
}

impl From<Origin> for u32 {
    fn from(origin: Origin) -> u32 {
        origin.0
    }
}

#[derive(Clone, Copy)]
pub(super) enum Entry {
    /// The line at this index in the last snapshot.
    Line(usize),
    /// Made from the origin, by the step at this index.
    Step(usize, Origin),
    Join(Origin, Origin),
    Cause(&'static str),
    /// Made for the origin, without taking its place. With a cause, it has no source line of its own.
    Beside(Option<&'static str>, Origin),
    /// The instruction with this number, which was made from the origin and may be replaced within the stage.
    Interim(Interim, Origin),
}

/// An instruction that one step of a stage makes, and a later one may take away.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Interim(pub(super) usize);

/// A line that is in no snapshot.
pub(super) struct Sketch {
    pub draft: Draft,
    /// The index of the stage's line that it would come before.
    pub place: usize,
    /// `None` for a bridge.
    pub interim: Option<Interim>,
}

/// Following an origin back visits a tree of entries. These bound it, or a long chain of rewrites would be walked
/// again from each link. Past the first, what a step makes names only its main source; past the second, joins stop.
const MAX_STEP_TREE: u32 = 128;
const MAX_JOIN_TREE: u32 = 512;

#[derive(Clone, Copy)]
pub(super) struct Record {
    pub entry: Entry,
    /// What to blame if it leads to an error. See [`Recorder::site`].
    position: u32,
    tree_size: u32,
    /// The leaf of its tree that its main inputs lead to.
    main_leaf: Origin,
}

pub(super) struct Note {
    pub rule: &'static Rule,
    pub at: Origin,
    pub sentence: String,
    pub is_routine: bool,
    pub clusters: Vec<Cluster>,
}

#[derive(Default)]
pub struct Recorder {
    on: bool,
    disabled: Vec<String>,
    /// What the running stage records besides its lines and steps.
    pub pending: Stage,
    /// Whether the running stage spells values in a new way, so that its lines and the old ones share no names.
    pub changes_notation: bool,
    pub(super) sketches: Vec<Sketch>,
    /// For each interim instruction, whether it has a line.
    pub(super) shown: Vec<bool>,
    pub(super) entries: Vec<Record>,
    pub(super) notes: Vec<Note>,
    pub(super) stages: Vec<Stage>,
    pub(super) next_line: u32,
    pub(super) lines: Lines,
    /// Kept only for debug info.
    pub inlinings: Option<Vec<[u32; 2]>>,
    /// Where the `!dbg` of the instruction at each position points.
    pub debug_places: HashMap<u32, Place>,
}

pub struct Suspended {
    entries: Vec<Record>,
    stages: Vec<Stage>,
    next_line: u32,
}

impl Recorder {
    pub fn new(disabled: &[String]) -> Self {
        Self { disabled: disabled.to_vec(), ..Self::default() }
    }

    /// Starts on a function, tracing it or not.
    pub fn start(&mut self, on: bool, sources: &SourceMap) {
        self.on = on;
        self.entries.clear();
        self.notes.clear();
        if on {
            self.pending = Stage::default();
            self.sketches.clear();
            self.shown.clear();
        }
        self.next_line = 0;
        if on && self.lines.is_empty() {
            self.lines = Lines::new(sources);
        }
    }

    pub fn take_stages(&mut self) -> Vec<Stage> {
        core::mem::take(&mut self.stages)
    }

    pub(super) fn last_lines(&self) -> &[Arc<Line>] {
        self.stages.last().map_or(&[], |stage| &stage.lines)
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.on
    }

    /// Whether an optional rule may be used.
    #[inline]
    pub fn allows(&self, rule: &Rule) -> bool {
        !self.disabled.iter().any(|id| id == rule.id)
    }

    /// Logs a step, and returns the origin for what it makes. See [`super::explain`].
    #[cold]
    pub fn step(&mut self, rule: &'static Rule, at: Origin, sentence: String) -> Origin {
        self.notes.push(Note { rule, at, sentence, is_routine: false, clusters: Vec::new() });
        let from = if self.tree_size(at) > MAX_STEP_TREE { self.main_leaf(at) } else { at };
        self.add(Entry::Step(self.notes.len() - 1, from), self.site(at.into()))
    }

    /// Like [`Self::step`], where nothing was decided.
    #[cold]
    pub fn routine_step(&mut self, rule: &'static Rule, at: Origin, sentence: String) -> Origin {
        self.tell(rule, at, sentence, true)
    }

    /// [`Self::step`] or [`Self::routine_step`].
    #[cold]
    pub fn tell(&mut self, rule: &'static Rule, at: Origin, sentence: String, is_routine: bool) -> Origin {
        let step = self.step(rule, at, String::new());
        self.reword(step, sentence, is_routine);
        step
    }

    /// Gives its sentence to a step that was logged before its outcome was known.
    #[cold]
    pub fn reword(&mut self, step: Origin, sentence: String, is_routine: bool) {
        if let Some(note) = self.note_of(step) {
            note.sentence = sentence;
            note.is_routine = is_routine;
        }
    }

    /// The origin of something that comes from `own`, and that the step which gave `step` has also changed.
    pub fn within(&mut self, step: Origin, own: Origin) -> Origin {
        let Some(Entry::Step(note, _)) = step.entry().map(|entry| self.entries[entry].entry) else { return own };
        let from = if self.tree_size(own) > MAX_STEP_TREE { self.main_leaf(own) } else { own };
        self.add(Entry::Step(note, from), self.site(own.into()))
    }

    /// Says that the step which gave `step` also takes away what `own` leads back to.
    pub fn claim(&mut self, step: Origin, own: Origin) {
        if let Some(Entry::Step(note, _)) = step.entry().map(|entry| self.entries[entry].entry) {
            self.notes[note].at = self.join(self.notes[note].at, own);
        }
    }

    /// Between two stages: sets a function's trace aside, so that another function can be worked on.
    pub fn suspend(&mut self) -> Suspended {
        Suspended { entries: core::mem::take(&mut self.entries), stages: self.take_stages(), next_line: self.next_line }
    }

    /// After [`Self::start`]: carries on with a trace that was set aside.
    pub fn resume(&mut self, Suspended { entries, stages, next_line }: Suspended) {
        self.entries = entries;
        self.stages = stages;
        self.next_line = next_line;
    }

    /// Adds the clusters of a switch to the step that gave this origin.
    #[cold]
    pub fn add_clusters(&mut self, step: Origin, clusters: Vec<Cluster>) {
        if let Some(note) = self.note_of(step) {
            note.clusters = clusters;
        }
    }

    fn note_of(&mut self, step: Origin) -> Option<&mut Note> {
        let Entry::Step(note, _) = self.entries[step.entry()?].entry else { return None };
        self.notes.get_mut(note)
    }

    /// How many steps the running stage has logged.
    pub fn step_count(&self) -> usize {
        self.notes.len()
    }

    /// Starts an interim instruction, and returns the origin for the steps about it. Unless it is given a line with
    /// [`Self::show_interim`], those steps are about what it was made from.
    #[cold]
    pub fn interim(&mut self, from: Origin) -> (Interim, Origin) {
        let interim = Interim(self.shown.len());
        self.shown.push(false);
        (interim, self.add(Entry::Interim(interim, from), self.site(from.into())))
    }

    /// The draft's origin is the one that the instruction was made from.
    #[cold]
    pub fn show_interim(&mut self, interim: Interim, place: usize, draft: Draft) {
        self.shown[interim.0] = true;
        self.sketches.push(Sketch { draft, place, interim: Some(interim) });
    }

    /// Offers a line that defines a value from what has replaced it. It stands for as long as others read that value.
    #[cold]
    pub fn bridge(&mut self, place: usize, draft: Draft) {
        self.sketches.push(Sketch { draft, place, interim: None });
    }

    /// The origin of something made from two instructions.
    #[inline]
    pub fn join(&mut self, main: Origin, other: Origin) -> Origin {
        if !self.on || main == other || self.tree_size(main) + self.tree_size(other) > MAX_JOIN_TREE {
            return main;
        }
        self.add(Entry::Join(main, other), self.site(main.into()))
    }

    /// The origin of something that no input line asks for. Errors about it point at `near`.
    #[inline]
    pub fn cause(&mut self, cause: &'static str, near: Origin) -> Origin {
        if self.on { self.add(Entry::Cause(cause), self.site(near.into())) } else { near }
    }

    /// The origin of something that is made for an instruction, which stays.
    #[inline]
    pub fn beside(&mut self, served: Origin) -> Origin {
        if self.on { self.add(Entry::Beside(None, served), self.site(served.into())) } else { served }
    }

    /// Like [`Self::cause`], for something that is done to the result of `served`, and so belongs to its history.
    #[cold]
    pub fn cause_for(&mut self, cause: &'static str, served: Origin) -> Origin {
        self.add(Entry::Beside(Some(cause), served), self.site(served.into()))
    }

    #[cold]
    pub(super) fn add(&mut self, entry: Entry, position: u32) -> Origin {
        let origin = Origin(ENTRY | self.entries.len() as u32);
        let (below, main_leaf) = match entry {
            Entry::Line(_) | Entry::Cause(_) => (0, origin),
            Entry::Step(_, from) | Entry::Beside(_, from) | Entry::Interim(_, from) => {
                (self.tree_size(from), self.main_leaf(from))
            }
            Entry::Join(main, other) => (self.tree_size(main) + self.tree_size(other), self.main_leaf(main)),
        };
        self.entries.push(Record { entry, position, tree_size: below + 1, main_leaf });
        origin
    }

    fn tree_size(&self, origin: Origin) -> u32 {
        origin.entry().map_or(1, |entry| self.entries[entry].tree_size)
    }

    fn main_leaf(&self, origin: Origin) -> Origin {
        origin.entry().map_or(origin, |entry| self.entries[entry].main_leaf)
    }

    /// The source position of an origin, or of a diagnostic that may hold one.
    pub fn position(&self, origin: u32) -> u32 {
        let mut site = self.site(origin);
        while let Some([inner, _]) = self.inlining(site) {
            site = inner;
        }
        site
    }

    /// The same, but for debug info it may also say by which calls the instruction was inlined.
    pub fn site(&self, origin: u32) -> u32 {
        Origin(origin).entry().map_or(origin, |entry| self.entries[entry].position)
    }

    /// The site of an inlined instruction in its callee, and that of the call.
    pub fn inlining(&self, site: u32) -> Option<[u32; 2]> {
        self.inlinings.as_ref().filter(|_| site & INLINED != 0)?.get((site & !INLINED) as usize).copied()
    }

    /// The origin of a callee's instruction in its copy for a call.
    pub fn inlined(&mut self, own: Origin, call: Origin) -> Origin {
        let sites = [own, call].map(|origin| self.site(origin.into()));
        let Some(inlinings) = &mut self.inlinings else { return own };
        inlinings.push(sites);
        Origin(INLINED | (inlinings.len() - 1) as u32)
    }
}
