//! From IR to generic machine IR: the `irtranslator` stage, and the module's symbols and data.
//!
//! It takes a verified body and builds its reachable blocks once, in an order that puts definitions first. Every
//! lowering is written against [`Builder`]. Types stay as the IR has them, except that a struct or array becomes one
//! value for each leaf; making them fit registers is the legalizer's job.

mod addresses;
mod aggregates;
mod assembly;
mod atomics;
mod call_sites;
mod catching;
mod conditions;
mod control;
mod data;
mod exceptions;
mod floats;
mod heat;
mod hints;
mod imports;
mod intrinsics;
mod library;
mod lifetimes;
pub mod masked;
mod memory;
mod naming;
mod operations;
pub mod portable;
mod protector;
mod shadow_stack;
pub mod signatures;
mod source_names;
mod special;
mod stack;
mod strict;
mod swift;
mod switch;
mod symbols;
mod tail_calls;
mod values;

pub use atomics::ordering_flags;
pub use catching::can_throw;
pub use data::{define_globals, prefix_data};
pub use protector::guard_at;
pub use symbols::Symbols;

use crate::codegen::calls::{self, transfer};
use crate::ir::{self, Body, GlobalId, Module};
use crate::machine::requests::start_function;
use crate::machine::{Build, Builder};
use crate::mir::{Block, BlockData, G, Inst, Names, Reg, Ty};
use crate::prelude::*;
use crate::support::analysis::{ControlFlow, Loops};
use crate::support::{Align, Symbol};
use crate::trace::{Origin, Rule, rules};
use core::ops::Range;

rules! {
    required TRANSLATE = "translate", "An IR instruction becomes the generic instruction that does the same.";
    required PHI = "flow.phi", "The phis of a block are one parallel copy on each edge that leads to it.";
}

pub static RULE_GROUPS: &[&[&Rule]] = &[
    RULES,
    calls::RULES,
    addresses::RULES,
    assembly::RULES,
    atomics::RULES,
    tail_calls::RULES,
    exceptions::RULES,
    catching::RULES,
    floats::RULES,
    hints::RULES,
    imports::RULES,
    library::RULES,
    naming::RULES,
    lifetimes::RULES,
    masked::RULES,
    protector::RULES,
    shadow_stack::RULES,
    special::RULES,
    conditions::RULES,
    control::RULES,
    intrinsics::RULES,
    transfer::RULES,
    stack::RULES,
    strict::RULES,
    swift::RULES,
    switch::RULES,
];

/// Tables that are reused from function to function.
#[derive(Default)]
pub struct Buffers {
    loops: Loops,
    /// For each IR instruction, its range in `leaves`.
    results: Vec<Range<u32>>,
    leaves: Vec<Reg>,
    /// For each IR block, its first machine block.
    blocks: Vec<Block>,
    /// Each phi input as (predecessor, phi's block, phi, value), sorted by the first two.
    inputs: Vec<(ir::Block, ir::Block, ir::Inst, ir::Value)>,
    /// The blocks that the current terminator needs for its edges into blocks with phis.
    edges: Vec<(ir::Block, Block)>,
    /// For each IR block, its place in `edges`, if it is still there.
    edge_places: Vec<u32>,
}

struct Translator<'t, 'm> {
    b: &'t mut dyn Builder,
    module: &'t mut Module<'m>,
    symbols: &'t mut Symbols,
    function: GlobalId,
    body: &'t Body,
    tables: &'t mut Buffers,
    /// The IR block being translated.
    block: ir::Block,
    entry: calls::Entry,
    /// The slot of a `swifterror` parameter.
    error_address: Option<Reg>,
    /// Where block addresses are only numbers: the symbol of the first.
    block_markers: Option<Symbol>,
    aggregates: aggregates::Aggregates,
    /// How many leaves of aggregates have been copied, which costs time even where it makes no value.
    copied_leaves: usize,
    lifetimes: lifetimes::Lifetimes,
    protector: protector::Protector,
    shadow_stack: shadow_stack::ShadowStack,
    allows_sibling_calls: bool,
    /// Whether a tail call has ended the current block early.
    has_left: bool,
    /// For a block that only returns: how many of the jumps to it have become tail calls.
    bypassed: HashMap<ir::Block, usize>,
    /// What dynamic allocations keep the stack pointer aligned to, once there is one.
    dynamic_align: Option<Align>,
    /// The calls whose results are used other than by a test for zero, once something has asked.
    untested: Option<HashSet<ir::Inst>>,
    /// Only while tracing.
    names: Option<source_names::SourceNames>,
}

