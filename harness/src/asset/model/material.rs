//! A glTF file's materials and textures, as the standard surface.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::resume_unwind;
use std::thread;

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3, Vec4};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, MinFilter, WrappingMode};
use gltf::json::{self, Index};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::document::{Document, valid};
use super::tree::given;
use crate::asset::build::Builder;
use crate::asset::material::{UvTransform, standard, values};
use crate::asset::texture::{decode_image, to_bytes};
use crate::asset::{Material, MaterialShader, Sampler, Texture, Wrap};

const DECODERS: usize = 4;

/// A material as one primitive uses it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    /// `None` is glTF's default material.
    pub material: Option<Index<json::Material>>,
    /// For points and lines without normals, which glTF does not light.
    pub unlit: bool,
}

/// Textures that differ in none of these are one texture.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Source {
    image: Index<json::Image>,
    sampler: Option<Index<json::texture::Sampler>>,
    srgb: bool,
}

type Maps = Vec<(&'static str, Source, UvTransform)>;

impl Builder<'_> {
    /// Adds the materials and their textures, under names that start with `owner`.
    pub(super) fn model_materials(
        &mut self,
        document: &Document,
        owner: &str,
        uses: BTreeSet<Use>,
    ) -> Result<BTreeMap<Use, usize>> {
        let described = uses.iter().map(|&it| {
            let index = it
                .material
                .map_or("the default".into(), |index| index.to_string());
            document
                .material(it, owner)
                .with_context(|| format!("material {index}"))
        });
        let described = described.collect::<Result<Vec<_>>>()?;
        let sources = described
            .iter()
            .flat_map(|(_, maps)| maps)
            .map(|&(_, source, _)| source);
        let sources = Vec::from_iter(BTreeSet::from_iter(sources));
        let mut textures = BTreeMap::new();
        // A few at a time, so that the limit on texels stops it before memory runs out.
        // Not on rayon's pool, whose threads may all be waiting for this one's frames.
        for batch in sources.chunks(DECODERS) {
            thread::scope(|scope| {
                let decoders = Vec::from_iter(
                    batch
                        .iter()
                        .map(|&source| scope.spawn(move || document.texture(source, owner))),
                );
                for (source, decoder) in batch.iter().zip(decoders) {
                    let texture = decoder.join().unwrap_or_else(|panic| resume_unwind(panic));
                    let texture = texture.with_context(|| format!("image {}", source.image))?;
                    textures.insert(source, self.add_texture(texture)?);
                }
                anyhow::Ok(())
            })?;
        }
        let materials = described.into_iter().map(|(mut material, maps)| {
            for (slot, source, transform) in maps {
                material.set_map(slot, textures[&source], transform);
            }
            self.add_material(material)
        });
        Ok(uses.into_iter().zip(materials).collect())
    }
}

impl Document {
    fn material(&self, it: Use, owner: &str) -> Result<(Material, Maps)> {
        let default = json::Material::default();
        let json = it.material.map_or(Ok(&default), |index| self.get(index))?;
        let numbered = it
            .material
            .map_or("default".into(), |index| format!("material{index}"));
        let name = format!("{owner}/{}", given(&json.name).unwrap_or(&numbered));

        let pbr = &json.pbr_metallic_roughness;
        let extensions = json.extensions.clone().unwrap_or_default();
        let mode = valid(json.alpha_mode, "alphaMode")?;
        let color = Vec4::from(pbr.base_color_factor.0);
        let strength = extensions
            .emissive_strength
            .map_or(1.0, |it| it.emissive_strength.0);
        let cutoff = json.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0);
        let mut params = standard(&Default::default());
        params.extend(values(
            &[
                ("color", color.truncate()),
                ("emission", Vec3::from(json.emissive_factor.0) * strength),
            ],
            &[
                (
                    "alpha",
                    if mode == AlphaMode::Opaque {
                        1.0
                    } else {
                        color.w
                    },
                ),
                (
                    "alpha_cutoff",
                    if mode == AlphaMode::Mask { cutoff } else { 0.0 },
                ),
                ("roughness", pbr.roughness_factor.0.clamp(0.0, 1.0)),
                ("metallic", pbr.metallic_factor.0.clamp(0.0, 1.0)),
                ("unlit", (it.unlit || extensions.unlit.is_some()).into()),
                (
                    "normal_strength",
                    json.normal_texture.as_ref().map_or(1.0, |map| map.scale),
                ),
                (
                    "occlusion_strength",
                    json.occlusion_texture
                        .as_ref()
                        .map_or(1.0, |map| map.strength.0),
                ),
            ],
        ));
        ensure!(
            params
                .values()
                .flat_map(|value| &value.0)
                .all(|number| number.is_finite()),
            "a factor is not finite"
        );
        let material = Material {
            blended: mode == AlphaMode::Blend,
            double_sided: json.double_sided,
            ..Material::new(&name, MaterialShader::Standard, params)
        };
        Ok((material, self.maps(json)?))
    }

    fn maps(&self, json: &json::Material) -> Result<Maps> {
        let typed = |info: &Option<Info>| {
            let info = info.as_ref()?;
            Some((
                info.index,
                info.tex_coord,
                info.extensions
                    .as_ref()
                    .and_then(|it| it.texture_transform.clone()),
            ))
        };
        // The crate does not read the extension on these two kinds of texture.
        let transform = |others: &Map<String, Value>| {
            TextureTransform::deserialize(others.get("KHR_texture_transform")?).ok()
        };
        let normal = json.normal_texture.as_ref().map(|it| {
            (
                it.index,
                it.tex_coord,
                it.extensions.as_ref().and_then(|it| transform(&it.others)),
            )
        });
        let occlusion = json.occlusion_texture.as_ref().map(|it| {
            (
                it.index,
                it.tex_coord,
                it.extensions.as_ref().and_then(|it| transform(&it.others)),
            )
        });
        let pbr = &json.pbr_metallic_roughness;
        let slots = [
            ("color_map", true, typed(&pbr.base_color_texture)),
            ("emission_map", true, typed(&json.emissive_texture)),
            (
                "metal_rough_map",
                false,
                typed(&pbr.metallic_roughness_texture),
            ),
            ("normal_map", false, normal),
            ("occlusion_map", false, occlusion),
        ];
        let mut maps = Vec::new();
        for (slot, srgb, given) in slots {
            if let Some((texture, set, transform)) = given {
                maps.push((
                    slot,
                    self.source(texture, srgb)?,
                    uv_transform(set, &transform.unwrap_or_default())?,
                ));
            }
        }
        Ok(maps)
    }

    fn source(&self, index: Index<json::Texture>, srgb: bool) -> Result<Source> {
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
            (Some(view), _) => decode_image(self.view(view)?, None),
            (_, uri) => decode_image(&self.fetch(uri.as_ref().context("it has no data")?)?, None),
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

/// Scale, then rotation, then offset.
fn uv_transform(set: u32, transform: &TextureTransform) -> Result<UvTransform> {
    let set = transform.tex_coord.unwrap_or(set);
    ensure!(
        set < 2,
        "it reads TEXCOORD_{set}, and only the first two sets are supported"
    );
    let Vec2 { x: cos, y: sin } = Vec2::from_angle(transform.rotation.0);
    let ([x, y], [u, v]) = (transform.scale.0, transform.offset.0);
    Ok([cos * x, sin * y, u, set as f32, -sin * x, cos * y, v, 0.0])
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
