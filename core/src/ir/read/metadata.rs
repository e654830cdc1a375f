//! Metadata: definitions, which are only skipped, and operands and attachments, which are parsed.

use super::Reader;
use crate::ir::{Attachment, Metadata, Name, NodeRef};
use crate::prelude::*;

type Member = (Option<Name>, Metadata);
type Members = Vec<Member>;

impl Reader<'_, '_> {
    /// `!0 = ...` or `!name = ...`
    pub fn metadata_definition(&mut self) -> Result {
        let position = self.position();
        if self.at_metadata_name() {
            let name = self.metadata_name();
            self.expect(b'=')?;
            let node = self.metadata()?;
            let is_tuple = matches!(node, Metadata::Node { kind: None, distinct: false, .. });
            ensure!(is_tuple, Syntax, position, "named metadata is a list of nodes, as in `!{{!0}}`");
            self.module.named_metadata.push((name, node));
            return Ok(());
        }
        self.at += 1;
        let number = self.unsigned()?;
        self.expect(b'=')?;
        if let Some(first) = self.module.metadata_nodes.insert(number, self.position()) {
            let error = Diagnostic::new(Code::Redefined, format_args!("`!{number}` is defined twice"));
            return Err(error.at(position).also(first, "first defined"));
        }
        self.eat_word("distinct");
        if self.at_metadata_name() {
            self.advance(1);
            self.advance(self.word().len());
            return self.skip_brackets(b'(', b')');
        }
        self.expect(b'!')?;
        self.skip_brackets(b'{', b'}')
    }

    pub fn metadata(&mut self) -> Result<Metadata> {
        self.nested(|reader| {
            let distinct = reader.eat_word("distinct");
            if reader.at_metadata_name() {
                let kind = Some(reader.metadata_name());
                reader.expect(b'(')?;
                return Ok(Metadata::Node { distinct, kind, members: reader.members(b')', Self::field)? });
            }
            if !reader.eat(b'!') {
                let start = reader.at;
                if reader.eat_word("null") {
                    return Ok(Metadata::Verbatim(reader.text_since(start)));
                }
                return Ok(Metadata::Value(reader.typed_value()?.1));
            }
            Ok(match reader.peek() {
                b'"' => Metadata::String(reader.interned_string()?),
                b'{' => {
                    reader.advance(1);
                    Metadata::Node {
                        distinct,
                        kind: None,
                        members: reader.members(b'}', |item| Ok((None, item.metadata()?)))?,
                    }
                }
                _ => Metadata::Numbered(reader.unsigned()?),
            })
        })
    }

    fn members(&mut self, close: u8, member: fn(&mut Self) -> Result<Member>) -> Result<Members> {
        let mut members = Vec::new();
        self.separated(close, |reader| member(reader).map(|found| members.push(found)))?;
        Ok(members)
    }

    /// One member of a specialised node such as `!DILocation(...)`.
    fn field(&mut self) -> Result<Member> {
        let mut name = None;
        if self.at_label() && self.peek() != b'"' {
            let word = self.word();
            name = Some(self.module.names.intern(word));
            self.advance(word.len());
            self.expect(b':')?;
        }
        let start = self.at;
        if self.eat(b'{') {
            return Ok((name, Metadata::List(self.nested(|reader| reader.members(b'}', Self::field))?)));
        }
        if self.peek() == b'"' {
            self.string()?;
            return Ok((name, Metadata::Verbatim(self.text_since(start))));
        }
        // Words joined by `|` and followed by the member's end are plain; anything else starts with a type.
        loop {
            self.eat(b'-');
            let word = self.word();
            self.advance(word.len());
            if word.is_empty() || !matches!(self.peek(), b'|' | b',' | b')' | b'}') {
                self.at = start;
                return Ok((name, self.metadata()?));
            }
            if !self.eat(b'|') {
                return Ok((name, Metadata::Verbatim(self.text_since(start))));
            }
        }
    }

    /// `!kind !node`
    pub fn attachment(&mut self) -> Result<Attachment> {
        let kind = self.metadata_name();
        if self.peek() == b'!' && self.byte(self.at + 1).is_ascii_digit() {
            self.at += 1;
            return Ok(Attachment { kind, node: NodeRef::Numbered(self.unsigned()?) });
        }
        let position = self.position();
        let node = self.metadata()?;
        ensure!(matches!(node, Metadata::Node { .. }), Syntax, position, "expected a metadata node, such as `!0`");
        Ok(Attachment { kind, node: NodeRef::Inline(self.module.metadata.push(node)) })
    }
}
