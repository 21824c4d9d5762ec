//! Renders cases to files, with no goldens involved.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use image::DynamicImage;

use super::Plan;
use super::run::placed;
use super::studio::{Studio, Take};
use crate::check::{CaseResult, Project, Status};
use crate::frame::{Channel, Frame};
use crate::gpu::Choice;
use crate::render::Job;
use crate::scene::Case;
use crate::source;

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
            source::unknown("channel", name, offered.iter().copied())
        );
    }
    let is_extra = |case: &Case| {
        case.channel()
            .is_some_and(|channel| channels.iter().any(|name| name == channel.name()))
    };

    let (asked, left_out) = studio.runnable(project, jobs);
    let is_asked = |job: &Job, case: &Case| job.cases().any(|asked| asked.id == case.id);
    let jobs: Vec<_> = (asked.iter())
        .map(|job| {
            Job::of(&job.scene, job.view, |case| {
                is_extra(case) || is_asked(job, case)
            })
        })
        .collect();
    let mut written = studio.each(
        &jobs,
        |Take {
             job,
             case,
             rendered,
         }| {
            let asked = asked
                .iter()
                .find(|other| other.view().id == job.view().id)
                .unwrap_or(job);
            let mut stems = Vec::from_iter(is_asked(asked, case).then(|| case.id.clone()));
            if let Some(channel) = case.channel().filter(|_| is_extra(case)) {
                let lit = asked.cases().filter(|case| case.channel().is_none());
                stems.extend(lit.map(|lit| format!("{}.{}", lit.id, channel.name())));
            }
            let mut files = Vec::new();
            let outcome = rendered.and_then(|rendered| {
                files = write(&project.out, &stems, (rendered.frame)()?, case.channel())?;
                Ok(CaseResult {
                    status: Status::Pass,
                    timings: rendered.timings,
                    ..CaseResult::default()
                })
            });
            (placed(outcome, project, job, case), files)
        },
    );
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
    let bytes = frame.encode()?;
    let write = |stem| {
        let path = out.join(format!("{stem}.{}", frame.extension()));
        let written = fs::create_dir_all(path.parent().unwrap_or(out))
            .and_then(|()| fs::write(&path, &bytes));
        written.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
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
