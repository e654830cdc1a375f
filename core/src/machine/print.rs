//! Machine IR as text, for dumps, traces and explanations. Once registers are allocated, the target prints its own.

use super::Context;
use crate::mir::{Base, Block, Constraint, Def, Fact, G, Inst, InstFlags, InstRef, Operand, Reg, Ty};
use crate::prelude::*;
use crate::support::Cfi;
use crate::trace::wording::quoted;
use core::fmt::{self, Display, Formatter, from_fn};

impl Context {
    /// A value as an input: its name, or the constant or address that it is.
    pub fn show(&self, reg: Reg) -> impl Display {
        from_fn(move |f| {
            if let Some(register) = reg.physical() {
                return write!(f, "${}", self.isa.register_name(register));
            }
            let ty = self.func.ty(reg);
            match self.func.def(reg) {
                Def::Const(_) | Def::Composite(..) | Def::Undef => {
                    write!(f, "{ty} {}", from_fn(|f| self.write_constant(f, reg)))
                }
                Def::Symbol(symbol, offset) => {
                    write!(f, "{}{}", self.show_base(Base::Symbol(symbol)), displacement(offset))
                }
                Def::Slot(slot, offset) => write!(f, "{}{}", self.show_base(Base::Slot(slot)), displacement(offset)),
                _ => f.write_str(&self.func.names.of(reg)),
            }
        })
    }

    /// A value as a sentence has it: a number bare, and anything else as code.
    pub fn mention(&self, reg: Reg) -> String {
        match reg.physical() {
            Some(register) => quoted(self.isa.register_name(register)),
            None if matches!(self.func.def(reg), Def::Const(_)) => from_fn(|f| self.write_constant(f, reg)).to_string(),
            None => quoted(self.show(reg)),
        }
    }

    fn write_constant(&self, f: &mut Formatter, reg: Reg) -> fmt::Result {
        let ty = self.func.ty(reg);
        let parts = self.func.parts(reg);
        match (self.func.def(reg), ty.scalar()) {
            (Def::Const(value), Ty::I1) => (value != 0).fmt(f),
            (Def::Const(bits), Ty::F32) => write!(f, "{:?}", f32::from_bits(bits as u32)),
            (Def::Const(bits), Ty::F64) => write!(f, "{:?}", f64::from_bits(bits as u64)),
            (Def::Const(bits), _) if ty.is_float() => write!(f, "{:#x}", bits as u64 & low_mask(ty.lane_bits())),
            (Def::Const(value), _) => value.fmt(f),
            (Def::Composite(..), _) if ty.is_vector() => {
                write!(f, "<{}>", list(parts.iter().map(|&lane| from_fn(move |f| self.write_constant(f, lane)))))
            }
            (Def::Composite(..), _) => {
                f.write_str("0x")?;
                parts.iter().rev().try_for_each(|&word| write!(f, "{:016x}", self.func.constant(word).unwrap_or(0)))
            }
            _ => f.write_str("undef"),
        }
    }

    /// A block as assembly spells it.
    pub fn block_label(&self, block: Block) -> impl Display + use<> {
        let function = self.func.symbol.index();
        let private = self.unit.private_prefix();
        from_fn(move |f| match block {
            Block::LABEL => f.write_str("the label"),
            _ => write!(f, "{private}BB{function}_{}", block.index()),
        })
    }

    pub fn show_base(&self, base: Base) -> String {
        match base {
            Base::Reg(reg) => self.show(reg).to_string(),
            Base::Slot(slot) => self.func.names.of_slot(slot),
            // A wasm signature is a symbol too, whose name starts with a byte that no other's can.
            Base::Symbol(symbol) => format!("@{}", self.unit.symbols[symbol].display_name().replace('\0', "type.")),
            Base::None => "0".to_owned(),
        }
    }

    pub fn show_operand(&self, operand: Operand, with_banks: bool) -> impl Display {
        from_fn(move |f| match operand {
            Operand::Def(reg, constraint) | Operand::Use(reg, constraint) if reg.physical().is_none() => {
                let ty = self.func.ty(reg);
                match (operand, self.isa.bank_name(ty).filter(|_| with_banks)) {
                    (Operand::Use(..), _) => self.show(reg).fmt(f),
                    (_, Some(bank)) => write!(f, "{}:{bank}({ty})", self.func.names.of(reg)),
                    (_, None) => write!(f, "{}:{ty}", self.func.names.of(reg)),
                }?;
                if let Constraint::Fixed(register) = constraint {
                    write!(f, " in {}", self.show(register.reg()))
                } else {
                    Ok(())
                }
            }
            Operand::Def(reg, _) | Operand::Use(reg, _) => self.show(reg).fmt(f),
            Operand::Imm(value) => value.fmt(f),
            Operand::Block(block) => block.fmt(f),
            Operand::Memory(address) => {
                let (base, offset) = match address.base() {
                    Base::Slot(slot) => self.func.names.of_place(slot, address.offset),
                    base => (self.show_base(base), address.offset),
                };
                write!(f, "[{base}")?;
                if let Some(index) = address.index() {
                    write!(f, " + {}*{}", self.show(index), 1 << address.shift)?;
                }
                write!(f, "{}]", displacement(offset))
            }
            Operand::Symbol(symbol, offset, _) => {
                write!(f, "{}{}", self.show_base(Base::Symbol(symbol)), displacement(offset))
            }
            Operand::IntPredicate(predicate) => predicate.fmt(f),
            Operand::FloatPredicate(predicate) => predicate.fmt(f),
            Operand::Condition(code) => f.write_str(self.isa.info().conditions[usize::from(code)]),
            Operand::Rmw(operation) => operation.fmt(f),
            Operand::Opcode(op) => op.fmt(f),
            Operand::Table(index) => write!(f, "%table.{index}"),
        })
    }

