//! A glTF file's images and samplers.

use anyhow::{Context, Result, ensure};
use gltf::json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf::json::{self, Index};
use rayon::prelude::*;
use serde::Deserialize;

use super::document::{Document, non_blank, valid};
use crate::asset::budget::Budget;
use crate::asset::texture::{Sampler, Texture, decode_image, to_bytes};
use crate::scene::Wrap;

const DECODERS: usize = 4;

/// Textures that differ in none of these are one texture.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TextureKey {
    image: Index<json::Image>,
    sampler: Option<Index<json::texture::Sampler>>,
    srgb: bool,
}

/// The texture for each key. Names start with `owner`.
pub fn load_textures(
    document: &Document,
    owner: &str,
    keys: &[TextureKey],
    budget: &mut Budget,
) -> Result<Vec<Texture>> {
    let mut textures = Vec::new();
    // A few at a time, so that the limit on texels stops the decoding before memory runs out.
    for batch in keys.chunks(DECODERS) {
        let decoded = batch.par_iter().map(|&key| document.texture(key, owner));
        for (key, texture) in batch.iter().zip(decoded.collect::<Vec<_>>()) {
            let texture = texture.with_context(|| format!("image {}", key.image))?;
            budget.count_texture(&texture)?;
            textures.push(texture);
        }
    }
    Ok(textures)
}

impl Document {
    pub(super) fn texture_key(
        &self,
        index: Index<json::Texture>,
        srgb: bool,
    ) -> Result<TextureKey> {
        let texture = self.get(index)?;
        let webp = texture
            .extensions
            .as_ref()
            .and_then(|it| it.others.get("EXT_texture_webp"));
        let image = webp
            .and_then(|it| Index::deserialize(&it["source"]).ok())
            .unwrap_or(texture.source);
        // That is how the crate marks a missing source.
        ensure!(
            image != Index::new(u32::MAX),
            "texture {index} has no image"
        );
        self.get(image)
            .with_context(|| format!("texture {index}"))?;
        Ok(TextureKey {
            image,
            sampler: texture.sampler,
            srgb,
        })
    }

    fn texture(&self, key: TextureKey, owner: &str) -> Result<Texture> {
        let json = self.get(key.image)?;
        let image = match (json.buffer_view, &json.uri) {
            (Some(view), _) => decode_image(self.view(view)?, "".as_ref()),
            (_, uri) => decode_image(
                &self.fetch(uri.as_ref().context("it has no data")?)?,
                "".as_ref(),
            ),
        };
        let name = non_blank(&json.name).map_or(format!("image{}", key.image), String::from);
        let default = json::texture::Sampler::default();
        let (sampler, mips) = sampler(key.sampler.map_or(Ok(&default), |index| self.get(index))?)?;
        Ok(Texture::new(
            format!("{owner}/{name}"),
            to_bytes(image?, key.srgb),
            key.srgb,
            sampler,
            mips,
        ))
    }
}

/// The sampler, and whether it reads mip levels.
fn sampler(json: &json::texture::Sampler) -> Result<(Sampler, bool)> {
    use MinFilter::*;
    let wrap = |mode, key| {
        valid(mode, key).map(|mode| match mode {
            WrappingMode::ClampToEdge => Wrap::Clamp,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::Repeat => Wrap::Repeat,
        })
    };
    let magnify = json
        .mag_filter
        .map_or(Ok(MagFilter::Linear), |filter| valid(filter, "magFilter"))?;
    let minify = json
        .min_filter
        .map_or(Ok(LinearMipmapLinear), |filter| valid(filter, "minFilter"))?;
    let sampler = Sampler {
        wrap: [wrap(json.wrap_s, "wrapS")?, wrap(json.wrap_t, "wrapT")?],
        smooth_magnify: magnify == MagFilter::Linear,
        smooth_minify: matches!(minify, Linear | LinearMipmapNearest | LinearMipmapLinear),
        smooth_levels: matches!(minify, NearestMipmapLinear | LinearMipmapLinear),
    };
    Ok((sampler, !matches!(minify, Nearest | Linear)))
}
