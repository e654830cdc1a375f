//! Calls of intrinsics. Most are one generic instruction, which the legalizer expands where a target lacks it.

use super::{Translator, floats, masked, naming};
use crate::codegen::calls::transfer::{self, Transfer};
use crate::codegen::calls::{self};
use crate::ir::{self, Flags, IntPredicate, Intrinsic};
use crate::machine::formulas::{compute, evaluate, formula};
use crate::machine::{Build, Builder, Leaves};
use crate::mir::{G, Inst, InstFlags, Operand, Reg, Slot, Ty};
use crate::prelude::*;
use crate::support::Align;
use crate::trace::{explain, rules};

rules! {
    required REDUCE = "vec.reduce", "A reduction combines halves, or goes lane by lane if the order of floats matters.";
    required PARTIAL_REDUCE = "vec.reduce.partial", "A partial reduction adds each slice of a vector to a shorter one.";
    required PATTERN = "mem.pattern", "Filling memory with copies of a value is a loop of stores.";
    required RELATIVE = "mem.relative", "A relative pointer is its table's address plus the 32-bit entry.";
    required POINTER_MASK = "mem.ptrmask", "A pointer is an integer, so masking it is an and.";
    required TRAP_NAMED = "trap.named", "A trap that names a function calls it.";
    required VA_START = "va.start", "The list is pointed at the first unnamed argument.";
    required VA_COPY = "va.copy", "A list is copied as plain bytes.";
}

