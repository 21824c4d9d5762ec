//! A glTF 2.0 file to the parts of an object.

mod accessor;
mod camera;
mod document;
mod material;
mod primitive;
mod restyle;
mod texture;
mod tree;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{Affine3A, Mat3, Mat4};
use gltf::json::mesh::Semantic;

pub use camera::ModelCamera;
pub use document::model_files;

use super::Topology;
use super::build::Builder;
use super::place::check_instances;
use document::Document;
use material::Use;
use primitive::{Pose, has};
use tree::{Tree, given};

const MAX_PATH_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct Model {
    parts: Vec<Part>,
    cameras: Vec<ModelCamera>,
    /// Into `World::materials`.
    materials: BTreeMap<Use, usize>,
}

/// One primitive at one node.
struct Part {
    /// The names of its nodes and mesh, joined by `/`.
    path: String,
    transform: Affine3A,
    mesh: usize,
    material: Use,
}

/// Primitives that several nodes draw in one shape: by mesh, primitive and morph weights.
type Shared = HashMap<(usize, usize, Vec<u32>), Option<usize>>;

impl Builder<'_> {
    fn load_model(&mut self, path: &Path, owner: &str) -> Result<Model> {
        let document = Document::read(path)?;
        self.world.files.extend(model_files(path));
        let tree = Tree::new(&document)?;
        let mut model = Model::default();
        let mut shared = Shared::new();
        for &index in &tree.shown {
            let node = &document.root.nodes[index];
            let context = || {
                format!(
                    "node {index}{}",
                    given(&node.name).map_or(String::new(), |name| format!(" (`{name}`)"))
                )
            };
            model.parts.extend(
                self.parts(&document, &tree, index, &mut shared)
                    .with_context(context)?,
            );
            if let Some(camera) = node.camera {
                let transform = Affine3A::from_mat4(tree.transforms[index]);
                model.cameras.push(
                    ModelCamera::new(&document, camera, node, transform).with_context(context)?,
                );
            }
            check_instances(model.parts.len() as u64)?;
        }
        ensure!(
            !model.parts.is_empty() || !model.cameras.is_empty(),
            "its scene has no mesh and no camera"
        );
        model.materials = self.model_materials(
            &document,
            owner,
            model.parts.iter().map(|part| part.material).collect(),
        )?;
        Ok(model)
    }

    fn parts(
        &mut self,
        document: &Document,
        tree: &Tree,
        index: usize,
        shared: &mut Shared,
    ) -> Result<Vec<Part>> {
        let node = &document.root.nodes[index];
        let Some(mesh_index) = node.mesh else {
            return Ok(Vec::new());
        };
        let mesh = document.get(mesh_index)?;
        let placed = tree.transforms[index];
        let (pose, transform) = match (node.skin, Mat3::from_mat4(placed)) {
            // The joints alone place a skinned mesh.
            (Some(skin), _) => (Pose::Skinned(tree.joints(skin)?), Mat4::IDENTITY),
            // Animations hide a node by scaling it to nothing.
            (_, linear) if linear == Mat3::ZERO => return Ok(Vec::new()),
            (_, linear) if !linear.determinant().is_normal() => {
                (Pose::Flattened(placed), Mat4::IDENTITY)
            }
            _ => (Pose::Fixed, placed),
        };
        let weights = node
            .weights
            .as_deref()
            .or(mesh.weights.as_deref())
            .unwrap_or_default();

        let mut parts = Vec::new();
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let key = matches!(pose, Pose::Fixed).then(|| {
                (
                    mesh_index.value(),
                    number,
                    bytemuck::cast_slice(weights).to_vec(),
                )
            });
            let added = match key.as_ref().and_then(|key| shared.get(key)) {
                Some(&added) => added,
                None => {
                    let built = document.mesh(primitive, weights, &pose);
                    let added =
                        built.and_then(|built| built.map(|built| self.add_mesh(built)).transpose());
                    added.with_context(|| format!("mesh {mesh_index}, primitive {number}"))?
                }
            };
            shared.extend(key.map(|key| (key, added)));
            let Some(added) = added else { continue };

            let material = primitive
                .material
                .map(|index| document.get(index))
                .transpose()?;
            let (unnamed, numbered) = (format!("mesh{mesh_index}"), format!("primitive{number}"));
            let mut names = tree.names(index);
            names.extend(given(&mesh.name).or(given(&node.name).is_none().then_some(&unnamed)));
            if mesh.primitives.len() > 1 {
                names.push(
                    material
                        .and_then(|material| given(&material.name))
                        .unwrap_or(&numbered),
                );
            }
            names.dedup();
            let path = names.join("/");
            ensure!(
                path.len() <= MAX_PATH_BYTES,
                "its name is over the limit of {MAX_PATH_BYTES} bytes"
            );
            let unlit = self.world.meshes[added].topology != Topology::Triangles
                && !has(primitive, Semantic::Normals);
            parts.push(Part {
                path,
                transform: Affine3A::from_mat4(transform),
                mesh: added,
                material: Use {
                    material: primitive.material,
                    unlit,
                },
            });
        }
        Ok(parts)
    }
}
