//! Straight-line code whose every result is defined, and the same on all targets but for the bits of a NaN.

use crate::properties::Random;
use std::fmt::{self, Display, Write};

/// The size of the memory that a program's integer accesses share, less room for the widest of them.
pub const BUFFER_BYTES: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
pub struct Ty {
    /// 1 for a scalar.
    lanes: u32,
    bits: u32,
    is_float: bool,
}

pub const fn int(bits: u32) -> Ty {
    Ty { lanes: 1, bits, is_float: false }
}

impl Ty {
    pub fn random(random: &mut Random) -> Self {
        let lanes = if random.below(4) == 0 { random.pick(&[2, 2, 3, 4, 4, 8, 16]) } else { 1 };
        let is_float = random.below(5) == 0;
        let widths: &[u32] = match (is_float, lanes) {
            (true, _) => &[32, 64],
            (false, 1) => &[1, 5, 8, 8, 16, 16, 24, 32, 32, 32, 32, 47, 64, 64, 64, 64, 96, 128],
            (false, _) => &[1, 8, 16, 32, 64],
        };
        Self { lanes, bits: random.pick(widths), is_float }
    }

    fn scalar(self) -> Self {
        Self { lanes: 1, ..self }
    }

    fn of(self, bits: u32) -> Self {
        Self { lanes: self.lanes, ..int(bits) }
    }

    fn splat(self, number: impl Display) -> String {
        if self.lanes == 1 { number.to_string() } else { format!("splat ({} {number})", self.scalar()) }
    }

    /// As in an intrinsic's name.
    fn suffix(self) -> String {
        let vector = if self.lanes > 1 { format!("v{}", self.lanes) } else { String::new() };
        format!("{vector}{}{}", if self.is_float { 'f' } else { 'i' }, self.bits)
    }
}

impl Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self { lanes: 2.., .. } => write!(f, "<{} x {}>", self.lanes, self.scalar()),
            Self { is_float: true, bits, .. } => f.write_str(if bits == 32 { "float" } else { "double" }),
            Self { bits, .. } => write!(f, "i{bits}"),
        }
    }
}

pub struct Code<'a> {
    pub random: &'a mut Random,
    pub text: String,
    /// The values that the current block may use.
    pub pool: Vec<(Ty, String)>,
    pub buffer: String,
    pub count: u32,
}

