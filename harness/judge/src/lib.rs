//! The part of [framecheck](https://docs.rs/framecheck) that judges frames and finds the causes of
//! their differences. It works in memory, with no files and no GPU.
//!
//! Use it through `framecheck`: this crate's API changes with any release.

pub mod compare;
pub mod diagnose;
pub mod frame;
pub mod phrase;
pub mod srgb;
