//! One view of a stage: its camera, its draw order and its shadow map.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use glam::{Mat3, Mat4, Vec3};
use rayon::prelude::*;
use wgpu::CompareFunction;

use super::effect::Effect;
use super::flight::Pending;
use super::inputs::Inputs;
use super::material::Purpose;
use super::queue::Queue;
use super::recorder::{Receipt, Recorder, Targets};
use super::rendered::Conversion;
use super::shadow::{self, ShadowCamera};
use super::stage::Stage;
use super::tile::Tile;
use super::{Job, Renderer, texture};
use crate::asset::{Camera, World};
use crate::scene::{Output, Scene, View};

pub struct Shot<'a> {
    pub renderer: &'a Renderer,
    pub stage: &'a Stage<'a>,
    pub view: &'a View,
    pub camera: Camera,
    pub queue: Queue,
    /// The camera, the clock, the lights and the shadow map.
    pub inputs: Inputs,
    /// Of the shadow pass.
    receipts: Vec<Arc<Receipt>>,
}

impl<'a> Shot<'a> {
    pub fn new(renderer: &'a Renderer, stage: &'a Stage, job: &'a Job) -> Result<Self> {
        let view = job.view();
        let (scene, world, device) = (stage.scene, &stage.world, &renderer.gpu.device);
        super::lint::check_view(&renderer.library, scene, world, view)?;
        let camera = world.camera(scene, view)?;
        let mut shot = Self {
            renderer,
            stage,
            view,
            queue: Queue::new(&renderer.gpu, world, camera.position)?,
            inputs: view_values(scene, world, view, &camera),
            camera,
            receipts: Vec::new(),
        };
        shot.build_pipelines(job);

        let casts = scene.lights.shadows && world.caster_bounds.is_some();
        let side = if casts { shadow::RESOLUTION } else { 1 };
        let map = texture::target(device, "shadow map", [side; 2], texture::DEPTH);
        let mut recorder = Recorder::new(renderer, &view.id);
        let targets = Targets {
            depth: Some((&map, 1.0)),
            ..Targets::default()
        };
        if casts {
            let from_light = shot.seen_through(shadow_camera(scene, world).view_projection);
            shot.draw(&mut recorder, Purpose::Shadow, targets, &from_light)?;
        } else {
            recorder.render("shadow", targets, [], |_| ());
        }
        shot.receipts.push(recorder.submit()?);
        let sampler = texture::linear_sampler(device, Some(CompareFunction::LessEqual));
        shot.inputs = shot
            .inputs
            .texture("shadow_map", &map)
            .sampler("shadow_sampler", &sampler);
        Ok(shot)
    }

    /// A case that needs the shot's work and then that of `receipts`.
    pub fn pending(
        &self,
        receipts: &[Arc<Receipt>],
        collect: impl FnOnce() -> Result<Conversion> + 'static,
    ) -> Pending {
        Pending {
            receipts: [&self.receipts, receipts].concat(),
            assets: self.stage.files.clone(),
            collect: Box::new(collect),
        }
    }

    pub fn seen_in(&self, tile: Tile) -> Inputs {
        self.seen_through(tile.crop() * self.camera.projection * self.camera.view)
    }

    fn seen_through(&self, view_projection: Mat4) -> Inputs {
        self.inputs
            .clone()
            .value("view_projection", view_projection.to_cols_array())
    }

    /// Builds side by side what `job` will need, since that is most of a fast GPU's run. An error
    /// here comes up again in the case that it belongs to.
    fn build_pipelines(&self, job: &Job) {
        let outputs = job.cases().map(|case| match case.output {
            Output::Lit { sampling, .. } => (Purpose::Lit, sampling.msaa),
            Output::Channel(_) => (Purpose::Channels, 1),
        });
        let passes: HashSet<_> = outputs.chain([(Purpose::Shadow, 1)]).collect();
        let is_lit = passes.iter().any(|(purpose, _)| *purpose == Purpose::Lit);
        let effects = Effect::ALL
            .par_iter()
            .filter(|effect| is_lit && effect.is_used(&self.stage.scene.post));
        let objects = passes.par_iter().flat_map(|&(purpose, samples)| {
            let draws = self.stage.world.draws.par_iter();
            draws
                .filter(move |draw| self.shows(draw, purpose))
                .map(move |draw| self.pipeline(draw, purpose, samples))
        });
        objects
            .chain(effects.map(|&effect| self.renderer.effect(effect)))
            .for_each(drop);
    }
}

/// The values that every shader of a view can read. Needs no device.
pub fn view_values(scene: &Scene, world: &World, view: &View, camera: &Camera) -> Inputs {
    let backwards = camera.view.row(2);
    let eye = if is_perspective(camera) {
        camera.position.extend(1.0)
    } else {
        backwards.with_w(0.0)
    };
    let mut inputs = Inputs::default()
        .value(
            "view_projection",
            (camera.projection * camera.view).to_cols_array(),
        )
        .value("camera", eye.to_array())
        .value("depth_plane", (-backwards).to_array())
        .value("rays", rays(camera).to_cols_array())
        .value("time", [view.time])
        .value("exposed_channel", [0]);
    let lights = &scene.lights;
    for (name, light) in [
        ("key", lights.key),
        ("fill", lights.fill),
        ("back", lights.back),
    ] {
        inputs = inputs
            .value(&format!("{name}_direction"), light.direction.to_array())
            .value(&format!("{name}_diffuse"), light.diffuse.to_array())
            .value(&format!("{name}_specular"), light.specular.to_array());
    }
    shadow_camera(scene, world).describe(inputs)
}

fn shadow_camera(scene: &Scene, world: &World) -> ShadowCamera {
    ShadowCamera::new(
        scene.lights.key.direction,
        world.caster_bounds.unwrap_or(world.bounds),
    )
}

fn is_perspective(camera: &Camera) -> bool {
    camera.projection.w_axis.w == 0.0
}

/// From (u, v, 1) on the screen to the direction of the ray there.
fn rays(camera: &Camera) -> Mat3 {
    let spread = f32::from(is_perspective(camera));
    let right = Vec3::X * spread / camera.projection.x_axis.x;
    let up = Vec3::Y * spread / camera.projection.y_axis.y;
    Mat3::from_mat4(camera.view).transpose()
        * Mat3::from_cols(2.0 * right, -2.0 * up, up - right - Vec3::Z)
}
