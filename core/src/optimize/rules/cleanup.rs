//! Casts, choices and addresses that only give back a value which is at hand.

use super::folds;
use crate::ir::{Constant, Detail, Effect, Flags, Op, Type, Value};
use crate::optimize::constants::{Lanes, ones};
use crate::optimize::site::{Change, Site, because, require, to};
use crate::prelude::*;
use crate::support::casts::Cast;

folds! {
    "cast.merge": "trunc zext sext bitcast fptrunc fpext", "trunc(zext x) => x; zext(zext x) => zext x",
        "`a` is a cast that can be joined with this one, or has the type already",
        "One cast at most does the work." => |s| merge_casts(s, s.args::<1>()?[0]);
    "cast.round-trip" when_optimising: "inttoptr ptrtoint", "inttoptr(ptrtoint p) => p",
        "`a` is the opposite cast, and the integer is as wide as an address",
        "The address comes back unchanged." => round_trip;
    "cast.mask" when_optimising: "zext", "zext(trunc x) => x & K",
        "`a` is a single-use truncation from the result's type",
        "Cutting bits off and putting zeroes back is a mask." => mask_for_casts;
    "select.known": "select", "select true, b, c => b",
        "the condition `a` is constant, or the choices leave it nothing to decide",
        "There is nothing left to choose." => select;
    "phi.same": "phi", "phi(x, x, itself) => x",
        "every edge gives the same value, which is at hand in the block",
        "It makes no difference which way control came." => same_inputs;
    "freeze.const": "freeze", "freeze K => K",
        "`a` is a constant without undefined lanes",
        "There is nothing undefined to fix." => freeze_constant;
    "address.zero": "getelementptr", "getelementptr p, 0, 0 => p",
        "every index is zero",
        "The first member is at the address of the whole." => zero_offset;
    "address.merge" when_optimising: "getelementptr", "(p + K) + L => p + (K + L)",
        "both this and `a` add constants",
        "Two constant offsets are one." => merge_offsets;
    "address.distance" when_optimising: "sub", "ptrtoint(p + n) - ptrtoint(p) => n",
        "`a` and `b` are the addresses of two places in one object, a known step apart",
        "The object's own address cancels out." => distance;
    "aggregate.extract": "extractvalue", "extractvalue(insertvalue(v, x, K), K) => x",
        "`a` is constant, or is put together here",
        "The member can be taken from where it came from." => extract_member;
    "load.const": "load", "load @constant => K",
        "`a` is at a known offset in a constant",
        "What never changes can be read now." => |s| load_constant(s, s.args::<1>()?[0]);
    "const.last": "add mul and or xor icmp", "K + x => x + K",
        "only `a` is constant",
        "With constants second, the other rules need look in one place only." => commute;
}

fn same_inputs(s: &mut Site) -> Option<Change> {
    let mut values = s.body.incoming(s.root).map(|(value, _)| s.resolve(value)).filter(|&value| value != s.root.into());
    let only = values.next().filter(|&only| values.all(|other| other == only));
    let only = require!(s, only, "every edge gives the same value");
    // In a block that only its own loop enters, or after an invoke, the value may not be available.
    if let Some((inst, home)) = only.inst().zip(s.home(only)) {
        let here = s.block_of(s.root);
        need(home != here && !s.body[inst].op.is_terminator() && s.flow.dominates(home.as_u32(), here.as_u32()))?;
    }
    to(only)
}

fn freeze_constant(s: &mut Site) -> Option<Change> {
    let [value] = s.args()?;
    require!(s, s.lanes(value)?.iter().all(Option::is_some), "no lane of `a` is undefined");
    to(value)
}

fn zero_offset(s: &mut Site) -> Option<Change> {
    let mut indices = (1..).map_while(|index| s.input(s.root, index));
    need(indices.next().is_none_or(|first| s.is_zero(first)))?;
    require!(s, indices.all(|index| s.is_zero(index)), "every index is zero");
    to(s.args::<1>()?[0])
}

