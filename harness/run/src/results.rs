//! What a run found. This is the JSON that users read.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::compare::{Figures, Tolerance};
pub use crate::diagnose::{Cause, Stage};
use crate::frame::Provenance;
use crate::golden;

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
    /// The frame and its golden come from drivers that are known to differ.
    pub other_driver: bool,
    /// Whether a second render gave the same bytes, where one was made.
    pub repeatable: Option<bool>,
    /// The file that defines the case, relative to the project.
    pub source: Option<PathBuf>,
    /// Its place in the matrix, such as `sky` = `7` and `ssaa` = `2`, or `channel` = `uv`.
    pub axes: BTreeMap<String, String>,
    /// GPU milliseconds for each pass, in order, under `--timings`.
    pub timings: Vec<(String, f64)>,
    pub artifacts: Option<Artifacts>,
    /// The key in `Results::channels` of the channels that go with this case.
    pub view: Option<String>,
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
    /// A hash of that file, so that `accept` takes no other.
    pub candidate_hash: Option<String>,
    /// Under `compare`, the file that `accept` replaces. It is relative if it lies in the project.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub golden_file: Option<PathBuf>,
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

/// What a sharded run was asked to check. All of its shards have the same.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest {
    /// A hash of the files that decide the frames and their verdicts.
    pub state: String,
    /// A hash of the filters, and of the options that change a verdict.
    pub options: String,
    /// A hash of the ids of the selected views, in all shards.
    pub views: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Results {
    /// The run's id.
    pub run: String,
    pub cases: Vec<CaseResult>,
    pub channels: BTreeMap<String, Vec<ChannelArtifacts>>,
    /// The adapter, driver and shaders that made the frames.
    pub renderer: Option<Provenance>,
    /// Problems that belong to no one case, such as a scene that does not load.
    pub errors: Vec<String>,
    /// Goldens that no case claims, relative to `golden/`.
    pub orphans: Vec<String>,
    pub shard: Option<Shard>,
    pub digest: Option<Digest>,
    pub seconds: f64,
}

impl Shard {
    /// By a hash of the view, so cases that share work stay together, and a new view moves no other.
    pub fn holds(self, view: &str) -> bool {
        xxhash_rust::xxh3::xxh3_64(view.as_bytes()) as u32 % self.count + 1 == self.index
    }
}

impl Digest {
    pub fn of_views<'a>(ids: impl Iterator<Item = &'a str>) -> String {
        let ids = Vec::from_iter(BTreeSet::from_iter(ids));
        golden::hash(ids.join("\n").as_bytes())
    }
}

impl CaseResult {
    /// Of a case that could not be checked.
    pub fn error(id: &str, why: impl Display) -> Self {
        Self {
            id: id.into(),
            message: Some(format!("{why:#}")),
            ..Self::default()
        }
    }

    /// Whether it fails the run, and left a frame for `accept`.
    pub fn is_acceptable(&self) -> bool {
        let has_frame = (self.artifacts.as_ref()).is_some_and(|files| files.candidate.is_some());
        has_frame && self.exit_code() != 0
    }

    pub fn exit_code(&self) -> u8 {
        match self.status {
            _ if self.allowed || self.written => 0,
            Status::Pass => 0,
            Status::Fail | Status::New => 1,
            Status::Skip | Status::Error => 2,
        }
    }
}

impl Results {
    /// Of a run that could not be made.
    pub fn error(why: impl Display) -> Self {
        Self {
            errors: vec![format!("{why:#}")],
            ..Self::default()
        }
    }

    /// Takes in what another part of the run found.
    pub fn add(&mut self, part: Self) {
        self.cases.extend(part.cases);
        self.channels.extend(part.channels);
        self.errors.extend(part.errors);
        self.orphans.extend(part.orphans);
        self.renderer = self.renderer.take().or(part.renderer);
        self.seconds += part.seconds;
    }

    /// Every image that the results name, relative to the output folder.
    pub fn images(&self) -> BTreeSet<&str> {
        let cases = self.cases.iter().filter_map(|case| case.artifacts.as_ref());
        let cases = cases.flat_map(|it| [&it.golden, &it.actual, &it.heat_map, &it.candidate]);
        let channels = self.channels.values().flatten();
        let channels =
            channels.flat_map(|it| [&it.golden, &it.actual, &it.golden_data, &it.actual_data]);
        cases.chain(channels).filter_map(Option::as_deref).collect()
    }

    pub fn exit_code(&self) -> u8 {
        let errors = self.errors.iter().map(|_| 2);
        errors
            .chain(self.cases.iter().map(CaseResult::exit_code))
            .max()
            .unwrap_or(0)
    }
}

impl FromIterator<Self> for Results {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut whole = Self::default();
        parts.into_iter().for_each(|part| whole.add(part));
        whole
    }
}
