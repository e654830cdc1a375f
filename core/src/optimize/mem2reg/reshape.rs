//! What `sroa` does before it promotes: makes the accesses to a local agree on where its parts begin and end.

use super::{Promoter, conversion};
use crate::ir::{Block, Constant, Flags, Inst, InstData, Op, Type, Value};
use crate::optimize::Editor;
use crate::optimize::memory::{bulk_length, is_dereferenceable};
use crate::optimize::site::Site;
use crate::prelude::*;
use crate::trace::rules;
use alloc::collections::{BTreeMap, BTreeSet};

rules! {
    optional CUT = "sroa.cut", "A load or store that spans several parts of a local becomes one for each part.";
    optional PHI = "sroa.phi", "A phi of a small struct becomes a phi for each member.";
    optional SELECT = "sroa.select", "A load through a choice of locals becomes a choice of loads.";
}

const MAX_CUTS: usize = 2 * super::MAX_SLICES;
const MAX_PHI_MEMBERS: u64 = 4;

/// The loads and stores of one local with their offsets, and every offset at which some access starts or ends.
#[derive(Default)]
struct Accesses {
    plain: Vec<(Inst, i64, Type)>,
    cuts: BTreeSet<i64>,
}

impl Promoter<'_, '_, '_> {
    pub(super) fn cut_accesses(&mut self) {
        if !self.editor.recorder.allows(&CUT) || self.editor.module.types.data_layout.big_endian {
            return;
        }
        for (alloca, Accesses { plain, cuts }) in self.accesses() {
            let types = &self.editor.module.types;
            let inner_cuts = |offset: i64, ty: Type| -> Vec<u64> {
                cuts.range(offset + 1..offset + types.size(ty) as i64).map(|cut| (cut - offset) as u64).collect()
            };
            let spanning: Vec<_> = plain
                .iter()
                .map(|&(inst, offset, ty)| (inst, ty, inner_cuts(offset, ty)))
                .filter(|entry| !entry.2.is_empty())
                .collect();
            if self.slices.contains_key(&alloca)
                && cuts.len() <= MAX_CUTS
                && spanning.iter().all(|entry| self.can_cut(entry.1, &entry.2))
            {
                spanning.into_iter().for_each(|(inst, ty, cuts)| _ = self.cut_access(alloca, inst, ty, &cuts));
            }
        }
    }

    fn accesses(&mut self) -> BTreeMap<Inst, Accesses> {
        let mut all = BTreeMap::<Inst, Accesses>::new();
        for inst in self.reachable() {
            for index in 0..self.editor.body.operands(inst).len() {
                let Some((alloca, offset)) = self.place_of(self.editor.body.operands(inst)[index]) else { continue };
                let own = all.entry(alloca).or_default();
                let is_address = index == usize::from(self.editor.body[inst].op == Op::Store);
                let length = match self.access(inst) {
                    Some((_, ty)) if is_address => {
                        own.plain.push((inst, offset, ty));
                        Some(self.editor.module.types.size(ty))
                    }
                    None if self.places[inst.index()].is_some() || self.is_marker(inst) => continue,
                    _ => bulk_length(self.editor, inst).and_then(|(length, _)| self.editor.module.as_unsigned(length)),
                };
                let is_modest = |&length: &u64| (1..1 << 20).contains(&length) && (0..1 << 20).contains(&offset);
                match length.filter(is_modest) {
                    Some(length) => own.cuts.extend([offset, offset + length as i64]),
                    None => _ = self.slices.remove(&alloca),
                }
            }
        }
        all.retain(|alloca, _| self.slices.contains_key(alloca));
        all
    }

    fn can_cut(&self, ty: Type, cuts: &[u64]) -> bool {
        let types = &self.editor.module.types;
        match types.lanes(ty) {
            _ if types.is_aggregate(ty) => {
                types.layout(ty).leaves.max(types.member_count(ty)) <= super::MAX_SLICES as u64
            }
            Some((lanes, _)) => {
                lanes <= 4
                    && self.is_dense(ty)
                    && cuts.iter().all(|cut| cut.is_multiple_of(types.size(types.scalar(ty))))
            }
            None => self.is_dense(ty) && types.size(ty) <= 16,
        }
    }

    fn cut_access(&mut self, alloca: Inst, access: Inst, ty: Type, cuts: &[u64]) -> Option<()> {
        let step = self.editor.explain(&CUT, access, |editor| {
            let local = editor.show(alloca.into());
            let ty = editor.module.show(ty);
            format!(
                "Other accesses to {local} start or end inside this {ty}, at byte {}. In parts, they can all stay \
                 out of memory.",
                list(cuts)
            )
        });
        self.editor.body.insts[access].origin = step;
        let (pointer, _) = self.access(access)?;
        let stored = (self.editor.body[access].op == Op::Store).then(|| self.editor.body.operands(access)[0]);
        let align = self.editor.body[access].access().align.unwrap_or_default();
        let site = &mut self.editor.before(access, self.flow);
        let whole = Whole::of(site, ty, cuts)?;
        let mut loaded = None;
        for (index, &(offset, part)) in whole.parts.iter().enumerate() {
            let address = site.offset_by(pointer, offset as i64)?;
            match stored {
                Some(stored) => {
                    let value = whole.take(site, stored, index)?;
                    site.store(value, address, align.offset_by(offset))?;
                }
                None => {
                    let value = site.load(part, address, align.offset_by(offset))?;
                    loaded = Some(whole.put(site, loaded, value, index)?);
                }
            }
        }
        if let Some(loaded) = loaded {
            let loaded = converted(site, loaded, ty)?;
            site.forward(access, loaded);
        }
        self.editor.remove_by(step, access);
        Some(())
    }
}

