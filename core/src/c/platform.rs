//! What each platform settles about C: its data model, its rules for aggregates and the macros that name it.

use super::passing::{self, Convention};
use super::types::Int;
use crate::ir::FloatKind;

/// The shape of `va_list`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ListShape {
    /// One pointer, which walks the stack. No argument is aligned to more than so many bytes, and a larger
    /// scalar is passed by reference.
    Cursor {
        max_align: u64,
    },
    SystemV,
    Aapcs64,
}

/// How GNU's `asm` differs from IR's inline assembly.
pub struct AssemblyRules {
    /// The constraints that IR spells otherwise.
    pub constraints: &'static [(&'static str, &'static str)],
    /// The letters that mean memory, besides `m`, `o` and `V`.
    pub memory_letters: &'static str,
    /// What every statement overwrites.
    pub clobbers: &'static [&'static str],
    /// Whether `{a|b}` chooses between two syntaxes.
    pub has_variants: bool,
}

const PLAIN_ASSEMBLY: AssemblyRules =
    AssemblyRules { constraints: &[], memory_letters: "", clobbers: &[], has_variants: false };

pub struct Platform {
    /// The name of the instruction set, and that of the ABI or the system if there is more than one.
    pub key: (&'static str, Option<&'static str>),
    pub triple: &'static str,
    pub pointer_bytes: u64,
    pub long_bytes: u64,
    pub long_double: FloatKind,
    pub is_char_signed: bool,
    pub has_int128: bool,
    pub has_float128: bool,
    /// `ptrdiff_t` and `intptr_t`. Their unsigned twin is `size_t`.
    pub ptrdiff: Int,
    /// `int64_t` and `intmax_t`.
    pub int64: Int,
    pub wchar: Int,
    pub wint: Int,
    /// What `__attribute__((aligned))` asks for.
    pub biggest_align: u64,
    /// An array of at least this many bytes is aligned to as many; 0 if there is no such rule.
    pub large_array_align: u64,
    /// Whether a bit-field without a name aligns the struct around it.
    pub aligns_unnamed_bits: bool,
    /// Whether bit-fields share storage as in Microsoft's compiler.
    pub has_microsoft_bits: bool,
    /// Whether `packed` leaves those alone, as it does for MinGW.
    pub never_packs_bits: bool,
    pub convention: Convention,
    /// Whether an `__int128` crosses a call as if it were a float of that size.
    pub passes_int128_as_float: bool,
    /// What each function says of its frame pointer, if anything.
    pub frame_pointer: Option<&'static str>,
    /// Whether a value narrower than `int` is extended by whoever passes it.
    pub extends_narrow: bool,
    /// Whether 32 bits travel with their top bit extended, even if they are unsigned.
    pub extends_words: bool,
    /// Whether a call without a prototype must be ready for a variadic callee.
    pub suspects_variadic: bool,
    pub has_unwind_tables: bool,
    pub is_position_independent: bool,
    pub assembly: AssemblyRules,
    pub list: ListShape,
    /// The declaration of `__builtin_va_list`.
    pub list_type: &'static str,
    /// Each is `NAME` or `NAME=VALUE`.
    pub macros: &'static str,
    /// Those that each feature adds. A later one replaces an earlier one of the same name.
    pub feature_macros: &'static [(&'static str, &'static str)],
}

const LINUX_64: Platform = Platform {
    key: ("x86_64", None),
    triple: "x86_64-unknown-linux-gnu",
    pointer_bytes: 8,
    long_bytes: 8,
    long_double: FloatKind::X87,
    is_char_signed: true,
    has_int128: true,
    has_float128: true,
    ptrdiff: Int::Long,
    int64: Int::Long,
    wchar: Int::Int,
    wint: Int::UnsignedInt,
    biggest_align: 16,
    large_array_align: 16,
    aligns_unnamed_bits: false,
    has_microsoft_bits: false,
    never_packs_bits: false,
    convention: passing::SYSTEM_V,
    passes_int128_as_float: false,
    frame_pointer: None,
    extends_narrow: true,
    extends_words: false,
    suspects_variadic: true,
    has_unwind_tables: true,
    is_position_independent: true,
    assembly: AssemblyRules {
        constraints: &[
            ("a", "{ax}"),
            ("b", "{bx}"),
            ("c", "{cx}"),
            ("d", "{dx}"),
            ("S", "{si}"),
            ("D", "{di}"),
            ("t", "{st}"),
            ("u", "{st(1)}"),
            ("Yz", "^Yz"),
            ("Ws", "^Ws"),
        ],
        memory_letters: "",
        clobbers: &["dirflag", "fpsr", "flags"],
        has_variants: true,
    },
    list: ListShape::SystemV,
    list_type: "typedef struct __va_list_tag { unsigned gp_offset, fp_offset; \
        void *overflow_arg_area, *reg_save_area; } __builtin_va_list[1];",
    macros: "__x86_64__ __x86_64 __amd64__ __amd64 __ELF__",
    feature_macros: &[],
};

