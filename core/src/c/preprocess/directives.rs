//! The lines that start with `#`.

use super::Preprocessor;
use crate::c::token::{Kind, Token};
use crate::prelude::*;
use crate::support::spelling::nearest;

keywords! {
    Directive {
        If = "if", IfDefined = "ifdef", IfNotDefined = "ifndef", ElseIf = "elif", ElseIfDefined = "elifdef",
        ElseIfNotDefined = "elifndef", Else = "else", EndIf = "endif", Define = "define", Undefine = "undef",
        Include = "include", IncludeNext = "include_next", Embed = "embed", Line = "line", Error = "error",
        Warning = "warning", Pragma = "pragma", Ident = "ident",
    }
}

/// An `#if` whose `#endif` is still to come.
pub struct Conditional {
    position: u32,
    has_else: bool,
}

impl Preprocessor<'_, '_, '_> {
    fn directive_name(&mut self) -> Result<(Token, Option<Directive>)> {
        let name = self.file.lexer.next_in_line(&mut self.out.names)?;
        Ok((name, Directive::from_word(self.text(name))))
    }

    /// Acts on the rest of a line whose `#` has been read.
    pub(super) fn directive(&mut self) -> Result {
        use Directive::*;
        let (name, directive) = self.directive_name()?;
        let position = name.position;
        let Some(directive) = directive else { return self.unnamed_directive(name) };
        match directive {
            If | IfDefined | IfNotDefined => {
                self.conditions.push(Conditional { position, has_else: false });
                if !self.holds(directive, position)? {
                    self.skip_groups(true)?;
                }
            }
            ElseIf | ElseIfDefined | ElseIfNotDefined | Else => {
                self.start_alternative(directive, position)?;
                self.skip_groups(false)?;
            }
            EndIf => {
                self.start_alternative(directive, position)?;
                self.conditions.pop();
            }
            Define => self.define()?,
            Undefine => {
                let name = self.macro_name()?;
                self.set_macro(name.name, None);
            }
            Include | IncludeNext => return self.include(directive == IncludeNext, position),
            Embed => bail!(Unsupported, position, "`#embed` is not supported"),
            Line => {
                let tokens = self.rest_of_line()?;
                let tokens = self.expand_list(&tokens, position)?;
                self.renumber(&tokens, position)?;
            }
            Error | Warning => {
                let tokens = self.rest_of_line()?;
                let text = format!("#{directive} {}", String::from_utf8_lossy(&self.spell(&tokens)));
                ensure!(directive == Warning, Invalid, position, "{text}");
                self.warnings.push(*Diagnostic::new(Code::Suspect, text).at(position));
            }
            Pragma => {
                let tokens = self.rest_of_line()?;
                self.pragma(&tokens)?;
            }
            Ident => {}
        }
        self.file.lexer.skip_line()
    }

    fn unnamed_directive(&mut self, first: Token) -> Result {
        match first.kind {
            Kind::End => Ok(()),
            // The markers in a preprocessor's output.
            Kind::Number => {
                let tokens = [vec![first], self.rest_of_line()?].concat();
                self.renumber(&tokens, first.position)
            }
            _ => {
                let word = self.show(first);
                let error =
                    Diagnostic::new(Code::Syntax, format_args!("there is no directive `#{word}`")).at(first.position);
                Err(match nearest(&word, Directive::spellings().iter().copied()) {
                    Some(meant) => error.help(format_args!("did you mean `#{meant}`?")),
                    None => error,
                })
            }
        }
    }

    fn holds(&mut self, directive: Directive, position: u32) -> Result<bool> {
        use Directive::*;
        match directive {
            If | ElseIf => self.condition(position),
            Else => Ok(true),
            _ => {
                let name = self.macro_name()?;
                Ok(self.find_macro(name.name).is_some() == matches!(directive, IfDefined | ElseIfDefined))
            }
        }
    }

    fn start_alternative(&mut self, directive: Directive, position: u32) -> Result {
        let Some(conditional) = self.conditions[self.file.outer_conditions..].last_mut() else {
            bail!(Syntax, position, "this `#{directive}` has no `#if`");
        };
        let is_late = conditional.has_else && directive != Directive::EndIf;
        ensure!(!is_late, Syntax, position, "`#{directive}` cannot come after `#else`");
        conditional.has_else = directive == Directive::Else;
        Ok(())
    }

    /// Skips to the `#endif` or, if `wants_group`, to the first alternative that holds.
    fn skip_groups(&mut self, wants_group: bool) -> Result {
        use Directive::*;
        let mut depth = 0;
        while self.file.lexer.skip_to_directive()? {
            let (name, Some(directive)) = self.directive_name()? else { continue };
            match directive {
                If | IfDefined | IfNotDefined => depth += 1,
                EndIf if depth > 0 => depth -= 1,
                EndIf => {
                    self.conditions.pop();
                    break;
                }
                ElseIf | ElseIfDefined | ElseIfNotDefined | Else if depth == 0 => {
                    self.start_alternative(directive, name.position)?;
                    if wants_group && self.holds(directive, name.position)? {
                        break;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn check_conditionals_closed(&self) -> Result {
        match self.conditions[self.file.outer_conditions..].last() {
            Some(open) => bail!(Syntax, open.position, "this conditional has no `#endif`"),
            None => Ok(()),
        }
    }
}
