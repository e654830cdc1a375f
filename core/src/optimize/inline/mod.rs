//! `inline`: replaces calls with copies of their callees.
//!
//! Callees are finished before their callers, so what is copied is as small as it will get. A call is inlined if the
//! [`cost`] of that, less the call that it saves, is within the limit for such a call.

mod callee;
mod cost;
mod splice;

pub use callee::Callee;

use super::evaluate::CALL_SIZE;
use super::program::Program;
use super::surgery::{self, Surgery};
use super::{Editor, Effort, Wishes};
use crate::ir::{Attr, Block, GlobalId, Inst, Op};
use crate::prelude::*;
use crate::support::analysis::{ControlFlow, Loops};
use crate::trace::{Rule, rules};
use callee::{Obstacle, attributes};
use cost::Estimate;
use splice::{Handlers, Splice};

rules! {
    required ALWAYS = "inline.always", "A call that is `alwaysinline`, or whose callee is, is inlined at every level.";
    optional SMALL = "inline.small",
        "A call is inlined if the callee, given these arguments, is not much larger than the call.";
    optional LAST = "inline.last-call",
        "The only call of a local function is inlined, as the function itself then goes.";
    required DECLINED = "inline.declined", "On request, a call that stays says what stands in the way.";
}

/// By how many instructions a call of each kind may grow, and how a sentence names that kind.
type Limit = (u32, &'static str);

const RARE: Limit = (2, "a call that rarely runs");
const SHORT: Limit = (2, "a call in a function that is to be short");
const PLAIN: Limit = (30, "a plain call");
const HINTED: Limit = (60, "a call of a function with `inlinehint`");
const IN_LOOP: Limit = (90, "a call in a loop");
const ONLY: Limit = (2000, "the only call of a local function");

/// A caller takes nothing more once it has so many instructions.
const MAX_CALLER: usize = 40_000;
/// A frame that may be on the stack many times over takes no large locals from others.
const MAX_RECURSIVE_FRAME: u64 = 512;
const MAX_FRAME: u64 = 1 << 16;

enum Verdict {
    Always,
    Barred(Obstacle),
    Weighed { estimate: Estimate, saved: u32, limit: Limit },
}

impl Verdict {
    fn rule(&self) -> &'static Rule {
        match *self {
            Verdict::Always => &ALWAYS,
            Verdict::Weighed { estimate, saved, limit } if estimate.is_whole && estimate.size <= saved + limit.0 => {
                if limit == ONLY {
                    &LAST
                } else {
                    &SMALL
                }
            }
            _ => &DECLINED,
        }
    }

    fn sentence(&self, name: &str) -> String {
        let (estimate, saved, (limit, kind)) = match *self {
            Verdict::Always => return format!("`alwaysinline` asks for the body of {name} here, whatever that costs."),
            Verdict::Barred(obstacle) => return format!("The call of {name} stays, as {obstacle}."),
            Verdict::Weighed { estimate, saved, limit } => (estimate, saved, limit),
        };
        let Estimate { size, folded, is_whole } = estimate;
        if !is_whole {
            return format!(
                "The call of {name} stays. It costs {saved} instructions and the body more than {}, while {kind} may \
                 grow by {limit}.",
                size.min(saved + limit)
            );
        }
        let known = if folded > 0 { format!(", as these arguments fold away {folded} more") } else { String::new() };
        let growth = match size.checked_sub(saved) {
            Some(growth @ 1..) => format!("That adds {growth}, and {kind} may add {limit}."),
            _ => "So the caller does not even grow.".to_owned(),
        };
        let size = crate::trace::wording::counted(size, "instruction");
        format!("The body of {name} costs {size}{known}, and the call {saved}. {growth}")
    }
}

struct Site {
    call: Inst,
    is_rare: bool,
    is_in_loop: bool,
}

