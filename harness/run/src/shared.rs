//! A run that the tests of one test runner share, in however many processes.
//!
//! Each case has a file in the output folder, which also claims its golden. No process knows that
//! it is the last, so each publishes all of those files when it ends.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, io};

use anyhow::{Context, Result, anyhow, bail};
use serde::{Deserialize, Serialize};

use crate::output::Output;
use crate::run::{id_of, new_id};
use crate::{CaseResult, Location, Mode, Results, Run, disk, golden};

pub const UPDATE_VARIABLE: &str = "FRAMECHECK_UPDATE";

static PROCESS: LazyLock<String> = LazyLock::new(new_id);

pub struct SharedRun {
    pub location: Location,
    id: String,
    output: Output,
    /// Whether this process has checks that `results.json` lacks.
    is_behind: AtomicBool,
}

/// What one case's file holds.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    claim: Option<Claim>,
    /// The error of a golden that two checks claim.
    conflict: Option<String>,
    /// The case's place in its view.
    position: usize,
    results: Results,
}

#[derive(Clone, Serialize, Deserialize)]
struct Claim {
    /// The test and its place, for people.
    claimant: String,
    /// Under nextest this names the test.
    command: String,
    /// The process, and the try within it.
    attempt: String,
}

impl Claim {
    fn is_retry_of(&self, other: &Self) -> bool {
        (&self.claimant, &self.command) == (&other.claimant, &other.command)
            && self.attempt != other.attempt
    }
}

impl Mode {
    /// A test writes goldens only if the environment asks for that.
    pub fn from_environment() -> Result<Self> {
        let update = |force| Self::Update {
            force,
            for_adapter: false,
        };
        let value = env::var_os(UPDATE_VARIABLE).unwrap_or_default();
        match value.to_string_lossy().trim().to_lowercase().as_str() {
            "" | "0" | "false" => Ok(Self::Test),
            "1" | "true" => Ok(update(false)),
            "force" => Ok(update(true)),
            _ => bail!("{UPDATE_VARIABLE} is {value:?}; it can be 0, 1 or force"),
        }
    }
}

impl SharedRun {
    /// `runner` is the same in all the processes of one run. Where it is not known, each process is
    /// a run: to lose another's results is better than to pass off an older run's frames.
    pub fn new(location: Location, runner: Option<&str>) -> Result<Self> {
        Ok(Self {
            id: id_of(runner.unwrap_or(&PROCESS)),
            output: Output::at(&location)?,
            location,
            is_behind: AtomicBool::new(false),
        })
    }

    /// Has `work` check the cases `ids` for the test `claimant`. A run may check each golden once:
    /// both checks of a contested one end as errors, so that `accept` takes neither frame.
    pub(crate) fn check(
        &self,
        mode: Result<Mode>,
        ids: &[String],
        claimant: &str,
        attempt: u64,
        work: impl FnOnce(&Run) -> Result<Results>,
    ) -> Result<Results> {
        let claim = Claim {
            claimant: claimant.into(),
            command: format!("{:?}", env::args_os()),
            attempt: format!("{} {attempt}", *PROCESS),
        };
        let lock = self.join()?;
        let claimed = ids.iter().try_for_each(|id| self.claim(id, &claim));
        drop(lock);
        let outcome = claimed.and_then(|()| self.attempt(mode, work));

        let _lock = self.join()?;
        let conflict = ids.iter().find_map(|id| self.read(id)?.conflict);
        let outcome = conflict.clone().map_or(outcome, |why| Err(anyhow!(why)));
        let results = outcome.unwrap_or_else(|error| Results {
            cases: ids.iter().map(|id| CaseResult::error(id, &error)).collect(),
            ..Results::default()
        });
        self.record(&results, Some(&claim), conflict.as_ref())?;
        Ok(results)
    }

    /// Has `work` check cases that no other test can claim. Its error is recorded too.
    pub fn perform(
        &self,
        mode: Result<Mode>,
        work: impl FnOnce(&Run) -> Result<Results>,
    ) -> Result<Results> {
        drop(self.join()?);
        let outcome = self.attempt(mode, work);
        let _lock = self.join()?;
        match &outcome {
            Ok(results) => self.record(results, None, None)?,
            Err(error) => self.record(&Results::error(error), None, None)?,
        }
        outcome
    }

