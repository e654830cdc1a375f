//! IR types and operands as machine types and values.

use super::Translator;
use crate::ir::{self, Constant, FloatKind, GlobalId, Type, TypeKind, ValueKind};
use crate::machine::{Build, Leaves};
use crate::mir::{Def, Reg, Ty};
use crate::prelude::*;

/// The most leaves that a struct or array used as a value may have.
const MAX_LEAVES: u64 = 1 << 18;
/// The most lanes, of 128 bits each. The widest lanes, multiplied, would take many millions of instructions.
const MAX_VECTOR_BITS: u32 = Ty::LIMIT * 128;

/// One scalar or vector within a value.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub ty: Ty,
    pub offset: u64,
}

impl Translator<'_, '_> {
    /// The machine type of a scalar or vector.
    #[inline]
    pub(super) fn ty(&self, ty: Type) -> Result<Ty> {
        match ty {
            Type::PTR => Ok(self.b.pointer),
            Type::I64 => Ok(Ty::I64),
            Type::I32 => Ok(Ty::I32),
            Type::I8 => Ok(Ty::I8),
            Type::I1 => Ok(Ty::I1),
            _ => self.uncommon_type(ty),
        }
    }

    fn uncommon_type(&self, ty: Type) -> Result<Ty> {
        let limit = |what: &str| {
            let text =
                format!("{} is over the limit of {} {what} for code generation", self.module.show(ty), Ty::LIMIT);
            Err(Diagnostic::new(Code::Limit, text).at(self.b.origin))
        };
        match self.module.types[ty] {
            TypeKind::Int(bits) if bits <= Ty::LIMIT => Ok(Ty::int(bits)),
            TypeKind::Int(_) => limit("bits"),
            TypeKind::Pointer(space) if self.b.is_plain_memory(space) => Ok(self.b.pointer),
            TypeKind::Float(kind) if kind != FloatKind::DoubleDouble => self.float_type(ty, Ty::float(kind)),
            TypeKind::Vector { lanes, .. } if lanes > Ty::LIMIT => limit("lanes"),
            TypeKind::Vector { element, lanes, scalable: false } => {
                let vector = self.ty(element)?.vector(lanes);
                ensure!(
                    vector.bits() <= MAX_VECTOR_BITS,
                    Limit,
                    self.b.origin,
                    "a vector is limited to {MAX_VECTOR_BITS} bits in all for code generation"
                );
                Ok(vector)
            }
            _ => Err(self.b.unsupported(format_args!("the type `{}`", self.module.show(ty)))),
        }
    }

    /// `float`, if the function has registers or routines for it.
    fn float_type(&self, written: Type, float: Ty) -> Result<Ty> {
        let refuse =
            |detail: &str| self.b.unsupported(format_args!("the type `{}`{detail}", self.module.show(written)));
        let needed = self.b.isa.features_for_float(float).ok_or_else(|| refuse(""))?;
        match self.b.isa.info().features.names(needed.without(self.b.func.features)).next() {
            None => Ok(float),
            Some(feature) => Err(refuse(&format!(", without the feature `{feature}`,"))
                .help("keep floats out of code that is built for soft float or for general registers only")),
        }
    }

    /// The scalars and vectors that make up a value of type `ty`, in order.
    pub(super) fn flatten(&self, ty: Type) -> Result<SmallVec<[Leaf; 2]>> {
        let types = &self.module.types;
        if !types.is_aggregate(ty) {
            return Ok(if ty == Type::VOID {
                SmallVec::new()
            } else {
                smallvec![Leaf { ty: self.ty(ty)?, offset: 0 }]
            });
        }
        let layout = types.layout(ty);
        ensure!(layout.sized, Unsupported, self.b.origin, "a value of type `{}` has no size", self.module.show(ty));
        ensure!(
            layout.leaves <= MAX_LEAVES,
            Limit,
            self.b.origin,
            "a struct or array used as a value is limited to {MAX_LEAVES} scalars"
        );
        let mut leaves = SmallVec::new();
        for index in (0..types.member_count(ty)).take_while(|_| layout.leaves > 0) {
            let Some((member, start)) = types.member_at(ty, index) else { break };
            leaves.extend(self.flatten(member)?.into_iter().map(|leaf| Leaf { offset: start + leaf.offset, ..leaf }));
        }
        Ok(leaves)
    }

    pub(super) fn type_of(&self, value: ir::Value) -> Type {
        self.module.type_of(self.body, value)
    }

