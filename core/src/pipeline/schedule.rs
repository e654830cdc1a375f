//! The stages on IR, and their order.
//!
//! Passes feed each other: inlining shows a local's every use, promoting it makes a branch constant, and that makes a
//! call direct. So some come again, numbered as in `gvn.2`. Such a repeat is skipped if nothing has changed since the
//! pass last ran, and is in a trace only if it changed something.

use super::front::Tools;
use super::passes::{PARSE, Pass, Runner};
use crate::optimize::loops::{counters, hoist, pointers, promote, rotate, unroll};
use crate::optimize::{
    self, Editor, Effort, RENAME, adce, checks, dse, gvn, inline, jumps, mem2reg, sccp, simplifycfg, tail,
};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;

pub type IrPass = fn(&mut Editor, &mut ControlFlow, &mut Tools);

/// Each row is: `NAME id title, least effort, rules => run;`
macro_rules! passes {
    ($($name:ident $id:literal $title:literal, $effort:ident, $rules:expr => $run:expr;)*) => {
        $(const $name: Pass = Pass {
            rules: $rules,
            ..Pass::new($id, $title, || Runner::OnIr($run)).from(Effort::$effort).explains(&RENAME, &[])
        };)*
    };
}

passes! {
    MEM2REG "mem2reg" "Promote", Light, &[mem2reg::RULES] => |editor, flow, _| mem2reg::mem2reg(editor, flow);
    INSTCOMBINE "instcombine" "Combine", Light, optimize::RULE_GROUPS
        => |editor, flow, tools| tools.combiner.run(editor, flow, tools.wishes);
    SIMPLIFYCFG "simplifycfg" "Simplify flow", Full, simplifycfg::RULE_GROUPS
        => |editor, flow, _| simplifycfg::run(editor, flow);
    INLINE "inline" "Inline", Least, &[inline::RULES]
        => |editor, flow, tools| inline::run(editor, flow, &mut tools.program, tools.wishes);
    SROA "sroa" "Split locals", Full, &[mem2reg::SROA_RULES] => |editor, flow, _| mem2reg::sroa(editor, flow);
    SCCP "sccp" "Constants", Full, &[sccp::RULES] => |editor, flow, _| sccp::run(editor, flow);
    GVN "gvn" "Reuse", Full, gvn::RULE_GROUPS
        => |editor, flow, tools| gvn::run(editor, flow, &mut tools.knowledge, tools.wishes);
    CHECKS "constraint-elimination" "Checks", Full, &[checks::RULES] => |editor, flow, _| checks::run(editor, flow);
    RECURSION "tailcallelim" "Recursion", Full, &[tail::RULES] => |editor, flow, tools| {
        tail::make_loops(editor, flow, tools.program.is_replaceable(editor.module, editor.function));
    };
    ROTATE "loop-rotate" "Rotate", Full, &[rotate::RULES] => |editor, flow, _| rotate::run(editor, flow);
    LICM "licm" "Hoist", Full, &[hoist::RULES, promote::RULES]
        => |editor, flow, tools| hoist::run(editor, flow, &mut tools.knowledge, tools.wishes);
    UNROLL "loop-unroll" "Unroll", Full, &[unroll::RULES] => |editor, flow, _| unroll::run(editor, flow);
    DSE "dse" "Dead stores", Full, &[dse::RULES] => |editor, flow, tools| dse::run(editor, flow, &mut tools.knowledge);
    ADCE "adce" "Dead code", Full, &[adce::RULES]
        => |editor, flow, tools| adce::run(editor, flow, &mut tools.knowledge);
    INDVARS "indvars" "Counters", Full, &[counters::RULES] => |editor, flow, _| counters::run(editor, flow);
    POINTERS "loop-reduce" "Pointers", Light, &[pointers::RULES] => |editor, flow, tools| {
        if tools.wishes.prefers_pointers {
            pointers::run(editor, flow);
        }
    };
    TAIL_CALLS "tail-calls" "Tail calls", Full, &[] => |editor, flow, _| tail::mark(editor, flow);
    SETJMP "setjmp" "Jumps", Least, &[jumps::RULES] => |editor, flow, tools| {
        if tools.wishes.rewrites_setjmp {
            jumps::run(editor, flow);
        }
    };
}

