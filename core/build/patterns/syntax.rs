//! Reads patterns into trees whose words remember where they stand. Variables are numbered on the way.

use super::{Place, SourceFile};

/// The variable that holds the root's first result.
pub const SELF: usize = 0;
/// The size of the selector's array of bindings.
const MAX_VARIABLES: usize = 12;

#[derive(Clone, Copy, Debug)]
pub struct Word<'s> {
    pub text: &'s str,
    pub place: Place<'s>,
}

impl PartialEq for Word<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

/// One choice of the instruction's type and its result's, where `None` is any, and the features that it needs.
#[derive(Clone)]
pub struct Typing<'s> {
    pub ty: Option<Word<'s>>,
    pub result: Option<Word<'s>>,
    pub features: Vec<Word<'s>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Root<'s> {
    Opcode(Word<'s>),
    /// Its names, joined by `/`.
    Intrinsic(Word<'s>),
    /// A condition pattern that tests any value.
    Value,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Test<'s> {
    Any,
    Flags,
    Type(Word<'s>),
    Matcher(Word<'s>),
}

pub enum Node<'s> {
    Inst { op: Word<'s>, suffix: Option<Word<'s>>, inputs: Vec<Node<'s>> },
    Bind(usize, Test<'s>),
    Same(usize, Test<'s>),
    Number(i64),
    Literal(Word<'s>),
}

#[derive(Clone, Copy)]
pub enum Constraint<'s> {
    Any,
    Tied,
    Distinct,
    Fixed(Word<'s>),
}

pub enum Operand<'s> {
    Result(usize, Constraint<'s>),
    Temporary(usize, Option<Word<'s>>, Constraint<'s>),
    Variable(usize, Constraint<'s>),
    Opposite(usize),
    Number(i64),
    Register(Word<'s>),
    Condition(Word<'s>),
    Address { base: usize, index: Option<(usize, u32)>, offset: i64 },
    Rest,
}

pub struct Output<'s> {
    /// `None` for `d = a` and for `yield`.
    pub instruction: Option<Word<'s>>,
    pub suffix: Option<Word<'s>>,
    pub operands: Vec<Operand<'s>>,
}

/// A variable that a test makes from another, once the tree has matched.
pub struct Derived<'s> {
    pub variable: usize,
    pub source: usize,
    pub test: Test<'s>,
    /// Whether it stands after `if`.
    pub is_guard: bool,
}

pub struct Variable<'s> {
    pub name: Word<'s>,
    pub is_temporary: bool,
    pub is_used: bool,
}

pub struct Pattern<'s> {
    pub place: Place<'s>,
    /// What follows the bar.
    pub text: &'s str,
    /// The `##` comment that it stands under, or nothing.
    pub reason: String,
    pub is_condition: bool,
    pub typings: Vec<Typing<'s>>,
    pub root: Root<'s>,
    pub inputs: Vec<Node<'s>>,
    /// Where `...` starts among the root's inputs.
    pub rest: Option<usize>,
    pub derived: Vec<Derived<'s>>,
    pub outputs: Vec<Output<'s>>,
    pub variables: Vec<Variable<'s>>,
    /// The variables that the outputs read and do not define.
    pub read: Vec<usize>,
    /// The variable that stands for the flags.
    pub flags: Option<usize>,
}

type Groups<'s> = Vec<(&'s str, Vec<Typing<'s>>)>;
type Parsed<T> = Result<T, String>;

pub fn read<'s>(files: &'s [SourceFile], errors: &mut Vec<String>) -> Vec<Pattern<'s>> {
    let mut groups = Groups::new();
    let mut patterns = Vec::new();
    for file in files {
        let reasons = reasons(&file.text);
        for (number, text) in entries(&file.text) {
            let mut cursor = Cursor { file: &file.name, first_line: number, text, at: 0 };
            let outcome = match cursor.eat("let ") {
                true => cursor.group(&groups).map(|group| groups.push(group)),
                false => Parser::new(cursor, &groups)
                    .and_then(Parser::finish)
                    .map(|pattern| patterns.push(Pattern { reason: reasons[number - 1].clone(), ..pattern })),
            };
            errors.extend(outcome.err());
        }
    }
    patterns
}

/// For each line, the `##` comment that it stands under. That holds until the next one, or a blank line.
fn reasons(text: &str) -> Vec<String> {
    let mut current = String::new();
    let mut is_open = false;
    let reason = |line: &str| {
        let words = line.strip_prefix("## ");
        match words {
            Some(words) if is_open => current += &format!(" {words}"),
            Some(words) => current = words.to_owned(),
            None if line.trim().is_empty() => current.clear(),
            None => {}
        }
        is_open = words.is_some();
        current.clone()
    };
    text.lines().map(reason).collect()
}

/// Each entry with the number of its first line. An indented line carries on the one before.
fn entries(text: &str) -> Vec<(usize, &str)> {
    let mut spans: Vec<(usize, usize, usize)> = Vec::new();
    let mut start = 0;
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        let end = start + line.trim_end().len();
        match spans.last_mut() {
            _ if line.trim().is_empty() || line.starts_with('#') => {}
            Some((_, _, last_end)) if line.starts_with(' ') => *last_end = end,
            _ => spans.push((number, start, end)),
        }
        start += line.len();
    }
    spans.into_iter().map(|(number, start, end)| (number, &text[start..end])).collect()
}

#[derive(Clone, Copy)]
struct Cursor<'s> {
    file: &'s str,
    first_line: usize,
    text: &'s str,
    at: usize,
}

impl<'s> Cursor<'s> {
    fn rest(&mut self) -> &'s str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn place(&mut self) -> Place<'s> {
        self.rest();
        let before = &self.text[..self.at];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Place {
            file: self.file,
            line: self.first_line + before.matches('\n').count(),
            column: self.at - line_start + 1,
        }
    }

    fn eat(&mut self, mark: &str) -> bool {
        let is_there = self.rest().starts_with(mark);
        self.at += if is_there { mark.len() } else { 0 };
        is_there
    }

    /// Like [`Self::eat`], where no space may come first.
    fn eat_joined(&mut self, mark: &str) -> bool {
        self.text[self.at..].starts_with(mark) && self.eat(mark)
    }

    fn expect(&mut self, mark: &str) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { Err(format!("{}: expected `{mark}`", self.place())) }
    }

    /// Letters, digits, `_` and any of `others`.
    fn word_with(&mut self, others: &str) -> Parsed<Word<'s>> {
        let place = self.place();
        let is_inside = |c: char| c.is_ascii_alphanumeric() || c == '_' || others.contains(c);
        let text = self.rest().split(|c| !is_inside(c)).next().unwrap_or_default();
        self.at += text.len();
        if text.is_empty() { Err(format!("{place}: expected a word")) } else { Ok(Word { text, place }) }
    }

    fn word(&mut self) -> Parsed<Word<'s>> {
        self.word_with("")
    }

    fn at_number(&mut self) -> bool {
        self.rest().starts_with(|c: char| c == '-' || c.is_ascii_digit())
    }

    fn number(&mut self) -> Parsed<i64> {
        let Word { text, place } = self.word_with("-")?;
        let number = match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).map(|bits| bits as i64),
            None => text.parse(),
        };
        number.map_err(|_| format!("{place}: `{text}` is not a number"))
    }

    fn suffix(&mut self) -> Parsed<Option<Word<'s>>> {
        if self.eat_joined(".") { self.word().map(Some) } else { Ok(None) }
    }

    /// `name = types`, after `let`.
    fn group(&mut self, groups: &Groups<'s>) -> Parsed<(&'s str, Vec<Typing<'s>>)> {
        let name = self.word()?;
        if groups.iter().any(|group| group.0 == name.text) {
            return Err(format!("{}: `{}` is defined twice", name.place, name.text));
        }
        self.expect("=")?;
        let mut members = Vec::new();
        while !self.rest().is_empty() {
            members.extend(self.types(groups)?);
        }
        Ok((name.text, members))
    }

    /// `*`, a group, a type, or a type with `+feature`.
    fn types(&mut self, groups: &Groups<'s>) -> Parsed<Vec<Typing<'s>>> {
        let ty = if self.eat("*") { None } else { Some(self.word()?) };
        if let Some((_, members)) = groups.iter().find(|group| ty.is_some_and(|ty| ty.text == group.0)) {
            return Ok(members.clone());
        }
        let features = if self.eat_joined("+") { vec![self.word_with(".-")?] } else { Vec::new() };
        Ok(vec![Typing { ty, result: None, features }])
    }

    /// All that comes before the bar.
    fn typings(&mut self, groups: &Groups<'s>) -> Parsed<Vec<Typing<'s>>> {
        let mut typings = Vec::new();
        let mut common = Vec::new();
        while !self.eat("|") {
            if self.eat("+") {
                common.push(self.word_with(".-")?);
                continue;
            }
            let inputs = self.types(groups)?;
            let any = Typing { ty: None, result: None, features: Vec::new() };
            let results = if self.eat_joined(">") { self.types(groups)? } else { vec![any] };
            for input in &inputs {
                typings.extend(results.iter().map(|result| Typing {
                    ty: input.ty,
                    result: result.ty,
                    features: [&input.features[..], &result.features].concat(),
                }));
            }
        }
        typings.iter_mut().for_each(|typing| typing.features.extend(&common));
        Ok(typings)
    }
}

/// Whether a word has the form of `i32`, `f64`, `bf16` or `v4i32`, and so names no matcher.
fn is_type(word: &str) -> bool {
    let scalar = word.strip_prefix('v').map_or(word, |rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
    ["i", "f", "bf"].iter().any(|kind| scalar.strip_prefix(kind).is_some_and(|bits| bits.parse::<u32>().is_ok()))
}

struct Parser<'s> {
    cursor: Cursor<'s>,
    pattern: Pattern<'s>,
}

impl<'s> Parser<'s> {
    fn new(mut cursor: Cursor<'s>, groups: &Groups<'s>) -> Parsed<Self> {
        let place = cursor.place();
        let is_condition = cursor.eat("flags ");
        let typings = cursor.typings(groups)?;
        let own_result = Variable { name: Word { text: "self", place }, is_temporary: false, is_used: true };
        let pattern = Pattern {
            place,
            text: cursor.rest(),
            reason: String::new(),
            is_condition,
            typings,
            root: Root::Value,
            inputs: Vec::new(),
            rest: None,
            derived: Vec::new(),
            outputs: Vec::new(),
            variables: vec![own_result],
            read: Vec::new(),
            flags: None,
        };
        Ok(Self { cursor, pattern })
    }

    fn finish(mut self) -> Parsed<Pattern<'s>> {
        self.tree()?;
        while self.cursor.eat("if ") {
            self.derive(SELF, true)?;
        }
        self.cursor.expect("=>")?;
        loop {
            let output = self.output()?;
            self.pattern.outputs.push(output);
            if self.cursor.rest().is_empty() {
                return Ok(self.pattern);
            }
            self.cursor.expect(";")?;
        }
    }

    fn variable(&self, name: &str) -> Option<usize> {
        self.pattern.variables.iter().rposition(|known| known.name.text == name)
    }

    fn declare(&mut self, name: Word<'s>, is_temporary: bool) -> Parsed<usize> {
        if self.pattern.variables.len() == MAX_VARIABLES {
            return Err(format!("{}: a pattern can have only {MAX_VARIABLES} variables", name.place));
        }
        let is_used = name.text.is_empty() || name.text.starts_with('_');
        self.pattern.variables.push(Variable { name, is_temporary, is_used });
        Ok(self.pattern.variables.len() - 1)
    }

    fn tree(&mut self) -> Parsed<()> {
        if self.cursor.eat("@") {
            self.pattern.root = Root::Intrinsic(self.cursor.word_with("./ \n")?);
        } else if self.cursor.rest().split(['(', '=']).next().is_some_and(|head| head.contains(' ')) {
            self.pattern.inputs = vec![self.node()?];
            return Ok(());
        } else {
            self.pattern.root = Root::Opcode(self.cursor.word()?);
        }
        self.cursor.expect("(")?;
        self.pattern.inputs = self.inputs()?;
        Ok(())
    }

    fn inputs(&mut self) -> Parsed<Vec<Node<'s>>> {
        let mut nodes = Vec::new();
        while !self.cursor.eat(")") {
            if !nodes.is_empty() {
                self.cursor.expect(",")?;
            }
            if self.cursor.eat("...") {
                self.pattern.rest = Some(nodes.len());
            } else {
                nodes.push(self.node()?);
            }
        }
        Ok(nodes)
    }

    fn node(&mut self) -> Parsed<Node<'s>> {
        if self.cursor.at_number() {
            return self.cursor.number().map(Node::Number);
        }
        if self.cursor.eat("?") {
            return self.cursor.word().map(Node::Literal);
        }
        let name = self.cursor.word()?;
        let suffix = self.cursor.suffix()?;
        if suffix.is_some() || self.cursor.rest().starts_with('(') {
            self.cursor.expect("(")?;
            return Ok(Node::Inst { op: name, suffix, inputs: self.inputs()? });
        }
        let test = if self.cursor.eat(":") { self.test()? } else { Test::Any };
        if let Some(variable) = self.variable(name.text).filter(|_| name.text != "_") {
            self.pattern.variables[variable].is_used = true;
            return Ok(Node::Same(variable, test));
        }
        if matches!(name.text, "d" | "e") {
            return Err(format!("{}: `d` and `e` are kept for the results", name.place));
        }
        let variable = self.declare(name, false)?;
        self.note_flags(variable, test);
        Ok(Node::Bind(variable, test))
    }

    fn note_flags(&mut self, variable: usize, test: Test) {
        if test == Test::Flags {
            self.pattern.flags.get_or_insert(variable);
        }
    }

    fn test(&mut self) -> Parsed<Test<'s>> {
        let name = self.cursor.word()?;
        Ok(match name.text {
            "flags" => Test::Flags,
            text if is_type(text) => Test::Type(name),
            _ => Test::Matcher(name),
        })
    }

    /// Reads a test, and gives the new variable that it makes from `source`.
    fn derive(&mut self, source: usize, is_guard: bool) -> Parsed<usize> {
        let nameless = Word { text: "", place: self.cursor.place() };
        let variable = self.declare(nameless, false)?;
        let test = self.test()?;
        self.note_flags(variable, test);
        self.pattern.derived.push(Derived { variable, source, test, is_guard });
        Ok(variable)
    }

    fn output(&mut self) -> Parsed<Output<'s>> {
        let mut results = Vec::new();
        let has_results = self.cursor.rest().split(';').next().is_some_and(|output| output.contains(" = "));
        while has_results && !self.cursor.eat("= ") {
            let name = self.cursor.word()?;
            let ty = if self.cursor.eat(":") { Some(self.cursor.word()?) } else { None };
            results.push((name, ty, self.constraint()?));
            self.cursor.eat(",");
        }
        let before = self.cursor;
        let name = self.cursor.word()?;
        let suffix = self.cursor.suffix()?;
        let stands_alone = self.at_end_of_output() || self.cursor.rest().starts_with(':');
        let is_alias = results.len() == 1 && stands_alone && self.variable(name.text).is_some();
        if is_alias {
            self.cursor = before;
        }
        let mut inputs = Vec::new();
        while !self.at_end_of_output() {
            if !inputs.is_empty() {
                self.cursor.expect(",")?;
            }
            inputs.push(self.operand()?);
        }
        // A temporary is declared only now, as the inputs may read an earlier one of the same name.
        let mut operands = Vec::new();
        for (name, ty, constraint) in results {
            operands.push(match name.text {
                "d" => Operand::Result(0, constraint),
                "e" => Operand::Result(1, constraint),
                _ => Operand::Temporary(self.declare(name, true)?, ty, constraint),
            });
        }
        operands.extend(inputs);
        let instruction = (!is_alias && name.text != "yield").then_some(name);
        Ok(Output { instruction, suffix, operands })
    }

    fn at_end_of_output(&mut self) -> bool {
        self.cursor.rest().is_empty() || self.cursor.rest().starts_with(';')
    }

    fn constraint(&mut self) -> Parsed<Constraint<'s>> {
        if self.cursor.eat_joined("@") {
            return self.cursor.word().map(Constraint::Fixed);
        }
        Ok(if self.cursor.eat_joined("!") { Constraint::Distinct } else { Constraint::Any })
    }

    fn operand(&mut self) -> Parsed<Operand<'s>> {
        let Some(mark) = ["...", "#", "$", "?", "[", "!", "~"].into_iter().find(|mark| self.cursor.eat(mark)) else {
            return Ok(Operand::Variable(self.input()?, self.constraint()?));
        };
        Ok(match mark {
            "..." => Operand::Rest,
            "#" => Operand::Number(self.cursor.number()?),
            "$" => Operand::Register(self.cursor.word()?),
            "?" => Operand::Condition(self.cursor.word()?),
            "[" => self.address()?,
            "!" => Operand::Opposite(self.input()?),
            _ => Operand::Variable(self.input()?, Constraint::Tied),
        })
    }

    fn address(&mut self) -> Parsed<Operand<'s>> {
        let base = self.input()?;
        let mut index = None;
        let mut offset = 0;
        if self.cursor.eat("+") && self.cursor.at_number() {
            offset = self.cursor.number()?;
        } else if !self.cursor.rest().starts_with(']') {
            let variable = self.input()?;
            let scale = if self.cursor.eat("*") { self.cursor.number()? } else { 1 };
            index = Some((variable, scale.max(1).ilog2()));
        }
        self.cursor.expect("]")?;
        Ok(Operand::Address { base, index, offset })
    }

    /// A variable that an output reads, perhaps through a matcher.
    fn input(&mut self) -> Parsed<usize> {
        let name = self.cursor.word()?;
        if name.text == "scratch" && self.variable(name.text).is_none() {
            let variable = self.declare(name, false)?;
            self.pattern.derived.push(Derived { variable, source: SELF, test: Test::Matcher(name), is_guard: false });
        }
        let unknown = || format!("{}: there is no variable `{}`", name.place, name.text);
        let mut variable = self.variable(name.text).ok_or_else(unknown)?;
        self.pattern.variables[variable].is_used = true;
        if self.cursor.eat_joined(":") {
            variable = self.derive(variable, false)?;
        }
        let is_new = variable != SELF && !self.pattern.read.contains(&variable);
        if is_new && !self.pattern.variables[variable].is_temporary {
            self.pattern.read.push(variable);
        }
        Ok(variable)
    }
}
