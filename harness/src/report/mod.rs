//! Results to terminal text, JSON, HTML, JUnit XML and GitHub's summary and annotations.

mod commands;
mod folder;
mod group;
mod junit;
mod table;
mod terminal;
mod words;

use serde::Serialize;

pub use folder::{clear, read, write};
pub use table::side_by_side;
pub use terminal::{failure, summary};

use crate::check::{Project, Run};
use commands::Commands;
use group::Group;

/// Prints the run on standard output, as JSON or as a summary.
/// `options` are those that a rerun must repeat, such as `--adapter` and its value.
pub fn print(run: &Run, project: &Project, json: bool, options: &[String]) {
    use std::io::Write;

    let text = match json {
        true => self::json(run),
        false => terminal::summary_with(run, &project.out, &Commands::new(project, options)),
    };
    // A reader that has seen enough, such as `head`, must not change the exit code.
    let _ = writeln!(std::io::stdout(), "{text}");
}

/// The run as users read it, in `results.json` and under `--json`.
#[derive(Serialize)]
struct Document<'a> {
    /// The version that wrote it. It comes first, and marks the file as ours.
    framecheck: &'static str,
    #[serde(flatten)]
    run: &'a Run,
    groups: Vec<Group<'a>>,
}

impl<'a> Document<'a> {
    fn new(run: &'a Run) -> Self {
        Self {
            framecheck: env!("CARGO_PKG_VERSION"),
            run,
            groups: group::by_cause(run, &run.cases),
        }
    }
}

fn json(run: &Run) -> String {
    serde_json::to_string_pretty(&Document::new(run)).expect("a run has only string keys")
}