fn converted(site: &mut Site, value: Value, to: Type) -> Option<Value> {
    site.cast(conversion(&site.module.types, site.type_of(value), to).unwrap_or(Op::BitCast), value, to)
}

/// A value as members, as lanes, or as stretches of the bits of an integer.
struct Whole {
    ty: Type,
    /// Each with its offset in bytes.
    parts: Vec<(u64, Type)>,
}

impl Whole {
    fn of(site: &mut Site, ty: Type, cuts: &[u64]) -> Option<Self> {
        let types = &mut site.module.types;
        if types.member_count(ty) > 0 {
            let members = (0..types.member_count(ty))
                .map(|index| types.member_at(ty, index).map(|(member, offset)| (offset, member)));
            return Some(Self { ty, parts: members.collect::<Option<_>>()? });
        }
        let edges: Vec<u64> = [0].into_iter().chain(cuts.iter().copied()).chain([types.size(ty)]).collect();
        let parts = edges.windows(2).map(|pair| (pair[0], types.int(8 * (pair[1] - pair[0]) as u32))).collect();
        Some(Self { ty: types.int(8 * types.size(ty) as u32), parts })
    }

    fn take(&self, site: &mut Site, whole: Value, index: usize) -> Option<Value> {
        let (offset, part) = self.parts[index];
        let number = site.module.int(Type::I64, index as i64);
        if site.module.types.is_int(self.ty) {
            let bits = converted(site, whole, self.ty)?;
            let shifted = if offset == 0 { bits } else { site.make_with(Op::LShr, bits, (8 * offset).into())? };
            return site.cast(Op::Trunc, shifted, part);
        }
        site.make(
            if site.module.types.is_vector(self.ty) { Op::ExtractElement } else { Op::ExtractValue },
            &[whole, number],
        )
    }

    fn put(&self, site: &mut Site, so_far: Option<Value>, part: Value, index: usize) -> Option<Value> {
        let number = site.module.int(Type::I64, index as i64);
        if site.module.types.is_int(self.ty) {
            let wide = site.cast(Op::ZExt, part, self.ty)?;
            let Some(so_far) = so_far else { return Some(wide) };
            site.flags = Flags::NUW;
            let shifted = site.make_with(Op::Shl, wide, (8 * self.parts[index].0).into());
            site.flags = Flags::empty();
            return site.make(Op::Or, &[so_far, shifted?]);
        }
        let so_far = so_far.unwrap_or_else(|| site.poison(self.ty));
        site.make(
            if site.module.types.is_vector(self.ty) { Op::InsertElement } else { Op::InsertValue },
            &[so_far, part, number],
        )
    }
}

