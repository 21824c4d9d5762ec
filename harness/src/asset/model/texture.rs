//! A glTF file's images and samplers.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use gltf::json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf::json::{self, Index};
use rayon::prelude::*;
use serde::Deserialize;

use super::document::{Document, valid};
use super::tree::given;
use crate::asset::build::Builder;
use crate::asset::texture::{decode_image, to_bytes};
use crate::asset::{Sampler, Texture, Wrap};

const DECODERS: usize = 4;

/// Textures that differ in none of these are one texture.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source {
    image: Index<json::Image>,
    sampler: Option<Index<json::texture::Sampler>>,
    srgb: bool,
}

impl Builder<'_> {
    /// Adds the textures, under names that start with `owner`.
    pub(super) fn model_textures(
        &mut self,
        document: &Document,
        owner: &str,
        sources: BTreeSet<Source>,
    ) -> Result<BTreeMap<Source, usize>> {
        let mut textures = BTreeMap::new();
        // A few at a time, so that the limit on texels stops it before memory runs out.
        for batch in Vec::from_iter(sources).chunks(DECODERS) {
            let decoded = batch.par_iter().map(|&it| document.texture(it, owner));
            for (&source, texture) in batch.iter().zip(decoded.collect::<Vec<_>>()) {
                let texture = texture.with_context(|| format!("image {}", source.image))?;
                textures.insert(source, self.add_texture(texture)?);
            }
        }
        Ok(textures)
    }
}

impl Document {
    pub(super) fn source(&self, index: Index<json::Texture>, srgb: bool) -> Result<Source> {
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
        Ok(Source {
            image,
            sampler: texture.sampler,
            srgb,
        })
    }

    fn texture(&self, source: Source, owner: &str) -> Result<Texture> {
        let json = self.get(source.image)?;
        let image = match (json.buffer_view, &json.uri) {
            (Some(view), _) => decode_image(self.view(view)?, "".as_ref()),
            (_, uri) => decode_image(
                &self.fetch(uri.as_ref().context("it has no data")?)?,
                "".as_ref(),
            ),
        };
        let name = given(&json.name).map_or(format!("image{}", source.image), String::from);
        let default = json::texture::Sampler::default();
        let (sampler, mips) = sampler(
            source
                .sampler
                .map_or(Ok(&default), |index| self.get(index))?,
        )?;
        Ok(Texture::new(
            format!("{owner}/{name}"),
            to_bytes(image?, source.srgb),
            source.srgb,
            sampler,
            mips,
        ))
    }
}

/// With whether it reads mip levels.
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
