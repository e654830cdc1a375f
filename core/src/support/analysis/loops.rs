//! Natural loops, and an order of blocks that keeps each loop in one piece.

use super::{ControlFlow, NO_NODE};
use crate::prelude::*;

#[derive(Clone, Copy)]
struct Node {
    /// The header of the innermost loop around the node. For a header, that of the loop around its own.
    enclosing: u32,
    /// A shortcut up the `enclosing` chain, while loops are being found.
    shortcut: u32,
    is_header: bool,
    depth: u32,
    /// How many nodes its loop has; 1 if it heads none.
    size: u32,
    /// The next free place in `order` for the members of its loop.
    cursor: u32,
    /// Its own place in `order`.
    place: u32,
}

/// A loop is known by its header. A cycle with several entries is not a loop.
#[derive(Default)]
pub struct Loops {
    /// The reachable nodes: each after its dominators, and each loop contiguous.
    pub order: Vec<u32>,
    nodes: Vec<Node>,
    stack: Vec<u32>,
}

impl Loops {
    pub fn analyse(&mut self, flow: &ControlFlow) {
        let blank = Node {
            enclosing: NO_NODE,
            shortcut: NO_NODE,
            is_header: false,
            depth: 0,
            size: 1,
            cursor: 0,
            place: NO_NODE,
        };
        refill(&mut self.nodes, flow.graph.node_count(), blank);
        // Inner loops first, each then standing for all its members.
        for &header in flow.order.iter().rev() {
            self.stack.extend(flow.graph.predecessors(header).iter().filter(|&&latch| flow.dominates(header, latch)));
            self.nodes[header as usize].is_header = !self.stack.is_empty();
            while let Some(node) = self.stack.pop() {
                let member = self.outermost(node);
                if member != header {
                    self.nodes[member as usize].enclosing = header;
                    self.nodes[member as usize].shortcut = header;
                    self.nodes[header as usize].size += self.nodes[member as usize].size;
                    self.stack
                        .extend(flow.graph.predecessors(member).iter().filter(|&&source| flow.is_reachable(source)));
                }
            }
        }
        refill(&mut self.order, flow.order.len(), 0);
        let mut top_cursor = 0;
        for &node in &flow.order {
            let Node { enclosing, size, is_header, .. } = self.nodes[node as usize];
            let (cursor, depth) = match self.nodes.get_mut(enclosing as usize) {
                Some(outer) => (&mut outer.cursor, outer.depth),
                None => (&mut top_cursor, 0),
            };
            let place = *cursor;
            *cursor += size;
            self.order[place as usize] = node;
            let own = &mut self.nodes[node as usize];
            own.place = place;
            own.cursor = place + 1;
            own.depth = depth + u32::from(is_header);
        }
    }

    fn outermost(&mut self, mut node: u32) -> u32 {
        while let parent = self.nodes[node as usize].shortcut
            && parent != NO_NODE
        {
            let grandparent = self.nodes[parent as usize].shortcut;
            if grandparent == NO_NODE {
                return parent;
            }
            self.nodes[node as usize].shortcut = grandparent;
            node = grandparent;
        }
        node
    }

    /// How many loops the node is in.
    pub fn depth(&self, node: u32) -> u32 {
        self.nodes[node as usize].depth
    }

    /// The header of the innermost loop that the node is in.
    pub fn innermost(&self, node: u32) -> Option<u32> {
        if self.is_header(node) { Some(node) } else { self.around(node) }
    }

    /// Like [`Self::innermost`], but for a header it is the loop around its own.
    pub fn around(&self, node: u32) -> Option<u32> {
        let header = self.nodes[node as usize].enclosing;
        (header != NO_NODE).then_some(header)
    }

    /// How many nodes a header's loop has.
    pub fn size(&self, header: u32) -> u32 {
        self.nodes[header as usize].size
    }

    /// Whether the graph had this node.
    pub fn knows(&self, node: u32) -> bool {
        (node as usize) < self.nodes.len()
    }

    pub fn contains(&self, header: u32, node: u32) -> bool {
        self.nodes[node as usize].place.wrapping_sub(self.nodes[header as usize].place) < self.size(header)
    }

    pub fn is_header(&self, node: u32) -> bool {
        self.nodes[node as usize].is_header
    }
}
