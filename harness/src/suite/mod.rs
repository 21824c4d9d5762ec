//! A project's scenes and sources as one set of cases. Shared by the command line and `cargo test`.

pub mod cargo_test;
#[cfg(feature = "cli")]
mod inputs;
mod plan;
#[cfg(feature = "cli")]
mod watch;
mod work;

#[cfg(feature = "cli")]
pub use inputs::digest;
pub use plan::{Plan, render_only};
#[cfg(feature = "cli")]
pub use watch::watch;
pub use work::{Work, no_match};
