//! The macros that the preprocessor computes, and pragmas.

use super::Preprocessor;
use super::macros::Macro;
use crate::c::lexer::{Lexer, make_token};
use crate::c::token::{Kind, Marks, Punct, Token};
use crate::c::{literal, parse};
use crate::prelude::*;
use crate::support::Align;
use alloc::rc::Rc;

spellings! {
    Special {
        File = "__FILE__", FileName = "__FILE_NAME__", BaseFile = "__BASE_FILE__", Line = "__LINE__",
        Counter = "__COUNTER__", IncludeLevel = "__INCLUDE_LEVEL__", Pragma = "_Pragma",
        HasInclude = "__has_include", HasIncludeNext = "__has_include_next", HasAttribute = "__has_attribute",
        HasStandardAttribute = "__has_c_attribute", HasBuiltin = "__has_builtin",
    }
}

/// What `#line` said.
struct Renumbering {
    /// The position of the directive.
    from: u32,
    shift: i64,
    name: Option<Vec<u8>>,
}

pub struct State {
    input: String,
    counter: u32,
    /// By the position of each file.
    renumberings: HashMap<u32, Vec<Renumbering>>,
    /// The position whose line was asked for last, and that line.
    last_lines: HashMap<u32, (usize, i64)>,
}

impl State {
    pub fn new(input: &str) -> Self {
        Self { input: input.to_owned(), counter: 0, renumberings: HashMap::default(), last_lines: HashMap::default() }
    }
}

