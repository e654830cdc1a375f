//! Keeps the docs equal to the tables of rules and flags. `UPDATE_EXPECT=1 cargo test reference` rewrites them.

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

fn assert_current(name: &str, page: impl FnOnce(&str) -> String) {
    let path = crate::support::root().join("../docs").join(name);
    let page = page(&fs::read_to_string(&path).unwrap());
    if env::var_os("UPDATE_EXPECT").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == page, "UPDATE_EXPECT=1 rewrites docs/{name}");
}

#[test]
fn the_rule_reference_is_current() {
    assert_current("rules.md", |_| page());
}

#[test]
fn the_flag_reference_is_current() {
    let help = lowerdeck::Command::parse(["--help"]).unwrap().run(b"", &|| 0).files.remove(0).1;
    assert_current("command.md", |old| {
        let (before, rest) = old.split_once("```text\n").unwrap();
        format!("{before}```text\n{}```{}", str::from_utf8(&help).unwrap(), rest.split_once("```").unwrap().1)
    });
}
