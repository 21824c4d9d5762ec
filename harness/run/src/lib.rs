//! The part of [framecheck](https://docs.rs/framecheck) that owns a run: the goldens, the output
//! folder and the reports. It needs no GPU.
//!
//! Use it through `framecheck`: this crate's API changes with any release.

pub mod check;
pub mod codec;
pub mod disk;
pub mod frames;
pub mod golden;
pub mod report;
pub mod text_file;

use framecheck_judge::{compare, diagnose, frame, phrase};
