use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Common;
use crate::check::{CaseResult, Checker, Mode};
use crate::compare::{Ppd, Tolerance};
use crate::report;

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
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        let mut project = common.project()?;
        if let Some(ppd) = self.ppd {
            project.rules.limits.get_or_insert_default().ppd = ppd;
        }
        let inputs = [&self.golden, &self.actual];
        for path in inputs {
            path.metadata()
                .with_context(|| format!("cannot read {}", path.display()))?;
        }
        while is_still_needed(&project.out, &inputs) {
            project.out.push("compare");
        }
        report::clear(&project.out)?;
        let checker = Checker {
            project: &project,
            mode: Mode::Test,
            tolerance: self.tolerance,
            metrics: self.metrics,
        };
        let run = checker.check_files(&self.golden, &self.actual)?;
        // This runs anywhere, so it leaves no new folder behind unless there is something to see.
        if common.out.is_some() || project.out.exists() {
            report::write(&run, &project.out)?;
        }
        if self.metrics && !common.json {
            report::print_figures(&run);
        }
        report::print(&run, &project, common.json, &[]);
        Ok(run.exit_code())
    }
}

/// Whether the last run in `out` left frames for `accept`, or the very pictures being compared.
fn is_still_needed(out: &Path, inputs: &[&PathBuf]) -> bool {
    let cases = report::read(out).unwrap_or_default().cases;
    cases.iter().any(report::is_acceptable)
        || inputs.iter().any(|path| is_artifact(path, out, &cases))
}

/// Whether `path` lies inside `out`, among the pictures of `cases`.
fn is_artifact(path: &Path, out: &Path, cases: &[CaseResult]) -> bool {
    let (Ok(path), Ok(out)) = (path.canonicalize(), out.canonicalize()) else {
        return false;
    };
    let Some(inside) = path.strip_prefix(&out).ok().filter(|_| path != out) else {
        return false;
    };
    let mut pictures = cases
        .iter()
        .filter_map(|case| case.artifacts.as_ref()?.actual.as_ref());
    // All pictures share one top folder.
    pictures.any(|file| Path::new(file).iter().next() == inside.iter().next())
}
