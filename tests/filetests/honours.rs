//! The `honours` directive: a request counts as honoured only if the output depends on it.

/// The text of a module with a request struck out, in whichever way it is written there.
pub fn without(text: &str, name: &str) -> String {
    let code: String = text.lines().filter(|line| !line.starts_with(';')).map(|line| format!("{line}\n")).collect();
    let quoted = [format!("\"{name}\""), format!("\"{}\"", name.replace('_', " "))];
    let in_list = ["+", "-"].into_iter().flat_map(|sign| [",", "\""].map(|end| (format!("{sign}{name}{end}"), end)));
    let spellings = quoted
        .map(|written| (written, "\"struck\"".to_owned()))
        .into_iter()
        .chain(name.strip_suffix('*').map(|stem| (format!("\"{stem}"), "\"struck-".to_owned())))
        .chain(in_list.map(|(written, end)| (written, format!("+struck{end}"))))
        .chain([(format!("!{name} "), "!struck ".to_owned()), (format!("-{name}-"), "-none-".to_owned())]);
    match spellings.into_iter().find(|(written, _)| code.contains(written)) {
        Some((written, replacement)) => code.replace(&written, &replacement),
        None => without_keyword(&code, name),
    }
}

/// Takes a word out, with its argument: `byval(i64)` or `align 16`.
fn without_keyword(code: &str, name: &str) -> String {
    let mut kept = Vec::new();
    let mut words = code.split(' ').peekable();
    while let Some(word) = words.next() {
        if word.split('(').next() != Some(name) {
            kept.push(word);
        } else if word == name {
            words.next_if(|next| next.parse::<u64>().is_ok());
        }
    }
    kept.join(" ")
}
