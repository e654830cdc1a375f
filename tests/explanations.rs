//! What every explanation must hold to, over the file tests and the lessons. People must read the rest.

use crate::api::check_traces;
use crate::support::targets::TARGETS;
use lowerdeck::{Line, Stage, Step, Trace};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

fn traced(source: &str, flags: &[&str]) -> Trace {
    let trace = lowerdeck::trace(source, &TARGETS[0].options(flags));
    assert_eq!(trace.errors, []);
    trace
}

fn stage<'t>(trace: &'t Trace, id: &str) -> &'t Stage {
    trace.stages.iter().find(|stage| stage.id == id).unwrap()
}

/// Gives `check` each step, with the stage before its own and that stage.
fn check_steps(check: impl Fn(&Stage, &Stage, &Step) -> bool) {
    check_traces(|trace, _| {
        trace.stages.array_windows().find_map(|[before, stage]| {
            let wrong = stage.steps.iter().find(|step| !check(before, stage, step))?;
            Some(format!("{}: [{}] {}", stage.id, wrong.rule, wrong.explanation))
        })
    });
}

fn defined(line: &Line) -> impl Iterator<Item = &str> {
    line.facts.defs.iter().map(|value| value.name.as_str())
}

/// For each name: how many lines define it, and how many read it.
#[derive(Default)]
struct Mentions<'t>(HashMap<&'t str, [i32; 2]>);

impl<'t> Mentions<'t> {
    fn count(&mut self, line: &'t Line, change: i32) {
        defined(line).for_each(|name| self.0.entry(name).or_default()[0] += change);
        line.facts.uses.iter().for_each(|name| self.0.entry(name).or_default()[1] += change);
    }

    fn is_lost(&self, name: &str) -> bool {
        let is_slot = name.contains("stack.") || name.starts_with("%spill");
        !is_slot && matches!(self.0.get(name), Some([0, reads]) if *reads > 0)
    }
}

#[test]
fn each_step_leaves_a_whole_program() {
    check_traces(|trace, _| {
        trace.stages.array_windows().find_map(|[before, stage]| {
            // Where C becomes IR, or values become nodes or registers, old and new lines have no names in common.
            if matches!(stage.id, "parse" | "dag-build" | "dag-schedule") || stage.allocation.is_some() {
                return None;
            }
            let mut lines: BTreeMap<u32, &Arc<Line>> = before.lines.iter().map(|line| (line.id, line)).collect();
            let mut mentions = Mentions::default();
            before.lines.iter().for_each(|line| mentions.count(line, 1));
            stage.steps.iter().find_map(|step| {
                let touched = step.removed.iter().chain(&step.added);
                let gone: Vec<_> = touched.filter_map(|line| lines.remove(&line.id)).collect();
                gone.iter().for_each(|line| mentions.count(line, -1));
                step.added.iter().for_each(|line| mentions.count(line, 1));
                lines.extend(step.added.iter().map(|line| (line.id, line)));
                let read = step.added.iter().flat_map(|line| &line.facts.uses).map(String::as_str);
                let lost =
                    gone.iter().flat_map(|line| defined(line)).chain(read).find(|name| mentions.is_lost(name))?;
                Some(format!("{}: after [{}] {}, nothing defines {lost}", stage.id, step.rule, step.explanation))
            })
        })
    });
}

#[test]
fn no_two_values_of_a_stage_have_one_name() {
    check_traces(|trace, _| {
        // A wasm variable is set in several places.
        trace.stages.iter().filter(|stage| stage.id != "structure").find_map(|stage| {
            let mut seen = BTreeSet::new();
            let twice = stage.lines.iter().flat_map(|line| defined(line)).find(|name| !seen.insert(*name))?;
            Some(format!("{} defines {twice} twice", stage.id))
        })
    });
}

#[test]
fn sentences_use_words_and_no_notation_of_a_table() {
    check_steps(|_, _, step| !step.explanation.contains("=>") && !step.explanation.contains("self:"));
}

#[test]
fn a_sentence_names_only_operations_that_its_lines_have() {
    check_steps(|before, stage, step| {
        let subject = before.lines.iter().chain(&stage.lines).filter(|line| line.id == step.at);
        let shown: String = subject.chain(&step.removed).chain(&step.added).map(|line| line.text.as_str()).collect();
        let words = step.explanation.split(|letter: char| !letter.is_ascii_alphabetic() && letter != '_');
        words.filter(|word| word.starts_with("G_")).all(|word| shown.contains(word))
    });
}

#[test]
fn the_readers_names_last_and_made_up_ones_avoid_them() {
    let source = r#"declare void @keep(ptr)
        define i128 @f(i128 %a, i64 %a.lo, i128 %"odd name") {
          %stack.buffer = add i64 %a.lo, 1
          %buffer = alloca i64
          store i64 %stack.buffer, ptr %buffer
          call void @keep(ptr %buffer)
          %total = add i128 %a, %"odd name"
          ret i128 %total
        }"#;
    let trace = traced(source, &["-O0"]);
    let texts: Vec<&str> = stage(&trace, "legalizer").lines.iter().map(|line| line.text.as_str()).collect();
    assert!(texts.contains(&"G_STORE.i64 %stack.buffer, %stack.buffer.1"), "{texts:#?}");
    let sum = r#"%total.lo:i64, %total.hi:i64 = G_ADD_PAIR %a.lo.1, %a.hi, %"odd name.lo", %"odd name.hi""#;
    assert!(texts.contains(&sum), "{texts:#?}");
    let ranges = &stage(&trace, "regalloc").allocation.as_ref().unwrap().ranges;
    assert!(ranges.iter().any(|range| range.value == "%total.lo" && range.register.as_deref() == Some("rax")));
}