/// Keeps every choice a branch, for the passes that learn from branches.
const EARLY_SIMPLIFYCFG: Pass =
    Pass { start: || Runner::OnIr(|editor, flow, _| simplifycfg::run_early(editor, flow)), ..SIMPLIFYCFG };
const LAST_ADCE: Pass =
    Pass { start: || Runner::OnIr(|editor, flow, tools| adce::run_last(editor, flow, &mut tools.knowledge)), ..ADCE };

/// What `-passes` can name.
static NAMED: &[Pass] = &[
    MEM2REG,
    INSTCOMBINE,
    SIMPLIFYCFG,
    INLINE,
    SROA,
    SCCP,
    GVN,
    CHECKS,
    RECURSION,
    ROTATE,
    LICM,
    UNROLL,
    DSE,
    ADCE,
    INDVARS,
    TAIL_CALLS,
];

#[rustfmt::skip]
pub static SCHEDULE: &[Pass] = &[
    PARSE,
    // Each function by itself, so that it is known who still calls whom.
    MEM2REG, INSTCOMBINE, EARLY_SIMPLIFYCFG,

    // Callees first.
    INLINE, SROA, INSTCOMBINE.again("instcombine.2"), SCCP, EARLY_SIMPLIFYCFG.again("simplifycfg.2"), GVN,
    INLINE.again("inline.2"), SROA.again("sroa.2"), INSTCOMBINE.again("instcombine.3"), CHECKS,
    SIMPLIFYCFG.again("simplifycfg.3"), RECURSION,
    ROTATE, INSTCOMBINE.again("instcombine.4"), SIMPLIFYCFG.again("simplifycfg.4"), LICM, UNROLL,
    SROA.again("sroa.3"), INSTCOMBINE.again("instcombine.5"), SIMPLIFYCFG.again("simplifycfg.5"),
    GVN.again("gvn.2"), CHECKS.again("constraint-elimination.2"), DSE, ADCE,
    INSTCOMBINE.again("instcombine.6"), SIMPLIFYCFG.again("simplifycfg.6"),

    // Once nothing will inline the function any more.
    INDVARS, LAST_ADCE.again("adce.2"), POINTERS.quiet(), TAIL_CALLS, SETJMP.quiet(),
];

/// Where a list of passes starts to need callees finished first, and where it has finished with callers.
pub fn middle(passes: &[&Pass]) -> core::ops::Range<usize> {
    let end = passes.iter().position(|pass| !pass.is_on_ir()).unwrap_or(passes.len());
    let needs_callees = |pass: &&Pass| [INLINE.id, GVN.id, LICM.id, DSE.id, ADCE.id].contains(&pass.id);
    let is_late = |pass: &&Pass| [INDVARS.id, SETJMP.id].contains(&pass.id);
    let start = passes[..end].iter().position(needs_callees).unwrap_or(end);
    start..passes[start..end].iter().position(is_late).map_or(end, |place| start + place)
}

/// The passes that a name in `-passes` stands for. `verify` needs none, as reading verifies.
pub fn named(name: &str) -> Result<Vec<&'static Pass>> {
    match (name, NAMED.iter().find(|pass| pass.id == name)) {
        (_, Some(pass)) => Ok(vec![pass]),
        ("verify", _) => Ok(Vec::new()),
        ("default<O2>" | "default<O3>", _) => Ok(SCHEDULE[1..].iter().collect()),
        _ => {
            let names = list(NAMED.iter().map(|pass| pass.id));
            let error = Diagnostic::new(Code::Usage, format_args!("there is no pass `{name}`"));
            Err(error.help(format_args!("the passes are: verify, default<O2>, {names}")))
        }
    }
}
