//! Develops a view's light under one sky: relights it, counts its histogram, and tonemaps it.

use std::sync::Arc;

use anyhow::Result;
use half::f16;
use wgpu::{BufferUsages, TextureView};

use super::convert::{from_display, from_hdr};
use super::effect::Effect;
use super::flight::Pending;
use super::glare::Glare;
use super::inputs::{Inputs, Resource};
use super::passes::Passes;
use super::pipeline::{Bound, Pipeline};
use super::recorder::{Recorder, Targets};
use super::rendered::Conversion;
use super::shot::Shot;
use super::texture::{self, HDR};
use super::transport::Transport;
use super::{Renderer, buffer};
use crate::frame::{Frame, Provenance};
use crate::scene::{Post, Sky};

const BINS: usize = 64;

pub struct Darkroom {
    transport: Transport,
    inputs: Inputs,
    relight: Arc<Pipeline>,
    lit: TextureView,
    histogram: wgpu::Buffer,
    count: Bound,
    passes: Passes,
    /// `None` when the golden is the HDR frame.
    display: Option<Display>,
}

struct Display {
    glare: Option<Glare>,
    tonemap: Bound,
    target: TextureView,
}

impl Darkroom {
    pub fn new(shot: &Shot, transport: Transport) -> Result<Self> {
        let (renderer, scene) = (shot.renderer, shot.stage.scene);
        let device = &renderer.gpu.device;
        let sampling = Inputs::default()
            .sampler("linear_sampler", &texture::linear_sampler(device, None))
            .sampler(
                "nearest_sampler",
                &device.create_sampler(&Default::default()),
            );
        let lit = texture::target(device, "lit", scene.size, HDR);
        let passes = Passes::new(shot, &lit)?;

        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let histogram = buffer::filled(device, "histogram", &[0u32; BINS], usage)?;
        let counted = Inputs::default()
            .texture("frame", &lit)
            .resource("histogram", Resource::Buffer(histogram.clone()));
        Ok(Self {
            relight: renderer.effect(Effect::Sky)?,
            count: renderer.effect(Effect::Histogram)?.bind(device, &counted)?,
            display: Effect::Tonemap
                .is_used(&scene.post)
                .then(|| Display::new(renderer, &scene.post, &passes.output, &sampling))
                .transpose()?,
            inputs: transport.offer(Inputs {
                values: shot.inputs.values.clone(),
                ..sampling
            }),
            transport,
            lit,
            histogram,
            passes,
        })
    }

    pub fn develop(
        &self,
        shot: &Shot,
        id: &str,
        sky: &Sky,
        provenance: Provenance,
    ) -> Result<Pending> {
        let (gpu, size) = (&shot.renderer.gpu, shot.stage.scene.size);
        let stops: Vec<_> = sky
            .gradient
            .iter()
            .map(|stop| stop.extend(1.0).to_array().map(f16::from_f32))
            .collect();
        let gradient = texture::filled(
            gpu,
            "sky gradient",
            [stops.len() as u32, 1],
            HDR,
            1,
            bytemuck::cast_slice(&stops),
        );
        let inputs = (self.inputs.clone().texture("gradient", &gradient))
            .value("horizon_color", sky.horizon.to_array())
            .value("zenith_color", sky.zenith.to_array());

        let mut recorder = Recorder::new(shot.renderer, id);
        recorder.full_screen(
            "sky",
            Targets::of(&self.lit),
            &self.relight.bind(&gpu.device, &inputs)?,
        );
        recorder.encoder.clear_buffer(&self.histogram, 0, None);
        recorder.compute("histogram", &self.count, [size[1], 1, 1]);
        self.passes.record(shot, &mut recorder)?;
        let output = self
            .display
            .as_ref()
            .map_or(&self.passes.output, |display| display.record(&mut recorder));
        let (pixels, histogram) = (
            recorder.read_texture(output)?,
            recorder.read_buffer(&self.histogram),
        );

        let convert = if self.display.is_some() {
            from_display
        } else {
            from_hdr
        };
        let collect = move || -> Result<Conversion> {
            let (pixels, provenance) = (
                pixels.read()?,
                Some(Provenance {
                    histogram: histogram.read()?,
                    ..provenance
                }),
            );
            Ok(Box::new(move || {
                Ok(Frame {
                    image: convert(size, &pixels)?,
                    provenance,
                })
            }))
        };
        Ok(shot.pending(
            &[self.transport.receipt.clone(), recorder.submit()?],
            collect,
        ))
    }
}

impl Display {
    fn new(
        renderer: &Renderer,
        post: &Post,
        frame: &TextureView,
        sampling: &Inputs,
    ) -> Result<Self> {
        let device = &renderer.gpu.device;
        let glare = Effect::GlareBright
            .is_used(post)
            .then(|| Glare::new(renderer, frame, sampling))
            .transpose()?;
        let black = || texture::target(device, "no glare", [1, 1], HDR);
        let inputs = (sampling.clone().texture("frame", frame))
            .texture(
                "glare",
                &glare
                    .as_ref()
                    .map_or_else(black, |glare| glare.output.clone()),
            )
            .value("exposure", [post.exposure])
            .value("glare_strength", [post.glare])
            .value("tonemap", [post.tonemap]);
        let tonemap = renderer.effect(Effect::Tonemap)?;
        let size = [frame.texture().width(), frame.texture().height()];
        Ok(Self {
            glare,
            tonemap: tonemap.bind(device, &inputs)?,
            target: texture::target(device, "display", size, texture::DISPLAY),
        })
    }

    fn record(&self, recorder: &mut Recorder) -> &TextureView {
        if let Some(glare) = &self.glare {
            glare.record(recorder);
        }
        recorder.full_screen("tonemap", Targets::of(&self.target), &self.tonemap);
        &self.target
    }
}
