//! Adds to the results in an output folder.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result};

use crate::check::{CaseResult, Run};
use crate::report::{self, folder::RESULTS};

/// No JSON string holds a raw line break, so these words occur once.
const END_OF_CASES: &str = "\n  ],\n  \"channels\":";

/// Changes whenever the results are written.
pub fn stamp(out: &Path) -> Option<(u64, SystemTime)> {
    let file = fs::metadata(out.join(RESULTS)).ok()?;
    Some((file.len(), file.modified().ok()?))
}

/// Writes every file anew with `run` in place of any results of the same ids, and counts the cases.
pub fn merge(out: &Path, run: &Run) -> Result<usize> {
    let mut all = report::read(out)?;
    let ids: HashSet<_> = run.cases.iter().map(|case| &case.id).collect();
    for case in all.cases.extract_if(.., |case| ids.contains(&case.id)) {
        case.view.and_then(|view| all.channels.remove(&view));
    }
    all.cases.extend_from_slice(&run.cases);
    all.cases.sort_by(|a, b| a.view.cmp(&b.view));
    all.channels.extend(run.channels.clone());
    all.errors.retain(|error| !run.errors.contains(error));
    all.errors.extend_from_slice(&run.errors);
    let known = run.renderer.clone().filter(|made| !made.adapter.is_empty());
    all.renderer = known.or(all.renderer);
    all.seconds += run.seconds;
    report::write(&all, out)?;
    Ok(all.cases.len())
}

/// Puts new `cases` after those in `results.json`, which must have some, and leaves those as they lie.
pub fn append(out: &Path, cases: &[CaseResult]) -> Result<()> {
    let path = out.join(RESULTS);
    let append = || {
        let text = fs::read_to_string(&path)?;
        let end = text.rfind(END_OF_CASES).context("it lists no case")?;
        let mut tail = String::new();
        for case in cases {
            tail += &format!(",\n    {}", serde_json::to_string(case)?);
        }
        let mut file = File::options().write(true).open(&path)?;
        file.seek(SeekFrom::Start(end as u64))?;
        file.write_all((tail + &text[end..]).as_bytes())?;
        anyhow::Ok(())
    };
    append().with_context(|| format!("cannot add to {}", path.display()))
}
