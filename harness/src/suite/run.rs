//! Renders cases and checks each against its golden.

use std::time::Instant;

use anyhow::Result;

use super::explain::explain;
use super::studio::{Studio, Take};
use crate::check::{CaseResult, Checker, Mode, Project, Run, Status, Subject};
use crate::frame::{Frame, NotFinite};
use crate::render::{Ingredients, Job};
use crate::scene::Case;

/// A case's result, and what was learnt on the way to it.
pub struct Judged {
    pub result: CaseResult,
    /// Of a failing frame's pixels.
    pub hash: Option<blake3::Hash>,
    /// `None` if it could not be made.
    pub ingredients: Option<Ingredients>,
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

fn judge(
    checker: &Checker,
    Take {
        job,
        case,
        rendered,
    }: Take,
) -> Judged {
    let (mut ingredients, mut hash) = (None, None);
    let outcome = rendered.and_then(|rendered| {
        ingredients = Some(rendered.ingredients);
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
        ingredients,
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
        not_finite: error.downcast_ref().copied(),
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
