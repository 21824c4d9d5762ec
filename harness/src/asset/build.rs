//! A scene's objects to the meshes and materials that they draw.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::copies::placements;
use super::model::Model;
use super::place::{Batches, Node, Surface};
use super::{Mesh, World, shape};
use crate::frame::Name;
use crate::scene::{At, Object, Scene, Shape};

pub const MAX_VERTICES: usize = 16_000_000;
pub const MAX_INDICES: usize = 64_000_000;

/// Adds each mesh, material and texture to the world when it is first used.
pub struct Builder<'a> {
    pub scene: &'a Scene,
    pub world: World,
    pub materials: HashMap<Option<String>, usize>,
    pub textures: HashMap<(String, bool), usize>,
    pub models: HashMap<PathBuf, Rc<Model>>,
    pub texels: u64,
    pub instances: u64,
    shapes: HashMap<String, usize>,
    vertices: usize,
    indices: usize,
    labels: HashMap<Name, u32>,
    pub batches: Batches,
}

/// What a part takes from its group.
#[derive(Clone, Default)]
pub struct Inherited<'a> {
    pub name: Option<Name>,
    pub material: Option<&'a str>,
    pub shadow: Option<bool>,
}

impl World {
    /// The same for every view of the scene.
    pub fn build(scene: &Scene) -> Result<Self> {
        let mut builder = Builder {
            scene,
            world: World::default(),
            materials: HashMap::new(),
            textures: HashMap::new(),
            models: HashMap::new(),
            texels: 0,
            instances: 0,
            shapes: HashMap::new(),
            vertices: 0,
            indices: 0,
            labels: HashMap::new(),
            batches: Batches::new(),
        };
        for object in &scene.objects {
            let node = builder.node(object, &Inherited::default())?;
            builder
                .place(&node)
                .map_err(|why| scene.error(object.span(), why))?;
        }
        if !scene.passes.is_empty() {
            for name in scene.textures.keys() {
                let index = builder.texture(name, true)?;
                builder.world.named_textures.insert(name.clone(), index);
            }
        }
        Ok(builder.finish())
    }
}

/// The name of `part`, within `group` if it has one.
pub fn below(group: Option<&Name>, part: &str) -> Name {
    match group {
        None => Name::plain(part),
        Some(group) => {
            let path = group
                .part
                .as_ref()
                .map_or(part.into(), |above| format!("{above}/{part}"));
            Name {
                part: Some(path),
                ..group.clone()
            }
        }
    }
}

pub fn own_name(object: &Object) -> String {
    match (&object.name, object.shape, &object.model) {
        (Some(name), ..) => name.to_string(),
        (_, Some(shape), _) => shape.name(),
        (.., Some(path)) => {
            let file = path.rsplit(['/', '\\']).next().unwrap_or_default();
            file.rsplit_once('.').map_or(file, |(stem, _)| stem).into()
        }
        _ => "group".into(),
    }
}

impl<'a> Builder<'a> {
    fn node(&mut self, object: &'a At<Object>, group: &Inherited<'a>) -> Result<Node<'a>> {
        let name = below(group.name.as_ref(), &own_name(object));
        let own = Inherited {
            name: Some(name.clone()),
            material: object
                .material
                .as_ref()
                .map(|name| name.as_str())
                .or(group.material),
            shadow: object.shadow.or(group.shadow),
        };
        let mut node = Node {
            placements: placements(object),
            tints: object.tint.as_ref().map_or(&[], |tints| &tints.0),
            ..Node::default()
        };
        if let Some(shape) = object.shape {
            node.surface = Some(Surface {
                mesh: self
                    .shape(shape, object)
                    .map_err(|why| self.scene.error(object.span(), why))?,
                material: self.material(own.material)?,
                label: self.label(name),
                casts_shadow: own.shadow.unwrap_or(shape != Shape::Plane),
            });
        }
        if let Some(file) = &object.model {
            node.children.push(self.model(file, object, &own)?);
        }
        for part in &object.parts {
            node.children.push(self.node(part, &own)?);
        }
        Ok(node)
    }

    fn shape(&mut self, shape: Shape, object: &Object) -> Result<usize> {
        let key = shape::key(object);
        if let Some(&index) = self.shapes.get(&key) {
            return Ok(index);
        }
        let index = self.add_mesh(shape::mesh(shape, object))?;
        self.shapes.insert(key, index);
        Ok(index)
    }

    pub fn add_mesh(&mut self, mesh: Mesh) -> Result<usize> {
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
        self.world.mesh_bounds.push(mesh.bounds());
        self.world.meshes.push(mesh);
        Ok(self.world.meshes.len() - 1)
    }

    /// Objects of one name share a label, and count as copies of one another.
    pub fn label(&mut self, name: Name) -> u32 {
        *self.labels.entry(name).or_insert_with_key(|name| {
            self.world.labels.push((name.clone(), 0));
            self.world.labels.len() as u32 - 1
        })
    }
}
