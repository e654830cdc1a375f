//! The routines that the simulator has itself: the compiler's run-time library, what must obey the rounding mode or
//! takes floats that JavaScript lacks, and what changes registers.

use super::faults::Fault;
use super::floats::{Task, narrow, rounding, widen};
use super::library::{Boundary, mask};
use super::machine::Machine;
use super::program::{Import, Program};
use crate::machine::semantics::FloatOp::{self, *};
use crate::machine::semantics::float_mode::{AWAY, DOWN, INTEL, NEAREST, ROUNDING, TOWARD_ZERO, UP};
use crate::machine::semantics::{CLOCK, FLOAT_MODE, THREAD};
use crate::mir::Ty;
use crate::prelude::*;
use crate::support::wildcard::matches_any;
use rustc_apfloat::Float;

pub struct Call<'m> {
    machine: Boundary<'m>,
    args: [u128; 4],
    /// The widths of the first parameter and of the result.
    from: u32,
    to: u32,
    /// The digit that the routine's name ends in.
    size: u32,
    mode: u64,
}

type Outcome = Result<u128, Fault>;
pub type Routine = fn(&mut Call) -> Outcome;

#[rustfmt::skip]
const ROUTINES: &[(&str, Routine)] = &[
    ("__div*i3 __aeabi_idiv* __aeabi_ldivmod", |call| call.divide(true).map(|both| call.side_by_side(both))),
    ("__udiv*i3 __aeabi_uidiv* __aeabi_uldivmod", |call| call.divide(false).map(|both| call.side_by_side(both))),
    ("__mul*i3", |call| Ok(call.args[0].wrapping_mul(call.args[1]))),
    ("__mod*i3", |call| Ok(call.divide(true)?[1])),
    ("__umod*i3", |call| Ok(call.divide(false)?[1])),

    ("__add*f3 __aeabi_dadd __aeabi_fadd", |call| call.float(Add)),
    ("__sub*f3 __aeabi_dsub __aeabi_fsub", |call| call.float(Subtract)),
    ("__mul*f3 __aeabi_dmul __aeabi_fmul", |call| call.float(Multiply)),
    ("__div*f3 __aeabi_ddiv __aeabi_fdiv", |call| call.float(Divide)),
    ("__extend*f2 __trunc*f2", |call| call.float(Convert)),
    ("__gnu_h2f_ieee", |call| Ok(Task { from: 16, ..call.task(Convert) }.compute([call.args[0], 0, 0]))),
    ("__gnu_f2h_ieee __gnu_d2h_ieee", |call| Ok(Task { to: 16, ..call.task(Convert) }.compute([call.args[0], 0, 0]))),
    ("__fixuns*i __aeabi_*2ulz", |call| call.truncate(false)),
    ("__fix*i __aeabi_*2lz", |call| call.truncate(true)),
    ("__floatun*f __aeabi_ul2*", |call| {
        Ok(Task { is_signed: false, ..call.task(FromInteger) }.compute([call.args[0], 0, 0]))
    }),
    ("__float*f __aeabi_l2*", |call| call.float(FromInteger)),
    // The answers for less, equal, greater and unordered.
    ("__eq*f2 __ne*f2 __lt*f2 __le*f2", |call| call.compare([-1, 0, 1, 1])),
    ("__gt*f2 __ge*f2", |call| call.compare([-1, 0, 1, -1])),
    ("__unord*f2", |call| call.compare([0, 0, 0, 1])),
    ("__powi*f2", |call| Ok(call.power())),

    ("setjmp _setjmp sigsetjmp __sigsetjmp", |call| call.set_jump()),
    ("longjmp _longjmp siglongjmp __longjmp_chk", |call| call.long_jump()),
    ("__aeabi_read_tp", |call| Ok(call.machine.cells[THREAD].into())),
    // The loader leaves the answer in the second word of the argument.
    ("__tls_get_addr __tlsdesc_resolver", |call| {
        call.machine.load(call.args[0] as u64 + u64::from(call.from / 8), call.from / 8)
    }),
    ("__clear_cache __riscv_flush_icache", |_| Ok(0)),
    ("__atomic_load_*", |call| call.machine.load(call.args[0] as u64, call.size)),
    ("__atomic_store_*", |call| call.machine.store(call.args[0] as u64, call.size, call.args[1]).map(|()| 0)),
    ("__atomic_compare_exchange_*", |call| call.exchange_if_equal()),
    ("__atomic_load", |call| call.copy(1, 2)),
    ("__atomic_store", |call| call.copy(2, 1)),
    ("__atomic_compare_exchange", |call| call.compare_and_exchange()),
];

