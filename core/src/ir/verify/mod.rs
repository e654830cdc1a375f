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

use super::{Constant, Module, Value};
use crate::prelude::*;

/// Checks that a value which is not a callee names no intrinsic, at any depth.
fn check_addresses(module: &Module, value: Value, at: u32) -> Result {
    match module.as_constant(value) {
        Some(&Constant::Global(global)) => {
            let is_intrinsic = module.globals[global].function().is_some_and(|function| function.intrinsic.is_some());
            ensure!(
                !is_intrinsic,
                Invalid,
                at,
                "the intrinsic `{}` has no address; it can only be called",
                module.global_name(global)
            );
            Ok(())
        }
        Some(constant) => constant.parts().iter().try_for_each(|&part| check_addresses(module, part, at)),
        None => Ok(()),
    }
}
