//! Tests through the command line and the public API, in one binary so that they link once.

mod accept;
mod against;
mod commands;
mod compare;
mod diagnosis;
mod entry_points;
mod library;
mod models;
mod mutation;
mod rendering;
mod reports;
mod scene_files;
mod shaders;
#[cfg(unix)]
mod sources;
mod support;