/// These are exact at every width. Each name may end in `f`, `l` or `f128`.
#[rustfmt::skip]
const MATHS: &[(&str, Routine)] = &[
    ("floor", |call| call.rounded(DOWN).float(RoundToWhole)),
    ("ceil", |call| call.rounded(UP).float(RoundToWhole)),
    ("trunc", |call| call.rounded(TOWARD_ZERO).float(RoundToWhole)),
    ("round", |call| call.rounded(AWAY).float(RoundToWhole)),
    ("roundeven", |call| call.rounded(NEAREST).float(RoundToWhole)),
    ("rint nearbyint", |call| call.float(RoundToWhole)),
    ("lround llround", |call| call.rounded(AWAY).float(ToInteger)),
    ("lrint llrint", |call| call.float(ToInteger)),
    ("fma", |call| call.float(MultiplyAdd)),
];

/// For floats of over 64 bits. The C library has the others, and sets `errno` for them.
#[rustfmt::skip]
const WIDE_MATHS: &[(&str, Routine)] = &[
    ("sqrt", |call| call.float(SquareRoot)),
    ("fmin", |call| call.float(MinimumNumber)),
    ("fmax", |call| call.float(MaximumNumber)),
    ("fabs", |call| Ok(call.args[0] & mask(call.from - 1))),
    ("copysign", |call| Ok(call.args[0] & mask(call.from - 1) | call.args[1] & !mask(call.from - 1))),
    ("fmod", |call| call.result(call.number(0).c_fmod(call.number(1)).value)),
    ("ldexp scalbn", |call| call.result(call.number(0).scalbn_r(call.args[1] as i32, rounding(call.mode)))),
    ("frexp", |call| call.split_exponent()),
    ("modf", |call| call.split_whole()),
];

pub fn find(program: &Program, import: &Import) -> Option<Routine> {
    let name = program.unit.symbols[import.symbol].display_name();
    let in_table = |table: &[(&str, Routine)], name| table.iter().find(|row| matches_any(row.0, name)).map(|row| row.1);
    let first = import.calling.params.first().map_or(Ty::NONE, |param| param.ty);
    let maths = ["", "f", "l", "f128"].into_iter().filter(|_| first.is_float()).find_map(|suffix| {
        let stem = name.strip_suffix(suffix)?;
        in_table(MATHS, stem).or(in_table(WIDE_MATHS, stem).filter(|_| first.bits() > 64))
    });
    maths.or(in_table(ROUTINES, &name))
}

impl Machine {
    pub(super) fn call_routine(&mut self, index: usize, routine: Routine) -> Result<(), Fault> {
        let mut machine = self.boundary();
        let calling = &machine.program.imports[index].calling;
        let mut args = [0; 4];
        for (arg, param) in args.iter_mut().zip(&calling.params) {
            *arg = machine.get(param)?;
        }
        // A declaration of the wrong types gives a wrong result, as it would anywhere.
        let [from, to] = [&calling.params, &calling.results]
            .map(|all| all.first().map_or(64, |first| first.ty.bits().clamp(16, 128)));
        let name = &machine.program.interface.functions[index].name;
        let size = name.chars().next_back().and_then(|last| last.to_digit(10)).unwrap_or(0);
        let mut call = Call { mode: machine.cells[FLOAT_MODE], machine, args, from, to, size };
        let result = routine(&mut call)?;
        call.machine.give_back(&calling.results, result)?;
        self.cells[CLOCK] += 1;
        Ok(())
    }
}

