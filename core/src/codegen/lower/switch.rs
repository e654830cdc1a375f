//! `switch`: cases are sorted into clusters (ranges, jump tables and bit tests), which a weighted tree then searches.

use super::{Translator, heat};
use crate::ir::IntPredicate::{Eq, Ne, Slt, Ule};
use crate::ir::{self, Attr, Op};
use crate::machine::formulas::{compute, formula};
use crate::machine::{Build, Builder};
use crate::mir::{Block, G, Inst, JumpTable, Operand, Reg, Ty};
use crate::prelude::*;
use crate::trace::{self, explain, rules};

rules! {
    required CLUSTER = "switch.cluster", "Cases are sorted, and neighbours that share a destination are joined.";
    required RANGE = "switch.range", "One value is an equality test; a run is one unsigned comparison.";
    optional TABLE = "switch.table", "Enough clusters that fill enough of their span become a jump table.";
    optional PARTITION = "switch.partition", "Cases that one table cannot take are split into the fewest dense pieces.";
    required TABLE_EMIT = "switch.table.emit", "A jump table is a subtraction, a range check and an indexed jump.";
    optional BITS = "switch.bits", "Cases within one word that lead to at most three places become bit tests.";
    required BITS_EMIT = "switch.bits.emit",
        "A bit test shifts 1 by the selector and tests one mask for each destination.";
    required TREE = "switch.tree", "More than three clusters are split where both sides are equally likely.";
    optional PEEL = "switch.peel", "A case with at least 66% of the weight is tested before all others.";
    required UNREACHABLE = "switch.unreachable", "An unreachable default needs no range check and no last comparison.";
    required WIDTH = "switch.width",
        "A narrow selector is extended first; cases beyond 64 bits are compared one by one.";
}

/// The most clusters that a leaf of the tree tests in turn.
const LEAF_CLUSTERS: usize = 3;
/// How far ahead the search for dense pieces looks, which keeps it linear.
const PARTITION_WINDOW: usize = 512;
const MAX_TABLE_ENTRIES: i128 = 1 << 22;

/// The values `low..=high`, all going to one block.
#[derive(Clone, Copy)]
struct Run {
    low: i64,
    high: i64,
    target: Block,
    weight: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Compare,
    Table,
    Bits,
}

/// Neighbouring runs that are tested together.
#[derive(Clone, Copy)]
struct Cluster<'r> {
    runs: &'r [Run],
    method: Method,
    weight: u64,
}

impl<'r> Cluster<'r> {
    fn new(runs: &'r [Run], method: Method) -> Self {
        Self { runs, method, weight: runs.iter().map(|run| run.weight).sum() }
    }

    fn record(self) -> trace::Cluster {
        let cases = |run: &Run| trace::Cases {
            low: run.low.to_string(),
            high: run.high.to_string(),
            to: run.target.to_string(),
        };
        let method = ["compare", "table", "bits"][self.method as usize];
        trace::Cluster { method, cases: self.runs.iter().map(cases).collect() }
    }

    fn bounds(&self) -> (i64, i64) {
        (self.runs[0].low, self.runs[self.runs.len() - 1].high)
    }
}

fn span(runs: &[Run]) -> i128 {
    i128::from(runs[runs.len() - 1].high) - i128::from(runs[0].low) + 1
}

impl Translator<'_, '_> {
    pub(super) fn switch(&mut self, inst: ir::Inst) -> Result {
        let body = self.body;
        let operands = self.body.operands(inst);
        let selector = self.reg(operands[0])?;
        let weights = heat::branch_weights(self.module, body, inst)?;
        let mut successors = body.successors(self.block);
        let Some(default) = successors.next() else { return Err(Diagnostic::internal("a switch has no default")) };
        let mut cases = Vec::new();
        for (index, (case, target)) in
            operands[2..].chunks(2).zip(successors).enumerate().filter(|case| case.1.1 != default)
        {
            if let Some(value) = self.module.as_int(case[0]) {
                cases.push((value, target, weights.as_ref().map_or(1, |weights| weights[index + 1].max(1))));
                continue;
            }
            explain!(self.b, WIDTH, "This case does not fit 64 bits, so it is compared by itself.");
            let value = self.reg(case[0])?;
            let target = self.edge(target);
            let rest = self.b.new_block();
            let is_equal = self.b.icmp(Eq, selector, value);
            self.b.br_if(is_equal, target, rest);
            self.b.start_block(rest);
        }
        let is_reachable = body[body.first_action(default)].op != Op::Unreachable || cases.is_empty();
        if !is_reachable {
            explain!(self.b, UNREACHABLE, "The default is unreachable, so the selector is known to match some case.");
        }
        let default = is_reachable.then_some(default);
        if !self.switch_on_order(operands[0], &cases, default)? {
            self.multiway(selector, cases, default);
        }
        Ok(())
    }

