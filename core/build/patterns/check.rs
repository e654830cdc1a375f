//! The faults that need no knowledge of a target: a variable that nothing uses, and a pattern that can never win.

use super::syntax::{Node, Pattern, Root, Test, Typing};

pub fn run(patterns: &[Pattern], errors: &mut Vec<String>) {
    for (index, pattern) in patterns.iter().enumerate() {
        for variable in pattern.variables.iter().filter(|variable| !variable.is_used) {
            let name = variable.name.text;
            errors.push(format!(
                "{}: nothing uses `{name}`; write `?{name}` for a predicate, or `_{name}` if it is meant to be unused",
                variable.name.place
            ));
        }
        let yields = pattern.outputs.last().is_some_and(|last| last.instruction.is_none());
        if pattern.is_condition && !yields || pattern.root == Root::Value && !pattern.is_condition {
            errors.push(format!("{}: a condition's pattern starts with `flags` and ends in `yield`", pattern.place));
        }
        let rivals: Vec<&Pattern> = patterns[..index].iter().filter(|earlier| takes_all_of(earlier, pattern)).collect();
        let winner = |typing| rivals.iter().find(|rival| rival.typings.iter().any(|own| includes(own, typing)));
        if let Some(winners) = pattern.typings.iter().map(winner).collect::<Option<Vec<_>>>() {
            let first = winners.first().map_or(pattern.place, |winner| winner.place);
            errors.push(format!("{}: this pattern is shadowed by the one at {first}", pattern.place));
        }
    }
}

fn includes(wide: &Typing, narrow: &Typing) -> bool {
    wide.ty == narrow.ty
        && (wide.result.is_none() || wide.result == narrow.result)
        && wide.features.iter().all(|feature| narrow.features.contains(feature))
}

/// Whether `general` matches wherever `special` does, types aside. A test counts only if the other has the same.
fn takes_all_of(general: &Pattern, special: &Pattern) -> bool {
    let has_same = |test: Test| special.derived.iter().any(|other| other.test == test);
    general.root == special.root
        && general.is_condition == special.is_condition
        && general.derived.iter().all(|derived| has_same(derived.test))
        && all_cover(&general.inputs, &special.inputs)
}

fn all_cover(general: &[Node], special: &[Node]) -> bool {
    general.len() <= special.len() && general.iter().zip(special).all(|(general, special)| covers(general, special))
}

fn covers(general: &Node, special: &Node) -> bool {
    match (general, special) {
        (Node::Bind(_, Test::Any), _) => true,
        (Node::Bind(_, test), Node::Bind(_, other) | Node::Same(_, other)) => test == other,
        (Node::Same(variable, test), Node::Same(same, other)) => variable == same && test == other,
        (Node::Number(number), Node::Number(other)) => number == other,
        (Node::Literal(word), Node::Literal(other)) => word == other,
        (Node::Inst { op, suffix, inputs }, Node::Inst { op: other_op, suffix: other_suffix, inputs: others }) => {
            op == other_op && suffix == other_suffix && all_cover(inputs, others)
        }
        _ => false,
    }
}
