//! `mem2reg`: turns allocas that are only loaded and stored into SSA values, splitting small aggregates first.
//!
//! Phis go on the iterated dominance frontier of a variable's stores (Cytron and others, 1991), where it is live.

mod copies;
mod reshape;

use super::Editor;
use crate::ir::{Block, Constant, Detail, Flags, Inst, InstData, Intrinsic, Op, Type, TypeKind, Types, Value};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::{Rule, rules};

rules! {
    optional PROMOTE = "mem2reg.promote",
        "An alloca that is only loaded and stored becomes SSA values, with phis where they meet.";
    optional SPLIT = "mem2reg.split",
        "A small aggregate whose members are accessed one by one becomes a variable for each.";
    optional COPY = "mem2reg.copy",
        "A short copy to or from a split aggregate becomes a load and a store for each member.";
}

/// The most variables that one alloca is split into.
const MAX_SLICES: usize = 24;

/// A stretch of an alloca that is always accessed whole.
struct Variable {
    alloca: Inst,
    offset: i64,
    ty: Type,
    /// The blocks that store to it, and those that load it before any store of their own.
    stores: Vec<u32>,
    exposed: Vec<u32>,
}

struct Promoter<'p, 'e, 'm> {
    editor: &'p mut Editor<'e, 'm>,
    flow: &'p ControlFlow,
    /// For each pointer into a candidate: that alloca, and the offset.
    places: Vec<Option<(Inst, i64)>>,
    /// The variables of each candidate that is still promotable.
    slices: HashMap<Inst, SmallVec<[usize; 1]>>,
    variables: Vec<Variable>,
}

pub static SROA_RULES: &[&Rule] = reshape::RULES;

/// A local that holds another's address must go before the other can, and nested members are cut a level at a time.
const MAX_ROUNDS: usize = 4;

pub fn mem2reg(editor: &mut Editor, flow: &ControlFlow) {
    promote(editor, flow);
}

/// `mem2reg` after reshaping, for as long as that gets anywhere.
pub fn sroa(editor: &mut Editor, flow: &ControlFlow) {
    editor.begin();
    for block in flow.order.iter().map(|&node| Block::from_u32(node)) {
        let is_candidate = |&inst: &Inst| matches!(editor.body[inst].op, Op::Phi | Op::Load);
        for inst in editor.body.insts_of(block).filter(is_candidate).collect::<Vec<_>>() {
            match editor.body[inst].op {
                _ if editor.body[inst].block.is_none() => None,
                Op::Phi => reshape::split_phi(editor, block, inst),
                _ => reshape::split_choice(editor, inst),
            };
        }
    }
    editor.finish();
    for _ in 0..MAX_ROUNDS {
        let Some(mut promoter) = Promoter::start(editor, flow) else { return };
        promoter.cut_accesses();
        let has_cut = editor.finish();
        if !promote(editor, flow) && !has_cut {
            return;
        }
    }
}

fn promote(editor: &mut Editor, flow: &ControlFlow) -> bool {
    let Some(mut promoter) = Promoter::start(editor, flow) else { return false };
    promoter.find_variables();
    if !promoter.slices.is_empty() {
        let phis = promoter.place_phis();
        promoter.rename(&phis);
    }
    editor.finish()
}

impl<'p, 'e, 'm> Promoter<'p, 'e, 'm> {
    /// Finds the candidates and the pointers into them.
    fn start(editor: &'p mut Editor<'e, 'm>, flow: &'p ControlFlow) -> Option<Self> {
        let body = &*editor.body;
        let module = &*editor.module;
        let is_single = |&inst: &Inst| {
            matches!(body[inst].detail, Detail::Alloca(ty, _) if !module.types.layout(ty).scalable)
                && module.as_unsigned(body.operands(inst)[0]) == Some(1)
        };
        let slices: HashMap<Inst, SmallVec<_>> =
            body.insts_of(body.order[0]).filter(is_single).map(|alloca| (alloca, SmallVec::new())).collect();
        need(!slices.is_empty() && editor.recorder.allows(&PROMOTE))?;
        editor.begin();
        let mut promoter =
            Self { places: vec![None; editor.body.insts.len()], editor, flow, slices, variables: Vec::new() };
        promoter.find_places();
        Some(promoter)
    }
}

