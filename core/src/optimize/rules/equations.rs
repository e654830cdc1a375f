//! Folds that are written as equations, and the engine that applies them. The table is in [`super::algebra`].
//!
//! | In a term | Means |
//! |---|---|
//! | `x`, `y`, `z`, `w` | Any value. A repeated one must be the same value |
//! | `K`, `L`, `M` | A constant integer, or a vector with that in every lane |
//! | `0`, `1`, `ONES` | That number, of the type of the operand beside it, or else of the result |
//! | `add(x, y)`, `add_nsw(x, y)` | That operation; with that flag. One that commutes is tried both ways round |
//! | `shift(x, y)`, `compare(x, y)` | One of a family. On the right, `same` is the one that was found |
//! | `only(term)` | Nothing else may use it |
//!
//! On the right, a cast goes to the result's type, and operations on constants are worked out at once. The words are
//! constants in [`words`], so one that is misspelt does not compile.

use crate::ir::{Detail, Flags, Inst, IntPredicate, Intrinsic, Op, Type, Value};
use crate::optimize::Editor;
use crate::optimize::evaluate::evaluate;
use crate::optimize::site::{Change, Site, because, to};
use crate::prelude::*;

pub enum Term {
    Variable(usize),
    Constant(usize),
    Number(i8),
    Apply(Head, &'static [Term]),
}

#[derive(Clone, Copy)]
pub enum Head {
    /// One of these operations, with at least these flags.
    Operation(&'static [Op], Flags),
    Comparison(&'static [IntPredicate]),
    /// The operation or the comparison of a family that was found last.
    Same,
    /// The opposite of that comparison.
    Opposite,
    Only,
    /// A constant, cut to the type of `x`.
    Narrow,
    /// The place of a constant's lowest set bit.
    Log2,
    RotateLeft,
}

#[allow(non_upper_case_globals, reason = "they are written as in the IR")]
pub mod words {
    use super::Head::{self, *};
    use super::Term;
    use crate::ir::IntPredicate::{self, *};
    use crate::ir::{Flags, Op};

    macro_rules! operations {
        ($($name:ident = $($op:ident)|+ $(+ $flag:ident)?;)*) => {
            $(pub const $name: Head = Operation(&[$(Op::$op),+], Flags::empty()$(.union(Flags::$flag))?);)*
        };
    }

    operations! {
        add = Add; sub = Sub; mul = Mul; udiv = UDiv; urem = URem; and = And; or = Or; xor = Xor;
        shl = Shl; lshr = LShr; ashr = AShr; zext = ZExt; sext = SExt; ptrtoint = PtrToInt; select = Select;
        add_nsw = Add + NSW; sub_nsw = Sub + NSW; shl_nsw = Shl + NSW; shl_nuw = Shl + NUW;
        sdiv_exact = SDiv + EXACT; udiv_exact = UDiv + EXACT; ashr_exact = AShr + EXACT; lshr_exact = LShr + EXACT;
        shift = Shl | LShr | AShr;
        shift_exact = LShr | AShr + EXACT;
        bitwise = And | Or | Xor;
        div = UDiv | SDiv;
        rem = URem | SRem;
    }

    pub const eq: Head = Comparison(&[Eq]);
    pub const ne: Head = Comparison(&[Ne]);
    pub const ult: Head = Comparison(&[Ult]);
    pub const ugt: Head = Comparison(&[Ugt]);
    pub const equality: Head = Comparison(&[Eq, Ne]);
    pub const unsigned: Head = Comparison(&[Eq, Ne, Ult, Ule, Ugt, Uge]);
    pub const inclusive: Head = Comparison(&[Eq, Ule, Uge, Sle, Sge]);
    pub const strict: Head = Comparison(&[Ne, Ult, Ugt, Slt, Sgt]);
    pub const compare: Head = Comparison(IntPredicate::ALL);
    pub const same: Head = Same;
    pub const opposite: Head = Opposite;
    pub const only: Head = Only;
    pub const narrow: Head = Narrow;
    pub const log2: Head = Log2;
    pub const rotate_left: Head = RotateLeft;

    pub const x: Term = Term::Variable(0);
    pub const y: Term = Term::Variable(1);
    pub const z: Term = Term::Variable(2);
    pub const w: Term = Term::Variable(3);
    pub const K: Term = Term::Constant(0);
    pub const L: Term = Term::Constant(1);
    pub const M: Term = Term::Constant(2);
    pub const ONES: Term = Term::Number(-1);
}

/// What a condition can ask.
#[derive(Clone, Copy, Default)]
pub struct Numbers {
    pub k: u128,
    pub l: u128,
    /// The width of `x`; of the root's first operand; and of an address.
    pub width: u32,
    pub outer_width: u32,
    pub address_width: u32,
}

pub struct Equation {
    pub left: Term,
    pub right: Term,
    pub holds: fn(Numbers) -> bool,
}

macro_rules! term {
    ($number:literal) => { Term::Number($number) };
    ($word:ident) => { words::$word };
    ($head:ident($($first:tt $(($($inner:tt)*))?),*)) => {
        Term::Apply(words::$head, &[$(term!($first $(($($inner)*))?)),*])
    };
}
pub(super) use term;

/// Each row is: `id: left => right [if condition, in words], why;`
macro_rules! equations {
    ($table:ident, $effort:expr; $(
        $id:literal: $head:ident $left:tt => $result:tt $(($($right:tt)*))?
            $(if $holds:expr, $when:literal)?, $why:literal;
    )*) => {
        pub static $table: &[crate::optimize::Fold] = &[$(crate::optimize::Fold {
            rule: crate::trace::Rule { id: $id, summary: $why, optional: true },
            roots: "",
            shape: concat!(
                stringify!($head), stringify!($left), " => ", stringify!($result) $(, stringify!(($($right)*)))?
            ),
            when: [$($when,)? "it has that shape"][0],
            effort: Some($effort),
            action: crate::optimize::combiner::Action::Equation(&Equation {
                left: term!($head $left),
                right: term!($result $(($($right)*))?),
                holds: [$($holds,)? (|_| true) as fn(Numbers) -> bool][0],
            }),
        }),*];
    };
}
pub(super) use equations;

#[derive(Clone, Copy, Default)]
struct Bindings {
    variables: [Option<Value>; 4],
    constants: [Option<(u128, Type)>; 3],
    found: Option<(Op, Detail)>,
}

fn commutes(op: Op, detail: Detail) -> bool {
    matches!(op, Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor)
        || matches!(detail, Detail::IntPredicate(predicate) if predicate.is_equality())
}

/// What an instruction has among its operands: a bit for each opcode that gives one, which some share, and these.
pub type Kinds = u64;
const ANYTHING: Kinds = 1;
const REPEATED: Kinds = 1 << 1;
const CONSTANT: Kinds = 1 << 2;
const ZERO: Kinds = 1 << 3;
const ONE_OR_ONES: Kinds = 1 << 4;
const FIRST_OPCODE: u32 = 5;

fn kind_of(op: Op) -> Kinds {
    1 << (FIRST_OPCODE + op as u32 % (Kinds::BITS - FIRST_OPCODE))
}

pub fn operand_kinds(editor: &Editor, inst: Inst) -> Kinds {
    let operands = editor.body.operands(inst);
    let mut kinds = if matches!(*operands, [a, b] | [_, a, b] if a == b) { ANYTHING | REPEATED } else { ANYTHING };
    for &operand in operands.iter().take(3) {
        kinds |= match operand.inst() {
            Some(source) => kind_of(editor.body[source].op),
            None => match editor.module.as_int(operand) {
                Some(0) => CONSTANT | ZERO,
                Some(1 | -1) => CONSTANT | ONE_OR_ONES,
                Some(_) => CONSTANT,
                None => CONSTANT | ZERO | ONE_OR_ONES,
            },
        };
    }
    kinds
}

/// For each of an equation's operands, the kinds that could match it. That rules out most equations at a glance.
#[derive(Clone, Copy)]
pub struct Sieve([Kinds; 3]);

impl Sieve {
    pub const OPEN: Self = Self([ANYTHING; 3]);

    #[inline]
    pub fn passes(&self, kinds: Kinds) -> bool {
        self.0.iter().all(|wanted| wanted & kinds != 0)
    }
}

impl Term {
    fn opcodes(&self) -> &'static [Op] {
        match *self {
            Term::Apply(Head::Operation(ops, _), _) => ops,
            Term::Apply(Head::Only, [inner]) => inner.opcodes(),
            _ => &[Op::ICmp],
        }
    }
}

impl Equation {
    pub fn roots(&self) -> &'static [Op] {
        self.left.opcodes()
    }

