//! What a Rust or Python test says when it fails.

use std::fmt;

use crate::report::{self, Commands};
use crate::{CaseResult, Cause, Location, Results};

/// A frame that did not pass, or could not be checked. It prints as a failing test's message.
#[derive(Clone)]
pub struct Failure {
    message: String,
    causes: Vec<Cause>,
    is_error: bool,
}

/// The test runner's commands for one test, ready to paste into a shell.
pub struct TestCommands {
    pub rerun: String,
    /// Reruns it, and writes its goldens.
    pub update: String,
}

impl Failure {
    /// What changed, most likely first. There are none without channels.
    pub fn causes(&self) -> &[Cause] {
        &self.causes
    }

    /// Whether the check could not be made, as opposed to a frame that differs or has no golden.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// Of a check that its run has no record of.
    #[doc(hidden)]
    pub fn of_error(error: anyhow::Error) -> Self {
        Self {
            message: format!("cannot check the frame: {error:#}"),
            causes: Vec::new(),
            is_error: true,
        }
    }

    /// `None` if every case passed.
    pub(crate) fn of_results(
        results: &Results,
        location: &Location,
        commands: &TestCommands,
    ) -> Option<Self> {
        let failed = Vec::from_iter(results.cases.iter().filter(|case| case.exit_code() != 0));
        let diagnosed = failed.iter().find(|case| !case.causes.is_empty());
        (!failed.is_empty()).then(|| Self {
            message: format!(
                "the frame did not pass\n{}",
                commands.describe(location, results, &failed)
            ),
            causes: diagnosed.map_or_else(Vec::new, |case| case.causes.clone()),
            is_error: results.exit_code() == 2,
        })
    }
}

impl TestCommands {
    /// What a test says of the `cases` that failed it.
    pub fn describe(&self, location: &Location, run: &Results, cases: &[&CaseResult]) -> String {
        let accept = format!(
            "{}\nor, for every test of this run: {} --run {}",
            self.update,
            Commands::called("framecheck".into(), location).plain("accept"),
            run.run
        );
        report::failure(run, cases, &location.out, &self.rerun, &accept)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// The message again, since that is what a test that returns this error shows.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}
