//! One of the user's passes, on the device.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use wgpu::{BufferUsages, TextureUsages, TextureView};

use super::bindings::BindingSource;
use super::compile::{CompiledPass, PassKind};
use crate::asset::{self, Draw};
use crate::render::buffer;
use crate::render::contract::check_capabilities;
use crate::render::inputs::{Inputs, Resource};
use crate::render::pipeline::{BoundPipeline, Pipeline, Raster};
use crate::render::prepared_view::PreparedView;
use crate::render::recorder::{Recorder, Targets};
use crate::render::texture::{self, DEPTH, HDR};
use crate::scene::Wrap;

/// A compiled pass, and what it needs on the device.
pub struct GpuPass {
    compiled: CompiledPass,
    /// A pipeline for each of the world's draws if it draws objects, or else one.
    pipelines: Vec<(Arc<Pipeline>, Inputs)>,
    pub targets: Vec<TextureView>,
    /// What each target starts as.
    replaced: Vec<Option<TextureView>>,
    depth: Option<TextureView>,
}

pub type Images<'a> = BTreeMap<&'a str, TextureView>;

impl GpuPass {
    pub fn new(
        prepared: &PreparedView,
        compiled: &CompiledPass,
        images: &Images,
        histories: &Images,
        buffers: &BTreeMap<String, wgpu::Buffer>,
    ) -> Result<Self> {
        let (gpu_scene, device) = (prepared.gpu_scene, &prepared.renderer.gpu.device);
        for program in &compiled.programs {
            check_capabilities(
                program,
                |capability| prepared.renderer.gpu.supports(capability),
                "the adapter lacks a capability; list it in the scene's `requires`",
            )?;
        }
        let computes = matches!(compiled.kind, PassKind::Compute(_));
        let usage = if computes {
            TextureUsages::STORAGE_BINDING
        } else {
            TextureUsages::empty()
        };
        let targets: Vec<_> = compiled
            .outputs
            .iter()
            .map(|name| image(device, name, compiled.size, usage))
            .collect();

        let uploaded = |indices: &[usize], part| {
            gpu_scene
                .add_textures(Inputs::default(), "", indices)
                .resources[part]
                .clone()
        };
        let pipeline = |draw: Option<&Draw>| {
            let map = |name: &String| {
                draw.map_or(0, |it| {
                    gpu_scene.world.materials[it.material].textures[name][0]
                })
            };
            let resource = |source: &BindingSource| match source {
                BindingSource::Image(name) => Resource::Texture(images[name.as_str()].clone()),
                BindingSource::Previous(name) => {
                    Resource::Texture(histories[name.as_str()].clone())
                }
                BindingSource::Output(index) => Resource::Texture(targets[*index].clone()),
                BindingSource::Texture(index) => uploaded(&[*index], ""),
                BindingSource::Table(indices) => uploaded(indices, ""),
                BindingSource::Map(name) => uploaded(&[map(name)], ""),
                BindingSource::Buffer(name) => Resource::Buffer(buffers[name].clone()),
                BindingSource::SamplerOfTexture(index) => uploaded(&[*index], "_sampler"),
                BindingSource::SamplerOfMap(name) => uploaded(&[map(name)], "_sampler"),
                &BindingSource::Sampler { smooth } => Resource::Sampler(texture::sampler(
                    device,
                    asset::Sampler {
                        wrap: [Wrap::Clamp; 2],
                        smooth_magnify: smooth,
                        smooth_minify: smooth,
                        smooth_levels: smooth,
                    },
                )),
            };
            let resources = compiled
                .sources
                .iter()
                .map(|(name, source)| (name.clone(), resource(source)))
                .collect();
            let raster = Raster {
                depth: draw.map(|_| (wgpu::CompareFunction::Greater, true)),
                primitive: draw
                    .map(|draw| prepared.objects.primitive(draw))
                    .unwrap_or_default(),
                meshes: draw.is_some(),
                ..Raster::onto(&vec![HDR; targets.len()])
            };
            let pipeline = prepared.renderer.pipeline(
                &compiled.label,
                compiled.programs.clone(),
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
        let objects = compiled.kind == PassKind::Objects;
        let draws = if objects {
            gpu_scene.world.draws.iter().map(Some).collect()
        } else {
            vec![None]
        };
        let replaced = compiled.outputs.iter().zip(&targets).map(|(name, target)| {
            let same_size = |it: &&TextureView| it.texture().size() == target.texture().size();
            images.get(name.as_str()).filter(same_size).cloned()
        });
        Ok(Self {
            compiled: compiled.clone(),
            pipelines: draws.into_iter().map(pipeline).collect::<Result<_>>()?,
            replaced: replaced.collect(),
            depth: objects.then(|| texture::attachment(device, "depth", compiled.size, DEPTH, 1)),
            targets,
        })
    }

    pub fn record(
        &self,
        prepared: &PreparedView,
        recorder: &mut Recorder,
        frame: u32,
    ) -> Result<()> {
        let (world, label) = (&prepared.gpu_scene.world, &self.compiled.label);
        for (target, replaced) in self.targets.iter().zip(&self.replaced) {
            fill(recorder, target, replaced.as_ref());
        }
        let bind = |index: usize, object| -> Result<BoundPipeline> {
            let (pipeline, inputs) = &self.pipelines[index];
            let inputs = Inputs {
                values: self.compiled.values(world, frame, object),
                resources: inputs.resources.clone(),
            };
            pipeline.bind(&prepared.renderer.gpu.device, &inputs)
        };
        let targets = Targets {
            colors: &self.targets,
            // Depth is reversed.
            depth: self.depth.as_ref().map(|view| (view, 0.0)),
            keep: true,
            ..Targets::default()
        };
        match self.compiled.kind {
            PassKind::Screen => recorder.full_screen(label, targets, &bind(0, None)?),
            PassKind::Compute(workgroups) => recorder.compute(label, &bind(0, None)?, workgroups),
            PassKind::Objects => {
                // The mesh layout has an instance buffer, which no pass may read.
                let unread = buffer::filled(
                    &prepared.renderer.gpu.device,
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
                            let [vertices, indices] = &prepared.gpu_scene.meshes[mesh];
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

/// Fills `target` with a copy of `source`, or else with zeros.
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
