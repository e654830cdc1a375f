//! Text functions that also run while the crate compiles, for the tables that are checked then.

pub const fn same(left: &str, right: &str) -> bool {
    if left.len() != right.len() {
        return false;
    }
    let mut index = 0;
    while index < left.len() && left.as_bytes()[index] == right.as_bytes()[index] {
        index += 1;
    }
    index == left.len()
}

pub const fn position(words: &[&str], word: &str) -> Option<usize> {
    let mut index = 0;
    while index < words.len() {
        if same(words[index], word) {
            return Some(index);
        }
        index += 1;
    }
    None
}

/// The text before and after the first `separator`; all of it and nothing, if there is none.
pub const fn cut(text: &str, separator: u8) -> (&str, &str) {
    let mut index = 0;
    while index < text.len() {
        if text.as_bytes()[index] == separator {
            return (text.split_at(index).0, text.split_at(index + 1).1);
        }
        index += 1;
    }
    (text, "")
}

/// The digits that the text starts with, and the rest.
pub const fn leading_digits(text: &str) -> (&str, &str) {
    let mut length = 0;
    while length < text.len() && text.as_bytes()[length].is_ascii_digit() {
        length += 1;
    }
    text.split_at(length)
}

pub const fn decimal(digits: &str) -> Option<u32> {
    if let Ok(number) = u32::from_str_radix(digits, 10) { Some(number) } else { None }
}
