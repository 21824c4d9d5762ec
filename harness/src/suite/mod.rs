//! Plans cases, and overlaps rendering with comparing and writing.
//! Shared by the command line and `cargo test`.

mod explain;
pub mod harness;
mod pictures;
mod plan;
mod pool;
mod run;
mod skip;
mod studio;
#[cfg(feature = "cli")]
mod watch;

pub use pictures::{render_only, write_pictures};
pub use plan::Plan;
pub use pool::progress_bar;
pub use run::{check, placed, subject};
pub use studio::{Studio, Take};
#[cfg(feature = "cli")]
pub use watch::watch;
