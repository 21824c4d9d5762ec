//! One of the user's passes, on the device.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use wgpu::{BufferUsages, TextureUsages, TextureView};

use super::contract::check_features;
use super::plan::{Step, Work};
use super::wiring::Feed;
use crate::asset::{self, Draw, Wrap};
use crate::render::buffer;
use crate::render::inputs::{Inputs, Resource};
use crate::render::pipeline::{Bound, Pipeline, Raster};
use crate::render::recorder::{Recorder, Targets};
use crate::render::shot::Shot;
use crate::render::texture::{self, DEPTH, HDR};

/// A step, and what it needs on the device.
pub struct Run {
    step: Step,
    /// One for each of the world's draws if it draws objects, or else one.
    pipelines: Vec<(Arc<Pipeline>, Inputs)>,
    pub targets: Vec<TextureView>,
    /// What each target starts as.
    replaced: Vec<Option<TextureView>>,
    depth: Option<TextureView>,
}

pub type Images<'a> = BTreeMap<&'a str, TextureView>;

impl Run {
    pub fn new(
        shot: &Shot,
        step: &Step,
        images: &Images,
        histories: &Images,
        buffers: &BTreeMap<String, wgpu::Buffer>,
    ) -> Result<Self> {
        let (stage, device) = (shot.stage, &shot.renderer.gpu.device);
        for program in &step.programs {
            check_features(
                program,
                device.features(),
                "the adapter lacks a capability; list it in the scene's `requires`",
            )?;
        }
        let computes = matches!(step.work, Work::Compute(_));
        let usage = if computes {
            TextureUsages::STORAGE_BINDING
        } else {
            TextureUsages::empty()
        };
        let targets: Vec<_> = step
            .outputs
            .iter()
            .map(|name| image(device, name, step.size, usage))
            .collect();

        let uploaded = |indices: &[usize], part| {
            stage.offer(Inputs::default(), "", indices).resources[part].clone()
        };
        let pipeline = |draw: Option<&Draw>| {
            let map = |name: &String| {
                draw.map_or(0, |it| stage.world.materials[it.material].textures[name][0])
            };
            let resource = |feed: &Feed| match feed {
                Feed::Image(name) => Resource::Texture(images[name.as_str()].clone()),
                Feed::Previous(name) => Resource::Texture(histories[name.as_str()].clone()),
                Feed::Output(index) => Resource::Texture(targets[*index].clone()),
                Feed::Texture(index) => uploaded(&[*index], ""),
                Feed::Table(indices) => uploaded(indices, ""),
                Feed::Map(name) => uploaded(&[map(name)], ""),
                Feed::Buffer(name) => Resource::Buffer(buffers[name].clone()),
                Feed::SamplerOfTexture(index) => uploaded(&[*index], "_sampler"),
                Feed::SamplerOfMap(name) => uploaded(&[map(name)], "_sampler"),
                &Feed::Sampler { smooth } => Resource::Sampler(texture::sampler(
                    device,
                    asset::Sampler {
                        wrap: [Wrap::Clamp; 2],
                        smooth_magnify: smooth,
                        smooth_minify: smooth,
                        smooth_levels: smooth,
                    },
                )),
            };
            let resources = step
                .feeds
                .iter()
                .map(|(name, feed)| (name.clone(), resource(feed)))
                .collect();
            let raster = Raster {
                depth: draw.map(|_| (wgpu::CompareFunction::Greater, true)),
                primitive: draw.map(|draw| shot.primitive(draw)).unwrap_or_default(),
                meshes: draw.is_some(),
                ..Raster::onto(&vec![HDR; targets.len()])
            };
            let pipeline = shot.renderer.pipeline(
                &step.label,
                step.programs.clone(),
                (!computes).then_some(raster),
            )?;
            Ok((
                pipeline,
                Inputs {
                    resources,
                    ..Inputs::default()
                },
            ))
        };
        let objects = step.work == Work::Objects;
        let draws = if objects {
            stage.world.draws.iter().map(Some).collect()
        } else {
            vec![None]
        };
        let replaced = step.outputs.iter().zip(&targets).map(|(name, target)| {
            let same_size = |it: &&TextureView| it.texture().size() == target.texture().size();
            images.get(name.as_str()).filter(same_size).cloned()
        });
        Ok(Self {
            step: step.clone(),
            pipelines: draws.into_iter().map(pipeline).collect::<Result<_>>()?,
            replaced: replaced.collect(),
            depth: objects.then(|| texture::attachment(device, "depth", step.size, DEPTH, 1)),
            targets,
        })
    }

    pub fn record(&self, shot: &Shot, recorder: &mut Recorder, frame: u32) -> Result<()> {
        let (world, label) = (&shot.stage.world, &self.step.label);
        for (target, replaced) in self.targets.iter().zip(&self.replaced) {
            fill(recorder, target, replaced.as_ref());
        }
        let bind = |index: usize, object| -> Result<Bound> {
            let (pipeline, inputs) = &self.pipelines[index];
            let inputs = Inputs {
                values: self.step.values(world, frame, object),
                resources: inputs.resources.clone(),
            };
            pipeline.bind(&shot.renderer.gpu.device, &inputs)
        };
        let targets = Targets {
            colors: &self.targets,
            // Depth is reversed.
            depth: self.depth.as_ref().map(|view| (view, 0.0)),
            keep: true,
            ..Targets::default()
        };
        match self.step.work {
            Work::Screen => recorder.full_screen(label, targets, &bind(0, None)?),
            Work::Compute(workgroups) => recorder.compute(label, &bind(0, None)?, workgroups),
            Work::Objects => {
                // The mesh layout has an instance buffer, which no pass may read.
                let unread = buffer::filled(
                    &shot.renderer.gpu.device,
                    "no instances",
                    &[0u8; 256],
                    BufferUsages::VERTEX,
                )?;
                let mut draws = Vec::new();
                let drawable = |it: &(_, &Draw)| !world.meshes[it.1.mesh].indices.is_empty();
                for (index, draw) in world.draws.iter().enumerate().filter(drawable) {
                    for instance in draw.instances.clone() {
                        draws.push((draw.mesh, bind(index, Some((draw, instance)))?));
                    }
                }
                recorder.render(
                    label,
                    targets,
                    draws.iter().map(|(_, bound)| bound),
                    |pass| {
                        for &(mesh, ref bound) in &draws {
                            let [vertices, indices] = &shot.stage.meshes[mesh];
                            bound.set(pass);
                            pass.set_vertex_buffer(0, vertices.slice(..));
                            pass.set_vertex_buffer(1, unread.slice(..));
                            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                            pass.draw_indexed(0..world.meshes[mesh].indices.len() as u32, 0, 0..1);
                        }
                    },
                );
            }
        }
        Ok(())
    }
}

pub fn image(
    device: &wgpu::Device,
    label: &str,
    size: [u32; 2],
    usage: TextureUsages,
) -> TextureView {
    let mut descriptor = texture::descriptor(label, size, HDR);
    descriptor.usage |= usage | TextureUsages::COPY_DST;
    device
        .create_texture(&descriptor)
        .create_view(&Default::default())
}

/// With a copy of `source`, or else with zeros.
pub fn fill(recorder: &mut Recorder, target: &TextureView, source: Option<&TextureView>) {
    let to = target.texture();
    match source {
        Some(from) => recorder.encoder.copy_texture_to_texture(
            from.texture().as_image_copy(),
            to.as_image_copy(),
            to.size(),
        ),
        None => recorder.render("clear", Targets::of(target), [], |_| ()),
    }
}