impl Preprocessor<'_, '_, '_> {
    pub(super) fn define_special_macros(&mut self) {
        for &special in Special::ALL {
            let name = self.out.names.intern(special.word().as_bytes());
            let position = self.file.lexer.position();
            self.set_macro(name, Some(Rc::new(Macro { special: Some(special), position, ..Macro::default() })));
        }
    }

    fn physical_line(&mut self, position: u32) -> i64 {
        let (file, position) = self.sources.written(position);
        let offset = (position - file.base) as usize;
        let (last, line) = self.state.last_lines.entry(file.base).or_insert((0, 1));
        let breaks = memchr::memchr_iter(b'\n', &file.bytes()[offset.min(*last)..offset.max(*last)]).count() as i64;
        *line += if offset < *last { -breaks } else { breaks };
        *last = offset;
        *line
    }

    fn renumbering(&self, position: u32) -> Option<&Renumbering> {
        let (file, position) = self.sources.written(position);
        self.state.renumberings.get(&file.base)?.iter().rfind(|renumbering| renumbering.from < position)
    }

    fn presumed_file(&self, position: u32) -> Vec<u8> {
        let name = self.renumbering(position).and_then(|renumbering| renumbering.name.clone());
        name.unwrap_or_else(|| literal::quote(self.sources.written(position).0.name.as_bytes()))
    }

    /// `#line 12 "name"`
    pub(super) fn renumber(&mut self, tokens: &[Token], position: u32) -> Result {
        let number = tokens.first().and_then(|&token| self.show(token).parse::<u32>().ok());
        let Some(number) = number else { bail!(Syntax, position, "`#line` takes a number") };
        let from = self.file.lexer.position();
        let given = tokens.get(1).filter(|token| token.kind == Kind::String).map(|&token| self.text(token).to_vec());
        let name = given.or_else(|| self.renumbering(from)?.name.clone());
        let shift = i64::from(number) - self.physical_line(from) - 1;
        let base = self.sources.written(from).0.base;
        self.state.renumberings.entry(base).or_default().push(Renumbering { from, shift, name });
        Ok(())
    }

    pub(super) fn expand_special(&mut self, special: Special, name: Token) -> Result<bool> {
        let position = name.position;
        let number = |value: i64| (Kind::Number, value.to_string().into_bytes());
        let (kind, text) = match special {
            Special::File => (Kind::String, self.presumed_file(position)),
            Special::FileName => {
                let path = self.presumed_file(position);
                let start = memchr::memrchr(b'/', &path).unwrap_or(0) + 1;
                (Kind::String, [b"\"", &path[start..]].concat())
            }
            Special::BaseFile => (Kind::String, literal::quote(self.state.input.as_bytes())),
            Special::Line => {
                number(self.physical_line(position) + self.renumbering(position).map_or(0, |change| change.shift))
            }
            Special::Counter => {
                self.state.counter += 1;
                number(i64::from(self.state.counter) - 1)
            }
            Special::IncludeLevel => number(self.includers.len() as i64),
            // In an argument it waits, as it may be dropped or moved.
            Special::Pragma if self.argument_depth > 0 => return Ok(false),
            Special::Pragma => return self.pragma_operator(name).map(|()| true),
            Special::HasInclude | Special::HasIncludeNext => {
                let operand = self.operand_of(name)?;
                let header = self.header_name(&operand, position)?;
                number(self.find_header(&header, special == Special::HasIncludeNext).is_some().into())
            }
            Special::HasAttribute | Special::HasStandardAttribute | Special::HasBuiltin => {
                let Some(&word) = self.operand_of(name)?.last() else {
                    bail!(Syntax, position, "`{special}` takes a name")
                };
                let is_known = match special {
                    Special::HasBuiltin => parse::has_builtin(&self.show(word)) || self.find_macro(word.name).is_some(),
                    _ => parse::has_attribute(&self.show(word)),
                };
                number(is_known.into())
            }
        };
        self.pending.push(make_token(kind, &text, position, &mut self.out.names));
        self.carried = name.marks & Marks::SPACING;
        Ok(true)
    }

    /// The tokens in the parentheses after `name`.
    fn operand_of(&mut self, name: Token) -> Result<Vec<Token>> {
        ensure!(
            self.next_raw()?.is(Punct::OpenParen),
            Syntax,
            name.position,
            "expected `(` after `{}`",
            self.show(name)
        );
        let mut tokens = Vec::new();
        let mut depth = 0;
        loop {
            let token = self.next_raw()?;
            match token.kind {
                Kind::End => bail!(Syntax, name.position, "the operand of `{}` lacks a `)`", self.show(name)),
                Kind::Punct(Punct::CloseParen) if depth == 0 => return Ok(tokens),
                Kind::Punct(Punct::CloseParen) => depth -= 1,
                Kind::Punct(Punct::OpenParen) => depth += 1,
                _ => {}
            }
            tokens.push(token);
        }
    }

    fn pragma_operator(&mut self, name: Token) -> Result {
        let operand = self.operand_of(name)?;
        let [string @ Token { kind: Kind::String, .. }] = self.expand_list(&operand, name.position)?[..] else {
            bail!(Syntax, name.position, "`_Pragma` takes one string");
        };
        let text = String::from_utf8_lossy(literal::unquote(self.text(string)).1).replace("\\\"", "\"");
        let mut lexer = Lexer::new(text.as_bytes().into(), 0);
        let mut tokens = Vec::new();
        while let Ok(token) = lexer.next_in_line(&mut self.out.names)
            && token.kind != Kind::End
        {
            tokens.push(Token { position: name.position, ..token });
        }
        self.pragma(&tokens)
    }

    /// Other pragmas than these are about warnings or speed, and C says to pass over them.
    pub(super) fn pragma(&mut self, tokens: &[Token]) -> Result {
        let Some((&first, rest)) = tokens.split_first() else { return Ok(()) };
        let quoted_name = rest.iter().find(|token| token.kind == Kind::String);
        let quoted_name = quoted_name.map(|&token| literal::unquote(self.text(token)).1.to_vec());
        match (self.text(first), quoted_name) {
            (b"once", _) => _ = self.included_once.insert(super::include::simplified(&self.file.path)),
            (b"pack", _) => {
                self.out.pragmas.push((self.out.list.len(), self.spell(tokens)));
                self.pack(rest, first.position)?;
            }
            (b"push_macro", Some(name)) => {
                let name = self.out.names.intern(&name);
                self.pushed_macros.push((name, self.find_macro(name).cloned()));
            }
            (b"pop_macro", Some(name)) => {
                let name = self.out.names.intern(&name);
                if let Some(index) = self.pushed_macros.iter().rposition(|pushed| pushed.0 == name) {
                    let (_, definition) = self.pushed_macros.remove(index);
                    self.set_macro(name, definition);
                }
            }
            (b"weak" | b"redefine_extname" | b"scalar_storage_order" | b"ms_struct", _) => {
                bail!(Unsupported, first.position, "`#pragma {}` is not supported", self.show(first));
            }
            _ => {}
        }
        Ok(())
    }

    fn pack(&mut self, operands: &[Token], position: u32) -> Result {
        let operands = self.expand_list(operands, position)?;
        let current = self.out.packings.last().and_then(|packing| packing.1);
        let mut packing = None;
        for token in operands {
            match (token.kind, self.text(token)) {
                (_, b"push") => {
                    self.pack_stack.push(current);
                    packing = current;
                }
                (_, b"pop") => packing = self.pack_stack.pop().flatten(),
                (Kind::Number, b"0") => packing = None,
                (Kind::Number, digits @ (b"1" | b"2" | b"4" | b"8" | b"16")) => {
                    packing = Some(Align::of(literal::integer(digits)?.value));
                }
                (Kind::Number, _) => bail!(Invalid, token.position, "`#pragma pack` takes 1, 2, 4, 8 or 16"),
                _ => {}
            }
        }
        self.out.packings.push((self.out.list.len(), packing));
        Ok(())
    }
}
