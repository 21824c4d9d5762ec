//! Vertices and their indices.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::bounds::Bounds;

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

impl Vertex {
    pub(super) fn new(position: Vec3, normal: Vec3, uv: [f32; 2]) -> Self {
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
    pub(super) fn bounds(&self) -> Bounds {
        Bounds::around(self.vertices.iter().map(|vertex| vertex.position.into()))
    }

    /// Gives each triangle vertices of its own, with its own normal.
    pub(super) fn faceted(self) -> Self {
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
