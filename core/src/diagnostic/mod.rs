//! Errors and warnings: as the compiler raises them (a byte position), and as users get them (a line and column).

pub use lines::{Lines, Place};
pub use map::{Expansion, SourceMap, Span, Text};
pub use source::Source;

use crate::prelude::*;
use core::fmt;
use serde::{Deserialize, Serialize};

mod lines;
mod map;
mod source;

pub type Result<T = (), E = Box<Diagnostic>> = core::result::Result<T, E>;

spellings! {
    /// The kind of a message. The spellings are public, as [`Message::id`].
    Code {
        Usage = "usage",
        NotIr = "not-ir",
        Syntax = "syntax",
        Undefined = "undefined",
        Redefined = "redefined",
        TypeMismatch = "type-mismatch",
        Invalid = "invalid",
        Limit = "limit",
        Unsupported = "unsupported",
        TargetMismatch = "target-mismatch",
        Suspect = "suspect",
        Internal = "internal",
    }
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: Code,
    pub text: String,
    /// A position in the [`SourceMap`], or an origin that the pipeline resolves to one.
    pub position: Option<u32>,
    pub related: Option<(u32, &'static str)>,
    /// For an error inside a string that follows the position: a word, and how often it comes before that place.
    pub quote: Option<(String, usize)>,
    pub help: Option<String>,
    pub fix: Option<Fix>,
}

impl Diagnostic {
    #[cold]
    pub fn new(code: Code, text: impl fmt::Display) -> Box<Self> {
        Box::new(Self {
            code,
            text: text.to_string(),
            position: None,
            related: None,
            quote: None,
            help: None,
            fix: None,
        })
    }

    /// A broken invariant: our bug, never the user's.
    #[cold]
    pub fn internal(text: impl fmt::Display) -> Box<Self> {
        Self::new(Code::Internal, format_args!("internal compiler error: {text}"))
            .help("this is a bug in lowerdeck; please report it with this input")
    }

    /// Sets the position, unless a more precise one is there already.
    #[inline(never)]
    pub fn at(mut self: Box<Self>, position: impl Into<u32>) -> Box<Self> {
        self.position.get_or_insert(position.into());
        self
    }

    pub fn also(mut self: Box<Self>, position: impl Into<u32>, what: &'static str) -> Box<Self> {
        self.related = Some((position.into(), what));
        self
    }

    /// Points at the word at an offset in a string, however the source spells that string.
    pub fn quoting(mut self: Box<Self>, string: &str, offset: usize) -> Box<Self> {
        let (before, rest) = string.split_at_checked(offset).unwrap_or_default();
        let word = rest.split(|letter: char| !letter.is_ascii_alphanumeric() && !"._".contains(letter)).next();
        self.quote = word.filter(|word| !word.is_empty()).map(|word| (word.to_owned(), before.matches(word).count()));
        self
    }

    /// For an error in a text that was read by itself, and whose first byte has the position `base`.
    pub fn shifted(mut self: Box<Self>, base: u32) -> Box<Self> {
        self.position = self.position.map(|position| position + base);
        self.related = self.related.map(|(position, what)| (position + base, what));
        self
    }

    pub fn help(mut self: Box<Self>, help: impl fmt::Display) -> Box<Self> {
        self.help = Some(help.to_string());
        self
    }

    pub fn fix(mut self: Box<Self>, kind: &'static str, text: impl fmt::Display) -> Box<Self> {
        self.fix = Some(Fix { kind, text: text.to_string() });
        self
    }
}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Message {
    /// The kind of problem, such as `syntax`, `type-mismatch`, `unsupported` or `limit`.
    pub id: &'static str,
    /// What is wrong, in one line.
    pub text: String,
    /// Where, unless the problem is with the options or the input as a whole.
    pub location: Option<Location>,
    /// Related places and ways forward.
    pub notes: Vec<String>,
    /// A change that a tool can offer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

/// A change that mends an error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fix {
    /// `declaration`: add `text` to the module as a line. `feature`: add it to the features. `target`: make it the
    /// target. `include`: add it to the top of the C file as a line.
    pub kind: &'static str,
    /// What to add.
    pub text: String,
}

/// A stretch of one source line. Lines and columns count from 1; columns and lengths are in UTF-16 units.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Location {
    /// The name of the input, or of a file that it includes.
    pub file: String,
    /// The line number.
    pub line: u32,
    /// Where the stretch starts.
    pub column: u32,
    /// How long it is.
    pub length: u32,
    /// The whole line, without its line break.
    pub line_text: String,
}

