//! Where Apple's convention departs from AAPCS64 ("Writing ARM64 code for Apple platforms").

use super::abi::{self, Aapcs64, first_block, starts_pair, take_registers};
use super::intrinsics;
use super::registers::x;
use crate::codegen::calls::objects::align_up;
use crate::codegen::calls::thread_variable;
use crate::machine::{
    Abi, AbiInfo, AbiWording, Assignment, Build, Builder, Context, Location, Param, Passing, Piece, Signature,
};
use crate::mir::{Features, FramePointer, PReg, Reg, RegSet, Slot, Ty};
use crate::prelude::*;
use crate::support::{Align, Symbol, TlsModel};

pub struct Apple;

static INFO: AbiInfo = AbiInfo {
    wording: AbiWording {
        name: "Apple's arm64 ABI",
        variadic: "passes every argument for `...` on the stack",
        ..abi::INFO.wording
    },
    usual_triple: "arm64-apple-macos",
    data_layout: "e-m:o-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-n32:64-S128-Fn32",
    long_double: Ty::F64,
    va_list_bytes: 8,
    ..abi::INFO
};

const EIGHT: Align = Align::of(8);

impl Abi for Apple {
    fn info(&self) -> &AbiInfo {
        &INFO
    }

    /// The system may change `x18` at any time.
    fn required_features(&self) -> Features {
        super::FEATURES.named("reserve-x18")
    }

    /// `x29` must always lead to a frame record.
    fn least_frame_pointer(&self) -> FramePointer {
        FramePointer::Reserved
    }

    fn preserved(&self, widest: [Ty; 3]) -> RegSet {
        Aapcs64.preserved(widest)
    }

    fn vector_passing(&self, cx: &Context, param: &Param) -> Passing {
        Aapcs64.vector_passing(cx, param)
    }

    fn scalar_passing(&self, param: &Param) -> Passing {
        let is_narrow = matches!(param.ty, Ty::F16 | Ty::BF16 | Ty::F32);
        // An array stands for a struct of floats, which keeps its layout.
        if param.is_unnamed && is_narrow && !param.is_in_array {
            Passing::Promoted(Ty::F64)
        } else {
            Passing::Bits(param.ty)
        }
    }

    fn passed_as(&self, signature: &Signature, param: &Param, ty: Ty) -> Ty {
        Aapcs64.passed_as(signature, param, ty)
    }

    fn packs_stack(&self, param: &Param) -> bool {
        !param.is_unnamed
    }

    fn swift_registers(&self) -> Option<[PReg; 2]> {
        Aapcs64.swift_registers()
    }

    /// A named argument takes only its own size on the stack, and a pair of words may start in any register.
    fn assign_arguments(&self, _: &Signature, mut pieces: &[Piece]) -> Assignment {
        let mut assigned = Assignment::default();
        while let Some(mut block) = first_block(pieces) {
            let Piece { stored: ty, param, .. } = block[0];
            let is_pair = starts_pair(&block[0]);
            if is_pair && block.len() == 1 {
                block = &pieces[..2];
            }
            pieces = &pieces[block.len()..];
            if param.is_sret || param.is_nest {
                assigned.locations.push(Location::Reg(x(if param.is_sret { 8 } else { 15 })));
            } else if param.by_value.is_some() || param.is_unnamed || !take_registers(&mut assigned, block, false) {
                let natural = Align::of(if is_pair { 16 } else { ty.bytes().into() });
                let (size, align) = param.by_value.unwrap_or((ty.bytes().into(), natural));
                let least = if param.is_unnamed || param.by_value.is_some() { EIGHT } else { Align::ONE };
                for place in 0..block.len() {
                    let location = assigned.next_stack(size, if place == 0 { align.max(least) } else { Align::ONE });
                    assigned.locations.push(location);
                }
                assigned.stack_bytes = least.round_up(assigned.stack_bytes);
            }
        }
        assigned.stack_bytes = EIGHT.round_up(assigned.stack_bytes);
        assigned
    }

    fn assign_results(&self, signature: &Signature, pieces: &[Piece]) -> Option<Assignment> {
        Aapcs64.assign_results(signature, pieces)
    }

    fn variadic_registers(&self, _: &Assignment) -> Vec<(PReg, Ty)> {
        Vec::new()
    }

    fn save_variadic_registers(&self, _: &mut dyn Builder, _: &[Reg]) {}

    fn va_start(&self, b: &mut dyn Builder, list: Reg) {
        let offset = b.func.frame.varargs.stack_bytes;
        let first = b.slot_address(Slot::INCOMING, offset as i32);
        b.store(first, list, EIGHT);
    }

    fn va_arg(&self, b: &mut dyn Builder, list: Reg, pieces: &[Piece]) -> Reg {
        let size = u64::from(pieces[0].ty.bytes().max(8)) * pieces.len() as u64;
        let cursor = b.load(Ty::I64, list, EIGHT);
        let address = align_up(b, cursor, Align::of(size));
        let next = b.offset(address, size as i64);
        b.store(next, list, EIGHT);
        address
    }

    fn thread_local_address(&self, b: &mut dyn Builder, symbol: Symbol, _: TlsModel) -> Reg {
        let descriptor = intrinsics::thread_entry(b, symbol);
        thread_variable(b, descriptor)
    }
}
