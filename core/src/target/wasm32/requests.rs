//! What IR can ask of wasm32 alone. The features that are honoured are in the target's `FEATURES`.

use crate::machine::requests::Kind::{Attribute, Convention, Feature, Metadata, ModuleFlag};
use crate::machine::requests::{NO_MACOS, NO_SWIFT, NO_WINDOWS, Row};

#[rustfmt::skip]
pub static REQUESTS: &[Row] = &[
    Attribute.honoured("wasm-import-module wasm-import-name wasm-export-name", "They name the import or the export."),
    Metadata.honoured("wasm.custom_sections", "Each entry becomes a custom section."),
    Convention.harmless("coldcc cc9 preserve_mostcc preserve_allcc cxx_fast_tlscc",
        "They differ from C's only in the registers that they keep, and there are none."),
    Feature.harmless(
        "call-indirect-overlong exception-handling extended-const fp16 gc multimemory multivalue mutable-globals
         reference-types wide-arithmetic",
        "It adds instructions that the code does without."),

    Feature.refused("atomics", "build without `-matomics` and `-pthread`: the code is for one thread").when_linked(),
    ModuleFlag.refused("PIC_Level", "build without `-fPIC`, and link statically").taking("0").when_linked(),
    NO_SWIFT,
    NO_MACOS,
    NO_WINDOWS,
];