#[test]
fn a_nested_expansion_is_shown_beside_the_line_that_it_rewrites() {
    let trace = traced("define i32 @f(i32 %x) {\n %q = udiv i32 %x, 7\n ret i32 %q\n}", &[]);
    let [division, upper_half, ..] = &stage(&trace, "legalizer").steps[..] else { panic!() };
    assert!(division.explanation.contains("adding the dividend"), "{division:?}");
    assert!(division.added[0].text.contains("G_UMULH"), "{division:?}");
    assert_eq!(upper_half.removed, division.added[..1]);
}

#[test]
fn a_phi_leads_to_no_other_phis_code() {
    let source = "define i32 @f(i1 %c) {
        entry: br i1 %c, label %other, label %join
        other: br label %join
        join:
          %a = phi i32 [1, %entry], [2, %other]
          %b = phi i32 [3, %entry], [4, %other]
          %r = sub i32 %a, %b
          ret i32 %r
        }";
    let trace = traced(source, &["-O0"]);
    let mut lines = trace.stages.iter().flat_map(|stage| &stage.lines);
    assert!(!lines.any(|line| line.source_lines.contains(&5) && line.source_lines.contains(&6)));
}

#[test]
fn every_field_says_something_of_its_own() {
    check_traces(|trace, _| {
        let says_nothing = |line: &&Arc<Line>| {
            let mut addresses = BTreeSet::new();
            line.fields.iter().flatten().map(|field| field.meaning.as_str()).any(|meaning| {
                matches!(meaning, "" | "default") || meaning.starts_with('[') && !addresses.insert(meaning)
            })
        };
        trace.stages.last()?.lines.iter().find(says_nothing).map(|line| line.text.clone())
    });
}

#[test]
fn help_is_a_sentence_of_more_than_a_word_or_two() {
    check_traces(|trace, _| {
        let mut helps = trace.stages.last()?.lines.iter().filter_map(|line| line.facts.help);
        helps.find(|help| help.split(' ').count() < 3 || !help.ends_with('.')).map(str::to_owned)
    });
}

/// A stock sentence is said, word for word, of five or more operations.
#[test]
fn over_a_third_of_the_steps_decide_something_and_few_of_those_are_stock() {
    let all = RefCell::new(Vec::new());
    check_steps(|_, _, step| {
        let text = step.removed.first().or(step.added.first()).map_or("", |line| &line.text);
        let operation = text.split(" = ").last().unwrap().split([' ', '.']).next().unwrap().to_owned();
        all.borrow_mut().push((!step.routine).then(|| (step.explanation.clone(), operation)));
        true
    });
    let all = all.into_inner();
    let mut operations = BTreeMap::<&str, BTreeSet<&str>>::new();
    for (sentence, operation) in all.iter().flatten() {
        operations.entry(sentence).or_default().insert(operation);
    }
    let told = all.iter().flatten().count();
    let stock = all.iter().flatten().filter(|(sentence, _)| operations[sentence.as_str()].len() >= 5).count();
    assert!(told * 3 >= all.len() && stock * 10 <= told, "{stock} stock of {told} told of {}", all.len());
}

const ACROSS_A_CALL: &str = "declare void @g()
    define double @f(double %kept) {
      call void @g()
      ret double %kept
    }";

fn sentence<'t>(trace: &'t Trace, rule: &str) -> &'t str {
    let mut steps = trace.stages.iter().flat_map(|stage| &stage.steps);
    &steps.find(|step| step.rule == rule).unwrap_or_else(|| panic!("no {rule}")).explanation
}

#[test]
fn a_spilled_value_leads_to_its_spill_its_reload_and_its_slot() {
    let trace = traced(ACROSS_A_CALL, &[]);
    let lines = trace.stages.iter().flat_map(|stage| &stage.lines);
    let definitions: Vec<u32> =
        lines.filter(|line| defined(line).any(|name| name == "%kept")).map(|line| line.id).collect();
    let moves: Vec<_> = stage(&trace, "regalloc").lines.iter().filter(|line| line.text.contains("%spill.1")).collect();
    assert_eq!(moves.len(), 2);
    assert!(moves.iter().all(|line| line.parents.iter().any(|id| definitions.contains(id))), "{moves:#?}");
    let areas = stage(&trace, "prologepilog").frame.iter().flatten();
    assert_eq!(
        areas.filter(|area| area.name == "%spill.1").flat_map(|area| &area.values).collect::<Vec<_>>(),
        ["%kept"]
    );
}

#[test]
fn a_frame_is_explained_only_where_there_is_one() {
    let caller = traced("declare void @g()\ndefine void @f() {\n call void @g()\n ret void\n}", &[]);
    assert!(sentence(&caller, "frame.prologue").contains("16"), "{}", sentence(&caller, "frame.prologue"));
    let leaf = traced("define i32 @f(i32 %x) {\n ret i32 %x\n}", &[]);
    assert!(!stage(&leaf, "prologepilog").steps.iter().any(|step| step.explanation.contains("8 bytes")));
}
