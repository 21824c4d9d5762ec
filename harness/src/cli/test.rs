//! `framecheck test`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Common;
use super::options::{Checking, Selection, shard};
use crate::check::{self, Mode, Project, Run, Shard};
use crate::gpu::Gpu;
use crate::report::{self, console};
use crate::suite::{self, Plan};

/// Render the scenes and compare them with their goldens
#[derive(clap::Args)]
#[command(after_help = "Examples:
  framecheck test
  framecheck test castle '*/sky07-*'
  framecheck test --shard 2/4 --out shard-2
  framecheck test --adapter all    (every adapter on this machine, side by side)")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Run only the Ith of N shards, counting from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<Shard>,
    /// Also write the report as one file, with its images inside
    #[arg(long, value_name = "PATH")]
    single_file: Option<PathBuf>,
    #[command(flatten)]
    checking: Checking,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        let project = common.project()?;
        if self.checking.rendering.device.adapter.as_deref() == Some("all") {
            return self.run_everywhere(&project, common);
        }
        let run = self.run_with(&project, &self.checking)?;
        if let Some(path) = &self.single_file {
            report::single_file(&run, &project.out, path)?;
        }
        self.checking.print(&run, &project, common.json);
        Ok(run.exit_code())
    }

    fn run_with(&self, project: &Project, checking: &Checking) -> Result<Run> {
        // First, so that no failure below leaves an earlier run's green results standing.
        report::clear(&project.out)?;
        let plan = Plan::load(project)?;
        let mut jobs = plan.filter(&self.selection.filters)?;
        jobs.retain(|job| self.shard.is_none_or(|shard| job.is_in(shard)));
        let checker = checking.checker(project, Mode::Test);
        let mut run = suite::check(&mut checking.open(project)?, &checker, jobs, |_| ());
        run.errors.extend(plan.errors());
        run.shard = self.shard;
        if plan.broken.is_empty() {
            run.orphans = check::orphans(project, plan.ids())?;
        }
        report::write(&run, &project.out)?;
        Ok(run)
    }

    /// Each adapter's artifacts go to a numbered folder of its own.
    fn run_everywhere(&self, project: &Project, common: &Common) -> Result<u8> {
        ensure!(
            self.single_file.is_none(),
            "--single-file holds one run, so it cannot go with `--adapter all`"
        );
        let choice = self.checking.rendering.device.choice();
        let mut runs = Vec::new();
        for adapter in choice.installed() {
            let name = adapter.name();
            if let Err(error) = Gpu::on(adapter.clone(), &[]) {
                console::warn(&format!("left out {name}, which would not open: {error}"));
                continue;
            }
            let project = Project {
                out: project.out.join(format!("adapter-{}", runs.len() + 1)),
                ..project.clone()
            };
            let mut checking = self.checking.clone();
            checking.rendering.device.adapter = Some(format!("{name} {}", adapter.driver()));
            let run = self.run_with(&project, &checking)?;
            if !common.json && run.exit_code() != 0 {
                checking.print(&run, &project, false);
            }
            runs.push(run);
        }
        ensure!(!runs.is_empty(), choice.why_none());
        let cases: Vec<_> = runs.iter().flat_map(|run| &run.cases).collect();
        let document = serde_json::json!({ "cases": cases, "adapters": runs });
        common.print(document, &report::side_by_side(&runs));
        Ok(runs.iter().map(Run::exit_code).max().unwrap_or(2))
    }
}
