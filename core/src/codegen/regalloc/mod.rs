//! The `regalloc` stage: gives each value physical registers, a stack slot, or both in turn.
//!
//! It takes selected code in SSA form, and leaves physical registers only, no phis, and each loop's blocks together.
//! Nothing is ever undone, so the cost is the size of the code plus that of its live sets:
//!
//! 1. [`liveness`] and [`survey`] find how soon each value is read, and which calls it outlives.
//! 2. [`homes`] shares out the callee-saved registers.
//! 3. The [`walk`] goes forwards. When registers run out, it gives up the value that is read last.
//! 4. [`boundaries`] picks what each block starts with, and adds moves to the edges that differ.
//! 5. [`slots`] places the spilled values, [`listing`] orders the moves, and [`rewrite`] emits the code.
//!
//! It needs each definition to dominate its uses, and a plain jump at the end of each block that feeds a phi.
//!
//! | Term | Means |
//! |---|---|
//! | time | How soon a value is read, in instructions. A call, a cold block or leaving a loop counts as many |
//! | tied | An input whose register the first result overwrites, as on x86 |
//! | heir | The phi or tied result that carries on from a value's last use, and so had best take over its register |
//! | family | Values that are joined as heirs, such as a loop's counter before, during and after a turn |
//! | crossing | Being live across a call, which is *warm* unless its block is cold |
//! | home | The callee-saved register that is kept for a value at every call that it crosses |
//! | wanted, hint | The register that a value's first use insists on; the one that it had last |
//! | unopened | A callee-saved register that nothing has used yet, so that taking it costs a save and a restore |
//! | victim | The value that gives up its register when there is no free one |
//! | saved | Held by its stack slot too, so that giving up its register costs no store |
//! | resident | In memory between blocks, because the function is too large to follow it in registers |
//! | transfer | Moves that happen at once, before an instruction or on an edge |
//!
//! For `f(a, b) = g(a) + b` on x86-64:
//!
//! ```text
//! a@rdi, b@rsi = arguments    b crosses the call, so its home is rbx, and it is copied there at once
//! r@rax = call g, a@rdi       a is in rdi already and dies here; rsi is overwritten, but b has another copy
//! s = add ~r, b               r is tied and dies, so its heir s takes over rax
//! ret s@rax                   s is where it is wanted
//! ```
//!
//! That makes one move. With no callee-saved register left, `b` would be spilled before the call and reloaded after.

mod boundaries;
mod check;
mod homes;
mod listing;
mod liveness;
mod plan;
mod problem;
mod ranges;
mod reasons;
mod registers;
mod rewrite;
mod setjmp;
mod slots;
mod state;
mod survey;
mod walk;

pub use listing::Location;
pub use plan::Holding;

use crate::machine::Context;
use crate::mir::{HUGE_FUNCTION, InstRef, Shape};
use crate::prelude::*;
use crate::trace::rules;
use problem::Problem;

rules! {
    required ASSIGN = "regalloc.assign", "Each value gets the physical register that the allocator chose for it.";
    required PHI = "regalloc.phi", "A phi becomes a place that each way into its block leaves the value in.";
    required COPY = "regalloc.copy", "A value moves to another register, for a phi, a fixed operand or a call.";
    required SPILL = "regalloc.spill", "A value goes to the stack while its register is needed for another.";
    required RELOAD = "regalloc.reload", "A spilled value comes back to a register before it is used.";
    optional REUSE = "regalloc.reuse", "A constant is not made again in a register that still holds it.";
    required SETJMP = "eh.setjmp", "Spill slots that a loop may overwrite are copied around a call that returns twice.";
}

#[derive(Default)]
pub struct Allocator {
    shape: Shape,
    problem: Problem,
    liveness: liveness::Liveness,
    survey: survey::Survey,
    homes: homes::Homes,
    whereabouts: Vec<state::Whereabouts>,
    plan: plan::Plan,
    slots: slots::Slots,
    listing: listing::Listing,
}

impl Allocator {
    pub fn run(&mut self, cx: &mut Context) -> Result {
        let machine = cx.register_isa()?;
        if cx.func.values.len() > HUGE_FUNCTION {
            cx.func.release_composites();
        }
        let shape = &mut self.shape;
        shape.analyse(&cx.func.code, cx.func.blocks.len());
        shape.estimate(&cx.func);
        self.problem.describe(cx, machine, shape);
        let is_checked = cx.settings.verifies || cx.recorder.is_on();
        let may_forget = self.problem.insts.len() > HUGE_FUNCTION && !is_checked;
        if may_forget {
            *shape = Default::default();
        }
        self.liveness.analyse(&mut self.problem);
        self.survey.run(&mut self.problem, &self.liveness);
        self.homes.choose(&mut self.problem, &self.survey);
        self.walk().map_err(|index| self.shortage(cx, index))?;
        self.slots.assign(&self.problem, &self.liveness, &self.homes, &self.plan);
        if may_forget {
            (self.liveness, self.survey, self.homes, self.whereabouts) = Default::default();
        }
        self.listing.make(&self.problem, &self.plan, &mut self.slots);
        if may_forget {
            self.plan = Default::default();
            self.problem.release_numbers();
        }
        let stays =
            is_checked.then(|| check::run(self)).transpose().map_err(|(step, fault)| self.fault(cx, step, fault))?;
        let lines = rewrite::run(cx, machine, self)?;
        if let Some(stays) = stays.filter(|_| cx.recorder.is_on()) {
            cx.recorder.pending.allocation = Some(ranges::chart(cx, &self.problem, &stays, &lines));
        }
        Ok(())
    }

    /// On failure, gives the instruction that needs too many registers.
    fn walk(&mut self) -> core::result::Result<(), usize> {
        let Self { problem, liveness, survey, homes, whereabouts, plan, .. } = self;
        refill(whereabouts, problem.values.len(), Default::default());
        plan.start(problem.values.len());
        let mut walker = state::Walker {
            unopened: problem.file.callee_saved & !homes.used,
            problem,
            liveness,
            survey,
            homes,
            plan,
            values: whereabouts,
            holders: [problem::Value::new(0); 64],
            occupied: 0,
            upcoming: 0,
            loop_registers: 0,
            block: 0,
            time: 0,
            first_move: 0,
        };
        for block in 0..walker.problem.blocks.len() {
            walker.enter(block);
            walker.problem.blocks[block].insts.clone().try_for_each(|index| walker.instruction(index).ok_or(index))?;
            walker.leave();
        }
        (0..walker.problem.blocks.len()).for_each(|block| walker.connect(block));
        plan.on_edges.order_by_pair(|entry| entry.0);
        Ok(())
    }

    fn source<'c>(&self, cx: &'c Context, index: usize) -> InstRef<'c> {
        cx.func.code.get(self.problem.insts[index].source as usize)
    }

    fn shortage(&self, cx: &Context, index: usize) -> Box<Diagnostic> {
        let inst = self.source(cx, index);
        let text = format!("`{}` needs more registers than there are", cx.show_inst(inst, false));
        Diagnostic::internal(text).at(inst.origin)
    }

    fn fault(&self, cx: &Context, step: usize, fault: &str) -> Box<Diagnostic> {
        let instruction =
            |step: &listing::Step| if let listing::Step::Inst(index) = *step { Some(index) } else { None };
        let inst = self.source(cx, self.listing.steps[..=step].iter().rev().find_map(instruction).unwrap_or(0));
        Diagnostic::internal(format_args!("after allocation, {fault}, at or after `{}`", cx.show_inst(inst, false)))
            .at(inst.origin)
    }
}
