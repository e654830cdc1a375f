//! Depth-first order and dominators, by the Semi-NCA algorithm (Georgiadis, 2005).

use super::{Graph, NO_NODE};
use crate::prelude::*;

/// What is known of a reachable node. Nodes refer to each other by their preorder numbers.
#[derive(Clone, Copy)]
struct Visited {
    node: u32,
    /// The parent in the depth-first tree at first; in the end, the immediate dominator.
    dominator: u32,
    semi: u32,
    /// A compressed link up the depth-first tree, and the least semidominator along it.
    ancestor: u32,
    least: u32,
    /// The node dominates those whose `rank` is in `rank..rank + size`.
    rank: u32,
    size: u32,
}

#[derive(Default)]
pub struct ControlFlow {
    pub graph: Graph,
    /// The reachable nodes in reverse postorder. A node's first successor tends to come right after it.
    pub order: Vec<u32>,
    preorder: Vec<u32>,
    visited: Vec<Visited>,
    stack: Vec<(u32, u32)>,
}

impl ControlFlow {
    /// Analyses [`Self::graph`].
    pub fn analyse(&mut self) {
        self.search();
        for number in (1..self.visited.len() as u32).rev() {
            let mut semi = self.visited[number as usize].semi;
            for index in 0..self.graph.predecessors(self.visited[number as usize].node).len() {
                let predecessor = self.graph.predecessors(self.visited[number as usize].node)[index];
                if self.is_reachable(predecessor) {
                    semi = semi.min(self.least_semi(self.preorder[predecessor as usize], number));
                }
            }
            self.visited[number as usize].semi = semi;
            self.visited[number as usize].least = semi;
        }
        for number in 1..self.visited.len() {
            let Visited { mut dominator, semi, .. } = self.visited[number];
            while dominator > semi {
                dominator = self.visited[dominator as usize].dominator;
            }
            self.visited[number].dominator = dominator;
        }
        self.rank_tree();
    }

    fn search(&mut self) {
        refill(&mut self.preorder, self.graph.node_count(), NO_NODE);
        self.visited.clear();
        self.order.clear();
        self.visit(0, 0);
        while let Some((node, left)) = self.stack.pop() {
            if left == 0 {
                self.order.push(node);
                continue;
            }
            self.stack.push((node, left - 1));
            let successor = self.graph.successors(node)[left as usize - 1];
            if !self.is_reachable(successor) {
                self.visit(successor, self.preorder[node as usize]);
            }
        }
        self.order.reverse();
    }

    fn visit(&mut self, node: u32, parent: u32) {
        let number = self.visited.len() as u32;
        self.preorder[node as usize] = number;
        self.visited.push(Visited {
            node,
            dominator: parent,
            semi: parent,
            ancestor: parent,
            least: number,
            rank: 0,
            size: 1,
        });
        self.stack.push((node, self.graph.successors(node).len() as u32));
    }

    /// The least semidominator on the path up from `start` through nodes numbered above `floor`.
    fn least_semi(&mut self, start: u32, floor: u32) -> u32 {
        if start <= floor {
            return start;
        }
        let mut top = start;
        while self.visited[top as usize].ancestor > floor {
            self.stack.push((top, 0));
            top = self.visited[top as usize].ancestor;
        }
        while let Some((below, _)) = self.stack.pop() {
            let above = self.visited[top as usize];
            let entry = &mut self.visited[below as usize];
            entry.least = entry.least.min(above.least);
            entry.ancestor = above.ancestor;
            top = below;
        }
        self.visited[start as usize].least
    }

    /// Numbers the dominator tree so that each subtree is one range.
    fn rank_tree(&mut self) {
        for number in (1..self.visited.len()).rev() {
            let Visited { dominator, size, .. } = self.visited[number];
            // For now, the rank is an offset within the dominator's range.
            self.visited[number].rank = self.visited[dominator as usize].size;
            self.visited[dominator as usize].size += size;
        }
        for number in 1..self.visited.len() {
            self.visited[number].rank += self.visited[self.visited[number].dominator as usize].rank;
        }
    }

    /// The reachable nodes in a preorder of the dominator tree.
    pub fn tree_order(&self) -> Vec<u32> {
        let mut order = vec![0; self.visited.len()];
        self.visited.iter().for_each(|entry| order[entry.rank as usize] = entry.node);
        order
    }

    pub fn is_reachable(&self, node: u32) -> bool {
        self.preorder[node as usize] != NO_NODE
    }

    /// Whether every path to `b` passes `a`. False if either is unreachable.
    pub fn dominates(&self, a: u32, b: u32) -> bool {
        let entry = |node: u32| self.visited.get(self.preorder[node as usize] as usize);
        entry(a).zip(entry(b)).is_some_and(|(a, b)| b.rank.wrapping_sub(a.rank) < a.size)
    }

    /// For each node, the joins where its dominance ends (Cooper, Harvey and Kennedy, 2001).
    pub fn frontiers(&self) -> Vec<SmallVec<[u32; 2]>> {
        let mut frontiers = vec![SmallVec::<[u32; 2]>::new(); self.graph.node_count()];
        for &join in &self.order {
            for &(mut runner) in self.graph.predecessors(join).iter().filter(|&&from| self.is_reachable(from)) {
                while runner != self.dominator(join) && frontiers[runner as usize].last() != Some(&join) {
                    frontiers[runner as usize].push(join);
                    runner = self.dominator(runner);
                }
            }
        }
        frontiers
    }

    /// The immediate dominator of a reachable node. The entry is its own.
    pub fn dominator(&self, node: u32) -> u32 {
        self.visited[self.visited[self.preorder[node as usize] as usize].dominator as usize].node
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn reaches_avoiding(graph: &Graph, goal: u32, avoided: u32) -> bool {
        let mut seen = HashSet::default();
        let mut stack = vec![0];
        while let Some(node) = stack.pop() {
            if node != avoided && seen.insert(node) {
                stack.extend(graph.successors(node));
            }
        }
        seen.contains(&goal)
    }

    proptest! {
            #![proptest_config(crate::seeded())]

            #[test]
            fn dominance_matches_its_definition(edges in prop::collection::vec((0..10u32, 0..10u32), 0..25)) {
                let mut flow = ControlFlow::default();
                let targets = |node| edges.iter().filter(move |edge| edge.0 == node).map(|edge| edge.1);
    flow.graph.rebuild(10, |node, out| out.extend(targets(node)));
                flow.analyse();
                for (a, b) in (0..10).flat_map(|a| (0..10).map(move |b| (a, b))) {
                    let expected = reaches_avoiding(&flow.graph, b, NO_NODE) && !reaches_avoiding(&flow.graph, b, a);
                    prop_assert_eq!(flow.dominates(a, b), expected, "{} over {}", a, b);
                }
            }
        }
}
