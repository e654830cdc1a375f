//! Selection patterns, and the engine that matches them. The build compiles them to the tables of [`table`], and fails
//! on an unknown word, an unused variable or a pattern that an earlier one shadows. Each is one line, or carries on in
//! indented ones:
//!
//! ```text
//! i32 i64 +bmi | and(a, xor(b, -1)) => d = andn b, a
//! ```
//!
//! **Before the bar:** the types of the generic instruction (`T`, `T>R` to fix the result's as well, or `*`) and the
//! features that it needs. `T+feature` needs one for that type alone. A line `let name = types` names a group. The word
//! `flags` makes it a pattern for a condition, which must end in `yield` of a condition code, and can give `d` only
//! `if just_before`. `#` at the start of a line begins a comment. One that begins `##` is the reason that explanations
//! give for the patterns below it, as far as the next such comment or blank line.
//!
//! **The tree:** opcodes, `@name/other` for a target intrinsic, numbers, predicates such as `?eq`, and variables. A
//! nested instruction has the root's type, unless it is written `load.i8(a)` or `load.any(a)`. `a:f32` asks for a type,
//! `a:name` runs a [`Matcher`], and `a:flags` finds a condition pattern. A repeated variable must match the same thing,
//! one that starts with `_` need not be used, and `...` takes the remaining operands. Commutative opcodes are tried
//! both ways. `if name` runs a matcher as a guard.
//!
//! **After the arrow:** instructions, separated by `;`. Their type is the root's, unless they are written `mov.i32`,
//! `mov.lane` for its scalar, or `mov.R` for the result's. `d` and `e` are the root's results, and other names before
//! `=` are temporaries, which may be given a type. `d = a` emits nothing. Operands are:
//!
//! | Operand | Meaning |
//! |---|---|
//! | `a`, `a:name`, `self:name` | A variable; what a matcher makes of it, or of the root's result |
//! | `~a`, `a!`, `a@rcx` | Tied to the first result; distinct from the others; in a fixed register |
//! | `!c` | The opposite of a condition. Targets number the two `2n` and `2n + 1` |
//! | `#4`, `?ne`, `$rsp` | A number, a condition code, a physical register |
//! | `[a]`, `[a+8]`, `[a+b*4]`, `scratch` | Memory; the function's scratch slot |
//! | `...` | The root's results and remaining operands |

mod addresses;
mod bytes;
mod matchers;
mod matching;
mod shuffles;
pub mod table;
mod vocabulary;

pub use bytes::ByteOrder;
pub use matchers::{Matcher, NamedMatcher};
pub use matching::{Bindings, Found, Match, Surroundings, UNBOUND, Uses, covers};
pub use shuffles::{byte_indices, byte_mask};
pub use vocabulary::Vocabulary;

/// Brings in the `PATTERNS` that the build made of a target's folder. The module must have a `VOCABULARY`.
macro_rules! include_patterns {
    ($folder:literal) => {
        #[allow(unused_imports, reason = "not every target needs every name")]
        #[allow(clippy::identity_op, clippy::eq_op, reason = "each set is written as its members, then `| 0`")]
        mod compiled {
            include!(concat!(env!("OUT_DIR"), "/", $folder, ".rs"));
        }
    };
}
pub(crate) use include_patterns;
