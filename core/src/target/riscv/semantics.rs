//! What each instruction does, by the RISC-V unprivileged ISA. There is one thread, so `sc` never fails. A division by
//! zero stops the program, as in C it is a mistake, although the processor would go on.

use super::decode::{decode, relocate};
use super::instructions::R::{self, *};
use super::registers::{NAMES, RA, SP};
use crate::machine::fields::decoding::Reading;
use crate::machine::semantics::Order::{Equal, Greater, Less};
use crate::machine::semantics::float_mode::{self, AWAY, DOWN, NEAREST, ROUNDING, TOWARD_ZERO, UP};
use crate::machine::semantics::formulas::{HIGH_PRODUCT, MAXIMUM, MINIMUM};
use crate::machine::semantics::{
    Action, Bank, Cell, Condition, Decoded, Describer, Division, FLOAT_MODE, FloatOp, GENERAL, Inputs, Order,
    Processor, THREAD, Trap, VECTOR, Value, ZERO,
};
use crate::mir::{Base, Features, Operand, Reg};
use crate::prelude::*;

const USUAL_MODE: u64 = float_mode::DEFAULT_NAN | float_mode::NAN_IS_GREATEST;
/// By the numbers that `frm` holds.
const ROUNDINGS: [u64; 5] = [NEAREST, TOWARD_ZERO, DOWN, UP, AWAY];
/// `gp`, `tp` and `zero` follow, and are no general cells.
const GENERAL_COUNT: usize = 29;

pub static PROCESSOR_64: Processor = processor::<64>();
pub static PROCESSOR_32: Processor = processor::<32>();

const fn processor<const BITS: u32>() -> Processor {
    Processor {
        decode: |bytes, m| {
            need(m.address.is_multiple_of(2))?;
            let (reading, length) = decode(bytes)?;
            let decoded = Decoded { opcode: reading.opcode, length };
            Instruction { reading, length, m: m.at(BITS) }.describe().then_some(decoded)
        },
        relocate,
        banks: const {
            &[
                Bank {
                    names: NAMES[0].split_at(GENERAL_COUNT).0,
                    first: GENERAL,
                    stride: 1,
                    bits: BITS,
                    needs: Features::NONE,
                },
                Bank { names: NAMES[1], first: VECTOR, stride: 1, bits: 64, needs: super::SINGLES },
            ]
        },
        part_name: |_, _| None,
        flags: &[],
        initial: &[(FLOAT_MODE, USUAL_MODE)],
        result_stack: None,
    }
}

fn cell_of(reg: Reg) -> Cell {
    match reg.physical() {
        Some(register) if super::registers::name(register) == "tp" => THREAD,
        Some(register) if super::registers::name(register) != "zero" => PROCESSOR_64.cell(register),
        _ => ZERO,
    }
}

/// The lesser or the greater of two floats. Any NaN is passed over, and -0 is less than 0.
fn choose_float(x: &Inputs, is_greater: bool) -> u64 {
    let infinity = if x.bits == 32 { f32::INFINITY.to_bits().into() } else { f64::INFINITY.to_bits() };
    let size = |float: u64| float & low_mask(x.bits - 1);
    let rank = |float: u64| if x.top_bit(float) { -1 - size(float).cast_signed() } else { float.cast_signed() };
    match [x.a, x.b].map(|float| size(float) > infinity) {
        [true, true] => infinity | infinity >> 1,
        [is_nan, false] if is_nan || (rank(x.b) > rank(x.a)) == is_greater => x.b,
        _ => x.a,
    }
}

struct Instruction<'m> {
    reading: Reading,
    length: u8,
    /// At the width of a register.
    m: Describer<'m>,
}

impl<'m> Instruction<'m> {
    fn cell(&self, index: usize) -> Cell {
        self.reading.operands[index].reg().map_or(ZERO, cell_of)
    }

