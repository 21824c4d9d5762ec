//! One view of a scene: its camera, its draw order and its shadow map.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use glam::Mat4;
use rayon::prelude::*;
use wgpu::CompareFunction;

use super::effect::Effect;
use super::gpu_scene::GpuScene;
use super::in_flight::SubmittedCase;
use super::inputs::Inputs;
use super::job::Job;
use super::material::MeshPass;
use super::objects::ObjectRenderer;
use super::recorder::{Recorder, Submission, Targets};
use super::rendered::Conversion;
use super::renderer::Renderer;
use super::shadow;
use super::texture;
use super::tile::Tile;
use super::view_values::{shadow_camera, view_values};
use crate::asset::Camera;
use crate::scene::{Output, View};

pub struct PreparedView<'a> {
    pub renderer: &'a Renderer,
    pub gpu_scene: &'a GpuScene<'a>,
    pub view: &'a View,
    pub camera: Camera,
    pub objects: ObjectRenderer<'a>,
    /// The camera, the clock, the lights and the shadow map.
    pub inputs: Inputs,
    /// What the shadow pass submitted: its programs and timestamps.
    submissions: Vec<Arc<Submission>>,
}

impl<'a> PreparedView<'a> {
    pub fn new(renderer: &'a Renderer, gpu_scene: &'a GpuScene, job: &'a Job) -> Result<Self> {
        let view = job.view();
        let (scene, world, device) = (gpu_scene.scene, &gpu_scene.world, &renderer.gpu.device);
        let camera = world.camera(scene, view)?;
        let mut prepared = Self {
            renderer,
            gpu_scene,
            view,
            objects: ObjectRenderer::new(renderer, gpu_scene, view, camera.position)?,
            inputs: view_values(scene, world, view, &camera),
            camera,
            submissions: Vec::new(),
        };
        prepared.build_pipelines(job);

        let casts = scene.lights.shadows && world.caster_bounds.is_some();
        let side = if casts { shadow::RESOLUTION } else { 1 };
        let map = texture::target(device, "shadow map", [side; 2], texture::DEPTH);
        let mut recorder = Recorder::new(renderer, &view.id);
        let targets = Targets {
            depth: Some((&map, 1.0)),
            ..Targets::default()
        };
        if casts {
            let from_light = prepared.inputs_with(shadow_camera(scene, world).view_projection);
            prepared
                .objects
                .draw(&mut recorder, MeshPass::Shadow, targets, &from_light)?;
        } else {
            recorder.render("shadow", targets, [], |_| ());
        }
        prepared.submissions.push(recorder.submit()?);
        let sampler = texture::linear_sampler(device, Some(CompareFunction::LessEqual));
        prepared.inputs = prepared
            .inputs
            .texture("shadow_map", &map)
            .sampler("shadow_sampler", &sampler);
        Ok(prepared)
    }

    /// A case that needs the shadow pass, and then `receipts`.
    pub fn pending(
        &self,
        submissions: &[Arc<Submission>],
        collect: impl FnOnce() -> Result<Conversion> + 'static,
    ) -> SubmittedCase {
        SubmittedCase {
            submissions: [&self.submissions, submissions].concat(),
            collect: Box::new(collect),
        }
    }

    pub fn tile_inputs(&self, tile: Tile) -> Inputs {
        self.inputs_with(tile.crop() * self.camera.projection * self.camera.view)
    }

    fn inputs_with(&self, view_projection: Mat4) -> Inputs {
        self.inputs
            .clone()
            .value("view_projection", view_projection.to_cols_array())
    }

    /// Builds side by side what `job` will need, since that is most of a fast GPU's run. An error
    /// here comes up again in the case that it belongs to.
    fn build_pipelines(&self, job: &Job) {
        let outputs = job.cases().map(|case| match case.output {
            Output::Lit { sampling, .. } => (MeshPass::Lit, sampling.msaa),
            Output::Channel(_) => (MeshPass::Channels, 1),
        });
        let passes: HashSet<_> = outputs.chain([(MeshPass::Shadow, 1)]).collect();
        let is_lit = passes
            .iter()
            .any(|(mesh_pass, _)| *mesh_pass == MeshPass::Lit);
        let effects = Effect::ALL
            .par_iter()
            .filter(|effect| is_lit && effect.is_used(&self.gpu_scene.scene.post));
        let objects = passes.par_iter().flat_map(|&(mesh_pass, samples)| {
            let draws = self.gpu_scene.world.draws.par_iter();
            draws
                .filter(move |draw| self.objects.shows(draw, mesh_pass))
                .map(move |draw| self.objects.pipeline(draw, mesh_pass, samples))
        });
        objects
            .chain(effects.map(|&effect| self.renderer.effect(effect)))
            .for_each(drop);
    }
}
