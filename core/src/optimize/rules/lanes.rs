//! Lanes that are taken out of vectors, put in and shuffled.

use super::folds;
use crate::ir::{Op, Value};
use crate::optimize::site::{Change, Site, require, to};
use crate::prelude::*;

folds! {
    "vector.extract": "extractelement", "extractelement(insertelement(v, x, K), K) => x",
        "the lane `b` is constant, and it is known where `a` got it",
        "The lane can be taken from where it came from." => extract_lane;
    "vector.insert": "insertelement", "insertelement(K, K, K) => K; a moved lane => shufflevector",
        "the lane `c` is constant, and `b` is a constant or a lane of a vector",
        "The lanes are known, or only move." => insert_lane;
    "vector.shuffle": "shufflevector", "shufflevector(shufflevector v) => shufflevector v",
        "the shuffle moves nothing, or reads constants or another shuffle",
        "One shuffle at most does the work." => shuffle;
    "demand.lanes": "extractelement insertelement shufflevector", "extractelement(a, K) reads a[K]",
        "a lane of `a` that is not read can be simplified",
        "Lanes that nothing reads need not be computed." => demand_lanes;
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
    let lane = require!(s, lane_index(s, vector, index), "the lane `b` is a constant within the vector");
    match find_lane(s, vector, lane) {
        Ok(value) => to(value),
        Err((source, lane)) => need(source != vector).and_then(|()| to(s.extract(source, lane)?)),
    }
}

fn insert_lane(s: &mut Site) -> Option<Change> {
    let [vector, value, index] = s.args()?;
    let lane = require!(s, lane_index(s, vector, index), "the lane `c` is a constant within the vector");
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
    let [x, y, inner] = s.defined_by(a, Op::ShuffleVector)?;
    need(mask.iter().flatten().all(|&entry| entry < count))?;
    require!(s, s.is_single_use(a), "`a` is used only here");
    let inner = s.mask(inner)?;
    to(s.shuffle_some(x, y, &mask.iter().map(|entry| inner[(*entry)? as usize]).collect::<Vec<_>>())?)
}

fn demand_lanes(s: &mut Site) -> Option<Change> {
    let root = s.root;
    let [first] = s.args()?;
    match s.op() {
        Op::ShuffleVector => s.demand_shuffle(root, u128::MAX, u32::MAX).then_some(Change::InPlace),
        Op::ExtractElement => {
            let lane = require!(s, lane_index(s, first, s.args::<2>()?[1]), "the lane that is read is a constant one");
            s.demand_inputs(root, &[(0, 1 << lane)])
        }
        _ => s.demand_inputs(root, &[(0, !(1 << lane_index(s, first, s.args::<3>()?[2])?))]),
    }
}
