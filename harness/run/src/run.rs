//! The life cycle of a run: it begins, checks views, and finishes.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Instant, SystemTime};

use anyhow::Result;

use crate::compare::Tolerance;
use crate::golden::{self, Store};
use crate::output::{self, Output};
use crate::{Base, Location, Project, Recording, Results, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Compare, and leave results and the pictures of failures in the output folder.
    Test,
    /// Compare, and write nothing.
    Judge,
    /// Write goldens that are missing, damaged or failing; with `force`, all.
    /// With `for_adapter` they override the shared ones on this adapter alone.
    Update { force: bool, for_adapter: bool },
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub mode: Mode,
    /// From the command line, so it comes before every other setting.
    pub tolerance: Option<Tolerance>,
    /// From the command line too.
    pub ppd: Option<crate::compare::Ppd>,
    pub metrics: bool,
}

impl From<Mode> for Settings {
    fn from(mode: Mode) -> Self {
        Self {
            mode,
            tolerance: None,
            ppd: None,
            metrics: false,
        }
    }
}

/// A run that has begun. [`Run::view`] and [`Run::check`] take its frames.
#[derive(Clone)]
pub struct Run {
    pub project: Project,
    /// Its frames stand in for the goldens that have not changed since.
    pub base: Option<Base>,
    /// Earlier renders of this run's own frames.
    pub repeats: Vec<Recording>,
    /// Frames go here, and are not judged.
    pub(crate) recording: Option<Recording>,
    pub(crate) settings: Settings,
    pub(crate) store: Store,
    pub(crate) output: Output,
}

impl Run {
    /// Begins a run, has `work` check its views, and publishes what that found.
    ///
    /// A test marks the output folder as unfinished before it reads the project's settings, so no
    /// error and no signal can leave an earlier run's results standing.
    pub fn perform(
        location: &Location,
        settings: Settings,
        work: impl FnOnce(&Self) -> Result<Results>,
    ) -> Result<Results> {
        let (output, id) = (Output::at(location)?, new_id());
        let is_test = settings.mode == Mode::Test;
        let _lock = is_test.then(|| output.lock(true)).transpose()?;
        if is_test {
            output.begin(&id)?;
        }
        let outcome = Self::attempt(location, settings, &id, work);
        match (&outcome, settings.mode) {
            (Ok(results), Mode::Test) => output.publish(results)?,
            (Err(error), Mode::Test) => output.publish(&Results {
                run: id,
                ..Results::error(error)
            })?,
            (Ok(results), Mode::Update { .. }) => withdraw_frames(&output, results)?,
            _ => {}
        }
        outcome
    }

    /// The same for a test that makes its output folder only if it has a picture to put there.
    pub fn perform_quietly(
        location: &Location,
        settings: Settings,
        work: impl FnOnce(&Self) -> Result<Results>,
    ) -> Result<Results> {
        if location.out.exists() {
            return Self::perform(location, settings, work);
        }
        let results = Self::attempt(location, settings, &new_id(), work)?;
        if location.out.exists() {
            Output::at(location)?.publish(&results)?;
        }
        Ok(results)
    }

    /// A run that writes nothing, and so has no beginning or end.
    pub fn judging(location: &Location, tolerance: Option<Tolerance>) -> Result<Self> {
        let settings = Settings {
            tolerance,
            ..Mode::Judge.into()
        };
        Self::new(location, settings)
    }

    /// The same run, but one that only keeps its frames.
    pub fn recording(&self, recording: &Recording) -> Self {
        Self {
            recording: Some(recording.clone()),
            settings: Mode::Judge.into(),
            ..self.clone()
        }
    }

    /// Whether the last test in the output folder found a frame that does not repeat.
    pub fn follows_unrepeatable(&self) -> bool {
        let last = output::read(self.output.folder()).unwrap_or_default();
        last.cases.iter().any(|case| case.repeatable == Some(false))
    }

    pub fn mode(&self) -> Mode {
        self.settings.mode
    }

    pub(crate) fn attempt(
        location: &Location,
        settings: Settings,
        id: &str,
        work: impl FnOnce(&Self) -> Result<Results>,
    ) -> Result<Results> {
        let start = Instant::now();
        let mut results = work(&Self::new(location, settings)?)?;
        if results.run.is_empty() {
            (results.run, results.seconds) = (id.into(), start.elapsed().as_secs_f64());
        }
        Ok(results)
    }

    pub(crate) fn new(location: &Location, settings: Settings) -> Result<Self> {
        Ok(Self {
            project: location.project()?,
            base: None,
            repeats: Vec::new(),
            recording: None,
            settings,
            store: Store::of(&location.root),
            output: Output::at(location)?,
        })
    }
}

/// A case that an update found passing has no frame to accept, whatever the test before it left.
fn withdraw_frames(output: &Output, update: &Results) -> Result<()> {
    if !output.folder().join(output::REPORT).exists() {
        return Ok(());
    }
    let _lock = output.lock(true)?;
    let Ok(mut test) = output::read(output.folder()) else {
        return Ok(());
    };
    let passed = update
        .cases
        .iter()
        .filter(|it| it.status == Status::Pass && !it.written);
    let passed = HashSet::<_>::from_iter(passed.map(|case| &case.id));
    let is_stale =
        |case: &&mut crate::CaseResult| case.is_acceptable() && passed.contains(&case.id);
    let mut stale = test.cases.iter_mut().filter(is_stale).peekable();
    if stale.peek().is_none() {
        return Ok(());
    }
    for case in stale {
        (case.status, case.message, case.artifacts) = (Status::Pass, None, None);
        case.causes.clear();
        case.notes = vec!["it failed in this run, and passed in a later update".into()];
    }
    output.publish(&test)
}

/// The id of the run that `seed` stands for.
pub(crate) fn id_of(seed: &str) -> String {
    golden::hash(seed.as_bytes())[..12].into()
}

/// With the time, because each fresh container hands out the same process ids.
pub(crate) fn new_id() -> String {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let count = COUNT.fetch_add(1, Ordering::Relaxed);
    id_of(&format!(
        "{} {:?} {count}",
        std::process::id(),
        SystemTime::now()
    ))
}
