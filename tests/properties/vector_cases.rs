//! The everyday operations on one vector type, each with what it means. Floats go in and out as their bits.

use super::Random;
use super::arithmetic::{self, Type};
use super::operations::{Lane, OPERATIONS, Operation, Shape};
use crate::support::calls::wrap;
use num_bigint::BigInt;

type Lanes = Vec<BigInt>;
/// Gives `%a`, `%b` and `%c`, and the result for them.
type Sample = Box<dyn Fn(&mut Random) -> ([Lanes; 3], Lanes)>;
type FloatOperation = fn(f64, f64) -> f64;

pub struct Case {
    /// Instructions that leave the result in `%r`.
    pub body: String,
    pub input: Type,
    pub output: Type,
    /// What it needs that some machines lack.
    pub tags: Vec<&'static str>,
    pub sample: Sample,
}

struct Cases {
    ty: Type,
    count: usize,
    all: Vec<Case>,
}

pub fn all(random: &mut Random, ty: Type) -> Vec<Case> {
    let mut cases = Cases { ty, count: ty.lanes.unwrap() as usize, all: Vec::new() };
    cases.integers(random);
    cases.reductions();
    cases.masks();
    cases.lane_moves(random);
    cases.resizes();
    if ty.bits >= 32 {
        cases.floats();
        cases.float_comparisons();
        cases.float_conversions();
    }
    cases.all
}

fn signed(value: &BigInt, bits: u32) -> BigInt {
    value - (BigInt::from(value.bit(u64::from(bits - 1))) << bits)
}

fn to_bits(value: f64, bits: u32) -> BigInt {
    if bits == 32 { (value as f32).to_bits().into() } else { value.to_bits().into() }
}

fn to_float(value: &BigInt, bits: u32) -> f64 {
    if bits == 32 {
        f32::from_bits(value.try_into().unwrap()).into()
    } else {
        f64::from_bits(value.try_into().unwrap())
    }
}

fn floats_like(ty: Type) -> String {
    format!("<{} x {}>", ty.lanes.unwrap(), if ty.bits == 32 { "float" } else { "double" })
}

/// Neither zero nor out of any range.
fn ordinary(random: &mut Random, bits: u32) -> BigInt {
    to_bits((f64::from(random.below(4000)) - 1999.5) / random.pick(&[1.0, 3.0, 64.0]), bits)
}

fn special(random: &mut Random, bits: u32) -> BigInt {
    to_bits(random.pick(&[0.0, -0.0, 1.0, -1.0, 2.5, f64::INFINITY, f64::NEG_INFINITY, f64::NAN]), bits)
}

impl Cases {
    fn add(
        &mut self,
        body: String,
        output: Type,
        lane: impl Fn(&mut Random, u32) -> BigInt + 'static,
        meaning: impl Fn(&[Lanes; 3]) -> Lanes + 'static,
    ) -> &mut Case {
        let count = self.count;
        let bits = self.ty.bits;
        let sample = Box::new(move |random: &mut Random| {
            let inputs = [(); 3].map(|()| (0..count).map(|_| lane(random, bits)).collect());
            let results = meaning(&inputs);
            (inputs, results)
        });
        self.all.push(Case { body, input: self.ty, output, tags: Vec::new(), sample });
        self.all.last_mut().unwrap()
    }

    /// `fixed` gives the second operand of each lane, if it is not free.
    fn integer(
        &mut self,
        body: String,
        operation: &'static Operation,
        fixed: impl Fn(&mut Random) -> Option<Lanes> + 'static,
    ) {
        let count = self.count;
        let bits = self.ty.bits;
        let sample = Box::new(move |random: &mut Random| {
            let fixed = fixed(random);
            let lane = |index: usize| arithmetic::lane(random, operation, bits, fixed.as_ref().map(|all| &all[index]));
            let (lanes, results): (Vec<Lane>, Lanes) = (0..count).map(lane).map(Option::unwrap).unzip();
            ([0, 1, 2].map(|index| lanes.iter().map(|x| [&x.a, &x.b, &x.c][index].clone()).collect()), results)
        });
        let tags = Vec::from_iter(matches!(operation.0, "udiv" | "sdiv" | "urem" | "srem").then_some("division"));
        self.all.push(Case { body, input: self.ty, output: self.ty, tags, sample });
    }

