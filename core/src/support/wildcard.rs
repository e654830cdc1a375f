//! Patterns for names, in which `*` stands for anything and `#` for digits.

pub fn matches(pattern: &str, name: &str) -> bool {
    fn walk(mut pattern: &[u8], mut name: &[u8]) -> bool {
        loop {
            (pattern, name) = match (pattern, name) {
                ([b'*', tail @ ..], _) => return (0..=name.len()).any(|skipped| walk(tail, &name[skipped..])),
                ([b'#', ..], [b'0'..=b'9', rest @ ..]) => (pattern, rest),
                ([b'#', tail @ ..], _) => (tail, name),
                ([wanted, tail @ ..], [next, rest @ ..]) if wanted == next => (tail, rest),
                _ => return pattern.is_empty() && name.is_empty(),
            };
        }
    }
    walk(pattern.as_bytes(), name.as_bytes())
}

/// Whether a name matches one of some patterns that are separated by spaces.
pub fn matches_any(patterns: &str, name: &str) -> bool {
    patterns.split(' ').any(|pattern| matches(pattern.trim_start_matches('@'), name))
}
