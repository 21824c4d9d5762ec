//! Objects and their parts, as a scene file describes them.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;

use super::field::given;
use super::{
    Amount, Array, At, Checked, Count, List, MAX_INSTANCES, Material, Positive, Repeat, Tints,
    Vector,
};
use crate::text_file::any_case;

const MAX_NAME_BYTES: usize = 256;
const MAX_PROFILE_POINTS: usize = 1000;

/// A shape, a model, or a group of parts.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Object {
    /// What a diagnosis calls it. Default: its shape, or its model's file name.
    pub name: Option<At<String>>,
    /// Centred on the position, with its axis along Y.
    #[serde(default, deserialize_with = "any_case")]
    pub shape: Option<Shape>,
    /// A box's [x, y, z] or a plane's [x, z]; one number stands for all. Default: 1.
    pub size: Option<At<List<Positive>>>,
    /// Of a sphere, a cylinder, a cone's base, or the circle through a torus's tube. Default: 0.5.
    pub radius: Option<Positive>,
    /// Of a cylinder or a cone. Default: 1.
    pub height: Option<Positive>,
    /// Cuts a cone off where it has this radius.
    pub top_radius: Option<Amount>,
    /// Of a torus. Default: a quarter of `radius`.
    pub tube_radius: Option<Positive>,
    /// A lathe's outline, as [radius, y] points. Corners sharper than 40 degrees stay hard.
    pub profile: Option<At<Vec<Array<f32, 2>>>>,
    /// How many sides a round shape has (default 32, or 48 for a sphere), or how many cells cross a plane (default: one for each 50 units, up to 64).
    pub segments: Option<Count<2048>>,
    /// Shades each side of a round shape flat, as for a pyramid.
    pub faceted: Option<bool>,

    /// In place of `shape`: a .gltf or .glb file, relative to this one.
    pub model: Option<At<String>>,
    /// World units for each unit of the model: 0.01 for an export in centimetres. Default: 1.
    pub unit_scale: Option<Positive>,
    /// Changes to parts of the model, by the name of a node or a mesh.
    pub restyle: Option<BTreeMap<String, At<Restyle>>>,

    /// Within its group, if it is a part. Default: the origin.
    pub position: Option<Vector>,
    /// Degrees about X, then Y, then Z.
    pub rotation: Option<Vector>,
    /// One number, or [x, y, z]. A negative one mirrors.
    pub scale: Option<At<List<f32>>>,
    /// Copies of it.
    pub repeat: Option<At<Repeat>>,
    /// The name of a material. Default: its group's, a model's own, or light grey.
    pub material: Option<At<String>>,
    /// A colour, a named tint or "all"; or a list of them, which copies take in turn. Default: its group's.
    pub tint: Option<Tints>,
    /// Whether it casts a shadow. Default: its group's, or else true for all but a plane.
    pub shadow: Option<bool>,
    /// Objects that move with this one.
    #[serde(default)]
    pub parts: Vec<At<Object>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Sphere,
    Box,
    Cylinder,
    Cone,
    Plane,
    Torus,
    Lathe,
}

/// Changes to one part of a model, and to the parts below it.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Restyle {
    /// The name of a material of the scene, to replace the model's own.
    pub material: Option<At<String>>,
    /// A colour or a named tint.
    pub tint: Option<Tints>,
    /// Whether it casts a shadow.
    pub shadow: Option<bool>,
}

impl Shape {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Sphere => &["radius", "segments", "faceted"],
            Self::Box => &["size"],
            Self::Cylinder => &["radius", "height", "segments", "faceted"],
            Self::Cone => &["radius", "height", "top_radius", "segments", "faceted"],
            Self::Plane => &["size", "segments"],
            Self::Torus => &["radius", "tube_radius", "segments", "faceted"],
            Self::Lathe => &["profile", "segments", "faceted"],
        }
    }
}

impl Object {
    /// The materials that it names itself.
    fn materials(&self) -> impl Iterator<Item = &At<String>> {
        let restyled = self
            .restyle
            .iter()
            .flatten()
            .map(|(_, change)| &change.material);
        restyled.chain([&self.material]).flatten()
    }

    pub fn radius(&self) -> f32 {
        self.radius.map_or(0.5, |radius| radius.0)
    }

    pub fn scale(&self) -> Vec3 {
        match self.scale.as_ref().map(|scale| &scale.0[..]) {
            Some(&[all]) => Vec3::splat(all),
            Some(&[x, y, z]) => Vec3::new(x, y, z),
            _ => Vec3::ONE,
        }
    }
}

