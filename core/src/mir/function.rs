//! The function being compiled: its code, and what is known of each value.

use super::{Block, Fact, Features, Frame, G, Inst, InstRef, Names, Operand, Reg, Sequence, Slot, Ty};
use crate::prelude::*;
use crate::support::Symbol;

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Def {
    /// An instruction that has yet to be built.
    Pending,
    /// The instruction at this index in the current code.
    Inst(u32),
    /// Another value has taken its place.
    Alias(Reg),
    /// An integer, or the bits of a float, sign-extended from its width. For a vector: in every lane.
    Const(i64),
    /// A run in the function's list of constants: the lanes of a vector, or the `i64` words of a wide scalar.
    Composite(u32, u32),
    Undef,
    Symbol(Symbol, i32),
    Slot(Slot, i32),
}

#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub ty: Ty,
    pub def: Def,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct BlockData {
    /// Expected to run rarely.
    pub cold: bool,
    /// Whether control can run off its end into the next block. Set when blocks are placed.
    pub falls_through: bool,
    /// How often it runs for each call of the function, by the register allocator's guess.
    pub frequency: f32,
}

impl BlockData {
    pub fn new(cold: bool) -> Self {
        Self { cold, ..Self::default() }
    }
}

pub struct JumpTable {
    pub symbol: Symbol,
    /// For each index, which of its branch's blocks to go to.
    pub entries: Vec<u32>,
    /// The case value that index 0 stands for.
    pub first_case: i64,
}

/// Types are numbered from 1.
#[derive(PartialEq, Eq, Hash)]
pub enum Clause {
    Catch(u32),
    /// Catches whatever is not one of these.
    Filter(Vec<u32>),
}

#[derive(PartialEq, Eq, Hash)]
pub struct LandingPad {
    pub clauses: Vec<Clause>,
    pub is_cleanup: bool,
}

#[derive(Default)]
pub struct Exceptions {
    /// Set if there is any landing pad.
    pub personality: Option<Symbol>,
    pub pads: Vec<LandingPad>,
    /// `None` stands for any type.
    pub types: Vec<Option<Symbol>>,
}

/// A function with more instructions or values than this gives its buffers back as it goes. Keeping them all would cost
/// tens of megabytes, to save allocations that are nothing beside the work on it.
pub const HUGE_FUNCTION: usize = 1 << 16;

#[derive(Default)]
pub struct Function {
    pub symbol: Symbol,
    /// The comdat that it is in.
    pub group: Option<Symbol>,
    pub exceptions: Exceptions,
    pub features: Features,
    pub optimize_for_size: bool,
    /// Whether vector registers are only for the values that the IR itself has as floats or vectors.
    pub avoids_vectors: bool,
    /// Whether each place that an indirect branch may reach starts with a mark; and whether the entry is among them.
    pub marks_branch_targets: bool,
    pub marks_entry: bool,
    /// The widest type in each register class, once registers are allocated.
    pub widest: [Ty; 3],
    pub needs_unwind_table: bool,
    /// The type of the register that carries its result, if just one does.
    pub returned: Option<Ty>,
    pub code: Sequence,
    pub values: PrimaryMap<Reg, Value>,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub tables: Vec<JumpTable>,
    pub assemblies: Vec<super::Assembly>,
    pub frame: Frame,
    pub names: Names,
    /// How many values it may have beyond [`BASE_VALUES`].
    allowance: usize,
    composites: Vec<Reg>,
    /// The latest constant with each hash. An entry may be left from another function, so it is checked.
    recent: Vec<Reg>,
    spare: Sequence,
}

/// Each type is within its own limits, but their product need not be: a long array of the widest integers.
const BASE_VALUES: usize = 1 << 21;
const VALUES_PER_OPERAND: usize = 64;

#[cold]
fn overgrown() -> Box<Diagnostic> {
    let text = format!(
        "this takes the function past the limit of {BASE_VALUES} machine values, and {VALUES_PER_OPERAND} more for \
         each operand"
    );
    Diagnostic::new(Code::Limit, text).help("keep large aggregates and vectors in memory, and work on them in a loop")
}

impl Function {
    pub fn reset(&mut self, symbol: Symbol, features: Features) {
        self.symbol = symbol;
        self.features = features;
        self.code.clear();
        self.values.clear();
        self.blocks.clear();
        self.tables.clear();
        self.assemblies.clear();
        self.composites.clear();
        self.frame.reset();
        self.names = Names::default();
        self.exceptions = Exceptions::default();
    }

    pub fn allow_growth(&mut self, ir_operands: usize) {
        self.allowance = ir_operands.saturating_mul(VALUES_PER_OPERAND);
    }

    /// Refuses a function that has grown out of all proportion to its text. `copies` count as values do.
    #[inline]
    pub fn check_growth(&self, copies: usize) -> Result {
        if (self.values.len() + copies).saturating_sub(self.allowance) <= BASE_VALUES {
            return Ok(());
        }
        Err(overgrown())
    }

