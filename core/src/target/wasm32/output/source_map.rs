//! A source map (ECMA-426). For WebAssembly the generated code is one line, whose columns are offsets in the module.

use crate::diagnostic::Place;
use crate::prelude::*;
use alloc::sync::Arc;
use serde::Serialize;

const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

#[derive(Serialize)]
struct SourceMap<'a> {
    version: u8,
    sources: &'a [Arc<str>],
    names: [(); 0],
    mappings: String,
}

/// Numbers the files of places, in the order in which they first appear.
#[derive(Default)]
pub struct Files {
    pub names: Vec<Arc<str>>,
    numbers: HashMap<Arc<str>, usize>,
}

impl Files {
    pub fn number(&mut self, place: &Place) -> usize {
        *self.numbers.entry(place.file.clone()).or_insert_with(|| {
            self.names.push(place.file.clone());
            self.names.len() - 1
        })
    }
}

/// The sign is the lowest bit. Each digit holds five more, and says whether another follows.
fn put_number(out: &mut String, number: i64) {
    let mut rest = number.unsigned_abs() << 1 | u64::from(number < 0);
    loop {
        let digit = rest & 31;
        rest >>= 5;
        out.push(BASE64[(digit | if rest > 0 { 32 } else { 0 }) as usize].into());
        if rest == 0 {
            return;
        }
    }
}

/// Each stretch of code starts at an offset, and comes from a place or from none.
pub fn write(stretches: impl Iterator<Item = (usize, Option<Place>)>) -> String {
    let mut files = Files::default();
    let mut mappings = String::new();
    let mut previous = [0; 4];
    for (offset, place) in stretches {
        let source =
            |place: Place| [files.number(&place) as i64, i64::from(place.line) - 1, i64::from(place.column) - 1];
        let fields = [offset as i64].into_iter().chain(place.map(source).into_iter().flatten());
        if !mappings.is_empty() {
            mappings.push(',');
        }
        for (field, previous) in fields.zip(&mut previous) {
            put_number(&mut mappings, field - core::mem::replace(previous, field));
        }
    }
    serde_json::to_string(&SourceMap { version: 3, sources: &files.names, names: [], mappings }).unwrap_or_default()
}
