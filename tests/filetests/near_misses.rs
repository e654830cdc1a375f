//! The `declines` directive. Each case is the text from one such line to the next, after what precedes the first.

use super::{all, is_equation};
use crate::support::directives;
use lowerdeck::Options;

fn fold_ids() -> Vec<&'static str> {
    lowerdeck::rules().iter().filter(|rule| rule.shape.is_some()).map(|rule| rule.id).collect()
}

fn check(preamble: &str, case: &str, folds: &[&str]) -> Result<(), String> {
    let (directive, function) = case.split_once('\n').ok_or("no function follows")?;
    let (id, clause) = directive.split_once(": ").ok_or("write `declines: RULE: CLAUSE`")?;
    let mut options = Options::default();
    options.apply_flags(["-passes=instcombine", "-explain-declined"]).unwrap();
    options.disabled_rules = folds.iter().filter(|&&other| other != id).map(|&other| other.to_owned()).collect();
    let outcome = lowerdeck::optimize(format!("{preamble}\n{function}"), &options);
    let steps = outcome.map_err(|error| format!("{id}: {error}"))?.steps;
    let wanted = format!("`{id}` does not apply: it needs that {clause}.");
    if steps.iter().any(|step| step.explanation == wanted) && steps.iter().all(|step| step.rule != id) {
        return Ok(());
    }
    let sentences: Vec<&str> = steps.iter().map(|step| step.explanation.as_str()).collect();
    Err(format!("wanted \"{wanted}\", but got {sentences:?}"))
}

pub fn check_all(text: &str) -> Result<(), String> {
    let folds = fold_ids();
    let mut pieces = text.split("\n; declines: ");
    let preamble = pieces.next().unwrap();
    pieces.try_for_each(|case| check(preamble, case, &folds))
}

pub fn every_fold_has_one() {
    let tests = all();
    let covered: Vec<&str> = tests
        .iter()
        .flat_map(|test| directives(&test.text, "declines"))
        .filter_map(|line| line.split(':').next())
        .collect();
    let missing: Vec<_> = fold_ids().into_iter().filter(|id| !covered.contains(id) && !is_equation(id)).collect();
    assert!(missing.is_empty(), "folds with no `declines` case: {missing:?}");
}
