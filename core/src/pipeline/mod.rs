//! The stages in order, and the driver that takes each function through them.
//!
//! The driver does the timing, the snapshots and the verification. Stages do none of it.

#[cfg(feature = "c")]
mod c_input;
mod configure;
mod driver;
mod flow;
mod front;
mod input;
mod ir_listing;
mod listing;
mod passes;
mod session;

#[cfg(test)]
pub use configure::context;
pub use driver::Clock;
pub use passes::{all_passes, all_rules};
pub use session::{Request, Session};
