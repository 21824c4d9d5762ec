//! Turns a glTF primitive into a mesh, with its morph targets and skin applied.

use anyhow::{Context, Result, ensure};
use glam::{Mat3, Mat4, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::accessor::Accessor;
use super::document::{Document, valid};
use crate::asset::budget::{MAX_INDICES, MAX_VERTICES};
use crate::asset::mesh::{Mesh, Topology, Vertex};

/// What moves a primitive's vertices before it is drawn.
pub enum Pose {
    Fixed,
    /// For a node that flattens its mesh, which an instance's transform cannot.
    Flattened(Mat4),
    /// Each joint's matrix.
    Skinned(Vec<Mat4>),
}

pub fn has(primitive: &Primitive, semantic: Semantic) -> bool {
    primitive.attributes.contains_key(&Valid(semantic))
}

struct Attributes<'a> {
    positions: Accessor<'a>,
    normals: Option<Accessor<'a>>,
    uvs: [Option<Accessor<'a>>; 2],
    colors: Option<Accessor<'a>>,
    /// The morph targets, each with its weight and its offsets of positions and normals.
    targets: Vec<(f32, [Option<Accessor<'a>>; 2])>,
    /// Sets of four joints and their weights.
    influences: Vec<[Accessor<'a>; 2]>,
}

impl Document {
    /// `None` where there is nothing to draw.
    pub fn mesh(
        &self,
        primitive: &Primitive,
        weights: &[f32],
        pose: &Pose,
    ) -> Result<Option<Mesh>> {
        let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
            return Ok(None);
        };
        let attributes = self.attributes(primitive, self.accessor(positions, 3..=3)?, weights)?;
        let listed = self.indices(primitive, attributes.positions.count)?;
        let (topology, mut indices) = assemble(valid(primitive.mode, "mode")?, listed);
        let vertices = compact(&mut indices)
            .into_iter()
            .map(|index| attributes.vertex(index, pose));
        let mesh = Mesh {
            topology,
            vertices: vertices.collect::<Result<_>>()?,
            indices,
        };
        let flat = topology == Topology::Triangles
            && (attributes.normals.is_none() || matches!(pose, Pose::Flattened(_)));
        Ok(match flat {
            _ if mesh.indices.is_empty() => None,
            true => {
                ensure!(
                    mesh.indices.len() <= MAX_VERTICES,
                    "flat shading takes it over the limit of {MAX_VERTICES} vertices"
                );
                Some(mesh.faceted())
            }
            false => Some(mesh),
        })
    }

    fn attributes<'a>(
        &'a self,
        primitive: &Primitive,
        positions: Accessor<'a>,
        weights: &[f32],
    ) -> Result<Attributes<'a>> {
        let count = positions.count;
        ensure!(
            count <= MAX_VERTICES,
            "it is over the limit of {MAX_VERTICES} vertices"
        );
        let read = |index: Option<Index<json::Accessor>>, widths| {
            let Some(index) = index else { return Ok(None) };
            let accessor = self.accessor(index, widths)?;
            ensure!(
                accessor.count >= count,
                "accessor {index} has {} elements for {count} vertices",
                accessor.count
            );
            Ok(Some(accessor))
        };
        let attribute =
            |semantic, widths| read(primitive.attributes.get(&Valid(semantic)).copied(), widths);
        let mut targets = Vec::new();
        for (target, &weight) in primitive.targets.iter().flatten().zip(weights) {
            if weight != 0.0 {
                targets.push((
                    weight,
                    [read(target.positions, 3..=3)?, read(target.normals, 3..=3)?],
                ));
            }
        }
        let mut influences = Vec::new();
        for set in 0.. {
            match (
                attribute(Semantic::Joints(set), 4..=4)?,
                attribute(Semantic::Weights(set), 4..=4)?,
            ) {
                (Some(joints), Some(weights)) => influences.push([joints, weights]),
                _ => break,
            }
        }
        Ok(Attributes {
            positions,
            normals: attribute(Semantic::Normals, 3..=3)?,
            uvs: [
                attribute(Semantic::TexCoords(0), 2..=2)?,
                attribute(Semantic::TexCoords(1), 2..=2)?,
            ],
            colors: attribute(Semantic::Colors(0), 3..=4)?,
            targets,
            influences,
        })
    }

    fn indices(&self, primitive: &Primitive, vertices: usize) -> Result<Vec<u32>> {
        let Some(source) = primitive.indices else {
            return Ok((0..vertices as u32).collect());
        };
        let accessor = self.accessor(source, 1..=1)?;
        ensure!(
            accessor.count <= MAX_INDICES,
            "it is over the limit of {MAX_INDICES} indices"
        );
        let indices = (0..accessor.count).map(|place| {
            let index = accessor.whole(place);
            ensure!(
                (index as usize) < vertices,
                "index {index} in accessor {source} is out of range of {vertices} vertices"
            );
            Ok(index)
        });
        indices.collect()
    }
}

impl Attributes<'_> {
    fn vertex(&self, index: usize, pose: &Pose) -> Result<Vertex> {
        let vector =
            |accessor: Option<&Accessor>| accessor.map_or(Vec3::ZERO, |it| it.floats(index).into());
        let (mut position, mut normal) =
            (vector(Some(&self.positions)), vector(self.normals.as_ref()));
        for (weight, [positions, normals]) in &self.targets {
            position += weight * vector(positions.as_ref());
            normal += weight * vector(normals.as_ref());
        }
        let matrix = match pose {
            Pose::Fixed => None,
            Pose::Flattened(matrix) => Some(*matrix),
            Pose::Skinned(joints) => self.blend(index, joints)?,
        };
        if let Some(matrix) = matrix {
            position = (matrix * position.extend(1.0)).truncate();
            normal = Mat3::from_mat4(matrix).inverse_or_zero().transpose() * normal;
        }
        let [uv, uv1] = self
            .uvs
            .each_ref()
            .map(|set| set.as_ref().map(|set| set.floats(index)));
        let uv = uv.unwrap_or_default();
        Ok(Vertex {
            uv1: uv1.unwrap_or(uv),
            color: self
                .colors
                .as_ref()
                .map_or([1.0; 4], |colors| colors.floats(index)),
            ..Vertex::new(position, normal.normalize_or(Vec3::Y), uv)
        })
    }

    /// `None` for a vertex that no joint moves.
    fn blend(&self, index: usize, matrices: &[Mat4]) -> Result<Option<Mat4>> {
        let (mut sum, mut total) = (Mat4::ZERO, 0.0);
        for [joints, weights] in &self.influences {
            let pairs = joints
                .floats::<4>(index)
                .into_iter()
                .zip(weights.floats::<4>(index));
            for (joint, weight) in pairs.filter(|&(_, weight)| weight > 0.0) {
                let matrix = matrices.get(joint as usize);
                sum += *matrix.with_context(|| {
                    format!(
                        "joint {joint} is out of range of its skin's {}",
                        matrices.len()
                    )
                })? * weight;
                total += weight;
            }
        }
        Ok((total > 0.0).then(|| sum / total))
    }
}

