//! Keeps `docs/rules.md` equal to the rule tables. `UPDATE_EXPECT=1 cargo test reference` rewrites it.

use std::{env, fs};

fn page() -> String {
    let mut page = "# Rules\n\nGenerated from the rule tables. `-explain` names these ids, and `-disable-rule` takes \
                    the ones that are not marked as mandatory.\n"
        .to_owned();
    for rules in lowerdeck::rules().chunk_by(|a, b| a.stage == b.stage) {
        page += &format!("\n## {}\n\n", rules[0].stage);
        for rule in rules {
            let mark = if rule.optional { "" } else { " (mandatory)" };
            let fold = rule.shape.zip(rule.when).map(|(shape, when)| format!("`{shape}`, when {when}. "));
            page += &format!("- **{}**{mark}: {}{}\n", rule.id, fold.unwrap_or_default(), rule.summary);
        }
    }
    page
}

#[test]
fn the_rule_reference_is_current() {
    let path = crate::support::root().join("../docs/rules.md");
    if env::var_os("UPDATE_EXPECT").is_some() {
        fs::write(&path, page()).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == page(), "UPDATE_EXPECT=1 rewrites docs/rules.md");
}
