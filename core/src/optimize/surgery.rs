//! Changes to the control flow, made in batches. A pass moves edges and copies blocks as it likes, and says only what
//! each new edge takes over. [`Surgery::finish`] then mends the phis, the SSA form and the analysis, all in one go.
//!
//! Until then, the control flow is as it was analysed, and use counts may be too low. So nothing may be erased as dead.

use super::Editor;
use super::ssa::{self, Redefinition};
use crate::ir::{Block, BlockData, Detail, Inst, InstData, LocalName, Op, Type, Value};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::{Origin, rules};

rules! {
    optional DEAD = "cfg.dead-block", "A block that nothing reaches is removed.";
}

#[derive(Default)]
pub struct Surgery {
    /// For a block and a new predecessor: the predecessor whose entries in the block's phis it takes.
    inherited: HashMap<(Block, Block), Block>,
    redefinitions: Vec<Redefinition>,
    has_cut: bool,
}

/// What stands for each original in a copy.
pub type Copies = HashMap<Value, Value>;

impl Editor<'_, '_> {
    /// An empty block, named after another.
    pub fn new_block(&mut self, model: Block, suffix: &str) -> Block {
        self.block_like(self.body.blocks[model].name, suffix)
    }

    pub fn block_like(&mut self, name: Option<LocalName>, suffix: &str) -> Block {
        let mut data = BlockData::default();
        data.position = self.module.globals[self.function].position;
        data.name = self.namer.like(&mut self.module.names, name, suffix);
        self.body.blocks.push(data)
    }

    pub fn append_jump(&mut self, block: Block, target: Block, origin: Origin) -> Inst {
        self.append(block, InstData::new(Op::Br, Type::VOID, origin), &[target.into()])
    }

    /// Appends a copy of an instruction that reads the copies of its operands, and adds it to them.
    pub fn append_copy(&mut self, block: Block, inst: Inst, copies: &mut Copies, step: Origin) {
        let mut data = self.body[inst].clone();
        data.origin = self.recorder.within(step, data.origin);
        data.name = if data.ty == Type::VOID { None } else { self.name_like(inst, "") };
        if let Some(call) = self.body.call(inst).cloned() {
            data.detail = Detail::Call(self.body.calls.len() as u32);
            self.body.calls.push(call);
        }
        let copied = |&operand: &Value| copied(copies, self.resolve(operand));
        let operands: SmallVec<[Value; 4]> = self.body.operands(inst).iter().map(copied).collect();
        let copy = self.append(block, data, &operands);
        copies.insert(inst.into(), copy.into());
    }

    /// Those of a block's values that are read by a phi or by another block.
    fn exported(&self, block: Block) -> Vec<Inst> {
        let mut own_uses = HashMap::<Value, u32>::default();
        for inst in self.body.insts_of(block).filter(|&inst| self.body[inst].op != Op::Phi) {
            self.body.operands(inst).iter().for_each(|&operand| *own_uses.entry(operand).or_default() += 1);
        }
        let is_exported =
            |&inst: &Inst| self.use_count(inst.into()) > own_uses.get(&Value::from(inst)).map_or(0, |&uses| uses);
        self.body.insts_of(block).filter(is_exported).collect()
    }
}

pub fn copied(copies: &Copies, value: Value) -> Value {
    copies.get(&value).copied().unwrap_or(value)
}

impl Surgery {
    /// Notes a change that needs nothing else said, such as an edge that has gone.
    pub fn touch(&mut self) {
        self.has_cut = true;
    }

    /// The predecessor under which the phis of `target` list what comes from `from`.
    pub fn listed_as(&self, target: Block, from: Block) -> Block {
        self.inherited.get(&(target, from)).copied().unwrap_or(from)
    }

    /// Says that the edge from `heir` to `target` carries what the one from `former` did.
    pub fn inherit(&mut self, editor: &Editor, target: Block, heir: Block, former: Block) {
        self.touch();
        if editor.body.phis(target).next().is_some() {
            self.inherited.insert((target, heir), self.listed_as(target, former));
        }
    }

    /// The same for every edge of `heir`, which has the terminator that `former` had, or a copy.
    pub fn inherit_all(&mut self, editor: &Editor, heir: Block, former: Block) {
        self.touch();
        editor.body.successors(heir).for_each(|target| self.inherit(editor, target, heir, former));
    }

    pub fn redefine(&mut self, original: Inst, block: Block, value: Value) {
        self.redefinitions.push(Redefinition { original, block, value });
    }

