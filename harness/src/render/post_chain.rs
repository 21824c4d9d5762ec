//! Makes a view's frame under one sky: relights it, counts its histogram, runs the user's passes,
//! and tonemaps it.

use std::sync::Arc;

use anyhow::Result;
use half::f16;
use wgpu::{BufferUsages, TextureView};

use super::buffer;
use super::convert::{from_display, from_hdr};
use super::effect::Effect;
use super::glare::Glare;
use super::in_flight::SubmittedCase;
use super::inputs::{Inputs, Resource};
use super::light_buffers::LightBuffers;
use super::passes::UserPasses;
use super::pipeline::{BoundPipeline, Pipeline};
use super::prepared_view::PreparedView;
use super::recorder::{Recorder, Targets};
use super::rendered::Conversion;
use super::renderer::Renderer;
use super::texture::{self, HDR};
use crate::frame::{Frame, Provenance};
use crate::scene::{Post, Sky};

const BINS: usize = 64;

pub struct PostChain {
    light_buffers: LightBuffers,
    inputs: Inputs,
    relight: Arc<Pipeline>,
    lit: TextureView,
    histogram: wgpu::Buffer,
    count: BoundPipeline,
    passes: UserPasses,
    /// `None` when the golden is the HDR frame.
    display: Option<DisplayPasses>,
}

struct DisplayPasses {
    glare: Option<Glare>,
    tonemap: BoundPipeline,
    target: TextureView,
}

impl PostChain {
    pub fn new(prepared: &PreparedView, light_buffers: LightBuffers) -> Result<Self> {
        let (renderer, scene) = (prepared.renderer, prepared.gpu_scene.scene);
        let device = &renderer.gpu.device;
        let sampling = Inputs::default()
            .sampler("linear_sampler", &texture::linear_sampler(device, None))
            .sampler(
                "nearest_sampler",
                &device.create_sampler(&Default::default()),
            );
        let lit = texture::target(device, "lit", scene.size, HDR);
        let passes = UserPasses::new(prepared, &lit)?;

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
                .then(|| DisplayPasses::new(renderer, &scene.post, &passes.output, &sampling))
                .transpose()?,
            inputs: light_buffers.add_textures(Inputs {
                values: prepared.inputs.values.clone(),
                ..sampling
            }),
            light_buffers,
            lit,
            histogram,
            passes,
        })
    }

    pub fn run(
        &self,
        prepared: &PreparedView,
        id: &str,
        sky: &Sky,
        provenance: Provenance,
    ) -> Result<SubmittedCase> {
        let (gpu, size) = (&prepared.renderer.gpu, prepared.gpu_scene.scene.size);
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

        let mut recorder = Recorder::new(prepared.renderer, id);
        recorder.full_screen(
            "sky",
            Targets::of(&self.lit),
            &self.relight.bind(&gpu.device, &inputs)?,
        );
        recorder.encoder.clear_buffer(&self.histogram, 0, None);
        recorder.compute("histogram", &self.count, [size[1], 1, 1]);
        self.passes.record(prepared, &mut recorder)?;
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
                    image: convert(size, &pixels),
                    provenance,
                })
            }))
        };
        Ok(prepared.pending(
            &[self.light_buffers.submission.clone(), recorder.submit()?],
            collect,
        ))
    }
}

impl DisplayPasses {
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
