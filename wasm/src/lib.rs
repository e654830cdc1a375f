//! The boundary between the compiler and `js/`, which gives it types and a public face.
//!
//! Every export returns plain data, `{ Ok }` or `{ Err }`, so there is nothing to free. An exception therefore always
//! means a crash, after which the caller drops the instance.

#[cfg(feature = "whole")]
mod command;
mod messages;
mod options;
mod packed;
#[cfg(feature = "whole")]
mod simulation;

use serde::Serialize;
use serde_bytes::ByteBuf;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Output {
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    bytes: ByteBuf,
    #[serde(rename = "sourceMap", skip_serializing_if = "Option::is_none")]
    source_map: Option<String>,
    warnings: Vec<lowerdeck::Message>,
}

fn reply(result: Result<impl Serialize, lowerdeck::Error>) -> JsValue {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_missing_as_null(true);
    result.serialize(&serializer.serialize_maps_as_objects(true)).unwrap_throw()
}

/// A bare trap would lose the panic's message.
#[wasm_bindgen(start)]
fn throw_on_panic() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

#[wasm_bindgen]
pub fn verify(source: &[u8], options: JsValue) -> JsValue {
    reply(options::read(options).map(|options| lowerdeck::verify(source, &options)))
}

#[wasm_bindgen]
pub fn parse(source: &[u8], options: JsValue) -> JsValue {
    reply(options::read(options).and_then(|options| lowerdeck::parse(source, &options)))
}

#[wasm_bindgen]
pub fn optimize(source: &[u8], options: JsValue) -> JsValue {
    reply(options::read(options).and_then(|options| lowerdeck::optimize(source, &options)))
}

#[wasm_bindgen]
pub fn compile(source: &[u8], options: JsValue) -> JsValue {
    reply(options::read(options).and_then(|options| {
        let output = lowerdeck::compile(source, &options)?;
        let text = output.text().map(str::to_owned);
        Ok(Output { text, bytes: output.bytes.into(), source_map: output.source_map, warnings: output.warnings })
    }))
}

#[wasm_bindgen]
pub fn trace(source: &[u8], options: JsValue) -> JsValue {
    reply(options::read(options).map(|options| packed::texts(lowerdeck::trace(source, &options))))
}

#[wasm_bindgen]
pub fn rules() -> JsValue {
    reply(Ok(lowerdeck::rules()))
}
