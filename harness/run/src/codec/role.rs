//! What a layer holds, by the names that Blender, Mitsuba, Arnold and Unreal give their layers.

use crate::frame::Channel;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The whole picture.
    Beauty,
    /// A share of the picture's light, such as the specular.
    Light,
    Unknown,
    /// Data that is no built-in channel, such as motion vectors.
    Data,
    /// Among layers of one channel, the lowest `rank` is the best.
    Channel {
        channel: Channel,
        rank: usize,
    },
}

/// All names are in lower case, and have only their letters and digits. The best come first.
const CHANNELS: [(Channel, &str); 11] = [
    (
        Channel::Normal,
        "normal normals n nn shnormal shadingnormal worldnormal denoisingnormal geonormal ng",
    ),
    (
        Channel::Depth,
        "depth z dd zdepth worlddepth scenedepth scenedepthworldunits denoisingdepth",
    ),
    (Channel::Uv, "uv uvs st texcoord"),
    (
        Channel::Albedo,
        "albedo basecolor diffcol diffusecolor diffusealbedo denoisingalbedo denoisealbedo",
    ),
    (
        Channel::Object,
        "object objects cryptoobject actorhitproxymask objectid objectids objectindex indexob \
         shapeindex id ids instanceid cryptoasset",
    ),
    (
        Channel::Material,
        "material materials cryptomaterial materialid materialindex indexma",
    ),
    (Channel::Texture, "texture textureid"),
    (Channel::Mip, "mip miplevel"),
    (Channel::Roughness, "roughness"),
    (Channel::Metallic, "metallic metalness"),
    (Channel::Shadow, "shadow"),
];
const BEAUTY: &str = "beauty combined rgba rgb hdr color colour image img finalimage pathtracer";
const LIGHT: &str = "ao emit env";
/// These may be any part of a name. A name with parts of both kinds is data.
const DATA_PARTS: &str = "albedo glosscol transcol glossycolor transmissioncolor specularcolor \
    motion velocity vector position tangent mist mask matte index rough direction duv dpd";
const LIGHT_PARTS: &str = "diffuse diffdir diffind spec gloss transdir transind transmission \
    emissi environment background direct volume sss subsurface coat sheen reflect refract light \
    radiance occlusion caustic bloom shadowcatcher combined beauty rgba noisy denoised image integrator";

impl Role {
    /// Only the last part of a name such as `ViewLayer.Normal` counts.
    pub fn of(layer: &str) -> Self {
        let last = layer.rsplit('.').next().unwrap_or(layer).to_lowercase();
        let name = String::from_iter(last.chars().filter(|c| c.is_alphanumeric()));
        // Unreal writes `FinalImageMovieRenderQueue_WorldDepth`.
        let name = ["finalimage", "movierenderqueue"]
            .iter()
            .fold(&*name, |name, prefix| {
                let rest = name.strip_prefix(prefix).filter(|rest| !rest.is_empty());
                rest.unwrap_or(name)
            });
        let rank = |names: &str| names.split(' ').position(|known| known == name);
        let has_part = |parts: &str| parts.split(' ').any(|part| name.contains(part));
        let mut channels = CHANNELS.into_iter();
        match channels.find_map(|(channel, names)| Some((channel, rank(names)?))) {
            Some((channel, rank)) => Self::Channel { channel, rank },
            None if layer.is_empty() || rank(BEAUTY).is_some() => Self::Beauty,
            None if name == "p" || has_part(DATA_PARTS) => Self::Data,
            None if rank(LIGHT).is_some() || has_part(LIGHT_PARTS) => Self::Light,
            None => Self::Unknown,
        }
    }
}
