//! The pyramid of passes that blurs a frame's brightest light.

use anyhow::Result;
use wgpu::{BlendComponent, BlendFactor, BlendOperation, TextureView};

use super::Renderer;
use super::inputs::Inputs;
use super::pipeline::{Bound, Raster, built_in};
use super::recorder::{Recorder, Targets};
use super::texture::{self, HDR};
use crate::shader::Permutation;

/// From half the frame's size down to a thirty-second.
const LEVELS: u32 = 5;
const STEPS: [&str; 3] = ["BRIGHT", "DOWN", "UP"];
const ADD: BlendComponent = BlendComponent {
    src_factor: BlendFactor::One,
    dst_factor: BlendFactor::One,
    operation: BlendOperation::Add,
};

pub struct Glare {
    pub output: TextureView,
    /// Each with its target, and whether it adds to what that holds.
    steps: Vec<(Bound, TextureView, bool)>,
}

pub fn permutations() -> [Permutation; 3] {
    STEPS.map(|step| built_in("glare", &STEPS, &[step]))
}

impl Glare {
    pub fn new(renderer: &Renderer, frame: &TextureView, inputs: &Inputs) -> Result<Self> {
        let device = &renderer.gpu.device;
        let size = [frame.texture().width(), frame.texture().height()];
        let levels: Vec<_> = (1..=LEVELS)
            .map(|level| {
                texture::target(
                    device,
                    "glare",
                    size.map(|side| side.div_ceil(1 << level)),
                    HDR,
                )
            })
            .collect();
        let step = |permutation, source, target: &TextureView, adds: bool| -> Result<_> {
            let blend = adds.then_some(wgpu::BlendState {
                color: ADD,
                alpha: ADD,
            });
            let pipeline = renderer.full_screen(
                "glare",
                permutation,
                Raster {
                    blend,
                    ..Raster::onto(&[HDR])
                },
            )?;
            Ok((
                pipeline.bind(device, &inputs.clone().texture("source", source))?,
                target.clone(),
                adds,
            ))
        };
        let [bright, down, up] = permutations();
        let steps = std::iter::once(step(&bright, frame, &levels[0], false))
            .chain(
                levels
                    .windows(2)
                    .map(|pair| step(&down, &pair[0], &pair[1], false)),
            )
            .chain(
                levels
                    .windows(2)
                    .rev()
                    .map(|pair| step(&up, &pair[1], &pair[0], true)),
            );
        Ok(Self {
            output: levels[0].clone(),
            steps: steps.collect::<Result<_>>()?,
        })
    }

    pub fn record(&self, recorder: &mut Recorder) {
        for (bound, target, adds) in &self.steps {
            recorder.full_screen(
                "glare",
                Targets {
                    keep: *adds,
                    ..Targets::of(target)
                },
                bound,
            );
        }
    }
}