    /// Brings the results and reports up to date. Call it when the process ends.
    pub fn publish(&self) -> Result<()> {
        if !self.is_behind.load(Ordering::Relaxed) {
            return Ok(());
        }
        let _lock = self.output.lock(false)?;
        match self.output.belongs_to(&self.id) {
            true => self.gather(),
            false => Ok(()),
        }
    }

    fn attempt(
        &self,
        mode: Result<Mode>,
        work: impl FnOnce(&Run) -> Result<Results>,
    ) -> Result<Results> {
        Run::attempt(&self.location, mode?.into(), &self.id, work)
    }

    /// Locks the folder, and begins the run unless another test has.
    fn join(&self) -> Result<File> {
        let lock = self.output.lock(false)?;
        let was_behind = self.is_behind.swap(true, Ordering::Relaxed);
        if !self.output.belongs_to(&self.id) {
            match fs::remove_dir_all(self.records()) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                outcome => outcome.context("cannot clear the last run's checks")?,
            }
            fs::create_dir(self.records())?;
            self.output.begin(&self.id)?;
        } else if !was_behind && !self.output.folder().join(crate::output::REPORT).exists() {
            // Results with a report are not green, so only those without one could mislead.
            self.output.mark_unfinished(&self.id)?;
        }
        Ok(lock)
    }

    fn claim(&self, id: &str, claim: &Claim) -> Result<()> {
        let earlier = self.read(id).unwrap_or_default();
        let rival = earlier.claim.filter(|other| !claim.is_retry_of(other));
        let conflict = earlier.conflict.or(rival.map(|rival| {
            format!(
                "two checks claim golden/{id}: {} and {}; give each a name of its own",
                rival.claimant, claim.claimant
            )
        }));
        let why = conflict.as_deref().unwrap_or("the check has not finished");
        let record = Record {
            results: Results {
                cases: vec![CaseResult::error(id, why)],
                ..Results::default()
            },
            claim: Some(claim.clone()),
            conflict,
            position: 0,
        };
        self.write(id, &record)
            .and_then(|()| record.conflict.map_or(Ok(()), |why| Err(anyhow!(why))))
    }

    /// A failure is published at once, since its message points to the report.
    fn record(
        &self,
        results: &Results,
        claim: Option<&Claim>,
        conflict: Option<&String>,
    ) -> Result<()> {
        let mut channels = results.channels.clone();
        for (position, case) in results.cases.iter().enumerate() {
            let record = Record {
                claim: claim.cloned(),
                conflict: conflict.cloned(),
                position,
                results: Results {
                    cases: vec![case.clone()],
                    channels: case
                        .view
                        .iter()
                        .filter_map(|it| channels.remove_entry(it))
                        .collect(),
                    renderer: results.renderer.clone(),
                    seconds: results.seconds / results.cases.len() as f64,
                    ..Results::default()
                },
            };
            self.write(&case.id, &record)?;
        }
        for error in &results.errors {
            let record = Record {
                results: Results::error(error),
                ..Record::default()
            };
            self.write(&format!("/{error}"), &record)?;
        }
        match results.exit_code() {
            0 => Ok(()),
            _ => self.gather(),
        }
    }

    fn gather(&self) -> Result<()> {
        let mut records = Vec::new();
        for entry in fs::read_dir(self.records())? {
            let record = serde_json::from_slice(&fs::read(entry?.path())?);
            records.push(record.unwrap_or_else(|_| Record {
                results: Results::error("a test was killed while it recorded a check"),
                ..Record::default()
            }));
        }
        records.sort_by_cached_key(
            |Record {
                 position, results, ..
             }| {
                let case = results.cases.first();
                (
                    case.map(|it| it.view.clone().unwrap_or(it.id.clone())),
                    *position,
                )
            },
        );
        self.output.publish(&Results {
            run: self.id.clone(),
            ..records.into_iter().map(|record| record.results).collect()
        })?;
        self.is_behind.store(false, Ordering::Relaxed);
        Ok(())
    }

    fn read(&self, id: &str) -> Option<Record> {
        serde_json::from_slice(&fs::read(self.path(id)).ok()?).ok()
    }

    fn write(&self, id: &str, record: &Record) -> Result<()> {
        // On ext4, writing over a file waits for the disk, and making a new one does not.
        let path = self.path(id);
        disk::remove(&path)?;
        fs::write(&path, serde_json::to_vec(record)?)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    fn path(&self, id: &str) -> PathBuf {
        self.records()
            .join(golden::hash(golden::file_key(id).as_bytes()))
    }

    fn records(&self) -> PathBuf {
        self.output.state("checks")
    }
}
