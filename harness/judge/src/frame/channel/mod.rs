//! Debug channels: what each holds, and how it is stored.

mod encoding;
mod floats;
mod ids;
mod picture;

use image::{DynamicImage, RgbImage};

pub use encoding::{Encoding, Scale, Value};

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
    /// Three values that a user's shader or renderer exposes: any floats, or else 0 to 1.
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

    pub fn is_id(&self) -> bool {
        self.encoding().scale == Scale::Id
    }

    /// Part of the golden format: a change here needs a new `FORMAT`.
    pub fn encoding(&self) -> Encoding {
        let (scale, components, min, max, step) = match self {
            Self::Material | Self::Object | Self::Texture => (Scale::Id, 1, 1.0, 16_777_214.0, 1.0),
            Self::Uv => (Scale::Wrapped, 2, -1.0, 3.0, 0.001),
            Self::Normal => (Scale::Linear, 3, -1.0, 1.0, 0.008),
            Self::Mip => (Scale::Linear, 1, 0.0, 24.0, 1.0 / 32.0),
            Self::Depth => (Scale::Log2, 1, -24.0, 40.0, 1.0 / 4096.0),
            Self::Roughness | Self::Metallic | Self::Shadow => (Scale::Linear, 1, 0.0, 1.0, 0.004),
            Self::Albedo | Self::Custom(_) => (Scale::Linear, 3, 0.0, 1.0, 0.004),
        };
        Encoding {
            scale,
            components,
            min,
            max,
            step,
        }
    }

    /// Stores one value a pixel, row by row; unused components are ignored, and an id is the first.
    pub fn encode(&self, size: [u32; 2], values: impl Iterator<Item = Value>) -> DynamicImage {
        let encoding = self.encoding();
        let mut image = RgbImage::new(size[0], size[1]);
        let pixels = values.map(once_a_run(|value| encoding.encode(value)));
        for (pixel, encoded) in image.pixels_mut().zip(pixels) {
            pixel.0 = encoded;
        }
        image.into()
    }

    /// The values that `encode` or `encode_floats` stored, row by row, with 0 for unused components.
    pub fn decode(&self, data: &DynamicImage) -> Vec<Value> {
        if let Some(values) = floats::decode(data) {
            return values;
        }
        let encoding = self.encoding();
        let decode = once_a_run(|pixel| encoding.decode(pixel));
        data.to_rgb8()
            .pixels()
            .map(|pixel| pixel.0)
            .map(decode)
            .collect()
    }
}

/// `convert`, called once for each run of equal inputs, of which most channels have few.
fn once_a_run<In: Copy + PartialEq, Out: Copy>(
    convert: impl Fn(In) -> Out,
) -> impl FnMut(In) -> Out {
    let mut last = None;
    move |input| match last {
        Some((known, output)) if known == input => output,
        _ => last.insert((input, convert(input))).1,
    }
}
