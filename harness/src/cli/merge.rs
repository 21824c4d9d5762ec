use std::path::PathBuf;

use anyhow::Result;

use super::Common;
use crate::report;

/// Join the output folders of a run's shards into one report
#[derive(clap::Args)]
#[command(after_help = "Examples:
  framecheck merge shards/*
  framecheck merge shards/* --out merged --single-file report.html")]
pub struct Args {
    /// The output folder of each `test --shard I/N`; all N must be there
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Also write the report as one HTML file, with its images inside
    #[arg(long, value_name = "PATH")]
    single_file: Option<PathBuf>,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        let location = common.location()?;
        let run = framecheck_run::merge::merge(&self.folders, &location)?;
        if let Some(path) = &self.single_file {
            report::single_file(&run, &location.out, path)?;
        }
        report::print(&run, &location, common.json, &[]);
        Ok(run.exit_code())
    }
}