    /// A register, a constant, or an address.
    fn read(&self, index: usize) -> Value {
        match self.reading.operands[index] {
            Operand::Imm(number) => self.m.low(number.cast_unsigned().into()),
            Operand::Memory(at) if let Base::Reg(base) = at.base() => Value::of(cell_of(base)).offset(at.offset.into()),
            _ => {
                Value { bits: if self.cell(index) < VECTOR { self.m.bits } else { 64 }, ..Value::of(self.cell(index)) }
            }
        }
    }

    fn write(&self, value: Value) {
        self.m.set(self.cell(0), value);
    }

    /// Writes a value of the width of `from`, with its sign extended.
    fn write_extended(&self, from: Describer, value: Value) {
        self.write(self.m.signed().extend(value, from.bits));
    }

    /// A single is *boxed*, with ones above it.
    fn write_float(&self, at: Describer, value: Value) {
        let boxed = if at.bits == 32 { at.insert(u64::MAX.into(), value, 0) } else { value };
        self.m.at(64).set(self.cell(0), boxed);
    }

    fn binary(&self, at: Describer, action: Action) {
        self.write_extended(at, at.apply(action, &[self.read(1), self.read(2)]));
    }

    fn shift(&self, at: Describer, action: Action) {
        let count = at.and(self.read(2), u64::from(at.bits - 1).into());
        self.write_extended(at, at.apply(action, &[self.read(1), count]));
    }

    fn compare(&self, is_signed: bool, [a, b]: [Value; 2], orders: &[Order]) -> Condition {
        Condition::is_among(self.m.signed_if(is_signed).apply(Action::Compare, &[a, b]), orders)
    }

    fn set_if(&self, is_signed: bool, sides: [Value; 2], orders: &[Order]) {
        self.write(self.m.holds(self.compare(is_signed, sides, orders)));
    }

    fn load(&self, bits: u32, is_signed: bool) {
        self.write(self.m.signed_if(is_signed).extend(self.m.at(bits).load(self.read(1)), bits));
    }

    fn store(&self, bits: u32) {
        self.m.at(bits).store(self.read(1), self.read(0));
    }

