//! A project's scenes and sources as one set of cases. Shared by the command line and `cargo test`.

pub mod cargo_test;
mod check;
#[cfg(feature = "cli")]
mod inputs;
mod plan;
mod revision;
#[cfg(feature = "cli")]
mod watch;

pub use check::Checker;
#[cfg(feature = "cli")]
pub use inputs::digest;
pub use plan::{Plan, Work, no_match, render_only};
pub use revision::Revision;
#[cfg(feature = "cli")]
pub use watch::watch;
