//! What the renderer gives back for a case.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use crate::frame::Frame;
use crate::shader::Program;

/// The CPU's share of making a frame, left for another thread to do.
pub type Conversion = Box<dyn FnOnce() -> Result<Frame> + Send>;

pub struct Rendered {
    pub frame: Conversion,
    /// GPU milliseconds for each pass, those shared with other cases included.
    pub timings: Vec<(String, f64)>,
    /// The shaders that made it.
    pub programs: Vec<Arc<Program>>,
}

/// Borrows the outcome of work that cases share. If it failed, each case gets its own copy of the error.
pub fn shared<T>(outcome: &Result<T>) -> Result<&T> {
    outcome.as_ref().map_err(|error| anyhow!("{error:#}"))
}
