//! Makes an instance of every copy of an object, and gathers the instances into draws.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec3};

use super::budget::check_instances;
use super::copies::Packing;
use super::node::{Node, Surface};
use super::world::{Draw, Instance, World};
use crate::scene::{Color, Tint};

/// Beyond this, a float cannot tell whole units apart, and squares of lengths soon overflow.
const MAX_REACH: f32 = 1e9;

pub struct Placer {
    /// The ambient light of instances without a named tint.
    ambient: Vec3,
    instances: u64,
    /// The instances of each draw, with their entries for `World::identities`.
    batches: BTreeMap<DrawKey, Vec<(Instance, [u32; 2])>>,
}

/// What the instances of one draw have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DrawKey {
    material: usize,
    mesh: usize,
    mirrored: bool,
    casts_shadow: bool,
}

/// One copy of a node, with what it takes from the groups above it.
#[derive(Clone, Copy)]
struct PlacedCopy {
    transform: Affine3A,
    packing: Packing,
    tint: Tint,
    copy: usize,
}

impl Placer {
    pub fn new(ambient: Vec3) -> Self {
        Self {
            ambient,
            instances: 0,
            batches: BTreeMap::new(),
        }
    }

    pub fn place(&mut self, world: &mut World, node: &Node) -> Result<()> {
        self.instances = self.instances.saturating_add(node.instances());
        check_instances(self.instances)?;
        let start = PlacedCopy {
            transform: Affine3A::IDENTITY,
            packing: Packing::default(),
            tint: Color::grey(1.0).into(),
            copy: 0,
        };
        self.place_copies(world, node, start)
    }

    fn place_copies(&mut self, world: &mut World, node: &Node, group: PlacedCopy) -> Result<()> {
        for (index, placement) in node.placements.iter().enumerate() {
            let copy = group.copy * node.placements.len() + index;
            let placed = PlacedCopy {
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
                self.add_instance(world, surface, &placed)?;
            }
            if copy == 0 {
                world.cameras.extend(
                    node.cameras
                        .iter()
                        .map(|camera| camera.placed(placed.transform)),
                );
            }
            for child in &node.children {
                self.place_copies(world, child, placed)?;
            }
        }
        Ok(())
    }

    fn add_instance(
        &mut self,
        world: &mut World,
        surface: &Surface,
        placed: &PlacedCopy,
    ) -> Result<()> {
        let &Surface {
            mesh,
            material,
            label,
            casts_shadow,
        } = surface;
        let &PlacedCopy {
            transform,
            packing,
            tint,
            ..
        } = placed;
        let determinant = transform.matrix3.determinant();
        ensure!(
            determinant.is_normal(),
            "the object's scales multiply to zero or infinity"
        );
        let bounds = world.mesh_bounds[mesh].transformed(&transform);
        let within = |corner: Vec3| corner.abs().cmple(Vec3::splat(MAX_REACH)).all();
        ensure!(
            within(bounds.min) && within(bounds.max),
            "the object reaches past the limit of {MAX_REACH} units from the origin"
        );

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
            ambient: tint.ambient.unwrap_or(self.ambient),
            neighbours: packing.neighbours,
            towards_neighbours: packing.towards_neighbours,
            burial: packing.burial,
        };
        let copies = &mut world.labels[label as usize].1;
        let batch = DrawKey {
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

    pub fn finish(self, mut world: World) -> World {
        for (
            DrawKey {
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
        world
    }
}
