//! Results to terminal text, JSON, HTML, JUnit XML and GitHub's summary and annotations.

use std::path::Path;

use anyhow::Result;

use crate::check::{CaseResult, Run};

/// Removes what an earlier run wrote to `out`, and nothing else there.
pub fn clear(_out: &Path) -> Result<()> {
    todo!()
}

/// Writes `results.json` and `junit.xml`, and `report.html` if anything failed.
pub fn write(_run: &Run, _out: &Path) -> Result<()> {
    todo!()
}

/// The run that `write` left in `out`.
pub fn read(_out: &Path) -> Result<Run> {
    todo!()
}

/// The whole run for a terminal, with cases grouped by cause.
pub fn summary(_run: &Run, _out: &Path) -> String {
    todo!()
}

/// The message of a failing test: enough for a newcomer, on its own.
/// `rerun` and `accept` are the commands to suggest.
pub fn failure(
    _run: &Run,
    _cases: &[&CaseResult],
    _out: &Path,
    _rerun: &str,
    _accept: &str,
) -> String {
    todo!()
}
