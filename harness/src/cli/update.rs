//! `framecheck update`

use anyhow::Result;

use super::Common;
use super::options::{Checking, Selection};
use crate::suite::Plan;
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
            let (mut results, _) =
                work.check(run, &mut self.checking.rendering.device(), &|_| ())?;
            results.errors.extend(plan.errors());
            Ok(results)
        })?;
        self.checking.print(&results, &location, common.json);
        Ok(results.exit_code())
    }
}
