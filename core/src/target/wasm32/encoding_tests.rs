//! Every row that computes or touches memory, in every type, against `wat2wasm`.

use super::instructions::{Kind, ROWS, SHAPES, TYPES};
#[cfg(test)]
use crate::checks::assembler::tools::{self, Scratch};
use std::process::Command;

#[test]
fn names_assemble_to_their_codes() {
    let Some(assembler) = tools::find("wat2wasm") else { return };
    let mut listing = Vec::new();
    for (row, ty) in ROWS.iter().flat_map(|row| TYPES.into_iter().chain(SHAPES).map(move |ty| (row, ty))) {
        let (text, immediates) = match row.kind {
            _ if row.code(ty).is_none() => continue,
            Kind::Pure => (String::new(), vec![]),
            Kind::Lane => (" 1".to_owned(), vec![1]),
            Kind::Shuffle => (" 31".repeat(16), vec![31; 16]),
            Kind::Load(_) | Kind::Store(_) => (" offset=9".to_owned(), vec![row.size_log2(ty) as u8, 9]),
            _ => continue,
        };
        let mut bytes = Vec::new();
        row.write_code(ty, &mut bytes);
        listing.push((format!("{}{text}", row.mnemonic(ty)), [bytes, immediates].concat()));
    }
    let scratch = Scratch::create();
    let lines = listing.iter().map(|entry| entry.0.as_str()).collect::<Vec<_>>();
    let text = scratch.write("all.wat", format!("(module (memory 1) (func\n{}))", lines.join("\n")));
    tools::must(Command::new(assembler).arg("--no-check").arg(text).arg("-o").arg(scratch.path("all.wasm")));
    let module = std::fs::read(scratch.path("all.wasm")).unwrap();
    // The module ends with the function's instructions and its `end`.
    let mut rest = &module[..module.len() - 1];
    for (line, bytes) in listing.iter().rev() {
        rest = rest.strip_suffix(&bytes[..]).unwrap_or_else(|| panic!("`{line}` is not {bytes:02X?}"));
    }
}
