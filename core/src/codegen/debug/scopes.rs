//! Where each instruction of a function comes from: its line, and the blocks and inlined calls around it.

use super::lines::Row;
use super::{MAX_DEPTH, Marker, places};
use crate::ir::Module;
use crate::ir::debug::Node;
use crate::prelude::*;
use crate::trace::Recorder;
use core::ops::Range;
use gimli::write::{Address, Expression};

/// A function, a block in it, or a copy of another function.
pub struct Scope {
    pub node: Node,
    /// An earlier scope. Only the first, which is the function, has none.
    pub parent: Option<usize>,
    /// The location of the call, if it is a copy.
    pub call: Option<Node>,
    pub ranges: Vec<Range<Address>>,
    /// Each with its place, if that is known.
    pub variables: Vec<(Node, Option<Expression>)>,
}

pub struct Scopes {
    pub all: Vec<Scope>,
    pub frame_base: Option<Expression>,
}

/// A `DILocation`, in the function itself or in one of [`Finder::calls`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Spot {
    location: Node,
    call: Option<usize>,
}

struct Finder<'f, 'm> {
    module: &'f mut Module<'m>,
    recorder: &'f Recorder,
    /// The calls that were inlined, by the front end or by us.
    calls: Vec<Spot>,
    /// Ours are told apart by their sites too.
    call_numbers: HashMap<(Spot, Option<u32>), usize>,
    scopes: Vec<Scope>,
    scope_numbers: HashMap<(Node, Option<usize>), usize>,
}

impl Finder<'_, '_> {
    fn call(&mut self, spot: Spot, site: Option<u32>) -> usize {
        *self.call_numbers.entry((spot, site)).or_insert_with(|| {
            self.calls.push(spot);
            self.calls.len() - 1
        })
    }

    fn spot(&mut self, location: Node, outer: Option<usize>, depth: u32) -> Spot {
        let Some(at) = self.module.link(location, "inlinedAt").filter(|_| depth < MAX_DEPTH) else {
            return Spot { location, call: outer };
        };
        let call = self.spot(at, outer, depth + 1);
        Spot { location, call: Some(self.call(call, None)) }
    }

    /// `own` takes the place of the innermost instruction's location.
    fn locate(&mut self, site: u32, own: Option<Node>, outer: Option<usize>, depth: u32) -> Option<Spot> {
        need(depth < MAX_DEPTH)?;
        let Some([inner, call_site]) = self.recorder.inlining(site) else {
            let location = own.or_else(|| self.module.node(*self.module.debug.locations.get(&site)?))?;
            return Some(self.spot(location, outer, depth));
        };
        let call = self.locate(call_site, None, outer, depth + 1)?;
        let number = self.call(call, Some(call_site));
        self.locate(inner, own, Some(number), depth + 1).or(own.is_none().then_some(call))
    }

    fn scope_of(&mut self, owned: Node, call: Option<usize>, depth: u32) -> usize {
        let Some(node) = self.module.link(owned, "scope").filter(|_| depth < MAX_DEPTH) else { return 0 };
        if let Some(&known) = self.scope_numbers.get(&(node, call)) {
            return known;
        }
        let (parent, at) = match (self.module.kind_of(node), call.map(|call| self.calls[call])) {
            (b"DILexicalBlock", _) => (self.scope_of(node, call, depth + 1), None),
            (b"DILexicalBlockFile", _) => return self.scope_of(node, call, depth + 1),
            (b"DISubprogram", Some(at)) => (self.scope_of(at.location, at.call, depth + 1), Some(at.location)),
            _ => return 0,
        };
        self.scopes.push(Scope { node, parent: Some(parent), call: at, ranges: Vec::new(), variables: Vec::new() });
        self.scope_numbers.insert((node, call), self.scopes.len() - 1);
        self.scopes.len() - 1
    }

