//! The `legalizer` stage: rewrites any generic instruction until every value fits a register and a pattern covers it.
//!
//! The legalizer is itself a [`Builder`], so what an expansion builds is made legal as it is built, in one sweep. A
//! value of an illegal type gets no instruction: it is recorded as its *parts*, which its users pick up, so splitting
//! and merging never appear in the code. Recursion follows the tables, not the input.
//!
//! For each instruction, the first of these that applies wins:
//! 1. a row of the target's expansions, of [`division::CHEAPER`] or of [`detours::UNIFORM`];
//! 2. if its types are legal, a selection pattern; if not, the handler for its types;
//! 3. a row of [`expansions::SHARED`];
//! 4. for a vector, one lane at a time.

mod bitcast;
mod detours;
mod division;
mod expansions;
mod halves;
mod integers;
mod lanes;
mod memory;
mod parts;
mod reasons;
mod record;
mod routines;
mod vectors;
mod wide;

pub use detours::constant_lanes;
pub use division::by_loop;
pub use expansions::TO_INTEGER_BY_BITS;
pub use memory::ALIGNED_ACCESS;
pub use reasons::obstacle;

use crate::machine::patterns::covers;
use crate::machine::print::name;
use crate::machine::{Build, Builder, Context, Expansion, Parts, deref_to_context, register_parts};
use crate::mir::{Def, Fact, G, Inst, InstFlags, InstRef, Operand, Reg, Ty};
use crate::prelude::*;
use crate::trace::rules;
use core::ops::Range;

rules! {
    required LEGAL = "legalize.keep",
        "Only the spelling changes: a pointer is an integer, and an operand names the value that replaced it.";
    required WIDTH = "int.width", "A narrow integer is widened to a register, and a wide one is split into words.";
    required VECTOR = "vec.legalize", "A vector is widened or split to fit vector registers.";
    optional TWO_STEPS = "vec.two-steps",
        "A shuffle that interleaves or separates four vectors is two shuffles that do so with two.";
    required SCALARIZE = "vec.scalarize", "A vector operation that has no instruction is done one lane at a time.";
    required ALIGNED = "mem.strict-align",
        "Where an access that is not aligned would fault, it is done in aligned pieces.";
    required EXPAND = "legalize.expand", "An operation that has no instruction is written in terms of simpler ones.";
    required ROUTINE = "legalize.libcall", "An operation that has no instruction calls a library routine.";
    required COUNT = "int.count", "Bits are counted with masks and shifts where there is no instruction.";
    required SWAP = "int.swap", "Bytes or bits are reversed with masks and shifts where there is no instruction.";
    required FUNNEL = "int.funnel", "A funnel shift or rotation is two shifts and an or.";
    required MIN_MAX = "int.minmax", "A minimum, maximum or absolute value is a comparison and a select.";
    required OVERFLOW = "int.overflow", "Overflow is worked out from the operands and the wrapped result.";
    required SATURATE = "int.sat", "A saturating operation selects its limit on overflow.";
    required DIVIDE = "int.divide", "A division that has no instruction is a call or a loop.";
    optional CONSTANT_DIVISOR = "int.divide.constant", "Division by a constant is a multiplication and shifts.";
    optional POWER_OF_TWO = "int.power-of-two", "Multiplying or dividing by a power of two is a shift.";
    required FLOAT_SIGN = "fp.sign", "The sign of a float is changed with bit operations.";
    required FLOAT_MIN_MAX = "fp.minmax", "A float minimum or maximum is comparisons and selects, with care for NaN.";
    required FLOAT_MUL_ADD = "fp.fmuladd", "fmuladd is fused where that is an instruction, and else two operations.";
    required FLOAT_CONVERT = "fp.convert", "A conversion goes through types that the target can convert between.";
    required FLOAT_SATURATE = "fp.convert.sat", "A saturating conversion clamps, and gives 0 for NaN.";
    required HALF = "fp.half", "Arithmetic on 16-bit floats runs in float, and is rounded back after each operation.";
}

/// Deeper than any chain of rows; reaching it means that two of them expand into each other.
const MAX_DEPTH: u32 = 48;

/// The expansions by opcode, and storage that is reused from function to function.
#[derive(Default)]
pub struct Tables {
    early: Vec<Vec<&'static Expansion>>,
    late: Vec<Vec<&'static Expansion>>,
    ranges: Vec<Range<u32>>,
    pool: Vec<Reg>,
}

impl Tables {
    fn sort_rows(&mut self, cx: &Context) {
        let by_opcode = |tables: &[&'static [Expansion]]| {
            let mut rows = vec![Vec::new(); G::COUNT];
            for row in
                tables.iter().copied().flatten().filter(|row| row.rule.is_none_or(|rule| cx.recorder.allows(rule)))
            {
                row.ops.iter().for_each(|&op| rows[op as usize].push(row));
            }
            rows
        };
        self.early = by_opcode(&[division::CHEAPER, detours::UNIFORM, cx.isa.info().expansions]);
        self.late = by_opcode(&[expansions::SHARED]);
    }
}