    /// Points the edges from one block to `old` at `new`.
    pub fn redirect(&mut self, editor: &mut Editor, from: Block, [old, new]: [Block; 2], step: Origin) {
        let terminator = editor.body.terminator(from);
        let labels = editor.body.operands_mut(terminator).iter_mut().filter(|operand| **operand == old.into());
        labels.for_each(|label| *label = new.into());
        editor.credit(step, terminator);
        self.touch();
    }

    /// Makes a branch or a switch a plain jump to one of its targets.
    pub fn make_jump(&mut self, editor: &mut Editor, terminator: Inst, target: Block, step: Origin) {
        editor.body.insts[terminator].op = Op::Br;
        editor.body.insts[terminator].origin = step;
        editor.body.set_operands(terminator, &[target.into()]);
        editor.body.detach_all(terminator);
        self.touch();
    }

    /// Makes an invoke a call, and a jump to its normal destination.
    pub fn make_call(&mut self, editor: &mut Editor, invoke: Inst, step: Origin) {
        let mut operands = editor.body.operands(invoke).to_vec();
        let labels = operands.split_off(operands.len() - 2);
        editor.body.set_operands(invoke, &operands);
        editor.body.insts[invoke].op = Op::Call;
        editor.body.insts[invoke].origin = step;
        editor.keep_attachments(invoke, |kind| kind != b"prof");
        editor.append(editor.block_of(invoke), InstData::new(Op::Br, Type::VOID, step), &labels[..1]);
        self.touch();
    }

    /// Moves all that follows an instruction to a new block. The old one is left without a terminator.
    pub fn split_after(&mut self, editor: &mut Editor, inst: Inst, suffix: &str, step: Origin) -> Block {
        let block = editor.block_of(inst);
        let rest = editor.new_block(block, suffix);
        while let Some(next) = { editor.body.following(inst).next() } {
            editor.body.remove(next);
            editor.body.append(rest, next);
            editor.credit(step, next);
        }
        self.inherit_all(editor, rest, block);
        rest
    }

    /// Gives the edge from `from` a copy of `block` for itself. With a `target`, the copy ends in a jump there.
    pub fn duplicate(&mut self, editor: &mut Editor, [from, block]: [Block; 2], target: Option<Block>, step: Origin) {
        let exported = editor.exported(block);
        let copy = editor.new_block(block, ".copy");
        let mut copies = Copies::default();
        let terminator = editor.body.terminator(block);
        for inst in editor.body.insts_of(block).collect::<Vec<_>>() {
            match target {
                _ if editor.body[inst].op == Op::Phi => {
                    copies.extend(editor.input_from(inst, from).map(|input| (inst.into(), input)))
                }
                Some(target) if inst == terminator => _ = editor.append_jump(copy, target, step),
                _ => editor.append_copy(copy, inst, &mut copies, step),
            }
        }
        for original in exported {
            self.redefine(original, copy, copied(&copies, original.into()));
            editor.credit(step, original);
        }
        self.inherit_all(editor, copy, block);
        self.redirect(editor, from, [block, copy], step);
    }

    /// Leads the edges from `sources` to `target` through one new block, with phis of its own where they differ.
    pub fn gather(
        &mut self,
        editor: &mut Editor,
        sources: &[Block],
        target: Block,
        suffix: &str,
        step: Origin,
    ) -> Block {
        let block = editor.new_block(target, suffix);
        let mut edges = HashMap::<Block, usize>::default();
        sources.iter().for_each(|&source| *edges.entry(source).or_default() += 1);
        let listed = self.listed_as(target, sources[0]);
        if edges.len() > 1 {
            for phi in editor.body.phis(target).collect::<Vec<_>>() {
                let gathered = editor.body.incoming(phi).filter(|entry| edges.contains_key(&entry.1));
                let operands: Vec<Value> = gathered.flat_map(|(value, from)| [value, from.into()]).collect();
                let merged = editor.insert_phi(block, editor.body[phi].ty, phi, step);
                editor.set_operands(merged, &operands);
                let entries = editor.body.operands_mut(phi).chunks_mut(2).filter(|entry| entry[1] == listed.into());
                entries.for_each(|entry| entry[0] = merged.into());
            }
        }
        editor.append_jump(block, target, step);
        self.inherit(editor, target, block, sources[0]);
        for &source in sources.iter().filter(|&source| edges.remove(source).is_some()) {
            self.redirect(editor, source, [target, block], step);
        }
        block
    }

