//! The preprocessor: takes an input and the files that it includes, and gives the list of their tokens.
//!
//! Tokens come from a stack of open files or, while a macro's replacement is being scanned again, from the stack
//! `pending`. Depth of `#include`, depth of macro arguments and the number of tokens that macros make are all limited.

mod condition;
mod directives;
mod expand;
mod include;
mod macros;
mod predefined;
mod print;
mod special;

pub use include::Headers;

use super::lexer::Lexer;
use super::token::{Keywords, Kind, Marks, Punct, Token};
use super::{Config, Session};
use crate::diagnostic::{SourceMap, Text};
use crate::ir::{Name, Names};
use crate::prelude::*;
use crate::support::Align;
use alloc::rc::Rc;
use macros::Macro;

/// A translation unit after preprocessing.
pub struct Tokens {
    /// The last is [`Kind::End`].
    pub list: Vec<Token>,
    pub names: Names,
    pub keywords: Keywords,
    /// What `#pragma pack` says from each token on.
    pub packings: Vec<(usize, Option<Align>)>,
    /// The pragmas that are meant for the parser, with the token that each comes before.
    pragmas: Vec<(usize, Vec<u8>)>,
    /// The first token of the input itself, after the compiler's own declarations.
    first_own: usize,
}

struct OpenFile {
    lexer: Lexer,
    path: Rc<str>,
    is_system: bool,
    /// Where `#include_next` goes on searching.
    next_folder: usize,
    /// How many conditionals were open before it.
    outer_conditions: usize,
}

struct Preprocessor<'p, 'c, 's> {
    config: &'p Config<'c>,
    sources: &'p mut SourceMap<'s>,
    headers: &'p mut Headers,
    warnings: &'p mut Vec<Diagnostic>,
    out: Tokens,

    /// The innermost of the open files.
    file: OpenFile,
    includers: Vec<OpenFile>,
    included_once: HashSet<String>,
    /// In bytes, with an allowance for each file.
    included: usize,
    conditions: Vec<directives::Conditional>,

    /// By name.
    macros: Vec<Option<Rc<Macro>>>,
    pushed_macros: Vec<(Name, Option<Rc<Macro>>)>,
    /// Tokens to read before any more of the file, the next one last.
    pending: Vec<Token>,
    /// The spacing of a macro's name, for whichever token takes its place.
    carried: Marks,
    argument_depth: u32,
    /// How many more tokens macros may make.
    budget: usize,

    state: special::State,
    pack_stack: Vec<Option<Align>>,
}

/// Macros may make this many tokens, and [`TOKENS_PER_TOKEN`] more for each that is read from a file.
const FREE_TOKENS: usize = 1 << 22;
const TOKENS_PER_TOKEN: usize = 16;

pub fn run(session: &mut Session, filename: &str, text: &[u8]) -> Result<Tokens> {
    let Session { config, sources, headers, warnings, .. } = session;
    let mut open = |name: &str, text: Rc<[u8]>, included_at: Option<u32>| -> Result<OpenFile> {
        let is_system = included_at.is_some();
        let base = sources.add_file(name, Text::C(text.clone()), included_at, is_system)?;
        Ok(OpenFile {
            lexer: Lexer::new(text, base),
            path: name.into(),
            is_system,
            next_folder: 0,
            outer_conditions: 0,
        })
    };
    let input = open(filename, include::with_line_feeds(text), None)?;
    let prelude = open("<built-in>", predefined::text(config)?.as_bytes().into(), Some(input.lexer.position()))?;
    let mut names = Names::default();
    let keywords = Keywords::new(&mut names, config.dialect);
    let mut preprocessor = Preprocessor {
        config,
        sources,
        headers,
        warnings,
        out: Tokens { list: Vec::new(), names, keywords, packings: Vec::new(), pragmas: Vec::new(), first_own: 0 },
        file: prelude,
        includers: Vec::new(),
        included_once: HashSet::default(),
        included: 0,
        conditions: Vec::new(),
        macros: Vec::new(),
        pushed_macros: Vec::new(),
        pending: Vec::new(),
        carried: Marks::empty(),
        argument_depth: 0,
        budget: FREE_TOKENS,
        state: special::State::new(filename),
        pack_stack: Vec::new(),
    };
    preprocessor.define_special_macros();
    preprocessor.finish_file()?;
    preprocessor.out.first_own = preprocessor.out.list.len();
    preprocessor.file = input;
    preprocessor.finish_file()?;
    preprocessor.out.list.push(Token::end(preprocessor.file.lexer.position()));
    Ok(preprocessor.out)
}

impl Preprocessor<'_, '_, '_> {
    fn finish_file(&mut self) -> Result {
        loop {
            let token = self.next_expanded()?;
            if token.kind == Kind::End {
                return Ok(());
            }
            self.out.list.push(self.out.keywords.mark(token));
        }
    }

    fn text(&self, token: Token) -> &[u8] {
        token.text(&self.out.names)
    }

    fn show(&self, token: Token) -> alloc::borrow::Cow<'_, str> {
        token.show(&self.out.names)
    }

    /// The next token of the files that is not part of a directive.
    #[inline]
    fn next_in_files(&mut self) -> Result<Token> {
        loop {
            let token = self.file.lexer.next(&mut self.out.names)?;
            match token.kind {
                Kind::Punct(Punct::Hash) if token.marks.contains(Marks::STARTS_LINE) => self.directive()?,
                Kind::End => {
                    self.check_conditionals_closed()?;
                    let Some(includer) = self.includers.pop() else { return Ok(token) };
                    self.file = includer;
                }
                _ => {
                    self.budget = self.budget.saturating_add(TOKENS_PER_TOKEN);
                    return Ok(token);
                }
            }
        }
    }

    fn rest_of_line(&mut self) -> Result<Vec<Token>> {
        let mut tokens = Vec::new();
        loop {
            let token = self.file.lexer.next_in_line(&mut self.out.names)?;
            if token.kind == Kind::End {
                return Ok(tokens);
            }
            tokens.push(token);
        }
    }

    /// The tokens as text, with one blank wherever they had any.
    fn spell(&self, tokens: &[Token]) -> Vec<u8> {
        let mut text = Vec::new();
        for &token in tokens {
            if !text.is_empty() && !(token.marks & Marks::SPACING).is_empty() {
                text.push(b' ');
            }
            text.extend_from_slice(self.text(token));
        }
        text
    }
}
