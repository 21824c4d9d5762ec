//! Whether a frame comes out the same each time. One that varies by more than its tolerance is
//! never offered as a golden.

use anyhow::Result;

use super::reference::Comparison;
use super::{Subject, ViewCheck};
use crate::frame::Frame;
use crate::recording::Recorded;
use crate::{CaseResult, Status, codec};

impl Comparison<'_> {
    /// Compares the frame with the run's earlier renders, and says whether it can stand.
    pub(super) fn repeats_enough(&self, result: &mut CaseResult) -> Result<bool> {
        let Subject { case, frame, .. } = *self.subject;
        for earlier in &self.view.run.repeats {
            match earlier.read(&case.id, &frame.digest())? {
                Recorded::Same => _ = result.repeatable.get_or_insert(true),
                Recorded::Other(other) if self.covers(&other, result)? => {}
                Recorded::Other(_) => return Ok(false),
                Recorded::Absent => {
                    result.refuse_unrepeatable("another run did not make it");
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Whether the tolerance covers the difference from `other`, another render of this frame.
    fn covers(&self, other: &Frame, result: &mut CaseResult) -> Result<bool> {
        let (passes, beside) = self.beside(other)?;
        result.repeatable = Some(false);
        if let Some(how) = beside.message {
            result.refuse_unrepeatable(&how);
        }
        Ok(passes)
    }
}

impl ViewCheck<'_> {
    /// Takes a second render of a failing case that differs from the first.
    pub fn did_not_repeat(&self, second: &Subject, result: &mut CaseResult) -> Result<()> {
        result.repeatable = Some(false);
        let Some(file) = result
            .artifacts
            .as_ref()
            .and_then(|it| it.candidate.as_ref())
        else {
            return Ok(());
        };
        let first = codec::read(&self.run.output.folder().join(file))?;
        Comparison::new(self, second)?
            .covers(&first, result)
            .map(drop)
    }
}

impl CaseResult {
    pub(super) fn withhold_frame(&mut self) {
        if let Some(files) = &mut self.artifacts {
            (files.candidate, files.candidate_hash) = (None, None);
        }
    }

    fn refuse_unrepeatable(&mut self, how: &str) {
        self.set(
            Status::Fail,
            format!("it does not repeat, by more than its tolerance: {how}"),
        );
        self.repeatable = Some(false);
        self.withhold_frame();
    }
}
