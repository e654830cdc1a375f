//! Finding and opening the files that `#include` names.

use super::{OpenFile, Preprocessor};
use crate::c::lexer::Lexer;
use crate::c::library;
use crate::c::token::{Kind, Punct, Token};
use crate::diagnostic::{Source, Text};
use crate::prelude::*;
use crate::support::spelling::nearest;
use alloc::rc::Rc;

const MAX_DEPTH: usize = 200;
/// For all that one input includes. Each file counts as at least [`LEAST_BYTES`].
const MAX_BYTES: usize = 256 << 20;
const LEAST_BYTES: usize = 2 << 10;

#[derive(Clone)]
enum Folder {
    User(String),
    System(String),
    BuiltIn(&'static [library::Header]),
}

/// Where headers are searched for, and what has been found there. All the inputs of a run share it.
pub struct Headers {
    folders: Vec<Folder>,
    /// By path.
    files: HashMap<String, Option<Rc<[u8]>>>,
}

impl Headers {
    pub fn new(user: impl Iterator<Item = String>, system: &[String]) -> Self {
        let mut folders: Vec<Folder> = user.map(Folder::User).collect();
        folders.push(Folder::BuiltIn(library::COMPILER_HEADERS));
        folders.extend(system.iter().cloned().map(Folder::System));
        if system.is_empty() {
            folders.push(Folder::BuiltIn(library::LIBRARY_HEADERS));
        }
        Self { folders, files: HashMap::default() }
    }
}

pub struct HeaderName {
    text: String,
    is_quoted: bool,
    position: u32,
}

pub struct Found {
    path: String,
    text: Rc<[u8]>,
    is_system: bool,
    next_folder: usize,
}

/// A lone carriage return ends a line too.
pub fn with_line_feeds(text: &[u8]) -> Rc<[u8]> {
    let mut copy: Rc<[u8]> = text.into();
    if let Some(bytes) = Rc::get_mut(&mut copy) {
        let is_lone = |&at: &usize| !matches!(text.get(at + 1), Some(b'\n' | b'\r'));
        memchr::memchr_iter(b'\r', text).filter(is_lone).for_each(|at| bytes[at] = b'\n');
    }
    copy
}

/// Without `.`, so that `#pragma once` knows a file again. `..` stays, as a link may lie before it.
fn join(folder: &str, name: &str) -> String {
    let path = if folder.is_empty() || name.starts_with('/') { name.to_owned() } else { format!("{folder}/{name}") };
    let parts = path.split('/').enumerate().filter(|&(index, part)| part != "." && (index == 0 || !part.is_empty()));
    parts.map(|(_, part)| part).collect::<Vec<_>>().join("/")
}

/// The path with each `..` cancelled against the folder before it.
pub fn simplified(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        if part == ".." && parts.last().is_some_and(|last| !["..", ""].contains(last)) {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}

impl Preprocessor<'_, '_, '_> {
    fn read(&mut self, path: &str) -> Option<Rc<[u8]>> {
        let given = || {
            let simple = simplified(path);
            self.config.headers.iter().find(|header| join("", &header.0) == simple).map(|header| header.1.clone())
        };
        let load = || given().or_else(|| self.config.read?(path));
        let decode = |bytes: Vec<u8>| with_line_feeds(&Source::decode(&bytes, path).text);
        self.headers.files.entry_ref(path).or_insert_with(|| load().map(decode)).clone()
    }

    pub(super) fn find_header(&mut self, name: &HeaderName, is_next: bool) -> Option<Found> {
        if name.is_quoted && !is_next {
            let path = join(self.file.path.rsplit_once(['/', '\\']).map_or("", |parts| parts.0), &name.text);
            if let Some(text) = self.read(&path) {
                return Some(Found { path, text, is_system: self.file.is_system, next_folder: self.file.next_folder });
            }
        }
        let first = if is_next { self.file.next_folder } else { 0 };
        (first..self.headers.folders.len()).find_map(|index| {
            let folder = self.headers.folders[index].clone();
            let (path, text) = match &folder {
                Folder::User(folder) | Folder::System(folder) => {
                    let path = join(folder, &name.text);
                    let text = self.read(&path)?;
                    (path, text)
                }
                Folder::BuiltIn(headers) => {
                    let header = headers.iter().find(|header| header.name == name.text)?;
                    (format!("<{}>", header.name), header.text.as_bytes().into())
                }
            };
            Some(Found { path, text, is_system: !matches!(folder, Folder::User(_)), next_folder: index + 1 })
        })
    }

    pub(super) fn header_name(&mut self, tokens: &[Token], position: u32) -> Result<HeaderName> {
        let is_literal = tokens.first().is_some_and(|first| first.is(Punct::Less) || first.kind == Kind::String);
        let tokens = if is_literal { tokens.to_vec() } else { self.expand_list(tokens, position)? };
        let (text, is_quoted) = match &tokens[..] {
            [string, ..] if let [b'"', name @ .., b'"'] = self.text(*string) => (name.to_vec(), true),
            [open, name @ .., close] if open.is(Punct::Less) && close.is(Punct::Greater) => (self.spell(name), false),
            _ => bail!(Syntax, position, "expected a header's name, such as <stdio.h> or \"mine.h\""),
        };
        Ok(HeaderName { text: String::from_utf8_lossy(&text).into_owned(), is_quoted, position: tokens[0].position })
    }

    pub(super) fn include(&mut self, is_next: bool, position: u32) -> Result {
        let name = match self.file.lexer.angled_name()? {
            Some((text, position)) => HeaderName { text, is_quoted: false, position },
            None => {
                let tokens = self.rest_of_line()?;
                self.header_name(&tokens, position)?
            }
        };
        self.file.lexer.skip_line()?;
        let found = self.find_header(&name, is_next).ok_or_else(|| self.missing(&name))?;
        if !self.included_once.is_empty() && self.included_once.contains(simplified(&found.path).as_str()) {
            return Ok(());
        }
        if self.includers.len() >= MAX_DEPTH {
            let error =
                Diagnostic::new(Code::Limit, format_args!("`#include` nests deeper than the limit of {MAX_DEPTH}"));
            return Err(error.at(position).help("a header that includes itself needs `#pragma once`"));
        }
        self.included += found.text.len().max(LEAST_BYTES);
        ensure!(self.included <= MAX_BYTES, Limit, position, "the included files are over the limit of 256 MiB");
        let base = self.sources.add_file(&found.path, Text::C(found.text.clone()), Some(position), found.is_system)?;
        let file = OpenFile {
            lexer: Lexer::new(found.text, base),
            path: found.path.into(),
            is_system: found.is_system,
            next_folder: found.next_folder,
            outer_conditions: self.conditions.len(),
        };
        self.includers.push(core::mem::replace(&mut self.file, file));
        Ok(())
    }

    fn missing(&self, name: &HeaderName) -> Box<Diagnostic> {
        let error =
            Diagnostic::new(Code::Undefined, format_args!("cannot find the header `{}`", name.text)).at(name.position);
        let given = self.config.headers.iter().map(|header| header.0.as_str());
        match nearest(&name.text, library::headers().map(|header| header.name).chain(given)) {
            Some(meant) if meant != name.text => error.help(format_args!("did you mean `{meant}`?")),
            _ if !name.text.contains('.') => {
                error.help("a header without `.h` belongs to C++, and this is a C compiler")
            }
            _ => {
                error.help("name its folder with `-I`, or a C library's with `-isystem`; in the package, use `headers`")
            }
        }
    }
}
