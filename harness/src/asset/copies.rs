//! Where the copies of a repeated object go.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use glam::{Affine3A, Quat, UVec3, Vec3, vec3};

use super::random::Random;
use crate::scene::{Object, Repeat, Shape};

#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub transform: Affine3A,
    pub packing: Option<Packing>,
}

/// What surrounds a copy in a pile. `Instance` describes the fields.
#[derive(Clone, Copy, Default)]
pub struct Packing {
    pub neighbours: u8,
    pub towards_neighbours: Vec3,
    pub burial: u8,
}

impl From<Affine3A> for Placement {
    fn from(transform: Affine3A) -> Self {
        Self {
            transform,
            packing: None,
        }
    }
}

/// Each copy's place in the object's group. Its own scale and rotation come before the repetition.
pub fn placements(object: &Object) -> Vec<Placement> {
    let [x, y, z] = object
        .rotation
        .map_or([0.0; 3], |degrees| degrees.0.map(f32::to_radians));
    let rotation = Quat::from_rotation_z(z) * Quat::from_rotation_y(y) * Quat::from_rotation_x(x);
    let own = Affine3A::from_scale_rotation_translation(object.scale(), rotation, Vec3::ZERO);
    let position = Affine3A::from_translation(object.position.map_or(Vec3::ZERO, Vec3::from));
    let Some(repeat) = &object.repeat else {
        return vec![(position * own).into()];
    };
    let mut copies = arrange(repeat, object);
    let mut random = repeat.tumble.map(Random::new);
    for copy in &mut copies {
        let turn = random.as_mut().map_or(Affine3A::IDENTITY, |random| {
            Affine3A::from_quat(random.rotation())
        });
        copy.transform = position * copy.transform * turn * own;
    }
    copies
}

fn arrange(repeat: &Repeat, object: &Object) -> Vec<Placement> {
    let at = |offset| Affine3A::from_translation(offset).into();
    if let Some(count) = repeat.row {
        let step = repeat.step.map_or(Vec3::X, Vec3::from);
        (0..count.0)
            .map(|index| at(step * (index as f32 - (count.0 - 1) as f32 / 2.0)))
            .collect()
    } else if let Some(counts) = repeat.grid {
        let counts = UVec3::from(counts.0.map(|count| count.0));
        let step = repeat.step.map_or(Vec3::ONE, Vec3::from);
        let cell = |index| {
            UVec3::new(
                index % counts.x,
                index / (counts.x * counts.z),
                index / counts.x % counts.z,
            )
        };
        (0..counts.element_product())
            .map(|index| at(step * (cell(index).as_vec3() - (counts - 1).as_vec3() / 2.0)))
            .collect()
    } else if let Some(count) = repeat.ring {
        let out =
            Affine3A::from_translation(Vec3::Z * repeat.radius.map_or(0.0, |radius| radius.0));
        (0..count.0)
            .map(|index| {
                (Affine3A::from_rotation_y(TAU * index as f32 / count.0 as f32) * out).into()
            })
            .collect()
    } else {
        let diameter = match object.shape {
            Some(Shape::Sphere) => 2.0 * object.radius() * object.scale().abs().max_element(),
            _ => 1.0,
        };
        pile(repeat, repeat.spacing.map_or(diameter, |spacing| spacing.0))
    }
}

/// Face-centred cubic packing. A site is half-spacings along X and Z, and a layer along Y.
fn pile(repeat: &Repeat, spacing: f32) -> Vec<Placement> {
    const UNIT: Vec3 = Vec3::new(0.5, FRAC_1_SQRT_2, 0.5);
    #[rustfmt::skip]
    const NEIGHBOURS: [[i8; 3]; 12] = [
        [2, 0, 0], [-2, 0, 0], [0, 0, 2], [0, 0, -2],
        [1, 1, 1], [-1, 1, 1], [1, 1, -1], [-1, 1, -1],
        [1, -1, 1], [-1, -1, 1], [1, -1, -1], [-1, -1, -1],
    ];
    // The first and the last site of each layer. Layers of one size take turns to shift.
    let shifts = repeat.taper == Some(false);
    let layers: Vec<_> = (repeat.layers().enumerate())
        .map(|(y, [x, z])| {
            let shift = if shifts { (y % 2) as f32 } else { 0.0 };
            let (middle, reach) = (
                vec3(shift, y as f32, shift),
                vec3(x as f32 - 1.0, 0.0, z as f32 - 1.0),
            );
            (middle - reach, middle + reach)
        })
        .collect();
    let is_filled = |site: Vec3| {
        layers
            .get(site.y as usize)
            .is_some_and(|&(first, last)| site == site.clamp(first, last))
    };
    let steps = NEIGHBOURS.map(|step| Vec3::from(step.map(f32::from)));
    let mut copies = Vec::new();
    for (&(first, last), [columns, rows]) in layers.iter().zip(repeat.layers()) {
        for index in 0..columns * rows {
            let site = first + 2.0 * UVec3::new(index % columns, 0, index / columns).as_vec3();
            let filled = steps.iter().filter(|&step| is_filled(site + step));
            let inset = (site - first).min(last - site) / 2.0;
            let burial = inset
                .x
                .min(inset.z)
                .min(site.y)
                .min(layers.len() as f32 - 1.0 - site.y);
            copies.push(Placement {
                transform: Affine3A::from_translation(site * UNIT * spacing),
                packing: Some(Packing {
                    neighbours: filled.clone().count() as u8,
                    towards_neighbours: filled.sum::<Vec3>() * UNIT,
                    burial: burial as u8,
                }),
            });
        }
    }
    copies
}
