//! The shader and the values that draw a material. Needs no device.

use anyhow::Result;

use crate::asset::{Material, MaterialShader};
use crate::scene::{Scene, Values, View, under};
use crate::shader::{Origin, Permutation, ShaderLibrary};

const MAPS: [&str; 5] = [
    "color_map",
    "normal_map",
    "occlusion_map",
    "emission_map",
    "metal_rough_map",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MeshPass {
    Lit,
    Channels,
    Shadow,
}

/// The texture that the `texture` and `mip` channels show: `color_map`, or else the first by name.
pub fn main_texture(material: &Material) -> Option<usize> {
    let textures = material
        .textures
        .get("color_map")
        .or(material.textures.values().next());
    textures?.first().copied()
}

/// The material's parameters, overridden by those that the view varies.
pub fn params(material: &Material, view: &View) -> Values {
    under(&material.params, &view.params)
}

/// With `table`, the colour map comes from a binding array of all the scene's textures.
pub fn permutation(
    library: &ShaderLibrary,
    scene: &Scene,
    view: &View,
    material: &Material,
    mesh_pass: MeshPass,
    table: bool,
) -> Result<Permutation> {
    let origin = match &material.shader {
        MaterialShader::Standard => Origin::BuiltIn("standard"),
        MaterialShader::BeachBall => Origin::BuiltIn("beach_ball"),
        MaterialShader::File(path) => Origin::File(path.clone()),
    };
    let params = params(material, view);
    let standard = material.shader == MaterialShader::Standard;
    let is_set = |name| standard && params.get(name).is_some_and(|value| value.0 != [0.0]);
    let has = |map| standard && material.textures.contains_key(map);
    let switches = [
        ("LIT", mesh_pass == MeshPass::Lit),
        ("CHANNELS", mesh_pass == MeshPass::Channels),
        ("SHADOW", mesh_pass == MeshPass::Shadow),
        ("BLENDED", material.blended),
        ("DISPLACED", library.declares(&origin, "displace")?),
        ("TEXTURE_TABLE", table && has("color_map")),
        ("TRIPLANAR", is_set("triplanar")),
        ("CUTOUT", is_set("alpha_cutoff")),
        ("CARVED", is_set("style") || is_set("relief_height")),
    ];
    let switches = switches.map(|(flag, on)| (flag.into(), on));
    let maps = MAPS.map(|map| (map.to_uppercase(), has(map)));
    let flags = under(&material.flags, &view.flags);
    Ok(Permutation {
        root: Origin::BuiltIn("mesh"),
        material: Some(origin),
        channels: scene.custom_channels.clone(),
        flags: switches.into_iter().chain(maps).chain(flags).collect(),
        constants: under(&material.constants, &view.constants),
    })
}
