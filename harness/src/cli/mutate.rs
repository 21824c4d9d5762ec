//! `framecheck mutate`

use std::io::Read;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};

use super::Common;
use super::options::{Device, Strictness};
use crate::compare::Tolerance;
use crate::mutate::{self, Baseline, Finding, Scheduler, Selection, Summary};
use crate::report::console;
use crate::sources::scenes::RenderThread;
use crate::suite::Plan;
use crate::text_file::TextFile;
use framecheck_run::{Location, Project, Run, Shard};

/// Each has a device and its own copy of the scenes, so more must be asked for.
const MOST_WORKERS: usize = 8;

/// Make small wrong edits to the WGSL, in memory, and see which of them the cases catch
#[derive(clap::Args)]
#[command(
    after_help = "Exit codes: 0 enough were caught; 1 too many survived; 2 the run could not be made.

Examples:
  framecheck mutate --limit 50
  framecheck mutate lighting.wgsl --cases castle
  git diff main | framecheck mutate --in-diff -"
)]
pub struct Args {
    /// Substrings or globs of the paths to mutate [default: all WGSL, built-in or the project's]
    #[arg(value_name = "FILE")]
    files: Vec<String>,
    /// Run only the cases that FILTER matches; may be repeated
    #[arg(long, value_name = "FILTER")]
    cases: Vec<String>,
    /// Mutate only the lines that a unified diff touches; `-` reads standard input
    #[arg(long, value_name = "DIFF")]
    in_diff: Option<PathBuf>,
    /// Try a random sample of N mutants
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Picks the sample
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Try only the Ith of N shards, counting from 1
    #[arg(long, value_name = "I/N", value_parser = super::options::shard)]
    shard: Option<Shard>,
    /// Keep the last run's catches, and try only its survivors and new mutants
    #[arg(long)]
    iterate: bool,
    /// Pass if this share of the mutants that compile is caught
    #[arg(long, value_name = "PERCENT", default_value_t = 100.0, value_parser = percentage)]
    min_score: f64,
    /// Also find out which mutants the `portable` tolerance catches
    #[arg(long)]
    also_portable: bool,
    /// Try N mutants at once [default: one for each core, up to 8]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[arg(long, hide = true)]
    worker: bool,
    #[command(flatten)]
    strictness: Strictness,
    #[command(flatten)]
    device: Device,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    let number = number.filter(|number| (0.0..=100.0).contains(number));
    number.ok_or("expected a number from 0 to 100")
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        let (start, location) = (Instant::now(), common.location()?);
        let project = location.project()?;
        let (plan, runs) = (Plan::load(&project)?, self.runs(&location)?);
        let open = || RenderThread::open(&project, self.device.choice());
        if self.worker {
            return mutate::serve(&mut open()?, &plan, &runs).map(|()| 0);
        }
        let all_load = plan.broken.is_empty() || !self.cases.is_empty();
        ensure!(all_load, plan.errors().join("\n"));
        Summary::check_folder(&location.out)?;
        let earlier = self
            .iterate
            .then(|| Summary::read(&location.out))
            .transpose()?;
        let (selection, jobs) = (self.selection()?, plan.filter_scenes(&self.cases)?);

        let baseline = Baseline::run(&mut open()?, &runs, jobs)?;
        let mutants = selection.mutants(&project.root, &baseline.sources)?;
        let settled = earlier.as_ref().map(|it| it.settled(self.also_portable));
        let settled = |mutant: &_| settled.as_ref().and_then(|settled| settled(mutant));
        let mut findings: Vec<_> = mutants.iter().filter_map(settled).collect();
        let open: Vec<_> = mutants.iter().filter(|it| settled(it).is_none()).collect();

        let observe = progress(open.len(), common.json);
        findings.extend(self.scheduler(&project, &baseline)?.run(&open, observe)?);
        let summary = Summary::new(&baseline, findings, start.elapsed().as_secs_f64());
        let page = summary.write(&location.out, &mutants)?;
        let text = match mutants.is_empty() {
            true => "there is no mutant to try".into(),
            false => format!("\n{}\nreport: {}", summary.table(), page.display()),
        };
        common.print(serde_json::to_value(&summary)?, &text);
        let score = summary.totals.score;
        Ok(score.is_some_and(|score| score < self.min_score).into())
    }

    fn runs(&self, location: &Location) -> Result<Vec<Run>> {
        let portable = self.also_portable.then_some(Some(Tolerance::Portable));
        let tolerances = [self.strictness.tolerance].into_iter().chain(portable);
        tolerances
            .map(|tolerance| Run::judging(location, tolerance))
            .collect()
    }

    fn selection(&self) -> Result<Selection> {
        Ok(Selection {
            files: self.files.clone(),
            diff: self.in_diff.as_deref().map(read_diff).transpose()?,
            limit: self.limit.map(usize::from),
            seed: self.seed,
            shard: self.shard,
        })
    }

    fn scheduler<'a>(&self, project: &Project, baseline: &'a Baseline) -> Result<Scheduler<'a>> {
        let mut arguments = vec!["mutate".into(), "--worker".into(), "-C".into()];
        arguments.push(project.root.clone().into());
        arguments.extend(self.also_portable.then(|| "--also-portable".into()));
        let shared = [self.device.words(), self.strictness.words()].concat();
        arguments.extend(shared.into_iter().map(Into::into));
        let cores = std::thread::available_parallelism()?.get();
        Ok(Scheduler {
            baseline,
            arguments,
            workers: self.jobs.map_or(cores.min(MOST_WORKERS), usize::from),
            timeout: project.timeout,
            portable: self.also_portable,
        })
    }
}

fn read_diff(path: &Path) -> Result<String> {
    if path != "-" {
        return Ok(TextFile::read(path)?.text);
    }
    // Files other than shaders may be in any encoding.
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// Counts findings on a bar, and prints survivors as they come.
fn progress(count: usize, json: bool) -> impl Fn(&Finding) + Sync {
    let bar = crate::pool::progress_bar(count, "mutants, {eta} left");
    move |finding| {
        if let Some(line) = finding.warning().filter(|_| !json) {
            bar.suspend(|| console::say(&line));
        }
        bar.inc(1);
    }
}