    fn joins_condition(&self, inst: &Inst) -> bool {
        inst.op == G::Machine && self.isa.joins_condition(inst.machine)
    }

    /// What a machine instruction is called until it is final.
    pub fn mnemonic(&self, inst: InstRef) -> String {
        let mut text = self.isa.mnemonic(inst.machine).to_owned();
        for &operand in inst.operands.iter().filter(|operand| matches!(operand, Operand::Condition(_))) {
            if self.joins_condition(&inst) {
                put!(text, "{}", self.show_operand(operand, false));
            }
        }
        text
    }

    pub fn show_inst(&self, inst: InstRef, with_banks: bool) -> String {
        if let Some(directive) = Cfi::from_operands(inst.operands).filter(|_| inst.op == G::Cfi) {
            return match directive {
                Cfi::Cfa(register, offset) => {
                    format!("CFI cfa = {}{}", self.show(register.reg()), displacement(offset))
                }
                Cfi::Saved(register, offset) => {
                    format!("CFI {} at cfa{}", self.show(register.reg()), displacement(offset))
                }
                Cfi::Reloaded(register) => format!("CFI {} restored", self.show(register.reg())),
                Cfi::Lost(register) => format!("CFI {} lost", self.show(register.reg())),
                Cfi::ToggleSigning => "CFI toggle the signature".to_owned(),
                Cfi::Grown(bytes) => format!("CFI the stack has grown by {bytes}"),
                Cfi::Stored(register, offset) => {
                    format!("CFI {} at base{}", self.show(register.reg()), displacement(offset))
                }
                Cfi::Ready => "CFI the prologue ends".to_owned(),
                Cfi::Remember => "CFI remember".to_owned(),
                Cfi::Restore => "CFI restore".to_owned(),
            };
        }
        let each = |operands: &[Operand]| list(operands.iter().map(|&operand| self.show_operand(operand, with_banks)));
        let mut text = each(&inst.operands[..usize::from(inst.defs)]);
        text.push_str(if inst.defs > 0 { " = " } else { "" });
        let first_type = inst
            .args()
            .chain(inst.results())
            .next()
            .filter(|reg| reg.physical().is_none())
            .map(|reg| self.func.ty(reg));
        let shows_type = match inst.op {
            G::Machine | G::Load | G::Store | G::AtomicRmw | G::CmpXchg => inst.ty != Ty::NONE,
            op => op.has(Fact::CONVERTS) && first_type != Some(inst.ty),
        };
        match inst.op {
            G::Machine => text.push_str(&self.mnemonic(inst)),
            G::Intrinsic => put!(text, "G_INTRINSIC {}", self.patterns.intrinsic_name(inst.machine)),
            op => put!(text, "{}", name(op)),
        }
        if shows_type {
            put!(text, ".{}", inst.ty);
        }
        let is_shown = |operand: &Operand| !(matches!(operand, Operand::Condition(_)) && self.joins_condition(&inst));
        let mut inputs: Vec<Operand> = inst.inputs().iter().copied().filter(is_shown).collect();
        if let Some(assembly) = self.func.assembly(inst) {
            inputs.remove(0);
            put!(text, " {:?}{}", assembly.template, if inputs.is_empty() { "" } else { "," });
        }
        match &inputs[..] {
            [] => {}
            [target, args @ ..] if inst.op == G::Br && !args.is_empty() => {
                put!(text, " {}({})", each(&[*target]), each(args))
            }
            inputs => put!(text, " {}", each(inputs)),
        }
        for (flag, _) in (inst.flags & InstFlags::ORDERING).iter_names() {
            put!(text, ", {}", flag.to_ascii_lowercase());
        }
        text
    }
}

/// An opcode as dumps spell it.
pub fn name(op: G) -> String {
    format!("{}{}", if op == G::Copy { "" } else { "G_" }, op.word().to_ascii_uppercase())
}

fn displacement(offset: i32) -> impl Display {
    from_fn(move |f| match offset {
        0 => Ok(()),
        _ => write!(f, " {} {}", if offset < 0 { '-' } else { '+' }, offset.unsigned_abs()),
    })
}
