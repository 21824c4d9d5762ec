//! Checks the cases of one view as they come, and then gives causes to those that failed.

use std::cell::LazyCell;
use std::fmt::Display;
use std::sync::Mutex;

use anyhow::Result;

use super::reference::Comparison;
use super::{Case, Checked, Subject, View};
use crate::diagnose::{Difference, Evidence, LitEvidence};
use crate::frame::{Channel, Frame};
use crate::{CaseResult, ChannelArtifacts, Mode, Results, Run, Status};

const NO_CHANNELS: &str = "there are no channels; with ids, depth or normals beside the frame, a failure names the object and the stage";

pub struct ViewCheck<'a> {
    pub(super) run: &'a Run,
    pub(super) view: View<'a>,
    pub(super) lit: Mutex<LitEvidence>,
}

impl Run {
    /// For a view whose frames come one by one.
    pub fn view<'a>(&'a self, view: View<'a>) -> ViewCheck<'a> {
        ViewCheck {
            run: self,
            view,
            lit: Mutex::default(),
        }
    }

    /// Checks a view that is in memory whole.
    pub fn check(&self, view: View, subjects: &[Subject]) -> Results {
        let view = self.view(view);
        let cases = subjects.iter().map(|subject| view.check(subject)).collect();
        view.finish(cases, subjects)
    }
}

impl ViewCheck<'_> {
    /// Safe to call from many threads.
    pub fn check(&self, subject: &Subject) -> Checked {
        let mut checked = self.unchecked(subject.case, Status::Error, "");
        let outcome = match &self.run.recording {
            Some(recording) => {
                checked.result.status = Status::Pass;
                recording.write(
                    &subject.case.id,
                    &subject.frame.digest(),
                    &self.stored(subject),
                )
            }
            None => Comparison::new(self, subject).and_then(|it| it.check(&mut checked)),
        };
        if let Err(error) = outcome {
            checked.result.set(Status::Error, format!("{error:#}"));
            checked.result.allowed = false;
        }
        checked
    }

    /// The result of a case that has no frame.
    pub fn unchecked(&self, case: &Case, status: Status, why: impl Display) -> Checked {
        let mut axes = case.axes.clone();
        axes.extend(
            case.channel
                .iter()
                .map(|it| ("channel".into(), it.name().into())),
        );
        Checked {
            result: CaseResult {
                status,
                source: self.view.source.map(Into::into),
                axes,
                view: Some(self.view.id.into()),
                ..CaseResult::error(&case.id, why)
            },
            differs: false,
            not_finite: None,
        }
    }

    /// Whether `finish` will look at the view's channels.
    pub fn needs_channels(&self, cases: &[Checked]) -> bool {
        self.run.mode() == Mode::Test && cases.iter().any(|it| it.result.status == Status::Fail)
    }

    /// `subjects` has all of the view's channels if they are needed, whether or not they are among
    /// the `cases`.
    pub fn finish(self, mut cases: Vec<Checked>, subjects: &[Subject]) -> Results {
        let mut results = Results::default();
        let made = subjects.iter().find_map(|it| it.frame.provenance.as_ref());
        results.renderer = made
            .filter(|it| !it.adapter.is_empty())
            .map(|it| it.renderer());
        if self.needs_channels(&cases) {
            let id = self.view.id;
            match self.diagnose(&mut cases, subjects) {
                Ok(channels) if channels.is_empty() => {}
                Ok(channels) => results.channels.extend([(id.into(), channels)]),
                Err(error) => results
                    .errors
                    .push(format!("cannot explain {id}: {error:#}")),
            }
        }
        results.cases = cases.into_iter().map(|case| case.result).collect();
        results
    }

    fn diagnose(
        &self,
        cases: &mut [Checked],
        subjects: &[Subject],
    ) -> Result<Vec<ChannelArtifacts>> {
        let mut evidence = Evidence {
            channels: Vec::new(),
            lit: std::mem::take(&mut self.lit.lock().expect("nothing panics under this lock")),
        };
        let mut files = Vec::new();
        for subject in subjects {
            if let Some(channel) = subject.channel() {
                files.push(self.examine(subject, channel, &mut evidence.channels)?);
            }
        }
        let causes = evidence.causes();
        for Checked { result, .. } in cases.iter_mut().filter(|case| case.differs) {
            result.causes.clone_from(&causes);
            if result.other_driver {
                let details = result.causes.iter_mut().map(|cause| &mut cause.detail);
                details.chain(&mut result.message).for_each(hedge);
            }
            result
                .notes
                .extend((!self.view.has_channels).then(|| NO_CHANNELS.into()));
        }
        if let Some(objects) = subjects
            .iter()
            .find(|it| it.channel() == Some(&Channel::Object))
        {
            name_what_is_not_finite(cases, objects.frame);
        }
        Ok(files)
    }

    /// Adds a channel to the evidence, and writes its pictures.
    fn examine(
        &self,
        subject: &Subject,
        channel: &Channel,
        differences: &mut Vec<Difference>,
    ) -> Result<ChannelArtifacts> {
        // A golden that cannot be used is its own case's failure, and here only less evidence.
        let comparison = Comparison::new(self, subject).ok();
        let mut golden = comparison.as_ref().and_then(Comparison::reference).cloned();
        let (actual, mut changed) = (self.stored(subject), false);
        if let Some((golden, comparison)) = golden.as_mut().zip(comparison) {
            if channel.is_id() {
                golden.borrow_names(subject.frame);
            }
            let criteria = comparison.criteria(&mut CaseResult::default())?;
            let difference = Difference::new(channel, golden, &actual, &criteria);
            changed = difference.as_ref().is_none_or(Difference::fails);
            let size = differences.first().map(|first| first.size);
            differences.extend(difference.filter(|it| size.is_none_or(|size| size == it.size)));
        }
        let files =
            self.run
                .output
                .write_channel(&subject.case.id, channel, golden.as_ref(), &actual)?;
        Ok(ChannelArtifacts { changed, ..files })
    }
}

/// Another driver may be all that differs, so a finding is not asserted.
fn hedge(finding: &mut String) {
    let verbs = ["moved or", " changed", "appeared, on", "vanished, from"];
    if let Some(at) = verbs
        .iter()
        .find_map(|verb| Some(finding.find(verb)? + usize::from(verb.starts_with(' '))))
    {
        finding.insert_str(at, "may have ");
    }
}

fn name_what_is_not_finite(cases: &mut [Checked], objects: &Frame) {
    let ids = LazyCell::new(|| objects.ids());
    for case in cases {
        if let (Some(place), Some(message)) = (case.not_finite, &mut case.result.message) {
            *message += &match ids.get(place.pixel) {
                None | Some(0) => ", in the background".into(),
                Some(&id) => format!(", on `{}`", objects.name(id)),
            };
        }
    }
}
