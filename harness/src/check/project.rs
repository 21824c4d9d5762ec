//! A project's folders and its `framecheck.toml`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::compare::{Limits, Rect, Tolerance};

#[derive(Clone, Debug)]
pub struct Project {
    pub root: PathBuf,
    /// `target/framecheck`, unless the user names another folder.
    pub out: PathBuf,
    pub rules: Rules,
    /// Capabilities whose absence skips a case without failing the run.
    pub allow_skips: Vec<String>,
    /// How long the GPU may take over one frame.
    pub timeout: std::time::Duration,
}

/// How to judge frames. A scene and `framecheck.toml` both have these keys at their top level.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub tolerance: Option<Tolerance>,
    pub ignore: Vec<Rect>,
    /// Resolved against the file that names it.
    pub mask: Option<PathBuf>,
    pub limits: Option<Limits>,
    pub expected_failures: Vec<ExpectedFailure>,
}

/// Cases that are known to fail on one adapter. They fail the run if they pass there.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExpectedFailure {
    /// Part of the adapter's name.
    pub adapter: String,
    /// Filters on case ids; left out, every case.
    #[serde(default)]
    pub cases: Vec<String>,
    pub reason: String,
}

impl Project {
    /// The nearest project at or above `start`, or else `start` itself.
    pub fn find(_start: &Path) -> Result<Self> {
        todo!()
    }
}
