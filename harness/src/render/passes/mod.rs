//! The user's own passes, which run on the lit HDR frame before glare and the tonemap.
//!
//! Each pass writes textures of its own, which start as copies of the images that they replace.
//! So a pass may read the image that it writes, and what it does not cover stays as it was.

pub mod contract;
mod plan;
mod run;
mod wiring;

use std::collections::BTreeMap;

use anyhow::Result;
use wgpu::{BufferUsages, TextureUsages, TextureView};

pub use plan::Plan;

use super::recorder::Recorder;
use super::shot::Shot;
use plan::COLOR;
use run::{Images, Run, fill, image};
use wiring::Feed;

pub struct Passes {
    /// The frame after the last pass: half-float RGBA, at the scene's size.
    pub output: TextureView,
    runs: Vec<Run>,
    /// For each image that is read a frame late: its last version, and the copy that is read.
    histories: Vec<[TextureView; 2]>,
    buffers: Vec<wgpu::Buffer>,
}

impl Passes {
    /// Made once for each view and sampling. `lit` will hold each sky's frame in turn.
    pub fn new(shot: &Shot, lit: &TextureView) -> Result<Self> {
        let (stage, device) = (shot.stage, &shot.renderer.gpu.device);
        let plan = Plan::new(&shot.renderer.library, stage.scene, &stage.world, shot.view)?;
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
        let buffers: BTreeMap<_, _> = plan.buffers.iter().map(buffer).collect();

        let mut histories = Images::new();
        for feed in plan.steps.iter().flat_map(|step| step.feeds.values()) {
            if let Feed::Previous(name) = feed {
                let writer = plan.steps.iter().rfind(|step| step.outputs.contains(name));
                let size = writer.map_or(stage.scene.size, |step| step.size);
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
        let mut runs = Vec::new();
        for step in &plan.steps {
            let run = Run::new(shot, step, &images, &histories, &buffers)?;
            images.extend(
                step.outputs
                    .iter()
                    .map(String::as_str)
                    .zip(run.targets.clone()),
            );
            runs.push(run);
        }
        Ok(Self {
            output: images[COLOR].clone(),
            histories: histories
                .into_iter()
                .map(|(name, copy)| [images[name].clone(), copy])
                .collect(),
            buffers: buffers.into_values().collect(),
            runs,
        })
    }

    /// Called for each case, so it starts by clearing what the last one left.
    pub fn record(&self, shot: &Shot, recorder: &mut Recorder) -> Result<()> {
        for buffer in &self.buffers {
            recorder.encoder.clear_buffer(buffer, 0, None);
        }
        for frame in 0..shot.stage.scene.frames {
            for [last, copy] in &self.histories {
                fill(recorder, copy, Some(last).filter(|_| frame > 0));
            }
            for run in &self.runs {
                run.record(shot, recorder, frame)?;
            }
        }
        Ok(())
    }
}
