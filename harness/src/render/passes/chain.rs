//! All of a scene's passes on the device, with the images and buffers between them.

use std::collections::BTreeMap;

use anyhow::Result;
use wgpu::{BufferUsages, TextureUsages, TextureView};

use super::bindings::{BindingSource, COLOR};
use super::compile::CompiledPasses;
use super::gpu_pass::{GpuPass, Images, fill, image};
use crate::render::prepared_view::PreparedView;
use crate::render::recorder::Recorder;

pub struct UserPasses {
    /// The frame after the last pass: half-float RGBA, at the scene's size.
    pub output: TextureView,
    passes: Vec<GpuPass>,
    /// For each image that is read a frame late: its last version, and the copy that is read.
    histories: Vec<[TextureView; 2]>,
    buffers: Vec<wgpu::Buffer>,
}

impl UserPasses {
    /// Made once for each view and sampling. `lit` will hold each sky's frame in turn.
    pub fn new(prepared: &PreparedView, lit: &TextureView) -> Result<Self> {
        let (gpu_scene, device) = (prepared.gpu_scene, &prepared.renderer.gpu.device);
        let sequence = CompiledPasses::new(
            &prepared.renderer.library,
            gpu_scene.scene,
            &gpu_scene.world,
            prepared.view,
        )?;
        let buffer = |(name, &size): (&String, _)| {
            let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
            let descriptor = wgpu::BufferDescriptor {
                label: Some(name),
                size,
                usage,
                mapped_at_creation: false,
            };
            (name.clone(), device.create_buffer(&descriptor))
        };
        let buffers: BTreeMap<_, _> = sequence.buffers.iter().map(buffer).collect();

        let mut histories = Images::new();
        for source in sequence
            .passes
            .iter()
            .flat_map(|compiled| compiled.sources.values())
        {
            if let BindingSource::Previous(name) = source {
                let writer = sequence
                    .passes
                    .iter()
                    .rfind(|compiled| compiled.outputs.contains(name));
                let size = writer.map_or(gpu_scene.scene.size, |compiled| compiled.size);
                histories.entry(name).or_insert_with(|| {
                    image(
                        device,
                        &format!("previous {name}"),
                        size,
                        TextureUsages::empty(),
                    )
                });
            }
        }
        let mut images = Images::from([(COLOR, lit.clone())]);
        let mut passes = Vec::new();
        for compiled in &sequence.passes {
            let pass = GpuPass::new(prepared, compiled, &images, &histories, &buffers)?;
            images.extend(
                compiled
                    .outputs
                    .iter()
                    .map(String::as_str)
                    .zip(pass.targets.clone()),
            );
            passes.push(pass);
        }
        Ok(Self {
            output: images[COLOR].clone(),
            histories: histories
                .into_iter()
                .map(|(name, copy)| [images[name].clone(), copy])
                .collect(),
            buffers: buffers.into_values().collect(),
            passes,
        })
    }

    /// Called for each case, so it starts by clearing what the last one left.
    pub fn record(&self, prepared: &PreparedView, recorder: &mut Recorder) -> Result<()> {
        for buffer in &self.buffers {
            recorder.encoder.clear_buffer(buffer, 0, None);
        }
        for frame in 0..prepared.gpu_scene.scene.frames {
            for [last, copy] in &self.histories {
                fill(recorder, copy, (frame > 0).then_some(last));
            }
            for pass in &self.passes {
                pass.record(prepared, recorder, frame)?;
            }
        }
        Ok(())
    }
}
