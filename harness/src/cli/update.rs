//! `framecheck update`

use anyhow::Result;

use super::Common;
use super::options::{Checking, Selection};
use crate::suite::{Checker, Plan};

const SUSPECT_REPEATS: u32 = 3;
use framecheck_run::{Mode, Run};

/// Render the scenes, run the sources, and write the goldens that are missing, damaged or failing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  framecheck update
  framecheck update castle --force
  framecheck update --adapter nvidia --for-adapter")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Write passing goldens too
    #[arg(long)]
    force: bool,
    /// Write goldens that stand in for the shared ones on this adapter alone
    #[arg(long)]
    for_adapter: bool,
    /// Render each frame N times, and refuse those that vary by more than their tolerance
    /// [default: 3 if the last test found one that does not repeat, or else 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeat: Option<u32>,
    #[command(flatten)]
    checking: Checking,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        let location = common.location()?;
        let settings = self.checking.settings(Mode::Update {
            force: self.force,
            for_adapter: self.for_adapter,
        });
        let results = Run::perform(&location, settings, |run| {
            let plan = Plan::load(&run.project)?;
            let work = plan.filter(&self.selection.filters)?;
            let mut device = self.checking.rendering.device();
            let usual = if run.follows_unrepeatable() {
                SUSPECT_REPEATS
            } else {
                1
            };
            let mut checker = Checker {
                repeat: self.repeat.unwrap_or(usual),
                ..Checker::new(run, &mut device)
            };
            let mut results = checker.check(work)?;
            results.errors.extend(plan.errors());
            Ok(results)
        })?;
        self.checking.print(&results, &location, common.json, &[]);
        Ok(results.exit_code())
    }
}
