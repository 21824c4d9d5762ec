//! Fits the key light's shadow map around the objects that cast shadows.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3};

use super::inputs::Inputs;
use crate::asset::Bounds;

pub const RESOLUTION: u32 = 2048;

/// Keeps the border clear, since everything outside the map samples it, and leaves room for
/// displaced vertices.
const MARGIN: f32 = 0.04;

pub struct ShadowCamera {
    pub view_projection: Mat4,
    texel: f32,
}

impl ShadowCamera {
    pub fn new(direction: Vec3, casters: Bounds) -> Self {
        let direction = direction.normalize_or(Vec3::NEG_Y);
        let up = if direction.y.abs() < 0.99 {
            Vec3::Y
        } else {
            Vec3::Z
        };
        let view = view::look_to_mat4(Vec3::ZERO, direction, up);
        let seen = Bounds::around(casters.corners().map(|at| view.transform_point3(at)));
        let margin = seen.size().max_element().max(1e-6) * MARGIN;
        let (min, max) = (seen.min - margin, seen.max + margin);
        Self {
            view_projection: directx::orthographic(min.x, max.x, min.y, max.y, -max.z, -min.z)
                * view,
            texel: (max - min).truncate().max_element() / RESOLUTION as f32,
        }
    }

    /// The values that shadow.wgsl reads.
    pub fn describe(&self, inputs: Inputs) -> Inputs {
        let to_uv = Mat4::from_translation(Vec3::new(0.5, 0.5, 0.0))
            * Mat4::from_scale(Vec3::new(0.5, -0.5, 1.0));
        inputs
            .value(
                "shadow_transform",
                (to_uv * self.view_projection).to_cols_array(),
            )
            .value("shadow_texel_world", [self.texel])
            .value("shadow_texel_uv", [1.0 / RESOLUTION as f32])
    }
}