/// `objects` and their parts at every depth.
pub(super) fn with_parts(objects: &[At<Object>]) -> impl Iterator<Item = &At<Object>> {
    let mut pending: Vec<_> = objects.iter().collect();
    std::iter::from_fn(move || {
        pending
            .pop()
            .inspect(|object| pending.extend(&object.parts))
    })
}

/// The names of the materials that `objects` and their parts use.
pub(super) fn material_names(objects: &[At<Object>]) -> BTreeSet<&str> {
    let names = with_parts(objects).flat_map(|object| object.materials());
    names.map(|name| name.as_str()).collect()
}

/// Checks `objects`, and counts their instances, taking each model as one.
pub(super) fn check_objects(
    objects: &[At<Object>],
    materials: &BTreeMap<String, At<Material>>,
) -> Checked<u64> {
    let mut total = 0_u64;
    for object in objects {
        object.check_keys()?;
        object.check_values()?;
        for name in object.materials() {
            name.look_up("material", name, materials)?;
        }
        let own = u64::from(object.shape.is_some() || object.model.is_some());
        let each = own + check_objects(&object.parts, materials)?;
        let copies = object.repeat.as_ref().map_or(1, |repeat| repeat.count());
        total = total.saturating_add(each.saturating_mul(copies));
        object.require(
            total <= MAX_INSTANCES.into(),
            format_args!("the scene is over the limit of {MAX_INSTANCES} instances"),
        )?;
    }
    Ok(total)
}

impl At<Object> {
    fn check_keys(&self) -> Checked {
        let (subject, keys) = match (self.shape, &self.model) {
            (Some(shape), None) => (shape.name(), shape.keys()),
            (None, Some(_)) => ("model".into(), &["unit_scale", "restyle"][..]),
            (None, None) if !self.parts.is_empty() => ("group".into(), &[][..]),
            (None, None) => {
                return Err(self.problem("an object needs a `shape`, a `model` or `parts`"));
            }
            (Some(_), Some(_)) => return Err(self.problem("give `shape` or `model`, not both")),
        };
        let given = given!(self; size, radius, height, top_radius, tube_radius, profile, segments, faceted, unit_scale, restyle);
        self.refuse(
            &format!("a {subject}"),
            &given.map(|(key, given)| (key, given && !keys.contains(&key))),
        )?;
        self.require(
            self.shape != Some(Shape::Lathe) || self.profile.is_some(),
            "a lathe needs a `profile`",
        )
    }

    fn check_values(&self) -> Checked {
        let plane = self.shape == Some(Shape::Plane);
        if let Some(name) = &self.name {
            name.require(!name.trim().is_empty(), "the name is empty")?;
            name.require(
                name.len() <= MAX_NAME_BYTES,
                format_args!("the name is over the limit of {MAX_NAME_BYTES} bytes"),
            )?;
        }
        if let Some(size) = &self.size {
            let (sides, form) = if plane {
                (2, "[x, z]")
            } else {
                (3, "[x, y, z]")
            };
            size.require(
                [1, sides].contains(&size.0.len()),
                format_args!("expected one number or {form}"),
            )?;
        }
        if let Some(scale) = &self.scale {
            scale.require(
                [1, 3].contains(&scale.0.len()),
                "expected one number or [x, y, z]",
            )?;
            scale.require(
                self.scale().element_product().is_normal(),
                "a scale cannot be zero, or too small or too large to invert",
            )?;
        }
        if let Some(segments) = self.segments {
            self.require(
                plane || segments.0 >= 3,
                "a round shape needs at least 3 `segments`",
            )?;
        }
        if let Some(profile) = &self.profile {
            profile.require(
                profile.len() <= MAX_PROFILE_POINTS,
                format_args!("the profile is over the limit of {MAX_PROFILE_POINTS} points"),
            )?;
            profile.require(
                profile.iter().all(|point| point.0[0] >= 0.0),
                "a profile's points are [radius, y], and a radius cannot be negative",
            )?;
            let has_area = |pair: &[Array<f32, 2>]| {
                pair[0].0 != pair[1].0 && pair[0].0[0] + pair[1].0[0] > 0.0
            };
            profile.require(
                profile.windows(2).any(has_area),
                "a profile needs two different points, not both on the axis",
            )?;
        }
        self.repeat.as_ref().map_or(Ok(()), At::<Repeat>::check)
    }
}