    /// Ends the batch, and starts the editor afresh. Returns whether anything has changed since it was last started.
    pub fn finish(self, editor: &mut Editor, flow: &mut ControlFlow) -> bool {
        if self.has_cut {
            editor.touch();
        }
        let has_changed = editor.finish();
        if self.has_cut {
            analyse(editor, flow);
            if remove_dead_blocks(editor, flow) {
                analyse(editor, flow);
            }
            list_blocks(editor, flow);
            self.mend_phis(editor, flow);
        }
        if !self.redefinitions.is_empty() {
            ssa::repair(editor, flow, &self.redefinitions);
        }
        if has_changed {
            editor.begin();
        }
        has_changed
    }

    /// Leaves each phi one entry for each edge.
    fn mend_phis(&self, editor: &mut Editor, flow: &ControlFlow) {
        let body = &mut *editor.body;
        let inheriting: HashSet<Block> = self.inherited.keys().map(|edge| edge.0).collect();
        let mut values = vec![None; body.blocks.len()];
        for block in flow.order.iter().map(|&node| Block::from_u32(node)) {
            let sources = flow.graph.predecessors(block.as_u32());
            if body.phis(block).next().is_none() {
                continue;
            }
            let is_stale = |&phi: &Inst| body.operands(phi).len() != 2 * sources.len() || inheriting.contains(&block);
            for phi in body.phis(block).filter(is_stale).collect::<Vec<_>>() {
                body.incoming(phi).for_each(|(value, from)| values[from.index()] = Some(value));
                let entry = |&source: &u32| {
                    let source = Block::from_u32(source);
                    Some([values[self.listed_as(block, source).index()]?, source.into()])
                };
                let operands: Vec<Value> = sources.iter().filter_map(entry).flatten().collect();
                body.set_operands(phi, &operands);
            }
        }
    }
}

fn analyse(editor: &Editor, flow: &mut ControlFlow) {
    editor.body.control_flow(&mut flow.graph);
    flow.analyse();
}

/// Returns whether any of them led somewhere. One whose address is taken keeps an `unreachable`.
fn remove_dead_blocks(editor: &mut Editor, flow: &ControlFlow) -> bool {
    let mut had_edges = false;
    for block in editor.body.blocks.keys().filter(|block| !flow.is_reachable(block.as_u32())) {
        let Some(first) = editor.body.insts_of(block).next() else { continue };
        let is_addressed = editor.addressed.contains(&block);
        if is_addressed && editor.body[first].op == Op::Unreachable {
            continue;
        }
        had_edges |= !flow.graph.successors(block.as_u32()).is_empty();
        let mut origin = editor.body[first].origin;
        if editor.recorder.allows(&DEAD) {
            origin = editor.explain(&DEAD, first, |editor| {
                format!("No path from the entry leads to {} any more, so it goes.", editor.show(block.into()))
            });
        }
        while let Some(inst) = { editor.body.insts_of(block).next() } {
            editor.remove_by(origin, inst);
        }
        if is_addressed {
            editor.append(block, InstData::new(Op::Unreachable, Type::VOID, origin), &[]);
        }
    }
    had_edges
}

/// Keeps the order of the text, and puts each new block after the one that comes before it in the flow.
fn list_blocks(editor: &mut Editor, flow: &ControlFlow) {
    let body = &mut *editor.body;
    let mut places = vec![None; body.blocks.len()];
    (0u32..).zip(&body.order).for_each(|(place, block)| places[block.index()] = Some(place));
    let mut latest = 0;
    let mut listed = Vec::new();
    for &node in &flow.order {
        latest = places[node as usize].unwrap_or(latest);
        listed.push((latest, Block::from_u32(node)));
    }
    let stubs =
        body.order.iter().filter(|block| !flow.is_reachable(block.as_u32()) && editor.addressed.contains(*block));
    listed.extend(stubs.map(|&block| (u32::MAX, block)));
    listed.order_by_pair(|entry| (entry.0, 0));
    body.order = listed.into_iter().map(|entry| entry.1).collect();
}

/// Starts a pass that needs every block to be reachable. False if some are not, and may not be removed.
pub fn prepare(editor: &mut Editor, flow: &mut ControlFlow) -> bool {
    editor.begin();
    let is_stub = |&block: &Block| editor.addressed.contains(&block) && editor.body.successors(block).next().is_none();
    let has_dead = flow.order.len() < editor.body.order.len()
        && editor.body.order.iter().any(|block| !flow.is_reachable(block.as_u32()) && !is_stub(block));
    !has_dead || editor.recorder.allows(&DEAD) && Surgery { has_cut: true, ..Surgery::default() }.finish(editor, flow)
}
