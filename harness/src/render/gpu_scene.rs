//! A scene's meshes and textures on the GPU.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use wgpu::{BufferUsages, TextureView};

use super::inputs::{Inputs, Resource};
use super::material::{self, MeshPass};
use super::{buffer, texture};
use crate::asset::{Material, World};
use crate::gpu::{Capability, Gpu};
use crate::scene::{Scene, View};
use crate::shader::TABLE_LENGTH;

pub struct GpuScene<'a> {
    gpu: &'a Gpu,
    pub scene: &'a Scene,
    pub world: Arc<World>,
    /// Each mesh's vertex and index buffers.
    pub meshes: Vec<[wgpu::Buffer; 2]>,
    textures: Vec<GpuTexture>,
}

struct GpuTexture {
    view: TextureView,
    sampler: wgpu::Sampler,
    level_probe: OnceLock<TextureView>,
}

impl<'a> GpuScene<'a> {
    pub fn new(gpu: &'a Gpu, scene: &'a Scene) -> Result<Self> {
        let world = World::build(scene)?;
        let meshes = world.meshes.iter().map(|mesh| {
            let vertices = buffer::filled(
                &gpu.device,
                "vertices",
                &mesh.vertices,
                BufferUsages::VERTEX,
            )?;
            Ok([
                vertices,
                buffer::filled(&gpu.device, "indices", &mesh.indices, BufferUsages::INDEX)?,
            ])
        });
        let textures = world.textures.iter().map(|texture| GpuTexture {
            view: texture::upload(gpu, texture),
            sampler: texture::sampler(&gpu.device, texture.sampler),
            level_probe: OnceLock::new(),
        });
        Ok(Self {
            gpu,
            scene,
            meshes: meshes.collect::<Result<_>>()?,
            textures: textures.collect(),
            world: world.into(),
        })
    }

    /// Whether materials take their colour maps from one binding array.
    pub fn has_table(&self) -> bool {
        self.gpu.supports(Capability::BINDING_ARRAYS)
            && self.textures.len() <= TABLE_LENGTH as usize
    }

    /// Adds one of the world's textures as `name`, or several as a table, with `<name>_sampler`.
    pub fn add_textures(&self, inputs: Inputs, name: &str, indices: &[usize]) -> Inputs {
        let view = |&index: &usize| self.textures[index].view.clone();
        let resource = match indices {
            [] => return inputs,
            [only] => Resource::Texture(view(only)),
            several => Resource::Table(several.iter().map(view).collect()),
        };
        inputs.resource(name, resource).sampler(
            &format!("{name}_sampler"),
            &self.textures[indices[0]].sampler,
        )
    }

    pub fn material_inputs(&self, material: &Material, view: &View, mesh_pass: MeshPass) -> Inputs {
        let mut inputs = Inputs {
            values: material::params(material, view),
            ..Inputs::default()
        };
        for (name, indices) in &material.textures {
            inputs = self.add_textures(inputs, name, indices);
        }
        if self.has_table() {
            let views = self.textures.iter().map(|texture| texture.view.clone());
            inputs = inputs.resource("texture_table", Resource::Table(views.collect()));
        }
        match material::main_texture(material).map(|index| &self.textures[index]) {
            Some(main) if mesh_pass == MeshPass::Channels => {
                let probe = main
                    .level_probe
                    .get_or_init(|| texture::level_probe(self.gpu, main.view.texture()));
                inputs
                    .texture("level_probe", probe)
                    .sampler("level_probe_sampler", &main.sampler)
            }
            _ => inputs,
        }
    }
}