    /// Takes the code away to be read, and leaves an empty buffer to build in. Give it to [`Self::recycle`] after.
    pub fn take_code(&mut self) -> Sequence {
        self.spare.clear();
        self.spare.reserve_like(&self.code);
        core::mem::replace(&mut self.code, core::mem::take(&mut self.spare))
    }

    /// Like [`Self::take_code`], for a stage that only moves instructions, with [`Self::keep`]. The operands stay here.
    pub fn take_order(&mut self) -> Sequence {
        let mut order = self.take_code();
        order.swap_operands(&mut self.code);
        order
    }

    /// Notes that the block being built runs on into the next.
    pub fn fall_through(&mut self) {
        self.blocks[self.code.current_block()].falls_through = true;
    }

    /// Frees the parts of constants, once the code mentions none.
    pub fn release_composites(&mut self) {
        self.composites = Vec::new();
    }

    pub fn recycle(&mut self, code: Sequence) {
        self.spare = code;
    }

    #[inline]
    pub fn value(&mut self, ty: Ty, def: Def) -> Reg {
        self.values.push(Value { ty, def })
    }

    #[inline]
    pub fn fresh(&mut self, ty: Ty) -> Reg {
        self.value(ty, Def::Pending)
    }

    /// Equal constants are mostly one value, but need not be.
    pub fn int(&mut self, ty: Ty, value: i64) -> Reg {
        const SLOTS: usize = 256;
        if self.recent.is_empty() {
            self.recent = vec![Reg::new(0); SLOTS];
        }
        let value = sign_extend(value, ty.lane_bits());
        let slot = (value as usize).wrapping_add(3 * ty.bits() as usize) % SLOTS;
        if !self.values.get(self.recent[slot]).is_some_and(|known| (known.ty, known.def) == (ty, Def::Const(value))) {
            self.recent[slot] = self.value(ty, Def::Const(value));
        }
        self.recent[slot]
    }

    pub fn composite(&mut self, ty: Ty, parts: &[Reg]) -> Reg {
        let def = Def::Composite(self.composites.len() as u32, parts.len() as u32);
        self.composites.extend_from_slice(parts);
        self.value(ty, def)
    }

    /// A constant of any width from its 64-bit words, low first; a splat if `ty` is a vector.
    pub fn wide(&mut self, ty: Ty, word: impl Fn(usize) -> u64) -> Reg {
        let count = ty.lane_bits().div_ceil(64) as usize;
        if (1..count).all(|index| word(index) as i64 == word(0) as i64 >> 63) {
            return self.int(ty, word(0) as i64);
        }
        let words: SmallVec<[Reg; 4]> = (0..count).map(|index| self.int(Ty::I64, word(index) as i64)).collect();
        let scalar = self.composite(ty.scalar(), &words);
        if ty.is_vector() { self.composite(ty, &vec![scalar; ty.lanes() as usize]) } else { scalar }
    }

    #[inline]
    pub fn ty(&self, reg: Reg) -> Ty {
        self.values[reg].ty
    }

    #[inline]
    pub fn def(&self, reg: Reg) -> Def {
        self.values[reg].def
    }

    #[inline]
    pub fn resolve(&self, mut reg: Reg) -> Reg {
        while let Def::Alias(next) = self.values[reg].def {
            reg = next;
        }
        reg
    }

    pub fn alias(&mut self, old: Reg, new: Reg) {
        self.values[old].def = Def::Alias(self.resolve(new));
    }

    /// While tracing: names after `base` the results of instructions that have been made from `first` on.
    #[cold]
    pub fn name_new_values(&self, first: usize, base: &str) {
        for value in (first..self.values.len()).map(Reg::new).filter(|&value| matches!(self.def(value), Def::Inst(_))) {
            self.names.derive(value, base);
        }
    }

    /// Whether the value is a constant or an address, which no instruction defines.
    #[inline]
    pub fn is_floating(&self, reg: Reg) -> bool {
        !matches!(self.def(reg), Def::Pending | Def::Inst(_) | Def::Alias(_))
    }

    /// The constant that a scalar is, or that every lane is.
    #[inline]
    pub fn constant(&self, reg: Reg) -> Option<i64> {
        if let Def::Const(value) = self.def(reg) { Some(value) } else { None }
    }

    /// Like [`Self::constant`], but zero-extended.
    pub fn unsigned(&self, reg: Reg) -> Option<u64> {
        let bits = self.ty(reg).lane_bits();
        self.constant(reg).filter(|&value| bits <= 64 || value >= 0).map(|value| value as u64 & low_mask(bits))
    }

    pub fn parts(&self, reg: Reg) -> &[Reg] {
        if let Def::Composite(start, len) = self.def(reg) {
            &self.composites[start as usize..][..len as usize]
        } else {
            &[]
        }
    }

    /// One lane of a constant vector, or one 64-bit word of a constant scalar. Undefined parts read as 0.
    pub fn constant_part(&self, reg: Reg, index: usize) -> Option<i64> {
        match self.def(reg) {
            Def::Const(value) if index == 0 || self.ty(reg).is_vector() => Some(value),
            Def::Const(value) => Some(value >> 63),
            Def::Composite(..) => self.parts(reg).get(index).map_or(Some(0), |&part| self.constant_part(part, 0)),
            Def::Undef => Some(0),
            _ => None,
        }
    }

