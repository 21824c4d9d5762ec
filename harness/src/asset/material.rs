//! A scene's materials to the parameters and textures that their shaders read.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::Vec3;

use super::build::Builder;
use super::{Material, MaterialShader};
use crate::frame::Name;
use crate::scene::{self, Color, Value, Values};

/// The rows of an affine map of UVs, with the UV set in the fourth place.
pub type UvTransform = [f32; 8];
pub const SAME_UV: UvTransform = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0];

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
}

impl Builder<'_> {
    /// The index of the scene's material `name`, or of the one for objects that name none.
    pub fn material(&mut self, name: Option<&str>) -> Result<usize> {
        let key = name.map(String::from);
        if let Some(&index) = self.materials.get(&key) {
            return Ok(index);
        }
        let scene = self.scene;
        let fallback = scene::Material {
            color: Some(Color::grey(0.75)),
            ..Default::default()
        };
        let given = name.map_or(&fallback, |name| &*scene.materials[name]);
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
        let mut material = Material {
            flags: given.flags.clone().unwrap_or_default(),
            constants: given.constants.clone().unwrap_or_default(),
            blended: given.blended.unwrap_or(see_through),
            double_sided: given.double_sided.unwrap_or(false),
            ..Material::new(name.unwrap_or("default"), shader, params)
        };
        for (slot, name, srgb) in given.maps() {
            material.set_map(slot, self.texture(name, srgb)?, SAME_UV);
        }
        for (slot, table) in given.textures.iter().flatten() {
            let table = table.0.iter().map(|name| self.texture(name, true));
            material
                .textures
                .insert(slot.clone(), table.collect::<Result<_>>()?);
        }
        let index = self.add_material(material);
        self.materials.insert(key, index);
        Ok(index)
    }

    /// The digest leaves out paths and indices, which differ between checkouts and with other objects.
    pub fn add_material(&mut self, mut material: Material) -> usize {
        let Material {
            flags,
            constants,
            params,
            blended,
            double_sided,
            ..
        } = &material;
        let shader = match &material.shader {
            MaterialShader::File(path) => path.file_name().unwrap_or_default().to_string_lossy(),
            built_in => format!("{built_in:?}").into(),
        };
        let names = |table: &[usize]| {
            Vec::from_iter(table.iter().map(|&index| &self.world.textures[index].name))
        };
        let textures: Vec<_> = material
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
        material.name.digest = Some(blake3::hash(settings.as_bytes()).to_hex()[..16].into());
        self.world.materials.push(material);
        self.world.materials.len() - 1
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
