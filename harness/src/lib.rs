//! Headless GPU image-regression tests that name the object and the stage that changed.
#![doc = include_str!("library/guide.md")]

// Each module imports only from those listed after it.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "cli")]
mod mutate;

#[cfg(feature = "scenes")]
mod suite;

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

mod report;

mod check;

mod diagnose;

mod golden;

pub mod compare;

mod frame;

mod source;

pub use library::*;
#[cfg(feature = "scenes")]
#[doc(hidden)]
pub use suite::{harness, render_only};
