//! WebAssembly with 32-bit memory, and clang's C ABI for it.
//!
//! It shares every stage through selection. Then [`structure`] nests the control flow, [`stackify`] moves values to
//! the operand stack and to locals, and [`emit`] encodes. [`output`] makes an object, a module or its text.

mod abi;
mod coalesce;
mod emit;
#[cfg(test)]
mod encoding_tests;
mod frame;
mod instructions;
mod irreducible;
mod legality;
mod locals;
mod null;
mod output;
mod requests;
mod signature;
mod soft_float;
mod stackify;
mod structure;

use super::{FeatureTable, Features, Info, Machine, Target, Triple};
use crate::ir::{DataLayout, Module};
use crate::lower::abi::{Assignment, Location, Param, Passing, Piece, Signature};
use crate::mir::verify::Form;
use crate::mir::*;
use crate::object::{FileType, Writer};
use crate::options::Options;
use crate::pipeline::Pass;
use crate::prelude::*;
use abi::Dialect;
use instructions::{SHAPES, TYPES};

pub struct Wasm32 {
    info: &'static Info,
    dialect: Dialect,
}

macro_rules! form {
    ($dialect:ident, $is_linked:expr) => {
        Wasm32 { info: &info(Dialect::$dialect, $is_linked), dialect: Dialect::$dialect }
    };
}

/// For objects, which are linked with compiler-rt and with code from other compilers.
pub static WASM32: Wasm32 = form!(Wasm, true);

/// In the order of [`Dialect`].
static STAND_ALONE: [Wasm32; 4] =
    [form!(Wasm, false), form!(Plain64, false), form!(SystemV, false), form!(Aapcs64, false)];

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
};

const SIMD: Features = FEATURES.named("simd128");

#[rustfmt::skip]
static PASSES: &[Pass] = &[
    Pass::new("structure", "Structure", structure::run)
        .turns(Form::Selected, Form::Placed)
        .explains(&structure::BRANCH, &[structure::RULES, irreducible::RULES, coalesce::RULES, frame::RULES]),
    Pass::new("stackify", "Stackify", |work| stackify::run(&mut work.cx))
        .turns(Form::Placed, Form::Final).explains(&stackify::STACK, &[stackify::RULES, locals::RULES]),
    Pass::new("emit", "Encode", |work| emit::run(&mut work.cx, &mut work.encoded))
        .turns(Form::Final, Form::Encoded).explains(&crate::emit::ENCODE, &[]),
];

const fn info(dialect: Dialect, is_linked: bool) -> Info {
    Info {
        names: &["wasm32"],
        usual_triple: "wasm32-unknown-unknown",
        environments: &[],
        is_linked,
        requests: requests::REQUESTS,
        data_layout: match dialect {
            Dialect::Wasm => "e-m:e-p:32:32-i64:64-i128:128-n32:64-S128",
            _ => "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128",
        },
        word: Ty::I64,
        stack_align: Align::of(16),
        long_double: Ty::F128,
        features: FEATURES,
        strict_alignment: Features::NONE,
        may_flush_subnormals: Features::NONE,
        va_list_bytes: dialect.list_bytes(),
        returns_sret_pointer: false,
        min_jump_table: 2,
        inline_memcpy: [32, 16],
        inline_memmove: [32, 16],
        inline_memset: [32, 16],
        // With one thread, every access is atomic.
        atomic_bits: |_| Ty::LIMIT,
        exception_registers: None,
        intrinsics: legality::INTRINSICS,
        signatures: legality::SIGNATURES,
        expansions: if is_linked { legality::LINKED } else { legality::STAND_ALONE },
        banks: None,
        patterns: &[include_str!("scalar.patterns"), include_str!("vector.patterns")],
        matchers: legality::MATCHERS,
        conditions: &[],
        late_passes: PASSES,
        rules: soft_float::RULES,
    }
}

/// The dialect that keeps the module's pointer size and `va_list`.
fn dialect_of(module: &Module, options: &Options) -> Dialect {
    let text =
        |header: Option<(crate::ir::Name, u32)>| header.map(|name| module.names.text(name.0)).unwrap_or_default();
    let (triple, layout) = (text(module.triple), text(module.data_layout));
    let is_wide = match DataLayout::parse(&layout) {
        Ok(rules) if !layout.is_empty() => rules.pointer_bits == 64,
        _ if Triple(&triple).is_unknown() => options.target.as_ref().is_some_and(|asked| asked.ends_with("-lp64")),
        _ => Dialect::of(Triple(&triple)) != Dialect::Wasm,
    };
    match Dialect::of(Triple(&triple)) {
        _ if !is_wide => Dialect::Wasm,
        Dialect::Wasm => Dialect::Plain64,
        dialect => dialect,
    }
}

