//! Loads a glTF 2.0 file as meshes, materials, textures and cameras. It knows nothing of the
//! scene's objects, which place the model.

mod accessor;
mod camera;
mod document;
mod load;
mod material;
mod primitive;
mod texture;
mod tree;

pub use camera::ModelCamera;
pub use document::model_files;
pub use load::{Model, ModelLayout, Part};
