//! Reads a target's selection patterns. Each is one line:
//!
//! ```text
//! i32 i64 +bmi | and(a, xor(b, -1)) => d = andn b, a
//! ```
//!
//! **Before the bar:** the types of the generic instruction (`T`, `T>R` to fix the result's as well, or `*`) and the
//! features that it needs. `T+feature` needs one for that type alone.
//! A line `let name = types` names a group. The word `flags` makes it a pattern for a
//! condition, which must end in `yield` of a condition code. `#` at the start of a line begins a comment.
//!
//! **The tree:** opcodes, `@name/other` for target intrinsics, numbers, predicates, and variables. A nested instruction has
//! the root's type, unless it is written `load.i8(a)` or `load.any(a)`. `a:f32` asks for a type, `a:name` runs a
//! [`Matcher`], and `a:flags` finds a condition pattern. A repeated variable must match the same thing, and `...`
//! takes the remaining operands. Commutative opcodes are tried both ways. `if name` runs a matcher as a guard.
//!
//! **After the arrow:** instructions, separated by `;`. Their type is the root's, unless they are written `mov.i32`,
//! `mov.lane` for its scalar, or `mov.R` for the result's.
//! `d` and `e` are the root's results, and other names before `=` are temporaries, which
//! may be given a type. `d = a` emits nothing. Operands are:
//!
//! | Operand | Meaning |
//! |---|---|
//! | `a`, `a:name`, `self:name` | A variable; what a matcher makes of it, or of the root's result |
//! | `~a`, `a!`, `a@rcx` | Tied to the first result; distinct from the others; in a fixed register |
//! | `!c` | The opposite of a condition. Targets number the two `2n` and `2n + 1` |
//! | `#4`, `?ne`, `$rsp` | A number, a condition code, a physical register |
//! | `[a]`, `[a+8]`, `[a+b*4]`, `scratch` | Memory; the function's scratch slot |
//! | `...` | The root's results and remaining operands |

use super::matching::{Matcher, SHARED_MATCHERS, Test};
use crate::ir::RmwOp;
use crate::mir::*;
use crate::prelude::*;
use crate::target::{Features, Target};

pub const MAX_VARIABLES: usize = 12;
/// The variable that holds the root's first result.
pub const SELF: usize = 0;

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

pub enum Node {
    Inst(G, TypeRule, Vec<Node>),
    Bind(usize, Test),
    /// A variable that is bound already.
    Same(usize, Test),
    Number(i64),
    /// A predicate or an operation, by the name that an operand of any such kind may have.
    Word(&'static str),
}

#[derive(Clone, Copy)]
pub enum OutputOperand {
    Result(usize, Constraint),
    Temporary(usize, Option<Ty>, Constraint),
    Variable(usize, Constraint),
    Opposite(usize),
    Literal(Operand),
    Address { base: usize, index: Option<(usize, u8)>, offset: i32 },
    Rest,
}

pub struct Output {
    /// `None` for `d = a` and for `yield`.
    pub inst: Option<Inst>,
    pub ty: TypeRule,
    pub operands: Vec<OutputOperand>,
}

impl Output {
    pub fn only_gives_second_result(&self) -> bool {
        matches!(
            *self.operands,
            [OutputOperand::Result(1, _), OutputOperand::Variable(..) | OutputOperand::Literal(_), ..]
        )
    }
}

#[derive(Clone, Copy)]
pub enum Made {
    Scratch,
    By(fn(&mut Context, Ty, Operand) -> Operand),
}

#[derive(Default)]
pub struct Pattern {
    pub text: &'static str,
    /// The root's inputs. A condition pattern that tests any value has no opcode, and this one leaf.
    pub inputs: Vec<Node>,
    /// Where `...` starts among the root's inputs.
    pub rest: Option<usize>,
    /// Tests that run after the tree has matched: the variable to set, and the one to test.
    pub derived: Vec<(usize, usize, Test)>,
    /// The same for operands that are made only once the pattern is chosen.
    pub made: Vec<(usize, usize, Made)>,
    /// The variables that the outputs read and do not define.
    pub read: Vec<usize>,
    pub flags: Option<usize>,
    pub outputs: Vec<Output>,
    /// The output that takes over the root's flags.
    pub flagged: Option<usize>,
    /// Whether it absorbs no other instruction.
    pub is_flat: bool,
    /// Whether it matches whatever the operands are.
    pub is_total: bool,
}

/// A pattern, as one of those for some opcode and type.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub pattern: usize,
    /// The result type that it asks for, if any.
    result: Ty,
    features: Features,
    /// The kinds of input that its tree spells out.
    inputs: InputKinds,
}

