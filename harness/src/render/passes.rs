//! The user's own passes, which run on the lit HDR frame before glare and the tonemap.

use anyhow::{Result, ensure};
use wgpu::TextureView;

use super::recorder::Recorder;
use super::shot::Shot;

pub struct Passes {
    /// The frame after the last pass: half-float RGBA, at the scene's size.
    pub output: TextureView,
}

impl Passes {
    /// Made once for each view and sampling. `lit` will hold each sky's frame in turn.
    pub fn new(shot: &Shot, lit: &TextureView) -> Result<Self> {
        ensure!(
            shot.stage.scene.passes.is_empty(),
            "passes are not supported yet"
        );
        Ok(Self {
            output: lit.clone(),
        })
    }

    /// Called for each case, so it must leave nothing behind for the next.
    pub fn record(&self, _shot: &Shot, _recorder: &mut Recorder) -> Result<()> {
        Ok(())
    }
}
