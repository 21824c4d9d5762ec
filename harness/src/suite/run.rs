//! Renders cases and checks each against its golden.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;

use super::explain::explain;
use super::studio::{Studio, Take};
use crate::check::{CaseResult, Checker, Mode, Project, Run, Status, Subject};
use crate::frame::Frame;
use crate::gpu::Capability;
use crate::render::{Job, NotFinite};
use crate::scene::Case;

/// A case's result, and what was learnt on the way to it.
pub struct Judged {
    pub result: CaseResult,
    /// Of a failing frame's pixels.
    pub hash: Option<blake3::Hash>,
    /// The shaders, models and images that made it; `None` if it could not be made.
    pub files: Option<Vec<PathBuf>>,
}

/// `observe` hears of each result as it comes, before it has causes.
pub fn check(
    studio: &mut Studio,
    checker: &Checker,
    jobs: Vec<Job>,
    observe: impl Fn(&Judged) + Sync,
) -> Run {
    let start = Instant::now();
    let mut run = Run {
        renderer: Some(studio.renderer.provenance()),
        ..Run::default()
    };
    let (jobs, left_out) = studio.runnable(checker.project, jobs);
    let judged = studio.each(&jobs, |take| {
        let judged = judge(checker, take);
        observe(&judged);
        (judged.result, judged.hash)
    });
    let hashes: Vec<_>;
    (run.cases, hashes) = judged.into_iter().unzip();
    if checker.mode == Mode::Test {
        explain(studio, checker, &jobs, &hashes, &mut run);
    }
    run.cases.extend(left_out);
    run.seconds = start.elapsed().as_secs_f64();
    run
}

pub fn judge(
    checker: &Checker,
    Take {
        job,
        case,
        rendered,
    }: Take,
) -> Judged {
    let (mut files, mut hash) = (None, None);
    let outcome = rendered.and_then(|rendered| {
        files = Some(rendered.dependencies(&checker.project.root));
        let frame = (rendered.frame)()?;
        let result = checker.check(&subject(job, case, &frame));
        hash = (result.status == Status::Fail).then(|| blake3::hash(frame.image.as_bytes()));
        Ok(CaseResult {
            timings: rendered.timings,
            ..result
        })
    });
    Judged {
        result: placed(outcome, checker.project, job, case),
        hash,
        files,
    }
}

pub fn subject<'a>(job: &'a Job, case: &'a Case, frame: &'a Frame) -> Subject<'a> {
    Subject {
        id: &case.id,
        frame,
        channel: case.channel(),
        rules: &job.scene.rules,
    }
}

/// The outcome as a result that says which case it is, and where that comes from.
pub fn placed(
    outcome: Result<CaseResult>,
    project: &Project,
    job: &Job,
    case: &Case,
) -> CaseResult {
    let result = outcome.unwrap_or_else(|error| CaseResult {
        status: if error.is::<NotFinite>() {
            Status::Fail
        } else {
            Status::Error
        },
        message: Some(format!("{error:#}")),
        ..CaseResult::default()
    });
    let path = &job.scene.source.path;
    CaseResult {
        id: case.id.clone(),
        source: Some(path.strip_prefix(&project.root).unwrap_or(path).into()),
        axes: case.axes.clone(),
        view: Some(job.view().id.clone()),
        ..result
    }
}

impl Studio {
    /// The jobs that this adapter can do, and results for the cases of the rest.
    pub fn runnable(&self, project: &Project, mut jobs: Vec<Job>) -> (Vec<Job>, Vec<CaseResult>) {
        let mut left_out = Vec::new();
        jobs.retain(|job| {
            if self
                .lacks(&job.scene)
                .is_ok_and(|lacking| lacking.is_empty())
            {
                return true;
            }
            let skip = || {
                self.lacks(&job.scene)
                    .map(|lacking| skipped(project, &lacking))
            };
            left_out.extend(job.cases().map(|case| placed(skip(), project, job, case)));
            false
        });
        (jobs, left_out)
    }
}

fn skipped(project: &Project, lacking: &[Capability]) -> CaseResult {
    let is_allowed = |capability: &Capability| {
        project
            .allow_skips
            .iter()
            .any(|name| name.parse() == Ok(*capability))
    };
    let allowed = lacking.iter().all(is_allowed);
    let names: Vec<_> = lacking.iter().map(ToString::to_string).collect();
    let mut message = format!("the adapter lacks {}", names.join(" and "));
    if !allowed {
        message += &format!("; to allow that, put `allow_skips = {names:?}` in framecheck.toml");
    }
    CaseResult {
        status: Status::Skip,
        message: Some(message),
        allowed,
        ..CaseResult::default()
    }
}
