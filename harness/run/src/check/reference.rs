//! What a frame is judged against, and the verdict.

use std::borrow::Cow;

use anyhow::{Result, bail};

use super::{Subject, ViewCheck};
use crate::compare::{Criteria, Verdict, judge};
use crate::diagnose::Difference;
use crate::frame::{Frame, Paletted};
use crate::golden::{Golden, Slot};
use crate::recording::Recorded;
use crate::{Base, CaseResult, Status};

/// Ends the note on a case that passes beside the base revision, and would fail beside its golden.
pub const NOT_THE_CAUSE: &str = "the change is not the cause";

/// A subject beside its golden, or beside the base revision's frame.
pub struct Comparison<'a> {
    pub(super) view: &'a ViewCheck<'a>,
    pub(super) subject: &'a Subject<'a>,
    pub(super) slot: Slot,
    /// The stored golden's file, as it was when the frame was checked.
    pub(super) bytes: Option<Vec<u8>>,
    reference: Golden<Cow<'a, Frame>>,
    /// The revision that `reference` comes from, unless it is the golden.
    pub(super) base: Option<&'a Base>,
}

impl Subject<'_> {
    pub(super) fn verdict(&self, reference: &Frame, criteria: &Criteria) -> Verdict<Paletted> {
        match self.channel() {
            Some(channel) => Difference::verdict(channel, reference, self.frame, criteria),
            None => judge(&reference.image, &self.frame.image, criteria),
        }
    }
}

impl<'a> Comparison<'a> {
    pub fn new(view: &'a ViewCheck, subject: &'a Subject) -> Result<Self> {
        let Subject { case, frame, files } = *subject;
        let slot = match files {
            Some(files) => Slot::of_file(files.golden_file),
            None => view.run.store.slot(&case.id, frame)?,
        };
        let bytes = if files.is_none() { slot.bytes()? } else { None };
        // A golden that has changed since the revision is a change that someone approved.
        let base = (view.run.base.as_ref())
            .filter(|base| bytes.is_none() || !base.has_changed(&slot.name));
        let reference = match (files, base) {
            (Some(files), _) => files
                .golden
                .map_or(Golden::Missing, |it| Golden::Whole(Cow::Borrowed(it))),
            (None, Some(base)) => match base.frames.read(&case.id, &frame.digest())? {
                Recorded::Same => Golden::Whole(Cow::Borrowed(frame)),
                Recorded::Other(frame) => Golden::Whole(Cow::Owned(frame)),
                Recorded::Absent if base.errors.is_empty() => Golden::Missing,
                Recorded::Absent => {
                    bail!("cannot render {}: {}", base.name, base.errors.join("\n"))
                }
            },
            (None, None) => match slot.decode(bytes.as_deref())? {
                Golden::Missing => Golden::Missing,
                Golden::Whole(frame) => Golden::Whole(Cow::Owned(frame)),
                Golden::Damaged(error) => Golden::Damaged(error),
            },
        };
        Ok(Self {
            view,
            subject,
            slot,
            bytes,
            reference,
            base,
        })
    }

    pub fn reference(&self) -> Option<&Frame> {
        self.reference.whole().map(|frame| &**frame)
    }

    /// Also records in `result` how they were chosen.
    pub fn criteria(&self, result: &mut CaseResult) -> Result<Criteria> {
        self.view
            .criteria(self.subject, self.reference(), self.base, result)
    }

    /// Gives back the heat map, which is not part of a result.
    pub(super) fn judge(
        &self,
        criteria: &Criteria,
        result: &mut CaseResult,
    ) -> Result<Option<Paletted>> {
        let mut heat_map = None;
        match (&self.reference, self.base) {
            (Golden::Whole(reference), _) => {
                let verdict = self.subject.verdict(reference, criteria);
                result.status = if verdict.failure.is_some() {
                    Status::Fail
                } else {
                    Status::Pass
                };
                (result.message, result.figures, heat_map) =
                    (verdict.failure, verdict.figures, verdict.heat_map);
            }
            (Golden::Missing, None) => {
                result.set(Status::New, format!("{} is missing", self.slot.name))
            }
            (Golden::Missing, Some(base)) => {
                result.set(Status::New, format!("{} has no such case", base.name))
            }
            (Golden::Damaged(error), _) => result.set(Status::Error, format!("{error:#}")),
        }
        if let Some(base) = self.base {
            self.consult_golden(base, result)?;
        }
        if result.status == Status::Fail && self.subject.files.is_none() {
            self.try_alternatives(result)?;
        }
        Ok(heat_map.filter(|_| result.status == Status::Fail))
    }

    /// Under `--against`, an unchanged golden decides nothing, unless it is this very frame.
    fn consult_golden(&self, base: &Base, result: &mut CaseResult) -> Result<()> {
        let Ok(Golden::Whole(golden)) = self.slot.decode(self.bytes.as_deref()) else {
            return Ok(());
        };
        let name = &base.name;
        if result.status == Status::Pass {
            let (passes, beside_golden) = self.beside(&golden)?;
            let what = match beside_golden.other_driver {
                true => "this driver differs from the golden's",
                false => "the golden differs",
            };
            let note =
                format!("{what}, and {name} renders the same as this here, so {NOT_THE_CAUSE}");
            result.notes.extend((!passes).then_some(note));
        } else if golden.digest() == self.view.stored(self.subject).digest() {
            result.pass(format!(
                "it differs from {name}, and is the same as its golden"
            ));
        }
        Ok(())
    }

    /// Those that `accept --also` kept.
    fn try_alternatives(&self, result: &mut CaseResult) -> Result<()> {
        for slot in self
            .view
            .run
            .store
            .alternatives(&self.subject.case.id, self.subject.frame)
        {
            if self.base.is_none_or(|base| base.has_changed(&slot.name))
                && let Golden::Whole(golden) = slot.decode(slot.bytes()?.as_deref())?
                && self.beside(&golden)?.0
            {
                result.pass(format!("it matches {}", slot.name));
                break;
            }
        }
        Ok(())
    }

    /// Whether the frame passes beside some other one, and how that was judged.
    pub(super) fn beside(&self, other: &Frame) -> Result<(bool, CaseResult)> {
        let mut result = CaseResult::default();
        let criteria = Criteria {
            metrics: false,
            ..self
                .view
                .criteria(self.subject, Some(other), None, &mut result)?
        };
        result.message = self.subject.verdict(other, &criteria).failure;
        Ok((result.message.is_none(), result))
    }
}

impl CaseResult {
    pub(super) fn set(&mut self, status: Status, message: String) {
        (self.status, self.message) = (status, Some(message));
    }

    fn pass(&mut self, why: String) {
        self.set(Status::Pass, why);
        (self.figures, self.other_driver) = Default::default();
    }
}
