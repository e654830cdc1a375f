//! Vectors of illegal type, as operations on register-sized chunks.

use super::{Legalizer, TWO_STEPS, VECTOR, lanes};
use crate::machine::formulas::{compute, formula};
use crate::machine::{Build, Parts, chunk_of, register_parts};
use crate::mir::{Def, Fact, G, Inst, InstRef, Reg, Ty};
use crate::prelude::*;
use crate::trace::explain;

impl Legalizer<'_> {
    /// Returns false if the instruction is left to the expansions.
    pub(super) fn vector_operation(&mut self, inst: InstRef) -> bool {
        let index = inst.args().last().filter(|_| matches!(inst.op, G::ExtractLane | G::InsertLane));
        if index.and_then(|index| self.func.unsigned(index)).is_some_and(|lane| lane >= inst.ty.lanes().into()) {
            // A lane past the end gives poison.
            let ty = self.ty(inst.def(0));
            let poison = self.func.int(ty, 0);
            self.bind(inst.def(0), poison);
            return true;
        }
        let types = || {
            inst.results()
                .chain(inst.args())
                .take(if inst.op == G::Shuffle { 3 } else { usize::MAX })
                .map(|reg| self.ty(reg))
        };
        // The expansions take lanes to be whole bytes, so arithmetic on masks is done on scalars.
        let is_mask_arithmetic = inst.ty.scalar() == Ty::I1
            && inst.op.has(Fact::INTEGER | Fact::SATURATES | Fact::CHECKED)
            && !matches!(inst.op, G::And | G::Or | G::Xor);
        if is_mask_arithmetic || !types().all(|ty| !ty.is_vector() || self.is_chunked(ty)) {
            return self.scalarize(inst);
        }
        if !self.is_legal(inst.ty) {
            let parts = inst.ty.lanes().div_ceil(chunk_of(inst.ty).lanes());
            let (ty, chunk) = (inst.ty, chunk_of(inst.ty));
            match parts {
                1 => {
                    explain!(self, VECTOR, "lowerdeck computes on 128 bits at a time, so a {ty} is held in a {chunk}.")
                }
                _ => {
                    explain!(self, VECTOR, "lowerdeck computes on 128 bits at a time, so a {ty} is {parts} of {chunk}.")
                }
            }
        }
        let result = inst.def(0);
        let parts = match inst.op {
            G::ExtractLane | G::Reduce => {
                let Some(scalar) = self.scalar_from_chunks(inst) else { return false };
                self.bind(result, scalar);
                return true;
            }
            G::InsertLane | G::BuildVector | G::Splat => self.chunks_from_scalars(inst),
            G::Shuffle => Some(self.shuffle_chunks(inst)),
            op if op.has(Fact::CONVERTS) => self.convert_chunks(op, inst.arg(0), self.ty(result)),
            _ => self.each_chunk(inst),
        };
        parts.map(|parts| self.set_chunks(result, &parts)).is_some()
    }

    /// The chunks of a mask, with lanes of this many bits.
    pub(super) fn mask(&mut self, mask: Reg, bits: u32) -> Parts {
        let chunk = chunk_of(Ty::int(bits));
        if self.func.is_floating(mask) {
            return self.constant_chunks(mask, chunk);
        }
        let parts = self.split(mask);
        let lanes = self.ty(mask).lanes();
        self.resize_chunks(G::SExt, parts, lanes, chunk)
    }

    /// A mask as one register of the integer vector type `ty`.
    pub(super) fn mask_register(&mut self, mask: Reg, ty: Ty) -> Reg {
        if !self.func.is_floating(mask)
            && let own = self.part(mask)
            && self.ty(own) == ty
        {
            return own;
        }
        let chunks = self.mask(mask, ty.lane_bits());
        if self.is_double(ty) { self.concat(ty, &chunks) } else { chunks[0] }
    }

    /// The chunks of any vector; those of a mask are given the type `chunk`.
    fn chunks(&mut self, vector: Reg, chunk: Ty) -> Parts {
        if self.ty(vector).scalar() == Ty::I1 {
            return if self.is_double(chunk) {
                smallvec![self.mask_register(vector, chunk.as_int())]
            } else {
                self.mask(vector, chunk.lane_bits())
            };
        }
        if self.is_double(chunk) { smallvec![vector] } else { self.split(vector) }
    }

    /// The chunk type to work in. For masks it is that of the first input that has been computed.
    fn working_chunk(&mut self, inst: InstRef) -> Ty {
        match inst.args().find(|&arg| self.ty(arg) == inst.ty && !self.func.is_floating(arg)) {
            Some(computed) => {
                let part = self.part(computed);
                chunk_of(self.ty(part))
            }
            None => chunk_of(register_parts(self, inst.ty).0),
        }
    }

    /// Doubles or halves the lanes of `parts` until they are those of `to`.
    fn resize_chunks(&mut self, extension: G, mut parts: Parts, lanes: u32, to: Ty) -> Parts {
        while let from = self.ty(parts[0])
            && from != to
        {
            let widens = from.lane_bits() < to.lane_bits();
            let bits = if widens { from.lane_bits() * 2 } else { from.lane_bits() / 2 };
            let next = if to.is_float() { to } else { chunk_of(Ty::int(bits)) };
            let halves =
                if extension == G::ZExt { [G::WidenLowU, G::WidenHighU] } else { [G::WidenLowS, G::WidenHighS] };
            let step = (0..lanes.div_ceil(next.lanes()) as usize).map(|index| match widens {
                true => self.define(Inst::new(halves[index % 2], from), next, &[parts[index / 2].into()]),
                false => self.define(
                    Inst::new(G::Narrow, from),
                    next,
                    &[parts[2 * index].into(), parts[(2 * index + 1).min(parts.len() - 1)].into()],
                ),
            });
            parts = step.collect();
        }
        parts
    }

    fn convert_chunks(&mut self, op: G, value: Reg, to: Ty) -> Option<Parts> {
        use G::*;
        let from = self.ty(value);
        let via = |this: &mut Self, first: G, middle: Ty, second: G| {
            let middle = this.convert(first, to.with_scalar(middle), value);
            let result = this.convert(second, to, middle);
            Some(this.split(result))
        };
        let converts_halves = self.patterns.has_root(SiToFpLow);
        match (op, from.lane_bits().cmp(&to.lane_bits())) {
            (Trunc, _) if to.scalar() == Ty::I1 => {
                Some(compute(self, formula!("ne(and(a, 1), 0)"), &[value])).map(|mask| self.parts(mask))
            }
            (SExt | AnyExt, _) if from.scalar() == Ty::I1 => {
                Some(self.chunks(value, if self.is_double(to) { to } else { chunk_of(to) }))
            }
            (ZExt, _) if from.scalar() == Ty::I1 => {
                Some(self.mask(value, to.lane_bits()).into_iter().map(|part| self.binary(And, part, 1)).collect())
            }
            (Trunc | ZExt | SExt | AnyExt | FpExt | FpTrunc, _) => {
                let parts = self.split(value);
                Some(self.resize_chunks(if op == AnyExt { ZExt } else { op }, parts, to.lanes(), chunk_of(to)))
            }
            (_, core::cmp::Ordering::Equal)
                if self.patterns.has_types(op, chunk_of(from), chunk_of(to)) || self.is_whole(to) =>
            {
                Some(self.split(value).into_iter().map(|part| self.convert(op, chunk_of(to), part)).collect())
            }
            (SiToFp | UiToFp, core::cmp::Ordering::Less) if to.scalar() == Ty::F64 && converts_halves => {
                Some(self.words_to_doubles(op, value))
            }
            (FpToSi | FpToUi, core::cmp::Ordering::Greater) if from.scalar() == Ty::F64 && converts_halves => {
                match to.scalar() {
                    Ty::I32 => Some(self.doubles_to_words(op, value)),
                    _ => via(self, FpToSi, Ty::I32, Trunc),
                }
            }
            (SiToFp, core::cmp::Ordering::Less) => via(self, SExt, to.as_int(), SiToFp),
            (UiToFp, core::cmp::Ordering::Less) => via(self, ZExt, to.as_int(), SiToFp),
            (FpToSi | FpToUi, core::cmp::Ordering::Greater) => via(self, FpToSi, from.as_int(), Trunc),
            _ => None,
        }
    }

    fn words_to_doubles(&mut self, op: G, value: Reg) -> Parts {
        let from = self.ty(value);
        let words = self.convert(if op == G::SiToFp { G::SExt } else { G::ZExt }, from.with_scalar(Ty::I32), value);
        let low = if op == G::UiToFp && from.scalar() == Ty::I32 { G::UiToFpLow } else { G::SiToFpLow };
        let parts = self.split(words);
        let doubles = (0..from.lanes().div_ceil(2) as usize).map(|index| {
            let part = parts[index / 2];
            let first = 2 * (index as i32 % 2);
            let half = self.shuffle(part, part, &[first, first + 1, -1, -1]);
            self.convert(low, chunk_of(Ty::F64), half)
        });
        doubles.collect()
    }

    fn doubles_to_words(&mut self, op: G, value: Reg) -> Parts {
        let low = if op == G::FpToSi { G::FpToSiLow } else { G::FpToUiLow };
        let halves: Parts =
            self.split(value).into_iter().map(|part| self.convert(low, chunk_of(Ty::I32), part)).collect();
        let join =
            |pair: &[Reg]| if let [low, high] = *pair { self.shuffle(low, high, &[0, 1, 4, 5]) } else { pair[0] };
        halves.chunks(2).map(join).collect()
    }

    /// Whether the vector has no junk lanes.
    fn is_whole(&self, ty: Ty) -> bool {
        ty.lanes().is_multiple_of(chunk_of(ty).lanes())
    }

    fn each_chunk(&mut self, inst: InstRef) -> Option<Parts> {
        let is_mask = inst.ty.scalar() == Ty::I1;
        let is_comparison = matches!(inst.op, G::ICmp | G::FCmp);
        let is_uniform = inst.defs == 1
            && (is_comparison || self.ty(inst.def(0)) == inst.ty)
            && inst.args().skip(1).all(|arg| self.ty(arg) == inst.ty);
        if !inst.op.has(Fact::LANEWISE)
            || !is_uniform
            || is_mask && !matches!(inst.op, G::And | G::Or | G::Xor | G::Select)
        {
            return None;
        }
        // While only a mask is illegal, the instruction is tried again at its full width.
        let has_mask = inst.results().chain(inst.args()).any(|reg| !self.is_legal(self.ty(reg)));
        let stays_whole = has_mask && self.is_double(inst.ty);
        let chunk = if stays_whole { inst.ty } else { self.working_chunk(inst) };
        // Junk lanes must not reach a division, which could trap, or a routine, which would be called for nothing.
        let is_harmless = !inst.ty.is_float() && !matches!(inst.op, G::UDiv | G::SDiv | G::URem | G::SRem);
        let is_simple =
            is_harmless || is_comparison || inst.op == G::Select || self.patterns.has_types(inst.op, chunk, chunk);
        if !is_simple && !self.is_whole(inst.ty) {
            return None;
        }
        let count = inst.ty.lanes().div_ceil(chunk.lanes()) as usize;
        let inputs: SmallVec<[Parts; 3]> = inst
            .args()
            .map(|arg| {
                if self.ty(arg).is_vector() {
                    return self.chunks(arg, chunk);
                }
                let boolean = self.convert(G::SExt, Ty::int(chunk.lane_bits()), arg);
                smallvec![self.splat(chunk.as_int(), boolean); count]
            })
            .collect();
        let result = if is_comparison { chunk.as_int() } else { chunk };
        Some(
            (0..count)
                .map(|index| {
                    self.redo(
                        inst.with_ty(chunk),
                        inst,
                        result,
                        &inputs.iter().map(|parts| parts[index]).collect::<Parts>(),
                    )
                })
                .collect(),
        )
    }

    /// A scalar as a legal input for a lane of `chunk`.
    fn lane_input(&mut self, scalar: Reg, chunk: Ty) -> Reg {
        let scalar = if self.ty(scalar) == Ty::I1 { self.convert(G::SExt, chunk.scalar(), scalar) } else { scalar };
        if chunk.lane_bits() < 32 { self.part(scalar) } else { scalar }
    }

    pub(super) fn chunks_from_lanes(&mut self, chunk: Ty, lanes: &[Reg]) -> Parts {
        let chunks = lanes.chunks(chunk.lanes() as usize).map(|lanes| {
            let mut lanes: SmallVec<[Reg; 16]> = lanes.iter().map(|&lane| self.lane_input(lane, chunk)).collect();
            let ty = self.ty(lanes[0]);
            lanes.resize(chunk.lanes() as usize, self.func.value(ty, Def::Undef));
            self.build_vector(chunk, &lanes)
        });
        chunks.collect()
    }

    fn chunks_from_scalars(&mut self, inst: InstRef) -> Option<Parts> {
        let chunk = self.working_chunk(inst);
        if chunk.lane_bits() > self.word.bits() && !chunk.is_float() {
            return self.chunks_from_words(inst, chunk);
        }
        Some(match inst.op {
            G::BuildVector => self.chunks_from_lanes(chunk, &inst.args().collect::<Vec<_>>()),
            G::Splat => {
                let lane = self.lane_input(inst.arg(0), chunk);
                smallvec![self.splat(chunk, lane); inst.ty.lanes().div_ceil(chunk.lanes()) as usize]
            }
            _ => {
                let lane = self.func.unsigned(inst.arg(2))? as u32;
                let mut parts = self.chunks(inst.arg(0), chunk);
                let value = self.lane_input(inst.arg(1), chunk);
                let part = &mut parts[(lane / chunk.lanes()) as usize];
                *part = self.insert_lane(*part, value, lane % chunk.lanes());
                parts
            }
        })
    }

    /// Lanes that are wider than a register go in as two lanes of half the width.
    fn chunks_from_words(&mut self, inst: InstRef, chunk: Ty) -> Option<Parts> {
        let halves = chunk_of(self.word);
        let (mut parts, first, scalars): (Parts, u32, Vec<Reg>) = match inst.op {
            G::InsertLane => {
                (self.chunks(inst.arg(0), chunk), self.func.unsigned(inst.arg(2))? as u32, vec![inst.arg(1)])
            }
            _ => (
                smallvec![self.func.value(halves, Def::Undef); inst.ty.lanes().div_ceil(chunk.lanes()) as usize],
                0,
                inst.args().cycle().take(inst.ty.lanes() as usize).collect(),
            ),
        };
        let words: Vec<Reg> =
            scalars.into_iter().flat_map(|scalar| self.extended(G::SExt, scalar, halves.scalar(), 2)).collect();
        for (lane, word) in (2 * first..).zip(words) {
            let part = &mut parts[(lane / halves.lanes()) as usize];
            let split = self.convert(G::Bitcast, halves, *part);
            *part = self.insert_lane(split, word, lane % halves.lanes());
        }
        Some(parts.into_iter().map(|part| self.convert(G::Bitcast, chunk, part)).collect())
    }

    fn scalar_from_chunks(&mut self, inst: InstRef) -> Option<Reg> {
        if inst.op == G::Reduce {
            return lanes::reduce(self, inst).map(|results| results[0]);
        }
        let lane = self.func.unsigned(inst.arg(1))? as u32;
        let parts = self.split(inst.arg(0));
        let word = self.word;
        let chunk = self.ty(parts[0]);
        let part = parts[(lane / chunk.lanes()) as usize];
        let lane = lane % chunk.lanes();
        let (register, count) = register_parts(self, chunk.scalar());
        let value = if count == 1 {
            let lane = self.func.int(Ty::I32, lane.into());
            self.define(Inst::new(G::ExtractLane, chunk), register, &[part.into(), lane.into()])
        } else {
            let halves = self.convert(G::Bitcast, chunk_of(word), part);
            let words = [0, 1].map(|half| self.extract_lane(halves, 2 * lane + half));
            self.whole(chunk.scalar(), &words)
        };
        Some(self.convert(G::Trunc, inst.ty.scalar(), value))
    }

    fn shuffle_chunks(&mut self, inst: InstRef) -> Parts {
        let chunk = self.working_chunk(inst);
        let width = chunk.lanes() as i32;
        let lanes = inst.ty.lanes() as i32;
        let mut sources = self.chunks(inst.arg(0), chunk);
        let second = sources.len() as i32 * width;
        sources.extend(self.chunks(inst.arg(1), chunk));
        let mask: Vec<i32> = self
            .func
            .mask(inst.arg(2))
            .into_iter()
            .map(|entry| if entry < lanes { entry } else { entry - lanes + second })
            .collect();
        match in_two_steps(&mask, width).filter(|_| self.recorder.allows(&TWO_STEPS)) {
            Some([first, second]) => {
                explain!(self, TWO_STEPS, "The lanes are four apart, so they are moved two apart twice.");
                let halfway = self.gather(&sources, &first);
                self.gather(&halfway, &second)
            }
            None => self.gather(&sources, &mask),
        }
    }

    /// Makes each chunk of the result by merging in, one at a time, the input chunks that it draws on.
    fn gather(&mut self, sources: &[Reg], mask: &[i32]) -> Parts {
        let chunk = self.ty(sources[0]);
        let width = chunk.lanes() as i32;
        let chunks = mask.chunks(width as usize).map(|entries| {
            let mut used: SmallVec<[i32; 16]> =
                entries.iter().filter(|&&entry| entry >= 0).map(|entry| entry / width).collect();
            used.order_by(|&item| item);
            used.dedup();
            let Some(&first) = used.first() else { return self.func.value(chunk, Def::Undef) };
            let mut result = sources[first as usize];
            for (step, &source) in used.iter().enumerate().skip(usize::from(used.len() > 1)) {
                let pick = |lane: i32| match entries
                    .get(lane as usize)
                    .filter(|&&entry| entry >= 0)
                    .map(|entry| (entry / width, entry % width))
                {
                    Some((from, within)) if from == first && step <= 1 => within,
                    Some((from, within)) if from == source => width + within,
                    Some((from, _)) if from < source => lane,
                    _ => -1,
                };
                result = self.shuffle(
                    result,
                    sources[source as usize],
                    &(0..width).map(pick).collect::<SmallVec<[i32; 16]>>(),
                );
            }
            result
        });
        chunks.collect()
    }
}

/// Interleaving four vectors, or picking every fourth lane, as two shuffles by two, which machines have.
fn in_two_steps(mask: &[i32], width: i32) -> Option<[Vec<i32>; 2]> {
    let count = mask.len() as i32;
    let start = *mask.first()?;
    let is = |source: &dyn Fn(i32) -> i32| (0..).zip(mask).all(|(lane, &entry)| entry == source(lane));
    if count >= 8 && count % width == 0 && count % 4 == 0 && is(&|lane| lane % 4 * (count / 4) + lane / 4) {
        let zip: Vec<i32> = (0..count).map(|lane| lane / 2 + lane % 2 * (count / 2)).collect();
        return (count > width).then(|| [zip.clone(), zip]);
    }
    let picks_fourths = count >= 4 && 2 * count >= width && (0..4).contains(&start) && is(&|lane| start + 4 * lane);
    // Only the lanes that the second step takes are sure to exist.
    let first = (0..2 * count).map(|lane| if lane % 2 == start / 2 { start % 2 + 2 * lane } else { -1 });
    picks_fourths.then(|| [first.collect(), (0..count).map(|lane| start / 2 + 2 * lane).collect()])
}
