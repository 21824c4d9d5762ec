//! Draws a view's objects with their materials.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;
use wgpu::CompareFunction;

use super::draw_list::DrawList;
use super::gpu_scene::GpuScene;
use super::inputs::Inputs;
use super::material::{self, MeshPass};
use super::pipeline::{Pipeline, Raster};
use super::recorder::{Recorder, Targets};
use super::renderer::Renderer;
use super::texture::{CHANNELS, HDR};
use crate::asset::{Draw, Topology};
use crate::scene::View;

pub struct ObjectRenderer<'a> {
    renderer: &'a Renderer,
    gpu_scene: &'a GpuScene<'a>,
    view: &'a View,
    draw_list: DrawList,
}

impl<'a> ObjectRenderer<'a> {
    /// `eye` is the camera's position, which decides the order of drawing.
    pub fn new(
        renderer: &'a Renderer,
        gpu_scene: &'a GpuScene,
        view: &'a View,
        eye: Vec3,
    ) -> Result<Self> {
        Ok(Self {
            renderer,
            gpu_scene,
            view,
            draw_list: DrawList::new(&renderer.gpu, &gpu_scene.world, eye)?,
        })
    }

    /// The materials' group 0 is bound from `inputs`.
    pub fn draw(
        &self,
        recorder: &mut Recorder,
        mesh_pass: MeshPass,
        targets: Targets,
        inputs: &Inputs,
    ) -> Result<()> {
        let world = &self.gpu_scene.world;
        let samples = targets
            .depth
            .map_or(1, |(view, _)| view.texture().sample_count());
        let key = |draw: &Draw| (draw.material, self.primitive(draw));
        let mut bound = HashMap::new();
        for draw in world
            .draws
            .iter()
            .filter(|draw| self.shows(draw, mesh_pass))
        {
            if let Entry::Vacant(slot) = bound.entry(key(draw)) {
                let own = self.gpu_scene.material_inputs(
                    &world.materials[draw.material],
                    self.view,
                    mesh_pass,
                );
                let inputs = |group| if group == 0 { inputs } else { &own };
                let pipeline = self.pipeline(draw, mesh_pass, samples)?;
                slot.insert(pipeline.bind_each(&self.renderer.gpu.device, inputs)?);
            }
        }
        let label = format!("{mesh_pass:?}").to_lowercase();
        recorder.render(&label, targets, bound.values(), |pass| {
            self.draw_list.draw(self.gpu_scene, pass, |pass, index| {
                let draw = &world.draws[index];
                self.shows(draw, mesh_pass)
                    .then(|| bound[&key(draw)].set(pass))
                    .is_some()
            });
        });
        Ok(())
    }

    pub fn shows(&self, draw: &Draw, mesh_pass: MeshPass) -> bool {
        let casts = draw.casts_shadow && !self.gpu_scene.world.materials[draw.material].blended;
        mesh_pass != MeshPass::Shadow || casts && self.gpu_scene.scene.lights.shadows
    }

    pub fn primitive(&self, draw: &Draw) -> wgpu::PrimitiveState {
        let world = &self.gpu_scene.world;
        wgpu::PrimitiveState {
            topology: match world.meshes[draw.mesh].topology {
                Topology::Points => wgpu::PrimitiveTopology::PointList,
                Topology::Lines => wgpu::PrimitiveTopology::LineList,
                Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
            },
            front_face: if draw.mirrored {
                wgpu::FrontFace::Cw
            } else {
                wgpu::FrontFace::Ccw
            },
            cull_mode: (!world.materials[draw.material].double_sided).then_some(wgpu::Face::Back),
            ..Default::default()
        }
    }

    pub fn pipeline(
        &self,
        draw: &Draw,
        mesh_pass: MeshPass,
        samples: u32,
    ) -> Result<Arc<Pipeline>> {
        let (gpu_scene, library) = (self.gpu_scene, &self.renderer.library);
        let material = &gpu_scene.world.materials[draw.material];
        let mut raster = Raster {
            depth: Some((CompareFunction::Greater, true)),
            primitive: self.primitive(draw),
            meshes: true,
            ..Raster::default()
        };
        raster.multisample.count = samples;
        match mesh_pass {
            MeshPass::Lit => {
                raster.targets = vec![HDR; 3];
                raster.blend = material
                    .blended
                    .then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
                raster.depth = Some((CompareFunction::Greater, !material.blended));
            }
            MeshPass::Channels => raster.targets = vec![CHANNELS; 3],
            MeshPass::Shadow => {
                raster.depth = Some((CompareFunction::Less, true));
                // A sheet casts a shadow from either side.
                raster.primitive.cull_mode = None;
            }
        }
        let permutation = material::permutation(
            library,
            gpu_scene.scene,
            self.view,
            material,
            mesh_pass,
            gpu_scene.has_table(),
        )?;
        self.renderer.pipeline(
            &material.name.name,
            vec![library.compile(&permutation)?],
            Some(raster),
        )
    }
}
