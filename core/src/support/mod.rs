//! What every layer may use: containers, graph analyses and small vocabularies. It knows nothing of IR or machines.

mod align;
pub mod analysis;
pub mod casts;
pub mod keywords;
pub mod sort;
pub mod spelling;
mod symbol;
mod unwind;
pub mod wildcard;
pub mod words;

pub use align::Align;
pub use symbol::{Symbol, TlsModel, Visibility};
pub use unwind::Cfi;
