//! Renders mutants in a child process, which can be killed when one hangs or crashes the driver.
//! Parent and child exchange lines of JSON.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use framecheck_run::{CaseResult, Run, Status};
use serde::{Deserialize, Serialize};

use super::baseline::{self, Baseline};
use super::mutant::{Mutant, MutantResult, Outcome};
use crate::sources::scenes::RenderThread;
use crate::suite::Plan;
use crate::watchdog::Supervised;

/// Starts each of the child's lines, since a driver may print too.
const MARK: &str = "framecheck-worker ";

#[derive(Serialize, Deserialize)]
enum Request {
    /// The baseline's shaders, so that saving a file during a run changes nothing, and its hashes.
    Begin(Vec<(PathBuf, String)>, BTreeMap<String, String>),
    /// A file and its text, in place of the last mutant.
    Mutate(PathBuf, String),
    /// Cases to run, until one catches the mutant. This and `Begin` are answered with a `MutantResult`.
    Try(Vec<String>),
}

/// The child's whole life.
pub fn serve(thread: &mut RenderThread, plan: &Plan, runs: &[Run]) -> Result<()> {
    let mut original = thread.renderer.library.clone();
    let mut hashes = BTreeMap::new();
    for line in io::stdin().lines() {
        let mut result = MutantResult::default();
        match serde_json::from_str(&line?)? {
            Request::Begin(sources, known) => {
                hashes = known;
                for (file, text) in sources {
                    original = original.with_edit(&file, &text).into();
                }
            }
            Request::Mutate(file, text) => {
                thread.renderer = (thread.renderer).with_library(original.with_edit(&file, &text));
                continue;
            }
            Request::Try(ids) => {
                let jobs = plan.select(|_, case| ids.contains(&case.id));
                for rendered in thread.render(&jobs) {
                    let known = hashes.get(&rendered.case.id).map(String::as_str);
                    result.merge(result_of(baseline::judge(runs, rendered, known).1));
                    if !result.is_open() {
                        break;
                    }
                }
                // The mutant did compile, and the parent takes no reply as a catch.
                if thread.hung.is_some() || thread.renderer.gpu.is_lost() {
                    return Ok(());
                }
            }
        }
        writeln!(io::stdout(), "{MARK}{}", serde_json::to_string(&result)?)?;
    }
    Ok(())
}

/// `results` has one entry for each checker, or none if the frame is as it was.
fn result_of(results: Vec<CaseResult>) -> MutantResult {
    let outcome = |result: &CaseResult| match result.status {
        Status::Pass => Outcome::Tolerated,
        Status::Fail => Outcome::Caught,
        _ => Outcome::Invalid,
    };
    let portable = results.get(1).map(outcome);
    results
        .into_iter()
        .next()
        .map_or_else(MutantResult::default, |it| MutantResult {
            outcome: outcome(&it),
            portable,
            case: Some(it.id),
            message: it.message,
        })
}

/// The parent's end.
pub struct Worker {
    child: Supervised,
    replies: Receiver<MutantResult>,
    /// The file and the text that the child has now.
    edit: Option<(PathBuf, String)>,
    /// How many it has been given.
    pub mutants: usize,
}

/// Why a worker gave no answer. It is of no further use.
pub enum NoReply {
    Hung,
    Died,
}

impl Worker {
    /// `arguments` make this program call [`serve`]. Drivers keep their compiled mutants in `cache`.
    pub fn start(
        arguments: &[OsString],
        cache: &Path,
        baseline: &Baseline,
        timeout: Duration,
    ) -> Result<Self> {
        let mut command = framecheck_run::program::command()?;
        command
            .args(arguments)
            .env("MESA_SHADER_CACHE_DIR", cache)
            .env("__GL_SHADER_DISK_CACHE_PATH", cache)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = Supervised::spawn(&mut command).context("cannot start a worker")?;
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            let lines = output.lines().map_while(Result::ok);
            lines
                .filter_map(|line| serde_json::from_str(line.split_once(MARK)?.1).ok())
                .try_for_each(|result| sender.send(result))
        });
        let mut worker = Self {
            child,
            replies,
            edit: None,
            mutants: 0,
        };
        let sources = baseline.sources.iter();
        let sources = sources.map(|it| (it.path.clone(), it.text.clone()));
        worker.send(&Request::Begin(sources.collect(), baseline.hashes.clone()));
        match worker.reply(timeout) {
            Ok(_) => Ok(worker),
            Err(_) => {
                bail!("a worker did not start; if the adapter is short of memory, lower --jobs")
            }
        }
    }

    /// Runs cases until one catches `mutant`. With `None`, the shaders stay as they last were.
    pub fn try_cases(
        &mut self,
        mutant: Option<&Mutant>,
        ids: &[String],
        timeout: Duration,
    ) -> Result<MutantResult, NoReply> {
        let edit = mutant.map(|it| (it.source.path.clone(), it.text()));
        if let Some(edit) = edit.filter(|edit| self.edit.as_ref() != Some(edit)) {
            self.send(&Request::Mutate(edit.0.clone(), edit.1.clone()));
            self.edit = Some(edit);
            self.mutants += 1;
        }
        self.send(&Request::Try(ids.into()));
        self.reply(timeout)
    }

    fn send(&mut self, request: &Request) {
        let line = serde_json::to_string(request).unwrap_or_default();
        // A child that has died is found out by the reply that it owes.
        let _ = writeln!(self.child.stdin.as_mut().expect("it is piped"), "{line}");
    }

    fn reply(&self, timeout: Duration) -> Result<MutantResult, NoReply> {
        self.replies
            .recv_timeout(timeout)
            .map_err(|error| match error {
                RecvTimeoutError::Timeout => NoReply::Hung,
                RecvTimeoutError::Disconnected => NoReply::Died,
            })
    }
}
