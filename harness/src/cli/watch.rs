//! `framecheck watch`

use anyhow::Result;

use super::Common;
use super::options::{Checking, Selection};
use crate::report::{console, words};
use crate::suite::{self, Plan};
use framecheck_run::{CaseResult, Mode, Results};

/// Test, then rerun the cases that depend on each file that is saved
#[derive(clap::Args)]
#[command(after_help = "With --json, each round prints a document of its own.

Example:
  framecheck watch 'castle/sky01-*'")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    checking: Checking,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        let (location, mut device) = (common.location()?, self.checking.rendering.device());
        // No save mends a missing adapter.
        if let Ok(project) = location.project()
            && Plan::load(&project).is_ok_and(|plan| !plan.scenes.is_empty())
        {
            device.open(&project)?;
        }
        let first = |result: &CaseResult| {
            let status = words::name(result.status);
            console::warn(&format!("\nfirst result: {}: {status}", result.id));
        };
        let done = |outcome: Result<Results>| {
            match outcome {
                Ok(run) => self.checking.print(&run, &location, common.json, &[]),
                Err(error) => common.print_error(&error),
            }
            console::warn("watching for changes; Ctrl-C stops");
        };
        suite::watch(
            &location,
            self.checking.settings(Mode::Test),
            &mut device,
            &self.selection.filters,
            first,
            done,
        )?;
        Ok(0)
    }
}
