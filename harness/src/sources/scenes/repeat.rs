//! Renders failing cases again, to see whether they repeat.

use std::collections::{HashMap, HashSet};

use framecheck_run::{CaseResult, Run, Subject};

use super::{RenderThread, case, view};
use crate::render::Job;

/// `digests` has those of the failing frames, by case.
pub fn one_of_each_cause(
    run: &Run,
    thread: &mut RenderThread,
    jobs: &[Job],
    digests: &HashMap<String, String>,
    results: &mut [CaseResult],
) {
    let mut causes = HashSet::new();
    let mut chosen = HashMap::new();
    for result in results.iter_mut().filter(|it| digests.contains_key(&it.id)) {
        let cause = result
            .causes
            .first()
            .map(|it| (it.object.clone(), it.stage));
        if causes.insert((result.source.clone(), cause)) {
            chosen.insert(result.id.clone(), result);
        }
    }
    let again =
        (jobs.iter()).map(|job| Job::of(&job.scene, job.view, |it| chosen.contains_key(&it.id)));
    let again = Vec::from_iter(again.filter(|job| !job.cases.is_empty()));
    for rendered in thread.render(&again) {
        let (view, case) = (view(run, rendered.job), case(rendered.case));
        let (Some(result), Ok(frame)) = (chosen.get_mut(&case.id), rendered.frame()) else {
            continue;
        };
        result.repeatable = Some(true);
        if frame.digest() != digests[&case.id] {
            // The case has failed already, and an error here leaves it marked.
            let _ = view.did_not_repeat(&Subject::new(&case, &frame), result);
        }
    }
}
