//! Where variables are, as DWARF expressions.

use crate::ir::Module;
use crate::ir::debug::Node;
use crate::machine::Context;
use crate::mir::{FrameBase, Home};
use crate::support::Align;
use gimli::write::Expression;

/// What the offsets of slots count from.
pub fn frame_base(cx: &Context) -> Option<Expression> {
    let mut place = Expression::new();
    match cx.func.frame.base? {
        FrameBase::Register(register, offset) => {
            let number = (cx.isa.with_registers()?.registers().dwarf_number)(register);
            place.op_breg(gimli::Register(number), offset);
        }
        FrameBase::Local(number) => {
            place.op_wasm_local(number);
            place.op(gimli::DW_OP_stack_value);
        }
        FrameBase::Value(_) => return None,
    }
    Some(place)
}

pub fn in_frame(module: &Module, cx: &Context, home: &Home, expression: Node) -> Option<Expression> {
    let mut place = Expression::new();
    place.op_fbreg(cx.func.frame.slots[home.slot].offset + i64::from(home.offset));
    if home.align > Align::ONE {
        place.op_plus_uconst(home.align.bytes() - 1);
        place.op_consts(-(home.align.bytes() as i64));
        place.op(gimli::DW_OP_and);
    }
    extended(module, place, expression)
}

/// Adds the operations of a `DIExpression`. `None` if there is one that is not known, such as that for a fragment.
pub fn extended(module: &Module, mut place: Expression, expression: Node) -> Option<Expression> {
    let mut words = module.fields(expression).iter().map(|member| module.as_word(&member.1));
    while let Some(word) = words.next() {
        match word? {
            "DW_OP_deref" => place.op_deref(),
            "DW_OP_plus_uconst" => place.op_plus_uconst(words.next()??.parse().ok()?),
            "DW_OP_constu" => place.op_constu(words.next()??.parse().ok()?),
            "DW_OP_plus" => place.op(gimli::DW_OP_plus),
            "DW_OP_minus" => place.op(gimli::DW_OP_minus),
            "DW_OP_stack_value" => place.op(gimli::DW_OP_stack_value),
            _ => return None,
        }
    }
    Some(place)
}
