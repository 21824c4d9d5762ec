//! A glTF file's cameras, as a scene would describe them.

use anyhow::{Context, Result};
use glam::{Affine3A, Vec3};
use gltf::json::{self, Index};

use super::document::{Document, non_blank};
use crate::scene::{Array, Camera, FieldOfView, Positive, Projection};

#[derive(Clone)]
pub struct ModelCamera {
    /// The node's name, the camera's name, and `camera` with its index.
    pub names: Vec<String>,
    json: json::Camera,
    /// The node's transform, whose scale glTF ignores.
    node: Affine3A,
    /// The transform from the model's space to the world's.
    placement: Affine3A,
}

impl ModelCamera {
    pub(super) fn new(
        document: &Document,
        index: Index<json::Camera>,
        node: &json::Node,
        transform: Affine3A,
    ) -> Result<Self> {
        let json = document.get(index)?.clone();
        let names = [&node.name, &json.name]
            .into_iter()
            .filter_map(non_blank)
            .map(String::from);
        Ok(Self {
            names: names.chain([format!("camera{index}")]).collect(),
            json,
            node: transform,
            placement: Affine3A::IDENTITY,
        })
    }

    pub fn placed(&self, placement: Affine3A) -> Self {
        Self {
            placement,
            ..self.clone()
        }
    }

    /// Its vertical extent is kept, and the frame's shape decides the horizontal one.
    pub fn describe(&self) -> Result<Camera> {
        let direction = |axis| {
            self.placement
                .transform_vector3(self.node.transform_vector3(axis).normalize_or_zero())
        };
        let (forward, up) = (direction(Vec3::NEG_Z), direction(Vec3::Y));
        let position = self
            .placement
            .transform_point3(self.node.translation.into());
        let depth = |distance: f32| Positive(distance * forward.length());
        let pose = Camera {
            position: Some(Array(position.into())),
            // Far enough along to keep the direction's precision.
            target: Some(Array(
                (position + forward.normalize_or_zero() * position.length().max(1.0)).into(),
            )),
            up: Some(Array(up.into())),
            ..Camera::default()
        };
        if let Some(lens) = &self.json.perspective {
            let fov = FieldOfView::try_from(toml::Value::from(lens.yfov.to_degrees()))
                .map_err(anyhow::Error::msg);
            return Ok(Camera {
                fov: Some(fov.context("its field of view in degrees")?),
                near: Some(depth(lens.znear)),
                far: lens.zfar.map(depth),
                ..pose
            });
        }
        let lens = self
            .json
            .orthographic
            .as_ref()
            .context("it is neither perspective nor orthographic")?;
        Ok(Camera {
            projection: Some(Projection::Orthographic),
            height: Some(Positive(2.0 * lens.ymag.abs() * up.length())),
            near: Some(depth(lens.znear)),
            far: Some(depth(lens.zfar)),
            ..pose
        })
    }
}
