//! Every copy of every object to an instance, gathered into draws.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec3};

use super::build::Builder;
use super::copies::{Packing, Placement};
use super::model::ModelCamera;
use super::{Draw, Instance, World};
use crate::scene::{Color, MAX_INSTANCES, Tint};

/// Beyond this, a float cannot tell whole units apart, and squares of lengths soon overflow.
const MAX_REACH: f32 = 1e9;

/// The instances of each draw, with their entries for `World::identities`.
pub type Batches = BTreeMap<Batch, Vec<(Instance, [u32; 2])>>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Batch {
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

/// Where the walk through the copies has got to.
#[derive(Clone, Copy)]
struct Cursor {
    transform: Affine3A,
    packing: Packing,
    tint: Tint,
    copy: usize,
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

impl Builder<'_> {
    pub fn place(&mut self, node: &Node) -> Result<()> {
        self.instances = self.instances.saturating_add(node.instances());
        check_instances(self.instances)?;
        let start = Cursor {
            transform: Affine3A::IDENTITY,
            packing: Packing::default(),
            tint: Color::grey(1.0).into(),
            copy: 0,
        };
        self.place_copies(node, start)
    }

    fn place_copies(&mut self, node: &Node, group: Cursor) -> Result<()> {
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
                self.place_copies(child, cursor)?;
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
        let bounds = self.world.mesh_bounds[mesh].transformed(&transform);
        let within = |corner: Vec3| corner.abs().cmple(Vec3::splat(MAX_REACH)).all();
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

    pub fn finish(self) -> World {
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
