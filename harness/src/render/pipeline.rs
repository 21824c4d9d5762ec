//! Builds each distinct pipeline once.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use wgpu::Device;

use super::Renderer;
use super::bind::Group;
use super::inputs::Inputs;
use super::queue::MESH_BUFFERS;
use super::texture::DEPTH;
use crate::shader::{Memo, Program};

/// The fixed-function state of a render pipeline. The default suits a full-screen pass.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Raster {
    pub targets: Vec<wgpu::TextureFormat>,
    pub blend: Option<wgpu::BlendState>,
    /// The comparison, and whether it writes.
    pub depth: Option<(wgpu::CompareFunction, bool)>,
    pub primitive: wgpu::PrimitiveState,
    pub multisample: wgpu::MultisampleState,
    /// Takes the vertices and instances of the scene's meshes.
    pub meshes: bool,
}

pub struct Pipeline {
    pub programs: Vec<Arc<Program>>,
    pub groups: BTreeMap<u32, Group>,
    pub kind: Kind,
}

pub enum Kind {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline),
}

/// A pipeline with its inputs bound.
#[derive(Clone)]
pub struct Bound {
    pub pipeline: Arc<Pipeline>,
    pub groups: Vec<(u32, wgpu::BindGroup)>,
}

/// By the keys of their programs, and the raster state unless it is a compute pipeline.
pub type Pipelines = Memo<(Vec<blake3::Hash>, Option<Raster>), Pipeline>;

impl Renderer {
    /// Without `raster`, a compute pipeline. With it, the first program has the vertex stage, and
    /// the last has the fragment stage if there is one.
    pub(super) fn pipeline(
        &self,
        label: &str,
        programs: Vec<Arc<Program>>,
        raster: Option<Raster>,
    ) -> Result<Arc<Pipeline>> {
        let key = (
            programs.iter().map(|program| program.key).collect(),
            raster.clone(),
        );
        let build = || {
            Ok(Pipeline::new(
                &self.gpu.device,
                label,
                programs,
                raster.as_ref(),
            ))
        };
        self.pipelines.get(key, || self.gpu.guard(build))
    }
}

impl Raster {
    pub fn onto(targets: &[wgpu::TextureFormat]) -> Self {
        Self {
            targets: targets.into(),
            ..Self::default()
        }
    }
}

impl Pipeline {
    fn new(
        device: &Device,
        label: &str,
        programs: Vec<Arc<Program>>,
        raster: Option<&Raster>,
    ) -> Self {
        let label = Some(label);
        let groups = Group::all(device, &programs);
        let count = groups.keys().last().map_or(0, |last| last + 1);
        let layouts: Vec<_> = (0..count)
            .map(|index| groups.get(&index).map(|group| &group.layout))
            .collect();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &layouts,
            immediate_size: 0,
        });
        let stages: Vec<_> = programs
            .iter()
            .map(|program| Module::new(device, label, program))
            .collect();
        let kind = match raster {
            Some(raster) => Kind::Render(render_pipeline(device, label, &layout, &stages, raster)),
            None => Kind::Compute(device.create_compute_pipeline(
                &wgpu::ComputePipelineDescriptor {
                    label,
                    layout: Some(&layout),
                    module: &stages[0].module,
                    entry_point: None,
                    compilation_options: stages[0].options(),
                    cache: None,
                },
            )),
        };
        Self {
            programs,
            groups,
            kind,
        }
    }

    pub fn bind(self: &Arc<Self>, device: &Device, inputs: &Inputs) -> Result<Bound> {
        self.bind_each(device, |_| inputs)
    }

    /// With inputs chosen by the group's index.
    pub fn bind_each<'a>(
        self: &Arc<Self>,
        device: &Device,
        inputs: impl Fn(u32) -> &'a Inputs,
    ) -> Result<Bound> {
        let groups = self
            .groups
            .iter()
            .map(|(&index, group)| Ok((index, group.bind(device, inputs(index))?)));
        Ok(Bound {
            pipeline: self.clone(),
            groups: groups.collect::<Result<_>>()?,
        })
    }
}

struct Module<'a> {
    module: wgpu::ShaderModule,
    constants: Vec<(&'a str, f64)>,
    has_fragment: bool,
}

impl<'a> Module<'a> {
    fn new(device: &Device, label: Option<&str>, program: &'a Program) -> Self {
        let source = wgpu::ShaderSource::Naga(Cow::Owned(program.module.clone()));
        Self {
            module: device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            constants: program
                .constants
                .iter()
                .map(|(name, value)| (name.as_str(), *value))
                .collect(),
            has_fragment: program.has_stage(naga::ShaderStage::Fragment),
        }
    }

    fn options(&self) -> wgpu::PipelineCompilationOptions<'_> {
        wgpu::PipelineCompilationOptions {
            constants: &self.constants,
            ..Default::default()
        }
    }
}

fn render_pipeline(
    device: &Device,
    label: Option<&str>,
    layout: &wgpu::PipelineLayout,
    stages: &[Module],
    raster: &Raster,
) -> wgpu::RenderPipeline {
    let target = |&format| {
        Some(wgpu::ColorTargetState {
            format,
            blend: raster.blend,
            write_mask: wgpu::ColorWrites::ALL,
        })
    };
    let targets: Vec<_> = raster.targets.iter().map(target).collect();
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module: &stages[0].module,
            entry_point: None,
            compilation_options: stages[0].options(),
            buffers: if raster.meshes { &MESH_BUFFERS } else { &[] },
        },
        fragment: stages
            .last()
            .filter(|stage| stage.has_fragment)
            .map(|stage| wgpu::FragmentState {
                module: &stage.module,
                entry_point: None,
                compilation_options: stage.options(),
                targets: &targets,
            }),
        primitive: raster.primitive,
        depth_stencil: raster
            .depth
            .map(|(compare, write)| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(write),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
        multisample: raster.multisample,
        multiview_mask: None,
        cache: None,
    })
}
