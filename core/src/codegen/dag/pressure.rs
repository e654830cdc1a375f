//! How many registers an order of a graph's nodes keeps busy.

use super::{Dag, Kind, NodeId};
use crate::machine::{Context, register_parts};
use crate::mir::Reg;
use crate::prelude::*;

/// What counts as plenty on a target whose locals the engine allocates.
const WITHOUT_REGISTERS: u32 = 16;

#[derive(Clone, Copy, Default)]
pub struct Pressure {
    /// The most registers in use at once.
    pub peak: u32,
    /// The registers above the comfortable number, summed over all the nodes.
    pub excess: u64,
}

#[derive(Default)]
pub struct Gauge {
    /// For each value, the number of the last measurement in which it was live.
    live_in: Vec<u32>,
    measurement: u32,
    /// For integers, and for floats and vectors.
    comfortable: [u32; 2],
}

impl Gauge {
    pub fn start(&mut self, cx: &Context) {
        refill(&mut self.live_in, cx.func.values.len(), 0);
        self.measurement = 0;
        // The other half is left for the values that only pass through the block.
        let half = |class: usize| {
            cx.isa.with_registers().map(|machine| machine.registers().allocatable.0[class].count_ones() / 2)
        };
        self.comfortable = [0, 1].map(|class| half(class).unwrap_or(WITHOUT_REGISTERS));
    }

    /// Whether a graph of this many nodes is too small to be worth measuring.
    pub fn is_trivial(&self, nodes: usize) -> bool {
        nodes <= 2 * self.comfortable[0].min(self.comfortable[1]) as usize
    }

    pub fn measure(&mut self, cx: &Context, dag: &Dag, order: &[NodeId]) -> Pressure {
        self.measurement += 1;
        let mut live = [0; 2];
        let mut pressure = Pressure::default();
        let registers =
            |value: Reg| (usize::from(!cx.func.ty(value).is_int()), register_parts(cx, cx.func.ty(value)).1);
        // A value from another block is live from the top, wherever its copy stands.
        for &id in order.iter().rev().filter(|&&id| dag.nodes[id].kind != Kind::CopyFromReg) {
            let inst = dag.inst(id);
            for (class, count) in
                inst.results().filter(|result| self.live_in[result.index()] == self.measurement).map(registers)
            {
                live[class] -= count;
            }
            for value in inst.args().filter(|&value| !cx.func.is_floating(value)) {
                if core::mem::replace(&mut self.live_in[value.index()], self.measurement) != self.measurement {
                    let (class, count) = registers(value);
                    live[class] += count;
                }
            }
            pressure.peak = pressure.peak.max(live[0] + live[1]);
            pressure.excess +=
                (0..2).map(|class| u64::from(live[class].saturating_sub(self.comfortable[class]))).sum::<u64>();
        }
        pressure
    }
}
