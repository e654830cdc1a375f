//! Calls whose meaning lies with the target: its intrinsics, frame records and thread-local variables.

use super::assembly::{self, Input, Statement};
use super::portable::PORTABLE;
use super::{Translator, naming, signatures};
use crate::ir::{self, GlobalId, Intrinsic};
use crate::machine::formulas::evaluate;
use crate::machine::{Build, Leaves, Lowering};
use crate::mir::{FramePointer, G, Inst, InstFlags, Operand, Reg, Slot, Ty};
use crate::object::Format;
use crate::prelude::*;
use crate::support::{Align, TlsModel};
use crate::trace::{explain, rules};

rules! {
    required TARGET = "call.target",
        "A target intrinsic is a row of the target's table, or keeps its name until selection.";
    required FRAME = "frame.address", "A frame's address is found by following the frame records.";
    required TLS = "mem.tls", "A thread-local variable is found from the thread pointer, by its access model.";
}

/// The starts of names that no target of ours takes, and what to write instead.
const RETIRED: &[(&str, &str)] = &[
    ("convertf convertsi convertui convertss convertsu convertus convertuu", "use a cast, or `llvm.fptosi.sat`"),
    ("setjmp longjmp sigsetjmp siglongjmp", "call the C library's function of that name"),
    ("stackprotectorcheck", "give the function one of the `ssp` attributes"),
    ("eh.sjlj.callsite eh.sjlj.functioncontext eh.sjlj.lsda eh.sjlj.setup", "compile for DWARF or EHABI exceptions"),
];

/// A name without `llvm.`, and then each shorter one that is left as type suffixes come off.
fn stems(name: &str) -> impl Iterator<Item = &str> {
    let is_type = |part: &str| {
        Ty::parse(part).is_some() || part.trim_start_matches(|c: char| c == 'v' || c.is_ascii_digit()).starts_with("p0")
    };
    core::iter::successors(name.strip_prefix("llvm."), move |name| {
        name.rsplit_once('.').filter(|parts| is_type(parts.1)).map(|parts| parts.0)
    })
}

impl Translator<'_, '_> {
    pub(super) fn target_intrinsic(&mut self, intrinsic: Intrinsic, inst: ir::Inst) -> Result<Leaves> {
        let arguments = self.body.arguments(inst);
        let table = self.b.isa.info().intrinsics;
        let name = self
            .module
            .as_global(self.body.operands(inst)[0])
            .map(|global| self.module.global_name(global).into_owned())
            .unwrap_or_default();
        let isa = self.b.isa;
        let patterns = self.b.patterns;
        let is_own = |stem: &str| intrinsic.is_checked() || signatures::is_public(isa, stem);
        let found = stems(&name).find_map(|stem| {
            let row = if is_own(stem) { table } else { PORTABLE }
                .iter()
                .find(|row| row.0.split(' ').any(|known| known == stem));
            let pattern = patterns.intrinsic(stem).filter(|_| is_own(stem));
            (row.is_some() || pattern.is_some()).then_some((stem, row.map(|row| row.1), pattern))
        });
        let Some((stem, row, pattern)) = found else {
            let error = self.b.unsupported(format_args!("the intrinsic `{name}`"));
            let retired =
                RETIRED.iter().find(|row| row.0.split(' ').any(|stem| name["llvm.".len()..].starts_with(stem)));
            return Err(match retired {
                Some(row) => error.help(row.1),
                None => error,
            });
        };
        self.check_protection(stem)?;
        // The verifier has checked a generic intrinsic.
        let form = signatures::Form::of(isa, stem).filter(|_| !intrinsic.is_checked());
        let args = self.regs(arguments)?;
        let results: SmallVec<[Ty; 2]> = self.flatten(self.body[inst].ty)?.iter().map(|leaf| leaf.ty).collect();
        let touches_memory = arguments.iter().any(|&argument| self.module.types.is_pointer(self.type_of(argument)))
            || form.as_ref().is_some_and(|form| form.is_ordered);
        let b = &mut *self.b;
        let operands: SmallVec<[Ty; 6]> = args.iter().map(|&arg| b.func.ty(arg)).collect();
        match naming::of_intrinsic(isa, intrinsic, &name) {
            Some(rule) => explain!(b, *rule, "{} has its own way to do `{name}`. {}", b.isa.name(), rule.summary),
            None if !is_own(stem) => explain!(b, TARGET, "`{name}` is made of plainer operations, on every target."),
            None => explain!(b, TARGET, "{} knows `{name}` as its own.", b.isa.name()),
        }
        let values = match (row, pattern) {
            _ if form.is_some_and(|form| !form.admits(&results, &operands)) => None,
            (Some(Lowering::Custom(build)), _) => build(b, &args, &results),
            (Some(Lowering::Assembly(template, constraints)), _) => {
                let inputs: Vec<_> = args.iter().map(|&value| Input { value, element: None, label: None }).collect();
                let statement =
                    Statement { template, constraints, inputs: &inputs, results: &results, ..Default::default() };
                assembly::build(b, &statement).ok()
            }
            (Some(Lowering::Formula(text)), _) => {
                results.first().filter(|_| !args.is_empty()).map(|&result| evaluate(b, text, &args, result))
            }
            (None, machine) => machine.map(|machine| {
                let values: Leaves = results.iter().map(|&ty| b.func.fresh(ty)).collect();
                let ty = args.iter().chain(&values).next().map_or(Ty::NONE, |&first| b.func.ty(first));
                let has_effects = touches_memory || args.is_empty() || values.is_empty() || intrinsic.is_checked();
                let inst = Inst::machine(machine, ty).with_op(G::Intrinsic).with_flags(if has_effects {
                    InstFlags::EFFECTS
                } else {
                    InstFlags::empty()
                });
                b.emit(
                    inst,
                    &values
                        .iter()
                        .map(|&value| Operand::def(value))
                        .chain(args.iter().map(|&arg| arg.into()))
                        .collect::<Vec<_>>(),
                );
                values
            }),
        };
        let fits = |values: &Leaves| values.iter().map(|&value| b.func.ty(value)).eq(results.iter().copied());
        values.filter(fits).ok_or_else(|| b.unsupported(format_args!("`{name}` with these operands")))
    }