pub fn run(editor: &mut Editor, flow: &mut ControlFlow, program: &mut Program, wishes: Wishes) {
    let is_candidate = |editor: &Editor, inst: Inst| {
        matches!(editor.body[inst].op, Op::Call | Op::Invoke)
            && editor.callee(inst).is_some_and(|callee| {
                editor.module.globals[callee].has_body() || wishes.explains_declined && editor.intrinsic(inst).is_none()
            })
            && (wishes.effort == Effort::Full || editor.has_attr(inst, Attr::AlwaysInline))
    };
    editor.begin();
    let mut insts = flow.order.iter().flat_map(|&node| editor.body.insts_of(Block::from_u32(node)));
    if !insts.any(|inst| is_candidate(editor, inst)) {
        return;
    }
    drop(insts);
    // What insists is inlined even where dead blocks must stay.
    surgery::prepare(editor, flow);
    let mut loops = Loops::default();
    loops.analyse(flow);
    let mut sites = Vec::new();
    let mut is_rare = vec![false; editor.body.blocks.len()];
    for &node in &flow.order {
        let block = Block::from_u32(node);
        let is_unwinding =
            editor.body[editor.body.first_action(block)].op.is_pad() || is_rare[flow.dominator(node) as usize];
        is_rare[block.index()] = is_unwinding;
        let is_rare = is_unwinding || node != 0 && editor.is_dead_end(block);
        let calls = editor.body.insts_of(block).filter(|&inst| is_candidate(editor, inst));
        sites.extend(calls.map(|call| Site { call, is_rare, is_in_loop: loops.depth(node) > 0 }));
    }

    let mut surgery = Surgery::default();
    let mut handlers = Handlers::default();
    // From the end, so that splitting a block moves each instruction once.
    for site in sites.iter().rev() {
        let Some(function) = editor.callee(site.call) else { continue };
        let verdict = judge(editor, program, site, function);
        let rule = verdict.rule();
        let is_declined = core::ptr::eq(rule, &DECLINED);
        if is_declined && !wishes.explains_declined || !editor.recorder.allows(rule) {
            continue;
        }
        let name = editor.module.globals[function].address;
        let step = editor.explain(rule, site.call, |editor| verdict.sentence(&editor.show(name)));
        if let Some(callee) = program.finished(function).filter(|_| !is_declined) {
            Splice {
                editor,
                flow,
                surgery: &mut surgery,
                handlers: &mut handlers,
                call: site.call,
                function,
                callee,
                step,
            }
            .run();
            program.note_inlined(function);
        }
    }
    surgery.finish(editor, flow);
}

fn judge(editor: &mut Editor, program: &Program, site: &Site, function: GlobalId) -> Verdict {
    let call = site.call;
    let module = &*editor.module;
    let at_call = |attr| editor.body.call(call).is_some_and(|call| module.has_attr(call.attrs.function, attr));
    let insists = editor.has_attr(call, Attr::AlwaysInline) && !at_call(Attr::NoInline);
    let Some(callee) = program.finished(function) else {
        return Verdict::Barred(match module.globals[function].has_body() {
            true if function == editor.function => "it is the function itself",
            true => "the two functions call each other",
            false => "its body is not in this module",
        });
    };
    let obstacle = callee.obstacle.or_else(|| callee.mismatch(editor, program, call, function, insists));
    let replaceable = (!insists && program.is_replaceable(module, function))
        .then_some("the linker may put another body in its place");
    let exhausted = (callee.body.insts.len() > program.budget).then_some("the module has grown as much as it may");
    if let Some(obstacle) = obstacle.or(replaceable).or(exhausted) {
        return Verdict::Barred(obstacle);
    }
    if insists {
        return Verdict::Always;
    }
    let frame_limit = if program.may_recurse(editor.function) { MAX_RECURSIVE_FRAME } else { MAX_FRAME };
    let rows = [
        (editor.has_attr(call, Attr::NoInline) || editor.has_attr(call, Attr::OptNone), "it is `noinline`"),
        (callee.frame_bytes > frame_limit, "its locals would make the caller's frame too large"),
        (editor.body.insts.len() > MAX_CALLER, "the caller is too large to take more"),
    ];
    if let Some(obstacle) = rows.into_iter().find(|row| row.0).map(|row| row.1).or(callee.drawback) {
        return Verdict::Barred(obstacle);
    }
    let is_rare = site.is_rare || editor.has_attr(call, Attr::Cold);
    let limits = [
        (
            program.is_only_use(module, function)
                && !editor.has_attr(call, Attr::Cold)
                && editor.recorder.allows(&LAST),
            ONLY,
        ),
        (editor.prefers_size(), SHORT),
        (is_rare, RARE),
        (site.is_in_loop, IN_LOOP),
        (module.has_attr(attributes(module, function), Attr::InlineHint), HINTED),
    ];
    let limit = limits.into_iter().find(|row| row.0).map_or(PLAIN, |row| row.1);
    let saved = CALL_SIZE + editor.body.arguments(call).len() as u32;
    Verdict::Weighed { estimate: cost::estimate(editor, call, &callee.body, saved + limit.0), saved, limit }
}