impl Candidate {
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

pub type Candidates = [Candidate];

/// For each opcode, then each target intrinsic: the candidates by type. `Ty::NONE` stands for any other.
type Index = Vec<Vec<(Ty, Vec<Candidate>)>>;
/// The types that `let` has named, each with the feature that it needs.
type Groups = Vec<(&'static str, Vec<(Ty, Features)>)>;

pub struct Patterns {
    pub(super) all: Vec<Pattern>,
    roots: Index,
    conditions: Index,
    intrinsics: Vec<&'static str>,
}

fn candidates(index: &Index, slot: usize, ty: Ty) -> &Candidates {
    let by_type = &index[slot];
    by_type
        .iter()
        .find(|entry| entry.0 == ty)
        .or_else(|| by_type.iter().find(|entry| entry.0 == Ty::NONE))
        .map_or(&[], |entry| &entry.1)
}

impl Patterns {
    pub fn new(target: &'static dyn Target) -> Result<Self> {
        let empty = vec![Vec::new(); G::COUNT];
        let mut patterns =
            Patterns { all: Vec::new(), roots: empty.clone(), conditions: empty, intrinsics: Vec::new() };
        let mut groups = Vec::new();
        for line in target.info().patterns.iter().flat_map(|table| table.lines()).map(str::trim_ascii) {
            if !line.is_empty() && !line.starts_with('#') && patterns.add_line(target, &mut groups, line).is_none() {
                return Err(Diagnostic::internal(format_args!("the pattern `{line}` is malformed")));
            }
        }
        Ok(patterns)
    }

    fn add_line(&mut self, target: &'static dyn Target, groups: &mut Groups, line: &'static str) -> Option<()> {
        let feature = |name: &str| target.info().features.find(name);
        let types = |word: &str| -> Option<SmallVec<[(Ty, Features); 8]>> {
            if let Some(group) = groups.iter().find(|group| group.0 == word) {
                return Some(SmallVec::from_slice(&group.1));
            }
            let (name, needed) = word
                .split_once('+')
                .map_or(Some((word, Features::NONE)), |(name, needed)| Some((name, feature(needed)?)))?;
            Some(smallvec![(if name == "*" { Ty::NONE } else { Ty::parse(name)? }, needed)])
        };
        if let Some((name, members)) = line.strip_prefix("let ").and_then(|rest| rest.split_once(" = ")) {
            let members = members.split_ascii_whitespace().map(types).collect::<Option<Vec<_>>>()?.concat();
            groups.push((name, members));
            return Some(());
        }
        let (header, text) = line.split_once('|')?;
        let mut parser = Parser { target, rest: text, names: smallvec!["self"], pattern: Pattern::default() };
        let slot = parser.pattern(text.trim_ascii(), &mut self.intrinsics)?;
        self.roots.resize(G::COUNT + self.intrinsics.len(), Vec::new());
        let by_type = &mut if header.starts_with("flags") { &mut self.conditions } else { &mut self.roots }[slot];
        let words = header.trim_start_matches("flags").split_ascii_whitespace();
        let common = words
            .clone()
            .filter_map(|word| word.strip_prefix('+'))
            .try_fold(0, |all, name| Some(all | feature(name)?.0))?;
        let kinds = parser.pattern.inputs.iter().fold(0, |kinds, node| match *node {
            Node::Inst(op, ..) => kinds | input_kind(op),
            Node::Number(_) => kinds | CONSTANT_INPUT,
            _ => kinds,
        });
        for word in words.filter(|word| !word.starts_with('+')) {
            let (inputs, results) = word.split_once('>').unwrap_or((word, "*"));
            for (ty, own) in types(inputs)? {
                let place = by_type.iter().position(|entry| entry.0 == ty).unwrap_or_else(|| {
                    by_type.push((ty, Vec::new()));
                    by_type.len() - 1
                });
                let candidate = |(result, other): (Ty, Features)| Candidate {
                    pattern: self.all.len(),
                    result,
                    features: Features(common | own.0 | other.0),
                    inputs: kinds,
                };
                by_type[place].1.extend(types(results)?.into_iter().map(candidate));
            }
        }
        self.all.push(parser.pattern);
        Some(())
    }

    pub(super) fn for_root(&self, inst: &Inst) -> &Candidates {
        let slot = match inst.op {
            G::Intrinsic => G::COUNT + usize::from(inst.machine),
            // After banks are chosen, a copy is a move from one to another.
            G::Copy => G::Bitcast as usize,
            op => op as usize,
        };
        candidates(&self.roots, slot, inst.ty)
    }

    /// The condition patterns for an instruction, or with `None` those that test any value.
    pub(super) fn for_condition(&self, inst: Option<&Inst>) -> &Candidates {
        inst.map_or(candidates(&self.conditions, G::Machine as usize, Ty::NONE), |inst| {
            candidates(&self.conditions, inst.op as usize, inst.ty)
        })
    }

    pub fn has_root(&self, op: G) -> bool {
        !self.roots[op as usize].is_empty()
    }

    /// Whether some pattern, under some feature, does `op` between these types.
    pub fn has_types(&self, op: G, ty: Ty, result: Ty) -> bool {
        candidates(&self.roots, op as usize, ty)
            .iter()
            .any(|entry| entry.suits(Features(u64::MAX), result, InputKinds::MAX))
    }

    /// Whether `op` on `ty` is legal whatever its operands.
    pub fn is_native(&self, features: Features, op: G, ty: Ty) -> bool {
        candidates(&self.roots, op as usize, ty)
            .iter()
            .any(|entry| self.all[entry.pattern].is_total && features.contains(entry.features))
    }

    /// The features that would make some pattern for this instruction apply.
    pub fn missing_features(&self, inst: &Inst, present: Features) -> Features {
        let lacks = self.for_root(inst).iter().map(|entry| entry.features.0 & !present.0);
        Features(lacks.min().unwrap_or(0))
    }

    pub fn intrinsic(&self, name: &str) -> Option<u16> {
        self.intrinsics.iter().position(|names| names.split('/').any(|known| known == name)).map(|index| index as u16)
    }

    pub fn operand_count(&self, intrinsic: u16) -> usize {
        let mut candidates = self.roots[G::COUNT + usize::from(intrinsic)].iter().flat_map(|entry| &entry.1);
        candidates.next().map_or(0, |entry| self.all[entry.pattern].inputs.len())
    }

    /// Each intrinsic's names, with the features that each of its patterns needs.
    #[cfg(test)]
    pub fn intrinsic_needs(&self) -> impl Iterator<Item = (&'static str, Vec<Features>)> {
        self.intrinsics.iter().zip(&self.roots[G::COUNT..]).map(|(&names, by_type)| {
            (names, by_type.iter().flat_map(|entry| &entry.1).map(|entry| entry.features).collect())
        })
    }

    pub fn intrinsic_name(&self, number: u16) -> &'static str {
        self.intrinsics[usize::from(number)]
    }
}

struct Parser {
    target: &'static dyn Target,
    rest: &'static str,
    /// The name of each variable.
    names: SmallVec<[&'static str; MAX_VARIABLES]>,
    pattern: Pattern,
}

impl Parser {
    fn eat(&mut self, mark: &str) -> bool {
        self.rest.trim_ascii_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> &'static str {
        let text = self.rest.trim_ascii_start();
        let length = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.-/".contains(byte)).count();
        self.rest = &text[length..];
        &text[..length]
    }

