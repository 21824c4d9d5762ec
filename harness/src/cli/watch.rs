//! `framecheck watch`

use anyhow::Result;

use super::Common;
use super::options::{Checking, Selection};
use crate::check::{CaseResult, Mode, Run};
use crate::report::{console, words};
use crate::suite;

/// Test, then rerun the cases that depend on each shader, scene or texture that is saved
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
        let project = common.project()?;
        let mut studio = self.checking.open(&project)?;
        let first = |result: &CaseResult| {
            let status = words::name(result.status);
            console::warn(&format!("\nfirst result: {}: {status}", result.id));
        };
        let done = |outcome: Result<Run>| {
            match outcome {
                Ok(run) => self.checking.print(&run, &project, common.json),
                Err(error) => common.print_error(&error),
            }
            console::warn("watching for changes; Ctrl-C stops");
        };
        suite::watch(
            &mut studio,
            &self.checking.checker(&project, Mode::Test),
            &self.selection.filters,
            first,
            done,
        )?;
        Ok(0)
    }
}