    /// At the width that the instruction names.
    fn typed(&self) -> Describer<'m> {
        self.m.at(self.reading.ty.bits())
    }

    fn update(&self, at: Describer, action: Action) {
        let old = at.load(self.read(2));
        at.store(self.read(2), at.apply(action, &[old, self.read(1)]));
        self.write_extended(at, old);
    }

    fn target(&self, index: usize) -> Value {
        self.m.low(self.m.address.wrapping_add(self.read(index).plus).into())
    }

    fn branch(&self, code: u8) {
        let orders = [Equal, Less, Less, Greater, Greater];
        let is_signed = !super::operands::CONDITIONS[usize::from(code)].ends_with('u');
        let holds = self.compare(is_signed, [self.read(1), self.read(2)], &[orders[usize::from(code / 2)]]);
        self.m.jump_if(if code.is_multiple_of(2) { holds } else { holds.negated() }, self.target(3));
    }

    fn call(&self, target: Value) {
        self.m.apply(Action::Call, &[Value::of(cell_of(SP.reg())), target]);
        self.m.set(cell_of(RA.reg()), (self.m.address + u64::from(self.length)).into());
    }

    fn float(&self, op: FloatOp, inputs: &[Value]) {
        self.write_float(self.typed(), self.typed().float(op, inputs));
    }

    fn compare_floats(&self, orders: &[Order]) {
        self.write(self.m.holds(Condition::is_among(self.typed().compare_floats(self.read(1), self.read(2)), orders)));
    }

    fn truncate(&self, to: Describer) {
        let whole = to.rounding(TOWARD_ZERO).convert(FloatOp::ToInteger, self.typed().bits, &[self.read(1)]);
        self.write_extended(to, whole);
    }

    fn convert(&self, to: Describer, op: FloatOp, from: u32) {
        self.write_float(to, to.convert(op, from, &[self.read(1)]));
    }

    /// False for a pseudo-instruction, which has no encoding.
    fn describe(&self) -> bool {
        use FloatOp::{Convert, FromInteger, MultiplyAdd};
        let m = self.m;
        let [word, long, typed] = [m.at(32), m.at(64), self.typed()];
        let input = |index| self.read(index);
        let zero = Value::from(0);
        let [quotient, remainder] = [Division::Quotient, Division::Remainder].map(Action::Divide);
        let upper = || m.low(sign_extend((input(1).plus << 12).cast_signed(), 32).cast_unsigned().into());
        match R::ALL[usize::from(self.reading.opcode)] {
            Add | Addi => self.binary(m, Action::Add),
            Sub => self.binary(m, Action::Subtract),
            Xor | Xori => self.binary(m, Action::Xor),
            Or | Ori => self.binary(m, Action::Or),
            And | Andi => self.binary(m, Action::And),
            Sll | Slli => self.shift(m, Action::ShiftLeft),
            Srl | Srli => self.shift(m, Action::ShiftRight),
            Sra | Srai => self.shift(m, Action::ShiftRightSigned),
            Slt | Slti => self.set_if(true, [input(1), input(2)], &[Less]),
            Sltu | Sltiu => self.set_if(false, [input(1), input(2)], &[Less]),
            Seqz => self.set_if(true, [input(1), zero], &[Equal]),
            Snez => self.set_if(true, [input(1), zero], &[Less, Greater]),
            Lui => self.write(upper()),
            Auipc => self.write(m.address.wrapping_add(upper().plus).into()),
            Addw | Addiw => self.binary(word, Action::Add),
            Subw => self.binary(word, Action::Subtract),
            Sllw | Slliw => self.shift(word, Action::ShiftLeft),
            Srlw | Srliw => self.shift(word, Action::ShiftRight),
            Sraw | Sraiw => self.shift(word, Action::ShiftRightSigned),
            Li | Mv => self.write(input(1)),
            Not => self.write(m.not(input(1))),
            SextW | FmvXW => self.write_extended(word, input(1)),
            Neg => self.write(m.negate(input(1))),
            Negw => self.write_extended(word, word.negate(input(1))),

            Mul => self.binary(m, Action::Multiply),
            Mulh => self.binary(m.signed(), Action::Formula(HIGH_PRODUCT)),
            Mulhu => self.binary(m, Action::Formula(HIGH_PRODUCT)),
            Div => self.binary(m.signed(), quotient),
            Divu => self.binary(m, quotient),
            Rem => self.binary(m.signed(), remainder),
            Remu => self.binary(m, remainder),
            Mulw => self.binary(word, Action::Multiply),
            Divw => self.binary(word.signed(), quotient),
            Divuw => self.binary(word, quotient),
            Remw => self.binary(word.signed(), remainder),
            Remuw => self.binary(word, remainder),

            Lb => self.load(8, true),
            Lh => self.load(16, true),
            Lw => self.load(32, true),
            Ld => self.load(64, true),
            Lbu => self.load(8, false),
            Lhu => self.load(16, false),
            Lwu => self.load(32, false),
            Sb => self.store(8),
            Sh => self.store(16),
            Sw | Fsw => self.store(32),
            Sd | Fsd => self.store(64),
            Flw => self.write_float(word, word.load(input(1))),
            Fld => self.write_float(long, long.load(input(1))),

            Lr => self.load(typed.bits, true),
            Sc => {
                typed.store(input(2), input(1));
                self.write(zero);
            }
            Amoswap => self.update(typed, Action::Move),
            Amoadd => self.update(typed, Action::Add),
            Amoxor => self.update(typed, Action::Xor),
            Amoand => self.update(typed, Action::And),
            Amoor => self.update(typed, Action::Or),
            Amomin => self.update(typed.signed(), Action::Formula(MINIMUM)),
            Amomax => self.update(typed.signed(), Action::Formula(MAXIMUM)),
            Amominu => self.update(typed, Action::Formula(MINIMUM)),
            Amomaxu => self.update(typed, Action::Formula(MAXIMUM)),
            Fence | FenceI => {}

            B if let Operand::Condition(code) = self.reading.operands[0] => self.branch(code),
            J => m.jump(self.target(0)),
            Jr => m.jump(input(0)),
            Jalr => self.call(input(0)),
            JalrOffset if self.cell(0) == ZERO => m.jump(input(1)),
            JalrOffset => self.call(input(1)),
            Ret => _ = m.apply(Action::Return, &[SP, RA].map(|own| Value::of(cell_of(own.reg())))),
            Unimp | Ebreak => m.trap(Trap::Deliberate),
            Frrm => {
                let number = |x: &Inputs| ROUNDINGS.iter().take_while(|&&own| own != x.a & ROUNDING).count() as u64;
                self.write(m.formula(number, &[Value::of(FLOAT_MODE)]));
            }
            Fsrm => m.set(FLOAT_MODE, m.formula(|x| USUAL_MODE | ROUNDINGS[(x.a as usize & 7).min(4)], &[input(0)])),

            Fadd => self.float(FloatOp::Add, &[input(1), input(2)]),
            Fsub => self.float(FloatOp::Subtract, &[input(1), input(2)]),
            Fmul => self.float(FloatOp::Multiply, &[input(1), input(2)]),
            Fdiv => self.float(FloatOp::Divide, &[input(1), input(2)]),
            Fsqrt => self.float(FloatOp::SquareRoot, &[input(1)]),
            Fmadd => self.float(MultiplyAdd, &[input(1), input(2), input(3)]),
            Fmsub => self.float(MultiplyAdd, &[input(1), input(2), typed.flip_sign(input(3))]),
            Fnmsub => self.float(MultiplyAdd, &[typed.flip_sign(input(1)), input(2), input(3)]),
            Fmin => self.write_float(typed, typed.formula(|x| choose_float(x, false), &[input(1), input(2)])),
            Fmax => self.write_float(typed, typed.formula(|x| choose_float(x, true), &[input(1), input(2)])),
            Fsgnj => {
                let signed = |x: &Inputs| x.a & low_mask(x.bits - 1) | x.b & !low_mask(x.bits - 1);
                self.write_float(typed, typed.formula(signed, &[input(1), input(2)]));
            }
            Fmv => self.write_float(typed, input(1)),
            Fneg => self.write_float(typed, typed.flip_sign(input(1))),
            Fabs => self.write_float(typed, typed.clear_sign(input(1))),
            Feq => self.compare_floats(&[Equal]),
            Flt => self.compare_floats(&[Less]),
            Fle => self.compare_floats(&[Less, Equal]),
            FcvtSD => self.convert(word, Convert, 64),
            FcvtDS => self.convert(long, Convert, 32),
            FcvtW => self.truncate(word.signed()),
            FcvtWu => self.truncate(word),
            FcvtL => self.truncate(long.signed()),
            FcvtLu => self.truncate(long),
            FcvtSW => self.convert(word.signed(), FromInteger, 32),
            FcvtSWu => self.convert(word, FromInteger, 32),
            FcvtSL => self.convert(word.signed(), FromInteger, 64),
            FcvtSLu => self.convert(word, FromInteger, 64),
            FcvtDW => self.convert(long.signed(), FromInteger, 32),
            FcvtDWu => self.convert(long, FromInteger, 32),
            FcvtDL => self.convert(long.signed(), FromInteger, 64),
            FcvtDLu => self.convert(long, FromInteger, 64),
            FmvXD => self.write(input(1)),
            FmvWX => self.write_float(word, input(1)),
            FmvDX => self.write_float(long, input(1)),

            B | Lla | Lga | LaTlsIe | LaTlsGd | Call | Tail | AddiSlot | Pick | SwapIf => return false,
        }
        true
    }
}
