//! The stages in order, and the driver that takes each function through them.
//!
//! The driver does the timing, the snapshots and the verification. Stages do none of it.

mod abis;
#[cfg(feature = "c")]
mod c_input;
mod configure;
mod driver;
mod flow;
mod front;
mod input;
#[cfg(feature = "simulate")]
mod interface;
mod ir_listing;
mod listing;
mod passes;
#[cfg(feature = "simulate")]
mod program;
mod schedule;
mod session;
mod whole;

#[cfg(test)]
pub use configure::context;
pub use driver::Clock;
#[cfg(all(test, feature = "simulate"))]
pub use passes::{Runner, wanted_passes};
pub use passes::{all_passes, all_rules};
#[cfg(feature = "simulate")]
pub use program::program;
pub use session::{Request, Session};
