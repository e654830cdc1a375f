//! Simplifications of plain instructions, which the other rules need before them and after them.

use super::folds;
use crate::ir::{Constant, Detail, Effect, Flags, IntPredicate, Intrinsic, Op, Value};
use crate::optimize::constants::{Lanes, ones};
use crate::optimize::site::{Change, Site, because, require, to};
use crate::prelude::*;
use crate::support::casts::Cast;

folds! {
    "support.cleanup": "trunc zext sext bitcast fptrunc fpext inttoptr select phi freeze extractelement insertelement \
         shufflevector extractvalue load getelementptr",
        "trunc(zext a) => a; select true, a, b => a; ...",
        "it only passes on or rearranges its operands, from `a` on",
        "The instruction only gives back a value that is at hand." => clean_up;
    "support.demanded": "extractelement insertelement shufflevector and lshr trunc", "extractelement(a, K) reads a[K]",
        "a lane or a bit of `a` that is not read can be simplified",
        "Lanes or bits that nothing reads need not be computed." => demand;
    "support.known": "icmp and", "icmp(a, K) => true | false",
        "what is known of `a` and `b` decides the result",
        "What is known of the operands decides the result." => decide;
    "support.algebra": "add sub mul udiv sdiv urem srem shl lshr ashr and or xor icmp", "a + 0 => a; a ^ a => 0; ...",
        "an everyday integer identity applies to `a` and `b`",
        "An integer identity makes the operation simpler or needless." => algebra;
}

fn clean_up(s: &mut Site) -> Option<Change> {
    let [first] = s.args()?;
    match s.op() {
        Op::Select => select(s),
        Op::Phi => {
            let mut values =
                s.body.incoming(s.root).map(|(value, _)| s.resolve(value)).filter(|&value| value != s.root.into());
            let only = values.next().filter(|&only| values.all(|other| other == only))?;
            // In a block that only its own loop enters, or after an invoke, the value may not be available.
            let home = only.inst().and_then(|inst| s.body[inst].block.expand().map(|block| (inst, block)));
            let here = s.body[s.root].block.expand()?;
            need(home.is_none_or(|(inst, home)| {
                home != here && !s.body[inst].op.is_terminator() && s.flow.dominates(home.as_u32(), here.as_u32())
            }))
            .and(to(only))
        }
        Op::Freeze => need(s.lanes(first)?.iter().all(Option::is_some)).and(to(first)),
        Op::GetElementPtr => {
            need((1..).map_while(|index| s.input(s.root, index)).all(|index| s.is_zero(index))).and(to(first))
        }
        Op::ExtractElement => extract_lane(s),
        Op::InsertElement => insert_lane(s),
        Op::ShuffleVector => shuffle(s),
        Op::ExtractValue => extract_member(s),
        Op::Load => load_constant(s, first),
        _ => merge_casts(s, first),
    }
}

const CASTS: &[(Op, Cast)] =
    &[(Op::Trunc, Cast::Trunc), (Op::ZExt, Cast::ZExt), (Op::SExt, Cast::SExt), (Op::BitCast, Cast::Bitcast)];

fn merge_casts(s: &mut Site, value: Value) -> Option<Change> {
    if s.type_of(value) == s.ty {
        return to(value);
    }
    let inner = s.body[value.inst()?].op;
    let [source] = s.inputs_of(value.inst()?)?;
    because!(s, "A `{}` of a `{inner}` of {} needs one cast at most.", s.name, s.show(source));
    if let Some(op) = Cast::merge(CASTS, [inner, s.op()], s.bits_of(source), s.bits(s.ty)) {
        return to(s.cast(op, source, s.ty)?);
    }
    to(match (inner, s.op()) {
        (Op::FpExt, Op::FpExt) => s.cast(Op::FpExt, source, s.ty)?,
        (Op::FpExt, Op::FpTrunc) => source,
        (Op::Trunc, Op::ZExt | Op::SExt) | (Op::SExt, Op::ZExt) => {
            return s.decline("the two casts together do what one can");
        }
        _ => return None,
    })
}

fn select(s: &mut Site) -> Option<Change> {
    let [condition, a, b] = s.args()?;
    if a == b || s.is_poison(b) || s.is_all_ones(condition) {
        return to(a);
    } else if s.is_poison(a) || s.is_zero(condition) {
        return to(b);
    } else if s.is_all_ones(a) && s.is_zero(b) && s.type_of(condition) == s.ty {
        return to(condition);
    }
    let lanes = s.lanes(condition)?;
    let count = s.count_of(condition)?;
    to(s.shuffle(a, b, (0..).zip(lanes).map(|(lane, is_set)| if is_set == Some(0) { count + lane } else { lane }))?)
}

