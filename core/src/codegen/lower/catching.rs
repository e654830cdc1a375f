//! `invoke` and `landingpad` where the engine unwinds the stack, as in a stand-alone WebAssembly module.
//!
//! The call says whether it threw. The landing pad hands its clauses to the host, which knows what is in flight: that
//! gives the selector, or throws again if the pad has no interest. docs/running.md has the routines and the table.

use super::Translator;
use crate::codegen::calls::{self, Exit};
use crate::ir::{self, IntPredicate, Module};
use crate::machine::{Build, Leaves};
use crate::mir::{Clause, G, Inst, LandingPad, Ty};
use crate::object::Fixup;
use crate::prelude::*;
use crate::support::{Align, Symbol};
use crate::trace::wording::counted;
use crate::trace::{explain, rules};

rules! {
    required GUARD = "eh.guard", "On wasm32, an invoke is a call inside a `try`, and then a test of whether it threw.";
    required SELECT = "eh.select", "On wasm32, a landing pad asks the host which of its clauses applies.";
}

/// How the names of the host's routines that throw begin: the C++ ABI's, `new`, and the libraries' helpers.
const THROWERS: [&str; 7] =
    ["__cxa_throw", "__cxa_rethrow", "__cxa_bad_", "_Unwind_RaiseException", "_Znw", "_Zna", "_ZSt17rethrow_exception"];

/// Whether the module uses a routine that throws. If not, it needs no host that catches.
pub fn can_throw(module: &Module) -> bool {
    let throws = |name: &str| THROWERS.iter().any(|start| name.starts_with(start)) || name.contains("__throw_");
    module.globals.iter().any(|(id, global)| global.is_declaration() && throws(&module.global_name(id)))
}

impl Translator<'_, '_> {
    pub(super) fn guarded_call(&mut self, inst: ir::Inst, normal: ir::Block, unwind: ir::Block) -> Result {
        explain!(
            self.b,
            GUARD,
            "The engine unwinds only its own stack, so the pointer to the one in memory is kept across the call. The \
             call gets one more result, which says whether it threw."
        );
        let pointer = self.b.pointer;
        let kept = self.b.define(Inst::new(G::StackSave, pointer), pointer, &[]);
        let has_thrown = self.b.func.fresh(Ty::I32);
        let results = self.call(inst, Exit::Guarded { has_thrown })?;
        let returned = self.b.new_block();
        let stub = self.b.new_block();
        self.b.func.blocks[stub].cold = true;
        let has_thrown = self.b.icmp(IntPredicate::Ne, has_thrown, 0);
        self.b.br_if(has_thrown, stub, returned);
        self.b.start_block(returned);
        self.set_results(inst, &results);
        self.jump(normal, &[])?;
        self.b.origin = self.body[inst].origin;
        self.b.start_block(stub);
        self.b.emit(Inst::new(G::StackRestore, pointer), &[kept.into()]);
        self.jump(unwind, &[])
    }

    pub(super) fn ask_host(&mut self, pad: ir::Inst) -> Result<Leaves> {
        let pad = self.read_pad(pad)?;
        explain!(
            self.b,
            SELECT,
            "A `try` catches whatever is thrown, so the host compares that with this pad's {}. {}",
            counted(pad.clauses.len(), "clause"),
            if pad.is_cleanup {
                "If none applies, the cleanup still runs."
            } else {
                "If none applies, it throws again."
            }
        );
        let table = self.clause_table(&pad);
        let table = self.b.symbol_address(table);
        let pointer = self.b.pointer;
        let selector = calls::call_library(self.b, "__unwind_select", &[table], Some(Ty::I32));
        let exception = calls::call_library(self.b, "__unwind_exception", &[], Some(pointer));
        Ok(exception.into_iter().chain(selector).collect())
    }

    fn clause_table(&mut self, pad: &LandingPad) -> Symbol {
        let mut words = vec![i32::from(pad.is_cleanup), pad.clauses.len() as i32];
        let mut fixups = Vec::new();
        for clause in &pad.clauses {
            let (selector, types) = match clause {
                Clause::Catch(id) => (*id as i32, core::slice::from_ref(id)),
                Clause::Filter(ids) => (-1, &ids[..]),
            };
            words.extend([selector, types.len() as i32]);
            for &id in types {
                let offset = 4 * words.len() as u64;
                let symbol = self.b.func.exceptions.types[id as usize - 1];
                fixups.extend(symbol.map(|symbol| Fixup { offset, bytes: 4, symbol, addend: 0, is_relative: false }));
                words.push(0);
            }
        }
        let table = self.b.unit.label("clauses");
        self.b.unit.add_read_only(table, Align::of(4), words.into_iter().flat_map(i32::to_le_bytes).collect(), fixups);
        table
    }
}
