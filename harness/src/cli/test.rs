//! `framecheck test`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Common;
use super::options::{Device, Selection, Strictness};
use crate::check::{self, Mode, Project, Run, Shard};
use crate::gpu::{Candidate, Gpu};
use crate::report;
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
    #[command(flatten)]
    strictness: Strictness,
    /// Run only the Ith of N shards, counting from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<Shard>,
    /// Also write the report as one file, with its images inside
    #[arg(long, value_name = "PATH")]
    single_file: Option<PathBuf>,
    #[command(flatten)]
    device: Device,
}

pub fn shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    match numbers {
        Some((index, count)) if (1..=count).contains(&index) => Ok(Shard { index, count }),
        _ => Err("expected I/N, with I from 1 to N"),
    }
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        let project = common.project()?;
        if self.device.adapter.as_deref() == Some("all") {
            return self.run_everywhere(&project, common.json);
        }
        let run = self.run_on(&project, &self.device)?;
        if let Some(path) = &self.single_file {
            report::single_file(&run, &project.out, path)?;
        }
        if self.strictness.metrics && !common.json {
            report::print_figures(&run);
        }
        report::print(
            &run,
            &project,
            common.json,
            &[self.device.words(), self.strictness.words()].concat(),
        );
        Ok(run.exit_code())
    }

    fn run_on(&self, project: &Project, device: &Device) -> Result<Run> {
        // First, so that no failure below leaves an earlier run's green results standing.
        report::clear(&project.out)?;
        let plan = Plan::load(project)?;
        let mut jobs = plan.filter(&self.selection.filters)?;
        jobs.retain(|job| self.shard.is_none_or(|shard| job.is_in(shard)));
        let mut studio = device.open(project, device.choice())?;
        let mut run = suite::check(
            &mut studio,
            &self.strictness.checker(project, Mode::Test),
            jobs,
            |_| (),
        );
        run.errors.extend(plan.errors());
        run.shard = self.shard;
        if plan.broken.is_empty() {
            run.orphans = check::orphans(project, plan.ids())?;
        }
        report::write(&run, &project.out)?;
        Ok(run)
    }

    /// Each adapter's artifacts go to a numbered folder of its own.
    fn run_everywhere(&self, project: &Project, json: bool) -> Result<u8> {
        let choice = self.device.choice();
        let opens = |adapter: &Candidate| {
            let opened = Gpu::on(adapter.clone(), &[]);
            opened
                .inspect_err(|error| {
                    eprintln!("left out {}, which would not open: {error}", adapter.name())
                })
                .is_ok()
        };
        let mut runs = Vec::new();
        for (index, adapter) in choice.installed().filter(opens).enumerate() {
            let project = Project {
                out: project.out.join(format!("adapter-{}", index + 1)),
                ..project.clone()
            };
            let mut device = self.device.clone();
            device.adapter = Some(format!("{} {}", adapter.name(), adapter.driver()));
            let run = self.run_on(&project, &device)?;
            if !json && run.exit_code() != 0 {
                report::print(
                    &run,
                    &project,
                    false,
                    &[device.words(), self.strictness.words()].concat(),
                );
            }
            runs.push(run);
        }
        ensure!(!runs.is_empty(), choice.why_none());
        let cases: Vec<_> = runs.iter().flat_map(|run| &run.cases).collect();
        super::print(
            json,
            serde_json::json!({ "cases": cases, "adapters": runs }),
            report::side_by_side(&runs),
        );
        Ok(runs.iter().map(Run::exit_code).max().unwrap_or(2))
    }
}
