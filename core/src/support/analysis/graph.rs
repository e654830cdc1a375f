//! A directed graph with its edges listed both ways.

use crate::prelude::*;

#[derive(Default)]
pub struct Graph {
    successors: Vec<u32>,
    successor_starts: Vec<u32>,
    predecessors: Vec<u32>,
    predecessor_starts: Vec<u32>,
}

impl Graph {
    /// `edges_of` appends the successors of one node.
    pub fn rebuild(&mut self, nodes: usize, mut edges_of: impl FnMut(u32, &mut Vec<u32>)) {
        self.successors.clear();
        refill(&mut self.successor_starts, 1, 0);
        for node in 0..nodes as u32 {
            edges_of(node, &mut self.successors);
            self.successor_starts.push(self.successors.len() as u32);
        }
        // A counting sort: each start first marks its list's end, and moves down as the list is filled.
        refill(&mut self.predecessor_starts, nodes + 1, 0);
        for &target in &self.successors {
            self.predecessor_starts[target as usize] += 1;
        }
        for node in 0..nodes {
            self.predecessor_starts[node + 1] += self.predecessor_starts[node];
        }
        refill(&mut self.predecessors, self.successors.len(), 0);
        for node in (0..nodes).rev() {
            for &target in
                &self.successors[self.successor_starts[node] as usize..self.successor_starts[node + 1] as usize]
            {
                self.predecessor_starts[target as usize] -= 1;
                self.predecessors[self.predecessor_starts[target as usize] as usize] = node as u32;
            }
        }
    }

    pub fn node_count(&self) -> usize {
        self.successor_starts.len().saturating_sub(1)
    }

    pub fn successors(&self, node: u32) -> &[u32] {
        &self.successors
            [self.successor_starts[node as usize] as usize..self.successor_starts[node as usize + 1] as usize]
    }

    pub fn predecessors(&self, node: u32) -> &[u32] {
        &self.predecessors
            [self.predecessor_starts[node as usize] as usize..self.predecessor_starts[node as usize + 1] as usize]
    }
}
