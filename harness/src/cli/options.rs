//! Options that several commands share.

use framecheck_run::{Location, Mode, Results, Settings, Shard};

use crate::compare::Tolerance;
use crate::gpu::{Capability, Choice};
use crate::report;
use crate::sources::scenes;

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
}

#[derive(Clone, clap::Args)]
pub struct Rendering {
    #[command(flatten)]
    pub device: Device,
    /// Measure each pass with the GPU's timestamps
    #[arg(long)]
    timings: bool,
}

#[derive(Clone, clap::Args)]
pub struct Strictness {
    /// Comes before the scene's setting and framecheck.toml
    #[arg(long, ignore_case = true)]
    pub tolerance: Option<Tolerance>,
}

/// For the commands that render cases and report on them.
#[derive(Clone, clap::Args)]
pub struct Checking {
    #[command(flatten)]
    pub strictness: Strictness,
    /// Give the margin, FLIP and image-compare's scores on a pass too
    #[arg(long)]
    metrics: bool,
    #[command(flatten)]
    pub rendering: Rendering,
}

impl Device {
    pub fn choice(&self) -> Choice {
        Choice {
            name: self.adapter.clone(),
            without: self.without.clone(),
            require: self.require.clone(),
            debug: false,
        }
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

impl Rendering {
    pub fn device(&self) -> scenes::Device {
        let mut choice = self.device.choice();
        choice
            .require
            .extend(self.timings.then_some(Capability::TIMESTAMPS));
        scenes::Device {
            choice,
            timed: self.timings,
            thread: None,
        }
    }
}

impl Strictness {
    /// What a rerun must repeat to get the same verdicts.
    pub fn words(&self) -> Vec<String> {
        let word = |tolerance| ["--tolerance".into(), report::words::name(tolerance)];
        self.tolerance.into_iter().flat_map(word).collect()
    }
}

impl Checking {
    pub fn settings(&self, mode: Mode) -> Settings {
        Settings {
            tolerance: self.strictness.tolerance,
            metrics: self.metrics,
            ..mode.into()
        }
    }

    /// `more` has the command's own options that a rerun must repeat.
    pub fn print(&self, run: &Results, location: &Location, json: bool, more: &[String]) {
        if self.metrics && !json {
            report::print_figures(run);
        }
        let options = [
            self.rendering.device.words(),
            self.strictness.words(),
            more.into(),
        ]
        .concat();
        report::print(run, location, json, &options);
    }
}

pub fn shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    match numbers {
        Some((index, count)) if (1..=count).contains(&index) => Ok(Shard { index, count }),
        _ => Err("expected I/N, with I from 1 to N"),
    }
}
