//! What the renderer gives back for a case.

use std::path::{Path, PathBuf};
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
    pub ingredients: Ingredients,
}

/// What went into a frame.
pub struct Ingredients {
    pub programs: Vec<Arc<Program>>,
    /// Models and images.
    pub assets: Arc<[PathBuf]>,
}

impl Ingredients {
    /// A built-in shader is where the project would override it.
    pub fn files(&self, project: &Path) -> Vec<PathBuf> {
        let shaders = self.programs.iter().flat_map(|program| {
            let sources = program.sources.iter();
            let sources = sources.map(|source| project.join(&source.path));
            sources.chain(program.files.iter().cloned())
        });
        shaders.chain(self.assets.iter().cloned()).collect()
    }
}

/// Borrows the outcome of work that cases share. If it failed, each case gets its own copy of the error.
pub fn shared<T>(outcome: &Result<T>) -> Result<&T> {
    outcome.as_ref().map_err(|error| anyhow!("{error:#}"))
}