impl Call<'_> {
    /// The quotient and the remainder.
    fn divide(&self, is_signed: bool) -> Result<[u128; 2], Fault> {
        let [a, b, ..] = self.args;
        if b == 0 {
            return Err(Fault::DivisionByZero);
        }
        let signed = |number: u128| (number << (128 - self.from)).cast_signed() >> (128 - self.from);
        let quotient = if is_signed { signed(a).wrapping_div(signed(b)).cast_unsigned() } else { a / b };
        Ok([quotient, a.wrapping_sub(quotient.wrapping_mul(b))])
    }

    fn side_by_side(&self, [low, high]: [u128; 2]) -> u128 {
        low & mask(self.from) | high.unbounded_shl(self.from)
    }

    fn task(&self, op: FloatOp) -> Task {
        Task { op, from: self.from, to: self.to, is_signed: true, mode: self.mode }
    }

    fn float(&self, op: FloatOp) -> Outcome {
        Ok(self.task(op).compute([self.args[0], self.args[1], self.args[2]]))
    }

    fn rounded(&mut self, rounding: u64) -> &Self {
        self.mode = self.mode & !ROUNDING | rounding;
        self
    }

    fn truncate(&mut self, is_signed: bool) -> Outcome {
        self.mode &= !INTEL;
        Ok(Task { is_signed, ..self.rounded(TOWARD_ZERO).task(ToInteger) }.compute([self.args[0], 0, 0]))
    }

    fn compare(&self, answers: [i128; 4]) -> Outcome {
        Ok(answers[self.float(Compare)? as usize].cast_unsigned())
    }

    /// By repeated squaring, from the lowest bit of the exponent, as libgcc rounds it.
    fn power(&self) -> u128 {
        let apply = |op, a, b| self.task(op).compute([a, b, 0]);
        let one = Task { from: 32, ..self.task(FromInteger) }.compute([1, 0, 0]);
        let exponent = self.args[1] as i32;
        let mut square = self.args[0];
        let mut product = one;
        for bit in 0..u32::BITS - exponent.unsigned_abs().leading_zeros() {
            if exponent.unsigned_abs() >> bit & 1 != 0 {
                product = apply(Multiply, product, square);
            }
            square = apply(Multiply, square, square);
        }
        if exponent < 0 { apply(Divide, one, product) } else { product }
    }

    fn number(&self, index: usize) -> rustc_apfloat::ieee::Quad {
        widen(self.args[index], self.from)
    }

    fn result(&self, number: rustc_apfloat::ieee::Quad) -> Outcome {
        Ok(narrow(number, self.from, rounding(self.mode)))
    }

    fn split_exponent(&mut self) -> Outcome {
        let mut exponent = 0;
        let fraction = self.number(0).frexp(&mut exponent);
        self.machine.store(self.args[1] as u64, 4, if fraction.is_finite() { exponent as u128 } else { 0 })?;
        self.result(fraction)
    }

    fn split_whole(&mut self) -> Outcome {
        let number = self.number(0);
        let whole = number.round_to_integral(rounding(TOWARD_ZERO)).value;
        self.machine.store(self.args[1] as u64, self.from / 8, self.result(whole)?)?;
        self.result(if number.is_infinite() { Float::ZERO } else { (number - whole).value }.copy_sign(number))
    }

    /// The cells of the registers that a `jmp_buf` keeps, eight bytes each, after the return address.
    fn kept_cells(&self) -> Vec<u16> {
        let program = self.machine.program;
        let kept = program.abi.info().callee_saved.iter().chain([program.registers.stack_pointer]);
        kept.map(|register| program.processor.cell(register)).collect()
    }

    fn set_jump(&mut self) -> Outcome {
        let buffer = self.args[0] as u64;
        let target = self.machine.return_address()?;
        self.machine.store(buffer, 8, target.into())?;
        for (address, cell) in (buffer + 8..).step_by(8).zip(self.kept_cells()) {
            self.machine.store(address, 8, self.machine.cells[cell].into())?;
        }
        Ok(0)
    }

    /// Makes the machine as it was at the start of `setjmp`, so that it is that which returns.
    fn long_jump(&mut self) -> Outcome {
        let buffer = self.args[0] as u64;
        let target = self.machine.load(buffer, 8)? as u64;
        for (address, cell) in (buffer + 8..).step_by(8).zip(self.kept_cells()) {
            self.machine.cells[cell] = self.machine.load(address, 8)? as u64;
        }
        self.machine.set_return_address(target)?;
        let top = *self.machine.stack_pointer();
        self.machine.state.suspended.retain(|function| function.stack_pointer > top);
        let program = self.machine.program;
        self.machine.put(&program.callback.results[0], self.args[1].max(1))?;
        Ok(0)
    }

    /// The first argument is the size, and the others are pointers.
    fn bytes(&self, index: usize) -> Result<Vec<u8>, Fault> {
        let address = self.args[index] as u64;
        Ok(self.machine.memory.read(address, self.args[0] as u64).ok_or(Fault::Read(address))?.to_vec())
    }

    fn copy(&mut self, from: usize, to: usize) -> Outcome {
        let address = self.args[to] as u64;
        self.machine.memory.write(address, &self.bytes(from)?).ok_or(Fault::Write(address))?;
        Ok(0)
    }

    /// The arguments are the address, that of the expected value, and the new value.
    fn exchange_if_equal(&mut self) -> Outcome {
        let [address, expected] = [0, 1].map(|index| self.args[index] as u64);
        let found = self.machine.load(address, self.size)?;
        let is_same = found == self.machine.load(expected, self.size)?;
        let (place, value) = if is_same { (address, self.args[2]) } else { (expected, found) };
        self.machine.store(place, self.size, value).map(|()| is_same.into())
    }

    fn compare_and_exchange(&mut self) -> Outcome {
        let is_same = self.bytes(1)? == self.bytes(2)?;
        if is_same { self.copy(3, 1) } else { self.copy(1, 2) }.map(|_| is_same.into())
    }
}