    /// A constant whose lanes are whole bytes and at most 64 bits wide, or any constant scalar, as it is in memory.
    pub fn constant_bytes(&self, reg: Reg) -> Option<SmallVec<[u8; 32]>> {
        let ty = self.ty(reg);
        let step = if ty.is_vector() { ty.scalar().bytes() as usize } else { 8 };
        let mut bytes = SmallVec::new();
        for index in 0..(ty.bytes() as usize).div_ceil(step) {
            bytes.extend_from_slice(self.constant_part(reg, index)?.to_le_bytes().get(..step)?);
        }
        bytes.truncate(ty.bytes() as usize);
        Some(bytes)
    }

    /// The entries of a shuffle mask; negative ones take any value.
    pub fn mask(&self, reg: Reg) -> SmallVec<[i32; 32]> {
        (0..self.ty(reg).lanes() as usize).map(|lane| self.constant_part(reg, lane).unwrap_or(-1) as i32).collect()
    }

    /// Appends an instruction as it is.
    #[inline]
    pub fn push(&mut self, inst: InstRef) {
        self.define(inst.inst, inst.operands);
    }

    /// Appends an instruction, and notes that it defines the results among its operands.
    pub fn define(&mut self, mut inst: Inst, operands: &[Operand]) {
        inst.defs = note_results(&mut self.values, operands, self.code.insts.len());
        self.code.push(InstRef { inst, operands });
    }

    /// Appends an instruction from [`Self::take_order`].
    #[inline]
    pub fn keep(&mut self, inst: Inst) {
        note_results(&mut self.values, self.code.operands(&inst), self.code.insts.len());
        self.code.insts.push(inst);
    }

    /// Makes the code name values by what has taken their place.
    pub fn resolve_all(&mut self) {
        let mut code = core::mem::take(&mut self.code);
        for operand in code.all_operands_mut() {
            operand.map_uses(|reg| if reg.physical().is_some() { reg } else { self.resolve(reg) });
        }
        self.code = code;
    }

    /// The instruction of `code` that defines a value.
    #[inline]
    pub fn definition<'a>(&self, code: &'a Sequence, reg: Reg) -> Option<InstRef<'a>> {
        if let Def::Inst(index) = self.def(reg) { Some(code.get(index as usize)) } else { None }
    }

    /// How many low bits of a legal scalar integer can be set. Looks only a few instructions back.
    pub fn unsigned_bits(&self, code: &Sequence, reg: Reg) -> u32 {
        self.unsigned_bits_within(code, reg, 3)
    }

    fn unsigned_bits_within(&self, code: &Sequence, reg: Reg, depth: u32) -> u32 {
        let width = self.ty(reg).bits();
        let Some(inst) = self.definition(code, reg).filter(|_| depth > 0) else {
            return self.unsigned(reg).map_or(width, |value| 64 - value.leading_zeros());
        };
        let bits = |index| self.unsigned_bits_within(code, inst.arg(index), depth - 1);
        let amount = || self.unsigned(inst.arg(1)).map(|amount| amount.min(64) as u32).filter(|&amount| amount < width);
        let known = match inst.op {
            G::ICmp | G::ICmpPair | G::FCmp => 1,
            _ if inst.def(0) != reg && inst.op.has(Fact::CHECKED) => 1,
            G::Phi if inst.ty == Ty::I1 => 1,
            G::Load | G::ZExt => inst.ty.bits(),
            G::Trunc | G::UDiv | G::URem => bits(0),
            G::And | G::UMin => bits(0).min(bits(1)),
            G::Or | G::Xor | G::UMax => bits(0).max(bits(1)),
            G::Add => bits(0).max(bits(1)) + 1,
            G::Select => bits(1).max(bits(2)),
            G::LShr => bits(0).saturating_sub(amount().unwrap_or(0)),
            G::Ctpop | G::Ctlz | G::Cttz => 7,
            G::SignBits => inst.ty.lanes(),
            _ => width,
        };
        known.min(width)
    }

    /// How many low bits of a legal scalar integer are enough to sign-extend it from.
    pub fn signed_bits(&self, code: &Sequence, reg: Reg) -> u32 {
        let width = self.ty(reg).bits();
        match (self.constant(reg), self.definition(code, reg)) {
            (Some(value), _) => 65 - (value ^ value >> 63).leading_zeros(),
            (_, Some(inst)) if inst.op == G::SExt => inst.ty.bits(),
            _ => (self.unsigned_bits(code, reg) + 1).min(width),
        }
    }
}

/// Returns how many results there are.
#[inline(always)]
fn note_results(values: &mut PrimaryMap<Reg, Value>, operands: &[Operand], index: usize) -> u16 {
    let mut count = 0;
    while let Some(&Operand::Def(result, _)) = operands.get(usize::from(count)) {
        if let Some(value) = values.get_mut(result) {
            value.def = Def::Inst(index as u32);
        }
        count += 1;
    }
    count
}