    fn variable(&self, name: &str) -> Option<usize> {
        self.names.iter().rposition(|&known| known == name)
    }

    fn declare(&mut self, name: &'static str) -> Option<usize> {
        self.names.push(name);
        Some(self.names.len() - 1).filter(|&variable| variable < MAX_VARIABLES)
    }

    /// Reads a whole pattern, and returns its place in the index.
    fn pattern(&mut self, text: &'static str, intrinsics: &mut Vec<&'static str>) -> Option<usize> {
        (self.pattern.text, self.pattern.is_flat, self.pattern.is_total) = (text, true, true);
        let (is_intrinsic, name) = (self.eat("@"), self.word());
        let slot = if is_intrinsic {
            if !intrinsics.contains(&name) {
                intrinsics.push(name);
            }
            G::COUNT + intrinsics.iter().position(|&known| known == name)?
        } else {
            G::from_word(name.as_bytes()).unwrap_or(G::Machine) as usize
        };
        self.pattern.inputs = if self.eat("(") { self.inputs()? } else { vec![self.leaf(name)?] };
        while self.eat("if ") {
            let (test, unused) = (self.test()?, self.declare("")?);
            self.pattern.derived.push((unused, SELF, test));
        }
        self.eat("=>").then_some(())?;
        while !self.rest.trim_ascii().is_empty() {
            let output = self.output()?;
            self.pattern.outputs.push(output);
            (self.eat(";") || self.rest.is_empty()).then_some(())?;
        }
        let outputs = &self.pattern.outputs;
        let has_rest = |output: &Output| output.operands.iter().any(|operand| matches!(operand, OutputOperand::Rest));
        let is_condition = outputs.last().is_some_and(|last| last.inst.is_none());
        self.pattern.flagged =
            outputs.iter().position(has_rest).or(outputs.len().checked_sub(1).filter(|_| !is_condition));
        Some(slot)
    }