    /// Instructions that put the first lane of `%b` in every lane of `%s`.
    fn splat(&self) -> String {
        let t = self.ty.text();
        let bits = self.ty.bits;
        let count = self.count;
        format!(
            "%e = extractelement {t} %b, i32 0\n  %i = insertelement {t} poison, i{bits} %e, i32 0
  %s = shufflevector {t} %i, {t} poison, <{count} x i32> zeroinitializer"
        )
    }

    fn integers(&mut self, random: &mut Random) {
        let ty = self.ty;
        let count = self.count;
        for operation in OPERATIONS.iter().filter(|operation| operation.0 != "bswap" || ty.bits > 8) {
            self.integer(arithmetic::body(operation, ty, "%b"), operation, |_| None);
            if operation.1 != Shape::Shift {
                continue;
            }
            let body = format!("{}\n  {}", self.splat(), arithmetic::body(operation, ty, "%s"));
            self.integer(body, operation, move |random| Some(vec![random.below(ty.bits).into(); count]));
            let alike = vec![(1 + random.below(ty.bits - 1)).into(); count];
            for amounts in [alike, (0..count).map(|_| random.below(ty.bits).into()).collect()] {
                let body = arithmetic::body(operation, ty, &ty.constant(amounts.iter()));
                self.integer(body, operation, move |_| Some(amounts.clone()));
            }
        }
    }

    fn reductions(&mut self) {
        let t = self.ty.text();
        let bits = self.ty.bits;
        let count = self.count;
        for name in ["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"] {
            let operation = OPERATIONS.iter().find(|operation| operation.0 == name).unwrap();
            let step = move |a, b| wrap(&operation.2(&Lane { bits, a, b, c: BigInt::ZERO }).unwrap(), bits);
            let body = format!("%r = call i{bits} @llvm.vector.reduce.{name}.v{count}i{bits}({t} %a)");
            let meaning = move |[a, ..]: &[Lanes; 3]| a.iter().cloned().reduce(step).into_iter().collect();
            self.add(body, Type { bits, lanes: None }, Random::integer, meaning);
        }
    }

    fn masks(&mut self) {
        let ty = self.ty;
        let t = self.ty.text();
        let count = self.count;
        let test = format!("%f = icmp ult {t} %a, %b\n ");
        let body = format!("{test} %r = select <{count} x i1> %f, {t} %c, {t} %a");
        self.add(body, ty, Random::integer, move |[a, b, c]| {
            (0..count).map(|lane| if a[lane] < b[lane] { c } else { a }[lane].clone()).collect()
        });
        let body = format!(
            "%x = extractelement {t} %a, i32 1\n  %f = trunc i{} %x to i1\n  %r = select i1 %f, {t} %b, {t} %c",
            ty.bits
        );
        self.add(body, ty, Random::integer, |[a, b, c]| if a[1].bit(0) { b } else { c }.clone());
        let body = format!("{test} %r = bitcast <{count} x i1> %f to i{count}");
        self.add(body, Type { bits: count as u32, lanes: None }, Random::integer, move |[a, b, _]| {
            vec![(0..count).map(|lane| BigInt::from(a[lane] < b[lane]) << lane).sum()]
        });
    }

