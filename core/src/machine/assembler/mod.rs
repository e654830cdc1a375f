//! An assembler for GNU's syntax, for inline assembly and `module asm`. A target gives it a [`Dialect`].
//!
//! It makes *passes* over its text until no label moves. A label further on is taken to be where the last pass left it.
//! An instruction never gets shorter than it was, so the passes end. An error counts only if the last pass has it.

mod aliases;
mod cursor;
mod dialect;
mod directives;
mod expression;
pub mod fields;
mod labels;
mod repeats;
mod sections;
pub mod statements;
mod unwinding;

pub use cursor::{Cursor, split_operands};
pub use dialect::{Bound, Dialect, Letter, Outcome};
pub use expression::Value;

use super::{Context, Encoded, Encoder};
use crate::object::{Derived, Fragment, Relocation};
use crate::prelude::*;
use crate::support::Symbol;
use crate::trace::Field;
use alloc::rc::Rc;
use statements::Statement;

/// After this many passes every branch takes its longest form, and after twice as many the text is refused.
const MAX_SHORT_PASSES: u32 = 16;
/// Of all the sections that one text makes.
const MAX_BYTES: usize = 1 << 26;

/// What one piece of assembly leaves for those after it.
#[derive(Clone, Default)]
pub struct Memory {
    constants: HashMap<Vec<u8>, Value>,
    macros: HashMap<String, Rc<repeats::Macro>>,
    /// How often each numeric label has been defined.
    numbered: HashMap<u32, u32>,
    /// Counts the uses of `.` and of macros, which each get a number.
    serial: u32,
}

#[derive(Clone, Copy, PartialEq)]
struct Place {
    section: usize,
    offset: u32,
}

/// What the text itself can switch.
#[derive(Clone, Copy)]
pub struct Mode {
    pub is_intel: bool,
    /// Whether short encodings are used, on a target where that is a choice. `None` leaves it to the features.
    pub compresses: Option<bool>,
}

const FIRST_MODE: Mode = Mode { is_intel: false, compresses: None };

/// All that a pass makes.
#[derive(Default)]
struct Pass {
    memory: Memory,
    /// The first is where the text starts. For inline assembly, that is an image of the whole function.
    sections: Vec<Fragment>,
    bytes: usize,
    places: HashMap<Symbol, Place>,
    derived: Vec<(Symbol, Derived)>,
    /// The offset and the length of each instruction.
    instructions: Vec<(u32, u32)>,
    /// While tracing: the fields of the first section, with their offsets from its start.
    fields: Vec<Field>,
    /// How many statements macros and repeats have made.
    expanded: usize,
    /// Whether a label was guessed to be near.
    has_guessed: bool,
    error: Option<Box<Diagnostic>>,
}

pub struct Assembler<'c> {
    pub cx: &'c mut Context,
    pub mode: Mode,
    dialect: &'static Dialect,
    /// What starts a comment, for the processor or in the object format.
    comments: Vec<&'static str>,
    is_inline: bool,
    /// How many passes have started.
    passes: u32,
    pass: Pass,
    earlier: Pass,
    /// The symbols that any pass has defined.
    owned: HashSet<Symbol>,
    sections: sections::Selection,
    saved_modes: Vec<Mode>,
    frame: unwinding::Frame,
    /// The position of the text at hand.
    position: u32,
}

/// The function's part of what its inline assembly has made.
pub struct Inline {
    pub image: Fragment,
    pub fields: Vec<Field>,
}

fn malformed(text: impl core::fmt::Display) -> Box<Diagnostic> {
    Diagnostic::new(Code::Syntax, text)
}

impl<'c> Assembler<'c> {
    pub fn new(cx: &'c mut Context, is_inline: bool) -> Result<Self> {
        let dialect = cx.register_isa()?.dialect();
        Ok(Self {
            dialect,
            comments: dialect.comments.iter().copied().chain(cx.format.code().map(|code| code.comment)).collect(),
            cx,
            mode: FIRST_MODE,
            is_inline,
            passes: 0,
            pass: Pass::default(),
            earlier: Pass::default(),
            owned: HashSet::default(),
            sections: sections::Selection::default(),
            saved_modes: Vec::new(),
            frame: unwinding::Frame::default(),
            position: 0,
        })
    }

    pub fn start_pass(&mut self) -> Result {
        ensure!(self.passes < 2 * MAX_SHORT_PASSES, Limit, self.position, "the labels of this assembly never settle");
        self.passes += 1;
        let fresh = Pass { memory: self.cx.assembler.clone(), ..Pass::default() };
        self.earlier = core::mem::replace(&mut self.pass, fresh);
        self.open_first_section();
        self.reset_frame();
        Ok(())
    }

    /// Whether another pass would make the same.
    pub fn is_settled(&self) -> bool {
        !self.pass.has_guessed && self.pass.places == self.earlier.places
    }

    /// Adds a text to the pass. `locate` gives an error its position, from the offset of its statement.
    pub fn add(&mut self, text: &str, position: u32, locate: &dyn Fn(Box<Diagnostic>, usize) -> Box<Diagnostic>) {
        self.position = position;
        self.mode = FIRST_MODE;
        self.saved_modes.clear();
        let mut report = None;
        self.run(&statements::split(text, &self.comments), 0, &mut report);
        if let Some((error, offset)) = report.or_else(|| Some((self.check_end().err()?, 0))) {
            self.pass.error.get_or_insert_with(|| locate(error, offset));
        }
    }

