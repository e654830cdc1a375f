//! Calls of intrinsics. Most are one generic instruction, which the legalizer expands where a target lacks it.

use super::memory::Transfer;
use super::*;
use crate::ir::{Flags, Intrinsic};

rules! {
    required HINT = "hint.drop", "A hint that only the optimiser reads needs no code.";
    required OPERAND = "hint.expect", "A hint that wraps a value is that value.";
    required QUERY = "hint.isconstant", "A question that the optimiser left open gets its safe answer.";
    required REDUCE = "vec.reduce", "A reduction combines halves, or goes lane by lane if the order of floats matters.";
    required RELATIVE = "mem.relative", "A relative pointer is its table's address plus the 32-bit entry.";
    required TRAP_NAMED = "trap.named", "A trap that names a function calls it.";
    required VA_START = "va.start", "The list is pointed at the first unnamed argument.";
    required VA_COPY = "va.copy", "A list is copied as plain bytes.";
}

/// The generic opcode that does just what an intrinsic does, and how many arguments it takes.
fn counterpart(intrinsic: Intrinsic) -> Option<(G, usize)> {
    macro_rules! table {
        ($($count:literal: $($from:ident $to:ident),*;)*) => {
            match intrinsic { $($(Intrinsic::$from => Some((G::$to, $count)),)*)* _ => None }
        };
    }
    table! {
        0: Trap Trap, DebugTrap DebugTrap, UbsanTrap Trap, StackSave StackSave;
        1: Ctpop Ctpop, Ctlz Ctlz, Cttz Cttz, Bswap Bswap, BitReverse BitReverse, Abs Abs, StackRestore StackRestore,
            Fabs FAbs, Sqrt FSqrt, Canonicalize FCanonicalize, Floor FFloor, Ceil FCeil, Trunc FTrunc, Rint FRint,
            NearbyInt FNearbyInt, Round FRound, RoundEven FRoundEven, Sin FSin, Cos FCos, Tan FTan, Asin FAsin,
            Acos FAcos, Atan FAtan, Sinh FSinh, Cosh FCosh, Tanh FTanh, Exp FExp, Exp2 FExp2, Exp10 FExp10, Log FLog,
            Log2 FLog2, Log10 FLog10, Frexp FFrexp, Modf FModf, LRound LRound, LLRound LRound, LRint LRint,
            LLRint LRint, FpToSiSat FpToSiSat, FpToUiSat FpToUiSat;
        2: SMin SMin, SMax SMax, UMin UMin, UMax UMax, SCmp SCmp, UCmp UCmp, SAddSat SAddSat, UAddSat UAddSat,
            SSubSat SSubSat, USubSat USubSat, SShlSat SShlSat, UShlSat UShlSat, SAddOverflow SAddO, UAddOverflow UAddO,
            SSubOverflow SSubO, USubOverflow USubO, SMulOverflow SMulO, UMulOverflow UMulO,
            CopySign FCopySign, Pow FPow, Atan2 FAtan2, MinNum FMinNum, MaxNum FMaxNum, Minimum FMinimum,
            Maximum FMaximum, MinimumNum FMinimumNum, MaximumNum FMaximumNum, Powi FPowi, Ldexp FLdexp;
        3: Fshl Fshl, Fshr Fshr, Fma Fma, FMulAdd FMulAdd;
    }
}

fn reduction(intrinsic: Intrinsic) -> Option<G> {
    macro_rules! table {
        ($($from:ident $to:ident),*) => { match intrinsic { $(Intrinsic::$from => Some(G::$to),)* _ => None } };
    }
    table!(ReduceAdd Add, ReduceMul Mul, ReduceAnd And, ReduceOr Or, ReduceXor Xor, ReduceSMin SMin, ReduceSMax SMax,
        ReduceUMin UMin, ReduceUMax UMax, ReduceFMin FMinNum, ReduceFMax FMaxNum, ReduceFMinimum FMinimum,
        ReduceFMaximum FMaximum, ReduceFAdd FAdd, ReduceFMul FMul)
}