    fn lane_moves(&mut self, random: &mut Random) {
        let ty = self.ty;
        let t = self.ty.text();
        let bits = self.ty.bits;
        let count = self.count;
        let body = format!("{}\n  %r = add {t} %s, %a", self.splat());
        self.add(body, ty, Random::integer, |[a, b, _]| a.iter().map(|lane| lane + &b[0]).collect());
        for (from, to) in [(0, count - 1), (count - 1, 0), (1, count / 2)] {
            let body =
                format!("%x = extractelement {t} %b, i32 {from}\n  %r = insertelement {t} %a, i{bits} %x, i32 {to}");
            self.add(body, ty, Random::integer, move |[a, b, _]| [&a[..to], &b[from..=from], &a[to + 1..]].concat());
        }
        let shapes: [fn(usize, usize) -> usize; 7] = [
            |lane, count| count - 1 - lane,
            |lane, count| lane / 2 + lane % 2 * count,
            |lane, count| (count + lane) / 2 + lane % 2 * count,
            |lane, count| lane + lane % 2 * count,
            |lane, _| 2 * lane + 1,
            |lane, _| lane + 1,
            |_, count| count + 1,
        ];
        let mut masks: Vec<Vec<usize>> = shapes.map(|shape| (0..count).map(|lane| shape(lane, count)).collect()).into();
        for sources in [1, 1, 2, 2, 2] {
            masks.push((0..count).map(|_| random.below(sources * count as u32) as usize).collect());
        }
        for length in [count / 2, 2 * count].into_iter().filter(|&length| length > 1) {
            masks.push((0..length).map(|lane| lane / 2 + lane % 2 * count).collect());
            masks.push((0..length).map(|_| random.below(2 * count as u32) as usize).collect());
        }
        for mask in masks {
            let length = mask.len();
            let output = Type { bits, lanes: Some(mask.len() as u32) };
            let entries =
                Type { bits: 32, ..ty }.constant(mask.iter().map(|&entry| entry.into()).collect::<Lanes>().iter());
            let body = format!("%r = shufflevector {t} %a, {t} %b, <{length} x i32> {entries}");
            self.add(body, output, Random::integer, move |inputs| {
                mask.iter().map(|entry| inputs[entry / count][entry % count].clone()).collect()
            });
        }
    }

    fn resizes(&mut self) {
        let ty = self.ty;
        let t = self.ty.text();
        for to in [8, 16, 32, 64].map(|bits| Type { bits, ..ty }).into_iter().filter(|to| to.bits != ty.bits) {
            for &cast in if to.bits < ty.bits { &["trunc"][..] } else { &["zext", "sext"] } {
                let lane = move |a: &BigInt| if cast == "sext" { signed(a, ty.bits) } else { a.clone() };
                let body = format!("%r = {cast} {t} %a to {}", to.text());
                self.add(body, to, Random::integer, move |[a, ..]| a.iter().map(lane).collect());
            }
        }
    }

    /// `operation` makes `%r` from the floats `%x` and `%y`.
    fn on_floats(
        &mut self,
        operation: &str,
        output: Type,
        lane: fn(&mut Random, u32) -> BigInt,
        meaning: impl Fn(f64, f64) -> BigInt + 'static,
    ) -> &mut Case {
        let t = self.ty.text();
        let f = floats_like(self.ty);
        let bits = self.ty.bits;
        let body = format!("%x = bitcast {t} %a to {f}\n  %y = bitcast {t} %b to {f}\n  {operation}");
        let case = self.add(body, output, lane, move |[a, b, _]| {
            a.iter().zip(b).map(|(a, b)| meaning(to_float(a, bits), to_float(b, bits))).collect()
        });
        case.tags.extend((bits == 64).then_some("double"));
        case
    }