/// Why an operation failed. Displays as the command line prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Error {
    /// At least one error.
    pub errors: Vec<Message>,
    /// The warnings raised before the failure.
    pub warnings: Vec<Message>,
}

/// How much of a line is shown on each side of the caret, in characters.
const CONTEXT: usize = 80;

/// A terminal's code for a way to show text.
#[derive(Clone, Copy)]
pub struct Style(&'static str);

impl Style {
    pub const BOLD: Self = Self("1");
    pub const RED: Self = Self("1;31");
    pub const GREEN: Self = Self("1;32");
    pub const MAGENTA: Self = Self("1;35");
    pub const CYAN: Self = Self("1;36");

    pub fn paint(self, is_coloured: bool, text: fmt::Arguments) -> String {
        if is_coloured { format!("\x1B[{}m{text}\x1B[0m", self.0) } else { text.to_string() }
    }
}

impl Message {
    /// A message without a location or notes, for a host's own errors.
    pub fn new(id: &'static str, text: impl Into<String>) -> Self {
        Self { id, text: text.into(), location: None, notes: Vec::new(), fix: None }
    }

    /// Formats the message as `file:line:col: severity: text`, with the source line, a caret and the notes. Colour is
    /// for a terminal.
    pub fn render(&self, severity: &str, is_coloured: bool) -> String {
        let place = self.location.as_ref().map(|place| format!("{}:{}:{}", place.file, place.line, place.column));
        let style = if severity == "error" { Style::RED } else { Style::MAGENTA };
        let mut out = format!(
            "{} {} {}\n",
            Style::BOLD.paint(is_coloured, format_args!("{}:", place.as_deref().unwrap_or("lowerdeck"))),
            style.paint(is_coloured, format_args!("{severity}:")),
            Style::BOLD.paint(is_coloured, format_args!("{}", self.text)),
        );
        if let Some(place) = &self.location {
            place.underline(&mut out, is_coloured);
        }
        for note in &self.notes {
            put!(out, "  {} {note}\n", Style::CYAN.paint(is_coloured, format_args!("note:")));
        }
        out
    }
}

impl Location {
    fn underline(&self, mut out: &mut String, is_coloured: bool) {
        let mut units = 0;
        let before = self.line_text.chars().take_while(|c| {
            units += c.len_utf16();
            units < self.column as usize
        });
        let caret = before.count();
        let skipped = caret.saturating_sub(CONTEXT);
        let shown = self.line_text.chars().skip(skipped).take(2 * CONTEXT);
        let shown: String = shown.map(|c| if c.is_control() { ' ' } else { c }).collect();
        let ellipsis = if skipped > 0 { "..." } else { "" };
        let tail = "~".repeat((self.length as usize).clamp(1, CONTEXT) - 1);
        let mark = Style::GREEN.paint(is_coloured, format_args!("^{tail}"));
        put!(out, "{ellipsis}{shown}\n{:1$}{mark}\n", "", ellipsis.len() + caret - skipped);
    }
}

impl Error {
    /// The warnings and then the errors, each as [`Message::render`] gives it.
    pub fn render(&self, is_coloured: bool) -> String {
        let warnings = self.warnings.iter().map(|message| message.render("warning", is_coloured));
        warnings.chain(self.errors.iter().map(|message| message.render("error", is_coloured))).collect()
    }
}

impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self { errors: vec![message], warnings: Vec::new() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl core::error::Error for Error {}
