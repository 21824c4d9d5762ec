//! A scene to meshes, instances, materials and textures, ready to upload. Needs no device.

mod build;
mod camera;
mod copies;
mod material;
mod mips;
mod model;
mod place;
mod shape;
mod texture;
mod tile;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3};

use crate::frame::Name;
pub use crate::scene::Wrap;
use crate::scene::{Flags, Values};

#[derive(Default)]
pub struct World {
    pub meshes: Vec<Mesh>,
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

#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// From the top left of a texture.
    pub uv: [f32; 2],
    /// A model's second set; otherwise the same as `uv`.
    pub uv1: [f32; 2],
    /// Linear RGBA; white unless a model has its own.
    pub color: [f32; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topology {
    Points,
    Lines,
    /// Counter-clockwise from the front.
    Triangles,
}

/// In object space at its true size, so that instances are unscaled unless the scene scales them.
pub struct Mesh {
    pub topology: Topology,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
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

impl Bounds {
    pub fn centre(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|bits| {
            Vec3::select(
                [1, 2, 4].map(|bit| bits & bit != 0).into(),
                self.max,
                self.min,
            )
        })
    }

    fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    fn transformed(self, transform: &Affine3A) -> Self {
        let centre = transform.transform_point3(self.centre());
        let reach = transform.matrix3.abs() * ((self.max - self.min) / 2.0);
        Self {
            min: centre - reach,
            max: centre + reach,
        }
    }
}

impl Vertex {
    fn new(position: Vec3, normal: Vec3, uv: [f32; 2]) -> Self {
        Self {
            position: position.into(),
            normal: normal.into(),
            uv,
            uv1: uv,
            color: [1.0; 4],
        }
    }
}

impl Mesh {
    fn bounds(&self) -> Bounds {
        let points = self
            .vertices
            .iter()
            .map(|vertex| Vec3::from(vertex.position));
        points
            .map(|point| Bounds {
                min: point,
                max: point,
            })
            .reduce(Bounds::union)
            .unwrap_or_default()
    }

    /// Gives each triangle vertices of its own, with its own normal.
    fn faceted(self) -> Self {
        let triangles = self.indices.as_chunks::<3>().0.iter().flat_map(|triangle| {
            let corners = triangle.map(|index| self.vertices[index as usize]);
            let [a, b, c] = corners.map(|vertex| Vec3::from(vertex.position));
            let normal = (b - a)
                .normalize_or_zero()
                .cross((c - a).normalize_or_zero())
                .normalize_or(Vec3::Y)
                .into();
            corners.map(|vertex| Vertex { normal, ..vertex })
        });
        Self {
            vertices: triangles.collect(),
            indices: (0..self.indices.len() as u32).collect(),
            topology: self.topology,
        }
    }
}

#[cfg(test)]
mod tests;
