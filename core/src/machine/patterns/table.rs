//! Patterns as the build compiles them, indexed by the opcode and the type of their root.

use super::Matcher;
use crate::ir::{FloatPredicate, IntPredicate, RmwOp};
use crate::mir::{Constraint, Features, G, Inst, Operand, Ty};
use crate::prelude::*;

/// A variable is a place in an array of this size. The build has the same limit.
pub const MAX_VARIABLES: usize = 12;
pub type Variable = u8;
/// The variable that holds the root's first result.
pub const SELF: usize = 0;

/// What the vocabulary found for a word of a table. If it found nothing, the build stops with `message`.
pub const fn known<T: Copy>(found: Option<T>, message: &str) -> T {
    found.expect(message)
}

#[derive(Clone, Copy)]
pub enum TypeRule {
    Root,
    Result,
    Lane,
    Any,
    Is(Ty),
}

impl TypeRule {
    pub fn resolve(self, root: Ty, result: Ty) -> Ty {
        match self {
            TypeRule::Root | TypeRule::Any => root,
            TypeRule::Result => result,
            TypeRule::Lane => root.scalar(),
            TypeRule::Is(ty) => ty,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Test {
    Any,
    Type(Ty),
    Matcher(Matcher),
    Flags,
}

impl Test {
    const fn can_fail(self) -> bool {
        matches!(self, Test::Type(_) | Test::Matcher(Matcher::Partial(_)))
    }
}

/// All that a word such as `?ugt` can mean.
#[derive(Clone, Copy)]
pub struct Literal {
    pub int: Option<IntPredicate>,
    pub float: Option<FloatPredicate>,
    pub operation: Option<RmwOp>,
    pub opcode: Option<G>,
}

impl Literal {
    pub fn is(self, operand: Operand) -> bool {
        match operand {
            Operand::IntPredicate(predicate) => self.int == Some(predicate),
            Operand::FloatPredicate(predicate) => self.float == Some(predicate),
            Operand::Rmw(operation) => self.operation == Some(operation),
            Operand::Opcode(opcode) => self.opcode == Some(opcode),
            _ => false,
        }
    }
}

pub enum Node {
    Inst(G, TypeRule, &'static [Node]),
    Bind(Variable, Test),
    /// A variable that is bound already.
    Same(Variable, Test),
    Number(i64),
    Literal(Literal),
}

/// A variable that a test makes from another, after the tree has matched.
pub struct Derived {
    pub variable: Variable,
    pub source: Variable,
    pub test: Test,
}

#[derive(Clone, Copy)]
pub enum OutputOperand {
    Result(u8, Constraint),
    /// With `Ty::NONE` unless the pattern gives it a type.
    Temporary(Variable, Ty, Constraint),
    Variable(Variable, Constraint),
    Opposite(Variable),
    Literal(Operand),
    /// An index comes with its shift.
    Address {
        base: Variable,
        index: Option<(Variable, u8)>,
        offset: i32,
    },
    Rest,
}

pub struct Output {
    /// `None` for `d = a` and for `yield`.
    pub inst: Option<Inst>,
    pub ty: TypeRule,
    pub operands: &'static [OutputOperand],
}

impl Output {
    pub fn only_gives_second_result(&self) -> bool {
        matches!(
            *self.operands,
            [OutputOperand::Result(1, _), OutputOperand::Variable(..) | OutputOperand::Literal(_), ..]
        )
    }
}

/// How much a pattern looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// It matches whatever the operands are.
    Total,
    /// It tests its operands, but absorbs no other instruction.
    Flat,
    Nested,
}

pub struct Pattern {
    #[cfg(test)]
    pub text: &'static str,
    /// Why its family of patterns is as it is, in whole sentences. May be empty.
    pub reason: &'static str,
    /// The root's inputs. A condition pattern that tests any value has no opcode, and this one leaf.
    pub inputs: &'static [Node],
    /// Where `...` starts among the root's inputs.
    pub rest: Option<u8>,
    pub derived: &'static [Derived],
    /// The variables that the outputs read and do not define.
    pub read: &'static [Variable],
    pub flags: Option<Variable>,
    pub outputs: &'static [Output],
    /// The output that takes over the root's flags.
    pub flagged: Option<u8>,
    pub reach: Reach,
}

impl Pattern {
    /// Works out [`Self::reach`], which depends on the matchers and so is not known to the build script.
    pub const fn with_reach(mut self) -> Self {
        let mut can_fail = false;
        let mut nodes = self.inputs;
        while let [node, later @ ..] = nodes {
            match node {
                Node::Inst(..) => return self,
                Node::Bind(_, test) => can_fail |= test.can_fail(),
                _ => can_fail = true,
            }
            nodes = later;
        }
        let mut derived = self.derived;
        while let [first, later @ ..] = derived {
            can_fail |= first.test.can_fail();
            derived = later;
        }
        self.reach = if can_fail { Reach::Flat } else { Reach::Total };
        self
    }
}

/// A pattern, as one of those for some opcode and type.
pub struct Candidate {
    pub pattern: &'static Pattern,
    /// The result type that it asks for, or `Ty::NONE`.
    pub result: Ty,
    pub features: Features,
    /// The kinds of input that its tree spells out.
    pub inputs: InputKinds,
}

impl Candidate {
    #[inline]
    pub fn suits(&self, features: Features, result: Ty, inputs: InputKinds) -> bool {
        self.inputs & !inputs == 0
            && (self.result == result || self.result == Ty::NONE)
            && features.contains(self.features)
    }
}

/// A set of opcodes, or of constants, which rules most patterns out at a glance. Opcodes share bits.
pub type InputKinds = u64;
pub const CONSTANT_INPUT: InputKinds = 1 << 63;

pub const fn input_kind(op: G) -> InputKinds {
    1 << (op as u8 % 63)
}

/// The candidates for each type, best first. `Ty::NONE` stands for any other type.
pub type ByType = &'static [(Ty, &'static [Candidate])];

/// Where the conditions that test any value are filed, as no condition has this opcode.
pub const ANY_VALUE: G = G::Machine;

pub struct TargetIntrinsic {
    /// Without `llvm.`. They differ only in their types.
    pub names: &'static [&'static str],
    pub by_type: ByType,
}

