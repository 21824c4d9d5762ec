//! Debug channels: what each holds, and how it is stored.

use image::DynamicImage;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Channel {
    /// The mesh's texture coordinates, unbounded.
    Uv,
    /// The unit shading normal in world space, after bump and normal maps.
    Normal,
    /// An id.
    Material,
    /// The level that the sampler used; no value where nothing is sampled.
    Mip,
    /// An id.
    Object,
    /// World units along the view direction.
    Depth,
    /// Linear RGB, 0 to 1.
    Albedo,
    /// The id of the material's main texture; no value where it has none.
    Texture,
    /// 0 to 1.
    Roughness,
    /// 0 to 1.
    Metallic,
    /// 0 in the key light's shadow, 1 outside it.
    Shadow,
    /// Three values from 0 to 1 that a user's shader or renderer exposes.
    Custom(String),
}

impl Channel {
    pub const BUILT_IN: [Self; 11] = [
        Self::Uv,
        Self::Normal,
        Self::Material,
        Self::Mip,
        Self::Object,
        Self::Depth,
        Self::Albedo,
        Self::Texture,
        Self::Roughness,
        Self::Metallic,
        Self::Shadow,
    ];

    pub fn named(name: &str) -> Self {
        let built_in = Self::BUILT_IN
            .into_iter()
            .find(|channel| channel.name() == name);
        built_in.unwrap_or_else(|| Self::Custom(name.into()))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Uv => "uv",
            Self::Normal => "normal",
            Self::Material => "material",
            Self::Mip => "mip",
            Self::Object => "object",
            Self::Depth => "depth",
            Self::Albedo => "albedo",
            Self::Texture => "texture",
            Self::Roughness => "roughness",
            Self::Metallic => "metallic",
            Self::Shadow => "shadow",
            Self::Custom(name) => name,
        }
    }

    /// Stores one value a pixel, row by row; unused components are ignored, and an id is the first.
    pub fn encode(
        &self,
        _size: [u32; 2],
        _values: impl Iterator<Item = Option<[f32; 3]>>,
    ) -> DynamicImage {
        todo!()
    }

    /// A picture for people, with a legend where one helps.
    pub fn picture(&self, _data: &super::Frame) -> DynamicImage {
        todo!()
    }
}