/// Strips, loops and fans become plain lists.
fn assemble(mode: Mode, mut listed: Vec<u32>) -> (Topology, Vec<u32>) {
    let whole = |mut listed: Vec<u32>, corners: usize| {
        listed.truncate(listed.len() / corners * corners);
        listed
    };
    match mode {
        Mode::Points => (Topology::Points, listed),
        Mode::Lines => (Topology::Lines, whole(listed, 2)),
        Mode::LineStrip => (
            Topology::Lines,
            listed.windows(2).flatten().copied().collect(),
        ),
        Mode::LineLoop => {
            listed.extend(listed.first().copied());
            assemble(Mode::LineStrip, listed)
        }
        Mode::Triangles => (Topology::Triangles, whole(listed, 3)),
        Mode::TriangleStrip => {
            let triangles = listed
                .windows(3)
                .enumerate()
                .flat_map(|(place, it)| [it[0], it[1 + place % 2], it[2 - place % 2]]);
            (Topology::Triangles, triangles.collect())
        }
        Mode::TriangleFan => {
            let triangles = listed
                .windows(2)
                .skip(1)
                .flat_map(|it| [it[0], it[1], listed[0]]);
            (Topology::Triangles, triangles.collect())
        }
    }
}

/// Renumbers `indices` over the vertices that they use, and returns those.
fn compact(indices: &mut [u32]) -> Vec<usize> {
    const UNUSED: u32 = u32::MAX;
    let (Some(&first), Some(&last)) = (indices.iter().min(), indices.iter().max()) else {
        return Vec::new();
    };
    let mut renumbered = vec![UNUSED; (last - first) as usize + 1];
    let mut used = Vec::new();
    for index in indices {
        let new = &mut renumbered[(*index - first) as usize];
        if *new == UNUSED {
            *new = used.len() as u32;
            used.push(*index as usize);
        }
        *index = *new;
    }
    used
}