pub struct Patterns {
    roots: [ByType; G::COUNT],
    conditions: [ByType; G::COUNT],
    /// An intrinsic's number is its place here.
    pub intrinsics: &'static [TargetIntrinsic],
}

const fn by_opcode(mut rows: &[(G, ByType)]) -> [ByType; G::COUNT] {
    let mut table: [ByType; G::COUNT] = [&[]; G::COUNT];
    while let [(op, by_type), later @ ..] = rows {
        table[*op as usize] = by_type;
        rows = later;
    }
    table
}

#[inline]
fn of_type(by_type: ByType, ty: Ty) -> &'static [Candidate] {
    let find = |wanted: Ty| by_type.iter().find(|entry| entry.0 == wanted);
    find(ty).or_else(|| find(Ty::NONE)).map_or(&[], |entry| entry.1)
}

impl Patterns {
    pub const fn new(
        roots: &[(G, ByType)],
        conditions: &[(G, ByType)],
        intrinsics: &'static [TargetIntrinsic],
    ) -> Self {
        Self { roots: by_opcode(roots), conditions: by_opcode(conditions), intrinsics }
    }

    #[inline]
    pub fn for_root(&self, inst: &Inst) -> &'static [Candidate] {
        let by_type = match inst.op {
            G::Intrinsic => self.intrinsics[usize::from(inst.machine)].by_type,
            // After banks are chosen, a copy is a move from one to another.
            G::Copy => self.roots[G::Bitcast as usize],
            op => self.roots[op as usize],
        };
        of_type(by_type, inst.ty)
    }

    pub fn for_condition(&self, op: G, ty: Ty) -> &'static [Candidate] {
        of_type(self.conditions[op as usize], ty)
    }

    pub fn has_root(&self, op: G) -> bool {
        !self.roots[op as usize].is_empty()
    }

    /// Whether some pattern, under some feature, does `op` between these types.
    pub fn has_types(&self, op: G, ty: Ty, result: Ty) -> bool {
        let candidates = of_type(self.roots[op as usize], ty);
        candidates.iter().any(|entry| entry.suits(Features(u64::MAX), result, InputKinds::MAX))
    }

    /// Whether `op` on `ty` is legal whatever its operands.
    pub fn is_native(&self, features: Features, op: G, ty: Ty) -> bool {
        let candidates = of_type(self.roots[op as usize], ty);
        candidates.iter().any(|entry| entry.pattern.reach == Reach::Total && features.contains(entry.features))
    }

    /// The features that would make some pattern for this instruction apply.
    pub fn missing_features(&self, inst: &Inst, present: Features) -> Features {
        let lacks = self.for_root(inst).iter().map(|entry| entry.features.without(present).0);
        Features(lacks.min().unwrap_or(0))
    }

    pub fn intrinsic(&self, name: &str) -> Option<u16> {
        self.intrinsics.iter().position(|known| known.names.contains(&name)).map(|index| index as u16)
    }

    pub fn intrinsic_names(&self, number: u16) -> &'static [&'static str] {
        self.intrinsics[usize::from(number)].names
    }

    /// All its names, as a pattern writes them.
    pub fn intrinsic_name(&self, number: u16) -> String {
        self.intrinsic_names(number).join("/")
    }

    pub fn operand_count(&self, intrinsic: u16) -> usize {
        let first = self.intrinsics[usize::from(intrinsic)].candidates().next();
        first.map_or(0, |entry| entry.pattern.inputs.len())
    }

    /// Every root with its candidates: first the opcodes, then the intrinsics, and last the conditions.
    #[cfg(test)]
    pub fn each_root(&self) -> impl Iterator<Item = (Inst, ByType, bool)> {
        let generic = |table: [ByType; G::COUNT], is_condition| {
            G::ALL.iter().zip(table).map(move |(&op, by_type)| (Inst::new(op, Ty::NONE), by_type, is_condition))
        };
        let intrinsics = (0..).zip(self.intrinsics);
        let intrinsics =
            intrinsics.map(|(number, own)| (Inst::machine(number, Ty::NONE).with_op(G::Intrinsic), own.by_type, false));
        generic(self.roots, false).chain(intrinsics).chain(generic(self.conditions, true))
    }
}

impl TargetIntrinsic {
    pub fn candidates(&self) -> impl Iterator<Item = &'static Candidate> + use<> {
        self.by_type.iter().flat_map(|entry| entry.1)
    }
}
