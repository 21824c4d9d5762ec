//! A channel's values as floats, for those that its 24-bit encoding would clamp.
//!
//! The image is RGB, or RGBA with an alpha of 0 where there is no value.

use image::{DynamicImage, Rgba32FImage};

use super::{Channel, Value};
use crate::frame::is_float;

impl Channel {
    /// Whether `encode` would lose the range of these values, which came from floats.
    pub fn needs_floats(&self, values: impl Iterator<Item = Value>) -> bool {
        match self {
            Self::Custom(_) => true,
            // A sampler clamps the level too.
            Self::Mip => false,
            _ => {
                let encoding = self.encoding();
                values.flatten().any(|value| encoding.clamps(value))
            }
        }
    }

    /// As `encode`, with every value kept as it is.
    pub fn encode_floats(
        &self,
        [width, height]: [u32; 2],
        values: impl Iterator<Item = Value>,
    ) -> DynamicImage {
        let used = self.encoding().components;
        let mut image = Rgba32FImage::new(width, height);
        for (pixel, value) in image.pixels_mut().zip(values) {
            if let Some(value) = value {
                pixel.0[..used].copy_from_slice(&value[..used]);
                pixel.0[3] = 1.0;
            }
        }
        match image.pixels().all(|pixel| pixel[3] == 1.0) {
            true => DynamicImage::from(image).into_rgb32f().into(),
            false => image.into(),
        }
    }

    /// Decodes two images. If only one holds floats, those are rounded as the other's values were.
    pub fn decode_pair(&self, images: [&DynamicImage; 2]) -> [Vec<Value>; 2] {
        let mut pair = images.map(|image| self.decode(image));
        if is_float(images[0]) != is_float(images[1]) {
            let encoding = self.encoding();
            for value in &mut pair[usize::from(is_float(images[1]))] {
                if value.is_some_and(|value| !encoding.clamps(value)) {
                    *value = encoding.decode(encoding.encode(*value));
                }
            }
        }
        pair
    }
}

/// `None` unless the image holds floats.
pub fn decode(image: &DynamicImage) -> Option<Vec<Value>> {
    let samples = image.as_flat_samples_f32()?.samples;
    let pixels = samples.chunks_exact(image.color().channel_count().into());
    let value = |pixel: &[f32]| match pixel {
        [_, _, _, 0.0] => None,
        _ if !pixel.iter().all(|sample| sample.is_finite()) => Some([f32::NAN; 3]),
        _ => Some([pixel[0], pixel[1], pixel[2]]),
    };
    Some(pixels.map(value).collect())
}