impl Target for Wasm32 {
    fn info(&self) -> &'static Info {
        self.info
    }

    fn machine(&self) -> Option<&'static dyn Machine> {
        None
    }

    fn variant(&self, module: &Module, options: &Options) -> Option<&'static dyn Target> {
        let is_linked = matches!(options.emit, FileType::Object | FileType::Null);
        (!is_linked).then(|| &STAND_ALONE[dialect_of(module, options) as usize] as &dyn Target)
    }

    fn writer(&self, _: &Context, file_type: FileType) -> Result<Box<dyn Writer>> {
        Ok(Box::new(output::Program::new(file_type, self.dialect)))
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

    fn opcode(&self, name: &str) -> Option<u16> {
        instructions::named(name)
    }

    fn mnemonic(&self, opcode: u16) -> &'static str {
        instructions::ROWS[usize::from(opcode)].name
    }

    fn help(&self, opcode: u16) -> &'static str {
        instructions::ROWS[usize::from(opcode)].help
    }

    fn register_name(&self, _: PReg) -> &'static str {
        "varargs"
    }

    fn show_relocation(&self, cx: &Context, relocation: &crate::emit::Relocation) -> (&'static str, String) {
        emit::show_relocation(cx, relocation)
    }

    fn nesting(&self, inst: &Inst) -> i32 {
        let opens = inst.op == G::Machine && instructions::row(inst).kind == instructions::Kind::Scope;
        i32::from(opens) - i32::from(instructions::W::End.is(inst))
    }

    fn check_late(&self, cx: &Context, form: Form) -> Result {
        structure::check(cx, form)
    }

    fn show_final(&self, cx: &Context, inst: InstRef) -> String {
        emit::show(cx, inst)
    }

    fn vector_passing(&self, cx: &Context, param: &Param) -> Passing {
        abi::vector_passing(cx.func.features.contains(SIMD), param)
    }

    fn assign_arguments(&self, _: &Signature, pieces: &[Piece]) -> Assignment {
        self.dialect.assign_arguments(pieces)
    }

    fn assign_results(&self, _: &Signature, pieces: &[Piece]) -> Option<Assignment> {
        (pieces.len() <= 1)
            .then(|| Assignment { locations: smallvec![Location::Operand; pieces.len()], ..Assignment::default() })
    }

    fn points_at_copy(&self, param: &Param) -> bool {
        self.dialect.points_at_copy(param)
    }

    fn variadic_registers(&self, _: &Assignment) -> Vec<(PReg, Ty)> {
        vec![(abi::BUFFER, Ty::I32)]
    }

    /// The buffer is the caller's, and [`Slot::INCOMING`] stands for it.
    fn save_variadic_registers(&self, _: &mut dyn Builder, _: &[Reg]) {}

    fn hidden_argument(&self, b: &mut dyn Builder, signature: &Signature, arguments: &Assignment) -> Option<Operand> {
        let buffer = if arguments.stack_bytes == 0 { Def::Const(0) } else { Def::Slot(Slot::OUTGOING, 0) };
        signature.is_variadic.then(|| Operand::Use(b.func.value(Ty::I32, buffer), Constraint::Fixed(abi::BUFFER)))
    }

    fn thread_local_address(&self, b: &mut dyn Builder, symbol: Symbol, _: crate::ir::TlsModel) -> Reg {
        b.symbol_address(symbol)
    }

    fn has_tail_calls(&self, features: Features) -> bool {
        features.contains(const { FEATURES.named("tail-call") })
    }

    fn fills_list_of(&self, triple: Triple) -> Option<bool> {
        Some(triple.is_unknown() || Dialect::of(triple) == self.dialect)
    }

    fn va_start(&self, b: &mut dyn Builder, list: Reg) {
        self.dialect.va_start(b, list);
    }

    fn va_arg(&self, b: &mut dyn Builder, list: Reg, pieces: &[Piece]) -> Reg {
        self.dialect.va_arg(b, list, pieces)
    }
}
