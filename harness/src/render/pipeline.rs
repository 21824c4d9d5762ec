//! Builds pipelines, and binds their inputs.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use wgpu::Device;

use super::bind::Group;
use super::draw_list::MESH_BUFFERS;
use super::inputs::Inputs;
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
    pub kind: PipelineKind,
}

pub enum PipelineKind {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline),
}

/// A pipeline with its inputs bound.
#[derive(Clone)]
pub struct BoundPipeline {
    pub pipeline: Arc<Pipeline>,
    pub groups: Vec<(u32, wgpu::BindGroup)>,
}

/// The cache of pipelines, by the keys of their programs, and the raster state unless it is a compute pipeline.
pub type Pipelines = Memo<(Vec<blake3::Hash>, Option<Raster>), Pipeline>;

impl BoundPipeline {
    pub fn set(&self, pass: &mut wgpu::RenderPass) {
        if let PipelineKind::Render(pipeline) = &self.pipeline.kind {
            pass.set_pipeline(pipeline);
        }
        for (index, group) in &self.groups {
            pass.set_bind_group(*index, group, &[]);
        }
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
    pub fn new(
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
            .map(|program| StageModule::new(device, label, program))
            .collect();
        let kind = match raster {
            Some(raster) => {
                PipelineKind::Render(render_pipeline(device, label, &layout, &stages, raster))
            }
            None => PipelineKind::Compute(device.create_compute_pipeline(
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

    pub fn bind(self: &Arc<Self>, device: &Device, inputs: &Inputs) -> Result<BoundPipeline> {
        self.bind_each(device, |_| inputs)
    }

    /// Binds with inputs chosen by the group's index.
    pub fn bind_each<'a>(
        self: &Arc<Self>,
        device: &Device,
        inputs: impl Fn(u32) -> &'a Inputs,
    ) -> Result<BoundPipeline> {
        let groups = self
            .groups
            .iter()
            .map(|(&index, group)| Ok((index, group.bind(device, inputs(index))?)));
        Ok(BoundPipeline {
            pipeline: self.clone(),
            groups: groups.collect::<Result<_>>()?,
        })
    }
}

struct StageModule<'a> {
    module: wgpu::ShaderModule,
    constants: Vec<(&'a str, f64)>,
    has_fragment: bool,
}

impl<'a> StageModule<'a> {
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
    stages: &[StageModule],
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
