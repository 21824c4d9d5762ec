//! Tests through the command line and the public API, in one binary so that they link once.

mod accept;
mod compare;
mod diagnosis;
mod library;
mod models;
mod reports;
mod scene_files;
mod shaders;
mod support;
