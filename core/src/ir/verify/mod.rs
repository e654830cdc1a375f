//! The rules of IR beyond its syntax. Code that runs after these checks relies on them and does not panic.
//!
//! [`Operation`] types one instruction or constant expression as it is read. [`globals`] and [`BodyVerifier`] check
//! what needs a whole module or function, in time linear in its size.

mod body;
mod calls;
mod globals;
mod typing;

pub use body::BodyVerifier;
pub use globals::globals;
pub use typing::Operation;

use super::*;
use crate::prelude::*;
