//! Writes the tables of `src/machine/patterns/table.rs`, for a module that has a `VOCABULARY`.

use super::syntax::{Constraint, Node, Operand, Output, Pattern, Root, Test, Typing, Word};
use std::collections::HashMap;

const IMPORTS: &str =
    "use crate::machine::patterns::table::*;\nuse crate::mir::{Constraint, Features, G, Inst, Operand, PReg, Ty};\n";

/// A kind of word: its Rust type, the method of the vocabulary that finds one, and what a message calls it.
type Sort = (&'static str, &'static str, &'static str);

const TYPE: Sort = ("Ty", "ty", "a type or a group of types");
const OPCODE: Sort = ("G", "opcode", "a generic opcode");
const INSTRUCTION: Sort = ("Inst", "instruction", "an instruction of this target, or a variable");
const FEATURE: Sort = ("Features", "feature", "a feature of this target");
const REGISTER: Sort = ("PReg", "register", "a register of this target");
const CONDITION: Sort = ("Operand", "condition", "a condition of this target");
const LITERAL: Sort = ("Literal", "literal", "a predicate or an operation");
const MATCHER: Sort = ("Test", "matcher", "a matcher");
const TESTER: Sort = ("Test", "tester", "a matcher that tests");

#[derive(Default)]
struct Generator {
    /// The name of the constant that stands for each expression, and all their definitions.
    names: HashMap<String, String>,
    constants: String,
}

fn slice(items: impl IntoIterator<Item = String>) -> String {
    format!("&[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

/// Groups items by a key, in the order in which the keys first appear.
fn grouped<K: PartialEq, T>(items: impl IntoIterator<Item = (K, T)>) -> Vec<(K, Vec<T>)> {
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for (key, item) in items {
        match groups.iter_mut().find(|group| group.0 == key) {
            Some(group) => group.1.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn rust(patterns: &[Pattern]) -> String {
    let mut generator = Generator::default();
    let mut statics = String::new();
    for (number, pattern) in patterns.iter().enumerate() {
        statics += &format!("static P{number}: Pattern = {};\n", generator.pattern(pattern));
    }
    let [mut roots, mut conditions, mut intrinsics] = [const { Vec::new() }; 3];
    let numbered = patterns.iter().enumerate().map(|entry| ((entry.1.is_condition, entry.1.root), entry));
    for ((is_condition, root), members) in grouped(numbered) {
        let by_type = generator.by_type(&members);
        let table = if is_condition { &mut conditions } else { &mut roots };
        match root {
            Root::Opcode(op) => table.push(format!("({}, {by_type})", generator.word(OPCODE, op))),
            Root::Value => table.push(format!("(ANY_VALUE, {by_type})")),
            Root::Intrinsic(names) => {
                let names = slice(names.text.split('/').map(|name| format!("{:?}", name.trim())));
                intrinsics.push(format!("TargetIntrinsic {{ names: {names}, by_type: {by_type} }}"));
            }
        }
    }
    let [roots, conditions, intrinsics] = [roots, conditions, intrinsics].map(slice);
    let table = format!("pub static PATTERNS: Patterns = Patterns::new({roots}, {conditions}, {intrinsics});\n");
    [IMPORTS, &generator.constants, &statics, &table].concat()
}

impl Generator {
    /// A constant for an expression, so that the compiler works it out once. `key` tells it from the others.
    fn constant(&mut self, ty: &str, key: String, value: &str) -> String {
        let fresh = format!("C{}", self.names.len());
        let define = || {
            self.constants += &format!("const {fresh}: {ty} = {value};\n");
            fresh
        };
        self.names.entry(key).or_insert_with(define).clone()
    }

    fn word(&mut self, (ty, method, what): Sort, Word { text, place }: Word) -> String {
        let search = format!("super::VOCABULARY.{method}({text:?})");
        let value = format!("known({search}, {:?})", format!("{place}: `{text}` is not {what}"));
        self.constant(ty, search, &value)
    }

    fn ty(&mut self, ty: Option<Word>) -> String {
        ty.map_or("Ty::NONE".to_owned(), |ty| self.word(TYPE, ty))
    }

    fn type_rule(&mut self, suffix: Option<Word>) -> String {
        let rule = match suffix.map(|suffix| suffix.text) {
            None => "Root",
            Some("R") => "Result",
            Some("lane") => "Lane",
            Some("any") => "Any",
            Some(_) => &format!("Is({})", self.ty(suffix)),
        };
        format!("TypeRule::{rule}")
    }

    fn test(&mut self, sort: Sort, test: Test) -> String {
        match test {
            Test::Any => "Test::Any".to_owned(),
            Test::Flags => "Test::Flags".to_owned(),
            Test::Type(ty) => format!("Test::Type({})", self.word(TYPE, ty)),
            Test::Matcher(name) => self.word(sort, name),
        }
    }

    fn nodes(&mut self, nodes: &[Node]) -> String {
        slice(nodes.iter().map(|node| match node {
            Node::Inst { op, suffix, inputs } => {
                format!("Node::Inst({}, {}, {})", self.word(OPCODE, *op), self.type_rule(*suffix), self.nodes(inputs))
            }
            Node::Bind(variable, test) => format!("Node::Bind({variable}, {})", self.test(TESTER, *test)),
            Node::Same(variable, test) => format!("Node::Same({variable}, {})", self.test(TESTER, *test)),
            Node::Number(number) => format!("Node::Number({number})"),
            Node::Literal(word) => format!("Node::Literal({})", self.word(LITERAL, *word)),
        }))
    }

    fn constraint(&mut self, constraint: Constraint) -> String {
        match constraint {
            Constraint::Any => "Constraint::Any".to_owned(),
            Constraint::Tied => "Constraint::Tied".to_owned(),
            Constraint::Distinct => "Constraint::Distinct".to_owned(),
            Constraint::Fixed(register) => format!("Constraint::Fixed({})", self.word(REGISTER, register)),
        }
    }

    fn operand(&mut self, operand: &Operand) -> String {
        let variant = match *operand {
            Operand::Result(index, constraint) => format!("Result({index}, {})", self.constraint(constraint)),
            Operand::Temporary(variable, ty, constraint) => {
                format!("Temporary({variable}, {}, {})", self.ty(ty), self.constraint(constraint))
            }
            Operand::Variable(variable, constraint) => format!("Variable({variable}, {})", self.constraint(constraint)),
            Operand::Opposite(variable) => format!("Opposite({variable})"),
            Operand::Number(number) => format!("Literal(Operand::Imm({number}))"),
            Operand::Register(register) => format!("Literal({}.used())", self.word(REGISTER, register)),
            Operand::Condition(condition) => format!("Literal({})", self.word(CONDITION, condition)),
            Operand::Address { base, index, offset } => {
                format!("Address {{ base: {base}, index: {index:?}, offset: {offset} }}")
            }
            Operand::Rest => "Rest".to_owned(),
        };
        format!("OutputOperand::{variant}")
    }

    fn output(&mut self, output: &Output) -> String {
        let inst =
            output.instruction.map_or("None".to_owned(), |name| format!("Some({})", self.word(INSTRUCTION, name)));
        let ty = self.type_rule(output.suffix);
        let operands = slice(output.operands.iter().map(|operand| self.operand(operand)));
        format!("Output {{ inst: {inst}, ty: {ty}, operands: {operands} }}")
    }

    fn pattern(&mut self, pattern: &Pattern) -> String {
        let Pattern { reason, rest, read, flags, outputs, .. } = pattern;
        let text = on_one_line(pattern.text);
        let inputs = self.nodes(&pattern.inputs);
        let derived = slice(pattern.derived.iter().map(|derived| {
            let test = self.test(if derived.is_guard { TESTER } else { MATCHER }, derived.test);
            format!("Derived {{ variable: {}, source: {}, test: {test} }}", derived.variable, derived.source)
        }));
        let takes_rest = |output: &Output| output.operands.iter().any(|operand| matches!(operand, Operand::Rest));
        let last_instruction = outputs.last().and_then(|last| last.instruction).map(|_| outputs.len() - 1);
        let flagged = outputs.iter().position(takes_rest).or(last_instruction);
        let outputs = slice(outputs.iter().map(|output| self.output(output)));
        format!(
            "Pattern {{ #[cfg(test)] text: {text:?}, reason: {reason:?}, inputs: {inputs}, rest: {rest:?}, \
             derived: {derived}, read: &{read:?}, flags: {flags:?}, outputs: {outputs}, flagged: {flagged:?}, \
             reach: Reach::Nested }}.with_reach()"
        )
    }

    /// The candidates among the patterns of one root, for each type.
    fn by_type(&mut self, members: &[(usize, &Pattern)]) -> String {
        let typings = members.iter().flat_map(|&(number, pattern)| {
            pattern.typings.iter().map(move |typing| (typing.ty, (number, pattern, typing)))
        });
        slice(grouped(typings).into_iter().map(|(ty, candidates)| {
            let candidates =
                candidates.into_iter().map(|(number, pattern, typing)| self.candidate(number, pattern, typing));
            let candidates = slice(candidates);
            format!("({}, {candidates})", self.ty(ty))
        }))
    }

    fn candidate(&mut self, number: usize, pattern: &Pattern, typing: &Typing) -> String {
        let bits: String = typing.features.iter().map(|&name| format!("{}.0 | ", self.word(FEATURE, name))).collect();
        let features = format!("Features({bits}0)");
        let features = self.constant("Features", features.clone(), &features);
        let kinds = pattern.inputs.iter().map(|node| match node {
            Node::Inst { op, .. } => format!("input_kind({}) | ", self.word(OPCODE, *op)),
            Node::Number(_) => "CONSTANT_INPUT | ".to_owned(),
            _ => String::new(),
        });
        let kinds = format!("{}0", kinds.collect::<String>());
        let inputs = self.constant("InputKinds", kinds.clone(), &kinds);
        let result = self.ty(typing.result);
        format!("Candidate {{ pattern: &P{number}, result: {result}, features: {features}, inputs: {inputs} }}")
    }
}
