//! Gathers the evidence of a view with a failure, and hands it to the diagnosis.

use std::cell::LazyCell;
use std::collections::HashMap;

use anyhow::Result;

use super::{CaseResult, ChannelArtifacts, Checker, Mode, Status, Subject, artifacts};
use crate::diagnose::{Difference, Evidence, Lit};
use crate::frame::{Channel, Frame};
use crate::golden::{Golden, Store};

/// Failing frames that differ only in their sky tell the same story, so a few of them are enough.
const FRAMES_OF_A_KIND: u32 = 4;

impl Checker<'_> {
    /// Gives causes to the failing `results` of one view, and writes its channel artifacts.
    /// `channels` holds all of the view's channels, whether or not they are among the `results`.
    pub fn explain(
        &self,
        results: &mut [CaseResult],
        channels: &[Subject],
    ) -> Result<Vec<ChannelArtifacts>> {
        let mut evidence = Evidence {
            channels: Vec::new(),
            lit: Lit::default(),
        };
        let mut files = Vec::new();
        for subject in channels {
            let Some(channel) = subject.channel else {
                continue;
            };
            let (golden, actual) = (self.channel_golden(subject, channel), subject.stored());
            let mut changed = false;
            if let Some(golden) = &golden {
                let criteria =
                    self.criteria(subject.rules, golden, &actual, &mut CaseResult::default())?;
                let difference = Difference::new(channel, golden, &actual, &criteria);
                changed = difference.as_ref().is_none_or(Difference::fails);
                let size = evidence.channels.first().map(|first| first.size);
                evidence
                    .channels
                    .extend(difference.filter(|next| size.is_none_or(|size| size == next.size)));
            }
            if self.mode == Mode::Test {
                let written = self.write_channel(subject.id, channel, golden.as_ref(), &actual)?;
                files.push(ChannelArtifacts { changed, ..written });
            }
        }
        let mut weighed = HashMap::<_, u32>::new();
        for result in &*results {
            let alike = weighed
                .entry((samples(result), differs(result)))
                .or_default();
            if *alike < FRAMES_OF_A_KIND && channels.iter().all(|channel| channel.id != result.id) {
                *alike += u32::from(differs(result));
                self.weigh(result, &mut evidence.lit)?;
            }
        }
        let causes = evidence.causes();
        for result in results.iter_mut().filter(|result| differs(result)) {
            result.causes.clone_from(&causes);
        }
        let is_object = |it: &&Subject| it.channel == Some(&Channel::Object);
        if let Some(objects) = channels.iter().find(is_object) {
            name_what_is_not_finite(results, objects.frame);
        }
        Ok(files)
    }

    /// A golden that cannot be used is its own case's failure, and here only less evidence.
    fn channel_golden(&self, subject: &Subject, channel: &Channel) -> Option<Frame> {
        let slot = Store::of(&self.project.root)
            .slot(subject.id, subject.frame)
            .ok()?;
        let Golden::Whole(mut golden) = slot.decode(slot.bytes().ok()?.as_deref()).ok()? else {
            return None;
        };
        if channel.is_id() {
            golden.borrow_names(subject.frame);
        }
        Some(golden)
    }

    fn write_channel(
        &self,
        id: &str,
        channel: &Channel,
        golden: Option<&Frame>,
        actual: &Frame,
    ) -> Result<ChannelArtifacts> {
        let out = &self.project.out;
        let original = golden.map(|golden| (golden, None));
        let pictures = artifacts::write(out, id, Some(channel), original, (actual, None), None)?;
        let data = |role, frame| artifacts::save(out, id, role, frame);
        Ok(ChannelArtifacts {
            name: channel.name().into(),
            changed: false,
            golden: pictures.golden,
            actual: pictures.actual,
            golden_data: golden
                .map(|golden| data("golden-data", golden))
                .transpose()?,
            actual_data: Some(data("actual-data", actual)?),
        })
    }

    /// Reads a lit case's frames back from its artifacts, so that a run need not hold them all.
    fn weigh(&self, result: &CaseResult, lit: &mut Lit) -> Result<()> {
        let samples = samples(result);
        let pictures = result
            .artifacts
            .as_ref()
            .and_then(|files| files.golden.as_ref().zip(files.actual.as_ref()));
        match pictures {
            _ if result.status == Status::Pass => lit.add_pass(samples),
            Some((golden, actual)) if differs(result) => {
                let read = |file| crate::codec::read(&self.project.out.join(file));
                lit.add_failure(&read(golden)?, &read(actual)?, samples);
            }
            _ => {}
        }
        Ok(())
    }
}

fn name_what_is_not_finite(results: &mut [CaseResult], objects: &Frame) {
    let ids = LazyCell::new(|| objects.ids());
    // A pixel of several samples may have its NaN from an object that misses its centre.
    let is_one_sample = |result: &&mut CaseResult| samples(result).is_none_or(|count| count == 1);
    for result in results.iter_mut().filter(is_one_sample) {
        if let (Some(place), Some(message)) = (result.not_finite, &mut result.message) {
            *message += &match ids.get(place.pixel) {
                None | Some(0) => ", in the background".into(),
                Some(&id) => format!(", on `{}`", objects.name(id)),
            };
        }
    }
}

/// The number to a pixel, where that is known.
fn samples(result: &CaseResult) -> Option<u32> {
    let axis = |name| result.axes.get(name)?.parse::<u32>().ok();
    axis("ssaa").map(|factor| factor * factor * axis("msaa").unwrap_or(1))
}

/// Not every failure is a difference: there are also NaN, a new size and an unexpected pass.
fn differs(result: &CaseResult) -> bool {
    result.status == Status::Fail
        && result
            .artifacts
            .as_ref()
            .is_some_and(|files| files.heat_map.is_some())
}
