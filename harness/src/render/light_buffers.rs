//! Draws and resolves a view's light once, in a form that any sky can relight.

use std::sync::Arc;

use anyhow::{Result, ensure};
use wgpu::TextureView;

use super::effect::Effect;
use super::inputs::Inputs;
use super::material::MeshPass;
use super::prepared_view::PreparedView;
use super::recorder::{Recorder, Submission, Targets};
use super::texture::{self, DEPTH, HDR};
use super::tile;
use crate::scene::Sampling;

/// The columns of `Radiance` in lighting.wgsl. Each has the objects' coverage as its alpha.
const TERMS: [&str; 3] = ["fixed", "horizon", "zenith"];

pub struct LightBuffers {
    /// One texture for each term, at the frame's size.
    terms: [TextureView; 3],
    pub submission: Arc<Submission>,
}

impl LightBuffers {
    pub fn new(prepared: &PreparedView, Sampling { ssaa, msaa }: Sampling) -> Result<Self> {
        let (renderer, size) = (prepared.renderer, prepared.gpu_scene.scene.size);
        let (device, adapter) = (&renderer.gpu.device, &renderer.gpu.adapter);
        let counts = adapter
            .0
            .get_texture_format_features(HDR)
            .flags
            .supported_sample_counts();
        ensure!(
            counts.contains(&msaa),
            "msaa = {msaa}, but {} offers only {counts:?}",
            adapter.name()
        );

        let tiles = tile::split(size, ssaa * msaa.isqrt());
        let tile_size = (tiles[0].size * ssaa).into();
        let terms = TERMS.map(|term| texture::target(device, term, size, HDR));
        let samples =
            TERMS.map(|term| texture::target(device, &format!("{term} samples"), tile_size, HDR));
        let multisampled = (msaa > 1)
            .then(|| TERMS.map(|term| texture::attachment(device, term, tile_size, HDR, msaa)));
        let depth = texture::attachment(device, "depth", tile_size, DEPTH, msaa);
        let resolve = renderer.effect(Effect::Resolve)?;

        let mut recorder = Recorder::new(renderer, &prepared.view.id);
        for tile in tiles {
            let (colors, resolves) = multisampled
                .as_ref()
                .map_or((&samples, &[][..]), |colors| (colors, &samples));
            let targets = Targets {
                colors,
                resolves,
                depth: Some((&depth, 0.0)),
                keep: false,
            };
            prepared.objects.draw(
                &mut recorder,
                MeshPass::Lit,
                targets,
                &prepared.tile_inputs(tile),
            )?;

            let inputs = add_textures(&samples, Inputs::default())
                .value("origin", tile.origin.to_array())
                .value("factor", [ssaa]);
            let bound = resolve.bind(device, &inputs)?;
            let targets = Targets {
                colors: &terms,
                keep: true,
                ..Targets::default()
            };
            recorder.render("resolve", targets, [&bound], |pass| {
                pass.set_scissor_rect(
                    tile.origin.x,
                    tile.origin.y,
                    tile.visible().x,
                    tile.visible().y,
                );
                bound.set(pass);
                pass.draw(0..3, 0..1);
            });
        }
        Ok(Self {
            terms,
            submission: recorder.submit()?,
        })
    }

    pub fn add_textures(&self, inputs: Inputs) -> Inputs {
        add_textures(&self.terms, inputs)
    }
}

fn add_textures(views: &[TextureView; 3], inputs: Inputs) -> Inputs {
    TERMS
        .iter()
        .zip(views)
        .fold(inputs, |inputs, (term, view)| inputs.texture(term, view))
}
