//! Calls of C library functions that are done inline.

use super::{Translator, call_sites};
use crate::ir::{self, Attr, GlobalId, Intrinsic, Op, Type};
use crate::machine::formulas::{compute, formula};
use crate::machine::{Build, Leaves};
use crate::mir::{G, Inst, Ty};
use crate::prelude::*;
use crate::trace::{explain, rules};

rules! {
    optional MEMCMP = "call.memcmp", "memcmp and bcmp of a small constant size compare words inline.";
    optional LIBM = "call.libm", "A maths function that cannot set errno is the intrinsic of the same name.";
    optional COPY_SIGN = "call.copysign", "A call of copysign that writes no memory is bit operations.";
    required STRING = "call.string", "The string functions stay calls.";
}

/// The functions that some target has an instruction for.
const MATHS: &[(&str, Intrinsic, usize)] = {
    use Intrinsic::*;
    &[
        ("fabs", Fabs, 1),
        ("sqrt", Sqrt, 1),
        ("floor", Floor, 1),
        ("ceil", Ceil, 1),
        ("trunc", Trunc, 1),
        ("rint", Rint, 1),
        ("nearbyint", NearbyInt, 1),
        ("round", Round, 1),
        ("fmin", MinNum, 2),
        ("fmax", MaxNum, 2),
        ("copysign", CopySign, 2),
    ]
};

const STRING_FUNCTIONS: [&[u8]; 5] = [b"strlen", b"strnlen", b"strcmp", b"strcpy", b"memchr"];

/// How many word-sized pieces an inline comparison may have: for equality, and for order.
const MAX_PIECES: [u64; 2] = [4, 2];

impl Translator<'_, '_> {
    /// The results of a call that needs no call.
    pub(super) fn library_call(&mut self, inst: ir::Inst, call: &ir::Call, callee: GlobalId) -> Result<Option<Leaves>> {
        let module = &*self.module;
        let body = self.body;
        let global = &self.module.globals[callee];
        let name = &module.names[global.name];
        let (result, params, variadic) = module.types.signature(call.function_type);
        if self.b.recorder.is_on() && STRING_FUNCTIONS.contains(&name) {
            explain!(
                self.b,
                STRING,
                "The C library's `{}` is tuned for the processor, so the call stays.",
                module.global_name(callee)
            );
        }
        let maths = |&(stem, intrinsic, count): &(&str, Intrinsic, usize)| {
            let ty = [(&b""[..], Type::DOUBLE), (b"f", Type::FLOAT)]
                .into_iter()
                .find(|row| name.strip_prefix(stem.as_bytes()) == Some(row.0))?
                .1;
            (result == ty && params.len() == count && params.iter().all(|&param| param == ty)).then_some(intrinsic)
        };
        let is_comparison =
            matches!((name, result, params), (b"memcmp" | b"bcmp", Type::I32, &[Type::PTR, Type::PTR, _]));
        let intrinsic = if is_comparison || module.types.float_kind(result).is_none() {
            None
        } else {
            MATHS.iter().find_map(maths)
        };
        if !is_comparison && intrinsic.is_none() || variadic || !self.b.optimizes() || global.has_body() {
            return Ok(None);
        }
        let is_forbidden = ["no-builtins".to_owned(), format!("no-builtin-{}", module.global_name(callee))]
            .iter()
            .any(|key| module.attr_string(self.attributes(), key).is_some());
        if is_forbidden
            || [Attr::NoBuiltin, Attr::StrictFp]
                .into_iter()
                .any(|attr| call_sites::has_attr(module, body, inst, call, attr))
        {
            return Ok(None);
        }
        let Some(intrinsic) = intrinsic else { return self.compare_memory(inst, name == b"bcmp") };
        let sets = [Some(call.attrs.function), global.function().map(|function| function.attrs.function)];
        let is_pure = sets.into_iter().flatten().any(|set| module.writes_nothing(set));
        let rule = if intrinsic == Intrinsic::CopySign { &COPY_SIGN } else { &LIBM };
        if !is_pure || !self.b.recorder.allows(rule) {
            return Ok(None);
        }
        explain!(self.b, *rule, "This call writes no memory, so it is `llvm.{intrinsic}`.");
        self.intrinsic(intrinsic, inst).map(Some)
    }

    /// Whether a result is only ever compared with zero for equality.
    fn is_only_tested(&mut self, inst: ir::Inst) -> bool {
        let module = &*self.module;
        let body = self.body;
        let others = self.untested.get_or_insert_with(|| {
            let is_test = |user: ir::Inst| {
                matches!(body[user].detail, ir::Detail::IntPredicate(predicate) if predicate.is_equality())
                    && module.as_int(body.operands(user)[1]) == Some(0)
            };
            let used = body
                .insts
                .keys()
                .filter(|&user| !is_test(user))
                .flat_map(|user| body.operands(user))
                .filter_map(|operand| operand.inst());
            used.filter(|&used| body[used].op == Op::Call).collect()
        });
        !others.contains(&inst)
    }

    fn compare_memory(&mut self, inst: ir::Inst, is_bcmp: bool) -> Result<Option<Leaves>> {
        let arguments = self.body.arguments(inst);
        let word = u64::from(self.b.isa.info().word.bytes());
        let Some(size) = self
            .module
            .as_unsigned(arguments[2])
            .filter(|&size| size <= word * MAX_PIECES[0] && self.b.recorder.allows(&MEMCMP))
        else {
            return Ok(None);
        };
        let is_equality = is_bcmp || self.is_only_tested(inst);
        if !is_equality && size > word * MAX_PIECES[1] {
            return Ok(None);
        }
        let addresses = self.regs(&arguments[..2])?;
        let b = &mut *self.b;
        // Bytes that a piece shares with the one before are known to be equal by then, so pieces may overlap.
        let piece = word.min(1 << size.max(1).ilog2());
        let ty = Ty::int(8 * piece as u32);
        let offsets = (0..size.div_ceil(piece)).map(|index| (index * piece).min(size - piece));
        explain!(
            b,
            MEMCMP,
            "{size} bytes are compared as {} of {ty}, for {}.",
            offsets.clone().count(),
            if is_equality { "equality" } else { "order" }
        );
        let mut result = b.func.int(if is_equality { ty } else { Ty::I32 }, 0);
        let step = match (is_equality, piece) {
            (true, _) => formula!("or(a, xor(b, c))"),
            (false, 1) => formula!("sub(zext.T(b), zext.T(c))"),
            _ => formula!("x = bswap(b); y = bswap(c); select(eq(x, y), a, sub(zext.T(ugt(x, y)), zext.T(ult(x, y))))"),
        };
        for offset in offsets.rev() {
            let [first, second] = [0, 1].map(|side| b.load_at(Inst::new(G::Load, ty), ty, addresses[side], offset));
            result = compute(b, step, &[result, first, second]);
        }
        Ok(Some(smallvec![if is_equality { compute(b, formula!("zext.i32(ne(a, 0))"), &[result]) } else { result }]))
    }
}