    fn floats(&mut self) {
        let ty = self.ty;
        let t = self.ty.text();
        let f = floats_like(self.ty);
        let call = |name: &str, arguments: &str| {
            format!("call {f} @llvm.{name}.v{}f{}({arguments})", ty.lanes.unwrap(), ty.bits)
        };
        let one = format!("{f} %x");
        let two = format!("{f} %x, {f} %y");
        let size = call("fabs", &one);
        // Doubles hold enough bits that rounding these results again, to single precision, is harmless.
        let rows: [(String, &str, FloatOperation); 16] = [
            (format!("fadd {one}, %y"), "", |x, y| x + y),
            (format!("fsub {one}, %y"), "", |x, y| x - y),
            (format!("fmul {one}, %y"), "", |x, y| x * y),
            (format!("fdiv {one}, %y"), "float-division", |x, y| x / y),
            (call("sqrt", &format!("{f} %size")), "float-division", |x, _| x.abs().sqrt()),
            (format!("fneg {one}"), "", |x, _| -x),
            (call("fabs", &one), "", |x, _| x.abs()),
            (call("copysign", &two), "", f64::copysign),
            (call("minnum", &two), "", f64::min),
            (call("maxnum", &two), "", f64::max),
            (call("minimum", &two), "", f64::min),
            (call("maximum", &two), "", f64::max),
            (call("floor", &one), "round", |x, _| x.floor()),
            (call("ceil", &one), "round", |x, _| x.ceil()),
            (call("trunc", &one), "round", |x, _| x.trunc()),
            (call("roundeven", &one), "round", |x, _| x.round_ties_even()),
        ];
        for (text, tag, meaning) in rows {
            let operation = format!("%size = {size}\n  %z = {text}\n  %r = bitcast {f} %z to {t}");
            self.on_floats(&operation, ty, ordinary, move |x, y| to_bits(meaning(x, y), ty.bits)).tags.push(tag);
        }
    }

    fn float_comparisons(&mut self) {
        let ty = self.ty;
        let t = self.ty.text();
        let f = floats_like(self.ty);
        let count = self.count;
        // In the order in which bits 0 to 3 stand for equal, greater, less and unordered.
        for (outcomes, predicate) in (1..).zip("oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une".split(' ')) {
            let operation = format!("%f = fcmp {predicate} {f} %x, %y\n  %r = sext <{count} x i1> %f to {t}");
            self.on_floats(&operation, ty, special, move |x, y| {
                let outcome = [x == y, x > y, x < y, true].iter().position(|&holds| holds).unwrap();
                -BigInt::from(outcomes >> outcome & 1)
            });
        }
    }

    fn float_conversions(&mut self) {
        let ty = self.ty;
        let t = self.ty.text();
        let f = floats_like(self.ty);
        for other in [32, 64].map(|bits| Type { bits, ..ty }) {
            let u = other.text();
            let g = floats_like(other);
            let has_double = ty.bits.max(other.bits) == 64;
            let tags = |integer: Type| {
                [(has_double, "double"), (integer.bits == 64, "long-float")]
                    .into_iter()
                    .filter_map(|(applies, tag)| applies.then_some(tag))
            };
            if other.bits != ty.bits {
                let cast = if ty.bits == 32 { "fpext" } else { "fptrunc" };
                let operation = format!("%z = {cast} {f} %x to {g}\n  %r = bitcast {g} %z to {u}");
                self.on_floats(&operation, other, ordinary, move |x, _| to_bits(x, other.bits)).tags.push("double");
            }
            // No machine converts between 64-bit integers and singles.
            if ty.bits <= other.bits {
                for cast in ["sitofp", "uitofp"] {
                    let lane = move |a: &BigInt| {
                        let whole = if cast == "sitofp" { signed(a, ty.bits) } else { a.clone() };
                        to_bits(i128::try_from(whole).unwrap() as f64, other.bits)
                    };
                    let body = format!("%z = {cast} {t} %a to {g}\n  %r = bitcast {g} %z to {u}");
                    self.add(body, other, Random::integer, move |[a, ..]| a.iter().map(lane).collect())
                        .tags
                        .extend(tags(ty));
                }
            }
            if other.bits <= ty.bits {
                let large = |random: &mut Random, bits| to_bits(f64::from(random.below(0xFFFF_0000)) + 0.75, bits);
                for (cast, lane) in [("fptosi", ordinary as fn(&mut Random, u32) -> BigInt), ("fptoui", large)] {
                    let operation = format!("%r = {cast} {f} %x to {u}");
                    self.on_floats(&operation, other, lane, |x, _| (x as i64).into()).tags.extend(tags(other));
                }
            }
        }
    }
}
