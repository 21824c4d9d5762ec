//! The three-light rig.

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Amount, At, Checked, Color, Vector};

#[derive(Clone, Copy, Debug)]
pub struct Light {
    /// The way that the light travels, not normalised.
    pub direction: Vec3,
    pub diffuse: Vec3,
    pub specular: Vec3,
}

#[derive(Debug)]
pub struct Lights {
    pub key: Light,
    pub fill: Light,
    pub back: Light,
    pub shadows: bool,
    /// The share of the sky's light that objects without a named tint take.
    pub ambient: Vec3,
}

/// Changes to the three lights.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Rig {
    /// The main light, and the only one that casts shadows.
    key: Lamp,
    /// A warm light from below, with no highlight.
    fill: Lamp,
    /// A dim, cool light from behind.
    back: Lamp,
    /// Whether the key light casts shadows. Default: true.
    shadows: Option<bool>,
    /// The share of the sky's light that objects without a named tint take. Default: 0.25.
    ambient: Option<Color>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Lamp {
    /// The way that the light travels. Its length does not matter.
    direction: Option<At<Vector>>,
    /// The colour of its diffuse light.
    color: Option<Color>,
    /// The colour of its highlights. Default: `color`, and none for the fill light.
    specular: Option<Color>,
    /// Multiplies both colours; 0 turns the light off. Default: 1.
    intensity: Option<Amount>,
}

impl Rig {
    pub(super) fn lights(&self) -> Checked<Lights> {
        Ok(Lights {
            key: self
                .key
                .light([-0.5265, -0.5736, -0.6275], [1.0, 0.9608, 0.8078], None)?,
            fill: self.fill.light(
                [0.7198, 0.3420, 0.4293],
                [0.9647, 0.7608, 0.4078],
                Some(Color::grey(0.0)),
            )?,
            back: self
                .back
                .light([0.4545, -0.7660, 0.4545], [0.3231, 0.3608, 0.3937], None)?,
            shadows: self.shadows.unwrap_or(true),
            ambient: self.ambient.unwrap_or(Color::grey(0.25)).linear(),
        })
    }
}

impl Lamp {
    fn light(
        &self,
        direction: [f32; 3],
        color: [f32; 3],
        specular: Option<Color>,
    ) -> Checked<Light> {
        let direction = match &self.direction {
            Some(given) => Vec3::from(**given)
                .try_normalize()
                .ok_or_else(|| given.problem("a direction needs a length"))?,
            None => direction.into(),
        };
        let color = self.color.unwrap_or(Color(color.into()));
        let intensity = self.intensity.map_or(1.0, |it| it.0);
        Ok(Light {
            direction,
            diffuse: color.linear() * intensity,
            specular: self.specular.or(specular).unwrap_or(color).linear() * intensity,
        })
    }
}
