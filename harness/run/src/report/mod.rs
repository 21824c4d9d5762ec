//! Results to terminal text, JSON, HTML, JUnit XML and GitHub's summary and annotations.

mod commands;
pub mod console;
mod github;
mod group;
pub mod html;
pub(crate) mod junit;
mod table;
mod terminal;
pub mod words;

use std::io;

use serde::Serialize;

pub use commands::{Commands, literal};
pub use html::single_file;
pub use table::side_by_side;
pub use terminal::failure;

use crate::{Location, Results};
use group::Group;

/// Prints the run on standard output, as JSON or as a summary, and tells GitHub Actions of it.
/// `options` are those that a rerun must repeat, such as `--adapter` and its value.
pub fn print(run: &Results, location: &Location, json: bool, options: &[String]) {
    if github::is_running() {
        let annotations = github::annotations(run, &location.root).join("\n");
        match json {
            true => console::write_line(io::stderr(), &annotations),
            false => console::emit(&annotations),
        }
    }
    if let Err(error) = github::add_summary(run) {
        console::warn(&format!("warning: cannot write the job summary: {error}"));
    }
    match json {
        true => console::emit(&self::json(run)),
        false => console::say(&terminal::summary(
            run,
            &location.out,
            &Commands::new(location, options),
        )),
    }
}

/// Prints each case's margin and whole-image figures, for `--metrics`.
pub fn print_figures(run: &Results) {
    for case in run.cases.iter().filter(|case| case.figures.flip.is_some()) {
        console::say(&format!("{}: {}", case.id, case.figures));
    }
}

/// The run as users read it, in `results.json` and under `--json`.
#[derive(Serialize)]
struct Document<'a> {
    /// The version that wrote it. It comes first, and marks the file as ours.
    framecheck: &'static str,
    #[serde(flatten)]
    results: &'a Results,
    groups: Vec<Group<'a>>,
}

impl<'a> Document<'a> {
    fn new(run: &'a Results) -> Self {
        Self {
            framecheck: env!("CARGO_PKG_VERSION"),
            results: run,
            groups: group::by_cause(run, &run.cases),
        }
    }
}

pub(crate) fn json(run: &Results) -> String {
    serde_json::to_string_pretty(&Document::new(run)).expect("a run has only string keys")
}
