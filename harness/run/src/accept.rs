//! Makes goldens of the frames that a run left behind.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::frame::Frame;
use crate::golden::{self, Slot, Store, check_id};
use crate::output::{FAILURES, is_below};
use crate::{Artifacts, CaseResult, Filter, Results, Status, codec};

pub struct Acceptance<'a> {
    pub root: &'a Path,
    pub filter: &'a Filter,
    /// The id of the run that the user looked at, if they say.
    pub run: Option<&'a str>,
    /// The frames override the shared goldens on their own adapter alone.
    pub for_adapter: bool,
    /// The frames become further valid goldens, beside those that there are.
    pub also: bool,
    /// The results come from elsewhere, so they may name no file outside the project.
    pub is_download: bool,
    /// Reads a file, given its path in the run's output folder.
    pub read: &'a mut dyn FnMut(&str) -> Result<Vec<u8>>,
}

impl Acceptance<'_> {
    /// A result for each case taken up: `written`, a pass if its golden already is that frame,
    /// or an error that says why it was refused.
    pub fn accept(mut self, run: &Results) -> Result<Vec<CaseResult>> {
        if let Some(wanted) = self.run {
            ensure!(
                wanted == run.run,
                "these frames are from run {}, not {wanted}; look at its report before you accept them",
                run.run
            );
        }
        ensure!(
            run.errors.is_empty() || !run.cases.is_empty(),
            "the run has no frames: {}",
            run.errors.join("\n")
        );
        let wanted = |case: &&CaseResult| {
            let failed = !matches!(case.status, Status::Pass | Status::Skip) && !case.written;
            failed && (!case.allowed || self.for_adapter)
        };
        let (chosen, left): (Vec<_>, Vec<_>) =
            (run.cases.iter().filter(wanted)).partition(|case| self.filter.matches(&case.id));
        let mut results = Vec::new();
        let mut settled = HashSet::new();
        let mut unsettled: HashSet<_> = left.iter().map(|case| &case.view).collect();
        for case in chosen {
            let result = self.take(case);
            match result.status {
                Status::Error => unsettled.insert(&case.view),
                _ => settled.insert(&case.view),
            };
            results.push(result);
        }
        // A passing channel offers a fresh table of names, which is true of its view's goldens only
        // once they are all accepted.
        settled.retain(|view| !self.for_adapter && !self.also && !unsettled.contains(view));
        let tables = run.cases.iter().filter(|case| {
            case.status == Status::Pass && case.artifacts.is_some() && settled.contains(&case.view)
        });
        results.extend(tables.map(|case| self.take(case)));
        Ok(results)
    }

    fn take(&mut self, case: &CaseResult) -> CaseResult {
        (self.copy(case)).unwrap_or_else(|error| CaseResult::error(&case.id, error))
    }

    fn copy(&mut self, case: &CaseResult) -> Result<CaseResult> {
        let mut result = CaseResult {
            id: case.id.clone(),
            status: Status::Pass,
            ..CaseResult::default()
        };
        let artifacts = case.artifacts.clone().unwrap_or_default();
        let (frame, bytes) = self.candidate(case, &artifacts)?;
        let compared = self.compared(case, &artifacts, &frame)?;
        let current = compared.bytes()?;
        if current.as_ref() == Some(&bytes) {
            return Ok(result);
        }
        ensure!(
            current.as_deref().map(golden::hash) == artifacts.golden_hash,
            "{} has changed since this frame was compared with it; test again",
            compared.name
        );
        let store = Store::of(self.root);
        let alternatives = store.alternatives(&case.id, &frame);
        if self.also
            && alternatives
                .iter()
                .any(|it| it.bytes().is_ok_and(|it| it.as_ref() == Some(&bytes)))
        {
            return Ok(result);
        }
        let slot = match (self.for_adapter, self.also && current.is_some()) {
            (true, _) => store.adapter_slot(&case.id, &frame)?,
            (_, true) => store.new_alternative(&case.id, &frame),
            _ => compared,
        };
        result.notes.extend(slot.replace(&frame, &bytes)?);
        if case.status != Status::Pass && artifacts.golden_file.is_none() {
            result.message = store
                .remove_alternatives(&case.id, &slot, &frame)?
                .into_iter()
                .reduce(|a, b| a + "; " + &b);
        }
        result.written = true;
        Ok(result)
    }

    /// The frame that the run showed, and its file.
    fn candidate(&mut self, case: &CaseResult, artifacts: &Artifacts) -> Result<(Frame, Vec<u8>)> {
        let why = case.message.as_deref().unwrap_or("the run kept none");
        let file = (artifacts.candidate.as_ref())
            .with_context(|| format!("there is no frame to accept: {why}"))?;
        ensure!(
            is_below(FAILURES, file),
            "its frame, {file:?}, is not in the run's folder"
        );
        let bytes = (self.read)(file).with_context(|| format!("cannot read {file}"))?;
        let frame = codec::decode(&bytes, file.as_ref())?;
        frame.ensure_finite(frame.channel().as_ref(), None)?;
        ensure!(
            artifacts.candidate_hash == Some(golden::hash(&bytes)),
            "{file} is not the frame that this run compared; test again"
        );
        Ok((frame, bytes))
    }

    /// The golden that the frame was compared with.
    fn compared(&self, case: &CaseResult, artifacts: &Artifacts, frame: &Frame) -> Result<Slot> {
        let Some(file) = &artifacts.golden_file else {
            return Store::of(self.root).slot(&case.id, frame);
        };
        ensure!(
            !self.for_adapter && !self.also,
            "`compare` has one golden for each frame"
        );
        let path = self.root.join(file);
        let is_inside = check_id(&file.to_string_lossy().replace('\\', "/")).is_ok()
            && crate::disk::resolved(&path).starts_with(self.root);
        let candidate = artifacts.candidate.as_deref().map(Path::new);
        let format = |path: &Path| image::ImageFormat::from_path(path).ok();
        ensure!(
            (is_inside || !self.is_download)
                && codec::is_picture(file)
                && candidate.map(format) == Some(format(file)),
            "{} is not a picture of this project",
            file.display()
        );
        Ok(Slot::of_file(&path))
    }
}

/// Whether a case of `run` has a frame that `accept` would still take into the project's store.
pub fn is_waiting(root: &Path, run: &Results) -> bool {
    let store = Store::of(root);
    let mut cases = run.cases.iter().filter(|case| case.is_acceptable());
    cases.any(|case| {
        let files = case
            .artifacts
            .as_ref()
            .filter(|files| files.golden_file.is_none());
        files.is_some_and(|files| store.hash_of(&case.id) == files.golden_hash)
    })
}