    fn inputs(&mut self) -> Option<Vec<Node>> {
        let mut nodes = Vec::new();
        while !self.eat(")") {
            let word = self.word();
            if word == "..." {
                self.pattern.rest = Some(nodes.len());
            } else if self.eat("(") {
                (self.pattern.is_flat, self.pattern.is_total) = (false, false);
                let (name, ty) = type_suffix(word)?;
                nodes.push(Node::Inst(G::from_word(name.as_bytes())?, ty, self.inputs()?));
            } else {
                nodes.push(self.leaf(word)?);
            }
            self.eat(",");
        }
        Some(nodes)
    }

    fn leaf(&mut self, word: &'static str) -> Option<Node> {
        let is_word = word.len() > 1
            && (IntPredicate::from_word(word.as_bytes()).is_some()
                || FloatPredicate::from_word(word.as_bytes()).is_some()
                || RmwOp::from_word(word.as_bytes()).is_some());
        if let Some(literal) = number(word).map(Node::Number).or(is_word.then_some(Node::Word(word))) {
            self.pattern.is_total = false;
            return Some(literal);
        }
        let test = if self.eat(":") { self.test()? } else { Test::Any };
        if let Some(variable) = self.variable(word) {
            self.pattern.is_total = false;
            return Some(Node::Same(variable, test));
        }
        let variable = self.declare(word).filter(|_| !matches!(word, "" | "d" | "e"))?;
        self.pattern.flags = self.pattern.flags.or(matches!(test, Test::Flags).then_some(variable));
        Some(Node::Bind(variable, test))
    }

    fn matcher(&self, name: &str) -> Option<Matcher> {
        self.target
            .info()
            .matchers
            .iter()
            .chain(SHARED_MATCHERS)
            .chain(super::shuffles::MATCHERS)
            .find(|matcher| matcher.0 == name)
            .map(|matcher| matcher.1)
    }

    fn test(&mut self) -> Option<Test> {
        let name = self.word();
        let test = match self.matcher(name) {
            Some(Matcher::Total(run)) => return Some(Test::Run(run)),
            None if name == "flags" => return Some(Test::Flags),
            Some(Matcher::Partial(run)) => Test::Run(run),
            _ => Test::Type(Ty::parse(name)?),
        };
        self.pattern.is_total = false;
        Some(test)
    }

    fn output(&mut self) -> Option<Output> {
        let line = self.rest.split(';').next()?;
        let mut results = Vec::new();
        while line.contains(" = ") && !self.eat("= ") {
            let name = self.word();
            let ty = if self.eat(":") { Some(Ty::parse(self.word())?) } else { None };
            results.push((name, ty, self.constraint()?));
            self.eat(",");
        }
        let (start, (name, ty)) = (self.rest, type_suffix(self.word())?);
        let pseudo = G::from_word(name.as_bytes()).filter(|op| op.is_pseudo()).map(|op| Inst::new(op, Ty::NONE));
        let inst = self.target.opcode(name).map(|opcode| Inst::machine(opcode, Ty::NONE)).or(pseudo);
        if inst.is_none() && name != "yield" {
            // `d = a`: the word was the operand.
            self.rest = Some(start).filter(|_| results.len() == 1 && self.variable(name).is_some())?;
        }
        let mut inputs = Vec::new();
        while !self.rest.is_empty() && !self.rest.starts_with(';') {
            inputs.push(self.operand()?);
            self.eat(",");
        }
        let results = results.into_iter().map(|(name, ty, constraint)| match name {
            "d" | "e" => Some(OutputOperand::Result(usize::from(name == "e"), constraint)),
            _ => Some(OutputOperand::Temporary(self.declare(name)?, ty, constraint)),
        });
        Some(Output { inst, ty, operands: results.chain(inputs.into_iter().map(Some)).collect::<Option<_>>()? })
    }