    pub fn sieve(&self) -> Sieve {
        let mut sieve = Sieve::OPEN;
        let Term::Apply(_, terms) = self.left else { return sieve };
        for (wanted, term) in sieve.0.iter_mut().zip(terms) {
            *wanted = match (term, terms) {
                (_, [Term::Variable(a), Term::Variable(b)] | [_, Term::Variable(a), Term::Variable(b)]) if a == b => {
                    REPEATED
                }
                (Term::Variable(_), _) => ANYTHING,
                (Term::Number(0), _) => ZERO,
                (Term::Number(1 | -1), _) => ONE_OR_ONES,
                (Term::Number(_) | Term::Constant(_), _) => CONSTANT,
                (Term::Apply(..), _) => term.opcodes().iter().fold(0, |kinds, &op| kinds | kind_of(op)),
            };
        }
        sieve
    }

    pub fn apply(&self, s: &mut Site, why: &str) -> Option<Change> {
        let mut bindings = Bindings::default();
        need(bindings.bind(s, &self.left, s.root.into()))?;
        let [k, l, _] = bindings.constants.map(|constant| constant.map_or(0, |constant| constant.0));
        let numbers = Numbers {
            k,
            l,
            width: bindings.variables[0].map_or(0, |x| s.bits_of(x)),
            outer_width: s.bits_of(s.args::<1>()?[0]),
            address_width: s.module.types.data_layout.pointer_bits,
        };
        need((self.holds)(numbers))?;
        because!(s, "{} is {}. {why}", s.show(s.root.into()), Bindings::spell(s, &self.left, s.root.into()));
        to(bindings.build(s, &self.right, s.ty)?)
    }
}

impl Bindings {
    fn bind(&mut self, s: &Site, term: &Term, value: Value) -> bool {
        let number = || s.splat(value).filter(|_| s.module.types.int_bits(s.type_of(value)).is_some());
        match *term {
            Term::Variable(index) => *self.variables[index].get_or_insert(value) == value,
            Term::Constant(index) => number()
                .is_some_and(|number| self.constants[index].get_or_insert((number, s.type_of(value))).0 == number),
            Term::Number(-1) => number().is_some() && s.is_all_ones(value),
            Term::Number(wanted) => number() == Some(wanted as u128),
            Term::Apply(Head::Only, [inner]) => s.is_single_use(value) && self.bind(s, inner, value),
            Term::Apply(head, terms) => self.bind_operation(s, head, terms, value).is_some(),
        }
    }

