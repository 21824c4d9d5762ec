//! Scene files as a source of views. Rendering overlaps with checking.

mod pictures;
mod render_thread;
mod repeat;
mod skip;

use std::collections::HashMap;

use anyhow::Result;
use framecheck_run::{
    Case, CaseResult, Checked, Mode, Results, Run, Status, Subject, View, ViewCheck,
};

pub use pictures::write_pictures;
pub use render_thread::{Device, RenderThread, RenderedCase};

use crate::frame::{Frame, Maker};
use crate::pool::as_they_arrive;
use crate::render::Job;
use crate::scene::{self, Output};

/// A failing view's evidence waits for its channels, so views are checked in batches of about this
/// many pixels.
const BATCH_PIXELS: u64 = 1 << 25;

/// `observe` hears of each result as it comes, before it has causes.
pub fn check(
    run: &Run,
    thread: &mut RenderThread,
    jobs: Vec<Job>,
    observe: &(dyn Fn(&CaseResult) + Sync),
) -> Results {
    let (jobs, skipped) = thread.runnable(run, jobs);
    let mut digests = HashMap::new();
    let mut pixels = 0;
    let batches = jobs.chunk_by(|job, _| {
        pixels += job.scene.size.map(u64::from).iter().product::<u64>();
        pixels = if pixels < BATCH_PIXELS { pixels } else { 0 };
        pixels > 0
    });
    let mut results: Results =
        (batches.map(|jobs| check_batch(run, thread, jobs, &mut digests, observe))).collect();
    if run.mode() == Mode::Test && run.repeats.is_empty() {
        repeat::one_of_each_cause(run, thread, &jobs, &digests, &mut results.cases);
    }
    results.cases.extend(skipped);
    results.renderer = Some(thread.renderer.provenance());
    results
}

/// Adds the digest of each failing frame to `digests`.
fn check_batch(
    run: &Run,
    thread: &mut RenderThread,
    jobs: &[Job],
    digests: &mut HashMap<String, String>,
    observe: &(dyn Fn(&CaseResult) + Sync),
) -> Results {
    let views = Vec::from_iter(jobs.iter().map(|job| view(run, job)));
    let checked = thread.each(jobs, |rendered| {
        let (checked, frame) = check_case(&views[rendered.job_index], rendered);
        observe(&checked.result);
        let failed = frame.filter(|_| checked.result.status == Status::Fail);
        (checked, failed.map(|frame| frame.digest()))
    });
    let mut checked = checked.into_iter().map(|(checked, digest)| {
        digests.extend(digest.map(|digest| (checked.result.id.clone(), digest)));
        checked
    });
    let views = views.into_iter().zip(jobs).map(|(view, job)| {
        let cases = Vec::from_iter(checked.by_ref().take(job.cases.len()));
        // Channels are drawn again here, so a passing run keeps none, and a filtered one draws none.
        let is_needed = view.needs_channels(&cases);
        let channels = Job::of(&job.scene, job.view, |it| {
            is_needed && it.channel().is_some()
        });
        ((view, cases), channels)
    });
    let (views, channel_jobs): (Vec<_>, Vec<_>) = views.unzip();
    let needed = Vec::from_iter(
        channel_jobs
            .iter()
            .filter(|it| !it.cases.is_empty())
            .cloned(),
    );
    let mut rendered = thread.render(&needed);
    let views = (views.into_iter().zip(&channel_jobs)).map(|(view, job)| {
        (
            view,
            Vec::from_iter(rendered.by_ref().take(job.cases.len())),
        )
    });
    let finished = as_they_arrive(views, |((view, cases), channels)| {
        let frames = channels
            .into_iter()
            .filter_map(|it| Some((case(it.case), it.frame().ok()?)));
        let frames = Vec::from_iter(frames);
        let subjects = Vec::from_iter(frames.iter().map(|(case, frame)| Subject::new(case, frame)));
        view.finish(cases, &subjects)
    });
    finished.into_iter().collect()
}

/// Gives back the frame too, if it could be made.
fn check_case(view: &ViewCheck, rendered: RenderedCase) -> (Checked, Option<Frame>) {
    let (case, timings) = (case(rendered.case), rendered.timings());
    let frame = rendered.frame();
    let mut checked = check_frame(view, &case, &frame);
    checked.result.timings = timings;
    (checked, frame.ok())
}

pub fn check_frame(view: &ViewCheck, case: &Case, frame: &Result<Frame>) -> Checked {
    match frame {
        Ok(frame) => view.check(&Subject::new(case, frame)),
        Err(error) => view.unchecked(case, Status::Error, error),
    }
}

pub fn view<'a>(run: &'a Run, job: &'a Job) -> ViewCheck<'a> {
    let path = &job.scene.source.path;
    run.view(View {
        id: &job.view().id,
        source: Some(path.strip_prefix(&run.project.root).unwrap_or(path)),
        rules: &job.scene.rules,
        maker: Maker::Scene,
        has_channels: job.view().cases.iter().any(|case| case.channel().is_some()),
    })
}

pub fn case(case: &scene::Case) -> Case {
    Case {
        id: case.id.clone(),
        axes: case.axes.clone(),
        channel: case.channel().cloned(),
        samples: match case.output {
            Output::Lit { sampling, .. } => Some(sampling.ssaa.pow(2) * sampling.msaa),
            Output::Channel(_) => None,
        },
    }
}
