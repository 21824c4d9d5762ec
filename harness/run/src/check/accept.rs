//! Makes goldens of the frames that a run left behind.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};

use super::{CaseResult, Filter, Project, Run, Status};
use crate::frame::Channel;
use crate::golden::{self, Golden, Store, check_id};

pub struct Acceptance<'a> {
    pub project: &'a Project,
    pub filter: &'a Filter,
    /// The frames override the shared goldens on their own adapter alone.
    pub for_adapter: bool,
    /// Reads a file, given its path in the run's output folder.
    pub read: &'a mut dyn FnMut(&str) -> Result<Vec<u8>>,
}

/// A result for each case taken up: `written`, a pass if its golden already is that frame,
/// or an error that says why it was refused.
pub fn accept(run: &Run, mut acceptance: Acceptance) -> Vec<CaseResult> {
    let wanted = |case: &&CaseResult| {
        let failed = !matches!(case.status, Status::Pass | Status::Skip) && !case.written;
        failed && (!case.allowed || acceptance.for_adapter)
    };
    let (chosen, left): (Vec<_>, Vec<_>) = run
        .cases
        .iter()
        .filter(wanted)
        .partition(|case| acceptance.filter.matches(&case.id));
    let mut results = Vec::new();
    let mut settled = HashSet::new();
    let mut unsettled: HashSet<_> = left.iter().map(|case| &case.view).collect();
    for case in chosen {
        let result = acceptance.take(case);
        let refused = result.status == Status::Error;
        if refused {
            &mut unsettled
        } else {
            &mut settled
        }
        .insert(&case.view);
        results.push(result);
    }
    if acceptance.for_adapter {
        return results;
    }
    // A passing channel offers a fresh table of names, which is true of its view's goldens only
    // once they are all accepted.
    let tables = run
        .cases
        .iter()
        .filter(|case| case.status == Status::Pass && case.artifacts.is_some());
    for case in
        tables.filter(|case| settled.contains(&case.view) && !unsettled.contains(&case.view))
    {
        results.push(acceptance.take(case));
    }
    results
}

impl Acceptance<'_> {
    fn take(&mut self, case: &CaseResult) -> CaseResult {
        let mut result = CaseResult {
            id: case.id.clone(),
            status: Status::Pass,
            ..CaseResult::default()
        };
        if let Err(error) = self.copy(case, &mut result) {
            (result.status, result.message) = (Status::Error, Some(format!("{error:#}")));
        }
        result
    }

    fn copy(&mut self, case: &CaseResult, result: &mut CaseResult) -> Result<()> {
        check_id(&case.id)?;
        let artifacts = case.artifacts.clone().unwrap_or_default();
        let why = case.message.as_deref().unwrap_or("the run kept none");
        let file = artifacts
            .candidate
            .with_context(|| format!("there is no frame to accept: {why}"))?;
        ensure!(
            check_id(&file).is_ok(),
            "its frame, {file:?}, is not in the run's folder"
        );
        let bytes = (self.read)(&file).with_context(|| format!("cannot read {file}"))?;
        let frame = crate::codec::decode(&bytes, file.as_ref())?;
        let format = image::guess_format(&bytes)?.extensions_str();
        ensure!(
            format.contains(&crate::codec::extension(&frame)),
            "{file} is not a golden's format"
        );
        let channel = case.axes.get("channel").map(|name| Channel::named(name));
        frame.ensure_finite(channel.as_ref())?;

        let store = Store::of(&self.project.root);
        let compared = store.slot(&case.id, &frame)?;
        let current = compared.bytes()?;
        if current.as_ref() == Some(&bytes) {
            return Ok(());
        }
        let golden = compared.decode(current.as_deref())?;
        ensure!(
            current.as_deref().map(golden::hash) == artifacts.golden_hash,
            "{} has changed since this frame was compared with it; test again",
            compared.name
        );
        if self.for_adapter {
            store.adapter_slot(&case.id, &frame)?.write(&bytes)?;
        } else {
            compared.write(&bytes)?;
            if let Golden::Whole(old) = golden {
                result.notes.extend(golden::takeover(&old, &frame));
            }
        }
        result.written = true;
        Ok(())
    }
}