/// A constant index that is within a vector.
fn lane_index(s: &Site, vector: Value, index: Value) -> Option<u32> {
    s.splat(index)
        .and_then(|index| u32::try_from(index).ok())
        .filter(|&index| s.count_of(vector).is_some_and(|count| index < count))
}

/// The scalar in a lane, if it is at hand; or else the earliest vector and lane that have it.
fn find_lane(s: &mut Site, mut vector: Value, mut lane: u32) -> core::result::Result<Value, (Value, u32)> {
    for _ in 0..32 {
        if let Some(member) = s.module.constant_member(vector, lane.into()) {
            return Ok(member);
        }
        let inserted = s
            .defined_by(vector, Op::InsertElement)
            .and_then(|[into, value, index]| Some((into, value, lane_index(s, into, index)?)));
        let shuffled = s
            .defined_by(vector, Op::ShuffleVector)
            .and_then(|[a, b, mask]| Some((a, b, s.count_of(a)?, s.mask(mask)?[lane as usize]?)));
        (vector, lane) = match (inserted, shuffled) {
            (Some((_, value, at)), _) if at == lane => return Ok(value),
            (Some((into, ..)), _) => (into, lane),
            (_, Some((a, b, count, entry))) => (if entry < count { a } else { b }, entry % count),
            _ => break,
        };
    }
    Err((vector, lane))
}

fn extract_lane(s: &mut Site) -> Option<Change> {
    let [vector, index] = s.args()?;
    match find_lane(s, vector, lane_index(s, vector, index)?) {
        Ok(value) => to(value),
        Err((source, lane)) => need(source != vector).and_then(|()| to(s.extract(source, lane)?)),
    }
}

fn insert_lane(s: &mut Site) -> Option<Change> {
    let [vector, value, index] = s.args()?;
    let lane = lane_index(s, vector, index)?;
    let is_same = s
        .defined_by(value, Op::ExtractElement)
        .is_some_and(|[source, from]| source == vector && lane_index(s, source, from) == Some(lane));
    if is_same || s.is_poison(value) {
        return to(vector);
    }
    if value.constant().is_none() {
        return merge_moves(s, vector);
    }
    let mut members = s.members(vector)?;
    members[lane as usize] = value;
    to(s.aggregate(s.ty, members)?)
}

/// If this inserts a lane of a vector like itself: what it inserts into, at which lane, and that vector and its lane.
fn moved_lane(s: &Site, insert: Value) -> Option<(Value, u32, (Value, u32))> {
    let [into, value, index] = s.defined_by(insert, Op::InsertElement)?;
    let [source, from] = s.defined_by(value, Op::ExtractElement).filter(|&[source, _]| s.type_of(source) == s.ty)?;
    Some((into, lane_index(s, into, index)?, (source, lane_index(s, source, from)?)))
}

/// A lane that is moved into the result of another move, or of a shuffle, makes one shuffle with it.
fn merge_moves(s: &mut Site, inner: Value) -> Option<Change> {
    let (_, lane, moved) = moved_lane(s, s.root.into()).filter(|_| s.is_single_use(inner))?;
    let count = s.count(s.ty)?;
    let mut picks: Vec<Option<(Value, u32)>> = match moved_lane(s, inner) {
        Some((base, at, earlier)) => {
            (0..count).map(|lane| Some(if lane == at { earlier } else { (base, lane) })).collect()
        }
        None => {
            let [a, b, mask] = s.defined_by(inner, Op::ShuffleVector).filter(|&[a, _, _]| s.type_of(a) == s.ty)?;
            let pick = |entry: u32| (if entry < count { a } else { b }, entry % count);
            s.mask(mask)?.into_iter().map(|entry| entry.map(pick)).collect()
        }
    };
    picks[lane as usize] = Some(moved);
    picks.iter_mut().for_each(|pick| *pick = pick.filter(|pick| !s.is_poison(pick.0)));
    let mut sources = picks.iter().flatten().map(|pick| pick.0);
    let first = sources.next()?;
    let second = sources.find(|&source| source != first).unwrap_or_else(|| s.poison(s.ty));
    require!(s, sources.all(|source| source == first || source == second), "the lanes come from at most two vectors");
    let entry = |(source, lane): (Value, u32)| if source == first { lane } else { count + lane };
    to(s.shuffle_some(first, second, &picks.iter().map(|pick| pick.map(entry)).collect::<Vec<_>>())?)
}

