//! A glTF file's materials, as the standard surface.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3, Vec4};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::material::AlphaMode;
use gltf::json::texture::Info;
use gltf::json::{self, Index};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::document::{Document, non_blank, valid};
use super::texture::{TextureKey, load_textures};
use crate::asset::budget::Budget;
use crate::asset::material::{Material, MaterialShader, UvTransform, standard, values};
use crate::asset::texture::Texture;

/// A material as one primitive uses it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MaterialKey {
    /// `None` is glTF's default material.
    pub material: Option<Index<json::Material>>,
    /// For points and lines without normals, which glTF does not light.
    pub unlit: bool,
}

/// Each slot of a material that has a texture.
type Maps = Vec<(&'static str, TextureKey, UvTransform)>;

/// The material for each key, and the textures that the materials index. Names start with `owner`.
pub fn load_materials(
    document: &Document,
    owner: &str,
    keys: &[MaterialKey],
    budget: &mut Budget,
) -> Result<(Vec<Material>, Vec<Texture>)> {
    let described = keys.iter().map(|&key| {
        let index = key
            .material
            .map_or("the default".into(), |index| index.to_string());
        document
            .material(key, owner)
            .with_context(|| format!("material {index}"))
    });
    let described = described.collect::<Result<Vec<_>>>()?;
    let maps = described.iter().flat_map(|(_, maps)| maps);
    let texture_keys = Vec::from_iter(BTreeSet::from_iter(maps.map(|&(_, key, _)| key)));
    let textures = load_textures(document, owner, &texture_keys, budget)?;
    let materials = described.into_iter().map(|(mut material, maps)| {
        for (slot, key, transform) in maps {
            let index = texture_keys.partition_point(|other| *other < key);
            material.set_map(slot, index, transform);
        }
        material
    });
    Ok((materials.collect(), textures))
}

impl Document {
    fn material(&self, key: MaterialKey, owner: &str) -> Result<(Material, Maps)> {
        let default = json::Material::default();
        let json = key.material.map_or(Ok(&default), |index| self.get(index))?;
        let numbered = key
            .material
            .map_or("default".into(), |index| format!("material{index}"));
        let name = format!("{owner}/{}", non_blank(&json.name).unwrap_or(&numbered));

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
                ("unlit", (key.unlit || extensions.unlit.is_some()).into()),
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
                    self.texture_key(texture, srgb)?,
                    uv_transform(set, &transform.unwrap_or_default())?,
                ));
            }
        }
        Ok(maps)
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
