//! Turns a scene into meshes, instances, materials and textures, ready to upload. Needs no device.
//!
//! `build` runs the steps. `node` looks each object's names up in `resources`, which loads shapes,
//! textures, materials and models on first use. `place` then makes an instance of every copy.

mod bounds;
mod budget;
mod build;
mod camera;
mod copies;
mod material;
mod mesh;
mod mips;
mod model;
mod node;
mod place;
mod procedural;
mod random;
mod resources;
mod shape;
mod texture;
mod world;

pub use bounds::Bounds;
pub use camera::Camera;
pub use material::{Material, MaterialShader};
pub use mesh::{Topology, Vertex};
pub use model::model_files;
pub use texture::{Sampler, Texture};
pub use world::{Draw, World};

#[cfg(test)]
mod tests;