fn shuffle(s: &mut Site) -> Option<Change> {
    let [a, b, mask] = s.args()?;
    let mask = s.mask(mask)?;
    let count = s.count_of(a)?;
    if s.unshuffled(s.root, u128::MAX).is_some() {
        // Once the shuffle is gone, nothing shows which lanes are unread.
        (0..count).find(|_| !s.demand_shuffle(s.root, u128::MAX, u32::MAX));
        return to(s.unshuffled(s.root, u128::MAX)?);
    }
    let sources = [a, b].map(|side| s.members(side));
    let poison = s.poison(s.module.types.scalar(s.ty));
    let member = |entry: &Option<u32>| {
        entry.map_or(Some(poison), |entry| Some(sources[(entry / count) as usize].as_ref()?[(entry % count) as usize]))
    };
    if let Some(members) = mask.iter().map(member).collect() {
        return to(s.aggregate(s.ty, members)?);
    }
    // Merged only if nothing else needs the inner one, as one general shuffle can cost more than two simple ones.
    let [x, y, inner] = s
        .defined_by(a, Op::ShuffleVector)
        .filter(|_| s.is_single_use(a) && mask.iter().flatten().all(|&entry| entry < count))?;
    let inner = s.mask(inner)?;
    to(s.shuffle_some(x, y, &mask.iter().map(|entry| inner[(*entry)? as usize]).collect::<Vec<_>>())?)
}

fn extract_member(s: &mut Site) -> Option<Change> {
    let mut inputs = s.inputs(s.root);
    if inputs[0].constant().is_some() {
        return to(inputs[1..].iter().try_fold(inputs[0], |whole, &index| {
            s.module.as_unsigned(index).and_then(|index| s.module.constant_member(whole, index))
        })?);
    }
    let inserted = s.inputs(inputs[0].inst().filter(|&inst| s.body[inst].op == Op::InsertValue)?);
    if inserted[2..] == inputs[1..] {
        return to(inserted[1]);
    }
    need(inserted[2..].iter().zip(&inputs[1..]).any(|(a, b)| a != b))?;
    inputs[0] = inserted[0];
    s.with_inputs(&[(0, inputs[0])])
}

fn load_constant(s: &mut Site, pointer: Value) -> Option<Change> {
    let base = s.defined_by(pointer, Op::GetElementPtr).map_or(pointer, |[base]| base);
    need(base.constant().is_some() && s.effect(s.root) != Effect::Acts)?;
    let (object, offset) = s.base_and_offset(pointer);
    let mut value = s.constant_contents(object)?;
    let mut offset = u64::try_from(offset).ok()?;
    because!(s, "It reads from byte {offset} of {}, which never changes.", s.show(object));
    while s.type_of(value) != s.ty || offset > 0 {
        if let Some(Constant::Bytes(bytes)) = s.module.as_constant(value) {
            let bits = s.bits(s.ty);
            let size = s.module.types.size(s.ty);
            need(bits.is_multiple_of(8) && u64::from(bits * s.count(s.ty).unwrap_or(1)) == size * 8)?;
            let read = bytes.get(usize::try_from(offset).ok()?..)?.get(..size as usize)?;
            let lanes = s.regroup(&read.iter().map(|&byte| Some(byte.into())).collect::<Lanes>(), 8, bits)?;
            return to(s.with_lanes(s.ty, &lanes)?);
        }
        let types = &s.module.types;
        let ty = s.type_of(value);
        let offsets = &types.layout(ty).offsets;
        let index = if offsets.is_empty() {
            offset.checked_div(types.size(types.member(ty, 0)?))?
        } else {
            offsets.partition_point(|&start| start <= offset) as u64 - 1
        };
        offset -= types.member_at(ty, index).filter(|_| index < types.member_count(ty) && types.is_aggregate(ty))?.1;
        value = s.module.constant_member(value, index)?;
    }
    to(value)
}

fn demand(s: &mut Site) -> Option<Change> {
    let root = s.root;
    let [first] = s.args()?;
    let bits = match s.op() {
        Op::ShuffleVector => return s.demand_shuffle(root, u128::MAX, u32::MAX).then_some(Change::InPlace),
        Op::ExtractElement => return s.demand_inputs(root, &[(0, 1 << lane_index(s, first, s.args::<2>()?[1])?)]),
        Op::InsertElement => return s.demand_inputs(root, &[(0, !(1 << lane_index(s, first, s.args::<3>()?[2])?))]),
        // Only the intrinsics that move bits are worth looking through.
        _ if !matches!(s.intrinsic(first.inst()?)?, Intrinsic::Bswap | Intrinsic::Fshl | Intrinsic::Fshr) => {
            return None;
        }
        Op::And => s.literal(1)?,
        Op::LShr => ones(s.bits(s.ty)).checked_shl(s.literal(1)?.try_into().ok()?)? & ones(s.bits(s.ty)),
        _ => ones(s.bits(s.ty)),
    };
    let simpler = require!(s, s.demand_bits(first, bits), "the bits of `a` that are read have a simpler source");
    // `exact`, `nuw` and `nsw` spoke of the bits that are not read.
    s.body.insts[root].flags = Flags::empty();
    s.with_inputs(&[(0, simpler)])
}

