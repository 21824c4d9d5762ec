//! Results to terminal text, JSON, HTML, JUnit XML and GitHub's summary and annotations.

mod commands;
pub mod folder;
mod github;
mod group;
pub mod html;
mod junit;
#[cfg(feature = "cli")]
mod merge;
mod table;
mod terminal;
pub mod words;

use std::io::{self, Write};

use serde::Serialize;

pub use commands::Commands;
pub use folder::{clear, read, write};
pub use html::single_file;
#[cfg(feature = "cli")]
pub use merge::merge;
pub use table::side_by_side;
pub use terminal::failure;

use crate::check::{Project, Run};
use group::Group;

/// Prints the run on standard output, as JSON or as a summary, and tells GitHub Actions of it.
/// `options` are those that a rerun must repeat, such as `--adapter` and its value.
pub fn print(run: &Run, project: &Project, json: bool, options: &[String]) {
    let mut text = match json {
        true => self::json(run),
        false => terminal::summary(run, &project.out, &Commands::new(project, options)),
    };
    if github::is_running() {
        let annotations = github::annotations(run, &project.root);
        match json {
            true => annotations.iter().for_each(|line| eprintln!("{line}")),
            false => text = [annotations, vec![github::inert(text)]].concat().join("\n"),
        }
    }
    if let Err(error) = github::add_summary(run) {
        eprintln!("warning: cannot write the job summary: {error}");
    }
    // A reader that has seen enough, such as `head`, must not change the exit code.
    let _ = writeln!(io::stdout(), "{text}");
}

/// Prints each case's margin and whole-image figures, for `--metrics`.
pub fn print_figures(run: &Run) {
    for case in run.cases.iter().filter(|case| case.figures.flip.is_some()) {
        let _ = writeln!(io::stdout(), "{}: {}", case.id.escape_debug(), case.figures);
    }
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
