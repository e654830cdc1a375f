//! The two halves of the package's command; the host reads the input between them.

use crate::{options, reply};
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

#[wasm_bindgen(js_name = commandInputs)]
pub fn inputs(words: Vec<String>) -> JsValue {
    let paths =
        |command: Command| command.input().map(str::to_owned).into_iter().chain(command.other_inputs()).collect();
    reply(Command::parse(words).map::<Vec<String>, _>(paths))
}

/// `host` has `linked`, the inputs after the first, and `readHeader`, which gives a file's bytes or nothing.
#[wasm_bindgen(js_name = runCommand)]
pub fn run(
    words: Vec<String>,
    input: &[u8],
    host: JsValue,
    is_coloured: bool,
    clock: &web_sys::Performance,
) -> JsValue {
    let read = |path: &str| {
        let read: js_sys::Function = js_sys::Reflect::get(&host, &"readHeader".into()).ok()?.dyn_into().ok()?;
        Some(read.call1(&host, &path.into()).ok()?.dyn_into::<js_sys::Uint8Array>().ok()?.to_vec())
    };
    reply(Command::parse(words).and_then(|mut command| {
        options::files(&host, "linked")?.into_iter().for_each(|(path, contents)| command.link(path, contents));
        let outcome = command.coloured(is_coloured).run_with_files(input, &read, &|| (clock.now() * 1e6) as u64);
        let files = outcome.files.into_iter().map(|(path, bytes)| (path, bytes.into())).collect();
        Ok(Outcome { files, report: outcome.report, status: outcome.status })
    }))
}