/// The generic opcode that does just what an intrinsic does, and how many arguments it takes.
pub(super) fn counterpart(intrinsic: Intrinsic) -> Option<(G, usize)> {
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
        let data = &self.body[inst];
        let arguments = self.body.arguments(inst);
        if let Some(handler) = self.trap_handler(intrinsic, inst) {
            explain!(self.b, TRAP_NAMED, "The call names `{handler}` as its trap function, so that is called instead.");
            let args = self.regs(arguments)?;
            calls::call_library(self.b, &handler, &args, None);
            return Ok(Leaves::new());
        }
        // These have a plain meaning to fall back on, but some targets have a fuller one.
        if matches!(intrinsic, Prefetch | UbsanTrap) && self.b.patterns.intrinsic(&intrinsic.to_string()).is_some() {
            return self.target_intrinsic(intrinsic, inst);
        }
        if let Some((op, count)) = counterpart(intrinsic) {
            return self.direct_intrinsic(op, inst, count);
        }
        if let Some(op) = reduction(intrinsic) {
            let args = self.regs(arguments)?;
            return Ok(smallvec![reduce(self.b, op, &args, data.flags.contains(Flags::REASSOC))]);
        }
        if let Some(results) = self.hint(intrinsic, inst)? {
            return Ok(results);
        }
        let result = match intrinsic {
            MemCpy | MemCpyInline | MemMove | MemSet | MemSetInline => {
                self.memory_intrinsic(intrinsic, inst).map(|()| None)?
            }
            MemSetPattern => self.fill_with_pattern(inst).map(|()| None)?,
            PartialReduceAdd | PartialReduceFAdd => {
                let op = if intrinsic == PartialReduceAdd { G::Add } else { G::FAdd };
                let args = self.regs(arguments)?;
                Some(reduce_partly(self.b, op, args[0], args[1])?)
            }
            VaStart | VaCopy | LoadRelative | PtrMask => self.pointer_intrinsic(intrinsic, arguments)?,
            FrameAddress | ReturnAddress | AddressOfReturnAddress if self.b.abi.info().frame_record.is_some() => {
                Some(self.frame_query(intrinsic, arguments)?)
            }
            EhDwarfCfa if self.b.abi.info().frame_record.is_some() => {
                explain!(self.b, naming::CFA, "The caller's stack pointer is where the arguments on the stack start.");
                Some(self.b.slot_address(Slot::INCOMING, 0))
            }
            EhTypeId => Some(self.type_id_for(arguments[0])?),
            EhUnwindInit => {
                explain!(
                    self.b,
                    naming::UNWIND_INIT,
                    "An unwinder may read any register here, so the prologue saves them all."
                );
                self.b.func.frame.saves_all = true;
                None
            }
            GcRoot if self.has_roots() => None,
            StackGuard => Some(self.stack_guard()),
            Constrained => return self.constrained(inst),
            SinCos | IsFpClass | ConvertToFp16 | ConvertFromFp16 | GcRead | GcWrite | StackProtector
            | VectorReverse | VectorExtract | VectorInsert | MaskedLoad | MaskedStore | MaskedGather
            | MaskedScatter | MaskedExpandLoad | MaskedCompressStore => {
                return self.composite_intrinsic(intrinsic, inst);
            }
            _ => return self.target_intrinsic(intrinsic, inst),
        };
        Ok(result.into_iter().collect())
    }

    /// The intrinsics that become a few generic instructions.
    fn composite_intrinsic(&mut self, intrinsic: Intrinsic, inst: ir::Inst) -> Result<Leaves> {
        use Intrinsic::*;
        let args = self.regs(self.body.arguments(inst))?;
        let ty = self.flatten(self.body[inst].ty)?.first().map_or(Ty::NONE, |leaf| leaf.ty);
        if matches!(intrinsic, ConvertToFp16 | ConvertFromFp16) {
            explain!(self.b, naming::HALF_CONVERT, "The retired `llvm.{intrinsic}` is a conversion and a bitcast.");
        }
        let result = match intrinsic {
            SinCos => return Ok(evaluate(self.b, formula!("fsin(a), fcos(a)"), &args, ty)),
            ConvertToFp16 => return Ok(evaluate(self.b, formula!("bitcast.int(fptrunc.f16(a))"), &args, ty)),
            ConvertFromFp16 => return Ok(evaluate(self.b, formula!("fpext.R(bitcast.f16(a))"), &args, ty)),
            IsFpClass => self.b.func.constant(args[1]).map(|classes| floats::classify(self.b, args[0], classes)),
            GcRead | GcWrite => self.barrier(&args),
            StackProtector => {
                self.fill_guard_slot(args[0], Some(args[1]));
                None
            }
            VectorReverse | VectorExtract | VectorInsert => Some(masked::move_lanes(self.b, &args, ty)?),
            _ => {
                let align = self.argument_align(inst, usize::from(ty == Ty::NONE));
                masked::masked_access(self.b, intrinsic, &args, align)?
            }
        };
        Ok(result.into_iter().collect())
    }

    fn argument_align(&self, inst: ir::Inst, index: usize) -> Align {
        self.body.call(inst).and_then(|call| self.module.attr_align(call.attrs.param(index))).unwrap_or(Align::ONE)
    }

    fn trap_handler(&self, intrinsic: Intrinsic, inst: ir::Inst) -> Option<String> {
        let is_trap = matches!(intrinsic, Intrinsic::Trap | Intrinsic::DebugTrap | Intrinsic::UbsanTrap);
        let attributes = self.body.call(inst).filter(|_| is_trap)?.attrs.function;
        self.module.attr_string(attributes, "trap-func-name").map(str::to_owned)
    }

    fn direct_intrinsic(&mut self, op: G, inst: ir::Inst, count: usize) -> Result<Leaves> {
        let arguments = self.body.arguments(inst);
        let mut args = self.regs(&arguments[..count])?;
        let shortcut = if op == G::FPowi {
            floats::constant_power(self.b, args[0], args[1])
        } else {
            floats::limited(self.b, op, &args)
        };
        if let Some(result) = shortcut {
            return Ok(smallvec![result]);
        }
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
        let result = results.first().map_or(Ty::NONE, |&first| self.b.func.ty(first));
        naming::operation(self.b, op, ty, result);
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
        let align = |index| self.argument_align(inst, index);
        let transfer = Transfer {
            op,
            destination: args[0],
            source: args[1],
            length: args[2],
            align: if op == G::MemSet { align(0) } else { align(0).min(align(1)) },
            is_volatile: self.module.as_int(arguments[3]) != Some(0),
            never_calls: matches!(intrinsic, Intrinsic::MemCpyInline | Intrinsic::MemSetInline),
        };
        transfer::transfer(self.b, &transfer);
        Ok(())
    }

    fn fill_with_pattern(&mut self, inst: ir::Inst) -> Result {
        let arguments = self.body.arguments(inst);
        let pattern_type = self.type_of(arguments[1]);
        let places = self.flatten(pattern_type)?;
        let pattern = self.leaves(arguments[1])?;
        let [start, count] = [self.reg(arguments[0])?, self.reg(arguments[2])?];
        let stride = self.module.types.size(pattern_type);
        let mut store = Inst::new(G::Store, Ty::NONE);
        store.align = self.argument_align(inst, 0).offset_by(stride);
        store.flags.set(InstFlags::VOLATILE, self.module.as_int(arguments[3]) != Some(0));

        let b = &mut *self.b;
        explain!(b, PATTERN, "A loop stores the {stride}-byte pattern {} times.", b.show(count));
        let [fill, done] = [(); 2].map(|()| b.new_block());
        let has_any = b.icmp(IntPredicate::Ne, count, 0);
        b.br_if(has_any, fill, done);
        b.start_block(fill);
        b.repeat([start, count], |b, [address, left]| {
            for (&value, place) in pattern.iter().zip(&places) {
                b.store_at(store, value, address, place.offset);
            }
            let left = b.binary(G::Sub, left, 1);
            ([b.offset(address, stride as i64), left], b.icmp(IntPredicate::Ne, left, 0))
        });
        b.br(done, &[]);
        b.start_block(done);
        Ok(())
    }

    fn pointer_intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[ir::Value]) -> Result<Option<Reg>> {
        if matches!(intrinsic, Intrinsic::VaStart | Intrinsic::VaCopy) {
            self.check_va_list()?;
        }
        let args = self.regs(arguments)?;
        let b = &mut *self.b;
        let is_variadic = self.module.types.signature(self.module.globals[self.function].value_type).2;
        let abi = self.entry.abi(b);
        let pointer = b.func.ty(args[0]);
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
                    abi.info().va_list_bytes
                );
                abi.va_start(b, args[0]);
            }
            Intrinsic::VaCopy => {
                explain!(b, VA_COPY, "A list is {} bytes on this target.", abi.info().va_list_bytes);
                transfer::copy(b, args[0], args[1], abi.info().va_list_bytes, Align::of(pointer.bytes().into()));
            }
            Intrinsic::LoadRelative => {
                explain!(b, RELATIVE, "The entry holds the distance from the table's start to what it points at.");
                let offset = b.resize(G::SExt, pointer, args[1]);
                let entry = b.binary(G::PtrAdd, args[0], offset);
                let distance = b.load(Ty::I32, entry, Align::of(4));
                return Ok(Some(compute(b, formula!("ptr_add(a, sext.T(b))"), &[args[0], distance])));
            }
            _ => {
                explain!(b, POINTER_MASK, "The address keeps only the bits of {}.", b.show(args[1]));
                return Ok(Some(compute(b, formula!("and(a, not(zext.T(not(b))))"), &args)));
            }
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
    explain!(b, REDUCE, "The {} lanes may be combined in any order, so halves are folded onto each other.", ty.lanes());
    let reduced = b.define(Inst::new(G::Reduce, ty), ty.scalar(), &[vector.into(), Operand::Opcode(op)]);
    if args.len() == 2 { b.apply(op, &[args[0], reduced]) } else { reduced }
}

fn reduce_partly(b: &mut dyn Builder, op: G, sums: Reg, terms: Reg) -> Result<Reg> {
    let [short, long] = [sums, terms].map(|vector| b.func.ty(vector));
    ensure!(
        long.lanes().is_multiple_of(short.lanes()),
        Invalid,
        b.origin,
        "a partial reduction needs a multiple of {} lanes, not {}",
        short.lanes(),
        long.lanes()
    );
    explain!(b, PARTIAL_REDUCE, "The {} lanes are added to the sums, {} at a time.", long.lanes(), short.lanes());
    let starts = (0..long.lanes() as i32).step_by(short.lanes() as usize);
    Ok(starts.fold(sums, |sums, start| {
        let slice = masked::extract_part(b, terms, short, start);
        b.apply(op, &[sums, slice])
    }))
}