fn decide(s: &mut Site) -> Option<Change> {
    let [a, b] = s.args()?;
    if let Detail::IntPredicate(predicate) = s.body[s.root].detail
        && s.module.types.is_pointer(s.type_of(a))
    {
        need(predicate.is_equality() && s.is_zero(b) && s.is_nonnull(a))?;
        because!(s, "{} is known not to be null.", s.show(a));
        return s.becomes_number((predicate == IntPredicate::Ne).into());
    }
    let constant = s.splat(b)?;
    let Detail::IntPredicate(predicate) = s.body[s.root].detail else {
        let possible = !s.known(a).zeros & ones(s.bits(s.ty));
        return if possible & !constant == 0 {
            to(a)
        } else {
            need(possible & constant == 0).and_then(|()| s.becomes_zero())
        };
    };
    let known = s.known(a);
    let bits = s.bits_of(a);
    need(known.zeros | known.ones != 0 || constant == 0 && !predicate.is_equality() || constant == ones(bits))?;
    let (least, most) = s.range(a, predicate.is_signed())?;
    let [low, high] = [least, most]
        .map(|end| crate::optimize::constants::compare(predicate, end as u128 & ones(bits), constant, bits));
    let holds = match predicate.is_equality() {
        true => {
            need(constant & known.zeros != 0 || !constant & known.ones != 0).map(|()| predicate == IntPredicate::Ne)?
        }
        false => require!(s, (low == high).then_some(low), "all that `a` can be is on one side of `b`"),
    };
    because!(
        s,
        "{} is within {least}..={most}, with the bits {:#x} set and {:#x} clear.",
        s.show(a),
        known.ones,
        known.zeros
    );
    s.becomes_number(holds.into())
}

fn algebra(s: &mut Site) -> Option<Change> {
    use Op::*;
    let [a, b] = s.args()?;
    let op = s.op();
    if let Detail::IntPredicate(predicate) = s.body[s.root].detail {
        return comparison(s, predicate, a, b);
    }
    match (op, s.splat(b)) {
        (Sub | Xor, _) if a == b => s.becomes_zero(),
        (And | Or, _) if a == b => to(a),
        (Add | Mul | And | Or | Xor, None) => s.constant_last(),
        (Shl | LShr | AShr, _) if s.is_zero(a) => s.becomes_zero(),
        (Add | Sub | Or | Xor | Shl | LShr | AShr, Some(0)) | (Mul | UDiv, Some(1)) => to(a),
        (SDiv, Some(1)) if s.bits(s.ty) > 1 => to(a),
        (Mul, Some(0)) | (URem | SRem, Some(1)) => s.becomes_zero(),
        (Or, Some(_)) if s.is_all_ones(b) => s.becomes_number(u128::MAX),
        (Xor, Some(1))
            if s.is_single_use(a)
                && let Detail::IntPredicate(predicate) = s.body[a.inst()?].detail =>
        {
            let [x, y] = s.inputs_of(a.inst()?)?;
            to(s.icmp(predicate.inverse(), x, y)?)
        }
        (Add | And | Or | Xor, Some(outer)) => {
            let [source, inner] = s.defined_by(a, op)?;
            require!(s, s.is_single_use(a), "`a` is used only here");
            let both = crate::optimize::constants::integer_operation(op, s.splat(inner)?, outer, s.bits(s.ty))?;
            to(s.make_with(op, source, both)?)
        }
        _ => None,
    }
}

fn comparison(s: &mut Site, predicate: IntPredicate, a: Value, b: Value) -> Option<Change> {
    if a == b && a.constant().is_none() {
        return s.becomes_number(predicate.holds(0, 0).into());
    }
    if a.constant().is_some() && b.constant().is_none() {
        return to(s.icmp(predicate.swapped(), b, a)?);
    }
    let [boolean] = s
        .defined_by(a, Op::ZExt)
        .filter(|&[source]| s.bits_of(source) == 1 && predicate.is_equality() && s.is_zero(b))?;
    to(if predicate == IntPredicate::Ne { boolean } else { s.make_with(Op::Xor, boolean, 1)? })
}
