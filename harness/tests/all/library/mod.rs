//! The library, as its users meet it. Each test starts this binary again, in a scratch project, to
//! run some of the tests in `user`.

#[path = "../../../examples/renderer/blocks.rs"]
mod blocks;
mod formats;
mod gathering;
mod scenes;
mod user;
mod verdicts;

use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::Value;

use crate::support::{Outcome, Project};

/// The exit code of a test binary with a failure.
const FAILED: i32 = 101;
/// Starts the id of each golden that is named after a test in `user`.
const USER: &str = "tests/all/library/user";

impl Project {
    /// One process of the test run called `run`. `words` are the starts of test names and, with an
    /// `=`, environment variables.
    fn test_process(&self, run: &str, words: &str) -> Command {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .args(["--ignored", "--test-threads=16"])
            .current_dir(self.path(""))
            .env("CARGO_MANIFEST_DIR", self.path(""))
            .env("NEXTEST_RUN_ID", run)
            .env_remove("FRAMECHECK_UPDATE");
        for word in words.split_whitespace() {
            match word.split_once('=') {
                Some((name, value)) => command.env(name, value),
                None => command.arg(format!("library::user::{word}")),
            };
        }
        command
    }

    fn cargo_test_in(&self, run: &str, words: &str) -> Outcome {
        let outcome = Outcome::of(&mut self.test_process(run, words));
        assert!(!outcome.stdout.contains("running 0 tests"), "{words}");
        outcome
    }

    /// A run of one process.
    pub fn cargo_test(&self, words: &str) -> Outcome {
        static RUNS: AtomicU32 = AtomicU32::new(0);
        self.cargo_test_in(&RUNS.fetch_add(1, Ordering::Relaxed).to_string(), words)
    }

    fn with_library_goldens(words: &str) -> Self {
        let project = Self::empty();
        project
            .cargo_test(&format!("{words} FRAMECHECK_UPDATE=1"))
            .exits(0);
        project
    }

    pub fn gathered(&self) -> Vec<Value> {
        let results = std::fs::read(self.path("target/framecheck/results.json")).unwrap();
        let mut results: Value = serde_json::from_slice(&results).unwrap();
        serde_json::from_value(results["cases"].take()).unwrap()
    }

    /// Such as "tests/a pass", in order.
    fn gathered_statuses(&self) -> Vec<String> {
        let line = |case: &Value| format!("{} {}", case["id"], case["status"]).replace('"', "");
        let mut lines = Vec::from_iter(self.gathered().iter().map(line));
        lines.sort();
        lines
    }
}
