//! Options that several commands share.

use anyhow::{Result, ensure};

use crate::check::{Checker, Mode, Project};
use crate::compare::Tolerance;
use crate::gpu::{Capability, Choice};
use crate::suite::Studio;

#[derive(clap::Args)]
pub struct Selection {
    /// Substrings or globs of case ids, such as `castle` or `*/sky07-*` [default: every case]
    #[arg(value_name = "FILTER")]
    pub filters: Vec<String>,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Device")]
pub struct Device {
    /// Use the adapter whose name or driver contains TEXT
    #[arg(long, value_name = "TEXT")]
    pub adapter: Option<String>,
    /// Act as if the adapter lacked a capability, which forces the portable paths
    #[arg(long, value_name = "CAPABILITY", value_delimiter = ',')]
    without: Vec<Capability>,
    /// Fail unless the adapter has a capability, which forces the fast paths
    #[arg(long, value_name = "CAPABILITY", value_delimiter = ',')]
    require: Vec<Capability>,
    /// Measure each pass with the GPU's timestamps
    #[arg(long)]
    timings: bool,
}

#[derive(clap::Args)]
pub struct Strictness {
    /// Comes before the scene's setting and framecheck.toml
    #[arg(long, ignore_case = true)]
    tolerance: Option<Tolerance>,
    /// Give the margin, FLIP and image-compare's scores on a pass too
    #[arg(long)]
    pub metrics: bool,
}

impl Device {
    pub fn choice(&self) -> Choice {
        Choice {
            name: self.adapter.clone(),
            without: self.without.clone(),
            debug: false,
        }
    }

    pub fn open(&self, project: &Project, choice: Choice) -> Result<Studio> {
        let mut studio = Studio::open(project, choice)?;
        let gpu = &studio.renderer.gpu;
        for capability in self
            .require
            .iter()
            .copied()
            .chain(self.timings.then_some(Capability::TIMESTAMPS))
        {
            ensure!(
                gpu.supports(capability),
                "{} lacks {capability}",
                gpu.adapter.name()
            );
        }
        studio.renderer.timed = self.timings;
        Ok(studio)
    }

    /// What a rerun must repeat to get the same frames.
    pub fn words(&self) -> Vec<String> {
        let adapter = self
            .adapter
            .iter()
            .map(|text| ["--adapter".into(), text.clone()]);
        let without = self
            .without
            .iter()
            .map(|capability| ["--without".into(), capability.to_string()]);
        adapter.chain(without).flatten().collect()
    }
}

impl Strictness {
    pub fn checker<'a>(&self, project: &'a Project, mode: Mode) -> Checker<'a> {
        Checker {
            project,
            mode,
            tolerance: self.tolerance,
            metrics: self.metrics,
        }
    }

    /// What a rerun must repeat to get the same verdicts.
    pub fn words(&self) -> Vec<String> {
        let word = |tolerance| {
            [
                "--tolerance".into(),
                format!("{tolerance:?}").to_lowercase(),
            ]
        };
        self.tolerance.into_iter().flat_map(word).collect()
    }
}
