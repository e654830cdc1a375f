//! Function types. Each is a symbol named after its spelling, so that an operand or a relocation can hold one.
//!
//! A spelling is a letter for each parameter, a colon, and a letter for the result: `iI:F`. The letters are those
//! of [`LETTERS`], and `.` for the address of a variadic function's buffer.

use super::instructions::{TYPES, type_name};
use crate::ir::{GlobalId, Module, Type};
use crate::lower::abi::carriers;
use crate::mir::*;
use crate::object::{Binding, SymbolData, Unit};
use crate::prelude::*;

/// For each of [`TYPES`].
const LETTERS: &[u8; TYPES.len()] = b"iIfFv";
pub const BUFFER: u8 = b'.';
/// Starts the symbol's name. No name in the input can hold it.
const MARK: u8 = 0;

pub type Spelling = SmallVec<[u8; 16]>;

pub fn letter(ty: Ty) -> u8 {
    LETTERS[super::instructions::column(ty)]
}

pub fn type_of(letter: u8) -> Ty {
    TYPES[LETTERS.iter().position(|&known| known == letter).unwrap_or(0)]
}

/// The type of a function whose parameters are the registers among these operands.
pub fn of_operands(cx: &mut Context, params: &[Operand], result: Option<u8>) -> Symbol {
    if params.iter().filter_map(|operand| operand.reg()).count() as u64 > MAX_LEAVES {
        cx.fail(Diagnostic::new(Code::Limit, format_args!("a wasm function is limited to {MAX_LEAVES} parameters")));
    }
    let spell = |operand: &Operand| {
        operand.reg().map(|reg| if operand.is_explicit() { letter(cx.func.ty(reg)) } else { BUFFER })
    };
    let spelling: Spelling = params.iter().filter_map(spell).chain([b':']).chain(result).collect();
    intern(&mut cx.unit, &spelling)
}

fn name(spelling: &[u8]) -> Spelling {
    [MARK].into_iter().chain(spelling.iter().copied()).collect()
}

pub fn find(unit: &Unit, spelling: &[u8]) -> Option<Symbol> {
    unit.find(&name(spelling))
}

pub fn intern(unit: &mut Unit, spelling: &[u8]) -> Symbol {
    let new = || SymbolData { name: name(spelling)[..].into(), binding: Binding::Temporary, ..SymbolData::default() };
    find(unit, spelling).unwrap_or_else(|| unit.add(new()))
}

pub fn spelling(unit: &Unit, ty: Symbol) -> &[u8] {
    &unit.symbols[ty].name[1..]
}

/// The letters of the parameters, and of the results.
pub fn sides(unit: &Unit, ty: Symbol) -> [&[u8]; 2] {
    let mut sides = spelling(unit, ty).split(|&letter| letter == b':');
    [(); 2].map(|()| sides.next().unwrap_or_default())
}

/// As the text format writes it, with a space before each part.
pub fn show(unit: &Unit, ty: Symbol) -> String {
    let mut text = String::new();
    for (word, letters) in ["param", "result"].into_iter().zip(sides(unit, ty)).filter(|side| !side.1.is_empty()) {
        put!(text, " ({word}");
        letters.iter().for_each(|&letter| put!(text, " {}", type_name(type_of(letter))));
        text.push(')');
    }
    text
}

/// Engines refuse longer lists of parameters.
const MAX_LEAVES: u64 = 1000;

/// Appends the letters of the registers that carry a value. Types nest no deeper than the reader's limit.
fn spell(module: &Module, cx: &Context, ty: Type, out: &mut Spelling) -> Option<()> {
    let types = &module.types;
    let leaves = Some(types.layout(ty).leaves).filter(|&leaves| leaves <= MAX_LEAVES)?;
    if leaves == 0 || types.is_aggregate(ty) {
        return (0..types.member_count(ty))
            .take_while(|_| leaves > 0)
            .try_for_each(|index| spell(module, cx, types.member(ty, index)?, out));
    }
    let scalar = match types.float_kind(types.scalar(ty)) {
        Some(FloatKind::DoubleDouble) => return None,
        Some(kind) => Ty::float(kind),
        None => Ty::int(u32::try_from(types.layout(types.scalar(ty)).bits).ok().filter(|&bits| bits <= Ty::LIMIT)?),
    };
    let lanes = Some(types.lanes(ty).map_or(0, |lanes| lanes.0)).filter(|&lanes| lanes <= Ty::LIMIT)?;
    out.extend(carriers(cx, scalar.vector(lanes)).map(letter));
    Some(())
}

/// The letter of a function's result, if it has one that needs no hidden pointer.
pub fn result_of(module: &Module, cx: &Context, function: GlobalId) -> Option<u8> {
    let (result, mut letters) = (module.types.signature(module.globals[function].value_type).0, Spelling::new());
    spell(module, cx, result, &mut letters).filter(|()| letters.len() == 1).map(|()| letters[0])
}

/// The type that the input declares a function with.
pub fn declared(module: &Module, cx: &mut Context, function: GlobalId) -> Option<Symbol> {
    let (result, params, is_variadic) = module.types.signature(module.globals[function].value_type);
    let (mut results, mut letters) = (Spelling::new(), Spelling::new());
    if spell(module, cx, result, &mut results).is_none() || results.len() > 1 {
        results.clear();
        letters.push(letter(cx.pointer));
    }
    params.iter().try_for_each(|&param| spell(module, cx, param, &mut letters))?;
    letters.extend(is_variadic.then_some(BUFFER).into_iter().chain([b':']).chain(results));
    Some(intern(&mut cx.unit, &letters))
}
