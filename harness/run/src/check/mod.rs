//! A frame and its golden to a recorded result. Shared by scenes, `compare` and the library.

mod accept;
mod artifacts;
mod case;
mod criteria;
mod explain;
mod files;
mod filter;
mod project;
mod result;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use anyhow::Result;

pub use accept::{Acceptance, accept};
pub use artifacts::ARTIFACTS;
pub use filter::Filter;
pub use project::*;
pub use result::*;

use crate::compare::Tolerance;
use crate::frame::{Channel, Frame};
use crate::golden::Store;

/// Starts the id of every library test's golden.
pub const LIBRARY_PREFIX: &str = "tests/";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Compare, and write artifacts for failures.
    Test,
    /// Compare, and write nothing.
    Judge,
    /// Write goldens that are missing, damaged or failing; with `force`, all.
    /// With `for_adapter` they override the shared ones on this adapter alone.
    Update { force: bool, for_adapter: bool },
}

pub struct Checker<'a> {
    pub project: &'a Project,
    pub mode: Mode,
    /// From the command line, so it comes before every other setting.
    pub tolerance: Option<Tolerance>,
    pub metrics: bool,
}

/// A frame to be checked.
pub struct Subject<'a> {
    pub id: &'a str,
    pub frame: &'a Frame,
    pub channel: Option<&'a Channel>,
    /// The scene's, which come before the project's.
    pub rules: &'a Rules,
}

/// Goldens that neither one of `ids` nor a library test claims, relative to `golden/`.
pub fn orphans<'a>(project: &Project, ids: impl Iterator<Item = &'a str>) -> Result<Vec<String>> {
    // On a disk that ignores case, a renamed scene goes on using the files of its old spelling.
    let ids: HashSet<_> = ids.map(str::to_lowercase).collect();
    let claimed = |id: &str| id.starts_with(LIBRARY_PREFIX) || ids.contains(&id.to_lowercase());
    Store::of(&project.root).unclaimed(claimed)
}