impl Translator<'_, '_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, inst: ir::Inst) -> Result<Leaves> {
        use Intrinsic::*;
        let (data, arguments) = (&self.body[inst], self.body.arguments(inst));
        if let Some(handler) = self.trap_handler(intrinsic, inst) {
            explain!(self.b, TRAP_NAMED, "The call names `{handler}` as its trap function, so that is called instead.");
            let args = self.regs(arguments)?;
            abi::call_library(self.b, &handler, &args, None);
            return Ok(Leaves::new());
        }
        if let Some((op, count)) = counterpart(intrinsic) {
            return self.direct_intrinsic(op, inst, count);
        }
        if let Some(op) = reduction(intrinsic) {
            let args = self.regs(arguments)?;
            return Ok(smallvec![reduce(self.b, op, &args, data.flags.contains(Flags::REASSOC))]);
        }
        let result = match intrinsic {
            Debug | LifetimeStart | LifetimeEnd | Assume | DoNothing | SideEffect | VaEnd | VarAnnotation
            | InvariantEnd | NoAliasScopeDecl | FakeUse | PcMarker | Prefetch
                if data.ty == ir::Type::VOID =>
            {
                explain!(self.b, HINT, "`llvm.{intrinsic}` changes no result, so it needs no code.");
                return Ok(Leaves::new());
            }
            Expect
            | ExpectWithProbability
            | Annotation
            | PtrAnnotation
            | LaunderInvariantGroup
            | StripInvariantGroup
            | SsaCopy
            | ArithmeticFence
            | ThreadLocalAddress
            | AdjustTrampoline => {
                explain!(self.b, OPERAND, "`llvm.{intrinsic}` is just its first operand.");
                return self.leaves(arguments[0]);
            }
            IsConstant | ObjectSize | InvariantStart | DynamicAreaOffset => {
                let answer = match intrinsic {
                    IsConstant => self.is_literal(arguments[0]).into(),
                    ObjectSize if self.module.as_int(arguments[1]) == Some(0) => -1,
                    _ => 0,
                };
                explain!(self.b, QUERY, "Nothing more can be learnt here, so `llvm.{intrinsic}` is {answer}.");
                let ty = self.ty(data.ty)?;
                Some(self.b.func.int(ty, answer))
            }
            MemCpy | MemCpyInline | MemMove | MemSet | MemSetInline => {
                self.memory_intrinsic(intrinsic, inst).map(|()| None)?
            }
            VaStart | VaCopy | LoadRelative | PtrMask => self.pointer_intrinsic(intrinsic, arguments)?,
            _ => {
                let name =
                    self.module.as_global(self.body.operands(inst)[0]).map(|global| self.module.global_name(global));
                return Err(self.b.unsupported(format_args!("the intrinsic `{}`", name.unwrap_or_default())));
            }
        };
        Ok(result.into_iter().collect())
    }

    fn trap_handler(&self, intrinsic: Intrinsic, inst: ir::Inst) -> Option<String> {
        let is_trap = matches!(intrinsic, Intrinsic::Trap | Intrinsic::DebugTrap | Intrinsic::UbsanTrap);
        let attributes = self.body.call(inst).filter(|_| is_trap)?.attrs.function;
        self.module.attr_string(attributes, "trap-func-name").map(str::to_owned)
    }

    fn is_literal(&self, value: ir::Value) -> bool {
        self.module.as_constant(value).is_some_and(|constant| {
            !matches!(constant, ir::Constant::Global(_) | ir::Constant::BlockAddress { .. })
                && constant.parts().iter().all(|&part| self.is_literal(part))
        })
    }

    fn direct_intrinsic(&mut self, op: G, inst: ir::Inst, count: usize) -> Result<Leaves> {
        let arguments = self.body.arguments(inst);
        let mut args = self.regs(&arguments[..count])?;
        let op = match op {
            G::Ctlz if self.module.as_int(arguments[1]) != Some(0) => G::CtlzNonZero,
            G::Cttz if self.module.as_int(arguments[1]) != Some(0) => G::CttzNonZero,
            G::Fshl | G::Fshr if arguments[0] == arguments[1] => {
                args.remove(0);
                if op == G::Fshl { G::RotL } else { G::RotR }
            }
            _ => op,
        };
        self.b.func.frame.is_dynamic |= op == G::StackRestore;
        let results: Leaves = self.flatten(self.body[inst].ty)?.iter().map(|leaf| self.b.func.fresh(leaf.ty)).collect();
        let ty = args.iter().chain(&results).next().map_or(Ty::NONE, |&first| self.b.func.ty(first));
        let operands = results.iter().map(|&result| Operand::def(result)).chain(args.iter().map(|&arg| arg.into()));
        self.b.emit(Inst::new(op, ty), &operands.collect::<SmallVec<[Operand; 4]>>());
        Ok(results)
    }

    fn memory_intrinsic(&mut self, intrinsic: Intrinsic, inst: ir::Inst) -> Result {
        let arguments = self.body.arguments(inst);
        let args = self.regs(&arguments[..3])?;
        let op = match intrinsic {
            Intrinsic::MemCpy | Intrinsic::MemCpyInline => G::MemCpy,
            Intrinsic::MemMove => G::MemMove,
            _ => G::MemSet,
        };
        let align = |index| {
            self.body.call(inst).and_then(|call| self.module.attr_align(call.attrs.param(index))).unwrap_or(Align::ONE)
        };
        let transfer = Transfer {
            op,
            destination: args[0],
            source: args[1],
            length: args[2],
            align: if op == G::MemSet { align(0) } else { align(0).min(align(1)) },
            is_volatile: self.module.as_int(arguments[3]) != Some(0),
            never_calls: matches!(intrinsic, Intrinsic::MemCpyInline | Intrinsic::MemSetInline),
        };
        memory::transfer(self.b, &transfer);
        Ok(())
    }

    fn pointer_intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[ir::Value]) -> Result<Option<Reg>> {
        if matches!(intrinsic, Intrinsic::VaStart | Intrinsic::VaCopy) {
            self.check_va_list()?;
        }
        let args = self.regs(arguments)?;
        let (b, is_variadic) =
            (&mut *self.b, self.module.types.signature(self.module.globals[self.function].value_type).2);
        let (target, pointer) = (b.target, b.func.ty(args[0]));
        match intrinsic {
            Intrinsic::VaStart => {
                ensure!(
                    is_variadic,
                    Invalid,
                    b.origin,
                    "`llvm.va_start` needs a function whose parameters end in `...`"
                );
                explain!(
                    b,
                    VA_START,
                    "The {} bytes of the list are set to point past the named parameters.",
                    target.info().va_list_bytes
                );
                target.va_start(b, args[0]);
            }
            Intrinsic::VaCopy => {
                explain!(b, VA_COPY, "A list is {} bytes on this target.", target.info().va_list_bytes);
                memory::copy(b, args[0], args[1], target.info().va_list_bytes, Align::of(pointer.bytes().into()));
            }
            Intrinsic::LoadRelative => {
                explain!(b, RELATIVE, "The entry holds the distance from the table's start to what it points at.");
                let offset = b.resize(G::SExt, pointer, args[1]);
                let entry = b.binary(G::PtrAdd, args[0], offset);
                let distance = b.load(Ty::I32, entry, Align::of(4));
                return Ok(Some(formula(b, "ptr_add(a, sext.T(b))", &[args[0], distance])));
            }
            _ => return Ok(Some(formula(b, "and(a, not(zext.T(not(b))))", &args))),
        }
        Ok(None)
    }
}

/// `args` is the vector, after the start value if the operation has one.
fn reduce(b: &mut dyn Builder, op: G, args: &[Reg], may_reorder: bool) -> Reg {
    let vector = args[args.len() - 1];
    let ty = b.func.ty(vector);
    if args.len() == 2 && !may_reorder {
        explain!(b, REDUCE, "Without `reassoc`, the {} lanes must be combined in order.", ty.lanes());
        return (0..ty.lanes()).fold(args[0], |sum, lane| {
            let lane = b.extract_lane(vector, lane);
            b.apply(op, &[sum, lane])
        });
    }
    let reduced = b.define(Inst::new(G::Reduce, ty), ty.scalar(), &[vector.into(), Operand::Opcode(op)]);
    if args.len() == 2 { b.apply(op, &[args[0], reduced]) } else { reduced }
}