    /// A variable without a place is still listed, or a debugger would show a global of the same name.
    fn add_lost_variables(&mut self) {
        let mut copies: Vec<(Node, Option<usize>)> = self.scope_numbers.keys().copied().collect();
        copies.retain(|key| self.scopes[self.scope_numbers[key]].call.is_some());
        copies.order_by(|key| self.scope_numbers[key]);
        for (subprogram, call) in [(self.scopes[0].node, None)].into_iter().chain(copies) {
            for variable in self.module.listed(subprogram, "retainedNodes") {
                if self.module.kind_of(variable) == b"DILocalVariable" {
                    let scope = self.scope_of(variable, call, 0);
                    self.scopes[scope].variables.push((variable, None));
                }
            }
        }
        for scope in &mut self.scopes {
            let mut seen = HashSet::default();
            scope.variables.retain(|variable| seen.insert(variable.0));
        }
    }
}

/// Each run of instructions, by its first index and its scope, also belongs to the scopes around that.
fn spans(scopes: &[Scope], runs: &[(usize, usize)], end: usize) -> Vec<Vec<Range<usize>>> {
    let mut spans: Vec<Vec<Range<usize>>> = vec![Vec::new(); scopes.len()];
    let ends = runs.iter().skip(1).map(|run| run.0).chain([end]);
    for (&(start, innermost), end) in runs.iter().zip(ends) {
        for scope in core::iter::successors(Some(innermost), |&scope| scopes[scope].parent) {
            match spans[scope].last_mut() {
                Some(last) if last.end == start => last.end = end,
                _ => spans[scope].push(start..end),
            }
        }
    }
    spans
}

/// An instruction without a location goes with the one before.
pub fn find(module: &mut Module, subprogram: Node, marker: &mut Marker) -> (Scopes, Vec<Row>) {
    let cx = &*marker.cx;
    let mut finder = Finder {
        module,
        recorder: &cx.recorder,
        calls: Vec::new(),
        call_numbers: HashMap::default(),
        scopes: vec![Scope { node: subprogram, parent: None, call: None, ranges: Vec::new(), variables: Vec::new() }],
        scope_numbers: HashMap::default(),
    };
    let mut rows = vec![Row::opening(finder.module, subprogram)];
    let mut runs = vec![(0, 0)];
    let mut last_site = None;
    let mut has_begun = false;
    for (index, inst) in cx.func.code.insts.iter().enumerate() {
        let site = cx.recorder.site(inst.origin.into());
        if cx.encoded.span(index).is_empty() || last_site.replace(site) == Some(site) {
            continue;
        }
        let Some(spot) = finder.locate(site, None, None, 0) else { continue };
        // What came before may have taken no bytes.
        let index = if cx.encoded.starts[index] == 0 { 0 } else { index };
        let mut row = Row::at(finder.module, spot.location, index);
        row.ends_prologue = row.line > 0 && !core::mem::replace(&mut has_begun, true);
        if row.ends_prologue || rows.last().is_none_or(|last| !last.is_like(&row)) {
            rows.push(row);
        }
        runs.pop_if(|run| run.0 == index);
        runs.push((index, finder.scope_of(spot.location, spot.call, 0)));
    }

    let frame_base = places::frame_base(cx);
    for home in cx.func.frame.homes.iter().filter(|_| frame_base.is_some()) {
        let parts = finder.module.node(home.declaration).map(|tuple| finder.module.members(tuple));
        let Some(&[Some(variable), Some(expression), Some(location)]) = parts.as_deref() else { continue };
        let Some(spot) = finder.locate(home.site, Some(location), None, 0) else { continue };
        let scope = finder.scope_of(variable, spot.call, 0);
        finder.scopes[scope].variables.push((variable, places::in_frame(finder.module, cx, home, expression)));
    }
    finder.add_lost_variables();

    let mut all = finder.scopes;
    let spans = spans(&all, &runs, cx.func.code.insts.len());
    for (scope, spans) in all.iter_mut().zip(spans) {
        scope.ranges = spans.into_iter().map(|span| marker.at(span.start)..marker.at(span.end)).collect();
    }
    (Scopes { all, frame_base }, rows)
}
