//! Materials, as the parameters and textures that their shaders read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::Vec3;

use super::texture::Texture;
use crate::frame::Name;
use crate::scene::{self, Color, Flags, Scene, Value, Values};

/// The rows of an affine map of UVs, with the UV set in the fourth place.
pub type UvTransform = [f32; 8];
pub const SAME_UV: UvTransform = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0];

/// Built-in materials, users' materials and glTF's all take this form.
pub struct Material {
    /// Its name, with the digest of its settings.
    pub name: Name,
    pub shader: MaterialShader,
    pub flags: Flags,
    pub constants: Values,
    pub params: Values,
    /// By the name that the shader declares: one index into `World::textures`, or several for a table.
    pub textures: BTreeMap<String, Vec<usize>>,
    pub blended: bool,
    pub double_sided: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MaterialShader {
    Standard,
    BeachBall,
    File(PathBuf),
}

impl Material {
    pub(super) fn new(name: &str, shader: MaterialShader, params: Values) -> Self {
        Self {
            name: Name::plain(name),
            shader,
            flags: BTreeMap::new(),
            constants: BTreeMap::new(),
            params,
            textures: BTreeMap::new(),
            blended: false,
            double_sided: false,
        }
    }

    pub(super) fn set_map(&mut self, slot: &str, texture: usize, transform: UvTransform) {
        self.textures.insert(slot.into(), vec![texture]);
        self.params
            .insert(format!("{slot}_transform"), value(&transform));
    }

    /// A material of the scene, without its textures.
    pub(super) fn from_scene(scene: &Scene, name: &str, given: &scene::Material) -> Self {
        let (shader, params) = match (&given.shader, given.pattern) {
            (Some(file), _) => (
                MaterialShader::File(scene.resolve(file.span(), file)),
                given.params.clone().unwrap_or_default(),
            ),
            (_, Some(_)) => (MaterialShader::BeachBall, beach_ball(given)),
            _ => (MaterialShader::Standard, standard(given)),
        };
        let see_through =
            given.alpha.is_some_and(|alpha| alpha.0 < 1.0) && given.alpha_cutoff.is_none();
        Self {
            flags: given.flags.clone().unwrap_or_default(),
            constants: given.constants.clone().unwrap_or_default(),
            blended: given.blended.unwrap_or(see_through),
            double_sided: given.double_sided.unwrap_or(false),
            ..Self::new(name, shader, params)
        }
    }

    /// Hashes the settings. The digest leaves out paths and indices, which differ between checkouts
    /// and with other objects.
    pub(super) fn set_digest(&mut self, textures: &[Texture]) {
        let Self {
            flags,
            constants,
            params,
            blended,
            double_sided,
            ..
        } = &*self;
        let shader = match &self.shader {
            MaterialShader::File(path) => path.file_name().unwrap_or_default().to_string_lossy(),
            built_in => format!("{built_in:?}").into(),
        };
        let names =
            |table: &[usize]| Vec::from_iter(table.iter().map(|&index| &textures[index].name));
        let textures: Vec<_> = self
            .textures
            .iter()
            .map(|(slot, table)| (slot, names(table)))
            .collect();
        let settings = format!(
            "{:?}",
            (
                shader,
                flags,
                constants,
                params,
                textures,
                blended,
                double_sided
            )
        );
        self.name.digest = Some(blake3::hash(settings.as_bytes()).to_hex()[..16].into());
    }
}

fn value(components: &[f32]) -> Value {
    Value(components.iter().copied().map(f64::from).collect())
}

pub fn values(colors: &[(&str, Vec3)], numbers: &[(&str, f32)]) -> Values {
    let colors = colors
        .iter()
        .map(|&(name, color)| (name.into(), value(&color.to_array())));
    colors
        .chain(
            numbers
                .iter()
                .map(|&(name, number)| (name.into(), value(&[number]))),
        )
        .collect()
}

fn linear(given: Option<Color>, grey: f32) -> Vec3 {
    given.unwrap_or(Color::grey(grey)).linear()
}

fn roughness(given: &scene::Material, shininess: f32) -> f32 {
    let exponent = given.shininess.map_or(shininess, |it| it.0);
    given
        .roughness
        .map_or((2.0 / (exponent + 2.0)).sqrt(), |it| it.0)
}

pub fn standard(given: &scene::Material) -> Values {
    let triplanar = given.triplanar == Some(true);
    let (scale, strength) = if triplanar { (0.25, 0.5) } else { (1.0, 1.0) };
    let emission = linear(given.emission, given.emission_map.is_some().into());
    values(
        &[
            ("color", linear(given.color, 1.0)),
            (
                "emission",
                emission * given.emission_strength.map_or(1.0, |it| it.0),
            ),
            ("specular", linear(given.specular, 1.0)),
        ],
        &[
            ("alpha", given.alpha.map_or(1.0, |it| it.0)),
            ("alpha_cutoff", given.alpha_cutoff.map_or(0.0, |it| it.0)),
            ("roughness", roughness(given, 16.0)),
            ("metallic", given.metallic.map_or(0.0, |it| it.0)),
            ("translucency", given.translucency.map_or(0.0, |it| it.0)),
            ("unlit", given.unlit.map_or(0.0, f32::from)),
            (
                "style",
                given.style.map_or(0.0, |style| (style as u8).into()),
            ),
            ("style_scale", given.style_scale.map_or(1.0, |it| it.0)),
            ("relief_height", given.relief_height.unwrap_or(0.0)),
            (
                "relief_frequency",
                given.relief_frequency.map_or(10.0, |it| it.0),
            ),
            ("triplanar", triplanar.into()),
            ("detail_scale", given.detail_scale.unwrap_or(scale)),
            (
                "detail_strength",
                given.detail_strength.map_or(strength, |it| it.0),
            ),
            ("detail_boost", given.detail_boost.map_or(1.0, |it| it.0)),
            ("normal_strength", given.normal_strength.unwrap_or(1.0)),
            (
                "occlusion_strength",
                given.occlusion_strength.map_or(1.0, |it| it.0),
            ),
        ],
    )
}

fn beach_ball(given: &scene::Material) -> Values {
    values(
        &[
            ("color", linear(given.color, 0.5)),
            ("specular", linear(given.specular, 0.6)),
            ("secondary_color", linear(given.secondary_color, 1.0)),
        ],
        &[
            ("roughness", roughness(given, 40.0)),
            ("translucency", given.translucency.map_or(0.35, |it| it.0)),
            ("glow", given.glow.map_or(0.5, |it| it.0)),
            ("gores", given.gores.map_or(5.0, |it| it.0 as f32)),
            ("gore_width", given.gore_width.map_or(0.62, |it| it.0)),
            ("cap_extent", given.cap_extent.map_or(0.9, |it| it.0)),
            ("relief_height", given.relief_height.unwrap_or(0.007)),
            ("weld_depth", given.weld_depth.unwrap_or(0.01)),
        ],
    )
}
