//! Headless GPU image-regression tests that name the object and the stage that changed.
#![doc = include_str!("library/guide.md")]
// Only `report::console` prints.
#![deny(clippy::print_stdout, clippy::print_stderr)]
#![cfg_attr(
    not(feature = "cli"),
    allow(
        dead_code,
        unused_imports,
        reason = "shared modules have parts that only the command uses"
    )
)]

// Each module imports only from those listed after it.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "cli")]
mod mutate;

#[cfg(feature = "scenes")]
mod suite;

#[cfg(feature = "scenes")]
mod sources;

mod library;

#[cfg(feature = "scenes")]
mod render;

#[cfg(feature = "gpu")]
mod gpu;

#[cfg(feature = "scenes")]
mod shader;

#[cfg(feature = "scenes")]
mod asset;

#[cfg(feature = "scenes")]
mod scene;

#[cfg(feature = "scenes")]
mod git;

#[cfg(feature = "scenes")]
mod pool;

#[cfg(feature = "scenes")]
mod stamp;

#[cfg(feature = "scenes")]
mod watchdog;

pub mod compare;

use framecheck_judge::{frame, phrase};
use framecheck_run::{codec, disk, report, text_file};

pub use compare::Tolerance;
pub use framecheck_run::{Cause, Stage};
#[cfg(feature = "gpu")]
pub use library::gpu;
pub use library::{Failure, Format, Pixels, RawPixels, Snapshot};

/// The versions that this crate's API takes.
pub use image;
#[cfg(feature = "gpu")]
pub use wgpu;

// For the macros.
#[doc(hidden)]
pub use library::{Site, check_frame as __check_frame};
#[cfg(feature = "scenes")]
#[doc(hidden)]
pub use suite::{cargo_test as harness, render_only};
