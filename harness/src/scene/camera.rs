//! A camera, as a scene file describes it.

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;

use super::field::given;
use super::{At, Checked, FieldOfView, Positive, Vector};
use crate::text_file::any_case;

/// Where the scene is seen from.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Camera {
    /// Left out: just far enough away to show everything.
    pub position: Option<Vector>,
    /// The point in the middle of the frame. Default: the middle of the scene.
    pub target: Option<Vector>,
    /// Default: +Y, or -Z for a camera that looks straight up or down.
    pub up: Option<Vector>,
    /// Default: perspective.
    #[serde(default, deserialize_with = "any_case")]
    pub projection: Option<Projection>,
    /// A perspective camera's vertical field of view, in degrees. Default: 40.
    pub fov: Option<FieldOfView>,
    /// How many units an orthographic camera sees from bottom to top. Default: enough for everything.
    pub height: Option<Positive>,
    /// Nothing nearer is drawn. Default: from the scene's bounds.
    pub near: Option<Positive>,
    /// Nothing farther is drawn. Default: from the scene's bounds.
    pub far: Option<Positive>,
    /// In place of the other keys: the name of a camera in one of the scene's models, or of its node.
    pub node: Option<At<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Projection {
    Perspective,
    Orthographic,
}

impl At<Camera> {
    pub(super) fn check(&self) -> Checked {
        if self.node.is_some() {
            return self.refuse(
                "a model's camera",
                &given!(self; position, target, up, projection, fov, height, near, far),
            );
        }
        match self.projection {
            Some(Projection::Orthographic) => {
                self.refuse("an orthographic camera", &given!(self; fov))?
            }
            _ => self.refuse("a perspective camera", &given!(self; height))?,
        }

        if let (Some(near), Some(far)) = (self.near, self.far) {
            self.require(near.0 < far.0, "`near` must be less than `far`")?;
        }
        if let (Some(position), Some(target)) = (self.position, self.target) {
            Camera::orient(target.into(), position.into(), self.up)
                .map_err(|why| self.problem(why))?;
        }
        Ok(())
    }
}

impl Camera {
    /// The unit vectors forward and up.
    pub fn orient(
        target: Vec3,
        position: Vec3,
        up: Option<Vector>,
    ) -> Result<[Vec3; 2], &'static str> {
        let forward = (target - position)
            .try_normalize()
            .ok_or("the camera's `position` is at its `target`")?;
        let across = |up: &Vec3| forward.cross(*up).length() > 1e-4;
        let up = match up {
            Some(up) => Vec3::from(up).try_normalize().filter(across),
            None => [Vec3::Y, Vec3::NEG_Z].into_iter().find(across),
        };
        Ok([
            forward,
            up.ok_or("the camera's `up` must point across its line of sight")?,
        ])
    }
}
