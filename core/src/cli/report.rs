//! Stages, steps and timings as text.

use crate::diagnostic::Style;
use crate::prelude::*;
use crate::trace::wording::counted;
use crate::trace::{Stage, Step};

pub fn stage(function: &str, stage: &Stage, mut out: &mut String) {
    put!(out, "; @{function} after {}\n", stage.id);
    for lines in stage.lines.chunk_by(|a, b| a.block == b.block) {
        let indent = if lines[0].block.is_empty() { "" } else { "  " };
        if !lines[0].block.is_empty() {
            put!(out, "{}:\n", lines[0].block);
        }
        lines.iter().for_each(|line| put!(out, "{indent}{}\n", line.text.replace('\n', "\n  ")));
    }
    out.push('\n');
}

/// Unless it `unfolds` them, each run of routine steps is one line.
pub fn steps(function: &str, stage: &Stage, unfolds: bool, is_coloured: bool, mut out: &mut String) {
    if stage.steps.is_empty() {
        return;
    }
    put!(out, "; @{function}: {}\n", stage.id);
    let is_folded = |step: &Step| step.routine && !unfolds;
    for run in stage.steps.chunk_by(|a, b| is_folded(a) && is_folded(b)) {
        let step = &run[0];
        if is_folded(step) {
            put!(out, "({})\n", counted(run.len(), "routine step"));
            continue;
        }
        put!(out, "{} {}\n", Style::CYAN.paint(is_coloured, format_args!("[{}]", step.rule)), step.explanation);
        for (lines, style, sign) in [(&step.removed, Style::RED, '-'), (&step.added, Style::GREEN, '+')] {
            for line in lines {
                put!(out, "  {}\n", style.paint(is_coloured, format_args!("{sign} {}", line.text)));
            }
        }
    }
    out.push('\n');
}

pub fn times(times: &[(&str, u64)], mut out: &mut String) {
    let total = times.iter().map(|entry| entry.1).sum::<u64>().max(1);
    for &(stage, nanoseconds) in times.iter().chain([&("total", total)]) {
        put!(out, "{:9.2} ms {:5.1}%  {stage}\n", nanoseconds as f64 / 1e6, 100.0 * nanoseconds as f64 / total as f64);
    }
}
