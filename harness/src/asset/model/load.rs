//! Walks a glTF file's nodes, and gathers what they draw.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{Affine3A, Mat3, Mat4};
use gltf::json::mesh::Semantic;

use super::camera::ModelCamera;
use super::document::{Document, non_blank};
use super::material::{MaterialKey, load_materials};
use super::primitive::{Pose, has};
use super::tree::Tree;
use crate::asset::budget::{Budget, check_instances};
use crate::asset::material::Material;
use crate::asset::mesh::{Mesh, Topology};
use crate::asset::texture::Texture;

const MAX_PATH_BYTES: usize = 16 << 10;

/// A loaded file. Its parts and materials refer to its own lists by index.
pub struct Model {
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    pub layout: ModelLayout,
}

/// Where a model's meshes and cameras stand in its own space.
pub struct ModelLayout {
    pub parts: Vec<Part>,
    pub cameras: Vec<ModelCamera>,
}

/// One primitive at one node. Its material is a key until the materials are loaded, and then an index.
pub struct Part<M = usize> {
    /// The names of its nodes and mesh, joined by `/`.
    pub path: String,
    pub transform: Affine3A,
    pub mesh: usize,
    pub material: M,
}

impl Part {
    /// How far down the path `name` ends, if it is one or more whole steps of it.
    pub fn depth_of(&self, name: &str) -> Option<usize> {
        let start = format!("/{}/", self.path).rfind(&format!("/{name}/"))?;
        Some(start + name.len())
    }
}

impl Model {
    /// The names of its materials and textures start with `owner`.
    pub fn load(path: &Path, owner: &str, budget: &mut Budget) -> Result<Self> {
        let document = Document::read(path)?;
        let tree = Tree::new(&document)?;
        let mut loader = PartLoader {
            document: &document,
            tree: &tree,
            budget,
            meshes: Vec::new(),
            parts: Vec::new(),
            shared: HashMap::new(),
        };
        let mut cameras = Vec::new();
        for &index in &tree.shown {
            let node = &document.root.nodes[index];
            let context = || {
                format!(
                    "node {index}{}",
                    non_blank(&node.name).map_or(String::new(), |name| format!(" (`{name}`)"))
                )
            };
            loader.add_node(index).with_context(context)?;
            if let Some(camera) = node.camera {
                let transform = Affine3A::from_mat4(tree.transforms[index]);
                cameras.push(
                    ModelCamera::new(&document, camera, node, transform).with_context(context)?,
                );
            }
            check_instances(loader.parts.len() as u64)?;
        }
        let PartLoader { meshes, parts, .. } = loader;
        ensure!(
            !parts.is_empty() || !cameras.is_empty(),
            "its scene has no mesh and no camera"
        );

        let keys = Vec::from_iter(BTreeSet::from_iter(parts.iter().map(|part| part.material)));
        let (materials, textures) = load_materials(&document, owner, &keys, budget)?;
        let parts = parts.into_iter().map(|part| Part {
            material: keys.partition_point(|key| *key < part.material),
            path: part.path,
            transform: part.transform,
            mesh: part.mesh,
        });
        let parts = parts.collect();
        Ok(Self {
            meshes,
            materials,
            textures,
            layout: ModelLayout { parts, cameras },
        })
    }
}

struct PartLoader<'a> {
    document: &'a Document,
    tree: &'a Tree<'a>,
    budget: &'a mut Budget,
    meshes: Vec<Mesh>,
    parts: Vec<Part<MaterialKey>>,
    /// The meshes that several nodes can share: by glTF mesh, primitive and morph weights.
    shared: HashMap<(usize, usize, Vec<u32>), Option<usize>>,
}

impl PartLoader<'_> {
    fn add_mesh(&mut self, mesh: Mesh) -> Result<usize> {
        self.budget.count_mesh(&mesh)?;
        self.meshes.push(mesh);
        Ok(self.meshes.len() - 1)
    }

    /// Adds a part for each primitive of the node's mesh.
    fn add_node(&mut self, index: usize) -> Result<()> {
        let (document, tree) = (self.document, self.tree);
        let node = &document.root.nodes[index];
        let Some(mesh_index) = node.mesh else {
            return Ok(());
        };
        let mesh = document.get(mesh_index)?;
        let placed = tree.transforms[index];
        let (pose, transform) = match (node.skin, Mat3::from_mat4(placed)) {
            // The joints alone place a skinned mesh.
            (Some(skin), _) => (Pose::Skinned(tree.joints(skin)?), Mat4::IDENTITY),
            // Animations hide a node by scaling it to nothing.
            (_, linear) if linear == Mat3::ZERO => return Ok(()),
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

        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let key = matches!(pose, Pose::Fixed).then(|| {
                (
                    mesh_index.value(),
                    number,
                    bytemuck::cast_slice(weights).to_vec(),
                )
            });
            let added = match key.as_ref().and_then(|key| self.shared.get(key)) {
                Some(&added) => added,
                None => {
                    let built = document.mesh(primitive, weights, &pose);
                    let added =
                        built.and_then(|built| built.map(|built| self.add_mesh(built)).transpose());
                    added.with_context(|| format!("mesh {mesh_index}, primitive {number}"))?
                }
            };
            self.shared.extend(key.map(|key| (key, added)));
            let Some(added) = added else { continue };

            let material = primitive
                .material
                .map(|index| document.get(index))
                .transpose()?;
            let (unnamed, numbered) = (format!("mesh{mesh_index}"), format!("primitive{number}"));
            let mut names = tree.names(index);
            names.extend(
                non_blank(&mesh.name).or(non_blank(&node.name).is_none().then_some(&unnamed)),
            );
            if mesh.primitives.len() > 1 {
                names.push(
                    material
                        .and_then(|material| non_blank(&material.name))
                        .unwrap_or(&numbered),
                );
            }
            names.dedup();
            let path = names.join("/");
            ensure!(
                path.len() <= MAX_PATH_BYTES,
                "its name is over the limit of {MAX_PATH_BYTES} bytes"
            );
            let unlit = self.meshes[added].topology != Topology::Triangles
                && !has(primitive, Semantic::Normals);
            self.parts.push(Part {
                path,
                transform: Affine3A::from_mat4(transform),
                mesh: added,
                material: MaterialKey {
                    material: primitive.material,
                    unlit,
                },
            });
        }
        Ok(())
    }
}