    /// Refuses the intrinsics whose jumps the processor would take for an attack.
    fn check_protection(&self, stem: &str) -> Result {
        let conflict = match stem {
            "init.trampoline" if self.b.func.marks_branch_targets => "marked branch targets",
            "eh.sjlj.longjmp" | "eh.return" if self.b.requests.module.has_shadow_stack => "a shadow stack",
            _ => return Ok(()),
        };
        let error = self.b.unsupported(format_args!("`llvm.{stem}` with {conflict}"));
        Err(error.help("build this file without `-fcf-protection` or `-mbranch-protection`"))
    }

    /// A frame record is the caller's frame pointer, and above that the return address.
    pub(super) fn frame_query(&mut self, intrinsic: Intrinsic, arguments: &[ir::Value]) -> Result<Reg> {
        const MAX_DEPTH: u64 = 256;
        let b = &mut *self.b;
        let depth = arguments.first().and_then(|&depth| self.module.as_unsigned(depth)).unwrap_or(0);
        ensure!(depth <= MAX_DEPTH, Limit, b.origin, "frames can be followed {MAX_DEPTH} deep");
        let rule = if intrinsic == Intrinsic::FrameAddress { &FRAME } else { &naming::RETURN_ADDRESS };
        if b.func.frame.is_undone_in_steps {
            return self.windows_frame_query(intrinsic, depth);
        }
        explain!(b, *rule, "The function keeps a frame record, and follows {depth} more from there.");
        b.func.frame.frame_pointer = FramePointer::Always;
        let pointer = b.pointer;
        let align = Align::of(b.pointer.bytes().into());
        let own = b.define(Inst::new(G::FrameAddress, pointer), pointer, &[]);
        let word = i64::from(pointer.bytes());
        let to_record = word * b.abi.info().frame_record.unwrap_or(0);
        let frame = (0..depth).fold(own, |frame, _| {
            let record = b.offset(frame, to_record);
            b.load(pointer, record, align)
        });
        let return_slot = b.offset(frame, to_record + word);
        Ok(match intrinsic {
            Intrinsic::FrameAddress => frame,
            Intrinsic::ReturnAddress => {
                let address = b.load(pointer, return_slot, align);
                { b.isa }.without_signature(b, address)
            }
            _ => return_slot,
        })
    }

    /// Windows has no chain of frame records, so only the function's own frame can be asked about.
    fn windows_frame_query(&mut self, intrinsic: Intrinsic, depth: u64) -> Result<Reg> {
        let b = &mut *self.b;
        if depth > 0 {
            return Err(b.unsupported("looking at a caller's frame, under Windows,"));
        }
        let pointer = b.pointer;
        if intrinsic == Intrinsic::FrameAddress {
            explain!(b, FRAME, "The function keeps a frame pointer, by which Windows's unwinder knows its frame.");
            b.func.frame.frame_pointer = FramePointer::Always;
            return Ok(b.define(Inst::new(G::FrameAddress, pointer), pointer, &[]));
        }
        explain!(b, naming::RETURN_ADDRESS, "The call has pushed the return address just below the arguments.");
        let slot = b.slot_address(Slot::INCOMING, -8);
        Ok(if intrinsic == Intrinsic::ReturnAddress { b.load(pointer, slot, Align::of(8)) } else { slot })
    }

    pub(super) fn thread_local_address(&mut self, global: GlobalId, declared: TlsModel) -> Reg {
        let symbol = self.symbols.of(global);
        // Bare metal has no loader to answer `__tls_get_addr`.
        let may_be_loaded_late = self.b.settings.is_position_independent && self.b.requests.is_linux;
        let fastest = match (may_be_loaded_late, self.b.unit.symbols[symbol].is_defined) {
            (true, _) => TlsModel::GeneralDynamic,
            (false, true) => TlsModel::LocalExec,
            (false, false) => TlsModel::InitialExec,
        };
        let model = declared.or_faster(fastest);
        let way = match self.b.format {
            Format::MachO(_) => "a call of the function in its descriptor".to_owned(),
            Format::Coff(_) => "its offset in this module's part of the thread's block".to_owned(),
            _ => format!("the {model} model"),
        };
        explain!(self.b, TLS, "`@{}` is thread-local, and is reached by {way}.", self.module.global_name(global));
        { self.b.abi }.thread_local_address(self.b, symbol, model)
    }
}
