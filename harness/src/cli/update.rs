//! `framecheck update`

use anyhow::Result;

use super::Common;
use super::options::{Checking, Selection};
use crate::check::Mode;
use crate::suite::{self, Plan};

/// Render the scenes and write the goldens that are missing, damaged or failing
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
        let project = common.project()?;
        let plan = Plan::load(&project)?;
        let jobs = plan.filter(&self.selection.filters)?;
        let mut studio = self.checking.open(&project)?;
        let mode = Mode::Update {
            force: self.force,
            for_adapter: self.for_adapter,
        };
        let mut run = suite::check(
            &mut studio,
            &self.checking.checker(&project, mode),
            jobs,
            |_| (),
        );
        run.errors.extend(plan.errors());
        self.checking.print(&run, &project, common.json);
        Ok(run.exit_code())
    }
}
