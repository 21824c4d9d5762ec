//! The part of [framecheck](https://docs.rs/framecheck) that owns a run: the goldens, the output
//! folder and the reports. It needs no GPU.
//!
//! A source of frames hands a [`Run`] its views, and whatever follows is the same for all sources.
//! Use it through `framecheck`: this crate's API changes with any release.

// Only `report::console` prints.
#![deny(clippy::print_stdout, clippy::print_stderr)]

pub mod accept;
mod check;
pub mod codec;
pub mod disk;
#[cfg(feature = "zip")]
pub mod download;
mod failure;
mod filter;
pub mod frames;
pub mod golden;
pub mod merge;
pub mod output;
pub mod program;
mod project;
mod recording;
pub mod report;
mod results;
mod rules;
mod run;
mod shared;
mod snapshot;
#[cfg(test)]
mod tests;
pub mod text_file;

use framecheck_judge::{compare, diagnose, frame, phrase};

pub use check::{Case, Checked, FilePair, Subject, View, ViewCheck};
pub use failure::{Failure, TestCommands};
pub use filter::Filter;
pub use project::{CONFIG, Location, Project, SourceConfig};
pub use recording::{Base, Recording};
pub use results::*;
pub use rules::{ExpectedFailure, Override, Rules};
pub use run::{Mode, Run, Settings};
pub use shared::{SharedRun, UPDATE_VARIABLE};
pub use snapshot::{Snapshot, TestCheck};
