//! A scene to meshes, instances, materials and textures, ready to upload. Needs no device.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3};

use crate::frame::Name;
use crate::scene::{Flags, Scene, Values, View};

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
}

#[derive(Clone, Copy, Debug)]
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
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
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
    /// The same for every view of the scene.
    pub fn build(_scene: &Scene) -> Result<Self> {
        todo!()
    }

    pub fn camera(&self, _scene: &Scene, _view: &View) -> Result<Camera> {
        todo!()
    }

    /// The object, part and copy that an index into `instances` stands for.
    pub fn name(&self, _instance: usize) -> Name {
        todo!()
    }
}