    /// Branches on `selector` to one of `cases`, each a value, a destination and a weight. Without a default, one must
    /// match.
    pub(super) fn multiway(
        &mut self,
        mut selector: Reg,
        mut cases: Vec<(i64, ir::Block, u64)>,
        default: Option<ir::Block>,
    ) {
        cases.order_by(|case| case.0);
        let mut runs: Vec<Run> = Vec::new();
        for &(value, target, weight) in &cases {
            let target = self.edge(target);
            match runs.last_mut() {
                Some(run) if run.target == target && run.high + 1 == value => {
                    (run.high, run.weight) = (value, run.weight + weight)
                }
                _ => runs.push(Run { low: value, high: value, target, weight }),
            }
        }
        let default = default.map(|block| self.edge(block));
        let attributes = self.attributes();
        let b = &mut *self.b;
        explain!(b, CLUSTER, "The {} cases sort into {} clusters.", cases.len(), runs.len());
        let sorting = b.origin;
        if runs.len() > 1 && b.func.ty(selector).bits() < 32 {
            explain!(b, WIDTH, "The selector is {}, so it is extended once for all the tests.", b.func.ty(selector));
            selector = b.convert(if runs[0].low >= 0 { G::ZExt } else { G::SExt }, Ty::I32, selector);
        }
        let allows_tables =
            b.recorder.allows(&TABLE) && self.module.attr_string(attributes, "no-jump-tables") != Some("true");
        let is_chain = !b.optimizes() || self.module.has_attr(attributes, Attr::MinSize);
        let mut search = Search { b, selector, default, allows_tables };
        let peeled = search.peel(&mut runs);
        let mut clusters = search.cluster(&runs);
        if search.b.recorder.is_on() {
            let peeled = peeled.as_slice().chunks(1).map(|run| Cluster::new(run, Method::Compare));
            search
                .b
                .recorder
                .add_clusters(sorting, peeled.chain(clusters.iter().copied()).map(Cluster::record).collect());
        }
        search.tree(&mut clusters, is_chain);
    }
}

struct Search<'s> {
    b: &'s mut dyn Builder,
    selector: Reg,
    default: Option<Block>,
    allows_tables: bool,
}

