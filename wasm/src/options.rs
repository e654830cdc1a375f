//! Reads the JavaScript options object.

use lowerdeck::{Error, FileType, Message, Options};
use serde::Deserialize;
use serde_bytes::ByteBuf;
use std::fmt::Display;
use wasm_bindgen::JsValue;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Emit {
    Assembly,
    Object,
    Wasm,
}

fn misuse(name: &str, problem: impl Display) -> Error {
    let text = format!("option `{name}`: {}", problem.to_string().trim_start_matches("Error: "));
    Message::new("usage", text).into()
}

pub fn get<T: for<'a> Deserialize<'a>>(object: &JsValue, name: &str) -> Result<Option<T>, Error> {
    let value = js_sys::Reflect::get(object, &name.into()).map_err(|_| misuse(name, "it cannot be read"))?;
    serde_wasm_bindgen::from_value(value).map_err(|error| misuse(name, error))
}

fn strings(object: &JsValue, name: &str) -> Result<Vec<String>, Error> {
    if get::<String>(object, name).is_ok_and(|string| string.is_some()) {
        return Err(misuse(name, "expected an array of strings"));
    }
    Ok(get(object, name)?.unwrap_or_default())
}

/// A list of names, each with its bytes.
pub fn files(object: &JsValue, name: &str) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let files: Vec<(String, ByteBuf)> = get(object, name)?.unwrap_or_default();
    Ok(files.into_iter().map(|(name, bytes)| (name, bytes.into_vec())).collect())
}

pub fn read(object: JsValue) -> Result<Options, Error> {
    let mut options = Options::default();
    options.target = get(&object, "target")?;
    options.function = get(&object, "function")?;
    options.passes = get(&object, "passes")?;
    options.features = strings(&object, "features")?;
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
    options.language = get(&object, "language")?;
    options.defines = get(&object, "defines")?.unwrap_or_default();
    options.headers = files(&object, "headers")?;
    options.linked = files(&object, "linked")?;
    options.apply_flags(strings(&object, "flags")?)?;
    Ok(options)
}
