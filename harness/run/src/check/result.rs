//! What a check records. This is the JSON that users read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::compare::{Figures, Tolerance};
pub use crate::diagnose::{Cause, Stage};
use crate::frame::{NotFinite, Provenance};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    New,
    Skip,
    #[default]
    Error,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseResult {
    pub id: String,
    pub status: Status,
    /// Why it is not a plain pass.
    pub message: Option<String>,
    /// A skip or a failure that the project allows, so the run stays green.
    pub allowed: bool,
    /// This run wrote its golden.
    pub written: bool,
    pub tolerance: Option<Tolerance>,
    pub tolerance_reason: Option<String>,
    #[serde(flatten)]
    pub figures: Figures,
    /// Most likely first.
    pub causes: Vec<Cause>,
    /// Such as "the driver differs from the golden's: ...".
    pub notes: Vec<String>,
    /// Whether a second render gave the same bytes, where one was made.
    pub repeatable: Option<bool>,
    /// The file that defines the case, relative to the project.
    pub source: Option<PathBuf>,
    /// Its place in the matrix, such as `sky` = `7` and `ssaa` = `2`, or `channel` = `uv`.
    pub axes: BTreeMap<String, String>,
    /// GPU milliseconds for each pass, in order, under `--timings`.
    pub timings: Vec<(String, f64)>,
    pub artifacts: Option<Artifacts>,
    /// The key in `Run::channels` of the channels that go with this case.
    pub view: Option<String>,
    #[serde(skip)]
    pub not_finite: Option<NotFinite>,
}

/// Paths are relative to the output folder, with forward slashes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Artifacts {
    pub size: [u32; 2],
    /// Pictures that a browser can show, even of a channel or an EXR.
    pub golden: Option<String>,
    pub actual: Option<String>,
    pub heat_map: Option<String>,
    /// The file that `accept` copies to `golden/`, byte for byte.
    pub candidate: Option<String>,
    /// A hash of the golden's file when it was compared; `None` if there was none.
    pub golden_hash: Option<String>,
}

/// One channel of a view with a failing case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ChannelArtifacts {
    pub name: String,
    pub changed: bool,
    /// Pictures for people.
    pub golden: Option<String>,
    pub actual: Option<String>,
    /// The stored data, for the pixel probe.
    pub golden_data: Option<String>,
    pub actual_data: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    pub count: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    pub cases: Vec<CaseResult>,
    pub channels: BTreeMap<String, Vec<ChannelArtifacts>>,
    /// The adapter, driver and shaders that made the frames.
    pub renderer: Option<Provenance>,
    /// Problems that belong to no one case, such as a scene that does not load.
    pub errors: Vec<String>,
    /// Goldens that no case claims, relative to `golden/`.
    pub orphans: Vec<String>,
    pub shard: Option<Shard>,
    pub seconds: f64,
}

impl CaseResult {
    pub fn exit_code(&self) -> u8 {
        match self.status {
            _ if self.allowed || self.written => 0,
            Status::Pass => 0,
            Status::Fail | Status::New => 1,
            Status::Skip | Status::Error => 2,
        }
    }
}

impl Run {
    pub fn exit_code(&self) -> u8 {
        let errors = self.errors.iter().map(|_| 2);
        errors
            .chain(self.cases.iter().map(CaseResult::exit_code))
            .max()
            .unwrap_or(0)
    }
}
