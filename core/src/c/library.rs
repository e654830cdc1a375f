//! The built-in headers. Each declares one function a line, so they also tell what a name of the C library is.

pub struct Header {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! headers {
    ($($name:literal)*) => {
        &[$(Header { name: $name, text: include_str!(concat!("include/", $name)) }),*]
    };
}

/// What a compiler brings, whichever C library is used.
pub static COMPILER_HEADERS: &[Header] = headers! {
    "stddef.h" "stdarg.h" "stdbool.h" "stdint.h" "limits.h" "float.h" "stdalign.h" "stdnoreturn.h" "stdatomic.h"
    "stdckdint.h" "iso646.h" "mm_malloc.h"
};

/// For the package's C library. They agree with glibc and wasi-libc, so that objects link with those too.
pub static LIBRARY_HEADERS: &[Header] = headers! {
    "stdio.h" "stdlib.h" "string.h" "strings.h" "ctype.h" "math.h" "assert.h" "errno.h" "time.h" "inttypes.h"
    "locale.h" "wchar.h" "setjmp.h" "alloca.h" "unistd.h" "fcntl.h" "signal.h" "sys/types.h"
};

pub fn headers() -> impl Iterator<Item = &'static Header> {
    COMPILER_HEADERS.iter().chain(LIBRARY_HEADERS)
}

/// Each line that has `name` as a whole word, with what stands before and after the word.
fn mentions(text: &'static str, name: &str) -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    let is_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    text.match_indices(name).filter_map(move |(at, word)| {
        let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let line = text[start..].lines().next()?;
        let (before, after) = (line.get(..at - start)?, line.get(at - start + word.len()..)?);
        (!before.ends_with(is_word) && !after.starts_with(is_word)).then_some((line, before, after))
    })
}

fn declares_function(before: &str, after: &str) -> bool {
    after.starts_with('(') && after.ends_with(");") && !before.contains(['#', '(', '/']) && !before.starts_with(' ')
}

/// The line that declares a function.
pub fn prototype(name: &str) -> Option<&'static str> {
    let mut lines = LIBRARY_HEADERS.iter().flat_map(|header| mentions(header.text, name));
    lines.find(|(_, before, after)| declares_function(before, after)).map(|(line, ..)| line)
}

/// The header that declares a function, a macro, a type or a variable.
pub fn header_of(name: &str) -> Option<&'static str> {
    let declares = |(_, before, after): (&str, &str, &str)| {
        let is_named = after == ";" && (before.starts_with("typedef") || before.starts_with("extern"));
        before == "#define " || is_named || declares_function(before, after)
    };
    headers().find(|header| mentions(header.text, name).any(declares)).map(|header| header.name)
}
