//! `framecheck watch`

use anyhow::Result;

use super::Common;
use super::options::{Device, Selection, Strictness};
use crate::check::{CaseResult, Mode, Run};
use crate::{report, suite};

/// Test, then rerun the cases that depend on each shader, scene or texture that is saved
#[derive(clap::Args)]
#[command(after_help = "With --json, each round prints a document of its own.

Example:
  framecheck watch 'castle/sky01-*'")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    strictness: Strictness,
    #[command(flatten)]
    device: Device,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        let project = common.project()?;
        let mut studio = self.device.open(&project, self.device.choice())?;
        let first = |result: &CaseResult| {
            eprintln!(
                "\nfirst result: {}: {}",
                result.id,
                format!("{:?}", result.status).to_lowercase()
            );
        };
        let done = |outcome: Result<Run>| {
            match outcome {
                Ok(run) => report::print(&run, &project, common.json, &self.device.words()),
                Err(error) => common.print_error(&error),
            }
            eprintln!("watching for changes; Ctrl-C stops");
        };
        suite::watch(
            &mut studio,
            &self.strictness.checker(&project, Mode::Test),
            &self.selection.filters,
            first,
            done,
        )?;
        Ok(0)
    }
}