struct Legalizer<'a> {
    cx: &'a mut Context,
    tables: &'a mut Tables,
    word: Ty,
    depth: u32,
    /// Whether the input's current instruction is a constrained float operation.
    is_strict: bool,
    /// While tracing: those for the input's current instruction.
    attempts: Vec<record::Attempt>,
}

deref_to_context!(Legalizer<'_>, cx);

pub fn run(tables: &mut Tables, cx: &mut Context) -> Result {
    if tables.early.is_empty() {
        tables.sort_rows(cx);
    }
    let input = cx.func.take_code();
    tables.ranges.clear();
    tables.pool.clear();
    let mut legalizer =
        Legalizer { word: cx.isa.info().word, cx, tables, depth: 0, is_strict: false, attempts: Vec::new() };
    for (block, range) in input.blocks() {
        legalizer.start_block(block);
        for inst in input.range(range) {
            legalizer.origin = inst.origin;
            legalizer.is_strict =
                inst.flags.contains(InstFlags::EFFECTS) && !matches!(inst.op, G::Intrinsic | G::Assembly);
            let first_value = legalizer.func.values.len();
            legalizer.emit(inst.inst, inst.operands);
            if let Some(error) = legalizer.error.take() {
                return Err(error);
            }
            if legalizer.recorder.is_on() {
                legalizer.record_attempts(inst, first_value);
            }
        }
    }
    cx.func.recycle(input);
    Ok(())
}

impl Builder for Legalizer<'_> {
    fn emit(&mut self, mut inst: Inst, operands: &[Operand]) {
        if inst.op == G::PtrAdd {
            inst.op = G::Add;
        }
        if self.is_strict && inst.op.has(Fact::FLOAT_STATE) {
            inst.flags |= InstFlags::EFFECTS;
        }
        if let Err(error) = self.func.check_growth(0) {
            self.fail(error);
        }
        let mut copy: SmallVec<[Operand; 8]>;
        let mut inst = InstRef::new(inst, operands);
        if !self.is_tidy(inst) {
            copy = SmallVec::from_slice(operands);
            self.tidy(&inst, &mut copy);
            inst.operands = &copy;
        }
        let origin = self.origin;
        let attempt = self.recorder.is_on().then(|| self.begin_attempt(inst));
        self.depth += 1;
        if self.error.is_some() || self.depth > MAX_DEPTH || !self.legalize(inst) {
            self.give_up(inst);
        }
        self.depth -= 1;
        if let Some(attempt) = attempt {
            self.end_attempt(attempt);
        }
        self.origin = origin;
    }
}

