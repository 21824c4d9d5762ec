//! Turns an object of a scene into a tree of the meshes and materials that it draws.

use std::collections::BTreeSet;

use anyhow::Result;
use glam::{Affine3A, Vec3};

use super::copies::{Placement, placements};
use super::model::{ModelCamera, Part};
use super::resources::Resources;
use crate::frame::Name;
use crate::phrase::unknown;
use crate::scene::{At, Object, Restyle, Shape, Tint};

/// An object with its names looked up, so that placing a copy costs no search.
#[derive(Default)]
pub struct Node<'a> {
    pub placements: Vec<Placement>,
    pub tints: &'a [Tint],
    pub surface: Option<Surface>,
    pub cameras: Vec<ModelCamera>,
    pub children: Vec<Node<'a>>,
}

/// What a node draws, as indices into the world.
pub struct Surface {
    pub mesh: usize,
    pub material: usize,
    pub label: u32,
    pub casts_shadow: bool,
}

/// What a part takes from its group.
#[derive(Default)]
struct Inherited<'a> {
    name: Option<Name>,
    material: Option<&'a str>,
    shadow: Option<bool>,
}

impl<'a> Node<'a> {
    pub fn new(resources: &mut Resources<'a>, object: &'a At<Object>) -> Result<Self> {
        Self::in_group(resources, object, &Inherited::default())
    }

    /// How many instances its copies and its children's come to.
    pub fn instances(&self) -> u64 {
        let each = self
            .children
            .iter()
            .map(Self::instances)
            .fold(self.surface.is_some().into(), u64::saturating_add);
        each.saturating_mul(self.placements.len() as u64)
    }

    fn in_group(
        resources: &mut Resources<'a>,
        object: &'a At<Object>,
        group: &Inherited<'a>,
    ) -> Result<Self> {
        let name = below(group.name.as_ref(), &own_name(object));
        let own = Inherited {
            name: Some(name.clone()),
            material: object
                .material
                .as_deref()
                .map(String::as_str)
                .or(group.material),
            shadow: object.shadow.or(group.shadow),
        };
        let mut node = Self {
            placements: placements(object),
            tints: object.tint.as_ref().map_or(&[], |tints| &tints.0),
            ..Self::default()
        };
        if let Some(shape) = object.shape {
            node.surface = Some(Surface {
                mesh: resources.shape(shape, object)?,
                material: resources.material(own.material)?,
                label: resources.label(name),
                casts_shadow: own.shadow.unwrap_or(shape != Shape::Plane),
            });
        }
        if let Some(file) = &object.model {
            node.children
                .push(Self::of_model(resources, file, object, &own)?);
        }
        for part in &object.parts {
            node.children.push(Self::in_group(resources, part, &own)?);
        }
        Ok(node)
    }

    /// The parts and cameras of the model that `object` names as `file`.
    fn of_model(
        resources: &mut Resources<'a>,
        file: &At<String>,
        object: &'a Object,
        own: &Inherited<'a>,
    ) -> Result<Self> {
        let model = resources.model(file, &own_name(object))?;
        for (name, change) in object.restyle.iter().flatten() {
            if !model.parts.iter().any(|part| part.depth_of(name).is_some()) {
                let known: BTreeSet<_> = model
                    .parts
                    .iter()
                    .flat_map(|part| part.path.split('/'))
                    .collect();
                return Err(resources
                    .scene
                    .error(change.span(), unknown("part", name, known)));
            }
        }
        let scale =
            Affine3A::from_scale(Vec3::splat(object.unit_scale.map_or(1.0, |scale| scale.0)));
        let mut node = Self {
            placements: vec![scale.into()],
            cameras: model.cameras.clone(),
            ..Self::default()
        };
        for part in &model.parts {
            let changes = restyles(part, object);
            let material = changes
                .iter()
                .find_map(|change| change.material.as_deref().map(String::as_str));
            let surface = Surface {
                mesh: part.mesh,
                material: match material.or(own.material) {
                    Some(name) => resources.material(Some(name))?,
                    None => part.material,
                },
                label: resources.label(below(own.name.as_ref(), &part.path)),
                casts_shadow: changes
                    .iter()
                    .find_map(|change| change.shadow)
                    .or(own.shadow)
                    .unwrap_or(true),
            };
            node.children.push(Self {
                placements: vec![part.transform.into()],
                tints: changes
                    .iter()
                    .find_map(|change| change.tint.as_ref())
                    .map_or(&[], |tints| &tints.0),
                surface: Some(surface),
                ..Self::default()
            });
        }
        Ok(node)
    }
}

/// The entries of an object's `restyle` that apply to `part`, the most particular first.
fn restyles<'a>(part: &Part, object: &'a Object) -> Vec<&'a Restyle> {
    let named = object.restyle.iter().flatten();
    let mut changes: Vec<_> = named
        .filter_map(|(name, change)| Some(((part.depth_of(name)?, name.len()), &**change)))
        .collect();
    changes.sort_by_key(|(depth, _)| *depth);
    changes
        .into_iter()
        .rev()
        .map(|(_, change)| change)
        .collect()
}

/// The name of `part`, within `group` if it has one.
fn below(group: Option<&Name>, part: &str) -> Name {
    match group {
        None => Name::plain(part),
        Some(group) => {
            let path = group
                .part
                .as_ref()
                .map_or(part.into(), |above| format!("{above}/{part}"));
            Name {
                part: Some(path),
                ..group.clone()
            }
        }
    }
}

fn own_name(object: &Object) -> String {
    match (&object.name, object.shape, &object.model) {
        (Some(name), ..) => name.to_string(),
        (_, Some(shape), _) => shape.name(),
        (.., Some(path)) => {
            let file = path.rsplit(['/', '\\']).next().unwrap_or_default();
            file.rsplit_once('.').map_or(file, |(stem, _)| stem).into()
        }
        _ => "group".into(),
    }
}