    #[inline]
    pub(super) fn set_results(&mut self, inst: ir::Inst, leaves: &[Reg]) {
        let start = self.tables.leaves.len() as u32;
        append(&mut self.tables.leaves, leaves);
        self.tables.results[inst.index()] = start..self.tables.leaves.len() as u32;
        if self.b.settings.maps_source && self.names.is_none() {
            self.name_variable(inst, leaves);
        }
    }

    /// An operand that is a scalar or a vector.
    #[inline]
    pub(super) fn reg(&mut self, value: ir::Value) -> Result<Reg> {
        match value.kind() {
            ValueKind::Inst(inst) if !self.tables.results[inst.index()].is_empty() => {
                Ok(self.tables.leaves[self.tables.results[inst.index()].start as usize])
            }
            ValueKind::Constant(id) => self.constant(id),
            _ => {
                Err(self.b.unsupported(format_args!("an operand of type `{}`", self.module.show(self.type_of(value)))))
            }
        }
    }

    pub(super) fn regs(&mut self, values: &[ir::Value]) -> Result<SmallVec<[Reg; 4]>> {
        let mut regs = SmallVec::new();
        for &value in values {
            regs.push(self.reg(value)?);
        }
        Ok(regs)
    }

    /// Adds the leaves of an operand to a list.
    #[inline]
    pub(super) fn add_leaves(&mut self, value: ir::Value, list: &mut SmallVec<[Reg; 8]>) -> Result {
        if self.module.types.is_aggregate(self.type_of(value)) {
            list.extend(self.leaves(value)?);
        } else {
            list.push(self.reg(value)?);
        }
        Ok(())
    }

    /// An operand of any type.
    pub(super) fn leaves(&mut self, value: ir::Value) -> Result<Leaves> {
        let ty = self.type_of(value);
        if let Some(inst) = value.inst() {
            let range = &self.tables.results[inst.index()];
            self.copied_leaves += range.len();
            return Ok(Leaves::from_slice(&self.tables.leaves[range.start as usize..range.end as usize]));
        }
        if !self.module.types.is_aggregate(ty) {
            return Ok(smallvec![self.reg(value)?]);
        }
        let count = self.flatten(ty)?.len();
        self.copied_leaves += count;
        self.check_growth()?;
        let mut leaves = Leaves::with_capacity(count);
        for index in (0..self.module.types.member_count(ty)).take_while(|_| count > 0) {
            let member = self
                .module
                .constant_member(value, index)
                .ok_or_else(|| self.b.unsupported("this constant expression"))?;
            leaves.extend(self.leaves(member)?);
        }
        Ok(leaves)
    }

    fn constant(&mut self, id: ir::ConstantId) -> Result<Reg> {
        let (ir_type, constant) = &self.module.constants[id];
        let ty = self.ty(*ir_type)?;
        let ir_type = *ir_type;
        Ok(match constant {
            Constant::Int(number) => self.b.func.int(ty, *number),
            Constant::WideInt(_) | Constant::Float(_) => self.b.func.wide(ty, |index| constant.word(index)),
            Constant::Zero => self.b.func.int(ty, 0),
            Constant::Undef | Constant::Poison => self.b.func.value(ty, Def::Undef),
            &Constant::Global(global) => self.global_address(global)?,
            &Constant::BlockAddress { function, label } => {
                let symbol = self.symbols.block(&mut self.b.unit, function, label);
                self.b.symbol_address(symbol)
            }
            Constant::Wrapped(ir::Wrapper::DsoLocalEquivalent | ir::Wrapper::NoCfi, parts) => self.reg(parts[0])?,
            Constant::Aggregate(lanes) => {
                let lanes = self.regs(&lanes.clone())?;
                self.b.build_vector(ty, &lanes)
            }
            &Constant::Splat(lane) => {
                let lane = self.reg(lane)?;
                self.b.build_vector(ty, &vec![lane; ty.lanes() as usize])
            }
            Constant::Expression(expression) => {
                let ir::Expression { op, flags, detail, operands, .. } = (**expression).clone();
                self.operation(op, flags, detail, ir_type, &operands)?
            }
            _ => return Err(self.b.unsupported("this kind of constant")),
        })
    }

    fn global_address(&mut self, global: GlobalId) -> Result<Reg> {
        let data = &self.module.globals[global];
        if let Some(model) = data.properties.tls {
            return Ok(self.thread_local_address(global, model));
        }
        Ok(if self.b.format.is_coff() {
            self.address_on_windows(global)
        } else {
            self.b.symbol_address(self.symbols.of(global))
        })
    }
}