fn merge_offsets(s: &mut Site) -> Option<Change> {
    let [inner] = s.args()?;
    need(s.defined_by::<1>(inner, Op::GetElementPtr).is_some())?;
    let (_, second, 0) = s.step_back(s.root.into())? else { return None };
    let Some((base, first, 0)) = s.step_back(inner) else { return s.decline("`a` adds a constant too") };
    because!(s, "{} is {first} bytes from {}, and this is {second} further.", s.show(inner), s.show(base));
    to(s.offset_by(base, first.wrapping_add(second))?)
}

fn distance(s: &mut Site) -> Option<Change> {
    let [end, start] = s.args()?.map(|address| s.defined_by(address, Op::PtrToInt).map(|[pointer]| pointer));
    let (end, start) = end.zip(start)?;
    need(s.bits(s.ty) == s.module.types.data_layout.pointer_bits && s.type_of(end) == Type::PTR)?;
    let [to_end, to_start] = [end, start].map(|pointer| s.base_and_offset(pointer));
    if to_end.0 == to_start.0 {
        return s.becomes_number(i128::from(to_end.1.wrapping_sub(to_start.1)) as u128);
    }
    let is_step = s.defined_by(end, Op::GetElementPtr) == Some([start]);
    require!(s, is_step, "one pointer is a known step from the other");
    let Detail::Element(element) = s.body[end.inst()?].detail else { return None };
    let [_, count] = s.inputs(end.inst()?)[..] else { return None };
    need(s.type_of(count) == s.ty && !s.module.types.layout(element).scalable)?;
    let size = s.module.types.size(element);
    // Without that promise, a later division by the size could not cancel.
    s.flags = if s.flags_of(end).contains(Flags::INBOUNDS) && size < 1 << 30 { Flags::NSW } else { Flags::empty() };
    to(if size.is_power_of_two() {
        s.make_with(Op::Shl, count, size.ilog2().into())?
    } else {
        s.make_with(Op::Mul, count, size.into())?
    })
}

fn round_trip(s: &mut Site) -> Option<Change> {
    let [middle] = s.args()?;
    let (opposite, integer) =
        if s.op() == Op::IntToPtr { (Op::PtrToInt, s.type_of(middle)) } else { (Op::IntToPtr, s.ty) };
    let [source] = s.defined_by(middle, opposite)?;
    need([s.ty, s.type_of(middle)].contains(&Type::PTR))?;
    require!(s, s.bits(integer) == s.module.types.data_layout.pointer_bits, "the integer is as wide as an address");
    to(source)
}

fn mask_for_casts(s: &mut Site) -> Option<Change> {
    let [narrow] = s.args()?;
    let [source] = s.defined_by(narrow, Op::Trunc)?;
    need(s.type_of(source) == s.ty)?;
    require!(s, s.is_single_use(narrow), "`a` is used only here");
    to(s.make_with(Op::And, source, ones(s.bits_of(narrow)))?)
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
    let count = s.count_of(condition)?;
    let lanes = require!(s, s.lanes(condition), "every lane of the condition is known");
    to(s.shuffle(a, b, (0..).zip(lanes).map(|(lane, is_set)| if is_set == Some(0) { count + lane } else { lane }))?)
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
    let is_apart = inserted[2..].iter().zip(&inputs[1..]).any(|(a, b)| a != b);
    require!(s, is_apart, "the member that was put in is this one, or is apart from it");
    inputs[0] = inserted[0];
    s.with_inputs(&[(0, inputs[0])])
}

fn load_constant(s: &mut Site, pointer: Value) -> Option<Change> {
    let base = s.defined_by(pointer, Op::GetElementPtr).map_or(pointer, |[base]| base);
    need(base.constant().is_some() && s.effect(s.root) != Effect::Acts)?;
    let (object, offset) = s.base_and_offset(pointer);
    let mut value = require!(s, s.constant_contents(object), "what `a` points at never changes");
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

fn commute(s: &mut Site) -> Option<Change> {
    let Some((predicate, a, b)) = s.comparison(s.root.into()) else { return s.constant_last() };
    need(a.constant().is_some())?;
    require!(s, b.constant().is_none(), "`a` is constant and `b` is not");
    to(s.icmp(predicate.swapped(), b, a)?)
}