/// A verified function, and the module around it.
pub struct Input<'t, 'm> {
    pub module: &'t mut Module<'m>,
    pub symbols: &'t mut Symbols,
    pub function: GlobalId,
    pub body: &'t Body,
    pub flow: &'t ControlFlow,
}

/// The builder's origin must be that of the function's first line.
pub fn translate<'t>(b: &'t mut dyn Builder, input: Input<'t, '_>, tables: &'t mut Buffers) -> Result {
    let Input { module, symbols, function, body, flow } = input;
    let translator = Translator {
        b,
        module,
        symbols,
        function,
        body,
        tables,
        block: body.order[0],
        entry: calls::Entry::default(),
        error_address: None,
        block_markers: None,
        aggregates: aggregates::Aggregates::default(),
        copied_leaves: 0,
        lifetimes: lifetimes::Lifetimes::default(),
        protector: protector::Protector::default(),
        shadow_stack: shadow_stack::ShadowStack::default(),
        allows_sibling_calls: false,
        has_left: false,
        bypassed: HashMap::default(),
        dynamic_align: None,
        untested: None,
        names: None,
    };
    translator.run(flow)
}

impl Translator<'_, '_> {
    fn run(mut self, flow: &ControlFlow) -> Result {
        let body = self.body;
        let header = self.b.origin;
        self.start_function()?;
        if self.b.recorder.is_on() {
            self.read_names();
        } else if self.b.settings.maps_source {
            self.b.func.names = Names::new(core::iter::empty());
        }
        self.settle_stack_align();
        self.b.func.allow_growth(body.operand_count());
        self.prepare_blocks(flow)?;
        self.find_lifetimes(flow);
        for place in 0..self.tables.loops.order.len() {
            self.block = ir::Block::from_u32(self.tables.loops.order[place]);
            if self.is_bypassed(flow) {
                continue;
            }
            self.b.start_block(self.tables.blocks[self.block.index()]);
            if place == 0 {
                self.enter(flow, header)?;
            }
            for inst in body.insts_of(self.block) {
                self.b.origin = body[inst].origin;
                let before = self.progress();
                self.instruction(inst)?;
                if let Some(before) = before {
                    self.name_results(inst, before);
                }
                self.check_growth()?;
                if core::mem::take(&mut self.has_left) {
                    break;
                }
            }
            self.finish_edges()?;
        }
        self.b.origin = header;
        self.finish_protector();
        self.note_homes();
        assembly::check_frame_pointer(self.b)
    }

    fn enter(&mut self, flow: &ControlFlow, header: Origin) -> Result {
        if self.b.func.frame.is_naked {
            self.b.emit(Inst::new(G::Arguments, Ty::NONE), &[]);
            self.name_block_addresses(flow);
            return Ok(());
        }
        self.parameters()?;
        self.name_block_addresses(flow);
        self.b.origin = header;
        self.start_protector();
        self.link_roots()?;
        self.consider_sibling_calls();
        Ok(())
    }

    fn check_growth(&self) -> Result {
        self.b.func.check_growth(self.copied_leaves).map_err(|error| error.at(self.b.origin))
    }

    /// What must happen before the function is left by a return or a tail call.
    fn before_exit(&mut self) {
        self.unlink_roots();
        self.check_guard();
    }

    fn attributes(&self) -> ir::AttrSet {
        self.module.globals[self.function].function().map(|function| function.attrs.function).unwrap_or_default()
    }

