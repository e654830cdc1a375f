//! Macro definitions.

use super::Preprocessor;
use super::special::Special;
use crate::c::token::{Kind, Marks, Punct, Token};
use crate::ir::Name;
use crate::prelude::*;
use alloc::rc::Rc;
use core::cell::Cell;

#[derive(Default)]
pub struct Macro {
    /// Of its name in the `#define`.
    pub position: u32,
    /// How many parameters it has, the variadic one among them; none if it takes no parentheses.
    pub parameters: Option<usize>,
    pub is_variadic: bool,
    pub body: Vec<Token>,
    pub special: Option<Special>,
    /// Whether its replacement is being scanned.
    pub is_active: Cell<bool>,
}

impl Macro {
    fn is_same(&self, other: &Self) -> bool {
        let same = |(a, b): (&Token, &Token)| (a.kind, a.name) == (b.kind, b.name);
        self.parameters == other.parameters
            && self.body.len() == other.body.len()
            && self.body.iter().zip(&other.body).all(same)
    }
}

impl Preprocessor<'_, '_, '_> {
    #[inline]
    pub(super) fn find_macro(&self, name: Name) -> Option<&Rc<Macro>> {
        self.macros.get(name.index())?.as_ref()
    }

    pub(super) fn set_macro(&mut self, name: Name, definition: Option<Rc<Macro>>) {
        if self.macros.len() <= name.index() {
            self.macros.resize(name.index() + 1, None);
        }
        self.macros[name.index()] = definition;
    }

    pub(super) fn macro_name(&mut self) -> Result<Token> {
        let name = self.file.lexer.next_in_line(&mut self.out.names)?;
        ensure!(name.kind == Kind::Word, Syntax, name.position, "expected the name of a macro");
        Ok(name)
    }

    pub(super) fn define(&mut self) -> Result {
        let name = self.macro_name()?;
        ensure!(self.text(name) != b"defined", Invalid, name.position, "a macro cannot be called `defined`");
        let mut definition = Macro { position: name.position, body: self.rest_of_line()?, ..Macro::default() };
        if definition.body.first().is_some_and(|first| first.is(Punct::OpenParen) && first.marks.is_empty()) {
            self.take_parameters(&mut definition)?;
        }
        let ends = [definition.body.first(), definition.body.last()];
        if let Some(paste) = ends.into_iter().flatten().find(|token| token.is(Punct::HashHash)) {
            bail!(Syntax, paste.position, "`##` needs a token on each side");
        }
        if let Some(old) = self.find_macro(name.name).filter(|old| !self.file.is_system && !old.is_same(&definition)) {
            let warning =
                Diagnostic::new(Code::Redefined, format_args!("the macro `{}` is defined anew", self.show(name)));
            self.warnings.push(*warning.at(name.position).also(old.position, "first defined"));
        }
        self.set_macro(name.name, Some(Rc::new(definition)));
        Ok(())
    }

    /// Takes the list of parameters off the front of the body, and marks their uses.
    fn take_parameters(&mut self, definition: &mut Macro) -> Result {
        let end = Token::end(self.file.lexer.position());
        let mut tokens = core::mem::take(&mut definition.body).into_iter().skip(1);
        let mut next = || tokens.next().unwrap_or(end);
        let mut parameters = HashMap::default();
        loop {
            let parameter = next();
            let name = match parameter.kind {
                Kind::Punct(Punct::CloseParen) if parameters.is_empty() => break,
                Kind::Punct(Punct::Ellipsis) => self.out.names.intern(b"__VA_ARGS__"),
                Kind::Word => parameter.name,
                _ => bail!(Syntax, parameter.position, "expected the name of a parameter"),
            };
            let is_new = parameters.insert(name, parameters.len()).is_none();
            ensure!(is_new, Redefined, parameter.position, "this macro has two parameters of one name");
            let mut after = if parameter.kind == Kind::Word { next() } else { parameter };
            if after.is(Punct::Ellipsis) {
                definition.is_variadic = true;
                after = next();
            }
            match after.kind {
                Kind::Punct(Punct::CloseParen) => break,
                Kind::Punct(Punct::Comma) if !definition.is_variadic => {}
                _ => bail!(Syntax, after.position, "expected `)` after the parameters"),
            }
        }
        definition.parameters = Some(parameters.len());
        let mark = |token: Token| match parameters.get(&token.name).filter(|_| token.kind == Kind::Word) {
            Some(&index) => Token { kind: Kind::Parameter, name: Name::new(index), ..token },
            None => token,
        };
        definition.body = tokens.map(mark).collect();
        if let Some(first) = definition.body.first_mut() {
            first.marks = Marks::empty();
        }
        for (index, hash) in definition.body.iter().enumerate().filter(|(_, token)| token.is(Punct::Hash)) {
            let is_operand = |next: &Token| next.kind == Kind::Parameter || self.is_optional_part(*next);
            let has_operand = definition.body.get(index + 1).is_some_and(is_operand);
            ensure!(has_operand, Syntax, hash.position, "`#` must be followed by a parameter of the macro");
        }
        Ok(())
    }

    pub(super) fn is_optional_part(&self, token: Token) -> bool {
        token.kind == Kind::Word && self.text(token) == b"__VA_OPT__"
    }
}
