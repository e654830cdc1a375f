//! The verifier sees an instruction that comes between a comparison and its user.

use crate::codegen::{select, verify};
use crate::ir::IntPredicate;
use crate::machine::Effects;
use crate::mir::{BlockData, Form, G, Inst, InstFlags, InstRef, Operand, Ty};
use crate::object::SymbolKind;

#[test]
fn overwritten_flags_fail_verification() {
    for architecture in ["x86_64", "aarch64", "armv7"] {
        let mut cx = super::context(architecture, &["-verify-machineinstrs"]);
        let symbol = cx.unit.external("f", SymbolKind::Function);
        cx.func.reset(symbol, cx.func.features);
        let block = cx.func.blocks.push(BlockData::default());
        cx.func.code.start_block(block);
        let [a, b, is_less] = [(); 3].map(|()| cx.func.fresh(Ty::I32));
        cx.push(Inst::new(G::Arguments, Ty::NONE), &[Operand::def(a), Operand::def(b)]);
        let less = Operand::IntPredicate(IntPredicate::Slt);
        cx.push(Inst::new(G::ICmp, Ty::I32), &[Operand::def(is_less), a.into(), b.into(), less]);
        cx.push(Inst::new(G::Barrier, Ty::NONE), &[is_less.into()]);
        cx.push(Inst::new(G::Unreachable, Ty::NONE), &[]);
        select::run(&mut select::Buffers::default(), &mut cx).unwrap();
        verify::check(&cx, Form::Selected).unwrap();

        let machine = cx.register_isa().unwrap();
        let input = cx.func.take_code();
        cx.func.code.start_block(block);
        for inst in input.all() {
            cx.func.push(inst);
            if inst.op == G::Machine && machine.effects(inst).contains(Effects::COMPARES) {
                let mut intruder = inst.inst;
                intruder.flags.remove(InstFlags::SHARES_FLAGS);
                cx.func.push(InstRef::new(intruder, &[b.into(), a.into()]));
            }
        }
        let error = verify::check(&cx, Form::Selected).unwrap_err();
        assert!(error.text.ends_with("reads flags that have been overwritten"), "{architecture}: {}", error.text);
    }
}
