//! The limits on a scene's size. Loading counts against them as it goes, so that it stops before
//! memory runs out.

use anyhow::{Result, ensure};

use super::mesh::Mesh;
use super::texture::Texture;
use crate::scene::MAX_INSTANCES;

pub const MAX_VERTICES: usize = 16_000_000;
pub const MAX_INDICES: usize = 64_000_000;
const MAX_TEXELS: u64 = 1 << 29;

/// What a scene has loaded so far.
#[derive(Default)]
pub struct Budget {
    vertices: usize,
    indices: usize,
    texels: u64,
}

impl Budget {
    /// Also refuses a mesh that cannot be drawn.
    pub fn count_mesh(&mut self, mesh: &Mesh) -> Result<()> {
        self.vertices += mesh.vertices.len();
        ensure!(
            self.vertices <= MAX_VERTICES,
            "the scene is over the limit of {MAX_VERTICES} vertices"
        );
        self.indices += mesh.indices.len();
        ensure!(
            self.indices <= MAX_INDICES,
            "the scene is over the limit of {MAX_INDICES} indices"
        );
        let numbers: &[f32] = bytemuck::cast_slice(&mesh.vertices);
        ensure!(
            numbers.iter().all(|number| number.is_finite()),
            "the mesh has a vertex that is not finite"
        );
        ensure!(
            !mesh.indices.is_empty(),
            "the mesh is too small to have any area"
        );
        Ok(())
    }

    pub fn count_texture(&mut self, texture: &Texture) -> Result<()> {
        self.texels += u64::from(texture.levels[0].width() * texture.levels[0].height());
        ensure!(
            self.texels <= MAX_TEXELS,
            "the scene is over the limit of {MAX_TEXELS} texels"
        );
        Ok(())
    }
}

pub fn check_instances(count: u64) -> Result<()> {
    ensure!(
        count <= MAX_INSTANCES.into(),
        "the scene is over the limit of {MAX_INSTANCES} instances"
    );
    Ok(())
}
