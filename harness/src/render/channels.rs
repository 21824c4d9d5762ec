//! Draws all of a view's debug channels at once.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;

use super::in_flight::SubmittedCase;
use super::material::MeshPass;
use super::prepared_view::PreparedView;
use super::recorder::{Recorder, Submission, Targets};
use super::rendered::{Conversion, shared};
use super::texture;
use super::tile::{self, Tile};
use super::unpack::{self, Texel};
use crate::frame::{Channel, Provenance};
use crate::gpu::Readback;
use crate::scene::Scene;

/// The members of `Channels` in channel.wgsl.
const TARGETS: [&str; 3] = ["geometry", "shading", "rest"];

pub struct ChannelBuffers {
    submission: Arc<Submission>,
    readback: Rc<ChannelReadback>,
}

struct ChannelReadback {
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

impl ChannelBuffers {
    pub fn draw(prepared: &PreparedView, exposed: u32) -> Result<Self> {
        let device = &prepared.renderer.gpu.device;
        let tiles = tile::split(prepared.gpu_scene.scene.size, 1);
        let size = tiles[0].size.into();
        let colors = TARGETS.map(|label| texture::target(device, label, size, texture::CHANNELS));
        let depth = texture::attachment(device, "depth", size, texture::DEPTH, 1);

        let mut recorder = Recorder::new(prepared.renderer, &prepared.view.id);
        let draw = |tile| {
            let targets = Targets {
                colors: &colors,
                depth: Some((&depth, 0.0)),
                ..Targets::default()
            };
            prepared.objects.draw(
                &mut recorder,
                MeshPass::Channels,
                targets,
                &prepared
                    .tile_inputs(tile)
                    .value("exposed_channel", [exposed]),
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
            submission: recorder.submit()?,
            readback: Rc::new(ChannelReadback {
                tiles,
                texels: OnceCell::new(),
            }),
        })
    }

    pub fn extract(
        &self,
        prepared: &PreparedView,
        channel: &Channel,
        provenance: Provenance,
    ) -> SubmittedCase {
        let (readback, channel) = (self.readback.clone(), channel.clone());
        let (world, size) = (
            prepared.gpu_scene.world.clone(),
            prepared.gpu_scene.scene.size,
        );
        prepared.pending(
            std::slice::from_ref(&self.submission),
            move || -> Result<Conversion> {
                let texels =
                    shared(readback.texels.get_or_init(|| readback.assemble(size)))?.clone();
                Ok(Box::new(move || {
                    Ok(unpack::frame(&channel, size, &texels, &world, provenance))
                }))
            },
        )
    }
}

impl ChannelReadback {
    fn assemble(&self, [width, height]: [u32; 2]) -> Result<Arc<Vec<Texel>>> {
        let mut texels = vec![Texel::default(); width as usize * height as usize];
        for (tile, readbacks) in &self.tiles {
            for (target, pixels) in readbacks.iter().enumerate() {
                let words = pixels.read()?;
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
