//! WebAssembly with 32-bit memory, and clang's C ABI for it.
//!
//! It shares every stage through selection. Then [`structure`] nests the control flow, [`stackify`] moves values to
//! the operand stack and to locals, and [`emit`] encodes. [`output`] makes an object, a module or its text.

mod abi;
mod coalesce;
pub mod emit;
#[cfg(test)]
mod encoding_tests;
mod frame;
mod guard;
mod instructions;
mod irreducible;
mod legality;
mod locals;
mod null;
mod output;
mod requests;
mod signature;
mod soft_float;
pub mod stackify;
pub mod structure;
mod teaching;

pub use instructions::{row, type_code};

use crate::ir::{DataLayout, Module};
use crate::machine::patterns::{Vocabulary, include_patterns};
use crate::machine::{Context, Expansion, FeatureTable, Isa, IsaInfo, RegisterIsa, Triple};
use crate::mir::{Features, Form, G, Inst, InstRef, PReg, Ty};
use crate::object::{FileType, Format};
use crate::prelude::*;
use crate::target::Target;
use abi::{Dialect, WasmAbi};
use instructions::{Kind, SHAPES, TYPES};

pub struct Wasm32 {
    info: &'static IsaInfo,
}

/// Linked code leaves to compiler-rt what a stand-alone module must do inline.
static WITH_RUNTIME: Wasm32 = Wasm32 { info: &info(legality::LINKED) };
static WITHOUT_RUNTIME: Wasm32 = Wasm32 { info: &info(legality::STAND_ALONE) };

macro_rules! target {
    ($isa:ident, $dialect:ident, $is_linked:literal) => {
        Target {
            isa: &$isa,
            abi: &WasmAbi::new(Dialect::$dialect, $is_linked),
            format: Format::Wasm,
            output: |_, file_type| Ok(Box::new(output::Program::new(file_type, Dialect::$dialect))),
            variant: stand_alone,
            for_system: |_| None,
            abis: &[],
        }
    };
}

/// For objects, which are linked with code from other compilers.
pub static LINKED: Target = target!(WITH_RUNTIME, Wasm, true);

fn stand_alone(module: &Module, asked: Option<Triple>, file_type: FileType) -> Option<&'static Target> {
    static WASM: Target = target!(WITHOUT_RUNTIME, Wasm, false);
    static PLAIN_64: Target = target!(WITHOUT_RUNTIME, Plain64, false);
    static SYSTEM_V: Target = target!(WITHOUT_RUNTIME, SystemV, false);
    static AAPCS_64: Target = target!(WITHOUT_RUNTIME, Aapcs64, false);
    if matches!(file_type, FileType::Object | FileType::Null) {
        return None;
    }
    Some(match dialect_of(module, asked) {
        Dialect::Wasm => &WASM,
        Dialect::Plain64 => &PLAIN_64,
        Dialect::SystemV => &SYSTEM_V,
        Dialect::Aapcs64 => &AAPCS_64,
    })
}

const FEATURES: FeatureTable = FeatureTable {
    features: &[
        ("bulk-memory-opt", ""),
        ("bulk-memory", "bulk-memory-opt"),
        ("sign-ext", ""),
        ("nontrapping-fptoint", ""),
        ("tail-call", ""),
        ("simd128", ""),
        ("relaxed-simd", "simd128"),
    ],
    processors: &[
        ("generic lime1", "+bulk-memory,+sign-ext,+nontrapping-fptoint"),
        ("bleeding-edge", "+bulk-memory,+sign-ext,+nontrapping-fptoint,+tail-call,+relaxed-simd"),
        ("mvp", ""),
    ],
    fixed: "",
};

const SIMD: Features = FEATURES.named("simd128");

const VOCABULARY: Vocabulary = Vocabulary {
    instructions: instructions::NAMES,
    registers: &[],
    conditions: &[],
    features: &FEATURES,
    matchers: legality::MATCHERS,
};
include_patterns!("wasm32");

const fn info(expansions: &'static [Expansion]) -> IsaInfo {
    IsaInfo {
        names: &["wasm32"],
        requests: requests::REQUESTS,
        word: Ty::I64,
        features: FEATURES,
        strict_alignment: Features::NONE,
        may_flush_subnormals: Features::NONE,
        reuses_inputs: false,
        prefers_pointers: false,
        min_jump_table: 2,
        inline_memcpy: [32, 16],
        inline_memmove: [32, 16],
        inline_memset: [32, 16],
        // With one thread, every access is atomic.
        atomic_bits: |_| Ty::LIMIT,
        intrinsics: legality::INTRINSICS,
        signatures: legality::SIGNATURES,
        expansions,
        banks: None,
        patterns: &compiled::PATTERNS,
        conditions: &[],
        rules: soft_float::RULES,
    }
}

/// The dialect that keeps the module's pointer size and `va_list`.
fn dialect_of(module: &Module, asked: Option<Triple>) -> Dialect {
    let text =
        |header: Option<(crate::ir::Name, u32)>| header.map(|name| module.names.text(name.0)).unwrap_or_default();
    let triple = text(module.triple);
    let layout = text(module.data_layout);
    let is_wide = match DataLayout::parse(&layout) {
        Ok(rules) if !layout.is_empty() => rules.pointer_bits == 64,
        _ if Triple(&triple).is_unknown() => asked.is_some_and(|asked| asked.has_any(&["lp64"])),
        _ => Dialect::of(Triple(&triple)) != Dialect::Wasm,
    };
    match Dialect::of(Triple(&triple)) {
        _ if !is_wide => Dialect::Wasm,
        Dialect::Wasm => Dialect::Plain64,
        dialect => dialect,
    }
}

impl Isa for Wasm32 {
    fn info(&self) -> &'static IsaInfo {
        self.info
    }

    fn with_registers(&self) -> Option<&'static dyn RegisterIsa> {
        None
    }

    fn is_register_type(&self, features: Features, ty: Ty) -> bool {
        if ty.is_vector() { features.contains(SIMD) && SHAPES.contains(&ty) } else { TYPES.contains(&ty) }
    }

    fn features_for_float(&self, ty: Ty) -> Option<Features> {
        (ty != Ty::F80).then_some(Features::NONE)
    }

    /// Vectors are passed differently with SIMD, and an engine takes or refuses a whole module anyway.
    fn module_wide_features(&self) -> Features {
        SIMD
    }

    fn mnemonic(&self, opcode: u16) -> &'static str {
        instructions::ROWS[usize::from(opcode)].name
    }

    fn effect(&self, cx: &Context, inst: InstRef) -> Option<String> {
        teaching::effect(cx, inst)
    }

    fn help(&self, opcode: u16) -> &'static str {
        instructions::ROWS[usize::from(opcode)].help
    }

    fn register_name(&self, _: PReg) -> &'static str {
        "varargs"
    }

    fn nesting(&self, inst: &Inst) -> i32 {
        let opens = inst.op == G::Machine && matches!(instructions::row(inst).kind, Kind::Scope | Kind::Try);
        i32::from(opens) - i32::from(instructions::W::End.is(inst))
    }

    fn check_late(&self, cx: &Context, form: Form) -> Result {
        structure::check(cx, form)
    }

    fn show_final(&self, cx: &Context, inst: InstRef) -> String {
        emit::show(cx, inst)
    }

    fn has_tail_calls(&self, features: Features) -> bool {
        features.contains(const { FEATURES.named("tail-call") })
    }
}
