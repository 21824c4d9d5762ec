//! Renders cases to files, with no goldens involved.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use framecheck_run::output::Output;
use framecheck_run::{CaseResult, Run, Status, codec};

use super::{RenderThread, view};
use crate::frame::{Channel, Frame, Maker, NotFinite};
use crate::phrase::unknown;
use crate::render::Job;
use crate::scene::Case;

/// Writes `<id>.png` in the output folder for each case of `jobs`, and beside each lit one
/// `<id>.<channel>.png` for each of `channels`. Returns each case's result and files.
pub fn write_pictures(
    thread: &mut RenderThread,
    run: &Run,
    output: &Output,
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

    let (asked, left_out) = thread.runnable(run, jobs);
    let ids = asked.iter().flat_map(Job::cases).map(|case| &case.id);
    let ids: HashSet<_> = ids.collect();
    let wanted = |case: &Case| is_extra(case) || ids.contains(&case.id);
    let jobs = Vec::from_iter(
        asked
            .iter()
            .map(|job| Job::of(&job.scene, job.view, wanted)),
    );
    let mut written = thread.each(&jobs, |rendered| {
        let (job, case) = (rendered.job, rendered.case);
        let mut stems = Vec::from_iter(ids.contains(&case.id).then(|| case.id.clone()));
        if let Some(channel) = case.channel().filter(|_| is_extra(case)) {
            let lit = job.cases().filter(|case| case.channel().is_none());
            stems.extend(lit.map(|lit| format!("{}.{}", lit.id, channel.name())));
        }
        let timings = rendered.timings();
        let written =
            (rendered.frame()).and_then(|frame| write(output, &stems, frame, case.channel()));
        let (status, message) = match &written {
            Ok(_) => (Status::Pass, None),
            Err(error) if error.is::<NotFinite>() => (Status::Fail, Some(error.to_string())),
            Err(error) => (Status::Error, Some(format!("{error:#}"))),
        };
        let result = CaseResult {
            message,
            timings,
            ..view(run, job)
                .unchecked(&super::case(case), status, "")
                .result
        };
        (result, written.unwrap_or_default())
    });
    written.extend(left_out.into_iter().map(|result| (result, Vec::new())));
    Ok(written)
}

fn write(
    output: &Output,
    stems: &[String],
    mut frame: Frame,
    channel: Option<&Channel>,
) -> Result<Vec<PathBuf>> {
    match channel {
        Some(channel) => frame = channel.picture(&frame).into(),
        None => {
            frame.ensure_finite(None, None)?;
            frame.provenance.get_or_insert_default().made_by = Some(Maker::Other);
        }
    }
    let (bytes, extension) = (codec::encode(&frame)?, codec::extension(&frame));
    let write = |stem| output.write_for_user(&format!("{stem}.{extension}"), &bytes);
    stems.iter().map(write).collect()
}
