//! What one check in a Rust or Python test hands to its run.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use image::GenericImageView;

use crate::frame::{Channel, Frame, Maker, Name, Raster};
use crate::{Case, Failure, Mode, Results, Rules, Run, SharedRun, Subject, TestCommands, View};

/// A frame with its channels and settings. Pixels that could not be read are kept as their error,
/// so that the run records the check.
#[derive(Clone)]
pub struct Snapshot {
    frame: Result<Raster, String>,
    channels: Vec<Attached>,
    pub rules: Rules,
    /// The adapter and its driver.
    pub adapter: Option<[String; 2]>,
}

#[derive(Clone)]
struct Attached {
    channel: Channel,
    raster: Result<Raster, String>,
    names: Vec<Name>,
}

/// The check that a snapshot is for, and its test.
pub struct TestCheck<'a> {
    /// The frame's case. Those of its channels lie below it.
    pub id: &'a str,
    /// The test's name as its runner knows it.
    pub test: Option<&'a str>,
    pub file: &'a Path,
    pub line: u32,
    /// Differs between the tries of one test, where a runner makes them in one process.
    pub attempt: u64,
    pub commands: TestCommands,
}

impl Snapshot {
    pub fn new(frame: Result<Raster>) -> Self {
        Self {
            frame: frame.map_err(|error| format!("{error:#}")),
            channels: Vec::new(),
            rules: Rules::default(),
            adapter: None,
        }
    }

    /// `names` are the paths of an id channel's ids, from 1.
    pub fn attach(
        &mut self,
        channel: Channel,
        raster: Result<Raster>,
        names: impl IntoIterator<Item: AsRef<str>>,
    ) {
        let names = names.into_iter().map(|path| Name::of_path(path.as_ref()));
        self.channels.push(Attached {
            channel,
            raster: raster.map_err(|error| format!("{error:#}")),
            names: names.collect(),
        });
    }

    /// Checks it, and records the outcome in `run`.
    pub fn check(
        self,
        run: &SharedRun,
        mode: Result<Mode>,
        check: &TestCheck,
    ) -> Result<(), Failure> {
        let ids = self.ids(check.id);
        let place = format!("{}:{}", check.file.display(), check.line);
        let claimant = match check.test {
            Some(test) => format!("`{test}` at {place}"),
            None => place,
        };
        let work = |run: &Run| self.check_view(run, check.file, &ids);
        let results = run.check(mode, &ids, &claimant, check.attempt, work);
        let results = results.map_err(Failure::of_error)?;
        Failure::of_results(&results, &run.location, &check.commands).map_or(Ok(()), Err)
    }

    /// Those of `into_frames`, where the frame's own is `id`.
    fn ids(&self, id: &str) -> Vec<String> {
        let channels = self.channels.iter();
        let channels = channels.map(|attached| format!("{id}/channel-{}", attached.channel.name()));
        [id.into()].into_iter().chain(channels).collect()
    }

    fn check_view(self, run: &Run, source: &Path, ids: &[String]) -> Result<Results> {
        let (frames, rules) = self.into_frames()?;
        let cases = Vec::from_iter(ids.iter().zip(&frames).map(|(id, frame)| Case {
            channel: frame.channel(),
            ..Case::named(id)
        }));
        let subjects = cases.iter().zip(&frames);
        let subjects = subjects.map(|(case, frame)| Subject::new(case, frame));
        let view = View {
            id: &ids[0],
            source: Some(source),
            rules: &rules,
            maker: Maker::Library,
            has_channels: cases.iter().any(|case| case.channel.is_some()),
        };
        Ok(run.check(view, &Vec::from_iter(subjects)))
    }

    /// The frame, then its channels.
    fn into_frames(self) -> Result<(Vec<Frame>, Rules)> {
        let raster = self.frame.map_err(|error| anyhow!(error))?;
        let size = raster.frame.image.dimensions();
        let mut frames = vec![raster.into_part()?];
        for attached in self.channels {
            let context = format!("channel `{}`", attached.channel.name());
            frames.push(attached.into_frame(size).context(context)?);
        }
        if let Some([adapter, driver]) = self.adapter {
            for frame in &mut frames {
                let made = frame.provenance.get_or_insert_default();
                (made.adapter, made.driver) = (adapter.clone(), driver.clone());
            }
        }
        Ok((frames, self.rules))
    }
}

impl Attached {
    fn into_frame(self, (width, height): (u32, u32)) -> Result<Frame> {
        let raster = self.raster.map_err(|error| anyhow!(error))?;
        let (across, down) = raster.frame.image.dimensions();
        ensure!(
            (across, down) == (width, height),
            "it is {across}×{down} and the frame is {width}×{height}"
        );
        raster.into_channel(&self.channel, &self.names)
    }
}