impl Code<'_> {
    pub fn act(&mut self, instruction: String) {
        writeln!(self.text, "  {instruction}").unwrap();
    }

    pub fn define(&mut self, instruction: String) -> String {
        self.count += 1;
        self.act(format!("%t{} = {instruction}", self.count));
        format!("%t{}", self.count)
    }

    fn word(&mut self, words: &'static str) -> &'static str {
        self.random.pick(&words.split(' ').collect::<Vec<_>>())
    }

    fn constant(&mut self, ty: Ty) -> String {
        match ty {
            Ty { lanes: 1, is_float: true, .. } => self.word("0.0 -0.0 1.0 -1.0 0.5 2.0 3.25 -1024.0").to_owned(),
            Ty { lanes: 1, .. } => self.random.integer(ty.bits).to_string(),
            _ if self.random.below(2) == 0 => ty.splat(self.constant(ty.scalar())),
            _ => {
                let lanes = (0..ty.lanes).map(|_| format!("{} {}", ty.scalar(), self.constant(ty.scalar())));
                format!("<{}>", lanes.collect::<Vec<_>>().join(", "))
            }
        }
    }

    pub fn value(&mut self, ty: Ty, depth: u32) -> String {
        let value = match (depth, self.random.below(10)) {
            (0, 0..3) => return self.constant(ty),
            (0, _) | (_, 0) => {
                let same: Vec<_> = self.pool.iter().filter(|entry| entry.0 == ty).map(|entry| &entry.1).collect();
                if !same.is_empty() {
                    return self.random.pick(&same).clone();
                }
                let (from, value) = self.pool[self.random.below(self.pool.len() as u32) as usize].clone();
                self.convert(from, value, ty)
            }
            (_, 1) => {
                let from = Ty::random(self.random);
                let value = self.value(from, depth - 1);
                self.convert(from, value, ty)
            }
            (_, 2) => {
                let mask = if self.random.below(2) == 0 { int(1) } else { ty.of(1) };
                let condition = self.comparison(mask, depth - 1);
                let [a, b] = self.operands(ty, depth);
                self.define(format!("select {mask} {condition}, {ty} {a}, {ty} {b}"))
            }
            (_, 3 | 4) if ty.lanes > 1 => self.lane_move(ty, depth),
            (_, 3) if ty.bits.is_multiple_of(8) => {
                let address = self.address();
                self.define(format!("load {ty}, ptr {address}, align 1"))
            }
            _ if ty.is_float => self.float_operation(ty, depth),
            _ if ty.bits == 1 && self.random.below(2) == 0 => self.comparison(ty, depth - 1),
            _ => self.integer_operation(ty, depth),
        };
        self.pool.push((ty, value.clone()));
        value
    }

    fn operands<const N: usize>(&mut self, ty: Ty, depth: u32) -> [String; N] {
        [(); N].map(|()| {
            let depth = self.random.below(depth);
            self.value(ty, depth)
        })
    }

    pub fn comparison(&mut self, mask: Ty, depth: u32) -> String {
        let ty = std::iter::repeat_with(|| Ty::random(self.random)).find(|ty| ty.lanes == mask.lanes).unwrap();
        let [a, b] = self.operands(ty, depth + 1);
        let (operation, predicate) = match ty.is_float {
            true => ("fcmp", self.word("oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge")),
            false => ("icmp", self.word("eq ne ult ule ugt uge slt sle sgt sge")),
        };
        self.define(format!("{operation} {predicate} {ty} {a}, {b}"))
    }

    pub fn address(&mut self) -> String {
        let step = self.random.pick(&[1, 2, 4, 8]);
        let index = self.value(int(32), 0);
        let index = self.define(format!("and i32 {index}, {}", BUFFER_BYTES / step - 1));
        self.define(format!("getelementptr inbounds i{}, ptr {}, i32 {index}", 8 * step, self.buffer))
    }

    fn intrinsic(&mut self, name: &str, ty: Ty, operands: &[String], rest: &str) -> String {
        let operands: Vec<_> = operands.iter().map(|operand| format!("{ty} {operand}")).collect();
        self.define(format!("call {ty} @llvm.{name}.{}({}{rest})", ty.suffix(), operands.join(", ")))
    }

    fn integer_operation(&mut self, ty: Ty, depth: u32) -> String {
        let [a, mut b] = self.operands(ty, depth);
        let name = match self.random.below(12) {
            0 | 1 if ty.bits > 1 => {
                b = self.amount(ty, &b, ty.bits);
                self.word("shl lshr ashr")
            }
            2 if ty.bits > 4 => {
                b = match self.random.below(2) {
                    0 => ty.splat(self.word("2 3 4 7 8 10 15 -2 -3 -8")),
                    // Neither 0 nor -1.
                    _ => {
                        let even = self.define(format!("and {ty} {b}, {}", ty.splat(-2)));
                        self.define(format!("or {ty} {even}, {}", ty.splat(2)))
                    }
                };
                self.word("udiv sdiv urem srem")
            }
            3 => {
                let name = self.word("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat");
                return self.intrinsic(name, ty, &[a, b], "");
            }
            4 => {
                let name = self.word("ctpop bitreverse bswap ctlz cttz abs");
                let name = if name == "bswap" && !ty.bits.is_multiple_of(16) { "ctpop" } else { name };
                let rest = if ["ctlz", "cttz", "abs"].contains(&name) { ", i1 false" } else { "" };
                return self.intrinsic(name, ty, &[a], rest);
            }
            5 => {
                let name = self.word("fshl fshr");
                let amount = self.value(ty, 0);
                return self.intrinsic(name, ty, &[a, b, amount], "");
            }
            6 if ty.lanes == 1 && ty.bits > 1 => {
                let name = self.word("sadd uadd ssub usub smul umul");
                let pair = format!("{{{ty}, i1}}");
                let both = self.define(format!("call {pair} @llvm.{name}.with.overflow.{ty}({ty} {a}, {ty} {b})"));
                let [result, flag] = [0, 1].map(|field| self.define(format!("extractvalue {pair} {both}, {field}")));
                return self.define(format!("select i1 {flag}, {ty} {b}, {ty} {result}"));
            }
            _ => self.word("add add sub mul and or xor"),
        };
        self.define(format!("{name} {ty} {a}, {b}"))
    }

    /// A number below `limit`.
    fn amount(&mut self, ty: Ty, from: &str, limit: u32) -> String {
        match self.random.below(2) {
            0 => ty.splat(self.random.below(limit)),
            _ => self.define(format!("and {ty} {from}, {}", ty.splat((1 << limit.ilog2()) - 1))),
        }
    }

    fn float_operation(&mut self, ty: Ty, depth: u32) -> String {
        let [a, b] = self.operands(ty, depth);
        match self.word("fadd fadd fsub fmul fmul fdiv fneg fabs sqrt floor ceil trunc minimum maximum") {
            name @ ("fadd" | "fsub" | "fmul" | "fdiv") => self.define(format!("{name} {ty} {a}, {b}")),
            "fneg" => self.define(format!("fneg {ty} {a}")),
            name @ ("minimum" | "maximum") => self.intrinsic(name, ty, &[a, b], ""),
            name => self.intrinsic(name, ty, &[a], ""),
        }
    }

    fn lane_move(&mut self, ty: Ty, depth: u32) -> String {
        let [a, b] = self.operands(ty, depth);
        if self.random.below(2) == 0 {
            return self.shuffle(ty, [&a, &b], ty.lanes);
        }
        let lane = self.value(ty.scalar(), depth - 1);
        let index = self.lane_index(ty);
        self.define(format!("insertelement {ty} {a}, {} {lane}, i32 {index}", ty.scalar()))
    }

    fn lane_index(&mut self, ty: Ty) -> String {
        let index = self.value(int(32), 0);
        self.amount(int(32), &index, ty.lanes)
    }

    fn shuffle(&mut self, ty: Ty, [a, b]: [&str; 2], lanes: u32) -> String {
        let start = self.random.below(2 * ty.lanes);
        let stride = self.random.below(5);
        let pick = |lane| if stride < 3 { start + stride * lane } else { self.random.below(2 * ty.lanes) };
        let mask: Vec<_> = (0..lanes).map(pick).map(|pick| format!("i32 {}", pick % (2 * ty.lanes))).collect();
        self.define(format!("shufflevector {ty} {a}, {ty} {b}, <{lanes} x i32> <{}>", mask.join(", ")))
    }

    fn convert(&mut self, from: Ty, value: String, to: Ty) -> String {
        if from.lanes != to.lanes {
            let resized = Ty { lanes: to.lanes, ..from };
            let value = match (from.lanes, to.lanes) {
                (1, _) => {
                    let rest = self.constant(resized);
                    let first = self.define(format!("insertelement {resized} {rest}, {from} {value}, i32 0"));
                    self.shuffle(resized, [&first, &first], to.lanes)
                }
                (_, 1) if !from.is_float && self.random.below(2) == 0 => {
                    let name = self.word("add mul and or xor smin umax");
                    self.define(format!("call {resized} @llvm.vector.reduce.{name}.{}({from} {value})", from.suffix()))
                }
                (_, 1) => {
                    let index = self.lane_index(from);
                    self.define(format!("extractelement {from} {value}, i32 {index}"))
                }
                _ => self.shuffle(from, [&value, &value], to.lanes),
            };
            return self.convert(resized, value, to);
        }
        let name = match (from.is_float, to.is_float) {
            _ if from == to => return value,
            (true, false) => {
                let name = self.word("fptosi fptoui");
                let [to_name, from_name] = [to, from].map(Ty::suffix);
                return self.define(format!("call {to} @llvm.{name}.sat.{to_name}.{from_name}({from} {value})"));
            }
            (false, true) => self.word("sitofp uitofp"),
            (true, true) if from.bits < to.bits => "fpext",
            (true, true) => "fptrunc",
            (false, false) if from.bits < to.bits => self.word("zext sext"),
            (false, false) => "trunc",
        };
        self.define(format!("{name} {from} {value} to {to}"))
    }

    /// A value's bits as one integer, and its width. Every NaN gives zeros.
    pub fn bits(&mut self, ty: Ty, mut value: String) -> (u32, String) {
        if ty.is_float {
            let is_nan = self.define(format!("fcmp uno {ty} {value}, {value}"));
            value = self.define(format!("select {} {is_nan}, {ty} zeroinitializer, {ty} {value}", ty.of(1)));
        }
        (ty.lanes * ty.bits, self.define(format!("bitcast {ty} {value} to i{}", ty.lanes * ty.bits)))
    }

    /// A new hash that depends on every bit of the value.
    pub fn mix(&mut self, mut hash: String, ty: Ty, value: String) -> String {
        let (bits, value) = self.bits(ty, value);
        for low in (0..bits).step_by(64) {
            let shifted = self.define(format!("lshr i{bits} {value}, {low}"));
            let word = self.convert(int(bits), shifted, int(64));
            let turned = self.intrinsic("fshl", int(64), &[hash.clone(), hash, "7".to_owned()], "");
            hash = self.define(format!("add i64 {turned}, {word}"));
        }
        hash
    }
}
