//! A scene to meshes, instances, materials and textures, ready to upload. Needs no device.

mod bounds;
mod build;
mod camera;
mod copies;
mod material;
mod mesh;
mod mips;
mod model;
mod place;
mod shape;
mod texture;
mod tile;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use glam::{Affine3A, Mat4, Vec3};

pub use bounds::Bounds;
pub use mesh::{Mesh, Topology, Vertex};
pub use model::model_files;

use crate::frame::Name;
pub use crate::scene::Wrap;
use crate::scene::{Flags, Values};

#[derive(Default)]
pub struct World {
    pub meshes: Vec<Mesh>,
    /// Around each mesh, in its own space.
    pub mesh_bounds: Vec<Bounds>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    /// One for each mesh, material and handedness in use.
    pub draws: Vec<Draw>,
    pub instances: Vec<Instance>,
    /// Around every instance.
    pub bounds: Bounds,
    /// Around the instances that cast shadows; `None` if none does.
    pub caster_bounds: Option<Bounds>,
    /// The models and images that it was made from.
    pub files: Vec<PathBuf>,
    /// The scene's textures, as indices into `textures`. Empty unless it has passes to read them.
    pub named_textures: BTreeMap<String, usize>,
    /// Each object and part, with how many instances it has.
    labels: Vec<(Name, u32)>,
    /// For each instance: its index into `labels`, and which copy it is.
    identities: Vec<[u32; 2]>,
    /// Those of its models, at the first copy of each.
    cameras: Vec<model::ModelCamera>,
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

/// Built-in materials, users' materials and glTF's all take this form.
pub struct Material {
    /// With its `digest`.
    pub name: Name,
    pub shader: MaterialShader,
    pub flags: Flags,
    pub constants: Values,
    pub params: Values,
    /// By the name that the shader declares: one index into `World::textures`, or several for a table.
    pub textures: BTreeMap<String, Vec<usize>>,
    pub blended: bool,
    pub double_sided: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MaterialShader {
    Standard,
    BeachBall,
    File(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub wrap: [Wrap; 2],
    pub smooth_magnify: bool,
    pub smooth_minify: bool,
    pub smooth_levels: bool,
}

pub struct Texture {
    pub name: String,
    /// sRGB colour, as opposed to linear data such as normals.
    pub srgb: bool,
    /// The mip chain, largest first; one level where the scene turns mips off.
    pub levels: Vec<image::RgbaImage>,
    pub sampler: Sampler,
}

pub struct Camera {
    pub position: Vec3,
    pub view: Mat4,
    /// To wgpu's clip space with depth reversed: 1 at the near plane and 0 at the far one.
    pub projection: Mat4,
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

#[cfg(test)]
mod tests;
