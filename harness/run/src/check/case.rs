//! Acts on one frame's verdict: leaves its pictures, or writes its golden.

use std::collections::HashMap;
use std::fs;

use anyhow::{Context, Result};
use image::{GenericImageView, ImageFormat};

use super::artifacts::Original;
use super::reference::Comparison;
use super::{Checked, FilePair, Subject, ViewCheck};
use crate::diagnose::LitEvidence;
use crate::frame::{Frame, Paletted};
use crate::{Artifacts, CaseResult, ExpectedFailure, Mode, Status, codec, disk, golden};

impl ViewCheck<'_> {
    /// The frame as its golden would hold it.
    pub(super) fn stored(&self, subject: &Subject) -> Frame {
        let mut frame = match subject.channel() {
            Some(channel) if channel.is_id() => subject.frame.without_unseen_names(),
            _ => subject.frame.clone(),
        };
        let made = frame.provenance.get_or_insert_default();
        made.made_by = Some(self.view.maker);
        made.channel = subject.channel().map(|channel| channel.name().into());
        frame.provenance.get_or_insert_default().format = frame.format();
        frame
    }
}

impl Comparison<'_> {
    pub fn check(&self, checked: &mut Checked) -> Result<()> {
        let Subject { case, frame, .. } = *self.subject;
        let (mode, result) = (self.view.run.mode(), &mut checked.result);
        let criteria = self.criteria(result)?;
        let heat_map = self.judge(&criteria, result)?;
        let ignored = criteria.whole_mask(frame.image.dimensions());
        let not_finite = frame
            .ensure_finite(self.subject.channel(), ignored.as_deref())
            .err();
        if let Some(place) = not_finite {
            result.set(Status::Fail, place.to_string());
            checked.not_finite = case.samples.is_none_or(|it| it == 1).then_some(place);
        }
        if not_finite.is_some() || !self.repeats_enough(result)? {
            if mode == Mode::Test {
                result.artifacts = Some(self.write_pictures(heat_map)?);
                result.withhold_frame();
            }
            return Ok(());
        }
        // A pass with a message is one beside something other than its golden.
        let (matched, is_plain) = (result.status == Status::Pass, result.message.is_none());
        checked.differs = heat_map.is_some();
        if let Some(expected) = self.expected_failure() {
            result.expect_failure(expected);
        }
        match mode {
            Mode::Judge => {}
            Mode::Test if matched => {
                self.add_evidence(LitEvidence::of_pass(case.samples));
                if let Some(fresh) = self.with_fresh_table().filter(|_| is_plain) {
                    result.artifacts = Some(self.offer(&fresh, Artifacts::default())?);
                }
            }
            Mode::Test => {
                let pictures = self.write_pictures(heat_map)?;
                result.artifacts = Some(match self.subject.files {
                    Some(files) => self.offer_file(files, pictures)?,
                    None if pictures.candidate.is_some() => pictures,
                    None => self.offer(&self.view.stored(self.subject), pictures)?,
                });
                let is_telling = |golden: &&Frame| {
                    self.view.view.has_channels || LitEvidence::is_in(golden, frame)
                };
                let golden = self
                    .reference()
                    .filter(|_| checked.differs && case.channel.is_none());
                if let Some(golden) = golden.filter(is_telling) {
                    self.add_evidence(LitEvidence::of_failure(golden, frame, case.samples));
                }
            }
            Mode::Update { force, for_adapter } => {
                // A known failure is no reason to replace the golden that other adapters pass.
                if force || (!matched && (for_adapter || !result.allowed)) {
                    self.replace(&self.view.stored(self.subject), for_adapter, result)?;
                } else if let Some(fresh) = self
                    .with_fresh_table()
                    .filter(|_| matched && is_plain && !for_adapter)
                {
                    self.replace(&fresh, false, result)?;
                    result.message = Some("its table of names was out of date".into());
                }
            }
        }
        Ok(())
    }

    fn add_evidence(&self, evidence: LitEvidence) {
        if self.subject.channel().is_none() {
            let mut sum = self
                .view
                .lit
                .lock()
                .expect("nothing panics under this lock");
            sum.add(evidence);
        }
    }

    /// They are about a driver beside the golden, so none applies beside the base revision.
    fn expected_failure(&self) -> Option<&ExpectedFailure> {
        let made = self.subject.frame.provenance.as_ref();
        let adapter = made.map_or("", |made| &made.adapter);
        let rules = [self.view.view.rules, &self.view.run.project.rules];
        let mut expected = rules.into_iter().flat_map(|rules| &rules.expected_failures);
        expected.find(|it| self.base.is_none() && it.covers(&self.subject.case.id, adapter))
    }

    /// The picture of an 8-bit or 16-bit lit frame is also the file to accept.
    fn write_pictures(&self, heat_map: Option<Paletted>) -> Result<Artifacts> {
        let Subject { case, frame, files } = *self.subject;
        let stored = files.is_none().then(|| self.view.stored(self.subject));
        let file = |path| files.is_none_or(|it| it.is_whole_file).then_some(path);
        let golden = self.reference().map(|frame| Original {
            frame,
            file: file(self.slot.path()).filter(|_| self.base.is_none()),
        });
        let actual = Original {
            frame: stored.as_ref().unwrap_or(frame),
            file: files.and_then(|files| file(files.actual_file)),
        };
        let output = &self.view.run.output;
        let mut pictures =
            output.write_pictures(&case.id, self.subject.channel(), golden, actual, heat_map)?;
        pictures.golden_hash = self.bytes.as_deref().map(golden::hash);
        Ok(pictures)
    }

    /// Leaves `frame` for `accept`.
    fn offer(&self, frame: &Frame, artifacts: Artifacts) -> Result<Artifacts> {
        let (id, extension) = (&self.subject.case.id, codec::extension(frame));
        Ok(Artifacts {
            golden_hash: self.bytes.as_deref().map(golden::hash),
            ..self.view.run.output.write_candidate(
                id,
                extension,
                &codec::encode(frame)?,
                artifacts,
            )?
        })
    }

    /// Leaves a copy of the whole actual file for `accept`, if it can stand in for the golden's.
    fn offer_file(&self, files: FilePair, mut artifacts: Artifacts) -> Result<Artifacts> {
        let paths = [files.golden_file, files.actual_file];
        let [golden_format, format] = paths.map(|path| ImageFormat::from_path(path).ok());
        let (output, root) = (&self.view.run.output, &self.view.run.project.root);
        // A pipe can be read only once, and a picture of the last run is no golden.
        let is_lasting = |path: &&std::path::Path| !path.exists() || path.is_file();
        if golden_format != format || !paths.iter().all(is_lasting) || output.is_picture(paths[0]) {
            (artifacts.candidate, artifacts.candidate_hash) = (None, None);
            return Ok(artifacts);
        }
        if artifacts.candidate.is_none() || !files.is_whole_file || format != Some(ImageFormat::Png)
        {
            let extension = files
                .actual_file
                .extension()
                .unwrap_or_default()
                .to_string_lossy();
            let bytes = fs::read(files.actual_file).context("cannot copy the frame")?;
            artifacts = output.write_candidate(files.name, &extension, &bytes, artifacts)?;
        }
        let golden_file = disk::resolved(files.golden_file);
        Ok(Artifacts {
            golden_hash: self.slot.bytes()?.as_deref().map(golden::hash),
            golden_file: Some(
                golden_file
                    .strip_prefix(root)
                    .unwrap_or(&golden_file)
                    .into(),
            ),
            ..artifacts
        })
    }

    fn replace(&self, frame: &Frame, for_adapter: bool, result: &mut CaseResult) -> Result<()> {
        if let Err(place) = frame.ensure_finite(self.subject.channel(), None) {
            result.set(Status::Fail, format!("{place}, so it cannot be a golden"));
            return Ok(());
        }
        let store = &self.view.run.store;
        let own = for_adapter.then(|| store.adapter_slot(&self.subject.case.id, frame));
        let own = own.transpose()?;
        let (slot, bytes) = (own.as_ref().unwrap_or(&self.slot), codec::encode(frame)?);
        if slot.bytes()?.as_ref() != Some(&bytes) {
            result.notes = Vec::from_iter(slot.replace(frame, &bytes)?);
            result.written = true;
            if result.status != Status::Pass {
                result.notes.extend(store.remove_alternatives(
                    &self.subject.case.id,
                    slot,
                    frame,
                )?);
            }
        }
        Ok(())
    }

    /// The stored golden with today's digests, if its own would mislead a later diagnosis.
    fn with_fresh_table(&self) -> Option<Frame> {
        let golden = self
            .reference()
            .filter(|_| self.subject.files.is_none() && self.base.is_none())?;
        golden.names().iter().find(|name| name.digest.is_some())?;
        let today = self.subject.frame.names().iter();
        let today: HashMap<_, _> = today.map(|name| (name.key(), name)).collect();
        let fresh =
            (golden.names().iter()).map(|old| today.get(&old.key()).copied().unwrap_or(old));
        let fresh = Vec::from_iter(fresh.cloned());
        (fresh != golden.names()).then(|| {
            let mut golden = golden.clone();
            golden.provenance.get_or_insert_default().names = fresh;
            golden
        })
    }
}

impl CaseResult {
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
