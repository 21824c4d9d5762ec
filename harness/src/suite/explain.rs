//! Goes back over a run's failures: finds their causes, and sees whether they repeat.

use std::collections::{HashMap, HashSet};

use super::pool::as_they_arrive;
use super::run::subject;
use super::studio::Studio;
use crate::check::{CaseResult, Checker, Run, Status};
use crate::render::Job;

/// `run.cases` and `hashes` have an entry for each case of `jobs`, in order.
pub fn explain(
    studio: &mut Studio,
    checker: &Checker,
    jobs: &[Job],
    hashes: &[Option<blake3::Hash>],
    run: &mut Run,
) {
    find_causes(studio, checker, jobs, run);
    repeat_one_of_each_cause(studio, jobs, hashes, &mut run.cases);
}

/// Channels are drawn again here, so a passing run keeps none, and a filtered one need draw none.
fn find_causes(studio: &mut Studio, checker: &Checker, jobs: &[Job], run: &mut Run) {
    let views = jobs
        .iter()
        .zip(run.cases.chunk_by_mut(|a, b| a.view == b.view));
    let (channel_jobs, results): (Vec<_>, Vec<_>) = views
        .filter(|(_, results)| results.iter().any(|result| result.status == Status::Fail))
        .map(|(job, results)| {
            (
                Job::of(&job.scene, job.view, |case| case.channel().is_some()),
                results,
            )
        })
        .unzip();
    let mut takes = studio.takes(&channel_jobs);
    let views = channel_jobs.iter().zip(results).map(|(job, results)| {
        (
            job,
            results,
            takes.by_ref().take(job.cases.len()).collect::<Vec<_>>(),
        )
    });
    let explained = as_they_arrive(views, |(job, results, takes)| {
        let frames = takes
            .into_iter()
            .filter_map(|take| Some((take.case, (take.rendered.ok()?.frame)().ok()?)));
        let frames: Vec<_> = frames.collect();
        let subjects: Vec<_> = frames
            .iter()
            .map(|(case, frame)| subject(job, case, frame))
            .collect();
        (job.view().id.clone(), checker.explain(results, &subjects))
    });
    for (view, artifacts) in explained {
        match artifacts {
            Ok(artifacts) => run.channels.extend([(view, artifacts)]),
            Err(error) => run.errors.push(format!("cannot explain {view}: {error:#}")),
        }
    }
}

fn repeat_one_of_each_cause(
    studio: &mut Studio,
    jobs: &[Job],
    hashes: &[Option<blake3::Hash>],
    results: &mut [CaseResult],
) {
    let mut causes = HashSet::new();
    let mut chosen = HashMap::new();
    for (result, hash) in results.iter_mut().zip(hashes) {
        let cause = result
            .causes
            .first()
            .map(|cause| (cause.object.clone(), cause.stage));
        if let Some(hash) = hash
            && causes.insert((result.source.clone(), cause))
        {
            chosen.insert(result.id.clone(), (result, hash));
        }
    }
    let again = jobs
        .iter()
        .map(|job| Job::of(&job.scene, job.view, |case| chosen.contains_key(&case.id)));
    let again: Vec<_> = again.filter(|job| !job.cases.is_empty()).collect();
    for take in studio.takes(&again) {
        if let Some((result, first)) = chosen.get_mut(&take.case.id) {
            let frame = take.rendered.and_then(|rendered| (rendered.frame)());
            result.repeatable = frame
                .ok()
                .map(|frame| blake3::hash(frame.image.as_bytes()) == **first);
        }
    }
}
