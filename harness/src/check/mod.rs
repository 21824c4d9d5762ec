//! A frame and its golden to a recorded result. Shared by scenes, `compare` and the library.

mod filter;
mod project;
mod result;

use anyhow::Result;

pub use filter::Filter;
pub use project::*;
pub use result::*;

use crate::compare::Tolerance;
use crate::frame::{Channel, Frame};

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

impl Checker<'_> {
    /// Safe to call from many threads. The caller fills in `source`, `axes`, `timings` and `view`.
    pub fn check(&self, _subject: &Subject) -> CaseResult {
        todo!()
    }

    /// Gives causes to the failing `results` of one view, and writes its channel artifacts.
    /// `channels` holds all of the view's channels, whether or not they are among the `results`.
    pub fn explain(
        &self,
        _results: &mut [CaseResult],
        _channels: &[Subject],
    ) -> Result<Vec<ChannelArtifacts>> {
        todo!()
    }
}

/// Goldens that neither one of `ids` nor a library test claims, relative to `golden/`.
pub fn orphans<'a>(_project: &Project, _ids: impl Iterator<Item = &'a str>) -> Result<Vec<String>> {
    todo!()
}
