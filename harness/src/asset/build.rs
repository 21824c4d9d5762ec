//! A scene's objects to instances, gathered into draws.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Result, ensure};
use glam::Affine3A;

use super::copies::{Packing, Placement, placements};
use super::model::{Model, ModelCamera};
use super::{Bounds, Draw, Instance, Mesh, World, shape};
use crate::frame::Name;
use crate::scene::{At, Color, MAX_INSTANCES, Object, Scene, Shape, Tint};

pub const MAX_VERTICES: usize = 16_000_000;
pub const MAX_INDICES: usize = 64_000_000;
/// Beyond this, a float cannot tell whole units apart, and squares of lengths soon overflow.
const MAX_REACH: f32 = 1e9;

/// Adds each mesh, material and texture to the world when it is first used.
pub struct Builder<'a> {
    pub scene: &'a Scene,
    pub world: World,
    pub materials: HashMap<Option<String>, usize>,
    pub textures: HashMap<(String, bool), usize>,
    pub models: HashMap<PathBuf, Rc<Model>>,
    pub texels: u64,
    shapes: HashMap<String, usize>,
    mesh_bounds: Vec<Bounds>,
    vertices: usize,
    indices: usize,
    labels: HashMap<Name, u32>,
    batches: BTreeMap<Batch, Vec<(Instance, [u32; 2])>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Batch {
    material: usize,
    mesh: usize,
    mirrored: bool,
    casts_shadow: bool,
}

/// An object with its names looked up, so that placing a copy costs no search.
#[derive(Default)]
pub struct Node<'a> {
    pub placements: Vec<Placement>,
    pub tints: &'a [Tint],
    pub surface: Option<Surface>,
    pub cameras: Vec<ModelCamera>,
    pub children: Vec<Node<'a>>,
}

pub struct Surface {
    pub mesh: usize,
    pub material: usize,
    pub label: u32,
    pub casts_shadow: bool,
}

/// What a part takes from its group.
#[derive(Clone, Default)]
pub struct Inherited<'a> {
    pub name: Option<Name>,
    pub material: Option<&'a str>,
    pub shadow: Option<bool>,
}

/// Where the walk through the copies has got to.
#[derive(Clone, Copy)]
struct Cursor {
    transform: Affine3A,
    packing: Packing,
    tint: Tint,
    copy: usize,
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
            shapes: HashMap::new(),
            mesh_bounds: Vec::new(),
            vertices: 0,
            indices: 0,
            labels: HashMap::new(),
            batches: BTreeMap::new(),
        };
        let start = Cursor {
            transform: Affine3A::IDENTITY,
            packing: Packing::default(),
            tint: Color::grey(1.0).into(),
            copy: 0,
        };
        let mut instances = 0_u64;
        for object in &scene.objects {
            let node = builder.node(object, &Inherited::default())?;
            instances = instances.saturating_add(node.instances());
            check_instances(instances)
                .and_then(|()| builder.place(&node, start))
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

pub fn check_instances(count: u64) -> Result<()> {
    ensure!(
        count <= MAX_INSTANCES.into(),
        "the scene is over the limit of {MAX_INSTANCES} instances"
    );
    Ok(())
}

impl Node<'_> {
    fn instances(&self) -> u64 {
        let each = self
            .children
            .iter()
            .map(Self::instances)
            .fold(self.surface.is_some().into(), u64::saturating_add);
        each.saturating_mul(self.placements.len() as u64)
    }
}

/// The name of `part`, within `group` if it has one.
pub fn below(group: Option<&Name>, part: &str) -> Name {
    match group {
        None => Name {
            name: part.into(),
            ..Name::default()
        },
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
        self.mesh_bounds.push(mesh.bounds());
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

    fn place(&mut self, node: &Node, group: Cursor) -> Result<()> {
        for (index, placement) in node.placements.iter().enumerate() {
            let copy = group.copy * node.placements.len() + index;
            let cursor = Cursor {
                transform: group.transform * placement.transform,
                packing: placement.packing.map_or(group.packing, |packing| {
                    let towards = packing.towards_neighbours;
                    let turned = group
                        .transform
                        .transform_vector3(towards)
                        .normalize_or_zero();
                    Packing {
                        towards_neighbours: turned * towards.length(),
                        ..packing
                    }
                }),
                tint: copy
                    .checked_rem(node.tints.len())
                    .map_or(group.tint, |turn| node.tints[turn]),
                copy,
            };
            if let Some(surface) = &node.surface {
                self.add_instance(surface, &cursor)?;
            }
            if copy == 0 {
                self.world.cameras.extend(
                    node.cameras
                        .iter()
                        .map(|camera| camera.placed(cursor.transform)),
                );
            }
            for child in &node.children {
                self.place(child, cursor)?;
            }
        }
        Ok(())
    }

    fn add_instance(&mut self, surface: &Surface, cursor: &Cursor) -> Result<()> {
        let &Surface {
            mesh,
            material,
            label,
            casts_shadow,
        } = surface;
        let &Cursor {
            transform,
            packing,
            tint,
            ..
        } = cursor;
        let determinant = transform.matrix3.determinant();
        ensure!(
            determinant.is_normal(),
            "the object's scales multiply to zero or infinity"
        );
        let bounds = self.mesh_bounds[mesh].transformed(&transform);
        let within = |corner: glam::Vec3| corner.abs().cmple(glam::Vec3::splat(MAX_REACH)).all();
        ensure!(
            within(bounds.min) && within(bounds.max),
            "the object reaches past the limit of {MAX_REACH} units from the origin"
        );

        let world = &mut self.world;
        world.bounds = if self.batches.is_empty() {
            bounds
        } else {
            world.bounds.union(bounds)
        };
        if casts_shadow {
            world.caster_bounds = Some(
                world
                    .caster_bounds
                    .map_or(bounds, |casters| casters.union(bounds)),
            );
        }
        let instance = Instance {
            transform,
            tint: tint.color,
            ambient: tint.ambient.unwrap_or(self.scene.lights.ambient),
            neighbours: packing.neighbours,
            towards_neighbours: packing.towards_neighbours,
            burial: packing.burial,
        };
        let copies = &mut world.labels[label as usize].1;
        let batch = Batch {
            material,
            mesh,
            mirrored: determinant < 0.0,
            casts_shadow,
        };
        self.batches
            .entry(batch)
            .or_default()
            .push((instance, [label, *copies]));
        *copies += 1;
        Ok(())
    }

    fn finish(self) -> World {
        let mut world = self.world;
        for (
            Batch {
                material,
                mesh,
                mirrored,
                casts_shadow,
            },
            members,
        ) in self.batches
        {
            let first = world.instances.len();
            world
                .identities
                .extend(members.iter().map(|(_, identity)| identity));
            world
                .instances
                .extend(members.into_iter().map(|(instance, _)| instance));
            world.draws.push(Draw {
                mesh,
                material,
                instances: first..world.instances.len(),
                mirrored,
                casts_shadow,
            });
        }
        world.files.sort();
        world.files.dedup();
        world
    }
}
