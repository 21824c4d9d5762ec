//! Renders cases to files, with no goldens involved.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use image::DynamicImage;

use super::Plan;
use super::run::placed;
use super::studio::Studio;
use crate::check::{CaseResult, Project, Status};
use crate::disk;
use crate::frame::{Channel, Frame};
use crate::gpu::Choice;
use crate::phrase::unknown;
use crate::render::Job;
use crate::scene::Case;

/// Writes `<id>.png` in the output folder for each case of `jobs`, and beside each lit one
/// `<id>.<channel>.png` for each of `channels`. Returns each case's result and files.
pub fn write_pictures(
    studio: &mut Studio,
    project: &Project,
    jobs: Vec<Job>,
    channels: &[String],
) -> Result<Vec<(CaseResult, Vec<PathBuf>)>> {
    let offered = jobs
        .iter()
        .flat_map(|job| &job.view().cases)
        .filter_map(Case::channel)
        .map(Channel::name);
    let offered: BTreeSet<_> = offered.collect();
    for name in channels {
        ensure!(
            offered.contains(name.as_str()),
            unknown("channel", name, offered.iter().copied())
        );
    }
    let is_extra = |case: &Case| {
        case.channel()
            .is_some_and(|channel| channels.iter().any(|name| name == channel.name()))
    };

    let (asked, left_out) = studio.runnable(project, jobs);
    let ids = asked.iter().flat_map(Job::cases).map(|case| &case.id);
    let ids: HashSet<_> = ids.collect();
    let wanted = |case: &Case| is_extra(case) || ids.contains(&case.id);
    let jobs = Vec::from_iter(
        asked
            .iter()
            .map(|job| Job::of(&job.scene, job.view, wanted)),
    );
    let mut written = studio.each(&jobs, |take| {
        let (job, case) = (take.job, take.case);
        let mut stems = Vec::from_iter(ids.contains(&case.id).then(|| case.id.clone()));
        if let Some(channel) = case.channel().filter(|_| is_extra(case)) {
            let lit = job.cases().filter(|case| case.channel().is_none());
            stems.extend(lit.map(|lit| format!("{}.{}", lit.id, channel.name())));
        }
        let mut files = Vec::new();
        let outcome = take.rendered.and_then(|rendered| {
            files = write(&project.out, &stems, (rendered.frame)()?, case.channel())?;
            Ok(CaseResult {
                status: Status::Pass,
                timings: rendered.timings,
                ..CaseResult::default()
            })
        });
        (placed(outcome, project, job, case), files)
    });
    written.extend(left_out.into_iter().map(|result| (result, Vec::new())));
    Ok(written)
}

fn write(
    out: &Path,
    stems: &[String],
    frame: Frame,
    channel: Option<&Channel>,
) -> Result<Vec<PathBuf>> {
    let frame = match channel {
        Some(channel) => Frame {
            image: channel.picture(&frame),
            provenance: None,
        },
        None => frame,
    };
    let bytes = crate::codec::encode(&frame)?;
    let write = |stem| {
        let path = out.join(format!("{stem}.{}", crate::codec::extension(&frame)));
        disk::write(&path, &bytes).map(|()| path)
    };
    stems.iter().map(write).collect()
}

/// Gives `each` the frames that `filter` selects, on a device of their own. For the benchmarks.
pub fn render_only(project: &Path, filter: &str, mut each: impl FnMut(DynamicImage)) -> Result<()> {
    let project = Project::find(project)?;
    let jobs = Plan::load(&project)?.filter(&[filter.into()])?;
    for take in Studio::open(&project, Choice::default())?.takes(&jobs) {
        each((take.rendered?.frame)()?.image);
    }
    Ok(())
}