impl Search<'_> {
    /// Returns the run that it took out, if any.
    fn peel(&mut self, runs: &mut Vec<Run>) -> Option<Run> {
        let total: u64 = runs.iter().map(|run| run.weight).sum();
        let is_dominant = |run: &Run| run.weight * 100 >= total * 66 && run.weight > span(&[*run]) as u64;
        if runs.len() > LEAF_CLUSTERS
            && self.b.optimizes()
            && self.b.recorder.allows(&PEEL)
            && let Some(index) = runs.iter().position(is_dominant)
        {
            let run = runs.remove(index);
            let rest = self.b.new_block();
            explain!(
                self.b,
                PEEL,
                "Case {} has {}% of the weight, so it is tested first.",
                run.low,
                run.weight * 100 / total
            );
            self.compare(run, Some(rest));
            self.b.start_block(rest);
            return Some(run);
        }
        None
    }

    fn cluster<'r>(&mut self, runs: &'r [Run]) -> Vec<Cluster<'r>> {
        let mut clusters = Vec::new();
        let mut start = 0;
        let mut loose = 0;
        for end in self.dense_pieces(runs) {
            let piece = &runs[start..end];
            if piece.len() >= self.min_table() && !self.suits_bit_tests(piece) {
                self.bit_tests(&runs[loose..start], &mut clusters);
                let filled: i128 = piece.iter().map(|run| span(&[*run])).sum();
                explain!(
                    self.b,
                    TABLE,
                    "{} clusters, of the {} needed, fill {filled} of {} entries from {}, so they make a table.",
                    piece.len(),
                    self.min_table(),
                    span(piece),
                    piece[0].low
                );
                clusters.push(Cluster::new(piece, Method::Table));
                loose = end;
            }
            start = end;
        }
        self.bit_tests(&runs[loose..], &mut clusters);
        clusters
    }

    fn min_table(&self) -> usize {
        self.b.settings.min_jump_table.unwrap_or(self.b.isa.info().min_jump_table).max(2) as usize
    }

    /// Splits the runs into the fewest pieces that are each a single run or fit for a table; returns where each ends.
    fn dense_pieces(&mut self, runs: &[Run]) -> Vec<usize> {
        let count = runs.len();
        let min_table = self.min_table();
        if !self.allows_tables || count < min_table {
            return Vec::new();
        }
        let mut filled = vec![0];
        runs.iter().for_each(|run| filled.push(filled[filled.len() - 1] + span(&[*run])));
        let percent = if self.b.func.optimize_for_size { 40 } else { 10 };
        let is_dense = |start: usize, end: usize| {
            let span = span(&runs[start..end]);
            end - start >= min_table
                && span <= MAX_TABLE_ENTRIES
                && (filled[end] - filled[start]) * 100 >= span * percent
        };
        if is_dense(0, count) {
            return vec![count];
        }
        if !self.b.optimizes() || !self.b.recorder.allows(&PARTITION) {
            return Vec::new();
        }
        // For each start: the fewest pieces from there on, and where the first of them ends.
        let mut best = vec![(0, count); count + 1];
        for start in (0..count).rev() {
            let ends = (start + 1..=count.min(start + PARTITION_WINDOW))
                .filter(|&end| end == start + 1 || is_dense(start, end));
            best[start] = ends.map(|end| (best[end].0 + 1, end)).min().unwrap_or_default();
        }
        explain!(
            self.b,
            PARTITION,
            "One table would be under {percent}% full, so the {count} clusters are cut into {} pieces.",
            best[0].0
        );
        core::iter::successors(Some(best[0].1), |&end| (end < count).then(|| best[end].1)).collect()
    }

    fn suits_bit_tests(&self, runs: &[Run]) -> bool {
        if !self.b.optimizes() || !self.b.recorder.allows(&BITS) || span(runs) > self.b.isa.info().word.bits().into() {
            return false;
        }
        let comparisons: usize = runs.iter().map(|run| if run.low == run.high { 1 } else { 2 }).sum();
        [3, 5, 6].get(masks(runs, runs[0].low).len() - 1).is_some_and(|&needed| comparisons >= needed)
    }

    /// Adds clusters for runs that are in no table, as bit tests wherever those pay.
    fn bit_tests<'r>(&mut self, mut runs: &'r [Run], clusters: &mut Vec<Cluster<'r>>) {
        while !runs.is_empty() {
            let longest = (2..=runs.len().min(64)).rfind(|&count| self.suits_bit_tests(&runs[..count]));
            let (taken, rest) = runs.split_at(longest.unwrap_or(1));
            if longest.is_some() {
                explain!(
                    self.b,
                    BITS,
                    "{} clusters lie within {} values and lead to few places, so they become bit tests.",
                    taken.len(),
                    span(taken)
                );
            }
            clusters.push(Cluster::new(taken, if longest.is_some() { Method::Bits } else { Method::Compare }));
            runs = rest;
        }
    }

    fn tree(&mut self, clusters: &mut [Cluster], is_chain: bool) {
        let mut work = vec![(None, clusters)];
        while let Some((block, clusters)) = work.pop() {
            block.inspect(|&block| self.b.start_block(block));
            if is_chain || clusters.len() <= LEAF_CLUSTERS {
                self.chain(clusters);
                continue;
            }
            let total = clusters.iter().map(|cluster| cluster.weight).sum::<u64>();
            let mut below = 0;
            let imbalances = clusters[..clusters.len() - 1].iter().map(|cluster| {
                below += cluster.weight;
                (2 * below).abs_diff(total)
            });
            let middle = imbalances.enumerate().min_by_key(|entry| entry.1).map_or(1, |entry| entry.0 + 1);
            let (left, right) = clusters.split_at_mut(middle);
            let pivot = right[0].bounds().0;
            explain!(
                self.b,
                TREE,
                "Splitting at {pivot} balances the weights best, with {} clusters below and {} from there up.",
                left.len(),
                right.len()
            );
            let is_below = self.b.icmp(Slt, self.selector, pivot);
            let left_block = self.b.new_block();
            let right_block = self.b.new_block();
            self.b.br_if(is_below, left_block, right_block);
            work.extend([(Some(right_block), right), (Some(left_block), left)]);
        }
    }

    /// Tests each cluster in turn, likeliest first.
    fn chain(&mut self, clusters: &mut [Cluster]) {
        clusters.order_by(|cluster| !cluster.weight);
        if let ([], Some(default)) = (&clusters, self.default) {
            self.b.br(default, &[]);
        }
        for (index, cluster) in clusters.iter().enumerate() {
            let next = (index + 1 < clusters.len()).then(|| self.b.new_block());
            match cluster.method {
                Method::Compare => self.compare(cluster.runs[0], next.or(self.default)),
                Method::Table => self.table(cluster, next.or(self.default)),
                Method::Bits => self.bits(cluster, next.or(self.default)),
            }
            next.inspect(|&next| self.b.start_block(next));
        }
    }

    fn compare(&mut self, run: Run, otherwise: Option<Block>) {
        let Some(otherwise) = otherwise else { return self.b.br(run.target, &[]) };
        explain!(self.b, RANGE, "The values from {} to {} go to {}.", run.low, run.high, run.target);
        let matches = if run.low == run.high {
            self.b.icmp(Eq, self.selector, run.low)
        } else {
            let offset = self.b.binary(G::Sub, self.selector, run.low);
            self.b.icmp(Ule, offset, run.high - run.low)
        };
        self.b.br_if(matches, run.target, otherwise);
    }

    /// `selector - low` as a `ty`, after a check at the selector's own width that it is at most `high - low`.
    fn checked_index(&mut self, (low, high): (i64, i64), ty: Ty, otherwise: Option<Block>) -> Reg {
        let index = self.b.binary(G::Sub, self.selector, low);
        if let Some(otherwise) = otherwise {
            let is_inside = self.b.icmp(Ule, index, high - low);
            let inside = self.b.new_block();
            self.b.br_if(is_inside, inside, otherwise);
            self.b.start_block(inside);
        }
        self.b.resize(G::ZExt, ty, index)
    }

    fn table(&mut self, cluster: &Cluster, otherwise: Option<Block>) {
        let (low, high) = cluster.bounds();
        let pointer = self.b.pointer;
        explain!(self.b, TABLE_EMIT, "The selector less {low} indexes a table of {} entries.", high - low + 1);
        let index = self.checked_index((low, high), pointer, otherwise);
        let mut operands = vec![index.into(), Operand::Table(self.b.func.tables.len() as u32)];
        let mut places = HashMap::default();
        let mut place = |block: Block| {
            *places.entry(block).or_insert_with(|| {
                operands.push(Operand::Block(block));
                operands.len() as u32 - 3
            })
        };
        let mut entries = Vec::new();
        for run in cluster.runs {
            entries.resize_with((run.low - low) as usize, || place(self.default.unwrap_or(run.target)));
            entries.resize((run.high - low) as usize + 1, place(run.target));
        }
        let symbol = self.b.unit.label("JTI");
        self.b.func.tables.push(JumpTable { symbol, entries, first_case: low });
        self.b.emit(Inst::new(G::BrTable, pointer), &operands);
    }

    fn bits(&mut self, cluster: &Cluster, otherwise: Option<Block>) {
        let (low, high) = cluster.bounds();
        let word = self.b.isa.info().word;
        // With nothing else to try, cases that are bit numbers already need no subtraction.
        let low = if low >= 0 && high < word.bits().into() && otherwise == self.default { 0 } else { low };
        let masks = masks(cluster.runs, low);
        explain!(
            self.b,
            BITS_EMIT,
            "Bit `selector - {low}` is tested against {}.",
            list(masks.iter().map(|mask| format!("{:#x} for {}", mask.1, mask.0)))
        );
        let index = self.checked_index((low, high), if high - low < 32 { Ty::I32 } else { word }, otherwise);
        let bit = compute(self.b, formula!("shl(1, a)"), &[index]);
        for (place, &(target, mask, _)) in masks.iter().enumerate() {
            let next = (place + 1 < masks.len()).then(|| self.b.new_block());
            let Some(otherwise) = next.or(self.default) else { return self.b.br(target, &[]) };
            let matches = if mask.is_power_of_two() {
                self.b.icmp(Eq, index, i64::from(mask.ilog2()))
            } else {
                let masked = self.b.binary(G::And, bit, mask as i64);
                self.b.icmp(Ne, masked, 0)
            };
            self.b.br_if(matches, target, otherwise);
            next.inspect(|&next| self.b.start_block(next));
        }
    }
}

/// For each destination, likeliest first: the bits, counted from `low`, that lead there, and their weight.
fn masks(runs: &[Run], low: i64) -> SmallVec<[(Block, u64, u64); 4]> {
    let mut masks: SmallVec<[(Block, u64, u64); 4]> = SmallVec::new();
    for run in runs {
        let bits = low_mask((run.high - run.low) as u32 + 1) << (run.low - low);
        match masks.iter_mut().find(|mask| mask.0 == run.target) {
            Some(mask) => (mask.1, mask.2) = (mask.1 | bits, mask.2 + run.weight),
            None => masks.push((run.target, bits, run.weight)),
        }
    }
    masks.order_by(|mask| !mask.2);
    masks
}