/// Whether a value of one type can stand for the same bytes of another.
pub fn conversion(types: &Types, from: Type, to: Type) -> Option<Op> {
    let a = types.layout(from);
    let b = types.layout(to);
    if a.bits != b.bits || a.bits == 0 || !a.bits.is_multiple_of(8) || a.scalable || b.scalable {
        return None;
    }
    let is_number = |ty| types.int_bits(ty).is_some() || types.float_kind(ty).is_some();
    match (&types[from], &types[to]) {
        (TypeKind::Pointer(0), TypeKind::Int(_)) => Some(Op::PtrToInt),
        (TypeKind::Int(_), TypeKind::Pointer(0)) => Some(Op::IntToPtr),
        // An integer would spread one poison lane to all.
        _ => (is_number(from) && is_number(to) && types.lanes(from) == types.lanes(to)).then_some(Op::BitCast),
    }
}

impl Promoter<'_, '_, '_> {
    fn place_of(&self, value: Value) -> Option<(Inst, i64)> {
        self.places.get(value.inst()?.index()).copied().flatten().filter(|place| self.slices.contains_key(&place.0))
    }

    /// The pointer and the type of a plain load or store.
    fn access(&self, inst: Inst) -> Option<(Value, Type)> {
        let data = &self.editor.body[inst];
        let operands = self.editor.body.operands(inst);
        match data.op {
            _ if data.flags.intersects(Flags::VOLATILE | Flags::ATOMIC) => None,
            Op::Load => Some((operands[0], data.ty)),
            Op::Store => Some((operands[1], self.editor.type_of(operands[0]))),
            _ => None,
        }
    }

    /// The pointer, the length and the byte of a plain `memset` by constants.
    fn filling(&self, inst: Inst) -> Option<(Value, i64, u8)> {
        let (pointer, byte, length) = self.bulk_access(inst, &[Intrinsic::MemSet, Intrinsic::MemSetInline])?;
        Some((pointer, length, self.editor.module.as_int(byte)? as u8))
    }

    /// The first two arguments and the constant length of a call of one of these that is not volatile.
    fn bulk_access(&self, inst: Inst, intrinsics: &[Intrinsic]) -> Option<(Value, Value, i64)> {
        let editor = &*self.editor;
        need(editor.body[inst].op == Op::Call && intrinsics.contains(&editor.intrinsic(inst)?))?;
        let &[first, second, length, is_volatile] = editor.body.arguments(inst) else { return None };
        need(editor.module.as_int(is_volatile) == Some(0))?;
        Some((first, second, i64::try_from(editor.module.as_unsigned(length)?).ok()?))
    }

    /// Whether a variable can be given the value that has this byte throughout.
    fn can_fill(&self, variable: usize, byte: u8) -> bool {
        let types = &self.editor.module.types;
        let ty = self.variables[variable].ty;
        byte == 0 || self.is_dense(ty) && types.size(ty) <= 8 && !types.is_vector(ty)
    }

    fn filled(&mut self, ty: Type, byte: u8, before: Inst) -> Value {
        if byte == 0 {
            return self.editor.module.zero(ty);
        }
        let bits = self.editor.module.types.size(ty) as u32 * 8;
        let integer = self.editor.module.types.int(bits);
        let repeated = self.editor.module.int(integer, sign_extend(i64::from_le_bytes([byte; 8]), bits));
        self.converted(repeated, ty, before)
    }

    fn find_places(&mut self) {
        for inst in self.reachable() {
            self.places[inst.index()] = match self.editor.body[inst].op {
                Op::Alloca => Some((inst, 0)),
                Op::GetElementPtr | Op::BitCast
                    if self.editor.body.operands(inst)[0]
                        .inst()
                        .is_some_and(|base| self.places[base.index()].is_some()) =>
                {
                    self.editor.step_back(inst.into()).filter(|step| step.2 == 0).and_then(|(base, offset, _)| {
                        self.place_of(base).map(|place| (place.0, place.1.wrapping_add(offset)))
                    })
                }
                _ => None,
            };
        }
    }

    fn find_variables(&mut self) {
        let mut fillings = Vec::new();
        let mut copies = Vec::new();
        for inst in self.editor.body.insts.keys() {
            let Some(block) = self.editor.body[inst].block.expand() else { continue };
            for index in 0..self.editor.body.operands(inst).len() {
                let Some((alloca, offset)) = self.place_of(self.editor.body.operands(inst)[index]) else { continue };
                let is_address = index == usize::from(self.editor.body[inst].op == Op::Store);
                let is_fine = match (self.access(inst), self.filling(inst)) {
                    _ if !self.flow.is_reachable(block.as_u32()) => false,
                    (Some((_, ty)), _) => is_address && self.add_slice(alloca, offset, ty).is_some(),
                    (_, Some((_, length, byte))) => {
                        fillings.push((alloca, offset, length, byte));
                        true
                    }
                    _ if let Some(copy) = self.copy(inst) => {
                        copies.push(copy);
                        true
                    }
                    _ => self.places[inst.index()].is_some() || self.is_marker(inst),
                };
                if !is_fine {
                    self.slices.remove(&alloca);
                }
            }
        }
        copies.dedup_by_key(|copy| copy.call);
        self.slice_for_copies(&copies);
        for (alloca, offset, length, byte) in fillings {
            let fits = |&variable: &usize| {
                self.overlap(variable, offset, length)
                    .is_none_or(|is_inside| is_inside && self.can_fill(variable, byte))
            };
            if self.slices.get(&alloca).is_some_and(|slices| !slices.iter().all(fits)) {
                self.slices.remove(&alloca);
            }
        }
        if self.slices.is_empty() {
            return;
        }
        copies.iter().for_each(|copy| self.expand(copy));
        self.reachable().into_iter().for_each(|inst| self.note_blocks(inst));
    }

    fn reachable(&self) -> Vec<Inst> {
        self.editor.body.insts_in(&self.flow.order)
    }

    fn is_marker(&self, inst: Inst) -> bool {
        self.editor.body[inst].op == Op::Call
            && matches!(self.editor.intrinsic(inst), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd))
    }

    /// `None` if a variable is outside a stretch of its alloca, and else whether it is wholly inside.
    fn overlap(&self, variable: usize, offset: i64, length: i64) -> Option<bool> {
        let Variable { offset: start, ty, .. } = self.variables[variable];
        let end = start.saturating_add(self.editor.module.types.size(ty) as i64);
        let limit = offset.saturating_add(length);
        (start < limit && offset < end && length > 0).then_some(offset <= start && end <= limit)
    }

    fn add_slice(&mut self, alloca: Inst, offset: i64, ty: Type) -> Option<()> {
        let types = &self.editor.module.types;
        let slices = self.slices.get(&alloca)?;
        let size = i64::try_from(types.size(ty)).ok()?;
        let room = self.editor.object_size(alloca.into())?;
        (size > 0 && offset >= 0 && offset.checked_add(size)? as u64 <= room && !types.layout(ty).scalable)
            .then_some(())?;
        if let Some(&found) = slices.iter().find(|&&variable| self.overlap(variable, offset, size).is_some()) {
            let own = &self.variables[found];
            return (own.offset == offset && (own.ty == ty || conversion(types, own.ty, ty).is_some())).then_some(());
        }
        need(slices.is_empty() || slices.len() < MAX_SLICES && self.editor.recorder.allows(&SPLIT))?;
        self.slices.get_mut(&alloca)?.push(self.variables.len());
        self.variables.push(Variable { alloca, offset, ty, stores: Vec::new(), exposed: Vec::new() });
        Some(())
    }

    /// The variables that an instruction loads, stores or fills.
    fn touched(&self, inst: Inst) -> SmallVec<[usize; 2]> {
        let Some((pointer, length)) = self
            .access(inst)
            .map(|access| (access.0, 1))
            .or_else(|| self.filling(inst).map(|(pointer, length, _)| (pointer, length)))
        else {
            return SmallVec::new();
        };
        let Some((alloca, offset)) = self.place_of(pointer) else { return SmallVec::new() };
        self.slices[&alloca]
            .iter()
            .copied()
            .filter(|&variable| self.overlap(variable, offset, length).is_some())
            .collect()
    }

    fn note_blocks(&mut self, inst: Inst) {
        let InstData { op, block, .. } = self.editor.body[inst];
        for variable in self.touched(inst) {
            let Variable { stores, exposed, .. } = &mut self.variables[variable];
            let node = block.map(Block::as_u32).unwrap_or(0);
            if stores.last() != Some(&node) {
                if op == Op::Load { exposed } else { stores }.push(node);
            }
        }
    }

    /// For each block, its new phis with their variables.
    fn place_phis(&mut self) -> Vec<Vec<(Inst, usize)>> {
        let frontiers = self.flow.frontiers();
        let count = self.flow.graph.node_count();
        // Each holds the last variable for which the block had that property.
        let [mut stored, mut live, mut reached] = [(); 3].map(|()| vec![usize::MAX; count]);
        let mut phis = vec![Vec::new(); count];
        for (index, variable) in self
            .variables
            .iter()
            .enumerate()
            .filter(|entry| self.slices.contains_key(&entry.1.alloca) && !entry.1.exposed.is_empty())
        {
            variable.stores.iter().for_each(|&node| stored[node as usize] = index);
            let mut work = variable.exposed.clone();
            while let Some(node) = work.pop() {
                if core::mem::replace(&mut live[node as usize], index) != index {
                    work.extend(
                        self.flow.graph.predecessors(node).iter().filter(|&&from| stored[from as usize] != index),
                    );
                }
            }
            work.extend(&variable.stores);
            while let Some(node) = work.pop() {
                for &join in frontiers[node as usize].iter().filter(|&&join| live[join as usize] == index) {
                    if core::mem::replace(&mut reached[join as usize], index) != index {
                        let origin = self.editor.body[variable.alloca].origin;
                        let phi = self.editor.insert_phi(Block::from_u32(join), variable.ty, variable.alloca, origin);
                        phis[join as usize].push((phi, index));
                        work.push(join);
                    }
                }
            }
        }
        phis
    }

    fn converted(&mut self, value: Value, to: Type, before: Inst) -> Value {
        let from = self.editor.type_of(value);
        match conversion(&self.editor.module.types, from, to).filter(|_| from != to) {
            Some(op) => {
                self.editor.insert(before, InstData::new(op, to, self.editor.body[before].origin), &[value]).into()
            }
            None => value,
        }
    }

    /// Walks the dominator tree with each variable's current value.
    fn rename(&mut self, phis: &[Vec<(Inst, usize)>]) {
        let unset: Vec<Value> =
            self.variables.iter().map(|variable| self.editor.module.constant(variable.ty, Constant::Undef)).collect();
        let mut current = unset.clone();
        let mut undo = Vec::<(usize, Value)>::new();
        let mut open = Vec::<(u32, usize)>::new();
        let mut inputs = HashMap::<Inst, Vec<Value>>::default();
        let mut removed = Vec::new();
        let dead = (0..phis.len() as u32).filter(|&node| !self.flow.is_reachable(node));
        for node in self.flow.tree_order().into_iter().chain(dead) {
            while let Some((_, mark)) = open.pop_if(|(above, _)| !self.flow.dominates(*above, node)) {
                undo.drain(mark..).rev().for_each(|(variable, value)| current[variable] = value);
            }
            open.push((node, undo.len()));
            let block = Block::from_u32(node);
            undo.extend(
                phis[node as usize]
                    .iter()
                    .map(|&(phi, variable)| (variable, core::mem::replace(&mut current[variable], phi.into()))),
            );
            for inst in self.editor.body.insts_of(block).collect::<Vec<_>>() {
                for variable in self.touched(inst) {
                    let ty = self.variables[variable].ty;
                    let value = current[variable];
                    match self.editor.body[inst].op {
                        Op::Load => {
                            self.editor.explain(&PROMOTE, inst, |editor| {
                                format!("The variable holds {} here, so nothing need be loaded.", editor.show(value))
                            });
                            let value = self.converted(value, self.editor.body[inst].ty, inst);
                            self.editor.forward(inst, value);
                        }
                        Op::Store => {
                            current[variable] =
                                self.converted(self.editor.resolve(self.editor.body.operands(inst)[0]), ty, inst)
                        }
                        _ => current[variable] = self.filled(ty, self.filling(inst).map_or(0, |fill| fill.2), inst),
                    }
                    undo.push((variable, value));
                }
                if self
                    .editor
                    .body
                    .operands(inst)
                    .iter()
                    .chain([&inst.into()])
                    .any(|&value| self.place_of(value).is_some())
                {
                    removed.push(inst);
                }
            }
            for &(phi, variable) in
                self.flow.graph.successors(node).iter().flat_map(|&successor| &phis[successor as usize])
            {
                inputs.entry(phi).or_default().extend([current[variable], block.into()]);
            }
        }
        phis.iter().flatten().for_each(|(phi, _)| self.editor.body.set_operands(*phi, &inputs[phi]));
        removed.into_iter().for_each(|inst| self.remove(inst));
    }

    fn remove(&mut self, inst: Inst) {
        match self.slices.get(&inst).map(SmallVec::len) {
            Some(count @ 2..) => {
                _ = self.editor.explain(&SPLIT, inst, |editor| {
                    format!(
                        "{} is accessed in {count} separate parts, so each becomes a value.",
                        editor.show(inst.into())
                    )
                })
            }
            Some(_) => {
                _ = self.editor.explain(&PROMOTE, inst, |editor| {
                    format!("The address of {} goes nowhere, so it needs no memory.", editor.show(inst.into()))
                })
            }
            None if self.editor.body[inst].op == Op::Store => {
                _ = self.editor.explain(&PROMOTE, inst, |_| "Later loads take the stored value directly.".to_owned())
            }
            None => {}
        }
        self.editor.body.remove(inst);
        self.editor.touch();
    }
}
