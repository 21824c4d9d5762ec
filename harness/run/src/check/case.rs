//! Checks one frame against its golden.

use std::borrow::Cow;
use std::collections::HashMap;

use anyhow::Result;

use super::{Artifacts, CaseResult, Checker, ExpectedFailure, Mode, Status, Subject, artifacts};
use crate::compare::{Verdict, judge};
use crate::diagnose::Difference;
use crate::frame::{Frame, Paletted, is_float};
use crate::golden::{self, Golden, Slot, Store, takeover};

/// A subject beside what the store holds for it.
struct Case<'a> {
    subject: &'a Subject<'a>,
    slot: Slot,
    bytes: Option<Vec<u8>>,
    golden: Golden,
}

impl Checker<'_> {
    /// Safe to call from many threads. The caller fills in `source`, `axes`, `timings` and `view`.
    pub fn check(&self, subject: &Subject) -> CaseResult {
        let mut result = CaseResult {
            id: subject.id.into(),
            ..CaseResult::default()
        };
        if let Err(error) = self.try_check(subject, &mut result) {
            result.set(Status::Error, format!("{error:#}"));
            result.allowed = false;
        }
        result
    }

    fn try_check(&self, subject: &Subject, result: &mut CaseResult) -> Result<()> {
        let slot = Store::of(&self.project.root).slot(subject.id, subject.frame)?;
        let bytes = slot.bytes()?;
        let golden = slot.decode(bytes.as_deref())?;
        let case = Case {
            subject,
            slot,
            bytes,
            golden,
        };
        if let Err(place) = subject.frame.ensure_finite(subject.channel) {
            result.set(Status::Fail, place.to_string());
            result.not_finite = Some(place);
            if self.mode == Mode::Test {
                result.artifacts = Some(self.write_pictures(&case, None)?);
            }
            return Ok(());
        }
        let heat_map = self.judge(&case, result)?;
        let matched = result.status == Status::Pass;
        if let Some(expected) = self.expected_failure(subject)? {
            result.expect_failure(expected);
        }
        match self.mode {
            Mode::Judge => {}
            Mode::Test if matched => {
                if let Some(fresh) = case.with_fresh_table() {
                    result.artifacts = Some(self.offer(&case, &fresh, Artifacts::default())?);
                }
            }
            Mode::Test => {
                let pictures = self.write_pictures(&case, heat_map)?;
                result.artifacts = Some(self.offer(&case, &subject.stored(), pictures)?);
            }
            Mode::Update { force, for_adapter } => {
                // A known failure is no reason to replace the golden that other adapters pass.
                if force || (!matched && (for_adapter || !result.allowed)) {
                    self.replace(&case, for_adapter, result)?;
                } else if let Some(fresh) =
                    case.with_fresh_table().filter(|_| matched && !for_adapter)
                {
                    case.slot.write(&crate::codec::encode(&fresh)?)?;
                    result.written = true;
                    result.message = Some("its table of names was out of date".into());
                }
            }
        }
        Ok(())
    }

    fn judge(&self, case: &Case, result: &mut CaseResult) -> Result<Option<Paletted>> {
        let Subject {
            frame,
            channel,
            rules,
            ..
        } = case.subject;
        match &case.golden {
            Golden::Missing => result.set(Status::New, format!("{} is missing", case.slot.name)),
            Golden::Damaged(error) => result.set(Status::Error, format!("{error:#}")),
            Golden::Whole(golden) => {
                let criteria = self.criteria(rules, golden, frame, result)?;
                return Ok(result.record(match channel {
                    Some(channel) => Difference::verdict(channel, golden, frame, &criteria),
                    None => judge(&golden.image, &frame.image, &criteria),
                }));
            }
        }
        Ok(None)
    }

    fn expected_failure<'a>(&'a self, subject: &'a Subject) -> Result<Option<&'a ExpectedFailure>> {
        let adapter = subject
            .frame
            .provenance
            .as_ref()
            .map_or("", |made| &made.adapter);
        for expected in [subject.rules, &self.project.rules]
            .iter()
            .flat_map(|rules| &rules.expected_failures)
        {
            if expected.covers(subject.id, adapter)? {
                return Ok(Some(expected));
            }
        }
        Ok(None)
    }

    fn write_pictures(&self, case: &Case, heat_map: Option<Paletted>) -> Result<Artifacts> {
        let Subject { id, channel, .. } = *case.subject;
        artifacts::write(
            &self.project.out,
            id,
            channel,
            case.whole().map(|golden| (golden, Some(case.slot.path()))),
            (&case.subject.stored(), None),
            heat_map,
        )
    }

    /// Leaves `frame` for `accept`.
    fn offer(&self, case: &Case, frame: &Frame, artifacts: Artifacts) -> Result<Artifacts> {
        let own_picture = case.subject.channel.is_none() && !is_float(&frame.image);
        let candidate = match &artifacts.actual {
            Some(picture) if own_picture => picture.clone(),
            _ => artifacts::save(&self.project.out, case.subject.id, "candidate", frame)?,
        };
        Ok(Artifacts {
            candidate: Some(candidate),
            golden_hash: case.bytes.as_deref().map(golden::hash),
            ..artifacts
        })
    }

    fn replace(&self, case: &Case, for_adapter: bool, result: &mut CaseResult) -> Result<()> {
        let Subject { id, frame, .. } = *case.subject;
        let own = for_adapter
            .then(|| Store::of(&self.project.root).adapter_slot(id, frame))
            .transpose()?;
        let slot = own.as_ref().unwrap_or(&case.slot);
        let bytes = crate::codec::encode(&case.subject.stored())?;
        if slot.bytes()?.as_ref() != Some(&bytes) {
            slot.write(&bytes)?;
            result.written = true;
            if own.is_none() {
                result.notes = Vec::from_iter(case.whole().and_then(|old| takeover(old, frame)));
            }
        }
        Ok(())
    }
}

