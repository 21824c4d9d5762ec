//! Draws all of a view's debug channels at once.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;

use super::flight::Pending;
use super::material::Purpose;
use super::recorder::{Receipt, Recorder, Targets};
use super::rendered::Conversion;
use super::shared;
use super::shot::Shot;
use super::texture;
use super::tile::{self, Tile};
use super::unpack::{self, Texel};
use crate::frame::{Channel, Provenance};
use crate::gpu::Readback;
use crate::scene::Scene;

/// The members of `Channels` in channel.wgsl.
const TARGETS: [&str; 3] = ["geometry", "shading", "rest"];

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
                    Ok(unpack::frame(&channel, size, &texels, &world, provenance))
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
