//! A material, as a scene file describes it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::field::given;
use super::{
    Amount, At, Checked, Color, Count, Flags, Fraction, List, Positive, Texture, Values, name,
};
use crate::frame::Channel;
use crate::text_file::any_case;

/// The standard surface; with `pattern`, a beach ball; with `shader`, your own.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Material {
    /// The diffuse colour, which an object's tint multiplies. Default: white, or 0.5 for a beach ball.
    pub color: Option<Color>,
    /// The colour of highlights. Default: white, or 0.6 for a beach ball.
    pub specular: Option<Color>,
    /// Default: a `shininess` of 16, or 40 for a beach ball.
    pub roughness: Option<Fraction>,
    /// In place of `roughness`: the Blinn-Phong exponent.
    pub shininess: Option<Amount>,
    /// How much of the key light comes through from behind. Default: 0, or 0.35 for a beach ball.
    pub translucency: Option<Amount>,
    /// The height of the relief, in world units. Default: 0, or 0.007 for a beach ball.
    pub relief_height: Option<f32>,
    /// Whether back faces are drawn. Default: false.
    pub double_sided: Option<bool>,
    /// Whether it is blended over what lies behind. Default: when `alpha` is below 1.
    pub blended: Option<bool>,

    /// Opacity. Default: 1.
    pub alpha: Option<Fraction>,
    /// Places with less alpha than this are cut out.
    pub alpha_cutoff: Option<Fraction>,
    /// Light that the surface gives off. Default: none, or white with an `emission_map`.
    pub emission: Option<Color>,
    /// Multiplies `emission`. Default: 1.
    pub emission_strength: Option<Amount>,
    /// Default: 0.
    pub metallic: Option<Fraction>,
    /// Shows the colour as it is, with no lighting.
    pub unlit: Option<bool>,
    /// The joints that are cut into the surface. Default: plain.
    #[serde(default, deserialize_with = "any_case")]
    pub style: Option<Style>,
    /// Multiplies the size of blocks, boards and slabs. Default: 1.
    pub style_scale: Option<Positive>,
    /// Of the relief's longest wave, in radians for each world unit. Default: 10.
    pub relief_frequency: Option<Positive>,
    /// Projects `color_map` along the world's axes, in place of the mesh's UVs.
    pub triplanar: Option<bool>,
    /// Multiplies the coordinates of `color_map` and `normal_map`. Default: 1, or 0.25 if triplanar.
    pub detail_scale: Option<f32>,
    /// How much `color_map` shows. Default: 1, or 0.5 if triplanar.
    pub detail_strength: Option<Fraction>,
    /// Multiplies `color_map`. Default: 1.
    pub detail_boost: Option<Amount>,
    /// Multiplies the slopes of `normal_map`. Default: 1.
    pub normal_strength: Option<f32>,
    /// How much `occlusion_map` shows. Default: 1.
    pub occlusion_strength: Option<Fraction>,
    /// A texture that multiplies `color` and `alpha`.
    pub color_map: Option<At<String>>,
    /// A texture of tangent-space normals, with green up.
    pub normal_map: Option<At<String>>,
    /// A texture whose red is ambient occlusion.
    pub occlusion_map: Option<At<String>>,
    /// A texture that multiplies `emission`.
    pub emission_map: Option<At<String>>,
    /// A texture whose green multiplies `roughness`, and whose blue multiplies `metallic`.
    pub metal_rough_map: Option<At<String>>,

    /// Gores and polar discs, in the object's tint.
    #[serde(default, deserialize_with = "any_case")]
    pub pattern: Option<Pattern>,
    /// How many gores are tinted. Default: 5.
    pub gores: Option<Count<1000>>,
    /// The tinted share of each pair of gores. Default: 0.62.
    pub gore_width: Option<Fraction>,
    /// The height on a unit ball at which the polar discs begin. Default: 0.9.
    pub cap_extent: Option<Fraction>,
    /// The colour of the other gores. Default: white.
    pub secondary_color: Option<Color>,
    /// The depth of the grooves between panels. Default: 0.01.
    pub weld_depth: Option<f32>,
    /// How much the ball glows in its tint. Default: 0.5.
    pub glow: Option<Amount>,

    /// A file with your own surface function, relative to this one.
    pub shader: Option<At<String>>,
    /// Values for the shader's uniforms, by name.
    pub params: Option<Values>,
    /// For each texture that the shader declares, a texture of the scene, or a list for a table.
    pub textures: Option<BTreeMap<String, At<List<String>>>>,
    /// The shader's conditional-compilation flags.
    pub flags: Option<Flags>,
    /// Values for the shader's `override` constants.
    pub constants: Option<Values>,
    /// The names of the debug channels that the shader exposes.
    pub channels: Option<Vec<At<String>>>,
}

/// Shaders number these in this order.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    Plain,
    Masonry,
    Wood,
    Slabs,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Pattern {
    BeachBall,
}

impl Material {
    /// The standard surface's textures: each slot, its texture's name, and whether it takes colour.
    pub fn maps(&self) -> impl Iterator<Item = (&'static str, &At<String>, bool)> {
        let slots = [
            ("color_map", &self.color_map, true),
            ("normal_map", &self.normal_map, false),
            ("occlusion_map", &self.occlusion_map, false),
            ("emission_map", &self.emission_map, true),
            ("metal_rough_map", &self.metal_rough_map, false),
        ];
        slots
            .into_iter()
            .filter_map(|(slot, name, srgb)| Some((slot, name.as_ref()?, srgb)))
    }

    /// The names of the scene's textures that it binds.
    pub fn texture_names(&self) -> impl Iterator<Item = &str> {
        let tables = self.textures.iter().flat_map(BTreeMap::values);
        let listed = tables.flat_map(|table| &table.0).map(String::as_str);
        self.maps().map(|(_, name, _)| name.as_str()).chain(listed)
    }
}

impl At<Material> {
    pub(super) fn check(&self, textures: &BTreeMap<String, At<Texture>>) -> Checked {
        let shared = given!(self; color, specular, roughness, shininess, translucency, relief_height, pattern);
        let standard = given!(self; alpha, alpha_cutoff, emission, emission_strength, metallic, unlit, style,
            style_scale, relief_frequency, triplanar, detail_scale, detail_strength, detail_boost,
            normal_strength, occlusion_strength, color_map, normal_map, occlusion_map, emission_map,
            metal_rough_map);
        let ball = given!(self; gores, gore_width, cap_extent, secondary_color, weld_depth, glow);
        let own = given!(self; params, textures, flags, constants, channels);
        if self.shader.is_some() {
            let subject = "a material with a `shader`, which takes `params`";
            self.refuse(subject, &[&shared[..], &standard, &ball].concat())?;
        } else {
            self.refuse("a material without a `shader`", &own)?;
            match self.pattern {
                Some(_) => self.refuse("a beach ball", &standard)?,
                None => self.refuse("a material without a `pattern`", &ball)?,
            }
        }
        self.require(
            self.roughness.is_none() || self.shininess.is_none(),
            "give `roughness` or `shininess`, not both",
        )?;

        for (_, name, _) in self.maps() {
            name.look_up("texture", name, textures)?;
        }
        for table in self.textures.iter().flat_map(BTreeMap::values) {
            for name in &table.0 {
                table.look_up("texture", name, textures)?;
            }
        }
        for channel in self.channels.iter().flatten() {
            name::check(channel).map_err(|why| channel.problem(why))?;
            let custom = matches!(Channel::named(&channel.to_lowercase()), Channel::Custom(_));
            channel.require(custom, format!("`{}` is a built-in channel", **channel))?;
        }
        Ok(())
    }
}