    fn register(&mut self) -> Option<PReg> {
        let (name, machine) = (self.word(), self.target.machine()?.registers());
        machine
            .allocatable
            .iter()
            .chain([machine.stack_pointer])
            .chain(machine.reserved.iter())
            .find(|&register| self.target.register_name(register) == name)
    }

    fn constraint(&mut self) -> Option<Constraint> {
        Some(match () {
            () if self.eat("!") => Constraint::Distinct,
            () if self.eat("@") => Constraint::Fixed(self.register()?),
            () => Constraint::Any,
        })
    }

    fn operand(&mut self) -> Option<OutputOperand> {
        let literal = |operand| Some(OutputOperand::Literal(operand));
        if self.eat("...") {
            Some(OutputOperand::Rest)
        } else if self.eat("#") {
            literal(Operand::Imm(number(self.word())?))
        } else if self.eat("$") {
            literal(self.register()?.used())
        } else if self.eat("?") {
            let name = self.word();
            literal(Operand::Condition(self.target.info().conditions.iter().position(|&known| known == name)? as u8))
        } else if self.eat("[") {
            let (base, mut index, mut offset) = (self.input()?, None, 0);
            if self.eat("+") && self.rest.starts_with(|c: char| c.is_ascii_digit()) {
                offset = self.word().parse().ok()?;
            } else if !self.rest.starts_with(']') {
                index = Some((self.input()?, if self.eat("*") { number(self.word())?.ilog2() as u8 } else { 0 }));
            }
            self.eat("]").then_some(OutputOperand::Address { base, index, offset })
        } else if self.eat("!") {
            Some(OutputOperand::Opposite(self.input()?))
        } else if self.eat("~") {
            Some(OutputOperand::Variable(self.input()?, Constraint::Tied))
        } else {
            Some(OutputOperand::Variable(self.input()?, self.constraint()?))
        }
    }

    /// A variable that an output reads, perhaps through a matcher.
    fn input(&mut self) -> Option<usize> {
        let name = self.word();
        if name == "scratch" && self.variable(name).is_none() {
            let variable = self.declare(name)?;
            self.pattern.made.push((variable, SELF, Made::Scratch));
        }
        let mut variable = self.variable(name)?;
        if self.eat(":") {
            let (source, start, name) = (variable, self.rest, self.word());
            variable = self.declare("")?;
            if let Some(Matcher::Make(make)) = self.matcher(name) {
                self.pattern.made.push((variable, source, Made::By(make)));
            } else {
                self.rest = start;
                let test = self.test()?;
                self.pattern.flags = self.pattern.flags.or(matches!(test, Test::Flags).then_some(variable));
                self.pattern.derived.push((variable, source, test));
            }
        }
        let defines =
            |operand: &OutputOperand| matches!(*operand, OutputOperand::Temporary(defined, ..) if defined == variable);
        let is_temporary = self.pattern.outputs.iter().flat_map(|output| &output.operands).any(defines);
        if !is_temporary && variable != SELF && !self.pattern.read.contains(&variable) {
            self.pattern.read.push(variable);
        }
        Some(variable)
    }
}

fn number(word: &str) -> Option<i64> {
    word.strip_prefix("0x")
        .map_or(word.parse().ok(), |digits| u64::from_str_radix(digits, 16).ok().map(|number| number as i64))
}

fn type_suffix(word: &'static str) -> Option<(&'static str, TypeRule)> {
    Some(match word.split_once('.') {
        None => (word, TypeRule::Root),
        Some((name, "R")) => (name, TypeRule::Result),
        Some((name, "lane")) => (name, TypeRule::Lane),
        Some((name, "any")) => (name, TypeRule::Any),
        Some((name, ty)) => (name, TypeRule::Is(Ty::parse(ty)?)),
    })
}
