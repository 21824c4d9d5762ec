//! Runs the cases unmutated, to see that they pass and to learn which code each one uses.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use framecheck_run::{CaseResult, Run, Status};

use super::mutant::Mutant;
use super::select::is_wgsl;
use crate::frame::Frame;
use crate::phrase;
use crate::render::Job;
use crate::scene::{Case, Output};
use crate::shader::Program;
use crate::sources::scenes::{self, RenderThread, RenderedCase};
use crate::text_file::TextFile;

/// Rough costs on a software rasteriser. They decide only the order in which cases are tried.
const MILLISECONDS_TO_SET_UP: f64 = 30.0;
const MILLISECONDS_A_SAMPLE: f64 = 2e-4;
const MILLISECONDS_AN_EXPRESSION: f64 = 0.15;

pub struct Baseline {
    pub groups: Vec<CaseGroup>,
    /// The WGSL that the cases use.
    pub sources: Vec<Arc<TextFile>>,
    /// Of each case's frame.
    pub hashes: BTreeMap<String, String>,
    pub results: Vec<CaseResult>,
    pub adapter: String,
    pub duration: Duration,
}

/// Cases that share one drawing of the objects: a view's skies at one factor, or its channels.
pub struct CaseGroup {
    /// Those that show whether a mutant changes the drawing: one sky, or every channel.
    pub probes: Vec<String>,
    /// The other skies, which may show a change more strongly.
    pub others: Vec<String>,
    programs: Vec<Arc<Program>>,
    samples: f64,
}

/// Judges a case with each of `runs`. Also gives the hash of its frame, if it has one.
/// With the hash that it is `known` to pass with, it is not judged at all.
pub fn judge(
    runs: &[Run],
    rendered: RenderedCase,
    known: Option<&str>,
) -> (Option<String>, Vec<CaseResult>) {
    let (job, case) = (rendered.job, scenes::case(rendered.case));
    let frame = rendered.frame();
    let hash = frame.as_ref().ok().map(Frame::digest);
    let runs = runs
        .iter()
        .filter(|_| hash.is_none() || hash.as_deref() != known);
    let results =
        runs.map(|run| scenes::check_frame(&scenes::view(run, job), &case, &frame).result);
    (hash.clone(), results.collect())
}

impl Baseline {
    pub fn run(thread: &mut RenderThread, runs: &[Run], jobs: Vec<Job>) -> Result<Self> {
        let start = Instant::now();
        let (jobs, mut results) = thread.runnable(&runs[0], jobs);
        let mut cases = thread.each(&jobs, |rendered| {
            let programs = rendered.rendered.iter().flat_map(|it| it.programs.clone());
            let (job, case, programs) = (rendered.job, rendered.case, Vec::from_iter(programs));
            (job, case, programs, judge(runs, rendered, None))
        });
        results.extend(cases.iter().flat_map(|(.., (_, all))| all.clone()));
        refuse_failures(&results)?;

        // An expected failure would catch every mutant.
        cases.retain(|(.., (_, all))| all.iter().all(|it| it.status == Status::Pass));
        ensure!(!cases.is_empty(), "no case runs and passes on this adapter");
        let mut groups = BTreeMap::new();
        let (mut hashes, mut sources) = (BTreeMap::new(), BTreeMap::new());
        let mut results = Vec::new();
        for (job, case, programs, (hash, judged)) in cases {
            let used = programs.iter().flat_map(|program| &program.sources);
            let used = used.filter(|source| is_wgsl(&source.path));
            sources.extend(used.map(|source| (source.path.clone(), source.clone())));
            hashes.extend(hash.map(|hash| (case.id.clone(), hash)));
            results.extend(judged.into_iter().next());
            groups
                .entry((&job.view().id, sampling(case)))
                .or_insert_with(|| CaseGroup::new(job, case))
                .add(case, programs);
        }
        Ok(Self {
            groups: groups.into_values().collect(),
            sources: sources.into_values().collect(),
            hashes,
            results,
            duration: start.elapsed(),
            adapter: thread.renderer.gpu.adapter.name(),
        })
    }
}

fn refuse_failures(results: &[CaseResult]) -> Result<()> {
    let failed = results.iter().filter(|result| result.exit_code() != 0);
    let failed: BTreeMap<_, _> = failed.map(|it| (it.id.as_str(), it)).collect();
    if let Some(first) = failed.values().next() {
        bail!(
            "the cases must pass before any shader is mutated, and these do not: {}\n{}: {}\n\
             `framecheck test` says more, and --cases leaves them out",
            phrase::some_of(failed.keys().copied(), 5),
            first.id,
            first.message.as_deref().unwrap_or_default()
        );
    }
    Ok(())
}

fn sampling(case: &Case) -> Option<(u32, u32)> {
    match &case.output {
        Output::Lit { sampling, .. } => Some((sampling.ssaa, sampling.msaa)),
        Output::Channel(_) => None,
    }
}

impl CaseGroup {
    fn new(job: &Job, case: &Case) -> Self {
        let (ssaa, msaa) = sampling(case).unwrap_or((1, 1));
        let [width, height] = job.scene.size;
        Self {
            probes: Vec::new(),
            others: Vec::new(),
            programs: Vec::new(),
            samples: [width, height, ssaa, ssaa, msaa]
                .map(f64::from)
                .iter()
                .product(),
        }
    }

    fn add(&mut self, case: &Case, programs: Vec<Arc<Program>>) {
        match self.probes.is_empty() || case.channel().is_some() {
            true => self.probes.push(case.id.clone()),
            false => self.others.push(case.id.clone()),
        }
        for program in programs {
            if self.programs.iter().all(|known| known.key != program.key) {
                self.programs.push(program);
            }
        }
    }

    /// What trying `mutant` here would take, mostly to compile it. `None` if its code is not used.
    pub fn cost(&self, mutant: &Mutant) -> Option<f64> {
        let changed = self.programs.iter().filter(|it| holds(it, mutant));
        let expressions = changed.map(|it| functions(it).map(|it| it.expressions.len()).sum());
        let expressions: usize = expressions.reduce(|a, b| a + b)?;
        Some(
            MILLISECONDS_TO_SET_UP
                + MILLISECONDS_A_SAMPLE * self.samples
                + MILLISECONDS_AN_EXPRESSION * expressions as f64,
        )
    }
}

/// Linking drops the functions that no entry point reaches, and adds a suffix to the others' names.
/// A wrong yes costs only time.
fn holds(program: &Program, mutant: &Mutant) -> bool {
    let mut names = functions(program).flat_map(|function| &function.name);
    let mut sources = program.sources.iter();
    sources.any(|source| source.path == mutant.source.path)
        && (mutant.function.as_ref()).is_none_or(|it| names.any(|name| name.starts_with(it)))
}

fn functions(program: &Program) -> impl Iterator<Item = &naga::Function> {
    let entries = program.module.entry_points.iter().map(|it| &it.function);
    entries.chain(program.module.functions.iter().map(|(_, it)| it))
}