    /// Moves on to an offset in the function, past code that the compiler makes.
    pub fn skip_to(&mut self, offset: u32) {
        self.section().bytes.resize(offset as usize, 0);
    }

    /// Goes back to the function, and gives the offset there.
    pub fn leave_sections(&mut self) -> u32 {
        self.sections = sections::Selection::default();
        self.offset()
    }

    /// Hands the unit all that is not in the function itself.
    pub fn finish(mut self) -> Result<Inline> {
        self.pass.error.take().map_or(Ok(()), Err)?;
        self.cx.assembler = self.pass.memory;
        self.cx.unit.derived.extend(self.pass.derived);
        let mut sections = self.pass.sections.into_iter();
        let image = if self.is_inline { sections.next() } else { None };
        self.cx.unit.fragments.extend(sections.filter(|own| !own.bytes.is_empty() || !own.labels.is_empty()));
        Ok(Inline { image: image.unwrap_or_default(), fields: self.pass.fields })
    }

    fn statement(&mut self, statement: &Statement) -> Result {
        let mut cursor = Cursor(&statement.text);
        if statement.is_label {
            return self.label(&mut cursor);
        }
        if let Some(name) = cursor.name().filter(|_| cursor.eat("=")) {
            return self.assign(name, &mut cursor);
        }
        let (word, rest) = statement.parts();
        if let Some(outcome) = self.directive(&word, rest) {
            return outcome;
        }
        let start = self.offset();
        let outcome = self.instruction(&statement.text, 0);
        let length = self.offset() - start;
        self.pass.instructions.push((start, length));
        Err(match outcome? {
            Outcome::Done => return Ok(()),
            Outcome::Misfit => malformed(format_args!("no form of `{word}` takes the operands `{rest}`")),
            Outcome::Unknown => {
                let sort = if word.starts_with('.') { "directive" } else { "instruction" };
                let name = if word.is_empty() { &statement.text } else { &word };
                let text = format!("the assembler for {} has no {sort} `{name}`", self.cx.isa.name());
                Diagnostic::new(Code::Unsupported, text)
                    .help("if it is real, write its bytes with `.byte`, or move it to an assembly file")
            }
        })
    }

    pub fn offset(&self) -> u32 {
        self.pass.sections[self.sections.current].bytes.len() as u32
    }

    /// How many bytes the instruction at hand must at least take, if it is a branch with several lengths.
    pub fn least_length(&self) -> u32 {
        let earlier = self.earlier.instructions.get(self.pass.instructions.len());
        if self.passes > MAX_SHORT_PASSES { u32::MAX } else { earlier.map_or(0, |own| own.1) }
    }

    fn section(&mut self) -> &mut Fragment {
        &mut self.pass.sections[self.sections.current]
    }

    /// Appends `count` bytes, which repeat the pattern.
    fn fill(&mut self, pattern: &[u8], count: usize) -> Result {
        self.pass.bytes = self.pass.bytes.saturating_add(count);
        if self.pass.bytes > MAX_BYTES {
            return Err(Diagnostic::new(Code::Limit, "one piece of assembly is limited to 64 MiB of code and data"));
        }
        if self.section().placement.section.kind.is_zero() && pattern.iter().any(|&byte| byte != 0) {
            return Err(malformed("this section holds only zeroes"));
        }
        self.section().bytes.extend(pattern.iter().cycle().take(count));
        Ok(())
    }

    pub fn put(&mut self, bytes: &[u8]) -> Result {
        self.fill(bytes, bytes.len())
    }

    /// Appends what an encoder writes. To it, every block is `distance` bytes from the start.
    pub fn encode(&mut self, distance: i64, write: impl FnOnce(&mut Encoder) -> Result) -> Result {
        let start = self.offset();
        let mut scratch = Encoded::default();
        if self.cx.recorder.is_on() && self.is_in_function() {
            scratch.fields.push(Vec::new());
        }
        write(&mut Encoder::aimed(self.cx, &mut scratch, distance))?;
        for relocation in scratch.relocations {
            self.relocate(Relocation { offset: start + relocation.offset, ..relocation })?;
        }
        let fields = scratch.fields.into_iter().flatten();
        self.pass.fields.extend(fields.map(|field| Field { offset: 8 * start + field.offset, span: None, ..field }));
        self.put(&scratch.bytes)
    }
}

/// Assembles the `module asm` of a module: its lines, each with its position.
pub fn assemble_module(cx: &mut Context, lines: &[(String, u32)]) -> Result {
    let Some(&(_, first)) = lines.first() else { return Ok(()) };
    if cx.isa.with_registers().is_none() {
        bail!(Unsupported, first, "`module asm` is not supported on {}", cx.isa.name());
    }
    let text: String = lines.iter().flat_map(|line| [&line.0, "\n"]).collect();
    let locate = |error: Box<Diagnostic>, mut offset: usize| {
        let holds =
            |line: &&(String, u32)| offset.checked_sub(line.0.len() + 1).inspect(|&rest| offset = rest).is_none();
        let (line, position) = lines.iter().find(holds).unwrap_or(&lines[0]);
        error.at(*position).quoting(line, offset)
    };
    let mut assembler = Assembler::new(cx, false)?;
    while assembler.passes == 0 || !assembler.is_settled() {
        assembler.start_pass()?;
        assembler.add(&text, first, &locate);
    }
    assembler.finish()?;
    cx.unit.module_assembly = text;
    Ok(())
}
