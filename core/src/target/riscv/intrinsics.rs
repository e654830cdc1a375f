//! Intrinsics that take more than one pattern, and thread-local addresses.

use super::SINGLES;
use crate::codegen::calls::call_library;
use crate::machine::Lowering::{self, Custom};
use crate::machine::formulas::{Formula, compute, formula};
use crate::machine::{Build, Builder, Leaves};
use crate::mir::{G, InstFlags, Operand, Reg, Ty};
use crate::prelude::*;
use crate::support::{Symbol, TlsModel};

pub static INTRINSICS: &[(&str, Lowering)] = &[
    ("clear_cache", Custom(clear_cache)),
    // Linux closes the cycle counter to user code.
    ("readcyclecounter", Custom(|b, _, _| Some(smallvec![b.func.int(Ty::I64, 0)]))),
    ("thread.pointer", Custom(|b, _, _| Some(smallvec![thread_pointer(b)]))),
    ("get.rounding", Custom(get_rounding)),
    ("set.rounding", Custom(set_rounding)),
];

fn thread_pointer(b: &mut dyn Builder) -> Reg {
    let word = b.pointer;
    b.intrinsic_value(InstFlags::EFFECTS, "riscv.thread_pointer", word, &[])
}

/// The two local models use the code of their general ones.
pub fn thread_local_address(b: &mut dyn Builder, symbol: Symbol, model: TlsModel) -> Reg {
    let word = b.pointer;
    let name = if model.is_static() { "riscv.thread_offset" } else { "riscv.thread_entry" };
    let found = b.intrinsic_value(InstFlags::empty(), name, word, &[Operand::Symbol(symbol, 0, 0)]);
    if !model.is_static() {
        return call_library(b, "__tls_get_addr", &[found], Some(word)).unwrap_or(found);
    }
    let thread = thread_pointer(b);
    b.binary(G::PtrAdd, thread, found)
}

/// `fence.i` serves only the core that runs it, and Linux may move a thread to another.
fn clear_cache(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let &[start, end] = args else { return None };
    if b.requests.is_linux {
        let word = b.pointer;
        let all_threads = b.func.int(word, 0);
        call_library(b, "__riscv_flush_icache", &[start, end, all_threads], None);
    } else {
        b.intrinsic("riscv.fence_code", &[]);
    }
    Some(Leaves::new())
}

/// LLVM numbers the modes zero, nearest, up, down, away. RISC-V exchanges each of the two pairs.
const OTHER_NUMBERING: &Formula = formula!("xor(a, zext.T(ult(a, 4)))");

fn get_rounding(b: &mut dyn Builder, _: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let mode = match b.func.features.contains(SINGLES) {
        true => b.intrinsic_value(InstFlags::EFFECTS, "riscv.get_rounding", Ty::I32, &[]),
        // The library's floats always round to the nearest.
        false => b.func.int(Ty::I32, 0),
    };
    Some(smallvec![compute(b, OTHER_NUMBERING, &[mode])])
}

fn set_rounding(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    need(b.func.features.contains(SINGLES))?;
    let mode = compute(b, OTHER_NUMBERING, args);
    b.intrinsic("riscv.set_rounding", &[mode.into()]);
    Some(Leaves::new())
}