    fn bind_operation(&mut self, s: &Site, head: Head, terms: &[Term], value: Value) -> Option<()> {
        let inst = value.inst()?;
        let data = &s.body[inst];
        let choices = match (head, data.detail) {
            (Head::Operation(ops, flags), _) if ops.contains(&data.op) && data.flags.contains(flags) => ops.len(),
            (Head::Comparison(predicates), Detail::IntPredicate(own)) if predicates.contains(&own) => predicates.len(),
            _ => return None,
        };
        if choices > 1 {
            self.found = Some((data.op, data.detail));
        }
        let before = *self;
        let mut in_order = |order: [usize; 3]| {
            *self = before;
            terms
                .iter()
                .zip(order)
                .all(|(term, place)| s.input(inst, place).is_some_and(|input| self.bind(s, term, input)))
        };
        need(in_order([0, 1, 2]) || commutes(data.op, data.detail) && in_order([1, 0, 2]))
    }

    /// What a term matched, with the instructions that it looked into written out.
    fn spell(s: &Site, term: &Term, value: Value) -> String {
        let (terms, inst) = match (term, value.inst()) {
            (Term::Apply(Head::Only, [inner]), _) => return Self::spell(s, inner, value),
            (Term::Apply(_, terms), Some(inst)) => (terms, inst),
            _ => return s.show(value),
        };
        let inputs = s.inputs(inst);
        let is_nested = |term: &&Term| matches!(term, Term::Apply(..));
        let each = inputs.iter().enumerate().map(|(place, &input)| {
            let mut nearest = terms[place..].iter().chain(*terms).filter(is_nested);
            nearest
                .find(|term| Self::default().bind(s, term, input))
                .map_or(s.show(input), |term| Self::spell(s, term, input))
        });
        match s.body[inst].detail {
            Detail::IntPredicate(predicate) => format!("{predicate}({})", list(each)),
            _ => format!("{}({})", s.body[inst].op, list(each)),
        }
    }