const RISCV_64: Platform = Platform {
    triple: "riscv64-unknown-linux-gnu",
    long_double: FloatKind::Quad,
    is_char_signed: false,
    has_float128: false,
    large_array_align: 0,
    extends_words: true,
    suspects_variadic: false,
    assembly: AssemblyRules { memory_letters: "A", ..PLAIN_ASSEMBLY },
    list: ListShape::Cursor { max_align: 16 },
    list_type: "typedef void *__builtin_va_list;",
    feature_macros: &[
        ("strict-align", "__riscv_misaligned_avoid"),
        ("rv32", "__riscv __riscv_i=2001000 __riscv_xlen=32 __riscv_cmodel_medany __ELF__"),
        ("rv64", "__riscv __riscv_i=2001000 __riscv_xlen=64 __riscv_cmodel_medany __ELF__"),
        ("m", "__riscv_m=2000000 __riscv_mul __riscv_div __riscv_muldiv"),
        ("a", "__riscv_a=2001000 __riscv_atomic"),
        ("f", "__riscv_f=2002000 __riscv_flen=32 __riscv_fdiv __riscv_fsqrt"),
        ("d", "__riscv_d=2002000 __riscv_flen=64"),
        ("c", "__riscv_c=2000000 __riscv_compressed"),
    ],
    ..LINUX_64
};

const RISCV_32: Platform = Platform {
    triple: "riscv32-unknown-elf",
    pointer_bytes: 4,
    long_bytes: 4,
    has_int128: false,
    ptrdiff: Int::Int,
    int64: Int::LongLong,
    extends_words: false,
    has_unwind_tables: false,
    list: ListShape::Cursor { max_align: 8 },
    ..RISCV_64
};

/// `FLOAT_BITS` is the width of the floats that travel in registers of their own.
const fn riscv<const FLOAT_BITS: u32>(base: Platform, name: &'static str, abi: &'static str) -> Platform {
    let macros = match FLOAT_BITS {
        0 => "__riscv_float_abi_soft",
        32 => "__riscv_float_abi_single",
        _ => "__riscv_float_abi_double",
    };
    Platform { key: (name, Some(abi)), convention: passing::riscv::<FLOAT_BITS>(), macros, ..base }
}

const MSVC: Platform = Platform {
    key: ("x86_64", Some("Windows")),
    triple: "x86_64-pc-windows-msvc",
    long_bytes: 4,
    long_double: FloatKind::Double,
    has_float128: false,
    ptrdiff: Int::LongLong,
    int64: Int::LongLong,
    wchar: Int::UnsignedShort,
    wint: Int::UnsignedShort,
    aligns_unnamed_bits: true,
    has_microsoft_bits: true,
    convention: passing::WIN_64,
    passes_int128_as_float: true,
    extends_narrow: false,
    list: ListShape::Cursor { max_align: 8 },
    list_type: "typedef char *__builtin_va_list;",
    macros: "__x86_64__ __x86_64 __amd64__ __amd64 _WIN32 _WIN64 _M_X64=100 _M_AMD64=100 __cdecl= __stdcall= __fastcall=",
    ..LINUX_64
};

