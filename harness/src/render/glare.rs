//! The pyramid of passes that blurs a frame's brightest light.

use anyhow::Result;
use wgpu::TextureView;

use super::effect::Effect;
use super::inputs::Inputs;
use super::pipeline::BoundPipeline;
use super::recorder::{Recorder, Targets};
use super::renderer::Renderer;
use super::texture::{self, HDR};

/// From half the frame's size down to a thirty-second.
const LEVELS: u32 = 5;

pub struct Glare {
    pub output: TextureView,
    /// The pyramid's passes, each with its target.
    steps: Vec<(Effect, BoundPipeline, TextureView)>,
}

impl Glare {
    pub fn new(renderer: &Renderer, frame: &TextureView, inputs: &Inputs) -> Result<Self> {
        let device = &renderer.gpu.device;
        let size = [frame.texture().width(), frame.texture().height()];
        let levels: Vec<_> = (1..=LEVELS)
            .map(|level| size.map(|side| side.div_ceil(1 << level)))
            .map(|size| texture::target(device, "glare", size, HDR))
            .collect();
        let step = |effect, source, target: &TextureView| {
            let inputs = inputs.clone().texture("source", source);
            Ok((
                effect,
                renderer.effect(effect)?.bind(device, &inputs)?,
                target.clone(),
            ))
        };
        let down = levels
            .windows(2)
            .map(|pair| step(Effect::GlareDown, &pair[0], &pair[1]));
        let up = levels
            .windows(2)
            .map(|pair| step(Effect::GlareUp, &pair[1], &pair[0]));
        let steps = std::iter::once(step(Effect::GlareBright, frame, &levels[0]))
            .chain(down)
            .chain(up.rev());
        Ok(Self {
            output: levels[0].clone(),
            steps: steps.collect::<Result<_>>()?,
        })
    }

    pub fn record(&self, recorder: &mut Recorder) {
        for (effect, bound, target) in &self.steps {
            let targets = Targets {
                keep: *effect == Effect::GlareUp,
                ..Targets::of(target)
            };
            recorder.full_screen("glare", targets, bound);
        }
    }
}
