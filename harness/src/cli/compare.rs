use std::path::PathBuf;

use anyhow::{Context, Result};

use framecheck_run::output::{self, Output};
use framecheck_run::{Location, Mode, Run, Settings, accept};

use super::Common;
use crate::compare::{Ppd, Tolerance};
use crate::report;
use crate::sources::pairs;

/// Takes the run, inside an output folder whose own is still needed.
const NESTED: &str = "compare";

/// Compare two image files, or two folders of them, from any renderer
#[derive(clap::Args)]
pub struct Args {
    /// The expected image, or a folder of them
    golden: PathBuf,
    /// The image to check, or a folder with the same relative paths
    actual: PathBuf,
    /// How much they may differ [default: from framecheck.toml, or else from what made them]
    #[arg(long)]
    tolerance: Option<Tolerance>,
    /// Give the margin, FLIP and image-compare's scores, on a pass too
    #[arg(long)]
    metrics: bool,
    /// Pixels per degree of the viewer's field, for FLIP [default: 67]
    #[arg(long, value_name = "N")]
    ppd: Option<Ppd>,
    /// Also write the report as one file, with its images inside
    #[arg(long, value_name = "PATH")]
    single_file: Option<PathBuf>,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        let mut location = common.location()?;
        while self.is_still_needed(&location)? {
            Output::at(&location)?.adopt(NESTED)?;
            location = location.nested(NESTED);
        }
        let settings = Settings {
            mode: Mode::Test,
            tolerance: self.tolerance,
            ppd: self.ppd,
            metrics: self.metrics,
        };
        let work = |run: &Run| {
            for path in [&self.golden, &self.actual] {
                (path.metadata()).with_context(|| format!("cannot read {}", path.display()))?;
            }
            pairs::check(run, &self.golden, &self.actual)
        };
        // This runs anywhere, so it leaves no new folder behind unless there is something to see.
        let results = match common.out {
            Some(_) => Run::perform(&location, settings, work)?,
            None => Run::perform_quietly(&location, settings, work)?,
        };
        if let Some(path) = &self.single_file {
            report::single_file(&results, &location.out, path)?;
        }
        if self.metrics && !common.json {
            report::print_figures(&results);
        }
        report::print(&results, &location, common.json, &[]);
        Ok(results.exit_code())
    }

    /// Whether the last run there left frames for `accept`, or the very pictures being compared.
    fn is_still_needed(&self, location: &Location) -> Result<bool> {
        let output = Output::at(location)?;
        let last = output::read(&location.out).unwrap_or_default();
        Ok(accept::is_waiting(&location.root, &last)
            || [&self.golden, &self.actual]
                .iter()
                .any(|path| output.would_remove(path)))
    }
}
