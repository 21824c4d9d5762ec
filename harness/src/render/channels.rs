//! Draws all of a view's debug channels at once, and picks each one out.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;

use super::flight::{Conversion, Pending};
use super::material::Purpose;
use super::recorder::{Receipt, Recorder, Targets};
use super::shared;
use super::shot::Shot;
use super::texture;
use super::tile::{self, Tile};
use crate::asset::World;
use crate::frame::{Channel, Frame, Name, Provenance};
use crate::gpu::Readback;
use crate::scene::Scene;

/// The members of `Channels` in channel.wgsl.
const TARGETS: [&str; 3] = ["geometry", "shading", "rest"];

type Texel = [[u32; 4]; 3];

pub struct Channels {
    receipt: Arc<Receipt>,
    drawn: Rc<Drawn>,
}

struct Drawn {
    tiles: Vec<(Tile, Vec<Readback>)>,
    texels: OnceCell<Result<Arc<Vec<Texel>>>>,
}

/// A draw keeps one of the scene's own channels, so each of them after the first needs another.
pub fn exposed_index(scene: &Scene, channel: &Channel) -> u32 {
    scene
        .custom_channels
        .iter()
        .position(|name| name == channel.name())
        .unwrap_or(0) as u32
}

impl Channels {
    pub fn draw(shot: &Shot, exposed: u32) -> Result<Self> {
        let device = &shot.renderer.gpu.device;
        let tiles = tile::split(shot.stage.scene.size, 1);
        let size = tiles[0].size.into();
        let colors = TARGETS.map(|label| texture::target(device, label, size, texture::CHANNELS));
        let depth = texture::attachment(device, "depth", size, texture::DEPTH, 1);

        let mut recorder = Recorder::new(shot.renderer, &shot.view.id);
        let draw = |tile| {
            let targets = Targets {
                colors: &colors,
                depth: Some((&depth, 0.0)),
                ..Targets::default()
            };
            shot.draw(
                &mut recorder,
                Purpose::Channels,
                targets,
                &shot.seen_in(tile).value("exposed_channel", [exposed]),
            )?;
            Ok((
                tile,
                colors
                    .iter()
                    .map(|view| recorder.read_texture(view))
                    .collect::<Result<_>>()?,
            ))
        };
        let tiles = tiles.into_iter().map(draw).collect::<Result<_>>()?;
        Ok(Self {
            receipt: recorder.submit()?,
            drawn: Rc::new(Drawn {
                tiles,
                texels: OnceCell::new(),
            }),
        })
    }

    pub fn extract(&self, shot: &Shot, channel: &Channel, provenance: Provenance) -> Pending {
        let (drawn, channel) = (self.drawn.clone(), channel.clone());
        let (world, size) = (shot.stage.world.clone(), shot.stage.scene.size);
        shot.pending(
            std::slice::from_ref(&self.receipt),
            move || -> Result<Conversion> {
                let texels = shared(drawn.texels.get_or_init(|| drawn.assemble(size)))?.clone();
                Ok(Box::new(move || {
                    Ok(frame(&channel, size, &texels, &world, provenance))
                }))
            },
        )
    }
}

impl Drawn {
    fn assemble(&self, [width, height]: [u32; 2]) -> Result<Arc<Vec<Texel>>> {
        let mut texels = vec![Texel::default(); width as usize * height as usize];
        for (tile, readbacks) in &self.tiles {
            for (target, readback) in readbacks.iter().enumerate() {
                let words = readback.read()?;
                let rows = texels
                    .chunks_mut(width as usize)
                    .skip(tile.origin.y as usize);
                for (row, tile_row) in rows.zip(words.chunks(tile.size.x as usize)) {
                    for (texel, words) in row[tile.origin.x as usize..].iter_mut().zip(tile_row) {
                        texel[target] = *words;
                    }
                }
            }
        }
        Ok(texels.into())
    }
}

fn frame(
    channel: &Channel,
    size: [u32; 2],
    texels: &[Texel],
    world: &World,
    provenance: Provenance,
) -> Frame {
    let values = || texels.iter().map(|texel| unpack(channel, texel));
    let name_of: Option<&dyn Fn(usize) -> Name> = match channel {
        Channel::Object => Some(&|index| world.name(index)),
        Channel::Material => Some(&|index| world.materials[index].name.clone()),
        Channel::Texture => Some(&|index| Name {
            name: world.textures[index].name.clone(),
            ..Name::default()
        }),
        _ => None,
    };
    let Some(name_of) = name_of else {
        return Frame {
            image: channel.encode(size, values()),
            provenance: Some(provenance),
        };
    };
    // Of a million instances, name only those in view.
    let mut seen: Vec<_> = values().flatten().map(|[id, ..]| id as usize).collect();
    seen.dedup();
    seen.sort_unstable();
    seen.dedup();
    let renumber =
        |[id, ..]: [f32; 3]| [(seen.partition_point(|&other| other <= id as usize)) as f32; 3];
    // A faulty shader can write any id.
    let count = match channel {
        Channel::Object => world.instances.len(),
        Channel::Material => world.materials.len(),
        _ => world.textures.len(),
    };
    let name = |&id: &usize| {
        if id <= count {
            name_of(id - 1)
        } else {
            Name {
                name: format!("#{id}"),
                ..Name::default()
            }
        }
    };
    Frame {
        image: channel.encode(size, values().map(|value| value.map(renumber))),
        provenance: Some(Provenance {
            names: seen.iter().map(name).collect(),
            ..provenance
        }),
    }
}

/// The inverse of `pack_channels` in channel.wgsl.
fn unpack(channel: &Channel, [geometry, shading, rest]: &Texel) -> Option<[f32; 3]> {
    let float = f32::from_bits;
    let low = |word: u32| (word & 0xffff) as f32 / 65535.0;
    let high = |word: u32| low(word >> 16);
    let byte = |index: usize| Some([f32::from(rest[0].to_le_bytes()[index]) / 255.0; 3]);
    let id = |id: u32| (id != 0).then_some([id as f32; 3]);
    id(geometry[3])?;
    match channel {
        Channel::Uv => Some([float(geometry[0]), float(geometry[1]), 0.0]),
        Channel::Depth => Some([float(geometry[2]); 3]),
        Channel::Object => id(geometry[3]),
        Channel::Normal => {
            Some([low(shading[0]), high(shading[0]), low(shading[1])].map(|unit| unit * 2.0 - 1.0))
        }
        Channel::Albedo => Some([high(shading[1]), low(shading[2]), high(shading[2])]),
        Channel::Mip => (float(shading[3]) != -1.0).then_some([float(shading[3]); 3]),
        Channel::Roughness => byte(0),
        Channel::Metallic => byte(1),
        Channel::Shadow => byte(2),
        Channel::Material => id(rest[1] & 0xffff),
        Channel::Texture => id(rest[1] >> 16),
        Channel::Custom(_) => {
            (high(rest[3]) > 0.0).then_some([low(rest[2]), high(rest[2]), low(rest[3])])
        }
    }
}
