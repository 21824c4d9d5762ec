//! Renders failing cases again, to see whether they repeat.

use std::collections::{HashMap, HashSet};

use framecheck_run::CaseResult;

use super::RenderThread;
use crate::render::Job;

/// `digests` has those of the failing frames, by case.
pub fn one_of_each_cause(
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
        let id = &rendered.case.id;
        if let Some(result) = chosen.get_mut(id) {
            result.repeatable = rendered
                .frame()
                .ok()
                .map(|frame| frame.digest() == digests[id]);
        }
    }
}
