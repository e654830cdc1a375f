//! Everything that IR can ask of a back end besides its instructions: attributes, features, module flags, calling
//! conventions and the parts of a triple.
//!
//! Each name that LLVM 22 gives a meaning has a [`Row`], which says that it is honoured, harmless or refused. A name
//! without a row has no meaning on that target, and is ignored as `llc` ignores it; a calling convention without one is
//! refused. `docs/requests.md` is generated from the rows, and tests hold each row to its verdict.

mod function;
mod module;
mod row;
mod shared;

pub use function::{Requests, start_function};
pub use module::{Guard, ModuleRequests, read_requests};
#[cfg(test)]
pub use row::Verdict;
pub use row::{Kind, Places, Row, Rows};
pub use shared::{MACOS, NO_MACOS, NO_SWIFT, NO_WINDOWS, SHARED, WINDOWS};
