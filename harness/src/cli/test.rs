//! `framecheck test`

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Common;
use super::options::{Checking, Selection, shard};
use framecheck_run::output::Output;
use framecheck_run::{Location, Mode, Results, Run, Shard};

use crate::gpu::Gpu;
use crate::report::{self, console, words};
use crate::suite::{self, Checker, Plan, Revision};

/// Render the scenes, run the sources, and compare the frames with their goldens
#[derive(clap::Args)]
#[command(after_help = "Examples:
  framecheck test
  framecheck test castle '*/sky07-*'
  framecheck test --against main
  framecheck test --shard 2/4 --out shard-2
  framecheck test --adapter all    (every adapter on this machine, side by side)")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Run only the Ith of N shards, counting from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<Shard>,
    /// Render the project as it is at a git revision, on this adapter, and judge against that
    #[arg(long, value_name = "REF")]
    against: Option<String>,
    /// Render each frame N times, and name the cases that do not repeat
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeat: u32,
    /// Also write the report as one file, with its images inside
    #[arg(long, value_name = "PATH")]
    single_file: Option<PathBuf>,
    #[command(flatten)]
    checking: Checking,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        let location = common.location()?;
        if self.checking.rendering.device.adapter.as_deref() == Some("all") {
            return self.test_everywhere(&location, common);
        }
        let results = self.test(&location, &self.checking)?;
        if let Some(path) = &self.single_file {
            report::single_file(&results, &location.out, path)?;
        }
        self.checking
            .print(&results, &location, common.json, &self.words());
        Ok(results.exit_code())
    }

    fn test(&self, location: &Location, checking: &Checking) -> Result<Results> {
        Run::perform(location, checking.settings(Mode::Test), |run| {
            let (plan, filters) = (Plan::load(&run.project)?, &self.selection.filters);
            let against = self
                .against
                .as_ref()
                .map(|name| Revision::find(&run.project, name))
                .transpose()?;
            let mut device = checking.rendering.device();
            let mut checker = Checker {
                shard: self.shard,
                against: against.as_ref(),
                repeat: self.repeat,
                ..Checker::new(run, &mut device)
            };
            let mut results = checker.check(plan.filter(filters)?)?;
            results.errors.extend(plan.errors());
            if plan.broken.is_empty() {
                let orphans = plan.orphans(&run.project, &HashSet::new())?;
                results.orphans = orphans.iter().map(|orphan| orphan.file().into()).collect();
            }
            results.digest = self.shard.map(|_| {
                let options = BTreeSet::from_iter(filters).into_iter().cloned();
                let options = Vec::from_iter(
                    options
                        .chain(checking.strictness.words())
                        .chain(against.iter().map(|it| it.commit.id.clone()))
                        .chain([self.repeat.to_string()]),
                );
                suite::digest(&run.project, &plan, &options, &checker.views)
            });
            Ok(results)
        })
    }

    /// What a rerun must repeat, beside the options that other commands share.
    fn words(&self) -> Vec<String> {
        let against = self
            .against
            .iter()
            .map(|name| ["--against".into(), name.clone()]);
        let repeat = (self.repeat > 1).then(|| ["--repeat".into(), self.repeat.to_string()]);
        against.chain(repeat).flatten().collect()
    }

    /// Each adapter's run has a numbered folder inside that of the whole, which names those that failed.
    fn test_everywhere(&self, location: &Location, common: &Common) -> Result<u8> {
        let mut runs = Vec::new();
        Run::perform(location, Mode::Test.into(), |_| {
            ensure!(
                self.single_file.is_none(),
                "--single-file holds one run, so it cannot go with `--adapter all`"
            );
            let (choice, mut whole) = (self.checking.rendering.device.choice(), Results::default());
            for adapter in choice.installed() {
                let name = adapter.name();
                if let Err(error) = Gpu::on(adapter.clone(), &[]) {
                    console::warn(&format!("left out {name}, which would not open: {error}"));
                    continue;
                }
                let folder = format!("adapter-{}", runs.len() + 1);
                Output::at(location)?.adopt(&folder)?;
                let (location, mut checking) = (location.nested(&folder), self.checking.clone());
                checking.rendering.device.adapter = Some(format!("{name} {}", adapter.driver()));
                let results = self.test(&location, &checking)?;
                if results.exit_code() != 0 {
                    let totals = words::totals(&results);
                    whole.errors.push(format!(
                        "{name}: {totals}; its results and frames are in {folder}/"
                    ));
                    if !common.json {
                        checking.print(&results, &location, false, &self.words());
                    }
                }
                runs.push(results);
            }
            ensure!(!runs.is_empty(), choice.why_none());
            Ok(whole)
        })?;
        let cases: Vec<_> = runs.iter().flat_map(|run| &run.cases).collect();
        let document = serde_json::json!({ "cases": cases, "adapters": runs });
        common.print(document, &report::side_by_side(&runs));
        Ok(runs.iter().map(Results::exit_code).max().unwrap_or(2))
    }
}
