//! Reads the JavaScript options object.

use crate::Failure;
use lowerdeck::{FileType, Options};
use serde::{Deserialize, Serialize};
use std::fmt::Display;
use wasm_bindgen::JsValue;

/// A message about an option that the compiler's own types cannot hold.
#[derive(Serialize)]
pub struct Misuse {
    id: &'static str,
    text: String,
    location: (),
    notes: [(); 0],
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Emit {
    Assembly,
    Object,
    Wasm,
}

fn misuse(name: &str, problem: impl Display) -> Failure {
    let text = format!("option `{name}`: {}", problem.to_string().trim_start_matches("Error: "));
    Failure::Options { errors: [Misuse { id: "usage", text, location: (), notes: [] }], warnings: [] }
}

fn get<T: for<'a> Deserialize<'a>>(object: &JsValue, name: &str) -> Result<Option<T>, Failure> {
    let value = js_sys::Reflect::get(object, &name.into()).map_err(|_| misuse(name, "it cannot be read"))?;
    serde_wasm_bindgen::from_value(value).map_err(|error| misuse(name, error))
}

pub fn read(object: JsValue) -> Result<Options, Failure> {
    let mut options = Options::default();
    options.target = get(&object, "target")?;
    options.function = get(&object, "function")?;
    options.features = get(&object, "features")?.unwrap_or_default();
    options.filename = get(&object, "filename")?.unwrap_or(options.filename);
    options.opt_level = get(&object, "optLevel")?.unwrap_or(options.opt_level);
    if options.opt_level > 3 {
        return Err(misuse("optLevel", "expected 0, 1, 2 or 3"));
    }
    options.emit = match get(&object, "emit")? {
        None | Some(Emit::Assembly) => FileType::Assembly,
        Some(Emit::Object) => FileType::Object,
        Some(Emit::Wasm) => FileType::Wasm,
    };
    options.selector = get(&object, "selector")?.unwrap_or_default();
    options.apply_flags(get::<Vec<String>>(&object, "flags")?.unwrap_or_default()).map_err(Failure::Compiler)?;
    Ok(options)
}