    fn start_function(&mut self) -> Result {
        let module = &*self.module;
        let global = &module.globals[self.function];
        let Some(function) = global.function() else { return Err(Diagnostic::internal("a body has no function")) };
        start_function(self.b, module, self.symbols.of(self.function), &function.attrs)?;

        if global.properties.constant(ir::ConstantProperty::Prologue).is_some() {
            return Err(self.b.unsupported("`prologue` data"));
        }
        self.b.func.group = self.symbols.group(module, &mut self.b.unit, self.function);
        Ok(())
    }

    fn prepare_blocks(&mut self, flow: &ControlFlow) -> Result {
        let body = self.body;
        let tables = &mut *self.tables;
        tables.loops.analyse(flow);
        refill(&mut tables.results, body.insts.len(), 0..0);
        refill(&mut tables.blocks, body.blocks.len(), Block::new(0));
        refill(&mut tables.edge_places, body.blocks.len(), u32::MAX);
        tables.leaves.clear();
        tables.inputs.clear();
        tables.edges.clear();
        let cold = heat::cold_blocks(self.module, body, flow)?;
        for &node in &tables.loops.order {
            let block = ir::Block::from_u32(node);
            tables.blocks[block.index()] = self.b.func.blocks.push(BlockData::new(cold[block.index()]));
            for phi in body.phis(block) {
                tables.inputs.extend(body.incoming(phi).map(|(value, from)| (from, block, phi, value)));
            }
        }
        tables.inputs.order_by_pair(|input| (input.0.as_u32(), input.1.as_u32()));
        // A switch with several cases for one block is listed once for each.
        tables.inputs.dedup();
        Ok(())
    }

    /// Ends the current machine block with a jump to an IR block, giving its phis their values and then `extra`.
    fn jump(&mut self, to: ir::Block, extra: &[Reg]) -> Result {
        let key = (self.block, to);
        let mut index = self.tables.inputs.partition_point(|input| (input.0, input.1) < key);
        let mut args: SmallVec<[Reg; 8]> = SmallVec::new();
        let mut explained = Vec::new();
        while let Some(&(_, _, phi, value)) = self.tables.inputs.get(index).filter(|input| (input.0, input.1) == key) {
            let first = args.len();
            self.add_leaves(value, &mut args)?;
            self.check_growth()?;
            if self.names.is_some() {
                explained.extend(args.get(first).map(|&leaf| (phi, leaf)));
            }
            index += 1;
        }
        args.extend_from_slice(extra);
        if !explained.is_empty() {
            self.explain_edge(&explained, !self.tables.edges.is_empty());
        }
        self.b.br(self.tables.blocks[to.index()], &args);
        Ok(())
    }

    /// A block without phis that leads to `to`, for a terminator with several successors.
    fn edge(&mut self, to: ir::Block) -> Block {
        if self.body.phis(to).next().is_none() { self.tables.blocks[to.index()] } else { self.own_edge(to) }
    }

    /// A block that only the current terminator enters, and that leads to `to`.
    fn own_edge(&mut self, to: ir::Block) -> Block {
        let tables = &mut *self.tables;
        if let Some(&(_, block)) = tables.edges.get(tables.edge_places[to.index()] as usize).filter(|edge| edge.0 == to)
        {
            return block;
        }
        let block = self.b.new_block();
        self.b.func.blocks[block].cold |= self.b.func.blocks[tables.blocks[to.index()]].cold;
        tables.edge_places[to.index()] = tables.edges.len() as u32;
        tables.edges.push((to, block));
        block
    }

    fn finish_edges(&mut self) -> Result {
        for index in 0..self.tables.edges.len() {
            let (to, block) = self.tables.edges[index];
            self.b.origin = self.body[self.body.terminator(self.block)].origin;
            self.b.start_block(block);
            self.jump(to, &[])?;
        }
        self.tables.edges.clear();
        Ok(())
    }
}