static PLATFORMS: &[Platform] = &[
    LINUX_64,
    MSVC,
    Platform {
        key: ("x86_64", Some("MinGW")),
        triple: "x86_64-w64-windows-gnu",
        long_double: FloatKind::X87,
        has_float128: true,
        never_packs_bits: true,
        macros: "__x86_64__ __x86_64 __amd64__ __amd64 _WIN32 _WIN64 __WIN32 __WIN32__ __WIN64 __WIN64__ __MINGW32__ \
                 __MINGW64__ __MSVCRT__ __SEH__ __cdecl= __stdcall= __fastcall= __thiscall= \
                 __declspec(x)=__attribute__((x))",
        ..MSVC
    },
    Platform {
        key: ("x86_64", Some("macOS")),
        triple: "x86_64-apple-macos",
        has_float128: false,
        int64: Int::LongLong,
        wint: Int::Int,
        frame_pointer: Some("all"),
        macros: "__x86_64__ __x86_64 __amd64__ __amd64 __APPLE__ __MACH__",
        ..LINUX_64
    },
    Platform {
        key: ("aarch64", Some("macOS")),
        triple: "arm64-apple-macos",
        long_double: FloatKind::Double,
        has_float128: false,
        int64: Int::LongLong,
        wint: Int::Int,
        large_array_align: 0,
        convention: passing::APPLE_64,
        frame_pointer: Some("non-leaf"),
        suspects_variadic: false,
        assembly: AssemblyRules { memory_letters: "Q", ..PLAIN_ASSEMBLY },
        list: ListShape::Cursor { max_align: 16 },
        list_type: "typedef char *__builtin_va_list;",
        macros: "__aarch64__ __arm64__ __arm64 __AARCH64EL__ __ARM_ARCH=8 __ARM_64BIT_STATE __ARM_FP=0xE __APPLE__ __MACH__",
        ..LINUX_64
    },
    Platform {
        key: ("aarch64", None),
        triple: "aarch64-unknown-linux-gnu",
        long_double: FloatKind::Quad,
        is_char_signed: false,
        has_float128: false,
        wchar: Int::UnsignedInt,
        large_array_align: 0,
        aligns_unnamed_bits: true,
        convention: passing::AAPCS_64,
        extends_narrow: false,
        suspects_variadic: false,
        assembly: AssemblyRules { memory_letters: "Q", ..PLAIN_ASSEMBLY },
        list: ListShape::Aapcs64,
        list_type: "typedef struct __va_list { void *__stack, *__gr_top, *__vr_top; int __gr_offs, __vr_offs; } \
            __builtin_va_list;",
        macros: "__aarch64__ __AARCH64EL__ __ARM_ARCH=8 __ARM_64BIT_STATE __ARM_PCS_AAPCS64 __ARM_FP=0xE \
            __ELF__",
        ..LINUX_64
    },
    Platform {
        key: ("armv7", None),
        triple: "armv7-unknown-linux-gnueabihf",
        pointer_bytes: 4,
        long_bytes: 4,
        long_double: FloatKind::Double,
        is_char_signed: false,
        has_int128: false,
        has_float128: false,
        ptrdiff: Int::Int,
        int64: Int::LongLong,
        wchar: Int::UnsignedInt,
        biggest_align: 8,
        large_array_align: 0,
        aligns_unnamed_bits: true,
        convention: passing::AAPCS_32,
        suspects_variadic: false,
        has_unwind_tables: false,
        assembly: AssemblyRules { constraints: &[("Uv", "^Uv")], memory_letters: "QUv", ..PLAIN_ASSEMBLY },
        list: ListShape::Cursor { max_align: 8 },
        list_type: "typedef struct __va_list { void *__ap; } __builtin_va_list;",
        macros: "__arm__ __arm __ARMEL__ __ARM_ARCH=7 __ARM_ARCH_7A__ __ARM_32BIT_STATE __ARM_EABI__ __ARM_PCS \
            __ARM_PCS_VFP __VFP_FP__ __ARM_FP=0xC __ELF__",
        ..LINUX_64
    },
    Platform {
        key: ("wasm32", None),
        triple: "wasm32-unknown-wasi",
        pointer_bytes: 4,
        long_bytes: 4,
        long_double: FloatKind::Quad,
        int64: Int::LongLong,
        wint: Int::Int,
        convention: passing::WASM,
        suspects_variadic: false,
        has_unwind_tables: false,
        is_position_independent: false,
        assembly: PLAIN_ASSEMBLY,
        list: ListShape::Cursor { max_align: u64::MAX },
        list_type: "typedef void *__builtin_va_list;",
        macros: "__wasm__ __wasm __wasm32__ __wasm32 __wasi__",
        ..LINUX_64
    },
    riscv::<64>(RISCV_64, "riscv64", "lp64d"),
    riscv::<32>(RISCV_64, "riscv64", "lp64f"),
    riscv::<0>(RISCV_64, "riscv64", "lp64"),
    riscv::<64>(RISCV_32, "riscv32", "ilp32d"),
    riscv::<32>(RISCV_32, "riscv32", "ilp32f"),
    riscv::<0>(RISCV_32, "riscv32", "ilp32"),
];

impl Platform {
    pub fn find(architecture: &str, system: Option<&str>) -> Option<&'static Self> {
        PLATFORMS.iter().find(|platform| platform.key == (architecture, system))
    }
}
