//! Binds inputs to a shader by name, from its reflection. Built-in and users' shaders alike.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::Result;
use wgpu::{BindingResource, BindingType, Device};

use super::buffer;
use super::inputs::{Inputs, Resource};
use crate::phrase::unknown;
use crate::shader::{Binding, BindingKind, Program};

/// One bind group of a pipeline.
pub struct Group {
    pub layout: wgpu::BindGroupLayout,
    /// Each binding, as a program and an index into its bindings.
    slots: Vec<(Arc<Program>, usize)>,
}

impl Group {
    /// The groups that `programs` use between them, by index.
    pub fn all(device: &Device, programs: &[Arc<Program>]) -> BTreeMap<u32, Self> {
        let mut groups = BTreeMap::<u32, BTreeMap<u32, _>>::new();
        for program in programs {
            for (index, binding) in program.bindings.iter().enumerate() {
                let group = groups.entry(binding.group).or_default();
                let slot = || (layout_entry(binding), (program.clone(), index));
                group
                    .entry(binding.binding)
                    .or_insert_with(slot)
                    .0
                    .visibility |= visibility(binding);
            }
        }
        let build = |(index, group): (u32, BTreeMap<_, _>)| {
            let (entries, slots): (Vec<_>, _) = group.into_values().unzip();
            let descriptor = wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            };
            (
                index,
                Self {
                    layout: device.create_bind_group_layout(&descriptor),
                    slots,
                },
            )
        };
        groups.into_iter().map(build).collect()
    }

    pub fn bind(&self, device: &Device, inputs: &Inputs) -> Result<wgpu::BindGroup> {
        let bindings = || {
            self.slots
                .iter()
                .map(|(program, index)| (program, &program.bindings[*index]))
        };
        let resources =
            bindings().map(|(program, binding)| supply(device, program, binding, inputs));
        let resources = resources.collect::<Result<Vec<_>>>()?;
        // Every slot of a table must be bound, so a short one repeats.
        let tables: Vec<Vec<_>> = (bindings().zip(&resources))
            .map(|((_, binding), resource)| match resource {
                Resource::Table(views) => views
                    .iter()
                    .cycle()
                    .take(binding.count.unwrap_or(1) as usize)
                    .collect(),
                _ => Vec::new(),
            })
            .collect();
        let entries: Vec<_> = (bindings().zip(&resources).zip(&tables))
            .map(|(((_, binding), resource), table)| wgpu::BindGroupEntry {
                binding: binding.binding,
                resource: match resource {
                    Resource::Texture(view) => BindingResource::TextureView(view),
                    Resource::Table(_) => BindingResource::TextureViewArray(table),
                    Resource::Sampler(sampler) => BindingResource::Sampler(sampler),
                    Resource::Buffer(buffer) => buffer.as_entire_binding(),
                },
            })
            .collect();
        let label = bindings().next().map(|(_, binding)| binding.name.as_str());
        Ok(device.create_bind_group(&wgpu::BindGroupDescriptor {
            label,
            layout: &self.layout,
            entries: &entries,
        }))
    }
}

fn supply(
    device: &Device,
    program: &Program,
    binding: &Binding,
    inputs: &Inputs,
) -> Result<Resource> {
    if let BindingKind::Uniform = binding.kind {
        let contents = program.pack(binding, |name| inputs.values.get(name))?;
        return buffer::filled(
            device,
            &binding.name,
            &contents,
            wgpu::BufferUsages::UNIFORM,
        )
        .map(Resource::Buffer);
    }
    match inputs.resources.get(&binding.name).cloned() {
        Some(Resource::Texture(only)) if binding.count.is_some() => Ok(Resource::Table(vec![only])),
        Some(resource) => Ok(resource),
        None => {
            let known = inputs.resources.keys().map(String::as_str);
            Err(program.error_at(binding, unknown("input", &binding.name, known)))
        }
    }
}

fn visibility(binding: &Binding) -> wgpu::ShaderStages {
    let flag = |stage: &naga::ShaderStage| match stage {
        naga::ShaderStage::Vertex => wgpu::ShaderStages::VERTEX,
        naga::ShaderStage::Fragment => wgpu::ShaderStages::FRAGMENT,
        _ => wgpu::ShaderStages::COMPUTE,
    };
    binding
        .stages
        .iter()
        .map(flag)
        .fold(wgpu::ShaderStages::NONE, |all, stage| all | stage)
}

fn layout_entry(binding: &Binding) -> wgpu::BindGroupLayoutEntry {
    let buffer = |ty| BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let ty = match binding.kind {
        BindingKind::Uniform => buffer(wgpu::BufferBindingType::Uniform),
        BindingKind::Storage { writable } => buffer(wgpu::BufferBindingType::Storage {
            read_only: !writable,
        }),
        BindingKind::Sampler { comparison: true } => {
            BindingType::Sampler(wgpu::SamplerBindingType::Comparison)
        }
        BindingKind::Sampler { comparison: false } => {
            BindingType::Sampler(wgpu::SamplerBindingType::Filtering)
        }
        BindingKind::Texture { class, .. } => texture_type(class),
    };
    wgpu::BindGroupLayoutEntry {
        binding: binding.binding,
        visibility: wgpu::ShaderStages::NONE,
        ty,
        count: binding.count.and_then(NonZeroU32::new),
    }
}

/// Every texture that the renderer offers is two-dimensional, and every writable one is half-float.
fn texture_type(class: naga::ImageClass) -> BindingType {
    let view_dimension = wgpu::TextureViewDimension::D2;
    let sampled = |sample_type| BindingType::Texture {
        sample_type,
        view_dimension,
        multisampled: false,
    };
    match class {
        naga::ImageClass::Depth { .. } => sampled(wgpu::TextureSampleType::Depth),
        naga::ImageClass::Storage { .. } => BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: super::texture::HDR,
            view_dimension,
        },
        _ => sampled(wgpu::TextureSampleType::Float { filterable: true }),
    }
}
