//! Everything that a scene draws, in the form that the renderer uploads.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Affine3A, Vec3};

use super::bounds::Bounds;
use super::material::Material;
use super::mesh::Mesh;
use super::model::ModelCamera;
use super::texture::Texture;
use crate::frame::Name;

#[derive(Default)]
pub struct World {
    pub meshes: Vec<Mesh>,
    /// The box around each mesh, in its own space.
    pub mesh_bounds: Vec<Bounds>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    /// One draw for each mesh, material and handedness in use.
    pub draws: Vec<Draw>,
    pub instances: Vec<Instance>,
    /// The box around every instance.
    pub bounds: Bounds,
    /// The box around the instances that cast shadows; `None` if none does.
    pub caster_bounds: Option<Bounds>,
    /// The scene's textures, as indices into `textures`. Empty unless it has passes to read them.
    pub named_textures: BTreeMap<String, usize>,
    /// Each object and part, with how many instances it has.
    pub(super) labels: Vec<(Name, u32)>,
    /// For each instance: its index into `labels`, and which copy it is.
    pub(super) identities: Vec<[u32; 2]>,
    /// The cameras of its models, placed at the first copy of each model.
    pub(super) cameras: Vec<ModelCamera>,
}

pub struct Draw {
    pub mesh: usize,
    pub material: usize,
    pub instances: Range<usize>,
    /// The transforms have a negative determinant, which reverses the winding.
    pub mirrored: bool,
    pub casts_shadow: bool,
}

pub struct Instance {
    pub transform: Affine3A,
    /// Linear; white unless the scene tints it.
    pub tint: Vec3,
    /// Linear: the share of the sky's ambient light that it takes.
    pub ambient: Vec3,
    /// How many of the twelve places around it in a pile are filled.
    pub neighbours: u8,
    /// The plain sum of the unit vectors towards those neighbours, in world space.
    pub towards_neighbours: Vec3,
    /// How many shells of the pile lie over it.
    pub burial: u8,
}

impl World {
    /// The object, part and copy that an index into `instances` stands for.
    pub fn name(&self, instance: usize) -> Name {
        let [label, copy] = self.identities[instance];
        let (name, copies) = &self.labels[label as usize];
        Name {
            instance: (*copies > 1).then_some(copy),
            ..name.clone()
        }
    }

    /// Each object and part that is drawn, once, in the scene's order.
    pub fn parts(&self) -> impl Iterator<Item = &Name> {
        self.labels.iter().map(|(name, _)| name)
    }
}
