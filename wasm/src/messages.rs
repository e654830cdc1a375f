//! Renders messages that JavaScript holds, with the compiler's own renderer.

use crate::options::get;
use crate::reply;
use lowerdeck::Message;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn render(message: JsValue, severity: &str, is_coloured: bool) -> JsValue {
    let read = || {
        let mut read = Message::new("", get::<String>(&message, "text")?.unwrap_or_default());
        read.location = get(&message, "location")?;
        read.notes = get(&message, "notes")?.unwrap_or_default();
        Ok(read.render(severity, is_coloured))
    };
    reply(read())
}