impl Case<'_> {
    fn whole(&self) -> Option<&Frame> {
        match &self.golden {
            Golden::Whole(golden) => Some(golden),
            _ => None,
        }
    }

    /// The golden with today's digests, if its own would mislead a later diagnosis.
    fn with_fresh_table(&self) -> Option<Frame> {
        let golden = self.whole()?;
        golden.names().iter().find(|name| name.digest.is_some())?;
        let today = self
            .subject
            .frame
            .names()
            .iter()
            .map(|name| (name.key(), name));
        let today: HashMap<_, _> = today.collect();
        let fresh = golden
            .names()
            .iter()
            .map(|old| today.get(&old.key()).copied().unwrap_or(old));
        let fresh = Vec::from_iter(fresh.cloned());
        (fresh != golden.names()).then(|| {
            let mut golden = golden.clone();
            golden.provenance.get_or_insert_default().names = fresh;
            golden
        })
    }
}

impl Subject<'_> {
    /// The frame as its golden would hold it.
    pub(super) fn stored(&self) -> Cow<'_, Frame> {
        let mut frame = match self.channel {
            Some(channel) if channel.is_id() => Cow::Owned(self.frame.without_unseen_names()),
            _ => Cow::Borrowed(self.frame),
        };
        let format = frame.format();
        if frame
            .provenance
            .as_ref()
            .is_some_and(|made| made.format != format)
        {
            frame.to_mut().provenance.get_or_insert_default().format = format;
        }
        frame
    }
}

impl CaseResult {
    /// Gives back the heat map, which is not part of a result.
    pub(super) fn record(&mut self, verdict: Verdict<Paletted>) -> Option<Paletted> {
        self.status = if verdict.failure.is_some() {
            Status::Fail
        } else {
            Status::Pass
        };
        self.message = verdict.failure;
        self.figures = verdict.figures;
        verdict.heat_map
    }

    fn set(&mut self, status: Status, message: String) {
        (self.status, self.message) = (status, Some(message));
    }

    fn expect_failure(
        &mut self,
        ExpectedFailure {
            adapter, reason, ..
        }: &ExpectedFailure,
    ) {
        let expected = format!("expected to fail on {adapter} ({reason})");
        match self.status {
            Status::Pass => {
                let advice = "but it passes; take it out of `expected_failures`";
                self.set(Status::Fail, format!("{expected}, {advice}"));
            }
            Status::Fail => {
                self.allowed = true;
                self.message = self.message.take().map(|how| format!("{expected}: {how}"));
            }
            _ => {}
        }
    }
}
