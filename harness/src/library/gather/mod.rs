//! Gathers the results of one test run, which may span many processes, in one output folder.
//!
//! No process knows that it is the last, so the folder has to be right after every check.

mod claims;
mod identity;
mod results;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::check::{CaseResult, Run};
use crate::report;
use claims::Claims;
use identity::RUN;

/// A pass is only appended to `results.json`. The files that are made from it catch up when one
/// in this many cases is missing from them, which keeps the cost of a check constant.
const CATCH_UP: usize = 64;

pub struct Gathering<'a> {
    out: &'a Path,
    /// Holds the lock, the state and the claims.
    folder: PathBuf,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    run: String,
    /// Of `results.json` as this run left it. It differs once a command has written its own there.
    stamp: Option<(u64, SystemTime)>,
    reported: usize,
    appended: usize,
}

impl<'a> Gathering<'a> {
    /// Call before writing artifacts: the first to join a run clears what the last run left.
    pub fn join(out: &'a Path) -> Result<Self> {
        let folder = out.join(".gathering");
        let gathering = Self { out, folder };
        gathering.locked(|_| Ok(()))?;
        Ok(gathering)
    }

    pub fn claim(&self, ids: &[String], claimant: &str) -> Result<Claims> {
        Claims::stake(&self.claims(), ids, claimant).with_context(|| self.cannot_write())
    }

    /// Adds the results of a check. If its goldens are contested by now, `run` becomes that error,
    /// so that `accept` takes neither claimant's frame, whichever finishes last.
    pub fn settle(&self, claims: &Claims, run: &mut Run) -> Result<()> {
        self.locked(|state| {
            if let Err(error) = claims.ensure_sole() {
                *run = refusing(&claims.ids, &error);
            }
            let is_quiet = |case: &CaseResult| case.exit_code() == 0 && case.artifacts.is_none();
            state.appended += run.cases.len();
            let can_wait = state.appended * CATCH_UP < state.reported
                && run.cases.iter().all(is_quiet)
                && claims.are_first();
            match can_wait {
                true => results::append(self.out, &run.cases),
                false => self.merge(run, state),
            }
        })
    }

    /// Adds `run`, in place of any results with the same ids.
    #[cfg(feature = "scenes")]
    pub fn add(&self, run: &Run) -> Result<()> {
        self.locked(|state| self.merge(run, state))
    }

    fn merge(&self, run: &Run, state: &mut State) -> Result<()> {
        (state.reported, state.appended) = (results::merge(self.out, run)?, 0);
        Ok(())
    }

    /// Runs `work` alone, on a folder that holds this run's results and no other's.
    fn locked(&self, work: impl FnOnce(&mut State) -> Result<()>) -> Result<()> {
        let lock = fs::create_dir_all(&self.folder)
            .and_then(|()| File::create(self.folder.join("lock")))
            .and_then(|file| file.lock().map(|()| file));
        let _lock = lock.with_context(|| self.cannot_write())?;
        let path = self.folder.join("state.json");
        let saved = fs::read(&path).unwrap_or_default();
        let mut state: State = serde_json::from_slice(&saved).unwrap_or_default();

        let is_new = state.run != *RUN;
        if is_new && self.claims().exists() {
            fs::remove_dir_all(self.claims()).with_context(|| self.cannot_write())?;
        }
        if is_new || state.stamp != results::stamp(self.out) {
            report::clear(self.out)?;
            report::write(&Run::default(), self.out)?;
            state = State {
                run: RUN.clone(),
                ..State::default()
            };
        }
        let outcome = work(&mut state);
        state.stamp = results::stamp(self.out);
        let state = serde_json::to_vec(&state)?;
        if state != saved {
            fs::write(path, state).with_context(|| self.cannot_write())?;
        }
        outcome
    }

    fn claims(&self) -> PathBuf {
        self.folder.join("claims")
    }

    fn cannot_write(&self) -> String {
        format!("cannot write to {}", self.out.display())
    }
}

/// The results of cases that could not be checked.
pub fn refusing(ids: &[String], error: &anyhow::Error) -> Run {
    let case = |id: &String| CaseResult {
        id: id.clone(),
        message: Some(format!("{error:#}")),
        ..CaseResult::default()
    };
    Run {
        cases: ids.iter().map(case).collect(),
        ..Run::default()
    }
}
