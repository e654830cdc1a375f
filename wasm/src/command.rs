//! The two halves of the package's command; the host reads the input between them.

use crate::reply;
use lowerdeck::Command;
use serde::Serialize;
use serde_bytes::ByteBuf;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Outcome {
    files: Vec<(String, ByteBuf)>,
    report: String,
    status: u8,
}

#[wasm_bindgen(js_name = commandInput)]
pub fn input(words: Vec<String>) -> JsValue {
    reply(Command::parse(words).map(|command| command.input().map(str::to_owned)))
}

#[wasm_bindgen(js_name = runCommand)]
pub fn run(words: Vec<String>, input: &[u8], is_coloured: bool, clock: &web_sys::Performance) -> JsValue {
    reply(Command::parse(words).map(|command| {
        let outcome = command.coloured(is_coloured).run(input, &|| (clock.now() * 1e6) as u64);
        let files = outcome.files.into_iter().map(|(path, bytes)| (path, bytes.into())).collect();
        Outcome { files, report: outcome.report, status: outcome.status }
    }))
}
