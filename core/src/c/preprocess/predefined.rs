//! The text that is read before each input: the macros that describe the platform, and those of `-D` and `-U`.

use crate::c::Config;
use crate::c::platform::Platform;
use crate::c::types::Int;
use crate::ir::FloatKind;
use crate::prelude::*;

const FLOAT_PROPERTIES: [&str; 11] = [
    "MANT_DIG",
    "DIG",
    "DECIMAL_DIG",
    "MIN_EXP",
    "MAX_EXP",
    "MIN_10_EXP",
    "MAX_10_EXP",
    "EPSILON",
    "MIN",
    "MAX",
    "DENORM_MIN",
];

/// A value for each of [`FLOAT_PROPERTIES`].
fn float_properties(kind: FloatKind) -> &'static str {
    match kind {
        FloatKind::Single => "24 6 9 (-125) 128 (-37) 38 0x1p-23 0x1p-126 0x1.fffffep127 0x1p-149",
        FloatKind::Double => "53 15 17 (-1021) 1024 (-307) 308 0x1p-52 0x1p-1022 0x1.fffffffffffffp1023 0x1p-1074",
        FloatKind::X87 => {
            "64 18 21 (-16381) 16384 (-4931) 4932 0x1p-63 0x1p-16382 0x1.fffffffffffffffep16383 0x1p-16445"
        }
        _ => {
            "113 33 36 (-16381) 16384 (-4931) 4932 0x1p-112 0x1p-16382 0x1.ffffffffffffffffffffffffffffp16383 \
                0x1p-16494"
        }
    }
}

fn describe_integer(mut out: &mut String, name: &str, int: Int, platform: &Platform) {
    let bits = int.bits(platform);
    let most = low_mask(bits - u32::from(int.is_signed(platform)));
    let suffix = int.suffix();
    put!(
        out,
        "#define __{name}_TYPE__ {int}\n#define __{name}_MAX__ {most}{suffix}\n#define __{name}_WIDTH__ {bits}\n"
    );
}

fn describe_types(mut out: &mut String, platform: &Platform) {
    let Platform { ptrdiff, int64, wchar, wint, .. } = *platform;
    #[rustfmt::skip]
    let named = [
        ("SCHAR", Int::SignedChar), ("SHRT", Int::Short), ("INT", Int::Int), ("LONG", Int::Long),
        ("LONG_LONG", Int::LongLong), ("PTRDIFF", ptrdiff), ("SIZE", ptrdiff.unsigned()), ("INTPTR", ptrdiff),
        ("UINTPTR", ptrdiff.unsigned()), ("INTMAX", int64), ("UINTMAX", int64.unsigned()), ("WCHAR", wchar),
        ("WINT", wint), ("SIG_ATOMIC", Int::Int), ("CHAR16", Int::UnsignedShort), ("CHAR32", Int::UnsignedInt),
    ];
    named.iter().for_each(|&(name, int)| describe_integer(out, name, int, platform));
    for int in [Int::SignedChar, Int::Short, Int::Int, int64] {
        let bits = int.bits(platform);
        for family in ["", "_LEAST", "_FAST"] {
            describe_integer(out, &format!("INT{family}{bits}"), int, platform);
            describe_integer(out, &format!("UINT{family}{bits}"), int.unsigned(), platform);
        }
    }
    put!(out, "#define __INT64_C(c) c##{}\n#define __UINT64_C(c) c##{}\n", int64.suffix(), int64.unsigned().suffix());
    let bytes = |int: Int| u64::from(int.bits(platform) / 8);
    let word = platform.pointer_bytes;
    let long_double = u64::from(platform.long_double.bits().next_power_of_two() / 8);
    #[rustfmt::skip]
    let sizes = [
        ("SHORT", 2), ("INT", 4), ("LONG", platform.long_bytes), ("LONG_LONG", 8), ("POINTER", word), ("SIZE_T", word),
        ("PTRDIFF_T", word), ("WCHAR_T", bytes(wchar)), ("WINT_T", bytes(wint)),
        ("FLOAT", 4), ("DOUBLE", 8), ("LONG_DOUBLE", long_double),
    ];
    sizes.iter().for_each(|(name, bytes)| put!(out, "#define __SIZEOF_{name}__ {bytes}\n"));
    put!(out, "#define __BIGGEST_ALIGNMENT__ {}\n", platform.biggest_align);
    for (prefix, kind, suffix) in
        [("FLT", FloatKind::Single, "F"), ("DBL", FloatKind::Double, ""), ("LDBL", platform.long_double, "L")]
    {
        for (property, value) in FLOAT_PROPERTIES.iter().zip(float_properties(kind).split(' ')) {
            put!(out, "#define __{prefix}_{property}__ {value}{}\n", if value.starts_with("0x") { suffix } else { "" });
        }
    }
}

/// `NAME` or `NAME=VALUE`.
fn define(mut out: &mut String, definition: &str) {
    let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
    // The empty line ends a value whose last character is a backslash.
    put!(out, "#define {name} {value}\n\n");
}

pub fn text(config: &Config) -> Result<String> {
    let Config { platform, dialect, .. } = *config;
    let mut text = String::new();
    describe_types(&mut text, platform);
    let conditional = [
        (true, platform.macros),
        (config.triple.contains("-linux"), "__linux__ __linux __gnu_linux__ __unix__ __unix"),
        (platform.long_bytes == 8, "__LP64__ _LP64"),
        (platform.pointer_bytes == 4, "__ILP32__ _ILP32"),
        (!platform.is_char_signed, "__CHAR_UNSIGNED__"),
        (!platform.wchar.is_signed(platform), "__WCHAR_UNSIGNED__"),
        (platform.has_int128, "__SIZEOF_INT128__=16"),
        (platform.has_float128, "__SIZEOF_FLOAT128__=16"),
        (!dialect.is_gnu, "__STRICT_ANSI__"),
        (dialect.year < 1999, "__GNUC_GNU_INLINE__"),
        (dialect.year >= 1999, "__GNUC_STDC_INLINE__"),
    ];
    let words = conditional.iter().filter(|row| row.0).flat_map(|row| row.1.split_whitespace());
    words.for_each(|definition| define(&mut text, definition));
    let of_features = platform.feature_macros.iter().filter(|row| config.features.contains(&row.0));
    for definition in of_features.flat_map(|row| row.1.split(' ')) {
        put!(text, "#undef {}\n", definition.split('=').next().unwrap_or(definition));
        define(&mut text, definition);
    }
    if let Some(version) = dialect.version() {
        put!(text, "#define __STDC_VERSION__ {version}L\n");
    }
    put!(text, "{}\n{}", platform.list_type, include_str!("../include/prelude.h"));
    for (name, value) in config.defines {
        if name.contains(['\n', '\r']) || value.as_ref().is_some_and(|value| value.contains(['\n', '\r'])) {
            return Err(Diagnostic::new(Code::Usage, format_args!("the definition of `{name}` must be one line")));
        }
        match value {
            Some(value) => put!(text, "#define {name} {value}\n\n"),
            None => put!(text, "#undef {name}\n"),
        }
    }
    Ok(text)
}
