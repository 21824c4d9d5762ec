//! Turns a view's camera into matrices, with whatever it leaves out taken from the scene's bounds.

use anyhow::{Context, Result, ensure};
use glam::camera::rh::proj::directx;
use glam::camera::rh::view::look_to_mat4;
use glam::{Mat4, Vec2, Vec3};

use super::bounds::Bounds;
use super::world::World;
use crate::phrase::unknown;
use crate::scene::{self, Projection, Scene, View};

/// From the target to a camera with no position: in front, a little to the right and above.
const DEFAULT_OFFSET: Vec3 = Vec3::new(0.35, 0.35, 1.0);
const MARGIN: f32 = 1.08;

pub struct Camera {
    pub position: Vec3,
    pub view: Mat4,
    /// To wgpu's clip space with depth reversed: 1 at the near plane and 0 at the far one.
    pub projection: Mat4,
}

impl World {
    pub fn camera(&self, scene: &Scene, view: &View) -> Result<Camera> {
        let aspect = scene.size[0] as f32 / scene.size[1] as f32;
        let span = view.camera.as_ref().map_or(0..0, |given| given.span());
        let automatic = scene::Camera::default();
        let given = view.camera.as_ref().map_or(&automatic, |given| &***given);
        let bounds = match self.bounds {
            point if point.min == point.max => Bounds {
                min: point.min - 1.0,
                max: point.max + 1.0,
            },
            bounds => bounds,
        };
        let camera = match &given.node {
            Some(name) => self
                .model_camera(name)
                .and_then(|given| aim(&given, bounds, aspect)),
            None => aim(given, bounds, aspect),
        };
        camera.map_err(|why| scene.error(span, format!("{why:#}")))
    }

    fn model_camera(&self, name: &str) -> Result<scene::Camera> {
        let names = self
            .cameras
            .iter()
            .flat_map(|camera| &camera.names)
            .map(String::as_str);
        let camera = self
            .cameras
            .iter()
            .find(|camera| camera.names.iter().any(|known| known == name));
        camera
            .with_context(|| unknown("model camera", name, names))?
            .describe()
    }
}

fn aim(given: &scene::Camera, bounds: Bounds, aspect: f32) -> Result<Camera> {
    let orthographic = given.projection == Some(Projection::Orthographic);
    let fov = given.fov.map_or(40.0, |degrees| degrees.0).to_radians();
    let target = given.target.map_or(bounds.centre(), Vec3::from);
    let offset = given
        .position
        .map_or(DEFAULT_OFFSET, |position| Vec3::from(position) - target);
    let [forward, up] =
        scene::Camera::orient(Vec3::ZERO, offset, given.up).map_err(anyhow::Error::msg)?;

    // Each corner as seen from the target: the half-height that takes it in, and how far beyond it lies.
    let from_target = look_to_mat4(target, forward, up);
    let corners = bounds.corners().map(|corner| {
        let seen = from_target.transform_point3(corner);
        (seen.y.abs().max(seen.x.abs() / aspect) * MARGIN, -seen.z)
    });
    let most = |measure: &dyn Fn(f32, f32) -> f32| {
        corners
            .iter()
            .map(|&(height, depth)| measure(height, depth))
            .fold(f32::MIN, f32::max)
    };
    let half_angle = Vec2::from_angle(fov / 2.0);
    let distance = match given.position {
        Some(_) => offset.length(),
        None => most(&|height, depth| height * half_angle.x / half_angle.y - depth),
    };
    let position = given
        .position
        .map_or(target - forward * distance, Vec3::from);

    // Room to spare for displaced vertices, in powers of two so that a small edit leaves depths alone.
    let farthest = (distance + most(&|_, depth| depth)).max(distance);
    let nearest = (distance - most(&|_, depth| -depth)).max(farthest.min(10.0 * distance) / 500.0);
    let near = given
        .near
        .map_or(power_of_two(nearest / 2.0), |near| near.0);
    let far = given
        .far
        .map_or(power_of_two(4.0 * farthest.max(near)), |far| far.0);
    let near = given.near.map_or(near.min(far / 2.0), |_| near);

    // Swapping the planes reverses depth.
    let projection = if orthographic {
        let top = given
            .height
            .map_or(most(&|height, _| height), |height| height.0 / 2.0);
        directx::orthographic(-top * aspect, top * aspect, -top, top, far, near)
    } else {
        directx::perspective(fov, aspect, far, near)
    };
    let view = look_to_mat4(position, forward, up);
    ensure!(
        near < far,
        "the camera's near plane is not before its far plane"
    );
    ensure!(
        (projection * view).is_finite() && projection.inverse().is_finite(),
        "the camera's figures are too large or too small to work with"
    );
    Ok(Camera {
        position,
        view,
        projection,
    })
}

/// The largest power of two that is not above `value`.
fn power_of_two(value: f32) -> f32 {
    const EXPONENT: u32 = 0x7f80_0000;
    f32::from_bits(value.to_bits() & EXPONENT)
}