/// A member that is a constant on some edge can then decide a branch, and one that is a local's address stays visible.
pub fn split_phi(editor: &mut Editor, block: Block, phi: Inst) -> Option<()> {
    let ty = editor.body[phi].ty;
    let types = &editor.module.types;
    need(
        types.is_aggregate(ty)
            && (1..=MAX_PHI_MEMBERS).contains(&types.member_count(ty))
            && editor.recorder.allows(&PHI),
    )?;
    let inputs: Vec<(Value, Block)> = editor.body.incoming(phi).collect();
    // The result of an invoke does not exist yet at the end of its block, and nothing may go before a landing pad.
    need(inputs.iter().all(|&(value, from)| value != editor.body.terminator(from).into()) && !editor.is_pinned(block))?;
    need(inputs.iter().any(|input| input.0.inst().is_none_or(|inst| editor.body[inst].op == Op::InsertValue)))?;
    let step = editor.explain(&PHI, phi, |editor| {
        format!(
            "The members of {} are put together on the way here, and are simpler to follow apart.",
            editor.show(phi.into())
        )
    });
    let mut whole = editor.module.constant(ty, Constant::Poison);
    let first = editor.body.first_action(block);
    for index in 0..editor.module.types.member_count(ty) {
        let member = editor.module.types.member(ty, index)?;
        let number = editor.module.int(Type::I64, index as i64);
        let mut taken = HashMap::<Block, Value>::default();
        let mut operands = Vec::new();
        for &(value, from) in &inputs {
            let take = || {
                editor
                    .insert(
                        editor.body.terminator(from),
                        InstData::new(Op::ExtractValue, member, step),
                        &[value, number],
                    )
                    .into()
            };
            operands.extend([*taken.entry(from).or_insert_with(take), from.into()]);
        }
        let part = editor.insert_phi(block, member, phi, step);
        editor.set_operands(part, &operands);
        whole = editor.insert(first, InstData::new(Op::InsertValue, ty, step), &[whole, part.into(), number]).into();
    }
    editor.replace(phi, whole);
    Some(())
}

/// `std::min` and its like return one of the references that they were given.
pub fn split_choice(editor: &mut Editor, load: Inst) -> Option<()> {
    need(editor.body[load].op == Op::Load && editor.is_plain_access(load))?;
    let [condition, a, b] = editor.defined_by(editor.input(load, 0)?, Op::Select)?;
    let is_local = |pointer: Value| editor.defined_by::<1>(editor.base_and_offset(pointer).0, Op::Alloca).is_some();
    let was_loaded = |pointer: Value| {
        let earlier = core::iter::successors(editor.body.previous(load), |&inst| editor.body.previous(inst));
        let mut quiet = earlier.take(16).take_while(|&inst| {
            editor.body[inst].op != Op::Call || editor.intrinsic(inst).is_some_and(|own| own.is_checked())
        });
        quiet.any(|inst| {
            editor.defined_by(inst.into(), Op::Load) == Some([pointer])
                && (editor.body[inst].ty, editor.body[inst].detail) == (editor.body[load].ty, editor.body[load].detail)
        })
    };
    need((is_local(a) || is_local(b)) && editor.recorder.allows(&SELECT))?;
    need([a, b].into_iter().all(|pointer| is_dereferenceable(editor, load, pointer) || was_loaded(pointer)))?;
    let step = editor.explain(&SELECT, load, |editor| {
        format!(
            "Both {} and {} are safe to load, and choosing between the values keeps a local's address from being \
             needed.",
            editor.show(a),
            editor.show(b)
        )
    });
    let ty = editor.body[load].ty;
    let [a, b] = [a, b].map(|pointer| {
        let mut data = InstData::new(Op::Load, ty, step);
        data.detail = editor.body[load].detail;
        editor.insert(load, data, &[pointer]).into()
    });
    let chosen = editor.insert(load, InstData::new(Op::Select, ty, step), &[condition, a, b]);
    editor.forward(load, chosen.into());
    editor.erase(load);
    Some(())
}
