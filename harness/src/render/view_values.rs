//! The camera, the clock and the lights, as values for uniforms. Needs no device.

use glam::{Mat3, Vec3};

use super::inputs::Inputs;
use super::shadow::ShadowCamera;
use crate::asset::{Camera, World};
use crate::scene::{Scene, View};

/// The values that every shader of a view can read.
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

pub fn shadow_camera(scene: &Scene, world: &World) -> ShadowCamera {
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
