//! Gathers the results of one test run, which may span many processes, in one output folder.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};

use crate::check::Run;
use crate::report;

/// Call before writing artifacts. The first process of a run clears what the last run left.
pub fn begin(out: &Path) -> Result<()> {
    let _lock = lock(out)?;
    let (marker, id) = (out.join("run-id"), run_id());
    if fs::read_to_string(&marker).ok().as_ref() != Some(&id) {
        report::clear(out)?;
        report::write(&Run::default(), out)?;
        fs::write(marker, id)?;
    }
    Ok(())
}

/// Adds `run` to the results in `out`, in place of any with the same ids.
pub fn add(out: &Path, run: &Run) -> Result<()> {
    let _lock = lock(out)?;
    let mut all = report::read(out)?;
    let ids: HashSet<_> = run.cases.iter().map(|case| &case.id).collect();
    all.cases.retain(|case| !ids.contains(&case.id));
    all.cases.extend_from_slice(&run.cases);
    all.channels.extend(run.channels.clone());
    all.errors.retain(|error| !run.errors.contains(error));
    all.errors.extend_from_slice(&run.errors);
    all.renderer = run.renderer.clone().or(all.renderer);
    all.seconds += run.seconds;
    report::write(&all, out)
}

fn lock(out: &Path) -> Result<File> {
    let file = fs::create_dir_all(out).and_then(|()| File::create(out.join("lock")));
    let locked = file.and_then(|file| file.lock().map(|()| file));
    locked.with_context(|| format!("cannot write to {}", out.display()))
}

/// The test binaries of one `cargo test` share a parent.
fn run_id() -> String {
    #[cfg(unix)]
    let process = std::os::unix::process::parent_id();
    #[cfg(not(unix))]
    let process = std::process::id();
    std::env::var("NEXTEST_RUN_ID").unwrap_or_else(|_| process.to_string())
}