impl Legalizer<'_> {
    #[inline]
    fn is_legal(&self, ty: Ty) -> bool {
        ty == Ty::I32 || ty == self.word || self.isa.is_register_type(self.func.features, ty)
    }

    fn ty(&self, reg: Reg) -> Ty {
        self.func.ty(reg)
    }

    /// Whether [`Self::tidy`] would surely change nothing.
    #[inline]
    fn is_tidy(&self, inst: InstRef) -> bool {
        inst.inputs().iter().enumerate().all(|(place, operand)| match *operand {
            Operand::Use(reg, _) => match self.func.def(reg) {
                Def::Inst(_) | Def::Pending => true,
                Def::Alias(_) | Def::Symbol(..) => false,
                _ => place > 0 || !inst.op.has(Fact::COMMUTES),
            },
            other => !matches!(other, Operand::Memory(_)),
        })
    }

    /// Names each value by what has replaced it, and puts a constant second, where patterns look for it.
    fn tidy(&mut self, inst: &Inst, operands: &mut [Operand]) {
        operands.iter_mut().for_each(|operand| operand.map_uses(|reg| self.cx.func.resolve(reg)));
        match (inst.op, operands) {
            (G::Load | G::Store, [_, address]) => address.map_uses(|address| self.apart_from_offset(address)),
            (op, operands) if op.has(Fact::COMMUTES) => {
                let inputs = &mut operands[usize::from(inst.defs)..];
                if inputs[0].reg().is_some_and(|first| self.func.is_floating(first)) {
                    inputs.swap(0, 1);
                }
            }
            _ => {}
        }
    }

    /// A symbol's address may come from a table, without any offset. As a sum, the access can still absorb that.
    #[inline]
    fn apart_from_offset(&mut self, address: Reg) -> Reg {
        match self.func.def(address) {
            Def::Symbol(symbol, offset) if offset != 0 && !self.unit.symbols[symbol].is_direct => {
                let ty = self.pointer;
                let base = self.symbol_address(symbol);
                let offset = self.func.int(ty, offset.into());
                self.define(Inst::new(G::Add, ty), ty, &[base.into(), offset.into()])
            }
            _ => address,
        }
    }

    fn legalize(&mut self, inst: InstRef) -> bool {
        if self.try_rows(inst, false) {
            return true;
        }
        // A shuffle's mask is a constant that never needs a register.
        let typed = &inst.operands[..inst.operands.len() - usize::from(inst.op == G::Shuffle)];
        let mut types = typed.iter().filter_map(|operand| operand.reg()).map(|reg| self.cx.func.ty(reg));
        // Patterns take it to keep the number of lanes.
        let resizes = inst.op == G::Shuffle && self.ty(inst.def(0)) != inst.ty;
        let done = if !resizes && types.all(|ty| self.is_legal(ty)) {
            self.keep_if_covered(inst) || self.on_halves(inst)
        } else {
            self.legalize_types(inst)
        };
        done || self.try_rows(inst, true) || inst.ty.is_vector() && self.scalarize(inst)
    }

    #[inline]
    fn keep_if_covered(&mut self, inst: InstRef) -> bool {
        let is_covered = covers(self, inst);
        if is_covered {
            self.cx.push(inst.inst, inst.operands);
        }
        is_covered
    }

    fn legalize_types(&mut self, inst: InstRef) -> bool {
        match inst.op {
            G::Phi | G::Br | G::Copy | G::Merge | G::Unmerge => self.move_parts(inst),
            G::Bitcast => self.bitcast(inst),
            G::Intrinsic | G::Assembly => return self.intrinsic_in_registers(inst),
            G::Load | G::Store => self.split_access(inst),
            _ if inst.ty.is_vector() => return self.vector_operation(inst),
            _ => return self.scalar_operation(inst),
        }
        true
    }

    #[inline]
    fn try_rows(&mut self, inst: InstRef, late: bool) -> bool {
        let mut index = 0;
        while let Some(&row) = (if late { &self.tables.late } else { &self.tables.early })[inst.op as usize].get(index)
        {
            if let Some(results) = expansions::apply(row, self, inst) {
                inst.results().zip(results).for_each(|(result, value)| self.bind(result, value));
                return true;
            }
            index += 1;
        }
        false
    }

    #[cold]
    fn give_up(&mut self, inst: InstRef) {
        if self.error.is_none() {
            let error = self.refusal(inst);
            self.fail(error);
        }
        inst.results().for_each(|result| self.cx.func.values[result].def = Def::Undef);
    }

    fn refusal(&self, inst: InstRef) -> Box<Diagnostic> {
        let result = inst.results().next().map(|result| self.ty(result)).filter(|&ty| ty != inst.ty);
        match self.depth > MAX_DEPTH {
            true => Diagnostic::internal(format_args!("{} on {} expands without end", name(inst.op), inst.ty)),
            false if inst.op == G::Intrinsic => self.unavailable(inst),
            false if inst.ty == Ty::NONE => self.unsupported(format_args!("`{}`", inst.op)),
            false => self.unsupported(format_args!(
                "`{}` on {}{}",
                inst.op,
                inst.ty,
                result.map_or(String::new(), |ty| format!(", giving {ty},"))
            )),
        }
    }

    fn unavailable(&self, inst: InstRef) -> Box<Diagnostic> {
        let name = format!("`llvm.{}`", self.patterns.intrinsic_name(inst.machine).replace('/', "` or `llvm."));
        let missing = self.patterns.missing_features(&inst, self.func.features);
        let Some(feature) = self.isa.info().features.names(missing).next() else {
            return self.unsupported(format_args!("{name} with these operands"));
        };
        let error = Diagnostic::new(Code::Unsupported, format_args!("{name} needs the feature `{feature}`"));
        error.help(format_args!("add `-mattr=+{feature}`")).fix("feature", format_args!("+{feature}"))
    }

    /// An intrinsic keeps its type, by which patterns know it, but its operands become the registers that hold them.
    fn intrinsic_in_registers(&mut self, inst: InstRef) -> bool {
        if inst.results().chain(inst.args()).any(|reg| register_parts(self, self.ty(reg)).1 != 1) {
            return false;
        }
        let registers: Parts = inst
            .results()
            .map(|result| self.cx.func.fresh(register_parts(self.cx, self.cx.func.ty(result)).0))
            .collect();
        let mut operands = SmallVec::<[Operand; 8]>::from_slice(inst.operands);
        for (place, operand) in operands.iter_mut().enumerate() {
            match operand {
                Operand::Def(result, _) => *result = registers[place],
                Operand::Use(input, _) => *input = self.registers_of(*input)[0],
                _ => {}
            }
        }
        self.emit(inst.inst, &operands);
        inst.results()
            .zip(registers)
            .for_each(|(result, register)| self.set_registers(result, &[self.func.resolve(register)]));
        true
    }

    /// Emits `inst` again, with a fresh result of type `ty` and these inputs in place of its registers.
    fn redo(&mut self, inst: Inst, model: InstRef, ty: Ty, args: &[Reg]) -> Reg {
        let rest = model.inputs().iter().filter(|operand| operand.reg().is_none()).copied();
        self.define(inst, ty, &args.iter().map(|&arg| arg.into()).chain(rest).collect::<SmallVec<[Operand; 4]>>())
    }
}