    /// A plain number gets the type `ty`.
    fn build(&self, s: &mut Site, term: &Term, ty: Type) -> Option<Value> {
        let (head, terms) = match *term {
            Term::Variable(index) => return self.variables[index],
            Term::Constant(index) => return self.constants[index].and_then(|(number, ty)| s.number(ty, number)),
            Term::Number(0) if s.module.types.address_space(ty).is_some() => return s.zero(ty),
            Term::Number(number) => {
                return s.module.types.int_bits(ty).and_then(|_| s.number(ty, i128::from(number) as u128));
            }
            Term::Apply(head, terms) => (head, terms),
        };
        let mut inputs = SmallVec::<[Value; 3]>::new();
        for term in terms {
            let beside = inputs.last().filter(|_| terms.len() == 2).map_or(ty, |&earlier| s.type_of(earlier));
            inputs.push(self.build(s, term, beside)?);
        }
        let (op, detail, flags) = match head {
            Head::Operation(ops, flags) => (ops[0], Detail::None, flags),
            Head::Comparison(predicates) => (Op::ICmp, Detail::IntPredicate(predicates[0]), Flags::empty()),
            Head::Same => self.found.map(|(op, detail)| (op, detail, Flags::empty()))?,
            Head::Opposite => match self.found? {
                (op, Detail::IntPredicate(predicate)) => {
                    (op, Detail::IntPredicate(predicate.inverse()), Flags::empty())
                }
                _ => return None,
            },
            Head::Narrow => {
                return s.splat(inputs[0]).and_then(|number| s.number(s.type_of(self.variables[0]?), number));
            }
            Head::Log2 => {
                return s
                    .splat(inputs[0])
                    .and_then(|number| s.number(s.type_of(inputs[0]), number.trailing_zeros().into()));
            }
            Head::RotateLeft => return s.apply(Intrinsic::Fshl, &[inputs[0], inputs[0], inputs[1]]),
            Head::Only => return None,
        };
        let result = if op == Op::ICmp {
            Type::I1
        } else if op.is_cast() {
            s.ty
        } else {
            s.type_of(inputs[inputs.len() - 1])
        };
        if inputs.iter().all(|&input| s.module.as_int(input).is_some())
            && let Some(constant) = evaluate(s.module, op, detail, result, &inputs)
        {
            return Some(constant);
        }
        s.flags = flags;
        if op.is_cast() { s.cast(op, inputs[0], result) } else { s.build(op, detail, Type::VOID, &inputs) }
    }
}
