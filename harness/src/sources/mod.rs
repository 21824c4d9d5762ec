//! The sources of frames. Each only produces views, and hands them to a run.

pub mod external;
#[cfg(feature = "cli")]
pub mod pairs;
pub mod scenes;
