//! Draws a shot's objects with their materials.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use anyhow::Result;
use wgpu::CompareFunction;

use super::inputs::Inputs;
use super::material::{self, Purpose};
use super::pipeline::{Pipeline, Raster};
use super::recorder::{Recorder, Targets};
use super::shot::Shot;
use super::texture::{CHANNELS, HDR};
use crate::asset::{Draw, Topology};

impl Shot<'_> {
    /// The materials' group 0 is bound from `inputs`.
    pub fn draw(
        &self,
        recorder: &mut Recorder,
        purpose: Purpose,
        targets: Targets,
        inputs: &Inputs,
    ) -> Result<()> {
        let world = &self.stage.world;
        let samples = targets
            .depth
            .map_or(1, |(view, _)| view.texture().sample_count());
        let key = |draw: &Draw| (draw.material, self.primitive(draw));
        let mut bound = HashMap::new();
        for draw in world.draws.iter().filter(|draw| self.shows(draw, purpose)) {
            if let Entry::Vacant(slot) = bound.entry(key(draw)) {
                let own =
                    self.stage
                        .material_inputs(&world.materials[draw.material], self.view, purpose);
                let inputs = |group| if group == 0 { inputs } else { &own };
                let pipeline = self.pipeline(draw, purpose, samples)?;
                slot.insert(pipeline.bind_each(&self.renderer.gpu.device, inputs)?);
            }
        }
        let label = format!("{purpose:?}").to_lowercase();
        recorder.render(&label, targets, bound.values(), |pass| {
            self.queue.draw(self.stage, pass, |pass, index| {
                let draw = &world.draws[index];
                self.shows(draw, purpose)
                    .then(|| bound[&key(draw)].set(pass))
                    .is_some()
            });
        });
        Ok(())
    }

    pub fn shows(&self, draw: &Draw, purpose: Purpose) -> bool {
        let casts = draw.casts_shadow && !self.stage.world.materials[draw.material].blended;
        purpose != Purpose::Shadow || casts && self.stage.scene.lights.shadows
    }

    pub fn primitive(&self, draw: &Draw) -> wgpu::PrimitiveState {
        let world = &self.stage.world;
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

    pub fn pipeline(&self, draw: &Draw, purpose: Purpose, samples: u32) -> Result<Arc<Pipeline>> {
        let (stage, library) = (self.stage, &self.renderer.library);
        let material = &stage.world.materials[draw.material];
        let mut raster = Raster {
            depth: Some((CompareFunction::Greater, true)),
            primitive: self.primitive(draw),
            meshes: true,
            ..Raster::default()
        };
        raster.multisample.count = samples;
        match purpose {
            Purpose::Lit => {
                raster.targets = vec![HDR; 3];
                raster.blend = material
                    .blended
                    .then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
                raster.depth = Some((CompareFunction::Greater, !material.blended));
            }
            Purpose::Channels => raster.targets = vec![CHANNELS; 3],
            Purpose::Shadow => {
                raster.depth = Some((CompareFunction::Less, true));
                // A sheet casts a shadow from either side.
                raster.primitive.cull_mode = None;
            }
        }
        let permutation = material::permutation(
            library,
            stage.scene,
            self.view,
            material,
            purpose,
            stage.has_table(),
        )?;
        self.renderer.pipeline(
            &material.name.name,
            vec![library.compile(&permutation)?],
            Some(raster),
        )
    }
}
