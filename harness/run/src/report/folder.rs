//! The output folder. It may hold a user's files too, and they are never touched.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Component, Path};

use anyhow::{Context, Result, bail, ensure};

use super::{html, junit};
use crate::check::{ARTIFACTS, CaseResult, Run};
use crate::disk;

pub const RESULTS: &str = "results.json";
pub const REPORT: &str = "report.html";
const JUNIT: &str = "junit.xml";
pub const JSON_SIGNATURE: &str = "{\n  \"framecheck\":";

/// Each file that we write under a name that others use too, and words near its start that mark it.
const SIGNATURES: [(&str, &str); 3] = [
    (RESULTS, JSON_SIGNATURE),
    (JUNIT, r#"<testsuites name="framecheck""#),
    (REPORT, html::shell::GENERATOR),
];

/// Removes what an earlier run wrote to `out`, and nothing else there.
pub fn clear(out: &Path) -> Result<()> {
    refuse_foreign_files(out)?;
    // Results that were cut short list nothing, so their images stay until they are overwritten.
    let earlier = read(out).unwrap_or_default();
    let images = images(&earlier).into_iter().map(String::from);
    let files: Vec<_> = images.chain(html::scripts(&earlier)).collect();
    for file in files
        .iter()
        .map(String::as_str)
        .chain([JUNIT, REPORT, RESULTS])
    {
        remove(&out.join(file))?;
    }
    let folders = files
        .iter()
        .flat_map(|file| Path::new(file).ancestors().skip(1));
    let folders: BTreeSet<_> = folders
        .filter(|folder| folder.file_name().is_some())
        .collect();
    for folder in folders.iter().rev() {
        // This fails, as it should, on a folder that holds anything else.
        let _ = fs::remove_dir(out.join(folder));
    }
    Ok(())
}

/// Writes `results.json` and `junit.xml`, and `report.html` if anything failed or was timed.
pub fn write(run: &Run, out: &Path) -> Result<()> {
    refuse_foreign_files(out)?;
    disk::write(&out.join(RESULTS), super::json(run))?;
    disk::write(&out.join(JUNIT), junit::xml(run)?)?;
    match run.exit_code() != 0 || run.cases.iter().any(has_more_to_show) {
        true => html::write(run, out),
        false => remove(&out.join(REPORT)),
    }
}

/// Whether the page has more on a case than the terminal has.
pub fn has_more_to_show(case: &CaseResult) -> bool {
    let artifacts = case.artifacts.as_ref();
    artifacts.is_some_and(|artifacts| artifacts.actual.is_some()) || !case.timings.is_empty()
}

/// The run that `write` left in `out`.
pub fn read(out: &Path) -> Result<Run> {
    let path = out.join(RESULTS);
    let context = || format!("cannot read the results of a run from {}", path.display());
    let text = fs::read(&path).with_context(context)?;
    let run = serde_json::from_slice(&text).with_context(context)?;
    if let Some(file) = images(&run).into_iter().find(|file| !stays_inside(file)) {
        bail!("{}: `{file}` is outside its {ARTIFACTS}/ folder", context());
    }
    Ok(run)
}

/// Every image that a run names, relative to its folder.
pub fn images(run: &Run) -> BTreeSet<&str> {
    let cases = run.cases.iter().filter_map(|case| case.artifacts.as_ref());
    let cases =
        cases.flat_map(|case| [&case.golden, &case.actual, &case.heat_map, &case.candidate]);
    let channels = run.channels.values().flatten().flat_map(|channel| {
        [
            &channel.golden,
            &channel.actual,
            &channel.golden_data,
            &channel.actual_data,
        ]
    });
    cases.chain(channels).filter_map(Option::as_deref).collect()
}

fn stays_inside(file: &str) -> bool {
    let mut components = Path::new(file).components();
    Path::new(file).starts_with(ARTIFACTS)
        && components.all(|component| matches!(component, Component::Normal(_)))
}

fn refuse_foreign_files(out: &Path) -> Result<()> {
    let refuse = |(name, signature): &(&str, &str)| refuse_foreign(&out.join(name), signature);
    SIGNATURES.iter().try_for_each(refuse)
}

/// Fails if there is a file at `path` that does not start as ours do.
pub fn refuse_foreign(path: &Path, signature: &str) -> Result<()> {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(512).read_to_end(&mut start));
    ensure!(
        read.unwrap_or(0) == 0 || String::from_utf8_lossy(&start).contains(signature),
        "{} was not written by framecheck and would be lost; move it, or write somewhere else",
        path.display()
    );
    Ok(())
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome.with_context(|| format!("cannot remove {}", path.display())),
    }
}
